"""`hecton terrain`: a scenario's ground as tiles, with a manifest and a map."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hecton.assets import substances
from hecton.assets.ground import GROUP
from hecton.assets.images import encode_png
from hecton.assets.materials import GROUND
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.hashing import digest
from hecton.files.ledger import open_ledger
from hecton.files.ownership import Conflict
from hecton.forge.bake.common import common_png, common_version
from hecton.scenario.description import load_scenario
from hecton.scenario.stage import Layout, lay_out
from hecton.scenery.plots import Survey
from hecton.scenery.scenery import ripple_way
from hecton.scenery.stages import assemble, forge_assets
from hecton.scenery.tile_folder import FAR, NEAR, TileFolder
from hecton.scenery.tile_map import draw_map
from hecton.terrain.plans import Area

__all__ = ["TerrainResult", "terrain"]

DEFAULT_OUT = Path("out/terrain")
MANIFEST_FORMAT = 1
_PAGE_PX = 2048


@dataclass(frozen=True)
class TerrainResult:
    manifest: Path
    map: Path
    level: Path | None
    """The level for the AI. It is baked only with the whole terrain."""
    tiles: int
    """How many were asked for."""
    built: Sequence[str]
    """The tiles and far meshes that this run forged. The others were up to date."""
    failed: Mapping[str, Sequence[str]]
    """Each with the gates that it failed, or the loss of its worker."""
    conflicts: Sequence[Conflict]


def _area(given: Iterable[float] | None, whole: Area) -> Area:
    if given is None:
        return whole
    corners = tuple(map(float, given))
    if len(corners) != 4 or not all(map(math.isfinite, corners)):
        raise InputError("--area is two corners, as in -200,-100,200,100 for X0,Z0,X1,Z1")
    (x0, x1), (z0, z1) = sorted(corners[::2]), sorted(corners[1::2])
    area = Area(max(x0, whole.low_x), max(z0, whole.low_z), min(x1, whole.high_x), min(z1, whole.high_z))
    if area.low_x >= area.high_x or area.low_z >= area.high_z:
        raise InputError(
            f"--area has none of the terrain, which runs from {whole.low_x:g} to {whole.high_x:g} in x and z"
        )
    return area


def _manifest(folder: TileFolder, layout: Layout, quality: float, has_level: bool) -> dict[str, Any]:
    survey, layers = folder.survey, zip(substances.GROUND_IS, GROUND.described(_PAGE_PX, False).layers, strict=True)
    return {
        "generator": "hecton",
        "format": MANIFEST_FORMAT,
        "scenario": layout.settings.name,
        "quality": quality,
        "tile_m": survey.tile_m,
        "corner": survey.area((0, 0))[:2],
        "tiles_to_a_far_mesh": GROUP,
        "level": "level.hlevel" if has_level else None,
        "ripples": ripple_way(layout.settings).astype(float).round(4).tolist(),
        "layers": [
            {"name": name, "span_m": layer.span, "colour": layer.colour}
            | {"grain": f"materials/{layer.grain}.png", "relief": f"materials/{layer.relief}.png"}
            for name, layer in layers
        ],
        "solids": [asdict(placement) for placement in layout.placements],
        **{
            key: [{"x": x, "z": z, **folder.notes(kind, (x, z))} for x, z in folder.places(kind)]
            for key, kind in (("tiles", NEAR), ("far", FAR))
        },
    }


def terrain(
    scenario: Path | str | None = None,
    out: Path | str | None = None,
    *,
    area: Iterable[float] | None = None,
    quality: float | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> TerrainResult:
    """Forge the tiles that meet `area`, (x0, z0, x1, z1) in metres, or all. Those that are up to date are left."""
    loaded, out = load_scenario(scenario), Path(out or DEFAULT_OUT)
    weight, half = parse_quality("middle" if quality is None else quality), loaded.settings.terrain.size_m / 2
    if loaded.settings.level.file:
        raise InputError(f"{loaded.path}: names a level of its own, and has no terrain; see `hecton bake --tile`")
    wanted = _area(area, Area(-half, -half, half, half))
    packages = forge_assets(loaded, None, weight, jobs, progress)
    level = None if area is not None else assemble(loaded, packages=packages, jobs=jobs, progress=progress).level
    layout = lay_out(loaded)
    survey = Survey(layout, packages)
    tiles = survey.tiles(1) if level else [t for t in survey.tiles() if survey.area(t).grown(-1e-6).meets(wanted)]
    with open_ledger(out.absolute(), progress) as ledger:
        ledger.require_free(["manifest.json", "map.png", "level.hlevel"])
        folder = TileFolder(ledger, survey, weight, for_people=True)
        folder.update(tiles, jobs, scheduler, progress)
        if level:
            ledger.draft("level", "", level.files("level.hlevel"))
        if not ledger.is_current("materials", made_by := common_version()):
            images = GROUND.described(_PAGE_PX, False).images
            ledger.draft("materials", made_by, {f"materials/{stem}.png": common_png(stem, _PAGE_PX) for stem in images})
        drawn = [(one.name, one.spots) for one in loaded.settings.landmarks], loaded.settings.routes, wanted
        shown = repr(
            [
                drawn,
                loaded.settings.resources,
                [entry.fingerprint for name, entry in sorted(ledger.entries.items()) if name.startswith(NEAR)],
            ]
        )
        if not ledger.is_current("map", fingerprint := digest(shown.encode())):
            progress("drawing the map")
            ledger.draft("map", fingerprint, {"map.png": encode_png(draw_map(layout, wanted))})
        conflicts = [conflict for name in {*ledger.saved, *ledger.entries} for conflict in ledger.conflicts(name)]
        for name in [name for name in {*ledger.saved, *ledger.entries} if ledger.is_blocked(name)]:
            ledger.keep(name)
        manifest = _manifest(folder, layout, weight, "level" in ledger.entries)
        ledger.draft("manifest", "", {"manifest.json": json.dumps(manifest, indent=1) + "\n"})
        ledger.commit()
    files = out / "manifest.json", out / "map.png", out / "level.hlevel" if level else None
    return TerrainResult(*files, len(tiles), folder.built, folder.failed, sorted(conflicts, key=lambda one: one.path))
