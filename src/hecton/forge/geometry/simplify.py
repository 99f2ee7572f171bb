"""Mesh simplification, after Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics" (1997)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array, area_vectors, length
from hecton.forge.geometry import collapse, topology
from hecton.forge.geometry.cores import on_cores
from hecton.forge.geometry.mesh import BONE, Mesh

PINNED = "pinned"
"""A vertex with this attribute over 0.5 never moves: a socket's rim, or a tile's edge."""
_BORDER_WEIGHT, _SEAM_WEIGHT, _RIM_WEIGHT = 4.0, 0.3, 1.0
_TIP_WEIGHT = 4.0
_RIM_COSINE = -0.2
_SLAB_TRIANGLES, _SLAB_HEADROOM = 200_000, 8
# Powers of two, so that scaling an attribute and scaling it back is exact.
_BONE_WEIGHT, _ATTRIBUTE_WEIGHT, _NO_WEIGHT = 2.0**-3, 2.0**-6, 2.0**-40


def pinned_vertices(mesh: Mesh) -> Array:
    return np.asarray(mesh.attributes.get(PINNED, np.zeros(len(mesh.positions))) > 0.5)


def simplify(mesh: Mesh, triangles: int, stretch_limit: float = 0.25) -> tuple[Mesh, float]:
    """The mesh with at most `triangles` faces, if its seams and topology allow, and its deviation in metres.

    UV seams, hard edges, surface borders, open borders and pinned vertices are kept. No hole opens and no face
    flips. Where the mesh has UVs, no face stretches beyond `stretch_limit`. The deviation is the quadrics' estimate.
    """
    if len(mesh) <= triangles:
        return mesh, 0.0
    scale = _scale(mesh)
    uv = mesh.uv if mesh.uv is not None and not np.isnan(mesh.uv).any() else None
    normals = mesh.normals if mesh.normals is not None and not np.isnan(mesh.normals).any() else None
    columns, weights = _attribute_columns(mesh)
    work, wedge_corner = _prepare(mesh, scale, uv, normals, columns * weights)
    work, origins, worst = _collapsed(work, triangles, stretch_limit)
    sources = wedge_corner[work.wedges].reshape(-1, 3)
    result = replace(
        mesh,
        positions=work.positions * scale,
        faces=work.corners.view(np.int32),
        attributes=_split_columns(mesh, work.attributes / weights),
        uv=None if uv is None else uv.reshape(-1, 2)[sources],
        normals=None if normals is None else normals.reshape(-1, 3)[sources],
        surface=mesh.surface[origins],
    )
    return result.subset(np.arange(len(result))), float(np.sqrt(worst)) * scale


def thinned(mesh: Mesh, values: Array, triangles: int) -> Array:
    """At most `triangles` faces, if seams allow, as corners (m, 3) of the mesh. No vertex moves, and none is new.

    `values` (faces, 3, k) is what the corners hold, such as UVs and normals, scaled so that a difference counts as a
    distance. Edges across which they jump are seams, and the rest change as little as they can.
    """
    scale = _scale(mesh)
    work, wedge_corner = _prepare(mesh, scale, None, values, np.zeros((len(mesh.positions), 0)))
    held = values.reshape(len(work.corners), -1)[wedge_corner].astype(np.float64) / scale
    work = work._replace(wedge_values=held, value_quadrics=np.zeros((len(held), 11 + 4 * held.shape[1])))
    collapse.sum_value_quadrics(work)
    return np.asarray(wedge_corner[_collapsed(work, triangles, np.inf)[0].wedges].reshape(-1, 3))


def _scale(mesh: Mesh) -> float:
    """A power of two, so that vertices which stay put come back exactly."""
    low, high = mesh.bounds
    return float(np.ldexp(1.0, np.frexp(length(high - low))[1]))


def _with_faces(work: collapse.Work, corners: Array, wedges: Array) -> collapse.Work:
    starts, fans = (one.view(np.uint32) for one in topology.vertex_fans(corners.view(np.int32), len(work.positions)))
    return work._replace(corners=corners, wedges=wedges, starts=starts, fans=fans)


class _Left(NamedTuple):
    work: collapse.Work
    origins: Array
    """The face that each was at first."""
    worst: float
    """The largest squared error."""


def _passes(left: _Left, triangles: int, stretch_limit: float, least_share: float = 0.0) -> _Left:
    """Stops at `triangles`, or after a pass that removes no more than `least_share` of the faces."""
    work, origins, worst = left
    edges, costs = np.empty((len(work.corners), 2), np.uint32), np.empty(len(work.corners), np.float32)
    order, vertices = np.empty(len(costs), np.uint32), len(work.positions)
    while len(origins) > triangles:
        work, count = _with_faces(work, work.corners, work.wedges), collapse.price_edges(work, edges, costs)
        collapse.order_by_cost(costs[:count].view(np.uint32), np.zeros(65537, np.uint32), order)
        scratch = np.zeros(vertices, bool), np.zeros(vertices, np.int32)
        surplus = len(origins) - triangles
        removed, error = collapse.collapse_edges(work, edges, order[:count], surplus, stretch_limit, *scratch)
        collapse.drop_dead(work.corners, work.wedges, origins)
        origins, worst = origins[: len(origins) - removed], max(worst, error)
        work = work._replace(corners=work.corners[: 3 * len(origins)], wedges=work.wedges[: 3 * len(origins)])
        if removed <= least_share * len(origins):
            break
    return _Left(work, origins, worst)


def _in_slabs(work: collapse.Work, share: float, stretch_limit: float) -> _Left:
    """Takes each slab down to a share of its faces, on all cores. The result follows from the mesh alone."""
    faces, wedges = work.corners.reshape(-1, 3), work.wedges.reshape(-1, 3)
    along = work.positions[:, np.ptp(work.positions[::64], axis=0).argmax()]
    count = min(len(faces) // (2 * _SLAB_TRIANGLES) * 2, 16)
    slab_of = np.searchsorted(np.quantile(along[::16], np.arange(1, count) / count), along).astype(np.uint8)
    a, b, c = slab_of[faces].T
    kinds = work.kinds.copy()
    kinds[faces[(a != b) | (a != c)]] = collapse.SHARED
    slabs: dict[int, _Left] = {}

    def simplify_slabs(lo: int, hi: int) -> None:
        for slab in range(lo, hi):
            own = np.flatnonzero(a == slab).astype(np.int32)
            part = work._replace(kinds=kinds, corners=faces.take(own, 0).ravel(), wedges=wedges.take(own, 0).ravel())
            slabs[slab] = _passes(_Left(part, own, 0.0), int(share * len(own)), stretch_limit, 0.1)

    on_cores(simplify_slabs, count)
    works, origins, errors = zip(*(slabs[slab] for slab in range(count)), strict=True)
    joined = {name: np.concatenate([getattr(one, name) for one in works]) for name in ("corners", "wedges")}
    return _Left(work._replace(**joined), np.concatenate(origins), max(errors))


def _collapsed(work: collapse.Work, triangles: int, stretch_limit: float) -> _Left:
    count = len(work.corners) // 3
    left = _Left(work, np.arange(count, dtype=np.int32), 0.0)
    # The last steps see the whole mesh, so that the triangles go where the detail is.
    if count >= 2 * _SLAB_TRIANGLES and (share := max(_SLAB_HEADROOM * triangles / count, 0.1)) < 0.5:
        left = _in_slabs(work, share, stretch_limit)
    return _passes(left, triangles, stretch_limit)


def _attribute_columns(mesh: Mesh) -> tuple[Array, Array]:
    """All attributes side by side, and how much a change in each costs. Only skin weights and masks cost much."""
    columns, weights = [np.zeros((len(mesh.positions), 0))], []
    for name, values in mesh.attributes.items():
        columns.append(values.reshape(len(values), -1))
        is_mask = values.min() >= 0.0 and values.max() <= 1.0
        weight = _BONE_WEIGHT if name.startswith(BONE) else _ATTRIBUTE_WEIGHT if is_mask else _NO_WEIGHT
        weights += [weight] * columns[-1].shape[1]
    return np.hstack(columns), np.array(weights)


def _split_columns(mesh: Mesh, columns: Array) -> dict[str, Array]:
    attributes, start = {}, 0
    for name, values in mesh.attributes.items():
        width = values.size // len(values)
        attributes[name] = columns[:, start : start + width].reshape(values.shape).astype(np.float32)
        start += width
    return attributes


def _prepare(
    mesh: Mesh, scale: float, uv: Array | None, normals: Array | None, attributes: Array
) -> tuple[collapse.Work, Array]:
    """The working mesh, and for each wedge one corner that has its UV and normal."""
    corners, vertices = mesh.faces.ravel().copy(), len(mesh.positions)
    twins = topology.edge_twins(mesh.faces)
    joined = twins >= 0
    if mesh.surface.any():
        joined &= np.repeat(mesh.surface, 3) == mesh.surface[np.maximum(twins, 0) // 3]
    for values in (uv, normals):
        if values is not None:
            joined &= topology.continuous(values, twins)
    wedges = corners.copy() if joined.all() else topology.corner_wedges(twins, joined)
    wedge_corner = np.zeros(int(wedges.max()) + 1, np.int64)
    wedge_corner[wedges] = np.arange(len(corners))

    kinds = np.zeros(vertices, np.int8)
    for kind, marked in ((collapse.ON_SEAM, ~joined), (collapse.ON_BORDER, twins < 0), (collapse.LOCKED, twins < -1)):
        edges = np.flatnonzero(marked)
        kinds[corners[edges]] = kinds[corners[topology.after(edges)]] = kind
    kinds[pinned_vertices(mesh)] = collapse.LOCKED

    wedge_uv = np.zeros((0, 2))
    if uv is not None:
        flat = np.concatenate([uv.reshape(-1, 2), np.zeros((len(corners), 1))], axis=1)
        signed = area_vectors(flat, np.arange(len(corners)).reshape(-1, 3))[:, 2] / 2
        density = np.sqrt(np.abs(signed).sum() / mesh.areas.sum())
        mirror = np.where(signed[wedge_corner // 3] < 0, -1.0, 1.0)
        wedge_uv = np.column_stack([flat[wedge_corner, 0] * mirror, flat[wedge_corner, 1]]) / (density * scale)
    work = collapse.Work(
        mesh.positions / scale,
        np.zeros((vertices, 11)),
        np.zeros((vertices, 3)),
        np.ascontiguousarray(attributes),
        kinds,
        corners.view(np.uint32),
        wedges.view(np.uint32),
        wedge_uv,
        np.zeros((0, 0)),
        np.zeros((0, 0)),
        np.zeros(0, np.uint32),
        np.zeros(0, np.uint32),
    )
    # The planes of a blade's two sides say nothing about its outline, so its rim is fenced like a border.
    rim = topology.edge_cosines(mesh.positions, mesh.faces, twins) < _RIM_COSINE
    fences = np.zeros(len(corners))
    fences[~joined], fences[rim], fences[twins < 0] = _SEAM_WEIGHT, _RIM_WEIGHT, _BORDER_WEIGHT
    collapse.sum_quadrics(work, fences, _TIP_WEIGHT)
    return work, wedge_corner
