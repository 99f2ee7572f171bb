"""The coarse graph of a tiled level: for each block, the gates in its faces and how wide a body passes between them.

A **gate** is a voxel on a block's face at which the way into the next block is wider than all round it. A block lists
its gates in the order in which Kruskal's algorithm joins them, widest first, and each says how wide the way to the
next one is. The widest way between any two is then the least of those between them in the list, so the gates that a
body can swim between are one **run** of the list. One graph so serves every size of body, and loses no way through.
"""

from hecton.ai.navigation.grid import Cell, chunk_index, is_known, pack, room_at, roomy_layer, unpack
from hecton.ai.navigation.state import (
    BLOCK,
    BLOCK_STATES,
    BLOCKS,
    CLOSED_OFF,
    GATES,
    LEAST_ROOM,
    MAX_ROOM,
    MENDED,
    MENDED_GATES,
    TILING,
    WINDOW,
)
from hecton.data.arena import Arena
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.parts import rest_of

# A gate's bits: 15 for its voxel in the block, 3 for its face, 4 for its width, and 4 for the width to the next gate.
_FACE, _WIDTH, _JOIN = 15, 18, 22
PLACE = (1 << _WIDTH) - 1
"""The bits of its voxel and its face."""
_AREA = BLOCK * BLOCK
MOST_GATES = 3 * _AREA
"""Every other voxel of six faces."""
# Parts of `WINDOW`. A block's voxels are one word to a row, at `32 y + z`.
_WATER, _FILL, _QUEUE, _FOUND = (part * _AREA for part in range(4))
_NEXT, _TAIL, SURVEYED, _SEEN = (_FOUND + part * MOST_GATES for part in range(1, 5))
_NEAR_BY = 192
"""The gates that `joined_near_by` tries."""


@inline_kernel
def width_of(gate: int) -> int:
    return gate >> _WIDTH & 15


@inline_kernel
def face_of(gate: int) -> int:
    """Twice the axis, and 1 more on the high side."""
    return gate >> _FACE & 7


@inline_kernel
def place_of(cell: int, face: int) -> int:
    x, y, z = unpack(cell)
    return face << _FACE | (y & 31) << 10 | (z & 31) << 5 | x & 31


@inline_kernel
def gate_cell(cell: int, gate: int) -> int:
    """The voxel of a gate of the block that holds `cell`."""
    x, y, z = unpack(cell)
    return pack(x & ~31 | gate & 31, y & ~31 | gate >> 10 & 31, z & ~31 | gate >> 5 & 31)


@inline_kernel
def across(cell: int, face: int) -> int:
    """The next voxel through that face."""
    return cell + (2 * (face & 1) - 1 << 20 * (face >> 1))


@inline_kernel
def block_of(arena: Arena, cell: int) -> int:
    """Its number, or -1 outside the level."""
    tiling, (x, y, z) = TILING.read(arena)[0], unpack(cell)
    if cell < 0 or x >> 5 >= tiling.blocks_x or y >> 5 >= tiling.blocks_y or z >> 5 >= tiling.blocks_z:
        return -1
    return ((y >> 5) * tiling.blocks_z + (z >> 5)) * tiling.blocks_x + (x >> 5)


@kernel
def first_mended(arena: Arena, block: int) -> int:
    """Where the mended gates of that block, or of the next that has any, begin."""
    mended, low, high = MENDED_GATES.read(arena), 0, MENDED_GATES.entry(arena).count
    while low < high:
        middle = low + high >> 1
        low, high = (middle + 1, high) if mended[middle] >> 32 < block else (low, middle)
    return low


@kernel
def gates_of(arena: Arena, block: int) -> tuple[int, int]:
    """The numbers of its first gate, and of one past its last. Mended gates are numbered after the baked ones."""
    if block < 0:
        return 0, 0
    if BLOCK_STATES.read(arena)[block] & MENDED:
        baked = len(GATES.read(arena))
        return baked + first_mended(arena, block), baked + first_mended(arena, block + 1)
    return int(BLOCKS.read(arena)[block]), int(BLOCKS.read(arena)[block + 1])


@inline_kernel
def gate_at(arena: Arena, number: int) -> int:
    baked = GATES.read(arena)
    return int(baked[number]) if number < len(baked) else MENDED_GATES.read(arena)[number - len(baked)] & 0x3FFFFFF


@kernel
def run_round(arena: Arena, first: int, end: int, number: int, need: int) -> tuple[int, int]:
    """Of a block's gates from `first` to `end`, the run that a body which is at this one can reach."""
    low, high = number, number + 1
    while low > first and gate_at(arena, low - 1) >> _JOIN >= need:
        low -= 1
    while high < end and gate_at(arena, high - 1) >> _JOIN >= need:
        high += 1
    return low, high


@kernel
def run_entered(arena: Arena, cell: int, face: int, need: int) -> tuple[int, int]:
    """The run of a body that comes into a block at this gate. It is empty if an edit may have shut the way."""
    block, place = block_of(arena, cell), place_of(cell, face)
    first, end = gates_of(arena, block)
    for number in range(first, end):
        if gate_at(arena, number) & PLACE == place and not BLOCK_STATES.read(arena)[block] & CLOSED_OFF:
            return run_round(arena, first, end, number, need)
    return 0, 0


@kernel
def _load_water(arena: Arena, corner: Cell, need: int) -> None:
    rows, (x, y, z) = WINDOW.write(arena), corner
    for row in range(_AREA):
        rows[_WATER + row] = 0
    for number in range(64):
        cx, cy, cz = number & 3, number >> 4, number >> 2 & 3
        chunk = chunk_index(arena, (x >> 3) + cx, (y >> 3) + cy, (z >> 3) + cz)
        for layer in range(8):
            word, at = roomy_layer(arena, chunk, layer, need), _WATER + (8 * cy + layer) * BLOCK + 8 * cz
            for row in range(8 if word else 0):
                rows[at + row] |= (word >> 8 * row & 255) << 8 * cx


@kernel
def _flood(arena: Arena, seed: int) -> None:
    """Fill the water that is joined to the voxel `seed`, which is numbered as a gate's is."""
    rows = WINDOW.write(arena)
    water, fill = rest_of(rows, _WATER), rest_of(rows, _FILL)
    for row in range(_AREA):
        fill[row] = 0
    fill[seed >> 5 & _AREA - 1] = 1 << (seed & 31)
    growing, backwards = True, 0
    while growing:
        growing = False
        for turn in range(_AREA):
            row = turn ^ backwards
            before = word = fill[row]
            word |= fill[row - (row & 31 > 0)] | fill[row + (row & 31 < 31)]
            word |= fill[row - BLOCK * (row >= BLOCK)] | fill[row + BLOCK * (row < _AREA - BLOCK)]
            word, last = word & water[row], 0
            while word != last and word != water[row]:
                word, last = (word | word << 1 | word >> 1) & water[row], word
            growing |= word != before
            fill[row] = word
        backwards ^= _AREA - 1


@inline_kernel
def _is_flooded(arena: Arena, place: int) -> bool:
    return WINDOW.read(arena)[_FILL + (place >> 5 & _AREA - 1)] >> (place & 31) & 1 != 0


@inline_kernel
def _on_face(face: int, spot: int) -> Cell:
    """A voxel of a face, in its block. Both blocks that share the face number its spots alike."""
    axis, depth, u, v = face >> 1, 31 * (face & 1), spot & 31, spot >> 5
    return (depth, v, u) if axis == 0 else (u, depth, v) if axis == 1 else (u, v, depth)


@inline_kernel
def _room(arena: Arena, x: int, y: int, z: int) -> int:
    chunk = chunk_index(arena, x >> 3, y >> 3, z >> 3)
    return MAX_ROOM if chunk >= 0 and LEAST_ROOM.read(arena)[chunk] == MAX_ROOM else room_at(arena, x, y, z)


@kernel
def _survey_face(arena: Arena, corner: Cell, face: int, count: int) -> int:
    """Add a gate in the middle of each plateau of the face's widths that no wider spot touches."""
    rows, axis, sign = WINDOW.write(arena), face >> 1, 2 * (face & 1) - 1
    widths, seen, queue = rest_of(rows, _WATER), rest_of(rows, _FILL), rest_of(rows, _QUEUE)
    for spot in range(_AREA):
        x, y, z = _on_face(face, spot)
        x, y, z = x + corner[0], y + corner[1], z + corner[2]
        width, seen[spot] = _room(arena, x, y, z), 0
        beyond = _room(arena, x + sign * (axis == 0), y + sign * (axis == 1), z + sign * (axis == 2)) if width else 0
        widths[spot] = min(width, beyond)
    for first in range(_AREA):
        if seen[first] or widths[first] == 0:
            continue
        queue[0], seen[first], head, tail, is_peak, sum_u, sum_v = first, 1, 0, 1, True, 0, 0
        while head < tail:
            spot, head = queue[head], head + 1
            sum_u, sum_v = sum_u + (spot & 31), sum_v + (spot >> 5)
            for side in range(4):
                shift, step = 5 * (side >> 1), 2 * (side & 1) - 1
                beside = spot + (step << shift) if 0 <= (spot >> shift & 31) + step < BLOCK else spot
                is_peak &= widths[beside] <= widths[first]
                if widths[beside] == widths[first] and not seen[beside]:
                    queue[tail], seen[beside], tail = beside, 1, tail + 1
        best, least = first, 1 << 62
        for index in range(tail if is_peak else 0):
            off_u, off_v = (queue[index] & 31) * tail - sum_u, (queue[index] >> 5) * tail - sum_v
            if off_u * off_u + off_v * off_v < least:
                best, least = queue[index], off_u * off_u + off_v * off_v
        if is_peak:
            rows[_FOUND + count] = widths[first] << _WIDTH | place_of(pack(*_on_face(face, best)), face)
            count += 1
    return count


@kernel
def survey_block(arena: Arena, corner: Cell) -> int:
    """List the gates of a block whose voxels and neighbours are loaded, from `SURVEYED` in `WINDOW`. Returns them."""
    rows, count = WINDOW.write(arena), 0
    for face in range(6):
        count = _survey_face(arena, corner, face, count)
    found, following, tails = rest_of(rows, _FOUND), rest_of(rows, _NEXT), rest_of(rows, _TAIL)
    for gate in range(count):  # each heads a list of its own, until its tail is set to -1
        following[gate], tails[gate] = -1, gate
    for need in range(MAX_ROOM, 0, -1):
        heads = 0
        for gate in range(count):
            heads += tails[gate] >= 0 and width_of(found[gate]) >= need
        if heads > 1:
            _load_water(arena, corner, need)
        for head in range(count):
            if heads > 1 and tails[head] >= 0 and width_of(found[head]) >= need:
                _flood(arena, found[head])
                heads -= 1
                for other in range(head + 1, count):
                    if tails[other] >= 0 and width_of(found[other]) >= need and _is_flooded(arena, found[other]):
                        found[tails[head]] |= need << _JOIN
                        following[tails[head]], tails[head], tails[other] = other, tails[other], -1
                        heads -= 1
    listed = 0
    for head in range(count):
        gate = head if tails[head] >= 0 else -1
        while gate >= 0:
            rows[SURVEYED + listed], listed, gate = found[gate], listed + 1, following[gate]
    return listed


@kernel
def run_near(arena: Arena, cell: int, need: int) -> tuple[int, int]:
    """The run of gates that a body at this voxel can reach. Where the voxels are not known, that of the nearest."""
    block, (x, y, z) = block_of(arena, cell), unpack(cell)
    (first, end), known, best, least = gates_of(arena, block), is_known(arena, x, z), -1, 1 << 62
    if known:
        _load_water(arena, (x & ~31, y & ~31, z & ~31), need)
        _flood(arena, place_of(cell, 0))
    elif block < 0 or BLOCK_STATES.read(arena)[block] & CLOSED_OFF:
        return 0, 0
    for number in range(first, end):
        gate = gate_at(arena, number)
        off = square_between(cell, gate_cell(cell, gate))
        if width_of(gate) >= need and off < least and (not known or _is_flooded(arena, gate)):
            best, least = number, off
    return run_round(arena, first, end, best, need) if best >= 0 else (0, 0)


@kernel
def is_in_last_flood(arena: Arena, cell: int, other: int) -> bool:
    """After `run_near` at a known voxel: whether the body can swim to the other without leaving the block."""
    return block_of(arena, cell) == block_of(arena, other) and _is_flooded(arena, place_of(other, 0))


@inline_kernel
def square_between(a: int, b: int) -> int:
    (ax, ay, az), (bx, by, bz) = unpack(a), unpack(b)
    return (ax - bx) * (ax - bx) + (ay - by) * (ay - by) + (az - bz) * (az - bz)


@kernel
def joined_near_by(arena: Arena, start: int, goal: int) -> bool:
    """Whether a few gates lead from one water voxel to the other, trying the nearest to the goal first."""
    sought, (low, high) = run_near(arena, goal, 1), run_near(arena, start, 1)
    if is_in_last_flood(arena, start, goal) or sought[0] == sought[1]:
        return is_in_last_flood(arena, start, goal)
    rows = WINDOW.write(arena)
    cells, lows, highs, count, cell = (
        rest_of(rows, _SEEN),
        rest_of(rows, _SEEN + _NEAR_BY),
        rest_of(rows, _SEEN + 2 * _NEAR_BY),
        0,
        start,
    )
    while (low, high) != sought:
        for number in range(low, high):
            gate = gate_at(arena, number)
            beyond = across(gate_cell(cell, gate), face_of(gate))
            (first, end), is_new = run_entered(arena, beyond, face_of(gate) ^ 1, 1), count < _NEAR_BY
            for index in range(count):
                is_new &= lows[index] != first
            if is_new and first < end:
                cells[count], lows[count], highs[count], count = beyond, first, end, count + 1
        best, least = -1, 1 << 62
        for index in range(count):
            if cells[index] >= 0 and square_between(cells[index], goal) < least:
                best, least = index, square_between(cells[index], goal)
        if best < 0:
            return False
        cell, low, high, cells[best] = cells[best], lows[best], highs[best], -1
    return True
