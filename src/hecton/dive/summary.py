"""The figures of a dive: those of any world, and the game's own."""

from dataclasses import asdict
from typing import Any

from hecton.dive.escapes import examine_death
from hecton.dive.session import Dive
from hecton.dive.state import OBJECTIVES, Progress
from hecton.review.rules.violations import Violation
from hecton.review.summary import world_summary


def dive_summary(dive: Dive, *, hashed: bool = True) -> dict[str, Any]:
    summary, death = world_summary(dive.recording()), examine_death(dive)
    if death and death.was_unavoidable:
        message = f"no scripted escape survives from the first cue, at {death.first_cue_s:g} s"
        killer = death.encounter.creature if death.encounter else 0
        summary["fairness"]["violations"].append(asdict(Violation("unavoidable-death", death.t, killer, message)))
    progress = dive.arena.view(OBJECTIVES)["progress"]
    return {
        "scenario": dive.title.scenario,
        "bot": dive.title.bot,
        "outcome": dive.outcome.name.lower(),
        **({"state_hash": dive.state_hash(), "ai_state_hash": dive.world.state_hash()} if hashed else {}),
        "step_seconds": round(dive.step_seconds, 4),
        "allocations": dive.allocations,
        "health": round(float(dive.diver["health"]), 3),
        "objectives": [
            {"name": name, "state": Progress(state).name.lower()}
            for name, state in zip(dive.title.objectives, progress, strict=False)
        ],
        "death": death and asdict(death),
        **summary,
    }
