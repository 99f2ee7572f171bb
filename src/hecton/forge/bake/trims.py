"""The pixels of the trim sheet. Its alpha is a distance from each outline, so cut edges are sharp at any range."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hecton.assets import trims
from hecton.assets.arrays import Array
from hecton.forge.bake import emblems
from hecton.forge.bake.emblems import DARK, FRAME, RUST, STEEL, YELLOW, Picture
from hecton.forge.bake.patterns import Square
from hecton.forge.bake.surfaces import Paint, rgb
from hecton.models.images import as_bytes, normals_of_heights

_EDGE_PX = 8
"""Alpha goes from 0 to 1 over this distance across an outline."""
_FINER = 3
_PRIMER, _ORANGE, _STAIN = "#5c6664", "#d9661e", "#6c5038"
_INKS = {"dark": "#1d2126", "light": "#ecebe4"}


def _lit(colour: str, shade: Array) -> Array:
    return np.asarray(rgb(colour) * shade[..., None])


def _worn(paint: Paint, edge: Array, grain: Array, broad: Array) -> Paint:
    """Painted steel, `edge` pixels from where it gets knocked."""
    depth = 0.55 * grain + 0.4 * broad + 1.1 / (1 + 0.25 * np.maximum(edge, 0)) - 0.75
    paint = paint.tinted((1 + 0.05 * grain + 0.1 * broad + 0.35 * emblems.within(4 - edge, 5))[..., None])
    paint = paint.layer(0.45 * emblems.within(depth + 0.1, 0.6), colour=RUST)
    paint = paint.layer(emblems.within(depth, 0.04), colour="#4a2c1c", roughness=0.85).raised(
        -emblems.within(depth, 0.1)
    )
    return paint.layer(emblems.within(depth - 0.2, 0.04), colour=STEEL, metal=0.6, roughness=0.45)


def _mating(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    """One flat of a socket's face, outer edge up: a seal in a ground seat, two counterbored holes, and a warning."""
    within, aside, seat = emblems.within, np.abs(x - 512), np.minimum(y - 4, 176 - y)
    groove, pocket = 34 - np.abs(y - 92), emblems.pad(x - 512, y + 76, 165, 52, 12)
    bore = emblems.disc(aside - 262, y + 72, 62)
    paint = _worn(Paint(FRAME, 0.55), np.minimum(y + 174, np.minimum(np.abs(pocket), np.abs(bore)) + 2), grain, broad)
    ground = _lit(STEEL, 0.8 + 0.04 * np.roll(grain[:, :1], 9) + 0.06 * grain + 0.08 * broad)
    paint = paint.layer(within(seat) + within(bore), colour=ground, metal=0.65, roughness=0.36)
    bars = within(np.abs((aside + y) % 110 - 55) - 27.5)
    warning = Paint(YELLOW, 0.55).layer(bars, colour=DARK)
    paint = paint.under(_worn(warning, pocket, grain, broad), within(pocket - 3))
    shade = np.max([within(2.5 - np.abs(edge), 3) for edge in (seat, pocket, bore)], axis=0)
    paint = paint.layer(0.85 * shade + within(groove), colour="#101112", metal=0.0, roughness=0.7)
    seal = np.sqrt(np.maximum(27 * 27 - np.square(y - 92), 0))
    paint = paint.layer(within(seal - 8, 8), colour=_lit("#303335", 1 + 0.1 * grain), roughness=0.42)
    paint = paint.layer(within(bore - 24, 2), colour=_lit("#34383a", within(bore % 7 - 3.5, 3) * within(42 - bore, 20)))
    steps = [(seat, 5), (groove, -8), (pocket, -5), (bore, -7), (bore - 24, -9), (y + 176, 9)]
    return 0 * x + _EDGE_PX, paint.raised(
        0.6 * seal + sum(rise * np.clip(edge / abs(rise), 0, 1) for edge, rise in steps)
    )


def _strip(name: str, x: Array, y: Array, grain: Array, drips: Array, broad: Array) -> Picture:
    """`y` is from the strip's middle."""
    tall = len(y)
    beside, within = x % (2 * tall) - tall, tall / 2 - 4 - np.abs(y)
    radius = np.sqrt(beside * beside + y * y)
    if name == "bolts":
        return 27 + 3 * grain - radius, emblems.bolted(Paint(RUST, 0.8), beside, y, 23, grain)
    if name == "rivets":
        dome = np.sqrt(np.maximum(100 - radius * radius, 0))
        head = Paint(_lit(STEEL, 0.55 + 0.06 * dome + 0.1 * broad), 0.5, 0.2, height=0.6 * dome)
        return 10.5 - radius, head.layer(emblems.within(grain + broad + radius / 9 - 1.3, 0.8), colour=RUST)
    if name == "seam":
        return 5 + grain - np.abs(y), Paint(_lit(DARK, 0.9 + 0.16 * y * y), 0.85, height=np.minimum(np.abs(y), 6))
    if name == "weld":
        ripple, bead = (x + y * y / 12) % 8 / 8, np.sqrt(np.maximum(110 - y * y, 0))
        shade = 0.5 + 0.2 * ripple + 0.1 * grain
        return 10 + grain - np.abs(y), Paint(_lit(STEEL, shade), 0.55, 0.5, height=0.5 * bead + 1.5 * ripple)
    if name == "rail":
        slot = np.clip(np.minimum(6 - np.abs(y), 20 - np.abs(x % 64 - 32)) / 2, 0, 1)
        lips = np.clip((np.abs(y) - 11) / 3, 0, 1) * np.clip(within / 3, 0, 1)
        shade = 0.62 + 0.3 * lips - 0.55 * slot + 0.06 * grain
        return within, Paint(_lit(STEEL, shade), 0.42, 0.7 * (1 - slot), height=4 * lips - 4 * slot)
    if name == "grille":
        vane, opening = x % 16 / 16, np.clip(within - 6, 0, 1)
        return within, Paint(_lit(STEEL, 0.55 - 0.5 * opening * vane), 0.55, 0.4, height=-6 * opening * vane)
    if name == "hazard":
        black = np.clip(np.abs((x + y) % 128 - 64) - 31.5, 0, 1)[..., None]
        colour = (rgb(YELLOW) + (rgb(DARK) - rgb(YELLOW)) * black) * (0.96 + 0.04 * grain[..., None])
        return np.minimum(within, 6 * (1.15 - grain)), Paint(colour, 0.6)
    if name == "girder":
        stud = np.sqrt(np.maximum(16 - np.square(x % 32 - 16) - np.square(np.abs(y) - 22), 0))
        flange = np.clip((np.abs(y) - 14) / 2, 0, 1)
        shade = 0.66 + 0.2 * flange - 0.3 * np.clip(1 - np.abs(np.abs(y) - 12) / 3, 0, 1) + 0.07 * stud + 0.08 * grain
        rusted = np.clip(2.2 + 3 * broad + 4.5 * grain + 0.8 * stud, 0, 1)
        scale = _lit(RUST, shade * (0.95 + 0.3 * grain + 0.2 * broad))
        colour = _lit(_PRIMER, shade) + (scale - _lit(_PRIMER, shade)) * rusted[..., None]
        return 0 * x + _EDGE_PX, Paint(colour, 0.9, height=stud + (0.4 + 1.6 * rusted) * grain + 4 * flange)
    if name == "mating":
        return _mating(x, y, grain, broad)
    if name == "channel":
        web = np.clip((24 - np.abs(y)) / 4, 0, 1)
        paint = _worn(
            Paint(FRAME, 0.55, height=np.minimum(within, 2) - 4 * web),
            np.minimum(within + 2, np.abs(np.abs(y) - 25) + 4),
            grain,
            broad,
        )
        paint = paint.tinted((1 - 0.2 * web - 1.6 * web * (1 - web))[..., None])
        return within + 3, emblems.bolted(paint, x % 256 - 128, y, 15, grain)
    if name == "stripe":
        bands = np.maximum(np.minimum(y + 16, within), 3 - np.abs(y + 25))
        paint = Paint(_lit(_ORANGE, 0.94 + 0.06 * grain + 0.08 * broad), 0.55 + 0.1 * grain, height=0.15 * grain)
        paint = paint.layer(0.35 * emblems.within(drips + 0.4 * grain - 0.7, 1.0), colour=RUST)
        return np.minimum(bands + 0.1 * grain, 7 * (1.1 - grain - 0.35 * broad)), paint
    # A leak is thin threads of rust, with paint between them, which give out one after another.
    run, threads = y / tall + 0.5, np.roll(grain[:1], 200) + 0.7 * drips
    inside = np.minimum(within + 2, 14 * (threads + 0.22 - 0.95 * np.sqrt(run) + 0.25 * grain))
    return inside, Paint(_lit(_STAIN, 0.9 + 0.9 * run + 0.12 * grain - 0.035 * np.clip(inside, 0, 12)), 0.9)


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
    (wide, tall), side, letters = trims.SHEET_PX, trims.EMBLEM_PX, _letters()
    square = Square.of(wide)
    noises = square.noise(40, 1, 4, 0.7), square.noise((36, 2), 2, 3, 0.6), square.noise(3, 3, 3, 0.6)
    grain, drips, broad = (np.tile(noise, (tall // wide, 1)) for noise in noises)
    places = [(0, top, letters, Paint(_INKS[ink], 0.55)) for ink, top in trims.INKS.items()]
    for name, (top, rows) in trims.STRIPS.items():
        (y, x), own = np.indices((rows, wide)) + 0.5, np.s_[top : top + rows]
        places.append((0, top, *_strip(name, x, y - rows / 2, grain[own], drips[own], broad[own])))
    for name, (left, top) in trims.EMBLEMS.items():
        (y, x), box = np.indices((side, side)) + 0.5 - side / 2, np.s_[top : top + side, left : left + side]
        places.append((left, top, *emblems.PICTURES[name](x, y, grain[box], broad[box])))
    colour, mask, normal = np.zeros((tall, wide, 4)), np.zeros((tall, wide, 4)), np.zeros((tall, wide, 3), np.uint8)
    for left, top, inside, paint in places:
        box = np.s_[top : top + inside.shape[0], left : left + inside.shape[1]]
        colour[box][..., :3], colour[box][..., 3] = rgb(paint.colour), 0.5 + inside / _EDGE_PX
        mask[box] = np.stack(
            np.broadcast_arrays(paint.metal, 1.0, 0 * inside, 1.0 - np.asarray(paint.roughness)), axis=-1
        )
        normal[box] = normals_of_heights(np.zeros(inside.shape) + np.asarray(paint.height), 1 / inside.shape[1])
    return {"BaseColor": as_bytes(colour), "Normal": normal, "Mask": as_bytes(mask)}
