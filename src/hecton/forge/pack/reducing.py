"""The three LODs of a user's mesh that is to be baked. Each tries several ways, and keeps the first that is sound."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import ndimage
from skimage import measure

from hecton.assets import rules
from hecton.assets.arrays import area_vectors, dot, length
from hecton.forge.geometry import topology
from hecton.forge.geometry.measure import Outline
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.repair import right_side_out, without_slivers
from hecton.forge.geometry.simplify import PINNED, simplify
from hecton.forge.geometry.voxels import Grid
from hecton.forge.levels import reduced, without_small_pieces
from hecton.forge.pack.borders import meeting_borders
from hecton.forge.pack.mending import mend

SPLIT_DEG = 50.0
NEAREST_OUTLINE = 0.9
"""How much LOD0's outline must overlap the source's, before other ways to reduce it are tried."""
_MARGIN = 0.004
_WRAP_ACROSS = (96, 56, 40)
_CLOSINGS = (0.0, 1.5, 3.0, 6.0)
"""In voxels: half the widest gap that a wrap bridges."""
_MOST_FLIPPED = 2000


def _cleaned(mesh: Mesh, diagonal: float) -> Mesh:
    """As an engine will have it: in float32, with no sliver and no two sheets on one edge."""
    least = 4 * rules.LEAST_AREA * diagonal**2
    for _ in range(3):
        mesh = mend(mesh.positions, mesh.faces, dict(mesh.attributes)).mesh
        if not len(mesh) or mesh.areas.min() >= least:
            break
        mesh = without_slivers(mesh, least) if (mesh.areas < least).sum() < _MOST_FLIPPED else mesh
        mesh = mesh.subset(mesh.areas >= least)
        if not len(mesh):
            break
    return right_side_out(mesh) if len(mesh) else mesh


def _is_sound(mesh: Mesh, ceiling: int, closed: bool) -> bool:
    if not 0 < len(mesh) <= ceiling:
        return False
    twins, normals = topology.edge_twins(mesh.faces), topology.corner_normals(mesh.positions, mesh.faces, SPLIT_DEG)
    backwards = dot(normals.sum(axis=1), area_vectors(mesh.positions, mesh.faces)) < 0
    return bool(
        (twins >= (0 if closed else topology.BORDER)).all()
        and (twins != topology.TANGLED).all()
        and mesh.areas[backwards].sum() < 0.001 * mesh.areas.sum()
    )


def _simplified(mesh: Mesh, triangles: int, diagonal: float) -> Mesh:
    if len(mesh) > triangles:
        mesh = without_small_pieces(mesh, 0.0, max(1, triangles // rules.TRIANGLES_PER_PIECE))
        # Closing tunnels one by one is slow, so the bulk of a dense mesh goes first.
        mesh = reduced(simplify(mesh, 8 * triangles)[0] if len(mesh) > 8 * triangles else mesh, triangles, diagonal)
    return _cleaned(mesh, diagonal)


def _wraps(mesh: Mesh, across: int) -> Iterator[Mesh]:
    """Skins round the whole mesh, each bridging wider gaps, for when it is in more pieces than a level can hold."""
    grid = Grid.round(mesh, across)
    for closing in _CLOSINGS:
        inside = ndimage.distance_transform_edt(grid.solid(closing + 0.7))
        if inside.max() > closing + 0.7:
            points, faces, _, _ = measure.marching_cubes(inside, closing + 0.7, gradient_direction="ascent")
            yield mend(grid.low + points * grid.voxel_m, faces, {}).mesh


def simplified_wraps(mesh: Mesh, level: int, triangles: int) -> Iterator[Mesh]:
    diagonal = float(length(np.ptp(mesh.positions, axis=0)))
    return (one for wrap in _wraps(mesh, _WRAP_ACROSS[level]) if len(one := _simplified(wrap, triangles, diagonal)))


def far_counts(previous: int, ceiling: int) -> list[int]:
    """The numbers of triangles to try for a far LOD, fewest first."""
    return sorted({min(ceiling, max(12, int(share * previous))) for share in (0.4, 0.65, 1.0)})


def _level(
    mesh: Mesh, outline: Outline, counts: list[int], level: int, ceiling: int, limit: float, closed: bool
) -> Mesh:
    """The first candidate whose outline is good enough, or else the best, for the gates to judge."""
    diagonal, best, pinned = float(length(np.ptp(mesh.positions, axis=0))), (-2.0, mesh), meeting_borders(mesh, ceiling)
    border, held = int(pinned.sum()), mesh.tagged({PINNED: pinned}) if pinned.any() else mesh
    most = ceiling + border if border > 0.8 * ceiling else ceiling  # the border comes first
    candidates = (_simplified(held, min(most, triangles + border), diagonal) for triangles in counts)
    for candidate in filter(
        len, chain(candidates, simplified_wraps(mesh, level, counts[-1]) if border <= ceiling // 2 else ())
    ):
        merit = outline.overlap(candidate.positions[candidate.faces]) - (not _is_sound(candidate, most, closed))
        if merit >= limit + _MARGIN:
            best = merit, candidate
            break
        best = max(best, (merit, candidate), key=lambda pair: pair[0])
    return replace(best[1], attributes={name: values for name, values in best[1].attributes.items() if name != PINNED})


def levels_of(mesh: Mesh, asset_class: str, quality: float, thin: bool, closed: bool) -> tuple[Mesh, ...]:
    """LOD0 is the mesh itself wherever it fits its ceiling."""
    ceilings, limits = rules.CLASSES[asset_class].ceilings, rules.THIN_SILHOUETTE if thin else rules.SILHOUETTE
    mesh = replace(mesh, uv=None, normals=None)
    wanted = ceilings[0] if len(mesh) <= ceilings[0] else int(ceilings[0] * (0.7 + 0.3 * quality))
    counts = sorted({wanted, ceilings[0]})
    levels = [_level(mesh, Outline(mesh.positions[mesh.faces]), counts, 0, ceilings[0], NEAREST_OUTLINE, closed)]
    outline = Outline(levels[0].positions[levels[0].faces])
    for level in (1, 2):
        counts = far_counts(len(levels[-1]), ceilings[level])
        levels.append(_level(levels[-1], outline, counts, level, ceilings[level], limits[level], closed))
    return tuple(levels)
