"""Windows that can be seen through: a hole in the wall, a frame, a pane, and lights that mark it in the dark."""

from collections.abc import Callable
from dataclasses import dataclass

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling, oblong

_FRAME, _PROUD, _LIP = 0.1, 0.06, 0.025
"""The frame's width, how far it stands off each side of the wall, and how far it laps over the hole."""
_PANE, _LIGHT = 0.02, (0.035, 0.05)


@dataclass(frozen=True)
class Window:
    width_m: float
    height_m: float
    corner_m: float
    wall_m: float
    place: Callable[[tk.Mesh], tk.Mesh]
    """Takes it from z = 0, facing +Z, to the outside of its wall."""

    def outline(self, tool: Tooling) -> tk.Array:
        return oblong(self.width_m, self.height_m, self.corner_m, (4, 2, 1)[tool.level])

    def cutter(self, tool: Tooling) -> tk.Mesh:
        return self.place(tk.extrude(self.outline(tool), 3 * self.wall_m).moved((0, 0, -2 * self.wall_m))).painted(
            "paint"
        )

    def frame(self, tool: Tooling) -> tk.Mesh:
        if tool.level == 2:  # the wall is whole again, and this is a dark plate on it
            return self.place(tool.block((0, 0, 0), (self.width_m + _FRAME, self.height_m + _FRAME, _PROUD), "frame"))
        back = -self.wall_m - 0.6 * _PROUD
        profile = [
            (-_LIP, back),
            (_FRAME, back),
            (_FRAME, 0.4 * _PROUD),
            (0.6 * _FRAME, _PROUD),
            (0, _PROUD),
            (-_LIP, 0),
        ]
        return self.place(tool.frame(self.outline(tool), profile, "frame"))

    def pane(self, tool: Tooling) -> tk.Mesh:
        return self.place(tk.extrude(self.outline(tool), _PANE).moved((0, 0, -2 * _PANE))).painted("pane")

    def fit(self, works: Assembly) -> None:
        works.add_levels(self.frame)
        works.add_levels(self.pane, last_lod=1)
        size = (0.55 * self.width_m, _LIGHT[0], 2 * _LIGHT[1])
        works.add(self.place(works.tool.block((0, self.height_m / 2 + 0.4 * _FRAME, 0.7 * _PROUD), size, "charge")))


def pierced(wall: tk.Mesh, windows: list[Window], tool: Tooling) -> tk.Mesh:
    return tk.difference(wall, *(window.cutter(tool) for window in windows)) if windows and tool.level < 2 else wall
