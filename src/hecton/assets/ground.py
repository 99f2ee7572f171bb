"""Finished tiles of the ground, as every viewer and engine takes them."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hecton.assets import substances
from hecton.assets.arrays import Array
from hecton.assets.gltf import VERTICES, Glb
from hecton.models.images import to_linear

GROUP = 4
"""Tiles to a side of the square that one far mesh stands for."""


class Surface(NamedTuple):
    vertices: Array  # (v, 6) float32: position and normal
    paint: Array  # (v, 4) uint8: the shares of strata, reef and basalt, the rest being sand; A light
    faces: Array  # (m, 3) uint32

    @property
    def points(self) -> Array:
        return self.vertices[:, :3]

    @property
    def normals(self) -> Array:
        return self.vertices[:, 3:]

    @property
    def colours(self) -> Array:
        """Linear (v, 3): what the blend comes to from afar, for a viewer that has no such material."""
        layers = to_linear(np.array([substances.SUBSTANCES[name].colour for name in substances.GROUND_IS]) / 255)
        shares, light = self.paint[:, :3] / 255, self.paint[:, 3:] / 255
        blend = layers[0] + (shares[..., None] * (layers[1:] - layers[0])).sum(axis=1)
        return np.asarray(np.clip(blend * (0.3 + 0.7 * light), 0, 1))

    def part(self, faces: Array) -> "Surface":
        """With only these faces, and the vertices that they use."""
        used, own = np.unique(faces, return_inverse=True)
        return Surface(self.vertices[used], self.paint[used], own.reshape(-1, 3).astype(np.uint32))

    def squares(self, side_m: float = 48.0) -> Iterator[tuple[tuple[int, int], "Surface"]]:
        """In parts that an engine can cull, each with its place in the grid."""
        corners = (self.points[self.faces[:, 0]] - self.points.min(axis=0, initial=np.inf))[:, ::2]
        places, which = np.unique((corners // side_m).astype(int), axis=0, return_inverse=True)
        for number, (x, z) in enumerate(places.tolist()):
            yield (x, z), self.part(self.faces[which.ravel() == number])


NO_SURFACE = Surface(np.zeros((0, 6), np.float32), np.zeros((0, 4), np.uint8), np.zeros((0, 3), np.uint32))


def joined(surfaces: Iterable[Surface]) -> Surface:
    vertices, paint, faces = zip(NO_SURFACE, *surfaces, strict=True)
    firsts = np.cumsum([0, *map(len, vertices[:-1])])
    shifted = [own + np.uint32(first) for own, first in zip(faces, firsts, strict=True)]
    return Surface(np.concatenate(vertices), np.concatenate(paint), np.concatenate(shifted))


@dataclass(frozen=True)
class GroundTile:
    """Positions are the world's. A far mesh is a tile with one level, and nothing else."""

    lods: tuple[Surface, ...]
    collision: Surface = NO_SURFACE
    stands: Array | None = None

    def to_bytes(self) -> bytes:
        stream, arrays = io.BytesIO(), [array for surface in (self.collision, *self.lods) for array in surface]
        np.savez(stream, *arrays, *([] if self.stands is None else [self.stands]))
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "GroundTile":
        with np.load(io.BytesIO(data)) as stored:
            arrays = [stored[name] for name in stored.files]
        collision, *lods = (Surface(*arrays[first : first + 3]) for first in range(0, len(arrays) - 2, 3))
        return cls(tuple(lods), collision, arrays[-1] if len(arrays) % 3 else None)


def add_surface(glb: Glb, name: str, surface: Surface) -> int:
    """A node. glTF has no material that blends four others, so `COLOR_0` is their sum, and `_PAINT` their shares."""
    columns = {"NORMAL": surface.normals, "COLOR_0": surface.colours, "_PAINT": surface.paint / 255}
    attributes = {key: glb.accessor(values, target=VERTICES) for key, values in columns.items()}
    attributes["POSITION"] = glb.accessor(surface.points, target=VERTICES, limits=True)
    material = glb.once("materials", {"name": "Ground", "pbrMetallicRoughness": {"metallicFactor": 0}})
    primitive = {"attributes": attributes, "indices": glb.indices(surface.faces), "material": material}
    return glb.add("nodes", {"name": name, "mesh": glb.add("meshes", {"name": name, "primitives": [primitive]})})


def surface_glb(name: str, surface: Surface) -> bytes:
    glb = Glb()
    glb.add("scenes", {"name": name, "nodes": [add_surface(glb, name, surface)]})
    return glb.to_bytes()


def collision_glb(name: str, surface: Surface) -> bytes:
    glb = Glb()
    primitive = {"attributes": {"POSITION": glb.accessor(surface.points, target=VERTICES, limits=True)}}
    mesh = glb.add("meshes", {"name": name, "primitives": [primitive | {"indices": glb.indices(surface.faces)}]})
    glb.add("scenes", {"name": name, "nodes": [glb.add("nodes", {"name": name, "mesh": mesh})]})
    return glb.to_bytes()
