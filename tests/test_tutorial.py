"""The manual's examples run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh

ROOT = Path(__file__).parents[1]


def blocks(name):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.usefixtures("device")
@pytest.mark.skipif(sys.platform != "linux", reason="its last step runs the Linux library")
def test_the_tutorial_runs_as_written(tool, tmp_path):
    tool("mcs")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in blocks("tutorial.md"):
        if language == "toml":
            verb, path = re.match(r"# (add to|write) (\S+)", code).groups()
            with (tmp_path / path).open("a" if verb == "add to" else "w", encoding="utf-8") as file:
                file.write(code)
        else:
            done = subprocess.run(["sh", "-ec", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}{done.stdout}{done.stderr}"
    assert "calls" in done.stdout and "hash" in done.stdout
    assert '"species": "sentry"' in (tmp_path / "out/dive/events.jsonl").read_text()
    assert list((tmp_path / "out/forge").rglob("PF_*Anchor.prefab")) and list((tmp_path / "stills").glob("*.png"))


@pytest.mark.parametrize("name", ["audit.md", "forge.md", "levels.md", "navigation.md", "python-api.md", "world.md"])
def test_a_pages_python_runs(name, tmp_path):
    (tmp_path / "Assets").mkdir()
    (tmp_path / "Assets" / "Fish.cs").write_text("struct Fish : IComponentData { public bool alive; }")
    trimesh.creation.box((40, 20, 80)).apply_translation((0, -8, -80)).export(tmp_path / "cave.glb")
    code = "\n".join(code for language, code in blocks(name) if language == "python")
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert code and done.returncode == 0, done.stderr
