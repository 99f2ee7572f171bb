"""Packages as a renderer wants them: one vertex format, three packed maps, and poses."""

from dataclasses import dataclass

import numpy as np

from hecton.assets import Package
from hecton.assets.arrays import Array, rotate
from hecton.assets.looks import Pages, bounding_ball, read_clips
from hecton.assets.model import Clip, RenderMesh

VERTEX = np.dtype([("position", "3f4"), ("channels", "4u1"), ("normal", "4i1"), ("tangent", "4i1"), ("uv", "2f4")])
SKIN = np.dtype([("joints", "4u1"), ("weights", "3f4")])
"""The fourth weight is what the others leave of 1."""
ROLES = ("BaseColor", "Normal", "Mask", "Emission")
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
    rotations, places = clip.poses(package.joints)
    turns = np.stack([rotate(np.broadcast_to(axis, places.shape), rotations) for axis in np.eye(3)], axis=-1)
    moves = places - rotate(np.broadcast_to([joint.position for joint in package.joints], places.shape), rotations)
    keys = np.concatenate([turns, moves[..., None]], axis=-1)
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
        skin["joints"], skin["weights"] = mesh.joints + 1, mesh.weights[:, :3]
    else:
        skin["joints"] = [None, *(joint.name for joint in package.joints)].index(mesh.hinge)
    return skin


class Model:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.centre, self.radius_m = bounding_ball(package)
        self.sway_m = float(package.manifest["sway_m"]) if package.family in ("flora", "coral") else 0.0
        self.glows = "Emission" in package.manifest["textures"]
        self.stony = package.family == "geology"
        self.two_sided = any(material["two_sided"] for material in package.manifest["materials"])
        clips = [*read_clips(package), _opening(package)] if package.joints else []
        self.motions = {clip.name: _motion(package, clip) for clip in clips if clip.rotations}

    def level(self, level: int) -> tuple[Array, Array, Array]:
        """Vertices, their skin, and indices into them."""
        meshes = self.package.meshes(min(level, len(self.package.lod_glbs) - 1))
        starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
        return (
            np.concatenate([_vertices(mesh) for mesh in meshes]),
            np.concatenate([_skin(self.package, mesh) for mesh in meshes]),
            np.concatenate([mesh.faces.ravel() + start for mesh, start in zip(meshes, starts, strict=False)]),
        )

    def maps(self, pages: Pages, most_pixels: int) -> list[Array]:
        """Colour and occlusion; normal, smoothness and metal; emission."""
        base, normal, mask, glow = (pages.cell(self.package, role, most_pixels) for role in ROLES)
        glow = glow if self.glows and glow.any() else glow[:1, :1]
        self.glows = len(glow) > 1
        return [
            np.dstack([base[..., :3], mask[..., 1]]),
            np.dstack([normal[..., :2], mask[..., 3], mask[..., 0]]),
            np.dstack([glow[..., :3], glow[..., 0]]),
        ]

    @property
    def page(self) -> str:
        return str(self.package.manifest["textures"]["BaseColor"])

    def socket(self, name: str) -> Array | None:
        return next((np.array(socket.position) for socket in self.package.sockets if socket.name == name), None)
