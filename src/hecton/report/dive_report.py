"""`report.html`, `summary.json` and `events.jsonl` for one dive or capture, and the page for a sweep."""

import json
from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level
from hecton.dive.recording import Recording
from hecton.inputs.outputs import write_own, write_own_json
from hecton.report.pages import write_page
from hecton.report.replay import replay_data

_PLOTTED = ("spawn", "damage", "strike", "call", "way_out", "catastrophe")


def write_dive_report(
    out: Path,
    summary: dict[str, Any],
    lines: list[dict[str, Any]],
    recording: Recording,
    level: Level,
    marks: list[dict[str, Any]],
) -> Path:
    """`marks` are named places to show on the map."""
    write_own(out / "events.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines))
    write_own_json(out / "summary.json", summary)
    plotted = [line for line in lines if line["event"] in _PLOTTED and line.get("target", "diver") == "diver"]
    decisions = [line for line in lines if "reason" in line]
    data = replay_data(recording, level, marks) | {"events": plotted}
    write_page(out / "report.html", "dive.html", summary=summary, data=data, decisions=decisions)
    return out / "report.html"


def write_sweep_report(out: Path, sweep: dict[str, Any]) -> Path:
    write_own_json(out / "sweep.json", sweep)
    write_page(out / "sweep.html", "sweep.html", sweep=sweep)
    return out / "sweep.html"
