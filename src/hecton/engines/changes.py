"""What to write and remove, from three versions of each file: the new one, the lock's, and the one on disk."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from hecton.engines.finding import Project
from hecton.engines.lock import Written, content_hash
from hecton.engines.meaning import meaning
from hecton.engines.references import References, own_id
from hecton.files import ownership
from hecton.files.ownership import Conflict

_GODOT_SETTINGS = dict.fromkeys((".png", ".wav"), ".import") | dict.fromkeys(
    (".gdshader", ".gdshaderinc", ".gd", ".gdextension"), ".uid"
)
_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class File:
    """A file or folder that should be in the project. Its id, and not its path, says which one it replaces."""

    path: str
    """In Hecton's folder."""
    id: str
    content: bytes | Callable[[], bytes] | None
    """None for a folder."""
    settings: bytes | None = None
    made_from: str = ""
    """Content that is dear to make is not made again while this stays the same."""
    handed_over: bool = False
    """It is written once, and is then the team's to edit."""

    @cached_property
    def data(self) -> bytes:
        return self.content() if callable(self.content) else self.content or b""


def some(paths: Iterable[str]) -> str:
    first, *rest = sorted(paths)
    return first + f" and {len(rest)} more" * bool(rest)


def _found_hash(project: Project, path: str, record: Written, wanted: File | None = None) -> str | None:
    """A file's hash; or where an editor has only saved it again, that of the version whose meaning it has."""
    if (data := project.read(project.path(path))) is None:
        return None
    if wanted and wanted.handed_over:
        return content_hash(wanted.data)
    if (found := content_hash(data)) != record.hash and (said := meaning(path, data)):
        if wanted and said == meaning(path, wanted.data):
            return content_hash(wanted.data)
        if said == record.meaning:
            return record.hash
    return found


def is_edited(project: Project, path: str, record: Written) -> bool:
    return bool(record.hash) and _found_hash(project, path, record) not in (None, record.hash)


class Changes:
    """Brings `groups` of files up to date. An empty group is removed, and one that is not named is not looked at."""

    def __init__(
        self, project: Project, recorded: Mapping[str, Written], groups: Mapping[str, Sequence[File]], seen: References
    ) -> None:
        self.contents: dict[str, bytes | None] = {}
        """By path from the project's root; None removes."""
        self.conflicts: dict[str, Conflict] = {}
        """By id."""
        self.kept_settings: list[str] = []
        self.replaced: list[tuple[str, File]] = []
        """Each file that is rewritten or moved, with its old path."""
        self._project, self._seen = project, seen
        self._wanted = {file.id: (group, file) for group, files in groups.items() for file in files}
        self._old = {r.id: (path, r) for path, r in recorded.items() if r.group in groups or r.id in self._wanted}
        self._found = {
            key: _found_hash(project, path, r, self._wanted.get(key, ("", None))[1])
            for key, (path, r) in self._old.items()
            if r.hash
        }
        self._find_edits()
        while fresh := self._find_obstacles():
            self.conflicts |= fresh
        self.records = {path: r for path, r in recorded.items() if r.id not in self._old or r.id in self.conflicts}
        for key, (path, record) in self._old.items():
            if record.hash and self._leaves(key):
                self._remove(project.path(path), self._settings_path(path))
        for key, (group, file) in self._wanted.items():
            if key not in self.conflicts and file.content is not None:
                self._write(group, file)
        self._folders()

    def blocked(self, group: str) -> list[Conflict]:
        """The conflicts that keep part of a group out."""
        keys = [key for key, (name, _) in self._wanted.items() if name == group]
        keys += [key for key, (_, record) in self._old.items() if record.group == group and key not in self._wanted]
        return [self.conflicts[key] for key in keys if key in self.conflicts and self.conflicts[key].blocks]

    def _settings_path(self, path: str) -> str | None:
        suffix = ".meta" if self._project.engine == "unity" else _GODOT_SETTINGS.get(PurePosixPath(path).suffix)
        return suffix and self._project.path(path + suffix)

    def _settings(self, path: str) -> bytes | None:
        return self._project.read(beside) if (beside := self._settings_path(path)) else None

    def _leaves(self, key: str) -> bool:
        """Whether a recorded file gives up its path."""
        return key not in self.conflicts and (key not in self._wanted or self._wanted[key][1].path != self._old[key][0])

    def _new_hash(self, file: File) -> str:
        if file.made_from and self._found.get(file.id) and file.made_from == self._old[file.id][1].made_from:
            return self._old[file.id][1].hash
        return content_hash(file.data)

    def _find_edits(self) -> None:
        for key, found in self._found.items():
            (path, record), file = self._old[key], self._wanted[key][1] if key in self._wanted else None
            where = self._project.path(path)
            if found is not None and file and own_id(self._settings(path) or b"") not in (None, key):
                reason = f"has been given another id; restore or delete {self._settings_path(path)}"
                self.conflicts[key] = Conflict(where, reason)
            elif found in (None, record.hash) or (file and not file.made_from and found == content_hash(file.data)):
                continue
            elif (self._project.read(where) or b"").startswith(_LFS_POINTER):
                self.conflicts[key] = Conflict(where, "is a Git LFS pointer; run `git lfs pull`")
            elif file is None:
                self.conflicts[key] = Conflict(where, ownership.EDITED_AND_UNUSED)
            elif file.path == path and (file.made_from or content_hash(file.data)) == (record.made_from or record.hash):
                self.conflicts[key] = Conflict(where, ownership.EDITED, blocks=False)
            else:
                self.conflicts[key] = Conflict(where, ownership.EDITED_AND_STALE)

    def _find_obstacles(self) -> dict[str, Conflict]:
        """A file that has to stay can keep another's path taken, or another in use, so this is asked until it rests."""
        project, obstacles = self._project, {}
        renewed = {project.path(path) for key, (path, _) in self._old.items() if key not in self.conflicts}
        freed = {path.casefold() for key, (path, _) in self._old.items() if self._leaves(key)}
        for key in self._found.keys() - self._wanted.keys() - self.conflicts.keys():
            where = project.path(self._old[key][0])
            if self._found[key] and (users := self._seen.users(key, where) - renewed):
                obstacles[key] = Conflict(where, f"is no longer made, and was kept for {some(users)}", blocks=False)
        for key, (_, file) in self._wanted.items():
            if key in self.conflicts or file.content is None or (self._found.get(key) and not self._leaves(key)):
                continue
            where, taken = project.path(file.path), file.path.casefold() not in freed
            if not self._found.get(key) and (owner := self._seen.owners.get(key, where)) != where:
                obstacles[key] = Conflict(where, f"has been moved to {owner}; move it back, or delete it there")
            elif taken and project.hash(where) not in (None, self._new_hash(file)):
                obstacles[key] = Conflict(where, ownership.FOREIGN)
            elif taken and own_id(self._settings(file.path) or b"") not in (None, key):
                obstacles[key] = Conflict(
                    where, f"would get another id from {self._settings_path(file.path)}; delete that"
                )
        return obstacles

    def _remove(self, *paths: str | None) -> None:
        self.contents |= {path: None for path in paths if path and (self._project.root / path).is_file()}

    def _put(self, path: str, data: bytes) -> None:
        if path in self.contents or self._project.hash(path) != content_hash(data) or self._case_differs(path):
            self.contents[path] = data

    def _case_differs(self, path: str) -> bool:
        """Whether the file that seems to be there is one that is being removed under another spelling."""
        return path.casefold() in self._removed

    @cached_property
    def _removed(self) -> set[str]:
        return {path.casefold() for path, data in self.contents.items() if data is None}

    def _write(self, group: str, file: File) -> None:
        was, record = self._old.get(file.id, (file.path, None))
        new_hash, settings = self._new_hash(file), content_hash(file.settings) if file.settings else ""
        if was != file.path or self._found.get(file.id) != new_hash:
            self._put(self._project.path(file.path), file.data)
            self.replaced += [(was, file)] * bool(self._found.get(file.id))
        if file.settings and (beside := self._settings_path(file.path)):
            theirs = [data for data in map(self._settings, (was, file.path)) if data and own_id(data) == file.id]
            edited = theirs and content_hash(theirs[0]) not in (settings, record and record.settings)
            self._put(beside, theirs[0] if edited else file.settings)
            self.kept_settings += [beside] * bool(edited)
        known = record.meaning if record and record.hash == new_hash else ""
        said = known or ("" if file.made_from else meaning(file.path, file.data))
        self.records[file.path] = Written(
            group=group, id=file.id, hash=new_hash, meaning=said, settings=settings, made_from=file.made_from
        )

    def _folders(self) -> None:
        """A folder's `.meta` is written where there is none, follows a rename, and goes when the folder is empty."""
        project, carried = self._project, {}
        written = {
            str(up) for path, data in self.contents.items() if data is not None for up in PurePosixPath(path).parents
        }

        def is_filled(path: str) -> bool:
            return project.path(path) in written or any(
                Path(folder, name).relative_to(project.root).as_posix() not in self.contents
                for folder, _, names in os.walk(project.root / project.path(path))
                for name in names
            )

        for key, (path, record) in sorted(self._old.items(), key=lambda item: item[1][0], reverse=True):
            if not record.hash and self._leaves(key):
                if key not in self._wanted and is_filled(path):
                    self.records.setdefault(path, record)
                elif own_id(settings := self._settings(path) or b"") == key or not is_filled(path):
                    carried[key] = settings
                    self._remove(self._settings_path(path))
        for key, (group, file) in self._wanted.items():
            if file.content is None and file.settings and (beside := self._settings_path(file.path)):
                if beside in self.contents or self._settings(file.path) is None or key in carried:
                    where = project.path(file.path)
                    if is_filled(file.path) and (key in carried or self._seen.owners.get(key, where) == where):
                        self.contents[beside] = carried.get(key) or file.settings
                self.records[file.path] = Written(group=group, id=key)
