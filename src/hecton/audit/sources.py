"""Finds the files of an audit, as Unity sees a project: those to judge, those that only lend types, and shaders."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hecton.audit.assemblies import Assembly, Definition, defined, guid_of, predefined
from hecton.audit.unity_project import UnityProject, is_hidden, is_project, open_package, open_project, read_json
from hecton.files import InputError

_SHADERS = ("hlsl", "hlslinc", "compute", "shader", "cginc", "raytrace")
_UNITYS_OWN = re.compile(r"/Library/PackageCache/|/com\.unity\.[^/]+/")
_NO_ASSEMBLY = Assembly("", frozenset())


class File(NamedTuple):
    path: str  # with forward slashes, and relative if the user's path was
    assembly: Assembly


class _Place(NamedTuple):
    """What a folder inherits from those above it."""

    project: UnityProject
    definer: str = ""  # the nearest .asmdef or .asmref, or else an Assets folder
    editor: bool = False  # inside a folder named Editor


class Sources:
    """A path named outright is judged, wherever it lies."""

    def __init__(
        self, paths: Sequence[Path], defines: Sequence[str], exclude: Sequence[str], packages: Sequence[Path]
    ) -> None:
        self.shaders: list[File] = []
        self.passed_over: list[Path] = []  # folders under `paths` that Unity, or the audit, leaves out
        self.warnings: list[str] = []
        self.unmet_constraints: set[str] = set()
        self._defines, self._package_folders = frozenset(defines), packages
        self._found: dict[str, tuple[str, _Place]] = {}  # by real path
        self._projects: dict[Path | None, UnityProject] = {}
        self._definitions: dict[str, tuple[Definition, UnityProject]] = {}
        self._assemblies: dict[_Place, Assembly] = {}
        self._guid_of = cache(guid_of)
        self._walked: set[str] = set()
        named = {self._add(path).definer for path in paths}
        given = list(self._found.values())
        for project in list(self._projects.values()):
            self._walk_the_rest(project)
        self._roots = {path: place.project.root for path, place in self._found.values()}
        self._given = {path for path, _ in given}
        self._code: dict[Path | None, tuple[str, ...]] = {}
        self.judged: list[File] = []
        self.lending = [File(path, self._assembly(place)) for path, place in list(self._found.values())[len(given) :]]
        self.lending = [file for file in self.lending if not file.assembly.unmet]
        for path, place in sorted(given, key=lambda entry: entry[0]):
            file = File(path, self._assembly(place))
            if file.assembly.unmet and place.definer not in named:
                self.unmet_constraints.add(file.assembly.unmet)
                self.passed_over.append(Path(path))
            elif any(fnmatch(f"/{path}/", f"*/{pattern.strip('/')}/*") for pattern in exclude):
                self.lending.append(file)
            else:
                self.judged.append(file)
        if not self.judged:
            raise InputError(
                f"no C# files in {', '.join(map(str, paths))} (packages, Library/, obj/, folders that end in ~ "
                "and excluded paths are skipped)"
            )

    def code_around(self, path: str) -> tuple[str, ...]:
        """Every C# file that could use a struct of this file: all of its project but for Unity's own packages."""
        root = self._roots[path]
        if root not in self._code:
            near = [each for each, other in self._roots.items() if other in (root, None) or root is None]
            near = [each for each in near if not _UNITYS_OWN.search(each) or each in self._given]
            # Outside any project, a file's neighbours are the best guess at the rest of its program.
            beside = (
                file for folder in {Path(each).parent for each in near if not root} for file in folder.glob("*.cs")
            )
            self._code[root] = tuple(dict.fromkeys([*near, *sorted(map(Path.as_posix, beside))]))
        return self._code[root]

    def _add(self, path: Path) -> _Place:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if not path.is_dir() and path.suffix.lower() != ".cs":
            raise InputError(f"{path}: is not C# source; give .cs files or folders that hold them")
        whole = Path(os.path.abspath(path))  # noqa: PTH100 - a linked folder belongs where its link is
        place = self._place_of(whole if path.is_dir() else whole.parent)
        shown = path.as_posix()
        if path.is_dir():
            self._walk("" if shown == "." else f"{shown.rstrip('/')}/", str(whole), place)
        else:
            self._found.setdefault(os.path.realpath(path), (shown, place))
        return place

    def _place_of(self, folder: Path) -> _Place:
        chain = [folder, *folder.parents]
        within = (index for index, each in enumerate(chain) if each.name in ("Assets", "Packages", "Library"))
        top = next((index + 1 for index in within if is_project(chain[index + 1])), None)
        if top is None:
            top = next((index for index, each in enumerate(chain) if _is_unity_package(each)), None)
        if top is None:
            top = next((index for index, each in enumerate(chain) if each.name == "Assets"), 0)
        place = _Place(self._project(None))
        for each in reversed(chain[: top + 1]):
            place = self._enter(str(each), [entry.name for entry in self._listing(str(each))], place)
        return place

    def _project(self, folder: Path | None) -> UnityProject:
        if folder not in self._projects:
            if folder and is_project(folder):
                self._projects[folder] = open_project(folder, self._package_folders, self.warnings)
            else:
                self._projects[folder] = open_package(folder, self._package_folders)
        return self._projects[folder]

    def _enter(self, folder: str, names: list[str], place: _Place, lending: bool = False) -> _Place:
        if not lending and (
            ("Assets" in names and is_project(Path(folder)))
            or ("package.json" in names and not place.project.root and _is_unity_package(Path(folder)))
        ):
            place = _Place(self._project(Path(folder)))
        definers = [name for name in names if name.lower().endswith((".asmdef", ".asmref")) and not is_hidden(name)]
        if definers:
            definer = f"{folder}/{min(definers)}"
            if definer not in self._definitions:
                self._definitions[definer] = self._definition(Path(definer), lending), place.project
            return _Place(place.project, definer)
        name = folder[-7:].replace("\\", "/")
        if place.definer in self._definitions:
            return place
        if name == "/Assets" and not place.definer:
            return _Place(place.project, folder)
        return place._replace(editor=True) if name.lower() == "/editor" and place.definer else place

    def _definition(self, path: Path, lending: bool) -> Definition:
        try:
            return read_json(path, Definition)
        except InputError as error:
            if not lending:
                raise
            self.warnings.append(f"{error}; its symbols were not set")
            return Definition()

    def _listing(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return sorted((each for each in entries if not each.name.endswith(".meta")), key=lambda each: each.name)
        except OSError as error:
            self.warnings.append(f"{folder}: {error.strerror}")
            return []

    def _walk(self, shown: str, top: str, place: _Place, lending: bool = False, cached: bool = False) -> None:
        pending = [(shown, top, os.path.realpath(top), place)]
        while pending:
            shown, folder, real, place = pending.pop()
            if real in self._walked:
                continue
            self._walked.add(real)
            entries = self._listing(folder)
            place = self._enter(folder, [entry.name for entry in entries], place, lending)
            if cached and place.definer in self._definitions and self._definitions[place.definer][0].editor_only:
                continue  # most of a package is its Editor code and its tests
            for entry in entries:
                name, suffix = entry.name, entry.name.rpartition(".")[2].lower()
                identity = os.path.realpath(entry.path) if entry.is_symlink() else f"{real}{os.sep}{name}"
                if entry.is_dir(follow_symlinks=place.project.root is not None):  # as Unity does
                    if self._is_source_folder(name, folder, place, None if lending else shown):
                        pending.append((f"{shown}{name}/", entry.path, identity, place))
                elif suffix == "cs" and name[0] != ".":
                    self._found.setdefault(identity, (shown + name, place))
                elif suffix in _SHADERS and name[0] != "." and not cached:
                    self.shaders.append(File(shown + name, _NO_ASSEMBLY))

    def _is_source_folder(self, name: str, parent: str, place: _Place, shown: str | None) -> bool:
        at_root = name in ("Packages", "Temp") and Path(parent) == place.project.root
        if name.endswith("~") or (at_root and name == "Packages"):
            self.passed_over += [Path(shown + name)] if shown is not None else []
        # Inside Assets/ or an assembly, a folder called Library is the team's own code.
        generated = name.lower() == "obj" or (name.lower() == "library" and not place.definer)
        return not (at_root or generated or is_hidden(name))

    def _walk_the_rest(self, project: UnityProject) -> None:
        for folder in filter(None, (project.own_code, *project.packages.values())):
            whole = Path(os.path.abspath(folder))  # noqa: PTH100
            cached = whole.parent.name == "PackageCache"
            self._walk(f"{whole.as_posix()}/", str(whole), _Place(project), lending=True, cached=cached)

    def _assembly(self, place: _Place) -> Assembly:
        if place not in self._assemblies:
            definer = self._referred_to(place)
            if definer in self._definitions:
                definition, project = self._definitions[definer]
                self._assemblies[place] = defined(Path(definer), definition, project, self._defines)
            else:
                assembly = predefined(definer, place.project, self._defines, place.editor)
                self._assemblies[place] = replace(assembly, absent=definer != place.definer)
        return self._assemblies[place]

    def _referred_to(self, place: _Place) -> str:
        """The .asmdef that an .asmref adds its folder to; empty if that one is absent."""
        if not place.definer.lower().endswith(".asmref"):
            return place.definer
        wanted = self._definitions[place.definer][0].reference.lower()
        nearest = sorted(self._definitions.items(), key=lambda entry: entry[1][1] is not place.project)
        for path, (definition, _) in nearest:
            named = self._guid_of(Path(path)) if wanted.startswith("guid:") else definition.name.lower()
            if named == wanted and path.lower().endswith(".asmdef"):
                return path
        return ""


def _is_unity_package(folder: Path) -> bool:
    manifest = folder / "package.json"
    return manifest.is_file() and b'"unity"' in manifest.read_bytes()
