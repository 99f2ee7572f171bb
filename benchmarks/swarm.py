"""The cost of a frame of fish, beside the same algorithm in plain C. Needs gcc.

The peer is built twice, with and without a branch round distant fish, and the faster build counts. One thread is
timed in processor time, and two by the clock, so they need two idle cores.
Name a part, such as `on_the_gpu`, to run only that.
"""

import ctypes
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import hecton
from hecton.ai.swarm import fish, flocking
from hecton.ai.swarm.fish import FISH, SHOALS, SWARM
from hecton.ai.swarm.gpu import default_device
from hecton.ai.swarm.stepping import prepare_fish
from hecton.data import emit
from hecton.kernel.allocations import allocation_count

FRAME_S = 1 / 60
EXACT = 1 << 20
SAMPLED = 40
ROUNDS = 40


def school(count, samples):
    swarm = hecton.Swarm(count, threads=1)
    swarm.set_school(0, (0, 0, 0), count, 0.4 * count ** (1 / 3))
    swarm._arena.view(SWARM)["samples"] = samples
    for _ in range(5):
        swarm.step(FRAME_S)
    return swarm


def stepper(swarm, threads):
    def step():
        swarm._threads = threads
        swarm.step(FRAME_S)

    return step


def neighbours(swarm):
    return (swarm.fish()["state"] >> 8 & 255).mean()


def best_ms(*works, rounds=ROUNDS):
    """The best processor time of each work, and the best time on the clock."""
    times = np.empty((rounds, len(works), 2))
    for row in times:
        for column, work in enumerate(works):
            began = time.process_time(), time.perf_counter()
            work()
            row[column] = np.subtract((time.process_time(), time.perf_counter()), began)
    return 1000 * times.min(axis=0).T


def build_peer(folder, branch):
    (folder / "records.h").write_text(emit([fish.Fish, fish.Shoal], "c"))
    values = {n: v for n, v in (vars(fish) | vars(flocking)).items() if type(v) in (int, float) and n[0] != "_"}
    defines = [f"-D{name}={value!r}{'f' * (type(value) is float)}" for name, value in values.items()]
    library, source = folder / f"peer{branch}.so", Path(__file__).with_name("swarm_peer.c")
    flags = ["-O3", "-march=native", "-ffast-math", f"-DBRANCH={branch}", f"-I{folder}", "-fPIC"]
    # Linked apart, so that loading it leaves the process's floating-point mode alone.
    subprocess.run(["gcc", *flags, *defines, "-c", source, "-o", folder / "peer.o"], check=True)
    subprocess.run(["gcc", "-shared", folder / "peer.o", "-o", library, "-lm"], check=True)
    return ctypes.CDLL(str(library))


def peer_stepper(swarm, library):
    """A step of the peer, on a copy of the swarm's fish, once it has been seen to agree with Hecton's."""
    own = swarm._arena.view(FISH)[: len(swarm.fish())].copy()
    swarm.step(FRAME_S)
    shoal = swarm._arena.view(SHOALS)[:1].copy()

    def step():
        library.step(shoal.ctypes.data_as(ctypes.c_void_p), own.ctypes.data_as(ctypes.c_void_p))

    step()
    np.testing.assert_allclose(own[np.argsort(own["id"])]["velocity"], swarm.fish()["velocity"], atol=1e-4)
    return step


def against_c():
    swarm = school(100_000, EXACT)
    with tempfile.TemporaryDirectory() as folder:
        peers = [peer_stepper(swarm, build_peer(Path(folder), branch)) for branch in (0, 1)]
    seen, allocated = neighbours(swarm), allocation_count()
    (one, _, *plain), (_, two, *_) = best_ms(stepper(swarm, 1), stepper(swarm, 2), *peers)
    print(f"100,000 fish, {seen:.1f} exact neighbours each at first and {neighbours(swarm):.1f} at last")
    print(f"  plain C      {min(plain):6.2f} ms (the other build: {max(plain):.2f})")
    print(f"  one thread   {one:6.2f} ms, {min(plain) / one:.2f}x plain C (target 3x)")
    print(f"  two threads  {two:6.2f} ms, {one / two:.2f}x one thread (target 1.7x)")
    print(f"  allocations  {allocation_count() - allocated} (target 0)")


def one_frame():
    swarm = school(250_000, SAMPLED)
    (one, _), (_, two) = best_ms(stepper(swarm, 1), stepper(swarm, 2))
    print(f"250,000 fish, {neighbours(swarm):.1f} sampled neighbours each")
    print(f"  one thread   {one:6.2f} ms\n  two threads  {two:6.2f} ms (target 16.67)")


def growth():
    counts = np.array([10_000, 100_000, 1_000_000])
    each = 1e6 * best_ms(*(stepper(school(int(count), EXACT), 1) for count in counts), rounds=12)[0] / counts
    listed = ", ".join(f"{cost:.0f} ns at {count:,}" for cost, count in zip(each, counts, strict=True))
    print(f"For each fish, on one thread: {listed}; {each.max() / each.min():.2f}x (target 1.5x)")


def one_cell():
    swarm = school(100_000, EXACT)

    def crushed():
        swarm._arena.view(FISH)["position"] = 0.01
        swarm.step(FRAME_S)

    (usual, serial), _ = best_ms(stepper(swarm, 1), lambda: prepare_fish(swarm._arena, FRAME_S), rounds=10)
    (worst,), _ = best_ms(crushed, rounds=5)
    print(f"100,000 fish in one cell: {worst:.1f} ms, against {usual:.1f} as usual, of which {serial:.2f} are serial")


def gpu_stepper(count):
    """A frame of a school like `school`'s on the GPU, which waits for nothing, and the swarm."""
    source = hecton.Swarm(0)
    source.set_school(0, (0, 0, 0), count, 0.4 * count ** (1 / 3))
    source._arena.view(SWARM)["samples"] = EXACT
    gpu = hecton.GpuSwarm(source, count)

    def step():
        source.step(FRAME_S)
        gpu.step(FRAME_S)

    return step, gpu


def gpu_beside_cpu(count, frames):
    step, gpu = gpu_stepper(count)
    wait = gpu.device.queue.on_submitted_work_done_sync

    def one_after_another():
        for _ in range(frames):
            step()
        wait()

    _, (alone, queued) = best_ms(lambda: (step(), wait()), one_after_another, rounds=4)
    _, (submitting, _) = best_ms(step, wait, rounds=frames)
    (cpu,), _ = best_ms(stepper(school(count, EXACT), 1), rounds=4)
    print(f"  {count:>9,} fish, {neighbours(gpu):.1f} neighbours each: {queued / frames:.2f} ms a frame,", end=" ")
    print(f"{alone:.2f} waiting for each, {submitting:.2f} to submit; one CPU thread {cpu:.1f}; {gpu.dropped} dropped")


def on_the_gpu():
    try:
        info = default_device().adapter.info
    except hecton.InputError as error:
        print(f"GPU: {error}")
        return
    if info["adapter_type"] == "CPU":
        print(f"{info['device']}, a SOFTWARE adapter, which says nothing of a real GPU:")
        gpu_beside_cpu(100_000, frames=2)
    else:
        print(f"{info['device']}, through {info['backend_type']}:")
        for count in (10_000, 100_000, 1_000_000):
            gpu_beside_cpu(count, frames=100)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (against_c, one_frame, growth, one_cell, on_the_gpu)}
    for name in sys.argv[1:] or parts:
        parts[name]()
