"""A* over voxels, optimal or weighted, in slices. It runs from the goal, so each node's parent is the way on."""

import math

import numpy as np

from hecton.ai.navigation.costs import SEARCH_SNAPSHOT, Weights, cheapest_rate, take_snapshot, terrain
from hecton.ai.navigation.grid import centre, pack, room_at, unpack
from hecton.ai.navigation.pool import (
    EXHAUSTED,
    OVERFLOWED,
    REACHED,
    RUNNING,
    avoid_obstacles,
    begin,
    close_best,
    offer,
    weights_of,
)
from hecton.ai.navigation.state import NODES, POOLS, SEARCH_POOL, TRAIL, obstacle_room
from hecton.ai.navigation.sweep import obstacle_contact
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import dot

# A move, and the neighbour that it reaches, is numbered 9 (dz + 1) + 3 (dy + 1) + (dx + 1).
STILL = 13
MOVES = np.array([(number % 3 - 1, number // 3 % 3 - 1, number // 9 - 1) for number in range(27)], np.int64)
MOVE_LENGTHS = np.sqrt(np.abs(MOVES).sum(axis=1))
MOVE_BOXES = np.array(
    [sum(1 << n for n, part in enumerate(MOVES) if np.all((part == 0) | (part == move))) for move in MOVES], np.int64
)
"""For each move, the neighbours that must be free: no corner may be cut."""
ALL_FREE = (1 << 27) - 1
TIE_BREAK = 1.0 + 1e-10
"""Among equal paths, prefers the one that is further along."""
_ROOT_2, _ROOT_3 = math.sqrt(2.0), math.sqrt(3.0)


@inline_kernel
def octile(dx: float, dy: float, dz: float) -> float:
    """The length of the shortest chain of moves across open water."""
    a, b, c = abs(dx), abs(dy), abs(dz)
    most, least = max(a, b, c), min(a, b, c)
    return most + (_ROOT_2 - 1.0) * (a + b + c - most - least) + (_ROOT_3 - _ROOT_2) * least


@kernel
def begin_search(arena: Arena, start: int, goal: int, half: float, need: int, greed: float, weights: Weights) -> None:
    """Start a search whose result costs at most `greed` times the optimum."""
    take_snapshot(arena, SEARCH_SNAPSHOT)
    begin(arena, SEARCH_POOL, goal, goal, start, need, weights)
    avoid_obstacles(arena, SEARCH_POOL, SEARCH_SNAPSHOT, centre(goal), half)
    POOLS.write(arena)[SEARCH_POOL].greed = greed * cheapest_rate(arena, weights) * TIE_BREAK


@inline_kernel
def _free_neighbours(arena: Arena, cell: int, need: int) -> int:
    x, y, z = unpack(cell)
    if room_at(arena, x, y, z) > need:
        return ALL_FREE
    free = 0
    for move in range(27):
        if room_at(arena, x + MOVES[move, 0], y + MOVES[move, 1], z + MOVES[move, 2]) >= need:
            free |= 1 << move
    return free


@kernel
def continue_search(arena: Arena, budget: int) -> tuple[int, int, int]:
    """Expand up to `budget` nodes. Returns how that ended, the last node, and the work done."""
    pool, nodes, weights = POOLS.read(arena)[SEARCH_POOL], NODES.read(arena), weights_of(arena, SEARCH_POOL)
    first, obstacles = SEARCH_SNAPSHOT * obstacle_room(arena), pool.obstacles
    for work in range(budget):
        if pool.overflowed or pool.open == 0:
            return OVERFLOWED if pool.overflowed else EXHAUSTED, -1, work
        node = close_best(arena, SEARCH_POOL)
        cell, cost = nodes[node].cell, nodes[node].cost
        here = centre(cell)
        left = here - pool.target
        if dot(left, left) == 0.0:
            return REACHED, node, work + 1
        free = _free_neighbours(arena, cell, pool.need)
        rate, drift = terrain(arena, SEARCH_SNAPSHOT, here, weights)
        for move in range(27):
            if move == STILL or free & MOVE_BOXES[move] != MOVE_BOXES[move]:
                continue
            back = Vec3(MOVES[move, 0], MOVES[move, 1], MOVES[move, 2])
            if obstacles and obstacle_contact(arena, first, obstacles, here + back, -back, 0.0)[1] >= 0:
                continue
            before = cell + pack(MOVES[move, 0], MOVES[move, 1], MOVES[move, 2])
            estimate = pool.greed * octile(left.x + back.x, left.y + back.y, left.z + back.z)
            step_cost = rate * (MOVE_LENGTHS[move] + dot(drift, back))
            offer(arena, SEARCH_POOL, before, before, node, cost + step_cost, estimate)
    return RUNNING, -1, budget


@kernel
def trace_search(arena: Arena, node: int, count: int) -> tuple[int, bool]:
    """Add the voxels from `node` to the goal to a trail of `count` points. Returns its length, and if all fitted."""
    nodes, trail = NODES.read(arena), TRAIL.write(arena)
    while node >= 0 and count < len(trail) - 2:
        trail[count].point = centre(nodes[node].cell)
        count += 1
        node = nodes[node].parent
    return count, node < 0
