"""The packages, and the rest of the project: code that lends its types and is not judged.

A game uses a small part of them, so a file is parsed only when a name that it may declare is looked up.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hecton.audit.loading import NAMES, TYPES, Loader
from hecton.audit.sources import File
from hecton.audit.syntax import SourceFile


class Library:
    def __init__(self, files: Sequence[File], loader: Loader) -> None:
        self._loader = loader
        self._by_name: dict[str, list[tuple[File, list[str]]]] = defaultdict(list)
        self._read: dict[str, SourceFile | None] = {}
        self.namespaces: set[str] = set()
        for file, found in zip(files, loader.load(NAMES, files), strict=True):
            spaces, names = (each.split() for each in found or ("", ""))
            self.namespaces.update(spaces)
            for name in names:
                self._by_name[name].append((file, spaces))

    def namespaces_of(self, name: str) -> set[str]:
        """Those that may hold a type of this name."""
        return {space for _, spaces in self._by_name.get(name, ()) for space in spaces or ("",)}

    def declaring(self, key: str) -> Iterator[tuple[File, SourceFile]]:
        """The files that may declare the outermost type of this full name."""
        space, _, name = key.rpartition(".")
        for file, spaces in self._by_name.get(name.partition("`")[0], ()):
            if space in spaces or not (space or spaces):
                if file.path not in self._read:
                    (self._read[file.path],) = self._loader.load(TYPES, [file])
                if source := self._read[file.path]:
                    yield file, source
