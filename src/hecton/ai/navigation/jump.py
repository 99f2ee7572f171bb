"""Shortest paths where all water costs the same: jump point search in three dimensions.

After Harabor and Grastien (2011), and Nobes, Harabor, Wybrow and Walsh, "The JPS Pathfinding System in 3D" (2022).
Of the equally short ways into a voxel, only those whose last move is the least diagonal are followed. A straight jump
strides across open water by each voxel's room. One search runs from each end, since either may be far the easier.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.grid import Cell, chunk_index, room_at
from hecton.ai.navigation.search import ALL_FREE, MOVE_BOXES, MOVE_LENGTHS, MOVES, STILL, TIE_BREAK, octile
from hecton.ai.navigation.state import INFO, LEAST_ROOM
from hecton.data.arena import Arena
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.bits import shift_right, trailing_zeros, wrapping_multiply

Array = NDArray[Any]
_NODE = np.dtype([("cost", "f8"), ("at", "i4"), ("parent", "i4"), ("slot", "i4"), ("moves", "i4")])
_ENTRY = np.dtype([("rank", "f8"), ("node", "i8")])
_SLOT = np.dtype([("at", "i4"), ("node", "i4")])
_CLOSED = -1
_MEMO_BITS = 16
_GOLDEN_RATIO = 0x61C8864680B583EB
_TURN = 64
"""Nodes that one search expands before the other may have a turn."""
_RUNNING, _EXHAUSTED, _FULL = -1, -2, -3
_COUNT, _OPEN, _MASK = range(3)
_NATURAL = MOVE_BOXES & ~(1 << STILL)


class Terrain(NamedTuple):
    room: Array
    """One byte for each voxel, with a border of zeros, x fastest."""
    offsets: Array
    """How far along `room` each move goes."""
    detours: Array
    memo: Array


class Side(NamedTuple):
    """One of the two searches."""

    nodes: Array
    heap: Array
    slots: Array
    sizes: Array


@cache
def _detours() -> Array:
    """For a move in and a move out, the sets of neighbours that, if all free, make a better way. 0 ends a list."""
    moves = [tuple(move) for move in MOVES.tolist()]
    numbers = {move: number for number, move in enumerate(moves)}

    def shifted(a: tuple[int, ...], b: tuple[int, ...], sign: int = 1) -> int | None:
        return numbers.get((a[0] + sign * b[0], a[1] + sign * b[1], a[2] + sign * b[2]))

    # For each pair of neighbours one move apart: the move, and the neighbours that it needs.
    hops: dict[tuple[int, int], tuple[int, int]] = {}
    for a in range(27):
        for b in range(27):
            if (move := shifted(moves[b], moves[a], -1)) is not None:
                parts = (shifted(moves[a], moves[n]) for n in range(27) if MOVE_BOXES[move] >> n & 1)
                hops[a, b] = move, sum(1 << (part or 0) for part in parts)
    lengths = MOVE_LENGTHS.tolist()
    table = np.zeros((27, 27, 28), np.int32)
    for came in range(27):
        for leave in range(27):
            masks = set()
            for via in range(27):
                if came != STILL and (26 - came, via) in hops and (via, leave) in hops:
                    (first, first_box), (second, second_box) = hops[26 - came, via], hops[via, leave]
                    saved = lengths[came] + lengths[leave] - lengths[first] - lengths[second]
                    if saved > 1e-9 or (saved > -1e-9 and lengths[second] < lengths[leave]):
                        masks.add(first_box | second_box)
            least = [mask for mask in sorted(masks) if not any(o != mask and o & mask == o for o in masks)]
            table[came, leave, : len(least)] = least
    return table


@kernel
def _spread_room(arena: Arena, room: Array) -> None:
    info = INFO.read(arena)[0]
    for z in range(info.size_z):
        for y in range(info.size_y):
            row = ((z + 1) * (info.size_y + 2) + y + 1) * (info.size_x + 2) + 1
            for cx in range(info.chunks_x):
                open_water = LEAST_ROOM.read(arena)[chunk_index(arena, cx, y >> 3, z >> 3)] == 15
                for x in range(8 * cx, min(8 * cx + 8, info.size_x)):
                    room[row + x] = 15 if open_water else room_at(arena, x, y, z)


@inline_kernel
def _free_neighbours(terrain: Terrain, at: int, need: int) -> int:
    room, row, sheet = terrain.room, terrain.offsets[16], terrain.offsets[22]
    if room[np.uint64(at)] > need:
        return ALL_FREE
    free = 0
    for line in range(9):
        first = at + (line // 3 - 1) * sheet + (line % 3 - 1) * row - 1
        three = (room[np.uint64(first)] >= need) | (room[np.uint64(first + 1)] >= need) << 1
        free |= (three | (room[np.uint64(first + 2)] >= need) << 2) << 3 * line
    return free


@kernel
def _work_out_moves(detours: Array, came: int, free: int) -> int:
    moves = 0
    for leave in range(27):
        if leave != STILL and free & MOVE_BOXES[leave] == MOVE_BOXES[leave]:
            index = 0
            while detours[came, leave, index] & ~free != 0:
                index += 1
            moves |= (detours[came, leave, index] == 0) << leave
    return moves


@inline_kernel
def _moves_on(terrain: Terrain, came: int, free: int) -> int:
    """The moves worth making from a voxel that was entered by the move `came`."""
    if free == ALL_FREE and came != STILL:
        return int(_NATURAL[came])
    key = free << 5 | came
    slot = shift_right(wrapping_multiply(key, _GOLDEN_RATIO), 64 - _MEMO_BITS)
    if terrain.memo[slot] >> 27 != key:
        terrain.memo[slot] = key << 27 | _work_out_moves(terrain.detours, came, free)
    return int(terrain.memo[slot] & ALL_FREE)


@inline_kernel
def _cell_at(terrain: Terrain, at: int) -> Cell:
    row, sheet = np.uint32(terrain.offsets[16]), np.uint32(terrain.offsets[22])
    z, rest = np.uint32(at) // sheet, np.uint32(at) % sheet
    return np.int64(np.uint32(rest) % row), np.int64(np.uint32(rest) // row), np.int64(z)  # type: ignore[return-value]


@inline_kernel
def _offer(side: Side, at: int, parent: int, moves: int, cost: float, rank: float) -> None:
    nodes, heap, slots, sizes = side
    slot = shift_right(wrapping_multiply(at, _GOLDEN_RATIO), 32) & sizes[_MASK]
    while slots[slot]["at"] != 0 and slots[slot]["at"] != at:
        slot = slot + 1 & sizes[_MASK]
    if slots[slot]["at"] == 0:
        node = sizes[_COUNT]
        sizes[_COUNT] += 1
        slots[slot]["at"], slots[slot]["node"] = at, node
    else:
        node = slots[slot]["node"]
        if nodes[node]["cost"] < cost + 1e-9:
            return
    record = nodes[node]
    record["cost"], record["at"], record["parent"], record["slot"], record["moves"] = cost, at, parent, slot, moves
    place = sizes[_OPEN]
    sizes[_OPEN] += 1
    while place > 0 and heap[place - 1 >> 1]["rank"] > rank:
        heap[place] = heap[place - 1 >> 1]
        place = place - 1 >> 1
    heap[place]["rank"], heap[place]["node"] = rank, node


@inline_kernel
def _pop(side: Side) -> int:
    heap, place = side.heap, 0
    node: int = heap[0]["node"]
    side.sizes[_OPEN] -= 1
    size = side.sizes[_OPEN]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += heap[child + 1]["rank"] < heap[child]["rank"]
        if heap[child]["rank"] >= heap[size]["rank"]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[size]
    return node


@kernel
def _advance(terrain: Terrain, side: Side, goal: int, need: int, longest: float) -> int:
    """Expand a few nodes. Returns the goal's node once it is reached. No path over `longest` is followed."""
    goal_x, goal_y, goal_z = _cell_at(terrain, goal)
    for _ in range(_TURN):
        if side.sizes[_OPEN] == 0:
            return _EXHAUSTED
        if 3 * (side.sizes[_COUNT] + 27) > 2 * side.sizes[_MASK] or side.sizes[_OPEN] + 27 > len(side.heap):
            return _FULL
        node = _pop(side)
        at, cost, moves = side.nodes[node]["at"], side.nodes[node]["cost"], side.nodes[node]["moves"]
        if at == goal:
            return node
        if moves == _CLOSED:
            continue
        side.nodes[node]["moves"] = _CLOSED
        x, y, z = _cell_at(terrain, at)
        left_x, left_y, left_z = goal_x - x, goal_y - y, goal_z - z
        while moves != 0:
            move = trailing_zeros(moves)
            moves &= moves - 1
            dx, dy, dz, offset = MOVES[move, 0], MOVES[move, 1], MOVES[move, 2], terrain.offsets[move]
            straight, steps = MOVE_LENGTHS[move] == 1.0, 1
            abeam = left_x * dx + left_y * dy + left_z * dz
            on_course = abs(left_x) + abs(left_y) + abs(left_z) == abeam
            while True:
                estimate = octile(left_x - steps * dx, left_y - steps * dy, left_z - steps * dz)
                total = cost + steps * MOVE_LENGTHS[move]
                if total + estimate > longest:
                    break
                here = at + steps * offset
                onward = _moves_on(terrain, move, _free_neighbours(terrain, here, need))
                if here == goal or (onward != 0 and not (straight and onward == 1 << move)):
                    _offer(side, here, node, onward, total, total + TIE_BREAK * estimate)
                    break
                if onward == 0:
                    break
                stride = max(terrain.room[np.uint64(here)] - need, 1)
                steps = min(steps + stride, abeam) if on_course else steps + stride
    return _RUNNING


@kernel
def _restart(terrain: Terrain, side: Side, start: int, need: int) -> None:
    for node in range(side.sizes[_COUNT]):
        side.slots[side.nodes[node]["slot"]]["at"] = 0
    side.sizes[_COUNT] = side.sizes[_OPEN] = 0
    side.sizes[_MASK] = 4095
    _offer(side, start, -1, _moves_on(terrain, STILL, _free_neighbours(terrain, start, need)), 0.0, 0.0)


@kernel
def _grow_table(side: Side) -> bool:
    """Use more of the hash table, which starts small to stay in the cache. False if there is no more."""
    nodes, heap, slots, sizes = side
    if 2 * sizes[_MASK] + 1 >= len(slots) or sizes[_OPEN] + 27 > len(heap):
        return False
    for node in range(sizes[_COUNT]):
        slots[nodes[node]["slot"]]["at"] = 0
    sizes[_MASK] = 2 * sizes[_MASK] + 1
    for node in range(sizes[_COUNT]):
        slot = shift_right(wrapping_multiply(nodes[node]["at"], _GOLDEN_RATIO), 32) & sizes[_MASK]
        while slots[slot]["at"] != 0:
            slot = slot + 1 & sizes[_MASK]
        slots[slot]["at"], slots[slot]["node"], nodes[node]["slot"] = nodes[node]["at"], node, slot
    return True


@kernel
def _race(terrain: Terrain, out: Side, back: Side, start: int, goal: int, need: int, longest: float) -> tuple[int, int]:
    """Returns which side finished, and its last node, or why it could not."""
    _restart(terrain, out, start, need)
    _restart(terrain, back, goal, need)
    turn = 0
    while True:
        side = back if turn else out
        outcome = _advance(terrain, side, start if turn else goal, need, longest)
        if outcome != _RUNNING and not (outcome == _FULL and _grow_table(side)):
            return turn, outcome
        turn = int(back.sizes[_OPEN] < out.sizes[_OPEN])


@kernel
def _write_cells(terrain: Terrain, side: Side, node: int, cells: Array) -> int:
    """Write every voxel from the node back to its search's start. Returns how many."""
    x, y, z = _cell_at(terrain, side.nodes[node]["at"])
    count = 0
    while count < len(cells):
        cells[count, 0], cells[count, 1], cells[count, 2] = x - 1, y - 1, z - 1
        count += 1
        if (x, y, z) == _cell_at(terrain, side.nodes[node]["at"]):
            node = side.nodes[node]["parent"]
        if node < 0:
            break
        to_x, to_y, to_z = _cell_at(terrain, side.nodes[node]["at"])
        x, y, z = x + (to_x > x) - (to_x < x), y + (to_y > y) - (to_y < y), z + (to_z > z) - (to_z < z)
    return count


def _new_side(bits: int) -> Side:
    """Its arrays take memory only as far as they are used."""
    most = (2 << bits) // 3 + 1
    return Side(np.zeros(most, _NODE), np.zeros(most, _ENTRY), np.zeros(1 << bits, _SLOT), np.zeros(3, np.int64))


class JumpSearch:
    """Holds a byte for each voxel of the level as it stood when this was made."""

    def __init__(self, arena: Arena) -> None:
        x, y, z = (int(arena.view(INFO)[0][f"size_{axis}"]) + 2 for axis in "xyz")
        room = np.zeros(x * y * z, np.uint8)
        _spread_room(arena, room)
        self._strides = 1, x, x * y
        self._terrain = Terrain(room, MOVES @ self._strides, _detours(), np.zeros(1 << _MEMO_BITS, np.int64))
        self._bits = max(len(room).bit_length() - 3, 12)
        self._sides = _new_side(self._bits), _new_side(self._bits)

    def find(self, start: Cell, goal: Cell, need: int, longest: float) -> Array | None:
        """The voxels of a shortest path, if there is one no longer than `longest`."""
        ends = [
            sum((part + 1) * step for part, step in zip(cell, self._strides, strict=True)) for cell in (start, goal)
        ]
        while True:
            turn, node = _race(self._terrain, *self._sides, ends[0], ends[1], need, longest)
            if node != _FULL:
                break
            self._bits += 2
            self._sides = _new_side(self._bits), _new_side(self._bits)
        if node == _EXHAUSTED:
            return None
        cells = np.empty((int(self._sides[turn].nodes[node]["cost"]) + 2, 3), np.int64)
        cells = cells[: _write_cells(self._terrain, self._sides[turn], node, cells)]
        return cells if turn else cells[::-1]
