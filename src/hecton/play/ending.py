"""How a dive ended, in words. After a death, this is the black box."""

from hecton.ai.vocabulary import TICK_HZ
from hecton.dive.escapes import examine_death
from hecton.dive.session import Dive
from hecton.dive.state import OBJECTIVES, Outcome, Progress
from hecton.play.hud import clock

_DEATHS = {"drowning": "ran out of air", "scald": "were scalded at a vent", "torn_hull": "were cut on torn plating"}


def ending(dive: Dive) -> list[str]:
    """A title and its lines; none while the dive goes on."""
    if dive.outcome == Outcome.RETURNED:
        done = int((dive.arena.view(OBJECTIVES)["progress"] == Progress.DONE).sum())
        count, health = len(dive.title.objectives), float(dive.diver["health"])
        return ["Home", f"Back at {clock(dive.tick / TICK_HZ)}, with {done} of {count} done and {health:.0%} health."]
    if not (death := examine_death(dive)):
        return ["Black box", "This dive had ended before it was saved."] if dive.outcome == Outcome.DIED else []

    def when(seconds: float | None) -> str:
        return "nothing" if seconds is None else f"at {clock(seconds)}, {death.t - seconds:.0f} s before the end"

    if found := death.encounter:
        lines = [
            f"Killed by the {found.species.replace('_', ' ')} at {clock(death.t)}.",
            f"Heard: {'its call, ' * (found.heard_s is not None)}{when(found.heard_s)}.",
            f"Seen: {'its shape, ' * (found.seen_s is not None)}{when(found.seen_s)}.",
            f"On sonar: {when(found.sonar_s)}.",
            f"Why it attacked: it {found.why}.",
            f"Strikes: {found.strikes}, of which {found.bites} landed.",
        ]
    else:
        lines = [f"You {_DEATHS[death.cause]} at {clock(death.t)}.", f"First warning: {when(death.first_cue_s)}."]
    way_out = f"From the first cue, this survives: {death.escape}." if death.escape else "No scripted escape survives."
    return ["Black box", *lines, way_out]
