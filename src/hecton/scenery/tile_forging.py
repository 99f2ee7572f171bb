"""Forging one tile of the ground: its levels of detail, collision and dressing, through the forge's gates.

No vertex on a tile's edge ever moves, so any level of any tile meets any level of the next with no crack.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from hecton.assets.arrays import Array, dot, unit
from hecton.assets.ground import NO_SURFACE, GroundTile, Surface, joined
from hecton.assets.materials import GROUND
from hecton.assets.model import Asset, Cell, Lod, RenderMesh
from hecton.forge.gates import Candidate, Finding, geometry
from hecton.forge.gates.candidate import at_most
from hecton.forge.geometry import topology
from hecton.forge.geometry.cores import using_cores
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.simplify import PINNED, simplify
from hecton.forge.recipe import Declaration
from hecton.scenery.beds import Beds
from hecton.scenery.dressing import Dresser
from hecton.scenery.ground import Ground
from hecton.scenery.plots import Plot

LOD_SHARES = (1.0, 0.33, 0.12)
"""Of LOD0's triangles."""
STRAYS_M = (0.3, 0.6, 1.5)
"""How far each level may lie from the rock, in cells. One that strays further is given more triangles."""
COLLISION_SHARE, COLLISION_STRAY_M = 0.25, 0.3
FAR_SHARE = 0.2
_MOST_STRAYING = 0.01
"""The share of a level's area that may stray so, such as the tip of a spike."""


@dataclass(frozen=True)
class Forged:
    tile: GroundTile | None
    """None if it failed a gate."""
    failures: list[str] = field(default_factory=list)


def _rim(points: Array, faces: Array) -> Array:
    """Which vertices are on an open edge."""
    on_rim = np.zeros(len(points), bool)
    on_rim[faces.ravel()[topology.edge_twins(faces.astype(np.int32)) < 0]] = True
    return on_rim


def _rim_edges(points: Array, faces: Array) -> set[bytes]:
    corners, edges = faces.ravel(), np.flatnonzero(topology.edge_twins(faces.astype(np.int32)) == topology.BORDER)
    ends = np.hstack([points[corners[edges]], points[corners[topology.after(edges)]]]).astype(np.float32)
    return {edge.tobytes() for edge in ends}


def _gates(surface: Surface, source: Mesh, where: str) -> Iterator[Finding]:
    # A sealed cave is a closed surface that faces inwards, which is right for ground and for nothing else.
    pieces = Mesh(surface.points, surface.faces).pieces()
    open_part = surface.part(
        surface.faces[np.isin(pieces, pieces[_rim(surface.points, surface.faces)[surface.faces].any(axis=1)])]
    )
    count, materials = len(open_part.points), np.zeros(len(open_part.faces), np.int32)
    mesh = RenderMesh(
        open_part.points,
        open_part.normals,
        np.zeros((count, 4)),
        np.zeros((count, 2)),
        open_part.paint,
        open_part.faces.astype(np.int32),
        materials,
    )
    asset = Asset(
        where,
        "geology",
        "rock_large",
        Cell(""),
        1024,
        [Lod([mesh])],
        (GROUND.described(1024, False),),
        {},
        source.bounds,
    )
    candidate = Candidate(asset, Declaration("rock_large", 1.0, open=True), 0.0, {}, {})
    findings = list(geometry.sound_data(candidate))
    if count and all(finding.passed for finding in findings):
        findings += geometry.solids(candidate)
    yield from (Finding(one.gate, one.passed, one.measured, one.limit, one.fix, where) for one in findings)
    moved = _rim_edges(surface.points, surface.faces) ^ _rim_edges(source.positions, source.faces)
    yield at_most("seams", len(moved), 0, "every edge on the tile's border must stay as the next tile has it", where)


def _straying(ground: Ground, mesh: Mesh, limit_m: float) -> float:
    """The share of its area that lies further from the rock than that."""
    centres, normals = mesh.centres, ground.normals(mesh.centres) * (limit_m * ground.plot.cell_m)
    is_near = (ground.distance(centres + normals) > 0) & (ground.distance(centres - normals) < 0)
    return float(mesh.areas[~is_near & (np.abs(ground.distance(centres)) > limit_m / 2)].sum() / mesh.areas.sum())


def _shaded(ground: Ground, mesh: Mesh) -> Array:
    """The rock's own normals, which the next tile shares, but for the mesh's where a face would look backwards."""
    normals, own = ground.normals(mesh.positions), mesh.vertex_normals()
    is_off = (dot(normals, own) < 0.8) & ~_rim(mesh.positions, mesh.faces)
    return np.asarray(np.where(is_off[:, None], own, normals))


def _reduced(
    ground: Ground, source: Mesh, share: float, stray_m: float, finish: Callable[[Mesh], Surface], where: str
) -> tuple[Surface, list[Finding]]:
    """The source with about that share of its triangles, or as many more as its gates need."""
    least = 2 * int(source.attributes[PINNED].sum())
    while True:
        mesh = simplify(source, max(int(share * len(source)), least))[0]
        strays = at_most("deviation", _straying(ground, mesh, stray_m), _MOST_STRAYING, "allow more triangles", where)
        surface = finish(mesh) if strays.passed or share >= 1.0 else NO_SURFACE
        failed = [
            one for one in (strays, *(_gates(surface, source, where) if len(surface.faces) else ())) if not one.passed
        ]
        if not failed or share >= 1.0:
            return surface, failed
        share = min(1.0, 1.5 * share)


def _source(ground: Ground) -> Mesh:
    points, faces = ground.skin()
    return Mesh(points, faces, {PINNED: _rim(points, faces).astype(np.float32)} if len(faces) else {})


def forge_tile(job: tuple[Plot, float], cores: int) -> Forged:
    """The job is a plot and a quality, which has no say in the collision."""
    plot, quality = job
    drawn = Ground(plot)
    source, solid = _source(drawn), Ground(plot, banked=False) if len(plot.feet) else drawn
    dresser = Dresser(drawn, source.positions, source.faces)
    stands = dresser.stands()
    if not len(source):
        return Forged(GroundTile((), NO_SURFACE, stands))

    def bare(mesh: Mesh, ground: Ground = solid) -> Surface:
        vertices = np.hstack([mesh.positions, _shaded(ground, mesh)]).astype(np.float32)
        return Surface(vertices, np.zeros((len(vertices), 4), np.uint8), mesh.faces.astype(np.uint32))

    def painted(mesh: Mesh) -> Surface:
        beds = Beds(drawn, mesh.positions, drawn.normals(mesh.positions))
        return bare(mesh, drawn)._replace(paint=beds.paint(dresser.shade(stands, mesh.positions)))

    with using_cores(cores):
        made = [
            _reduced(drawn, source, (0.4 + 0.6 * quality) * share, stray_m, painted, f"LOD{level}")
            for level, (share, stray_m) in enumerate(zip(LOD_SHARES, STRAYS_M, strict=True))
        ]
        made.append(_reduced(solid, _source(solid), COLLISION_SHARE, COLLISION_STRAY_M, bare, "collision"))
    *lods, collision = (surface for surface, _ in made)
    failures = [str(finding) for _, failed in made for finding in failed]
    return Forged(None if failures else GroundTile(tuple(lods), collision, stands), failures)


def _unshared(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Two tiles may each have an edge between the same points of their border. The later tile's is split, and bent."""
    while True:
        edges = np.column_stack([faces.ravel(), np.roll(faces, -1, axis=1).ravel()])
        first, index = topology.unique_rows(edges)
        if len(first) == len(edges):
            return vertices, faces
        ends = edges[np.flatnonzero(np.bincount(index)[index] > 1)[-1]]
        pair = [np.flatnonzero((edges == way).all(axis=1))[-1] // 3 for way in (ends, ends[::-1])]
        middle = 0.5 * (vertices[ends].mean(axis=0) + vertices[faces[pair].ravel()].mean(axis=0))
        halves = [np.where(faces[pair] == end, len(vertices), faces[pair]) for end in ends]
        vertices, faces = np.vstack([vertices, middle]), np.vstack([np.delete(faces, pair, axis=0), *halves])


def merge_far(surfaces: Sequence[Surface], cores: int) -> Forged:
    """One mesh for a group of tiles, from their last levels. Only its own border stays put."""
    whole = joined(surfaces)
    if not len(whole.faces):
        return Forged(GroundTile(()))
    first, index = topology.unique_rows(whole.points)
    vertices = np.hstack([whole.points, whole.normals, whole.paint / 255])
    vertices, faces = _unshared(vertices[first], index[whole.faces])
    points, way, paint = np.hsplit(vertices, [3, 6])
    kept: dict[str, Array] = {PINNED: _rim(points, faces).astype(np.float32), "paint": paint, "way": way}
    source, share = Mesh(points, faces, kept), FAR_SHARE
    while True:
        with using_cores(cores):
            mesh = simplify(source, max(int(share * len(source)), 2 * int(kept[PINNED].sum())))[0]
        normals = np.where(mesh.attributes[PINNED][:, None] > 0.5, unit(mesh.attributes["way"]), mesh.vertex_normals())
        paint = np.clip(mesh.attributes["paint"] * 255 + 1e-3, 0, 255).astype(np.uint8)
        far = Surface(np.hstack([mesh.positions, normals]).astype(np.float32), paint, mesh.faces.astype(np.uint32))
        failures = [str(finding) for finding in _gates(far, source, "far") if not finding.passed]
        if not failures or share >= 1.0:
            return Forged(None if failures else GroundTile((far,)), failures)
        share = min(1.0, 1.5 * share)
