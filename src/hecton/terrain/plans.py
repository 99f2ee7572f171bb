"""Things seen from above: a rectangle of the world, a line through it, and a picture laid over it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.terrain.noise import Field


class Area(NamedTuple):
    """In metres."""

    low_x: float
    low_z: float
    high_x: float
    high_z: float

    def grown(self, by_m: float) -> "Area":
        return Area(self.low_x - by_m, self.low_z - by_m, self.high_x + by_m, self.high_z + by_m)

    def holds(self, x: ArrayLike, z: ArrayLike) -> Field:
        x, z = np.asarray(x), np.asarray(z)
        return np.asarray((self.low_x <= x) & (x < self.high_x) & (self.low_z <= z) & (z < self.high_z))

    def meets(self, other: "Area") -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]

    def is_near(self, line: Field, reach_m: float) -> bool:
        """Whether any of it is within reach of a line through (n, 2) points. It may err, by 3 m, towards yes."""
        low, high = line.min(axis=0) - reach_m, line.max(axis=0) + reach_m
        if not self.meets(Area(*low, *high)):
            return False
        x, z = (np.linspace(first, last, int((last - first) / 4) + 2) for first, last in (self[::2], self[1::2]))
        return bool(distance_to(line, x[:, None], z[None, :]).min() <= reach_m + 3.0)


def distance_to(line: Field, x: ArrayLike, z: ArrayLike) -> Field:
    """From each place to a line through (n, 2) points, or to the one point."""
    x, z, least = np.asarray(x), np.asarray(z), np.asarray(np.inf)
    for (from_x, from_z), (to_x, to_z) in pairwise([*line, line[-1]]):
        run_x, run_z, off_x, off_z = to_x - from_x, to_z - from_z, x - from_x, z - from_z
        share = np.clip((off_x * run_x + off_z * run_z) / max(run_x * run_x + run_z * run_z, 1e-9), 0, 1)
        least = np.minimum(least, np.square(off_x - share * run_x) + np.square(off_z - share * run_z))
    return np.asarray(np.sqrt(least))


@dataclass(frozen=True, eq=False)
class Raster:
    """A picture that is stretched over the whole terrain, or the part of one that an area needs."""

    values: Field
    """Indexed [x, z]."""
    size_m: float
    whole: tuple[int, int]
    """The whole picture's pixels."""
    first: tuple[int, int] = (0, 0)

    def _pixels(self, metres: ArrayLike, axis: int) -> Field:
        return np.asarray(np.clip(np.asarray(metres) / self.size_m + 0.5, 0, 1) * (self.whole[axis] - 1))

    def near(self, area: Area) -> "Raster":
        (x0, x1), (z0, z1) = (self._pixels(area[axis::2], axis).astype(int).tolist() for axis in (0, 1))
        part = self.values[x0 - self.first[0] : x1 - self.first[0] + 2, z0 - self.first[1] : z1 - self.first[1] + 2]
        return Raster(part.copy(), self.size_m, self.whole, (x0, z0))

    def corners(self, x: ArrayLike, z: ArrayLike) -> list[tuple[Field, Field]]:
        """The four pixels round each place, each with its share."""
        (i, u), (j, v) = (np.divmod(self._pixels(metres, axis), 1.0) for axis, metres in enumerate((x, z)))
        columns, rows = (
            [np.minimum(cell.astype(int) - self.first[axis] + step, self.values.shape[axis] - 1) for step in (0, 1)]
            for axis, cell in enumerate((i, j))
        )
        return [
            (self.values[column, row], across * along)
            for column, across in zip(columns, (1 - u, u), strict=True)
            for row, along in zip(rows, (1 - v, v), strict=True)
        ]
