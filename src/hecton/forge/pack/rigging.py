"""A scene's bones and motions as joints and clips. Joints have no rotation at rest, so each key is a change from it."""

import re
from collections.abc import Iterable

import numpy as np

from hecton.assets.arrays import Array, compose, length, point, rotate, unit
from hecton.assets.model import Clip
from hecton.assets.nodes import Joint
from hecton.forge.pack.scene import Motion, Scene, inverse, product

MARKED = ("ANCHOR_", "SOCKET_", "COL_")
_LONGEST_NAME = 44
_STILL = 1e-5


def plain_names(names: Iterable[str], fallback: str) -> list[str]:
    """Names that every engine takes, each different from the rest in any letter case."""
    taken, result = set[str](), []
    for name in names:
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", name).strip("_")
        stem = (stem if stem[:1].isalpha() else f"{fallback}{stem}")[:_LONGEST_NAME]
        unique, number = stem, 1
        while unique.casefold() in taken:
            number += 1
            unique = f"{stem[: _LONGEST_NAME - 3]}_{number}"
        taken.add(unique.casefold())
        result.append(unique)
    return result


def quaternions(matrix: Array) -> Array:
    """The rotations in matrices (..., 3 or 4, 3 or 4), with their scale taken out."""
    x, y = unit(matrix[..., :3, 0]), unit(matrix[..., :3, 1])
    z = unit(np.cross(x, y))
    (a, d, g), (b, e, h), (c, f, i) = (np.moveaxis(axis, -1, 0) for axis in (x, np.cross(z, x), z))
    rows = [
        [1 + a - e - i, b + d, c + g, h - f],
        [b + d, 1 - a + e - i, f + h, c - g],
        [c + g, f + h, 1 - a - e + i, d - b],
        [h - f, c - g, d - b, 1 + a + e + i],
    ]
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    # Each row is the quaternion times one of its own parts, so the one with the largest diagonal is the most exact.
    best = np.take_along_axis(table, np.diagonal(table, 0, -2, -1).argmax(axis=-1)[..., None, None], -2)[..., 0, :]
    return np.asarray(best / np.sqrt((best * best).sum(axis=-1, keepdims=True)))


class Rig:
    """`place` takes the scene's space to the asset's. What no bone carries gets a still joint, `Root`."""

    def __init__(self, scene: Scene, place: Array) -> None:
        self.scene, self.place = scene, place
        bones = {int(node) for piece in scene.pieces if piece.skin for node in piece.skin.nodes}
        moved = {node for motion in scene.motions for node in motion.moved}
        wanted = sorted(
            node for node in bones | moved if not scene.nodes[node].name.upper().startswith(MARKED) or node in bones
        )
        self.carrier: list[int] = []
        """For each node, the joint's node that carries it, or -1."""
        for number, node in enumerate(scene.nodes):
            self.carrier.append(number if number in wanted else self.carrier[node.parent] if node.parent >= 0 else -1)
        rigid = [
            piece.node
            for piece in scene.pieces
            if not piece.skin and not scene.nodes[piece.node].name.upper().startswith(MARKED)
        ]
        self.nodes = [-1] * (bool(wanted) and any(self.carrier[node] < 0 for node in rigid)) + wanted
        given = [scene.nodes[node].name if node >= 0 else "Root" for node in self.nodes]
        safe = [f"Bone_{name}" if name.upper().startswith((*MARKED, "LOD_")) else name for name in given]
        self.names = dict(zip(self.nodes, plain_names(safe, "Bone"), strict=True))
        self.rest = {node: product(place, scene.nodes[node].world) for node in wanted}

    def parent_of(self, node: int) -> int:
        above = self.scene.nodes[node].parent
        return self.carrier[above] if above >= 0 else -1

    def joints(self) -> list[Joint]:
        return [
            Joint(name, point(self.rest[node][:3, 3]), self.names.get(self.parent_of(node)))
            if node >= 0
            else Joint(name, (0.0, 0.0, 0.0))
            for node, name in self.names.items()
        ]

    def _worlds(self, motion: Motion) -> dict[int, Array]:
        keys, nodes = len(next(iter(motion.moved.values()))), self.scene.nodes
        worlds = {-1: np.tile(self.place, (keys, 1, 1))}
        needed = set(self.rest)
        for number in reversed(range(len(nodes))):
            needed |= {nodes[number].parent} if number in needed else set()
        for number in sorted(needed - {-1}):
            node = nodes[number]
            resting = product(inverse(nodes[node.parent].world), node.world) if node.parent >= 0 else node.world
            worlds[number] = product(worlds[node.parent], motion.moved.get(number, resting))
        return worlds

    def _clip(self, name: str, motion: Motion) -> Clip | None:
        worlds, rotations, offsets = self._worlds(motion), {}, {}
        turns = {-1: np.array([0.0, 0.0, 0.0, 1.0])}
        size = max(float(np.ptp([rest[:3, 3] for rest in self.rest.values()], axis=0).max()), 1e-3)
        for node, rest in self.rest.items():
            change, parent = product(worlds[node], inverse(rest)), self.parent_of(node)
            if np.abs(length(np.swapaxes(change[:, :3, :3], 1, 2)) - 1).max() > 0.02:
                self.scene.warn(f"clip '{name}' scales a bone, and clips only turn and move them")
            turns[node], back = quaternions(change), turns[parent] * (-1, -1, -1, 1)
            local = compose(back, turns[node])
            flips = np.cumprod(np.where((local * np.vstack([(0, 0, 0, 1), local[:-1]])).sum(axis=1) < 0, -1, 1))
            anchor, resting = (worlds[parent][:, :3, 3], self.rest[parent][:3, 3]) if parent >= 0 else (0.0, 0.0)
            offset = rotate(worlds[node][:, :3, 3] - anchor, back) - (rest[:3, 3] - resting)
            if np.abs(local[:, :3]).max() > _STILL:
                rotations[self.names[node]] = local * flips[:, None]
            if np.abs(offset).max() > _STILL * size:
                offsets[self.names[node]] = offset
        return Clip(name, round(motion.seconds, 6), rotations, offsets, motion.loop) if rotations or offsets else None

    def clips(self) -> list[Clip]:
        motions = self.scene.motions if self.rest else []
        names = plain_names((motion.name for motion in motions), "Clip")
        return [clip for name, motion in zip(names, motions, strict=True) if (clip := self._clip(name, motion))]
