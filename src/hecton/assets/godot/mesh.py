"""ArrayMesh `.tres` files. They need no importer, so node paths, LODs and vertex colours arrive as written."""

from collections.abc import Mapping, Sequence

import numpy as np

from hecton.assets.arrays import Array, unit
from hecton.assets.godot.text import Document, Link, aabb, godot_names, numbers, strings
from hecton.assets.model import Asset, RenderMesh
from hecton.assets.unity.text import Fields

_BARE_FORMAT = 1 << 35 | 1 << 12 | 0b111
"""Layout version 2; indices; position, normal and tangent."""
_STILL_FORMAT = _BARE_FORMAT | 0b1111000
"""Also colour, two UV sets, and the colour again as `CUSTOM0`, which no `MultiMesh` tints."""
_MOTION_FORMAT = 1 << 7 | 7 << 16
"""`CUSTOM1`, as four floats."""
_SKIN_FORMAT = 1 << 10 | 1 << 11
_TRIANGLES, _WHOLE_SHAPES = 3, 0


def _folded(directions: Array) -> Array:
    """Directions as points of the unit square, by way of an octahedron."""
    flat = directions.astype(float) / np.maximum(np.abs(directions).sum(axis=1, keepdims=True), 1e-30)
    under = (1 - np.abs(flat[:, 1::-1])) * np.where(flat[:, :2] >= 0, 1, -1)
    return np.asarray(np.where(flat[:, 2:] >= 0, flat[:, :2], under) / 2 + 0.5)


def _shorts(shares: Array) -> Array:
    return np.asarray(np.clip(shares * 65535, 0, 65535).astype("<u2"))


def _tangents(tangents: Array) -> Array:
    """The half of the square that each lies in gives its sign."""
    square = _folded(tangents[:, :3])
    upper = np.maximum(square[:, 1], 1 / 32767) / 2 + 0.5
    packed = _shorts(np.column_stack([square[:, 0], np.where(tangents[:, 3] >= 0, upper, 1 - upper)]))
    packed[(packed == (0, 65535)).all(axis=1), 0] = 65535  # Godot reads that pair as the mark of a compressed mesh
    return packed


def _interleaved(*columns: Array) -> bytes:
    return np.hstack([np.ascontiguousarray(column).view(np.uint8) for column in columns]).tobytes()


def _indexed(points: Array, faces: Array) -> tuple[Array, Fields]:
    """Which points the faces use, and what every surface says of them."""
    used, indices = np.unique(faces[:, [0, 2, 1]].ravel(), return_inverse=True)  # Godot's front faces run clockwise
    positions = points[used].astype("<f4")
    return used, {
        "aabb": aabb(positions.min(axis=0), positions.max(axis=0)),
        "index_count": len(indices),
        "index_data": indices.astype("<u2" if len(used) <= 1 << 16 else "<u4").tobytes(),
        "primitive": _TRIANGLES,
        "uv_scale": numbers("Vector4", (0, 0, 0, 0)),
        "vertex_count": len(used),
    }


def painted_surface(points: Array, normals: Array, colours: Array, faces: Array) -> Fields:
    """For a material that needs no UVs. Godot wants a tangent with every normal."""
    used, surface = _indexed(points, faces)
    frames = _interleaved(_shorts(_folded(normals[used])), _tangents(np.tile((1.0, 0, 0, 1), (len(used), 1))))
    data = {"vertex_data": points[used].astype("<f4").tobytes() + frames, "attribute_data": colours[used].tobytes()}
    return surface | data | {"format": _BARE_FORMAT | 0b1000}


def _surface(asset: Asset, mesh: RenderMesh, faces: Array) -> Fields:
    used, surface = _indexed(mesh.positions - asset.origin(mesh.hinge), faces)
    positions = (mesh.positions[used] - asset.origin(mesh.hinge)).astype("<f4")
    frames = _interleaved(_shorts(_folded(mesh.normals[used])), _tangents(mesh.tangents[used]))
    uvs = [uv[used].astype("<f4") for uv in (asset.page_uv(mesh), mesh.lightmap_uv())]
    motion = [] if (rows := asset.motion_rows(mesh)) is None else [rows[used].astype("<f4")]
    layout = _STILL_FORMAT | _MOTION_FORMAT * len(motion)
    surface |= {
        "attribute_data": _interleaved(mesh.colours[used], *uvs, mesh.colours[used], *motion),
        "format": layout,
        "vertex_data": positions.tobytes() + frames,
    }
    if mesh.shapes:  # each is a whole other mesh, laid out as `vertex_data` is
        tangents = _tangents(mesh.tangents[used])
        surface["blend_shapes"] = b"".join(
            (positions + shape.positions[used]).astype("<f4").tobytes()
            + _interleaved(_shorts(_folded(unit(mesh.normals[used] + shape.normals[used]))), tangents)
            for shape in mesh.shapes.values()
        )
    if mesh.joints is not None and mesh.weights is not None:
        joints, weights = mesh.joints[used].astype("<u2"), mesh.weights[used]
        held = [positions[((joints == bone) & (weights > 0)).any(axis=1)] for bone in range(joints.max() + 1)]
        surface["bone_aabbs"] = [
            aabb(points.min(axis=0), points.max(axis=0)) if len(points) else aabb(np.zeros(3), -np.ones(3))
            for points in held
        ]
        surface |= {"format": layout | _SKIN_FORMAT, "skin_data": _interleaved(joints, _shorts(weights))}
    return surface


def mesh_file(name: str, asset: Asset, mesh: RenderMesh, materials: Sequence[str], links: Mapping[str, Link]) -> bytes:
    """A surface for each submesh. `materials` names the file of each of the asset's materials."""
    document, surfaces = Document(links), []
    for index, faces in mesh.submeshes():
        label = asset.shared[index].slot if asset.shared else asset.materials[index].name
        look = {"material": document.external("Material", materials[index]), "name": label}
        surfaces.append(dict(sorted((_surface(asset, mesh, faces) | look).items())))
    fields: Fields = {"resource_name": name.partition(".")[0]}
    if mesh.shapes:
        fields |= {"_blend_shape_names": strings(godot_names(mesh.shapes)), "blend_shape_mode": _WHOLE_SHAPES}
    return document.resource("ArrayMesh", name, fields | {"_surfaces": surfaces}, has_bytes=True)
