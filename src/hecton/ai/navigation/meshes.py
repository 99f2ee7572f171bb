"""A user's mesh as voxels and markers."""

import math
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hecton.ai.navigation.features import Features, Point, as_amount
from hecton.ai.navigation.markers import Markers, is_marker
from hecton.ai.navigation.seabeds import Triangles, close_seabed, find_seabed
from hecton.ai.navigation.voxels import Voxels, check_voxel_size
from hecton.files import InputError
from hecton.models.placing import Placement, placed, world_matrices
from hecton.models.reading import read_scene
from hecton.models.scene import Scene

DEFAULT_VOXELS = 256
"""Along the mesh's longest side, when no voxel size is given."""
DEFAULT_TILE_VOXELS = 64
_LEAST_MARGIN_VOXELS = 3
_VISIT_REACH = 2.0
"""In lengths of the mesh. A point further off is more likely a mistake."""


def _rock_and_markers(scene: Scene, placement: Placement) -> tuple[Triangles, Markers]:
    """Triangles at or under a marker are no rock, and give that marker its box."""
    worlds, markers, owners = world_matrices(scene, placement.matrix), Markers(scene.path), list[int]()
    for number, node in enumerate(scene.nodes):
        owners.append(number if is_marker(node.name) else owners[node.parent] if node.parent >= 0 else -1)
    parts: dict[int, list[Triangles]] = {owner: [np.empty((0, 3, 3))] for owner in (-1, *owners)}
    for piece in (placed(piece, worlds, {}) for piece in scene.pieces):
        parts[owners[piece.node]].append(piece.positions[piece.faces])
    rock = np.concatenate(parts.pop(-1))
    for number, triangles in parts.items():
        node = scene.nodes[number]
        markers.add(node.name, worlds[number], np.concatenate(triangles).reshape(-1, 3), node.extras)
    return rock, markers


def voxelise_mesh(
    path: Path,
    voxel_m: float | None,
    margin_m: float | None,
    placement: Placement,
    visits: Iterable[Point] = (),
    radius_m: float = 0.0,
    tile_m: float | None = None,
) -> tuple[Voxels, Features]:
    """Where neither a margin nor bounds are given, leave room for a body to swim round, and to `visits` near by."""
    scene = read_scene(path, with_materials=False)
    if scene.others:
        left = ", ".join(f"'{name}'" for name in scene.others.values())
        warnings.warn(f"{path}: the level is its default scene, without {left}", stacklevel=3)
    triangles, markers = _rock_and_markers(scene, placement)
    if not len(triangles):
        raise scene.refuse("has only markers; export the rock with them")
    low, high = markers.bounds or (triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)))
    longest = float(np.max(np.subtract(high, low)))
    if longest == 0.0:
        raise scene.refuse("has no size; all its vertices are at one point")
    if voxel_m is None:
        placement.require_likely(scene, longest)
        voxel_m = math.ldexp(1.0, math.frexp(longest / DEFAULT_VOXELS)[1])  # the next power of two
        voxel_m = tile_m / DEFAULT_TILE_VOXELS if tile_m else voxel_m
    check_voxel_size(voxel_m)
    seabed, first, last = find_seabed(triangles), np.array(low), np.array(high)
    if margin_m is None and not markers.bounds:
        margin_m = max(0.1 * longest, 2.0 * as_amount(radius_m, "the radius") + _LEAST_MARGIN_VOXELS * voxel_m)
        near = [at for at in visits if max(*np.subtract(low, at), *np.subtract(at, high)) <= _VISIT_REACH * longest]
        first, last = np.min([low, *near], axis=0), np.max([high, *near], axis=0)
    margin_m = as_amount(margin_m or 0.0, "the margin")
    first, last = first - margin_m, last + margin_m
    if ends_with_seabed := len(seabed) > 0 and not markers.bounds:
        first, last = np.subtract(low, (0.0, voxel_m, 0.0)), np.array([high[0], last[1], high[2]])
    # On whole multiples of the voxel size, so that walls modelled on a grid fall between voxels.
    first = np.floor(first / voxel_m + 1e-4) * voxel_m
    last = np.maximum(np.ceil(last / voxel_m - 1e-4) * voxel_m, first + voxel_m)
    try:
        voxels = Voxels.spanning(first, last, voxel_m, tile_m is not None)
    except InputError as error:
        raise scene.refuse(f"{error}, or give --scale if it is not in metres") from None
    voxels.add_triangles(triangles)
    if len(seabed):
        close_seabed(voxels, seabed, ends_with_seabed)
    return voxels, markers.features()
