"""Landforms, each of which adds rock to a grid of signed distances or takes some away.

A distance is in metres, and negative in rock. It is held within `BAND_M` of zero, so a form changes nothing beyond
its reach, and a tile that it does not reach need not know of it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from hecton.terrain.noise import Field, chance, grid_noise, line_noise, plan_noise, ramp
from hecton.terrain.plans import distance_to
from hecton.terrain.relief import LEAST_DEPTH_M

BAND_M = 4.0
DIP = (0.05, 0.03)
"""How far the strata sink in a metre of x and of z."""
BED_M = 2.8
REPOSE = 0.6
"""The slope at which scree lies."""
RIM_M = 2.5
"""The thickness of the hard bed that roofs an overhang."""
_RAGGED_M = 5.2
"""No wall stands further than this from its outline."""


def rounded_min(a: Field, b: Field, over_m: float) -> Field:
    """The lesser, with the crease between them filled in."""
    near = np.maximum(over_m - np.abs(a - b), 0.0)
    return np.asarray(np.minimum(a, b) - near * near / (4.0 * over_m))


@dataclass
class Grid:
    """Distances at every (x, y, z) of three rising axes, and the seabed so far."""

    xs: Field
    ys: Field
    zs: Field
    seed: int
    distances: Field
    ground: Field
    """The height of each column, (x, 1, z), before anything that can hang over it."""

    @property
    def axes(self) -> tuple[Field, ...]:
        return np.ix_(self.xs, self.ys, self.zs)

    def within(self, low: Field, high: Field) -> tuple[slice, ...]:
        spans = zip((self.xs, self.ys, self.zs), low, high, strict=True)
        return tuple(slice(*np.searchsorted(axis, (first, last))) for axis, first, last in spans)

    def part(self, low: Field, high: Field) -> "Grid":
        """A view of the points in a box."""
        x, y, z = self.within(low, high)
        return Grid(self.xs[x], self.ys[y], self.zs[z], self.seed, self.distances[x, y, z], self.ground[x, :, z])

    def noise(self, stream: int, across_m: float, up_m: float) -> Field:
        return grid_noise(self.seed + stream, self.xs / across_m, self.ys / up_m, self.zs / across_m)

    def wall(self) -> Field:
        """How far any wall stands out here: hard beds jut, soft ones recede, and joints cut both into blocks."""
        x, y, z = self.axes
        level = (y + DIP[0] * x + DIP[1] * z) / BED_M
        bed, within = np.divmod(level + 0.45 * line_noise(self.seed + 11, level / 1.7), 1.0)
        first = bed.min()
        beds = np.arange(first, bed.max() + 2)
        hardness = 0.3 * chance(self.seed + 12, beds) + 1.4 * (beds % 2 - 0.5)
        index = (bed - first).astype(int)
        ledges = hardness[index] + (hardness[index + 1] - hardness[index]) * ramp(0.75, 1.0, within)
        joints = np.minimum(np.abs(plan_noise(self.seed + 13, x, z, 9.0)), 0.35) - 0.28
        blocks = 0.9 * self.noise(14, 6.5, 5.0) + 0.35 * self.noise(15, 2.7, 2.1)
        return np.asarray((1.6 + 0.7 * self.noise(16, 13.0, 5.0)) * ledges + 5.5 * joints + blocks)

    def add(self, rock: Field, fillet_m: float = 1.5) -> None:
        self.distances[...] = np.maximum(rounded_min(self.distances, rock, fillet_m), -BAND_M)

    def remove(self, water: Field, fillet_m: float = 1.0) -> None:
        self.distances[...] = np.minimum(-rounded_min(-self.distances, water, fillet_m), BAND_M)


@dataclass(frozen=True, eq=False)
class Cliff:
    """A wall round an outline, with scree at its foot. Inside it, the seabed is `rise_m` higher, or lower."""

    line: Field
    radius_m: float
    rise_m: float
    overhang_m: float
    batter: float
    """How far the wall leans back in a metre of height."""
    scree: float
    """The share of its height that scree buries."""
    top_y: float | None = None
    """A level top, in place of the seabed's own banks."""

    @property
    def _wander_m(self) -> float:
        return min(0.22 * self.radius_m, 16.0)

    @property
    def reach_m(self) -> float:
        foot_m = max(self.rise_m, 0.0) * (self.batter + 1.3 * self.scree / REPOSE)
        cut_m = self.overhang_m if self.rise_m < 0 else 0.0
        return self.radius_m + 1.4 * self._wander_m + foot_m + cut_m + _RAGGED_M + 2.5 * BAND_M

    def shape(self, whole: Grid) -> None:
        (low_x, low_z), (high_x, high_z) = self.line.min(axis=0) - self.reach_m, self.line.max(axis=0) + self.reach_m
        grid = whole.part(np.array([low_x, -np.inf, low_z]), np.array([high_x, np.inf, high_z]))
        if not grid.distances.size:
            return
        x, y, z = grid.axes
        apart, height_m = distance_to(self.line, x, z), abs(self.rise_m)
        bays = plan_noise(grid.seed + 21, x, z, 3.2 * self._wander_m + 4.0)
        outside = apart - self.radius_m + self._wander_m * (bays + 0.4 * plan_noise(grid.seed + 22, x, z, 13.0))
        top = np.minimum(grid.ground + max(self.rise_m, 0.0) if self.top_y is None else self.top_y, -LEAST_DEPTH_M)
        top = top + (0.0 if self.top_y is None else 0.6 * plan_noise(grid.seed + 23, x, z, 6.0))
        is_far = np.abs(outside).min() > self.batter * height_m + self.overhang_m + _RAGGED_M + 2.5 * BAND_M
        stands_out = np.zeros(1) if is_far else self._wall(grid, top)
        # Scree spreads in fans from the gullies, and is lumpy with fallen blocks.
        fans = self.scree * height_m * (0.75 + 0.55 * plan_noise(grid.seed + 25, x, z, 11.0))
        beyond = np.copysign(1.0, self.rise_m) * outside - self.batter * height_m
        heap = np.minimum(fans - REPOSE * beyond, 1.3 * self.scree * height_m)
        heap = ramp(-2.0, 2.0, heap) * (np.maximum(heap, 0.0) + 0.5 + 0.6 * plan_noise(grid.seed + 26, x, z, 2.3))
        heap *= self.scree > 0.0
        before = grid.distances.copy()
        if self.rise_m > 0:
            grid.add(-rounded_min(stands_out - outside, top - y, 1.0))
            grid.distances[...] = np.minimum(grid.distances, self._scree(grid, before, heap, top))
        else:
            grid.remove(-rounded_min(-outside - stands_out, y - (grid.ground - height_m + heap), 1.0))
        if self.top_y is None:
            grid.ground += self.rise_m * ramp(2.0, -2.0, outside)
        np.copyto(grid.distances, before, where=apart > self.reach_m)

    def _wall(self, grid: Grid, top: Field) -> Field:
        """How far it stands out from the outline, towards the water."""
        (x, y, z), height_m = grid.axes, abs(self.rise_m)
        down = np.clip(top - y, 0.0, height_m)
        cut = self.overhang_m * ramp(RIM_M, RIM_M + 1.5 + 0.3 * self.overhang_m, down)
        cut *= (1.0 - 0.6 * ramp(0.45, 1.0, down / height_m)) * (0.8 + 0.2 * plan_noise(grid.seed + 24, x, z, 15.0))
        return np.asarray(min(1.0, 0.25 + self.radius_m / 10.0) * grid.wall() + self.batter * down - cut)

    @staticmethod
    def _scree(grid: Grid, before: Field, heap: Field, top: Field) -> Field:
        """It lies on the seabed, so it fills nothing that was hollowed out under it."""
        y, surface = grid.axes[1], np.minimum(grid.ground + heap, top - 1.0)
        on_ground = np.maximum(y - surface, np.minimum(before, grid.ground - y))
        return np.asarray(np.where(heap > 0.0, np.maximum(on_ground, -BAND_M), BAND_M))


@dataclass(frozen=True, eq=False)
class Tube:
    """Chains of capsules: the water of a cave or a route, or the rock of an arch."""

    chains: tuple[Field, ...]
    """Each is (n, 4): a point and its radius."""
    is_rock: bool
    ragged: float
    """The share of a cliff's ledges and joints that its wall has."""
    floor: float = 2.0
    """How far below its axis, in radii, sand lies level."""
    wide: float = 1.0
    """Its width over its height. Water widens a cave along the beds."""

    @cached_property
    def line(self) -> Field:
        """There and back along each chain, since all start on the first."""
        main, *others = (chain[:, [0, 2]] for chain in self.chains)
        parts = [[point] for point in main]
        for branch in others:
            parts[int(np.abs(main - branch[0]).sum(axis=1).argmin())] += [*branch, *branch[::-1]]
        return np.concatenate(parts)

    @property
    def _margin_m(self) -> float:
        return self.ragged * (_RAGGED_M + 1.0) + BAND_M + 2.0

    @property
    def reach_m(self) -> float:
        return self.wide * (float(max(chain[:, 3].max() for chain in self.chains)) + self._margin_m)

    @property
    def span_y(self) -> tuple[float, float]:
        points = np.concatenate(self.chains)
        below, above = (points[:, 1] + sign * (points[:, 3] + self.ragged * (_RAGGED_M + 1.0)) for sign in (-1, 1))
        return float(below.min()), float(above.max())

    def shape(self, whole: Grid) -> None:
        points = np.concatenate(self.chains)[:, :3]
        grid = whole.part(points.min(axis=0) - self.reach_m, points.max(axis=0) + self.reach_m)
        if not grid.distances.size:
            return
        # Hard beds only stand back less than soft ones, so that no ledge closes a passage or cuts through an arch.
        stands_out = self.ragged * np.minimum(grid.wall() * (-1.0 if self.is_rock else 1.0) - 1.0, 0.5)
        inside = np.full(grid.distances.shape, 2.0 * BAND_M)
        ripple = 0.25 * plan_noise(grid.seed + 31, grid.axes[0], grid.axes[2], 5.0)
        for a, b in (pair for chain in self.chains for pair in pairwise(chain)):
            reach_m = self.wide * (max(a[3], b[3]) + self._margin_m)
            box = grid.within(np.minimum(a, b)[:3] - reach_m, np.maximum(a, b)[:3] + reach_m)
            offsets = np.ix_(grid.xs[box[0]] - a[0], grid.ys[box[1]] - a[1], grid.zs[box[2]] - a[2])
            run = (b - a)[:3]
            along = offsets[0] * run[0] + offsets[1] * run[1] + offsets[2] * run[2]
            share = np.clip(along / max(float(np.square(run).sum()), 1e-9), 0.0, 1.0)
            x, y, z = (offset - share * step for offset, step in zip(offsets, run, strict=True))
            radius = a[3] + (b[3] - a[3]) * share
            wall = np.sqrt((x * x + z * z) / (self.wide * self.wide) + y * y) - radius + stands_out[box]
            sand = ripple[box[0], :, box[2]] - y - self.floor * radius
            inside[box] = np.minimum(inside[box], np.maximum(wall, sand))
        if self.is_rock:
            grid.add(np.maximum(inside, grid.axes[1] + LEAST_DEPTH_M))
        else:
            grid.remove(inside)

    def apart_m(self, point: ArrayLike) -> float:
        """From a point to its smooth wall."""
        a, b = (np.concatenate([chain[ends] for chain in self.chains]) for ends in (np.s_[:-1], np.s_[1:]))
        run, off = (b - a)[:, :3], point - a[:, :3]
        share = np.clip((off * run).sum(axis=1) / np.maximum(np.square(run).sum(axis=1), 1e-9), 0.0, 1.0)
        apart = np.sqrt(np.square(off - share[:, None] * run).sum(axis=1))
        return float((apart / self.wide - a[:, 3] - share * (b - a)[:, 3]).min())

    def rooms(self, least_m: float) -> Field:
        """The middle of each place where its main passage opens out to that radius or more, (n, 3)."""
        radii = np.pad(self.chains[0][:, 3], 1)
        return np.asarray(
            self.chains[0][(radii[1:-1] > np.maximum(radii[:-2], radii[2:])) & (radii[1:-1] >= least_m), :3]
        )

    def with_branch(self, chain: Field) -> "Tube":
        return replace(self, chains=(*self.chains, chain))


Form = Cliff | Tube
