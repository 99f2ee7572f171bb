import warnings

from hecton.api.dive import dive
from hecton.forge.kit.spec import load_kit
from hecton.scenario.description import load_scenario


def test_the_hunting_ground_is_fair_and_has_no_mistakes(tmp_path):
    with warnings.catch_warnings(action="error"):
        summary = dive("hunting_ground", tmp_path, bot="reckless", minutes=5).summary
    assert summary["fairness"]["violations"] == [] and summary["encounters"]


def test_its_kit_loads():
    scenario = load_scenario("hunting_ground")
    assert load_kit(scenario.beside(scenario.settings.kit))
