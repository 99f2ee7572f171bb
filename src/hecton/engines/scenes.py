"""What every engine's scene has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TypeVar

from hecton.engines.updating import OpenProject
from hecton.files import InputError

FOLDER = "Scenes"
Link = TypeVar("Link")


class Named(ABC, dict[str, Link]):
    """The project's files by name. A dry run has not written them, so it makes do with a stand-in."""

    def __init__(self, dry_run: bool) -> None:
        self._dry_run = dry_run

    @abstractmethod
    def stand_in(self, name: str) -> Link: ...

    def __missing__(self, name: str) -> Link:
        if not self._dry_run:
            raise InputError(f"the scene needs {name}, which a conflict kept out of the project; settle that first")
        return self.stand_in(name)


def delivered(opened: OpenProject) -> Iterator[tuple[str, str, str]]:
    """The name, path and id of each file of the project's assets and world."""
    for path, record in opened.lock.files.items():
        if not record.group.startswith("scene"):
            yield PurePosixPath(path).name, path, record.id


def shipped_files(folder: Path) -> dict[str, bytes]:
    """The scripts and shaders that all scenes share, by their paths in Hecton's folder."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {
        f"{FOLDER}/Shared/{file.relative_to(folder).as_posix()}": file.read_text("utf-8").encode() for file in files
    }
