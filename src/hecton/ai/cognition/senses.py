"""Turning what reaches a creature into memories. This is its only way to learn anything."""

from hecton.ai.cognition.creatures import CREATURES, id_of, index_of, position_of, species_of
from hecton.ai.cognition.memory import Memory, remember
from hecton.ai.cognition.neighbours import NEIGHBOUR_M, Nearby, gather
from hecton.ai.cognition.species import Diet, Species, range_of
from hecton.ai.cognition.stimuli import (
    PLUME_LIFE_S,
    PLUMES,
    PULSES,
    felt_strength,
    oldest_pulse,
    plume_age_s,
    scent_strength,
)
from hecton.ai.director.state import STAGING, is_awake
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.costs import LIGHT, NOISE, THREAT, deposit
from hecton.ai.sense_table import Sense
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, Cause
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance, is_within

DISTURBANCE_M = 6.0
SCAN_TICKS = 15
SURVEY_TICKS = 60


@kernel
def _hunts(hunter: Species, other: Species) -> bool:
    return hunter.diet & Diet.CREATURES != 0 and hunter.rank > other.rank


@kernel
def _judge(arena: Arena, index: int, memory: Memory) -> None:
    """Another creature is prey, a predator or neither, whatever sense it came by. Blood keeps its own meaning."""
    other = index_of(arena, memory.party)
    if other >= 0:
        own, theirs = species_of(arena, index), species_of(arena, other)
        memory.appeal = 0.6 if _hunts(own, theirs) else 0.0
        memory.dread = 1.0 if _hunts(theirs, own) and memory.cause != Sense.LIGHT else 0.0


@kernel
def _mark_water(arena: Arena, index: int, memory: Memory) -> None:
    """Path costs come from memories too: the true place of a lamp would tell creatures what they never sensed."""
    if CREATURES.read(arena)[index].survey_tick != now(arena):
        return
    if memory.dread > 0.5:
        deposit(arena, THREAT, memory.position, DISTURBANCE_M, memory.strength)
    elif memory.cause == Sense.LIGHT:
        deposit(arena, LIGHT, memory.position, DISTURBANCE_M, memory.strength)
    elif memory.cause == Sense.ACOUSTIC:
        deposit(arena, NOISE, memory.position, DISTURBANCE_M, memory.strength)


@kernel
def _feel_pulses(arena: Arena, index: int, here: Vec3) -> None:
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    pulses, total = PULSES.read(arena), PULSES.entry(arena).total
    first = oldest_pulse(arena, creature.stimulus_cursor)
    place = first % len(pulses) if first < total else 0
    for _ in range(first, total):
        pulse, place = pulses[place], place + 1 if place + 1 < len(pulses) else 0
        felt = felt_strength(arena, pulse.kind, pulse.position, range_of(species, pulse.kind) * pulse.strength, here)
        if felt > 0.0 and pulse.party != id_of(arena, index):
            memory = remember(arena, index, pulse.kind, pulse.party, pulse.position, felt)
            memory.tick = pulse.tick
            _judge(arena, index, memory)
            _mark_water(arena, index, memory)
    creature.stimulus_cursor = total


@kernel
def _smell_plumes(arena: Arena, index: int, here: Vec3) -> None:
    """The strongest scent leads back upstream to where it began, and names nobody."""
    species, plumes = species_of(arena, index), PLUMES.read(arena)
    strongest, best = 0.0, -1
    for entry in range(PLUMES.entry(arena).count):
        plume = plumes[entry]
        near = is_within(plume.centre, here, range_of(species, plume.source.kind) * plume.source.strength)
        if near and plume_age_s(arena, plume) < PLUME_LIFE_S and plume.source.party != id_of(arena, index):
            felt = scent_strength(arena, plume, range_of(species, plume.source.kind), here)
            if felt > strongest:
                strongest, best = felt, entry
    if best >= 0:
        remember(arena, index, plumes[best].source.kind, NOBODY, plumes[best].source.position, strongest)


@kernel
def _notice(arena: Arena, index: int, other: int, here: Vec3) -> None:
    """See another creature, or failing that feel its wake. Of one that is luring, only the light shows."""
    species, there = species_of(arena, index), position_of(arena, other)
    kind = Sense.LIGHT if intent_is(CREATURES.read(arena)[other].intent, IntentTrait.DISGUISED) else Sense.VISUAL
    felt = felt_strength(arena, kind, there, range_of(species, kind), here)
    if felt == 0.0:
        kind = Sense.PRESSURE
        felt = felt_strength(arena, kind, there, 0.5 * range_of(species, kind), here)
    if felt > 0.0:
        memory = remember(arena, index, kind, id_of(arena, other), there, felt)
        _judge(arena, index, memory)
        _mark_water(arena, index, memory)


@kernel
def _look_around(arena: Arena, index: int, here: Vec3) -> None:
    """Notice the nearest creature that matters to this one."""
    nearby, own = Nearby(), species_of(arena, index)
    gather(arena, here, nearby)
    nearest, nearest_m = -1, NEIGHBOUR_M
    for entry in range(nearby.count):
        other = nearby.indices[entry]
        apart = distance(here, position_of(arena, other))
        if apart < nearest_m and is_awake(arena, other):
            theirs = species_of(arena, other)
            if _hunts(own, theirs) or _hunts(theirs, own):
                nearest, nearest_m = other, apart
    if nearest >= 0:
        _notice(arena, index, nearest, here)


@kernel
def sense(arena: Arena, index: int, here: Vec3) -> None:
    creature, staging = CREATURES.write(arena)[index], STAGING.read(arena)[index]
    if now(arena) >= creature.survey_tick + SURVEY_TICKS or creature.survey_tick == 0:
        creature.survey_tick = now(arena)
    _feel_pulses(arena, index, here)
    if now(arena) >= creature.scan_tick + SCAN_TICKS:
        creature.scan_tick = now(arena)
        _smell_plumes(arena, index, here)
        _look_around(arena, index, here)
    else:
        watched = index_of(arena, creature.subject)
        if watched >= 0 and is_awake(arena, watched):
            _notice(arena, index, watched, here)
    if staging.hint_tick > creature.thought_tick:
        remember(arena, index, Cause.HINT, NOBODY, staging.hint, 0.6).position = staging.hint
