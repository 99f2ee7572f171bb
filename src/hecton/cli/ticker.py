"""Showing progress from a thread of its own, so that a long compile never looks like a hang."""

import threading
import time
from collections.abc import Callable

from hecton.files import Progress


class Ticker:
    """Shows the newest step every `every_s`, and an unchanged one again after `repeat_s`.

    Nothing is shown until `every_s` after the first step, so a quick refusal of bad input stays one line.
    """

    def __init__(self, show: Callable[[str], None], *, every_s: float, repeat_s: float) -> None:
        self._show, self._every_s, self._repeat_s = show, every_s, repeat_s
        self._step = ""
        self._started = time.monotonic()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Progress:
        return self._report

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread.is_alive():
            self._thread.join()

    def _report(self, step: str) -> None:
        self._step = step
        if self._thread.ident is None:
            self._thread.start()

    def _run(self) -> None:
        shown, shown_at = "", 0.0
        while not self._done.wait(self._every_s):
            step, elapsed = self._step, time.monotonic() - self._started
            if step != shown or elapsed - shown_at >= self._repeat_s:
                self._show(f"[{elapsed:5.1f} s] {step}")
                shown, shown_at = step, elapsed
