"""Distance fields: functions from points (n, 3) to metres outside a surface, and the meshes that they describe."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, dot, length, unit
from hecton.forge.geometry.cores import on_cores
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rows import row
from hecton.kernel import Vec3, inline_kernel, kernel, maths, vector

Field = Callable[[Array], Array]
_BLOCK, _BATCH, _MOST_VOXELS = 4, 1 << 15, 120_000_000
_STEEPEST = 1.6
"""A field may overstate the true distance by this factor before thin parts of it are missed."""


def sd_sphere(p: Array, centre: ArrayLike, radius: ArrayLike) -> Array:
    """A sphere."""
    return np.asarray(length(p - np.asarray(centre)) - np.asarray(radius))


def sd_ellipsoid(p: Array, centre: ArrayLike, radii: ArrayLike) -> Array:
    """An ellipsoid, exact only near its surface."""
    scaled = (p - np.asarray(centre)) / np.asarray(radii)
    size = length(scaled)
    return np.asarray((size - 1) * (size + 1e-9) / (length(scaled / np.asarray(radii)) + 1e-9 / np.min(radii)))


def sd_box(p: Array, centre: ArrayLike, size: ArrayLike, rounding: float = 0.0) -> Array:
    """A box of full extents `size`, with rounded edges."""
    beyond = np.abs(p - np.asarray(centre)) - np.asarray(size) / 2 + rounding
    return np.asarray(length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=-1), 0) - rounding)


def sd_capsule(p: Array, start: ArrayLike, end: ArrayLike, radius: float, end_radius: float | None = None) -> Array:
    """A capsule, which may taper."""
    offset, axis = p - np.asarray(start), np.subtract(end, start)
    share = np.clip(dot(offset, axis) / max(float(dot(axis, axis)), 1e-30), 0, 1)
    taper = 0.0 if end_radius is None else end_radius - radius
    return np.asarray(length(offset - share[..., None] * axis) - radius - taper * share)


def sd_torus(p: Array, centre: ArrayLike, axis: ArrayLike, radius: float, thickness: float) -> Array:
    """A ring about `axis`, whose tube has the radius `thickness`."""
    offset = p - np.asarray(centre)
    along = dot(offset, unit(axis))
    across = np.sqrt(np.maximum(dot(offset, offset) - along * along, 0)) - radius
    return np.asarray(np.sqrt(across * across + along * along) - thickness)


def smooth_min(a: ArrayLike, b: ArrayLike, blend_m: ArrayLike) -> Array:
    """The union of two fields, filleted where they are within `blend_m` of each other."""
    overlap = np.maximum(blend_m - np.abs(np.subtract(a, b)), 0)
    return np.asarray(np.minimum(a, b) - overlap * overlap / (4 * np.maximum(blend_m, 1e-12)))


def smooth_max(a: ArrayLike, b: ArrayLike, blend_m: ArrayLike) -> Array:
    """The intersection of two fields, with its edge rounded. `smooth_max(a, -b, r)` carves `b` out of `a`."""
    return -smooth_min(np.negative(a), np.negative(b), blend_m)


@inline_kernel
def _limb(limbs: Array, index: int, p: Vec3) -> float:
    offset, axis = p - row(limbs, index), Vec3(limbs[index, 3], limbs[index, 4], limbs[index, 5])
    share = maths.saturate(vector.dot(offset, axis) / vector.dot(axis, axis))
    return float(vector.length(offset - axis * share) - maths.lerp(limbs[index, 6], limbs[index, 7], share))


@kernel
def _limbs(points: Array, limbs: Array, blend: float, near: Array, out: Array, owner: Array) -> None:
    for run in range((len(points) + 63) // 64):
        first, last = 64 * run, min(64 * run + 64, len(points))
        # Neighbouring points share a short list: the limbs that could matter anywhere among them.
        centre, spread, least, count = row(points, (first + last) // 2), 0.0, math.inf, 0
        for i in range(first, last):
            spread = max(spread, vector.distance(row(points, i), centre))
        for index in range(len(limbs)):
            least = min(least, _limb(limbs, index, centre))
        for index in range(len(limbs)):
            near[count] = index
            count += _limb(limbs, index, centre) < least + 3.0 * spread + 2.0 * blend
        for i in range(first, last):
            total = branch = best = math.inf
            for k in range(count):
                distance = _limb(limbs, near[k], row(points, i))
                if distance < best:
                    best, owner[i] = distance, near[k]
                branch = min(branch, distance)
                if k + 1 == count or limbs[near[k + 1], 8] != limbs[near[k], 8]:
                    overlap = max(blend - abs(total - branch), 0.0)
                    total, branch = min(total, branch) - overlap * overlap / (4.0 * blend), math.inf
            out[i] = total


def sd_limbs(
    p: Array,
    starts: Array,
    ends: Array,
    radii: ArrayLike,
    end_radii: ArrayLike,
    blend_m: float,
    branches: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """Hundreds of tapered capsules welded together, and the nearest one's index.

    Neighbouring capsules with the same number in `branches` join with no bulge.
    """
    groups = np.arange(len(starts)) if branches is None else branches
    columns = (np.broadcast_to(values, len(starts)) for values in (radii, end_radii, groups))
    limbs = np.ascontiguousarray(np.column_stack([starts, ends - starts, *columns]), np.float64)
    out, owner = np.empty(len(p)), np.zeros(len(p), np.int64)
    _limbs(
        np.array(p, np.float64, order="C"), limbs, max(blend_m, 1e-9), np.empty(len(limbs) + 1, np.int64), out, owner
    )
    return out, owner


def evaluate(field: Field, points: Array) -> Array:
    """A field at many points, in batches over the cores."""
    out = np.empty(len(points))

    # Stored by column, points less a centre are three long loops, and not thousands of loops of three.
    def batches(lo: int, hi: int) -> None:
        for start in range(lo * _BATCH, min(hi * _BATCH, len(points)), _BATCH):
            out[start : start + _BATCH] = field(np.asfortranarray(points[start : start + _BATCH]))

    on_cores(batches, -(-len(points) // _BATCH))
    return out


def isosurface(field: Field, low: ArrayLike, high: ArrayLike, voxel_m: float, least_piece: float = 0.002) -> Mesh:
    """The closed surface of a field within a box, with the field's own normals.

    Only voxels near the surface are evaluated. Bubbles, and specks under `least_piece` of the area, are dropped.
    """
    from skimage.measure import marching_cubes

    origin = np.asarray(low, np.float64) - voxel_m
    blocks = np.ceil((np.asarray(high) + 2 * voxel_m - origin) / (voxel_m * _BLOCK)).astype(int)
    if blocks.astype(float).prod() * _BLOCK**3 > _MOST_VOXELS:
        raise ValueError(f"a voxel of {voxel_m:g} m needs over {_MOST_VOXELS:,} of them; use a larger one")
    corners = np.indices(blocks).reshape(3, -1).T * _BLOCK
    coarse = evaluate(field, origin + (corners + (_BLOCK - 1) / 2) * voxel_m)
    near = np.abs(coarse) < _STEEPEST * (0.87 * (_BLOCK - 1) + 1) * voxel_m
    voxels = corners[near][:, None] + np.indices((_BLOCK,) * 3).reshape(3, -1).T
    values = np.repeat((coarse / voxel_m).astype(np.float32)[:, None], _BLOCK**3, axis=1)
    fine = evaluate(field, origin + voxels.reshape(-1, 3) * voxel_m).reshape(-1, _BLOCK**3) / voxel_m
    # A value of almost nothing would put several vertices at one place.
    values[near] = np.where(fine < 0, np.minimum(fine, -0.02), np.maximum(fine, 0.02))
    volume = values.reshape(*blocks, *(_BLOCK,) * 3).transpose(0, 3, 1, 4, 2, 5).reshape(blocks * _BLOCK)
    for axis in range(3):
        walls = np.moveaxis(volume, axis, 0)
        walls[[0, -1]] = np.maximum(walls[[0, -1]], 0.5)
    if not np.isfinite(volume).all() or volume.min() > 0:
        raise ValueError("the field has no surface in its box" if volume.min() > 0 else "the field is not finite")
    vertices, faces, _, _ = marching_cubes(volume, 0.0)
    mesh = Mesh(origin + vertices.astype(np.float64) * voxel_m, faces)
    pieces, (a, b, c) = mesh.pieces(), mesh.positions[mesh.faces.T]
    areas = np.bincount(pieces, mesh.areas)
    mesh = mesh.subset(
        ((areas > least_piece * areas.sum()) & (np.bincount(pieces, dot(a, np.cross(b, c))) > 0))[pieces]
    )
    steps = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) * (0.3 * voxel_m)
    slope = unit(np.sum([evaluate(field, mesh.positions + step)[:, None] * step for step in steps], axis=0))
    smooth = mesh.vertex_normals()  # where the box cut the field, or it jumps, its slope means nothing
    return replace(
        mesh, normals=np.where((dot(slope, smooth) > 0.6)[:, None], slope, smooth).astype(np.float32)[mesh.faces]
    )
