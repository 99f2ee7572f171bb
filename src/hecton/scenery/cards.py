"""Cards: an asset's portraits from four sides, which stand in for it once it is a few pixels high."""

import numpy as np
from scipy import ndimage

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.looks import Look, Pages, bounding_ball
from hecton.assets.model import posed
from hecton.assets.scenery import CARD_PIXELS, CARD_VIEWS
from hecton.models.images import as_bytes, to_linear, to_srgb
from hecton.models.material import Map, Material

POINTS = 100_000
LOOK_DOWN_RAD = 0.25


def triangle_areas(corners: Array) -> Array:
    sides = corners[:, 1:] - corners[:, :1]
    return np.asarray(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2)


def surface_points(corners: Array, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Points spread evenly over triangles (m, 3, 3): each one's triangle, and its corners' weights (count, 3, 1)."""
    areas = triangle_areas(corners)
    which = np.searchsorted(np.cumsum(areas, dtype=float), random.random(count) * areas.sum(dtype=float))
    return np.minimum(which, len(areas) - 1), random.dirichlet((1, 1, 1), count)[..., None].astype(np.float32)


def _colours(look: Look, material: Material, uvs: list[Array], tints: Array) -> Array:
    """Linear and occluded, at points on a material. Alpha is 0 where it is cut away."""

    def texels(role: str) -> Array:
        one = material.maps.get(role)
        return one.sample(look.pixels[one.image], uvs[one.uv_set]) if one else np.ones((len(tints), 4))

    base, (alpha, opacity), tints = texels("colour"), material.coverage, tints if material.tinted else 0 * tints + 1
    occlusion = texels("occlusion")[:, material.maps.get("occlusion", Map("")).channel, None]
    is_drawn = (alpha != "mask") | (base[:, 3] * tints[:, 3] * opacity >= material.cutoff)
    return np.asarray(
        np.c_[to_linear(base[:, :3]) * tints[:, :3] * material.colour * (0.3 + 0.7 * occlusion), is_drawn]
    )


def portraits(package: Package, pages: Pages) -> Array:
    """A row of CARD_VIEWS squares that each span the bounding ball, with soft daylight in their colours."""
    mesh, (centre, radius), look = posed(package.meshes(1)[0]), bounding_ball(package), pages.look(package, 512)
    which, weights = surface_points(mesh.positions[mesh.faces], POINTS, np.random.default_rng(0))
    positions, normals, tints, *uvs = (
        (column[mesh.faces[which]] * weights).sum(axis=1)
        for column in (mesh.positions, mesh.normals, mesh.colours / 255, mesh.uv, mesh.lightmap_uv())
    )
    colours, cards = np.zeros((POINTS, 4)), []
    for number, material in enumerate(look.materials):
        own = mesh.materials[which] == number
        colours[own] = _colours(look, material, [uv[own] for uv in uvs], tints[own])
    colours[:, :3] = to_srgb(colours[:, :3]) * np.sqrt(0.62 + 0.38 * normals[:, 1:2])
    positions, colours = positions[colours[:, 3] > 0], as_bytes(colours[colours[:, 3] > 0])
    for turn in 2 * np.pi * np.arange(CARD_VIEWS) / CARD_VIEWS:
        toward = np.array([np.sin(turn), np.tan(LOOK_DOWN_RAD), np.cos(turn)]) * np.cos(LOOK_DOWN_RAD)
        right = np.array([np.cos(turn), 0, -np.sin(turn)])
        seen = (positions - centre) @ np.stack([np.cross(right, toward), right, toward], axis=1) / radius
        order = np.argsort(seen[:, 2])
        row, column = np.clip((seen[order, :2] + 1) * CARD_PIXELS / 2, 1, CARD_PIXELS - 2).astype(int).T
        card = np.zeros((CARD_PIXELS, CARD_PIXELS, 4), np.uint8)
        card[row, column] = colours[order]
        # Empty texels take the nearest colour, so that filtering draws no dark fringe.
        nearest = ndimage.distance_transform_edt(card[..., 3] == 0, return_distances=False, return_indices=True)
        card[..., :3] = card[nearest[0], nearest[1], :3]
        cards.append(card)
    return np.hstack(cards)
