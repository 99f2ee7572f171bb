"""Packing islands into a cell by their outlines, largest first, with a guaranteed gap."""

import math

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry import topology
from hecton.forge.geometry.charts import island_outlines, signed_areas
from hecton.kernel import inline_kernel, kernel

_STEPS_PER_GAP = 4
_MARGIN = 2.1
"""Half the gap and a little for rounding, in grid steps."""
_HALVINGS = 6


@inline_kernel
def _turned(x: float, y: float, width: float, height: float, turns: int) -> tuple[float, float]:
    """A point of an island's box after quarter turns, with the box back at the origin."""
    if turns == 0:
        return x, y
    if turns == 1:
        return height - y, x
    return (width - x, height - y) if turns == 2 else (y, width - x)


@kernel
def _outline(
    edges: Array, first: int, last: int, width: float, height: float, scale: float, turns: int, spans: Array
) -> int:
    """Fills the first and last column that the island and its margin take in each row. Returns the rows."""
    rows = int((width if turns & 1 else height) * scale + 2 * _MARGIN) + 1
    if rows > spans.shape[1]:
        return rows
    for y in range(rows):
        spans[turns, y, 0], spans[turns, y, 1] = 1 << 30, 0
    for edge in range(first, last):
        x0, y0 = _turned(edges[edge, 0], edges[edge, 1], width, height, turns)
        x1, y1 = _turned(edges[edge, 2], edges[edge, 3], width, height, turns)
        x0, y0, x1, y1 = x0 * scale, y0 * scale, x1 * scale, y1 * scale
        for y in range(max(int(min(y0, y1)), 0), min(int(max(y0, y1) + 2 * _MARGIN) + 1, rows)):
            a, b = x0, x1
            if y0 != y1:
                a = x0 + (x1 - x0) * min(max((y - 2 * _MARGIN - y0) / (y1 - y0), 0.0), 1.0)
                b = x0 + (x1 - x0) * min(max((y + 1.0 - y0) / (y1 - y0), 0.0), 1.0)
            spans[turns, y, 0] = min(spans[turns, y, 0], max(int(min(a, b)), 0))
            spans[turns, y, 1] = max(spans[turns, y, 1], int(max(a, b) + 2 * _MARGIN))
    return rows


@kernel
def _first_fit(runs: Array, spans: Array, turns: int, rows: int, top: int, bottom: int) -> tuple[int, int]:
    """The first free place from row `top` that ends by row `bottom`, or (-1, -1).

    `runs` holds how far a free stretch goes on, or, negated, a taken one.
    """
    size, columns, blocking = runs.shape[0], 0, rows // 2
    for y in range(rows):
        columns = max(columns, spans[turns, y, 1] + 1)
    for y in range(top, bottom - rows + 1):
        x = 0
        while x + columns <= size:
            shift = 0
            for tried in range(rows):
                line = blocking + tried - (rows if blocking + tried >= rows else 0)
                start, end = x + spans[turns, line, 0], x + spans[turns, line, 1]
                run = runs[y + line, start]
                if run <= end - start:
                    shift, blocking = -run if run < 0 else run + 1, line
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
def _pack(
    edges: Array, starts: Array, sizes: Array, order: Array, scale: float, runs: Array, spans: Array, places: Array
) -> bool:
    size, top, searched = runs.shape[0], 0, math.inf
    for island in order:
        width, height = sizes[island, 0], sizes[island, 1]
        footprint = (width * scale + 2 * _MARGIN) * (height * scale + 2 * _MARGIN)
        if footprint < 0.8 * searched:  # small enough, now, for holes that were passed over
            top, searched = 0, footprint
        bottom, best_rows = size, 0
        for attempt in range(8):
            turns = attempt & 3
            if attempt == 4 and best_rows:
                break
            rows = _outline(edges, starts[island], starts[island + 1], width, height, scale, turns, spans)
            if rows <= size:
                x, y = _first_fit(runs, spans, turns, rows, top if attempt < 4 else 0, bottom)
                if x >= 0:
                    places[island, 0], places[island, 1], places[island, 2] = x, y, turns
                    bottom, best_rows = y + rows - 1, rows
        if best_rows == 0:
            return False
        x, y, turns = places[island, 0], places[island, 1], places[island, 2]
        for line in range(best_rows):
            _take(runs, y + line, x + spans[turns, line, 0], x + spans[turns, line, 1])
        top = max(y - best_rows, 0) if footprint < 400.0 else 0
    return True


class Sheet:
    """A cell's free space, on a grid of quarter gaps."""

    def __init__(self, side_px: int, gap_px: int) -> None:
        self.step_px = gap_px / _STEPS_PER_GAP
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
        for y in range(size - self._held, size):
            taken = np.flatnonzero(self.runs[y, : size - self._held] < 0)
            self.runs[y] = np.arange(size, -1, -1)
            for x in taken[::-1]:
                _take(self.runs, y, int(x), int(x))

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
        spans = np.empty((4, len(self.runs), 2), np.int64)

        def attempt(scale: float) -> tuple[float, Array, Array] | None:
            runs, places = self.runs.copy(), np.empty((len(sizes), 3), np.int64)
            return (scale, runs, places) if _pack(edges, starts, sizes, order, scale, runs, spans, places) else None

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
        return np.asarray((np.stack(turned, axis=-1) * scale + _MARGIN + places[islands, None, :2]) * self.step_px)
