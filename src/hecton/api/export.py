"""`hecton export`: the AI as a native library, with C, C# and GDScript bindings, and a scenario's level and species."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hecton.ai.navigation import Level
from hecton.assets import Package
from hecton.assets.godot.text import uid
from hecton.engines.changes import File
from hecton.engines.updating import OpenProject, ProjectUpdate, open_project
from hecton.files import Progress, silent
from hecton.files.ledger import FORGE_HOME, open_ledger, prepare_folder
from hecton.native.c_header import c_header
from hecton.native.godot.files import announce_extension, extension_origin, extension_path, godot_files
from hecton.native.species_file import pack_species
from hecton.native.targets import TARGETS, Target, find_target, library_files, library_origin, require_zig
from hecton.native.unity import (
    PACKAGE,
    common_files,
    folders_of,
    library_path,
    package_guid,
    package_meta,
    unity_package,
    written_files,
)
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble

__all__ = ["ExportResult", "export"]

DEFAULT_OUT = Path("out/export")
_FOLDER = "World"


@dataclass(frozen=True)
class ExportResult:
    header: Path
    level: Path
    species: Path
    libraries: dict[str, Path]
    """The shared library of each target. Its static archive and LLVM IR lie beside it."""
    unity_package: Path
    project: ProjectUpdate | None = None


def _godot_file(path: str, data: bytes) -> File:
    if not path.endswith((".gd", ".gdextension")):
        return File(f"{_FOLDER}/{path}", package_guid(path), data)
    identity = uid(package_guid(path))
    return File(f"{_FOLDER}/{path}", identity, data, f"{identity}\n".encode())


def _project_files(engine: str, files: Mapping[str, bytes]) -> list[File]:
    if engine == "godot":
        files = {**files, **written_files("Godot")}
        return [_godot_file(path, data) for path, data in files.items() if not path.endswith(".asmdef")]
    files = {**files, **written_files("Unity")}
    return [
        File(f"{_FOLDER}/{path}".rstrip("/"), package_guid(path), files.get(path), package_meta(path))
        for path in (*files, *folders_of(files), "")
    ]


def _with_origin(file: File, targets: Sequence[Target], avx2: bool) -> File:
    """A teammate's build of the same library is left in place, so that version control shows no change."""
    for target in targets:
        if file.path == f"{_FOLDER}/{library_path(target)}":
            return replace(file, made_from=library_origin(target, avx2))
        if file.path == f"{_FOLDER}/{extension_path(target)}":
            return replace(file, made_from=extension_origin(library_origin(target, avx2)))
    return file


def _present(project: OpenProject) -> list[Target]:
    """The targets that a project has. All are exported again, so that no library falls behind the bindings."""
    folder = project.project.root / project.project.folder / _FOLDER
    return [target for target in TARGETS.values() if (folder / library_path(target)).exists()]


def export(
    scenario: Path | str | None = None,
    out: Path | str | None = None,
    *,
    into: Path | str | None = None,
    dry_run: bool = False,
    targets: Sequence[str] = (),
    level: Path | str | None = None,
    voxel_m: float | None = None,
    scale: float | None = None,
    up: str = "y",
    avx2: bool = False,
    packages: Mapping[str, Package] | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ExportResult:
    """Export for `targets`, or for this machine. `level` is baked in place of the scenario's own.

    With `into`, it then goes into that Unity or Godot project, and `out` is by default a folder in the cache.
    `packages` are the scenario's assets, if they are forged already, which saves shaping them for the level.
    """
    chosen = [*map(find_target, targets)] or [find_target(None)]
    require_zig()
    loaded = load_scenario(scenario)
    species = pack_species(loaded.species, loaded.settings.director)
    with open_project(into, dry_run, progress) as project:
        out = project.workshop(out, "export") if project else Path(out or DEFAULT_OUT)
        chosen = list(dict.fromkeys([*chosen, *(_present(project) if project else ())]))
        prepare_folder(out, ("level.hlevel", "species.hspecies"), FORGE_HOME)
        baked = (
            Level.load(level, voxel_m, scale=scale, up=up)
            if level
            else assemble(
                loaded, None, voxel_m, scale=scale, up=up, packages=packages, jobs=jobs, progress=progress
            ).level
        )
        data = {**baked.files("level.hlevel"), "species.hspecies": species}
        built = {target: library_files(target, avx2, progress) for target in chosen}
        shared = {target: files[target.library] for target, files in built.items()}
        files = {"hecton.h": c_header().encode(), **data}
        files |= {f"unity/{PACKAGE}/{path}": content for path, content in unity_package(shared, data).items()}
        files |= {f"{target.name}/{name}": content for target, own in built.items() for name, content in own.items()}
        with open_ledger(out.absolute(), progress) as ledger:
            ledger.draft("export", "", files)
            ledger.commit()
        update = None
        if project:
            engine, given = project.project.engine, common_files(shared, data, project.project.engine == "unity")
            if engine == "godot":
                given |= godot_files({target: own["libhecton.a"] for target, own in built.items()}, progress)
            wanted = [_with_origin(file, chosen, avx2) for file in _project_files(engine, given)]
            update = project.update_whole({"world": wanted})
            if engine == "godot" and not dry_run:
                announce_extension(project.project.root, project.project.path(_FOLDER))
    libraries = {target.name: out / target.name / target.library for target in chosen}
    return ExportResult(
        out / "hecton.h", out / "level.hlevel", out / "species.hspecies", libraries, out / "unity" / PACKAGE, update
    )
