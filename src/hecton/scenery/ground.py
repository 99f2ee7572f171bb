"""The ground as a mesh in chunks: the seabed carried on past the level's edge, or the skin of a level's voxels."""

from collections.abc import Mapping

import numpy as np
from scipy import ndimage

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.scenery import CHUNK
from hecton.scenario.stage import Stage

BEYOND_M = 64
CHUNK_M = 24.0
HIGHEST_BANK_M = 4.0
"""A prop that stands higher than this is meant to hang in the water."""


def drawn_floor(stage: Stage, packages: Mapping[str, Package]) -> Array:
    """`Scenery.floor`: the seabed, banked up under each part of a prop's base that it falls away from."""
    if not (seabed := stage.seabed):
        return np.zeros((0, 0), np.float32)
    heights = np.pad(seabed.heights, BEYOND_M, mode="reflect")
    x, z = (np.indices(heights.shape) - (len(heights) - 1) / 2) * seabed.size_m / (len(seabed.heights) - 1)
    for prop in stage.placements[: len(stage.settings.props)]:
        points = packages[prop.asset].meshes(1)[0].positions
        base = prop.transform(points[points[:, 1] < points[:, 1].min() + 0.3])
        for foot_x, foot_y, foot_z in base[np.unique(base[:, ::2] // 1.0, axis=0, return_index=True)[1]].tolist():
            if foot_y - seabed.height_at(foot_x, foot_z) < HIGHEST_BANK_M:
                away_m = np.hypot(x - foot_x, z - foot_z)
                heights = np.maximum(heights, foot_y + 0.4 - 0.25 * away_m - 0.22 * away_m**2)
    return heights.astype(np.float32)


def _seabed(heights: Array, step_m: float) -> tuple[Array, Array]:
    side = len(heights)
    x, z = (np.indices(heights.shape) - (side - 1) / 2) * step_m
    along_x, along_z = np.gradient(ndimage.gaussian_filter(heights, 0.6), step_m)
    vertices = np.stack([x, heights, z, -along_x, np.ones_like(x), -along_z], axis=-1).reshape(-1, 6)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return vertices, (corner + np.array([0, 1, side, side, 1, side + 1])).reshape(-1, 3)


def _voxel_skin(stage: Stage) -> tuple[Array, Array]:
    from skimage.measure import marching_cubes

    level = stage.level
    rock = np.pad((~level.water()).astype(np.float32), 1, constant_values=1)
    rock[:, -1] = rock[:, -2]
    # Each voxel stays on its own side of the surface, so that no thin wall is smoothed away.
    points, faces, normals, _ = marching_cubes(0.52 * rock + 0.48 * ndimage.gaussian_filter(rock, 1.0), 0.5)
    return np.c_[(points - 0.5) * level.voxel_m + level.low, normals], faces[:, ::-1]


def ground_mesh(stage: Stage, floor: Array) -> tuple[Array, Array, Array]:
    """Vertices, faces and chunks, as `Scenery` has them."""
    seabed = stage.seabed
    vertices, faces = _seabed(floor, seabed.size_m / (len(seabed.heights) - 1)) if seabed else _voxel_skin(stage)
    vertices[:, 3:] /= np.linalg.norm(vertices[:, 3:], axis=1, keepdims=True) + 1e-9
    column, row = ((vertices[faces[:, 0], :3] - vertices[:, :3].min(axis=0)) // CHUNK_M).astype(int).T[::2]
    keys = column * (row.max() + 1) + row
    faces, counts = faces[np.argsort(keys, kind="stable")], np.unique(keys, return_counts=True)[1]
    chunks = np.zeros(len(counts), CHUNK)
    for chunk, first, count in zip(chunks, np.cumsum(counts) - counts, counts, strict=True):
        points = vertices[faces[first : first + count].ravel(), :3]
        low, high = points.min(axis=0), points.max(axis=0)
        chunk["centre"], chunk["radius"] = (low + high) / 2, np.linalg.norm(high - low) / 2
        chunk["first"], chunk["count"] = first, count
    return vertices.astype(np.float32), faces.astype(np.uint32), chunks
