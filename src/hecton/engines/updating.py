"""One update of a project, from opening its lock to the report of what changed."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hecton.assets.package import ASSET_ROOT
from hecton.assets.unity.meta import meta_file, path_guid
from hecton.engines.changes import Changes, File
from hecton.engines.finding import Project, find_project
from hecton.engines.lock import LOCK_FORMAT, LOCK_NAME, Lock, Pin, content_hash, lock_bytes, read_lock
from hecton.engines.references import References
from hecton.files import InputError, Progress, transaction
from hecton.files.ledger import exclusively
from hecton.files.ownership import Conflict
from hecton.forge.kit.identity import Residents
from hecton.forge.manifest import PENDING
from hecton.scenario.description import BUILT_IN


@dataclass(frozen=True)
class RemovedNode:
    """An anchor, a socket, a collider or any other node that an asset no longer has."""

    path: str
    node: str
    used_by: list[str]


@dataclass(frozen=True)
class ProjectUpdate:
    """What changed in a project, or would have. Paths are from its root."""

    root: Path
    engine: str
    folder: str
    dry_run: bool
    added: list[str]
    changed: list[str]
    removed: list[str]
    conflicts: list[Conflict]
    kept_settings: list[str]
    renamed: dict[str, str] = field(default_factory=dict)
    removed_nodes: list[RemovedNode] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    verification: str = PENDING

    @property
    def blocked(self) -> bool:
        """Whether a conflict kept any change out."""
        return any(conflict.blocks for conflict in self.conflicts)


def joined(first: ProjectUpdate, *others: ProjectUpdate) -> ProjectUpdate:
    """The report of several updates of one project, one after another."""
    lists = ("added", "changed", "removed", "conflicts", "kept_settings", "notes")
    merged: dict[str, Any] = {
        key: list(dict.fromkeys(x for u in (first, *others) for x in getattr(u, key))) for key in lists
    }
    merged["changed"] = [path for path in merged["changed"] if path not in merged["added"]]
    return replace(first, **merged)


@dataclass(frozen=True)
class OpenProject:
    project: Project
    lock: Lock
    seen: References
    dry_run: bool

    @property
    def residents(self) -> Residents:
        """The lock's assets. Deleting an asset's folder gives up its id."""
        pins = {name: pin for name, pin in self.lock.assets.items() if self.holds(pin)}
        return Residents(self.project.root, {name: pin.provenance for name, pin in pins.items()})

    def holds(self, pin: Pin) -> bool:
        """Whether any file of an asset is still in the project, wherever it has been moved."""
        own = self._groups.get(f"asset {pin.key}", {})
        if any((self.project.root / self.project.path(path)).is_file() for path in own):
            return True
        return any(identity in self.seen.owners for identity in own.values())

    @cached_property
    def _groups(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {}
        for path, record in self.lock.files.items():
            groups.setdefault(record.group, {})[path] = record.id
        return groups

    def workshop(self, out: Path | str | None, name: str) -> Path:
        """The folder in which to build: the user's own choice, or one in the cache."""
        if out is not None and self.project.imports(Path(out)):
            raise InputError(f"--out {out}: lies in the project, which would import it too; choose a folder outside")
        return self.project.cache / name if out is None else Path(out)

    def compare(self, groups: Mapping[str, Sequence[File]]) -> Changes:
        return Changes(self.project, self.lock.files, groups, self.seen)

    def update_whole(self, groups: Mapping[str, Sequence[File]], lock: Lock | None = None) -> ProjectUpdate:
        """Brings these groups up to date, or leaves all of them as they are."""
        changes = self.compare(groups)
        if any(map(changes.blocked, groups)):
            return replace(self.commit(self.compare({})), conflicts=list(changes.conflicts.values()))
        return self.commit(changes, lock)

    def scene_source(self, name: str, scenario: Path) -> str:
        """What the lock keeps of where a scene's scenario is. Another scenario of the same name is refused."""
        if scenario == BUILT_IN:
            return self.lock.scenes.get(name, "")
        known, new = self.lock.scenes.get(name, ""), self.residents.relative(scenario)
        if known not in ("", new) and (self.project.root / known).is_file():
            raise InputError(f"{scenario}: the project's scene {name} comes from {known}; give this one another name")
        return known or new

    def commit(self, changes: Changes, lock: Lock | None = None) -> ProjectUpdate:
        project, contents = self.project, dict(changes.contents)
        text = lock_bytes((lock or self.lock).model_copy(update={"files": changes.records, "format": LOCK_FORMAT}))
        if project.engine == "unity":
            for path, usual in ((project.folder, ASSET_ROOT), (project.path(LOCK_NAME), LOCK_NAME)):
                if project.read(f"{path}.meta") is None:
                    contents[f"{path}.meta"] = meta_file(path_guid("", usual), usual)
        if project.hash(project.path(LOCK_NAME)) != content_hash(text):
            contents[project.path(LOCK_NAME)] = text
        there = {path for path in contents if (project.root / path).exists()}
        removed = {path for path, data in contents.items() if data is None}
        if contents and not self.dry_run:
            transaction.commit(project.root, contents)
        return ProjectUpdate(
            project.root,
            project.engine,
            project.folder,
            self.dry_run,
            sorted(contents.keys() - there),
            sorted(there - removed),
            sorted(removed),
            sorted(changes.conflicts.values(), key=lambda conflict: conflict.path),
            sorted(changes.kept_settings),
        )


@contextlib.contextmanager
def open_project(path: Path | str | None, dry_run: bool, progress: Progress) -> Iterator[OpenProject | None]:
    """The project at `path`, if one is given, for this run alone. What is wrong with it is refused before any work."""
    if path is None:
        if dry_run:
            raise InputError("--dry-run goes with --into PROJECT")
        yield None
        return
    project = find_project(path)
    with exclusively(project.cache / "lock", project.root, progress):
        if not dry_run:
            if not project.root.stat().st_mode & 0o222:
                raise InputError(f"{path}: is read-only, so nothing was changed; allow writing")
            transaction.require_writable(project.lock_path)
            transaction.recover(project.root)
        elif transaction.is_unfinished(project.root):
            raise InputError(f"{path}: an update was cut short; run this without --dry-run to finish it")
        yield OpenProject(project, read_lock(project.lock_path, project.engine), References(project), dry_run)
