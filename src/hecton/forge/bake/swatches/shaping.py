"""What every swatch is drawn with."""

from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.bake.patterns import Square


class Swatch(NamedTuple):
    height: Array
    """In thousandths of the tile's width."""
    shade: Array
    """About 1; one number or a colour for each texel."""
    roughness: Array
    """About 0, and added to the surface's own."""


def rise(low: float | Array, high: float, value: Array) -> Array:
    return np.asarray(np.clip((value - low) / (high - low), 0, 1))


def stained(shade: Array, *stains: tuple[Array, tuple[float, float, float]]) -> Array:
    colour = np.repeat(shade[..., None], 3, axis=2)
    for share, tint in stains:
        colour *= 1 + share[..., None] * (np.array(tint, np.float32) - 1)
    return colour


def billows(square: Square, count: int, seed: int, octaves: int, gain: float = 0.5) -> Array:
    """Rounded knobs upon knobs, with sharp creases between them. Its mean is 0, and its deviation 1."""
    knobs = sum(gain**n * np.abs(square.noise(round(count * 2.1**n), seed + n)) for n in range(octaves))
    return np.asarray((knobs - np.mean(knobs, dtype=float)) / np.std(knobs, dtype=float), np.float32)


def prominence(height: Array, share: int) -> Array:
    """How far each texel stands above those round it, within one part in `share` of the tile."""
    from scipy.ndimage import uniform_filter

    return np.asarray(height - uniform_filter(height, max(len(height) // share, 3), mode="wrap"))


def overhung(height: Array, slope: float) -> Array:
    """How deep each texel lies in the shadow of what is above it on a wall, where light falls at this slope."""
    top, step = height, 1
    while step < len(height) / 16:
        top, step = np.maximum(top, np.roll(top, step, axis=0) - slope * step * 1000 / len(height)), 2 * step
    return np.asarray(top - height)
