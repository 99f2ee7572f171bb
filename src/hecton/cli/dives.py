"""Arguments and printing that the commands about dives share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

Scenario = Annotated[
    Path | None,
    typer.Argument(
        metavar="[SCENARIO]",
        help="A file, its folder, hunting_ground or long_shelf. By default First-20: easy, normal or hard.",
    ),
]
Minutes = Annotated[
    float | None, typer.Option("--minutes", metavar="M", help="The dive clock at which to stop; 60 by default.")
]
OtherLevel = Annotated[
    Path | None, typer.Option("--level", metavar="FILE", help="Fit the scenario into this level, voxel map or mesh.")
]
_VIOLATIONS_SHOWN = 10
_REPLAYS = {
    "matches": "The replay matches its recording.",
    "same_events": "The AI has changed since this was recorded, and still does the same in this run.",
    "changed_ai": "The AI has changed since this was recorded, so the replay differs{by}. That is no fault.",
    "not_deterministic": "The replay DOES NOT match its recording{by}, though the AI is the same. Either the file or "
    "the world's memory was altered, or this is a determinism bug in Hecton.",
}


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02d}"


def replay_lines(agreement: str | None, diverged_s: float | None) -> list[str]:
    by = "" if diverged_s is None else f" by {clock(diverged_s)}"
    return [_REPLAYS[agreement].format(by=by)] if agreement else []


def violation_line(found: Mapping[str, Any]) -> str:
    about = f"creature {found['creature']}: " if found["creature"] else ""
    return f"{clock(found['t'])} {found['rule']}: {about}{found['message']}"


def print_fairness(summary: Mapping[str, Any]) -> None:
    attacks, violations = summary["fairness"]["attacks"], summary["fairness"]["violations"]
    print(f"  encounters {len(summary['encounters'])}, strikes {attacks}, fairness violations {len(violations)}")
    for found in violations[:_VIOLATIONS_SHOWN]:
        print(f"    {violation_line(found)}")
