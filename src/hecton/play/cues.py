"""Cues: each event that the diver could perceive, as a sound from somewhere and a caption that says where."""

import math
from dataclasses import dataclass
from typing import Any

from hecton.ai.events import EventKind
from hecton.ai.vocabulary import TICK_HZ, Cue
from hecton.assets.arrays import Array
from hecton.dive.state import DIVER_PARTY, Happening, Harm
from hecton.play.sight import Sight
from hecton.play.view import Camera

CAPTION_TICKS = 5 * TICK_HZ
CONTACT_TICKS = 9 * TICK_HZ
MOST_CAPTIONS = 4
_PERCEIVED = {
    Cue.ACOUSTIC: ("call", "Something calls"),
    Cue.SILHOUETTE: ("silhouette", "A shape moves"),
    Cue.SONAR: ("contact", "Sonar contact"),
    Cue.SURGE: ("call", "Something thrashes close by"),
}
_AIMED = {
    EventKind.WIND_UP: ("wind_up", "It gathers to strike"),
    EventKind.DAMAGE: ("bite", "Bitten"),
    EventKind.WAY_OUT: ("chime", "An air cache opens"),
    EventKind.CATASTROPHE: ("warning", "No safe way out is left"),
}
_HAPPENED = {
    Happening.CUT: ("chime", "Cut free: {}"),
    Happening.PICK_UP: ("chime", "Picked up: {}"),
    Happening.DELIVER: ("chime", "Delivered: {}"),
    Happening.DOOR: ("hull", "The door gives way"),
    Happening.FLOOD: ("hull", "Water floods the wreck"),
    Happening.PRESSURE: ("hull", "The hull groans"),
    Happening.DECOY: ("decoy", "Decoy away"),
    Happening.PING: ("ping", ""),
    Happening.AIR_WARNING: ("warning", "Air is low: turn back"),
    Happening.REFILL: ("chime", "Air refilling"),
}
_INJURIES = {Harm.DROWNING: "Out of air", Harm.SCALD: "Scalding water", Harm.TORN_HULL: "Cut on torn plating"}
_SIDES = ("ahead", "ahead right", "right", "behind right", "behind", "behind left", "left", "ahead left")


@dataclass(frozen=True)
class Notice:
    tick: int
    sound: str
    text: str
    position: Array | None = None
    danger: bool = False
    loudness: float = 1.0


def bearing(camera: Camera, point: Array) -> float:
    """Radians to the right of straight ahead, on the level."""
    return camera.yaw - math.atan2(point[0] - camera.place[0], point[2] - camera.place[2])


def direction(camera: Camera, point: Array) -> str:
    x, rise, z = point - camera.eye
    side = _SIDES[round(bearing(camera, point) / (math.pi / 4)) % 8]
    return side + (", above" if rise > 0 else ", below") * bool(abs(rise) > 0.6 * math.hypot(x, z))


def _of_event(event: Any) -> Notice | None:
    kind = event["kind"]
    words = _PERCEIVED[event["detail"]] if kind == EventKind.CUE else _AIMED.get(kind)
    danger = kind != EventKind.WAY_OUT and (kind != EventKind.CUE or event["detail"] in (Cue.ACOUSTIC, Cue.SURGE))
    loudness = float(event["emphasis"]) if danger else 1.0
    return Notice(int(event["tick"]), *words, event["position"].copy(), bool(danger), loudness) if words else None


def _of_happening(event: Any, objectives: list[str]) -> Notice | None:
    kind, detail, tick = event["kind"], int(event["detail"]), int(event["tick"])
    if kind == Happening.INJURY:
        return Notice(tick, "bite", _INJURIES[Harm(detail)], danger=True)
    if kind not in _HAPPENED:
        return None
    sound, text = _HAPPENED[kind]
    return Notice(tick, sound, text.format(*objectives[detail:]), danger=kind == Happening.AIR_WARNING)


class Cues:
    def __init__(self) -> None:
        self.captions: list[Notice] = []
        self.contacts: list[Notice] = []
        self.hurt_tick = -CAPTION_TICKS

    def add(self, notice: Notice) -> None:
        if notice.text:
            others = [caption for caption in self.captions if caption.text != notice.text]
            # Danger is the last to be crowded out.
            self.captions = sorted([*others, notice], key=lambda caption: caption.danger)[-MOST_CAPTIONS:]
        if notice.sound == "contact":
            self.contacts.append(notice)
        if notice.sound == "bite":
            self.hurt_tick = notice.tick

    def take(self, sight: Sight) -> list[Notice]:
        """Caption what has happened since the last sight, and return it to be heard."""
        found = [_of_event(event) for event in sight.events if event["party"] == DIVER_PARTY]
        found += [_of_happening(event, sight.objective_names) for event in sight.happenings]
        fresh = sorted((notice for notice in found if notice), key=lambda notice: notice.tick)
        for notice in fresh:
            self.add(notice)
        self.captions = [caption for caption in self.captions if sight.tick < caption.tick + CAPTION_TICKS]
        self.contacts = [contact for contact in self.contacts if sight.tick < contact.tick + CONTACT_TICKS]
        return fresh
