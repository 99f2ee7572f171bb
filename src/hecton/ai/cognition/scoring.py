"""Choosing an intent: utility curves (after Dave Mark's infinite-axis system), with commitment against flicker."""

from hecton.ai.cognition.creatures import Creature, MindFlags
from hecton.ai.cognition.outlook import Outlook, lead_for
from hecton.ai.cognition.species import Curve, Input, Scoring, Species
from hecton.ai.intent_table import INTENTS, RESTING, About, IntentTrait, about_of, intent_is
from hecton.ai.vocabulary import TICK_HZ, ticks
from hecton.kernel import kernel
from hecton.kernel.bits import trailing_zeros
from hecton.kernel.references import Span

INCUMBENT_BONUS = 1.25
LEAST_FLIGHT_S = 1.5
LEAST_COMMITMENT_S = 1.0
EMERGENCY_RATIO = 3.0
"""While committed, only an urgent intent that scores this many times better interrupts."""
CALM_TICKS = 20 * TICK_HZ
"""Within this, one calm intent gives way to another only if that scores as many times better."""
SATED, APPETITE = 0.02, 0.6
NEVER = 1e9
_ALL = (1 << INTENTS) - 1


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
    if intent_is(intent, IntentTrait.TAKES_TURNS) and not outlook.may_feint:
        return False
    return lead_for(intent, outlook).weight > 0.0 and (may_attack or not intent_is(intent, IntentTrait.STRIKES))


@kernel
def is_bolting(creature: Creature, outlook: Outlook, tick: int) -> bool:
    """Whether it has just taken flight and already lost its reason. It flees on, or it would start and stop."""
    fresh = intent_is(creature.intent, IntentTrait.URGENT) and tick < creature.intent_tick + ticks(LEAST_FLIGHT_S)
    return fresh and not creature.flags & MindFlags.FORCED and not is_possible(creature.intent, outlook, False)


@kernel
def held_score(creature: Creature, species: Species, outlook: Outlook) -> float:
    """That of its present intent. It finishes a meal, or a look, that it has too little appetite left to begin."""
    inputs, eats = outlook.inputs, about_of(creature.intent) in (About.FOOD, About.CARRION)
    appetite = Input.HUNGER if eats else Input.CURIOSITY
    real = inputs[appetite]
    if real > SATED and (eats or intent_is(creature.intent, IntentTrait.CURIOUS)):
        inputs[appetite] = max(real, APPETITE)
    held = score(species.intents[creature.intent], inputs, 0.0)
    inputs[appetite] = real
    return held


@kernel
def score_to_beat(creature: Creature, species: Species, held: float, intent: int, tick: int) -> float:
    """What another intent must score to replace the present one, which is possible and scores `held`."""
    kept = tick - creature.intent_tick
    if kept < ticks(max(LEAST_COMMITMENT_S, species.commitment_s)) and creature.intent_tick:
        return EMERGENCY_RATIO * held if intent_is(intent, IntentTrait.URGENT) else NEVER
    if kept < CALM_TICKS and intent_is(intent, IntentTrait.CALM) and intent_is(creature.intent, IntentTrait.CALM):
        return EMERGENCY_RATIO * max(held, 0.25 * species.intents[creature.intent].weight) * (creature.intent_tick != 0)
    return held * INCUMBENT_BONUS


@kernel
def choose_intent(creature: Creature, species: Species, outlook: Outlook, may_attack: bool, tick: int) -> int:
    stands = is_possible(creature.intent, outlook, may_attack)
    held = held_score(creature, species, outlook) if stands else 0.0
    best, best_score, others = (
        int(creature.intent) if stands else RESTING,
        held,
        species.known & ~(1 << creature.intent),
    )
    others &= _ALL
    while others:
        intent = trailing_zeros(others)
        others &= others - 1
        if species.intents[intent].weight > best_score and is_possible(intent, outlook, may_attack):
            to_beat = max(best_score, score_to_beat(creature, species, held, intent, tick) if stands else 0.0)
            value = score(species.intents[intent], outlook.inputs, to_beat)
            if value > to_beat:
                best, best_score = intent, value
    if best_score == 0.0 and stands and score_to_beat(creature, species, held, RESTING, tick) == 0.0:
        return RESTING
    return best
