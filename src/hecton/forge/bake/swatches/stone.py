"""Swatches of rock and sand."""

import numpy as np

from hecton.assets.arrays import Array, unit
from hecton.forge.bake.patterns import Square
from hecton.forge.bake.stamps import Relief
from hecton.forge.bake.swatches.shaping import Swatch, billows, overhung, prominence, rise, stained
from hecton.forge.geometry.portable import sin

_BEDS = (0.0, 0.21, 0.26, 0.3, 0.47, 0.55, 0.83, 0.87, 1.0)
"""Where the strata part, down their tile."""


def limestone(square: Square) -> Swatch:
    """Leaves of stone that break off in ledges, with dissolved pockets, the borings of sponges and shell grit."""
    rough = square.warped(7, 0.012, 1, 5)
    slabs, flakes, chips = rough.cells((4, 5), 2), rough.cells((12, 15), 3), rough.cells((35, 41), 4)
    leaves = 1.5 * square.noise((3, 5), 5, 6, 0.5) + 0.7 * slabs.value + 0.3 * flakes.value + 0.1 * chips.value
    steps = np.floor(leaves) + rise(0.8, 1.0, leaves % 1)
    soft = rise(-0.3, 0.5, square.noise((4, 5), 8, 3))
    pockets, borings = square.warped(22, 0.009, 13, 3).cells((22, 25), 14), square.warped(60, 0.003, 6, 2).cells(64, 7)
    hollows = np.sqrt(rise(0.0, 0.5, np.minimum(soft * (0.2 + 0.7 * pockets.value) - pockets.distance, pockets.border)))
    pits = rise(0.0, 0.2, 0.55 * borings.value * borings.value * (0.35 + 0.65 * soft) - borings.distance)
    grit, etched = square.noise(170, 10, 2, 0.8), billows(rough, 31, 210, 3, 0.7) * (0.35 + 0.65 * soft)
    height = 40 * slabs.facets * rise(0, 0.1, slabs.border) + 19 * flakes.facets * rise(0, 0.14, flakes.border)
    height += 6 * chips.facets * rise(0, 0.2, chips.border) + 6 * steps - 8 * hollows
    height += 0.45 * grit + 0.9 * etched - 2.5 * pits
    shade = 1 + 0.05 * (grit + etched) + 0.07 * (flakes.value + chips.value - 1) + 0.04 * (steps % 2)
    shade *= np.clip(1 + 0.085 * prominence(height, 90) + 0.022 * prominence(height, 16), 0.55, 1.25)
    shade *= 1 - 0.3 * rise(0.0, 4.0, overhung(height, 0.55))
    iron = rise(0.1, 0.9, square.noise(9, 11, 5, 0.7))
    return Swatch(height, stained(shade, (iron, (1.03, 0.95, 0.86))), 0.06 * grit)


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


def basalt(square: Square) -> Swatch:
    """Knobbly crust, which has broken away in places from stone full of gas bubbles and pale crystals."""
    rough, grains, side_px = square.warped(9, 0.008, 20, 4), square.cells(210, 23), len(square.u)
    chips, bubbles = rough.cells(19, 22), square.warped(50, 0.005, 24, 2).cells(80, 25)
    stone = 17 + 13 * square.noise(4, 26, 3) + 16 * chips.facets * rise(0, 0.1, chips.border)
    knobs = _knobs(side_px)
    is_stone, height = rise(-0.5, 0.5, stone - knobs), np.maximum(knobs, stone)
    holes = rise(0.0, 0.12, (0.22 + 0.3 * is_stone) * bubbles.value - bubbles.distance)
    cracks = is_stone * rise(0.06, 0.01, chips.border) * rise(-0.3, 0.3, square.noise(7, 27))
    near, far = prominence(height, 110), prominence(height, 28)
    crystals = rise(0.95, 0.97, grains.value) * rise(0.55, 0.35, grains.distance)
    shade = np.clip(1 + 0.13 * near + 0.022 * far, 0.45, 1.2) * (1 - np.maximum(0.2 * holes, 0.4 * cracks))
    stain = rise(0.1, 0.6, square.noise(8, 29, 5, 0.7) - 0.04 * far)
    colour = stained(shade + 0.12 * (grains.value - 0.5) + 0.3 * crystals, (stain, (1.08, 1.0, 0.9)))
    return Swatch(0.42 * height - 1.5 * (holes + cracks), colour, 0.2 * (chips.value - 0.5) * is_stone - 0.3 * crystals)


def sand(square: Square) -> Swatch:
    """Ripples that fork, with dark grains and broken shell in their troughs."""
    wave = sin(2 * np.pi * (7 * square.v + square.u + 0.6 * square.noise((3, 4), 30, 2, 0.3))).astype(np.float32)
    crests = (1 - np.sqrt(0.53 - 0.5 * wave)) * (0.7 + 0.4 * square.noise(3, 31))
    grains, bits = square.cells(330, 32), square.warped(90, 0.003, 33, 1).cells(42, 34)
    size = 2.2 * (bits.value - 0.84) * rise(0.7, 0.1, crests)
    shell = rise(0.0, 0.08, size - bits.distance)
    height = 8 * crests + 0.35 * (0.5 - grains.distance) + 0.5 * square.noise(36, 35, 3) + 1.6 * shell
    shade = 0.97 + 0.07 * crests + 0.13 * (grains.value - 0.5) - 0.3 * (grains.value < 0.05 - 0.05 * crests)
    shade += shell * (0.62 * bits.other(1) - 0.36)
    return Swatch(height, stained(shade, (shell * bits.other(2), (1.04, 0.92, 0.92))), -0.25 * shell)


def ripples(square: Square) -> Swatch:
    """Sand whose ripples come and go, with grit and broken shell in their troughs."""
    wave = sin(2 * np.pi * (11 * square.v + 0.9 * square.noise((3, 4), 110, 3, 0.35))).astype(np.float32)
    crests = (0.55 - np.sqrt(0.51 - 0.5 * wave)) * rise(-1.3, 0.4, square.noise(3, 111))
    grains, drifts = square.cells(260, 112).value - 0.5, square.noise(6, 116, 3) - 1.6 * crests
    shade = 1 + 0.1 * crests + 0.15 * grains + 0.025 * square.noise(5, 114, 4, 0.7) + 0.035 * square.noise(70, 117, 2)
    height = 11 * crests + 0.4 * grains + 0.6 * square.noise(30, 115, 3)
    for count, rarity in ((40, 0.8), (95, 0.55)):
        bits = square.warped(2 * count, 0.1 / count, 118, 1).cells(count, 113)
        inside = 0.4 * rise(rarity, 1.0, bits.value + 0.16 * drifts - 0.08) - bits.distance
        shade += rise(0.0, 0.06, inside) * (0.62 * bits.other(1) - 0.38) - 0.08 * rise(0.1, 0.0, np.abs(inside))
        height += 500 / count * np.sqrt(np.clip(inside, 0, 0.25))
    return Swatch(height, shade, 0.1 * grains)


def strata(square: Square) -> Swatch:
    """Beds of uneven thickness, each with its own hardness, stain and joints, and crusts on their faces."""
    down = (square.v + 0.022 * square.noise((3, 2), 121, 5, 0.5)) % 1
    bed, within = np.divmod(np.interp(down, _BEDS, np.arange(len(_BEDS))).astype(np.float32), 1)
    hard, rusty, shift = (bed * step % 1 for step in (0.618, 0.377, 0.253))
    rough = square.moved(shift, 0.0).warped(11, 0.005, 122, 4)
    blocks, chips = rough.cells((5, 3), 123), rough.cells((17, 37), 124)
    parting = rise(0.13, 0.0, np.minimum(within, 1 - within)) * rise(-0.4, 0.5, square.noise((4, 7), 125))
    joints = rise(0.03, 0.0, blocks.border) * rise(-0.4, 0.4, square.noise(6, 126))
    laminae, grit = square.warped(4, 0.004, 127).noise((3, 60), 128, 2), square.noise(120, 129, 2)
    height = 4 * hard - 9 * parting * parting - 4 * joints + 26 * blocks.facets * rise(0, 0.08, blocks.border)
    height += 7 * chips.facets * rise(0, 0.15, chips.border) + 1.3 * laminae * (1.1 - hard) + 0.3 * grit
    crust, crags = rise(0.35, 0.5, square.noise(5, 130, 6, 0.68)), billows(rough, 13, 200, 5, 0.58)
    pocks = square.warped(50, 0.003, 131, 2).cells((60, 90), 132)
    pits = rise(0.0, 0.15, 0.55 * pocks.value * rise(-0.1, 0.6, square.noise((4, 12), 133)) - pocks.distance)
    height += crags * (1.0 + 1.1 * hard) - 2.2 * pits
    shade = 0.9 + 0.22 * hard + 0.12 * (blocks.value - 0.5) + 0.08 * (chips.value - 0.5) + 0.05 * (laminae + grit)
    stains = (rusty, (1.05, 0.98, 0.89)), (crust, (0.84, 0.88, 0.76))
    return Swatch(height, stained(shade + 0.055 * crags - 0.42 * parting - 0.3 * (joints + pits), *stains), 0.05 * grit)


def reef(square: Square) -> Swatch:
    """Knobbly dead coral under turf, sponge and pink crusts, with pockets of pale grit and broken branches."""
    rough, grit = square.warped(9, 0.014, 140, 4), square.noise(190, 141, 2)
    mass = 0.6 * billows(rough, 4, 160, 2) + 0.7 * square.noise(3, 142)
    knobs, pores = billows(rough, 15, 170, 4, 0.55), square.warped(60, 0.004, 143, 2).cells(84, 143)
    rock = rise(-0.5, -0.42, mass + 0.22 * knobs)
    pits = rock * rise(0.0, 0.15, 0.5 * pores.value * rise(-0.2, 0.5, square.noise(7, 144)) - pores.distance)
    bits = square.warped(40, 0.004, 147, 1).cells(44, 148)
    sticks = rise(0.05, 0.02, np.abs(bits.facets)) * rise(0.1, 0.25, bits.border) * (bits.other(3) > 0.55)
    height = rock * (24 * np.sqrt(np.maximum(mass + 0.7, 0)) + 4.2 * knobs - 2.5 * pits) + 0.3 * grit
    turf = rise(0.1, 0.25, square.noise(6, 145, 5, 0.7) - 0.15 * knobs)
    pink, sponge = (
        rise(0.0, 0.06, rough.noise(11, seed, 3) + 0.1 * knobs - rare) for seed, rare in ((146, 0.5), (149, 0.9))
    )
    shade = rock * (0.92 + 0.17 * np.clip(knobs, -2.2, 1.2) - 0.3 * pits + 0.07 * grit * turf)
    shade += (1 - rock) * (0.8 + 0.42 * rise(-0.45, -0.85, mass) + 0.08 * grit + 0.2 * sticks)
    stains = (rock * turf * (1 - pink), (0.82, 0.9, 0.66)), (rock * pink, (1.14, 0.95, 1.08))
    colour = stained(shade, *stains, (rock * sponge * (1 - pink), (1.4, 1.0, 0.66)))
    return Swatch(height + 2.5 * sticks * (1 - rock), colour, -0.2 * pink * rock)
