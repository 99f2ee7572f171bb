"""An attack is a wind-up, a straight strike that can be dodged, and a recovery. The host confirms hits on targets."""

from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, id_of, index_of, position_of, species_of
from hecton.ai.cognition.memory import forget_near
from hecton.ai.cognition.species import Input
from hecton.ai.director.state import is_permitted
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.population import wound
from hecton.ai.state import by_quality, now
from hecton.ai.vocabulary import NOBODY, Action, ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance, unit

BITE_M = 0.35
"""How far a bite reaches beyond both bodies."""
LONGEST_WIND_UP = 1.4
"""At quality 0 a wind-up lasts this many times as long."""


@kernel
def _begin(arena: Arena, index: int, action: Action, kind: EventKind, seconds: float) -> None:
    creature = CREATURES.write(arena)[index]
    creature.action, creature.action_tick = action, now(arena)
    creature.action_end = now(arena) + max(1, ticks(seconds))
    event = announce(arena, kind, id_of(arena, index), creature.subject, position_of(arena, index))
    event.value, event.cause, event.cause_tick = seconds, creature.cause, creature.cause_tick


@kernel
def land_bite(creature: Creature, meal: float) -> None:
    creature.flags |= MindFlags.BITTEN
    creature.drives[Input.HUNGER] = max(0.0, creature.drives[Input.HUNGER] - meal)


@kernel
def _bite_prey(arena: Arena, index: int, here: Vec3) -> None:
    """Bites between creatures are the world's own to settle."""
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    prey = index_of(arena, creature.subject)
    if prey >= 0 and not creature.flags & MindFlags.BITTEN:
        if distance(here, position_of(arena, prey)) < species.radius_m + species_of(arena, prey).radius_m + BITE_M:
            land_bite(creature, 0.5)
            wound(arena, prey, 1.5 * species.damage, here, id_of(arena, index))


@kernel
def advance_attack(arena: Arena, index: int, here: Vec3) -> None:
    creature, species = CREATURES.write(arena)[index], species_of(arena, index)
    if creature.action == Action.NONE:
        close = intent_is(creature.intent, IntentTrait.STRIKES) and distance(here, creature.regard) <= species.strike_m
        if close and is_permitted(arena, index, creature.subject) and segment_clear(arena, here, creature.regard, 0.05):
            creature.flags &= ~MindFlags.BITTEN
            _begin(
                arena,
                index,
                Action.WIND_UP,
                EventKind.WIND_UP,
                species.wind_up_s * by_quality(arena, LONGEST_WIND_UP, 1.0),
            )
        return
    if creature.action == Action.STRIKE:
        _bite_prey(arena, index, here)
    if now(arena) < creature.action_end:
        return
    if creature.action == Action.WIND_UP:
        creature.goal = here + unit(creature.regard - here) * (1.5 * species.strike_m)
        _begin(arena, index, Action.STRIKE, EventKind.STRIKE, species.strike_s)
    elif creature.action == Action.STRIKE:
        creature.drives[Input.THREAT] *= 0.55
        if creature.subject == NOBODY:
            forget_near(arena, index, creature.regard)  # it bit at a noise, and there was nothing to eat
        _begin(arena, index, Action.RECOVERY, EventKind.RECOVER, species.recovery_s)
    else:
        creature.action = Action.NONE
