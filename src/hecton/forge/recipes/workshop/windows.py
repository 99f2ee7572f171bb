"""Windows that can be seen through: a hole in the wall, a frame, a pane, and lights that mark it in the dark."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import Y

# A window's frame: its width, how far it stands off the outside of the wall, and how far it laps over the hole.
_FRAME_M, _PROUD_M, _LIP_M = 0.1, 0.06, 0.025
_FRONT = ((0, _PROUD_M), (0.85 * _FRAME_M, _PROUD_M))  # its flat front, as (outward, z) from the hole's edge

# Its pane.
_PANE_M = 0.02
_BULGE = ((1.0, -1.0), (0.75, 2.2), (0.0, 5.0))  # each ring's share of the outline, and its height in `_PANE_M`s

# Its light is a tube, which stands off the frame so that a diver above can see it.
_TUBE_M = (0.036, 0.028)  # its radii, outward and upward
_CAP = ((0, -0.06), (0.124, -0.03), (0.124, 0.03), (0, 0.06))  # what holds each end, as (z, y) in metres
_CAP_M = 0.035

# A porthole's glass, and the light behind it. Both reach a little into its ring.
_GLASS_SUNK_M, _GLASS_RIM = 0.015, 1.03
_LENS = ((0, 0), (_GLASS_RIM, 0), (0.6, 0.14), (0, 0.2))  # (radius, z) in radii: a flat back and a domed front
_LIGHT_RING = ((0.93, -0.05), (_GLASS_RIM, -0.03), (_GLASS_RIM, -0.07))  # a wedge, as (radii, metres from the glass)


@dataclass(frozen=True)
class Window:
    width_m: float
    height_m: float
    corner_m: float
    wall_m: float
    place: Callable[[tk.Mesh], tk.Mesh]
    """Takes it from z = 0, facing +Z, to the outside of its wall."""

    def outline(self, tool: Tooling) -> tk.Array:
        nearest = 8 if self.height_m > 1 else 5
        return tk.oblong(self.width_m, self.height_m, self.corner_m, segments=(nearest, 2, 1)[tool.level])

    def cutter(self, tool: Tooling) -> tk.Mesh:
        hole = tk.extrude(self.outline(tool), depth_m=3 * self.wall_m).moved((0, 0, -2 * self.wall_m))
        return self.place(hole).painted("paint")

    def frame(self, tool: Tooling) -> tk.Mesh:
        if tool.level == 2:  # the wall is whole again, and this is a dark plate on it
            size = (self.width_m + _FRAME_M, self.height_m + _FRAME_M, _PROUD_M)
            return self.place(tool.block((0, 0, 0), size, "frame"))
        back, chamfer = -self.wall_m - 0.6 * _PROUD_M, 0.4 * _PROUD_M
        profile = [(-_LIP_M, back), (_FRAME_M, back), (_FRAME_M, chamfer), *_FRONT[::-1], (-_LIP_M, 0)]
        frame = tool.frame(self.outline(tool), profile, "frame")
        is_seal = np.arange(len(frame)) >= len(frame) * (len(profile) - 2) // len(profile)  # its last two sides
        return self.place(frame.painted("rubber", is_seal))

    def pane(self, tool: Tooling) -> tk.Mesh:
        """It bulges to take the pressure, and so catches a light from any side. The frame hides its rim."""
        outline = tk.oblong(self.width_m + _LIP_M, self.height_m + _LIP_M, self.corner_m, segments=(3, 2)[tool.level])
        rings = [tk.flat(share * outline, _PANE_M * z) for share, z in _BULGE]
        return self.place(replace(tk.loft(rings), uv=None)).painted("pane")

    def fit_light(self, works: Assembly) -> None:
        """A tube along the top of the frame, between two caps."""
        long, y = self.width_m / 2, self.height_m / 2 + 0.45 * _FRAME_M
        tube = tk.extrude(tk.circle(sides=6) * _TUBE_M, long).moved((0, 0, -long / 2)).turned(Y, degrees=90)
        works.add(self.place(tube.painted("charge").moved((0, y, _PROUD_M + _TUBE_M[0] / 2))))
        cap = tk.extrude(_CAP, _CAP_M).turned(Y, degrees=-90).painted("frame")
        ends = (cap.moved((x + _CAP_M / 2, y, 0)) for x in (-long / 2, long / 2))
        works.add(self.place(tk.join(ends)), last_lod=0)

    def fit(self, works: Assembly) -> None:
        works.add_levels(self.frame)
        works.add_levels(self.pane, last_lod=1)
        works.ribbon("channel", self.place(band_round(self.outline(works.tool), *_FRONT)))
        self.fit_light(works)


@dataclass(frozen=True)
class Porthole:
    """A small round window in a bolted ring, with a ring of light behind its glass."""

    radius_m: float
    wall_m: float
    at: ArrayLike
    outward: ArrayLike
    proud_m: float = 0.04

    def _turned(self, tool: Tooling, profile: ArrayLike, surface: str, ring: bool = False) -> tk.Mesh:
        """From a profile of (radii, z in metres)."""
        mesh = tool.lathe(np.multiply(profile, (self.radius_m, 1)), surface, sides=28, ring=ring)
        return mesh.placed(self.at, self.outward)

    def cutter(self) -> tk.Mesh:
        overrun_m = 0.1
        depth_m = self.wall_m + overrun_m
        outline = tk.circle(sides=8, radius=1.2 * self.radius_m)  # the ring hides its corners
        hole = tk.extrude(outline, depth_m + overrun_m)
        return hole.moved((0, 0, -depth_m)).painted("frame").placed(self.at, self.outward)

    def ring(self, tool: Tooling) -> tk.Mesh:
        back, front = -self.wall_m - 0.02, self.proud_m
        outside = [(1.55, back), (1.5, front)]
        return self._turned(tool, [(1, back), *outside, (1, front)], "steel", ring=True)

    def lens(self, tool: Tooling) -> tk.Mesh:
        z = self.proud_m - _GLASS_SUNK_M
        return self._turned(tool, [(radius, z + bulge * self.radius_m) for radius, bulge in _LENS], "pane")

    def light(self, tool: Tooling) -> tk.Mesh:
        return self._turned(tool, np.add(_LIGHT_RING, (0, self.proud_m - _GLASS_SUNK_M)), "charge", ring=True)

    def fit(self, works: Assembly, hinge: str | None = None) -> None:
        for make in (self.ring, self.lens, self.light):
            works.add_levels(make, last_lod=1, hinge=hinge)
        face = np.add(self.at, self.proud_m * tk.unit(self.outward))
        works.emblem("flange", face, self.outward, size_m=3.05 * self.radius_m, depth_m=0.004)


def pierced(wall: tk.Mesh, windows: list[Window], tool: Tooling) -> tk.Mesh:
    return tk.difference(wall, *(window.cutter(tool) for window in windows)) if windows and tool.level < 2 else wall
