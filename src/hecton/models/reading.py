"""Choosing a reader, and refusing what nothing could use."""

import struct
from pathlib import Path

import numpy as np

from hecton.files import InputError
from hecton.models.fbx import read_fbx
from hecton.models.gltf import read_gltf
from hecton.models.libraries import MissingLibraryError
from hecton.models.obj import read_obj
from hecton.models.ply import read_ply
from hecton.models.scene import MOST_TRIANGLES, Piece, Scene
from hecton.models.stl import read_stl

READERS = {
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".fbx": read_fbx,
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
}
"""Each fills in the `Scene` that it is given. A format that is listed here works in every command."""
_FROM_BLENDER = "is a Blender file; use File > Export > glTF 2.0 there, and give Hecton the result"
# What a damaged file makes a parser stumble over.
_STUMBLES = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError, struct.error)


def read_scene(
    path: Path, *, number: int | None = None, outside_textures: bool = False, with_materials: bool = True
) -> Scene:
    """The file's default scene, or the one with that number. `Scene` explains the other two."""
    scene, suffix = Scene(path, outside_textures, with_materials, number), path.suffix.casefold()
    if not path.exists():
        raise scene.refuse("no such file")
    if suffix not in READERS:
        unknown = f"is not a kind of mesh that is read; export it as {', '.join(READERS)}"
        raise scene.refuse(_FROM_BLENDER if suffix == ".blend" else unknown)
    if path.is_file() and path.stat().st_size == 0:
        raise scene.refuse("is empty; export it again")
    try:
        with np.errstate(all="ignore"):
            READERS[suffix](scene)
            if number and not scene.name:
                raise scene.refuse("has only one scene")
            scene.pieces = [piece for piece in scene.pieces if len(piece.faces)]
            _check(scene)
    except MissingLibraryError as error:
        raise scene.refuse(str(error)) from None
    except InputError:
        raise
    except _STUMBLES as error:
        cause = " ".join(str(error).split())[:100]
        raise scene.refuse(f"is truncated or damaged ({type(error).__name__}: {cause}); export it again") from None
    return scene


def _check_piece(scene: Scene, piece: Piece) -> None:
    count = len(piece.positions)
    unknown = scene.with_materials and np.max(piece.materials) >= len(scene.materials)
    if piece.faces.min() < 0 or piece.faces.max() >= count or unknown:
        raise IndexError("a face names a vertex or a material that is not there")
    if any(values.shape != (count, 3) for values in (piece.positions, *(one.positions for one in piece.targets))):
        raise ValueError("its positions are not in three dimensions, or a morph target has other vertices")
    if skin := piece.skin:
        if (
            len(skin.weights) != count
            or skin.joints.shape != skin.weights.shape
            or skin.joints.max() >= len(skin.binds)
        ):
            raise IndexError("a skin names a bone that is not there")
        weights = np.maximum(skin.weights, 0.0)
        weights[weights.sum(axis=1) == 0, 0] = 1.0
        skin.weights = weights / weights.sum(axis=1, keepdims=True)


def _check(scene: Scene) -> None:
    triangles = sum(len(piece.faces) for piece in scene.pieces)
    if not triangles:
        raise scene.refuse("has no faces; if it is a point cloud, mesh it first, such as by Poisson reconstruction")
    if triangles > MOST_TRIANGLES:
        raise scene.refuse(f"has {triangles:,} triangles, over the limit of {MOST_TRIANGLES:,}; reduce or split it")
    numbers = [np.array([node.local for node in scene.nodes])]
    for animation in scene.animations:
        numbers += [animation.keys, *(track.values for track in animation.weights.values())]
        numbers += [animation.local_at(node, np.zeros(1)) for node in animation.moves]
        numbers += [track.values for tracks in animation.moves.values() for track in tracks.values()]
    for piece in {(id(piece.faces), id(piece.skin)): piece for piece in scene.pieces}.values():
        _check_piece(scene, piece)
        numbers += [piece.positions[piece.faces], *(target.positions for target in piece.targets)]
        numbers += [piece.skin.binds, piece.skin.weights] if piece.skin else []
    if not all(np.isfinite(values).all() for values in numbers):
        raise scene.refuse(
            "has a position or a transform that is not finite (NaN or infinity); fix it in the program that made it"
        )
