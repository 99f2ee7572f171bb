"""`hecton pack`: a complete asset package from each of a team's own meshes."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hecton.api.forge import require_project, write_gallery
from hecton.assets.model import pascal_case
from hecton.engines.delivery import Delivery
from hecton.engines.lock import Pin
from hecton.engines.updating import ProjectUpdate, open_project
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.forge import BuildResult, Kit, build
from hecton.forge.kit.spec import MeshSpec, mesh_id
from hecton.forge.pack.packed import Options
from hecton.forge.pack.reading import READERS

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
    return list(dict.fromkeys(found))


def _ids(files: Sequence[Path]) -> Iterator[str]:
    taken: set[str] = set()
    for file in files:
        stem = mesh_id(file)
        choices = (
            stem,
            f"{stem}_{file.suffix[1:].lower()}",
            *(f"{stem}_{number}" for number in range(2, len(files) + 2)),
        )
        chosen = next(name for name in choices if pascal_case(name).casefold() not in taken)
        taken.add(pascal_case(chosen).casefold())
        yield chosen


def _batches(
    files: Mapping[str, Path], options: Options, refused: dict[Path, str], progress: Progress
) -> Iterator[list[MeshSpec]]:
    batch, triangles = [], 0
    for name, file in files.items():
        progress(f"reading {file.name}")
        try:
            spec = MeshSpec(name, file=file, options=options)
            triangles += len(spec.made.mesh)
            batch.append(spec)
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
    scale: float = 1.0,
    up: str = "y",
    material: str | None = None,
    outside_textures: bool = False,
    quality: float | str | None = None,
    jobs: int | None = None,
    dump_dir: Path | None = None,
    progress: Progress = silent,
) -> PackResult:
    """Pack files, or folders of them. One that is refused or fails its gates does not stop the others."""
    require_project(into, renames)
    options = Options.of(asset_class, scale, up, material, outside_textures)
    files, level = find_meshes(meshes), parse_quality("middle" if quality is None else quality)
    ids, folders, started = list(_ids(files)), {file.parent for file in files}, time.perf_counter()

    def is_gone(pin: Pin) -> bool:
        return bool(pin.source) and not pin.kit and not any((folder / pin.source).exists() for folder in folders)

    with open_project(into, dry_run, progress) as project:
        delivery = project and Delivery(project, ids, renames or {}, Kit([]))
        out = project.workshop(out, "pack") if project else out or DEFAULT_OUT
        result, refused = BuildResult(Path(out).absolute(), [], None, 0.0), dict[Path, str]()
        for batch in _batches(dict(zip(ids, files, strict=True)), options, refused, progress):
            kit = delivery.pin(Kit(batch, level), is_gone) if delivery else Kit(batch, level)
            built = build(kit, out, jobs=jobs, dump_dir=dump_dir, progress=progress)
            result = replace(built, assets=[*result.assets, *built.assets])
        if result.assets:
            write_gallery(result)
        update = delivery.finish(result.packages, progress) if delivery and result.packages else None
    return PackResult(replace(result, seconds=time.perf_counter() - started), refused, update)
