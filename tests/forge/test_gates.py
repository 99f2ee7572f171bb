"""Each gate is shown a good asset with one thing broken."""

import copy
from dataclasses import replace

import numpy as np
import pytest

from hecton.assets import RenderMesh
from hecton.forge import toolkit as tk
from hecton.forge.gates import run_gates
from hecton.forge.geometry.charts import flatten
from tests.forge.samples import RECIPES, ROOT, candidate

BREAKS = []


def breaks(gate, sample="boulder"):
    return lambda fault: BREAKS.append(pytest.param(gate, sample, fault, id=f"{gate}-{fault.__name__}"))


def mesh(c, level=0):
    return c.asset.lods[level].meshes[0]


def declare(c, **fields):
    c.declaration = replace(c.declaration, **fields)


def add_solid(c, solid):
    corners = solid.positions[solid.faces].reshape(-1, 3).astype(np.float32)
    normals, ones = solid.shaded(30).normals.reshape(-1, 3), np.ones((len(corners), 4), np.float32)
    uv, faces = flatten(solid, 0.15)[0].reshape(-1, 2) / 9, np.arange(len(corners)).reshape(-1, 3)
    c.asset.lods[0].meshes.append(RenderMesh(corners, normals, ones, uv, ones.astype(np.uint8), faces, solid.surface))


@breaks("finite")
def nan_position(c):
    mesh(c).positions[3, 1] = np.nan


@breaks("finite", "minnow")
def infinite_weight(c):
    mesh(c).weights[3, 1] = np.inf


@breaks("indices")
def index_past_the_end(c):
    mesh(c, 2).faces[0, 0] = len(mesh(c, 2).positions)


@breaks("nodes", "minnow")
def anchor_on_a_missing_bone(c):
    c.asset.anchors = (replace(c.asset.anchors[0], parent="nose"),)


@breaks("nodes", "hatch")
def light_with_no_colour(c):
    c.asset.lights = (replace(c.asset.lights[0], colour=(0.0, 0.0, 0.0)),)


@breaks("nodes", "hatch")
def joint_named_as_a_lights_node(c):
    c.asset.joints += (replace(c.asset.joints[0], name="LIGHT_Step"),)


@breaks("nodes")
def name_that_is_a_path(c):
    c.asset.colliders = (replace(c.asset.colliders[0], name="../x"),)


@breaks("triangles")
def lod1_as_lod2(c):
    c.asset.lods[2].meshes = c.asset.lods[1].meshes


@breaks("lods")
def large_rock_claims_to_be_merged(c):
    del c.asset.lods[1:]
    c.asset.shared = c.asset.shared[:-1]
    declare(c, lod_policy="merged")


@breaks("scale")
def centimetres(c):
    declare(c, scale_m=120)


@breaks("lod_switches")
def equal_heights(c):
    c.asset.lods[1].screen_height = c.asset.lods[0].screen_height


@breaks("degenerate")
def collapsed_face(c):
    mesh(c).faces[0, 0] = mesh(c).faces[0, 1]


@breaks("closed")
def hole(c):
    mesh(c, 1).faces, mesh(c, 1).materials = mesh(c, 1).faces[1:], mesh(c, 1).materials[1:]


@breaks("winding")
def inside_out(c):
    mesh(c).faces, mesh(c).normals = mesh(c).faces[:, ::-1], -mesh(c).normals


@breaks("winding")
def inward_normals(c):
    mesh(c).normals *= -1


@breaks("normals")
def long_normal(c):
    mesh(c).normals[5] *= 1.006


@breaks("tangents")
def short_tangent(c):
    mesh(c).tangents[5, :3] *= 0.994


@breaks("handedness")
def negated_w(c):
    mesh(c).tangents[5, 3] *= -1


@breaks("skin_weights", "minnow")
def weights_short_of_one(c):
    mesh(c).weights[5] *= 0.9


@breaks("silhouette")
def shrunken_lod(c):
    mesh(c, 1).positions *= 0.96


@breaks("bounds", "sea_pen")
def sway_ignored(c):
    c.asset.bounds = np.array([mesh(c).positions.min(axis=0) - 0.05, mesh(c).positions.max(axis=0) + 0.05])


@breaks("bounds", "minnow")
def clip_ignored(c):
    c.asset.clips = (tk.clip("leap", 1, lambda t: {}, lambda t: {"spine0": t[:, None] * (0, 1, 0)}),)


@breaks("pivot")
def modelled_far_from_the_origin(c):
    mesh(c).positions += 3


@breaks("bevels", "hatch")
def raw_box(c):
    add_solid(c, tk.box((0.3, 0.3, 0.3)).moved((0, 1, 0.5)))


@breaks("panels", "hatch")
def blank_wall(c):
    add_solid(c, tk.box((1.8, 1.8, 0.1), 0.02).moved((0, 0, -1)))


@breaks("cylinders", "hatch")
def twelve_sides_up_close(c):
    declare(c, camera="close")


@breaks("uv_stretch")
def squashed_uvs(c):
    mesh(c).uv[:, 0] *= 0.7


@breaks("uv_flipped")
def mirrored_uvs(c):
    mesh(c).uv[:, 0] = 1 - mesh(c).uv[:, 0]


@breaks("texel_density")
def shrunken_uvs(c):
    mesh(c).uv *= 0.1


@breaks("uv_overlap")
def far_islands_on_top(c):
    mesh(c, 2).uv -= 0.3


@breaks("island_gap")
def islands_crowded(c):
    for lod in c.asset.lods:
        lod.meshes[0].uv = 0.5 + 0.6 * (lod.meshes[0].uv - 0.5)


@breaks("flat_colour")
def one_colour(c):
    c.asset.maps["BaseColor"][:] = (200, 40, 40)


@breaks("material_slots")
def five_slots(c):
    c.asset.materials *= 5


@breaks("material_slots")
def own_page_and_no_hero(c):
    c.asset.cell = replace(c.asset.cell, page="Mine")


@breaks("page_size")
def ultra_page_at_low_quality(c):
    c.asset.page_size = 4096
    c.asset.maps["BaseColor"] = c.asset.maps["BaseColor"].repeat(4, axis=0).repeat(4, axis=1)


@breaks("texture_import")
def srgb_normals(c):
    c.imports["Normal"]["mipmaps"]["sRGBTexture"] = 1


@breaks("baked_light")
def lit_from_one_side(c):
    c.baked_light = {"rock": tk.Texture(np.tile(np.linspace(0.3, 0.7, 32)[:, None], (32, 1, 3))).baked_light()}


@breaks("flat_channel")
def no_occlusion(c):
    mesh(c).colours[:, 2] = 255


@breaks("sway", "sea_pen")
def loose_roots(c):
    mesh(c).colours[:, 0] |= 16


@breaks("sway", "sea_pen")
def swaying_stone(c):
    declare(c, stony=True)


@breaks("sway", "sea_pen")
def stiff_tips(c):
    mesh(c).colours[:, 0] //= 2


@breaks("colliders")
def none_at_all(c):
    c.asset.colliders = ()


@breaks("colliders")
def lod0_as_collider(c):
    c.asset.colliders = (tk.Collider("Body", "hull", vertices=mesh(c).positions, faces=mesh(c).faces),)


@breaks("colliders", "hatch")
def hull_on_a_module(c):
    c.asset.colliders = candidate("boulder").asset.colliders


@breaks("hull_triangles")
def one_hull_too_many(c):
    c.asset.colliders += (replace(c.asset.colliders[0], name="More"),)


@breaks("openings", "hatch")
def plugged_doorway(c):
    c.asset.colliders += (tk.Collider.box("Plug", (0, 0, 0), (3, 3, 3)),)


@breaks("collider_fit")
def hull_three_times_the_size(c):
    c.asset.colliders = tuple(replace(one, vertices=3 * np.array(one.vertices)) for one in c.asset.colliders)


@breaks("collider_cover")
def hull_lost_inside(c):
    c.asset.colliders = tuple(replace(one, vertices=0.2 * np.array(one.vertices)) for one in c.asset.colliders)


@breaks("hitboxes", "minnow")
def only_the_head_can_be_hit(c):
    c.asset.colliders = c.asset.colliders[:1]


@breaks("lights", "hatch")
def dark_from_afar(c):
    glow = c.asset.maps["Emission"] = np.full_like(c.asset.maps["BaseColor"], 255)
    glow[0, 0] = 0
    for far in c.asset.lods[2].meshes:
        far.uv[:] = 0


@breaks("anchors")
def not_a_verb(c):
    c.asset.anchors = (tk.Marker.at("Top", (0, 0.5, 0)),)


@breaks("prefab")
def layer_out_of_range(c):
    c.asset.layer = 32


@breaks("prefab", "minnow")
def static_fish(c):
    c.asset.static_flags = 16


@breaks("manifest")
def seed_not_recorded(c):
    del c.manifest["seed"]


@breaks("manifest")
def not_hashable(c):
    c.manifest["quality"] = float("nan")


def failed(c):
    with np.errstate(all="ignore"):
        return {finding.gate: finding for finding in run_gates(c) if not finding.passed}


def fresh(sample):
    return copy.deepcopy(replace(candidate(sample)))


@pytest.mark.parametrize("sample", RECIPES)
def test_good_asset_passes(sample):
    assert not failed(fresh(sample))


@pytest.mark.parametrize(("gate", "sample", "fault"), BREAKS)
def test_gate_fires(gate, sample, fault):
    broken = fresh(sample)
    fault(broken)
    assert gate in failed(broken)


def test_no_gate_lacks_a_fault_or_a_line_in_the_manual():
    gates = {gate["gate"] for sample in RECIPES for gate in candidate(sample).manifest["validation"]["gates"]}
    manual = (ROOT / "docs" / "forge-gates.md").read_text(encoding="utf-8")
    assert gates <= {case.values[0] for case in BREAKS}
    assert not [gate for gate in gates if f"`{gate}`" not in manual]


def test_rules_of_craft_only_warn_on_a_users_mesh():
    own = replace(fresh("hatch"), from_recipe=False)
    add_solid(own, tk.box((0.3, 0.3, 0.3)).moved((0, 1, 0.5)))
    assert failed(own)["bevels"].warning
