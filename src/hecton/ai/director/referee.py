"""The Director's say in each attack on a target: how long its wind-up is, whether its hit counts, and if it may kill.

A bite may kill only if the target has had a look at the creature, and has the room and the time to get out of its way.
"""

from hecton.ai.bodies import bite_reach_m, bodies_m, distance_to_segment
from hecton.ai.cognition.creatures import CREATURES, MindFlags, position_of, species_of
from hecton.ai.director.permits import could_kill, was_read
from hecton.ai.director.state import RULES, STAGING, WATCHES
from hecton.ai.navigation.grid import inside
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.state import TARGETS, Target, is_exposed, now, speed_of
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, Action, Reason, ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import TAU, cos, sin
from hecton.kernel.vector import UP, cross, dot, unit

LONGEST_WIND_UP_S = 6.0
AIMING_SHARE = 1.0 / 3.0
"""Of a wind-up. After it, the aim is fixed."""
GATHERING_S = 0.15
"""What a target loses in getting up to speed."""
DODGE_MARGIN_M = 0.25
DODGE_WAYS = 8
HIT_SLACK_M = 1.0
"""A host's hitboxes are not spheres."""
SPARED_SHARE = 0.5
"""Of the health that is left: what a bite takes when it would kill and may not."""


@kernel
def _has_room(arena: Arena, target: Target, attacker: Vec3, far_m: float) -> bool:
    """Whether there is open water that far to some side of the line of attack."""
    line = unit(target.position - attacker)
    side = unit(cross(UP, line)) if abs(line.y) < 0.99 and dot(line, line) > 0.5 else Vec3(1.0, 0.0, 0.0)
    for way in range(DODGE_WAYS):
        angle = TAU * way / DODGE_WAYS
        end = target.position + (side * cos(angle) + cross(line, side) * sin(angle)) * (far_m + target.radius_m)
        if inside(arena, end) and rock_between(arena, target.position, end) == 0.0:
            return True
    return False


@kernel
def begin_attack(arena: Arena, index: int, number: int, wind_up_s: float) -> float:
    """Spend a creature's permit, and return how long it must wind up for."""
    creature, target, rules = CREATURES.write(arena)[index], TARGETS.read(arena)[number], RULES.read(arena)[0]
    both_m = bodies_m(arena, index, TARGET_PARTY + number)
    dodge_m = both_m + bite_reach_m(both_m) + DODGE_MARGIN_M
    needed_s = (dodge_m / speed_of(target) + GATHERING_S) / (1.0 - AIMING_SHARE)
    wind_up_s = max(wind_up_s, rules.least_wind_up_s)
    if needed_s <= LONGEST_WIND_UP_S and was_read(arena, index, number):
        if _has_room(arena, target, position_of(arena, index), dodge_m):
            wind_up_s = max(wind_up_s, needed_s) if could_kill(arena, index, number) else wind_up_s
            if wind_up_s >= needed_s:
                creature.flags |= MindFlags.MAY_KILL
    if could_kill(arena, index, number):
        creature.flags |= MindFlags.PLAIN_AIM
    busy_s = wind_up_s + species_of(arena, index).strike_s
    quiet_s = max(0.0, rules.least_bite_gap_s - rules.least_wind_up_s)
    WATCHES.write(arena)[number].spared_until = now(arena) + ticks(busy_s + quiet_s)
    STAGING.write(arena)[index].permit = NOBODY
    return wind_up_s


@kernel
def objection_to_hit(arena: Arena, index: int, number: int) -> int:
    """The `Reason` why a strike cannot have landed on a target, or -1. Within the lag, the target may have swum on."""
    creature, target, rules = CREATURES.read(arena)[index], TARGETS.read(arena)[number], RULES.read(arena)[0]
    bitten = WATCHES.read(arena)[number].bite_tick
    if not is_exposed(target):
        return Reason.SHELTERED
    if creature.action == Action.RECOVERY and now(arena) - creature.action_tick > 1 + ticks(rules.hit_lag_s):
        return Reason.TOO_LATE
    if bitten and now(arena) - bitten < ticks(rules.least_bite_gap_s):
        return Reason.TOO_SOON
    both_m = bodies_m(arena, index, TARGET_PARTY + number)
    reach_m = both_m + bite_reach_m(both_m) + HIT_SLACK_M + speed_of(target) * rules.hit_lag_s
    if distance_to_segment(target.position, creature.lunge_from, position_of(arena, index)) > reach_m:
        return Reason.OUT_OF_REACH
    return -1


@kernel
def settle_bite(arena: Arena, index: int, number: int, amount: float) -> float:
    """Note a hit that counts, and return the health that it takes."""
    watch, health = WATCHES.write(arena)[number], TARGETS.read(arena)[number].health
    watch.bite_tick, watch.worst_bite = now(arena), max(watch.worst_bite, amount)
    may_kill = CREATURES.read(arena)[index].flags & MindFlags.MAY_KILL != 0
    return amount if may_kill or amount < 0.99 * health else SPARED_SHARE * health
