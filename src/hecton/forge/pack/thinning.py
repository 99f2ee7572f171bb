"""LODs of a mesh that keeps its own UVs. Each tries several ways, from the one that changes least."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.measure import Outline, deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rays import nearest_points
from hecton.forge.geometry.simplify import PINNED, thinned
from hecton.forge.levels import reduced, without_small_pieces
from hecton.forge.pack.borders import meeting_borders
from hecton.forge.pack.flattening import Soup
from hecton.forge.pack.reducing import SPLIT_DEG, simplified_wraps
from hecton.forge.pack.soups import picked, shaded, subset, surface_of, with_vertices

_MARGIN = 0.004
_NORMAL_M, _COLOUR_M = 0.01, 0.03
"""Of the diagonal: how far the surface may move in place of a change of 1 in a normal, or in a colour."""
_ROUGHEST = (0.0, 0.015, 0.03)
"""Of the diagonal, by LOD."""
_BENT = 0.5
"""In radians: how far a joint is taken to turn, in order to weigh a change of skin against one of shape."""


class Thinner:
    """`joints` is where each joint rests. `is_solid` says of each material whether it is opaque."""

    def __init__(self, source: Soup, joints: Array, is_solid: Array, is_grown: bool) -> None:
        self.source, self._joints, self._is_solid, self._is_grown = source, joints, is_solid, is_grown
        self.diagonal = float(length(np.ptp(source.positions, axis=0)))

    def _mesh(self, soup: Soup, ceiling: int) -> Mesh:
        mesh = Mesh(soup.positions, soup.faces, surface=soup.materials, surface_names=("",) * len(self._is_solid))
        return mesh.tagged(
            {PINNED: meeting_borders(mesh, ceiling, self._is_solid[soup.materials] & (not self._is_grown))}
        )

    def _values(self, soup: Soup, with_normals: bool) -> Array:
        """What must change smoothly across each face, (m, 3, k), in metres."""
        area, columns = length(area_vectors(soup.positions, soup.faces)).sum() / 2, []
        for uv in soup.uvs:
            columns.append(uv * min(np.sqrt(area / max(np.abs(signed_areas(uv)).sum(), 1e-30)) / 2, 4 * self.diagonal))
        if with_normals and soup.normals is not None:
            columns.append(soup.normals * (_NORMAL_M * self.diagonal))
        if soup.colours is not None:
            columns.append(np.nan_to_num(soup.colours) * (_COLOUR_M * self.diagonal))
        if soup.joints is not None and soup.weights is not None:
            columns.append(_BENT * (self._joints[soup.joints] * soup.weights[..., None]).sum(axis=1)[soup.faces])
        if soup.shapes:  # turned this way and that, so that opposite targets do not cancel
            moves = (np.roll(moved, n, axis=1) * (-1) ** (n // 3) for n, (moved, _) in enumerate(soup.shapes.values()))
            columns.append(np.asarray(sum(moves))[soup.faces])
        return np.concatenate([np.zeros((*soup.faces.shape, 0)), *columns], axis=2, dtype=np.float32)

    def _along_seams(self, soup: Soup, mesh: Mesh, triangles: int) -> Iterator[Soup]:
        """Every vertex is one of the artist's. If hard edges stall that, they are let go, and shaded anew."""
        yield (first := picked(soup, thinned(mesh, self._values(soup, True), triangles)))
        if len(first.faces) > triangles:
            corners = thinned(mesh, self._values(soup, False), triangles)
            yield shaded(replace(picked(soup, corners), normals=None, tangents=None), SPLIT_DEG)

    def _largest_pieces(self, soup: Soup, triangles: int) -> Soup:
        pieces = (mesh := self._mesh(soup, 0)).pieces()
        counts, areas = np.bincount(pieces), np.bincount(pieces, mesh.areas)
        order = np.argsort(-areas / counts, kind="stable")
        needed = pieces[(mesh.attributes[PINNED][mesh.faces] > 0).any(axis=1)]
        return subset(
            soup, np.isin(pieces, [*needed, *order[: max(1, np.searchsorted(np.cumsum(counts[order]), triangles))]])
        )

    def _laid_on(self, soup: Soup, mesh: Mesh) -> Soup:
        """A new surface with the soup's materials. Each face takes its UVs from the one island nearest to it."""
        twins = topology.edge_twins(soup.faces)
        joined = np.repeat(soup.materials, 3) == soup.materials[twins // 3]
        for uv in soup.uvs:
            joined &= topology.continuous(uv, twins)
        islands = topology.face_regions(twins, joined)
        tree, outward = build_bvh(soup.positions, soup.faces, islands), unit(area_vectors(mesh.positions, mesh.faces))
        nearest = nearest_points(tree, mesh.centres + 1e-4 * self.diagonal * outward)[0]
        corners = mesh.positions[mesh.faces].reshape(-1, 3)
        faces, _, weights = nearest_points(tree, corners, np.repeat(islands[nearest], 3))

        def carried(values: Array) -> Array:
            return np.asarray((values[faces] * weights[..., None]).sum(axis=1).reshape(len(mesh), 3, -1), np.float32)

        beside, _, shares = nearest_points(tree, mesh.positions)
        moved = with_vertices(soup, soup.faces[beside, shares.argmax(axis=1)], mesh.faces)
        surface = replace(
            moved,
            positions=mesh.positions,
            materials=soup.materials[nearest],
            uvs=tuple(map(carried, soup.uvs)),
            normals=None,
            tangents=None,
            colours=None if soup.colours is None else carried(soup.colours),
            shapes={name: (change, None) for name, (change, _) in moved.shapes.items()},
        )
        return shaded(surface, SPLIT_DEG)

    def _candidates(self, soup: Soup, counts: list[int], level: int, ceiling: int) -> Iterator[tuple[Soup, int]]:
        """Each with the most triangles that it may have."""
        mesh, last = self._mesh(soup, ceiling), soup
        border = int(mesh.attributes[PINNED].sum())
        most = ceiling + border if border > 0.8 * ceiling else ceiling  # the border comes first
        for triangles in (min(most, count + border) for count in counts):
            for last in [soup] if len(soup.faces) <= triangles else self._along_seams(soup, mesh, triangles):
                yield last, min(most, triangles + triangles // 4)
        yield last, most
        if self._is_solid[soup.materials].all():
            free = replace(mesh, surface=np.zeros(0)).subset(np.arange(len(mesh)))
            few = without_small_pieces(free, 0.0, max(1, most // rules.TRIANGLES_PER_PIECE))
            yield self._laid_on(soup, reduced(few, most, self.diagonal)), most
            if border <= ceiling // 2:
                yield from ((self._laid_on(soup, wrap), most) for wrap in simplified_wraps(free, level, most))
        yield self._largest_pieces(last, most), most

    def _is_needlessly_rough(self, candidate: Soup, soup: Soup, level: int, ceiling: int) -> bool:
        """An outline is blind to a doorway. What fits its ceiling already has no need to lose one."""
        can_stay = candidate is not soup and len(soup.faces) <= ceiling
        return can_stay and deviation(surface_of(candidate), surface_of(soup)) > _ROUGHEST[level] * self.diagonal

    def level(self, soup: Soup, counts: list[int], level: int, ceiling: int, outline: Outline, limit: float) -> Soup:
        """The first candidate that is small enough and keeps the outline, or else the best, for the gates to judge."""
        best = (-np.inf, soup)
        for candidate, most in self._candidates(soup, counts, level, ceiling):
            if not len(candidate.faces):
                continue
            excess = max(len(candidate.faces) / most - 1, 0.0)
            overlap = 0.0 if excess else outline.overlap(candidate.positions[candidate.faces])
            if overlap >= limit + _MARGIN and not self._is_needlessly_rough(candidate, soup, level, ceiling):
                return candidate
            best = max(best, (overlap - excess, candidate), key=lambda pair: pair[0])
        return best[1]
