"""Choosing an intent: utility curves (after Dave Mark's infinite-axis system), with commitment against flicker."""

from hecton.ai.cognition.creatures import Creature, MindFlags
from hecton.ai.cognition.outlook import Outlook, lead_for
from hecton.ai.cognition.species import Curve, Scoring, Species
from hecton.ai.intent_table import INTENTS, RESTING, About, IntentTrait, about_of, intent_is
from hecton.ai.vocabulary import ticks
from hecton.kernel import kernel
from hecton.kernel.references import Span

INCUMBENT_BONUS = 1.25
LEAST_FLIGHT_S = 1.5
LEAST_COMMITMENT_S = 1.0
EMERGENCY_RATIO = 3.0
"""While committed, only an urgent intent that scores this many times better interrupts."""


@kernel
def curve_value(curve: Curve, value: float) -> float:
    if value <= curve.x[0]:
        return curve.y[0]
    for point in range(1, curve.points):
        if value < curve.x[point]:
            share = (value - curve.x[point - 1]) / (curve.x[point] - curve.x[point - 1])
            return curve.y[point - 1] + share * (curve.y[point] - curve.y[point - 1])
    return curve.y[curve.points - 1]


@kernel
def score(scoring: Scoring, inputs: Span[float], to_beat: float) -> float:
    """Curves only lower a score, so it stops as soon as it cannot beat `to_beat`."""
    total = scoring.weight
    for index in range(scoring.count):
        if total <= to_beat:
            break
        curve = scoring.curves[index]
        total *= curve_value(curve, inputs[curve.input])
    return total


@kernel
def is_possible(intent: int, outlook: Outlook, may_attack: bool) -> bool:
    """An intent needs something to be about, whatever its curves say."""
    if about_of(intent) == About.NOTHING or intent_is(intent, IntentTrait.WAITS):
        return True
    return lead_for(intent, outlook).weight > 0.0 and (may_attack or not intent_is(intent, IntentTrait.STRIKES))


@kernel
def is_bolting(creature: Creature, outlook: Outlook, tick: int) -> bool:
    """Whether it has just taken flight and already lost its reason. It flees on, or it would start and stop."""
    fresh = intent_is(creature.intent, IntentTrait.URGENT) and tick < creature.intent_tick + ticks(LEAST_FLIGHT_S)
    return fresh and not creature.flags & MindFlags.FORCED and not is_possible(creature.intent, outlook, False)


@kernel
def _interruption(creature: Creature, species: Species, outlook: Outlook, may_attack: bool, held: float) -> int:
    """The urgent intent that breaks a commitment, or else the present one."""
    for intent in range(INTENTS):
        if intent_is(intent, IntentTrait.URGENT) and is_possible(intent, outlook, may_attack):
            if score(species.intents[intent], outlook.inputs, 0.0) > EMERGENCY_RATIO * held:
                return intent
    return creature.intent


@kernel
def choose_intent(creature: Creature, species: Species, outlook: Outlook, may_attack: bool, tick: int) -> int:
    best, best_score = RESTING, 0.0
    if is_possible(creature.intent, outlook, may_attack):
        held = score(species.intents[creature.intent], outlook.inputs, 0.0)
        if tick < creature.intent_tick + ticks(max(LEAST_COMMITMENT_S, species.commitment_s)):
            return _interruption(creature, species, outlook, may_attack, held)
        if held > 0.0:
            best, best_score = creature.intent, held * INCUMBENT_BONUS
    for intent in range(INTENTS):
        if intent != creature.intent and is_possible(intent, outlook, may_attack):
            value = score(species.intents[intent], outlook.inputs, best_score)
            if value > best_score:
                best, best_score = intent, value
    return best
