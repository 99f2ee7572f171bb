"""A capture is judged on what it holds. Replay is another check, which tells a changed AI from a fault."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest

import hecton
from hecton import EventKind
from hecton.ai.command_values import PoseValue
from hecton.ai.commands import CommandKind
from hecton.api.inspect import inspect
from hecton.data.container import pack_container, unpack_container
from hecton.files import InputError
from hecton.review.capture import AI_REVISION, CAPTURE_FORMAT, SECTIONS, open_capture
from hecton.review.replay import check_replay
from hecton.review.story import event_lines
from hecton.review.summary import world_summary
from tests.ai import tank
from tests.data.fuzzing import mutated


@pytest.fixture(scope="module")
def played():
    """70 seconds of a Python host, with 90 creatures and a moved origin."""
    world = tank.world(creatures=128, quality=1.0)
    recorder = hecton.Recorder(world)
    world.spawn("den_eel", (80, 16, 53))
    for number in range(89):
        world.spawn("grazer", (5 + 1.5 * number, 10, 150))
    events = tank.bait(world, 70, confirm=True)
    world.move_origin((50, 0, 0))
    world.step(30)
    return opened(recorder.capture()), np.concatenate([events, world.events()]), recorder.summary()


def opened(raw):
    return unpack_container(raw, "capture", {"capture": CAPTURE_FORMAT})


def edited(file, **changes):
    """Each change edits the records of the section that it is named for."""
    sections = dict(file.sections)
    for name, change in changes.items():
        records = file.array(name, SECTIONS[name].layout.dtype).copy()
        result = change(records)
        sections[name] = replace(sections[name], data=(records if result is None else result).tobytes())
    return replace(file, sections=sections)


def inspected(file, folder, **options):
    (folder / "run.hcap").write_bytes(pack_container("capture", file.version, file.sections.values()))
    return inspect(folder / "run.hcap", folder / "out", **options)


def by_another_ai(records):
    records["revision"] = AI_REVISION ^ 1


def with_a_deaf_target(commands):
    """Stands in for a change to the AI: the run that these commands now give has no attack in it."""
    commands["values"][commands["kind"] == CommandKind.TARGET_POSE, PoseValue.HEARING_M] = 0


def test_it_holds_the_events_and_the_track_of_every_creature(played, tmp_path):
    file, events, summary = played
    recording = open_capture(file).recording
    assert recording.events[["tick", "kind", "creature"]].tolist() == events[["tick", "kind", "creature"]].tolist()
    assert len(np.unique(recording.tracks["party"])) == 90
    last = recording.in_level_space(recording.tracks[recording.tracks["party"] == 90])["position"][:, 0]
    assert abs(last[-1] - last[-4]) < 10, "tracks are in the level's space, wherever the origin is"
    told = inspected(file, tmp_path)
    assert (told["passed"], told["replay"], told["checkpoints"], told["limits"]) == (True, "matches", 2, [])
    assert told["fairness"]["attacks"] > 2
    assert summary.items() <= told.items()


def test_an_unfair_game_is_still_unfair_when_todays_ai_would_play_it_fairly(played, tmp_path):
    silent = edited(played[0], events=lambda events: events[events["kind"] != EventKind.CALL], provenance=by_another_ai)
    told = inspected(silent, tmp_path)
    assert {found["rule"] for found in told["fairness"]["violations"]} == {"no-warning"}
    assert (told["passed"], told["replay"]) == (False, "changed_ai")


def test_the_verdict_never_runs_the_ai(played, tmp_path):
    told = inspected(edited(played[0], commands=with_a_deaf_target), tmp_path, replay=False)
    assert (told["fairness"]["attacks"], told["replay"]) == (played[2]["fairness"]["attacks"], None)


def test_a_replay_that_differs_is_a_fault_only_on_the_same_ai(played):
    differing = edited(played[0], commands=with_a_deaf_target)
    same, changed = (
        check_replay(open_capture(file)) for file in (differing, edited(differing, provenance=by_another_ai))
    )
    assert (same.agreement, changed.agreement) == ("not_deterministic", "changed_ai")
    heard = played[1][(played[1]["kind"] == EventKind.CUE) & (played[1]["detail"] == hecton.Cue.ACOUSTIC)]
    assert same.diverged_tick == changed.diverged_tick == heard["tick"][0]


def test_another_hash_alone(played, tmp_path, run_cli):
    def rehashed(marks):
        marks["hash"] += 1

    file = edited(played[0], checkpoints=rehashed)
    told = inspected(edited(file, provenance=by_another_ai), tmp_path)
    assert (told["passed"], told["replay"], told["diverged_s"]) == (True, "same_events", None)
    told = inspected(file, tmp_path)
    assert (told["passed"], told["replay"], round(told["diverged_s"])) == (False, "not_deterministic", 60)
    said = run_cli("inspect", tmp_path / "run.hcap", "--out", tmp_path / "out")
    assert said.returncode == 1 and "determinism bug" in said.stdout


def test_a_version_1_capture_says_what_it_cannot_show(released, run_cli):
    told = inspect(released / "dive.hcap", released / "out")
    assert (told["passed"], told["replay"], told["encounters"]) == (None, "changed_ai", [])
    assert told["fairness"] == {"judged_from_s": None, "attacks": None, "violations": []}
    assert "fairness cannot be judged" in (released / "out" / "report.html").read_text()
    said = run_cli("inspect", released / "dive.hcap", "--out", released / "out")
    assert said.returncode == 0 and "fairness cannot be judged" in said.stdout and "violations" not in said.stdout


def test_a_capture_with_good_checksums_and_bad_contents_is_refused_or_judged():
    world = tank.world(creatures=4)
    recorder = hecton.Recorder(world)
    world.spawn("den_eel", (80, 16, 53))
    tank.bait(world, 15, confirm=True)
    file, random, outcomes = opened(recorder.capture()), np.random.default_rng(4), []
    evidence = replace(file, sections={name: file.sections[name] for name in SECTIONS})
    for attempt in range(80):
        damaged = replace(file, sections=file.sections | mutated(evidence if attempt % 2 else file, random).sections)
        with contextlib.suppress(InputError):
            capture = open_capture(damaged)
            world_summary(capture.recording)
            event_lines(capture.recording)
            outcomes.append(check_replay(capture).agreement)
    assert 10 < len(outcomes) < 80 and "not_deterministic" in outcomes
