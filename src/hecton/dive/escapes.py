"""No death is unavoidable: roll back to the first cue, and some scripted escape must survive."""

from dataclasses import dataclass

from hecton.ai.events import EventKind
from hecton.ai.vocabulary import TICK_HZ
from hecton.data.snapshots import Snapshot
from hecton.dive.session import Dive
from hecton.dive.state import DIVER, Happening, Harm, Outcome
from hecton.dive.streaming import advance
from hecton.dive.styles import ESCAPES, STYLE
from hecton.review.recording import tick_of
from hecton.review.story import Encounter, encounters, seconds

OUTLIVE_TICKS = 120 * TICK_HZ
"""An escape has worked once it is back in the pod, or alive this long after the death that it replaces."""
CATASTROPHE_TICKS = 180 * TICK_HZ
"""How long before a death an announced catastrophe excuses it."""
SCALD_TICKS = 60 * TICK_HZ


@dataclass(frozen=True)
class Death:
    t: float
    cause: str
    first_cue_s: float
    encounter: Encounter | None
    escape: str | None
    """The first script that survives from the first cue."""
    catastrophic: bool

    @property
    def was_unavoidable(self) -> bool:
        return self.escape is None and not self.catastrophic


def _first_cue(dive: Dive, harm: Harm) -> tuple[int, Encounter | None]:
    happenings, events = dive.happenings(), dive.recording().events
    if harm == Harm.BITE:
        killer = events["creature"][events["kind"] == EventKind.DAMAGE][-1]
        fatal = [encounter for encounter in encounters(dive.recording()) if encounter.creature == killer][-1]
        return round(fatal.first_cue_s * TICK_HZ), fatal
    if harm == Harm.DROWNING:
        cues = happenings["tick"][happenings["kind"] == Happening.AIR_WARNING][-1:]
    else:
        cues = happenings["tick"][
            (happenings["kind"] == Happening.INJURY) & (happenings["tick"] + SCALD_TICKS > dive.tick)
        ]
    return int(cues[0]) if len(cues) else 0, None


def find_escape(dive: Dive, from_tick: int) -> str | None:
    arena = dive.rewound(from_tick)
    at_the_cue = Snapshot(arena)
    for name, style in ESCAPES.items():
        at_the_cue.restore(arena)
        arena.view(STYLE)[:] = style
        advance(arena, dive.tick + OUTLIVE_TICKS - tick_of(arena))
        if arena.view(DIVER)[0]["outcome"] != Outcome.DIED:
            return name
    return None


def examine_death(dive: Dive) -> Death | None:
    if dive.outcome != Outcome.DIED:
        return None
    harm, events = Harm(dive.diver["harm"]), dive.recording().events
    if not len(events):
        return None  # it was loaded already dead
    cue_tick, fatal = _first_cue(dive, harm)
    announced = (events["kind"] == EventKind.CATASTROPHE) & (events["tick"] + CATASTROPHE_TICKS > dive.tick)
    return Death(
        seconds(dive.tick),
        harm.name.lower(),
        seconds(cue_tick),
        fatal,
        find_escape(dive, cue_tick),
        bool(announced.any()),
    )
