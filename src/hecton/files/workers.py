"""Running jobs in this process, in local worker processes, or on a Dask cluster. All give the same results."""

import contextlib
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from hecton.files.progress import Progress, silent
from hecton.machine import core_count

J = TypeVar("J")
R = TypeVar("R")


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a job whose worker died."""

    reason: str


class Workers:
    """Local processes, which last from one `run` to the next; or a Dask cluster."""

    def __init__(self, cores: int | None, scheduler: str | None, progress: Progress = silent) -> None:
        self._cores, self._scheduler, self._progress = cores or core_count(), scheduler, progress
        self._pools: list[Any] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._pools:
            self._pools.pop().shutdown(kill_workers=True)

    def run(self, work: Callable[[J, int], R], jobs: Sequence[J]) -> Generator[tuple[J, R | Lost]]:
        """Each job with what `work(job, threads)` gave, as each finishes. `work` must be importable."""
        if jobs and self._scheduler:
            from hecton.files.cluster import on_cluster

            yield from on_cluster(work, jobs, self._scheduler, self._progress)
        elif min(self._cores, len(jobs)) > 1:
            yield from _in_processes(work, jobs, self._cores, self._pools)
        else:
            yield from ((job, work(job, self._cores)) for job in jobs)


def run_jobs(
    work: Callable[[J, int], R],
    jobs: Sequence[J],
    cores: int | None,
    scheduler: str | None,
    progress: Progress = silent,
) -> Generator[tuple[J, R | Lost]]:
    """One `Workers.run`."""
    with Workers(cores, scheduler, progress) as workers:
        yield from workers.run(work, jobs)


def _outlive_nobody(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def _start_worker(parent: int) -> None:
    threading.Thread(target=_outlive_nobody, args=(parent,), daemon=True).start()  # a killed parent stops no worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops its workers
    os.dup2(2, 1)  # a job that prints must not spoil `--json`


def _in_processes(
    work: Callable[[J, int], R], jobs: Sequence[J], cores: int, pools: list[Any]
) -> Generator[tuple[J, R | Lost]]:
    """Unlike `multiprocessing`, loky never imports the caller's script. With a pool each, a death costs one job."""
    from loky import ProcessPoolExecutor
    from loky.process_executor import TerminatedWorkerError

    # A large job after a small one looks like a leak to loky, which restarts the worker and loses nothing.
    warnings.filterwarnings("ignore", "A worker was restarted")
    count, waiting = min(cores, len(jobs)), deque(jobs)
    running: dict[Future[R], tuple[J, Any]] = {}

    def start_next(pool: Any) -> None:
        if waiting:
            if pool is None:
                pools.append(pool := ProcessPoolExecutor(1, initializer=_start_worker, initargs=(os.getpid(),)))
            job = waiting.popleft()
            running[pool.submit(work, job, cores // count)] = job, pool

    for pool in [*pools, *[None] * count][:count]:
        start_next(pool)
    while running:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, pool = running.pop(future)
            if died := isinstance(future.exception(), TerminatedWorkerError):
                pools.remove(pool)
                pool.shutdown(kill_workers=True)
            start_next(None if died else pool)
            yield job, Lost("its worker process died") if died else future.result()
