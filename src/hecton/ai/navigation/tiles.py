"""The pool of a tiled level's tiles: taking one in from its file, loading it, and dropping it.

A host first **supplies** a tile's bytes, which changes nothing that the world can see. A command then loads it, on a
tick that a replay can repeat. Which slot a tile has is no part of the truth.

A tile's file is a container with one section of 64-bit words: a digest of the rest; the tile's number; a byte for each
chunk of rock, and two for each chunk of room, padded to words; and the words of the chunks that are `MIXED`.
"""

from hecton.ai.navigation.carving import carve
from hecton.ai.navigation.edits import disturb
from hecton.ai.navigation.gates import block_of
from hecton.ai.navigation.grid import pack
from hecton.ai.navigation.rebuild import chunks_of_tile, measure_room
from hecton.ai.navigation.routes import invalidate_crossing
from hecton.ai.navigation.state import (
    BLOCK_STATES,
    CHECKS,
    EDITS,
    LEAST_ROOM,
    LOADED,
    MAX_ROOM,
    PAGES,
    ROCK,
    ROOM,
    TILE_SLOTS,
    TILE_STATES,
    TILING,
    TO_MEND,
    TOUCHED,
    is_tiled,
)
from hecton.ai.status import Status
from hecton.data.arena import Arena
from hecton.data.container import KINDS, MAGIC, FileHeader
from hecton.kernel import Vec3, kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.parts import rest_of
from hecton.kernel.random import mix
from hecton.kernel.shapes import ScalarShape

VERSION = 1
NONE, ALL, MIXED = range(3)
"""What a chunk's byte says of its words: zeros, ones, or that they are stored."""
FIRST_BYTE = 128
"""Where the container has the section."""
_MAGIC, _KIND = int.from_bytes(MAGIC, "little"), int.from_bytes(KINDS["tile"], "little")
_words_at, _bytes_at, _header_at = (
    raw_view(shape, readonly=True) for shape in (ScalarShape("i64"), ScalarShape("u8"), FileHeader.shape)
)


@kernel
def digest_of(address: int, count: int) -> int:
    """Of that many words. Several times quicker than the container's own checksum, which it stands in for."""
    words, folded = _words_at(address, 0, count), count
    for index in range(count):
        folded ^= mix(words[index], index)
    return folded


@kernel
def slot_holding(arena: Arena, tile: int) -> int:
    """The slot that has the tile's voxels, loaded or not, or -1."""
    slots = TILE_SLOTS.read(arena)
    for slot in range(len(slots)):
        if abs(slots[slot]) == tile + 1:
            return slot
    return -1


@kernel
def free_slots(arena: Arena) -> tuple[int, int]:
    """How many there are, and the first, or -1."""
    slots, count, first = TILE_SLOTS.read(arena), 0, -1
    for slot in range(len(slots) - 1, -1, -1):
        if slots[slot] <= 0:
            count, first = count + 1, slot
    return count, first


@kernel
def _counts(arena: Arena) -> tuple[int, int, int]:
    """A tile's chunks of rock and of room, and the words that their bytes take."""
    slots = len(TILE_SLOTS.read(arena))
    rock, room = len(ROCK.read(arena)) // (8 * slots), len(LEAST_ROOM.read(arena)) // slots
    return rock, room, rock + 2 * room + 7 >> 3


@kernel
def check_tile(arena: Arena, file: int, size: int) -> tuple[int, int]:
    """A status, and the number of the tile in this aligned file."""
    if size < FIRST_BYTE + 16 or size % 8 or _header_at(file, 0, 1)[0].magic != _MAGIC:
        return Status.DAMAGED_TILE, -1
    header, words = _header_at(file, 0, 1)[0], _words_at(file, FIRST_BYTE, (size - FIRST_BYTE) >> 3)
    if header.kind != _KIND or header.version != VERSION:
        return Status.FOREIGN_TILE, -1
    if header.size != size or words[0] != digest_of(file + FIRST_BYTE + 8, len(words) - 1):
        return Status.DAMAGED_TILE, -1
    tile = words[1]
    if is_tiled(arena) and CHECKS.read(arena)[0] == 0:
        return Status.LEVEL_NEEDED, -1
    if not (is_tiled(arena) and 0 <= tile < len(CHECKS.read(arena)) and CHECKS.read(arena)[tile] == words[0]):
        return Status.FOREIGN_TILE, -1
    rock, room, needed = _counts(arena)
    kinds = _bytes_at(file, FIRST_BYTE + 16, rock + room if needed + 2 <= len(words) else 0)
    for chunk in range(len(kinds)):
        needed += (8 if chunk < rock else 32) * (kinds[chunk] >= MIXED)
    return Status.OK if needed + 2 == len(words) else Status.DAMAGED_TILE, tile


@kernel
def _unpack(arena: Arena, slot: int, file: int, size: int) -> None:
    rock, room, at = _counts(arena)
    kinds, stored = (
        _bytes_at(file, FIRST_BYTE + 16, 8 * at),
        _words_at(file, FIRST_BYTE + 16, (size - FIRST_BYTE >> 3) - 2),
    )
    for chunk in range(rock):
        words = rest_of(ROCK.write(arena), 8 * (slot * rock + chunk))
        if kinds[chunk] < MIXED:
            for word in range(8):
                words[word] = -int(kinds[chunk] == ALL)
        else:
            for word in range(8):
                words[word] = stored[at + word]
            at += 8
    for chunk in range(room):
        words, given = (
            rest_of(ROOM.write(arena), 32 * (slot * room + chunk)),
            rest_of(stored, at),
        )
        LEAST_ROOM.write(arena)[slot * room + chunk] = min(kinds[rock + room + chunk], MAX_ROOM)
        if kinds[rock + chunk] < MIXED:
            filling = -int(kinds[rock + chunk] == ALL)
            for word in range(32):
                words[word] = filling
        else:
            for word in range(32):
                words[word] = given[word]
            at += 32


@kernel
def _install(arena: Arena, tile: int, slot: int) -> None:
    """Bring the tile's voxels up to date with every edit, door and flood."""
    PAGES.write(arena)[tile], TILE_SLOTS.write(arena)[slot] = slot + 1, tile + 1
    for number in range(EDITS.entry(arena).count):
        carve(arena, tile, EDITS.read(arena)[number])
    (x0, _, z0), (x1, y1, z1) = chunks_of_tile(arena, tile, 0)
    for by in range((y1 >> 2) + 1):
        for bz in range(z0 >> 2, (z1 >> 2) + 1):
            for bx in range(x0 >> 2, (x1 >> 2) + 1):
                if BLOCK_STATES.read(arena)[block_of(arena, 32 * pack(bx, by, bz))] & TOUCHED:
                    measure_room(arena, tile, ((4 * bx, 4 * by, 4 * bz), (4 * bx + 3, 4 * by + 3, 4 * bz + 3)))


@kernel
def supply_tile(arena: Arena, tile: int, file: int, size: int) -> bool:
    """Take in a checked file, if the pool has room. A tile that a save had loaded is so again at once."""
    slot = slot_holding(arena, tile)
    if slot < 0:
        slot = free_slots(arena)[1]
        if slot < 0:
            return False
        _unpack(arena, slot, file, size)
    TILE_SLOTS.write(arena)[slot] = tile + 1
    if TILE_STATES.read(arena)[tile] & LOADED and PAGES.read(arena)[tile] == 0:
        _install(arena, tile, slot)
    return True


@kernel
def set_tile(arena: Arena, tile: int, loaded: bool) -> bool:
    """Load a tile that has been supplied, or drop one."""
    states, slot = TILE_STATES.write(arena), slot_holding(arena, tile)
    if not 0 <= tile < len(states) or (loaded and slot < 0):
        return False
    if loaded and PAGES.read(arena)[tile] == 0:
        _install(arena, tile, slot)
    elif not loaded and slot >= 0:
        PAGES.write(arena)[tile], TILE_SLOTS.write(arena)[slot] = 0, -tile - 1
    if loaded != states[tile] & LOADED:
        states[tile] = states[tile] & TO_MEND | LOADED * loaded
        (x0, _, z0), (x1, y1, z1) = chunks_of_tile(arena, tile, 0)
        disturb(arena, ((8 * x0, 0, 8 * z0), (8 * x1 + 7, 8 * y1 + 7, 8 * z1 + 7)), False)
        if loaded:
            TILING.write(arena)[0].mending = 1
        else:
            invalidate_crossing(arena, Vec3(8.0 * x0, -1.0, 8.0 * z0), Vec3(8.0 * x1 + 8.0, 1e9, 8.0 * z1 + 8.0), False)
    return True
