"""The mesh that recipes build and the pipeline works on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, area_vectors, facing, length, rotate, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.portable import turn

BONE = "bone:"
"""The attribute `bone:<name>` is a vertex's weight on that joint."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles on welded vertices. Seams live in the per-corner arrays, so a solid stays closed.

    Methods return new meshes.
    """

    positions: Array  # (n, 3), metres
    faces: Array  # (m, 3), anticlockwise from outside
    attributes: Mapping[str, Array] = field(default_factory=dict)  # each (n,) or (n, k)
    uv: Array | None = None  # (m, 3, 2), V up, at any scale; NaN where the forge is to unwrap
    normals: Array | None = None  # (m, 3, 3); NaN where the forge is to compute them
    surface: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # (m,) index into surface_names
    surface_names: tuple[str, ...] = ("",)

    def __post_init__(self) -> None:
        object.__setattr__(self, "positions", np.array(self.positions, np.float64, order="C").reshape(-1, 3))
        object.__setattr__(self, "faces", np.array(self.faces, np.int32, order="C").reshape(-1, 3))
        if len(self.surface) != len(self.faces):
            object.__setattr__(self, "surface", np.zeros(len(self.faces), np.int32))

    def __len__(self) -> int:
        return len(self.faces)

    def __add__(self, other: "Mesh") -> "Mesh":
        return join([self, other])

    @property
    def bounds(self) -> Array:
        """The lowest and highest corner, (2, 3)."""
        return np.array([self.positions.min(axis=0), self.positions.max(axis=0)])

    @property
    def areas(self) -> Array:
        """Each triangle's area."""
        return length(area_vectors(self.positions, self.faces)) / 2

    @property
    def centres(self) -> Array:
        """Each triangle's centre."""
        return np.asarray(self.positions[self.faces].mean(axis=1))

    def vertex_normals(self) -> Array:
        """Smooth normals, (n, 3)."""
        return topology.vertex_normals(self.positions, self.faces)

    def painted(self, surface: str, where: Array | None = None) -> "Mesh":
        """With all faces, or those that the mask `where` picks, on the named surface."""
        if where is None:
            return replace(self, surface=np.zeros(len(self), np.int32), surface_names=(surface,))
        names = tuple(dict.fromkeys((*self.surface_names, surface)))
        return replace(self, surface=np.where(where, names.index(surface), self.surface), surface_names=names)

    def tagged(self, attributes: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> "Mesh":
        """With per-vertex attributes for painters and vertex channels. One number stands for every vertex."""
        added = {}
        for name, given in {**(attributes or {}), **more}.items():
            values = np.asarray(given, np.float32)
            added[name] = np.full(len(self.positions), values) if values.ndim == 0 else values
            if len(added[name]) != len(self.positions):
                raise ValueError(f"attribute '{name}' has {len(values)} rows for {len(self.positions)} vertices")
        return replace(self, attributes={**self.attributes, **added})

    def moved(self, offset: ArrayLike) -> "Mesh":
        """Shifted by one offset, or by one for each vertex."""
        return replace(self, positions=self.positions + np.asarray(offset))

    def rotated(self, rotation: ArrayLike) -> "Mesh":
        """Rotated about the origin by a quaternion."""
        normals = None if self.normals is None else rotate(self.normals, rotation)
        return replace(self, positions=rotate(self.positions, rotation), normals=normals)

    def turned(self, axis: ArrayLike, degrees: float, about: ArrayLike = (0.0, 0.0, 0.0)) -> "Mesh":
        """Turned about an axis through the point `about`."""
        return self.moved(-np.asarray(about)).rotated(turn(axis, degrees)).moved(about)

    def placed(self, at: ArrayLike, outward: ArrayLike, up: ArrayLike = (0.0, 1.0, 0.0)) -> "Mesh":
        """With its origin at `at` and its +Z along `outward`."""
        return self.rotated(facing(outward, up)).moved(at)

    def scaled(self, factor: ArrayLike) -> "Mesh":
        """Scaled about the origin. A negative factor mirrors it, and it stays right side out."""
        factors = np.broadcast_to(np.asarray(factor, np.float64), 3)
        normals = None if self.normals is None else unit(self.normals / factors)
        mesh = replace(self, positions=self.positions * factors, normals=normals)
        return mesh.flipped() if factors.prod() < 0 else mesh

    def warped(self, warp: Callable[[Array], Array]) -> "Mesh":
        """With `warp` applied to its positions."""
        return replace(self, positions=warp(self.positions.copy()), normals=None)

    def displaced(self, height: ArrayLike) -> "Mesh":
        """With each vertex pushed out along its normal."""
        return self.warped(lambda positions: positions + self.vertex_normals() * np.asarray(height)[..., None])

    def flipped(self) -> "Mesh":
        """With the opposite winding."""
        uv, normals = (None if values is None else values[:, ::-1] for values in (self.uv, self.normals))
        return replace(self, faces=self.faces[:, ::-1], uv=uv, normals=normals)

    def subset(self, keep: Array) -> "Mesh":
        """The faces that a mask or an index array picks, and only their vertices."""
        faces = self.faces[keep]
        used = np.zeros(len(self.positions), bool)
        used[faces] = True
        uv, normals = (None if values is None else values[keep] for values in (self.uv, self.normals))
        attributes = {name: values[used] for name, values in self.attributes.items()}
        faces = (np.cumsum(used) - 1)[faces]
        return Mesh(self.positions[used], faces, attributes, uv, normals, self.surface[keep], self.surface_names)

    def welded(self, within_m: float = 1e-7) -> "Mesh":
        """With vertices at the same place made one, and the faces that this flattens removed."""
        first, index = topology.unique_rows(np.rint(self.positions / within_m).astype(np.int64))
        faces = first[index][self.faces]
        return replace(self, faces=faces).subset((faces != np.roll(faces, 1, axis=1)).all(axis=1))

    def pieces(self) -> Array:
        """For each face, the number of the connected piece that it belongs to."""
        return topology.face_regions(topology.edge_twins(self.faces))

    def shaded(self, split_deg: float) -> "Mesh":
        """With weighted normals wherever it has none of its own, split at edges sharper than `split_deg`."""
        if self.normals is not None and not np.isnan(self.normals).any():
            return self
        normals = topology.corner_normals(self.positions, self.faces, split_deg)
        if self.normals is not None:
            normals = np.where(np.isnan(self.normals), normals, self.normals)
        return replace(self, normals=normals)


def join(meshes: Iterable[Mesh]) -> Mesh:
    """One mesh holding all of them, unwelded. An attribute that a mesh lacks is 0 there."""
    parts = [mesh for mesh in meshes if len(mesh)]
    if len(parts) <= 1:
        return parts[0] if parts else Mesh(np.zeros((0, 3)), np.zeros((0, 3)))
    offsets = np.cumsum([0] + [len(mesh.positions) for mesh in parts[:-1]])
    widths = {name: values.shape[1:] for mesh in parts for name, values in mesh.attributes.items()}
    attributes = {
        name: np.concatenate([m.attributes.get(name, np.zeros((len(m.positions), *width), np.float32)) for m in parts])
        for name, width in widths.items()
    }

    def per_corner(arrays: list[Array | None], width: int) -> Array | None:
        if all(values is None for values in arrays):
            return None
        filled = (np.full((len(m), 3, width), np.nan) if a is None else a for m, a in zip(parts, arrays, strict=True))
        return np.concatenate(list(filled))

    names = tuple(dict.fromkeys(name for mesh in parts for name in mesh.surface_names))
    return Mesh(
        np.concatenate([mesh.positions for mesh in parts]),
        np.concatenate([mesh.faces + offset for mesh, offset in zip(parts, offsets, strict=True)]),
        attributes,
        per_corner([mesh.uv for mesh in parts], 2),
        per_corner([mesh.normals for mesh in parts], 3),
        np.concatenate([np.array([names.index(name) for name in m.surface_names])[m.surface] for m in parts]),
        names,
    )
