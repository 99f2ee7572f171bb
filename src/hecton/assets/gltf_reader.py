"""Reads back the meshes of a GLB that Hecton wrote."""

import json
import struct
from pathlib import Path

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.gltf import COMPONENTS, WIDTHS
from hecton.assets.model import Cell, RenderMesh
from hecton.files import InputError

_DTYPES = {code: np.dtype(name).newbyteorder("<") for name, code in COMPONENTS.items()}
_COLUMNS = {name: width for width, name in WIDTHS.items()}


def read_meshes(path: Path, cell: Cell) -> list[RenderMesh]:
    """A LOD's meshes at rest in the asset's space, with UVs in its cell."""
    try:
        return _meshes(path.read_bytes(), cell)
    except (OSError, ValueError, KeyError, IndexError, struct.error) as error:
        raise InputError(f"{path}: not a whole GLB from the forge ({error}); forge the asset again") from error


def _meshes(data: bytes, cell: Cell) -> list[RenderMesh]:
    (text_size,) = struct.unpack_from("<I", data, 12)
    tree = json.loads(data[20 : 20 + text_size])
    nodes = tree["nodes"]
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}

    def read(index: int) -> Array:
        accessor = tree["accessors"][index]
        start = 28 + text_size + tree["bufferViews"][accessor["bufferView"]]["byteOffset"]
        width = _COLUMNS[accessor["type"]]
        flat: Array = np.frombuffer(data, _DTYPES[accessor["componentType"]], accessor["count"] * width, start)
        return np.asarray(flat.reshape(-1, width).copy())

    def place(index: int) -> Array:
        above = place(parents[index]) if index in parents else np.zeros(3)
        return np.asarray(above + nodes[index].get("translation", 0.0))

    meshes = []
    for index, node in enumerate(nodes):
        if "mesh" not in node:
            continue
        primitives = tree["meshes"][node["mesh"]]["primitives"]
        column = {key: read(accessor) for key, accessor in primitives[0]["attributes"].items()}
        faces = [read(primitive["indices"]).reshape(-1, 3).astype(np.int32) for primitive in primitives]
        uv = column["TEXCOORD_0"]
        mesh = RenderMesh(
            positions=(column["POSITION"] + place(index)).astype(np.float32),
            normals=column["NORMAL"],
            tangents=column["TANGENT"],
            uv=cell.from_page(uv) if "uri" in tree["images"][0] else uv,
            colours=np.rint(np.hstack([column["TEXCOORD_2"], column["TEXCOORD_3"]]) * 255).astype(np.uint8),
            faces=np.concatenate(faces),
            materials=np.repeat([primitive["material"] for primitive in primitives], [len(part) for part in faces]),
            joints=column.get("JOINTS_0"),
            weights=column.get("WEIGHTS_0"),
            hinge=nodes[parents[index]]["name"] if parents.get(index) else None,
        )
        meshes.append(mesh)
    return meshes
