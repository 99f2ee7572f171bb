"""Changes a project all at once. Everything is staged first, so whatever cuts an update short, the next run ends it."""

import contextlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from hecton.engines.finding import Project, require_writable
from hecton.engines.lock import LOCK_NAME, Inside, content_hash
from hecton.files import InputError, Model, read_text, validate, write_atomic

_STAGE = ".hecton-update"
"""Neither engine imports a folder whose name starts with a dot."""


class _Step(Model):
    path: Inside
    before: str | None
    after: str | None


class _Journal(Model):
    lock: str | None
    """The hash of the lock file that the update started from."""
    steps: list[_Step]


def _stage(project: Project) -> Path:
    return project.root / project.folder / _STAGE


def is_unfinished(project: Project) -> bool:
    return (_stage(project) / "journal.json").is_file()


def apply(project: Project, contents: Mapping[str, bytes | None]) -> None:
    """Writes these files, by path from the root, and removes those given None."""
    stage, lock = _stage(project), project.path(LOCK_NAME)
    # Removals come first, since two names that differ only in case may be one file. The lock comes last.
    paths = sorted(contents, key=lambda path: (contents[path] is not None, path == lock, path))
    for path in paths:
        require_writable(project.root / path)
    try:
        steps = []
        for number, path in enumerate(paths):
            if (data := contents[path]) is not None:
                write_atomic(stage / str(number), data)
            steps.append(
                _Step(path=path, before=project.hash(path), after=None if data is None else content_hash(data))
            )
        write_atomic(
            stage / "journal.json", _Journal(lock=project.hash(lock), steps=steps).model_dump_json(), durable=True
        )
    except BaseException:
        _clear(project)
        raise
    try:
        finish(project)
    except KeyboardInterrupt:
        finish(project)  # only renames are left, and a half-updated project is worse than a moment's wait
        raise


def finish(project: Project) -> None:
    """Carries out a staged update, if there is one. A file that someone has changed since it was staged is left."""
    stage = _stage(project)
    if is_unfinished(project):
        journal = _read(project)
        if project.hash(project.path(LOCK_NAME)) == journal.lock:  # otherwise it is done, or another commit is out
            for number, step in enumerate(journal.steps):
                _take(project, step, stage / str(number))
    if stage.exists():
        _clear(project)


def _read(project: Project) -> _Journal:
    path = _stage(project) / "journal.json"
    try:
        journal = validate(json.loads(read_text(path)), _Journal, "")
        if not all(step.path.startswith((project.path(""), f"{project.folder}.meta")) for step in journal.steps):
            raise ValueError("a path leaves the folder")
    except ValueError as error:
        raise InputError(f"{path}: is damaged ({error}); delete its folder, and run this again") from None
    return journal


def _take(project: Project, step: _Step, staged: Path) -> None:
    """A step is done once its staged file has gone in, or the file that it removes has come out."""
    target = project.root / step.path
    try:
        if step.after is not None:
            if staged.exists() and project.hash(step.path) in (None, step.before):
                target.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(target)
        else:
            if not staged.exists() and project.hash(step.path) == step.before:
                target.replace(staged)
            with contextlib.suppress(OSError):  # a folder that still holds anything stays
                for parent in PurePosixPath(step.path).parents[:-1]:
                    (project.root / parent).rmdir()
    except OSError as error:
        raise InputError(
            f"{target}: cannot be replaced: {error.strerror}; run this again to finish the update"
        ) from None


def _clear(project: Project) -> None:
    with contextlib.suppress(OSError):
        (_stage(project) / "journal.json").unlink(missing_ok=True)
        shutil.rmtree(_stage(project))
        _stage(project).parent.rmdir()
