"""One tile of the ground as a mesh. Two tiles compute their shared edge alike, to the last bit, so no crack opens."""

from functools import cached_property

import numpy as np
from scipy import ndimage

from hecton.assets.arrays import Array
from hecton.scenery.plots import APRON, TILE_CELLS, Plot
from hecton.terrain.noise import ramp

_OFF_ZERO = 0.004
"""In cells. No sample lies nearer to the surface, so that no triangle is without area."""
_STEP = 2.0**-10
"""Vertices lie on multiples of this, which 32 bits hold exactly 8 km from the origin."""
_LEAST_SHARE = 2.0**-7
"""Of an edge, between a vertex and a sample."""
_SKY = [(0, 0), *((x * far, z * far) for far in (3, 7) for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)))]
_SKY += [(x * far, z * far) for far in (4, 9) for x in (-1, 1) for z in (-1, 1)]
"""The cells over which a point looks for the sky."""


class Ground:
    """A plot's rock as signed distances, in cells, on a grid that takes in its apron."""

    def __init__(self, plot: Plot, banked: bool = True) -> None:
        """With `banked`, the seabed rises to each part of a prop's base that it falls away from."""
        self.plot, self.bank = plot, np.zeros((TILE_CELLS + 2 * APRON + 1,) * 2)
        low_y, distances = self._of_seabed(banked) if plot.seabed else self._of_voxels()
        self.distances = np.where(np.abs(distances) < _OFF_ZERO, _OFF_ZERO, distances)
        self.low = np.array([plot.area.low_x - APRON * plot.cell_m, low_y, plot.area.low_z - APRON * plot.cell_m])

    def _of_seabed(self, banked: bool) -> tuple[float, Array]:
        plot, seabed, cells = self.plot, self.plot.seabed, np.arange(-APRON, TILE_CELLS + APRON + 1)
        assert seabed
        xs, zs = plot.area.low_x + cells, plot.area.low_z + cells
        slope = seabed.slope(xs, zs)
        low, high = seabed.span_y(slope)
        feet = plot.feet.tolist() if banked else []
        ys = np.arange(np.floor(low) - 3, max([high, *(y for _, y, _ in feet)]) + 4)
        distances = seabed.distances(xs, ys, zs, slope)
        for x, y, z in feet:
            box = np.ix_(np.abs(xs - x) < 6, np.abs(ys - y + 2) < 7, np.abs(zs - z) < 6)
            away = np.sqrt(np.square(xs[box[0]] - x) + np.square(zs[box[2]] - z))
            over = ys[box[1]] - (y + 0.4 - 0.25 * away - 0.22 * away * away)
            raised = np.where(np.abs(over) < 1, distances[box] - over, 0).max(axis=1, initial=0)
            self.bank[box[0][:, 0], box[2][0]] = np.maximum(self.bank[box[0][:, 0], box[2][0]], raised)
            distances[box] = np.minimum(distances[box], np.maximum(over, np.maximum(y - 7 - ys[box[1]], -4)))
        return float(ys[0]), distances

    def _of_voxels(self) -> tuple[float, Array]:
        """Samples lie on voxels' centres. Each stays on its own side of the surface, so no thin wall is lost."""
        assert self.plot.voxels
        floor_y, solid = self.plot.voxels
        rock = np.pad(
            np.pad(solid[1:, :, 1:], ((0, 0), (2, 0), (0, 0)), constant_values=True), ((0, 0), (0, 2), (0, 0)), "edge"
        )
        smooth = ndimage.gaussian_filter(rock.astype(float), 1.0)
        return floor_y - 1.5 * self.plot.cell_m, 0.5 - 0.52 * rock - 0.48 * smooth

    def _metres(self, cells: Array) -> Array:
        shift = np.array([0.0, 0.0, 0.0] if self.plot.seabed else [-0.5, 0.0, -0.5])
        return np.asarray(self.low + (cells + shift) * self.plot.cell_m)

    def _cells(self, points: Array) -> Array:
        return np.asarray((points - self._metres(np.zeros(3))) / self.plot.cell_m)

    def skin(self) -> tuple[Array, Array]:
        """Positions and faces, by marching cubes. Either may be empty."""
        from skimage.measure import marching_cubes

        inner = self.distances[APRON:-APRON, :, APRON:-APRON]
        if inner.min() > 0 or inner.max() < 0:
            return np.zeros((0, 3)), np.zeros((0, 3), np.int32)
        rough, faces, *_ = marching_cubes(inner, 0.0)
        # Its 32 bits round otherwise in the next tile, whose grid starts at another height. So each is found afresh.
        near = np.floor(rough).astype(int)
        step = (rough > near).astype(int)
        here, there = inner[tuple(near.T)], inner[tuple((near + step).T)]
        share = np.where(step.sum(axis=1) == 1, here / np.where(here == there, 1.0, here - there), 0.5)
        cells = near + step * np.clip(np.round(share / _STEP) * _STEP, _LEAST_SHARE, 1 - _LEAST_SHARE)[:, None]
        return self._metres(cells + np.array([APRON, 0, APRON])), faces.astype(np.int32)

    def distance(self, points: Array) -> Array:
        return np.asarray(ndimage.map_coordinates(self.distances, self._cells(points).T, order=1, mode="nearest"))

    def normals(self, points: Array) -> Array:
        steps = 0.6 * self.plot.cell_m * np.eye(3)
        slope = np.column_stack([self.distance(points + step) - self.distance(points - step) for step in steps])
        slope[np.abs(slope).sum(axis=1) < 1e-9, 1] = 1.0
        return np.asarray(slope / np.linalg.norm(slope, axis=1, keepdims=True))

    @cached_property
    def _tops(self) -> Array:
        """The layer of each column's topmost rock."""
        rock = self.distances < 0
        return np.asarray(np.where(rock.any(axis=1), rock.shape[1] - 1 - rock[:, ::-1].argmax(axis=1), -1), float)

    def sky(self, points: Array, normals: Array) -> Array:
        """How much of the sky each point has: 1 in the open, about half on a cliff, and 0 in a cave."""
        if not self.plot.seabed:
            return np.ones(len(points))
        x, y, z = self._cells(points + normals).T
        tops = (ndimage.map_coordinates(self._tops, [x + i, z + k], order=1, mode="nearest") for i, k in _SKY)
        seen = (ramp(3.5, 0.0, top - y - 0.8 * (abs(i) + abs(k))) for top, (i, k) in zip(tops, _SKY, strict=True))
        return np.asarray(sum(seen) / len(_SKY))

    def openness(self, points: Array, normals: Array) -> Array:
        """1 where the water widens in front of the ground, and less in a recess, such as under a ledge."""
        above = (self.distance(points + self.plot.cell_m * (0.7 * normals + (0.0, up, 0.0))) for up in (1.2, 2.4))
        return np.asarray(0.4 + 0.3 * sum(ramp(-0.8, 0.4, clear) for clear in above))

    def banked(self, points: Array) -> Array:
        """How far the drawn ground stands over the solid one."""
        return np.asarray(ndimage.map_coordinates(self.bank, self._cells(points).T[::2], order=1, mode="nearest"))
