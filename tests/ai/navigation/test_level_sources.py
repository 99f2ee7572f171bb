"""A level is what the file shows, at its size, with no way out of it."""

import json

import numpy as np
import pytest
import trimesh

from hecton import InputError
from hecton.ai.navigation import Level, PathStatus
from hecton.api.bake import bake
from hecton.api.path import path


def sheet(outline=lambda x, z: x * 0 < 1, size=40):
    """A rolling seabed, open at its edge."""
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, 21)] * 2, indexing="ij")
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1][outline(x, z)[:-1, :-1]].reshape(-1, 1)
    faces = np.vstack([corner + steps for steps in ((0, 1, 21), (1, 22, 21))])
    return trimesh.Trimesh(np.column_stack([x.ravel(), (2 * np.sin(x / 4) * np.cos(z / 5)).ravel(), z.ravel()]), faces)


def saved(folder, mesh, name="a.obj"):
    mesh.export(folder / name)
    return folder / name


@pytest.mark.parametrize(("name", "side"), [("quantized.glb", 8), ("scaled_armature.gltf", 1), ("instanced.glb", 5)])
def test_case_is_baked_at_its_size(shared, name, side):
    level = Level.load(shared / "data/cases" / name)
    assert (np.ptp(np.argwhere(level.solid())[:, 0]) + 1) * level.voxel_m == pytest.approx(side, abs=level.voxel_m)


def test_path_goes_round_a_wall_in_a_sparse_accessor(shared):
    (query,) = path(shared / "data/cases/sparse_wall.gltf", start=(0, 2, -2), goal=(0, 2, 2), voxel_m=0.25).queries
    assert query.result.status == PathStatus.FOUND and query.result.length > 5.5


def test_doorway_in_a_concave_ply_face_stays_open(tmp_path):
    outline = "".join(f"{x} {y} 0\n" for x, y in [(0, 0), (4, 0), (4, 3), (6, 3), (6, 0), (10, 0), (10, 5), (0, 5)])
    header = "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
    header += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    (tmp_path / "wall.ply").write_text(f"{header}{outline}8 0 1 2 3 4 5 6 7\n")
    assert Level.load(tmp_path / "wall.ply", 1.0).solid().sum() == 50 - 6


def test_fbx_is_a_level(shared):
    level = Level.load(shared / "data/meshes/cubes_with_mirroring_and_pivot.fbx", 0.5, scale=100)
    assert (np.ptp(np.argwhere(level.solid()), axis=0) + 1) * 0.5 == pytest.approx([20.9, 30.5, 32.8], abs=1)


def test_millimetres_are_refused_until_a_scale_is_given(tmp_path, run_cli):
    file = saved(tmp_path, trimesh.creation.box((40_000, 20_000, 8_000)), "a.stl")
    with pytest.raises(InputError, match=r"40,000 units across.*--scale 0\.001"):
        Level.load(file)
    done = run_cli("bake", file, "--scale", 0.001, "--up", "Z", "--margin", 0, "--out", tmp_path, "--json")
    assert json.loads(done.stdout)["high"] == [20, 4, 10]


def test_second_scene_is_named(shared, tmp_path, run_cli):
    done = run_cli("bake", shared / "data/cases/two_scenes.gltf", "--voxel", 0.1, "--out", tmp_path, "--json")
    assert "warning:" in done.stderr and "'scene 2'" in done.stderr and json.loads(done.stdout)["high"][0] < 1


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(
    "outline", [lambda x, z: x < 99, lambda x, z: np.hypot(x + 1, z + 1) < 19], ids=["square", "round"]
)
def test_no_water_lies_under_an_open_seabed_or_beyond_its_edge(tmp_path, outline, flipped):
    ground = sheet(outline)
    level = Level.load(saved(tmp_path, trimesh.Trimesh(ground.vertices, ground.faces[:, :: -1 if flipped else 1])), 0.5)
    x, y, z = (level.low + (np.argwhere(level.water()) + 0.5) * 0.5).T
    assert len(x) > 20_000 and (y > 2 * np.sin(x / 4) * np.cos(z / 5) - 0.1).all()
    assert outline(np.floor(x / 2) * 2, np.floor(z / 2) * 2).all()


def test_cave_under_a_seabed_and_wreck_on_it_keep_their_water(tmp_path):
    rooms = [trimesh.creation.box((6, 4, 6)).apply_translation((0, y, 0)) for y in (-8, 5)]
    level = Level.load(saved(tmp_path, trimesh.util.concatenate([sheet(), *rooms])), 0.5)
    assert level.fits((0, -8, 0)) and level.fits((0, 5, 0)) and not level.fits((10, -8, 0))


def test_floorless_hut_is_no_seabed(tmp_path):
    box = trimesh.creation.box((6, 3, 6))
    level = Level.load(saved(tmp_path, trimesh.Trimesh(box.vertices, box.faces[box.face_normals[:, 1] > -0.5])), 0.25)
    assert level.same_region((0, 0, 0), (3.5, 0, 0))


def test_raw_is_little_endian_unless_it_is_said_to_be_big(shared, tmp_path):
    ramp = shared / "data/cases/ramp.raw"
    tops = bake(ramp, tmp_path, size_m=(128, 40, 128))[0].solid().sum(axis=1)
    assert (tops.min(), tops.max()) in ((1, 20), (1, 21))
    hills = 30_000 + 20_000 * np.sin(np.indices((65, 65)).sum(axis=0) / 19)
    (tmp_path / "mac.raw").write_bytes(hills.astype(">u2").tobytes())
    with pytest.raises(InputError, match="--byte-order big"):
        bake(tmp_path / "mac.raw", tmp_path, size_m=(64, 40, 64))
    assert (
        bake(tmp_path / "mac.raw", tmp_path, size_m=(64, 40, 64), byte_order="big")[0].solid().sum(axis=1).max() == 31
    )
