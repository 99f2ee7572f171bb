"""Running jobs in this process, in local worker processes, or on a Dask cluster. All give the same results."""

import contextlib
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from hecton.files.progress import Progress, silent
from hecton.machine import core_count

J = TypeVar("J")
R = TypeVar("R")


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a job whose worker died."""

    reason: str


def run_jobs(
    work: Callable[[J, int], R],
    jobs: Sequence[J],
    cores: int | None,
    scheduler: str | None,
    progress: Progress = silent,
) -> Generator[tuple[J, R | Lost]]:
    """Each job with what `work(job, threads)` gave, in the order in which they finish. `work` must be importable."""
    cores = cores or core_count()
    if jobs and scheduler:
        from hecton.files.cluster import on_cluster

        yield from on_cluster(work, jobs, scheduler, progress)
    elif min(cores, len(jobs)) > 1:
        yield from _in_processes(work, jobs, cores)
    else:
        yield from ((job, work(job, cores)) for job in jobs)


def _outlive_nobody(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def _start_worker(parent: int) -> None:
    threading.Thread(target=_outlive_nobody, args=(parent,), daemon=True).start()  # a killed parent stops no worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops its workers
    os.dup2(2, 1)  # a job that prints must not spoil `--json`


def _in_processes(work: Callable[[J, int], R], jobs: Sequence[J], cores: int) -> Generator[tuple[J, R | Lost]]:
    """Unlike `multiprocessing`, loky never imports the caller's script. With a pool each, a death costs one job."""
    from loky import ProcessPoolExecutor
    from loky.process_executor import TerminatedWorkerError

    count, waiting = min(cores, len(jobs)), deque(jobs)
    pools: list[Any] = []
    running: dict[Future[R], tuple[J, Any]] = {}

    def start_next(pool: Any) -> None:
        if waiting:
            if pool is None:
                pools.append(pool := ProcessPoolExecutor(1, initializer=_start_worker, initargs=(os.getpid(),)))
            job = waiting.popleft()
            running[pool.submit(work, job, cores // count)] = job, pool

    try:
        for _ in range(count):
            start_next(None)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, pool = running.pop(future)
                died = isinstance(future.exception(), TerminatedWorkerError)
                start_next(None if died else pool)
                yield job, Lost("its worker process died") if died else future.result()
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)
