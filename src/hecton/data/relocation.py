"""Moving buffers and their elements, and the records that tell everyone what moved."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Lane, Phase, Ring
from hecton.data.directory import ALIGNMENT, DIRECTORY_SIZE, Role
from hecton.data.layouts import Boundary, align_up
from hecton.data.records import U32, U64, Record, rows
from hecton.kernel.enums import Choice


class ShiftKind(Choice):
    SWAP_POP = 0
    """The last element took the place of a removed one."""
    PACKED = 1
    """A run of elements closed a gap."""
    RELOCATED = 2
    """The whole buffer moved, so its handles are stale."""


class AddressShift(Record, boundaries=Boundary.HOT | Boundary.SIGNAL):
    """`length` elements that started at `old_index` now start at `new_index`. Offsets are bytes into the arena."""

    old_offset: U64
    new_offset: U64
    slot: U32
    generation: U32
    old_index: U32
    new_index: U32
    length: U32
    kind: ShiftKind


SHIFTS: Lane[AddressShift] = Lane(
    5, "vault.shifts", AddressShift, capacity=1024, owner="vault", writer=Phase.MAINTENANCE, role=Role.PRESENTATION
)


def next_generation(generation: int) -> int:
    """Wraps past 0, which no live buffer has."""
    return int(generation) % 0xFFFFFFFF + 1


def element_shifts(arena: Arena, buffer: Buffer[Any], kind: ShiftKind, old: Any, new: Any, count: Any) -> NDArray[Any]:
    entry = arena.entry(buffer)
    shifts = rows(AddressShift, len(old), old_index=old, new_index=new, length=count, kind=kind)
    shifts["slot"], shifts["generation"] = buffer.slot, entry["generation"]
    for end in ("old", "new"):
        shifts[f"{end}_offset"] = entry["offset"] + shifts[f"{end}_index"].astype(np.uint64) * entry["stride"]
    return shifts


def _relocated(arena: Arena, buffer: Buffer[Any], old_offset: int) -> NDArray[Any]:
    entry = arena.entry(buffer)
    entry["generation"] = next_generation(entry["generation"])
    shift = element_shifts(arena, buffer, ShiftKind.RELOCATED, [0], [0], entry["count"])
    shift["old_offset"] = old_offset
    return shift


def release(arena: Arena, buffer: Buffer[Any]) -> None:
    """Take `buffer` out of the directory. Its bytes stay a gap until the arena is compacted."""
    arena.bytes_of(buffer)[:] = 0
    arena.directory[buffer.slot] = np.zeros((), arena.directory.dtype)
    arena.buffers = tuple(kept for kept in arena.buffers if kept is not buffer)


def compact(arena: Arena) -> NDArray[Any]:
    """Slide buffers down over the gaps, in place. Only those that move get a new generation."""
    shifts, end = [rows(AddressShift, 0)], DIRECTORY_SIZE
    arena.truth_end = end
    for buffer in arena.buffers:
        entry = arena.entry(buffer)
        old, size = int(entry["offset"]), align_up(int(entry["size"]), ALIGNMENT)
        if old != end:
            arena.memory[end : end + size] = arena.memory[old : old + size]
            entry["offset"] = end
            shifts.append(_relocated(arena, buffer, old))
        end += size
        if buffer.role == Role.TRUTH:
            arena.truth_end = end
    return np.concatenate(shifts)


def grown(arena: Arena, dimensions: Mapping[str, int]) -> tuple[Arena, NDArray[Any]]:
    """A larger copy of `arena`. Every buffer moves."""
    larger, shifts = Arena(arena.buffers, {**arena.dimensions, **dimensions}), []
    for buffer in arena.buffers:
        old, new = arena.entry(buffer), larger.entry(buffer)
        for name in ("total", "front", "count", "pending", "shed", "rejected", "generation"):
            new[name] = old[name]
        if isinstance(buffer, Ring) and new["capacity"] != old["capacity"]:
            held = arena.latest(buffer)
            larger.view(buffer)[: len(held)], new["total"] = held, len(held)
        else:
            halves, half = 1 + buffer.doubled, int(old["capacity"]) * buffer.type.size
            target = larger.bytes_of(buffer).reshape(halves, int(new["capacity"]) * buffer.type.size)
            target[:, :half] = arena.bytes_of(buffer).reshape(halves, half)
        shifts.append(_relocated(larger, buffer, int(old["offset"])))
    return larger, np.concatenate(shifts)
