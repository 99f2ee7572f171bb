"""A file that an editor saved again is no edit, and every real change to one is."""

import re
import shutil
from pathlib import Path

import pytest

from hecton.api.forge import forge
from hecton.engines.meaning import meaning
from tests.engines.games import STONES, Game
from tests.forge.samples import RECIPES

RESEEDED = STONES | {"north": {"seed": 5}}


def save_again(game, godot_editor):
    for settings in game.own.rglob("*.import"):  # the first release asked for a compression that takes minutes
        settings.write_text(settings.read_text().replace("high_quality=true", "high_quality=false"))
    godot_editor(game.root, "--import")
    shutil.copytree(Path(__file__).with_name("resave"), game.root / "addons" / "resave")
    plugin = '[editor_plugins]\nenabled=PackedStringArray("res://addons/resave/plugin.cfg")\n'
    game.write("project.godot", f"config_version=5\n{plugin}")
    godot_editor(game.root, "--editor")


def test_what_real_godot_saved_again_is_no_conflict_and_takes_an_update(godot, godot_editor):
    others = [RECIPES[name] for name in ("sea_pen", "minnow", "hatch")]
    forge(others, godot.folder / "others", into=godot.root, quality=0, jobs=1)
    texts = {path: path.read_bytes() for path in godot.own.rglob("*") if path.suffix in (".tscn", ".tres")}
    save_again(godot, godot_editor)
    assert all(path.read_bytes() != data for path, data in texts.items())
    assert [
        path.name for path, data in texts.items() if meaning(path.name, path.read_bytes()) != meaning(path.name, data)
    ] == []
    update = godot.forge()
    assert not update.conflicts and not update.changed
    update = godot.forge({"north": {"seed": 5}})
    assert not update.conflicts and "hecton/Geology/North/Geology_North.tscn" in update.changed
    assert not list(godot.own.rglob("*South*"))


def test_a_scene_of_the_first_release_that_godot_saved_again_has_its_meaning(released, godot_editor):
    game = Game(released, "godot")
    (released / "godot").rename(game.root)
    before = game.find("Geology_Stone.tscn").read_bytes()
    save_again(game, godot_editor)
    assert meaning(".tscn", game.find("Geology_Stone.tscn").read_bytes()) == meaning(".tscn", before) != ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('type="Marker3D"', 'type="Node3D"'),
        ('type="Marker3D"', 'type="Marker3D" groups=["loot"]'),
        ("\nmesh = ", "\nvisible = false\nmesh = "),
        ("\nmesh = ", "\ncast_shadow = 0\nmesh = "),
        ('ExtResource("MESH_Geology_North_LOD1")', 'ExtResource("MESH_Geology_North_LOD2")'),
        ("PackedVector3Array(", "PackedVector3Array(0, 0, 0.001, "),
        ('name="ANCHOR_Loot"', 'name="ANCHOR_Prize"'),
        ("[gd_scene", "; mine\n[gd_scene"),
    ],
)
def test_a_real_change_to_a_scene_holds_its_whole_asset_back(godot, old, new):
    scene = godot.find("Geology_North.tscn")
    assert old in scene.read_text()
    scene.write_text(scene.read_text().replace(old, new, 1))
    before, update = godot.tree(), godot.forge({"cairn": {"seed": 1}, "south": {"seed": 2}})
    assert update.blocked and godot.tree() == before


def upgraded(text, saved_by_unity):
    """A material as URP 17 leaves it, with the empty slots that a real Editor's file has."""
    slots = "".join(re.findall(r"    - unity_\w+:\n(?:        .*\n){3}", saved_by_unity))
    assert slots
    text = re.sub(r"(?m)^  version: \d+", "  version: 11", text).replace("    m_Ints:", f"{slots}    m_Ints:")
    text = text.replace("    m_Colors:", "    - _GlossMapScale: 0\n    - _XRMotionVectorsPass: 1\n    m_Colors:")
    return text.replace("r: 0.2, g: 0.2, b: 0.2,", "r: 0.19999999, g: 0.19999999, b: 0.19999999,\n        ")


def test_a_material_that_unity_upgraded_is_no_edit_until_a_value_changes(unity, shared):
    material, reference = unity.find("MAT_Geology*.mat"), shared / "unity/reference/material/MAT_Warrior_Red.mat"
    material.write_text(upgraded(material.read_text(), reference.read_text()))
    assert not unity.forge().conflicts
    material.write_text(material.read_text().replace("_BumpScale: 1", "_BumpScale: 1.01"))
    assert [Path(conflict.path).name for conflict in unity.forge().conflicts] == [material.name]


def test_a_prefab_whose_objects_were_sorted_again_takes_an_update(unity):
    prefab = unity.find("PF_Geology_North.prefab")
    head, *objects = prefab.read_text().split("--- ")
    prefab.write_text("--- ".join([head, *reversed(objects)]).replace(", type: 2}", ",\n    type: 2}"))
    update = unity.forge(RESEEDED)
    assert not update.conflicts and any(path.endswith(prefab.name) for path in update.changed)
