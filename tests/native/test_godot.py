"""The extension and its nodes, in real Godot."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import hecton
from hecton.ai.cognition.species_file import BUILT_IN, load_species
from hecton.api.export import export
from hecton.api.inspect import inspect
from hecton.data.container import Section, pack_container, unpack_container
from hecton.native.species_file import pack_species
from hecton.native.targets import TARGETS
from tests.engines.games import Game
from tests.native.test_hosts import GAME, run

BOUNDED = ("--quit-after", "20000")
"""Frames. After a script's error, Godot would run for ever."""
PARTS = ("hunt", "saves", "reloading", "paths", "grid", "too_early", "stale", "mistakes")
WARNINGS = "unused_variable unused_parameter shadowed_variable shadowed_variable_base_class shadowed_global_identifier"
WARNINGS += " integer_division narrowing_conversion int_as_enum_without_cast incompatible_ternary untyped_declaration"
STRICT = "config_version=5\n[debug]\n" + "".join(f"gdscript/warnings/{name}=2\n" for name in WARNINGS.split())


def faults(output):
    return re.findall(r"^(?:SCRIPT )?(?:ERROR|WARNING): (.*)", output, re.MULTILINE)


def vector(text):
    return np.array(text.removeprefix("Vector3(").removesuffix(")").split(","), float)


def run_parts(godot_editor, root, *parts):
    """For each part of in_game.gd, what it found and the errors that it caused."""
    output, found = godot_editor(root, *BOUNDED, "--fixed-fps", "60", "-s", "in_game.gd", "--", *parts), {}
    for part in parts:
        assert f"{part}=" in output, output
        before, _, output = output.partition(f"{part}=")
        found[part] = json.loads(output.partition("\n")[0]), faults(before)
    assert not faults(output)
    return found


@pytest.fixture(scope="module")
def project(tmp_path_factory, godot_editor):
    """The project's root, and what the editor printed."""
    game = Game.new(tmp_path_factory.mktemp("godot"), "godot")
    game.write(
        "project.godot", STRICT + '[editor_plugins]\nenabled=PackedStringArray("res://addons/designer/plugin.cfg")'
    )
    export(out=game.folder / "export", into=game.root)
    shutil.copytree(Path(__file__).with_name("godot"), game.root, dirs_exist_ok=True)
    shutil.copy(GAME / "game.gd", game.root)
    species = load_species(BUILT_IN)
    species["radius_m"][species["id"] == 1] = 0.625
    (game.root / "retuned.hspecies").write_bytes(retuned := pack_species(species, hecton.Pacing()))
    (game.root / "broken.hspecies").write_bytes(retuned[:-9])
    (game.root / "stale.hspecies").write_bytes(pack_container("species", 1, [Section("species", bytes(64), 1)]))
    return game.root, godot_editor(game.root, "--quit-after", "3000", "--editor")


@pytest.fixture(scope="module")
def played(project, godot_editor):
    return run_parts(godot_editor, project[0], *PARTS)


def test_the_editor_is_silent_and_changes_nothing_of_hectons(project):
    root, printed = project
    assert not faults(printed)
    update = export(out=root.parent / "export", into=root).project
    assert not (update.added or update.changed or update.conflicts or update.kept_settings)


def test_the_gdscript_example_agrees_with_the_others(project, godot_editor):
    root = project[0]
    printed = godot_editor(root, *BOUNDED, "--no-header", "-s", "game.gd")
    assert "bites" in printed
    assert printed == run(sys.executable, GAME / "game.py", root.parent / "export")


def test_a_target_is_warned_then_bitten_and_the_capture_is_fair(played, project, tmp_path):
    found, errors = played["hunt"]
    story = found["story"]
    assert not errors
    assert story.index("cue") < story.index("wind-up") < story.index("bitten by stalker") < story.index("died")
    assert story[-1] == "left"
    verdict = inspect(project[0] / "hunt.hcap", tmp_path)
    assert verdict["passed"] and verdict["replay"] == "matches" and verdict["fairness"]["attacks"] >= 1


def test_creatures_are_posed_between_ticks_and_play_the_clip_of_what_they_do(played):
    found = played["hunt"][0]
    assert found["off_path_m"] < 1e-3 and found["between_ticks"] > 100 and found["least_facing"] > 0.95
    assert [list(found["clips"][doing]) for doing in ("STALK", "WIND_UP", "STRIKE")] == [["threat"], ["bite"], ["bite"]]
    assert 0.3 < max(found["bite_shares"]["WIND_UP"]) <= 0.4 <= min(found["bite_shares"]["STRIKE"]) + 1e-6
    assert found["last_clip"] == "death"
    assert any(label.startswith("stalker: ") for label in found["labels"])
    assert vector(found["path_end"]) == pytest.approx((24, -20, 60), abs=0.01)


def test_a_school_is_upright_fish_round_its_centre_each_with_a_phase(played):
    found = played["hunt"][0]
    rows = np.reshape(found["fish"], (-1, 20))
    rows = rows[rows[:, 12] == 1]
    bases, places = rows[:, :12].reshape(-1, 3, 4)[..., :3], rows[:, 3:12:4]
    sizes = np.cbrt(np.linalg.det(bases))
    assert len(rows) > 100 and sizes.min() > 0.79 and sizes.max() < 1.21 and bases[:, 1, 1].min() >= 0
    assert bases @ bases.transpose(0, 2, 1) == pytest.approx(sizes[:, None, None] ** 2 * np.eye(3), abs=1e-4)
    assert np.linalg.norm(places.mean(axis=0) - vector(found["school"])) < 5
    assert np.histogram(rows[:, 16], 4, (0, 1))[0].min() > len(rows) / 8


def test_a_save_goes_on_as_the_unbroken_run_did_and_opens_in_python(played, project):
    ((saved, unbroken, after_refusal, resumed), refused, restored), errors = played["saves"]
    assert saved != unbroken == after_refusal == resumed and refused and restored
    assert errors == ["/root/Reef refused load_save(): the file is damaged."]
    assert hecton.World.load(project[0] / "reef.hsave").state_hash() == saved


def test_species_reload_while_it_runs_and_a_bad_file_changes_nothing(played):
    assert played["reloading"] == ([0.625, 0.625], ["/root/Reef refused reload_species(): the file is damaged."])


def test_the_editor_bakes_the_static_shapes_into_the_level_that_python_would(project):
    raw = (project[0] / "cave_Navigation.hlevel").read_bytes()
    level = hecton.Level.from_bytes(raw)
    assert (level.low, level.high) == ((-8, -1, -8), (8, 8, 8))
    x, y, z = np.meshgrid(
        *(np.arange(a, b, 0.5) + 0.25 for a, b in zip(level.low, level.high, strict=True)), indexing="ij"
    )
    from_boulder, solid = np.sqrt((x + 4) ** 2 + (y - 4) ** 2 + (z + 4) ** 2), level.solid()
    rock = (y == -0.25) | ((x == 0.25) & (z < 4) & (y > 0)) | (from_boulder < 2)
    near_crate = np.maximum.reduce([abs(x - 6), abs(y - 6), abs(z + 6)]) < 1
    assert solid[rock].all() and solid[near_crate].any()
    assert not solid[~rock & ~near_crate & (from_boulder > 2.45)].any()
    assert [(door.name, door.low) for door in level.features.doors] == [("Hatch", (0, 0, 4))]
    twin = hecton.Level.from_voxels(solid, 0.5, level.low, level.features)
    ours, pythons = (unpack_container(data, "level", {"level": 1}).sections for data in (raw, twin.to_bytes()))
    assert {name for name in pythons if ours[name] != pythons[name]} == {"names"}


def test_paths_need_no_creature_and_heed_doors(played, project):
    found, errors = played["paths"]
    points = [(-6, 2, -7), *found.pop("open")]
    assert not errors and found == {"shut": "UNREACHABLE", "restored": True, "current": [1.5, 0], "creatures": 0}
    level = hecton.Level.load(project[0] / "cave_Navigation.hlevel")
    assert (level.solid() == hecton.Level.load(project[0] / "again.hlevel").solid()).all()
    level.set_door("Hatch", True)
    assert points[-1] == [6, 2, -7] and all(map(level.segment_clear, points, points[1:]))


def test_a_grid_map_is_baked_and_paths_go_round_an_obstacle(played, project):
    (straight, around), errors = played["grid"]
    level = hecton.Level.load(project[0] / "grid.hlevel")
    assert not errors and straight == 1 < around
    assert (level.low, level.high) == ((0, 0, 0), (20, 4, 10))
    assert level.solid()[:2, :2, :2].all() and level.solid()[18:, :2, 8:].all() and not level.solid()[2:17].any()


@pytest.mark.slow
def test_the_extension_links_for_every_target(tmp_path):
    game = Game.new(tmp_path, "godot")
    export(out=tmp_path / "export", into=game.root, targets=list(TARGETS))
    listed = re.findall(r'single\.\w+ = "(.*)"', (game.own / "World/hecton.gdextension").read_text("utf-8"))
    assert len(listed) == len(TARGETS)
    assert all(b"hecton_godot_init" in (game.own / "World" / path).read_bytes() for path in listed)


def test_configuration_warnings_follow_the_scene(project):
    unbaked, baked, moved, bare = json.loads(re.search("^warnings=(.*)", project[1], re.MULTILINE)[1])
    assert (unbaked, baked) == (["It is not in the level. Press Bake level on the world."], [])
    assert moved == ["The scene has changed since its level was baked. Press Bake level."]
    assert "The species 'stalker' has no scene. Add a HectonSpecies for it." in bare


@pytest.mark.parametrize(
    ("part", "outcome", "expected"),
    [
        (
            "too_early",
            True,
            [
                rf"'Early' has no world yet for {name}\(\). Call it once"
                for name in ("spawn", "read_creatures", "save", "step")
            ],
        ),
        (
            "stale",
            False,
            [
                "/root/Old cannot use res://stale.hspecies, .*another version.* Run `hecton export --into`",
                "/root/Torn cannot use res://broken.hspecies .*damaged. Run `hecton export --into`",
                "/root/Lost cannot read res://lost.hlevel. Run `hecton export --into`",
            ],
        ),
        (
            "mistakes",
            2,
            [
                "/root/Bare/Typo names no species: 'stalkr'. Choose from stalker, ",
                "/root/Bare/Gate is not among the level's doors, .* Bake the level again",
                "/root/Bare refused spawn.*out of range",
                "/root/Bare refused spawn.*not finite",
                "/root/Bare refused set_target.*raise targets on this node",
                "/root/Bare did not bake res://cave.tscn, and leaves it alone",
                "/root/Bare has no scene for the species 'grazer'.* Add a HectonSpecies",
            ],
        ),
    ],
)
def test_bad_input_gives_one_error_that_names_the_node_and_the_fix(played, part, outcome, expected):
    found, errors = played[part]
    assert found == outcome and len(errors) == len(expected), errors
    assert all(map(re.match, expected, errors)), errors


def test_a_missing_or_stale_library_is_named_with_its_fix(project, godot_editor, tmp_path):
    root = shutil.copytree(project[0], tmp_path / "copy")
    script = root / "hecton/World/Nodes/hecton.gd"
    script.write_text(re.sub(r"BINDINGS = \d+", "BINDINGS = 1", script.read_text("utf-8")), "utf-8")
    running, (error,) = run_parts(godot_editor, root, "no_library")["no_library"]
    assert not running and re.match("/root/Reef has a library from another version.*restart Godot", error)
    shutil.rmtree(root / "hecton/World/Plugins")
    running, errors = run_parts(godot_editor, root, "no_library")["no_library"]
    assert not running and re.match("/root/Reef has no library for this platform.*`--target linux-", errors[-1])
