"""The seabed of a scenario: a slope with banks and hollows, in arithmetic that is the same everywhere."""

import numpy as np
from numpy.typing import NDArray

from hecton.kernel import kernel, offline
from hecton.kernel.maths import floor_int, lerp, smoothstep
from hecton.kernel.random import mix, uniform
from hecton.scenario.description import Terrain

LEAST_DEPTH_M = 3.0


@kernel
def _noise(seed: int, x: float, z: float) -> float:
    """Smooth value noise, from -1 to 1."""
    column, row = floor_int(x), floor_int(z)
    across, along = smoothstep(0.0, 1.0, x - column), smoothstep(0.0, 1.0, z - row)
    near, far = mix(seed, row), mix(seed, row + 1)
    front = lerp(uniform(mix(near, column)), uniform(mix(near, column + 1)), across)
    back = lerp(uniform(mix(far, column)), uniform(mix(far, column + 1)), across)
    return 2.0 * lerp(front, back, along) - 1.0


@offline
def _heights(
    samples: int, size_m: float, shallow_m: float, deep_m: float, relief_m: float, seed: int
) -> NDArray[np.float64]:
    heights = np.empty((samples, samples))
    for i in range(samples):
        for j in range(samples):
            x, z = size_m * (i / (samples - 1) - 0.5), size_m * (j / (samples - 1) - 0.5)
            # Turned off the axes and warped, so that the lattice of the noise does not show.
            u = 0.8 * x + 0.6 * z + 9.0 * _noise(seed + 1, x / 31.0, z / 31.0)
            v = 0.8 * z - 0.6 * x + 9.0 * _noise(seed + 2, x / 31.0, z / 31.0)
            north = z / size_m + 0.5 + 0.07 * _noise(seed + 3, u / 70.0, v / 70.0)
            fall = 0.3 * north + 0.7 * smoothstep(0.38, 0.8, north)
            banks = smoothstep(0.05, 0.5, _noise(seed + 4, u / 34.0, v / 34.0))
            rough = 0.22 * _noise(seed + 5, u / 9.0, v / 9.0) + 0.08 * _noise(seed + 6, u / 3.5, v / 3.5)
            relief = banks - 0.4 + 0.35 * _noise(seed + 7, u / 55.0, v / 55.0) + rough * (0.3 + banks)
            heights[i, j] = min(-LEAST_DEPTH_M, relief_m * relief * (1.0 + fall) - lerp(shallow_m, deep_m, fall))
    return heights


class Seabed:
    """Heights in metres, indexed [x, z], one sample a metre, centred on the origin."""

    def __init__(self, terrain: Terrain) -> None:
        self.size_m = float(terrain.size_m)
        depths = float(terrain.shallow_m), float(terrain.deep_m), float(terrain.relief_m)
        self.heights = _heights(int(self.size_m) + 1, self.size_m, *depths, terrain.seed >> 1 ^ terrain.seed)

    def _index(self, metres: float) -> int:
        last = len(self.heights) - 1
        return min(last, max(0, round((metres / self.size_m + 0.5) * last)))

    def height_at(self, x: float, z: float) -> float:
        return float(self.heights[self._index(x), self._index(z)])

    def highest_near(self, x: float, z: float) -> float:
        """The highest ground within a metre or so, which is what a swimmer must clear on a slope."""
        return max(self.height_at(x + across, z + along) for across in (-1, 0, 1) for along in (-1, 0, 1))

    def flatten(self, x: float, z: float, radius_m: float) -> None:
        """Level a pad, blending out over as far again."""
        axis = np.linspace(-0.5, 0.5, len(self.heights)) * self.size_m
        share = np.clip(2.0 - np.sqrt((axis[:, None] - x) ** 2 + (axis[None, :] - z) ** 2) / radius_m, 0.0, 1.0)
        self.heights += (round(self.height_at(x, z)) - self.heights) * (share * share * (3.0 - 2.0 * share))
