"""What grows out of a body, and how it is joined to the skin."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Skin
from hecton.forge.toolkit import Array


class Organ(NamedTuple):
    mesh: tk.Mesh
    last_lod: int
    """The farthest level that shows it."""


def nearest_vertices(trunk: tk.Mesh, points: Array) -> Array:
    """The trunk's nearest vertex to each point, outside the mouth."""
    from scipy.spatial import KDTree

    outside = np.flatnonzero(trunk.attributes["gullet"] == 0)
    return np.asarray(outside[KDTree(trunk.positions[outside]).query(points)[1]])


def grafted(organ: tk.Mesh, trunk: tk.Mesh, fillet: float) -> tk.Mesh:
    """Tagged with the places on the trunk that it grows from, so that the skin's pattern can run on over it."""
    under = nearest_vertices(trunk, organ.positions)
    skin, offset = Skin.of(trunk.attributes), organ.positions - trunk.positions[under]
    normals = trunk.vertex_normals()[under]
    above, own = tk.dot(offset, normals), np.asarray(organ.shaded(split_deg=100).normals)
    # Near the skin it is shaded as the skin is, which hides the line where the two meet.
    eased = tk.mix(own, normals[organ.faces], 0.8 * tk.smoothstep(fillet, 0.0, above)[organ.faces, None])
    faces_out = tk.dot(eased, tk.unit(area_vectors(organ.positions, organ.faces))[:, None]) > 0.05
    organ = replace(organ, normals=tk.unit(np.where(faces_out[..., None], eased, own)))
    rest = skin.point[under] + offset - normals * above[:, None]
    return organ.tagged(rest=rest, axial=skin.axial[under], rise=skin.rise[under])
