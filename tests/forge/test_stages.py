"""What each of the asset law's thirteen stages does, on one pebble that goes through them in turn."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from hecton.assets.images import decode_png
from hecton.forge import AssetSpec, Kit
from hecton.forge.asset_pipeline import AssetPipeline, run_job
from hecton.forge.bake.baker import OCCLUSION
from hecton.forge.blackbox import STAGES
from hecton.forge.geometry.measure import deviation
from hecton.forge.geometry.raster import rasterise
from hecton.forge.kit.build import plan
from hecton.forge.saving import prove, save
from tests.forge.samples import PEBBLE, as_trimesh, scratch


def job_of(quality=0.0):
    return plan(Kit([AssetSpec("pebble", PEBBLE)], quality))["pebble"].job


@cache
def through(stage, quality=0.0):
    """The pipeline, stopped after a stage."""
    pipeline = AssetPipeline(job_of(quality), scratch())
    pipeline.run(last=stage)
    return pipeline


def test_manifest_reads_the_declaration_and_builds_nothing():
    pipeline = through("manifest")
    assert pipeline.declaration.asset_class == "rock_small" and not hasattr(pipeline, "layout")


def test_shape_is_the_same_at_every_quality_and_source_is_not():
    low, high = through("source"), through("source", 1.0)
    assert low.layout == high.layout and [anchor.name for anchor in low.layout.anchors] == ["Loot"]
    assert len(high.model.modeller.source.mesh) > 1.5 * len(low.model.modeller.source.mesh)


def test_topology_makes_a_closed_lod0_within_its_ceiling_and_near_the_source():
    model = through("topology").model
    first, source = model.first.mesh, model.modeller.source.mesh
    assert len(first) <= 600 < len(source) and as_trimesh(first).is_watertight and first.uv is None
    assert deviation(first, source) < 0.005


def test_uvs_give_each_texel_to_at_most_one_face():
    pipeline = through("uvs")
    owner, overlaps = rasterise(pipeline.model.unwrapped.mesh.uv, pipeline.order.side_px)
    assert overlaps == 0 and (owner >= 0).mean() > 0.3


def test_bake_darkens_the_crease_between_the_lobes():
    model = through("bake").model
    mesh = model.unwrapped.mesh
    light, near = model.canvas.at(mesh.uv.mean(axis=1))[:, OCCLUSION], np.abs(mesh.centres[:, 0] - 0.02) < 0.01
    assert light[near].mean() < light[mesh.centres[:, 0] < -0.1].mean() - 0.05


def test_materials_describe_the_baked_maps_and_the_familys_tiles():
    (material,) = through("materials").model.described
    assert material.name == "MAT_Geology_Primary_Atlas00" and not material.glows and not through("bake").model.described
    assert {role: one.image.rpartition("_")[2] for role, one in material.maps.items()} == {
        "colour": "BaseColor",
        "normal": "Normal",
        "detail": "Detail",
        **dict.fromkeys(("metal", "roughness", "occlusion", "layer"), "Mask"),
    }
    assert [one.grain.split("_")[2] for one in material.layers] == ["Limestone", "Growth", "Sand", "Basalt"]


def test_lods_shrink_as_their_measured_deviation_grows():
    levels = through("lods").model.levels
    assert (np.diff([lod.triangles for lod in levels]) < 0).all() and 0 < levels[1].deviation_m < levels[2].deviation_m


def test_colliders_are_kept_if_given_and_else_fitted_alike_at_every_quality():
    fitted = []
    for quality in (0.0, 1.0):
        pipeline = AssetPipeline(job_of(quality), scratch())
        pipeline.step("manifest")
        pipeline.step("shape")
        pipeline.step("colliders")
        assert [collider.name for collider in pipeline.layout.colliders] == ["Body"]
        pipeline.layout = replace(pipeline.layout, colliders=())
        pipeline.step("colliders")
        fitted.append(pipeline.layout.colliders)
    volume = sum(ConvexHull(collider.mesh()[0]).volume for collider in fitted[0])
    assert fitted[0] == fitted[1] and volume == pytest.approx(as_trimesh(pipeline.recipe.solid()).volume, rel=0.35)


def test_prefab_sets_bounds_flags_and_switches():
    asset = through("prefab").asset
    points = asset.lods[0].meshes[0].positions
    assert (asset.bounds[0] < points).all() and (points < asset.bounds[1]).all() and asset.static_flags
    assert 0 < asset.lods[0].until_m < asset.lods[1].until_m < asset.lods[2].until_m


def test_gates_seal_the_manifest_only_of_an_asset_that_passes():
    assert through("gates").candidate.manifest["validation"]["passed"]
    pipeline = through("prefab", 0.05)
    pipeline.asset.colliders = ()
    pipeline.step("gates")
    assert "validation" not in pipeline.candidate.manifest


def test_save_writes_the_lods_and_proof_draws_from_those_bytes(tmp_path):
    candidate, job = through("gates").candidate, job_of()
    files, (first, _, last), paths = save(job, candidate), candidate.manifest["lods"], candidate.manifest["paths"]
    (tmp_path / "a.glb").write_bytes(files[last["glb"]])
    assert len(trimesh.load_mesh(tmp_path / "a.glb").faces) == last["triangles"] and paths["prefab"] in files
    true, swapped = (
        prove(job, candidate, one, tmp_path) for one in (files, files | {first["glb"]: files[last["glb"]]})
    )
    assert np.abs(decode_png(true[paths["portrait"]]).astype(int) - decode_png(swapped[paths["portrait"]])).max() > 50
    assert files.keys() - json.loads(true[paths["manifest"]])["files"].keys() == {p for p in files if p[0] == "."}
    assert tuple(run_job(job).seconds) == STAGES
