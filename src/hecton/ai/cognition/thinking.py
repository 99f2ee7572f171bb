"""The cognition phase: each admitted creature in its turn senses, weighs, decides and plans."""

from typing import Annotated

from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, creature_end, id_of, position_of, species_of
from hecton.ai.cognition.drives import fill_inputs, update_drives
from hecton.ai.cognition.memory import memory_of
from hecton.ai.cognition.neighbours import REBUILD_TICKS, rebuild_cells
from hecton.ai.cognition.outlook import Lead, Outlook, find_food, lead_for, recall
from hecton.ai.cognition.plans import plan
from hecton.ai.cognition.scoring import choose_intent, is_bolting
from hecton.ai.cognition.senses import sense
from hecton.ai.cognition.species import Input
from hecton.ai.cognition.stimuli import drift_plumes, emit
from hecton.ai.director.referee import AIMING_SHARE
from hecton.ai.director.state import STAGING, StagingFlags, is_permitted
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import INTENTS, About, IntentTrait, about_of, intent_is, own_cause_of
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import Sense
from hecton.ai.state import SAVED, WORLD, now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S, Action, Cause, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Lane, Per, Phase
from hecton.data.entities import HOT_ENTITIES
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, U32, Double3, Record
from hecton.data.signals import publish
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import lerp, saturate
from hecton.kernel.prefetch import prefetch
from hecton.kernel.references import Span
from hecton.kernel.vector import distance, length

CALL_TICKS = 7 * TICK_HZ
FRESH_TICKS = 8 * TICK_HZ
"""A call answers something sensed no longer ago than this."""
DISPLAY_TICKS = 4 * TICK_HZ
FULL_INTERVAL = 3
FAR_SLOWDOWN = 3


class Call(Record, boundaries=SAVED | Boundary.SIGNAL):
    """A warning sound, made because of a target."""

    position: Double3
    """The caller's, in metres."""
    range_m: F32
    """How far it carries in open water."""
    creature: U32
    """The caller's id."""
    party: U32
    """The target that it is meant for."""
    is_display: U32
    """1 for the roar and thrash that shows a killer to a target which has not looked at it."""


class CognitionTotals(Record, boundaries=SAVED):
    intent_seconds: Annotated[Span[F64], INTENTS]
    """For each intent, summed over all creatures."""
    active: U32
    """The creatures that are admitted at present."""
    max_active: U32
    """The most that there have been."""


CALLS: Lane[Call] = Lane(
    27,
    "cognition.calls",
    Call,
    capacity=Per("targets", 8, 32),
    owner="cognition",
    writer=Phase.COGNITION,
    readers=(Phase.DIRECTOR,),
)
TOTALS: Buffer[CognitionTotals] = Buffer(
    28,
    "cognition.totals",
    CognitionTotals,
    capacity=1,
    owner="cognition",
    writer=Phase.COGNITION,
    readers=(Phase.TELEMETRY, Phase.HOST),
)


@kernel
def thought_interval(arena: Arena) -> int:
    """Ticks between thoughts for a harmless creature near a target: 3 from middle quality up, and up to 6 below."""
    return int(lerp(6.0, FULL_INTERVAL, saturate(WORLD.read(arena)[0].quality / 0.45)) + 0.5)


@kernel
def _own_cause(creature: Creature, outlook: Outlook) -> int:
    """Why it acts, when no memory is the reason."""
    if creature.flags & MindFlags.FORCED:
        return Cause.FORCED
    if own_cause_of(creature.intent) == Cause.HUNGER:
        return Cause.HUNGER
    if outlook.inputs[Input.RESTRAINT] > 0.0:
        return Cause.RESTRAINT
    if outlook.inputs[Input.FATIGUE] > 0.6:
        return Cause.FATIGUE
    return own_cause_of(creature.intent)


@kernel
def _adopt(arena: Arena, index: int, intent: int, outlook: Outlook, here: Vec3) -> None:
    """Take up or keep an intent, and publish it with its cause when it or its subject is new."""
    creature, lead = CREATURES.write(arena)[index], lead_for(intent, outlook)
    has_lead = lead.weight > 0.0 and about_of(intent) != About.NOTHING
    subject = lead.party if has_lead else NOBODY
    changed = intent != creature.intent or creature.intent_tick == 0
    news = changed or subject != creature.subject
    creature.intent = intent  # type: ignore[assignment]
    creature.subject = subject
    if has_lead:
        creature.regard = lead.position
    remembered = has_lead and about_of(intent) != About.FOOD and not creature.flags & MindFlags.FORCED
    creature.cause = lead.cause if remembered else _own_cause(creature, outlook)
    creature.cause_tick = lead.tick if remembered else now(arena)
    if changed:
        creature.intent_tick = now(arena)
    if news:
        event = announce(arena, EventKind.INTENT, id_of(arena, index), subject, here)
        event.detail, event.cause, event.cause_tick = intent, creature.cause, creature.cause_tick


@kernel
def _warn(arena: Arena, index: int, quarry: Lead, here: Vec3) -> None:
    """A creature that has a target in mind says so, now and again. It never calls for no reason."""
    creature, call = CREATURES.write(arena)[index], Call()
    call.position, call.range_m = here, species_of(arena, index).call_m
    call.creature, call.party = id_of(arena, index), creature.subject
    due = creature.call_tick == 0 or now(arena) >= creature.call_tick + CALL_TICKS
    if due and call.range_m > 0.0 and now(arena) - quarry.tick <= FRESH_TICKS and publish(arena, CALLS, call):
        creature.call_tick = now(arena)
        event = announce(arena, EventKind.CALL, call.creature, call.party, here)
        event.value, event.cause, event.cause_tick = call.range_m, quarry.cause, quarry.tick
        emit(arena, Sense.ACOUSTIC, here, 0.7, call.creature)


@kernel
def _display(arena: Arena, index: int, outlook: Outlook, here: Vec3) -> None:
    """It shows itself once it is about as near as it would attack from."""
    creature, species, call = CREATURES.write(arena)[index], species_of(arena, index), Call()
    call.position, call.range_m, call.is_display = here, species.call_m, 1
    call.creature, call.party = id_of(arena, index), creature.subject
    near = distance(here, outlook.quarry.position) - outlook.bodies_m < 3.0 * species.standoff_m + species.strike_m
    due = creature.display_tick == 0 or now(arena) >= creature.display_tick + DISPLAY_TICKS
    if near and due and publish(arena, CALLS, call):
        creature.display_tick = now(arena)
        event = announce(arena, EventKind.DISPLAY, call.creature, call.party, here)
        event.value, event.cause, event.cause_tick = call.range_m, creature.cause, creature.cause_tick
        emit(arena, Sense.PRESSURE, here, 1.0, call.creature)


@kernel
def think(arena: Arena, index: int) -> None:
    creature, species, tick = CREATURES.write(arena)[index], species_of(arena, index), now(arena)
    here, speed_m_s = position_of(arena, index), length(HOT_ENTITIES.read(arena)[index].velocity)
    elapsed_s = min(1.0, (tick - creature.thought_tick) * TICK_S)
    sense(arena, index, here)
    outlook = Outlook()
    recall(arena, index, outlook)
    find_food(arena, index, here, outlook.food)
    update_drives(creature, species, outlook, speed_m_s, elapsed_s)
    fill_inputs(creature, species, outlook, here, STAGING.read(arena)[index].flags & StagingFlags.RESTRAINED != 0)
    TOTALS.write(arena)[0].intent_seconds[creature.intent] += elapsed_s

    if creature.action == Action.NONE and is_bolting(creature, outlook, tick):
        plan(arena, index, here, speed_m_s, elapsed_s)
    elif creature.action == Action.NONE:
        intent = int(creature.intent)
        if not creature.flags & MindFlags.FORCED:
            may_attack = species.damage > 0.0 and is_permitted(arena, index, outlook.quarry.party)
            intent = choose_intent(creature, species, outlook, may_attack, tick)
        _adopt(arena, index, intent, outlook, here)
        plan(arena, index, here, speed_m_s, elapsed_s)
    elif creature.action == Action.WIND_UP and outlook.quarry.weight > 0.0 and outlook.quarry.party == creature.subject:
        if tick - creature.action_tick < AIMING_SHARE * (creature.action_end - creature.action_tick):
            creature.regard = outlook.quarry.position
    hostile = intent_is(creature.intent, IntentTrait.HOSTILE)
    if hostile and is_target(creature.subject) and outlook.quarry.party == creature.subject:
        _warn(arena, index, outlook.quarry, here)
        if STAGING.read(arena)[index].flags & StagingFlags.MUST_DISPLAY:
            _display(arena, index, outlook, here)
    if creature.survey_tick == tick:
        creature.current = current_at(arena, here)
    creature.thought_tick = tick


@kernel
def _fetch_ahead(arena: Arena, index: int) -> None:
    prefetch(CREATURES.read(arena)[index])
    prefetch(HOT_ENTITIES.read(arena)[index])
    for entry in range(6):
        prefetch(memory_of(arena, index, entry))


@kernel
def step_cognition(arena: Arena) -> None:
    tick, interval, staging = now(arena), thought_interval(arena), STAGING.read(arena)
    drift_plumes(arena)
    if tick % REBUILD_TICKS == 1:
        rebuild_cells(arena, tick // REBUILD_TICKS)
    active, turn = 0, tick % (interval * FAR_SLOWDOWN)
    for index in range(creature_end(arena)):
        flags = staging[index].flags
        if flags & StagingFlags.ADMITTED:
            active += 1
            due = turn == 0 or (flags & StagingFlags.NEAR != 0 and (turn == interval or turn == 2 * interval))
            if turn % FULL_INTERVAL == 0 if flags & StagingFlags.CLOSE else due:
                _fetch_ahead(arena, min(index + 2 * interval, len(staging) - 1))
                think(arena, index)
        turn = turn - 1 if turn else interval * FAR_SLOWDOWN - 1
    totals = TOTALS.write(arena)[0]
    totals.active = active
    totals.max_active = max(totals.max_active, active)
