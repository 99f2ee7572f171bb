"""The gates, run again on what is on disk: on finished packages, and on bare meshes."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hecton.assets import Package, load_package, rules
from hecton.assets.arrays import Array, length
from hecton.assets.images import decode_png
from hecton.assets.materials import DETAIL, page_materials
from hecton.assets.model import Cell
from hecton.assets.nodes import Collider
from hecton.assets.restoring import restore_asset
from hecton.assets.unity.meta import texture_importer
from hecton.files import InputError, read_bytes
from hecton.files.ledger import Ledger
from hecton.forge.clusters import first_member
from hecton.forge.gates import Candidate, Finding, run_gates
from hecton.forge.gates.candidate import at_least, at_most, manifest_hash, none_of
from hecton.forge.geometry.charts import stretches
from hecton.forge.manifest import pixel_hashes
from hecton.forge.pack.mending import mend
from hecton.forge.pack.opening import Opened, Options
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.recipe import Declaration

_AGAIN = "forge or pack the asset again, or restore the file"
_PACK = "`hecton pack` mends this"
_LATER_GATES = {"lights", "collider_fit", "collider_cover", "hitboxes"}
"""These only warn on a package that was forged before they came."""


def _changes(root: Path, expected: dict[str, str]) -> Iterator[str]:
    owners = {digest: path for path, digest in expected.items()}
    for path, digest in expected.items():
        file = root / path
        if not file.resolve().is_relative_to(root.resolve()) or not file.is_file():
            yield f"{file.name} was removed"
        elif (actual := hashlib.sha256(read_bytes(file, 1 << 31)).hexdigest()) != digest:
            yield f"{file.name} was " + (f"swapped with {Path(owners[actual]).name}" if actual in owners else "edited")


def _shared_paths(manifest: dict[str, Any]) -> list[str]:
    paths = [
        *manifest["textures"].values(),
        *manifest["paths"].get("common", ()),
        *(material["path"] for material in manifest["materials"] if "page" in material),
    ]
    return [*paths, *(f"{path}.meta" for path in paths)]


def _cell_maps(package: Package) -> dict[str, Array]:
    """The asset's own pixels, cut from the pages that it shares."""
    cell, maps = Cell(**package.manifest["atlas"]["cell"]), {}
    for role, path in package.manifest["textures"].items():
        if role != DETAIL:
            page = decode_png(read_bytes(package.root / path, 1 << 30))
            x, y, side = cell.pixels(len(page))
            has_alpha = role == "Mask" or any(one.slot in rules.SLOT_ALPHA for one in page_materials(package.manifest))
            maps[role] = page[y : y + side, x : x + side, : 4 if has_alpha else 3]
    return maps


def _file_findings(package: Package, ledger: Ledger) -> Iterator[Finding]:
    manifest, proof = package.manifest, package.manifest["validation"]
    sealed = {
        key: value for key, value in manifest.items() if key not in ("validation", "files", "embedded_textures")
    } | {"gates": proof["gates"]}
    yield none_of("manifest_hash", ["the manifest was edited"] * (manifest_hash(sealed) != proof["hash"]), _AGAIN)
    yield none_of("files", list(_changes(package.root, manifest["files"])), _AGAIN)
    page, family = manifest["atlas"]["cell"]["page"], package.family
    entries = [ledger.entries.get(name) for name in (f"page.{family}.{page}", f"family.{family}", "common")]
    known = {path: digest for entry in entries if entry for path, digest in entry.files.items()}
    missing = [
        f"{Path(path).name} was removed"
        for path in _shared_paths(manifest)
        if path not in known and not (package.root / path).is_file()
    ]
    yield none_of("shared_files", [*missing, *_changes(package.root, known)], _AGAIN)


def _candidate(package: Package, maps: dict[str, Array]) -> Candidate:
    manifest, declared = package.manifest, Declaration(**package.manifest["declaration"])
    asset = restore_asset(package, maps)
    asset = first_member(asset, manifest["cluster"]["count"]) if "cluster" in manifest else asset
    imports = {role: texture_importer(role) for role in manifest["textures"]}
    openings = tuple(Collider(**entry) for entry in manifest["openings"])
    authored = manifest["generator"]["recipe"] != PackedMesh.name
    return Candidate(asset, declared, manifest["quality"], manifest, imports, openings, from_recipe=authored)


def validate_package(manifest_path: Path) -> list[Finding]:
    """Whether its files are as they were written, and if so, every gate on what they hold."""
    try:
        package = load_package(manifest_path)
        findings = list(_file_findings(package, Ledger(package.root)))
        if not all(finding.passed for finding in findings):
            return findings
        maps, atlas = _cell_maps(package), package.manifest["atlas"]
        side = Cell(**atlas["cell"]).pixels(atlas["page_size"])[2]
        if any(
            len(pixels) != side for pixels in maps.values()
        ):  # its page was remade for a neighbour of higher quality
            picks = np.arange(side) * len(maps["BaseColor"]) // side
            maps = {role: pixels[picks][:, picks] for role, pixels in maps.items()}
        else:
            changed = [
                f"its {role} texels were edited"
                for role, digest in pixel_hashes(maps).items()
                if digest != atlas.get("pixels", {}).get(role, digest)
            ]
            findings.append(none_of("texels", changed, _AGAIN))
        later = _LATER_GATES - {gate["gate"] for gate in package.manifest["validation"]["gates"]}
        gates = run_gates(_candidate(package, maps))
        return [*findings, *(replace(one, warning=True) if one.gate in later else one for one in gates)]
    except (InputError, OSError, LookupError, TypeError, ValueError) as error:
        return [none_of("readable", [" ".join(str(error).split())[:200]], _AGAIN)]


def validate_mesh(path: Path, options: Options) -> list[Finding]:
    """The gates that make sense for one mesh with no package. It is judged as LOD0 of its class.

    The findings on a file's other scenes follow, each under its scene's name.
    """
    opened = Opened(path, options)
    others = (Opened(path, options, number) for number in opened.scene.others)
    named = [replace(f, where=f"{one.scene.name} {f.where}".strip()) for one in others for f in _mesh_findings(one)]
    return [*_mesh_findings(opened), *named]


def _mesh_findings(opened: Opened) -> list[Finding]:
    scene, soup, asset_class = opened.scene, opened.soups[0], opened.asset_class
    mended = mend(soup.positions, soup.faces, {})

    def repaired(gate: str, *kinds: str) -> Finding:
        return at_most(gate, sum(mended.repairs.get(kind, 0) for kind in kinds), 0, _PACK)

    findings = [
        at_most(
            "triangles",
            len(soup.faces),
            rules.CLASSES[asset_class].ceilings[0],
            "`hecton pack` reduces it, or choose another --class",
            asset_class,
        ),
        repaired("degenerate", "degenerate faces removed", "faces with no area mended"),
        repaired("duplicates", "duplicate faces removed"),
        repaired("manifold", "non-manifold edges cut"),
        repaired("winding", "faces rewound"),
        replace(
            at_most("closed", mended.open_edges, 0, "close the holes, unless it is meant to be a sheet"), warning=True
        ),
        replace(none_of("pivot", ["the origin is far from the mesh"] * opened.is_astray, _PACK), warning=True),
        replace(
            none_of("source", [*scene.warnings, *scene.losses.values()], "see the message"),
            warning=True,
        ),
    ]
    if soup.normals is not None:
        lengths = length(soup.normals)
        findings.append(
            at_most(
                "normals", float(np.abs(lengths[~np.isnan(lengths)] - 1).max(initial=0)), rules.UNIT_TOLERANCE, _PACK
            )
        )
    if not soup.uvs:
        return [*findings, none_of("uvs", ["it has none"], "`hecton pack` unwraps it")]
    corners, uv = soup.positions[soup.faces], soup.uvs[0].astype(float)
    # Mirrored islands are sound on a mesh with its own textures, so each face is measured the way round that it lies.
    errors = np.minimum(stretches(corners, uv), stretches(corners, uv * (1, -1)))
    areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    share = areas[errors <= rules.STRETCH[0]].sum() / max(areas.sum(), 1e-300)
    return [*findings, at_least("uv_stretch", share, rules.STRETCH_SHARE, "`hecton pack` unwraps it afresh")]
