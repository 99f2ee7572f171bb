"""`report.html`, `summary.json` and `events.jsonl` for one dive or capture, and the page for a sweep."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level
from hecton.files.ledger import write_reports
from hecton.files.ownership import own_json
from hecton.report.pages import page
from hecton.report.replay import replay_data
from hecton.review.reasons import Rerun, reasons
from hecton.review.recording import Recording
from hecton.review.story import ENDINGS

CAPTURE = "capture.hcap"
_PLOTTED = ("spawn", "damage", "strike", "call", "way_out", "catastrophe")


def write_dive_report(
    out: Path,
    summary: dict[str, Any],
    lines: list[dict[str, Any]],
    recording: Recording,
    level: Level,
    marks: list[dict[str, Any]],
    capture: bytes | None = None,
    rerun: Rerun | None = None,
) -> Path:
    """`marks` are named places to show on the map. With `rerun`, a click on a creature explains it."""
    plotted = [line for line in lines if line["event"] in _PLOTTED and line.get("target", "diver") == "diver"]
    decisions = [line for line in lines if "reason" in line]
    data = replay_data(recording, level, marks) | {"events": plotted, "why": rerun and reasons(recording, rerun)}
    files = {
        "events.jsonl": "".join(f"{json.dumps(line)}\n" for line in lines),
        "summary.json": own_json(summary),
        "report.html": page("dive.html", summary=summary, data=data, decisions=decisions, endings=ENDINGS),
        CAPTURE: capture,
    }
    write_reports(out, {name: content for name, content in files.items() if isinstance(content, str | bytes)})
    return out / "report.html"


def write_sweep_report(out: Path, sweep: dict[str, Any]) -> Path:
    write_reports(out, {"sweep.json": own_json(sweep), "sweep.html": page("sweep.html", sweep=sweep)})
    return out / "sweep.html"


def write_hosts_report(out: Path, sweep: dict[str, Any], captures: Mapping[str, bytes]) -> Path:
    write_reports(out, {"sweep.json": own_json(sweep), "sweep.html": page("hosts.html", sweep=sweep), **captures})
    return out / "sweep.html"
