"""The whole `hecton pack` command on a lumpy scan, as its triangles grow tenfold. The peer only loads and welds it."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import trimesh


def scan(triangles):
    sides = int(np.sqrt(triangles / 8))
    mesh = trimesh.creation.torus(0.6, 0.3, 4 * sides, sides)
    lumps = sum(np.sin(k * mesh.vertices + k).prod(axis=1) / k for k in (7, 17, 41, 97))
    return trimesh.Trimesh(mesh.vertices + 0.3 * lumps[:, None] * mesh.vertex_normals, mesh.faces)


def run(*command):
    """Wall seconds, CPU seconds and peak megabytes."""
    began, process, peak, cpu = (
        time.perf_counter(),
        psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
        0,
        0,
    )
    while process.poll() is None:
        peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - began, cpu, peak / 1e6


def main(folder):
    print(
        f"{'triangles':>10}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}{'trimesh load, s':>17}  (targets: 60 s, 3 GB, 12x)"
    )
    for number, triangles in enumerate((20_000, 100_000, 1_000_000)):
        path, mesh = folder / f"scan{number}.stl", scan(triangles)
        mesh.export(path)
        wall, cpu, peak = run(
            sys.executable, "-m", "hecton", "pack", path, "--class", "rock_medium", "--out", folder / str(number)
        )
        peer = run(sys.executable, "-c", "import sys, trimesh; trimesh.load(sys.argv[1])", path)[0]
        if number:  # the first only compiles
            print(f"{len(mesh.faces):10,}{wall:8.1f}{cpu:8.1f}{peak:9.0f}{peer:17.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
