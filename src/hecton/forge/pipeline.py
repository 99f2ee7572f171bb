"""The asset law's stages, from a recipe to a checked asset in memory."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hecton.assets import rules
from hecton.assets.model import Asset, Cell, Lod, Material
from hecton.assets.unity.meta import texture_importer
from hecton.forge import finishing
from hecton.forge.bake.baker import Canvas
from hecton.forge.blackbox import BlackBox
from hecton.forge.gates import Candidate, Finding, run_gates
from hecton.forge.geometry.charts import flatten, signed_areas
from hecton.forge.geometry.measure import deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.packing import Sheet
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.levels import Level, Modeller
from hecton.forge.manifest import describe_asset, seal
from hecton.forge.recipe import Layout, Recipe

_FAR_CORNERS = (0.24, 0.36, 0.47, 0.58, 0.68, 0.77)
"""The share of the cell's side held back for far LODs' islands; the next is tried if they do not fit."""
_FAR_DENSITY = {1: (0.28, 0.55), 2: (0.08, 0.3)}
"""The least and most texel density of a far LOD's own islands, as shares of LOD0's."""


@dataclass(frozen=True)
class Order:
    """What is asked of a recipe, besides its seed and parameters."""

    id: str
    quality: float
    cell: Cell
    namespace: str = "hecton"
    lightmaps: bool = False


def _density(mesh: Mesh) -> float:
    assert mesh.uv is not None
    return float(np.sqrt(np.abs(signed_areas(mesh.uv)).sum() / mesh.areas.sum()))


class Pipeline:
    """One asset's way through the first eleven stages. Saving and proof follow in `hecton.forge.job`."""

    def __init__(self, recipe: Recipe[Any], order: Order, box: BlackBox) -> None:
        self.recipe, self.order, self.box = recipe, order, box
        with box.timing("manifest"):
            self.declaration = recipe.declare()
            self.page_size = rules.page_size(order.quality)
            self.side_px = order.cell.pixels(self.page_size)[2]
            box.note("order", recipe=recipe.name, seed=recipe.seed, quality=order.quality, cell_px=self.side_px)

    def run(self) -> tuple[Candidate, list[Finding]]:
        """The asset, and what every gate found."""
        recipe, box = self.recipe, self.box
        with box.timing("shape"):
            layout = recipe.layout()
        with box.timing("source"):
            design = recipe.design(self.order.quality)
            for number, part in enumerate(design.parts):
                box.note("part", number=number, triangles=len(part.source), own_lods=len(part.lods))
            modeller = Modeller(design, recipe.family, self.declaration, self.order.quality)
        with box.timing("topology"):
            first = modeller.nearest_level()
            box.note("LOD0", triangles=len(first.mesh))
        canvas, materials, lods = self._textured_levels(modeller, first, layout)
        with box.timing("colliders"):
            colliders = tuple(layout.colliders)
            box.note("proxies", count=len(colliders), hull_triangles=sum(len(c.faces) for c in colliders))
        with box.timing("prefab"):
            asset = Asset(
                id=self.order.id,
                family=recipe.family,
                asset_class=self.declaration.asset_class,
                cell=self.order.cell,
                page_size=self.page_size,
                lods=lods,
                materials=materials,
                maps=canvas.maps(),
                bounds=finishing.animated_bounds(lods, layout),
                colliders=colliders,
                anchors=tuple(layout.anchors),
                sockets=tuple(layout.sockets),
                joints=tuple(layout.joints),
                clips=tuple(layout.clips),
                layer=self.declaration.layer,
                tag=self.declaration.tag,
                static_flags=self._static_flags(layout),
                sway_m=finishing.shader_motion_m(layout),
            )
            finishing.set_switches(lods, float(np.ptp(asset.bounds, axis=0).max()), self.order.quality)
        with box.timing("gates"):
            candidate = Candidate(
                asset,
                self.declaration,
                self.order.quality,
                manifest=describe_asset(
                    asset, recipe, self.declaration, layout, self.order.quality, self.order.namespace
                ),
                imports={role: texture_importer(role) for role in (*asset.maps, "Detail")},
                openings=tuple(layout.openings),
                cylinder_sides=modeller.cylinder_sides(),
                baked_light={name: texture.baked_light() for name, texture in recipe.textures_used.items()},
                from_recipe=recipe.authored,
            )
            candidate.manifest["surfaces"] = list(modeller.surfaces)
            findings = run_gates(candidate)
            for finding in findings:
                box.note("gate", gate=finding.gate, passed=finding.passed)
            if all(finding.passed or finding.warning for finding in findings):
                seal(candidate, findings)
        return candidate, findings

    def _textured_levels(
        self, modeller: Modeller, first: Level, layout: Layout
    ) -> tuple[Canvas, tuple[Material, ...], list[Lod]]:
        """Stages five to eight, which are gone through again if the far LODs' islands need more of the cell."""
        box, count = self.box, 3 if self.declaration.lod_policy == "lods" else 1
        with box.timing("uvs"):
            islands = flatten(first.mesh, rules.STRETCH[0])
            box.note("unwrapped", islands=int(islands[1].max()) + 1)
        own_lod1 = any(len(part.lods) > 1 for part in modeller.parts)
        first_deviation, declared, area = None, self.declaration, float(first.mesh.areas.sum())
        least_density = rules.least_density(
            self.recipe.family, declared.asset_class, declared.camera, area, self.order.quality
        )
        for corner in _FAR_CORNERS[1 if own_lod1 else 0 :] if count > 1 else (0.0,):
            with box.timing("uvs"):
                canvas = Canvas(self.side_px)
                # LOD0 comes first: short of texels, it takes some of what an own LOD1 is usually left.
                for share in (corner, _FAR_CORNERS[0]) if own_lod1 and corner == _FAR_CORNERS[1] else (corner,):
                    sheet = Sheet(self.side_px, rules.ISLAND_GAP[self.page_size])
                    sheet.hold_corner(share)
                    pixels = sheet.place(first.mesh.faces, *islands)
                    if pixels is None or _density(replace(first.mesh, uv=pixels)) >= least_density:
                        break
                if pixels is None:
                    break
                sheet.release_corner()
                packed = replace(first, mesh=replace(first.mesh, uv=pixels))
                box.note("packed", texels_per_m=round(_density(packed.mesh), 1), far_corner=share)
            with box.timing("bake"):
                first_deviation = first_deviation or deviation(first.mesh, modeller.source.mesh, modeller.source.tree)
                levels = [self._baked(packed, modeller, canvas, first_deviation)]
            with box.timing("materials"):
                materials = tuple(Material(self.recipe.family, self.order.cell.page, *look) for look in modeller.looks)
            with box.timing("lods"):
                for number in range(1, count):
                    levels.append(modeller.farther_level(number, levels[-1], levels[0]))
                    box.note(f"LOD{number}", triangles=len(levels[-1].mesh), own_islands=levels[-1].own_islands)
                # A larger corner would cost LOD0 about a tenth of its density, which it may not have to spare.
                last_try = corner == _FAR_CORNERS[-1] or 0.88 * _density(packed.mesh) < least_density
                if not self._place_far_islands(levels, sheet, last_try):
                    continue
                lods = []
                for number, level in enumerate(levels):
                    error = deviation(level.mesh, levels[0].mesh) if number else first_deviation
                    if number and level.own_islands:
                        level = self._baked(level, modeller, canvas, error + first_deviation)
                    skinned = number < 2 or layout.swim is None
                    meshes = finishing.render_meshes(level, modeller.parts, layout.joints, self.side_px, skinned)
                    lods.append(Lod(meshes, round(error, 6), own_islands=level.own_islands))
                return canvas, materials, lods
        raise ValueError(
            f"{islands[1].max() + 1} UV islands and those of the far LODs do not fit a cell of {self.side_px} pixels; "
            "declare a lower cells_across, or bake the smallest pieces from the source"
        )

    def _place_far_islands(self, levels: list[Level], sheet: Sheet, last_try: bool) -> bool:
        density = _density(levels[0].mesh)
        for number in range(len(levels) - 1, 0, -1):
            if levels[number].own_islands:
                mesh, (least, most) = levels[number].mesh, _FAR_DENSITY[number]
                if number == 2 and levels[1].own_islands:
                    most /= 2
                pixels = sheet.place(mesh.faces, *flatten(mesh, rules.STRETCH[number]), most * density)
                if pixels is None:
                    return False
                levels[number] = Level(replace(mesh, uv=pixels), True)
                if _density(levels[number].mesh) < least * density and not last_try:
                    return False
        return True

    def _baked(self, level: Level, modeller: Modeller, canvas: Canvas, deviation_m: float) -> Level:
        reach = min(2.0 * deviation_m, 0.08 * modeller.diagonal) + 1e-4 * modeller.diagonal
        canvas.bake(
            modeller.source, level.mesh, corner_tangents(level.mesh), modeller.groups[level.labels()[:, 0]], reach
        )
        self.box.note("baked", texels=len(canvas.texels), reach_m=round(reach, 5))
        return replace(level, mesh=finishing.with_channels(level.mesh, self.recipe.family, canvas))

    def _static_flags(self, layout: Layout) -> int:
        if self.declaration.movable or self.recipe.family == "fauna":
            return 0
        flags = rules.STATIC_OCCLUDEE | rules.STATIC_PROBE
        if finishing.shader_motion_m(layout) == 0:
            # Batching bakes vertices into world space, which would break a sway shader.
            flags |= rules.STATIC_BATCHING | rules.STATIC_LIGHTMAP * self.order.lightmaps
            flags |= rules.STATIC_OCCLUDER * (self.declaration.scale_m >= 2.0 and not self.declaration.thin)
        return flags
