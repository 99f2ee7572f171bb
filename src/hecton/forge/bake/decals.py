"""Trims as triangles: the surface under each, cut to its rectangle and lifted a little."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array, dot, length, unit
from hecton.assets.model import Cell, RenderMesh
from hecton.assets.trims import SHEET_PX, STRIPS
from hecton.forge.geometry.clipping import clipped
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.toolkit.trims import Beam, Trim

_FACING = 0.6
"""The least cosine between a trim and a face that it lies on."""
_LIFT = 4e-4
"""Of the mesh's diagonal."""


def _corners(trim: Trim, triangles: Array, normals: Array) -> Array:
    """Rows of position, normal, colour, tangent and UV on the sheet, three for each triangle."""
    half = np.array([*trim.size_m, 2 * trim.depth_m]) / 2
    depths = dot(triangles[..., :3] - trim.centre, trim.axes[2])
    triangles = triangles[
        (dot(normals, trim.axes[2]) > _FACING) & (depths.min(axis=1) < half[2]) & (depths.max(axis=1) > -half[2])
    ]
    for axis, reach in zip(trim.axes, half, strict=True):
        for side in (axis, -axis):
            triangles = clipped(triangles, reach - dot(triangles[..., :3] - trim.centre, side))
    sides = triangles[:, 1:, :3] - triangles[:, :1, :3]
    rows = triangles[length(np.cross(sides[:, 0], sides[:, 1])) > 1e-3 * half[:2].min() ** 2].reshape(-1, 10)
    rows[:, 3:6] = unit(rows[:, 3:6])
    shares = dot((rows[:, :3] - trim.centre)[:, None], trim.axes[:2]) / (2 * half[:2]) * (1, -1) + 0.5
    tangents = unit(trim.axes[0] - rows[:, 3:6] * dot(rows[:, 3:6], trim.axes[0])[:, None])
    return np.hstack([rows, tangents, np.ones((len(rows), 1)), (trim.pixels[:2] + shares * trim.pixels[2:]) / SHEET_PX])


def _beam_corners(beam: Beam) -> Array:
    """As `_corners`. A sweep's own UVs give the distance along it, and its caps show a patch of the same strip."""
    mesh, (top, tall) = beam.mesh.shaded(30), STRIPS[beam.strip]
    if mesh.uv is None:
        raise ValueError("a beam's mesh needs the UVs that `sweep` gives it")
    uv = np.where(np.isnan(mesh.uv), [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)], mesh.uv)
    wide = np.maximum(np.ptp(uv[..., 0], axis=1, keepdims=True), 1e-6)
    along = uv[..., 1] * tall / np.median(wide[~np.isnan(mesh.uv).any(axis=(1, 2))])
    pixels = [along, top + 2 + (uv[..., 0] - uv[..., :1].min(axis=1)) / wide * (tall - 4)]
    mesh = replace(mesh, uv=np.stack(pixels, axis=-1) / SHEET_PX)
    columns = mesh.positions[mesh.faces], mesh.normals, np.full((len(mesh), 3, 4), 128), corner_tangents(mesh), mesh.uv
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
    corners = triangles[..., :3]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    rows = [_corners(trim, triangles, normals) for trim in trims]
    lift_m = _LIFT * float(length(np.ptp(mesh.positions, axis=0)))
    for own in rows:
        own[:, :3] += lift_m * own[:, 3:6]
    return _with_corners(
        mesh,
        np.concatenate([*rows, *map(_beam_corners, () if mesh.hinge else beams)] or [np.zeros((0, 16))]),
        material,
        cell,
    )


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
