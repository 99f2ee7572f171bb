"""Tiling images of sand, rock and water, and the letters of the HUD."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage, spatial

from hecton.assets.arrays import Array
from hecton.assets.scenery import GLYPH_CELL, GLYPH_COLUMNS, GLYPH_MARGIN, GLYPH_PIXELS, GLYPHS
from hecton.forge.toolkit.noises import tiling_noise
from hecton.terrain.noise import ramp

SIDE, REEF_SIDE = 512, 1024
BEDS = 17
STONES = (
    (0.62, 0.56, 0.45),
    (0.55, 0.5, 0.42),
    (0.68, 0.63, 0.53),
    (0.58, 0.45, 0.42),
    (0.58, 0.51, 0.37),
    (0.5, 0.45, 0.48),
)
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


def _cells(seed: int, count: int, warp: float, side: int = SIDE) -> tuple[Array, Array, Array]:
    """Distances to the nearest two of some scattered points, in cells, and a number from 0 to 1 for the nearest."""
    random = np.random.default_rng(seed)
    grid = np.indices((side, side)) + warp * np.stack([noise(seed + n, side, 1.6 * count**0.5) for n in (1, 2)])
    tree = spatial.cKDTree(random.uniform(0, side, (count, 2)), boxsize=side)
    apart, which = tree.query(np.moveaxis(grid, 0, -1) % side, 2)
    apart *= count**0.5 / side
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


def _domes(near: Array, radius: Array | float) -> Array:
    return np.asarray(np.sqrt(np.clip(1 - (near / radius) ** 2, 0, 1)))


def _openness(height: Array, pixels: float) -> Array:
    """Below zero in hollows, and above it on crests, in deviations."""
    proud = height - ndimage.gaussian_filter(height, pixels, mode="wrap")
    return np.asarray(proud / proud.std())


def _over(below: Array, colour: Array | tuple[float, ...], share: Array) -> Array:
    return np.asarray(below + (colour - below) * share[..., None])


def reef() -> tuple[Array, Array]:
    """Old reef's relief and its colour: knobbly heads under turf and crusts, with cobbles and grit between them."""
    side, fine = REEF_SIDE, noise(13, REEF_SIDE, 230)
    height, colour = 0.01 * noise(14, side, 120), np.full((side, side, 3), (0.5, 0.45, 0.35))
    loose = np.zeros((side, side))
    # Each size of stone shows wherever it stands higher than the smaller ones.
    for seed, count, warp, share, tall in (
        (27, 7000, 0.6, 0.8, 0.1),
        (21, 800, 1.8, 0.7, 0.32),
        (11, 70, 5.0, 0.75, 1.0),
    ):
        near, next_near, pick = _cells(seed, count, warp, side)
        stone = _domes(near, 0.45 + 0.5 * pick) * np.sqrt(ramp(0, 0.35, next_near - near)) * (pick > 1 - share)
        top = stone * (tall * (0.5 + 0.5 * pick) + 0.8 * height)
        tints = np.array(STONES)[(pick * 997).astype(int) % len(STONES)] * (0.85 + 0.3 * (pick * 31 % 1))[..., None]
        colour = _over(colour, tints, ramp(0, 0.03, top - height))
        loose = ramp(0.2, 0.5, stone) * ramp(0.86, 1.0, pick) if count == 800 else loose
        height = np.maximum(height, top)
    crest = ramp(0.25, 0.6, height)
    colour = _over(colour, (0.4, 0.46, 0.25), 0.8 * ramp(0.1, 1.1, noise(15, side, 7, 1.2) + 0.6 * fine))
    grown = noise(16, side, 9, 1.3) + 0.15 * fine + 1.2 * crest - 1
    colour = _over(_over(colour, (0.66, 0.56, 0.52), ramp(1.0, 1.1, grown)), (0.56, 0.41, 0.42), ramp(1.1, 1.5, grown))
    pits = ramp(1.3, 2.0, noise(17, side, 110, 0.4)) * crest
    height += 0.004 * fine + 0.012 * noise(18, side, 60) - 0.04 * pits
    close, broad = _openness(height, 3), _openness(height, 18)
    shade = (1 + 0.035 * fine + 0.05 * np.clip(close, -4, 1.5) + 0.07 * np.clip(broad, -3, 1)) * (1 - 0.3 * pits)
    light = 0.85 + 0.22 * broad + 0.06 * close
    relief = as_pixels(*_slopes(height, 0.16), 0.3 + 0.55 * height, loose)
    return relief, as_pixels(*np.moveaxis(colour, -1, 0) * shade, light)


def strata() -> Array:
    """Beds of uneven thickness, each cut by its own joints, with fine laminations and pitted soft partings."""
    side, random = REEF_SIDE, np.random.default_rng(51)
    down, across = np.indices((side, side)) / side
    down = (down + 0.004 * noise(52, side, 4, 1.0) + 0.0012 * noise(53, side, 24)) % 1
    edges = np.cumsum([0, *random.uniform(0.3, 1.3, BEDS) ** 2])
    bed = np.minimum(np.searchsorted(edges / edges[-1], down, "right") - 1, BEDS - 1)
    thick = np.diff(edges)[bed] / edges[-1]
    within = (down - edges[bed] / edges[-1]) / thick
    hard, rust, shift = random.random((3, BEDS))[:, bed]
    blocks = np.maximum(2, np.round(0.3 / thick))
    block, along = np.divmod((across + shift + 0.006 * noise(54, side, 14)) % 1 * blocks, 1)
    stands, split = random.random((2, BEDS, int(blocks.max()) + 1))[:, bed, block.astype(int)]
    parting = ramp(0, 0.009, np.minimum(within, 1 - within) * thick)
    joint = ramp(0, 0.006, np.abs(along - 0.2 - 0.6 * split) / blocks)
    worn = ramp(-1.0, 0.6, noise(55, side, 9))
    layers = ndimage.uniform_filter1d(noise(56, side, 130), 61, axis=1, mode="wrap")
    pits = ramp(1.2, 2.2, noise(57, side, 70, 0.6)) * (1 - hard)
    height = (0.4 + 0.6 * hard) * np.sqrt(parting) - 0.3 * (1 - joint) * worn * (stands > 0.35) - 0.2 * pits
    height += 0.12 * layers * (1.1 - hard) + 0.07 * noise(58, side, 22, 1.2) + 0.012 * noise(59, side, 150)
    shade = 0.46 + 0.14 * hard + 0.07 * np.clip(_openness(height, 5), -4, 1) + 0.035 * noise(60, side, 8, 1.4)
    return as_pixels(*_slopes(height, 0.12), shade + 0.06 * layers, 0.7 * rust + 0.1 * noise(61, side, 5) + 0.1)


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
