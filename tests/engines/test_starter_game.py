"""The starter game, in real Godot."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from hecton.api.inspect import inspect
from hecton.api.starter import starter_game
from hecton.api.verify import verify
from hecton.files import InputError
from tests.native.test_godot import faults
from tests.play.conftest import KIT

SCENARIO = """
name = 'The "blue" lagoon'
kit = "kit.toml"
terrain = { size_m = 96, shallow_m = 14, deep_m = 22, relief_m = 2 }
pod = { at = [0, -4, -36] }
resources = [{ name = "copper", at = [-20, -10], cut_s = 20 }, { name = "tin", at = [24, 0], cut_s = 20 }]
wreck = { at = [0, 24], cut_s = 20, flood_s = 1 }
air = [{ at = [-20, 20] }]
creatures = [{ species = "stalker", at = [20, 20], above_m = 4 }]
schools = [{ at = [0, -5, -20], fish = 200, spread_m = 2 }]
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory, tool):
    tool("godot")
    folder = tmp_path_factory.mktemp("starter")
    (folder / "kit.toml").write_text(KIT)
    (folder / "scenario.toml").write_text(SCENARIO)
    written = starter_game(folder, folder / "Mön jeu", quality=0, jobs=1).project
    assert written.verification == "PENDING VERIFICATION"
    return verify(written)


def test_it_imports_cleanly_and_the_autopilot_is_attacked_fairly(game):
    assert re.fullmatch(r"verified in Godot 4\.[\d.]+", game.verification)


def test_a_script_error_or_a_game_that_cannot_be_played_is_not_verified(game, tmp_path):
    (tmp_path / "project.godot").write_text('config_version=5\n[application]\nrun/main_scene="res://main.tscn"')
    scene = '[gd_scene format=3]\n[ext_resource type="Script" path="res://a.gd" id="a"]\n[node name="A" type="Node"]\n'
    (tmp_path / "main.tscn").write_text(scene + 'script = ExtResource("a")\n')
    for line, reason in (("pass", "its main scene wrote no capture"), ('push_warning("leak")', "WARNING: leak")):
        (tmp_path / "a.gd").write_text(f"extends Node\nfunc _ready():\n\t{line}\n\tget_tree().quit()\n")
        assert verify(replace(game, root=tmp_path)).verification.startswith(f"FAILED in Godot: {reason}")


def test_a_player_swims_works_saves_comes_home_and_has_a_death_explained(game, godot_editor, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    printed = godot_editor(
        game.root, "--fixed-fps", "30", "--quit-after", "20000", "-s", Path(__file__).with_name("player.gd")
    )
    assert not faults(printed)
    found = json.loads(re.search("^found=(.*)", printed, re.MULTILINE)[1])
    assert found["starts_sheltered"] and found["gear"] == [1, 1, True, True]
    assert found["swum_m"] == pytest.approx(4 * 1.5, abs=0.6) and found["turned_rad"] == pytest.approx(1.2, abs=0.2)
    assert found["wreck"] == [1, True] and found["home"].startswith("You are home.\n4 of 4 jobs done")
    assert found["loaded"] == [True, "", True, [0, False]]
    assert re.match(r"The \w[\w ]+ killed you.\nIt .*\nWarnings: \d+, .*\nIt gathered for [\d.]+ s", found["death"])
    assert {"Cut free: copper", "Delivered: tin", "It gathers to strike", "Bitten"} <= set(found["captions"])


def test_the_standalone_build_plays_with_nothing_on_the_path(game, godot_editor, tool, tmp_path):
    root = shutil.copytree(game.root, tmp_path / "game")
    presets = root / "export_presets.cfg"
    template = f'release="{Path(tool("godot-template-release")).resolve()}"'
    presets.write_text(presets.read_text("utf-8").replace('release=""', template), "utf-8")
    assert faults(godot_editor(root, "--export-release", "Linux", tmp_path / "dive.x86_64")) == []
    shutil.rmtree(root)
    command = [tmp_path / "dive.x86_64", "--headless", "--", "--autopilot", "30", "--capture", "dive.hcap"]
    alone = {"PWD": str(tmp_path), "HOME": str(tmp_path), "PATH": ""}
    done = subprocess.run(command, env=alone, cwd=tmp_path, capture_output=True, text=True, check=True, timeout=120)
    # Debian's release template says this of any BoneAttachment3D that leaves the tree, even in a scene of two nodes.
    assert [fault for fault in faults(done.stderr) if "Signal: 'skeleton_updated'" not in fault] == []
    verdict = inspect(tmp_path / "dive.hcap", tmp_path / "report")
    assert verdict["passed"] and verdict["replay"] == "matches"


def test_an_edited_game_is_not_written_over(game):
    script = game.root / "game" / "hud.gd"
    script.write_text(edited := script.read_text("utf-8") + "# ours\n", "utf-8")
    with pytest.raises(InputError, match=r"hud\.gd: already exists"):
        starter_game(game.root.parent, game.root, quality=0)
    assert script.read_text("utf-8") == edited
