"""`hecton terrain`, read back with trimesh."""

import itertools
import json
import shutil

import numpy as np
import pytest
import trimesh

from hecton.ai.navigation import Level
from hecton.api.terrain import terrain
from hecton.assets.ground import Surface
from hecton.files import InputError
from hecton.forge.blackbox import STAGES, explain
from hecton.scenario.description import load_scenario
from hecton.scenario.terrain import seabed_of
from hecton.scenery.stages import forge_assets
from hecton.scenery.tile_forging import FarPipeline, TileJob
from hecton.scenery.tile_levels import shaded

KIT = '[[asset]]\nrecipe = "strata_boulder"\nid = "boulder"\n'
SCENARIO = """
kit = "kit.toml"
terrain = { size_m = 320, shallow_m = 24, deep_m = 30, relief_m = 2 }
pod = { at = [0, -4, -22] }
resources = [{ name = "copper", at = [0, -4, -16] }]
landmarks = [
    { kind = "drop_off", at = [-90, -100], radius_m = 24, height_m = 16, overhang_m = 3 },
    { kind = "cave", along = [[-100, -36, -90], [-125, -37, -70]], radius_m = 3, rooms = [0, 5] },
    { kind = "pillar", at = [20, -150], radius_m = 4, height_m = 14 },
]
"""
AREA = (-160, -160, 20, -40)


@pytest.fixture(scope="module")
def forged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terrain")
    (folder / "kit.toml").write_text(KIT)
    (folder / "scenario.toml").write_text(SCENARIO)
    result = terrain(folder, folder / "out", area=AREA, quality=0, jobs=1)
    assert (result.tiles, len(result.built), result.failed) == (6, 7, {})
    return folder


def copied(forged, tmp_path):
    """The scenario stays where it is, since its kit is forged once for that place."""
    shutil.copytree(forged / "out", tmp_path / "out")
    (tmp_path / "scenario.toml").write_text(SCENARIO.replace('"kit.toml"', json.dumps(str(forged / "kit.toml"))))
    return tmp_path / "scenario.toml", tmp_path / "out"


def manifest(out):
    return json.loads((out / "manifest.json").read_text())


def mesh(out, entry):
    return trimesh.load(out / entry["glb"], force="mesh", process=False)


def open_edges(*meshes):
    """The middle of each, once the meshes are joined wherever vertices are exactly equal."""
    corners = np.concatenate([one.vertices[one.edges] for one in meshes])
    points, ends = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    edges, uses = np.unique(np.sort(ends.reshape(-1, 2)), axis=0, return_counts=True)
    return points[edges[uses == 1]].mean(axis=1)


def test_no_crack_opens_between_any_levels_of_any_neighbours(forged):
    out, listed = forged / "out", manifest(forged / "out")
    tiles = {(tile["x"], tile["z"]): [mesh(out, lod) for lod in tile["lods"]] for tile in listed["tiles"]}
    for (x, z), (axis, step) in itertools.product(tiles, ((0, (1, 0)), (2, (0, 1)))):
        if (beside := (x + step[0], z + step[1])) in tiles:
            border = listed["corner"][axis // 2] + listed["tile_m"] * beside[axis // 2]
            assert (open_edges(tiles[x, z][0])[:, axis] == border).sum() >= 64
            for mine, theirs in itertools.product(tiles[x, z], tiles[beside]):
                assert not (open_edges(mine, theirs)[:, axis] == border).any()
    far = mesh(out, listed["far"][0]["lods"][0])
    assert np.array_equal(open_edges(far), open_edges(*(lods[0] for lods in tiles.values())))
    assert all(len(a.faces) > len(b.faces) > len(c.faces) for a, b, c in tiles.values())
    assert len(far.faces) < 0.7 * sum(len(lods[2].faces) for lods in tiles.values())


def test_collision_lies_on_the_rock_and_is_the_same_at_every_quality(forged, tmp_path, monkeypatch):
    out, seabed = forged / "out", seabed_of(load_scenario(forged))
    tile = next(tile for tile in manifest(out)["tiles"] if (tile["x"], tile["z"]) == (0, 1))
    solid = mesh(out, tile["collision"])
    assert (solid.face_normals[:, 1] < -0.7).sum() > 10  # the cave's roof
    for x, y, z in solid.triangles_center[:: len(solid.faces) // 40]:
        round_it = seabed.distances(*(part + np.linspace(-0.3, 0.3, 3) for part in (x, y, z)))
        assert round_it.min() < 0 < round_it.max()  # rock and water; at a ledge, the values overstate the distance
    kit = forge_assets(load_scenario(forged), None, 0.0)
    monkeypatch.setattr("hecton.api.terrain.forge_assets", lambda *_: kit)  # a kit at ultra takes minutes
    terrain(forged, tmp_path, area=(-150, -90, -140, -80), quality=1, jobs=1)
    (finer,) = manifest(tmp_path)["tiles"]
    assert (tmp_path / finer["collision"]["glb"]).read_bytes() == (out / tile["collision"]["glb"]).read_bytes()
    assert finer["lods"][0]["triangles"] > 1.5 * tile["lods"][0]["triangles"]


def test_tiles_that_both_cut_across_a_bump_on_their_border_merge():
    def tile(x, faces):
        points = [(0, 0, 0), (0, 0.2, 1), (0, 0, 2), (x, 0, 1)]
        vertices = np.array([(*point, 0, 1, 0) for point in points], np.float32)
        return Surface(vertices, np.zeros((4, 4), np.uint8), np.array(faces, np.uint32))

    tiles = [tile(-64, [(0, 3, 2), (0, 2, 1)]), tile(64, [(0, 2, 3), (0, 1, 2)])]
    outcome = (pipeline := FarPipeline(TileJob("far_0_0", "", tiles, 0.0, None), tiles)).outcome(1)
    assert outcome.failures == [] and tuple(outcome.seconds) == STAGES
    (far,) = pipeline.tile.lods
    assert np.unique(trimesh.Trimesh(far.points, far.faces).edges_sorted, axis=0, return_counts=True)[1].max() == 2


def test_a_tile_that_fails_is_reported_as_an_asset_is_and_stops_no_other(forged, tmp_path, monkeypatch):
    def spoilt(ground, mesh):
        surface = shaded(ground, mesh)
        if ground.plot.tile == (1, 0):
            raise MemoryError("no room")
        surface.vertices[0, 3] = np.nan if ground.plot.tile == (2, 0) else surface.vertices[0, 3]
        return surface

    with monkeypatch.context() as patch:
        patch.setattr("hecton.scenery.tile_forging.shaded", spoilt)
        result = terrain(forged, tmp_path, area=(-160, -160, 20, -100), quality=0, jobs=1)
    assert result.built == ["tile_0_0", "far_0_0"] and result.failed["tile_1_0"] == ["MemoryError: no room"]
    crashed, unsound = (json.loads((tmp_path / f"failed/tile_{x}_0/report.json").read_text()) for x in (1, 2))
    assert (crashed["stage"], unsound["stage"], unsound["failed"][0]["gate"]) == ("bake", "gates", "finite")
    (dump,) = tmp_path.glob("blackbox/forge-tile_2_0-*.json")
    assert "finite" in explain(dump.read_bytes(), "")["cause"] and not list(tmp_path.glob("tiles/tile_2_*"))
    assert not terrain(forged, tmp_path, area=(-160, -160, 20, -100), quality=0, jobs=1).failed
    assert not list(tmp_path.glob("failed/*/*")) and "seams" in manifest(tmp_path)["tiles"][2]["gates"]


def test_a_changed_landmark_rebuilds_only_the_tiles_that_it_touches(forged, tmp_path):
    scenario, out = copied(forged, tmp_path)
    assert terrain(scenario, out, area=AREA, quality=0, jobs=1).built == []
    scenario.write_text(
        scenario.read_text()
        .replace("height_m = 14", "height_m = 17")
        .replace("[20, -150], radius_m = 4", "[20, -148], radius_m = 3")
    )
    assert terrain(scenario, out, area=AREA, quality=0, jobs=1).built == ["tile_2_0", "far_0_0"]
    terrain(scenario, tmp_path / "fresh", area=AREA, quality=0, jobs=1)
    for file in (tmp_path / "fresh").glob("tiles/*"):
        assert file.read_bytes() == (out / "tiles" / file.name).read_bytes(), file.name


def test_a_kill_loses_only_unfinished_tiles_and_an_edit_is_kept(forged, tmp_path):
    def stop(message):
        if "(3 so far)" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        terrain(forged, tmp_path, area=AREA, quality=0, jobs=1, progress=stop)
    assert not (tmp_path / "manifest.json").exists()
    assert len(terrain(forged, tmp_path, area=AREA, quality=0, jobs=1).built) == 4
    assert manifest(tmp_path) == manifest(forged / "out")
    (tmp_path / "tiles/tile_0_0_dressing.csv").write_text("mine")
    (conflict,) = terrain(forged, tmp_path, area=AREA, quality=0, jobs=1).conflicts
    assert conflict.path == "tiles/tile_0_0_dressing.csv" and (tmp_path / conflict.path).read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("on_dask", [False, True])
def test_workers_make_the_same_bytes(forged, tmp_path, on_dask):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "protocol": "tcp://", "host": "127.0.0.1"}
    with distributed.LocalCluster(**options, dashboard_address=None) as cluster:
        terrain(
            forged, tmp_path, area=AREA, quality=0, jobs=2, scheduler=cluster.scheduler_address if on_dask else None
        )
    for file in (forged / "out").glob("tiles/*"):
        assert file.read_bytes() == (tmp_path / "tiles" / file.name).read_bytes()


def test_the_whole_terrain_comes_with_its_level_and_a_bad_area_is_named(forged, tmp_path):
    scenario, out = copied(forged, tmp_path)
    scenario.write_text(scenario.read_text().partition("landmarks")[0].replace("320", "64") + "level = { tile_m = 32 }")
    result = terrain(scenario, out, quality=0, jobs=1)
    assert Level.load(result.level).tiles == (2, 2) and len(manifest(out)["tiles"]) == 9
    assert not list(out.glob("tiles/tile_2_*"))
    with pytest.raises(InputError, match="--area has none of the terrain, which runs from -32 to 32"):
        terrain(scenario, out, area=(40, 0, 90, 10))
