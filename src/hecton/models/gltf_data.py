"""The bytes of a glTF or GLB file: its JSON, buffers and accessors, however they are compressed."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np

from hecton.files import read_bytes, read_text
from hecton.models.libraries import library
from hecton.models.scene import FILE_LIMIT, MOST_TRIANGLES, Scene
from hecton.models.transforms import Array

DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DRACO, MESHOPT = "KHR_draco_mesh_compression", ("EXT_meshopt_compression", "KHR_meshopt_compression")
Json = dict[str, Any]


def extension(entry: Json, *names: str) -> Json | None:
    """The first of these extensions that an entry has."""
    return next((entry["extensions"][name] for name in names if name in entry.get("extensions", ())), None)


def _normalised(values: Array, entry: Json) -> Array:
    is_whole = entry.get("normalized") and values.dtype.kind != "f"
    return np.maximum(values / np.iinfo(DTYPES[entry["componentType"]]).max, -1.0) if is_whole else values


class GltfData:
    def __init__(self, scene: Scene) -> None:
        self.scene, raw, self._chunk = scene, read_bytes(scene.path, FILE_LIMIT), memoryview(b"")
        if raw[:4] == b"glTF":
            version, size, text_size = struct.unpack_from("<III", raw, 4)
            if version != 2 or size > len(raw):
                cause = "is truncated; export it again" if version == 2 else "is glTF 1; export it as glTF 2"
                raise scene.refuse(cause)
            self.tree: Json = json.loads(raw[20 : 20 + text_size].rstrip(b"\0"))
            self._chunk = memoryview(raw)[28 + text_size :]
        else:
            self.tree = json.loads(read_text(scene.path, FILE_LIMIT))
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.tree["buffers"][index].get("uri")
            try:
                self._buffers[index] = self._chunk if uri is None else memoryview(self.external(uri))
            except FileNotFoundError as error:
                raise self.scene.refuse(f"its vertex data cannot be read: {error}") from None
        return self._buffers[index]

    def external(self, uri: str) -> bytes:
        """Raises `FileNotFoundError` with the cause."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        self.scene.files.append(file := self.scene.locate(unquote(uri)))
        return read_bytes(file, FILE_LIMIT)

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            packed = extension(view := self.tree["bufferViews"][index], *MESHOPT)
            where = packed or view
            data = self._buffer(where["buffer"])[where.get("byteOffset", 0) :][: where["byteLength"]]
            if packed:
                self._require_within_limit(packed["count"])
                rows = library("meshopt", "meshopt-compressed meshes").decode_gltf_buffer(
                    data, packed["count"], packed["byteStride"], packed["mode"], packed.get("filter")
                )
                data = memoryview(rows.tobytes())
            self._views[index] = data
        return self._views[index]

    def _require_within_limit(self, count: int) -> None:
        if count > 3 * MOST_TRIANGLES:
            raise self.scene.refuse(f"has an accessor of {count:,} elements, over the limit of {3 * MOST_TRIANGLES:,}")

    def _rows(self, where: Json, kind: int, count: int, width: int) -> Array:
        dtype = np.dtype(DTYPES[kind])
        stride = self.tree["bufferViews"][where["bufferView"]].get("byteStride") or width * dtype.itemsize
        return np.ndarray(
            (count, width), dtype, self.view(where["bufferView"]), where.get("byteOffset", 0), (stride, dtype.itemsize)
        )

    def accessor(self, index: int) -> Array:
        entry = self.tree["accessors"][index]
        kind, count, width = entry["componentType"], entry["count"], WIDTHS[entry["type"]]
        self._require_within_limit(count)
        stored = "bufferView" in entry
        values = self._rows(entry, kind, count, width).copy() if stored else np.zeros((count, width), DTYPES[kind])
        if sparse := entry.get("sparse"):
            places = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[places] = self._rows(sparse["values"], kind, sparse["count"], width)
        return _normalised(values, entry)

    def primitive(self, primitive: Json) -> tuple[dict[str, Array], Array]:
        """Its attributes by name, and its indices."""
        attributes, packed, columns = primitive["attributes"], extension(primitive, DRACO), {}
        order = None
        if packed:
            draco = library("DracoPy", "Draco-compressed meshes")
            try:
                mesh = draco.decode(bytes(self.view(packed["bufferView"])))
            except draco.FileTypeException as error:
                raise ValueError(f"Draco: {error}") from None
            for name, number in packed["attributes"].items():
                values = np.asarray(mesh.get_attribute_by_unique_id(number)["data"])
                columns[name] = _normalised(values, self.tree["accessors"][attributes[name]])
            order = np.asarray(mesh.faces).ravel()
        elif "indices" in primitive:
            order = self.accessor(primitive["indices"])[:, 0]
        columns |= {name: self.accessor(index) for name, index in attributes.items() if name not in columns}
        return columns, np.arange(len(columns["POSITION"])) if order is None else order.astype(np.int64)
