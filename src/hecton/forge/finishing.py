"""From baked levels to what an engine draws: vertex channels, skins, split vertices, bounds and switch distances."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, unit
from hecton.assets.model import Clip, Lod, RenderMesh
from hecton.assets.nodes import Joint
from hecton.files import nearest
from hecton.forge.bake import baker
from hecton.forge.geometry.mesh import BONE, Mesh
from hecton.forge.geometry.portable import turn
from hecton.forge.geometry.tangents import corner_tangents
from hecton.forge.geometry.topology import unique_rows
from hecton.forge.levels import Level
from hecton.forge.recipe import Layout, Part
from hecton.models.transforms import apply

COLOURS = "colours"
_SCREEN_PX, VIEW_HEIGHT_AT_1_M = 1080, 1.1547
"""Switch distances are for 1080 lines and a vertical field of view of 60°."""
_CULL_HEIGHT = 0.008
_TALLEST = (0.4, 0.1, 0.03)
"""However small its deviation, a LOD never fills more of the screen than this: it has lost pieces and texels too."""


def with_channels(mesh: Mesh, family: str, canvas: baker.Canvas) -> Mesh:
    """The mesh tagged with its family's four channels: the recipe's own where it gave them, else from the bake."""
    assert mesh.uv is not None
    baked = canvas.at(0.8 * mesh.uv + 0.2 * mesh.uv.mean(axis=1, keepdims=True))
    per_corner = {
        "wear": baked[..., baker.WEAR],
        "grime": baked[..., baker.GRIME],
        "occlusion": baked[..., baker.OCCLUSION],
        "glow": baked[..., baker.COLUMNS["Emission"]].max(axis=-1),
        "thickness": baked[..., baker.THICKNESS],
    }
    corners, weights = mesh.faces.ravel(), np.repeat(mesh.areas, 3) + 1e-30
    columns = []
    for name in rules.FAMILIES[family].channels:
        if name in mesh.attributes or name not in per_corner:
            columns.append(mesh.attributes.get(name, np.zeros(len(mesh.positions))))
        else:
            columns.append(np.bincount(corners, per_corner[name].ravel() * weights) / np.bincount(corners, weights))
    return mesh.tagged({COLOURS: np.clip(np.column_stack(columns), 0.0, 1.0)})


def _skin(mesh: Mesh, joints: Sequence[Joint]) -> tuple[Array, Array]:
    """Each vertex's four strongest joints and their weights. A vertex with none follows the first joint."""
    names = [joint.name for joint in joints]
    table = np.zeros((len(mesh.positions), max(len(names), 4)), np.float32)
    for attribute, values in mesh.attributes.items():
        if attribute.startswith(BONE):
            if (name := attribute.removeprefix(BONE)) not in names:
                raise ValueError(f"a mesh is weighted to '{name}', which is no joint; {nearest(name, names)}")
            table[:, names.index(name)] = np.where(values > 1e-3, values, 0.0)
    table[~table.any(axis=1), 0] = 1.0
    strongest = np.argsort(-table, axis=1, kind="stable")[:, :4]
    return whole_weights(strongest, np.take_along_axis(table, strongest, axis=1).astype(np.float64))


def whole_weights(joints: Array, weights: Array) -> tuple[Array, Array]:
    """In whole 4096ths, which add up to exactly 1 in any order."""
    steps = np.rint(4096 * weights / weights.sum(axis=1, keepdims=True))
    steps[:, 0] += 4096 - steps.sum(axis=1)
    return np.where(steps > 0, joints, 0).astype(np.uint16), (steps / 4096).astype(np.float32)


def render_meshes(
    level: Level, parts: Sequence[Part], joints: Sequence[Joint], side_px: int, skinned: bool
) -> list[RenderMesh]:
    """A level's body, and a mesh for each hinge, with vertices split at seams and in order of first use."""
    labels, meshes = level.labels(), []
    for hinge in dict.fromkeys([None, *(part.hinge for part in parts)]):
        picked = np.flatnonzero(np.array([part.hinge == hinge for part in parts])[labels[:, 0]])
        if not len(picked):
            continue
        if hinge is not None and hinge not in (names := [joint.name for joint in joints]):
            raise ValueError(f"a part hinges on '{hinge}', which is no joint; {nearest(hinge, names)}")
        picked = picked[np.argsort(labels[picked, 1], kind="stable")]
        mesh = level.mesh.subset(picked)
        assert mesh.uv is not None and mesh.normals is not None
        mesh = replace(mesh, normals=(normals := unit(mesh.normals).astype(np.float32)), uv=(uv := mesh.uv / side_px))
        corners = np.concatenate([mesh.faces[..., None], normals, corner_tangents(mesh), uv], axis=-1)
        rows = corners.reshape(-1, 10).astype(np.float32)
        first, indices = unique_rows(rows)
        rows, vertices = rows[first], mesh.faces.ravel()[first]
        result = RenderMesh(
            positions=mesh.positions[vertices].astype(np.float32),
            normals=rows[:, 1:4].copy(),
            tangents=rows[:, 4:8].copy(),
            uv=rows[:, 8:].copy(),
            colours=np.rint(255 * mesh.attributes[COLOURS][vertices]).astype(np.uint8),
            faces=indices.reshape(-1, 3),
            materials=labels[picked, 1],
            hinge=hinge,
        )
        if skinned and hinge is None and any(name.startswith(BONE) for name in mesh.attributes):
            result.joints, result.weights = (values[vertices] for values in _skin(mesh, joints))
        meshes.append(result)
    return meshes


def hinge_clips(joints: Sequence[Joint]) -> list[Clip]:
    """Each hinge's whole travel as a clip."""
    return [
        Clip(joint.name, 1.0, {joint.name: turn(joint.axis, np.linspace(*joint.range_deg, 25))})
        for joint in joints
        if joint.axis is not None
    ]


def _morphed_extremes(mesh: RenderMesh, clips: Sequence[Clip]) -> Array:
    """Each vertex's lowest and highest place, (n, 2, 3), at any weights from 0 to 1 or in a clip."""
    extremes = np.repeat(mesh.positions[:, None].astype(np.float64), 2, axis=1)
    for name, shape in mesh.shapes.items():
        weights = np.concatenate([(0, 1, shape.weight), *(clip.weights.get(name, ()) for clip in clips)])
        extremes += np.sort(
            np.stack([shape.positions * weights.min(), shape.positions * weights.max()], axis=1), axis=1
        )
    return extremes


def animated_bounds(lods: Sequence[Lod], layout: Layout) -> Array:
    """A box around every LOD in every pose, with room for sway.

    A skinned vertex is a blend of its places under each joint, so the boxes that the joints carry contain it.
    """
    joints, meshes = tuple(layout.joints), [mesh for lod in lods for mesh in lod.meshes]
    reaches = [_morphed_extremes(mesh, layout.clips) for mesh in meshes]
    points = [extremes.reshape(-1, 3) for extremes in reaches]
    poses = [clip.poses(joints) for clip in (*layout.clips, *hinge_clips(joints))]
    for index, joint in enumerate(joints if poses else ()):
        held = [np.zeros((0, 3))]
        for mesh, extremes in zip(meshes, reaches, strict=True):
            if mesh.joints is not None and mesh.weights is not None:
                held.append(extremes[((mesh.joints == index) & (mesh.weights > 0)).any(axis=1)].reshape(-1, 3))
            elif mesh.hinge == joint.name:
                held.append(extremes.reshape(-1, 3))
        if len(carried := np.concatenate(held)):
            box = np.array(list(itertools.product(*zip(carried.min(axis=0), carried.max(axis=0), strict=True))))
            points += [apply(keys[:, index, None], box).reshape(-1, 3) for keys in poses]
    everything = np.concatenate(points)
    between_keys = 0.02 * np.ptp(everything, axis=0).max() if poses else 0.0
    margin = shader_motion_m(layout) + between_keys + 1e-5
    return np.round([everything.min(axis=0) - margin, everything.max(axis=0) + margin], 6)


def shader_motion_m(layout: Layout) -> float:
    """The farthest that a shader moves any vertex."""
    return float(max(layout.sway_m, layout.swim.amplitude_m if layout.swim else 0.0))


def set_switches(lods: Sequence[Lod], size_m: float, quality: float) -> None:
    """Each LOD gives way where the next one's deviation shrinks to a few pixels; the last is culled when tiny."""
    pixels, height = 6.0 - 4.0 * quality, 1.0
    for level, lod in enumerate(lods):
        if level + 1 < len(lods):
            wanted = size_m * pixels / (max(lods[level + 1].deviation_m, 1e-9) * _SCREEN_PX)
            least = _CULL_HEIGHT * 2 ** min(len(lods) - 1 - level, 2)
            height = min(max(wanted, least), 0.6 * height, _TALLEST[min(level, 2)])
        else:
            height = min(_CULL_HEIGHT, 0.6 * height)
        lod.screen_height, lod.until_m = round(height, 5), round(size_m / (height * VIEW_HEIGHT_AT_1_M), 2)
