"""Nothing takes another's id, and an edit is as safe in an output folder as in a project."""

import json
import re
import shutil

import pytest

from hecton.api.forge import forge
from hecton.api.pack import pack
from hecton.api.validate import validate
from hecton.files import InputError
from hecton.forge.kit.spec import mesh_id
from tests.engines.games import STONES, Game
from tests.forge.samples import PEBBLE, tree_of


def wedge(file, height=0.3):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"v 0 0 0\nv 0.5 0 0\nv 0 0 0.2\nv 0 {height} 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n")
    return file


def heights(folder):
    """How tall the asset under each prefab's GUID is."""
    manifests = (json.loads(path.read_text()) for path in folder.rglob("MANIFEST_*.json"))
    return {manifest["prefab_guid"]: round(manifest["bounds"][1][1], 2) for manifest in manifests}


@pytest.fixture(params=["out", "project"])
def place(request, tmp_path):
    """Packs into a folder or a project, and gives the result and what is there."""
    game = Game.new(tmp_path, "unity")
    where = {"into": game.root} if request.param == "project" else {"out": game.root}

    def run(*meshes, **options):
        return pack(meshes, quality=0, jobs=1, **where, **options), heights(game.root)

    return run


def test_every_name_has_an_id_of_its_own():
    names = ["岩", "言", "камень", "Камень2", "rock岩", "rock石", "rock", "🐟", "récif", "CON", "3"]
    ids = [mesh_id(type("File", (), {"stem": name})) for name in names]
    assert len({name.casefold() for name in ids}) == len(names)
    assert re.fullmatch(r"kamen_[0-9a-f]{6}", ids[2]) and ids[-3:] == ["recif", "mesh_CON", "mesh_3"]


def test_a_guid_stays_with_its_mesh_whatever_else_is_packed(place, tmp_path):
    wedge(tmp_path / "scans/reef/rock.obj", 0.3)
    _, first = place(tmp_path / "scans")
    wedge(tmp_path / "scans/cave/rock.obj", 0.4)
    result, both = place(tmp_path / "scans")
    assert list(result.built.packages) == ["rock_cave", "rock"] and first.items() < both.items()
    _, three = place(wedge(tmp_path / "b/rock.obj", 0.45))
    assert both.items() < three.items() and sorted(three.values()) == [0.3, 0.4, 0.45]
    _, edited = place(wedge(tmp_path / "scans/cave/rock.obj", 0.35))
    assert edited == {guid: 0.35 if height == 0.4 else height for guid, height in three.items()}


def test_a_mesh_that_moved_is_known_by_its_bytes_and_one_that_also_changed_is_asked_about(place, tmp_path):
    _, first = place(wedge(tmp_path / "a/rock.obj"))
    (tmp_path / "a").rename(tmp_path / "b")
    assert place(tmp_path / "b")[1] == first
    shutil.rmtree(tmp_path / "b")
    result, after = place(wedge(tmp_path / "c/rock.obj", 0.4))
    assert "--rename rock=rock" in result.refused[tmp_path / "c/rock.obj"] and after == first
    assert place(tmp_path / "c", renames={"rock": "rock"})[1] == dict.fromkeys(first, 0.4)


@pytest.mark.parametrize("engine", ["unity", "godot"])
def test_a_project_of_the_first_release_keeps_every_id(released, engine):
    def ids():
        files = json.loads(next((released / engine).rglob("hecton-lock.json")).read_text())["files"]
        return {path: record["id"] for path, record in files.items() if path.endswith((".prefab", ".tscn"))}

    before, options = ids(), {"into": released / engine, "jobs": 1}
    wedge(released / "scans/cave/rock.obj")
    updates = [pack([released / "scans"], quality=0, **options), forge([released / "kit.toml"], **options)]
    assert not any(result.project.conflicts for result in updates)
    assert before.items() < ids().items() and "RockCave" in (ids().keys() - before.keys()).pop()


def test_an_output_folder_of_the_first_release_is_brought_up_to_date(released):
    before = heights(released / "forged")
    assert not forge([released / "kit.toml"], released / "forged", jobs=1).conflicts
    assert heights(released / "forged") == before and validate(released / "forged")[0].passed


def other_kit(game, assets, head=""):
    """Kits from `hecton new` have one name and one namespace."""
    (game.folder / "caves").mkdir(exist_ok=True)
    mine, file = (game.folder / "kit.toml").read_text(), game.kit(assets, head)
    shutil.copy(file, game.folder / "caves")
    file.write_text(mine)
    return game.folder / "caves" / "kit.toml"


@pytest.mark.parametrize("into", [False, True])
def test_a_second_kit_neither_removes_nor_replaces_the_first_ones_assets(unity, into):
    options = {"into": unity.root, "jobs": 1} if into else {"out": unity.folder / "out", "jobs": 1}
    folder = unity.own if into else unity.folder / "out"
    before = heights(folder)
    with pytest.raises(InputError, match=r"its asset 'north' comes from \.\./kit\.toml"):
        forge([other_kit(unity, {"north": {"seed": 5}})], **options)
    assert heights(folder) == before
    forge([other_kit(unity, {"east": {"seed": 3}})], **options)
    assert before.items() < heights(folder).items()


def test_a_kit_of_another_namespace_is_refused_by_a_folder_in_use(unity):
    before = tree_of(unity.folder / "out")
    with pytest.raises(InputError, match="give each its own --out"):
        forge([other_kit(unity, {"east": {"seed": 3}}, 'namespace = "caves"')], unity.folder / "out")
    assert tree_of(unity.folder / "out") == before


def test_a_recipe_does_not_take_the_id_of_a_packed_mesh(tmp_path):
    pack([wedge(tmp_path / "pebble.obj")], tmp_path / "out", quality=0, jobs=1)
    with pytest.raises(InputError, match="would replace it"):
        forge([PEBBLE], tmp_path / "out", quality=0)


@pytest.mark.parametrize("pattern", ["unity/**/*Atlas00_Normal.png", "**/PF_Geology_North.prefab"])
def test_an_edit_in_an_output_folder_stays_and_holds_back_what_needs_it(unity, run_cli, pattern):
    out = unity.folder / "out"
    (file,) = out.glob(pattern)
    file.write_bytes(mine := file.read_bytes() + b"\n")
    result = forge([unity.kit()], out, jobs=1)
    assert [(c.path, c.blocks) for c in result.conflicts] == [(file.relative_to(out).as_posix(), False)]
    before = tree_of(out / "unity")
    done = run_cli("forge", unity.kit(STONES | {"north": {"seed": 5}}), "--out", out, "--jobs", 1)
    assert done.returncode == 1 and "held      north" in done.stdout and f"{file.name} was edited" in done.stdout
    assert tree_of(out / "unity") == before
    forge([unity.kit({"south": {"seed": 2}})], out, jobs=1)
    assert file.read_bytes() == mine


@pytest.mark.parametrize("flags", ["0", "ResourceSaver.FLAG_COMPRESS"])
def test_an_asset_stays_while_a_binary_resource_that_godot_saved_uses_it(godot, godot_editor, flags):
    script = f"""extends SceneTree
func _initialize():
	var library = MeshLibrary.new()
	library.set_meta("filler", range(5000))
	library.create_item(0)
	var mesh = ArrayMesh.new()
	mesh.take_over_path("res://hecton/Geology/North/MESH_Geology_North_LOD0.tres")
	library.set_item_mesh(0, mesh)
	ResourceSaver.save(library, "res://rocks.meshlib", {flags})
	quit()
"""
    godot.write("save.gd", script)
    godot_editor(godot.root, "-s", "save.gd")
    (godot.root / "save.gd").unlink()
    (conflict,) = godot.forge({"east": {"seed": 3, "fault": "raise"}}).conflicts
    assert "rocks.meshlib uses it" in conflict.reason and not list(godot.own.rglob("*South*"))


def test_an_asset_stays_while_a_unity_terrain_uses_it(unity):
    guid = next(guid for guid, path in unity.guids().items() if path.name == "PF_Geology_North.prefab")
    stored = bytes(int(guid[at + 1] + guid[at], 16) for at in range(0, 32, 2))
    (unity.root / "Assets" / "Terrain.asset").write_bytes(bytes(64) + stored + bytes(5))
    (conflict,) = unity.forge({"south": {"seed": 2}}).conflicts
    assert "Terrain.asset uses it" in conflict.reason
