"""What a habitat's pipes are shut off with, vented by, joined by and led in through.

Profiles are (radius, z), in radii of the pipe unless they say otherwise.
"""

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.hulls import TRIM_DEPTH_M
from hecton.forge.recipes.workshop.tooling import Tooling, band_round, two_ended
from hecton.forge.toolkit import X, Y

# A gate valve.
_HALF_BODY = ((0, 1.7), (1.05, 1.7), (1.45, 0.7))  # from one end to its belly
_BONNET = (
    (0, 0),
    (0.85, 0),
    (0.85, 1.7),  # the neck
    (1.2, 1.7),
    (1.2, 2.1),  # its flange
    (0.55, 2.2),
    (0.3, 3.1),  # the top of the yoke
    (0, 3.1),
)
_WHEEL_Z, _FLANGES_Y = 3.0, (-1.9, 1.9)

# A vent stack.
_STACK_FOOT = ((0, -0.3), (1.5, -0.3), (1.5, 0.4), (1, 0.7))
_STACK_CAP = ((1, -1.3), (1.8, -1.3), (1.8, -0.7), (1.1, -0.15), (0, 0))  # from its top: underside, brim and dome

# An entry through the plating.
_PAD, _PAD_TOP = 2.0, 0.2
_SLEEVE = (
    (0, -0.3),
    (_PAD, -0.3),
    (_PAD, _PAD_TOP),  # the pad
    (1.3, _PAD_TOP),
    (1.2, 0.9),  # the sleeve's mouth
    (0, 0.9),
)


def valve(tool: Tooling, pipe_m: float) -> tk.Mesh:
    """A gate valve in a pipe along Y, with its bonnet, yoke and wheel toward +Z."""
    is_large = pipe_m > fittings.LARGE_PIPE_M
    body = tool.lathe(two_ended(_HALF_BODY) * pipe_m, "accent", sides=16).placed((0, 0, 0), Y)
    bonnet = tool.lathe(np.multiply(_BONNET, pipe_m), "accent", bevel_m=0.08 * pipe_m * is_large)
    wheel = fittings.handwheel(tool, radius_m=1.75 * pipe_m, spokes=5).moved((0, 0, _WHEEL_Z * pipe_m))
    flange = fittings.flange(tool, pipe_m, count=6 if is_large else 4)
    return tk.join([body, bonnet, wheel, *(flange.placed((0, y * pipe_m, 0), Y) for y in _FLANGES_Y)])


def stack(tool: Tooling, radius_m: float, height_m: float, surface: str = "accent") -> tk.Mesh:
    """A vent pipe along +Z on a foot, under a mushroom cap."""
    profile = np.vstack([_STACK_FOOT, np.add(_STACK_CAP, (0, height_m / radius_m))])
    return tool.lathe(profile * radius_m, surface, sides=16)


def fit_coupling(works: Assembly, at: ArrayLike, along: ArrayLike, radius_m: float, length_m: float) -> None:
    """A bolted clamp round a pipe."""
    half, sides = length_m / 2, 16
    works.add(works.tool.lathe(two_ended([(0, half), (radius_m, half)]), "frame", sides).placed(at, along), last_lod=0)
    works.ribbon("channel", band_round(tk.circle(sides, radius_m), (0, half), (0, -half)).placed(at, along))


def fit_entry(works: Assembly, at: ArrayLike, outward: ArrayLike, pipe_m: float) -> None:
    """Where a pipe goes through the plating: a sleeve on a bolted pad, and the stain that has run from it."""
    works.add(works.tool.lathe(np.multiply(_SLEEVE, pipe_m), "frame", sides=16).placed(at, outward), last_lod=0)
    down, aside = tk.rotate([(0, -1, 0), X], tk.facing(outward))
    drop, reach = 3.4 * pipe_m * down, 1.3 * pipe_m * aside
    stain = np.add(at, drop)
    works.trim("leak", stain - reach, stain + reach, outward, width_m=3.2 * pipe_m, depth_m=TRIM_DEPTH_M)
    pad = np.add(at, _PAD_TOP * pipe_m * tk.unit(outward))
    works.emblem("flange", pad, outward, size_m=2 * _PAD * pipe_m, depth_m=0.004)
