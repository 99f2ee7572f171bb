"""What a target could have seen of a creature."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.command_values import AMOUNT
from hecton.ai.commands import CommandKind
from hecton.ai.director.witness import DAYLIGHT_TO_SEE, SONAR_M
from hecton.ai.events import EventKind
from hecton.ai.sense_table import SenseTrait, senses_with
from hecton.ai.vocabulary import TICK_HZ, Cue
from hecton.review.evidence import Evidence, Targets, pair_of, target_of, ticks_of
from hecton.review.rules.violations import Violation, violations
from hecton.review.rules.warnings import THIN_ROCK_M, hearing, top_speed
from hecton.review.timelines import Numbers, apart


def lit_range_m(evidence: Evidence, target: Targets, places: NDArray[Any], ticks: Numbers) -> NDArray[Any]:
    """How far each target could see at that place, by the daylight there or by its own lamp."""
    surface, visibility_m, twilight_m = evidence.water(ticks)
    daylight = evidence.sunlight(ticks) / (1 + (np.maximum(0, surface - places[:, 1]) / twilight_m) ** 2)
    light = np.maximum(target.lamp, np.minimum(1, daylight / DAYLIGHT_TO_SEE))
    return np.asarray(np.minimum(visibility_m, target.view_m * target.clarity * light))


def _silhouettes(evidence: Evidence) -> NDArray[Any]:
    cues = evidence.events(EventKind.CUE)
    return cues.compress(cues["detail"] == Cue.SILHOUETTE)


def cue_in_the_dark(evidence: Evidence) -> Iterator[Violation]:
    cues = _silhouettes(evidence)
    target = evidence.targets(target_of(cues), ticks_of(cues))
    unlit = (
        apart(cues["position"], target.position)
        > lit_range_m(evidence, target, cues["position"], ticks_of(cues)) + 0.05
    )
    return violations(
        "cue-in-the-dark", cues[unlit], "a silhouette was claimed where {target} had no light to see it by"
    )


def _was_in_view(evidence: Evidence, cues: NDArray[Any]) -> NDArray[np.bool_]:
    ticks, places = ticks_of(cues), cues["position"]
    target = evidence.targets(target_of(cues), ticks)
    away_m = apart(places, target.position)
    ahead = (
        np.einsum("ij,ij->i", places - target.position, target.facing) >= (target.view_cosine - 0.01) * away_m - 0.01
    )
    lit = away_m <= lit_range_m(evidence, target, places, ticks) + 0.05
    return np.asarray(target.exposed & ahead & lit & (evidence.rock_m(places, target.position, ticks) <= THIN_ROCK_M))


def _agrees_with_track(evidence: Evidence, cue: Any) -> bool:
    """Whether the creature was where a silhouette claims, or within range of a ping of that tick."""
    tick = int(cue["tick"])
    track = evidence.track(int(cue["creature"]), tick - TICK_HZ, tick + TICK_HZ)["position"]
    slack_m = top_speed(evidence.species(np.array([cue["creature"]]), np.array([tick])))[0]
    if cue["detail"] == Cue.SILHOUETTE:
        return bool((apart(track, cue["position"]) <= slack_m).any())
    keys = evidence.stimulus_key(cue["party"], senses_with(SenseTrait.ECHOES))
    pings = evidence.commands(CommandKind.STIMULUS).between(keys, tick, tick)[1]
    range_m = SONAR_M * evidence.field("values", pings)[:, AMOUNT]
    return bool(
        (
            (apart(track[:, None], evidence.recording.command_positions(pings)) <= range_m + slack_m) & (range_m > 0)
        ).any()
    )


def had_a_look(evidence: Evidence, bites: NDArray[Any], first: Numbers, last: Numbers) -> NDArray[np.bool_]:
    """Whether the bitten target truly saw the biter, had it on sonar or felt its display, within those ticks."""
    displays = evidence.events(EventKind.DISPLAY)
    felt = hearing(evidence, displays)
    displays = displays[felt.heard & (felt.rock_m <= THIN_ROCK_M)]
    looked = evidence.timeline(pair_of(displays), displays).count(pair_of(bites), first, last - TICK_HZ) > 0
    cues = evidence.events(EventKind.CUE)
    cues = cues[np.isin(cues["creature"], bites["creature"])]
    each, rows = evidence.timeline(pair_of(cues), cues).between(pair_of(bites), first, last)
    cues = cues[rows]
    possible = (cues["detail"] == Cue.SONAR) | ((cues["detail"] == Cue.SILHOUETTE) & _was_in_view(evidence, cues))
    for bite, cue in zip(each[possible], cues[possible], strict=True):
        looked[bite] = looked[bite] or _agrees_with_track(evidence, cue)
    return looked
