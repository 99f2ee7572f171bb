"""Stages three to eight for a model that keeps its own UVs, materials and LODs. They add only what it lacks."""

from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.model import Lod, stem_for
from hecton.forge.geometry.charts import flatten
from hecton.forge.geometry.measure import Outline, deviation
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.packing import Sheet
from hecton.forge.modelling import Modelling
from hecton.forge.pack import soups
from hecton.forge.pack.flattening import Soup
from hecton.forge.pack.materials import packaged
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.pack.reducing import NEAREST_OUTLINE, far_counts
from hecton.forge.pack.thinning import Thinner

_LIGHTMAP_PX, _LIGHTMAP_GAP_PX = 1024, 8


class Keeping(Modelling):
    recipe: PackedMesh

    def source(self) -> None:
        self.own = self.recipe.own_levels
        joints = np.array([joint.position for joint in self.layout.joints]).reshape(-1, 3)
        is_solid = np.array([material.coverage[0] == "opaque" for material in self.recipe.materials])
        self.thinner = Thinner(self.own[0], joints, is_solid, self.recipe.family in ("flora", "fauna"))
        self._ceilings = rules.CLASSES[self.declaration.asset_class].ceilings

    def topology(self) -> None:
        """The artist's LOD0 stays as it is if it fits its ceiling, or if they made the other LODs too."""
        self.first, ceiling = self.own[0], self._ceilings[0]
        if len(self.first.faces) > ceiling and len(self.own) == 1:
            outline = Outline(self.first.positions[self.first.faces])
            self.first = self.thinner.level(self.first, [ceiling], 0, ceiling, outline, NEAREST_OUTLINE)
        self.box.note("LOD0", triangles=len(self.first.faces))

    def _with_uvs(self, soup: Soup) -> Soup:
        soup = soups.without_flat_faces(soup, self.thinner.diagonal)
        uvs = soup.uvs or (soups.box_uvs(soup),)
        if self.order.lightmaps and len(uvs) < 2:
            mesh = Mesh(soup.positions, soup.faces)
            pixels = Sheet(_LIGHTMAP_PX, _LIGHTMAP_GAP_PX).place(mesh.faces, *flatten(mesh, rules.STRETCH[-1]))
            if pixels is None:
                raise ValueError("it has too many pieces for a lightmap; give it a second UV set of its own")
            uvs = (*uvs, pixels / _LIGHTMAP_PX)
        return replace(soup, uvs=uvs)

    def _with_tangents(self, soup: Soup) -> Soup:
        normal_maps = (material.maps.get("normal") for material in self.recipe.materials)
        return soups.with_tangents(soup, np.array([one.uv_set if one else 0 for one in normal_maps]))

    def uvs(self) -> None:
        """Adds a first set if it has none, and a second if the kit asks for lightmaps."""
        self._nearest = self._with_uvs(self.first)

    def bake(self) -> None:
        """Adds the tangents that a normal map needs."""
        self._nearest = self._with_tangents(self._nearest)

    def materials(self) -> None:
        stem = stem_for(self.recipe.family, self.order.id)
        self.described, self.images = packaged(stem, self.recipe.materials, self.recipe.opened.scene.images)

    def lods(self) -> None:
        levels, outline = [self.first, *self.own[1:]], Outline(self.first.positions[self.first.faces])
        limits = rules.THIN_SILHOUETTE if self.declaration.thin else rules.SILHOUETTE
        for number in range(len(levels), len(self._ceilings)):
            ceiling = self._ceilings[number]
            counts = far_counts(len(levels[-1].faces), ceiling)
            levels.append(self.thinner.level(levels[-1], counts, number, ceiling, outline, limits[number]))
        for number, soup in enumerate(levels):
            reference = levels[0] if number else self.own[0]
            error = 0.0 if soup is reference else deviation(soups.surface_of(soup), soups.surface_of(reference))
            drawn = self._with_tangents(self._with_uvs(soup)) if number else self._nearest
            self.levels.append(Lod([soups.render_mesh(drawn, self.recipe.opened.rig.shape_weights)], round(error, 6)))
            self.box.note(f"LOD{number}", triangles=len(drawn.faces), is_the_artists=number < len(self.own))
