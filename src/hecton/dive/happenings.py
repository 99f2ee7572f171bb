"""The sample game's own events, as lines of `events.jsonl` among the world's."""

from collections.abc import Sequence
from typing import Any

from hecton.dive.session import Dive
from hecton.dive.state import Happening, Harm
from hecton.review.story import event_line, event_lines


def _game_fields(event: Any, objectives: Sequence[str]) -> dict[str, Any]:
    kind, detail, value = event["kind"], int(event["detail"]), round(float(event["value"]), 3)
    if Happening.CUT <= kind <= Happening.DOOR:
        return {"objective": objectives[detail] if detail < len(objectives) else f"objective {detail}"}
    if kind in (Happening.INJURY, Happening.DEATH):
        return {"cause": Harm(detail).name.lower()} | ({"amount": value} if value else {})
    key = {
        Happening.FLOOD: "fill",
        Happening.PRESSURE: "pressure",
        Happening.AIR_WARNING: "air_s",
        Happening.REFILL: "air_s",
    }
    return {key[kind]: value} if kind in key else {}


def dive_lines(dive: Dive) -> list[dict[str, Any]]:
    """The world's events and the game's, in order of time."""
    own = [
        event_line(event, Happening(event["kind"]).name, _game_fields(event, dive.title.objectives))
        for event in dive.happenings()
    ]
    return sorted([*event_lines(dive.recording()), *own], key=lambda line: line["t"])
