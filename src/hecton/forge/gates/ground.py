"""The gates on one level of a tile of the ground, which has no UVs and no page."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.ground import Surface
from hecton.assets.materials import GROUND
from hecton.assets.model import Asset, Cell, Lod, RenderMesh
from hecton.forge.gates import geometry
from hecton.forge.gates.candidate import Candidate, Finding, at_most
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.recipe import Declaration


def rim(points: Array, faces: Array) -> Array:
    """Which vertices are on an open edge."""
    on_rim = np.zeros(len(points), bool)
    on_rim[faces.ravel()[topology.edge_twins(faces.astype(np.int32)) < 0]] = True
    return on_rim


def _rim_edges(points: Array, faces: Array) -> set[bytes]:
    corners, edges = faces.ravel(), np.flatnonzero(topology.edge_twins(faces.astype(np.int32)) == topology.BORDER)
    ends = np.hstack([points[corners[edges]], points[corners[topology.after(edges)]]]).astype(np.float32)
    return {edge.tobytes() for edge in ends}


def _candidate(surface: Surface, bounds: Array) -> Candidate:
    # A sealed cave is a closed surface that faces inwards, which is right for ground and for nothing else.
    pieces = Mesh(surface.points, surface.faces).pieces()
    is_open = np.isin(pieces, pieces[rim(surface.points, surface.faces)[surface.faces].any(axis=1)])
    part = surface.part(surface.faces[is_open])
    tangents, uv, faces = np.zeros((len(part.points), 4)), np.zeros((len(part.points), 2)), part.faces.astype(np.int32)
    lod = Lod([RenderMesh(part.points, part.normals, tangents, uv, part.paint, faces, np.zeros(len(faces), np.int32))])
    asset = Asset("", "geology", "rock_large", Cell(""), 1024, [lod], (GROUND.described(1024, False),), {}, bounds)
    return Candidate(asset, Declaration("rock_large", 1.0, open=True), 0.0, {}, {})


def ground_gates(surface: Surface, source: Mesh, where: str) -> Iterator[Finding]:
    candidate = _candidate(surface, source.bounds)
    findings = list(geometry.sound_data(candidate))
    if candidate.asset.lods[0].triangles and all(finding.passed for finding in findings):
        findings += geometry.solids(candidate)
    yield from (replace(finding, where=where) for finding in findings)
    moved = _rim_edges(surface.points, surface.faces) ^ _rim_edges(source.positions, source.faces)
    yield at_most("seams", len(moved), 0, "every edge on the tile's border must stay as the next tile has it", where)
