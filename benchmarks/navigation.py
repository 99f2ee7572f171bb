"""Path queries beside a plain compiled A* and dijkstra3d, the cost of baking, and creatures' routes per tick.

    python benchmarks/navigation.py DB1.3dmap [--limit 100]

The map's scenarios are read from `DB1.3dmap.3dscen`. Install `dijkstra3d` to include it. Times are CPU time.
"""

import argparse
import itertools
import math
import resource
import subprocess
import sys
import time
from pathlib import Path

import numba
import numpy as np

from hecton.ai.navigation import BUFFERS, Door, Features, Level, Weights, edits, motion, planner, routes, state
from hecton.ai.navigation.voxel_maps import read_scenarios
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import limited

MOVES = np.array([move for move in itertools.product((-1, 0, 1), repeat=3) if any(move)])
NEEDS = np.array([sum(1 << n for n, part in enumerate(MOVES) if np.all((part == 0) | (part == m))) for m in MOVES])
LENGTHS = np.sqrt(np.abs(MOVES).sum(axis=1))


@numba.njit
def plain_a_star(free, strides, start, goal, costs, touched, ranks, heap):
    """A binary heap, the octile heuristic and ties broken towards the goal. `costs` is 0 where unvisited."""
    offsets = (MOVES * strides).sum(axis=1)
    source, target = (start * strides).sum(), (goal * strides).sum()
    costs[source], touched[0], count = 1.0, source, 1
    ranks[0], heap[0], size, found = 0.0, source, 1, np.inf
    while size:
        at = heap[0]
        size -= 1
        place = 0
        while 2 * place + 1 < size:
            child = 2 * place + 1 + (ranks[2 * place + 2] < ranks[2 * place + 1])
            if ranks[child] >= ranks[size]:
                break
            ranks[place], heap[place], place = ranks[child], heap[child], child
        ranks[place], heap[place] = ranks[size], heap[size]
        cost = costs[at]
        if at == target:
            found = cost - 1.0
            break
        if cost < 0.0:
            continue
        costs[at] = -cost  # closed
        left = (goal[0] - at // strides[0], goal[1] - at % strides[0] // strides[1], goal[2] - at % strides[1])
        around = 0
        for move in range(26):
            around |= free[at + offsets[move]] << move
        for move in range(26):
            to, total = at + offsets[move], cost + LENGTHS[move]
            if around & NEEDS[move] != NEEDS[move] or (costs[to] != 0.0 and costs[to] < total + 1e-9):
                continue
            if costs[to] == 0.0:
                touched[count] = to
                count += 1
            costs[to] = total
            a, b, c = abs(left[0] - MOVES[move, 0]), abs(left[1] - MOVES[move, 1]), abs(left[2] - MOVES[move, 2])
            most, least = max(a, b, c), min(a, b, c)
            octile = most + (math.sqrt(2) - 1) * (a + b + c - most - least) + (math.sqrt(3) - math.sqrt(2)) * least
            rank, place = total + octile * (1 + 1e-10), size
            size += 1
            while place and ranks[place - 1 >> 1] > rank:
                ranks[place], heap[place], place = ranks[place - 1 >> 1], heap[place - 1 >> 1], place - 1 >> 1
            ranks[place], heap[place] = rank, to
    for index in range(count):
        costs[touched[index]] = 0.0
    return found


def timed(work, *args, **options):
    started = time.process_time()
    result = work(*args, **options)
    return result, time.process_time() - started


def finders(level):
    free = np.ascontiguousarray(np.pad(level.water(), 1))
    strides, flat = np.array(free.strides), free.ravel().view(np.uint8)
    scratch = np.zeros(free.size), np.zeros(free.size, np.int32), np.zeros(free.size), np.zeros(free.size, np.int32)
    found = {
        "plain A*": lambda a, b: plain_a_star(flat, strides, np.int64(a) + 1, np.int64(b) + 1, *scratch),
        "hecton, optimal": lambda a, b: level.find_path(a, b).length,
        "hecton, weight 2, smoothed": lambda a, b: level.find_path(a, b, weight=2.0, smooth=True).length,
    }
    try:
        import dijkstra3d
    except ImportError:
        print("dijkstra3d is not installed, and is left out")
        return found
    image = np.asfortranarray(np.where(level.water(), np.float32(1), np.float32(1e6)))

    def with_compass(a, b):
        points = dijkstra3d.dijkstra(image, np.int64(a), np.int64(b), connectivity=26, compass=True, compass_norm=1)
        return float(np.linalg.norm(np.diff(points.astype(float), axis=0), axis=1).sum())

    return found | {"dijkstra3d, compass": with_compass}


def compare_queries(file, limit):
    level, scenarios = Level.load(file), read_scenarios(Path(f"{file}.3dscen"))[:limit]
    level.prepare_queries()
    candidates = finders(level)
    seconds, ratios = {name: [] for name in candidates}, {name: [] for name in candidates}
    for scenario in scenarios:
        for name, find in candidates.items():
            # The first run warms memory and compiles. dijkstra3d allocates afresh, so gains nothing from a second.
            runs = [timed(find, scenario.start, scenario.goal) for _ in range(1 if "dijkstra" in name else 2)]
            seconds[name].append(runs[-1][1])
            ratios[name].append(runs[-1][0] / scenario.optimal)
    print(f"\n{file.name}, {len(scenarios)} scenarios")
    print(f"{'':30}{'mean ms':>10}{'median':>10}{'worst':>10}{'speed-up':>10}{'length / optimum':>18}")
    for name, times in seconds.items():
        figures = "".join(f"{1e3 * figure(times):10.3f}" for figure in (np.mean, np.median, np.max))
        print(f"{name:30}{figures}{np.sum(seconds['plain A*']) / np.sum(times):10.2f}{np.mean(ratios[name]):18.4f}")


def measure_alone(file, limit):
    """Run in a process of its own, so that peak memory is Hecton's."""
    Level.from_voxels(np.zeros((2, 2, 2))).prepare_queries()
    level, bake_s = timed(Level.load, file)
    _, prepare_s = timed(level.prepare_queries)
    for scenario in read_scenarios(Path(f"{file}.3dscen"))[:limit]:
        level.find_path(scenario.start, scenario.goal)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{math.prod(level.shape) / 1e6:.1f} million voxels: read and baked in {bake_s:.2f} s", end=", ")
    print(f"{prepare_s:.2f} s before the first query, {len(level.to_bytes()) / 1e6:.1f} MB stored, {peak:.0f} MB peak")


@kernel
def swim(arena, positions, goals, tier, ticks):
    """Each creature takes a new goal every 10 s, and swims at 3 m/s."""
    for tick in range(ticks):
        for agent in range(len(positions)):
            at = Vec3(positions[agent, 0], positions[agent, 1], positions[agent, 2])
            if (tick + agent * 25 + agent // 12) % 300 == 0:
                goal = goals[(agent * 7 + tick) % len(goals)]
                towards = at + limited(Vec3(goal[0], goal[1], goal[2]) - at, 60.0)
                routes.request(arena, agent, at, towards, 0.8, 0, tier, Weights(1.0, 0.0, 0.0, 0.0, 0.0))
            at = motion.move(arena, at, limited(routes.steer(arena, agent, at) - at, 0.1), 0.8)
            positions[agent, 0], positions[agent, 1], positions[agent, 2] = at.x, at.y, at.z
        planner.step(arena, planner.DEFAULT_BUDGET + len(positions) // 8)


def measure_ticks():
    random = np.random.default_rng(1)
    rocks = [random.normal((x, 12, z), 4, (12, 3)) for x, z in random.uniform(0, 256, (120, 2))]
    door = Features(doors=[Door("gate", (100, 20, 100), (101, 24, 104))])
    shapes = {"hulls": rocks, "heights": random.uniform(4, 14, (17, 17)), "features": door}
    level = Level.from_shapes((0, 0, 0), (256, 64, 256), 1.0, **shapes)
    places = np.array([p for p in random.uniform((0, 8, 0), (256, 30, 256), (20000, 3)) if level.fits(p, 2.0)])
    print("\nA seabed of 256 x 64 x 256 m with 120 rocks; requests, planning, steering and swept motion")
    for agents, tier in ((12, "FAR"), (12, "MID"), (1000, "FAR"), (10000, "FAR")):
        arena, positions = Arena(BUFFERS, level.dimensions(agents)), places[:agents].copy()
        level.install(arena)
        swim(arena, positions, places, getattr(state, tier), 300)
        ticks = 600 + 120000 // agents
        _, seconds = timed(swim, arena, positions, places, getattr(state, tier), ticks)
        counters, waiting = arena.view(state.COUNTERS)[0], (arena.view(state.ROUTES)["status"] == state.PENDING).sum()
        print(f"{agents:6} creatures, {tier:4}{seconds / ticks * 1e6:9.1f} us a tick", end="; ")
        print(f"{counters['requests']} requests, {counters['shed']} shed, {waiting} waiting at the end")
    seconds = min(timed(edits.set_door, arena, 0, turn % 2 == 0)[1] for turn in range(10))
    print(f"A door among 10,000 routes: {seconds * 1e3:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, nargs="?", help="leave out to time only the ticks")
    parser.add_argument("--limit", type=int, default=100)
    parser.add_argument("--alone", action="store_true", help="report only bake time and memory")
    arguments = parser.parse_args()
    if arguments.alone:
        measure_alone(arguments.map, arguments.limit)
    else:
        if arguments.map:
            subprocess.run([sys.executable, *sys.argv, "--alone"], check=True)
            compare_queries(arguments.map, arguments.limit)
        else:
            print("No map was given, so path queries are left out.")
        measure_ticks()
