"""A Unity project's own settings: its Editor version, its packages and its scripting symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from hecton.files import InputError, read_text

T = TypeVar("T")
_RELEASE_LINES = [
    *((5, minor) for minor in range(3, 7)),
    *((year, minor) for year in range(2017, 2024) for minor in range(1, 5)),
    *((6000, minor) for minor in range(32)),
]
_PLAYER_SYMBOLS = re.compile(r"scriptingDefineSymbols:[^\n]*\n((?: {4}[^\n]*\n)*)")
_STANDALONE = re.compile(r"^ {4}(?:Standalone|1): *([^\n]*(?:\n {6}[^\n]*)*)", re.MULTILINE)


class _Package(msgspec.Struct):
    name: str = ""
    version: str = ""
    unity: str = ""
    dependencies: dict[str, str] | None = None


class _Locked(msgspec.Struct):
    version: str = ""


class _Lock(msgspec.Struct):
    dependencies: dict[str, _Locked] = {}


@dataclass(eq=False)
class UnityProject:
    """A project; or a package or loose files, which have no `root`."""

    root: Path | None = None
    own_code: Path | None = None  # its Assets, or the package's folder
    versions: dict[str, str] = field(default_factory=dict)  # of each package, and of "Unity"
    packages: dict[str, Path] = field(default_factory=dict)  # by name
    defines: frozenset[str] = frozenset()

    def add_package(self, folder: Path) -> None:
        """The first of a name wins, as an embedded package does over its copy in the cache."""
        package = read_json(folder / "package.json", _Package)
        if (name := package.name or folder.name) not in self.packages:
            self.packages[name], self.versions[name] = folder, package.version


def read_json(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path, errors="replace"), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: is not the JSON that Unity expects there: {error}") from None


def is_project(folder: Path) -> bool:
    others = ("ProjectSettings", "Packages", "Library")
    return (folder / "Assets").is_dir() and any((folder / name).is_dir() for name in others)


def open_project(root: Path, package_folders: Sequence[Path], warnings: list[str]) -> UnityProject:
    project = UnityProject(root, root / "Assets")
    manifest, lock = root / "Packages" / "manifest.json", root / "Packages" / "packages-lock.json"
    wanted = (read_json(manifest, _Package).dependencies or {}) if manifest.is_file() else {}
    locked = read_json(lock, _Lock).dependencies if lock.is_file() else {}
    wanted = {name: entry.version for name, entry in locked.items()} | wanted
    local = [manifest.parent / place.removeprefix("file:") for place in wanted.values() if place.startswith("file:")]
    # The cache may still hold an older copy of a package.
    cached = sorted(_packages_in(root / "Library" / "PackageCache"), key=lambda each: -each.stat().st_mtime)
    cached.sort(key=lambda each: each.name.partition("@")[2] != wanted.get(each.name.partition("@")[0]))
    for folder in [*_packages_in(root / "Packages"), *_packages_in(*local, *package_folders), *cached]:
        try:
            project.add_package(folder)
        except InputError as error:
            warnings.append(f"{error}; the package was not read")
    project.versions = wanted | project.versions
    editor = re.search(r"m_EditorVersion: *(\S+)", _text_of(root / "ProjectSettings" / "ProjectVersion.txt"))
    groups = _PLAYER_SYMBOLS.search(_text_of(root / "ProjectSettings" / "ProjectSettings.asset"))
    symbols = _STANDALONE.search(groups[1]) if groups else None
    _set_editor(project, editor[1] if editor else "")
    project.defines |= set(re.findall(r"\w+", symbols[1] if symbols else ""))
    return project


def open_package(folder: Path | None, package_folders: Sequence[Path]) -> UnityProject:
    """For code outside any project. A package says which Editor and packages it needs at least."""
    project = UnityProject(own_code=folder)
    own = read_json(folder / "package.json", _Package) if folder else _Package()
    for each in _packages_in(*package_folders):
        project.add_package(each)
    project.packages.pop(own.name, None)
    project.versions = (own.dependencies or {}) | project.versions | {own.name: own.version}
    _set_editor(project, own.unity)
    return project


def _packages_in(*folders: Path) -> Iterator[Path]:
    """Each folder if it is a package, or else the packages in it."""
    for folder in filter(Path.is_dir, folders):
        candidates = [folder] if (folder / "package.json").is_file() else sorted(folder.iterdir())
        yield from (each for each in candidates if (each / "package.json").is_file() and not is_hidden(each.name))


def is_hidden(name: str) -> bool:
    """Whether Unity passes over a file or folder."""
    return name.startswith(".") or name.endswith("~") or name.lower() == "cvs"


def _text_of(path: Path) -> str:
    try:
        return read_text(path, errors="replace") + "\n"
    except InputError:
        return ""  # absent, or saved in Unity's binary form


def _set_editor(project: UnityProject, version: str) -> None:
    if match := re.match(r"(\d+)\.(\d+)", version):
        line = (int(match[1]), int(match[2]))
        newer = {
            f"UNITY_{major}_{minor}_OR_NEWER" for major, minor in [*_RELEASE_LINES, line] if (major, minor) <= line
        }
        project.versions["Unity"] = version
        project.defines |= {*newer, f"UNITY_{line[0]}", f"UNITY_{line[0]}_{line[1]}", "CSHARP_7_3_OR_NEWER"}
