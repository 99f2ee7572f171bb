import re
import tarfile
from dataclasses import replace

import numpy as np
import pytest

from hecton.assets.arrays import area_vectors, compose, dot, rotate
from hecton.assets.model import posed
from hecton.assets.unity import text
from hecton.assets.unity.controller import controller_file
from hecton.assets.unity.material import LIT_SHADER, VERSION_SCRIPT
from tests.assets.unity_reader import decoded, documents, load, mismatches
from tests.forge.samples import RECIPES, candidate, sample_kit

MIRROR = np.array([-1, 1, 1])
MONO_BEHAVIOUR = 114
IMPORTED_IDS = {".png": ["2800000"], ".shader": ["4800000"]}


def project_files(*suffixes):
    return sorted(path for path in (sample_kit().out / "unity/Assets").rglob("*") if path.suffix in suffixes)


def numbers(vector):
    return np.array(list(vector.values()), float)


def test_every_document_matches_the_editors_type_tree():
    seen = set()
    for path in project_files(".asset", ".prefab", ".mat", ".anim", ".controller"):
        for class_id, name, fields in documents(path).values():
            if class_id != MONO_BEHAVIOUR:  # its fields belong to URP's script
                assert not mismatches(class_id, name, fields), path
                assert (
                    fields["m_ObjectHideFlags"] == "1" or class_id == 1 or fields.get("m_Name", path.stem) == path.stem
                )
            seen.add(class_id)
    assert seen == {1, 4, 21, 23, 33, 43, 64, 65, 74, 91, 95, 108, 135, 136, 137, 205, 206, 1102, 1107}


def test_type_tree_check_accepts_the_editors_own_files_and_catches_faults(shared):
    for name in ("prefab/Storefront.prefab", "mesh/Cube(Clone).asset"):
        for class_id, kind, fields in documents(shared / "unity/reference" / name).values():
            assert not mismatches(class_id, kind, fields)
    assert mismatches(class_id, kind, {**fields, "m_IndexFormat": "0.5"})
    assert mismatches(class_id, kind, dict(reversed(fields.items())))
    assert mismatches(class_id, kind, {**fields, "serializedVersion": "10"})


def test_every_reference_resolves():
    metas = project_files(".meta")
    targets = {load(meta.read_text())["guid"]: meta.with_suffix("") for meta in metas}
    assert len(targets) == len(metas)
    assert set(targets.values()) == set((sample_kit().out / "unity/Assets").rglob("*")) - set(metas)
    for path in project_files(".prefab", ".mat", ".controller"):
        for file_id, guid in re.findall(r"\{fileID: (-?[1-9]\d*)(?:, guid: (\w+))?", path.read_text()):
            if guid not in (LIT_SHADER, VERSION_SCRIPT):
                target = targets[guid] if guid else path
                assert file_id in (IMPORTED_IDS.get(target.suffix) or documents(target))


@pytest.mark.parametrize("name", RECIPES)
def test_unitypy_decodes_the_gltf_mesh_mirrored(name):
    package = sample_kit().packages[name]
    for level, lod in enumerate(package.manifest["lods"]):
        for entry, mesh in zip(lod["meshes"], package.meshes(level), strict=True):
            fields = documents(package.root / entry["path"])["4300000"][2]
            unity = decoded(fields)
            points, normals, tangents, uv = map(
                np.array, (unity.m_Vertices, unity.m_Normals, unity.m_Tangents, unity.m_UV0)
            )
            faces = np.concatenate(unity.get_triangles())
            origin = next((joint.position for joint in package.joints if joint.name == entry["hinge"]), 0)
            assert np.allclose(points * MIRROR + origin, mesh.positions, atol=1e-6) and len(faces) == len(mesh.faces)
            assert len(fields["m_SubMeshes"]) == len(entry["materials"])
            box = {key: numbers(value) for key, value in fields["m_LocalAABB"].items()}
            assert (np.abs(points - box["m_Center"]) <= box["m_Extent"] + 1e-6).all()
            assert (dot(area_vectors(points, faces), normals[faces].sum(axis=1)) > 0).mean() > 0.99
            # In the Editor's meshes, cross(normal, tangent) * w points along +V.
            sides, steps = points[faces[:, 1:]] - points[faces[:, :1]], uv[faces[:, 1:]] - uv[faces[:, :1]]
            along_v = np.linalg.solve(steps, sides)[:, 1]
            bitangents = np.cross(normals, tangents[:, :3]) * tangents[:, 3:]
            assert (dot(bitangents[faces].sum(axis=1), along_v) > 0).mean() > 0.98
            cell = package.manifest["atlas"]["cell"]
            assert np.allclose(uv * (256, -256) + (0, 256), mesh.uv * cell["side"] + (cell["x"], cell["y"]), atol=1e-3)


def world_poses(prefab, turns=None):
    """Each node's place and rotation by name, with `turns` by path in place of the saved rotations."""
    objects, poses = documents(prefab), {}

    def visit(transform, path, position, rotation):
        position = position + rotate(numbers(transform["m_LocalPosition"]), rotation)
        rotation = compose(rotation, (turns or {}).get(path, numbers(transform["m_LocalRotation"])))
        poses[objects[transform["m_GameObject"]["fileID"]][2]["m_Name"]] = position, rotation
        for child in (objects[reference["fileID"]][2] for reference in transform["m_Children"]):
            visit(
                child, f"{path}/{objects[child['m_GameObject']['fileID']][2]['m_Name']}".lstrip("/"), position, rotation
            )

    (root,) = (fields for kind, _, fields in objects.values() if kind == 4 and fields["m_Father"]["fileID"] == "0")
    visit(root, "", np.zeros(3), (0, 0, 0, 1))
    return poses


def test_prefab_places_markers_and_colliders_as_the_manifest_does():
    package = sample_kit().packages["hatch"]
    poses = world_poses(package.root / package.manifest["paths"]["prefab"])
    wanted = {f"COL_{c.name}": (c.centre, c.rotation) for c in package.colliders}
    wanted |= {
        "ANCHOR_Open": (package.anchor("Open").position, (0, 0, 0, 1)),
        "SOCKET_Hull": ((0, 0, 0), package.sockets[0].rotation),
        "LIGHT_Step": ((0, 0.4, 0.4), package.lights[0].rotation),
    }
    for name, (position, rotation) in wanted.items():
        assert np.allclose(poses[name][0] * MIRROR, position, atol=1e-6)
        assert np.allclose(rotate(MIRROR * (1, 2, 3), poses[name][1]) * MIRROR, rotate((1, 2, 3), rotation), atol=1e-5)
    assert np.allclose(poses["LOD_0_Door"][0] * MIRROR, package.joints[0].position)


def test_unity_files_alone_pose_the_fish_as_the_forge_does():
    package, asset = sample_kit().packages["minnow"], candidate("minnow").asset
    fields = documents(package.root / package.manifest["lods"][0]["meshes"][0]["path"])["4300000"][2]
    curves = documents(package.root / package.manifest["clips"][0]["path"])["7400000"][2]["m_RotationCurves"]
    turns = {curve["path"]: numbers(curve["curve"]["m_Curve"][3]["value"]) for curve in curves}
    poses, unity = world_poses(package.root / package.manifest["paths"]["prefab"], turns), decoded(fields)
    points, skinned = np.array(unity.m_Vertices), 0
    for index, (joint, bind) in enumerate(zip(package.joints, fields["m_BindPose"], strict=True)):
        weight = (np.array(unity.m_BoneWeights) * (np.array(unity.m_BoneIndices) == index)).sum(axis=1, keepdims=True)
        place, rotation = poses[joint.name]
        skinned += weight * (rotate(points + numbers(bind).reshape(4, 4)[:3, 3], rotation) + place)
    poses = asset.clips[0].poses(asset.joints)
    assert np.allclose(skinned * MIRROR, posed(package.meshes()[0], asset.joints, poses[3]).positions, atol=1e-5)
    assert [lod["meshes"][0]["skinned"] for lod in package.manifest["lods"]] == [True, True, False]


def test_the_animator_swims_by_speed_and_turn_and_acts_by_number():
    package = sample_kit().packages["minnow"]
    prefab = package.root / package.manifest["paths"]["prefab"]
    objects = documents(next(prefab.parent.glob("*.controller")))
    states = {key: fields for key, (_, kind, fields) in objects.items() if kind == "AnimatorState"}
    (machine,) = (fields for _, kind, fields in objects.values() if kind == "AnimatorStateMachine")
    tree = objects[states[machine["m_DefaultState"]["fileID"]]["m_Motion"]["fileID"]][2]
    clips = {load(meta.read_text())["guid"]: meta.with_suffix("") for meta in prefab.parent.glob("*.anim.meta")}
    assert (tree["m_BlendParameter"], tree["m_BlendParameterY"]) == ("Turn", "Speed")
    places = {clips[child["m_Motion"]["guid"]].stem: child["m_Position"] for child in tree["m_Childs"]}
    assert places["ANIM_Fauna_Minnow_swim"] == {"x": "0", "y": "1"}
    assert {fields["m_Name"] for fields in states.values()} > {clip["name"] for clip in package.manifest["clips"]}
    assert all(documents(clip)["7400000"][2]["m_Legacy"] == "0" for clip in clips.values())


def test_an_action_plays_its_clip_until_the_number_changes(tmp_path):
    asset = candidate("minnow").asset
    clips = tuple(replace(asset.clips[0], name=name) for name in ("swim", "death", "Swimming"))
    (tmp_path / "a.controller").write_bytes(controller_file("kit", replace(asset, clips=clips)))
    objects = documents(tmp_path / "a.controller")
    ways = {
        objects[fields["m_DstState"]["fileID"]][2]["m_Name"]: list(fields["m_Conditions"][0].values())
        for _, kind, fields in objects.values()
        if kind == "AnimatorStateTransition"
    }
    assert not any(mismatches(*entry) for entry in objects.values())
    assert ways == {"death": ["6", "Action", "3"], "Swimming_": ["7", "Action", "3"]}


def test_texture_meta_has_the_editors_keys_and_each_roles_settings(shared):
    def keys(table):
        table = table[0] if isinstance(table, list) and table else table
        return [(key, keys(value)) for key, value in table.items()] if isinstance(table, dict) else None

    reference = load((shared / "unity/reference/texture/Floodlight_A_Normal.png.meta").read_text())
    for path in project_files(".png"):
        meta, role = load(path.with_suffix(".png.meta").read_text()), path.stem.rpartition("_")[2]
        assert keys(meta) == keys(reference)
        assert meta["TextureImporter"]["mipmaps"]["sRGBTexture"] == str(int(role in ("BaseColor", "Emission")))
        assert meta["TextureImporter"]["textureType"] == str(int(role == "Normal"))


def test_unitypackage_holds_the_whole_project():
    package, unpacked = sample_kit().unitypackage, {}
    assert package.read_bytes()[10:23] == b"archtemp.tar\0"
    with tarfile.open(package) as archive:
        members = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    for guid in {name.split("/")[0] for name in members}:
        path = members[f"{guid}/pathname"].decode()
        assert path.startswith("Assets/") and load(members[f"{guid}/asset.meta"])["guid"] == guid
        unpacked |= {
            path + suffix: members[key] for suffix in ("", ".meta") if (key := f"{guid}/asset{suffix}") in members
        }
    root = sample_kit().out / "unity"
    assert unpacked == {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("name", ["a: b", "x\n--- !u!1 &1", "é #", "{fileID: 1}", "- '\""])
def test_users_text_stays_text(name):
    assert load(text.plain({"m_TagString": name})) == {"m_TagString": name}
