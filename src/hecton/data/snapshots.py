"""An arena's truth, copied in memory for rollback."""

import numpy as np

from hecton.data.arena import Arena, aligned_bytes
from hecton.data.directory import DIRECTORY_SIZE, DirectoryEntry, Role
from hecton.data.stored import COUNTS
from hecton.files import InputError

_COUNT_WORDS = [
    offset // 4
    for field in DirectoryEntry.layout.fields
    if field.name in COUNTS
    for offset in range(field.offset, field.end, 4)
]


def _plan(arena: Arena) -> tuple[object, ...]:
    return arena.buffers, arena.dimensions, arena.truth_end


class Snapshot:
    """Taken when it is made. Taking it again reuses its memory. Presentation is neither copied nor rolled back."""

    def __init__(self, arena: Arena) -> None:
        self._plan = _plan(arena)
        self._copy = aligned_bytes(arena.truth_end)
        starts = np.flatnonzero(arena.directory["role"] == Role.TRUTH) * (DirectoryEntry.layout.size // 4)
        self._words = (starts[:, None] + _COUNT_WORDS).ravel()
        self.take(arena)

    def _check(self, arena: Arena) -> None:
        if _plan(arena) != self._plan:
            raise InputError("this snapshot is of other buffers or capacities; take a new one")

    def take(self, arena: Arena) -> None:
        self._check(arena)
        self._copy[:] = arena.memory[: arena.truth_end]

    def restore(self, arena: Arena) -> None:
        """Roll `arena` back. It may be any arena with the same buffers and dimensions."""
        self._check(arena)
        arena.memory[DIRECTORY_SIZE : arena.truth_end] = self._copy[DIRECTORY_SIZE:]
        arena.memory.view(np.uint32)[self._words] = self._copy.view(np.uint32)[self._words]
