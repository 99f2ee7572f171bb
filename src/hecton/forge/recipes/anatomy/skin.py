"""Scales, gills, scars and the other marks on a creature, as masks from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Skin
from hecton.forge.toolkit import Array


def shingles(along: Array, around: Array) -> tuple[Array, Array]:
    """Overlapping scales, one to each unit: how near each place is to its scale's free edge, and a number for it."""
    edge, value = np.zeros_like(along), np.zeros_like(along)
    for step in (2, 1, 0, -1):  # each lies over those behind it
        column = np.floor(2 * along) + step
        row = np.rint(around - column % 2 / 2) + column % 2 / 2
        out = np.sqrt(np.square(along - column / 2) + np.square(around - row)) / 0.62
        edge, value = np.where(out < 1, out, edge), np.where(out < 1, (column * 0.37 + row * row * 0.618) % 1, value)
    return edge, value


def dots(along: Array, across: Array) -> tuple[Array, Array]:
    """Evenly spaced dots, one to each unit: the distance to the nearest, and a number for it."""
    row = np.rint(along / 0.866)
    column = np.rint(across - row % 2 / 2) + row % 2 / 2
    shift = [
        (row * row * a + column * column * b + row * column * 0.31) % 1 - 0.5 for a, b in ((0.37, 0.71), (0.83, 0.29))
    ]
    away = np.square(along - 0.866 * row + 0.25 * shift[0]) + np.square(across - column + 0.3 * shift[1])
    return np.sqrt(away), (7 * shift[0] + 3 * shift[1]) % 1


def gill_cover(skin: Skin, axial: float, curve: float) -> Array:
    """How far behind the gill cover's free edge each place is. The edge sweeps forward above and below."""
    return np.asarray(skin.axial - axial + curve * np.square(skin.rise + 0.08))


def gill_slits(skin: Skin, first: float, gap: float, count: int, rise: tuple[float, float]) -> tuple[Array, Array]:
    """A row of curved slits between two rises: the openings, and the flaps ahead of them."""
    height = (2 * skin.rise - rise[0] - rise[1]) / (rise[1] - rise[0])
    number = (skin.axial - first) / gap + 0.55 * height * height
    within = tk.smoothstep(1.0, 0.7, np.abs(height) + 0.05 * number) * (number > -0.75) * (number < count - 0.75)
    phase = (number + 0.75) % 1
    return within * tk.ridge(phase - 0.8, 0.2), within * tk.smoothstep(0, 0.65, phase) * tk.smoothstep(
        0.85, 0.65, phase
    )


def scars(skin: Skin, damage: float, random: np.random.Generator, width: float) -> Array:
    """Rakes of three, as teeth leave them, on either flank."""
    mask, fray = np.zeros(len(skin.axial)), 0.6 * width * tk.noise(skin.point, 6 * width)
    for _ in range(round(5 * damage)):
        side, axial, rise, slant = random.choice([-1, 1]), *random.uniform((0.25, -0.1, -0.12), (0.7, 0.6, 0.12))
        run = (skin.rise - rise) / random.uniform(0.14, 0.26)
        aside = (skin.axial - axial + fray + (slant + 0.02 * run) * run * 0.4) / (5 * width)
        taper = np.maximum(1 - run * run - 0.3 * np.abs(np.rint(aside)), 1e-6) * (np.abs(aside) < 1.5) + 1e-6
        mask = np.maximum(mask, tk.ridge(aside - np.rint(aside), 0.3 * taper) * (skin.point[:, 0] * side > 0))
    return mask


def rayed(t: tk.Texels, colour: Array, ray_colour: str | ArrayLike, relief_m: float) -> tk.Paint:
    """A fin's membrane, with rays that fork toward the edge."""
    phase, span = t["ray"] - np.rint(t["ray"]), t["span"]
    ray = tk.ridge(np.abs(phase) - 0.16 * tk.smoothstep(0.45, 1.0, span), 0.24 - 0.1 * span) * tk.smoothstep(
        0, 0.15, span
    )
    streaks = tk.noise(np.column_stack([t["ray"], span, 0 * span]), (0.3, 0.8, 1.0))
    paint = tk.Paint(colour, 0.42 + 0.05 * streaks, height=relief_m * ray).tinted(0.94 + 0.06 * streaks)
    return paint.layer(0.45 * ray, colour=ray_colour, roughness=0.3)
