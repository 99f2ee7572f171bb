"""Reading glTF and GLB from any exporter."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np

from hecton.assets.arrays import Array
from hecton.files import read_bytes, read_text
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.pack.scene import (
    FILE_LIMIT,
    MOST_NODES,
    MOST_TRIANGLES,
    Look,
    Motion,
    Node,
    Piece,
    Scene,
    Skin,
    key_times,
    matrices,
    product,
    repeats,
)

_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_COMPRESSED = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class _Reader:
    def __init__(self, scene: Scene) -> None:
        self.scene, raw, self.chunk = scene, read_bytes(scene.path, FILE_LIMIT), b""
        if raw[:4] == b"glTF":
            version, size, text_size = struct.unpack_from("<III", raw, 4)
            if version != 2 or size > len(raw):
                raise scene.refuse(
                    "is truncated; export it again" if version == 2 else "is glTF 1; export it as glTF 2"
                )
            self.tree, self.chunk = json.loads(raw[20 : 20 + text_size]), raw[28 + text_size :]
        else:
            self.tree = json.loads(read_text(scene.path, FILE_LIMIT))
        for extension in _COMPRESSED.keys() & self.tree.get("extensionsRequired", ()):
            raise scene.refuse(f"is compressed with {_COMPRESSED[extension]}; export it again without compression")
        self._buffers: dict[int, bytes] = {}
        self.numbers: dict[int, int] = {}
        """Each glTF node's place in the scene's list."""

    def external(self, uri: str) -> bytes | None:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        file = self.scene.locate(unquote(uri))
        return read_bytes(file, FILE_LIMIT) if file else None

    def view(self, index: int) -> memoryview:
        view = self.tree["bufferViews"][index]
        if view["buffer"] not in self._buffers:
            uri = self.tree["buffers"][view["buffer"]].get("uri")
            data = self.chunk if uri is None else self.external(uri)
            if data is None:
                raise self.scene.refuse(f"its vertex data cannot be read: {self.scene.warnings[-1]}")
            self._buffers[view["buffer"]] = data
        return memoryview(self._buffers[view["buffer"]])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def rows(self, where: dict[str, Any], kind: int, count: int, width: int) -> Array:
        dtype = np.dtype(_DTYPES[kind])
        stride = self.tree["bufferViews"][where["bufferView"]].get("byteStride") or width * dtype.itemsize
        return np.ndarray(
            (count, width), dtype, self.view(where["bufferView"]), where.get("byteOffset", 0), (stride, dtype.itemsize)
        )

    def accessor(self, index: int) -> Array:
        entry = self.tree["accessors"][index]
        kind, count, width = entry["componentType"], entry["count"], _WIDTHS[entry["type"]]
        if count > 3 * MOST_TRIANGLES:
            raise self.scene.refuse(f"has an accessor of {count:,} elements, over the limit of {3 * MOST_TRIANGLES:,}")
        values = (
            self.rows(entry, kind, count, width).copy()
            if "bufferView" in entry
            else np.zeros((count, width), _DTYPES[kind])
        )
        if sparse := entry.get("sparse"):
            places = self.rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[places] = self.rows(sparse["values"], kind, sparse["count"], width)
        return np.maximum(values / np.iinfo(values.dtype).max, -1.0) if entry.get("normalized") else values

    def image(self, info: dict[str, Any]) -> bytes | None:
        texture = self.tree["textures"][info["index"]]
        source = texture.get("source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
        if source is None:
            self.scene.warn("a texture is in a compressed format that is not read; export it as PNG or JPEG")
            return None
        image = self.tree["images"][source]
        return self.external(image["uri"]) if "uri" in image else bytes(self.view(image["bufferView"]))

    def look(self, material: dict[str, Any]) -> Look:
        pbr, extensions = material.get("pbrMetallicRoughness", {}), material.get("extensions", {})
        if older := extensions.get("KHR_materials_pbrSpecularGlossiness"):
            rough = 1.0 - 0.6 * older.get("glossinessFactor", 1.0)
            pbr = {
                "baseColorFactor": older.get("diffuseFactor", (1, 1, 1)),
                "metallicFactor": 0,
                "roughnessFactor": rough,
            }
            pbr["baseColorTexture"] = older.get("diffuseTexture")
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1.0)
        look = Look(
            str(material.get("name", "material")),
            tuple(map(float, pbr.get("baseColorFactor", (1, 1, 1))[:3])),
            float(pbr.get("roughnessFactor", 1.0)),
            float(pbr.get("metallicFactor", 1.0)),
            tuple(strength * float(part) for part in material.get("emissiveFactor", (0, 0, 0))),
            two_sided=bool(material.get("doubleSided")),
        )
        packed = pbr.get("metallicRoughnessTexture")
        infos = {"colour": pbr.get("baseColorTexture"), "roughness": packed, "metal": packed}
        for role, info in (
            infos | {"normal": material.get("normalTexture"), "emission": material.get("emissiveTexture")}
        ).items():
            if info and (data := self.image(info)):
                look.images[role] = data
        if material.get("alphaMode", "OPAQUE") != "OPAQUE":
            self.scene.warn(f"material '{look.name}' has transparency, and packages are opaque")
        return look

    def uv(self, primitive: dict[str, Any]) -> Array | None:
        """The coordinates that the material's colour is sampled by."""
        material = self.tree["materials"][primitive["material"]] if "material" in primitive else {}
        info = material.get("pbrMetallicRoughness", {}).get("baseColorTexture") or material.get("normalTexture") or {}
        change = info.get("extensions", {}).get("KHR_texture_transform", {})
        index = primitive["attributes"].get(f"TEXCOORD_{change.get('texCoord', info.get('texCoord', 0))}")
        if index is None:
            return None
        (u, v), angle = (
            (self.accessor(index) * np.array(change.get("scale", (1, 1)))).T,
            float(change.get("rotation", 0.0)),
        )
        left, top = change.get("offset", (0, 0))
        return np.column_stack([left + cos(angle) * u + sin(angle) * v, 1.0 - (top + cos(angle) * v - sin(angle) * u)])

    def skin(self, index: int, attributes: dict[str, int]) -> Skin:
        entry, sets = self.tree["skins"][index], [n for n in range(4) if f"JOINTS_{n}" in attributes]
        nodes = np.array([self.numbers[joint] for joint in entry["joints"]])
        binds = np.tile(np.eye(4), (len(nodes), 1, 1))
        if "inverseBindMatrices" in entry:
            binds = self.accessor(entry["inverseBindMatrices"]).astype(float).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints, weights = (
            np.hstack([self.accessor(attributes[f"{key}_{n}"]) for n in sets]) for key in ("JOINTS", "WEIGHTS")
        )
        return Skin(nodes, binds[: len(nodes)], joints.astype(np.int64), weights.astype(float))

    def piece(self, node: dict[str, Any], number: int, primitive: dict[str, Any]) -> Piece | None:
        attributes, mode = primitive["attributes"], primitive.get("mode", _TRIANGLES)
        if mode < _TRIANGLES or "POSITION" not in attributes:
            return None
        positions = self.accessor(attributes["POSITION"]).astype(float)
        order = (
            self.accessor(primitive["indices"])[:, 0].astype(np.int64)
            if "indices" in primitive
            else np.arange(len(positions))
        )
        steps = np.arange(max(0, len(order) - 2))
        if mode == _TRIANGLES:
            faces = order[: len(order) // 3 * 3].reshape(-1, 3)
        else:
            strip = [steps, steps + 1 + steps % 2, steps + 2 - steps % 2]
            faces = order[np.column_stack(strip if mode == _STRIP else [0 * steps, steps + 1, steps + 2])]
        if primitive.get("targets"):
            self.scene.warn("morph targets are left out")
        uv, normals, colours = self.uv(primitive), attributes.get("NORMAL"), attributes.get("COLOR_0")
        return Piece(
            positions,
            faces,
            number,
            primitive.get("material", -1),
            None if uv is None else uv[faces],
            None if normals is None else self.accessor(normals)[faces],
            None if colours is None else self.accessor(colours)[faces][..., :3],
            self.skin(node["skin"], attributes) if "skin" in node and "JOINTS_0" in attributes else None,
        )

    def walk(self) -> None:
        nodes, scenes = self.tree.get("nodes", []), self.tree.get("scenes")
        if len(nodes) > MOST_NODES:
            raise self.scene.refuse(f"has {len(nodes):,} nodes, over the limit of {MOST_NODES:,}")
        children = {child for node in nodes for child in node.get("children", ())}
        shown = (
            scenes[self.tree.get("scene", 0)].get("nodes", []) if scenes else sorted(set(range(len(nodes))) - children)
        )
        waiting = [(index, -1) for index in shown]
        for index, parent in waiting:
            if index in self.numbers:
                raise self.scene.refuse(f"node {index} has two parents, or is its own ancestor; export it again")
            node, self.numbers[index] = nodes[index], len(self.scene.nodes)
            local = (
                np.reshape(node["matrix"], (4, 4)).T.astype(float)
                if "matrix" in node
                else matrices(*(node.get(k, v) for k, v in _REST.items()))
            )
            world = product(self.scene.nodes[parent].world, local) if parent >= 0 else local
            extras = node.get("extras")
            self.scene.nodes.append(
                Node(str(node.get("name", f"Node{index}")), parent, world, extras if isinstance(extras, dict) else {})
            )
            waiting += [(child, self.numbers[index]) for child in node.get("children", ())]

    def track(self, sampler: dict[str, Any], times: Array, rotation: bool) -> Array:
        keys, values = (
            self.accessor(sampler["input"])[:, 0].astype(float),
            self.accessor(sampler["output"]).astype(float),
        )
        before = np.clip(np.searchsorted(keys, times, "right") - 1, 0, len(keys) - 1)
        after = np.minimum(before + 1, len(keys) - 1)
        span = np.maximum(keys[after] - keys[before], 1e-9)[:, None]
        t = np.clip((times - keys[before])[:, None] / span, 0.0, 1.0) * (after > before)[:, None]
        if sampler.get("interpolation") == "CUBICSPLINE":
            start, leaving, arriving, end = (
                values[3 * before + 1],
                values[3 * before + 2],
                values[3 * after],
                values[3 * after + 1],
            )
            slopes = span * t * (1 - t) * ((1 - t) * leaving - t * arriving)
            return np.asarray(start + t * t * (3 - 2 * t) * (end - start) + slopes)
        start, end = values[before], values[after]
        if rotation:  # the short way round, eased so that the turn is nearly even
            cosine = (start * end).sum(axis=1, keepdims=True)
            end, t = np.where(cosine < 0, -end, end), t + (1 - np.abs(cosine)) * 0.75 * t * (t - 0.5) * (t - 1)
        return np.asarray(start if sampler.get("interpolation") == "STEP" else start + t * (end - start))

    def motion(self, animation: dict[str, Any], number: int) -> Motion | None:
        targets = [(c["target"], animation["samplers"][c["sampler"]]) for c in animation["channels"]]
        targets = [
            (target, sampler)
            for target, sampler in targets
            if target.get("node") in self.numbers and target["path"] in _REST
        ]
        if not targets:
            return None
        keys = np.concatenate([self.accessor(sampler["input"])[:, 0] for _, sampler in targets]).astype(float)
        times, tracks = key_times(keys), dict[int, dict[str, Any]]()
        for target, sampler in targets:
            rest = {key: self.tree["nodes"][target["node"]].get(key, value) for key, value in _REST.items()}
            tracks.setdefault(target["node"], rest)[target["path"]] = self.track(
                sampler, times, target["path"] == "rotation"
            )
        moved = {self.numbers[node]: matrices(**parts) for node, parts in tracks.items()}
        name, extras = str(animation.get("name", f"Clip{number}")), animation.get("extras")
        loop = bool(extras["loop"]) if isinstance(extras, dict) and "loop" in extras else repeats(name)
        return Motion(name, max(float(np.ptp(keys)), 1 / 30), moved, loop)


def read_gltf(scene: Scene) -> None:
    reader = _Reader(scene)
    reader.walk()
    scene.looks += map(reader.look, reader.tree.get("materials", ()))
    triangles = 0
    for index, number in reader.numbers.items():
        node = reader.tree["nodes"][index]
        for primitive in reader.tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            if piece := reader.piece(node, number, primitive):
                scene.pieces.append(piece)
                triangles += len(piece.faces)
            if triangles > MOST_TRIANGLES:
                raise scene.refuse(f"has over {MOST_TRIANGLES:,} triangles, which is the limit; reduce or split it")
    motions = (reader.motion(animation, number) for number, animation in enumerate(reader.tree.get("animations", ())))
    scene.motions += filter(None, motions)
