import json

import pytest
import trimesh

from hecton.api.bake import bake
from hecton.api.path import path
from hecton.files import InputError


@pytest.fixture
def pillar(tmp_path):
    (tmp_path / "pillar.3dmap").write_text("voxel 3 1 3\n1 0 1\n")
    return tmp_path / "pillar.3dmap"


def test_scenarios_match_their_published_lengths(shared, run_cli):
    maps = shared / "data/voxel"
    done = run_cli("path", maps / "Complex.3dmap", "--scen", maps / "Complex.3dmap.3dscen", "--limit", 20, "--json")
    report, lines = json.loads(done.stdout), (maps / "Complex.3dmap.3dscen").read_text().splitlines()[2:22]
    assert report["search_seconds"] > 0
    for query, line in zip(report["queries"], lines, strict=True):
        numbers = [float(word) for word in line.split()]
        assert (query["status"], query["length"]) == ("found", pytest.approx(numbers[6], abs=1e-4))
        assert query["waypoints"][0] + query["waypoints"][-1] == numbers[:6]


def test_baked_mesh_is_swum_round(tmp_path, run_cli):
    trimesh.creation.box((2, 2, 2)).export(tmp_path / "crate.glb")
    assert run_cli("bake", "crate.glb", "--voxel", 0.1, "--margin", 2, cwd=tmp_path).stdout.startswith(
        "crate.hlevel: 60"
    )
    done = run_cli("path", "crate.hlevel", "--from", "-2,0,0", "--to", "2,0,0", "--smooth", cwd=tmp_path)
    assert done.returncode == 0
    assert 2 + 2 * 2**0.5 <= float(done.stdout.split()[1]) < 5.1


def test_level_grows_to_points_near_a_mesh_but_not_to_far_ones(tmp_path):
    (tmp_path / "wall.obj").write_text("v -5 -5 0\nv 5 -5 0\nv 5 5 0\nv -5 5 0\nf 1 2 3 4\n")
    report = path(tmp_path / "wall.obj", start=(0, 0, -12), goal=(0, 0, 12), voxel_m=0.25, radius_m=1.0, smooth=True)
    assert 26 < report.queries[0].result.length < 28.5
    with pytest.raises(InputError, match="outside the level"):
        path(tmp_path / "wall.obj", start=(0, 0, -12), goal=(0, 0, 999), voxel_m=0.25)


def test_bad_point_is_one_line_and_exit_2(pillar, run_cli):
    done = run_cli("path", pillar, "--from", "0,0", "--to", "1,1,1")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "--from is '0,0'" in done.stderr


def test_unreachable_is_valid_json(pillar):
    query = json.loads(json.dumps(path(pillar, start=(0, 0, 0), goal=(1, 0, 1)).to_json(), allow_nan=False))["queries"][
        0
    ]
    assert (query["status"], query["length"], query["waypoints"]) == ("unreachable", None, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 1\npillar.3dmap\n0 0 0 2 0 2 4 1\n\n0 0 0 3 0 0 3 1\n", r"line 5: the goal, \(3, 0, 0\), is outside"),
        ("version 1\npillar.3dmap\n0 0 0 2 0\n", "line 3: '0 0 0 2 0'"),
        ("version 1\npillar.3dmap\n0 0 nan 2 0 2 4 1\n", "line 3"),
        ("version 1\npillar.3dmap\n", "no scenarios"),
        ("voxel 3 1 3\n", "line 1"),
    ],
)
def test_bad_scenario_names_its_line(pillar, text, message):
    pillar.with_suffix(".3dscen").write_text(text)
    with pytest.raises(InputError, match=message):
        path(pillar, scenarios=pillar.with_suffix(".3dscen"))


def test_start_without_a_goal_is_refused(pillar):
    with pytest.raises(InputError, match="--to"):
        path(pillar, start=(0, 0, 0))


def test_bake_leaves_a_foreign_file_alone(pillar):
    pillar.with_suffix(".hlevel").write_text("mine")
    with pytest.raises(InputError, match="left alone"):
        bake(pillar, pillar.parent)
    assert pillar.with_suffix(".hlevel").read_text() == "mine"
