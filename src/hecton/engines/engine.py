"""What differs between engines in the files that an asset becomes."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hecton.assets import Package
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Asset, pascal_case
from hecton.assets.restoring import restore_asset
from hecton.assets.unity.meta import path_guid
from hecton.engines.changes import File
from hecton.engines.finding import Project
from hecton.forge.kit.atlas import Claim
from hecton.forge.manifest import PENDING

_OF_THE_OUTPUT_FOLDER = {"path", "paths", "glb", "files", "textures", "embedded_textures", "namespace", "prefab_guid"}


class Engine(ABC):
    def __init__(self, project: Project, namespace: str) -> None:
        self.project, self.namespace = project, namespace
        self.notes: list[str] = []

    def guid(self, path: str, asset: Asset | None = None, key: str = "") -> str:
        """As in an output folder, but with an asset's pinned key in place of its name."""
        name = path.rpartition("/")[2]
        return path_guid(self.namespace, name.replace(asset.stem, key, 1) if asset else name)

    def asset_files(self, package: Package, key: str) -> list[File]:
        asset = restore_asset(package, {})
        return self._asset_files(package, asset, f"{package.family.title()}/{pascal_case(package.id)}", key)

    def _manifest(self, package: Package, **more: str) -> bytes:
        def pruned(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: pruned(item) for key, item in value.items() if key not in _OF_THE_OUTPUT_FOLDER}
            return list(map(pruned, value)) if isinstance(value, list) else value

        manifest = pruned(package.manifest) | {"parameters": package.manifest["parameters"]}
        return (json.dumps(manifest | {"engine": self.project.engine, **more}, indent=1) + "\n").encode()

    def check(self, claims: Sequence[Claim]) -> None:  # noqa: B027
        """Refuses, before anything is forged, what the project could not take."""

    def folders(self, *paths: str) -> list[File]:
        return []

    def verification(self, packages: Sequence[Package]) -> str:
        return PENDING

    @abstractmethod
    def _asset_files(self, package: Package, asset: Asset, folder: str, key: str) -> list[File]: ...

    @abstractmethod
    def file(self, path: str, content: bytes | Callable[[], bytes], made_from: str = "") -> File:
        """A file that assets share."""

    @abstractmethod
    def material(self, material: PageMaterial, page_size: int, glows: bool) -> File: ...

    @abstractmethod
    def shared_files(self) -> list[File]: ...

    @abstractmethod
    def nodes(self, path: str, data: bytes) -> Mapping[str, tuple[str, str]]:
        """In a prefab or a scene, all that can be referred to: its node's name, and which part of the node it is."""
