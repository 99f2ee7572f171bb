"""An owner: the one holder of the right to write its buffers."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from hecton.data import relocation
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Lane, Phase
from hecton.data.descriptions import finite_rows, leaves
from hecton.data.fences import Access, VaultError, back_of, front_of
from hecton.data.jobs import Job, Pool, Targets
from hecton.data.keeper import Handle, Keeper
from hecton.data.recorder import digest_of
from hecton.data.writers import Writer, elements_for


def _on_next_await(callback: Callable[[], None]) -> Any:
    """The event loop can call this only once the running coroutine has given way."""
    if "asyncio" in sys.modules:
        with suppress(RuntimeError):
            return sys.modules["asyncio"].get_running_loop().call_soon(callback)
    return None


class Owner:
    """Get one from `Vault.owner`. Its writes are allowed in each buffer's writer phase, and in set-up."""

    def __init__(self, name: str, keeper: Keeper, pool: Pool) -> None:
        self.name, self._keeper, self._pool = name, keeper, pool

    def _lock(self, target: Handle | Buffer[Any]) -> tuple[Handle, Access]:
        keeper = self._keeper
        handle = keeper.handle(target)
        keeper.check_writer(self.name, handle.buffer)
        access = keeper.fences.acquire(f"the write lock on {handle.buffer.label}", [back_of(handle.buffer)])
        try:
            with keeper.mutex:  # either may have changed during the wait
                handle = keeper.handle(target)
                keeper.check_writer(self.name, handle.buffer)
                keeper.locks[access] = handle.buffer
        except BaseException:
            keeper.fences.close(access)
            raise
        return handle, access

    @contextmanager
    def write(self, target: Handle | Buffer[Any]) -> Iterator[Writer]:
        """Lock a buffer, once the jobs that use it have ended. The view stops working when the block is left."""
        keeper, (handle, access) = self._keeper, self._lock(target)
        buffer = handle.buffer

        @contextmanager
        def using() -> Iterator[Any]:
            with keeper.mutex:
                if access.done:
                    raise access.error or keeper.stale(buffer, "this view's write lock has been released")
                yield keeper.used(buffer, True)

        def awaited() -> None:
            with keeper.mutex:
                if access in keeper.locks:
                    keeper.revoke(access, "an await")

        watch = _on_next_await(awaited)
        try:
            yield Writer(keeper, handle, using)
        finally:
            if watch:
                watch.cancel()
            with keeper.mutex:
                held = keeper.locks.pop(access, None)
                keeper.fences.close(access)
                if held and keeper.recorder.samples_now:
                    self.note(buffer.slot, digest_of(buffer, keeper.used(buffer, True)))
        if access.error:
            raise access.error

    def schedule(self, function: Callable[..., Any], *arguments: Any, reads: Targets = (), writes: Targets = ()) -> Job:
        """Run `function(*reads, *writes, *arguments)` on the pool. A compiled function gets raw arrays, not views."""
        return self._pool.schedule(self.name, function, arguments, reads, writes)

    def publish(self, lane: Handle | Lane[Any], signals: Any, *, clamp: float | None = None) -> int:
        """Add signals to the next frame's snapshot, and return how many were taken. It never waits.

        One that is not finite is rejected, or with `clamp` has NaN made 0 and infinities made ±`clamp`.
        """
        keeper = self._keeper
        with keeper.mutex:
            buffer = keeper.handle(lane).buffer
            keeper.check_writer(self.name, buffer)
            if not isinstance(buffer, Lane):
                raise VaultError(f"{buffer.label} is not a lane; lock it with write()")
            given, entry = elements_for(buffer, signals), keeper.arena.entry(buffer)
            if not finite_rows(given).all():
                keeper.fault(Fault.NOT_FINITE, buffer, "a signal was not finite")
                for _, column in leaves(given) if clamp is not None else ():
                    with np.errstate(over="ignore"):
                        np.nan_to_num(column, copy=False, posinf=clamp, neginf=-(clamp or 0.0))
            finite = given[finite_rows(given)]
            entry["rejected"] = (int(entry["rejected"]) + len(given) - len(finite)) % 2**32
            if any(back_of(buffer) in other.writes and other.has_turn for other in keeper.fences.live):
                entry["shed"] = (int(entry["shed"]) + len(finite)) % 2**32  # a lock, a job or a guard has the lane
                return 0
            return keeper.append_signals(buffer, finite)

    def _own(self, target: Handle | Buffer[Any]) -> tuple[Buffer[Any], frozenset[int]]:
        buffer = self._keeper.handle(target).buffer
        if buffer.owner != self.name:
            raise VaultError(f"{buffer.label} belongs to '{buffer.owner}', so '{self.name}' may only read it")
        return buffer, frozenset([front_of(buffer), back_of(buffer)])

    def swap(self, target: Handle | Buffer[Any]) -> None:
        """Make a double buffer's back half its front, in the swap phase, once the jobs that use it have ended."""
        buffer, keys = self._own(target)
        if not buffer.doubled or isinstance(buffer, Lane):
            raise VaultError(f"{buffer.label} is not a double buffer; lanes swap by themselves at the end of a frame")
        if self._keeper.recorder.phase not in (Phase.SWAP, Phase.SETUP):
            raise VaultError(f"{buffer.label} is swapped in SWAP, not in {self._keeper.recorder.phase.name}")
        with self._keeper.guard(f"swapping {buffer.label}", keys):
            self._keeper.swap(self._keeper.handle(target).buffer)

    def dispose(self, target: Handle | Buffer[Any]) -> None:
        """Give a buffer up, once the jobs that use it have ended. `Vault.compact` closes the gap."""
        buffer, keys = self._own(target)
        with self._keeper.guard(f"disposing of {buffer.label}", keys), self._keeper.mutex:
            relocation.release(self._keeper.arena, self._keeper.handle(target).buffer)

    def note(self, subject: int, digest: int = 0, *, shed: int = 0) -> None:
        """Add a record to this owner's black box."""
        with self._keeper.mutex:
            self._keeper.recorder.note(self._keeper.arena, self.name, subject, digest, shed=shed)
