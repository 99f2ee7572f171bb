"""MikkTSpace tangents, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008)."""

import numpy as np

from hecton.assets.arrays import Array, dot, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import atan2


def corner_tangents(mesh: Mesh) -> Array:
    """Tangents (m, 3, 4) for a mesh with normals and V-down UVs. `cross(normal, tangent) * w` points up the image."""
    if mesh.uv is None or mesh.normals is None:
        raise ValueError("tangents need UVs and normals")
    corners, normals, uv = mesh.positions[mesh.faces], mesh.normals.astype(np.float64), mesh.uv * (1.0, -1.0)
    signs = np.where(signed_areas(uv) < 0, -1.0, 1.0)
    rise = uv[..., 1:] - uv[:, :1, 1:]
    along_u = rise[:, 2] * (corners[:, 1] - corners[:, 0]) - rise[:, 1] * (corners[:, 2] - corners[:, 0])

    def in_plane(vectors: Array) -> Array:
        return unit(vectors - normals * dot(vectors, normals)[..., None])

    a, b = (in_plane(np.roll(corners, shift, axis=1) - corners) for shift in (1, -1))
    weighted = in_plane((along_u * signs[:, None])[:, None]) * atan2(length(np.cross(a, b)), dot(a, b))[..., None]
    twins, corner_signs = topology.edge_twins(mesh.faces), np.repeat(signs, 3)
    joined = topology.continuous(uv, twins) & topology.continuous(normals, twins)
    wedges = topology.corner_wedges(twins, joined & (corner_signs == corner_signs[np.maximum(twins, 0)]))
    sums = np.column_stack([np.bincount(wedges, weighted[..., axis].ravel()) for axis in range(3)])
    tangents = unit(sums)[wedges].reshape(-1, 3, 3)
    tangents = np.where((length(tangents) > 0.5)[..., None], tangents, a)
    return np.concatenate([tangents, corner_signs.reshape(-1, 3, 1)], axis=-1).astype(np.float32)
