"""How well colliders stand for a visible surface, measured as a player aims: along rays from all round."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hecton.assets.arrays import Array, length, unit
from hecton.assets.nodes import Collider
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.geometry.rays import cast_rays


def spread_over(mesh: Mesh, count: int) -> tuple[Array, Array]:
    """Points spread evenly over a surface, always the same ones, and the face of each."""
    random, areas = np.random.Generator(np.random.PCG64(0)), np.cumsum(mesh.areas)
    faces = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    weights = np.diff(np.sort(random.random((count, 2)), axis=1), prepend=0.0, append=1.0)
    return (mesh.positions[mesh.faces[faces]] * weights[..., None]).sum(axis=1), faces


class Aim:
    """Random rays that hit a mesh. For what stands on the seabed, none comes from below."""

    def __init__(self, mesh: Mesh, grounded: bool, seed: int = 0, count: int = 12_000) -> None:
        random, (low, high) = np.random.Generator(np.random.PCG64(seed)), mesh.bounds
        back = unit(random.random((6, count, 3)).sum(axis=0) - 3)
        back[:, 1] = np.abs(back[:, 1]) if grounded else back[:, 1]
        starts = low + random.random((count, 3)) * (high - low) + back * length(high - low)
        faces, distances, _ = cast_rays(build_bvh(mesh.positions, mesh.faces), starts, -back)
        self.misses = starts[faces < 0], -back[faces < 0]
        self.starts, self.ways, self.distances, self.faces = (
            values[faces >= 0] for values in (starts, -back, distances, faces)
        )

    @cached_property
    def points(self) -> Array:
        return np.asarray(self.starts + self.ways * self.distances[:, None])

    def gaps(self, colliders: Sequence[Collider]) -> Array:
        """Along each ray, how far before the surface it meets a collider: negative if behind, -inf if never."""
        solid = join(Mesh(*one.mesh()) for one in colliders if not one.trigger)
        if not len(solid):
            return np.full(len(self.starts), -np.inf)
        return np.asarray(
            self.distances - cast_rays(build_bvh(solid.positions, solid.faces), self.starts, self.ways)[1]
        )
