"""A rock's nearest level has too few triangles for every crag, so its last ones are spent where its outline is."""

from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.geometry.topology import edge_twins
from hecton.forge.toolkit import Array

_ROUNDS = 12
_KINK = (0.06, 0.18)
"""The least and most that a split edge is bent, as a share of its length."""
_BREADTH = 2.5
"""Beside a narrow face, it is bent as an edge would be that is only this many times as long as the face is wide."""
_SUNK = 0.24
"""How much of a card is inside the rock."""
_UNTURNED = 0.85
"""The cosine of the most that any piece of a face may turn from it. More would make blades and folds."""


class Edges(NamedTuple):
    """Three for each face."""

    ends: Array
    twins: Array
    span: Array
    here: Array
    """The area vector of its own face. `there` is its twin's."""
    there: Array

    @classmethod
    def of(cls, points: Array, faces: Array) -> "Edges":
        ends, twins = np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2), edge_twins(faces)
        areas = area_vectors(points, faces).repeat(3, axis=0)
        return cls(ends, twins, points[ends[:, 1]] - points[ends[:, 0]], areas, areas[twins])

    @property
    def keenness(self) -> Array:
        """Its length times the sine of the angle that the surface turns through, which is under 0 in a crease."""
        return tk.dot(np.cross(tk.unit(self.here), tk.unit(self.there)), self.span)

    @property
    def outward(self) -> Array:
        return tk.unit(tk.unit(self.here) + tk.unit(self.there))

    @property
    def is_first(self) -> Array:
        """True for one of each pair of twins."""
        return np.asarray(self.twins > np.arange(len(self.twins)))


def _ridges(points: Array, faces: Array) -> tuple[Array, Array, Array]:
    """The edges most worth splitting, best first and no two on one face; their twins; and the way to bend each."""
    ends, twins, span, here, there = edges = Edges.of(points, faces)
    long, turn = tk.length(span), tk.length(tk.unit(here) - tk.unit(there))
    reach = np.minimum(long, _BREADTH * np.minimum(tk.length(here), tk.length(there)) / long)
    worth = np.sign(edges.keenness) * np.sqrt(turn) * long * reach * (twins >= 0) * (points[ends, 1].sum(axis=1) > 0)
    is_best = np.arange(len(worth)) % 3 == worth.reshape(-1, 3).argmax(axis=1).repeat(3)
    picked = np.flatnonzero(is_best & is_best[twins] & edges.is_first & (worth > 0))
    picked = picked[np.argsort(-worth[picked], kind="stable")]
    return picked, twins[picked], reach[picked, None] * edges.outward[picked]


def crumbled(rock: tk.Mesh, triangles: int, random: np.random.Generator) -> tk.Mesh:
    """With up to that many triangles, from a notch or a knob in each of its longest and sharpest ridges."""
    points, faces, facing = rock.positions, rock.faces, tk.unit(area_vectors(rock.positions, rock.faces))
    for left in range(_ROUNDS, 0, -1):
        (edges, twins, outward), corners = _ridges(points, faces), (np.roll(faces, -n, axis=1) for n in range(3))
        split, count = np.stack([edges, twins]), len(edges)
        start, end, across = (corner.ravel()[split] for corner in corners)
        middles = tk.mix(points[start[0]], points[end[0]], random.uniform(0.3, 0.7, (count, 1)))
        middles += outward * random.uniform(*_KINK, (count, 1)) * random.choice([-1, 1], (count, 1))
        new = np.broadcast_to(len(points) + np.arange(count), split.shape)
        halves, points = np.array([(start, new, across), (new, end, across)]), np.vstack([points, middles])
        halves = np.moveaxis(halves, 1, -1)
        turned = tk.unit(area_vectors(points, halves.reshape(-1, 3))).reshape(halves.shape)
        kept = np.flatnonzero((tk.dot(turned, facing[split // 3]) > _UNTURNED).all(axis=(0, 1)))
        kept = kept[: max(triangles - len(faces), 0) // (2 * left)]
        gone = split[:, kept].ravel() // 3
        faces = np.vstack([np.delete(faces, gone, axis=0), halves[:, :, kept].reshape(-1, 3)])
        facing = np.vstack([np.delete(facing, gone, axis=0), facing[gone], facing[gone]])
    return tk.Mesh(points, faces).subset(np.arange(len(faces)))


def craggy_edges(rock: tk.Mesh, liking: Array, cards: int, tall_m: float, random: np.random.Generator) -> tk.Beam:
    """Cut-out crags along its sharpest ridges. Each is edge-on until its ridge is the outline, which it then breaks."""
    edges = Edges.of(rock.positions, rock.faces)
    ends, worth = edges.ends, edges.keenness * liking.repeat(3) * edges.is_first
    picked = np.argsort(-worth, kind="stable")[: min(cards, int((worth > 0).sum()))]
    outward = tk.unit(rock.vertex_normals()[ends[picked]] + 0.5 * edges.outward[picked, None])
    reach = outward * tall_m * random.uniform(0.7, 1.2, (len(rock.positions), 1))[ends[picked]]
    return tk.fringe("crags", rock.positions[ends[picked]] - _SUNK * reach, reach, outward)
