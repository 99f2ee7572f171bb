"""A folder of ground tiles. Each is forged only if what it depends on has changed, and kept as soon as it is done."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from hecton.assets.ground import GROUP, GroundTile
from hecton.files import InputError, Progress
from hecton.files.hashing import content_digest
from hecton.files.ledger import Ledger, open_ledger
from hecton.files.workers import Lost, run_jobs
from hecton.forge.pipeline import failure
from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir
from hecton.scenery.fingerprints import fingerprint
from hecton.scenery.plots import Survey, Tile
from hecton.scenery.tile_forging import TileJob, forge_ground, stored_path
from hecton.terrain import biomes

NEAR, FAR = "tile", "far"
_FAILED = "failed."
_BATCH = 512
"""Jobs that are given to the workers at once, so that a large world's never all wait in memory."""


@cache
def _revision() -> str:
    return source_hash(Path(__file__)) + content_digest(biomes.TABLE.read_bytes())


def entry_name(kind: str, place: Tile) -> str:
    return f"{kind}_{place[0]}_{place[1]}"


def group_of(tile: Tile) -> Tile:
    return tile[0] // GROUP, tile[1] // GROUP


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
        return GroundTile.from_bytes(self.ledger.path(stored_path(entry_name(kind, place))).read_bytes())

    def _is_stale(self, name: str, fingerprint: str) -> bool:
        return not (self.ledger.is_current(name, fingerprint) or self.ledger.resume(name, fingerprint))

    def _tile_jobs(self, tiles: Iterable[Tile]) -> Iterator[TileJob]:
        for tile in tiles:
            plot, name = self.survey.plot(tile), entry_name(NEAR, tile)
            if self._is_stale(name, key := fingerprint([_revision(), self._quality, plot])):
                yield TileJob(name, key, plot, self._quality, self._ids)

    def _far_jobs(self) -> Iterator[TileJob]:
        groups: dict[Tile, list[Tile]] = {}
        for tile in self.places(NEAR):
            groups.setdefault(group_of(tile), []).append(tile)
        for group in set(self.places(FAR)) - set(groups):
            self.ledger.remove(entry_name(FAR, group))
        for group, tiles in groups.items():
            made_from = [self.ledger.entries[entry_name(NEAR, tile)].fingerprint for tile in tiles]
            if self._is_stale(name := entry_name(FAR, group), key := fingerprint(made_from)):
                lods = [lod for tile in tiles for lod in self.read(NEAR, tile).lods[-1:]]
                yield TileJob(name, key, lods, self._quality, self._ids)

    def _run(self, jobs: Iterator[TileJob], cores: int | None, scheduler: str | None, progress: Progress) -> None:
        while batch := [job for _, job in zip(range(_BATCH), jobs, strict=False)]:
            for job, reply in run_jobs(forge_ground, batch, cores, scheduler, progress):
                outcome = failure(job.subject, "worker", reply.reason) if isinstance(reply, Lost) else reply
                if outcome.failures:
                    self.failed[job.name] = outcome.failures
                    self.ledger.draft(f"{_FAILED}{job.name}", job.fingerprint, outcome.files)
                    outcome.dump(self.ledger.root / "blackbox", job.name, job.fingerprint)
                else:
                    self.ledger.draft(job.name, job.fingerprint, outcome.files, **outcome.entry)
                    self.built.append(job.name)
                    progress(f"forged {job.name} ({len(self.built):,} so far)")

    def update(self, tiles: Iterable[Tile], cores: int | None, scheduler: str | None, progress: Progress) -> None:
        """Bring these tiles, and every far mesh, up to date. Those that the terrain no longer has are removed."""
        for tile in set(self.places(NEAR)) - set(self.survey.tiles(1)):
            self.ledger.remove(entry_name(NEAR, tile))
        for report in [name for name in self.ledger.entries if name.startswith(_FAILED)]:
            self.ledger.remove(report)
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
