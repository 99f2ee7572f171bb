"""A folder of ground tiles. Each is forged only if what it depends on has changed, and kept as soon as it is done."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.ground import GROUP, GroundTile, collision_glb, surface_glb
from hecton.files import InputError, Progress
from hecton.files.hashing import content_digest
from hecton.files.ledger import Ledger, open_ledger
from hecton.files.workers import Lost, run_jobs
from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir
from hecton.scenery.fingerprints import fingerprint
from hecton.scenery.plots import Survey, Tile
from hecton.scenery.tile_forging import Forged, forge_tile, merge_far
from hecton.terrain import biomes
from hecton.terrain.biomes import NAMES, water_of

HOME = ".forge"
NEAR, FAR = "tile", "far"
_BATCH = 512
"""Jobs that are given to the workers at once, so that a large world's never all wait in memory."""
Files = dict[str, bytes]


@cache
def _revision() -> str:
    return source_hash(Path(__file__)) + content_digest(biomes.TABLE.read_bytes())


def entry_name(kind: str, place: Tile) -> str:
    return f"{kind}_{place[0]}_{place[1]}"


def group_of(tile: Tile) -> Tile:
    return tile[0] // GROUP, tile[1] // GROUP


def _dressing_table(stands: Array, ids: Sequence[str]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["asset", "x", "y", "z", "qx", "qy", "qz", "qw", "scale", "rank", "shade"])
    figures = np.column_stack([stands[key] for key in ("position", "rotation", "scale", "rank", "shade")])
    table.writerows(
        [ids[asset], *row] for asset, row in zip(stands["asset"], figures.astype(float).round(3).tolist(), strict=True)
    )
    return text.getvalue().encode()


@dataclass(frozen=True)
class _Job:
    name: str
    fingerprint: str
    make: Callable[[Any, int], Forged]
    given: Any
    ids: Sequence[str] | None
    """The kit's assets, if the files for people and other tools are wanted too."""
    notes: dict[str, Any] = field(default_factory=dict)


def _work(job: _Job, cores: int) -> tuple[Files, dict[str, Any]] | list[str]:
    """Its files and its row of the manifest, or the gates that it failed."""
    forged = job.make(job.given, cores)
    if (tile := forged.tile) is None:
        return forged.failures
    files, notes = {f"{HOME}/tiles/{job.name}.npz": tile.to_bytes()}, dict(job.notes)
    stem, drawn = f"tiles/{job.name}", {f"LOD{level}": lod for level, lod in enumerate(tile.lods)}
    notes["lods"] = [{"glb": f"{stem}_{name}.glb", "triangles": len(lod.faces)} for name, lod in drawn.items()]
    if tile.lods:
        notes["bounds"] = [tile.lods[0].points.min(axis=0).tolist(), tile.lods[0].points.max(axis=0).tolist()]
    if job.ids is not None:
        files |= {f"{stem}_{name}.glb": surface_glb(f"{job.name}_{name}", lod) for name, lod in drawn.items()}
        if len(tile.collision.faces):
            files[f"{stem}_COL.glb"] = collision_glb(f"{job.name}_COL", tile.collision)
            notes["collision"] = {"glb": f"{stem}_COL.glb", "triangles": len(tile.collision.faces)}
        if tile.stands is not None:
            files[f"{stem}_dressing.csv"] = _dressing_table(tile.stands, job.ids)
            notes["dressing"] = {"csv": f"{stem}_dressing.csv", "count": len(tile.stands)}
    return files, notes


class TileFolder:
    """The caller commits the ledger. What was drafted outlasts a kill, and the next run takes it up."""

    def __init__(self, ledger: Ledger, survey: Survey, quality: float, for_people: bool) -> None:
        self.ledger, self.survey, self._quality = ledger, survey, quality
        self._ids = [kind.id for kind in survey.kinds] if for_people else None
        self.built: list[str] = []
        self.failed: dict[str, list[str]] = {}

    def places(self, kind: str) -> list[Tile]:
        """Of the tiles, or the groups, that it has."""
        parts = (name.split("_") for name in self.ledger.entries if name.startswith(f"{kind}_"))
        return sorted((int(x), int(z)) for _, x, z in parts)

    def notes(self, kind: str, place: Tile) -> Mapping[str, Any]:
        return self.ledger.entries[entry_name(kind, place)].notes

    def read(self, kind: str, place: Tile) -> GroundTile:
        return GroundTile.from_bytes(self.ledger.path(f"{HOME}/tiles/{entry_name(kind, place)}.npz").read_bytes())

    def _is_stale(self, name: str, fingerprint: str) -> bool:
        return not (self.ledger.is_current(name, fingerprint) or self.ledger.resume(name, fingerprint))

    def _tile_jobs(self, tiles: Iterable[Tile]) -> Iterator[_Job]:
        for tile in tiles:
            plot, name = self.survey.plot(tile), entry_name(NEAR, tile)
            if self._is_stale(name, key := fingerprint([_revision(), self._quality, plot])):
                x, z = np.meshgrid(*(np.linspace(plot.area[axis], plot.area[axis + 2], 5) for axis in (0, 1)))
                shares = plot.biomes.shares(x.ravel(), z.ravel()).mean(axis=0)
                clarity, *tint = water_of(shares).round(3).tolist()
                notes = {"biomes": dict(zip(NAMES, shares.round(2).tolist(), strict=True))}
                notes |= {"water": {"clarity": clarity, "tint": tint}}
                yield _Job(name, key, forge_tile, (plot, self._quality), self._ids, notes)

    def _far_jobs(self) -> Iterator[_Job]:
        groups: dict[Tile, list[Tile]] = {}
        for tile in self.places(NEAR):
            groups.setdefault(group_of(tile), []).append(tile)
        for group in set(self.places(FAR)) - set(groups):
            self.ledger.remove(entry_name(FAR, group))
        for group, tiles in groups.items():
            made_from = [self.ledger.entries[entry_name(NEAR, tile)].fingerprint for tile in tiles]
            if self._is_stale(name := entry_name(FAR, group), key := fingerprint(made_from)):
                lods = [lod for tile in tiles for lod in self.read(NEAR, tile).lods[-1:]]
                yield _Job(name, key, merge_far, lods, self._ids)

    def _run(self, jobs: Iterator[_Job], cores: int | None, scheduler: str | None, progress: Progress) -> None:
        while batch := [job for _, job in zip(range(_BATCH), jobs, strict=False)]:
            for job, result in run_jobs(_work, batch, cores, scheduler, progress):
                if isinstance(result, tuple):
                    self.ledger.draft(job.name, job.fingerprint, result[0], **result[1])
                    self.built.append(job.name)
                    progress(f"forged {job.name} ({len(self.built):,} so far)")
                else:
                    self.failed[job.name] = [result.reason] if isinstance(result, Lost) else result

    def update(self, tiles: Iterable[Tile], cores: int | None, scheduler: str | None, progress: Progress) -> None:
        """Bring these tiles, and every far mesh, up to date. Those that the terrain no longer has are removed."""
        for tile in set(self.places(NEAR)) - set(self.survey.tiles(1)):
            self.ledger.remove(entry_name(NEAR, tile))
        self._run(self._tile_jobs(tiles), cores, scheduler, progress)
        self._run(self._far_jobs(), cores, scheduler, progress)


def cached_tiles(survey: Survey, quality: float, cores: int | None, progress: Progress) -> TileFolder:
    """All of a scenario's tiles, in the user's cache."""
    source = survey.stage.scenario.path
    with open_ledger(cache_dir() / "terrain" / fingerprint([source.resolve(), quality])[:16], progress) as ledger:
        folder = TileFolder(ledger, survey, quality, for_people=False)
        folder.update(survey.tiles(1), cores, None, progress)
        ledger.commit()
    for name, failures in folder.failed.items():
        raise InputError(f"{source}: the ground's {name} could not be forged: {failures[0]}")
    return folder
