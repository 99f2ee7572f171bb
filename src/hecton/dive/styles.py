"""How each bot plays. The escapes are the scripts that the fairness check tries after a death."""

import re
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from hecton.ai.state import SAVED, WORLD, now
from hecton.ai.vocabulary import TICK_HZ
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import F32, Record, rows
from hecton.dive.state import OWNED
from hecton.files import InputError, nearest
from hecton.kernel import kernel
from hecton.kernel.enums import Flags
from hecton.kernel.random import mix, uniform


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
    attention: F32
    """The share of the time for which it notices warnings and wind-ups."""
    nerve: F32
    """The share of scares in which it keeps to its habits. In the others it bolts."""
    memory: F32
    """The share of the time for which it knows the way."""
    habits: Habit


STYLE: Buffer[Style] = Buffer(139, "dive.style", Style, capacity=1, **OWNED)


@kernel
def lapses(arena: Arena, sureness: float, spell_s: int) -> bool:
    """Whether a trait fails in the present spell. Each trait has its own length of spell, and so its own draws."""
    return uniform(mix(mix(WORLD.read(arena)[0].seed, 1000 + spell_s), now(arena) // (spell_s * TICK_HZ))) >= sureness


def _style(
    throttle: float,
    lamp_below: float,
    ping_s: float,
    air_margin: float,
    quit_health: float,
    reaction_s: float,
    habits: int,
) -> NDArray[Any]:
    values = (throttle, lamp_below, ping_s, air_margin, quit_health, reaction_s, 1, 1, 1, habits | Habit.PLAYS)
    return rows(Style, 1, **dict(zip((field.name for field in Style.layout.fields), values, strict=False)))


_CAREFUL = Habit.HUSHES | Habit.DECOYS | Habit.DODGES
PERSON, OWN_SUFFIX = "person", ".py"
TRAITS = {
    "reaction": {"reaction_s": 0.9},
    "attention": {"attention": 0.5, "air_margin": 1.2, "lamp_below": 0.6, "quit_health": 0.1},
    "nerve": {"nerve": 0.3},
    "memory": {"memory": 0.75},
}
"""What each trait sets, at a skill of 0. At 1 they are the cautious bot's."""
NOVICE_SKILL = 0.5
_CAUTIOUS = _style(0.8, 0.35, 45, 1.8, 0.45, 0.25, _CAREFUL | Habit.WARDS)


def _skilled(traits: Mapping[str, float]) -> NDArray[Any]:
    style = _CAUTIOUS.copy()
    for trait, skill in traits.items():
        for key, worst in TRAITS[trait].items():
            style[key] += (1 - skill) ** 2 * (worst - style[key])  # the first lapses cost the most
    return style


BOTS = {
    "cautious": _CAUTIOUS,
    "reckless": _style(1.0, 2.0, 12, 1.15, 0.0, 0.5, Habit.SPRINTS),
    "novice": _skilled(dict.fromkeys(TRAITS, NOVICE_SKILL)),
}
ESCAPES = {
    "back away with a decoy": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, _CAREFUL | Habit.WARDS | Habit.ABORTS),
    "back away and dodge": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.HUSHES | Habit.DODGES | Habit.ABORTS),
    "sprint for the pod": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.BOLTS | Habit.DECOYS | Habit.DODGES | Habit.ABORTS),
    "swim home in the dark": _style(1.0, 0.0, 0, 1.8, 0.0, 0.2, Habit.DECOYS | Habit.ABORTS),
}


def _traits(bot: str) -> dict[str, float]:
    """From `skill=0.4`, or `skill=0.4,nerve=0.9`."""
    given = {key.strip(): value for key, _, value in (part.partition("=") for part in bot.casefold().split(","))}
    for key, value in given.items():
        if key not in (known := ("skill", *TRAITS)):
            raise InputError(f"bot '{bot}': there is no trait '{key}'; {nearest(key, known)}")
        if not re.fullmatch(r"\s*(0?\.\d+|0|1(\.0*)?)\s*", value):
            raise InputError(f"bot '{bot}': {key} must be from 0 to 1, such as {key}=0.4")
    return {trait: float(given.get(trait, given.get("skill", 1))) for trait in TRAITS}


def _built_in(bot: str) -> NDArray[Any]:
    if "=" in bot:
        return _skilled(_traits(bot))
    if bot.casefold() not in BOTS:
        raise InputError(f"unknown bot '{bot}'; {nearest(bot, BOTS)}")
    return BOTS[bot.casefold()]


def require_bot(bot: str) -> str:
    """A built-in bot's name, or a skill."""
    _built_in(bot)
    return bot.casefold()


def style_of(bot: str) -> NDArray[Any]:
    return rows(Style) if bot == PERSON or bot.casefold().endswith(OWN_SUFFIX) else _built_in(bot)
