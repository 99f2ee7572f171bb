"""Each test plants one fault in the recording of a fair game, and sees the checker name it and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from hecton import TARGET_PARTY, CreatureFlags, Cue, EventKind, Intent, Pace
from hecton.ai.command_values import PoseValue, VitalsValue
from hecton.ai.commands import Command, CommandKind
from hecton.ai.director.state import RULES
from hecton.ai.navigation import Level
from hecton.ai.vocabulary import Reason
from hecton.data.records import rows
from hecton.review.fairness import check_fairness
from tests.ai.director.test_any_game import HUNTER, Game


@pytest.fixture(scope="module")
def fair():
    """Four minutes. The diver is weak for the first hunter's third bite, and that kills."""
    game = Game(HUNTER, ("grazer", (20, -30, 20)))
    game.world.set_speed(0, 3)
    game.run(160)
    game.world.set_quality("ultra")
    game.world.set_vitals(0, health=0.2)
    game.run(100)
    return game.recorder._tape.recording()


@pytest.fixture
def recording(fair):
    return replace(fair, **{name: getattr(fair, name).copy() for name in ("start", "commands", "events", "tracks")})


def rules(recording, **changes):
    return {found.rule for found in check_fairness(replace(recording, **changes)).violations}


def kind(recording, *wanted):
    return np.isin(recording.events["kind"], wanted) & (recording.events["party"] == TARGET_PARTY)


def given(recording, wanted):
    return recording.commands["kind"] == wanted


def planted(recording, ticks, **fields):
    """Its events, and more of the stalker's."""
    more = np.repeat(recording.events[kind(recording, EventKind.CALL)][:1], len(ticks))
    for name, value in {"tick": ticks, **fields}.items():
        more[name] = value
    events = np.concatenate([recording.events, more])
    return events[np.argsort(events["tick"], kind="stable")]


def test_the_game_is_fair_and_has_a_killing_bite(recording):
    assert rules(recording) == set()
    assert recording.events[kind(recording, EventKind.DAMAGE)][-1]["value"] > 0.2


def test_a_hit_from_afar(recording):
    for moved in (EventKind.STRIKE, EventKind.DAMAGE):
        recording.events["position"][kind(recording, moved), 1] += 25
    assert rules(recording) == {"impossible-hit"}


def test_a_hit_on_a_sheltered_target(recording):
    tick = recording.events["tick"][kind(recording, EventKind.DAMAGE)][0]
    poses = np.repeat(recording.commands[given(recording, CommandKind.TARGET_POSE)][:1], 2)
    poses["tick"], poses["flag"] = (tick - 1, tick + 1), (1, 0)
    commands = np.concatenate([recording.commands, poses])
    assert rules(recording, commands=commands[np.argsort(commands["tick"], kind="stable")]) == {"impossible-hit"}


@pytest.mark.parametrize(
    ("setting", "value", "rule"),
    [
        ("least_wind_up_s", 2, "no-time-to-react"),
        ("least_bite_gap_s", 50, "bites-too-close"),
        ("decay_max_s", 1, "stuck-phase"),
        ("relax_max_s", 5, "stuck-phase"),
    ],
)
def test_a_game_that_broke_its_own_settings(recording, setting, value, rule):
    recording.start.view(RULES)[setting] = value
    assert rules(recording) == {rule}


def test_a_decay_that_never_ends(recording):
    phases = np.flatnonzero(kind(recording, EventKind.PHASE))
    later = phases[list(recording.events["detail"][phases]).index(Pace.DECAY) + 1 :]
    assert rules(recording, events=np.delete(recording.events, later)) == {"stuck-phase"}


def test_silhouettes_in_the_dark(recording):
    assert (kind(recording, EventKind.CUE) & (recording.events["detail"] == Cue.SILHOUETTE)).any()
    recording.commands["position"][given(recording, CommandKind.WATER), 1] = 530
    assert rules(recording) == set()
    recording.commands["values"][given(recording, CommandKind.TARGET_POSE), PoseValue.LAMP] = 1e-6
    assert rules(recording) - {"unseen-killer"} == {"cue-in-the-dark"}


def test_a_death_that_the_target_was_too_slow_to_avoid(recording):
    recording.commands["values"][given(recording, CommandKind.TARGET_SPEED), 0] = 1
    assert rules(recording) == {"unavoidable-death"}


def test_a_death_with_rock_on_every_side(recording):
    level = Level(recording.start, {})
    level.set_voxels((60, -50, 60), (100, -10, 100), True)
    assert "unavoidable-death" in rules(recording)


def test_a_wind_up_that_follows_the_quality(recording):
    recording.commands["values"][given(recording, CommandKind.TARGET_VITALS), VitalsValue.HEALTH] = 1
    assert rules(recording) == set()
    recording.events["value"][kind(recording, EventKind.WIND_UP) & (recording.events["tick"] > 160 * 30)] -= 0.2
    assert rules(recording) == {"quality-changed-timing"}


def test_a_creature_inside_the_hull(recording):
    recording.tracks["position"][(recording.tracks["party"] == 1) & (recording.tracks["tick"] < 150)] = (80.1, -30, 80)
    assert rules(recording) == {"inside-hull"}


@pytest.mark.parametrize(
    ("flags", "intent", "found"),
    [
        (0, Intent.IGNORE, {"frozen-creature"}),
        (CreatureFlags.ADMITTED, Intent.STALK, {"frozen-creature"}),
        (CreatureFlags.ADMITTED, Intent.IGNORE, set()),
        (CreatureFlags.HOST_MOVES, Intent.STALK, set()),
    ],
)
def test_a_creature_that_hangs_still(recording, flags, intent, found):
    grazer = recording.tracks["party"] == 2
    for name, value in {"position": (20, -30, 20), "flags": flags, "state": intent}.items():
        recording.tracks[name][grazer] = value
    assert rules(recording) == found


def test_a_mind_that_flickers(recording):
    ticks = 900 + 10 * np.arange(20)
    events = planted(recording, ticks, kind=EventKind.INTENT, party=0, creature=2, detail=np.arange(20) % 2)
    assert rules(recording, events=events) == {"flickering-creature"}


def test_wind_ups_that_wounds_always_break_off(recording):
    ticks = 900 + 100 * np.arange(4)
    wounds = rows(Command, 4, kind=CommandKind.WOUND, subject=2, tick=ticks + 5)
    commands = np.concatenate([recording.commands, wounds])
    events = planted(recording, ticks, kind=EventKind.WIND_UP, party=0, creature=2, value=1)
    assert rules(recording, events=events) == set()
    assert rules(recording, events=events, commands=commands[np.argsort(commands["tick"], kind="stable")]) == {
        "stun-locked"
    }


def test_a_target_that_nothing_is_ever_permitted_to_attack(recording):
    quiet = kind(recording, EventKind.WIND_UP, EventKind.STRIKE, EventKind.DAMAGE, EventKind.CALL, EventKind.PHASE)
    quiet[np.flatnonzero(kind(recording, EventKind.PHASE))[0]] = False
    ticks = 3001 + 210 * np.arange(8)
    events = planted(recording, ticks, position=(86, -30, 80), cause=0, cause_tick=ticks, value=55)
    events = events[~np.isin(events, recording.events[quiet]) & (events["detail"] != Intent.ATTACK)]
    recording.tracks["permit"] = 1
    assert rules(recording, events=events) == set()
    recording.tracks["permit"] = 0
    assert rules(recording, events=events) == {"immune-target"}


def test_a_director_that_finds_no_hiding_place_in_open_water(recording):
    holds = np.flatnonzero(kind(recording, EventKind.HOLD, EventKind.SPAWN))
    recording.events["kind"][holds[0]], recording.events["cause"][holds[0]] = EventKind.HOLD, Reason.NO_HIDDEN_PLACE
    assert rules(recording, events=np.delete(recording.events, holds[1:])) == {"never-staged"}
