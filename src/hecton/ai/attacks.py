"""An attack is a wind-up, a straight strike that can be dodged, and a recovery. The host confirms hits on targets."""

from hecton.ai.bodies import bite_reach_m, bodies_m, gap_to
from hecton.ai.body.spine import girth_m, nearest_on_spine
from hecton.ai.body.state import BODIES
from hecton.ai.cognition.creatures import (
    CREATURES,
    Creature,
    MindFlags,
    creature_end,
    id_of,
    index_of,
    position_of,
    species_of,
)
from hecton.ai.cognition.memory import forget_near
from hecton.ai.cognition.plans import ROAM_TICKS
from hecton.ai.cognition.species import Input, is_stiff, lunge_m
from hecton.ai.director.referee import begin_attack, objection_to_hit, settle_bite
from hecton.ai.director.state import by_difficulty, is_awake, is_permitted
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.grid import half_width, to_voxels
from hecton.ai.navigation.state import INFO, OBSTACLES
from hecton.ai.navigation.sweep import CLEAR, obstacle_contact, sweep
from hecton.ai.population import begin_action, wound
from hecton.ai.state import TARGETS, now, target_number
from hecton.ai.vocabulary import Action, is_creature, is_target, ticks
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance, is_within, length, limited, unit

EASIEST_WIND_UP = 1.4
"""At difficulty 0 a wind-up lasts this many times as long."""
BLOCKED_M = 0.1
"""After a lunge that got no further than this, it backs off to try from somewhere else."""
LAST_OF_A_KIND = 1
BITE_SHARE = 0.45
"""The least injury that a bite does to a creature of the biter's own size."""
LUNGE = 1.5
"""Of `strike_m`."""


@kernel
def land_bite(creature: Creature, meal: float) -> None:
    creature.flags |= MindFlags.BITTEN
    creature.drives[Input.HUNGER] = max(0.0, creature.drives[Input.HUNGER] - meal)


@kernel
def _is_rare(arena: Arena, prey: int) -> bool:
    """Whether it is one of the last of its species, which other creatures wound but do not kill."""
    creatures, living = CREATURES.read(arena), 0
    for index in range(creature_end(arena)):
        living += is_awake(arena, index) and creatures[index].species == creatures[prey].species
        if living > LAST_OF_A_KIND:
            return False
    return True


@kernel
def _bite_prey(arena: Arena, index: int, here: Vec3) -> None:
    """Bites between creatures are the world's own to settle."""
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    prey = index_of(arena, creature.subject)
    if prey >= 0 and not creature.flags & MindFlags.BITTEN:
        theirs = species_of(arena, prey)
        nearest, share = nearest_on_spine(BODIES.read(arena)[prey], theirs, position_of(arena, prey), here)
        both_m = species.radius_m + girth_m(theirs, share)
        if distance(here, nearest) < both_m + bite_reach_m(both_m):
            land_bite(creature, 0.0)
            amount = max(1.5 * species.damage, BITE_SHARE * species.radius_m / theirs.radius_m)
            left = 1.0 - CREATURES.read(arena)[prey].drives[Input.INJURY]
            wound(
                arena,
                prey,
                min(amount, 0.9 * left) if amount >= 0.99 * left and _is_rare(arena, prey) else amount,
                here,
                id_of(arena, index),
            )


@kernel
def _has_line(arena: Arena, here: Vec3, aim: Vec3, both_m: float) -> bool:
    """To the quarry's near side. An obstacle that the quarry is in is its hull, and is not in the way."""
    start, end = to_voxels(arena, here), to_voxels(arena, aim + limited(here - aim, both_m))
    half, obstacles = half_width(arena, 0.05), OBSTACLES.read(arena)
    if sweep(arena, start, end - start, half)[1] != CLEAR:
        return False
    met = obstacle_contact(arena, 0, INFO.read(arena)[0].obstacles, start, end - start, half)[1]
    return met < 0 or is_within(to_voxels(arena, aim), obstacles[met].centre, obstacles[met].radius)


@kernel
def _consider_striking(arena: Arena, index: int, here: Vec3) -> None:
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    both_m, number = bodies_m(arena, index, creature.subject), target_number(arena, creature.subject)
    aim, heading = unit(creature.regard - here), HOT_ENTITIES.read(arena)[index].heading
    faces = not is_stiff(species) or aim.x * heading.x + aim.z * heading.z >= 0.0 or abs(aim.y) > 0.9
    close = faces and is_within(here, creature.regard, lunge_m(species) + both_m)
    if close and is_permitted(arena, index, creature.subject) and _has_line(arena, here, creature.regard, both_m):
        creature.flags &= ~(MindFlags.BITTEN | MindFlags.MAY_KILL | MindFlags.PLAIN_AIM)
        seconds = species.wind_up_s * by_difficulty(arena, EASIEST_WIND_UP, 1.0)
        seconds = begin_attack(arena, index, number, seconds) if number >= 0 else seconds
        begin_action(arena, index, Action.WIND_UP, EventKind.WIND_UP, seconds)


@kernel
def advance_attack(arena: Arena, index: int, here: Vec3) -> None:
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    if creature.action == Action.NONE:
        if intent_is(creature.intent, IntentTrait.STRIKES) and now(arena) >= creature.roam_until:
            _consider_striking(arena, index, here)
        return
    if creature.action == Action.STRIKE:
        _bite_prey(arena, index, here)
    if now(arena) < creature.action_end:
        return
    if creature.action == Action.WIND_UP:
        running_m = length(HOT_ENTITIES.read(arena)[index].velocity) * species.strike_s * is_creature(creature.subject)
        creature.goal = here + unit(creature.regard - here) * (LUNGE * species.strike_m + running_m)
        creature.lunge_from, creature.flags = here, creature.flags & ~MindFlags.FLINCHED
        begin_action(arena, index, Action.STRIKE, EventKind.STRIKE, species.strike_s)
    elif creature.action == Action.STRIKE:
        creature.drives[Input.THREAT] *= 0.55
        if not is_target(creature.subject) and not creature.flags & MindFlags.BITTEN:
            forget_near(arena, index, creature.regard)  # it bit at a noise or a memory, and there was nothing to eat
        if is_within(here, creature.lunge_from, BLOCKED_M):
            creature.roam_until = now(arena) + ticks(species.recovery_s) + ROAM_TICKS
        begin_action(arena, index, Action.RECOVERY, EventKind.RECOVER, species.recovery_s)
    else:
        creature.action = Action.NONE


@kernel
def confirm_hit(arena: Arena, index: int, party: int, amount: float) -> bool:
    """A strike lands once, only on whom it was aimed at, and only if the Director finds that it could have."""
    creature, number, here = CREATURES.write(arena)[index], target_number(arena, party), position_of(arena, index)
    if creature.action < Action.STRIKE or creature.subject != party or creature.flags & MindFlags.BITTEN or number < 0:
        return False
    objection = objection_to_hit(arena, index, number)
    if objection >= 0:
        event = announce(arena, EventKind.REFUSED_HIT, id_of(arena, index), party, here)
        event.value, event.cause = gap_to(arena, index, TARGETS.read(arena)[number]), objection
        return False
    land_bite(creature, 0.1)
    event, taken = (
        announce(arena, EventKind.DAMAGE, id_of(arena, index), party, here),
        settle_bite(arena, index, number, amount),
    )
    event.value, event.detail = taken, int(taken < amount)
    event.cause, event.cause_tick = creature.cause, creature.cause_tick
    return True
