"""`--verify`: real Godot imports a project and plays it, and the run is judged."""

import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from hecton.api.inspect import inspect
from hecton.engines.updating import ProjectUpdate
from hecton.files import InputError, Progress, silent

__all__ = ["verify"]

AUTOPILOT_S = 240
_PATIENCE_S = 900
_FAULT = re.compile(r"^(?:\w+ )?(?:ERROR|WARNING): .*", re.MULTILINE)


class _Failed(Exception):
    pass


def find_godot() -> str:
    if not (found := shutil.which("godot")):
        raise InputError("--verify runs Godot; put its editor on the PATH as `godot`")
    return found


def _run(root: Path, *arguments: str) -> str:
    command = [find_godot(), "--headless", "--path", str(root), *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", check=False, timeout=_PATIENCE_S
        )
    except subprocess.TimeoutExpired:
        raise _Failed(f"it was still running after {_PATIENCE_S} s") from None
    if fault := _FAULT.search(done.stderr + done.stdout):
        raise _Failed(fault[0])
    if done.returncode:
        raise _Failed(f"it exited with {done.returncode}")
    return done.stdout


def _play(root: Path, folder: Path, progress: Progress) -> None:
    progress("importing the project in Godot")
    _run(root, "--import")
    progress("playing it on autopilot")
    capture, frames = folder / "autopilot.hcap", str(60 * (AUTOPILOT_S + 10))
    flags = ("--autopilot", str(AUTOPILOT_S), "--capture", str(capture))
    _run(root, "--fixed-fps", "60", "--quit-after", frames, "--", *flags)
    if not capture.exists():
        raise _Failed(
            "its main scene wrote no capture; it must take --autopilot and --capture, as the starter game's does"
        )
    verdict = inspect(capture, folder / "report", replay=False, progress=progress)
    if not verdict["passed"]:
        raise _Failed("the autopilot's dive was not fair; run it with --capture, and `hecton inspect` that")
    if not verdict["fairness"]["attacks"]:
        raise _Failed(f"nothing attacked the autopilot in {AUTOPILOT_S} s, so fairness was not put to the test")


def verify(update: ProjectUpdate, progress: Progress = silent) -> ProjectUpdate:
    """The update, with a `verification` that begins "verified in Godot" or "FAILED in Godot"."""
    if update.engine != "godot" or update.dry_run:
        raise InputError("--verify is for a Godot project, and not for a dry run")
    try:
        with tempfile.TemporaryDirectory() as folder:
            _play(update.root, Path(folder), progress)
        version = re.findall(r"^\d+(?:\.\d+)+", _run(update.root, "--version"), re.MULTILINE)
    except _Failed as failure:
        return replace(update, verification=f"FAILED in Godot: {failure}")
    return replace(update, verification=" ".join(["verified in Godot", *version]))
