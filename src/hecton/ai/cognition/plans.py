"""Turning a course into a goal, and finding a way to it."""

from hecton.ai.bodies import ceiling_y
from hecton.ai.cognition.courses import follow_course
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, position_of, species_of
from hecton.ai.cognition.species import Input, Species
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.intent_table import IntentTrait, intent_is, keeps_station
from hecton.ai.navigation import routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.motion import snap
from hecton.ai.navigation.state import FAR, MID, NEAR
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.shares import Errand
from hecton.ai.state import by_quality, now
from hecton.ai.vocabulary import TICK_HZ, is_target
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance, dot, is_within

STRAIGHT_M = 24.0
OPTIMAL_M = 12.0
REPLAN_TICKS = TICK_HZ
STUCK_S = 5.0
ROAM_TICKS = 3 * TICK_HZ


@kernel
def ask_the_way(arena: Arena, index: int) -> None:
    """Ask for a route to its planned goal, by how near the action it is."""
    creature, species, here = CREATURES.read(arena)[index], species_of(arena, index), position_of(arena, index)
    apart, for_a_target = distance(here, creature.planned_goal), is_target(creature.subject)
    tier = NEAR if apart < OPTIMAL_M * (1.0 if for_a_target else by_quality(arena, 0.5, 1.0)) else MID
    if (apart >= STRAIGHT_M and not for_a_target) or not STAGING.read(arena)[index].flags & StagingFlags.NEAR:
        tier = FAR
    weights = Weights(species.avoids_threat, species.avoids_light, species.avoids_noise, 0.5, 1.0)
    goal = snap(arena, creature.planned_goal, species.berth_m)
    routes.request(arena, index, here, goal, species.berth_m, 2 if for_a_target else 1, tier, weights)


@kernel
def _find_way(arena: Arena, creature: Creature, species: Species, here: Vec3) -> int:
    """Swim straight where the line is clear and short, or there is nothing on it to shun. Returns the errand."""
    creature.planned_goal, creature.plan_tick, was_routed = creature.goal, now(arena), creature.flags & MindFlags.ROUTED
    is_wary = species.avoids_threat + species.avoids_light + species.avoids_noise > 0.0
    if (not is_wary or is_within(here, creature.goal, STRAIGHT_M)) and segment_clear(
        arena, here, creature.goal, species.radius_m
    ):
        creature.flags &= ~MindFlags.ROUTED
        return Errand.DROP_ROUTE if was_routed else 0
    creature.flags |= MindFlags.ROUTED
    return Errand.ROUTE


@kernel
def mind_progress(arena: Arena, creature: Creature, speed_m_s: float, least_m_s: float, elapsed_s: float) -> None:
    """One that has long gone nowhere roams for a moment. A twitch now and then is no progress."""
    creature.stuck_s = max(0.0, creature.stuck_s + elapsed_s * (1.0 - 0.6 * speed_m_s / least_m_s))
    if creature.stuck_s > STUCK_S:
        creature.stuck_s, creature.roam_until = 0.0, now(arena) + ROAM_TICKS


@kernel
def plan(
    arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, speed_m_s: float, elapsed_s: float
) -> int:
    """Returns its errands."""
    goal, wanted_m_s = follow_course(arena, index, creature, species, here, elapsed_s)
    goal = creature.goal = Vec3(goal.x, min(goal.y, ceiling_y(arena, species)), goal.z)
    weakness = max(creature.drives[Input.FATIGUE], creature.drives[Input.INJURY])
    creature.wanted_m_s = wanted_m_s * (1.0 - 0.4 * weakness * weakness)
    if wanted_m_s == 0.0:
        creature.flags &= ~MindFlags.ROUTED
        return 0
    waited, apart_m2 = now(arena) - creature.plan_tick, dot(goal - here, goal - here)
    is_there, drift = (
        apart_m2 < 1.0 + 0.25 * species.turn_radius_m * species.turn_radius_m,
        goal - creature.planned_goal,
    )
    moved = dot(drift, drift) > max(6.25, 0.0625 * apart_m2)
    stuck = speed_m_s < 0.15 * wanted_m_s and not is_there
    if is_there and keeps_station(creature.intent):
        creature.stuck_s = 0.0
    else:
        mind_progress(arena, creature, speed_m_s, min(0.1, 0.1 * wanted_m_s) + 1e-6, elapsed_s)
    if intent_is(creature.intent, IntentTrait.SHIES):  # any way will do, so it feels its way
        creature.flags &= ~MindFlags.ROUTED
        return 0
    if (
        creature.intent_tick == now(arena)
        or (moved and waited >= REPLAN_TICKS)
        or (stuck and waited >= 4 * REPLAN_TICKS)
    ):
        return _find_way(arena, creature, species, here)
    return 0
