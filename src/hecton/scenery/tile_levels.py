"""The levels of a tile of the ground, each simplified from its source.

No vertex on a tile's edge ever moves, so any level of any tile meets any level of the next with no crack.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hecton.assets.arrays import Array, dot, unit
from hecton.assets.ground import Surface, joined
from hecton.forge.gates.candidate import Finding, at_most
from hecton.forge.gates.ground import ground_gates, rim
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.simplify import PINNED, pinned_vertices, simplify
from hecton.scenery.ground import Ground

_MOST_STRAYING = 0.01
"""The share of a level's area that may lie too far from the rock, such as the tip of a spike."""


def _straying(ground: Ground, mesh: Mesh, limit_m: float) -> float:
    """The share of its area that lies further from the rock than that."""
    centres, normals = mesh.centres, ground.normals(mesh.centres) * (limit_m * ground.plot.cell_m)
    is_near = (ground.distance(centres + normals) > 0) & (ground.distance(centres - normals) < 0)
    return float(mesh.areas[~is_near & (np.abs(ground.distance(centres)) > limit_m / 2)].sum() / mesh.areas.sum())


@dataclass
class Level:
    name: str
    source: Mesh
    share: float
    """Of the source's triangles."""
    finish: Callable[[Mesh], Surface]
    rock: tuple[Ground, float] | None = None
    """What it must stay near, and within how many cells."""

    @cached_property
    def _simplified(self) -> tuple[Mesh, list[Finding]]:
        least = 2 * int(self.source.attributes[PINNED].sum())
        mesh = simplify(self.source, max(int(self.share * len(self.source)), least))[0]
        if not self.rock:
            return mesh, []
        straying = _straying(self.rock[0], mesh, self.rock[1])
        return mesh, [at_most("deviation", straying, _MOST_STRAYING, "allow more triangles", self.name)]

    @cached_property
    def surface(self) -> Surface:
        return self.finish(self._simplified[0])

    @cached_property
    def findings(self) -> list[Finding]:
        return [*self._simplified[1], *ground_gates(self.surface, self.source, self.name)]

    def finer(self) -> "Level":
        return replace(self, share=min(1.0, 1.5 * self.share))

    def fitted(self) -> "Level":
        """With as many triangles as it needs to stay near the rock."""
        is_near = all(finding.passed for finding in self._simplified[1])
        return self if is_near or self.share >= 1.0 else self.finer().fitted()


def skin_of(ground: Ground) -> Mesh:
    points, faces = ground.skin()
    return Mesh(points, faces, {PINNED: rim(points, faces).astype(np.float32)} if len(faces) else {})


def shaded(ground: Ground, mesh: Mesh) -> Surface:
    """With the rock's own normals, which the next tile shares, but for the mesh's where a face would look backwards."""
    normals, own = ground.normals(mesh.positions), mesh.vertex_normals()
    is_off = (dot(normals, own) < 0.8) & ~rim(mesh.positions, mesh.faces)
    vertices = np.hstack([mesh.positions, np.where(is_off[:, None], own, normals)]).astype(np.float32)
    return Surface(vertices, np.zeros((len(vertices), 4), np.uint8), mesh.faces.astype(np.uint32))


def _unshared(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Two tiles may each have an edge between the same points of their border. The later tile's is split, and bent."""
    while True:
        edges = np.column_stack([faces.ravel(), faces.ravel()[topology.after(np.arange(faces.size))]])
        first, index = topology.unique_rows(edges)
        if len(first) == len(edges):
            return vertices, faces
        ends = edges[np.flatnonzero(np.bincount(index)[index] > 1)[-1]]
        pair = [np.flatnonzero((edges == way).all(axis=1))[-1] // 3 for way in (ends, ends[::-1])]
        middle = 0.5 * (vertices[ends].mean(axis=0) + vertices[faces[pair].ravel()].mean(axis=0))
        halves = [np.where(faces[pair] == end, len(vertices), faces[pair]) for end in ends]
        vertices, faces = np.vstack([vertices, middle]), np.vstack([np.delete(faces, pair, axis=0), *halves])


def merged(surfaces: Sequence[Surface]) -> Mesh:
    """Neighbouring tiles as one mesh, which carries their paint and normals. Only its own border is pinned."""
    whole = joined(surfaces)
    if not len(whole.faces):
        return Mesh(whole.points, whole.faces)
    first, index = topology.unique_rows(whole.points)
    vertices = np.hstack([whole.points, whole.normals, whole.paint / 255])
    vertices, faces = _unshared(vertices[first], index[whole.faces])
    points, way, paint = np.hsplit(vertices, [3, 6])
    return Mesh(points, faces, {PINNED: rim(points, faces).astype(np.float32), "paint": paint, "way": way})


def as_carried(mesh: Mesh) -> Surface:
    """The surface of a mesh that was simplified from a `merged` one."""
    normals = np.where(pinned_vertices(mesh)[:, None], unit(mesh.attributes["way"]), mesh.vertex_normals())
    paint = np.clip(mesh.attributes["paint"] * 255 + 1e-3, 0, 255).astype(np.uint8)
    return Surface(np.hstack([mesh.positions, normals]).astype(np.float32), paint, mesh.faces.astype(np.uint32))
