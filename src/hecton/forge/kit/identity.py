"""Which asset an id stands for. Once an output folder or a project has given an id, nothing else takes it by chance."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from json import dumps
from pathlib import Path, PurePosixPath
from typing import Any

from hecton.assets.model import pascal_case
from hecton.files import InputError
from hecton.files.hashing import content_digest, raw_digest
from hecton.forge.kit.spec import AssetSpec, Kit, MeshSpec, mesh_id

_DIGITS = 24


@dataclass(frozen=True)
class Source:
    """Where an asset came from."""

    origin: tuple[str, ...]
    """What it was made from, coarsest first: a recipe, its seed and its parameters; or a mesh's bytes."""
    name: str = ""
    """The name of a packed mesh's file."""
    kit: str = ""
    """The namespace and file name of the kit that removes it by leaving it out, if one does."""
    path: str = ""
    """Of that kit, or else of the mesh, from the folder that holds the asset. Format 1 kept none."""


def spelling(asset_id: str) -> str:
    """Ids that are alike in this share their files."""
    return pascal_case(asset_id).casefold()


def origin_of(recipe: str, seed: int, parameters: Mapping[str, Any]) -> Source:
    if recipe == "pack":
        return Source(_mesh_origin(parameters["source_sha256"]), parameters["source"])
    return Source((recipe, str(seed), content_digest(dumps(parameters, sort_keys=True).encode())[:_DIGITS]))


def _mesh_origin(sha256: str) -> tuple[str]:
    return (f"mesh {sha256[:_DIGITS]}",)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Residents:
    """The assets that a folder or a project holds, by id."""

    def __init__(self, root: Path, sources: Mapping[str, Source]) -> None:
        self._root, self.sources = root.resolve(), sources
        self._by_spelling = {spelling(name): name for name in sources}

    def relative(self, file: Path) -> str:
        file = file.parent.resolve() / file.name
        return (Path(os.path.relpath(file, self._root)) if file.anchor == self._root.anchor else file).as_posix()

    def _file(self, source: Source) -> Path | None:
        """Its kit or mesh, if that is still where it was."""
        file = Path(os.path.normpath(self._root / source.path))
        return file if source.path and file.is_file() else None

    def _is_file(self, source: Source, file: Path) -> bool:
        return (known := self._file(source)) is not None and file.is_file() and known.samefile(file)

    def owns(self, kit: Kit, source: Source) -> bool:
        """A kit is known by its place; or by its namespace and name, once nothing is in that place."""
        if kit.file is None or not source.kit:
            return False
        return self._is_file(source, kit.file) or (source.kit == kit.title and self._file(source) is None)

    def _is_mesh(self, source: Source, file: Path) -> bool:
        """Whether `file` is the packed mesh, perhaps edited. On a teammate's disk, its folder has the same name."""
        if self._file(source):
            return self._is_file(source, file)
        folders = (PurePosixPath(source.path).parent.name, PurePosixPath(self.relative(file)).parent.name)
        return _folded(source.name) == _folded(file.name) and (not source.path or folders[0] == folders[1])

    def is_gone(self, source: Source, folders: Collection[Path]) -> bool:
        """Whether a packed mesh's file has been renamed or removed. `folders` are those of this run's meshes."""
        if not source.name or source.kit or self._file(source):
            return False
        return not any((folder / source.name).exists() for folder in folders)

    def _continues(self, old: Source, new: Source, kit: Kit, spec: AssetSpec) -> bool:
        if old.origin == new.origin or self.owns(kit, old):
            return True
        alike = _folded(old.name) == _folded(new.name) if old.name else old.origin[0] == new.origin[0]
        if old.kit:
            return alike and self._file(old) is None
        return self._is_mesh(old, spec.file) if old.name and isinstance(spec, MeshSpec) else alike

    def admit(self, kit: Kit, spec: AssetSpec, made: Source, renames: Mapping[str, str]) -> Source:
        """What to record of an asset of this run. One that would take the id of something else is refused."""
        file = kit.file or (spec.file if isinstance(spec, MeshSpec) else None)
        new = replace(made, kit=kit.title, path=self.relative(file) if file else "")
        if (name := self._by_spelling.get(spelling(spec.id))) is None or name in renames:
            return new
        old = self.sources[name]
        if not self._continues(old, new, kit, spec):
            was = old.path or old.kit or old.name or f"the recipe {old.origin[0]}"
            raise InputError(
                f"{self._root}: its asset '{name}' comes from {was}, and this run's '{spec.id}' would replace it; "
                "give one of them another id, or delete the old one's folder"
            )
        if old.kit and not self.owns(kit, old) and (self._file(old) or not kit.file):
            return replace(new, kit=old.kit, path=old.path)
        # A teammate who keeps the same file elsewhere changes nothing in the record.
        return old if old.path and not self._file(old) and replace(new, path=old.path) == old else new

    def name_meshes(self, files: Sequence[Path], renames: Mapping[str, str]) -> dict[Path, str | InputError]:
        """Each file's id: the one that it was given before, or else its name, or else that with more of its path."""
        packed = {name: source for name, source in self.sources.items() if source.name}
        ids: dict[Path, str | InputError] = {}
        for name in [name for name in renames if renames[name] == name and name in packed]:
            del packed[name]
            ids |= dict.fromkeys([f for f in files if spelling(mesh_id(f)) == spelling(name)][:1], name)
        for is_it in (self._is_file, self._is_moved, self._is_mesh):
            for name, source in list(packed.items()):
                namesakes = [f for f in files if f not in ids and _folded(f.name) == _folded(source.name)]
                if not (found := list(filter(partial(is_it, source), namesakes))):
                    continue
                del packed[name]
                if len(found) > 1 and is_it == self._is_mesh:
                    ids |= {file: self._unsure(file, name, source) for file in found}
                else:
                    ids[found[0]] = renames.get(name, name)
        taken = {*self._by_spelling, *(spelling(name) for name in ids.values() if isinstance(name, str))}
        taken -= {spelling(old) for old, new in renames.items() if old != new and old not in renames.values()}
        for file in (file for file in files if file not in ids):
            name = self._by_spelling.get(spelling(mesh_id(file)), "")
            old = packed.get(name)
            if old and name not in renames and _folded(old.name) == _folded(file.name) and not self._file(old):
                ids[file] = self._unsure(file, name, old)
            else:
                twins = [other.name for other in files if other != file and other.parent == file.parent]
                ids[file] = chosen = next(n for n in _names(file, twins) if spelling(n) not in taken)
                taken.add(spelling(chosen))
        return {file: ids[file] for file in files}

    def _is_moved(self, source: Source, file: Path) -> bool:
        return not self._file(source) and file.is_file() and source.origin == _mesh_origin(raw_digest(file))

    @staticmethod
    def _unsure(file: Path, name: str, source: Source) -> InputError:
        return InputError(
            f"{file}: may or may not be the asset '{name}', which came from a different {source.path or source.name}; "
            f"if it is, pack it alone with --rename {name}={name}, and if not, rename the file"
        )


def _names(file: Path, neighbours: Sequence[str]) -> Iterator[str]:
    stem, folder = mesh_id(file), file.absolute().parent.name
    yield stem
    if any(Path(name).stem == file.stem for name in neighbours):
        yield f"{stem}_{re.sub('[^a-z0-9]', '', file.suffix.lower())}".rstrip("_")
    yield f"{stem}_{mesh_id(Path(f'{folder}.obj')).removeprefix('mesh_')}"[:64].rstrip("_")
    yield from (f"{stem}_{number}" for number in count(2))
