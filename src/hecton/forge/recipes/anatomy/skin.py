"""Scales, gills, scars and the other marks on a creature, as masks from 0 to 1."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Skin
from hecton.forge.toolkit import Array

_SCALE_RADIUS = 0.62  # of the distance between scales, so that they overlap
_DOT_ROW, _DOT_STRAY = 0.866, (0.25, 0.3)  # the gap between rows in a honeycomb, and how far dots stray each way
_FLAP = 0.75  # the share of the gap between gill slits that the flap ahead of each takes

# Scars.
_MOST_RAKES = 5
_RAKE_AXIAL, _RAKE_RISE = (0.25, 0.7), (-0.1, 0.6)  # where they fall
_RAKE_SLANT, _RAKE_REACH = (-0.12, 0.12), (0.14, 0.26)  # how they lean, and half their length in rise


def shingles(skin: Skin, *, along: float, around: float, upward: float = 0.0) -> tuple[Array, Array]:
    """Overlapping scales: how near each place is to its scale's free edge, and a number for that scale.

    There are so many to a unit of axial, of rise and of height.
    """
    aft, up = skin.axial * along, skin.rise * around + skin.point[:, 1] * upward
    edge, value = np.zeros_like(aft), np.zeros_like(aft)
    for step in (2, 1, 0, -1):  # each lies over those behind it
        column = np.floor(2 * aft) + step
        row = np.rint(up - column % 2 / 2) + column % 2 / 2
        out = np.sqrt(np.square(aft - column / 2) + np.square(up - row)) / _SCALE_RADIUS
        hashed = (column * 0.37 + row * row * 0.618) % 1
        edge, value = np.where(out < 1, out, edge), np.where(out < 1, hashed, value)
    return edge, value


def dots(along: Array, across: Array) -> tuple[Array, Array]:
    """Evenly spaced dots, one to each unit: the distance to the nearest, and a number for it."""
    row = np.rint(along / _DOT_ROW)
    column = np.rint(across - row % 2 / 2) + row % 2 / 2

    def hashed(by_row: float, by_column: float) -> Array:
        return np.asarray((row * row * by_row + column * column * by_column + row * column * 0.31) % 1 - 0.5)

    ahead, aside = hashed(by_row=0.37, by_column=0.71), hashed(by_row=0.83, by_column=0.29)
    offset = along - _DOT_ROW * row + _DOT_STRAY[0] * ahead, across - column + _DOT_STRAY[1] * aside
    return np.sqrt(np.square(offset[0]) + np.square(offset[1])), (7 * ahead + 3 * aside) % 1


def gill_cover(skin: Skin, axial: float, curve: float) -> Array:
    """How far behind the gill cover's free edge each place is. The edge sweeps forward above and below."""
    hindmost_rise = -0.08
    return np.asarray(skin.axial - axial + curve * np.square(skin.rise - hindmost_rise))


def gill_slits(skin: Skin, *, first: float, gap: float, count: int, rise: tuple[float, float]) -> tuple[Array, Array]:
    """A row of curved slits between two rises, from the axial `first`: the openings, and the flaps ahead of them."""
    height = (2 * skin.rise - rise[0] - rise[1]) / (rise[1] - rise[0])
    number = (skin.axial - first) / gap + 0.55 * height * height
    shorter_behind = tk.smoothstep(1.0, 0.7, np.abs(height) + 0.05 * number)
    within, phase = shorter_behind * (number > -_FLAP) * (number < count - _FLAP), (number + _FLAP) % 1
    slit = within * tk.ridge(phase - 0.8, width=0.2)
    flap = within * tk.smoothstep(0, 0.65, phase) * tk.smoothstep(0.85, 0.65, phase)
    return slit, flap


def scars(skin: Skin, damage: float, random: np.random.Generator, width: float) -> Array:
    """Rakes of three, as teeth leave them, on either flank."""
    mask, gap = np.zeros(len(skin.axial)), 5 * width
    fray = 0.6 * width * tk.noise(skin.point, size_m=6 * width)
    for _ in range(round(_MOST_RAKES * damage)):
        side = random.choice([-1, 1])
        axial, rise, slant = random.uniform(*np.transpose([_RAKE_AXIAL, _RAKE_RISE, _RAKE_SLANT]))
        run = (skin.rise - rise) / random.uniform(*_RAKE_REACH)
        swerve = (slant + 0.02 * run) * run * 0.4
        aside = (skin.axial - axial + fray + swerve) / gap
        tooth, is_raked = np.rint(aside), np.abs(aside) < 1.5
        taper = np.maximum(1 - run * run - 0.3 * np.abs(tooth), 1e-6) * is_raked + 1e-6
        mask = np.maximum(mask, tk.ridge(aside - tooth, width=0.3 * taper) * (skin.point[:, 0] * side > 0))
    return mask
