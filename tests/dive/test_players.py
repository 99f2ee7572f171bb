"""Bots of any skill, a team's own bot, sweeps from a moment, and the intervals that sweeps give."""

import numpy as np
import pytest

from hecton.api.sweep import sweep
from hecton.dive.measures import difference
from hecton.dive.players import find_player
from hecton.dive.replays import Replay
from hecton.dive.state import DIVER, Happening
from hecton.dive.styles import BOTS, style_of
from hecton.dive.sweep import result_of
from hecton.files import InputError
from tests.conftest import ROOT

STEADY = str(ROOT / "examples/bots/steady.py")


def test_full_skill_is_the_cautious_bot_and_a_trait_can_differ():
    assert style_of("skill=1").tobytes() == BOTS["cautious"].tobytes()
    timid, plain = style_of("Skill=0.5, nerve=0")[0], style_of("skill=.5")[0]
    assert timid["nerve"] < plain["nerve"] and timid["reaction_s"] == plain["reaction_s"]
    for bot, message in (("skill=1.5", "from 0 to 1"), ("nerv=0.2", "did you mean 'nerve'")):
        with pytest.raises(InputError, match=message):
            find_player(bot)


@pytest.mark.slow
def test_completion_rises_with_skill_by_no_great_step(dived):
    skills = (0, 0.25, 0.5, 0.75, 1)
    rates = [np.mean([result_of(dived(f"skill={s}", n)).measures["completed"] for n in range(150)]) for s in skills]
    assert all(0 < step < 0.35 for step in np.diff(rates)) and rates[-1] - rates[0] > 0.4


def test_a_teams_own_bot_works_and_its_dive_can_be_replayed(first_20):
    dive = first_20.variant(STEADY, 3)
    find_player(STEADY).driver(dive)(5 * 1800)
    assert Happening.PICK_UP in dive.happenings()["kind"] and not result_of(dive).violations
    assert (dive.rewound(dive.tick).view(DIVER)["position"] == dive.diver["position"]).all()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class bot: pass", "has no class Bot; did you mean 'bot'"),
        ("class Bot(:", "SyntaxError"),
        ("class Bot:\n def __init__(s, seed): pass\n def play(s, senses):\n  return senses.aire", "line 4: Attribute"),
        ("class Bot:\n def __init__(s, seed): pass\n def play(s, senses): pass", "None, which is no Move"),
    ],
)
def test_a_mistake_in_a_bot_is_named_with_its_line(first_20, tmp_path, source, message):
    (file := tmp_path / "Mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        find_player(str(file)).driver(first_20.variant(str(file), 1))(30)


def test_a_sweep_goes_on_from_a_moment_of_a_recording_as_from_its_save(first_20, tmp_path):
    played = first_20.variant("reckless", 5)
    start = played.to_bytes()
    played.run(1500)
    played.save(tmp_path / "moment.hsave")
    played.run(1800)
    Replay(start, played.inputs, played.state_hash(), None).write(tmp_path / "played")
    options = {"out": tmp_path / "out", "dives": 3, "bots": ["cautious"], "minutes": 2, "jobs": 1}
    recorded = sweep(start=tmp_path / "played", at_s=50, **options).summary
    assert recorded["bots"] == sweep(start=tmp_path / "moment.hsave", **options).summary["bots"]
    assert sum(map(sum, recorded["maps"]["seconds"])) == pytest.approx(70, abs=1)
    with pytest.raises(InputError, match="which lasts 60"):
        sweep(start=tmp_path / "played", at_s=61, **options)


@pytest.mark.parametrize(("measure", "truth"), [("died", 0.03), ("minutes", 0.5)])
def test_a_paired_interval_holds_the_truth_about_19_times_in_20(measure, truth):
    random, held = np.random.default_rng(0), 0
    for _ in range(400):
        luck = random.random(100)
        pair = (
            (luck < 0.1 + truth, luck < 0.1)
            if measure == "died"
            else (9 * luck + random.normal(truth, 1, 100), 9 * luck)
        )
        found = difference(measure, *pair)
        held += found["low"] <= truth <= found["high"]
    assert 370 <= held <= 398 and found["high"] - found["low"] < 0.6
