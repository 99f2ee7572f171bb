"""The forge beside Blender, and its time and memory on whole assets.

python -m venv .venv-peers && .venv-peers/bin/pip install bpy==5.0.1
python benchmarks/forge.py .venv-peers/bin/python
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from hecton.assets.gltf import lod_glb
from hecton.assets.images import gltf_mask
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Asset, Cell, Lod
from hecton.forge import finishing
from hecton.forge import toolkit as tk
from hecton.forge.bake.baker import OCCLUSION, Canvas, Source, hemisphere
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.charts import flatten
from hecton.forge.geometry.packing import Sheet
from hecton.forge.geometry.rays import cast_rays, nearest_points
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.levels import Level
from hecton.forge.saving import encode_all

TRIANGLES, SIDE, REACH_M, BLENDER_SAMPLES = 8000, 1024, 0.4, 16


def rock():
    def field(p):
        return tk.sd_sphere(p, (0, 0, 0), 0.5) + 0.06 * tk.noise(p, 0.35, 1, 4, 0.45, ridged=True)

    mesh = tk.isosurface(field, (-0.8,) * 3, (0.8,) * 3, 0.0099)
    return tk.simplify(replace(mesh, normals=None), 100_000)[0]


def timed(work, repeats):
    """The result, and the least wall and CPU seconds."""
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return result, *np.min(times, axis=0)


def same_work_as_blender(dense, folder, rays):
    """Simplify, unwrap, bake and export. The bake also makes curvature, thickness and colour, as it always does."""
    low = tk.simplify(dense, TRIANGLES)[0].shaded(180)
    low = replace(low, uv=Sheet(SIDE, 12).place(low.faces, *flatten(low, 0.15)), surface_names=("0 0",))
    grey, canvas = tk.Surface(lambda texels: tk.Paint("#808080")), Canvas(SIDE)
    source = Source(
        dense.shaded(180), build_bvh(dense.positions, dense.faces), [grey], 0.02, REACH_M, rays, ["limestone"]
    )
    canvas.bake(source, low, corner_tangents(low), low.surface, 0.01)
    maps, level = canvas.maps(), Level(finishing.with_channels(low, "geology", canvas), True)
    lod = Lod(finishing.render_meshes(level, [tk.Part(dense)], (), SIDE, False))
    shared = PageMaterial("geology", "A", "primary")
    asset = Asset(
        "rock",
        "geology",
        "rock_medium",
        Cell("A"),
        SIDE,
        [lod],
        (shared.described(SIDE, False),),
        maps,
        low.bounds,
        shared=(shared,),
    )
    images = {"BaseColor": maps["BaseColor"], "Normal": maps["Normal"], "ORM": gltf_mask(maps["Mask"])}
    (folder / "hecton.glb").write_bytes(
        lod_glb(asset, 0, encode_all({f"TEX_Geology_A_{k}": v for k, v in images.items()}))
    )
    return low.centres, canvas.at(low.uv.mean(axis=1))[:, OCCLUSION]


def occlusion_error(dense, centres, occlusion):
    """The RMS difference from 512 rays, at every eighth face."""
    tree = build_bvh(dense.positions, dense.faces)
    faces, _, weights = nearest_points(tree, centres[::8])
    points, normals = (
        (v[dense.faces[faces]] * weights[..., None]).sum(axis=1) for v in (dense.positions, dense.vertex_normals())
    )
    rays = np.concatenate([tk.rotate(hemisphere(1, 512)[0], tk.facing(normal)) for normal in normals])
    distances = cast_rays(tree, np.repeat(points + 2e-4 * normals, 512, axis=0), rays)[1]
    return np.sqrt(np.mean(np.square((distances > REACH_M).reshape(-1, 512).mean(axis=1) - occlusion[::8])))


def against_peers(python, folder):
    dense = rock()
    task = {"triangles": TRIANGLES, "side": SIDE, "samples": BLENDER_SAMPLES, "reach": REACH_M}
    np.savez(folder / "task.npz", positions=dense.positions.astype(np.float32), faces=dense.faces, **task)
    subprocess.run(
        [python, "-P", Path(__file__).with_name("forge_peers.py"), folder], check=True, stdout=subprocess.DEVNULL
    )
    blender = np.load(folder / "blender.npz")
    noise = occlusion_error(dense, blender["centres"], blender["occlusion"])
    rays = next(
        (n for n in range(1, 16) if occlusion_error(dense, *same_work_as_blender(dense, folder, n)) <= noise), 16
    )
    baked, wall, cpu = timed(lambda: same_work_as_blender(dense, folder, rays), 2)
    print("Simplify, unwrap, bake and export         wall s    CPU s   occlusion error")
    print(f"  {f'Hecton, {rays} rays':38}{wall:8.2f}{cpu:9.2f}{occlusion_error(dense, *baked):18.4f}")
    print(f"  {f'Blender, {BLENDER_SAMPLES} samples':38}{blender['wall']:8.2f}{blender['cpu']:9.2f}{noise:18.4f}")


def command(title, *arguments):
    started = time.perf_counter()
    line = [sys.executable, "-m", "hecton", "forge", *map(str, arguments), "--json"]
    process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    failed = [asset["id"] for asset in json.load(process.stdout)["assets"] if asset["status"] == "failed"]
    usage, wall = os.wait4(process.pid, 0)[2], time.perf_counter() - started
    print(f"  {title:38}{wall:8.2f}{usage.ru_utime + usage.ru_stime:9.2f}{usage.ru_maxrss / 1024:10.0f}", *failed)


def whole_commands(folder):
    print("hecton forge                              wall s    CPU s   peak MB")
    command("one boulder, middle", "strata_boulder", "--out", folder / "one")
    command("one 8 m boulder, ultra", "strata_boulder", "--set", "size=8", "--quality", "1", "--out", folder / "big")
    (folder / "kit.toml").write_text(f'[[asset]]\nrecipe = "strata_boulder"\nseeds = {list(range(20))}')
    for title in ("twenty boulders, middle", "the same kit, unchanged"):
        command(title, folder / "kit.toml", "--out", folder / "kit")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 1:
            against_peers(sys.argv[1], Path(scratch))
        whole_commands(Path(scratch))
