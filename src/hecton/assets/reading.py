"""A package's GLB files as meshes, materials and clips again."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.model import Cell, Clip, RenderMesh, Shape
from hecton.files import InputError
from hecton.models.images import as_bytes
from hecton.models.material import Material
from hecton.models.placing import world_matrices
from hecton.models.reading import read_scene
from hecton.models.scene import Piece, Scene


def read_lod(path: Path, with_images: bool = False) -> Scene:
    try:
        return read_scene(path, with_materials=with_images)
    except InputError as error:
        raise InputError(f"{error}; forge or pack the asset again") from None


def _mesh(scene: Scene, pieces: list[Piece], origin: Array, cell: Cell | None) -> RenderMesh:
    """The pieces of one node, which share their vertices."""
    first, faces = pieces[0], np.concatenate([piece.faces for piece in pieces])

    def by_vertex(corners: list[Array | None]) -> Array:
        values = np.concatenate([part for part in corners if part is not None])
        table = np.zeros((len(first.positions), values.shape[2]), np.float32)
        table[faces] = values
        return table

    uv, *others = (by_vertex([piece.uvs[n] for piece in pieces]) for n in range(len(first.uvs)))
    masks = np.hstack(others[1:]) if others[1:] else np.ones((len(uv), 4))
    parent = scene.nodes[first.node].parent
    return RenderMesh(
        positions=(first.positions + origin).astype(np.float32),
        normals=by_vertex([piece.normals for piece in pieces]),
        tangents=by_vertex([piece.tangents for piece in pieces]),
        uv=cell.from_page(uv) if cell else uv,
        colours=as_bytes(masks if first.colours is None else by_vertex([piece.colours for piece in pieces])),
        faces=faces.astype(np.int32),
        materials=np.repeat([piece.materials for piece in pieces], [len(piece.faces) for piece in pieces]),
        joints=first.skin.joints.astype(np.uint16) if first.skin else None,
        weights=first.skin.weights.astype(np.float32) if first.skin else None,
        hinge=scene.nodes[parent].name if parent > 0 else None,
        second_uv=others[0] if len(others) == 1 else None,
        shapes={
            one.name: Shape(
                one.positions.astype(np.float32), by_vertex([p.targets[n].normals for p in pieces]), one.weight
            )
            for n, one in enumerate(first.targets)
        },
    )


def meshes_of(scene: Scene, cell: Cell | None) -> list[RenderMesh]:
    """At rest in the asset's space. `cell` is given where the file's UVs are on a shared page."""
    worlds = world_matrices(scene, np.eye(4))
    by_node = groupby(scene.pieces, lambda piece: piece.node)
    return [_mesh(scene, list(pieces), worlds[node, :3, 3], cell) for node, pieces in by_node]


def materials_of(scene: Scene) -> tuple[Material, ...]:
    """Those of an asset that kept its own."""
    return tuple(replace(material, tinted=scene.pieces[0].colours is not None) for material in scene.materials)


def clips_of(scene: Scene) -> tuple[Clip, ...]:
    shapes, clips = {one.key: one.name for piece in scene.pieces for one in piece.targets}, []
    for animation in scene.animations:
        parts: dict[str, dict[str, Array]] = {"rotation": {}, "translation": {}, "scale": {}}
        for number, tracks in animation.moves.items():
            for part, track in tracks.items():
                rest = animation.rests[number][part] if part == "translation" else 0.0
                parts[part][scene.nodes[number].name] = track.values - rest
        weights = {shapes[key]: track.values[:, 0] for key, track in animation.weights.items()}
        rotations, offsets, scales = parts.values()
        seconds = float(animation.keys[-1])
        clips.append(Clip(animation.name, seconds, rotations, offsets, animation.loop, scales, weights))
    return tuple(clips)
