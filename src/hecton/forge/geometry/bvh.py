"""A bounding volume hierarchy with eight children to a node, and up to eight triangles to a leaf.

Splits follow Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies" (2007).
"""

from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.simd import LANES

_BINS = 12
_DEEPEST_SAH = 20
"""Below this depth nodes are halved, which bounds the depth of any tree."""
STACK = 256
LEAF_BITS = 4
_NOWHERE = 3e38
"""Where an unused child's box is."""


class Bvh(NamedTuple):
    """Triangles in tree order. Node 0 is the root."""

    boxes: Array  # (nodes, 48) float32: low x, y, z and high x, y, z, each for the eight children
    children: Array  # (nodes, 8): a node, or ~(first triangle << LEAF_BITS | count) for a leaf
    triangles: Array  # (3m, 3) float32: a corner and the two sides that leave it
    columns: Array  # (9, m + 8) float32: the same, for testing eight at a time
    faces: Array  # (m,) each triangle's index in the mesh
    groups: Array  # (m,) a label by which queries can filter


@inline_kernel
def _empty(boxes: Array, index: int) -> None:
    for axis in range(3):
        boxes[index, axis], boxes[index, axis + 3] = 3e38, -3e38


@inline_kernel
def _grow(boxes: Array, index: int, others: Array, other: int) -> None:
    for axis in range(3):
        boxes[index, axis] = min(boxes[index, axis], others[other, axis])
        boxes[index, axis + 3] = max(boxes[index, axis + 3], others[other, axis + 3])


@inline_kernel
def _area(boxes: Array, index: int) -> float:
    x, y, z = boxes[index, 3] - boxes[index, 0], boxes[index, 4] - boxes[index, 1], boxes[index, 5] - boxes[index, 2]
    return float(x * y + y * z + z * x)


@kernel
def _split(extents: Array, order: Array, start: int, end: int, bins: Array, tally: Array) -> int:
    """Partitions a range at its cheapest plane, and returns where the second half starts."""
    axis, low, span = 0, 0.0, 0.0
    for candidate in range(3):
        least, most = 3e38, -3e38
        for i in range(start, end):
            centre = extents[i, candidate] + extents[i, candidate + 3]
            least, most = min(least, centre), max(most, centre)
        if most - least > span:
            axis, low, span = candidate, least, most - least
    if span <= 0.0:
        return (start + end) // 2
    scale = (_BINS - 0.001) / span
    for index in range(_BINS + 2):
        _empty(bins, index)
        tally[index, 0] = 0.0
    for i in range(start, end):
        index = int((extents[i, axis] + extents[i, axis + 3] - low) * scale)
        _grow(bins, index, extents, i)
        tally[index, 0] += 1.0
    count = 0.0
    for index in range(_BINS - 1):
        _grow(bins, _BINS, bins, index)
        count += tally[index, 0]
        tally[index, 1] = count * _area(bins, _BINS)
    count, best, plane = 0.0, np.inf, 1
    for index in range(_BINS - 1, 0, -1):
        _grow(bins, _BINS + 1, bins, index)
        count += tally[index, 0]
        cost = count * _area(bins, _BINS + 1) + tally[index - 1, 1]
        if cost < best:
            best, plane = cost, index
    middle = start
    for i in range(start, end):
        if int((extents[i, axis] + extents[i, axis + 3] - low) * scale) < plane:
            order[i], order[middle] = order[middle], order[i]
            for column in range(6):
                extents[i, column], extents[middle, column] = extents[middle, column], extents[i, column]
            middle += 1
    return middle


@kernel
def _divide(extents: Array, order: Array, ends: Array, by_area: bool, bins: Array, tally: Array) -> int:
    """Splits the range from `ends[0]` to `ends[1]` into up to eight, the fullest first, and returns how many."""
    for count in range(1, LANES):
        fullest = 0
        for lane in range(1, count):
            if ends[lane + 1] - ends[lane] > ends[fullest + 1] - ends[fullest]:
                fullest = lane
        start, end = ends[fullest], ends[fullest + 1]
        if end - start <= LANES:
            return count
        for lane in range(count, fullest, -1):
            ends[lane + 1] = ends[lane]
        ends[fullest + 1] = _split(extents, order, start, end, bins, tally) if by_area else (start + end) // 2
    return LANES


@kernel
def _build(
    extents: Array, order: Array, boxes: Array, children: Array, bins: Array, tally: Array, ends: Array, todo: Array
) -> int:
    nodes, waiting = 1, 1
    todo[0, 0], todo[0, 1], todo[0, 2], todo[0, 3] = 0, 0, len(order), 0
    while waiting:
        waiting -= 1
        node, ends[0], ends[1], depth = todo[waiting, 0], todo[waiting, 1], todo[waiting, 2], todo[waiting, 3]
        count = _divide(extents, order, ends, depth < _DEEPEST_SAH, bins, tally)
        for lane in range(LANES):
            first, last = (ends[lane], ends[lane + 1]) if lane < count else (0, 0)
            _empty(bins, 0)
            for i in range(first, last):
                _grow(bins, 0, extents, i)
            for side in range(6):
                boxes[node, LANES * side + lane] = bins[0, side] if last > first else _NOWHERE
            if last - first <= LANES:
                children[node, lane] = ~(first << LEAF_BITS | last - first)
            else:
                children[node, lane] = nodes
                todo[waiting, 0], todo[waiting, 1], todo[waiting, 2], todo[waiting, 3] = nodes, first, last, depth + 1
                nodes += 1
                waiting += 1
    return nodes


def build_bvh(positions: Array, faces: Array, groups: Array | None = None) -> Bvh:
    """The hierarchy over a mesh's finite triangles."""
    corners = positions.astype(np.float32)[faces]
    a, b, c = corners[:, 0], corners[:, 1], corners[:, 2]
    slack = np.float32(2e-6) * np.abs(corners).max(initial=1e-6)
    extents = np.hstack([np.minimum(np.minimum(a, b), c) - slack, np.maximum(np.maximum(a, b), c) + slack])
    # A node either has eight children, or only leaves, with more than eight triangles among them.
    order, most = np.arange(len(faces), dtype=np.int32), len(faces) // 3 + 1
    boxes, children = np.empty((most, 6 * LANES), np.float32), np.empty((most, LANES), np.int32)
    scratch = np.empty((_BINS + 2, 6), np.float32), np.zeros((_BINS + 2, 2)), np.empty(LANES + 1, np.int64)
    nodes = _build(extents, order, boxes, children, *scratch, np.empty((STACK, 4), np.int64))
    triangles = np.stack([a, b - a, c - a], axis=1)[order]
    columns = np.zeros((9, len(faces) + LANES), np.float32)
    columns[:, : len(faces)] = triangles.reshape(-1, 9).T
    labels = np.zeros(len(faces), np.int32) if groups is None else groups.astype(np.int32)[order]
    return Bvh(boxes[:nodes].copy(), children[:nodes].copy(), triangles.reshape(-1, 3), columns, order, labels)
