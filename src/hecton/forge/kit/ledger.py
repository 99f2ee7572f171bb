"""The record of what Hecton wrote into an output folder, which is all that it will ever replace or remove."""

import contextlib
import hashlib
import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from hecton.files import InputError, Progress, silent, write_atomic
from hecton.machine import cache_dir

LEDGER_FORMAT = 1
_CACHES = ("kits", "projects")
"""Folders of the cache. Nothing in them is a user's, so what is damaged or unrecorded there is just made again."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def leaves_folder(path: str) -> bool:
    """Whether a recorded path could lead out of its folder, on any system."""
    return PurePosixPath(path).is_absolute() or ".." in path or ":" in path or "\\" in path


@dataclass
class Entry:
    """A group of files that are made together, such as one asset or one atlas page."""

    fingerprint: str
    """Of all that went into them; empty while they are being moved into place."""
    files: dict[str, str]
    """Each path's hash."""
    notes: dict[str, Any] = field(default_factory=dict)


class Ledger:
    """One small file for each entry, so that whatever was finished survives an interruption."""

    def __init__(self, root: Path) -> None:
        self.root, self._folder = root, root / ".forge" / "ledger"
        self._disposable = any(root.resolve().is_relative_to((cache_dir() / name).resolve()) for name in _CACHES)
        self.entries: dict[str, Entry] = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                self.entries[path.stem] = self._read(path)
            except InputError:
                if not self._disposable:
                    raise

    @staticmethod
    def _read(path: Path) -> Entry:
        try:
            record = json.loads(path.read_bytes())
            if record.pop("format") > LEDGER_FORMAT:
                raise InputError(f"{path}: was written by a newer Hecton; upgrade, or forge into another folder")
            entry = Entry(**record)
            if any(map(leaves_folder, entry.files)):
                raise ValueError("a path leaves the folder")
        except InputError:
            raise
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"{path}: is damaged ({error}); delete it and forge again") from None
        return entry

    def is_current(self, name: str, fingerprint: str) -> bool:
        """Whether an entry was made from these inputs, and all its files are still as written."""
        entry = self.entries.get(name)
        return entry is not None and entry.fingerprint == fingerprint and self.is_whole(name)

    def is_whole(self, name: str) -> bool:
        entry = self.entries[name]
        return bool(entry.fingerprint) and all(self._hash(path) == known for path, known in entry.files.items())

    def _hash(self, path: str) -> str | None:
        try:
            with (self.root / path).open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError:
            return None

    def _record(self, name: str, entry: Entry) -> None:
        write_atomic(self._folder / f"{name}.json", json.dumps({"format": LEDGER_FORMAT, **asdict(entry)}, indent=1))
        self.entries[name] = entry

    def commit(self, name: str, fingerprint: str, files: Mapping[str, bytes | Path], **notes: Any) -> None:
        """Replaces an entry's files. A `Path` is a finished file inside the folder, which is moved."""
        old = self.entries.get(name, Entry("", {}))
        hashes = {
            path: digest(data) if isinstance(data, bytes) else str(self._hash(str(data.relative_to(self.root))))
            for path, data in sorted(files.items())
        }
        changed = [path for path in files if self._hash(path) != hashes[path]]
        for path in changed:
            if not self._disposable and path not in old.files and (self.root / path).exists():
                raise InputError(
                    f"{self.root / path}: was not written by Hecton; move it, or forge into another folder"
                )
        # Everything is written before anything is replaced, so a full disk leaves the last good files whole.
        staged = {path: self.root / ".forge" / f"staged-{number}" for number, path in enumerate(changed)}
        try:
            for path in changed:
                if isinstance(data := files[path], bytes):
                    write_atomic(staged[path], data)
                else:
                    staged[path] = data
            self._record(name, Entry("", old.files | hashes, old.notes or notes))
            for path in changed:
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                staged[path].replace(self.root / path)
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be written: {error.strerror}") from None
        finally:
            for leftover in (*staged.values(), *(data for data in files.values() if isinstance(data, Path))):
                with contextlib.suppress(OSError):
                    leftover.unlink()
        self._delete(old.files.keys() - hashes.keys())
        self._record(name, Entry(fingerprint, hashes, notes))

    def remove(self, name: str) -> None:
        """Deletes an entry and its files, if there is one."""
        if name in self.entries:
            self._delete(self.entries.pop(name).files)
            (self._folder / f"{name}.json").unlink()

    def _delete(self, paths: Iterable[str]) -> None:
        for path in paths:
            (self.root / path).unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # a folder that still holds anything stays
                for parent in PurePosixPath(path).parents[:-1]:
                    (self.root / parent).rmdir()


def _try_lock(stream: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # a file system with no locks must not stop the forge
    return True


@contextlib.contextmanager
def exclusively(lock: Path, root: Path, progress: Progress = silent) -> Iterator[None]:
    """Waits until no other forge is at work in `root`. The lock ends with its process, however that ends."""
    if not lock.is_file():
        try:
            lock.parent.mkdir(parents=True, exist_ok=True)
            lock.touch()
        except OSError as error:
            raise InputError(f"{lock.parents[1]}: cannot be the output folder: {error.strerror}") from None
    with lock.open("rb") as stream:
        if not _try_lock(stream):
            progress(f"waiting for another forge to finish in {root}")
            while not _try_lock(stream):
                time.sleep(0.2)
        yield


@contextlib.contextmanager
def locked_ledger(root: Path, progress: Progress = silent) -> Iterator[Ledger]:
    """A folder's ledger, once no other forge is at work there."""
    with exclusively(root / ".forge" / "lock", root, progress):
        yield Ledger(root)
