"""The life of a creature that is too far away to be given a body. It reads no voxel, and can be run seldom."""

from hecton.ai.cognition.creatures import CREATURES, position_of, species_of
from hecton.ai.cognition.drives import fill_inputs, sate, update_drives
from hecton.ai.cognition.outlook import Outlook, find_food
from hecton.ai.cognition.rounds import open_station
from hecton.ai.cognition.scoring import choose_intent
from hecton.ai.intent_table import Course, course_of, own_cause_of
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, Action
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import is_within

FEEDING_M = 12.0


@kernel
def live_far(arena: Arena, index: int, elapsed_s: float) -> Vec3:
    """Let that time pass with nothing sensed, and return where it wants to be: its food, its round or its home."""
    creature, species, here, outlook = (
        CREATURES.write(arena)[index],
        species_of(arena, index),
        position_of(arena, index),
        Outlook(),
    )
    creature.survey_tick = creature.thought_tick = now(arena)
    find_food(arena, index, here, outlook.food)
    update_drives(creature, species, outlook, 0.0, elapsed_s)
    fill_inputs(arena, creature, species, outlook, here, False)
    intent = choose_intent(creature, species, outlook, False, now(arena))
    if intent != creature.intent:
        creature.intent, creature.intent_tick = intent, now(arena)  # type: ignore[assignment]
    creature.subject, creature.cause, creature.action, creature.alarm = NOBODY, own_cause_of(intent), Action.NONE, 0.0
    creature.goal = open_station(arena, index) if course_of(intent) == Course.ROUND else creature.home
    if course_of(intent) == Course.GRAZE:
        creature.goal = creature.regard = outlook.food.position
        if is_within(here, creature.goal, FEEDING_M):
            sate(creature, species, elapsed_s)
    return creature.goal
