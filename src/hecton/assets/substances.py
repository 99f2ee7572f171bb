"""Substances: the tiling textures that all assets share, and which of them each family is made of."""

from dataclasses import dataclass

import numpy as np

from hecton.models.images import to_linear
from hecton.models.material import Layer, Projection

COMMON = "common"
"""Stands in for a family in the names and the folder of what belongs to none."""


@dataclass(frozen=True)
class Substance:
    span_m: float
    """The width of one repeat, where it is projected."""
    side_px: int
    colour: tuple[int, int, int] | None = None
    """Its own mean colour, in sRGB. One that has none, such as paint, takes any."""
    depth: float = 1.0
    ragged: float = 0.0
    translucency: float = 0.0
    embers: float = 0.0


SUBSTANCES = {
    "limestone": Substance(1.0, 1024, (150, 138, 116), depth=1.05, ragged=2.5),
    "basalt": Substance(1.0, 1024, (82, 82, 88), depth=1.3, ragged=2.0, embers=1.0),
    "sand": Substance(1.0, 1024, (205, 188, 146), ragged=3.0),
    "growth": Substance(1.0, 1024, (104, 112, 70), ragged=3.0),
    "coral": Substance(0.25, 512, depth=0.9),
    "skin": Substance(0.25, 512, depth=0.7),
    "frond": Substance(0.25, 512, depth=0.7, ragged=1.5, translucency=0.6),
    "wet": Substance(0.25, 128, depth=0.1, translucency=0.2),
    "paint": Substance(0.5, 512, depth=0.35),
    "flaking": Substance(0.5, 512, depth=0.8, ragged=3.0),
    "metal": Substance(0.25, 256, (150, 152, 156), depth=0.25),
    "rust": Substance(0.5, 512, (128, 78, 46), depth=1.0, ragged=3.0),
    # The ground has no baked cell, so its own substances are wider, and carry shapes of up to a metre.
    "ripples": Substance(1.6, 1024, (203, 183, 138), depth=1.2),
    "strata": Substance(2.6, 1024, (146, 132, 112), depth=1.1),
    "reef": Substance(1.7, 1024, (128, 114, 92), depth=1.2),
}
_MADE, _GROWN = ("paint", "flaking", "metal", "rust"), ("coral", "frond", "limestone", "growth")
MADE_OF: dict[str, tuple[Projection, tuple[str, ...]]] = {
    "geology": ("world", ("limestone", "growth", "sand", "basalt")),
    "flora": ("uv", _GROWN),
    "coral": ("uv", _GROWN),
    "fauna": ("uv", ("skin", "frond", "wet", "limestone")),
    "module": ("object", _MADE),
    "equipment": ("object", _MADE),
    "wreckage": ("object", ("flaking", "metal", "rust", "growth")),
}
"""What bends is laid by its UVs, since a projection would slide over it. Rock runs on from tile to tile."""
GROUND_IS = ("ripples", "strata", "reef", "basalt")
UV_SPAN_PX = 64
"""Page pixels under one repeat, where it is laid by UVs."""


def tile_name(substance: str, role: str) -> str:
    """The stem of its `Grain` or its `Relief`."""
    return f"TEX_Common_{substance.title()}_{role}"


def tile_side(substance: str, page_size: int) -> int:
    """A quarter of the full size at the very lowest quality, as the least texel density is."""
    return SUBSTANCES[substance].side_px // (4 if page_size < 2048 else 1)


def layer(name: str, span: float | None = None, in_own_colour: bool = False) -> Layer:
    one = SUBSTANCES[name]
    red, green, blue = to_linear(np.array(one.colour if in_own_colour else (255,) * 3) / 255).round(5).tolist()
    images = tile_name(name, "Grain"), tile_name(name, "Relief")
    return Layer(*images, span or one.span_m, (red, green, blue), one.depth, one.ragged, one.translucency, one.embers)
