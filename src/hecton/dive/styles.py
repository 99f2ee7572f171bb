"""How each bot plays. The escapes are the scripts that the fairness check tries after a death."""

from typing import Any

from numpy.typing import NDArray

from hecton.ai.state import SAVED
from hecton.data.records import F32, U32, Record, rows
from hecton.files import InputError, nearest
from hecton.kernel.enums import Flags


class Habit(Flags):
    PLAYS = 1
    """Without this, the controls come from outside."""
    SPRINTS = 2
    HUSHES = 4
    """When warned, it stops cutting, puts out the lamp and keeps the danger in view."""
    DECOYS = 8
    DODGES = 16
    WARDS = 32
    """It meets a charge with the cutter."""
    BOLTS = 64
    """When warned, it sprints for the pod."""
    ABORTS = 128
    """It leaves the work and heads home."""


class Style(Record, boundaries=SAVED):
    throttle: F32
    """The share of full speed at which it swims."""
    lamp_below: F32
    """It lights the lamp when there is less daylight than this."""
    ping_s: F32
    """Between its pings; 0 for none."""
    air_margin: F32
    """It turns back at this many times the air that it thinks it needs."""
    quit_health: F32
    """Below this it goes home."""
    reaction_s: F32
    """From seeing a wind-up to dodging."""
    habits: Habit
    _pad0: U32


def _style(
    throttle: float,
    lamp_below: float,
    ping_s: float,
    air_margin: float,
    quit_health: float,
    reaction_s: float,
    habits: int,
) -> NDArray[Any]:
    values = (throttle, lamp_below, ping_s, air_margin, quit_health, reaction_s, habits | Habit.PLAYS)
    return rows(Style, 1, **dict(zip((field.name for field in Style.layout.fields), values, strict=False)))


_CAREFUL = Habit.HUSHES | Habit.DECOYS | Habit.DODGES
PERSON = "person"
BOTS = {
    "cautious": _style(0.8, 0.35, 45, 1.8, 0.45, 0.25, _CAREFUL | Habit.WARDS),
    "reckless": _style(1.0, 2.0, 12, 1.15, 0.0, 0.5, Habit.SPRINTS),
    "novice": _style(0.8, 0.7, 0, 1.05, 0.3, 0.8, Habit.BOLTS | Habit.DODGES),
}
ESCAPES = {
    "back away with a decoy": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, _CAREFUL | Habit.WARDS | Habit.ABORTS),
    "back away and dodge": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.HUSHES | Habit.DODGES | Habit.ABORTS),
    "sprint for the pod": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.BOLTS | Habit.DECOYS | Habit.DODGES | Habit.ABORTS),
    "swim home in the dark": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.DECOYS | Habit.ABORTS),
}


def require_bot(bot: str) -> str:
    if bot.casefold() not in BOTS:
        raise InputError(f"unknown bot '{bot}'; {nearest(bot, BOTS)}")
    return bot.casefold()


def style_of(bot: str) -> NDArray[Any]:
    return rows(Style) if bot == PERSON else BOTS[require_bot(bot)]
