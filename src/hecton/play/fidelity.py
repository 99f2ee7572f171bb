"""Whether a recording's inputs still give the dive that was played, now that the AI may have changed.

The evidence is what was written beside the inputs at the time: `events.jsonl` and `summary.json`.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from hecton.ai.vocabulary import TICK_HZ
from hecton.dive.happenings import dive_lines
from hecton.dive.replays import REVISION, Replay
from hecton.dive.session import Dive
from hecton.files import MIB, InputError, Model, read_text
from hecton.files.models import validate
from hecton.review.replay import Agreement


class Played(Model, extra="ignore"):
    """How the recorded dive ended."""

    outcome: str
    sim_seconds: float


@dataclass(frozen=True)
class Fidelity:
    agreement: Agreement
    parted_tick: int | None = None
    """The first tick of the replay that is not the dive that was played, where that can be told."""
    played: Played | None = None


def _objects(path: Path, texts: Iterable[str]) -> list[dict[str, Any]]:
    try:
        return [dict(json.loads(text)) for text in texts if text.strip()]
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path}: is damaged: it is not what `hecton play` wrote") from None


def _parted_s(path: Path, again: Dive) -> float | None:
    recorded = _objects(path, read_text(path, limit=512 * MIB).splitlines())
    for then, now in zip_longest(recorded, dive_lines(again), fillvalue=dict[str, Any]()):
        if not (then and then.items() <= now.items()):
            times = [line["t"] for line in (then, now) if isinstance(line.get("t"), int | float)]
            return float(min(times, default=0.0))
    return None


def fidelity(replay: Replay, again: Dive) -> Fidelity:
    """`again` is the replay, run to its end."""
    if again.state_hash() == replay.state_hash:
        return Fidelity(Agreement.MATCHES)
    if replay.revision == REVISION:
        return Fidelity(Agreement.NOT_DETERMINISTIC)
    events, summary = (Path(replay.source).with_name(name) for name in ("events.jsonl", "summary.json"))
    told = _objects(summary, [read_text(summary, limit=512 * MIB)]) if summary.is_file() else []
    played = validate(told[0], Played, str(summary)) if told else None
    if not events.is_file():
        return Fidelity(Agreement.CHANGED_AI, None, played)
    if (parted_s := _parted_s(events, again)) is None:
        return Fidelity(Agreement.SAME_EVENTS)
    return Fidelity(Agreement.CHANGED_AI, round(parted_s * TICK_HZ), played)
