import pytest

from hecton.api.play import build_presenter
from hecton.dive.session import Dive
from hecton.dive.styles import PERSON
from hecton.files import silent
from hecton.scenario.description import load_scenario

KIT = """
[[asset]]
recipe = "strata_boulder"
id = "boulder"

[[asset]]
recipe = "reef_fish"
"""
SCENARIO = """
name = "Lagoon"
kit = "kit.toml"
terrain = { size_m = 64, shallow_m = 12, deep_m = 18, relief_m = 2 }
pod = { at = [0, -4, -22] }
resources = [{ name = "copper", at = [0, -4, -16], cut_s = 1 }, { name = "tin", at = [14, 16], cut_s = 8 }]
creatures = [{ species = "stalker", at = [12, 10], above_m = 4 }]
schools = [{ at = [0, -5, -12], fish = 200, spread_m = 2 }]
scatter = [{ assets = ["boulder"], count = 6, scale = [1, 3] }]
"""


@pytest.fixture(scope="session")
def lagoon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lagoon")
    (folder / "kit.toml").write_text(KIT)
    (folder / "scenario.toml").write_text(SCENARIO)
    return folder


@pytest.fixture(scope="session")
def presenter(lagoon, device):
    return build_presenter(load_scenario(lagoon), 0.0, 1, silent)


@pytest.fixture
def dive(presenter):
    return Dive.start(presenter.stage, PERSON, 1, 0.45)
