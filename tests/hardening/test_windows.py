"""Windows' own Python, under Wine, writes what Linux writes, so a mixed team sees no changes in version control."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hecton.forge.registry import recipe_names
from tests.conftest import ROOT, missing
from tests.engines.games import Game
from tests.hardening.small import with_a_rock

pytestmark = pytest.mark.slow
FOLDER = "мой риф 礁"


@pytest.fixture(scope="module")
def hosts(tool):
    """For each system, a function that runs `hecton` in a folder and returns what it printed."""
    home = Path(os.environ.get("WINDOWS_HOME", ROOT / ".venv-windows")).absolute()
    if not (python := home / "python/python.exe").exists():
        missing("needs `make .venv-windows/ready`")
    wine = {
        "WINEPREFIX": str(home / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=",
        "WINEPATH": f"Z:{python.parent};Z:{python.parent}/Library/bin",
        "PYTHONPATH": f"Z:{ROOT / 'src'}",
        "HECTON_CACHE": f"Z:{home / 'cache'}",
        "LANG": "C.UTF-8",
    }

    def host(command, environment):
        def run(folder, *arguments, status=0):
            done = subprocess.run(
                [*command, "-m", "hecton", *arguments],
                cwd=folder,
                env=os.environ | environment,
                input=b"",
                capture_output=True,
            )
            assert done.returncode == status, done.stderr.decode()[-3000:]
            return done.stdout.decode().replace("\r\n", "\n")

        return run

    return {"linux": host([sys.executable], {}), "windows": host([tool("wine"), python], wine)}


def on_both(hosts, tmp_path, prepare, *commands, status=0):
    """What each system printed last. Each starts from the same files, and must end with the same."""
    said, trees = [], []
    for name, run in hosts.items():
        (folder := tmp_path / name / FOLDER).mkdir(parents=True)
        prepare(folder)
        said.append([run(folder, *command, status=status) for command in commands][-1])
        files = (
            path for path in folder.rglob("*") if path.is_file() and path.name != "lock"
        )  # empty, and Linux's alone
        trees.append({path.relative_to(folder): path.read_bytes() for path in files})
    linux, windows = trees
    assert [path for path in sorted(linux.keys() | windows.keys()) if linux.get(path) != windows.get(path)] == []
    return said


def test_a_dive_has_the_same_hash(hosts, tmp_path):
    (folder := tmp_path / FOLDER).mkdir()
    with_a_rock(folder)
    linux, windows = (json.loads(run(folder, "dive", ".", "--minutes", "2", "--json")) for run in hosts.values())
    assert linux["state_hash"] == windows["state_hash"]


@pytest.mark.parametrize("recipe", recipe_names(built_in_only=True))
def test_a_recipe_forges_the_same_bytes(hosts, tmp_path, recipe):
    on_both(hosts, tmp_path, lambda _: None, ("forge", recipe, "--quality", "0", "--jobs", "1", "--out", "склад"))


@pytest.mark.parametrize("engine", ["unity", "godot"])
def test_a_project_gets_the_same_files_and_the_other_system_changes_none(hosts, tmp_path, shared, engine):
    def prepare(folder):
        Game.new(with_a_rock(folder), engine)
        (folder / "модели").mkdir()
        for name in ("names/камень.obj", "morph.glb", "glass.glb"):
            shutil.copy(shared / "data/cases" / name, folder / "модели")

    into = ("--into", "Mön jeu", "--jobs", "1")
    commands = [("forge", "kit.toml", *into), ("pack", "модели", *into)]
    assert "Mön jeu" in on_both(hosts, tmp_path, prepare, *commands)[1]
    # A library's bytes follow the order in which it was compiled, so only the first export need write any.
    hosts["linux"](tmp_path / "linux" / FOLDER, *(export := ("export", ".", *into, "--target", "windows-x64")))
    for command in (*commands, export):
        update = json.loads(hosts["windows"](tmp_path / "linux" / FOLDER, *command, "--json"))["project"]
        assert not any(update[key] for key in ("added", "changed", "removed", "conflicts"))


def test_an_audit_finds_and_fixes_the_same(hosts, tmp_path, shared):
    def prepare(folder):
        shutil.copytree(shared / "data/cases/csharp", folder / "код", copy_function=shutil.copyfile)
        (folder / "код").chmod(0o755)

    linux, windows = on_both(hosts, tmp_path, prepare, ("audit", "код", "--fix"), ("audit", "код"), status=1)
    assert linux == windows and "код" in windows
