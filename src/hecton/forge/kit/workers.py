"""Running jobs in this process, in local worker processes, or on a Dask cluster. All give the same bytes."""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from hecton.forge.job import Job, Outcome, failure, run_job
from hecton.inputs import InputError
from hecton.kernel import core_count

Results = Generator[tuple[Job, Outcome]]
_CONNECT_SECONDS = 10


def run_jobs(jobs: Sequence[Job], cores: int | None, scheduler: str | None) -> Results:
    """Each job's outcome, in the order in which they finish."""
    cores = cores or core_count()
    if jobs and scheduler:
        yield from _on_cluster(jobs, scheduler)
    elif min(cores, len(jobs)) > 1:
        yield from _in_processes(jobs, cores)
    else:
        yield from ((job, run_job(job, cores)) for job in jobs)


class _Worker:
    """A child process. Unlike `multiprocessing` it never imports the caller's script, and its death costs one job."""

    def __init__(self, cores: int) -> None:
        self.command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({cores})"]
        self.process: subprocess.Popen[bytes] | None = None

    def run(self, job: Job) -> Outcome:
        if self.process is None:
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        process = self.process
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(job))
            process.stdin.flush()
            outcome: Outcome = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            return failure(job, "worker", f"its worker process died (exit code {process.returncode})")
        return outcome

    def stop(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.kill()
            process.wait()


def serve(cores: int) -> None:
    """A worker's loop: jobs in on stdin, outcomes out on stdout, until stdin closes."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # a recipe that prints must not corrupt the replies
        try:
            while True:
                replies.write(pickle.dumps(run_job(pickle.load(sys.stdin.buffer), cores)))
                replies.flush()
        except (EOFError, BrokenPipeError, KeyboardInterrupt):
            os._exit(0)


def _in_processes(jobs: Sequence[Job], cores: int) -> Results:
    count = min(cores, len(jobs))
    workers, idle = [_Worker(cores // count) for _ in range(count)], queue.SimpleQueue[_Worker]()
    for worker in workers:
        idle.put(worker)

    def run(job: Job) -> tuple[Job, Outcome]:
        worker = idle.get()
        try:
            return job, worker.run(job)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(count)
    try:
        yield from (future.result() for future in as_completed([pool.submit(run, job) for job in jobs]))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


def _run_pickled(job: bytes) -> Outcome:
    # As bytes, because Dask would otherwise take a dataclass apart and search its strings for task keys.
    return run_job(pickle.loads(job), 1)


def _on_cluster(jobs: Sequence[Job], scheduler: str) -> Results:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'hecton[cluster]'") from None
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {' '.join(str(error).split())}") from None
    with client:
        waiting: dict[Any, Job] = {client.submit(_run_pickled, pickle.dumps(job), pure=False): job for job in jobs}
        for future in distributed.as_completed(list(waiting), loop=client.loop):
            job = waiting.pop(future)
            try:
                outcome = future.result()
            except Exception as error:
                outcome = failure(job, "worker", f"the cluster could not run it: {error!r}")
            future.release()
            yield job, outcome
