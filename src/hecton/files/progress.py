"""How long work tells its caller what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Called with a short line, such as `forging strata_boulder (2 of 6)`, when a step starts."""


def silent(_line: str) -> None:
    """The `Progress` that shows nothing."""
