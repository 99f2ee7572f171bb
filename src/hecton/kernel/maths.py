"""Maths that gives the same bits on every platform, built from + - * / and the square root alone.

The C library's `sin`, `exp` and `atan2` differ between platforms, and NumPy's between processors. These are Taylor
series after range reduction, good to about 1e-15. They take and return float64.
"""

import math

from hecton.kernel.bits import bits_float, float_bits
from hecton.kernel.decorators import kernel

PI = math.pi
TAU = math.tau

# Each constant in two parts, the first with trailing zero bits so that small multiples of it are exact.
_HALF_PI_HIGH, _HALF_PI_LOW = 1.57079632673412561417, 6.07710050650619224932e-11
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_MANTISSA = (1 << 52) - 1


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """`value` within [low, high]. NaN becomes `low`."""
    return (value if value < high else high) if value > low else low


@kernel
def saturate(value: float) -> float:
    return clamp(value, 0.0, 1.0)


@kernel
def lerp(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


@kernel
def smoothstep(low: float, high: float, value: float) -> float:
    t = saturate((value - low) / (high - low))
    return t * t * (3.0 - 2.0 * t)


@kernel
def is_finite(value: float) -> bool:
    return value - value == 0.0


@kernel
def floor_int(value: float) -> int:
    """The floor, without a library call. NaN and huge values are held to ±4e18, where processors would disagree."""
    held = clamp(value, -4e18, 4e18)
    whole = int(held)
    return whole - 1 if whole > held else whole


@kernel
def _sine_in_quadrant(angle: float, shift: int) -> float:
    quadrant = floor_int(angle * (2.0 / PI) + 0.5)
    r = (angle - quadrant * _HALF_PI_HIGH) - quadrant * _HALF_PI_LOW
    s = r * r
    quadrant += shift
    if quadrant & 1:
        tail = 1 / 3628800 - s * (1 / 479001600 - s * (1 / 87178291200 - s * (1 / 20922789888000)))
        value = 1.0 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320 - s * tail))))
    else:
        tail = 1 / 39916800 - s * (1 / 6227020800 - s * (1 / 1307674368000))
        value = r - r * s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * (1 / 362880 - s * tail))))
    return -value if quadrant & 2 else value


@kernel
def sin(angle: float) -> float:
    """Accurate for angles up to a million radians."""
    return _sine_in_quadrant(float(angle), 0)


@kernel
def cos(angle: float) -> float:
    return _sine_in_quadrant(float(angle), 1)


@kernel
def exp(value: float) -> float:
    if value < -708.0:
        return 0.0
    if not value < 709.0:
        return value * math.inf
    doublings = floor_int(value * 1.4426950408889634 + 0.5)
    r = (value - doublings * _LN2_HIGH) - doublings * _LN2_LOW
    tail = 1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * (1 / 479001600))))
    tail = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * tail)))
    return (1.0 + r * (1.0 + r * (1 / 2 + r * (1 / 6 + r * tail)))) * bits_float((doublings + 1023) << 52)


@kernel
def log(value: float) -> float:
    """The natural logarithm. Zero, subnormal and negative values give minus infinity."""
    if value < 2.3e-308:
        return -math.inf
    if not is_finite(value):
        return float(value)
    bits = float_bits(value)
    exponent = (bits >> 52) - 1023
    mantissa = bits_float((bits & _MANTISSA) | (1023 << 52))
    if mantissa > 1.4142135623730951:
        mantissa *= 0.5
        exponent += 1
    z = (mantissa - 1.0) / (mantissa + 1.0)
    s = z * z
    tail = 1 / 11 + s * (1 / 13 + s * (1 / 15 + s * (1 / 17 + s * (1 / 19))))
    series = 2.0 * z * (1.0 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * (1 / 9 + s * tail)))))
    return exponent * _LN2_HIGH + (series + exponent * _LN2_LOW)


@kernel
def power(base: float, exponent: float) -> float:
    """`base ** exponent`, for a base of 0 or more."""
    return 1.0 if exponent == 0.0 else exp(exponent * log(base))


@kernel
def atan2(y: float, x: float) -> float:
    across, along = abs(float(y)), abs(float(x))
    if across == 0.0 and along == 0.0:
        return 0.0
    t = across / along if across < along else along / across
    for _ in range(2):  # each pass halves the angle
        t = t / (1.0 + math.sqrt(1.0 + t * t))
    s = t * t
    tail = 1 / 11 - s * (1 / 13 - s * (1 / 15 - s * (1 / 17 - s * (1 / 19))))
    angle = 4.0 * t * (1.0 - s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * tail)))))
    if across >= along:
        angle = PI / 2.0 - angle
    if x < 0.0:
        angle = PI - angle
    return -angle if y < 0.0 else angle


@kernel
def acos(cosine: float) -> float:
    """The cosine is held to [-1, 1] first."""
    held = clamp(float(cosine), -1.0, 1.0)
    return atan2(math.sqrt((1.0 - held) * (1.0 + held)), held)
