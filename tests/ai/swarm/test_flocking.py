import runpy
from pathlib import Path

import numpy as np
import pytest

import hecton
from hecton import FishFlags, Formation, InputError
from hecton.ai.swarm.fish import CELL_CAPACITY, FISH, SHOAL_LOGS, SHOALS
from hecton.kernel.allocations import allocation_count
from tests.ai import tank
from tests.ai.swarm import reef
from tests.ai.swarm.reference import alarm_of, check_step, hunted, neighbours_of, norm


def run(swarm, seconds):
    for _ in range(round(30 * seconds)):
        swarm.step()
    return swarm.fish()


def settled(count=1500, spread_m=5.0, seconds=12, **options):
    swarm = hecton.Swarm(count, **options)
    swarm.set_school(0, (0, 0, 0), count, spread_m)
    run(swarm, seconds)
    return swarm


def shape(swarm):
    """The school's r.m.s. radius, and how far its fish swim in line, round its axis, and outwards."""
    fish = swarm.fish()
    offset, heading = fish["position"] - fish["position"].mean(0), fish["velocity"] / norm(fish["velocity"])
    around = np.cross((0, 1, 0), offset)
    along = ((heading * way / norm(way)).sum(1).mean() for way in (around, offset))
    return np.sqrt((offset**2).sum(1).mean()), np.linalg.norm(heading.mean(0)), *along


def test_steps_match_brute_force():
    swarm = hunted(2000)
    for seconds in (0.1, 0.3, 1.0, 3.0):
        before = run(swarm, seconds)
        swarm.step()
        check_step(before, swarm.fish(), swarm._arena)
    assert swarm.dropped == 0 and neighbours_of(before).mean() > 10


def test_scattered_fish_that_wrap_round_the_hash_match_brute_force():
    swarm = hunted(2000)
    run(swarm, 0.1)
    fish, random = swarm._arena.view(FISH)[:1003], np.random.default_rng(1)
    fish["position"] = random.uniform(-8, 8, (40, 3))[random.integers(40, size=1003)] + random.normal(0, 0.5, (1003, 3))
    before = swarm.fish()
    swarm.step()
    check_step(before, swarm.fish(), swarm._arena)


def test_thread_count_changes_no_bit_and_nothing_is_allocated():
    results = []
    for threads in (1, 2, 5):
        swarm = hecton.Swarm(30_000, reef.level(), threads=threads, quality=0.9)
        swarm.set_school(0, reef.CENTRE, 17_001, 9)
        swarm.set_school(3, (22, 7, 22), 12_003, 7)
        swarm.step()
        allocated = allocation_count()
        results.append(run(swarm, 0.2).tobytes())
        assert allocation_count() == allocated
    assert results[0] == results[1] == results[2]


def test_every_fish_in_one_cell_is_shed_and_counted_and_they_part_again():
    swarm = settled(50_000, 14, 0.04)
    swarm._arena.view(FISH)["position"] = 0.01
    swarm.step()
    assert swarm.dropped == 50_000 - CELL_CAPACITY
    assert neighbours_of(swarm.fish()).max() < CELL_CAPACITY and len(swarm.fish()) == 50_000
    assert (swarm.fish()["id"] == np.arange(50_000)).all()
    run(swarm, 1)
    assert np.isfinite(shape(swarm)).all() and shape(swarm)[0] > 0.1


def test_cruising_fish_line_up_and_keep_their_distance():
    swarm = settled(seconds=25)
    radius, in_line, *_ = shape(swarm)
    points = swarm.fish()["position"]
    nearest = np.sort(norm(points[:, None] - points[None])[..., 0], axis=1)[:, 1]
    assert in_line > 0.85 and 2.5 < radius < 4.5
    assert np.percentile(nearest, 2) > 0.15  # by chance, 2% would be within 0.1 m
    assert np.linalg.norm(points.mean(0) - swarm.schools()[0]["centre"]) < 1


def test_a_hunter_makes_a_milling_bait_ball_and_a_ping_bursts_it():
    swarm = settled()
    loose = shape(swarm)[0]
    for _ in range(40):
        swarm.set_predators([swarm.schools()[0]["centre"] + (10.5, 0, 0)])
        run(swarm, 0.2)
    tight, _, around, _ = shape(swarm)
    assert swarm.schools()[0]["formation"] == Formation.BAIT_BALL and tight < 0.65 * loose and around > 0.75
    swarm.stimulate("sonar_ping", swarm.schools()[0]["centre"] + (8, 0, 0))
    run(swarm, 1.2)
    burst, _, _, outwards = shape(swarm)
    assert swarm.schools()[0]["formation"] == Formation.FLASH and burst > 1.8 * tight and outwards > 0.6
    swarm.set_predators([])
    assert alarm_of(run(swarm, 20)).max() < 0.05 and abs(shape(swarm)[0] / loose - 1) < 0.2


def test_alarm_travels_from_fish_to_fish():
    swarm = settled(6000, 8, 1)
    fish = swarm._arena.view(FISH)[:6000]
    source = fish[fish["position"][:, 0].argmax()]
    source["state"] |= 4095 << 16
    origin, reach = source["position"].copy(), []
    for _ in range(4):
        fish = run(swarm, 2 / 30)
        reach.append(norm(fish["position"] - origin)[alarm_of(fish) > 0.05].max())
    assert (np.diff(reach) > 0.5).all() and reach[0] < 3 and swarm.schools()[0]["alarm"] == 0
    assert not (fish["state"] & FishFlags.FLEEING).any()


@pytest.mark.parametrize("kind", ["light", "acoustic", "sonar_ping", "blood"])
def test_fish_turn_from_light_sound_and_pings_alone(kind):
    calm, swarm = settled(300, 3, 1), settled(300, 3, 1)
    swarm.stimulate(kind, (5, 0, 0))
    change = run(swarm, 1 / 30)["velocity"] - run(calm, 1 / 30)["velocity"]
    assert (change == 0).all() if kind == "blood" else change[:, 0].mean() < -0.2


def test_fish_head_into_a_current_and_stay_with_their_school():
    swarm = hecton.Swarm(400, tank.level(1.0))
    swarm.set_school(0, (80, 16, 50), 400, 4)
    fish = run(swarm, 20)
    assert (fish["velocity"] / norm(fish["velocity"]))[:, 0].mean() < -0.7
    assert np.linalg.norm(fish["position"].mean(0) - swarm.schools()[0]["centre"]) < 1


def test_fish_stay_in_the_water_for_twenty_minutes():
    swarm = hecton.Swarm(400, reef.level())
    swarm.set_school(0, reef.CENTRE, 400, 5)
    reef.check_long_run(swarm, swarm.step, swarm.fish, 12_000)


def test_quality_scales_count_samples_and_cadence_by_degrees():
    measured = []
    for quality in np.linspace(0, 1, 6):
        swarm = hecton.Swarm(4000, quality=quality)
        swarm.set_school(0, (0, 0, 0), 4000, 6)
        swarm.set_camera((0, 0, -200))
        fish = run(swarm, 15)
        steps = swarm._arena.view(SHOAL_LOGS)[0]["updates"] / len(fish)
        measured.append((len(fish), swarm._arena.view(SHOALS)[0]["samples"], steps, neighbours_of(fish).mean()))
    assert (np.diff(measured, axis=0)[:, :3] > 0).all() and measured[-1][3] > 2 * measured[0][3]


def test_lowering_quality_thins_a_school_without_moving_the_rest():
    swarm = settled(seconds=1)
    before = swarm.fish()
    swarm.set_quality(0.5)
    after = run(swarm, 1 / 30)
    assert len(after) == 937 and norm(after["position"] - before["position"][:937]).max() < 0.1
    swarm.set_quality(1)
    assert (run(swarm, 0.1)["id"] == np.arange(1500)).all()


def test_distant_and_unseen_schools_rest_but_keep_up():
    swarm = hecton.Swarm(800)
    for index, z in enumerate((10, 45, 300, -25)):
        swarm.set_school(index, (0, 0, z), 200, 3)
    swarm.set_camera((0, 0, 0), (0, 0, 1))
    fish = run(swarm, 20)
    near, far, beyond, behind = swarm._arena.view(SHOAL_LOGS)["updates"][:4] / 200
    assert near == 600 and far < 0.7 * near and max(beyond, behind) < 0.1 * near
    assert norm(fish["position"].reshape(4, 200, 3).mean(1) - swarm.schools()["centre"]).max() < 1.5


def test_schools_share_a_room_that_is_too_small():
    swarm = hecton.Swarm(1000)
    for index in range(32):
        swarm.set_school(index, (20 * index, 0, 0), 1001 + index, 3)
    counts = np.bincount(run(swarm, 0.1)["state"] & 31)
    assert len(counts) == 32 and counts.min() >= 30 and counts.sum() <= 1000
    swarm.set_school(0, (0, 0, 0), 0, 3)
    assert (run(swarm, 0.1)["state"] & 31).min() == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: hecton.Swarm(-1), "whole number from 0"),
        (lambda _: hecton.Swarm(10**9), "4,000,000"),
        (lambda swarm: swarm.set_school(32, (0, 0, 0), 5, 1), "from 0 to 31"),
        (lambda swarm: swarm.set_school(0, (0, np.nan, 0), 5, 1), "finite"),
        (lambda swarm: swarm.set_school(0, (0, 0, 0), 5, 0), "spread_m"),
        (lambda swarm: swarm.set_school(0, (1e9, 0, 0), 5, 1), "outside"),
        (lambda swarm: swarm.set_predators((1, 2, 3)), "three numbers"),
        (lambda swarm: swarm.set_predators(np.zeros((17, 3))), "limit is 16"),
        (lambda swarm: swarm.stimulate("lihgt", (0, 0, 0)), "light"),
        (lambda swarm: swarm.set_camera((0, 0, 0), (0, 0, 0)), "direction"),
        (lambda swarm: swarm.step(np.nan), "seconds"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, cause):
    swarm, twin = settled(50, 2, 0.1), settled(50, 2, 0.1)
    with pytest.raises(InputError, match=cause):
        call(swarm)
    assert run(swarm, 0.5).tobytes() == run(twin, 0.5).tobytes()


@pytest.mark.slow
def test_example_flocks(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "examples/swarm.py"))
    assert "100,000 fish" in capsys.readouterr().out
