import numpy as np
import pytest

from hecton.assets.images import decode_png, encode_png


@pytest.mark.parametrize("shape", [(1, 1), (5, 7), (5, 7, 2), (64, 33, 3), (9, 2, 4)])
def test_pillow_reads_back_every_pixel(shape):
    pixels = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    for view in (pixels, pixels[::-1, ::-1], np.asfortranarray(pixels)):
        assert np.array_equal(decode_png(encode_png(view)), view)
