"""A kit's [unity] table against the project's layers, tags and shaders."""

import re
from pathlib import Path

import pytest

from hecton.assets.unity.material import LIT_SHADER, MOTION_SHADER
from hecton.files import InputError
from hecton.forge import load_kit
from tests.assets.unity_reader import mismatches
from tests.engines.games import STONES, TAG_MANAGER

GRAPH = "ab" * 16
OWN = """[unity.materials.primary]
shader = "Assets/Rock.shadergraph"
textures = { basecolor = "_Albedo", Mask = ["_Metal", "_Shade"] }
floats = { _Wet = 0.25 }
"""


def settings_of(game, name):
    objects = game.objects(game.find(f"PF_Geology_{name}.prefab")).values()
    return {fields["m_Name"]: (fields["m_Layer"], fields["m_TagString"]) for kind, _, fields in objects if kind == 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_layers_and_tags_are_mapped_by_name_with_the_closest_match_first(unity, encoding):
    (unity.root / "ProjectSettings/TagManager.asset").write_text(TAG_MANAGER, encoding, newline="\r\n")
    unity.forge(head='[unity]\nlayers = { geology = "Sea: floor", south = "Props" }\ntags = { rock_small = "Récif" }')
    north = settings_of(unity, "North")
    assert north["PF_Geology_North"] == north["COL_Body"] == ("7", "Récif") and north["LOD_0"] == ("7", "Untagged")
    assert settings_of(unity, "South")["COL_Body"] == ("8", "Récif")
    unity.forge()
    assert set(settings_of(unity, "North").values()) == {("0", "Untagged")}


def test_recipes_own_layer_and_tag_must_be_in_the_project_or_mapped(unity):
    assets = STONES | {"north": {"seed": 1, "layer": 9, "tag": "Ore"}}
    with pytest.raises(InputError, match=r"TagManager\.asset has no layer 9"):
        unity.forge(assets)
    with pytest.raises(InputError, match="has no tag 'Ore'"):
        unity.forge(assets, '[unity.layers]\n9 = "Water"')
    unity.forge(assets, '[unity.layers]\n9 = "Water"\n[unity.tags]\nOre = "Rock"')
    assert settings_of(unity, "North")["COL_Body"] == ("4", "Rock")


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ('[unity.layers]\ngeology = "Prop"', "no layer 'Prop'; did you mean 'Props'"),
        ('[unity.layers]\ngeolgy = "Props"', "did you mean 'geology'"),
        ('[unity.materials.primry]\nshader = "x"', "did you mean 'primary'"),
        ('[unity.materials.worn]\nshader = "Assets/Absent.shader"', "no shader 'Assets/Absent.shader'"),
        ('[unity.materials.default]\ntextures = { Normal = "_Bump" }', "names no shader"),
        (OWN.replace("_Wet", "_Wett"), "no property '_Wett'; did you mean '_Wet'"),
        (OWN.replace("basecolor", "Albedo"), "unknown texture 'Albedo'"),
    ],
)
def test_what_the_project_lacks_is_refused_before_anything_is_forged(unity, head, message):
    unity.write("Assets/Rock.shadergraph", '{"names": ["_Albedo", "_Metal", "_Shade", "_Wet"]}')
    unity.write("Assets/Rock.shadergraph.meta", f"fileFormatVersion: 2\nguid: {GRAPH}\n")
    before = unity.tree()
    with pytest.raises(InputError, match=message):
        unity.forge({"west": {"seed": 9}}, head)
    assert unity.tree() == before and not list(unity.folder.rglob("*West*"))


def test_surface_role_takes_the_teams_shader_and_keeps_its_guid(unity):
    unity.write("Assets/Rock.shadergraph", '{"names": ["_Albedo", "_Metal", "_Shade", "_Wet"]}')
    unity.write("Assets/Rock.shadergraph.meta", f"fileFormatVersion: 2\r\nguid: {GRAPH}\r\n")
    unity.write("Packages/manifest.json", '{"dependencies": {"com.unity.render-pipelines.high-definition": "17.0.3"}}')
    material = unity.find("MAT_Geology*.mat")
    assert MOTION_SHADER in material.read_text() and "need URP" in unity.forge(head="[unity]\nmotion = false").notes[0]
    assert LIT_SHADER in material.read_text()
    update = unity.forge(head=OWN)
    assert [Path(path).name for path in update.changed] == [material.name, "hecton-lock.json"] and not update.notes
    ((kind, name, fields),) = unity.objects(material).values()
    assert not mismatches(kind, name, fields)
    assert fields["m_Shader"] == {"fileID": "-6465566751694194690", "guid": GRAPH, "type": "3"}
    saved, guids = fields["m_SavedProperties"], unity.guids()
    maps = {key: guids[slot["m_Texture"]["guid"]].stem for entry in saved["m_TexEnvs"] for key, slot in entry.items()}
    assert {key: stem.rpartition("_")[2] for key, stem in maps.items()} == {
        "_Albedo": "BaseColor",
        "_Metal": "Mask",
        "_Shade": "Mask",
    }
    assert saved["m_Floats"] == [{"_Wet": "0.25"}]


def test_manuals_tables_are_valid(unity):
    manual = (Path(__file__).parents[2] / "docs" / "engines.md").read_text("utf-8")
    *tables, for_godot = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert load_kit(unity.kit(head=for_godot)).godot
    assert all(load_kit(unity.kit(head=table)).unity for table in tables)
    unity.forge(head=tables[-1])
    text = unity.find("MAT_Geology*.mat").read_text()
    assert "_MaskMap" in text and "_EmissiveColor" not in text
