"""The Director phase: once a second, read the targets, move through the four phases, and stage and permit."""

from hecton.ai.director.admission import admit
from hecton.ai.director.permits import grant_permits
from hecton.ai.director.recovery import guard_against_collapse
from hecton.ai.director.staging import stage_encounters
from hecton.ai.director.state import DIRECTOR, RULES, STAGING, WATCHES, DirectorFlags
from hecton.ai.director.stress import read_targets
from hecton.ai.director.witness import witness
from hecton.ai.events import EventKind, announce
from hecton.ai.state import chance, now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S, Pace, Reason
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.random import between

CADENCE_HZ = 1
_STREAM = -1


@kernel
def _enter(arena: Arena, phase: Pace, reason: Reason, shortest_s: float, longest_s: float) -> None:
    director = DIRECTOR.write(arena)[0]
    director.phase, director.phase_tick = phase, now(arena)
    director.hold_s = between(chance(arena, _STREAM), shortest_s, longest_s)
    event = announce(arena, EventKind.PHASE, NOBODY, NOBODY, WATCHES.read(arena)[0].focus)
    event.detail, event.cause, event.value = phase, reason, director.stress


@kernel
def _advance(arena: Arena) -> None:
    director, rules = DIRECTOR.write(arena)[0], RULES.read(arena)[0]
    held = (now(arena) - director.phase_tick) * TICK_S >= director.hold_s - 1e-6
    engaged, calm = director.engaged_since != 0, director.stress <= rules.calm_stress
    if director.phase_tick == 0:
        _enter(arena, Pace.BUILDUP, Reason.RESTED, 0.0, 0.0)
    elif director.phase == Pace.BUILDUP:
        if director.stress >= rules.peak_stress:
            _enter(arena, Pace.PEAK, Reason.STRESS_PEAKED, rules.peak_min_s, rules.peak_max_s)
        elif (
            engaged
            and (now(arena) - max(director.engaged_since, director.phase_tick)) * TICK_S >= rules.longest_encounter_s
        ):
            _enter(arena, Pace.PEAK, Reason.ENCOUNTER_RAN_LONG, rules.peak_min_s, rules.peak_max_s)
    elif director.phase == Pace.PEAK:
        if held:
            _enter(arena, Pace.DECAY, Reason.PEAK_HELD, 0.0, 0.0)
    elif director.phase == Pace.DECAY:
        if calm and not engaged:
            _enter(arena, Pace.RELAX, Reason.DISENGAGED, rules.relax_min_s, rules.relax_max_s)
    elif held and calm:
        _enter(arena, Pace.BUILDUP, Reason.RESTED, 0.0, 0.0)
    director.phase_seconds[director.phase] += 1.0 / CADENCE_HZ


@kernel
def step_director(arena: Arena) -> None:
    witness(arena)
    if now(arena) % (TICK_HZ // CADENCE_HZ) != 1:
        return
    director, rules = DIRECTOR.write(arena)[0], RULES.read(arena)[0]
    if director.flags & DirectorFlags.HELD:
        staging = STAGING.write(arena)
        for index in range(len(staging)):
            staging[index].permit = NOBODY  # a permit must not outlive the warning that earned it
        return
    director.tokens = min(rules.token_budget, director.tokens + rules.tokens_per_minute / (60.0 * CADENCE_HZ))
    read_targets(arena)
    _advance(arena)
    guard_against_collapse(arena)
    stage_encounters(arena)
    admit(arena)
    grant_permits(arena)
