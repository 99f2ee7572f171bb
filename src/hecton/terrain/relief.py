"""The seabed before any landmark: a slope with banks and hollows."""

import numpy as np
from numpy.typing import NDArray

from hecton.kernel import kernel, offline
from hecton.kernel.maths import floor_int, lerp, smoothstep
from hecton.kernel.random import mix, uniform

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
def slope_heights(
    columns: NDArray[np.int64],
    rows: NDArray[np.int64],
    size_m: float,
    shallow_m: float,
    deep_m: float,
    relief_m: float,
    seed: int,
) -> NDArray[np.float64]:
    """Heights at those samples of a lattice that spans the terrain, one to a metre."""
    heights, last = np.empty((len(columns), len(rows))), int(size_m)
    for i in range(len(columns)):
        for j in range(len(rows)):
            x, z = size_m * (columns[i] / last - 0.5), size_m * (rows[j] / last - 0.5)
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
