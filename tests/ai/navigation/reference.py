"""Slow, plain versions of what navigation computes, built on SciPy and sharing no code with it."""

import itertools
import math

import numpy as np
from scipy import ndimage, sparse

MOVES = [move for move in itertools.product((-1, 0, 1), repeat=3) if any(move)]


def random_rock(random, largest=22):
    """Noise, boxes or pierced walls, on a grid whose sides are seldom whole chunks."""
    shape = tuple(random.integers(5, largest, 3))
    solid = random.random(shape) < random.choice([0.0, 0.01, 0.1, 0.3, 0.5])
    for _ in range(random.integers(0, 5)):
        low = random.integers(0, shape)
        box = [slice(a, a + b) for a, b in zip(low, random.integers(1, 7, 3), strict=True)]
        if random.random() < 0.5:
            axis = random.integers(3)
            np.moveaxis(solid, axis, 0)[low[axis]] = True
            solid[tuple(box)] = False
        else:
            solid[tuple(box)] = True
    return solid


def room(water):
    distances = ndimage.distance_transform_cdt(np.pad(water, 1), "chessboard")
    return np.minimum(distances[1:-1, 1:-1, 1:-1], 15)


def dijkstra(free, start, step_cost=lambda cells, move: math.hypot(*move)):
    """The cost from `start` to every voxel. `step_cost` gets the voxels entered, as (n, 3), and the move."""
    padded, sources, targets, costs = np.pad(free, 1), [], [], []
    for move in MOVES:
        allowed = np.ones_like(free)
        for part in itertools.product(*({0, step} for step in move)):
            allowed &= padded[tuple(slice(1 + p, 1 + p + side) for p, side in zip(part, free.shape, strict=True))]
        cells = np.argwhere(allowed)
        sources.append(np.ravel_multi_index(cells.T, free.shape))
        targets.append(np.ravel_multi_index((cells + move).T, free.shape))
        costs.append(np.broadcast_to(step_cost(cells + move, move), len(cells)))
    edges = np.concatenate(costs), (np.concatenate(sources), np.concatenate(targets))
    graph = sparse.csr_array(edges, shape=(free.size, free.size))
    return sparse.csgraph.dijkstra(graph, indices=np.ravel_multi_index(start, free.shape)).reshape(free.shape)


def spans_in_rock(water, a, b, half):
    """For each blocked voxel, the level's outside included, the share of the segment on which the cube is in it."""
    rock, a, delta = np.argwhere(~np.pad(water, 1)) - 1, np.asarray(a, float), np.subtract(b, a)
    delta = np.where(delta == 0, 1e-30, delta)
    near, far = (rock - half - a) / delta, (rock + 1 + half - a) / delta
    enter, leave = np.minimum(near, far).max(axis=1), np.maximum(near, far).min(axis=1)
    return np.minimum(leave, 1) - np.maximum(enter, 0)


def hits_rock(water, a, b, radius):
    return bool((spans_in_rock(water, a, b, max(radius - 2e-6, 5e-7)) > 0).any())


def is_swimmable(water, points, radius):
    return not any(hits_rock(water, a, b, radius) for a, b in itertools.pairwise(points))
