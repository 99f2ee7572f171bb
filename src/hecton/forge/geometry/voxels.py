"""A mesh as a small grid of voxels, for fitting colliders and for wrapping loose parts."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from hecton.assets.arrays import Array
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rays import nearest_points

_MARGIN = 8


@dataclass(frozen=True)
class Grid:
    low: Array
    """The centre of voxel 0."""
    voxel_m: float
    distances: Array
    """From each voxel's centre to the surface, in voxels."""
    nearest: Array
    """The point of the surface that is nearest, (x, y, z, 3)."""

    @classmethod
    def round(cls, mesh: Mesh, across: int) -> "Grid":
        low, high = mesh.bounds
        voxel_m = float((high - low).max()) / across
        shape = np.ceil((high - low) / voxel_m).astype(int) + 2 * _MARGIN
        first = (low + high) / 2 - (shape - 1) / 2 * voxel_m
        centres = first + np.indices(shape).reshape(3, -1).T * voxel_m
        faces, distances, weights = nearest_points(build_bvh(mesh.positions, mesh.faces), centres)
        points = (mesh.positions[mesh.faces[faces]] * weights[..., None]).sum(axis=1)
        return cls(first, voxel_m, distances.reshape(shape) / voxel_m, points.reshape(*shape, 3))

    def solid(self, within: float) -> Array:
        """Voxels within that many of the surface, and all that they enclose."""
        return np.asarray(ndimage.binary_fill_holes(self.distances <= within))
