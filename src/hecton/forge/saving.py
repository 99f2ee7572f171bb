"""The last two stages for an asset: its files, and the pictures that are drawn from them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.gltf import collider_glb, lod_glb
from hecton.assets.gltf_compression import compressed_glb
from hecton.assets.images import decode_png, encode_png, gltf_mask, image_file
from hecton.assets.materials import texture_name
from hecton.assets.model import Asset
from hecton.assets.reading import meshes_of, read_lod
from hecton.assets.substances import COMMON
from hecton.assets.unity.files import asset_files, asset_folder, with_metas
from hecton.assets.unity.own_materials import own_material_files
from hecton.forge.bake.common import common_png, gltf_images, impostor_png, is_impostors
from hecton.forge.gates import Candidate
from hecton.forge.geometry.cores import side_by_side
from hecton.forge.job import Job
from hecton.forge.manifest import cell_path, gltf_folder, manifest_file
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.proof.sheet import proof_sheet


def encode_all(images: Mapping[str, Any]) -> dict[str, bytes]:
    """PNG files for several images, side by side on the cores."""
    return dict(zip(images, side_by_side(encode_png, images.values()), strict=True))


def _cards(asset: Asset) -> dict[str, Array]:
    return {texture_name(COMMON, asset.shared[-1].page, role): pixels for role, pixels in asset.cards.items()}


def _images(asset: Asset, embedded: bool) -> tuple[dict[str, bytes], dict[str, bytes | str], dict[str, bytes]]:
    """Its cell's PNGs by role; what its GLBs hold or name for each image; and its own images that lie beside them."""
    pngs = encode_all(asset.maps | ({"ORM": gltf_mask(asset.maps["Mask"])} if embedded and asset.maps else {}))
    roles = ["BaseColor", "Normal", "ORM", *["Emission"] * ("Emission" in pngs)] if asset.maps else []
    stems = {texture_name(asset.family, asset.cell.page, role): role for role in roles}
    trims = gltf_images(asset.shared)
    if embedded:
        common = {stem: common_png(stem, asset.page_size) for stem in trims if not is_impostors(stem)}
        for stem, pixels in _cards(asset).items():
            common[stem] = impostor_png([(asset.cell.card(asset.family), pixels)], stem, asset.page_size)
        return pngs, {**{stem: pngs[role] for stem, role in stems.items()}, **common, **asset.images}, {}
    names = {stem: image_file(stem, data) for stem, data in asset.images.items()}
    beside = {f"{gltf_folder(asset.family)}/{names[stem]}": data for stem, data in asset.images.items()}
    return pngs, {**{stem: f"{stem}.png" for stem in (*stems, *trims)}, **names}, beside


def save(job: Job, candidate: Candidate) -> dict[str, bytes]:
    """The twelfth stage: the asset's files for Unity and as glTF."""
    asset, manifest, namespace = candidate.asset, candidate.manifest, job.order.namespace
    manifest["embedded_textures"] = job.embed_textures
    pngs, images, beside = _images(asset, job.embed_textures)
    (materials, importers), folder = own_material_files(namespace, asset), asset_folder(asset.family, asset.id)
    project = asset_files(namespace, asset) | {f"{folder}/{name}": data for name, data in materials.items()}
    files = with_metas(namespace, project, [folder], importers) | beside
    files |= {lod["glb"]: lod_glb(asset, level, images) for level, lod in enumerate(manifest["lods"])}
    if isinstance(job.made, PackedMesh) and job.made.opened.options.compress:
        files |= {
            lod["glb"].removesuffix("glb") + "min.glb": compressed_glb(files[lod["glb"]]) for lod in manifest["lods"]
        }
    files[manifest["paths"]["collider_glb"]] = collider_glb(asset)
    files |= {
        cell_path(asset.stem, stem): encode_png(pixels) for stem, pixels in {**asset.own_tiles, **_cards(asset)}.items()
    }
    return files | {cell_path(asset.stem, role): pngs[role] for role in asset.maps}


def prove(job: Job, candidate: Candidate, files: dict[str, bytes], scratch: Path) -> dict[str, bytes]:
    """The last stage: pictures and the manifest. They are made from the saved bytes, to show what an engine loads."""
    asset, manifest, paths, lods = candidate.asset, candidate.manifest, candidate.manifest["paths"], []
    for lod, entry in zip(asset.lods, manifest["lods"], strict=True):
        (scratch / "saved.glb").write_bytes(files[entry["glb"]])
        meshes = meshes_of(
            read_lod(scratch / "saved.glb"), asset.cell if asset.shared and not job.embed_textures else None
        )
        lods.append(replace(lod, meshes=meshes))
    pngs = {role: files[cell_path(asset.stem, role)] for role in asset.maps if role != "Data"}
    maps = dict(zip(pngs, side_by_side(decode_png, pngs.values()), strict=True))
    sheet, portrait = proof_sheet(replace(asset, lods=lods, maps=maps), job.title, candidate.comparisons)
    pictures = encode_all({paths["proof"]: np.array(sheet), paths["portrait"]: np.array(portrait)})
    project_path = str(PurePosixPath(*PurePosixPath(paths["manifest"]).parts[1:]))
    return pictures | with_metas(job.order.namespace, {project_path: manifest_file(manifest, files | pictures)})
