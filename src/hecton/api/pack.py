"""`hecton pack`: a complete asset package from each of a team's own meshes."""

import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hecton.api.forge import write_gallery
from hecton.assets.model import pascal_case
from hecton.forge import AssetSpec, BuildResult, Kit, build
from hecton.forge.kit.spec import ReadySpec
from hecton.forge.pack.packed import Options, PackedMesh
from hecton.forge.pack.reading import READERS
from hecton.inputs import InputError, Progress, parse_quality, silent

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
        plain = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:48].rstrip("_")
        try:
            AssetSpec(stem, "")
        except InputError:
            stem = f"mesh_{stem}".rstrip("_")
        choices = (
            stem,
            f"{stem}_{file.suffix[1:].lower()}",
            *(f"{stem}_{number}" for number in range(2, len(files) + 2)),
        )
        chosen = next(name for name in choices if pascal_case(name).casefold() not in taken)
        taken.add(pascal_case(chosen).casefold())
        yield chosen


def pack(
    meshes: Sequence[Path | str],
    out: Path | str = DEFAULT_OUT,
    *,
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
    options = Options(
        asset_class and asset_class.casefold(), scale, up.casefold(), material and material.casefold(), outside_textures
    )
    files, level, started = (
        find_meshes(meshes),
        parse_quality("middle" if quality is None else quality),
        time.perf_counter(),
    )
    result, refused, batch, triangles = BuildResult(Path(out).absolute(), [], None, 0.0), {}, [], 0
    for file, name in zip(files, _ids(files), strict=True):
        progress(f"reading {file.name}")
        try:
            recipe = PackedMesh(file, options)
            batch.append(ReadySpec(name, recipe.name, recipe.seed, made=recipe, fingerprint=recipe.fingerprint()))
            triangles += len(recipe.mesh)
        except InputError as error:
            refused[file] = str(error)
        if batch and (triangles >= _BATCH_TRIANGLES or file == files[-1]):
            built = build(Kit(batch, level), out, jobs=jobs, dump_dir=dump_dir, progress=progress)
            result, batch, triangles = replace(built, assets=[*result.assets, *built.assets]), [], 0
    if result.assets:
        write_gallery(result)
    return PackResult(replace(result, seconds=time.perf_counter() - started), refused)
