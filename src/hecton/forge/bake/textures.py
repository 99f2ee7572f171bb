"""Images that painters sample: a user's own textures, labels and trim sheets."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, UnidentifiedImageError

from hecton.assets.arrays import Array
from hecton.files import InputError

LARGEST_SIDE = 8192


@dataclass(frozen=True, eq=False)
class Texture:
    """Pixels (rows, columns, channels) from 0 to 1."""

    pixels: Array
    sha256: str = ""

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        """A PNG or JPEG, as RGB."""
        try:
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
                if max(image.size) > LARGEST_SIDE:
                    raise InputError(f"texture '{name}' is over {LARGEST_SIDE} pixels across; make it smaller")
                deep = image.mode.startswith("I")  # converting 16-bit grey would clip it to white
                pixels = (
                    np.repeat(np.array(image)[..., None] >> 8, 3, axis=2) if deep else np.array(image.convert("RGB"))
                )
        except (UnidentifiedImageError, OSError, SyntaxError, Image.DecompressionBombError):
            raise InputError(f"texture '{name}' is not a whole PNG or JPEG; export it again") from None
        return cls(pixels.astype(np.float32) / 255, hashlib.sha256(data).hexdigest())

    @cached_property
    def mean(self) -> Array:
        """Each channel's mean, by which to divide a texture that should add grain and keep the colour."""
        return np.asarray(self.pixels.mean(axis=(0, 1), dtype=np.float64))

    def sample(self, u: ArrayLike, v: ArrayLike) -> Array:
        """Bilinear samples (n, channels), repeating; V is up."""
        rows, columns = self.pixels.shape[:2]
        x, y = np.asarray(u) * columns - 0.5, (1.0 - np.asarray(v)) * rows - 0.5
        left, top = np.floor(x).astype(int), np.floor(y).astype(int)
        across, down = (x - left)[..., None], (y - top)[..., None]
        upper, lower = (
            self.pixels[line % rows, left % columns] * (1 - across)
            + self.pixels[line % rows, (left + 1) % columns] * across
            for line in (top, top + 1)
        )
        return np.asarray(upper * (1 - down) + lower * down, np.float32)

    def triplanar(self, position: Array, normal: Array, repeat_m: float = 1.0) -> Array:
        """The image projected along all three axes, blended by the normal."""
        weights = np.square(np.square(normal))
        weights = weights / weights.sum(axis=1, keepdims=True)
        x, y, z = (position / repeat_m).T
        planes = (self.sample(z, y), self.sample(x, z), self.sample(x, y))
        return np.asarray(sum(plane * weights[:, [axis]] for axis, plane in enumerate(planes)))

    def baked_light(self) -> float:
        """How unevenly it is lit: the range of brightness over a 3 by 3 grid, as a share of the mean."""
        grey = self.pixels[..., :3].mean(axis=2)
        bands = np.array_split(grey, min(3, len(grey)))
        means = np.array(
            [block.mean() for band in bands for block in np.array_split(band, min(3, grey.shape[1]), axis=1)]
        )
        return float(np.ptp(means) / max(means.mean(), 1e-3))
