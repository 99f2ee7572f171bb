import contextlib

import numpy as np
import pytest
import trimesh

from hecton import InputError
from hecton.forge.geometry import topology
from hecton.models.animation import key_times, repeats
from tests.models.sources import gltf, png, raw, read, save

BOX = trimesh.creation.box((1, 2, 3))
SOUP = BOX.triangles.reshape(-1, 3)
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def found(recipe):
    recipe.layout()
    return recipe.parameters


def is_closed(recipe):
    return found(recipe).open_edges == 0


def volume(recipe):
    return raw(recipe.mesh.positions, recipe.mesh.faces).volume


@pytest.mark.parametrize("name", ["box.glb", "box.OBJ", "box.Stl", "box é.PLY", "text.stl", "text.ply"])
def test_every_format_gives_the_same_closed_box(tmp_path, name):
    kind, text = name.rpartition(".")[2].lower(), name.startswith("text")
    options = {"file_type": "stl_ascii" if text and kind == "stl" else kind} | (
        {"encoding": "ascii"} if name == "text.ply" else {}
    )
    BOX.export(tmp_path / name, **options)
    recipe = read(tmp_path / name)
    assert (len(recipe.mesh), is_closed(recipe), volume(recipe)) == (12, True, pytest.approx(6))


def test_a_binary_stl_that_begins_with_solid(tmp_path):
    (tmp_path / "a.stl").write_bytes(b"solid facet".ljust(80) + BOX.export(file_type="stl")[80:])
    assert volume(read(tmp_path / "a.stl")) == pytest.approx(6)


def test_concave_faces_keep_their_area(shared):
    assert read(shared / "data" / "meshes" / "wallhole.obj").mesh.areas.sum() == pytest.approx(721.42, abs=0.01)


def test_a_ply_with_mixed_and_concave_polygons(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 7\nproperty float x\nproperty float y\nproperty float z\n"
    header += "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
    (tmp_path / "l.ply").write_text(
        header + "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n3 0 0\n3 5 6 0\n6 0 1 2 3 4 5\n"
    )
    assert read(tmp_path / "l.ply").mesh.areas.sum() == pytest.approx(3.5)


def test_negative_indices_count_from_where_the_face_stands(tmp_path):
    (tmp_path / "a.obj").write_text(
        f"{TRIANGLE}f -3 -2 \\\n -1\nusemtl\nv 0 0 5\nv 2 0 5\nv 0 2 5\nvn 0 0 1\nf -3//1 -2//-1 -1//1\n"
    )
    assert read(tmp_path / "a.obj").mesh.areas.tolist() == [0.5, 2.0]


def test_gltf_with_no_indices_many_primitives_and_a_mirroring_node(tmp_path):
    primitives = [{"POSITION": triangle} for triangle in BOX.triangles]
    recipe = read(gltf(tmp_path / "a.gltf", [primitives], [{"scale": [-2, 1, 1], "children": [1]}, {"mesh": 0}]))
    assert (is_closed(recipe), volume(recipe)) == (True, pytest.approx(12))
    assert "faces rewound" not in found(recipe).repairs


def test_a_triangle_strip_faces_one_way(tmp_path):
    strip = {"POSITION": [(x, y, 0) for x in range(4) for y in (1, 0)], "mode": 5}
    recipe = read(gltf(tmp_path / "a.gltf", [[strip]], [{"mesh": 0}]))
    assert (recipe.mesh.areas.sum(), found(recipe).repairs, found(recipe).open_edges) == (3, {}, 8)


def test_z_up_scale_class_and_the_units_warning(tmp_path):
    path = save(tmp_path, "a.stl", trimesh.creation.box((100, 200, 900)))
    assert "millimetres" in read(path).parameters.warnings[0]
    recipe = read(path, scale=0.001, up="z")
    assert np.ptp(recipe.mesh.positions, axis=0) == pytest.approx([0.1, 0.9, 0.2])
    assert (recipe.asset_class, read(path, scale=0.01).asset_class, recipe.parameters.warnings) == (
        "prop",
        "module",
        [],
    )


def test_each_repair_is_made_and_counted(tmp_path):
    faces = BOX.faces.copy()
    faces[:3] = faces[:3, ::-1]
    faces = np.vstack([faces, faces[5], (0, 0, 1)])
    recipe = read(save(tmp_path, "a.ply", raw(BOX.vertices[faces].reshape(-1, 3), np.arange(42).reshape(-1, 3))))
    counts = {"vertices welded": 34, "degenerate faces removed": 1, "duplicate faces removed": 1, "faces rewound": 3}
    assert (found(recipe).repairs, volume(recipe)) == (counts, pytest.approx(6))


def test_boxes_that_share_an_edge_become_two_solids(tmp_path):
    recipe = read(save(tmp_path, "a.stl", BOX + BOX.copy().apply_translation((1, 2, 0))))
    assert found(recipe).repairs["non-manifold edges cut"] == 1
    assert (recipe.mesh.pieces().max() + 1, is_closed(recipe), volume(recipe)) == (2, True, pytest.approx(12, rel=1e-3))
    assert len(topology.unique_rows(recipe.mesh.positions.astype("f4"))[0]) == 16


@pytest.mark.parametrize(
    ("texture", "allowed", "warning"),
    [
        ("Skin.PNG", False, None),
        ("-s 1 1 1 maps\\skin.png", False, None),
        ("gone.png", False, "is missing"),
        ("../secret.png", False, "--outside-textures"),
        ("../secret.png", True, None),
        ("https://textures.example/skin2.png", True, "never followed"),
        ("a.obj", False, "cannot be read"),
    ],
)
def test_where_a_texture_may_come_from(tmp_path, texture, allowed, warning):
    (tmp_path / "model").mkdir()
    for file in ("secret.png", "model/skin.png"):
        (tmp_path / file).write_bytes(png([[(200, 0, 0)]]))
    (tmp_path / "model" / "a.mtl").write_text(f"newmtl m\nmap_Kd {texture}\n")
    (tmp_path / "model" / "a.obj").write_text(f"mtllib a.mtl\nusemtl m\n{TRIANGLE}vt 0 0\nf 1/1 2/1 3/1\n")
    if warning:
        with pytest.raises(InputError, match=f"{warning}.*--leave-out textures"):
            read(tmp_path / "model" / "a.obj", outside_textures=allowed)
    recipe = read(tmp_path / "model" / "a.obj", outside_textures=allowed, leave_out=["textures"])
    assert bool(recipe.opened.scene.materials[0].maps) == (warning is None)
    assert [warning in text for text in recipe.parameters.warnings] == [True] * (warning is not None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", b"", "is empty"),
        ("a.obj", TRIANGLE.encode(), "point cloud"),
        ("a.obj", f"{TRIANGLE}f 1 2 4".encode(), "line 4: .* in the file"),
        ("a.obj", f"{TRIANGLE}v nan 0 0\nf 1 2 4".encode(), "line 4: .* finite"),
        ("a.obj", f"{TRIANGLE}v 2 0 0\nf 1 2 4".encode(), "no face with any area"),
        ("a.ply", trimesh.PointCloud(SOUP).export(file_type="ply"), "point cloud"),
        ("a.ply", BOX.export(file_type="ply")[:-9], "truncated"),
        ("a.stl", BOX.export(file_type="stl")[:-9], "truncated"),
        ("a.glb", BOX.export(file_type="glb")[:-9], "truncated"),
        ("a.gltf", b'{"extensionsRequired": ["ACME_clouds"]}', "needs the extension ACME_clouds"),
        ("a.gltf", b'{"scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}', "its own ancestor"),
        ("a.fbx", b"Kaydara FBX Binary  \0\x1a\0", "cannot be read as FBX"),
        ("a.blend", b"BLENDER", "Export > glTF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as refusal:
        read(tmp_path / name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("kind", ["glb", "obj", "stl", "ply"])
def test_damaged_bytes_are_refused_or_read(tmp_path, kind):
    original, random, path, whole = BOX.export(file_type=kind), np.random.default_rng(2), tmp_path / f"a.{kind}", 0
    for _ in range(150):
        data = bytearray(original.encode() if isinstance(original, str) else original)
        data[random.integers(len(data))] = random.choice([0, 45, 48, 57, 255])
        path.write_bytes(data)
        with contextlib.suppress(InputError):
            whole += bool(np.isfinite(read(path).mesh.positions).all())
    assert 0 < whole < 150


@pytest.mark.parametrize(
    ("keys", "count"), [(np.arange(8) / 24, 8), (np.arange(61) / 60, 61), ([1, 2, 3], 61), ([0, 0.1, 1], 31), ([4], 2)]
)
def test_even_keys_are_kept_and_others_are_resampled(keys, count):
    assert key_times(np.float32(keys)) == pytest.approx(np.linspace(keys[0], keys[-1], count))


def test_clips_that_are_played_once_are_known_by_name():
    names = ("swim", "White", "Diet", "bite", "HeavyAttack2", "DEATH_left")
    assert [name for name in names if repeats(name)] == ["swim", "White", "Diet"]
