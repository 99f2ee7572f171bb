"""Who is using which memory, and who must wait. Locks, jobs and guards all queue here, in the order they asked."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from hecton.data.buffers import Buffer

EVERYTHING = frozenset(range(512))


class VaultError(RuntimeError):
    """The vault refused something. Nothing was changed."""


class StaleHandleError(VaultError):
    """A handle or a view outlived its buffer, its place in memory or its lock."""


class LockError(VaultError):
    """A write lock was held across a phase, a frame or an `await`, and has been revoked."""


def front_of(buffer: Buffer[Any]) -> int:
    """The key of the memory that readers see."""
    return 2 * buffer.slot


def back_of(buffer: Buffer[Any]) -> int:
    """The key of the memory that the owner writes."""
    return 2 * buffer.slot + buffer.doubled


@dataclass(eq=False, slots=True)
class Access:
    name: str
    reads: frozenset[int]
    writes: frozenset[int]
    is_job: bool
    thread: int | None
    after: list["Access"] = field(default_factory=list)
    done: bool = False
    error: BaseException | None = None

    @property
    def has_turn(self) -> bool:
        return all(earlier.done for earlier in self.after)

    def conflicts(self, other: "Access") -> bool:
        return not (
            self.writes.isdisjoint(other.writes)
            and self.writes.isdisjoint(other.reads)
            and self.reads.isdisjoint(other.writes)
        )


class Fences:
    """A job stays listed until it has been waited for, so that what is refused never depends on timing."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.changed = threading.Condition(self.lock)
        self.live: list[Access] = []
        self.workers: set[int] = set()

    def open(self, name: str, reads: Iterable[int], writes: Iterable[int], is_job: bool = False) -> Access:
        thread = threading.get_ident()
        if thread in self.workers:
            raise VaultError(f"{name} was asked for inside a job; a job uses only the views that it declared")
        access = Access(name, frozenset(reads), frozenset(writes), is_job, None if is_job else thread)
        with self.lock:
            if self.live:
                access.after = [earlier for earlier in self.live if access.conflicts(earlier)]
            self.live.append(access)
        return access

    def close(self, access: Access) -> None:
        with self.lock:
            access.done, access.after = True, []
            if not access.is_job or not (access.writes or access.error):
                self._forget(access)
            self.changed.notify_all()

    def _forget(self, access: Access) -> None:
        if access in self.live:
            self.live.remove(access)

    def _own_blocker(self, wanted: list[Access]) -> Access | None:
        """Something this thread holds that `wanted` cannot finish without."""
        thread, waiting, seen = threading.get_ident(), list(wanted), set()
        while waiting:
            access = waiting.pop()
            if access.done or access in seen:
                continue
            if access.thread == thread:
                return access
            seen.add(access)
            waiting += access.after
            waiting += [other for other in self.live if other.thread and other.thread == access.thread]
        return None

    def wait(self, name: str, wanted: list[Access]) -> None:
        """Wait until all of `wanted` are done. A job's failure is raised here."""
        with self.changed:
            if blocker := self._own_blocker(wanted):
                raise VaultError(f"{name} would wait for ever on {blocker.name}, which this thread holds; release it")
            self.changed.wait_for(lambda: all(access.done for access in wanted))
            failed = [access.error for access in wanted if access.error and access in self.live]
            for access in wanted:
                for earlier in self.live[: self.live.index(access)] if access in self.live else ():
                    if earlier.done and earlier.conflicts(access) and earlier.error in (None, access.error):
                        self._forget(earlier)
                self._forget(access)
        if failed:
            raise failed[0]

    def acquire(self, name: str, writes: Iterable[int]) -> Access:
        access = self.open(name, (), writes)
        try:
            if access.after:
                self.wait(name, access.after)
        except BaseException:
            self.close(access)
            raise
        return access

    def wait_to_read(self, buffer: Buffer[Any]) -> None:
        """Call with `changed` held. A read waits out another thread's lock, and never completes a job."""
        thread, key = threading.get_ident(), front_of(buffer)
        while writers := [other for other in self.live if key in other.writes and other.thread != thread]:
            if any(key in own.writes and own.thread == thread for own in self.live):
                return
            if thread in self.workers or any(other.is_job for other in writers):
                raise VaultError(f"{buffer.label} is being written by {writers[-1].name}; wait for it before reading")
            self.wait(f"reading {buffer.label}", writers)
