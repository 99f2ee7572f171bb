"""What a creature can mean to do, one row each. To add one, give it a number in `Intent` and a row in `INTENT_ROWS`."""

from dataclasses import dataclass

import numpy as np

from hecton.ai.vocabulary import Cause
from hecton.kernel import inline_kernel
from hecton.kernel.enums import Choice, Flags


class Intent(Choice):
    """The numbers are stored in files and cross the C boundary, so a new one goes at the end."""

    IGNORE = 0
    INVESTIGATE = 1
    STALK = 2
    FLEE = 3
    FEED = 4
    DEFEND = 5
    LURE = 6
    ATTACK = 7
    RETREAT = 8
    TOUR = 9
    REST = 10
    SEARCH = 11
    LURK = 12
    FEINT = 13
    AVOID = 14
    SCAVENGE = 15
    SPURN = 16


class About(Choice):
    """Which of a creature's leads an intent acts on."""

    NOTHING = 0
    QUARRY = 1
    MENACE = 2
    ODDITY = 3
    FOOD = 4
    TRAIL = 5
    """Quarry that it has lost, or cannot get at."""
    CARRION = 6
    TRICK = 7
    """Something that it has learnt not to heed."""


class Course(Choice):
    """The shape that it swims. `cognition/plans.py` draws each."""

    HANG = 0
    WEAVE = 1
    CIRCLE = 2
    CHARGE = 3
    BOLT = 4
    GRAZE = 5
    GUARD = 6
    BOB = 7
    HOMEWARD = 8
    ROUND = 9
    SETTLE = 10
    CAST = 11
    BESIEGE = 12
    DASH = 13
    SIDLE = 14
    TEAR = 15
    BALK = 16


class IntentTrait(Flags):
    NONE = 0
    HOSTILE = 1
    """Aimed at a target, it must have a cause, comes with warning calls and raises stress."""
    STRIKES = 2
    """It ends in a strike, so it needs a bite and a permit."""
    URGENT = 4
    """It may interrupt a commitment to another intent."""
    WAITS = 8
    """It can be chosen before there is anything for it to be about."""
    WATCHES = 16
    """Once in place, it turns to face its subject."""
    IDLE = 32
    """The Director may hint to a staged hunter that has it, or take the hunter away."""
    DISGUISED = 64
    """Others see only its light, and it is no pressure until a target is almost on it."""
    CURIOUS = 128
    """It spends curiosity."""
    HARMLESS = 256
    """Schools take no fright."""
    CHASES_FISH = 512
    """Single fish give it a wide berth."""
    CALM = 1024
    """It is part of a quiet life, and is not soon given up for another such."""
    TAKES_TURNS = 2048
    """The members of a pack may choose it only one at a time."""
    SHIES = 4096
    """If no harm follows, what caused it is dreaded less next time."""


@dataclass(frozen=True)
class IntentRow:
    about: About
    course: Course
    clip: str
    """The animation that shows it: `idle`, `swim`, `threat` or `flee`."""
    told: str
    """How a report says that an encounter ended in it."""
    traits: IntentTrait = IntentTrait.NONE
    cause: Cause = Cause.CALM
    """Its cause, where no memory is the reason."""


_T = IntentTrait
_QUIET = _T.IDLE | _T.CALM
INTENT_ROWS = {
    Intent.IGNORE: IntentRow(About.NOTHING, Course.HANG, "swim", "It lost interest.", _QUIET | _T.HARMLESS),
    Intent.INVESTIGATE: IntentRow(About.ODDITY, Course.WEAVE, "swim", "It went to look at something.", _T.CURIOUS),
    Intent.STALK: IntentRow(
        About.QUARRY, Course.CIRCLE, "threat", "It turned to other prey.", _T.HOSTILE | _T.CHASES_FISH
    ),
    Intent.FLEE: IntentRow(About.MENACE, Course.BOLT, "flee", "It fled.", _T.URGENT | _T.SHIES),
    Intent.FEED: IntentRow(
        About.FOOD, Course.GRAZE, "swim", "It went off to feed.", _QUIET | _T.CHASES_FISH, Cause.HUNGER
    ),
    Intent.DEFEND: IntentRow(About.QUARRY, Course.GUARD, "threat", "It held its den.", _T.HOSTILE | _T.WATCHES),
    Intent.LURE: IntentRow(
        About.QUARRY,
        Course.BOB,
        "idle",
        "It went back to luring.",
        _T.HOSTILE | _T.WAITS | _T.WATCHES | _T.DISGUISED | _T.HARMLESS,
        Cause.HUNGER,
    ),
    Intent.ATTACK: IntentRow(
        About.QUARRY, Course.CHARGE, "flee", "It went for something else.", _T.HOSTILE | _T.STRIKES | _T.CHASES_FISH
    ),
    Intent.RETREAT: IntentRow(About.NOTHING, Course.HOMEWARD, "swim", "It withdrew.", _QUIET, Cause.HOME),
    Intent.TOUR: IntentRow(
        About.NOTHING, Course.ROUND, "swim", "It went back to its round.", _QUIET | _T.HARMLESS, Cause.HOME
    ),
    Intent.REST: IntentRow(About.NOTHING, Course.SETTLE, "swim", "It went to rest.", _QUIET | _T.HARMLESS, Cause.HOUR),
    Intent.SEARCH: IntentRow(About.TRAIL, Course.CAST, "swim", "It lost the trail, and cast about for it."),
    Intent.LURK: IntentRow(
        About.TRAIL, Course.BESIEGE, "threat", "It lay in wait for other prey.", _T.HOSTILE | _T.WATCHES
    ),
    Intent.FEINT: IntentRow(
        About.QUARRY, Course.DASH, "flee", "It harried other prey.", _T.HOSTILE | _T.TAKES_TURNS | _T.CHASES_FISH
    ),
    Intent.AVOID: IntentRow(About.MENACE, Course.SIDLE, "swim", "It kept its distance.", _T.HARMLESS | _T.SHIES),
    Intent.SCAVENGE: IntentRow(
        About.CARRION, Course.TEAR, "swim", "It went to a carcass.", _T.IDLE | _T.HARMLESS, Cause.HUNGER
    ),
    Intent.SPURN: IntentRow(About.TRICK, Course.BALK, "threat", "It was not fooled.", _T.WATCHES | _T.HARMLESS),
}

INTENTS = len(Intent)
RESTING = int(Intent.IGNORE)
"""What a creature has when it is new, dead, or can choose nothing else."""
assert list(Intent) == list(INTENT_ROWS) == list(range(INTENTS))
_ABOUT, _COURSE, _TRAITS, _CAUSE = (
    np.array([getattr(row, column) for row in INTENT_ROWS.values()], np.int64)
    for column in ("about", "course", "traits", "cause")
)
_STATIONS = sum(
    1 << course
    for course in (Course.HANG, Course.GUARD, Course.BOB, Course.HOMEWARD, Course.SETTLE, Course.BESIEGE, Course.BALK)
)


def intents_with(trait: IntentTrait) -> tuple[Intent, ...]:
    return tuple(intent for intent, row in INTENT_ROWS.items() if row.traits & trait)


@inline_kernel
def intent_is(intent: int, trait: int) -> bool:
    return bool(_TRAITS[intent] & trait)


@inline_kernel
def about_of(intent: int) -> int:
    return int(_ABOUT[intent])


@inline_kernel
def course_of(intent: int) -> int:
    return int(_COURSE[intent])


@inline_kernel
def own_cause_of(intent: int) -> int:
    return int(_CAUSE[intent])


@inline_kernel
def keeps_station(intent: int) -> bool:
    """Whether it stops once it is where it wants to be."""
    return _STATIONS >> course_of(intent) & 1 != 0
