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


class Outline:
    """A set of triangles (m, 3, 3) as it is seen from six views."""

    def __init__(self, corners: Array) -> None:
        self._views, self._masks = [], dict[tuple[int, bytes], Array]()
        for view in _VIEWS:
            right = unit(np.cross((0.0, 0.0, 1.0) if view == (0, 1, 0) else (0.0, 1.0, 0.0), view))
            axes = right, unit(np.cross(view, right))
            self._views.append((axes, *_flat(corners, axes)))

    def overlap(self, corners: Array) -> float:
        """Intersection over union with another set, over all views."""
        both = either = 0
        for number, (axes, reference, own_box) in enumerate(self._views):
            flat, box = _flat(corners, axes)
            low = np.minimum(box[0], own_box[0])
            span = np.maximum(np.maximum(box[1], own_box[1]) - low, 1e-9)
            if (key := (number, np.append(low, span).tobytes())) not in self._masks:
                self._masks[key] = _mask(reference, low, span)
            first, second = _mask(flat, low, span), self._masks[key]
            both += (first & second).sum() * span.prod()
            either += (first | second).sum() * span.prod()
        return float(both / either) if either else 0.0


def _flat(corners: Array, axes: tuple[Array, Array]) -> tuple[Array, Array]:
    """The corners in a view, and the lowest and highest of them."""
    across, up = (dot(corners, axis) for axis in axes)
    return np.stack([across, up], axis=-1), np.array([[across.min(), up.min()], [across.max(), up.max()]])


def _mask(flat: Array, low: Array, span: Array) -> Array:
    return np.asarray(rasterise((flat - low) / span * _OUTLINE_PX, _OUTLINE_PX)[0] >= 0)
