"""The cost of a headless dive, and of a tick as the number of creatures grows.

The peer for the creatures is the least that a tick could do: NumPy moving the same number of points.
"""

import time
import zlib

import numpy as np

import hecton
from hecton.ai.commands import Command, CommandKind
from hecton.ai.tick import run_phases
from hecton.data.buffers import Phase
from hecton.data.container import unpack_container
from hecton.data.records import rows
from hecton.dive.session import Dive
from hecton.kernel.allocations import allocation_count
from hecton.review.capture import CAPTURE_FORMAT, open_capture
from hecton.review.summary import world_summary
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


def crowd(count, threads=1, **room):
    """Creatures at a constant density over a seabed with pillars, all admitted and thinking at 10 Hz."""
    random, side = np.random.default_rng(1), int(np.sqrt(count * AREA_M2))
    solid = np.zeros((side // 2, 24, side // 2), bool)
    solid[:, :2] = True
    for x, z in random.integers(side // 2, size=(side * side // 4000, 2)):
        solid[x : x + 3, : random.integers(4, 12), z : z + 3] = True
    level = hecton.Level.from_voxels(solid, 2.0)
    world = hecton.World(level, quality=1.0, creatures=count + 16 * bool(room), threads=threads, **room)
    for index, (x, z) in enumerate(random.uniform(0, side, (64, 2))):
        world.set_site(index, "forage", (x, 8, z))
    for index, (x, z) in enumerate(random.uniform(0, side, (8, 2))):
        world.set_school(index, (x, 20, z), 500, 4)
    for index, home in enumerate(random.uniform((2, 8, 2), (side - 2, 44, side - 2), (count, 3))):
        world.spawn(MIX[index % len(MIX)], home)
    world.step(30 * 20)
    return world


def best_of(work, repeats=5, clock=time.process_time):
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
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
            print(f"{'':10}  target 3 ms; by lane: {lanes(world)}")


def threads_speed():
    """By the clock on the wall, so it needs two idle cores."""
    worlds = [crowd(10_000, threads) for threads in (1, 2)]
    one, two = (best_of(lambda world=world: world.step(60), 10, time.perf_counter) / 60 for world in worlds)
    same = worlds[0].state_hash() == worlds[1].state_hash()
    print(f"10,000 creatures: {1e3 * one:.2f} ms on one thread, {1e3 * two:.2f} on two (target 2); same hash: {same}")


def coop(ticks):
    """Sixteen noisy players with lamps, who wander among 1,000 creatures. Only the ticks are timed."""
    world, random = crowd(1000, targets=16), np.random.default_rng(2)
    recorder, spent, before = hecton.Recorder(world), 0.0, allocation_count()
    world._watchers.clear()
    centres, turn = random.uniform((50, 20, 50), (266, 40, 266), (16, 3)), np.arange(16.0)
    poses = rows(Command, 16, kind=CommandKind.TARGET_POSE, subject=np.arange(16), values=(1, 0.4, 35, 60, 110, 0))
    noises = rows(
        Command, 16, kind=CommandKind.STIMULUS, subject=hecton.TARGET_PARTY + np.arange(16), values=(0.5, 0, 0, 0, 0, 0)
    )
    for tick in range(ticks):
        angle = turn + tick / 900
        poses["direction"] = np.stack([np.cos(angle), 0 * angle, np.sin(angle)], axis=1)
        poses["position"] = noises["position"] = centres + 40 * poses["direction"]
        world.submit(poses if tick % 15 else np.concatenate([poses, noises]))
        began = time.thread_time()
        run_phases(world._arena, 1, int(Phase.MAINTENANCE), int(Phase.TELEMETRY))
        spent += time.thread_time() - began
        if tick % 15 == 0:
            recorder._follow()
    return world, recorder, spent / ticks, allocation_count() - before


def judge(raw):
    return world_summary(open_capture(unpack_container(raw, "a capture", {"capture": CAPTURE_FORMAT})).recording)


def coop_speed(minutes=60):
    judge(coop(900)[1].capture())
    _, recorder, tick_s, allocations = coop(minutes * 1800)
    print(f"16 targets and 1,000 creatures: {1e3 * tick_s:.3f} ms a tick (target 0.5), {allocations} allocations")
    raw = recorder.capture()
    check_s, peer_s = best_of(lambda: judge(raw), 2), best_of(lambda: zlib.crc32(raw), 2)
    print(f"judging its {minutes}-minute capture: {check_s:.1f} s (target 5 for an hour); {judge(raw)['fairness']}")
    print(f"{'':10}  only checksumming its {len(raw) >> 20} MiB: {peer_s:.1f} s")


if __name__ == "__main__":
    dive_speed()
    crowd_speed()
    threads_speed()
    coop_speed()
