"""A level's buffers: baking them, sizing an arena for them, and their file.

A level file has one section for each of `LEVEL_BUFFERS`, tagged with its slot, and the features' names as JSON.
"""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import OBSTACLE_ROOM
from hecton.ai.navigation.features import KINDS, Features, Point, zone_rows
from hecton.ai.navigation.integrity import level_is_sound, prepare
from hecton.ai.navigation.rebuild import rebuild_box, whole_level
from hecton.ai.navigation.regions import label_regions
from hecton.ai.navigation.state import (
    BUFFERS,
    CHUNKS,
    DENSE,
    FLOW_FIELDS,
    INFO,
    LEVEL_BUFFERS,
    REGIONS,
    ROCK,
    SEARCH_NODES,
    TRAIL_POINTS,
    ZONES,
    LevelInfo,
)
from hecton.ai.navigation.voxels import Shape, Voxels
from hecton.data.arena import Arena
from hecton.data.container import Container, Section, pack_container
from hecton.data.records import rows
from hecton.files import InputError
from hecton.kernel import kernel

VERSION, TILED_VERSION = 1, 2
"""A dense level is still written as the first release read it."""
SUFFIX = ".hlevel"
_QUERY_NODES = 1 << 22
_QUERY_TRAIL_POINTS = 1 << 21
_SPARE_PATCHES = 512
Names = dict[str, list[str]]


def dimensions_for(chunks: int, patches: int, zones: int, agents: int) -> dict[str, int]:
    return DENSE | {
        "tiles": 1,
        "edits": 1,
        "level_chunks": chunks,
        "level_patches": patches,
        "level_zones": zones,
        "route_nodes": FLOW_FIELDS * patches + SEARCH_NODES,
        "route_trail": TRAIL_POINTS,
        "agents": agents,
        "obstacles": OBSTACLE_ROOM.default,
    }


def _query_arena(chunks: int, patches: int, zones: int) -> Arena:
    """An arena for queries from Python. Its large pools take no memory until they are used."""
    nodes = FLOW_FIELDS * patches + min(512 * chunks, _QUERY_NODES)
    sizes = {"route_nodes": nodes, "route_trail": min(TRAIL_POINTS + 1024 * chunks, _QUERY_TRAIL_POINTS)}
    return Arena(BUFFERS, dimensions_for(chunks, patches, zones, 1) | sizes)


@kernel
def patch_room(chunks: int, used: int) -> int:
    """The patches that a level has room for, when it begins with `used` of them. The rest are for edits."""
    usual = chunks + chunks // 8 + _SPARE_PATCHES
    return usual if used + used // 16 + _SPARE_PATCHES // 2 <= usual else used + used // 2 + _SPARE_PATCHES


@kernel
def derive(arena: Arena) -> None:
    rebuild_box(arena, whole_level(arena))
    label_regions(arena)
    prepare(arena)


class Extent(Protocol):
    @property
    def shape(self) -> Shape: ...
    @property
    def low(self) -> Point: ...
    @property
    def voxel_m(self) -> float: ...


def describe(extent: Extent, features: Features) -> tuple[NDArray[Any], NDArray[Any]]:
    """`INFO` and `ZONES`."""
    zones, info = zone_rows(features), rows(LevelInfo, origin=extent.low, voxel_m=extent.voxel_m)
    info["voxels_per_m"] = 1.0 / extent.voxel_m
    for axis, size in zip("xyz", extent.shape, strict=True):
        info[f"size_{axis}"], info[f"chunks_{axis}"] = size, size + 7 >> 3
    info["fastest_current"] = sum(math.sqrt(x * x + y * y + z * z) for x, y, z in zones["velocity"].tolist())
    for kind in KINDS:
        info[kind] = len(getattr(features, kind))
    return info, zones


def bake(voxels: Voxels, features: Features) -> Arena:
    (info, zones), chunks = describe(voxels, features), voxels.words.size // 8
    patches = patch_room(chunks, 0)
    while True:
        arena = _query_arena(chunks, patches, len(zones))
        arena.view(INFO)[:], arena.view(ROCK)[:], arena.view(ZONES)[:] = info, voxels.words.ravel(), zones
        derive(arena)
        needed = patch_room(chunks, int(arena.view(CHUNKS)["patches"].sum()))
        if needed == patches:
            return arena
        patches = needed


def checked_name(path: str | os.PathLike[str]) -> Path:
    if Path(path).suffix.lower() != SUFFIX:
        raise InputError(f"{path}: the name of a level file must end in {SUFFIX}")
    return Path(path)


def notes(names: Mapping[str, list[str]], source: str | None) -> list[Section]:
    """`source` is the file that it was baked from, by its path from the level file."""
    listed = {"names": names} | ({} if source is None else {"source": source})
    return [Section(name, json.dumps(value).encode()) for name, value in listed.items()]


def pack_level(arena: Arena, names: Mapping[str, list[str]], source: str | None = None) -> bytes:
    sections = [Section(buffer.label, arena.bytes_of(buffer).data, buffer.slot) for buffer in LEVEL_BUFFERS]
    return pack_container("level", VERSION, [*sections, *notes(names, source)])


def damaged(file: Container) -> InputError:
    return InputError(f"{file.source}: is damaged: its sections do not describe one level; bake it again")


def names_in(file: Container, arena: Arena) -> Names:
    listed = bytes(file.data("names"))
    try:
        names = {kind: [str(name) for name in json.loads(listed)[kind]] for kind in KINDS}
    except (ValueError, KeyError, TypeError):
        raise damaged(file) from None
    if any(len(names[kind]) != arena.view(INFO)[0][kind] for kind in KINDS):
        raise damaged(file)
    return names


def unpack_level(file: Container) -> tuple[Arena, Names]:
    chunks, patches, zones = (len(file.data(buffer.label)) // buffer.type.size for buffer in (CHUNKS, REGIONS, ZONES))
    arena = _query_arena(chunks, patches, zones)
    for buffer in LEVEL_BUFFERS:
        if len(file.data(buffer.label)) != len(arena.bytes_of(buffer)):
            raise damaged(file)
        arena.bytes_of(buffer)[:] = file.array(buffer.label, np.uint8)
    if not (patches and level_is_sound(arena)):
        raise damaged(file)
    names = names_in(file, arena)
    # Jump point search trusts room to keep it inside its array, so Python does not take that from a file.
    derive(arena)
    return arena, names
