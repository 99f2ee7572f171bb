"""What animals do when no diver is near."""

import numpy as np
import pytest

from hecton import Cause, CreatureFlags, EventKind, Intent
from hecton.ai.cognition.creatures import CREATURES
from hecton.ai.cognition.far import live_far
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import NOBODY
from tests.ai import reef
from tests.ai.reef import Film, group

KINDS = ("stalker", "lure_angler", "den_eel", "grazer", "leviathan", "pack_hunter", "scavenger")


def pasture(*residents, **options):
    world = reef.world(*residents, **options)
    world.set_site(0, "forage", (90, -34, 90))
    world.set_site(1, "forage", (115, -34, 80))
    return world


@pytest.mark.parametrize("kind", KINDS)
def test_an_undisturbed_animal_is_steady_in_its_mind_and_never_dead_still(kind):
    world = pasture(*group(kind, 1 if kind == "leviathan" else 3, 100, -30, 100), rocks=2, seed=len(kind))
    world.set_school(0, (110, -28, 110), 400, 4)
    world.set_time(15, day_s=1200)
    film = Film(world, 600, stride=15)
    assert film.changes_a_minute().max() < 4
    assert (film.views["speed_m_s"] < 0.02).mean() < 0.01


def test_a_round_comes_back_to_the_same_places_on_the_rim_of_the_territory():
    film = Film(reef.world(("stalker", (100, -30, 100))), 600, stride=15)
    assert (film.views["intent"][5:] == Intent.TOUR).all() and (film.views["cause"][5:] == Cause.HOME).all()
    earlier, later = film.places[100:600, 0], film.places[700:, 0]
    assert np.linalg.norm(later[:, None] - earlier, axis=-1).min(1).max() < 3
    assert 20 < np.median(np.linalg.norm(later - (100, -30, 100), axis=1)) < 40


def test_day_and_night_change_who_is_about():
    def doing(hour):
        world = reef.world(("grazer", (50, -60, 50)), ("den_eel", (150, -60, 50)), ("scavenger", (50, -60, 150)))
        world.set_time(hour)
        world.step(900)
        return world.creatures()["intent"].tolist(), float(world.director()["night"])

    assert doing(12) == ([Intent.TOUR, Intent.IGNORE, Intent.REST], 0)
    assert doing(1) == ([Intent.REST, Intent.TOUR, Intent.TOUR], 1)


def test_the_clock_runs_at_the_pace_that_the_host_sets():
    world = reef.world()
    world.set_time(23, day_s=240)
    world.step(1 + 70 * 30)
    assert world.director()[["hour", "night"]].item() == pytest.approx((6, 0.5), abs=1e-3)


def approached(world, seconds, start, velocity):
    """Creature 1 is carried along a line by the host."""
    world.step()
    world.own_motion(1)
    return Film(
        world, seconds, lambda world, second: world.set_pose(1, np.add(start, np.multiply(velocity, second)), velocity)
    )


def test_prey_flees_from_as_far_as_it_can_see(tmp_path):
    species = reef.retuned(tmp_path, ("visual = 30, chemical = 15", "visual = 45, chemical = 15"))
    world = reef.world(("stalker", (20, -10, 100)), ("grazer", (100, -10, 100)), species=species)
    world.step()
    world.own_motion(2)
    film = approached(world, 40, (20, -10, 100), (2, 0, 0))
    apart = np.linalg.norm(film.places[:, 0] - film.places[:, 1], axis=1)
    wary, fleeing = (apart[np.argmax(film.views["intent"][:, 1] == intent)] for intent in (Intent.AVOID, Intent.FLEE))
    assert 45 > wary > fleeing > 28


def test_alarm_runs_through_a_herd_to_those_that_saw_nothing_and_dies_away():
    world = reef.world(*[("grazer", (60 + 14 * n, -10, 100)) for n in range(5)])
    world.step(3)
    world.stimulate("tool_heat", (59, -10, 100), 2)
    film = Film(world, 40)
    first = [np.argmax(column == Intent.FLEE) for column in film.views["intent"].T]
    assert 0 < first[1] <= first[4] < 40 and first[0] < first[4]
    assert film.views["cause"][first[4], 4] == Cause.ALARM
    assert not (film.views["intent"][-1] == Intent.FLEE).any()


def test_a_herd_keeps_together():
    film = Film(pasture(*group("grazer", 6, 100, -30, 100), seed=3), 400, stride=15)
    assert np.median(np.linalg.norm(film.places - film.places.mean(1, keepdims=True), axis=-1)) < 10
    assert {Intent.TOUR, Intent.FEED} <= set(film.views["intent"].ravel())


def test_a_kill_draws_scavengers_which_eat_it():
    world = reef.world(("grazer", (100, -62, 100)), *group("scavenger", 3, 140, -63, 100))
    world.step()
    world.wound(1, 1.0, (0, 0, 0))
    film = Film(world, 110, stride=15)
    there = np.linalg.norm(film.places[:, -3:] - (100, -65, 100), axis=-1) < 4
    assert (there & (film.views["intent"][:, -3:] == Intent.SCAVENGE)).any(0).all()
    assert film.views["drives"][:, -3:, 0].min() < 0.05


@pytest.mark.parametrize("seed", range(2))
def test_an_hour_alone_leaves_every_species_alive_and_none_idle(seed):
    residents = [*group("grazer", 6, 90, -30, 90), *group("pack_hunter", 3, 140, -30, 140), ("stalker", (40, -30, 60))]
    residents += [*group("scavenger", 2, 70, -62, 130), ("den_eel", (160, -62, 40)), ("lure_angler", (30, -60, 170))]
    world, places, events = pasture(*residents, ("leviathan", (120, -40, 60)), rocks=seed, seed=seed), {}, []
    world.set_school(0, (150, -55, 50), 400, 4)
    world.set_time(9, day_s=1800)
    for _ in range(360):
        world.step(300)
        events.append(world.events())
        living = world.creatures()[world.creatures()["flags"] & CreatureFlags.DEAD == 0]
        assert len(set(living["species"])) == len(KINDS)
        for creature in living:
            places.setdefault((creature["species"], creature["id"]), []).append(
                (*creature["position"], creature["intent"])
            )
    events = np.concatenate(events)
    kills, births = ((events["kind"] == kind).sum() for kind in (EventKind.KILL, EventKind.PLACE))
    assert kills > 0 and births - len(residents) - 1 >= kills - 8
    for (species, _), seen in places.items():
        moves = np.ptp(np.array(seen), axis=0)
        assert len(seen) < 100 or (moves[:3].max() > 3 and moves[3] > 0) or KINDS[species - 1] == "lure_angler"


def test_an_heir_does_not_appear_while_its_home_is_watched(tmp_path):
    species = reef.retuned(tmp_path, ('name = "grazer"', 'regrow_s = 1\nname = "grazer"'))
    world = reef.world(*group("grazer", 2, 100, -30, 100), ("stalker", (110, -30, 100)), species=species)
    world.step()
    world.own_motion(1)
    world.own_motion(2)
    world.wound(1, 0.9, (0, 0, 0))
    world.wound(2, 0.9, (0, 0, 0))
    while not (world.creatures()["flags"] & CreatureFlags.DEAD).any():
        world.step(30)
        assert world.tick < 20_000
    world.despawn(3)
    world.set_target(0, (100, -30, 110), sheltered=True)
    world.step(200 * 30)
    assert len(world.creatures()) == 1
    world.set_target(0, (10, -30, 10))
    world.events()
    world.step(60)
    assert len(world.creatures()) == 2 and EventKind.PLACE in world.events()["kind"]


def test_a_far_creature_is_where_a_near_one_would_be():
    near, far = (reef.world(("stalker", (100, -30, 100))) for _ in range(2))
    near.step(6000)
    far.step()
    far._arena.view(WORLD)["tick"] = 6000
    goal = np.array([*live_far(far._arena, 0, 200.0)])
    assert np.allclose(goal, near._arena.view(CREATURES)["goal"][0], atol=6)
    assert far._arena.view(CREATURES)[["intent", "subject"]][0].item() == (Intent.TOUR, NOBODY)


def test_prey_that_see_the_hunter_run_from_it_whichever_way_their_neighbours_face():
    world = reef.world(*group("grazer", 3, 98, -15, 105), ("stalker", (100, -15, 100)))
    places = Film(world, 6).places
    assert (np.linalg.norm(places[-1, :3] - places[0, :3], axis=1) > 8).all()
