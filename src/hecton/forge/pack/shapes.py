"""The colliders and markers that an artist put in a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import area_vectors, dot, point
from hecton.assets.names import plain_names
from hecton.assets.nodes import Collider, Joint, Marker
from hecton.forge.colliders.fitting import box_round, capsule_round, fit_colliders, hull_round, hull_volume
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.pack.flattening import Marked
from hecton.forge.toolkit.solids import convex
from hecton.models.transforms import apply, quaternions

MOST_HULL_TRIANGLES = 254
"""Unity's limit."""
_CONVEX = 0.95
_CUBE = np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1.0


def own_markers(marked: Sequence[Marked], prefix: str) -> list[Marker]:
    found, verbs = [node for node in marked if node.role.prefix == prefix], {v.casefold(): v for v in rules.VERBS}
    parts = (node.role.name.replace(".", "_").partition("_") for node in found)
    spelt, markers = (verbs.get(head.casefold(), head) + bar + tail for head, bar, tail in parts), []
    for name, node in zip(plain_names(spelt, "At"), found, strict=True):
        x, y, z, w = quaternions(node.world).round(7).tolist()
        place = node.points.mean(axis=0) if node.meshes else node.world[:3, 3]
        markers.append(Marker(name, point(place), (x, y, z, w), node.joint))
    return markers


def _is_convex(mesh: Mesh) -> bool:
    """Closed, and nearly as large as its hull; or flat."""
    volume = dot(area_vectors(mesh.positions, mesh.faces), mesh.centres - mesh.positions.mean(axis=0)).sum() / 6
    hull = convex(mesh.positions)
    return not len(hull) or (
        abs(volume) >= _CONVEX * hull_volume(mesh.positions) and mesh.areas.sum() < 1.2 * hull.areas.sum()
    )


def _shapes(name: str, node: Marked, asset_class: str, parent: str | None, least_m: float) -> list[Collider]:
    budget, given, mesh = rules.CLASSES[asset_class], node.role.shape, join(node.meshes)
    points = node.points if node.meshes else apply(node.world, _CUBE)
    x, y, z, w = quaternions(node.world).round(7).tolist()
    box, asked = box_round(name, points, least_m, (x, y, z, w), parent), given or node.extras.get("kind")
    if asked == "sphere":
        return [Collider.sphere(name, box.centre, max(box.size) / 2, parent=parent)]
    if asked == "capsule" or (asset_class == "fauna" and not asked):
        return [capsule_round(name, points, least_m, parent)]
    if asked == "box" or (
        "box" in budget.colliders
        and hull_volume(points) >= 0.95 * np.prod(box.size)
        and (not node.meshes or _is_convex(mesh))
    ):
        return [box]
    if given == "convex" or not node.meshes or _is_convex(mesh):
        return [hull_round(name, points, MOST_HULL_TRIANGLES, least_m, parent)]
    # No engine lets a concave mesh collide on a body that moves, so it becomes the shapes that fit it.
    fitted = fit_colliders(mesh.welded(), asset_class if "box" in budget.colliders else "rock_large")
    return [replace(one, name=name, parent=parent) for one in fitted]


def own_colliders(marked: Sequence[Marked], asset_class: str, joints: Sequence[Joint], size_m: float) -> list[Collider]:
    """Each in its own shape, whatever the class prefers. One with no mesh is a cube two units across."""
    colliders = []
    for node in marked:
        parent = node.joint or (joints[0].name if asset_class == "fauna" else None)
        shapes = _shapes(node.role.name, node, asset_class, parent, 1e-3 * size_m)
        colliders += [replace(shape, trigger=node.extras.get("trigger") is True) for shape in shapes]
    names = plain_names((collider.name for collider in colliders), "Shape")
    return [replace(collider, name=name) for collider, name in zip(colliders, names, strict=True)]
