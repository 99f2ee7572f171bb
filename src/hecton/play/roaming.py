"""The scenery of a large world, made tile by tile round the camera while the dive goes on."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.ground import Surface
from hecton.assets.scenery import Scenery
from hecton.scenario.stage import Stage
from hecton.scenery.plots import Survey, Tile
from hecton.scenery.tiling import dressed_tile, with_tiles

AHEAD_M = 24.0
"""Tiles are begun this far before they can be seen."""


class Roaming:
    def __init__(self, stage: Stage, packages: Mapping[str, Package], bare: Scenery, far_m: float) -> None:
        """`bare` has the solid props, and no ground."""
        self._survey, self._bare, self._far_m = Survey(stage, packages), bare, far_m
        self._worker, self._tiles = ThreadPoolExecutor(1), dict[Tile, Future[tuple[Surface, Array]]]()
        self._shown: set[Tile] = set()
        self._next: tuple[set[Tile], Future[Scenery]] | None = None

    def _joined(self, parts: list[Future[tuple[Surface, Array]]]) -> Scenery:
        return with_tiles(self._bare, [part.result() for part in parts])

    def round(self, eye: Array) -> Scenery | None:
        """New scenery, when there is any. It waits only if a tile that is in sight is not yet there."""
        needed = set(self._survey.tiles_near(eye, 0.8 * self._far_m))
        wanted = self._survey.tiles_near(eye, self._far_m + AHEAD_M)
        if not self._shown.issuperset(wanted) and not (self._next and needed <= self._next[0]):
            self._tiles = {
                tile: self._tiles.get(tile) or self._worker.submit(dressed_tile, self._survey.plot(tile))
                for tile in self._survey.tiles_near(eye, self._far_m + 1.5 * AHEAD_M)
            }
            self._next = set(self._tiles), self._worker.submit(self._joined, list(self._tiles.values()))
        if not self._next or (needed <= self._shown and not self._next[1].done()):
            return None
        (self._shown, made), self._next = self._next, None
        return made.result()
