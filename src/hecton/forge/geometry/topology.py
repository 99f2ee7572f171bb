"""Connectivity and normals. Corner `3 * face + k` also names the edge that leaves it."""

import numpy as np

from hecton.assets.arrays import Array, area_vectors, dot, unit
from hecton.forge.geometry.cores import on_cores_if_many
from hecton.forge.geometry.portable import cos_deg
from hecton.forge.geometry.rows import put, row
from hecton.kernel import inline_kernel, kernel, maths, vector

BORDER, TANGLED = -1, -2
"""In place of a twin: no face lies across the edge; or several do, or one that winds the wrong way."""


@inline_kernel
def index(number: int) -> int:
    """Tells the compiler that a number is not negative, which spares every lookup a test and makes `%` cheap."""
    return number & 0x7FFFFFFF


@inline_kernel
def following(corner: int) -> int:
    return index(corner + 1 - 3 * (index(corner) % 3 == 2))


@inline_kernel
def preceding(corner: int) -> int:
    return index(corner - 1 + 3 * (index(corner) % 3 == 0))


def after(corners: Array) -> Array:
    """The next corner of the same face."""
    return np.asarray(corners - corners % 3 + (corners + 1) % 3)


@kernel
def _fill_fans(corners: Array, starts: Array, fans: Array) -> None:
    for corner in range(len(corners)):
        starts[index(corners[corner]) + 2] += 1
    for vertex in range(2, len(starts)):
        starts[vertex] += starts[vertex - 1]
    for corner in range(len(corners)):
        fans[index(starts[index(corners[corner]) + 1])] = corner
        starts[index(corners[corner]) + 1] += 1


def vertex_fans(corners: Array, vertices: int) -> tuple[Array, Array]:
    """`fans[starts[v]:starts[v + 1]]` are the corners at vertex `v`."""
    starts, fans = np.zeros(vertices + 2, np.int32), np.empty(len(corners), np.int32)
    _fill_fans(corners, starts, fans)
    return starts, fans


@kernel
def _find_twins(corners: Array, starts: Array, fans: Array, twins: Array, lo: int, hi: int) -> None:
    for vertex in range(lo, hi):
        first, last = index(starts[vertex]), index(starts[vertex + 1])
        for slot in range(first, last):
            corner = index(fans[index(slot)])
            there, twin, arriving, leaving = corners[following(corner)], 0, 0, 0
            for beside in range(first, last):
                other = fans[index(beside)]
                arrives = corners[preceding(other)] == there
                twin += arrives * preceding(other)
                arriving += arrives
                leaving += corners[following(other)] == there
            twins[corner] = TANGLED if arriving > 1 or leaving > 1 else twin if arriving else BORDER


def edge_twins(faces: Array) -> Array:
    """For each edge, the edge that runs the other way, or BORDER, or TANGLED."""
    corners = np.array(faces, np.int32).ravel()
    twins, vertices = np.empty_like(corners), int(corners.max(initial=0)) + 1
    on_cores_if_many(_find_twins, vertices, corners, *vertex_fans(corners, vertices), twins)
    return twins


@kernel
def _union(first: Array, second: Array, labels: Array) -> None:
    for link in range(len(first)):
        a, b = first[link], second[link]
        while labels[a] != a:
            labels[a] = labels[labels[a]]
            a = labels[a]
        while labels[b] != b:
            labels[b] = labels[labels[b]]
            b = labels[b]
        labels[max(a, b)] = min(a, b)
    count = 0
    for item in range(len(labels)):
        if labels[item] == item:
            labels[item] = count
            count += 1
        else:
            labels[item] = labels[labels[item]]


def components(count: int, first: Array, second: Array) -> Array:
    """Labels 0, 1, ... for `count` items, equal where links join them."""
    labels = np.arange(count, dtype=np.int32)
    _union(first.astype(np.int32), second.astype(np.int32), labels)
    return labels


def face_regions(twins: Array, joined: Array | bool = True) -> Array:
    """Labels for faces, equal across every edge that `joined` marks."""
    edges = np.flatnonzero((twins >= 0) & joined)
    return components(len(twins) // 3, edges // 3, twins[edges] // 3)


def corner_wedges(twins: Array, joined: Array) -> Array:
    """Labels for corners, equal around a vertex until an edge that `joined` does not mark."""
    edges = np.flatnonzero((twins >= 0) & joined)
    return components(len(twins), edges, after(twins[edges]))


@kernel
def _compare_sides(values: Array, twins: Array, agree: Array, lo: int, hi: int) -> None:
    for edge in range(lo, hi):
        twin = twins[edge]
        if twin > edge:
            same = True
            for column in range(values.shape[1]):
                same &= values[index(edge), column] == values[following(twin), column]
                same &= values[following(edge), column] == values[index(twin), column]
            agree[edge] = agree[twin] = same


def continuous(values: Array, twins: Array) -> Array:
    """For each edge, whether per-corner `values` agree on both sides at both ends."""
    agree = np.zeros(len(twins), bool)
    flat = np.require(values.reshape(len(twins), -1), np.result_type(values, np.float32), ("C", "W"))
    on_cores_if_many(_compare_sides, len(twins), flat, twins, agree)
    return agree


@kernel
def _face_normals(positions: Array, corners: Array, normals: Array, lo: int, hi: int) -> None:
    for face in range(lo, hi):
        origin = row(positions, corners[3 * face])
        area = vector.cross(
            row(positions, corners[3 * face + 1]) - origin, row(positions, corners[3 * face + 2]) - origin
        )
        put(normals, face, area / max(vector.length(area), 1e-30))


@kernel
def _cosines(normals: Array, twins: Array, cosines: Array, lo: int, hi: int) -> None:
    for edge in range(lo, hi):
        twin = twins[edge]
        cosines[edge] = vector.dot(row(normals, index(edge) // 3), row(normals, index(twin) // 3)) if twin >= 0 else 1.0


def edge_cosines(positions: Array, faces: Array, twins: Array) -> Array:
    """For each edge, the cosine of the angle between its two faces' normals; 1 at a border."""
    normals, cosines = np.empty((len(faces), 3)), np.empty(len(twins))
    on_cores_if_many(
        _face_normals,
        len(faces),
        np.array(positions, np.float64, order="C"),
        np.array(faces, np.int32).ravel(),
        normals,
    )
    on_cores_if_many(_cosines, len(twins), normals, twins, cosines)
    return cosines


@kernel
def _sum_normals(positions: Array, corners: Array, wedges: Array, sums: Array) -> None:
    for corner in range(len(corners)):
        origin = row(positions, corners[corner])
        a, b = row(positions, corners[following(corner)]) - origin, row(positions, corners[preceding(corner)]) - origin
        normal = vector.cross(a, b)
        angle = maths.atan2(vector.length(normal), vector.dot(a, b))
        put(sums, wedges[corner], row(sums, wedges[corner]) + normal * angle)


def _summed_normals(positions: Array, faces: Array, labels: Array, count: int) -> Array:
    sums = np.zeros((count, 3))
    _sum_normals(np.array(positions, np.float64, order="C"), np.array(faces, np.int32).ravel(), labels, sums)
    return unit(sums)


def vertex_normals(positions: Array, faces: Array) -> Array:
    """Smooth normals (n, 3), weighted by area and angle."""
    return _summed_normals(positions, faces, np.array(faces, np.int32).ravel(), len(positions))


def corner_normals(positions: Array, faces: Array, split_deg: float) -> Array:
    """Normals (m, 3, 3), weighted by area and angle, and split at edges sharper than `split_deg`."""
    twins = edge_twins(faces)
    wedges = corner_wedges(twins, edge_cosines(positions, faces, twins) >= cos_deg(split_deg))
    normals = _summed_normals(positions, faces, wedges, int(wedges.max(initial=0)) + 1)[wedges].reshape(-1, 3, 3)
    # Around a needle's tip the sum can point behind a face, which would light it from the wrong side.
    flat = unit(area_vectors(positions, faces))[:, None]
    return np.where((dot(normals, flat) > 0.05)[..., None], normals, flat).astype(np.float32)


def unique_rows(rows: Array) -> tuple[Array, Array]:
    """The first row of each kind, in order of appearance, and each row's place among those."""
    packed = np.ascontiguousarray(rows + 0)  # adding zero turns -0.0 into 0.0
    keys = packed.view(np.dtype((np.void, packed.itemsize * packed.shape[1]))).ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[inverse].astype(np.int32)
