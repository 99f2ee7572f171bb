"""What moves and switches as real Godot draws it, in the renderer that has the fewest features."""

import shutil

import pytest

from tests.assets.godot import run_godot
from tests.engines.test_engines import filled
from tests.engines.test_scene import told

FILM = """\
	root.size = Vector2i(128, 128)
	root.transparent_bg = true
	var camera = Camera3D.new()
	root.add_child(camera)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	var outline = func():
		for frame in 2:
			await RenderingServer.frame_post_draw
		var mask = BitMap.new()
		mask.create_from_image_alpha(root.get_texture().get_image())
		return mask
	var frame = func(box, way, metres):
		camera.size = 1.2 * box.get_longest_axis_size()
		camera.look_at_from_position(box.get_center() + way * metres, box.get_center(), Vector3(0.01, 1, 0.02))
	var moved = func():
		var before = await outline.call()
		var most = 0
		for again in 6:
			var after = await outline.call()
			var differs = func(n): return before.get_bit(n % 128, n / 128) != after.get_bit(n % 128, n / 128)
			most = max(most, range(128 * 128).filter(differs).size())
		return most
	var found = {}

	var pen = load("res://hecton/Flora/SeaPen/Flora_SeaPen.tscn").instantiate()
	root.add_child(pen)
	var box = pen.get_node("LOD_0").custom_aabb
	frame.call(box, Vector3.BACK, 2.0)
	found.sways = await moved.call()
	found.covered = []
	var lods = pen.find_children("LOD_*")
	for lod in lods.slice(1):
		for share in [0.8, 0.95, 1.05, 1.15, 1.4, 1.05, 0.95, 0.85]:
			frame.call(box, Vector3.BACK, share * lod.visibility_range_begin)
			found.covered.append((await outline.call()).get_true_bit_count())
	pen.free()

	var fish = load("res://hecton/Fauna/Minnow/Fauna_Minnow.tscn").instantiate()
	var school = MultiMeshInstance3D.new()
	school.multimesh = MultiMesh.new()
	school.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	school.multimesh.use_custom_data = true
	school.multimesh.mesh = fish.get_node("LOD_2").mesh
	school.multimesh.instance_count = 1
	school.multimesh.set_instance_transform(0, Transform3D.IDENTITY)
	school.multimesh.set_instance_custom_data(0, Color(0.3, 0, 0))
	root.add_child(school)
	frame.call(school.multimesh.mesh.get_aabb(), Vector3.UP, 2.0)
	found.beats = await moved.call()
	fish.free()
	school.free()

	var hatch = load("res://hecton/Module/Hatch/Module_Hatch.tscn").instantiate()
	var deck = MeshInstance3D.new()
	deck.mesh = PlaneMesh.new()
	deck.mesh.size = Vector2(9, 9)
	deck.position.y = -0.5
	root.add_child(deck)
	root.add_child(hatch)
	camera.size = 4.0
	camera.look_at_from_position(Vector3(0, 3, 0), Vector3.ZERO, Vector3.FORWARD)
	found.lit = []
	for degrees in [0, -90]:
		hatch.get_node("Door").rotation_degrees.y = degrees
		await outline.call()
		var picture = root.get_texture().get_image()
		var places = [Vector2i(64, 100), Vector2i(12, 88), Vector2i(64, 28)]
		found.lit.append(places.map(func(at): return picture.get_pixelv(at).r))
	print("TOLD ", JSON.stringify(found))
"""


@pytest.fixture(scope="module")
def film(tool, tmp_path_factory):
    project = shutil.copytree(filled("godot")[0].root, tmp_path_factory.mktemp("motion") / "game")
    return told(run_godot(tool, project, FILM, draws=True, renderer="gl_compatibility"))


def test_a_plant_sways_and_a_schools_fish_beats_its_tail_with_no_instance_colours(film):
    assert film["sways"] > 20 and film["beats"] > 20


def test_no_distance_leaves_a_gap_between_lods(film):
    assert len(film["covered"]) >= 16 and min(film["covered"]) > 0.4 * max(film["covered"])


def test_a_light_falls_where_it_is_aimed_and_swings_with_its_door(film):
    (ahead, aside, behind), (ahead_when_open, aside_when_open, _) = film["lit"]
    assert ahead > max(aside, behind, ahead_when_open) + 0.1 and aside_when_open > aside + 0.1
