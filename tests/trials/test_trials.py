import json

import pytest
from distributed import LocalCluster

from hecton import EventKind
from hecton.api.inspect import inspect
from hecton.api.sweep import sweep_hosts
from hecton.review import fairness
from hecton.review.rules.violations import violations
from hecton.trials.games import Manner, Whim
from hecton.trials.generating import generate
from hecton.trials.playing import try_game
from tests.files.test_workers import LOCAL


def test_generated_games_are_fair_and_alive(tmp_path):
    result = sweep_hosts(100, tmp_path, jobs=1)
    assert result.summary["failures"] == []
    assert min(result.summary["counts"].values()) > 10, "the games must be worth checking"


@pytest.mark.parametrize(
    "seed", [260, 885, 1037, 6224, 6760, 7215, 8574, 8729, 8850, 9504, 12623, 13693, 14146, 17414, 18721, 19365]
)
def test_rare_games_are_alive(seed):
    assert try_game(generate(seed)).violations == []


def test_the_games_cover_what_they_claim_to():
    games = [generate(seed) for seed in range(300)]
    players = [player for game in games for player in game.players]
    assert {len(game.players) for game in games} == set(range(1, 17))
    assert all(any(manner in player.manners for player in players) for manner in Manner)
    assert all(any(whim in game.whims for game in games) for whim in Whim)
    assert generate(5) == games[5]


def test_a_failure_is_shrunk_to_a_small_capture(tmp_path, monkeypatch):
    """No real rule fails, so any bite is made a fault."""
    monkeypatch.setattr(
        fairness, "CHECKS", [lambda evidence: violations("bitten", evidence.events(EventKind.DAMAGE), "it bit")]
    )
    seed = next(s for s in range(99) if len(generate(s).players) > 4 and try_game(generate(s)).violations)
    result = sweep_hosts(1, tmp_path, seed=seed)
    (small,) = result.summary["shrunk"]
    assert not result.fair and "bitten.hcap" in result.report.read_text()
    assert len(small["game"]["players"]) == 1 >= len(small["game"]["residents"])
    assert small["game"]["ticks"] < generate(seed).ticks
    told = inspect(tmp_path / "bitten.hcap", tmp_path / "again")
    assert (told["replay"], told["fairness"]["violations"][0]["t"]) == ("matches", small["t"])


def test_the_command_gives_the_same_on_two_workers(run_cli, tmp_path):
    done = run_cli("sweep", "--hosts", 28, "--seed", 500, "--jobs", 2, "--out", tmp_path / "two", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["counts"] == sweep_hosts(28, tmp_path / "one", seed=500, jobs=1).summary["counts"]
    assert "leave out --bot" in run_cli("sweep", "--hosts", 1, "--bot", "novice").stderr
    assert "--hosts is 0" in run_cli("sweep", "--hosts", 0).stderr


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same(tmp_path):
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        there = sweep_hosts(28, tmp_path / "there", seed=500, scheduler=cluster.scheduler_address)
    assert there.summary["counts"] == sweep_hosts(28, tmp_path / "here", seed=500, jobs=1).summary["counts"]
