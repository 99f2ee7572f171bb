"""A scene as one set of triangles for each LOD, in the asset's space and at rest, with its marked nodes set apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.geometry.mesh import BONE, Mesh
from hecton.forge.pack.rigging import Rig
from hecton.forge.pack.roles import Role
from hecton.models.animation import Animation
from hecton.models.placing import placed, world_matrices
from hecton.models.scene import Piece, Scene

BONES_PER_VERTEX = 4


@dataclass
class Marked:
    """A node that stands for an anchor, a socket or a collider."""

    role: Role
    world: Array
    joint: str | None
    extras: dict[str, object]
    meshes: list[Mesh] = field(default_factory=list)
    """Those at or under it."""

    @property
    def points(self) -> Array:
        return np.concatenate([np.zeros((0, 3)), *(mesh.positions for mesh in self.meshes)])


@dataclass
class Soup:
    """Triangles as the file has them. An array with a corner axis is None where no piece has any."""

    positions: Array  # (n, 3)
    faces: Array  # (m, 3)
    materials: Array  # (m,)
    uvs: tuple[Array, ...]  # each (m, 3, 2), V down
    normals: Array | None  # NaN where the file has none, as are tangents
    tangents: Array | None
    colours: Array | None
    joints: Array | None  # (n, 4) into the rig's joints, strongest first
    weights: Array | None
    shapes: dict[str, tuple[Array, Array | None]]
    """Each morph target's changes to positions (n, 3) and to normals (m, 3, 3)."""

    def bone_weights(self, names: Sequence[str]) -> dict[str, Array]:
        """As a `Mesh` has them."""
        if self.joints is None or self.weights is None:
            return {}
        used = np.unique(self.joints[self.weights > 0])
        return {BONE + names[n]: (self.weights * (self.joints == n)).sum(axis=1).astype(np.float32) for n in used}


def _skin(piece: Piece, rig: Rig) -> tuple[Array, Array]:
    count = len(piece.positions)
    joints, weights = np.zeros((count, BONES_PER_VERTEX), np.uint16), np.zeros((count, BONES_PER_VERTEX))
    if (skin := piece.skin) is None:
        joints[:, 0], weights[:, 0] = rig.numbers[rig.carrier[piece.node]], 1.0
        return joints, weights
    strongest = np.argsort(-skin.weights, axis=1, kind="stable")[:, :BONES_PER_VERTEX]
    width, numbers = strongest.shape[1], np.array([rig.numbers[int(node)] for node in skin.nodes])
    joints[:, :width] = numbers[np.take_along_axis(skin.joints, strongest, axis=1)]
    weights[:, :width] = np.take_along_axis(skin.weights, strongest, axis=1)
    return joints * (weights > 0), weights / weights.sum(axis=1, keepdims=True)


def _joined(pieces: Sequence[Piece], arrays: Sequence[Array | None], missing: float) -> Array | None:
    if (some := next((values for values in arrays if values is not None), None)) is None:
        return None
    shapes = ((len(piece.faces), *some.shape[1:]) for piece in pieces)
    filled = [np.full(shape, missing) if a is None else a for shape, a in zip(shapes, arrays, strict=True)]
    return np.concatenate(filled, dtype=np.float32)


def _soup(pieces: Sequence[Piece], rig: Rig) -> Soup:
    shapes, starts = {}, np.cumsum([0, *(len(piece.positions) for piece in pieces)])
    owned = [{rig.shape_names[target.key]: target for target in piece.targets} for piece in pieces]
    for name in dict.fromkeys(name for own in owned for name in own):
        moved = [own[name].positions if name in own else 0 * p.positions for p, own in zip(pieces, owned, strict=True)]
        turned = _joined(pieces, [own[name].normals if name in own else None for own in owned], 0.0)
        shapes[name] = np.concatenate(moved, dtype=np.float32), turned
    sets = range(max(len(piece.uvs) for piece in pieces))
    uvs = (_joined(pieces, [p.uvs[n] if n < len(p.uvs) else None for p in pieces], 0.0) for n in sets)
    skins = [_skin(piece, rig) for piece in pieces] if rig.numbers else []
    joints, weights = map(np.concatenate, zip(*skins, strict=True)) if skins else (None, None)
    return Soup(
        np.concatenate([piece.positions for piece in pieces]),
        np.concatenate([piece.faces + start for piece, start in zip(pieces, starts, strict=False)]),
        np.concatenate([np.broadcast_to(piece.materials, len(piece.faces)) for piece in pieces]),
        tuple(np.nan_to_num(uv, posinf=0, neginf=0) for uv in uvs if uv is not None),
        _joined(pieces, [piece.normals for piece in pieces], np.nan),
        _joined(pieces, [piece.tangents for piece in pieces], np.nan),
        _joined(pieces, [piece.colours for piece in pieces], 1.0),
        joints,
        weights,
        shapes,
    )


def levels_in(scene: Scene, roles: Sequence[Role]) -> list[list[Piece]]:
    """The pieces that are drawn at each of the artist's LODs, nearest first."""
    drawn = [(roles[piece.node].level, piece) for piece in scene.pieces if roles[piece.node].is_drawn]
    if not drawn:
        raise scene.refuse("has only colliders and markers; export the visible mesh with them")
    levels = sorted({level for level, _ in drawn if level is not None}) or [0]
    return [[piece for own, piece in drawn if own in (level, None)] for level in levels]


def posed_soup(scene: Scene, rig: Rig, animation: Animation | None = None, time: float = 0.0) -> Soup:
    """LOD0 as the file's own nodes, skins and morph targets place it, at rest or at a time in an animation."""
    at, worlds, weights = np.array([time]), rig.worlds, {}
    if animation:
        worlds = world_matrices(scene, rig.place, {node: animation.local_at(node, at)[0] for node in animation.moves})
        weights = {key: float(track.at(at)[0, 0]) for key, track in animation.weights.items()}
    soup = _soup([placed(piece, worlds, weights) for piece in levels_in(scene, rig.roles)[0]], rig)
    return replace(soup, joints=None, weights=None)


def flatten_scene(scene: Scene, rig: Rig) -> tuple[list[Soup], list[Marked]]:
    marked = {
        number: Marked(role, rig.worlds[number], rig.name_of(rig.carrier[number]), scene.nodes[number].extras)
        for number, role in enumerate(rig.roles)
        if role.prefix
    }
    for piece in scene.pieces:
        if (owner := rig.roles[piece.node].owner) >= 0:
            there = placed(piece, rig.worlds, {})
            marked[owner].meshes.append(Mesh(there.positions, there.faces).subset(np.arange(len(there.faces))))
    levels = levels_in(scene, rig.roles)
    return [_soup([placed(piece, rig.worlds) for piece in pieces], rig) for pieces in levels], list(marked.values())
