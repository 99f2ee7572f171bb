"""`Tiles`: what was baked of a tiled level, which never changes, and its files.

The level file has a section for each of `INDEX_BUFFERS`. Tile (x, z) of `NAME.hlevel` is `NAME.tiles/x_z.htile`.
"""

import contextlib
import json
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import EDIT_ROOM, TILE_ROOM
from hecton.ai.navigation import storage, tiles
from hecton.ai.navigation.integrity import level_is_sound, prepare
from hecton.ai.navigation.state import (
    APRON_CHUNKS,
    BLOCKS,
    BUFFERS,
    CHECKS,
    FLOW_FIELDS,
    GATES,
    INDEX_BUFFERS,
    INFO,
    JOURNEY_NODES,
    TILED_FIELD_NODES,
    TILING,
    ZONES,
)
from hecton.ai.status import MEANINGS, Status
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.container import Container, Section, pack_container, read_container
from hecton.files import MIB, InputError, read_bytes, write_atomic
from hecton.files.ownership import is_signed, require_own
from hecton.files.transaction import Content, commit
from hecton.machine import cache_dir

TILE_LIMIT = 2048 * MIB
Index = Mapping[Buffer[Any], NDArray[Any]]
_OPEN: "weakref.WeakValueDictionary[int, Tiles]" = weakref.WeakValueDictionary()
_RECENT: "deque[Tiles]" = deque(maxlen=2)


def folder_of(level_file: Path) -> Path:
    return level_file.with_suffix(".tiles")


def tiled_dimensions(index: Index, agents: int) -> dict[str, int]:
    side, height = int(index[TILING]["chunks"][0]), int(index[INFO]["chunks_y"][0])
    return storage.dimensions_for(0, TILED_FIELD_NODES, len(index[ZONES]), agents) | {
        "route_nodes": FLOW_FIELDS * TILED_FIELD_NODES + JOURNEY_NODES,
        "level_tiled": 1,
        "level_tiles": len(index[CHECKS]),
        "level_blocks": len(index[BLOCKS]) - 1,
        "level_gates": len(index[GATES]),
        "tile_chunks": side * side * height,
        "tile_rock_chunks": (side + 2 * APRON_CHUNKS) ** 2 * height,
        "tiles": min(TILE_ROOM.default, len(index[CHECKS])),
        "edits": EDIT_ROOM.default,
    }


@dataclass(frozen=True, eq=False)
class Tiles:
    index: Index
    store: Callable[[int], bytes] | Path
    """What gives each tile's file by its number, or the folder that has them."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_sections, ([self.index[buffer] for buffer in INDEX_BUFFERS], self.store)

    @property
    def id(self) -> int:
        return int(self.index[TILING]["level_id"][0])

    @property
    def counts(self) -> tuple[int, int]:
        """Along x and z."""
        return int(self.index[TILING]["tiles_x"][0]), int(self.index[TILING]["tiles_z"][0])

    def number(self, x: int, z: int) -> int:
        across, along = self.counts
        if not (0 <= x < across and 0 <= z < along):
            raise InputError(f"there is no tile ({x}, {z}); the level's run from (0, 0) to ({across - 1}, {along - 1})")
        return int(z * across + x)

    def name(self, tile: int) -> str:
        return f"{tile % self.counts[0]}_{tile // self.counts[0]}.htile"

    def read(self, tile: int) -> bytes:
        return (
            read_bytes(self.store / self.name(tile), TILE_LIMIT) if isinstance(self.store, Path) else self.store(tile)
        )

    def with_zones(self, info: NDArray[Any], zones: NDArray[Any]) -> "Tiles":
        return replace(self, index={**self.index, INFO: info, ZONES: zones})

    def install(self, arena: Arena) -> None:
        """Into a new arena of its dimensions."""
        for buffer in INDEX_BUFFERS:
            arena.view(buffer)[:] = self.index[buffer]
        prepare(arena)
        self.remember()

    def supply(self, arena: Arena, tile: int, raw: bytes | None = None) -> None:
        """Give an arena of this level one tile's voxels, from its own file unless they are given."""
        if tiles.slot_holding(arena, tile) >= 0 and raw is None:
            tiles.supply_tile(arena, tile, 0, 0)
            return
        label = self.store / self.name(tile) if isinstance(self.store, Path) and raw is None else self.name(tile)
        data = np.frombuffer(self.read(tile) if raw is None else raw, np.uint8).copy()  # a copy is aligned
        status, found = tiles.check_tile(arena, data.ctypes.data, len(data))
        if status != Status.OK or found != tile:
            raise InputError(f"{label}: {MEANINGS[Status(status or Status.FOREIGN_TILE)]}; bake the level again")
        if not tiles.supply_tile(arena, tile, data.ctypes.data, len(data)):
            room = TILE_ROOM.refusal(arena.dimensions["tiles"])
            raise InputError(f"{label} cannot be loaded: {room}, or drop a tile and step")

    def pack(self, names: storage.Names, source: str | None = None) -> bytes:
        sections = [Section(buffer.label, self.index[buffer].tobytes(), buffer.slot) for buffer in INDEX_BUFFERS]
        return pack_container("level", storage.TILED_VERSION, [*sections, *storage.notes(names, source)])

    def write(self, path: Path, names: storage.Names, source: str | None = None) -> None:
        """The level file and its tiles, in one transaction. Tiles that are already there are left as they are."""
        folder, files = folder_of(path), dict[str, Content]()
        require_own(path, "level")
        unused = {file.name for file in folder.glob("*.htile") if is_signed(file, "tile")}
        for tile in range(len(self.index[CHECKS])):
            file, raw = folder / self.name(tile), self.read(tile)
            require_own(file, "tile")
            if file.name not in unused or file.read_bytes() != raw:
                files[f"{folder.name}/{file.name}"] = raw
            unused.discard(file.name)
        files |= dict.fromkeys(f"{folder.name}/{name}" for name in sorted(unused))
        commit(path.parent, files | {path.name: self.pack(names, source)})
        _note_place(self.id, path)

    def remember(self) -> None:
        """So that a save or a capture of this level can find it."""
        _OPEN[self.id] = self
        _RECENT.append(self)


def _from_sections(sections: list[NDArray[Any]], store: Callable[[int], bytes] | Path) -> Tiles:
    return Tiles(dict(zip(INDEX_BUFFERS, sections, strict=True)), store)


def _place_file(level_id: int) -> Path:
    return cache_dir() / "levels" / f"{level_id:016x}.json"


def _note_place(level_id: int, path: Path) -> None:
    with contextlib.suppress(InputError):  # with no cache, a save is told where its level is
        write_atomic(_place_file(level_id), json.dumps(str(path.resolve())))


def unpack_tiles(file: Container, store: Callable[[int], bytes] | Path) -> tuple[Tiles, storage.Names]:
    index = {buffer: file.array(buffer.label, buffer.type.dtype).copy() for buffer in INDEX_BUFFERS}
    if len(index[INFO]) != 1 or len(index[TILING]) != 1 or not (len(index[BLOCKS]) and len(index[CHECKS])):
        raise storage.damaged(file)
    try:
        arena = Arena(BUFFERS, tiled_dimensions(index, 1) | {"tiles": 1})
    except InputError:
        raise storage.damaged(file) from None
    for buffer in INDEX_BUFFERS:
        arena.view(buffer)[:] = index[buffer]
    if not level_is_sound(arena) or index[TILING]["journey"][0]:
        raise storage.damaged(file)
    return Tiles(index, store), storage.names_in(file, arena)


def read_tiles(file: Container, path: Path) -> tuple[Tiles, storage.Names]:
    found, names = unpack_tiles(file, folder_of(path).absolute())
    _note_place(found.id, path)
    return found, names


def tiles_of(arena: Arena) -> Tiles:
    """The level that an arena was made in: one that is open, or else the file that this machine last saw of it."""
    level_id = int(arena.view(TILING)["level_id"][0])
    if found := _OPEN.get(level_id):
        return found
    with contextlib.suppress(InputError, OSError, ValueError):
        path = Path(json.loads(_place_file(level_id).read_bytes()))
        found = read_tiles(read_container(path, {"level": storage.TILED_VERSION}), path)[0]
        if found.id == level_id:
            found.remember()
            return found
    raise InputError(
        "it holds the edits to a tiled level, and not the level; open that level first, as it was baked then"
        " (`Level.load`, or `hecton inspect NAME.hlevel`)"
    )
