"""Trims as triangles: the surface under each, cut to its rectangle and lifted a little."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from hecton.assets.arrays import Array, dot, length, unit
from hecton.assets.model import Cell, RenderMesh
from hecton.assets.trims import SHEET_PX, STRIPS, on_strip
from hecton.forge.geometry.clipping import clipped, fewest_triangles
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.geometry.topology import unique_rows
from hecton.forge.toolkit.trims import Beam, Trim

_FACING = 0.6
"""The least cosine between a trim and a face that it lies on."""
_BEAM_MASKS = (0, 128, 128, 128)
"""Red is sway on a plant, and the trim sheet's material stands still."""
_SAME_PLANE = 5e-4
_LIFT = 4e-4
"""Of the mesh's diagonal."""


def _under(trim: Trim, triangles: Array, normals: Array, balls: tuple[Array, Array]) -> tuple[Array, Array]:
    """The triangles that it may lie on, with three more columns for metres along its axes; and their planes."""
    near = np.flatnonzero(length(balls[0] - trim.centre) < balls[1] + length((*trim.size_m, 2 * trim.depth_m)) / 2)
    near = near[dot(normals[near], trim.axes[2]) > _FACING]
    offsets = triangles[near, :, :3] - trim.centre
    planes = np.column_stack([normals[near], dot(normals[near], offsets[:, 0])])
    return np.dstack([triangles[near], dot(offsets[..., None, :], trim.axes)]), np.rint(planes / _SAME_PLANE)


def _corners(trims: Sequence[Trim], triangles: Array, lift_m: float) -> Array:
    """Rows of position, normal, colour, tangent and UV on the sheet, three for each triangle."""
    corners, middles = triangles[..., :3], np.asfortranarray(triangles[..., :3].mean(axis=1))
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    balls = middles, length(corners - middles[:, None]).max(axis=1)
    found, planes = zip(*(_under(trim, triangles, normals, balls) for trim in trims), strict=True)
    numbers = np.repeat(np.arange(len(trims)), list(map(len, found)))
    # A patch is what one trim has on one plane. Each corner carries its patch's number in a last column.
    first, patches = unique_rows(np.column_stack([numbers, np.concatenate(planes)]))
    table = np.array(
        [(*one.size_m, 2 * one.depth_m, 1 - one.is_paint / 2, *one.axes[0], *one.pixels) for one in trims]
    )[numbers[first]]
    cut = np.dstack([np.concatenate(found), np.repeat(patches[:, None], 3, axis=1)])
    for axis, side in product(range(3), (1, -1)):
        cut = clipped(cut, table[cut[:, :1, -1].astype(int), axis] / 2 - side * cut[..., 10 + axis])
    rows = cut[np.argsort(cut[:, 0, -1], kind="stable")].reshape(-1, 14)
    cut = rows[fewest_triangles(rows[:, 10:12], rows[::3, -1])]
    areas = length(np.cross(*np.moveaxis(cut[:, 1:, :3] - cut[:, :1, :3], 1, 0)))
    rows = cut[areas > 2.5e-4 * np.square(table[cut[:, 0, -1].astype(int), :2].min(axis=1))].reshape(-1, 14)
    size_m, _, lift, right, corner_px, size_px = np.hsplit(table[rows[:, -1].astype(int)], [2, 3, 4, 7, 9])
    normals, pixels = unit(rows[:, 3:6]), corner_px + (rows[:, 10:12] / size_m * (1, -1) + 0.5) * size_px
    tangents = np.column_stack([unit(right - normals * dot(normals, right)[:, None]), np.ones(len(rows))])
    return np.hstack([rows[:, :3] + lift * lift_m * normals, normals, rows[:, 6:10], tangents, pixels / SHEET_PX])


def _along_sides(uv: Array, tall_px: int) -> Array:
    """A sweep's own UVs give the distance along it, and its caps show a patch of the same strip."""
    is_cap = np.isnan(uv).any(axis=(1, 2))
    uv = np.where(np.isnan(uv), [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)], uv)
    wide = np.maximum(np.ptp(uv[..., 0], axis=1, keepdims=True), 1e-6)
    along = uv[..., 1] * tall_px / np.median(wide[~is_cap]) / SHEET_PX[0]
    return np.stack([along, (uv[..., 0] - uv[..., :1].min(axis=1)) / wide], axis=-1)


def _beam_corners(beam: Beam) -> Array:
    """As `_corners`."""
    mesh = beam.mesh.shaded(30)
    if mesh.uv is None:
        raise ValueError("a beam's mesh needs the UVs that `sweep` gives it")
    if beam.strip:
        start = mesh.positions[0].sum() * 6.13 % 1  # no two alike
        mesh = replace(
            mesh, uv=on_strip(beam.strip, _along_sides(mesh.uv, STRIPS[beam.strip][1]) + np.array([start, 0]))
        )
    columns = (
        mesh.positions[mesh.faces],
        mesh.normals,
        np.full((len(mesh), 3, 4), _BEAM_MASKS),
        corner_tangents(mesh),
        mesh.uv,
    )
    return np.concatenate([np.asarray(column) for column in columns], axis=-1).reshape(-1, 16)


def with_decals(
    mesh: RenderMesh, trims: Sequence[Trim], beams: Sequence[Beam], material: int, cell: Cell, on: Array
) -> RenderMesh:
    """`material` is the trim sheet's number, and `on` says for each material whether trims lie on it."""
    if not trims and not beams:
        return mesh
    if mesh.joints is not None:
        raise ValueError("trims lie on rigid parts, and this mesh has a skin; paint it with `label` or `Decal`")
    triangles = np.hstack([mesh.positions, mesh.normals, mesh.colours], dtype=float)[mesh.faces[on[mesh.materials]]]
    lift_m = _LIFT * float(length(np.ptp(mesh.positions, axis=0)))
    rows = [_corners(trims, triangles, lift_m) if trims else np.zeros((0, 16))]
    rows += [_beam_corners(beam) for beam in beams if not mesh.hinge]
    return _with_corners(mesh, np.concatenate(rows), material, cell)


def _with_corners(mesh: RenderMesh, rows: Array, material: int, cell: Cell) -> RenderMesh:
    faces = np.concatenate([mesh.faces, len(mesh.positions) + np.arange(len(rows), dtype=np.int32).reshape(-1, 3)])
    materials = np.pad(mesh.materials, (0, len(rows) // 3), constant_values=material)
    order = np.argsort(materials, kind="stable")
    return replace(
        mesh,
        positions=np.concatenate([mesh.positions, rows[:, :3]], dtype=np.float32),
        normals=np.concatenate([mesh.normals, rows[:, 3:6]], dtype=np.float32),
        colours=np.concatenate([mesh.colours, np.rint(rows[:, 6:10]).astype(np.uint8)]),
        tangents=np.concatenate([mesh.tangents, rows[:, 10:14]], dtype=np.float32),
        uv=np.concatenate([mesh.uv, cell.from_page(rows[:, 14:])]),
        faces=faces[order],
        materials=materials[order],
    )


def back_to_back(corners: Array) -> Array:
    """Which triangles (m, 3, 3) lie just where another does, as the two sides of a card do."""
    index = unique_rows(np.sort(corners, axis=1).reshape(-1, 9))[1]
    return np.asarray(np.bincount(index)[index] > 1)
