"""`TiledLevel`: a level in tiles, which answers what a dense one does by loading the tiles that each question needs."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import EDIT_ROOM
from hecton.ai.navigation import storage
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.features import Features, Point, as_amount, as_point, features_from, names_of
from hecton.ai.navigation.grid import half_width, room_needed, to_voxels
from hecton.ai.navigation.journeys import FROM_GOAL, FROM_START, begin_journey, continue_journey, trace_journey
from hecton.ai.navigation.level import Level, bake_level
from hecton.ai.navigation.mending import mend_one
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import OVERFLOWED, REACHED, RUNNING
from hecton.ai.navigation.queries import (
    BAD_GOAL,
    BAD_START,
    NOT_JOINED,
    TOO_NARROW,
    PathResult,
    PathStatus,
    unreachable,
)
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    BLOCK,
    BUFFERS,
    EDITS,
    FLOW_FIELDS,
    GATES,
    INFO,
    PAGES,
    ROCK,
    ROOM,
    TILE_STATES,
    TILED_FIELD_NODES,
    TILING,
    TO_MEND,
    TRAIL,
    ZONES,
)
from hecton.ai.navigation.tile_baking import Pager
from hecton.ai.navigation.tile_files import Tiles, tiled_dimensions
from hecton.ai.navigation.voxels import Shape, Voxels, Words, unpack_words
from hecton.data.arena import Arena
from hecton.files import InputError
from hecton.kernel import Vec3

LEG_VOXELS = 320
"""A path is searched exactly, voxel by voxel, between gates that are about this far apart."""
MARGIN_VOXELS = 48
"""How far that search may stray from the gates between them."""
_GREED, _UNLIMITED = 1.1, 1 << 40
_SLOTS, _TRAIL_POINTS = 48, 1 << 18
_BODY_VOXELS = 24
"""No body, and no search for room for one, reaches further."""


class TiledLevel(Level):
    def __init__(self, tiles: Tiles, names: storage.Names) -> None:
        self._tiles, self._hazards = tiles, list[tuple[str, Point, float, float]]()
        nodes = FLOW_FIELDS * TILED_FIELD_NODES + 2 * len(tiles.index[GATES]) + (1 << 16)
        sizes = {"route_nodes": nodes, "route_trail": _TRAIL_POINTS, "tiles": _SLOTS}
        arena = Arena(BUFFERS, tiled_dimensions(tiles.index, 1) | sizes)
        tiles.install(arena)
        super().__init__(arena, names)
        self._pager, self._side = Pager(arena, tiles), 8 * int(tiles.index[TILING]["chunks"][0])
        self._last_window: tuple[tuple[int, ...], Level] | None = None
        self.tile_m, self.tiles = self._side * self.voxel_m, tiles.counts

    def __reduce__(self) -> tuple[Callable[..., Level], tuple[Any, ...]]:
        return TiledLevel, (self._baked(), self._names)

    def _tile_of(self, point: Iterable[float]) -> tuple[int, int]:
        x, _, z = point
        return math.floor((x - self.low[0]) / self.voxel_m) // self._side, math.floor(
            (z - self.low[2]) / self.voxel_m
        ) // self._side

    def _near(self, *points: Vec3) -> None:
        reach_m, at = _BODY_VOXELS * self.voxel_m, np.array([tuple(point) for point in points])
        (x0, z0), (x1, z1) = (self._tile_of(end) for end in (at.min(axis=0) - reach_m, at.max(axis=0) + reach_m))
        self._pager.need(product(range(x0, x1 + 1), range(z0, z1 + 1)))

    def _changed(self, done: bool = True) -> None:
        if not done and self._arena.entry(EDITS)["count"] == EDIT_ROOM.default:
            raise InputError(f"the level holds {EDIT_ROOM.default:,} edits already; save it and load it again")
        super()._changed(done)
        self._last_window = None

    def _baked(self) -> Tiles:
        """The tiles as the level now stands. After edits to its rock, doors or floods, it is baked again."""
        zones, baked = self._arena.view(ZONES), self._tiles.index[ZONES]
        barriers = len(self._names["doors"]) + len(self._names["floods"])
        if not self._arena.entry(EDITS)["count"] and np.array_equal(zones[:barriers], baked[:barriers]):
            return self._tiles.with_zones(self._tiles.index[INFO], zones.copy())
        again = bake_level(self._voxels((0, 0, 0), self.shape, True), self.features, self.tile_m)
        assert isinstance(again, TiledLevel)
        return again._tiles

    def copy(self) -> Level:
        if self._arena.entry(EDITS)["count"]:
            return TiledLevel(self._baked(), self._names)
        twin, features = TiledLevel(self._tiles, self._names), self.features
        for door in features.doors:
            twin.set_door(door.name, door.open)
        for flood in features.floods:
            twin.set_flood(flood.name, flood.fill)
        twin._arena.view(ZONES)[:] = self._arena.view(ZONES)
        return twin

    def with_features(self, features: Features) -> Level:
        baked, info_and_zones = self._baked(), storage.describe(self, features)
        own, given = (
            features_from(zones, names)
            for zones, names in ((baked.index[ZONES], self._names), (info_and_zones[1], names_of(features)))
        )
        if (own.doors, own.floods) == (given.doors, given.floods):
            return TiledLevel(baked.with_zones(*info_and_zones), names_of(features))
        return bake_level(self._voxels((0, 0, 0), self.shape, True), features, self.tile_m)

    def to_bytes(self, source: str | None = None) -> bytes:
        return self._baked().pack(self._names, source)

    def files(self, name: str) -> dict[str, bytes]:
        baked, stem = self._baked(), Path(name).stem
        tiles = {f"{stem}.tiles/{baked.name(tile)}": baked.read(tile) for tile in range(math.prod(self.tiles))}
        return tiles | {name: baked.pack(self._names)}

    def save(self, path: str | os.PathLike[str], source: str | None = None) -> None:
        self._baked().write(storage.checked_name(path), self._names, source)

    def dimensions(self, agents: int) -> dict[str, int]:
        return tiled_dimensions(self.baked().index, agents)

    def baked(self) -> Tiles:
        """An edited level becomes the level that it was edited into, so that it is baked once."""
        baked = self._baked()
        if baked.id != self._tiles.id:
            TiledLevel.__init__(self, baked, self._names)
        return baked

    def install(self, arena: Arena) -> None:
        self.baked().install(arena)

    def _pieces(self, first: Shape, shape: Shape) -> Iterator[tuple[int, tuple[slice, ...], tuple[slice, ...]]]:
        """For each tile in a box of whole chunks: its slot, and the chunks that they share, in it and in the box."""
        side, (x0, y0, z0), (x1, y1, z1) = self._side // 8, np.right_shift(first, 3), np.add(first, shape) + 7 >> 3
        for z, x in product(range(z0 // side, (z1 - 1) // side + 1), range(x0 // side, (x1 - 1) // side + 1)):
            self._pager.need([(x, z)])
            spans = [
                (max(low, n * side), min(high, (n + 1) * side), n * side, low)
                for low, high, n in ((z0, z1, z), (x0, x1, x))
            ]
            in_tile, in_box = ([slice(span[0] - span[base], span[1] - span[base]) for span in spans] for base in (2, 3))
            slot = int(self._arena.view(PAGES)[self._tiles.number(x, z)]) - 1
            yield slot, (slice(y0, y1), *in_tile), (slice(None), *in_box)

    def _voxels(self, first: Shape, shape: Shape, tiled: bool = False) -> Voxels:
        voxels = Voxels.water(shape, np.add(self.low, np.multiply(first, self.voxel_m)), self.voxel_m, tiled)
        wide, rim = self._side // 8 + 2 * APRON_CHUNKS, slice(APRON_CHUNKS, -APRON_CHUNKS)
        pool = self._arena.view(ROCK).reshape(_SLOTS, -1, wide, wide, 8)[:, :, rim, rim]
        for slot, in_tile, in_box in self._pieces(first, shape):
            voxels.words[in_box] = pool[slot][in_tile]
        return voxels

    def _water_words(self, first: Shape, shape: Shape) -> Words:
        words, side = Voxels.water(shape, self.low, self.voxel_m).words, self._side // 8
        pool = self._arena.view(ROOM).reshape(_SLOTS, -1, side, side, 8, 4)
        for slot, in_tile, in_box in self._pieces(first, shape):
            words[in_box] = np.bitwise_or.reduce(pool[slot][in_tile], 4)
        return words

    def solid(self) -> NDArray[np.bool_]:
        return unpack_words(self._voxels((0, 0, 0), self.shape).words, self.shape)

    def around(self, points: Any, margin_m: float) -> Level:
        at = (np.reshape(points, (-1, 3)) - self.low) / self.voxel_m
        low, high = at.min(axis=0) - margin_m / self.voxel_m, at.max(axis=0) + margin_m / self.voxel_m
        first = np.clip(low // BLOCK * BLOCK, 0, np.subtract(self.shape, 1) // BLOCK * BLOCK).astype(int)
        end = np.minimum(np.maximum((high // BLOCK + 1) * BLOCK, first + BLOCK), self.shape).astype(int)
        box = (*first.tolist(), *(end - first).tolist())
        if not self._last_window or self._last_window[0] != box:
            self._last_window = box, bake_level(self._voxels(box[:3], box[3:]), self.features)
            for hazard in self._hazards:
                self._last_window[1].add_hazard(*hazard)
        return self._last_window[1]

    def add_hazard(self, kind: str, centre: Iterable[float], radius_m: float, amount: float) -> None:
        super().add_hazard(kind, at := as_point(centre, "the centre"), radius_m, amount)
        self._hazards.append((kind, at, radius_m, amount))
        self._last_window = None

    def segment_clear(self, start: Iterable[float], end: Iterable[float], radius_m: float = 0.0) -> bool:
        a, b = as_point(start, "the start"), as_point(end, "the end")
        if not (self.contains(a) and self.contains(b)):
            return False
        stops = np.linspace(a, b, int(math.dist(a, b) / (self._side * self.voxel_m)) + 2)
        return all(Level.segment_clear(self, *piece, radius_m) for piece in pairwise(stops))

    def _mend(self) -> None:
        for tile in np.flatnonzero(self._arena.view(TILE_STATES) & TO_MEND).tolist():
            self._pager.need_with_neighbours(tile % self.tiles[0], tile // self.tiles[0])
            while mend_one(self._arena):
                pass

    def _gates(self, a: Point, b: Point, radius_m: float) -> NDArray[np.float64] | int:
        """The gates on a way between two points, in metres, or the reason that there is none."""
        arena, ends = self._arena, []
        self._mend()
        half = half_width(arena, as_amount(radius_m, "the radius"))
        for point in (a, b):
            in_water = self.clearance(point) > 0.0 or bool(self.water_in(self._voxel_of(point), (1, 1, 1))[0, 0, 0])
            ends.append(anchor(arena, to_voxels(arena, Vec3(*point)), half) if in_water else -1)
        if min(ends) < 0:
            return BAD_START if ends[0] < 0 else BAD_GOAL
        # A few nodes from each end first: either may be shut in, which only a search from there shows quickly.
        for way, budget in ((FROM_GOAL, 4096), (FROM_START, 4096), (FROM_GOAL, _UNLIMITED)):
            outcome = begin_journey(arena, ends[0], ends[1], room_needed(half), _GREED, way)
            if outcome == REACHED:
                return np.zeros((0, 3))
            if outcome == RUNNING:
                outcome, node, _ = continue_journey(arena, budget)
            count = trace_journey(arena, node) if outcome == REACHED else 0
            arena.view(TILING)["journey"] = 0
            if outcome == REACHED:
                return np.asarray(arena.view(TRAIL)["point"][:count] * self.voxel_m + self.low)
            if outcome not in (RUNNING, OVERFLOWED):
                break
        return NOT_JOINED if room_needed(half) == 1 or isinstance(self._gates(a, b, 0.0), int) else TOO_NARROW

    def _voxel_of(self, point: Point) -> Shape:
        x, y, z = (math.floor((part - low) / self.voxel_m) for part, low in zip(point, self.low, strict=True))
        return x, y, z

    def same_region(self, a: Iterable[float], b: Iterable[float]) -> bool:
        first, second = as_point(a, "the first point"), as_point(b, "the second point")
        return self.contains(first) and self.contains(second) and not isinstance(self._gates(first, second, 0.0), int)

    def prepare_queries(self) -> None:
        Level.from_voxels(np.zeros((40, 1, 1)), tile_m=32).find_path((0.5, 0.5, 0.5), (39.5, 0.5, 0.5))

    def _find(self, a: Point, b: Point, radius_m: float, weight: float, smooth: bool, weights: Weights) -> PathResult:
        if isinstance(gates := self._gates(a, b, radius_m), int):
            return unreachable(gates)
        stops = np.vstack([a, gates, b])
        gone = np.cumsum([0.0, *np.linalg.norm(np.diff(stops, axis=0), axis=1)])
        marks = np.linspace(0.0, gone[-1], int(gone[-1] / (LEG_VOXELS * self.voxel_m)) + 2)[1:-1]
        cuts = sorted({0, *np.searchsorted(gone, marks).tolist(), len(stops) - 1})
        legs = [
            self.around(stops[first : last + 1], MARGIN_VOXELS * self.voxel_m).find_path(
                stops[first], stops[last], radius_m, weight=weight, smooth=smooth, costs=weights
            )
            for first, last in pairwise(cuts)
        ]
        worst = min(legs, key=lambda leg: (leg.status != PathStatus.UNREACHABLE, leg.status == PathStatus.FOUND))
        if worst.status == PathStatus.UNREACHABLE:
            return worst
        points = np.vstack([legs[0].waypoints, *(leg.waypoints[1:] for leg in legs[1:])])
        return replace(
            worst, waypoints=points, length=sum(leg.length for leg in legs), cost=sum(leg.cost for leg in legs)
        )
