"""A level's buffers: baking them, sizing an arena for them, and their file.

A level file has one section for each of `LEVEL_BUFFERS`, tagged with its slot, and the features' names as JSON.
"""

import json
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hecton.ai.capacities import OBSTACLE_ROOM
from hecton.ai.navigation.features import KINDS, Features, zone_rows
from hecton.ai.navigation.integrity import level_is_sound, prepare
from hecton.ai.navigation.rebuild import rebuild_box, whole_level
from hecton.ai.navigation.regions import label_regions
from hecton.ai.navigation.state import (
    BUFFERS,
    CHUNKS,
    FLOW_FIELDS,
    INFO,
    LEVEL_BUFFERS,
    REGIONS,
    ROCK,
    SEARCH_NODES,
    TRAIL_POINTS,
    ZONES,
)
from hecton.ai.navigation.voxels import Voxels
from hecton.data.arena import Arena
from hecton.data.container import Container, Section, pack_container, read_container
from hecton.files import InputError
from hecton.kernel import kernel

VERSION = 1
SUFFIX = ".hlevel"
_QUERY_NODES = 1 << 22
_QUERY_TRAIL_POINTS = 1 << 21
_SPARE_PATCHES = 512
Names = dict[str, list[str]]


def dimensions_for(chunks: int, patches: int, zones: int, agents: int) -> dict[str, int]:
    return {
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


def bake(voxels: Voxels, features: Features) -> Arena:
    zones, chunks = zone_rows(features), voxels.words.size // 8
    patches = patch_room(chunks, 0)
    while True:
        arena = _query_arena(chunks, patches, len(zones))
        info = arena.view(INFO)[0]
        info["origin"], info["voxel_m"], info["voxels_per_m"] = voxels.origin, voxels.voxel_m, 1.0 / voxels.voxel_m
        info["size_x"], info["size_y"], info["size_z"] = voxels.shape
        info["chunks_y"], info["chunks_z"], info["chunks_x"] = voxels.words.shape[:3]
        info["fastest_current"] = sum(math.sqrt(x * x + y * y + z * z) for x, y, z in zones["velocity"].tolist())
        for kind in KINDS:
            info[kind] = len(getattr(features, kind))
        arena.view(ROCK)[:], arena.view(ZONES)[:] = voxels.words.ravel(), zones
        derive(arena)
        needed = patch_room(chunks, int(arena.view(CHUNKS)["patches"].sum()))
        if needed == patches:
            return arena
        patches = needed


def pack_level(arena: Arena, names: Mapping[str, list[str]]) -> bytes:
    sections = [Section(buffer.label, arena.bytes_of(buffer).data, buffer.slot) for buffer in LEVEL_BUFFERS]
    names_section = Section("names", json.dumps(names).encode())
    return pack_container("level", VERSION, [*sections, names_section])


def read_level(path: Path) -> tuple[Arena, Names]:
    return unpack_level(read_container(path, {"level": VERSION}))


def unpack_level(file: Container) -> tuple[Arena, Names]:
    damaged = InputError(f"{file.source}: is damaged: its sections do not describe one level; bake it again")
    chunks, patches, zones = (len(file.data(buffer.label)) // buffer.type.size for buffer in (CHUNKS, REGIONS, ZONES))
    arena = _query_arena(chunks, patches, zones)
    for buffer in LEVEL_BUFFERS:
        if len(file.data(buffer.label)) != len(arena.bytes_of(buffer)):
            raise damaged
        arena.bytes_of(buffer)[:] = file.array(buffer.label, np.uint8)
    listed = bytes(file.data("names"))
    try:
        names = {kind: [str(name) for name in json.loads(listed)[kind]] for kind in KINDS}
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    if not (patches and level_is_sound(arena)) or any(len(names[k]) != arena.view(INFO)[0][k] for k in KINDS):
        raise damaged
    # Jump point search trusts room to keep it inside its array, so Python does not take that from a file.
    derive(arena)
    return arena, names
