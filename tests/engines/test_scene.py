"""`hecton scene`, and assets in the usual set-ups, in real Godot."""

import json
import re
import shutil

import numpy as np
import pytest
import trimesh

from hecton.api.forge import forge
from hecton.api.scene import scene
from hecton.files import InputError
from hecton.scenario.description import load_scenario
from hecton.terrain.seabed import Seabed
from tests.assets.godot import run_godot
from tests.engines.games import STONES, Game
from tests.play.conftest import KIT, SCENARIO

POINTS = [(-20.001, 7.002), (11.002, -25.001), (3.001, 28.003)]  # at the seabed's own samples
OWN = '\n[node name="Buoy" type="Marker3D" parent="Places"]\n'


@pytest.fixture(scope="module")
def lagoon(tmp_path_factory):
    game = Game.new(tmp_path_factory.mktemp("scene"), "godot")
    (game.folder / "kit.toml").write_text(KIT)
    (game.folder / "scenario.toml").write_text(SCENARIO.replace('"copper"', "'cop\"per\\'"))
    result = scene(game.folder, into=game.root, quality=0, jobs=1)
    assert result.scene == game.own / "Scenes/Lagoon/Lagoon.tscn" and not result.project.conflicts
    return game


def told(said):
    return json.loads(re.search(r"^TOLD (.*)", said, re.MULTILINE)[1])


def test_the_scene_is_solid_dressed_and_alive_and_keeps_a_designers_additions(lagoon, tool):
    file = lagoon.find("Lagoon.tscn")
    file.write_text(file.read_text() + OWN)
    scenario = lagoon.folder / "scenario.toml"
    scenario.write_text(scenario.read_text().replace("cut_s = 8", "cut_s = 9"))
    update = scene(lagoon.folder, into=lagoon.root, quality=0, jobs=1).project
    assert not update.conflicts and "hecton/Scenes/Lagoon/Lagoon_Base.tscn" in update.changed
    found = told(
        run_godot(
            tool,
            lagoon.root,
            f"""\
	var reef = load("res://hecton/Scenes/Lagoon/Lagoon.tscn").instantiate()
	root.add_child(reef)
	for prop in reef.get_node("Props").get_children():
		prop.collision_layer = 4
	for frame in 3:
		await physics_frame
	var space = root.world_3d.direct_space_state
	var heights = []
	for at in {json.dumps(POINTS)}:
		var ray = PhysicsRayQueryParameters3D.create(Vector3(at[0], 0, at[1]), Vector3(at[0], -99, at[1]), 1)
		heights.append(space.intersect_ray(ray).position.y)
	var rock = reef.get_node("Props").get_child(0)
	var hit = space.intersect_ray(PhysicsRayQueryParameters3D.create(rock.position + Vector3.UP * 9, rock.position, 4))
	reef.get_node("Dressing").deal(Vector3(0, -10, 0))
	var dressing = 0
	for batch in reef.get_node("Dressing").find_children("*", "MultiMeshInstance3D", true, false):
		dressing += batch.multimesh.instance_count
	print("TOLD ", JSON.stringify({{
		heights = heights, hits_rock = hit.collider == rock, dressing = dressing, buoy = reef.has_node("Places/Buoy"),
		ore = [reef.get_node("Places/Resource0").get_meta("name"), reef.get_node("Places/Resource1").get_meta("cut_s")],
		life = reef.get_node("World").get_children().map(func(child): return String(child.name)),
		loops = reef.get_node("Sounds/sea").stream.loop_mode,
	}}))
	var playing = weakref(reef.get_node("Sounds/sea").get_stream_playback())
	reef.free()
	while playing.get_ref():  # until the mixer's thread lets go of it, or Godot reports a leak
		await process_frame
""",
        )
    )
    seabed = Seabed(load_scenario(lagoon.folder).settings.terrain)
    assert found["heights"] == pytest.approx([seabed.height_at(*point) for point in POINTS], abs=0.05)
    assert found["hits_rock"] and found["buoy"] and found["dressing"] > 20 and found["loops"] == 1
    assert found["ore"] == ['cop"per\\', 9] and {"Resident0_0", "School0"} < set(found["life"])


def test_large_dressing_stops_a_diver_who_is_near_it(lagoon, tool):
    found = told(
        run_godot(
            tool,
            lagoon.root,
            """\
	var reef = load("res://hecton/Scenes/Lagoon/Lagoon.tscn").instantiate()
	var dressing = reef.get_node("Dressing")
	reef.remove_child(dressing)
	dressing.owner = null
	reef.free()
	root.add_child(dressing)
	var rows = dressing.stands.get_meta("instances").to_float32_array()
	var groups = dressing.stands.get_meta("groups").to_float32_array()
	var hits = []
	for at in range(0, groups.size(), 7):
		var row = 12 * int(groups[at + 1])
		var foot = Vector3(rows[row + 3], rows[row + 7], rows[row + 11])
		if groups[at + 3] >= 1.0 and hits.size() < 8:
			for eye in [foot + Vector3.UP * 3, foot + Vector3.RIGHT * 40]:
				dressing.deal(eye)
				for frame in 2:
					await physics_frame
				var ray = PhysicsRayQueryParameters3D.create(foot + Vector3.UP * 9, foot)
				hits.append(root.world_3d.direct_space_state.intersect_ray(ray).has("position"))
	print("TOLD ", JSON.stringify(hits))
	dressing.free()
""",
        )
    )
    assert found == [True, False] * 4


def test_another_scenario_of_the_same_name_is_refused(lagoon):
    (lagoon.folder / "other").mkdir()
    shutil.copy(lagoon.folder / "scenario.toml", lagoon.folder / "other")
    with pytest.raises(InputError, match=r"scene Lagoon comes from \.\./scenario\.toml"):
        scene(lagoon.folder / "other", into=lagoon.root)


@pytest.mark.parametrize("renderer", ["gl_compatibility", "forward_plus"])
def test_the_water_draws_blue_above_and_the_ground_below(lagoon, tool, renderer):
    found = told(
        run_godot(
            tool,
            lagoon.root,
            """\
	root.size = Vector2i(160, 90)
	var reef = load("res://hecton/Scenes/Lagoon/Lagoon.tscn").instantiate()
	reef.get_node("Sounds").free()
	root.add_child(reef)
	var camera = Camera3D.new()
	reef.add_child(camera)
	var colours = []
	for y in [5.0, -30.0]:
		camera.look_at_from_position(Vector3(0, -9, 0), Vector3(3, y, 3))
		for frame in 2:
			await RenderingServer.frame_post_draw
		var picture = root.get_texture().get_image()
		picture.resize(1, 1, Image.INTERPOLATE_LANCZOS)
		colours.append([picture.get_pixel(0, 0).r, picture.get_pixel(0, 0).b])
	print("TOLD ", JSON.stringify(colours))
	reef.free()
""",
            draws=True,
            renderer=renderer,
        )
    )
    (up_red, up_blue), (down_red, down_blue) = found
    assert up_blue > max(0.6, up_red) and down_red / down_blue > 0.5 and down_red > 0.15


def test_the_gltf_scene_is_valid_and_another_reader_finds_the_ground(lagoon, node):
    file = scene(lagoon.folder, lagoon.folder / "gltf", quality=0, jobs=1).scene
    assert node("validate", file) == []
    ground, seabed = trimesh.load(file).geometry["Terrain"], Seabed(load_scenario(lagoon.folder).settings.terrain)
    x, y, z = ground.vertices[np.argmin(np.hypot(*(ground.vertices[:, ::2] - POINTS[0]).T))]
    assert y == pytest.approx(seabed.height_at(x, z), abs=0.01)


def test_a_creature_shoves_no_body_that_carries_it_and_copies_swim_out_of_step(lagoon, tool):
    found = told(
        run_godot(
            tool,
            lagoon.root,
            """\
	var fish = load("res://hecton/Fauna/ReefFish/Fauna_ReefFish.tscn")
	var carrier = CharacterBody3D.new()
	carrier.collision_mask = 0xFFFF
	var shape = CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	carrier.add_child(shape)
	carrier.add_child(fish.instantiate())
	root.add_child(carrier)
	var times = {}
	for copy in 8:
		var other = fish.instantiate()
		other.position.x = 5 + copy
		root.add_child(other)
		times[other.get_node("AnimationPlayer").current_animation_position] = true
	for frame in 30:
		await physics_frame
		carrier.move_and_slide()
	var ray = PhysicsRayQueryParameters3D.create(Vector3(5, 1, 0), Vector3(5, -1, 0))
	var hit = root.world_3d.direct_space_state.intersect_ray(ray)
	print("TOLD ", JSON.stringify([carrier.position.length(), times.size(), hit.collider.collision_layer]))
""",
        )
    )
    assert found[0] == 0 and found[1] > 4 and found[2] == 2


WET = """shader_type spatial;
uniform sampler2D albedo;
uniform float wetness;
void fragment() { ALBEDO = vec3(wetness); }
"""
TABLE = """[godot]
layers = { geology = ["Sea floor", 3], south = 5 }
groups = { north = "loot" }
materials.default = { shader = "wet.gdshader", textures = { Data = "albedo" }, floats = { wetness = 0.75 } }"""


def test_a_kits_godot_table_sets_layers_groups_and_shaders(godot, tool):
    godot.write("wet.gdshader", WET)
    godot.write("project.godot", 'config_version=5\n[layer_names]\n3d_physics/layer_4="Sea floor"\n')
    for wrong, message in (("Sea flor", "did you mean 'Sea floor'"), ("wetnes =", "did you mean 'wetness'")):
        with pytest.raises(InputError, match=message):
            forge(
                [godot.kit(STONES, TABLE.replace("Sea floor" if " f" in wrong else "wetness =", wrong))],
                into=godot.root,
            )
    assert not godot.forge(STONES, TABLE).conflicts
    said = run_godot(
        tool,
        godot.root,
        """\
	var north = load("res://hecton/Geology/North/Geology_North.tscn").instantiate()
	var south = load("res://hecton/Geology/South/Geology_South.tscn").instantiate()
	var material = north.get_node("LOD_0").mesh.surface_get_material(0)
	var look = [material.shader.resource_path, material.get_shader_parameter("wetness")]
	look.append(material.get_shader_parameter("albedo").get_width())
	print("TOLD ", JSON.stringify([north.collision_layer, south.collision_layer, north.is_in_group("loot"), look]))
	north.free()
	south.free()
""",
    )
    assert told(said) == [0b1100, 0b10000, True, ["res://wet.gdshader", 0.75, 1024]]
