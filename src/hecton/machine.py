"""What this machine offers: a place for what Hecton can rebuild, cores, and libraries."""

import contextlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

BYTE_MAKERS = ("numba", "deflate", "manifold3d", "uvunwrap", "pillow", "scikit-image", "scipy", "numpy")
"""The libraries whose versions have a say in forged bytes."""


def cache_dir() -> Path:
    """Where compiled code and forged assets are kept: `HECTON_CACHE`, or the user's cache folder."""
    if chosen := os.environ.get("HECTON_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("hecton", appauthor=False)


def keep_newest(cached: Iterable[Path], count: int) -> None:
    """Removes the rest of these files or folders, which another run may be removing too."""
    changed = {}
    for path in cached:
        with contextlib.suppress(OSError):
            changed[path] = path.stat().st_mtime
    for old in sorted(changed, key=changed.__getitem__)[:-count]:
        with contextlib.suppress(OSError):
            shutil.rmtree(old) if old.is_dir() else old.unlink()


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
