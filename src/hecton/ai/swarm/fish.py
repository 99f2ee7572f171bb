"""Single fish, and the orders that each school's fish are given for a step. None of this is truth.

A shoal is the single fish that show one school. Positions are relative to the host's origin.
"""

from typing import Annotated, Any

import numpy as np

from hecton.data.arena import Arena
from hecton.data.black_box import black_box
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, I64, U32, Double3, Float3, Float4, Record
from hecton.kernel import inline_kernel
from hecton.kernel.enums import Flags
from hecton.kernel.references import Span
from hecton.kernel.simd import LANES

MAX_FISH = 4_000_000
MAX_THREATS = 4
MAX_PREDATORS = 16
CELL_CAPACITY = 32
"""The fish that one cell of the hash can hold. The rest still swim, but no other fish sees them."""
LEAST_CELLS = 256
CELLS_APART = LEAST_CELLS + LANES
"""Each shoal's table starts this much further on than twice its first fish."""

SCHOOL_BITS, SCHOOL_MASK, HIGH_SCHOOL_SHIFT = 5, 31, 28
NEIGHBOURS_SHIFT, MOST_NEIGHBOURS = 8, 255
ALARM_SHIFT, FULL_ALARM = 16, 4095
"""Alarm is the highest field that differs within a school, so the most alarmed fish has the greatest state."""


class FishFlags(Flags):
    FLEEING = 32
    """It senses a threat itself."""
    AVOIDING = 64
    """It is turning away from rock."""


_SHARED = Boundary.HOT | Boundary.GPU


class Fish(Record, boundaries=_SHARED):
    position: Float3
    state: U32
    """Bits 0-4 are its school, 5-6 `FishFlags`, 8-15 the neighbours that it saw, and 16-27 its alarm.

    Bits 28-30 count the thirty-twos of a school from 32 up.
    """
    velocity: Float3
    """Through the water, so it is also the way that the fish points."""
    id: U32
    """Within its school, from 0."""


class Threat(Record, boundaries=_SHARED):
    """A capsule that fish keep out of. Along a hunter's line of travel, they part to the sides of it."""

    position: Float3
    """Metres from the host's origin."""
    range_m: F32
    """Fish within this of its core flee."""
    sweep: Float3
    """From `position` to its other end."""
    strength: F32
    """From 0 to 1."""
    core_m: F32
    """The radius of the solid ball at `position`, if it has one."""
    fright: F32
    """The most alarm that it causes."""
    _pad0: U32
    _pad1: U32


class Shoal(Record, boundaries=_SHARED):
    threats: Annotated[Span[Threat], MAX_THREATS]
    """The strongest that reach it. `threat_count` are in use."""
    warp: Float4
    """How its outline is stretched and bent out of a ball."""
    centre: Float3
    """The school's, in metres."""
    spread_m: F32
    """Its radius, which follows the school's with a lag."""
    velocity: Float3
    """The school's, through the water."""
    radius_m: F32
    """How far a fish looks for neighbours."""
    carry: Float3
    """Metres that every fish is moved by the current, and by the school's travel in time that is not simulated."""
    step_s: F32
    """0 if it rests in this frame."""
    shift: Float3
    """How far the host's origin has moved its fish."""
    growth: F32
    """The share by which it widens in a second."""
    swirl_m_s: F32
    """How fast its fish mill round the centre."""
    top_m_s: F32
    """The fastest that a calm fish swims."""
    follow: F32
    """How fast its fish take up the school's motion, per second."""
    squash: F32
    """Its width over its height."""
    alarm: F32
    """The school's, from 0 to 1."""
    hollow: F32
    """The share of its radius that is kept empty round its upright axis, when it mills."""
    lost_m: F32
    """A fish this far from the centre is put back."""
    threat_count: U32
    first: U32
    """Where its part of the buffer of fish begins."""
    room: U32
    """The length of that part."""
    count: U32
    """The fish that it shows."""
    held: U32
    """The count before this step. Fish from this id on are placed afresh."""
    samples: U32
    """The most candidate neighbours that a fish considers."""
    key: U32
    """Random, and new with each step."""
    whim: U32
    """Random, and new each second."""
    cells: U32
    """A power of two."""
    row: U32
    """Cells from one row of the hash to the next."""
    layer: U32
    """Cells from one layer of the hash to the next."""
    _pad0: U32
    _pad1: U32


class Water(Record, boundaries=_SHARED):
    corner: Float3
    """The level's low corner."""
    voxels_per_m: F32
    """0 in open water."""
    chunks_x: U32
    """0 in a tiled level, of which the GPU has a window round each school."""
    chunks_y: U32
    chunks_z: U32
    surface_y: F32


class ShoalLog(Record):
    """What planning keeps of a shoal from one step to the next."""

    centre: Double3
    """This and the next two are as they were at its last step, in the level's space."""
    home: Double3
    origin: Double3
    waited_s: F64
    """Since its last step."""
    stimulus_cursor: I64
    """The number of the first pulse that it has not met."""
    dropped: I64
    """Fish left out of the hash, summed over all steps."""
    updates: I64
    """Fish moved, summed over all steps."""
    is_new: I64
    """1 from when the host places it until its fish first show."""


class SwarmState(Record):
    eye: Double3
    """The camera, in the level's space."""
    gaze: Double3
    """The camera's facing, of length 1."""
    clock_s: F64
    """The sum of all frames."""
    frame: I64
    """How many there have been."""
    has_eye: U32
    """With none, the targets' eyes decide what is near and seen."""
    samples: U32
    """Overrides quality's number, unless it is 0."""
    open_water: U32
    """1 where there is no rock to look for."""
    _pad0: U32


def _kept(role: Role = Role.PRESENTATION) -> dict[str, Any]:
    readers = (Phase.HOST,) if role == Role.PRESENTATION else ()
    return {"owner": "swarm", "writer": Phase.HOST, "readers": readers, "role": role}


_EACH = Per("fish") + Per("schools", LANES)
"""Each shoal is rounded up to whole lanes."""
_TABLES = Per("fish", 2) + Per("schools", 2 * LANES + CELLS_APART)
SWARM: Buffer[SwarmState] = Buffer(80, "swarm.state", SwarmState, capacity=1, **_kept())
WATER: Buffer[Water] = Buffer(81, "swarm.water", Water, capacity=1, **_kept())
SHOALS: Buffer[Shoal] = Buffer(82, "swarm.shoals", Shoal, capacity=Per("schools"), **_kept())
SHOAL_LOGS: Buffer[ShoalLog] = Buffer(83, "swarm.logs", ShoalLog, capacity=Per("schools"), **_kept())
PREDATORS: Buffer[Threat] = Buffer(84, "swarm.predators", Threat, capacity=MAX_PREDATORS, **_kept())
"""Those of a swarm that has no creatures."""
FISH: Buffer[Fish] = Buffer(85, "swarm.fish", Fish, capacity=_EACH, **_kept())
"""Each shoal's `count` from its `first`, in no lasting order. The entry's count is their sum."""
SORTED: Buffer[Fish] = Buffer(86, "swarm.sorted", Fish, capacity=_EACH, **_kept(Role.SCRATCH))
PLACES: Buffer[Any] = Buffer(87, "swarm.places", np.uint32, capacity=_EACH, **_kept(Role.SCRATCH))
STARTS: Buffer[Any] = Buffer(88, "swarm.starts", np.int32, capacity=_TABLES, **_kept(Role.SCRATCH))
SWARM_BOX = black_box(89, "swarm", Phase.HOST)


@inline_kernel
def school_bits(number: int) -> int:
    """A school's number, as `Fish.state` holds it."""
    return number & SCHOOL_MASK | number >> SCHOOL_BITS << HIGH_SCHOOL_SHIFT


@inline_kernel
def fish_room(arena: Arena) -> int:
    return FISH.entry(arena).capacity - LANES * SHOALS.entry(arena).capacity
