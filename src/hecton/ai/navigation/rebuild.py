"""Deriving room and regions from rock, doors and floods. A bake and an edit run the same code, on different boxes."""

from hecton.ai.navigation.grid import TOUCH, Cell, cell_of, chunk_index, roomy_layer, to_voxels
from hecton.ai.navigation.patches import HIGH_X, LOW_X, PATCH, WATER
from hecton.ai.navigation.regions import survey_chunk
from hecton.ai.navigation.state import INFO, LEAST_ROOM, MASKS, MAX_ROOM, ROCK, ROOM, ZONES
from hecton.ai.navigation.zones import FLOOD, zone_range
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import shift_right, wrapping_multiply

Box = tuple[Cell, Cell]
"""The first and the last voxel."""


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


@kernel
def _reset_chunk(arena: Arena, cx: int, cy: int, cz: int) -> None:
    """Give the chunk's water a room of 1, and all else 0."""
    chunk, masks, digits = chunk_index(arena, cx, cy, cz), MASKS.write(arena), ROOM.write(arena)
    for layer in range(8):
        masks[WATER + layer] = box_layer(whole_level(arena), cx, 8 * cy + layer, cz)
    for number in range(zone_range(arena, FLOOD)[1]):
        box = blocked_by(arena, number)
        for layer in range(8):
            masks[WATER + layer] &= ~box_layer(box, cx, 8 * cy + layer, cz)
    whole = -1
    for layer in range(8):
        water, at = masks[WATER + layer] & ~ROCK.read(arena)[chunk * 8 + layer], chunk * 32 + layer * 4
        digits[at], digits[at + 1], digits[at + 2], digits[at + 3] = water, 0, 0, 0
        whole &= water
    LEAST_ROOM.write(arena)[chunk] = 1 if whole == -1 else 0


@inline_kernel
def _narrowed_in_x(arena: Arena, cx: int, y: int, cz: int, room: int) -> int:
    middle = roomy_layer(arena, chunk_index(arena, cx, y >> 3, cz), y & 7, room)
    if middle == 0:
        return 0
    before = roomy_layer(arena, chunk_index(arena, cx - 1, y >> 3, cz), y & 7, room)
    after = roomy_layer(arena, chunk_index(arena, cx + 1, y >> 3, cz), y & 7, room)
    middle_and_before = middle & ((middle << 1) & ~LOW_X | shift_right(before, 7) & LOW_X)
    return middle_and_before & (shift_right(middle, 1) & ~HIGH_X | (after << 7) & HIGH_X)


@kernel
def _widen_chunk(arena: Arena, cx: int, cy: int, cz: int, room: int) -> None:
    """Add 1 to each voxel whose 26 neighbours all have `room` or more. This never changes who has `room` or more."""
    chunk, masks, digits = chunk_index(arena, cx, cy, cz), MASKS.write(arena), ROOM.write(arena)
    eroded = PATCH  # ten layers: one below the chunk, its eight, and one above
    for layer in range(10):
        y = 8 * cy + layer - 1
        word = _narrowed_in_x(arena, cx, y, cz, room)
        if word != 0:
            before, after = _narrowed_in_x(arena, cx, y, cz - 1, room), _narrowed_in_x(arena, cx, y, cz + 1, room)
            word &= (word << 8 | shift_right(before, 56)) & (shift_right(word, 8) | after << 56)
        masks[eroded + layer] = word
    whole = -1
    for layer in range(8):
        carry = masks[eroded + layer] & masks[eroded + layer + 1] & masks[eroded + layer + 2]
        whole &= carry
        for at in range(chunk * 32 + layer * 4, chunk * 32 + layer * 4 + 4):
            digits[at], carry = digits[at] ^ carry, digits[at] & carry
    if whole == -1:
        LEAST_ROOM.write(arena)[chunk] = room + 1


@kernel
def rebuild_box(arena: Arena, box: Box) -> None:
    """Bring room and patches up to date after the box's voxels changed. Regions still need labelling."""
    first, last = chunks_around(arena, box, MAX_ROOM - 1)
    for room in range(MAX_ROOM + 1):
        if room == MAX_ROOM:
            first, last = chunks_around(arena, box, 1)
        for cy in range(first[1], last[1] + 1):
            for cz in range(first[2], last[2] + 1):
                for cx in range(first[0], last[0] + 1):
                    if room == 0:
                        _reset_chunk(arena, cx, cy, cz)
                    elif room < MAX_ROOM:
                        _widen_chunk(arena, cx, cy, cz, room)
                    else:
                        survey_chunk(arena, cx, cy, cz)
