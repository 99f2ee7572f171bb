"""Noise that tiles: gradient noise after Perlin (2002) and cell noise after Worley (1996), on the unit square."""

import math
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import inline_kernel, kernel

Count = int | tuple[int, int]
"""How many features fit across the square, or across and down."""


@inline_kernel
def _hashed(column: int, row: int, across: int, down: int, seed: int) -> int:
    key = ((column % across) * 73856093 + (row % down) * 19349663 + seed * 83492791) & 0x7FFFFFFF
    key = ((key ^ (key >> 15)) * 0x2C1B3C6D) & 0x7FFFFFFF
    key = ((key ^ (key >> 12)) * 0x297A2D39) & 0x7FFFFFFF
    return key ^ (key >> 15)


@kernel
def _lattice(across: int, down: int, seed: int, out: Array) -> None:
    """Three numbers from 0 to 1 for each cell, with a border of two cells from the opposite edges."""
    for row in range(down + 4):
        for column in range(across + 4):
            key = _hashed(column + across - 2, row + down - 2, across, down, seed)
            for part in range(3):
                out[row, column, part] = (key >> 10 * part & 1023) / 1023


@inline_kernel
def _slope(lattice: Array, row: int, column: int, x: float, y: float) -> float:
    return float((lattice[row + 2, column + 2, 0] - 0.5) * x + (lattice[row + 2, column + 2, 1] - 0.5) * y)


@kernel
def _add_gradient(us: Array, vs: Array, lattice: Array, weight: float, out: Array) -> None:
    for i in range(len(out)):
        x, y = us[i] * (lattice.shape[1] - 4), vs[i] * (lattice.shape[0] - 4)
        column, row = int(x), int(y)
        x, y = x - column, y - row
        across, down = x * x * (3 - 2 * x), y * y * (3 - 2 * y)
        top = _slope(lattice, row, column, x, y) * (1 - across) + _slope(lattice, row, column + 1, x - 1, y) * across
        bottom = _slope(lattice, row + 1, column, x, y - 1) * (1 - across)
        bottom += _slope(lattice, row + 1, column + 1, x - 1, y - 1) * across
        out[i] += weight * (top + (bottom - top) * down)


@kernel
def _find_cells(us: Array, vs: Array, lattice: Array, jitter: float, out: Array) -> None:
    for i in range(len(us)):
        x, y = us[i] * (lattice.shape[1] - 4), vs[i] * (lattice.shape[0] - 4)
        first = second = 9.0
        for row in range(int(y) + 1, int(y) + 4):
            for column in range(int(x) + 1, int(x) + 4):
                dx = x - (column - 1.5 + jitter * (lattice[row, column, 0] - 0.5))
                dy = y - (row - 1.5 + jitter * (lattice[row, column, 1] - 0.5))
                apart = dx * dx + dy * dy
                if apart < first:
                    first, second = apart, first
                    out[2, i], out[3, i], out[4, i] = lattice[row, column, 2], dx, dy
                elif apart < second:
                    second = apart
        out[0, i], out[1, i] = math.sqrt(first), math.sqrt(second) - math.sqrt(first)


class Patches(NamedTuple):
    """Cell noise, in units of the cells' size."""

    distance: Array
    border: Array
    """0 between two cells, and rising inward."""
    value: Array
    """From 0 to 1, the same all over a cell."""
    x: Array
    """From the cell's middle."""
    y: Array

    def other(self, salt: int) -> Array:
        """Another `value`."""
        return np.asarray(self.value * (37 * salt + 16) % 1)

    @property
    def facets(self) -> Array:
        """A plane for each cell, tilted at random, as a flake leaves."""
        return np.asarray(self.x * (self.other(1) - 0.5) + self.y * (self.other(2) - 0.5))


class Square(NamedTuple):
    """The places of an image's texels, which may have been pushed about. Every pattern of it tiles."""

    u: Array
    v: Array

    @classmethod
    def of(cls, side_px: int) -> "Square":
        v, u = (np.indices((side_px, side_px), np.float32) + 0.5) / side_px
        return cls(u, v)

    def top(self, rows: int) -> "Square":
        """Only its first rows."""
        return Square(self.u[:rows], self.v[:rows])

    def _table(self, count: Count, seed: int) -> Array:
        across, down = (count, count) if isinstance(count, int) else count
        table = np.empty((down + 4, across + 4, 3), np.float32)
        _lattice(across, down, seed + across, table)
        return table

    def noise(self, count: Count, seed: int, octaves: int = 1, gain: float = 0.5) -> Array:
        """In about [-1, 1]. Each octave is about half the size of the last."""
        (across, down), weight = (count, count) if isinstance(count, int) else count, 3.4
        out = np.zeros_like(self.u)
        for _ in range(octaves):
            _add_gradient(self.u.ravel(), self.v.ravel(), self._table((across, down), seed), weight, out.ravel())
            across, down, weight = 2 * across + 1, 2 * down + 1, weight * gain
        return out

    def cells(self, count: Count, seed: int, jitter: float = 1.0) -> Patches:
        out = np.empty((5, self.u.size), np.float32)
        _find_cells(self.u.ravel(), self.v.ravel(), self._table(count, seed), jitter, out)
        return Patches(*out.reshape(5, *self.u.shape))

    def scratches(self, seed: int) -> Array:
        """A mask. Each cell has one straight line, which fades toward the cell's edge."""
        marks = np.zeros_like(self.u)
        for count in (4, 9, 15):
            cells = self.cells(count, seed)
            line = np.clip(1.22 - 2800 * np.abs(cells.facets) / count, 0, 1)
            marks = np.maximum(
                marks, line * np.minimum(2 * cells.border, 1) * np.maximum(1.54 * cells.other(3) - 0.54, 0)
            )
        return marks

    def moved(self, right: Array | float, down: Array | float) -> "Square":
        return Square(*(np.asarray((at + by) % 1, np.float32) for at, by in zip(self, (right, down), strict=True)))

    def warped(self, count: int, amount: float, seed: int, octaves: int = 3) -> "Square":
        return self.moved(*(amount * self.noise(count, seed + axis, octaves) for axis in (0, 1)))
