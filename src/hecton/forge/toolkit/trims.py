"""Decals from the trim sheet: crisp seams, bolts, hazard marks, leaks, emblems and lettering, laid over a surface."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets import trims
from hecton.assets.arrays import Array, facing, length, rotate, unit
from hecton.files import nearest
from hecton.forge.bake.trims import letter_width
from hecton.forge.geometry.mesh import Mesh

_UNALIKE = ("leak", "stripe", "rivets", "girder")
"""Each length of these starts at its own place along the strip."""


@dataclass(frozen=True)
class Trim:
    """A rectangle of the trim sheet, projected onto whatever faces it within `depth_m`."""

    centre: Array
    axes: Array
    """Unit vectors to its right, to its top and out of the surface."""
    size_m: tuple[float, float]
    pixels: tuple[float, float, float, float]
    """Its left, top, width and height on the sheet."""
    depth_m: float
    last_lod: int = 0
    is_paint: bool = False
    """It lies under any other trim."""


@dataclass(frozen=True)
class Beam:
    """A sweep that wears a strip of the trim sheet along each of its sides, and so takes none of the bake's texels."""

    mesh: Mesh
    strip: str | None = "girder"
    """With none, its own UVs are places on the sheet. It is then only a skin, to which no collider is fitted."""
    last_lod: int = 1


def rows_of(strip: str) -> tuple[int, int]:
    if strip not in trims.STRIPS:
        raise ValueError(f"the trim sheet has no strip '{strip}'; {nearest(strip, trims.STRIPS)}")
    return trims.STRIPS[strip]


def square_of(name: str) -> tuple[int, int, int]:
    if name not in trims.EMBLEMS:
        raise ValueError(f"the trim sheet has no emblem '{name}'; {nearest(name, trims.EMBLEMS)}")
    return trims.EMBLEMS[name]


def _axes(right: ArrayLike, outward: ArrayLike) -> Array:
    up = unit(np.cross(np.asarray(outward), np.asarray(right)))
    return np.array([np.cross(up, unit(outward)), up, unit(outward)])


def trim(
    strip: str, start: ArrayLike, end: ArrayLike, outward: ArrayLike, width_m: float, depth_m: float = 0.04
) -> Trim:
    """A strip from one point to another. A `leak` runs down from its upper edge, if `start` is on the left."""
    (top, tall), span, middle = rows_of(strip), np.subtract(end, start), np.add(start, end) / 2
    long_m = float(length(span))
    # Whole repeats, so that no bolt is cut in half.
    wide = 2 * tall * max(round(long_m / width_m / 2), 1) if strip in ("bolts", "rivets") else tall * long_m / width_m
    pitch = 2 * tall
    left = float(middle.sum() * 613 % trims.SHEET_PX[0]) // pitch * pitch * (strip in _UNALIKE)
    pixels = (left, top + 1, wide, tall - 2)
    return Trim(
        middle,
        _axes(span, outward),
        (long_m, width_m),
        pixels,
        depth_m,
        int(strip == "hazard"),
        is_paint=strip == "stripe",
    )


def emblem(
    name: str,
    centre: ArrayLike,
    outward: ArrayLike,
    size_m: float | tuple[float, float],
    up: ArrayLike = (0.0, 1.0, 0.0),
    depth_m: float = 0.04,
) -> Trim:
    """One of the sheet's pictures, as a square of that side or at that width and height."""
    axes, (wide, tall) = rotate(np.eye(3), facing(outward, up)), np.broadcast_to(size_m, 2).tolist()
    left, top, side = square_of(name)
    return Trim(np.asarray(centre, float), axes, (wide, tall), (left, top, side, side), depth_m)


def has_letters(text: str) -> bool:
    """Whether the trim sheet can spell it. It has digits, capitals and punctuation."""
    return set(text) <= set(trims.LETTERS)


def lettering(
    text: str,
    centre: ArrayLike,
    outward: ArrayLike,
    height_m: float,
    up: ArrayLike = (0.0, 1.0, 0.0),
    widest_m: float = np.inf,
    ink: Literal["dark", "light"] = "dark",
    depth_m: float = 0.05,
) -> list[Trim]:
    """One centred line, with capitals `height_m` tall, shrunk to fit `widest_m`."""
    if not has_letters(text):
        raise ValueError(f"the trim sheet cannot spell {text!r}; use capitals, digits and punctuation, or `label`")
    axes, side = _axes(np.cross(np.asarray(up), np.asarray(outward)), outward), trims.LETTER_PX
    widths = np.array([min(letter_width(letter), side) for letter in text])
    scale, made = min(height_m / trims.CAPITAL_PX, widest_m / max(widths.sum(), 1)), []
    for letter, wide, along in zip(text, widths, np.cumsum(widths) - (widths + widths.sum()) / 2, strict=True):
        row, column = divmod(trims.LETTERS.index(letter), trims.LETTERS_ACROSS)
        pixels = ((column + 0.5) * side - wide / 2, trims.INKS[ink] + row * side + 2, wide, side - 4)
        at = np.asarray(centre) + axes[0] * along * scale
        made += [Trim(at, axes, (wide * scale, (side - 4) * scale), pixels, depth_m, 1)] * (letter != " ")
    return made
