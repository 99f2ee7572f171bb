"""The gallery's picture of a base, which is put together by its modules' sockets alone."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from hecton.assets.model import Asset, RenderMesh
from hecton.forge import AssetSpec, Kit
from hecton.forge.blackbox import BlackBox
from hecton.forge.job import make_recipe
from hecton.forge.kit.build import plan
from hecton.forge.pipeline import Pipeline
from hecton.forge.proof.render import Camera, Shot, stack_maps

RECIPES = ("pipe_junction", "corridor", "airlock", "salvage_crate")
JOINS = (
    ("pipe_junction", "B", 0, "A"),
    ("corridor", "A", 0, "B"),
    ("airlock", "A", 2, "B"),
    ("airlock", "A", 1, "C"),
    ("corridor", "A", 0, "C"),
    ("airlock", "A", 5, "B"),
    ("airlock", "A", 1, "A"),
)
"""After the first junction: a recipe and its socket, then the number and socket of the module that it joins."""
CRATES = (((-3.4, 6.6), 20), ((-4.5, 6.1), -35))
ABOUT_FACE = Rotation.from_euler("y", 180, degrees=True)


def forged(name: str) -> Asset:
    job = plan(Kit([AssetSpec(name, name)], 0.45))[name].job
    with tempfile.TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        return Pipeline(make_recipe(job, Path(scratch)), job.order, BlackBox()).run()[0].asset


def placed(mesh: RenderMesh, turn: Rotation, at: np.ndarray, tile: int) -> RenderMesh:
    """Moved into the scene, and onto its quarter of the shared maps."""
    return replace(
        mesh,
        positions=(turn.apply(mesh.positions) + at).astype(np.float32),
        normals=turn.apply(mesh.normals),
        tangents=np.column_stack([turn.apply(mesh.tangents[:, :3]), mesh.tangents[:, 3]]),
        uv=(mesh.uv + np.array([tile % 2, tile // 2])) / 2,
    )


def base_picture(size_px: int = 1400) -> Image.Image:
    assets = {name: forged(name) for name in RECIPES}
    sockets = {(name, socket.name): socket for name, asset in assets.items() for socket in asset.sockets}
    scene = [("pipe_junction", Rotation.identity(), np.zeros(3))]
    for name, own, number, theirs in JOINS:
        host, host_turn, host_at = scene[number]
        plug, seat = sockets[name, own], sockets[host, theirs]
        turn = host_turn * Rotation.from_quat(seat.rotation) * ABOUT_FACE * Rotation.from_quat(plug.rotation).inv()
        scene.append((name, turn, host_at + host_turn.apply(seat.position) - turn.apply(plug.position)))
    floor = float(assets["corridor"].bounds[0, 1])
    for (x, z), degrees in CRATES:
        scene.append(("salvage_crate", Rotation.from_euler("y", degrees, degrees=True), np.array([x, floor, z])))
    meshes = [placed(mesh, *pose, RECIPES.index(name)) for name, *pose in scene for mesh in assets[name].lods[0].meshes]
    a, b, c, d = (stack_maps(asset.maps) for asset in assets.values())
    camera = Camera(np.concatenate([mesh.positions for mesh in meshes]), -52, 24, 1.1)
    shot = Shot(meshes, np.vstack([np.hstack([a, b]), np.hstack([c, d])]), [False] * 4, camera, floor, size_px)
    return shot.lit().crop((0, size_px // 5, size_px, size_px * 4 // 5))
