"""What lies behind a creature's intent, as numbers. It reads the world as a thought would, and changes nothing."""

from typing import Annotated

from hecton.ai.bodies import gap_to
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, id_of, position_of, species_of
from hecton.ai.cognition.drives import fill_inputs
from hecton.ai.cognition.memory import MEMORY_CAPACITY, memory_of, next_memory
from hecton.ai.cognition.outlook import Outlook, lead_for, recall, recall_life
from hecton.ai.cognition.scoring import NEVER, curve_value, held_score, is_possible, score, score_to_beat
from hecton.ai.cognition.species import Input, Species, range_of
from hecton.ai.cognition.stimuli import (
    OPAQUE_ROCK_M,
    PLUME_LIFE_S,
    PLUMES,
    PULSES,
    Stimulus,
    plume_age_s,
    plume_spread,
    transmission,
)
from hecton.ai.director.permits import Withheld, objection_to_permit
from hecton.ai.director.staging import attention_of
from hecton.ai.director.state import DIRECTOR, GROUPS, STAGING, WATCHES, StagingFlags, is_permitted, leader_of
from hecton.ai.intent_table import INTENTS, Intent, IntentTrait, intent_is
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.sense_table import SENSES, Travel, sense_row, travel_of
from hecton.ai.state import TARGETS, WORLD, now, target_end, target_number
from hecton.ai.swarm.schools import school_cover
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S, Action, Reason, is_target
from hecton.data.arena import Arena
from hecton.data.records import F32, I32, U32, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Choice
from hecton.kernel.references import Span, clear
from hecton.kernel.vector import distance

RECENT_TICKS = 5 * TICK_HZ
NEAR_MISS = 3.0
"""A stimulus was just missed if it came from within this many times the creature's range for it."""
UNSENSED_M = 60.0
"""For a sense that the creature lacks, the same."""


class Standing(Choice):
    """How an intent fared."""

    UNLISTED = 0
    CHOSEN = 1
    OUTSCORED = 2
    NO_SUBJECT = 3
    """There is nothing for it to be about."""
    NO_PERMIT = 4
    NO_BITE = 5
    NOT_ITS_TURN = 6
    COMMITTED = 7
    """It scores more than the present one, which is being kept for now."""
    NEXT = 8
    """It will be taken up at the next thought."""


class Loss(Choice):
    """Why a stimulus was not felt."""

    NONE = 0
    NO_SENSE = 1
    TOO_FAR = 2
    ROCK = 3
    DARK = 4
    MURK = 5
    SCHOOL = 6
    GLARE = 7
    NOT_SPREAD = 8


class IntentScore(Record):
    score: F32
    weight: F32
    factor: F32
    """What its lowest curve gives; 1 if none holds it down."""
    value: F32
    """What that curve reads."""
    input: Input
    standing: Standing


class Sensed(Record):
    confidence: F32
    appeal: F32
    dread: F32
    age_s: F32
    distance_m: F32
    cause: U32
    """A `Sense` or a `Cause`."""
    party: U32
    _pad0: U32


class Missed(Record):
    distance_m: F32
    reach_m: F32
    """How far that stimulus carried, on the way to this creature."""
    age_s: F32
    sense: U32
    party: U32
    loss: Loss


class Explanation(Record):
    intents: Annotated[Span[IntentScore], INTENTS]
    sensed: Annotated[Span[Sensed], MEMORY_CAPACITY]
    """Its memories. `sensed_count` are in use."""
    missed: Annotated[Span[Missed], SENSES]
    """For each sense that brought it nothing in the last five seconds, what came nearest to being felt."""
    sensed_count: U32
    creature: U32
    """Its id; or 0, and then only the Director's part is filled in."""
    intent: Intent
    target: I32
    """The number of the target that it has in mind, or else of the nearest; or -1."""
    gap_m: F32
    """Between the two."""
    permit: Withheld
    permit_s: F32
    """How long that has left to run, where it runs out."""
    staging: Reason
    """For the Director's latest decision about bringing in a hunter for that target."""
    attention: F32
    """What that target has drawn, in seconds of full noise."""
    is_held: U32
    """1 while the host has paused the Director."""


@kernel
def _standing(
    creature: Creature, species: Species, outlook: Outlook, intent: int, may_attack: bool, tick: int
) -> Standing:
    if intent == creature.intent:
        return Standing.CHOSEN
    if species.intents[intent].weight == 0.0:
        return Standing.UNLISTED
    if not is_possible(intent, outlook, may_attack):
        if lead_for(intent, outlook).weight == 0.0:
            return Standing.NO_SUBJECT
        if intent_is(intent, IntentTrait.STRIKES):
            return Standing.NO_PERMIT if species.damage > 0.0 else Standing.NO_BITE
        return Standing.NOT_ITS_TURN
    value = score(species.intents[intent], outlook.inputs, -1.0)
    held = held_score(creature, species, outlook) if is_possible(creature.intent, outlook, may_attack) else -1.0
    if value <= max(held, 0.0):
        return Standing.OUTSCORED
    is_busy = creature.action != Action.NONE or creature.flags & MindFlags.FORCED != 0
    to_beat = NEVER if is_busy else score_to_beat(creature, species, held, intent, tick) if held >= 0.0 else 0.0
    return Standing.NEXT if value > to_beat else Standing.COMMITTED


@kernel
def _score_intents(arena: Arena, index: int, found: Explanation) -> None:
    creature, species, here, outlook = (
        CREATURES.read(arena)[index],
        species_of(arena, index),
        position_of(arena, index),
        Outlook(),
    )
    entries = recall(arena, index, outlook)
    recall_life(arena, index, creature, outlook)
    outlook.food.weight = creature.meal_weight
    fill_inputs(
        arena, creature, species, outlook, here, STAGING.read(arena)[index].flags & StagingFlags.RESTRAINED != 0
    )
    may_attack = species.damage > 0.0 and is_permitted(arena, index, outlook.quarry.party)
    for intent in range(INTENTS):
        row, scoring = found.intents[intent], species.intents[intent]
        row.weight, row.score, row.factor = scoring.weight, score(scoring, outlook.inputs, -1.0), 1.0
        row.standing = _standing(creature, species, outlook, intent, may_attack, now(arena))
        for number in range(scoring.count):
            curve = scoring.curves[number]
            if curve_value(curve, outlook.inputs[curve.input]) < row.factor:
                row.input, row.value = curve.input, outlook.inputs[curve.input]
                row.factor = curve_value(curve, row.value)
    found.intents[creature.intent].score = held_score(creature, species, outlook)
    while entries:
        entry, entries = next_memory(entries)
        memory, sensed = memory_of(arena, index, entry), found.sensed[found.sensed_count]
        sensed.age_s, sensed.distance_m = (now(arena) - memory.tick) * TICK_S, distance(here, memory.position)
        sensed.confidence = memory.strength * (1.0 - sensed.age_s / species.memory_s)
        sensed.appeal, sensed.dread, sensed.cause, sensed.party = (
            memory.appeal,
            memory.dread,
            memory.cause,
            memory.party,
        )
        found.sensed_count += 1


@kernel
def _loss(arena: Arena, stimulus: Stimulus, source: Vec3, here: Vec3, range_m: float) -> Loss:
    travel, apart_m = travel_of(stimulus.kind), distance(source, here)
    if range_m == 0.0 or apart_m >= range_m:
        return Loss.TOO_FAR if range_m else Loss.NO_SENSE
    if rock_between(arena, source, here) > (0.0 if travel in (Travel.SOUND, Travel.PING) else OPAQUE_ROCK_M):
        return Loss.ROCK
    if travel == Travel.OPEN_WATER:
        return Loss.NOT_SPREAD
    if travel != Travel.PING and apart_m > WORLD.read(arena)[0].visibility_m:
        return Loss.MURK
    if travel == Travel.PING or apart_m >= range_m * (1.0 - school_cover(arena, source, here)):
        return Loss.SCHOOL
    return Loss.DARK if travel == Travel.SIGHT else Loss.GLARE


@kernel
def _consider(arena: Arena, index: int, found: Explanation, stimulus: Stimulus, source: Vec3, spread: float) -> None:
    """A row whose reach is beyond its distance marks a sense that did bring something."""
    here, missed = position_of(arena, index), found.missed[sense_row(stimulus.kind)]
    range_m, apart_m = (
        range_of(species_of(arena, index), stimulus.kind) * stimulus.strength,
        distance(source, here) + 1e-6,
    )
    is_of_note = stimulus.party == NOBODY or is_target(stimulus.party)
    if is_of_note and apart_m < (max(NEAR_MISS * range_m, 10.0) if range_m else UNSENSED_M):
        reach_m = range_m * spread * transmission(arena, stimulus.kind, source, here)
        if missed.distance_m == 0.0 or reach_m / apart_m >= missed.reach_m / missed.distance_m:
            missed.distance_m, missed.reach_m, missed.age_s = apart_m, reach_m, (now(arena) - stimulus.tick) * TICK_S
            missed.sense, missed.party = stimulus.kind, stimulus.party
            missed.loss = _loss(arena, stimulus, source, here, range_m) if reach_m <= apart_m else Loss.NONE


@kernel
def _find_misses(arena: Arena, index: int, found: Explanation) -> None:
    pulses, ring, plumes = PULSES.read(arena), PULSES.entry(arena), PLUMES.read(arena)
    for number in range(ring.total - ring.count, ring.total):
        pulse = pulses[number % len(pulses)]
        if now(arena) - pulse.tick <= RECENT_TICKS:
            _consider(arena, index, found, pulse, pulse.position, 1.0)
    for number in range(PLUMES.entry(arena).count):
        if plume_age_s(arena, plumes[number]) < PLUME_LIFE_S:
            _consider(
                arena, index, found, plumes[number].source, plumes[number].centre, plume_spread(arena, plumes[number])
            )


@kernel
def _target_of(arena: Arena, index: int) -> int:
    targets, nearest, least_m = TARGETS.read(arena), -1, 1e30
    number = target_number(arena, CREATURES.read(arena)[index].subject) if index >= 0 else -1
    if number >= 0 and targets[number].flags:
        return number
    for number in range(target_end(arena)):
        gap_m = gap_to(arena, index, targets[number]) if index >= 0 else float(number)
        if targets[number].flags and gap_m < least_m:
            nearest, least_m = number, gap_m
    return nearest


@kernel
def explain(arena: Arena, index: int, found: Explanation) -> None:
    """With an index of -1, only the Director's part, for the lowest-numbered target."""
    clear(found)
    found.target = number = _target_of(arena, index)
    found.is_held, found.permit, found.staging = DIRECTOR.read(arena)[0].held, Withheld.NO_TARGET, Reason.QUIET
    if leader_of(arena, number) >= 0:
        found.staging = GROUPS.read(arena)[leader_of(arena, number)].reason
        found.attention = attention_of(WATCHES.read(arena)[number])
    if index >= 0:
        found.creature, found.intent = id_of(arena, index), CREATURES.read(arena)[index].intent
        _score_intents(arena, index, found)
        _find_misses(arena, index, found)
    if index >= 0 and number >= 0:
        found.gap_m = gap_to(arena, index, TARGETS.read(arena)[number])
        found.permit, found.permit_s = objection_to_permit(arena, index, number)
