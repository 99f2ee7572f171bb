import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def missing(reason):
    """Skip, except in CI, which must have everything."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        missing("needs third-party data in ../shared")
    return folder


@pytest.fixture(scope="session")
def tool():
    """`tool("gcc")` is that program's path."""
    return lambda name: shutil.which(name) or missing(f"needs the program {name}")


@pytest.fixture(scope="session")
def node(tool):
    """Runs Khronos's validator or the MikkTSpace reference, through `check_gltf.cjs`."""
    modules = ROOT / ".tools" / "node_modules"
    if not (modules / "gltf-validator").is_dir():
        missing("needs `npm install --prefix .tools gltf-validator mikktspace`")

    def run(*arguments, given=None):
        command = [tool("node"), ROOT / "tests/assets/check_gltf.cjs", *arguments]
        environment = os.environ | {"NODE_PATH": str(modules)}
        return json.loads(
            subprocess.run(
                command, input=json.dumps(given), text=True, capture_output=True, check=True, env=environment
            ).stdout
        )

    return run


@pytest.fixture(scope="session")
def run_cli():
    """Runs `hecton` in a process of its own, and checks that no traceback appears."""

    def run(*args, **options):
        command = [sys.executable, "-m", "hecton", *map(str, args)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def device():
    """A wgpu device. Mesa's software adapter will do."""
    from hecton import InputError
    from hecton.ai.swarm.gpu import default_device

    try:
        return default_device()
    except InputError as error:
        missing(str(error))


@pytest.fixture
def released(tmp_path):
    """A folder with one file of every format, as the first release wrote them."""
    from tests.released.stored import unpack_v1

    return unpack_v1(tmp_path / "released")


@pytest.fixture(scope="session")
def godot_editor(tool):
    """Runs real Godot on a project with no window, and gives what it printed. It exits with 0 after most errors."""

    def run(project, *arguments):
        command = [tool("godot"), "--headless", "--path", project, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=600)
        return done.stdout + done.stderr

    return run
