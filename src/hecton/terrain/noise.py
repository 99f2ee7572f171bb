"""Value noise that is a function of place, so that neighbouring tiles agree without knowing of each other."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Field = NDArray[Any]
_PRIMES = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9)
_DEVIATION = 0.46
"""Of one octave in two dimensions."""


def ramp(low: ArrayLike, high: ArrayLike, value: ArrayLike) -> Field:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    share = np.clip(np.subtract(value, low) / np.subtract(high, low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def chance(seed: int, *cells: ArrayLike) -> Field:
    """A number from -1 to 1 for each whole-numbered place, in up to three dimensions."""
    with np.errstate(over="ignore"):
        key: Any = np.uint64(seed * 0xD6E8FEB86659FD93 % 2**64)
        for cell, prime in zip(cells, _PRIMES, strict=False):
            key = key + np.asarray(cell).astype(np.int64).view(np.uint64) * np.uint64(prime)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            key = (key ^ key >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray((key >> np.uint64(40)) / 2.0**23 - 1.0)


def _split(along: ArrayLike) -> tuple[Field, Field]:
    cell = np.floor(along)
    return cell, ramp(0, 1, along - cell)


def line_noise(seed: int, along: ArrayLike) -> Field:
    cell, share = _split(along)
    return np.asarray(chance(seed, cell) * (1 - share) + chance(seed, cell + 1) * share)


def plan_noise(seed: int, x: ArrayLike, z: ArrayLike, size_m: float) -> Field:
    """From -1 to 1, seen from above. It is turned off the axes, so that its lattice does not follow the tiles."""
    x, z = np.asarray(x) / size_m, np.asarray(z) / size_m
    (u, across), (v, along) = _split(0.8 * x + 0.6 * z), _split(0.8 * z - 0.6 * x)
    near, far = (chance(seed, u, row) * (1 - across) + chance(seed, u + 1, row) * across for row in (v, v + 1))
    return np.asarray(near * (1 - along) + far * along)


def patches(seed: int, x: ArrayLike, z: ArrayLike, size_m: float) -> Field:
    """Blotches of about that size with ragged edges, with a deviation of 1."""
    broad, middling = plan_noise(seed, x, z, 0.75 * size_m), plan_noise(seed + 101, z, x, 0.4 * size_m)
    return np.asarray((0.72 * broad + 0.56 * middling + 0.4 * plan_noise(seed + 202, x, z, 0.19 * size_m)) / _DEVIATION)


def grid_noise(seed: int, xs: Field, ys: Field, zs: Field) -> Field:
    """From -1 to 1 at every point of a grid, indexed [x, y, z]. Each axis is blended in turn, which is cheap."""
    cells, shares = zip(*map(_split, (xs, ys, zs)), strict=True)
    values = chance(seed, *np.ix_(*(np.arange(cell.min(), cell.max() + 2) for cell in cells)))
    for axis, (cell, share) in enumerate(zip(cells, shares, strict=True)):
        index, share = (cell - cell.min()).astype(int), share.reshape(-1, *(1,) * (2 - axis))
        values = values.take(index, axis) * (1 - share) + values.take(index + 1, axis) * share
    return values
