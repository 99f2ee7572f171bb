"""Matrices and quaternions, summed in a fixed order so that every machine gives the same bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis; a zero vector stays zero."""
    return np.asarray(vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-30))


def matrices(translation: Any, rotation: Any, scale: Any) -> Array:
    """(..., 4, 4) from translations, quaternions and scales that broadcast together."""
    x, y, z, w = np.moveaxis(np.asarray(rotation, float), -1, 0)
    s = 2.0 / np.maximum(x * x + y * y + z * z + w * w, 1e-30)
    rows = [
        [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)],
        [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)],
        [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)],
    ]
    linear = np.moveaxis(np.array(rows), (0, 1), (-2, -1)) * np.asarray(scale, float)[..., None, :]
    result = np.zeros((*np.broadcast_shapes(linear.shape[:-2], np.shape(translation)[:-1]), 4, 4))
    result[..., :3, :3], result[..., :3, 3], result[..., 3, 3] = linear, translation, 1.0
    return result


def product(outer: Array, inner: Array) -> Array:
    """The matrix product."""
    return np.asarray(sum(outer[..., :, k, None] * inner[..., None, k, :] for k in range(outer.shape[-1])))


def apply(matrix: Array, vectors: Array) -> Array:
    """Vectors (..., 3) through a 3 by 3 matrix, or points through a 4 by 4 one."""
    turned = sum(matrix[..., :3, k] * vectors[..., k, None] for k in range(3))
    return np.asarray(turned + matrix[..., :3, 3] if matrix.shape[-1] == 4 else turned)


def cofactors(matrix: Array) -> tuple[Array, Array]:
    """The matrix that carries normals, up to its length and sign, and the determinant."""
    a, b, c = (matrix[..., :3, k] for k in range(3))
    columns = np.cross(b, c), np.cross(c, a), np.cross(a, b)
    return np.stack(columns, axis=-1), (a * columns[0]).sum(axis=-1)


def inverse(matrix: Array) -> Array:
    """Of an affine matrix. One that flattens space gives zeros."""
    cofactor, determinant = cofactors(matrix)
    result = np.zeros_like(matrix)
    result[..., :3, :3] = (
        np.swapaxes(cofactor, -1, -2) / np.where(determinant == 0, np.inf, determinant)[..., None, None]
    )
    result[..., :3, 3], result[..., 3, 3] = -apply(result[..., :3, :3], matrix[..., :3, 3]), 1.0
    return result


def quaternions(matrix: Array) -> Array:
    """The rotations in matrices (..., 3 or 4, 3 or 4), with their scale taken out."""
    x, y = unit(matrix[..., :3, 0]), unit(matrix[..., :3, 1])
    z = unit(np.cross(x, y))
    (a, d, g), (b, e, h), (c, f, i) = (np.moveaxis(axis, -1, 0) for axis in (x, np.cross(z, x), z))
    rows = [
        [1 + a - e - i, b + d, c + g, h - f],
        [b + d, 1 - a + e - i, f + h, c - g],
        [c + g, f + h, 1 - a - e + i, d - b],
        [h - f, c - g, d - b, 1 + a + e + i],
    ]
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    # Each row is the quaternion times one of its own parts, so the one with the largest diagonal is the most exact.
    best = np.take_along_axis(table, np.diagonal(table, 0, -2, -1).argmax(axis=-1)[..., None, None], -2)[..., 0, :]
    return np.asarray(best / np.sqrt((best * best).sum(axis=-1, keepdims=True)))
