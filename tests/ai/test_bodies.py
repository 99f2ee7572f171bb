"""Creatures have bodies: they take up room, turn in arcs, and gather speed within their limits."""

import numpy as np
import pytest

import hecton
from hecton import EventKind, InputError, Intent, Swim
from hecton.ai.cognition.species_file import load_species
from tests.ai import reef
from tests.ai.reef import Film, diver, group

SWIMMER = (80, -1, 80)


def check_limits(film, rocks):
    hardest = np.linalg.norm(np.diff(film.places, 2, axis=0), axis=-1).max(0) / film.step_s**2
    assert (hardest <= film.limit("accel_m_s2") + 0.1).all()
    assert (np.degrees(np.arcsin(np.abs(film.views["heading"][..., 1]))) <= film.limit("pitch_deg") + 1).all()
    assert (film.spines[..., 1] + film.views["radius_m"][..., None] * reef.TAPER).max() <= 1e-3
    assert film.in_rock(rocks) == 0
    assert film.overlapping() < 0.005


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["stalker", "pack_hunter"])
def test_a_pack_round_a_swimmer_keeps_its_limits_and_its_distance(kind, seed):
    film = Film(reef.world(*group(kind, 6, 95, -8, 95), rocks=seed, seed=seed), 50, diver(SWIMMER), stride=1)
    check_limits(film, seed)
    assert len(film.of(EventKind.DAMAGE)) and film.places[..., 1].max() > -1.5
    assert (
        np.linalg.norm(film.spines - SWIMMER, axis=-1) - film.views["radius_m"][..., None] * reef.TAPER
    ).min() > 0.35


@pytest.mark.parametrize("seed", range(3))
def test_every_way_of_swimming_keeps_its_limits_among_rocks(seed):
    residents = [*group("grazer", 5, 40, -62, 40), *group("scavenger", 3, 150, -63, 40), ("den_eel", (40, -63, 150))]
    world = reef.world(*residents, ("lure_angler", (160, -60, 160)), rocks=seed, seed=seed)
    world.set_site(0, "forage", (60, -64, 60))
    world.set_time(16, day_s=600)
    check_limits(Film(world, 150), seed)


@pytest.mark.parametrize("seed", range(3))
def test_a_leviathan_never_stops_and_none_of_it_touches_rock(seed):
    film = Film(reef.world(("leviathan", (100, -60, 100)), rocks=seed, seed=seed), 600, stride=6)
    check_limits(film, seed)
    view = film.views[10:, 0]
    assert view["speed_m_s"].min() > 0.1 and np.median(view["speed_m_s"]) > 1.3
    assert np.allclose(np.linalg.norm(np.diff(film.spines[100:, 0], axis=1), axis=-1).sum(1), 28.2, atol=1.5)


def test_it_turns_no_tighter_than_its_radius_and_banks_and_beats_to_match():
    view = Film(reef.world(("leviathan", (100, -30, 100))), 200).views[30:, 0]
    assert 11 < (view["speed_m_s"] / np.abs(view["turn_rad_s"]).clip(1e-6)).min() < 15
    assert np.corrcoef(view["bank"], view["turn_rad_s"])[0, 1] > 0.9 and np.abs(view["bank"]).max() > 0.15
    assert np.corrcoef(view["effort"], view["speed_m_s"])[0, 1] > 0.8
    assert np.allclose(np.diff(view["tail_phase"]) % 1, view["tail_hz"][1:] / 10, atol=2e-3)


def test_it_slows_for_a_corner_and_starts_the_turn_before_it():
    solid = np.ones((60, 8, 60), bool)
    solid[2:58, 1:7, 2:10] = solid[50:58, 1:7, 2:58] = False
    world = hecton.World(hecton.Level.from_voxels(solid))
    world.spawn("stalker", (6, 4, 6))
    world.step()
    world.force_intent(1, "attack", (54, 4, 55))
    view = Film(world, 22).views[:, 0]
    (x, _, z), speed = view["position"].T, view["speed_m_s"]
    assert z[-1] > 30 and speed[(x > 46) & (z < 14)].min() < 0.8 * speed[x < 40].max()
    assert x[np.argmax((view["heading"][:, 2] > 0.3) & (x > 45))] < 50.7, "only from there is the next leg open"


def test_a_body_too_wide_in_its_turns_is_not_routed_through_a_slot():
    def crosses(kind):
        solid = np.zeros((100, 20, 60), bool)
        solid[48:52] = True
        solid[48:52, 8:11, 4:7] = False
        world = hecton.World(hecton.Level.from_voxels(solid, 2.0))
        world.spawn(kind, (50, 20, 80))
        world.step()
        world.force_intent(1, "investigate", (150, 20, 80))
        return Film(world, 120, stride=30).places[:, 0, 0].max() > 104

    assert crosses("stalker") and not crosses("leviathan")


def test_a_hull_that_comes_onto_a_spine_bends_it_aside():
    world = reef.world(("leviathan", (100, -30, 100)))
    world.hold_director()
    world.step(600)
    middle = world.spines()["points"][0, 4] + (0, 1, 0)
    world.set_target(0, middle, radius_m=3, sheltered=True)
    world.step(15)
    assert np.linalg.norm(world.spines()["points"][0] - middle, axis=1).min() > 3.5


def test_a_species_may_breach(tmp_path):
    world = reef.world(("stalker", (80, -6, 80)), species=reef.retuned(tmp_path, ("tokens = 4", "breaches = true")))
    world.step()
    world.force_intent(1, "investigate", (100, 5, 80))
    assert Film(world, 20).places[..., 1].max() > 1


def test_creatures_placed_on_one_spot_in_the_air_come_down_and_apart():
    world = reef.world(*[("grazer", (80, 6, 80))] * 5)
    world.step(450)
    film = Film(world, 2)
    assert film.spines[..., 1].max() < 0 and film.overlapping() == 0


def test_species_from_before_bodies_get_sensible_ones():
    table = load_species(reef.__file__.replace("ai/reef.py", "released/v1/species.toml"))
    assert table["swim"].tolist() == [Swim.CRUISER, Swim.HOVERER, Swim.HOVERER, Swim.HOVERER]
    assert np.allclose(table["length_m"], 4 * table["radius_m"]) and (table["turn_radius_m"] < table["length_m"]).all()
    assert (table["accel_m_s2"] * table["strike_s"] ** 2 / 4 >= table["strike_m"] * (table["damage"] > 0)).all()


def test_a_body_out_of_proportion_is_named(tmp_path):
    with pytest.raises(InputError, match=r"length_m \(90.0\) must be 2 to 32 times radius_m \(1.8\)"):
        load_species(reef.retuned(tmp_path, ("length_m = 30", "length_m = 90")))


def test_any_number_of_threads_gives_the_same_world():
    def played(threads):
        random, world = np.random.default_rng(1), reef.world(rocks=1, creatures=500, quality=1.0, threads=threads)
        for number, home in enumerate(random.uniform((5, -60, 5), (195, -5, 195), (500, 3))):
            world.spawn((4, 4, 4, 1, 102, 103, 3, 2, 4, 4)[number % 10] if number else 101, home)
        world.set_school(0, (90, -30, 90), 500, 4)
        film = Film(world, 25, diver((100, -20, 100)), stride=15)
        assert len(film.of(EventKind.KILL)) and (film.views["intent"] == Intent.FLEE).any()
        return world.state_hash(), film.events.tobytes(), film.views.tobytes()

    assert played(1) == played(2) == played(5)
    with pytest.raises(InputError, match="threads is 0"):
        reef.world(threads=0)
