"""A recording told in words: `events.jsonl`, and each encounter as cue, cause and outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import species_names
from hecton.ai.events import EventKind
from hecton.ai.intent_table import INTENT_ROWS, Intent
from hecton.ai.sense_table import CAUSE_NAMES, SENSE_ROWS
from hecton.ai.vocabulary import SCHOOL_PARTY, TARGET_PARTY, TICK_HZ, Cue, Pace, Reason
from hecton.kernel.enums import Choice
from hecton.review.evidence import HOSTILE, STRIKING, species_ids
from hecton.review.recording import Recording

APART_TICKS = 30 * TICK_HZ
"""A creature that has left a target alone for this long begins a new encounter."""
_AROUND = (EventKind.INTENT, EventKind.CUE, EventKind.KILL)
SENSED = {sense.name.lower(): row.told for sense, row in SENSE_ROWS.items()} | {"wound": "was hurt by the diver"}
ENDINGS = {intent.name.lower(): row.told for intent, row in INTENT_ROWS.items()}
ENDINGS |= {"killed": "It was killed.", "engaged": "It was still there at the end."}


def seconds(tick: int) -> float:
    return round(int(tick) / TICK_HZ, 3)


def name_of(choices: type[Choice], number: int) -> str:
    """A capture may come from a build that knows more kinds than this one."""
    try:
        return choices(number).name.lower()
    except ValueError:
        return str(number)


def party_name(party: int) -> str | None:
    if party >= TARGET_PARTY:
        return "diver" if party == TARGET_PARTY else f"target {party - TARGET_PARTY}"
    if party >= SCHOOL_PARTY:
        return f"school {party - SCHOOL_PARTY}"
    return f"creature {party}" if party else None


def species_by_creature(recording: Recording) -> dict[int, str]:
    names = species_names(recording.start.view(SPECIES))
    return {creature: names.get(species, f"species {species}") for creature, species in species_ids(recording).items()}


def _world_fields(event: Any, species: dict[int, str]) -> dict[str, Any]:
    kind, detail, cause, value = (
        event["kind"],
        int(event["detail"]),
        int(event["cause"]),
        round(float(event["value"]), 3),
    )
    creature, target = int(event["creature"]), party_name(int(event["party"])) or "other"
    fields: dict[str, Any] = {"creature": creature, "species": species.get(creature)} if creature else {}
    if kind in (
        EventKind.PHASE,
        EventKind.SPAWN,
        EventKind.DESPAWN,
        EventKind.HOLD,
        EventKind.WAY_OUT,
        EventKind.CATASTROPHE,
        EventKind.REFUSED_HIT,
    ):
        fields["reason"] = name_of(Reason, cause)
    if kind in (EventKind.PHASE, EventKind.HOLD, EventKind.WAY_OUT, EventKind.CATASTROPHE, EventKind.REFUSED_HIT):
        fields["target"] = target
    if (EventKind.INTENT <= kind <= EventKind.DAMAGE and kind != EventKind.CUE) or kind == EventKind.DISPLAY:
        fields |= {"target": target, "cause": CAUSE_NAMES.get(cause, str(cause))}
    match kind:
        case EventKind.PHASE:
            return fields | {"phase": name_of(Pace, detail), "stress": value}
        case EventKind.SPAWN:
            return fields | {"tokens_left": value}
        case EventKind.INTENT:
            return fields | {"intent": name_of(Intent, detail)}
        case EventKind.CUE:
            return fields | {"cue": name_of(Cue, detail), "target": target, "distance_m": value}
        case EventKind.DAMAGE:
            return fields | {"amount": value, "spared": bool(detail)}
        case EventKind.KILL:
            return fields | {"by": target}
        case EventKind.LEARNT:
            return fields | {"cause": CAUSE_NAMES.get(cause, str(cause)), "learnt": value}
        case EventKind.SCATTER:
            return fields | {"school": int(event["party"]) - SCHOOL_PARTY}
    return fields


def event_line(event: Any, name: str, fields: dict[str, Any]) -> dict[str, Any]:
    position = event["position"].astype(float).round(2).tolist()
    return {"t": seconds(event["tick"]), "event": name.lower(), **fields, "position": position}


def event_lines(recording: Recording) -> list[dict[str, Any]]:
    species = species_by_creature(recording)
    return [
        event_line(event, name_of(EventKind, event["kind"]), _world_fields(event, species))
        for event in recording.events
    ]


@dataclass(frozen=True)
class Encounter:
    creature: int
    species: str
    start_s: float
    end_s: float
    cause: str
    """What the creature first sensed of the diver."""
    heard_s: float | None
    seen_s: float | None
    sonar_s: float | None
    attack_s: float | None
    strikes: int
    bites: int
    damage: float
    outcome: str
    """What the creature did next."""

    @property
    def first_cue_s(self) -> float:
        return min(cue for cue in (self.heard_s, self.start_s) if cue is not None)

    @property
    def why(self) -> str:
        return SENSED.get(self.cause, f"was moved by {self.cause}")


class _Event(NamedTuple):
    """Plain values, since a long capture has thousands of encounters and each is only a few events."""

    tick: int
    kind: int
    party: int
    detail: int
    cause: int
    value: float


def _encounter(
    creature: int, species: str, own: list[_Event], first: int, last: int, after: _Event | None
) -> Encounter:
    """`own` are the creature's events from a while before the first hostile one to a second after the last."""
    cues = [event for event in own if event.kind == EventKind.CUE]
    aimed = [event for event in own if event.party >= TARGET_PARTY and event.tick >= first]
    bites = [event.value for event in aimed if event.kind == EventKind.DAMAGE]

    def earliest(events: list[_Event], kind: EventKind, details: Sequence[int]) -> float | None:
        return next((seconds(event.tick) for event in events if event.kind == kind and event.detail in details), None)

    outcome = (
        "engaged" if after is None else "killed" if after.kind == EventKind.KILL else name_of(Intent, after.detail)
    )
    return Encounter(
        creature=creature,
        species=species,
        start_s=seconds(first),
        end_s=seconds(after.tick if after else last),
        cause=CAUSE_NAMES.get(next(event.cause for event in aimed if event.kind != EventKind.CUE), "something"),
        heard_s=earliest(aimed, EventKind.CUE, [Cue.ACOUSTIC]),
        seen_s=earliest(cues, EventKind.CUE, [Cue.SILHOUETTE, Cue.SURGE]),
        sonar_s=earliest(cues, EventKind.CUE, [Cue.SONAR]),
        attack_s=earliest(aimed, EventKind.INTENT, STRIKING),
        strikes=sum(event.kind == EventKind.STRIKE for event in aimed),
        bites=len(bites),
        damage=round(sum(bites), 3),
        outcome=outcome,
    )


def _encounters(recording: Recording) -> Iterator[Encounter]:
    events, species = recording.events, species_by_creature(recording)
    kinds, creatures = events["kind"], events["creature"]
    acts = (EventKind.CALL, EventKind.WIND_UP, EventKind.STRIKE, EventKind.DAMAGE)
    hostile = np.isin(kinds, acts) | ((kinds == EventKind.INTENT) & np.isin(events["detail"], HOSTILE))
    hostile &= events["party"] >= TARGET_PARTY
    told = np.flatnonzero(np.isin(creatures, creatures[hostile]) & np.isin(kinds, (*acts, *_AROUND)))
    told = told[np.argsort(creatures[told], kind="stable")]
    for numbers in np.split(told, np.flatnonzero(np.diff(creatures[told])) + 1) if len(told) else ():
        own, creature = events[numbers], int(creatures[numbers[0]])
        ticks, plain = own["tick"].astype(np.int64), own[list(_Event._fields)]
        turns = np.flatnonzero(np.isin(own["kind"], (EventKind.INTENT, EventKind.KILL)))
        engaged = ticks[hostile[numbers]]
        for run in np.split(engaged, np.flatnonzero(np.diff(engaged) > APART_TICKS) + 1):
            first, last = int(run[0]), int(run[-1])
            low, beyond, high = np.searchsorted(ticks, (first - APART_TICKS, last + 1, last + TICK_HZ + 1))
            after = next((_Event(*plain[turn].item()) for turn in turns[np.searchsorted(turns, beyond) :][:1]), None)
            near = list(map(_Event._make, plain[low:high].tolist()))
            yield _encounter(creature, species.get(creature, "creature"), near, first, last, after)


def encounters(recording: Recording) -> list[Encounter]:
    return sorted(_encounters(recording), key=lambda encounter: encounter.start_s)
