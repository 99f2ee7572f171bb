"""What a surface has beyond its cell: tiling substances, decals, glass, cut-outs and impostors. And clusters."""

import numpy as np
import pytest

from hecton import InputError
from hecton.api.validate import validate
from hecton.assets.images import decode_png, encode_png
from hecton.assets.substances import MADE_OF, SUBSTANCES, tile_name
from hecton.forge import AssetSpec, Cluster, Kit, build, load_kit
from hecton.forge import toolkit as tk
from hecton.forge.bake.tiles import tile_pixels
from hecton.forge.kit.planning import plan
from hecton.scenery import BUILT_IN_KIT
from tests.forge.samples import PEBBLE, RECIPES, candidate, checked


@pytest.mark.parametrize("name", SUBSTANCES)
def test_substance_has_no_seam_and_leaves_the_mean_colour_alone(name):
    tile = tile_pixels(name, 128)
    for pixels in tile.values():
        for rows in (pixels.astype(int), pixels.astype(int).swapaxes(0, 1)):
            steps = np.abs(rows - np.roll(rows, 1, axis=0)).mean(axis=(1, 2))
            assert steps[0] <= 1.2 * steps[1:].max()
    assert tile["Grain"][..., :3].mean() == pytest.approx(128, abs=8)


def test_projected_substances_give_1024_texels_a_metre():
    projected = {name for projection, names in MADE_OF.values() if projection != "uv" for name in names}
    assert min(SUBSTANCES[name].side_px / SUBSTANCES[name].span_m for name in projected) >= 1024


def test_users_image_takes_a_substances_place(tmp_path):
    stripes = np.repeat(np.uint8([200, 90]), 32)[:, None, None] * np.ones((64, 3), np.uint8)
    (tmp_path / "limestone.png").write_bytes(encode_png(stripes))
    build(Kit([AssetSpec("stone", PEBBLE)], 0, textures=tmp_path), tmp_path / "out", jobs=1)
    grain = decode_png(next(tmp_path.rglob(f"unity/**/{tile_name('limestone', 'Grain')}.png")).read_bytes())[..., 0]
    assert np.ptp(grain, axis=1).max() <= 1 and grain[len(grain) // 4, 0] > 2 * grain[-len(grain) // 4, 0]


def test_users_normal_map_without_its_colour_is_named(tmp_path):
    (tmp_path / "basalt_normal.png").write_bytes(encode_png(np.zeros((8, 8, 3), np.uint8)))
    with pytest.raises(InputError, match=r"add basalt\.png"):
        checked(AssetSpec("stone", PEBBLE), textures=tmp_path)


def test_lettering_runs_left_to_right_and_shrinks_to_fit():
    letters = tk.lettering("B-12", (0, 0, 0), (0, 0, 1), 1.0, widest_m=0.5)
    middles = [one.centre[0] for one in letters]
    assert middles == sorted(middles) and sum(one.size_m[0] for one in letters) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="cannot spell"):
        tk.lettering("b", (0, 0, 0), (0, 0, 1), 1.0)


def test_impostor_is_sixteen_triangles_that_fill_the_rocks_outline():
    asset = candidate("boulder").asset
    (cards,), (near,) = asset.lods[3].meshes, asset.lods[0].meshes
    assert asset.lods[3].triangles == 16 and asset.shared[-1].slot == "impostor"
    alpha = asset.cards["BaseColor"][..., 3]
    front, ends = alpha[: len(alpha) // 2, : len(alpha) // 2], cards.positions[:4]
    shown_m2 = (front > 127).mean() * np.ptp(ends[:, 0]) * np.ptp(ends[:, 1])
    corners = near.positions[near.faces]
    shadow_m2 = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]).sum() / 4
    assert 0.6 * shadow_m2 < shown_m2 < 1.15 * shadow_m2


def test_first_20_needs_thirteen_pages():
    """With two of them cut out as well, and ground, glass, trim and impostors, that is 19 materials."""
    jobs = plan(load_kit(BUILT_IN_KIT)).values()
    assert len({(one.home[0], one.job.order.cell.page) for one in jobs}) == 13


def test_cluster_is_one_mesh_at_each_lod_and_validates(tmp_path):
    spec = AssetSpec("patch", RECIPES["sea_pen"], cluster=Cluster(count=5))
    (package,) = build(Kit([spec], 0), tmp_path, jobs=1).packages.values()
    one, manifest = candidate("sea_pen").asset, package.manifest
    assert manifest["lod_policy"] == "merged" and len(manifest["colliders"]) == 5 * len(one.colliders)
    for level, (entry, lod) in enumerate(zip(manifest["lods"], one.lods, strict=True)):
        (mesh,) = package.meshes(level)
        assert len(mesh.faces) == 5 * lod.triangles and entry["until_m"] > lod.until_m
        assert (mesh.positions >= manifest["bounds"][0]).all() and (mesh.positions <= manifest["bounds"][1]).all()
    assert all(found.passed for found in validate(tmp_path))


def test_creature_is_no_cluster():
    with pytest.raises(InputError, match="only rocks, plants and corals"):
        plan(Kit([AssetSpec("shoal", "reef_fish", cluster=Cluster(count=5))]))
