"""The kinds of stimulus, one row each. To add one, give it a number in `Sense` and a row in `SENSE_ROWS`."""

from dataclasses import dataclass

import numpy as np

from hecton.ai.vocabulary import Cause
from hecton.kernel import inline_kernel
from hecton.kernel.enums import Choice, Flags

FIRST_CAUSE, AFTER_CAUSES = 10, 32
"""A creature's `cause` is a `Sense` or a `Cause`, so the numbers from the first up to the second are never senses."""


class Sense(Choice):
    """The numbers are stored in files and cross the C boundary. The next one is 32, and then 33."""

    ACOUSTIC = 0
    VISUAL = 1
    CHEMICAL = 2
    ELECTRICAL = 3
    PRESSURE = 4
    BLOOD = 5
    LIGHT = 6
    TOOL_HEAT = 7
    HULL_VIBRATION = 8
    SONAR_PING = 9


class Travel(Choice):
    """What weakens a stimulus on its way."""

    OPEN_WATER = 0
    """Rock stops it."""
    THROUGH_ROCK = 1
    SOUND = 2
    """Rock muffles it."""
    PING = 3
    """As sound, and schools block it."""
    SIGHT = 4
    """It needs daylight, clear water and a line."""
    GLOW = 5
    """It needs clear water and a line, and carries further in the dark."""


class SenseTrait(Flags):
    NONE = 0
    SCENT = 1
    """It lingers as a plume, and says only that something was there."""
    NOISY = 2
    """A target that makes it draws the Director's attention."""
    ECHOES = 4
    """The target that makes it gets contacts back."""
    BODY = 8
    """Every target gives it off, more strongly the larger it is."""
    LAMP = 16
    """A target's lamp gives it off."""
    DIMMED = 32
    """What a target gives off of it is weakened by murk."""


@dataclass(frozen=True)
class SenseRow:
    travel: Travel
    blur: float
    """Metres of error in a memory of it, for each metre of distance."""
    startles_m: float
    """How far away strength 1 startles a school."""
    told: str
    """How a report says that a creature sensed a target by it."""
    traits: SenseTrait = SenseTrait.NONE


_T = SenseTrait
SENSE_ROWS = {
    Sense.ACOUSTIC: SenseRow(Travel.SOUND, 0.15, 20, "heard the diver", _T.NOISY),
    Sense.VISUAL: SenseRow(Travel.SIGHT, 0.04, 0, "saw the diver", _T.BODY | _T.DIMMED),
    Sense.CHEMICAL: SenseRow(Travel.OPEN_WATER, 0.3, 0, "smelt tainted water", _T.SCENT),
    Sense.ELECTRICAL: SenseRow(Travel.THROUGH_ROCK, 0.04, 0, "sensed the diver's body at close range", _T.BODY),
    Sense.PRESSURE: SenseRow(Travel.OPEN_WATER, 0.15, 14, "felt the diver's wake"),
    Sense.BLOOD: SenseRow(Travel.OPEN_WATER, 0.3, 0, "smelt blood", _T.SCENT),
    Sense.LIGHT: SenseRow(Travel.GLOW, 0.04, 14, "saw the diver's light", _T.LAMP | _T.DIMMED),
    Sense.TOOL_HEAT: SenseRow(Travel.OPEN_WATER, 0.15, 0, "felt a tool's heat"),
    Sense.HULL_VIBRATION: SenseRow(Travel.THROUGH_ROCK, 0.3, 20, "felt a hull ring", _T.NOISY),
    Sense.SONAR_PING: SenseRow(Travel.PING, 0.15, 45, "heard the sonar ping", _T.NOISY | _T.ECHOES),
}

SENSES = len(Sense)
CAUSE_NAMES = {int(member): member.name.lower() for member in (*Sense, *Cause)}
_LAST_CAUSE = int(max(Cause))
_NUMBERS = np.array([*range(FIRST_CAUSE), *range(AFTER_CAUSES, AFTER_CAUSES + SENSES - FIRST_CAUSE)], np.int64)
assert list(Sense) == list(SENSE_ROWS) == _NUMBERS.tolist() and _LAST_CAUSE < AFTER_CAUSES
_TRAVEL = np.array([row.travel for row in SENSE_ROWS.values()], np.int64)
_TRAITS = np.array([row.traits for row in SENSE_ROWS.values()], np.int64)
_BLUR = np.array([row.blur for row in SENSE_ROWS.values()], np.float64)
_STARTLES_M = np.array([row.startles_m for row in SENSE_ROWS.values()], np.float64)
_UNSENSED_BLUR = 0.15


def senses_with(trait: SenseTrait) -> tuple[Sense, ...]:
    return tuple(sense for sense, row in SENSE_ROWS.items() if row.traits & trait)


@inline_kernel
def sense_row(sense: int) -> int:
    """Its place in the table, and in a species' arrays."""
    return sense if sense < FIRST_CAUSE else sense - (AFTER_CAUSES - FIRST_CAUSE)


@inline_kernel
def sense_in_row(row: int) -> int:
    return int(_NUMBERS[row])


@inline_kernel
def is_sense(cause: int) -> bool:
    return cause < FIRST_CAUSE or AFTER_CAUSES <= cause < AFTER_CAUSES + SENSES - FIRST_CAUSE


@inline_kernel
def is_cause(cause: int) -> bool:
    return cause <= _LAST_CAUSE or is_sense(cause)


@inline_kernel
def sense_is(cause: int, trait: int) -> bool:
    """False for a cause that is no sense."""
    return is_sense(cause) and bool(_TRAITS[sense_row(cause)] & trait)


@inline_kernel
def travel_of(sense: int) -> int:
    return int(_TRAVEL[sense_row(sense)])


@inline_kernel
def blur_of(cause: int) -> float:
    return float(_BLUR[sense_row(cause)]) if is_sense(cause) else _UNSENSED_BLUR


@inline_kernel
def startle_range_m(sense: int) -> float:
    return float(_STARTLES_M[sense_row(sense)])
