"""Files with one trait each that users' files have. Every command reads them through `read_scene`."""

import json
import shutil

import numpy as np
import pytest
import trimesh

from hecton import InputError
from hecton.models import libraries
from hecton.models.images import decode_image
from hecton.models.placing import placed, world_matrices
from hecton.models.reading import read_scene
from tests.models.sources import gltf, png

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
BOX = trimesh.creation.box()


def triangles(path, **options):
    scene = read_scene(path, **options)
    pieces = (placed(piece, world_matrices(scene, np.eye(4)), {}) for piece in scene.pieces)
    return np.concatenate([piece.positions[piece.faces] for piece in pieces])


@pytest.mark.parametrize(
    ("name", "count", "size"),
    [
        ("instanced.glb", 60, (5, 1, 0.4)),
        ("quantized.glb", 12, (8, 8, 8)),
        ("sparse_wall.gltf", 12, (8, 4, 0.5)),
        ("scaled_armature.gltf", 12, (1, 1, 1)),
        ("morph.glb", 320, (1.2, 1.2, 1.2)),
        ("comment_path.obj", 2, (1, 1, 0)),
        ("shift_jis.obj", 2, (1, 1, 0)),
        ("no_normal.obj", 2, (1, 1, 0)),
        ("solid_name.stl", 12, (1, 1, 1)),
    ],
)
def test_case_has_its_triangles_and_size(shared, name, count, size):
    found = triangles(shared / "data/cases" / name)
    assert len(found) == count and np.ptp(found, axis=(0, 1)) == pytest.approx(size, abs=1e-5)


def test_sixteen_bit_colours_are_red(shared):
    (piece,) = read_scene(shared / "data/cases/deep_colour.ply").pieces
    assert piece.colours.mean(axis=(0, 1)) == pytest.approx([0.593, 0.017, 0.005, 1], abs=0.002)


def test_dark_eight_bit_colours_are_not_taken_for_shares(tmp_path):
    trimesh.Trimesh(BOX.vertices, BOX.faces, vertex_colors=[(1, 0, 1, 255)] * 8).export(tmp_path / "a.ply")
    assert read_scene(tmp_path / "a.ply").pieces[0].colours[..., :3].max() < 0.001


def test_fan_under_a_camera_in_a_buffer_whose_name_is_escaped(tmp_path):
    fan = {"POSITION": [(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)], "mode": 6}
    nodes = [{"camera": 0, "translation": [0, 0, 5], "children": [1]}, {"mesh": 0}]
    tree = json.loads(gltf(tmp_path / "a.gltf", [[fan]], nodes, cameras=[{"type": "perspective"}]).read_text())
    tree["buffers"][0]["uri"] = "my%20level.bin"
    (tmp_path / "my level.bin").write_bytes(np.array(fan["POSITION"], "<f4").tobytes())
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    assert trimesh.triangles.area(found := triangles(tmp_path / "a.gltf")).sum() == 2 and (found[..., 2] == 5).all()


def test_each_scene_is_read_by_its_number_and_names_the_others(shared):
    file = shared / "data/cases/two_scenes.gltf"
    assert read_scene(file).others == {1: "scene 2"}
    assert [triangles(file, number=number)[..., 0].mean() for number in (None, 1)] == pytest.approx([0, 3], abs=0.2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "shift_jis"])
def test_materials_in_any_script_stay_apart_and_on_their_faces(tmp_path, encoding):
    """In Shift JIS, the second name ends in the byte of a backslash."""
    (tmp_path / "a.mtl").write_bytes("newmtl 岩\r\nKd 1 0 0\r\nnewmtl 表\r\nKd 0 0 1\r\n".encode(encoding))
    (tmp_path / "a.obj").write_bytes(f"mtllib a.mtl\n{SQUARE}usemtl 表\nf 1 2 3\nusemtl 岩\nf 1 3 4\n".encode(encoding))
    scene = read_scene(tmp_path / "a.obj")
    assert [scene.materials[number].colour for number in scene.pieces[0].materials] == [(0, 0, 1), (1, 0, 0)]
    assert len({material.name for material in scene.materials}) == 2


@pytest.mark.parametrize("word", ["-nan(ind)", "1.#QNAN0", "-1.#IND00", "NaN"])
def test_normals_that_are_no_number_count_as_none(tmp_path, word):
    (tmp_path / "a.obj").write_text(f"{SQUARE}vn {word} {word} {word} # flat\nf 1//1 2//1 3//1\n")
    assert np.isnan(read_scene(tmp_path / "a.obj").pieces[0].normals).all()


def test_map_options_scale_and_shift_as_with_v_up(shared):
    scene = read_scene(shared / "data/cases/map_options.obj")
    (piece,), colour = scene.pieces, scene.materials[0].maps["colour"]
    x, y, _ = np.moveaxis(piece.positions[piece.faces], -1, 0)
    assert colour.place(piece.uvs[0]) == pytest.approx(np.stack([4 * x + 0.25, 1 - 4 * y], axis=-1))


def test_height_map_becomes_normals_and_opacity_map_becomes_alpha(tmp_path):
    (tmp_path / "rise.png").write_bytes(png(np.tile(np.arange(0, 256, 4), (64, 1))))
    (tmp_path / "holes.png").write_bytes(png([[0, 255]]))
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Bump -bm 2 rise.png\nmap_d holes.png\n")
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nusemtl m\n{SQUARE}f 1/1 2/2 3/3\n")
    (material,) = (scene := read_scene(tmp_path / "a.obj")).materials
    normals, colour = (decode_image(scene.images[material.maps[role].image]) for role in ("normal", "colour"))
    assert normals[32, 32, :3].tolist() == [126, 128, 255] and material.normal_strength == 2
    assert (material.alpha, colour[0, :, 3].tolist()) == ("mask", [0, 255])


def test_format_whose_library_is_missing_says_how_to_get_it(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    file = shutil.copy(shared / "data/meshes/cubes_with_mirroring_and_pivot.fbx", tmp_path / "a.fbx")
    with pytest.raises(InputError, match=r"a\.fbx: FBX files need the package ufbx.*pip install ufbx"):
        read_scene(file)
