"""Many creatures in a level that keeps changing."""

import numpy as np
import pytest

from hecton.ai.navigation import Level, edits, state
from hecton.ai.navigation.integrity import navigation_is_sound
from tests.ai.navigation import reference
from tests.ai.navigation.sea import Sea, vec


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 60))])
def test_no_route_survives_an_edit_that_blocks_it_and_none_is_left_hanging(seed):
    random = np.random.default_rng(400 + seed)
    solid = random.random((36, 14, 30)) < random.choice([0.002, 0.02, 0.15])
    solid[17, :, 4:] = True
    level, radius = Level.from_voxels(solid), float(random.choice([0.0, 0.3, 0.5]))
    sea, water = Sea(level, 12), ~solid
    for _ in range(25):
        for agent in random.integers(0, 12, 3).tolist():
            start, goal = random.choice(np.argwhere(water), 2) + 0.5
            sea.request(agent, start, goal, radius, int(random.integers(3)), int(random.integers(3)))
        sea.swim(int(random.integers(1, 6)))
        low = random.integers(0, solid.shape)
        high, filled = low + random.integers(1, 7, 3), bool(random.integers(2))
        edits.set_voxels(sea.arena, vec(low), vec(high), filled)
        water[tuple(map(slice, low, high))] = not filled
        assert navigation_is_sound(sea.arena)
        for agent in sea.tracks:
            points = sea.points(agent)
            if not reference.hits_rock(water, points[0], points[0], radius):
                assert reference.is_swimmable(water, points[1:], radius)
    sea.swim(400)
    for agent in sea.tracks:
        assert sea.status(agent) in (state.ARRIVED, state.UNREACHABLE)
        here, goal = sea.track(agent)[-1].astype(int), sea.routes["goal"][agent].astype(int)
        if sea.status(agent) == state.UNREACHABLE and water[tuple(here)] and water[tuple(goal)]:
            assert np.isinf(reference.dijkstra(water, here)[tuple(goal)])
