"""Reading a seabed from a greyscale PNG, or from the RAW file that Unity's terrain exports."""

import io
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hecton.files import MIB, InputError, read_bytes

SUFFIXES = (".png", ".raw", ".r16")
MAX_SIDE = 8193
HEADROOM_M = 16.0


def read_heightmap(path: Path) -> NDArray[np.float64]:
    """Heights from 0 to 1, indexed [x, z] in Hecton's right-handed axes."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a heightmap must be one of {', '.join(SUFFIXES)}")
    raw = read_bytes(path, 256 * MIB)
    return _from_png(path, raw) if path.suffix.lower() == ".png" else _from_unity(path, raw)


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


def _from_unity(path: Path, raw: bytes) -> NDArray[np.float64]:
    """Unity writes rows of rising x, in order of rising z. Its x is mirrored, as its glTF exporters do."""
    for width in (2, 1):  # no size is a square at both depths
        side = math.isqrt(len(raw) // width)
        if side * side * width == len(raw) and 2 <= side <= MAX_SIDE:
            # The file does not say its byte order. The wrong one reads as noise, so take the smoother.
            readings = [np.frombuffer(raw, f"{order}u{width}").reshape(side, side) for order in "<>"]
            smoothest = min(readings, key=lambda heights: int(np.abs(np.diff(heights.astype(np.int32))).sum()))
            return np.asarray(smoothest.T[::-1] / (256.0**width - 1.0))
    raise InputError(f"{path}: its {len(raw):,} bytes are not a square of 16-bit or 8-bit heights; is it truncated?")
