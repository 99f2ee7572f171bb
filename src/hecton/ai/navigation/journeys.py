"""A* over a tiled level's gates, in slices. It needs no tile to be loaded."""

from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.gates import (
    across,
    block_of,
    face_of,
    gate_at,
    gate_cell,
    gates_of,
    is_in_last_flood,
    run_entered,
    run_near,
    width_of,
)
from hecton.ai.navigation.grid import cell_of, centre, is_known, pack, unpack
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import EXHAUSTED, OVERFLOWED, REACHED, RUNNING, begin, close_best, offer
from hecton.ai.navigation.state import INFO, NODES, POOLS, SEARCH_POOL, TILING, TRAIL
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance

FROM_GOAL, FROM_START = 1, 2
_FACE_SHIFT, _ROOT = 59, 6
"""A node is a voxel at which a block is entered, and its key has the face above it. The first has no face."""


@kernel
def journey_end(arena: Arena, at: Vec3, half: float) -> int:
    """The voxel from which to search for a point in voxel space, or -1 if there is none."""
    (x, y, z), info = cell_of(at), INFO.read(arena)[0]
    if is_known(arena, x, z):
        return anchor(arena, at, half)
    return pack(min(x, info.size_x - 1), min(max(y, 0), info.size_y - 1), min(z, info.size_z - 1))


@kernel
def _offer_run(arena: Arena, node: int, low: int, high: int) -> None:
    pool, cell, cost = POOLS.read(arena)[SEARCH_POOL], NODES.read(arena)[node].cell, NODES.read(arena)[node].cost
    for number in range(low, high):
        gate = gate_at(arena, number)
        if width_of(gate) >= pool.need:
            beyond = across(gate_cell(cell, gate), face_of(gate))
            if block_of(arena, beyond) >= 0:
                key, there = beyond | (face_of(gate) ^ 1) << _FACE_SHIFT, centre(beyond)
                estimate = pool.greed * distance(there, pool.target)
                offer(arena, SEARCH_POOL, key, beyond, node, cost + distance(centre(cell), there), estimate)


@kernel
def begin_journey(arena: Arena, start: int, goal: int, need: int, greed: float, way: int) -> int:
    """Returns RUNNING; REACHED if no gate is needed; or EXHAUSTED if an end has no way out of its block."""
    tiling, (root, sought) = TILING.write(arena)[0], (goal, start) if way == FROM_GOAL else (start, goal)
    (first, end), (low, high), (x, _, z) = run_near(arena, sought, need), run_near(arena, root, need), unpack(root)
    if is_known(arena, x, z) and is_in_last_flood(arena, root, sought):
        return REACHED
    if first == end or low == high:
        return EXHAUSTED
    if first == low:
        return REACHED
    tiling.journey, tiling.sought_block = way, block_of(arena, sought)
    tiling.sought_run = first - gates_of(arena, tiling.sought_block)[0]
    begin(arena, SEARCH_POOL, root | _ROOT << _FACE_SHIFT, root, sought, need, Weights(0.0, 0.0, 0.0, 0.0, 0.0))
    POOLS.write(arena)[SEARCH_POOL].greed = greed
    _offer_run(arena, close_best(arena, SEARCH_POOL), low, high)
    return RUNNING


@kernel
def continue_journey(arena: Arena, budget: int) -> tuple[int, int, int]:
    """Expand up to `budget` nodes. Returns how that ended, the last node, and the work done."""
    pool, nodes, tiling = POOLS.read(arena)[SEARCH_POOL], NODES.read(arena), TILING.read(arena)[0]
    sought = gates_of(arena, tiling.sought_block)[0] + tiling.sought_run
    for work in range(budget):
        if pool.overflowed or pool.open == 0:
            return OVERFLOWED if pool.overflowed else EXHAUSTED, -1, work
        node = close_best(arena, SEARCH_POOL)
        low, high = run_entered(arena, nodes[node].cell, nodes[node].key >> _FACE_SHIFT, pool.need)
        if low <= sought < high:
            return REACHED, node, work + 1
        _offer_run(arena, node, low, high)
    return RUNNING, -1, budget


@kernel
def trace_journey(arena: Arena, node: int) -> int:
    """Put the gates in the trail, from the start on, each as the voxel just past it. Returns how many fitted."""
    nodes, trail, total, at = NODES.read(arena), TRAIL.write(arena), 0, node
    while nodes[at].parent >= 0:
        total, at = total + 1, nodes[at].parent
    from_goal = TILING.read(arena)[0].journey == FROM_GOAL
    for step in range(total):
        place, cell = step if from_goal else total - 1 - step, nodes[node].cell
        if place < len(trail) - 1:
            trail[place].point = centre(across(cell, nodes[node].key >> _FACE_SHIFT) if from_goal else cell)
        node = nodes[node].parent
    return min(total, len(trail) - 1)
