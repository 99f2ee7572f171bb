"""Packs, searches, sieges, leading a target, and tricks that wear out."""

import numpy as np
import pytest

import hecton
from hecton import Cause, EventKind, Intent, Sense
from hecton.ai.cognition.creatures import CREATURES
from tests.ai import reef
from tests.ai.reef import Film, diver, group

DIVER = np.array([100.0, -15, 100])
NO_LULL = hecton.Pacing(
    token_budget=0, peak_stress=1, longest_encounter_s=3600, relax_min_s=1, relax_max_s=1, decay_max_s=1
)


def hungry(*residents, **options):
    world = reef.world(*residents, **options)
    world.step()
    world._arena.view(CREATURES)["drives"][: len(residents), 0] = 0.9
    return world


@pytest.mark.parametrize("seed", range(3))
def test_a_pack_spreads_round_its_quarry_and_feints_one_at_a_time(seed):
    world = hungry(*group("pack_hunter", 4, 115, -15, 115), seed=seed)
    world.hold_director()
    film = Film(world, 60, diver(DIVER))
    offsets = (film.places - DIVER)[250:]
    bunched = np.abs(np.exp(1j * np.arctan2(offsets[..., 2], offsets[..., 0])).mean(1))
    assert np.median(bunched) < 0.4, "1 is all on one side"
    feinting = film.views["intent"] == Intent.FEINT
    assert feinting.any(0).sum() >= 3 and (feinting.sum(1) > 1).mean() < 0.05
    assert np.linalg.norm(film.places - DIVER, axis=-1)[feinting].min() < 3.5 and not len(film.of(EventKind.WIND_UP))


def test_a_pack_bites_in_turn_and_within_the_permits():
    world = hungry(*group("pack_hunter", 4, 115, -15, 115), pacing=NO_LULL)
    recorder = hecton.Recorder(world)
    biters = Film(world, 45, diver(DIVER)).of(EventKind.DAMAGE)["creature"]
    assert len(set(biters)) >= 3 and (np.diff(biters) != 0).all()
    assert recorder.summary()["fairness"]["violations"] == []


def test_a_pack_makes_its_kill_sooner_than_one_alone():
    def seconds_to_kill(count, start, seed):
        world = hungry(
            *group("pack_hunter", count, start, -15, start), ("grazer", DIVER), ("grazer", (5, -60, 5)), seed=seed
        )
        world.step(90 * 30)
        events = world.events()
        return events["tick"][events["kind"] == EventKind.KILL].min(initial=90 * 30) / 30

    in_sight = (105, 108)
    alone, together = (
        np.median([seconds_to_kill(count, start, seed) for start in in_sight for seed in range(7)]) for count in (1, 4)
    )
    assert together < 0.75 * alone


def test_one_of_a_pack_on_the_hunt_draws_the_rest():
    world = hungry(("pack_hunter", (100, -10, 118)), ("pack_hunter", (100, -10, 134)))
    film = Film(world, 20, diver(DIVER + np.array([0, 5, 0]), noise=0, lamp=0))
    assert Cause.ALLY in film.views["cause"][:, 1] and Intent.STALK in film.views["intent"][:, 1]


@pytest.mark.parametrize("way", [1, -1])
def test_a_hunter_that_loses_its_quarry_searches_where_it_was_going(way):
    world = hungry(("stalker", (100, -15, 112)))
    world.hold_director()
    Film(world, 12, diver(lambda second: DIVER + np.array([way * 1.5 * (second - 12), 0, 0]), noise=0))
    world.set_target(0, DIVER, sheltered=True)
    film = Film(world, 45)
    searching = film.views["intent"][:, 0] == Intent.SEARCH
    assert 15 < searching.sum() / 10 < 30 and not searching[-1]
    assert way * (film.places[searching, 0, 0][50:].mean() - DIVER[0]) > 5
    assert np.ptp(film.places[searching, 0, 2]) > 10, "it casts from side to side"


def into_the_cave(second):
    return max(66.0, 92 - 2 * max(0.0, second - 12)), -39, 101


@pytest.mark.parametrize("seed", range(3))
def test_a_hunter_waits_under_way_at_the_mouth_of_a_cave_that_it_cannot_enter(seed):
    world = hungry(("leviathan", (135, -39, 101)), rocks="cave", seed=seed)
    world.hold_director()
    film = Film(world, 80, diver(into_the_cave))
    late = film.views[450:, 0]
    assert (late["intent"] == Intent.LURK).mean() > 0.8 and late["speed_m_s"].min() > 0.3
    assert np.median(np.linalg.norm(late["position"] - (80, -39, 101), axis=1)) < 45
    assert film.in_rock("cave") == 0


def test_an_ambusher_leads_a_target_that_swims_past(tmp_path):
    def bites(lead):
        species, count = reef.retuned(tmp_path, ("lead = 1\n", f"lead = {lead}\n")), 0
        for seed in range(3):
            world = hungry(("lure_angler", DIVER), species=species, seed=seed, pacing=NO_LULL)
            path = diver(lambda second: DIVER + np.array([4 * np.cos(0.3 * second), 0, 4 * np.sin(0.3 * second)]), 0)
            count += len(Film(world, 40, path, stride=1).of(EventKind.DAMAGE))
        return count

    assert bites(1) >= bites(0) + 3


def test_a_decoy_works_less_each_time_and_the_creature_shows_it():
    world, nearest, films = hungry(("stalker", (100, -15, 100))), [], []
    for _ in range(5):
        place = world.creatures()["position"][0].copy()
        place += 25 * (DIVER - place + 0.1) / np.linalg.norm(DIVER - place + 0.1)
        films.append(
            Film(
                world,
                25,
                lambda world, _, at=place: world.stimulate("acoustic", at, 1.2) if world.tick % 15 < 3 else None,
            )
        )
        nearest.append(np.linalg.norm(films[-1].places[:, 0] - place, axis=1).min())
        world.step(60 * 30)
    lessons = np.concatenate([film.of(EventKind.LEARNT) for film in films])
    assert (lessons["cause"] == Sense.ACOUSTIC).all() and (np.diff(lessons["value"]) > 0).all()
    drawn = [np.isin(film.views["intent"], (Intent.STALK, Intent.ATTACK, Intent.INVESTIGATE)).mean() for film in films]
    assert drawn[0] > 0.8 and drawn[-1] < 0.5 * drawn[0]
    assert Intent.SPURN in films[-1].views["intent"] and Intent.SPURN not in films[0].views["intent"][:100]


def test_a_lamp_scares_less_each_time_until_a_wound_follows():
    world = reef.world(("scavenger", (100, -60, 100)))

    def flees():
        world.step(25 * 30)
        world.stimulate("light", world.creatures()["position"][0] + (3, 0, 0), 1, target=0)
        return Intent.FLEE in Film(world, 45, stride=15).views["intent"]

    scared = [flees() for _ in range(4)]
    world.wound(1, 0.001, (0, 0, 0))
    assert scared[0] and not scared[-1] and flees()


def test_a_hiding_place_that_is_used_again_is_watched_for_longer():
    world, watched = hungry(("stalker", (100, -15, 112))), []
    world.hold_director()
    for _ in range(3):
        world._arena.view(CREATURES)["drives"][0, 0] = 0.9
        Film(world, 40, diver(DIVER))
        world.set_target(0, DIVER, sheltered=True)
        film = Film(world, 100, stride=15)
        watched.append((film.views["intent"] == Intent.LURK).sum() / 2)
    assert 0 == watched[0] < 30 < watched[1] < watched[2]
    assert film.of(EventKind.LEARNT)["cause"].tolist() == [Cause.HIDEOUT]
