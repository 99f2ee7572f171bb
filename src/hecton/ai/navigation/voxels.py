"""Rock as packed voxels, and the shapes that can be drawn into it. Every voxel that a shape enters becomes solid."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai.navigation.features import Point, as_box, as_point
from hecton.files import InputError
from hecton.kernel import Vec3, offline
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import cross, dot, unit

MAX_VOXELS = 1 << 30
MAX_TILED_VOXELS = 1 << 35
"""Their rock is held whole while it is baked, at a bit each."""
MAX_SIDE = 1 << 15
Shape = tuple[int, int, int]
Words = NDArray[np.int64]
_HALF_VOXEL = 0.5 - 1e-5
_NUDGE = 1e-4
"""A face that lies between two voxels is moved this far back, so that it takes only the one behind it."""


@dataclass(frozen=True)
class Voxels:
    shape: Shape
    origin: Point
    voxel_m: float
    words: Words
    """Indexed by chunk y, z and x, then layer."""

    @property
    def low(self) -> Point:
        return self.origin

    @staticmethod
    def water(shape: Shape, origin: Iterable[float], voxel_m: float, tiled: bool = False) -> "Voxels":
        check_voxel_size(voxel_m)
        x, y, z = shape
        if min(shape) < 1:
            raise InputError(f"a level of {x} x {y} x {z} voxels is empty")
        most = MAX_TILED_VOXELS if tiled else MAX_VOXELS
        if max(shape) > MAX_SIDE or math.prod(side + -side % 8 for side in shape) > most:
            raise InputError(
                f"a level of {x:,} x {y:,} x {z:,} voxels is over the limit of {most:,} voxels,"
                f" {MAX_SIDE:,} to a side; use larger voxels" + ("" if tiled else ", or bake it in tiles")
            )
        words = np.zeros((y + 7 >> 3, z + 7 >> 3, x + 7 >> 3, 8), np.int64)
        return Voxels(shape, as_point(origin, "the level's origin"), float(voxel_m), words)

    @staticmethod
    def spanning(low: Iterable[float], high: Iterable[float], voxel_m: float, tiled: bool = False) -> "Voxels":
        check_voxel_size(voxel_m)
        first, last = as_box(low, high, "the level")
        x, y, z = (math.ceil(min((b - a) / voxel_m, 1e15) - 1e-6) for a, b in zip(first, last, strict=True))
        return Voxels.water((x, y, z), first, voxel_m, tiled)

    def part(self, x: int, z: int, across: int, along: int) -> "Voxels":
        """A view of whole columns, from a chunk's corner."""
        low_x, low_y, low_z = self.origin
        origin = low_x + x * self.voxel_m, low_y, low_z + z * self.voxel_m
        words = self.words[:, z >> 3 : z + along + 7 >> 3, x >> 3 : x + across + 7 >> 3]
        return Voxels((across, self.shape[1], along), origin, self.voxel_m, words)

    def add_dense(self, solid: NDArray[np.bool_], first: int = 0) -> None:
        """Layers from `first` up."""
        for y in range(solid.shape[1]):
            self._add_layer(first + y, solid[:, y, :])

    def add_cells(self, cells: NDArray[Any]) -> None:
        x, y, z = cells.astype(np.int64, copy=False).T
        np.bitwise_or.at(self.words, (y >> 3, z >> 3, x >> 3, y & 7), 1 << (z & 7) * 8 + (x & 7))

    def add_triangles(self, triangles: ArrayLike) -> None:
        """Draw surfaces, given as (n, 3, 3) corners. Whatever a closed one encloses stays water."""
        corners = self._in_voxels(triangles, "triangles", (3, 3))
        _draw_triangles(self.words, self.shape, corners)

    def add_hull(self, points: ArrayLike) -> None:
        """Fill the convex hull of (n, 3) points."""
        from scipy.spatial import ConvexHull, QhullError

        corners = self._in_voxels(points, "hull points", (3,))
        try:
            hull = ConvexHull(corners)
        except (QhullError, ValueError):
            raise InputError(f"the hull of {len(corners)} points has no volume; give it as triangles") from None
        faces = corners[hull.simplices]
        normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
        inward = (normals * hull.equations[:, :3]).sum(axis=1) < 0.0
        faces[inward] = faces[inward, ::-1]
        _draw_triangles(self.words, self.shape, faces)
        _fill_convex(self.words, self.shape, np.ascontiguousarray(hull.equations), corners.min(0), corners.max(0))

    def add_heights(self, heights: ArrayLike, width_m: float, depth_m: float) -> None:
        """Fill all below a surface whose samples, indexed [x, z], span that width and depth from the origin."""
        tops = np.asarray(heights, np.float64)
        if tops.ndim != 2 or min(tops.shape) < 2 or not np.isfinite(tops).all():
            raise InputError(f"heights of shape {tops.shape} must be finite numbers, at least 2 x 2")
        tops = _highest_per_cell(tops, width_m / self.voxel_m, self.shape[0])
        tops = _highest_per_cell(tops.T, depth_m / self.voxel_m, self.shape[2]).T
        self.add_columns((tops - self.origin[1]) / self.voxel_m - 1e-6)

    def add_columns(self, tops: NDArray[Any]) -> None:
        """Fill each column, indexed [x, z], up to a height in voxels."""
        full = min(max(math.ceil(tops.min()), 0), self.shape[1]) >> 3
        self.words[:full] |= self._packed(np.ones(tops.shape, np.bool_))[..., None]
        for y in range(8 * full, min(math.ceil(tops.max()), self.shape[1])):
            self._add_layer(y, tops > y)

    def dig(self, low: Point, high: Point) -> None:
        """Clear every voxel that a box overlaps."""
        first, last = (np.floor(self._in_voxels([corner], "a box", (3,))[0]).astype(int) for corner in (low, high))
        x, y, z = np.mgrid[tuple(map(slice, np.maximum(first, 0), np.minimum(last + 1, self.shape)))].reshape(3, -1)
        np.bitwise_and.at(self.words, (y >> 3, z >> 3, x >> 3, y & 7), ~(1 << (z & 7) * 8 + (x & 7)))

    def lowest_rock(self) -> NDArray[np.int64]:
        """The first solid layer of each column, indexed [x, z]; the level's height where it has none."""
        across, height, along = self.shape
        lowest = np.full((across, along), height)
        for chunk in reversed(range(len(self.words))):
            solid = unpack_words(self.words[chunk : chunk + 1], (across, 8, along))
            lowest = np.where(solid.any(axis=1), 8 * chunk + solid.argmax(axis=1), lowest)
        return lowest

    def _add_layer(self, y: int, solid: NDArray[np.bool_]) -> None:
        self.words[y >> 3, :, :, y & 7] |= self._packed(solid)

    def _packed(self, solid: NDArray[np.bool_]) -> Words:
        """One layer, indexed [x, z], as words."""
        chunks_z, chunks_x = self.words.shape[1:3]
        padded = np.zeros((8 * chunks_z, 8 * chunks_x), np.bool_)
        padded[: self.shape[2], : self.shape[0]] = solid.T
        rows = np.packbits(padded, axis=1, bitorder="little").reshape(chunks_z, 8, chunks_x)
        return np.ascontiguousarray(rows.transpose(0, 2, 1)).view("<i8")[..., 0]

    def _in_voxels(self, points: ArrayLike, what: str, item: tuple[int, ...]) -> NDArray[np.float64]:
        array = np.asarray(points, np.float64)
        if array.shape[1:] != item:
            raise InputError(f"{what} have shape {array.shape}, and (n, {', '.join(map(str, item))}) is needed")
        if not np.isfinite(array).all():
            raise InputError(f"{what}: number {np.argwhere(~np.isfinite(array))[0, 0]} is not finite")
        return np.ascontiguousarray((array - self.origin) / self.voxel_m)


def check_voxel_size(voxel_m: float) -> None:
    if not 1e-6 <= voxel_m <= 1e6:
        raise InputError(f"the voxel size is {voxel_m}, and must be a length in metres, above 0")


def unpack_words(words: Words, shape: Shape) -> NDArray[np.bool_]:
    """Words indexed as `Voxels.words` is, as one bool for each voxel, indexed [x, y, z]."""
    chunks_y, chunks_z, chunks_x, _ = words.shape
    rows = np.ascontiguousarray(words).view(np.uint8).reshape(*words.shape, 8).transpose(0, 3, 1, 4, 2)
    bits = np.unpackbits(rows.reshape(8 * chunks_y, 8 * chunks_z, chunks_x), axis=2, bitorder="little")
    return bits.view(np.bool_).transpose(2, 0, 1)[: shape[0], : shape[1], : shape[2]]


def _highest_per_cell(samples: NDArray[np.float64], span: float, cells: int) -> NDArray[np.float64]:
    """Along axis 0: the peak within each unit cell of the line through samples that are spread over `span`."""
    spacing = span / (len(samples) - 1)
    edges = np.minimum(np.arange(cells + 1) / spacing, len(samples) - 1)
    before = np.minimum(edges.astype(np.int64), len(samples) - 2)
    at_edges = samples[before] + (samples[before + 1] - samples[before]) * (edges - before)[:, None]
    peaks: NDArray[np.float64] = np.maximum(at_edges[:-1], at_edges[1:])
    for index, row in enumerate(samples):
        cell = min(int(index * spacing), cells - 1)
        peaks[cell] = np.maximum(peaks[cell], row)
    return peaks


@offline
def _separates(axis: Vec3, a: Vec3, b: Vec3, c: Vec3, half: float) -> bool:
    reach = half * (abs(axis.x) + abs(axis.y) + abs(axis.z))
    along_a, along_b, along_c = dot(axis, a), dot(axis, b), dot(axis, c)
    return min(along_a, along_b, along_c) > reach or max(along_a, along_b, along_c) < -reach


@offline
def _overlaps(a: Vec3, b: Vec3, c: Vec3, half: float) -> bool:
    """Whether a triangle meets the cube about zero: Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing" (2001)."""
    if _separates(cross(b - a, c - a), a, b, c, half):
        return False
    for axis in (Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)):
        for across in (axis, cross(axis, b - a), cross(axis, c - b), cross(axis, a - c)):
            if _separates(across, a, b, c, half):
                return False
    return True


@offline
def _draw_triangles(words: Words, shape: Shape, triangles: NDArray[np.float64]) -> None:
    for index in range(len(triangles)):
        t = triangles[index]
        a, b, c = Vec3(t[0, 0], t[0, 1], t[0, 2]), Vec3(t[1, 0], t[1, 1], t[1, 2]), Vec3(t[2, 0], t[2, 1], t[2, 2])
        normal = unit(cross(b - a, c - a))
        if max(abs(normal.x), abs(normal.y), abs(normal.z)) > 1.0 - 1e-6:
            a, b, c = a - normal * _NUDGE, b - normal * _NUDGE, c - normal * _NUDGE
        x0, x1 = max(floor_int(min(a.x, b.x, c.x)), 0), min(floor_int(max(a.x, b.x, c.x)), shape[0] - 1)
        y0, y1 = max(floor_int(min(a.y, b.y, c.y)), 0), min(floor_int(max(a.y, b.y, c.y)), shape[1] - 1)
        z0, z1 = max(floor_int(min(a.z, b.z, c.z)), 0), min(floor_int(max(a.z, b.z, c.z)), shape[2] - 1)
        for cy in range(y0 >> 3, (y1 >> 3) + 1):
            for cz in range(z0 >> 3, (z1 >> 3) + 1):
                for cx in range(x0 >> 3, (x1 >> 3) + 1):
                    middle = Vec3(8.0 * cx + 4.0, 8.0 * cy + 4.0, 8.0 * cz + 4.0)
                    if not _overlaps(a - middle, b - middle, c - middle, 4.0):
                        continue
                    for y in range(max(y0, 8 * cy), min(y1, 8 * cy + 7) + 1):
                        for z in range(max(z0, 8 * cz), min(z1, 8 * cz + 7) + 1):
                            for x in range(max(x0, 8 * cx), min(x1, 8 * cx + 7) + 1):
                                at = Vec3(x + 0.5, y + 0.5, z + 0.5)
                                if _overlaps(a - at, b - at, c - at, _HALF_VOXEL):
                                    words[cy, cz, cx, y & 7] |= 1 << (z & 7) * 8 + (x & 7)


@offline
def _fill_convex(
    words: Words, shape: Shape, planes: NDArray[np.float64], low: NDArray[np.float64], high: NDArray[np.float64]
) -> None:
    for y in range(max(floor_int(low[1]), 0), min(floor_int(high[1]) + 1, shape[1])):
        for z in range(max(floor_int(low[2]), 0), min(floor_int(high[2]) + 1, shape[2])):
            for x in range(max(floor_int(low[0]), 0), min(floor_int(high[0]) + 1, shape[0])):
                for p in range(len(planes)):
                    if planes[p, 0] * (x + 0.5) + planes[p, 1] * (y + 0.5) + planes[p, 2] * (z + 0.5) > -planes[p, 3]:
                        break
                else:
                    words[y >> 3, z >> 3, x >> 3, y & 7] |= 1 << (z & 7) * 8 + (x & 7)
