"""Schools stream, mill, part round things and follow the reef, on both back ends, and no fish pops in."""

import numpy as np
import pytest

import hecton
from hecton import Formation
from tests.ai import tank
from tests.ai.swarm.reference import norm


@pytest.fixture(params=["cpu", "gpu"])
def shown(request):
    """Makes a source, and a function that runs it for some seconds and gives its fish."""

    def make(source, fish):
        on_gpu = request.param == "gpu"
        made = source(0 if on_gpu else fish)
        gpu = hecton.GpuSwarm(made, fish, request.getfixturevalue("device")) if on_gpu else None

        def run(seconds):
            for _ in range(round(seconds * 10)):
                made.step(0.1 if isinstance(made, hecton.Swarm) else 3)
                if gpu:
                    gpu.step(0.1)
            return (gpu or made).fish()

        return made, run

    return make


def test_a_school_streams_on_its_way_and_mills_in_a_ring_when_it_stops(shown):
    swarm, run = shown(hecton.Swarm, 600)
    swarm.set_school(0, (0, 0, 0), 600, 4)
    points, school = run(22)["position"], swarm.schools()[0]
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    assert school["formation"] == Formation.CRUISE and np.sqrt(spreads[2] / spreads[1]) > 2
    assert abs(axes[:, 2] @ school["velocity"]) > 0.85 * np.linalg.norm(school["velocity"])
    fish, school = run(38), swarm.schools()[0]
    out = (fish["position"] - school["centre"]) * (1, 0, 1)
    turning = np.cross(out / norm(out), fish["velocity"] / norm(fish["velocity"]))[:, 1]
    assert school["formation"] == Formation.MILL and turning.mean() > 0.85
    assert (norm(out) < 1.3).mean() < 0.02, "an even ball would have a seventh there"


def test_a_school_splits_round_a_hunter_and_closes_behind_it(shown):
    swarm, run = shown(hecton.Swarm, 1500)
    swarm.set_school(0, (0, 0, 0), 1500, 7)
    run(2)
    start, lane = swarm.schools()[0]["centre"] - (10, 0, 0), []
    for step in range(70):
        hunter = np.add(start, (0.5 * step, 0, 0))
        swarm.set_predators([hunter], 2.5, (5, 0, 0))
        points = run(0.1)["position"]
        offsets = points - hunter
        if step == 22:
            beside = offsets[np.abs(offsets[:, 0]) < 2]
            assert norm(beside[:, 1:]).min() > 0.7 and min((beside[:, 2] > 0).sum(), (beside[:, 2] < 0).sum()) > 40
        lane.append((norm((points - points.mean(0))[:, 1:]) < 1).sum())
    assert lane[-1] > 2 * min(lane[15:35]) + 5


def test_no_fish_is_inside_an_obstacle_that_moves_through_its_school(shown):
    world, run = shown(lambda fish: tank.world(fish=fish, quality=1.0), 500)
    world.set_school(0, (80, 16, 50), 500, 5)
    run(1)
    nearest = []
    for step in range(60):
        centre = world.schools()[0]["centre"] + (0.3 * step - 9, 0, 0)
        world.set_obstacle(0, centre, 1.2)
        nearest.append(norm(run(0.1)["position"] - centre).min())
    assert 1.19 < min(nearest) < 3


def test_a_school_keeps_its_height_over_the_reef():
    x = np.arange(96)[:, None, None]
    level = hecton.Level.from_voxels(np.broadcast_to(np.arange(48)[:, None] < 4 + x // 3, (96, 48, 96)))
    swarm, centres = hecton.Swarm(0, level), []
    swarm.set_school(0, (48, 25, 48), 100, 6)
    for _ in range(200):
        swarm.step(1)
        centres.append(swarm.schools()[0]["centre"])
    x, y, _ = np.transpose(centres[20:])
    assert np.ptp(y) > 5 and np.abs(y - (4 + x / 3) - 5).max() < 2.5


def test_fish_join_a_school_only_while_it_is_not_watched(shown):
    swarm, run = shown(lambda fish: hecton.Swarm(fish, quality=0.0), 800)
    swarm.set_school(0, (0, 0, -60), 300, 3)
    swarm.set_school(1, (0, 0, 20), 400, 3)
    swarm.set_camera((0, 0, 0), (0, 0, 1))
    before = run(1)[-100:]
    swarm.set_quality(1)
    swarm.set_school(0, (0, 0, -60), 0, 3)
    after = run(0.1)
    assert len(after) == 100 and norm(after["position"] - before["position"]).max() < 0.5
    assert len(run(2)) == 100
    swarm.set_camera((0, 0, 0), (0, 0, -1))
    assert len(run(1)) == 400
