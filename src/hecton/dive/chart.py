"""The diver's chart: a small roadmap with the distance from each node to each destination.

It is what a player knows of the way. It is kept apart from the world's own navigation, so that a bot's plans leave no
trace in the world, and a replay of the commands alone gives the same hash.
"""

from hecton.ai.navigation.sweep import segment_clear
from hecton.data.arena import Arena
from hecton.dive.hazards import SCALD_M
from hecton.dive.state import CHART_COSTS, CHART_NODES, KIT, VENTS
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance, dot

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


@kernel
def _is_open(arena: Arena, here: Vec3, node: Vec3) -> bool:
    for vent in range(VENTS.entry(arena).count):
        if passes_near(here, node, VENTS.read(arena)[vent], VENT_BERTH_M):
            return False
    return segment_clear(arena, here, node, KIT.read(arena)[0].radius_m - 0.05)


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
