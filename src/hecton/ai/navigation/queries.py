"""Whole path queries for Python callers, with no budget and no limit on waypoints."""

import enum
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.costs import SEARCH_SNAPSHOT, Weights, line_cost
from hecton.ai.navigation.features import Point
from hecton.ai.navigation.flow import extend_field, patch_key, trace_field
from hecton.ai.navigation.grid import TOUCH, cell_of, centre, half_width, room_at, room_needed, to_voxels, unpack
from hecton.ai.navigation.jump import JumpSearch
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import EXHAUSTED, REACHED, begin
from hecton.ai.navigation.regions import region_at
from hecton.ai.navigation.search import begin_search, continue_search, octile, trace_search
from hecton.ai.navigation.smoothing import pull_string
from hecton.ai.navigation.state import INFO, NODES, POOLS, TRAIL
from hecton.ai.navigation.sweep import passable
from hecton.data.arena import Arena
from hecton.inputs import InputError
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import distance

_UNLIMITED = 1 << 40
_FREE_WATER = Weights()
_COARSE_GREED = 1.5


class PathStatus(enum.StrEnum):
    FOUND = "found"
    UNREACHABLE = "unreachable"
    PARTIAL = "partial"
    """A search with costs ran out of nodes. The path reaches the goal, but may cost more than was asked for."""


@dataclass(frozen=True, eq=False)
class PathResult:
    status: PathStatus
    waypoints: NDArray[np.float64]
    """(n, 3), in metres, from the start to the goal. Empty if it is unreachable."""
    length: float
    """Metres; infinite if the goal is unreachable."""
    cost: float
    reason: str = ""
    """Why the status is not `found`."""


_REASONS = (
    "",
    "the start is in rock, or has no room for the body",
    "the goal is in rock, or has no room for the body",
    "no water joins the start to the goal",
    "every way is too narrow for the body",
)


def _unreachable(reason: int) -> PathResult:
    return PathResult(PathStatus.UNREACHABLE, np.empty((0, 3)), math.inf, math.inf, _REASONS[reason])


@kernel
def _locate(arena: Arena, a: Point, b: Point, radius: float) -> tuple[int, int, int, float, int]:
    """Returns an index into `_REASONS`, the voxels to plan between, the body's half width and the room it needs."""
    half = half_width(arena, radius)
    start = goal = -1
    for end in range(2):
        point = to_voxels(arena, Vec3(*(b if end else a)))
        x, y, z = cell_of(point)
        start, goal = goal, anchor(arena, point, half) if room_at(arena, x, y, z) > 0 else -1
        if goal < 0:
            return 1 + end, -1, -1, half, 0
    joined = region_at(arena, centre(start)) == region_at(arena, centre(goal))
    return 0 if joined else 3, start, goal, half, room_needed(half)


@kernel
def _coarse_trail(arena: Arena, start: int, goal: int, need: int) -> int:
    """Put a quick path through patches in the trail. Returns its points, 0 if there is none, or -1 if too long."""
    begin(arena, 0, patch_key(arena, goal, need), goal, start, need, Weights(0.0, 0.0, 0.0, 0.0, 0.0))
    POOLS.write(arena)[0].greed = _COARSE_GREED
    outcome, node, _ = extend_field(arena, 0, start, _UNLIMITED)
    if outcome != REACHED:
        return 0 if outcome == EXHAUSTED else -1
    count, whole = trace_field(arena, 0, node, start, goal, 0)
    return count if whole else -1


@kernel
def _costed_trail(
    arena: Arena, start: int, goal: int, half: float, greed: float, weights: Weights
) -> tuple[int, float]:
    """Put the cheapest path in the trail. Returns its points, as `_coarse_trail` does, and its cost."""
    begin_search(arena, start, goal, half, room_needed(half), greed, weights)
    outcome, node, _ = continue_search(arena, _UNLIMITED)
    if outcome != REACHED:
        return 0 if outcome == EXHAUSTED else -1, 0.0
    count, whole = trace_search(arena, node, 0)
    return count if whole else -1, NODES.read(arena)[node].cost


@kernel
def _reverse_in_pieces(arena: Arena, count: int) -> int:
    """Turn the trail round and cut it into short pieces, so that the next pull can turn anywhere along it."""
    trail, total = TRAIL.write(arena), 1
    for index in range(count // 2):
        trail[index].point, trail[count - 1 - index].point = trail[count - 1 - index].point, trail[index].point
    for index in range(1, count):
        total += floor_int(distance(trail[index - 1].point, trail[index].point)) + 1
    if total > len(trail):
        return count
    end, b = total, trail[count - 1].point
    for index in range(count - 2, -1, -1):
        a = trail[index].point
        pieces = floor_int(distance(a, b)) + 1
        for piece in range(pieces):
            trail[end - 1 - piece].point = b + (a - b) * (piece / pieces)
        end, b = end - pieces, a
    return total


@kernel
def _keep_corners(arena: Arena, count: int) -> int:
    trail, kept, before = TRAIL.write(arena), 1, TRAIL.read(arena)[0].point
    for index in range(1, count):
        at = trail[index].point
        if index == count - 1 or distance(at - before, trail[index + 1].point - at) > 0.0:
            trail[kept].point = at
            kept += 1
        before = at
    return kept


@kernel
def _finish(arena: Arena, a: Point, b: Point, count: int, half: float, smooth: bool, weights: Weights) -> int:
    """Add the exact start and goal to the trail where the body can reach them, and smooth it. Returns its points."""
    trail, start, goal = TRAIL.write(arena), to_voxels(arena, Vec3(*a)), to_voxels(arena, Vec3(*b))
    if distance(goal, trail[count - 1].point) > TOUCH and passable(arena, trail[count - 1].point, goal, half):
        trail[count].point = goal
        count += 1
    if distance(start, trail[0].point) > TOUCH and passable(arena, start, trail[0].point, half):
        for index in range(count, 0, -1):
            trail[index].point = trail[index - 1].point
        trail[0].point = start
        count += 1
    if not smooth:
        return _keep_corners(arena, count)
    for turn in range(3):
        pieces = _reverse_in_pieces(arena, count) if turn else count
        # Swum backwards, the current pulls the other way.
        flow = -weights.current if turn == 1 else weights.current
        turned = Weights(weights.threat, weights.light, weights.noise, flow, weights.pressure)
        count = pull_string(arena, SEARCH_SNAPSHOT, pieces, half, turned)[0]
    return count


@kernel
def _measure(arena: Arena, count: int, weights: Weights) -> tuple[float, float]:
    trail, length, cost = TRAIL.read(arena), 0.0, 0.0
    for index in range(1, count):
        length += distance(trail[index - 1].point, trail[index].point)
        cost += line_cost(arena, SEARCH_SNAPSHOT, trail[index - 1].point, trail[index].point, weights)
    return length, cost


class Pathfinder:
    def __init__(self, arena: Arena) -> None:
        self._arena, self._points = arena, arena.view(TRAIL)["point"]
        self._origin, self._voxel_m = arena.view(INFO)["origin"][0], float(arena.view(INFO)["voxel_m"][0])
        self._jump: JumpSearch | None = None

    def forget(self) -> None:
        """Call after the level's voxels have changed."""
        self._jump = None

    def prepare(self) -> None:
        self._jump = self._jump or JumpSearch(self._arena)

    def find(self, a: Point, b: Point, radius_m: float, weight: float, smooth: bool, weights: Weights) -> PathResult:
        arena = self._arena
        reason, start, goal, half, need = _locate(arena, a, b, radius_m)
        if reason:
            return _unreachable(reason)
        if a == b:
            return PathResult(PathStatus.FOUND, np.array([a]), 0.0, 0.0)
        # The path through patches is quick. It settles whether the body fits, and bounds the exact search.
        count = _coarse_trail(arena, start, goal, need)
        if count == 0:
            return _unreachable(4)
        if any(weights):
            return self._with_costs(a, b, start, goal, half, need, weight, smooth, weights)
        first, last = _cell(start), _cell(goal)
        longest = math.inf
        if count > 0:
            quick = self._result(_finish(arena, a, b, count, half, True, weights), weights)
            shortest = octile.py_func(first[0] - last[0], first[1] - last[1], first[2] - last[2])  # type: ignore[attr-defined]
            if smooth and quick.length <= weight * shortest * self._voxel_m:
                return quick
            longest = _grid_length(quick.waypoints / self._voxel_m) + 2.0
        self._jump = self._jump or JumpSearch(arena)
        cells = self._jump.find(first, last, need, weight, longest * weight)
        if cells is None:
            cells = self._jump.find(first, last, need, weight, math.inf)
        if cells is None:
            return _unreachable(4)
        if len(cells) + 2 > len(self._points):
            raise InputError(f"the path is {len(cells):,} voxels long, over the limit of {len(self._points) - 2:,}")
        self._points[: len(cells)] = cells + 0.5
        return self._result(_finish(arena, a, b, len(cells), half, smooth, weights), weights)

    def _with_costs(
        self,
        a: Point,
        b: Point,
        start: int,
        goal: int,
        half: float,
        need: int,
        weight: float,
        smooth: bool,
        weights: Weights,
    ) -> PathResult:
        count, cost = _costed_trail(self._arena, start, goal, half, weight, weights)
        if count == 0:
            return _unreachable(4)
        if count < 0:
            plain = self.find(a, b, half * self._voxel_m, weight, smooth, _FREE_WATER)
            cost = _measure(self._arena, len(plain.waypoints), weights)[1] * self._voxel_m
            reason = "the search ran out of nodes, so this path ignores costs; try a higher weight"
            return PathResult(PathStatus.PARTIAL, plain.waypoints, plain.length, cost, reason)
        on_grid = _measure(self._arena, count, weights)[0]
        found = self._result(_finish(self._arena, a, b, count, half, smooth, weights), weights)
        if smooth:
            return found
        return PathResult(found.status, found.waypoints, found.length, found.length + (cost - on_grid) * self._voxel_m)

    def _result(self, count: int, weights: Weights) -> PathResult:
        length, cost = _measure(self._arena, count, weights)
        waypoints = self._origin + self._points[:count] * self._voxel_m
        return PathResult(PathStatus.FOUND, waypoints, length * self._voxel_m, cost * self._voxel_m)


def _cell(packed: int) -> tuple[int, int, int]:
    return unpack.py_func(packed)  # type: ignore[attr-defined, no-any-return]


def _grid_length(points: NDArray[np.float64]) -> float:
    """About how long a chain of moves along these segments is."""
    sides = np.sort(np.abs(np.diff(points, axis=0)), axis=1).sum(axis=0)
    return float(sides[2] + (math.sqrt(2.0) - 1.0) * sides[1] + (math.sqrt(3.0) - math.sqrt(2.0)) * sides[0])
