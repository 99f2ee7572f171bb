"""PNG files, and glTF's packing of the mask."""

import io
import struct
import zlib

import deflate
import numpy as np
from PIL import Image

from hecton.assets.arrays import Array
from hecton.files.ownership import IMAGE_SIGN

BLANK = {
    "BaseColor": (128, 128, 128),
    "Normal": (128, 128, 255),
    "Mask": (0, 255, 0, 64),
    "Emission": (0, 0, 0),
    "Data": (128, 0, 0),
}
"""What an unused texel holds. Data is R curvature, G thickness, B surface id."""
_UP_FILTER = 2
_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
"""PNG's code for each number of channels."""


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([struct.pack(">I", len(data)), kind, data, struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))])


def encode_png(pixels: Array, signed: bool = False) -> bytes:
    """A PNG of uint8 pixels. One fixed filter and libdeflate take a fifth of Pillow's time, for no more bytes.

    A `signed` one says that Hecton drew it, and so may draw over it.
    """
    height, width = pixels.shape[:2]
    rows = pixels.reshape(height, -1)
    filtered = np.full((height, rows.shape[1] + 1), _UP_FILTER, np.uint8)
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[rows.shape[1] // width], 0, 0, 0)
    sign = [(b"tEXt", f"Software\0{IMAGE_SIGN}".encode())] * signed
    chunks = (b"IHDR", header), *sign, (b"IDAT", deflate.zlib_compress(filtered, 1)), (b"IEND", b"")
    return b"".join([b"\x89PNG\r\n\x1a\n", *(_chunk(*chunk) for chunk in chunks)])


def image_file(stem: str, data: bytes) -> str:
    """The name of a PNG's or a JPEG's file."""
    return f"{stem}.png" if data.startswith(b"\x89PNG") else f"{stem}.jpg"


def decode_png(data: bytes) -> Array:
    """The uint8 pixels of a PNG."""
    with Image.open(io.BytesIO(data)) as image:
        return np.array(image)


def gltf_mask(mask: Array) -> Array:
    """Occlusion, roughness and metal from Unity's metal, occlusion and smoothness."""
    return np.stack([mask[..., 1], 255 - mask[..., 3], mask[..., 0]], axis=-1)
