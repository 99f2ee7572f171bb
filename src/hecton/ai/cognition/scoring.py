"""Choosing an intent: utility curves (after Dave Mark's infinite-axis system), with commitment against flicker."""

from hecton.ai.cognition.creatures import Creature
from hecton.ai.cognition.outlook import Outlook
from hecton.ai.cognition.species import Curve, Scoring, Species
from hecton.ai.vocabulary import INTENTS, Intent, ticks
from hecton.kernel import kernel
from hecton.kernel.references import Span

INCUMBENT_BONUS = 1.25
EMERGENCY_RATIO = 3.0
"""While committed, only flight that scores this many times better interrupts."""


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
    if intent in (Intent.STALK, Intent.DEFEND, Intent.ATTACK):
        return outlook.quarry.weight > 0.0 and (may_attack or intent != Intent.ATTACK)
    if intent == Intent.INVESTIGATE:
        return outlook.oddity.weight > 0.0
    if intent == Intent.FLEE:
        return outlook.menace.weight > 0.0
    return intent != Intent.FEED or outlook.food.weight > 0.0


@kernel
def choose_intent(creature: Creature, species: Species, outlook: Outlook, may_attack: bool, tick: int) -> int:
    best, best_score = int(Intent.IGNORE), 0.0
    if is_possible(creature.intent, outlook, may_attack):
        held = score(species.intents[creature.intent], outlook.inputs, 0.0)
        if tick < creature.intent_tick + ticks(species.commitment_s):
            urgent = score(species.intents[Intent.FLEE], outlook.inputs, 0.0) > EMERGENCY_RATIO * held
            return Intent.FLEE if urgent and outlook.menace.weight > 0.0 else creature.intent
        if held > 0.0:
            best, best_score = creature.intent, held * INCUMBENT_BONUS
    for intent in range(INTENTS):
        if intent != creature.intent and is_possible(intent, outlook, may_attack):
            value = score(species.intents[intent], outlook.inputs, best_score)
            if value > best_score:
                best, best_score = intent, value
    return best
