"""`hecton scene` for a tiled world: its streamers in real Godot, and on Mono."""

import json

import numpy as np
import pytest

from hecton.api.scene import scene
from hecton.scenario.description import load_scenario
from hecton.scenario.terrain import seabed_of
from tests.assets.godot import run_godot
from tests.engines.games import Game
from tests.engines.test_scene import told
from tests.engines.unity_player import play
from tests.play.conftest import KIT, SCENARIO

WIDE = SCENARIO.replace("size_m = 64", "size_m = 384") + "level = { tile_m = 32 }\nwater = { visibility_m = 20 }\n"
PLACES = [(-150.3, -4.0, -140.6), (150.3, -4.0, 160.4)]


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    (folder / "kit.toml").write_text(KIT)
    (folder / "scenario.toml").write_text(WIDE)
    return folder


@pytest.mark.slow
def test_godot_streams_the_ground_and_the_level(wide, tool, tmp_path):
    game = Game.new(tmp_path, "godot")
    assert not scene(wide, into=game.root, quality=0, jobs=1).project.conflicts
    found = told(
        run_godot(
            tool,
            game.root,
            f"""\
	var reef = load("res://hecton/Scenes/Lagoon/Lagoon.tscn").instantiate()
	var camera := Camera3D.new()
	reef.add_child(camera)
	root.add_child(reef)
	var world = reef.get_node("World")
	world.auto_step = false
	var seen = []
	for at in {json.dumps(PLACES)}:
		camera.position = Vector3(at[0], at[1], at[2])
		for frame in 3:
			await process_frame
			await physics_frame
		world.set_target(0, camera.position, Vector3.BACK)
		world.step(3)
		world.request_path(0, camera.position, camera.position + Vector3(9, 0, 0))
		world.step(3)
		var ray = PhysicsRayQueryParameters3D.create(camera.position, camera.position + Vector3.DOWN * 99)
		var nodes = reef.get_node("Terrain").get_children()
		var dressing = 0
		for batch in reef.get_node("Dressing").find_children("*", "MultiMeshInstance3D", true, false):
			dressing += batch.multimesh.instance_count
		seen.append({{
			y = root.world_3d.direct_space_state.intersect_ray(ray).position.y, dressing = dressing,
			solid = nodes.filter(func(node): return node.has_node("Body")).size(),
			path = world.read_requested_path(0).state,
			shown = nodes.filter(func(node): return node.visible).map(func(node): return String(node.name)),
		}})
	var saved = world.save()
	world.step(40)
	var unbroken = world.state_hash()
	world.load_save(saved)
	world.step(40)
	print("TOLD ", JSON.stringify({{seen = seen, same = world.state_hash() == unbroken}}))
	var playing = weakref(reef.get_node("Sounds/sea").get_stream_playback())
	reef.free()
	while playing.get_ref():
		await process_frame
""",
        )
    )
    seabed = seabed_of(load_scenario(wide))
    for (x, _, z), seen, group in zip(PLACES, found["seen"], ("0_0", "1_1"), strict=True):
        assert seen["y"] == pytest.approx(seabed.height_at(x, z), abs=0.5)
        assert 1 <= seen["solid"] <= 4 and seen["dressing"] > 5 and seen["path"] == 2
        assert (
            f"far_{group}" not in seen["shown"] and f"tile_{(x + 192) // 64:.0f}_{(z + 192) // 64:.0f}" in seen["shown"]
        )
    assert "far_0_0" in found["seen"][1]["shown"] and "tile_0_0" not in found["seen"][1]["shown"] and found["same"]


def test_unity_streams_the_ground_and_the_level_with_pythons_hash(wide, tool, tmp_path):
    tool("mcs")
    game = Game.new(tmp_path, "unity")
    scene(wide, into=game.root, quality=0, jobs=1)
    proof, places = json.loads(game.find("SCENE_Lagoon.json").read_text()), np.multiply(PLACES, (-1, 1, 1))
    said = play(
        game.own, game.find("Lagoon_Base.prefab"), tmp_path, proof["ticks"], places, game.find("Terrain.prefab")
    )
    assert (dict(said)["hash"], dict(said)["log"]) == (proof["state_hash"], "")
    seabed = seabed_of(load_scenario(wide))
    for place, ground in zip(places, (value for name, value in said if name == "ground"), strict=True):
        solid, x, y, z = map(float, ground.split())
        assert 1 <= solid <= 4 and np.hypot(x - place[0], z - place[2]) < 5
        assert y == pytest.approx(seabed.height_at(-x, z), abs=0.5)
    drawn = np.fromfile(tmp_path / "dressing.f32", "f4").reshape(-1, 2, 3)[:, 0]
    assert len(drawn) > 5 and np.linalg.norm(drawn - places[-1], axis=1).max() < 40
