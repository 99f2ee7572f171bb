"""What every reader gives: a file's nodes, meshes, materials and motions, as they were modelled."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.files import MIB, InputError, read_bytes
from hecton.forge.geometry.portable import power

FILE_LIMIT = 2048 * MIB
MOST_TRIANGLES = 20_000_000
MOST_NODES = 100_000
KEYS_PER_S = 30
MOST_KEYS = 1801
_PLAYED_ONCE = {"attack", "bite", "death", "die", "hit", "hurt"}


@dataclass
class Look:
    """A material. Colours are linear, and multiply their images."""

    name: str
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)
    roughness: float = 0.7
    metal: float = 0.0
    emission: tuple[float, ...] = (0.0, 0.0, 0.0)
    images: dict[str, bytes] = field(default_factory=dict)
    """By role: `colour`, `normal`, `emission`, `roughness` (green) and `metal` (blue)."""
    two_sided: bool = False


@dataclass
class Skin:
    nodes: Array  # (j,), the bones
    binds: Array  # (j, 4, 4), from the mesh to each bone
    joints: Array  # (n, k) into `nodes`
    weights: Array  # (n, k)


@dataclass
class Piece:
    """Triangles in their node's space."""

    positions: Array  # (n, 3)
    faces: Array  # (m, 3)
    node: int = 0
    looks: Array | int = -1  # (m,) into Scene.looks; -1 for none
    uv: Array | None = None  # (m, 3, 2), V up
    normals: Array | None = None  # (m, 3, 3)
    colours: Array | None = None  # (m, 3, 3), linear
    skin: Skin | None = None


@dataclass
class Node:
    name: str
    parent: int = -1
    """Always an earlier node, or -1."""
    world: Array = field(default_factory=lambda: np.eye(4))
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass
class Motion:
    name: str
    seconds: float
    moved: dict[int, Array]
    """For each node that it animates, its matrix in its parent at evenly spaced keys, (keys, 4, 4)."""
    loop: bool


@dataclass
class Scene:
    path: Path
    outside_textures: bool = False
    """Whether files beyond the model's own folder may be read."""
    nodes: list[Node] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    motions: list[Motion] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def refuse(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}")

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def locate(self, name: str) -> Path | None:
        """A file that the model names, in any letter case, or failing that one of its name beside the model."""
        folder, name = self.path.resolve().parent, name.strip().strip('"').replace("\\", "/")
        if re.match(r"[A-Za-z][\w+.-]+://|//", name) or "\0" in name:
            self.warn(f"'{name[:80]}' is an address, which is never followed; put the file beside the model")
            return None
        found = (folder / name).resolve()
        outside = not found.is_relative_to(folder)
        if (self.outside_textures or not outside) and found.is_file():
            return found
        for near in (folder,) if outside else (found.parent, folder):
            for file in sorted(near.iterdir()) if near.is_dir() else ():
                if (
                    file.name.casefold() == found.name.casefold()
                    and file.is_file()
                    and file.resolve().is_relative_to(folder)
                ):
                    return file
        refused = outside and not self.outside_textures
        self.warn(
            f"'{name}' " + ("is outside the model's folder; --outside-textures allows it" if refused else "is missing")
        )
        return None

    def attach(self, look: Look, role: str, name: str) -> None:
        if file := self.locate(name):
            look.images[role] = read_bytes(file, FILE_LIMIT)


def key_times(keys: Array) -> Array:
    """Evenly spaced times over a clip. They fall on its own keys if those are even too, which loses nothing."""
    own, steps = np.unique(keys), round(float(np.ptp(keys)) * KEYS_PER_S)
    if 1 < len(own) <= MOST_KEYS and np.ptp(gaps := np.diff(own)) < 0.01 * gaps.mean():
        steps = len(gaps) * max(1, round(steps / len(gaps)))
    return np.linspace(own[0], own[-1], int(np.clip(steps + 1, 2, MOST_KEYS)))


def repeats(name: str) -> bool:
    """Whether a clip loops, by its name. Blender's default export and FBX have nothing else to say so."""
    return _PLAYED_ONCE.isdisjoint(word.casefold() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))


def matrices(translation: Any, rotation: Any, scale: Any) -> Array:
    """(..., 4, 4) from translations, quaternions and scales that broadcast together."""
    x, y, z, w = np.moveaxis(np.asarray(rotation, float), -1, 0)
    s = 2.0 / np.maximum(x * x + y * y + z * z + w * w, 1e-30)
    rows = [
        [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)],
        [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)],
        [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)],
    ]
    linear = np.moveaxis(np.array(rows), (0, 1), (-2, -1)) * np.asarray(scale, float)[..., None, :]
    result = np.zeros((*np.broadcast_shapes(linear.shape[:-2], np.shape(translation)[:-1]), 4, 4))
    result[..., :3, :3], result[..., :3, 3], result[..., 3, 3] = linear, translation, 1.0
    return result


def product(outer: Array, inner: Array) -> Array:
    """The matrix product, summed in a fixed order so that every machine gives the same bits."""
    return np.asarray(sum(outer[..., :, k, None] * inner[..., None, k, :] for k in range(outer.shape[-1])))


def apply(matrix: Array, vectors: Array) -> Array:
    """Vectors (..., 3) through a 3 by 3 matrix, or points through a 4 by 4 one."""
    turned = sum(matrix[..., :3, k] * vectors[..., k, None] for k in range(3))
    return np.asarray(turned + matrix[..., :3, 3] if matrix.shape[-1] == 4 else turned)


def cofactors(matrix: Array) -> tuple[Array, Array]:
    """The matrix that carries normals, up to its length and sign, and the determinant."""
    a, b, c = (matrix[..., :3, k] for k in range(3))
    columns = np.cross(b, c), np.cross(c, a), np.cross(a, b)
    return np.stack(columns, axis=-1), (a * columns[0]).sum(axis=-1)


def inverse(matrix: Array) -> Array:
    """Of an affine matrix. One that flattens space gives zeros."""
    cofactor, determinant = cofactors(matrix)
    result = np.zeros_like(matrix)
    result[..., :3, :3] = (
        np.swapaxes(cofactor, -1, -2) / np.where(determinant == 0, np.inf, determinant)[..., None, None]
    )
    result[..., :3, 3], result[..., 3, 3] = -apply(result[..., :3, :3], matrix[..., :3, 3]), 1.0
    return result


def to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, power((np.maximum(srgb, 0.0) + 0.055) / 1.055, 2.4))


def to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * power(np.maximum(linear, 1e-9), 1 / 2.4) - 0.055)
