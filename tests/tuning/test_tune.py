"""`hecton tune` and `sweep --against` on real dives in a small lagoon, and their pages in a browser."""

import json
import tomllib

import pytest

from hecton.ai.cognition.species_file import BUILT_IN
from hecton.api.sweep import sweep
from hecton.api.tune import tune
from hecton.dive.sweep import run_batches
from hecton.files import InputError
from hecton.scenario.description import load_scenario
from tests.browser import probed

SCENARIO = """# Our lagoon
name = "<b>Lagoon</b>"
species = "beasts/all.toml"
terrain = { size_m = 96, shallow_m = 14, deep_m = 22, relief_m = 2 }
pod = { at = [0, -4, -36] }
resources = [{ name = "<i>ore", at = [20, 10], cut_s = 60 }]
creatures = [{ species = "stalker", at = [20, 30], above_m = 4 }]

[Director]  # pacing
difficulty = 0.45  # as the lead asked
"""
ASKED = {
    "goals": ["reckless.died=..0.05"],
    "vary": ["Stalker.damage=0.02..0.9", "director.difficulty=0..1", "stalker.senses_m.light=10..50"],
    "confirm": 12,
    "minutes": 2,
    "jobs": 1,
}
PLOTS = (
    "({plots: [...document.querySelectorAll('.js-plotly-plot')].map(plot => plot.id), text: document.body.innerText})"
)


@pytest.fixture(scope="module")
def lagoon(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("лагуна") / "beasts").mkdir()
    (folder / "all.toml").write_text(BUILT_IN.read_text("utf-8"), "utf-8")
    (folder.parent / "scenario.toml").write_text(SCENARIO, "utf-8")
    (folder.parent / "deadly.toml").write_text('base = "scenario.toml"\n[retune.stalker]\ndamage = 0.9\n')
    (folder.parent / "calm.toml").write_text('base = "scenario.toml"\nretune.stalker.intents.attack.weight = 0\n')
    return folder.parent


@pytest.fixture(scope="module")
def tuned(lagoon):
    return tune(lagoon, lagoon / "tuned", **ASKED)


def test_the_files_that_it_writes_give_the_figures_that_it_confirmed(tuned, tmp_path):
    confirmed, first = tuned.summary["confirmed"]["reckless.died"], tuned.summary["confirmed_from_seed"]
    again = sweep(tuned.scenario, tmp_path, dives=12, bots=["reckless"], seed=first, minutes=2, jobs=1).summary
    assert tuned.met and confirmed.items() >= again["bots"]["reckless"]["shares"]["died"].items()
    (stalker,) = (one for one in load_scenario(tuned.scenario).species_settings if one.name == "stalker")
    found = stalker.damage, load_scenario(tuned.scenario).settings.director.difficulty, stalker.senses_m["light"]
    assert found == tuple(tuned.summary["settings"].values())


def test_only_the_tuned_lines_change_and_every_comment_stays(tuned, lagoon):
    for old, new, count in (("scenario.toml", "scenario.toml", 2), ("beasts/all.toml", "species.toml", 2)):
        before, after = ((lagoon / name).read_text("utf-8").splitlines() for name in (old, f"tuned/{new}"))
        changed = [(one, other) for one, other in zip(before, after, strict=True) if one != other]
        assert 1 <= len(changed) <= count and all(a.partition("#")[2] == b.partition("#")[2] for a, b in changed)


def test_a_run_that_was_cut_short_goes_on_to_the_same_end_and_repeats_no_dive(tuned, lagoon, monkeypatch):
    (journal,) = lagoon.glob("tuned/.hecton/dives-*.jsonl")
    whole, asked = journal.read_bytes(), []
    journal.write_bytes(whole[:-40])
    monkeypatch.setattr("hecton.tuning.diving.run_batches", lambda w, jobs: asked.extend(jobs) or run_batches(w, jobs))
    assert tune(lagoon, lagoon / "tuned", **ASKED).summary == tuned.summary and len(asked) == 1


def test_goals_out_of_reach_exit_with_1_and_the_nearest(lagoon, run_cli, tmp_path):
    flags = ["--goal", "cautious.minutes=50..", "--vary", "stalker.damage=0.1..0.2", "--minutes", 0.1, "--confirm", 4]
    done = run_cli("tune", lagoon / "deadly.toml", *flags, "--dives", 1, "--jobs", 1, "--out", tmp_path, "--json")
    said = json.loads(done.stdout)
    assert (done.returncode, said["met"], said["confirmed"]["cautious.minutes"]["value"]) == (1, False, 0.1)
    written = tomllib.loads((tmp_path / "scenario.toml").read_text("utf-8"))
    assert written["retune"] == {"stalker": {"damage": said["settings"]["stalker.damage"]}}
    assert load_scenario(tmp_path).species_file.samefile(lagoon / "beasts/all.toml")


@pytest.mark.parametrize(
    ("goal", "knob", "message"),
    [
        ("novice.dead=..0.1", "stalker.damage=0..1", "did you mean 'died'"),
        ("novise.died=..0.1", "stalker.damage=0..1", "did you mean 'novice'"),
        ("novice.died=0.2..0.1", "stalker.damage=0..1", "the range is empty"),
        ("novice.died=5..15", "stalker.damage=0..1", "a share, from 0 to 1"),
        ("novice.died=0,1..0,2", "stalker.damage=0..1", "with a point"),
        ("novice.died=..0.1", "stalker.damag=0..1", "did you mean 'stalker.damage'"),
        ("novice.died=..0.1", "stalker.damage=0.3..0.3", "the range is empty"),
        ("novice.died=..0.1", "stalker.damage=0.1..", "needs both of its ends"),
        ("novice.died=..0.1", "stalker.damage=0..2", "less than or equal to 1"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(tmp_path, goal, knob, message):
    with pytest.raises(InputError, match=message):
        tune(None, tmp_path / "out", goals=[goal], vary=[knob])
    assert not list(tmp_path.iterdir())


def test_it_never_writes_over_what_it_tunes(lagoon):
    with pytest.raises(InputError, match="which is being tuned"):
        tune(lagoon, lagoon, **ASKED)


def test_a_comparison_pairs_its_seeds_and_both_pages_work_in_a_browser(lagoon, tuned, tool, tmp_path):
    options = {"dives": 16, "bots": ["reckless"], "minutes": 3, "jobs": 1}
    same = sweep(lagoon, tmp_path, against=lagoon, **options).summary["differences"]["reckless"]
    assert all(one["value"] == 0 and one["low"] <= 0 <= one["high"] for kind in same.values() for one in kind.values())
    result = sweep(lagoon / "deadly.toml", tmp_path, against=lagoon / "calm.toml", **options)
    ours, maps = result.summary["bots"]["reckless"], result.summary["maps"]
    assert result.summary["differences"]["reckless"]["means"]["bites"]["low"] > 0
    assert sum(map(sum, maps["deaths"])) == 16 * ours["shares"]["died"]["value"]
    assert sum(map(sum, maps["encounters"])) == pytest.approx(16 * ours["means"]["encounters"]["value"], abs=0.1)
    assert sum(map(sum, maps["seconds"])) == pytest.approx(60 * ours["means"]["minutes"]["value"], abs=2)
    page = probed(tool, result.report, tmp_path, PLOTS)
    assert {"go0", "meet1", "dull1", "shares"} < set(page["plots"]) and "<b>Lagoon</b>" in page["text"]
    assert "<i>ore" in page["text"]
    page = probed(tool, tuned.report, tmp_path, PLOTS)
    assert page["plots"] == ["mattered", "rounds"] and "<b>Lagoon</b>: the goals are met" in page["text"]
