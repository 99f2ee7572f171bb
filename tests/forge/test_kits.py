import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from hecton.assets.images import decode_png
from hecton.assets.model import Cell
from hecton.files import InputError
from hecton.files.ledger import open_ledger
from hecton.forge import AssetSpec, Kit, build, load_kit
from hecton.forge.blackbox import STEPS, BlackBox
from hecton.forge.kit.atlas import Claim, Holding, assign_cells
from hecton.forge.registry import find_recipe, recipe_names
from tests.forge.samples import PEBBLE, checked, scratch, tree_of


def pebbles(*seeds, **parameters):
    return [AssetSpec(f"pebble_{seed}", PEBBLE, seed, parameters) for seed in seeds]


KIT = Kit(pebbles(1, 2, 3), quality=0.0)


@cache
def reference():
    return build(KIT, scratch() / "pebbles", jobs=1)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(reference().out, tmp_path / "out")


def statuses(result):
    return [asset.status for asset in result.assets]


def test_black_box_keeps_only_the_last_steps():
    box = BlackBox()
    for number in range(STEPS + 50):
        box.note("step", number=number)
    assert [step["number"] for step in json.loads(box.dump("a", "b"))["steps"]] == list(range(50, 350))


def test_unchanged_kit_forges_and_writes_nothing(folder):
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert statuses(build(KIT, folder)) == ["unchanged"] * 3
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_missing_files_and_damaged_hidden_ones_are_restored(folder):
    next(folder.rglob("MESH_Geology_Pebble2_LOD1.asset")).unlink()
    next(folder.rglob("cells/Geology_Pebble2_Normal.png")).write_text("oops")
    next(folder.rglob("MAT_*.mat")).unlink()
    assert statuses(build(KIT, folder)) == ["unchanged", "built", "unchanged"]
    assert tree_of(folder) == tree_of(reference().out)


def test_each_page_holds_its_assets_own_pixels():
    for package in reference().packages.values():
        x, y, side = Cell(**package.manifest["atlas"]["cell"]).pixels(package.manifest["atlas"]["page_size"])
        page = decode_png((package.root / package.manifest["textures"]["Normal"]).read_bytes())
        own = package.root / ".forge" / "cells" / f"Geology_Pebble{package.manifest['seed']}_Normal.png"
        assert np.array_equal(page[y : y + side, x : x + side], decode_png(own.read_bytes()))


def test_adding_an_asset_leaves_the_others_alone_and_pruning_removes_it(folder):
    before = tree_of(folder)
    assert statuses(build(replace(KIT, assets=pebbles(0, 1, 2, 3)), folder)) == ["built"] + ["unchanged"] * 3
    after = tree_of(folder)
    assert all(after[path] == data for path, data in before.items() if "Pebble" in path)
    assert len(list(folder.rglob("MAT_Geology*.mat"))) == 1
    build(KIT, folder, prune=True)
    assert tree_of(folder) == before


def test_new_seed_and_parameters_keep_every_guid_and_file_id(folder):
    def identities(root):
        prefab = next(root.rglob("PF_Geology_Pebble3.prefab")).read_text()
        metas = {path: data for path, data in tree_of(root).items() if "/Pebble3" in path and path.endswith(".meta")}
        return metas, [line for line in prefab.splitlines() if line.startswith("---")]

    result = build(
        replace(KIT, assets=[*pebbles(1, 2), AssetSpec("pebble_3", PEBBLE, "other", {"hero": True})]), folder
    )
    assert statuses(result) == ["unchanged", "unchanged", "built"]
    assert identities(folder) == identities(reference().out)
    assert result.packages["pebble_3"].manifest["materials"][0]["name"] == "MAT_Geology_Primary_HeroPebble3"


def cells_for(seeds):
    return assign_cells([Claim(f"rock_{seed}", "geology", "rock", seed, 3, False) for seed in seeds], {})


@given(st.lists(st.integers(0, 2**40), min_size=21, max_size=21, unique=True))
def test_any_twenty_seeds_share_four_pages_and_never_move(seeds):
    cells = cells_for(seeds[:20])
    assert len({cell.page for cell in cells.values()}) <= 4 and len(set(cells.values())) == 20
    assert cells_for(seeds[19::-1]) == cells
    claims = [Claim(f"rock_{seed}", "geology", "rock", seed, 3, False) for seed in seeds]
    grown = assign_cells(claims, {claim.id: Holding(claim.home, cells[claim.id]) for claim in claims[:20]})
    assert cells.items() <= grown.items() and len(set(grown.values())) == 21


def test_reseeded_asset_takes_the_cell_that_a_fresh_folder_would_give():
    old, new = (Claim("rock", "geology", "rock", seed, 3, False) for seed in (1, 2))
    held = {"rock": Holding(old.home, assign_cells([old], {})["rock"])}
    assert assign_cells([new], held) == assign_cells([new], {}) != assign_cells([old], held)


def test_second_forge_waits_for_the_first(folder):
    def give_up(line):
        raise TimeoutError(line)

    with open_ledger(folder), pytest.raises(TimeoutError, match="waiting for another run"):
        build(KIT, folder, progress=give_up)


def test_output_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="cannot be the output folder"):
        build(KIT, tmp_path / "out")


def test_bytes_do_not_depend_on_folder_jobs_or_hash_seed(tmp_path):
    script = "import sys; from tests.forge.test_kits import KIT, build; build(KIT, sys.argv[1], jobs=2)"
    environment = os.environ | {"PYTHONHASHSEED": "99", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, tmp_path / "é b"], check=True, env=environment)
    assert tree_of(tmp_path / "é b") == tree_of(reference().out)


def test_interrupted_build_resumes(tmp_path):
    def interrupt(line):
        if "(2 of 3)" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(KIT, tmp_path, jobs=1, progress=interrupt)
    assert [path.name for path in tmp_path.iterdir()] == [".forge"]
    assert [bool(asset.stage_seconds) for asset in build(KIT, tmp_path, jobs=1).assets] == [False, False, True]
    assert tree_of(tmp_path) == tree_of(reference().out)


def test_cluster_gives_the_same_bytes_though_a_worker_is_killed(tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        killed = []

        def kill_a_worker(line):
            if "(1 of 3)" in line:
                busiest = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
                killed.append(busiest.pid)
                os.kill(busiest.pid, 9)

        build(KIT, tmp_path, scheduler=cluster.scheduler_address, progress=kill_a_worker)
    assert killed and tree_of(tmp_path) == tree_of(reference().out)


def test_failures_are_reported_and_stop_nothing_else(tmp_path):
    faults = ("flat", "nan", "nan_paint", "raise", "exit", "sphere", "none")
    kit = Kit([AssetSpec(fault, PEBBLE, 1, {"fault": fault}) for fault in faults], 0.0)
    results = {asset.id: asset for asset in build(kit, tmp_path, jobs=2, dump_dir=tmp_path / "dumps").assets}
    assert [path.name for path in tmp_path.rglob("*.prefab")] == ["PF_Geology_None.prefab"]
    assert {name for name, asset in results.items() if asset.blackbox} == {"nan", "nan_paint"}
    assert json.loads(results["nan"].blackbox.read_text())["steps"][-1]["stage"] == "source"
    assert (
        "the chisel slipped (pebble.py, line" in results["raise"].failures[0] and "died" in results["exit"].failures[0]
    )
    (gate,) = json.loads(results["flat"].report.read_text())["failed"]
    assert (gate["gate"], gate["measured"], gate["limit"]) == ("flat_colour", 0, "at least 2")
    assert json.loads((tmp_path / "failed/flat/layout.json").read_text())["sockets"][0]["name"] == "Seat"
    assert list(tmp_path.glob("failed/flat/COL_*.glb")) and not list(tmp_path.glob("failed/sphere/COL_*"))


def test_failed_rebuild_leaves_the_last_good_package(folder):
    assert statuses(build(replace(KIT, assets=pebbles(1, 2) + pebbles(3, fault="raise")), folder))[2] == "failed"
    assert tree_of(reference().out).items() <= tree_of(folder).items()
    assert statuses(build(KIT, folder)) == ["unchanged"] * 3 and not (folder / "failed").exists()


def test_someone_elses_file_is_never_overwritten(folder):
    (folder / "proof" / "Geology_Pebble9.png").write_text("mine")
    before = tree_of(folder)
    with pytest.raises(InputError, match="was not written by Hecton"):
        build(replace(KIT, assets=pebbles(1, 2, 3, 9)), folder)
    assert {path: data for path, data in tree_of(folder).items() if not path.startswith(".forge/drafts")} == before


def test_damaged_record_is_an_error_in_a_users_folder_and_made_again_in_the_cache(folder, monkeypatch):
    whole = tree_of(folder)
    for path in (*folder.rglob("asset.pebble1.json"), *folder.rglob("PF_*Pebble1.prefab")):
        path.write_text("{")
    with pytest.raises(InputError, match="is damaged"):
        build(KIT, folder)
    monkeypatch.setattr("hecton.files.ledger.cache_dir", lambda: folder.parent)
    cached = folder.rename(folder.with_name("kits"))
    assert statuses(build(KIT, cached, jobs=1)) == ["built", "unchanged", "unchanged"]
    assert tree_of(cached) == whole


def test_kit_packs_a_mesh_and_packs_it_again_only_when_it_changes(tmp_path):
    (tmp_path / "kit.toml").write_text(
        'quality = 0\nasset = [{ mesh = "3 wedges.obj", class = "Wreck", scale = 0.01, up = "z" }]'
    )
    for top_cm, status in ((30, "built"), (30, "unchanged"), (40, "built")):
        corners = f"v 0 0 0\nv 50 0 0\nv 0 20 0\nv 0 0 {top_cm}\n"
        (tmp_path / "3 wedges.obj").write_text(f"{corners}f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
        (asset,) = build(load_kit(tmp_path / "kit.toml"), tmp_path / "out", jobs=1).assets
        assert (asset.id, asset.status, asset.package.family) == ("mesh_3_wedges", status, "wreckage")
        assert np.ptp(asset.package.bounds, axis=0) == pytest.approx([0.5, top_cm / 100, 0.2], abs=0.01)


def test_ledger_cannot_steer_a_deletion_out_of_the_folder(folder):
    (folder.parent / "precious").write_text("mine")
    record = folder / ".forge" / "ledger" / "asset.pebble3.json"
    record.write_text(record.read_text().replace("proof/Geology_Pebble3.png", "../precious"))
    with pytest.raises(InputError, match="is damaged"):
        build(replace(KIT, assets=pebbles(1, 2)), folder, prune=True)
    assert (folder.parent / "precious").exists()


def test_quality_adds_detail_and_changes_no_truth():
    low, high = (checked(*pebbles(5), quality)[0] for quality in (0.0, 0.5))
    for key in ("colliders", "anchors", "sockets", "paths", "prefab_guid", "materials"):
        assert low.manifest[key] == high.manifest[key]
    assert low.asset.cell == high.asset.cell and low.density < high.density
    assert all(a.triangles <= b.triangles for a, b in zip(low.asset.lods, high.asset.lods, strict=True))


def test_small_prop_may_record_that_it_is_merged():
    merged, findings = checked(*pebbles(1, policy="merged"))
    assert all(f.passed for f in findings) and (merged.manifest["lod_policy"], len(merged.asset.lods)) == ("merged", 1)


def test_users_texture_is_painted_with_recorded_and_flagged_if_lit(tmp_path):
    Image.fromarray((np.linspace(60, 250, 64)[:, None, None] * np.ones((64, 3)) * (1, 0, 0)).astype(np.uint8)).save(
        tmp_path / "Grain.PNG"
    )
    painted, findings = checked(*pebbles(1), textures=tmp_path)
    red, green, _ = painted.asset.maps["BaseColor"].mean(axis=(0, 1))
    assert red > 1.5 * green and list(painted.manifest["source_textures"]) == ["grain"]
    assert [(f.gate, f.warning) for f in findings if not f.passed] == [("baked_light", True)]


def test_recipe_is_found_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "quarry-1.dist-info").mkdir()
    (tmp_path / "quarry-1.dist-info" / "METADATA").write_text("Name: quarry\nVersion: 1\n")
    (tmp_path / "quarry-1.dist-info" / "entry_points.txt").write_text("[hecton.recipes]\npebble = quarry:Pebble\n")
    shutil.copy(PEBBLE, tmp_path / "quarry.py")
    monkeypatch.syspath_prepend(tmp_path)
    assert "pebble" in recipe_names() and find_recipe("Pebble").family == "geology"


def test_seed_in_quotes_is_the_same_number():
    assert AssetSpec("a", PEBBLE, "3").seed_number == 3 != AssetSpec("a", PEBBLE, "three").seed_number


KIT_TEXT = """quality = "High"
[[asset]]
recipe = "strata_boulder"
id = "rock"
seeds = { tall = 7, wide = "x" }
parameters = { size = 2.0 }
[[asset]]
recipe = "mine/stone.py"
seeds = [1, "north"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_kit_file_reads_alike_in_any_encoding(tmp_path, encoding):
    (tmp_path / "kit.toml").write_text(KIT_TEXT, encoding, newline="\r\n")
    kit = load_kit(tmp_path / "kit.toml")
    assert kit.quality == 0.7 and [spec.id for spec in kit.assets] == [
        "rock_tall",
        "rock_wide",
        "stone_1",
        "stone_north",
    ]
    assert kit.assets[0].seed == 7 and kit.assets[2].recipe == str(tmp_path / "mine" / "stone.py")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('recipe = "strata_bolder"', "did you mean 'strata_boulder'"),
        ('recipe = "strata_boulder"\nparameters = { sise = 2 }', "did you mean 'size'"),
        ('recipe = "strata_boulder"\nparameters = { size = 200 }', "size: should be less than or equal to 8"),
        ('recipe = "strata_boulder"\nid = "../up"', "cannot be a file's name"),
        ('recipe = "strata_boulder"\nseeds = ["a", "A"]', "would share their files"),
        ('recipe = "strata_boulder"\nseed = 1\nseeds = [2]', "both seed and seeds"),
        ('id = "a"', "either a recipe or a mesh"),
        ('recipe = "strata_boulder"\nclass = "prop"', "has a recipe, which takes no class"),
        ('mesh = "a.obj"\nseed = 2', "has a mesh, which takes no seed"),
        ('mesh = "a.obj"\nclass = "prob"', "no class 'prob'"),
        ('mesh = "a.obj"', "a.obj: "),
        ('recipe = "strata_boulder"\nseed = -1', "seed"),
        ('recipe = "absent.py"', "no such file"),
        ('recipe = "broken.py"', r"ZeroDivisionError.*line 2"),
        ('recipe = "empty.py"', "defines 0 recipes"),
    ],
)
def test_bad_kit_is_refused_before_anything_is_written(tmp_path, entry, message):
    (tmp_path / "broken.py").write_text("\n1 / 0")
    (tmp_path / "empty.py").write_text("")
    (tmp_path / "kit.toml").write_text(f"[[asset]]\n{entry}")
    with pytest.raises(InputError, match=message):
        build(load_kit(tmp_path / "kit.toml"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_namespace_is_the_same_however_its_accents_are_stored(tmp_path):
    (tmp_path / "kit.toml").write_text('namespace = "re\u0301cif"\n[[asset]]\nrecipe = "kelp"\n', encoding="utf-8")
    assert load_kit(tmp_path / "kit.toml").namespace == "r\u00e9cif"
