import json
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from hecton.assets.looks import Look
from hecton.assets.model import posed
from hecton.forge import AssetSpec, preview
from hecton.forge.proof.render import Camera, Shot, Subject
from hecton.models.material import Map, Material
from hecton.report.gallery import gallery_page
from tests.forge.samples import PEBBLE, RECIPES, candidate, sample_kit


def test_one_recipe_gives_a_whole_folder_and_an_offline_gallery(run_cli, tool, tmp_path):
    done = run_cli("forge", PEBBLE, "--quality", "0", "--seed", "3", "--out", tmp_path / "out", "--json")
    (asset,) = json.loads(done.stdout)["assets"]
    assert done.returncode == 0 and asset["status"] == "built" and len(asset["triangles"]) == 3
    glb = (tmp_path / "out/gltf/Geology/Geology_Pebble_LOD0.glb").read_bytes()
    assert b"\x89PNG" in glb and b'"uri"' not in glb
    page = tmp_path / "out" / "index.html"
    links = set(re.findall(r'(?:href|src)="([^"]+)"', page.read_text(encoding="utf-8"))) - {"data:,"}
    assert len(links) >= 7 and all((page.parent / link).is_file() for link in links)
    options = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    shown = subprocess.run(
        [tool("chromium"), *options, "--dump-dom", page.as_uri()], capture_output=True, text=True, check=True
    )
    assert "<h3>pebble</h3>" in shown.stdout


def test_failed_gate_exits_1_and_bad_input_exits_2(run_cli, tmp_path):
    done = run_cli("forge", PEBBLE, "--set", "fault=raise", "--out", tmp_path)
    assert done.returncode == 1 and "the chisel slipped" in done.stdout
    done = run_cli("forge", "strata_boulder", "--set", "size=big", "--out", tmp_path)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and "size" in done.stderr


def test_list_names_each_recipe_and_family(run_cli):
    recipes = json.loads(run_cli("forge", "--list", "--json").stdout)["recipes"]
    assert ("strata_boulder", "geology") in [(recipe["name"], recipe["family"]) for recipe in recipes]


def test_gallery_keeps_an_error_as_text(tmp_path):
    report = {"id": "rock", "stage": "source", "error": "<script>alert(1)</script>", "failed": []}
    (tmp_path / "report.json").write_text(json.dumps(report))
    page = gallery_page([p.manifest_path for p in sample_kit().packages.values()], [tmp_path / "report.json"], None)
    assert "<script" not in page and "&lt;script&gt;" in page and page.count("<article") == 5


def test_renderer_frames_the_asset_and_shows_its_colour():
    asset = candidate("boulder").asset
    (mesh,) = asset.lods[0].meshes
    green = Look([Material("", maps={"colour": Map("leaf")})], {"leaf": np.tile(np.uint8([40, 160, 60]), (4, 4, 1))})
    shot = Shot(Subject([mesh], green), Camera(mesh.positions), -1.0, 64)
    red, greens, blue = np.array(shot.lit())[24:40, 24:40].mean(axis=(0, 1))
    assert 100 < greens < 200 and greens > 1.6 * max(red, blue)
    assert 0.3 < shot.covered.mean() < 0.75 and not shot.covered.reshape(128, 128)[[0, -1]].any()


def test_every_panel_of_the_proof_sheet_shows_something():
    sheet = np.array(Image.open(sample_kit().packages["sea_pen"].proof).convert("L"))
    side = sheet.shape[1] // 7
    panels = sheet[-2 * side :].reshape(2, side, 7, side)[:, 24:-24].transpose(0, 2, 1, 3).reshape(14, -1)
    assert panels.std(axis=1).min() > 3 and len({panel.tobytes() for panel in panels}) == 14


def test_preview_can_pose_a_hinge():
    shut, swung = (
        preview(AssetSpec("hatch", RECIPES["hatch"]), 0.0, pose=pose, size_px=64) for pose in (None, "Door:1")
    )
    assert shut.png != swung.png and not swung.failures


@pytest.mark.parametrize("level", [0, 1])
def test_posed_creature_neither_tears_nor_leaves_its_bounds(level):
    asset = candidate("minnow").asset
    (mesh,) = asset.lods[level].meshes
    _, first, twin = np.unique(mesh.positions, axis=0, return_index=True, return_inverse=True)
    for clip in asset.clips:
        for pose in clip.poses(asset.joints):
            points = posed(mesh, asset.joints, pose).positions
            assert np.array_equal(points, points[first][twin])
            assert (points > asset.bounds[0]).all() and (points < asset.bounds[1]).all()
    assert np.abs(points - mesh.positions).max() > 0.02
