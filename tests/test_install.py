"""Hecton as a user installs it, with no checkout in sight."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_and_data_file(wheel):
    files = {
        path.relative_to(ROOT / "src").as_posix()
        for path in (ROOT / "src" / "hecton").rglob("*.*")
        if path.suffix != ".pyc" and path.is_file()
    }
    assert files <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_hecton_dives_from_any_folder(source, wheel, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run(
        [programs / "pip", "install", "--quiet", wheel if source == "wheel" else f"git+{ROOT.as_uri()}"], check=True
    )
    summary = json.loads(
        subprocess.check_output([programs / "hecton", "dive", "--minutes", "1", "--json"], cwd=tmp_path)
    )
    assert summary["sim_seconds"] == 60
    assert (tmp_path / summary["report"]).is_file()
