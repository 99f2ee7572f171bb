"""Changing a level while it runs. Each kernel returns False, and changes nothing, if an argument is bad."""

from hecton.ai.navigation.costs import MAX_AMOUNT
from hecton.ai.navigation.grid import chunk_index, to_voxels
from hecton.ai.navigation.pool import empty
from hecton.ai.navigation.rebuild import (
    Box,
    blocked_by,
    box_layer,
    chunks_around,
    rebuild_box,
    voxels_touched,
    whole_level,
)
from hecton.ai.navigation.regions import label_regions
from hecton.ai.navigation.routes import enqueue, invalidate_crossing, retry_unreachable
from hecton.ai.navigation.state import CHUNK, INFO, OBSTACLES, PLANNER, POOLS, ROCK, SEARCH_POOL, ZONES, obstacle_room
from hecton.ai.navigation.zones import DOOR, FLOOD, PRESSURE, zone_number
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import is_finite
from hecton.kernel.vector import all_finite


@kernel
def _disturb(arena: Arena, box: Box, spoils_routes: bool) -> None:
    """Drop the searches that have looked at the box and, if asked, the routes that cross it."""
    first, last = box
    low, high = Vec3(first[0], first[1], first[2]), Vec3(last[0] + 1, last[1] + 1, last[2] + 1)
    pools, searcher = POOLS.read(arena), PLANNER.read(arena)[0].searcher
    for number in range(len(pools)):
        below, above = pools[number].low - high, low - pools[number].high
        reach = pools[number].need + (2 if number == SEARCH_POOL else 2 * CHUNK)
        if max(below.x, below.y, below.z, above.x, above.y, above.z) <= reach:
            empty(arena, number)
            if number == SEARCH_POOL and searcher:
                enqueue(arena, searcher - 1)
    if spoils_routes:
        invalidate_crossing(arena, low, high)


@kernel
def _apply(arena: Arena, box: Box, blocks: bool) -> None:
    rebuild_box(arena, box)
    label_regions(arena)
    _disturb(arena, box, blocks)
    if not blocks:
        retry_unreachable(arena)


@kernel
def _set_barrier(arena: Arena, number: int, value: float) -> bool:
    """Open a door or fill a flood zone, from 0 to 1."""
    if number < 0 or not 0.0 <= value <= 1.0:
        return False
    zone, before = ZONES.write(arena)[number], blocked_by(arena, number)
    blocks = value < zone.value
    zone.value = value
    after = blocked_by(arena, number)
    if after != before:
        _apply(arena, after if blocks else before, blocks)
    return True


@kernel
def set_door(arena: Arena, door: int, is_open: bool) -> bool:
    return _set_barrier(arena, zone_number(arena, DOOR, door), 1.0 if is_open else 0.0)


@kernel
def set_flood(arena: Arena, flood: int, fill: float) -> bool:
    """Set how full a flood zone is, from 0 to 1. This costs nothing until the waterline crosses a voxel."""
    return _set_barrier(arena, zone_number(arena, FLOOD, flood), fill)


@kernel
def set_pressure(arena: Arena, zone: int, pressure: float) -> bool:
    """Set a zone's pressure, which replans every route through it."""
    number = zone_number(arena, PRESSURE, zone)
    if number < 0 or not 0.0 <= pressure <= MAX_AMOUNT:
        return False
    record = ZONES.write(arena)[number]
    if record.value != pressure:
        record.value = pressure
        _disturb(arena, voxels_touched(arena, record.low, record.high), True)
    return True


@kernel
def set_voxels(arena: Arena, low: Vec3, high: Vec3, solid: bool) -> bool:
    """Fill with rock, or dig out, every voxel that the box overlaps."""
    if not (all_finite(low) and all_finite(high) and low.x <= high.x and low.y <= high.y and low.z <= high.z):
        return False
    box, rock = voxels_touched(arena, low, high), ROCK.write(arena)
    first, last = chunks_around(arena, box, 0)
    changed = 0
    for y in range(8 * min(first[1], last[1] + 1), 8 * max(last[1], -1) + 8):
        for cz in range(first[2], last[2] + 1):
            for cx in range(first[0], last[0] + 1):
                at = chunk_index(arena, cx, y >> 3, cz) * 8 + (y & 7)
                flips = box_layer(box, cx, y, cz) & box_layer(whole_level(arena), cx, y, cz)
                flips &= ~rock[at] if solid else rock[at]
                rock[at] ^= flips
                changed |= flips
    if changed:
        _apply(arena, box, solid)
    return True


@kernel
def set_obstacle(arena: Arena, index: int, centre: Vec3, radius: float) -> bool:
    """Place a moving sphere, or remove it with radius 0. A follower replans when it sees one ahead."""
    if not (0 <= index < obstacle_room(arena) and all_finite(centre) and is_finite(radius) and radius >= 0.0):
        return False
    info, obstacles = INFO.write(arena)[0], OBSTACLES.write(arena)
    obstacles[index].centre, obstacles[index].radius = to_voxels(arena, centre), radius * info.voxels_per_m
    info.obstacles = 0
    for other in range(obstacle_room(arena)):
        if obstacles[other].radius > 0.0:
            info.obstacles = other + 1
    return True
