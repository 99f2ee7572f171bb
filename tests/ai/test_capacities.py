"""Every capacity is a dimension of a world, and a full table says which setting raises it."""

import numpy as np
import pytest

import hecton
from hecton import TARGET_PARTY, EventKind, InputError
from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import BUILT_IN
from hecton.ai.navigation import Den, Features
from hecton.ai.state import SITES
from hecton.ai.vocabulary import SiteKind
from tests.ai import tank
from tests.ai.tank import LISTENER, of

HERE = (80, 16, 50)
ROWS = {
    "targets": (4, lambda world, row: world.set_target(row, HERE)),
    "schools": (32, lambda world, row: world.set_school(row, HERE, 50, 2)),
    "sites": (128, lambda world, row: world.set_site(row, "forage", HERE)),
    "obstacles": (16, lambda world, row: world.set_obstacle(row, HERE, 2)),
    "host_paths": (8, lambda world, row: world.request_path(row, HERE, (90, 16, 50))),
    "creatures": (64, lambda world, row: world.spawn("grazer", HERE)),
}


@pytest.mark.parametrize("setting", ROWS)
def test_a_full_table_names_the_setting_that_raises_it(setting, tmp_path):
    default, put = ROWS[setting]
    for world, room in ((tank.world(), default), (tank.world(**{setting: 200}), 200)):
        for row in range(room):
            put(world, row)
        with pytest.raises(InputError, match=rf"room for {room}; raise World\({setting}="):
            put(world, room)
    world.step(40)
    world.save(tmp_path / "full.hsave")
    loaded = hecton.World.load(tmp_path / "full.hsave")
    for each in (world, loaded):
        each.step(40)
    assert loaded.state_hash() == world.state_hash()
    with pytest.raises(InputError, match=f"{setting} is 0"):
        tank.world(**{setting: 0})


def test_a_despawn_makes_room_within_its_tick():
    world = tank.world(creatures=1)
    world.despawn(tank.place(world, "grazer", HERE))
    assert tank.place(world, "stalker", HERE) == world.creatures()["id"].item()


def test_the_fortieth_target_is_hunted():
    world = tank.world(targets=40)
    tank.place(world, "den_eel", (20, 16, 24))
    for number in range(39):
        world.set_target(number, (140, 16, 20 + 3 * number))
    world.set_target(39, (20, 16, 20))
    world.step(900)
    assert set(of(world.events(), EventKind.STRIKE)["party"]) == {TARGET_PARTY + 39}


def test_the_fortieth_obstacle_is_gone_round():
    world = tank.world(obstacles=40)
    world.set_obstacle(39, (90, 16, 50), 4)
    world.request_path(0, HERE, (100, 16, 50))
    world.step(60)
    waypoints = world.requested_path(0)[1]
    assert len(waypoints) > 1 and waypoints[-1].tolist() == [100, 16, 50]


def test_the_fish_of_the_hundredth_school_say_so():
    world = tank.world(schools=100, fish=200, quality=1)
    world.set_school(99, HERE, 200, 3)
    world.step(10)
    state = world.fish()["state"]
    assert set(state & 31 | state >> 28 << 5) == {99} and len(state) == 200
    assert not (state >> 16 & 4095).any(), "the school's high bits must not be taken for alarm"


def test_more_plumes_keep_an_old_scent(listener):
    def smelt(**room):
        world = tank.world(listener, **room)
        nose = tank.place(world, "listener", HERE)
        world.stimulate("blood", (80.5, 16, 50))
        for _ in range(40):
            world.stimulate("blood", (10, 16, 10))
        world.step(60)
        return len(world.memories(nose))

    assert (smelt(), smelt(plumes=64)) == (0, 1)


def test_species_grow_to_fit_their_file_and_a_reload_that_does_not_fit_is_named(tmp_path):
    many = tmp_path / "many.toml"
    many.write_text(
        "".join(LISTENER.replace("id = 9", f"id = {n}").replace('"listener"', f'"kind{n}"') for n in range(1, 51))
    )
    tank.place(tank.world(many), "kind50", HERE)
    with pytest.raises(InputError, match=r"raise World\(max_species="):
        tank.world().reload_species(many)
    roomy = tank.world(max_species=53)  # three built-in ones have other ids
    roomy.reload_species(many)
    roomy.step()
    tank.place(roomy, "kind50", HERE)


def test_the_later_of_two_reloads_in_one_tick_wins(tmp_path):
    (tmp_path / "s.toml").write_text(BUILT_IN.read_text().replace("memory_s = 18", "memory_s = 5"))
    world = tank.world()
    world.reload_species(tmp_path / "s.toml")
    world.reload_species()
    world.step()
    assert world._arena.view(SPECIES)["memory_s"][0] == 18


def test_every_den_is_a_lair():
    dens = [Den(f"den{number}", (1 + number % 20, 4, 1 + number // 20)) for number in range(150)]
    level = hecton.Level.from_voxels(np.zeros((24, 8, 24), bool), features=Features(dens=dens))
    sites = hecton.World(level)._arena.view(SITES)
    assert (sites["kind"] == SiteKind.LAIR).sum() == 150 and not sites["kind"][:64].any()
    with pytest.raises(InputError, match=r"dens number 150.*raise World\(sites="):
        hecton.World(level, sites=128)


def test_a_game_with_no_oxygen_or_lamps_can_say_so():
    def stress(**settings):
        world = tank.world(pacing=hecton.Pacing(**settings))
        world.set_vitals(0, oxygen=0, power=0)
        tank.bait(world, 2)
        return world.director()["stress"]

    def spawns(**settings):
        world = tank.world(pacing=hecton.Pacing(**settings))
        world.set_water(500, 45, 35)
        return len(of(tank.bait(world, 70, lamp=1), EventKind.SPAWN))

    assert stress() > stress(oxygen_weight=0) > stress(oxygen_weight=0, power_weight=0) == 0
    assert spawns() > spawns(lamp_weight=0) == 0
