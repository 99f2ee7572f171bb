"""Clean meshes from curves: lofts, sweeps, lathed parts and thin sheets. All come with their own UVs."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.levels import SIDES


def arc_lengths(path: ArrayLike) -> Array:
    """The distance along a path (n, k) to each of its points."""
    steps = np.diff(np.asarray(path, np.float64), axis=0)
    return np.concatenate([[0.0], np.cumsum(np.sqrt((steps * steps).sum(axis=-1)))])


def spline(points: ArrayLike, count: int | ArrayLike) -> Array:
    """A Catmull-Rom curve through points (n, ...) or numbers (n,), at `count` even steps or at shares from 0 to 1."""
    knots = np.asarray(points, np.float64)
    padded = np.concatenate([2 * knots[:1] - knots[1:2], knots, 2 * knots[-1:] - knots[-2:-1]])
    place = (np.linspace(0, 1, count) if isinstance(count, int) else np.clip(count, 0, 1)) * (len(knots) - 1)
    span = np.minimum(place.astype(int), len(knots) - 2)
    t = (place - span).reshape(place.shape + (1,) * (knots.ndim - 1))
    a, b, c, d = (padded[span + k] for k in range(4))
    return np.asarray(b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2)


def resample(path: ArrayLike, count: int) -> Array:
    """`count` points evenly spaced along a path."""
    along = arc_lengths(path)
    wanted = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(wanted, along, column) for column in np.asarray(path).T])


def circle(sides: int, radius: ArrayLike = 1.0) -> Array:
    """Points (sides, 2), anticlockwise from +X."""
    angles = np.arange(sides) * (2 * np.pi / sides)
    return np.asarray(np.column_stack([cos(angles), sin(angles)]) * np.asarray(radius)[..., None])


def frames(path: ArrayLike, up: ArrayLike = (0.0, 1.0, 0.0)) -> tuple[Array, Array, Array]:
    """Unit side, up and forward vectors along a path, which twist as little as they can from the first `up`."""
    steps = unit(np.diff(np.asarray(path, np.float64), axis=0))
    forward = unit(np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))
    carried = np.asarray(up, np.float64)
    if length(np.cross(carried, forward[0])) < 1e-3:
        carried = np.roll(carried, 1)
    ups = np.empty_like(forward)
    for index, heading in enumerate(forward):
        ups[index] = carried = unit(carried - heading * dot(carried, heading))
    return np.cross(ups, forward), ups, forward


def _quads(index: Array) -> Array:
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _unrolled(grid: Array) -> Array:
    """UVs for a grid: true lengths across each row from its middle, and mean lengths from row to row."""
    across = np.pad(np.cumsum(length(np.diff(grid, axis=1)), axis=1), ((0, 0), (1, 0)))
    along = np.pad(np.cumsum(length(np.diff(grid, axis=0)).mean(axis=1)), (1, 0))
    return np.stack([across - across[:, -1:] / 2, np.broadcast_to(along[:, None], across.shape)], axis=-1).reshape(
        -1, 2
    )


def _collapsed(mesh: Mesh, index: Array, lines: list[Array]) -> Mesh:
    """With each of these lines of vertices made one vertex, if it has no length."""
    merged = np.arange(len(mesh.positions))
    for line in lines:
        if np.ptp(mesh.positions[line], axis=0).max() < 1e-9:
            merged[line] = merged[line[0]]
    faces = merged[index][mesh.faces]
    return replace(mesh, faces=faces).subset((faces != np.roll(faces, 1, axis=1)).all(axis=1))


def _spread(attributes: dict[str, ArrayLike], shape: tuple[int, ...]) -> dict[str, Array]:
    """Attributes given once, for each row or for each grid point, as one value for each vertex."""
    spread = {}
    for name, given in attributes.items():
        values = np.asarray(given, np.float32)
        values = values[:, None] if values.ndim == 1 else values
        spread[name] = np.broadcast_to(values, shape[:2] + values.shape[2:]).reshape(-1, *values.shape[2:])
    return spread


def loft(rings: ArrayLike, caps: bool = True, closed: bool = False, **attributes: ArrayLike) -> Mesh:
    """A skin over rings (rows, sides, 3), which comes out facing outward however they wind.

    An end ring of no size becomes a tip; others are capped. `closed` joins the last ring to the first. Attributes are
    one value, one for each row, or (rows, sides). It adds `along` (0 to 1) and `around` (cosine, sine).
    """
    grid = np.asarray(rings, np.float64)
    rows, sides = grid.shape[:2]
    index = np.pad(np.arange(rows * sides).reshape(rows, sides), ((0, int(closed)), (0, 1)), mode="wrap")
    positions, corners = grid.reshape(-1, 3), _quads(np.arange(index.size).reshape(index.shape))
    flat = _unrolled(positions[index])
    along = flat[:: sides + 1, 1][:rows] / flat[-1, 1]
    tags = _spread({"along": along, "around": circle(sides)[None], **attributes}, grid.shape)
    faces, uv = index.ravel()[corners], flat[corners]
    skin = len(faces)
    ends = [] if closed else [index[0, :-1][::-1], index[-1, :-1]]
    for ring in ends:
        faces = np.concatenate([faces, np.column_stack([ring, np.roll(ring, -1), np.full(sides, len(positions))])])
        positions = np.concatenate([positions, positions[ring].mean(axis=0, keepdims=True)])
        tags = {
            name: np.concatenate([values, values[ring].mean(axis=0, keepdims=True)]) for name, values in tags.items()
        }
    mesh = Mesh(positions, faces, tags, np.concatenate([uv, np.full((len(faces) - skin, 3, 2), np.nan)]))
    if dot(area_vectors(positions, faces), mesh.centres - positions.mean(axis=0)).sum() < 0:
        mesh = mesh.flipped()
    if not caps:
        mesh = replace(mesh, faces=mesh.faces[:skin], uv=np.asarray(mesh.uv)[:skin])
    return _collapsed(mesh, np.arange(len(positions)), ends)


def sweep(
    path: ArrayLike,
    radius: ArrayLike,
    sides: int = 12,
    profile: ArrayLike | None = None,
    up: ArrayLike = (0.0, 1.0, 0.0),
    caps: bool = True,
    **attributes: ArrayLike,
) -> Mesh:
    """A tube along a path (n, 3). `radius` is one value, (n,) or (n, sides); 0 at an end makes a tip.

    `profile` (sides, 2) replaces the circle, and is scaled by the radius.
    """
    side, ups, _ = frames(path, up)
    outline = circle(sides) if profile is None else np.asarray(profile)
    radii = np.asarray(radius, np.float64)
    spokes = side[:, None] * outline[:, :1] + ups[:, None] * outline[:, 1:]
    rings = np.asarray(path)[:, None] + spokes * (radii[:, None] if radii.ndim == 1 else radii)[..., None]
    mesh = loft(rings, caps, False, **attributes)
    return mesh.tagged({SIDES: sides}) if profile is None else mesh


def revolve(profile: ArrayLike, sides: int, closed: bool = False, **attributes: ArrayLike) -> Mesh:
    """A lathed part about Z, from (radius, z) points. `closed` makes a ring of a profile that is a loop."""
    radii, heights = np.asarray(profile, np.float64).T
    flat = circle(sides)[None] * radii[:, None, None]
    rings = np.dstack([flat, np.broadcast_to(heights[:, None], flat.shape[:2])])
    # Unrolling a lathed profile would shear its flat faces, so the forge unwraps it.
    return replace(loft(rings, True, closed, **attributes), uv=None).tagged({SIDES: sides})


def sheet(grid: ArrayLike, thickness_m: ArrayLike = 0.0, **attributes: ArrayLike) -> Mesh:
    """A blade, fin or patch of ground from points (rows, columns, 3). Its front is where cross(across, along) points.

    With a thickness it is a closed lens whose sides meet at the rim, lit rightly from both; with none it is one open
    surface. It adds `along` (0 to 1) and `across` (-1 to 1). An end row of no width becomes a tip.
    """
    points = np.asarray(grid, np.float64)
    rows, columns = points.shape[:2]
    index = np.arange(rows * columns).reshape(rows, columns)
    given = {"along": np.linspace(0, 1, rows), "across": np.linspace(-1, 1, columns)[None], **attributes}
    faces, edges = _quads(index), [index[0], index[-1], index[:, 0], index[:, -1]]
    thickness = _spread({"thickness": thickness_m}, points.shape)["thickness"]
    inner = np.zeros(index.size, bool)
    inner[index[1:-1, 1:-1]] = True
    if thickness.any():
        if not inner.any():
            raise ValueError("a sheet with a thickness needs at least 3 rows and 3 columns")
        # An edge from rim to rim would belong to both sides, so those quads are cut the other way.
        pairs = faces.reshape(-1, 6)
        across_corner = ~inner[pairs[:, 0]] & ~inner[pairs[:, 2]]
        pairs[across_corner] = pairs[across_corner][:, [0, 1, 5, 1, 2, 5]]
    front = Mesh(points, faces, _spread(given, points.shape), _unrolled(points)[faces])
    if not thickness.any():
        return _collapsed(front, index.ravel(), edges)
    lift = front.vertex_normals() * (thickness * inner / 2)[:, None]
    both = front.moved(lift) + front.moved(-lift).flipped()
    return _collapsed(both, np.concatenate([index.ravel(), index.ravel() + index.size * inner]), edges)
