"""`hecton scene`: all that `play` shows of a scenario, as a scene in a Godot project or as one glTF file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hecton.ai.cognition.species_file import load_species, species_names
from hecton.api.export import export
from hecton.api.forge import forge
from hecton.assets import Package
from hecton.assets.model import pascal_case
from hecton.engines.finding import find_project
from hecton.engines.godot_scene.composing import scene_groups, scene_path
from hecton.engines.updating import ProjectUpdate, joined, open_project
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder, write_reports
from hecton.forge.kit.spec import mesh_id
from hecton.scenario.description import Scenario, load_scenario
from hecton.scenery.detail import Detail
from hecton.scenery.gltf_scene import scene_glb
from hecton.scenery.scenery import cached_scenery
from hecton.scenery.setting import Setting
from hecton.scenery.stages import assemble, forge_assets

__all__ = ["SceneResult", "scene"]

DEFAULT_OUT = Path("out/scene")


@dataclass(frozen=True)
class SceneResult:
    scene: Path
    """The `.tscn` to open, or the `.glb`."""
    project: ProjectUpdate | None = None


def _name(scenario: Scenario) -> str:
    return pascal_case(mesh_id(Path(f"{scenario.settings.name.replace('/', ' ')}.scene")).removeprefix("mesh_"))


def _setting(
    scenario: Scenario, packages: Mapping[str, Package], quality: float, jobs: int | None, progress: Progress
) -> Setting:
    stage = assemble(scenario, packages=packages, jobs=jobs, progress=progress)
    species = list(species_names(load_species(scenario.beside(scenario.settings.species))).values())
    return Setting(
        _name(scenario), stage, packages, cached_scenery(stage, packages, progress), Detail(quality), species
    )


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
    """With `into`, the scenario's kit and its world go into that Godot project too. Without it, `out` gets a GLB."""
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
    if find_project(into).engine != "godot":
        raise InputError(
            f"{into}: is a Unity project, and scenes are written only for Godot; leave out --into for glTF"
        )
    with open_project(into, dry_run, progress) as opened:
        assert opened
        opened.scene_source(_name(loaded), loaded.path)  # another scenario's scene is refused before the work
    kit = loaded.beside(loaded.settings.kit)
    forged = forge([kit] if kit else [], into=into, dry_run=dry_run, quality=level, jobs=jobs, progress=progress)
    for failed in forged.failed:
        raise InputError(f"asset '{failed.id}' failed its gates: {failed.failures[0]}; see {failed.report}")
    exported = export(scenario, into=into, dry_run=dry_run, jobs=jobs, progress=progress)
    setting = _setting(loaded, forged.packages, level, jobs, progress)
    with open_project(into, dry_run, progress) as opened:
        assert opened and forged.project and exported.project
        progress("writing the scene")
        scenes = {**opened.lock.scenes, setting.name: opened.scene_source(setting.name, loaded.path)}
        update = opened.update_whole(scene_groups(opened, setting), opened.lock.model_copy(update={"scenes": scenes}))
    path = update.root / update.folder / scene_path(setting.name)
    return SceneResult(path, joined(forged.project, exported.project, update))
