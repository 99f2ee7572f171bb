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
from hecton.forge.bake.sprigs import SPRIGS
from hecton.forge.bake.stamps import Relief, blend
from hecton.forge.bake.surfaces import Paint, rgb
from hecton.models.images import as_bytes, normals_of_heights, resized

_EDGE_PX = 8
"""Alpha goes from 0 to 1 over this distance across an outline."""
_FINER = 3
_PRIMER, _ORANGE, _STAIN = "#5c6664", "#d9661e", "#6c5038"
_INKS = {"dark": "#1d2126", "light": "#ecebe4"}


def _lit(colour: str, shade: Array) -> Array:
    return np.asarray(rgb(colour) * shade[..., None])


def _worn(paint: Paint, edge: Array, grain: Array, broad: Array) -> Paint:
    """Painted steel, `edge` pixels from where it gets knocked."""
    depth = 0.28 * grain + 0.45 * broad + 1.05 / (1 + 0.3 * np.maximum(edge, 0)) - 0.72
    paint = paint.tinted((1 + 0.05 * grain + 0.1 * broad + 0.35 * emblems.within(4 - edge, 5))[..., None])
    paint = paint.layer(0.45 * emblems.within(depth + 0.1, 0.6), colour=RUST)
    paint = paint.layer(emblems.within(depth, 0.04), colour="#4a2c1c", roughness=0.85).raised(
        -emblems.within(depth, 0.1)
    )
    return paint.layer(emblems.within(depth - 0.2, 0.04), colour="#70706c", metal=0.6, roughness=0.5)


def _bolted_down(paint: Paint, x: Array, y: Array, grain: Array) -> Paint:
    """With the two rows of bolts that hold a socket's seat."""
    return emblems.bolted(paint, x % 128 - 64 + 99 * (np.abs(x - 512) > 256), np.abs(y - 92) - 60, 17, grain)


def _mating(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    """One flat of a socket's face, outer edge up: a seal in a ground seat, two counterbored holes, and a warning."""
    within, aside, seat = emblems.within, np.abs(x - 512), np.minimum(y - 4, 176 - y)
    groove, pocket = 34 - np.abs(y - 92), emblems.pad(x - 512, y + 76, 165, 52, 12)
    bore = emblems.disc(aside - 262, y + 72, 62)
    paint = _worn(Paint(FRAME, 0.55), np.minimum(y + 174, np.minimum(np.abs(pocket), np.abs(bore)) + 2), grain, broad)
    square = Square.of(x.shape[1]).top(len(y))
    lay, scratches, pits = square.noise((7, 330), 11, 2), square.scratches(12), square.cells(70, 13)
    ground = _lit(STEEL, 0.62 + 0.02 * lay + 0.08 * broad + 0.04 * grain + 0.15 * scratches)
    paint = paint.layer(0.25 * scratches, colour=STEEL).raised(0.25 * grain - 0.5 * scratches)
    paint = paint.layer(within(seat) + within(bore), colour=ground, metal=0.65, roughness=0.42 + 0.1 * broad)
    stain = 0.5 * (grain + broad) + 0.9 / (1 + 0.25 * np.abs(np.minimum(seat, -groove))) - 0.55
    pitted = within(2 * (pits.value - 0.88) + 0.4 * stain - pits.distance + 0.15, 0.06)
    paint = paint.layer(
        within(seat) * (0.7 * within(stain, 0.05) + 0.8 * pitted), colour=_STAIN, metal=0.0, roughness=0.8
    )
    paint = _bolted_down(paint, x, y, grain)
    bars = within(np.abs((aside + y) % 110 - 55) - 27.5)
    warning = Paint(YELLOW, 0.55).layer(bars, colour=DARK)
    paint = paint.under(_worn(warning, pocket, grain, broad), within(pocket - 3))
    shade = np.max([within(2.5 - np.abs(edge), 3) for edge in (seat, pocket, bore)], axis=0)
    paint = paint.layer(0.85 * shade + within(groove), colour="#101112", metal=0.0, roughness=0.7)
    seal = np.sqrt(np.maximum(27 * 27 - np.square(y - 92), 0))
    paint = paint.layer(within(seal - 8, 8), colour=_lit("#2c2f31", 1 + 0.1 * grain + 0.5 * scratches), roughness=0.5)
    paint = paint.layer(within(bore - 24, 2), colour=_lit("#34383a", within(bore % 7 - 3.5, 3) * within(42 - bore, 20)))
    steps = [(seat, 5), (groove, -8), (pocket, -5), (bore, -7), (bore - 24, -9), (y + 176, 9)]
    return 0 * x + _EDGE_PX, paint.raised(
        0.6 * seal
        + (seal > 0) * np.abs(y % 12 - 6) / 3
        + sum(rise * np.clip(edge / abs(rise), 0, 1) for edge, rise in steps)
    )


def _modelled(name: str, grain: Array) -> Picture:
    relief = Relief(list(SPRIGS).index(name))
    SPRIGS[name](relief)
    inside, height, colour = relief.pixels(*grain.shape[::-1])
    grit = np.tile(grain[::2, ::2], (2, 2))
    # The gaps are only just cut away, so that thin strands still outweigh them in a far mip.
    return np.maximum(3 * inside, -1.5), Paint(
        colour * (0.94 + 0.16 * grit[..., None]), 0.8, height=0.6 * height + 0.8 * grit
    )


def _rags(x: Array, y: Array, grain: Array, drips: Array, broad: Array) -> Picture:
    """Plate that is whole at the top, and has rusted ragged at the foot."""
    square = Square.of(x.shape[1]).top(len(y))
    scale, grit = square.noise(30, 7, 4, 0.6), square.noise(220, 8, 2)
    inside, flakes = np.minimum(10 + 22 * (0.6 * scale + 0.4 * drips + 0.3 * broad), 26) - y, np.floor(2.5 * scale)
    tone = 0.3 + 0.08 * flakes + 0.12 * (grain + grit) + 0.7 / np.maximum(inside, 2)
    colour = blend(("#241a18", "#402a20", "#5c3824", "#844c28"), tone)
    return inside, Paint(colour, 0.9, height=flakes + 0.6 * (grain + grit) + 0.8 * np.clip(inside, 0, 7))


def _girder(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    """A riveted channel. Rust has spread from its edges and its rivets, and lifts in scales."""
    square, within = Square.of(x.shape[1]).top(len(y)), emblems.within
    patches, grit = square.noise(11, 9, 3, 0.6), square.noise(200, 10, 2)
    rivet, flange = emblems.disc(x % 128 - 64, np.abs(y) - 66, 13), np.clip((np.abs(y) - 40) / 4, 0, 1)
    stud, crease = np.sqrt(np.maximum(rivet * (26 - rivet), 0)), within(3 - np.abs(np.abs(y) - 38), 6)
    shade = (
        0.72 + 0.2 * flange + 0.025 * stud + 0.06 * (grain + grit) - 0.35 * (crease + within(2 - np.abs(rivet + 1), 3))
    )
    spread = np.abs(y) / 240 + 0.4 * (broad + patches) + 0.22 * grain + 0.4 * within(rivet + 8, 16) - 0.12
    rusted, scales = within(spread, 0.02), np.floor(6 * spread)
    paint = Paint(_lit(_PRIMER, shade + 0.25 * within(spread + 0.04, 0.02)), 0.7)
    tone = spread + 0.15 * (scales % 2 + grit) + 0.4 * (6 * spread % 1 < 0.2)
    scale = blend(("#844c28", "#603c24", "#402c20", "#30241c"), tone) * (0.25 + shade)[..., None]
    paint = paint.layer(0.5 * within(spread + 0.15, 0.3), colour=RUST).layer(rusted, colour=scale, roughness=0.9)
    return 0 * x + _EDGE_PX, paint.raised(0.8 * stud + rusted * (scales + 0.7 * grit - 1.5) + 8 * flange)


def _strip(name: str, x: Array, y: Array, grain: Array, drips: Array, broad: Array) -> Picture:
    """`y` is from the strip's middle."""
    tall = len(y)
    beside, within = x % (2 * tall) - tall, tall / 2 - 4 - np.abs(y)
    radius = np.sqrt(beside * beside + y * y)
    if name == "bolts":
        return 25 - radius, emblems.bolted(Paint(RUST, 0.8), beside, y, 23, grain)
    if name == "rivets":
        # No two have aged alike, and one has sheared off.
        own, dome = x // (2 * tall) * 0.618 % 1, np.sqrt(np.maximum(64 - radius * radius, 0))
        dome *= own < 0.93
        head = Paint(_lit("#9c9c94", 0.55 + 0.2 * own + 0.03 * dome + 0.1 * grain), 0.5, 0.3, height=dome)
        stain = emblems.within(0.5 * grain + radius / 9 + 1.1 * own - 1.45, 0.5)
        return 9 + 3 * own * own * (1 + grain) - radius, head.layer(0.85 * stain, colour=_STAIN, roughness=0.9)
    if name == "seam":
        return 4.5 - np.abs(y) + 0 * x, Paint(_lit(DARK, 0.9 + 0.16 * y * y), 0.85, height=np.minimum(np.abs(y), 6))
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
        return _girder(x, y, grain, broad)
    if name in SPRIGS:
        return _modelled(name, grain)
    if name == "rags":
        return _rags(x, y, grain, drips, broad)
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
        paint = Paint(_lit(_ORANGE, 0.74 + 0.04 * grain + 0.07 * broad), 0.55 + 0.1 * grain, height=0.15 * grain)
        paint = paint.layer(0.2 * emblems.within(drips + 0.5 * grain - 0.3, 0.15), colour=_STAIN)
        paint = paint.layer(0.08 * emblems.within(broad + 0.4 * grain - 0.4, 0.1), colour="#d8b898")
        paint = paint.layer(0.6 * Square.of(x.shape[1]).top(tall).scratches(14), colour="#d8ccb8")
        scrapes = np.tile(grain[:, ::4], (1, 4)).repeat(6, axis=1)[:, : x.shape[1]] + 0.5 * np.roll(grain, 99)
        flaked = 0.62 + 0.015 * np.minimum(bands, 7) - 0.15 * broad - np.maximum(grain, 0.85 * scrapes)
        return np.minimum(bands, 7 * flaked), paint
    # A leak is thin threads of rust, with paint between them, which give out one after another.
    run, threads = y / tall + 0.5, np.tile(grain[:1, ::4], 4) + 0.5 * drips
    inside = np.minimum(within + 2, 14 * (threads - 0.15 - 0.8 * np.sqrt(run) + 0.3 * grain))
    return inside, Paint(blend((_STAIN, "#a08c6c"), 0.35 + run - 0.08 * np.clip(inside, 0, 8)), 0.9)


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
    """Its `BaseColor`, its `Normal`, and at half their size its `Mask`."""
    (wide, tall), letters = trims.SHEET_PX, _letters()
    square = Square.of(wide)
    noises = square.noise(40, 1, 4, 0.7), square.noise((36, 2), 2, 3, 0.6), square.noise(3, 3, 3, 0.6)
    grain, drips, broad = (np.tile(noise, (tall // wide, 1)) for noise in noises)
    places = [(0, top, letters, Paint(_INKS[ink], 0.55)) for ink, top in trims.INKS.items()]
    for name, (top, rows) in trims.STRIPS.items():
        (y, x), own = np.indices((rows, wide)) + 0.5, np.s_[top : top + rows]
        places.append((0, top, *_strip(name, x, y - rows / 2, grain[own], drips[own], broad[own])))
    for name, (left, top, side) in trims.EMBLEMS.items():
        (y, x), box = np.indices((side, side)) + 0.5 - side / 2, np.s_[top : top + side, left : left + side]
        made = _modelled(name, grain[box]) if name in SPRIGS else emblems.PICTURES[name](x, y, grain[box], broad[box])
        places.append((left, top, *made))
    colour, mask, normal = (np.zeros((tall, wide, channels), np.uint8) for channels in (4, 4, 3))
    for left, top, inside, paint in places:
        box = np.s_[top : top + inside.shape[0], left : left + inside.shape[1]]
        colour[box][..., :3], colour[box][..., 3] = as_bytes(rgb(paint.colour)), as_bytes(0.5 + inside / _EDGE_PX)
        channels = np.broadcast_arrays(paint.metal, 1.0, 0 * inside, 1.0 - np.asarray(paint.roughness))
        mask[box] = as_bytes(np.stack(channels, axis=-1))
        normal[box] = normals_of_heights(np.zeros(inside.shape) + np.asarray(paint.height), 1 / inside.shape[1])
    return {"BaseColor": colour, "Normal": normal, "Mask": resized(mask, (tall // 2, wide // 2))}
