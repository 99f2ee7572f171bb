"""Habituation. A lure that came to nothing is believed less, and a fright that did no harm is dreaded less."""

from hecton.ai.cognition.creatures import CREATURES, species_of
from hecton.ai.cognition.lives import LIVES, Life
from hecton.ai.sense_table import SENSES, SenseTrait, is_sense, sense_is, sense_row
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, is_target
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.references import Span

LESSON_TICKS = 10 * TICK_HZ
"""One use of a trick teaches one lesson, unless it goes on for longer than this."""
FORGETTING_S = 3600.0
WISE = 0.45
"""From here on, it shows that it knows a trick."""
SPURN_TICKS, SPURN_AGAIN_TICKS = 4 * TICK_HZ, 20 * TICK_HZ


@kernel
def note_lesson(arena: Arena, index: int, cause: int, known: float) -> None:
    """Its next thought announces it."""
    life = LIVES.write(arena)[index]
    life.lesson_tick, life.lesson_cause, life.lesson = now(arena), cause, known
    CREATURES.write(arena)[index].has_news = 1


@kernel
def _learn(arena: Arena, index: int, life: Life, table: Span[float], cause: int) -> None:
    learning = species_of(arena, index).learning
    if learning > 0.0 and is_sense(cause) and not sense_is(cause, SenseTrait.SCENT):
        if life.lesson_tick == 0 or now(arena) >= life.lesson_tick + LESSON_TICKS:
            table[sense_row(cause)] += learning * (1.0 - table[sense_row(cause)])
            CREATURES.write(arena)[index].is_taught = 1
            note_lesson(arena, index, cause, table[sense_row(cause)])


@kernel
def learn_it_was_nothing(arena: Arena, index: int, cause: int) -> None:
    life = LIVES.write(arena)[index]
    _learn(arena, index, life, life.jaded, cause)


@kernel
def learn_it_was_harmless(arena: Arena, index: int, cause: int) -> None:
    life = LIVES.write(arena)[index]
    _learn(arena, index, life, life.bold, cause)


@kernel
def lose_boldness(arena: Arena, index: int) -> None:
    for row in range(SENSES):
        LIVES.write(arena)[index].bold[row] = 0.0


@kernel
def forget_lessons(arena: Arena, index: int, elapsed_s: float) -> None:
    life = LIVES.write(arena)[index]
    for row in range(SENSES):
        life.jaded[row] = max(0.0, life.jaded[row] - elapsed_s / FORGETTING_S)
        life.bold[row] = max(0.0, life.bold[row] - elapsed_s / FORGETTING_S)


@kernel
def heed(arena: Arena, index: int, cause: int, party: int, place: Vec3) -> tuple[float, float]:
    """The shares of its strength and of its dread that a stimulus keeps. One that it knows well is noted as a trick."""
    life, creature, tick = LIVES.write(arena)[index], CREATURES.write(arena)[index], now(arena)
    jaded = life.jaded[sense_row(cause)] if party == NOBODY else 0.0
    bold = life.bold[sense_row(cause)] if party == NOBODY or is_target(party) else 0.0
    if max(jaded, bold) >= WISE and (creature.trick_tick == 0 or tick >= creature.trick_tick + SPURN_AGAIN_TICKS):
        life.trick, life.trick_cause, creature.trick_tick = place, cause, tick
    return (1.0 - jaded) * (1.0 - jaded), 1.0 - bold
