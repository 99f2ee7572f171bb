"""What a ship carries and is driven by. Each stands on y = 0."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y

_HOOPS = [(0.3 + out, y + up) for y in (0.3, 0.62) for out, up in ((0, -0.02), (0.025, 0), (0, 0.02))]
_DRUM = [(0, 0), (0.3, 0), *_HOOPS, (0.3, 0.9), (0.27, 0.9), (0.27, 0.87), (0, 0.87)]
_BLOCK_M, _CYLINDERS = (0.62, 0.8, 2.0), 4
_RUNG_M = 0.38


def drum(tool: Tooling, surface: str) -> tk.Mesh:
    """An oil drum with two rolling hoops."""
    return tk.upright(tool.lathe(_DRUM, surface))


def case(tool: Tooling, size_m: tuple[float, float, float], surface: str) -> tk.Mesh:
    """A cargo case with a rim round its lid."""
    wide, tall, long = size_m
    return tool.block((0, tall / 2, 0), size_m, surface) + tool.block(
        (0, 0.8 * tall, 0), (wide + 0.06, 0.1, long + 0.06), "frame"
    )


def engine(tool: Tooling) -> tk.Mesh:
    """An in-line diesel along Z, with its heads, exhaust and flywheel."""
    wide, tall, long = _BLOCK_M
    places = np.linspace(-0.36, 0.36, _CYLINDERS) * long
    heads = [tool.block((0, tall + 0.12, z), (0.7 * wide, 0.3, 0.18 * long), "red") for z in places]
    exhaust = tool.bent(
        [(0.5 * wide, tall + 0.15, z) for z in (-0.45 * long, 0.5 * long)] + [(0.6 * wide, 2.6, 0.5 * long)],
        0.11,
        0.3,
        "steel",
    )
    flywheel = tool.lathe(
        [(0, 0), (0.5, 0), (0.5, 0.16), (0.42, 0.16), (0.4, 0.08), (0.1, 0.08), (0.1, 0.2), (0, 0.2)], "frame", 20
    )
    dial = fittings.gauge(tool, 0.13).placed((-wide / 2, 0.7 * tall, -0.3 * long), np.negative(X))
    return tk.join(
        [
            tool.block((0, tall / 2, 0), _BLOCK_M, "deck"),
            *heads,
            exhaust,
            dial,
            flywheel.placed((0, 0.45, -long / 2), (0, 0, -1)),
        ]
    )


def fit_ladder(works: Assembly, foot: tk.Array, height_m: float) -> None:
    """Its rungs run along Z."""
    side = np.array([0, 0, 0.22])
    for rail in (foot - side, foot + side):
        works.beam([rail, rail + np.multiply(Y, height_m)], (0.08, 0.05), last_lod=0)
    for rung in foot + np.outer(np.arange(0.3, height_m, _RUNG_M), Y):
        works.add(tk.sweep([rung - side, rung + side], 0.02, profile=tk.circle(6)).painted("primer"), last_lod=0)
