"""Writes an asset as GLB files: one for each LOD and one for the colliders."""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import NO_ROTATION, Array, Point, Quaternion
from hecton.assets.model import Asset, Clip, RenderMesh, lod_node_name

COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
WIDTHS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES, _CLAMP = 34962, 34963, 33071


class _Document:
    """A glTF scene under one root, holding the asset's joints, anchors and sockets."""

    def __init__(self, asset: Asset) -> None:
        self.asset = asset
        self.binary = bytearray()
        self.tree: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Hecton"}, "scene": 0}
        self.add("scenes", {"nodes": [self.add("nodes", {"name": asset.stem})]})
        self.joints: dict[str | None, int] = {None: 0}
        for joint in asset.joints:
            extras = {"extras": {"axis": joint.axis, "range_deg": joint.range_deg}} if joint.axis else {}
            self.joints[joint.name] = self.node(joint.name, joint.parent, joint.position, NO_ROTATION, **extras)
        for prefix, markers in (("ANCHOR", asset.anchors), ("SOCKET", asset.sockets)):
            for marker in markers:
                self.node(f"{prefix}_{marker.name}", marker.parent, marker.position, marker.rotation)

    def add(self, table: str, entry: dict[str, Any]) -> int:
        self.tree.setdefault(table, []).append(entry)
        return len(self.tree[table]) - 1

    def node(
        self, name: str, parent: str | None, position: Point | Array, rotation: Quaternion = NO_ROTATION, **more: Any
    ) -> int:
        offset = (np.array(position) - self.asset.origin(parent)).tolist()
        entry = {"name": name, **more}
        if any(offset):
            entry["translation"] = offset
        if tuple(rotation) != NO_ROTATION:
            entry["rotation"] = rotation
        index = self.add("nodes", entry)
        self.tree["nodes"][self.joints[parent]].setdefault("children", []).append(index)
        return index

    def view(self, data: bytes, target: int | None = None) -> int:
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", entry | ({"target": target} if target else {}))

    def accessor(self, values: Array, dtype: str = "float32", target: int | None = None, limits: bool = False) -> int:
        rows = values.astype(np.dtype(dtype).newbyteorder("<")).reshape(len(values), -1)
        entry = {
            "bufferView": self.view(rows.tobytes(), target),
            "componentType": COMPONENTS[dtype],
            "count": len(rows),
            "type": WIDTHS[rows.shape[1]],
        }
        if limits:
            entry |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", entry)

    def indices(self, faces: Array) -> int:
        return self.accessor(faces.ravel(), "uint16" if faces.max() < 65535 else "uint32", _INDICES)

    def to_bytes(self) -> bytes:
        if self.binary:
            self.add("buffers", {"byteLength": len(self.binary)})
        text = json.dumps(self.tree, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        if self.binary:
            body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def lod_glb(asset: Asset, level: int, images: Mapping[str, bytes | str]) -> bytes:
    """One LOD with its anchors, skin and clips.

    `images` maps BaseColor, Normal, ORM and perhaps Emission either to the PNG of the asset's own cell, which is
    embedded, or to the relative address of a shared page.
    """
    document = _Document(asset)
    on_page = isinstance(images["BaseColor"], str)
    _materials(document, images)
    meshes = asset.lods[level].meshes
    for mesh in meshes:
        index = _mesh(document, asset.mesh_name(level, mesh), mesh, on_page)
        name = lod_node_name(level, mesh)
        if mesh.joints is None:
            document.node(name, mesh.hinge, asset.origin(mesh.hinge), mesh=index)
        else:
            # glTF ignores the parents of a skinned mesh, and asks that it have none.
            node = document.add("nodes", {"name": name, "mesh": index, "skin": _skin(document)})
            document.tree["scenes"][0]["nodes"].append(node)
    if any(mesh.joints is not None or mesh.hinge for mesh in meshes):
        for clip in asset.clips:
            _animation(document, clip)
    return document.to_bytes()


def collider_glb(asset: Asset) -> bytes:
    """The colliders as meshes, with each primitive's true shape in its node's extras."""
    document = _Document(asset)
    for collider in asset.colliders:
        vertices, faces = collider.mesh()
        positions = document.accessor(vertices - asset.origin(collider.parent), target=_VERTICES, limits=True)
        primitive = {"attributes": {"POSITION": positions}, "indices": document.indices(faces)}
        name = f"COL_{collider.name}"
        keys = ("kind", "trigger", "centre", "rotation", "size", "radius", "height")
        extras = {key: getattr(collider, key) for key in (keys[:2] if collider.kind == "hull" else keys)}
        mesh = document.add("meshes", {"name": name, "primitives": [primitive]})
        document.node(name, collider.parent, asset.origin(collider.parent), mesh=mesh, extras=extras)
    return document.to_bytes()


def _materials(document: _Document, images: Mapping[str, bytes | str]) -> None:
    sampler = document.add("samplers", {"magFilter": 9729, "minFilter": 9987, "wrapS": _CLAMP, "wrapT": _CLAMP})
    textures = {}
    for role, image in images.items():
        source = {"uri": image} if isinstance(image, str) else {"bufferView": document.view(image)}
        name = document.asset.materials[0].texture(role)
        index = document.add("images", {"name": name, "mimeType": "image/png", **source})
        textures[role] = {"index": document.add("textures", {"sampler": sampler, "source": index})}
    for material in document.asset.materials:
        entry = {
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorTexture": textures["BaseColor"],
                "metallicRoughnessTexture": textures["ORM"],
            },
            "normalTexture": textures["Normal"],
            "occlusionTexture": textures["ORM"],
            "doubleSided": material.two_sided,
        }
        if "Emission" in textures:
            extension = "KHR_materials_emissive_strength"
            document.tree["extensionsUsed"] = [extension]
            entry["emissiveTexture"], entry["emissiveFactor"] = textures["Emission"], [1, 1, 1]
            entry["extensions"] = {extension: {"emissiveStrength": rules.EMISSION_STRENGTH}}
        document.add("materials", entry)


def _mesh(document: _Document, name: str, mesh: RenderMesh, on_page: bool) -> int:
    asset = document.asset
    # COLOR_0 would tint the surface and Godot ignores COLOR_1, so the masks travel as texture coordinates.
    masks = mesh.colours / 255.0
    columns = {
        "POSITION": mesh.positions - asset.origin(mesh.hinge),
        "NORMAL": mesh.normals,
        "TANGENT": mesh.tangents,
        "TEXCOORD_0": asset.cell.to_page(mesh.uv) if on_page else mesh.uv,
        "TEXCOORD_1": mesh.lightmap_uv(),
        "TEXCOORD_2": masks[:, :2],
        "TEXCOORD_3": masks[:, 2:],
    }
    attributes = {
        key: document.accessor(values, target=_VERTICES, limits=key == "POSITION") for key, values in columns.items()
    }
    if mesh.joints is not None and mesh.weights is not None:
        attributes["JOINTS_0"] = document.accessor(mesh.joints, "uint16", _VERTICES)
        attributes["WEIGHTS_0"] = document.accessor(mesh.weights, target=_VERTICES)
    primitives = [
        {"attributes": attributes, "indices": document.indices(faces), "material": material}
        for material, faces in mesh.submeshes()
    ]
    return document.add("meshes", {"name": name, "primitives": primitives})


def _skin(document: _Document) -> int:
    joints = document.asset.joints
    binds = np.tile(np.eye(4), (len(joints), 1, 1))
    binds[:, 3, :3] = [-np.array(joint.position) for joint in joints]
    nodes = [document.joints[joint.name] for joint in joints]
    return document.add("skins", {"joints": nodes, "inverseBindMatrices": document.accessor(binds)})


def _animation(document: _Document, clip: Clip) -> None:
    asset = document.asset
    times = document.accessor(np.linspace(0.0, clip.seconds, clip.keys), limits=True)
    samplers: list[dict[str, Any]] = []
    channels = []
    for joint in asset.joints:
        rest = np.array(joint.position) - asset.origin(joint.parent)
        for path, tracks, base in (("rotation", clip.rotations, 0.0), ("translation", clip.offsets, rest)):
            if joint.name in tracks:
                channels.append(
                    {"sampler": len(samplers), "target": {"node": document.joints[joint.name], "path": path}}
                )
                samplers.append({"input": times, "output": document.accessor(tracks[joint.name] + base)})
    entry = {"name": clip.name, "samplers": samplers, "channels": channels, "extras": {"loop": clip.loop}}
    document.add("animations", entry)
