"""The diver's chart: a small roadmap with the distance from each node to each destination.

It is what a player knows of the way. It is kept apart from the world's own navigation, so that a bot's plans leave no
trace in the world, and a replay of the commands alone gives the same hash.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from hecton.ai.navigation import Level
from hecton.ai.navigation.features import Point
from hecton.ai.navigation.sweep import segment_clear
from hecton.data.arena import Arena
from hecton.dive.hazards import SCALD_M
from hecton.dive.state import CHART_COSTS, CHART_NODES, DESTINATIONS, VENTS
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance, dot
from hecton.scenario.stage import DIVER_RADIUS_M

LATTICE_NODES = 400
NEIGHBOURS = 14
STEP_M = 12.0
SIGHT_M = 45.0
TRIES = 40
UNREACHABLE_M = 1e9
VENT_BERTH_M = SCALD_M + 2.0


@kernel
def passes_near(start: Vec3, end: Vec3, point: Vec3, radius_m: float) -> bool:
    """Whether the segment comes within `radius_m` of `point`, other than by starting there."""
    line = end - start
    along = dot(point - start, line) / max(1e-9, dot(line, line))
    return along > 0.0 and distance(start + line * saturate(along), point) < radius_m


def _trails(level: Level, destinations: Sequence[Point]) -> list[list[Point]]:
    """A real path from the first destination to each other, with a node every few metres."""
    trails = []
    for goal in destinations[1:]:
        corners = np.array(level.find_path(destinations[0], goal, DIVER_RADIUS_M, weight=1.5, smooth=True).waypoints)
        points = [destinations[0]]
        for start, end in pairwise(corners):
            pieces = int(np.linalg.norm(end - start) / STEP_M) + 1
            points += [tuple(start + (end - start) * (piece + 1) / pieces) for piece in range(pieces)]
        trails.append([*points, goal])
    return trails


def draw_chart(
    level: Level, destinations: Mapping[int, Point], vents: Sequence[Point]
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """The nodes, and the metres from each to each destination, indexed [destination, node]."""
    ends = list(destinations.values())
    trails = _trails(level, ends)
    low, high = np.maximum(np.min(ends, axis=0) - 25.0, level.low), np.minimum(np.max(ends, axis=0) + 25.0, level.high)
    pitch_m = 1.0
    while np.prod(np.ceil((high - low) / pitch_m)) > LATTICE_NODES:
        pitch_m += 1.0
    axes = [
        np.arange(first + min(pitch_m, last - first) / 2, last, pitch_m) for first, last in zip(low, high, strict=True)
    ]
    lattice = [point for point in product(*axes) if level.fits(point, 1.0)]
    numbers = {
        point: n for n, point in enumerate(dict.fromkeys([*ends, *(p for trail in trails for p in trail), *lattice]))
    }
    nodes = np.array(list(numbers))

    pairs = {(numbers[a], numbers[b]) for trail in trails for a, b in pairwise(trail)}
    nearest = KDTree(nodes).query(nodes, min(NEIGHBOURS, len(nodes)))[1].reshape(len(nodes), -1)
    near = {(min(a, int(b)), max(a, int(b))) for a, row in enumerate(nearest) for b in row}
    pairs |= {(a, b) for a, b in near if level.segment_clear(nodes[a], nodes[b], DIVER_RADIUS_M)}
    first, second = np.array(sorted(pairs) or [(0, 0)]).T
    lengths = np.sqrt(((nodes[first] - nodes[second]) ** 2).sum(axis=1))
    for edge, (a, b) in enumerate(zip(first, second, strict=True)):
        if any(passes_near(Vec3(*nodes[a]), Vec3(*nodes[b]), Vec3(*vent), VENT_BERTH_M) for vent in vents):
            lengths[edge] += 200.0
    graph = csr_array((lengths + 1e-6, (first, second)), shape=(len(nodes), len(nodes)))
    costs = np.full((DESTINATIONS, len(nodes)), UNREACHABLE_M, np.float32)
    costs[list(destinations)] = np.minimum(
        csgraph.dijkstra(graph, False, [numbers[end] for end in ends]), UNREACHABLE_M
    )
    return nodes, costs


@kernel
def _is_open(arena: Arena, here: Vec3, node: Vec3) -> bool:
    for vent in range(VENTS.entry(arena).count):
        if passes_near(here, node, VENTS.read(arena)[vent], VENT_BERTH_M):
            return False
    return segment_clear(arena, here, node, DIVER_RADIUS_M - 0.05)


@kernel
def next_node(arena: Arena, here: Vec3, destination: int) -> Vec3:
    """The node in plain view that leaves the shortest way, or failing that a point overhead."""
    nodes, costs = CHART_NODES.read(arena), CHART_COSTS.read(arena)
    first, floor_m = destination * len(nodes), -1.0
    for attempt in range(TRIES):
        # Half the tries go to far nodes, for a straight course, and the rest to near ones, for a way out of a corner.
        sight_m = SIGHT_M if attempt < TRIES // 2 else STEP_M + 4.0
        floor_m = -1.0 if attempt == TRIES // 2 else floor_m
        best, best_m = -1, UNREACHABLE_M
        for node in range(len(nodes)):
            left_m, offset = costs[first + node], nodes[node] - here
            if left_m < best_m and dot(offset, offset) < sight_m * sight_m:
                apart = distance(here, nodes[node])
                total_m = left_m + 0.99 * apart + 1e-7 * node
                if floor_m < total_m < best_m and (apart > 0.3 or left_m == 0.0):
                    best, best_m = node, total_m
        if best >= 0 and _is_open(arena, here, nodes[best]):
            return nodes[best]
        floor_m = best_m
    return here + Vec3(0.7, 3.0, 0.4)
