"""Drawing the diver's chart, once, before a dive."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from hecton.ai.navigation import Level
from hecton.ai.navigation.features import Point
from hecton.dive.chart import STEP_M, UNREACHABLE_M, VENT_BERTH_M, passes_near
from hecton.dive.state import DESTINATIONS
from hecton.kernel import Vec3

LATTICE_NODES = 400
NEIGHBOURS = 14


def _trails(level: Level, destinations: Sequence[Point], radius_m: float) -> list[list[Point]]:
    """A real path from the first destination to each other, with a node every few metres."""
    trails = []
    for goal in destinations[1:]:
        corners = np.array(level.find_path(destinations[0], goal, radius_m, weight=1.5, smooth=True).waypoints)
        points = [destinations[0]]
        for start, end in pairwise(corners):
            pieces = int(np.linalg.norm(end - start) / STEP_M) + 1
            points += [tuple(start + (end - start) * (piece + 1) / pieces) for piece in range(pieces)]
        trails.append([*points, goal])
    return trails


def draw_chart(
    level: Level, destinations: Mapping[int, Point], vents: Sequence[Point], radius_m: float
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """The nodes, and the metres from each to each destination, indexed [destination, node]."""
    ends = list(destinations.values())
    trails = _trails(level, ends, radius_m)
    low, high = np.maximum(np.min(ends, axis=0) - 25.0, level.low), np.minimum(np.max(ends, axis=0) + 25.0, level.high)
    pitch_m = 1.0
    while np.prod(np.ceil((high - low) / pitch_m)) > LATTICE_NODES:
        pitch_m += 1.0
    axes = [
        np.arange(first + min(pitch_m, last - first) / 2, last, pitch_m) for first, last in zip(low, high, strict=True)
    ]
    lattice = [point for point in product(*axes) if level.fits(point, radius_m + 0.6)]
    numbers = {
        point: n for n, point in enumerate(dict.fromkeys([*ends, *(p for trail in trails for p in trail), *lattice]))
    }
    nodes = np.array(list(numbers))

    pairs = {(numbers[a], numbers[b]) for trail in trails for a, b in pairwise(trail)}
    nearest = KDTree(nodes).query(nodes, min(NEIGHBOURS, len(nodes)))[1].reshape(len(nodes), -1)
    near = {(min(a, int(b)), max(a, int(b))) for a, row in enumerate(nearest) for b in row}
    pairs |= {(a, b) for a, b in near if level.segment_clear(nodes[a], nodes[b], radius_m)}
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
