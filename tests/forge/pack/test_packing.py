import json
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial import ConvexHull, KDTree

from hecton.api.pack import pack
from hecton.api.validate import validate
from hecton.assets import rules
from hecton.assets.model import Cell
from hecton.forge.colliders.fitting import completed_colliders
from hecton.forge.geometry import topology
from tests.forge.pack.studio import packed
from tests.models.sources import data_uri, gltf, png, raw, read, save, skinned_positions

RING = trimesh.creation.torus(0.6, 0.18, 32, 16)


def lods(package):
    """As another reader sees them."""
    meshes = [trimesh.load(path, force="mesh", process=False) for path in package.lod_glbs]
    return [trimesh.Trimesh(mesh.vertices, mesh.faces) for mesh in meshes]


def is_blocked(package, point):
    hulls = (ConvexHull(collider.mesh()[0]).equations for collider in package.colliders if not collider.trigger)
    return any((planes @ (*point, 1) <= 0).all() for planes in hulls)


def texels(package, role):
    """The map's colour at the middle of each of LOD0's faces, and the mesh."""
    (mesh,), page = package.meshes(0), np.array(Image.open(package.root / package.manifest["textures"][role]))
    x, y = (
        (Cell(**package.manifest["atlas"]["cell"]).to_page(mesh.uv[mesh.faces].mean(axis=1)) * len(page)).astype(int).T
    )
    return page[y, x, :3].astype(float), mesh


@pytest.mark.parametrize("asset_class", ["prop", "module", "rock_medium"])
def test_colliders_fit_a_ring_and_leave_its_hole_open(tmp_path, asset_class):
    recipe = read(save(tmp_path, "ring.stl", RING), asset_class=asset_class)
    layout = completed_colliders(recipe.layout(), recipe.declare(), recipe.solid, False)
    assert not any(is_blocked(layout, (0.2 * np.cos(turn), 0.2 * np.sin(turn), 0)) for turn in range(6))
    assert np.mean([is_blocked(layout, (0.6 * np.cos(turn), 0.6 * np.sin(turn), 0)) for turn in range(40)]) > 0.9
    assert sum(len(collider.faces) for collider in layout.colliders) <= rules.CLASSES[asset_class].hull_triangles


def test_mirrored_and_seamed_uvs_stay_closed_and_keep_their_texture(tmp_path):
    ball = trimesh.creation.icosphere(4, 0.5)
    corners = ball.triangles.reshape(-1, 3)
    uv = np.column_stack([np.abs(corners[:, 0]) * 1.9 + 0.02, 0.5 - corners[:, 1]])
    image = np.kron([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.ones((32, 32, 1)))
    tables = {"images": [{"uri": data_uri(png(image))}], "textures": [{"source": 0}]}
    tables["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
    package = packed(
        gltf(
            tmp_path / "ball.gltf", [[{"POSITION": corners, "TEXCOORD_0": uv, "material": 0}]], [{"mesh": 0}], **tables
        ),
        bake=True,
    )
    assert all(mesh.is_watertight for mesh in lods(package))
    colours, mesh = texels(package, "BaseColor")
    x, y, _ = mesh.positions[mesh.faces].mean(axis=1).T
    expected = image[np.clip((0.5 - y) * 64, 0, 63).astype(int), ((np.abs(x) * 1.9 + 0.02) * 64).astype(int)]
    assert (np.abs(colours - expected).max(axis=1) < 12).mean() > 0.9


def test_vertex_colours_normal_maps_and_marked_nodes_survive(tmp_path):
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)], float)
    sheet = {
        "POSITION": corners,
        "TEXCOORD_0": corners[:, :2] * (1, -1),
        "COLOR_0": [(1, 0, 0)] * 3 + [(0, 0.216, 0)] * 3,
        "material": 0,
    }
    tables = {"images": [{"uri": data_uri(png([[(128, 204, 230)]]))}], "textures": [{"source": 0}]}
    nodes = [
        {"mesh": 0},
        {"name": "ANCHOR_cut.001", "translation": [0.5, 0.25, 0]},
        {"name": "ANCHOR_Grab"},
        {"name": "SOCKET_Top", "translation": [0, 1, 0], "rotation": [0, 1, 0, 0]},
        {"name": "COL_Frame", "mesh": 1, "translation": [0.5, 0.5, 0]},
    ]
    frame = {"POSITION": trimesh.creation.box((1, 1, 0.2)).triangles.reshape(-1, 3)}
    package = packed(
        gltf(tmp_path / "sign.gltf", [[sheet], [frame]], nodes, materials=[{"normalTexture": {"index": 0}}], **tables),
        bake=True,
    )
    assert package.manifest["parameters"]["open_edges"] == 4
    assert sorted(texels(package, "BaseColor")[0].tolist()) == [pytest.approx([0, 128, 0], abs=2), [255, 0, 0]]
    mapped, mesh = texels(package, "Normal")
    x, y, z = mapped[0] / 127.5 - 1
    normal, (*tangent, sign) = mesh.normals[mesh.faces[0, 0]], mesh.tangents[mesh.faces[0, 0]]
    assert x * np.array(tangent) + y * sign * np.cross(normal, tangent) + z * normal == pytest.approx(
        [0, 0.6, 0.8], abs=0.03
    )
    assert [(a.name, a.position) for a in package.anchors] == [("Cut_001", (0.5, 0.25, 0)), ("Grab", (0, 0, 0))]
    assert [(s.name, s.rotation) for s in package.sockets] == [("Top", (0, 1, 0, 0))]
    assert [(c.name, c.kind, c.centre, c.size) for c in package.colliders] == [
        ("Frame", "box", (0.5, 0.5, 0), (1, 1, 0.2))
    ]


def test_skins_and_animations_survive(shared, tmp_path):
    source = shutil.copy(shared / "data" / "meshes" / "Fox.glb", tmp_path)
    package = packed(tmp_path / "Fox.glb", scale=0.01)
    assert [clip["name"] for clip in package.manifest["clips"]] == ["Survey", "Walk", "Run"]
    for clip, key in (("Walk", 0), ("Run", -1)):
        before, after = skinned_positions(source, clip, key) * 0.01, skinned_positions(package.lod_glbs[0], clip, key)
        assert KDTree(after).query(before)[0].max() < 0.003
    assert all(collider.parent for collider in package.colliders)


def test_tiny_and_huge_models_pack_alike_once_scaled(tmp_path):
    small, large = (
        packed(save(tmp_path, f"m{n}.ply", RING.copy().apply_scale(size)), scale=1 / size)
        for n, size in enumerate((1e-4, 1e4))
    )
    for ours, theirs in zip(lods(small), lods(large), strict=True):
        assert len(ours.faces) == pytest.approx(len(theirs.faces), rel=0.02)
        assert ours.volume == pytest.approx(theirs.volume, rel=0.01)


def test_thousands_of_non_manifold_and_flat_faces(tmp_path):
    ball, random = trimesh.creation.icosphere(4, 0.5), np.random.default_rng(1)
    edges = ball.edges_unique[random.choice(len(ball.edges_unique), 2500, replace=False)]
    tips = ball.vertices[edges].mean(axis=1) * np.where(np.arange(2500) < 2000, 1.03, 1.0)[:, None]
    fins = np.column_stack([edges, len(ball.vertices) + np.arange(2500)])
    package = packed(save(tmp_path, "burr.ply", raw(np.vstack([ball.vertices, tips]), np.vstack([ball.faces, fins]))))
    assert package.manifest["parameters"]["repairs"]["non-manifold edges cut"] == 2500


@pytest.mark.parametrize("pitch", [0.11, pytest.param(0.3, marks=pytest.mark.slow)], ids=["a heap", "a scatter"])
def test_many_small_loose_parts_reach_the_last_ceiling(tmp_path, pitch):
    places = np.indices((7, 6, 7)).reshape(3, -1).T * pitch + np.random.default_rng(1).uniform(0, 0.02, (294, 3))
    pebbles = trimesh.util.concatenate(
        [trimesh.creation.icosphere(1, 0.045).apply_translation(place) for place in places]
    )
    package = packed(save(tmp_path, "pebbles.stl", pebbles), asset_class="prop")
    assert all(
        len(mesh.faces) <= most for mesh, most in zip(lods(package), rules.CLASSES["prop"].ceilings, strict=True)
    )


@pytest.fixture(scope="module")
def batch(run_cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    (folder / "in").mkdir()
    (folder / "in" / "broken.obj").write_text("f 1 2 3")
    for name in ("ring é.stl", "ring é.ply"):
        save(folder / "in", name, RING)
    return folder / "out", run_cli(
        "pack", folder / "in", "--out", folder / "out", "--quality", 0, "--jobs", 1, "--json"
    )


def test_one_bad_file_does_not_stop_a_batch(batch):
    _, done = batch
    result = json.loads(done.stdout)
    assert done.returncode == 2
    assert [(asset["id"], asset["status"], asset["class"]) for asset in result["assets"]] == [
        ("ring_e", "built", "prop"),
        ("ring_e_stl", "built", "prop"),
    ]
    assert "broken.obj" in result["refused"][0]["error"]
    assert [found.passed for found in validate(batch[0])] == [True, True]


def swap(folder):
    first, second = (next(folder.rglob(f"MESH_*RingE_LOD{level}.asset")) for level in (0, 1))
    data = first.read_bytes(), second.read_bytes()
    first.write_bytes(data[1])
    second.write_bytes(data[0])


def edit(pattern, old, new):
    def change(folder):
        file = sorted(folder.rglob(pattern))[0]
        assert old in file.read_bytes()
        file.write_bytes(file.read_bytes().replace(old, new, 1))

    return change


def repaint(folder):
    shutil.rmtree(folder / ".forge")
    for file in folder.glob("unity/**/*_BaseColor.png"):
        Image.open(file).point(lambda value: 255 - value).save(file)


@pytest.mark.parametrize(
    ("damage", "gate", "told"),
    [
        (swap, "files", "swapped with"),
        (edit("PF_*.prefab", b"Untagged", b"Player"), "files", "edited"),
        (lambda folder: next(folder.rglob("*_LOD2.glb")).unlink(), "files", "removed"),
        (edit("MAT_*.mat", b"_Cull: 2", b"_Cull: 0"), "shared_files", "edited"),
        (edit("MANIFEST_*.json", b'"layer": 0', b'"layer": 3'), "manifest_hash", "edited"),
        (lambda folder: next(folder.rglob("MANIFEST_*.json")).unlink(), "readable", "no such file"),
        (repaint, "texels", "BaseColor"),
    ],
)
def test_validate_notices_what_changed(batch, tmp_path, damage, gate, told):
    folder = shutil.copytree(batch[0], tmp_path / "out")
    damage(folder)
    failed = [
        entry for result in validate(folder) for entry in result.gates if not entry["passed"] and not entry["warning"]
    ]
    assert {entry["gate"] for entry in failed} == {gate}
    assert told in failed[0]["measured"]


def test_validate_judges_a_bare_mesh(batch, run_cli, tmp_path):
    assert validate(next(batch[0].rglob("*RingE_LOD0.glb")))[0].passed
    done = run_cli(
        "validate", save(tmp_path, "bad.stl", raw(RING.vertices, np.vstack([RING.faces[1:], RING.faces[0, ::-1]])))
    )
    assert done.returncode == 1
    assert [line.split()[1:3] for line in done.stdout.splitlines() if line.startswith("  FAIL")] == [
        ["winding", "1"],
        ["uvs", "it"],
    ]


def test_fbx_bones_and_mirrored_pivots(shared):
    rigged, cubes = (
        read(shared / "data" / "meshes" / name)
        for name in ("animation_with_skeleton.fbx", "cubes_with_mirroring_and_pivot.fbx")
    )
    assert (rigged.asset_class, bool(rigged.layout().clips), len(rigged.layout().joints) > 5) == ("fauna", True, True)
    assert sum(rigged.mesh.attributes.values()) == pytest.approx(1, abs=1e-4)
    assert np.ptp(rigged.mesh.positions, axis=0) == pytest.approx(
        [71.2115, 6.3858, 1.8334], abs=1e-3
    )  # as ufbx skins it
    assert (topology.edge_twins(cubes.mesh.faces) >= 0).all()
    assert 0.003 < raw(cubes.mesh.positions, cubes.mesh.faces).volume < 0.005


@pytest.mark.slow
@pytest.mark.parametrize("quality", ["compact", "middle"])
def test_every_third_party_mesh_packs_and_validates(shared, tmp_path, quality):
    result = pack([shared / "data" / "meshes"], tmp_path, quality=quality)
    assert (result.refused, result.built.failed, len(result.built.assets)) == ({}, [], 12)
    assert all(found.passed for found in validate(tmp_path))
