"""The asset law's stages, from a recipe to a checked asset in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hecton.assets import rules
from hecton.assets.materials import motion_of
from hecton.assets.model import Asset
from hecton.assets.nodes import Collider
from hecton.assets.unity.meta import texture_importer
from hecton.forge import finishing
from hecton.forge.bake.common import own_tiles
from hecton.forge.baking import Baking
from hecton.forge.blackbox import STAGES, BlackBox
from hecton.forge.clusters import Cluster, clustered
from hecton.forge.colliders.fitting import completed_colliders
from hecton.forge.gates import Candidate, Finding, run_gates
from hecton.forge.manifest import describe_asset, measured_atlas, seal
from hecton.forge.modelling import Modelling, Order
from hecton.forge.pack.keeping import Keeping
from hecton.forge.pack.likeness import compare
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.recipe import Recipe

_MODELLING = STAGES[STAGES.index("source") : STAGES.index("colliders")]


class Pipeline:
    """One asset's way through the first eleven stages, each a method here or of `Modelling`.

    The last two, `save` and `proof`, are in `hecton.forge.job`.
    """

    def __init__(self, recipe: Recipe[Any], order: Order, box: BlackBox) -> None:
        self.recipe, self.order, self.box = recipe, order, box

    def step(self, stage: str) -> None:
        with self.box.timing(stage):
            getattr(self.model if stage in _MODELLING else self, stage)()

    def run(self) -> tuple[Candidate, list[Finding]]:
        """The asset, and what every gate found."""
        for stage in ("manifest", "shape", "source", "topology"):
            self.step(stage)
        while not self.model.levels:  # again, if the far LODs' islands need more of the cell
            for stage in ("uvs", "bake", "materials", "lods"):
                self.step(stage)
        for stage in ("colliders", "prefab", "gates"):
            self.step(stage)
        return self.candidate, self.findings

    def run_colliders(self) -> Sequence[Collider]:
        """Only the stages that they need."""
        for stage in ("manifest", "shape", "colliders"):
            self.step(stage)
        return self.layout.colliders

    def manifest(self) -> None:
        """Reads what is to be made."""
        recipe, order, self.declaration = self.recipe, self.order, self.recipe.declare()
        self.box.note("order", recipe=recipe.name, seed=recipe.seed, quality=order.quality, cell_px=order.side_px)

    def shape(self) -> None:
        """Lays out anchors, sockets, joints and clips, which no quality may change."""
        self.layout = self.recipe.layout()
        kind = Keeping if "materials" in self.declaration.own else Baking
        self.model: Modelling = kind(self.recipe, self.order, self.declaration, self.layout, self.box)

    def colliders(self) -> None:
        """Fits what the layout left out. No LOD has a say in it."""
        self.layout = completed_colliders(self.layout, self.declaration, self.recipe.solid, self.recipe.authored)
        colliders = self.layout.colliders
        self.box.note("proxies", count=len(colliders), hull_triangles=sum(len(one.faces) for one in colliders))

    def prefab(self) -> None:
        """Joins the parts, and sets the bounds, the static flags and the distances at which LODs switch."""
        model, layout, declared = self.model, self.layout, self.declaration
        self.asset = Asset(
            id=self.order.id,
            family=self.recipe.family,
            asset_class=declared.asset_class,
            cell=self.order.cell,
            page_size=self.order.page_size,
            lods=model.levels,
            materials=model.described,
            maps=model.maps,
            bounds=finishing.animated_bounds(model.levels, layout),
            colliders=tuple(layout.colliders),
            anchors=tuple(layout.anchors),
            sockets=tuple(layout.sockets),
            joints=tuple(layout.joints),
            clips=tuple(layout.clips),
            layer=declared.layer,
            tag=declared.tag,
            static_flags=self._static_flags(),
            sway_m=finishing.shader_motion_m(layout),
            shared=model.shared,
            images=model.images,
            cards=model.cards,
            own_tiles=own_tiles(self.recipe.family, self.order.page_size, self.recipe.library if model.shared else {}),
        )
        finishing.set_switches(model.levels, float(np.ptp(self.asset.bounds, axis=0).max()), self.order.quality)

    def gates(self) -> None:
        """Checks the asset, and seals its manifest if it passes."""
        asset, recipe, order = self.asset, self.recipe, self.order
        manifest = describe_asset(asset, recipe, self.declaration, self.layout, order.quality, order.namespace)
        asset.motion = motion_of(manifest)
        self.candidate = Candidate(
            asset,
            self.declaration,
            order.quality,
            manifest=manifest | {"surfaces": self.model.surfaces},
            imports={role: texture_importer(role) for role in manifest["textures"]},
            openings=tuple(self.layout.openings),
            cylinder_sides=self.model.cylinder_sides,
            baked_light={name: texture.baked_light() for name, texture in recipe.textures_used.items()},
            from_recipe=recipe.authored,
            comparisons=list(compare(asset, recipe)) if isinstance(recipe, PackedMesh) else (),
        )
        self.findings = run_gates(self.candidate)
        for finding in self.findings:
            self.box.note("gate", gate=finding.gate, passed=finding.passed)
        if all(finding.passed or finding.warning for finding in self.findings):
            atlas = measured_atlas(self.candidate)
            if order.cluster:
                self._cluster(order.cluster)
            seal(self.candidate, self.findings, atlas)

    def _cluster(self, cluster: Cluster) -> None:
        recipe, order = self.recipe, self.order
        asset, layout = clustered(self.asset, self.layout, cluster, recipe.seed)
        manifest = describe_asset(asset, recipe, self.declaration, layout, order.quality, order.namespace)
        manifest |= {"lod_policy": "merged", "cluster": cluster.model_dump()}
        self.candidate = replace(self.candidate, asset=asset, manifest=self.candidate.manifest | manifest)

    def _static_flags(self) -> int:
        if self.declaration.movable or self.recipe.family == "fauna":
            return 0
        flags = rules.STATIC_OCCLUDEE | rules.STATIC_PROBE
        if finishing.shader_motion_m(self.layout) == 0:
            # Batching bakes vertices into world space, which would break a sway shader.
            flags |= rules.STATIC_BATCHING | rules.STATIC_LIGHTMAP * self.order.lightmaps
            is_solid = not self.declaration.thin and all(one.coverage[0] == "opaque" for one in self.model.described)
            flags |= rules.STATIC_OCCLUDER * (self.declaration.scale_m >= 2.0 and is_solid)
        return flags
