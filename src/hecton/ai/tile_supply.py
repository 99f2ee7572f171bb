"""Giving a world in Python the tiles of its level, from their files."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import COMMANDS, CommandKind
from hecton.ai.navigation.state import BLOCKS, CHECKS, GATES, LOADED, TILE_STATES, TILING
from hecton.ai.navigation.tile_files import Tiles, tiles_of
from hecton.ai.streaming import MOST_CHANGES, TileChange, plan_tiles
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.files import InputError


def is_tiled(arena: Arena) -> bool:
    return bool(arena.dimensions["level_tiled"])


def tile_loads(commands: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray((commands["kind"] == CommandKind.TILE) & (commands["flag"] != 0))


def supply_for(arena: Arena, commands: NDArray[Any]) -> None:
    """The tiles that these commands load."""
    for command in commands[tile_loads(commands)] if is_tiled(arena) else ():
        source = tiles_of(arena)
        source.supply(arena, source.number(command["subject"], command["other"]))


def changes(arena: Arena, reach_m: float) -> list[tuple[int, int, bool]]:
    """Each tile's x and z, and whether to load it or drop it."""
    listed = rows(TileChange, MOST_CHANGES)
    count = plan_tiles(arena, float(reach_m), listed.ctypes.data, len(listed)) if is_tiled(arena) else 0
    return [(int(change["x"]), int(change["z"]), bool(change["load"])) for change in listed[:count]]


def attach(arena: Arena, source: Tiles | None = None) -> Iterator[InputError]:
    """Give a restored world its level, and every tile that it had. Yields the error of each that cannot be had."""
    source = source or tiles_of(arena)
    fits = all(len(source.index[buffer]) == len(arena.view(buffer)) for buffer in (CHECKS, BLOCKS, GATES))
    if source.id != arena.view(TILING)["level_id"][0] or not fits:
        raise InputError("it was saved in another level, or in another bake of this one")
    for buffer in (CHECKS, BLOCKS, GATES):
        arena.view(buffer)[:] = source.index[buffer]
    source.remember()
    lane = arena.entry(COMMANDS)
    halves = arena.bytes_of(COMMANDS).view(COMMANDS.type.dtype).reshape(2, -1)
    queued = halves[1 - lane["front"], : lane["pending"]]
    coming = (queued["other"] * source.counts[0] + queued["subject"])[tile_loads(queued)]
    for tile in (
        *np.flatnonzero(arena.view(TILE_STATES) & LOADED).tolist(),
        *coming[coming < len(arena.view(CHECKS))].tolist(),
    ):
        try:
            source.supply(arena, tile)
        except InputError as error:
            yield error
