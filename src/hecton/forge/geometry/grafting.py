"""Folding small UV islands out onto their neighbours. Each island costs a whole gap around it, however small it is."""

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry.collapse import stretch_of
from hecton.forge.geometry.rows import row
from hecton.forge.geometry.topology import following, vertex_fans
from hecton.kernel import inline_kernel, kernel

_TOUCHING = 1e-7
"""Triangles that overlap by less than this share of an edge only touch."""


@inline_kernel
def _separates(first: Array, face: int, second: Array, other: int) -> bool:
    """Whether the other triangle lies wholly outside one of this one's edges."""
    for corner in range(3 * face, 3 * face + 3):
        x, y = first[corner, 0], first[corner, 1]
        dx, dy = first[following(corner), 0] - x, first[following(corner), 1] - y
        deepest = -1.0
        for vertex in range(3 * other, 3 * other + 3):
            deepest = max(deepest, dx * (second[vertex, 1] - y) - dy * (second[vertex, 0] - x))
        if deepest < _TOUCHING * (dx * dx + dy * dy):
            return True
    return False


@kernel
def _stretch(corners: Array, uv: Array, face: int) -> float:
    at = 3 * face
    a, b, u, v = row(corners, at + 1) - row(corners, at), row(corners, at + 2) - row(corners, at), uv[at, 0], uv[at, 1]
    return stretch_of(a, b, uv[at + 1, 0] - u, uv[at + 1, 1] - v, uv[at + 2, 0] - u, uv[at + 2, 1] - v)


@kernel
def _fits(
    corners: Array,
    uv: Array,
    moved: Array,
    links: Array,
    heads: Array,
    island: int,
    host: int,
    edge: int,
    twin: int,
    limit: float,
) -> bool:
    """Lays an island in `moved` with `edge` along its twin, and says if it is unstretched and clear of its host."""
    end, twin_end = following(edge), following(twin)
    ax, ay, bx, by = (
        uv[end, 0] - uv[edge, 0],
        uv[end, 1] - uv[edge, 1],
        uv[twin, 0] - uv[twin_end, 0],
        uv[twin, 1] - uv[twin_end, 1],
    )
    cosine, sine = (ax * bx + ay * by) / (ax * ax + ay * ay), (ax * by - ay * bx) / (ax * ax + ay * ay)
    face = heads[island]
    while face >= 0:
        for corner in range(3 * face, 3 * face + 3):
            x, y = uv[corner, 0] - uv[edge, 0], uv[corner, 1] - uv[edge, 1]
            if x == ax and y == ay:
                moved[corner, 0], moved[corner, 1] = uv[twin, 0], uv[twin, 1]
            else:
                moved[corner, 0], moved[corner, 1] = (
                    uv[twin_end, 0] + x * cosine - y * sine,
                    uv[twin_end, 1] + x * sine + y * cosine,
                )
        before = _stretch(corners, uv, face)
        if not _stretch(corners, moved, face) <= (limit if before <= limit else before + 0.1):
            return False
        other = heads[host]
        while other >= 0:
            if not _separates(moved, face, uv, other) and not _separates(uv, other, moved, face):
                return False
            other = links[other]
        face = links[face]
    return True


@kernel
def _graft(
    corners: Array,
    uv: Array,
    moved: Array,
    twins: Array,
    islands: Array,
    links: Array,
    heads: Array,
    areas: Array,
    order: Array,
    starts: Array,
    edges: Array,
    small: float,
    limit: float,
) -> None:
    for island in order:
        if areas[island] > small:
            continue
        for slot in range(starts[island], min(starts[island + 1], starts[island] + 12)):
            edge = edges[slot]
            host = islands[twins[edge] // 3]
            if host == island or not _fits(corners, uv, moved, links, heads, island, host, edge, twins[edge], limit):
                continue
            face = last = heads[island]
            while face >= 0:
                for corner in range(3 * face, 3 * face + 3):
                    uv[corner, 0], uv[corner, 1] = moved[corner, 0], moved[corner, 1]
                islands[face], last, face = host, face, links[face]
            links[last], heads[host] = heads[host], heads[island]
            areas[host] += areas[island]
            break


def graft_small_islands(
    corners: Array, uv: Array, islands: Array, twins: Array, areas: Array, small: float, limit: float
) -> Array:
    """True-scale UVs in which islands under the area `small` hang from a neighbour, by the longest edge that suits."""
    count, labels = int(islands.max()) + 1, np.repeat(islands, 3)
    seams = np.flatnonzero((twins >= 0) & (labels != labels[np.maximum(twins, 0)]))
    sides = (np.roll(uv, -1, axis=1) - uv).reshape(-1, 2)[seams]
    seams = seams[np.lexsort((-(sides * sides).sum(axis=1), labels[seams]))]
    firsts, members = vertex_fans(islands, count)
    links = np.empty(len(islands), np.int32)
    links[members] = np.roll(members, -1)
    links[members[firsts[1 : count + 1] - 1]] = -1
    totals, flat = np.bincount(islands, areas), np.array(uv, np.float64).reshape(-1, 2)
    lists = twins, islands.copy(), links, members[firsts[:count]], totals, np.argsort(totals, kind="stable")
    starts = np.searchsorted(labels[seams], np.arange(count + 1))
    _graft(corners.reshape(-1, 3), flat, flat.copy(), *lists, starts, seams, small, limit)
    return flat.reshape(-1, 3, 2)
