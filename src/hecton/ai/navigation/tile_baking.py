"""Baking rock into tiles. Each is measured alone, and then each block's gates are found with its neighbours loaded."""

import hashlib
import math
import zlib
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation import storage, tiles
from hecton.ai.navigation.features import Features
from hecton.ai.navigation.gates import SURVEYED, survey_block
from hecton.ai.navigation.rebuild import chunks_of_tile, measure_room
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    BLOCK,
    BLOCKS,
    BUFFERS,
    CHECKS,
    GATES,
    INFO,
    LEAST_ROOM,
    PAGES,
    ROCK,
    ROOM,
    TILING,
    WINDOW,
    ZONES,
    Tiling,
)
from hecton.ai.navigation.tile_files import Index, Tiles, tiled_dimensions
from hecton.ai.navigation.voxels import Voxels
from hecton.data.arena import Arena
from hecton.data.container import Section, pack_container
from hecton.data.records import rows
from hecton.files import InputError, Progress, silent

SIDES = (32, 64, 128, 256)
"""Of a tile, in voxels."""
_NEIGHBOURS = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))


@dataclass(frozen=True)
class Squeezed:
    """Tiles' files in memory, at about a tenth of their size."""

    files: list[bytes]

    def __call__(self, tile: int) -> bytes:
        return zlib.decompress(self.files[tile])


class Pager:
    """Keeps the tiles that were last asked for in an arena that no world runs on."""

    def __init__(self, arena: Arena, source: Tiles) -> None:
        self._arena, self._source, self._held = arena, source, OrderedDict[int, None]()

    def need(self, wanted: Iterable[tuple[int, int]]) -> None:
        """Those that the level does not have are passed over."""
        across, along = self._source.counts
        for tile in (z * across + x for x, z in wanted if 0 <= x < across and 0 <= z < along):
            if tile not in self._held:
                if len(self._held) == self._arena.dimensions["tiles"]:
                    tiles.set_tile(self._arena, self._held.popitem(last=False)[0], False)
                self._source.supply(self._arena, tile)
                tiles.set_tile(self._arena, tile, True)
            self._held[tile] = None
            self._held.move_to_end(tile)

    def need_with_neighbours(self, x: int, z: int) -> None:
        self.need((x + across, z + along) for across, along in _NEIGHBOURS)


def tile_side(tile_m: float, voxel_m: float) -> int:
    """The nearest side that a tile can have, in voxels."""
    if not SIDES[0] / 2 <= tile_m / voxel_m <= 2 * SIDES[-1]:
        sides = ", ".join(f"{side * voxel_m:g}" for side in SIDES)
        raise InputError(f"a tile of {tile_m:g} m does not suit voxels of {voxel_m:g} m; choose one of {sides} m")
    return min(SIDES, key=lambda side: abs(math.log(side * voxel_m / tile_m)))


def _blank_index(voxels: Voxels, features: Features, side: int) -> dict[Any, NDArray[Any]]:
    info, zones = storage.describe(voxels, features)
    (x, y, z), (tiles_x, _, tiles_z) = ([-(-size // step) for size in voxels.shape] for step in (BLOCK, side))
    sizes = {"tiles_x": tiles_x, "tiles_z": tiles_z, "blocks_x": x, "blocks_y": y, "blocks_z": z}
    return {
        INFO: info,
        ZONES: zones,
        TILING: rows(Tiling, chunks=side // 8, shift=side.bit_length() - 4, **sizes),
        CHECKS: np.zeros(tiles_x * tiles_z, np.int64),
        BLOCKS: np.zeros(x * y * z + 1, np.int32),
        GATES: np.zeros(0, np.int32),
    }


def _arena(index: Index, slots: int) -> Arena:
    arena = Arena(BUFFERS, tiled_dimensions(index, 1) | {"tiles": slots})
    for buffer, values in index.items():
        arena.view(buffer)[:] = values
    return arena


def _kinds(words: NDArray[np.int64]) -> NDArray[np.uint8]:
    return np.select([~words.any(axis=1), (words == -1).all(axis=1)], [tiles.NONE, tiles.ALL], tiles.MIXED).astype(
        np.uint8
    )


def _baked_tile(arena: Arena, voxels: Voxels, tile: int) -> tuple[int, bytes]:
    """Its digest and its file. The arena has one slot."""
    tiling, height = arena.view(TILING)[0], len(voxels.words)
    side, (z, x) = int(tiling["chunks"]), divmod(tile, int(tiling["tiles_x"]))
    x, z, wide = x * side - APRON_CHUNKS, z * side - APRON_CHUNKS, side + 2 * APRON_CHUNKS
    rock, part = (
        arena.view(ROCK).reshape(height, wide, wide, 8),
        voxels.words[:, max(z, 0) : z + wide, max(x, 0) : x + wide],
    )
    rock[:], arena.view(ROOM)[:], arena.view(LEAST_ROOM)[:], arena.view(PAGES)[tile] = 0, 0, 0, 1
    rock[:, max(-z, 0) :, max(-x, 0) :][:, : part.shape[1], : part.shape[2]] = part
    measure_room(arena, tile, chunks_of_tile(arena, tile, 0))
    arena.view(PAGES)[tile] = 0
    chunks = rock.reshape(-1, 8), arena.view(ROOM).reshape(-1, 32)
    kinds = [_kinds(words) for words in chunks]
    marks = np.concatenate([*kinds, arena.view(LEAST_ROOM)])
    mixed = [words[kind == tiles.MIXED].ravel() for words, kind in zip(chunks, kinds, strict=True)]
    words = np.concatenate([np.array([0, tile], np.int64), np.pad(marks, (0, -len(marks) % 8)).view(np.int64), *mixed])
    words[0] = tiles.digest_of(words[1:].ctypes.data, len(words) - 1)
    return int(words[0]), pack_container("tile", tiles.VERSION, [Section("voxels", words.tobytes())])


def _surveyed(source: Tiles, progress: Progress) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """`BLOCKS` and `GATES`."""
    arena, tiling = _arena(source.index, 2 * len(_NEIGHBOURS)), source.index[TILING][0]
    (across, along), per_tile, pager = source.counts, int(tiling["chunks"]) * 8 // BLOCK, Pager(arena, source)
    blocks_x, blocks_y, blocks_z = (int(tiling[f"blocks_{axis}"]) for axis in "xyz")
    found, window = [b""] * (len(source.index[BLOCKS]) - 1), arena.view(WINDOW)[SURVEYED:]
    for z in range(along):
        progress(f"finding the ways between tiles, row {z + 1} of {along}")
        for x in range(across):
            pager.need_with_neighbours(x, z)
            spans = (range(n * per_tile, min((n + 1) * per_tile, end)) for n, end in ((x, blocks_x), (z, blocks_z)))
            for bx, bz, by in product(*spans, range(blocks_y)):
                count = survey_block(arena, (BLOCK * bx, BLOCK * by, BLOCK * bz))
                found[(by * blocks_z + bz) * blocks_x + bx] = window[:count].astype(np.int32).tobytes()
    firsts = np.cumsum([0, *(len(gates) // 4 for gates in found)])
    return firsts.astype(np.int32), np.frombuffer(b"".join(found), np.int32)


def bake_tiles(voxels: Voxels, features: Features, tile_m: float, progress: Progress = silent) -> Tiles:
    index, files = _blank_index(voxels, features, tile_side(tile_m, voxels.voxel_m)), list[bytes]()
    arena, checks = _arena(index, 1), index[CHECKS]
    for tile in range(len(checks)):
        if tile % 64 == 0:
            progress(f"baking tile {tile + 1:,} of {len(checks):,}")
        checks[tile], raw = _baked_tile(arena, voxels, tile)
        files.append(zlib.compress(raw, 1))
    index[BLOCKS], index[GATES] = _surveyed(Tiles(index, Squeezed(files)), progress)
    box = np.array([*voxels.origin, voxels.voxel_m, *voxels.shape], float)
    index[TILING]["level_id"] = int.from_bytes(hashlib.sha256(box.tobytes() + checks.tobytes()).digest()[:8]) >> 1
    return Tiles(index, Squeezed(files))
