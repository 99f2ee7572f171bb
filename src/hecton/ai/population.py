"""Creatures coming into the world, being hurt, and leaving it."""

from hecton.ai.body.spine import face_the_room, lower_spine, put_body
from hecton.ai.body.state import BODIES
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, id_of, is_alive, position_of, species_of
from hecton.ai.cognition.learning import lose_boldness
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import MEMORY_CAPACITY, memory_of, remember
from hecton.ai.cognition.species import SPECIES, Input
from hecton.ai.cognition.stimuli import PULSES, emit
from hecton.ai.director.admission import admission_limit
from hecton.ai.director.state import DIRECTOR, STAGING, WATCHES, StagingFlags, warning_of
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import RESTING
from hecton.ai.navigation import routes
from hecton.ai.sense_table import Sense
from hecton.ai.state import WORLD, chance, now, target_room
from hecton.ai.vocabulary import (
    NOBODY,
    SCHOOL_PARTY,
    TARGET_PARTY,
    TICK_HZ,
    TICK_S,
    Action,
    Cause,
    Reason,
    is_creature,
    ticks,
)
from hecton.data.arena import Arena
from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES, EntityFlags, move_within_sector
from hecton.kernel import Vec3, kernel
from hecton.kernel.random import between, direction, mix, uniform
from hecton.kernel.references import clear
from hecton.kernel.vector import ZERO, dot, unit

CARCASS_TICKS = 120 * TICK_HZ
BLEEDING_TICKS = 20 * TICK_HZ
SINK_M_S = 0.3
_NO_QUALITY = 2.0


@kernel
def _free_index(arena: Arena) -> int:
    bodies, entry = HOT_ENTITIES.read(arena), HOT_ENTITIES.entry(arena)
    if entry.count < len(bodies):
        entry.count += 1
        return entry.count - 1
    for index in range(len(bodies)):
        if bodies[index].flags == 0:
            return index
    return -1


@kernel
def add_creature(arena: Arena, species_index: int, home: Vec3, from_quality: float, facing: Vec3) -> int:
    """Its index, or -1 when the world is full. With no `facing` it faces any way."""
    index = _free_index(arena)
    if index < 0:
        return -1
    body, cold, creature = (
        HOT_ENTITIES.write(arena)[index],
        COLD_ENTITIES.write(arena)[index],
        CREATURES.write(arena)[index],
    )
    species, capacity = SPECIES.read(arena)[species_index], len(HOT_ENTITIES.read(arena))
    cold.generation %= (SCHOOL_PARTY - 1) // capacity
    body.id = cold.id = 1 + index + capacity * cold.generation
    cold.archetype, cold.born_tick = species.id, now(arena)
    key = chance(arena, body.id)
    facing = facing if dot(facing, facing) > 0.0 else direction(key)
    put_body(arena, index, home, unit(Vec3(facing.x + 1e-6, 0.0, facing.z)))
    body.radius_m, body.flags = species.radius_m, EntityFlags.USED | EntityFlags.ALIVE

    creature.home = creature.goal = creature.planned_goal = creature.regard = home
    BODIES.write(arena)[index].tail_phase = uniform(mix(key, 4))
    creature.species, creature.from_quality, creature.cause = species_index, from_quality, Cause.CALM
    creature.stimulus_cursor = PULSES.entry(arena).total
    creature.thought_tick = now(arena) - 1
    creature.drives[Input.HUNGER] = between(mix(key, 2), 0.1, 0.7)
    creature.drives[Input.CURIOSITY] = between(mix(key, 3), 0.7, 1.0)
    if from_quality <= WORLD.read(arena)[0].quality:
        staging, director = STAGING.write(arena)[index], DIRECTOR.write(arena)[0]
        staging.flags = StagingFlags.AWAKE
        if director.admitted < admission_limit(arena):
            director.admitted += 1
            staging.flags |= StagingFlags.ADMITTED | StagingFlags.NEAR
    return index


@kernel
def remove_creature(arena: Arena, index: int, reason: int) -> None:
    announce(arena, EventKind.DESPAWN, id_of(arena, index), NOBODY, position_of(arena, index)).cause = reason
    clear(BODIES.write(arena)[index])
    clear(LIVES.write(arena)[index])
    routes.cancel(arena, index)
    clear(HOT_ENTITIES.write(arena)[index])
    clear(CREATURES.write(arena)[index])
    clear(STAGING.write(arena)[index])
    cold = COLD_ENTITIES.write(arena)[index]
    cold.id, cold.generation = 0, cold.generation + 1
    for entry in range(MEMORY_CAPACITY):
        clear(memory_of(arena, index, entry))
    for number in range(target_room(arena)):
        clear(warning_of(arena, index, number))


@kernel
def begin_action(arena: Arena, index: int, action: Action, kind: EventKind, seconds: float) -> None:
    creature = CREATURES.write(arena)[index]
    creature.action, creature.action_tick = action, now(arena)
    creature.action_end = now(arena) + max(1, ticks(seconds))
    event = announce(arena, kind, id_of(arena, index), creature.subject, position_of(arena, index))
    event.value, event.cause, event.cause_tick = seconds, creature.cause, creature.cause_tick


@kernel
def break_off(arena: Arena, index: int) -> None:
    """End an attack early, so that it cannot land."""
    CREATURES.write(arena)[index].flags |= MindFlags.BITTEN
    begin_action(arena, index, Action.RECOVERY, EventKind.RECOVER, species_of(arena, index).recovery_s)


@kernel
def forget_target(arena: Arena, number: int) -> None:
    """Whoever takes its number next is a stranger, and must be warned afresh."""
    party = TARGET_PARTY + number
    clear(WATCHES.write(arena)[number])
    for index in range(creature_end(arena)):
        creature, staging = CREATURES.write(arena)[index], STAGING.write(arena)[index]
        clear(warning_of(arena, index, number))
        for entry in range(MEMORY_CAPACITY):
            if memory_of(arena, index, entry).party == party:
                memory_of(arena, index, entry).strength = 0.0
        if LIVES.read(arena)[index].trail.party == party:
            creature.trail_until = 0
        if staging.permit == party:
            staging.permit = NOBODY
        if creature.subject == party:
            creature.flags |= MindFlags.BITTEN
            if creature.action == Action.WIND_UP:
                break_off(arena, index)


@kernel
def wound(arena: Arena, index: int, amount: float, source: Vec3, party: int) -> None:
    """Injure a creature. Beyond its poise it bleeds freely, dreads what did it and flinches; at full injury it dies."""
    if not is_alive(arena, index):
        return
    creature, body, here = CREATURES.write(arena)[index], HOT_ENTITIES.write(arena)[index], position_of(arena, index)
    species = species_of(arena, index)
    lose_boldness(arena, index)
    sting, creature.smarting = min(1.0, amount / species.poise), min(2.0 * species.poise, creature.smarting + amount)
    creature.drives[Input.INJURY] = min(1.0, creature.drives[Input.INJURY] + amount)
    creature.drives[Input.FEAR] = min(1.0, creature.drives[Input.FEAR] + 0.3 * sting + 2.0 * amount)
    remember(arena, index, Cause.WOUND, party, source, 1.0).dread = min(1.0, 0.4 * sting + 3.0 * amount)
    emit(arena, Sense.BLOOD, here, min(1.0, 0.3 * sting + amount), body.id)
    rested = creature.flinch_tick == 0 or now(arena) >= creature.flinch_tick + ticks(species.poise_s)
    steady = creature.smarting < species.poise or creature.flags & MindFlags.FLINCHED != 0 or not rested
    if creature.action == Action.WIND_UP and not steady:
        creature.flinch_tick, creature.flags = now(arena), creature.flags | MindFlags.FLINCHED
        break_off(arena, index)
    if creature.drives[Input.INJURY] >= 1.0:
        announce(arena, EventKind.KILL, body.id, party, here)
        body.flags, body.velocity = EntityFlags.USED, ZERO
        creature.intent = RESTING  # type: ignore[assignment]
        creature.intent_tick, creature.subject = now(arena), NOBODY
        creature.action, creature.alarm, creature.way_m_s = Action.NONE, 0.0, SINK_M_S
        if is_creature(party) and not STAGING.read(arena)[index].flags & StagingFlags.STAGED:
            creature.flags |= MindFlags.PREYED_ON
        clear(STAGING.write(arena)[index])


@kernel
def _give_way_to_an_heir(arena: Arena, index: int) -> None:
    """Remove a carcass. If another creature made it one, a newcomer waits to take its home."""
    creature, regrow_s = CREATURES.read(arena)[index], species_of(arena, index).regrow_s
    kind, home, from_quality, preyed_on = (
        creature.species,
        creature.home,
        creature.from_quality,
        creature.flags & MindFlags.PREYED_ON,
    )
    due = creature.intent_tick + ticks(regrow_s)
    remove_creature(arena, index, Reason.WITHDRAWN)
    if preyed_on and regrow_s > 0.0:
        index = add_creature(arena, kind, home, _NO_QUALITY, ZERO)
        face_the_room(arena, index)
        heir = CREATURES.write(arena)[index]
        heir.flags, heir.action_end, heir.from_quality = MindFlags.UNBORN, due, from_quality


@kernel
def sink(arena: Arena, index: int) -> None:
    """A carcass sinks, bleeds, and is gone when it has been eaten or has lain long enough."""
    entity, creature, body = HOT_ENTITIES.write(arena)[index], CREATURES.write(arena)[index], BODIES.write(arena)[index]
    here, lain, species = position_of(arena, index), now(arena) - creature.intent_tick, species_of(arena, index)
    if lain > CARCASS_TICKS or LIVES.read(arena)[index].eaten >= 1.0:
        _give_way_to_an_heir(arena, index)
        return
    if lain % BLEEDING_TICKS == 1:
        emit(arena, Sense.BLOOD, here, 1.0, entity.id)
    step = lower_spine(arena, body, species, here, SINK_M_S * TICK_S) if creature.way_m_s > 0.0 else ZERO
    creature.last_step, creature.previous_heading, creature.way = step, entity.heading, ZERO
    creature.way_m_s = creature.way_m_s if step.y < 0.0 or lain < TICK_HZ else 0.0
    body.bank, body.effort, body.tail_hz = 0.95 * body.bank, 0.0, 0.0
    move_within_sector(entity.position, here + step)
