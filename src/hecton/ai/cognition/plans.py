"""How each intent moves. Each has a shape that a player can read: a weave, a circle, a charge, a bolt."""

from hecton.ai.bodies import bodies_m, ceiling_y
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, id_of, species_of
from hecton.ai.cognition.memory import forget_near
from hecton.ai.cognition.species import Input, Species
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import Course, IntentTrait, course_of, intent_is, keeps_station
from hecton.ai.navigation import routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.motion import move, snap
from hecton.ai.navigation.state import FAR, MID, NEAR
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.state import by_quality, now
from hecton.ai.swarm.schools import take_fish
from hecton.ai.vocabulary import SCHOOL_PARTY, TICK_HZ, TICK_S, is_school, is_target
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import cos, sin
from hecton.kernel.vector import UP, cross, distance, limited, unit

ARRIVED_M = 3.0
BOLT_M = 14.0
MEAL_S = 20.0
FISH_PER_S = 3.0
STRAIGHT_M = 24.0
OPTIMAL_M = 12.0
REPLAN_TICKS = TICK_HZ
LOOK_OVER_TICKS = 4 * TICK_HZ
"""It looks over what is already beside it for this long, or it would lose and find it again on every thought."""
STUCK_S = 5.0
ROAM_TICKS = 3 * TICK_HZ


@kernel
def _circle(centre: Vec3, here: Vec3, radius_m: float, turn: float) -> Vec3:
    """The point an eighth of a turn further round `centre`, at its height."""
    outward = unit(Vec3(here.x - centre.x + 1e-3, 0.0, here.z - centre.z))
    return centre + (outward + cross(UP, outward) * turn) * (0.7071 * radius_m)


@kernel
def _feed(arena: Arena, creature: Creature, elapsed_s: float) -> None:
    creature.drives[Input.HUNGER] = max(0.0, creature.drives[Input.HUNGER] - elapsed_s / MEAL_S)
    if is_school(creature.subject):
        take_fish(arena, creature.subject - SCHOOL_PARTY, FISH_PER_S * elapsed_s)


@kernel
def _course(arena: Arena, index: int, here: Vec3, elapsed_s: float) -> tuple[Vec3, float]:
    """Where to swim, and how fast."""
    creature, species, own = CREATURES.write(arena)[index], species_of(arena, index), id_of(arena, index)
    course, regard, cruise = course_of(creature.intent), creature.regard, species.cruise_m_s
    both_m = bodies_m(arena, index, creature.subject)
    apart = distance(here, regard) - both_m
    hand = 1.0 if own & 1 else -1.0
    beat = now(arena) * TICK_S + own
    if course == Course.WEAVE:
        if apart < ARRIVED_M:
            if now(arena) >= creature.intent_tick + LOOK_OVER_TICKS:
                forget_near(arena, index, regard)
            return _circle(regard, here, 0.7 * ARRIVED_M + both_m, hand), 0.5 * cruise
        return regard + cross(UP, unit(regard - here)) * (0.15 * min(apart, 12.0) * sin(beat)), 0.8 * cruise
    if course == Course.CIRCLE:
        if apart > 2.0 * species.standoff_m:
            return regard, cruise
        return _circle(regard, here, species.standoff_m + both_m, hand), 1.25 * cruise
    if course == Course.CHARGE:
        return regard + limited(here - regard, both_m), species.burst_m_s
    if course == Course.BOLT:
        away = unit(here - regard + Vec3(1e-3, 0.0, 0.0))
        away = unit(away + cross(UP, away) * (2.0 * hand * creature.cornered))
        return move(arena, here, away * BOLT_M, species.radius_m), species.burst_m_s
    if course == Course.GRAZE:
        if apart > 2.0 * ARRIVED_M:
            return regard, cruise
        _feed(arena, creature, elapsed_s)
        return _circle(regard, here, ARRIVED_M + both_m, hand), 0.6 * cruise
    if course == Course.GUARD:
        between_m = min(0.5 * max(0.0, distance(regard, creature.home) - both_m), 0.5 * species.territory_m)
        return creature.home + limited(regard - creature.home, between_m), cruise
    if course == Course.BOB:
        return creature.home + UP * (0.5 * cos(0.5 * beat)), 0.3 * cruise
    if course == Course.HOMEWARD:
        return creature.home, cruise
    return here, 0.0


@kernel
def _find_way(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3) -> None:
    """Swim straight where the line is clear, and otherwise ask for a route, by how near the action it is."""
    apart = distance(here, creature.goal)
    creature.planned_goal = creature.goal
    creature.plan_tick = now(arena)
    if apart < STRAIGHT_M and segment_clear(arena, here, creature.goal, species.radius_m):
        if creature.flags & MindFlags.ROUTED:
            routes.cancel(arena, index)
        creature.flags &= ~MindFlags.ROUTED
        return
    care = 1.0 if is_target(creature.subject) else by_quality(arena, 0.5, 1.0)
    tier = NEAR if apart < care * OPTIMAL_M else MID
    near_a_target = STAGING.read(arena)[index].flags & StagingFlags.NEAR
    if (apart >= STRAIGHT_M and not is_target(creature.subject)) or not near_a_target:
        tier = FAR
    weights = Weights(species.avoids_threat, species.avoids_light, species.avoids_noise, 0.5, 1.0)
    goal = snap(arena, creature.goal, species.radius_m)
    routes.request(arena, index, here, goal, species.radius_m, 2 if is_target(creature.subject) else 1, tier, weights)
    creature.flags |= MindFlags.ROUTED


@kernel
def plan(arena: Arena, index: int, here: Vec3, speed_m_s: float, elapsed_s: float) -> None:
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    goal, wanted_m_s = _course(arena, index, here, elapsed_s)
    goal = creature.goal = Vec3(goal.x, min(goal.y, ceiling_y(arena, species)), goal.z)
    creature.wanted_m_s = wanted_m_s * (1.0 - 0.4 * creature.drives[Input.FATIGUE] * creature.drives[Input.FATIGUE])
    if wanted_m_s == 0.0:
        return
    waited, apart = now(arena) - creature.plan_tick, distance(here, goal)
    moved = distance(goal, creature.planned_goal) > max(2.5, 0.25 * apart)
    stuck = speed_m_s < 0.15 * wanted_m_s and apart > 1.0
    going_nowhere = speed_m_s < min(0.1, 0.1 * wanted_m_s) and (apart > 1.0 or not keeps_station(creature.intent))
    at_bay = apart < 1.0 and intent_is(creature.intent, IntentTrait.URGENT)
    creature.stuck_s = creature.stuck_s + elapsed_s if going_nowhere or at_bay else 0.0
    if creature.stuck_s > STUCK_S:
        creature.stuck_s, creature.roam_until = 0.0, now(arena) + ROAM_TICKS
    if (
        creature.intent_tick == now(arena)
        or (moved and waited >= REPLAN_TICKS)
        or (stuck and waited >= 4 * REPLAN_TICKS)
    ):
        _find_way(arena, index, creature, species, here)
