"""A scenario's scene as one GLB: ground, props, places, lights, and dressing by `EXT_mesh_gpu_instancing`."""

import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np

from hecton.assets import Light, Package
from hecton.assets.arrays import Array
from hecton.assets.gltf import Glb
from hecton.assets.ground import Surface, add_surface, joined
from hecton.assets.model import pascal_case
from hecton.files import read_bytes
from hecton.scenery.fixtures import Piece
from hecton.scenery.setting import Setting
from hecton.scenery.tile_folder import FAR

_INSTANCING = "EXT_mesh_gpu_instancing"


def _split(data: bytes) -> tuple[dict[str, Any], bytes]:
    (size,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + size]), data[28 + size :]


class _Library:
    """Copies the meshes of packages into the scene, with all that they refer to, at rest and without their skins."""

    def __init__(self, glb: Glb) -> None:
        self._glb = glb
        self._images: dict[bytes, int] = {}
        self._meshes: dict[tuple[str, int], list[tuple[int, Array]]] = {}

    def meshes(self, package: Package, level: int) -> list[tuple[int, Array]]:
        """Each mesh, and where its origin lies in the asset."""
        level = min(level, len(package.lod_glbs) - 1)
        if (package.id, level) not in self._meshes:
            self._meshes[package.id, level] = self._copy(package, level)
        return self._meshes[package.id, level]

    def _copy(self, package: Package, level: int) -> list[tuple[int, Array]]:
        glb, path = self._glb, package.lod_glbs[level]
        tree, binary = _split(read_bytes(path, 1 << 31))
        for name in tree.get("extensionsUsed", ()):
            glb.once("extensionsUsed", name)

        def view(index: int) -> bytes:
            entry = tree["bufferViews"][index]
            return binary[entry["byteOffset"] : entry["byteOffset"] + entry["byteLength"]]

        def accessor(index: int) -> int:
            entry = tree["accessors"][index]
            target = tree["bufferViews"][entry["bufferView"]].get("target")
            return glb.add("accessors", entry | {"bufferView": glb.view(view(entry["bufferView"]), target)})

        def texture(index: int) -> int:
            entry = tree["textures"][index]
            image = tree["images"][entry["source"]]
            data = (
                view(image["bufferView"])
                if "bufferView" in image
                else read_bytes(path.parent / unquote(image["uri"]), 1 << 31)
            )
            if data not in self._images:
                kind = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
                self._images[data] = glb.add("images", {"bufferView": glb.view(data), "mimeType": kind})
            sampler = (
                {"sampler": glb.once("samplers", tree["samplers"][entry["sampler"]])} if "sampler" in entry else {}
            )
            return glb.once("textures", {"source": self._images[data], **sampler})

        def retextured(value: Any) -> Any:
            if not isinstance(value, dict):
                return value
            return {key: texture(item) if key == "index" else retextured(item) for key, item in value.items()}

        def primitive(entry: dict[str, Any]) -> dict[str, Any]:
            still = {k: accessor(v) for k, v in entry["attributes"].items() if not k.startswith(("JOINTS", "WEIGHTS"))}
            material = glb.once("materials", retextured(tree["materials"][entry["material"]]))
            return {"attributes": still, "indices": accessor(entry["indices"]), "material": material}

        origins = {joint.name: joint.position for joint in package.joints}
        return [
            (
                glb.add("meshes", {"name": mesh["name"], "primitives": list(map(primitive, mesh["primitives"]))}),
                np.array(origins.get(listed["hinge"], (0.0, 0.0, 0.0))),
            )
            for mesh, listed in zip(tree["meshes"], package.manifest["lods"][level]["meshes"], strict=True)
        ]


def _ground(setting: Setting) -> Surface:
    """Of a tiled world, only the far meshes: `hecton terrain` writes its tiles."""
    if not (tiles := setting.tiles):
        return setting.scenery.surface
    return joined(lod for group in tiles.places(FAR) for lod in tiles.read(FAR, group).lods)


def scene_glb(setting: Setting) -> bytes:
    glb = Glb()
    library, ids = _Library(glb), setting.scenery.assets.tolist()

    def node(name: str, children: list[int], at: Array | None = None, **more: Any) -> int:
        entry = {"name": name, **more} | ({"children": children} if children else {})
        return glb.add("nodes", entry | ({} if at is None else {"translation": at.tolist()}))

    def lamp(light: Light, origin: Array) -> int:
        place = light.position - origin
        return node(light.name, [], place, rotation=light.reversed_rotation, extensions=glb.light(light))

    def piece(one: Piece, origin: Array) -> int:
        package = setting.packages[one.asset]
        parts = [node("Mesh", [], at, mesh=mesh) for mesh, at in library.meshes(package, 0)]
        parts += [lamp(light, np.zeros(3)) for light in package.lights]
        return node(
            pascal_case(one.asset), parts, one.position - origin, rotation=list(one.rotation), scale=[one.scale] * 3
        )

    places = []
    for spot in (*setting.places(), *setting.residents()):
        children = [piece(one, spot.position) for one in spot.fixture.pieces]
        children += [lamp(light, spot.position) for light in spot.fixture.lights]
        keys = {key: np.asarray(value).tolist() for key, value in spot.keys.items()}
        places.append(node(spot.name, children, spot.position, extras=keys))
    dressing, stands = [], setting.dressing
    for asset in np.unique(stands["asset"]):
        own = stands[stands["asset"] == asset]
        columns = {
            "TRANSLATION": own["position"],
            "ROTATION": own["rotation"],
            "SCALE": own["scale"][:, None].repeat(3, 1),
        }
        instances = {_INSTANCING: {"attributes": {name: glb.accessor(values) for name, values in columns.items()}}}
        mesh = library.meshes(setting.packages[ids[asset]], 1)[0][0]
        dressing.append(node(pascal_case(ids[asset]), [], mesh=mesh, extensions=instances))
    props = [piece(one, np.zeros(3)) for one in setting.props]
    parts = [
        add_surface(glb, "Terrain", _ground(setting)),
        node("Props", props),
        node("Dressing", dressing),
        node("Places", places),
    ]
    water = {"surface_y": setting.surface_y, **setting.stage.settings.water.model_dump()}
    glb.add("scenes", {"name": setting.stage.settings.name, "nodes": parts, "extras": {"water": water}})
    if dressing:
        glb.once("extensionsUsed", _INSTANCING)
    return glb.to_bytes()
