"""Reading and writing vectors in arrays, inside kernels."""

from hecton.assets.arrays import Array
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.vector import cross, unit


@inline_kernel
def row(array: Array, index: int) -> Vec3:
    return Vec3(array[index, 0], array[index, 1], array[index, 2])


@inline_kernel
def put(array: Array, index: int, value: Vec3) -> None:
    array[index, 0], array[index, 1], array[index, 2] = value.x, value.y, value.z


@inline_kernel
def blend(corners: Array, face: int, u: float, v: float) -> Vec3:
    """A per-corner vector (3 * faces, 3) at barycentric weights `u` and `v` of corners 1 and 2."""
    return row(corners, 3 * face) * (1.0 - u - v) + row(corners, 3 * face + 1) * u + row(corners, 3 * face + 2) * v


@kernel
def basis(normal: Vec3) -> tuple[Vec3, Vec3]:
    """Two unit vectors at right angles to a unit normal and to each other."""
    side = unit(cross(Vec3(0.0, 1.0, 0.0) if abs(normal.y) < 0.9 else Vec3(1.0, 0.0, 0.0), normal))
    return side, cross(normal, side)
