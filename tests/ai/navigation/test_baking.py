import copy
import json
import math

import numpy as np
import pygltflib
import pytest
import trimesh
from PIL import Image
from scipy import interpolate, spatial

from hecton.ai.navigation import Den, Door, Features, Flood, Level, PathStatus
from hecton.ai.navigation.state import CHUNKS
from hecton.data.container import Section, pack_container, unpack_container
from hecton.files import InputError
from tests.ai.navigation.sea import two_doors


def cells_of(level, points):
    return tuple(((np.asarray(points) - level.low) // level.voxel_m).astype(int).T)


@pytest.mark.parametrize("seed", range(10))
def test_thin_open_sheet_at_any_angle_does_not_leak(seed):
    random = np.random.default_rng(seed)
    frame = spatial.transform.Rotation.random(rng=random).as_matrix() if seed else np.eye(3)
    corners = np.array([(-99, -99, 0), (99, -99, 0), (99, 99, 0), (-99, 99, 0)]) @ frame.T
    level = Level.from_shapes((-10,) * 3, (10,) * 3, 0.5, triangles=corners[[(0, 1, 2), (0, 2, 3)],])
    above, below = 3 * frame[:, 2], -3 * frame[:, 2]
    assert level.find_path(above, below).reason == "no water joins the start to the goal"
    centres = level.low + (np.argwhere(level.solid()) + 0.5) * 0.5
    assert np.abs(centres @ frame[:, 2]).max() <= 0.25 * math.sqrt(3)


@pytest.mark.parametrize("suffix", ["glb", "gltf", "obj", "STL", "ply"])
def test_each_mesh_format_gives_the_same_sealed_box(tmp_path, suffix):
    box, file = trimesh.creation.box(bounds=[(1, 2, 3), (9, 6, 5.75)]), tmp_path / f"épave 1.{suffix}"
    box.export(file)
    level = Level.load(file, 0.25)
    assert level.solid().sum() == 32 * 16 * 11 - 30 * 14 * 9
    assert not level.same_region((5, 4, 4), (0.6, 4, 4))
    assert level.same_region((9.3, 4, 4), (0.6, 4, 4))


@pytest.mark.parametrize("name", ["fish.obj", "Fox.glb", "featuretype.STL", "octagonal_pocket.ply", "alien.glb"])
def test_third_party_surfaces_are_wholly_solid(shared, name):
    file = shared / "data/meshes" / name
    level, mesh = Level.load(file), trimesh.load_mesh(file, skip_materials=True)
    points, faces = trimesh.sample.sample_surface(mesh, 3000, seed=1)
    just_behind = points - mesh.face_normals[faces] * 1e-4 * level.voxel_m
    assert level.solid()[cells_of(level, just_behind)].mean() > 0.999
    assert level.solid().mean() < 0.2


def test_doorway_in_a_concave_face_stays_open(tmp_path):
    outline = [(0, 0), (4, 0), (4, 5), (6, 5), (6, 0), (10, 0), (10, 8), (0, 8)]
    lines = [f"v {x} {y} 0" for x, y in outline] + ["f " + " ".join(str(n - 8) for n in range(8))]
    (tmp_path / "wall.obj").write_text("\n".join(lines))
    level = Level.load(tmp_path / "wall.obj", 1.0)
    assert level.solid().sum() == 80 - 10
    assert level.segment_clear((5, 2, -1), (5, 2, 1), 0.9)


def test_concave_quad_keeps_its_notch(tmp_path):
    (tmp_path / "dart.obj").write_text("v 0 0 0\nv 10 8 0\nv 20 0 0\nv 10 12 0\nf 1/1 2/2 3/3 4/4\n")
    level = Level.load(tmp_path / "dart.obj", 1.0)
    assert level.segment_clear((10, 3, -1.5), (10, 3, 1.5))
    assert not level.segment_clear((10, 10, -1.5), (10, 10, 1.5))


def test_hull_is_solid_through_and_no_fatter_than_a_voxel():
    points = np.random.default_rng(3).normal(0, 4, (20, 3))
    solid = Level.from_shapes((-8,) * 3, (8,) * 3, 0.5, hulls=[points]).solid()
    planes = spatial.ConvexHull(points).equations
    outside_by = ((np.indices(solid.shape).reshape(3, -1).T * 0.5 - 7.75) @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    assert solid.ravel()[outside_by < 0].all()
    assert not solid.ravel()[outside_by > 0.25 * math.sqrt(3)].any()


@pytest.mark.parametrize("samples", [4, 90])
def test_seabed_is_never_above_its_voxels(samples):
    random = np.random.default_rng(samples)
    heights = random.uniform(-9, -2, (samples, samples + 3))
    level = Level.from_shapes((5, -10, -7), (25, 0, 23), 1.0, heights=heights)
    axes = np.linspace(5, 25, samples), np.linspace(-7, 23, samples + 3)
    x, z = random.uniform((5, -7), (25, 23), (5000, 2)).T
    y = interpolate.interpn(axes, heights, np.column_stack([x, z]))
    assert level.solid()[cells_of(level, np.column_stack([x, y, z]))].all()
    assert not level.solid()[:, 8:].any()


def peak_of(level):
    tops = level.solid().sum(axis=1)
    return np.argwhere(tops == tops.max()).mean(axis=0) + 0.5, tops.max()


def hill():
    """Highest at column 24 and row 8."""
    rows, columns = np.indices((33, 33))
    return (65535 * np.exp(-np.hypot(rows - 8, columns - 24) / 6)).astype(np.uint16)


def test_png_is_the_view_from_above(tmp_path):
    Image.fromarray(hill()).save(tmp_path / "bed.png")
    place, height = peak_of(Level.from_heightmap(tmp_path / "bed.png", (64, 40, 32)))
    assert (place.tolist(), height) == ([48, 8], 40)


@pytest.mark.parametrize("kind", ["<u2", ">u2", "u1"])
def test_unity_raw_is_mirrored_in_x_in_either_byte_order(tmp_path, kind):
    (tmp_path / "bed.RAW").write_bytes((hill() >> (8 if kind == "u1" else 0)).astype(kind).tobytes())
    order = "big" if kind == ">u2" else None
    place, height = peak_of(Level.from_heightmap(tmp_path / "bed.RAW", (64, 40, 32), byte_order=order))
    assert (place.tolist(), height) == ([16, 8], 40)


def write_scene(path, nodes):
    """A glTF file whose nodes, the first of them the root, may each use a cube of side 1 as mesh 0."""
    scene = pygltflib.GLTF2.load_from_bytes(trimesh.creation.box().export(file_type="glb"))
    scene.nodes, scene.scenes = [pygltflib.Node(**node) for node in nodes], [pygltflib.Scene(nodes=[0])]
    scene.nodes[0].children = [n for n in range(1, len(nodes)) if not any(n in node.children for node in scene.nodes)]
    scene.save_binary(path)
    return path


def test_markers_keep_their_handedness_on_an_asymmetric_level(tmp_path):
    quarter_turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]  # about +y, which takes +z to +x
    nodes = [
        {"name": "wreck", "translation": [100, 0, 0]},
        {"name": "nav_bounds", "translation": [10, 4, 15], "scale": [20, 8, 30]},
        {"name": "door_frame", "mesh": 0, "translation": [12.5, 4, 13], "scale": [1, 8, 26]},
        {"name": "Nav_Door_Hatch", "children": [4], "translation": [12.5, 4, 28]},
        {"name": "leaf", "mesh": 0, "scale": [1, 8, 4]},
        {"name": "nav_current_race@speed=1.5", "translation": [4, 4, 6], "scale": [2, 4, 6], "rotation": quarter_turn},
        {"name": "nav_den_eel", "translation": [17, 1, 3]},
        {"name": "nav_flood_hold", "translation": [2, 4, 20], "scale": [4, 8, 4], "extras": {"fill": 0.5}},
        {"name": "nav_pressure@pressure=3 (1)"},
        {"name": "nav_ignore", "mesh": 0, "translation": [5, 5, 12], "scale": [3, 3, 3]},
    ]
    level = Level.load(write_scene(tmp_path / "wreck.glb", nodes), 1.0)
    features = level.features
    assert (level.low, level.high) == ((100, 0, 0), (120, 8, 30))
    assert np.argwhere(level.solid())[[0, -1]].tolist() == [[12, 0, 0], [12, 7, 25]]
    assert features.doors == (Door("Hatch", (112, 0, 26), (113, 8, 30)),)
    assert features.dens == (Den("eel", (117, 1, 3)),)
    assert features.floods == (Flood("hold", (100, 0, 18), (104, 8, 22), 0.5),)
    assert features.pressures[0].pressure == 3
    race = features.currents[0]
    assert [*race.low, *race.high, *race.velocity] == pytest.approx([101, 2, 5, 107, 6, 7, 1.5, 0, 0])
    assert level.find_path((105, 1, 3), (117, 1, 3)).status == PathStatus.UNREACHABLE
    level.set_door("Hatch", True)
    assert level.find_path((105, 1, 3), (117, 1, 3), smooth=True).waypoints[:, 2].max() >= 26


def test_markers_that_share_a_name_are_all_kept(tmp_path):
    doors = [{"name": "nav_door@open=1", "translation": [x, 0, 0]} for x in range(3)]
    level = Level.load(write_scene(tmp_path / "a.glb", [{"name": "rock", "mesh": 0}, *doors]), 0.25)
    assert sorted(door.low[0] for door in level.features.doors) == [-0.5, 0.5, 1.5]
    assert all(door.open for door in level.features.doors)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nav_dor_aft", "did you mean 'nav_door'"),
        ("nav_current@sped=2", "did you mean 'speed'"),
        ("nav_current@speed=fast", "speed is 'fast'"),
        ("nav_flood@fill=3", "the fill of 'flood' is 3"),
    ],
)
def test_bad_marker_names_its_node(tmp_path, name, message):
    with pytest.raises(InputError, match=f"node '{name}'.*{message}"):
        Level.load(write_scene(tmp_path / "a.glb", [{"name": "rock", "mesh": 0}, {"name": name}]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_voxel_map_reads_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.3DMAP").write_bytes("\r\nVoxel 9 2 3\r\n\r\n8\t1  2 \r\n0 0 0".encode(encoding))
    level = Level.load(tmp_path / "a.3DMAP")
    assert np.argwhere(level.solid()).tolist() == [[0, 0, 0], [8, 1, 2]]
    assert level.low == (-0.5, -0.5, -0.5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.3dmap", b"", "line 1: '' is not a header"),
        ("a.3dmap", b"voxel 4 4 4\n1 1 1\n2 2", "line 3: '2 2' .* truncated"),
        ("a.3dmap", b"voxel 4 4 4\n\n1 4 1\n", "line 3: voxel '1 4 1' is outside"),
        ("a.3dmap", b"voxel 4 4 4\n-1 0 1\n", "line 2: voxel '-1 0 1' is outside"),
        ("a.3dmap", b"voxel 4 4 4\n1 nan 1\n", "line 2: '1 nan 1' is not three whole numbers"),
        ("a.3dmap", b"voxel 4 4 4\n--1 1 1\n", "line 2: '--1 1 1' is not three whole numbers"),
        ("a.3dmap", b"voxel 4 4 4\n1 99999999999999999999 1\n", "line 2: voxel"),
        ("a.3dmap", b"voxel 9000 9000 9000\n", "line 1: .* over the limit"),
        ("a.3dmap", b"voxel 4 0 4\n", "line 1: .* is empty"),
        ("a.obj", b"v 0 0 0\nv 1 nan 0\nf 1 2 2", "line 2: 'v 1 nan 0' needs three finite"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n", "line 2: 'f 1 2 3' needs"),
        ("a.obj", b"v 0 0 0\n", "has no faces"),
        ("a.obj", b"v 0 0 0\nf 1 1 1\n", "has no size"),
        ("a.glb", trimesh.creation.box().export(file_type="glb")[:-30], "truncated"),
        ("a.stl", trimesh.creation.box().export(file_type="stl")[:-30], "truncated"),
        ("a.ply", trimesh.creation.box().export(file_type="ply")[:-30], "truncated"),
        ("a.ply", trimesh.creation.box().export(file_type="ply", encoding="ascii")[:-30], "truncated"),
        ("a.usd", b"", "not a kind of level"),
        ("a.hlevel", b"voxel", "not a Hecton level"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        Level.load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"), [("a.raw", bytes(2177)), ("a.png", b"\x89PNG\r\n\x1a\n\0\0")], ids=["raw", "png"]
)
def test_truncated_heightmap_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"truncated|not a whole PNG"):
        Level.from_heightmap(tmp_path / name, (9, 9, 9))


def test_bad_feature_names_itself():
    with pytest.raises(InputError, match="low corner of 'aft'"):
        Level.from_voxels(np.zeros((2, 2, 2)), features=Features(doors=[Door("aft", (2, 0, 0), (1, 1, 1))]))
    with pytest.raises(InputError, match="two dens are named 'a'"):
        two_doors(dens=[Den("a", (1, 1, 1))] * 2)
    with pytest.raises(InputError, match="did you mean 'near'"):
        two_doors().set_door("naer", True)


def test_level_file_keeps_edits_and_names(tmp_path):
    level = two_doors(dens=[Den("tanière", (1, 2, 3))])
    level.set_door("far", False)
    level.save(tmp_path / "a.hlevel")
    loaded = Level.load(tmp_path / "a.hlevel")
    assert (loaded.to_bytes(), loaded.features) == (level.to_bytes(), level.features)
    assert loaded.find_path((3, 5, 35), (38, 5, 35)).length == level.find_path((3, 5, 35), (38, 5, 35)).length > 70


@pytest.mark.parametrize("section", [CHUNKS.label, "level.rock", "names"])
def test_level_file_whose_sections_disagree_is_refused(tmp_path, section):
    sections = dict(unpack_container(two_doors().to_bytes(), "", {"level": 1}).sections)
    wrong = b"\x7f" * len(sections[section].data) if section == CHUNKS.label else json.dumps({}).encode()
    sections[section] = Section(section, wrong)
    (tmp_path / "a.hlevel").write_bytes(pack_container("level", 1, sections.values()))
    with pytest.raises(InputError, match="do not describe one level"):
        Level.load(tmp_path / "a.hlevel")


def test_copy_is_edited_apart_from_its_original():
    level = two_doors()
    copied = copy.deepcopy(level)
    copied.set_door("near", False)
    assert (level.fits((20.5, 5, 5)), copied.fits((20.5, 5, 5))) == (True, False)


def test_first_level_format_still_opens(request):
    level = Level.load(request.path.with_name("format_1.hlevel"))
    assert level.features == Features(doors=(Door("hatch", (4, 0, 0), (5, 1, 1)),), dens=(Den("eel", (8, 1, 1)),))
    assert not level.same_region((0.5, 0.5, 0.5), (8.5, 0.5, 0.5))
    level.set_door("hatch", True)
    assert level.find_path((0.5, 0.5, 0.5), (8.5, 0.5, 0.5)).length == 8
