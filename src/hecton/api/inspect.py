"""`hecton inspect`: explain a save, a level, a capture or a black-box dump."""

from pathlib import Path
from typing import Any

from hecton.ai.explain.asking import Why
from hecton.ai.navigation import Level, storage
from hecton.ai.navigation.features import names_of
from hecton.data.container import FILE_LIMIT, Container, unpack_container
from hecton.data.dumps import DUMP_FORMAT, explain_dump, explain_save
from hecton.data.hashing import hash_text
from hecton.data.saves import SAVE_FORMAT
from hecton.files import InputError, Progress, silent
from hecton.files.ledger import prepare_folder
from hecton.files.reading import read_bytes
from hecton.report.dive_report import write_dive_report
from hecton.review.capture import CAPTURE_FORMAT, Capture, open_capture
from hecton.review.evidence import Evidence
from hecton.review.reasons import rerun_of, why_at
from hecton.review.recording import tick_of
from hecton.review.replay import Agreement, check_replay
from hecton.review.story import event_lines, seconds
from hecton.review.summary import world_summary

__all__ = ["explain", "inspect"]

DEFAULT_OUT = Path("out/inspect")
FORMATS = {"save": SAVE_FORMAT, "level": storage.TILED_VERSION, "capture": CAPTURE_FORMAT, "black box": DUMP_FORMAT}


def _explain_level(file: Container) -> dict[str, Any]:
    level = Level.load(file.source) if file.version == storage.TILED_VERSION else Level(*storage.unpack_level(file))
    box = {"shape": level.shape, "voxel_m": level.voxel_m, "low": level.low, "high": level.high}
    held = (
        {"tile_m": level.tile_m, "tiles": level.tiles} if level.tile_m else {"solid_voxels": int(level.solid().sum())}
    )
    return {**box, **held, **names_of(level.features)}


def _limits(capture: Capture) -> list[str]:
    """What the file cannot show, in words."""
    recording = capture.recording
    if capture.revision is None:
        return [
            "This is a version 1 capture. It shows the world's first state and all that the game told it: where the "
            "targets went, their vitals, the noise they made and the hits that the game confirmed.",
            "It does not hold what the creatures and the Director did, so its fairness cannot be judged. Only the "
            "release that made it (0.1.0) can work that out again.",
        ]
    if recording.first_tick > tick_of(recording.start):
        return [
            f"Events and tracks before {seconds(recording.first_tick):g} s were no longer kept when it was written, so "
            "it is judged from then on. Raise logged_tracks and logged_events in the world's config."
        ]
    return []


def _explain_capture(file: Container, out: Path, rerun: bool, progress: Progress) -> dict[str, Any]:
    prepare_folder(out, ("report.html", "summary.json", "events.jsonl"))
    progress("checking the capture")
    capture = open_capture(file)
    recording, judged = capture.recording, world_summary(capture.recording)
    if rerun:
        progress("replaying the capture (the first run compiles the tick, in about a minute)")
    again = check_replay(capture) if rerun else None
    summary = {
        "scenario": Path(file.source).name,
        "commands": len(recording.commands),
        "checkpoints": len(capture.checkpoints),
        "ai_revision": None if capture.revision is None else hash_text(capture.revision),
        "ai_state_hash": hash_text(int(capture.checkpoints["hash"][-1])),
        "replay": again and again.agreement.value,
        "diverged_s": None if again is None or again.diverged_tick is None else seconds(again.diverged_tick),
        "limits": _limits(capture),
        **judged,
    }
    level = Evidence(recording).level_at(recording.last_tick)
    retraced = rerun_of(recording) if again and again.diverged_tick is None else None
    report = write_dive_report(out, summary, event_lines(recording), recording, level, [], rerun=retraced)
    sound = summary["replay"] != Agreement.NOT_DETERMINISTIC and not summary["fairness"]["violations"]
    return {**summary, "passed": None if capture.revision is None else sound, "report": str(report)}


def explain(capture: Path | str, creature: int | str, seconds: float, *, progress: Progress = silent) -> Why:
    """Why a creature did what it did at a moment of a capture. Give an id, a species that has one, or `director`."""
    opened = unpack_container(read_bytes(Path(capture), FILE_LIMIT), str(capture), FORMATS)
    if opened.kind != "capture":
        raise InputError(f"{capture}: is a {opened.kind}, and --why needs a capture, such as a dive's capture.hcap")
    progress("replaying the capture (the first run compiles the tick)")
    return why_at(open_capture(opened), creature, seconds)


def inspect(
    file: Path | str, out: Path | str = DEFAULT_OUT, *, replay: bool = True, progress: Progress = silent
) -> dict[str, Any]:
    """What a Hecton file holds. A capture is also judged on the events and tracks in it, with a report in `out`.

    With `replay`, its commands are then run again, to see whether this AI does the same.
    """
    raw = read_bytes(Path(file), FILE_LIMIT)
    if b'"hecton-forge-blackbox"' in raw[:64]:
        from hecton.forge import blackbox  # The forge takes a second to import.

        return {"file": str(file), **blackbox.explain(raw, str(file))}
    opened = unpack_container(raw, str(file), FORMATS)
    if opened.kind == "capture":
        details = _explain_capture(opened, Path(out), replay, progress)
    else:
        details = {"save": explain_save, "level": _explain_level, "black box": explain_dump}[opened.kind](opened)
    return {"file": str(file), "kind": opened.kind, "format": opened.version, **details}
