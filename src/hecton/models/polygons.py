"""Polygons as triangles. A fan would cover the notch of a concave face, and wall up a doorway cut in it."""

import numpy as np

from hecton.models.transforms import Array


def split_polygon(polygon: Array) -> Array:
    """Triangles (k, 3) that cover one polygon, as indices into its points."""
    import manifold3d

    points = np.subtract(polygon, polygon[0])
    normal = np.cross(points[:-1], points[1:]).sum(axis=0)
    axis = int(np.abs(normal).argmax())
    flat = points[:, [(axis + 1) % 3, (axis + 2) % 3]] * (1.0 if normal[axis] > 0.0 else -1.0, 1.0)
    triangles = np.asarray(manifold3d.triangulate([flat])) if np.isfinite(flat).all() else np.zeros(0)
    if len(triangles) < len(polygon) - 2:  # it crosses itself; a fan at least leaves no hole
        triangles = np.array([(0, corner - 1, corner) for corner in range(2, len(polygon))])
    return triangles.astype(np.int64)


def triangulate(positions: Array, counts: Array, indices: Array) -> tuple[Array, Array]:
    """Each triangle's three places in `indices`, and the polygon that it came from. Points and lines give none."""
    counts = np.asarray(counts, np.int64)
    starts = np.cumsum(counts) - counts
    threes, fours, more = np.flatnonzero(counts == 3), np.flatnonzero(counts == 4), np.flatnonzero(counts > 4)
    quads = starts[fours, None] + np.arange(4)
    b, c, d = (positions[indices[quads[:, corner]]] - positions[indices[quads[:, 0]]] for corner in (1, 2, 3))
    folded = (np.cross(b, c) * np.cross(c, d)).sum(axis=1) < 0.0  # the first diagonal lies outside the quad
    quads[folded] = np.roll(quads[folded], 1, axis=1)
    others = [
        starts[face] + split_polygon(positions[indices[starts[face] : starts[face] + counts[face]]]) for face in more
    ]
    corners = np.concatenate(
        [starts[threes, None] + np.arange(3), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), *others]
    )
    return corners, np.concatenate(
        [threes, np.repeat(fours, 2), np.repeat(more, [len(part) for part in others]).astype(np.int64)]
    )
