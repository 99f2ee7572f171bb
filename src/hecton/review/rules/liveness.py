"""The game stays tense: no phase sticks, no mind flickers, and no trick makes a target safe."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.thinking import CALL_TICKS
from hecton.ai.commands import CommandKind
from hecton.ai.director.recovery import LONGEST_SWIM_S
from hecton.ai.director.referee import LONGEST_WIND_UP_S
from hecton.ai.events import EventKind
from hecton.ai.vocabulary import TICK_HZ, Cause, Pace
from hecton.review.evidence import Evidence, pair_of, target_of, ticks_of
from hecton.review.rules.violations import Violation, violations
from hecton.review.rules.warnings import WINDOW_TICKS, hearing, true_warnings

FLICKER_CHANGES, FLICKER_TICKS = 15, 10 * TICK_HZ
LOCKED_WIND_UPS = 3
IGNORED_CALLS = 7
"""About 45 s of them."""
_LONGEST = {Pace.PEAK: "peak_max_s", Pace.DECAY: "decay_max_s", Pace.RELAX: "relax_max_s"}


def _by(keys: NDArray[Any], events: NDArray[Any]) -> NDArray[Any]:
    """Each key's events together, and still in order of time."""
    return events[np.argsort(keys, kind="stable")]


def _completing(runs_on: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """Where an unbroken run of true places reaches that length."""
    places = np.arange(len(runs_on))
    return np.asarray(places - np.maximum.accumulate(np.where(runs_on, -1, places)) == length)


def _same_as_before(values: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(np.diff(values.astype(np.int64), prepend=-1) == 0)


def stuck_phase(evidence: Evidence) -> Iterator[Violation]:
    phases = evidence.events(EventKind.PHASE)
    timeline = evidence.timeline(target_of(phases), phases)
    for pace, setting in _LONGEST.items():
        begun = phases[phases["detail"] == pace]
        first, numbers = ticks_of(begun), target_of(begun)
        due = first + round((evidence.most(setting) + 3) * TICK_HZ)
        ended = (timeline.count(numbers, first + 1, due) > 0) | (evidence.left_at(numbers, due) > first)
        stuck = ~ended & (due <= evidence.recording.last_tick) & ~evidence.was_held(first, due)
        yield from violations("stuck-phase", begun[stuck], f"{pace.name.lower()} outlasted {setting} for {{target}}")


def flickering_creature(evidence: Evidence) -> Iterator[Violation]:
    turns = evidence.events(EventKind.INTENT, aimed=False)
    turns = _by(turns["creature"], turns)
    turns = turns[
        ~(_same_as_before(turns["creature"]) & _same_as_before(turns["detail"])) & (turns["cause"] != Cause.FORCED)
    ]
    first, last = turns[:-FLICKER_CHANGES], turns[FLICKER_CHANGES:]
    hurried = (first["creature"] == last["creature"]) & (ticks_of(last) - ticks_of(first) < FLICKER_TICKS)
    message = f"it changed its intent over {FLICKER_CHANGES} times in {FLICKER_TICKS // TICK_HZ} s"
    return violations("flickering-creature", last[_completing(hurried, 1)], message)


def stun_locked(evidence: Evidence) -> Iterator[Violation]:
    acts = evidence.events(EventKind.WIND_UP, EventKind.STRIKE, aimed=False)
    acts = _by(acts["creature"], acts)
    ticks, same = ticks_of(acts), _same_as_before(acts["creature"])
    ends = ticks + np.clip(acts["value"] * TICK_HZ, 0, WINDOW_TICKS).astype(np.int64)
    wounded = evidence.commands(CommandKind.WOUND).count(acts["creature"], ticks, ends + 1) > 0
    broken = same & (acts["kind"] == EventKind.WIND_UP) & np.roll((acts["kind"] == EventKind.WIND_UP) & wounded, 1)
    message = f"wounds broke off {LOCKED_WIND_UPS} of its wind-ups in a row"
    return violations("stun-locked", acts[_completing(broken, LOCKED_WIND_UPS)], message)


def _threats_in_buildup(evidence: Evidence) -> NDArray[Any]:
    """The true warnings that an armed creature gave from close by, when nothing called for a lull."""
    calls, phases = true_warnings(evidence), evidence.events(EventKind.PHASE)
    ticks, felt = ticks_of(calls), hearing(evidence, calls)
    species = evidence.species(calls["creature"], ticks)
    close = species["armed"] & (felt.rock_m == 0) & (felt.gap_m <= species["standoff_m"] + species["strike_m"])
    phase = np.append(phases["detail"], Pace.RELAX)[
        evidence.timeline(target_of(phases), phases).latest(target_of(calls), ticks)
    ]
    ways_out, respite = (
        evidence.events(EventKind.WAY_OUT),
        round((evidence.most("way_out_s") + LONGEST_SWIM_S) * TICK_HZ),
    )
    escaping = (evidence.timeline(0, ways_out).count(0, ticks - respite, ticks) > 0) | evidence.predates(
        ticks - respite
    )
    return calls.compress(close & (phase == Pace.BUILDUP) & ~escaping & ~evidence.was_held(ticks - CALL_TICKS, ticks))


def immune_target(evidence: Evidence) -> Iterator[Violation]:
    """Whether a creature then strikes is its species' affair. That somebody may is the Director's."""
    calls = _threats_in_buildup(evidence)
    calls = _by(pair_of(calls), calls)
    ticks, numbers, tracks = ticks_of(calls), target_of(calls), evidence.recording.tracks
    before, permits, wind_ups = np.roll(ticks, 1), tracks[tracks["permit"] != 0], evidence.events(EventKind.WIND_UP)
    rest = round((evidence.most("least_bite_gap_s") + 2 * LONGEST_WIND_UP_S) * TICK_HZ)
    permitted = evidence.timeline(permits["permit"].astype(np.int64) - 1, permits).count(numbers, before, ticks) > 0
    attacked = evidence.timeline(target_of(wind_ups), wind_ups).count(numbers, before - rest, ticks) > 0
    unbroken = (
        _same_as_before(pair_of(calls))
        & (ticks - before <= CALL_TICKS + TICK_HZ)
        & (evidence.left_at(numbers, ticks) < before)
    )
    message = "it threatened {target} from close by for 45 s of buildup, and no attack was permitted"
    return violations(
        "immune-target", calls[_completing(unbroken & ~permitted & ~attacked, IGNORED_CALLS - 1)], message
    )
