"""Sweeping a body along a segment: long strides through open water, and exact slab tests beside rock."""

import math

from hecton.ai.navigation.grid import along, cell_of, chunk_of, half_width, is_missing, room_at, to_voxels
from hecton.ai.navigation.state import INFO, LEAST_ROOM, OBSTACLES, TILING, is_tiled
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import all_finite, dot, length

CLEAR, STUCK = -1, 3
"""What a sweep gives in place of the axis that stopped it."""
_SKIN = 1e-7
"""In voxels: how far short of a wall a sweep stops, so that rounding never carries a body into it."""
_NEVER = 1e300


@inline_kernel
def _slab(start: float, delta: float, low: float, high: float) -> tuple[float, float]:
    """The shares of `delta` at which a point enters and leaves the open interval."""
    if delta == 0.0:
        return (-_NEVER, _NEVER) if low < start < high else (_NEVER, -_NEVER)
    to_low, to_high = (low - start) / delta, (high - start) / delta
    return min(to_low, to_high), max(to_low, to_high)


@kernel
def box_span(start: Vec3, delta: Vec3, low: Vec3, high: Vec3) -> tuple[float, float, int]:
    """The shares of `delta` at which a point enters and leaves a box, and the axis that it enters across."""
    enter_x, leave_x = _slab(start.x, delta.x, low.x, high.x)
    enter_y, leave_y = _slab(start.y, delta.y, low.y, high.y)
    enter_z, leave_z = _slab(start.z, delta.z, low.z, high.z)
    enter = max(enter_x, enter_y, enter_z)
    return enter, min(leave_x, leave_y, leave_z), 0 if enter == enter_x else 1 if enter == enter_y else 2


@inline_kernel
def _stride(at: Vec3, delta: Vec3, x: int, y: int, z: int, reach: float) -> float:
    """The share of `delta` for which `at` stays within `reach` of the centre of voxel (x, y, z)."""
    off = at - Vec3(x + 0.5, y + 0.5, z + 0.5)
    if max(abs(off.x), abs(off.y), abs(off.z)) > reach:
        return 0.0
    along_x = (reach - (off.x if delta.x > 0.0 else -off.x)) / abs(delta.x) if delta.x != 0.0 else _NEVER
    along_y = (reach - (off.y if delta.y > 0.0 else -off.y)) / abs(delta.y) if delta.y != 0.0 else _NEVER
    along_z = (reach - (off.z if delta.z > 0.0 else -off.z)) / abs(delta.z) if delta.z != 0.0 else _NEVER
    return min(along_x, along_y, along_z)


@kernel
def _first_contact(arena: Arena, start: Vec3, delta: Vec3, half: float, lo: float, hi: float) -> tuple[float, int]:
    """The first contact with any voxel near the part of the segment between the shares `lo` and `hi`."""
    a, b, margin = start + delta * lo, start + delta * hi, half + 2.0 * _SKIN
    x0, y0, z0 = cell_of(Vec3(min(a.x, b.x) - margin, min(a.y, b.y) - margin, min(a.z, b.z) - margin))
    x1, y1, z1 = cell_of(Vec3(max(a.x, b.x) + margin, max(a.y, b.y) + margin, max(a.z, b.z) + margin))
    first, first_axis = hi, CLEAR
    for y in range(y0, y1 + 1):
        for z in range(z0, z1 + 1):
            x = x0
            while x <= x1:
                room = room_at(arena, x, y, z)
                if room == 0:
                    low, high = Vec3(x - half, y - half, z - half), Vec3(x + 1 + half, y + 1 + half, z + 1 + half)
                    enter, leave, axis = box_span(start, delta, low, high)
                    if enter < leave and leave > 0.0:
                        if enter < 0.0:
                            return 0.0, STUCK
                        stop = enter - _SKIN / abs(along(delta, axis))
                        if stop < first:
                            first, first_axis = stop, axis
                x += max(room, 1)
    return max(first, 0.0), first_axis


@kernel
def _sweep_rock(arena: Arena, start: Vec3, delta: Vec3, half: float) -> tuple[float, int]:
    longest = max(abs(delta.x), abs(delta.y), abs(delta.z))
    chunk = chunk_of(arena, start)
    if chunk < 0 or not all_finite(delta):
        return 0.0, STUCK
    if longest + half + 1.001 < LEAST_ROOM.read(arena)[chunk]:
        return 1.0, CLEAR
    one_voxel = 1.0 / longest if longest > 0.0 else 1.0
    done = 0.0
    while done < 1.0:
        at = start + delta * done
        x, y, z = cell_of(at)
        room = room_at(arena, x, y, z)
        if room + 1 < half and done == 0.0:  # also spares a huge body from visiting every voxel that it covers
            return 0.0, STUCK
        stride = _stride(at, delta, x, y, z, room - 0.5 - half - 2.0 * _SKIN)
        if stride >= 0.4 * one_voxel or done + stride >= 1.0:
            done += stride
            continue
        until = min(done + one_voxel, 1.0)
        share, axis = _first_contact(arena, start, delta, half, done, until)
        if axis != CLEAR:
            return share, axis
        done = until
    return 1.0, CLEAR


@kernel
def _sweep_tiles(arena: Arena, start: Vec3, delta: Vec3, half: float, share: float, axis: int) -> tuple[float, int]:
    """Cut a sweep short at a tile that is not loaded, which its strides may have passed into."""
    shift, end = TILING.read(arena)[0].shift + 3, start + delta * share
    x0, _, z0 = cell_of(Vec3(min(start.x, end.x) - half, 0.0, min(start.z, end.z) - half))
    x1, _, z1 = cell_of(Vec3(max(start.x, end.x) + half, 0.0, max(start.z, end.z) + half))
    for tz in range(z0 >> shift, (z1 >> shift) + 1):
        for tx in range(x0 >> shift, (x1 >> shift) + 1):
            if is_missing(arena, tx, tz):
                low = Vec3((tx << shift) - half, -1e9, (tz << shift) - half)
                high = Vec3((tx + 1 << shift) + half, 1e9, (tz + 1 << shift) + half)
                enter, leave, across = box_span(start, delta, low, high)
                if enter < leave and leave > 0.0:
                    if enter < 0.0:
                        return 0.0, STUCK
                    stop = enter - _SKIN / abs(along(delta, across))
                    if stop < share:
                        share, axis = max(stop, 0.0), across
    return share, axis


@inline_kernel
def sweep(arena: Arena, start: Vec3, delta: Vec3, half: float) -> tuple[float, int]:
    """In voxel space: the share of `delta` that a cube can travel, and the axis that stops it, CLEAR or STUCK."""
    share, axis = _sweep_rock(arena, start, delta, half)
    if is_tiled(arena) and axis != STUCK:
        return _sweep_tiles(arena, start, delta, half, share, axis)
    return share, axis


@kernel
def obstacle_contact(arena: Arena, first: int, count: int, start: Vec3, delta: Vec3, half: float) -> tuple[float, int]:
    """The share of `delta` before a sphere meets one of `count` obstacles, and which, or -1. It may leave any."""
    obstacles = OBSTACLES.read(arena)
    share, met = 1.0, -1
    for index in range(first, first + count):
        away, reach = start - obstacles[index].centre, obstacles[index].radius + half
        closing, square = -dot(away, delta), dot(delta, delta)
        if obstacles[index].radius > 0.0 and closing > 1e-9:
            overlap = closing * closing - square * (dot(away, away) - reach * reach)
            contact = max((closing - math.sqrt(overlap)) / square, 0.0) if overlap > 0.0 else 1.0
            if contact < share:
                share, met = contact, index
    return share, met


@kernel
def passable(arena: Arena, a: Vec3, b: Vec3, half: float) -> bool:
    """In voxel space: whether neither the level nor an obstacle is in the way."""
    if sweep(arena, a, b - a, half)[1] != CLEAR:
        return False
    return obstacle_contact(arena, 0, INFO.read(arena)[0].obstacles, a, b - a, half)[1] < 0


@kernel
def segment_clear(arena: Arena, a: Vec3, b: Vec3, radius: float) -> bool:
    """Whether a body can swim straight from `a` to `b`. With radius 0, a line of sight."""
    return passable(arena, to_voxels(arena, a), to_voxels(arena, b), half_width(arena, radius))


@kernel
def fits(arena: Arena, point: Vec3, radius: float) -> bool:
    """Whether a body at the point is wholly in water. Moving obstacles do not count."""
    return sweep(arena, to_voxels(arena, point), Vec3(0.0, 0.0, 0.0), half_width(arena, radius))[1] == CLEAR


@kernel
def rock_between(arena: Arena, a: Vec3, b: Vec3) -> float:
    """The metres of the segment that lie in rock, shut doors, dry rooms and tiles that are not loaded."""
    info = INFO.read(arena)[0]
    start = to_voxels(arena, a)
    delta = to_voxels(arena, b) - start
    longest = max(abs(delta.x), abs(delta.y), abs(delta.z))
    if not (all_finite(delta) and 0.0 < longest < 1e9):
        return 0.0
    enter, leave, _ = box_span(start, delta, Vec3(0.0, 0.0, 0.0), Vec3(info.size_x, info.size_y, info.size_z))
    nudge = 1e-6 / longest  # steps over each voxel face
    done, end, blocked = max(enter, 0.0) + nudge, min(leave, 1.0), 0.0
    while done < end - nudge:
        at = start + delta * done
        x, y, z = cell_of(at)
        room = room_at(arena, x, y, z)
        stride = min(_stride(at, delta, x, y, z, max(room, 1) - 0.5) + nudge, end - done)
        if room == 0:
            blocked += stride
        done += stride
    return blocked * length(b - a)
