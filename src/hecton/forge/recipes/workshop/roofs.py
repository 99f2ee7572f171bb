"""What stands tall on a module's roof, and gives each one its own outline."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y

_POLE_FOOT = ((0, -0.6), (2.6, -0.6), (2.6, 1.4), (1.2, 4))  # (radius, y) in radii of the pole: a flange and a cone
_TANK_LENGTH_M = 1.7

# One of the mast's two floodlights: where it is, and where it points.
_MAST_LAMP = np.array([(0.17, 1.36, 0), (1, -0.45, 0)])

# The turbine.
_DUCT_M = 0.5
_GUARD = ((1.0, -0.1), (1.09, -0.08), (1.06, 0.1), (1.0, 0.12))  # a band round the duct, as (radius, z) in its radii
_PYLON = ((-0.5, 0.0), (0.1, 0.0), (0.2, 0.66), (-0.25, 0.66))  # (x, y) in metres: its foot, and its head

# The sonar dish.
_DISH_M = 0.62
_BOWL = (  # (radius, z) in its radii
    (0, -0.1),
    (0.5, 0.0),
    (1, 0.3),  # the rim
    (0.96, 0.36),
    (0.5, 0.1),
    (0.07, 0.04),  # the foot of the feed
    (0.04, 0.6),
    (0.12, 0.7),  # its head
    (0, 0.8),
)


def _pole(tool: Tooling, height_m: float, radius_m: float) -> tk.Mesh:
    """On a flanged foot."""
    top = [(0.8 * radius_m, height_m), (0, height_m)]
    return tk.upright(tool.lathe([*np.multiply(_POLE_FOOT, radius_m), *top], "accent"))


def _dome(tool: Tooling) -> list[tk.Mesh]:
    dome = fittings.viewport(tool, radius_m=0.52, count=8, sunk=0.7, blister=True)
    return [tk.upright(dome).moved((0, 0.26, 0))]


def _tank(tool: Tooling) -> list[tk.Mesh]:
    """On a chock under each strap."""
    radius_m, clearance_m = _TANK_LENGTH_M / 4, 0.16
    tank = fittings.flask(tool, radius_m, _TANK_LENGTH_M, "plate").moved((0, clearance_m + radius_m, 0))
    straps_z = (share * _TANK_LENGTH_M for share in fittings.FLASK_STRAPS)
    return [tank, *(tool.block(at=(0, 0.12, z), size=(0.5, 0.34, 0.16), surface="frame") for z in straps_z)]


def _manway(tool: Tooling) -> list[tk.Mesh]:
    return [tk.upright(fittings.manway(tool, radius_m=0.46, height_m=0.95))]


def _mast(tool: Tooling) -> list[tk.Mesh]:
    at, toward = _MAST_LAMP
    lamps = tk.mirrored(fittings.lamp(tool, radius_m=0.17).placed(at, toward, Y))
    return [_pole(tool, height_m=1.4, radius_m=0.065), lamps]


def _turbine(tool: Tooling) -> list[tk.Mesh]:
    """It takes power from the current. A raked pylon carries its duct."""
    guard = tool.lathe(np.multiply(_GUARD, _DUCT_M), "accent", sides=24, ring=True)
    rotor = (fittings.thruster(tool, _DUCT_M, "plate", blades=7) + guard).placed(at=(0, 0.6 + _DUCT_M, 0), outward=X)
    thick_m, shoe_x = 0.14, -0.2
    pylon = tool.plate(_PYLON, thick_m, "frame", corner_m=0.04).moved((0, -0.02, -thick_m / 2))
    shoe = tool.block(at=(shoe_x, 0.04, 0), size=(0.8, 0.12, 0.72), surface="frame")
    stay = tool.rod(start=(shoe_x, 0.02, 0.3), end=(0, 0.76, 0.34), radius_m=0.028, surface="steel")
    return [pylon, rotor, shoe, stay + stay.scaled((1, 1, -1))]


def _dish(tool: Tooling) -> list[tk.Mesh]:
    bowl = tool.lathe(np.multiply(_BOWL, _DISH_M), "plate", sides=20)
    return [_pole(tool, height_m=1.15, radius_m=0.07), bowl.placed(at=(0, 1.17, 0), outward=(-0.8, 0.6, 0.2))]


TALL = {"dome": _dome, "tank": _tank, "manway": _manway, "mast": _mast, "turbine": _turbine, "dish": _dish}


def tall_fitting(works: Assembly, kind: str, at: ArrayLike, last_lod: int = 2, scale: float = 1.0) -> None:
    """One of `TALL`. A mast also gets a real beam, just in front of each lamp."""
    works.add(*(mesh.scaled(scale).moved(at) for mesh in TALL[kind](works.tool)), last_lod=last_lod)
    for lamp, toward in (_MAST_LAMP, _MAST_LAMP * (-1, 1, 1)) if kind == "mast" else ():
        source = lamp + 0.15 * toward
        works.flood(np.add(at, scale * source), toward)
