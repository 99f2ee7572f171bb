"""A saved package as an asset in memory again."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.materials import motion_of, page_materials
from hecton.assets.model import Asset, Cell, Lod, stem_for
from hecton.assets.package import Package
from hecton.assets.reading import clips_of, materials_of, read_lod


def stem_of(manifest: Mapping[str, Any]) -> str:
    return stem_for(manifest["family"], manifest["id"])


def restore_asset(package: Package, maps: dict[str, Array]) -> Asset:
    manifest, shared = package.manifest, page_materials(package.manifest)
    lods = [
        Lod(package.meshes(level), entry["deviation_m"], entry["screen_height"], entry["until_m"], entry["own_islands"])
        for level, entry in enumerate(manifest["lods"])
    ]
    nearest, page_size = read_lod(package.lod_glbs[0], with_images=not shared), manifest["atlas"]["page_size"]
    described = tuple(one.described(page_size, "Emission" in manifest["textures"]) for one in shared)
    return Asset(
        package.id,
        package.family,
        package.asset_class,
        Cell(**manifest["atlas"]["cell"]),
        page_size,
        lods,
        described or materials_of(nearest),
        maps,
        np.array(package.bounds),
        package.colliders,
        package.anchors,
        package.sockets,
        package.joints,
        clips_of(nearest),
        layer=manifest["declaration"]["layer"],
        tag=manifest["declaration"]["tag"],
        static_flags=manifest["static_flags"],
        sway_m=manifest["sway_m"],
        motion=motion_of(manifest),
        shared=shared,
        images=nearest.images,
        lights=package.lights,
    )
