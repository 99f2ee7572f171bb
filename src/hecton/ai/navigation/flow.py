"""Flow fields, shared by all creatures of a size that make for the same patch of water.

A field is a search over chunks' patches that runs from the goal, and only as far as its users need: Reverse Resumable
A*, from Silver, "Cooperative Pathfinding" (2005). A node's cell is the voxel by which its patch is left.
"""

from hecton.ai.navigation.costs import FLOW_SNAPSHOT, Weights, take_snapshot, terrain
from hecton.ai.navigation.grid import along, cell_of, centre, chunk_index, pack, unpack
from hecton.ai.navigation.patches import (
    NEXT_PATCH,
    NEXT_WATER,
    PATCH,
    PORTAL,
    WATER,
    find_portal,
    holds,
    load_water,
    local_number,
    lowest,
    take_patch,
)
from hecton.ai.navigation.pool import (
    CLOSED,
    EXHAUSTED,
    OVERFLOWED,
    REACHED,
    RUNNING,
    avoid_obstacles,
    begin,
    close_best,
    find,
    offer,
    weights_of,
)
from hecton.ai.navigation.state import FLOW_FIELDS, MASKS, NODES, PLANNER, POOLS, TRAIL, WALK, obstacle_room
from hecton.ai.navigation.sweep import CLEAR, obstacle_contact, sweep
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.maths import clamp
from hecton.kernel.vector import distance, dot, length

FIELD_LIFE_STEPS = 150
"""How long new users may join a field, before the hazards that it was built on are too old."""
GREED = 1.2
_WORK_PER_PATCH = 3
_OBSTACLE_DETOUR = 500.0
"""In voxels. It is a cost, not a wall, because a patch may hold a way round that the field cannot see."""
_LONGEST_CROSSING = 514


@inline_kernel
def _voxel_in(cell: int, voxel: int) -> int:
    """The voxel numbered `voxel` in the chunk that holds `cell`."""
    x, y, z = unpack(cell)
    return pack((x & ~7) + (voxel & 7), (y & ~7) + (voxel >> 6), (z & ~7) + (voxel >> 3 & 7))


@kernel
def patch_key(arena: Arena, cell: int, need: int) -> int:
    """The first voxel of the cell's patch, which names it. The patch is left in the mask `PATCH`."""
    x, y, z = unpack(cell)
    load_water(arena, WATER, chunk_index(arena, x >> 3, y >> 3, z >> 3), need)
    take_patch(arena, WATER, PATCH, local_number(x, y, z))
    return _voxel_in(cell, max(lowest(arena, PATCH), 0))


@kernel
def field_for(arena: Arena, start: int, goal: int, need: int, weights: Weights, wary: bool, keep: bool) -> int:
    """The field that leads to the goal's patch. If there is none, the oldest is given over to it.

    A `wary` field shuns moving obstacles. With `keep`, a field is taken however old it is.
    """
    pools, now, key = POOLS.write(arena), PLANNER.read(arena)[0].steps, patch_key(arena, goal, need)
    oldest = 0
    for number in range(FLOW_FIELDS):
        field = pools[number]
        fresh = keep or (now - field.used_at < FIELD_LIFE_STEPS and (field.obstacles > 0) == wary)
        if field.count and fresh and field.goal == key and field.need == need and weights_of(arena, number) == weights:
            return number
        if field.count == 0 or (pools[oldest].count and field.used_at < pools[oldest].used_at):
            oldest = number
    take_snapshot(arena, FLOW_SNAPSHOT)
    begin(arena, oldest, key, goal, start, need, weights)
    if wary:
        avoid_obstacles(arena, oldest, FLOW_SNAPSHOT, centre(goal), need - 0.5)
    pools[oldest].used_at, pools[oldest].greed = now, GREED
    return oldest


@kernel
def _best_crossing(arena: Arena, corner: int, aim: Vec3) -> int:
    """The voxel of `PORTAL` nearest to `aim`, in the chunk whose first voxel is `corner`."""
    local = aim - centre(corner) + Vec3(0.5, 0.5, 0.5)
    x, y, z = cell_of(Vec3(clamp(local.x, 0.0, 7.0), clamp(local.y, 0.0, 7.0), clamp(local.z, 0.0, 7.0)))
    if holds(arena, PORTAL, local_number(x, y, z)):
        return corner + pack(x, y, z)
    best, least = 0, 1000
    for layer in range(8):
        word = MASKS.read(arena)[PORTAL + layer]
        while word != 0:
            bit = trailing_zeros(word)
            word ^= 1 << bit
            dx, dy, dz = (bit & 7) - x, layer - y, (bit >> 3) - z
            if dx * dx + dy * dy + dz * dz < least:
                best, least = layer * 64 + bit, dx * dx + dy * dy + dz * dz
    return _voxel_in(corner, best)


@kernel
def _expand_patch(arena: Arena, number: int, node: int) -> None:
    field, weights = POOLS.read(arena)[number], weights_of(arena, number)
    cell, cost = NODES.read(arena)[node].cell, NODES.read(arena)[node].cost
    patch_key(arena, cell, field.need)
    x, y, z = unpack(cell)
    here = centre(cell)
    ahead = field.target - here
    for face in range(6):
        axis, sign = face >> 1, 1 - 2 * (face & 1)
        cx, cy, cz = (x >> 3) + sign * (axis == 0), (y >> 3) + sign * (axis == 1), (z >> 3) + sign * (axis == 2)
        load_water(arena, NEXT_WATER, chunk_index(arena, cx, cy, cz), field.need)
        # Aim where the line to the target crosses this face, so that a field is straight across open water.
        within = (x if axis == 0 else y if axis == 1 else z) & 7
        gap, speed = 8 - within if sign > 0 else within + 1, sign * along(ahead, axis)
        aim = here + ahead * min(gap / speed, 1.0) if speed > 0.0 else here
        aim = Vec3(here.x if axis == 0 else aim.x, here.y if axis == 1 else aim.y, here.z if axis == 2 else aim.z)
        while find_portal(arena, PATCH, NEXT_WATER, axis, sign):
            take_patch(arena, NEXT_WATER, NEXT_PATCH, lowest(arena, PORTAL))
            find_portal(arena, PATCH, NEXT_PATCH, axis, sign)
            corner = pack(8 * cx, 8 * cy, 8 * cz)
            crossing = _best_crossing(arena, corner, aim)
            stride = here - centre(crossing)
            rate, drift = terrain(arena, FLOW_SNAPSHOT, here - stride * 0.4, weights)
            total = cost + rate * (length(stride) - dot(drift, stride))
            first = FLOW_SNAPSHOT * obstacle_room(arena)
            if obstacle_contact(arena, first, field.obstacles, centre(crossing), stride, 0.0)[1] >= 0:
                total += _OBSTACLE_DETOUR
            estimate = field.greed * distance(centre(crossing), field.target)
            offer(arena, number, _voxel_in(corner, lowest(arena, NEXT_PATCH)), crossing, node, total, estimate)


@kernel
def extend_field(arena: Arena, number: int, start: int, budget: int) -> tuple[int, int, int]:
    """Grow the field until it covers the voxel `start`. Returns how that ended, the start's node, and the work done."""
    field, nodes = POOLS.read(arena)[number], NODES.read(arena)
    key, work = patch_key(arena, start, field.need), 1
    node = find(arena, number, key)
    if node >= 0 and nodes[node].place == CLOSED:
        return REACHED, node, work
    while field.open > 0:
        node = close_best(arena, number)
        _expand_patch(arena, number, node)
        work += _WORK_PER_PATCH
        if nodes[node].key == key:
            return REACHED, node, work
        if work >= budget:
            return RUNNING, -1, work
    return OVERFLOWED if field.overflowed else EXHAUSTED, -1, work


@kernel
def _cross_patch(arena: Arena, cell: int, to: int, need: int, count: int) -> int:
    """Add a way from `cell` to `to`, which share a patch, to a trail of `count` points. Returns its length."""
    trail, walk, masks = TRAIL.write(arena), WALK.write(arena), MASKS.write(arena)
    if sweep(arena, centre(cell), centre(to) - centre(cell), need - 0.501)[1] == CLEAR:
        trail[count].point = centre(to)
        return count + (cell != to)
    (x, y, z), (to_x, to_y, to_z) = unpack(cell), unpack(to)
    load_water(arena, WATER, chunk_index(arena, x >> 3, y >> 3, z >> 3), need)
    first, last = local_number(x, y, z), local_number(to_x, to_y, to_z)
    # Breadth first from `last`. The first half of `walk` is the queue, and the second each voxel's way on.
    walk[0], head, tail = last, 0, 1
    masks[WATER + (last >> 6)] &= ~(1 << (last & 63))
    while head < tail and holds(arena, WATER, first):
        voxel = walk[head]
        head += 1
        for face in range(6):
            shift, sign = 3 * (face >> 1), 1 - 2 * (face & 1)
            beside = voxel + (sign << shift)
            if 0 <= (voxel >> shift & 7) + sign < 8 and holds(arena, WATER, beside):
                masks[WATER + (beside >> 6)] &= ~(1 << (beside & 63))
                walk[tail], walk[512 + beside] = beside, voxel
                tail += 1
    for _ in range(tail):
        if first != last:
            first = walk[512 + first] & 511
            trail[count].point = centre(_voxel_in(cell, first))
            count += 1
    return count


@kernel
def trace_field(arena: Arena, number: int, node: int, start: int, goal: int, count: int) -> tuple[int, bool]:
    """Add the field's way from `start` to `goal` to a trail of `count` points. Returns as `trace_search` does."""
    nodes, trail, need = NODES.read(arena), TRAIL.write(arena), POOLS.read(arena)[number].need
    cell = start
    while count + _LONGEST_CROSSING < len(trail):
        trail[count].point = centre(cell)
        parent = nodes[node].parent
        count = _cross_patch(arena, cell, goal if parent < 0 else nodes[node].cell, need, count + 1)
        if parent < 0:
            return count, True
        (x, y, z), (to_x, to_y, to_z) = unpack(nodes[node].cell), unpack(nodes[parent].cell)
        cell = pack(x + (to_x >> 3) - (x >> 3), y + (to_y >> 3) - (y >> 3), z + (to_z >> 3) - (z >> 3))
        node = parent
    return count, False
