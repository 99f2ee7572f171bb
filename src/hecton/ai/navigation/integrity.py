"""Setting up navigation in an arena, and checking state that came from a file before any kernel trusts it."""

from hecton.ai.navigation.edits import FURTHEST
from hecton.ai.navigation.grid import room_at, unpack
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    BLOCK_STATES,
    BLOCKS,
    CHECKS,
    CHUNKS,
    COARSE,
    EDITS,
    FAR,
    FLOW_FIELDS,
    FLOWING,
    GATES,
    HEAP,
    INFO,
    LEAST_ROOM,
    LEGS,
    LOADED,
    MAX_ROOM,
    MAX_WAYPOINTS,
    MENDED_GATES,
    NEW,
    NODES,
    PAGES,
    PLANNER,
    POOLS,
    QUEUE,
    QUEUE_LENGTH,
    REGIONS,
    RING,
    ROCK,
    ROOM,
    ROUTES,
    SEARCHING,
    SLOTS,
    TILE_SLOTS,
    TILE_STATES,
    TILING,
    TO_MEND,
    WAITING,
    WHOLE_WAY,
    ZONES,
    is_tiled,
    obstacle_room,
)
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.references import is_finite_record
from hecton.kernel.vector import length


@kernel
def mark_supplied(arena: Arena) -> None:
    """Keep what a tiled level's files hold out of saves and hashes."""
    supplied = int(is_tiled(arena))
    ROCK.entry(arena).supplied = ROOM.entry(arena).supplied = LEAST_ROOM.entry(arena).supplied = supplied
    CHECKS.entry(arena).supplied = BLOCKS.entry(arena).supplied = GATES.entry(arena).supplied = supplied
    PAGES.entry(arena).supplied = TILE_SLOTS.entry(arena).supplied = supplied


@kernel
def prepare(arena: Arena) -> None:
    """Share out the nodes. Call it once, after the level's buffers are filled and while all others are zero."""
    mark_supplied(arena)
    pools, patches = POOLS.write(arena), len(REGIONS.read(arena))
    for number in range(FLOW_FIELDS + 1):
        pools[number].first = number * patches
        pools[number].capacity = patches if number < FLOW_FIELDS else len(NODES.read(arena)) - FLOW_FIELDS * patches


@kernel
def gates_are_sound(arena: Arena) -> bool:
    firsts, gates = BLOCKS.read(arena), GATES.read(arena)
    sound = firsts[0] == 0 and firsts[len(firsts) - 1] <= len(gates)
    for block in range(len(firsts) - 1):
        sound &= firsts[block] <= firsts[block + 1]
    for number in range(len(gates)):
        sound &= gates[number] >> 15 & 7 < 6
    return sound


@kernel
def _tiling_is_sound(arena: Arena) -> bool:
    """No tile may have been supplied yet."""
    info, tiling, slots = INFO.read(arena)[0], TILING.read(arena)[0], len(TILE_SLOTS.read(arena))
    side, blocks, firsts = tiling.chunks, len(BLOCK_STATES.read(arena)), BLOCKS.read(arena)
    if not (2 <= tiling.shift <= 5 and side == 1 << tiling.shift and slots and len(firsts) == blocks + 1):
        return False
    sound = (tiling.tiles_x, tiling.tiles_z) == ((info.chunks_x - 1) // side + 1, (info.chunks_z - 1) // side + 1)
    sound &= (tiling.blocks_x, tiling.blocks_y, tiling.blocks_z) == (
        info.chunks_x + 3 >> 2,
        info.chunks_y + 3 >> 2,
        info.chunks_z + 3 >> 2,
    )
    sound &= tiling.tiles_x * tiling.tiles_z == len(PAGES.read(arena)) and len(CHUNKS.read(arena)) == 0
    sound &= tiling.blocks_x * tiling.blocks_y * tiling.blocks_z == blocks and 0 <= tiling.sought_block < blocks
    sound &= len(LEAST_ROOM.read(arena)) == slots * side * side * info.chunks_y and 0 <= tiling.journey <= 2
    sound &= len(ROCK.read(arena)) == 8 * slots * (side + 2 * APRON_CHUNKS) * (side + 2 * APRON_CHUNKS) * info.chunks_y
    sound &= gates_are_sound(arena)
    for number in range(MENDED_GATES.entry(arena).count):
        sound &= MENDED_GATES.read(arena)[number] >> 15 & 7 < 6
    for tile in range(len(PAGES.read(arena))):
        sound &= PAGES.read(arena)[tile] == 0 and TILE_STATES.read(arena)[tile] <= LOADED | TO_MEND
    for slot in range(slots):
        sound &= TILE_SLOTS.read(arena)[slot] == 0
    for number in range(EDITS.entry(arena).count):
        edit = EDITS.read(arena)[number]
        sound &= is_finite_record(edit) and max(length(edit.first), length(edit.last), abs(edit.radius)) < 2 * FURTHEST
    for agent in range(len(LEGS.read(arena))):
        sound &= LEGS.read(arena)[agent] >= WHOLE_WAY
    return sound


@kernel
def level_is_sound(arena: Arena) -> bool:
    """Whether the level's buffers can be used without reading or writing outside the arena."""
    info, chunks, zones = INFO.read(arena)[0], CHUNKS.read(arena), ZONES.read(arena)
    sound = is_finite_record(info) and info.voxel_m > 0.0 and abs(info.voxel_m * info.voxels_per_m - 1.0) < 1e-9
    sound &= info.fastest_current >= 0.0 and 0 <= info.obstacles <= obstacle_room(arena)
    sound &= min(info.size_x, info.size_y, info.size_z) >= 1 and max(info.size_x, info.size_y, info.size_z) < 1 << 19
    sound &= (info.chunks_x, info.chunks_y, info.chunks_z) == (
        info.size_x + 7 >> 3,
        info.size_y + 7 >> 3,
        info.size_z + 7 >> 3,
    )
    sound &= min(info.doors, info.floods, info.pressures, info.currents, info.dens) >= 0
    sound &= info.doors + info.floods + info.pressures + info.currents + info.dens == len(zones)
    for number in range(len(zones)):
        sound &= is_finite_record(zones[number]) and zones[number].value >= 0.0
    if sound and is_tiled(arena):
        return _tiling_is_sound(arena)
    tiling, others = TILING.read(arena)[0], len(BLOCKS.read(arena)) + len(LEAST_ROOM.read(arena)) - len(chunks)
    sound &= tiling.tiles_x == tiling.shift == tiling.mending == tiling.journey == others == 0
    if not sound or info.chunks_x * info.chunks_y * info.chunks_z != len(chunks):
        return False
    total = 0
    for index in range(len(chunks)):
        chunk, column = chunks[index], index // info.chunks_x
        sound &= chunk.first_patch == total and 0 <= chunk.patches <= 256 and LEAST_ROOM.read(arena)[index] <= MAX_ROOM
        total += chunk.patches
        for axis in range(3):
            if chunk.links >> axis & 1:
                last = (
                    (index + 1) % info.chunks_x == 0 if axis == 0 else axis == 2 and (column + 1) % info.chunks_z == 0
                )
                other = index + (1 if axis == 0 else info.chunks_x * info.chunks_z if axis == 1 else info.chunks_x)
                sound &= not last and other < len(chunks)
    return sound


@kernel
def _pool_is_sound(arena: Arena, number: int) -> bool:
    pool, nodes, patches = POOLS.read(arena)[number], NODES.read(arena), len(REGIONS.read(arena))
    capacity = patches if number < FLOW_FIELDS else len(nodes) - FLOW_FIELDS * patches
    sound = is_finite_record(pool) and pool.first == number * patches and pool.capacity == capacity > 0
    sound &= 0 <= pool.obstacles <= obstacle_room(arena)
    if not (sound and 0 <= pool.open <= pool.count <= capacity and (pool.count == 0 or 1 <= pool.need <= MAX_ROOM)):
        return False
    first, end, used, still_open = pool.first, pool.first + pool.count, 0, 0
    for slot in range(2 * first, 2 * (first + capacity)):
        held = SLOTS.read(arena)[slot]
        used += held != 0
        sound &= held == 0 or first < held <= end
    for index in range(first, end):
        node = nodes[index]
        x, y, z = unpack(node.cell)
        sound &= is_finite_record(node) and (node.cell >= 0 if is_tiled(arena) else room_at(arena, x, y, z) > 0)
        sound &= node.parent == -1 or (first <= node.parent < end and nodes[node.parent].cost < node.cost)
        sound &= node.place == -1 or (0 <= node.place < pool.open and HEAP.read(arena)[first + node.place] == index)
        still_open += node.place != -1
    return sound and used == pool.count and still_open == pool.open


@kernel
def navigation_is_sound(arena: Arena) -> bool:
    """Whether every index and count that navigation stores, the level's included, is in range and agrees."""
    planner, routes, queue, ring = PLANNER.read(arena)[0], ROUTES.read(arena), QUEUE.read(arena), RING.read(arena)
    sound = level_is_sound(arena) and 0 <= planner.queued <= QUEUE_LENGTH and 0 <= planner.searcher <= len(routes)
    sound &= 0 <= planner.ring_head < max(len(ring), 1) and 0 <= planner.ring_count <= len(ring)
    sound &= planner.searcher > 0 or TILING.read(arena)[0].journey == 0
    if not (sound and 0 <= planner.debt < 1 << 40):
        return False
    for number in range(FLOW_FIELDS + 1):
        sound &= _pool_is_sound(arena, number)
    for place in range(planner.queued):
        sound &= 0 <= queue[place] < len(routes) and NEW <= routes[queue[place]].stage <= WAITING
        for earlier in range(place):
            sound &= queue[earlier] != queue[place]
    for place in range(planner.ring_count):
        agent = ring[(planner.ring_head + place) % len(ring)]
        sound &= 0 <= agent < len(routes) and routes[agent].in_ring != 0
    queued = ringed = 0
    for agent in range(len(routes)):
        route = routes[agent]
        sound &= is_finite_record(route) and route.next <= route.count <= MAX_WAYPOINTS
        sound &= route.tier <= FAR and route.status <= COARSE and route.stage <= FLOWING
        sound &= (route.stage == SEARCHING) == (planner.searcher == agent + 1)
        queued += NEW <= route.stage <= WAITING
        ringed += route.in_ring != 0
    return sound and queued == planner.queued and ringed == planner.ring_count
