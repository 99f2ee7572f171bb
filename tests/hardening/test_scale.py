"""Four hours, and ten times the usual creatures, level and assets."""

import re
import tracemalloc

import numpy as np
import pytest

from hecton.api.dive import dive, report_dive
from hecton.api.new import new
from hecton.api.validate import validate
from hecton.data.records import rows
from hecton.dive.session import Dive
from hecton.dive.shoals import fish_backend
from hecton.dive.state import Controls
from hecton.forge import AssetSpec, Kit, build
from hecton.scenario.description import load_scenario
from hecton.scenario.stage import stage_on_terrain
from tests.dive.conftest import BLOCK
from tests.forge.samples import PEBBLE

pytestmark = pytest.mark.slow
HOUR = 3600 * 30


def floats_in(values):
    if values.dtype.names:
        return [found for name in values.dtype.names for found in floats_in(values[name])]
    return [values] * (values.dtype.kind == "f")


def test_four_hours_keep_memory_flat_and_every_value_finite(tmp_path):
    """The diver waits at the pod with the lamp on, while the ecology and the fish run."""
    scenario = load_scenario()
    run = Dive.start(stage_on_terrain(scenario, dict.fromkeys(scenario.assets, (BLOCK,))), "person", 1, 0.15)
    run.show_fish(fish_backend("cpu"))
    run.run(30, rows(Controls, look=(0, 0, 1)))
    tracemalloc.start()
    held = []
    for hour in range(1, 5):
        run.run(hour * HOUR, rows(Controls, look=(0, 0, 1)))
        held.append(tracemalloc.get_traced_memory()[0])
        values = [found for buffer in run.arena.buffers for found in floats_in(run.arena.view(buffer))]
        assert len(values) > 100 and all(np.isfinite(found).all() for found in values)
    tracemalloc.stop()
    assert (run.tick, run.allocations) == (4 * HOUR, 0)
    assert held[-1] - held[0] < 4e6, held  # the recording grows by over 10 MB an hour, on disk
    assert Dive.from_bytes(run.to_bytes(), "save").state_hash() == run.state_hash()
    assert report_dive(run, tmp_path).fair


def scaled(folder, pattern, replacement):
    text = new(folder)[0].read_text(encoding="utf-8").replace('kit = "kit.toml"', "")
    text, count = re.subn(pattern, replacement, text)
    assert count
    (folder / "scenario.toml").write_text(text, encoding="utf-8")
    return folder


def test_ten_times_the_creatures(tmp_path):
    folder = scaled(tmp_path, r"(?s)\[\[creatures\]\].*?(?=\[\[schools\]\])", lambda found: 10 * found[0])
    result = dive(folder, tmp_path / "out", quality="ultra")
    assert result.summary["cognition"]["max_active"] >= 100
    assert result.fair and result.summary["allocations"] == 0


def test_ten_times_the_level(tmp_path):
    result = dive(scaled(tmp_path, r"size_m = 256", "size_m = 816"), tmp_path / "out")
    assert any(task["state"] == "done" for task in result.summary["objectives"])
    assert result.fair and result.summary["allocations"] == 0


def test_ten_times_the_assets(tmp_path):
    kit = Kit([AssetSpec(f"stone_{seed}", PEBBLE, seed) for seed in range(350)], quality=0.0)
    assert len(build(kit, tmp_path).packages) == 350
    assert {asset.status for asset in build(kit, tmp_path).assets} == {"unchanged"}
    assert all(checked.passed for checked in validate(tmp_path))
