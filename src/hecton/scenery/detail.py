"""What one quality setting means for the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

LEAST_DENSITY = 0.45


@dataclass(frozen=True)
class Detail:
    quality: float

    def _between(self, least: float, most: float) -> float:
        return least + (most - least) * self.quality

    @property
    def resolution(self) -> float:
        """The scene's pixels across, for each of the window's."""
        return float(np.interp(self.quality, (0, 0.15, 0.45, 0.7, 1), (0.45, 0.64, 1.25, 1.5, 2)))

    @property
    def reach(self) -> float:
        """How far one sees, over the water's visibility."""
        return self._between(1.05, 1.9)

    @property
    def density(self) -> float:
        return min(1.0, self._between(LEAST_DENSITY, 1.3))

    @cached_property
    def lod_radii(self) -> tuple[float, float, float]:
        """How many of its own radii away a thing takes LOD1, LOD2 and its card."""
        return self._between(0.5, 7), self._between(2.2, 17), self._between(4.5, 32)

    @property
    def fine(self) -> bool:
        """Whether to pay for what a software adapter cannot afford: shadows, smooth filters, more lights and fish."""
        return self.quality >= 0.3

    @property
    def shadow_pixels(self) -> int:
        return 0 if not self.fine else 2048 if self.quality < 0.85 else 4096

    @property
    def map_pixels(self) -> int:
        return 2048 if self.fine else 1024

    @property
    def shaft_steps(self) -> int:
        return round(self._between(4, 28))

    @property
    def lights(self) -> int:
        return 4 if self.fine else 1

    @property
    def particles(self) -> int:
        return round(self._between(300, 3500))

    @property
    def fish(self) -> int:
        """Room for single fish. The swarm itself shows fewer at a lower quality."""
        return round(self._between(1000, 11_000))
