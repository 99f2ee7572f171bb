"""Cutting triangles by planes."""

import numpy as np

from hecton.assets.arrays import Array


def clipped(triangles: Array, depth: Array) -> Array:
    """The parts of triangles (m, 3, k) where `depth` (m, 3), which is linear over each, is not negative."""
    inside = (depth > 0).sum(axis=1)
    cut = np.flatnonzero((inside > 0) & (depth < 0).any(axis=1))
    # Each is turned until its first corner is the one that is alone on its side.
    alone = np.where(inside[cut] == 1, depth[cut].argmax(axis=1), depth[cut].argmin(axis=1))
    order = (alone[:, None] + np.arange(3)) % 3
    (a, b, c), (da, db, dc) = (np.moveaxis(values[cut[:, None], order], 1, 0) for values in (triangles, depth))
    ab, ac = a + (b - a) * (da / (da - db))[:, None], a + (c - a) * (da / (da - dc))[:, None]
    tip = da > 0
    parts = [
        np.stack(corners, axis=1)[keep]
        for corners, keep in (((a, ab, ac), tip), ((ab, b, c), ~tip), ((ab, c, ac), ~tip))
    ]
    return np.concatenate([triangles[(depth >= 0).all(axis=1)], *parts])
