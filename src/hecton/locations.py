"""Where Hecton keeps what it can rebuild."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """Where compiled code and forged assets are kept: `HECTON_CACHE`, or the user's cache folder."""
    if chosen := os.environ.get("HECTON_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("hecton", appauthor=False)
