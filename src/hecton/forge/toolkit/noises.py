"""Seeded noise in space: gradient noise after Perlin (2002) and cell noise after Worley (1996)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.kernel import inline_kernel, kernel

# 32-bit arithmetic throughout, with no branches and no tables, so that the loops vectorise.
f32, u32 = np.float32, np.uint32
_X, _Y, _Z = u32(0x8DA6B343), u32(0xD8163841), u32(0xCB1AB31F)
_ONE = f32(1.0)
_GAIN = 1.6
"""Brings one octave to about [-1, 1]."""


@inline_kernel
def _scrambled(key: np.uint32) -> np.uint32:
    key = u32(u32(key ^ (key >> u32(16))) * u32(0x7FEB352D))
    key = u32(u32(key ^ (key >> u32(15))) * u32(0x846CA68B))
    return u32(key ^ (key >> u32(16)))


@inline_kernel
def _share(key: np.uint32, shift: int) -> np.float32:
    """Ten bits of a key, from 0 to 1."""
    return f32(np.int32(u32(key >> u32(shift)) & u32(1023))) * f32(1 / 1023)


@inline_kernel
def _split(value: np.float32, prime: np.uint32) -> tuple[np.uint32, np.float32]:
    whole = np.floor(value)
    return u32(u32(np.int32(whole)) * prime), value - whole


@inline_kernel
def _slope(key: np.uint32, x: np.float32, y: np.float32, z: np.float32) -> np.float32:
    key, half = _scrambled(u32(key)), f32(0.5)
    return (_share(key, 0) - half) * x + (_share(key, 10) - half) * y + (_share(key, 20) - half) * z


@inline_kernel
def _eased(a: np.float32, b: np.float32, t: np.float32) -> np.float32:
    return a + (b - a) * (t * t * t * (t * (t * f32(6) - f32(15)) + f32(10)))


@inline_kernel
def _layer(key: np.uint32, x: np.float32, y: np.float32, z: np.float32) -> np.float32:
    near = _eased(_slope(key, x, y, z), _slope(u32(key + _X), x - _ONE, y, z), x)
    far = _eased(_slope(u32(key + _Y), x, y - _ONE, z), _slope(u32(key + _X + _Y), x - _ONE, y - _ONE, z), x)
    return _eased(near, far, y)


@kernel
def _gradient(xs: Array, ys: Array, zs: Array, seed: np.uint32, out: Array) -> None:
    for i in range(len(out)):
        (a, x), (b, y), (c, z) = _split(xs[i], _X), _split(ys[i], _Y), _split(zs[i], _Z)
        key = u32(a + b + c + seed)
        out[i] = _eased(_layer(key, x, y, z), _layer(u32(key + _Z), x, y, z - _ONE), z) * f32(2 * _GAIN)


@kernel
def _visit(
    xs: Array, ys: Array, zs: Array, seed: np.uint32, step: Array, first: Array, second: Array, keys: Array
) -> None:
    """Tries the feature point of one neighbouring lattice cell against the two nearest so far."""
    dx, dy, dz = step[0], step[1], step[2]
    for i in range(len(xs)):
        (a, x), (b, y), (c, z) = _split(xs[i], _X), _split(ys[i], _Y), _split(zs[i], _Z)
        key = _scrambled(u32(a + b + c + seed))
        x, y, z = _share(key, 0) + dx - x, _share(key, 10) + dy - y, _share(key, 20) + dz - z
        distance, best, runner_up, held = x * x + y * y + z * z, first[i], second[i], keys[i]
        keys[i] = key if distance < best else held
        first[i] = distance if distance < best else best
        second[i] = best if distance < best else distance if distance < runner_up else runner_up


def _lattice(position: ArrayLike, size_m: ArrayLike) -> tuple[Array, Array, Array]:
    points, size = np.asarray(position), np.broadcast_to(np.asarray(size_m), 3)
    x, y, z = (np.array(points[..., axis] / size[axis], np.float32).ravel() for axis in range(3))
    return x, y, z


def _seed(seed: int, salt: int = 0) -> np.uint32:
    return u32((int(seed) * 0x9E3779B1 + salt * 0x85EBCA6B) & 0xFFFFFFFF)


def noise(
    position: ArrayLike, size_m: ArrayLike, seed: int = 0, octaves: int = 1, gain: float = 0.5, ridged: bool = False
) -> Array:
    """Smooth noise in about [-1, 1] at points (..., 3). `size_m` is one bump's size, or its size along each axis.

    Each further octave is half the size and `gain` times as strong. `ridged` folds each into sharp crests.
    """
    x, y, z = _lattice(position, size_m)
    total, layer, power = np.zeros_like(x), np.empty_like(x), 0.0
    weight = 1.0
    for octave in range(octaves):
        # Turned, so that the lattice lines up with neither the axes nor the last octave.
        x, y, z = 0.8 * y + 0.6 * z + 0.37, 0.36 * y - 0.8 * x - 0.48 * z + 0.71, 0.64 * z - 0.6 * x - 0.48 * y + 0.19
        _gradient(x, y, z, _seed(seed, octave), layer)
        total += weight * (1 - 2.5 * np.abs(layer) if ridged else layer)
        power, weight, x, y, z = power + weight * weight, weight * gain, 2.03 * x, 2.03 * y, 2.03 * z
    return np.asarray(total / f32(np.sqrt(power))).reshape(np.shape(position)[:-1])


def warp(position: ArrayLike, size_m: ArrayLike, amount_m: float, seed: int = 0, octaves: int = 1) -> Array:
    """The points, pushed about by noise."""
    offsets = [noise(position, size_m, seed + 7919 * axis, octaves) for axis in range(3)]
    return np.asarray(position + amount_m * np.stack(offsets, axis=-1))


class Cells(NamedTuple):
    """Cell noise, in units of the cells' size."""

    distance: Array
    """To the nearest feature point: under 0.3 or so makes spots."""
    border: Array
    """0 between two cells and rising inward: under 0.05 or so makes cracks."""
    value: Array
    """From 0 to 1, the same all over a cell."""


def cells(position: ArrayLike, size_m: ArrayLike, seed: int = 0) -> Cells:
    """Cell noise at points (..., 3), for pebbles, scales, polyps, crystals and cracks."""
    x, y, z = _lattice(position, size_m)
    first, second, keys = np.full_like(x, 9), np.full_like(x, 9), np.zeros(len(x), np.uint32)
    for step in np.indices((3, 3, 3)).reshape(3, -1).T - 1:
        key = (int(_seed(seed)) + int(step[0]) * int(_X) + int(step[1]) * int(_Y) + int(step[2]) * int(_Z)) & 0xFFFFFFFF
        _visit(x, y, z, u32(key), step.astype(np.float32), first, second, keys)
    near, shape = np.sqrt(first), np.shape(position)[:-1]
    value = ((keys * u32(0x9E3779B1)) >> 16).astype(np.float32) / 65535
    return Cells(near.reshape(shape), (np.sqrt(second) - near).reshape(shape), value.reshape(shape))


def tiling_noise(side_px: int, repeats: int, seed: int) -> Array:
    """A square of smooth noise in [-1, 1] whose opposite edges meet."""
    values = np.random.Generator(np.random.PCG64(seed)).uniform(-1, 1, (repeats, repeats))
    place = np.arange(side_px) * repeats / side_px
    first, share = place.astype(int), place % 1
    share = (share * share * (3 - 2 * share))[:, None]
    for _ in range(2):
        values = (values[first] * (1 - share) + values[(first + 1) % repeats] * share).T
    return values
