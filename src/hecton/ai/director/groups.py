"""Targets that are near one another are paced together. Groups split and merge as they move, by union-find."""

from hecton.ai.director.state import GROUPS, RULES, TALLIES, WATCHES, Group, leader_of
from hecton.ai.state import TARGETS, target_end
from hecton.ai.vocabulary import Pace
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.references import clear
from hecton.kernel.vector import is_within

PARTING = 1.25
"""Members of one group part at this many times the distance at which they would join."""


@kernel
def _root(arena: Arena, number: int) -> int:
    tallies = TALLIES.read(arena)
    while tallies[number].chosen != number:
        number = tallies[number].chosen
    return number


@kernel
def _cluster(arena: Arena) -> bool:
    """Leave each target's new leader in its tally. True if any has changed."""
    targets, tallies, changed = TARGETS.read(arena), TALLIES.write(arena), False
    for number in range(target_end(arena)):
        tallies[number].chosen, tallies[number].count = number, 0
        for other in range(number if targets[number].flags else 0):
            together = leader_of(arena, number) == leader_of(arena, other) >= 0
            range_m = RULES.read(arena)[0].group_m * (PARTING if together else 1.0)
            range_m += targets[number].radius_m + targets[other].radius_m
            if targets[other].flags and is_within(targets[number].position, targets[other].position, range_m):
                mine, theirs = _root(arena, number), _root(arena, other)
                tallies[max(mine, theirs)].chosen = min(mine, theirs)
    for number in range(target_end(arena)):
        tallies[number].chosen = _root(arena, number)
        changed |= leader_of(arena, number) != (tallies[number].chosen if targets[number].flags else -1)
    return changed


@kernel
def _split(arena: Arena) -> None:
    """Give each target a copy of its group, with its share of the tokens. A newcomer's is empty."""
    groups, tallies = GROUPS.write(arena), TALLIES.write(arena)
    for number in range(target_end(arena)):
        if leader_of(arena, number) >= 0:
            tallies[leader_of(arena, number)].count += 1
    for number in range(target_end(arena)):
        groups[number].tokens /= max(1, tallies[number].count)
        groups[number].refuge = 0
    for number in range(target_end(arena)):
        if leader_of(arena, number) >= 0:
            groups[number] = groups[leader_of(arena, number)]
    for number in range(target_end(arena)):
        if leader_of(arena, number) < 0 and TARGETS.read(arena)[number].flags:
            clear(groups[number])


@kernel
def _owed_rest(phase: int) -> int:
    """When groups meet, the phase with the most rest still to come prevails."""
    return Pace.RELAX + 1 if phase == Pace.DECAY else phase


@kernel
def _merge(group: Group, other: Group) -> None:
    if other.phase_tick == 0:
        return
    if group.phase_tick == 0:
        for pace in range(len(group.phase_seconds)):
            group.phase_seconds[pace] = other.phase_seconds[pace]
    sooner = other.phase == group.phase and other.phase_tick < group.phase_tick
    if group.phase_tick == 0 or sooner or _owed_rest(other.phase) > _owed_rest(group.phase):
        group.phase, group.phase_tick, group.hold_s = other.phase, other.phase_tick, other.hold_s
        group.phase_reason, group.reason = other.phase_reason, other.reason
    if other.answer_end and (group.answer_end == 0 or other.answer_end < group.answer_end):
        group.flags, group.answer_end = other.flags, other.answer_end
    group.tokens += other.tokens
    group.engaged_since = min(group.engaged_since or other.engaged_since, other.engaged_since or group.engaged_since)
    group.engaged_tick = max(group.engaged_tick, other.engaged_tick)
    group.spawn_tick = max(group.spawn_tick, other.spawn_tick)


@kernel
def regroup(arena: Arena) -> None:
    groups, watches, changed = GROUPS.write(arena), WATCHES.write(arena), _cluster(arena)
    if changed:
        _split(arena)
    for number in range(target_end(arena)):
        groups[number].members = 0
        leader = TALLIES.read(arena)[number].chosen if TARGETS.read(arena)[number].flags else -1
        watches[number].leader = leader + 1
        if leader >= 0:
            groups[leader].members += 1
            if changed and leader != number:
                _merge(groups[leader], groups[number])
