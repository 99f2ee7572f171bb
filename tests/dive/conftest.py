from itertools import product

import numpy as np
import pytest

from hecton.dive.session import Dive
from hecton.scenario.description import load_scenario
from hecton.scenario.stage import stage_on_terrain

BLOCK = np.array([*product((-1, 1), (0, 1.2), (-0.8, 0.8))], float)


@pytest.fixture(scope="session")
def first_20():
    """The built-in dive before its first tick, with blocks in place of forged rocks."""
    scenario = load_scenario()
    return Dive.start(stage_on_terrain(scenario, dict.fromkeys(scenario.assets, (BLOCK,))), "cautious", 1, 0.45)


@pytest.fixture(scope="session")
def dived(first_20):
    def run(bot, seed):
        dive = first_20.variant(bot, seed)
        dive.run(30 * 3600)
        return dive

    return run
