"""What commands print: results on stdout, progress on stderr."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from hecton.cli.ticker import Ticker
from hecton.files import Progress

FAILED = 1
"""Exit code: a gate or check failed."""
BAD_INPUT = 2


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result, indent=2, default=str, allow_nan=False))


@contextmanager
def progress() -> Iterator[Progress]:
    """A spinner on a terminal, and timed lines anywhere else."""
    with ExitStack() as stack:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            status = stack.enter_context(Console(stderr=True).status(""))
            ticker = Ticker(lambda line: status.update(Text(line)), every_s=0.1, repeat_s=0.1)
        else:
            ticker = Ticker(lambda line: print(line, file=sys.stderr, flush=True), every_s=1.0, repeat_s=4.0)
        yield stack.enter_context(ticker)
