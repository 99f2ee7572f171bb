"""`hecton inspect`: explain a save, a level, a capture or a black-box dump."""

from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level, storage
from hecton.ai.navigation.features import names_of
from hecton.data.container import FILE_LIMIT, Container, unpack_container
from hecton.data.dumps import DUMP_FORMAT, explain_dump, explain_save
from hecton.data.saves import SAVE_FORMAT
from hecton.files import Progress, silent
from hecton.files.ledger import prepare_folder
from hecton.files.reading import read_bytes
from hecton.report.dive_report import write_dive_report
from hecton.review.capture import CAPTURE_FORMAT, replay
from hecton.review.story import event_lines, seconds
from hecton.review.summary import world_summary

__all__ = ["inspect"]

DEFAULT_OUT = Path("out/inspect")
FORMATS = {"save": SAVE_FORMAT, "level": storage.VERSION, "capture": CAPTURE_FORMAT, "black box": DUMP_FORMAT}


def _explain_level(file: Container) -> dict[str, Any]:
    level = Level(*storage.unpack_level(file))
    box = {"shape": level.shape, "voxel_m": level.voxel_m, "low": level.low, "high": level.high}
    return {**box, "solid_voxels": int(level.solid().sum()), **names_of(level.features)}


def _explain_capture(file: Container, out: Path, progress: Progress) -> dict[str, Any]:
    prepare_folder(out, ("report.html", "summary.json", "events.jsonl"))
    progress("replaying the capture (the first run compiles the tick, in about a minute)")
    again = replay(file)
    summary = {
        "scenario": Path(file.source).name,
        "commands": len(again.recording.commands),
        "checkpoints": again.checkpoints,
        "diverged_s": None if again.diverged_tick is None else seconds(again.diverged_tick),
        **world_summary(again.end, again.recording),
    }
    report = write_dive_report(out, summary, event_lines(again.recording), again.recording, Level(again.end, {}), [])
    return {
        **summary,
        "passed": again.diverged_tick is None and not summary["fairness"]["violations"],
        "report": str(report),
    }


def inspect(file: Path | str, out: Path | str = DEFAULT_OUT, *, progress: Progress = silent) -> dict[str, Any]:
    """What a Hecton file holds. A capture is also replayed and checked for fairness, with a report in `out`."""
    raw = read_bytes(Path(file), FILE_LIMIT)
    if b'"hecton-forge-blackbox"' in raw[:64]:
        from hecton.forge import blackbox  # The forge takes a second to import.

        return {"file": str(file), **blackbox.explain(raw, str(file))}
    opened = unpack_container(raw, str(file), FORMATS)
    if opened.kind == "capture":
        details = _explain_capture(opened, Path(out), progress)
    else:
        details = {"save": explain_save, "level": _explain_level, "black box": explain_dump}[opened.kind](opened)
    return {"file": str(file), "kind": opened.kind, "format": opened.version, **details}
