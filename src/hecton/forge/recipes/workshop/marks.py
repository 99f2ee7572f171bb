"""Decals that place themselves on a large machine, whose bake is too coarse to hold them."""

from collections.abc import Sequence

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.finishes import Finish
from hecton.forge.toolkit import Y

_LEAST_SCUFFED_M2 = 0.01
_SCUFFS, _SCUFF_M = 70, (0.1, 0.26)
"""How many are tried on the oldest paint, and the least and most width of one."""
_CLEAR = 0.6
"""What a scuff keeps free round its middle, as a share of its width."""


def dials(faces: tk.Mesh) -> list[tk.Trim]:
    """A crisp scale and needle for each of these flat, round faces."""
    made, pieces = [], faces.pieces() if len(faces) else np.zeros(0, int)
    for dial in (faces.subset(pieces == number) for number in np.unique(pieces)):
        middle, up = dial.bounds.mean(axis=0), (dial.positions * dial.attributes["face"][:, 1:]).sum(axis=0)
        width_m = 2 * float(tk.length(dial.positions - middle).max())
        made.append(tk.emblem("dial", middle, dial.vertex_normals()[0], width_m, up, depth_m=0.02 * width_m))
    return made


def scuffs(mesh: tk.Mesh, is_paint: tk.Array, finish: Finish, others: Sequence[tk.Trim]) -> list[tk.Trim]:
    """On open paint. Two decals in one place would flicker, so they keep clear of the `others` and of each other."""
    random, areas = np.random.Generator(np.random.PCG64(finish.seed)), mesh.areas
    is_open, count = is_paint & (areas > _LEAST_SCUFFED_M2), round(_SCUFFS * finish.age)
    faces = np.searchsorted(np.cumsum(areas * is_open), random.uniform(0, areas[is_open].sum(), count))
    corners, widths = mesh.positions[mesh.faces[faces]], random.uniform(*_SCUFF_M, count)
    weights = 0.3 + random.random((count, 3, 1))  # of each face's corners; the floor keeps a scuff off its edges
    places = (corners * weights).sum(axis=1) / weights.sum(axis=1)
    gaps, is_earlier = tk.length(places[:, None] - places) - _CLEAR * widths, np.tri(count, k=-1, dtype=bool)
    room = np.where(is_earlier, gaps, np.inf).min(axis=1, initial=np.inf)
    for other in (trim for trim in others if not trim.is_paint):
        local = tk.dot((places - other.centre)[:, None], other.axes)
        room = np.minimum(room, tk.sd_box(local, (0, 0, 0), (*other.size_m, 0.0)))
    outward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return [
        tk.emblem("scuff", places[n], outward[n], widths[n], up=random.normal(Y, scale=0.5), depth_m=0.02)
        for n in np.flatnonzero(room > _CLEAR * widths)
    ]
