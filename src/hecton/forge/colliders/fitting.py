"""A few shapes that fit a mesh, and leave its holes open."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import ndimage

from hecton.assets import rules
from hecton.assets.arrays import NO_ROTATION, Array, Quaternion, area_vectors, dot, length, rotate, unit
from hecton.assets.nodes import Collider, Joint
from hecton.forge.colliders.aiming import Aim
from hecton.forge.colliders.gaps import Gaps, carved, find_gaps
from hecton.forge.colliders.slabs import hugging, round_gaps
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.mesh import BONE, Mesh
from hecton.forge.geometry.rays import nearest_points
from hecton.forge.geometry.voxels import Grid
from hecton.forge.recipe import Declaration, Layout
from hecton.forge.toolkit.proxies import hull
from hecton.forge.toolkit.solids import convex

_ACROSS = 44
_MOST_BOXES = {"prop": 24, "module": 48, "wreck": 64, "rock_large": 48}
_MOST_HULLS = 12
_MOST_CAPSULES = 16
_MOST_EXTRA_CAPSULES, _HITBOX_COVER = 40, 0.95
_FEW_BOXES = 24
_SLABS = {"rock_large": 120, "module": 60, "wreck": 200}
STOPS_A_DIVER_M = 0.5
_SLACK = 0.1
"""Fitting stops once the shapes hold no more empty space than this share of the solid."""
_CONVEX_ENOUGH = 0.9
_THINNEST_M = 0.04
"""A box round a sheet is made this thick, which takes nothing that matters from a gap beside it."""


def hull_volume(points: Array) -> float:
    solid = convex(points)
    return float(dot(area_vectors(solid.positions, solid.faces), solid.centres).sum() / 6) if len(solid) else 0.0


def _waste(cells: Array) -> int:
    return int(np.prod(np.ptp(cells, axis=0) + 1)) - len(cells)


def _halves(cells: Array) -> tuple[Array, Array]:
    """The cut that leaves the least empty space in the two boxes, or where none helps, the most central."""
    best = (np.inf, 0, 0)
    for axis in range(3):
        ordered = cells[np.argsort(cells[:, axis], kind="stable")]
        before, after = (
            np.prod(np.maximum.accumulate(run) - np.minimum.accumulate(run) + 1, axis=1)
            for run in (ordered, ordered[::-1])
        )
        ends = np.flatnonzero(np.diff(ordered[:, axis]))
        if len(ends):
            volumes = before[ends] + after[::-1][ends + 1]
            costs = volumes * (1 + 0.1 * np.abs((ends + 1) / len(cells) - 0.5) - 1e-3 * np.ptp(ordered[:, axis]))
            best = min(best, (float(costs.min()), axis, int(ordered[ends[costs.argmin()], axis])))
    below = cells[:, best[1]] <= best[2]
    return cells[below], cells[~below]


class _Solid:
    def __init__(self, mesh: Mesh) -> None:
        self.grid = Grid.round(mesh, _ACROSS)
        self.cells = np.argwhere(self.grid.solid(0.6))
        self.convex = self.is_convex(self.cells)

    def points(self, cells: Array) -> Array:
        """On the true surface where the voxel touches it."""
        at = tuple(cells.T)
        return np.where(
            self.grid.distances[at][:, None] <= 0.9, self.grid.nearest[at], self.grid.low + cells * self.grid.voxel_m
        )

    def hull_waste(self, cells: Array) -> int:
        """The empty voxels inside their hull."""
        solid = convex(cells)
        if not len(solid):
            return 0
        box = np.indices(np.ptp(cells, axis=0) + 1).reshape(3, -1).T + cells.min(axis=0)
        for corner, normal in zip(
            solid.positions[solid.faces[:, 0]], unit(area_vectors(solid.positions, solid.faces)), strict=True
        ):
            box = box[dot(box - corner, normal) < 1e-6]
        return len(box) - len(cells)

    def is_convex(self, cells: Array) -> bool:
        """Nearly so, and with no tunnel through it."""
        mask = np.zeros(self.grid.distances.shape, bool)
        mask[tuple(cells.T)] = True
        views = [mask.any(axis=axis) for axis in range(3)]
        pierced = any((ndimage.binary_fill_holes(view) & ~view).sum() > 4 for view in views)
        return not pierced and len(cells) >= _CONVEX_ENOUGH * (len(cells) + self.hull_waste(cells))

    def divided(self, most: int, hulls: bool = False) -> list[Array]:
        """The points of up to `most` parts, always cutting the part that wastes most."""
        waste = self.hull_waste if hulls else _waste
        parts = [(-waste(self.cells), 0, self.cells)]
        enough = _SLACK * len(self.cells) * (1 if self.convex else 0.25)
        while len(parts) < most and -sum(part[0] for part in parts) > enough:
            serial, cells = max(part[1] for part in parts), heapq.heappop(parts)[2]
            for number, half in enumerate(_halves(cells), serial + 1):
                heapq.heappush(parts, (-waste(half), number, half))
        return [self.points(cells) for _, _, cells in sorted(parts, key=lambda part: part[1])]


def box_round(
    name: str, points: Array, least_m: float, rotation: Quaternion = NO_ROTATION, parent: str | None = None
) -> Collider:
    local = rotate(points, np.multiply(rotation, (-1, -1, -1, 1)))
    centre = rotate((local.min(axis=0) + local.max(axis=0)) / 2, rotation)
    return Collider.box(name, centre, np.maximum(np.ptp(local, axis=0), least_m), rotation, parent=parent)


def capsule_round(name: str, points: Array, least_m: float, parent: str | None) -> Collider:
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    offsets = points - centre
    axis = np.eye(3)[np.ptp(points, axis=0).argmax()] + 1e-3
    for _ in range(12):  # the direction of greatest spread, by power iteration
        axis = unit((offsets * dot(offsets, axis)[:, None]).sum(axis=0) + 1e-12 * axis)
    along = dot(offsets, axis)
    radius = max(float(np.percentile(length(offsets - along[:, None] * axis), 85)), least_m)
    if np.ptp(along) <= 2.2 * radius:
        return Collider.sphere(name, centre, radius, parent=parent)
    return Collider.capsule(
        name, centre + axis * (along.min() + radius), centre + axis * (along.max() - radius), radius, parent=parent
    )


def hull_round(name: str, points: Array, triangles: int, least_m: float, parent: str | None = None) -> Collider:
    if hull_volume(points) < least_m**3:
        points = np.concatenate([points + step * least_m for step in (*np.eye(3), *-np.eye(3))])
    return hull(name, points, triangles, parent=parent)


def _hitboxes(mesh: Mesh, joints: Sequence[Joint], least_m: float) -> list[Collider]:
    """A capsule on each of the bones that carry most of the surface."""
    names = [joint.name for joint in joints if BONE + joint.name in mesh.attributes]
    if not names:
        parts = _Solid(mesh).divided(_MOST_CAPSULES // 2)
        return [capsule_round(f"Body{number}", points, least_m, joints[0].name) for number, points in enumerate(parts)]
    owners = np.column_stack([mesh.attributes[BONE + name][mesh.faces].sum(axis=1) for name in names]).argmax(axis=1)
    areas = np.bincount(owners, mesh.areas)
    chosen = sorted(
        bone for bone in np.argsort(-areas, kind="stable")[:_MOST_CAPSULES] if areas[bone] > 0.01 * areas.max()
    )
    return [
        capsule_round(names[bone], mesh.positions[np.unique(mesh.faces[owners == bone])], least_m, names[bone])
        for bone in chosen
    ]


def _more_hitboxes(mesh: Mesh, joints: Sequence[Joint], given: Sequence[Collider]) -> list[Collider]:
    """Capsules on the fins, spines and flanks that rays meet and that no hitbox stops."""
    aim, size_m = Aim(mesh, grounded=False, seed=1), float(np.ptp(mesh.positions, axis=0).max())
    names = [joint.name for joint in joints if BONE + joint.name in mesh.attributes]
    corners, missed, made = mesh.faces[aim.faces], np.isinf(aim.gaps(given)), list[Collider]()
    weights = [mesh.attributes[BONE + name][corners].sum(axis=1) for name in names] or [np.ones(len(corners))]
    owners = np.argmax(weights, axis=0)
    while missed.mean() > 1 - _HITBOX_COVER and len(made) < _MOST_EXTRA_CAPSULES:
        points, bones = aim.points[missed], owners[missed]
        # Round whichever of a few places has the most misses near it, all on one bone.
        seeds = np.s_[:: len(points) // 60 + 1]
        near = (length(points[seeds, None] - points) < 0.08 * size_m) & (bones[seeds, None] == bones)
        group = near[near.sum(axis=1).argmax()]
        bone = names[bones[group][0]] if names else joints[0].name
        made.append(capsule_round(f"Limb{len(made)}", points[group], 0.012 * size_m, bone))
        missed &= np.isinf(aim.gaps(made[-1:]))
    return made


def _root_trigger(mesh: Mesh) -> Collider:
    low, high = mesh.bounds
    foot = mesh.positions[mesh.positions[:, 1] <= low[1] + 0.1 * (high - low)[1]]
    return Collider.sphere(
        "RootTrigger", (foot.min(axis=0) + foot.max(axis=0)) / 2, 0.15 * (high - low).max(), trigger=True
    )


def _enters(hulls: Sequence[Collider], gaps: Gaps) -> bool:
    for vertices, faces in (collider.mesh() for collider in hulls):
        heights = dot(gaps.centres[:, None] - vertices[faces[:, 0]], unit(area_vectors(vertices, faces)))
        near = np.flatnonzero(heights.max(axis=1, initial=-np.inf) < gaps.radii)
        distances = nearest_points(build_bvh(vertices, faces), gaps.centres[near])[1]
        if ((distances < 0.75 * gaps.radii[near]) | (heights[near].max(axis=1) < 0)).any():
            return True
    return False


def fit_colliders(mesh: Mesh, asset_class: str, joints: Sequence[Joint] = ()) -> list[Collider]:
    """Boxes are cut back from every gap that a player could use. They stand in for hulls that would close one."""
    budget, least_m = rules.CLASSES[asset_class], 0.01 * float(np.ptp(mesh.positions, axis=0).max())
    if asset_class == "fauna" and joints:
        return _hitboxes(mesh, joints, least_m)
    if asset_class.startswith("flora"):
        return []
    solid, most, gaps = _Solid(mesh), min(budget.hull_triangles, len(mesh) - 1), find_gaps(mesh)
    boxlike = _waste(solid.cells) <= _SLACK * len(solid.cells)
    if "box" not in budget.colliders or (solid.convex and not boxlike and most >= 20):
        parts = [mesh.positions] if solid.convex else solid.divided(_MOST_HULLS, hulls=True)
        each = max(4, min(most, budget.hull_triangles // len(parts)))
        hulls = [hull_round(f"Hull{number}", points, each, least_m) for number, points in enumerate(parts)]
        if not _enters(hulls, gaps):
            return hulls
    parts = [mesh.positions] if solid.convex and boxlike else solid.divided(_MOST_BOXES.get(asset_class, 24))
    # Neighbours overlap by a voxel, so that nothing slips between two boxes.
    reach = np.array([[-0.5], [0.5]]) * solid.grid.voxel_m
    boxes = [np.clip(np.array([points.min(axis=0), points.max(axis=0)]) + reach, *mesh.bounds) for points in parts]
    thinnest_m = min(least_m, _THINNEST_M) if len(gaps.radii) else least_m
    boxes = carved(boxes, mesh, gaps)
    # Upright boxes climb a curved wall in many small steps, where tilted ones follow it.
    tilted = round_gaps(mesh, gaps[:2], thinnest_m, _FEW_BOXES, len(boxes)) if len(boxes) > 2 * _FEW_BOXES else []
    return tilted or [box_round(f"Box{number}", box, thinnest_m) for number, box in enumerate(boxes)]


def completed_colliders(layout: Layout, declared: Declaration, solid: Callable[[], Mesh], authored: bool) -> Layout:
    """With colliders fitted to `solid` if it has none, hitboxes on a creature's fins, and a plant's trigger."""
    asset_class, colliders, solid = declared.asset_class, list(layout.colliders), cache(solid)
    is_coral = declared.stony and declared.scale_m >= STOPS_A_DIVER_M
    fixed = [one for one in colliders if not one.trigger and not one.parent]
    is_bare = authored and all(one.trigger for one in colliders) and (is_coral or asset_class in _SLABS)
    if count := layout.fitted or is_bare * _SLABS.get(asset_class, _FEW_BOXES):
        colliders += hugging(solid(), count, layout.openings, fixed)
    colliders = colliders or fit_colliders(solid(), asset_class, layout.joints)
    if asset_class == "fauna" and layout.joints and "colliders" not in declared.own:
        colliders += _more_hitboxes(solid(), layout.joints, colliders)
    if asset_class.startswith("flora") and not any(collider.trigger for collider in colliders):
        colliders.append(_root_trigger(solid()))
    return replace(layout, colliders=colliders)
