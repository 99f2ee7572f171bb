"""The `.tscn` that joins an asset's meshes, collision shapes, markers, joints and clips."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array, compose
from hecton.assets.godot.text import Document, Link, aabb, godot_names, node_path, numbers, transform
from hecton.assets.model import Asset, Clip, lod_node_name
from hecton.assets.nodes import Collider, Light
from hecton.assets.unity.text import Fields, Raw
from hecton.models.images import to_srgb

_SKELETON = "Skeleton3D"
_Y_TO_Z = np.array([0.5**0.5, 0.0, 0.0, 0.5**0.5])
"""Godot's capsules lie along Y."""
_GI_DYNAMIC = 2
_MARGIN = 0.1
"""A LOD switches only once the eye is this share past its distance, so that it cannot flicker."""
HITBOX_LAYER = 0b10
"""Rays find a creature's hitboxes there, and bodies with Godot's default mask are not shoved by them."""
HELPER = "asset.gd"
_LIGHT_SHARE = 0.4
"""Godot's lights fall off more slowly than those that a `Light` describes."""
_LIGHT_SEEN = 6.0
"""From this many of its own ranges away, a light fades out."""


def add_light(document: Document, name: str, parent: str, light: Light, origin: Array) -> None:
    fields: Fields = {
        "transform": transform(light.position - origin, light.reversed_rotation),
        "light_color": numbers("Color", to_srgb(light.tint), 1.0),
        "light_energy": _LIGHT_SHARE * light.strength,
        "distance_fade_enabled": True,
        "distance_fade_begin": _LIGHT_SEEN * light.range_m,
    }
    cone = {"spot_range": light.range_m, "spot_angle": light.cone_deg / 2}
    kind, reach = ("SpotLight3D", cone) if light.cone_deg else ("OmniLight3D", {"omni_range": light.range_m})
    document.node(name, kind, parent, fields | reach)


class _Scene:
    def __init__(self, asset: Asset, links: Mapping[str, Link], layers: int | None, groups: Sequence[str]) -> None:
        self.layers, self.groups = layers, groups
        self.asset, self.document = asset, Document(links)
        self.skinned = any(mesh.joints is not None for lod in asset.lods for mesh in lod.meshes)
        self.paths: dict[str | None, str] = {None: "."}
        """The node that follows each joint."""

    def root(self) -> None:
        fields: Fields = {}
        if all(collider.trigger or collider.parent for collider in self.asset.colliders):
            kind = "Node3D"
        elif self.asset.static_flags:
            kind = "StaticBody3D"
        else:
            kind, fields = "AnimatableBody3D", {"sync_to_physics": False}
        fields |= self.physics(is_hitbox=self.asset.family == "fauna") if kind != "Node3D" else {}
        self.document.node(self.asset.stem, kind, None, fields, self.groups)

    def physics(self, is_hitbox: bool) -> Fields:
        layers = HITBOX_LAYER if is_hitbox and self.layers is None else self.layers
        return ({} if layers is None else {"collision_layer": layers}) | ({"collision_mask": 0} if is_hitbox else {})

    def hinges(self) -> None:
        for joint in self.asset.joints:
            fields: Fields = {"transform": transform(joint.position - self.asset.origin(joint.parent))}
            if joint.axis:
                fields["metadata/axis"] = numbers("Vector3", joint.axis)
                fields["metadata/range_deg"] = numbers("Vector2", joint.range_deg)
            self.paths[joint.name] = self.document.node(joint.name, "Node3D", self.paths[joint.parent], fields)

    def skeleton(self) -> Raw:
        """Returns the skin."""
        asset, names = self.asset, [joint.name for joint in self.asset.joints]
        bones: Fields = {}
        binds: Fields = {"bind_count": len(names)}
        for index, joint in enumerate(asset.joints):
            rest = joint.position - asset.origin(joint.parent)
            bone = {"name": joint.name, "parent": names.index(joint.parent) if joint.parent else -1}
            bone |= {"rest": transform(rest), "enabled": True, "position": numbers("Vector3", rest)}
            bone |= {"rotation": numbers("Quaternion", NO_ROTATION), "scale": numbers("Vector3", (1, 1, 1))}
            bones |= {f"bones/{index}/{key}": value for key, value in bone.items()}
            binds |= {f"bind/{index}/bone": index, f"bind/{index}/pose": transform(-asset.origin(joint.name))}
        self.document.node(_SKELETON, _SKELETON, ".", bones)
        markers = (*asset.anchors, *asset.sockets, *asset.lights)
        carrying = {node.parent for node in asset.colliders} | {node.parent for node in markers}
        carrying |= {mesh.hinge for lod in asset.lods for mesh in lod.meshes}
        for index, joint in enumerate(asset.joints):
            if joint.name in carrying:
                fields = {"transform": transform(joint.position), "bone_name": joint.name, "bone_idx": index}
                self.paths[joint.name] = self.document.node(joint.name, "BoneAttachment3D", _SKELETON, fields)
        return self.document.internal("Skin", "rest", binds)

    def lods(self, skin: Raw | None) -> None:
        asset, begin = self.asset, 0.0
        for level, lod in enumerate(asset.lods):
            for mesh in lod.meshes:
                fields: Fields = {
                    # Ranges are measured to the middle of this box, so one box for all makes them hand over together.
                    "custom_aabb": aabb(*(asset.bounds - asset.origin(mesh.hinge))),
                    "visibility_range_begin": begin,
                    "visibility_range_begin_margin": _MARGIN * begin,
                    "visibility_range_end": float(lod.until_m),
                    "visibility_range_end_margin": _MARGIN * lod.until_m,
                    "mesh": self.document.external("ArrayMesh", f"{asset.mesh_name(level, mesh)}.tres"),
                }
                for name, shape in zip(godot_names(mesh.shapes), mesh.shapes.values(), strict=True):
                    fields[f"blend_shapes/{name}"] = float(shape.weight)
                if level + 1 < len(asset.lods):
                    # Within a margin two LODs can both start hidden. So this one shows whenever the next is too near.
                    farther = asset.lods[level + 1].meshes[0]
                    path = PurePosixPath(self.paths[farther.hinge], lod_node_name(level + 1, farther))
                    fields["visibility_parent"] = node_path(
                        "../" * (1 + len(PurePosixPath(self.paths[mesh.hinge]).parts)) + str(path)
                    )
                    fields["visibility_range_end"] = (1 + 3 * _MARGIN) * lod.until_m
                    del fields["visibility_range_end_margin"]
                if level > 1:  # Godot's lamps take shadows from hidden LODs too, and a coarse one would shade the fine
                    fields["cast_shadow"] = 0
                if mesh.hinge or asset.sway_m or not asset.static_flags:
                    fields["gi_mode"] = _GI_DYNAMIC
                if mesh.joints is not None:
                    fields |= {"skin": skin, "skeleton": node_path(f"../{_SKELETON}")}
                self.document.node(lod_node_name(level, mesh), "MeshInstance3D", self.paths[mesh.hinge], fields)
            begin = float(lod.until_m)

    def collider(self, collider: Collider) -> None:
        shapes: dict[str, tuple[str, Fields]] = {
            "box": ("BoxShape3D", {"size": numbers("Vector3", collider.size)}),
            "sphere": ("SphereShape3D", {"radius": float(collider.radius)}),
            "capsule": ("CapsuleShape3D", {"radius": float(collider.radius), "height": float(collider.height)}),
            "hull": ("ConvexPolygonShape3D", {"points": numbers("PackedVector3Array", collider.vertices)}),
        }
        kind, size = shapes[collider.kind]
        turn = compose(np.array(collider.rotation), _Y_TO_Z) if collider.kind == "capsule" else collider.rotation
        place = {"transform": transform(collider.centre - self.asset.origin(collider.parent), turn)}
        name, parent = f"COL_{collider.name}", self.paths[collider.parent]
        shape = {"shape": self.document.internal(kind, collider.name, size)}
        if collider.trigger or collider.parent:  # a shape counts only directly under its body
            body, fields = ("Area3D", {}) if collider.trigger else ("AnimatableBody3D", {"sync_to_physics": False})
            fields |= self.physics(is_hitbox=not collider.trigger and self.asset.family == "fauna")
            self.document.node(
                "Shape", "CollisionShape3D", self.document.node(name, body, parent, place | fields), shape
            )
        else:
            self.document.node(name, "CollisionShape3D", parent, place | shape)

    def markers(self) -> None:
        for prefix, markers in (("ANCHOR", self.asset.anchors), ("SOCKET", self.asset.sockets)):
            for marker in markers:
                place = {"transform": transform(marker.position - self.asset.origin(marker.parent), marker.rotation)}
                self.document.node(f"{prefix}_{marker.name}", "Marker3D", self.paths[marker.parent], place)
        for light in self.asset.lights:
            origin = self.asset.origin(light.parent)
            add_light(self.document, f"LIGHT_{light.name}", self.paths[light.parent], light, origin)

    def animation(self, name: str, clip: Clip) -> Raw:
        """Joints that only other clips move are keyed at rest, so that no pose lingers."""
        asset, tracks = self.asset, []
        for joint in asset.joints:
            path = f"{_SKELETON}:{joint.name}" if self.skinned else self.paths[joint.name]
            if any(joint.name in other.offsets for other in asset.clips):
                rest = joint.position - asset.origin(joint.parent)
                tracks.append(("position_3d", path, clip.offsets.get(joint.name, np.zeros((1, 3))) + rest))
            if any(joint.name in other.rotations for other in asset.clips):
                tracks.append(("rotation_3d", path, clip.rotations.get(joint.name, np.array([NO_ROTATION]))))
            if any(joint.name in other.scales for other in asset.clips):
                tracks.append(("scale_3d", path, clip.scales.get(joint.name, np.ones((1, 3)))))
        for level, mesh in ((level, mesh) for level, lod in enumerate(asset.lods) for mesh in lod.meshes):
            for label, (target, shape) in zip(godot_names(mesh.shapes), mesh.shapes.items(), strict=True):
                if any(target in other.weights for other in asset.clips):
                    weights = clip.weights.get(target, np.array([shape.weight]))
                    tracks.append(("blend_shape", f"{lod_node_name(level, mesh)}:{label}", weights))
        fields: Fields = {"resource_name": name, "length": float(clip.seconds), "loop_mode": int(clip.loop)}
        for number, (kind, path, values) in enumerate(tracks):
            keys = np.column_stack([np.linspace(0, clip.seconds, len(values)), np.ones(len(values)), values])
            track = {"type": kind, "imported": False, "enabled": True, "path": node_path(path), "interp": 1}
            track |= {"loop_wrap": True, "keys": numbers("PackedFloat32Array", keys)}
            fields |= {f"tracks/{number}/{key}": value for key, value in track.items()}
        return self.document.internal("Animation", name, fields)

    def player(self) -> None:
        clips = self.asset.clips
        names = godot_names(clip.name for clip in clips)
        animations = {name: self.animation(name, clip) for name, clip in zip(names, clips, strict=True)}
        library = self.document.internal("AnimationLibrary", "clips", {"_data": animations})
        fields = {"libraries": {"": library}, "autoplay": names[0] if clips[0].loop else ""}
        self.document.node("AnimationPlayer", "AnimationPlayer", ".", fields)


def scene_file(
    name: str, asset: Asset, links: Mapping[str, Link], layers: int | None = None, groups: Sequence[str] = ()
) -> bytes:
    """Nodes are named as in the prefab, and no path holds the asset's name."""
    scene = _Scene(asset, links, layers, groups)
    scene.root()
    if not scene.skinned:
        scene.hinges()
    scene.lods(scene.skeleton() if scene.skinned else None)
    for collider in asset.colliders:
        scene.collider(collider)
    scene.markers()
    if asset.clips:
        scene.player()
    if asset.clips or asset.joints or not asset.static_flags:
        scene.document.node("Hecton", "Node", ".", {"script": scene.document.external("Script", HELPER)})
    return scene.document.scene(name)


def helper_script() -> bytes:
    return (Path(__file__).with_name("shipped") / HELPER).read_text("utf-8").encode()
