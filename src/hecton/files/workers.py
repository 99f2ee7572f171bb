"""Running jobs in this process, in local worker processes, or on a Dask cluster. All give the same results."""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from hecton.files import InputError
from hecton.machine import core_count

J = TypeVar("J")
R = TypeVar("R")
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a job whose worker died."""

    reason: str


def run_jobs(
    work: Callable[[J, int], R], jobs: Sequence[J], cores: int | None, scheduler: str | None
) -> Generator[tuple[J, R | Lost]]:
    """Each job with what `work(job, threads)` gave, in the order in which they finish. `work` must be importable."""
    cores = cores or core_count()
    if jobs and scheduler:
        yield from _on_cluster(work, jobs, scheduler)
    elif min(cores, len(jobs)) > 1:
        yield from _in_processes(work, jobs, cores)
    else:
        yield from ((job, work(job, cores)) for job in jobs)


class _Worker:
    """A child process. Unlike `multiprocessing` it never imports the caller's script, and its death costs one job."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def run(self, call: tuple[Any, ...]) -> Any:
        if self.process is None:
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        process = self.process
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(call))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            return Lost(f"its worker process died (exit code {process.returncode})")

    def stop(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.kill()
            process.wait()


def serve() -> None:
    """A worker's loop: calls in on stdin, results out on stdout, until stdin closes."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # a job that prints must not corrupt the replies
        try:
            while True:
                work, *arguments = pickle.load(sys.stdin.buffer)
                replies.write(pickle.dumps(work(*arguments)))
                replies.flush()
        except (EOFError, BrokenPipeError, KeyboardInterrupt):
            os._exit(0)


def _in_processes(work: Callable[[J, int], R], jobs: Sequence[J], cores: int) -> Generator[tuple[J, R | Lost]]:
    count = min(cores, len(jobs))
    workers, idle = [_Worker() for _ in range(count)], queue.SimpleQueue[_Worker]()
    for worker in workers:
        idle.put(worker)

    def run(job: J) -> tuple[J, R | Lost]:
        worker = idle.get()
        try:
            return job, worker.run((work, job, cores // count))
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(count)
    try:
        yield from (future.result() for future in as_completed([pool.submit(run, job) for job in jobs]))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


def _run_pickled(call: bytes) -> bytes:
    # As bytes, because Dask would otherwise take a dataclass apart and search its strings for task keys.
    work, job = pickle.loads(call)
    return pickle.dumps(work(job, 1))


def _on_cluster(work: Callable[[J, int], R], jobs: Sequence[J], scheduler: str) -> Generator[tuple[J, R | Lost]]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask; install Hecton with its extra: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {' '.join(str(error).split())}") from None
    with client:
        waiting: dict[Any, J] = {
            client.submit(_run_pickled, pickle.dumps((work, job)), pure=False): job for job in jobs
        }
        for future in distributed.as_completed(list(waiting), loop=client.loop):
            try:
                result = pickle.loads(future.result())
            except Exception as error:
                result = Lost(f"the cluster could not run it: {error!r}")
            future.release()
            yield waiting.pop(future), result
