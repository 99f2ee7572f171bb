"""Stimuli, and how each kind travels.

A stimulus of strength 1 is just felt at the range that a species gives for its kind. Most are pulses, which every
creature meets once, whatever its cadence. Blood and chemicals linger as plumes that drift with the current.
"""

from hecton.ai.navigation.motion import move
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import Sense, SenseTrait, Travel, sense_is, travel_of
from hecton.ai.state import SAVED, WORLD, daylight, now
from hecton.ai.swarm.schools import school_cover
from hecton.ai.vocabulary import TICK_HZ, TICK_S
from hecton.data.arena import Arena
from hecton.data.buffers import Per, Phase, Ring
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, Double3, Record
from hecton.data.signals import push
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance, is_within

MUFFLING_PER_M = 0.35
"""Each metre of rock adds this to the divisor of a sound's range."""
OPAQUE_ROCK_M = 0.25
PLUME_LIFE_S = 60.0
PLUME_SPREAD_S = 25.0
PLUME_TICKS = TICK_HZ // 2


class Stimulus(Record, boundaries=SAVED | Boundary.SIGNAL):
    position: Double3
    """Metres, in the level's space."""
    strength: F32
    """Multiplies the range at which it is felt."""
    kind: Sense
    party: U32
    """Who made it."""
    tick: U32
    """When it was made."""


class Plume(Record, boundaries=SAVED):
    source: Stimulus
    """What began it, and where."""
    centre: Double3
    """Where the current has carried it."""


_READERS = (Phase.COGNITION, Phase.SCHOOLS)
PULSES: Ring[Stimulus] = Ring(
    23,
    "cognition.pulses",
    Stimulus,
    capacity=Per("targets", 64, 256),
    owner="cognition",
    writer=Phase.INPUTS,
    readers=_READERS,
)
PLUMES: Ring[Plume] = Ring(
    24,
    "cognition.plumes",
    Plume,
    capacity=Per("plumes"),
    owner="cognition",
    writer=Phase.INPUTS,
    lent_to=(Phase.COGNITION,),
    readers=(*_READERS, Phase.MOTION),
)


@kernel
def emit(arena: Arena, kind: Sense, position: Vec3, strength: float, party: int) -> None:
    plume = Plume()
    stimulus = plume.source
    stimulus.position = plume.centre = position
    stimulus.strength = strength
    stimulus.kind = kind
    stimulus.party = party
    stimulus.tick = now(arena)
    if sense_is(kind, SenseTrait.SCENT):
        ring = PLUMES.entry(arena)
        oldest = PLUMES.read(arena)[ring.total % ring.capacity]
        ring.shed += ring.count == ring.capacity and plume_age_s(arena, oldest) < PLUME_LIFE_S
        push(arena, PLUMES, plume)
    else:
        push(arena, PULSES, stimulus)


@kernel
def oldest_pulse(arena: Arena, cursor: int) -> int:
    """The number of the first pulse from `cursor` on that the ring still holds."""
    entry = PULSES.entry(arena)
    return max(cursor, entry.total - entry.capacity)


@kernel
def muffling(arena: Arena, source: Vec3, listener: Vec3) -> float:
    """The share of its range that a sound keeps."""
    return 1.0 / (1.0 + MUFFLING_PER_M * rock_between(arena, source, listener))


@kernel
def line_of_sight(arena: Arena, source: Vec3, eye: Vec3) -> float:
    """1 on a clear line, less through a school, and 0 through rock or beyond the water's visibility."""
    if distance(source, eye) > WORLD.read(arena)[0].visibility_m or rock_between(arena, source, eye) > OPAQUE_ROCK_M:
        return 0.0
    return 1.0 - school_cover(arena, source, eye)


@kernel
def transmission(arena: Arena, kind: Sense, source: Vec3, listener: Vec3) -> float:
    """The share of its range that a stimulus keeps on this way."""
    travel = travel_of(kind)
    if travel == Travel.THROUGH_ROCK:
        return 1.0
    if travel == Travel.SIGHT:
        return line_of_sight(arena, source, listener) * saturate(1.5 * daylight(arena, source))
    if travel == Travel.GLOW:
        return line_of_sight(arena, source, listener) * (1.0 - 0.5 * daylight(arena, source))
    if travel == Travel.SOUND:
        return muffling(arena, source, listener)
    if travel == Travel.PING:
        return muffling(arena, source, listener) * (1.0 - school_cover(arena, source, listener))
    return 0.0 if rock_between(arena, source, listener) > OPAQUE_ROCK_M else 1.0


@inline_kernel
def felt_strength(arena: Arena, kind: Sense, source: Vec3, range_m: float, listener: Vec3) -> float:
    """From 1 at the source to 0 at the edge of what is left of `range_m`."""
    if not is_within(source, listener, range_m):
        return 0.0
    apart, reach = distance(source, listener), range_m * transmission(arena, kind, source, listener)
    return 1.0 - apart / reach if apart < reach else 0.0


@kernel
def plume_age_s(arena: Arena, plume: Plume) -> float:
    return (now(arena) - plume.source.tick) * TICK_S


@kernel
def plume_spread(arena: Arena, plume: Plume) -> float:
    """The share of its full range that it has spread to."""
    return saturate(0.1 + plume_age_s(arena, plume) / PLUME_SPREAD_S)


@kernel
def scent_strength(arena: Arena, plume: Plume, range_m: float, listener: Vec3) -> float:
    """A plume starts small, spreads to `range_m` round its drifting centre, and thins out."""
    age_s, spread_m = plume_age_s(arena, plume), range_m * plume.source.strength * plume_spread(arena, plume)
    return felt_strength(arena, plume.source.kind, plume.centre, spread_m, listener) * (1.0 - age_s / PLUME_LIFE_S)


@kernel
def drift_plumes(arena: Arena) -> None:
    if now(arena) % PLUME_TICKS:
        return
    plumes = PLUMES.write(arena)
    for index in range(PLUMES.entry(arena).count):
        plume = plumes[index]
        if plume_age_s(arena, plume) < PLUME_LIFE_S:
            plume.centre = move(arena, plume.centre, current_at(arena, plume.centre) * (PLUME_TICKS * TICK_S), 0.1)
