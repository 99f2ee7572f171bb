"""Hecton as a user installs it, with no checkout in sight."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHONS = range(11, 15)
PLATFORMS = {
    "x64 Linux": "x86_64-manylinux_2_28",
    "Arm Linux": "aarch64-manylinux_2_28",
    "x64 Windows": "x86_64-pc-windows-msvc",
    "macOS 14 or later on Apple silicon": "aarch64-apple-darwin",
}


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


@pytest.mark.slow
@pytest.mark.parametrize("platform", PLATFORMS.values())
def test_every_platform_and_python_that_the_readme_names_has_wheels_for_everything(platform):
    for minor in PYTHONS:
        command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--system-certs", "pyproject.toml"]
        command += ["--constraint", "constraints.txt", "--only-binary", ":all:", "--python-platform", platform]
        command += ["--python-version", f"3.{minor}", *(f"--extra={name}" for name in ("play", "export", "cluster"))]
        system = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
        done = subprocess.run(command, cwd=ROOT, env=system, capture_output=True, text=True)
        assert "numba==" in done.stdout, f"3.{minor}: {done.stderr}"


def test_the_readme_and_the_package_name_the_platforms_that_are_resolved():
    readme, package = (" ".join((ROOT / name).read_text("utf-8").split()) for name in ("README.md", "pyproject.toml"))
    assert f"Python 3.{PYTHONS[0]} to 3.{PYTHONS[-1]}" in readme and all(name in readme for name in PLATFORMS)
    assert f'requires-python = ">=3.{PYTHONS[0]},<3.{PYTHONS[-1] + 1}"' in package
