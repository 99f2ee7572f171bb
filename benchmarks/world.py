"""The cost of a headless dive, and of a tick as the number of creatures grows.

The peer for the creatures is the least that a tick could do: NumPy moving the same number of points.
"""

import time

import numpy as np

import hecton
from hecton.ai.tick import run_phases
from hecton.data.buffers import Phase
from hecton.dive.session import Dive
from hecton.kernel.allocations import allocation_count
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble

MIX = ("grazer",) * 7 + ("stalker", "den_eel", "lure_angler")
AREA_M2 = 100
TICKS = 300


def dive_speed():
    first = Dive.start(assemble(load_scenario()), "cautious", 1, 0.45)
    speeds = []
    for seed in range(1, 11):
        dive = first.variant("cautious", seed)
        dive.run(30 * 3600)
        speeds.append(dive.tick / 30 / dive.step_seconds)
    print(f"headless dive, no single fish: {np.median(speeds):,.0f}x real time (target 1,000x)")


def crowd(count):
    """Creatures at a constant density over a seabed with pillars, all admitted and thinking at 10 Hz."""
    random, side = np.random.default_rng(1), int(np.sqrt(count * AREA_M2))
    solid = np.zeros((side // 2, 24, side // 2), bool)
    solid[:, :2] = True
    for x, z in random.integers(side // 2, size=(side * side // 4000, 2)):
        solid[x : x + 3, : random.integers(4, 12), z : z + 3] = True
    world = hecton.World(hecton.Level.from_voxels(solid, 2.0), quality=1.0, creatures=count)
    for index, (x, z) in enumerate(random.uniform(0, side, (64, 2))):
        world.set_site(index, "forage", (x, 8, z))
    for index, (x, z) in enumerate(random.uniform(0, side, (8, 2))):
        world.set_school(index, (x, 20, z), 500, 4)
    for index, home in enumerate(random.uniform((2, 8, 2), (side - 2, 44, side - 2), (count, 3))):
        world.spawn(MIX[index % len(MIX)], home)
    world.step(30 * 20)
    return world


def best_of(work, repeats=5):
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def lanes(world):
    spent = dict.fromkeys(range(Phase.MAINTENANCE, Phase.HOST), 0.0)
    for _ in range(TICKS):
        for phase in spent:
            began = time.thread_time()
            run_phases(world._arena, 1, phase, phase)
            spent[phase] += time.thread_time() - began
    return ", ".join(f"{Phase(phase).name.lower()} {1e3 * seconds / TICKS:.2f}" for phase, seconds in spent.items())


def crowd_speed():
    print(f"{'creatures':>10}{'ms a tick':>11}{'ns each':>9}{'NumPy move, ms':>16}{'allocations':>13}")
    for count in (1_000, 3_000, 10_000, 30_000):
        world, before = crowd(count), allocation_count()
        tick_s = best_of(lambda world=world: world.step(TICKS // 5)) / (TICKS // 5)
        allocations, points = allocation_count() - before, np.ones((count, 3))
        peer_s = best_of(lambda p=points: [p + p / np.linalg.norm(p, axis=1)[:, None] for _ in range(60)]) / 60
        print(f"{count:10,}{1e3 * tick_s:11.3f}{1e9 * tick_s / count:9.0f}{1e3 * peer_s:16.3f}{allocations:13}")
        if count == 10_000:
            print(f"{'':10}  target 2 ms; by lane: {lanes(world)}")


if __name__ == "__main__":
    dive_speed()
    crowd_speed()
