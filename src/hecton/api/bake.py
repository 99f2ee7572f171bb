"""Baking a mesh, a heightmap or a voxel map into a level file."""

from collections.abc import Iterable
from pathlib import Path

from hecton.ai.navigation import Level, heightmaps, storage
from hecton.files import InputError, Progress, silent
from hecton.files.ownership import require_own
from hecton.models.placing import Placement

__all__ = ["bake"]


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
    progress: Progress = silent,
) -> tuple[Level, Path]:
    """Write `out/<name>.hlevel`. A heightmap needs `size_m`, and its margin is the water above its full height."""
    file = Path(source)
    target = Path(out) / f"{file.stem}{storage.SUFFIX}"
    require_own(target, "level")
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
        )
    elif any(given is not None for given in (size_m, origin, byte_order)):
        raise InputError(f"{file}: --size, --origin and --byte-order are for heightmaps only")
    else:
        level = Level.load(file, voxel_m, margin_m=margin_m, scale=scale, up=up)
    level.save(target)
    return level, target
