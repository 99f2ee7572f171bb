"""A rock's nearest level has too few triangles for every crag, so its last ones are spent where its outline is."""

import numpy as np

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.geometry.topology import edge_twins

_ROUNDS = 8
_KINK = (0.07, 0.2)
"""The least and most that a split edge is bent, as a share of its length."""
_MOST_OF_FACE = 0.6
"""Nor is it bent by more than this share of the narrower face beside it, which would fold over."""


def crumbled(rock: tk.Mesh, triangles: int, random: np.random.Generator) -> tk.Mesh:
    """With up to that many triangles, from a notch or a knob in each of its longest and sharpest ridges."""
    points, faces = rock.positions, rock.faces
    for left in range(_ROUNDS, 0, -1):
        starts, ends, across = (np.roll(faces, -n, axis=1).ravel() for n in range(3))
        twins, span, areas = edge_twins(faces), points[ends] - points[starts], area_vectors(points, faces).repeat(3, 0)
        here, there, long = tk.unit(areas), tk.unit(areas[twins]), tk.length(span)
        narrower = np.minimum(tk.length(areas), tk.length(areas[twins])) / long
        reach = np.minimum(long, _MOST_OF_FACE * narrower / _KINK[1])
        worth = np.sign(tk.dot(np.cross(here, there), span)) * np.sqrt(tk.length(here - there)) * long * reach
        worth *= (twins >= 0) * (points[starts, 1] + points[ends, 1] > 0)
        # No face is split twice in a round.
        is_best = np.arange(len(worth)) % 3 == worth.reshape(-1, 3).argmax(axis=1).repeat(3)
        picked = np.flatnonzero(is_best & is_best[twins] & (twins > np.arange(len(twins))) & (worth > 0))
        picked = picked[np.argsort(-worth[picked], kind="stable")[: max(triangles - len(faces), 0) // (2 * left)]]
        kinks = reach[picked] * random.uniform(*_KINK, len(picked)) * random.choice([-1, 1], len(picked))
        middles = points[starts[picked]] + random.uniform(0.3, 0.7, (len(picked), 1)) * span[picked]
        middles += kinks[:, None] * tk.unit(here + there)[picked]
        split, new = np.r_[picked, twins[picked]], np.tile(len(points) + np.arange(len(picked)), 2)
        halves = (np.column_stack([a, b, across[split]]) for a, b in ((starts[split], new), (new, ends[split])))
        points, faces = np.vstack([points, middles]), np.vstack([np.delete(faces, split // 3, axis=0), *halves])
    return tk.Mesh(points, faces)
