"""The cognition phase: each admitted creature in its turn senses, weighs, decides and plans."""

from typing import Annotated

from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, id_of, index_of, position_of, species_of
from hecton.ai.cognition.drives import fill_inputs, update_drives
from hecton.ai.cognition.learning import learn_it_was_harmless
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import memory_of
from hecton.ai.cognition.neighbours import REBUILD_TICKS, rebuild_grid
from hecton.ai.cognition.outlook import Lead, Outlook, find_food, lead_for, recall, recall_life
from hecton.ai.cognition.plans import ask_the_way, plan
from hecton.ai.cognition.scoring import choose_intent, is_bolting
from hecton.ai.cognition.senses import SCAN_TICKS, mark_water, sense
from hecton.ai.cognition.species import Input
from hecton.ai.cognition.stimuli import drift_plumes, emit
from hecton.ai.cognition.tracking import keep_trail
from hecton.ai.director.referee import AIMING_SHARE
from hecton.ai.director.state import STAGING, StagingFlags, is_permitted
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import INTENTS, About, IntentTrait, about_of, intent_is, own_cause_of
from hecton.ai.navigation import routes
from hecton.ai.navigation.zones import current_at
from hecton.ai.sense_table import Sense
from hecton.ai.shares import SHARES, Errand, Share, errand_of, leave_errands, share_count, share_span
from hecton.ai.state import SAVED, WORLD, now
from hecton.ai.swarm.schools import take_fish
from hecton.ai.vocabulary import NOBODY, SCHOOL_PARTY, TICK_HZ, TICK_S, Action, Cause, is_creature, is_school, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Lane, Per, Phase
from hecton.data.entities import HOT_ENTITIES
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, U32, Double3, Record
from hecton.data.signals import publish
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import lerp, saturate
from hecton.kernel.prefetch import prefetch
from hecton.kernel.references import Span, clear
from hecton.kernel.vector import distance, length, limited

CALL_TICKS = 7 * TICK_HZ
FRESH_TICKS = 8 * TICK_HZ
"""A call answers something sensed no longer ago than this."""
DISPLAY_TICKS = 4 * TICK_HZ
FULL_INTERVAL = 3
FAR_SLOWDOWN = 3
FISH_PER_S = 3.0
CARCASS_MEAL_S = 60.0
"""How long a carcass lasts one eater of its own size."""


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
def _adopt(arena: Arena, index: int, intent: int, outlook: Outlook) -> bool:
    """Take up or keep an intent. True if it or its subject is new."""
    creature, lead = CREATURES.write(arena)[index], lead_for(intent, outlook)
    has_lead = lead.weight > 0.0 and about_of(intent) != About.NOTHING
    subject = lead.party if has_lead and lead.cause != Cause.ALARM else NOBODY
    changed = intent != creature.intent or creature.intent_tick == 0
    news = changed or subject != creature.subject
    if changed and intent_is(creature.intent, IntentTrait.SHIES) and not is_creature(creature.subject):
        if not intent_is(intent, IntentTrait.SHIES):
            learn_it_was_harmless(arena, index, creature.cause)
    if changed and intent_is(intent, IntentTrait.CALM):
        creature.trail_until = 0
    creature.intent = intent  # type: ignore[assignment]
    creature.subject = subject
    if has_lead:
        creature.regard = lead.position
    remembered = has_lead and about_of(intent) != About.FOOD and not creature.flags & MindFlags.FORCED
    creature.cause = lead.cause if remembered else _own_cause(creature, outlook)
    creature.cause_tick = lead.tick if remembered else now(arena)
    if changed:
        creature.intent_tick = now(arena)
    return news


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
def _aim(arena: Arena, index: int, creature: Creature, outlook: Outlook) -> None:
    """During a wind-up. At a target the aim is soon fixed, so that it can be dodged."""
    species, trail, left_s = (
        species_of(arena, index),
        LIVES.read(arena)[index].trail,
        (creature.action_end - now(arena)) * TICK_S,
    )
    if outlook.quarry.weight == 0.0 or outlook.quarry.party != creature.subject:
        return
    if is_creature(creature.subject):
        creature.regard = outlook.quarry.position + trail.velocity * (0.5 * species.strike_s)
    elif now(arena) - creature.action_tick < AIMING_SHARE * (creature.action_end - creature.action_tick):
        creature.regard = outlook.quarry.position
        if trail.party == creature.subject and not creature.flags & MindFlags.PLAIN_AIM:
            ahead_s = (now(arena) - trail.tick) * TICK_S + left_s + 0.7 * species.strike_s
            creature.regard += limited(trail.velocity * (species.lead * ahead_s), 2.0 * species.strike_m)


@kernel
def think(arena: Arena, index: int, share: Share) -> int:
    """It writes only its own records, and returns its errands."""
    creature, species, tick = CREATURES.write(arena)[index], species_of(arena, index), now(arena)
    here, speed_m_s = position_of(arena, index), length(HOT_ENTITIES.read(arena)[index].velocity)
    elapsed_s, staged, errands = min(1.0, (tick - creature.thought_tick) * TICK_S), STAGING.read(arena)[index].flags, 0
    sense(arena, index, here)
    outlook = Outlook()
    creature.live_memories = recall(arena, index, outlook)
    if tick < creature.trail_until or intent_is(creature.intent, IntentTrait.HOSTILE):
        keep_trail(arena, index, creature, species, outlook, here)
    recall_life(arena, index, creature, outlook)
    find_food(arena, index, here, outlook.food)
    update_drives(creature, species, outlook, speed_m_s, elapsed_s)
    fill_inputs(arena, creature, species, outlook, here, staged & StagingFlags.RESTRAINED != 0)
    share.intent_seconds[creature.intent] += elapsed_s

    if creature.action == Action.NONE:
        if not is_bolting(creature, outlook, tick):
            intent = int(creature.intent)
            if not creature.flags & MindFlags.FORCED:
                may_attack = species.damage > 0.0 and is_permitted(arena, index, outlook.quarry.party)
                intent = choose_intent(creature, species, outlook, may_attack, tick)
            errands |= Errand.TELL if _adopt(arena, index, intent, outlook) else 0
        errands |= plan(arena, index, creature, species, here, speed_m_s, elapsed_s)
    elif creature.action == Action.WIND_UP:
        _aim(arena, index, creature, outlook)
    creature.alarm = outlook.menace.weight if intent_is(creature.intent, IntentTrait.URGENT) else 0.0
    if is_target(creature.subject) and outlook.quarry.party == creature.subject:
        errands |= Errand.WARN if intent_is(creature.intent, IntentTrait.HOSTILE) else 0
    if creature.survey_tick == tick:
        creature.current = current_at(arena, here)
        errands |= Errand.MARK_WATER if tick - creature.memory_tick <= SCAN_TICKS else 0
    errands |= (
        Errand.EAT if creature.is_eating and creature.scan_tick == tick else 0
    ) | Errand.TELL_LESSON * creature.has_news
    creature.thought_tick, creature.is_eating, creature.has_news = tick, 0, 0
    return errands


@kernel
def _fetch_ahead(arena: Arena, index: int) -> None:
    prefetch(CREATURES.read(arena)[index])
    prefetch(HOT_ENTITIES.read(arena)[index])
    for entry in range(4):
        prefetch(memory_of(arena, index, entry))


@kernel
def begin_cognition(arena: Arena) -> None:
    drift_plumes(arena)
    if now(arena) % REBUILD_TICKS == 1:
        rebuild_grid(arena)


@kernel
def think_share(arena: Arena, number: int) -> None:
    (first, end), share, staging = share_span(arena, number), SHARES.write(arena)[number], STAGING.read(arena)
    interval = thought_interval(arena)
    turn = (now(arena) - first) % (interval * FAR_SLOWDOWN)
    clear(share)
    for index in range(first, end):
        flags = staging[index].flags
        if flags & StagingFlags.ADMITTED:
            share.active += 1
            due = turn == 0 or (flags & StagingFlags.NEAR != 0 and (turn == interval or turn == 2 * interval))
            if turn % FULL_INTERVAL == 0 if flags & StagingFlags.CLOSE else due:
                _fetch_ahead(arena, min(index + 2 * interval, len(staging) - 1))
                leave_errands(arena, share, first, index, think(arena, index, share))
        turn = turn - 1 if turn else interval * FAR_SLOWDOWN - 1


@kernel
def _run_errands(arena: Arena, index: int, errands: int) -> None:
    creature, here = CREATURES.read(arena)[index], position_of(arena, index)
    if errands & Errand.TELL:
        event = announce(arena, EventKind.INTENT, id_of(arena, index), creature.subject, here)
        event.detail, event.cause, event.cause_tick = creature.intent, creature.cause, creature.cause_tick
    if errands & Errand.TELL_LESSON:
        event, life = announce(arena, EventKind.LEARNT, id_of(arena, index), NOBODY, here), LIVES.read(arena)[index]
        event.value, event.cause, event.cause_tick = life.lesson, life.lesson_cause, life.lesson_tick
    if errands & Errand.ROUTE:
        ask_the_way(arena, index)
    if errands & Errand.DROP_ROUTE:
        routes.cancel(arena, index)
    if errands & Errand.MARK_WATER:
        mark_water(arena, index)
    if errands & Errand.EAT:
        _eat(arena, index, creature.subject)
    if errands & Errand.WARN:
        outlook = Outlook()
        recall(arena, index, outlook)
        _warn(arena, index, outlook.quarry, here)
        if STAGING.read(arena)[index].flags & StagingFlags.MUST_DISPLAY:
            _display(arena, index, outlook, here)


@kernel
def _eat(arena: Arena, index: int, party: int) -> None:
    """For the time since it last looked round."""
    carcass, seconds = index_of(arena, party), SCAN_TICKS * TICK_S
    if is_school(party):
        take_fish(arena, party - SCHOOL_PARTY, FISH_PER_S * seconds)
    elif carcass >= 0:
        mouthful = species_of(arena, index).radius_m / species_of(arena, carcass).radius_m
        LIVES.write(arena)[carcass].eaten += min(1.0, mouthful * mouthful * seconds / CARCASS_MEAL_S)


@kernel
def end_cognition(arena: Arena) -> None:
    totals = TOTALS.write(arena)[0]
    totals.active = 0
    for number in range(share_count(arena)):
        share = SHARES.read(arena)[number]
        totals.active += share.active
        for intent in range(INTENTS):
            totals.intent_seconds[intent] += share.intent_seconds[intent]
        for place in range(share.errands):
            index, errands = errand_of(arena, number, place)
            _run_errands(arena, index, errands)
    totals.max_active = max(totals.max_active, totals.active)
