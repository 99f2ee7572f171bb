"""The fairness check. It reads a recording from any host, and works out for itself what could be heard and seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hecton.ai.director.witness import SONAR_M
from hecton.ai.events import EventKind
from hecton.ai.intent_table import IntentTrait, intents_with
from hecton.ai.sense_table import CAUSE_NAMES, SENSE_ROWS, SenseTrait, senses_with
from hecton.ai.state import TARGETS
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ, Cause, Cue
from hecton.review.evidence import TRACK_GAP_TICKS, Evidence
from hecton.review.recording import Recording

LEAD_TICKS = 3 * TICK_HZ
WINDOW_TICKS = 30 * TICK_HZ
ANSWER_TICKS = 10 * TICK_HZ
"""A call counts as made because of a target if it answers something that the target did this recently."""
PROVOKED_TICKS = 300 * TICK_HZ
LOUD = 0.25
HINT_M = 5.0
SWIM_M_S = 8.0
"""Slack for how far a creature may have swum between sensing and acting."""
HOSTILE, STRIKING = intents_with(IntentTrait.HOSTILE), intents_with(IntentTrait.STRIKES)


@dataclass(frozen=True)
class Violation:
    rule: str
    t: float
    creature: int
    message: str


@dataclass(frozen=True)
class Verdict:
    attacks: int
    violations: list[Violation]


def _violation(rule: str, event: Any, message: str) -> Violation:
    return Violation(rule, round(int(event["tick"]) / TICK_HZ, 3), int(event["creature"]), message)


class _Checker:
    def __init__(self, recording: Recording) -> None:
        self.evidence = Evidence(recording)
        self.events = recording.events[recording.events["party"] >= TARGET_PARTY]
        self.began = recording.first_tick
        self._warnings: dict[tuple[int, int], bool] = {}

    def of(self, kind: EventKind) -> Any:
        return self.events[self.events["kind"] == kind]

    def leading_to(self, event: Any, kind: EventKind, lead_ticks: int) -> Any:
        """The same creature's events of one kind, about the same target, in the window before `event`. Latest first."""
        found = self.of(kind)
        age = int(event["tick"]) - found["tick"].astype(int)
        same = (found["creature"] == event["creature"]) & (found["party"] == event["party"])
        return found[same & (age >= lead_ticks) & (age <= WINDOW_TICKS)][::-1]

    def predates_recording(self, tick: int) -> bool:
        """A recording that begins in mid-run cannot show what came before it."""
        return self.began > 0 and tick <= self.began

    def has_cause(self, event: Any) -> bool:
        """Whether the target really gave off what the creature says it sensed, near enough to be sensed."""
        sense, tick, age = int(event["cause"]), int(event["cause_tick"]), int(event["tick"]) - int(event["cause_tick"])
        if sense not in SENSE_ROWS or age < 0:
            return False
        range_m = self.evidence.sense_range_m(sense, int(event["tick"]))
        return self.predates_recording(tick) or any(
            np.linalg.norm(place - event["position"]) <= range_m * strength + SWIM_M_S * (1 + age / TICK_HZ)
            for place, strength in self.evidence.given_off(int(event["party"]), sense, tick)
        )

    def is_warning(self, call: Any) -> bool:
        key = int(call["creature"]), int(call["tick"])
        if key not in self._warnings:
            heard = self.evidence.is_audible(call["position"], float(call["value"]), int(call["party"]), key[1] + 1)
            self._warnings[key] = heard and key[1] - int(call["cause_tick"]) <= ANSWER_TICKS and self.has_cause(call)
        return self._warnings[key]

    def attacks(self) -> Iterator[Violation]:
        kinds = self.events["kind"]
        decided = (
            (kinds == EventKind.INTENT)
            & np.isin(self.events["detail"], STRIKING)
            & (self.events["cause"] != Cause.FORCED)
        )
        for event in self.events[decided | np.isin(kinds, (EventKind.WIND_UP, EventKind.STRIKE, EventKind.DAMAGE))]:
            warned = any(map(self.is_warning, self.leading_to(event, EventKind.CALL, LEAD_TICKS)))
            if not warned and not self.predates_recording(int(event["tick"]) - WINDOW_TICKS):
                yield _violation("no-warning", event, "no audible call, caused by the diver, came 3 to 30 s before it")

    def is_read(self, cue: Any) -> bool:
        """Whether a claimed silhouette or sonar contact agrees with the creature's track and the host's commands."""
        tick, party = int(cue["tick"]), int(cue["party"])
        track = self.evidence.track(int(cue["creature"]), tick - TRACK_GAP_TICKS, tick + TRACK_GAP_TICKS)["position"]
        if cue["detail"] == Cue.SONAR:
            pings = self.evidence.stimuli(party, senses_with(SenseTrait.ECHOES), tick, tick)
            return any(np.linalg.norm(at - ping) <= SONAR_M * strength for at in track for ping, strength in pings)
        on_track = any(np.linalg.norm(at - cue["position"]) <= SWIM_M_S for at in track)
        return cue["detail"] == Cue.SILHOUETTE and on_track and self.evidence.is_in_view(cue["position"], party, tick)

    def lethal_bites(self) -> Iterator[Violation]:
        for bite in self.of(EventKind.DAMAGE):
            tick, party = int(bite["tick"]), int(bite["party"])
            lethal = bite["value"] >= self.evidence.vitals(party, tick)["health"] - 1e-4
            if not lethal or self.predates_recording(tick - WINDOW_TICKS):
                continue
            if not any(map(self.is_read, self.leading_to(bite, EventKind.CUE, TICK_HZ // 2))):
                track = self.evidence.track(int(bite["creature"]), tick - WINDOW_TICKS, tick - TICK_HZ)
                if any(self.evidence.has_line(point["position"], party, int(point["tick"])) for point in track):
                    yield _violation(
                        "unseen-killer",
                        bite,
                        "a lethal bite had no silhouette or sonar read before it, though the water allowed one",
                    )

    def escalations(self) -> Iterator[Violation]:
        for event in self.of(EventKind.INTENT):
            if (
                event["detail"] in HOSTILE
                and event["cause"] not in (Cause.FORCED, Cause.WOUND)
                and not self.has_cause(event)
            ):
                claim = CAUSE_NAMES.get(event["cause"], "nothing")
                yield _violation("no-cause", event, f"it escalated because of {claim}, which the diver did not give it")

    def staging(self) -> Iterator[Violation]:
        for spawn in self.of(EventKind.SPAWN):
            tick, party = int(spawn["tick"]), int(spawn["party"])
            if spawn["value"] < 0:
                yield _violation("spawn-without-tokens", spawn, f"a spawn left {spawn['value']:g} tokens")
            if any(
                self.evidence.has_line(spawn["position"], other, tick)
                for other in range(TARGET_PARTY, TARGET_PARTY + len(self.evidence.recording.start.view(TARGETS)))
            ):
                yield _violation("spawn-in-sight", spawn, "it was spawned where the diver could see it")
            sounds = self.evidence.stimuli(party, senses_with(SenseTrait.NOISY), tick - PROVOKED_TICKS, tick)
            provoked = any(strength >= LOUD for _, strength in sounds) or self.evidence.was_lit(
                party, tick - PROVOKED_TICKS, tick
            )
            if not provoked and not self.predates_recording(tick - PROVOKED_TICKS):
                yield _violation(
                    "spawn-from-quiet", spawn, "it was spawned though the diver had made no noise and shown no light"
                )
        for hint in self.of(EventKind.HINT):
            if (
                np.linalg.norm(hint["position"] - self.evidence.pose(int(hint["party"]), int(hint["tick"])).position)
                < HINT_M
            ):
                yield _violation("hint-at-diver", hint, "the Director gave away the diver's position")


def check_fairness(recording: Recording) -> Verdict:
    """Every guarantee that a recording alone can show. `escapes` adds the one that needs a rollback."""
    checker = _Checker(recording)
    found = [*checker.attacks(), *checker.lethal_bites(), *checker.escalations(), *checker.staging()]
    return Verdict(len(checker.of(EventKind.STRIKE)), sorted(found, key=lambda violation: violation.t))
