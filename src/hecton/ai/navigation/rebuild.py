"""Deriving room and regions from rock, doors and floods. A bake and an edit run the same code, on different boxes."""

from hecton.ai.navigation.grid import TOUCH, Cell, cell_of, chunk_index, to_voxels
from hecton.ai.navigation.patches import LOW_X
from hecton.ai.navigation.regions import survey_chunk
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    INFO,
    LEAST_ROOM,
    MAX_ROOM,
    PAGES,
    ROCK,
    ROOM,
    TILING,
    WINDOW,
    WINDOW_ROWS,
    ZONES,
)
from hecton.ai.navigation.zones import FLOOD, zone_range
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import shift_right, trailing_zeros, wrapping_multiply
from hecton.kernel.parts import rest_of

Box = tuple[Cell, Cell]
"""The first and the last voxel."""
DENSE_TILE = -1
_RIM = APRON_CHUNKS
_PART_X, _PART = 8 - 2 * _RIM, WINDOW_ROWS // 8 - 2 * _RIM
"""The chunks that one window serves: along x, and along y and z."""
_SPARE, _DIGITS = WINDOW_ROWS**2, 2 * WINDOW_ROWS**2
"""Where a second window begins in `WINDOW`, and then one for each binary digit of room."""


@kernel
def voxels_touched(arena: Arena, low: Vec3, high: Vec3) -> Box:
    """Every voxel that a box in metres overlaps. A box of no thickness still takes one layer."""
    x0, y0, z0 = cell_of(to_voxels(arena, low) + Vec3(TOUCH, TOUCH, TOUCH))
    x1, y1, z1 = cell_of(to_voxels(arena, high) - Vec3(TOUCH, TOUCH, TOUCH))
    return (x0, y0, z0), (max(x0, x1), max(y0, y1), max(z0, z1))


@kernel
def blocked_by(arena: Arena, number: int) -> Box:
    """The voxels that a door or flood zone blocks as it stands: a shut door's box, or all above a waterline."""
    zone = ZONES.read(arena)[number]
    first, last = voxels_touched(arena, zone.low, zone.high)
    if zone.value >= 1.0:
        return (0, 0, 0), (-1, -1, -1)
    if zone.value <= 0.0:
        return first, last
    waterline = to_voxels(arena, zone.low + (zone.high - zone.low) * zone.value)
    return (first[0], max(first[1], cell_of(waterline + Vec3(0.0, 0.5, 0.0))[1]), first[2]), last


@kernel
def box_layer(box: Box, cx: int, y: int, cz: int) -> int:
    """The box's voxels at height `y` in the column of chunks (cx, cz)."""
    first, last = box
    x0, x1 = max(first[0] - 8 * cx, 0), min(last[0] - 8 * cx, 7)
    z0, z1 = max(first[2] - 8 * cz, 0), min(last[2] - 8 * cz, 7)
    if x0 > x1 or z0 > z1 or not first[1] <= y <= last[1]:
        return 0
    return wrapping_multiply((2 << x1) - (1 << x0), LOW_X) & (-1 << 8 * z0) & shift_right(-1, 56 - 8 * z1)


@kernel
def whole_level(arena: Arena) -> Box:
    info = INFO.read(arena)[0]
    return (0, 0, 0), (info.size_x - 1, info.size_y - 1, info.size_z - 1)


@kernel
def chunks_around(arena: Arena, box: Box, margin: int) -> Box:
    """The first and last chunk within `margin` voxels of the box."""
    first, last = box
    end = whole_level(arena)[1]
    return (
        (max(first[0] - margin, 0) >> 3, max(first[1] - margin, 0) >> 3, max(first[2] - margin, 0) >> 3),
        (min(last[0] + margin, end[0]) >> 3, min(last[1] + margin, end[1]) >> 3, min(last[2] + margin, end[2]) >> 3),
    )


@inline_kernel
def overlap(a: Box, b: Box) -> Box:
    (ax, ay, az), (bx, by, bz) = a[0], b[0]
    (cx, cy, cz), (dx, dy, dz) = a[1], b[1]
    return (max(ax, bx), max(ay, by), max(az, bz)), (min(cx, dx), min(cy, dy), min(cz, dz))


@inline_kernel
def is_empty(box: Box) -> bool:
    first, last = box
    return first[0] > last[0] or first[1] > last[1] or first[2] > last[2]


@kernel
def chunks_of_tile(arena: Arena, tile: int, apron: int) -> Box:
    """The first and last chunk of a tile and that much round it, within the level. `DENSE_TILE` is all of them."""
    every = chunks_around(arena, whole_level(arena), 0)
    if tile == DENSE_TILE:
        return every
    tiling = TILING.read(arena)[0]
    x, z, reach = (
        tile % tiling.tiles_x * tiling.chunks,
        tile // tiling.tiles_x * tiling.chunks,
        tiling.chunks + apron - 1,
    )
    return overlap(every, ((x - apron, 0, z - apron), (x + reach, every[1][1], z + reach)))


@inline_kernel
def rock_index(arena: Arena, tile: int, cx: int, cy: int, cz: int) -> int:
    """Where a chunk's words begin in `ROCK`, as that loaded tile has it."""
    info, tiling = INFO.read(arena)[0], TILING.read(arena)[0]
    if tile == DENSE_TILE:
        return 8 * ((cy * info.chunks_z + cz) * info.chunks_x + cx)
    x, z = cx - tile % tiling.tiles_x * tiling.chunks, cz - tile // tiling.tiles_x * tiling.chunks
    side, layer = tiling.chunks + 2 * APRON_CHUNKS, (int(PAGES.read(arena)[tile]) - 1) * info.chunks_y + cy
    return 8 * ((layer * side + z + APRON_CHUNKS) * side + x + APRON_CHUNKS)


@inline_kernel
def _span_bits(first: int, last: int) -> int:
    """Bits `first` to `last` of a word, as far as it has them."""
    return 0 if first > 63 or last < 0 else (-1 << max(first, 0)) & shift_right(-1, 63 - min(last, 63))


@kernel
def _gather(arena: Arena, tile: int, part: Box) -> int:
    """Fill the window with the water round these chunks, a word to a row. Returns -1 if all of it is water."""
    (x0, y0, z0), (x1, y1, z1) = part
    x0, y0, z0, x1, y1, z1 = x0 - _RIM, y0 - _RIM, z0 - _RIM, x1 + _RIM, y1 + _RIM, z1 + _RIM
    rows, rock, (end_x, end_y, end_z) = WINDOW.write(arena), ROCK.read(arena), whole_level(arena)[1]
    inside, height, length = _span_bits(-8 * x0, end_x - 8 * x0), 8 * (y1 - y0 + 1), 8 * (z1 - z0 + 1)
    for y in range(height):
        for z in range(length):
            rows[y * WINDOW_ROWS + z] = inside if 0 <= 8 * y0 + y <= end_y and 0 <= 8 * z0 + z <= end_z else 0
    for cy in range(max(y0, 0), min(y1, end_y >> 3) + 1):
        for cz in range(max(z0, 0), min(z1, end_z >> 3) + 1):
            for cx in range(max(x0, 0), min(x1, end_x >> 3) + 1):
                first, shift = rock_index(arena, tile, cx, cy, cz), 8 * (cx - x0)
                for layer in range(8):
                    word, at = rock[first + layer], (8 * (cy - y0) + layer) * WINDOW_ROWS + 8 * (cz - z0)
                    for z in range(8 if word else 0):
                        rows[at + z] &= ~((word >> 8 * z & 255) << shift)
    for number in range(zone_range(arena, FLOOD)[1]):
        (ax, ay, az), (bx, by, bz) = blocked_by(arena, number)
        shut = _span_bits(ax - 8 * x0, bx - 8 * x0)
        for y in range(max(ay - 8 * y0, 0), min(by - 8 * y0 + 1, height) if shut else 0):
            for z in range(max(az - 8 * z0, 0), min(bz - 8 * z0 + 1, length)):
                rows[y * WINDOW_ROWS + z] &= ~shut
    whole = -1
    for y in range(height):
        for z in range(length):
            whole &= rows[y * WINDOW_ROWS + z]
    return whole


@kernel
def _narrow(arena: Arena, height: int, length: int, rim: int) -> None:
    """Keep the voxels whose 26 neighbours are all in the window, in the rows within `rim` of the middle ones."""
    rows, first = WINDOW.write(arena), 8 * _RIM - rim
    count = length + 2 * rim
    for y in range(first - 1, first + height + 2 * rim + 1):
        wide, narrow = (
            rest_of(rows, y * WINDOW_ROWS + first - 1),
            rest_of(rows, _SPARE + y * WINDOW_ROWS + first),
        )
        for z in range(count):
            word = wide[z] & wide[z + 1] & wide[z + 2]
            narrow[z] = word & word << 1 & shift_right(word, 1)
    for y in range(first, first + height + 2 * rim):
        kept, below = (
            rest_of(rows, y * WINDOW_ROWS + first),
            rest_of(rows, _SPARE + (y - 1) * WINDOW_ROWS + first),
        )
        for z in range(count):
            kept[z] = below[z] & below[z + WINDOW_ROWS] & below[z + 2 * WINDOW_ROWS]


@kernel
def _count_in(arena: Arena, height: int, length: int, room: int) -> int:
    """The window has the voxels with `room` or more, so a binary digit turns over at each multiple of its worth."""
    rows, left = WINDOW.write(arena), 0
    for digit in range(min(trailing_zeros(room), 3) + 1):
        for y in range(height):
            middle = rest_of(rows, (y + 8 * _RIM) * WINDOW_ROWS + 8 * _RIM)
            plane = rest_of(rows, _DIGITS + (digit * WINDOW_ROWS + y) * WINDOW_ROWS)
            for z in range(length):
                plane[z] ^= middle[z]
                left |= middle[z]
    return left


@kernel
def _scatter(arena: Arena, part: Box) -> None:
    (x0, y0, z0), (x1, y1, z1) = part
    rows, digits = WINDOW.read(arena), ROOM.write(arena)
    for cy in range(y0, y1 + 1):
        for cz in range(z0, z1 + 1):
            for cx in range(x0, x1 + 1):
                chunk, shift, least = chunk_index(arena, cx, cy, cz), 8 * (cx - x0 + _RIM), MAX_ROOM
                for layer in range(8):
                    lowest, room = -1, 0
                    for digit in range(3, -1, -1):
                        word, at = (
                            0,
                            _DIGITS + (digit * WINDOW_ROWS + 8 * (cy - y0) + layer) * WINDOW_ROWS + 8 * (cz - z0),
                        )
                        plane = rest_of(rows, at)
                        for z in range(8):
                            word |= (plane[z] >> shift & 255) << 8 * z
                        digits[chunk * 32 + layer * 4 + digit] = word
                        lowest, room = (lowest & ~word, room) if lowest & ~word else (lowest, room | 1 << digit)
                    least = min(least, room)
                LEAST_ROOM.write(arena)[chunk] = least


@kernel
def _measure(arena: Arena, tile: int, part: Box) -> None:
    """Find the room of a few chunks from the rock round them, by wearing the water away one voxel at a time."""
    first, last = part
    height, length = 8 * (last[1] - first[1] + 1), 8 * (last[2] - first[2] + 1)
    rows, is_open = WINDOW.write(arena), _gather(arena, tile, part) == -1
    for digit in range(4):
        for y in range(height):
            plane = rest_of(rows, _DIGITS + (digit * WINDOW_ROWS + y) * WINDOW_ROWS)
            for z in range(length):
                plane[z] = -1 if is_open else 0
    for room in range(1, 1 if is_open else MAX_ROOM + 1):
        if _count_in(arena, height, length, room) == 0 or room == MAX_ROOM:
            break
        _narrow(arena, height, length, MAX_ROOM - 1 - room)
    _scatter(arena, part)


@kernel
def measure_room(arena: Arena, tile: int, chunks: Box) -> None:
    """Find the room of those of the chunks that are in this loaded tile."""
    (x0, y0, z0), (x1, y1, z1) = overlap(chunks, chunks_of_tile(arena, tile, 0))
    for y in range((y1 - y0) // _PART + 1):
        for z in range((z1 - z0) // _PART + 1):
            for x in range((x1 - x0) // _PART_X + 1):
                cx, cy, cz = x0 + x * _PART_X, y0 + y * _PART, z0 + z * _PART
                last = min(cx + _PART_X - 1, x1), min(cy + _PART - 1, y1), min(cz + _PART - 1, z1)
                _measure(arena, tile, ((cx, cy, cz), last))


@kernel
def rebuild_box(arena: Arena, box: Box) -> None:
    """In a dense level: bring room and patches up to date after the box's voxels changed. Regions are not labelled."""
    measure_room(arena, DENSE_TILE, chunks_around(arena, box, MAX_ROOM - 1))
    first, last = chunks_around(arena, box, 1)
    for cy in range(first[1], last[1] + 1):
        for cz in range(first[2], last[2] + 1):
            for cx in range(first[0], last[0] + 1):
                survey_chunk(arena, cx, cy, cz)
