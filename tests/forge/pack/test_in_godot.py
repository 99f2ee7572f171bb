"""Real Godot draws each source through its own glTF importer, beside the scene that `pack` wrote."""

import json

import numpy as np
import pytest
from PIL import Image

from hecton.api.pack import pack
from hecton.forge.gates.likeness import unlike_pixels
from tests.assets.godot import run_godot
from tests.forge.pack.studio import finishes, painted, showcase, surface

SCRIPT = """
	var view = SubViewport.new()
	view.size = Vector2i(192, 192)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var camera = Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.3, 0.3, 0.3)
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.5, 0.5, 0.5)
	view.add_child(camera)
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-35, 50, 0)
	view.add_child(sun)
	for entry in %s:
		for kind in ["source", "packed"]:
			var model
			if kind == "packed":
				model = load(entry.packed).instantiate()
			else:
				var reader = GLTFDocument.new()
				var state = GLTFState.new()
				reader.append_from_file(entry.source, state, 8)  # with tangents, as the editor imports
				model = reader.generate_scene(state)
			view.add_child(model)
			for player in model.find_children("*", "AnimationPlayer", true, false):
				player.play("Puff Up")
				player.seek(0.8, true)
				player.pause()
			for side in 2:
				camera.look_at_from_position(Vector3(0.6, 0.5, 1.1) * (1 - 2 * side) * entry.away, Vector3.ZERO)
				await RenderingServer.frame_post_draw
				await RenderingServer.frame_post_draw
				view.get_texture().get_image().save_png("res://../%%s-%%s-%%d.png" %% [entry.name, kind, side])
			model.free()
"""
NAMES = ["tiled", "metal", "leaf", "glass", "glow", "unlit", "tinted", "pixels", "puffer"]


# In software, Forward+ takes minutes to compile its shaders.
@pytest.fixture(scope="module", params=["gl_compatibility", pytest.param("forward_plus", marks=pytest.mark.slow)])
def pictures(request, tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("godot")
    (game := folder / "game").mkdir()
    (game / "project.godot").write_text("config_version=5\n")
    sources = showcase(folder)
    # Godot's importer cannot mirror, so this source does it in its UVs, and the packed one by its sampler.
    mirror = {"samplers": [{"wrapS": 33648, "wrapT": 33071}], "textures": [{"source": 0, "sampler": 0}]}
    twice = {"extensions": {"KHR_texture_transform": {"scale": [2, 1]}}}
    sources["mirrored"] = painted(folder / "mirrored.gltf", surface(texture=twice), **mirror)
    sources["finished"] = painted(folder / "finished.gltf", surface((0.8, 0.1, 0.1, 1), extensions=finishes(0)))
    result = pack(list(sources.values()), into=game, quality=0, jobs=1)
    assert not result.refused and not result.built.failed
    uv = np.dstack(np.meshgrid(1 - np.abs(np.linspace(-1, 1, 25)), np.linspace(0, 1, 13))).reshape(-1, 2)
    mirror["samplers"][0]["wrapS"] = 33071
    sources["mirrored"] = painted(folder / "folded.gltf", surface(texture={}), {"TEXCOORD_0": uv}, **mirror)
    scenes = {path.stem.rpartition("_")[2].lower(): path.relative_to(game).as_posix() for path in game.rglob("*.tscn")}
    entries = [
        {
            "name": name,
            "source": str(path),
            "packed": f"res://{scenes[name]}",
            "away": 1.3 if name == "puffer" else 0.75,
        }
        for name, path in sources.items()
    ]
    run_godot(tool, game, SCRIPT % json.dumps(entries), draws=True, renderer=request.param)
    return lambda name, kind: np.hstack([Image.open(folder / f"{name}-{kind}-{n}.png").convert("RGB") for n in (0, 1)])


def test_transmission_map_makes_only_a_part_clear(pictures):
    """Godot's importer reads no finishes, so its picture is of a solid red ball."""
    solid, ours = (pictures("finished", kind).astype(int) for kind in ("source", "packed"))
    ball = solid[..., 0] > solid[..., 1] + 30
    redness = (ours[..., 0] - ours[..., 1])[ball] / (solid[..., 0] - solid[..., 1])[ball]
    assert np.quantile(redness, 0.1) < 0.6 < 0.8 < np.quantile(redness, 0.9)


@pytest.mark.parametrize("name", [*NAMES, "mirrored"])
def test_packed_scene_looks_as_godots_import_of_its_source_does(request, pictures, name):
    if request.node.callspec.params["pictures"] == "gl_compatibility" and name in ("glow", "tinted"):
        pytest.skip("with this renderer, Godot's own material takes these linear colours for sRGB")
    source, ours = pictures(name, "source"), pictures(name, "packed")
    shown = (np.abs(source.astype(int) - source[0, 0]).max(axis=2) > 8).sum()
    assert shown > 5000 and unlike_pixels(source, ours).sum() < 0.02 * shown
    assert np.abs(source.astype(int) - ours).mean() < 2.5
    assert (
        unlike_pixels(source, pictures(NAMES[NAMES.index(name) - 1] if name in NAMES else "tiled", "packed")).sum()
        > 0.1 * shown
    )
