"""A tick through the Godot extension beside the C library's, and the cost of posing creatures and fish."""

import ctypes
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from export import native_world, pointer
from world import crowd

from hecton.api.export import export


def godot(project, *arguments):
    command = ["godot", "--headless", "--path", project, *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def ticks_beside_c(project, library, ticks):
    """Microseconds a tick: C, the extension alone, and a HectonWorld. All run the same ticks in turn."""
    native, rounds = native_world(library, project / "crowd.hsave"), []
    with godot(project, "-s", "godot.gd", "--", "ticks") as running:
        for _ in range(100):
            print(ticks, file=running.stdin, flush=True)
            theirs, began = json.loads(running.stderr.readline()), time.perf_counter()
            library.hecton_step(pointer(native), ticks)
            rounds.append([(time.perf_counter() - began) * 1e6, *theirs])
        running.communicate("0\n")
    return np.array(rounds) / ticks


def main(folder):
    project = folder / "game"
    project.mkdir()
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_suffix(".gd"), project)
    library = ctypes.CDLL(str(export(out=folder / "export", into=project).libraries.popitem()[1]))
    godot(project, "--import").communicate()
    print(f"{'creatures':>10}{'C, µs':>10}{'extension':>11}{'ratio':>7}{'with nodes':>12}  (target for the ratio 1.1)")
    for count, ticks in ((30, 30), (1_000, 3)):
        crowd(count).save(project / "crowd.hsave")
        rounds = ticks_beside_c(project, library, ticks)
        c, bare, nodes = np.median(rounds, axis=0)
        print(f"{count:10,}{c:10.1f}{bare:11.1f}{np.median(rounds[:, 1] / rounds[:, 0]):7.2f}{nodes:12.1f}")
    posed = json.loads(godot(project, "-s", "godot.gd", "--", "pose").communicate()[1])
    # On a busy machine, waking the fishes' worker often takes the main thread's core, so this is the lower quartile.
    own, moving, idle = np.percentile(posed["times"], 25, axis=0) / 1000
    print(f"posing {posed['creatures']:,} creatures and {posed['fish']:,} fish: {own:.2f} ms of the main thread,")
    print(f"and {moving - idle:.2f} ms for Godot to move their meshes (target 2 in all)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
