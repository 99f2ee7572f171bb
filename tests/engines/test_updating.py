"""A team's own edits, and all that can go wrong in their project."""

import json
from pathlib import Path

import pytest

from hecton.api.forge import forge
from hecton.api.validate import validate
from hecton.engines import finding, pages
from hecton.files import InputError, transaction
from tests.engines.games import STONES, Game

RESEEDED = STONES | {"north": {"seed": 5}}
RENAMED = {"cairn": {"seed": 1}, "south": {"seed": 2}}


def reasons(update):
    return {Path(conflict.path).name: conflict.reason for conflict in update.conflicts}


def test_first_run_writes_one_folder_with_the_output_folders_own_bytes(unity):
    saved, there = unity.folder / "out" / "unity", unity.tree()
    for path in saved.rglob("*.*"):
        if not path.match("MANIFEST_*.json"):
            assert there[path.relative_to(saved).as_posix()] == path.read_bytes(), path
    outside = {path for path in there if not path.startswith(("Assets/Hecton", "ProjectSettings"))}
    assert outside == {"Assets", "Assets/Readme.txt"}
    assert set(unity.guids().values()) == {unity.own, *(p for p in unity.own.rglob("*") if p.suffix != ".meta")}
    assert "project's copy" in str(validate(unity.own)[0].gates)


@pytest.mark.parametrize("engine", ["unity", pytest.param("godot", marks=pytest.mark.slow)])
def test_second_run_touches_nothing_and_a_dry_run_lists_what_a_real_one_does(tmp_path, engine):
    game = Game.with_stones(tmp_path, engine)
    times, before = {path: path.stat().st_mtime_ns for path in game.root.rglob("*")}, game.tree()
    game.forge()
    dry = game.forge({"north": {"seed": 1}}, dry_run=True), game.forge(dry_run=True)
    assert {path: path.stat().st_mtime_ns for path in game.root.rglob("*")} == times and not dry[1].changed
    assets = {"cairn": {"seed": 1}}
    dry, real, after = game.forge(assets, dry_run=True), game.forge(assets), game.tree()
    files = [{path for path, data in tree.items() if data is not True} for tree in (before, after)]
    assert dry.added == real.added == sorted(files[1] - files[0]) != []
    assert dry.removed == real.removed == sorted(files[0] - files[1]) != []
    assert dry.changed == real.changed == sorted(path for path in files[0] & files[1] if before[path] != after[path])


def test_substances_that_a_newer_hecton_draws_differently_reach_the_project(unity, monkeypatch):
    monkeypatch.setattr(pages, "common_version", lambda: "newer")
    monkeypatch.setattr(pages, "common_png", lambda stem, size: stem.encode())
    unity.forge(STONES)
    assert unity.find("TEX_Common_Sand_Grain.png").read_bytes() == b"TEX_Common_Sand_Grain"


def test_edited_file_is_left_alone_until_it_is_deleted(unity, run_cli):
    prefab = unity.edit("PF_Geology_North.prefab")
    mine, update, before = prefab.read_bytes(), unity.forge(), unity.tree()
    assert list(reasons(update)) == [prefab.name] and not update.blocked

    done = run_cli("forge", unity.kit(RESEEDED), "--into", unity.root, "--out", unity.folder / "out", "--jobs", 1)
    assert (
        done.returncode == 1
        and "conflict  Assets/Hecton/Geology/North/PF_Geology_North.prefab was edited" in done.stdout
    )
    assert "North was held back whole" in done.stdout and unity.tree() == before
    prefab.unlink()
    assert not unity.forge(RESEEDED).conflicts and prefab.read_bytes() != mine


def test_rename_waits_for_an_edited_file_and_then_carries_edited_import_settings(unity):
    for name in ("MESH_Geology_North_LOD0.asset.meta", "*Atlas00_Normal.png.meta"):
        meta = unity.find(name)
        meta.write_text(meta.read_text().replace("assetBundleName: ", "assetBundleName: reef"))
    prefab, before = unity.edit("PF_Geology_North.prefab"), unity.tree()
    update = unity.forge({"cairn": {"seed": 5}, "south": {"seed": 2}})
    assert list(reasons(update)) == ["PF_Geology_North.prefab", "Cairn"] and unity.tree() == before
    prefab.unlink()
    update = unity.forge({"cairn": {"seed": 5}, "south": {"seed": 2}})
    assert [Path(path).name for path in update.kept_settings] == [
        "MESH_Geology_Cairn_LOD0.asset.meta",
        "TEX_Geology_Atlas00_Normal.png.meta",
    ]
    assert all("assetBundleName: reef" in (unity.root / path).read_text() for path in update.kept_settings)
    assert update.kept_settings[1].removesuffix(".meta") in update.changed
    assert not update.conflicts and unity.guids() and not list(unity.root.rglob("*North*"))


def test_asset_waits_while_its_page_is_painted_on(unity):
    unity.edit("*BaseColor.png")
    before, update = unity.tree(), unity.forge(RESEEDED)
    assert "held back" in reasons(update)["North"] and update.blocked and unity.tree() == before


def test_edited_asset_that_left_the_kit_stays_whole(unity):
    unity.edit("PF_Geology_North.prefab")
    before = unity.assets()
    assert "was edited" in reasons(unity.forge({"south": {"seed": 2}}))["North"] and unity.assets() == before


def test_strangers_moved_files_new_guids_and_lfs_pointers_are_told_apart(unity):
    unity.write("Assets/Hecton/Geology/Cairn/PF_Geology_Cairn.prefab", "ours")
    for path in list(unity.root.rglob("MESH_Geology_South_LOD0.asset*")):
        path.rename(unity.root / "Assets" / path.name)
    unity.find("MESH_Geology_South_LOD1.asset.meta").write_text(f"fileFormatVersion: 2\nguid: {'1' * 32}\n")
    unity.find("*Detail.png").write_text("version https://git-lfs.github.com/spec/v1\n")
    found = reasons(unity.forge(RENAMED))
    assert "not written by Hecton" in found.pop("PF_Geology_Cairn.prefab")
    assert "moved to Assets/MESH" in found.pop("MESH_Geology_South_LOD0.asset")
    assert "another id" in found.pop("MESH_Geology_South_LOD1.asset")
    assert "git lfs pull" in found.pop("TEX_Geology_Shared_Detail.png") and set(found) == {"Cairn", "South"}
    assert (
        unity.find("PF_Geology_Cairn.prefab").read_text() == "ours"
        and unity.find("PF_Geology_North.prefab") in unity.guids().values()
    )


def test_whole_folder_may_be_moved(unity):
    (unity.root / "Assets" / "Art").mkdir()
    for name in ("Hecton", "Hecton.meta"):
        (unity.root / "Assets" / name).rename(unity.root / "Assets" / "Art" / name.replace("Hecton", "Forged"))
    before, update = unity.tree(), unity.forge()
    assert update.folder == "Assets/Art/Forged" and unity.tree() == before


def test_update_that_a_kill_cut_short_is_refused_by_a_dry_run_and_ended_by_a_real_one(unity, monkeypatch):
    take, taken = transaction._take, []

    def die_in_the_project(root, step):
        taken.append(root)
        if taken.count(unity.root) == 9:
            raise SystemExit
        take(root, step)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(transaction, "_take", die_in_the_project)
        unity.forge(RENAMED)
    with pytest.raises(InputError, match="cut short"):
        unity.forge(RENAMED, dry_run=True)
    update = unity.forge(RENAMED)
    assert not update.conflicts and not update.added and unity.find("MESH_Geology_Cairn_LOD0.asset") and unity.guids()
    assert not list(unity.root.rglob("*North*")) and not list(unity.root.glob(".*"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: '{"format": 1, "engine": "unity"}', "assets: is required"),
        (lambda text: text.replace('"Shaders/HectonMotion.hlsl"', '"../Readme.txt"'), "leaves the folder"),
        (lambda text: text.replace('"page_size": 1024', '"page_size": 1000000'), "is damaged"),
        (lambda text: text.replace('"key": "Geology_South"', '"key": "Geology_North"'), "two entries"),
        (lambda text: text.replace('"namespace": "hecton",', ""), "lost its namespace"),
        (lambda text: text.replace('"format": 2', '"format": null'), "format: should be a valid integer"),
        (lambda text: text.replace(' "files"', '<<<<<<< HEAD\n "files"'), "unfinished merge"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer Hecton"),
        (lambda text: text.replace('"unity"', '"godot"'), "belongs to a Godot project"),
    ],
)
def test_damaged_lock_is_refused(unity, damage, message):
    lock = unity.find("hecton-lock.json")
    lock.write_text(damage(lock.read_text()))
    before = unity.tree()
    with pytest.raises(InputError, match=message):
        unity.forge(RENAMED)
    assert unity.tree() == before


@pytest.mark.parametrize("path", [".", "Assets/Hecton", "Assets/Hecton/Geology/North/PF_Geology_North.prefab"])
def test_read_only_project_is_refused(unity, path):
    before, mode = unity.tree(), (unity.root / path).stat().st_mode
    (unity.root / path).chmod(0o555)
    with pytest.raises(InputError, match="is read-only, so nothing was changed"):
        unity.forge({"south": {"seed": 2}})
    assert unity.forge({"south": {"seed": 2}}, dry_run=True).removed and unity.tree() == before
    (unity.root / path).chmod(mode)


def test_what_is_no_project_is_refused(unity, run_cli):
    (unity.folder / "old").mkdir()
    (unity.folder / "old" / "project.godot").write_text("config_version=4\n")
    kit, before = unity.kit(), unity.tree()
    for options, message in (
        ({"into": unity.folder / "absent"}, "no such folder"),
        ({"into": unity.folder}, "is not the root of a Unity or Godot project"),
        ({"into": unity.root / "Assets"}, "did you mean .*jeu"),
        ({"into": unity.folder / "old"}, "Godot 3"),
        ({"into": unity.root, "out": unity.root / "Assets" / "out"}, "would import it too"),
        ({"dry_run": True}, "goes with --into"),
        ({"renames": {"a": "b"}}, "goes with --into"),
    ):
        with pytest.raises(InputError, match=message):
            forge([kit], **options)
    done = run_cli("forge", kit, "--into", unity.root, "--out", unity.folder / "out", "--dry-run", "--json")
    assert json.loads(done.stdout)["project"].items() >= {"engine": "unity", "added": [], "blocked": False}.items()
    assert unity.tree() == before


def test_editors_proof_lifts_the_label_only_for_what_it_saw(unity):
    for name in ("North", "South"):
        assert unity.forge().verification == "PENDING VERIFICATION"
        sealed = json.loads(unity.find(f"MANIFEST_Geology_{name}.json").read_text())["validation"]["hash"]
        proof = {"format": 2, "passed": True, "manifest_hash": sealed, "unity": "6000.0.40f1"}
        unity.write(f"HectonProof/Geology_{name}.json", json.dumps(proof))
    assert unity.forge().verification == "verified in Unity 6000.0.40f1"
    unity.write("HectonProof/Geology_South.json", json.dumps(proof | {"format": 1}))
    assert unity.forge().verification == "PENDING VERIFICATION"
    unity.write("HectonProof/Geology_South.json", json.dumps(proof))
    assert unity.forge(RESEEDED).verification == "PENDING VERIFICATION"


def test_a_second_project_takes_what_was_forged_for_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr("hecton.files.ledger.cache_dir", finding.cache_dir)
    first, second = (Game.new(tmp_path / name, "godot") for name in ("first", "second"))
    forge([first.kit()], into=first.root, jobs=1)
    monkeypatch.setattr("hecton.forge.kit.build.run_job", None)
    forge([second.kit()], into=second.root, jobs=1)
    assert second.tree() == first.tree()
