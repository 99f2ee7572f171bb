"""The textures that belong to no page: substances, the trim sheet, and each family's plain `Detail`."""

from collections.abc import Mapping

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.images import encode_png, gltf_mask
from hecton.assets.materials import DECAL, texture_name
from hecton.assets.substances import MADE_OF, tile_name, tile_side
from hecton.files.hashing import digest
from hecton.forge.bake.tiles import own_files, own_tile_pixels, tile_pixels
from hecton.forge.bake.trims import trim_pixels

_DETAIL_PX = 256
GLTF_TRIMS = [texture_name(DECAL.family, DECAL.page, role) for role in ("BaseColor", "Normal", "ORM")]


def common_pixels(stem: str, page_size: int) -> Array:
    """Of a `TEX_Common_*` image, as Hecton generates it."""
    name, role = stem.split("_")[2:]
    if name == "Trim":
        return gltf_mask(trim_pixels()["Mask"]) if role == "ORM" else trim_pixels()[role]
    return tile_pixels(name.lower(), tile_side(name.lower(), page_size))[role]


def common_png(stem: str, page_size: int) -> bytes:
    return encode_png(common_pixels(stem, page_size))


def own_tiles(family: str, page_size: int, library: Mapping[str, bytes]) -> dict[str, Array]:
    """The images that the user's library replaces among a family's substances, by stem."""
    return {
        tile_name(name, role): pixels
        for name in MADE_OF[family][1]
        if own_files(name, library)
        for role, pixels in own_tile_pixels(name, tile_side(name, page_size), library).items()
    }


def tile_hashes(tiles: Mapping[str, Array]) -> dict[str, str]:
    return {stem: digest(pixels.tobytes())[:16] for stem, pixels in tiles.items()}


def detail_png(family: str) -> bytes:
    """The shade of the family's first substance, for a shader that has one detail map and no layers."""
    return encode_png(np.ascontiguousarray(tile_pixels(MADE_OF[family][1][0], _DETAIL_PX)["Grain"][..., :3]))
