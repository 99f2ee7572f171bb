"""A cluster: copies of one asset merged at every LOD, so that a meadow or a thicket is one renderer and one cell."""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt

import numpy as np
from pydantic import Field

from hecton.assets.arrays import Array, compose, length, point, rotate
from hecton.assets.model import Asset, Lod, RenderMesh
from hecton.assets.nodes import Collider
from hecton.files import Model
from hecton.forge.finishing import VIEW_HEIGHT_AT_1_M, animated_bounds
from hecton.forge.geometry.portable import turn
from hecton.forge.recipe import Layout

FAMILIES = ("geology", "flora", "coral")
_UP, _GOLDEN_DEG = (0, 1, 0), 137.508
_SMALLEST, _JITTER = 0.7, 0.15
_TALLEST = 0.95
"""The share of the screen's height at which LOD0 gives way, at the latest."""

Place = tuple[Array, Array, float]
"""A member's position, rotation and scale."""


class Cluster(Model):
    count: int = Field(ge=2, le=32)
    """How many copies there are."""
    spacing: float = Field(0.8, ge=0.2, le=5.0)
    """From each to its neighbours, in widths of one."""


def _places(cluster: Cluster, width_m: float, seed: int) -> list[Place]:
    """A sunflower's spiral, shaken. The first is the asset as it was."""
    random, made = np.random.default_rng([seed, cluster.count]), [(np.zeros(3), turn(_UP, 0), 1.0)]
    for number in range(1, cluster.count):
        out_m = cluster.spacing * width_m * (np.sqrt(0.3 * number + 0.4) + random.uniform(-_JITTER, _JITTER))
        at = rotate((out_m, 0, 0), turn(_UP, _GOLDEN_DEG * number))
        made.append((at, turn(_UP, random.uniform(0, 360)), random.uniform(_SMALLEST, 1.0)))
    return made


def _merged(mesh: RenderMesh, places: Sequence[Place]) -> RenderMesh:
    count, across = len(places), isqrt(len(places) - 1) + 1
    order = np.argsort(np.tile(mesh.materials, count), kind="stable")
    tangents = [np.hstack([rotate(mesh.tangents[:, :3], spin), mesh.tangents[:, 3:]]) for _, spin, _ in places]
    return RenderMesh(
        np.concatenate([rotate(mesh.positions * scale, spin) + at for at, spin, scale in places], dtype=np.float32),
        np.concatenate([rotate(mesh.normals, spin) for _, spin, _ in places], dtype=np.float32),
        np.concatenate(tangents, dtype=np.float32),
        np.tile(mesh.uv, (count, 1)),
        np.tile(mesh.colours, (count, 1)),
        np.concatenate([mesh.faces + number * len(mesh.positions) for number in range(count)])[order],
        np.tile(mesh.materials, count)[order],
        second_uv=np.concatenate(
            [(mesh.lightmap_uv() + divmod(number, across)) / across for number in range(count)], dtype=np.float32
        ),
    )


def _moved(collider: Collider, number: int, place: Place) -> Collider:
    at, spin, scale = place
    x, y, z, w = compose(spin, collider.rotation).tolist()
    return replace(
        collider,
        name=f"Member{number}_{collider.name}",
        centre=point(rotate(np.multiply(collider.centre, scale), spin) + at),
        rotation=(x, y, z, w),
        size=point(np.multiply(collider.size, scale)),
        radius=collider.radius * scale,
        height=collider.height * scale,
        vertices=tuple(point(np.multiply(vertex, scale)) for vertex in collider.vertices),
    )


def clustered(asset: Asset, layout: Layout, cluster: Cluster, seed: int) -> tuple[Asset, Layout]:
    """Each LOD lasts until even the nearest member would have left it. Anchors stay on the first."""
    if asset.joints:
        raise ValueError("an asset with joints cannot be a cluster; remove the cluster key")
    places = _places(cluster, float(np.ptp(asset.lods[0].meshes[0].positions[:, ::2], axis=0).max()), seed)
    lods = [replace(lod, meshes=[_merged(mesh, places) for mesh in lod.meshes]) for lod in asset.lods]
    copies = [_moved(one, n, place) for n, place in enumerate(places[1:], 1) for one in asset.colliders]
    bounds, height = animated_bounds(lods, layout), _TALLEST / 0.6
    size_m, reach_m = float(np.ptp(bounds, axis=0).max()), max(float(length(at)) for at, _, _ in places)
    for lod in lods:
        height = min(size_m / ((lod.until_m + reach_m) * VIEW_HEIGHT_AT_1_M), 0.6 * height)
        lod.screen_height, lod.until_m = round(height, 5), round(size_m / (height * VIEW_HEIGHT_AT_1_M), 2)
    colliders = (*asset.colliders, *copies)
    return replace(asset, lods=lods, bounds=bounds, colliders=colliders), replace(layout, colliders=colliders)


def _first_of(mesh: RenderMesh, count: int) -> RenderMesh:
    runs = (np.flatnonzero(mesh.materials == index) for index in np.unique(mesh.materials))
    picked = np.concatenate([run[: len(run) // count] for run in runs])
    used, faces = np.unique(mesh.faces[picked], return_inverse=True)
    kept = (values[used] for values in (mesh.positions, mesh.normals, mesh.tangents, mesh.uv, mesh.colours))
    positions, normals, tangents, uv, colours = kept
    return RenderMesh(
        positions, normals, tangents, uv, colours, faces.reshape(-1, 3).astype(np.int32), mesh.materials[picked]
    )


def first_member(asset: Asset, count: int) -> Asset:
    """What the gates judge."""
    lods: list[Lod] = [replace(lod, meshes=[_first_of(mesh, count) for mesh in lod.meshes]) for lod in asset.lods]
    return replace(asset, lods=lods, colliders=asset.colliders[: len(asset.colliders) // count])
