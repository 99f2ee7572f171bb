"""Goals and knobs, as a designer writes them: `novice.died=0.05..0.15` and `stalker.damage=0.1..0.5`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hecton.ai.sense_table import Sense
from hecton.dive.measures import MEASURES
from hecton.dive.players import Player, find_player
from hecton.files import InputError, nearest
from hecton.scenario.description import Scenario
from hecton.scenario.retuning import Setting

_DIGITS = 3
_BY_SENSE = ("senses_m", "appeal", "dread")


def _range(flag: str, text: str) -> tuple[str, float, float]:
    key, _, span = (part.strip() for part in text.rpartition("="))
    ends = span.split("..")
    try:
        low, high = (float(end) if end.strip() else far for end, far in zip(ends, (-math.inf, math.inf), strict=True))
    except ValueError:
        low = high = math.nan
    if not key or math.isnan(low) or math.isnan(high) or "..." in span:
        raise InputError(f"{flag} {text}: write it as NAME=LOW..HIGH, with a point in each fraction")
    if not low < high or (math.isinf(low) and math.isinf(high)):
        raise InputError(f"{flag} {text}: the range is empty; its low end must be below its high end")
    return key, low, high


@dataclass(frozen=True)
class Goal:
    name: str
    player: Player
    measure: str
    low: float
    high: float
    """Either end may be infinite."""

    @classmethod
    def parse(cls, text: str) -> "Goal":
        key, low, high = _range("--goal", text)
        bot, _, given = key.rpartition(".")
        if (measure := given.casefold()) not in MEASURES or not bot:
            hint = nearest(given, MEASURES) if bot else f"write it as BOT.{given}"
            raise InputError(f"--goal {text}: {f'there is no measure {given!r}' if bot else 'names no bot'}; {hint}")
        most = 1.0 if MEASURES[measure].is_share or measure == "quiet" else math.inf
        if high < 0 or low > most or (most < high < math.inf):
            limit = "a share, from 0 to 1" if most == 1 else "never below 0"
            raise InputError(f"--goal {text}: the range is empty or too wide, since {measure} is {limit}")
        player = find_player(bot)
        # An end that nothing can pass is no end, so the search need not keep its distance from it.
        ends = (low if low > 0 else -math.inf), (high if high < most else math.inf)
        return cls(f"{player.name}.{measure}", player, measure, *ends)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def _numbers(table: Mapping[str, Any], path: Setting) -> dict[Setting, float]:
    found: dict[Setting, float] = {}
    for key, value in table.items():
        if isinstance(value, Mapping) and key != "curves":
            unset = dict.fromkeys(map(str.lower, Sense.__members__), 0.0) if key in _BY_SENSE else {}
            found |= _numbers(unset | dict(value), (*path, key))
        elif type(value) in (int, float) and key != "id":
            found[(*path, key)] = value
    return found


def numbers_of(scenario: Scenario) -> dict[Setting, float]:
    """Every number of the Director's and the species', as it stands."""
    found: dict[Setting, float] = {}
    for name, settings in [("director", scenario.settings.director), *((s.name, s) for s in scenario.species_settings)]:
        fields = type(settings).model_fields
        table = {k: float(v) if fields[k].annotation is float else v for k, v in settings.model_dump().items()}
        found |= _numbers(table, (name,))
    return found


@dataclass(frozen=True)
class Knob:
    setting: Setting
    low: float
    high: float
    present: float

    @property
    def name(self) -> str:
        return ".".join(self.setting)

    def value(self, share: float) -> float:
        """At that share of its range, rounded as a designer would write it."""
        value = self.low + share * (self.high - self.low)
        places = _DIGITS - 1 - math.floor(math.log10(self.high - self.low))
        return round(value) if isinstance(self.present, int) else min(max(round(value, places), self.low), self.high)

    def share(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)


def parse_knobs(texts: Sequence[str], scenario: Scenario) -> list[Knob]:
    """Each end of each range must be a value that the files would take, with some values of the other knobs."""
    numbers, knobs = numbers_of(scenario), dict[Setting, Knob]()
    spelling = {".".join(setting).casefold(): setting for setting in numbers}
    for text in texts:
        key, low, high = _range("--vary", text)
        if (setting := spelling.get(key.casefold())) is None:
            raise InputError(f"--vary {text}: there is no setting '{key}'; {nearest(key, map('.'.join, numbers))}")
        if math.isinf(high - low) or setting in knobs:
            raise InputError(f"--vary {text}: {'is given twice' if setting in knobs else 'needs both of its ends'}")
        knobs[setting] = Knob(setting, low, high, numbers[setting])
    for knob in knobs.values():
        for end in (0.0, 1.0):
            errors = []
            for share in (0.5, 0.0, 1.0):
                values = {one.setting: one.value(end if one is knob else share) for one in knobs.values()}
                errors.append(scenario.refusal_of(values))
            if all(errors) and knob.setting[-1] in errors[0]:
                raise InputError(f"--vary {knob.name}={knob.low:g}..{knob.high:g}: {errors[0]}")
    return list(knobs.values())
