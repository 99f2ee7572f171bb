"""Forging what a scenario needs of its kit, and baking its level from the colliders."""

import contextlib
import hashlib
import math
import os
import shutil
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hecton.ai.mistakes import warn_of
from hecton.ai.navigation import Level
from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.files import InputError, Progress, nearest, silent
from hecton.files.ledger import exclusively
from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir, keep_newest
from hecton.scenario.description import LARGEST_DENSE_M, Scenario
from hecton.scenario.mistakes import scenario_mistakes
from hecton.scenario.stage import Hulls, Layout, Stage, bake_layout, stage_in_own_level, stage_on_terrain
from hecton.scenario.transplant import stage_in_other_level
from hecton.scenery import BUILT_IN_KIT
from hecton.scenery.fingerprints import fingerprint

KEPT_LEVELS = 8
"""How many tiled levels stay in the cache."""

if TYPE_CHECKING:
    from hecton.forge import Kit


def _chosen(scenario: Scenario, wanted: Collection[str] | None, quality: float) -> tuple["Kit", dict[str, str], Path]:
    """A kit of those assets (None is all), the kit's id for each, and its folder in the cache."""
    from hecton.forge import load_kit  # slow to import, and a dive in a ready level needs none of it

    file = scenario.beside(scenario.settings.kit) or BUILT_IN_KIT
    kit = load_kit(file)
    known = {spec.id.casefold(): spec for spec in kit.assets}
    wanted = [spec.id for spec in kit.assets] if wanted is None else wanted
    for asset in wanted:
        if asset.casefold() not in known:
            raise InputError(f"{scenario.path}: asset '{asset}' is not in {file.name}; {nearest(asset, known)}")
    specs = {asset: known[asset.casefold()] for asset in wanted}
    owner = "first-20" if file == BUILT_IN_KIT else hashlib.sha256(bytes(file.resolve())).hexdigest()[:16]
    chosen = replace(kit, assets=list({spec.id: spec for spec in specs.values()}.values()), quality=quality)
    folder = cache_dir() / "kits" / f"{owner}-{quality:.2f}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{cache_dir()}: cannot hold the cache: {error.strerror}; set HECTON_CACHE to a folder that can"
        ) from None
    return chosen, {asset: spec.id for asset, spec in specs.items()}, folder


def forge_assets(
    scenario: Scenario,
    wanted: Collection[str] | None,
    quality: float,
    jobs: int | None = None,
    progress: Progress = silent,
) -> dict[str, Package]:
    """Those assets of the scenario's kit (None is all), forged into the user's cache where they are stale."""
    from hecton.forge import build

    kit, ids, folder = _chosen(scenario, wanted, quality)
    result = build(kit, folder, jobs=jobs, progress=progress)
    for failed in result.failed:
        raise InputError(f"{kit.file}: asset '{failed.id}' failed its gates: {failed.failures[0]}; see {failed.report}")
    return {asset: result.packages[name] for asset, name in ids.items()}


def _hulls(
    scenario: Scenario, packages: Mapping[str, Package], jobs: int | None, progress: Progress
) -> dict[str, list[Array]]:
    """Of the level's assets. With no packages of them, only their colliders are made."""
    if packages.keys() >= set(scenario.assets):
        return {name: [c.mesh()[0] for c in one.colliders if not c.trigger] for name, one in packages.items()}
    from hecton.forge.kit.solids import solid_shapes

    kit, ids, folder = _chosen(scenario, scenario.assets, 0.0)
    shapes = solid_shapes(kit, folder, jobs, progress)
    return {asset: shapes[name] for asset, name in ids.items()}


def _baked_once(layout: Layout, hulls: Hulls, progress: Progress) -> Level:
    """A tiled level is kept in the cache, where its dives' saves find it again. A dense one takes a moment."""
    settings = layout.settings
    if not (settings.level.tile_m or layout.seabed.size_m > LARGEST_DENSE_M):
        return bake_layout(layout, hulls, progress)
    used = {asset: hulls[asset] for asset in layout.scenario.assets}
    made_from = layout.seabed, layout.placements, used, layout.wreck, settings.level, settings.currents
    key = fingerprint([source_hash(Path(bake_layout.__code__.co_filename)), made_from])
    file = cache_dir() / "levels" / key[:24] / "level.hlevel"
    with exclusively(file.parent.with_suffix(".lock"), file.parent, progress):
        with contextlib.suppress(InputError):
            level = Level.load(file)
            if len(list(file.parent.glob("*.tiles/*.htile"))) == math.prod(level.tiles):
                os.utime(file.parent)
                return level
        shutil.rmtree(file.parent, ignore_errors=True)
        bake_layout(layout, hulls, progress).save(file)
    keep_newest(filter(Path.is_dir, file.parents[1].glob("[!.]*")), KEPT_LEVELS)
    return Level.load(file)


def assemble(
    scenario: Scenario,
    level: Path | None = None,
    voxel_m: float | None = None,
    *,
    scale: float | None = None,
    up: str = "y",
    packages: Mapping[str, Package] | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Stage:
    """The scenario's stage, or the scenario fitted into `level`."""
    stage = _stage_of(scenario, level, voxel_m, scale, up, packages, jobs, progress)
    warn_of(scenario_mistakes(stage), scenario.path)
    return stage


def _stage_of(
    scenario: Scenario,
    level: Path | None,
    voxel_m: float | None,
    scale: float | None,
    up: str,
    packages: Mapping[str, Package] | None,
    jobs: int | None,
    progress: Progress,
) -> Stage:
    if level is not None:
        progress(f"reading {level.name}")
        return stage_in_other_level(scenario, Level.load(level, voxel_m, scale=scale, up=up), str(level))
    if voxel_m is not None or scale is not None or up.casefold() != "y":
        raise InputError("--voxel, --scale and --up go with --level; a scenario gives its own in its [level] table")
    if scenario.settings.level.file:
        progress(f"reading {scenario.settings.level.file}")
        return stage_in_own_level(scenario)
    hulls = _hulls(scenario, packages or {}, jobs, progress)
    progress("baking the level")
    return stage_on_terrain(scenario, hulls, partial(_baked_once, progress=progress))
