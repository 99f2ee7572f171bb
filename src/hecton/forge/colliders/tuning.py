"""Moves and tilts boxes' faces, one at a time, until rays meet the boxes where they meet a mesh."""

import math
from collections.abc import Sequence

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.nodes import Collider
from hecton.forge.colliders.aiming import Aim
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rows import put, row
from hecton.kernel import Vec3, inline_kernel, kernel, vector

_LEAST_RAYS, _RAYS_A_BOX, _NEVER = 60_000, 300, float(1 << 20)
_STEPS = (0.25, 0.18, 0.12, 0.08, 0.04)
"""Of a box's size, in each round."""
_CHANGES = 18
"""Each of six faces in and out, and a turn each way about three axes."""
_HALF, _MIDDLE = 3, 4
"""A box has five rows: three axes, half its size along each, and its middle."""


@inline_kernel
def _entry(box: Array, start: Vec3, way: Vec3, swell: float) -> float:
    """How far along a ray it enters the box, which is first made `swell` times as large."""
    enter, leave, offset = 0.0, _NEVER, row(box, _MIDDLE) - start
    for axis in range(3):
        pace = 1.0 / (vector.dot(way, row(box, axis)) + 1e-30)
        middle, half = vector.dot(offset, row(box, axis)) * pace, swell * box[_HALF, axis] * abs(pace)
        enter, leave = max(enter, middle - half), min(leave, middle + half)
    return enter if enter <= leave else _NEVER


@kernel
def _meet(box: Array, starts: Array, ways: Array, swell: float, out: Array) -> None:
    for ray in range(len(out)):
        out[ray] = _entry(box, row(starts, ray), row(ways, ray), swell)


@kernel
def _cost(box: Array, starts: Array, ways: Array, others: Array, wanted: Array, slack_m: float) -> float:
    """Water that is wrongly solid counts for less than a surface that is missed."""
    total = 0.0
    for ray in range(len(wanted)):
        met = min(_entry(box, row(starts, ray), row(ways, ray), 1.0), others[ray])
        gap = min(abs(met - wanted[ray]) / slack_m, 1.0)
        total += gap * gap * (0.3 if wanted[ray] == _NEVER else 2.0 if met == _NEVER else 1.0)
    return total


@kernel
def _least_of_rows(met: Array, rows: Array, out: Array) -> None:
    for number in range(len(rows)):
        least, own = _NEVER, met[rows[number]]
        for box in range(len(own)):
            if own[box] < least:
                least = own[box]
        out[number] = least


def _nearest(met: Array, rays: Array) -> Array:
    _least_of_rows(met, rays, out := np.empty(len(rays)))
    return out


@kernel
def _change(box: Array, change: int, step: float) -> None:
    axis, amount = change // 2 % 3, step if change % 2 else -step
    if change < 12:
        grown = amount * box[_HALF, axis]
        box[_HALF, axis] += grown
        put(box, _MIDDLE, row(box, _MIDDLE) + row(box, axis) * (grown if change < 6 else -grown))
    else:
        a, b, scale = row(box, (axis + 1) % 3), row(box, (axis + 2) % 3), 1.0 / math.sqrt(1.0 + 0.36 * step * step)
        put(box, (axis + 1) % 3, (a + b * (0.6 * amount)) * scale)
        put(box, (axis + 2) % 3, (b - a * (0.6 * amount)) * scale)


@kernel
def enters(box: Array, centres: Array, radii: Array) -> bool:
    """Whether it reaches into any of these balls."""
    for ball in range(len(radii)):
        apart = 0.0
        for axis in range(3):
            beyond = abs(vector.dot(row(centres, ball) - row(box, _MIDDLE), row(box, axis))) - box[_HALF, axis]
            apart += max(beyond, 0.0) * max(beyond, 0.0)
        if apart < radii[ball] * radii[ball]:
            return True
    return False


def tuned(boxes: Array, mesh: Mesh, given: Sequence[Collider], balls: tuple[Array, Array], slack_m: float) -> Array:
    """`boxes` are (n, 5, 3). They stay out of the `balls`, and a gap over `slack_m` counts no worse than that."""
    aim, boxes = Aim(mesh, grounded=False, seed=1, count=max(_LEAST_RAYS, _RAYS_A_BOX * len(boxes))), boxes.copy()
    starts, ways = (
        np.vstack([hit, missed[: len(hit)]]) for hit, missed in zip((aim.starts, aim.ways), aim.misses, strict=True)
    )
    wanted, met = np.full(len(starts), _NEVER), np.full((len(boxes) + 1, len(starts)), _NEVER, np.float32)
    wanted[: len(aim.starts)], met[-1, : len(aim.starts)] = (
        aim.distances,
        np.minimum(aim.distances - aim.gaps(given), _NEVER),
    )
    nearby, scratch = [], np.empty(len(starts), np.float32)
    for box, own in zip(boxes, met, strict=False):
        _meet(box, starts, ways, 1.6, scratch)
        nearby.append(np.flatnonzero(scratch < _NEVER))
        _meet(box, starts, ways, 1.0, own)
    met = np.ascontiguousarray(met.T)
    for step in _STEPS:
        for number, near in enumerate(nearby):
            met[near, number] = _NEVER
            rays = starts[near], ways[near]
            known = *rays, _nearest(met, near), wanted[near], slack_m
            least = _cost(boxes[number], *known)
            for change in range(_CHANGES):
                _change(tried := boxes[number].copy(), change, step)
                if (cost := _cost(tried, *known)) < least - 0.05 and not enters(tried, *balls):
                    least, boxes[number] = cost, tried
            _meet(boxes[number], *rays, 1.0, scratch[: len(near)])
            met[near, number] = scratch[: len(near)]
    return boxes
