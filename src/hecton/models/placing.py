"""Where a scene's triangles are: in metres with Y up, through their nodes, skins and morph targets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from hecton.files import InputError, nearest
from hecton.models.scene import Piece, Scene, Target
from hecton.models.transforms import Array, apply, cofactors, product, unit

_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
LARGEST_UNSCALED_M = 1024.0
"""A model larger than this is far more often in millimetres than in metres."""


@dataclass(frozen=True)
class Placement:
    """How a file's numbers become metres with Y up."""

    scale: float | None = None
    """None takes them for metres, as long as that gives a likely size."""
    up: str = "y"

    def __post_init__(self) -> None:
        object.__setattr__(self, "up", self.up.casefold())
        if self.up not in ("y", "z"):
            raise InputError(f"there is no up axis '{self.up}'; {nearest(self.up, 'yz')}")
        if self.scale is not None and not 1e-9 <= self.scale <= 1e9:
            raise InputError(f"--scale is {self.scale:g}, and must be a positive factor, such as 0.01 for centimetres")

    @property
    def matrix(self) -> Array:
        return np.asarray((_Z_UP if self.up == "z" else np.eye(4)) * [*[self.scale or 1.0] * 3, 1.0])

    def require_likely(self, scene: Scene, size_m: float) -> None:
        if self.scale is None and size_m >= LARGEST_UNSCALED_M:
            raise scene.refuse(
                f"is {size_m:,.0f} units across, so they may not be metres; "
                "give --scale 0.001 for millimetres, 0.01 for centimetres, or 1 for metres"
            )


def world_matrices(scene: Scene, place: Array, moved: Mapping[int, Array] | None = None) -> Array:
    """Every node's matrix (nodes, 4, 4) under `place`. Those in `moved` have that matrix in their parent instead."""
    local = np.array([(moved or {}).get(number, node.local) for number, node in enumerate(scene.nodes)])
    parents = np.array([node.parent for node in scene.nodes])
    worlds, waiting = np.concatenate([local, place[None]]), np.append(np.ones(len(local), bool), False)
    while len(ready := np.flatnonzero(waiting[:-1] & ~waiting[parents])):
        worlds[ready], waiting[ready] = product(worlds[parents[ready]], local[ready]), False
    return worlds[:-1]


def _matrix(piece: Piece, worlds: Array) -> Array:
    """The matrix that places a piece, or one for each of its vertices."""
    if (skin := piece.skin) is None:
        return np.asarray(worlds[piece.node])
    bones = product(worlds[skin.nodes], skin.binds)
    return np.asarray(
        sum(bones[skin.joints[:, k]] * skin.weights[:, k, None, None] for k in range(skin.joints.shape[1]))
    )


def _morphed(piece: Piece, weights: Mapping[tuple[int, int], float]) -> Piece:
    positions, normals = piece.positions, piece.normals
    for target in piece.targets:
        if weight := weights.get(target.key, target.weight):
            positions = positions + weight * target.positions
            if normals is not None and target.normals is not None:
                normals = normals + weight * target.normals
    return replace(piece, positions=positions, normals=normals, targets=())


def placed(piece: Piece, worlds: Array, weights: Mapping[tuple[int, int], float] | None = None) -> Piece:
    """The piece in the world. With `weights`, its targets are mixed in: at their own weights, but for those given."""
    piece = piece if weights is None else _morphed(piece, weights)
    matrix = _matrix(piece, worlds)
    cofactor, determinant = cofactors(matrix)
    side = -1 if np.median(determinant) < 0 else 1  # a mirror turns faces inside out, unless they are wound again
    faces = piece.faces[:, ::side]
    linear, cofactor = (m[faces] if piece.skin else m for m in (matrix[..., :3, :3], cofactor * side))
    normals = None if piece.normals is None else unit(apply(cofactor, piece.normals[:, ::side]))

    def moved(target: Target) -> Target:
        turned = None
        if target.normals is not None and piece.normals is not None:
            turned = unit(apply(cofactor, (piece.normals + target.normals)[:, ::side])) - normals
        return replace(target, positions=apply(matrix[..., :3, :3], target.positions), normals=turned)

    tangents = None if piece.tangents is None else piece.tangents[:, ::side]
    if tangents is not None:
        tangents = np.concatenate([unit(apply(linear, tangents[..., :3])), tangents[..., 3:] * side], axis=-1)
    return replace(
        piece,
        positions=apply(matrix, piece.positions),
        faces=faces,
        uvs=tuple(uv[:, ::side] for uv in piece.uvs),
        normals=normals,
        colours=None if piece.colours is None else piece.colours[:, ::side],
        tangents=tangents,
        targets=tuple(map(moved, piece.targets)),
    )
