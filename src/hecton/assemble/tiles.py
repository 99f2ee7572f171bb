"""Tiling images of sand, rock and water, and the letters of the HUD."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage, spatial

from hecton.assets.arrays import Array
from hecton.assets.scenery import GLYPH_CELL, GLYPH_COLUMNS, GLYPH_MARGIN, GLYPH_PIXELS, GLYPHS

SIDE = 512
CAUSTIC_SIDE, CAUSTIC_FRAMES = 256, 32


def _band(seed: int, side: int, cycles: float, width: float) -> tuple[Array, Array, Array]:
    """A random spectrum about `cycles` waves a tile, and its wave numbers down and across."""
    down, across = np.meshgrid(*[np.fft.fftfreq(side, 1 / side)] * 2, indexing="ij")
    weight = np.exp(-((np.log((np.hypot(down, across) + 1e-6) / cycles) / width) ** 2))
    return np.fft.fft2(np.random.default_rng(seed).normal(size=(side, side))) * weight, down, across


def noise(seed: int, side: int, cycles: float, width: float = 0.7) -> Array:
    """Tiling noise with a deviation of 1."""
    field = np.fft.ifft2(_band(seed, side, cycles, width)[0]).real
    return np.asarray(field / field.std())


def ramp(low: float, high: float, value: Array) -> Array:
    share = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def as_pixels(*channels: Array) -> Array:
    return np.asarray(np.clip(np.stack(channels, axis=-1) * 255 + 0.5, 0, 255).astype(np.uint8))


def _slopes(height: Array, deviation: float) -> list[Array]:
    slopes = [np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)]
    return [0.5 + slope * deviation / np.std(slopes) for slope in slopes]


def _cells(seed: int, count: int, warp: float) -> tuple[Array, Array, Array]:
    """Distances to the nearest two of some scattered points, in cells, and a number from 0 to 1 for the nearest."""
    random = np.random.default_rng(seed)
    grid = np.indices((SIDE, SIDE)) + warp * np.stack([noise(seed + n, SIDE, 14) for n in (1, 2)])
    tree = spatial.cKDTree(random.uniform(0, SIDE, (count, 2)), boxsize=SIDE)
    apart, which = tree.query(np.moveaxis(grid, 0, -1) % SIDE, 2)
    apart *= count**0.5 / SIDE
    return apart[..., 0], apart[..., 1], random.random(count)[which[..., 0]]


def sand() -> Array:
    """Ripples that fork and fade, with shell grit in their troughs."""
    across = np.indices((SIDE, SIDE))[0] / SIDE
    ripple = np.abs(np.sin(np.pi * (13 * across + 0.36 * noise(1, SIDE, 2.5, 0.5) + 0.07 * noise(2, SIDE, 9))))
    crest = (1 - ndimage.gaussian_filter(ripple, 2, mode="wrap")) * ramp(-2.2, 0.6, noise(3, SIDE, 3))
    near, _, pick = _cells(4, 2500, 0.6)
    pebbles = ramp(0.3, 0.14, near / (0.4 + pick**3)) * (pick > 0.55) * ramp(0.3, 0.05, crest)
    pebbles *= ramp(-0.3, 1.2, noise(9, SIDE, 4))
    grain = noise(5, SIDE, 170)
    shade = 0.5 + 0.28 * (crest - 0.3) + 0.045 * grain + 0.03 * noise(6, SIDE, 20)
    return as_pixels(*_slopes(crest + 0.16 * pebbles + 0.009 * grain, 0.1), shade, pebbles)


def rock() -> Array:
    """Old reef: rounded heads, rubble between them, and pits."""
    (near, _, pick), (small, _, chip) = _cells(11, 70, 5), _cells(21, 900, 2.5)
    heads = np.sqrt(np.clip(1 - near**2, 0.05, 1)) + 0.3 * np.sqrt(np.clip(1 - small**2, 0.05, 1))
    height = heads + 0.07 * noise(12, SIDE, 22, 1.0) - 0.07 * ramp(1.1, 2.0, noise(13, SIDE, 80))
    height = (height - height.mean()) / height.std()
    crusts = 0.5 + 0.14 * noise(14, SIDE, 9, 1.2) + 0.16 * (pick - 0.5) + 0.3 * (chip - 0.5)
    return as_pixels(*_slopes(height, 0.16), 0.55 + 0.17 * height, crusts)


def waves() -> Array:
    swell = noise(31, 256, 4, 0.6) + 0.22 * noise(32, 256, 13, 0.6)
    return as_pixels(*_slopes(swell, 0.15), 0.5 + 0.19 * noise(33, 256, 4), 0.5 + 0.19 * noise(34, 256, 12))


def caustics() -> Array:
    """Where rays land once a moving surface has bent them. 1/5 is the mean."""
    spectrum, down, across = _band(41, CAUSTIC_SIDE, 5.0, 0.42)
    beats, turn = np.where(np.hypot(down, across) > 6.5, 2, 1), np.sign(down + 0.37 * across)
    rays, frames, bend = np.indices((2 * CAUSTIC_SIDE,) * 2) / 2, [], 0.0
    for frame in range(CAUSTIC_FRAMES):
        now = spectrum * np.exp(2j * np.pi * turn * beats * frame / CAUSTIC_FRAMES)
        slopes = np.stack([np.fft.ifft2(1j * number * now).real for number in (down, across)])
        bend = bend or 5.6 / slopes.std()
        slopes = slopes.repeat(2, 1).repeat(2, 2)
        landed = rays + bend * ndimage.uniform_filter(slopes, (0, 2, 2), mode="wrap")
        row, column = np.floor(landed).astype(int) % CAUSTIC_SIDE
        light = np.bincount((row * CAUSTIC_SIDE + column).ravel(), minlength=CAUSTIC_SIDE**2) / 4
        frames.append(ndimage.gaussian_filter(light.reshape(CAUSTIC_SIDE, -1), 0.9, mode="wrap") / 5)
    return as_pixels(np.array(frames), np.roll(frames, -1, axis=0))


def glyphs() -> tuple[Array, Array]:
    font = ImageFont.load_default(GLYPH_PIXELS)
    sheet = Image.new("L", (GLYPH_COLUMNS * GLYPH_CELL, len(GLYPHS) // GLYPH_COLUMNS * GLYPH_CELL))
    for number, glyph in enumerate(GLYPHS):
        row, column = divmod(number, GLYPH_COLUMNS)
        corner = (column * GLYPH_CELL + GLYPH_MARGIN, row * GLYPH_CELL + GLYPH_MARGIN)
        ImageDraw.Draw(sheet).text(corner, glyph, 255, font, stroke_width=0.4)
    return np.array(sheet)[..., None], np.array([font.getlength(glyph) / GLYPH_PIXELS + 0.03 for glyph in GLYPHS])
