"""A recording is never shown or reported as a dive that nobody played."""

import json

import pytest

from hecton.api.dive import report_dive
from hecton.api.play import PlayResult, _reviewed, play
from hecton.dive.replays import INPUTS, Playback, Replay
from hecton.dive.session import Dive


@pytest.fixture
def folder(released):
    """Twenty seconds of a bot, recorded by this build."""
    dive = Dive.load(released / "dive.hsave")
    start = dive.to_bytes()
    dive.run(dive.tick + 600)
    Replay(start, dive.inputs, dive.state_hash(), None).write(released / "dive-0001")
    report_dive(dive, released / "dive-0001")
    return released / "dive-0001"


def rewrite(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_another_hash_is_a_fault_only_on_the_same_ai(folder):
    assert play(replay=folder, check=True).replay == "matches"
    rewrite(folder / INPUTS, state_hash="0")
    assert play(replay=folder, check=True).replay == "not_deterministic"
    rewrite(folder / INPUTS, revision="older")
    result = play(replay=folder, check=True)
    assert (result.replay, result.reproduced) == ("same_events", True)


def test_a_changed_ai_is_shown_only_until_it_differs_and_the_ending_is_the_recorded_one(folder):
    rewrite(folder / INPUTS, state_hash="0", revision="older")
    rewrite(folder / "summary.json", outcome="died", sim_seconds=44.0)
    lines = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    kept = [line for line in lines if line["t"] < 38] + [{"t": 38.0, "event": "death"}]
    (folder / "events.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in kept))
    result = PlayResult()
    shown = _reviewed(result, Replay.read(folder))
    assert (result.replay, result.outcome, result.sim_seconds, result.diverged_s) == ("changed_ai", "died", 44, 38)
    assert Playback(shown).finish().tick == 38 * 30 - 1
