"""Permission to attack. It is granted for a second at a time, and only to a creature whose warning was heard."""

from hecton.ai.bodies import gap_to
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, species_of
from hecton.ai.director.state import (
    DIRECTOR,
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
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, TICK_S, Pace, ticks
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.enums import Choice
from hecton.kernel.vector import is_within

VALID_TICKS = 19 * TICK_HZ
"""A warning's life. A second's cadence, the longest attack and the host's lag keep the bite within 30 s of it."""
TURN_TICKS = 8 * TICK_HZ
"""A creature keeps its permit this long. Then any that has waited for twice as long goes first."""
DEN_M = 6.0
_BACK_OF_THE_QUEUE_M = 1e4


class Withheld(Choice):
    """The rule that withholds a permit. `explain/phrases.py` has each in words."""

    NONE = 0
    NO_TARGET = 1
    HELD = 2
    UNARMED = 3
    NOT_THINKING = 4
    SHELTERED = 5
    SILENT = 6
    UNHEARD = 7
    WARNING_FRESH = 8
    LULL = 9
    WAY_OUT = 10
    UNSEEN = 11
    SPARED = 12
    ANOTHERS_TURN = 13
    DUE = 14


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
def _ripen_warning(arena: Arena, index: int, number: int) -> None:
    warning = warning_of(arena, index, number)
    if warning.heard and now(arena) - warning.heard >= ticks(cue_lead_s(arena)):
        warning.warned, warning.heard = warning.heard, 0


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
def _objection(arena: Arena, index: int, number: int) -> tuple[Withheld, float]:
    """Why a creature may not bid to attack the target that it has in mind; and for how long, if that is known."""
    warning, tick, called = warning_of(arena, index, number), now(arena), CREATURES.read(arena)[index].call_tick
    if not STAGING.read(arena)[index].flags & StagingFlags.ADMITTED:
        return Withheld.NOT_THINKING, 0.0
    if not is_exposed(TARGETS.read(arena)[number]):
        return Withheld.SHELTERED, 0.0
    if warning.warned == 0 or tick - warning.warned > VALID_TICKS:
        if warning.heard:
            return Withheld.WARNING_FRESH, max(0.0, cue_lead_s(arena) - (tick - warning.heard) * TICK_S)
        is_calling = called != 0 and tick - called <= VALID_TICKS
        return Withheld.UNHEARD if is_calling or species_of(arena, index).call_m == 0.0 else Withheld.SILENT, 0.0
    if not _is_allowed(arena, index, number):
        has_way_out = GROUPS.read(arena)[leader_of(arena, number)].flags & DirectorFlags.WAY_OUT_OPEN
        return Withheld.WAY_OUT if has_way_out else Withheld.LULL, 0.0
    if could_kill(arena, index, number) and not was_read(arena, index, number):
        return Withheld.UNSEEN, 0.0
    spared = WATCHES.read(arena)[number].spared_until - tick
    return Withheld.SPARED if spared > 0 else Withheld.NONE, max(0, spared) * TICK_S


@kernel
def objection_to_permit(arena: Arena, index: int, number: int) -> tuple[Withheld, float]:
    """For explaining: why a creature has no permit to attack a target, and for how many seconds, if that is known."""
    staging, party = STAGING.read(arena), TARGET_PARTY + number
    if staging[index].permit == party:
        return Withheld.NONE, 0.0
    if not _is_armed(arena, index):
        return Withheld.UNARMED, 0.0
    if DIRECTOR.read(arena)[0].held:
        return Withheld.HELD, 0.0
    if CREATURES.read(arena)[index].subject != party or leader_of(arena, number) < 0:
        return Withheld.NO_TARGET if is_exposed(TARGETS.read(arena)[number]) else Withheld.SHELTERED, 0.0
    withheld, seconds = _objection(arena, index, number)
    for other in range(creature_end(arena) if withheld == Withheld.NONE else 0):
        if staging[other].permit == party:
            return Withheld.ANOTHERS_TURN, 0.0
    return Withheld.DUE if withheld == Withheld.NONE else withheld, seconds


@kernel
def _bid(arena: Arena, index: int, number: int) -> None:
    """The nearest wins, but each has its turn, so that one which never strikes cannot shield the target."""
    staging, tally = STAGING.write(arena)[index], TALLIES.write(arena)[number]
    _ripen_warning(arena, index, number)
    withheld = _objection(arena, index, number)[0]
    if withheld == Withheld.UNSEEN and warning_of(arena, index, number).read <= now(arena):
        staging.flags |= StagingFlags.MUST_DISPLAY
    if withheld != Withheld.NONE:
        return
    bid, since = max(0.0, gap_to(arena, index, TARGETS.read(arena)[number])), now(arena) - staging.permit_tick
    if staging.permit == TARGET_PARTY + number and since < TURN_TICKS:
        bid *= 0.3
    elif staging.permit_tick and since < 3 * TURN_TICKS:
        bid += _BACK_OF_THE_QUEUE_M * (3 * TURN_TICKS - since)
    if bid < tally.best:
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
        if leader_of(arena, number) >= 0 and _is_armed(arena, index):
            _bid(arena, index, number)
    for index in range(creature_end(arena)):
        party = CREATURES.read(arena)[index].subject
        won = target_number(arena, party) >= 0 and tallies[party - TARGET_PARTY].chosen == index
        if won and (staging[index].permit != party or now(arena) - staging[index].permit_tick >= 2 * TURN_TICKS):
            staging[index].permit_tick = now(arena)
        staging[index].permit = party if won else NOBODY
