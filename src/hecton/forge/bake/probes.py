"""The bake's kernels.

Each texel takes a few samples of a pattern that is completed by its neighbours, and a filter the size of the pattern
sums them: Keller and Heidrich, "Interleaved Sampling" (2001).
"""

import math
from typing import NamedTuple

from hecton.assets.arrays import Array
from hecton.forge.geometry.bvh import Bvh
from hecton.forge.geometry.rays import (
    ALL_GROUPS,
    ANY,
    BOTH_WAYS,
    NEAREST,
    face_normal,
    hit_point,
    nearest,
    on_triangle,
    trace,
)
from hecton.forge.geometry.rows import basis, blend, put, row
from hecton.kernel import Vec3, inline_kernel, kernel, maths
from hecton.kernel.vector import ZERO, cross, dot, unit

LIGHT_TILE, EDGE_TILE = 5, 3


class Samples(NamedTuple):
    """The filled pixels of an image, in reading order, and the point on a surface that each one shows."""

    grid: Array  # (size, size) int32: a pixel's place in the lists, or -1
    x: Array  # (n,) int16
    y: Array
    slots: Array  # (n,) int32: the triangle's place in the tree
    weights: Array  # (n, 2) float32
    positions: Array  # (n, 3) float32
    normals: Array  # (n, 3) float32


class Target(NamedTuple):
    """The game mesh, per corner."""

    pixels: Array  # (m, 3, 2)
    positions: Array  # (3m, 3)
    normals: Array  # (3m, 3)
    tangents: Array  # (3m, 3)
    signs: Array  # (m,)
    groups: Array  # (m,)
    creases: Array  # (m, 3): pixels from each corner to the edge opposite, if that is hard and no seam; else infinity
    twins: Array  # (m,): the place in the tree of the very same triangle of the source, or -1
    faces: Array  # (n,) the face under each sample


@inline_kernel
def _weights_at(pixels: Array, face: int, x: float, y: float) -> tuple[float, float]:
    x0, y0 = pixels[face, 0, 0], pixels[face, 0, 1]
    ax, ay, bx, by = pixels[face, 1, 0] - x0, pixels[face, 1, 1] - y0, pixels[face, 2, 0] - x0, pixels[face, 2, 1] - y0
    scale = 1.0 / (ax * by - ay * bx)
    u, v = ((x - x0) * by - (y - y0) * bx) * scale, (ax * (y - y0) - ay * (x - x0)) * scale
    u, v, w = max(u, 1e-4), max(v, 1e-4), max(1.0 - u - v, 1e-4)
    return u / (u + v + w), v / (u + v + w)


@kernel
def project(
    tree: Bvh, normals: Array, target: Target, reach: float, samples: Samples, stack: Array, lo: int, hi: int
) -> None:
    """Finds the point of the source that each texel shows: along its normal, or failing that the nearest."""
    for i in range(lo, hi):
        face = target.faces[i]
        u, v = _weights_at(target.pixels, face, samples.x[i] + 0.5, samples.y[i] + 0.5)
        slot, origin, outward = int(target.twins[face]), ZERO, ZERO
        if slot < 0:
            origin, outward = blend(target.positions, face, u, v), unit(blend(target.normals, face, u, v))
            slot, _, u, v = trace(tree, origin, outward, reach, BOTH_WAYS, target.groups[face], stack)
        if slot < 0:
            slot, _, u, v = nearest(tree, origin, 2.0 * reach, target.groups[face], outward, stack)
        if slot < 0:
            slot, _, u, v = nearest(tree, origin, 1e30, ALL_GROUPS, ZERO, stack)
        samples.slots[i], samples.weights[i, 0], samples.weights[i, 1] = slot, u, v
        put(samples.positions, i, hit_point(tree, slot, u, v))
        put(samples.normals, i, unit(blend(normals, tree.faces[slot], u, v)))


@kernel
def probe_light(
    tree: Bvh,
    samples: Samples,
    picks: Array,
    stride: int,
    pattern: Array,
    reach: float,
    out: Array,
    stack: Array,
    lo: int,
    hi: int,
) -> None:
    """Occlusion within `reach`, and thickness up to it. `pattern` is (tile², rays, 3) about +Z."""
    for pick in range(lo, hi):
        i = picks[pick]
        place = samples.x[i] // stride % LIGHT_TILE + samples.y[i] // stride % LIGHT_TILE * LIGHT_TILE
        position, normal = row(samples.positions, i), row(samples.normals, i)
        side, up = basis(normal)
        flat = unit(face_normal(tree, samples.slots[i]))
        lift, open_sky = flat * (2e-4 * reach), 0.0
        for ray in range(pattern.shape[1]):
            direction = side * pattern[place, ray, 0] + up * pattern[place, ray, 1] + normal * pattern[place, ray, 2]
            direction = direction - flat * (2.0 * min(dot(direction, flat), 0.0))  # never into its own face
            open_sky += trace(tree, position + lift, direction, reach, ANY, tree.groups[samples.slots[i]], stack)[0] < 0
        out[i, 0] = open_sky / pattern.shape[1]
        inward = unit((side * pattern[place, 0, 0] + up * pattern[place, 0, 1]) * 0.3 - normal)
        out[i, 1] = trace(tree, position - lift, inward, reach, NEAREST, 0, stack)[1]


@kernel
def probe_edges(
    tree: Bvh,
    normals: Array,
    samples: Samples,
    picks: Array,
    stride: int,
    pattern: Array,
    width: float,
    out: Array,
    stack: Array,
    lo: int,
    hi: int,
) -> None:
    """How much the surface has turned away, `width` to the side. Probing in space, it sees across UV seams."""
    for pick in range(lo, hi):
        i = picks[pick]
        place = samples.x[i] // stride % EDGE_TILE + samples.y[i] // stride % EDGE_TILE * EDGE_TILE
        normal = row(samples.normals, i)
        side, up = basis(normal)
        turn = 0.0
        # Opposite pairs cancel the tilt that a bump gives the texel's own normal.
        for sign in (-1.0, 1.0):
            heading = (side * pattern[place, 0] + up * pattern[place, 1]) * sign
            probe = row(samples.positions, i) + heading * (width * pattern[place, 2])
            # The texel's own triangle bounds the search, and on a flat panel ends it.
            slot = samples.slots[i]
            gap, u, v = on_triangle(tree, slot, probe)
            if gap > 1e-8 * width * width:
                hit = nearest(tree, probe, math.sqrt(gap), tree.groups[slot], ZERO, stack)
                if hit[0] >= 0:
                    slot, _, u, v = hit
            turn += dot(unit(blend(normals, tree.faces[slot], u, v)), heading)
        out[i, 0] = turn


@kernel
def gather(
    samples: Samples, values: Array, stride: int, radius: int, slack: float, out: Array, lo: int, hi: int
) -> None:
    """The mean of two columns over a tile of probed neighbours; NaN where there are none.

    With `slack` over 0, neighbours that face elsewhere or lie further than that off the plane are left out.
    """
    size, last = samples.grid.shape[0], values.shape[1] - 1
    for i in range(lo, hi):
        column, line = samples.x[i] // stride, samples.y[i] // stride
        twin = samples.grid[line * stride, column * stride]
        if slack == 0.0 and lo <= twin < i:  # it has the same tile
            out[i, 0], out[i, last] = out[twin, 0], out[twin, last]
            continue
        first = second = count = 0.0
        normal, position = row(samples.normals, i), row(samples.positions, i)
        for y in range(max(line - radius, 0), min(line + radius, (size - 1) // stride) + 1):
            for x in range(max(column - radius, 0), min(column + radius, (size - 1) // stride) + 1):
                j = samples.grid[y * stride, x * stride]
                if j < 0 or (
                    slack > 0.0
                    and (
                        dot(normal, row(samples.normals, j)) < 0.5
                        or abs(dot(normal, row(samples.positions, j) - position)) > slack
                    )
                ):
                    continue
                first += values[j, 0]
                second += values[j, last]
                count += 1.0
        out[i, 0], out[i, last] = first / count, second / count


@inline_kernel
def _step(samples: Samples, heights: Array, i: int, dx: int, dy: int) -> tuple[Vec3, float]:
    """The change in position and height across a texel, one-sided at an island's edge."""
    size, ends = samples.grid.shape[0], (i, i)
    x, y = samples.x[i], samples.y[i]
    if x >= dx and y >= dy and samples.grid[y - dy, x - dx] >= 0:
        ends = (int(samples.grid[y - dy, x - dx]), ends[1])
    if x + dx < size and y + dy < size and samples.grid[y + dy, x + dx] >= 0:
        ends = (ends[0], int(samples.grid[y + dy, x + dx]))
    return row(samples.positions, ends[1]) - row(samples.positions, ends[0]), heights[ends[1]] - heights[ends[0]]


@kernel
def encode_normals(
    samples: Samples, target: Target, heights: Array, texel_m: float, out: Array, lo: int, hi: int
) -> None:
    """The source's normal, tilted by the painted height, in the game mesh's tangent space."""
    for i in range(lo, hi):
        normal, slope = row(samples.normals, i), ZERO
        for axis in range(2):
            across, rise = _step(samples, heights, i, 1 - axis, axis)
            slope += across * (rise / max(dot(across, across), texel_m * texel_m))
        normal = normal - slope + normal * dot(slope, normal)
        face = target.faces[i]
        u, v = _weights_at(target.pixels, face, samples.x[i] + 0.5, samples.y[i] + 0.5)
        n, t = blend(target.normals, face, u, v), blend(target.tangents, face, u, v)
        b = cross(n, t) * target.signs[face]
        # Shaders use this basis as interpolated, so it is inverted, not transposed.
        local = unit(
            Vec3(dot(normal, cross(b, n)), dot(normal, cross(n, t)), dot(normal, cross(t, b))) * target.signs[face]
        )
        # Filtering mixes texels across a hard edge, where the basis jumps. Fading to flat there leaves no stitches.
        gap = min((1.0 - u - v) * target.creases[face, 0], u * target.creases[face, 1], v * target.creases[face, 2])
        kept = maths.smoothstep(0.5, 2.0, gap)
        local = unit(Vec3(kept * local.x, kept * local.y, max(local.z, 0.1)))
        out[i, 0], out[i, 1] = math.floor(local.x * 127.5 + 128.0), math.floor(local.y * 127.5 + 128.0)
        out[i, 2] = math.floor(local.z * 127.5 + 128.0)
