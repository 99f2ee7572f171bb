"""A bounded set of search nodes: a hash table to find them, and a binary heap of those still open."""

from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.grid import centre
from hecton.ai.navigation.state import HEAP, INFO, NODES, OBSTACLES, POOLS, SLOTS, obstacle_room
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import shift_right, wrapping_multiply
from hecton.kernel.vector import distance

CLOSED = -1
RUNNING, REACHED, EXHAUSTED, OVERFLOWED = range(4)
"""How a slice of a search ends."""
_GOLDEN_RATIO = 0x61C8864680B583EB


@inline_kernel
def _slot_of(arena: Arena, number: int, key: int) -> int:
    """The slot that holds the key, or else the empty one where it belongs. A slot holds its node plus 1."""
    pool, slots, nodes = POOLS.read(arena)[number], SLOTS.read(arena), NODES.read(arena)
    size = 2 * pool.capacity
    probe = shift_right(wrapping_multiply(key, _GOLDEN_RATIO), 33) * size >> 31
    while slots[2 * pool.first + probe] != 0 and nodes[slots[2 * pool.first + probe] - 1].key != key:
        probe = probe + 1 if probe + 1 < size else 0
    return 2 * pool.first + probe


@kernel
def find(arena: Arena, number: int, key: int) -> int:
    """The node with that key, or -1."""
    return SLOTS.read(arena)[_slot_of(arena, number, key)] - 1


@kernel
def empty(arena: Arena, number: int) -> None:
    pool = POOLS.write(arena)[number]
    while pool.count > 0:  # newest first, so that no chain of probes is broken before it is followed
        pool.count -= 1
        SLOTS.write(arena)[_slot_of(arena, number, NODES.read(arena)[pool.first + pool.count].key)] = 0
    pool.open, pool.overflowed = 0, 0


@kernel
def weights_of(arena: Arena, number: int) -> Weights:
    pool = POOLS.read(arena)[number]
    return Weights(pool.threat, pool.light, pool.noise, pool.current, pool.pressure)


@inline_kernel
def _settle(arena: Arena, first: int, place: int, node: int) -> None:
    """Put the node at `place` in the heap, or as far above it as its rank earns."""
    heap, nodes = HEAP.write(arena), NODES.write(arena)
    while place > 0 and nodes[heap[first + (place - 1 >> 1)]].rank > nodes[node].rank:
        heap[first + place] = heap[first + (place - 1 >> 1)]
        nodes[heap[first + place]].place = place
        place = place - 1 >> 1
    heap[first + place] = node
    nodes[node].place = place


@inline_kernel
def offer(arena: Arena, number: int, key: int, cell: int, parent: int, cost: float, estimate: float) -> None:
    """Open a node, or lower the cost of one that is open. A full pool is marked as overflowed."""
    pool, slots, nodes = POOLS.write(arena)[number], SLOTS.write(arena), NODES.write(arena)
    slot = _slot_of(arena, number, key)
    node = slots[slot] - 1
    if node >= 0:
        if nodes[node].place == CLOSED or nodes[node].cost <= cost + 1e-11:
            return
        place = nodes[node].place
        estimate = min(estimate, nodes[node].rank - cost)  # a node only ever rises in the heap
    elif pool.count == pool.capacity:
        pool.overflowed = 1
        return
    else:
        node, place = pool.first + pool.count, pool.open
        slots[slot] = node + 1
        pool.count += 1
        pool.open += 1
    record = nodes[node]
    record.key, record.cell, record.parent, record.cost, record.rank = key, cell, parent, cost, cost + estimate
    _settle(arena, pool.first, place, node)


@kernel
def close_best(arena: Arena, number: int) -> int:
    """Close and return the open node of least rank. There must be one."""
    pool, heap, nodes = POOLS.write(arena)[number], HEAP.write(arena), NODES.write(arena)
    first, best, place = pool.first, heap[pool.first], 0
    pool.open -= 1
    while 2 * place + 1 < pool.open:
        child = 2 * place + 1
        if child + 1 < pool.open and nodes[heap[first + child + 1]].rank < nodes[heap[first + child]].rank:
            child += 1
        heap[first + place] = heap[first + child]
        nodes[heap[first + place]].place = place
        place = child
    _settle(arena, first, place, heap[first + pool.open])
    nodes[best].place = CLOSED
    at, low, high = centre(nodes[best].cell), pool.low, pool.high
    pool.low = Vec3(min(low.x, at.x), min(low.y, at.y), min(low.z, at.z))
    pool.high = Vec3(max(high.x, at.x), max(high.y, at.y), max(high.z, at.z))
    return best


@kernel
def begin(arena: Arena, number: int, key: int, goal: int, start: int, need: int, weights: Weights) -> None:
    """Start afresh, from the voxel `goal`, whose node has `key`, towards the voxel `start`."""
    empty(arena, number)
    pool = POOLS.write(arena)[number]
    pool.goal, pool.need, pool.target, pool.low, pool.high = key, need, centre(start), centre(goal), centre(goal)
    pool.obstacles = 0
    pool.threat, pool.light, pool.noise, pool.current, pool.pressure = weights
    offer(arena, number, key, goal, -1, 0.0, 0.0)


@kernel
def avoid_obstacles(arena: Arena, number: int, copy: int, goal: Vec3, half: float) -> None:
    """Give a search that has just begun a snapshot of the obstacles, each widened by the body."""
    obstacles = OBSTACLES.write(arena)
    for index in range(obstacle_room(arena)):
        live, kept = obstacles[index], obstacles[copy * obstacle_room(arena) + index]
        # An obstacle that sits on the goal would make the search visit all that it can before failing.
        in_the_way = live.radius > 0.0 and distance(live.centre, goal) > live.radius + half
        kept.centre, kept.radius = live.centre, live.radius + half if in_the_way else 0.0
    POOLS.write(arena)[number].obstacles = INFO.read(arena)[0].obstacles
