"""The dressing as tables that an engine deals out by distance: groups of one asset and about one size, cell by cell."""

from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array, rotate
from hecton.assets.looks import bounding_ball
from hecton.scenery.dressing import dressing_kinds
from hecton.scenery.setting import Setting

CELL_M = 6.0
SMALLEST_RADII = 75.0
"""What is farther away than this many of its own radii is not drawn."""


class Deck(NamedTuple):
    assets: list[int]
    """Which of the scenery's assets it holds, in the order in which it numbers them."""
    instances: Array  # (n, 3, 4) float32: the rows of each one's matrix
    groups: Array  # (g, 7) float32: asset, first instance, count, radius and middle
    cells: Array  # int32: the first group of each cell, along Z and then along X, and then the number of groups
    corner: Array  # the low x and z of the first cell
    size: tuple[int, int]
    """Cells along X and Z."""


def _rows(stands: Array) -> Array:
    axes = [
        rotate(np.tile(axis, (len(stands), 1)), stands["rotation"]) * stands["scale"][:, None] for axis in np.eye(3)
    ]
    return np.stack([*axes, stands["position"]], axis=2).astype("<f4")


def deck_of(setting: Setting, tile: Array | None = None) -> Deck:
    """Of the scenery's dressing, or of one tile's stands. Every tile's deck numbers the assets alike."""
    stands, ids = setting.dressing, setting.scenery.assets.tolist()
    stands = stands if tile is None else tile[tile["rank"] <= setting.detail.density]
    used = np.array(dressing_kinds(setting.packages), int) if setting.tiles else np.unique(stands["asset"])
    kinds = np.searchsorted(used, stands["asset"])
    radii = np.array([bounding_ball(setting.packages[ids[asset]])[1] for asset in used])[kinds] * stands["scale"]
    low = stands["position"][:, ::2].min(axis=0) if len(stands) else np.zeros(2)
    x, z = ((stands["position"][:, ::2] - low) // CELL_M).astype(int).T
    columns, rows = int(x.max(initial=0)) + 1, int(z.max(initial=0)) + 1
    keys = np.column_stack([x * rows + z, kinds, np.floor(np.log2(radii))]).astype(int)
    order = np.lexsort(keys.T[::-1])
    groups, first, counts = np.unique(keys[order], axis=0, return_index=True, return_counts=True)
    table = np.zeros((len(groups), 7), "<f4")
    if len(groups):
        middles = np.add.reduceat(stands["position"][order], first) / counts[:, None]
        table[:] = np.column_stack([groups[:, 1], first, counts, np.maximum.reduceat(radii[order], first), middles])
    cells = np.searchsorted(groups[:, 0], np.arange(columns * rows + 1)).astype("<i4")
    return Deck(used.tolist(), _rows(stands[order]), table, cells, low, (columns, rows))
