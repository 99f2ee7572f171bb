"""What a crew sits on and works at. Each stands on y = 0. One that backs on a wall has it at z = 0, and faces -Z.

In metres, side views are (z, y) and turned profiles are (radius, y).
"""

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.tooling import Tooling

# The bench.
_SEAT_Y, _CUSHION_M = 0.4, 0.46
BENCH_FRONT_M = 0.51  # from the wall to the front of its chest

# The console.
CONSOLE_FRONT_M = 0.4  # from the wall to the front of its base
_DESK = (
    (-0.02, 0.0),
    (-CONSOLE_FRONT_M, 0.0),
    (-CONSOLE_FRONT_M, 0.5),
    (-0.62, 0.62),  # the desk's front edge
    (-0.62, 0.7),
    (-0.02, 0.8),  # its back
)
_DISPLAYS_X = (-0.3, 0.3)

# The chair.
_SHELL = (
    (-0.22, 0.38),  # under the knees
    (0.17, 0.36),
    (0.24, 0.44),
    (0.31, 0.9),  # the top of the back
    (0.24, 0.92),
    (0.15, 0.5),
    (0.08, 0.45),  # the back of the seat
    (-0.22, 0.46),
)
_PEDESTAL = ((0, 0), (0.2, 0), (0.04, 0.07), (0.04, 0.38), (0, 0.38))  # foot and column

# The gas bottle among the stores.
_BOTTLE = (
    (0, 0),
    (0.11, 0),
    (0.11, 0.8),  # the shoulder
    (0.08, 0.88),
    (0.025, 0.92),  # the neck
    (0.025, 1.0),
    (0, 1.0),
)

# The chart table.
_TABLE = (
    (0, 0),
    (0.3, 0),  # the foot
    (0.12, 0.1),  # the column
    (0.12, 0.62),
    (0.55, 0.7),  # the top's edge
    (0.55, 0.76),
    (0, 0.76),
)
_CHART = ((0, 0.75), (0.44, 0.75), (0.42, 0.775), (0, 0.775))  # a disc let into the table

# The plant tub.
SOIL_Y = 0.36
_TUB = ((0, 0), (0.2, 0), (0.27, 0.42), (0.23, 0.42), (0, SOIL_Y))  # base, rim, soil


def bench(tool: Tooling) -> tk.Mesh:
    """Three cushions on a chest."""
    chest_m = _SEAT_Y - 0.1
    chest = tool.block(at=(0, chest_m / 2, -0.28), size=(3.1 * _CUSHION_M, chest_m, 0.46), surface="plate")
    cushion = tool.block(at=(0, _SEAT_Y - 0.05, -0.3), size=(0.97 * _CUSHION_M, 0.13, 0.5), surface="accent")
    return tk.join([chest, *(cushion.moved((step * _CUSHION_M, 0, 0)) for step in (-1, 0, 1))])


def console(tool: Tooling) -> tk.Mesh:
    """A desk with two sonar displays, which lean back and turn toward its middle."""
    housing = tool.block(at=(0, 0, -0.03), size=(0.52, 0.36, 0.06), surface="frame")
    display = fittings.display(tool, width_m=0.46, height_m=0.3) + housing
    screens = (display.placed(at=(x, 0.93, -0.18), outward=(-0.5 * x, 0.35, -1)) for x in _DISPLAYS_X)
    return tk.join([tool.cheek(_DESK, width_m=1.3, surface="plate", corner_m=0.04), *screens])


def chair(tool: Tooling) -> tk.Mesh:
    """A padded shell on a pedestal."""
    return tk.upright(tool.lathe(_PEDESTAL, "frame")) + tool.cheek(_SHELL, width_m=0.42, surface="accent", corner_m=0.0)


def chart_table(tool: Tooling) -> tk.Mesh:
    """A round table whose top glows."""
    return tk.upright(tool.lathe(_TABLE, "plate", sides=20) + tool.lathe(_CHART, "charge", sides=20))


def tub(tool: Tooling) -> tk.Mesh:
    """For a plant."""
    return tk.upright(tool.lathe(_TUB, "plate"))


def stores(tool: Tooling) -> tk.Mesh:
    """A gas bottle, lashed in a corner beside a case."""
    bottle = tk.upright(tool.lathe(_BOTTLE, "hazard")).moved((0.22, 0, -0.2))
    x, z = -0.16, -0.26
    case = tool.block(at=(x, 0.22, z), size=(0.42, 0.44, 0.36), surface="red")
    rim = tk.box(size=(0.45, 0.05, 0.39)).moved((x, 0.34, z)).painted("frame")
    return bottle + case + rim
