"""Brings an output folder up to date with a kit, forging only what is stale."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from hecton.assets import Package, load_package
from hecton.files import Progress, silent
from hecton.files.ledger import FORGE_HOME, open_ledger
from hecton.files.ownership import Conflict
from hecton.files.workers import Lost, run_jobs
from hecton.forge.asset_pipeline import run_job
from hecton.forge.geometry.cores import using_cores
from hecton.forge.kit.folder import Folder, entry_name
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import Kit
from hecton.forge.pipeline import Outcome, failure


@dataclass(frozen=True)
class AssetResult:
    """What became of one asset."""

    id: str
    status: Literal["built", "unchanged", "failed", "held"]
    """One is held back when its new files would replace a user's edit."""
    package: Package | None = None
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    report: Path | None = None
    blackbox: Path | None = None
    stage_seconds: dict[str, float] = field(default_factory=dict)
    edited: list[str] = field(default_factory=list)
    """Those of its files that someone has changed."""


@dataclass(frozen=True)
class BuildResult:
    """What became of a kit."""

    out: Path
    assets: list[AssetResult]
    unitypackage: Path | None
    seconds: float
    conflicts: list[Conflict] = field(default_factory=list)
    """Edited files, which were left alone. Paths are from `out`."""

    @property
    def blocked(self) -> bool:
        """Whether an edit kept any change out."""
        return any(conflict.blocks for conflict in self.conflicts)

    @property
    def packages(self) -> dict[str, Package]:
        """Every asset that is ready, by id."""
        return {asset.id: asset.package for asset in self.assets if asset.package}

    @property
    def failed(self) -> list[AssetResult]:
        """The assets that were not saved."""
        return [asset for asset in self.assets if asset.status == "failed"]


def build(
    kit: Kit,
    out: Path | str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    prune: bool = False,
    dump_dir: Path | None = None,
    progress: Progress = silent,
    renames: Mapping[str, str] | None = None,
) -> BuildResult:
    """Forges the kit's stale assets into `out`. One that fails is reported, and does not stop the others.

    With `prune`, assets that this kit made there before, and no longer has, are removed. Nothing that a user sees
    changes until all is ready. An id in `renames` may pass to another asset.
    """
    started = time.perf_counter()
    if not Path(out, FORGE_HOME).is_dir():
        plan(kit)  # bad input should leave no folder behind
    with open_ledger(Path(out).absolute(), progress) as ledger:
        folder = Folder(ledger, kit, prune, renames or {})
        results = _forge_stale(folder, jobs, scheduler, dump_dir, progress)
        with using_cores(jobs):
            unitypackage = folder.finish(progress)
    assets = [_concluded(folder, results.get(name, AssetResult(name, "unchanged"))) for name in folder.planned]
    return BuildResult(ledger.root, assets, unitypackage, time.perf_counter() - started, folder.conflicts)


def _forge_stale(
    folder: Folder, jobs: int | None, scheduler: str | None, dump_dir: Path | None, progress: Progress
) -> dict[str, AssetResult]:
    results, stale, ledger = {}, [], folder.ledger
    for name, planned in folder.planned.items():
        if ledger.is_current(entry_name(name), planned.fingerprint):
            continue
        if any(take(entry_name(name), planned.fingerprint) for take in (ledger.resume, ledger.borrow)):
            results[name] = AssetResult(name, "built")
        else:
            stale.append(planned.job)
    if stale:
        total = len(folder.planned)
        progress(f"forging {len(stale)} of {total} assets (the first ever takes half a minute more, to compile)")
    with contextlib.closing(run_jobs(run_job, stale, jobs, scheduler, progress)) as outcomes:
        for done, (job, reply) in enumerate(outcomes, 1):
            outcome = failure(job.subject, "worker", reply.reason) if isinstance(reply, Lost) else reply
            result = results[job.order.id] = _store(folder, job.order.id, outcome, dump_dir)
            progress(f"{result.status} {result.id} ({done} of {len(stale)})")
    for name in folder.planned:
        if name not in results or results[name].status != "failed":
            ledger.remove(entry_name(name, "failed"))
    return results


def _store(folder: Folder, name: str, outcome: Outcome, dump_dir: Path | None) -> AssetResult:
    root, fingerprint = folder.ledger.root, folder.planned[name].fingerprint
    if not outcome.failures:
        folder.draft(name, outcome)
        return AssetResult(name, "built", stage_seconds=outcome.seconds)
    dump = outcome.dump(dump_dir or root / "blackbox", name, fingerprint)
    folder.ledger.draft(entry_name(name, "failed"), fingerprint, outcome.files)
    report = root / "failed" / name / "report.json"
    return AssetResult(name, "failed", None, outcome.failures, outcome.warnings, report, dump, outcome.seconds)


def _concluded(folder: Folder, result: AssetResult) -> AssetResult:
    if result.status == "failed":
        return result
    if entry_name(result.id) in folder.held:
        return replace(result, status="held")
    notes = folder.ledger.entries[entry_name(result.id)].notes
    package = load_package(folder.ledger.root / notes["manifest"])
    return replace(
        result, package=package, warnings=notes["warnings"], edited=folder.ledger.edited(entry_name(result.id))
    )
