"""The real lights that an asset carries."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from hecton.assets.arrays import unit
from hecton.assets.godot.material import shader_text
from hecton.assets.materials import GLASS, PageMaterial
from hecton.forge import build, load_kit
from hecton.forge.gates.gameplay import structure
from hecton.forge.registry import find_recipe
from tests.assets.unity_reader import documents
from tests.forge.samples import RECIPES, candidate, sample_kit


@pytest.mark.parametrize("level", [0, 2])
def test_every_glb_has_the_beam_along_its_nodes_minus_z(level):
    path = sample_kit().packages["hatch"].lod_glbs[level]
    pose, data = trimesh.load(path).graph["LIGHT_Step"][0], path.read_bytes()
    assert np.allclose(pose[:3, 3], (0, 0.4, 0.4)) and np.allclose(-pose[:3, 2], unit((0, -1, 1)))
    tree = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    (light,) = tree["extensions"]["KHR_lights_punctual"]["lights"]
    assert light["spot"]["outerConeAngle"] == pytest.approx(np.radians(35)) and light["range"] == 2


def test_the_prefab_has_a_spot_light_of_the_whole_cone():
    package = sample_kit().packages["hatch"]
    objects = documents(package.root / package.manifest["paths"]["prefab"]).values()
    (light,) = (fields for kind, _, fields in objects if kind == 108)
    assert [float(light[key]) for key in ("m_Type", "m_SpotAngle", "m_Range")] == [0, 70, 2]


def test_a_kit_can_turn_them_off(tmp_path):
    text = f"quality = 0\nlights = false\n[[asset]]\nid = 'hatch'\nrecipe = '{RECIPES['hatch']}'"
    (tmp_path / "kit.toml").write_text(text, "utf-8")
    package = build(load_kit(tmp_path / "kit.toml"), tmp_path / "out", jobs=1).packages["hatch"]
    assert package.lights == () and b"LIGHT_" not in package.lod_glbs[0].read_bytes()


def test_a_cold_vent_has_none():
    vent = find_recipe("vent_chimney")
    assert [len(vent(vent.parameters_type(heat=heat), 1).lights()) for heat in (0.0, 0.1)] == [0, 2]


def test_glass_skips_the_prepass_by_which_godot_would_give_it_a_solid_shadow():
    glass, fin = GLASS.described(2048, False), PageMaterial.of("fauna", "Atlas00", "sheer", True).described(2048, False)
    assert "depth_prepass_alpha" not in shader_text(glass) and "depth_prepass_alpha" in shader_text(fin)


def test_a_bone_may_begin_as_a_lights_node_does():
    hatch = candidate("hatch")
    joints = (*hatch.asset.joints, replace(hatch.asset.joints[0], name="LIGHT_Arm"))
    assert all(finding.passed for finding in structure(replace(hatch, asset=replace(hatch.asset, joints=joints))))
