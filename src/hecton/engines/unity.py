"""Assets as a Unity project takes them."""

import itertools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from hecton.assets import Package, rules
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Asset
from hecton.assets.package import ASSET_ROOT
from hecton.assets.restoring import stem_of
from hecton.assets.unity.files import SHARED_FOLDER, shipped_files
from hecton.assets.unity.material import Shading, lit, material_file
from hecton.assets.unity.meta import meta_file, path_guid
from hecton.assets.unity.own_materials import own_material_files
from hecton.assets.unity.prefab import prefab_file
from hecton.engines.changes import File
from hecton.engines.engine import Engine
from hecton.engines.finding import Project
from hecton.engines.unity_settings import Mapper
from hecton.forge.kit.atlas import Claim
from hecton.forge.manifest import PENDING
from hecton.models.material import Material, Motion

_URP = b'"com.unity.render-pipelines.universal"'
_AS_FORGED = (".asset", ".anim", ".controller")
_PROOF_FOLDER = "HectonProof"
_PROOF_THAT_DRAWS = 2
"""A report of format 1 could pass with no material drawn."""


def _folder(path: str, usual: str) -> File:
    identity = path_guid("", f"{ASSET_ROOT}/{usual}")
    return File(path, identity, None, meta_file(identity, path))


class Unity(Engine):
    def __init__(self, project: Project, namespace: str, mapper: Mapper) -> None:
        super().__init__(project, namespace)
        self._mapper = mapper
        if not has_urp(project) and not mapper.settings.materials:
            self.notes.append("the materials need URP, which this project lacks; map its shader in [unity.materials]")

    def check(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            self._mapper.layer_and_tag(claim.id, claim.asset_class, claim.family, claim.layer, claim.tag)
        for slot, two_sided, glows in itertools.product(rules.SLOTS, (False, True), (False, True)):
            self._mapper.shading(PageMaterial.of("", "", slot, two_sided), glows)

    def _own_shading(self, material: Material) -> Shading:
        """On a team's own shader, an artist's material keeps its factors under Lit's names for them."""
        usual = lit(material)
        if (
            theirs := self._mapper.shading(PageMaterial("", "", "primary", material.two_sided), material.glows)
        ) is None:
            return usual
        return replace(theirs, floats={**usual.floats, **theirs.floats}, colours={**usual.colours, **theirs.colours})

    def _asset_files(self, package: Package, asset: Asset, folder: str, key: str) -> list[File]:
        layer, tag = self._mapper.layer_and_tag(asset.id, asset.asset_class, asset.family, asset.layer, asset.tag)
        saved = [PurePosixPath(path) for path in package.manifest["files"]]
        files = {path.name: (package.root / path).read_bytes() for path in saved if path.suffix in _AS_FORGED}
        prefab = f"PF_{asset.stem}.prefab"
        materials, importers = own_material_files(self.namespace, asset, self._own_shading)
        files |= materials
        files[prefab] = prefab_file(self.namespace, replace(asset, layer=layer, tag=tag))
        pinned = {self.guid(name).encode(): self.guid(name, asset, key).encode() for name in files}
        for name in (name for name in files if name.endswith((".prefab", ".mat", ".controller"))):
            files[name] = re.sub(rb"(?<=guid: )\w+", lambda found: pinned.get(found[0], found[0]), files[name])
        files[f"MANIFEST_{asset.stem}.json"] = self._manifest(package, prefab_guid=self.guid(prefab, asset, key))
        return [
            _folder(folder, key.replace("_", "/", 1)),
            *(
                File(
                    f"{folder}/{name}",
                    identity := self.guid(name, asset, key),
                    data,
                    meta_file(identity, name, importers.get(name)),
                )
                for name, data in files.items()
            ),
        ]

    def file(self, path: str, content: bytes | Callable[[], bytes], made_from: str = "") -> File:
        return File(path, self.guid(path), content, meta_file(self.guid(path), path), made_from)

    def folders(self, *paths: str) -> list[File]:
        return [_folder(path, path) for path in paths]

    def material(self, material: PageMaterial, page_size: int, glows: bool) -> File:
        described = material.described(page_size, glows)
        if not self._mapper.settings.motion and not material.is_common:
            described = replace(described, layers=(), motion=Motion())
        data = material_file(self.namespace, described, self._mapper.shading(material, glows))
        return self.file(f"{material.family.title()}/{SHARED_FOLDER}/{material.name}.mat", data)

    def shared_files(self) -> list[File]:
        files = shipped_files()
        folders = self.folders(*sorted({path.rpartition("/")[0] for path in files}))
        return [*folders, *(self.file(path, data) for path, data in files.items())]

    def nodes(self, path: str, data: bytes) -> Mapping[str, tuple[str, str]]:
        text = data.decode().replace("\r", "") if path.endswith(".prefab") else ""
        nodes, name = {}, ""
        for identity, kind, body in re.findall(r"^--- !u!\d+ &(\d+)\n(\w+):\n((?:  .*\n)*)", text, re.MULTILINE):
            if found := re.search(r"^  m_Name: (.*)", body, re.MULTILINE):  # a node's components follow it
                name = found[1]
            nodes[identity] = name, "" if kind == "GameObject" else kind
        return nodes

    def verification(self, packages: Sequence[Package]) -> str:
        """The label is lifted by the Editor's own proof of these very packages."""
        hashes = {stem_of(package.manifest): package.manifest["validation"]["hash"] for package in packages}
        return proved(self.project, hashes)


def has_urp(project: Project) -> bool:
    """A project that lists no packages yet is given the benefit of the doubt."""
    return _URP in (project.read("Packages/manifest.json") or _URP)


def proved(project: Project, hashes: Mapping[str, str]) -> str:
    """The label for files that the Editor's proof must have passed: their hashes, by the names of its reports."""
    versions = set()
    for name, wanted in hashes.items():
        try:
            proof = json.loads(project.read(f"{_PROOF_FOLDER}/{name}.json") or b"")
            if proof["passed"] is not True or proof["manifest_hash"] != wanted or proof["format"] < _PROOF_THAT_DRAWS:
                return PENDING
            versions.add(str(proof["unity"]))
        except (ValueError, KeyError, TypeError):
            return PENDING
    return f"verified in Unity {', '.join(sorted(versions))}" if versions else PENDING
