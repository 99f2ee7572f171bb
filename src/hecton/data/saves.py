"""Saves: an arena's truth in a file, and back into a new arena through a chain of migrations."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Ring
from hecton.data.container import (
    FILE_LIMIT,
    Container,
    Section,
    pack_container,
    read_container,
    unpack_container,
)
from hecton.data.descriptions import copy_fields, finite_rows
from hecton.data.directory import Role
from hecton.data.stored import COUNTS, SavedBuffer, SavedState, buffer_sections, read_state, with_extras
from hecton.files import InputError, read_bytes
from hecton.files.ownership import require_own, write_all

SAVE_FORMAT = 1
"""The version of the framing. What the buffers mean is versioned by the migrations."""

Migration = Callable[[SavedState], None]
"""Entry `n` of a chain turns version `n + 1` into version `n + 2`. A chain only ever grows at its end."""


def _truth(buffers: Iterable[Buffer[Any]]) -> list[Buffer[Any]]:
    return [buffer for buffer in buffers if buffer.role == Role.TRUTH]


def state_sections(arena: Arena, version: int, end_slot: int = 256) -> list[Section]:
    """The truth in the slots below `end_slot`, as sections for a save or a capture."""
    return buffer_sections(arena, (b for b in _truth(arena.buffers) if b.slot < end_slot), version)


def pack_save(arena: Arena, extras: Iterable[Section] = (), migrations: Sequence[Migration] = ()) -> bytes:
    return pack_container("save", SAVE_FORMAT, with_extras(state_sections(arena, len(migrations) + 1), extras))


def previous_save(path: Path) -> Path:
    """Where the save that `path` replaced is kept."""
    return path.with_name(f"{path.name}.previous")


def check_save_path(path: Path) -> None:
    """Refuse a path where saving would destroy something that is not a save."""
    for file in (path, previous_save(path)):
        require_own(file, "save")


def replace_save(path: Path, content: bytes) -> None:
    """At every moment `path` is a whole save, the old or the new. A damaged one never displaces the previous."""
    check_save_path(path)
    files = {}
    with contextlib.suppress(InputError):
        unpack_container(old := read_bytes(path, FILE_LIMIT), str(path), {"save": 2**32})
        files[previous_save(path)] = old
    write_all({**files, path: content}, durable=True)


def write_save(path: Path, arena: Arena, extras: Iterable[Section] = (), migrations: Sequence[Migration] = ()) -> None:
    replace_save(path, pack_save(arena, extras, migrations))


def read_save(path: Path) -> Container:
    """The file, with its checksums verified."""
    try:
        return read_container(path, {"save": SAVE_FORMAT})
    except InputError as error:
        kept = previous_save(path) if path.name else path
        raise InputError(f"{error}; the save before it is {kept}" if kept.is_file() else str(error)) from None


def _fill(arena: Arena, buffer: Buffer[Any], saved: SavedBuffer) -> None:
    entry, halves = arena.entry(buffer), 1 + buffer.doubled
    length = int(entry["capacity"]) * halves
    may_grow = type(buffer) is Buffer and not isinstance(buffer.capacity, Per)
    if len(saved.records) != length and not (may_grow and len(saved.records) < length):
        raise ValueError(f"it has {len(saved.records):,} elements where {length:,} are needed")
    copy_fields(saved.records, np.ndarray(length, buffer.type.dtype, arena.bytes_of(buffer).data))
    for name in COUNTS:
        entry[name] = saved.counts.get(name, 0)
    if max(entry["count"], entry["pending"]) > entry["capacity"] or entry["front"] >= halves:
        raise ValueError("its counts are impossible")


def _all_finite(arena: Arena) -> bool:
    return all(finite_rows(arena.view(buffer)).all() for buffer in _truth(arena.buffers))


def _check_sizes(buffers: Sequence[Buffer[Any]], dimensions: Mapping[str, int], limit: int) -> None:
    size = 0
    for buffer in buffers:
        if lacking := [name for name in buffer.dimensions if name not in dimensions]:
            raise ValueError(f"it does not give the dimension '{lacking[0]}'")
        if buffer.capacity_in(dimensions) < isinstance(buffer, Ring):
            raise ValueError(f"it leaves no room in '{buffer.label}'")
        size += buffer.capacity_in(dimensions) * buffer.type.size * (1 + buffer.doubled)
    if size > limit:
        raise ValueError(f"it needs {size >> 20:,} MiB, over the limit of {limit >> 20:,} MiB")


def require_version(container: Container, version: int, newest: int) -> None:
    if version > newest:
        raise InputError(
            f"{container.source}: holds version {version} of the state, and this release reads 1 to {newest}; "
            "upgrade to open it"
        )


def arena_for(
    container: Container, buffers: Sequence[Buffer[Any]], dimensions: Mapping[str, int], limit: int = FILE_LIMIT
) -> Arena:
    """An empty arena, of the dimensions that a file gives."""
    try:
        _check_sizes(buffers, dimensions, limit)
        return Arena(buffers, dimensions)
    except ValueError as error:
        raise InputError(f"{container.source}: cannot be loaded: {error}") from None


def load_arena(
    container: Container,
    buffers: Iterable[Buffer[Any]],
    is_sound: Callable[[Arena], bool] | None = None,
    *,
    migrations: Sequence[Migration] = (),
    dimensions: Mapping[str, int] | None = None,
    limit: int = FILE_LIMIT,
) -> Arena:
    """A new arena of `buffers`, with their truth from a save or a capture. Other stored buffers are passed over.

    `is_sound` must check every index that a kernel will trust; without it, only counts and finiteness are checked.
    `dimensions` replace or add to the stored ones. Buffers that are not truth start as zeros.
    """
    state, listed = read_state(container, limit), list(buffers)
    require_version(container, state.version, len(migrations) + 1)
    for migration in migrations[state.version - 1 :]:
        try:
            migration(state)
        except (LookupError, ValueError) as error:
            raise InputError(f"{container.source}: cannot be migrated from version {state.version}: {error}") from None
        state.version += 1
    for buffer in _truth(listed):
        if buffer.label not in state.buffers:
            raise InputError(f"{container.source}: has no '{buffer.label}'; it was saved by another kind of host")
    arena = arena_for(container, listed, {**state.dimensions, **(dimensions or {})}, limit)
    for buffer in _truth(listed):
        try:
            _fill(arena, buffer, state.buffers[buffer.label])
        except ValueError as error:
            raise InputError(f"{container.source}: '{buffer.label}' cannot be loaded: {error}") from None
    if not (is_sound or _all_finite)(arena):
        raise InputError(f"{container.source}: is damaged: it holds an impossible index, count or number")
    return arena
