"""Writes an asset as GLB files: one for each LOD and one for the colliders."""

import json
import math
import re
import struct
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array, Point, Quaternion
from hecton.assets.gltf_materials import material_entry, sampler_entry, with_gltf_mask
from hecton.assets.model import Asset, Clip, RenderMesh, lod_node_name
from hecton.assets.nodes import Light
from hecton.models.material import Map

COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
WIDTHS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, _INDICES = 34962, 34963
_LIGHTS = "KHR_lights_punctual"
_CANDELAS = 6.0
"""For each metre of range, since its lights fall off with the square of distance."""


class Glb:
    """A GLB file in the making."""

    def __init__(self) -> None:
        self.binary = bytearray()
        self.tree: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Hecton"}, "scene": 0}

    def add(self, table: str, entry: dict[str, Any]) -> int:
        self.tree.setdefault(table, []).append(entry)
        return len(self.tree[table]) - 1

    def once(self, table: str, entry: Any) -> int:
        return self.tree[table].index(entry) if entry in self.tree.get(table, ()) else self.add(table, entry)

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

    def light(self, light: Light) -> dict[str, Any]:
        """Returns the `extensions` of the node that shines."""
        candelas = _CANDELAS * light.range_m * light.strength
        entry = {"color": light.tint.tolist(), "intensity": candelas, "range": light.range_m}
        cone = {"type": "spot", "spot": {"outerConeAngle": math.radians(light.cone_deg / 2)}}
        lights = self.tree.setdefault("extensions", {_LIGHTS: {"lights": []}})[_LIGHTS]["lights"]
        lights.append(entry | (cone if light.cone_deg else {"type": "point"}))
        self.once("extensionsUsed", _LIGHTS)
        return {_LIGHTS: {"light": len(lights) - 1}}

    def to_bytes(self) -> bytes:
        if self.binary:
            self.add("buffers", {"byteLength": len(self.binary)})
        return glb_bytes(self.tree, bytes(self.binary))


def glb_bytes(tree: Mapping[str, Any], binary: bytes) -> bytes:
    text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    if binary:
        body += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class _Document(Glb):
    """A glTF scene under one root, holding the asset's joints, anchors and sockets."""

    def __init__(self, asset: Asset) -> None:
        super().__init__()
        self.asset = asset
        self.add("scenes", {"nodes": [self.add("nodes", {"name": asset.stem})]})
        self.joints: dict[str | None, int] = {None: 0}
        for joint in asset.joints:
            extras = {"extras": {"axis": joint.axis, "range_deg": joint.range_deg}} if joint.axis else {}
            self.joints[joint.name] = self.node(joint.name, joint.parent, joint.position, NO_ROTATION, **extras)
        for prefix, markers in (("ANCHOR", asset.anchors), ("SOCKET", asset.sockets)):
            for marker in markers:
                self.node(f"{prefix}_{marker.name}", marker.parent, marker.position, marker.rotation)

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


def lod_glb(asset: Asset, level: int, images: Mapping[str, bytes | str]) -> bytes:
    """One LOD with its anchors, lights, skin and clips.

    `images` has, for each image of its materials, either a file's bytes, which are embedded, or the name of a file
    beside this one. For a page's texture, the bytes are those of the asset's own cell.
    """
    document, morphed = _Document(asset), dict[int, RenderMesh]()
    on_page = any(isinstance(image, str) for image in images.values())
    _materials(document, images, on_page or not asset.shared)
    for light in asset.lights:
        place = light.parent, light.position, light.reversed_rotation
        document.node(f"LIGHT_{light.name}", *place, extensions=document.light(light))
    meshes = asset.lods[level].meshes
    for mesh in meshes:
        index = _mesh(document, asset.mesh_name(level, mesh), mesh, asset.page_uv(mesh) if on_page else mesh.uv)
        name = lod_node_name(level, mesh)
        if mesh.joints is None:
            node = document.node(name, mesh.hinge, asset.origin(mesh.hinge), mesh=index)
        else:
            # glTF ignores the parents of a skinned mesh, and asks that it have none.
            node = document.add("nodes", {"name": name, "mesh": index, "skin": _skin(document)})
            document.tree["scenes"][0]["nodes"].append(node)
        morphed |= {node: mesh} if mesh.shapes else {}
    if any(mesh.joints is not None or mesh.hinge or mesh.shapes for mesh in meshes):
        for clip in asset.clips:
            _animation(document, clip, morphed)
    return document.to_bytes()


def collider_glb(asset: Asset) -> bytes:
    """The colliders as meshes, with each primitive's true shape in its node's extras."""
    document = _Document(asset)
    for collider in asset.colliders:
        vertices, faces = collider.mesh()
        positions = document.accessor(vertices - asset.origin(collider.parent), target=VERTICES, limits=True)
        primitive = {"attributes": {"POSITION": positions}, "indices": document.indices(faces)}
        name = f"COL_{collider.name}"
        keys = ("kind", "trigger", "centre", "rotation", "size", "radius", "height")
        extras = {key: getattr(collider, key) for key in (keys[:2] if collider.kind == "hull" else keys)}
        mesh = document.add("meshes", {"name": name, "primitives": [primitive]})
        document.node(name, collider.parent, asset.origin(collider.parent), mesh=mesh, extras=extras)
    return document.to_bytes()


def _materials(document: _Document, images: Mapping[str, bytes | str], as_described: bool) -> None:
    asset, sources = document.asset, dict[str, int]()

    def texture(one: Map) -> int:
        if one.image not in sources:
            if isinstance(image := images[one.image], str):
                source: dict[str, Any] = {"uri": quote(image)}
            else:
                kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
                source = {"mimeType": f"image/{kind}", "bufferView": document.view(image)}
            sources[one.image] = document.add("images", {"name": one.image, **source})
        sampler = document.once("samplers", sampler_entry(one.sampler))
        return document.once("textures", {"sampler": sampler, "source": sources[one.image]})

    materials = asset.materials if as_described else map(asset.cell.laid, asset.materials)
    entries = [material_entry(with_gltf_mask(material), texture) for material in materials]
    document.tree["materials"] = entries
    if used := sorted(set(re.findall(r'"(KHR_\w+)": \{', json.dumps(entries)))):
        document.tree["extensionsUsed"] = used


def _mesh(document: _Document, name: str, mesh: RenderMesh, uv: Array) -> int:
    asset, colours = document.asset, mesh.colours / 255.0
    columns = {
        "POSITION": mesh.positions - asset.origin(mesh.hinge),
        "NORMAL": mesh.normals,
        "TANGENT": mesh.tangents,
        "TEXCOORD_0": uv,
    }
    if asset.shared or mesh.second_uv is not None:
        columns["TEXCOORD_1"] = mesh.lightmap_uv()
    if asset.shared:  # COLOR_0 would tint the surface and Godot ignores COLOR_1, so masks travel as coordinates
        columns |= {"TEXCOORD_2": colours[:, :2], "TEXCOORD_3": colours[:, 2:]}
    elif any(material.tinted for material in asset.materials):
        columns["COLOR_0"] = colours

    def accessors(columns: Mapping[str, Array]) -> dict[str, int]:
        return {key: document.accessor(v, target=VERTICES, limits=key == "POSITION") for key, v in columns.items()}

    common: dict[str, Any] = {"attributes": accessors(columns)}
    if mesh.joints is not None and mesh.weights is not None:
        common["attributes"]["JOINTS_0"] = document.accessor(mesh.joints, "uint16", VERTICES)
        common["attributes"]["WEIGHTS_0"] = document.accessor(mesh.weights, target=VERTICES)
    entry: dict[str, Any] = {"name": name}
    if shapes := mesh.shapes.values():
        common["targets"] = [accessors({"POSITION": shape.positions, "NORMAL": shape.normals}) for shape in shapes]
        entry |= {"weights": [shape.weight for shape in shapes], "extras": {"targetNames": list(mesh.shapes)}}
    primitives = [common | {"indices": document.indices(faces), "material": n} for n, faces in mesh.submeshes()]
    return document.add("meshes", entry | {"primitives": primitives})


def _skin(document: _Document) -> int:
    joints = document.asset.joints
    binds = np.tile(np.eye(4), (len(joints), 1, 1))
    binds[:, 3, :3] = [-np.array(joint.position) for joint in joints]
    nodes = [document.joints[joint.name] for joint in joints]
    return document.add("skins", {"joints": nodes, "inverseBindMatrices": document.accessor(binds)})


def _animation(document: _Document, clip: Clip, morphed: Mapping[int, RenderMesh]) -> None:
    asset, tracks = document.asset, list[tuple[int, str, Array]]()
    for joint in asset.joints:
        rest = np.array(joint.position) - asset.origin(joint.parent)
        kinds = ("rotation", clip.rotations, 0.0), ("translation", clip.offsets, rest), ("scale", clip.scales, 0.0)
        node = document.joints[joint.name]
        tracks += [(node, path, keys[joint.name] + base) for path, keys, base in kinds if joint.name in keys]
    for node, mesh in morphed.items() if clip.weights else ():
        weights = [clip.weights.get(name, np.full(clip.keys, shape.weight)) for name, shape in mesh.shapes.items()]
        tracks.append((node, "weights", np.column_stack(weights).ravel()))
    times = document.accessor(np.linspace(0.0, clip.seconds, clip.keys), limits=True)
    samplers = [{"input": times, "output": document.accessor(values)} for _, _, values in tracks]
    channels = [{"sampler": n, "target": {"node": node, "path": path}} for n, (node, path, _) in enumerate(tracks)]
    entry = {"name": clip.name, "samplers": samplers, "channels": channels, "extras": {"loop": clip.loop}}
    document.add("animations", entry)
