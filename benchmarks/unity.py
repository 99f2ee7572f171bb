"""First-20's batches in Unity, by count from the written scene, and what its components allocate in a frame under Mono.

Instanced calls are counted as the scripts make them. Each submesh of each renderer's LOD0 within sight is one more,
in every direction and with no SRP Batcher, so this is an upper bound. Each shadow cascade draws near ones again.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from hecton.api.scene import scene
from tests.assets.unity_reader import documents
from tests.engines.games import Game
from tests.engines.unity_player import guids_in, play


def place(objects, fields):
    above = objects.get(fields["m_Father"]["fileID"])
    return np.array(list(fields["m_LocalPosition"].values()), float) + (place(objects, above[2]) if above else 0)


def submeshes(prefab):
    objects = documents(prefab)
    groups = [fields["m_LODs"][0]["renderers"] for _, _, fields in objects.values() if "m_LODs" in fields]
    drawn = [objects[one["renderer"]["fileID"]][2] for group in groups for one in group]
    return sum(len(fields.get("m_Materials", ())) for fields in drawn or [f for _, _, f in objects.values()])


def instances(base, guids):
    """The place and the submeshes of each prefab in it."""
    objects = documents(base)
    for fields in (fields for _, kind, fields in objects.values() if kind == "PrefabInstance"):
        changes = {one["propertyPath"]: one["value"] for one in fields["m_Modification"]["m_Modifications"]}
        at = np.array([changes[f"m_LocalPosition.{axis}"] for axis in "xyz"], float)
        parent = objects[fields["m_Modification"]["m_TransformParent"]["fileID"]][2]
        yield at + place(objects, parent), changes["m_Name"], submeshes(guids[fields["m_SourcePrefab"]["guid"]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        game = Game.new(Path(name), "unity")
        base = next(scene(into=game.root).scene.parent.glob("*_Base.prefab"))
        objects, props = documents(base), list(instances(base, guids_in(game.own)))
        named = {
            objects[f["m_GameObject"]["fileID"]][2]["m_Name"]: f for _, _, f in objects.values() if "m_Father" in f
        }
        eyes = {
            key: place(objects, named[key]) + np.array([0, 2, -4]) for key in ("Pod", "Resource0", "Resource1", "Wreck")
        }
        (far_m,) = (float(fields["far clip plane"]) for _, kind, fields in objects.values() if kind == "Camera")
        said = play(game.own, base, Path(name), 30, eyes.values())
        bodies = int(dict(said)["bodies"]) * max(submeshes(path) for path in game.own.glob("Fauna/*/PF_*.prefab"))
        print(f"{'from':12}{'instanced':>10}{'renderers':>11}{'in all':>8}  (target 500)")
        for (key, eye), calls in zip(eyes.items(), (value for what, value in said if what == "calls"), strict=True):
            near = bodies + sum(
                count for at, what, count in props if what == "Terrain" or np.linalg.norm(at - eye) < far_m
            )
            print(f"{key:12}{int(calls.split()[0]):10}{near:11}{int(calls.split()[0]) + near:8}")
        print(f"allocated in 240 frames: {dict(said)['garbage']} bytes")
