"""The ground as a prefab of its own: meshes in tiles, so that Unity can cull them, each with its collider."""

import numpy as np

from hecton.assets.scenery import Scenery
from hecton.assets.unity.material import material_file
from hecton.assets.unity.mesh import bare_mesh
from hecton.assets.unity.objects import ROOT, Node, collider, hierarchy, rigid_mesh
from hecton.assets.unity.text import documents
from hecton.engines.changes import File
from hecton.engines.unity_scene.links import Links
from hecton.models.material import Material

TILE_M = 48.0
_COOKING = 30


def terrain_files(home: str, scenery: Scenery, links: Links) -> list[File]:
    """`Terrain.prefab`, and all that it needs."""
    sand = material_file("", Material("Ground", (0.6, 0.45, 0.25), roughness=0.9))
    files = [links.file(f"{home}/Terrain", None), links.file(f"{home}/Terrain/Ground.mat", sand)]
    nodes, faces, points = {ROOT: Node("Terrain", None)}, scenery.ground_faces, scenery.ground[:, :3]
    tiles = ((points[faces[:, 0]] - points.min(axis=0))[:, ::2] // TILE_M).astype(int)
    places, which = np.unique(tiles, axis=0, return_inverse=True)
    for number, (x, z) in enumerate(places):
        used, own = np.unique(faces[which.ravel() == number], return_inverse=True)
        data = bare_mesh(name := f"Tile_{x}_{z}", points[used], scenery.ground[used, 3:6], own.reshape(-1, 3))
        files.append(links.file(f"{home}/Terrain/{name}.asset", data))
        mesh = links.main(f"{name}.asset")
        solid = collider({"serializedVersion": 5, "m_Convex": 0, "m_CookingOptions": _COOKING, "m_Mesh": mesh})
        nodes[name] = Node(name, components=rigid_mesh(mesh, [links.main("Ground.mat")]) | {"MeshCollider": solid})
    return [*files, links.file(f"{home}/Terrain.prefab", documents(hierarchy(nodes)))]
