"""Whole path queries for Python callers, with no budget and no limit on waypoints."""

import enum
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.costs import SEARCH_SNAPSHOT, Weights, line_cost
from hecton.ai.navigation.features import Point
from hecton.ai.navigation.flow import extend_field, patch_key, trace_field
from hecton.ai.navigation.grid import TOUCH, Cell, cell_of, centre, half_width, room_at, room_needed, to_voxels, unpack
from hecton.ai.navigation.jump import JumpSearch
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import EXHAUSTED, REACHED, begin
from hecton.ai.navigation.regions import region_at
from hecton.ai.navigation.search import begin_search, continue_search, octile, trace_search
from hecton.ai.navigation.smoothing import pull_string
from hecton.ai.navigation.state import INFO, NODES, POOLS, TRAIL
from hecton.ai.navigation.sweep import passable
from hecton.data.arena import Arena
from hecton.files import InputError
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import distance

_UNLIMITED = 1 << 40
_FREE_WATER = Weights()
_COARSE_GREED = 1.5
_MOVE_LENGTHS = np.sqrt(np.arange(4))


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
BAD_START, BAD_GOAL, NOT_JOINED, TOO_NARROW = range(1, len(_REASONS))


def unreachable(reason: int) -> PathResult:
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
            return BAD_START + end, -1, -1, half, 0
    joined = region_at(arena, centre(start)) == region_at(arena, centre(goal))
    return 0 if joined else NOT_JOINED, start, goal, half, room_needed(half)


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
def _pull_for_grid(arena: Arena, count: int, need: int) -> tuple[int, float]:
    """Pull the trail tight for the widest body that needs this much room, so that moves on the grid can follow it.

    Returns its points, and the least length of moves through them all.
    """
    count = pull_string(arena, SEARCH_SNAPSHOT, count, need - 0.501, Weights(0.0, 0.0, 0.0, 0.0, 0.0))[0]
    trail, least = TRAIL.read(arena), 0.0
    for index in range(1, count):
        leg = trail[index].point - trail[index - 1].point
        least += octile(leg.x, leg.y, leg.z)
    return count, least


@kernel
def _measure(arena: Arena, count: int, weights: Weights) -> tuple[float, float]:
    trail, length, cost = TRAIL.read(arena), 0.0, 0.0
    for index in range(1, count):
        length += distance(trail[index - 1].point, trail[index].point)
        cost += line_cost(arena, SEARCH_SNAPSHOT, trail[index - 1].point, trail[index].point, weights)
    return length, cost


class _Query(NamedTuple):
    a: Point
    b: Point
    start: int
    goal: int
    half: float
    need: int
    weight: float
    smooth: bool


class Pathfinder:
    def __init__(self, arena: Arena) -> None:
        self._arena, self._points = arena, arena.view(TRAIL)["point"]
        self._origin, self._voxel_m = arena.view(INFO)["origin"][0], float(arena.view(INFO)["voxel_m"][0])
        self._jump: JumpSearch | None = None

    def forget(self) -> None:
        """Call after the level's voxels have changed."""
        self._jump = None

    def prepare(self) -> JumpSearch:
        self._jump = self._jump or JumpSearch(self._arena)
        return self._jump

    def find(self, a: Point, b: Point, radius_m: float, weight: float, smooth: bool, weights: Weights) -> PathResult:
        reason, start, goal, half, need = _locate(self._arena, a, b, radius_m)
        if reason:
            return unreachable(reason)
        if a == b:
            return PathResult(PathStatus.FOUND, np.array([a]), 0.0, 0.0)
        query = _Query(a, b, start, goal, half, need, weight, smooth)
        count = _coarse_trail(self._arena, start, goal, need)
        if count == 0:
            return unreachable(TOO_NARROW)
        return self._with_costs(query, weights) if any(weights) else self._shortest(query, count)

    def _shortest(self, query: _Query, count: int) -> PathResult:
        """The trail holds a quick path. It is the answer unless one exists that is `weight` times shorter."""
        first, last = _cell(query.start), _cell(query.goal)
        quick, limit = None, math.inf
        if count > 0 and query.smooth:
            quick = self._finished(query, count, _FREE_WATER)
            limit = quick.length / self._voxel_m / query.weight
        elif count > 0:
            count, about = _pull_for_grid(self._arena, count, query.need)
            # A path is nearly always found within this guess, which spares laying the quick one on the grid.
            if query.weight == 1.0 and (best := self.prepare().find(first, last, query.need, about + 1.0)) is not None:
                return self._through(query, best)
            cells = self._on_grid(count, query.need)
            quick = self._through(query, cells)
            limit = float(_MOVE_LENGTHS[np.abs(np.diff(cells, axis=0)).sum(axis=1)].sum()) / query.weight
        if quick and limit <= _octile(first, last):
            return quick
        shorter = self.prepare().find(first, last, query.need, limit - 1e-9)
        return self._through(query, shorter) if shorter is not None else quick or unreachable(TOO_NARROW)

    def _on_grid(self, count: int, need: int) -> NDArray[np.int64]:
        """The trail, whose corners are voxels in sight of each other, as moves on the grid."""
        corners = [(x, y, z) for x, y, z in self._points[:count].astype(np.int64).tolist()]
        # The trail joined them, so no leg can fail.
        legs = (self.prepare().find(a, b, need, math.inf) for a, b in pairwise(corners))
        return np.concatenate([corners[:1], *(cast(Any, leg)[1:] for leg in legs)])

    def _through(self, query: _Query, cells: NDArray[np.int64]) -> PathResult:
        if len(cells) + 2 > len(self._points):
            raise InputError(f"the path is {len(cells):,} voxels long, over the limit of {len(self._points) - 2:,}")
        self._points[: len(cells)] = cells + 0.5
        return self._finished(query, len(cells), _FREE_WATER)

    def _with_costs(self, query: _Query, weights: Weights) -> PathResult:
        count, cost = _costed_trail(self._arena, query.start, query.goal, query.half, query.weight, weights)
        if count == 0:
            return unreachable(TOO_NARROW)
        if count < 0:
            plain = self._shortest(query, _coarse_trail(self._arena, query.start, query.goal, query.need))
            self._points[: len(plain.waypoints)] = (plain.waypoints - self._origin) / self._voxel_m
            cost = _measure(self._arena, len(plain.waypoints), weights)[1] * self._voxel_m
            reason = "the search ran out of nodes, so this path ignores costs; try a higher weight"
            return replace(plain, status=PathStatus.PARTIAL, cost=cost, reason=reason)
        on_grid = _measure(self._arena, count, weights)[0]
        found = self._finished(query, count, weights)
        return found if query.smooth else replace(found, cost=found.length + (cost - on_grid) * self._voxel_m)

    def _finished(self, query: _Query, count: int, weights: Weights) -> PathResult:
        count = _finish(self._arena, query.a, query.b, count, query.half, query.smooth, weights)
        length, cost = _measure(self._arena, count, weights)
        waypoints = self._origin + self._points[:count] * self._voxel_m
        return PathResult(PathStatus.FOUND, waypoints, length * self._voxel_m, cost * self._voxel_m)


def _cell(packed: int) -> Cell:
    return cast(Cell, cast(Any, unpack).py_func(packed))


def _octile(a: Cell, b: Cell) -> float:
    return float(cast(Any, octile).py_func(a[0] - b[0], a[1] - b[1], a[2] - b[2]))
