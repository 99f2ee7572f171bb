"""Packing islands into a cell by their outlines, largest first, with a guaranteed gap."""

import math
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry import topology
from hecton.forge.geometry.charts import island_outlines, signed_areas
from hecton.kernel import inline_kernel, kernel

_LEAST_STEPS = 256
"""The grid has four steps to a gap, or on a small cell more."""
_HALVINGS = 6
_NEAR_EDGE, _CROSSING = 1, 2


@inline_kernel
def _turned(x: float, y: float, width: float, height: float, turns: int) -> tuple[float, float]:
    """A point of an island's box after quarter turns, with the box back at the origin."""
    if turns == 0:
        return x, y
    if turns == 1:
        return height - y, x
    return (width - x, height - y) if turns == 2 else (y, width - x)


class _Islands(NamedTuple):
    """Outlines in metres, and scratch space for one island at a time on the grid."""

    edges: Array  # (e, 4)
    starts: Array  # where each island's edges begin
    sizes: Array  # (k, 2)
    margin: float  # half the gap and a little for rounding, in grid steps
    marks: Array  # (size, size + 1), kept empty between islands
    spans: Array  # (4 turns, spans, 3): row, first column, last column


@kernel
def _footprint(islands: _Islands, island: int, scale: float, turns: int) -> tuple[int, int, int]:
    """Lists the stretches of each row that an island and its margin take. Returns their count, rows and columns."""
    edges, marks, gap = islands.edges, islands.marks, 2 * islands.margin
    width, height = islands.sizes[island, 0], islands.sizes[island, 1]
    rows = int((width if turns & 1 else height) * scale + gap + 1e-6) + 1
    columns = int((height if turns & 1 else width) * scale + gap + 1e-6) + 1
    if max(rows, columns) > len(marks):
        return 0, rows, columns
    for edge in range(islands.starts[island], islands.starts[island + 1]):
        x0, y0 = _turned(edges[edge, 0], edges[edge, 1], width, height, turns)
        x1, y1 = _turned(edges[edge, 2], edges[edge, 3], width, height, turns)
        x0, y0, x1, y1 = x0 * scale, y0 * scale, x1 * scale, y1 * scale
        for y in range(max(int(min(y0, y1)), 0), min(int(max(y0, y1) + gap) + 1, rows)):
            a, b = x0, x1
            if y0 != y1:
                a = x0 + (x1 - x0) * min(max((y - gap - y0) / (y1 - y0), 0.0), 1.0)
                b = x0 + (x1 - x0) * min(max((y + 1.0 - y0) / (y1 - y0), 0.0), 1.0)
            for x in range(max(int(min(a, b)), 0), min(int(max(a, b) + gap) + 1, columns)):
                marks[y, x] |= _NEAR_EDGE
            middle = y + 0.5 - islands.margin
            if (y0 < middle) != (y1 < middle):
                marks[y, int(x0 + (x1 - x0) * (middle - y0) / (y1 - y0) + islands.margin)] ^= _CROSSING
    count = 0
    for y in range(rows):
        inside, first = False, -1
        for x in range(columns + 1):
            inside ^= (marks[y, x] & _CROSSING) != 0
            taken = x < columns and (inside or marks[y, x] != 0)
            marks[y, x] = 0
            if taken and first < 0:
                first = x
            elif not taken and first >= 0:
                islands.spans[turns, count, 0], islands.spans[turns, count, 1] = y, first
                islands.spans[turns, count, 2] = x - 1
                count, first = count + 1, -1
    return count, rows, columns


@kernel
def _first_fit(runs: Array, spans: Array, turns: int, count: int, columns: int, top: int, last: int) -> tuple[int, int]:
    """The first free place whose top row is from `top` to `last`, or (-1, -1).

    `runs` holds how far a free stretch goes on, or, negated, a taken one.
    """
    blocking = count // 2
    for y in range(top, last + 1):
        x = 0
        while x + columns <= runs.shape[0]:
            shift = 0
            for tried in range(count):
                span = blocking + tried - (count if blocking + tried >= count else 0)
                run = runs[y + spans[turns, span, 0], x + spans[turns, span, 1]]
                if run <= spans[turns, span, 2] - spans[turns, span, 1]:
                    shift, blocking = -run if run < 0 else run + 1, span
                    break
            if shift == 0:
                return x, y
            x += shift
    return -1, -1


@kernel
def _take(runs: Array, y: int, first: int, last: int) -> None:
    for x in range(last, -1, -1):
        onward = runs[y, x + 1]
        run = min(onward, 0) - 1 if x >= first or runs[y, x] < 0 else max(onward, 0) + 1
        if x < first and run == runs[y, x]:
            break
        runs[y, x] = run


@kernel
def _pack(islands: _Islands, order: Array, scale: float, runs: Array, places: Array) -> bool:
    gap, spans, top, searched = 2 * islands.margin, islands.spans, 0, math.inf
    for island in order:
        area = (islands.sizes[island, 0] * scale + gap) * (islands.sizes[island, 1] * scale + gap)
        if area < 0.8 * searched:  # small enough, now, for holes that were passed over
            top, searched = 0, area
        bottom, taken = runs.shape[0], 0
        for attempt in range(8):  # four turns from `top`, then if need be from the first row
            if attempt == 4 and taken:
                break
            turns = attempt & 3
            count, rows, columns = _footprint(islands, island, scale, turns)
            x, y = _first_fit(runs, spans, turns, count, columns, top if attempt < 4 else 0, bottom - rows)
            if x >= 0:
                places[island, 0], places[island, 1], places[island, 2] = x, y, turns
                bottom, taken = y + rows - 1, count
        if taken == 0:
            return False
        x, y, turns = places[island, 0], places[island, 1], places[island, 2]
        for span in range(taken):
            _take(runs, y + spans[turns, span, 0], x + spans[turns, span, 1], x + spans[turns, span, 2])
        top = max(2 * y - bottom, 0) if area < 25.0 * gap * gap else 0
    return True


class Sheet:
    """A cell's free space, on a grid."""

    def __init__(self, side_px: int, gap_px: int) -> None:
        self.step_px = min(gap_px / 4, side_px / _LEAST_STEPS)
        self.margin = (gap_px / 2 + 0.05) / self.step_px
        size = int(side_px / self.step_px)
        self.runs = np.tile(np.arange(size, -1, -1, dtype=np.int32), (size, 1))
        self._held = 0

    def hold_corner(self, share: float) -> None:
        """Keeps a square, `share` of the side, empty until `release_corner`."""
        size = len(self.runs)
        self._held = int(size * share)
        for y in range(size - self._held, size):
            _take(self.runs, y, size - self._held, size - 1)

    def release_corner(self) -> None:
        """Frees the square that was held."""
        size = len(self.runs)
        columns = np.arange(size + 1)
        for y in range(size - self._held, size):
            taken = (self.runs[y] < 0) & (columns < size - self._held)
            self.runs[y] = size - columns
            for first, end in np.flatnonzero(np.diff(taken, prepend=False)).reshape(-1, 2)[::-1]:
                _take(self.runs, y, int(first), int(end) - 1)

    def place(self, faces: Array, uv: Array, islands: Array, most_density: float = math.inf) -> Array | None:
        """V-up islands in metres, packed as large as they fit, in pixels with V down. None if they cannot fit."""
        uv = uv * (1.0, -1.0)
        lows, highs = np.full((islands.max() + 1, 2), np.inf), np.full((islands.max() + 1, 2), -np.inf)
        np.minimum.at(lows, islands, uv.min(axis=1))
        np.maximum.at(highs, islands, uv.max(axis=1))
        edges, starts = island_outlines(uv, islands, topology.edge_twins(faces))
        edges = edges - np.tile(np.repeat(lows, np.diff(starts), axis=0), 2)
        uv, sizes = uv - lows[islands, None], highs - lows
        order = np.argsort(-(sizes + 0.1 * sizes.max(axis=1, keepdims=True)).prod(axis=1), kind="stable")
        size = len(self.runs)
        scratch = np.zeros((size, size + 1), np.uint8), np.empty((4, size * size // 4, 3), np.int32)
        outlines = _Islands(edges, starts, sizes, self.margin, *scratch)

        def attempt(scale: float) -> tuple[float, Array, Array] | None:
            runs, places = self.runs.copy(), np.empty((len(sizes), 3), np.int64)
            return (scale, runs, places) if _pack(outlines, order, scale, runs, places) else None

        high = float(np.sqrt((self.runs > 0).sum() / np.abs(signed_areas(uv)).sum()))
        high = min(high, most_density / self.step_px)
        best = next(filter(None, (attempt(high * share) for share in (0.6, 0.3, 0.15, 0.05))), None)
        if best is None:
            return None
        high = min(high, 2 * best[0])
        for _ in range(_HALVINGS):
            middle = (best[0] + high) / 2
            tried = attempt(middle)
            best, high = (tried, high) if tried else (best, middle)
        scale, self.runs, places = best
        x, y, (width, height) = uv[..., 0], uv[..., 1], sizes[islands].T[..., None]
        turns = places[islands, 2, None]
        turned = np.choose(turns, [x, height - y, width - x, y]), np.choose(turns, [y, x, height - y, width - x])
        return np.asarray((np.stack(turned, axis=-1) * scale + self.margin + places[islands, None, :2]) * self.step_px)
