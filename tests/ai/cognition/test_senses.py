import numpy as np
import pytest

from hecton import Cue, EventKind, Sense
from hecton.ai.body.state import BODIES
from hecton.ai.cognition.creatures import CREATURES
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import MEMORIES
from hecton.ai.navigation.state import HAZARDS, ROUTES, WAYPOINTS
from hecton.data.entities import HOT_ENTITIES
from tests.ai import tank

OPEN, WALLED = 50, 125
"""Values of z at which the line from x = 55 to 70 is clear, and crosses four metres of rock."""


def felt(listener, kind, z=OPEN, apart=15, y=28, prepare=None, seconds=1, **options):
    world = tank.world(listener, **options)
    if prepare:
        prepare(world)
    creature = tank.place(world, "listener", (55, y, z))
    world.stimulate(kind, (55 + apart, y, z))
    world.step(seconds * tank.SECOND)
    memories = world.memories(creature)
    return float(memories["strength"][memories["cause"] == kind].sum())


@pytest.mark.parametrize("kind", list(Sense))
def test_every_kind_is_felt_close_by_and_not_far_off(listener, kind):
    assert felt(listener, kind, apart=0.5) > 0
    assert felt(listener, kind, apart=40) == 0


def test_rock_muffles_sound_and_carries_vibration(listener):
    assert 0 < felt(listener, Sense.ACOUSTIC, WALLED, 10) < 0.5 * felt(listener, Sense.ACOUSTIC, OPEN, 10)
    assert felt(listener, Sense.HULL_VIBRATION, WALLED) == felt(listener, Sense.HULL_VIBRATION, OPEN) > 0


@pytest.mark.parametrize("kind", [Sense.VISUAL, Sense.LIGHT, Sense.PRESSURE, Sense.TOOL_HEAT])
def test_rock_stops_what_needs_a_line(listener, kind):
    assert felt(listener, kind, OPEN, 10) > 0 == felt(listener, kind, WALLED, 10)


def test_sight_needs_light_and_clear_water_and_a_lamp_does_not_need_daylight(listener):
    def night(world):
        world.set_water(500, 45, 35)

    assert felt(listener, Sense.VISUAL, prepare=night) == 0 < felt(listener, Sense.VISUAL)
    assert felt(listener, Sense.LIGHT, prepare=night) > felt(listener, Sense.LIGHT)
    assert felt(listener, Sense.VISUAL, prepare=lambda world: world.set_water(32, 10, 35)) == 0


@pytest.mark.parametrize("kind", [Sense.VISUAL, Sense.SONAR_PING])
def test_a_school_blocks_sight_and_sonar(listener, kind):
    def screen(world):
        world.set_school(0, (62, 28, OPEN), 3000, 4)
        world.step(12)

    assert felt(listener, kind, prepare=screen) == 0 < felt(listener, kind)


@pytest.mark.parametrize("kind", [Sense.BLOOD, Sense.CHEMICAL])
def test_scent_drifts_downstream_only(listener, kind):
    assert felt(listener, kind, apart=-20, seconds=40, flow=0.7) > 0
    assert felt(listener, kind, apart=20, seconds=40, flow=0.7) == 0


def test_a_ping_tells_both_sides_something_uncertain(listener):
    world = tank.world(listener)
    creature = tank.place(world, "listener", (80, 16, 70))
    world.set_target(0, (80, 16, 50), facing=(0, 0, -1))
    world.stimulate("sonar_ping", (80, 16, 50), target=0)
    world.step(5)
    (cue,) = tank.of(world.events(), EventKind.CUE)
    (memory,) = world.memories(creature)
    assert (cue["detail"], memory["cause"]) == (Cue.SONAR, Sense.SONAR_PING)
    assert 0.5 < np.linalg.norm(cue["position"] - (80, 16, 70)) < 4
    assert 0.5 < np.linalg.norm(memory["position"] - (80, 16, 50)) < 4


@pytest.mark.parametrize("kind", list(Sense))
def test_quality_never_changes_what_is_sensed(listener, kind):
    strengths = {felt(listener, kind, apart=0.7, quality=quality) > 0 for quality in (0.0, 0.45, 1.0)}
    assert strengths == {True}
    if kind not in (Sense.BLOOD, Sense.CHEMICAL):
        assert felt(listener, kind, apart=3, quality=0.0) == felt(listener, kind, apart=3, quality=1.0)


@pytest.mark.parametrize(("quality", "kept"), [(0.0, 6), (1.0, 16)])
def test_memory_is_a_ring(listener, quality, kept):
    world = tank.world(listener, quality=quality)
    creature = tank.place(world, "listener", (80, 16, 50))
    for number in range(40):
        angle = 2.4 * number
        world.stimulate(Sense(number % 2 * 4), (80 + 90 * np.cos(angle), 16, 50 - 60 * abs(np.sin(angle))), 10)
        world.stimulate("hull_vibration", (80 + 6 * number, 16, 50), 10)
        world.stimulate("sonar_ping", (80, 16 + 7 * number, 50), 10)
        world.step(10)
    assert len(world.memories(creature)) == kept


def creature_state(target_path):
    world = tank.world(seed=3)
    for species, x in (("stalker", 20), ("grazer", 30), ("grazer", 36), ("den_eel", 12), ("lure_angler", 26)):
        world.spawn(species, (x, 8, 22))
    for species, x in (("pack_hunter", 10), ("pack_hunter", 15), ("scavenger", 30)):
        world.spawn(species, (x, 14, 10))
    world.set_school(0, (24, 12, 30), 300, 3)
    world.set_site(0, "forage", (34, 4, 14))
    world.set_target(0, (150, 20, 150))
    world.step(2)
    world.hold_director()
    for position in target_path:
        world.set_target(0, position, lamp=1)
        world.stimulate("acoustic", position, 0.5, target=0)
        world.step(15)
    assert len(tank.of(world.events(), EventKind.INTENT)) > 5
    return [
        world._arena.view(b).tobytes()
        for b in (CREATURES, MEMORIES, LIVES, BODIES, HOT_ENTITIES, ROUTES, WAYPOINTS, HAZARDS)
    ]


def test_moving_an_unsensed_diver_changes_no_creature_by_one_bit():
    still = creature_state([(150, 20, 150)] * 200)
    assert creature_state([(150 - step / 10, 25, 140 + step % 9) for step in range(200)]) == still
    assert creature_state([(150, 20, 150)] * 199 + [(30, 10, 24)]) != still
