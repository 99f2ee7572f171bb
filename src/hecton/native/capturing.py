"""Writing a capture from the library's rings, as Python's recorder does from its tape."""

from typing import Any

from hecton.ai.commands import COMMAND_LOG, COMMANDS
from hecton.ai.events import EVENTS
from hecton.ai.state import WORLD, WorldState, now
from hecton.ai.status import Status
from hecton.ai.telemetry import PRESSURE_CURVE, TRACKS
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import truth_hash
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of, arena_at, copy_bytes
from hecton.kernel.arena import raw_view
from hecton.native import tables
from hecton.native.creation import ENTRY_BYTES, Dimensions, check_save, is_stored, seal, stored_entries_at, stored_entry
from hecton.native.files import Writer, add_constant, add_copy, add_section, finish_file, section, start_file
from hecton.native.records import CHECKPOINTS
from hecton.native.tables import BUFFER_COUNT, Name
from hecton.review.capture import AI_REVISION, CAPTURE_FORMAT, SECTIONS, Checkpoint, Provenance
from hecton.review.figures import Figures, measure

_OWN_SECTIONS = 4 + len(SECTIONS) + 1
_WORLD, _COMMANDS = tables.BUFFERS.index(WORLD), tables.BUFFERS.index(COMMANDS)
_STATE_BYTES, _MARK_BYTES = WorldState.layout.size, Checkpoint.layout.size
_FIGURES_BYTES, _PROVENANCE_BYTES = Figures.layout.size, Provenance.layout.size
_marks_at, _provenance_at = raw_view(Checkpoint.shape), raw_view(Provenance.shape)


@kernel
def _lost_until(arena: Arena, ring: Buffer[Any]) -> int:
    """The last tick of which a ring may have dropped a record, or 0."""
    entry = ring.entry(arena)
    return int(ring.read(arena)[entry.total % entry.capacity].tick) if entry.total > entry.capacity else 0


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
    return Status.LOG_TOO_SHORT if start.tick < max(seal(world).count, _lost_until(arena, COMMAND_LOG)) else Status.OK


@kernel
def _add_ring(writer: Writer, name: int, arena: Arena, ring: Buffer[Any], after_tick: int, spare: int) -> int:
    """Add the records that came after a tick, and room for `spare` more. Returns the address of that room."""
    entry, records = ring.entry(arena), ring.read(arena)
    first = entry.total
    while first > entry.total - entry.count and records[(first - 1) % entry.capacity].tick > after_tick:
        first -= 1
    target = add_section(writer, name, 0, (entry.total - first + spare) * entry.stride)
    for number in range(first, entry.total if target else first):
        copy_bytes(target, address_of(records[number % entry.capacity]), entry.stride)
        target += entry.stride
    return target


@kernel
def _add_history(writer: Writer, arena: Arena, start_tick: int) -> None:
    lost = max(_lost_until(arena, EVENTS), _lost_until(arena, TRACKS), _lost_until(arena, PRESSURE_CURVE))
    first_tick = max(start_tick, lost) if TRACKS.entry(arena).capacity > 1 else now(arena)
    add_constant(writer, Name.CAPTURE_LAYOUTS, tables.CAPTURE_LAYOUTS, 0, len(tables.CAPTURE_LAYOUTS))
    _add_ring(writer, Name.COMMANDS, arena, COMMAND_LOG, start_tick, 0)
    _add_ring(writer, Name.EVENTS, arena, EVENTS, first_tick, 0)
    _add_ring(writer, Name.TRACKS, arena, TRACKS, first_tick, 0)
    _add_ring(writer, Name.PRESSURE, arena, PRESSURE_CURVE, first_tick, 0)
    last_mark = _add_ring(writer, Name.CHECKPOINTS, arena, CHECKPOINTS, start_tick, 1)
    provenance = add_section(writer, Name.PROVENANCE, 0, _PROVENANCE_BYTES)
    figures = add_section(writer, Name.FIGURES, 0, _FIGURES_BYTES)
    if writer.file:
        mark, made = _marks_at(last_mark, 0, 1)[0], _provenance_at(provenance, 0, 1)[0]
        mark.tick, mark.hash = now(arena), truth_hash(arena, 0, FIRST_HOST_SLOT)
        made.revision, made.first_tick = AI_REVISION, first_tick
        measure(arena, figures)


@kernel
def write_capture(world: int, save: int, file: int) -> int:
    """Returns its size. With `file` 0 nothing is written."""
    writer, start, count = Writer(), WorldState(), 0
    _saved_state(save, start)
    for buffer in range(BUFFER_COUNT):
        count += is_stored(save, buffer)
    start_file(writer, file, _OWN_SECTIONS + count)
    for name in (Name.HEADER, Name.DIMENSIONS, Name.LAYOUTS):
        data, size = section(save, name)
        add_copy(writer, name, 0, data, max(size, 0))
    table, row = add_section(writer, Name.BUFFERS, 0, count * ENTRY_BYTES), 0
    for buffer in range(BUFFER_COUNT):
        if is_stored(save, buffer):
            data, size = section(save, Name.FIRST_BUFFER + buffer)
            add_copy(writer, Name.FIRST_BUFFER + buffer, tables.SLOT[buffer], data, size)
            if table:
                copy_bytes(table + row * ENTRY_BYTES, stored_entry(save, buffer), ENTRY_BYTES)
                if buffer == _COMMANDS:  # what was queued is in the log, from when it was applied
                    stored_entries_at(table, 0, row + 1)[row].pending = 0
            row += 1
    _add_history(writer, arena_at(world), start.tick)
    return finish_file(writer, tables.CAPTURE, CAPTURE_FORMAT)
