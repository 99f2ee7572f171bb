"""Marks over the picture: text, boxes, strokes and rings, on a screen that is 720 high whatever its pixels."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.scenery import GLYPH_CELL, GLYPH_COLUMNS, GLYPH_MARGIN, GLYPH_PIXELS, GLYPHS
from hecton.play.view import Camera

HEIGHT = 720.0
MOST_KEPT = 256
Colour = tuple[float, float, float, float]
WHITE, PALE, SHADE = (1.0, 1.0, 1.0, 1.0), (0.85, 0.96, 1.0, 0.85), (0.0, 0.14, 0.28, 0.88)
CYAN, AMBER, RED, GREEN = (0.4, 0.93, 1.0, 1.0), (1.0, 0.78, 0.3, 1.0), (1.0, 0.42, 0.36, 1.0), (0.5, 1.0, 0.7, 1.0)
_GLYPH, _BOX, _RING = 0.0, 1.0, 2.0


def faded(colour: Colour, share: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * share


class Overlay:
    def __init__(self, advances: Array) -> None:
        self._advances = advances
        self._lettered = lru_cache(1024)(self._letter)
        self._kept: dict[tuple[Any, ...], Array] = {}
        self.width = 0.0
        self.begin(16 / 9)

    def begin(self, aspect: float) -> None:
        if self.width != HEIGHT * aspect:
            self.width, self._kept = HEIGHT * aspect, {}
        self._pieces: list[Array] = []
        self._shapes: list[tuple[float, ...]] = []

    def marks(self) -> Array:
        self._flush()
        return np.concatenate(self._pieces) if self._pieces else np.zeros((0, 12), np.float32)

    def _flush(self) -> None:
        if self._shapes:
            self._pieces.append(np.array(self._shapes, np.float32))
            self._shapes = []

    def keep(self, draw: Callable[..., None], *arguments: Any) -> None:
        """`draw(self, *arguments)`, which is called again only when its arguments change."""
        self._flush()
        if (key := (draw, *arguments)) not in self._kept:
            pieces, self._pieces = self._pieces, []
            draw(self, *arguments)
            if len(self._kept) >= MOST_KEPT:
                self._kept.clear()
            self._kept[key], self._pieces = self.marks(), pieces
        self._pieces.append(self._kept[key])

    def _letter(self, text: str, size: float, colour: Colour) -> tuple[Array, float]:
        codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8).astype(int) - ord(GLYPHS[0])
        codes = np.maximum(codes, 0)
        ends, scale = np.cumsum(self._advances[codes]) * size, size / GLYPH_PIXELS
        rows = np.zeros((2, len(codes), 12), np.float32)
        rows[:] = (0, 8 * scale - 0.2 * size, 1, 0, _GLYPH, 0, 0, GLYPH_CELL / 2 * scale, *colour)
        rows[..., 0] = ends - self._advances[codes] * size + (GLYPH_CELL / 2 - GLYPH_MARGIN) * scale
        rows[..., 6], rows[..., 5] = np.divmod(codes, GLYPH_COLUMNS)
        rows[0, :, :2] += 1.0
        rows[0, :, 8:] = (0.0, 0.09, 0.18, 0.75 * colour[3])
        return rows[:, codes > 0].reshape(-1, 12), float(ends[-1]) if len(ends) else 0.0

    def measure(self, text: str, size: float) -> float:
        return self._lettered(text, size, WHITE)[1]

    def text(self, text: str, x: float, y: float, size: float = 15, colour: Colour = WHITE, align: float = 0) -> float:
        """`y` is its middle, and `align` the share of it that lies left of `x`. Returns its width."""
        rows, width = self._lettered(text, size, colour)
        rows = rows.copy()
        rows[:, :2] += (x - align * width, y)
        self._flush()
        self._pieces.append(rows)
        return width

    def box(self, x: float, y: float, width: float, height: float, colour: Colour = SHADE, corner: float = 6) -> None:
        half = (width / 2, height / 2)
        self._shapes.append((x + half[0], y + half[1], 1, 0, _BOX, *half, min(corner, *half), *colour))

    def glow(self, x: float, y: float, width: float, height: float, colour: Colour, soft: float) -> None:
        """A box about (x, y) whose edge fades over twice `soft`, which is under 100."""
        self._shapes.append((x, y, 1, 0, _BOX + soft / 200, width / 2, height / 2, min(width, height) / 2, *colour))

    def chevron(self, x: float, y: float, turn: float, radius: float, size: float, colour: Colour) -> None:
        """An arrowhead whose tip is `radius` from (x, y), `turn` radians clockwise from up."""
        across, down = math.sin(turn), -math.cos(turn)
        tip_x, tip_y = x + radius * across, y + radius * down
        for side in (-size, size):
            wing = (tip_x - size * across - side * down, tip_y - size * down + side * across)
            self.stroke(tip_x, tip_y, *wing, colour, 0.6 + 0.1 * size)

    def dot(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._shapes.append((x, y, 1, 0, _BOX, radius, radius, radius, *colour))

    def stroke(self, x: float, y: float, to_x: float, to_y: float, colour: Colour, half: float = 1.0) -> None:
        length = math.hypot(to_x - x, to_y - y) + 1e-6
        along = ((to_x - x + 1e-6) / length, (to_y - y) / length)
        self._shapes.append(((x + to_x) / 2, (y + to_y) / 2, *along, _BOX, length / 2 + half, half, half, *colour))

    def ring(self, x: float, y: float, radius: float, colour: Colour, half: float = 0.75, share: float = 1.0) -> None:
        self._shapes.append((x, y, 1, 0, _RING, radius, half, share, *colour))

    def project(self, camera: Camera, point: Array) -> tuple[float, float] | None:
        """Where a point shows, or None if it is not well inside the picture."""
        x, y, _, depth = (camera.matrix[:, :3] @ point + camera.matrix[:, 3]).tolist()
        if depth < 0.2 or max(abs(x), abs(y)) > 0.97 * depth:
            return None
        return (1 + x / depth) * self.width / 2, (1 - y / depth) * HEIGHT / 2
