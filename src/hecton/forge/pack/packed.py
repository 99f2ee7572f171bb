"""A user's mesh as a recipe, so that it goes through the same stages and gates as any other asset."""

import hashlib
import zlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, point
from hecton.assets.nodes import Joint
from hecton.files.hashing import raw_digest
from hecton.forge.bake.surfaces import Surface
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.pack import soups
from hecton.forge.pack.choosing import why_bake
from hecton.forge.pack.flattening import Soup
from hecton.forge.pack.materials import PLAIN
from hecton.forge.pack.mending import Mended, mend
from hecton.forge.pack.opening import Opened, Options
from hecton.forge.pack.painting import Appearance
from hecton.forge.pack.reducing import SPLIT_DEG, levels_of
from hecton.forge.pack.shapes import own_colliders, own_markers
from hecton.forge.recipe import Declaration, Design, Layout, Parameters, Part, Recipe
from hecton.models.material import Material

FAMILY_OF = {
    "prop": "equipment",
    "module": "module",
    "wreck": "wreckage",
    "flora": "flora",
    "fauna": "fauna",
    "rock": "geology",
}
"""By the first word of a class."""
_PAINTER_OF = {"geology": "rock", "flora": "plant", "fauna": "skin"}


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
    baked_because: str
    """Empty if it kept its own UVs and materials."""
    warnings: list[str]
    repairs: dict[str, int] = {}
    open_edges: int = 0


def _source_normals(soup: Soup, mended: Mended) -> Array | None:
    """The file's own normals, wherever they are usable and agree with the mended face."""
    if soup.normals is None:
        return None
    normals = soup.normals.reshape(-1, 3)[mended.corners].astype(float)
    facing = dot(normals, area_vectors(mended.mesh.positions, mended.mesh.faces)[:, None])
    normals *= np.where(facing.sum(axis=1) < 0, -1.0, 1.0)[:, None, None]
    return np.where((np.abs(length(normals) - 1) < 0.1)[..., None], normals, np.nan)


class PackedMesh(Recipe[Provenance]):
    """Making one only reads the file. The work waits until a stage asks, since an unchanged asset needs none."""

    name = "pack"
    authored = False

    def __init__(self, path: Path, options: Options, number: int | None = None) -> None:
        """`number` is that of a scene other than the file's default one."""
        self.opened = opened = Opened(path, options, number)
        opened.require_whole()
        scene, soup, self.size_m, self.asset_class = opened.scene, opened.soups[0], opened.size_m, opened.asset_class
        self.family = FAMILY_OF[self.asset_class.partition("_")[0]]  # type: ignore[misc]
        baked_because, digest = why_bake(opened), raw_digest(path)
        self._painter = options.material or _PAINTER_OF.get(self.family, "metal")
        self.is_painted = bool(baked_because and soup.materials.min() < 0 and soup.colours is None)
        if scene.others and number is None:
            others = ", ".join(f"'{name}' (scene = {n + 1})" for n, name in scene.others.items())
            scene.warn(f"this is the file's default scene, and each other one is an asset of its own: {others}")
        provenance = Provenance(
            source=path.name if number is None else f"{path.name}#{scene.name}",
            source_sha256=digest if number is None else hashlib.sha256(f"{digest}#{scene.name}".encode()).hexdigest(),
            source_triangles=len(soup.faces),
            scale=options.placement.scale or 1.0,
            up=options.placement.up,
            moved_m=point(opened.moved_m),
            class_reason=opened.class_reason,
            material=self._painter if self.is_painted else "its own",
            baked_because=baked_because,
            warnings=scene.warnings,
        )
        super().__init__(provenance, zlib.crc32(path.stem.encode()))

    def fingerprint(self) -> str:
        """With its parameters, this covers all that its package follows from."""
        beside = map(raw_digest, self.opened.scene.files)
        return hashlib.sha256(repr((self.opened.options, *beside)).encode()).hexdigest()

    @cached_property
    def _mended(self) -> Mended:
        soup = self.opened.soups[0]
        return mend(soup.positions, soup.faces, soup.bone_weights(self.opened.rig.names))

    @cached_property
    def mesh(self) -> Mesh:
        """LOD0's source, repaired for a bake."""
        return replace(self._mended.mesh, normals=_source_normals(self.opened.soups[0], self._mended))

    @cached_property
    def _used(self) -> Array:
        """The numbers of the scene's materials that are drawn; -1 stands for none."""
        return np.unique(np.concatenate([soup.materials for soup in self.opened.soups]))

    def _numbered(self, soup: Soup) -> Soup:
        return replace(soup, materials=np.searchsorted(self._used, soup.materials))

    def ready(self, soup: Soup) -> Soup:
        """With its materials numbered as in `materials`, and with normals. glTF's rule for none is flat faces."""
        if self.parameters.baked_because:
            return self._numbered(soup)
        is_gltf = self.opened.scene.one_sided
        if not is_gltf and (soup.normals is None or np.isnan(soup.normals).any()):
            soup = soups.joined(soup)
        return soups.shaded(self._numbered(soup), 0.0 if is_gltf else SPLIT_DEG, not is_gltf)

    @cached_property
    def own_levels(self) -> list[Soup]:
        return [self.ready(soups.joined(soup)) for soup in self.opened.soups]

    @cached_property
    def _twins(self) -> Array:
        return topology.edge_twins(self.own_levels[0].faces)

    @cached_property
    def materials(self) -> list[Material]:
        """Where the format does not say which sides are drawn, an open mesh is drawn from both."""
        scene, is_kept = self.opened.scene, not self.parameters.baked_because
        is_open = is_kept and not scene.one_sided and bool((self._twins < 0).any())
        tinted = any(soup.colours is not None for soup in self.opened.soups)
        plain = replace(PLAIN, colour=(1.0, 1.0, 1.0)) if tinted else PLAIN
        used = (scene.materials[number] if number >= 0 else plain for number in self._used)
        return [replace(one, two_sided=one.two_sided or is_open, tinted=tinted) for one in used]

    def solid(self) -> Mesh:
        if self.parameters.baked_because:
            return self.mesh
        soup, weights = self.own_levels[0], self.opened.rig.shape_weights
        positions = soup.positions + sum(weights[name] * moved for name, (moved, _) in soup.shapes.items())
        return Mesh(positions, soup.faces, soup.bone_weights(self.opened.rig.names) if self.family == "fauna" else {})

    def _cells_across(self) -> Literal[1, 2]:
        area, images = float(self.mesh.areas.sum()), self.opened.scene.images.values()
        wanted_px = 1.7 * np.sqrt(area) * rules.least_density(self.family, self.asset_class, "mid", area, 0.8)
        detailed = self.mesh.pieces().max() >= 20 or any(len(data) > 200_000 for data in images)
        return 1 if wanted_px > 1024 or detailed else 2

    def declare(self) -> Declaration:
        opened, is_baked = self.opened, bool(self.parameters.baked_because)
        has_colliders = any(node.role.prefix == "COL_" for node in opened.marked)
        return Declaration(
            self.asset_class,
            self.size_m,
            hero=not is_baked,
            movable=bool(opened.rig.names or opened.soups[0].shapes) or self.family == "fauna",
            thin=self.family == "flora",
            open=is_baked and self._mended.open_edges > 0,
            cells_across=self._cells_across() if is_baked else None,
            own=("materials",) * (not is_baked) + ("lods",) * (len(opened.soups) > 1) + ("colliders",) * has_colliders,
        )

    def layout(self) -> Layout:
        """It also completes `parameters`, with what the repairs found."""
        rig, marked, soup = self.opened.rig, self.opened.marked, self.opened.soups[0]
        if self.parameters.baked_because:
            found = {"repairs": self._mended.repairs, "open_edges": self._mended.open_edges}
        else:
            flat = len(soup.faces) - len(self.own_levels[0].faces)
            found = {"repairs": {"degenerate faces removed": flat} if flat else {}}
            found["open_edges"] = int((self._twins == topology.BORDER).sum())
        self.parameters = self.parameters.model_copy(update=found)
        joints = rig.joints() or [Joint("Root", (0.0, 0.0, 0.0))] * (self.family == "fauna")
        colliders = own_colliders(
            [node for node in marked if node.role.prefix == "COL_"], self.asset_class, joints, self.size_m
        )
        anchors, sockets = (own_markers(marked, prefix) for prefix in ("ANCHOR_", "SOCKET_"))
        return Layout(colliders, anchors, sockets, joints, [clip for clip, _ in rig.clips()])

    def design(self, quality: float) -> Design:
        """For a bake."""
        scene, soup, corners, declared = self.opened.scene, self.opened.soups[0], self._mended.corners, self.declare()
        levels = levels_of(self.mesh, self.asset_class, quality, declared.thin, not declared.open)
        uvs, numbers = [uv.reshape(-1, 2)[corners] for uv in soup.uvs], soup.materials[corners[:, 0] // 3]
        colours = None if soup.colours is None else soup.colours.reshape(-1, 4)[corners]
        appearance = Appearance(scene.materials, scene.images, numbers, uvs, colours, self._painter, self.size_m)
        appearance = appearance.ready(self.mesh, rules.page_size(quality) // (declared.cells_across or 1))
        two_sided = declared.open or any(one.two_sided for one in self.materials)
        surface = Surface(appearance.paint, two_sided=two_sided, bend=appearance.bend)
        part = Part(self.mesh, levels, split_deg=SPLIT_DEG)
        return Design([part], {"source": surface}, occlusion_reach_m=0.2 * self.size_m)
