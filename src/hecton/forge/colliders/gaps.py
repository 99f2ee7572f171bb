"""Doorways and other gaps that a player could use, and cutting boxes back until they leave those open.

Gaps are found from the triangles round them, so a hatch in a 200 m wreck counts as much as one in a hut.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.bvh import Bvh, build_bvh
from hecton.forge.geometry.clipping import clipped
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rays import cast_rays, nearest_points

LEAST_GAP_M = 0.5
"""The narrowest that a diver gets through."""
_BODY_M = 0.45
"""The most room that is kept clear round the middle of a gap, as a radius."""
_KEPT_SHARE = 0.9
_MOST_PROBES = 40_000
_PROBE_STEPS = 6
MOST_BOXES = 2000
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_ROUND = unit(np.delete(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0, 13, axis=0))
"""Directions all round. Read backwards, they are the opposites."""
_APPROACH_M = 0.6 * 1.6 ** np.arange(11)
_MOST_APPROACHES = 1000


class Gaps(NamedTuple):
    """Balls of open water, each midway between two surfaces."""

    centres: Array  # (n, 3)
    radii: Array  # (n,)
    walls: Array  # (n, 2, 3): where the surfaces are above and below each centre along each axis; infinite if nowhere

    def reach_into(self, box: Array) -> Array:
        """For each, whether it enters the box that has these two corners."""
        return np.asarray(length(self.centres - np.clip(self.centres, *box)) < self.radii)

    def subset(self, keep: Array) -> "Gaps":
        return Gaps(*(values[keep] for values in self))


def _along(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Points on each line, more on a longer one, and the line of each."""
    counts = np.clip(np.ceil(length(ends - starts) / _BODY_M), 1, _PROBE_STEPS).astype(int)
    lines = np.repeat(np.arange(len(starts)), counts)
    shares = (np.arange(len(lines)) - (np.cumsum(counts) - counts)[lines] + 0.5) / counts[lines]
    return starts[lines] + (ends - starts)[lines] * shares[:, None], lines


def _rim_middles(mesh: Mesh, rims: Array, normals: Array) -> Array:
    """A sheet's doorway has no jambs, so probes leave its rim in its own plane, and go on while the room widens."""
    tree, corners = build_bvh(mesh.positions, mesh.faces), mesh.positions[mesh.faces.ravel()]
    starts, lines = _along(corners[rims], corners[topology.after(rims)])
    outward = unit(np.cross(corners[topology.after(rims)] - corners[rims], normals[rims // 3]))[lines]
    steps = np.linspace(LEAST_GAP_M / 2, 2 * _BODY_M, 9)
    points = starts[:, None] + outward[:, None] * steps[:, None]
    room = nearest_points(tree, points.reshape(-1, 3))[1].reshape(len(starts), len(steps))
    is_open = (room[:, -1] > 0.95 * steps[-1]) & (
        (points[:, -1] < mesh.bounds[0] - 1e-6) | (points[:, -1] > mesh.bounds[1] + 1e-6)
    ).any(axis=1)
    return np.asarray(points[np.arange(len(starts)), room.argmax(axis=1)][~is_open])


def _approaches(tree: Bvh, centres: Array, bounds: Array) -> Array:
    """Points on the way to each narrow place, ever farther apart, so that no box stands in front of a doorway."""
    room = nearest_points(tree, (centres[:, None] + 2 * _BODY_M * _ROUND).reshape(-1, 3))[1].reshape(-1, len(_ROUND))
    best = np.minimum(room, room[:, ::-1]).argmax(axis=1)
    starts, ways = np.tile(centres, (2, 1)), np.concatenate([_ROUND[best], -_ROUND[best]])
    hit, distances, _ = cast_rays(tree, starts, ways)
    points = starts[:, None] + ways[:, None] * _APPROACH_M[:, None]
    is_free = np.where(hit >= 0, distances, np.inf)[:, None] > _APPROACH_M
    return np.asarray(points[is_free & ((points > bounds[0]) & (points < bounds[1])).all(axis=2)])


def _spaced(points: Array, room: Array) -> Array:
    """The numbers of those with room for a diver, and of neighbours only the one with the most."""
    widest = np.flatnonzero(room >= 0.999 * LEAST_GAP_M / 2)
    widest = widest[np.argsort(-room[widest], kind="stable")]
    return np.asarray(widest[topology.unique_rows(np.floor(points[widest] / _BODY_M).astype(np.int64))[0]])


def find_gaps(mesh: Mesh) -> Gaps:
    if np.ptp(mesh.positions, axis=0).max() <= LEAST_GAP_M:
        return Gaps(np.zeros((0, 3)), np.zeros(0), np.zeros((0, 2, 3)))
    tree, normals = build_bvh(mesh.positions, mesh.faces), unit(area_vectors(mesh.positions, mesh.faces))
    faces = np.argsort(-mesh.areas, kind="stable")
    faces = np.concatenate([faces[: _MOST_PROBES // 8], faces[_MOST_PROBES // 8 :: len(faces) // _MOST_PROBES * 2 + 1]])
    corners = mesh.positions[mesh.faces[faces]]
    sharpest = length(np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)).argmin(axis=1)
    tips = corners[np.arange(len(faces)), sharpest]
    starts, lines = _along(tips, (corners.sum(axis=1) - tips) / 2)
    outward = normals[faces[lines]]
    hit, distances, _ = cast_rays(tree, starts + 1e-4 * outward, outward)
    rims = np.flatnonzero(topology.edge_twins(mesh.faces) == topology.BORDER)
    # A face that is met from behind is part of a solid round the probe, unless it belongs to a sheet.
    is_across = (hit >= 0) & (distances >= LEAST_GAP_M) & ((dot(normals[hit], outward) < 0) | (len(rims) > 0))
    middles = (starts + outward * np.minimum(distances, 8 * _BODY_M)[:, None] / 2)[is_across]
    if len(rims):
        middles = np.concatenate([middles, _rim_middles(mesh, rims[:: len(rims) // _MOST_PROBES * 8 + 1], normals)])
    faces, room, weights = nearest_points(tree, middles)
    nearest = (mesh.positions[mesh.faces[faces]] * weights[..., None]).sum(axis=1)
    is_buried = (dot(middles - nearest, normals[faces]) < -0.9 * room) & (len(rims) == 0)
    picked = _spaced(middles, room * ~is_buried)
    centres, room = middles[picked], room[picked]
    narrow = centres[room < 2 * _BODY_M]
    ways = _approaches(tree, narrow[:: len(narrow) // _MOST_APPROACHES + 1], mesh.bounds)
    picked = _spaced(ways, way_room := nearest_points(tree, ways)[1])
    centres, room = np.concatenate([centres, ways[picked]]), np.concatenate([room, way_room[picked]])
    hit, distances, _ = cast_rays(tree, np.repeat(centres, 6, axis=0), np.tile(_AXES, (len(centres), 1)))
    walls = centres[:, None] + np.where(hit >= 0, distances, np.inf).reshape(-1, 2, 3) * [[1], [-1]]
    return Gaps(centres, np.minimum(_KEPT_SHARE * room, _BODY_M), walls)


def _below(triangles: Array, axis: int, plane: float, side: int) -> Array:
    """What is left of triangles (m, 3, 3) on one side of a plane. One that lies in it stays if its back is there."""
    depth = side * (plane - triangles[..., axis])
    depth[np.abs(depth) < 1e-6] = 0.0
    is_front = side * np.cross(*np.moveaxis(triangles[:, 1:] - triangles[:, :1], 1, 0))[:, axis] < 0
    kept = depth.any(axis=1) | ~is_front
    return clipped(triangles[kept], depth[kept])


def _bounds(triangles: Array) -> Array:
    return np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])


def _halves(triangles: Array, box: Array, gaps: Gaps) -> list[Array]:
    """Cut along a wall of the deepest gap, or else through the middle, whichever leaves the gaps the most room."""
    deepest, size = length(gaps.centres - box.mean(axis=0)).argmin(), box[1] - box[0]
    planes = [(axis, gaps.walls[deepest, side, axis]) for axis in range(3) for side in range(2)]
    planes += [(axis, gaps.centres[deepest, axis] + side * _BODY_M) for axis in range(3) for side in (-1, 1)]
    planes = [(axis, at) for axis, at in planes if box[0, axis] + 1e-3 < at < box[1, axis] - 1e-3][:6]
    best: tuple[float, list[Array]] = (np.inf, [])
    for axis, at in [*planes, (int(size.argmax()), box[:, size.argmax()].mean())]:
        halves = [half for side in (1, -1) if len(half := _below(triangles, axis, at, side))]
        boxes = [_bounds(half) for half in halves]
        cost = sum(np.prod(one[1] - one[0] + _BODY_M) * gaps.reach_into(one).any() for one in boxes)
        best = min(best, (float(cost), halves), key=lambda pair: pair[0])
    return best[1]


def carved(boxes: Sequence[Array], mesh: Mesh, gaps: Gaps) -> list[Array]:
    """Boxes, each as two corners, that hold all the surface which these did, and leave the gaps open."""
    done, waiting, everything = [], [], mesh.positions[mesh.faces]
    lows, highs = everything.min(axis=1), everything.max(axis=1)
    for box in boxes:
        if not (entering := gaps.reach_into(box)).any():
            done.append(box)
            continue
        triangles = everything[((lows <= box[1]) & (highs >= box[0])).all(axis=1)]
        for axis in range(3):
            triangles = _below(_below(triangles, axis, box[1, axis] + 1e-5, 1), axis, box[0, axis] - 1e-5, -1)
        waiting += [(triangles, gaps.subset(entering))] * bool(len(triangles))
    while waiting:
        triangles, near = waiting.pop(0)
        near = near.subset(near.reach_into(box := _bounds(triangles)))
        if not len(near.radii) or len(done) + len(waiting) >= MOST_BOXES:
            done.append(box)
        else:
            waiting += [(half, near) for half in _halves(triangles, box, near)]
    return _merged(done, gaps)


def _merged(boxes: list[Array], gaps: Gaps) -> list[Array]:
    """Neighbours are joined where one box round both adds nothing, or little and enters no gap."""
    kept = np.zeros((0, 2, 3))
    for box in sorted(boxes, key=lambda box: -np.prod(box[1] - box[0])):
        joint = np.stack([np.minimum(kept[:, 0], box[0]), np.maximum(kept[:, 1], box[1])], axis=1)
        together, apart, own = (np.prod(one[..., 1, :] - one[..., 0, :] + 0.02, axis=-1) for one in (joint, kept, box))
        fits = (n for n in np.flatnonzero(together <= apart + 1.05 * own) if not gaps.reach_into(joint[n]).any())
        if (number := next(fits, None)) is None:
            kept = np.concatenate([kept, box[None]])
        else:
            kept[number] = joint[number]
    return list(kept)
