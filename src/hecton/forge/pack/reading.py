"""Choosing a reader, and refusing what no later stage could use."""

import struct
from pathlib import Path

import numpy as np

from hecton.files import InputError
from hecton.forge.pack.fbx import read_fbx
from hecton.forge.pack.gltf import read_gltf
from hecton.forge.pack.obj import read_obj
from hecton.forge.pack.scans import read_ply, read_stl
from hecton.forge.pack.scene import MOST_TRIANGLES, Scene

READERS = {
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".fbx": read_fbx,
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
}
_FROM_BLENDER = "is a Blender file; use File > Export > glTF 2.0 there, and pack the result"
# What a damaged file makes a parser stumble over.
_STUMBLES = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, struct.error)


def read_scene(path: Path, outside_textures: bool = False) -> Scene:
    scene, suffix = Scene(path, outside_textures), path.suffix.casefold()
    if not path.exists():
        raise scene.refuse("no such file")
    if suffix not in READERS:
        raise scene.refuse(
            _FROM_BLENDER
            if suffix == ".blend"
            else f"is not a kind of mesh that is read; export it as {', '.join(READERS)}"
        )
    if path.is_file() and path.stat().st_size == 0:
        raise scene.refuse("is empty; export it again")
    try:
        with np.errstate(all="ignore"):
            READERS[suffix](scene)
        scene.pieces = [piece for piece in scene.pieces if len(piece.faces)]
        _check(scene)
    except InputError:
        raise
    except _STUMBLES as error:
        cause = " ".join(str(error).split())[:100]
        raise scene.refuse(f"is truncated or damaged ({type(error).__name__}: {cause}); export it again") from None
    return scene


def _check(scene: Scene) -> None:
    triangles = sum(len(piece.faces) for piece in scene.pieces)
    if not triangles:
        raise scene.refuse("has no faces; if it is a point cloud, mesh it first, such as by Poisson reconstruction")
    if triangles > MOST_TRIANGLES:
        raise scene.refuse(f"has {triangles:,} triangles, over the limit of {MOST_TRIANGLES:,}; reduce or split it")
    numbers = [node.world for node in scene.nodes] + [
        track for motion in scene.motions for track in motion.moved.values()
    ]
    for piece in scene.pieces:
        if (
            piece.faces.min() < 0
            or piece.faces.max() >= len(piece.positions)
            or np.max(piece.looks) >= len(scene.looks)
        ):
            raise IndexError("a face names a vertex or a material that is not there")
        if piece.positions.shape[1] != 3:
            raise ValueError("its positions are not in three dimensions")
        numbers.append(piece.positions[piece.faces])
        if skin := piece.skin:
            if (
                len(skin.weights) != len(piece.positions)
                or skin.joints.shape != skin.weights.shape
                or skin.joints.max() >= len(skin.binds)
            ):
                raise IndexError("a skin names a bone that is not there")
            numbers += [skin.binds, skin.weights]
    if not all(np.isfinite(values).all() for values in numbers):
        raise scene.refuse(
            "has a position or a transform that is not finite (NaN or infinity); fix it in the program that made it"
        )
