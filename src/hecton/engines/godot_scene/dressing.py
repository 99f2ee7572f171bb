"""The dressing as data for `dressing.gd`: instances sorted into groups of one asset and about one size, by cell."""

from collections.abc import Mapping

import numpy as np

from hecton.assets.arrays import Array, rotate
from hecton.assets.godot.text import Document, Link, numbers
from hecton.assets.looks import bounding_ball
from hecton.scenery.setting import Setting

CELL_M = 6.0


def _rows(stands: Array) -> Array:
    """A `MultiMesh`'s twelve floats for each instance."""
    axes = [
        rotate(np.tile(axis, (len(stands), 1)), stands["rotation"]) * stands["scale"][:, None] for axis in np.eye(3)
    ]
    return np.stack([*axes, stands["position"]], axis=2).astype("<f4")


def dressing_file(name: str, setting: Setting, links: Mapping[str, Link]) -> tuple[bytes, list[int]]:
    """The resource, and which of the scenery's assets it holds, in the order in which it numbers them."""
    stands, ids = setting.dressing, setting.scenery.assets.tolist()
    used, kinds = np.unique(stands["asset"], return_inverse=True)
    radii = np.array([bounding_ball(setting.packages[ids[asset]])[1] for asset in used])[kinds] * stands["scale"]
    low = stands["position"][:, ::2].min(axis=0, initial=0.0)
    x, z = ((stands["position"][:, ::2] - low) // CELL_M).astype(int).T
    columns, rows = x.max(initial=0) + 1, z.max(initial=0) + 1
    keys = np.column_stack([x * rows + z, kinds, np.floor(np.log2(radii))]).astype(int)
    order = np.lexsort(keys.T[::-1])
    groups, first, counts = np.unique(keys[order], axis=0, return_index=True, return_counts=True)
    table = np.zeros((len(groups), 7), "<f4")
    if len(groups):
        middles = np.add.reduceat(stands["position"][order], first) / counts[:, None]
        table[:] = np.column_stack([groups[:, 1], first, counts, np.maximum.reduceat(radii[order], first), middles])
    fields = {
        "instances": _rows(stands[order]).tobytes(),
        "groups": table.tobytes(),
        "cells": np.searchsorted(groups[:, 0], np.arange(columns * rows + 1)).astype("<i4").tobytes(),
        "corner": numbers("Vector2", low),
        "size": numbers("Vector2i", (columns, rows)),
        "cell_m": CELL_M,
    }
    data = Document(links).resource("Resource", name, {f"metadata/{k}": v for k, v in fields.items()}, has_bytes=True)
    return data, used.tolist()
