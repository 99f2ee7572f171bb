"""Permission to attack. It is granted for a second at a time, and only to a creature whose warning was heard."""

from hecton.ai.bodies import gap_to
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, species_of
from hecton.ai.director.state import (
    GROUPS,
    RULES,
    STAGING,
    TALLIES,
    WATCHES,
    WHEREABOUTS,
    DirectorFlags,
    Group,
    StagingFlags,
    by_difficulty,
    leader_of,
    warning_of,
)
from hecton.ai.intent_table import INTENTS, IntentTrait, intent_is
from hecton.ai.state import TARGETS, is_exposed, now, target_end, target_number
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, Pace, ticks
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.vector import is_within

VALID_TICKS = 19 * TICK_HZ
"""A warning's life. A second's cadence, the longest attack and the host's lag keep the bite within 30 s of it."""
TURN_TICKS = 8 * TICK_HZ
"""A creature keeps its permit this long. Then any that has waited for twice as long goes first."""
DEN_M = 6.0
_BACK_OF_THE_QUEUE_M = 1e4


@kernel
def cue_lead_s(arena: Arena) -> float:
    """The least time from a warning to an attack."""
    return RULES.read(arena)[0].warning_lead_s + by_difficulty(arena, 2.0, 0.0)


@kernel
def could_kill(arena: Arena, index: int, number: int) -> bool:
    bite = max(species_of(arena, index).damage, WATCHES.read(arena)[number].worst_bite)
    return TARGETS.read(arena)[number].health <= bite + 0.05


@kernel
def was_read(arena: Arena, index: int, number: int) -> bool:
    """Whether the target has lately seen it, had it on sonar or felt its display."""
    read = warning_of(arena, index, number).read
    return read != 0 and 0 <= now(arena) - read <= VALID_TICKS


@kernel
def _was_heard(arena: Arena, index: int, number: int) -> bool:
    warning, tick = warning_of(arena, index, number), now(arena)
    if warning.heard and tick - warning.heard >= ticks(cue_lead_s(arena)):
        warning.warned, warning.heard = warning.heard, 0
    return warning.warned != 0 and tick - warning.warned <= VALID_TICKS


@kernel
def _is_easing(group: Group) -> bool:
    if group.flags & DirectorFlags.CATASTROPHIC:
        return False
    return group.phase >= Pace.DECAY or group.flags & DirectorFlags.WAY_OUT_OPEN != 0


@kernel
def _is_allowed(arena: Arena, index: int, number: int) -> bool:
    group, target = GROUPS.read(arena)[leader_of(arena, number)], TARGETS.read(arena)[number]
    if group.phase == Pace.RELAX and group.flags == 0:  # a lull does not make it safe to sit in a den
        den_m = min(0.5 * species_of(arena, index).territory_m, DEN_M) + target.radius_m
        in_den = is_within(target.position, CREATURES.read(arena)[index].home, den_m)
        return in_den and not STAGING.read(arena)[index].flags & StagingFlags.STAGED
    return not _is_easing(group)


@kernel
def _is_armed(arena: Arena, index: int) -> bool:
    species, forced = species_of(arena, index), CREATURES.read(arena)[index].flags & MindFlags.FORCED != 0
    for intent in range(INTENTS):
        if intent_is(intent, IntentTrait.STRIKES) and species.intents[intent].weight > 0.0 and species.damage > 0.0:
            return True
    return forced


@kernel
def _bid(arena: Arena, index: int, number: int) -> None:
    """The nearest wins, but each has its turn, so that one which never strikes cannot shield the target."""
    staging, tally, target = STAGING.write(arena)[index], TALLIES.write(arena)[number], TARGETS.read(arena)[number]
    if not (is_exposed(target) and _was_heard(arena, index, number) and _is_allowed(arena, index, number)):
        return
    if could_kill(arena, index, number) and not was_read(arena, index, number):
        if warning_of(arena, index, number).read <= now(arena):
            staging.flags |= StagingFlags.MUST_DISPLAY
        return
    bid, since = max(0.0, gap_to(arena, index, target)), now(arena) - staging.permit_tick
    if staging.permit == TARGET_PARTY + number and since < TURN_TICKS:
        bid *= 0.3
    elif staging.permit_tick and since < 3 * TURN_TICKS:
        bid += _BACK_OF_THE_QUEUE_M
    if bid < tally.best and now(arena) >= WATCHES.read(arena)[number].spared_until:
        tally.best, tally.chosen = bid, index


@kernel
def _restrain(arena: Arena, index: int, number: int) -> None:
    staging = STAGING.write(arena)[index]
    if number < 0 and staging.flags & (StagingFlags.STAGED | StagingFlags.RESTRAINED):
        number = WHEREABOUTS.read(arena)[index].nearest
    staging.flags &= ~(StagingFlags.RESTRAINED | StagingFlags.MUST_DISPLAY)
    if leader_of(arena, number) >= 0 and _is_easing(GROUPS.read(arena)[leader_of(arena, number)]):
        staging.flags |= StagingFlags.RESTRAINED


@kernel
def grant_permits(arena: Arena) -> None:
    """One attacker to a target."""
    staging, tallies = STAGING.write(arena), TALLIES.write(arena)
    for number in range(target_end(arena)):
        tallies[number].best, tallies[number].chosen = 1e30, -1
    for index in range(creature_end(arena)):
        number = target_number(arena, CREATURES.read(arena)[index].subject)
        _restrain(arena, index, number)
        if leader_of(arena, number) >= 0 and staging[index].flags & StagingFlags.ADMITTED and _is_armed(arena, index):
            _bid(arena, index, number)
    for index in range(creature_end(arena)):
        party = CREATURES.read(arena)[index].subject
        won = target_number(arena, party) >= 0 and tallies[party - TARGET_PARTY].chosen == index
        if won and (staging[index].permit != party or now(arena) - staging[index].permit_tick >= 2 * TURN_TICKS):
            staging[index].permit_tick = now(arena)
        staging[index].permit = party if won else NOBODY
