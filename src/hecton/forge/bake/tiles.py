"""The pixels of each substance: generated, or taken from the user's own images."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.substances import SUBSTANCES
from hecton.files import InputError
from hecton.forge.bake.patterns import Square
from hecton.forge.bake.swatches import living, made, stone
from hecton.forge.bake.swatches.shaping import Swatch, stained
from hecton.models.images import as_bytes, decode_image, normals_of_heights, resized

OWN_MAPS = ("normal", "roughness", "height")
"""Beside the user's `limestone.png` there may be `limestone_normal.png`, and so on."""


_MAKERS: dict[str, Callable[[Square], Swatch]] = {
    "limestone": stone.limestone,
    "basalt": stone.basalt,
    "sand": stone.sand,
    "ripples": stone.ripples,
    "strata": stone.strata,
    "reef": stone.reef,
    "growth": living.growth,
    "coral": living.coral,
    "skin": living.skin,
    "frond": living.frond,
    "wet": living.wet,
    "paint": made.paint,
    "flaking": made.flaking,
    "metal": made.metal,
    "rust": made.rust,
}


def _packed(shade: Array, height: Array, normals: Array, roughness: Array) -> dict[str, Array]:
    """`Grain` has half the shade and the height; `Relief` has the normal's X and Y, and the roughness about a half."""
    level = 0.5 + 0.2 * (height - height.mean(dtype=float)) / max(float(height.std(dtype=float)), 1e-6)
    return {
        "Grain": as_bytes(np.dstack([shade / 2, level])),
        "Relief": np.dstack([normals[..., :2], as_bytes(0.5 + roughness)]),
    }


@lru_cache(16)
def tile_pixels(substance: str, side_px: int) -> dict[str, Array]:
    """Its two images, by role. The pattern is the same at every size."""
    height, shade, roughness = _MAKERS[substance](Square.of(side_px))
    shade = shade if shade.ndim == 3 else stained(shade)
    shade = shade / shade.mean(axis=(0, 1), dtype=float)
    return _packed(shade, height, normals_of_heights(height, 0.001), roughness - roughness.mean(dtype=float))


def own_files(substance: str, library: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of the user's images that stand in for a substance, by name."""
    names = (substance, *(f"{substance}_{kind}" for kind in OWN_MAPS))
    found = {name: library[name] for name in names if name in library}
    if found and substance not in found:
        raise InputError(f"the texture '{next(iter(found))}' has no colour image beside it; add {substance}.png")
    return found


def own_tile_pixels(substance: str, side_px: int, library: Mapping[str, bytes]) -> dict[str, Array]:
    """A missing height is taken from the brightness, and a missing normal map from the height."""
    images = {}
    for name, data in own_files(substance, library).items():
        try:
            images[name.removeprefix(substance)] = resized(decode_image(data), (side_px, side_px))[..., :3]
        except ValueError as error:
            raise InputError(f"the texture '{name}' cannot be read: {error}") from None
    colour, usual = images[""].astype(float), SUBSTANCES[substance].colour
    height = images.get("_height", images[""]).mean(axis=2) / 255
    roughness = images["_roughness"][..., 0] / 255 if "_roughness" in images else np.zeros_like(height)
    normals = images["_normal"] if "_normal" in images else normals_of_heights(height)
    shade = colour / np.maximum(usual or colour.mean(axis=(0, 1)), 1)
    return _packed(shade, height, normals, roughness - roughness.mean())
