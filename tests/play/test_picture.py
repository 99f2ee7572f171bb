from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from hecton import InputError
from hecton.ai.navigation import Level
from hecton.api.play import play
from hecton.assets.model import posed
from hecton.assets.scenery import SUN
from hecton.dive.replays import Replay
from hecton.dive.session import Dive
from hecton.files import silent
from hecton.forge import load_kit
from hecton.forge.registry import recipe_names
from hecton.play.culling import settle
from hecton.play.planning import Planner, Shot
from hecton.play.presenter import Shown
from hecton.play.shots import shoot
from hecton.play.view import Camera
from hecton.scenery import BUILT_IN_KIT
from hecton.scenery.detail import Detail
from hecton.scenery.plots import Survey
from hecton.scenery.tiling import dressed_tile, in_chunks

NORTH = Camera(np.array([0.0, -5, -20]), 0.0, 0.0, 16 / 9, 50.0)


def drawn(renderer, shot):
    return renderer.picture(renderer.planner.plan(shot), (160, 90)).astype(int)


def test_two_kits_use_every_recipe():
    kits = (BUILT_IN_KIT, Path(__file__).parents[2] / "examples" / "open_sea_kit.toml")
    assert {spec.recipe for kit in kits for spec in load_kit(kit).assets} == set(recipe_names(built_in_only=True))


def test_a_lod_does_not_flicker_at_its_distance():
    level, seen = 0, []
    for away in (9, 10.5, 9.5, 10.5, 11.5, 9.5, 10.5, 8.5, 50):
        level = settle(level, float(away), (10.0, 20.0, 90.0))
        seen.append(level)
    assert seen == [0, 0, 0, 0, 1, 1, 1, 0, 2]


def test_culling_keeps_whatever_projects_into_the_picture():
    camera, offsets = replace(NORTH, yaw=0.7, pitch=-0.4), np.random.default_rng(1).normal(0, 9, (2000, 3))
    x, y, _, w = camera.matrix @ np.c_[offsets + camera.eye, np.ones(2000)].T
    assert (camera.sees(offsets, np.zeros(2000)) == (np.maximum(abs(x), abs(y)) < w)).all()


def test_bones_pose_a_mesh_as_the_forge_does(presenter):
    model = presenter.planner.models[presenter.planner.ids.index("reef_fish")]
    clip = next(clip for clip in model.package.clips() if clip.name == "death")
    wanted = posed(model.package.meshes()[0], model.package.joints, clip.poses(model.package.joints)[-1]).positions
    vertices, skin, *_ = model.level(0)
    weights = skin["weights"] / skin["weights"].sum(axis=1, keepdims=True)
    bones = np.einsum("vjrc,vj->vrc", model.motions["death"].at(1.0)[skin["joints"]], weights)
    moved = np.einsum("vrc,vc->vr", bones[..., :3], vertices["position"]) + bones[..., 3]
    assert np.abs(moved - wanted).max() < 1e-5 < 0.05 < np.abs(moved - vertices["position"]).max()


def test_water_takes_the_red_first_and_the_lamp_lights_the_deep(presenter, dive, monkeypatch):
    renderer, floor = presenter.renderer, presenter.stage.seabed.height_at(0, -20)
    presenter.follow(dive)
    near, far = (replace(NORTH, eye=np.array([0, floor + up, -20]), pitch=-1.5) for up in (2.5, 11))
    (red, _, blue), (far_red, _, far_blue) = (drawn(renderer, Shot(c, 0.0)).mean(axis=(0, 1)) for c in (near, far))
    assert far_red / far_blue < 0.95 * red / blue
    assert np.abs(drawn(renderer, Shot(near, 0.0)) - drawn(renderer, Shot(near, 1.0))).mean() > 2  # the caustics move
    monkeypatch.setattr(presenter.planner, "sea", replace(presenter.planner.sea, surface_y=60.0))
    dark, lit = (drawn(renderer, Shot(near, 0.0, lamp=lamp)).mean() for lamp in (0.0, 1.0))
    assert dark < 0.4 * blue and lit > 2 * dark


@pytest.mark.parametrize(("loaded", "steps"), [(False, [0.1]), (False, [0.1] * 20 + [0.0]), (True, [0.1])])
def test_a_school_is_drawn_from_the_swarm(presenter, dive, loaded, steps):
    dive = Dive.from_bytes(dive.to_bytes(), "a save") if loaded else dive
    presenter.follow(dive)
    dive.run(2)
    empty = drawn(presenter.renderer, Shot(NORTH, 0.0))
    for seconds in steps:
        presenter.step_fish(NORTH, seconds)
    assert (np.abs(drawn(presenter.renderer, Shot(NORTH, 0.0)) - empty).max(axis=2) > 25).sum() > 30


def test_a_frame_reads_nothing_back_and_makes_no_buffer(presenter, dive, monkeypatch):
    from hecton.play.drawing.renderer import _target, screen_on

    screen, device = screen_on(_target((64, 64))), presenter.renderer.device
    presenter.follow(dive)

    def frame():
        dive.run(dive.tick + 1)
        presenter.step_fish(NORTH, 0.03)
        presenter.renderer.draw(presenter.frame(NORTH, 0.03, Shown()), screen)

    frame()
    for owner, name in ((device.queue, "read_buffer"), (device, "create_buffer"), (device, "create_texture")):
        monkeypatch.setattr(owner, name, lambda *_, name=name, **__: pytest.fail(f"a frame called {name}"))
    frame()


def test_a_fine_picture_has_the_suns_shadows(presenter):
    from hecton.play.drawing.renderer import Renderer

    coarse, rock = presenter.planner, max(presenter.stage.placements, key=lambda rock: rock.scale)
    packages = {model.package.id: model.package for model in coarse.models}
    alone = replace(coarse.scenery, stands=coarse.scenery.stands[[presenter.stage.placements.index(rock)]])
    renderer = Renderer(Planner(packages, alone, coarse.sea, Detail(0.3)))
    shot = Shot(replace(NORTH, eye=np.add(rock.position, (0, 3.5, 0)), pitch=-1.5), 0.0)
    plan = renderer.planner.plan(shot)
    shaded, bare = (renderer.picture(one, (160, 90)).mean(axis=2) for one in (plan, replace(plan, casters=[])))
    columns = (bare - shaded > 10).nonzero()[1]
    lee = shot.camera.matrix @ (*(rock.position - SUN * (1, 0, 1)), 1)
    assert len(columns) > 70 and (columns.mean() - 80) * lee[0] > 0
    assert (shaded - bare > 10).sum() < 0.05 * len(columns)  # smoothing the edges brightens a few


def test_a_level_of_voxels_gets_ground_that_faces_the_water(presenter):
    level = Level.from_shapes((-8, -12, -8), (8, 0, 8), 1.0, heights=np.full((17, 17), -9.0))
    stage = replace(presenter.stage, level=level, seabed=None, placements=())
    (vertices, _, faces), _ = dressed_tile(Survey(stage, {}).plot((0, 0)))
    faces, chunks = in_chunks(vertices, faces)
    corners = vertices[faces[np.abs(vertices[faces[:, 0]][:, [0, 2]]).max(axis=1) < 4]]
    facing = np.cross(corners[:, 1, :3] - corners[:, 0, :3], corners[:, 2, :3] - corners[:, 0, :3])
    assert len(corners) and (facing[:, 1] > 0).all() and (corners[..., 4] > 0.9).all()
    assert np.abs(corners[..., 1] + 9).max() < 1.1 and chunks["count"].sum() == len(faces)


def test_shots_show_the_dive_that_was_recorded_and_replace_only_their_own(presenter, dive, lagoon, tmp_path):
    dive.hand_to("reckless")
    start = dive.to_bytes()
    dive.run(30 * 30)
    paths, watched = shoot(presenter, Replay(start, dive.inputs, "", None), tmp_path, (128, 72), silent)
    assert watched.state_hash() == dive.state_hash()
    assert {"pod.png", "cutting.png", "end.png", "encounter.gif"} <= {path.name for path in paths}
    for path in paths:
        with Image.open(path) as image:
            assert np.array(image.convert("L")).std() > 5
            assert getattr(image, "n_frames", 1) > 10 or path.suffix == ".png"
    (tmp_path / "encounter.gif").write_bytes(b"GIF89a mine")
    with pytest.raises(InputError, match="was edited, so it is left alone"):
        play(lagoon, tmp_path / "out", shots=tmp_path)
