"""Pictures of a source and of its LOD0, from the same cameras, at rest and in each clip."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array, unit
from hecton.assets.looks import Look
from hecton.assets.model import Asset, RenderMesh, posed
from hecton.forge.gates.likeness import Comparison
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.pack.flattening import Soup, posed_soup
from hecton.forge.pack.opening import UV_SETS
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.proof import surfaces
from hecton.forge.proof.render import Camera, Shot, Subject
from hecton.forge.proof.sheet import look_of
from hecton.models.animation import key_times
from hecton.models.images import as_bytes, to_srgb

SIDE_PX = 128
_VIEWS = ((35, 25), (125, -25), (215, 25), (305, -25))
"""Azimuth and elevation. No face is turned away from all four."""
_TIMES = (0.35, 0.8)
"""Shares of a clip. Each is seen from two opposite views."""


def _as_drawn(soup: Soup) -> RenderMesh:
    """A vertex for each corner. Tangents that it lacks are each face's own, which is near enough at this size."""
    corners, count = soup.positions[soup.faces], soup.faces.size
    uvs, sides = soup.uvs or (np.zeros((len(corners), 3, 2)),), corners[:, 1:] - corners[:, :1]
    rise, sign = uvs[0][:, :1, 1:] - uvs[0][..., 1:], np.where(signed_areas(uvs[0]) > 0, -1.0, 1.0)[:, None]
    flat = np.hstack([unit((rise[:, 2] * sides[:, 0] - rise[:, 1] * sides[:, 1]) * sign), sign])[:, None]
    tangents = (
        flat.repeat(3, axis=1) if soup.tangents is None else np.where(np.isnan(soup.tangents), flat, soup.tangents)
    )
    normals = np.zeros_like(corners) if soup.normals is None else np.nan_to_num(soup.normals)
    colours = np.full((count, 4), 255, np.uint8) if soup.colours is None else as_bytes(np.nan_to_num(soup.colours))
    positions, normals, tangents, colours, *sets = (
        v.reshape(count, -1) for v in (corners, normals, tangents, colours, *uvs)
    )
    faces = np.arange(count).reshape(-1, 3)
    return RenderMesh(positions, normals, tangents, sets[0], colours, faces, soup.materials, second_uv=sets[-1])


def _lit(shot: Shot) -> Array:
    return np.asarray(shot.plain())


def _colours(shot: Shot) -> Array:
    glow = shot.seen[:, surfaces.EMISSION : surfaces.EMISSION + 3]
    return np.asarray(shot.unlit(to_srgb(shot.seen[:, :3] + glow)))


def _outline(shot: Shot) -> Array:
    return np.asarray(shot.unlit(np.full(len(shot.seen), 0.7)))


def compare(asset: Asset, recipe: PackedMesh) -> Iterator[Comparison]:
    """The source is posed by the file's own nodes, skins and keys.

    A bake adds shadow and relief, so only its colours are compared; and where Hecton painted it, only its outline.
    So are the colours alone in a clip of a source that has no normals, whose shading in motion each engine invents.
    """
    opened, materials = recipe.opened, recipe.materials
    picture = _lit if not asset.shared else _outline if recipe.is_painted else _colours
    if asset.shared:
        materials = [replace(material, two_sided=True) for material in materials]
    theirs, ours = Look.of_images(materials, opened.scene.images, 1024), look_of(asset, 1024)
    moments: list[tuple[str, Soup, list[RenderMesh], Sequence[tuple[int, int]]]] = [
        ("at rest", posed_soup(opened.scene, opened.rig), [posed(mesh) for mesh in asset.lods[0].meshes], _VIEWS)
    ]
    for clip, animation in opened.rig.clips():
        own = next((one for one in asset.clips if one.name == clip.name), None)
        times, poses = key_times(animation.keys), own.poses(asset.joints) if own else None
        for number, share in enumerate(_TIMES):
            key = round(share * (clip.keys - 1))
            time = times[0] + np.ptp(times) * key / (clip.keys - 1)
            pose, weights = None if poses is None else poses[key], own.weights_at(key) if own else {}
            meshes = [posed(mesh, asset.joints, pose, weights) for mesh in asset.lods[0].meshes]
            moments.append(
                (clip.name, posed_soup(opened.scene, opened.rig, animation, time), meshes, _VIEWS[number::2])
            )
    for name, soup, meshes, views in moments:
        soup = replace(soup, uvs=soup.uvs[:UV_SETS])
        has_normals = soup.normals is not None and not np.isnan(soup.normals).any()
        source = _as_drawn(recipe.ready(soup))
        finest_m = float(np.ptp(source.positions, axis=0).max()) / SIDE_PX
        pair = Subject([source], theirs, finest_m), Subject(meshes, ours, finest_m)
        for view in views if finest_m > 0 else ():
            camera = Camera(np.concatenate([soup.positions[np.unique(soup.faces[::7])], pair[1].points]), *view)
            shots = [Shot(subject, camera, -np.inf, SIDE_PX, samples=1) for subject in pair]
            drawn = _colours if picture is _lit and not has_normals and views is not _VIEWS else picture
            yield Comparison(name, drawn(shots[0]), drawn(shots[1]), int((shots[0].covered | shots[1].covered).sum()))
