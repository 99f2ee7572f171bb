"""Playing a written Unity scene on Mono, with the real library and stand-ins for the engine."""

import os
import subprocess
from pathlib import Path

from tests.assets.unity_reader import documents, load

HERE = Path(__file__).parent
_HOLDS = {"4300000": "Mesh", "2100000": "Material", "2800000": "Texture2D", "18700000": "Texture2DArray"}
_HOLDS |= {"4800000": "Shader", "4900000": "TextAsset", "8300000": "AudioClip"}


def guids_in(folder):
    return {load(meta.read_text("utf-8"))["guid"]: meta.with_suffix("") for meta in folder.rglob("*.meta")}


def _settings(path, value, guids):
    if isinstance(value, list):
        yield path, "length", len(value)
    if isinstance(value, dict) and "guid" in value:
        yield path, _HOLDS.get(value["fileID"], "GameObject"), guids[value["guid"]]
    elif isinstance(value, dict) and "fileID" in value:
        yield path, "own", value["fileID"]
    elif isinstance(value, str):
        yield path, "scalar", value
    else:
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from _settings(f"{path}.{key}", item, guids)


def _listing(prefab, guids):
    """Its own nodes, their components, and the scripts' fields. Instances of other prefabs are left out."""
    objects = documents(prefab)
    nodes = {f["m_GameObject"]["fileID"]: key for key, (_, _, f) in objects.items() if "m_Father" in f}
    for key in nodes.values():
        yield "node", key, objects[key][2]["m_Father"]["fileID"], *objects[key][2]["m_LocalPosition"].values()
    for key, (_, kind, fields) in objects.items():
        if "m_Enabled" in fields:
            name = f"Hecton.{guids[fields['m_Script']['guid']].stem}" if "m_Script" in fields else f"UnityEngine.{kind}"
            yield "part", key, nodes[fields["m_GameObject"]["fileID"]], name
    for key, (_, kind, fields) in objects.items():
        for name in (name for name in fields if kind == "MonoBehaviour" and not name.startswith("m_")):
            yield from (("set", key, *setting) for setting in _settings(name, fields[name], guids))


def play(own, prefab, folder, ticks, places, nested=None):
    """Each line that `PlayScene.cs` prints, as a name and a value. `own` is Hecton's folder in the project.

    `nested` is a prefab of one node, which stands under the root.
    """
    listed = list(_listing(prefab, guids_in(own)))
    for line in _listing(nested, guids_in(own)) if nested else ():
        own_parent = {"node": [listed[0][1]], "part": [f"nested{line[2]}"]}.get(line[0], [line[2]])
        listed.append((line[0], f"nested{line[1]}", *own_parent, *line[3:]))
    lines = ("\t".join(map(str, line)) + "\n" for line in listed)
    (folder / "listing").write_text("".join(lines), "utf-8")
    sources = [HERE / "PlayScene.cs", HERE / "UnityStandIns.cs", *own.rglob("*.cs")]
    flags = ["-unsafe", "-langversion:7.2", "-warnaserror", "-nowarn:67,414", "-define:UNITY_5_3_OR_NEWER,UNITY_EDITOR"]
    subprocess.run(["mcs", *flags, "-out:play.exe", *sources], cwd=folder, check=True)
    command = ["mono", "play.exe", "listing", str(ticks), *(",".join(map(str, place)) for place in places)]
    library = {"LD_LIBRARY_PATH": str(own / "World/Plugins/linux-x64"), "LANG": "C.UTF-8", "HECTON_OWN": str(own)}
    said = subprocess.check_output(command, cwd=folder, env=os.environ | library, text=True)
    return [line.split("=", 1) for line in said.splitlines()]
