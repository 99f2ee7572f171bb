"""Reading a seabed from a greyscale PNG, or from the RAW file that Unity's terrain exports."""

import io
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hecton.files import MIB, InputError, nearest, read_bytes

SUFFIXES = (".png", ".raw", ".r16")
MAX_SIDE = 8193
HEADROOM_M = 16.0
_BYTE_ORDERS = {"little": "<", "big": ">"}
_NOISY = 8.0
"""Heights that jump by more than one part in this many, and are this much smoother swapped, are no terrain."""


def read_heightmap(path: Path, byte_order: str | None = None) -> NDArray[np.float64]:
    """Heights from 0 to 1, indexed [x, z] in Hecton's right-handed axes."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a heightmap must be one of {', '.join(SUFFIXES)}")
    if byte_order is not None and (byte_order := byte_order.casefold()) not in _BYTE_ORDERS:
        raise InputError(f"there is no byte order '{byte_order}'; {nearest(byte_order, _BYTE_ORDERS)}")
    raw = read_bytes(path, 256 * MIB)
    return _from_png(path, raw) if path.suffix.lower() == ".png" else _from_unity(path, raw, byte_order)


def _from_png(path: Path, raw: bytes) -> NDArray[np.float64]:
    """The picture is the view from above: +x to the right, and +z towards the bottom."""
    from PIL import PngImagePlugin

    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(raw))
        if not 2 <= min(image.size) <= max(image.size) <= MAX_SIDE:
            raise InputError(f"{path}: is {image.width} x {image.height}, and each side must be from 2 to {MAX_SIDE}")
        if image.mode.startswith("I"):
            return np.asarray(image, np.float64).T / 65535.0
        colours = np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError) as error:
        raise InputError(f"{path}: is not a whole PNG file: {error}") from None
    if (colours != colours[..., :1]).any():
        raise InputError(f"{path}: is in colour; save the heightmap as 16-bit greyscale")
    return np.asarray(colours[..., 0].T / 255.0)


def _step(heights: NDArray[np.uint16]) -> float:
    """The mean difference between neighbours."""
    return float(sum(np.abs(np.diff(heights.astype(np.int32), axis=axis)).mean() for axis in (0, 1)) / 2)


def _from_unity(path: Path, raw: bytes, byte_order: str | None) -> NDArray[np.float64]:
    """Unity writes rows of rising x, in order of rising z. Its x is mirrored, as its glTF exporters do."""
    for width in (2, 1):  # no size is a square at both depths
        side = math.isqrt(len(raw) // width)
        if side * side * width == len(raw) and 2 <= side <= MAX_SIDE:
            # The file does not say its byte order. Unity, Unreal, World Machine and Gaea put the low byte first.
            heights = np.frombuffer(raw, f"{_BYTE_ORDERS[byte_order or 'little']}u{width}").reshape(side, side)
            if byte_order is None and _step(heights) > max(65535 / _NOISY, _NOISY * _step(heights.byteswap())):
                raise InputError(f"{path}: reads as noise; give --byte-order big, or little if it is meant to be so")
            return np.asarray(heights.T[::-1] / (256.0**width - 1.0))
    raise InputError(f"{path}: its {len(raw):,} bytes are not a square of 16-bit or 8-bit heights; is it truncated?")
