import hashlib
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from hecton.files import InputError
from hecton.scenario.description import load_scenario
from hecton.scenario.stage import stage_on_terrain
from hecton.scenario.terrain import biomes_of, seabed_of
from hecton.terrain.biomes import NAMES, biomes
from hecton.terrain.forms import DIP
from hecton.terrain.plans import Area
from tests.terrain.layouts import CAVE, FLAT, scenario, staged

BLOCK = np.array([*product((-1, 1), (0, 1.2), (-0.8, 0.8))], float)
EVERY_KIND = [
    {"kind": "drop_off", "at": [30, 40], "radius_m": 26, "height_m": 20, "overhang_m": 4},
    {"kind": "shelf", "along": [[-40, 40], [-30, 20]], "radius_m": 12},
    {"kind": "canyon", "along": [[-60, -10], [10, -8]], "radius_m": 6, "height_m": 18},
    {"kind": "overhang", "at": [40, -30], "radius_m": 10, "height_m": 11},
    {"kind": "pillar", "at": [32, 42], "radius_m": 4, "height_m": 24},
    {"kind": "arch", "along": [[-50, -45], [-20, -45]], "radius_m": 3, "height_m": 16},
    CAVE | {"branches": 2},
]


@pytest.mark.parametrize(
    ("terrain", "tables", "released"),
    [
        ({"size_m": 96}, {}, "1757cd7da7999667"),
        ({"size_m": 100.5, "seed": 3, "relief_m": 9}, {"level": {"voxel_m": 0.75}}, "9a8354f97f9645b4"),
        ({"size_m": 130, "deep_m": 30}, {"level": {"voxel_m": 2}}, "e5f0bff631b4fd4c"),
        ({"size_m": 80, "deep_m": 24}, {"wreck": {"at": [5, 12]}}, "4bd546ffc5d4e5f8"),
    ],
)
def test_the_first_releases_keys_give_its_ground(terrain, tables, released):
    """The digests are of the levels that version 0.1.0 baked."""
    water = staged(terrain=terrain, **tables).level.water()
    assert hashlib.sha256(np.packbits(water).tobytes()).hexdigest()[:16] == released


def test_each_kind_of_landmark_has_its_shape():
    seabed = seabed_of(scenario(landmarks=EVERY_KIND))
    assert seabed.height_at(22, 32) == pytest.approx(-50, abs=3)
    assert seabed.height_at(-38, 36) == pytest.approx(-18, abs=0.5)
    assert seabed.height_at(-45, -10) == pytest.approx(-48, abs=3)
    assert seabed.height_at(32, 42) == pytest.approx(-26, abs=1.5)
    top, ground = seabed.floors(-35, -45)
    assert (top, ground) == pytest.approx((-12, -30), abs=2)
    ring = [seabed.floors(40 + 7 * np.cos(turn), -30 + 7 * np.sin(turn)) for turn in np.arange(0, 6.3, 0.5)]
    assert sum(len(floors) > 1 and floors[0] - floors[-1] > 8 for floors in ring) >= 9  # roofed on most sides
    assert seabed.floor_under(25, -44, 8) < -46 < -31 < seabed.height_at(25, 8)


def test_any_piece_of_the_volume_equals_the_whole():
    seabed, axis, ys = seabed_of(scenario(landmarks=EVERY_KIND)), np.arange(-64.0, 65), np.arange(-60.0, -8)
    whole = seabed.distances(axis, ys, axis)
    for x, z in product(range(0, 128, 32), repeat=2):
        xs, zs = axis[x : x + 33], axis[z : z + 33]
        here = seabed.near(Area(xs[0], zs[0], xs[-1], zs[-1]))
        assert len(here.forms) < len(seabed.forms)
        assert np.array_equal(here.distances(xs, ys[7:], zs), whole[x : x + 33, 7:, z : z + 33])


def test_the_level_has_every_voxel_that_the_rock_enters_and_no_other():
    stage = staged(landmarks=EVERY_KIND)
    axes = [low + np.arange(side + 1.0) for low, side in zip(stage.level.low, stage.level.shape, strict=True)]
    corners = stage.seabed.distances(*axes) < -1e-6
    assert np.array_equal(stage.level.solid(), ndimage.maximum_filter(corners, 2)[1:, 1:, 1:])
    assert stage.level.solid()[:, 0].all()


def test_strata_run_on_from_one_cliff_to_another():
    walls = [{"kind": "shelf", "along": [[-200, z], [200, z]], "radius_m": 15, "height_m": 50} for z in (-40, 40)]
    seabed = seabed_of(scenario(terrain=FLAT | {"shallow_m": 70, "deep_m": 70}, landmarks=walls))
    heights, profiles = np.arange(-52.0, -26, 0.5), []
    for zs in (np.arange(-35.0, -5, 0.25), np.arange(35.0, 5, -0.25)):
        columns = [
            (seabed.distances(np.array([x]), heights - DIP[0] * x - DIP[1] * zs[50], np.sort(zs)) < 0).sum(axis=(0, 2))
            for x in np.arange(-50.0, 50, 10)
        ]
        profiles.append(np.diff(np.mean(columns, axis=0)))
    assert np.corrcoef(*profiles)[0, 1] > 0.6


def test_a_cave_can_be_swum_to_its_room():
    level = staged(landmarks=[CAVE]).level
    way = level.find_path((0, -2, -30), (25, -44, 8), 0.9)
    assert way.status == "found" and way.waypoints[:, 0].min() < -10  # in by its mouth


def test_a_route_is_tunnelled_only_where_rock_is_in_the_way():
    ridge = {"kind": "shelf", "along": [[0, -200], [0, 200]], "radius_m": 8, "height_m": 26}
    route = {"along": [[-40, -24, 20], [40, -24, 20]], "radius_m": 2}
    shut, opened = (
        staged(
            landmarks=[ridge],
            pod={"at": [-30, -2, -30]},
            resources=[{"name": "a", "at": [-33, -2, -28]}],
            routes=routes,
        ).level
        for routes in ([], [route])
    )
    assert not shut.segment_clear(*route["along"], 0) and opened.segment_clear(*route["along"], 2)
    assert opened.find_path(*route["along"], 2).length < 85
    dug = np.argwhere(shut.solid()[:, -30:] & ~opened.solid()[:, -30:]) + np.array([-64, -30, -64])
    assert np.abs(dug[:, 0]).max() < 32 and np.abs(dug[:, 2] - 20).max() < 10


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ({"along": [[0, -1, 0], [9, -9, 9]], "radius_m": 2}, r"\(0, -1, 0\) it leaves the water"),
        ({"along": [[0, 0], [90, 0]]}, "leaves the water or the terrain"),
        ({"along": [[0, 0], [20, -28, 20]], "name": "in"}, "'in', cannot be opened .* a prop or the wreck is at"),
    ],
)
def test_a_route_that_cannot_be_opened_is_named(route, cause):
    props = [{"asset": "block", "at": [20, 20], "scale": 4}]
    with pytest.raises(InputError, match=rf"scenario.toml: routes\[0\].*{cause}"):
        staged(routes=[route], props=props, hulls={"block": [BLOCK]})


@pytest.mark.parametrize(
    ("landmark", "cause"),
    [
        ({"kind": "arch", "at": [0, 0], "radius_m": 2}, "two feet"),
        ({"kind": "shelf", "radius_m": 2}, "give either at"),
        ({"kind": "shelf", "at": [0, -9, 0], "radius_m": 2}, "stands on the seabed"),
        (CAVE | {"rooms": [4]}, "rooms has 1 radii, and along has 3"),
        ({"kind": "canion", "at": [0, 0], "radius_m": 2}, "canyon"),
    ],
)
def test_a_bad_landmark_is_named(landmark, cause):
    with pytest.raises(InputError, match=rf"landmarks\[0\].*{cause}"):
        scenario(landmarks=[landmark])


def test_a_heightmap_and_a_painted_map_are_read_from_above(tmp_path):
    heights = np.zeros((33, 33), np.uint16)
    heights[:16, 17:] = 65535  # the top right of the picture is +x, -z
    Image.fromarray(heights).save(tmp_path / "heights.png")
    paint = np.zeros((40, 40, 4), np.uint8)
    paint[20:, :20], paint[20:, 20:] = (50, 150, 70, 255), (*biomes()[NAMES.index("vents")].colour, 255)
    Image.fromarray(paint).save(tmp_path / "biomes.png")
    terrain = {"size_m": 256, "shallow_m": 10, "deep_m": 60, "heightmap": "heights.png", "biome_map": "biomes.png"}
    stage = staged(tmp_path, terrain)
    assert [stage.seabed.height_at(x, z) for x, z in ((60, -60), (-60, -60), (60, 60))] == [-10, -60, -60]
    assert not stage.level.fits((60, -20, -60)) and stage.level.fits((-60, -55, 60))
    shares = stage.biomes.shares(np.array([0.0, -60, 60]), np.array([-60.0, 60, 60]))
    assert [NAMES[kind] for kind in shares.argmax(axis=1)] == ["reef", "kelp", "vents"] and np.allclose(
        shares.max(1), 1
    )
    near, inside = Area(10, 10, 74, 74), np.linspace(10, 74, 20)
    assert np.array_equal(stage.biomes.near(near).shares(inside, inside), stage.biomes.shares(inside, inside))
    assert np.array_equal(stage.seabed.near(near).slope(inside, inside), stage.seabed.slope(inside, inside))

    Image.new("RGB", (8, 8), "white").save(tmp_path / "biomes.png")
    with pytest.raises(InputError, match=re.escape("biomes.png: its colour #ffffff is no biome's; paint with reef #")):
        biomes_of(stage.scenario)


def test_each_biome_has_its_own_residents():
    regions = [{"kind": "vents", "at": [-150, 0], "radius_m": 140}, {"kind": "caves", "at": [25, 8], "radius_m": 9}]
    regions.append({"kind": "kelp", "at": [150, 0], "radius_m": 100, "residents": False})
    rooms = [CAVE | {"along": [[-30, 10], [0, 14], [25, z]]} for z in (4, 8, 12)]
    stage = staged(Path(), FLAT | {"size_m": 600}, biomes=regions, landmarks=rooms, level={"voxel_m": 2})
    homes = np.array([resident.at for resident in stage.settings.creatures])
    in_vents, in_caves = np.hypot(homes[:, 0] + 150, homes[:, 2]) < 140, homes[:, 1] < -35
    assert in_vents.any() and in_caves.any() and (in_vents | in_caves).all()
    assert {resident.species for resident in stage.settings.creatures} <= {"lure_angler", "den_eel"}


def test_first_20_has_ore_under_a_roof_and_its_wreck_below_a_cliff():
    first = load_scenario()
    stage = stage_on_terrain(first, dict.fromkeys(first.assets, (BLOCK,)))
    x, y, z = stage.locate(first.settings.resources[-1])
    assert not stage.level.segment_clear((x, y, z), (x, -1, z)) and stage.seabed.height_at(x, z) > y + 10
    assert stage.seabed.height_at(24, 40) - stage.wreck.low[1] > 20
