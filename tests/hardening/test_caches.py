"""The cache can always be made again, so nothing that happens to it may stop a run or change its result."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hecton.machine import cache_dir
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble, forge_assets
from tests.hardening.small import with_a_rock

FORGE = """from hecton.scenario.description import load_scenario
from hecton.scenery.stages import forge_assets
print(forge_assets(load_scenario("."), None, 0.0, 1)["stone"].manifest["validation"]["hash"])"""


@pytest.fixture
def dive(run_cli, tmp_path):
    """Dives and forges the kit with a cache of its own, and gives the state hash and the package's."""
    with_a_rock(tmp_path)

    def run(out="out"):
        arguments = ("dive", ".", "--minutes", 0.2, "--swarm", "off", "--jobs", 1, "--out", out, "--json")
        where = {"cwd": tmp_path, "env": os.environ | {"HECTON_CACHE": str(tmp_path / "cache")}}
        done = run_cli(*arguments, **where)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["state_hash"], subprocess.check_output([sys.executable, "-c", FORGE], **where)

    return run


@pytest.fixture
def compiled(tmp_path):
    """Lends the dive's cache the kernels that other tests compile."""
    (cache_dir() / "kernels").mkdir(parents=True, exist_ok=True)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "kernels").symlink_to(cache_dir() / "kernels", target_is_directory=True)


def share_then_damage(dive, folder):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(dive, ("one", "two"))
    assert first == second
    random, files = np.random.default_rng(1), sorted(path for path in folder.rglob("*") if path.is_file())
    assert len(files) > 30
    for number, path in enumerate(files):
        data = path.read_bytes()
        path.write_bytes((data[: len(data) // 2], random.bytes(len(data)), b"", bytes(len(data)))[number % 4])
    assert dive() == first


@pytest.mark.usefixtures("compiled")
def test_two_runs_share_an_empty_kit_cache_and_a_damaged_one_is_made_again(dive, tmp_path):
    share_then_damage(dive, tmp_path / "cache" / "kits")


@pytest.mark.slow
def test_the_same_with_every_kernel_to_compile(dive, tmp_path):
    share_then_damage(dive, tmp_path / "cache")


def test_a_cache_that_cannot_be_made_is_named(run_cli, tmp_path):
    done = run_cli("dive", with_a_rock(tmp_path), cwd=tmp_path, env=os.environ | {"HECTON_CACHE": "kit.toml"})
    assert done.returncode == 2
    assert "set HECTON_CACHE" in done.stderr


def test_colliders_made_alone_bake_the_level_that_whole_packages_do(tmp_path):
    scenario = load_scenario(with_a_rock(tmp_path))
    alone, again = (assemble(scenario).level.to_bytes() for _ in range(2))
    assert alone == again == assemble(scenario, packages=forge_assets(scenario, None, 0.0, 1)).level.to_bytes()
