"""Broken blocks, cobbles and the small life that grows on rock."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_COBBLE = ((0.9, 0.45, 0.65), (1.3, 0.7, 1.0))  # its least and most radii


@dataclass(frozen=True)
class Block:
    """A stone bounded by fracture planes."""

    centre: Array
    faces: Array
    reach: Array

    @classmethod
    def broken(cls, centre: ArrayLike, radii: ArrayLike, random: np.random.Generator, faces: int = 14) -> Self:
        """An angular stone that roughly fills an ellipsoid."""
        normals = tk.unit(tk.spread(faces, random, jitter=0.2) / np.sqrt(radii))
        return cls(np.asarray(centre), normals, tk.length(normals * radii) * random.uniform(0.72, 0.95, faces))

    def distance(self, p: Array, rounding: float) -> Array:
        """Its field, with worn edges."""
        offset = p - self.centre
        distance = tk.length(offset) - 1.25 * self.reach.max()
        near = np.flatnonzero(distance < 0.8 * self.reach.max())
        inside, worn = offset[near], distance[near]
        for face, reach in zip(self.faces, self.reach, strict=True):
            worn = tk.smooth_max(worn, tk.dot(inside, face) - reach, rounding)
        distance[near] = worn
        return np.asarray(distance)


def cobbles(places: Array, radii: Array, random: np.random.Generator) -> tk.Mesh:
    """Waterworn stones, lying flat and half sunk. The attribute `stone` is a number for each."""
    ball, stones, nearly_up = tk.globe(2), [], (0.15, 1, 0)
    for at, radius in zip(places, radii, strict=True):
        lumps = 1 + 0.2 * tk.noise(ball.positions, size_m=1.3, seed=int(random.integers(1 << 30)))
        stone = ball.moved(ball.positions * (lumps[:, None] - 1)).scaled(radius * random.uniform(*_COBBLE))
        stones.append(stone.turned(nearly_up, random.uniform(0, 360)).moved(at).tagged(stone=random.random()))
    return tk.join(stones)


def scan_anchor(form: tk.Mesh, name: str = "Scan", heading: ArrayLike = (0.0, 0.45, 1.0)) -> tk.Marker:
    """An anchor on the place that stands out farthest toward `heading`."""
    vertex = int(np.argmax(tk.dot(form.positions, tk.unit(heading))))
    return tk.Marker.at(name, form.positions[vertex], form.vertex_normals()[vertex])
