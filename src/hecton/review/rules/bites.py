"""A bite was possible, left time to react, and killed only a target that had seen it coming and could have dodged."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.bodies import LEAST_REACH_M, REACH_SHARE
from hecton.ai.command_values import AMOUNT
from hecton.ai.commands import CommandKind
from hecton.ai.director.referee import AIMING_SHARE, HIT_SLACK_M
from hecton.ai.director.state import WATCHES
from hecton.ai.events import EventKind
from hecton.ai.vocabulary import TICK_HZ
from hecton.review.evidence import Evidence, pair_of, target_of, ticks_of
from hecton.review.rules.sight import had_a_look
from hecton.review.rules.violations import Violation, violations
from hecton.review.rules.warnings import THIN_ROCK_M, WINDOW_TICKS
from hecton.review.timelines import apart

SIDESTEPS = 16


def _attack_of(evidence: Evidence, events: NDArray[Any], kind: EventKind) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Whether each event has an earlier one of that kind by the same creature at the same target; and the latest."""
    earlier = evidence.events(kind)
    found = evidence.timeline(pair_of(earlier), earlier).latest(pair_of(events), ticks_of(events))
    return found >= 0, earlier[found] if len(earlier) else np.zeros_like(events)


def _reach_m(both_radii_m: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(both_radii_m + np.maximum(LEAST_REACH_M, REACH_SHARE * both_radii_m))


def impossible_hit(evidence: Evidence) -> Iterator[Violation]:
    """The host's commands of one tick may put the target's pose before or after its hit, so either pose will do."""
    bites = evidence.events(EventKind.DAMAGE)
    (struck, strike), ticks, lag_s = (
        _attack_of(evidence, bites, EventKind.STRIKE),
        ticks_of(bites),
        evidence.most("hit_lag_s"),
    )
    lunge, own_m = bites["position"] - strike["position"], evidence.species(bites["creature"], ticks)["radius_m"]
    exposed, reached = np.zeros((2, len(bites)), np.bool_)
    for target in (evidence.targets(target_of(bites), when) for when in (ticks - 1, ticks)):
        along = np.einsum("ij,ij->i", target.position - strike["position"], lunge) / (
            apart(lunge, np.zeros(3)) ** 2 + 1e-9
        )
        miss_m = apart(strike["position"] + lunge * np.clip(along, 0, 1)[:, None], target.position)
        reached |= miss_m <= _reach_m(own_m + target.radius_m) + HIT_SLACK_M + target.speed_m_s * lag_s + 0.1
        exposed |= target.exposed
    timely = (ticks - ticks_of(strike)) / TICK_HZ <= strike["value"] + lag_s + 0.15
    judged = struck | ~evidence.predates(ticks - WINDOW_TICKS)
    yield from violations("impossible-hit", bites[~exposed], "it bit {target}, who was sheltered or gone")
    astray = exposed & judged & ~(struck & timely & reached)
    yield from violations(
        "impossible-hit", bites[astray], "it bit {target} from beyond the reach, or the time, of its strike"
    )


def no_time_to_react(evidence: Evidence) -> Iterator[Violation]:
    strikes = evidence.events(EventKind.STRIKE)
    (wound_up, wind_up), least_s = _attack_of(evidence, strikes, EventKind.WIND_UP), evidence.least("least_wind_up_s")
    notice_s = np.where(wound_up, (ticks_of(strikes) - ticks_of(wind_up)) / TICK_HZ, 0)
    sudden = (notice_s < least_s - 1 / TICK_HZ) & (wound_up | ~evidence.predates(ticks_of(strikes) - WINDOW_TICKS))
    return violations(
        "no-time-to-react", strikes[sudden], f"it struck at {{target}} with under {least_s:g} s of wind-up"
    )


def bites_too_close(evidence: Evidence) -> Iterator[Violation]:
    bites, gap_s = evidence.events(EventKind.DAMAGE), evidence.least("least_bite_gap_s")
    ticks, numbers = ticks_of(bites), target_of(bites)
    first = np.maximum(ticks - round(gap_s * TICK_HZ) + 2, evidence.left_at(numbers, ticks - 1) + 1)
    crowded = evidence.timeline(numbers, bites).count(numbers, first, ticks) > 1
    return violations("bites-too-close", bites[crowded], f"it bit {{target}} within {gap_s:g} s of another bite")


def _health_before(evidence: Evidence, events: NDArray[Any]) -> NDArray[Any]:
    """At the start of the tick and at its end, one in each row."""
    return np.stack([evidence.targets(target_of(events), ticks_of(events) - ago).health for ago in (1, 0)])


def _could_dodge(evidence: Evidence, wind_ups: NDArray[Any], strikes: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether, once the aim was fixed, the target's speed could take it out of the bite, to some side with no rock."""
    ticks = ticks_of(wind_ups)
    target = evidence.targets(target_of(wind_ups), ticks)
    dodge_m = _reach_m(evidence.species(wind_ups["creature"], ticks)["radius_m"] + target.radius_m)
    in_time = target.speed_m_s * (1 - AIMING_SHARE) * (ticks_of(strikes) - ticks) / TICK_HZ >= dodge_m
    line = target.position - wind_ups["position"]
    line /= np.maximum(apart(line, np.zeros(3)), 1e-9)[:, None]
    side = np.where((np.abs(line[:, 1:2]) < 0.99) & line.any(axis=1)[:, None], np.cross((0, 1, 0), line), (1, 0, 0))
    side /= apart(side, np.zeros(3))[:, None]
    turns = np.arange(SIDESTEPS)[:, None, None] * (2 * np.pi / SIDESTEPS)
    ends = (
        target.position
        + (side * np.cos(turns) + np.cross(line, side) * np.sin(turns)) * (dodge_m + target.radius_m)[:, None]
    )
    rock_m = evidence.rock_m(np.tile(target.position, (SIDESTEPS, 1)), ends.reshape(-1, 3), np.tile(ticks, SIDESTEPS))
    return np.asarray(in_time & (rock_m.reshape(SIDESTEPS, -1) <= THIN_ROCK_M).any(axis=0))


def lethal_bites(evidence: Evidence) -> Iterator[Violation]:
    bites = evidence.events(EventKind.DAMAGE)
    lethal = bites["value"] >= 0.999 * _health_before(evidence, bites).max(axis=0)
    bites = bites[lethal & ~evidence.predates(ticks_of(bites) - WINDOW_TICKS)]
    if not len(bites):
        return
    (wound_up, wind_up), (struck, strike) = (
        _attack_of(evidence, bites, kind) for kind in (EventKind.WIND_UP, EventKind.STRIKE)
    )
    ticks = ticks_of(bites)
    unseen = ~had_a_look(evidence, bites, ticks - WINDOW_TICKS, np.where(wound_up, ticks_of(wind_up), ticks))
    yield from violations(
        "unseen-killer", bites[unseen], "a lethal bite had no silhouette, sonar contact or surge before it"
    )
    dodgeable = wound_up & struck
    dodgeable[dodgeable] = _could_dodge(evidence, wind_up[dodgeable], strike[dodgeable])
    yield from violations(
        "unavoidable-death", bites[~dodgeable], "{target} had no room, or no time at its speed, to dodge the bite"
    )


def quality_changed_timing(evidence: Evidence) -> Iterator[Violation]:
    """Of two wind-ups by one species at one difficulty, neither drawn out because it could kill, none is the longer."""
    wind_ups, bites = evidence.events(EventKind.WIND_UP), evidence.recording.commands
    worst = bites["values"][bites["kind"] == CommandKind.CONFIRM_HIT, AMOUNT].max(initial=0)
    worst = max(worst, evidence.recording.start.view(WATCHES)["worst_bite"].max())
    species = evidence.species(wind_ups["creature"], ticks_of(wind_ups))
    plain = _health_before(evidence, wind_ups).min(axis=0) > np.maximum(species["damage"], worst) + 0.06
    wind_ups, ticks = wind_ups[plain], ticks_of(wind_ups[plain])
    difficulty, quality = (
        evidence.commands(kind).latest(0, ticks) for kind in (CommandKind.DIFFICULTY, CommandKind.QUALITY)
    )
    settings = np.stack([species["id"][plain], evidence.species_version(ticks), difficulty], axis=1)
    _, firsts, alike = np.unique(settings, axis=0, return_index=True, return_inverse=True)
    changed = (wind_ups["value"] != wind_ups["value"][firsts[alike]]) & (quality != quality[firsts[alike]])
    return violations("quality-changed-timing", wind_ups[changed], "its wind-up changed with the quality")
