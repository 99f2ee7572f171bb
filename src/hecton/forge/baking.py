"""Stages three to eight for an asset that is baked onto an atlas page."""

from dataclasses import replace
from functools import partial

import numpy as np

from hecton.assets import rules
from hecton.assets.materials import DECAL, PageMaterial
from hecton.assets.model import Lod
from hecton.forge import finishing
from hecton.forge.bake.baker import COLUMNS, Canvas
from hecton.forge.bake.decals import with_decals
from hecton.forge.bake.impostors import impostor
from hecton.forge.geometry.charts import flatten, signed_areas
from hecton.forge.geometry.cores import meanwhile
from hecton.forge.geometry.measure import deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.packing import Sheet
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.levels import Level, Modeller
from hecton.forge.modelling import Modelling

_FAR_CORNERS = (0.24, 0.36, 0.47, 0.58, 0.68, 0.77)
"""The share of the cell's side held back for far LODs' islands; the next is tried if they do not fit."""
_LEAST_IMPOSTOR_M = 0.5
_FAR_DENSITY = {1: (0.28, 0.55), 2: (0.08, 0.3)}
"""The least and most texel density of a far LOD's own islands, as shares of LOD0's."""


def _density(mesh: Mesh) -> float:
    assert mesh.uv is not None
    return float(np.sqrt(np.abs(signed_areas(mesh.uv)).sum() / mesh.areas.sum()))


class Baking(Modelling):
    def source(self) -> None:
        design = self.recipe.design(self.order.quality)
        for number, part in enumerate(design.parts):
            self.box.note("part", number=number, triangles=len(part.source), own_lods=len(part.lods))
        self.modeller = Modeller(design, self.recipe.family, self.declaration, self.order.quality)
        self._trims, self._beams = design.trims, [beam for beam in design.beams if len(beam.mesh)]
        self.lights = tuple(design.lights) if self.order.lights else ()
        self.surfaces, self.cylinder_sides = list(self.modeller.surfaces), self.modeller.cylinder_sides()

    def topology(self) -> None:
        self.first = self.modeller.nearest_level()
        self.box.note("LOD0", triangles=len(self.first.mesh))
        declared, area = self.declaration, float(self.first.mesh.areas.sum())
        self._least_density = rules.least_density(
            self.recipe.family, declared.asset_class, declared.camera, area, self.order.quality
        )
        self._own_lod1 = any(len(part.lods) > 1 for part in self.modeller.parts)
        self._count = 3 if declared.lod_policy == "lods" else 1
        self._corners = list(_FAR_CORNERS[self._own_lod1 :] if self._count > 1 else (0.0,))
        self._islands: tuple[np.ndarray, np.ndarray] | None = None
        self._first_deviation = 0.0

    def uvs(self) -> None:
        mesh, side_px = self.first.mesh, self.order.side_px
        self._islands = islands = self._islands or flatten(mesh, rules.STRETCH[0])
        pixels, shares = None, self._corners[:1]
        # LOD0 comes first: short of texels, it takes some of what an own LOD1 is usually left.
        for share in [*shares, _FAR_CORNERS[0]] if self._own_lod1 and shares == [_FAR_CORNERS[1]] else shares:
            self._sheet = Sheet(side_px, rules.ISLAND_GAP[self.order.page_size])
            self._sheet.hold_corner(share)
            pixels = self._sheet.place(mesh.faces, *islands)
            if pixels is None or _density(replace(mesh, uv=pixels)) >= self._least_density:
                break
        if pixels is None:
            raise ValueError(
                f"{islands[1].max() + 1} UV islands and those of the far LODs do not fit a cell of {side_px} pixels; "
                "declare a lower cells_across, or bake the smallest pieces from the source"
            )
        self._sheet.release_corner()
        self.unwrapped = replace(self.first, mesh=replace(mesh, uv=pixels))
        density = round(_density(self.unwrapped.mesh), 1)
        self.box.note("packed", islands=int(islands[1].max()) + 1, texels_per_m=density, far_corner=share)

    def bake(self) -> None:
        source, self.canvas = self.modeller.source, Canvas(self.order.side_px)
        self._first_deviation = self._first_deviation or deviation(self.first.mesh, source.mesh, source.tree)
        self._nearest = self._baked(self.unwrapped, self._first_deviation)

    def materials(self) -> None:
        glows = bool(self.canvas.texels[:, COLUMNS["Emission"]].any())
        self.shared = tuple(
            PageMaterial.of(self.recipe.family, self.order.cell.page, *look) for look in self.modeller.looks
        )
        self.shared += (DECAL,) * bool(self._trims or self._beams)
        self.described = tuple(one.described(self.order.page_size, glows) for one in self.shared)

    def lods(self) -> str | None:
        levels, modeller = [self._nearest], self.modeller
        for number in range(1, self._count):
            levels.append(modeller.farther_level(number, levels[-1], levels[0]))
            self.box.note(f"LOD{number}", triangles=len(levels[-1].mesh), own_islands=levels[-1].own_islands)
        del self._corners[0]
        # A larger corner would cost LOD0 about a tenth of its density, which it may not have to spare.
        if not self._place_far_islands(
            levels, not self._corners or 0.88 * _density(levels[0].mesh) < self._least_density
        ):
            return "uvs"
        finished = []
        for number, level in enumerate(levels):
            error = deviation(level.mesh, levels[0].mesh) if number else self._first_deviation
            if number and level.own_islands:
                level = self._baked(level, error + self._first_deviation)
            finished.append(meanwhile(partial(self._finished, number, level, error)))
        self.maps = self.canvas.maps(any(one.slot in rules.SLOT_ALPHA for one in self.shared))
        self.levels += [lod() for lod in finished]
        if self._wants_impostor():
            cell, family, size = self.order.cell, self.recipe.family, self.order.page_size
            lod, self.cards = impostor(self.levels[0], self._on_page(), self.maps, cell, cell.card(family), size)
            self.levels.append(lod)
            self.shared += (PageMaterial.of(family, cell.page, "impostor", False),)
            self.described += (self.shared[-1].described(size, True),)
        return None

    def _finished(self, number: int, level: Level, deviation_m: float) -> Lod:
        skinned, on = number < 2 or self.layout.swim is None, self._on_page()
        meshes = finishing.render_meshes(level, self.modeller.parts, self.layout.joints, self.order.side_px, skinned)
        trims = [trim for trim in self._trims if number <= trim.last_lod]
        beams = [beam for beam in self._beams if number <= beam.last_lod]
        meshes = [with_decals(mesh, trims, beams, len(self.shared) - 1, self.order.cell, on) for mesh in meshes]
        return Lod(meshes, round(deviation_m, 6), own_islands=level.own_islands)

    def _on_page(self) -> np.ndarray:
        return np.array([not one.is_common for one in self.shared])

    def _wants_impostor(self) -> bool:
        """What stands still in numbers. A tile must meet its neighbours, and a hero stands alone."""
        declared = self.declaration
        stands = self.recipe.family in rules.CARD_FAMILIES and not (declared.open or declared.hero or declared.movable)
        return stands and self.recipe.authored and self._count == 3 and declared.scale_m >= _LEAST_IMPOSTOR_M

    def _place_far_islands(self, levels: list[Level], last_try: bool) -> bool:
        density = _density(levels[0].mesh)
        for number in range(len(levels) - 1, 0, -1):
            if levels[number].own_islands:
                mesh, (least, most) = levels[number].mesh, _FAR_DENSITY[number]
                if number == 2 and levels[1].own_islands:
                    most /= 2
                pixels = self._sheet.place(mesh.faces, *flatten(mesh, rules.STRETCH[number]), most * density)
                if pixels is None:
                    return False
                levels[number] = Level(replace(mesh, uv=pixels), True)
                if _density(levels[number].mesh) < least * density and not last_try:
                    return False
        return True

    def _baked(self, level: Level, deviation_m: float) -> Level:
        modeller, canvas = self.modeller, self.canvas
        reach = min(2.0 * deviation_m, 0.08 * modeller.diagonal) + 1e-4 * modeller.diagonal
        groups = modeller.groups[level.labels()[:, 0]]
        canvas.bake(modeller.source, level.mesh, corner_tangents(level.mesh), groups, reach)
        self.box.note("baked", texels=len(canvas.texels), reach_m=round(reach, 5))
        return replace(level, mesh=finishing.with_channels(level.mesh, self.recipe.family, canvas))
