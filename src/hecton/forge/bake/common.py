"""The textures that belong to no page: substances, the trim sheet, and each family's plain `Detail`."""

import contextlib
import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array
from hecton.assets.gltf_materials import with_gltf_mask
from hecton.assets.images import decode_png, encode_png, gltf_mask
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Cell
from hecton.assets.pages import compose_page
from hecton.assets.substances import GROUND_IS, MADE_OF, tile_name, tile_side
from hecton.files.hashing import digest
from hecton.forge.bake.tiles import own_files, own_tile_pixels, tile_pixels
from hecton.forge.bake.trims import trim_pixels
from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir
from hecton.models.images import resized

_DETAIL_PX = 256


def common_pixels(stem: str, page_size: int) -> Array:
    """Of a `TEX_Common_*` image, as Hecton generates it. It is smaller at the very lowest quality."""
    name, role = stem.split("_")[2:]
    if name == "Trim":
        sheet = gltf_mask(trim_pixels()["Mask"]) if role == "ORM" else trim_pixels()[role]
        return resized(sheet, tuple(side // (2 if page_size < 2048 else 1) for side in sheet.shape[:2]))
    return tile_pixels(name.lower(), tile_side(name.lower(), page_size))[role]


def common_version() -> str:
    """It changes with the code that makes these images."""
    return source_hash(Path(__file__))[:16]


def common_png(stem: str, page_size: int) -> bytes:
    """Every kit has the same ones, and each takes a second, so they are kept in the cache under zlib's checksum."""
    file = cache_dir() / "substances" / f"{common_version()}-{stem}-{min(page_size, 2048)}"
    with contextlib.suppress(OSError, zlib.error):
        return zlib.decompress(file.read_bytes())
    png = encode_png(common_pixels(stem, page_size))
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(zlib.compress(png, 0))
    return png


@cache
def small_common_pixels(stem: str) -> Array:
    """At the lowest quality, which is all that a picture of a whole asset resolves."""
    return decode_png(common_png(stem, rules.page_size(0)))


def is_impostors(stem: str) -> bool:
    """Such a sheet is composed from its assets' own pixels, as a page is."""
    return stem.startswith("TEX_Common_Impostors")


def gltf_images(materials: Iterable[PageMaterial]) -> list[str]:
    """The common images that glTF files refer to."""
    common = (with_gltf_mask(one.described(1024, True)) for one in materials if one.is_common)
    return sorted({one.image for material in common for one in material.maps.values()})


def impostor_png(cards: Iterable[tuple[Cell, Array]], stem: str, page_size: int) -> bytes:
    """Glow needs less detail than outlines do."""
    role = stem.rpartition("_")[2]
    return encode_png(compose_page(cards, role, rules.card_sheet_size(page_size) // (1 + (role == "Emission"))))


def own_tiles(family: str, page_size: int, library: Mapping[str, bytes]) -> dict[str, Array]:
    """The images that the user's library replaces among a family's substances, by stem."""
    return {
        tile_name(name, role): pixels
        for name in (*MADE_OF[family][1], *GROUND_IS * (family == "geology"))
        if own_files(name, library)
        for role, pixels in own_tile_pixels(name, tile_side(name, page_size), library).items()
    }


def tile_hashes(tiles: Mapping[str, Array]) -> dict[str, str]:
    return {stem: digest(pixels.tobytes())[:16] for stem, pixels in tiles.items()}


def detail_png(family: str) -> bytes:
    """The shade of the family's first substance, for a shader that has one detail map and no layers."""
    return encode_png(np.ascontiguousarray(tile_pixels(MADE_OF[family][1][0], _DETAIL_PX)["Grain"][..., :3]))
