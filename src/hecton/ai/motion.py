"""The motion phase: creatures turn at a bounded rate, gather speed, and stay in the water and out of all bodies."""

import math

from hecton.ai.attacks import LUNGE, advance_attack
from hecton.ai.bodies import bodies_m, ceiling_y
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, creature_end, species_of
from hecton.ai.cognition.species import Species
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation import routes
from hecton.ai.navigation.grid import clearance
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.state import INFO
from hecton.ai.population import remove_creature
from hecton.ai.spacing import find_neighbours, give_way
from hecton.ai.state import TARGETS, chance, now, target_end
from hecton.ai.vocabulary import TICK_HZ, TICK_S, Action, Reason
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES, EntityFlags, HotEntity, move_within_sector, world_position
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import PI
from hecton.kernel.random import direction
from hecton.kernel.vector import UP, ZERO, cross, dot, is_within, length, limited, unit

CARCASS_TICKS = 45 * TICK_HZ
STEERING_TICKS = 3
ROUNDING_M = 1e-3
WALL_GAP_M = 1e-4
SINK_M_S = 0.3
FALL_M_S = 5.0
WHIM_TICKS = 15
ROAM_SHARE = 0.5
"""Of its cruising speed."""
ROAM_M = 8.0
SHOVE_M = 1.0
"""The furthest that a hull pushes a creature in one tick."""
CURRENT_SHARE = 0.3
"""How much of the current carries a swimming creature along."""


@kernel
def turned(heading: Vec3, wanted: Vec3, most: float) -> Vec3:
    """`heading` turned towards `wanted` by at most about `most` radians. Both have length 1."""
    along = dot(heading, wanted)
    if along >= 1.0 - 0.5 * most * most:
        return wanted
    side = wanted - heading * along
    if along < -0.9:  # turn about in the level plane, as a fish does, and not by a loop
        level = cross(UP, heading)
        side = level if dot(level, level) > 1e-4 else Vec3(1.0, 0.0, 0.0)
    return unit(heading + side * (most / math.sqrt(dot(side, side))))


@kernel
def _wish(
    arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, heading: Vec3
) -> tuple[Vec3, float]:
    """The way it wants to face, and its speed."""
    if creature.action == Action.WIND_UP:
        return unit(creature.regard - here), 0.2 * species.cruise_m_s
    if creature.action == Action.STRIKE:
        return unit(creature.goal - here), min(
            LUNGE * species.strike_m / species.strike_s, length(creature.goal - here) * TICK_HZ
        )
    if creature.action == Action.RECOVERY:
        touching = is_within(here, creature.regard, bodies_m(arena, index, creature.subject) + species.radius_m + 1.0)
        return unit(here - creature.regard) if touching else heading, 0.5 * species.cruise_m_s
    if creature.wanted_m_s == 0.0:
        return heading, 0.0
    routed = creature.flags & MindFlags.ROUTED != 0
    ahead = (routes.steer(arena, index, here) if routed else creature.goal) - here
    if routed and dot(ahead, ahead) < 1e-6:
        routed, ahead = False, creature.goal - here  # no route yet, or none at all
    apart = length(ahead)
    if apart < 0.3 and not routed:
        watching = intent_is(creature.intent, IntentTrait.WATCHES)
        return unit(creature.regard - here) if watching else heading, 0.0
    return ahead * (1.0 / apart), creature.wanted_m_s if routed else min(creature.wanted_m_s, 1.5 * apart)


@kernel
def _roam(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, body: HotEntity) -> None:
    """With no thought and no route: wind about near home, and try another way when one is blocked."""
    under_way = creature.way_m_s > 0.0 and dot(creature.way, creature.way) > 0.5
    if under_way and ((now(arena) + index) % WHIM_TICKS or dot(body.heading, creature.way) < 0.9):
        return
    whim, speed_m_s = direction(chance(arena, body.id)), ROAM_SHARE * species.cruise_m_s
    if under_way and length(body.velocity) < 0.3 * speed_m_s:
        creature.way = whim
    else:
        homeward = limited((creature.home - here) * (1.0 / (ROAM_M + 2.0 * species.radius_m)), 1.0)
        homeward = homeward * (0.5 if now(arena) >= creature.roam_until else 0.0)
        creature.way = unit(Vec3(body.heading.x, 0.5 * body.heading.y, body.heading.z) + whim * 0.25 + homeward)
    creature.way_m_s = speed_m_s


@kernel
def _off_hulls(arena: Arena, point: Vec3, radius_m: float) -> Vec3:
    """The step that takes a body at `point` out of the targets that it is in."""
    targets, push = TARGETS.read(arena), ZERO
    for number in range(target_end(arena)):
        target = targets[number]
        if is_within(point, target.position, radius_m + target.radius_m) and target.flags:
            out = point - target.position + Vec3(1e-4, 1e-4, 0.0)
            push += unit(out) * min(SHOVE_M, radius_m + target.radius_m - length(out))
    return push


@kernel
def _standing_off(lost_m: float) -> float:
    """A body that a wall has stopped keeps just clear of it, or storing its position could round it into the rock."""
    return WALL_GAP_M if lost_m > 1e-9 else -WALL_GAP_M if lost_m < -1e-9 else 0.0


@kernel
def _advance(arena: Arena, creature: Creature, here: Vec3, step: Vec3, radius_m: float) -> Vec3:
    """In open water this spends clearance that it measured earlier, since a look at the level is a cache miss."""
    creature.free_m -= max(abs(step.x), abs(step.y), abs(step.z)) + ROUNDING_M
    if creature.free_m > 0.0:
        return here + step
    there = move(arena, here, step, radius_m)
    lost = here + step - there
    there -= Vec3(_standing_off(lost.x), _standing_off(lost.y), _standing_off(lost.z))
    creature.free_m = 0.0 if INFO.read(arena)[0].obstacles else clearance(arena, there) - radius_m - ROUNDING_M
    return there


@kernel
def forget_clearances(arena: Arena) -> None:
    """After the level, or a species' size, has changed."""
    creatures = CREATURES.write(arena)
    for index in range(creature_end(arena)):
        creatures[index].free_m = 0.0


@kernel
def _swim(arena: Arena, index: int, body: HotEntity, creature: Creature, thinks: bool) -> None:
    species, here = species_of(arena, index), world_position(body.position)
    if (thinks and intent_is(creature.intent, IntentTrait.STRIKES)) or creature.action != Action.NONE:
        advance_attack(arena, index, here)
    if creature.action == Action.NONE and (not thinks or now(arena) < creature.roam_until):
        _roam(arena, index, creature, species, here, body)
    elif creature.action != Action.NONE or (now(arena) - creature.thought_tick) % STEERING_TICKS == 0:
        creature.way, creature.way_m_s = _wish(arena, index, creature, species, here, body.heading)
    way, speed_m_s = creature.way, creature.way_m_s
    if creature.flags & MindFlags.HOST_MOVES:
        return
    creature.previous_heading = body.heading
    if dot(way, way) > 0.5:
        body.heading = turned(body.heading, way, species.turn_deg_s * (PI / 180.0 * TICK_S))
    aside, apart = give_way(arena, index, here) if creature.neighbour else (ZERO, ZERO)
    if creature.action == Action.STRIKE:
        velocity = way * speed_m_s
    else:
        # It slows into a turn, so that it can follow a route round a corner.
        wanted = body.heading * (
            speed_m_s * max(0.15, dot(body.heading, way))
        ) + creature.current * CURRENT_SHARE * min(1.0, speed_m_s)
        wanted += aside * max(speed_m_s, ROAM_SHARE * species.cruise_m_s)
        velocity = body.velocity + (wanted - body.velocity) * 0.15
    shove = _off_hulls(arena, here + velocity * TICK_S, species.radius_m) + limited(apart, SHOVE_M)
    above_m = here.y + velocity.y * TICK_S + shove.y - ceiling_y(arena, species)
    if above_m > 0.0:  # one that finds itself in the air falls back
        shove -= UP * min(above_m, max(0.0, velocity.y * TICK_S + shove.y) + FALL_M_S * TICK_S)
    if dot(velocity, velocity) < 1e-8 and dot(shove, shove) < 1e-8:
        body.velocity = creature.last_step = ZERO
        return
    there = _advance(arena, creature, here, velocity * TICK_S + shove, species.radius_m)
    creature.last_step = there - here
    body.velocity = (there - here) * TICK_HZ
    if dot(body.velocity, body.velocity) > 1.01 * dot(
        velocity, velocity
    ):  # being put out of a hull or rock is no fling
        body.velocity = limited(body.velocity, length(velocity))
    move_within_sector(body.position, there)


@kernel
def _sink(arena: Arena, index: int, body: HotEntity, creature: Creature) -> None:
    if now(arena) > creature.intent_tick + CARCASS_TICKS:
        remove_creature(arena, index, Reason.WITHDRAWN)
        return
    here = world_position(body.position)
    there = move(arena, here, UP * (-SINK_M_S * TICK_S), species_of(arena, index).radius_m)
    creature.last_step, creature.previous_heading = there - here, body.heading
    move_within_sector(body.position, there)


@kernel
def step_motion(arena: Arena) -> None:
    find_neighbours(arena)
    bodies, creatures, staging = HOT_ENTITIES.write(arena), CREATURES.write(arena), STAGING.read(arena)
    for index in range(creature_end(arena)):
        body, creature = bodies[index], creatures[index]
        if staging[index].flags & StagingFlags.AWAKE:
            _swim(arena, index, body, creature, staging[index].flags & StagingFlags.ADMITTED != 0)
        elif body.flags == EntityFlags.USED:
            _sink(arena, index, body, creature)
        else:
            body.velocity = creature.last_step = creature.way = ZERO
            creature.previous_heading, creature.action = body.heading, Action.NONE
