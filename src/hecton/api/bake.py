"""Baking a mesh, a heightmap or a voxel map into a level file."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from hecton.ai.navigation import Level, heightmaps, storage
from hecton.data.container import read_container
from hecton.files import InputError, Progress, silent
from hecton.files.ownership import require_own
from hecton.models.placing import Placement

__all__ = ["bake"]


def _way_from(target: Path, source: Path) -> str:
    try:
        return Path(os.path.relpath(source.resolve(), target.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return source.resolve().as_posix()


def _require_same_source(source: Path, target: Path) -> None:
    """Files of one name from two folders, or of two kinds, must not take each other's level. One may have moved."""
    try:
        named = json.loads(bytes(read_container(target, {"level": storage.TILED_VERSION}).data("source")))
        earlier = (target.resolve().parent / named).resolve()
    except (InputError, ValueError, TypeError):
        return
    is_same = earlier.samefile(source) if earlier.exists() and source.exists() else earlier.name == source.name
    if not is_same and source.resolve() != target.resolve():
        raise InputError(
            f"{target}: was baked from {earlier}, so it is left alone; choose another --out,"
            f" or delete it to bake {source} there"
        )


def bake(
    source: Path | str,
    out: Path | str = ".",
    *,
    voxel_m: float | None = None,
    margin_m: float | None = None,
    scale: float | None = None,
    up: str = "y",
    size_m: Iterable[float] | None = None,
    origin: Iterable[float] | None = None,
    byte_order: str | None = None,
    tile_m: float | None = None,
    progress: Progress = silent,
) -> tuple[Level, Path]:
    """Write `out/<name>.hlevel`. A heightmap needs `size_m`, and its margin is the water above its full height.

    With `tile_m`, the level is in tiles of about that side, which go into `out/<name>.tiles`.
    """
    file = Path(source)
    target = Path(out) / f"{file.stem}{storage.SUFFIX}"
    require_own(target, "level")
    _require_same_source(file, target)
    progress(f"baking {file.name} (the first run also compiles)")
    if file.suffix.lower() in heightmaps.SUFFIXES:
        if size_m is None:
            raise InputError(f"{file}: a heightmap does not say how large it is; give --size WIDTH,HEIGHT,LENGTH")
        if Placement(scale, up) != Placement():
            raise InputError(f"{file}: --scale and --up are for meshes only; a heightmap takes --size")
        level = Level.from_heightmap(
            file,
            size_m,
            1.0 if voxel_m is None else voxel_m,
            origin=(0.0, 0.0, 0.0) if origin is None else origin,
            headroom_m=heightmaps.HEADROOM_M if margin_m is None else margin_m,
            byte_order=byte_order,
            tile_m=tile_m,
            progress=progress,
        )
    elif any(given is not None for given in (size_m, origin, byte_order)):
        raise InputError(f"{file}: --size, --origin and --byte-order are for heightmaps only")
    else:
        level = Level.load(file, voxel_m, margin_m=margin_m, scale=scale, up=up, tile_m=tile_m, progress=progress)
    level.save(target, _way_from(target, file))
    return level, target
