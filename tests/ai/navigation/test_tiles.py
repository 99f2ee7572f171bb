"""Tiled levels, against dense ones of the same place and against SciPy."""

import itertools
import pickle

import numpy as np
import pytest
from scipy import ndimage

from hecton.ai.navigation import (
    Door,
    Features,
    Flood,
    Level,
    edits,
    grid,
    motion,
    planner,
    regions,
    state,
    sweep,
    tiles,
)
from hecton.ai.navigation.routes import travel
from hecton.ai.navigation.voxel_maps import read_scenarios
from hecton.ai.navigation.voxels import unpack_words
from hecton.api.bake import bake
from hecton.api.path import path
from hecton.files import InputError
from tests.ai.navigation import reference
from tests.ai.navigation.sea import Sea, vec

SHAPE = (100, 45, 75)


def warren(seed, shape=SHAPE):
    """Caves of every width, some of them sealed."""
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.normal(size=shape), (3.0, 4.5, 6.0)[seed % 3])
    return field > np.quantile(field, (0.25, 0.4, 0.6, 0.8)[seed % 4])


def walled(tile_m=32):
    """Open water, 200 m long, with a wall across it that has one door."""
    solid = np.zeros((200, 40, 70), bool)
    solid[99:101] = True
    solid[99:101, 10:17, 50:57] = False
    return Level.from_voxels(
        solid, features=Features(doors=[Door("d", (99, 10, 50), (101, 17, 57), True)]), tile_m=tile_m
    )


class TiledSea(Sea):
    def __init__(self, level):
        super().__init__(level)
        self.level, self.every = level, range(level.tiles[0] * level.tiles[1])

    def load(self, which):
        for tile in which:
            self.level._tiles.supply(self.arena, tile)
            assert tiles.set_tile(self.arena, tile, True)
        return self

    def drop(self, which):
        for tile in which:
            tiles.set_tile(self.arena, tile, False)

    def room(self):
        side, (across, along) = int(self.level.tile_m) // 8, self.level.tiles
        pool = self.arena.view(state.ROOM).reshape(len(self.every), -1, side, side, 8, 4)
        words = pool[self.arena.view(state.PAGES) - 1].reshape(along, across, -1, side, side, 8, 4)
        words = words.transpose(2, 0, 3, 1, 4, 5, 6).reshape(-1, along * side, across * side, 8, 4)
        return sum(unpack_words(words[..., digit], self.level.shape).astype(int) << digit for digit in range(4))


@pytest.mark.parametrize("seed", range(6))
def test_the_gates_lose_no_way_and_invent_none_for_any_size_of_body(seed):
    solid, random = warren(seed), np.random.default_rng(seed)
    level, room, verdicts = Level.from_voxels(solid, tile_m=(32, 64)[seed % 2]), reference.room(~solid), set()
    assert np.array_equal(level.solid(), solid) and np.array_equal(level.water(), ~solid)
    for need in range(1, min(6, room.max())):
        labels, cells = ndimage.label(room >= need)[0], np.argwhere(room >= need)
        for a, b in cells[random.integers(len(cells), size=(25, 2))]:
            joined = labels[tuple(a)] == labels[tuple(b)]
            assert isinstance(level._gates(tuple(a + 0.5), tuple(b + 0.5), need - 0.6), int) != joined
            verdicts.add(joined)
    assert True in verdicts and (False in verdicts or seed % 4 > 1)  # those are mostly water


def test_paths_keep_out_of_rock_and_say_why_there_is_none(monkeypatch):
    monkeypatch.setattr("hecton.ai.navigation.tiled.LEG_VOXELS", 60)
    solid, random = warren(4), np.random.default_rng(0)
    level, dense, cells, reasons = (
        Level.from_voxels(solid, tile_m=32),
        Level.from_voxels(solid),
        np.argwhere(~solid),
        set(),
    )
    for number, (a, b) in enumerate(cells[random.integers(len(cells), size=(16, 2))] + 0.5):
        radius = (0.4, 1.4)[number % 2]
        found, best = (one.find_path(a, b, radius, smooth=number % 3 == 0) for one in (level, dense))
        assert (found.status, found.reason) == (best.status, best.reason)
        assert reference.is_swimmable(~solid, found.waypoints, radius)
        reasons.add(found.reason)
    assert "" in reasons and len(reasons) > 1


@pytest.mark.parametrize(
    ("name", "count"), [("Simple", 10), ("Complex", 15), pytest.param("DB1", 200, marks=pytest.mark.slow)]
)
def test_paths_are_within_a_twentieth_of_the_published_optimum(shared, name, count):
    file = shared / "data" / "voxel" / f"{name}.3dmap"
    level, listed = Level.load(file, tile_m=32), read_scenarios(file.with_suffix(".3dmap.3dscen"))
    for query in listed[:: len(listed) // count]:
        found = level.find_path(query.start, query.goal)
        assert found.status == "found" and query.optimal - 1e-4 <= found.length <= 1.05 * query.optimal


def random_edit(random):
    at, solid = random.uniform(-4, np.add(SHAPE, 4)), bool(random.integers(2))
    if random.random() < 0.4:
        return edits.set_voxels, vec(at), vec(at + random.uniform(0, 25, 3)), solid
    return (
        edits.set_capsule,
        vec(at),
        vec(at + random.integers(2) * random.uniform(-50, 50, 3)),
        random.uniform(0.3, 9),
        solid,
    )


@pytest.mark.parametrize("seed", range(3))
def test_edits_give_the_same_level_whichever_tiles_were_loaded(seed):
    random, features = (
        np.random.default_rng(seed),
        Features(doors=[Door("d", (28, 5, 28), (36, 30, 34))], floods=[Flood("f", (55, 0, 20), (70, 30, 40), 0.5)]),
    )
    dense, sea = (
        Level.from_voxels(warren(seed + 2), features=features),
        TiledSea(Level.from_voxels(warren(seed + 2), features=features, tile_m=32)),
    )
    for step in range(12):
        sea.drop(sea.every)
        sea.arena.view(state.TILE_SLOTS)[:] *= step % 2  # so that some are unpacked afresh, and some come back as left
        sea.load(random.permutation(len(sea.every))[:6].tolist())
        edit, *arguments = (
            random_edit(random)
            if step % 4
            else ((edits.set_door, 0, True), (edits.set_flood, 0, 0.8), (edits.set_door, 0, False))[step // 4]
        )
        assert edit(dense._arena, *arguments) and edit(sea.arena, *arguments)
    water = dense.water()
    assert np.array_equal(sea.load(sea.every).room(), reference.room(water))
    for _ in range(40):
        planner.step(sea.arena, 400)
    labels, cells = ndimage.label(water)[0], np.argwhere(water)
    for a, b in cells[random.integers(len(cells), size=(30, 2))]:
        joined = labels[tuple(a)] == labels[tuple(b)]
        assert regions.same_region(sea.arena, vec(a + 0.5), vec(b + 0.5)) == joined
        sea.request(0, a + 0.5, b + 0.5, 0.3)
        sea.plan()
        assert (sea.status(0) != state.UNREACHABLE) == joined


def test_spheres_and_capsules_take_the_voxels_that_they_overlap():
    level, cells = Level.from_voxels(np.zeros((40, 30, 30), bool)), np.indices((40, 30, 30)).reshape(3, -1).T + 0.5
    level.set_sphere((12.3, 14.1, 9.6), 9.2, True)
    gaps = np.maximum(np.abs(cells - (12.3, 14.1, 9.6)) - 0.5, 0)
    assert np.array_equal(level.solid().ravel(), np.linalg.norm(gaps, axis=1) < 9.2)
    level.set_voxels((0, 0, 0), (40, 30, 30), True)
    level.set_capsule((4, 5, 6), (35, 24, 22), 3.0, False)
    apart = np.linalg.norm(cells[:, None] - np.linspace((4, 5, 6), (35, 24, 22), 120), axis=2).min(axis=1)
    assert level.water().ravel()[apart < 3.4].all() and not level.water().ravel()[apart > 3.9].any()


def test_a_tile_that_is_not_loaded_is_never_open_water():
    sea = TiledSea(Level.from_voxels(np.zeros((96, 64, 96), bool), tile_m=32)).load([0, 1, 3, 4, 5, 7])
    inside, beyond = vec((60, 32, 28)), vec((66, 32, 28))
    assert sweep.fits(sea.arena, inside, 1.0) and not sweep.fits(sea.arena, beyond, 0.0)
    assert not sweep.fits(sea.arena, vec((63.5, 32, 28)), 1.0) and grid.clearance(sea.arena, inside) == 4.0
    assert not sweep.segment_clear(sea.arena, inside, beyond, 0.0)
    assert not sweep.segment_clear(sea.arena, vec((62, 32, 29)), vec((67, 32, 34)), 0.0)  # across its corner
    assert motion.move(sea.arena, inside, vec((6, 0, 0)), 0.5).x == pytest.approx(63.5, abs=1e-4)
    assert not grid.is_loaded(sea.arena, beyond)
    sea.load([2])
    assert sweep.segment_clear(sea.arena, inside, beyond, 0.5) and grid.is_loaded(sea.arena, beyond)


def test_a_long_route_is_swum_in_legs_and_is_nearly_as_short_as_the_best():
    sea, ends = TiledSea(walled()), ((4, 20, 5), (195, 30, 8))
    sea.load(sea.every).request(0, *ends, 1.2)
    sea.swim(560)
    track = sea.track(0)
    assert sea.status(0) == state.ARRIVED and np.allclose(track[-1], ends[1], atol=0.5)
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).sum() < 1.05 * walled(None).find_path(*ends, 1.2).length


def test_with_no_tile_loaded_the_way_is_known_and_a_shut_door_shuts_it():
    sea, ends = TiledSea(walled()), ((4, 20, 5), (195, 30, 8))
    sea.request(0, *ends, 1.2)
    sea.plan()
    assert sea.status(0) == state.COARSE and all(walled(None).fits(point, 1.2) for point in sea.points(0))
    assert sea.points(0)[:, 2].max() > 32  # through the door's block
    sea.request(1, *ends, 4.0)
    sea.plan()
    assert sea.status(1) == state.UNREACHABLE
    at = vec(ends[0])
    for _ in range(20):
        at = travel(sea.arena, 0, at, 2.0)
    assert 20 < np.linalg.norm(np.subtract(tuple(at), ends[0])) <= 40
    for is_open, loaded, wanted in (
        (False, [], state.UNREACHABLE),
        (False, sea.every, state.UNREACHABLE),
        (True, [], state.PARTIAL),
    ):
        edits.set_door(sea.arena, 0, is_open)
        sea.load(loaded).swim(0)
        for _ in range(30):
            planner.step(sea.arena, 400)
        assert sea.status(0) in (wanted, state.FOUND if is_open else wanted)


def test_a_dropped_tile_cuts_the_routes_through_it_short():
    sea = TiledSea(walled())
    sea.load(sea.every).request(0, (4, 20, 5), (90, 20, 8), 0.5)
    sea.plan()
    assert sea.status(0) == state.FOUND
    sea.drop([2, 9, 16])
    sea.plan()
    assert sea.status(0) == state.PARTIAL and sea.points(0)[:, 0].max() < 64


def test_files_copies_and_edits_of_a_tiled_level_keep_it_whole(tmp_path):
    level = walled(64)
    level.set_door("d", False)
    level.set_sphere((100, 30, 20), 4, False)
    level.save(tmp_path / "a.hlevel")
    assert {file.name for file in (tmp_path / "a.tiles").iterdir()} == {
        f"{x}_{z}.htile" for x, z in itertools.product(range(4), range(2))
    }
    for twin in (Level.load(tmp_path / "a.hlevel"), pickle.loads(pickle.dumps(level)), level.copy()):
        assert np.array_equal(twin.water(), level.water()) and twin.features == level.features
        assert twin.find_path((5, 5, 60), (195, 5, 60)).waypoints[:, 2].min() < 25
    Level.load(tmp_path / "a.hlevel", tile_m=128).save(tmp_path / "a.hlevel")
    assert sorted(file.name for file in (tmp_path / "a.tiles").iterdir()) == ["0_0.htile", "1_0.htile"]
    (tmp_path / "a.tiles" / "1_0.htile").write_text("my notes")
    with pytest.raises(InputError, match=r"1_0.htile: is not a Hecton tile, so it is left alone"):
        level.save(tmp_path / "a.hlevel")
    assert Level.load(tmp_path / "a.hlevel").tile_m == 128


def test_a_mesh_is_baked_in_tiles_that_path_reads_and_no_other_source_replaces(tmp_path):
    floor = "v -90 0 -40\nv 90 0 -40\nv 90 8 40\nv -90 8 40\nf 1 4 3 2\n"
    for name in ("a/cave.obj", "b/cave.obj"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(floor)
    level, file = bake(tmp_path / "a/cave.obj", tmp_path, tile_m=64)
    assert (level.voxel_m, level.tiles) == (1.0, (3, 2))
    assert np.array_equal(level.water(), Level.load(tmp_path / "a/cave.obj", 1.0).water())
    assert path(file, start=(-80, 12, 0), goal=(80, 12, 0), smooth=True).queries[0].result.length == pytest.approx(160)
    before = file.read_bytes()
    with pytest.raises(InputError, match=r"cave.hlevel: was baked from .*a.cave.obj, so it is left alone"):
        bake(tmp_path / "b/cave.obj", tmp_path)
    assert file.read_bytes() == before
    (tmp_path / "a").rename(tmp_path / "moved")
    assert bake(tmp_path / "moved/cave.obj", tmp_path)[0].tile_m is None
