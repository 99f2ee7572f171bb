"""The C API for levels in tiles."""

from typing import Annotated

from hecton.ai import streaming
from hecton.ai.navigation.integrity import gates_are_sound
from hecton.ai.navigation.state import BLOCKS, CHECKS, GATES, TILING, Tiling, is_tiled
from hecton.ai.navigation.storage import TILED_VERSION
from hecton.ai.status import Status
from hecton.ai.streaming import MOST_CHANGES, TileChange
from hecton.data.directory import entries_at
from hecton.data.records import U32, U64, Record
from hecton.kernel.addresses import address_of, arena_at, copy_bytes, zero_bytes
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.references import Span
from hecton.native import tables
from hecton.native.boundary import ConstWorld, FileIn, Pointer, U32Out, World, entry, give
from hecton.native.creation import check_pointer, check_world
from hecton.native.files import check_file, section
from hecton.native.tables import Name

_TILING, _CHECKS, _BLOCKS, _GATES = (tables.BUFFERS.index(buffer) for buffer in (TILING, CHECKS, BLOCKS, GATES))
_CHANGE_BYTES, _TILING_BYTES = TileChange.layout.size, Tiling.layout.size
_tiling_at = raw_view(Tiling.shape, readonly=True)


class _Changes(Record):
    words: Annotated[Span[U32], MOST_CHANGES * _CHANGE_BYTES // 4]


@entry
def load_tile(world: World, tile: FileIn, tile_size: U64) -> int:
    """Take in a tile's file, which can be freed afterwards, and load it on the next tick."""
    status = check_world(world) or check_pointer(tile, 8)
    return status or streaming.load_tile(arena_at(world), tile, tile_size)


@entry
def read_tile_changes(
    world: ConstWorld, reach_m: U32, changes: Annotated[int, Pointer(TileChange)], capacity: U32, count: U32Out
) -> int:
    """Up to 256 tiles to load or drop, in order, so that those within `reach_m` of a target are loaded. 128 suits."""
    status, listed = check_world(world), _Changes()
    if status != Status.OK:
        return status
    found = streaming.plan_tiles(arena_at(world), 1.0 * reach_m, address_of(listed), MOST_CHANGES)
    status = give(count, found, capacity, changes, 4)
    if status == Status.OK and found:
        copy_bytes(changes, address_of(listed), found * _CHANGE_BYTES)
    return status


@entry
def attach_level(world: World, level: FileIn, level_size: U64) -> int:
    """Give a world that was loaded from a save its tiled level. Then load the tiles that `hecton_read_tile_changes`
    lists, before the first step. A world in a dense level needs neither."""
    status = check_world(world)
    if status != Status.OK or not is_tiled(arena_at(world)):
        return status
    status = check_file(level, level_size, tables.LEVEL, TILED_VERSION)
    if status != Status.OK:
        return status
    arena, (tiling, size) = arena_at(world), section(level, Name.FIRST_BUFFER + _TILING)
    is_own = size == _TILING_BYTES and _tiling_at(tiling, 0, 1)[0].level_id == TILING.read(arena)[0].level_id
    for buffer in (_CHECKS, _BLOCKS, _GATES):
        is_own &= section(level, Name.FIRST_BUFFER + buffer)[1] == entries_at(world, 0, SLOTS)[tables.SLOT[buffer]].size
    if not is_own:
        return Status.MISMATCHED_FILE
    for buffer in (_CHECKS, _BLOCKS, _GATES):
        held = entries_at(world, 0, SLOTS)[tables.SLOT[buffer]]
        copy_bytes(world + held.offset, section(level, Name.FIRST_BUFFER + buffer)[0], held.size)
    if gates_are_sound(arena):
        return Status.OK
    zero_bytes(world + BLOCKS.entry(arena).offset, BLOCKS.entry(arena).size)
    return Status.CORRUPT_FILE
