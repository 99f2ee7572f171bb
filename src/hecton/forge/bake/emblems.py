"""The trim sheet's pictures that do not repeat: dials, flanges, panels and placards."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hecton.assets.arrays import Array
from hecton.assets.trims import EMBLEM_PX
from hecton.forge.bake.surfaces import Paint
from hecton.forge.geometry.portable import atan2, cos, sin

STEEL, DARK, YELLOW, RUST, FRAME = "#9ea3a6", "#1b1d20", "#f0b41c", "#74401e", "#3d484f"
_FINER, _HALF = 3, EMBLEM_PX // 2
_SWEEP = 2.35
"""Of a dial's scale, in radians each side of upright."""
Picture = tuple[Array, Paint]
"""Pixels inside its outline, and its paint, whose height is in pixels."""


def within(inside_px: Array, soft_px: float = 1.0) -> Array:
    return np.clip(inside_px / soft_px + 0.5, 0, 1)


def disc(x: Array, y: Array, radius: float) -> Array:
    return np.asarray(radius - np.sqrt(x * x + y * y))


def pad(x: Array, y: Array, half_wide: float, half_tall: float, corner: float) -> Array:
    """Pixels inside a rectangle with round corners."""
    a, b = np.abs(x) - half_wide + corner, np.abs(y) - half_tall + corner
    return np.asarray(disc(np.maximum(a, 0), np.maximum(b, 0), corner) - np.minimum(np.maximum(a, b), 0))


def bolted(paint: Paint, x: Array, y: Array, radius: float, grain: Array) -> Paint:
    """With a hexagon head on a washer at the origin, in a ring of shadow and rust."""
    head = 0.68 * radius - np.maximum(np.abs(y), 0.866 * np.abs(x) + 0.5 * np.abs(y))
    washer = disc(x, y, radius)
    paint = paint.layer(0.7 * within(washer + radius * (0.25 + 0.3 * grain), 0.5 * radius), colour=RUST, metal=0.0)
    paint = paint.layer(0.8 * within(washer + 1.5, 2.5), colour=DARK)
    paint = paint.layer(within(washer), colour="#767b7d", metal=0.6, roughness=0.45)
    paint = paint.layer(0.85 * within(head + 1.5, 2.5), colour=DARK).layer(within(head), colour=STEEL)
    return paint.raised(2 * within(washer, 2) + 0.4 * radius * np.clip(head / (0.25 * radius), 0, 1))


def _words(lines: Sequence[tuple[str, float, float, float]]) -> Array:
    """A mask of texts, each with its middle and its size."""
    image = Image.new("L", (EMBLEM_PX * _FINER,) * 2)
    for text, x, y, size in lines:
        at, font = ((x + _HALF) * _FINER, (y + _HALF) * _FINER), ImageFont.load_default(round(size * _FINER))
        ImageDraw.Draw(image).text(at, text, 255, font, "mm", stroke_width=round(size / 14))
    return np.asarray(np.array(image.reduce(_FINER)) / 255)


def _dial(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    radius, angle = -disc(x, y, 0), atan2(x, -y)
    scale = within((_SWEEP + 0.02 - np.abs(angle)) * radius)
    paint = Paint("#e9e4d0", 0.14).tinted(
        (1 + 0.02 * grain + 0.03 * broad - 0.55 * within(radius - 124, 26))[..., None]
    )
    arc = scale * within(5 - np.abs(radius - 103))
    paint = paint.layer(arc * (angle > 0.6 * _SWEEP), colour="#c8321e").layer(
        arc * (np.abs(angle) < 0.5), colour="#3d9a55"
    )
    for count, wide, inner in ((50, 0.7, 98), (10, 1.7, 88)):
        off = np.abs(((angle + _SWEEP) * count / (2 * _SWEEP) + 0.5) % 1 - 0.5) * 2 * _SWEEP / count * radius
        paint = paint.layer(
            scale * within(np.minimum(wide - off, np.minimum(radius - inner, 110 - radius))), colour=DARK
        )
    places = np.linspace(-_SWEEP, _SWEEP, 6)
    figures = [(str(20 * n), 70 * float(sin(at)), -70 * float(cos(at)), 21.0) for n, at in enumerate(places)]
    paint = paint.layer(_words([*figures, ("BAR", 0, 84, 18)]), colour=DARK)
    for shift, share, colour in ((4, 0.3, DARK), (0, 1.0, "#a81c10")):  # the needle's shadow, then the needle
        along, aside = 0.6 * (x - shift) - 0.8 * (y - shift), 0.8 * (x - shift) + 0.6 * (y - shift)
        needle = np.minimum(0.04 * (104 - along) - np.abs(aside), along + 28)
        paint = paint.layer(share * within(needle, 1 + shift), colour=colour)
    return 127 - radius, paint.layer(within(11 - radius), colour=DARK).layer(within(4 - radius), colour=STEEL)


def _flange(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    """Its hole is two thirds as wide as it is."""
    radius, bay = -disc(x, y, 0), (atan2(x, y) * 6 / np.pi % 1 - 0.5) * np.pi / 6
    edge = np.minimum(126 - radius, radius - 84)
    shade = 0.78 + 0.05 * sin(2.2 * radius) + 0.07 * grain + 0.3 * within(3 - edge, 3)
    paint = Paint(STEEL, 0.4 + 0.1 * broad, 0.6, height=np.minimum(edge, 4)).tinted(shade[..., None])
    paint = paint.layer(within(broad + 0.6 * grain - 0.75, 0.5), colour=RUST, metal=0.0, roughness=0.85)
    paint = paint.layer(within(89 - radius), colour=DARK, metal=0.0)
    return edge, bolted(paint, radius * cos(bay) - 107, radius * sin(bay), 11, grain)


def _door(x: Array, y: Array, grain: Array, broad: Array, colour: str) -> Picture:
    """A plate in a dark joint, grimy toward its edge, with louvres above its middle."""
    edge, slots = pad(x, y, 119, 119, 14), np.where(np.abs(y + 64) < 32, pad(x, y % 16 - 8, 70, 5.5, 3), -9)
    paint = Paint(colour, 0.5, height=np.clip(edge, -2, 4) - np.clip(slots, 0, 1) * (11 - y % 16) * 0.5)
    paint = paint.tinted((1 + 0.04 * grain + 0.07 * broad)[..., None])
    paint = paint.layer(0.55 * within(8 + 12 * (grain + broad) - edge, 26), colour="#4a4030")
    paint = paint.layer(within(slots) * within(10.5 - y % 16, 6) + within(-edge), colour=DARK, roughness=0.8)
    return edge + 6, paint


def _access(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    (inside, paint), catch, lever = (
        _door(x, y, grain, broad, "#8e989b"),
        pad(x, y - 70, 40, 17, 7),
        pad(x + 4, y - 70, 29, 8, 4),
    )
    words = _words([("SERVICE", 0, -2, 30), ("ISOLATE BEFORE OPENING", 0, 28, 14)])
    paint = paint.layer(words + within(catch), colour=DARK).layer(within(lever), colour="#b5301f")
    return inside, bolted(
        paint.raised(np.clip(lever, 0, 4) - np.clip(catch, 0, 4)), np.abs(x) - 98, np.abs(y) - 98, 10, grain
    )


def _caution(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    card, sign = pad(x, y, 122, 122, 10), np.minimum(22 - y, 0.5 * (y + 106) - 0.866 * np.abs(x))
    words = _words([("!", 0, -26, 70), ("CAUTION", 0, 52, 40), ("HIGH PRESSURE", 0, 90, 22)])
    ink = within(4.5 - np.abs(sign - 4)) + within(2 - np.abs(card - 9)) + words
    paint = Paint(YELLOW, 0.45, height=np.minimum(card, 1.5)).layer(ink * within(1.05 - grain, 0.2), colour=DARK)
    return card + 5 * np.minimum(0.5 - grain - broad, 0), paint.tinted((0.92 + 0.05 * grain + 0.06 * broad)[..., None])


def _nameplate(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    card, lines = pad(x, y, 124, 84, 8), ("TEST 90 BAR   DEPTH 600 M", "SERIAL 4471-C   LOT 208")
    paint = Paint(STEEL, 0.42, 0.5, height=np.minimum(card, 3)).tinted((1.1 + 0.05 * grain + 0.08 * broad)[..., None])
    heading = within(pad(x, y + 42, 96, 22, 3)) - _words([("PRESSURE HULL", 0, -42, 23)])
    rules = within(pad(x, np.abs(y - 20) - 28, 96, 0.6, 0)) + within(1.5 - card)
    words = _words([(line, 0, 7 + 26 * number, 15) for number, line in enumerate(lines)])
    return card, bolted(paint.layer(heading + rules + words, colour=DARK), np.abs(x) - 110, np.abs(y) - 70, 7, grain)


def _keys(x: Array, y: Array, grain: Array, _broad: Array) -> Picture:
    card, column, row = pad(x, y, 124, 124, 12), np.floor(x / 52 + 2), np.floor((y + 4) / 52)
    key = np.where((np.abs(x) < 104) & (row >= 0) & (row < 2), pad(x % 52 - 26, (y + 4) % 52 - 26, 20, 20, 5), -9)
    paint = Paint(FRAME, 0.5, height=np.minimum(card, 4) + np.clip(key, -2, 4)).tinted((0.75 + 0.06 * grain)[..., None])
    paint = paint.layer(within(key + 3), colour=DARK).layer(within(key), colour="#c9c8bc")
    for number, colour in ((3, "#c8321e"), (7, "#3d9a55"), (4, YELLOW)):
        paint = paint.layer(within(key) * (column + 4 * row == number), colour=colour)
    legends = [
        (name, 52.0 * (n % 4) - 78, 52.0 * (n // 4) + 22, 17.0)
        for n, name in enumerate((*"123X", "FL", "UP", "DN", "OK"))
    ]
    names = [(name, 72.0 * n - 72, -98.0, 17.0) for n, name in enumerate(("PUMP", "VENT", "LAMP"))]
    paint = paint.layer(_words(legends), colour=DARK).layer(_words(names), colour="#dcdacc")
    across = (x + 36) % 72 - 36
    knob = np.where(np.abs(x) < 108, disc(across, y + 50, 21), -9)
    paint = paint.layer(within(knob + 4), colour=STEEL).layer(within(knob), colour=DARK).raised(np.clip(knob, 0, 6))
    return card, paint.layer(within(knob - 3) * within(pad(across, y + 61, 2, 10, 1)), colour="#dcdacc")


def _scuff(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    """Paint that a knock has scraped and flaked away, to primer and then to steel."""
    gouge = np.abs(y + 0.2 * x + x * x / 900)
    depth = (
        0.5 * grain
        + 0.3 * broad
        + 1 / (1 + gouge / 9)
        + 0.5 / (1 + np.abs(gouge - 34) / 3)
        - 0.32
        - (x * x + y * y) / 16000
    )
    depth = np.minimum(depth, disc(x, y, 120) / 30)
    paint = Paint("#4d3528", 0.8, height=-np.clip(12 * depth, 0, 1.5))
    return 14 * depth, paint.layer(within(depth - 0.16, 0.05), colour="#85898b", metal=0.7, roughness=0.45)


def _locker(x: Array, y: Array, grain: Array, broad: Array) -> Picture:
    (inside, paint), handle = _door(x, y, grain, broad, "#c4c2b4"), pad(x - 90, y - 30, 7, 36, 5)
    paint = paint.layer(_words([("STORES", -14, 30, 34)]) + within(handle + 4, 4), colour=DARK)
    return inside, paint.layer(within(handle), colour=STEEL, metal=0.6).raised(np.clip(handle, 0, 5))


PICTURES: dict[str, Callable[[Array, Array, Array, Array], Picture]] = {
    one.__name__[1:]: one for one in (_dial, _flange, _access, _caution, _nameplate, _keys, _scuff, _locker)
}
"""Each is given pixels from its middle, with y down, and fine and broad noise."""
