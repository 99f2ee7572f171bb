"""Looking up many records at once, by whom they are about and when."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
_TICK_BITS = 24


class Timeline:
    """Rows of some table, sorted by a key and then by tick. Each method takes arrays, with one query in each place."""

    def __init__(self, keys: Any, ticks: Any, rows: Any, start_tick: int) -> None:
        self._start = start_tick
        places = self._place(keys, ticks)
        order = np.argsort(places, kind="stable")
        self._places, self._rows = places[order], np.append(np.asarray(rows, np.int64)[order], -1)

    def _place(self, keys: Any, ticks: Any) -> Numbers:
        since = np.minimum(np.maximum(np.asarray(ticks, np.int64) - self._start, 0), (1 << _TICK_BITS) - 1)
        return np.asarray(np.asarray(keys, np.int64) << _TICK_BITS | since)

    def _span(self, keys: Any, first: Any, last: Any) -> tuple[Numbers, Numbers]:
        low = self._places.searchsorted(self._place(keys, first))
        return low, np.maximum(low, self._places.searchsorted(self._place(keys, last), "right"))

    def latest(self, keys: Any, ticks: Any) -> Numbers:
        """The last row up to and on each tick, or -1."""
        low, high = self._span(keys, self._start, ticks)
        return self._rows[np.where(high > low, high - 1, -1)]

    def count(self, keys: Any, first: Any, last: Any) -> Numbers:
        low, high = self._span(keys, first, last)
        return high - low

    def between(self, keys: Any, first: Any, last: Any) -> tuple[Numbers, Numbers]:
        """Every match, as the number of the query and the row."""
        low, high = self._span(keys, first, last)
        queries = np.repeat(np.arange(len(low)), high - low)
        return queries, self._rows[np.arange(len(queries)) + (high - np.cumsum(high - low))[queries]]


def any_for_each(queries: Numbers, found: NDArray[np.bool_], count: int) -> NDArray[np.bool_]:
    """For each of `count` queries, whether any of its matches was found to be good."""
    return np.bincount(queries[found], minlength=count) > 0


def apart(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float64]:
    offset = first - second
    return np.asarray(np.sqrt(np.einsum("...i,...i", offset, offset)))
