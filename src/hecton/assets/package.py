"""Finished packages on disk, read through their manifests."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from hecton.assets.arrays import Array, Point, point
from hecton.assets.model import Cell, Clip, RenderMesh
from hecton.assets.nodes import Collider, Joint, Light, Marker
from hecton.assets.reading import clips_of, meshes_of, read_lod
from hecton.files import InputError, read_bytes

MANIFEST_FORMAT = 2
"""In format 2, an asset may have materials of its own, and then has no textures on a page."""
UNITY_FOLDER = "unity"
ASSET_ROOT = "Assets/Hecton"
_MANIFEST_LIMIT = 16 << 20
_MANIFEST_DEPTH = 5


@dataclass(frozen=True)
class Package:
    """One forged asset. Positions are in metres, Y up, right-handed, relative to its pivot."""

    id: str
    family: str
    asset_class: str
    bounds: tuple[Point, Point]
    """Lowest and highest corner, with room for sway and animation."""
    colliders: tuple[Collider, ...]
    anchors: tuple[Marker, ...]
    sockets: tuple[Marker, ...]
    joints: tuple[Joint, ...]
    lod_glbs: tuple[Path, ...]
    collider_glb: Path
    proof: Path
    root: Path
    """The output folder, to which the manifest's paths are relative."""
    manifest_path: Path
    manifest: dict[str, Any] = field(repr=False, compare=False)

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        """The lamps that it carries."""
        return tuple(Light(**_frozen(entry)) for entry in self.manifest.get("lights", ()))

    def collision_triangles(self) -> Array:
        """Corners (m, 3, 3) of every collider that blocks movement; triggers are left out."""
        solid = [collider.triangles() for collider in self.colliders if not collider.trigger]
        return np.concatenate(solid) if solid else np.zeros((0, 3, 3))

    def anchor(self, name: str) -> Marker:
        """The anchor with this name, such as `Cut`."""
        for anchor in self.anchors:
            if anchor.name == name.removeprefix("ANCHOR_"):
                return anchor
        have = ", ".join(anchor.name for anchor in self.anchors) or "none"
        raise InputError(f"{self.id} has no anchor {name!r}; it has {have}")

    def meshes(self, level: int = 0) -> list[RenderMesh]:
        """One LOD's vertex arrays, from its GLB."""
        on_page = self.manifest["textures"] and not self.manifest["embedded_textures"]
        return meshes_of(read_lod(self.lod_glbs[level]), Cell(**self.manifest["atlas"]["cell"]) if on_page else None)

    def clips(self) -> tuple[Clip, ...]:
        """Its clips, from the nearest LOD's GLB."""
        return clips_of(read_lod(self.lod_glbs[0]))


def load_package(manifest_path: Path | str) -> Package:
    """The package that a `MANIFEST_*.json` describes."""
    path = Path(manifest_path).absolute()
    text = read_bytes(path, limit=_MANIFEST_LIMIT)
    try:
        manifest = json.loads(text)
        if manifest["format"] > MANIFEST_FORMAT:
            raise InputError(f"{path}: manifest format {manifest['format']} is newer than this Hecton; upgrade it")
        if "engine" in manifest:
            raise InputError(f"{path}: is a project's copy; use the --out folder, or check the project with --dry-run")
        return _package(path, manifest)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, RecursionError) as error:
        raise InputError(f"{path}: not a whole Hecton manifest ({error!r}); forge the asset again") from error


def load_packages(folder: Path | str) -> dict[str, Package]:
    """Every package in a forge output folder, by id."""
    paths = sorted((Path(folder) / UNITY_FOLDER / ASSET_ROOT).glob("*/*/MANIFEST_*.json"))
    if not paths:
        raise InputError(f"{folder}: no forged packages here; run `hecton forge --out` on it first")
    return {package.id: package for package in map(load_package, paths)}


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _package(path: Path, manifest: dict[str, Any]) -> Package:
    root = path.parents[_MANIFEST_DEPTH]

    def inside(relative: str) -> Path:
        if PurePosixPath(relative).is_absolute() or ".." in relative or ":" in relative or "\\" in relative:
            raise InputError(f"{path}: the path {relative!r} leaves the package's folder")
        return root / relative

    low, high = manifest["bounds"]
    return Package(
        id=manifest["id"],
        family=manifest["family"],
        asset_class=manifest["class"],
        bounds=(point(low), point(high)),
        colliders=tuple(Collider(**_frozen(entry)) for entry in manifest["colliders"]),
        anchors=tuple(Marker(**_frozen(entry)) for entry in manifest["anchors"]),
        sockets=tuple(Marker(**_frozen(entry)) for entry in manifest["sockets"]),
        joints=tuple(Joint(**_frozen(entry)) for entry in manifest["joints"]),
        lod_glbs=tuple(inside(lod["glb"]) for lod in manifest["lods"]),
        collider_glb=inside(manifest["paths"]["collider_glb"]),
        proof=inside(manifest["paths"]["proof"]),
        root=root,
        manifest_path=path,
        manifest=manifest,
    )
