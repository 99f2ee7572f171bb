import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh

from hecton.api.forge import forge
from hecton.assets import Collider, load_package, load_packages
from hecton.assets.arrays import dot, facing, rotate, unit
from hecton.files import InputError
from tests.forge.samples import RECIPES, candidate, sample_kit


def test_khronos_validator_has_no_error_or_warning(node, tmp_path):
    whole = next(forge(["reef_fish"], tmp_path / "alone", quality=0, jobs=1).out.rglob("*LOD0.glb")).read_bytes()
    (tmp_path / "embedded.glb").write_bytes(whole)
    files = sorted(sample_kit().out.rglob("*.glb"))
    assert len(files) == 19 and node("validate", *files, tmp_path / "embedded.glb") == []
    (tmp_path / "bad.glb").write_bytes(whole.replace(b'"VEC4"', b'"VEC3"'))
    assert node("validate", tmp_path / "bad.glb")


@pytest.mark.parametrize("name", RECIPES)
def test_tangents_are_mikktspace(node, name):
    for level in (0, 1):
        mesh = sample_kit().packages[name].meshes(level)[0]
        corners = mesh.faces.ravel()
        given = [column[corners].ravel().tolist() for column in (mesh.positions, mesh.normals, mesh.uv)]
        reference = np.reshape(node("tangents", given=given), (-1, 4))
        assert (dot(reference, mesh.tangents[corners]) > 0.9999).mean() > 0.999
        assert (reference[:, 3] == -mesh.tangents[corners, 3]).all()  # glTF's V runs down


def test_another_reader_finds_the_solid_its_texture_and_its_anchor():
    package = sample_kit().packages["boulder"]
    scene = trimesh.load(package.lod_glbs[1])
    (mesh,) = scene.geometry.values()
    assert mesh.visual.material.baseColorTexture.size == (1024, 1024)
    assert np.allclose(scene.graph["ANCHOR_Scan"][0][:3, 3], package.anchor("Scan").position)
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).is_volume
    assert len(trimesh.load(package.collider_glb).geometry) == len(package.colliders)


@pytest.mark.parametrize(
    ("collider", "volume"),
    [
        (Collider.box("a", (1, 2, 3), (1, 2, 3), facing((1, 1, 0))), 6),
        (Collider.sphere("a", (1, 2, 3), 1), 4 / 3 * np.pi),
        (Collider.capsule("a", (1, 1, 3), (1, 3, 3), 1), 10 / 3 * np.pi),
    ],
)
def test_primitive_becomes_a_closed_outward_mesh(collider, volume):
    mesh = trimesh.Trimesh(*collider.mesh())
    assert (
        mesh.is_volume and mesh.volume == pytest.approx(volume, rel=0.07) and np.allclose(mesh.center_mass, (1, 2, 3))
    )


@pytest.mark.parametrize("forward", [(0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0), (-1, 0, 0), (1, 2, -3)])
def test_marker_looks_where_it_is_told(forward):
    assert np.allclose(rotate((0, 0, 1), facing(forward)), unit(forward))


def test_packages_load_from_a_moved_folder_without_the_forge(tmp_path):
    shutil.copytree(sample_kit().out, tmp_path / "moved")
    script = "import sys, hecton.assets as a; a.load_packages(sys.argv[1])\n"
    script += "assert not {'hecton.forge', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "moved"], check=True)
    packages = load_packages(tmp_path / "moved")
    assert packages["boulder"].colliders == candidate("boulder").asset.colliders
    assert packages["hatch"].lod_glbs[2].is_file() and len(packages["sea_pen"].collision_triangles()) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 2', '"format": 3', "newer"),
        ('"bounds"', '"b"', "not a whole"),
        ('"gltf/', '"../', "leaves"),
        ("}", "", "not a whole"),
    ],
)
def test_damaged_manifest_is_refused(tmp_path, old, new, message):
    package = sample_kit().packages["boulder"]
    path = tmp_path / package.manifest_path.relative_to(package.root)
    path.parent.mkdir(parents=True)
    path.write_text(package.manifest_path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_package(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_manifest_of_the_first_release_still_opens(tmp_path, encoding):
    stored = (Path(__file__).parent / "stored" / "manifest_format_1.json").read_text()
    path = tmp_path / "unity/Assets/Hecton/Module/Hatch/MANIFEST_Module_Hatch.json"
    path.parent.mkdir(parents=True)
    path.write_text(stored, encoding, newline="\r\n")
    hatch = load_packages(tmp_path)["hatch"]
    assert hatch.anchor("ANCHOR_Open").parent == "Door" and hatch.joints[0].range_deg == (0, 100)
    assert hatch.collision_triangles().shape == (108, 3, 3) and hatch.sockets[0].name == "Hull"
