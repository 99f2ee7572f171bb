"""The arena: one aligned block that holds every buffer and describes itself.

Its views are raw, so it is for kernels and for the code that owns the memory. Everyone else goes through the vault.
"""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.buffers import Buffer
from hecton.data.directory import ALIGNMENT, DIRECTORY_SIZE, DirectoryEntry, Role
from hecton.data.layouts import align_up
from hecton.files import MIB, InputError
from hecton.kernel.arena import ArenaPointer

ARENA_LIMIT = 16384 * MIB


def aligned_bytes(size: int) -> NDArray[np.uint8]:
    """Zeroed memory that starts on a cache line."""
    block = np.zeros(size + ALIGNMENT, np.uint8)
    start = -block.ctypes.data % ALIGNMENT
    return block[start : start + size]


class Arena(ArenaPointer):
    """Truth comes first, straight after the directory, so that a snapshot is one copy of `memory[:truth_end]`."""

    def __init__(self, buffers: Iterable[Buffer[Any]], dimensions: Mapping[str, int] | None = None) -> None:
        self.buffers = tuple(sorted(buffers, key=lambda buffer: (buffer.role, buffer.slot)))
        self.dimensions = dict(dimensions or {})
        directory = np.zeros(DIRECTORY_SIZE, np.uint8).view(DirectoryEntry.layout.dtype)
        end = self.truth_end = DIRECTORY_SIZE
        for buffer in self.buffers:
            entry, capacity = directory[buffer.slot], buffer.capacity_in(self.dimensions)
            if entry["role"] != Role.UNUSED:
                raise InputError(f"buffer {buffer.label}: slot {buffer.slot} already has an owner")
            size = capacity * buffer.type.size * (2 if buffer.doubled else 1)
            if not 0 <= capacity < 2**32 or end + size > ARENA_LIMIT:
                raise InputError(
                    f"buffer {buffer.label}: {capacity:,} elements do not fit the {ARENA_LIMIT >> 30} GiB limit"
                )
            entry["offset"], entry["size"], entry["capacity"] = end, size, capacity
            entry["stride"], entry["role"], entry["generation"] = buffer.type.size, buffer.role, 1
            end = align_up(end + size, ALIGNMENT)
            if buffer.role == Role.TRUTH:
                self.truth_end = end
        self.memory = aligned_bytes(end)
        self.address = self.memory.ctypes.data
        self.directory: NDArray[Any] = self.memory[:DIRECTORY_SIZE].view(directory.dtype)
        self.directory[:] = directory

    def copy(self) -> "Arena":
        """An independent arena with the same bytes."""
        twin = copy.copy(self)
        twin.dimensions, twin.memory = dict(self.dimensions), aligned_bytes(len(self.memory))
        twin.memory[:] = self.memory
        twin.address = twin.memory.ctypes.data
        twin.directory = twin.memory[:DIRECTORY_SIZE].view(self.directory.dtype)
        return twin

    def entry(self, buffer: Buffer[Any]) -> Any:
        return self.directory[buffer.slot]

    def bytes_of(self, buffer: Buffer[Any]) -> NDArray[np.uint8]:
        entry = self.entry(buffer)
        return self.memory[entry["offset"] : entry["offset"] + entry["size"]]

    def view(self, buffer: Buffer[Any]) -> NDArray[Any]:
        """The whole buffer, writable. For a double buffer, the front half."""
        entry = self.entry(buffer)
        start = int(entry["offset"]) + int(entry["front"]) * int(entry["size"]) // 2
        return np.ndarray(int(entry["capacity"]), buffer.type.dtype, self.memory.data, start)

    def latest(self, ring: Buffer[Any], since: int = 0) -> NDArray[Any]:
        """A copy of a ring's records from number `since` on, oldest first, as far as it still holds them."""
        total, view = int(self.entry(ring)["total"]), self.view(ring)
        return view[np.arange(max(since, total - len(view)), total) % len(view)]
