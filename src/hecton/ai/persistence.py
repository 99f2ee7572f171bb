"""A world's state in a file, and the dump that a fault asks for."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hecton.ai import tick
from hecton.ai.capacities import DEFAULT_ROOM
from hecton.ai.commands import COMMANDS
from hecton.ai.integrity import world_is_sound
from hecton.ai.navigation.state import DENSE
from hecton.ai.navigation.tile_files import Tiles
from hecton.ai.released import ADDED_IN, STATE_VERSION, UPGRADES, finish_upgrade
from hecton.ai.state import WORLD
from hecton.ai.telemetry import HEALTH
from hecton.ai.tile_supply import attach, is_tiled
from hecton.ai.views import publish_views
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.container import Container, Section, pack_container
from hecton.data.descriptions import element_hash
from hecton.data.directory import Role, entries_at
from hecton.data.dumps import write_dump
from hecton.data.saves import SAVE_FORMAT, arena_for, require_version, state_sections
from hecton.data.stored import BUFFERS, SavedState, StoredEntry, read_state, with_extras
from hecton.data.upgrades import TAG_MASK, Upgrades, is_readable, stored_fits, take_stored, upgrade_table
from hecton.files import InputError
from hecton.kernel import kernel
from hecton.kernel.arena import SLOTS, raw_view

_entries_at = raw_view(StoredEntry.shape, readonly=True)
_UNREADABLE, _MISFIT = 1, 2


@dataclass(frozen=True)
class Host:
    """What a compiled host keeps in the world's arena."""

    buffers: Sequence[Buffer[Any]] = ()
    upgrades: Upgrades = field(default_factory=lambda: upgrade_table([]))
    is_sound: Callable[[Arena], bool] = lambda _arena: True


def log_room(room: Mapping[str, int]) -> dict[str, int]:
    """Rings that are long enough for a recorder which empties them as the world runs."""
    tracks = 4096 + 2 * (room["creatures"] + room["schools"])
    commands = 8192 + 2 * COMMANDS.capacity_in(room)
    samples = 128 + 2 * room["targets"]
    return {"logged_commands": commands, "logged_events": 0, "logged_tracks": tracks, "logged_samples": samples}


def pack_world(arena: Arena, extras: Iterable[Section] = ()) -> bytes:
    return pack_container("save", SAVE_FORMAT, with_extras(state_sections(arena, STATE_VERSION), extras))


@kernel
def _take(
    arena: Arena, slot: int, table: Upgrades, tag: int, row: int, data: int, size: int, halves: int, version: int
) -> int:
    entry, stored = entries_at(arena, 0, SLOTS)[slot], _entries_at(row, 0, 1)[0]
    if not is_readable(table, stored, tag, entry.stride):
        return _UNREADABLE
    if not stored_fits(stored, size, entry.capacity, halves, version < STATE_VERSION):
        return _MISFIT
    take_stored(arena, slot, table, tag, stored, data, size)
    return 0


def _fill(arena: Arena, file: Container, state: SavedState, upgrades: Upgrades) -> None:
    entries = dict(zip(state.buffers, file.array(BUFFERS, StoredEntry.layout.dtype).copy()[:, None], strict=True))
    for buffer in (buffer for buffer in arena.buffers if buffer.role == Role.TRUTH):
        label = buffer.label
        if state.version < ADDED_IN.get(buffer, 1):
            continue
        if label not in entries:
            raise InputError(f"{file.source}: has no '{label}'; it was saved by another kind of host")
        data, tag = file.array(label, np.uint8), element_hash(buffer.type) & TAG_MASK
        stored = entries[label].ctypes.data, data.ctypes.data, len(data)
        refusal = _take(arena, buffer.slot, upgrades, tag, *stored, 1 + buffer.doubled, state.version)
        if refusal == _UNREADABLE:
            raise InputError(f"{file.source}: no release before this one stored '{label}' so; upgrade to open it")
        if refusal:
            raise InputError(f"{file.source}: is damaged: '{label}' does not fit the world that it describes")


def restore_world(file: Container, host: Host | None = None, fish: int = 0, level: Tiles | None = None) -> Arena:
    """A checked arena from a save of any release, or from the start of a capture. Room for `fish` is chosen afresh.

    A tiled level is found again by its digest, unless it is given.
    """
    state, host = read_state(file), host or Host()
    require_version(file, state.version, STATE_VERSION)
    room = DEFAULT_ROOM | DENSE | state.dimensions
    arena = arena_for(file, [*tick.BUFFERS, *host.buffers], room | log_room(room) | {"fish": fish})
    _fill(arena, file, state, np.concatenate([UPGRADES, host.upgrades]))
    finish_upgrade(arena, state.version)
    if not (world_is_sound(arena) and host.is_sound(arena)):
        raise InputError(f"{file.source}: is damaged: it holds an impossible index, count or number")
    try:
        for error in attach(arena, level) if is_tiled(arena) else ():
            warnings.warn(f"{error}; the world goes on without that tile", stacklevel=2)
    except InputError as error:
        raise InputError(f"{file.source}: {error}") from None
    publish_views(arena)
    return arena


def dump_faults(arena: Arena, folder: Path) -> Path | None:
    """If a fault was raised since the last call, write the black boxes into `folder`."""
    health = arena.view(HEALTH)[0]
    if not health["faults"]:
        return None
    faults, health["faults"] = int(health["faults"]), 0
    return write_dump(folder, arena, faults, int(arena.view(WORLD)[0]["tick"]))
