"""Running a range kernel on several cores. Kernels release the interpreter lock, so plain threads do."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from hecton.machine import core_count


@cache
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    # Keyed on the process too: a forked child inherits a pool but not its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="hecton")


@contextmanager
def helping(work: Callable[..., Any], threads: int, *args: Any) -> Iterator[None]:
    """Have that many other threads each call `work(*args)` while the block runs, and wait for those that began."""
    pending = [_pool(threads, os.getpid()).submit(work, *args) for _ in range(threads)]
    try:
        yield
    finally:
        for job in pending:
            if not job.cancel():
                job.result()


def parallel_ranges(work: Callable[..., Any], count: int, *args: Any, threads: int | None = None) -> None:
    """Call `work(*args, lo, hi)` on ranges that together cover [0, count), and wait for all of them."""
    threads = min(threads or core_count(), count)
    if threads <= 1:
        work(*args, 0, count)
        return
    pieces = min(4 * threads, count)  # more pieces than threads evens out uneven work
    edges = [count * piece // pieces for piece in range(pieces + 1)]
    pool = _pool(threads, os.getpid())
    pending = [pool.submit(work, *args, edges[piece], edges[piece + 1]) for piece in range(pieces)]
    for job in pending:
        job.exception()  # let every range finish before any failure is raised
    for job in pending:
        job.result()
