"""The search, on a made-up game whose true rates are known, so that no dive need run."""

import numpy as np
import pytest

from hecton.tuning.diving import Sample
from hecton.tuning.goals import Goal, Knob
from hecton.tuning.search import Search

KNOBS = [Knob(("hunter", name), 0.0, 1.0, 0.9) for name in ("damage", "speed", "colour", "smell")]


def rates(values):
    damage, speed = values["hunter", "damage"], values["hunter", "speed"]
    return 1 / (1 + np.exp(5 - 6 * damage - speed)), 1 - 0.5 * speed * speed


class Game:
    def __init__(self, is_unfair=lambda values: False):
        self.dives, self.seeds, self.is_unfair = 0, [], is_unfair

    def refusal(self, values):
        return ""

    def measure(self, wanted, doing):
        samples = []
        for values, seeds in wanted:
            draws = np.random.default_rng(seeds[0]).random((2, len(seeds))) < np.array(rates(values))[:, None]
            samples.append(Sample(draws.astype(float).tolist(), "no-warning" * self.is_unfair(values)))
            self.dives, self.seeds = self.dives + 2 * len(seeds), [*self.seeds, *seeds]
        return samples


def search(goals, game, seed=1):
    found = Search(list(map(Goal.parse, goals)), KNOBS, game, seed, 300)
    return found, *found.run(6000)


@pytest.mark.parametrize("seed", [1, 1000, 2000, 3000, 4000])
def test_it_finds_settings_whose_true_rates_meet_the_goals_and_uses_no_seed_twice(seed):
    found, best, confirmed = search(["novice.died=0.1..0.2", "cautious.completed=0.85.."], game := Game(), seed)
    died, completed = rates(found.values(best))
    assert found.meets(confirmed) and 0.07 < died < 0.24 and completed > 0.82
    assert len(set(game.seeds)) == len(game.seeds) and game.dives < 4000
    shares = found.model().effects(best)[1]
    assert shares[:2].sum() > 2 * shares[2:].sum()


def test_an_unfair_candidate_never_wins():
    game = Game(lambda values: values["hunter", "smell"] > 0.5)
    found, best, confirmed = search(["novice.died=0.1..0.3", "cautious.completed=0.7.."], game)
    assert found.meets(confirmed) and found.values(best)["hunter", "smell"] <= 0.5
    found, _, confirmed = search(["novice.died=0.1..0.3", "cautious.completed=0.7.."], Game(lambda _: True))
    assert not found.meets(confirmed) and confirmed.fault


def test_goals_that_cannot_be_met_end_early_at_the_nearest():
    found, best, confirmed = search(["novice.died=0.97..", "cautious.completed=0.9.."], game := Game())
    assert not found.meets(confirmed) and found.values(best)["hunter", "damage"] > 0.8 and game.dives < 5000
