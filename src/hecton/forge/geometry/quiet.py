"""Keeping a native library's complaints off the user's terminal."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STDERR = 2
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def without_stderr() -> Iterator[None]:
    """Discards what the whole process writes to its error stream meanwhile, so keep it brief."""
    with _ONE_AT_A_TIME, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(kept, _STDERR)
            os.close(kept)
