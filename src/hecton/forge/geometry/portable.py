"""Array maths that gives the same bits on every processor, which NumPy's own does not."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.kernel import kernel, maths

_SIN, _COS, _EXP, _LOG, _POWER, _ATAN2 = range(6)


@kernel
def _apply(function: int, first: Array, second: Array, out: Array) -> None:
    for i in range(len(out)):
        if function == _SIN:
            out[i] = maths.sin(first[i])
        elif function == _COS:
            out[i] = maths.cos(first[i])
        elif function == _EXP:
            out[i] = maths.exp(first[i])
        elif function == _LOG:
            out[i] = maths.log(first[i])
        elif function == _POWER:
            out[i] = maths.power(max(first[i], 0.0), second[i])
        else:
            out[i] = maths.atan2(first[i], second[i])


def _each(function: int, *values: ArrayLike) -> Array:
    arrays = np.broadcast_arrays(*values)
    flat = [np.array(array, np.float64).ravel() for array in arrays]
    out = np.empty(arrays[0].shape)
    _apply(function, flat[0], flat[-1], out.reshape(-1))
    return out


def sin(angle: ArrayLike) -> Array:
    """Sine, of radians."""
    return _each(_SIN, angle)


def cos(angle: ArrayLike) -> Array:
    """Cosine, of radians."""
    return _each(_COS, angle)


def exp(value: ArrayLike) -> Array:
    """e to the power of each value."""
    return _each(_EXP, value)


def log(value: ArrayLike) -> Array:
    """Natural logarithm."""
    return _each(_LOG, value)


def power(base: ArrayLike, exponent: ArrayLike) -> Array:
    """`base ** exponent`; a negative base counts as 0."""
    return _each(_POWER, base, exponent)


def atan2(y: ArrayLike, x: ArrayLike) -> Array:
    """The angle of (x, y), from -pi to pi."""
    return _each(_ATAN2, y, x)


def cos_deg(degrees: float) -> float:
    """Cosine of one angle in degrees."""
    return float(cos(np.radians(degrees)))


def turn(axis: ArrayLike, degrees: ArrayLike) -> Array:
    """The quaternion for a right-handed turn about `axis`; many angles give many quaternions."""
    direction, half = np.asarray(axis, np.float64), np.radians(degrees)[..., None] / 2
    vector = direction / np.sqrt((direction * direction).sum(axis=-1, keepdims=True)) * sin(half)
    return np.concatenate([vector, np.broadcast_to(cos(half), (*vector.shape[:-1], 1))], axis=-1)
