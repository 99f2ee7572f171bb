"""Scenery: all that a window shows of a level beyond its packages, made offline and kept in one cached file."""

import io
import math
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.ground import Surface
from hecton.files import write_atomic

STAND = np.dtype(
    [("position", "3f4"), ("scale", "f4"), ("rotation", "4f4"), ("asset", "i4"), ("rank", "f4"), ("shade", "f4")]
)
"""One asset standing still. It shows once the quality's density reaches its `rank`, so rank 0 always does."""
CHUNK = np.dtype([("centre", "3f4"), ("radius", "f4"), ("first", "i4"), ("count", "i4")])
CARD_VIEWS, CARD_PIXELS = 4, 128
GLYPHS = "".join(map(chr, range(32, 128)))
GLYPH_PIXELS, GLYPH_CELL, GLYPH_COLUMNS, GLYPH_MARGIN = 40, 64, 16, 8
SAMPLE_HZ = 22_050
SUN = np.array([-0.5, 0.85, -0.16]) / math.hypot(0.5, 0.85, 0.16)
"""The way to the sun."""


@dataclass(frozen=True)
class Scenery:
    """Images are RGBA, uint8, and tile unless they say otherwise."""

    assets: Array  # (a,) ids, which `stands` and `cards` count through
    stands: Array  # (n,) STAND
    cards: Array  # (a * CARD_PIXELS, CARD_VIEWS * CARD_PIXELS, 4): each asset's portraits, for the far distance
    ground: Array  # (v, 6) float32: position and normal. A tiled level has none: its tiles are streamed
    paint: Array  # (v, 4) uint8: the shares of strata, reef and basalt, the rest being sand; A light
    ground_faces: Array  # (m, 3) uint32, sorted by chunk
    chunks: Array  # (c,) CHUNK
    ripples: Array  # (2,): the way that the current runs over the sand, as a unit x and z
    layers: Array  # (8, side, side, 4): the images of the ground's material, in its order
    waves: Array  # RG slope of the surface, B broad noise, A fine noise
    caustics: Array  # (frames, side, side, 2): each frame of a loop, and the next
    glyphs: Array  # one channel; GLYPHS in rows of GLYPH_COLUMNS
    advances: Array  # each glyph's width, for text 1 high
    sound_names: Array
    sound_ends: Array
    sound_samples: Array  # float32, mono

    @property
    def surface(self) -> Surface:
        return Surface(self.ground, self.paint, self.ground_faces)

    def sounds(self) -> dict[str, Array]:
        return dict(zip(self.sound_names.tolist(), np.split(self.sound_samples, self.sound_ends[:-1]), strict=True))

    def write(self, path: Path) -> None:
        stream = io.BytesIO()
        np.savez(stream, **{field.name: getattr(self, field.name) for field in fields(self)})
        write_atomic(path, stream.getvalue())

    @classmethod
    def read(cls, path: Path) -> "Scenery | None":
        """None if the file is missing or damaged, since it can be made again."""
        try:
            with path.open("rb") as stream, np.load(stream) as stored:
                return cls(**{field.name: stored[field.name] for field in fields(cls)})
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None
