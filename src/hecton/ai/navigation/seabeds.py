"""A seabed modelled as an open sheet. Nothing is meant to swim round its edge, or under it."""

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.voxels import Voxels

Triangles = NDArray[np.float64]  # (n, 3, 3)
_LEVEL_SHARE, _LEVEL_SHARE_OF_TERRAIN = 0.55, 0.25
"""Ground's plan is at least this share of its area. A dome's is 0.5, a floorless hut's less, and a solid's 0."""
_TERRAIN_M = 32.0
"""A sheet this wide may be as steep as a canyon."""
_LEAST_COVER = 0.5
"""Of the whole mesh's plan. A smaller sheet is a deck or a leaf."""


def find_seabed(triangles: Triangles) -> Triangles:
    """The triangles of the sheets that lie flat, if together they cover the level; otherwise none."""
    from scipy.sparse import coo_array, csgraph

    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    span = np.ptp(triangles, axis=(0, 1))
    least = max(_LEAST_COVER * span[0] * span[2], 1e-9)
    steps = np.rint((triangles - triangles.min(axis=(0, 1))) * ((1 << 20) / span.max())).astype(np.int64)
    places, corners = np.unique(steps[..., 0] << 42 | steps[..., 1] << 21 | steps[..., 2], return_inverse=True)
    corners = corners.reshape(-1, 3)
    ends = corners[:, :2].ravel(), corners[:, 1:].ravel()
    sheets = csgraph.connected_components(coo_array((np.ones(len(ends[0])), ends), (len(places),) * 2))[1]
    sheet = sheets[corners[:, 0]]
    # Faces that look up and down cancel, which leaves what the sheet's open border encloses from above.
    plans, surfaces = np.abs(np.bincount(sheet, areas[:, 1])), np.bincount(sheet, np.linalg.norm(areas, axis=1))
    is_ground = plans > np.where(plans > _TERRAIN_M**2, _LEVEL_SHARE_OF_TERRAIN, _LEVEL_SHARE) * surfaces
    return np.compress(is_ground[sheet] & (plans[is_ground].sum() >= least), triangles, axis=0)


def close_seabed(voxels: Voxels, seabed: Triangles, with_walls: bool) -> None:
    """Fills what is under the lowest rock, which spares caves. Walls fill the corners that its outline leaves."""
    from scipy import ndimage

    plan = Voxels.water((voxels.shape[0], 1, voxels.shape[2]), voxels.origin, voxels.voxel_m)
    plan.add_triangles(seabed * (1, 0, 1) + (0, voxels.origin[1] + voxels.voxel_m / 2, 0))
    lowest, within = voxels.lowest_rock(), ndimage.binary_fill_holes(plan.lowest_rock() == 0)
    has_rock = lowest < voxels.shape[1]
    voxels.add_columns(np.where(has_rock, lowest * (within | with_walls), lowest * (~within & with_walls)))
