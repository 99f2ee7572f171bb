"""A GLB made small for download: quantised, and packed with meshoptimizer's codecs (`EXT_meshopt_compression`)."""

import json
import struct
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.gltf import glb_bytes
from hecton.models.gltf_data import DTYPES, WIDTHS
from hecton.models.libraries import library

_MESHOPT, _QUANTISED = "EXT_meshopt_compression", "KHR_mesh_quantization"
_POSITION_BITS, _UV_BITS, _KEY_BITS, _TURN_BITS, _DIRECTION_BITS = 14, 13, 16, 12, 8
_BYTE, _UNSIGNED_BYTE, _SHORT, _UNSIGNED_SHORT, _UNSIGNED_INT = 5120, 5121, 5122, 5123, 5125
_VERTICES, _INDICES = 34962, 34963
Json = dict[str, Any]


def _whole_bytes(weights: Array) -> Array:
    """In 255ths that add up exactly."""
    steps = np.rint(255 * weights)
    steps[:, 0] += 255 - steps.sum(axis=1)
    return np.asarray(steps, np.uint8)


class _Packer:
    """Takes a GLB that Hecton wrote, in which each accessor has a view to itself."""

    def __init__(self, glb: bytes) -> None:
        (text_size,) = struct.unpack_from("<I", glb, 12)
        self.tree, self._old = json.loads(glb[20 : 20 + text_size]), glb[28 + text_size :]
        self._views, self._accessors = self.tree["bufferViews"], self.tree["accessors"]
        self.tree["bufferViews"], self.tree["accessors"] = [], []
        self.binary, self.unpacked, self._codec = bytearray(), 0, library("meshopt", "Compressed GLB files")

    def _bytes(self, view: int) -> bytes:
        return self._old[self._views[view]["byteOffset"] :][: self._views[view]["byteLength"]]

    def _values(self, index: int) -> Array:
        entry = self._accessors[index]
        return np.frombuffer(self._bytes(entry["bufferView"]), DTYPES[entry["componentType"]]).reshape(
            -1, WIDTHS[entry["type"]]
        )

    def _stored(self, data: bytes) -> Json:
        where = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return where

    def _view(self, entry: Json) -> int:
        self.tree["bufferViews"].append(entry)
        return len(self.tree["bufferViews"]) - 1

    def _packed(self, rows: Array, mode: str = "ATTRIBUTES", kind: str = "", target: int = 0) -> int:
        stride = rows.nbytes // len(rows)
        packed = self._stored(self._codec.encode_gltf_buffer(rows, mode)) | {"byteStride": stride, "count": len(rows)}
        entry = {"buffer": 1, "byteOffset": self.unpacked, "byteLength": rows.nbytes}
        entry |= ({"target": target} if target else {}) | ({"byteStride": stride} if target == _VERTICES else {})
        self.unpacked += rows.nbytes + -rows.nbytes % 4
        return self._view(
            entry | {"extensions": {_MESHOPT: packed | {"mode": mode} | ({"filter": kind} if kind else {})}}
        )

    def _accessor(self, old: int, view: int, **changes: Any) -> int:
        self.tree["accessors"].append(self._accessors[old] | {"bufferView": view, **changes})
        return len(self.tree["accessors"]) - 1

    def _floats(self, values: Array, bits: int) -> tuple[Array, Array]:
        """The filtered rows, and the values that they stand for."""
        rows = self._codec.encode_filter_exp(values, bits, "SharedComponent")
        words = rows.view("<i4")
        return rows, np.ldexp((words << 8 >> 8).astype(np.float32), words >> 24)

    def _attribute(self, name: str, index: int, order: Array, is_change: bool) -> int:
        values, kind, changes = self._values(index)[order], "", dict[str, Any]()
        if name in ("NORMAL", "TANGENT") and not is_change:
            rows = self._codec.encode_filter_oct(np.pad(values, [(0, 0), (0, 4 - values.shape[1])]), 4, _DIRECTION_BITS)
            kind, changes = "OCTAHEDRAL", {"componentType": _BYTE, "normalized": True}
        elif name in ("COLOR_0", "WEIGHTS_0"):
            rows = _whole_bytes(values) if name == "WEIGHTS_0" else np.rint(255 * values).astype(np.uint8)
            changes = {"componentType": _UNSIGNED_BYTE, "normalized": True}
        elif name == "JOINTS_0":
            rows = values * (self._kept_weights > 0)
            rows, changes = (
                (rows.astype(np.uint8), {"componentType": _UNSIGNED_BYTE}) if rows.max() < 256 else (rows, {})
            )
        else:
            tiles = max(
                int(np.frexp(np.abs(values).max() - 1e-6)[1]), 0
            )  # a tiled texture needs as much for each repeat
            bits = {"POSITION": _POSITION_BITS, "NORMAL": _DIRECTION_BITS}.get(name, min(_UV_BITS + tiles, 24))
            (rows, stood_for), kind = self._floats(values, bits), "EXPONENTIAL"
            changes = (
                {"min": stood_for.min(axis=0).tolist(), "max": stood_for.max(axis=0).tolist()}
                if name == "POSITION"
                else {}
            )
        return self._accessor(index, self._packed(rows, kind=kind, target=_VERTICES), count=len(order), **changes)

    def mesh(self, primitives: list[Json], has_relief: bool) -> None:
        """Triangles go in the order that packs best, and vertices in order of first use."""
        faces = []
        for primitive in primitives:
            own, places, _ = self._codec.reorder_mesh(self._values(primitive["indices"]).astype(np.uint32), True, True)
            faces.append(np.argsort(places, kind="stable")[own])
        used, first, inverse = np.unique(np.concatenate(faces), return_index=True, return_inverse=True)
        order, given = used[np.argsort(first)], primitives[0]["attributes"]
        renumbered = np.argsort(np.argsort(first))[inverse].astype(np.uint16 if len(order) < 65535 else np.uint32)
        if "WEIGHTS_0" in given:
            self._kept_weights = _whole_bytes(self._values(given["WEIGHTS_0"])[order])
        wanted = {name: index for name, index in given.items() if name != "TANGENT" or has_relief}
        common: Json = {
            "attributes": {name: self._attribute(name, index, order, False) for name, index in wanted.items()}
        }
        if targets := primitives[0].get("targets"):
            common["targets"] = [
                {name: self._attribute(name, n, order, True) for name, n in one.items()} for one in targets
            ]
        kind = _UNSIGNED_SHORT if renumbered.itemsize == 2 else _UNSIGNED_INT
        for primitive, own in zip(primitives, np.split(renumbered, np.cumsum([*map(len, faces)])[:-1]), strict=True):
            view = self._packed(own, "TRIANGLES", target=_INDICES)
            primitive |= common | {"indices": self._accessor(primitive["indices"], view, componentType=kind)}

    def plain(self, index: int) -> int:
        return self._accessor(index, self._packed(self._values(index)))

    def animations(self) -> None:
        """All tracks of one kind share a view, since each view costs more text than a short track does."""
        tracks: dict[str, list[Json]] = {}
        for animation in self.tree.get("animations", ()):
            times = self.plain(animation["samplers"][0]["input"])
            for channel in animation["channels"]:
                tracks.setdefault(channel["target"]["path"], []).append(
                    sampler := animation["samplers"][channel["sampler"]]
                )
                sampler["input"] = times
        for path, samplers in tracks.items():
            parts, is_turn = [self._values(sampler["output"]) for sampler in samplers], path == "rotation"
            values = np.concatenate(parts)
            rows = (
                self._codec.encode_filter_quat(values, 8, _TURN_BITS) if is_turn else self._floats(values, _KEY_BITS)[0]
            )
            view, start = self._packed(rows, kind="QUATERNION" if is_turn else "EXPONENTIAL"), 0
            for sampler, part in zip(samplers, parts, strict=True):
                changes = {"componentType": _SHORT, "normalized": True} if is_turn else {}
                sampler["output"] = self._accessor(sampler["output"], view, byteOffset=start, **changes)
                start += len(part) * rows.shape[1]

    def images(self) -> None:
        for image in self.tree.get("images", ()):
            if "bufferView" in image:
                image["bufferView"] = self._view(self._stored(self._bytes(image["bufferView"])))


def compressed_glb(glb: bytes) -> bytes:
    """Positions keep 14 bits, UVs 13 and normals 8. Images stay as they are. Only a normal map keeps tangents."""
    packer = _Packer(glb)
    tree = packer.tree
    for mesh in tree["meshes"]:
        packer.mesh(mesh["primitives"], "normalTexture" in json.dumps(tree["materials"]).replace("NormalT", "normalT"))
    for skin in tree.get("skins", ()):
        skin["inverseBindMatrices"] = packer.plain(skin["inverseBindMatrices"])
    packer.animations()
    packer.images()
    unpacked = {"byteLength": packer.unpacked, "extensions": {_MESHOPT: {"fallback": True}}}
    tree["buffers"] = [{"byteLength": len(packer.binary)}, unpacked]
    tree["extensionsUsed"] = [*tree.get("extensionsUsed", ()), _MESHOPT, _QUANTISED]
    return glb_bytes(tree | {"extensionsRequired": [_MESHOPT, _QUANTISED]}, bytes(packer.binary))
