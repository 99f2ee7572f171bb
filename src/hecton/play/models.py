"""Packages as a renderer wants them: one vertex format, and poses."""

from dataclasses import dataclass

import numpy as np

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.looks import bounding_ball
from hecton.assets.materials import motion_of
from hecton.assets.model import Clip, RenderMesh, posed

VERTEX = np.dtype([("position", "3f4"), ("channels", "4u1"), ("normal", "4i1"), ("tangent", "4i1"), ("uv", "2f4")])
SKIN = np.dtype([("joints", "4u1"), ("weights", "4u2"), ("second_uv", "2f2")])
"""What only some models need of a vertex. Weights count as shares of their sum."""
LEVELS = 3
HINGE_KEYS = 16


@dataclass(frozen=True)
class Motion:
    seconds: float
    loop: bool
    keys: Array  # (keys, 1 + joints, 3, 4); bone 0 never moves

    def at(self, share: float) -> Array:
        place = (share % 1.0 if self.loop else min(1.0, max(0.0, share))) * (len(self.keys) - 1)
        key = min(int(place), len(self.keys) - 2)
        return np.asarray(self.keys[key] + (self.keys[key + 1] - self.keys[key]) * np.float32(place - key))


def _motion(package: Package, clip: Clip) -> Motion:
    keys = clip.poses(package.joints)[..., :3, :]
    rest = np.broadcast_to(np.eye(3, 4), (len(keys), 1, 3, 4))
    return Motion(clip.seconds, clip.loop, np.concatenate([rest, keys], axis=1).astype(np.float32))


def _opening(package: Package) -> Clip:
    """Every hinge, from rest to the end of its range."""
    turns = {}
    for joint in package.joints:
        if joint.axis and joint.range_deg:
            half = np.radians(np.linspace(0, max(joint.range_deg, key=abs), HINGE_KEYS))[:, None] / 2
            turns[joint.name] = np.hstack([np.sin(half) * joint.axis, np.cos(half)])
    return Clip("opening", 1.0, turns, loop=False)


def _vertices(mesh: RenderMesh) -> Array:
    vertices = np.zeros(len(mesh.positions), VERTEX)
    vertices["position"], vertices["uv"], vertices["channels"] = mesh.positions, mesh.uv, mesh.colours
    vertices["normal"][:, :3], vertices["tangent"] = np.rint(mesh.normals * 127), np.rint(mesh.tangents * 127)
    return vertices


def _skin(package: Package, mesh: RenderMesh) -> Array:
    skin = np.zeros(len(mesh.positions), SKIN)
    if mesh.joints is not None and mesh.weights is not None:
        skin["joints"], skin["weights"] = mesh.joints + 1, np.rint(4096 * mesh.weights)
    else:
        skin["weights"] = 1
        skin["joints"] = [None, *(joint.name for joint in package.joints)].index(mesh.hinge)
    skin["second_uv"] = mesh.lightmap_uv()
    return skin


class Model:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.centre, self.radius_m = bounding_ball(package)
        self.sway_m = motion_of(package.manifest).sway_m
        self.glows = "Emission" in package.manifest["textures"] or not self.page  # a kept material says for itself
        clips = [*package.clips(), _opening(package)] if package.joints else []
        self.motions = {clip.name: _motion(package, clip) for clip in clips if clip.tracks}

    def level(self, level: int) -> tuple[Array, Array, Array, Array]:
        """Vertices, their skin, faces, and each face's material."""
        meshes = [posed(mesh) for mesh in self.package.meshes(min(level, len(self.package.lod_glbs) - 1))]
        starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
        return (
            np.concatenate([_vertices(mesh) for mesh in meshes]),
            np.concatenate([_skin(self.package, mesh) for mesh in meshes]),
            np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]),
            np.concatenate([mesh.materials for mesh in meshes]),
        )

    @property
    def page(self) -> str:
        return str(self.package.manifest["textures"].get("BaseColor", ""))

    def socket(self, name: str) -> Array | None:
        return next((np.array(socket.position) for socket in self.package.sockets if socket.name == name), None)
