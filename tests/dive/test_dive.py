import itertools
import re

import numpy as np
import pytest

from hecton import TARGET_PARTY, EventKind, InputError, Intent, Sense
from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import BUILT_IN as SPECIES_FILE
from hecton.ai.command_values import PoseValue
from hecton.ai.commands import CommandKind
from hecton.ai.navigation import Level
from hecton.data.records import rows
from hecton.dive.session import Dive
from hecton.dive.state import OBJECTIVES, Button, Controls, Happening, Outcome, Progress
from hecton.dive.styles import PERSON
from hecton.dive.summary import dive_summary
from hecton.dive.sweep import bot_figures, result_of
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble

SEEDS = range(100, 112)
SMALL = "[terrain]\nsize_m = 64\n[pod]\nat = [0, -3, -20]\n[[resources]]\nname = 'ore'\nat = [5, 0]\n"


@pytest.fixture(scope="module")
def figures(dived):
    return {
        bot: bot_figures([result_of(dived(bot, seed)) for seed in SEEDS]) for bot in ("cautious", "reckless", "novice")
    }


def test_a_sample_of_dives_is_fair_and_shows_every_intent(figures):
    assert [bot["violations"] for bot in figures.values()] == [[], [], []]
    shown = {intent for intent in Intent if sum(bot["intent_seconds"][intent.name.lower()] for bot in figures.values())}
    assert shown >= set(Intent) - {Intent.FEINT, Intent.REST, Intent.SCAVENGE, Intent.SPURN, Intent.LURK}, (
        "by day, with no pack"
    )


def test_care_pays(figures):
    cautious, reckless = figures["cautious"]["shares"], figures["reckless"]["shares"]
    assert cautious["met_predator"]["value"] >= 0.8
    assert reckless["attacked"]["value"] >= 0.8
    assert reckless["died"]["value"] - cautious["died"]["value"] >= 0.2


def test_a_complete_dive_meets_a_flood_a_surge_and_all_ten_stimuli(dived):
    dive = next(
        d
        for seed in SEEDS
        if ((d := dived("cautious", seed)).arena.view(OBJECTIVES)["progress"][:5] == Progress.DONE).all()
    )
    assert dive.outcome == Outcome.RETURNED
    assert dive.allocations == 0
    assert set(dive.happenings()["kind"]) >= {Happening.DOOR, Happening.FLOOD, Happening.PRESSURE, Happening.DELIVER}
    commands = dive.recording().commands
    given = set(commands["other"][commands["kind"] == CommandKind.STIMULUS])
    assert given | {Sense.VISUAL, Sense.ELECTRICAL} == set(Sense)  # a body gives off those two by itself
    poses, level = commands["position"][commands["kind"] == CommandKind.TARGET_POSE], Level(dive.arena, {})
    assert all(level.fits(pose, 0.39) for pose in poses[::30])


def test_save_and_load_end_where_the_unbroken_run_does(first_20, dived):
    dive = first_20.variant("cautious", 5)
    for tick in (1, 2777, 9001):
        dive.run(tick)
        dive = Dive.from_bytes(dive.to_bytes(), "save")
    dive.run(30 * 3600)
    assert dive.state_hash() == dived("cautious", 5).state_hash() != dived("cautious", 6).state_hash()
    assert dive_summary(dive)["fairness"]["violations"] == []


def test_a_save_takes_another_quality_and_retuned_species(first_20, tmp_path):
    dive = first_20.variant("cautious", 5)
    dive.run(3000)
    loaded = Dive.from_bytes(dive.to_bytes(), "save")
    (tmp_path / "s.toml").write_text(SPECIES_FILE.read_text().replace("cruise_m_s = 1.1", "cruise_m_s = 1.25"))
    loaded.world.reload_species(tmp_path / "s.toml")
    loaded.world.set_quality("ultra")
    loaded.run(3060)
    assert set(dive.world.creatures()["id"]) < set(loaded.world.creatures()["id"])
    assert len(loaded.world.schools()) > len(dive.world.schools())
    assert 1.25 in loaded.arena.view(SPECIES)["cruise_m_s"]


def test_a_person_plays_through_the_same_controls_and_can_be_rewound(first_20):
    dive = first_20.variant(PERSON, 1)
    dive.run(300, rows(Controls, swim=(0, 0, 1), look=(0, 0, 1), buttons=Button.LAMP))
    midway, power = dive.arena.copy(), dive.diver["power"]
    dive.run(400, rows(Controls, swim=(np.nan, 0, 0), buttons=Button.PING | Button.DECOY))
    assert dive.diver["position"][2] > -104 + 12
    assert dive.diver["power"] < power < 1
    assert dive.diver["decoys"] == 1
    rewound = dive.rewound(300)
    assert rewound.memory[16384 : rewound.truth_end].tobytes() == midway.memory[16384 : midway.truth_end].tobytes()
    assert (dive.recording().events["party"][dive.recording().events["kind"] == EventKind.CUE] == TARGET_PARTY).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at = [0, -3, -20]", "at = [0, -40, -20]", r"pod: \(0, -40, -20\) is inside rock"),
        ("at = [5, 0]", "at = [500, 0]", r"resources\[0\]: .* is outside the level"),
        ("size_m", "size", "unknown key 'size'; did you mean 'size_m'"),
        ("[pod]", "[diver]\nair_s = 0\n[pod]", "diver.air_s: should be greater than or equal to 10"),
        (
            "[pod]",
            "[[creatures]]\nspecies = 'shark'\nat = [0, 0]\n[pod]",
            r"creatures\[0\].species: unknown species 'shark'",
        ),
        ("[pod]", "[[props]]\nasset = 'bolder_a'\nat = [0, 0]\n[pod]", "did you mean 'boulder_a'"),
    ],
)
def test_an_impossible_scenario_is_named_before_it_runs(tmp_path, old, new, message):
    (tmp_path / "scenario.toml").write_text(SMALL.replace(old, new))
    with pytest.raises(InputError, match=message):
        Dive.start(assemble(load_scenario(tmp_path)), "cautious", 1, 0.45)


def test_a_sealed_resource_in_an_own_level_is_unreachable(tmp_path):
    solid = np.zeros((40, 20, 40), bool)
    solid[:, :2] = solid[20:23] = True
    Level.from_voxels(solid).save(tmp_path / "split.hlevel")
    text = "[level]\nfile = 'split.hlevel'\n[pod]\nat = [5, 10, 5]\n[[resources]]\nname = 'ore'\nat = [30, 30]\n"
    (tmp_path / "scenario.toml").write_text(text)
    with pytest.raises(InputError, match=r"resources\[0\]: \(30, 4, 30\) is unreachable"):
        assemble(load_scenario(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("quality", ["compact", "high"])
def test_a_thousand_dives(quality, tmp_path):
    from hecton.api.sweep import sweep

    bots = sweep(out=tmp_path, dives=1000, quality=quality).summary["bots"]
    cautious, reckless = (
        {key: share["value"] for key, share in bots[bot]["shares"].items()} for bot in ("cautious", "reckless")
    )
    assert all(not bot["violations"] and bot["shares"]["catastrophic"]["value"] < 0.02 for bot in bots.values())
    assert min(cautious["met_predator"], reckless["attacked"]) >= 0.8
    assert cautious["returned"] >= 0.9
    assert reckless["died"] - cautious["died"] >= 0.2
    assert 15 <= bots["cautious"]["means"]["minutes"]["median"] <= 20
    assert all(bots["cautious"]["intent_seconds"].values())


def test_the_divers_size_is_a_setting(tmp_path):
    (tmp_path / "scenario.toml").write_text(SMALL + "above_m = 4\n[diver]\nradius_m = 1.2\n")
    dive = Dive.start(assemble(load_scenario(tmp_path)), "cautious", 1, 0.45)
    dive.run(30 * 600)
    commands, level = dive.recording().commands, Level(dive.arena, {})
    poses = commands[commands["kind"] == CommandKind.TARGET_POSE]
    assert dive.outcome == Outcome.RETURNED and set(poses["values"][:, PoseValue.RADIUS_M]) == {np.float32(1.2)}
    assert all(level.fits(place, 1.19) for place in poses["position"][::10])


def test_deadlier_species_give_no_unavoidable_death(first_20, tmp_path):
    (tmp_path / "s.toml").write_text(re.sub(r"damage = [\d.]+", "damage = 1", SPECIES_FILE.read_text()))
    summaries = []
    for bot, seed in itertools.product(("reckless", "novice", "cautious"), SEEDS):
        dive = first_20.variant(bot, seed)
        dive.world.reload_species(tmp_path / "s.toml")
        dive.run(30 * 3600)
        summaries.append(dive_summary(dive))
    assert sum(summary["outcome"] == "died" for summary in summaries) > 8
    assert [found for summary in summaries for found in summary["fairness"]["violations"]] == []
