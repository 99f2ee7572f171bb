"""The drop pod's hull: its section, and places on its skin. Bearings run from the hatch, at +Z, toward +X."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import Y

# Heights from the waterline. The side is upright from the bilge to the waist, and leans in more above the knuckle.
WELL_Y, FLOOR_Y, BILGE_Y, WAIST_Y, KNUCKLE_Y = -1.05, -0.3, -0.35, 0.35, 1.3
_KNUCKLE = 0.93  # its radius, as a share of the widest
_WELL_M, _WALL_M = 1.14, 0.14  # the well's radius, and the side's thickness
_LINING_M = 0.09  # from the skin to where the cabin's light begins


class Station(NamedTuple):
    """A corner of the hull's section."""

    radius_m: float
    y: float
    eased_m: float = 0.0
    is_detail: bool = False  # the farthest level does without it


class Capsule(NamedTuple):
    """A blunt cone on a heat shield, with a well through its floor."""

    radius_m: float  # at its widest
    shoulder_m: float  # the radius where the side meets the roof
    top_y: float  # the shoulder's height

    @property
    def knuckle_m(self) -> float:
        return _KNUCKLE * self.radius_m

    def radius_at(self, y: ArrayLike) -> tk.Array:
        heights, radii = (WAIST_Y, KNUCKLE_Y, self.top_y), (self.radius_m, self.knuckle_m, self.shoulder_m)
        return np.asarray(np.interp(np.asarray(y), heights, radii))

    def spot(self, degrees: float, y: float) -> tuple[tk.Array, tk.Array]:
        """A point on the skin, and the way out there."""
        turn, step_m = tk.turn(Y, degrees), 0.1
        lean = (self.radius_at(y - step_m) - self.radius_at(y + step_m)) / (2 * step_m)
        return tk.rotate((0, y, float(self.radius_at(y))), turn), tk.rotate(tk.unit((0, float(lean), 1)), turn)

    def section(self) -> list[Station]:
        """Down the outside, in at the well, and up the inside."""
        (radius, shoulder, top), lip_y = self, WELL_Y + 0.1
        return [
            Station(0, y=top + 0.3),  # the roof's peak
            Station(shoulder, top, eased_m=0.2),
            Station(self.knuckle_m, KNUCKLE_Y, is_detail=True),
            Station(radius, WAIST_Y),
            Station(radius, BILGE_Y, eased_m=0.1),
            Station(radius_m=1.3, y=lip_y),  # the foot of the heat shield
            Station(_WELL_M, lip_y, eased_m=0.05),
            Station(_WELL_M, FLOOR_Y, eased_m=0.05, is_detail=True),
            Station(radius - _WALL_M, y=-0.1),  # the floor's outer edge
            Station(self.knuckle_m - _WALL_M, KNUCKLE_Y, is_detail=True),
            Station(radius_m=shoulder - 0.12, y=top - 0.05, is_detail=True),
            Station(0, y=top + 0.1),  # the ceiling's peak
        ]

    def shell(self, tool: Tooling) -> tk.Mesh:
        stations = [each for each in self.section() if tool.level < 2 or not each.is_detail]
        eased_m = np.array([each.eased_m for each in stations]) * (tool.level == 0)
        profile = tk.fillet([(each.radius_m, each.y) for each in stations], eased_m, segments=3, closed=False)
        return tk.upright(tool.lathe(profile, "paint", sides=32 if tool.level else 48))

    def cabin_light(self, p: tk.Array) -> tk.Array:
        """It fades down the well."""
        (x, y, z), ceiling_y = p.T, self.top_y - 0.1
        is_in = (x * x + z * z < np.square(self.radius_at(y) - _LINING_M)) * (y < ceiling_y)
        return np.asarray(is_in * tk.smoothstep(low=-0.2, high=0.6, value=y))
