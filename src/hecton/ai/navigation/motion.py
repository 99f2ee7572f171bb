"""Moving a body without ever entering rock, and finding the water nearest to a point."""

from hecton.ai.navigation.grid import (
    TOUCH,
    cell_of,
    centre,
    chunk_index,
    half_width,
    is_known,
    known_reach,
    pack,
    room_at,
    room_needed,
    to_metres,
    to_voxels,
)
from hecton.ai.navigation.state import INFO, LEAST_ROOM, MAX_ROOM, OBSTACLES, is_tiled
from hecton.ai.navigation.sweep import CLEAR, STUCK, obstacle_contact, sweep
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import ZERO, all_finite, dot, unit

_REACH_FROM_WATER = 2
_REACH_FROM_ROCK = 6
"""Voxels searched for water, beyond those that the body itself needs."""


@kernel
def anchor(arena: Arena, point: Vec3, half: float) -> int:
    """The nearest voxel on whose centre the body fits, or -1. From water, only one on the same side of every wall."""
    need = room_needed(half)
    x, y, z = cell_of(point)
    room = room_at(arena, x, y, z)
    if room > need:
        return pack(x, y, z)
    if need > MAX_ROOM or not (max(abs(point.x), abs(point.y), abs(point.z)) < 1e7 and is_known(arena, x, z)):
        return -1
    probe = half if sweep(arena, point, ZERO, half)[1] == CLEAR else TOUCH
    on_a_face = sweep(arena, point, ZERO, probe)[1] != CLEAR
    if room == need and (on_a_face or sweep(arena, point, centre(pack(x, y, z)) - point, probe)[1] == CLEAR):
        return pack(x, y, z)
    origin = centre(pack(x, y, z)) if room > 0 and on_a_face else point
    best, best_square = -1, 1e300
    for shell in range(1, need + (_REACH_FROM_WATER if room > 0 else _REACH_FROM_ROCK) + 1):
        if best_square <= (shell - 0.5) * (shell - 0.5):
            break
        for dy in range(-shell, shell + 1):
            for dz in range(-shell, shell + 1):
                dx = -shell
                while dx <= shell:
                    if room_at(arena, x + dx, y + dy, z + dz) >= need:
                        cell = pack(x + dx, y + dy, z + dz)
                        square = dot(centre(cell) - point, centre(cell) - point)
                        if square < best_square and (
                            room == 0 or sweep(arena, origin, centre(cell) - origin, probe)[1] == CLEAR
                        ):
                            best, best_square = cell, square
                    dx += 1 if max(abs(dy), abs(dz)) == shell else 2 * shell
    return best


@kernel
def snap(arena: Arena, point: Vec3, radius: float) -> Vec3:
    """The nearest place where the body fits: the point itself if it fits there, or if there is no such place near."""
    at, half = to_voxels(arena, point), half_width(arena, radius)
    if sweep(arena, at, ZERO, half)[1] == CLEAR:
        return point
    cell = anchor(arena, at, half)
    return to_metres(arena, centre(cell)) if cell >= 0 else point


@kernel
def _slide(arena: Arena, position: Vec3, delta: Vec3, radius: float) -> Vec3:
    info, half = INFO.read(arena)[0], half_width(arena, radius)
    if not all_finite(delta * info.voxels_per_m):
        return position
    for _ in range(4):
        at, stride = to_voxels(arena, position), delta * info.voxels_per_m
        share, axis = sweep(arena, at, stride, half)
        if axis == STUCK:
            return snap(arena, position, radius)
        obstacle_share, obstacle = obstacle_contact(arena, 0, info.obstacles, at, stride, half)
        position = position + delta * min(share, obstacle_share)
        delta = delta * (1.0 - min(share, obstacle_share))
        if obstacle_share < share:
            normal = unit(at + stride * obstacle_share - OBSTACLES.read(arena)[obstacle].centre)
            delta = delta - normal * dot(delta, normal)
        elif axis == CLEAR:
            break
        else:
            delta = Vec3(0.0 if axis == 0 else delta.x, 0.0 if axis == 1 else delta.y, 0.0 if axis == 2 else delta.z)
    return position


@inline_kernel
def move(arena: Arena, position: Vec3, delta: Vec3, radius: float) -> Vec3:
    """Where a body ends up that tries to move by `delta`. It slides along walls, and is put out of any it is in."""
    info, (x, y, z) = INFO.read(arena)[0], cell_of(to_voxels(arena, position))
    chunk = chunk_index(arena, x >> 3, y >> 3, z >> 3)
    reach = (abs(delta.x) + abs(delta.y) + abs(delta.z) + abs(radius)) * info.voxels_per_m + 1.001
    roomy = chunk >= 0 and (reach < LEAST_ROOM.read(arena)[chunk] or reach < room_at(arena, x, y, z))
    if roomy and is_tiled(arena):
        roomy = reach < known_reach(arena, to_voxels(arena, position))
    if roomy and info.obstacles == 0:
        return position + delta
    return _slide(arena, position, delta, radius)
