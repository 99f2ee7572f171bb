"""Masks, colour ramps, and material layers that the bakes drive."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.forge.bake.surfaces import Paint, Texels, rgb
from hecton.forge.toolkit.noises import noise
from hecton.kernel import inline_kernel, kernel

_EDGE_TEXELS = 1.8


def smoothstep(low: ArrayLike, high: ArrayLike, value: ArrayLike) -> Array:
    """0 at `low`, easing to 1 at `high`, which may be the smaller."""
    span = np.subtract(high, low)
    # A NumPy scalar would widen single precision to double.
    t = np.clip(np.subtract(value, low) / (span if np.ndim(span) else float(span)), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def mix(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Array:
    """From `a` at 0 to `b` at 1."""
    span = np.subtract(b, a)
    return np.asarray(np.add(a, np.multiply(span if np.ndim(span) else float(span), share)))


def ridge(offset: ArrayLike, width: ArrayLike) -> Array:
    """1 where `offset` is 0, falling to nothing at `width` either side."""
    return smoothstep(width, 0.0, np.abs(offset))


def band(coordinate: Array, low: float, high: float, texels: Texels) -> Array:
    """A mask between two values of a coordinate in metres, with edges soft enough to be straight when magnified."""
    return np.asarray(
        np.clip(np.minimum(coordinate - low, high - coordinate) / (_EDGE_TEXELS * texels.size_m) + 0.5, 0, 1)
    )


def from_nearest(coordinate: Array, period: float) -> Array:
    """How far a coordinate is from a multiple of `period`."""
    return np.asarray((coordinate + period / 2) % period - period / 2)


def ramp(value: ArrayLike, colours: Sequence[str | ArrayLike], stops: ArrayLike | None = None) -> Array:
    """Colours (n, 3) along a gradient, whose stops are evenly spread from 0 to 1 unless given."""
    table = np.array([rgb(colour) for colour in colours])
    places = np.linspace(0, 1, len(table)) if stops is None else np.asarray(stops)
    return np.moveaxis(np.array([np.interp(np.asarray(value), places, row) for row in table.T], np.float32), 0, -1)


def mottled(paint: Paint, texels: Texels, size_m: float, amount: float = 0.1, seed: int = 0) -> Paint:
    """With brightness, hue and roughness wandering, as they do in anything real."""
    light, hue = noise(texels.position, size_m, seed, 4, 0.65), noise(texels.position, 1.7 * size_m, seed + 1, 2)
    tint = 1 + amount * (light[:, None] + hue[:, None] * np.array([0.5, 0.0, -0.6], np.float32))
    return paint.tinted(tint).layer(1.0, roughness=np.asarray(paint.roughness) + amount * (hue - light))


def edge_wear(texels: Texels, amount: ArrayLike, chip_m: float, seed: int = 0) -> Array:
    """A mask of chips along exposed edges. `amount` is from 0 to 1."""
    exposure = np.maximum(texels.curvature, 0) * texels.occlusion + 0.3 * noise(texels.position, chip_m, seed, 3, 0.7)
    exposure += 0.22 * noise(texels.position, 7 * chip_m, seed + 1)
    return smoothstep(0.0, 0.06, exposure - mix(1.2, 0.3, amount))


@inline_kernel
def _eased(value: float) -> float:
    t = min(max(value, 0.0), 1.0)
    return t * t * (3 - 2 * t)


@kernel
def _stain(positions: Array, sources: Array, width_m: float, length_m: float, mask: Array) -> None:
    for index in range(len(sources)):
        at_x, at_y, at_z = sources[index, 0], sources[index, 1], sources[index, 2]
        reach = length_m * (0.35 + 0.65 * (index * 0.618 % 1))
        for texel in range(len(mask)):
            dx, dz = positions[texel, 0] - at_x, positions[texel, 2] - at_z
            if dx * dx + dz * dz < 4 * width_m * width_m:
                run, aside = (at_y - positions[texel, 1]) / reach, math.sqrt(dx * dx + dz * dz) / width_m
                along = _eased(1 + run * length_m / width_m) * _eased(1 - run)
                mask[texel] = max(mask[texel], along * _eased((1.6 - aside - max(run, 0.0)) / 1.4))


def streaks(texels: Texels, sources: ArrayLike, width_m: float, length_m: float, seed: int = 0) -> Array:
    """A mask of stains that run down from points (k, 3), such as bolts."""
    mask = np.zeros(len(texels), np.float32)
    positions, points = (np.array(each, np.float32, order="C").reshape(-1, 3) for each in (texels.position, sources))
    _stain(positions, points, float(width_m), float(length_m), mask)
    if mask.any():
        mask[mask > 0] *= np.clip(
            0.8 + 0.5 * noise(positions[mask > 0], (width_m / 2, length_m, width_m / 2), seed), 0, 1
        )
    return mask


def settled(texels: Texels, amount: ArrayLike, drift_m: float, seed: int = 0) -> Array:
    """A mask of what settles on ledges and in hollows that face up. `amount` is from 0 to 1."""
    shelter = (
        0.3 * (1 - texels.occlusion) - 0.35 * texels.curvature + 0.16 * noise(texels.position, drift_m, seed, 4, 0.6)
    )
    return smoothstep(0.0, 0.2, texels.normal[:, 1] + shelter - mix(1.3, 0.55, amount)) * smoothstep(
        0.2, 0.6, texels.normal[:, 1]
    )


def painted_metal(
    texels: Texels, colour: str | ArrayLike, age: float = 0.4, scale_m: float = 0.1, seed: int = 0
) -> Paint:
    """Paint over primer over steel: chipped on edges, and rusty and grimy in corners. `scale_m` sizes the blemishes."""
    paint = mottled(Paint(colour, roughness=0.4 + 0.2 * age), texels, 3 * scale_m, 0.04 + 0.06 * age, seed)
    blotches = noise(texels.position, scale_m, seed + 2, 4, 0.7)
    grime = smoothstep(0.9, 0.35, texels.occlusion + 0.1 * blotches) * (0.25 + 0.6 * age)
    rust = smoothstep(0.0, 0.25, 1 - texels.occlusion - 0.6 * texels.curvature + 0.3 * blotches - mix(1.4, 0.5, age))
    primer, steel = (edge_wear(texels, 0.25 + 0.7 * age - depth, scale_m / 4, seed + 3) for depth in (0.0, 0.12))
    paint = paint.layer(grime, colour="#3a362c", roughness=0.8, grime=1.0)
    paint = paint.layer(primer, colour="#4a3a32", roughness=0.75, height=-0.002 * scale_m, wear=1.0)
    paint = paint.layer(steel, colour="#a4a8ab", roughness=0.36, metal=1.0)
    return paint.layer(
        rust,
        colour=ramp(blotches / 2 + 0.5, ["#44220f", "#9a5424"]),
        roughness=0.9,
        metal=0.0,
        grime=1.0,
        substance="rust",
    )
