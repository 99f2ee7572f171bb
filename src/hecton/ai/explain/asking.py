"""Asking a world why, from Python."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hecton.ai.cognition.species import Input
from hecton.ai.director.permits import Withheld
from hecton.ai.explain.findings import Explanation, Loss, Standing, explain
from hecton.ai.explain.telling import tell
from hecton.ai.intent_table import Intent
from hecton.ai.sense_table import CAUSE_NAMES
from hecton.ai.vocabulary import Reason
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view

_LONGEST_TEXT = 16384
_explanation_at = raw_view(Explanation.shape)


@dataclass(frozen=True)
class Why:
    """`print` it for the whole in plain words. Names are in lower case, as in a species file."""

    creature: int
    intent: str
    intents: dict[str, dict[str, Any]]
    """For each: `score`, `weight`, `standing`, and the `input`, `value` and `factor` of its lowest curve."""
    sensed: list[dict[str, Any]]
    missed: list[dict[str, Any]]
    target: int | None
    permit: str
    """`granted`, or the rule that withholds it."""
    staging: str
    """The reason for the Director's latest decision about bringing in a hunter, or `held`."""
    text: str

    def __str__(self) -> str:
        return self.text


@kernel
def _ask(arena: Arena, index: int, address: int, text: int, room: int) -> int:
    explain(arena, index, _explanation_at(address, 0, 1)[0])
    return tell(arena, _explanation_at(address, 0, 1)[0], text, room)


def _asked(arena: Arena, index: int) -> tuple[Any, str]:
    found, text = rows(Explanation), np.empty(_LONGEST_TEXT, np.uint8)
    size = _ask(arena, index, found.ctypes.data, text.ctypes.data, len(text))
    return found[0], text[:size].tobytes().decode(errors="replace").rstrip()


def why_in_words(arena: Arena, index: int) -> str:
    return _asked(arena, index)[1]


def _plain(record: Any, **named: Any) -> dict[str, Any]:
    fields = zip(record.dtype.names, record.item(), strict=True)
    return {name: round(value, 4) for name, value in fields if not name.startswith("_")} | named


def why(arena: Arena, index: int) -> Why:
    """An index of -1 asks only about the Director."""
    found, text = _asked(arena, index)
    intents = {
        intent.name.lower(): _plain(
            row,
            standing=Standing(row["standing"]).name.lower(),
            input=Input(row["input"]).name.lower() if row["factor"] < 1 else None,
        )
        for intent, row in zip(Intent, found["intents"], strict=True)
        if row["standing"] != Standing.UNLISTED
    }
    missed = found["missed"][found["missed"]["loss"] != Loss.NONE]
    return Why(
        creature=int(found["creature"]),
        intent=Intent(found["intent"]).name.lower(),
        intents=intents,
        sensed=[_plain(row, cause=CAUSE_NAMES[int(row["cause"])]) for row in found["sensed"][: found["sensed_count"]]],
        missed=[
            _plain(row, sense=CAUSE_NAMES[int(row["sense"])], loss=Loss(row["loss"]).name.lower()) for row in missed
        ],
        target=int(found["target"]) if found["target"] >= 0 else None,
        permit="granted" if found["permit"] == Withheld.NONE else Withheld(found["permit"]).name.lower(),
        staging="held" if found["is_held"] else Reason(found["staging"]).name.lower(),
        text=text,
    )
