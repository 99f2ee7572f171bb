"""Each test breaks one guarantee in a real recording, and sees the checker catch it."""

from dataclasses import replace

import numpy as np
import pytest

from hecton import TARGET_PARTY, Cue, EventKind, Intent, Sense
from hecton.ai.commands import CommandKind
from hecton.ai.navigation import Level
from hecton.dive.escapes import examine_death
from hecton.dive.state import DIVER, KIT, Outcome
from hecton.dive.summary import dive_summary
from hecton.review.fairness import check_fairness


@pytest.fixture(scope="module")
def fatal(dived):
    return next(dive for seed in range(40) if (dive := dived("reckless", seed)).outcome == Outcome.DIED)


@pytest.fixture
def recording(fatal):
    original = fatal.recording()
    return replace(original, events=original.events.copy(), commands=original.commands.copy())


def rules(recording, events=None):
    found = check_fairness(recording if events is None else replace(recording, events=events))
    return {violation.rule for violation in found.violations}


def kind(recording, wanted):
    return recording.events["kind"] == wanted


def diver_at(recording, ticks):
    poses = recording.commands[recording.commands["kind"] == CommandKind.TARGET_POSE]
    return poses["position"][np.searchsorted(poses["tick"], ticks)]


def test_the_real_dive_is_fair_and_its_death_was_avoidable(fatal):
    summary = dive_summary(fatal)
    assert summary["fairness"]["attacks"] >= 3
    assert summary["fairness"]["violations"] == []
    assert summary["death"]["escape"]


def test_silence_is_caught_though_the_director_claims_a_cue(recording):
    assert rules(recording, recording.events[~kind(recording, EventKind.CALL)]) == {"no-warning"}


@pytest.mark.parametrize("seconds", [2, 31])
def test_a_call_too_late_or_too_early(recording, seconds):
    events = recording.events
    wind_up = events[kind(recording, EventKind.WIND_UP) & (events["party"] == TARGET_PARTY)][:1]
    call = events[kind(recording, EventKind.CALL) & (events["creature"] == wind_up["creature"])][:1]
    wind_up["tick"] = call["tick"] + 30 * 10
    assert rules(recording, np.concatenate([call, wind_up])) == set()
    wind_up["tick"] = call["tick"] + 30 * seconds
    assert rules(recording, np.concatenate([call, wind_up])) == {"no-warning"}


def test_a_call_too_faint_to_hear(recording):
    recording.events["value"][kind(recording, EventKind.CALL)] = 0.5
    assert rules(recording) == {"no-warning"}


def test_a_call_muffled_by_rock(recording):
    start = recording.start.copy()
    level = Level(start, {})
    level.set_voxels(level.low, level.high, True)
    assert "no-warning" not in rules(recording)
    assert "no-warning" in rules(replace(recording, start=start))


def test_constant_growling_is_no_cue(recording):
    calls = kind(recording, EventKind.CALL)
    recording.events["cause"][calls] = Sense.CHEMICAL
    assert rules(recording) == {"no-warning"}


def test_a_killer_that_was_never_seen(recording):
    read = kind(recording, EventKind.CUE) & (recording.events["detail"] != Cue.ACOUSTIC)
    read |= kind(recording, EventKind.DISPLAY)
    assert rules(recording, recording.events[~read]) == {"unseen-killer"}


def test_a_claimed_sighting_that_the_diver_could_not_have_had(recording):
    commands = recording.commands
    commands["values"][commands["kind"] == CommandKind.TARGET_POSE, 4] = 0
    commands["direction"][commands["kind"] == CommandKind.TARGET_POSE] = (0, 1, 0)
    commands["values"][(commands["kind"] == CommandKind.STIMULUS) & (commands["other"] == Sense.SONAR_PING), 0] = 0
    assert "unseen-killer" in rules(recording, recording.events[~kind(recording, EventKind.DISPLAY)])


def test_an_escalation_with_an_invented_cause(recording):
    stalks = kind(recording, EventKind.INTENT) & (recording.events["detail"] == Intent.STALK)
    recording.events["cause"][stalks] = Sense.CHEMICAL
    assert rules(recording) == {"no-cause"}


def test_a_creature_that_knew_from_too_far_away(recording):
    stalks = kind(recording, EventKind.INTENT) & (recording.events["detail"] == Intent.STALK)
    recording.events["position"][stalks] += 900
    assert rules(recording) == {"no-cause"}


def test_a_spawn_without_tokens(recording):
    recording.events["value"][kind(recording, EventKind.SPAWN)] = -1
    assert rules(recording) == {"spawn-without-tokens"}


@pytest.mark.parametrize(("event", "rule"), [(EventKind.SPAWN, "spawn-in-sight"), (EventKind.HINT, "hint-at-diver")])
def test_staging_on_top_of_the_diver(recording, event, rule):
    chosen = kind(recording, event)
    recording.events["position"][chosen] = diver_at(recording, recording.events["tick"][chosen])
    assert rules(recording) == {rule}


def test_a_spawn_out_of_quiet(recording):
    commands = recording.commands
    commands["values"][np.isin(commands["kind"], (CommandKind.STIMULUS, CommandKind.TARGET_POSE)), 0] = 0
    assert "spawn-from-quiet" in rules(recording)


def test_a_death_that_no_script_escapes(first_20):
    dive = first_20.variant("cautious", 1)
    diver = dive.arena.view(DIVER)
    diver["position"], diver["air_s"], diver["sheltered"] = (-100, -5, 0), 3, 0
    dive.run(3000)
    assert (examine_death(dive).cause, examine_death(dive).escape) == ("drowning", None)
    summary = dive_summary(dive)
    assert [found["rule"] for found in summary["fairness"]["violations"]] == ["unavoidable-death"]


def test_an_announced_catastrophe_excuses_it(first_20):
    dive = first_20.variant("cautious", 1)
    diver = dive.arena.view(DIVER)
    vent = dive.arena.view(next(b for b in dive.arena.buffers if b.label == "dive.vents"))[0]
    diver["position"], diver["air_s"], diver["sheltered"], diver["power"] = np.add(vent, (0, 1.5, 0)), 3, 0, 0
    dive.arena.view(KIT)["swim_m_s"] = dive.arena.view(KIT)["sprint_m_s"] = 0.01
    dive.run(3000)
    summary = dive_summary(dive)
    assert (summary["outcome"], summary["death"]["escape"], summary["death"]["catastrophic"]) == ("died", None, True)
    assert summary["fairness"]["violations"] == []
