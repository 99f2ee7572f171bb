"""A shared page of texture, from the pixels of its cells."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from hecton.assets.arrays import Array
from hecton.assets.images import BLANK
from hecton.assets.model import Cell


def compose_page(tiles: Iterable[tuple[Cell, Array]], role: str, size: int) -> Array:
    """Its colour has alpha only if one of them does."""
    cells = list(tiles)
    blank = (*BLANK[role], 255)[: max([len(BLANK[role]), *(pixels.shape[2] for _, pixels in cells)])]
    page = np.tile(np.tile(np.array(blank, np.uint8), (size, 1)), (size, 1, 1))
    for cell, pixels in cells:
        x, y, side = cell.pixels(size)
        if len(pixels) != side:  # as when it was forged at another quality
            planes = [Image.fromarray(plane).resize((side, side)) for plane in np.moveaxis(pixels, 2, 0)]
            pixels = np.dstack([np.array(plane) for plane in planes])
        page[y : y + side, x : x + side, : pixels.shape[2]] = pixels
    return page
