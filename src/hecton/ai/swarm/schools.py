"""A school as truth: a ball of fish that hides what is behind it and feeds what hunts it."""

import math

from hecton.ai.state import SAVED, THINKING, WORLD
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.records import F32, I64, U32, Double3, Float3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Choice
from hecton.kernel.vector import dot

FISH_SHADOW_M2 = 0.1
"""How much of a line of sight one fish covers."""


class Formation(Choice):
    CRUISE = 0
    """Drawn out into a stream, on its way along the reef."""
    BAIT_BALL = 1
    """Packed tight, with a hunter near."""
    FLASH = 2
    """Bursting apart, from a charge or a ping."""
    MILL = 3
    """Circling in a ring, between one stretch of its round and the next."""


class School(Record, boundaries=SAVED):
    centre: Double3
    """Metres, in the level's space."""
    home: Double3
    """What it wanders round."""
    threat: Double3
    """What last alarmed it."""
    stimulus_cursor: I64
    """The number of the first pulse that it has not met."""
    velocity: Float3
    """Metres a second."""
    spread_m: F32
    """Its radius now."""
    calm_spread_m: F32
    """Its radius when nothing alarms it."""
    fish: F32
    """How many it has now."""
    full_fish: F32
    """What it grows back to."""
    density: F32
    """Fish per cubic metre."""
    alarm: F32
    """From 0 to 1."""
    from_quality: F32
    """Below this quality it is absent."""
    formation: Formation
    formation_tick: U32
    """When it last burst."""


SCHOOLS: Buffer[School] = Buffer(
    29,
    "schools.schools",
    School,
    capacity=Per("schools"),
    owner="schools",
    writer=Phase.SCHOOLS,
    lent_to=(Phase.INPUTS, Phase.COGNITION),
    readers=(*THINKING, Phase.SWAP),
    black_box=("centre", "alarm"),
)


@kernel
def is_present(arena: Arena, school: School) -> bool:
    return school.fish >= 1.0 and school.from_quality <= WORLD.read(arena)[0].quality


@kernel
def school_cover(arena: Arena, start: Vec3, end: Vec3) -> float:
    """How much of a line the schools on it hide, from 0 towards 1."""
    schools, line = SCHOOLS.read(arena), end - start
    size = math.sqrt(dot(line, line))
    along, depth = line * (1.0 / max(size, 1e-9)), 0.0
    for number in range(SCHOOLS.entry(arena).count):
        school = schools[number]
        offset = school.centre - start
        middle = dot(offset, along)
        half_squared = school.spread_m * school.spread_m - (dot(offset, offset) - middle * middle)
        if half_squared > 0.0 and is_present(arena, school):
            half = math.sqrt(half_squared)
            depth += max(0.0, min(size, middle + half) - max(0.0, middle - half)) * school.density * FISH_SHADOW_M2
    return depth / (1.0 + depth)


@kernel
def take_fish(arena: Arena, number: int, count: float) -> None:
    """A predator eats. A tenth of the school always gets away."""
    if number < SCHOOLS.entry(arena).count:
        school = SCHOOLS.write(arena)[number]
        school.fish = max(0.1 * school.full_fish, school.fish - count)
