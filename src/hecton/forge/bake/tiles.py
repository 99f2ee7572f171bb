"""The pixels of each substance: generated, or taken from the user's own images."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array, unit
from hecton.assets.substances import SUBSTANCES
from hecton.files import InputError
from hecton.forge.bake.patterns import Square
from hecton.forge.bake.sprigs import barnacle
from hecton.forge.bake.stamps import Relief, blend, heading
from hecton.forge.geometry.portable import atan2, sin
from hecton.models.images import as_bytes, decode_image, normals_of_heights, resized

OWN_MAPS = ("normal", "roughness", "height")
"""Beside the user's `limestone.png` there may be `limestone_normal.png`, and so on."""
_BEDS = (0.0, 0.21, 0.26, 0.3, 0.47, 0.55, 0.83, 0.87, 1.0)
"""Where the strata part, down their tile."""
_CORALLINE, _TURF = ("#786c70", "#94888c"), ("#60645c", "#7c8070", "#a0a080")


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


def _billows(square: Square, count: int, seed: int, octaves: int, gain: float = 0.5) -> Array:
    """Rounded knobs upon knobs, with sharp creases between them. Its mean is 0, and its deviation 1."""
    knobs = sum(gain**n * np.abs(square.noise(round(count * 2.1**n), seed + n)) for n in range(octaves))
    return np.asarray((knobs - np.mean(knobs, dtype=float)) / np.std(knobs, dtype=float), np.float32)


def _prominence(height: Array, share: int) -> Array:
    """How far each texel stands above those round it, within one part in `share` of the tile."""
    from scipy.ndimage import uniform_filter

    return np.asarray(height - uniform_filter(height, max(len(height) // share, 3), mode="wrap"))


def _overhung(height: Array, slope: float) -> Array:
    """How deep each texel lies in the shadow of what is above it on a wall, where light falls at this slope."""
    top, step = height, 1
    while step < len(height) / 16:
        top, step = np.maximum(top, np.roll(top, step, axis=0) - slope * step * 1000 / len(height)), 2 * step
    return np.asarray(top - height)


def _limestone(square: Square) -> Swatch:
    """Leaves of stone that break off in ledges, with dissolved pockets, the borings of sponges and shell grit."""
    rough = square.warped(7, 0.012, 1, 5)
    slabs, flakes, chips = rough.cells((4, 5), 2), rough.cells((12, 15), 3), rough.cells((35, 41), 4)
    leaves = 1.5 * square.noise((3, 5), 5, 6, 0.5) + 0.7 * slabs.value + 0.3 * flakes.value + 0.1 * chips.value
    steps = np.floor(leaves) + _ramp(0.8, 1.0, leaves % 1)
    soft = _ramp(-0.3, 0.5, square.noise((4, 5), 8, 3))
    pockets, borings = square.warped(22, 0.009, 13, 3).cells((22, 25), 14), square.warped(60, 0.003, 6, 2).cells(64, 7)
    hollows = np.sqrt(
        _ramp(0.0, 0.5, np.minimum(soft * (0.2 + 0.7 * pockets.value) - pockets.distance, pockets.border))
    )
    pits = _ramp(0.0, 0.2, 0.55 * borings.value * borings.value * (0.35 + 0.65 * soft) - borings.distance)
    grit, etched = square.noise(170, 10, 2, 0.8), _billows(rough, 31, 210, 3, 0.7) * (0.35 + 0.65 * soft)
    height = 40 * slabs.facets * _ramp(0, 0.1, slabs.border) + 19 * flakes.facets * _ramp(0, 0.14, flakes.border)
    height += 6 * chips.facets * _ramp(0, 0.2, chips.border) + 6 * steps - 8 * hollows
    height += 0.45 * grit + 0.9 * etched - 2.5 * pits
    shade = 1 + 0.05 * (grit + etched) + 0.07 * (flakes.value + chips.value - 1) + 0.04 * (steps % 2)
    shade *= np.clip(1 + 0.085 * _prominence(height, 90) + 0.022 * _prominence(height, 16), 0.55, 1.25)
    shade *= 1 - 0.3 * _ramp(0.0, 4.0, _overhung(height, 0.55))
    iron = _ramp(0.1, 0.9, square.noise(9, 11, 5, 0.7))
    return Swatch(height, _tinted(shade, (iron, (1.03, 0.95, 0.86))), 0.06 * grit)


def _knobs(side_px: int) -> Array:
    """The height of a bed of lumps, on which beads have budded, and on those grains."""
    relief = Relief(20)
    random = relief.random
    radii = 0.011 + 0.03 * np.square(np.square(random.random(900)))
    at = np.column_stack([random.random((len(radii), 2)), random.uniform(0, 0.012, len(radii))])
    for buds, shrink in ((7, 0.42), (2, 0.45), (0, 0.0)):
        relief.balls(at[:, :2], at[:, 2], radii, 0.5)
        ways = unit(random.normal(0, 1, (len(at), buds, 3)))
        ways[..., 2] = np.abs(ways[..., 2])
        at = (at[:, None] + 0.85 * radii[:, None, None] * ways).reshape(-1, 3)
        radii = radii.repeat(buds) * shrink * random.uniform(0.5, 1.2, len(at))
    return np.asarray(1000 * relief.pixels(side_px, side_px, wraps=True)[1] / side_px, np.float32)


def _basalt(square: Square) -> Swatch:
    """Knobbly crust, which has broken away in places from stone full of gas bubbles and pale crystals."""
    rough, grains, side_px = square.warped(9, 0.008, 20, 4), square.cells(210, 23), len(square.u)
    chips, bubbles = rough.cells(19, 22), square.warped(50, 0.005, 24, 2).cells(80, 25)
    stone = 17 + 13 * square.noise(4, 26, 3) + 16 * chips.facets * _ramp(0, 0.1, chips.border)
    knobs = _knobs(side_px)
    is_stone, height = _ramp(-0.5, 0.5, stone - knobs), np.maximum(knobs, stone)
    holes = _ramp(0.0, 0.12, (0.22 + 0.3 * is_stone) * bubbles.value - bubbles.distance)
    cracks = is_stone * _ramp(0.06, 0.01, chips.border) * _ramp(-0.3, 0.3, square.noise(7, 27))
    near, far = _prominence(height, 110), _prominence(height, 28)
    crystals = _ramp(0.95, 0.97, grains.value) * _ramp(0.55, 0.35, grains.distance)
    shade = np.clip(1 + 0.13 * near + 0.022 * far, 0.45, 1.2) * (1 - np.maximum(0.2 * holes, 0.4 * cracks))
    stain = _ramp(0.1, 0.6, square.noise(8, 29, 5, 0.7) - 0.04 * far)
    colour = _tinted(shade + 0.12 * (grains.value - 0.5) + 0.3 * crystals, (stain, (1.08, 1.0, 0.9)))
    return Swatch(0.42 * height - 1.5 * (holes + cracks), colour, 0.2 * (chips.value - 0.5) * is_stone - 0.3 * crystals)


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
    """A mat of tiny fronds, among nodules of pink crust, barnacles and the tubes of worms."""
    relief, side_px = Relief(40), len(square.u)
    random = relief.random
    hummocks, tufts, fronds, along = (420, 1, 1, 1), (420, 14, 1, 1), (420, 14, 6, 1), np.linspace(0, 1, 6)
    wide, out, bearings = random.uniform(0.012, 0.04, hummocks), random.random(tufts), random.uniform(0, 360, tufts)
    roots = random.random((*hummocks, 2)) + (wide * out)[..., None] * heading(bearings)
    turns = bearings + random.normal(0, 70, fronds) + along * random.normal(0, 50, fronds)
    at = roots + 0.0022 * np.cumsum(heading(turns), axis=3)
    heights = 0.35 * wide * (1 - out * out) + along * random.uniform(0.001, 0.004, fronds)
    shades = 0.4 * random.random(hummocks) + 0.2 * random.random(fronds) + 0.25 * along + 0.2 * (1 - out)
    relief.balls(at, heights.ravel(), 0.0021, blend(_TURF, shades.ravel()))
    for middle, spread in zip(random.random((20, 2)), random.uniform(0.008, 0.028, 20), strict=True):
        lobes, colours = (
            random.normal(0, spread, (150, 2)),
            blend(_CORALLINE, 0.5 * (random.random(150) + random.random())),
        )
        rise = np.maximum(0.013 - 0.16 * np.sqrt(np.square(lobes).sum(axis=1)), 0) * random.uniform(0.7, 1, 150)
        relief.balls(middle + lobes, rise, 0.002 + 0.6 * rise * random.random(150), colours, 0.6)
    for at in (random.random((7, 1, 2)) + random.normal(0, 0.02, (7, 9, 2))).reshape(-1, 2):
        barnacle(relief, at, random.uniform(0.005, 0.011), 0.007, ("#505050", "#84808c", "#a09ca0"))
    for at, turn in zip(random.random((14, 2)), random.uniform(0, 360, 14), strict=True):
        relief.stroke(relief.path(at, turn, 2 * turn, 0.05, 50), 0.008, (0.0008, 0.002), blend(("#a8a0b0",), 0))
    inside, height, colour = relief.pixels(side_px, side_px, wraps=True)
    grown, fuzz = _ramp(-0.5, 0.5, inside), 0.5 - square.cells(170, 42).distance
    crust = _billows(square, 45, 180, 3, 0.7)
    height = 600 * grown * height / side_px + fuzz + 0.8 * crust
    shade = (0.92 + grown[..., None] * (2 * colour - 0.92)) * (1 + 0.2 * fuzz + 0.07 * crust)[..., None]
    shade *= np.clip(1 + 0.035 * _prominence(height, 40) - 0.035 * _overhung(height, 0.55), 0.6, 1.2)[..., None]
    return Swatch(height, shade, -0.15 * grown)


def _ripples(square: Square) -> Swatch:
    """Sand whose ripples come and go, with grit and broken shell in their troughs."""
    wave = sin(2 * np.pi * (11 * square.v + 0.9 * square.noise((3, 4), 110, 3, 0.35))).astype(np.float32)
    crests = (0.55 - np.sqrt(0.51 - 0.5 * wave)) * _ramp(-1.3, 0.4, square.noise(3, 111))
    grains, drifts = square.cells(260, 112).value - 0.5, square.noise(6, 116, 3) - 1.6 * crests
    shade = 1 + 0.1 * crests + 0.15 * grains + 0.025 * square.noise(5, 114, 4, 0.7) + 0.035 * square.noise(70, 117, 2)
    height = 11 * crests + 0.4 * grains + 0.6 * square.noise(30, 115, 3)
    for count, rarity in ((40, 0.8), (95, 0.55)):
        bits = square.warped(2 * count, 0.1 / count, 118, 1).cells(count, 113)
        inside = 0.4 * _ramp(rarity, 1.0, bits.value + 0.16 * drifts - 0.08) - bits.distance
        shade += _ramp(0.0, 0.06, inside) * (0.62 * bits.other(1) - 0.38) - 0.08 * _ramp(0.1, 0.0, np.abs(inside))
        height += 500 / count * np.sqrt(np.clip(inside, 0, 0.25))
    return Swatch(height, shade, 0.1 * grains)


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
    crust, crags = _ramp(0.35, 0.5, square.noise(5, 130, 6, 0.68)), _billows(rough, 13, 200, 5, 0.58)
    pocks = square.warped(50, 0.003, 131, 2).cells((60, 90), 132)
    pits = _ramp(0.0, 0.15, 0.55 * pocks.value * _ramp(-0.1, 0.6, square.noise((4, 12), 133)) - pocks.distance)
    height += crags * (1.0 + 1.1 * hard) - 2.2 * pits
    shade = 0.9 + 0.22 * hard + 0.12 * (blocks.value - 0.5) + 0.08 * (chips.value - 0.5) + 0.05 * (laminae + grit)
    stains = (rusty, (1.05, 0.98, 0.89)), (crust, (0.84, 0.88, 0.76))
    return Swatch(height, _tinted(shade + 0.055 * crags - 0.42 * parting - 0.3 * (joints + pits), *stains), 0.05 * grit)


def _reef(square: Square) -> Swatch:
    """Knobbly dead coral under turf, sponge and pink crusts, with pockets of pale grit and broken branches."""
    rough, grit = square.warped(9, 0.014, 140, 4), square.noise(190, 141, 2)
    mass = 0.6 * _billows(rough, 4, 160, 2) + 0.7 * square.noise(3, 142)
    knobs, pores = _billows(rough, 15, 170, 4, 0.55), square.warped(60, 0.004, 143, 2).cells(84, 143)
    rock = _ramp(-0.5, -0.42, mass + 0.22 * knobs)
    pits = rock * _ramp(0.0, 0.15, 0.5 * pores.value * _ramp(-0.2, 0.5, square.noise(7, 144)) - pores.distance)
    bits = square.warped(40, 0.004, 147, 1).cells(44, 148)
    sticks = _ramp(0.05, 0.02, np.abs(bits.facets)) * _ramp(0.1, 0.25, bits.border) * (bits.other(3) > 0.55)
    height = rock * (24 * np.sqrt(np.maximum(mass + 0.7, 0)) + 4.2 * knobs - 2.5 * pits) + 0.3 * grit
    turf = _ramp(0.1, 0.25, square.noise(6, 145, 5, 0.7) - 0.15 * knobs)
    pink, sponge = (
        _ramp(0.0, 0.06, rough.noise(11, seed, 3) + 0.1 * knobs - rare) for seed, rare in ((146, 0.5), (149, 0.9))
    )
    shade = rock * (0.92 + 0.17 * np.clip(knobs, -2.2, 1.2) - 0.3 * pits + 0.07 * grit * turf)
    shade += (1 - rock) * (0.8 + 0.42 * _ramp(-0.45, -0.85, mass) + 0.08 * grit + 0.2 * sticks)
    stains = (rock * turf * (1 - pink), (0.82, 0.9, 0.66)), (rock * pink, (1.14, 0.95, 1.08))
    colour = _tinted(shade, *stains, (rock * sponge * (1 - pink), (1.4, 1.0, 0.66)))
    return Swatch(height + 2.5 * sticks * (1 - rock), colour, -0.2 * pink * rock)


def _coral(square: Square) -> Swatch:
    """Polyps' cups on low cones, each ribbed and pale at its rim, with grains of bone between them."""
    cups, grains = square.warped(7, 0.012, 50, 2).cells(12, 51, 0.7), square.cells(56, 52).distance
    reach = cups.distance / (0.36 + 0.2 * cups.value)
    cone, mouth = _ramp(1.25, 0.45, reach) * _ramp(0.0, 0.15, cups.border), _ramp(0.42, 0.22, reach)
    ribs = sin(12 * atan2(cups.x, cups.y)).astype(np.float32) * cone * (1 - cone)
    height = 19 * cone - 11 * mouth + 2 * ribs - 5 * grains * (1 - cone)
    shade = 0.86 + 0.36 * cone * cone - 0.5 * mouth + 0.12 * ribs - 0.2 * (grains - 0.4) * (1 - cone)
    return Swatch(height, shade, -0.12 * cone)


def _skin(square: Square) -> Swatch:
    """Pebbled scales of two sizes with deep furrows between them, creases and freckles."""
    rough = square.warped(6, 0.012, 60, 2)
    scales, beads = rough.cells(21, 61, 0.75), rough.cells(48, 63, 0.7)
    inside = np.minimum(scales.border, 1.2 * (0.3 + 0.45 * scales.value - scales.distance))
    dome = np.maximum(np.sqrt(_ramp(0.0, 0.45, inside)), 0.55 * np.sqrt(_ramp(0.0, 0.4, beads.border)) * (inside < 0))
    crease = _ramp(0.14, 0.0, np.abs(square.noise((3, 7), 62, 2)))
    shade = 0.84 + 0.21 * dome + 0.06 * (scales.value - 0.5) * (inside > 0) - 0.08 * crease
    return Swatch(6 * dome - 4 * crease, shade, 0.25 * (0.6 - dome) + 0.08 * (scales.other(1) - 0.5))


def _frond(square: Square) -> Swatch:
    """Tissue that is quilted between a net of pale veins, with cells and freckles."""
    rough, freckles, grain = square.warped(6, 0.02, 70, 3), square.cells(70, 72), square.noise(130, 73)
    quilts, cells = _ramp(0.0, 0.55, np.abs(rough.noise((13, 5), 71))), rough.cells((46, 30), 75).border
    veins = _ramp(0.2, 0.0, quilts) + 0.4 * _ramp(0.14, 0.0, cells)
    specks = _ramp(0.3, 0.2, freckles.distance) * (freckles.value < 0.1 + 0.2 * square.noise(4, 74))
    height = 8 * quilts * (2 - quilts) + 1.2 * _ramp(0.0, 0.4, cells) + 0.15 * grain
    shade = 1 + 0.11 * veins - 0.07 * quilts + 0.025 * grain - 0.14 * specks
    return Swatch(height, _tinted(shade, (veins, (1.03, 1.0, 0.95))), 0.05 * grain - 0.08 * quilts)


def _wet(square: Square) -> Swatch:
    """Almost smooth, as eyes, teeth and shell are, so that a highlight stays whole."""
    film = square.noise(5, 75, 3)
    return Swatch(6 * film, 1 + 0.03 * film, 0.05 * film)


def _paint(square: Square) -> Swatch:
    """Orange peel, scratches, chips with lifted rims, and the specks and tide marks that the sea leaves."""
    scratches, specks = square.scratches(80), square.warped(70, 0.007, 81, 2).cells(22, 82)
    bare = 2.2 * (specks.value - 0.87) * _ramp(-0.2, 0.5, square.noise(4, 83)) - specks.distance
    chips, rims = _ramp(0.0, 0.04, bare), _ramp(0.1, 0.0, np.abs(bare + 0.05)) * (specks.value > 0.9)
    film, silt = square.noise(5, 84, 6, 0.72), square.cells(120, 86)
    dirt = _ramp(0.35, 0.15, silt.distance) * (silt.value < 0.3 * film)
    height = 0.55 * square.noise(75, 85) - 1.3 * scratches - 2 * chips + rims + 0.6 * dirt
    runs = _ramp(0.1, 1.0, 0.7 * square.noise((22, 5), 87, 3, 0.6) + 0.8 * square.noise(3, 88, 2))
    shade = 1 + 0.03 * film - 0.05 * _ramp(0.25, 0.35, film) - 0.2 * scratches - 0.42 * chips - 0.2 * dirt
    colour = _tinted(shade, (chips, (1.1, 0.95, 0.85)), (runs, (0.93, 0.915, 0.87)))
    return Swatch(height, colour, 0.12 * film + 0.2 * (scratches + chips + dirt))


def _flaking(square: Square) -> Swatch:
    """Old paint, which has crazed and blistered. Where flakes have dropped off, rust shows and runs down."""
    rough, failing = square.warped(16, 0.008, 230, 3), square.noise(4, 231, 3, 0.6)
    flakes, blisters, grit = rough.cells((21, 15), 232), square.cells(46, 233), square.noise(120, 234, 2)
    loose = failing + 0.5 * (flakes.value - 0.5) + 0.12 * square.noise(40, 235, 2)
    bare, edge = _ramp(0.6, 0.63, loose), _ramp(0.46, 0.6, loose)
    cracks = _ramp(0.07, 0.02, flakes.border) * _ramp(-0.1, 0.4, failing) * (1 - bare)
    lumps = np.sqrt(_ramp(0.0, 0.3, 1.5 * (blisters.value - 0.72) - blisters.distance))
    burst = _ramp(0.0, 0.05, 2 * (blisters.value - 0.9) - blisters.distance)
    above = np.max([np.roll(bare + burst, rows, axis=0) * (1 - rows / 60) for rows in range(0, 60, 3)], axis=0)
    runs = np.minimum(above, 1) * _ramp(-0.3, 0.6, square.noise((70, 3), 236, 2))
    height = (1 - bare) * (2.2 + 1.5 * edge + 1.6 * lumps - 1.2 * cracks) + grit * (0.08 + 0.7 * bare)
    shade = 1 + 0.04 * square.noise(7, 237, 5, 0.7) + 0.1 * edge * (1 - bare) - 0.3 * cracks + 0.12 * grit * bare
    colour = _tinted(shade, (0.6 * runs, (0.86, 0.72, 0.62)), (np.maximum(bare, burst), (0.66, 0.5, 0.5)))
    return Swatch(height, colour, 0.3 * bare + 0.1 * runs)


def _metal(square: Square) -> Swatch:
    """Brushed, scratched and pitted."""
    brushed, scratches, pits = square.noise((3, 95), 90, 2), square.scratches(91), square.cells(25, 92)
    pitted, film = _ramp(0.0, 0.1, 2 * (pits.value - 0.87) - pits.distance), square.noise(3, 93, 5, 0.7)
    shade = 1 + 0.035 * brushed + 0.03 * film + 0.14 * scratches - 0.25 * pitted
    return Swatch(0.8 * brushed - 2 * scratches - 4 * pitted, shade, 0.06 * brushed + 0.09 * film + 0.2 * pitted)


def _rust(square: Square) -> Swatch:
    """Dark scale that lifts in layers, over orange powder, blisters and pits."""
    layers, blisters = 1.5 * square.noise(4, 100, 6, 0.5), square.warped(30, 0.006, 101, 2).cells(30, 102)
    steps, grit = np.floor(layers) + _ramp(0.85, 1.0, layers % 1), square.noise(110, 103, 2)
    lumps, nodules = _ramp(0.0, 0.4, 0.65 * blisters.value - blisters.distance), _billows(square, 24, 190, 3)
    scale, lip = _ramp(0.0, 1.0, steps), _ramp(0.62, 0.85, layers % 1) * (layers % 1 < 0.9)
    shade = 1 + 0.04 * grit + 0.07 * lumps + 0.1 * (steps % 2) - 0.26 * lip + 0.04 * nodules * (1 - scale)
    colour = _tinted(shade, (scale, (0.78, 0.82, 0.9)), (lumps, (1.07, 1.02, 0.9)))
    return Swatch(6 * steps + 3 * lumps + 0.4 * grit + nodules * (1.2 - scale), colour, 0.05 * grit - 0.2 * scale)


_MAKERS: dict[str, Callable[[Square], Swatch]] = {
    "limestone": _limestone,
    "basalt": _basalt,
    "sand": _sand,
    "growth": _growth,
    "coral": _coral,
    "skin": _skin,
    "frond": _frond,
    "wet": _wet,
    "paint": _paint,
    "flaking": _flaking,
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
