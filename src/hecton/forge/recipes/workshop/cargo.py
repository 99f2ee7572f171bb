"""What a ship carries and is driven by. Each stands on y = 0."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y

# The oil drum. Profiles are (radius, height) in metres.
_DRUM_M, _HOOPS_Y = 0.3, (0.3, 0.62)
_HOOP = ((0, -0.02), (0.025, 0), (0, 0.02))  # from the wall, and from the hoop's middle
_DRUM = (
    (0, 0),
    (_DRUM_M, 0),
    *((_DRUM_M + out, y + up) for y in _HOOPS_Y for out, up in _HOOP),
    (_DRUM_M, 0.9),  # the rim
    (0.27, 0.9),
    (0.27, 0.87),  # the sunken lid
    (0, 0.87),
)

# The engine.
_BLOCK_M = (0.62, 0.8, 2.0)  # wide, tall and long
_HEADS = np.linspace(-0.36, 0.36, 4)  # from the block's middle, in lengths of it
_FLYWHEEL = (  # (radius, z) in metres
    (0, 0),
    (0.5, 0),
    (0.5, 0.16),  # the rim
    (0.42, 0.16),
    (0.4, 0.08),  # the web
    (0.1, 0.08),
    (0.1, 0.2),  # the hub
    (0, 0.2),
)

# The ladder.
_RAIL_Z, _FIRST_RUNG_M, _RUNG_M = 0.22, 0.3, 0.38


def drum(tool: Tooling, surface: str) -> tk.Mesh:
    """An oil drum with two rolling hoops."""
    return tk.upright(tool.lathe(_DRUM, surface))


def case(tool: Tooling, size_m: tuple[float, float, float], surface: str) -> tk.Mesh:
    """A cargo case with a rim round its lid."""
    wide, tall, long = size_m
    rim = tool.block(at=(0, 0.8 * tall, 0), size=(wide + 0.06, 0.1, long + 0.06), surface="frame")
    return tool.block((0, tall / 2, 0), size_m, surface) + rim


def _exhaust(tool: Tooling) -> tk.Mesh:
    """Along the heads, and up from the block's far end."""
    wide, tall, long = _BLOCK_M
    y, start_z = tall + 0.15, -0.45 * long
    outlet = (0.6 * wide, 2.6, long / 2)
    corners = [(wide / 2, y, start_z), (wide / 2, y, long / 2), outlet]
    return tool.bent(corners, radius_m=0.11, bend_m=0.3, surface="steel")


def engine(tool: Tooling) -> tk.Mesh:
    """An in-line diesel along Z, with its heads, exhaust and flywheel."""
    wide, tall, long = _BLOCK_M
    block = tool.block((0, tall / 2, 0), _BLOCK_M, "deck")
    head_size = (0.7 * wide, 0.3, 0.18 * long)
    heads = [tool.block(at=(0, tall + 0.12, z), size=head_size, surface="red") for z in _HEADS * long]
    dial = fittings.gauge(tool, radius_m=0.13).placed(at=(-wide / 2, 0.7 * tall, -0.3 * long), outward=np.negative(X))
    flywheel = tool.lathe(_FLYWHEEL, "frame", sides=20).placed(at=(0, 0.45, -long / 2), outward=(0, 0, -1))
    return tk.join([block, *heads, _exhaust(tool), dial, flywheel])


def fit_ladder(works: Assembly, foot: tk.Array, height_m: float) -> None:
    """Its rungs run along Z."""
    side = np.array([0, 0, _RAIL_Z])
    for rail in (foot - side, foot + side):
        works.beam([rail, rail + np.multiply(Y, height_m)], section_m=(0.08, 0.05), last_lod=0)
    for step in foot + np.outer(np.arange(_FIRST_RUNG_M, height_m, _RUNG_M), Y):
        rung = tk.sweep([step - side, step + side], radius=0.02, profile=tk.circle(sides=6))
        works.add(rung.painted("primer"), last_lod=0)
