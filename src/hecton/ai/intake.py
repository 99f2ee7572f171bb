"""The inputs phase: apply the host's commands, and let each target give off what a body does."""

from hecton.ai.attacks import confirm_hit
from hecton.ai.body.spine import draw_along, face_the_room
from hecton.ai.body.state import BODIES, Care
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, id_of, index_of, position_of, species_of
from hecton.ai.cognition.species import INCOMING_SPECIES, SPECIES, Species, adopt_species, species_index
from hecton.ai.cognition.stimuli import PULSES, emit
from hecton.ai.command_values import AMOUNT, PoseValue, SchoolValue, TimeValue, VitalsValue, WaterValue
from hecton.ai.commands import (
    COMMAND_LOG,
    COMMANDS,
    SPECIES_PART_BYTES,
    Command,
    CommandKind,
    check_command,
    host_agent,
    is_about_a_target,
)
from hecton.ai.director.state import DIRECTOR, RULES, WATCHES, PacingRules, rules_are_sound
from hecton.ai.director.witness import echo
from hecton.ai.events import EventKind, announce, shift_fresh_events
from hecton.ai.motion import forget_clearances
from hecton.ai.navigation import edits, routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.motion import snap
from hecton.ai.navigation.state import MID, TILING
from hecton.ai.navigation.tiles import set_tile
from hecton.ai.population import add_creature, forget_target, remove_creature, wound
from hecton.ai.released import RULES_BYTES, read_rules, read_species
from hecton.ai.sense_table import SENSES, Sense, SenseTrait, sense_in_row, sense_is
from hecton.ai.state import SITES, SKY, TARGETS, WORLD, TargetFlags, is_exposed, night_at, now, target_end
from hecton.ai.status import Status
from hecton.ai.swarm.schools import SCHOOLS
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, TICK_S, Reason, is_target
from hecton.data.arena import Arena
from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES, place
from hecton.data.signals import push, swap
from hecton.kernel import Vec3, kernel
from hecton.kernel.addresses import address_of
from hecton.kernel.arena import raw_view
from hecton.kernel.maths import PI, cos
from hecton.kernel.references import clear
from hecton.kernel.shapes import ScalarShape
from hecton.kernel.vector import ZERO, cross, unit

BODY_PULSE_TICKS = 10
_SPECIES_WORDS = Species.layout.size // 4
_PART_WORDS = SPECIES_PART_BYTES // 4
_words_of = raw_view(ScalarShape("u32"))


@kernel
def _apply_to_target(arena: Arena, command: Command, point: Vec3) -> None:
    target, values = TARGETS.write(arena)[command.subject], command.values
    TARGETS.entry(arena).count = max(target_end(arena), command.subject + 1)
    if command.kind == CommandKind.REMOVE_TARGET:
        clear(target)
        forget_target(arena, command.subject)
    elif command.kind == CommandKind.TARGET_SPEED:
        target.speed_m_s = values[AMOUNT]
    elif command.kind == CommandKind.TARGET_POSE:
        if target.flags == 0 and target.reach_m == 0.0:  # new, and no vitals have come yet
            target.health = target.oxygen = target.power = target.clarity = target.route = 1.0
        target.position, target.facing = point, unit(command.direction)
        target.lamp, target.radius_m = values[PoseValue.LAMP], values[PoseValue.RADIUS_M]
        target.view_m, target.hearing_m = values[PoseValue.VIEW_M], values[PoseValue.HEARING_M]
        target.view_cosine = cos(values[PoseValue.VIEW_DEG] * (PI / 360.0))
        target.flags = TargetFlags.PRESENT | TargetFlags.SHELTERED if command.flag else TargetFlags.PRESENT
    else:
        target.health, target.oxygen = values[VitalsValue.HEALTH], values[VitalsValue.OXYGEN]
        target.power, target.clarity = values[VitalsValue.POWER], values[VitalsValue.CLARITY]
        target.route, target.reach_m = values[VitalsValue.ROUTE], max(values[VitalsValue.REACH_M], 1e-3)


@kernel
def _stimulate(arena: Arena, kind: Sense, point: Vec3, strength: float, party: int) -> None:
    emit(arena, kind, point, strength, party)
    if not is_target(party):
        return
    if sense_is(kind, SenseTrait.NOISY):
        WATCHES.write(arena)[party - TARGET_PARTY].noise += 0.5 * strength * strength
    if sense_is(kind, SenseTrait.ECHOES):
        echo(arena, party - TARGET_PARTY, point, strength)


@kernel
def _apply_to_creature(arena: Arena, command: Command, point: Vec3) -> bool:
    index, kind = index_of(arena, command.subject), command.kind
    creature, body = CREATURES.write(arena)[index], HOT_ENTITIES.write(arena)[index]
    if kind == CommandKind.DESPAWN:
        remove_creature(arena, index, Reason.WITHDRAWN)
    elif kind == CommandKind.WOUND:
        wound(arena, index, command.values[AMOUNT], point, command.other)
    elif kind == CommandKind.CONFIRM_HIT:
        return confirm_hit(arena, index, command.other, command.values[AMOUNT])
    elif kind == CommandKind.OWN_MOTION:
        creature.flags = (
            creature.flags | MindFlags.HOST_MOVES if command.flag else creature.flags & ~MindFlags.HOST_MOVES
        )
        BODIES.write(arena)[index].care |= Care.STEP
    elif kind == CommandKind.CREATURE_POSE:
        creature.last_step, creature.previous_heading = point - position_of(arena, index), body.heading
        body.velocity, body.heading = creature.last_step * TICK_HZ, unit(command.direction)
        place(body.position, point)
        trailing = BODIES.write(arena)[index]
        trailing.free_m, trailing.care = 0.0, trailing.care | Care.STEP
        trailing.yaw_rad_s = cross(creature.previous_heading, body.heading).y * TICK_HZ
        draw_along(trailing, species_of(arena, index), creature.last_step)
    elif kind == CommandKind.HOST_INPUT:
        creature.host_inputs[command.other] = command.values[AMOUNT]
    elif command.flag:
        creature.flags |= MindFlags.FORCED
        creature.intent, creature.regard = command.other, point  # type: ignore[assignment]
        creature.intent_tick = 0  # its next thought publishes the intent
    else:
        creature.flags &= ~MindFlags.FORCED
    return True


@kernel
def _spawn(arena: Arena, command: Command, point: Vec3) -> bool:
    kind = species_index(arena, command.subject)
    home = snap(arena, point, SPECIES.read(arena)[kind].radius_m)
    index = add_creature(arena, kind, home, command.values[AMOUNT], ZERO)
    if index < 0:
        return False
    event = announce(arena, EventKind.PLACE, id_of(arena, index), NOBODY, home)
    event.detail, event.cause = command.subject, command.other
    return True


@kernel
def _place_school(arena: Arena, command: Command, point: Vec3) -> None:
    school, entry = SCHOOLS.write(arena)[command.subject], SCHOOLS.entry(arena)
    clear(school)
    school.centre = school.home = school.threat = point
    school.from_quality = command.values[SchoolValue.FROM_QUALITY]
    school.fish = school.full_fish = command.values[SchoolValue.FISH]
    school.spread_m = school.calm_spread_m = command.values[SchoolValue.SPREAD_M]
    school.stimulus_cursor = PULSES.entry(arena).total
    entry.count = max(entry.count, command.subject + 1)


@kernel
def _take_species(arena: Arena, command: Command) -> bool:
    incoming = INCOMING_SPECIES.write(arena)[0]
    if command.kind == CommandKind.SPECIES_PART:
        whole, part, first = (
            _words_of(incoming, 0, _SPECIES_WORDS),
            _words_of(command, 0, _PART_WORDS),
            command.subject * _PART_WORDS,
        )
        for word in range(min(_PART_WORDS, _SPECIES_WORDS - first)):
            whole[first + word] = part[word]
        return True
    species = Species()
    adopted = read_species(command.other, address_of(incoming), species) and adopt_species(arena, species)
    clear(incoming)
    forget_clearances(arena)
    for index in range(creature_end(arena)):
        if id_of(arena, index):
            HOT_ENTITIES.write(arena)[index].radius_m = species_of(arena, index).radius_m
    return adopted


@kernel
def _take_pacing(arena: Arena, tag: int) -> bool:
    incoming, rules = INCOMING_SPECIES.write(arena)[0], PacingRules()
    is_read = read_rules(tag, address_of(incoming), RULES_BYTES, rules)
    rules.difficulty = RULES.read(arena)[0].difficulty
    clear(incoming)
    if is_read and rules_are_sound(rules):
        RULES.write(arena)[0] = rules
    return is_read and rules_are_sound(rules)


@kernel
def _edit_level(arena: Arena, command: Command, point: Vec3) -> bool:
    forget_clearances(arena)
    if command.kind == CommandKind.DOOR:
        return edits.set_door(arena, command.subject, command.flag != 0)
    if command.kind == CommandKind.FLOOD:
        return edits.set_flood(arena, command.subject, command.values[AMOUNT])
    if command.kind == CommandKind.PRESSURE:
        return edits.set_pressure(arena, command.subject, command.values[AMOUNT])
    if command.kind == CommandKind.VOXELS:
        return edits.set_voxels(arena, point, point + command.direction, command.flag != 0)
    if command.kind == CommandKind.CAPSULE:
        return edits.set_capsule(arena, point, point + command.direction, command.values[AMOUNT], command.flag != 0)
    if command.kind == CommandKind.TILE:
        return set_tile(arena, command.other * TILING.read(arena)[0].tiles_x + command.subject, command.flag != 0)
    return edits.set_obstacle(arena, command.subject, point, command.values[AMOUNT])


@kernel
def _apply(arena: Arena, command: Command) -> bool:
    world, kind = WORLD.write(arena)[0], command.kind
    point = world.origin + command.position
    if is_about_a_target(kind):
        _apply_to_target(arena, command, point)
    elif kind == CommandKind.STIMULUS:
        _stimulate(arena, command.other, point, command.values[AMOUNT], command.subject)  # type: ignore[arg-type]
    elif kind == CommandKind.SPAWN:
        return _spawn(arena, command, point)
    elif kind <= CommandKind.HOST_INPUT:
        return _apply_to_creature(arena, command, point)
    elif kind == CommandKind.SCHOOL:
        _place_school(arena, command, point)
    elif kind == CommandKind.SITE:
        site, entry = SITES.write(arena)[command.subject], SITES.entry(arena)
        site.position, site.kind = point, command.other  # type: ignore[assignment]
        entry.count = max(entry.count, command.subject + 1)
    elif kind <= CommandKind.OBSTACLE or kind in (CommandKind.TILE, CommandKind.CAPSULE):
        return _edit_level(arena, command, point)
    elif kind == CommandKind.QUALITY:
        world.quality = command.values[AMOUNT]
    elif kind == CommandKind.WATER:
        world.surface_y, world.visibility_m = point.y, command.values[WaterValue.VISIBILITY_M]
        world.twilight_m = command.values[WaterValue.TWILIGHT_M]
    elif kind == CommandKind.ORIGIN:
        shift_fresh_events(arena, world.origin - (command.position + command.direction))
        world.origin = command.position + command.direction
    elif kind == CommandKind.HOLD_DIRECTOR:
        DIRECTOR.write(arena)[0].held = int(command.flag != 0)
    elif kind == CommandKind.TIME_OF_DAY:
        sky, hour, day_s = SKY.write(arena)[0], command.values[TimeValue.HOUR], command.values[TimeValue.DAY_S]
        sky.past_noon_h, sky.hours_per_s = hour - 12.0 if hour >= 12.0 else hour + 12.0, 24.0 / day_s if day_s else 0.0
        sky.night = night_at(sky.past_noon_h)
    elif kind == CommandKind.ADOPT_PACING:
        return _take_pacing(arena, command.other)
    elif kind == CommandKind.DIFFICULTY:
        RULES.write(arena)[0].difficulty = command.values[AMOUNT]
    elif kind == CommandKind.REQUEST_PATH:
        agent, goal = host_agent(arena, command.subject), world.origin + command.direction
        routes.cancel(arena, agent)
        routes.request(arena, agent, point, goal, command.values[AMOUNT], 3, MID, Weights(0.0, 0.0, 0.0, 0.0, 0.0))
    else:
        return _take_species(arena, command)
    return True


@kernel
def _give_off(arena: Arena, number: int) -> None:
    """A body can be seen and has a faint electric field, and its lamp shines."""
    target, party = TARGETS.read(arena)[number], TARGET_PARTY + number
    size = min(3.0, 0.75 + 0.25 * target.radius_m / RULES.read(arena)[0].usual_radius_m)
    for row in range(SENSES):
        sense: Sense = sense_in_row(row)  # type: ignore[assignment]
        strength = size if sense_is(sense, SenseTrait.BODY) else target.lamp * sense_is(sense, SenseTrait.LAMP)
        if strength > 0.0:
            murk = target.clarity if sense_is(sense, SenseTrait.DIMMED) else 1.0
            emit(arena, sense, target.position, strength * murk, party)


@kernel
def _turn_the_sky(arena: Arena) -> None:
    sky = SKY.write(arena)[0]
    if sky.hours_per_s > 0.0:
        hours = sky.past_noon_h + sky.hours_per_s * TICK_S
        sky.past_noon_h = hours - 24.0 if hours >= 24.0 else hours
        sky.night = night_at(sky.past_noon_h)


@kernel
def take_inputs(arena: Arena) -> None:
    _turn_the_sky(arena)
    swap(arena, COMMANDS)
    commands, spawns = COMMANDS.read(arena), False
    for number in range(COMMANDS.entry(arena).count):
        command = commands[number]
        push(arena, COMMAND_LOG, command).tick = now(arena)
        if check_command(arena, command) != Status.OK or not _apply(arena, command):
            WORLD.write(arena)[0].refused += 1
        spawns = spawns or command.kind == CommandKind.SPAWN
    for index in range(creature_end(arena) if spawns else 0):
        if id_of(arena, index) and COLD_ENTITIES.read(arena)[index].born_tick == now(arena):
            face_the_room(arena, index)
    if now(arena) % BODY_PULSE_TICKS == 0:
        for number in range(target_end(arena)):
            if is_exposed(TARGETS.read(arena)[number]):
                _give_off(arena, number)
