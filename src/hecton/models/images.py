"""A model's images as pixels, and sRGB."""

import io
from functools import cache

import numpy as np
from PIL import Image

from hecton.models.libraries import library
from hecton.models.transforms import Array, unit

LARGEST_IMAGE = 16384
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "TIFF", "DDS", "TGA")
_KTX2 = b"\xabKTX 20\xbb"
_BUMP_DEPTH = 0.01
"""Of the image's width: how far white stands above black in a height map of strength 1."""


def open_image(data: bytes) -> Image.Image:
    """With only its header read. Raises `ValueError` with the cause."""
    if data.startswith(_KTX2):
        if max(np.frombuffer(data, "<u4", 2, 20)) > LARGEST_IMAGE:
            raise ValueError(f"it is over {LARGEST_IMAGE} pixels across")
        try:
            data = library("alktx2", "KTX2 textures").decode_ktx2_to_bytes(data, format="tga")[0]
        except RuntimeError as error:
            raise ValueError(f"it is not a whole KTX2 image in Basis Universal ({error})") from None
    try:
        image = Image.open(io.BytesIO(data))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        image = None
    if image is None or image.format not in _FORMATS:
        raise ValueError(f"it is none of {', '.join(_FORMATS)} or KTX2")
    if max(image.size) > LARGEST_IMAGE:
        raise ValueError(f"it is over {LARGEST_IMAGE} pixels across")
    return image


def decode_image(data: bytes, largest: int = LARGEST_IMAGE) -> Array:
    """RGBA pixels, uint8, shrunk to `largest` across. Raises `ValueError` with the cause."""
    with open_image(data) as image:
        try:
            image.draft(None, (largest, largest))
            plain = (image.point(lambda value: value / 257) if image.mode.startswith("I") else image).convert("RGBA")
        except (OSError, SyntaxError) as error:
            raise ValueError(f"it is damaged ({error})") from None
    return shrunk(np.asarray(plain), -(-max(plain.size) // largest))


def shrunk(pixels: Array, factor: int) -> Array:
    """Each channel apart, since alpha may hold something other than opacity."""
    if factor <= 1:
        return pixels
    return np.dstack([np.asarray(plane.reduce(factor)) for plane in Image.fromarray(pixels).split()])


def resized(pixels: Array, shape: tuple[int, ...]) -> Array:
    """Stretched to the height and width that `shape` starts with."""
    if pixels.shape[:2] == shape[:2]:
        return pixels
    planes = Image.fromarray(pixels).split()
    return np.dstack([np.asarray(plane.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)) for plane in planes])


def as_bytes(shares: Array) -> Array:
    return np.asarray(np.rint(255 * np.clip(shares, 0, 1)).astype(np.uint8))


def as_png(pixels: Array) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def normals_of_heights(heights: Array, depth: float = _BUMP_DEPTH) -> Array:
    """A tiling normal map, uint8 with green up, from heights from 0 to 1. `depth` is a share of the image's width."""
    rise = [
        (np.roll(heights, 1, axis) - np.roll(heights, -1, axis)) * (depth * heights.shape[1] / 2) for axis in (1, 0)
    ]
    return as_bytes(unit(np.dstack([rise[0], -rise[1], np.ones_like(heights)])) / 2 + 0.5)


@cache
def _curve() -> tuple[Array, Array]:
    """Rounded, since `pow` differs between machines in the last bit. Every 8-bit value is on it."""
    srgb = np.arange(4081) / 4080
    return srgb, np.array(
        [round(v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4, 10) for v in srgb.tolist()]
    )


def to_linear(srgb: Array) -> Array:
    return np.asarray(np.interp(srgb, *_curve()))


def to_srgb(linear: Array) -> Array:
    return np.asarray(np.interp(linear, *_curve()[::-1]))
