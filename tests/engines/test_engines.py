"""A rock, a plant, a fish and a hatch in each engine, read back by other people's parsers."""

import base64
import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import godot_parser
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hecton.api.forge import forge
from hecton.assets import load_packages
from hecton.assets.model import Cell, posed
from hecton.assets.unity.material import MOTION_SHADER
from tests.assets.unity_reader import decoded, mismatches
from tests.engines.games import STONES, Game
from tests.forge.samples import RECIPES, sample_kit, scratch

HERE = Path(__file__).parent


@cache
def filled(engine):
    game, out = Game.new(scratch() / f"filled-{engine}", engine), scratch() / "filled-out"
    if not out.exists():
        shutil.copytree(sample_kit().out, out)
    assets = "".join(f"[[asset]]\nid = '{name}'\nrecipe = {json.dumps(recipe)}\n" for name, recipe in RECIPES.items())
    (game.folder / "kit.toml").write_text(f"quality = 0\n[unity]\nmotion = true\n{assets}")
    forge([game.folder / "kit.toml"], out, into=game.root, jobs=1)
    return game, load_packages(out)


@cache
def parsed(path):
    return godot_parser.parse(path.read_text("utf-8"))


def nodes_of(name):
    game, packages = filled("godot")
    scene = parsed(game.find(f"{packages[name].manifest_path.stem.removeprefix('MANIFEST_')}.tscn"))
    nodes = {
        f"{node.parent}/{node.name}".removeprefix("./") if node.parent else ".": node for node in scene.get_nodes()
    }
    return scene, nodes, packages[name]


def matrix(value):
    result = np.eye(4)
    if value is not None:
        result[:3, :3], result[:3, 3] = np.reshape(value.args[:9], (3, 3)), value.args[9:]
    return result


def world(nodes, path):
    return np.eye(4) if path == "." else world(nodes, nodes[path].parent) @ matrix(nodes[path].get("transform"))


def resource(scene, link):
    if link.name == "SubResource":
        return scene.find_sub_resource(id=link.args[0])
    path = scene.find_ext_resource(id=link.args[0]).path
    return parsed(filled("godot")[0].root / path.removeprefix("res://"))


def unfolded(square):
    x, y = (square * 2 - 1).T
    z = 1 - abs(x) - abs(y)
    fold = np.clip(-z, 0, 1)
    directions = np.column_stack([x - np.where(x >= 0, fold, -fold), y - np.where(y >= 0, fold, -fold), z])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def corners(surface):
    """What a surface holds at each corner of each triangle."""
    data = {key: base64.b64decode(value.args[0]) for key, value in surface.items() if key.endswith("_data")}
    count, order = surface["vertex_count"], np.frombuffer(data["index_data"], "<u2").reshape(-1, 3)
    assert surface["index_count"] == order.size and surface["primitive"] == 3
    moves = surface["format"] >> 7 & 1
    assert surface["format"] == 2**35 + 4096 + 127 + 3072 * ("skin_data" in data) + moves * (128 + (7 << 16))
    frames = np.frombuffer(data["vertex_data"], "<u2", offset=12 * count).reshape(count, 4) / 65535
    fields = [("colour", "u1", 4), ("uv", "<f4", 2), ("uv2", "<f4", 2), ("custom", "u1", 4), ("motion", "<f4", 4)]
    look = np.frombuffer(data["attribute_data"], fields[: 4 + moves])
    assert (look["custom"] == look["colour"]).all()
    arrays = {
        "positions": np.frombuffer(data["vertex_data"], "<f4", 3 * count).reshape(count, 3),
        "normals": unfolded(frames[:, :2]),
        "tangents": np.column_stack([unfolded(abs(frames[:, 2:] * (1, 2) - (0, 1))), np.sign(frames[:, 3] - 0.5)]),
        "colours": look["colour"],
        "uv": look["uv"],
    }
    if "skin_data" in data:
        skin = np.frombuffer(data["skin_data"], "<u2").reshape(count, 8)
        arrays |= {"joints": skin[:, :4], "weights": skin[:, 4:] / 65535}
    return {key: values[order] for key, values in arrays.items()}


def test_every_godot_resource_resolves():
    game, uids, links = filled("godot")[0], {}, []
    for path in game.own.rglob("*.*"):
        if path.suffix in (".tscn", ".tres"):
            text, file = path.read_text("utf-8"), parsed(path)
            header = file.get_sections()[0].header
            uids[header["uid"]] = path
            links += [(link.header["uid"], link.path) for link in file.get_ext_resources()]
            assert header["load_steps"] == 1 + len(file.get_ext_resources()) + len(file.get_sub_resources())
            for use in re.finditer(r'(Ext|Sub)Resource\("(.*?)"\)', text):
                assert re.search(rf'^\[{use[1].lower()}_resource .* id="{use[2]}"\]', text[: use.start()], re.MULTILINE)
            shaders = (link.path.removeprefix("res://") for link in file.get_ext_resources() if link.type == "Shader")
            shader = "".join((game.root / one).read_text() for one in shaders) or text
            assert all(
                re.search(rf"uniform \w+ {name}\b", shader) for name in re.findall(r"shader_parameter/(\w+)", text)
            )
        elif path.suffix in (".import", ".uid") and "_Data" not in path.name:
            uids[re.search(r"uid://\w+", path.read_text())[0]] = path.with_suffix("")
    imported = [path for path in game.own.rglob("*.*") if "_Data" not in path.name]
    assert len(uids) == len([path for path in imported if path.suffix not in (".import", ".uid", ".json")])
    assert len(links) > 50 and all(uids[uid] == game.root / path.removeprefix("res://") for uid, path in links)
    for uid in uids:
        digits = ["abcdefghijklmnopqrstuvwxy012345678".index(digit) for digit in uid[6:]]
        assert digits[0] and sum(digit * 34**place for place, digit in enumerate(digits[::-1])) < 2**63


@pytest.mark.parametrize("name", RECIPES)
def test_godot_scene_holds_the_meshes_and_hands_over_at_their_distances(name):
    (scene, nodes, package), begin = nodes_of(name), 0
    cell = Cell(**package.manifest["atlas"]["cell"])
    for level, lod in enumerate(package.manifest["lods"]):
        paths = [path for path, node in nodes.items() if node.name.startswith(f"LOD_{level}")]
        for path, mesh in zip(paths, package.meshes(level), strict=True):
            node = nodes[path]
            assert (node["visibility_range_begin"], node["visibility_range_begin_margin"]) == pytest.approx(
                (begin, begin / 10)
            )
            if level == len(package.lod_glbs) - 1:
                assert node["visibility_range_end"] == pytest.approx(lod["until_m"])
            else:
                assert node["visibility_parent"].args[0].endswith(f"LOD_{level + 1}")
            assert np.allclose(world(nodes, path)[:3, 3] + node["custom_aabb"].args[:3], package.bounds[0], atol=1e-5)
            surfaces = list(map(corners, resource(scene, node["mesh"]).find_section("resource")["_surfaces"]))
            got = {key: np.concatenate([surface[key] for surface in surfaces]) for key in surfaces[0]}
            got["positions"], got["uv"] = got["positions"] + world(nodes, path)[:3, 3], cell.from_page(got["uv"])
            assert ("joints" in got) == (mesh.joints is not None)
            for key, values in got.items():
                assert np.allclose(values, getattr(mesh, key)[mesh.faces[:, [0, 2, 1]]], atol=3e-4), key
        begin = lod["until_m"]


@pytest.mark.parametrize("name", RECIPES)
def test_godot_shapes_and_markers_lie_where_the_manifest_says(name):
    scene, nodes, package = nodes_of(name)
    paths = {node.name: path for path, node in nodes.items()}
    for prefix, markers in (("ANCHOR_", package.anchors), ("SOCKET_", package.sockets)):
        for marker in markers:
            place = world(nodes, paths[prefix + marker.name])
            assert nodes[paths[prefix + marker.name]].type == "Marker3D"
            assert np.allclose(
                place[:3],
                np.column_stack([Rotation.from_quat(marker.rotation).as_matrix(), marker.position]),
                atol=1e-5,
            )
    directions = Rotation.random(40, 1).apply([0, 0, 1])
    for collider in package.colliders:
        path = next(p for p, node in nodes.items() if f"/COL_{collider.name}/" in f"/{p}/" and node.get("shape"))
        assert nodes[nodes[path].parent].type.endswith("Area3D" if collider.trigger else "Body3D")
        shape, place = resource(scene, nodes[path]["shape"]), world(nodes, path)
        local, radius = directions @ place[:3, :3], shape.get("radius", 0)
        if shape.get("points"):
            reach = (local @ np.reshape(shape["points"].args, (-1, 3)).T).max(axis=1)
        else:
            half = (
                np.array(shape["size"].args) / 2
                if shape.get("size")
                else (0, shape.get("height", 2 * radius) / 2 - radius, 0)
            )
            reach = abs(local) @ half + radius
        wanted = (directions @ collider.mesh()[0].T).max(axis=1)
        assert np.allclose(reach + directions @ place[:3, 3], wanted, atol=1e-4 + 0.05 * radius)


def test_godot_skeleton_and_clips_pose_the_fish_as_the_forge_does():
    scene, nodes, package = nodes_of("minnow")
    bones, skin, mesh = nodes["Skeleton3D"], resource(scene, nodes["LOD_0"]["skin"]), package.meshes(0)[0]
    library = resource(scene, nodes["AnimationPlayer"]["libraries"][""])["_data"]
    for clip in package.clips():
        animation, poses = resource(scene, library[clip.name]), []
        tracks = {animation[f"tracks/{n}/path"].args[0]: animation[f"tracks/{n}/keys"].args for n in range(4)}
        for index in range(skin["bind_count"]):
            local, parent = matrix(bones[f"bones/{index}/rest"]), bones[f"bones/{index}/parent"]
            key = np.reshape(tracks[f"Skeleton3D:{bones[f'bones/{index}/name']}"], (-1, 6))[3]
            local[:3, :3] = Rotation.from_quat(key[2:]).as_matrix()
            poses.append(poses[parent] @ local if parent >= 0 else local)
        moves = np.array([pose @ matrix(skin[f"bind/{index}/pose"]) for index, pose in enumerate(poses)])
        got = np.einsum("vb,vbij,vj->vi", mesh.weights, moves[mesh.joints], np.insert(mesh.positions, 3, 1, 1))[:, :3]
        wanted = posed(mesh, package.joints, clip.poses(package.joints)[3]).positions
        assert np.allclose(got, wanted, atol=1e-5) and abs(wanted - mesh.positions).max() > 0.01
    far = resource(scene, nodes["LOD_2"]["mesh"])
    (surface,) = far.find_section("resource")["_surfaces"]
    assert resource(far, surface["material"]).find_section("resource")["shader_parameter/by_mesh"]
    figures = np.frombuffer(base64.b64decode(surface["attribute_data"].args[0]), "<f4").reshape(-1, 10)[:, 7:]
    swim = package.manifest["swim"]
    assert np.allclose(figures, (swim["amplitude_m"], 1 / swim["wavelength_m"], swim["hz"]))


def test_godot_rename_keeps_uids_and_reports_lost_nodes_and_paths(godot):
    old = godot.find("Geology_North.tscn")
    uid, path = re.search(r"uid://\w+", old.read_text())[0], "res://hecton/Geology/North/Geology_North.tscn"
    scene = f'[gd_scene format=3]\n[ext_resource type="PackedScene" uid="{uid}" path="{path}" id="1"]\n'
    godot.write(
        "reef.tscn", scene + '[node name="Rock" instance=ExtResource("1")]\n[node name="Gem" parent="ANCHOR_Loot"]'
    )
    godot.write("spawner.gd", f'var rock = preload("{path}")')
    settings = godot.edit("*Normal.png.import").read_bytes()
    update = godot.forge({"cairn": {"seed": 5, "anchor": "Scan"}, "south": STONES["south"]})
    assert f'uid="{uid}"' in godot.find("Geology_Cairn.tscn").read_text() and not old.exists() and not update.conflicts
    assert [(lost.node, lost.used_by) for lost in update.removed_nodes] == [("ANCHOR_Loot", ["reef.tscn"])]
    assert update.notes == [f"spawner.gd finds {path[6:]} by its path; change that to {uid}"]
    assert godot.find("*Normal.png.import").read_bytes() == settings


def test_unity_prefabs_share_their_pages_materials_which_move_by_the_mesh():
    game, _ = filled("unity")
    guids, taken = game.guids(), {}
    for stem in ("Fauna_Minnow", "Flora_SeaPen", "Module_Hatch"):
        renderers = [f for _, _, f in game.objects(game.find(f"PF_{stem}.prefab")).values() if "m_Materials" in f]
        taken[stem] = [guids[fields["m_Materials"][0]["guid"]] for fields in renderers]
    assert {path.parent.name for paths in taken.values() for path in paths} == {"_Shared"}
    ((kind, name, fields),) = game.objects(taken["Flora_SeaPen"][0]).values()
    floats = {key: float(value) for entry in fields["m_SavedProperties"]["m_Floats"] for key, value in entry.items()}
    assert not mismatches(kind, name, fields) and fields["m_Shader"]["guid"] == MOTION_SHADER
    assert floats["_ByMesh"] == 1 and floats["_Pulse"] > 0
    declared = set(re.findall(r"(_\w+)\(", guids[MOTION_SHADER].read_text()))
    assert {key for key in floats if re.match("_Sw|_Pulse|_By|_Layer", key)} < declared


def imported(game, stem):
    """C# for what an editor would find in a prefab, according to PyYAML and UnityPy."""
    guids, objects, lines = game.guids(), game.objects(game.find(f"PF_{stem}.prefab")), []

    def place(fields):
        above = objects.get(fields["m_Father"]["fileID"])
        return np.array(list(fields["m_LocalPosition"].values()), float) + (place(above[2]) if above else 0)

    def parts(fields):
        return dict(objects[entry["component"]["fileID"]][1:] for entry in fields["m_Component"])

    for _, kind, fields in objects.values():
        if kind == "GameObject":
            shapes = [
                (k.removesuffix("Collider").lower(), f["m_IsTrigger"])
                for k, f in parts(fields).items()
                if "Collider" in k
            ]
            (shape, trigger), at = (
                (*shapes, ("", "0"))[0],
                ", ".join(f"{x:.6f}f" for x in place(parts(fields)["Transform"])),
            )
            node = f'name = "{fields["m_Name"]}", kind = "{shape.replace("mesh", "hull")}", trigger = {trigger} == 1'
            lines.append(f"found.Nodes.Add(new Manifest.Node {{ {node}, position = new[] {{ {at} }} }});")
        for lod in fields.get("m_LODs", ()):
            owners = [
                parts(objects[objects[r["renderer"]["fileID"]][2]["m_GameObject"]["fileID"]][2])
                for r in lod["renderers"]
            ]
            files = [guids[f["m_Mesh"]["guid"]] for owner in owners for f in owner.values() if "m_Mesh" in f]
            meshes = [decoded(game.objects(file)["4300000"][2]) for file in files]
            triangles, vertices = sum(len(m.m_IndexBuffer) // 3 for m in meshes), sum(m.m_VertexCount for m in meshes)
            counts = f"triangles = {triangles}, vertices = {vertices}, screen_height = {lod['screenRelativeHeight']}f"
            lines.append(f"found.Lods.Add(new Manifest.Lod {{ {counts} }});")
        states = game.objects(guids[fields["m_Controller"]["guid"]]).values() if kind == "Animator" else ()
        for link in (state["m_Motion"] for _, _, state in states if "guid" in state.get("m_Motion", ())):
            clip = game.objects(guids[link["guid"]])["7400000"][2]
            seconds = clip["m_AnimationClipSettings"]["m_StopTime"]
            lines.append(f'found.Clips.Add(new Manifest.Clip {{ name = "{clip["m_Name"]}", seconds = {seconds}f }});')
    return "\n".join(lines)


def declared(manifest):
    """C# for the manifest, with the fields that the C# class names."""

    def table(value, kind, keys):
        def literal(item):
            if isinstance(item, list):
                return f"new float[] {{ {', '.join(map(literal, item))} }}"
            return f"{item}f" if isinstance(item, float) else json.dumps(item)

        rows = (", ".join(f"{key} = {literal(row[key])}" for key in keys.split() if key in row) for row in value)
        return f"new Manifest.{kind}[] {{ {', '.join(f'new Manifest.{kind} {{ {row} }}' for row in rows)} }}"

    fields = {
        key: table(manifest[key], "Node", "name kind position centre trigger")
        for key in ("colliders", "anchors", "sockets", "joints")
    }
    fields |= {
        "lods": table(manifest["lods"], "Lod", "triangles vertices screen_height"),
        "clips": table(manifest["clips"], "Clip", "name seconds"),
    }
    return f"new Manifest {{ {', '.join(f'{key} = {value}' for key, value in fields.items())} }}"


def test_proof_script_compiles_and_its_check_passes_each_prefab_and_catches_faults(tool, tmp_path):
    game, cases = filled("unity")[0], []
    faults = 'found.Lods[1].triangles++; found.Clips.RemoveAt(1); found.Nodes.RemoveAll(n => n.name == "spine2");'
    faults += 'found.Nodes.Find(n => n.name == "ANCHOR_Scan").position[0] *= -1;'
    faults += 'found.Nodes.Find(n => n.name == "COL_Body").kind = "box";'
    for stem, fault in (("Flora_SeaPen", ""), ("Module_Hatch", ""), ("Fauna_Minnow", ""), ("Fauna_Minnow", faults)):
        manifest = json.loads(game.find(f"MANIFEST_{stem}.json").read_text())
        assert game.guids()[manifest["prefab_guid"]].name == f"PF_{stem}.prefab"
        check = f'System.Console.WriteLine(string.Join("|", ManifestCheck.Faults({declared(manifest)}, found)));'
        cases.append(f"{{ var found = new Imported();\n{imported(game, stem)}\n{fault}\n{check} }}")
    (tmp_path / "Main.cs").write_text(
        f"using Hecton.Assets;\nstatic class P {{ static void Main() {{ {''.join(cases)} }} }}"
    )
    sources = [tmp_path / "Main.cs", HERE / "UnityStandIns.cs", *game.own.glob("Editor/*.cs")]
    flags = ["-unsafe", "-langversion:7.2", "-warnaserror", "-nowarn:414,67"]
    subprocess.run([tool("mcs"), *flags, f"-out:{tmp_path / 'a.exe'}", *sources], check=True)
    *sound, broken = subprocess.check_output([tool("mono"), tmp_path / "a.exe"], text=True).splitlines()
    assert sound == [""] * 3
    assert [fault.split()[0] for fault in broken.split("|")] == ["LOD1", "COL_Body", "ANCHOR_Scan", "spine2", "it"]
