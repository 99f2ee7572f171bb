"""Whether a model keeps its own UVs and materials, or is baked onto an atlas page."""

from collections.abc import Iterator

import numpy as np

from hecton.assets import rules
from hecton.forge.geometry import topology
from hecton.forge.pack.flattening import Soup
from hecton.forge.pack.opening import Opened

FAR_OVER = 25
"""A model with this many times its ceiling loses detail that only a baked normal map can keep."""


def _has_two_faces(soup: Soup) -> bool:
    """Whether faces lie back to back, and look different."""
    places = topology.unique_rows(soup.positions.astype(np.float32))[1][soup.faces]
    order = np.argsort(places, axis=1)[..., None]
    looks = (
        np.take_along_axis(values, order, 1).reshape(len(order), -1)
        for values in (*soup.uvs, soup.colours)
        if values is not None
    )
    rows = np.column_stack([np.sort(places, axis=1), soup.materials, *looks]).astype(np.float32)
    return len(topology.unique_rows(rows)[0]) > len(topology.unique_rows(rows[:, :3])[0])


def _lost_by_baking(opened: Opened) -> Iterator[str]:
    soup = opened.soups[0]
    for material in opened.drawn_materials:
        if material.alpha != "opaque":
            yield f"the transparency of '{material.name}'"
        if max(material.emission) > rules.EMISSION_STRENGTH:
            yield f"the emission of '{material.name}', which is over {rules.EMISSION_STRENGTH:g}"
        if material.unlit or material.clearcoat[0] or material.sheen or material.coverage[0] != material.alpha:
            yield f"the {' and '.join(material.extensions)} of '{material.name}'"
    yield from ["its morph targets"] * bool(soup.shapes)
    yield from ["its own LODs"] * (len(opened.soups) > 1)
    if opened.drawn_materials and _has_two_faces(soup):
        yield "one side of the faces that lie back to back"


def _tiles(opened: Opened) -> bool:
    maps, uvs = (one for material in opened.drawn_materials for one in material.maps.values()), opened.soups[0].uvs
    return any(np.ptp(one.place(uvs[one.uv_set]), axis=(0, 1)).max() > 1.05 for one in maps)


def why_bake(opened: Opened) -> str:
    """Empty if it is not baked. Nothing is baked unasked that a bake would change."""
    soup, options = opened.soups[0], opened.options
    if options.bake or (options.material and soup.materials.min() < 0):
        for lost in _lost_by_baking(opened):
            raise opened.scene.refuse(
                f"a bake would lose {lost}; pack it without --{'bake' if options.bake else 'material'}"
            )
        return "it was asked for"
    is_bare = not soup.uvs and soup.materials.max() < 0
    is_dense = len(soup.faces) > FAR_OVER * rules.CLASSES[opened.asset_class].ceilings[0] and not _tiles(opened)
    if not (is_bare or is_dense) or any(_lost_by_baking(opened)):
        return ""
    return "it has no UVs and no material" if is_bare else f"it has over {FAR_OVER} times the triangles of its class"
