"""A world in a tiled level."""

import shutil

import numpy as np
import pytest

import hecton
from hecton import InputError, PathState
from hecton.ai.cognition.creatures import position_of
from hecton.ai.navigation import Door, Features, tile_files
from hecton.ai.navigation.state import ROCK
from hecton.api.inspect import inspect
from tests.ai import tank

WEST, EAST = (30, 20, 48), (610, 20, 48)


def strait(door_open=True):
    """640 m of water over a floor, and a wall across its middle with one door."""
    solid = np.zeros((640, 48, 96), bool)
    solid[:, :4] = solid[319:321] = True
    solid[319:321, 8:24, 70:86] = False
    features = Features(doors=[Door("gate", (319, 8, 70), (321, 24, 86), door_open)])
    return hecton.Level.from_voxels(solid, features=features, tile_m=32)


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    strait().save(file := tmp_path_factory.mktemp("strait") / "strait.hlevel")
    return file


def swim(world, start, end, ticks, reach_m=64):
    for at in np.linspace(start, end, ticks // 5):
        world.set_target(0, at, facing=(1, 0, 0))
        world.stream(reach_m)
        world.step(5)


def lively(level):
    world = hecton.World(level, seed=4, tiles=24)
    for x in (50, 200, 420, 590):
        world.spawn("grazer", (x, 12, 40))
    world.set_sphere((150, 10, 40), 9, True)
    return world


def test_tiles_follow_the_target_within_a_small_pool(baked):
    world = lively(hecton.Level.load(baked))
    swim(world, WEST, EAST, 300)
    assert {x for x, _ in world.loaded_tiles()} == {16, 17, 18, 19}
    assert [round(float(x) / 100) for x in world.creatures()["position"][:, 0]] in ([6], [5])


def test_a_save_holds_the_edits_and_goes_on_as_the_unbroken_run_does(baked, tmp_path):
    world = lively(hecton.Level.load(baked))
    swim(world, WEST, (280, 20, 48), 200)
    world.set_door(0, False)
    world.set_capsule((300, 30, 20), (40, 0, 0), 3, False)
    world.request_path(0, (280, 20, 48), EAST, 0.5)
    world.step()
    world.set_target(0, (330, 30, 20))
    world.stream(64)  # so that the save has tiles that are only queued
    world.save(file := tmp_path / "a.hsave")
    assert world._arena.bytes_of(ROCK).tobytes()[:4096] not in file.read_bytes()
    loaded = hecton.World.load(file)
    assert loaded.state_hash() == world.state_hash()
    for one in (world, loaded):
        swim(one, (330, 30, 20), (130, 20, 40), 200)
        one.request_path(1, (130, 10, 40), (170, 10, 40))
        one.step(30)
    assert loaded.state_hash() == world.state_hash()
    assert len(loaded.requested_path(1)[1]) > 1  # round the ball, whose tile was dropped and loaded again
    with pytest.raises(InputError, match=r"a\.hsave: it was saved in another level"):
        hecton.World.load(file, level=strait(door_open=False))


def test_a_save_whose_level_is_unknown_says_what_it_needs(baked, tmp_path, monkeypatch):
    lively(level := hecton.Level.load(baked)).save(tmp_path / "a.hsave")
    monkeypatch.setattr(tile_files, "_OPEN", {})
    monkeypatch.setattr(tile_files, "cache_dir", lambda: tmp_path)
    with pytest.raises(InputError, match="holds the edits to a tiled level, and not the level"):
        hecton.World.load(tmp_path / "a.hsave")
    assert hecton.World.load(tmp_path / "a.hsave", level=level).tick == 0


def test_a_capture_replays_exactly_and_is_judged(baked, tmp_path):
    world = lively(hecton.Level.load(baked))
    swim(world, WEST, WEST, 10)
    recorder = hecton.Recorder(world)
    swim(world, WEST, (300, 20, 48), 600)
    (tmp_path / "a.hcap").write_bytes(recorder.capture())
    found = inspect(tmp_path / "a.hcap", tmp_path / "out")
    assert found["replay"] == "matches" and found["passed"]


def test_far_creatures_live_on_and_are_met_in_water(baked, tmp_path):
    (tmp_path / "s.toml").write_text(tank.LISTENER.replace("ignore", "tour").replace("500", "200"))
    level = hecton.Level.load(baked)
    world = hecton.World(level, tmp_path / "s.toml", seed=1)
    creature = tank.place(world, "listener", (372, 14, 48))
    world.set_door(0, False)
    track = []
    for _ in range(60):
        swim(world, WEST, WEST, 5)
        world.step(145)
        track.append(tuple(position_of(world._arena, world._index(creature))))
    assert creature not in world.creatures()["id"]
    assert np.ptp(track, axis=0)[0] > 25 and min(x for x, _, _ in track) > 321  # it tours, and not through the wall
    swim(world, (500, 30, 48), (500, 30, 48), 90, reach_m=200)
    met = tank.view(world, creature)["position"]
    assert level.fits(met, 0.3) and np.linalg.norm(met - track[-1]) < 25


def test_a_long_path_is_answered_with_no_tile_loaded(baked):
    world = hecton.World(hecton.Level.load(baked))
    world.request_path(0, WEST, EAST, 1.0)
    world.step(5)
    state, points = world.requested_path(0)
    assert state == PathState.COARSE and len(points) == 16 and points[-1, 0] > 330


def test_bad_tiles_and_a_full_pool_are_named_and_the_world_goes_on(baked, tmp_path):
    shutil.copytree(baked.parent, folder := tmp_path / "copy")
    damaged = bytearray((folder / "strait.tiles/0_0.htile").read_bytes())
    damaged[-9] ^= 4
    (folder / "strait.tiles/0_0.htile").write_bytes(damaged)
    shutil.copy(folder / "strait.tiles/9_2.htile", folder / "strait.tiles/1_0.htile")
    world = hecton.World(hecton.Level.load(folder / "strait.hlevel"), tiles=5, edits=2)
    with pytest.raises(InputError, match=r"0_0\.htile: the tile is damaged"):
        world.load_tile(0, 0)
    for wrong in (None, strait(door_open=False).files("s.hlevel")["s.tiles/9_2.htile"]):
        with pytest.raises(InputError, match=r"htile: the tile is of another level"):
            world.load_tile(*((9, 2) if wrong else (1, 0)), wrong)
    with pytest.raises(InputError, match=r"there is no tile \(20, 0\)"):
        world.load_tile(20, 0)
    world.set_target(0, (330, 20, 48))
    with pytest.raises(InputError, match=r"loaded tiles has room for 5; raise World\(tiles=...\)"):
        world.stream(64)
    for x in (10, 20):
        world.set_sphere((x, 10, 10), 2, True)
    with pytest.raises(InputError, match=r"raise World\(edits=...\)"):
        world.set_sphere((30, 10, 10), 2, True)
    world.step(30)
    assert len(world.loaded_tiles()) == 5 and (10, 1) in world.loaded_tiles()
