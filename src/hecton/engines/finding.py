"""Which kind of project a folder is, and where Hecton's folder lies in it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hecton.assets.package import ASSET_ROOT
from hecton.engines.lock import LOCK_NAME, EngineName, content_hash
from hecton.files import InputError, read_text
from hecton.files.hashing import digest
from hecton.machine import cache_dir

_GODOT_4 = 5
"""The `config_version` of its project files."""


@dataclass(frozen=True)
class Project:
    root: Path
    engine: EngineName
    folder: str
    """Hecton's own, from the root."""

    @property
    def lock_path(self) -> Path:
        return self.root / self.folder / LOCK_NAME

    @property
    def cache(self) -> Path:
        """Where its assets are forged, out of the engine's sight."""
        return cache_dir() / "projects" / digest(os.fsencode(self.root))[:16]

    def path(self, inside: str) -> str:
        """From the root, for a path in Hecton's folder."""
        return f"{self.folder}/{inside}"

    def read(self, path: str) -> bytes | None:
        """A file's bytes, if there is such a file."""
        try:
            return (self.root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise InputError(f"{self.root / path}: cannot be read: {error.strerror}") from None

    def hash(self, path: str) -> str | None:
        return None if (data := self.read(path)) is None else content_hash(data)

    def imports(self, folder: Path) -> bool:
        """Whether the engine would take in what is written there."""
        top = self.root / "Assets" if self.engine == "unity" else self.root
        way = [step for step in (folder.resolve(), *folder.resolve().parents) if step.is_relative_to(top)]
        return bool(way) and not any(map(_is_ignored, way[:-1]))

    def walk(self) -> Iterator[str]:
        """Every file that the engine sees."""
        for top in ("Assets", "Packages", "ProjectSettings") if self.engine == "unity" else (".",):
            for folder, folders, files in os.walk(self.root / top):
                folders[:] = sorted(name for name in folders if not _is_ignored(Path(folder, name)))
                yield from (Path(folder, name).relative_to(self.root).as_posix() for name in sorted(files))


def _is_ignored(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name.endswith("~") or os.path.exists(folder / ".gdignore")  # noqa: PTH110


def _engine(root: Path) -> EngineName | None:
    if (root / "Assets").is_dir() and (root / "ProjectSettings").is_dir():
        return "unity"
    return "godot" if (root / "project.godot").is_file() else None


def find_project(path: Path | str) -> Project:
    """A team may move Hecton's folder anywhere: it is the one that holds the lock file."""
    root = Path(path).resolve()
    try:
        if not root.is_dir():
            raise InputError(f"{path}: no such folder; --into takes the root of a Unity or Godot project")
        if (engine := _engine(root)) is None:
            above = next((parent for parent in root.parents if _engine(parent)), None)
            hint = f"did you mean {above}?" if above else "one has Assets/ and ProjectSettings/, or project.godot"
            raise InputError(f"{path}: is not the root of a Unity or Godot project; {hint}")
        if engine == "godot":
            version = re.search(r"^config_version\s*=\s*(\d{1,9})", read_text(root / "project.godot"), re.MULTILINE)
            if version and int(version[1]) < _GODOT_4:
                raise InputError(f"{path}: is a Godot 3 project; Hecton writes for Godot 4.3 and later")
        usual = Project(root, engine, ASSET_ROOT if engine == "unity" else "hecton")
        locks = [] if usual.lock_path.exists() else [file for file in usual.walk() if file.endswith(f"/{LOCK_NAME}")]
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(locks) > 1:
        raise InputError(f"{path}: has two lock files, {locks[0]} and {locks[1]}; remove the copy")
    return Project(root, engine, locks[0].rpartition("/")[0]) if locks else usual
