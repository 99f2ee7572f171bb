"""`hecton forge`: asset packages from recipes, with a gallery of them."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hecton import __version__
from hecton.engines.delivery import Delivery
from hecton.engines.updating import ProjectUpdate, RemovedNode, open_project
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.hashing import digest
from hecton.files.ledger import FORGE_HOME, open_ledger, prepare_folder
from hecton.files.models import parse_toml
from hecton.files.ownership import Conflict
from hecton.forge import AssetSpec, BuildResult, Kit, build, load_kit
from hecton.forge.kit.spec import default_id
from hecton.forge.registry import find_recipe, recipe_names
from hecton.report.gallery import gallery_page
from hecton.scenery import BUILT_IN_KIT

__all__ = ["Conflict", "ForgeResult", "ProjectUpdate", "RemovedNode", "forge", "list_recipes"]

DEFAULT_OUT = Path("out/forge")
GALLERY = "index.html"


@dataclass(frozen=True)
class ForgeResult(BuildResult):
    project: ProjectUpdate | None = None
    """What changed in the project, if one was given."""


def require_project(into: Path | str | None, renames: Mapping[str, str] | None) -> None:
    if renames and into is None:
        raise InputError("--rename goes with --into PROJECT")


def _is_kit(targets: Sequence[str | Path]) -> bool:
    return any(Path(target).suffix.casefold() == ".toml" for target in targets)


def choose_kit(
    targets: Sequence[str | Path],
    seed: int | None,
    quality: str | float | None,
    parameters: Mapping[str, Any],
    textures: Path | None,
) -> Kit:
    """The kit that a command line names: a TOML file, some recipes, or with neither the First-20 kit."""
    if _is_kit(targets):
        if len(targets) > 1:
            raise InputError("give one kit file, or recipes, and not both")
        kit = load_kit(targets[0])
    else:
        kit = (
            Kit([AssetSpec(default_id(str(name)), str(name)) for name in targets if find_recipe(str(name))])
            if targets
            else replace(load_kit(BUILT_IN_KIT), file=None)  # it removes nothing, and holds no id against a user's kit
        )
    if seed is not None and _is_kit(targets):
        raise InputError(f"{targets[0]}: a kit names its own seeds; change them there, and leave out --seed")
    assets = [
        replace(spec, seed=spec.seed if seed is None else seed, parameters={**spec.parameters, **parameters})
        for spec in kit.assets
    ]
    return replace(
        kit,
        assets=assets,
        quality=parse_quality(kit.quality if quality is None else quality),
        textures=textures or kit.textures,
    )


def parse_settings(settings: Sequence[str]) -> dict[str, Any]:
    """Parameters from `name=value` texts. A value is TOML, or else plain text."""
    parameters = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: write it as name=value")
        try:
            parameters[name.strip()] = parse_toml(f"value = {value}", "--set")["value"]
        except InputError:
            parameters[name.strip()] = value
    return parameters


def forge(
    targets: Sequence[str | Path] = (),
    out: Path | str | None = None,
    *,
    into: Path | str | None = None,
    dry_run: bool = False,
    renames: Mapping[str, str] | None = None,
    seed: int | None = None,
    quality: str | float | None = None,
    parameters: Mapping[str, Any] | None = None,
    textures: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    dump_dir: Path | None = None,
    progress: Progress = silent,
) -> ForgeResult:
    """Forges a kit file, or recipes by name or file, or the First-20 kit, and writes `index.html` beside them.

    Assets that have left a kit file are removed. Recipes are added to what is there.
    With `into`, they then go into that Unity or Godot project, and `out` is by default a folder in the cache.
    """
    require_project(into, renames)
    kit = choose_kit(targets, seed, quality, parameters or {}, textures)
    with open_project(into, dry_run, progress) as project:
        delivery = project and Delivery(project, [spec.id for spec in kit.assets], renames or {}, kit)
        if project and delivery:
            own = digest((kit.title or kit.namespace).encode())[:8]
            out, kit = project.workshop(out, f"forge-{own}"), delivery.pin(kit)
        prepare_folder(out := Path(out or DEFAULT_OUT), [GALLERY], FORGE_HOME)
        result = build(
            kit,
            out,
            jobs=jobs,
            scheduler=scheduler,
            prune=kit.file is not None,
            dump_dir=dump_dir,
            progress=progress,
            renames=renames,
        )
        write_gallery(result)
        return ForgeResult(**vars(result), project=delivery.finish(result, progress) if delivery else None)


def write_gallery(result: BuildResult) -> None:
    with open_ledger(result.out) as ledger:
        shown = {name: entry for name, entry in sorted(ledger.entries.items()) if name != "gallery"}
        fingerprint = digest(repr([__version__, *(entry.files for entry in shown.values())]).encode())
        if ledger.is_current("gallery", fingerprint):
            return
        paths = [result.out / path for entry in shown.values() for path in entry.files if path.endswith(".json")]
        manifests = [path for path in paths if path.match("MANIFEST_*.json") and path.is_file()]
        reports = [path for path in paths if path.name == "report.json" and path.is_file()]
        ledger.draft("gallery", fingerprint, {GALLERY: gallery_page(manifests, reports, result.unitypackage)})
        ledger.commit()


def list_recipes() -> list[dict[str, Any]]:
    """Each recipe's name, family, version, summary, and its parameters as JSON Schema."""
    return [
        {
            "name": name,
            "family": recipe.family,
            "version": recipe.version,
            "summary": inspect.cleandoc(recipe.__doc__ or "").partition("\n")[0],
            "parameters": recipe.parameters_type.model_json_schema()["properties"],
        }
        for name in recipe_names()
        if (recipe := find_recipe(name))
    ]
