"""Counter-based random numbers: the SplitMix64 finaliser (Steele, Lea and Flood, 2014) over a key.

A draw is a pure function of its key, so the only state is a seed and a counter, and what one creature draws never
depends on what another drew. Chain keys to make streams: `uniform(mix(mix(seed, creature), tick))`.
"""

import math

from hecton.kernel.bits import shift_right, wrapping_add, wrapping_multiply
from hecton.kernel.decorators import kernel
from hecton.kernel.maths import TAU, cos, sin
from hecton.kernel.vector import Vec3

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND = 0x94D049BB133111EB - (1 << 64)


@kernel
def mix(key: int, index: int) -> int:
    """A new 64-bit key: output number `index` of SplitMix64 seeded with `key`."""
    z = wrapping_add(key, wrapping_multiply(wrapping_add(index, 1), _GOLDEN))
    z = wrapping_multiply(z ^ shift_right(z, 30), _FIRST)
    z = wrapping_multiply(z ^ shift_right(z, 27), _SECOND)
    return z ^ shift_right(z, 31)


@kernel
def uniform(key: int) -> float:
    """In [0, 1). The key must come from `mix`."""
    return shift_right(key, 11) * (1.0 / (1 << 53))


@kernel
def between(key: int, low: float, high: float) -> float:
    return low + (high - low) * uniform(key)


@kernel
def below(key: int, count: int) -> int:
    """A whole number in [0, count)."""
    return int(uniform(key) * count)


@kernel
def direction(key: int) -> Vec3:
    """A unit vector, evenly spread over the sphere."""
    height = between(mix(key, 0), -1.0, 1.0)
    turn = TAU * uniform(mix(key, 1))
    ring = math.sqrt(1.0 - height * height)
    return Vec3(ring * cos(turn), height, ring * sin(turn))
