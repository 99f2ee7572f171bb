"""Cutting triangles by planes, and tidying the pieces."""

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import inline_kernel, kernel

_IN_LINE_M = 2e-5


def clipped(triangles: Array, depth: Array) -> Array:
    """The parts of triangles (m, 3, k) where `depth` (m, 3), which is linear over each, is not negative."""
    inside = (depth > 0).sum(axis=1)
    cut = np.flatnonzero((inside > 0) & (depth < 0).any(axis=1))
    # Each is turned until its first corner is the one that is alone on its side.
    alone = np.where(inside[cut] == 1, depth[cut].argmax(axis=1), depth[cut].argmin(axis=1))
    order = (alone[:, None] + np.arange(3)) % 3
    (a, b, c), (da, db, dc) = (np.moveaxis(values[cut[:, None], order], 1, 0) for values in (triangles, depth))
    ab, ac = a + (b - a) * (da / (da - db))[:, None], a + (c - a) * (da / (da - dc))[:, None]
    tip = da > 0
    parts = [
        np.stack(corners, axis=1)[keep]
        for corners, keep in (((a, ab, ac), tip), ((ab, b, c), ~tip), ((ab, c, ac), ~tip))
    ]
    return np.concatenate([triangles[(depth >= 0).all(axis=1)], *parts])


@inline_kernel
def _turn(points: Array, a: int, b: int, c: int) -> float:
    """Twice the triangle's area, which is positive if it runs anticlockwise."""
    x, y = points[a, 0], points[a, 1]
    return float((points[b, 0] - x) * (points[c, 1] - y) - (points[b, 1] - y) * (points[c, 0] - x))


@inline_kernel
def _apart(points: Array, a: int, b: int) -> float:
    return float(abs(points[a, 0] - points[b, 0]) + abs(points[a, 1] - points[b, 1]))


@kernel
def _wrapped(points: Array, first: int, end: int, faces: Array, count: int) -> int:
    """Adds a fan over the convex hull of a run of points, by Jarvis's march, in no more faces than the run has."""
    start = first
    for point in range(first, end):
        if points[point, 0] + 0.37 * points[point, 1] < points[start, 0] + 0.37 * points[start, 1]:
            start = point
    here, most = start, count + (end - first) // 3
    while count < most:
        best = here
        for point in range(first, end):
            turn, slack = (
                _turn(points, here, best, point),
                _IN_LINE_M * (_apart(points, here, best) + _apart(points, here, point)),
            )
            if turn < -slack or (turn <= slack and _apart(points, here, point) > _apart(points, here, best)):
                best = point
        if _apart(points, best, start) < 10 * _IN_LINE_M:
            break
        faces[count, 0], faces[count, 1], faces[count, 2] = start, here, best
        count, here = count + (here != start), best
    return count


@kernel
def _tidy(points: Array, starts: Array, faces: Array) -> int:
    count = 0
    for patch in range(len(starts) - 1):
        covered = fanned = 0.0
        after = _wrapped(points, starts[patch], starts[patch + 1], faces, count)
        for corner in range(starts[patch], starts[patch + 1], 3):
            covered += _turn(points, corner, corner + 1, corner + 2)
        for face in range(count, after):
            fanned += _turn(points, faces[face, 0], faces[face, 1], faces[face, 2])
        if abs(fanned - covered) > 2e-3 * covered:
            after = count
            for corner in range(starts[patch], starts[patch + 1], 3):
                faces[after, 0], faces[after, 1], faces[after, 2] = corner, corner + 1, corner + 2
                after += 1
        count = after
    return count


def fewest_triangles(points: Array, patches: Array) -> Array:
    """Faces on the corners (3m, 2) of m anticlockwise triangles. Each run of one patch that is convex becomes a fan."""
    starts, faces = 3 * np.flatnonzero(np.diff(patches, prepend=-1, append=-1)), np.empty((len(patches), 3), np.int64)
    return faces[: _tidy(np.array(points, np.float64, order="C"), starts, faces)]
