"""Colliders and markers, fitted to a recipe's shape."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, area_vectors, dot, point, unit
from hecton.assets.nodes import Collider
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rays import cast_rays
from hecton.forge.toolkit.solids import convex


def hull(
    name: str, points: ArrayLike, triangles: int = 60, trigger: bool = False, parent: str | None = None
) -> Collider:
    """A convex collider of at most `triangles`, grown toward whichever point it misses by most."""
    solid = convex(points)
    if not len(solid):
        raise ValueError(f"the points of hull '{name}' have no volume")
    cloud, (a, b, c) = solid.positions, solid.positions[solid.faces[solid.areas.argmax()]]
    picked = [a, b, c, cloud[dot(cloud - a, np.cross(b - a, c - a)).argmin()]]
    while True:
        solid = convex(picked)
        normals = unit(area_vectors(solid.positions, solid.faces))
        beyond = dot(cloud[:, None] - solid.positions[solid.faces[:, 0]], normals).max(axis=1)
        if 2 * len(picked) - 2 > triangles or beyond.max() < 2e-3 * np.ptp(cloud):
            faces = tuple((int(i), int(j), int(k)) for i, j, k in solid.faces)
            vertices = tuple(map(point, solid.positions))
            return Collider(name, "hull", vertices=vertices, faces=faces, trigger=trigger, parent=parent)
        picked.append(cloud[beyond.argmax()])


def surface_points(mesh: Mesh, origins: ArrayLike, directions: ArrayLike) -> tuple[Array, Array]:
    """Where rays meet a mesh, and its normals there: for anchors, and for seating one thing on another.

    Rays that miss are left out.
    """
    starts, headings = np.broadcast_arrays(np.atleast_2d(origins), np.atleast_2d(unit(directions)))
    faces, distances, weights = cast_rays(build_bvh(mesh.positions, mesh.faces), starts, headings)
    hit = faces >= 0
    normals = unit((mesh.vertex_normals()[mesh.faces[faces[hit]]] * weights[hit, :, None]).sum(axis=1))
    return starts[hit] + headings[hit] * distances[hit, None], normals


def scatter(
    mesh: Mesh, count: int, random: np.random.Generator, spacing_m: float = 0.0, density: ArrayLike = 1.0
) -> tuple[Array, Array]:
    """Up to `count` points on a mesh and their normals, at least `spacing_m` apart. `density` weights each face."""
    shares = np.cumsum(mesh.areas * np.asarray(density))
    faces = np.searchsorted(shares, random.uniform(0, shares[-1], 4 * count))
    weights = np.diff(np.sort(random.random((len(faces), 2)), axis=1), prepend=0.0, append=1.0)[..., None]
    points, normals = (
        (values[mesh.faces[faces]] * weights).sum(axis=1) for values in (mesh.positions, mesh.vertex_normals())
    )
    kept: list[int] = []
    for index, candidate in enumerate(points):
        gaps = points[kept] - candidate
        if len(kept) < count and (dot(gaps, gaps) >= spacing_m * spacing_m).all():
            kept.append(index)
    return points[kept], unit(normals[kept])
