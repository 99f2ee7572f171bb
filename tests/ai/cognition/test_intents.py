import numpy as np
import pytest

import hecton
from hecton import EventKind, InputError, Intent
from hecton.ai.cognition.species_file import BUILT_IN, load_species
from hecton.ai.sense_table import CAUSE_NAMES
from tests.ai import tank


def test_the_ecology_runs_with_no_diver():
    world = tank.world(seed=2)
    for species, x, z in (
        ("stalker", 70, 50),
        ("grazer", 80, 40),
        ("grazer", 84, 58),
        ("den_eel", 100, 70),
        ("lure_angler", 95, 42),
    ):
        world.spawn(species, (x, 6, z))
    world.set_school(0, (90, 10, 55), 400, 4)
    world.set_site(0, "forage", (88, 4, 40))
    world.set_site(1, "forage", (60, 4, 70))
    events, fewest_fish = [], 400
    for _ in range(120):
        world.step(10 * tank.SECOND)
        events.append(world.events())
        drives = world.creatures()["drives"]
        assert ((drives >= 0) & (drives <= 1)).all()
        fewest_fish = min(fewest_fish, world.schools()["fish"][0])
    events = np.concatenate(events)
    chosen = set(tank.of(events, EventKind.INTENT)["detail"])
    assert chosen >= {Intent.STALK, Intent.ATTACK, Intent.FLEE, Intent.FEED, Intent.LURE, Intent.RETREAT, Intent.IGNORE}
    assert fewest_fish < 400
    assert tank.of(events, EventKind.SCATTER)["creature"].any()
    assert not len(tank.of(events, EventKind.SPAWN))
    assert not len(tank.of(events, EventKind.CALL))


def test_an_eel_warns_off_an_intruder_and_bites_one_who_stays():
    world = tank.world()
    eel = tank.place(world, "den_eel", (80, 16, 55))
    events = tank.bait(world, 20)
    assert tank.intents(events, eel)[:3] == [Intent.IGNORE, Intent.DEFEND, Intent.ATTACK]
    assert CAUSE_NAMES[tank.of(events, EventKind.INTENT)["cause"][1]] in ("visual", "electrical")


def test_a_stalker_circles_before_it_charges():
    world = tank.world(seed=1)
    stalker = tank.place(world, "stalker", (80, 16, 66))
    world.own_motion(stalker)
    world.step(200 * tank.SECOND)  # it grows hungry where it is
    world.own_motion(stalker, False)
    world.hold_director()
    tank.bait(world, 10, lamp=1)
    offsets = []
    for _ in range(20):
        tank.bait(world, 1, lamp=1)
        assert tank.view(world, stalker)["intent"] == Intent.STALK
        offsets.append(tank.view(world, stalker)["position"] - (80, 16, 50))
    x, _, z = np.transpose(offsets)
    assert abs(np.ptp(np.unwrap(np.arctan2(z, x)))) > np.pi
    assert 4 < np.hypot(x, z).min() < np.hypot(x, z).max() < 12


def test_a_cornered_creature_does_not_flicker():
    solid = np.ones((24, 12, 12), bool)
    solid[2:22, 4:8, 4:8] = False
    world = hecton.World(hecton.Level.from_voxels(solid))
    eel = tank.place(world, "den_eel", (3, 6, 6))
    events = []
    for _ in range(240):
        world.stimulate("tool_heat", (5.5, 6, 6), 4, target=0)
        events.append(tank.bait(world, 1, (5.5, 6, 6)))
    chosen = tank.of(np.concatenate(events), EventKind.INTENT)
    chosen = chosen[np.diff(chosen["detail"].astype(int), prepend=-1) != 0]
    assert Intent.FLEE in tank.intents(chosen, eel)
    assert len(chosen) < 240 / 2


def test_a_host_input_steers_a_curve_and_species_reload_in_mid_run(tmp_path):
    path = tmp_path / "species.toml"
    path.write_text(tank.LISTENER)
    world = tank.world(path)
    creature = tank.place(world, "listener", (80, 10, 50))
    world.set_input(creature, 2, 1.0)
    world.step(150)
    assert tank.view(world, creature)["intent"] == Intent.IGNORE
    retuned = tank.LISTENER.replace("} }", "}, lure = { weight = 2, curves = { host_2 = [[0, 0], [1, 1]] } } }")
    path.write_text(BUILT_IN.read_text() + retuned)
    world.reload_species(path)
    world.step(150)
    assert tank.view(world, creature)["intent"] == Intent.LURE
    assert tank.view(world, tank.place(world, "grazer", (20, 10, 20)))["species"] == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "acoustic = 30",
            "acustic = 30",
            r"species\[0\].senses_m: unknown stimulus 'acustic'; did you mean 'acoustic'",
        ),
        ("ignore =", "chase =", "unknown intent 'chase'"),
        ("memory_s = 600", "memory_s = -1", "memory_s: should be greater than or equal to 1"),
        ("weight = 1", "weight = 1, curves = { fear = [[1, 0], [0, 1]] }", "rising input"),
        ("weight = 1", "weight = 1, curves = { fright = [[0, 1]] }", "unknown input 'fright'"),
        ("id = 9", "id = 9\nwind_up_s = 2\nstrike_s = 2", "at most 3"),
        ("[[species]]", tank.LISTENER + "[[species]]", "two species have the id"),
    ],
)
def test_a_bad_species_is_named(tmp_path, old, new, message):
    (tmp_path / "s.toml").write_text(tank.LISTENER.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_species(tmp_path / "s.toml")
