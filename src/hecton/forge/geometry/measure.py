"""How far two meshes lie apart, and how alike their outlines are."""

import numpy as np

from hecton.assets.arrays import Array, dot, unit
from hecton.forge.geometry.bvh import Bvh, build_bvh
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.raster import rasterise
from hecton.forge.geometry.rays import nearest_points

_MOST_SAMPLES = 30_000
_OUTLINE_PX = 256
# Opposite views have the same outline, so three diagonals stand in for the three negative axes.
_VIEWS = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (-1, 1, 1), (1, -1, 1))


def _samples(mesh: Mesh) -> Array:
    step = len(mesh) // _MOST_SAMPLES + 1
    return np.concatenate([mesh.positions[::step], mesh.positions[mesh.faces[::step]].mean(axis=1)])


def deviation(mesh: Mesh, reference: Mesh, reference_tree: Bvh | None = None) -> float:
    """The Hausdorff distance between two surfaces, sampled at vertices and face centres."""
    outward = nearest_points(reference_tree or build_bvh(reference.positions, reference.faces), _samples(mesh))[1]
    inward = nearest_points(build_bvh(mesh.positions, mesh.faces), _samples(reference))[1]
    return float(max(outward.max(), inward.max()))


def outline_overlap(corners: Array, reference: Array) -> float:
    """Intersection over union of two sets of triangles (m, 3, 3), over their outlines from six views."""
    both = either = 0
    for view in _VIEWS:
        right = unit(np.cross((0.0, 0.0, 1.0) if view == (0, 1, 0) else (0.0, 1.0, 0.0), view))
        up = unit(np.cross(view, right))
        flat = [np.stack([dot(points, right), dot(points, up)], axis=-1) for points in (corners, reference)]
        extremes = np.concatenate(flat).reshape(-1, 2)
        low, span = extremes.min(axis=0), np.maximum(np.ptp(extremes, axis=0), 1e-9)
        first, second = (rasterise((points - low) / span * _OUTLINE_PX, _OUTLINE_PX)[0] >= 0 for points in flat)
        both += (first & second).sum() * span.prod()
        either += (first | second).sum() * span.prod()
    return float(both / either) if either else 0.0
