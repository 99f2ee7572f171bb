"""The ground as a scene of its own: meshes in tiles, so that Godot can cull them, each with its collision shape."""

from collections.abc import Mapping

import numpy as np

from hecton.assets.godot.mesh import painted_surface
from hecton.assets.godot.text import Document, Link, numbers
from hecton.assets.scenery import Scenery
from hecton.assets.unity.text import Fields

TILE_M = 48.0
TEXTURES = ("sand", "rock", "crusts", "strata")


def terrain_file(name: str, scenery: Scenery, water: Fields, links: Mapping[str, Link]) -> bytes:
    document = Document(links)
    values = {texture: document.external("Texture2D", f"{texture}.png") for texture in TEXTURES}
    parameters = {**values, "flow": numbers("Vector2", scenery.ripples), **water}
    material = document.internal(
        "ShaderMaterial",
        "Ground",
        {"shader": document.external("Shader", "ground.gdshader")}
        | {f"shader_parameter/{key}": value for key, value in parameters.items()},
    )
    document.node("Terrain", "StaticBody3D", None, {})
    faces, points = scenery.ground_faces, scenery.ground[:, :3]
    tiles = ((points[faces[:, 0]] - points.min(axis=0))[:, ::2] // TILE_M).astype(int)
    places, which = np.unique(tiles, axis=0, return_inverse=True)
    for number, (x, z) in enumerate(places):
        own = faces[which.ravel() == number]
        surface = painted_surface(points, scenery.ground[:, 3:], scenery.paint, own) | {"material": material}
        corners = {"data": numbers("PackedVector3Array", points[own[:, [0, 2, 1]].ravel()])}
        shape = document.internal("ConcavePolygonShape3D", f"Shape_{x}_{z}", corners)
        document.node(f"Shape_{x}_{z}", "CollisionShape3D", ".", {"shape": shape})
        mesh = document.internal("ArrayMesh", f"Tile_{x}_{z}", {"_surfaces": [surface]})
        document.node(f"Tile_{x}_{z}", "MeshInstance3D", ".", {"mesh": mesh})
    return document.scene(name, has_bytes=True)
