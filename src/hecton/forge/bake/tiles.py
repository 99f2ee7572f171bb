"""The pixels of each substance: generated, or taken from the user's own images."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.substances import SUBSTANCES
from hecton.files import InputError
from hecton.forge.bake.patterns import Square
from hecton.forge.geometry.portable import sin
from hecton.models.images import as_bytes, decode_image, normals_of_heights, resized

OWN_MAPS = ("normal", "roughness", "height")
"""Beside the user's `limestone.png` there may be `limestone_normal.png`, and so on."""
_BEDS = (0.0, 0.21, 0.26, 0.3, 0.47, 0.55, 0.83, 0.87, 1.0)
"""Where the strata part, down their tile."""


class Swatch(NamedTuple):
    height: Array
    """In thousandths of the tile's width."""
    shade: Array
    """About 1; one number or a colour for each texel."""
    roughness: Array
    """About 0, and added to the surface's own."""


def _ramp(low: float | Array, high: float, value: Array) -> Array:
    return np.asarray(np.clip((value - low) / (high - low), 0, 1))


def _tinted(shade: Array, *stains: tuple[Array, tuple[float, float, float]]) -> Array:
    colour = np.repeat(shade[..., None], 3, axis=2)
    for share, tint in stains:
        colour *= 1 + share[..., None] * (np.array(tint, np.float32) - 1)
    return colour


def _limestone(square: Square) -> Swatch:
    """Flakes that end in sharp steps, the borings of sponges, hairline cracks and shell grit."""
    rough = square.warped(7, 0.012, 1, 5)
    slabs, flakes, chips = rough.cells((4, 7), 2), rough.cells((11, 19), 3), rough.cells((37, 47), 4)
    leaves = 1.7 * square.noise((3, 6), 5, 6, 0.52)
    steps = np.floor(leaves) + _ramp(0.82, 1.0, leaves % 1)
    borings = square.warped(40, 0.003, 6, 2).cells(46, 7)
    bore = 0.5 * borings.value * borings.value * _ramp(-0.1, 0.6, square.noise(5, 8, 2))
    pits = _ramp(0.0, 0.12, bore - borings.distance)
    cracks = _ramp(0.02, 0.0, slabs.border) * _ramp(-0.2, 0.5, square.noise(6, 9))
    grit = square.noise(130, 10, 2, 0.8)
    height = 34 * slabs.facets * _ramp(0, 0.07, slabs.border) + 15 * flakes.facets * _ramp(0, 0.1, flakes.border)
    height += 4 * chips.facets * _ramp(0, 0.2, chips.border) + 2.4 * steps + 0.35 * grit - 3.5 * pits - 3 * cracks
    shade = 1 + 0.055 * grit + 0.1 * (flakes.value - 0.5) + 0.08 * (chips.value - 0.5) + 0.05 * (steps % 2)
    shade += 0.12 * _ramp(0.88, 1.0, leaves % 1) - 0.16 * _ramp(0.55, 0.85, leaves % 1) * (leaves % 1 < 0.88)
    iron = _ramp(0.1, 0.9, square.noise(9, 11, 5, 0.7))
    return Swatch(height, _tinted(shade - 0.42 * pits - 0.4 * cracks, (iron, (1.03, 0.93, 0.82))), 0.06 * grit)


def _basalt(square: Square) -> Swatch:
    """Angular fractures, frozen gas bubbles and pale crystals."""
    rough = square.warped(9, 0.006, 20, 4)
    blocks, chips, grains = rough.cells(6, 21), rough.cells(19, 22), square.cells(170, 23)
    bubbles = square.warped(30, 0.004, 24, 2).cells(64, 25)
    holes = _ramp(0.0, 0.15, 0.55 * bubbles.value * _ramp(-0.3, 0.6, square.noise(4, 26, 3)) - bubbles.distance)
    cracks = _ramp(0.025, 0.0, blocks.border) * _ramp(-0.4, 0.3, square.noise(7, 27))
    height = 42 * blocks.facets * _ramp(0, 0.06, blocks.border) + 13 * chips.facets * _ramp(0, 0.1, chips.border)
    height += 1.2 * square.noise(28, 28, 4, 0.6) - 2.6 * holes - 4 * cracks
    crystals = _ramp(0.9, 0.95, grains.value) * _ramp(0.5, 0.3, grains.distance)
    shade = 1 + 0.16 * (chips.value - 0.5) + 0.14 * (grains.value - 0.5) + 0.4 * crystals - 0.45 * (holes + cracks)
    stain = _ramp(0.2, 1.0, square.noise(8, 29, 5, 0.7))
    return Swatch(height, _tinted(shade, (stain, (1.14, 1.0, 0.84))), 0.2 * (chips.value - 0.5) - 0.3 * crystals)


def _sand(square: Square) -> Swatch:
    """Ripples that fork, with dark grains and broken shell in their troughs."""
    wave = sin(2 * np.pi * (7 * square.v + square.u + 0.6 * square.noise((3, 4), 30, 2, 0.3))).astype(np.float32)
    crests = (1 - np.sqrt(0.53 - 0.5 * wave)) * (0.7 + 0.4 * square.noise(3, 31))
    grains, bits = square.cells(330, 32), square.warped(90, 0.003, 33, 1).cells(42, 34)
    size = 2.2 * (bits.value - 0.84) * _ramp(0.7, 0.1, crests)
    shell = _ramp(0.0, 0.08, size - bits.distance)
    height = 8 * crests + 0.35 * (0.5 - grains.distance) + 0.5 * square.noise(36, 35, 3) + 1.6 * shell
    shade = 0.97 + 0.07 * crests + 0.13 * (grains.value - 0.5) - 0.3 * (grains.value < 0.05 - 0.05 * crests)
    shade += shell * (0.62 * bits.other(1) - 0.36)
    return Swatch(height, _tinted(shade, (shell * bits.other(2), (1.04, 0.92, 0.92))), -0.25 * shell)


def _growth(square: Square) -> Swatch:
    """Tufts of turf between lobed pink crusts."""
    rough = square.warped(24, 0.007, 40)
    tufts, fuzz, lobes = rough.cells(34, 41), rough.cells(150, 42), rough.cells(52, 43)
    patch = square.noise(8, 44, 3, 0.6) - 0.5 * lobes.distance
    crust, clump = _ramp(0.22, 0.3, patch), 0.7 - tufts.distance * tufts.distance
    turf = 5 * clump * (0.4 + tufts.value) + 1.5 * (0.5 - fuzz.distance)
    height = turf + crust * (4 - 3.5 * lobes.distance * lobes.distance - turf) + 3 * square.noise(9, 45, 2)
    shade = 0.72 + 0.36 * clump + 0.3 * (0.5 - fuzz.distance) + 0.16 * tufts.other(1)
    shade += crust * (0.98 + 0.25 * _ramp(0.42, 0.28, patch) - 0.2 * _ramp(0.15, 0.0, lobes.border) - shade)
    stains = (crust, (1.2, 0.93, 1.16)), ((1 - crust) * tufts.value, (1.1, 1.05, 0.8))
    return Swatch(height, _tinted(shade, *stains), -0.25 * crust)


def _ripples(square: Square) -> Swatch:
    """Sand whose ripples come and go, and darken in their troughs."""
    wave = sin(2 * np.pi * (9 * square.v + 0.75 * square.noise((3, 4), 110, 3, 0.35))).astype(np.float32)
    crests = (0.55 - np.sqrt(0.53 - 0.5 * wave)) * _ramp(-1.1, 0.5, square.noise(3, 111))
    grains, bits = square.cells(400, 112).value - 0.5, square.cells(46, 113)
    shell = _ramp(0.0, 0.08, 1.9 * (bits.value - 0.86) * _ramp(0.1, -0.3, crests) - bits.distance)
    shade = 1 + 0.1 * crests + 0.1 * grains + 0.025 * square.noise(5, 114, 4, 0.7) + shell * (0.6 * bits.other(1) - 0.4)
    return Swatch(11 * crests + 0.2 * grains + 0.5 * square.noise(30, 115, 3) + 1.6 * shell, shade, -0.25 * shell)


def _strata(square: Square) -> Swatch:
    """Beds of uneven thickness, each with its own hardness, stain and joints, and crusts on their faces."""
    down = (square.v + 0.022 * square.noise((3, 2), 121, 5, 0.5)) % 1
    bed, within = np.divmod(np.interp(down, _BEDS, np.arange(len(_BEDS))).astype(np.float32), 1)
    hard, rusty, shift = (bed * step % 1 for step in (0.618, 0.377, 0.253))
    rough = square.moved(shift, 0.0).warped(11, 0.005, 122, 4)
    blocks, chips = rough.cells((5, 3), 123), rough.cells((17, 37), 124)
    parting = _ramp(0.13, 0.0, np.minimum(within, 1 - within)) * _ramp(-0.4, 0.5, square.noise((4, 7), 125))
    joints = _ramp(0.03, 0.0, blocks.border) * _ramp(-0.4, 0.4, square.noise(6, 126))
    laminae, grit = square.warped(4, 0.004, 127).noise((3, 60), 128, 2), square.noise(120, 129, 2)
    height = 4 * hard - 9 * parting * parting - 4 * joints + 26 * blocks.facets * _ramp(0, 0.08, blocks.border)
    height += 7 * chips.facets * _ramp(0, 0.15, chips.border) + 1.3 * laminae * (1.1 - hard) + 0.3 * grit
    crust = _ramp(0.35, 0.6, square.noise(5, 130, 6, 0.68))
    shade = 0.9 + 0.22 * hard + 0.12 * (blocks.value - 0.5) + 0.08 * (chips.value - 0.5) + 0.05 * (laminae + grit)
    stains = (rusty, (1.05, 0.98, 0.89)), (crust, (0.8, 0.87, 0.72))
    return Swatch(height, _tinted(shade - 0.42 * parting - 0.35 * joints, *stains), 0.05 * grit)


def _reef(square: Square) -> Swatch:
    """Knobbly heads of dead coral under turf and pink crusts, with cobbles and grit between them."""
    rough, grit = square.warped(12, 0.011, 140, 4), square.noise(150, 141, 2)
    height, tone, hue = 0.4 * grit, np.full_like(grit, 1.05), np.zeros_like(grit)
    for count, tall, share in ((43, 7, 0.7), (17, 17, 0.7), (6, 44, 0.8)):  # each shows where it stands highest
        cells = rough.cells(count, 142)
        dome = np.sqrt(_ramp(0.0, 0.5, cells.border) * _ramp(0.45 + 0.4 * cells.other(1), 0.0, cells.distance))
        top = dome * (cells.value < share) * (tall * (0.55 + 0.45 * cells.other(2)) + 0.6 * height)
        shows, foot = (
            _ramp(0.0, 1.0, top - height),
            (cells.value < share) * _ramp(0.0, 0.2, dome) * _ramp(0.6, 0.1, dome),
        )
        tone += shows * (0.85 + 0.45 * cells.other(3) - tone) - 0.012 * tall * foot
        hue, height = hue + shows * (cells.other(4) - hue), np.maximum(height, top)
    pits = _ramp(0.3, 0.1, square.cells(70, 143).distance) * _ramp(0.0, 0.6, square.noise(7, 144))
    turf = _ramp(-0.1, 0.7, square.noise(5, 145, 5, 0.7))
    crust = _ramp(0.85, 0.95, hue + 0.3 * square.noise(14, 146, 3))
    stains = (turf * (1 - crust), (0.84, 0.92, 0.7)), (crust, (1.06, 0.88, 1.04))
    return Swatch(height - 2 * pits + 0.3 * grit, _tinted(tone + 0.06 * grit - 0.3 * pits, *stains), -0.2 * crust)


def _coral(square: Square) -> Swatch:
    """Polyps' cups, each with a pale rim, in porous bone."""
    cups, pores = square.warped(9, 0.008, 50, 2).cells(12, 51, 0.75), square.cells(70, 52).distance
    reach = cups.distance / (0.26 + 0.14 * cups.value)
    rim, mouth = _ramp(0.55, 0.0, np.abs(reach - 0.9)), _ramp(0.7, 0.25, reach)
    return Swatch(7 * rim - 9 * mouth + 2 * pores, 1 + 0.12 * rim - 0.24 * mouth + 0.12 * (pores - 0.4), -0.1 * rim)


def _skin(square: Square) -> Swatch:
    """Small pebbled scales, creases and freckles."""
    scales = square.warped(6, 0.012, 60, 2).cells(22, 61, 0.7)
    dome, crease = np.sqrt(_ramp(0.0, 0.5, scales.border)), _ramp(0.12, 0.0, np.abs(square.noise((3, 7), 62, 2)))
    shade = 0.92 + 0.1 * dome + 0.1 * (scales.value - 0.5) - 0.1 * (scales.value < 0.06) - 0.04 * crease
    return Swatch(5 * dome - 2 * crease, shade, 0.12 * (0.6 - dome) + 0.1 * (scales.other(1) - 0.5))


def _frond(square: Square) -> Swatch:
    """A net of veins round puckered cells."""
    rough = square.warped(5, 0.02, 70, 2)
    veins, cells = _ramp(0.1, 0.0, rough.cells(6, 71).border), rough.cells(30, 72)
    height = 3 * veins + 2.5 * _ramp(0.0, 0.5, cells.border) + 7 * square.noise(7, 73, 2)
    return Swatch(height, 1 + 0.06 * veins + 0.07 * (cells.value - 0.5) + 0.05 * cells.border, 0.08 * veins)


def _scratches(square: Square, seed: int) -> Array:
    """Each cell has one straight line, which fades toward the cell's edge."""
    marks = np.zeros_like(square.u)
    for count in (4, 9, 15):
        cells = square.cells(count, seed)
        line = _ramp(0.0011 * count, 0.0002 * count, np.abs(cells.facets) * 2.5)
        marks = np.maximum(marks, line * _ramp(0.0, 0.5, cells.border) * _ramp(0.35, 1.0, cells.other(3)))
    return marks


def _paint(square: Square) -> Swatch:
    """Orange peel, scratches, tiny chips and tide marks."""
    scratches, specks = _scratches(square, 80), square.warped(70, 0.005, 81, 2).cells(26, 82)
    chips = _ramp(0.0, 0.05, 1.7 * (specks.value - 0.9) * _ramp(-0.2, 0.5, square.noise(4, 83)) - specks.distance)
    film = square.noise(5, 84, 6, 0.72)
    height = 0.55 * square.noise(75, 85) - 1.3 * scratches - 2 * chips
    return Swatch(height, 1 + 0.014 * film - 0.12 * scratches - 0.35 * chips, 0.07 * film + 0.2 * (scratches + chips))


def _metal(square: Square) -> Swatch:
    """Brushed, scratched and pitted."""
    brushed, scratches, pits = square.noise((5, 190), 90, 2), _scratches(square, 91), square.cells(50, 92)
    pitted, film = _ramp(0.0, 0.1, 2 * (pits.value - 0.87) - pits.distance), square.noise(6, 93, 5, 0.7)
    shade = 1 + 0.035 * brushed + 0.03 * film + 0.14 * scratches - 0.25 * pitted
    return Swatch(0.4 * brushed - 1.5 * scratches - 2 * pitted, shade, 0.06 * brushed + 0.09 * film + 0.2 * pitted)


def _rust(square: Square) -> Swatch:
    """Dark scale that lifts in layers, over orange powder and blisters."""
    layers, blisters = 1.6 * square.noise(6, 100, 6, 0.62), square.warped(30, 0.006, 101, 2).cells(40, 102)
    steps, grit = np.floor(layers) + _ramp(0.8, 1.0, layers % 1), square.noise(110, 103, 2)
    lumps = _ramp(0.0, 0.4, 0.6 * blisters.value - blisters.distance)
    scale = _ramp(0.0, 1.0, steps)
    shade = _tinted(1 + 0.09 * grit + 0.1 * lumps + 0.06 * (steps % 2), (scale, (0.76, 0.78, 0.9)))
    return Swatch(2.5 * steps + 2.5 * lumps + 0.5 * grit, shade, 0.05 * grit - 0.15 * scale)


_MAKERS: dict[str, Callable[[Square], Swatch]] = {
    "limestone": _limestone,
    "basalt": _basalt,
    "sand": _sand,
    "growth": _growth,
    "coral": _coral,
    "skin": _skin,
    "frond": _frond,
    "paint": _paint,
    "metal": _metal,
    "rust": _rust,
    "ripples": _ripples,
    "strata": _strata,
    "reef": _reef,
}


def _packed(shade: Array, height: Array, normals: Array, roughness: Array) -> dict[str, Array]:
    """`Grain` has half the shade and the height; `Relief` has the normal's X and Y, and the roughness about a half."""
    level = 0.5 + 0.2 * (height - height.mean(dtype=float)) / max(float(height.std(dtype=float)), 1e-6)
    return {
        "Grain": as_bytes(np.dstack([shade / 2, level])),
        "Relief": np.dstack([normals[..., :2], as_bytes(0.5 + roughness)]),
    }


@lru_cache(16)
def tile_pixels(substance: str, side_px: int) -> dict[str, Array]:
    """Its two images, by role. The pattern is the same at every size."""
    height, shade, roughness = _MAKERS[substance](Square.of(side_px))
    shade = shade if shade.ndim == 3 else _tinted(shade)
    shade = shade / shade.mean(axis=(0, 1), dtype=float)
    return _packed(shade, height, normals_of_heights(height, 0.001), roughness - roughness.mean(dtype=float))


def own_files(substance: str, library: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of the user's images that stand in for a substance, by name."""
    names = (substance, *(f"{substance}_{kind}" for kind in OWN_MAPS))
    found = {name: library[name] for name in names if name in library}
    if found and substance not in found:
        raise InputError(f"the texture '{next(iter(found))}' has no colour image beside it; add {substance}.png")
    return found


def own_tile_pixels(substance: str, side_px: int, library: Mapping[str, bytes]) -> dict[str, Array]:
    """A missing height is taken from the brightness, and a missing normal map from the height."""
    images = {}
    for name, data in own_files(substance, library).items():
        try:
            images[name.removeprefix(substance)] = resized(decode_image(data), (side_px, side_px))[..., :3]
        except ValueError as error:
            raise InputError(f"the texture '{name}' cannot be read: {error}") from None
    colour, usual = images[""].astype(float), SUBSTANCES[substance].colour
    height = images.get("_height", images[""]).mean(axis=2) / 255
    roughness = images["_roughness"][..., 0] / 255 if "_roughness" in images else np.zeros_like(height)
    normals = images["_normal"] if "_normal" in images else normals_of_heights(height)
    shade = colour / np.maximum(usual or colour.mean(axis=(0, 1)), 1)
    return _packed(shade, height, normals, roughness - roughness.mean())
