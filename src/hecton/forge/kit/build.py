"""Brings an output folder up to date with a kit, forging only what is stale."""

import contextlib
import json
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hecton.assets import Package, load_package, rules
from hecton.assets.model import Cell, pascal_case
from hecton.assets.unity.files import shipped_files, write_unitypackage
from hecton.files import InputError, Progress, nearest, parse_quality, read_bytes, silent, validate, write_atomic
from hecton.files.workers import Lost, run_jobs
from hecton.forge.geometry.cores import using_cores
from hecton.forge.job import Job, Outcome, failure, run_job
from hecton.forge.kit import atlas
from hecton.forge.kit.ledger import Ledger, digest, locked_ledger
from hecton.forge.kit.spec import MOST_ASSETS, AssetSpec, Kit, MeshSpec, PinnedKit
from hecton.forge.pipeline import Order
from hecton.forge.recipe import Recipe
from hecton.forge.registry import describe, find_recipe, is_file, recipe_file
from hecton.kernel.sources import source_hash

_BYTE_MAKERS = ("deflate", "manifold3d", "uvunwrap", "pillow", "scikit-image", "scipy", "numpy")
_MOST_TEXTURES = 256


@dataclass(frozen=True)
class AssetResult:
    """What became of one asset."""

    id: str
    status: Literal["built", "unchanged", "failed"]
    package: Package | None = None
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    report: Path | None = None
    blackbox: Path | None = None
    stage_seconds: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class BuildResult:
    """What became of a kit."""

    out: Path
    assets: list[AssetResult]
    unitypackage: Path | None
    seconds: float

    @property
    def packages(self) -> dict[str, Package]:
        """Every asset that is ready, by id."""
        return {asset.id: asset.package for asset in self.assets if asset.package}

    @property
    def failed(self) -> list[AssetResult]:
        """The assets that were not saved."""
        return [asset for asset in self.assets if asset.status == "failed"]


class Planned(NamedTuple):
    """One asset's job, the hash of all that goes into it, and the cell that it asked for."""

    job: Job
    fingerprint: str
    home: tuple[str, int, int]


def build(
    kit: Kit,
    out: Path | str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    prune: bool = False,
    dump_dir: Path | None = None,
    progress: Progress = silent,
) -> BuildResult:
    """Forges the kit's stale assets into `out`. One that fails is reported, and does not stop the others.

    Assets forged there before and not in this kit are kept, unless `prune` is set.
    """
    if not Path(out, ".forge").is_dir():
        plan(kit)  # bad input should leave no folder behind
    with locked_ledger(Path(out).absolute(), progress) as ledger:
        return _update(kit, ledger, jobs, scheduler, prune, dump_dir, progress)


def _update(
    kit: Kit,
    ledger: Ledger,
    jobs: int | None,
    scheduler: str | None,
    prune: bool,
    dump_dir: Path | None,
    progress: Progress,
) -> BuildResult:
    started, planned = time.perf_counter(), plan(kit, ledger, prune)
    stale = [
        job for job, fingerprint, _ in planned.values() if not ledger.is_current(_entry(job.order.id), fingerprint)
    ]
    if stale:
        progress(f"forging {len(stale)} of {len(planned)} assets (the first ever takes half a minute more, to compile)")
    if prune:
        wanted = {_entry(name, kind) for name in planned for kind in ("asset", "failed")}
        for name in [name for name in ledger.entries if name.startswith(("asset.", "failed.")) and name not in wanted]:
            ledger.remove(name)
    if isinstance(kit, PinnedKit):
        _evict(ledger, planned)
    results: dict[str, AssetResult] = {}
    with contextlib.closing(run_jobs(run_job, stale, jobs, scheduler)) as outcomes:
        for job, reply in outcomes:
            outcome = failure(job, "worker", reply.reason) if isinstance(reply, Lost) else reply
            result = results[job.order.id] = _store(ledger, planned[job.order.id], outcome, dump_dir)
            progress(f"{result.status} {result.id} ({len(results)} of {len(stale)})")
    for name in planned.keys() - results.keys():
        ledger.remove(_entry(name, "failed"))
        notes = ledger.entries[_entry(name)].notes
        results[name] = AssetResult(
            name, "unchanged", load_package(ledger.root / notes["manifest"]), warnings=notes["warnings"]
        )
    with using_cores(jobs):
        unitypackage = _share(
            ledger, kit.namespace, {name for name, result in results.items() if result.package}, progress
        )
    return BuildResult(ledger.root, [results[name] for name in planned], unitypackage, time.perf_counter() - started)


def _entry(asset_id: str, kind: str = "asset") -> str:
    return f"{kind}.{pascal_case(asset_id).casefold()}"


def _evict(ledger: Ledger, planned: Mapping[str, Planned]) -> None:
    """Removes assets of earlier runs that lie where a project's lock has put others."""
    own = set(map(_entry, planned))
    for name, entry in list(ledger.entries.items()):
        if name.startswith("asset.") and name not in own:
            family, cell = entry.notes["family"], Cell(**entry.notes["cell"])
            if any(home[0] == family and atlas.overlap(cell, job.order.cell) for job, _, home in planned.values()):
                ledger.remove(name)


def read_textures(folder: Path | None) -> dict[str, bytes]:
    """A user's images, by the stem of their names."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of textures")
    paths = sorted(path for path in folder.iterdir() if path.suffix.casefold() in (".png", ".jpg", ".jpeg"))
    if len(paths) > _MOST_TEXTURES:
        raise InputError(f"{folder}: holds over {_MOST_TEXTURES} images; keep those that the recipes use")
    return {path.stem.casefold(): read_bytes(path) for path in paths}


def claim_of(spec: AssetSpec) -> tuple[atlas.Claim, dict[str, Any], Path]:
    """An asset's claim to a cell, all its parameters, and its recipe's file."""
    made = spec.made if isinstance(spec, MeshSpec) else None
    kind: type[Recipe[Any]] = type(made) if made else find_recipe(spec.recipe)
    parameters = made.parameters if made else validate(spec.parameters, kind.parameters_type, f"{spec.id}: parameters")
    try:
        recipe = made or kind(parameters, spec.seed_number)
        declared = recipe.declare()
        asset_class = declared.asset_class
    except Exception as error:
        raise InputError(f"{spec.id}: the recipe cannot declare it: {describe(error, recipe_file(kind))}") from error
    if asset_class not in rules.CLASSES:
        raise InputError(f"{spec.id}: there is no class '{asset_class}'; {nearest(asset_class, rules.CLASSES)}")
    across = declared.cells_across or rules.CLASSES[asset_class].cells_across
    claim = atlas.Claim(
        spec.id,
        recipe.family,
        kind.name,
        spec.seed_number,
        across,
        declared.hero,
        asset_class,
        declared.layer,
        declared.tag,
    )
    return claim, parameters.model_dump(mode="json"), recipe_file(kind)


def require_distinct(kit: Kit) -> dict[str, str]:
    """Each asset's id, by the name of its entry in the ledger."""
    if not 1 <= len(kit.assets) <= MOST_ASSETS:
        raise InputError(f"a kit holds from 1 to {MOST_ASSETS:,} assets, not {len(kit.assets):,}")
    names: dict[str, str] = {}
    for spec in kit.assets:
        if _entry(spec.id) in names:
            raise InputError(
                f"assets '{names[_entry(spec.id)]}' and '{spec.id}' would share their files; give each its own id"
            )
        names[_entry(spec.id)] = spec.id
    return names


def plan(kit: Kit, ledger: Ledger | None = None, prune: bool = False) -> dict[str, Planned]:
    """Each asset's job and its fingerprint, by id. All bad input is refused here, before anything is written."""
    names, held = require_distinct(kit), {}
    for name, entry in ledger.entries.items() if ledger else ():
        if name.startswith("asset.") and (name in names or not prune) and "home" in entry.notes:
            held[names.get(name, name)] = atlas.Holding(tuple(entry.notes["home"]), Cell(**entry.notes["cell"]))
            if name not in names and entry.notes["namespace"] != kit.namespace:
                raise InputError(
                    f"the output folder holds a kit with the namespace '{entry.notes['namespace']}'; use another"
                )
    claims, textures, quality = (
        [claim_of(spec) for spec in kit.assets],
        read_textures(kit.textures),
        parse_quality(kit.quality),
    )
    cells = kit.cells if isinstance(kit, PinnedKit) else atlas.assign_cells([claim for claim, _, _ in claims], held)
    common = [
        source_hash(Path(__file__)),
        *map(version, _BYTE_MAKERS),
        {name: digest(data) for name, data in textures.items()},
    ]
    planned = {}
    for spec, (claim, parameters, file) in zip(kit.assets, claims, strict=True):
        order = Order(spec.id, quality, cells[spec.id], kit.namespace, kit.lightmaps)
        text, own_file = file.read_bytes(), is_file(spec.recipe)
        recipe = file.name if own_file else spec.recipe.casefold()
        job = Job(
            order, recipe, spec.seed_number, parameters, len(kit.assets) == 1, text if own_file else None, textures
        )
        inputs = [
            asdict(order),
            recipe,
            job.seed,
            parameters,
            job.embed_textures,
            digest(text),
            source_hash(file),
            common,
        ]
        if isinstance(spec, MeshSpec):
            job, inputs = replace(job, made=spec.made), [*inputs, spec.made.fingerprint()]
        planned[spec.id] = Planned(job, digest(json.dumps(inputs, sort_keys=True).encode()), claim.home)
    return planned


def _store(ledger: Ledger, planned: Planned, outcome: Outcome, dump_dir: Path | None) -> AssetResult:
    job, fingerprint, home = planned
    name, root = job.order.id, ledger.root
    if outcome.failures:
        dump = None
        if outcome.blackbox is not None:
            dump = (dump_dir or root / "blackbox") / f"forge-{name}-{fingerprint[:8]}.json"
            write_atomic(dump, outcome.blackbox)
        ledger.commit(_entry(name, "failed"), fingerprint, outcome.files)
        report = root / "failed" / name / "report.json"
        return AssetResult(name, "failed", None, outcome.failures, outcome.warnings, report, dump, outcome.seconds)
    path = next(path for path in outcome.files if "/MANIFEST_" in path and path.endswith(".json"))
    notes = {"manifest": path, "family": home[0], "home": home, "cell": asdict(job.order.cell)}
    ledger.commit(
        _entry(name), fingerprint, outcome.files, **notes, namespace=job.order.namespace, warnings=outcome.warnings
    )
    ledger.remove(_entry(name, "failed"))
    return AssetResult(
        name, "built", load_package(root / path), warnings=outcome.warnings, stage_seconds=outcome.seconds
    )


def _share(ledger: Ledger, namespace: str, checked: set[str], progress: Progress) -> Path | None:
    """Remakes the atlas pages, materials and `.unitypackage` whose assets have changed."""
    pages: dict[str, list[str]] = defaultdict(list)
    families, sound = set(), set(map(_entry, checked))
    for name, entry in sorted(ledger.entries.items()):
        if name.startswith("asset.") and (name in sound or ledger.is_whole(name)):
            pages[f"page.{entry.notes['family']}.{entry.notes['cell']['page']}"].append(name)
            families.add(entry.notes["family"])
    wanted = [*pages, *(f"family.{family}" for family in sorted(families)), *["root"] * bool(pages)]
    for name in [
        name for name in ledger.entries if name.startswith(("page.", "family.", "root")) and name not in wanted
    ]:
        ledger.remove(name)

    common = [namespace, source_hash(Path(__file__)), digest(b"".join(shipped_files().values()))]

    def fingerprint(names: list[str]) -> str:
        return digest(json.dumps([*common, [ledger.entries[n].files for n in names]]).encode())

    for name in wanted:
        kind, _, rest = name.partition(".")
        if ledger.is_current(name, current := fingerprint(pages.get(name, []))):
            continue
        if kind == "page":
            progress(f"composing the {rest.replace('.', ' page ')}")
            manifests: list[Mapping[str, Any]] = [
                load_package(ledger.root / ledger.entries[asset].notes["manifest"]).manifest for asset in pages[name]
            ]
            files = atlas.page_files(ledger.root, namespace, manifests)
        else:
            files = atlas.family_files(namespace, rest) if kind == "family" else atlas.root_files()
        ledger.commit(name, current, files)
    if not pages:
        ledger.remove("unitypackage")
        return None
    members = sorted([*wanted, *(asset for assets in pages.values() for asset in assets)])
    file_name = f"{re.sub(r'[^A-Za-z0-9_-]+', '_', namespace)[:64]}.unitypackage"
    if not ledger.is_current("unitypackage", current := fingerprint(members)):
        progress(f"packing {file_name}")
        partial = ledger.root / ".forge" / "staged-package"
        try:
            with partial.open("wb") as stream:
                write_unitypackage(
                    stream, ledger.root, [path for name in members for path in ledger.entries[name].files]
                )
        except OSError as error:
            raise InputError(f"{ledger.root / file_name}: cannot be written: {error.strerror}") from None
        ledger.commit("unitypackage", current, {file_name: partial})
    return ledger.root / file_name
