"""The colliders and markers that an artist put in a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import point
from hecton.assets.names import plain_names
from hecton.assets.nodes import Collider, Joint, Marker
from hecton.forge.colliders.fitting import box_round, capsule_round, hull_round, hull_volume
from hecton.forge.pack.flattening import Marked
from hecton.models.transforms import apply, quaternions


def own_markers(marked: Sequence[Marked], prefix: str) -> list[Marker]:
    found, verbs = [node for node in marked if node.role.prefix == prefix], {v.casefold(): v for v in rules.VERBS}
    parts = (node.role.name.replace(".", "_").partition("_") for node in found)
    spelt, markers = (verbs.get(head.casefold(), head) + bar + tail for head, bar, tail in parts), []
    for name, node in zip(plain_names(spelt, "At"), found, strict=True):
        x, y, z, w = quaternions(node.world).round(7).tolist()
        place = node.points.mean(axis=0) if node.meshes else node.world[:3, 3]
        markers.append(Marker(name, point(place), (x, y, z, w), node.joint))
    return markers


def own_colliders(
    marked: Sequence[Marked], asset_class: str, joints: Sequence[Joint], triangles: int, size_m: float
) -> list[Collider]:
    """Each `COL_*` node as the nearest shape that the class allows. One with no mesh is a cube two units across."""
    budget, colliders, least_m = rules.CLASSES[asset_class], [], 1e-3 * size_m
    each = max(4, min(triangles - 1, budget.hull_triangles // max(1, len(marked))))
    hulls_left = min(budget.hulls, budget.hull_triangles // each)
    cube = np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1.0
    for name, node in zip(plain_names((node.role.name for node in marked), "Shape"), marked, strict=True):
        points = node.points if node.meshes else apply(node.world, cube)
        x, y, z, w = quaternions(node.world).round(7).tolist()
        parent = node.joint or (joints[0].name if asset_class == "fauna" else None)
        box = box_round(name, points, least_m, (x, y, z, w), parent)
        is_box = hull_volume(points) >= 0.95 * np.prod(box.size)
        if asset_class == "fauna" or (
            node.extras.get("kind") in ("sphere", "capsule") and "sphere" in budget.colliders
        ):
            collider = capsule_round(name, points, least_m, parent)
        elif "box" in budget.colliders and (is_box or not hulls_left):
            collider = box
        else:
            collider, hulls_left = hull_round(name, points, each, least_m, parent), hulls_left - 1
        colliders.append(replace(collider, trigger=node.extras.get("trigger") is True))
    return colliders
