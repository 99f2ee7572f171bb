"""What a creature makes of its memories at one moment: its quarry, its menace, what puzzles it, and where food is."""

from typing import Annotated

from hecton.ai.bodies import bodies_m
from hecton.ai.cognition.creatures import CREATURES, Creature, id_of, species_of
from hecton.ai.cognition.learning import SPURN_TICKS
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import MEMORY_CAPACITY, memory_of, next_memory
from hecton.ai.cognition.species import INPUTS, Diet, Input
from hecton.ai.intent_table import About, IntentTrait, about_of, intent_is
from hecton.ai.sense_table import Sense, SenseTrait, is_sense, sense_is
from hecton.ai.state import SITES, now
from hecton.ai.swarm.schools import SCHOOLS, is_present
from hecton.ai.vocabulary import NOBODY, SCHOOL_PARTY, TICK_HZ, TICK_S, SiteKind, is_creature, is_school, is_target
from hecton.data.arena import Arena
from hecton.data.records import F32, U32, Double3, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.random import mix, uniform
from hecton.kernel.references import Span
from hecton.kernel.vector import distance, is_within

SURVEY_TICKS = 60
LOYALTY, RIVAL_SHARE = 1.2, 0.6
"""What its own quarry counts for, and any other target while it is after one. Or it would dither in a crowd."""
STALE_M_S = 2.0
"""How fast a remembered position is taken to go out of date."""
GRAZING_TICKS = 100 * TICK_HZ
"""How long one feeding ground stays the favourite."""
TURN_TICKS = 4 * TICK_HZ
"""Each of a pack has this long for a feint."""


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
    carrion: Lead
    """The blood or the carcass that it is surest of, if it eats carrion."""
    trail: Lead
    """The quarry that it is after, even when it has no memory of it left."""
    trick: Lead
    inputs: Annotated[Span[F32], INPUTS]
    """The value of each `Input`."""
    bodies_m: F32
    """Its own radius and its quarry's together."""
    may_feint: U32
    """1 while it is its turn."""


@kernel
def lead_for(intent: int, outlook: Outlook) -> Lead:
    about = about_of(intent)
    if about == About.ODDITY:
        return outlook.oddity
    if about == About.MENACE:
        return outlook.menace
    if about == About.TRAIL:
        return outlook.trail
    if about == About.CARRION:
        return outlook.carrion
    if about == About.TRICK:
        return outlook.trick
    return outlook.food if about == About.FOOD else outlook.quarry


@inline_kernel
def _take(arena: Arena, index: int, lead: Lead, entry: int, weight: float) -> None:
    if weight > 0.0:
        memory = memory_of(arena, index, entry)
        lead.position, lead.weight = memory.position, weight
        lead.party, lead.cause, lead.tick = memory.party, memory.cause, memory.tick


@inline_kernel
def _better(entry: int, weight: float, best_entry: int, best: float) -> tuple[int, float]:
    return (entry if weight > best else best_entry), max(weight, best)


@kernel
def _sharpen(arena: Arena, index: int, lead: Lead, entries: int) -> None:
    """A quarry known by several senses is placed by the freshest and most exact of them."""
    least_m = 1e9
    while entries:
        entry, entries = next_memory(entries)
        memory = memory_of(arena, index, entry)
        doubt_m = memory.error_m + STALE_M_S * (now(arena) - memory.tick) * TICK_S
        if memory.party == lead.party and doubt_m < least_m and is_sense(memory.cause):
            least_m = doubt_m
            _take(arena, index, lead, entry, lead.weight)


@kernel
def recall(arena: Arena, index: int, outlook: Outlook) -> int:
    """A memory fades to nothing over `memory_s`. Returns a bit for each that has not."""
    creature, species, tick = CREATURES.read(arena)[index], species_of(arena, index), now(arena)
    entries = live = creature.live_memories & ((1 << MEMORY_CAPACITY) - 1)
    fading, quarry, menace, oddity, carrion = TICK_S / species.memory_s, 0.0, 0.0, 0.0, 0.0
    quarry_at = menace_at = oddity_at = carrion_at = 0
    while entries:
        entry, entries = next_memory(entries)
        memory = memory_of(arena, index, entry)
        sure, party, cause = memory.strength * (1.0 - (tick - memory.tick) * fading), memory.party, memory.cause
        live ^= int(sure <= 0.0) << entry
        menace_at, menace = _better(entry, sure * memory.dread, menace_at, menace)
        blood = (sure if party else 0.5 * sure) if cause == Sense.BLOOD else 0.0
        carrion_at, carrion = _better(entry, blood, carrion_at, carrion)
        odd = sure * (1.0 - memory.dread) if not is_creature(party) or cause == Sense.LIGHT else 0.0
        oddity_at, oddity = _better(entry, odd, oddity_at, oddity)
        # A scent says that something was there; it takes another sense to hunt by.
        if memory.appeal > 0.0 and not is_school(party) and not sense_is(cause, SenseTrait.SCENT):
            is_rival = is_target(party) and is_target(creature.subject)
            loyalty = LOYALTY if party == creature.subject else RIVAL_SHARE if is_rival else 1.0
            quarry_at, quarry = _better(entry, sure * memory.appeal * loyalty, quarry_at, quarry)
    _take(arena, index, outlook.quarry, quarry_at, min(1.0, quarry))
    _take(arena, index, outlook.menace, menace_at, menace)
    _take(arena, index, outlook.oddity, oddity_at, oddity)
    _take(arena, index, outlook.carrion, carrion_at, carrion if species.diet & Diet.CARRION else 0.0)
    outlook.bodies_m = species.radius_m
    if outlook.quarry.party != NOBODY:
        _sharpen(arena, index, outlook.quarry, live)
        outlook.bodies_m = bodies_m(arena, index, outlook.quarry.party)
    return live


@kernel
def recall_life(arena: Arena, index: int, creature: Creature, outlook: Outlook) -> None:
    """The leads that outlast a memory, and whether it is its turn in the pack."""
    life, tick = LIVES.read(arena)[index], now(arena)
    if tick < creature.trail_until:
        trail, lead = life.trail, outlook.trail
        lead.position, lead.weight, lead.party, lead.cause, lead.tick = (
            trail.position,
            1.0,
            trail.party,
            trail.cause,
            trail.tick,
        )
        outlook.inputs[Input.LOST] = saturate(((tick - trail.tick) * TICK_S - 2.0) * 0.5)
        outlook.inputs[Input.BARRED] = trail.barred
        in_time = tick % TURN_TICKS < TURN_TICKS // 4 or intent_is(creature.intent, IntentTrait.TAKES_TURNS)
        outlook.may_feint = int(in_time and tick // TURN_TICKS % max(3, creature.allies + 1) == creature.place)
    if creature.trick_tick and tick < creature.trick_tick + SPURN_TICKS:
        lead = outlook.trick
        lead.position, lead.weight, lead.cause, lead.tick = life.trick, 1.0, life.trick_cause, creature.trick_tick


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
        sites, own = SITES.read(arena), species.id if species.company_m > 0.0 else id_of(arena, index)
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
    """It chooses at a survey, and keeps to its choice in between. Ground does not move, so it is chosen less often."""
    creature = CREATURES.write(arena)[index]
    is_due = (
        creature.meal_tick == 0 or is_school(creature.meal_party) or now(arena) >= creature.meal_tick + 4 * SURVEY_TICKS
    )
    if creature.survey_tick == now(arena) and is_due:
        creature.meal_tick = now(arena) if creature.meal_weight > 0.0 else 0
        _best_food(arena, index, here, food)
        creature.meal, creature.meal_weight, creature.meal_party = food.position, food.weight, food.party
    food.position, food.weight, food.party = creature.meal, creature.meal_weight, creature.meal_party
