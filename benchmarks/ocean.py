"""A world in a level of 4,096 x 4,096 x 512 m, beside a dense one; and forging terrain. Times are CPU time.

python benchmarks/ocean.py                   # both
python benchmarks/ocean.py world FOLDER      # bakes the level into FOLDER, unless it is there
python benchmarks/ocean.py forge [--kit DIR] # DIR is a folder that the built-in kit was forged into
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

import hecton
from hecton.ai import tick
from hecton.ai.navigation import Door, Features
from hecton.data.buffers import Phase

SIDE_M, DEPTH_M = 4096, 512
DIVERS = [(0, -20, -440), (-1500, -230, 60), (0, -235, 90), (1500, -300, 1500)]
DOOR = Door("hatch", (-3, -22, -442), (3, -16, -441), open=True)  # where four tiles meet in x, and at its dearest
cpu = time.process_time


def bake(folder: Path) -> None:
    """A slope from 40 m to 440 m deep, with ridges up to 150 m high that break the surface in the shallows."""
    for name, side, tile_m in (("dense", 1024, None), ("ocean", SIDE_M, 64)):
        x, z = np.meshgrid(*[np.linspace(-side / 2, side / 2, side // 8 + 1)] * 2, indexing="ij")
        ridges = 150 * np.maximum(0, np.sin(x / 130 + 2 * np.sin(z / 310)) * np.sin(z / 170)) ** 2
        heights, began = -240 - 400 * z / SIDE_M + ridges + 3 * np.sin(x / 11) * np.sin(z / 13), cpu()
        box = (-side / 2, -DEPTH_M, -side / 2), (side / 2, 0, side / 2)
        level = hecton.Level.from_shapes(*box, 1.0, heights=heights, features=Features(doors=[DOOR]), tile_m=tile_m)
        level.save(folder / f"{name}.hlevel")
        size = sum(file.stat().st_size for file in (*folder.glob(f"{name}.hlevel"), *folder.glob(f"{name}.tiles/*")))
        print(f"{name}: baked in {cpu() - began:.0f} s, {size / 1e6:.0f} MB of files")


def phase_ms(world: hecton.World, phase: Phase) -> float:
    """Runs one tick, and gives what that phase of it took."""
    tick.run_phases(world._arena, 1, int(Phase.MAINTENANCE), int(phase) - 1)
    began = cpu()
    tick.run_phases(world._arena, 1, int(phase), int(phase))
    spent = cpu() - began
    tick.run_phases(world._arena, 1, int(phase) + 1, int(Phase.TELEMETRY))
    return 1e3 * spent


def spread(what: str, times: list[float]) -> None:
    print(f"{what}: median {np.median(times):.2f} ms, 95% {np.quantile(times, 0.95):.2f}, worst {max(times):.2f}")


def doors(world: hecton.World, name: str) -> None:
    times = []
    for turn in range(20):
        world.set_door(0, turn % 2 == 1)
        times.append(phase_ms(world, Phase.INPUTS))
        world.step(20)
    spread(f"{name}: shutting or opening a door", times)


def measure_world(folder: Path) -> None:
    hecton.World(hecton.Level.from_voxels(np.zeros((40, 8, 8)), tile_m=32)).step()  # loads the compiled code
    before, level = psutil.Process().memory_info().rss, hecton.Level.load(folder / "ocean.hlevel")
    world, random = hecton.World(level, creatures=256), np.random.default_rng(0)
    for number, at in enumerate(DIVERS):
        world.set_target(number, at)
    for x, z in random.uniform(-2000, 2000, (200, 2)):
        world.spawn("grazer", (x, -8, z))
    for _ in range(300):
        world.stream()
        world.step(3)
    for at in random.uniform(-100, 100, (200, 3)) + DIVERS[2]:
        world.set_sphere(at, 3, False)
        world.step(2)
    held = psutil.Process().memory_info().rss - before
    print(f"four targets, {len(world.loaded_tiles())} tiles: the process grew by {held / 1e6:.0f} MB")
    world.step(600)
    doors(world, "ocean")

    quiet = hecton.World(level)
    for loaded in (False, True):
        totals, worst, ticks, answers = [], [], [], Counter()
        for turn in np.linspace(0, 6.28, 40):
            start = np.array([*random.uniform(-300, 300, 1), 0, *random.uniform(-700, 100, 1)])
            ends = [
                over_the_seabed(level, at) for at in (start, start + 2000 * np.array([np.cos(turn), 0, np.sin(turn)]))
            ]
            if None in ends:
                continue
            quiet.set_target(0, ends[0]) if loaded else None
            for _ in range(2):
                quiet.stream()
                quiet.step()
            quiet.request_path(0, *ends, 1.0)
            slices = [phase_ms(quiet, Phase.NAVIGATION)]
            while quiet.requested_path(0)[0] == hecton.PathState.PENDING:
                slices.append(phase_ms(quiet, Phase.NAVIGATION))
            totals, worst, ticks = [*totals, sum(slices)], [*worst, max(slices)], [*ticks, len(slices)]
            answers[quiet.requested_path(0)[0].name] += 1
        spread(
            f"{len(totals)} routes of 2 km from {'a loaded' if loaded else 'an unloaded'} tile ({dict(answers)})",
            totals,
        )
        print(f"  in at most {max(ticks)} ticks, of which the dearest took {max(worst):.2f} ms")

    times, quiet = [], hecton.World(level, tiles=16)
    for x, z in random.integers(20, 44, (200, 2)).tolist():
        data, began = (folder / f"ocean.tiles/{x}_{z}.htile").read_bytes(), cpu()
        quiet.load_tile(x, z, data)
        times.append(1e3 * (cpu() - began) + phase_ms(quiet, Phase.INPUTS))
        quiet.drop_tile(x, z)
        quiet.step()
    spread("loading a tile, from its bytes, through Python", times[1:])
    dense = hecton.World(hecton.Level.load(folder / "dense.hlevel"))
    doors(dense, "dense, a sixteenth of the area")
    with tempfile.TemporaryDirectory() as scratch:
        for name, one in (("ocean, after 200 edits", world), ("dense", dense)):
            one.save(file := Path(scratch) / "a.hsave")
            print(f"{name}: arena {len(one._arena.memory) / 1e6:.0f} MB, save {file.stat().st_size / 1e6:.1f} MB")


def over_the_seabed(level: hecton.Level, at: np.ndarray) -> tuple[float, float, float] | None:
    if not level.contains((at[0], -1, at[2])):
        return None
    column = level.water_in((int(at[0] - level.low[0]), 0, int(at[2] - level.low[2])), (1, level.shape[1], 1))[0, :, 0]
    return at[0], min(-2.5, level.low[1] + np.flatnonzero(~column).max() + 5.0), at[2]


def measure_forge(kit: Path | None) -> None:
    from hecton.api import terrain
    from hecton.assets.package import load_packages

    if kit:
        terrain.forge_assets = lambda *_: load_packages(kit)

    def spent() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    for half in (32, 256, 512):  # the first compiles, and forges the kit; the others take in the Edge and its caves
        with tempfile.TemporaryDirectory() as scratch:
            began, wall = spent(), time.perf_counter()
            result = terrain.terrain("long_shelf", scratch, area=(-half, -half, half, half), jobs=2)
            size = sum(file.stat().st_size for file in Path(scratch).glob("tiles/*"))
            print(f"{(2 * half / 1000) ** 2:.2f} km2, {result.tiles} tiles, {len(result.failed)} failed: ", end="")
            print(
                f"{spent() - began:.0f} s of CPU, {time.perf_counter() - wall:.0f} s on two cores, {size / 1e6:.0f} MB"
            )
    own, worker = (resource.getrusage(who).ru_maxrss / 1e3 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"peak memory: {own:.0f} MB, and {worker:.0f} MB in each worker")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("world", "bake", "forge"), nargs="?")
    parser.add_argument("folder", type=Path, nargs="?", default=Path("out/ocean"))
    parser.add_argument("--kit", type=Path)
    given = parser.parse_args()
    if given.what == "bake":
        bake(given.folder)
    if given.what in ("world", None):
        if not (given.folder / "ocean.hlevel").exists():
            subprocess.run([sys.executable, __file__, "bake", given.folder], check=True)  # its memory must not count
        measure_world(given.folder)
    if given.what in ("forge", None):
        measure_forge(given.kit)
