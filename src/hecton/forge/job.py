"""One asset's whole job, from a self-contained request to the bytes of its files. It can run on any machine."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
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
from hecton.files import validate, write_atomic
from hecton.forge.bake.baker import CorruptPaintError
from hecton.forge.bake.common import common_png, gltf_images, impostor_png, is_impostors
from hecton.forge.blackbox import BlackBox
from hecton.forge.gates import CORRUPTION, GAMEPLAY, Candidate, Finding
from hecton.forge.geometry.cores import on_cores, using_cores
from hecton.forge.levels import CorruptMeshError
from hecton.forge.manifest import cell_path, gltf_folder, manifest_file
from hecton.forge.modelling import Order
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.pipeline import Pipeline
from hecton.forge.proof.sheet import proof_sheet
from hecton.forge.recipe import Recipe
from hecton.forge.registry import describe, find_recipe, recipe_file

REPORT_FORMAT = 1


@dataclass(frozen=True)
class Job:
    """Everything that decides an asset's bytes."""

    order: Order
    recipe: str
    """A recipe's name, or the name of the file whose text is `recipe_source`."""
    seed: int
    parameters: Mapping[str, Any]
    embed_textures: bool
    recipe_source: bytes | None = None
    textures: Mapping[str, bytes] = field(default_factory=dict)
    made: Recipe[Any] | None = None


@dataclass
class Outcome:
    """A job's files by path in the output folder: a package, or with `failures` a report."""

    files: dict[str, bytes]
    seconds: dict[str, float] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    blackbox: bytes | None = None


def failure(job: Job, stage: str, error: str | None, findings: list[Finding] | None = None) -> Outcome:
    """The report on a job that raised an error or failed its gates."""
    failed = [finding for finding in findings or () if not finding.passed and not finding.warning]
    report = {
        "format": REPORT_FORMAT,
        "id": job.order.id,
        "recipe": job.recipe,
        "seed": job.seed,
        "quality": job.order.quality,
        "parameters": job.parameters,
        "stage": stage,
        "error": error,
        "failed": [finding.summary() for finding in failed],
    }
    text = json.dumps(report, indent=1) + "\n"
    return Outcome(
        {f"failed/{job.order.id}/report.json": text.encode()}, failures=[error] if error else list(map(str, failed))
    )


def make_recipe(job: Job, scratch: Path) -> Recipe[Any]:
    """The job's recipe. A user's file is written to `scratch` first, as this may not be their machine."""
    if job.made is not None:
        return job.made
    name = job.recipe
    if job.recipe_source is not None:
        write_atomic(scratch / name, job.recipe_source)
        name = str(scratch / name)
    kind = find_recipe(name)
    return kind(validate(job.parameters, kind.parameters_type, job.order.id), job.seed, job.textures)


def run_job(job: Job, cores: int | None = None) -> Outcome:
    """All thirteen stages. Whatever goes wrong in a recipe becomes a report."""
    box, source = BlackBox(), Path()
    with tempfile.TemporaryDirectory(prefix="hecton-") as scratch, using_cores(cores), np.errstate(all="ignore"):
        try:
            recipe = make_recipe(job, Path(scratch))
            source = recipe_file(type(recipe))
            candidate, findings = Pipeline(recipe, job.order, box).run()
            if all(finding.passed or finding.warning for finding in findings):
                with box.timing("save"):
                    files = save(job, candidate)
                with box.timing("proof"):
                    outcome = Outcome(files | prove(job, candidate, files, Path(scratch)))
            else:
                outcome = _rejection(job, candidate, findings, box)
            outcome.warnings = [str(finding) for finding in findings if finding.warning and not finding.passed]
        except Exception as error:
            outcome = failure(job, box.stage, describe(error, source))
            if isinstance(error, CorruptMeshError | CorruptPaintError):
                outcome.blackbox = box.dump(job.order.id, str(error))
    outcome.seconds = box.seconds
    return outcome


def _title(job: Job) -> str:
    return f"{job.order.id}:  recipe {job.recipe}, seed {job.seed}, quality {job.order.quality:g}"


def _rejection(job: Job, candidate: Candidate, findings: list[Finding], box: BlackBox) -> Outcome:
    asset = candidate.asset
    outcome, folder = failure(job, "gates", None, findings), f"failed/{asset.id}"
    failed = {finding.gate for finding in findings if not finding.passed}
    if failed & CORRUPTION:
        outcome.blackbox = box.dump(asset.id, outcome.failures[0])
    elif "nodes" not in failed:
        outcome.files[f"{folder}/rejected.png"] = encode_png(
            np.array(proof_sheet(asset, f"REJECTED  {_title(job)}", candidate.comparisons)[0])
        )
        if not failed & GAMEPLAY:
            nodes = {
                key: [asdict(node) for node in getattr(asset, key)]
                for key in ("colliders", "anchors", "sockets", "joints")
            }
            outcome.files[f"{folder}/COL_{asset.stem}.glb"] = collider_glb(asset)
            outcome.files[f"{folder}/layout.json"] = json.dumps({"format": REPORT_FORMAT, **nodes}, indent=1).encode()
    return outcome


def encode_all(images: Mapping[str, Any]) -> dict[str, bytes]:
    """PNG files for several images, side by side on the cores."""
    names, encoded = list(images), dict.fromkeys(images, b"")
    on_cores(lambda lo, hi: encoded.update({name: encode_png(images[name]) for name in names[lo:hi]}), len(names))
    return encoded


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
    maps = {role: decode_png(files[cell_path(asset.stem, role)]) for role in asset.maps if role != "Data"}
    sheet, portrait = proof_sheet(replace(asset, lods=lods, maps=maps), _title(job), candidate.comparisons)
    pictures = encode_all({paths["proof"]: np.array(sheet), paths["portrait"]: np.array(portrait)})
    project_path = str(PurePosixPath(*PurePosixPath(paths["manifest"]).parts[1:]))
    return pictures | with_metas(job.order.namespace, {project_path: manifest_file(manifest, files | pictures)})
