"""A full disk, a read-only folder, Ctrl-C and a kill, at each write of each command."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh

from tests.forge.samples import PEBBLE
from tests.hardening.small import SCENARIO

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="the faults need fork and resource limits")

COMMANDS = {
    "new": ("new one", "new two"),
    "bake": ("bake ball.obj --voxel 0.1", "bake ball.obj --voxel 0.2"),
    "audit": (
        "audit Fish.cs --baseline base.json --update-baseline --sarif found.sarif",
        "audit Fish.cs --all --baseline base.json --update-baseline --sarif found.sarif",
    ),
    "dive": ("dive --minutes 0.2 --swarm off --save a.hsave .", "dive --minutes 0.3 --swarm off --save a.hsave ."),
    "sweep": ("sweep --dives 1 --minutes 0.1 --jobs 1 .", "sweep --dives 2 --minutes 0.1 --jobs 1 ."),
    "forge": ("forge pebble.py --quality 0 --jobs 1", "forge pebble.py --quality 0 --jobs 1 --seed 2"),
    "pack": ("pack ball.obj --quality 0 --jobs 1", "pack ball.obj --quality 0.05 --jobs 1"),
    "export": ("export .", "export . --level ball.obj"),
}


def sabotage(tmp_path, name, stride):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "scenario.toml").write_text(SCENARIO)
    (folder / "Fish.cs").write_text("struct Fish { public bool alive; public double depth; }")
    trimesh.creation.icosphere(3, 0.4).export(folder / "ball.obj")
    shutil.copy(PEBBLE, folder)
    commands = [json.dumps(shlex.split(command)) for command in COMMANDS[name]]
    script = Path(__file__).with_name("saboteur.py")
    done = subprocess.run([sys.executable, script, folder, str(stride), *commands], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-6000:]
    assert int(done.stdout.rpartition("TRIALS")[2]) >= 4


@pytest.mark.parametrize(("name", "stride"), [("new", 1), ("bake", 1), ("audit", 1), ("dive", 7), ("forge", 41)])
def test_a_fault_loses_nothing_and_shows_no_traceback(tmp_path, name, stride):
    sabotage(tmp_path, name, stride)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dive", "sweep", "forge", "pack", "export"])
def test_every_fault_at_every_write(tmp_path, name):
    sabotage(tmp_path, name, 1)
