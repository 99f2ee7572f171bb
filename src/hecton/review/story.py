"""A recording told in words: `events.jsonl`, and each encounter as cue, cause and outcome."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import species_names
from hecton.ai.events import EventKind
from hecton.ai.intent_table import INTENT_ROWS, Intent
from hecton.ai.sense_table import CAUSE_NAMES, SENSE_ROWS
from hecton.ai.vocabulary import SCHOOL_PARTY, TARGET_PARTY, TICK_HZ, Cue, Pace, Reason
from hecton.data.entities import COLD_ENTITIES
from hecton.kernel.enums import Choice
from hecton.review.fairness import HOSTILE, STRIKING
from hecton.review.recording import Recording

APART_TICKS = 30 * TICK_HZ
"""A creature that has left a target alone for this long begins a new encounter."""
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
    names, cold, events = (
        species_names(recording.start.view(SPECIES)),
        recording.start.view(COLD_ENTITIES),
        recording.events,
    )
    born = events[np.isin(events["kind"], (EventKind.SPAWN, EventKind.PLACE))]
    pairs = [*zip(cold["id"], cold["archetype"], strict=True), *zip(born["creature"], born["detail"], strict=True)]
    return {int(creature): names.get(int(species), f"species {species}") for creature, species in pairs if creature}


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
    ):
        fields["reason"] = name_of(Reason, cause)
    if EventKind.INTENT <= kind <= EventKind.DAMAGE and kind != EventKind.CUE:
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
            return fields | {"amount": value}
        case EventKind.KILL:
            return fields | {"by": target}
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


def _encounter(own: NDArray[Any], first: int, last: int, species: str) -> Encounter:
    aimed = own[(own["party"] >= TARGET_PARTY) & (own["tick"] >= first) & (own["tick"] <= last + TICK_HZ)]
    near = own[(own["kind"] == EventKind.CUE) & (own["tick"] >= first - APART_TICKS) & (own["tick"] <= last + TICK_HZ)]
    after = own[((own["kind"] == EventKind.INTENT) & (own["tick"] > last)) | (own["kind"] == EventKind.KILL)]
    bites = aimed[aimed["kind"] == EventKind.DAMAGE]

    def earliest(events: NDArray[Any]) -> float | None:
        return seconds(events["tick"][0]) if len(events) else None

    outcome = "engaged"
    if len(after):
        outcome = "killed" if after[0]["kind"] == EventKind.KILL else name_of(Intent, after[0]["detail"])
    return Encounter(
        creature=int(own[0]["creature"]),
        species=species,
        start_s=seconds(first),
        end_s=seconds(after[0]["tick"] if len(after) else last),
        cause=CAUSE_NAMES.get(aimed[aimed["kind"] != EventKind.CUE][0]["cause"], "something"),
        heard_s=earliest(aimed[(aimed["kind"] == EventKind.CUE) & (aimed["detail"] == Cue.ACOUSTIC)]),
        seen_s=earliest(near[near["detail"] == Cue.SILHOUETTE]),
        sonar_s=earliest(near[near["detail"] == Cue.SONAR]),
        attack_s=earliest(aimed[(aimed["kind"] == EventKind.INTENT) & np.isin(aimed["detail"], STRIKING)]),
        strikes=int((aimed["kind"] == EventKind.STRIKE).sum()),
        bites=len(bites),
        damage=round(float(bites["value"].sum()), 3),
        outcome=outcome,
    )


def _encounters(recording: Recording) -> Iterator[Encounter]:
    events, species = recording.events, species_by_creature(recording)
    kinds, aimed = events["kind"], events["party"] >= TARGET_PARTY
    acts = (EventKind.CALL, EventKind.WIND_UP, EventKind.STRIKE, EventKind.DAMAGE)
    hostile = aimed & (np.isin(kinds, acts) | ((kinds == EventKind.INTENT) & np.isin(events["detail"], HOSTILE)))
    for creature in np.unique(events["creature"][hostile]).tolist():
        own = events["creature"] == creature
        ticks = events["tick"][own & hostile].astype(int)
        for run in np.split(ticks, np.flatnonzero(np.diff(ticks) > APART_TICKS) + 1):
            yield _encounter(events[own], int(run[0]), int(run[-1]), species.get(creature, "creature"))


def encounters(recording: Recording) -> list[Encounter]:
    return sorted(_encounters(recording), key=lambda encounter: encounter.start_s)
