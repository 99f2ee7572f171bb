"""Rock broken into convex shards and chipped by planes, whose edges stay sharper than any distance field's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import Block
from hecton.forge.toolkit import Array

_OPEN = 0.5  # a face with more exposure gets chipped
_MOST_CHIPPED = 0.6  # a corner keeps this share of its reach
_OVERLAP, _ASKEW = 0.12, 0.07  # of neighbouring shards, in reliefs, and how far an open face tilts


@dataclass(frozen=True)
class Shard:
    """What lies behind some planes, each of which is `reach` from the centre."""

    centre: Array
    faces: Array
    reach: Array
    exposure: Array
    """For each face: 0 where it is buried, and 1 where it is open to the water. Those over 0.5 get chipped."""

    @classmethod
    def of(cls, block: Block) -> Self:
        """A block, open on every side."""
        return cls(block.centre, block.faces, block.reach, np.ones(len(block.reach)))

    def cut(self, faces: ArrayLike, offsets: ArrayLike, exposure: float = 1.0) -> Self:
        """Without what lies beyond more planes, whose offsets are from the origin."""
        normals = np.atleast_2d(faces)
        return replace(
            self,
            faces=np.concatenate([self.faces, normals]),
            reach=np.concatenate([self.reach, np.asarray(offsets) - tk.dot(normals, self.centre)]),
            exposure=np.concatenate([self.exposure, np.full(len(normals), exposure)]),
        )

    def depth(self, p: Array) -> Array:
        """How far inside it points (n, 3) are."""
        return np.asarray((self.reach - tk.dot((p - self.centre)[:, None], self.faces)).min(axis=1))

    def about(self, centre: Array) -> Self:
        """The same solid, measured from another centre."""
        return replace(self, centre=centre, reach=self.reach - tk.dot(self.faces, centre - self.centre))

    def corners(self) -> tuple[Array, Array]:
        """Its corners, and the three faces that meet at each. The centre must be inside."""
        poles = self.faces / self.reach[:, None]
        dual = tk.convex(poles)  # each of whose triangles stands for a corner
        a, b, c = dual.positions[dual.faces.T]
        normals, faces = np.cross(b - a, c - a), tk.length(dual.positions[:, None] - poles).argmin(axis=1)
        return self.centre + normals / tk.dot(normals, a)[:, None], faces[dual.faces]

    def mesh(self) -> tk.Mesh:
        """The solid."""
        return tk.convex(self.corners()[0])

    def chipped(self, count: int, depth: float, random: np.random.Generator) -> Self:
        """With flakes struck off open corners. Most run out along an edge."""
        corners, meeting = self.corners()
        open_faces = self.exposure[meeting] > _OPEN
        picked = random.permutation(np.flatnonzero(open_faces.any(axis=1)))[:count]
        weights = random.uniform(0.35, 1.0, (len(picked), 3)) + 0.2 * open_faces[picked]
        # A flake that barely leans toward one of its three faces runs along the edge of the other two.
        slight = np.argmin(random.random(weights.shape) + open_faces[picked] * 0.3, axis=1)
        slight = np.where(open_faces[picked].sum(axis=1) > open_faces[picked, slight], slight, (slight + 1) % 3)
        weights[np.arange(len(picked)), slight] *= random.uniform(0.08, 0.5, len(picked))
        faces = tk.unit((self.faces[meeting[picked]] * weights[..., None]).sum(axis=1))
        reach = tk.dot(corners[picked] - self.centre, faces)
        reach = np.maximum(reach - depth * random.uniform(0.3, 1.0, len(picked)), _MOST_CHIPPED * reach)
        return self.cut(faces, reach + tk.dot(faces, self.centre))

    def shattered(
        self, sites: Array, count: int, relief: float, random: np.random.Generator, grain: ArrayLike = (0.0, 0.0, 0.0)
    ) -> list[Self]:
        """Cracked into the cells of the first `count` sites inside it, each worn back by up to `relief` and chipped.

        The shards overlap, so they fuse with no gaps. A `grain` flattens them across it, the more the longer it is.
        """
        sites, across, shards = sites[self.depth(sites) > 0.004][:count], np.asarray(grain), []
        for number, site in enumerate(sites):
            others = np.delete(sites, number, axis=0)
            walls = tk.unit(others - site + across * tk.dot(others - site, across)[:, None])
            cell = self.about(site).cut(walls, tk.dot(walls, (others + site) / 2) + _OVERLAP * relief, exposure=0.0)
            cell = cell.about(cell.corners()[0].mean(axis=0))
            worn = relief * cell.exposure * (0.6 * random.random() + 0.4 * random.random(len(cell.reach)))
            askew = random.normal(0, _ASKEW, cell.faces.shape) * np.square(cell.exposure)[:, None]
            cell = replace(cell, faces=tk.unit(cell.faces + askew), reach=np.maximum(cell.reach - worn, cell.reach / 2))
            cell = cell.chipped(count=6, depth=1.2 * relief, random=random)
            shards.append(cell.chipped(count=8, depth=0.35 * relief, random=random))
        return shards


def without_bubbles(whole: tk.Mesh, least: float = 1e-5) -> tk.Mesh:
    """Where joined solids enclose some water, it is a piece with a negative volume. Crumbs under `least` go too."""
    pieces, (a, b, c) = whole.pieces(), whole.positions[whole.faces.T]
    return whole.subset((np.bincount(pieces, tk.dot(a, np.cross(b, c))) > least)[pieces])


def parted(whole: tk.Mesh) -> tk.Mesh:
    """Solids that only touch leave two vertices at one place, and shrinking parts them."""
    return whole.moved(-3e-5 * whole.vertex_normals())


def fused(
    solids: Sequence[tk.Mesh], floor_y: float, worn: float = 0.0, hollows: Sequence[tk.Mesh] = (), least: float = 0.04
) -> tuple[tk.Mesh, Array]:
    """One mesh of what is above the floor and outside the `hollows`, and the solid that each face came from.

    The solids are about one unit across in all. It is flat-shaded, unless its edges are `worn` round by that much,
    and everywhere by the share `least` of it.
    """
    whole = tk.union(*(solid.painted(str(number)) for number, solid in enumerate(solids)))
    ground = tk.box((8, 2, 8)).moved((0, floor_y - 1, 0))
    whole = tk.difference(whole, *(cutter.painted("0") for cutter in (ground, *hollows)))
    whole = without_bubbles(whole)
    whole = tk.eroded(whole, worn, 0, least) if worn else whole.shaded(split_deg=3)
    owners = np.array(whole.surface_names, int)[whole.surface]
    return parted(whole).painted(""), owners
