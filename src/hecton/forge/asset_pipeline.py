"""What each stage does for an asset, from its recipe to the bytes of its files."""

import json
import tempfile
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from hecton.assets import rules
from hecton.assets.gltf import collider_glb
from hecton.assets.images import encode_png
from hecton.assets.materials import motion_of
from hecton.assets.model import Asset
from hecton.assets.nodes import Collider
from hecton.assets.unity.meta import texture_importer
from hecton.forge import finishing, saving
from hecton.forge.bake.common import own_tiles
from hecton.forge.baking import Baking
from hecton.forge.blackbox import STAGES
from hecton.forge.clusters import Cluster, clustered
from hecton.forge.colliders.fitting import completed_colliders
from hecton.forge.gates import GAMEPLAY, Candidate, Finding, run_gates
from hecton.forge.geometry.cores import meanwhile
from hecton.forge.job import Job, make_recipe
from hecton.forge.manifest import describe_asset, measured_atlas, seal
from hecton.forge.modelling import Modelling
from hecton.forge.pack.keeping import Keeping
from hecton.forge.pack.likeness import compare
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.pipeline import REPORT_FORMAT, Outcome, Pipeline
from hecton.forge.proof.sheet import proof_sheet
from hecton.forge.recipe import Layout
from hecton.forge.registry import recipe_file

_MODELLING = STAGES[STAGES.index("topology") : STAGES.index("colliders")]


class AssetPipeline(Pipeline):
    """Six of its stages are the work of its `Modelling`. `scratch` is a folder for it to write in."""

    def __init__(self, job: Job, scratch: Path) -> None:
        super().__init__(job.subject)
        self.job, self.order, self.scratch = job, job.order, scratch

    def doer_of(self, stage: str) -> object:
        return self.model if stage in _MODELLING else self

    def run_colliders(self) -> Sequence[Collider]:
        """Only the stages that they need."""
        for stage in ("manifest", "shape", "colliders"):
            self.step(stage)
        return self.layout.colliders

    def manifest(self) -> None:
        """Reads what is to be made."""
        recipe, order = make_recipe(self.job, self.scratch), self.order
        self.recipe, self.author = recipe, recipe_file(type(recipe))
        self.declaration = recipe.declare()
        self.box.note("order", recipe=recipe.name, seed=recipe.seed, quality=order.quality, cell_px=order.side_px)

    def shape(self) -> None:
        """Lays out anchors, sockets, joints and clips, which no quality may change."""
        self.layout = self.recipe.layout()
        kind = Keeping if "materials" in self.declaration.own else Baking
        self.model: Modelling = kind(self.recipe, self.order, self.declaration, self.layout, self.box)
        self._fitted = self._fitting()

    def _fitting(self) -> Callable[[], Layout]:
        """It has a copy of the recipe, so that nothing which `solid` sets can reach the painters."""
        recipe = copy(self.recipe)
        return partial(completed_colliders, self.layout, self.declaration, recipe.solid, recipe.authored)

    def source(self) -> None:
        """The colliders need only the shape, so they are fitted while it is baked."""
        self.model.source()
        self._fitted = meanwhile(self._fitting())

    def colliders(self) -> None:
        """Fits what the layout left out. No LOD has a say in it."""
        self.layout = self._fitted()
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
            lights=model.lights,
            own_tiles=own_tiles(self.recipe.family, self.order.page_size, self.recipe.library if model.shared else {}),
        )
        finishing.set_switches(model.levels, float(np.ptp(self.asset.bounds, axis=0).max()), self.order.quality)

    def inspect(self) -> list[Finding]:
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
        return run_gates(self.candidate)

    def seal(self) -> None:
        atlas = measured_atlas(self.candidate)
        if self.order.cluster:
            self._cluster(self.order.cluster)
        seal(self.candidate, self.findings, atlas)

    def salvage(self) -> dict[str, bytes]:
        """A picture, and the colliders and sockets if they are good."""
        asset, failed = self.asset, {finding.gate for finding in self.findings if not finding.passed}
        if "nodes" in failed:
            return {}
        sheet = proof_sheet(asset, f"REJECTED  {self.job.title}", self.candidate.comparisons)[0]
        files = {"rejected.png": encode_png(np.array(sheet))}
        if not failed & GAMEPLAY:
            kinds = ("colliders", "anchors", "sockets", "joints")
            nodes = {kind: [asdict(node) for node in getattr(asset, kind)] for kind in kinds}
            files[f"COL_{asset.stem}.glb"] = collider_glb(asset)
            files["layout.json"] = json.dumps({"format": REPORT_FORMAT, **nodes}, indent=1).encode()
        return files

    def save(self) -> None:
        self.made.files = saving.save(self.job, self.candidate)

    def proof(self) -> None:
        self.made.files |= saving.prove(self.job, self.candidate, self.made.files, self.scratch)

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


def run_job(job: Job, cores: int | None = None) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="hecton-") as scratch:
        return AssetPipeline(job, Path(scratch)).outcome(cores)
