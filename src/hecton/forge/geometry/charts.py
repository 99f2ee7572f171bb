"""Cutting a mesh into flat islands at true scale, and measuring their stretch."""

import numpy as np

from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.collapse import stretch_of
from hecton.forge.geometry.grafting import graft_small_islands
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.geometry.quiet import without_stderr
from hecton.forge.geometry.rows import row
from hecton.kernel import inline_kernel, kernel

_ATTEMPTS = ((64.0, 1.3), (56.0, 0.8), (42.0, 0.55), (27.0, 0.35))
"""The widest angle within a chart, and the share of the allowed distortion, tightened for what is still stretched."""
_SEGMENT_TEXELS = 256.0
"""Across the diagonal. The library's own packing is thrown away, and takes longer the finer it is."""
_RETRIES = 40
"""The library's solver can panic on one run and not the next. Asking again keeps the bytes of a run that did not."""
_STRETCHED_SHARE = 0.012
_SMALL_ISLAND = 0.3
"""An island is joined to a neighbour if its share of the area is under this times the stretch limit."""
_LONGEST_ISLAND = 1.1
"""In sides of a square with the mesh's area. A longer island would set the density of the whole cell."""


def signed_areas(uv: Array) -> Array:
    """Each face's area in UV space, negative where it is mirrored."""
    a, b = uv[:, 1] - uv[:, 0], uv[:, 2] - uv[:, 0]
    return np.asarray((a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2)


@kernel
def _stretches(corners: Array, uv: Array, out: Array) -> None:
    for face in range(len(out)):
        origin, u, v = row(corners, 3 * face), uv[face, 0, 0], uv[face, 0, 1]
        a, b = row(corners, 3 * face + 1) - origin, row(corners, 3 * face + 2) - origin
        out[face] = stretch_of(a, b, uv[face, 1, 0] - u, uv[face, 1, 1] - v, uv[face, 2, 0] - u, uv[face, 2, 1] - v)


def stretches(corners: Array, uv: Array) -> Array:
    """Each face's worst-axis scale error against the mean density, for V-up UVs; infinite where mirrored."""
    corners = np.array(corners, np.float64, order="C")
    area = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum() / 2
    density = np.sqrt(max(np.abs(signed_areas(uv)).sum(), 1e-300) / area)
    out = np.empty(len(uv))
    _stretches(corners.reshape(-1, 3), np.array(uv / density, np.float64, order="C"), out)
    return out


def island_outlines(uv: Array, islands: Array, twins: Array) -> tuple[Array, Array]:
    """Boundary edges (e, 4) as two points, sorted by island, and where each island's edges start."""
    labels = np.repeat(islands, 3)
    edges = np.flatnonzero(~topology.continuous(uv, twins) | (labels != labels[np.maximum(twins, 0)]))
    edges = edges[np.argsort(labels[edges], kind="stable")]
    flat = uv.reshape(-1, 2)
    starts = np.searchsorted(labels[edges], np.arange(islands.max() + 2))
    return np.hstack([flat[edges], flat[topology.after(edges)]]), starts


@inline_kernel
def _straddles(edges: Array, line: int, other: int) -> bool:
    x, y, dx, dy = edges[line, 0], edges[line, 1], edges[line, 2] - edges[line, 0], edges[line, 3] - edges[line, 1]
    first = dx * (edges[other, 1] - y) - dy * (edges[other, 0] - x)
    second = dx * (edges[other, 3] - y) - dy * (edges[other, 2] - x)
    slack = 1e-5 * (dx * dx + dy * dy)
    return bool(min(first, second) < -slack and max(first, second) > slack)


@kernel
def _find_crossings(edges: Array, starts: Array, crossed: Array) -> None:
    for island in range(len(crossed)):
        for first in range(starts[island], starts[island + 1]):
            for second in range(starts[island], first):
                if _straddles(edges, first, second) and _straddles(edges, second, first):
                    crossed[island] = True


def _segment(mesh: Mesh, angle_deg: float, distortion: float, retries: int = _RETRIES) -> Array:
    import uvunwrap

    low, high = mesh.bounds
    source = uvunwrap.Mesh(
        ((mesh.positions - low) / length(high - low)).astype(np.float32), mesh.faces.astype(np.uint32)
    )
    try:
        with without_stderr():  # a panic prints itself, though it is caught
            atlas = uvunwrap.generate(
                [source],
                page_size=None,
                texels_per_unit=_SEGMENT_TEXELS,
                padding=0,
                packing="fast",
                max_chart_angle=angle_deg,
                max_area_distortion=distortion,
            )
    except BaseException as error:
        # A panic in the library's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, uvunwrap.UnwrapError) and type(error).__name__ != "PanicException":
            raise
        if retries and not isinstance(error, uvunwrap.UnwrapError):
            return _segment(mesh, angle_deg, distortion, retries - 1)
        uv = np.full((len(mesh), 3, 2), np.nan)
        if len(mesh) > 1:  # halving confines the trouble to a few faces
            order = np.argsort(mesh.centres[:, np.argmax(high - low)], kind="stable")
            for half in np.array_split(order, 2):
                uv[half] = _segment(mesh.subset(half), angle_deg, distortion)
        return uv
    return np.asarray(np.array(atlas.meshes[0].corner_uvs).reshape(-1, 3, 2) * (atlas.width, atlas.height), np.float64)


def _laid_flat(mesh: Mesh) -> Array:
    """Every face on its own, undistorted."""
    sides = mesh.positions[mesh.faces] - mesh.positions[mesh.faces[:, :1]]
    across = unit(sides[:, 1])
    up = np.cross(unit(area_vectors(mesh.positions, mesh.faces)), across)
    return np.stack([dot(sides, across[:, None]), dot(sides, up[:, None])], axis=-1)


def _true_scale(uv: Array, islands: Array, areas: Array) -> Array:
    """Each island unmirrored and scaled to its area in metres."""
    flat = np.bincount(islands, np.nan_to_num(signed_areas(uv)))
    scale = np.sqrt(np.bincount(islands, areas) / np.maximum(np.abs(flat), 1e-30))
    return np.asarray(uv * np.column_stack([np.where(flat < 0, -scale, scale), scale])[islands][:, None])


def _rejected(mesh: Mesh, uv: Array, islands: Array, twins: Array, limit: float) -> Array:
    """The faces of islands that fold or overlap, and of the most stretched until the rest are within the limit."""
    areas, errors = mesh.areas, np.empty(len(mesh))
    _stretches(mesh.positions[mesh.faces].reshape(-1, 3), np.ascontiguousarray(uv), errors)
    broken = np.bincount(islands, ~(errors < 4.0)) > 0
    _find_crossings(*island_outlines(uv, islands, twins), broken)
    stretched = np.bincount(islands, areas * (errors > limit)) * ~broken
    order = np.argsort(stretched / np.maximum(np.bincount(islands, areas), 1e-30), kind="stable")
    broken[order[np.cumsum(stretched[order]) > _STRETCHED_SHARE * areas.sum()]] = True
    return np.asarray(broken[islands])


def _upright(uv: Array, islands: Array, twins: Array) -> tuple[Array, Array]:
    """Each island turned to its smallest box, long side along U, from the origin; and each island's length."""
    edges, starts = island_outlines(uv, islands, twins)
    angles = np.arange(48) * (np.pi / 48)
    cosines, sines = cos(angles), sin(angles)
    along = edges[:, :1] * cosines + edges[:, 1:2] * sines
    widths = np.maximum.reduceat(along, starts[:-1]) - np.minimum.reduceat(along, starts[:-1])
    heights = np.roll(widths, -24, axis=1)
    best = np.argmin(np.where(widths >= heights, widths * heights, np.inf), axis=1)
    c, s = cosines[best][islands, None], sines[best][islands, None]
    turned = np.stack([uv[..., 0] * c + uv[..., 1] * s, uv[..., 1] * c - uv[..., 0] * s], axis=-1)
    lows = np.full((len(best), 2), np.inf)
    np.minimum.at(lows, islands, turned.min(axis=1))
    return turned - lows[islands, None], widths[np.arange(len(best)), best]


def flatten(mesh: Mesh, stretch_limit: float) -> tuple[Array, Array]:
    """UVs (m, 3, 2) in metres, V up, and each face's island. The mesh's own UVs are kept where they are good."""
    twins, areas = topology.edge_twins(mesh.faces), mesh.areas
    raw = np.full((len(mesh), 3, 2), np.nan) if mesh.uv is None else mesh.uv.astype(np.float64)

    def judged() -> tuple[Array, Array, Array]:
        islands = topology.face_regions(twins, topology.continuous(raw, twins))
        uv = _true_scale(raw, islands, areas)
        return uv, islands, _rejected(mesh, uv, islands, twins, 0.97 * stretch_limit)

    uv, islands, rejected = judged()
    for angle_deg, share in _ATTEMPTS:
        if rejected.any():
            raw[rejected] = _segment(mesh.subset(rejected), angle_deg, 1.0 + 2.0 * stretch_limit * share)
            uv, islands, rejected = judged()
    if rejected.any():
        raw[rejected] = _laid_flat(mesh.subset(rejected)) + np.arange(rejected.sum())[:, None, None]
        uv, islands, _ = judged()
    small = _SMALL_ISLAND * stretch_limit * float(areas.sum())
    raw = graft_small_islands(mesh.positions[mesh.faces], uv, islands, twins, areas, small, 0.92 * stretch_limit)
    islands = topology.face_regions(twins, topology.continuous(raw, twins))
    uv, lengths = _upright(raw, islands, twins)
    cuts = np.ceil(lengths / (_LONGEST_ISLAND * np.sqrt(areas.sum())))
    if cuts.max() > 1:
        section = np.repeat((uv[..., 0].mean(axis=1) * (cuts / lengths)[islands]).astype(int), 3)
        joined = topology.continuous(raw, twins) & (section == section[np.maximum(twins, 0)])
        islands = topology.face_regions(twins, joined)
        uv, _ = _upright(uv, islands, twins)
    return uv, islands
