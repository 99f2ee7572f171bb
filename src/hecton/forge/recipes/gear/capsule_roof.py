"""What stands on the drop pod's roof, and what it put out there on its way down or after it landed."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear.capsule import Capsule
from hecton.forge.recipes.gear.shapes import tipped
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

# The least and most that a seed draws.
_CAN_RADIUS_M, _CAN_HEIGHT_M = (0.5, 0.72), (0.2, 0.75)
_WHIP_DEG, _WHIP_HEIGHT_M = (110, 250), (1.0, 1.5)
_WING_LIFT_DEG, _BRAKE_OPEN_DEG = (12, 42), (35, 65)

_WHIP_FOOT = ((0, 0), (0.07, 0), (0.06, 0.3), (0.022, 0.36))  # as (radius, height)
_DISH = (  # as (radius, z)
    (0, -0.06),  # its back
    (0.3, -0.01),
    (0.56, 0.15),  # the rim
    (0.55, 0.19),
    (0.3, 0.05),
    (0.04, 0),  # the foot of the feed's stalk
    (0.02, 0.4),
    (0.06, 0.42),  # the feed
    (0, 0.5),
)
_BRAKE = ((-0.2, -0.1), (0.2, -0.1), (0.4, 0.7), (0.26, 0.95), (-0.26, 0.95), (-0.4, 0.7))  # (x, y) from its hinge
_BRAKES_DEG = (70, 180, 290)


def fit_crown(works: Assembly, hull: Capsule, random: np.random.Generator) -> None:
    """A canister with a beacon on its lid, and a whip aerial behind it."""
    can = _canister(works.tool, random.uniform(*_CAN_RADIUS_M), random.uniform(*_CAN_HEIGHT_M))
    works.add(tk.upright(can).moved(offset=(0, hull.top_y + 0.08, 0)))
    turn, height = tk.turn(Y, random.uniform(*_WHIP_DEG)), random.uniform(*_WHIP_HEIGHT_M)
    tip_m, foot = 0.014, (0, hull.top_y, 0.75 * hull.shoulder_m)
    whip = works.tool.lathe([*_WHIP_FOOT, (tip_m, height), (0, height)], "steel")
    works.add(tk.upright(whip).moved(tk.rotate(foot, turn)), last_lod=1)


def _canister(tool: Tooling, radius: float, tall: float) -> tk.Mesh:
    brim = [(radius + 0.06, tall + up) for up in (0.02, 0.12)]
    dome = [(0.6 * radius, tall + 0.2), (0, tall + 0.22)]
    can = tool.lathe([(0, 0), (radius, 0), (radius, tall), *brim, *dome], "frame", sides=28, bevel_m=0.025)
    bolts = fittings.bolt_ring(count=8, circle_m=radius - 0.04, radius_m=0.04, z=tall + 0.14)
    beacon = fittings.beacon(tool, radius_m=0.11).moved(offset=(0, 0, tall + 0.24))
    return tipped(can, "accent", beyond_z=tall + 0.01) + (bolts + beacon)


def fit_rigging(works: Assembly, hull: Capsule, random: np.random.Generator) -> None:
    """Solar wings, a dish, or the air brakes that slowed it. Each is rooted just inside the shoulder."""
    make = {"wings": _wings, "dish": _dish, "brakes": _brakes}[random.choice(["wings", "dish", "brakes"])]
    root = (0.85 * hull.shoulder_m, hull.top_y + 0.04, 0)
    works.add(*make(works.tool, np.array(root), random))


def _wings(tool: Tooling, root: tk.Array, random: np.random.Generator) -> list[tk.Mesh]:
    cells = tool.block(at=(0.85, 0.03, 0), size=(1.2, 0.05, 0.85), surface="solar")
    spar = tool.block(at=(0.6, -0.03, 0), size=(1.4, 0.09, 0.12), surface="frame")
    wing = cells.tagged(face=cells.positions[:, ::2]) + spar
    return [wing.turned(Z, random.uniform(*_WING_LIFT_DEG)).moved(root).scaled((side, 1, 1)) for side in (-1, 1)]


def _dish(tool: Tooling, root: tk.Array, random: np.random.Generator) -> list[tk.Mesh]:
    reach, sunk, forearm = (0.45, 0.75, 0), (0, 0.1, 0), (0, 0.45, 0)
    head, side = root + reach, random.choice([-1, 1])
    dish = tool.lathe(_DISH, "plate", sides=24).placed(head, outward=(0.6, 0.6, 0.6))
    arm = tool.bent([root - sunk, head - forearm, head], radius_m=0.05, bend_m=0.15, surface="frame")
    return [(dish + arm).scaled((side, 1, 1))]


def _brakes(tool: Tooling, root: tk.Array, random: np.random.Generator) -> list[tk.Mesh]:
    petal = tool.plate(_BRAKE, depth_m=0.06, surface="accent", corner_m=0.06)
    petal += tool.block(at=(0, 0.32, 0), size=(0.1, 0.9, 0.16), surface="frame")
    hinge = root[::-1]  # on +Z, since a petal opens that way
    return [petal.turned(X, random.uniform(*_BRAKE_OPEN_DEG)).moved(hinge).turned(Y, at) for at in _BRAKES_DEG]
