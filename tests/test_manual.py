"""The manual's examples run, and what it names exists."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```(\w+)\n(.*?)```", text_of(name), re.DOTALL)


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], file


def test_each_rule_names_code_and_tests_that_exist():
    tests = {
        name
        for file in (ROOT / "tests").rglob("*.py")
        for name in re.findall(r"def test_(\w+)", file.read_text("utf-8"))
    }
    rows = re.findall(r"^\| [^|]+ \| (`[^|]+) \| (`[^|]+) \|$", text_of("rules.md"), re.MULTILINE)
    assert len(rows) > 70
    for code, proofs in rows:
        assert all((ROOT / "src" / "hecton" / path).exists() for path in re.findall(r"`(.*?)`", code)), code
        assert set(re.findall(r"`(.*?)`", proofs)) <= tests, proofs
