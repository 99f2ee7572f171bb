"""The ground for Godot: a scene that holds all of a small one, or tiles and a streamer for a large one."""

from collections.abc import Iterator, Mapping

import numpy as np

from hecton.assets.godot.mesh import painted_surface
from hecton.assets.godot.text import Document, Link, numbers
from hecton.assets.ground import GROUP, GroundTile, Surface
from hecton.assets.materials import GROUND
from hecton.assets.unity.text import Fields, Raw
from hecton.scenery.dealing import CELL_M, Deck, deck_of
from hecton.scenery.setting import Setting
from hecton.scenery.tile_folder import FAR, NEAR, entry_name

TILES = "Tiles"


def deck_fields(deck: Deck) -> Fields:
    """Data for `dressing.gd`."""
    return {
        **{key: getattr(deck, key).tobytes() for key in ("instances", "groups", "cells")},
        "corner": numbers("Vector2", deck.corner),
        "size": numbers("Vector2i", deck.size),
        "cell_m": CELL_M,
    }


def _material(document: Document, setting: Setting) -> Raw:
    if setting.has_ground_material:
        return document.external("Material", f"{GROUND.name}.tres")
    return document.internal("StandardMaterial3D", "Ground", {"vertex_color_use_as_albedo": True})


def _mesh(document: Document, name: str, surface: Surface, setting: Setting, look: Fields) -> Raw:
    drawn = painted_surface(surface.points, surface.normals, setting.colours_of(surface), surface.faces)
    return document.internal("ArrayMesh", name, {"_surfaces": [drawn | look]})


def terrain_file(name: str, setting: Setting, links: Mapping[str, Link]) -> bytes:
    document = Document(links)
    material = _material(document, setting)
    if setting.tiles:
        survey, own = setting.tiles.survey, links[name].path.rpartition("/")[0]
        fields = {
            "script": document.external("Script", "streamer.gd"),
            "folder": f"{own}/{TILES}",
            "material": material,
            "corner": numbers("Vector2", survey.area((0, 0))[:2]),
            "tile_m": survey.tile_m,
            "group": GROUP,
            "reach_m": setting.far_m,
        }
        document.node("Terrain", "Node3D", None, fields)
        return document.scene(name)
    document.node("Terrain", "StaticBody3D", None, {})
    for (x, z), part in setting.scenery.surface.squares():
        corners = {"data": numbers("PackedVector3Array", part.points[part.faces[:, [0, 2, 1]].ravel()])}
        shape = document.internal("ConcavePolygonShape3D", f"Shape_{x}_{z}", corners)
        document.node(f"Shape_{x}_{z}", "CollisionShape3D", ".", {"shape": shape})
        mesh = _mesh(document, f"Tile_{x}_{z}", part, setting, {"material": material})
        document.node(f"Tile_{x}_{z}", "MeshInstance3D", ".", {"mesh": mesh})
    return document.scene(name, has_bytes=True)


def tile_names(setting: Setting) -> Iterator[tuple[str, str, tuple[int, int]]]:
    """Each streamed file's name, with its kind and place."""
    for kind in (NEAR, FAR) if setting.tiles else ():
        assert setting.tiles
        yield from ((f"{entry_name(kind, place)}.tres", kind, place) for place in setting.tiles.places(kind))


def tile_file(name: str, tile: GroundTile, setting: Setting, links: Mapping[str, Link]) -> bytes:
    """A resource for `streamer.gd`, which refers to no other file."""
    document = Document(links)
    fields: Fields = {"lods": [_mesh(document, f"LOD{n}", lod, setting, {}) for n, lod in enumerate(tile.lods)]}
    if len(tile.collision.faces):
        points, normals, faces = tile.collision.points, tile.collision.normals, tile.collision.faces
        solid = painted_surface(points, normals, np.zeros((len(points), 4), np.uint8), faces)
        fields["collision"] = document.internal("ArrayMesh", "Collision", {"_surfaces": [solid]})
    if tile.stands is not None:
        fields |= deck_fields(deck_of(setting, tile.stands))
    return document.resource("Resource", name, {f"metadata/{k}": v for k, v in fields.items()}, has_bytes=True)
