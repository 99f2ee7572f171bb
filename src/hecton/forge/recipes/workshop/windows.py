"""Windows that can be seen through: a hole in the wall, a frame, a pane, and lights that mark it in the dark."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import Y

_FRAME, _PROUD, _LIP = 0.1, 0.06, 0.025
"""The frame's width, how far it stands off each side of the wall, and how far it laps over the hole."""
_BULGE = ((1.0, -1.0), (0.75, 2.2), (0.0, 5.0))
"""A pane's rings: each one's size, and its height in `_PANE`s."""
_PANE, _LIGHT = 0.02, (0.036, 0.028)
"""A light is a tube with these radii, which stands off the frame so that a diver above can see it."""
_CAP = ((0, -0.06), (0.124, -0.03), (0.124, 0.03), (0, 0.06))
"""What holds the tube, from the side."""


@dataclass(frozen=True)
class Window:
    width_m: float
    height_m: float
    corner_m: float
    wall_m: float
    place: Callable[[tk.Mesh], tk.Mesh]
    """Takes it from z = 0, facing +Z, to the outside of its wall."""

    def outline(self, tool: Tooling) -> tk.Array:
        return tk.oblong(self.width_m, self.height_m, self.corner_m, (8 if self.height_m > 1 else 5, 2, 1)[tool.level])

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
            (0.85 * _FRAME, _PROUD),
            (0, _PROUD),
            (-_LIP, 0),
        ]
        frame = tool.frame(self.outline(tool), profile, "frame")
        is_seal = np.arange(len(frame)) >= len(frame) * 4 // len(profile)  # the last two of the profile's sides
        return self.place(frame.painted("rubber", is_seal))

    def pane(self, tool: Tooling) -> tk.Mesh:
        """It bulges to take the pressure, and so catches a light from any side. The frame hides its rim."""
        outline = tk.oblong(self.width_m + _LIP, self.height_m + _LIP, self.corner_m, (3, 2)[tool.level])
        rings = [tk.flat(share * outline, _PANE * z) for share, z in _BULGE]
        return self.place(replace(tk.loft(rings), uv=None)).painted("pane")

    def fit(self, works: Assembly) -> None:
        works.add_levels(self.frame)
        works.add_levels(self.pane, last_lod=1)
        tool, wide, top = works.tool, 0.5 * self.width_m, self.height_m / 2 + 0.45 * _FRAME
        works.ribbon("channel", self.place(band_round(self.outline(tool), (0, _PROUD), (0.85 * _FRAME, _PROUD))))
        lens = tk.extrude(tk.circle(6) * _LIGHT, wide).moved((0, 0, -wide / 2)).turned(Y, 90).painted("charge")
        works.add(self.place(lens.moved((0, top, _PROUD + 0.5 * _LIGHT[0]))))
        cap = tk.extrude(_CAP, 0.035).turned(Y, -90).painted("frame")
        ends = (cap.moved((x + 0.0175, top, 0)) for x in (-wide / 2, wide / 2))
        works.add(self.place(tk.join(ends)), last_lod=0)


@dataclass(frozen=True)
class Porthole:
    """A small round window in a bolted ring, with a ring of light behind its glass."""

    radius_m: float
    wall_m: float
    at: ArrayLike
    outward: ArrayLike
    proud_m: float = 0.04

    def _turned(self, tool: Tooling, profile: ArrayLike, surface: str, ring: bool = False) -> tk.Mesh:
        return tool.lathe(np.multiply(profile, (self.radius_m, 1)), surface, 28, ring=ring).placed(
            self.at, self.outward
        )

    def cutter(self) -> tk.Mesh:
        depth_m = self.wall_m + 0.1
        hole = tk.extrude(tk.circle(8, 1.2 * self.radius_m), depth_m + 0.1)  # the ring hides its corners
        return hole.moved((0, 0, -depth_m)).painted("frame").placed(self.at, self.outward)

    def ring(self, tool: Tooling) -> tk.Mesh:
        back, front = -self.wall_m - 0.02, self.proud_m
        return self._turned(tool, [(1, back), (1.55, back), (1.5, front), (1, front)], "steel", ring=True)

    def fit(self, works: Assembly, hinge: str | None = None) -> None:
        front, bulge = self.proud_m - 0.015, self.radius_m
        lens = [(0, front), (1.03, front), (0.6, front + 0.14 * bulge), (0, front + 0.2 * bulge)]
        light = [(0.93, front - 0.05), (1.03, front - 0.03), (1.03, front - 0.07)]
        works.add_levels(self.ring, 1, hinge)
        works.add_levels(lambda tool: self._turned(tool, lens, "pane"), 1, hinge)
        works.add_levels(lambda tool: self._turned(tool, light, "charge", ring=True), 1, hinge)
        face = np.add(self.at, self.proud_m * tk.unit(self.outward))
        works.emblem("flange", face, self.outward, 3.05 * self.radius_m, depth_m=0.004)


def pierced(wall: tk.Mesh, windows: list[Window], tool: Tooling) -> tk.Mesh:
    return tk.difference(wall, *(window.cutter(tool) for window in windows)) if windows and tool.level < 2 else wall
