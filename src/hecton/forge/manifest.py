"""An asset's manifest, and the paths of its files in the output folder."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from hecton.assets import rules
from hecton.assets.arrays import Array
from hecton.assets.materials import DETAIL, common_to, texture_name
from hecton.assets.model import Asset
from hecton.assets.package import MANIFEST_FORMAT, UNITY_FOLDER
from hecton.assets.substances import COMMON
from hecton.assets.unity.clip import clip_file_name
from hecton.assets.unity.files import asset_folder, shared_folder
from hecton.assets.unity.text import guid
from hecton.files import QUALITIES
from hecton.forge.bake.common import tile_hashes
from hecton.forge.gates import Candidate, Finding
from hecton.forge.gates.candidate import manifest_hash
from hecton.forge.recipe import Declaration, Layout, Recipe

PENDING = "PENDING VERIFICATION"
FORGE_VERSION = "1.0.0"


def gltf_folder(family: str) -> str:
    """Where a family's GLB files, and the pages that they share, lie."""
    return f"gltf/{family.title()}"


def shared_path(family: str, name: str) -> str:
    return f"{UNITY_FOLDER}/{shared_folder(family)}/{name}"


def cell_path(stem: str, role: str) -> str:
    """Where an asset's own pixels are kept, so that a page can be remade without forging its other assets."""
    return f".forge/cells/{stem}_{role}.png"


def describe_asset(
    asset: Asset, recipe: Recipe[Any], declaration: Declaration, layout: Layout, quality: float, namespace: str
) -> dict[str, Any]:
    """All of the manifest that is known before the gates have run."""
    own = f"{UNITY_FOLDER}/{asset_folder(asset.family, asset.id)}"
    gltf = gltf_folder(asset.family)
    lods = [
        {
            "triangles": lod.triangles,
            "vertices": sum(len(mesh.positions) for mesh in lod.meshes),
            "deviation_m": lod.deviation_m,
            "screen_height": lod.screen_height,
            "until_m": lod.until_m,
            "own_islands": lod.own_islands,
            "impostor": level >= len(asset.modelled_lods),
            "glb": f"{gltf}/{asset.stem}_LOD{level}.glb",
            "meshes": [
                {
                    "path": f"{own}/{asset.mesh_name(level, mesh)}.asset",
                    "materials": [asset.material_stems()[index] for index, _ in mesh.submeshes()],
                    "hinge": mesh.hinge,
                    "skinned": mesh.joints is not None,
                }
                for mesh in lod.meshes
            ],
        }
        for level, lod in enumerate(asset.lods)
    ]
    budget = rules.CLASSES[asset.asset_class]
    return {
        "format": MANIFEST_FORMAT,
        "id": asset.id,
        "family": asset.family,
        "class": asset.asset_class,
        "generator": {"recipe": recipe.name, "version": recipe.version, "forge": FORGE_VERSION},
        "seed": recipe.seed,
        "parameters": recipe.parameters.model_dump(mode="json"),
        "quality": quality,
        "lane": min(QUALITIES, key=lambda name: abs(QUALITIES[name] - quality)),
        "declaration": asdict(declaration),
        "source_textures": {name: texture.sha256 for name, texture in sorted(recipe.textures_used.items())},
        "namespace": namespace,
        "prefab_guid": guid(namespace, f"PF_{asset.stem}.prefab"),
        "static_flags": asset.static_flags,
        "bounds": asset.bounds.tolist(),
        "lod_policy": declaration.lod_policy,
        "lods": lods,
        "materials": [
            {**asdict(m), "name": m.name, "path": shared_path(m.family, f"{m.name}.mat")} for m in asset.shared
        ]
        or [
            {
                "name": material.name,
                "alpha": material.alpha,
                "two_sided": material.two_sided,
                "path": f"{own}/{stem}.mat",
            }
            for material, stem in zip(asset.materials, asset.material_stems(), strict=True)
        ],
        "morph_targets": {name: shape.weight for mesh in asset.lods[0].meshes for name, shape in mesh.shapes.items()},
        "textures": {
            role: shared_path(asset.family, f"{texture_name(asset.family, asset.cell.page, role)}.png")
            for role in (*asset.maps, DETAIL)
            if asset.maps
        },
        "cards": pixel_hashes(asset.cards),
        "own_tiles": tile_hashes(asset.own_tiles),
        "atlas": {"cell": asdict(asset.cell), "page_size": asset.page_size},
        "vertex_channels": rules.FAMILIES[asset.family].channels if asset.shared else (),
        "sway_m": layout.sway_m,
        "swim": asdict(layout.swim) if layout.swim else None,
        "collider_summary": {
            "kinds": dict(sorted(Counter(collider.kind for collider in asset.colliders).items())),
            "hull_triangles": sum(len(collider.faces) for collider in asset.colliders),
            "budget": {"kinds": budget.colliders, "hull_triangles": budget.hull_triangles},
        },
        **{
            key: [asdict(node) for node in getattr(layout, key)]
            for key in ("colliders", "openings", "anchors", "sockets", "joints")
        },
        "lights": [asdict(light) for light in asset.lights],
        "clips": [
            {
                "name": clip.name,
                "seconds": clip.seconds,
                "loop": clip.loop,
                "stride_m": clip.stride_m,
                "path": f"{own}/{clip_file_name(asset, clip)}",
            }
            for clip in asset.clips
        ],
        "paths": {
            "manifest": f"{own}/MANIFEST_{asset.stem}.json",
            "prefab": f"{own}/PF_{asset.stem}.prefab",
            "collider_glb": f"{gltf}/COL_{asset.stem}.glb",
            "proof": f"proof/{asset.stem}.png",
            "portrait": f"proof/{asset.stem}_studio.png",
            "common": [shared_path(COMMON, f"{image}.png") for image in common_to(asset.shared)[1]],
        },
        "unity_import": PENDING,
    }


def pixel_hashes(maps: Mapping[str, Array]) -> dict[str, str]:
    """The pages are shared, so a manifest vouches for its own cell's pixels and not for their files."""
    return {role: hashlib.sha256(pixels.tobytes()).hexdigest() for role, pixels in maps.items()}


def measured_atlas(candidate: Candidate) -> dict[str, Any]:
    """What only the finished cell can tell."""
    pixels = {"pixels": pixel_hashes(candidate.asset.maps)}
    if not candidate.asset.shared:
        return pixels
    return {"texels_per_m": round(candidate.density, 1), "utilisation": round(candidate.utilisation, 3), **pixels}


def seal(candidate: Candidate, findings: list[Finding], atlas: Mapping[str, Any]) -> None:
    """Adds what the gates measured, and the hash of that summary."""
    manifest = candidate.manifest
    manifest["atlas"] |= atlas
    gates = [finding.summary() for finding in findings]
    manifest["validation"] = {"passed": True, "gates": gates, "hash": manifest_hash({**manifest, "gates": gates})}


def manifest_file(manifest: dict[str, Any], files: dict[str, bytes]) -> bytes:
    """The manifest's bytes, with the hash of each of the asset's own files."""
    hashes = {
        path: hashlib.sha256(data).hexdigest() for path, data in sorted(files.items()) if not path.startswith(".")
    }
    return (json.dumps({**manifest, "files": hashes}, indent=1, allow_nan=False) + "\n").encode()
