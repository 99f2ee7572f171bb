from pathlib import Path

from hecton.files import validate
from hecton.scenario.description import Scenario, ScenarioFile
from hecton.scenario.stage import stage_on_terrain

FLAT = {"size_m": 128, "shallow_m": 30, "deep_m": 30, "relief_m": 0}
CAVE = {"kind": "cave", "along": [[-30, 10], [0, 14], [25, 8]], "radius_m": 3, "rooms": [0, 0, 6], "height_m": 14}


def scenario(folder=Path(), terrain=FLAT, **tables):
    places = {"pod": {"at": [0, -2, -30]}, "resources": [{"name": "a", "at": [3, -2, -28]}]}
    file = folder / "scenario.toml"
    return Scenario(file, validate({"terrain": terrain, **places, **tables}, ScenarioFile, str(file)))


def staged(*place, hulls=None, **tables):
    return stage_on_terrain(scenario(*place, **tables), hulls or {})
