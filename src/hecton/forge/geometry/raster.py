"""Drawing triangles into images, and spreading what was drawn into the gaps."""

import math

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import inline_kernel, kernel

_INSIDE_PX = 0.02


@inline_kernel
def _edge(corners: Array, face: int, k: int, sign: float) -> tuple[float, float, float]:
    """The line whose value at a pixel is its distance inside one edge."""
    x, y = corners[face, k, 0], corners[face, k, 1]
    dx, dy = corners[face, (k + 1) % 3, 0] - x, corners[face, (k + 1) % 3, 1] - y
    scale = sign / math.sqrt(dx * dx + dy * dy)
    return -dy * scale, dx * scale, (dy * (x - 0.5) - dx * (y - 0.5)) * scale


@kernel
def _draw(corners: Array, fringe: float, owner: Array, depth: Array) -> int:
    overlaps = 0
    for face in range(len(corners)):
        x0, x1, x2 = corners[face, 0, 0], corners[face, 1, 0], corners[face, 2, 0]
        y0, y1, y2 = corners[face, 0, 1], corners[face, 1, 1], corners[face, 2, 1]
        area = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)
        if not 0.0 < abs(area) < 1e18:
            continue
        sign = 1.0 if area > 0.0 else -1.0
        lines = (_edge(corners, face, 0, sign), _edge(corners, face, 1, sign), _edge(corners, face, 2, sign))
        top, bottom = max(min(y0, y1, y2) - fringe + 0.5, 0.0), min(max(y0, y1, y2) + fringe + 0.5, owner.shape[0])
        for y in range(int(top), int(bottom)):
            left = max(min(x0, x1, x2) - fringe + 0.5, 0.0)
            right = min(max(x0, x1, x2) + fringe + 0.5, owner.shape[1])
            for a, b, c in lines:
                if a > 1e-9:
                    left = max(left, (-fringe - b * y - c) / a)
                elif a < -1e-9:
                    right = min(right, (-fringe - b * y - c) / a + 1.0)
            for x in range(int(left), int(right)):
                inside = math.inf
                for a, b, c in lines:
                    inside = min(inside, a * x + b * y + c)
                overlaps += min(inside, depth[y, x]) > _INSIDE_PX
                if inside > depth[y, x]:
                    owner[y, x], depth[y, x] = face, inside
    return overlaps


def rasterise(corners: Array, size: int, fringe_px: float = 0.0) -> tuple[Array, int]:
    """For corners (m, 3, 2) in pixels: each pixel's face or -1, and how many pixels two faces cover."""
    fringe = fringe_px + 1e-6
    owner, depth = np.full((size, size), -1, np.int32), np.full((size, size), -fringe, np.float32)
    return owner, _draw(np.array(corners, np.float64, order="C"), fringe, owner, depth)


@kernel
def _spread(seeds: Array, distances: Array) -> None:
    size = seeds.shape[0]
    for sweep in range(2):
        step = 1 - 2 * sweep
        for i in range(size):
            y = i if sweep == 0 else size - 1 - i
            for j in range(size):
                x = j if sweep == 0 else size - 1 - j
                if distances[y, x] == 0:
                    continue
                for oy, ox in ((y, x - step), (y - step, x - 1), (y - step, x), (y - step, x + 1)):
                    if 0 <= oy < size and 0 <= ox < size and seeds[oy, ox] >= 0:
                        dy, dx = (seeds[oy, ox] >> 16) - y, (seeds[oy, ox] & 0xFFFF) - x
                        if dx * dx + dy * dy < distances[y, x]:
                            seeds[y, x], distances[y, x] = seeds[oy, ox], dx * dx + dy * dy


def nearest_filled(filled: Array) -> tuple[Array, Array]:
    """The row and column of a nearest filled pixel, for every pixel of a square mask."""
    index = np.arange(len(filled), dtype=np.int32)
    seeds = np.where(filled, index[:, None] << 16 | index, np.int32(-1))
    _spread(seeds, np.where(filled, np.int32(0), np.int32(2**31 - 1)))
    return seeds >> 16, seeds & 0xFFFF
