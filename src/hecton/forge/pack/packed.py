"""A user's mesh as a recipe, so that it goes through the same stages and gates as any other asset."""

import hashlib
import pickle
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, point
from hecton.assets.model import Clip
from hecton.assets.nodes import Joint, Marker
from hecton.files import InputError, nearest
from hecton.forge.bake.surfaces import Surface
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.pack import fitting
from hecton.forge.pack.flattening import Marked, Soup, flatten_scene
from hecton.forge.pack.mending import Mended, mend
from hecton.forge.pack.painting import MATERIALS, Appearance, drop_unreadable
from hecton.forge.pack.reading import read_scene
from hecton.forge.pack.reducing import SPLIT_DEG, levels_of
from hecton.forge.pack.rigging import Rig, plain_names, quaternions
from hecton.forge.pack.scene import Scene
from hecton.forge.recipe import Declaration, Design, Layout, Parameters, Part, Recipe

FAMILY_OF = {
    "prop": "equipment",
    "module": "module",
    "wreck": "wreckage",
    "flora": "flora",
    "fauna": "fauna",
    "rock": "geology",
}
"""By the first word of a class."""
_MATERIAL_OF = {"geology": "rock", "flora": "plant", "fauna": "skin"}
_PROP_M, _MODULE_M = 2.0, 12.0
_SMALLEST_M, _LARGEST_M = 0.005, 1e5
_CENTIMETRES_M, _MILLIMETRES_M = 50.0, 500.0
_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Options:
    asset_class: str | None = None
    scale: float = 1.0
    up: str = "y"
    material: str | None = None
    outside_textures: bool = False

    def __post_init__(self) -> None:
        for what, value, known in (
            ("class", self.asset_class, rules.CLASSES),
            ("material", self.material, MATERIALS),
            ("up axis", self.up, "yz"),
        ):
            if value is not None and value not in list(known):
                raise InputError(f"there is no {what} '{value}'; {nearest(value, known)}")
        if not 1e-9 <= self.scale <= 1e9:
            raise InputError(f"--scale is {self.scale:g}, and must be a positive factor, such as 0.01 for centimetres")

    @classmethod
    def of(
        cls, asset_class: str | None, scale: float, up: str, material: str | None, outside_textures: bool = False
    ) -> "Options":
        """From names as a user types them, in either case."""
        return cls(
            asset_class and asset_class.casefold(),
            scale,
            up.casefold(),
            material and material.casefold(),
            outside_textures,
        )


class Provenance(Parameters):
    """What the manifest records of the source and of what was done to it."""

    source: str
    source_sha256: str
    source_triangles: int
    scale: float
    up: str
    moved_m: tuple[float, float, float]
    class_reason: str
    material: str
    repairs: dict[str, int]
    open_edges: int
    warnings: list[str]


def placement(options: Options) -> Array:
    """The matrix from a file's space to metres with Y up."""
    return np.asarray((_Z_UP if options.up == "z" else np.eye(4)) * [*[options.scale] * 3, 1.0])


def pick_class(size_m: float, skinned: bool) -> tuple[str, str]:
    if skinned:
        return "fauna", "it has a skin"
    return "prop" if size_m <= _PROP_M else "module" if size_m <= _MODULE_M else "wreck", f"it is {size_m:.3g} m across"


def units_warning(size_m: float) -> str | None:
    if size_m > _CENTIMETRES_M:
        units, factor = ("millimetres", 0.001) if size_m > _MILLIMETRES_M else ("centimetres", 0.01)
        return f"it is {size_m:.4g} m across, so its units may be {units}; --scale {factor:g} converts them"
    return None


def is_astray(points: Array) -> bool:
    """Whether the origin is too far from a mesh to be its pivot."""
    low, high = points.min(axis=0), points.max(axis=0)
    return bool(length(np.maximum(np.maximum(low, -high), 0.0)) > 0.24 * length(high - low))


def _source_normals(soup: Soup, mended: Mended) -> Array | None:
    """The file's own normals, wherever they are usable and agree with the mended face."""
    if soup.normals is None:
        return None
    normals = soup.normals.reshape(-1, 3)[mended.corners].astype(float)
    facing = dot(normals, area_vectors(mended.mesh.positions, mended.mesh.faces)[:, None])
    normals *= np.where(facing.sum(axis=1) < 0, -1.0, 1.0)[:, None, None]
    return np.where((np.abs(length(normals) - 1) < 0.1)[..., None], normals, np.nan)


class PackedMesh(Recipe[Provenance]):
    name = "pack"
    authored = False

    def __init__(self, path: Path, options: Options) -> None:
        scene = read_scene(path, options.outside_textures)
        drop_unreadable(scene)
        soup, self.marked, rig, moved = self._placed(scene, options)
        mended = mend(soup.positions, soup.faces, soup.weights)
        if not mended.mesh.areas.sum() > 1e-9 * float(length(np.ptp(soup.positions[soup.faces.ravel()], axis=0))) ** 2:
            raise scene.refuse("has no face with any area; export a surface")
        self.mesh = replace(mended.mesh, normals=_source_normals(soup, mended))
        self.size_m, self.closed = float(np.ptp(self.mesh.positions, axis=0).max()), not mended.open_edges
        self.asset_class, reason = pick_class(self.size_m, any(piece.skin for piece in scene.pieces))
        if options.asset_class:
            self.asset_class, reason = options.asset_class, "it was asked for"
        self.family = FAMILY_OF[self.asset_class.partition("_")[0]]  # type: ignore[misc]
        self.joints: list[Joint] = rig.joints() or [Joint("Root", (0.0, 0.0, 0.0))] * (self.asset_class == "fauna")
        self.clips: list[Clip] = rig.clips()
        material, looks = (
            options.material or _MATERIAL_OF.get(self.family, "metal"),
            soup.looks[mended.corners[:, 0] // 3],
        )
        uv, colours = (
            None if values is None else values.reshape(-1, values.shape[-1])[mended.corners]
            for values in (soup.uv, soup.colours)
        )
        self.appearance = Appearance(scene.looks, looks, uv, colours, material, self.size_m)
        self.pieces = int(self.mesh.pieces().max()) + 1
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        provenance = Provenance(
            source=path.name,
            source_sha256=digest,
            source_triangles=len(soup.faces),
            scale=options.scale,
            up=options.up,
            moved_m=point(moved),
            class_reason=reason,
            material=material if (looks < 0).any() and colours is None else "its own",
            repairs=mended.repairs,
            open_edges=mended.open_edges,
            warnings=[*scene.warnings, *filter(None, [units_warning(self.size_m)])],
        )
        super().__init__(provenance, zlib.crc32(path.stem.encode()))

    @staticmethod
    def _placed(scene: Scene, options: Options) -> tuple[Soup, list[Marked], Rig, Array]:
        """In metres with Y up, and moved to stand on the origin if it was modelled far from it."""
        place = placement(options)
        soup, marked = flatten_scene(scene, place, rig := Rig(scene, place))
        points = soup.positions[soup.faces.ravel()]
        low, high = points.min(axis=0), points.max(axis=0)
        if not _SMALLEST_M <= (size_m := float((high - low).max())) <= _LARGEST_M:
            way = (
                "export a surface"
                if size_m == 0
                else f"give --scale, such as {options.scale / size_m:.0e} to make it about a metre"
            )
            raise scene.refuse(f"is {size_m:.3g} m across, outside {_SMALLEST_M:g} to {_LARGEST_M:g} m; {way}")
        if is_astray(points):
            place[:3, 3] = -(low + high) / 2 + (0, (high - low)[1] / 2, 0)
            scene.warn(f"its origin was far from it, so it was moved by {np.round(place[:3, 3], 3).tolist()} m")
            soup, marked = flatten_scene(scene, place, rig := Rig(scene, place))
        return soup, marked, rig, place[:3, 3]

    def fingerprint(self) -> str:
        """Of all that its package follows from, the images and buffers beside the file included."""
        arrays = (self.mesh.positions, self.appearance.uv, self.appearance.colours, *self.mesh.attributes.values())
        parts = [values.tobytes() for values in arrays if values is not None]
        return hashlib.sha256(
            b"".join([*parts, repr((self.appearance.looks, self.asset_class)).encode(), pickle.dumps(self.clips)])
        ).hexdigest()

    def declare(self) -> Declaration:
        area = float(self.mesh.areas.sum())
        wanted_px = 1.7 * np.sqrt(area) * rules.least_density(self.family, self.asset_class, "mid", area, 0.8)
        detailed = self.pieces > 20 or any(
            len(data) > 200_000 for look in self.appearance.looks for data in look.images.values()
        )
        across: Literal[1, 2] = 1 if wanted_px > 1024 or detailed else 2
        thin = self.family == "flora"
        return Declaration(
            self.asset_class,
            self.size_m,
            movable=bool(self.joints),
            thin=thin,
            open=not self.closed,
            cells_across=across,
        )

    def _markers(self, prefix: str) -> list[Marker]:
        found = [node for node in self.marked if node.prefix == prefix]
        verbs = {verb.casefold(): verb for verb in rules.VERBS}
        spelt = [
            verbs.get(head.casefold(), head) + bar + tail
            for head, bar, tail in (n.name.replace(".", "_").partition("_") for n in found)
        ]
        markers = []
        for name, node in zip(plain_names(spelt, "At"), found, strict=True):
            x, y, z, w = quaternions(node.world).round(7).tolist()
            place = np.concatenate(node.points).mean(axis=0) if node.points else node.world[:3, 3]
            markers.append(Marker(name, point(place), (x, y, z, w), node.joint))
        return markers

    def layout(self) -> Layout:
        shapes, triangles = [node for node in self.marked if node.prefix == "COL_"], min(len(self.mesh), 1000)
        colliders = fitting.own_colliders(shapes, self.asset_class, self.joints, triangles, self.size_m)
        colliders = colliders or fitting.fit_colliders(self.mesh, self.asset_class, self.joints, triangles)
        if self.family == "flora" and not any(collider.trigger for collider in colliders):
            colliders.append(fitting.root_trigger(self.mesh))
        return Layout(colliders, self._markers("ANCHOR_"), self._markers("SOCKET_"), self.joints, self.clips)

    def design(self, quality: float) -> Design:
        declared = self.declare()
        levels: tuple[Mesh, ...] = levels_of(self.mesh, self.asset_class, quality, declared.thin, self.closed)
        appearance = self.appearance.ready(self.mesh, rules.page_size(quality) // (declared.cells_across or 1))
        two_sided = not self.closed or any(look.two_sided for look in appearance.looks)
        surface = Surface(appearance.paint, two_sided=two_sided, bend=appearance.bend)
        return Design(
            [Part(self.mesh, levels, split_deg=SPLIT_DEG)], {"source": surface}, occlusion_reach_m=0.2 * self.size_m
        )
