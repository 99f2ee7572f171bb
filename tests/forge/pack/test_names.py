"""Clips, nodes and scenes keep their own identity, in any script."""

import json

import pygltflib
import pytest

from hecton.api.pack import pack
from hecton.api.validate import validate
from hecton.assets.names import plain_names
from hecton.assets.unity.text import guid
from tests.assets.godot import run_godot
from tests.models.sources import read


@pytest.fixture
def canister(shared, tmp_path):
    """Its bones, clips and an anchor have Japanese and Hindi names, and one clip an English one with a space."""
    file = pygltflib.GLTF2().load(str(shared / "data/cases/touching_parts.glb"))
    file.nodes[0].name, file.nodes[1].name = "蓋", "नींव"
    file.nodes.append(pygltflib.Node(name="ANCHOR_取っ手"))
    file.nodes[0].children = [3]
    clip = file.animations[0]
    file.animations += [
        pygltflib.Animation(name=n, channels=clip.channels, samplers=clip.samplers) for n in ("泳ぐ", "噛む")
    ]
    file.save(str(tmp_path / "canister.glb"))
    return tmp_path / "canister.glb"


def test_names_differ_only_by_what_an_engine_would_refuse():
    given = ["泳ぐ", "噛む", "नींव", "Arm.L", "arm l", "2nd", "", "e\u0301te\u0301"]
    assert plain_names(given, "Bone") == ["泳ぐ", "噛む", "नींव", "Arm_L", "arm_l_2", "Bone2nd", "Bone", "été"]


def test_clips_and_nodes_keep_their_names(canister):
    layout = read(canister).layout()
    assert [clip.name for clip in layout.clips] == ["Lift Lid", "泳ぐ", "噛む"]
    assert [joint.name for joint in layout.joints] == ["नींव", "蓋"]
    assert [(anchor.name, anchor.parent) for anchor in layout.anchors] == [("取っ手", "蓋")]


def test_godot_plays_a_clip_by_its_japanese_name(canister, tool, tmp_path):
    (game := tmp_path / "game").mkdir()
    (game / "project.godot").write_text("config_version=5\n")
    (package,) = pack([canister], into=game, quality=0, jobs=1).built.packages.values()
    assert [clip["path"].rpartition("Canister_")[2] for clip in package.manifest["clips"]] == [
        "Lift Lid.anim",
        "泳ぐ.anim",
        "噛む.anim",
    ]
    assert guid("", "ANIM_A_Lift Lid.anim") == guid("", "ANIM_A_Lift_Lid.anim") and validate(package.root)[0].passed
    script = """
	var asset = load("res://hecton/Fauna/Canister/Fauna_Canister.tscn").instantiate()
	root.add_child(asset)
	var player = asset.get_node("AnimationPlayer")
	player.play("泳ぐ")
	player.seek(0.99, true)
	var bones = asset.get_node("Skeleton3D")
	print("SEEN ", JSON.stringify([player.get_animation_list(), bones.get_bone_pose_position(bones.find_bone("蓋")).y]))
"""
    clips, height = json.loads(run_godot(tool, game, script).partition("SEEN ")[2].splitlines()[0])
    assert set(clips) == {"Lift Lid", "泳ぐ", "噛む"} and height > 1.2


def test_each_scene_is_an_asset_that_keeps_its_id(shared, tmp_path):
    for status in ("built", "unchanged"):
        built = pack([shared / "data/cases/two_scenes.gltf"], tmp_path, quality=0, jobs=1).built
        assert [(asset.id, asset.status) for asset in built.assets] == [
            ("two_scenes", status),
            ("two_scenes_scene_2", status),
        ]
    assert len(validate(shared / "data/cases/two_scenes.gltf")[0].gates) == 2 * len(
        [
            gate
            for gate in validate(shared / "data/cases/two_scenes.gltf")[0].gates
            if gate["where"].startswith("scene 2")
        ]
    )
