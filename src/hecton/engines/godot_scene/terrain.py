"""The ground as a scene of its own: meshes in tiles, so that Godot can cull them, and one collision shape."""

from collections.abc import Mapping

import numpy as np

from hecton.assets.godot.mesh import bare_surface
from hecton.assets.godot.text import Document, Link, numbers, transform
from hecton.assets.scenery import Scenery
from hecton.assets.unity.text import Fields

TILE_M = 48.0
TEXTURES = ("cover", "sand", "rock", "crusts")


def _shape(document: Document, scenery: Scenery) -> Fields:
    if not scenery.floor.size:
        corners = scenery.ground[scenery.ground_faces[:, [0, 2, 1]].ravel(), :3]
        return {
            "shape": document.internal(
                "ConcavePolygonShape3D", "Rock", {"data": numbers("PackedVector3Array", corners)}
            )
        }
    side = len(scenery.floor)
    step_m = float(scenery.cover_box[2]) / (side - 1)  # a height map's samples lie one unit apart
    heights = {
        "map_width": side,
        "map_depth": side,
        "map_data": numbers("PackedFloat32Array", scenery.floor.T / step_m),
    }
    return {
        "transform": transform((0, 0, 0), scale=step_m),
        "shape": document.internal("HeightMapShape3D", "Seabed", heights),
    }


def terrain_file(name: str, scenery: Scenery, water: Fields, links: Mapping[str, Link]) -> bytes:
    document = Document(links)
    values = {texture: document.external("Texture2D", f"{texture}.png") for texture in TEXTURES}
    parameters = {**values, "cover_box": numbers("Vector3", scenery.cover_box), **water}
    material = document.internal(
        "ShaderMaterial",
        "Ground",
        {"shader": document.external("Shader", "ground.gdshader")}
        | {f"shader_parameter/{key}": value for key, value in parameters.items()},
    )
    document.node("Terrain", "StaticBody3D", None, {})
    document.node("Shape", "CollisionShape3D", ".", _shape(document, scenery))
    faces, points = scenery.ground_faces, scenery.ground[:, :3]
    tiles = ((points[faces[:, 0]] - points.min(axis=0))[:, ::2] // TILE_M).astype(int)
    places, which = np.unique(tiles, axis=0, return_inverse=True)
    for number, (x, z) in enumerate(places):
        surface = bare_surface(points, scenery.ground[:, 3:], faces[which.ravel() == number]) | {"material": material}
        mesh = document.internal("ArrayMesh", f"Tile_{x}_{z}", {"_surfaces": [surface]})
        document.node(f"Tile_{x}_{z}", "MeshInstance3D", ".", {"mesh": mesh})
    return document.scene(name, has_bytes=True)
