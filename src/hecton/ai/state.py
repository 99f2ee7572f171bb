"""What every lane of the world reads: the clock, the water, the host's targets and its sites."""

from hecton.ai.vocabulary import TARGET_PARTY, SiteKind
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, I64, U32, Double3, Float3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Flags
from hecton.kernel.maths import PI, cos, lerp, smoothstep
from hecton.kernel.random import mix

SAVED = Boundary.HOT | Boundary.SAVE
USUAL_SPEED_M_S = 1.5
"""Of a target whose host has not said: a swimmer's."""
MOONLIGHT = 0.1
"""The share of daylight that is left at night."""
THINKING = (Phase.DIRECTOR, Phase.COGNITION, Phase.MOTION, Phase.SCHOOLS)


class WorldState(Record, boundaries=SAVED):
    origin: Double3
    """What the host's positions are relative to."""
    surface_y: F64
    """The height of the water's surface, in metres."""
    seed: I64
    """Every random draw follows from it."""
    tick: U32
    """The tick being run, from 1; 0 stands for never."""
    quality: F32
    """From 0 to 1."""
    visibility_m: F32
    """Nothing is seen further than this."""
    twilight_m: F32
    """The depth at which half of the daylight is left."""
    refused: U32
    """Commands that had gone stale by the time they were applied."""
    _pad0: U32


class TargetFlags(Flags):
    PRESENT = 1
    SHELTERED = 2
    """Inside something that creatures can neither sense through nor bite."""


class Target(Record, boundaries=SAVED):
    """A diver or a vehicle, as the host last described it. A creature learns where it is only by its senses."""

    position: Double3
    """Metres, in the level's space."""
    facing: Float3
    """Of length 1."""
    radius_m: F32
    """Of the ball that stands for its body."""
    view_m: F32
    """How far it sees in clear water."""
    view_cosine: F32
    """Of half the field of view."""
    hearing_m: F32
    """How far it hears in open water."""
    lamp: F32
    """From 0, off, to 1."""
    health: F32
    """This and the next three are from 0 to 1, and 1 is best."""
    oxygen: F32
    power: F32
    clarity: F32
    """How clear the water round it is."""
    route: F32
    """1 with an easy way back, 0 when cut off."""
    reach_m: F32
    """How far it can travel on the air it has."""
    flags: TargetFlags
    speed_m_s: F32
    """The fastest that it can get out of the way, or 0 if the host has not said."""


class Site(Record, boundaries=SAVED):
    position: Double3
    """Metres, in the level's space."""
    kind: SiteKind
    _pad0: U32


class Sky(Record, boundaries=SAVED):
    """All zeros is a noon that lasts."""

    past_noon_h: F64
    """From 0 to 24."""
    hours_per_s: F32
    night: F32
    """0 by day and 1 at night."""


SKY: Buffer[Sky] = Buffer(
    75, "world.sky", Sky, capacity=1, owner="world", writer=Phase.INPUTS, readers=(*THINKING, Phase.SWAP)
)
WORLD: Buffer[WorldState] = Buffer(
    16,
    "world.state",
    WorldState,
    capacity=1,
    owner="world",
    writer=Phase.INPUTS,
    readers=(*THINKING, Phase.SWAP, Phase.TELEMETRY),
)
TARGETS: Buffer[Target] = Buffer(
    17,
    "world.targets",
    Target,
    capacity=Per("targets"),
    owner="world",
    writer=Phase.INPUTS,
    readers=(*THINKING, Phase.SWAP),
)
SITES: Buffer[Site] = Buffer(
    18, "world.sites", Site, capacity=Per("sites"), owner="world", writer=Phase.INPUTS, readers=THINKING
)


@kernel
def now(arena: Arena) -> int:
    return WORLD.read(arena)[0].tick


@kernel
def target_room(arena: Arena) -> int:
    """The rows in the table of targets, used or not."""
    return TARGETS.entry(arena).capacity


@kernel
def target_end(arena: Arena) -> int:
    """One past the highest number that a target has had."""
    return TARGETS.entry(arena).count


@kernel
def target_number(arena: Arena, party: int) -> int:
    """The row of the target that a party names, or -1 if it names none."""
    return party - TARGET_PARTY if TARGET_PARTY <= party < TARGET_PARTY + target_end(arena) else -1


@kernel
def speed_of(target: Target) -> float:
    return target.speed_m_s if target.speed_m_s > 0.0 else USUAL_SPEED_M_S


@kernel
def by_quality(arena: Arena, lowest: float, highest: float) -> float:
    return lerp(lowest, highest, WORLD.read(arena)[0].quality)


@kernel
def chance(arena: Arena, stream: int) -> int:
    """A random key for this tick. Each user has a stream of its own, so that none disturbs another's draws."""
    world = WORLD.read(arena)[0]
    return mix(mix(world.seed, stream), world.tick)


@kernel
def depth_m(arena: Arena, point: Vec3) -> float:
    return max(0.0, WORLD.read(arena)[0].surface_y - point.y)


@kernel
def daylight(arena: Arena, point: Vec3) -> float:
    """1 at the surface by day, falling towards 0 with depth and at night."""
    share = depth_m(arena, point) / WORLD.read(arena)[0].twilight_m
    return lerp(1.0, MOONLIGHT, SKY.read(arena)[0].night) / (1.0 + share * share)


@kernel
def night_at(past_noon_h: float) -> float:
    """Dusk is from 17 to 19 hours, and dawn from 5 to 7."""
    return smoothstep(-0.2588, 0.2588, -cos(past_noon_h * (PI / 12.0)))


@kernel
def is_exposed(target: Target) -> bool:
    return target.flags == TargetFlags.PRESENT and target.health > 0.0
