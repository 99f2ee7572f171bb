import math

import numpy as np
import pytest

from hecton.ai.navigation import Flood, Level, PressureZone, Weights, costs, edits, planner, routes, state
from hecton.ai.navigation.integrity import navigation_is_sound
from hecton.ai.navigation.state import ARRIVED, FAR, FOUND, IDLE, MID, NEAR, PARTIAL, PENDING, SHED, UNREACHABLE
from hecton.kernel import Vec3
from tests.ai.navigation import reference
from tests.ai.navigation.sea import Sea, two_doors, vec

TIERS = pytest.mark.parametrize("tier", [NEAR, MID, FAR])
WEST, EAST = (12.5, 5.5, 14.5), (28.5, 5.5, 14.5)
"""The wall is between them, and the near door is the short way round."""


@pytest.mark.parametrize("seed", range(16))
def test_every_tier_reaches_what_is_reachable_without_touching_rock(seed):
    random = np.random.default_rng(300 + seed)
    water = ~reference.random_rock(random, 30)
    radius, need = (1.2, 2) if seed % 2 and (reference.room(water) > 1).any() else (0.4, 1)
    free = reference.room(water) >= need
    start, *goals = random.choice(np.argwhere(free), 7)
    sea, best = Sea(Level.from_voxels(~water), 6), reference.dijkstra(free, start)
    for agent, goal in enumerate(goals):
        sea.request(agent, start + 0.5, goal + 0.5, radius, tier=agent % 3)
    sea.plan()
    for agent, goal in enumerate(goals):
        assert (sea.status(agent) == UNREACHABLE) == math.isinf(best[tuple(goal)])
        assert reference.is_swimmable(water, sea.points(agent), radius)
        if sea.status(agent) == FOUND and agent % 3 != FAR:
            assert sea.routes["cost"][agent] <= best[tuple(goal)] * (1.0, 1.5)[agent % 3] + 1e-9
    sea.swim(500)
    for agent, goal in enumerate(goals):
        if sea.status(agent) != UNREACHABLE:
            assert sea.status(agent) == ARRIVED
            assert np.linalg.norm(sea.track(agent)[-1] - goal - 0.5) < 0.5
    assert navigation_is_sound(sea.arena)


@TIERS
def test_clear_line_needs_no_search(tier):
    sea = Sea(two_doors())
    sea.request(0, (2.2, 3.3, 4.4), (15.1, 9.2, 37.3), tier=tier)
    assert sea.plan() == 1
    assert sea.points(0).tolist() == [[2.2, 3.3, 4.4], [15.1, 9.2, 37.3]]
    assert not sea.arena.view(state.POOLS)["count"].any()


def test_sealed_goal_is_unreachable_at_once_and_is_retried_when_a_door_opens():
    level = two_doors()
    level.set_door("near", False)
    level.set_door("far", False)
    sea = Sea(level)
    assert sea.request(0, WEST, EAST) == UNREACHABLE
    assert (sea.counters["work"], sea.counters["failures"]) == (0, 1)
    edits.set_door(sea.arena, 1, True)
    sea.swim(300)
    assert sea.status(0) == ARRIVED


@TIERS
def test_start_equals_goal(tier):
    sea = Sea(two_doors())
    sea.request(0, WEST, WEST, tier=tier)
    sea.swim(2)
    assert (sea.status(0), tuple(sea.track(0)[-1])) == (ARRIVED, WEST)


@pytest.mark.parametrize("tier", [NEAR, FAR])
def test_sliced_search_gives_the_same_route_within_its_budget(tier):
    whole, sliced = Sea(two_doors()), Sea(two_doors())
    for sea in (whole, sliced):
        sea.request(0, WEST, EAST, tier=tier)
    assert whole.plan(1_000_000) == 1
    steps = sliced.plan(5)
    assert steps > 3
    assert sliced.counters["work"] - sliced.arena.view(state.PLANNER)["debt"][0] <= 5 * steps
    assert np.array_equal(sliced.points(0), whole.points(0))


def test_copy_of_truth_resumes_a_half_done_search():
    first, second = Sea(two_doors()), Sea(two_doors())
    first.request(0, WEST, EAST, tier=NEAR)
    first.request(1, WEST, EAST, tier=FAR)
    planner.step(first.arena, 20)
    assert (first.status(0), first.status(1)) == (PENDING, PENDING)
    end = first.arena.truth_end
    second.arena.memory[:end], second.arena.memory[end:] = first.arena.memory[:end], 0xA5
    assert first.plan(20) == second.plan(20)
    assert np.array_equal(first.arena.memory[:end], second.arena.memory[:end])


def test_search_reads_a_snapshot_of_hazards():
    calm, alarmed = Sea(two_doors()), Sea(two_doors())
    for sea in (calm, alarmed):
        sea.request(0, WEST, EAST, tier=NEAR, weights=Weights(threat=1.0))
        planner.step(sea.arena, 20)
    costs.deposit(alarmed.arena, costs.THREAT, Vec3(20.0, 5.0, 5.0), 3.0, 50.0)
    calm.plan(), alarmed.plan()
    assert np.array_equal(calm.points(0), alarmed.points(0))


@TIERS
@pytest.mark.parametrize("channel", ["threat", "light", "noise"])
def test_hazard_turns_a_creature_that_minds_it_until_it_fades(tier, channel):
    sea, minds = Sea(two_doors()), Weights(**{channel: 1.0})
    costs.deposit(sea.arena, getattr(costs, channel.upper()), Vec3(20.0, 5.0, 5.0), 3.5, 30.0)
    sea.request(0, WEST, EAST, tier=tier, weights=minds)
    sea.request(1, WEST, EAST, tier=tier)
    sea.plan()
    for _ in range(2000):
        planner.step(sea.arena, 400)
    sea.request(2, WEST, EAST, tier=tier, weights=minds)
    sea.plan()
    assert [sea.points(agent)[:, 2].max() > 30 for agent in range(3)] == [True, False, False]


def test_higher_priority_is_served_first():
    sea = Sea(two_doors())
    for agent, priority in enumerate((1, 9, 5, 5)):
        sea.request(agent, WEST, EAST, priority=priority, tier=NEAR)
    order = []
    while len(order) < 4:
        planner.step(sea.arena, 50)
        order += [agent for agent in range(4) if sea.status(agent) == FOUND and agent not in order]
    assert order == [1, 2, 3, 0]


def test_overload_sheds_the_least_urgent_to_one_shared_field():
    level = two_doors()
    sea, random = Sea(level, 200), np.random.default_rng(5)
    for agent in range(200):
        sea.request(agent, random.uniform((1, 1, 12), (18, 11, 28)), EAST, priority=agent)
    sea.plan(4000)
    assert sea.routes["status"].tolist() == [SHED] * 136 + [FOUND] * 64
    assert (sea.counters["requests"], sea.counters["shed"]) == (200, 136)
    assert np.count_nonzero(sea.arena.view(state.POOLS)["count"][: state.FLOW_FIELDS]) == 1
    assert all(tuple(sea.points(agent)[-1]) == EAST for agent in range(200))
    assert all(reference.is_swimmable(level.water(), sea.points(agent), 0.4) for agent in range(0, 200, 5))


def test_search_that_outgrows_its_nodes_is_shed_and_still_arrives():
    solid = np.zeros((60, 40, 60), bool)
    solid[30] = True
    solid[30, 1, 1] = False
    sea = Sea(Level.from_voxels(solid))
    sea.request(0, (25, 35, 55), (35, 35, 55), tier=NEAR)
    sea.plan()
    assert (sea.status(0), sea.counters["shed"]) == (SHED, 1)
    sea.swim(400)
    assert sea.status(0) == ARRIVED


def test_route_with_many_corners_is_followed_in_parts():
    solid = np.zeros((60, 1, 9), bool)
    solid[2::4, :, 1:] = solid[4::4, :, :-1] = True
    sea = Sea(Level.from_voxels(solid))
    sea.request(0, (0.5, 0.5, 0.5), (59.5, 0.5, 0.5))
    sea.plan()
    assert sea.status(0) == PARTIAL
    sea.swim(1200)
    assert sea.status(0) == ARRIVED


def test_asking_every_tick_does_not_replan():
    sea = Sea(two_doors())
    for _ in range(100):
        sea.request(0, WEST, EAST, tier=NEAR)
        planner.step(sea.arena, 100)
    assert (sea.status(0), sea.counters["requests"]) == (FOUND, 1)


@TIERS
def test_cancelled_request_is_never_answered(tier):
    sea = Sea(two_doors())
    sea.request(0, WEST, EAST, tier=tier)
    planner.step(sea.arena, 10)
    routes.cancel(sea.arena, 0)
    sea.swim(30)
    assert (sea.status(0), tuple(sea.track(0)[-1])) == (IDLE, WEST)
    assert navigation_is_sound(sea.arena)


@pytest.mark.parametrize(
    "edit",
    [
        lambda arena: edits.set_door(arena, 0, False),
        lambda arena: edits.set_flood(arena, 0, 0.2),
        lambda arena: edits.set_pressure(arena, 0, 40.0),
        lambda arena: edits.set_voxels(arena, Vec3(20.0, 3.0, 3.0), Vec3(21.0, 8.0, 8.0), True),
    ],
    ids=["door", "flood", "pressure", "voxels"],
)
def test_edit_invalidates_the_routes_that_it_touches_and_only_those(edit):
    box = (18, 0, 0), (23, 12, 9)
    sea, minds = (
        Sea(two_doors(floods=[Flood("lock", *box)], pressures=[PressureZone("lock", *box)])),
        Weights(pressure=1.0),
    )
    sea.request(0, WEST, EAST, weights=minds)
    sea.request(1, WEST, EAST, tier=FAR, weights=minds)
    sea.request(2, (12, 5, 28), (28, 5, 28), weights=minds)
    sea.request(3, (17.5, 5, 1), (17.5, 5, 20), weights=minds)  # passes within a tenth of a voxel
    sea.plan()
    untouched = sea.routes[2:].copy()
    assert edit(sea.arena)
    assert sea.routes["status"].tolist() == [PENDING, PENDING, FOUND, FOUND]
    sea.plan()
    assert sea.counters["invalidated"] == 2
    assert np.array_equal(sea.routes[2:], untouched)
    assert all(sea.points(agent)[:, 2].max() > 30 for agent in (0, 1))


@TIERS
def test_door_shuts_ahead_of_a_creature_in_mid_route(tier):
    level = two_doors()
    sea = Sea(level)
    sea.request(0, WEST, EAST, tier=tier)
    sea.plan()
    sea.swim(12)
    edits.set_door(sea.arena, 0, False)
    level.set_door("near", False)
    sea.swim(250)
    assert sea.status(0) == ARRIVED
    assert reference.is_swimmable(level.water(), sea.track(0), 0.4)


def test_door_shuts_during_the_search():
    sea = Sea(two_doors())
    sea.request(0, WEST, EAST, tier=NEAR)
    while sea.arena.view(state.POOLS)["low"][state.SEARCH_POOL, 0] > 19 or not sea.counters["work"]:
        planner.step(sea.arena, 10)
    assert sea.status(0) == PENDING
    edits.set_door(sea.arena, 0, False)
    sea.plan()
    assert sea.points(0)[:, 2].max() > 30


def test_door_shuts_on_top_of_a_creature():
    sea = Sea(two_doors())
    sea.request(0, (20.3, 5.5, 5.5), EAST)
    sea.plan()
    edits.set_door(sea.arena, 0, False)
    sea.swim(300)
    assert sea.track(0)[1].tolist() == [19.5, 5.5, 5.5]
    assert sea.status(0) == ARRIVED


@TIERS
def test_moving_obstacle_never_turns_paths_into_straight_lines(tier):
    level = two_doors()
    sea = Sea(level)
    sea.request(0, WEST, EAST, tier=tier)
    for tick in range(300):
        centre = Vec3(16.0 + 2.0 * math.sin(tick / 20), 5.5, 10.0)
        edits.set_obstacle(sea.arena, 3, centre, 1.5)
        sea.swim(1)
        assert reference.is_swimmable(level.water(), sea.points(0), 0.4)
        before, after = np.linalg.norm(sea.track(0)[-2:] - tuple(centre), axis=1)
        assert after >= min(before, 1.9) - 1e-5
    assert sea.status(0) == ARRIVED


@TIERS
def test_obstacle_that_plugs_a_door_is_gone_round(tier):
    sea = Sea(two_doors())
    edits.set_obstacle(sea.arena, 0, Vec3(20.5, 5.5, 5.5), 4.0)
    sea.request(0, WEST, EAST, tier=tier)
    sea.swim(400)
    assert sea.status(0) == ARRIVED
    assert sea.track(0)[:, 2].max() > 30


def test_creature_carried_off_its_route_replans():
    sea = Sea(two_doors())
    sea.request(0, (25, 5, 20), EAST)
    sea.plan()
    sea.tracks[0].append(vec(WEST))
    sea.swim(200)
    assert (sea.status(0), sea.counters["invalidated"]) == (ARRIVED, 1)


@pytest.mark.parametrize("bad", [{"goal": (math.nan, 0, 0)}, {"start": (-1, 0, 0)}, {"radius": math.inf}])
def test_bad_request_fails_and_stores_nothing_bad(bad):
    sea = Sea(two_doors())
    assert sea.request(0, **{"start": WEST, "goal": EAST} | bad) == UNREACHABLE
    edits.set_door(sea.arena, 0, False)
    edits.set_door(sea.arena, 0, True)
    assert sea.status(0) == UNREACHABLE
    assert navigation_is_sound(sea.arena)


def test_damaged_state_is_refused_or_harmless():
    sea, random, refused = Sea(two_doors(), 80), np.random.default_rng(9), 0
    for agent in range(80):
        sea.request(agent, WEST, EAST, tier=NEAR)
    planner.step(sea.arena, 300)
    good = sea.arena.memory.copy()
    for buffer in state.BUFFERS:
        words = sea.arena.bytes_of(buffer)[: len(sea.arena.bytes_of(buffer)) // 4 * 4].view(np.int32)
        used = np.flatnonzero(words)
        for place in random.choice(used, 25) if len(used) else ():
            words[place] = random.choice([-1, 0, 1, 77, 2**31 - 1, -(2**31)])
            if navigation_is_sound(sea.arena):
                edits.set_door(sea.arena, 0, False)
                for _ in range(5):
                    planner.step(sea.arena, 2000)  # raises under NUMBA_BOUNDSCHECK=1 if an index is bad
            else:
                refused += 1
            sea.arena.memory[:] = good
    assert refused > 50


def test_distant_way_round_a_plugged_door_is_found_by_a_field():
    solid = np.zeros((80, 40, 120), bool)
    solid[40] = True
    solid[40, 18:23, 10:15] = solid[40, 18:23, 105:110] = False
    sea = Sea(Level.from_voxels(solid))
    edits.set_obstacle(sea.arena, 0, Vec3(40.5, 20.5, 12.5), 4.0)
    sea.request(0, (20, 20, 12), (60, 20, 12), tier=FAR)
    sea.swim(800)
    assert sea.status(0) == ARRIVED


def test_route_is_not_adopted_by_a_creature_that_has_since_rounded_a_wall():
    level = two_doors()
    sea = Sea(level)
    sea.request(0, WEST, EAST, tier=NEAR)
    planner.step(sea.arena, 20)
    sea.tracks[0].append(Vec3(23.0, 5.0, 25.0))
    routes.steer(sea.arena, 0, sea.tracks[0][-1])
    sea.plan()
    assert reference.is_swimmable(level.water(), sea.points(0), 0.4)
