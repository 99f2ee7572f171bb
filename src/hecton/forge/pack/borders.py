"""Which open borders of a user's mesh stay put at every LOD, so that tiles and modules still meet."""

import numpy as np

from hecton.assets.arrays import Array, length
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh

_LARGE_LOOP = 0.2
"""Of the mesh's diagonal."""


def meeting_borders(mesh: Mesh, ceiling: int, could_meet: Array | bool = True) -> Array:
    """A mask of vertices. It has every border, where that leaves half of `ceiling` for the rest of the mesh.

    Otherwise it has the loops that something could be laid against: large ones, and those on the mesh's bounds. Only
    faces that `could_meet` have such loops, as the cards of a plant do not.
    """
    edges = np.flatnonzero(topology.edge_twins(mesh.faces) == topology.BORDER)
    if len(edges) > ceiling // 2:
        edges = edges[np.broadcast_to(could_meet, len(mesh))[edges // 3]]
        starts, ends = mesh.faces.ravel()[edges], mesh.faces.ravel()[topology.after(edges)]
        loops, (low, high) = topology.components(len(mesh.positions), starts, ends)[starts], mesh.bounds
        lows, highs = np.full((2, len(mesh.positions), 3), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(lows, loops, mesh.positions[starts])
        np.maximum.at(highs, loops, mesh.positions[starts])
        lows, highs, diagonal = lows[loops], highs[loops], length(high - low)
        is_on_bounds = ((np.minimum(highs - low, high - lows) < 1e-4 * diagonal) & (high - low > 1e-3 * diagonal)).any(
            axis=1
        )
        edges = edges[is_on_bounds | (length(highs - lows) > _LARGE_LOOP * diagonal)]
    pinned = np.zeros(len(mesh.positions), bool)
    pinned[mesh.faces.ravel()[edges]] = True
    return pinned
