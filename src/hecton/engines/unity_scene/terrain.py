"""The ground for Unity: a prefab that holds all of a small one, or tiles and a streamer for a large one."""

import struct

import numpy as np

from hecton.assets.ground import GROUP, Surface
from hecton.assets.materials import GROUND
from hecton.assets.unity.material import material_file
from hecton.assets.unity.mesh import bare_mesh
from hecton.assets.unity.objects import ROOT, Node, collider, hierarchy, rigid_mesh
from hecton.assets.unity.text import MIRROR, documents
from hecton.engines.changes import File
from hecton.engines.unity_scene.links import Links
from hecton.engines.unity_scene.media import dressing_bytes
from hecton.models.material import Material
from hecton.scenery.dealing import deck_of
from hecton.scenery.setting import Setting
from hecton.scenery.tile_folder import FAR, NEAR, entry_name

_COOKING = 30
_TILE_MAGIC, _TILE_FORMAT = b"HGND", 1


def _surface_bytes(surface: Surface, colours: np.ndarray) -> bytes:
    vectors = (np.asarray(column * MIRROR, "<f4").tobytes() for column in (surface.points, surface.normals))
    indices = surface.faces[:, [0, 2, 1]].astype("<i4")
    return b"".join([struct.pack("<2i", len(colours), indices.size), *vectors, colours.tobytes(), indices.tobytes()])


def _tile_bytes(setting: Setting, kind: str, place: tuple[int, int]) -> bytes:
    """As `GroundTile.cs` reads it, in Unity's space: a count of levels, the collision, the levels, the dressing."""
    assert setting.tiles
    tile = setting.tiles.read(kind, place)
    meshes = (_surface_bytes(surface, setting.colours_of(surface)) for surface in (tile.collision, *tile.lods))
    dressing = b"" if tile.stands is None else dressing_bytes(deck_of(setting, tile.stands))
    return b"".join([_TILE_MAGIC, struct.pack("<2i", _TILE_FORMAT, len(tile.lods)), *meshes, dressing])


def terrain_files(home: str, setting: Setting, links: Links) -> list[File]:
    """`Terrain.prefab`, and all that it needs."""
    files, nodes = [links.file(f"{home}/Terrain", None)], {ROOT: Node("Terrain", None)}
    if not setting.has_ground_material:
        sand = material_file("", Material("Ground", (0.6, 0.45, 0.25), roughness=0.9))
        files.append(links.file(f"{home}/Terrain/Ground.mat", sand))
    material = links.main(f"{GROUND.name}.mat" if setting.has_ground_material else "Ground.mat")
    if tiles := setting.tiles:
        resources = f"Hecton{setting.name}"
        files += [links.file(f"{home}/Terrain/{folder}", None) for folder in ("Resources", f"Resources/{resources}")]
        for kind, place in [(one, at) for one in (NEAR, FAR) for at in tiles.places(one)]:
            path = f"{home}/Terrain/Resources/{resources}/{entry_name(kind, place)}.bytes"
            files.append(links.file(path, _tile_bytes(setting, kind, place)))
        x, z = tiles.survey.area((0, 0))[:2]
        grid = {"cornerX": x, "cornerZ": z, "tileSize": tiles.survey.tile_m, "group": GROUP, "reach": setting.far_m}
        nodes[ROOT].components = links.script("HectonTerrain", folder=resources, material=material, streamer=grid)
    for (x, z), part in setting.scenery.surface.squares():
        data = bare_mesh(name := f"Tile_{x}_{z}", part.points, part.normals, part.faces, part.paint)
        files.append(links.file(f"{home}/Terrain/{name}.asset", data))
        mesh = links.main(f"{name}.asset")
        solid = collider({"serializedVersion": 5, "m_Convex": 0, "m_CookingOptions": _COOKING, "m_Mesh": mesh})
        nodes[name] = Node(name, components=rigid_mesh(mesh, [material]) | {"MeshCollider": solid})
    return [*files, links.file(f"{home}/Terrain.prefab", documents(hierarchy(nodes)))]
