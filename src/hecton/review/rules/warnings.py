"""Nothing turns on a target without a cause, and no attack comes unheard."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.attacks import LUNGE
from hecton.ai.cognition.stimuli import MUFFLING_PER_M
from hecton.ai.command_values import AMOUNT
from hecton.ai.commands import CommandKind
from hecton.ai.director.witness import FELT_M
from hecton.ai.events import EventKind
from hecton.ai.sense_table import CAUSE_NAMES, Sense, SenseTrait, senses_with
from hecton.ai.vocabulary import TICK_HZ, Cause
from hecton.review.evidence import HOSTILE, STRIKING, Evidence, pair_of, target_of, ticks_of
from hecton.review.rules.violations import Violation, violations
from hecton.review.timelines import any_for_each, apart

LEAD_TICKS = 3 * TICK_HZ
WINDOW_TICKS = 30 * TICK_HZ
ANSWER_TICKS = 10 * TICK_HZ
"""A call counts as made because of a target if it answers something that the target did this recently."""
SWIM_M_S = 8.0
"""The least slack for how far a creature may have swum between sensing and acting."""
STRONGEST_BODY = 3.0
THIN_ROCK_M = 0.3


def top_speed(species: NDArray[Any]) -> NDArray[Any]:
    lunge = LUNGE * species["strike_m"] / np.maximum(species["strike_s"], 0.01)
    return np.asarray(np.maximum(SWIM_M_S, np.maximum(species["burst_m_s"], lunge)))


def has_cause(evidence: Evidence, events: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether the target really gave off what the creature says it sensed, near enough to be sensed."""
    senses, given, acted = events["cause"], events["cause_tick"].astype(np.int64), ticks_of(events)
    row = np.minimum(np.searchsorted(list(Sense), senses), len(Sense) - 1)[:, None]
    then, species = (evidence.species(events["creature"], ticks) for ticks in (given, acted))
    range_m = np.take_along_axis(np.maximum(then["senses_m"], species["senses_m"]), row, 1)[:, 0]
    target = evidence.targets(target_of(events), given)
    slack_m = np.maximum(top_speed(species), target.speed_m_s) * (1 + (acted - given) / TICK_HZ) + target.radius_m
    slack_m[evidence.commands(CommandKind.CREATURE_POSE).count(events["creature"], given, acted) > 0] = np.inf

    shone = np.isin(senses, senses_with(SenseTrait.LAMP)) & (target.lamp > 0)
    bodily = target.exposed & (np.isin(senses, senses_with(SenseTrait.BODY)) | shone)
    bodily &= apart(target.position, events["position"]) <= range_m * STRONGEST_BODY + slack_m
    keys = evidence.stimulus_key(events["party"], senses)
    each, made = evidence.commands(CommandKind.STIMULUS).between(keys, given, given)
    reach_m = range_m[each] * evidence.field("values", made)[:, AMOUNT] + slack_m[each]
    reported = any_for_each(
        each, apart(evidence.recording.command_positions(made), events["position"][each]) <= reach_m, len(events)
    )
    unknown = (given <= evidence.start_tick) & (evidence.start_tick > 0)
    return np.asarray(np.isin(senses, list(Sense)) & (given <= acted) & (range_m > 0) & (bodily | reported | unknown))


@dataclass(frozen=True)
class Hearing:
    """Of some calls or displays, by the target that each was meant for."""

    heard: NDArray[np.bool_]
    """Or felt, from close by."""
    gap_m: NDArray[np.float64]
    rock_m: NDArray[np.float64]


def hearing(evidence: Evidence, calls: NDArray[Any]) -> Hearing:
    ticks = ticks_of(calls) + 1
    target = evidence.targets(target_of(calls), ticks)
    species = evidence.species(calls["creature"], ticks)
    gap_m = apart(calls["position"], target.position) - target.radius_m - species["radius_m"]
    rock_m, range_m = (
        evidence.rock_m(calls["position"], target.position, ticks),
        np.minimum(calls["value"], target.hearing_m),
    )
    heard = (range_m > 0) & (gap_m <= range_m / (1 + MUFFLING_PER_M * rock_m) + 0.02)
    felt_m = np.minimum(calls["value"], species["standoff_m"] + species["strike_m"] + FELT_M)
    felt = (felt_m > 0) & (gap_m <= felt_m + 0.02) & (rock_m <= THIN_ROCK_M)
    return Hearing(target.exposed & (heard | felt), gap_m, rock_m)


def true_warnings(evidence: Evidence) -> NDArray[Any]:
    """The calls that a target could hear, and had brought on."""
    calls = evidence.events(EventKind.CALL)
    calls = calls[ticks_of(calls) - calls["cause_tick"] <= ANSWER_TICKS]
    return np.asarray(calls[hearing(evidence, calls).heard & has_cause(evidence, calls)])


def no_warning(evidence: Evidence) -> Iterator[Violation]:
    attacks = evidence.events(EventKind.INTENT, EventKind.WIND_UP, EventKind.STRIKE, EventKind.DAMAGE)
    decided = np.isin(attacks["detail"], STRIKING) & (attacks["cause"] != Cause.FORCED)
    attacks, warnings = attacks[(attacks["kind"] != EventKind.INTENT) | decided], true_warnings(evidence)
    ticks = ticks_of(attacks)
    first = np.maximum(ticks - WINDOW_TICKS, evidence.left_at(target_of(attacks), ticks - 1) - 1)
    warned = evidence.timeline(pair_of(warnings), warnings).count(pair_of(attacks), first, ticks - LEAD_TICKS) > 0
    unwarned = attacks[~warned & ~evidence.predates(ticks - WINDOW_TICKS)]
    return violations("no-warning", unwarned, "no audible call, caused by {target}, came 3 to 30 s before it")


def no_cause(evidence: Evidence) -> Iterator[Violation]:
    turns = evidence.events(EventKind.INTENT)
    turns = turns[np.isin(turns["detail"], HOSTILE) & ~np.isin(turns["cause"], (Cause.FORCED, Cause.WOUND))]
    baseless = turns[~has_cause(evidence, turns)]
    for cause in np.unique(baseless["cause"]).tolist():
        message = f"it escalated because of {CAUSE_NAMES.get(cause, 'nothing')}, which {{target}} did not give it"
        yield from violations("no-cause", baseless[baseless["cause"] == cause], message)
