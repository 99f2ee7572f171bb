from hecton.api.dive import dive
from hecton.api.inspect import inspect

SCENARIO = """
terrain = { size_m = 448, shallow_m = 12, deep_m = 20, relief_m = 2 }
level = { tile_m = 64 }
diver = { swim_m_s = 3, sprint_m_s = 4, air_s = 900 }
landmarks = [{ kind = "drop_off", at = [0, 150], radius_m = 50, height_m = 12 }]
pod = { at = [0, -4, -190] }
resources = [{ name = "tin", at = [0, 160], cut_s = 4 }]
creatures = [{ species = "grazer", at = [10, 120], above_m = 4 }]
schools = [{ at = [0, 20], fish = 100 }]
"""


def test_a_dive_crosses_a_tiled_level_and_resumes_from_a_save(tmp_path):
    (tmp_path / "scenario.toml").write_text(SCENARIO)
    whole = dive(tmp_path, tmp_path / "whole", minutes=10, jobs=1).summary
    assert whole["outcome"] == "returned" and not whole["fairness"]["violations"]
    dive(tmp_path, tmp_path / "half", minutes=1.11, save=tmp_path / "a.hsave", jobs=1)
    assert (
        dive(None, tmp_path / "rest", minutes=10, load=tmp_path / "a.hsave").summary["state_hash"]
        == whole["state_hash"]
    )
    assert inspect(next((tmp_path / "whole").glob("*.hcap")), tmp_path / "again")["replay"] == "matches"
