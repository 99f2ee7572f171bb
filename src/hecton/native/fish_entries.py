"""The C API of single fish. They are presentation, so none of this changes the world's hash."""

from typing import Annotated

from hecton.ai.commands import FURTHEST_M
from hecton.ai.state import WORLD
from hecton.ai.status import Status
from hecton.ai.swarm import flocking, stepping
from hecton.ai.swarm.fish import FISH, SWARM, Fish
from hecton.data.records import U32
from hecton.kernel.addresses import arena_at
from hecton.kernel.vector import all_finite, length, unit
from hecton.native.boundary import (
    ConstWorld,
    FloatsIn,
    Pointer,
    U32Out,
    World,
    entry,
    give,
    points_at,
    u32_at,
)
from hecton.native.creation import check_pointer, check_world

LONGEST_FRAME_US = 60_000_000


@entry
def set_camera(world: World, position: FloatsIn, facing: FloatsIn) -> int:
    """Three floats each. Fish far from the camera, or behind it, are moved less often."""
    status = check_world(world) or check_pointer(position, 4) or check_pointer(facing, 4)
    if status != Status.OK:
        return status
    eye, gaze = points_at(position, 0, 1)[0], points_at(facing, 0, 1)[0]
    if not all_finite(eye + gaze):
        return Status.NOT_FINITE
    if length(eye) > FURTHEST_M:
        return Status.OUT_OF_RANGE
    swarm = SWARM.write(arena_at(world))[0]
    swarm.eye, swarm.gaze, swarm.has_eye = WORLD.read(arena_at(world))[0].origin + eye, unit(gaze), 1
    return Status.OK


@entry
def prepare_fish(world: World, microseconds: U32, groups: U32Out) -> int:
    """Begin a frame of that length, after its ticks. It gives the number of groups for `hecton_flock_fish`."""
    status = (
        check_world(world)
        or check_pointer(groups, 4)
        or (Status.OUT_OF_RANGE if microseconds > LONGEST_FRAME_US else Status.OK)
    )
    if status == Status.OK:
        u32_at(groups, 0, 1)[0] = stepping.prepare_fish(arena_at(world), microseconds / 1e6)
    return status


@entry
def flock_fish(world: World, first: U32, end: U32) -> int:
    """Move groups `first` up to `end`. Separate ranges may run at once, and any split gives the same fish."""
    status = check_world(world) or (Status.OK if first <= end else Status.OUT_OF_RANGE)
    if status == Status.OK:
        flocking.flock_fish(arena_at(world), first, end)
    return status


@entry
def read_fish(world: ConstWorld, fish: Annotated[int, Pointer(Fish)], capacity: U32, count: U32Out) -> int:
    """Every single fish, in order of school and then id."""
    status = check_world(world) or give(count, FISH.entry(arena_at(world)).count, capacity, fish, 4)
    if status == Status.OK and FISH.entry(arena_at(world)).count:
        stepping.copy_fish(arena_at(world), fish, capacity)
    return status
