"""A scene's bones and animations as joints and clips. A joint has no rotation at rest, so a key is a change from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array, length, point
from hecton.assets.model import Clip
from hecton.assets.names import distinct, plain_names
from hecton.assets.nodes import Joint
from hecton.forge.pack.roles import MARKED, roles_of
from hecton.models.animation import Animation, key_times
from hecton.models.placing import world_matrices
from hecton.models.scene import Scene
from hecton.models.transforms import cofactors, inverse, matrices, product, quaternions

_STILL = 1e-5
_UNSCALED = 1e-3
"""Exporters leave this much noise in a scale of 1."""


@dataclass
class _Keys:
    """One node in one animation, in the frame of the joint above it. It is scaled along the node's own axes."""

    offsets: Array
    linear: Array  # (keys, 3, 3)
    scales: Array


def _steady(linear: Array, scales: Array) -> Array:
    """The rotations, each the short way from the last. A key that is scaled to nothing takes a neighbour's."""
    whole = np.flatnonzero(np.abs(scales).min(axis=1) > 1e-9)
    if not len(whole):
        return np.tile(NO_ROTATION, (len(scales), 1))
    near = whole[np.minimum(np.searchsorted(whole, np.arange(len(scales))), len(whole) - 1)]
    turns = quaternions(linear[near] / scales[near, None])
    is_far = (turns * np.vstack([NO_ROTATION, turns[:-1]])).sum(axis=1) < 0
    return np.asarray(turns * np.cumprod(np.where(is_far, -1, 1))[:, None])


def _printable(name: str, fallback: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split()) or fallback


class Rig:
    """`place` takes the scene's space to the asset's. What no bone carries gets a still joint, `Root`.

    A bone that is stretched along one of its own axes gets a second joint above it, which is turned to those axes and
    stretched, while the bone's own joint turns back.
    """

    def __init__(self, scene: Scene, place: Array) -> None:
        self.scene, self.place, self.roles = scene, place, roles_of(scene)
        self.worlds = world_matrices(scene, place)
        bones = {int(node) for piece in scene.pieces if piece.skin for node in piece.skin.nodes}
        moved = {node for animation in scene.animations for node in animation.moves}
        wanted = bones | moved
        self.carrier: list[int] = []
        """For each node, the joint's node that carries it, or -1."""
        for number, node in enumerate(scene.nodes):
            self.carrier.append(number if number in wanted else self.carrier[node.parent] if node.parent >= 0 else -1)
        rigid = (piece.node for piece in scene.pieces if not piece.skin and self.roles[piece.node].is_drawn)
        self._nodes, has_root = sorted(wanted), bool(wanted) and any(self.carrier[node] < 0 for node in rigid)
        timed = ((animation, key_times(animation.keys)) for animation in scene.animations)
        self._keys = [{node: self._keys_of(node, *one) for node in self._nodes} for one in timed]
        stretched = {n for keys in self._keys for n in keys if np.ptp(keys[n].scales, axis=1).max() > _UNSCALED}
        order = [(-1, False)] * has_root + [
            (n, above) for n in self._nodes for above in (True, False)[n not in stretched :]
        ]
        given = ["Root" if node < 0 else scene.nodes[node].name + "_Stretch" * above for node, above in order]
        safe = (f"Bone_{name}" if name.upper().startswith((*MARKED, "LOD_")) else name for name in given)
        self.names = plain_names(safe, "Bone")
        self.numbers = {node: number for number, (node, above) in enumerate(order) if not above}
        """The place among `names` of each node's joint."""
        self._stretchers = {node: self.names[number] for number, (node, above) in enumerate(order) if above}

    def name_of(self, node: int) -> str | None:
        return self.names[self.numbers[node]] if node >= 0 else None

    def _parent_of(self, node: int) -> int:
        above = self.scene.nodes[node].parent
        return self.carrier[above] if above >= 0 else -1

    def _axes(self, node: int) -> Array:
        """The rotation of a node at rest."""
        return np.asarray(quaternions(self.worlds[node]))

    def _keys_of(self, node: int, animation: Animation, times: Array) -> _Keys:
        nodes = self.scene.nodes
        local = animation.local_at(node, times) if node in animation.moves else nodes[node].local[None]
        above = self.worlds[nodes[node].parent] if nodes[node].parent >= 0 else self.place
        moved = np.broadcast_to(product(above, local), (len(times), 4, 4))  # as if its parent stayed at rest
        rest, axes = self.worlds[node], matrices((0, 0, 0), self._axes(node), (1, 1, 1))
        linear = product(product(moved, inverse(rest)), axes)[:, :3, :3]
        scales = length(np.swapaxes(linear, 1, 2))
        scales[:, 0] *= np.where(cofactors(linear)[1] < 0, -1, 1)
        return _Keys(moved[:, :3, 3] - rest[:3, 3], linear, scales)

    def joints(self) -> list[Joint]:
        joints = [Joint(self.names[0], (0.0, 0.0, 0.0))] if -1 in self.numbers else []
        for node in self._nodes:
            parent = self.name_of(self._parent_of(node))
            for name in filter(None, (self._stretchers.get(node), self.name_of(node))):
                joints.append(Joint(name, point(self.worlds[node, :3, 3]), parent))
                parent = name
        return joints

    @cached_property
    def shape_names(self) -> dict[tuple[int, int], str]:
        """Targets of one name are one, on any mesh and LOD, unless they are weighted differently."""
        kinds: dict[tuple[int, int], tuple[object, ...]] = {}
        for target in (target for piece in self.scene.pieces for target in piece.targets):
            tracks = (one.weights.get(target.key) for one in self.scene.animations)
            keyed = (track and (track.times.tobytes(), track.values.tobytes()) for track in tracks)
            kinds[target.key] = (_printable(target.name, "Target"), target.weight, *keyed)
        each = list(dict.fromkeys(kinds.values()))
        names = dict(zip(each, distinct(str(kind[0]) for kind in each), strict=True))
        return {key: names[kind] for key, kind in kinds.items()}

    @property
    def shape_weights(self) -> dict[str, float]:
        return {self.shape_names[one.key]: one.weight for piece in self.scene.pieces for one in piece.targets}

    def _clip(self, name: str, animation: Animation, keyed: dict[int, _Keys]) -> Clip:
        times, (rotations, offsets, scales) = key_times(animation.keys), (dict[str, Array]() for _ in range(3))
        size = max(float(np.ptp(self.worlds[:, :3, 3], axis=0).max()), 1e-3)
        for node, keys in keyed.items():
            own, back = self.names[self.numbers[node]], self._axes(node) * (-1, -1, -1, 1)
            first, is_scaled = self._stretchers.get(node, own), np.abs(keys.scales - 1).max() > _UNSCALED
            if first != own:
                rotations |= {first: _steady(keys.linear, keys.scales), own: np.tile(back, (len(times), 1))}
            else:
                turns = _steady(product(keys.linear, matrices((0, 0, 0), back, (1, 1, 1))[:3, :3]), keys.scales)
                rotations |= {own: turns} if np.abs(turns[:, :3]).max() > _STILL else {}
            offsets |= {first: keys.offsets} if np.abs(keys.offsets).max() > _STILL * size else {}
            scales |= {first: keys.scales} if is_scaled else {}
        tracks = ((self.shape_names.get(key), track) for key, track in animation.weights.items())
        weights = {shape: track.at(times)[:, 0] for shape, track in tracks if shape}
        if keyed and not (rotations or offsets or scales or weights):  # it holds the rest pose
            rotations[self.names[0]] = np.tile(NO_ROTATION, (2, 1))
        seconds = round(max(float(np.ptp(times)), 1 / 30), 6)
        return Clip(name, seconds, rotations, offsets, animation.loop, scales, weights)

    def clips(self) -> list[tuple[Clip, Animation]]:
        """Each with the animation that it came from."""
        animations = self.scene.animations
        names = distinct(_printable(animation.name, "Clip") for animation in animations)
        clips = map(self._clip, names, animations, self._keys)
        return [(clip, animation) for clip, animation in zip(clips, animations, strict=True) if clip.tracks]
