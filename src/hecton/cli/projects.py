"""Options and printing that the commands which write into a project share."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hecton.files import InputError, Progress

if TYPE_CHECKING:
    from hecton.engines.updating import ProjectUpdate

_PANEL = "Writing into a project"
_SETTINGS = (".meta", ".import", ".uid")
_MOST_LISTED = 20

Into = Annotated[
    Path | None,
    typer.Option("--into", metavar="PROJECT", help="The root of a Unity or Godot project.", rich_help_panel=_PANEL),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="List what would change there, and change nothing.", rich_help_panel=_PANEL)
]
Verify = Annotated[
    bool,
    typer.Option("--verify", help="Then play the game in Godot on autopilot, and judge it.", rich_help_panel=_PANEL),
]
Renames = Annotated[
    list[str] | None,
    typer.Option("--rename", metavar="OLD=NEW", help="NEW takes over the ids of OLD there.", rich_help_panel=_PANEL),
]


def parse_renames(texts: Sequence[str] | None) -> dict[str, str]:
    renames = {}
    for text in texts or ():
        old, _, new = (part.strip() for part in text.partition("="))
        if not old or not new or old in renames:
            raise InputError(f"--rename {text}: write it as OLD=NEW, once for each asset")
        renames[old] = new
    return renames


def verifier(
    wanted: bool, into: Path | None, progress: Progress
) -> "Callable[[ProjectUpdate | None], ProjectUpdate | None]":
    """What `--verify` does to an update. If it cannot be done, that is said before any work."""
    if not wanted:
        return lambda update: update
    from hecton.api.verify import find_godot, verify

    if into is None:
        raise InputError("--verify goes with --into PROJECT")
    find_godot()
    return lambda update: update and verify(update, progress)


def failed(update: "ProjectUpdate | None") -> bool:
    return update is not None and (update.blocked or update.verification.startswith("FAILED"))


def describe_update(update: "ProjectUpdate | None") -> dict[str, Any]:
    return {"project": asdict(update) | {"blocked": update.blocked}} if update else {}


def print_update(update: "ProjectUpdate | None") -> None:
    if update is None:
        return
    print(f"\n{update.engine.title()} project: {update.root / update.folder} (editor import: {update.verification})")
    for old, new in update.renamed.items():
        print(f"{'renamed':9} {old} to {new}, with its ids")
    counts = []
    for verb, paths in (("added", update.added), ("changed", update.changed), ("removed", update.removed)):
        alike = set(paths)
        files = [path for path in paths if not (path.endswith(_SETTINGS) and path.rpartition(".")[0] in alike)]
        for path in files if update.dry_run or len(files) <= _MOST_LISTED else ():
            print(f"{verb:9} {path}")
        counts.append(f"{len(files)} {verb}")
    for lost in update.removed_nodes:
        users = f"; it is used by {', '.join(lost.used_by)}" * bool(lost.used_by)
        print(f"{'removed':9} the node {lost.node} of {lost.path}{users}")
    # Godot rewrites every texture's settings when it imports it, so that is no news.
    for path in update.kept_settings if update.engine == "unity" else ():
        print(f"{'kept':9} your import settings in {path}")
    for conflict in update.conflicts:
        print(f"{'conflict':9} {conflict.path} {conflict.reason}")
    for note in update.notes:
        print(f"{'note':9} {note}")
    summary = ", ".join([*counts, *[f"{len(update.conflicts)} left alone"] * bool(update.conflicts)])
    print(f"Dry run, so nothing was written. There would be {summary}." if update.dry_run else f"{summary}.")
