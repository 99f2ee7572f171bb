"""Tilted boxes that hug a surface, after Gottschalk, Lin and Manocha's OBB tree (1996): the loosest is cut in two."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hecton.assets.arrays import Array, area_vectors, dot, facing, length, rotate, unit
from hecton.assets.nodes import Collider
from hecton.forge.colliders.aiming import spread_over
from hecton.forge.colliders.tuning import enters, tuned
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.clipping import clipped
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.geometry.rays import cast_rays, nearest_points

Balls = tuple[Array, Array]
"""The centres and radii of water that must stay open."""
NO_BALLS = (np.zeros((0, 3)), np.zeros(0))
_TRIAL_CORNERS = 120
_SPINS = np.array([turn(np.arange(5) * np.pi / 10) for turn in (cos, sin)])[..., None, None]
_GRID = np.array([(u, v) for u in (-0.7, 0, 0.7) for v in (-0.7, 0, 0.7)])
_SKIN = np.array([np.insert(_GRID, axis, side, axis=1) for side in (-1, 1) for axis in range(3)])
"""Nine places on each face of a box from -1 to 1: the three low faces, and then the three high ones."""


@dataclass(frozen=True)
class _Slab:
    axes: Array
    ends: Array
    """Its lowest and highest corner, along its axes."""
    triangles: Array

    @property
    def skin(self) -> Array:
        return dot((self.ends.mean(axis=0) + _SKIN * np.ptp(self.ends, axis=0) / 2)[..., None, :], self.axes.T)

    @property
    def box(self) -> Array:
        """As `tuning` has it."""
        return np.array([*self.axes, np.ptp(self.ends, axis=0) / 2, dot(self.ends.mean(axis=0), self.axes.T)])


def _frames(triangles: Array, given: Array) -> Array:
    """Axes to try: those given, and turns about their own, the patch's mean normal and its largest faces'."""
    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    poles = unit(np.array([areas.sum(axis=0) + 1e-9, areas[length(areas).argmax()] + 1e-12, *given]))
    first = unit(np.cross(given[np.abs(dot(poles[:, None], given)).argmin(axis=1)], poles))
    x = first * _SPINS[0] + np.cross(poles, first) * _SPINS[1]
    return np.stack([x, np.cross(poles, x), poles + 0 * x], axis=-2).reshape(-1, 3, 3)


def _fitted(triangles: Array, given: Array, least_m: float) -> tuple[float, _Slab]:
    """The box of least volume that holds them, and that volume."""
    points, frames = triangles.reshape(-1, 3), _frames(triangles, given)
    sizes = np.ptp(dot(points[:: len(points) // _TRIAL_CORNERS + 1, None, None], frames), axis=0)
    axes = frames[np.prod(sizes + least_m, axis=1).argmin()]
    local = dot(points[:, None], axes)
    low, high = local.min(axis=0), local.max(axis=0)
    spare = np.maximum(least_m - (high - low), 0) / 2
    return float(np.prod(high - low + least_m)), _Slab(axes, np.array([low - spare, high + spare]), triangles)


def _halves(slab: _Slab, least_m: float) -> list[_Slab]:
    best: tuple[float, list[_Slab]] = (np.inf, [])
    sizes = np.ptp(slab.ends, axis=0)
    for axis in np.flatnonzero(sizes >= 0.3 * sizes.max()):
        depth = dot(slab.triangles, slab.axes[axis]) - slab.ends[:, axis].mean()
        parts = (clipped(slab.triangles, side * depth) for side in (1, -1))
        fits = [_fitted(part, slab.axes, least_m) for part in parts if len(part)]
        cost = sum(volume for volume, _ in fits) * (1 - 0.1 * sizes[axis] / sizes.max())
        best = min(best, (cost, [half for _, half in fits]), key=lambda pair: pair[0])
    return best[1]


class _Hugger:
    def __init__(self, mesh: Mesh, least_m: float, balls: Balls) -> None:
        self.mesh, self.least_m, self.balls = mesh, least_m, balls
        self.tree, self.normals = build_bvh(mesh.positions, mesh.faces), unit(area_vectors(mesh.positions, mesh.faces))

    def overhang(self, slab: _Slab) -> Array:
        """How far each place on its skin stands out in open water, (6, 9)."""
        skin = slab.skin.reshape(-1, 3)
        faces, distances, _ = nearest_points(self.tree, skin)
        is_out = dot(skin - self.mesh.positions[self.mesh.faces[faces, 0]], self.normals[faces]) > -0.5 * distances
        return np.asarray((distances * is_out).reshape(6, -1))

    def enters(self, slab: _Slab) -> bool:
        return bool(enters(slab.box, *self.balls))

    def is_crumb(self, slab: _Slab) -> bool:
        """Whether it is so near the least size that its halves would be no smaller."""
        return bool(np.ptp(slab.ends, axis=0).max() < 1.2 * self.least_m)

    def grazes(self, slab: _Slab) -> bool:
        """Whether it enters a ball by its least thickness alone, while the surface that it holds stays outside."""
        centres, radii = self.balls
        corners = slab.triangles.reshape(-1, 1, 3)
        return self.is_crumb(slab) and self.enters(slab) and bool((length(corners - centres) > radii).all())

    def divided(self, faces: Array, fewest: int, most: int) -> list[_Slab]:
        """Past `fewest`, only those that enter a ball are cut."""
        fresh, heap, serial = [_fitted(self.mesh.positions[self.mesh.faces[faces]], np.eye(3), self.least_m)[1]], [], 0
        while True:
            for serial, slab in enumerate(fresh, serial + 1):  # noqa: B020
                x, y, z = np.ptp(slab.ends, axis=0)
                waste = (np.square(self.overhang(slab)).mean(axis=1) * np.tile([y * z, x * z, x * y], 2)).sum()
                rank = (True, 0.0) if self.is_crumb(slab) else (not self.enters(slab), -float(waste))
                heap.append((*rank, serial, slab))
                heapq.heapify(heap)
            if len(heap) >= (fewest if heap[0][0] else most) or serial > 4 * most:
                return [slab for *_, slab in sorted(heap, key=lambda entry: entry[2])]
            fresh = _halves(heapq.heappop(heap)[3], self.least_m)

    def cores(self, count: int) -> list[Collider]:
        """The largest balls inside the solid, so that nothing fast ends up behind the boxes."""
        points, faces = spread_over(self.mesh, 600)
        inward = -self.normals[faces]
        far, across, _ = cast_rays(self.tree, points + 1e-4 * inward, inward)
        is_solid = (far >= 0) & (dot(self.normals[far], inward) > 0)
        centres = points[is_solid] + (inward * across[:, None])[is_solid] / 2
        radii, made = nearest_points(self.tree, centres)[1], list[Collider]()
        while len(made) < count and radii.max(initial=0) > 3 * self.least_m:
            centre, radius = centres[radii.argmax()], radii.max()
            made.append(Collider.sphere(f"Core{len(made)}", centre.round(6), round(radius, 6)))
            radii[length(centres - centre) < 1.2 * radius] = 0
        return made


def _collider(name: str, box: Array) -> Collider:
    _, up, ahead, half, middle = box
    return Collider.box(name, middle.round(6), (2 * half).round(6), facing(ahead, up))


def _balls_along(openings: Sequence[Collider]) -> Balls:
    lines = [
        rotate(np.linspace(-0.5, 0.5, 64)[:, None] * (0, 0, max(one.height - 2 * one.radius, 0)), one.rotation)
        + one.centre
        for one in openings
    ]
    return np.concatenate([NO_BALLS[0], *lines]), np.repeat([1.002 * one.radius for one in openings], 64)


def _bare(mesh: Mesh, given: Sequence[Collider], reach_m: float) -> Array:
    """Which faces stand out of all these colliders by more than `reach_m`."""
    corners, bare = mesh.positions, np.ones(len(mesh.positions), bool)
    for vertices, faces in (one.mesh() for one in given):
        is_near = bare & (length(corners - np.clip(corners, vertices.min(axis=0), vertices.max(axis=0))) < reach_m)
        heights = dot(corners[is_near, None] - vertices[faces[:, 0]], unit(area_vectors(vertices, faces)))
        bare[is_near] = heights.max(axis=1) > reach_m
    return np.asarray(bare[mesh.faces].any(axis=1))


def hugging(
    mesh: Mesh, count: int, openings: Sequence[Collider] = (), given: Sequence[Collider] = ()
) -> list[Collider]:
    """About `count` tilted boxes that follow a mesh closely enough to aim by, wherever it stands out of those `given`.

    It takes more if it must, to keep out of the `openings`. With none given, balls fill the inside.
    """
    size_m = float(np.ptp(mesh.positions, axis=0).max())
    hugger, bare = _Hugger(mesh, 0.006 * size_m, _balls_along(openings)), _bare(mesh, given, 0.01 * size_m)
    slabs = hugger.divided(bare, count, 3 * count) if bare.any() else []
    boxes = np.array([slab.box for slab in slabs if not hugger.grazes(slab)]).reshape(-1, 5, 3)
    boxes = tuned(boxes, mesh, given, hugger.balls, max(0.03 * size_m, min(0.4, 0.15 * size_m)))
    return [_collider(f"Slab{number}", box) for number, box in enumerate(boxes)] + hugger.cores(
        count // 15 * (not given)
    )


def round_gaps(mesh: Mesh, balls: Balls, least_m: float, fewest: int, most: int) -> list[Collider]:
    """Tilted boxes that hold the whole surface and enter no ball; none, if that would take `most` of them."""
    hugger = _Hugger(mesh, least_m, balls)
    slabs = hugger.divided(np.arange(len(mesh)), fewest, most)
    if len(slabs) >= most or any(map(hugger.enters, slabs)):
        return []
    return [_collider(f"Box{number}", slab.box) for number, slab in enumerate(slabs)]
