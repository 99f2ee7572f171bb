"""Things that grow: branching after Runions, Lane and Prusinkiewicz (2007), and Gray-Scott patterns on a surface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, length, unit
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import power
from hecton.forge.geometry.topology import vertex_fans
from hecton.kernel import kernel


@dataclass(frozen=True, eq=False)
class Growth:
    """A branching skeleton. Every node comes after its parent, and a root's parent is -1."""

    positions: Array  # (n, 3)
    parents: Array  # (n,)

    @cached_property
    def distances(self) -> Array:
        """Metres along the branches from each node's root."""
        distances, steps = np.zeros(len(self.parents)), length(self.positions - self.positions[self.parents])
        for node in np.flatnonzero(self.parents >= 0):
            distances[node] = distances[self.parents[node]] + steps[node]
        return distances

    @cached_property
    def tips(self) -> Array:
        """The nodes with no children."""
        return np.setdiff1d(np.arange(len(self.parents)), self.parents)

    @cached_property
    def loads(self) -> Array:
        """How many tips each node feeds."""
        loads = np.zeros(len(self.parents))
        loads[self.tips] = 1
        for node in np.flatnonzero(self.parents >= 0)[::-1]:
            loads[self.parents[node]] += loads[node]
        return loads

    def radii(self, tip_m: float, exponent: float = 2.5) -> Array:
        """Each node's radius by the pipe model; a larger exponent gives a thinner trunk."""
        return tip_m * power(self.loads, 1 / exponent)

    def branches(self) -> list[Array]:
        """Runs of nodes out to each tip, trunk first. Each starts at the node that it forks from."""
        runs: list[list[int]] = []
        ending_at: dict[int, list[int]] = {}
        for node in map(int, np.lexsort((np.arange(len(self.parents)), -self.loads))):
            parent = int(self.parents[node])
            if parent not in ending_at:
                runs.append([parent] if parent >= 0 else [])
            ending_at[node] = ending_at.pop(parent, runs[-1])
            ending_at[node].append(node)
        return [np.array(run) for run in runs if len(run) > 1]


def grow(
    roots: ArrayLike,
    food: ArrayLike,
    step_m: float,
    spacing_m: float,
    lean: ArrayLike = (0, 0, 0),
    most_nodes: int = 2000,
) -> Growth:
    """Branches that grow from `roots` toward a cloud of `food` points, eating those within `spacing_m`.

    `lean` is added to each step's unit heading: upward for light, sideways for a current.
    """
    from scipy.spatial import KDTree

    positions, points = np.array(roots, np.float64).reshape(-1, 3), np.asarray(food, np.float64)
    parents, headings = np.full(len(positions), -1), np.zeros_like(positions)
    while len(positions) < most_nodes:
        tree = KDTree(positions)
        gaps, owners = tree.query(points)
        points, owners = points[gaps > spacing_m], owners[gaps > spacing_m]
        pull = np.zeros_like(positions)
        np.add.at(pull, owners, unit(points - positions[owners]))
        growing = np.unique(owners)
        heading = unit(unit(pull[growing]) + 0.6 * headings[growing] + np.asarray(lean))
        shoots = positions[growing] + step_m * heading
        fresh = np.flatnonzero(tree.query(shoots)[0] > 0.6 * step_m)[: most_nodes - len(positions)]
        if not len(fresh):
            break
        positions, headings = np.concatenate([positions, shoots[fresh]]), np.concatenate([headings, heading[fresh]])
        parents = np.concatenate([parents, growing[fresh]])
    return Growth(positions, parents)


def sway(distance_m: ArrayLike, flexible_m: float, stiffness: float = 1.5) -> Array:
    """The sway channel: 0 at the anchor, and 1 at `flexible_m` from it. Scale it by 0.12 for stony coral."""
    return power(np.clip(np.asarray(distance_m) / flexible_m, 0, 1), stiffness)


@kernel
def _react(starts: Array, neighbours: Array, state: Array, steps: int, feed: float, kill: float, rate: float) -> None:
    for step in range(steps):
        now, then = step & 1, 1 - (step & 1)
        for vertex in range(state.shape[1]):
            food = life = 0.0
            for slot in range(starts[vertex], starts[vertex + 1]):
                food += state[now, neighbours[slot], 0]
                life += state[now, neighbours[slot], 1]
            share = 1.0 / max(starts[vertex + 1] - starts[vertex], 1)
            a, b = state[now, vertex, 0], state[now, vertex, 1]
            state[then, vertex, 0] = a + rate * (food * share - a) - a * b * b + feed * (1.0 - a)
            state[then, vertex, 1] = b + 0.5 * rate * (life * share - b) + a * b * b - (feed + kill) * b + 1e-20


def reaction_diffusion(
    mesh: Mesh, seeds: ArrayLike, steps: int = 2500, feed: float = 0.037, kill: float = 0.06, rate: float = 0.5
) -> Array:
    """A pattern from 0 to 1 on an evenly meshed surface, grown from the vertices that the mask `seeds` marks.

    The defaults give a maze whose ridges are about ten edges apart; a lower `rate` (up to 1) gives finer ones.
    """
    starts, fans = vertex_fans(mesh.faces.ravel(), len(mesh.positions))
    seeded = np.asarray(seeds, np.float64)
    state = np.stack([np.column_stack([1 - 0.5 * seeded, 0.3 * seeded])] * 2)
    _react(starts, np.roll(mesh.faces, -1, axis=1).ravel()[fans], state, steps, feed, kill, float(rate))
    life = state[steps & 1, :, 1]
    return np.asarray(life / max(life.max(), 1e-6))
