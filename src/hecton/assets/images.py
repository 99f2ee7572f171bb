"""PNG files, and glTF's packing of the mask."""

import io

import numpy as np
from PIL import Image

from hecton.assets.arrays import Array

BLANK = {
    "BaseColor": (128, 128, 128),
    "Normal": (128, 128, 255),
    "Mask": (0, 255, 0, 64),
    "Emission": (0, 0, 0),
    "Data": (128, 0, 0),
}
"""What an unused texel holds. Data is R curvature, G thickness, B surface id."""


def encode_png(pixels: Array, effort: int = 1) -> bytes:
    """A PNG of uint8 pixels; `effort` is zlib's level."""
    stream = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).save(stream, "PNG", compress_level=effort)
    return stream.getvalue()


def decode_png(data: bytes) -> Array:
    """The uint8 pixels of a PNG."""
    with Image.open(io.BytesIO(data)) as image:
        return np.array(image)


def gltf_mask(mask: Array) -> Array:
    """Occlusion, roughness and metal from Unity's metal, occlusion and smoothness."""
    return np.stack([mask[..., 1], 255 - mask[..., 3], mask[..., 0]], axis=-1)
