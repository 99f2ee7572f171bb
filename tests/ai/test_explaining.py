"""Why, and why not; and the mistakes that are named on loading."""

import warnings

import numpy as np
import pytest

import hecton
from hecton import DesignWarning, EventKind, InputError, Intent, Pacing
from hecton.ai.cognition.species_file import load_species
from hecton.ai.mistakes import den_mistake, species_mistakes
from hecton.ai.navigation import Den, Features
from hecton.api.inspect import explain
from tests.ai import reef, tank

DIVER = (80, 16, 50)


def eel_and(seconds, prepare=lambda world: None, **target):
    world = tank.world(target.pop("species", None))
    tank.place(world, "den_eel", (80, 16, 54))
    prepare(world)
    tank.bait(world, seconds, **target)
    return world.explain(1)


def test_creatures_that_look_alike_from_outside_are_told_apart(tmp_path):
    with pytest.warns(DesignWarning, match="den_eel: it can never attack a target, because its warning is never heard"):
        mute = eel_and(12, species=reef.retuned(tmp_path, ("call_m = 30", "call_m = 0")))
    held, early = eel_and(12, lambda world: world.hold_director()), eel_and(3)
    unseen = eel_and(7, lambda world: world.set_vitals(0, health=0.1), view_m=0)
    assert {why.intent for why in (mute, held, early, unseen)} == {"defend"}
    assert [why.permit for why in (mute, held, early, unseen)] == ["unheard", "held", "warning_fresh", "unseen"]
    assert "which carries 0 m [call_m]" in mute.text and "[hold_director]" in str(held)
    assert mute.intents["attack"]["standing"] == "no_permit" and held.staging == "held"


def test_a_score_comes_with_the_curve_that_held_it_down():
    why = eel_and(3)
    attack = why.intents["attack"]
    assert (attack["input"], attack["factor"], attack["score"]) == ("threat", 0, 0)
    assert attack["value"] == pytest.approx(3 / 9, abs=0.06), "patience_s is 9"
    assert f"threat is {attack['value']:.2g}, which gives 0 [intents.attack.curves.threat]" in why.text
    assert why.intents["feed"]["standing"] == "no_subject" and "stalk" not in why.intents


def test_the_explanation_agrees_with_what_happens_and_changes_nothing():
    world, twin = (
        reef.world(*reef.group("pack_hunter", 3, 110, -15, 110), ("grazer", (80, -15, 80)), seed=2) for _ in range(2)
    )
    host, grants = reef.diver((100, -15, 100)), 0
    for step in range(400):
        for each in (world, twin):
            host(each, step / 10)
            each.step(3)
        whys, views = [world.explain(creature) for creature in (1, 2, 3, 4)], world.creatures()
        assert [why.intent for why in whys] == [Intent(intent).name.lower() for intent in views["intent"]]
        assert sum(why.permit == "granted" for why in whys) <= 1
        assert all(len(why.sensed) <= len(world.memories(why.creature)) for why in whys)
        for why, view in zip(whys, views, strict=True):
            if why.intent == "attack" and view["subject"] == hecton.TARGET_PARTY and view["action"] == 0:
                grants += why.permit == "granted"
    assert grants > 3 and (world.events()["kind"] == EventKind.STRIKE).any()
    assert world.state_hash() == twin.state_hash()


@pytest.mark.parametrize(
    ("kind", "place", "water", "loss", "words"),
    [
        ("acoustic", (95, 28, 125), None, "too_far", "too far, since it reached 13 m [senses_m.acoustic]"),
        ("acoustic", (75, 28, 125), None, "rock", "20 m off, 0.1 s ago: rock cut its reach to 1"),
        ("visual", (45, 28, 125), (500, 45, 35), "dark", "too dark"),
        ("light", (45, 28, 125), (32, 5, 35), "murk", "[water.visibility_m]"),
        ("blood", (50, 28, 125), None, "not_spread", "the scent has spread only 0.8"),
    ],
)
def test_what_was_just_missed_is_named_with_its_cause(listener, kind, place, water, loss, words):
    world = tank.world(listener)
    if water:
        world.set_water(*water)
    tank.place(world, "listener", (55, 28, 125))
    world.stimulate(kind, place)
    world.stimulate("pressure", (54, 28, 125))
    world.step(4)
    why = world.explain(1)
    assert [(missed["sense"], missed["loss"]) for missed in why.missed] == [(kind, loss)] and words in why.text
    assert [sensed["cause"] for sensed in why.sensed] == ["pressure"]


def test_the_director_says_why_it_brings_in_no_hunter():
    world = tank.world(pacing=Pacing(token_budget=3))
    assert world.explain().text == "There is no target in the world [set_target]."
    tank.bait(world, 2)
    assert "0 s of attention, and 10 are needed [director.provocation]" in world.explain().text
    tank.bait(world, 12, noise=1.5)
    assert world.explain().staging == "no_tokens"
    world.set_pacing(Pacing(token_budget=50, tokens_per_minute=600))
    assert len(tank.of(tank.bait(world, 3, noise=1.5), EventKind.SPAWN)) == 1


def test_a_capture_is_explained_at_any_moment(tmp_path, run_cli):
    world = tank.world()
    recorder = hecton.Recorder(world)
    for x in (20, 30):
        world.spawn("grazer", (x, 16, 20))
    world.spawn("den_eel", (80, 16, 54))
    tank.bait(world, 3)
    then = world.explain(3)
    tank.bait(world, 5)
    (file := tmp_path / "a.hcap").write_bytes(recorder.capture())
    assert explain(file, 3, 3.0) == explain(file, "Den_Eel", 3) == then != explain(file, 3, 6)
    assert run_cli("inspect", file, "--why", 3, "--at", 3).stdout.strip() == then.text
    for creature, seconds, cause in (
        ("grazer", 3, r"several at that moment; give one of 1 \(grazer\), 2"),
        ("den_el", 3, "did you mean 'den_eel'"),
        (9, 3, "no such creature"),
        (3, 99, "runs from 0 to 8 s"),
    ):
        with pytest.raises(InputError, match=cause):
            explain(file, creature, seconds)


def test_the_shipped_species_have_no_mistakes():
    with warnings.catch_warnings(action="error"):
        tank.world()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (
            "tour = { weight = 0.18 }",
            "tour = { weight = 0.05 }",
            "scavenger: tour can never win, because ignore always",
        ),
        ("defend = { weight = 0.7", "stalk = { weight = 2 }\ndefend = { weight = 0.7", "den_eel: defend can never win"),
        ("[[0.05, 0], [0.3, 1]] } }\nattack", "[[0.05, 0], [0.3, 0]] } }\nattack", "one of its curves is 0 throughout"),
        ("damage = 0.15", "", "den_eel: attack can never win, because it has no bite"),
        ('eats = ["schools"]', "", "den_eel: feed can never win, because it has nothing to feed on"),
        (
            "defend = { weight = 0.7",
            "lure = { weight = 0",
            "den_eel: it can never attack a target, because it never calls",
        ),
        ("tokens = 4", "tokens = 11", "stalker: it can never be staged, because it costs 11 tokens"),
        ("damage = 0.255", "damage = 1", "stalker: it can never be staged, because one bite would kill"),
        ("rank = 1", "rank = 4", "grazer: nothing eats it"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, named):
    found = species_mistakes(load_species(reef.retuned(tmp_path, (old, new))), Pacing())
    assert any(named in mistake for mistake in found), found


def test_a_body_that_cannot_leave_its_den_is_named():
    solid = np.zeros((60, 30, 60), bool)
    solid[:30] = True
    solid[10:16, 10:16, 10:16] = solid[16:30, 12, 12] = solid[10:16, 10:16, 40:46] = False
    solid[16:20, 11:14, 41:44] = solid[18:21, 11:14, 35:44] = solid[18:30, 11:14, 35:38] = False
    level = hecton.Level.from_voxels(
        solid, features=Features(dens=[Den("crack", (13, 13, 13)), Den("bend", (13, 13, 43))])
    )
    with pytest.warns(
        DesignWarning, match=r"stalker: it cannot leave its den at \(13, 13, 13\) with no way 1.4 m wide"
    ) as caught:
        hecton.World(level)
    assert len(caught) == 1 and not den_mistake(level, load_species()[2], (13, 13, 13)), "an eel can"
