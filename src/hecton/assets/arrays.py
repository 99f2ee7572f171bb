"""Array type names, and vector sums written out so that their bytes do not depend on a BLAS library."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
"""x, y, z, w."""

NO_ROTATION: Quaternion = (0.0, 0.0, 0.0, 1.0)


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    """Dot product of 3-vectors along the last axis."""
    a, b = np.asarray(a), np.asarray(b)
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2])


def length(a: ArrayLike) -> Array:
    """Length of 3-vectors along the last axis."""
    return np.asarray(np.sqrt(dot(a, a)))


def unit(a: ArrayLike) -> Array:
    """3-vectors scaled to length 1; a zero vector stays zero."""
    return np.asarray(np.asarray(a) / np.maximum(length(a), 1e-30)[..., None])


def point(a: ArrayLike) -> Point:
    """A 3-vector as plain floats, rounded to a micrometre."""
    x, y, z = (round(float(value), 6) + 0.0 for value in np.asarray(a))
    return x, y, z


def rotate(vectors: ArrayLike, rotation: ArrayLike) -> Array:
    """Vectors turned by a quaternion, or by one quaternion each."""
    q, v = np.asarray(rotation, np.float64), np.asarray(vectors, np.float64)
    twice = 2.0 * np.cross(q[..., :3], v)
    return np.asarray(v + q[..., 3:] * twice + np.cross(q[..., :3], twice))


def compose(outer: ArrayLike, inner: ArrayLike) -> Array:
    """The quaternion that turns by `inner`, then by `outer`."""
    a, b = np.asarray(outer, np.float64), np.asarray(inner, np.float64)
    vector = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + np.cross(a[..., :3], b[..., :3])
    scalar = a[..., 3] * b[..., 3] - dot(a, b)
    return np.concatenate([vector, scalar[..., None]], axis=-1)


def orientation(yaw: float, pitch: float = 0.0, roll: float = 0.0) -> Quaternion:
    """The quaternion that points +Z along a heading. Yaw turns from +Z toward +X, and pitch upwards."""
    sy, sx, sz = math.sin(yaw / 2), math.sin(-pitch / 2), math.sin(roll / 2)
    cy, cx, cz = math.cos(yaw / 2), math.cos(pitch / 2), math.cos(roll / 2)
    x, y, z, w = cy * sx, sy * cx, -sy * sx, cy * cx
    return x * cz + y * sz, y * cz - x * sz, z * cz + w * sz, w * cz - z * sz


def facing(forward: ArrayLike, up: ArrayLike = (0.0, 1.0, 0.0)) -> Quaternion:
    """The rotation that takes +Z to `forward`, keeping +Y as near to `up` as it can."""
    z = unit(np.asarray(forward, np.float64))
    x = np.cross(np.asarray(up, np.float64), z)
    if length(x) < 1e-9:
        x = np.cross((0.0, 0.0, -z[1]) if abs(z[1]) > 0.5 else (0.0, 1.0, 0.0), z)
    x = unit(x)
    y = np.cross(z, x)
    candidates = np.array(
        [
            [1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1]],
            [y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2], z[0] - x[2]],
            [z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
            [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
        ]
    )
    best = candidates[np.argmax(np.diag(candidates))]
    a, b, c, d = (float(value) + 0.0 for value in best / np.sqrt((best * best).sum()))
    return a, b, c, d


def area_vectors(positions: Array, faces: Array) -> Array:
    """Each triangle's normal times twice its area."""
    origin = positions[faces[:, 0]]
    return np.cross(positions[faces[:, 1]] - origin, positions[faces[:, 2]] - origin)
