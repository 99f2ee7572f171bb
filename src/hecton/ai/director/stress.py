"""Reading the targets: how hard pressed each is, and what it has done to draw attention."""

from hecton.ai.bodies import gap_to
from hecton.ai.cognition.creatures import CREATURES, creature_end
from hecton.ai.director.admission import coarse
from hecton.ai.director.state import GROUPS, RULES, WATCHES, PacingRules, Watch, is_awake, leader_of
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.state import TARGETS, Target, daylight, is_exposed, now, target_end, target_number
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.maths import saturate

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
def _weigh_enemies(arena: Arena) -> None:
    creatures, targets, watches = CREATURES.read(arena), TARGETS.read(arena), WATCHES.write(arena)
    for number in range(target_end(arena)):
        watches[number].enemy = 0.0
    for index in range(creature_end(arena)):
        creature = creatures[index]
        number = target_number(arena, creature.subject)
        if number >= 0 and intent_is(creature.intent, IntentTrait.HOSTILE) and is_awake(arena, index):
            near = saturate(1.0 - gap_to(arena, index, targets[number]) / ENGAGED_M)
            near = saturate(4.0 * near - 3.0) if intent_is(creature.intent, IntentTrait.DISGUISED) else near
            watches[number].enemy = min(1.0, watches[number].enemy + near * is_exposed(targets[number]))


@kernel
def _read(arena: Arena, target: Target, watch: Watch) -> None:
    rules, dark = RULES.read(arena)[0], 1.0 - daylight(arena, target.position)
    watch.light += rules.lamp_weight * target.lamp * dark
    watch.depth += 0.03 * dark
    stress = watch.stress + STRESS_PER_WOUND * max(0.0, watch.health - target.health) + STRESS_PER_S * watch.enemy
    if watch.enemy == 0.0:  # stress never falls during an engagement
        stress -= 1.0 / rules.stress_decay_s
    watch.stress = saturate(max(stress, 0.45 * hardship(target, rules)))


@kernel
def read_targets(arena: Arena) -> None:
    _weigh_enemies(arena)
    groups = GROUPS.write(arena)
    for number in range(target_end(arena)):
        target, watch, leader = TARGETS.read(arena)[number], WATCHES.write(arena)[number], leader_of(arena, number)
        watch.noise *= ATTENTION_KEPT
        watch.light *= ATTENTION_KEPT
        watch.depth *= ATTENTION_KEPT
        if is_exposed(target):
            _read(arena, target, watch)
        else:
            watch.stress = max(0.0, watch.stress - 2.0 / RULES.read(arena)[0].stress_decay_s)
        watch.focus, watch.health = coarse(target.position), target.health
        if leader >= 0:
            group = groups[leader]
            group.stress = watch.stress if leader == number else max(group.stress, watch.stress)
            group.engaged_tick = now(arena) if watch.enemy > 0.0 else group.engaged_tick
    for number in range(target_end(arena)):
        group = groups[number]
        group.engaged_since = (group.engaged_since or now(arena)) if group.engaged_tick == now(arena) else 0
