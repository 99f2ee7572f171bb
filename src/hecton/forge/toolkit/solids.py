"""Machined solids: booleans, bevelled boxes, plates and cylinders."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, dot, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.geometry.repair import without_slivers
from hecton.forge.toolkit.noises import noise, warp
from hecton.forge.toolkit.sweeps import revolve

_BOOLEAN_TOLERANCE = 5e-5
"""Of the result's diagonal. Shorter edges would leave triangles with no area."""


def bevel_segments(quality: float, most: int = 3) -> int:
    """From one segment at quality 0 to `most`, which the rules allow up to 6, at quality 1."""
    return 1 + int(quality * (min(most, 6) - 1) + 0.5)


def _boolean(meshes: Sequence[Mesh], operation: str, longest_m: float = 0.0) -> Mesh:
    import manifold3d

    everything = join(meshes)
    names = everything.surface_names
    widths = {name: values.shape[1:] for name, values in everything.attributes.items()}
    table = np.hstack([everything.positions, *(v.reshape(len(v), -1) for v in everything.attributes.values())])
    first_id, solids, start = manifold3d.Manifold.reserve_ids(len(names)), [], 0
    for number, mesh in enumerate(mesh for mesh in meshes if len(mesh)):
        surfaces = np.array([names.index(name) for name in mesh.surface_names])[mesh.surface]
        order = np.argsort(surfaces, kind="stable")
        used, runs = np.unique(surfaces[order], return_index=True)
        source = manifold3d.Mesh64(
            table[start : start + len(mesh.positions)].copy(),
            mesh.faces[order].astype(np.uint64),
            run_index=3 * np.append(runs, len(mesh)).astype(np.uint64),
            run_original_id=(first_id + used).astype(np.uint32),
        )
        if (topology.edge_twins(mesh.faces) < 0).any():
            raise ValueError(f"operand {number} of a boolean is not a closed solid")
        solids.append(manifold3d.Manifold(source))
        start += len(mesh.positions)
    diagonal = float(length(np.ptp(everything.positions, axis=0)))
    solid = manifold3d.Manifold.batch_boolean(solids, getattr(manifold3d.OpType, operation))
    solid = solid.simplify(_BOOLEAN_TOLERANCE * diagonal)
    result = (solid.refine_to_length(longest_m) if longest_m else solid).to_mesh64()
    values, merged = np.array(result.vert_properties), np.arange(len(result.vert_properties))
    merged[np.array(result.merge_from_vert, int)] = np.array(result.merge_to_vert, int)
    attributes, column = {}, 3
    for name, width in widths.items():
        count = int(np.prod(width))
        attributes[name] = values[:, column : column + count].reshape(-1, *width).astype(np.float32)
        column += count
    surface = np.repeat(np.array(result.run_original_id, int) - first_id, np.diff(np.array(result.run_index, int)) // 3)
    mesh = Mesh(values[:, :3], merged[np.array(result.tri_verts, int)], attributes, None, None, surface, names)
    return without_slivers(mesh.subset(np.arange(len(mesh))), 1e-9 * diagonal**2)


def union(*meshes: Mesh) -> Mesh:
    """One solid from closed meshes, with what is buried removed. Surfaces and attributes are kept."""
    return _boolean(meshes, "Add")


def difference(solid: Mesh, *cutters: Mesh) -> Mesh:
    """The solid with the cutters carved out. Cut faces take the cutter's surface."""
    return _boolean((solid, *cutters), "Subtract")


def intersection(*meshes: Mesh) -> Mesh:
    """What all the solids share."""
    return _boolean(meshes, "Intersect")


def _toward_neighbours(points: Array, faces: Array) -> Array:
    corners, others = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    sums = np.column_stack([np.bincount(corners, axis[others]) for axis in points.T])
    return np.asarray(sums / np.bincount(corners)[:, None] - points)


def infilled(solid: Mesh, rounds: int) -> Mesh:
    """With its crevices filled, the more for more `rounds`. Its ridges stay where they are."""
    for _ in range(rounds):
        steps = _toward_neighbours(solid.positions, solid.faces)
        is_hollow = dot(steps, solid.vertex_normals()) > 0.15 * length(steps)
        solid = replace(solid, positions=solid.positions + 0.7 * steps * is_hollow[:, None])
    return solid


def eroded(solid: Mesh, edge_m: float, seed: int = 0, least: float = 0.04) -> Mesh:
    """Worn by water: its planes are bent, and its edges rounded by up to `edge_m`. Each gets the share `least`."""
    mesh = _boolean([solid], "Add", edge_m)
    points = mesh.positions
    nibbled = 0.6 * noise(points, 12 * edge_m, seed) + 1.1 * noise(points, 3 * edge_m, seed + 3)
    softness = np.clip(0.4 + nibbled, least, 0.9)[:, None]
    for _ in range(3):
        points = points + softness * _toward_neighbours(points, mesh.faces)
    points = warp(warp(points, 18 * edge_m, 1.2 * edge_m, seed + 1), 4 * edge_m, 0.5 * edge_m, seed + 2)
    return replace(mesh, positions=points)


def fillet(outline: ArrayLike, width_m: ArrayLike, segments: int = 2, closed: bool = True) -> Array:
    """A 2D or 3D outline with each corner rounded, from `width_m` before it to as far after it.

    `width_m` is one value or one for each point, and is cut back where edges are short. An open outline keeps its ends.
    """
    points = np.asarray(outline, np.float64)
    widths, rounded = np.broadcast_to(np.asarray(width_m), len(points)), []
    for index, corner in enumerate(points):
        back, on = points[index - 1] - corner, points[(index + 1) % len(points)] - corner
        sizes = np.sqrt([(back * back).sum(), (on * on).sum()])
        opening = (back * on).sum() / max(sizes.prod(), 1e-30)
        if widths[index] <= 0 or opening < -0.97 or (not closed and index in (0, len(points) - 1)):
            rounded.append(corner[None])
            continue
        # A quadratic with this weight on its corner is a circular arc.
        width, weight = min(widths[index], 0.45 * sizes.min()), np.sqrt((1 - opening) / 2)
        t = np.linspace(0, 1, segments + 1)[:, None]
        pull = (1 - t) * (1 - t) * back / sizes[0] + t * t * on / sizes[1]
        rounded.append(corner + width * pull / ((1 - t) * (1 - t) + t * t + 2 * weight * t * (1 - t)))
    return np.concatenate(rounded)


def oblong(width_m: float, height_m: float, corner_m: float = 0.0, segments: int = 3) -> Array:
    """An anticlockwise rectangle with round corners."""
    return fillet(np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)]) * (width_m / 2, height_m / 2), corner_m, segments)


def _area(loop: Array) -> float:
    return float((loop[:, 0] * np.roll(loop[:, 1], -1) - loop[:, 1] * np.roll(loop[:, 0], -1)).sum() / 2)


def _inset(loop: Array, distance: float) -> Array:
    """Each edge moved to its left."""
    edges = np.roll(loop, -1, axis=0) - loop
    left = unit(np.column_stack([-edges[:, 1], edges[:, 0], np.zeros(len(loop))]))
    before = np.roll(left, 1, axis=0)
    return np.asarray(loop + distance * ((left + before) / np.maximum(1 + dot(left, before), 0.2)[:, None])[:, :2])


def extrude(
    outline: ArrayLike, depth_m: float, bevel_m: float = 0.0, segments: int = 1, holes: Iterable[ArrayLike] = ()
) -> Mesh:
    """A plate from z = 0 to `depth_m`, with the rims of both faces bevelled. Round the outline with `fillet` first."""
    import manifold3d

    loops = [np.asarray(loop, np.float64) for loop in (outline, *holes)]
    loops = [loop if (_area(loop) > 0) == (index == 0) else loop[::-1] for index, loop in enumerate(loops)]
    bevel = min(bevel_m, 0.45 * depth_m)
    angles = np.linspace(0, np.pi / 2, segments + 1) if bevel > 0 else np.zeros(1)
    lower = list(zip(bevel * (1 - sin(angles)), bevel * (1 - cos(angles)), strict=True))
    layers = lower + [(inset, depth_m - z) for inset, z in reversed(lower)]
    count, starts = sum(map(len, loops)), np.cumsum([0, *map(len, loops)])
    positions = [
        np.column_stack([np.concatenate([_inset(loop, inset) for loop in loops]), np.full(count, z)])
        for inset, z in layers
    ]
    here = np.arange(count)
    there = np.concatenate([np.roll(here[a:b], -1) for a, b in pairwise(starts)])
    wall = np.column_stack([here, there, there + count, here, there + count, here + count]).reshape(-1, 3)
    cap = np.array(manifold3d.triangulate([_inset(loop, bevel) for loop in loops], allow_convex=False), int)
    faces = [cap[:, ::-1], *(wall + count * layer for layer in range(len(layers) - 1)), cap + count * (len(layers) - 1)]
    mesh = Mesh(np.concatenate(positions), np.concatenate(faces))
    return without_slivers(mesh, 1e-9 * float(length(np.ptp(mesh.positions, axis=0))) ** 2)


def convex(points: ArrayLike) -> Mesh:
    """The convex hull of some points."""
    import manifold3d

    result = manifold3d.Manifold.hull_points(np.array(points, np.float64, order="C")).to_mesh64()
    return Mesh(np.array(result.vert_properties)[:, :3], np.array(result.tri_verts))


def bevelled(points: ArrayLike, bevel_m: float, segments: int = 1) -> Mesh:
    """The convex hull of some points, with every edge rounded to the radius `bevel_m`: wedges, brackets, housings."""
    from scipy.spatial import HalfspaceIntersection

    solid = convex(points)
    a, b, c = solid.positions[solid.faces.T]
    normals = unit(np.cross(b - a, c - a))
    planes = np.column_stack([normals, bevel_m - dot(normals, a)])
    planes = planes[topology.unique_rows(np.round(planes, 7))[0]]
    corners = HalfspaceIntersection(planes, solid.positions.mean(axis=0)).intersections
    cloud = []
    for corner in np.unique(np.round(corners, 9), axis=0):
        touching = planes[np.abs(dot(planes[:, :3], corner) + planes[:, 3]) < 1e-7, :3]
        mixes = np.indices((segments + 1,) * min(len(touching), 5)).reshape(min(len(touching), 5), -1).T
        mixes = mixes[mixes.sum(axis=1) == segments]
        cloud.append(corner + bevel_m * unit(np.concatenate([touching, (mixes[..., None] * touching[:5]).sum(axis=1)])))
    return convex(np.unique(np.round(np.concatenate(cloud), 9), axis=0))


def box(size: ArrayLike, bevel_m: float = 0.0, segments: int = 1) -> Mesh:
    """A box about the origin, of full extents `size`, with every edge bevelled."""
    half, bevel = np.asarray(size, np.float64) / 2, min(bevel_m, 0.45 * float(np.min(size)))
    mixes = np.indices((segments + 1,) * 3).reshape(3, -1).T
    corner = half - bevel + bevel * unit(mixes[mixes.sum(axis=1) == segments]) if bevel > 0 else half[None]
    return convex((corner[None] * (2 * np.indices((2, 2, 2)).reshape(3, -1).T - 1)[:, None]).reshape(-1, 3))


def cylinder(
    radius_m: float, length_m: float, sides: int, bevel_m: float = 0.0, segments: int = 1, bore_m: float = 0.0
) -> Mesh:
    """A cylinder from z = 0 to `length_m`, with bevelled rims; with a bore of that radius, a ring."""
    profile = [(bore_m, 0.0), (radius_m, 0.0), (radius_m, length_m), (bore_m, length_m)]
    return revolve(fillet(profile, bevel_m, segments, closed=bore_m > 0), sides, closed=bore_m > 0)


def ring_of(mesh: Mesh, count: int, radius_m: float = 0.0, start_deg: float = 0.0) -> Mesh:
    """Copies around Z, each moved out along X and then turned: bolts on a flange, spokes, ribs."""
    moved = mesh.moved((radius_m, 0.0, 0.0))
    return join(moved.turned((0, 0, 1), start_deg + 360 * index / count) for index in range(count))


def subdivided(mesh: Mesh, times: int = 1, smooth: bool = True) -> Mesh:
    """With each triangle cut in four. `smooth` curves the new vertices out to the normals, and keeps the old ones."""
    for _ in range(times):
        ends = np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], axis=-1).reshape(-1, 2)
        first, edge = topology.unique_rows(np.sort(ends, axis=1))
        a, b = ends[first].T
        middles = (mesh.positions[a] + mesh.positions[b]) / 2
        if smooth:
            normals, span = mesh.vertex_normals(), mesh.positions[b] - mesh.positions[a]
            middles += (normals[b] * dot(span, normals[b])[:, None] - normals[a] * dot(span, normals[a])[:, None]) / 8
        six = np.hstack([mesh.faces, edge.reshape(-1, 3) + len(mesh.positions)])
        mesh = replace(
            mesh,
            positions=np.concatenate([mesh.positions, middles]),
            faces=six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]],
            attributes={name: np.concatenate([v, (v[a] + v[b]) / 2]) for name, v in mesh.attributes.items()},
            uv=None,
            normals=None,
            surface=np.repeat(mesh.surface, 4),
        )
    return mesh


def globe(times: int) -> Mesh:
    """An evenly meshed unit sphere of 20 * 4^times triangles."""
    golden = (1 + np.sqrt(5)) / 2
    corners = [np.roll((0, a, b), k) for a in (-1, 1) for b in (-golden, golden) for k in range(3)]
    solid = convex(corners)
    mesh = Mesh(unit(solid.positions), solid.faces)
    for _ in range(times):
        mesh = subdivided(mesh, 1, smooth=False).warped(unit)
    return mesh
