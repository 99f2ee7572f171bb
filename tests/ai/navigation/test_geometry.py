import math

import numpy as np
import pytest
from scipy import ndimage

from hecton.ai.navigation import Current, Den, Door, Features, Flood, Level, PressureZone, edits, motion, sweep, zones
from hecton.ai.navigation.state import LEVEL_BUFFERS
from hecton.kernel import Vec3
from tests.ai.navigation import reference
from tests.ai.navigation.sea import Sea, two_doors, vec


@pytest.mark.parametrize("seed", range(12))
def test_clearance_and_regions_match_scipy(seed):
    random = np.random.default_rng(seed)
    solid = reference.random_rock(random, 50) if seed else np.zeros((45, 37, 41), bool)
    level, room, labels = Level.from_voxels(solid), reference.room(~solid), ndimage.label(~solid)[0]
    assert np.array_equal(level.solid(), solid)
    for a, b in random.integers(0, solid.shape, (400, 2, 3)):
        assert level.clearance(a + 0.5) == max(room[tuple(a)] - 0.5, 0)
        assert level.same_region(a + 0.5, b + 0.5) == (labels[tuple(a)] == labels[tuple(b)] != 0)


@pytest.mark.parametrize("seed", range(12))
def test_sweeps_match_brute_force_and_motion_never_tunnels(seed):
    random = np.random.default_rng(100 + seed)
    water = ~reference.random_rock(random)
    level = Level.from_voxels(~water)
    sea, labels = Sea(level), ndimage.label(water)[0]
    for _ in range(120):
        a, b = random.uniform(0, water.shape, (2, 3))
        b = a + (b - a) * random.choice([0.05, 0.3, 1.0]) * (random.random(3) < 0.85)
        radius = float(random.choice([0.0, 0.2, 0.5, 0.9, 1.7]))
        assert level.segment_clear(a, b, radius) != reference.hits_rock(water, a, b, radius)
        assert level.fits(a, radius) != reference.hits_rock(water, a, a, radius)
        rock_m = np.maximum(reference.spans_in_rock(water, a, b, 0.0), 0).sum() * np.linalg.norm(b - a)
        assert sweep.rock_between(sea.arena, vec(a), vec(b)) == pytest.approx(rock_m, abs=1e-3)
        if level.fits(a, radius):
            at = vec(a)
            for _ in range(3):
                at = motion.move(sea.arena, at, vec(random.normal(0, 10.0 ** random.integers(-1, 7), 3)), radius)
                assert not reference.hits_rock(water, tuple(at), tuple(at), radius)
                assert labels[tuple(map(int, at))] == labels[tuple(map(int, a))]


@pytest.mark.parametrize("speed", [20.0, 1e3, 1e9, 1e15])
def test_body_slides_along_a_thin_wall_at_any_speed(speed):
    at = motion.move(Sea(two_doors()).arena, Vec3(10.0, 5.0, 15.0), Vec3(speed, 0.0, 4.0), 0.5)
    assert tuple(at) == pytest.approx((19.5, 5, 19), abs=1e-4)


def test_body_exactly_fills_a_corridor():
    solid = np.ones((20, 3, 3), bool)
    solid[:, 1, 1] = False
    at = motion.move(Sea(Level.from_voxels(solid)).arena, Vec3(0.5, 1.5, 1.5), Vec3(9.0, 0.3, -0.2), 0.5)
    assert tuple(at) == pytest.approx((9.5, 1.5, 1.5), abs=1e-4)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e308])
def test_bad_motion_leaves_the_body_in_water(bad):
    level = two_doors()
    arena, start = Sea(level).arena, Vec3(10.0, 5.0, 15.0)
    assert level.fits(motion.move(arena, start, Vec3(bad, 0.0, 0.0), 0.5), 0.5)
    assert not sweep.segment_clear(arena, start, Vec3(bad, 5.0, 15.0), 0.5)
    assert not sweep.fits(arena, Vec3(bad, 5.0, 15.0), 0.5)
    assert tuple(motion.move(arena, start, Vec3(1.0, 0.0, 0.0), bad)) == tuple(start)


@pytest.mark.parametrize("seed", range(8))
def test_edited_level_equals_a_full_rebuild(seed):
    random = np.random.default_rng(200 + seed)
    solid = reference.random_rock(random, 70) if seed % 2 else np.zeros((75, 40, 52), bool)

    def box():
        low = random.integers(-3, solid.shape)
        return low, low + random.integers(1, 12, 3)

    def cut(low, high):
        return tuple(slice(max(a, 0), max(b, 0)) for a, b in zip(low, high, strict=True))

    door, flood, fill, is_open = box(), box(), 1.0, False
    level = Level.from_voxels(solid, features=Features(doors=[Door("d", *door)], floods=[Flood("f", *flood)]))
    for _ in range(12):
        dug, is_open, fill, filled = (
            box(),
            random.random() < 0.5,
            random.choice([0, 0.3, 0.8, 1]),
            random.random() < 0.5,
        )
        solid[cut(*dug)] = filled
        level.set_voxels(*dug, filled)
        level.set_door("d", is_open)
        level.set_flood("f", fill)
    edited, rebuilt = Sea(level).arena, Sea(Level.from_voxels(solid, features=level.features)).arena
    for buffer in LEVEL_BUFFERS:
        size = min(len(edited.bytes_of(buffer)), len(rebuilt.bytes_of(buffer)))  # spare patches may differ
        assert np.array_equal(edited.bytes_of(buffer)[:size], rebuilt.bytes_of(buffer)[:size]), buffer.label
    water = ~solid
    water[cut(*door)] &= is_open
    dry_from = flood[0] + (0, math.floor(fill * (flood[1][1] - flood[0][1]) + 0.5), 0)
    water[cut(dry_from, flood[1])] = False
    assert np.array_equal(level.water(), water)


def test_more_patches_than_were_baked_for_still_gives_true_answers():
    level = Level.from_voxels(np.zeros((48, 1, 48)))
    for line in range(1, 48, 2):
        level.set_voxels((line, 0, 0), (line + 1, 1, 48), True)
        level.set_voxels((0, 0, line), (48, 1, line + 1), True)
    level.set_voxels((1, 0, 0), (2, 1, 1), False)
    assert level.find_path((0.5, 0.5, 0.5), (2.5, 0.5, 0.5)).length == 2
    assert level.find_path((0.5, 0.5, 0.5), (4.5, 0.5, 0.5)).length == math.inf


def test_zones_answer_for_points_inside_them():
    arena = Sea(
        two_doors(
            currents=[Current("a", (0, 0, 0), (9, 9, 9), (1, 0, 0)), Current("b", (5, 0, 0), (20, 9, 9), (0, 0, 2))],
            pressures=[PressureZone("deep", (0, 0, 0), (9, 4, 9), 3.0)],
            floods=[Flood("hold", (30, 0, 0), (40, 10, 9), 0.25)],
            dens=[Den("lair", (1, 2, 3))],
        )
    ).arena
    assert [tuple(zones.current_at(arena, vec((x, 1, 1)))) for x in (1, 6, 30)] == [(1, 0, 0), (1, 0, 2), (0, 0, 0)]
    assert [zones.pressure_at(arena, vec((1, y, 1))) for y in (1, 5)] == [3, 0]
    assert tuple(zones.den_position(arena, 0)) == (1, 2, 3)


def test_bad_edit_changes_nothing():
    arena = Sea(two_doors(floods=[Flood("hold", (30, 0, 0), (40, 10, 9))])).arena
    before, point, nan = arena.memory.copy(), Vec3(1.0, 1.0, 1.0), Vec3(math.nan, 0.0, 0.0)
    assert not any(edits.set_door(arena, door, False) for door in (-1, 2))
    assert not any(edits.set_flood(arena, 0, fill) for fill in (-0.1, 1.1, math.nan))
    assert not edits.set_pressure(arena, 0, 1.0)
    assert not edits.set_voxels(arena, nan, point, True)
    assert not edits.set_voxels(arena, point * 2, point, True)
    assert not any(edits.set_obstacle(arena, *bad) for bad in ((16, point, 1.0), (0, nan, 1.0), (0, point, -1.0)))
    assert all(edits.set_voxels(arena, point * far, point * far, True) for far in (-1e300, 1e300))
    assert np.array_equal(arena.memory, before)
