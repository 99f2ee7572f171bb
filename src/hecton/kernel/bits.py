"""Single machine instructions that Python has no spelling for. Each works in kernels only."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def instruction(signature: Any) -> Callable[[F], Callable[..., Any]]:
    """Turn `emit(builder, *values)` into a function that kernels can call, with arguments cast to `signature`."""

    def wrap(emit: F) -> Callable[..., Any]:
        def typer(_context: Any) -> Any:
            return signature, lambda _target, builder, _signature, values: emit(builder, *values)

        arity = (
            typer,
            lambda context, a: typer(context),
            lambda context, a, b: typer(context),
            lambda context, a, b, c: typer(context),
            lambda context, a, b, c, d: typer(context),
        )[len(signature.args)]
        arity.__name__ = arity.__qualname__ = emit.__name__
        arity.__doc__ = emit.__doc__
        return cast(Callable[..., Any], intrinsic(arity))

    return wrap


def _float_bits(builder: Any, value: Any) -> Any:
    return builder.bitcast(value, ir.IntType(64))


def _bits_float(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.DoubleType())


def _trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.Constant(ir.IntType(1), 0))


def _leading_zeros(builder: Any, word: Any) -> Any:
    return builder.ctlz(word, ir.Constant(ir.IntType(1), 0))


def _shift_right(builder: Any, word: Any, count: Any) -> Any:
    return builder.lshr(word, count)


def _wrapping_add(builder: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b)


def _wrapping_multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(a, b)


_UNARY = types.int64(types.int64)
_BINARY = types.int64(types.int64, types.int64)

float_bits: Callable[[float], int] = instruction(types.int64(types.float64))(_float_bits)
bits_float: Callable[[int], float] = instruction(types.float64(types.int64))(_bits_float)
trailing_zeros: Callable[[int], int] = instruction(_UNARY)(_trailing_zeros)
leading_zeros: Callable[[int], int] = instruction(_UNARY)(_leading_zeros)
shift_right: Callable[[int, int], int] = instruction(_BINARY)(_shift_right)
"""Shifts zeros in, where `>>` repeats the sign."""
# Numba marks signed `+` and `*` as never overflowing, so hashes need these.
wrapping_add: Callable[[int, int], int] = instruction(_BINARY)(_wrapping_add)
wrapping_multiply: Callable[[int, int], int] = instruction(_BINARY)(_wrapping_multiply)
