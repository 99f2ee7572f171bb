"""Ray and nearest-point queries on a BVH."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry.bvh import LEAF_BITS, STACK, Bvh
from hecton.forge.geometry.cores import on_cores
from hecton.forge.geometry.rows import row
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.simd import (
    LANES,
    Floats,
    Vectors,
    dot_lanes,
    lane_bits,
    load_lanes,
    lowest,
    maximum,
    minimum,
    select,
)
from hecton.kernel.vector import ZERO, cross, dot

Hit = tuple[int, float, float, float]
"""The triangle's place in the tree (-1 for a miss), the distance, and the weights of its corners 1 and 2."""
NEAREST, ANY, BOTH_WAYS = range(3)
"""BOTH_WAYS finds the hit nearest the origin, before or behind it, among one group's faces that look along the ray."""
ALL_GROUPS = -1
BODY_SHIFT = 16
"""A group's high bits name its rigid body. ANY sees only one body, so that a door leaves no shadow when it opens."""
_SLACK = 1e-6
_ROUGH_SLACK = 0.03
"""Eight triangles are sifted at once in single precision, and those left are tested in double."""


@inline_kernel
def _vectors(array: Array, row: int, column: int, down: int, across: int) -> Vectors:
    x, y = load_lanes(array, row, column), load_lanes(array, row + down, column + across)
    return Vectors(x, y, load_lanes(array, row + 2 * down, column + 2 * across))


@inline_kernel
def _boxes(boxes: Array, node: int) -> tuple[Vectors, Vectors]:
    return _vectors(boxes, node, 0, 0, LANES), _vectors(boxes, node, 3 * LANES, 0, LANES)


@inline_kernel
def _triangles(columns: Array, start: int) -> tuple[Vectors, Vectors, Vectors]:
    return _vectors(columns, 0, start, 1, 0), _vectors(columns, 3, start, 1, 0), _vectors(columns, 6, start, 1, 0)


@inline_kernel
def _leaf(node: int) -> tuple[int, int]:
    """Its first triangle, and a bit for each that it holds."""
    return ~node >> LEAF_BITS, (1 << (~node & (1 << LEAF_BITS) - 1)) - 1


@inline_kernel
def _cross(a: Vectors, b: Vectors) -> Vectors:
    return Vectors(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@inline_kernel
def _entries(boxes: Array, node: int, origin: Vec3, inverse: Vec3, near: float, far: float) -> Floats:
    """The least distance at which the ray is inside each child's box, or infinity."""
    low, high = _boxes(boxes, node)
    low, high = low - origin, high - origin
    x0, y0, z0 = low.x * inverse.x, low.y * inverse.y, low.z * inverse.z
    x1, y1, z1 = high.x * inverse.x, high.y * inverse.y, high.z * inverse.z
    enter = maximum(maximum(minimum(x0, x1), minimum(y0, y1)), maximum(minimum(z0, z1), near))
    leave = minimum(minimum(maximum(x0, x1), maximum(y0, y1)), minimum(maximum(z0, z1), far))
    return select(enter > leave, Floats(math.inf), maximum(enter, 0.0 - leave))


@inline_kernel
def _maybe_crossed(columns: Array, start: int, origin: Vec3, direction: Vec3) -> int:
    """A bit for each triangle that the line passes through or close by."""
    corner, a, b = _triangles(columns, start)
    heading, offset = Vectors(direction), Vectors(origin) - corner
    across = _cross(heading, b)
    scale = 1.0 / dot_lanes(a, across)
    u, v = dot_lanes(offset, across) * scale, dot_lanes(heading, _cross(offset, a)) * scale
    return lane_bits((u > -_ROUGH_SLACK) & (v > -_ROUGH_SLACK) & (u + v < 1.0 + _ROUGH_SLACK))


@inline_kernel
def _first_lane(distances: Floats) -> int:
    return trailing_zeros(~lane_bits(distances > lowest(distances)))


@inline_kernel
def _descend(children: Array, node: int, distances: Floats, chosen: int, stack: Array, waiting: int) -> tuple[int, int]:
    """The nearest of the chosen children, and the stack's height once the others wait on it."""
    first = _first_lane(distances)
    chosen &= ~(1 << first)
    while chosen:
        stack[waiting] = children[node, trailing_zeros(chosen)]
        waiting, chosen = waiting + 1, chosen & chosen - 1
    return children[node, first], waiting


@inline_kernel
def _lesser(a: float, b: float) -> float:
    return a if a < b else b


@inline_kernel
def _greater(a: float, b: float) -> float:
    return a if a > b else b


@inline_kernel
def face_normal(tree: Bvh, slot: int) -> Vec3:
    """A triangle's normal times twice its area."""
    return cross(row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2))


@inline_kernel
def hit_point(tree: Bvh, slot: int, u: float, v: float) -> Vec3:
    return row(tree.triangles, 3 * slot) + row(tree.triangles, 3 * slot + 1) * u + row(tree.triangles, 3 * slot + 2) * v


@kernel
def trace(tree: Bvh, origin: Vec3, direction: Vec3, reach: float, mode: int, group: int, stack: Array) -> Hit:
    """Follows a ray for `reach` metres."""
    inverse = Vec3(1.0 / (direction.x + 1e-30), 1.0 / (direction.y + 1e-30), 1.0 / (direction.z + 1e-30))
    near = -reach if mode == BOTH_WAYS else 0.0
    found, distance, found_u, found_v = -1, reach, 0.0, 0.0
    node = waiting = 0
    while True:
        if node >= 0:
            distances = _entries(tree.boxes, node, origin, inverse, near, reach)
            chosen = lane_bits(distances < math.inf)
            if chosen:
                node, waiting = _descend(tree.children, node, distances, chosen, stack, waiting)
                continue
        else:
            start, chosen = _leaf(node)
            chosen &= _maybe_crossed(tree.columns, start, origin, direction)
            while chosen:
                slot, chosen = start + trailing_zeros(chosen), chosen & chosen - 1
                a, b = row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2)
                across, offset = cross(direction, b), origin - row(tree.triangles, 3 * slot)
                scale, lifted = 1.0 / dot(a, across), cross(offset, a)
                u, v, t = dot(offset, across) * scale, dot(direction, lifted) * scale, dot(b, lifted) * scale
                if (u >= -_SLACK) & (v >= -_SLACK) & (u + v <= 1.0 + _SLACK) & (t > near) & (t < reach):
                    if mode == ANY:
                        if tree.groups[slot] >> BODY_SHIFT != group >> BODY_SHIFT:
                            continue
                        return slot, t, u, v
                    if mode == BOTH_WAYS:
                        if scale > 0.0 or tree.groups[slot] != group:
                            continue
                        near = -abs(t)
                    found, distance, found_u, found_v, reach = slot, t, u, v, abs(t)
        if waiting == 0:
            return found, distance, found_u, found_v
        waiting -= 1
        node = stack[waiting]


@inline_kernel
def _box_gaps(boxes: Array, node: int, p: Vec3) -> Floats:
    """The squared distance to each child's box."""
    low, high = _boxes(boxes, node)
    below, above = low - p, Vectors(p) - high
    x, y = maximum(maximum(below.x, above.x), 0.0), maximum(maximum(below.y, above.y), 0.0)
    z = maximum(maximum(below.z, above.z), 0.0)
    return x * x + y * y + z * z


@inline_kernel
def _side_gaps(side: Vectors, offset: Vectors) -> Floats:
    gap = offset - side * minimum(maximum(dot_lanes(offset, side) / dot_lanes(side, side), 0.0), 1.0)
    return dot_lanes(gap, gap)


@inline_kernel
def _triangle_gaps(columns: Array, start: int, p: Vec3) -> Floats:
    """The squared distance to each of eight triangles."""
    corner, a, b = _triangles(columns, start)
    offset, normal = Vectors(p) - corner, _cross(a, b)
    sides = minimum(minimum(_side_gaps(a, offset), _side_gaps(b, offset)), _side_gaps(b - a, offset - a))
    u, v = dot_lanes(_cross(offset, b), normal), dot_lanes(_cross(a, offset), normal)
    height, whole = dot_lanes(offset, normal), dot_lanes(normal, normal)
    return select((u > 0.0) & (v > 0.0) & (u + v < whole), height / whole * height, sides)


@inline_kernel
def _nearest_weights(a: Vec3, b: Vec3, offset: Vec3) -> tuple[float, float]:
    """The weights of the point on a triangle, with sides `a` and `b`, that is nearest to `offset`."""
    aa, ab, bb, pa, pb = dot(a, a), dot(a, b), dot(b, b), dot(offset, a), dot(offset, b)
    u, v, whole = bb * pa - ab * pb, aa * pb - ab * pa, aa * bb - ab * ab
    if u >= 0.0 and v >= 0.0 and u + v < whole:
        return u / whole, v / whole
    cc, pc = aa - 2.0 * ab + bb, pb - pa + aa - ab
    on_a, on_b = _lesser(_greater(pa / aa, 0.0), 1.0), _lesser(_greater(pb / bb, 0.0), 1.0)
    on_c = _lesser(_greater(pc / cc, 0.0), 1.0)
    by_a, by_b = on_a * (on_a * aa - 2.0 * pa), on_b * (on_b * bb - 2.0 * pb)
    if aa - 2.0 * pa + on_c * (on_c * cc - 2.0 * pc) < _lesser(by_a, by_b):
        return 1.0 - on_c, on_c
    return (on_a, 0.0) if by_a < by_b else (0.0, on_b)


@kernel
def on_triangle(tree: Bvh, slot: int, p: Vec3) -> tuple[float, float, float]:
    """The squared distance to one triangle, and the weights of its nearest point."""
    a, b = row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2)
    offset = p - row(tree.triangles, 3 * slot)
    u, v = _nearest_weights(a, b, offset)
    gap = offset - a * u - b * v
    return dot(gap, gap), u, v


@kernel
def nearest(tree: Bvh, p: Vec3, reach: float, group: int, outward: Vec3, stack: Array) -> Hit:
    """The nearest point within `reach`, on a face of `group` that does not look against `outward`."""
    found, best = -1, reach * reach
    node = waiting = 0
    while True:
        if node >= 0:
            gaps = _box_gaps(tree.boxes, node, p)
            chosen = lane_bits(gaps < best)
            if chosen:
                node, waiting = _descend(tree.children, node, gaps, chosen, stack, waiting)
                continue
        else:
            start, chosen = _leaf(node)
            gaps = _triangle_gaps(tree.columns, start, p)
            chosen &= lane_bits(gaps < best)
            while chosen:
                lane, chosen = trailing_zeros(chosen), chosen & chosen - 1
                slot = start + lane
                if gaps[lane] < best and (group == ALL_GROUPS or group == tree.groups[slot]):
                    if dot(face_normal(tree, slot), outward) >= 0.0:
                        found, best = slot, gaps[lane]
        if waiting == 0:
            best, u, v = on_triangle(tree, found, p) if found >= 0 else (best, 0.0, 0.0)
            return found, math.sqrt(best), u, v
        waiting -= 1
        node = stack[waiting]


def in_parallel(work: Callable[..., None], count: int, *arguments: Any) -> None:
    """Calls `work(*arguments, stack, lo, hi)` over the cores, each range with a stack of its own."""
    on_cores(lambda lo, hi: work(*arguments, np.empty(STACK, np.int32), lo, hi), count)


@kernel
def _query(
    tree: Bvh, points: Array, directions: Array, groups: Array, hits: Array, stack: Array, lo: int, hi: int
) -> None:
    for i in range(lo, hi):
        if len(directions):
            slot, distance, u, v = trace(tree, row(points, i), row(directions, i), 1e30, NEAREST, 0, stack)
        else:
            slot, distance, u, v = nearest(tree, row(points, i), 1e30, groups[i], ZERO, stack)
        hits[i, 0] = tree.faces[slot] if slot >= 0 else -1
        hits[i, 1], hits[i, 2], hits[i, 3] = distance if slot >= 0 else math.inf, u, v


def _queries(tree: Bvh, points: Array, directions: Array, groups: Array | int) -> tuple[Array, Array, Array]:
    hits, labels = np.empty((len(points), 4)), np.full(len(points), groups, np.int32)
    vectors = (np.array(array, np.float64, order="C") for array in (points, directions))
    in_parallel(_query, len(points), tree, *vectors, labels, hits)
    weights = np.column_stack([1.0 - hits[:, 2] - hits[:, 3], hits[:, 2:]])
    return hits[:, 0].astype(np.int32), hits[:, 1], weights


def cast_rays(tree: Bvh, origins: Array, directions: Array) -> tuple[Array, Array, Array]:
    """Each ray's face (-1 for a miss), distance and three corner weights."""
    origins, directions = np.broadcast_arrays(origins, directions)
    return _queries(tree, origins, directions, ALL_GROUPS)


def nearest_points(tree: Bvh, points: Array, groups: Array | int = ALL_GROUPS) -> tuple[Array, Array, Array]:
    """The face, distance and three corner weights of the nearest point on the mesh to each point."""
    return _queries(tree, points, np.zeros((0, 3)), groups)
