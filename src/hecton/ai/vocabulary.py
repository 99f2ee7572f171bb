"""The words that the world and its hosts share. Their numbers are stored in files and cross the C boundary."""

from hecton.kernel import kernel
from hecton.kernel.enums import Choice

TICK_HZ = 30
TICK_S = 1.0 / TICK_HZ

NOBODY = 0
TARGET_PARTY = 1 << 30
SCHOOL_PARTY = 1 << 29
"""A party is a creature's id, `TARGET_PARTY + index`, `SCHOOL_PARTY + index`, or `NOBODY`."""


class Cause(Choice):
    """Why a creature chose its intent, where no `Sense` is the reason. These keep to the numbers 10 to 31."""

    HINT = 10
    WOUND = 11
    HUNGER = 12
    FATIGUE = 13
    RESTRAINT = 14
    HOME = 15
    CALM = 16
    FORCED = 17
    ALARM = 18
    """It saw one of its own kind flee."""
    ALLY = 19
    """It saw one of its pack on the hunt."""
    HOUR = 20
    """It is the time of day for it."""
    HIDEOUT = 21
    """Its quarry has got away at the same place before."""


class Action(Choice):
    """The part of an attack that a creature is in."""

    NONE = 0
    WIND_UP = 1
    STRIKE = 2
    RECOVERY = 3


class Cue(Choice):
    ACOUSTIC = 0
    SILHOUETTE = 1
    SONAR = 2
    SURGE = 3
    """A display, or a call that was not heard, felt through open water. It needs no light, ears or facing."""


class Pace(Choice):
    """The Director's phase."""

    BUILDUP = 0
    PEAK = 1
    DECAY = 2
    RELAX = 3


class Reason(Choice):
    """Why the Director did, or did not, act."""

    STRESS_PEAKED = 0
    PEAK_HELD = 1
    DISENGAGED = 2
    RESTED = 3
    NOISE = 4
    LIGHT = 5
    DEPTH = 6
    QUIET = 7
    NO_TOKENS = 8
    UNDER_PRESSURE = 9
    RECENT_ENCOUNTER = 10
    STAGE_FULL = 11
    NO_HIDDEN_PLACE = 12
    COLLAPSE = 13
    NO_WAY_OUT = 14
    WITHDRAWN = 15
    PACING = 16
    SHELTERED = 17
    ENCOUNTER_RAN_LONG = 18
    RAN_ITS_COURSE = 19
    """The phase, or the way out, had lasted as long as it may."""
    REGROUPED = 20
    OUT_OF_REACH = 21
    TOO_LATE = 22
    TOO_SOON = 23


class SiteKind(Choice):
    NONE = 0
    LAIR = 1
    """Where the Director prefers to stage a hunter."""
    FORAGE = 2
    """Where grazers feed, and hunters look for them."""
    REFUGE = 3
    """A way out that the Director may open."""


@kernel
def ticks(seconds: float) -> int:
    return int(seconds * TICK_HZ + 0.5)


@kernel
def is_target(party: int) -> bool:
    return party >= TARGET_PARTY


@kernel
def is_creature(party: int) -> bool:
    return NOBODY < party < SCHOOL_PARTY


@kernel
def is_school(party: int) -> bool:
    return SCHOOL_PARTY <= party < TARGET_PARTY
