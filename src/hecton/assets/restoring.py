"""A saved package as an asset in memory again."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.model import Asset, Cell, Lod, Material, pascal_case
from hecton.assets.package import Package


def stem_of(manifest: Mapping[str, Any]) -> str:
    return f"{manifest['family'].title()}_{pascal_case(manifest['id'])}"


def materials_of(manifest: Mapping[str, Any]) -> tuple[Material, ...]:
    return tuple(Material(m["family"], m["page"], m["slot"], m["two_sided"]) for m in manifest["materials"])


def restore_asset(package: Package, maps: dict[str, Array]) -> Asset:
    """All but its clips, which `looks.read_clips` gives."""
    manifest = package.manifest
    lods = [
        Lod(package.meshes(level), entry["deviation_m"], entry["screen_height"], entry["until_m"], entry["own_islands"])
        for level, entry in enumerate(manifest["lods"])
    ]
    return Asset(
        package.id,
        package.family,
        package.asset_class,
        Cell(**manifest["atlas"]["cell"]),
        manifest["atlas"]["page_size"],
        lods,
        materials_of(manifest),
        maps,
        np.array(package.bounds),
        package.colliders,
        package.anchors,
        package.sockets,
        package.joints,
        layer=manifest["declaration"]["layer"],
        tag=manifest["declaration"]["tag"],
        static_flags=manifest["static_flags"],
        sway_m=manifest["sway_m"],
    )
