"""Pictures modelled in relief out of overlapping balls, of which each pixel shows the highest."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.forge.bake.surfaces import rgb
from hecton.forge.geometry.portable import cos, sin
from hecton.kernel import kernel

_HALO_PX = 3.0
"""How far outside a ball its colour spreads, so that filtering never brings in the background's."""
_BARE = -1e4


@kernel
def _stamp(balls: Array, wraps: bool, out: Array) -> None:
    """A ball is x, y, z, radius, its dome's share of that, and a colour. A pixel is inside, height and a colour."""
    tall, wide = out.shape[0], out.shape[1]
    for n in range(len(balls)):
        x, y, z, radius, dome = balls[n, 0], balls[n, 1], balls[n, 2], balls[n, 3], balls[n, 4]
        reach = radius + _HALO_PX
        for row in range(math.floor(y - reach), math.floor(y + reach) + 1):
            for column in range(math.floor(x - reach), math.floor(x + reach) + 1):
                if not wraps and not (0 <= row < tall):
                    continue
                pixel = out[row % tall, column % wide]
                squared = (column + 0.5 - x) * (column + 0.5 - x) + (row + 0.5 - y) * (row + 0.5 - y)
                inside, height = radius - math.sqrt(squared), z + dome * math.sqrt(max(radius * radius - squared, 0.0))
                if (inside > 0 and (pixel[0] <= 0 or height > pixel[1])) or pixel[0] < inside <= 0:
                    pixel[1], pixel[2], pixel[3], pixel[4] = height, balls[n, 5], balls[n, 6], balls[n, 7]
                pixel[0] = max(pixel[0], inside)


def blend(colours: Sequence[str], share: ArrayLike) -> Array:
    """Along an even gradient."""
    stops, table = np.linspace(0, 1, len(colours)), np.array([rgb(colour) for colour in colours])
    return np.stack([np.interp(np.asarray(share, float), stops, channel) for channel in table.T], axis=-1)


def heading(degrees: ArrayLike) -> Array:
    """Steps (..., 2), clockwise from straight up."""
    return np.stack([sin(np.radians(degrees)), cos(np.radians(degrees))], axis=-1)


class Relief:
    """Lengths are in widths of the picture. Y runs up from its foot, and X from its middle."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.Generator(np.random.PCG64(seed))
        self._balls: list[Array] = []

    def balls(self, at: ArrayLike, z: ArrayLike, radius: ArrayLike, colour: ArrayLike, dome: ArrayLike = 1.0) -> None:
        """A `dome` under 1 flattens them, and one under 0 makes them cups."""
        places = np.reshape(at, (-1, 2))
        figures = (np.broadcast_to(np.asarray(each), len(places)) for each in (z, radius, dome))
        self._balls.append(np.column_stack([places, *figures, np.broadcast_to(np.asarray(colour), (len(places), 3))]))

    def path(self, start: ArrayLike, first_deg: float, last_deg: float, long: float, wander_deg: float = 0.0) -> Array:
        """A curve that turns from one heading to another."""
        t = np.linspace(0, 1, max(round(500 * long), 4))
        wander = np.interp(t, np.linspace(0, 1, 6), self.random.normal(0, wander_deg, 6))
        return np.asarray(
            start + np.cumsum(heading(first_deg + (last_deg - first_deg) * t + wander), 0) * long / len(t)
        )

    def stroke(self, path: Array, z: float, radii: Sequence[float], colours: ArrayLike, dome: float = 1.0) -> None:
        """A tube or a blade. Its radii and its colours (k, 3) are evenly spread along it."""
        t, tints = np.linspace(0, 1, len(path)), np.atleast_2d(colours)
        radius, *colour = (np.interp(t, np.linspace(0, 1, len(each)), each) for each in (radii, *tints.T))
        self.balls(path, z, radius, np.column_stack(colour), dome)

    def pixels(self, wide_px: int, tall_px: int, wraps: bool = False) -> tuple[Array, Array, Array]:
        """Pixels inside its outline, its height in pixels, and its colour, which darkens in every crevice.

        Its sides always meet. If it `wraps`, its top and its foot do too.
        """
        from scipy.ndimage import uniform_filter

        balls, out = np.concatenate(self._balls), np.zeros((tall_px, wide_px, 5))
        balls[:, :4] = balls[:, :4] * wide_px * (1, -1, 1, 1) + (wide_px / 2, tall_px, 0, 0)
        out[..., 0], out[..., 2:] = _BARE, balls[:, 5:].mean(axis=0)
        _stamp(balls, wraps, out)
        inside, height, is_solid = out[..., 0], out[..., 1], (out[..., 0] > 0) + 1e-6
        reach_px = max(wide_px // 40, 3)
        around = uniform_filter(height * is_solid, reach_px, mode="wrap") / uniform_filter(
            is_solid, reach_px, mode="wrap"
        )
        open_sky = np.clip(1 + 1.7 * (height - around) / reach_px, 0.45, 1.12)
        return inside, height, out[..., 2:] * np.where(inside > 0, open_sky, 1.0)[..., None]
