"""What commands print: results on stdout, progress on stderr."""

import json
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from hecton.inputs import Progress

FAILED = 1
"""Exit code: a gate or check failed."""
BAD_INPUT = 2


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result, indent=2, default=str, allow_nan=False))


@contextmanager
def progress() -> Iterator[Progress]:
    """A spinner on a terminal, and timed lines anywhere else."""
    started = time.monotonic()

    def stamped(line: str) -> str:
        return f"[{time.monotonic() - started:5.1f} s] {line}"

    if not sys.stderr.isatty():
        yield lambda line: print(stamped(line), file=sys.stderr, flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda line: status.update(Text(stamped(line)))
