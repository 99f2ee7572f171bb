"""From a recipe's parts to one source mesh, and to the geometry of each LOD."""

from dataclasses import dataclass, replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length
from hecton.assets.substances import MADE_OF
from hecton.files import nearest
from hecton.forge.bake.baker import Source, diagonal
from hecton.forge.bake.surfaces import Surface
from hecton.forge.blackbox import CorruptDataError
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.charts import stretches
from hecton.forge.geometry.measure import Outline
from hecton.forge.geometry.mesh import BONE, Mesh, join
from hecton.forge.geometry.rays import BODY_SHIFT, nearest_points
from hecton.forge.geometry.repair import (
    handle_count,
    right_side_out,
    with_fewer_handles,
    without_needles,
    without_slivers,
)
from hecton.forge.geometry.simplify import PINNED, pinned_vertices, simplify
from hecton.forge.recipe import Declaration, Design

SIDES = "sides"
"""The toolkit tags a cylinder's vertices with its number of sides."""
_CHANNELS = {channel for family in rules.FAMILIES.values() for channel in family.channels}
_LEAST_PIECE = (0.0, 0.006, 0.025)
"""Of the asset's diagonal; a smaller loose piece is left out of that LOD."""
_TRIANGLES_PER_PIECE, _TRIANGLES_PER_HANDLE, _TRIANGLES_PER_TRIM = 14, 60, 20
_SHARE_OF_LAST = 0.6
_MOST_DROPPED = 0.1
"""Of a far level's area, to get under its ceiling."""


class CorruptMeshError(CorruptDataError):
    """A recipe's mesh has values that are not finite, or indices out of range."""


@dataclass(frozen=True)
class Level:
    """One LOD's geometry. Each face's `surface` stands for a part and a material."""

    mesh: Mesh
    own_islands: bool

    def labels(self) -> Array:
        """Each face's part and material, (m, 2)."""
        return np.asarray(np.array([name.split() for name in self.mesh.surface_names], int)[self.mesh.surface])


def _check(mesh: Mesh, what: str) -> None:
    if not len(mesh):
        raise ValueError(f"{what} has no triangles")
    if mesh.faces.min() < 0 or mesh.faces.max() >= len(mesh.positions):
        raise CorruptMeshError(f"{what} has vertex indices out of range")
    for name, values in {"position": mesh.positions, **mesh.attributes}.items():
        if not np.isfinite(values).all():
            raise CorruptMeshError(f"{what} has a {name} that is not finite")


def _is_carried(attribute: str) -> bool:
    return attribute in _CHANNELS or attribute == PINNED or attribute.startswith(BONE)


def _trimmed(design: Design, level: int) -> int:
    """About how many triangles a level's decals and beams will take."""
    beams = sum(len(beam.mesh) for beam in design.beams if level <= beam.last_lod)
    return beams + _TRIANGLES_PER_TRIM * sum(level <= trim.last_lod for trim in design.trims)


class Modeller:
    """Turns a design's parts into the source that is baked from and the meshes that are drawn."""

    def __init__(self, design: Design, family: str, declaration: Declaration, quality: float) -> None:
        if not design.parts or not design.surfaces:
            raise ValueError("a design needs at least one part and one surface")
        self.parts, self.declaration, self.quality = list(design.parts), declaration, quality
        self.splits = [part.split_deg or rules.FAMILIES[family].split_deg for part in self.parts]
        self.surfaces = {name: s if isinstance(s, Surface) else Surface(s) for name, s in design.surfaces.items()}
        for number, part in enumerate(self.parts):
            for level, mesh in enumerate((part.source, *part.lods)):
                _check(mesh, f"part {number}'s {f'LOD{level - 1}' if level else 'source'}")
        looks = {(surface.slot, surface.two_sided) for surface in self.surfaces.values()}
        self.looks = sorted(looks, key=lambda look: (rules.SLOTS.index(look[0]), look[1]))
        ceilings = declaration.ceilings or rules.CLASSES[declaration.asset_class].ceilings
        self.ceilings = tuple(most - _trimmed(design, level) for level, most in enumerate(ceilings))
        mesh = join(part.source.shaded(split) for part, split in zip(self.parts, self.splits, strict=True))
        mesh = replace(mesh, surface=self._surface_indices(mesh), surface_names=tuple(self.surfaces))
        self.diagonal = diagonal(mesh)
        hinges = list(dict.fromkeys(part.hinge for part in self.parts))
        self.groups = np.array([hinges.index(part.hinge) << BODY_SHIFT | n for n, part in enumerate(self.parts)])
        groups = np.repeat(self.groups, [len(part.source) for part in self.parts])
        self.source = Source(
            mesh,
            build_bvh(mesh.positions, mesh.faces, groups),
            list(self.surfaces.values()),
            design.edge_width_m or 0.01 * self.diagonal,
            design.occlusion_reach_m or min(0.25 * self.diagonal, 1.0),
            rays=2 + round(4 * quality),
            substances=MADE_OF[family][1],
        )

    def cylinder_sides(self) -> tuple[int, ...]:
        """The side counts of the cylinders in LOD0, as the toolkit tagged them."""
        counts: set[int] = set()
        for mesh in ((*part.lods, part.source)[0] for part in self.parts):
            if SIDES in mesh.attributes:
                a, b, c = np.rint(mesh.attributes[SIDES])[mesh.faces.T]
                counts.update(np.unique(a[(a == b) & (a == c) & (a > 0)]).astype(int).tolist())
        return tuple(sorted(counts))

    def _surface_indices(self, mesh: Mesh) -> Array:
        known = list(self.surfaces)
        for index in np.unique(mesh.surface):
            if (name := mesh.surface_names[index]) and name not in known:
                raise ValueError(f"a mesh is painted '{name}', which is no surface; {nearest(name, known)}")
        return np.asarray(np.array([known.index(n) if n in known else 0 for n in mesh.surface_names])[mesh.surface])

    def _labelled(self, number: int, mesh: Mesh) -> Mesh:
        """The mesh with only the attributes that reach the game, and its part and materials as surfaces."""
        attributes = {name: values for name, values in mesh.attributes.items() if _is_carried(name)}
        missing = [n for n in self.parts[number].source.attributes if _is_carried(n) and n not in {*attributes, PINNED}]
        if missing:
            faces, _, weights = nearest_points(self.source.tree, mesh.positions, self.groups[number])
            for name in missing:
                attributes[name] = (self.source.mesh.attributes[name][self.source.mesh.faces[faces]] * weights).sum(
                    axis=1
                )
        looks = np.array([self.looks.index((s.slot, s.two_sided)) for s in self.surfaces.values()])
        names = tuple(f"{number} {look}" for look in range(len(self.looks)))
        return replace(mesh, attributes=attributes, surface=looks[self._surface_indices(mesh)], surface_names=names)

    def _shaded(self, mesh: Mesh) -> Mesh:
        if not len(mesh):
            return mesh
        splits = np.array(self.splits)[Level(mesh, True).labels()[:, 0]]
        return join(mesh.subset(splits == split).shaded(split) for split in np.unique(splits))

    def _given(self, level: int) -> Mesh:
        parts = [(n, part) for n, part in enumerate(self.parts) if level < len(part.lods) and level <= part.last_lod]
        return self._shaded(join(self._labelled(number, part.lods[level]) for number, part in parts))

    def _target(self, level: int) -> int:
        least = (0.55, 0.7, 1.0)[level]
        return int(self.ceilings[level] * (least + (1.0 - least) * self.quality))

    def _reduced(self, mesh: Mesh, triangles: int) -> Mesh:
        if not len(mesh):
            return mesh
        return self._shaded(reduced(mesh, triangles, self.diagonal))

    def nearest_level(self) -> Level:
        """LOD0: the parts' own meshes, and the other parts simplified together into what is left of the budget."""
        given = self._given(0)
        dense = join(self._labelled(number, part.source) for number, part in enumerate(self.parts) if not part.lods)
        room = max(self._target(0) - len(given), (self.ceilings[0] - len(given)) // 2, 4)
        return Level(given + self._reduced(dense, room), True)

    def farther_level(self, level: int, previous: Level, first: Level) -> Level:
        """LOD1 keeps LOD0's seams and texels if it can do so within the limits. Otherwise a level starts afresh."""
        given, parts = self._given(level), previous.labels()[:, 0]
        derived = previous.mesh.subset(np.array([len(p.lods) <= level <= p.last_lod for p in self.parts])[parts])
        target = min(self._target(level), max(int(_SHARE_OF_LAST * len(previous.mesh)), 60))
        room = max(target - len(given), (self.ceilings[level] - len(given)) // 3, 4)
        if len(derived):
            derived = without_small_pieces(derived, _LEAST_PIECE[level] * self.diagonal, room // _TRIANGLES_PER_PIECE)
        if not len(derived) + len(given):
            raise ValueError(f"no part reaches LOD{level}; raise one part's last_lod")
        if level == 1 and not len(given):
            most = min(self.ceilings[1], int(0.8 * len(previous.mesh)))
            for triangles, share in ((room, 0.85), (most, 0.85), (most, 0.97), (most, 1.1)):
                kept, _ = simplify(derived, triangles, share * rules.STRETCH[1])
                if len(kept) <= triangles and self._can_share(kept, first.mesh):
                    return Level(kept, False)
        afresh = self._reduced(derived, room)
        if 0 < self.ceilings[level] - len(given) < len(afresh):
            afresh = without_dear_pieces(afresh, self.ceilings[level] - len(given))
        return Level(given + (self._shaded(right_side_out(afresh)) if len(afresh) else afresh), True)

    def _can_share(self, mesh: Mesh, first: Mesh) -> bool:
        assert mesh.uv is not None
        corners, areas = mesh.positions[mesh.faces], mesh.areas
        errors = stretches(corners, mesh.uv * (1, -1))
        outline = (rules.THIN_SILHOUETTE if self.declaration.thin else rules.SILHOUETTE)[1]
        backwards = dot(np.asarray(mesh.normals).sum(axis=1), area_vectors(mesh.positions, mesh.faces)) < 0
        return bool(
            np.isfinite(errors).all()
            and areas[backwards].sum() < 0.0015 * areas.sum()
            and right_side_out(mesh) is mesh
            and areas[errors <= rules.STRETCH[1]].sum() > (rules.STRETCH_SHARE + 0.002) * areas.sum()
            and Outline(first.positions[first.faces]).overlap(corners) > outline + 0.01
        )


def reduced(mesh: Mesh, triangles: int, diagonal_m: float) -> Mesh:
    """Simplified to `triangles`, with no seams to keep."""
    mesh = replace(mesh, uv=None, normals=None)
    # Kept to the end, small holes would take the triangles that the shape needs, so they close on the way down.
    for step in (8, 6, 4, 3, 2, 1.5, 1.25, 1, 1, 1):
        surplus = handle_count(mesh) - triangles // _TRIANGLES_PER_HANDLE
        if surplus <= 0 or len(mesh) <= triangles:
            break
        mesh = with_fewer_handles(simplify(mesh, int(step * triangles))[0], surplus)
    mesh = simplify(mesh, triangles)[0]
    if len(mesh) > triangles:
        mesh = simplify(with_fewer_handles(mesh, len(mesh)), triangles)[0]
    least_area = 4 * rules.LEAST_AREA * diagonal_m**2
    return without_needles(without_slivers(mesh, least_area), least_area)


def _pinned_faces(mesh: Mesh) -> Array:
    return np.asarray(pinned_vertices(mesh)[mesh.faces].any(axis=1))


def without_dear_pieces(mesh: Mesh, triangles: int) -> Mesh:
    """Drops the loose pieces that show least for their triangles, such as thin rings, which no collapse can reduce."""
    pieces = mesh.pieces()
    counts, areas = np.bincount(pieces), np.bincount(pieces, mesh.areas)
    needed = areas > _MOST_DROPPED * areas.sum()
    needed[pieces[_pinned_faces(mesh)]] = True
    order = np.lexsort((-areas / counts, ~needed))
    kept = order[needed[order] | (np.cumsum(counts[order]) <= triangles)]
    fits = counts[kept].sum() <= triangles and areas[kept].sum() >= (1 - _MOST_DROPPED) * areas.sum()
    return mesh.subset(np.isin(pieces, kept)) if fits else mesh


def without_small_pieces(mesh: Mesh, least_m: float, most: int) -> Mesh:
    """Drops loose pieces that are too small to see, then the smallest of any more than `most`."""
    pieces, corners = mesh.pieces(), mesh.positions[mesh.faces]
    lows, highs = np.full((pieces.max() + 1, 3), np.inf), np.full((pieces.max() + 1, 3), -np.inf)
    np.minimum.at(lows, pieces, corners.min(axis=1))
    np.maximum.at(highs, pieces, corners.max(axis=1))
    rank = np.argsort(np.argsort(-np.bincount(pieces, mesh.areas), kind="stable"))
    keep = (rank == 0) | ((rank < most) & (length(highs - lows) >= least_m))
    keep[pieces[_pinned_faces(mesh)]] = True
    return mesh.subset(keep[pieces])
