"""The whole `hecton pack` command: models that keep their textures, and a bare scan as its triangles grow tenfold.

python benchmarks/pack.py [kept] [scans]      # `kept` compares sizes with gltfpack, if that is on the PATH
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pygltflib
import trimesh
from PIL import Image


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
        peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:4])
        time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - began, cpu, peak / 1e6


def textured(triangles, side, seed=0):
    """Under a metre across."""
    mesh = scan(triangles).apply_scale(0.5 - seed / 1000)
    pixels = Image.fromarray(np.random.default_rng(seed).integers(0, 256, (16, 16, 3), np.uint8)).resize((side, side))
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=pixels, metallicFactor=0)
    mesh.visual = trimesh.visual.TextureVisuals(mesh.vertices[:, :2] + 0.5, material=material)
    return mesh.export(file_type="glb", include_normals=True)


def kept(folder):
    (folder / "props").mkdir()
    for number in range(200):
        (folder / f"props/prop{number}.glb").write_bytes(textured(500, 256, number))
    for name, triangles in (("warm", 20_000), ("large", 100_000)):
        (folder / f"{name}.glb").write_bytes(textured(triangles, 2048))
    pack = sys.executable, "-m", "hecton", "pack"
    run(*pack, folder / "warm.glb", "--compress", "--out", folder / "warm")  # which also compiles
    print(f"{'':44}{'wall s':>8}{'CPU s':>8}{'target s':>10}")
    for title, source, target in (
        ("100,000 triangles and a 2048 px texture", "large.glb", 4),
        ("200 props of 500 triangles", "props", 60),
        ("the same folder, unchanged", "props", 2),
    ):
        wall, cpu, _ = run(*pack, folder / source, "--out", folder / f"out-{source}")
        print(f"{title:44}{wall:8.1f}{cpu:8.1f}{target:10}", flush=True)
    if gltfpack := shutil.which("gltfpack"):
        plain, ours = (next(folder.glob(f"warm/gltf/*/*_LOD0{end}.glb")) for end in ("", ".min"))
        run(gltfpack, "-cc", "-i", plain, "-o", theirs := folder / "theirs.glb")
        for name, file in (("plain", plain), ("--compress", ours), ("gltfpack -cc", theirs)):
            with_images, tree = file.read_bytes(), pygltflib.GLTF2().load(str(file))
            images = sum(tree.bufferViews[one.bufferView].byteLength for one in tree.images if one.uri is None)
            print(f"LOD0, {name:16}{len(with_images) - images:10,} bytes without its images")


def scans(folder):
    """The peer only loads and welds each."""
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
    for name in sys.argv[1:] or ("kept", "scans"):
        with tempfile.TemporaryDirectory() as scratch:
            {"kept": kept, "scans": scans}[name](Path(scratch))
