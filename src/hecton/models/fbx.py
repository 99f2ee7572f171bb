"""Reading FBX with ufbx, in a child process because its bindings can crash the interpreter."""

import ctypes
import gc
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from hecton.files import read_bytes
from hecton.models.animation import AT_REST, Animation, Track, key_times, repeats
from hecton.models.images import to_linear
from hecton.models.libraries import require
from hecton.models.material import Map, Material, Sampler, Wrap
from hecton.models.placing import placed
from hecton.models.plain_materials import finished, flipped
from hecton.models.polygons import triangulate
from hecton.models.scene import FILE_LIMIT, Node, Piece, Scene, Skin, Target
from hecton.models.transforms import Array, matrices

_LONGEST_S = 600
_MAPS = {
    "colour": "base_color",
    "normal": "normal_map",
    "emission": "emission_color",
    "roughness": "roughness",
    "metal": "metalness",
    "occlusion": "ambient_occlusion",
    "opacity": "opacity",
}
_OLDER_MAPS = {"bump": "bump", "opacity": "transparency_color"}
_WRAPS: tuple[Wrap, ...] = ("repeat", "clamp")


def read_fbx(scene: Scene) -> None:
    require("ufbx", "FBX files")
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


def _map(scene: Scene, texture: Any, uv_sets: list[str]) -> Map | None:
    name, content = texture.relative_filename or texture.filename, texture.content
    image = scene.add_image(texture.name, bytes(content)) if content else scene.load_image(name)
    change = texture.uv_transform
    scale, sampler = change.scale[:2], Sampler(_WRAPS[int(texture.wrap_u)], _WRAPS[int(texture.wrap_v)])
    if abs(change.rotation[2]) > 1e-6:
        scene.lose("turned-textures", f"the texture '{name}' is turned, and FBX's programs disagree on how")
    uv_set = uv_sets.index(texture.uv_set) if texture.uv_set in uv_sets else 0
    offset = flipped(scale, change.translation[:2])
    return Map(image, sampler=sampler, uv_set=uv_set, scale=scale, offset=offset) if image else None


def _material(scene: Scene, material: Any, uv_sets: list[str]) -> Material:
    pbr, older = material.pbr, material.fbx
    slots = [*((role, getattr(older, name)) for role, name in _OLDER_MAPS.items())]
    slots += [(role, getattr(pbr, name)) for role, name in _MAPS.items()]
    textures = {role: texture for role, slot in slots if (texture := slot.texture) is not None}
    clear = older.transparency_factor.value_vec4[0] * sum(older.transparency_color.value_vec4[:3]) / 3
    described = Material(
        material.name,
        colour=tuple(pbr.base_color.value_vec4[:3]),
        # Exporters that mean nothing by it leave transparency at 1, and no one models a surface to be unseen.
        opacity=pbr.opacity.value_vec4[0] if pbr.opacity.has_value else 1.0 - clear if clear < 1 else 1.0,
        metal=pbr.metalness.value_vec4[0],
        roughness=pbr.roughness.value_vec4[0] if pbr.roughness.has_value else 0.7,
        emission=tuple(pbr.emission_factor.value_vec4[0] * part for part in pbr.emission_color.value_vec4[:3]),
        maps={role: found for role, texture in textures.items() if (found := _map(scene, texture, uv_sets))},
    )
    return finished(scene, described)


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


def _channels(node: Any) -> list[Any]:
    deformers = _listed(node.mesh.blend_deformers) if node.mesh is not None else []
    return [channel for one in deformers for channel in _listed(one.channels) if channel.target_shape is not None]


def _target(channel: Any, key: tuple[int, int], vertices: int) -> Target:
    shape, changes = channel.target_shape, np.zeros((vertices, 3))
    changes[np.array(_listed(shape.offset_vertices), int)] = np.reshape(_listed(shape.position_offsets), (-1, 3))
    return Target(channel.name.rpartition(".")[2], key, channel.weight, changes)


def _piece(scene: Scene, node: Any, numbers: dict[int, int], known: dict[int, int]) -> Piece:
    """`known` has the place among the scene's materials of each that has been read."""
    mesh, number, own = node.mesh, numbers[node.typed_id], []
    points = np.array(_listed(mesh.vertices), float).reshape(-1, 3)
    indices, uv_sets = np.array(_listed(mesh.vertex_indices), np.int64), _listed(mesh.uv_sets)
    corners, polygons = triangulate(points, np.array([face.num_indices for face in _listed(mesh.faces)]), indices)
    for material in _listed(node.materials) if scene.with_materials else ():
        if material.typed_id not in known:
            known[material.typed_id] = len(scene.materials)
            scene.materials.append(_material(scene, material, [one.name for one in uv_sets]))
        own.append(known[material.typed_id])
    slots = np.array(_listed(mesh.face_material) or [0] * mesh.num_faces)
    colours, skins = _per_corner(mesh.vertex_color, corners), _listed(mesh.skin_deformers)
    piece = Piece(
        points,
        indices[corners],
        0,
        np.array([*own, -1])[np.minimum(slots[polygons], len(own))],
        tuple(uv * (1, -1) + (0, 1) for one in uv_sets if (uv := _per_corner(one.vertex_uv, corners)) is not None),
        _per_corner(mesh.vertex_normal, corners),
        None if colours is None else np.dstack([to_linear(colours[..., :3]), colours[..., 3]]),
        targets=tuple(_target(channel, (number, slot), len(points)) for slot, channel in enumerate(_channels(node))),
    )
    skin = _skin(skins[0], len(points), numbers) if skins else None
    return replace(placed(piece, _matrix(node.geometry_to_node)[None]), node=number, skin=skin)


def _animation(ufbx: Any, stack: Any, nodes: list[Any]) -> Animation:
    times, anim = key_times(np.array([stack.time_begin, stack.time_end])), stack.anim.native
    name = stack.name.rpartition("|")[2]
    animation = Animation(name, repeats(name), {}, {}, {})
    for number, node in enumerate(nodes):
        keys = [ufbx.evaluate_transform(anim, node.native, time) for time in times.tolist()]
        parts = {part: np.array([getattr(key, part) for key in keys]) for part in AT_REST}
        if np.abs(matrices(**parts) - _matrix(node.node_to_parent)).max() > 1e-5:
            animation.moves[number] = {part: Track(times, values) for part, values in parts.items()}
            animation.rests[number] = {}
        for slot, channel in enumerate(_channels(node)):
            weights = np.array([[ufbx.evaluate_blend_weight(anim, channel.native, time)] for time in times.tolist()])
            if np.abs(weights - channel.weight).max() > 1e-5:
                animation.weights[number, slot] = Track(times, weights)
    return animation


def serve() -> None:
    """The child: a scene and a file's bytes in, the filled scene out."""
    import ufbx

    gc.disable()
    scene, raw = pickle.load(sys.stdin.buffer)
    file = _Held(
        ufbx.load_memory(
            raw,
            target_axes=ufbx.axes_right_handed_y_up,
            target_unit_meters=1.0,
            inherit_mode_handling=ufbx.InheritModeHandling.HELPER_NODES,
        )
    )
    nodes = sorted(_listed(file.nodes), key=lambda node: node.node_depth)
    numbers, known = {node.typed_id: number for number, node in enumerate(nodes)}, dict[int, int]()
    for node in nodes:
        parent = -1 if node.parent is None else numbers[node.parent.typed_id]
        scene.nodes.append(Node(node.name, parent, _matrix(node.node_to_parent)))
    shown = [node for node in nodes if node.mesh is not None and node.mesh.num_triangles]
    scene.pieces += [_piece(scene, node, numbers, known) for node in shown]
    animations = (_animation(ufbx, stack, nodes) for stack in _listed(file.anim_stacks))
    scene.animations += [animation for animation in animations if animation.moves or animation.weights]
    sys.stdout.buffer.write(pickle.dumps(scene))
    sys.stdout.flush()
    os._exit(0)  # freeing the scene is what crashes
