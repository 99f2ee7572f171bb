"""What stands tall on a module's roof, and gives each one its own outline."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y

_TANK_M, _TURBINE_M, _DISH_M = 1.7, 0.5, 0.62
"""A tank's length, and the radii of a turbine's duct and of a sonar dish."""
_MAST_LAMP = np.array([(0.17, 1.36, 0), (1, -0.45, 0)])
"""Where one of a mast's two floodlights is, and where it points."""


def _pole(tool: Tooling, height_m: float, radius_m: float) -> tk.Mesh:
    """On a flanged foot."""
    foot = np.array([(0, -0.6), (2.6, -0.6), (2.6, 1.4), (1.2, 4)]) * radius_m
    return tk.upright(tool.lathe([*foot, (0.8 * radius_m, height_m), (0, height_m)], "accent"))


def _dome(tool: Tooling) -> list[tk.Mesh]:
    return [tk.upright(fittings.viewport(tool, 0.52, 8, 0.7, True)).moved((0, 0.26, 0))]


def _tank(tool: Tooling) -> list[tk.Mesh]:
    chocks = (tool.block((0, 0.12, z * _TANK_M), (0.5, 0.34, 0.16), "frame") for z in (-0.24, 0.24))
    return [fittings.flask(tool, _TANK_M / 4, _TANK_M, "plate").moved((0, 0.16 + _TANK_M / 4, 0)), *chocks]


def _manway(tool: Tooling) -> list[tk.Mesh]:
    return [tk.upright(fittings.manway(tool, 0.46, 0.95))]


def _mast(tool: Tooling) -> list[tk.Mesh]:
    return [_pole(tool, 1.4, 0.065), tk.mirrored(fittings.lamp(tool, 0.17).placed(_MAST_LAMP[0], _MAST_LAMP[1], Y))]


def _turbine(tool: Tooling) -> list[tk.Mesh]:
    """It takes power from the current. A raked pylon carries its duct."""
    guard = tool.lathe(
        np.array([(1.0, -0.1), (1.09, -0.08), (1.06, 0.1), (1.0, 0.12)]) * _TURBINE_M, "accent", 24, ring=True
    )
    rotor = (fittings.thruster(tool, _TURBINE_M, "plate", 7) + guard).placed((0, 0.6 + _TURBINE_M, 0), X)
    fin = tool.plate([(-0.5, 0.0), (0.1, 0.0), (0.2, 0.66), (-0.25, 0.66)], 0.14, "frame", 0.04)
    stay = tool.rod((-0.2, 0.02, 0.3), (0, 0.76, 0.34), 0.028, "steel")
    shoe = tool.block((-0.2, 0.04, 0), (0.8, 0.12, 0.72), "frame")
    return [fin.moved((0, -0.02, -0.07)), rotor, shoe, stay + stay.scaled((1, 1, -1))]


def _dish(tool: Tooling) -> list[tk.Mesh]:
    bowl = np.array(
        [(0, -0.1), (0.5, 0.0), (1, 0.3), (0.96, 0.36), (0.5, 0.1), (0.07, 0.04), (0.04, 0.6), (0.12, 0.7), (0, 0.8)]
    )
    return [_pole(tool, 1.15, 0.07), tool.lathe(bowl * _DISH_M, "plate", 20).placed((0, 1.17, 0), (-0.8, 0.6, 0.2))]


TALL = {"dome": _dome, "tank": _tank, "manway": _manway, "mast": _mast, "turbine": _turbine, "dish": _dish}


def tall_fitting(works: Assembly, kind: str, at: ArrayLike, last_lod: int = 2, scale: float = 1.0) -> None:
    works.add(*(mesh.scaled(scale).moved(at) for mesh in TALL[kind](works.tool)), last_lod=last_lod)
    for lens, toward in (_MAST_LAMP, _MAST_LAMP * (-1, 1, 1)) if kind == "mast" else ():
        works.flood(np.add(at, scale * (lens + 0.15 * toward)), toward)
