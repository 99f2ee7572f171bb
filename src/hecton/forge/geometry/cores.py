"""How many cores one asset's kernels may use."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import Any, TypeVar

from hecton.kernel import parallel_ranges
from hecton.machine import core_count

T = TypeVar("T")
R = TypeVar("R")

_CORES: ContextVar[int | None] = ContextVar("forge_cores", default=None)
_MANY = 40_000


@contextmanager
def using_cores(count: int | None) -> Iterator[None]:
    """Limits `on_cores` within the block; None means all of them."""
    token = _CORES.set(count)
    try:
        yield
    finally:
        _CORES.reset(token)


def on_cores(work: Callable[..., Any], count: int, *arguments: Any) -> None:
    """Calls `work(*arguments, lo, hi)` on ranges that cover [0, count)."""

    def alone(lo: int, hi: int) -> None:
        with using_cores(1):  # a range that waited on its own pool could wait for ever
            work(*arguments, lo, hi)

    parallel_ranges(alone, count, threads=_CORES.get())


def on_cores_if_many(work: Callable[..., Any], count: int, *arguments: Any) -> None:
    """For items so quick that handing out a few would take longer than doing them."""
    if count < _MANY:
        work(*arguments, 0, count)
    else:
        on_cores(work, count, *arguments)


def meanwhile(work: Callable[[], R]) -> Callable[[], R]:
    """Starts `work` on a thread of its own, to fill the gaps between kernels. Call what is returned for its result.

    With one core it waits until then.
    """
    if (_CORES.get() or core_count()) == 1:
        return cache(work)
    thread = ThreadPoolExecutor(1, "hecton")
    result = thread.submit(copy_context().run, work).result
    thread.shutdown(wait=False)
    return result


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`work` on each of a few items, all at once."""
    return [result() for result in [meanwhile(partial(work, item)) for item in items]]
