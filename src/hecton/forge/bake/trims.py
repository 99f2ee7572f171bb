"""The pixels of the trim sheet. Its alpha is a distance from each outline, so cut edges are sharp at any range."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hecton.assets import trims
from hecton.assets.arrays import Array
from hecton.forge.bake.patterns import Square
from hecton.forge.bake.surfaces import Paint, rgb
from hecton.models.images import as_bytes, normals_of_heights

_EDGE_PX = 8
"""Alpha goes from 0 to 1 over this distance across an outline."""
_FINER = 3
_STEEL, _DARK, _YELLOW, _RUST, _PRIMER = "#9ea3a6", "#1b1d20", "#f0b41c", "#74401e", "#5c6664"
_INKS = {"dark": "#1d2126", "light": "#ecebe4"}


def _lit(colour: str, shade: Array) -> Array:
    return np.asarray(rgb(colour) * shade[..., None])


def _strip(name: str, x: Array, y: Array, grain: Array, drips: Array, broad: Array) -> tuple[Array, Paint]:
    """Pixels inside its outline, and its paint, whose height is in pixels. `y` is from the strip's middle."""
    tall = len(y)
    beside, within = x % (2 * tall) - tall, tall / 2 - 4 - np.abs(y)
    radius = np.sqrt(beside * beside + y * y)
    if name == "bolts":
        hexagon = np.maximum(np.abs(y), 0.866 * np.abs(beside) + 0.5 * np.abs(y))
        head, socket = np.clip((17 - hexagon) / 3, 0, 1), np.clip((7 - hexagon) / 1.5, 0, 1)
        shade = 0.85 + 0.15 * head - 0.6 * socket - 0.25 * (np.abs(hexagon - 18) < 1.5) + 0.08 * grain
        return 26 - radius, Paint(_lit(_STEEL, shade), 0.45, 0.6, height=7 * (head - socket) - np.maximum(radius, 23))
    if name == "rivets":
        dome = np.sqrt(np.maximum(100 - radius * radius, 0))
        return 11 - radius, Paint(_lit(_STEEL, 0.35 + 0.06 * dome), 0.5, 0.4, height=0.7 * dome)
    if name == "seam":
        return 6 - np.abs(y), Paint(_lit(_DARK, 0.6 + 0.25 * np.abs(y)), 0.85, height=np.minimum(np.abs(y), 6))
    if name == "weld":
        ripple, bead = (x + y * y / 12) % 8 / 8, np.sqrt(np.maximum(110 - y * y, 0))
        shade = 0.5 + 0.2 * ripple + 0.1 * grain
        return 10 + grain - np.abs(y), Paint(_lit(_STEEL, shade), 0.55, 0.5, height=0.5 * bead + 1.5 * ripple)
    if name == "rail":
        slot = np.clip(np.minimum(6 - np.abs(y), 20 - np.abs(x % 64 - 32)) / 2, 0, 1)
        lips = np.clip((np.abs(y) - 11) / 3, 0, 1) * np.clip(within / 3, 0, 1)
        shade = 0.62 + 0.3 * lips - 0.55 * slot + 0.06 * grain
        return within, Paint(_lit(_STEEL, shade), 0.42, 0.7 * (1 - slot), height=4 * lips - 4 * slot)
    if name == "grille":
        vane, opening = x % 16 / 16, np.clip(within - 6, 0, 1)
        return within, Paint(_lit(_STEEL, 0.55 - 0.5 * opening * vane), 0.55, 0.4, height=-6 * opening * vane)
    if name == "hazard":
        black = np.clip(np.abs((x + y) % 128 - 64) - 31.5, 0, 1)[..., None]
        colour = (rgb(_YELLOW) + (rgb(_DARK) - rgb(_YELLOW)) * black) * (0.96 + 0.04 * grain[..., None])
        return np.minimum(within, 6 * (1.15 - grain)), Paint(colour, 0.6)
    if name == "girder":
        stud = np.sqrt(np.maximum(16 - np.square(x % 32 - 16) - np.square(np.abs(y) - 22), 0))
        flange = np.clip((np.abs(y) - 14) / 2, 0, 1)
        shade = 0.66 + 0.2 * flange - 0.3 * np.clip(1 - np.abs(np.abs(y) - 12) / 3, 0, 1) + 0.07 * stud + 0.08 * grain
        rusted = np.clip(2.2 + 3 * broad + 4.5 * grain + 0.8 * stud, 0, 1)
        scale = _lit(_RUST, shade * (0.95 + 0.3 * grain + 0.2 * broad))
        colour = _lit(_PRIMER, shade) + (scale - _lit(_PRIMER, shade)) * rusted[..., None]
        return 0 * x + _EDGE_PX, Paint(colour, 0.9, height=stud + (0.4 + 1.6 * rusted) * grain + 4 * flange)
    # A leak is thin threads of rust, with paint between them, which give out one after another.
    run, threads = y / tall + 0.5, np.roll(grain[:1], 200) + 0.7 * drips
    inside = np.minimum(within + 2, 14 * (threads + 0.22 - 0.95 * np.sqrt(run) + 0.25 * grain))
    return inside, Paint(_lit(_RUST, 1.15 + 0.8 * run + 0.12 * grain - 0.04 * np.clip(inside, 0, 12)), 0.9)


@cache
def _font() -> Any:
    """At the size where its emboldened capitals are `CAPITAL_PX` high, on a sheet `_FINER` times as large."""
    return ImageFont.load_default(round(1.29 * trims.CAPITAL_PX * _FINER))


def letter_width(letter: str) -> float:
    """How far the next letter starts, in pixels of the sheet."""
    return float(_font().getlength(letter)) / _FINER + 4


def _letters() -> Array:
    """Pixels inside the outline of each letter, centred in its square."""
    from scipy.ndimage import distance_transform_edt

    side, rows = trims.LETTER_PX * _FINER, len(trims.LETTERS) // trims.LETTERS_ACROSS
    image = Image.new("L", (side * trims.LETTERS_ACROSS, side * rows))
    for number, letter in enumerate(trims.LETTERS):
        row, column = divmod(number, trims.LETTERS_ACROSS)
        base = ((column + 0.5) * side, (row + 0.5) * side + (trims.CAPITAL_PX / 2 - 1.5) * _FINER)
        ImageDraw.Draw(image).text(base, letter, 255, _font(), "ms", stroke_width=round(1.5 * _FINER))
    ink = np.array(image) > 127
    return np.asarray((distance_transform_edt(ink) - distance_transform_edt(~ink))[1::_FINER, 1::_FINER] / _FINER)


@cache
def trim_pixels() -> dict[str, Array]:
    """Its `BaseColor`, `Normal` and `Mask`."""
    square, side, letters = Square.of(trims.SHEET_PX), trims.SHEET_PX, _letters()
    noises = square.noise(40, 1, 4, 0.7), square.noise((36, 2), 2, 3, 0.6), square.noise(3, 3, 3, 0.6)
    bands = [(top, letters, Paint(_INKS[ink], 0.55)) for ink, top in trims.INKS.items()]
    for name, (top, tall) in trims.STRIPS.items():
        y, x = np.indices((tall, side)) + 0.5
        bands.append((top, *_strip(name, x, y - tall / 2, *(noise[top : top + tall] for noise in noises))))
    colour, mask, normal = np.zeros((side, side, 4)), np.zeros((side, side, 4)), np.zeros((side, side, 3), np.uint8)
    for top, inside, paint in bands:
        rows = np.s_[top : top + len(inside)]
        colour[rows, :, :3], colour[rows, :, 3] = rgb(paint.colour), 0.5 + inside / _EDGE_PX
        mask[rows, :, 0], mask[rows, :, 1], mask[rows, :, 3] = paint.metal, 1.0, 1.0 - np.asarray(paint.roughness)
        normal[rows] = normals_of_heights(np.zeros(inside.shape) + np.asarray(paint.height), 1 / side)
    return {"BaseColor": as_bytes(colour), "Normal": normal, "Mask": as_bytes(mask)}
