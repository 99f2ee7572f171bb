"""A user's mesh as a recipe, so that it goes through the same stages and gates as any other asset."""

import hashlib
import pickle
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, point
from hecton.assets.model import Clip
from hecton.assets.nodes import Joint
from hecton.forge.bake.surfaces import Surface
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.pack.flattening import Soup
from hecton.forge.pack.mending import Mended, mend
from hecton.forge.pack.opening import Opened, Options
from hecton.forge.pack.painting import Appearance
from hecton.forge.pack.reducing import SPLIT_DEG, levels_of
from hecton.forge.pack.shapes import own_colliders, own_markers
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

    def __init__(self, path: Path, options: Options, number: int | None = None) -> None:
        """`number` is that of a scene other than the file's default one."""
        self.opened = opened = Opened(path, options, number)
        opened.require_whole()
        scene, soup, self.size_m = opened.scene, opened.soups[0], opened.size_m
        self.asset_class, self.family = opened.asset_class, FAMILY_OF[opened.asset_class.partition("_")[0]]  # type: ignore[misc]
        mended = mend(soup.positions, soup.faces, soup.bone_weights(opened.rig.names))
        self.mesh, self.closed = replace(mended.mesh, normals=_source_normals(soup, mended)), not mended.open_edges
        self.joints: list[Joint] = opened.rig.joints() or [Joint("Root", (0.0, 0.0, 0.0))] * (self.family == "fauna")
        self.clips: list[Clip] = [
            replace(clip, weights={}) for clip, _ in opened.rig.clips() if clip.rotations or clip.offsets or clip.scales
        ]
        painter, numbers = (
            options.material or _MATERIAL_OF.get(self.family, "metal"),
            soup.materials[mended.corners[:, 0] // 3],
        )
        uvs = [uv.reshape(-1, 2)[mended.corners] for uv in soup.uvs]
        colours = None if soup.colours is None else soup.colours.reshape(-1, 4)[mended.corners]
        self.appearance = Appearance(scene.materials, scene.images, numbers, uvs, colours, painter, self.size_m)
        self.pieces = int(self.mesh.pieces().max()) + 1
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        others = ", ".join(f"'{name}' (scene = {n + 1})" for n, name in scene.others.items())
        if others and number is None:
            scene.warn(f"this is the file's default scene, and each other one is an asset of its own: {others}")
        opaque = ["transparency is left out"] * any(one.alpha != "opaque" for one in scene.materials)
        provenance = Provenance(
            source=path.name if number is None else f"{path.name}#{scene.name}",
            source_sha256=digest if number is None else hashlib.sha256(f"{digest}#{scene.name}".encode()).hexdigest(),
            source_triangles=len(soup.faces),
            scale=options.placement.scale or 1.0,
            up=options.placement.up,
            moved_m=point(opened.moved_m),
            class_reason=opened.class_reason,
            material=painter if (numbers < 0).any() and colours is None else "its own",
            repairs=mended.repairs,
            open_edges=mended.open_edges,
            warnings=[*scene.warnings, *opaque, *["morph targets are left out"] * bool(soup.shapes)],
        )
        super().__init__(provenance, zlib.crc32(path.stem.encode()))

    def solid(self) -> Mesh:
        return self.mesh

    def fingerprint(self) -> str:
        """Of all that its package follows from, the images and buffers beside the file included."""
        arrays = (self.mesh.positions, *self.appearance.uvs, self.appearance.colours, *self.mesh.attributes.values())
        parts = [values.tobytes() for values in arrays if values is not None]
        return hashlib.sha256(
            b"".join(
                [
                    *parts,
                    *self.appearance.images.values(),
                    repr((self.appearance.materials, self.asset_class)).encode(),
                    pickle.dumps(self.clips),
                ]
            )
        ).hexdigest()

    def declare(self) -> Declaration:
        area = float(self.mesh.areas.sum())
        wanted_px = 1.7 * np.sqrt(area) * rules.least_density(self.family, self.asset_class, "mid", area, 0.8)
        detailed = self.pieces > 20 or any(len(data) > 200_000 for data in self.appearance.images.values())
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

    def layout(self) -> Layout:
        marked, triangles = self.opened.marked, min(len(self.mesh), 1000)
        shapes = [node for node in marked if node.role.prefix == "COL_"]
        colliders = own_colliders(shapes, self.asset_class, self.joints, triangles, self.size_m)
        return Layout(
            colliders, own_markers(marked, "ANCHOR_"), own_markers(marked, "SOCKET_"), self.joints, self.clips
        )

    def design(self, quality: float) -> Design:
        declared = self.declare()
        levels: tuple[Mesh, ...] = levels_of(self.mesh, self.asset_class, quality, declared.thin, self.closed)
        appearance = self.appearance.ready(self.mesh, rules.page_size(quality) // (declared.cells_across or 1))
        two_sided = not self.closed or any(one.two_sided for one in appearance.materials)
        surface = Surface(appearance.paint, two_sided=two_sided, bend=appearance.bend)
        return Design(
            [Part(self.mesh, levels, split_deg=SPLIT_DEG)], {"source": surface}, occlusion_reach_m=0.2 * self.size_m
        )
