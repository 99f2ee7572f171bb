"""Turning what reaches a creature into memories. This is its only way to learn anything."""

from hecton.ai.cognition.company import judge, look_around, notice
from hecton.ai.cognition.creatures import CREATURES, id_of, index_of, species_of
from hecton.ai.cognition.learning import forget_lessons
from hecton.ai.cognition.memory import MEMORY_CAPACITY, memory_of, remember
from hecton.ai.cognition.outlook import SURVEY_TICKS
from hecton.ai.cognition.species import range_of
from hecton.ai.cognition.stimuli import (
    PLUME_LIFE_S,
    PLUMES,
    PULSES,
    felt_strength,
    oldest_pulse,
    plume_age_s,
    scent_strength,
)
from hecton.ai.director.state import STAGING
from hecton.ai.navigation.costs import LIGHT, NOISE, THREAT, deposit
from hecton.ai.sense_table import Sense
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, TICK_S, Cause, is_creature
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import is_within

DISTURBANCE_M = 6.0
SCAN_TICKS = 15
STARTLED_M = 20.0
"""When the school that it feeds on bursts within this, that is no news to it."""
WATCHED_M = 6.0
"""A creature that it has in mind, within this and its own length, is looked at on every thought."""


@kernel
def mark_water(arena: Arena, index: int) -> None:
    """Path costs come from memories too: the true place of a lamp would tell creatures what they never sensed."""
    for entry in range(MEMORY_CAPACITY):
        memory = memory_of(arena, index, entry)
        if memory.tick == 0:
            break
        if now(arena) - memory.tick > SCAN_TICKS:
            continue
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
        own_doing = pulse.party == creature.meal_party != NOBODY and is_within(pulse.position, here, STARTLED_M)
        if felt > 0.0 and pulse.party != id_of(arena, index) and not own_doing:
            memory = remember(arena, index, pulse.kind, pulse.party, pulse.position, felt)
            memory.tick = pulse.tick
            judge(arena, species, memory)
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
def sense(arena: Arena, index: int, here: Vec3) -> None:
    creature, staging = CREATURES.write(arena)[index], STAGING.read(arena)[index]
    if now(arena) >= creature.survey_tick + SURVEY_TICKS or creature.survey_tick == 0:
        creature.survey_tick = now(arena)
        if creature.is_taught:
            forget_lessons(arena, index, SURVEY_TICKS * TICK_S)
    _feel_pulses(arena, index, here)
    if now(arena) >= creature.scan_tick + SCAN_TICKS:
        creature.scan_tick = now(arena)
        _smell_plumes(arena, index, here)
        look_around(arena, index, here)
    elif is_creature(creature.subject) and is_within(
        here, creature.regard, WATCHED_M + species_of(arena, index).length_m
    ):
        if creature.cause != Cause.ALARM:
            notice(arena, index, species_of(arena, index), index_of(arena, creature.subject), here)
    if staging.hint_tick > creature.thought_tick:
        remember(arena, index, Cause.HINT, NOBODY, staging.hint, 0.6).position = staging.hint
