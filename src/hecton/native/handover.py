"""The files that the library hands to its host: saves and black-box dumps, both as Python writes them."""

from hecton.ai.released import STATE_VERSION
from hecton.ai.state import now
from hecton.ai.telemetry import HEALTH
from hecton.data.directory import entries_at
from hecton.data.dumps import DUMP_FORMAT
from hecton.data.saves import SAVE_FORMAT
from hecton.kernel import kernel
from hecton.kernel.addresses import arena_at
from hecton.kernel.arena import SLOTS
from hecton.native import tables
from hecton.native.creation import (
    DIMENSION_BYTES,
    ENTRY_BYTES,
    stored_dimensions_at,
    stored_entries_at,
    stored_header_at,
)
from hecton.native.files import (
    Writer,
    add_constant,
    add_copy,
    add_section,
    bytes_at,
    finish_file,
    set_name,
    start_file,
)
from hecton.native.records import SIZES
from hecton.native.tables import BUFFER_COUNT, DIMENSION_COUNT, Group, Name

_TABLES = 4


@kernel
def _add_dimensions(writer: Writer, world: int) -> None:
    target = add_section(writer, Name.DIMENSIONS, 0, DIMENSION_COUNT * DIMENSION_BYTES)
    for index in range(DIMENSION_COUNT if target else 0):
        row = stored_dimensions_at(target, 0, DIMENSION_COUNT)[index]
        row.value = SIZES.read(arena_at(world))[index]
        set_name(row.name, tables.FIRST_DIMENSION + index)


@kernel
def _add_buffers(writer: Writer, world: int, group: int, count: int) -> None:
    header = add_section(writer, Name.HEADER, 0, 8)
    if header:
        stored_header_at(header, 0, 1)[0].version = STATE_VERSION
    _add_dimensions(writer, world)
    table, row = add_section(writer, Name.BUFFERS, 0, count * ENTRY_BYTES), 0
    for buffer in range(BUFFER_COUNT):
        if not tables.GROUPS[buffer] & group:
            continue
        entry = entries_at(world, 0, SLOTS)[tables.SLOT[buffer]]
        data, size = bytes_at(world, entry.offset, entry.size), 0 if entry.supplied else entry.size
        while size and data[size - 1] == 0:
            size -= 1
        add_copy(writer, Name.FIRST_BUFFER + buffer, tables.SLOT[buffer], world + entry.offset, size)
        if table:
            stored = stored_entries_at(table, 0, count)[row]
            stored.layout_hash, stored.slot, stored.halves = (
                tables.LAYOUT_HASH[buffer],
                tables.SLOT[buffer],
                tables.HALVES[buffer],
            )
            stored.capacity, stored.stride, stored.total, stored.front = (
                entry.capacity,
                entry.stride,
                entry.total,
                entry.front,
            )
            stored.count, stored.pending, stored.shed, stored.rejected = (
                entry.count,
                entry.pending,
                entry.shed,
                entry.rejected,
            )
            set_name(stored.label, Name.FIRST_BUFFER + buffer)
        row += 1


@kernel
def write_save(world: int, file: int) -> int:
    """Returns its size. With `file` 0 nothing is written, here and below."""
    writer = Writer()
    start_file(writer, file, _TABLES + tables.TRUTH_COUNT)
    _add_buffers(writer, world, Group.TRUTH, tables.TRUTH_COUNT)
    add_constant(writer, Name.LAYOUTS, tables.TRUTH_LAYOUTS, 0, len(tables.TRUTH_LAYOUTS))
    return finish_file(writer, tables.SAVE, SAVE_FORMAT)


@kernel
def write_dump(world: int, file: int) -> int:
    writer, arena = Writer(), arena_at(world)
    start_file(writer, file, _TABLES + tables.BOX_COUNT + 1)
    _add_buffers(writer, world, Group.BOXES, tables.BOX_COUNT)
    add_constant(writer, Name.LAYOUTS, tables.BOX_LAYOUTS, 0, len(tables.BOX_LAYOUTS))
    health = HEALTH.write(arena)[0]
    cause = add_constant(writer, Name.CAUSE, tables.CAUSES, health.faults * tables.CAUSE_BYTES, tables.CAUSE_BYTES)
    if cause:
        text, place, tick = bytes_at(cause, 0, tables.TICK_END), tables.TICK_END, now(arena)
        while tick:
            place -= 1
            text[place], tick = 48 + tick % 10, tick // 10
        health.faults = 0  # type: ignore[assignment]
    return finish_file(writer, tables.DUMP, DUMP_FORMAT)
