"""The state behind a vault, and the checks that its dispatcher, owners and readers share."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.arena import Arena
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Phase, Ring
from hecton.data.fences import EVERYTHING, Access, Fences, LockError, StaleHandleError, VaultError
from hecton.data.recorder import Recorder
from hecton.data.relocation import SHIFTS
from hecton.data.views import Permit, View


@dataclass(frozen=True)
class Handle:
    """Names a buffer until it is relocated or disposed of. Keep this, and not a view."""

    buffer: Buffer[Any]
    generation: int


class Keeper:
    def __init__(self, arena: Arena, recorder: Recorder) -> None:
        self.arena, self.recorder, self.fences = arena, recorder, Fences()
        self.mutex = self.fences.changed
        self.locks: dict[Access, Buffer[Any]] = {}
        """The write locks that are held."""
        self.moves: Counter[int | None] = Counter()
        """How often each slot's elements have changed places; under None, those of all slots."""

    def fault(self, fault: Fault, buffer: Buffer[Any], detail: str) -> str:
        with self.mutex:
            return self.recorder.fault(self.arena, fault, buffer, detail)

    def stale(self, buffer: Buffer[Any], detail: str) -> StaleHandleError:
        return StaleHandleError(self.fault(Fault.STALE_HANDLE, buffer, detail))

    def not_finite(self, buffer: Buffer[Any]) -> VaultError:
        return VaultError(self.fault(Fault.NOT_FINITE, buffer, "a value that is not finite was refused"))

    def handle(self, target: Handle | Buffer[Any]) -> Handle:
        """`target` once it is checked. A buffer stands for its present handle."""
        buffer = target.buffer if isinstance(target, Handle) else target
        with self.mutex:
            if buffer not in self.arena.buffers:
                raise self.stale(buffer, "it has been disposed of, or was never in this vault")
            present = Handle(buffer, int(self.arena.entry(buffer)["generation"]))
            if isinstance(target, Handle) and target != present:
                raise self.stale(buffer, f"the handle is of generation {target.generation}, and it has moved since")
            return present

    def check_writer(self, owner: str, buffer: Buffer[Any]) -> None:
        if buffer.owner != owner:
            raise VaultError(f"{buffer.label} belongs to '{buffer.owner}', so '{owner}' may only read it")
        if self.recorder.phase not in (buffer.writer, Phase.SETUP):
            raise VaultError(f"{buffer.label} is written in {buffer.writer.name}, not in {self.recorder.phase.name}")

    def check_reader(self, buffer: Buffer[Any]) -> None:
        if buffer.readers and self.recorder.phase not in (*buffer.readers, buffer.writer, Phase.SETUP, Phase.HOST):
            raise VaultError(f"{buffer.label} does not list {self.recorder.phase.name} among its reader phases")

    def whole(self, buffer: Buffer[Any], writing: bool) -> NDArray[Any]:
        """Every element of the half that is written, or read."""
        entry = self.arena.entry(buffer)
        half = int(entry["front"]) ^ (writing and buffer.doubled)
        start = int(entry["offset"]) + half * int(entry["size"]) // 2
        raw: NDArray[Any] = np.ndarray(int(entry["capacity"]), buffer.type.dtype, self.arena.memory.data, start)
        raw.flags.writeable = writing
        return raw

    def used(self, buffer: Buffer[Any], writing: bool) -> NDArray[Any]:
        """The elements in use. A ring is read as a copy, oldest first."""
        if isinstance(buffer, Ring) and not writing:
            return self.arena.latest(buffer)
        return self.whole(buffer, writing)[: self.arena.entry(buffer)[count_field(buffer, writing)]]

    def permit(self, handle: Handle, using: Callable[[], Any], writing: bool) -> Permit:
        buffer = handle.buffer
        return Permit(
            buffer.label,
            using,
            lambda: (self.moves[buffer.slot], self.moves[None]),
            lambda detail: self.stale(buffer, detail),
            (lambda: self.not_finite(buffer)) if writing else None,
        )

    @contextmanager
    def reading(self, handle: Handle) -> Iterator[NDArray[Any]]:
        with self.mutex:
            self.fences.wait_to_read(handle.buffer)
            self.handle(handle)
            self.check_reader(handle.buffer)
            yield self.used(handle.buffer, False)

    def read(self, target: Handle | Buffer[Any]) -> View:
        handle = self.handle(target)
        return View(self.permit(handle, lambda: self.reading(handle), False))

    @contextmanager
    def guard(self, name: str, keys: frozenset[int] = EVERYTHING) -> Iterator[None]:
        """A mutation guard: earlier jobs and locks end first, and later ones wait."""
        access = self.fences.acquire(name, keys)
        try:
            yield
        finally:
            self.fences.close(access)

    def revoke(self, access: Access, crossed: str) -> LockError:
        """Take back a lock that has been held too long. Its holder is told on its next use of it."""
        with self.mutex:
            buffer = self.locks.pop(access)
            error = LockError(self.fault(Fault.LOCK, buffer, f"its write lock was held across {crossed}"))
            access.error = error
            self.fences.close(access)
        return error

    def append_signals(self, lane: Buffer[Any], signals: NDArray[Any]) -> int:
        """As many as there is room for. The rest are counted as shed."""
        entry = self.arena.entry(lane)
        pending = int(entry["pending"])
        taken = min(len(signals), int(entry["capacity"]) - pending)
        self.whole(lane, True)[pending : pending + taken] = signals[:taken]
        entry["pending"], entry["shed"] = pending + taken, (int(entry["shed"]) + len(signals) - taken) % 2**32
        return taken

    def announce(self, shifts: NDArray[Any]) -> NDArray[Any]:
        with self.mutex:
            for slot in np.unique(shifts["slot"]).tolist():
                self.moves[slot] += 1
            self.append_signals(SHIFTS, shifts)
        return shifts

    def swap(self, buffer: Buffer[Any]) -> None:
        """Call under a guard of both halves."""
        with self.mutex:
            entry = self.arena.entry(buffer)
            entry["front"], entry["count"], entry["pending"] = entry["front"] ^ 1, entry["pending"], 0
            self.moves[buffer.slot] += 1


def count_field(buffer: Buffer[Any], writing: bool) -> str:
    return "pending" if writing and buffer.doubled else "count"
