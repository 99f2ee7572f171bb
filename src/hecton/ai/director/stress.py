"""Reading the targets: how hard pressed each is, and what it has done to draw attention."""

from hecton.ai.cognition.creatures import CREATURES, creature_end, position_of
from hecton.ai.director.admission import coarse
from hecton.ai.director.state import DIRECTOR, RULES, WATCHES, PacingRules, Watch, is_awake
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.state import TARGETS, Target, daylight, is_exposed, now, target_room
from hecton.ai.vocabulary import TARGET_PARTY
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance

ENGAGED_M = 30.0
STRESS_PER_WOUND = 1.3
"""For losing all health."""
STRESS_PER_S = 0.045
"""With an enemy right beside it."""
ATTENTION_KEPT = 0.99
"""Of noise, light and depth, from one second to the next."""


@kernel
def hardship(target: Target, rules: PacingRules) -> float:
    """Pressure that does not come from creatures, from 0 to 1."""
    air = saturate(1.0 - target.oxygen / 0.35)
    power = saturate(1.0 - target.power / 0.2)
    murk, cut_off = rules.clarity_weight * (1.0 - target.clarity), rules.route_weight * (1.0 - target.route)
    return saturate(rules.oxygen_weight * air + rules.power_weight * power + murk + cut_off)


@kernel
def _enemy_pressure(arena: Arena, target: Target, number: int) -> float:
    creatures, pressure = CREATURES.read(arena), 0.0
    for index in range(creature_end(arena)):
        creature = creatures[index]
        hostile = intent_is(creature.intent, IntentTrait.HOSTILE)
        if creature.subject == TARGET_PARTY + number and hostile and is_awake(arena, index):
            near = saturate(1.0 - distance(position_of(arena, index), target.position) / ENGAGED_M)
            # A lure is no pressure until the target is almost on it.
            pressure += saturate(4.0 * near - 3.0) if intent_is(creature.intent, IntentTrait.DISGUISED) else near
    return saturate(pressure)


@kernel
def _read(arena: Arena, target: Target, watch: Watch, number: int) -> None:
    rules, dark = RULES.read(arena)[0], 1.0 - daylight(arena, target.position)
    watch.enemy = _enemy_pressure(arena, target, number)
    watch.light += rules.lamp_weight * target.lamp * dark
    watch.depth += 0.03 * dark
    stress = watch.stress + STRESS_PER_WOUND * max(0.0, watch.health - target.health) + STRESS_PER_S * watch.enemy
    if watch.enemy == 0.0:  # stress never falls during an engagement
        stress -= 1.0 / rules.stress_decay_s
    watch.stress = saturate(max(stress, 0.45 * hardship(target, rules)))


@kernel
def read_targets(arena: Arena) -> None:
    director = DIRECTOR.write(arena)[0]
    stress = enemy = 0.0
    for number in range(target_room(arena)):
        target, watch = TARGETS.read(arena)[number], WATCHES.write(arena)[number]
        watch.noise *= ATTENTION_KEPT
        watch.light *= ATTENTION_KEPT
        watch.depth *= ATTENTION_KEPT
        if is_exposed(target):
            _read(arena, target, watch, number)
        else:
            watch.enemy, watch.stress = 0.0, max(0.0, watch.stress - 2.0 / RULES.read(arena)[0].stress_decay_s)
        watch.focus, watch.health = coarse(target.position), target.health
        stress, enemy = max(stress, watch.stress), max(enemy, watch.enemy)
    director.stress = stress
    if enemy == 0.0:
        director.engaged_since = 0
    else:
        director.engaged_tick = now(arena)
        if director.engaged_since == 0:
            director.engaged_since = now(arena)
