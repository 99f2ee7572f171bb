"""Swatches of turf and tissue."""

import numpy as np

from hecton.forge.bake.patterns import Square
from hecton.forge.bake.sprigs import barnacle
from hecton.forge.bake.stamps import Relief, blend, heading
from hecton.forge.bake.swatches.shaping import Swatch, billows, overhung, prominence, rise, stained
from hecton.forge.geometry.portable import atan2, sin

_CORALLINE, _TURF = ("#786c70", "#94888c"), ("#60645c", "#7c8070", "#a0a080")


def growth(square: Square) -> Swatch:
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
        lobes = random.normal(0, spread, (150, 2))
        colours = blend(_CORALLINE, 0.5 * (random.random(150) + random.random()))
        high = np.maximum(0.013 - 0.16 * np.sqrt(np.square(lobes).sum(axis=1)), 0) * random.uniform(0.7, 1, 150)
        relief.balls(middle + lobes, high, 0.002 + 0.6 * high * random.random(150), colours, 0.6)
    for at in (random.random((7, 1, 2)) + random.normal(0, 0.02, (7, 9, 2))).reshape(-1, 2):
        barnacle(relief, at, random.uniform(0.005, 0.011), 0.007, ("#505050", "#84808c", "#a09ca0"))
    for at, turn in zip(random.random((14, 2)), random.uniform(0, 360, 14), strict=True):
        relief.stroke(relief.path(at, turn, 2 * turn, 0.05, 50), 0.008, (0.0008, 0.002), blend(("#a8a0b0",), 0))
    inside, height, colour = relief.pixels(side_px, side_px, wraps=True)
    grown, fuzz = rise(-0.5, 0.5, inside), 0.5 - square.cells(170, 42).distance
    crust = billows(square, 45, 180, 3, 0.7)
    height = 600 * grown * height / side_px + fuzz + 0.8 * crust
    shade = (0.92 + grown[..., None] * (2 * colour - 0.92)) * (1 + 0.2 * fuzz + 0.07 * crust)[..., None]
    shade *= np.clip(1 + 0.035 * prominence(height, 40) - 0.035 * overhung(height, 0.55), 0.6, 1.2)[..., None]
    return Swatch(height, shade, -0.15 * grown)


def coral(square: Square) -> Swatch:
    """Polyps' cups on low cones, each ribbed and pale at its rim, with grains of bone between them."""
    cups, grains = square.warped(7, 0.012, 50, 2).cells(12, 51, 0.7), square.cells(56, 52).distance
    reach = cups.distance / (0.36 + 0.2 * cups.value)
    cone, mouth = rise(1.25, 0.45, reach) * rise(0.0, 0.15, cups.border), rise(0.42, 0.22, reach)
    ribs = sin(12 * atan2(cups.x, cups.y)).astype(np.float32) * cone * (1 - cone)
    height = 19 * cone - 11 * mouth + 2 * ribs - 5 * grains * (1 - cone)
    shade = 0.86 + 0.36 * cone * cone - 0.5 * mouth + 0.12 * ribs - 0.2 * (grains - 0.4) * (1 - cone)
    return Swatch(height, shade, -0.12 * cone)


def skin(square: Square) -> Swatch:
    """Pebbled scales of two sizes with deep furrows between them, creases and freckles."""
    rough = square.warped(6, 0.012, 60, 2)
    scales, beads = rough.cells(21, 61, 0.75), rough.cells(48, 63, 0.7)
    inside = np.minimum(scales.border, 1.2 * (0.3 + 0.45 * scales.value - scales.distance))
    dome = np.maximum(np.sqrt(rise(0.0, 0.45, inside)), 0.55 * np.sqrt(rise(0.0, 0.4, beads.border)) * (inside < 0))
    crease = rise(0.14, 0.0, np.abs(square.noise((3, 7), 62, 2)))
    shade = 0.84 + 0.21 * dome + 0.06 * (scales.value - 0.5) * (inside > 0) - 0.08 * crease
    return Swatch(6 * dome - 4 * crease, shade, 0.25 * (0.6 - dome) + 0.08 * (scales.other(1) - 0.5))


def frond(square: Square) -> Swatch:
    """Tissue that is quilted between a net of pale veins, with cells and freckles."""
    rough, freckles, grain = square.warped(6, 0.02, 70, 3), square.cells(70, 72), square.noise(130, 73)
    quilts, cells = rise(0.0, 0.55, np.abs(rough.noise((19, 11), 71))), rough.cells((46, 30), 75).border
    veins = rise(0.2, 0.0, quilts) + 0.4 * rise(0.14, 0.0, cells)
    specks = rise(0.3, 0.2, freckles.distance) * (freckles.value < 0.1 + 0.2 * square.noise(4, 74))
    height = 8 * quilts * (2 - quilts) + 1.2 * rise(0.0, 0.4, cells) + 0.15 * grain
    shade = (
        1
        + 0.08 * veins
        - 0.1 * quilts
        + 0.05 * grain
        - 0.16 * specks
        + 0.06 * prominence(height, 60)
        - 0.035 * overhung(height, 0.3)
    )
    return Swatch(height, stained(shade, (veins, (1.03, 1.0, 0.95))), 0.05 * grain - 0.08 * quilts)


def wet(square: Square) -> Swatch:
    """Almost smooth, as eyes, teeth and shell are, so that a highlight stays whole."""
    film = square.noise(5, 75, 3)
    return Swatch(6 * film, 1 + 0.03 * film, 0.05 * film)
