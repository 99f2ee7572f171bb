"""Atomic operations on a 64-bit word at an address, for threads that share work. Each works in kernels only."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from hecton.kernel.references import I64


def _word(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, I64.as_pointer())


def _load(_context: Any, _address: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load_atomic(_word(builder, values[0]), "acquire", 8, typ=I64)

    return types.int64(types.int64), emit


def _changing(operation: str) -> Callable[[int, int], int]:
    def typed(_context: Any, _address: Any, _value: Any) -> Any:
        def emit(_target: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return builder.atomic_rmw(operation, _word(builder, values[0]), values[1], "acq_rel")

        return types.int64(types.int64, types.int64), emit

    made: Callable[[int, int], int] = intrinsic(typed)
    return made


atomic_load: Callable[[int], int] = intrinsic(_load)
atomic_add, atomic_swap = _changing("add"), _changing("xchg")
"""Each returns what the word held before."""
