"""`hecton scene` for Unity: its files against the Editor's type trees, and its scripts on Mono."""

import json
import re

import numpy as np
import pytest

from hecton.api.scene import scene
from hecton.assets.unity.material import LIT_SHADER, VERSION_SCRIPT
from hecton.files import InputError
from hecton.forge.manifest import PENDING
from hecton.scenario.description import load_scenario
from hecton.terrain.seabed import Seabed
from tests.assets.test_shaders import compile_passes
from tests.assets.unity_reader import decoded, documents, mismatches
from tests.engines.games import Game
from tests.engines.unity_player import guids_in, play
from tests.play.conftest import KIT, SCENARIO

MIRROR = np.array([-1, 1, 1])
EYE = (9.0, -10.0, 4.0)


@pytest.fixture(scope="module")
def lagoon(tmp_path_factory):
    game = Game.new(tmp_path_factory.mktemp("unity-scene"), "unity")
    (game.folder / "kit.toml").write_text(KIT)
    (game.folder / "scenario.toml").write_text(SCENARIO)
    result = scene(game.folder, into=game.root, quality=0, jobs=1)
    assert result.scene == game.own / "Scenes/Lagoon/Lagoon.unity" and result.project.verification == PENDING
    return game


def test_every_object_matches_the_editors_type_tree_and_every_reference_resolves(lagoon):
    guids, seen = guids_in(lagoon.own), set()
    assert set(guids.values()) == {path for path in lagoon.own.rglob("*") if path.suffix != ".meta"}
    for path in (p for p in lagoon.own.glob("Scenes/**/*") if p.suffix in (".unity", ".prefab", ".asset", ".mat")):
        for class_id, kind, fields in documents(path).values():
            seen.add(kind)
            if kind == "PrefabInstance":  # the tree has the root of a prefab's file too, which text files leave out
                fields = {"m_ObjectHideFlags": "0", "m_RootGameObject": {"fileID": "0"}} | fields
            if kind != "MonoBehaviour" and list(fields) != [
                "m_CorrespondingSourceObject",
                "m_PrefabInstance",
                "m_PrefabAsset",
            ]:
                assert not mismatches(class_id, kind, fields), path
        for file_id, guid in re.findall(r"\{fileID: (-?[1-9]\d*)(?:, guid: (\w+))?", path.read_text()):
            target = guids[guid] if guid and guid not in (LIT_SHADER, VERSION_SCRIPT) else path
            is_imported = file_id == "100100000" or (guid and target.suffix not in (".prefab", ".asset", ".mat"))
            assert is_imported or guid in (LIT_SHADER, VERSION_SCRIPT) or file_id in documents(target)
    assert {"PrefabInstance", "Camera", "Light", "AudioSource", "CharacterController", "RenderSettings"} < seen


def test_the_ground_is_mirrored_and_solid(lagoon):
    guids, seabed = guids_in(lagoon.own), Seabed(load_scenario(lagoon.folder).settings.terrain)
    solids = [f for _, kind, f in documents(lagoon.find("Terrain.prefab")).values() if kind == "MeshCollider"]
    meshes = [decoded(documents(guids[solid["m_Mesh"]["guid"]])["4300000"][2]) for solid in solids]
    points = np.concatenate([mesh.m_Vertices for mesh in meshes]) * MIRROR
    x, y, z = points[np.argmin(np.hypot(*(points[:, ::2] - (-20, 7)).T))]
    assert y == pytest.approx(seabed.height_at(x, z), abs=0.05) and abs(x + 20) < 1


def test_the_scene_plays_with_pythons_hash_and_makes_no_garbage(lagoon, tool, tmp_path):
    tool("mcs")
    proof = json.loads(lagoon.find("SCENE_Lagoon.json").read_text())
    found = dict(play(lagoon.own, lagoon.find("Lagoon_Base.prefab"), tmp_path, proof["ticks"], [EYE]))
    assert (found["hash"], found["garbage"], found["log"]) == (proof["state_hash"], "0", "")
    assert float(found["swum"]) == pytest.approx(1.5 * 5.8, abs=0.1)
    assert int(found["bodies"]) >= 1
    drawn = np.fromfile(tmp_path / "dressing.f32", "f4").reshape(-1, 2, 3)[:, 0] * MIRROR
    seabed = Seabed(load_scenario(lagoon.folder).settings.terrain)
    assert len(drawn) > 20 and np.median([abs(y - seabed.height_at(x, z)) for x, y, z in drawn]) < 0.3
    assert np.linalg.norm(drawn.mean(axis=0) - EYE * MIRROR) < np.linalg.norm(drawn.mean(axis=0) - EYE)
    poses, solids = (np.fromfile(tmp_path / f"{name}.f32", "f4").reshape(-1, 6) for name in ("dressing", "solids"))
    assert len(solids) and all(np.abs(poses - solid).max(axis=1).min() < 1e-4 for solid in solids)


def test_the_water_compiles(lagoon, tool, tmp_path):
    assert len(list(compile_passes(tool, tmp_path, lagoon.find("HectonWater.shader")))) == 2


def test_a_designers_scene_survives_and_only_a_proof_of_it_lifts_the_label(lagoon):
    file = lagoon.find("Lagoon.unity")
    file.write_text(theirs := file.read_text().replace("m_Fog: 0", "m_Fog: 1"))
    for source in [*lagoon.own.rglob("MANIFEST_*.json"), lagoon.find("SCENE_Lagoon.json")]:
        if source.name.startswith("SCENE"):
            assert scene(lagoon.folder, into=lagoon.root, dry_run=True, quality=0).project.verification == PENDING
        said = json.loads(source.read_text())
        report = {
            "format": 2,
            "passed": True,
            "unity": "6000.0.1f1",
            "manifest_hash": said.get("validation", said)["hash"],
        }
        lagoon.write(f"HectonProof/{source.name.removeprefix('MANIFEST_')}", json.dumps(report))
    update = scene(lagoon.folder, into=lagoon.root, quality=0, jobs=1).project
    assert update.verification == "verified in Unity 6000.0.1f1"
    assert not (update.changed or update.conflicts) and file.read_text() == theirs


def test_a_project_without_urp_is_refused_before_any_work(tmp_path):
    unity = Game.new(tmp_path, "unity")
    unity.write("Packages/manifest.json", '{"dependencies": {}}')
    before = unity.tree()
    with pytest.raises(InputError, match="needs URP"):
        scene(into=unity.root)
    assert unity.tree() == before
