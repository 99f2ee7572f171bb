"""The Director phase: once a second, group the targets, move each group through its phases, stage and permit."""

from hecton.ai.cognition.creatures import creature_end
from hecton.ai.director.admission import admit, locate_creatures
from hecton.ai.director.groups import regroup
from hecton.ai.director.permits import grant_permits
from hecton.ai.director.recovery import guard_against_collapse
from hecton.ai.director.roaming import roam
from hecton.ai.director.staging import stage_encounters
from hecton.ai.director.state import DIRECTOR, GROUPS, RULES, STAGING, WATCHES, StagingFlags, leader_of
from hecton.ai.director.stress import read_targets
from hecton.ai.director.witness import witness
from hecton.ai.events import EventKind, announce
from hecton.ai.state import chance, now, target_end
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, TICK_S, Pace, Reason
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.random import between, mix

CADENCE_HZ = 1
_STREAM = -1


@kernel
def _enter(arena: Arena, leader: int, phase: Pace, reason: Reason, shortest_s: float, longest_s: float) -> None:
    group = GROUPS.write(arena)[leader]
    group.phase, group.phase_tick, group.phase_reason = phase, now(arena), reason
    group.hold_s = between(mix(chance(arena, _STREAM), leader), shortest_s, longest_s)


@kernel
def _get_used_to_it(arena: Arena, leader: int) -> None:
    """Stress that a whole lull did not ease is taken as the new calm, or the next peak would come at once."""
    group, calm = GROUPS.write(arena)[leader], RULES.read(arena)[0].calm_stress
    group.stress = min(group.stress, calm)
    for number in range(leader, target_end(arena)):
        if leader_of(arena, number) == leader:
            WATCHES.write(arena)[number].stress = min(WATCHES.read(arena)[number].stress, calm)


@kernel
def _advance(arena: Arena, leader: int) -> None:
    """Only a buildup in which nothing is engaged can last for ever."""
    group, rules = GROUPS.write(arena)[leader], RULES.read(arena)[0]
    lasted_s = (now(arena) - group.phase_tick) * TICK_S + 1e-6
    engaged, calm = group.engaged_since != 0, group.stress <= rules.calm_stress
    if group.phase_tick == 0:
        group.tokens, group.reason = 0.5 * rules.token_budget, Reason.QUIET
        _enter(arena, leader, Pace.BUILDUP, Reason.RESTED, 0.0, 0.0)
    elif group.phase == Pace.BUILDUP:
        engaged_s = (now(arena) - max(group.engaged_since, group.phase_tick)) * TICK_S
        if group.stress >= rules.peak_stress:
            _enter(arena, leader, Pace.PEAK, Reason.STRESS_PEAKED, rules.peak_min_s, rules.peak_max_s)
        elif engaged and engaged_s >= rules.longest_encounter_s:
            _enter(arena, leader, Pace.PEAK, Reason.ENCOUNTER_RAN_LONG, rules.peak_min_s, rules.peak_max_s)
    elif group.phase == Pace.PEAK:
        if lasted_s >= group.hold_s:
            _enter(arena, leader, Pace.DECAY, Reason.PEAK_HELD, 0.0, 0.0)
    elif group.phase == Pace.DECAY:
        if (calm and not engaged) or lasted_s >= rules.decay_max_s:
            reason = Reason.DISENGAGED if calm and not engaged else Reason.RAN_ITS_COURSE
            _enter(arena, leader, Pace.RELAX, reason, rules.relax_min_s, rules.relax_max_s)
    elif lasted_s >= (group.hold_s if calm else rules.relax_max_s):
        _get_used_to_it(arena, leader)
        _enter(arena, leader, Pace.BUILDUP, Reason.RESTED if calm else Reason.RAN_ITS_COURSE, 0.0, 0.0)
    group.phase_seconds[group.phase] += 1.0 / CADENCE_HZ
    group.tokens = min(rules.token_budget, group.tokens + rules.tokens_per_minute / (60.0 * CADENCE_HZ))


@kernel
def _tell_phase(arena: Arena, number: int) -> None:
    watch, group = WATCHES.write(arena)[number], GROUPS.read(arena)[leader_of(arena, number)]
    if watch.told_phase != group.phase + 1 or group.phase_tick == now(arena):
        watch.told_phase = group.phase + 1
        event = announce(arena, EventKind.PHASE, NOBODY, TARGET_PARTY + number, watch.focus)
        event.detail, event.value = group.phase, group.stress
        event.cause = group.phase_reason if group.phase_tick == now(arena) else Reason.REGROUPED


@kernel
def step_director(arena: Arena) -> None:
    witness(arena)
    if now(arena) % (TICK_HZ // CADENCE_HZ) != 1:
        return
    if DIRECTOR.read(arena)[0].held:
        staging = STAGING.write(arena)
        for index in range(creature_end(arena)):
            staging[index].permit = NOBODY  # a permit must not outlive the warning that earned it
            staging[index].flags &= ~StagingFlags.MUST_DISPLAY
        return
    regroup(arena)
    read_targets(arena)
    roam(arena)
    locate_creatures(arena)
    for number in range(target_end(arena)):
        if leader_of(arena, number) == number:
            _advance(arena, number)
            guard_against_collapse(arena, number)
        if leader_of(arena, number) >= 0:
            _tell_phase(arena, number)
    stage_encounters(arena)
    admit(arena)
    grant_permits(arena)
