"""Jobs: functions that run on a thread pool, ordered by the buffers that they declare."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher

from hecton.data.buffers import Buffer
from hecton.data.fences import Access, VaultError, back_of, front_of
from hecton.data.keeper import Handle, Keeper
from hecton.data.views import View
from hecton.data.writers import Writer

Targets = Sequence[Handle | Buffer[Any]]


def is_compiled(function: object) -> bool:
    return isinstance(function, Dispatcher)


class Job:
    """A scheduled function. It is its own fence."""

    def __init__(self, keeper: Keeper, access: Access) -> None:
        self._keeper, self._access = keeper, access
        self._result: Any = None

    @property
    def done(self) -> bool:
        return self._access.done

    def wait(self) -> Any:
        """What the function returned. If it raised, or a job before it did, that is raised here."""
        if threading.get_ident() in self._keeper.fences.workers:
            raise VaultError("a job cannot wait for another; declare the buffers that they share")
        self._keeper.fences.wait("waiting", [self._access])
        if self._access.error:
            raise self._access.error
        return self._result

    def _view(self, handle: Handle, writing: bool) -> View:
        @contextmanager
        def using() -> Iterator[Any]:
            if self._access.done:
                raise self._keeper.stale(handle.buffer, "the job that this view was made for has ended")
            yield self._keeper.used(handle.buffer, writing)

        return Writer(self._keeper, handle, using) if writing else View(self._keeper.permit(handle, using, False))

    def _run(self, function: Callable[..., Any], uses: list[tuple[Handle, bool]], arguments: Sequence[Any]) -> None:
        keeper, access = self._keeper, self._access
        try:
            with keeper.mutex:
                keeper.mutex.wait_for(lambda: access.has_turn)
            for earlier in access.after:
                if earlier.is_job and earlier.writes and earlier.error:
                    raise earlier.error
            for handle, _ in uses:
                keeper.handle(handle)
            if is_compiled(function):
                result = function(*(keeper.used(handle.buffer, writing) for handle, writing in uses), *arguments)
                self._result = _detached(result)
            else:
                self._result = function(*(self._view(handle, writing) for handle, writing in uses), *arguments)
        except BaseException as error:
            access.error = error
        finally:
            keeper.fences.close(access)


def _detached(result: Any) -> Any:
    """A compiled function may return a part of its arguments, which must not outlive the job."""
    if isinstance(result, tuple):
        return tuple(map(_detached, result))
    return np.array(result).copy()[()] if isinstance(result, np.ndarray | np.void) else result


class Pool:
    """Jobs start in the order they were scheduled and wait only for earlier ones, so they cannot deadlock."""

    def __init__(self, keeper: Keeper, workers: int) -> None:
        self._keeper = keeper
        marks = keeper.fences.workers
        self._threads = ThreadPoolExecutor(workers, "vault", lambda: marks.add(threading.get_ident()))

    def schedule(
        self, owner: str, function: Callable[..., Any], arguments: Sequence[Any], reads: Targets, writes: Targets
    ) -> Job:
        keeper, name = self._keeper, f"the job {getattr(function, '__name__', 'function')}"
        with keeper.mutex:
            read, written = [keeper.handle(target) for target in reads], [keeper.handle(target) for target in writes]
            for handle in read:
                keeper.check_reader(handle.buffer)
            for handle in written:
                keeper.check_writer(owner, handle.buffer)
            keys = [front_of(handle.buffer) for handle in read], [back_of(handle.buffer) for handle in written]
            job = Job(keeper, keeper.fences.open(name, *keys, is_job=True))
            uses = [*((handle, False) for handle in read), *((handle, True) for handle in written)]
            try:
                self._threads.submit(job._run, function, uses, arguments)
            except RuntimeError:
                job._access.is_job = False
                keeper.fences.close(job._access)
                raise VaultError("the vault is closed") from None
        return job

    def close(self) -> None:
        self._threads.shutdown()
        self._keeper.fences.workers.clear()
