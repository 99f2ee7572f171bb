"""A frame of fish on the CPU: plan, sort and flock. It runs between ticks, and only reads truth."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.features import as_amount, as_point
from hecton.ai.state import WORLD
from hecton.ai.swarm.cells import sort_fish
from hecton.ai.swarm.fish import FISH, MAX_FISH, SHOAL_LOGS, SHOALS, SWARM, Fish, fish_room
from hecton.ai.swarm.flocking import flock_fish
from hecton.ai.swarm.planning import plan_fish
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.files import InputError
from hecton.kernel import core_count, kernel, parallel_ranges
from hecton.kernel.arena import raw_view

THREAD_GROUPS = 512
"""Fewer groups than this are not worth waking a thread for."""

_fish_at = raw_view(Fish.shape)


@kernel
def prepare_fish(arena: Arena, seconds: float) -> int:
    """Plan and sort a frame. Returns the groups to give to `flock_fish`."""
    capacity = fish_room(arena)
    if capacity == 0:
        return 0
    groups = plan_fish(arena, seconds, capacity)
    sort_fish(arena, 0, len(SHOALS.read(arena)))
    return groups


@kernel
def copy_fish(arena: Arena, address: int, room: int) -> int:
    """Write up to `room` fish, in order of school and then id, and return how many there are."""
    fish, out, shoals, before = FISH.read(arena), _fish_at(address, 0, room), SHOALS.read(arena), 0
    for number in range(len(shoals) if fish_room(arena) else 0):
        shoal = shoals[number]
        for index in range(shoal.first, shoal.first + shoal.count):
            if before + fish[index].id < room:
                out[before + fish[index].id] = fish[index]
        before += shoal.count
    return before


def require_capacity(fish: int, least: int = 0) -> int:
    if not isinstance(fish, int | np.integer) or not least <= fish <= MAX_FISH:
        raise InputError(f"room for {fish!r} fish was asked for; give a whole number from {least} to {MAX_FISH:,}")
    return int(fish)


def require_seconds(seconds: float) -> float:
    return as_amount(seconds, "the frame's length in seconds", 60.0)


def point_camera(arena: Arena, position: Iterable[float] | None, facing: Iterable[float]) -> None:
    swarm = arena.view(SWARM)[0]
    if position is not None:
        eye, gaze = as_point(position, "the camera"), np.array(as_point(facing, "the camera's facing"))
        if not np.linalg.norm(gaze) > 1e-9:
            raise InputError("the camera's facing is zero, and needs a direction")
        swarm["eye"], swarm["gaze"] = arena.view(WORLD)[0]["origin"] + eye, gaze / np.linalg.norm(gaze)
    swarm["has_eye"] = position is not None


def step_fish(arena: Arena, seconds: float, threads: int | None = None) -> None:
    groups = prepare_fish(arena, seconds)
    if groups >= 2 * THREAD_GROUPS:
        parallel_ranges(flock_fish, groups, arena, threads=min(threads or core_count(), groups // THREAD_GROUPS))
    elif groups:
        flock_fish(arena, 0, groups)


def read_fish(arena: Arena) -> NDArray[Any]:
    fish = rows(Fish, int(arena.entry(FISH)["count"]))
    return fish[: copy_fish(arena, fish.ctypes.data, len(fish))]


def dropped_fish(arena: Arena) -> int:
    return int(arena.view(SHOAL_LOGS)["dropped"].sum())


def with_fish(arena: Arena, fish: int) -> Arena:
    """A copy with room for that many fish, which start afresh."""
    twin = Arena(arena.buffers, {**arena.dimensions, "fish": require_capacity(fish)})
    for buffer in arena.buffers:
        if buffer.owner != FISH.owner:
            offset = twin.entry(buffer)["offset"]
            twin.directory[buffer.slot] = arena.entry(buffer)
            twin.entry(buffer)["offset"] = offset
            twin.bytes_of(buffer)[:] = arena.bytes_of(buffer)
    return twin
