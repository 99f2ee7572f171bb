"""What a creature makes of its memories at one moment: its quarry, its menace, what puzzles it, and where food is."""

from typing import Annotated

from hecton.ai.bodies import bodies_m
from hecton.ai.cognition.creatures import CREATURES, id_of, species_of
from hecton.ai.cognition.memory import MEMORY_CAPACITY, Memory, confidence, memory_of
from hecton.ai.cognition.species import INPUTS, Diet
from hecton.ai.intent_table import About, about_of
from hecton.ai.sense_table import Sense, SenseTrait, is_sense, sense_is
from hecton.ai.state import SITES, now
from hecton.ai.swarm.schools import SCHOOLS, is_present
from hecton.ai.vocabulary import NOBODY, SCHOOL_PARTY, TICK_HZ, TICK_S, SiteKind, is_creature, is_school
from hecton.data.arena import Arena
from hecton.data.records import F32, U32, Double3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.random import mix, uniform
from hecton.kernel.references import Span
from hecton.kernel.vector import distance, is_within

STALE_M_S = 2.0
"""How fast a remembered position is taken to go out of date."""
GRAZING_TICKS = 100 * TICK_HZ
"""How long one feeding ground stays the favourite."""


class Lead(Record):
    """The best memory of one sort."""

    position: Double3
    """In metres."""
    weight: F32
    """From 0, where there is no such memory, to 1."""
    party: U32
    """This and the next two are the memory's."""
    cause: U32
    tick: U32


class Outlook(Record):
    quarry: Lead
    """What appeals to it most."""
    menace: Lead
    """What it dreads most."""
    oddity: Lead
    """What it would most like to look into."""
    food: Lead
    """Its best feeding ground or school."""
    inputs: Annotated[Span[F32], INPUTS]
    """The value of each `Input`."""
    bodies_m: F32
    """Its own radius and its quarry's together."""


@kernel
def lead_for(intent: int, outlook: Outlook) -> Lead:
    about = about_of(intent)
    if about == About.ODDITY:
        return outlook.oddity
    if about == About.MENACE:
        return outlook.menace
    return outlook.food if about == About.FOOD else outlook.quarry


@kernel
def _offer(lead: Lead, memory: Memory, weight: float) -> None:
    if weight > lead.weight:
        lead.position = memory.position
        lead.weight = weight
        lead.party = memory.party
        lead.cause = memory.cause
        lead.tick = memory.tick


@kernel
def _sharpen(arena: Arena, index: int, lead: Lead) -> None:
    """A quarry known by several senses is placed by the freshest and most exact of them."""
    least_m, weight = 1e9, lead.weight
    for entry in range(MEMORY_CAPACITY):
        memory = memory_of(arena, index, entry)
        doubt_m = memory.error_m + STALE_M_S * (now(arena) - memory.tick) * TICK_S
        if memory.party == lead.party and memory.strength > 0.0 and doubt_m < least_m and is_sense(memory.cause):
            least_m = doubt_m
            lead.weight = 0.0
            _offer(lead, memory, weight)


@kernel
def recall(arena: Arena, index: int, outlook: Outlook) -> None:
    creature, memory_s, tick = CREATURES.read(arena)[index], species_of(arena, index).memory_s, now(arena)
    if (tick - creature.memory_tick) * TICK_S > memory_s:
        return
    for entry in range(MEMORY_CAPACITY):
        memory = memory_of(arena, index, entry)
        if memory.tick == 0:
            break
        sure = confidence(memory, tick, memory_s)
        _offer(outlook.menace, memory, sure * memory.dread)
        if not is_school(memory.party):
            loyalty = 1.2 if memory.party == creature.subject else 1.0
            # A scent says that something was there; it takes another sense to hunt by.
            scent = sense_is(memory.cause, SenseTrait.SCENT)
            _offer(outlook.quarry, memory, 0.0 if scent else min(1.0, sure * memory.appeal * loyalty))
        if not is_creature(memory.party) or memory.cause == Sense.LIGHT:
            _offer(outlook.oddity, memory, sure * (1.0 - memory.dread))
    if outlook.quarry.party != NOBODY:
        _sharpen(arena, index, outlook.quarry)
    outlook.bodies_m = bodies_m(arena, index, outlook.quarry.party)


@kernel
def _best_food(arena: Arena, index: int, here: Vec3, food: Lead) -> None:
    """Schools and feeding grounds are part of its home range, which it knows."""
    species, home = species_of(arena, index), CREATURES.read(arena)[index].home
    range_m = 3.0 * species.territory_m
    if species.diet & Diet.SCHOOLS:
        schools = SCHOOLS.read(arena)
        for number in range(SCHOOLS.entry(arena).count):
            school = schools[number]
            if is_present(arena, school) and distance(school.centre, home) < range_m:
                weight = 1.0 / (1.0 + max(0.0, distance(school.centre, here) - school.spread_m) / 15.0)
                if weight > food.weight:
                    food.position, food.weight, food.party = school.centre, weight, SCHOOL_PARTY + number
    if food.weight == 0.0 and species.diet & Diet.FORAGE:
        sites, own = SITES.read(arena), id_of(arena, index)
        taste = mix(own, (now(arena) + 977 * own) // GRAZING_TICKS)
        for number in range(SITES.entry(arena).count):
            site = sites[number]
            if is_within(site.position, home, range_m) and site.kind == SiteKind.FORAGE:
                weight = (0.5 + 0.5 * uniform(mix(taste, number))) * (
                    1.0 - 0.7 * distance(site.position, home) / range_m
                )
                if weight > food.weight:
                    food.position, food.weight = site.position, weight


@kernel
def find_food(arena: Arena, index: int, here: Vec3, food: Lead) -> None:
    """It chooses at each survey, and keeps to its choice in between."""
    creature = CREATURES.write(arena)[index]
    if creature.survey_tick == now(arena):
        _best_food(arena, index, here, food)
        creature.meal, creature.meal_weight, creature.meal_party = food.position, food.weight, food.party
    food.position, food.weight, food.party = creature.meal, creature.meal_weight, creature.meal_party
