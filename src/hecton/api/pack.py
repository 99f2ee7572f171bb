"""`hecton pack`: a complete asset package from each of a team's own meshes."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from hecton.api.forge import GALLERY, require_project, write_gallery
from hecton.assets.names import plain_name
from hecton.engines.delivery import Delivery
from hecton.engines.updating import ProjectUpdate, open_project
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import FORGE_HOME, Ledger, prepare_folder
from hecton.forge import BuildResult, Kit, build
from hecton.forge.kit.folder import residents_of
from hecton.forge.kit.identity import Residents, spelling
from hecton.forge.kit.spec import MeshSpec, mesh_id
from hecton.forge.pack.opening import Options
from hecton.models.reading import READERS

__all__ = ["PackResult", "pack"]

DEFAULT_OUT = Path("out/pack")
_BATCH_TRIANGLES = 1_500_000
"""Meshes are read and built this much at a time, so that a large folder needs no more memory than a small one."""


@dataclass(frozen=True)
class PackResult:
    built: BuildResult
    """Each package's manifest has, under `parameters`, its source, the reason for its class and every repair."""
    refused: dict[Path, str]
    """Files that could not be read, each with the cause."""
    project: ProjectUpdate | None = None


def find_meshes(paths: Sequence[Path | str]) -> list[Path]:
    """The files given, and the meshes anywhere under the folders given."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
            continue
        made = {folder.parent for folder in path.rglob(".forge")}
        under = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.casefold() in READERS and made.isdisjoint(file.parents)
        ]
        if not under:
            raise InputError(f"{path}: holds no mesh ({', '.join(READERS)})")
        found += under
    return list({file.parent.resolve() / file.name: file for file in found}.values())


def _scene_id(first: MeshSpec, scene: str, residents: Residents, taken: set[str]) -> str:
    """The file's id with the scene's name after it. A number follows if that stands for something else."""
    label = mesh_id(Path(f"{plain_name(scene)}.glb")).removeprefix("mesh_")
    stem = f"{first.id[:36].rstrip('_-')}_{label[-22:].lstrip('_')}"
    others = {
        spelling(name) for name, source in residents.sources.items() if source.name != f"{first.file.name}#{scene}"
    }
    name = next(n for n in chain([stem], (f"{stem}_{k}" for k in count(2))) if spelling(n) not in taken | others)
    taken.add(spelling(name))
    return name


def _batches(
    ids: Mapping[Path, str], options: Options, residents: Residents, refused: dict[Path, str], progress: Progress
) -> Iterator[list[MeshSpec]]:
    """A file gives an asset for each of its scenes."""
    batch, triangles, taken = [], 0, set(map(spelling, ids.values()))
    for file, name in ids.items():
        progress(f"reading {file.name}")
        try:
            specs = [first := MeshSpec(name, file=file, options=options)]
            for number, scene in first.made.opened.scene.others.items():
                specs.append(replace(first, id=_scene_id(first, scene, residents, taken), scene=number))
            triangles += sum(spec.made.parameters.source_triangles for spec in specs)
            batch += specs
        except InputError as error:
            refused[file] = str(error)
        if triangles >= _BATCH_TRIANGLES:
            yield batch
            batch, triangles = [], 0
    if batch:
        yield batch


def pack(
    meshes: Sequence[Path | str],
    out: Path | str | None = None,
    *,
    into: Path | str | None = None,
    dry_run: bool = False,
    renames: Mapping[str, str] | None = None,
    asset_class: str | None = None,
    scale: float | None = None,
    up: str = "y",
    material: str | None = None,
    outside_textures: bool = False,
    bake: bool = False,
    compress: bool = False,
    leave_out: Sequence[str] = (),
    quality: float | str | None = None,
    jobs: int | None = None,
    dump_dir: Path | None = None,
    progress: Progress = silent,
) -> PackResult:
    """Pack files, or folders of them. One that is refused or fails its gates does not stop the others."""
    renames = renames or {}
    require_project(into, {old: new for old, new in renames.items() if old != new})
    options = Options.of(asset_class, scale, up, material, outside_textures, leave_out, bake, compress)
    files, level = find_meshes(meshes), parse_quality("middle" if quality is None else quality)
    started = time.perf_counter()
    with open_project(into, dry_run, progress) as project:
        out = (project.workshop(out, "pack") if project else Path(out or DEFAULT_OUT)).absolute()
        prepare_folder(out, [GALLERY], FORGE_HOME)
        residents = project.residents if project else residents_of(Ledger(out))
        named = residents.name_meshes(files, renames)
        ids = {file: name for file, name in named.items() if isinstance(name, str)}
        refused = {file: str(error) for file, error in named.items() if file not in ids}
        delivery = project and Delivery(project, ids.values(), renames, Kit([]), {file.parent for file in files})
        result = BuildResult(out, [], None, 0.0)
        for batch in _batches(ids, options, residents, refused, progress):
            kit = delivery.pin(Kit(batch, level)) if delivery else Kit(batch, level)
            built = build(kit, out, jobs=jobs, dump_dir=dump_dir, progress=progress, renames=renames)
            conflicts = {conflict.path: conflict for conflict in [*built.conflicts, *result.conflicts]}
            conflicts |= {conflict.path: conflict for conflict in built.conflicts if conflict.blocks}
            result = replace(built, assets=[*result.assets, *built.assets], conflicts=list(conflicts.values()))
        if result.assets:
            write_gallery(result)
        update = delivery.finish(result, progress) if delivery and result.packages else None
    return PackResult(replace(result, seconds=time.perf_counter() - started), refused, update)
