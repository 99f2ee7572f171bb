import numpy as np
import pytest

import hecton
from hecton import Cue, EventKind, Pace, Pacing
from hecton.ai.vocabulary import Reason
from tests.ai import tank
from tests.ai.tank import of

HERE = (80, 16, 50)
COLLAPSE = {"oxygen": 0.1, "power": 0.05, "clarity": 0.3, "route": 0.1}


@pytest.fixture(scope="module")
def loud():
    """Six minutes of a noisy target, with the Director's view after each second."""
    world, events, views = tank.world(seed=4), [], []
    for _ in range(360):
        events.append(tank.bait(world, 1, noise=1.0, confirm=True, lamp=1))
        hunters = world.creatures()[np.isin(world.creatures()["intent"], (2, 7))]
        views.append((world.director(), bool((np.linalg.norm(hunters["position"] - HERE, axis=1) < 20).any())))
    return np.concatenate(events), views


def test_phases_follow_in_order_and_last_as_set(loud):
    phases = of(loud[0], EventKind.PHASE)
    assert len(phases) > 8
    assert phases["detail"].tolist() == [number % 4 for number in range(len(phases))]
    seconds = np.diff(phases["tick"]) / tank.SECOND
    assert all(3 <= held <= 5 for held in seconds[Pace.PEAK :: 4])
    assert all(held >= 30 for held in seconds[Pace.RELAX :: 4])


def test_stress_never_falls_during_an_engagement(loud):
    steps = [(b[0]["stress"] - a[0]["stress"]) for a, b in zip(loud[1], loud[1][1:], strict=False) if a[1] and b[1]]
    assert len(steps) > 20
    assert min(steps) >= 0


def test_spawns_are_paid_for_hidden_and_only_hinted(loud):
    spawns, hints = of(loud[0], EventKind.SPAWN), of(loud[0], EventKind.HINT)
    assert len(spawns) > 1
    assert (spawns["value"] >= 0).all()
    assert (spawns["cause"] == Reason.NOISE).all()
    assert np.linalg.norm(spawns["position"] - HERE, axis=1).min() > 35
    assert np.linalg.norm(hints["position"] - HERE, axis=1).min() >= 10


@pytest.mark.parametrize(
    ("options", "vitals", "noise", "reason"),
    [
        ({}, {}, 0.0, Reason.QUIET),
        ({"pacing": Pacing(token_budget=3)}, {}, 1.0, Reason.NO_TOKENS),
        ({}, {"oxygen": 0.05}, 1.0, Reason.UNDER_PRESSURE),
        ({}, {"health": 0.1}, 1.0, Reason.UNDER_PRESSURE),
        ({"pacing": Pacing(spawn_near_m=300, spawn_far_m=400)}, {}, 1.0, Reason.NO_HIDDEN_PLACE),
    ],
)
def test_it_holds_back_and_says_why(options, vitals, noise, reason):
    world = tank.world(**options)
    world.set_vitals(0, **vitals)
    events = tank.bait(world, 60, noise=noise)
    world.step(600 * tank.SECOND if not noise else 1)
    assert not len(of(np.concatenate([events, world.events()]), EventKind.SPAWN))
    assert world.director()["reason"] == reason


def seconds_of_warning(difficulty, **options):
    world = tank.world(**options)
    world.set_difficulty(difficulty)
    tank.place(world, "den_eel", (80, 16, 53))
    while world.tick < 12 * tank.SECOND:  # fully roused by its noise, while it cannot be warned
        tank.bait(world, 1, noise=1.0, sheltered=True)
    events = tank.bait(world, 20)
    heard = of(events, EventKind.CUE)
    return (of(events, EventKind.WIND_UP)["tick"][0] - heard["tick"][heard["detail"] == Cue.ACOUSTIC][0]) / tank.SECOND


def test_low_difficulty_warns_earlier_and_low_quality_does_not():
    assert seconds_of_warning(0) > seconds_of_warning(1) >= 3.5
    assert seconds_of_warning(1, quality="compact") == pytest.approx(seconds_of_warning(1, quality="ultra"), abs=0.2)
    assert seconds_of_warning(1, pacing=Pacing(warning_lead_s=6)) >= 6


def test_a_target_that_cannot_hear_feels_the_call_and_is_then_attacked():
    world = tank.world()
    recorder = hecton.Recorder(world)
    tank.place(world, "den_eel", (80, 16, 53))
    events = tank.bait(world, 50, hearing_m=0, view_m=0)
    cues = of(events, EventKind.CUE)
    assert set(cues["detail"]) == {Cue.SURGE}
    assert of(events, EventKind.WIND_UP)["tick"][0] >= cues["tick"][0] + 3.5 * tank.SECOND
    assert recorder.summary()["fairness"]["violations"] == []


@pytest.mark.parametrize(("view_m", "cue"), [(0, Cue.SURGE), (35, Cue.SILHOUETTE)])
def test_a_bite_that_could_kill_waits_until_it_was_seen(view_m, cue):
    world = tank.world()
    world.set_vitals(0, health=0.1)
    tank.place(world, "den_eel", (80, 16, 53))
    events = tank.bait(world, 30, view_m=view_m)
    before = events[events["tick"] < of(events, EventKind.WIND_UP)["tick"][0]]
    assert set(of(before, EventKind.CUE)["detail"]) == {Cue.ACOUSTIC, cue}


@pytest.mark.parametrize(
    ("refuge", "reach_m", "answer"),
    [
        ((50, 16, 110), 60, EventKind.WAY_OUT),
        ((70, 16, 125), 120, EventKind.WAY_OUT),
        ((70, 16, 125), 30, EventKind.CATASTROPHE),
    ],
    ids=["in view", "round the wall", "near, but too far round the wall"],
)
def test_a_collapse_gets_a_reachable_way_out_or_is_declared(refuge, reach_m, answer):
    world = tank.world()
    world.set_site(0, "refuge", refuge)
    world.set_vitals(0, reach_m=reach_m, **COLLAPSE)
    tank.place(world, "den_eel", (52, 16, 127))
    events = tank.bait(world, 30, (54, 16, 125))
    answers = events[np.isin(events["kind"], (EventKind.WAY_OUT, EventKind.CATASTROPHE))]
    assert answers["kind"].tolist() == [answer]
    assert answer == EventKind.CATASTROPHE or not len(of(events, EventKind.STRIKE))


@pytest.mark.parametrize(("quality", "admitted"), [(0.0, 25), (1.0, 100)])
def test_admission_follows_quality_and_the_focus(quality, admitted):
    world = tank.world(quality=quality, creatures=100)
    for number in range(100):
        world.spawn("grazer", (5 + 1.5 * number, 10, 20))
    world.set_target(0, (150, 16, 80))
    world.step(35)
    active = world.creatures()["flags"] & 2 != 0
    assert active.sum() == admitted
    assert active[-10:].all()
