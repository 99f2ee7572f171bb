"""What every reader gives: a file's nodes, meshes, materials and animations, as they were modelled."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hecton.files import MIB, InputError, read_bytes
from hecton.models.animation import Animation
from hecton.models.material import Material
from hecton.models.transforms import Array

FILE_LIMIT = 2048 * MIB
MOST_TRIANGLES = 20_000_000
MOST_NODES = 100_000


@dataclass
class Skin:
    nodes: Array  # (j,), the bones
    binds: Array  # (j, 4, 4), from the mesh to each bone
    joints: Array  # (n, k) into `nodes`
    weights: Array  # (n, k)


@dataclass
class Target:
    """A morph target: another shape of a piece, as changes from it."""

    name: str
    key: tuple[int, int]
    """The node whose weights move it, and its place among those."""
    weight: float
    positions: Array  # (n, 3)
    normals: Array | None = None  # (m, 3, 3)


@dataclass
class Piece:
    """Triangles in their node's space. Pieces may share arrays, so none is changed in place."""

    positions: Array  # (n, 3)
    faces: Array  # (m, 3)
    node: int = 0
    materials: Array | int = -1  # (m,) into Scene.materials; -1 for none
    uvs: tuple[Array, ...] = ()  # each (m, 3, 2), V down
    normals: Array | None = None  # (m, 3, 3)
    colours: Array | None = None  # (m, 3, 4), linear
    skin: Skin | None = None
    tangents: Array | None = None  # (m, 3, 4)
    targets: tuple[Target, ...] = ()


@dataclass
class Node:
    name: str
    parent: int = -1
    """Always an earlier node, or -1."""
    local: Array = field(default_factory=lambda: np.eye(4))
    """Its matrix in its parent."""
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass
class Scene:
    path: Path
    outside_textures: bool = False
    """Whether files beyond the model's own folder may be read."""
    with_materials: bool = True
    """If not, no material or image is read, and a piece's `materials` is a number in the file, or -1."""
    number: int | None = None
    """Which of the file's scenes this is. A reader that is given None takes the default one."""
    name: str = ""
    others: dict[int, str] = field(default_factory=dict)
    """The names of the file's other scenes that have meshes."""
    nodes: list[Node] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    animations: list[Animation] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    """Those beside the model that were read with it."""
    one_sided: bool = False
    """Whether the format says which sides of a face are drawn. Others leave that to the viewer."""
    losses: dict[str, str] = field(default_factory=dict)
    """What the file has and this scene lacks, by a short name, with a sentence on each."""
    warnings: list[str] = field(default_factory=list)

    def refuse(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}")

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def lose(self, name: str, message: str) -> None:
        self.losses.setdefault(name, message)

    def locate(self, name: str, anywhere: bool = False) -> Path:
        """A file that the model names, in any letter case. Raises `FileNotFoundError` with the cause.

        Models are moved after they are saved, so one of its name beside the model, or one folder down, will do.
        """
        folder, name = self.path.resolve().parent, name.strip().strip('"').replace("\\", "/")
        if re.match(r"[A-Za-z][\w+.-]+://|//", name) or "\0" in name:
            raise FileNotFoundError(f"'{name[:80]}' is an address, which is never followed; put it beside the model")
        found = (folder / name).resolve()
        outside, allowed = not found.is_relative_to(folder), anywhere or self.outside_textures
        if (allowed or not outside) and found.is_file():
            return found
        for near, pattern in [*[(found.parent, "*")] * (not outside), (folder, "*"), (folder, "*/*")]:
            same = [file for file in near.glob(pattern) if file.name.casefold() == found.name.casefold()]
            if len(same) == 1 and same[0].is_file() and same[0].resolve().is_relative_to(folder):
                return same[0]
        refused = outside and not allowed
        raise FileNotFoundError(
            f"'{name}' " + ("is outside the model's folder; --outside-textures allows it" if refused else "is missing")
        )

    def load_image(self, name: str) -> str | None:
        """Reads an image that the model names. Gives its name among `images`."""
        try:
            file = self.locate(name)
        except FileNotFoundError as error:
            self.lose("textures", f"the texture {error}")
            return None
        self.files.append(file)
        return self.add_image(file.stem, read_bytes(file, FILE_LIMIT))

    def add_image(self, name: str, data: bytes) -> str:
        """Gives its name among `images`, which is `name` unless a different image has that."""
        while self.images.setdefault(name, data) != data:
            name += "+"
        return name
