"""Ray and nearest-point queries on a BVH."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry.bvh import STACK, Bvh
from hecton.forge.geometry.cores import on_cores
from hecton.forge.geometry.rows import row
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import ZERO, cross, dot

Hit = tuple[int, float, float, float]
"""The triangle's place in the tree (-1 for a miss), the distance, and the weights of its corners 1 and 2."""
NEAREST, ANY, BOTH_WAYS = range(3)
"""BOTH_WAYS finds the hit nearest the origin, before or behind it, among one group's faces that look along the ray."""
ALL_GROUPS = -1
BODY_SHIFT = 16
"""A group's high bits name its rigid body. ANY sees only one body, so that a door leaves no shadow when it opens."""
_SLACK = 1e-6


@inline_kernel
def _entry(boxes: Array, node: int, at: int, origin: Vec3, inverse: Vec3, near: float, far: float) -> float:
    """The least distance at which the ray is inside a box, or infinity."""
    x0, x1 = (boxes[node, at] - origin.x) * inverse.x, (boxes[node, at + 3] - origin.x) * inverse.x
    y0, y1 = (boxes[node, at + 1] - origin.y) * inverse.y, (boxes[node, at + 4] - origin.y) * inverse.y
    z0, z1 = (boxes[node, at + 2] - origin.z) * inverse.z, (boxes[node, at + 5] - origin.z) * inverse.z
    enter = _greater(_greater(_lesser(x0, x1), _lesser(y0, y1)), _greater(_lesser(z0, z1), near))
    leave = _lesser(_lesser(_greater(x0, x1), _greater(y0, y1)), _lesser(_greater(z0, z1), far))
    return _greater(enter, -leave) if enter <= leave else math.inf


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
            left = _entry(tree.boxes, node, 0, origin, inverse, near, reach)
            right = _entry(tree.boxes, node, 6, origin, inverse, near, reach)
            if _lesser(left, right) < math.inf:
                first = int(right < left)
                stack[waiting] = tree.children[node, 1 - first]
                waiting += _greater(left, right) < math.inf
                node = tree.children[node, first]
                continue
        else:
            start = ~node >> 3
            for slot in range(start, start + (~node & 7)):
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
def _box_distance(boxes: Array, node: int, at: int, p: Vec3) -> float:
    x = _greater(_greater(boxes[node, at] - p.x, p.x - boxes[node, at + 3]), 0.0)
    y = _greater(_greater(boxes[node, at + 1] - p.y, p.y - boxes[node, at + 4]), 0.0)
    z = _greater(_greater(boxes[node, at + 2] - p.z, p.z - boxes[node, at + 5]), 0.0)
    return x * x + y * y + z * z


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
def nearest(tree: Bvh, p: Vec3, reach: float, group: int, outward: Vec3, stack: Array) -> Hit:
    """The nearest point within `reach`, on a face of `group` that does not look against `outward`."""
    found, best, found_u, found_v = -1, reach * reach, 0.0, 0.0
    node = waiting = 0
    while True:
        if node >= 0:
            left, right = _box_distance(tree.boxes, node, 0, p), _box_distance(tree.boxes, node, 6, p)
            if _lesser(left, right) < best:
                first = int(right < left)
                stack[waiting] = tree.children[node, 1 - first]
                waiting += _greater(left, right) < best
                node = tree.children[node, first]
                continue
        else:
            start = ~node >> 3
            for slot in range(start, start + (~node & 7)):
                if group != ALL_GROUPS and group != tree.groups[slot]:
                    continue
                a, b = row(tree.triangles, 3 * slot + 1), row(tree.triangles, 3 * slot + 2)
                offset = p - row(tree.triangles, 3 * slot)
                u, v = _nearest_weights(a, b, offset)
                gap = offset - a * u - b * v
                if dot(gap, gap) < best and dot(cross(a, b), outward) >= 0.0:
                    found, best, found_u, found_v = slot, dot(gap, gap), u, v
        if waiting == 0:
            return found, math.sqrt(best), found_u, found_v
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
