"""The gallery's scenes: a base that is put together by its sockets alone, and a seabed of tiles."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from hecton.assets.looks import Look
from hecton.assets.model import Asset
from hecton.forge import AssetSpec, Kit
from hecton.forge.blackbox import BlackBox
from hecton.forge.job import make_recipe
from hecton.forge.kit.build import plan
from hecton.forge.pipeline import Pipeline
from hecton.forge.proof.render import UNDERWATER, Camera, Shot, Subject
from hecton.forge.proof.sheet import look_of

MODULES = (
    ("pipe_junction", "BALLAST"),
    ("pipe_junction", "PUMPS"),
    ("corridor", "B-12"),
    ("airlock", "LOCK 1"),
    ("airlock", "LOCK 3"),
    ("corridor", "B-14"),
    ("airlock", "LOCK 2"),
    ("airlock", "LOCK 4"),
)
JOINS = (("B", 0, "A"), ("A", 0, "B"), ("A", 2, "B"), ("A", 1, "C"), ("A", 0, "C"), ("A", 5, "B"), ("A", 1, "A"))
"""For each module after the first: its socket, then the number and socket of the module that it joins."""
CRATES = (((-3.4, 6.6), 20), ((-4.5, 6.1), -35))
ABOUT_FACE = Rotation.from_euler("y", 180, degrees=True)
LEDGES = (3, 1, 2, 4, 1, 2)
"""Of each seabed tile, from seed 1 onward."""

Placement = tuple[int, Rotation, np.ndarray]  # an asset's number, its turn and its place


def forged(name: str, seed: int, parameters: dict[str, str | int]) -> Asset:
    job = plan(Kit([AssetSpec(name, name, seed, parameters)], 0.45))[name].job
    with tempfile.TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        return Pipeline(make_recipe(job, Path(scratch)), job.order, BlackBox()).run()[0].asset


def staged(assets: Sequence[Asset], scene: Sequence[Placement]) -> Subject:
    """The scene, with each image named for its asset, since several assets have cells on one page."""
    materials, pixels, firsts = [], {}, []
    for number, look in enumerate(map(look_of, assets)):
        firsts.append(len(materials))
        pixels |= {f"{number} {name}": image for name, image in look.pixels.items()}
        for material in look.materials:
            maps = {role: replace(one, image=f"{number} {one.image}") for role, one in material.maps.items()}
            materials.append(replace(material, maps=maps))
    meshes = [
        replace(
            mesh,
            positions=(turn.apply(mesh.positions) + at).astype(np.float32),
            normals=turn.apply(mesh.normals),
            tangents=np.column_stack([turn.apply(mesh.tangents[:, :3]), mesh.tangents[:, 3]]),
            materials=mesh.materials + firsts[number],
        )
        for number, turn, at in scene
        for mesh in assets[number].lods[0].meshes
    ]
    return Subject(meshes, Look(materials, pixels), finest_m=0.005)


def base_picture(size_px: int = 1400) -> Image.Image:
    assets = [forged(name, seed, {"label": label}) for seed, (name, label) in enumerate(MODULES, 1)]
    sockets = [{socket.name: socket for socket in asset.sockets} for asset in assets]
    scene: list[Placement] = [(0, Rotation.identity(), np.zeros(3))]
    for number, (own, host, theirs) in enumerate(JOINS, 1):
        _, host_turn, host_at = scene[host]
        plug, seat = sockets[number][own], sockets[host][theirs]
        turn = host_turn * Rotation.from_quat(seat.rotation) * ABOUT_FACE * Rotation.from_quat(plug.rotation).inv()
        scene.append((number, turn, host_at + host_turn.apply(seat.position) - turn.apply(plug.position)))
    floor = float(assets[0].bounds[0, 1])
    for (x, z), degrees in CRATES:
        scene.append((len(assets), Rotation.from_euler("y", degrees, degrees=True), np.array([x, floor, z])))
    subject = staged([*assets, forged("salvage_crate", 1, {})], scene)
    camera = Camera(subject.points, -52, 24, 1.1)
    shot = Shot(subject, camera, floor, size_px)
    return shot.lit().crop((0, size_px // 5, size_px, size_px * 4 // 5))


def seabed_picture(size_px: int = 640) -> Image.Image:
    """Tiles of six seeds, laid out as a level lays them, in the same three lights as the other pictures."""
    tiles = [forged("seabed_shelf", seed, {"ledges": ledges}) for seed, ledges in enumerate(LEDGES, 1)]
    grid = [(x, z) for x in range(-3, 2) for z in range(-3, 2)]
    scene = [((x + 3 * z - z // 2) % len(tiles), Rotation.identity(), 8.0 * np.array([x, 0, z])) for x, z in grid]
    subject = staged(tiles, scene)
    framed, half = np.array([(-5.5, 0, -5.5), (3.5, 0, -5.5), (-5.5, 0, 3.5), (3.5, 1, 3.5)]), size_px // 2
    large, small = (Shot(subject, Camera(framed, 35, 30, 1.35), -0.2, side) for side in (size_px, half))
    picture = Image.new("RGB", (size_px + half, size_px))
    picture.paste(large.lit())
    picture.paste(small.lit(UNDERWATER), (size_px, 0))
    picture.paste(small.lit(clay=True), (size_px, half))
    return picture
