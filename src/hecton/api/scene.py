"""`hecton scene`: all that `play` shows of a scenario, as a scene in a Unity or Godot project, or as one glTF file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hecton.ai.cognition.species_file import species_names
from hecton.api.export import export
from hecton.api.forge import forge
from hecton.assets import Package
from hecton.assets.model import pascal_case
from hecton.engines.finding import find_project
from hecton.engines.godot_scene import composing as godot
from hecton.engines.scenes import FOLDER
from hecton.engines.unity import has_urp, proved
from hecton.engines.unity_scene import composing as unity
from hecton.engines.updating import ProjectUpdate, joined, open_project
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder, write_reports
from hecton.forge.kit.spec import mesh_id
from hecton.forge.manifest import PENDING
from hecton.scenario.description import Scenario, load_scenario
from hecton.scenery.detail import Detail
from hecton.scenery.gltf_scene import scene_glb
from hecton.scenery.plots import Survey
from hecton.scenery.scenery import cached_scenery
from hecton.scenery.setting import Setting
from hecton.scenery.stages import assemble, forge_assets
from hecton.scenery.tile_folder import cached_tiles

__all__ = ["SceneResult", "scene"]

DEFAULT_OUT = Path("out/scene")


@dataclass(frozen=True)
class SceneResult:
    scene: Path
    """The `.unity` or `.tscn` to open, or the `.glb`."""
    project: ProjectUpdate | None = None


def _name(scenario: Scenario) -> str:
    return pascal_case(mesh_id(Path(f"{scenario.settings.name.replace('/', ' ')}.scene")).removeprefix("mesh_"))


def _setting(
    scenario: Scenario, packages: Mapping[str, Package], quality: float, jobs: int | None, progress: Progress
) -> Setting:
    stage = assemble(scenario, packages=packages, jobs=jobs, progress=progress)
    species, scenery = species_names(scenario.species), cached_scenery(stage, packages, progress)
    tiles = cached_tiles(Survey(stage, packages), quality, jobs, progress) if stage.level.tile_m else None
    return Setting(_name(scenario), stage, packages, scenery, Detail(quality), species, tiles)


def scene(
    scenario: Path | str | None = None,
    out: Path | str | None = None,
    *,
    into: Path | str | None = None,
    dry_run: bool = False,
    quality: float | str | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> SceneResult:
    """With `into`, the scenario's kit and its world go into that project too. Without it, `out` gets a GLB."""
    loaded, level = load_scenario(scenario), parse_quality("middle" if quality is None else quality)
    if into is None:
        if dry_run:
            raise InputError("--dry-run goes with --into PROJECT")
        out, file = Path(out or DEFAULT_OUT), f"{_name(loaded)}.glb"
        prepare_folder(out, [file])
        setting = _setting(loaded, forge_assets(loaded, None, level, jobs, progress), level, jobs, progress)
        write_reports(out, {file: scene_glb(setting)})
        return SceneResult(out / file)
    if out is not None:
        raise InputError("--out is for the glTF scene; leave it out with --into")
    project = find_project(into)
    if (is_unity := project.engine == "unity") and not has_urp(project):
        raise InputError(f"{into}: the scene's water needs URP, which this project lacks; leave out --into for glTF")
    with open_project(into, dry_run, progress) as opened:
        assert opened
        opened.scene_source(_name(loaded), loaded.path)  # another scenario's scene is refused before the work
    kit = loaded.beside(loaded.settings.kit)
    forged = forge([kit] if kit else [], into=into, dry_run=dry_run, quality=level, jobs=jobs, progress=progress)
    for failed in forged.failed:
        raise InputError(f"asset '{failed.id}' failed its gates: {failed.failures[0]}; see {failed.report}")
    exported = export(scenario, into=into, dry_run=dry_run, packages=forged.packages, jobs=jobs, progress=progress)
    setting = _setting(loaded, forged.packages, level, jobs, progress)
    with open_project(into, dry_run, progress) as opened:
        assert opened and forged.project and exported.project
        progress("writing the scene")
        scenes = {**opened.lock.scenes, setting.name: opened.scene_source(setting.name, loaded.path)}
        groups = (unity if is_unity else godot).scene_groups(opened, setting)
        update = opened.update_whole(groups, opened.lock.model_copy(update={"scenes": scenes}))
    update, name = joined(forged.project, exported.project, update), setting.name
    if is_unity and proved(project, {f"SCENE_{name}": json.loads(groups[f"scene {name}"][-1].data)["hash"]}) == PENDING:
        update = replace(update, verification=PENDING)
    return SceneResult(
        update.root / update.folder / FOLDER / name / f"{name}.{'unity' if is_unity else 'tscn'}", update
    )
