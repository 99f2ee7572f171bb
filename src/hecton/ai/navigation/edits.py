"""Changing a level while it runs. Each kernel returns False, and changes nothing, if an argument is bad."""

from hecton.ai.navigation.carving import BOX, box_round, carve
from hecton.ai.navigation.costs import MAX_AMOUNT
from hecton.ai.navigation.grid import to_voxels
from hecton.ai.navigation.mending import mark_blocks
from hecton.ai.navigation.pool import empty
from hecton.ai.navigation.rebuild import (
    DENSE_TILE,
    Box,
    blocked_by,
    chunks_around,
    is_empty,
    measure_room,
    rebuild_box,
    voxels_touched,
)
from hecton.ai.navigation.regions import label_regions
from hecton.ai.navigation.routes import enqueue, invalidate_crossing, retry_unreachable
from hecton.ai.navigation.state import (
    CHUNK,
    EDITS,
    INFO,
    MAX_ROOM,
    OBSTACLES,
    PAGES,
    PLANNER,
    POOLS,
    SEARCH_POOL,
    TILE_SLOTS,
    TILING,
    ZONES,
    Edit,
    is_tiled,
    obstacle_room,
)
from hecton.ai.navigation.zones import DOOR, FLOOD, PRESSURE, zone_number
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import clamp, floor_int, is_finite
from hecton.kernel.vector import all_finite, distance

FURTHEST = 1e9
"""In voxels, of any part of an edit."""
_PIECE = 32.0
"""A capsule is mended in lengths of this many voxels, so that a long slanting one costs what it touches."""
_MOST_PIECES = 4096


@kernel
def disturb(arena: Arena, box: Box, spoils_routes: bool) -> None:
    """Drop the searches of voxels that have looked at the box and, if asked, the routes that cross it."""
    first, last = box
    low, high = Vec3(first[0], first[1], first[2]), Vec3(last[0] + 1, last[1] + 1, last[2] + 1)
    pools, searcher = POOLS.read(arena), PLANNER.read(arena)[0].searcher
    for number in range(len(pools) - (TILING.read(arena)[0].journey != 0)):
        below, above = pools[number].low - high, low - pools[number].high
        reach = pools[number].need + (2 if number == SEARCH_POOL else 2 * CHUNK)
        if max(below.x, below.y, below.z, above.x, above.y, above.z) <= reach:
            empty(arena, number)
            if number == SEARCH_POOL and searcher:
                enqueue(arena, searcher - 1)
    if spoils_routes:
        invalidate_crossing(arena, low, high, True)


@kernel
def _rebuild(arena: Arena, box: Box, blocks: bool) -> None:
    chunks = chunks_around(arena, box, MAX_ROOM - 1)
    if is_empty(chunks):
        return
    if not is_tiled(arena):
        rebuild_box(arena, box)
    else:
        mark_blocks(arena, box, blocks)
        tiling, (first, last) = TILING.read(arena)[0], chunks
        for tz in range(first[2] >> tiling.shift, (last[2] >> tiling.shift) + 1):
            for tx in range(first[0] >> tiling.shift, (last[0] >> tiling.shift) + 1):
                if PAGES.read(arena)[tz * tiling.tiles_x + tx]:
                    measure_room(arena, tz * tiling.tiles_x + tx, chunks)
    disturb(arena, box, blocks)


@kernel
def _settle(arena: Arena, blocks: bool) -> None:
    if not is_tiled(arena):
        label_regions(arena)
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
        _rebuild(arena, after if blocks else before, blocks)
        _settle(arena, blocks)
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
        disturb(arena, voxels_touched(arena, record.low, record.high), True)
    return True


@kernel
def _remember(arena: Arena, edit: Edit) -> bool:
    """It takes the place of an earlier edit of the same shape, which it would hide."""
    edits, entry, kept = EDITS.write(arena), EDITS.entry(arena), 0
    for index in range(entry.count):
        old = edits[index]
        if old.radius != edit.radius or distance(old.first, edit.first) + distance(old.last, edit.last) > 0.0:
            edits[kept], kept = old, kept + 1
    if kept == len(edits):
        return False
    edits[kept], entry.count = edit, kept + 1
    return True


@kernel
def _edit(arena: Arena, first: Vec3, last: Vec3, radius: float, solid: bool) -> bool:
    edit = Edit()
    edit.first, edit.last, edit.radius, edit.solid = first, last, radius, int(solid)
    if not is_tiled(arena):
        if not carve(arena, DENSE_TILE, edit):
            return True
    elif not _remember(arena, edit):
        return False
    for slot in range(len(TILE_SLOTS.read(arena))):
        held = TILE_SLOTS.read(arena)[slot]
        if held > 0 and PAGES.read(arena)[held - 1]:
            carve(arena, int(held) - 1, edit)
    pieces = 1 if radius == BOX else min(floor_int(distance(first, last) / max(_PIECE, 2.0 * radius)) + 1, _MOST_PIECES)
    for piece in range(pieces):
        start, end = first + (last - first) * (piece / pieces), last + (first - last) * (1.0 - (piece + 1) / pieces)
        _rebuild(arena, box_round(start, end, radius), solid)
    _settle(arena, solid)
    return True


@kernel
def _held(point: Vec3) -> Vec3:
    return Vec3(
        clamp(point.x, -FURTHEST, FURTHEST), clamp(point.y, -FURTHEST, FURTHEST), clamp(point.z, -FURTHEST, FURTHEST)
    )


@kernel
def set_voxels(arena: Arena, low: Vec3, high: Vec3, solid: bool) -> bool:
    """Fill with rock, or dig out, every voxel that the box overlaps."""
    if not (all_finite(low) and all_finite(high) and low.x <= high.x and low.y <= high.y and low.z <= high.z):
        return False
    (x0, y0, z0), (x1, y1, z1) = voxels_touched(arena, low, high)
    return _edit(
        arena, _held(Vec3(1.0 * x0, 1.0 * y0, 1.0 * z0)), _held(Vec3(1.0 * x1, 1.0 * y1, 1.0 * z1)), BOX, solid
    )


@kernel
def set_capsule(arena: Arena, start: Vec3, end: Vec3, radius: float, solid: bool) -> bool:
    """The same for all that is within `radius` of a segment. With no length, that is a sphere."""
    first, last, reach = to_voxels(arena, start), to_voxels(arena, end), radius * INFO.read(arena)[0].voxels_per_m
    if not (distance(first, _held(first)) + distance(last, _held(last)) == 0.0 and 0.0 <= reach <= FURTHEST):
        return False
    return _edit(arena, first, last, reach, solid)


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
