"""The maps that tile over a family's assets, to give them grain finer than their own bake can hold."""

import zlib
from functools import cache

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array
from hecton.assets.images import encode_png
from hecton.forge.toolkit.noises import tiling_noise
from hecton.models.images import as_bytes, normals_of_heights

_STONE_DEPTH = 0.009
"""Of the tile's width, for each unit of height."""


def _octaves(seed: int, *repeats: int) -> Array:
    return np.asarray(sum(tiling_noise(rules.TILE_SIZE, count, seed + count) for count in repeats))


def _ramp(low: float, high: float, value: Array) -> Array:
    return np.asarray(np.clip((value - low) / (high - low), 0, 1))


def _limestone() -> tuple[Array, Array]:
    """The height and the shade of weathered stone: flakes with sharp edges, borings, hairline cracks and grit."""
    layers = 1.3 * _octaves(53, 5, 9) + 0.5 * _octaves(58, 19) + 0.2 * _octaves(59, 47)
    flakes = np.floor(layers) + _ramp(0.85, 1.0, layers % 1)
    pits = _ramp(1.05, 1.45, _octaves(55, 61, 83)) * _ramp(-0.1, 0.5, _octaves(56, 6))
    cracks = _ramp(0.035, 0.005, np.abs(_octaves(51, 4) + 0.2 * _octaves(50, 17, 37))) * _ramp(
        0.0, 0.5, _octaves(52, 5)
    )
    grit = _octaves(54, 150, 230)
    height = 0.5 * flakes + 0.25 * _octaves(57, 43, 71) + 0.1 * grit - 1.1 * pits - 0.9 * cracks
    return height, 0.04 * grit - 0.16 * (pits + cracks) + 0.03 * (flakes % 3 - 1)


@cache
def tile_pixels(family: str, role: str) -> Array:
    """`Detail` is a shade about mid-grey, and `Relief` a normal map. They are uint8 RGB."""
    if role == "Relief":
        return normals_of_heights(_limestone()[0], _STONE_DEPTH)
    grain = _octaves(zlib.crc32(family.encode()), 8, 16, 32, 64, 128) / 2
    return np.dstack([as_bytes(0.5 + 0.04 * grain + (_limestone()[1] if family == "geology" else 0.0))] * 3)


def tile_png(family: str, role: str) -> bytes:
    return encode_png(tile_pixels(family, role))
