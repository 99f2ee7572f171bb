"""Assets as a Godot project takes them."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from hecton.assets import Package, rules
from hecton.assets.godot.material import NOT_IMPORTED, import_file, material_file, own_textures, shader_files
from hecton.assets.godot.mesh import mesh_file
from hecton.assets.godot.scene import HELPER, helper_script, scene_file
from hecton.assets.godot.text import Link, uid
from hecton.assets.images import BLANK
from hecton.assets.materials import DETAIL, PageMaterial, common_to, texture_name
from hecton.assets.model import Asset
from hecton.assets.substances import COMMON
from hecton.assets.unity.files import SHARED_FOLDER
from hecton.engines.changes import File
from hecton.engines.engine import Engine
from hecton.engines.finding import Project
from hecton.engines.godot_settings import GodotMapper
from hecton.forge.kit.atlas import Claim
from hecton.forge.kit.mapping import GodotSettings

_NODE = re.compile(r'^\[node name="([^"]+)" type="\w+" parent="([^"]+)"', re.MULTILINE)


class Godot(Engine):
    def __init__(self, project: Project, namespace: str, settings: GodotSettings) -> None:
        super().__init__(project, namespace)
        self._mapper = GodotMapper(project, settings)

    def check(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            self._mapper.layers(claim.id, claim.asset_class, claim.family)
        for slot, two_sided, glows in itertools.product(rules.SLOTS, (False, True), (False, True)):
            self._on_own_shader(PageMaterial.of("geology", "Atlas00", slot, two_sided), glows)

    def _on_own_shader(self, material: PageMaterial, glows: bool) -> bytes | None:
        roles = [*(role for role in BLANK if glows or role != "Emission"), DETAIL]
        return self._mapper.material_file(material, roles, self._shared_links(material))

    def _links(self, paths: Iterable[str], asset: Asset | None = None, key: str = "") -> dict[str, Link]:
        return {
            path.rpartition("/")[2]: Link(uid(self.guid(path, asset, key)), f"res://{self.project.path(path)}")
            for path in paths
        }

    def _shared_links(self, material: PageMaterial) -> dict[str, Link]:
        textures = (texture_name(material.family, material.page, role) for role in rules.PAGE_TEXTURES)
        names = [f"{material.name}.tres", *(f"{texture}.png" for texture in textures)]
        folder = f"{material.family.title()}/{SHARED_FOLDER}"
        paths = [f"{folder}/{name}" for name in names] + [f"Shaders/{name}" for name in shader_files()]
        return self._links(
            paths + [f"{COMMON.title()}/{SHARED_FOLDER}/{stem}.png" for stem in common_to([material])[1]]
        )

    def _asset_files(self, package: Package, asset: Asset, folder: str, key: str) -> list[File]:
        keys = asset.id, asset.asset_class, asset.family
        materials = {} if asset.shared else dict(zip(asset.material_stems(), asset.materials, strict=True))
        own = {f"{name}.tres": material for name, material in materials.items()}
        textures = own_textures(asset)
        meshes = {f"{asset.mesh_name(n, mesh)}.tres": mesh for n, lod in enumerate(asset.lods) for mesh in lod.meshes}
        scene, manifest = f"{asset.stem}.tscn", f"MANIFEST_{asset.stem}.json"
        links = self._links((f"{folder}/{name}" for name in (*own, *textures, *meshes, scene, manifest)), asset, key)
        for shared in asset.shared:
            links |= self._shared_links(shared)
        files = {
            scene: scene_file(
                scene,
                asset,
                links | self._links([f"Scripts/{HELPER}"]),
                self._mapper.layers(*keys),
                self._mapper.groups(*keys),
            ),
            manifest: self._manifest(package),
        }
        files |= {name: material_file(name, material, links, own_shader=True) for name, material in own.items()}
        for name, mesh in meshes.items():
            files[name] = mesh_file(name, asset, mesh, [f"{stem}.tres" for stem in asset.material_stems()], links)
        return [
            *(File(f"{folder}/{name}", links[name].uid, data) for name, data in files.items()),
            *(
                File(f"{folder}/{name}", links[name].uid, data, import_file(links[name].uid, *settings))
                for name, (data, settings) in textures.items()
            ),
        ]

    def file(self, path: str, content: bytes | Callable[[], bytes], made_from: str = "") -> File:
        identity, role = uid(self.guid(path)), PurePosixPath(path).stem.rpartition("_")[2]
        if path.endswith(".png"):  # none of Hecton's shaders reads the Data page
            settings = import_file(identity, role) if role != "Data" or self._mapper.uses(role) else NOT_IMPORTED
            return File(path, identity, content, settings, made_from)
        return File(path, identity, content, None if path.endswith(".tres") else f"{identity}\n".encode(), made_from)

    def material(self, material: PageMaterial, page_size: int, glows: bool) -> File:
        name = f"{material.name}.tres"
        data = self._on_own_shader(material, glows) or material_file(
            name, material.described(page_size, glows), self._shared_links(material), own_shader=material.is_common
        )
        return self.file(f"{material.family.title()}/{SHARED_FOLDER}/{name}", data)

    def shared_files(self) -> list[File]:
        shaders = [self.file(f"Shaders/{name}", data) for name, data in shader_files().items()]
        return [*shaders, self.file(f"Scripts/{HELPER}", helper_script())]

    def nodes(self, path: str, data: bytes) -> Mapping[str, tuple[str, str]]:
        found = _NODE.findall(data.decode()) if path.endswith(".tscn") else []
        return {(node := f"{parent}/{name}".removeprefix("./")): (node, "") for name, parent in found}
