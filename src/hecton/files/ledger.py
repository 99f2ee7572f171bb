"""The record of what Hecton wrote into an output folder, and the changes that wait to go into it together."""

import contextlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import filelock

from hecton.files import ownership, transaction
from hecton.files.errors import InputError
from hecton.files.hashing import content_digest, file_digest
from hecton.files.ownership import Conflict
from hecton.files.progress import Progress, silent
from hecton.machine import cache_dir

LEDGER_FORMAT = 1
FORGE_HOME = ".forge"
"""The hidden folder of `forge`, `pack` and `export`."""
REPORTS_HOME = ".hecton"
_CACHES = ("kits/*", "projects/*/*", "terrain/*")

Draft = bytes | str | Callable[[BinaryIO], None]
"""A file's content, or what writes one that is too large to hold."""


@dataclass(frozen=True)
class Entry:
    """A group of files that change together or not at all, such as one asset or one atlas page."""

    fingerprint: str
    """Of all that went into them."""
    files: dict[str, str]
    """Each path's `content_digest`."""
    notes: dict[str, Any] = field(default_factory=dict)


class Ledger:
    """`draft` and `remove` entries, then `commit`. Drafts outlast an interruption, and `resume` takes them up again."""

    def __init__(self, root: Path, home: str = FORGE_HOME) -> None:
        self.root, self._home, self._drafts = root, home, root.absolute() / home / "drafts"
        self.disposable = any(
            root.resolve().is_relative_to((cache_dir() / name.split("/")[0]).resolve()) for name in _CACHES
        )
        """Nothing in the cache is a user's, so what is damaged or unrecorded there is just made again."""
        self.saved: dict[str, Entry] = {}
        for path in sorted((root / home / "ledger").glob("*.json")):
            with contextlib.suppress(*[InputError] * self.disposable):
                self.saved[path.stem] = _read_entry(path)
        self.entries = dict(self.saved)
        """As they will be after `commit`."""
        self._drafted: dict[str, Path] = {}
        self._digests: dict[tuple[str, int, int], str | None] = {}

    def path(self, name: str) -> Path:
        """Where a file's next content is now: in a draft, or in its place."""
        return self._drafted.get(name, self.root / name)

    def digest(self, name: str) -> str | None:
        return self._digest(self._drafted.get(name, name))

    def _digest(self, path: Path | str) -> str | None:
        """Of a file, by its path from the root or in full. Thousands are asked for several times, so strings serve."""
        file = os.path.join(self.root, path)  # noqa: PTH118
        try:
            status = os.stat(file)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            return None
        if (key := (file, status.st_mtime_ns, status.st_size)) not in self._digests:
            self._digests[key] = file_digest(Path(file))
        return self._digests[key]

    def _is_private(self, path: str) -> bool:
        return self.disposable or path.startswith(f"{self._home}/")

    def edited(self, name: str) -> list[str]:
        """An entry's saved files that someone has changed."""
        files = self.saved[name].files if name in self.saved else {}
        return [p for p in files if not self._is_private(p) and self._digest(p) not in (None, files[p])]

    def is_whole(self, name: str, only: str = "") -> bool:
        """Whether none of an entry's files is missing or damaged; or with `only`, that one and the hidden ones."""
        return all(
            self.digest(path) == known if self._is_private(path) else self.digest(path) is not None
            for path, known in self.entries[name].files.items()
            if only in ("", path) or path.startswith(f"{self._home}/")
        )

    def is_current(self, name: str, fingerprint: str) -> bool:
        return name in self.entries and self.entries[name].fingerprint == fingerprint and self.is_whole(name)

    def draft(self, name: str, fingerprint: str, files: Mapping[str, Draft], **notes: Any) -> None:
        """Replaces an entry at the next commit."""
        folder, digests = self._drafts / name, {}
        shutil.rmtree(folder, ignore_errors=True)
        for number, (path, content) in enumerate(sorted(files.items())):
            try:
                folder.mkdir(parents=True, exist_ok=True)
                with (folder / str(number)).open("wb") as stream:
                    if callable(content):
                        content(stream)
                    else:
                        stream.write(content.encode() if isinstance(content, str) else content)
            except OSError as error:
                raise InputError(f"{self.root / path}: cannot be written: {error.strerror}") from None
            digests[path] = str(self._digest(folder / str(number)))
        transaction.write_atomic(folder / "entry.json", _entry_text(entry := Entry(fingerprint, digests, notes)))
        self._adopt(name, entry)

    def resume(self, name: str, fingerprint: str) -> bool:
        """Takes up the draft that an interrupted run made from the same inputs, if it is whole."""
        try:
            entry = _read_entry(self._drafts / name / "entry.json")
        except InputError:
            return False
        found = [self._digest(self._drafts / name / str(number)) for number in range(len(entry.files))]
        if is_usable := entry.fingerprint == fingerprint and found == list(entry.files.values()):
            self._adopt(name, entry)
        return is_usable

    def borrow(self, name: str, fingerprint: str) -> bool:
        """In the cache, drafts a copy of what any of its other folders made from the same inputs, if that is whole."""
        folders = (folder for pattern in _CACHES for folder in cache_dir().glob(pattern)) if self.disposable else ()
        for folder in folders:
            with contextlib.suppress(InputError, OSError):  # it has none, or another run is changing it
                entry = _read_entry(folder / self._home / "ledger" / f"{name}.json")
                if entry.fingerprint == fingerprint:
                    files = {path: (folder / path).read_bytes() for path in entry.files}
                    if {path: content_digest(data) for path, data in files.items()} == entry.files:
                        self.draft(name, fingerprint, files, **entry.notes)
                        return True
        return False

    def _adopt(self, name: str, entry: Entry) -> None:
        self.remove(name)
        self.entries[name], saved = entry, self.saved.get(name, Entry("", {})).files
        for number, (path, new) in enumerate(entry.files.items()):
            found = self._digest(path)
            # An edit stays for as long as Hecton has nothing newer for that file.
            if path not in saved or (found != new and (found is None or saved[path] != new or self._is_private(path))):
                self._drafted[path] = self._drafts / name / str(number)

    def annotate(self, name: str, **notes: Any) -> None:
        if not notes.items() <= self.entries[name].notes.items():
            self.entries[name] = replace(self.entries[name], notes=self.entries[name].notes | notes)

    def remove(self, name: str) -> None:
        """Removes an entry and its files at the next commit."""
        for path in self.entries.pop(name).files if name in self.entries else ():
            self._drafted.pop(path, None)

    def keep(self, name: str) -> None:
        """Takes back a draft or a removal."""
        self.remove(name)
        self.entries |= {name: self.saved[name]} if name in self.saved else {}

    def conflicts(self, name: str) -> list[Conflict]:
        """An entry's edited files. One that its draft or its removal would destroy `blocks`."""
        wanted = self.entries[name].files if name in self.entries else {}
        found = []
        for path in self.edited(name):
            if path not in wanted:
                found.append(Conflict(path, ownership.EDITED_AND_UNUSED))
            elif path in self._drafted:
                found.append(Conflict(path, ownership.EDITED_AND_STALE))
            elif self.digest(path) != wanted[path]:
                found.append(Conflict(path, ownership.EDITED, blocks=False))
        return found

    def is_blocked(self, name: str) -> bool:
        is_changing = self.entries.get(name) is not self.saved.get(name)
        return is_changing and any(conflict.blocks for conflict in self.conflicts(name))

    def require_free(self, paths: Iterable[str]) -> None:
        """Refuses a path that holds a file which Hecton did not write, or which was edited since."""
        recorded = {path.casefold(): known for entry in self.saved.values() for path, known in entry.files.items()}
        for path in paths:
            transaction.require_writable(file := self.root / path)
            if self._is_private(path) or self._digest(path) in (
                None,
                recorded.get(path.casefold()),
                self._drafted_digest(path),
            ):
                continue
            if path.casefold() in recorded:
                raise InputError(f"{file}: was edited, so it is left alone; move it, or choose another --out")
            if not ownership.is_signed(file, "report", "capture", "picture"):  # copied here without its ledger
                raise InputError(f"{file}: was not written by Hecton; move it, or choose another --out")

    def _drafted_digest(self, path: str) -> str | None:
        return self.digest(path) if path in self._drafted else None

    def commit(self) -> None:
        """Makes every change at once. A blocked entry that the caller did not `keep` is refused here."""
        changed = [name for name in self.saved | self.entries if self.saved.get(name) != self.entries.get(name)]
        wanted = {path for entry in self.entries.values() for path in entry.files}
        unused = [path for name in changed if name in self.saved for path in self.saved[name].files]
        contents: dict[str, transaction.Content] = {path: None for path in unused if path not in wanted}
        self.require_free(contents := contents | self._drafted)
        for name in changed:
            entry = self.entries.get(name)
            contents[f"{self._home}/ledger/{name}.json"] = _entry_text(entry) if entry else None
        if contents:
            transaction.commit(self.root.absolute(), contents)
        shutil.rmtree(self._drafts, ignore_errors=True)
        self.saved, self._drafted, self._digests = dict(self.entries), {}, {}


def _entry_text(entry: Entry) -> str:
    return json.dumps({"format": LEDGER_FORMAT, **asdict(entry)}, indent=1)


def _read_entry(path: Path) -> Entry:
    try:
        record = json.loads(path.read_bytes())
        if record.pop("format") > LEDGER_FORMAT:
            raise InputError(f"{path}: was written by a newer Hecton; upgrade, or choose another --out")
        entry = Entry(**record)
        if any(map(transaction.leaves_folder, entry.files)):
            raise ValueError("a path leaves the folder")
    except InputError:
        raise
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path}: is damaged ({error}); delete it and run this again") from None
    return entry


@contextlib.contextmanager
def exclusively(lock_file: Path, root: Path, progress: Progress = silent) -> Iterator[None]:
    """Waits until no other run is at work in `root`. The lock ends with its process, however that ends."""
    transaction.require_writable(lock_file)
    lock = filelock.FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress(f"waiting for another run to finish in {root}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def open_ledger(root: Path, progress: Progress = silent, home: str = FORGE_HOME) -> Iterator[Ledger]:
    """A folder's ledger, for this run alone, once any update that was cut short has been ended."""
    with exclusively(root / home / "lock", root, progress):
        transaction.recover(root)
        yield Ledger(root, home)


def prepare_folder(out: Path, names: Iterable[str], home: str = REPORTS_HOME) -> None:
    """Finds out before a long run, and not after it, that these files cannot be written into `out`."""
    transaction.require_writable(out / home / "lock")
    with open_ledger(out, home=home) if (out / home).is_dir() else contextlib.nullcontext(Ledger(out, home)) as ledger:
        ledger.require_free(names)


def write_reports(out: Path, files: Mapping[str, bytes | str]) -> None:
    """Replaces these files of earlier runs, and leaves the others."""
    with open_ledger(out, home=REPORTS_HOME) as ledger:
        ledger.require_free(files)
        for name, content in files.items():
            ledger.draft(name.replace("/", " "), "", {name: content})
        ledger.commit()
