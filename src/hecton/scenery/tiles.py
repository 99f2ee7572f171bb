"""Tiling images of water, and the letters of the HUD."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from hecton.assets.arrays import Array
from hecton.assets.scenery import GLYPH_CELL, GLYPH_COLUMNS, GLYPH_MARGIN, GLYPH_PIXELS, GLYPHS
from hecton.forge.toolkit.noises import tiling_noise

CAUSTIC_SIDE, CAUSTIC_FRAMES = 256, 32


def noise(seed: int, side: int, cycles: float, width: float = 0.7) -> Array:
    """The forge's tiling noise, in a band about `cycles` waves a tile, with a deviation of 1.

    Each layer is shifted, and every other one slanted, so that no lattice shows.
    """
    field, rows = np.zeros((side, side)), np.arange(side)[:, None]
    for layer, step in enumerate(np.linspace(-width, width, 6)):
        slant = (0, 1, 0, -1)[layer % 4]
        repeats = min(side, max(2, round(3 * cycles * np.exp(step) / np.hypot(1, slant))))
        one = np.roll(tiling_noise(side, repeats, 16 * seed + layer), (layer * 97 % side, layer * 61 % side), (0, 1))
        field += one[rows, (rows.T + slant * rows) % side]
    field -= ndimage.uniform_filter(field, min(side, round(1.5 * side / cycles)) | 1, mode="wrap")
    return np.asarray(field / field.std())


def as_pixels(*channels: Array) -> Array:
    return np.asarray(np.clip(np.stack(channels, axis=-1) * 255 + 0.5, 0, 255).astype(np.uint8))


def _slopes(height: Array, deviation: float) -> list[Array]:
    slopes = [np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)]
    return [0.5 + slope * deviation / np.std(slopes) for slope in slopes]


def waves() -> Array:
    swell = noise(31, 256, 4, 0.6) + 0.22 * noise(32, 256, 13, 0.6)
    return as_pixels(*_slopes(swell, 0.15), 0.5 + 0.19 * noise(33, 256, 4), 0.5 + 0.19 * noise(34, 256, 12))


def caustics() -> Array:
    """Where rays land once a moving surface has bent them. 1/5 is the mean."""
    down, across = np.meshgrid(*[np.fft.fftfreq(CAUSTIC_SIDE, 1 / CAUSTIC_SIDE)] * 2, indexing="ij")
    swell = np.exp(-((np.log((np.hypot(down, across) + 1e-6) / 5.0) / 0.42) ** 2))  # about five waves a tile
    spectrum = np.fft.fft2(tiling_noise(CAUSTIC_SIDE, CAUSTIC_SIDE, 41)) * swell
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
