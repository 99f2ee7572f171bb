import math

import numpy as np
import pytest

from hecton.ai.navigation import Current, Features, Level, PathStatus, PressureZone, Weights, storage
from hecton.ai.navigation.voxel_maps import read_scenarios
from hecton.files import InputError
from tests.ai.navigation import reference
from tests.ai.navigation.sea import two_doors


@pytest.mark.parametrize("name", ["Simple", "Complex", "DB1"])
@pytest.mark.parametrize("every", [50, pytest.param(1, marks=pytest.mark.slow)])
def test_warframe_maps_match_the_published_optimum(shared, name, every):
    level = Level.load(shared / "data/voxel" / f"{name}.3dmap")
    scenarios = read_scenarios(shared / "data/voxel" / f"{name}.3dmap.3dscen")
    assert len(scenarios) == 10_000
    ratios = []
    for scenario in scenarios[::every]:
        assert level.find_path(scenario.start, scenario.goal).length == pytest.approx(scenario.optimal, abs=1e-4)
        ratios.append(level.find_path(scenario.start, scenario.goal, weight=2, smooth=True).length / scenario.optimal)
    assert np.mean(ratios) <= 1.0
    assert max(ratios) <= 2.0


@pytest.mark.parametrize("seed", range(40))
def test_paths_match_dijkstra_and_never_touch_rock(seed):
    random = np.random.default_rng(seed)
    water = ~reference.random_rock(random)
    level = Level.from_voxels(~water)
    for radius, need in ((0.0, 1), (0.5, 1), (1.2, 2)):
        free = reference.room(water) >= need
        if not free.any():
            continue
        start, *goals = random.choice(np.argwhere(free), 9)
        best = reference.dijkstra(free, start)
        for goal in goals:
            a, b, optimum = start + 0.5, goal + 0.5, best[tuple(goal)]
            exact = level.find_path(a, b, radius)
            assert exact.length == pytest.approx(optimum)
            if math.isinf(optimum):
                assert exact.status == PathStatus.UNREACHABLE
                continue
            smooth = level.find_path(a, b, radius, smooth=True)
            weighted = [level.find_path(a, b, radius, weight=1.3, smooth=pull) for pull in (False, True)]
            assert smooth.length <= optimum + 1e-9
            assert all(path.length <= 1.3 * optimum + 1e-9 for path in weighted)
            for path in (exact, smooth, *weighted):
                assert path.waypoints[[0, -1]].tolist() == [a.tolist(), b.tolist()]
                assert path.length == pytest.approx(np.linalg.norm(np.diff(path.waypoints, axis=0), axis=1).sum())
                assert reference.is_swimmable(water, path.waypoints, radius)


@pytest.mark.parametrize("seed", range(20))
def test_costs_match_dijkstra(seed):
    random = np.random.default_rng(1000 + seed)
    water = ~reference.random_rock(random)
    velocity, weights = random.normal(0, 2, 3), Weights(*random.uniform(0, 1, 5))
    features = Features(
        currents=[Current("race", (0, 0, 3), (99, 99, 12), tuple(velocity))],
        pressures=[PressureZone("crush", (2, 0, 0), (6, 99, 99), 1.5)],
    )
    level = Level.from_voxels(~water, features=features)
    hazards = random.integers(0, 4, (3, 3, 3, 3)).astype(float)
    for index in np.ndindex(hazards.shape):
        level.add_hazard(("threat", "light", "noise")[index[3]], np.multiply(index[:3], 8) + 4, 1, hazards[index])

    def step_cost(cells, move):
        x, _, z = cells.T
        rate = 1 + hazards[tuple(cells.T // 8)] @ weights[:3] + weights.pressure * 1.5 * ((x >= 2) & (x < 6))
        help_given = 0.5 * weights.current * np.dot(velocity, move) / (1 + np.linalg.norm(velocity))
        return rate * (math.hypot(*move) - help_given * ((z >= 3) & (z < 12)))

    start, *goals = random.choice(np.argwhere(water), 9)
    best = reference.dijkstra(water, start, step_cost)
    for goal in goals:
        assert level.find_path(start + 0.5, goal + 0.5, costs=weights).cost == pytest.approx(best[tuple(goal)])
        assert level.find_path(start + 0.5, goal + 0.5, weight=1.5, costs=weights).cost <= 1.5 * best[tuple(goal)]
        smooth = level.find_path(start + 0.5, goal + 0.5, smooth=True, costs=weights)
        assert reference.is_swimmable(water, smooth.waypoints, 0.0)


def test_costed_search_that_runs_out_of_nodes_says_so_and_still_arrives(monkeypatch):
    monkeypatch.setattr(storage, "_QUERY_NODES", 200)
    level = two_doors()
    path = level.find_path((3.5, 5.5, 20.5), (38.5, 5.5, 20.5), costs=Weights(threat=1))
    assert (path.status, path.waypoints[-1].tolist()) == (PathStatus.PARTIAL, [38.5, 5.5, 20.5])
    assert reference.is_swimmable(level.water(), path.waypoints, 0.0)


def test_maze_that_outgrows_the_first_tables_is_still_optimal():
    water = np.random.default_rng(7).random((40, 40, 40)) > 0.3
    water[20, 1:] = False
    start, goal = (18, 39, 20), (22, 39, 20)
    water[17:20, 38:, 19:22] = water[21:24, 38:, 19:22] = True
    length = Level.from_voxels(~water).find_path(np.add(start, 0.5), np.add(goal, 0.5)).length
    assert 78 < length == pytest.approx(reference.dijkstra(water, start)[goal])


def test_downstream_is_cheaper_and_a_torrent_is_never_free():
    river = Features(currents=[Current("river", (0, 0, 0), (30, 5, 5), (1e5, 0, 0))])
    level, minds = Level.from_voxels(np.zeros((30, 5, 5)), features=river), Weights(current=1)
    down = level.find_path((0.5, 2.5, 2.5), (20.5, 2.5, 2.5), costs=minds)
    up = level.find_path((20.5, 2.5, 2.5), (0.5, 2.5, 2.5), costs=minds)
    assert (down.cost, up.cost) == pytest.approx((10, 30), abs=0.01)


def test_smoothing_does_not_cut_back_through_a_threat():
    level = Level.from_voxels(np.zeros((40, 8, 24)))
    level.add_hazard("threat", (20, 4, 12), 1, 10)
    path = level.find_path((2, 4, 12), (38, 4, 12), smooth=True, costs=Weights(threat=1))
    assert len(path.waypoints) > 2
    assert path.cost < 45


def test_large_creature_takes_the_wide_gap():
    solid = np.zeros((21, 9, 40), bool)
    solid[10] = True
    solid[10, 4, 4] = solid[10, 2:7, 32:37] = False
    level, ends = Level.from_voxels(solid), ((4.5, 4.5, 4.5), (16.5, 4.5, 4.5))
    assert level.find_path(*ends, 0.5).length == 12
    assert level.find_path(*ends, 2.5, smooth=True).waypoints[:, 2].max() > 32
    assert level.find_path(*ends, 2.6).reason == "every way is too narrow for the body"


@pytest.mark.parametrize(("x", "snapped"), [(19.9, 18.5), (21.1, 22.5)])
def test_goal_beside_a_wall_snaps_to_its_own_side(x, snapped):
    level = two_doors()
    assert level.snap((x, 5.5, 20.5), 1.4) == (snapped, 5.5, 20.5)
    assert level.find_path((3, 5, 20), (x, 5.5, 20.5), 1.4).waypoints[-1].tolist() == [snapped, 5.5, 20.5]


def test_goal_in_a_crevice_never_snaps_through_the_wall():
    solid = np.zeros((20, 9, 9), bool)
    solid[8] = solid[10] = True
    level = Level.from_voxels(solid)
    assert level.snap((9.5, 4.5, 4.5), 1.0) == (9.5, 4.5, 4.5)
    assert level.find_path((15, 4, 4), (9.5, 4.5, 4.5), 1.0).status == PathStatus.UNREACHABLE


def test_start_equals_goal():
    path = two_doors().find_path((3.2, 4.1, 5), (3.2, 4.1, 5))
    assert (path.status, path.length, path.waypoints.tolist()) == (PathStatus.FOUND, 0, [[3.2, 4.1, 5]])


def test_two_points_in_one_voxel_are_joined_directly():
    assert two_doors().find_path((3.1, 4.1, 5.1), (3.3, 4.1, 5.1), smooth=True).length == pytest.approx(0.2)


def test_diagonal_gap_is_closed():
    solid = np.zeros((12, 1, 12), bool)
    solid[np.arange(12), 0, np.arange(12)] = True
    level, a, b = Level.from_voxels(solid), (7.5, 0.5, 8.5), (8.5, 0.5, 7.5)
    assert not level.same_region(a, b)
    assert not level.segment_clear(a, b)
    assert level.find_path(a, b, smooth=True).status == PathStatus.UNREACHABLE


def test_route_weaves_back_and_forth_across_chunk_borders():
    solid = np.ones((16, 16, 33), bool)
    solid[7:9, 7, 0::2] = solid[7, 7, 1::4] = solid[8, 7, 3::4] = False
    level, a, b = Level.from_voxels(solid), (8.5, 7.5, 0.5), (7.5, 7.5, 32.5)
    assert level.find_path(a, b).length == 49
    assert reference.is_swimmable(~solid, level.find_path(a, b, weight=3, smooth=True).waypoints, 0.0)


def test_metres_follow_voxel_size_and_origin():
    solid = two_doors().solid()
    unit = Level.from_voxels(solid).find_path((3.5, 5.5, 20.5), (38.5, 5.5, 20.5), 1.2)
    origin = np.array([-1e6, 50, 7])
    moved = Level.from_voxels(solid, 0.1, origin).find_path(*(origin + 0.1 * unit.waypoints[[0, -1]]), 0.12)
    assert moved.length == pytest.approx(0.1 * unit.length)


def test_queries_see_edits():
    level, ends = two_doors(), ((3.5, 5.5, 5.5), (38.5, 5.5, 5.5))
    assert level.find_path(*ends).length == 35
    level.set_door("near", False)
    assert level.find_path(*ends).length > 70
    level.set_door("far", False)
    assert level.find_path(*ends).reason == "no water joins the start to the goal"
    level.set_voxels((20, 9, 5), (21, 10, 6), False)
    assert level.find_path(*ends).length < 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": (41, 1, 1)}, r"the start, \(41, 1, 1\), is outside the level"),
        ({"goal": (1, math.nan, 1)}, r"the goal is \(1, nan, 1\)"),
        ({"goal": (1, 2)}, "three numbers"),
        ({"costs": Weights(light=-2)}, "the cost of light is -2"),
        ({"costs": Weights(current=math.nan)}, "the cost of current is nan"),
        ({"weight": 0.5}, "the weight is 0.5"),
        ({"radius_m": -1}, "the radius is -1"),
        ({"radius_m": 15}, "use larger voxels"),
    ],
)
def test_bad_query_names_the_value(arguments, message):
    with pytest.raises(InputError, match=message):
        two_doors().find_path(**{"start": (1, 1, 1), "goal": (2, 2, 2)} | arguments)
