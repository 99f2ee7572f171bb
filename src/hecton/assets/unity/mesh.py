"""Mesh `.asset` files, version 11."""

import zlib
from collections.abc import Mapping

import numpy as np

from hecton.assets.arrays import Array, area_vectors, length, unit
from hecton.assets.model import Asset, RenderMesh, Shape
from hecton.assets.nodes import Collider
from hecton.assets.unity.text import MESH_ID, MIRROR, Fields, box, documents, opening, vector

_POSITION, _NORMAL, _TANGENT, _COLOUR, _UV0, _UV1, _WEIGHTS, _BONES = 0, 1, 2, 3, 4, 5, 12, 13
_FORMATS = {"float32": 0, "uint8": 2, "uint32": 10}
_UV3, _SLOTS = 7, 14
Stream = dict[int, Array]


def render_mesh(asset: Asset, name: str, mesh: RenderMesh) -> bytes:
    """A visual mesh, mirrored into Unity's space."""
    positions = (mesh.positions - asset.origin(mesh.hinge)) * MIRROR
    shape = {_POSITION: positions, _NORMAL: mesh.normals * MIRROR, _TANGENT: mesh.tangents * (-1, 1, 1, -1)}
    uvs = [asset.page_uv(mesh), mesh.lightmap_uv()]
    surface = {_COLOUR: mesh.colours, _UV0: uvs[0] * (1, -1) + (0, 1), _UV1: uvs[1] * (1, -1) + (0, 1)}
    surface |= {} if (motion := asset.motion_rows(mesh)) is None else {_UV3: motion}
    streams, binds, bone_boxes = [shape | surface], [], []
    if mesh.joints is not None and mesh.weights is not None:
        streams = [shape, surface, {_WEIGHTS: mesh.weights, _BONES: mesh.joints.astype(np.uint32)}]
        for index, joint in enumerate(asset.joints):
            bind = np.eye(4)
            bind[:3, 3] = -MIRROR * joint.position
            binds.append({f"e{row}{column}": float(bind[row, column]) for row in range(4) for column in range(4)})
            held = positions[((mesh.joints == index) & (mesh.weights > 0)).any(axis=1)] + bind[:3, 3]
            low, high = held.min(axis=0, initial=np.inf), held.max(axis=0, initial=-np.inf)
            bone_boxes.append({"m_Min": vector(low), "m_Max": vector(high)})
    density = [_metres_squared_per_uv(positions, uv, mesh.faces) for uv in uvs]
    submeshes = [faces for _, faces in mesh.submeshes()]
    return _mesh(name, streams, submeshes, asset.sway_m, binds, bone_boxes, density, mesh.shapes)


def _blend_shapes(shapes: Mapping[str, Shape]) -> Fields:
    """One frame for each, which lists only the vertices that it changes."""
    vertices, frames, channels, still = list[Fields](), [], [], vector((0, 0, 0))
    for number, (name, shape) in enumerate(shapes.items()):
        moved = np.flatnonzero(shape.positions.any(axis=1) | shape.normals.any(axis=1))
        frames.append({"firstVertex": len(vertices), "vertexCount": len(moved), "hasNormals": 1, "hasTangents": 0})
        channels.append({"name": name, "nameHash": zlib.crc32(name.encode()), "frameIndex": number, "frameCount": 1})
        changes = zip(moved, shape.positions[moved] * MIRROR, shape.normals[moved] * MIRROR, strict=True)
        vertices += [
            {"vertex": vector(at), "normal": vector(to), "tangent": still, "index": n} for n, at, to in changes
        ]
    return {"vertices": vertices, "shapes": frames, "channels": channels, "fullWeights": [100] * len(shapes)}


def hull_mesh(name: str, collider: Collider) -> bytes:
    """The mesh of a convex collider."""
    vertices = np.array(collider.vertices)
    return bare_mesh(name, vertices, unit(vertices - vertices.mean(axis=0)), np.array(collider.faces))


def bare_mesh(name: str, points: Array, normals: Array, faces: Array, colours: Array | None = None) -> bytes:
    """For a collider, or a material that needs no UVs."""
    stream = {_POSITION: points * MIRROR, _NORMAL: normals * MIRROR} | ({} if colours is None else {_COLOUR: colours})
    return _mesh(name, [stream], [faces], 0.0, [], [], [1.0, 1.0], {})


def _metres_squared_per_uv(positions: Array, uv: Array, faces: Array) -> float:
    """What mipmap streaming needs in order to choose a level."""
    flat = np.column_stack([uv, np.zeros(len(uv))])
    return float(length(area_vectors(positions, faces)).sum() / max(length(area_vectors(flat, faces)).sum(), 1e-12))


def _vertex_data(streams: list[Stream]) -> Fields:
    channels = [dict.fromkeys(("stream", "offset", "format", "dimension"), 0) for _ in range(_SLOTS)]
    data = b""
    for number, stream in enumerate(streams):
        columns, offset = [], 0
        for slot, values in stream.items():
            dtype = np.dtype("float32" if values.dtype.kind == "f" else values.dtype.name)
            channels[slot].update(stream=number, offset=offset, format=_FORMATS[dtype.name], dimension=values.shape[1])
            columns.append(np.ascontiguousarray(values, dtype.newbyteorder("<")).view(np.uint8))
            offset += columns[-1].shape[1]
        data += bytes(-len(data) % 16) + np.hstack(columns).tobytes()
    return {
        "serializedVersion": 3,
        "m_VertexCount": len(streams[0][_POSITION]),
        "m_Channels": channels,
        "m_DataSize": len(data),
        "_typelessdata": data,
    }


def _uncompressed() -> Fields:
    floats = {"m_NumItems": 0, "m_Range": 0, "m_Start": 0, "m_Data": "", "m_BitSize": 0}
    integers = {"m_NumItems": 0, "m_Data": "", "m_BitSize": 0}
    return {
        **dict.fromkeys(("m_Vertices", "m_UV", "m_Normals", "m_Tangents"), floats),
        **dict.fromkeys(("m_Weights", "m_NormalSigns", "m_TangentSigns"), integers),
        "m_FloatColors": floats,
        **dict.fromkeys(("m_BoneIndices", "m_Triangles"), integers),
        "m_UVInfo": 0,
    }


def _mesh(
    name: str,
    streams: list[Stream],
    submeshes: list[Array],
    margin_m: float,
    binds: list[Fields],
    bone_boxes: list[Fields],
    density: list[float],
    shapes: Mapping[str, Shape],
) -> bytes:
    positions = streams[0][_POSITION]
    wide = len(positions) > 65535
    entries, indices = [], b""
    for faces in submeshes:
        used = positions[faces.ravel()]
        entries.append(
            {
                "serializedVersion": 2,
                "firstByte": len(indices),
                "indexCount": faces.size,
                "topology": 0,
                "baseVertex": 0,
                "firstVertex": faces.min(),
                "vertexCount": faces.max() - faces.min() + 1,
                "localAABB": box(used.min(axis=0) - margin_m, used.max(axis=0) + margin_m),
            }
        )
        indices += faces[:, [0, 2, 1]].astype("<u4" if wide else "<u2").tobytes()
    fields = {
        **opening(),
        "m_Name": name,
        "serializedVersion": 11,
        "m_SubMeshes": entries,
        "m_Shapes": _blend_shapes(shapes),
        "m_BindPose": binds,
        "m_BoneNameHashes": "",
        "m_RootBoneNameHash": 0,
        "m_BonesAABB": bone_boxes,
        "m_VariableBoneCountWeights": {"m_Data": ""},
        "m_MeshCompression": 0,
        "m_IsReadable": 1,
        "m_KeepVertices": 1,
        "m_KeepIndices": 1,
        "m_IndexFormat": int(wide),
        "m_IndexBuffer": indices,
        "m_VertexData": _vertex_data(streams),
        "m_CompressedMesh": _uncompressed(),
        "m_LocalAABB": box(positions.min(axis=0) - margin_m, positions.max(axis=0) + margin_m),
        "m_MeshUsageFlags": 0,
        "m_CookingOptions": 30,
        "m_BakedConvexCollisionMesh": "",
        "m_BakedTriangleCollisionMesh": "",
        "'m_MeshMetrics[0]'": density[0],
        "'m_MeshMetrics[1]'": density[1],
        "m_MeshOptimizationFlags": 1,
        "m_StreamData": {"serializedVersion": 2, "offset": 0, "size": 0, "path": ""},
    }
    return documents([(43, MESH_ID, "Mesh", fields)])
