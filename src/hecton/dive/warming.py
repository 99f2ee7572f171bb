"""Compiling the dive's tick on another core, while this one makes the level. It is half of a first run's work."""

import contextlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any, cast

from numba import int64

from hecton.dive.tick import run_dive
from hecton.kernel.arena import arena_type
from hecton.machine import core_count

_TICK = cast(Any, run_dive)


@contextlib.contextmanager
def tick_compiling(jobs: int | None) -> Iterator[Callable[[], object]]:
    """Gives what waits for it. The result comes through the cache. If it fails, this process compiles the tick."""
    if (jobs or core_count()) < 2 or _TICK.signatures or _TICK.is_cached((arena_type, int64)):
        yield lambda: None
        return
    quiet = subprocess.DEVNULL
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process.wait
        finally:
            process.kill()


if __name__ == "__main__":
    _TICK.compile((arena_type, int64))
