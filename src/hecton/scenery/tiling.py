"""Scenery from tiles of the ground, each made as it is needed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.ground import Surface, joined
from hecton.assets.scenery import CHUNK, Scenery
from hecton.scenery.beds import Beds
from hecton.scenery.dressing import Dresser
from hecton.scenery.ground import Ground
from hecton.scenery.plots import Plot

CHUNK_M = 24.0


def dressed_tile(plot: Plot) -> tuple[Surface, Array]:
    """One tile's ground, with all its triangles, and its stands."""
    ground = Ground(plot)
    points, faces = ground.skin()
    dresser, normals = Dresser(ground, points, faces), ground.normals(points)
    stands = dresser.stands()
    paint = Beds(ground, points, normals).paint(dresser.shade(stands, points))
    return Surface(np.hstack([points, normals]).astype(np.float32), paint, faces.astype(np.uint32)), stands


def in_chunks(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """The faces in order of the cubes that hold them, and those `CHUNK`s, which a viewer culls."""
    keys = np.unique(vertices[faces[:, 0], :3] // CHUNK_M @ (2.0**32, 1.0, 2.0**16), return_inverse=True)[1]
    faces, counts = faces[np.argsort(keys, kind="stable")], np.bincount(keys)
    chunks = np.zeros(len(counts), CHUNK)
    for chunk, first, count in zip(chunks, np.cumsum(counts) - counts, counts, strict=True):
        points = vertices[faces[first : first + count].ravel(), :3]
        low, high = points.min(axis=0), points.max(axis=0)
        chunk["centre"], chunk["radius"] = (low + high) / 2, np.linalg.norm(high - low) / 2
        chunk["first"], chunk["count"] = first, count
    return faces.astype(np.uint32), chunks


def with_tiles(bare: Scenery, tiles: Sequence[tuple[Surface, Array]]) -> Scenery:
    """Scenery that has only its solid props, with these tiles' ground and dressing."""
    ground, stands = joined(surface for surface, _ in tiles), np.concatenate([bare.stands, *(own for _, own in tiles)])
    faces, chunks = in_chunks(ground.vertices, ground.faces)
    return replace(bare, ground=ground.vertices, paint=ground.paint, ground_faces=faces, chunks=chunks, stands=stands)
