"""The files that the library hands to its host: saves, captures and black-box dumps, all as Python writes them."""

from hecton.ai.commands import COMMAND_LOG, COMMANDS, Command, Status
from hecton.ai.state import WORLD, WorldState, now
from hecton.ai.telemetry import HEALTH
from hecton.data.directory import FIRST_HOST_SLOT, entries_at
from hecton.data.dumps import DUMP_FORMAT
from hecton.data.hashing import truth_hash
from hecton.data.saves import SAVE_FORMAT
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, arena_at, copy_bytes
from hecton.kernel.arena import SLOTS, raw_view
from hecton.native import tables
from hecton.native.creation import (
    DIMENSION_BYTES,
    ENTRY_BYTES,
    Dimensions,
    check_save,
    seal,
    stored_dimensions_at,
    stored_entries_at,
    stored_entry,
    stored_header_at,
)
from hecton.native.files import (
    Writer,
    add_constant,
    add_copy,
    add_section,
    bytes_at,
    finish_file,
    section,
    set_name,
    start_file,
)
from hecton.native.records import CHECKPOINTS
from hecton.native.tables import BUFFER_COUNT, DIMENSION_COUNT, Group, Name
from hecton.review.capture import CAPTURE_FORMAT, Checkpoint

_TABLES = 4
_WORLD, _COMMANDS = tables.BUFFERS.index(WORLD), tables.BUFFERS.index(COMMANDS)
_STATE_BYTES, _COMMAND_BYTES, _MARK_BYTES = WorldState.layout.size, Command.layout.size, Checkpoint.layout.size
_commands_at, _marks_at = raw_view(Command.shape), raw_view(Checkpoint.shape)


@kernel
def _add_dimensions(writer: Writer, world: int) -> None:
    """Each is worked back from the capacity of a buffer that follows it."""
    target = add_section(writer, Name.DIMENSIONS, 0, DIMENSION_COUNT * DIMENSION_BYTES)
    for buffer in range(BUFFER_COUNT if target else 0):
        if tables.TIMES[buffer]:
            row = stored_dimensions_at(target, 0, DIMENSION_COUNT)[tables.DIMENSION[buffer]]
            capacity = entries_at(world, 0, SLOTS)[tables.SLOT[buffer]].capacity
            row.value = (capacity - tables.PLUS[buffer]) // tables.TIMES[buffer]
            set_name(row.name, tables.FIRST_DIMENSION + tables.DIMENSION[buffer])


@kernel
def _add_buffers(writer: Writer, world: int, group: int, count: int) -> None:
    header = add_section(writer, Name.HEADER, 0, 8)
    if header:
        stored_header_at(header, 0, 1)[0].version = tables.STATE_VERSION
    _add_dimensions(writer, world)
    table, row = add_section(writer, Name.BUFFERS, 0, count * ENTRY_BYTES), 0
    for buffer in range(BUFFER_COUNT):
        if not tables.GROUPS[buffer] & group:
            continue
        entry = entries_at(world, 0, SLOTS)[tables.SLOT[buffer]]
        data, size = bytes_at(world, entry.offset, entry.size), entry.size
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


@kernel
def _saved_state(save: int, state: WorldState) -> None:
    data, size = section(save, Name.FIRST_BUFFER + _WORLD)
    copy_bytes(address_of(state), data, min(size, _STATE_BYTES))


@kernel
def check_capture(world: int, save: int, save_size: int) -> int:
    """Whether this world ran on from that save, and still has every command since."""
    arena, start, status = arena_at(world), WorldState(), check_save(save, save_size, Dimensions())
    if status != Status.OK:
        return status
    _saved_state(save, start)
    if start.seed != WORLD.read(arena)[0].seed or start.tick > now(arena) or section(save, Name.LAYOUTS)[1] < 0:
        return Status.MISMATCHED_FILE
    if COMMANDS.entry(arena).pending:
        return Status.COMMANDS_QUEUED
    log = COMMAND_LOG.entry(arena)
    wrapped = log.total > log.capacity and COMMAND_LOG.read(arena)[log.total % log.capacity].tick > start.tick
    return Status.LOG_TOO_SHORT if wrapped or start.tick < seal(world).count else Status.OK


@kernel
def _add_history(writer: Writer, world: int, first_tick: int) -> None:
    arena = arena_at(world)
    log, commands = COMMAND_LOG.entry(arena), COMMAND_LOG.read(arena)
    first = log.total
    while first > log.total - log.count and commands[(first - 1) % log.capacity].tick > first_tick:
        first -= 1
    target = add_section(writer, Name.COMMANDS, 0, (log.total - first) * _COMMAND_BYTES)
    for number in range(first, log.total if target else first):
        _commands_at(target, 0, log.total - first)[number - first] = commands[number % log.capacity]

    ring, marks = CHECKPOINTS.entry(arena), CHECKPOINTS.read(arena)
    first = ring.total
    while first > ring.total - ring.count and marks[(first - 1) % ring.capacity].tick > first_tick:
        first -= 1
    count = ring.total - first
    target = add_section(writer, Name.CHECKPOINTS, 0, (count + 1) * _MARK_BYTES)
    if target:
        stored = _marks_at(target, 0, count + 1)
        for index in range(count):
            stored[index] = marks[(first + index) % ring.capacity]
        stored[count].tick, stored[count].hash = now(arena), truth_hash(arena, 0, FIRST_HOST_SLOT)


@kernel
def write_capture(world: int, save: int, file: int) -> int:
    writer, start = Writer(), WorldState()
    _saved_state(save, start)
    start_file(writer, file, _TABLES + tables.TRUTH_COUNT + 2)
    for name in (Name.HEADER, Name.DIMENSIONS, Name.LAYOUTS):
        data, size = section(save, name)
        add_copy(writer, name, 0, data, max(size, 0))
    table, row = add_section(writer, Name.BUFFERS, 0, tables.TRUTH_COUNT * ENTRY_BYTES), 0
    for buffer in range(BUFFER_COUNT):
        if tables.GROUPS[buffer] & Group.TRUTH:
            data, size = section(save, Name.FIRST_BUFFER + buffer)
            add_copy(writer, Name.FIRST_BUFFER + buffer, tables.SLOT[buffer], data, size)
            if table:
                copy_bytes(table + row * ENTRY_BYTES, stored_entry(save, buffer), ENTRY_BYTES)
                if buffer == _COMMANDS:  # what was queued is in the log, from when it was applied
                    stored_entries_at(table, 0, row + 1)[row].pending = 0
            row += 1
    _add_history(writer, world, start.tick)
    return finish_file(writer, tables.CAPTURE, CAPTURE_FORMAT)
