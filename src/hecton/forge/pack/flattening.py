"""A scene as one set of triangles in the asset's space, at rest, with its marked nodes set apart."""

from dataclasses import dataclass, field

import numpy as np

from hecton.assets.arrays import Array, unit
from hecton.forge.geometry.mesh import BONE
from hecton.forge.pack.rigging import MARKED, Rig
from hecton.forge.pack.scene import Piece, Scene, apply, cofactors, product


@dataclass
class Marked:
    """A node named `ANCHOR_*`, `SOCKET_*` or `COL_*`."""

    prefix: str
    name: str
    world: Array
    joint: str | None
    extras: dict[str, object]
    points: list[Array] = field(default_factory=list)
    """Of the meshes at or under it."""


@dataclass
class Soup:
    """Triangles as the file has them. The arrays with a corner axis are None where no piece has any."""

    positions: Array  # (n, 3)
    faces: Array  # (m, 3)
    looks: Array  # (m,)
    weights: dict[str, Array]  # each (n,)
    uv: Array | None
    normals: Array | None
    colours: Array | None


def _at_rest(scene: Scene, piece: Piece, place: Array) -> Array:
    """The matrix that places a piece, or one for each of its vertices."""
    if piece.skin is None:
        return product(place, scene.nodes[piece.node].world)
    skin = piece.skin
    bones = product(product(place, np.array([scene.nodes[node].world for node in skin.nodes])), skin.binds)
    weights = np.maximum(skin.weights, 0.0)
    weights[weights.sum(axis=1) == 0, 0] = 1.0
    skin.weights = weights / weights.sum(axis=1, keepdims=True)
    return np.asarray(sum(bones[skin.joints[:, k]] * skin.weights[:, k, None, None] for k in range(weights.shape[1])))


def placed(scene: Scene, piece: Piece, place: Array) -> Piece:
    matrix = _at_rest(scene, piece, place)
    cofactor, determinant = cofactors(matrix)
    mirrored = bool(np.median(determinant) < 0)
    uv, normals, colours, faces = (
        None if values is None else values[:, ::-1] if mirrored else values
        for values in (piece.uv, piece.normals, piece.colours, piece.faces)
    )
    assert faces is not None
    if normals is not None:
        normals = unit(apply(cofactor[faces] if piece.skin else cofactor, normals)) * (-1 if mirrored else 1)
    return Piece(apply(matrix, piece.positions), faces, piece.node, piece.looks, uv, normals, colours, piece.skin)


def _weights(piece: Piece, rig: Rig) -> dict[str, Array]:
    if not rig.names:
        return {}
    if piece.skin is None:
        return {BONE + rig.names[rig.carrier[piece.node]]: np.ones(len(piece.positions), np.float32)}
    nodes = piece.skin.nodes[piece.skin.joints]
    used = np.unique(nodes[piece.skin.weights > 0])
    return {
        BONE + rig.names[int(node)]: (piece.skin.weights * (nodes == node)).sum(axis=1).astype(np.float32)
        for node in used
    }


def flatten_scene(scene: Scene, place: Array, rig: Rig) -> tuple[Soup, list[Marked]]:
    marked: dict[int, Marked] = {}
    owners: list[int] = []
    for number, node in enumerate(scene.nodes):
        prefix = next((prefix for prefix in MARKED if node.name.upper().startswith(prefix)), None)
        if prefix and number not in rig.names:
            joint = rig.names.get(rig.carrier[number]) if rig.carrier[number] >= 0 else None
            marked[number] = Marked(prefix, node.name[len(prefix) :], product(place, node.world), joint, node.extras)
        under_collider = node.parent >= 0 and owners[node.parent] >= 0 and marked[owners[node.parent]].prefix == "COL_"
        owners.append(number if number in marked else owners[node.parent] if under_collider else -1)
    pieces = []
    for piece in (placed(scene, piece, place) for piece in scene.pieces):
        if owners[piece.node] >= 0:
            marked[owners[piece.node]].points.append(piece.positions[np.unique(piece.faces)])
        else:
            pieces.append(piece)
    if not pieces:
        raise scene.refuse("has only colliders and markers; export the visible mesh with them")

    def corners(name: str, width: int, missing: float) -> Array | None:
        arrays = [getattr(piece, name) for piece in pieces]
        if all(values is None for values in arrays):
            return None
        filled = [
            np.full((len(p.faces), 3, width), missing) if a is None else a for p, a in zip(pieces, arrays, strict=True)
        ]
        return np.concatenate(filled, dtype=np.float32)

    sizes, skins = [len(piece.positions) for piece in pieces], [_weights(piece, rig) for piece in pieces]
    weights = {
        name: np.concatenate(
            [skin.get(name, np.zeros(size, np.float32)) for skin, size in zip(skins, sizes, strict=True)]
        )
        for name in dict.fromkeys(name for skin in skins for name in skin)
    }
    soup = Soup(
        np.concatenate([piece.positions for piece in pieces]),
        np.concatenate([piece.faces + start for piece, start in zip(pieces, np.cumsum([0, *sizes]), strict=False)]),
        np.concatenate([np.broadcast_to(piece.looks, len(piece.faces)) for piece in pieces]),
        weights,
        corners("uv", 2, 0.0),
        corners("normals", 3, np.nan),
        corners("colours", 3, 1.0),
    )
    return soup, list(marked.values())
