"""What a rule yields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ


@dataclass(frozen=True)
class Violation:
    rule: str
    t: float
    """Seconds."""
    creature: int
    """0 if it is about no creature."""
    message: str


def violations(rule: str, events: NDArray[Any], message: str) -> Iterator[Violation]:
    """One for each event. In the message, `{target}` names the event's party."""
    for tick, creature, party in events[["tick", "creature", "party"]].tolist():
        target = f"target {party - TARGET_PARTY}" if party > TARGET_PARTY else "the diver"
        yield Violation(rule, round(tick / TICK_HZ, 3), creature, message.format(target=target))
