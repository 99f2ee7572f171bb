"""What a crew sits on and works at. Each stands on y = 0. One that backs on a wall has it at z = 0, and faces -Z."""

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.tooling import Tooling

_SEAT_Y, _CUSHION_M = 0.4, 0.46
_DESK = ((-0.02, 0.0), (-0.4, 0.0), (-0.4, 0.5), (-0.62, 0.62), (-0.62, 0.7), (-0.02, 0.8))
"""From the side, as (z, y)."""
_SHELL = (
    (-0.22, 0.38),
    (0.17, 0.36),
    (0.24, 0.44),
    (0.31, 0.9),
    (0.24, 0.92),
    (0.15, 0.5),
    (0.08, 0.45),
    (-0.22, 0.46),
)
_PEDESTAL = ((0, 0), (0.2, 0), (0.04, 0.07), (0.04, 0.38), (0, 0.38))
_BOTTLE = ((0, 0), (0.11, 0), (0.11, 0.8), (0.08, 0.88), (0.025, 0.92), (0.025, 1.0), (0, 1.0))


def bench(tool: Tooling) -> tk.Mesh:
    """Three cushions on a chest."""
    chest = tool.block((0, (_SEAT_Y - 0.1) / 2, -0.28), (3.1 * _CUSHION_M, _SEAT_Y - 0.1, 0.46), "plate")
    cushion = tool.block((0, _SEAT_Y - 0.05, -0.3), (0.97 * _CUSHION_M, 0.13, 0.5), "accent")
    return tk.join([chest, *(cushion.moved((step * _CUSHION_M, 0, 0)) for step in (-1, 0, 1))])


def console(tool: Tooling) -> tk.Mesh:
    """A desk with two sonar displays, which lean back."""
    display = fittings.display(tool, 0.46, 0.3) + tool.block((0, 0, -0.03), (0.52, 0.36, 0.06), "frame")
    screens = (display.placed((x, 0.93, -0.18), (-0.5 * x, 0.35, -1)) for x in (-0.3, 0.3))
    return tk.join([tool.cheek(_DESK, 1.3, "plate", 0.04), *screens])


def chair(tool: Tooling) -> tk.Mesh:
    """A padded shell on a pedestal."""
    return tk.upright(tool.lathe(_PEDESTAL, "frame")) + tool.cheek(_SHELL, 0.42, "accent", 0.0)


def stores(tool: Tooling) -> tk.Mesh:
    """A gas bottle, lashed in a corner beside a case."""
    bottle = tk.upright(tool.lathe(_BOTTLE, "hazard")).moved((0.22, 0, -0.2))
    return (
        bottle
        + tool.block((-0.16, 0.22, -0.26), (0.42, 0.44, 0.36), "red")
        + tk.box((0.45, 0.05, 0.39)).moved((-0.16, 0.34, -0.26)).painted("frame")
    )
