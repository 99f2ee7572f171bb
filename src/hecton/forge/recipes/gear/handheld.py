"""What the hand tools share: a pistol grip about the origin, under a moulded housing that points along +Z."""

from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.finishes import INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling

BLEMISH_M = 0.014
"""The size of a chip or a stain on something held this close."""
SLATE = "#39434a"
"""The colour of a housing's belly."""
_GRIP_HALF_M, _GRIP_RADIUS_M = 0.05, 0.026


def bench(quality: float, finish: Finish) -> Assembly:
    return Assembly(Tooling(bevel_m=0.006, least_sides=24, segments=tk.bevel_segments(quality, 2)), finish)


def finished(works: Assembly, **more: tk.Surface) -> tk.Design:
    return works.design(edge_width_m=0.003, reach_m=0.04, **more)


def grip_collider(lean_m: float) -> tk.Collider:
    """Its top is this far ahead of the origin, and its butt as far behind."""
    return tk.Collider.capsule("Grip", (0, -_GRIP_HALF_M, -lean_m), (0, _GRIP_HALF_M, lean_m), _GRIP_RADIUS_M)


def housing(tool: Tooling, outline: ArrayLike, width_m: float) -> tk.Mesh:
    """From its side view, as (z, y)."""
    return tool.cheek(outline, width_m, "paint", corner_m=0.011, main=True)


def trigger(tool: Tooling, outline: ArrayLike, surface: str) -> tk.Mesh:
    """From its side view, as (z, y)."""
    return tool.cheek(outline, width_m=0.012, surface=surface, corner_m=0.003)


def parted(paint: tk.Paint, joints: tk.Array) -> tk.Paint:
    """With a dark groove where two mouldings meet."""
    return paint.layer(0.8 * joints, colour=INK, height=-0.0005)
