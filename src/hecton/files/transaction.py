"""The one way that Hecton changes files: all of them or none.

New files are staged in a hidden folder, with a journal and a link to each file that they replace. Only then does
anything move. A failure puts the old files back, Ctrl-C waits for the last rename, and after a kill the next
transaction in that folder ends the work. `ownership.py` decides beforehand what may be replaced.
"""

import contextlib
import json
import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import filelock

from hecton.files.errors import InputError
from hecton.files.hashing import content_digest, file_digest

Content = bytes | str | Path | None
"""Text is written as UTF-8. A `Path` is a finished file under the same root, which is moved. None removes."""

_STAGES = ".hecton-*.partial"  # neither engine imports a folder whose name starts with a dot
_JOURNAL = "journal.json"
_TRIES = 50


class _Step(NamedTuple):
    """Paths are from the root, and a digest is None where there is no file."""

    path: str
    staged: str
    """Where the new file waits, or where a removed one goes."""
    before: str | None
    after: str | None


def leaves_folder(path: str) -> bool:
    """Whether a recorded path could lead out of its folder, on any system."""
    return PurePosixPath(path).is_absolute() or ".." in path.split("/") or ":" in path or "\\" in path


def require_writable(path: Path) -> None:
    """That this file can be replaced, or made. Whoever may ignore a read-only mark is held to it too."""
    path = path.absolute()
    existing = next(step for step in (path, *path.parents) if os.path.lexists(step))
    folder = existing.parent if existing == path else existing
    if not folder.is_dir():
        raise InputError(f"{folder}: is a file, so it cannot be the output folder; move it, or choose another")
    if path.is_dir():
        raise InputError(f"{path}: is a folder, where Hecton needs to write a file; move it")
    try:
        # Windows marks folders read-only for other reasons, and pays it no heed.
        for step in {existing, folder} - ({folder} if os.name == "nt" else set()):
            if not step.stat().st_mode & stat.S_IWUSR or not os.access(step, os.W_OK):
                raise InputError(f"{step}: is read-only, so nothing was changed; check it out, or allow writing")
        if existing.is_file():
            existing.open("r+b").close()
    except OSError as error:
        raise InputError(
            f"{existing}: cannot be replaced ({error.strerror}), so nothing was changed; close what holds it"
        ) from None


def write_atomic(path: Path, content: bytes | str) -> None:
    """Replaces one file that is Hecton's alone, in the cache or a scratch folder."""
    commit(path.parent, {path.name: content})


def commit(root: Path, contents: Mapping[str, Content], *, durable: bool = False) -> None:
    """Changes these files, by path from `root`. A record of the others, such as a lock file, should come last.

    `durable` waits for the disk, which a file that cannot be rebuilt deserves.
    """
    recover(root)
    # Removals come first, since two names that differ only in case may be one file.
    paths = sorted(contents, key=lambda path: contents[path] is not None)
    for path in paths:
        require_writable(root / path)
    stage, steps, at = root / _STAGES.replace("*", secrets.token_hex(6)), list[_Step](), root
    try:
        with _holding(stage, timeout_s=-1):
            for number, path in enumerate(paths):
                at = root / path
                steps.append(_prepare(root, path, f"{stage.name}/{number}", contents[path], durable))
            _write(stage / "journal", json.dumps(steps).encode(), durable)
            (stage / "journal").replace(stage / _JOURNAL)
            try:
                for step in steps:
                    at = root / step.path
                    _take(root, step)
            except KeyboardInterrupt:
                _settle(root, stage)
                raise
            except OSError:
                _undo(root, stage, steps)
                raise
            if durable:
                _flush_folder(root)
            _close(root, stage, steps)
    except OSError as error:
        way = "run this again to finish the update" if (stage / _JOURNAL).exists() else "nothing was changed"
        raise InputError(f"{at}: cannot be written: {error.strerror}; {way}") from None


def is_unfinished(root: Path) -> bool:
    """Whether files there may be half old and half new."""
    return any(root.glob(f"{_STAGES}/{_JOURNAL}"))


def recover(root: Path) -> None:
    """Ends any transaction in `root` whose process has died, and removes what it staged."""
    for stage in sorted(root.glob(_STAGES)):
        try:
            with _holding(stage, timeout_s=0):
                _settle(root, stage)
        except filelock.Timeout:
            continue
        except OSError as error:
            raise InputError(f"{root}: an update that was cut short cannot be finished: {error.strerror}") from None


@contextlib.contextmanager
def _holding(stage: Path, timeout_s: float) -> Iterator[None]:
    """The lock tells a stage in use from one that a kill left. A stage with no journal is of no further use.

    Only the lock's holder removes a file, since a stage that looks abandoned may be one that its run is about to lock.
    """
    try:
        with _locked(stage, timeout_s):
            try:
                yield
            finally:
                if not (stage / _JOURNAL).exists():
                    shutil.rmtree(stage, ignore_errors=True)
    finally:
        with contextlib.suppress(OSError):  # Windows removes the lock only on its release
            stage.rmdir()


def _locked(stage: Path, timeout_s: float) -> contextlib.AbstractContextManager[object]:
    """Makes the stage and locks it. Between those two, another run may remove it."""
    lock = filelock.FileLock(stage / "lock", timeout=timeout_s)
    for _ in range(_TRIES - 1):
        with contextlib.suppress(FileNotFoundError, FileExistsError):
            return lock.acquire()
    return lock.acquire()


def _write(path: Path, data: bytes, durable: bool) -> None:
    with path.open("wb") as stream:
        stream.write(data)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())


def _flush_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and journals a rename itself
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _old(root: Path, stage: str, step: _Step) -> Path:
    """Where the file that a step replaces can still be had."""
    return root / stage / f"old-{content_digest(step.path.encode(errors='surrogateescape'))[:24]}"


def _prepare(root: Path, path: str, staged: str, content: Content, durable: bool) -> _Step:
    target, stage = root / path, staged.partition("/")[0]
    if content is None:
        return _Step(path, staged, file_digest(target), None)
    if isinstance(content, Path):
        staged = content.relative_to(root).as_posix()
    else:
        _write(root / staged, content.encode() if isinstance(content, str) else content, durable)
    step = _Step(path, staged, file_digest(target), file_digest(root / staged))
    if step.before is not None:
        shutil.copymode(target, root / staged)
        try:
            os.link(target, _old(root, stage, step))
        except OSError:  # FAT and some network shares have no links
            shutil.copy(target, _old(root, stage, step))
    return step


def _is_taken(root: Path, step: _Step) -> bool:
    if step.after is None:
        return step.before is None or (root / step.staged).exists()
    return not (root / step.staged).exists()


def _take(root: Path, step: _Step) -> None:
    if step.after is not None:
        (root / step.path).parent.mkdir(parents=True, exist_ok=True)
        (root / step.staged).replace(root / step.path)
    elif step.before is not None:
        (root / step.path).replace(root / step.staged)


def _undo(root: Path, stage: Path, steps: list[_Step]) -> None:
    """Puts back what was replaced, except where the new file has been edited since."""
    for step in reversed(steps):
        target = root / step.path
        if _is_taken(root, step) and step.before != step.after == file_digest(target):
            if step.before is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                (root / step.staged if step.after is None else _old(root, stage.name, step)).replace(target)
    _close(root, stage, steps)


def _close(root: Path, stage: Path, steps: list[_Step]) -> None:
    for step in steps:
        with contextlib.suppress(OSError):  # a folder that still holds anything stays
            for parent in () if (root / step.path).exists() else PurePosixPath(step.path).parents[:-1]:
                (root / parent).rmdir()
    (stage / _JOURNAL).unlink()


def _settle(root: Path, stage: Path) -> None:
    """Goes on if every file is as the transaction left it, and otherwise goes back."""
    if not (stage / _JOURNAL).exists():
        return
    steps = _read_journal(stage)
    waiting = [step for step in steps if not _is_taken(root, step)]

    def is_as_left(step: _Step) -> bool:
        if _is_taken(root, step):
            return file_digest(root / step.path) == step.after
        return (file_digest(root / step.path), file_digest(root / step.staged)) == (step.before, step.after)

    if waiting and not all(map(is_as_left, steps)):
        # A record that has changed means that another commit was checked out, and its files are not ours to undo.
        is_ours = file_digest(root / steps[-1].path) == steps[-1].before
        _undo(root, stage, steps if is_ours else [])
        return
    for step in waiting:
        _take(root, step)
    _close(root, stage, steps)


def _read_journal(stage: Path) -> list[_Step]:
    try:
        steps = [_Step(*fields) for fields in json.loads((stage / _JOURNAL).read_bytes())]
        if any(leaves_folder(path) for step in steps for path in (step.path, step.staged)):
            raise ValueError("a path leaves the folder")
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{stage / _JOURNAL}: is damaged ({error}); delete its folder, and run this again") from None
    return steps
