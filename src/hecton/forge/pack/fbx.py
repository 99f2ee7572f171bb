"""Reading FBX with ufbx, in a child process because its bindings can crash the interpreter."""

import ctypes
import gc
import os
import pickle
import subprocess
import sys
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.polygons import triangulate
from hecton.files import read_bytes
from hecton.forge.pack.scene import (
    FILE_LIMIT,
    Look,
    Motion,
    Node,
    Piece,
    Scene,
    Skin,
    apply,
    cofactors,
    key_times,
    matrices,
    repeats,
    to_linear,
)

_LONGEST_S = 600
_MAPS = {
    "colour": "base_color",
    "normal": "normal_map",
    "emission": "emission_color",
    "roughness": "roughness",
    "metal": "metalness",
}


def read_fbx(scene: Scene) -> None:
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    request, environment = (
        pickle.dumps((scene, read_bytes(scene.path, FILE_LIMIT))),
        os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, env=environment, timeout=_LONGEST_S, check=False
        )
    except subprocess.TimeoutExpired:
        raise scene.refuse(f"could not be read in {_LONGEST_S} s; export it as GLB") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:160] or "the reader crashed"
        raise scene.refuse(f"cannot be read as FBX ({cause}); export it again, or as GLB")
    vars(scene).update(vars(pickle.loads(done.stdout)))


class _Held:
    """A ufbx object. The bindings hand out cached objects without counting the reference, so each is counted here."""

    def __init__(self, native: Any) -> None:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(native))
        self.native = native

    def __getattr__(self, name: str) -> Any:
        return _hold(getattr(self.native, name))


def _hold(value: Any) -> Any:
    held = _Held(value)
    return held if type(value).__module__ == "ufbx" and not isinstance(value, tuple) else value


def _listed(values: Any) -> list[Any]:
    items = (values.native[index] for index in range(len(values.native)))
    return [item if isinstance(item, int | float | tuple) else _hold(item) for item in items]


def _matrix(columns: Any) -> Array:
    return np.vstack([np.array(columns, float).T, (0, 0, 0, 1)])


def _per_corner(attribute: Any, corners: Array) -> Array | None:
    return (
        np.array(_listed(attribute.values), float)[np.array(_listed(attribute.indices))[corners]]
        if attribute.exists
        else None
    )


def _look(scene: Scene, material: Any) -> Look:
    pbr, look = material.pbr, Look(material.name)
    for role, name in _MAPS.items():
        texture = getattr(pbr, name).texture
        if texture is not None and texture.content:
            look.images[role] = bytes(texture.content)
        elif texture is not None:
            scene.attach(look, role, texture.relative_filename or texture.filename)
    glow = pbr.emission_factor.value_vec4[0]
    look.colour = (1.0, 1.0, 1.0) if "colour" in look.images else tuple(pbr.base_color.value_vec4[:3])
    look.emission = (
        (1.0, 1.0, 1.0)
        if "emission" in look.images
        else tuple(glow * part for part in pbr.emission_color.value_vec4[:3])
    )
    look.roughness = (
        1.0 if "roughness" in look.images else pbr.roughness.value_vec4[0] if pbr.roughness.has_value else 0.7
    )
    look.metal = 1.0 if "metal" in look.images else pbr.metalness.value_vec4[0]
    return look


def _skin(deformer: Any, vertices: int, numbers: dict[int, int]) -> Skin | None:
    clusters = [cluster for cluster in _listed(deformer.clusters) if cluster.bone_node is not None]
    if not clusters:
        return None
    table = np.zeros((vertices, len(clusters)), np.float32)
    for column, cluster in enumerate(clusters):
        table[np.array(_listed(cluster.vertices), int), column] = _listed(cluster.weights)
    joints = np.argsort(-table, axis=1, kind="stable")[:, :8]
    binds = np.array([_matrix(cluster.mesh_node_to_bone) for cluster in clusters])
    nodes = np.array([numbers[cluster.bone_node.typed_id] for cluster in clusters])
    return Skin(nodes, binds, joints, np.take_along_axis(table, joints, axis=1).astype(float))


def _piece(node: Any, numbers: dict[int, int]) -> Piece:
    mesh, to_node = node.mesh, _matrix(node.geometry_to_node)
    points, indices = (
        np.array(_listed(mesh.vertices), float).reshape(-1, 3),
        np.array(_listed(mesh.vertex_indices), np.int64),
    )
    corners, polygons = triangulate(points, np.array([face.num_indices for face in _listed(mesh.faces)]), indices)
    cofactor, determinant = cofactors(to_node)
    corners = corners[:, ::-1] if determinant < 0 else corners
    own, slots = (
        np.array([*(material.typed_id for material in _listed(node.materials)), -1]),
        _listed(mesh.face_material),
    )
    normals, colours, skins = (
        _per_corner(mesh.vertex_normal, corners),
        _per_corner(mesh.vertex_color, corners),
        _listed(mesh.skin_deformers),
    )
    return Piece(
        apply(to_node, points),
        indices[corners],
        numbers[node.typed_id],
        own[np.minimum(np.array(slots)[polygons], len(own) - 1)] if slots else int(own[0]),
        _per_corner(mesh.vertex_uv, corners),
        None if normals is None else apply(cofactor * np.sign(determinant), normals),
        None if colours is None else to_linear(colours[..., :3]),
        _skin(skins[0], len(points), numbers) if skins else None,
    )


def _motion(ufbx: Any, stack: Any, nodes: list[Any]) -> Motion:
    times, anim, moved = key_times(np.array([stack.time_begin, stack.time_end])), stack.anim, {}
    for number, node in enumerate(nodes):
        keys = [ufbx.evaluate_transform(anim.native, node.native, time) for time in times.tolist()]
        track = matrices(*([getattr(key, part) for key in keys] for part in ("translation", "rotation", "scale")))
        if np.abs(track - _matrix(node.node_to_parent)).max() > 1e-5:
            moved[number] = track
    name = stack.name.rpartition("|")[2]
    return Motion(name, max(stack.time_end - stack.time_begin, 1 / 30), moved, repeats(name))


def serve() -> None:
    """The child: a scene and a file's bytes in, the filled scene out."""
    import ufbx

    gc.disable()
    scene, raw = pickle.load(sys.stdin.buffer)
    file = _Held(ufbx.load_memory(raw, target_axes=ufbx.axes_right_handed_y_up, target_unit_meters=1.0))
    nodes = sorted(_listed(file.nodes), key=lambda node: node.node_depth)
    numbers = {node.typed_id: number for number, node in enumerate(nodes)}
    for node in nodes:
        scene.nodes.append(
            Node(node.name, -1 if node.parent is None else numbers[node.parent.typed_id], _matrix(node.node_to_world))
        )
    scene.looks += [_look(scene, material) for material in _listed(file.materials)]
    scene.pieces += [_piece(node, numbers) for node in nodes if node.mesh is not None and node.mesh.num_triangles]
    scene.motions += [motion for stack in _listed(file.anim_stacks) if (motion := _motion(ufbx, stack, nodes)).moved]
    if _listed(file.blend_deformers):
        scene.warn("morph targets are left out")
    sys.stdout.buffer.write(pickle.dumps(scene))
    sys.stdout.flush()
    os._exit(0)  # freeing the scene is what crashes
