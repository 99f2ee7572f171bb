"""Arenas and records as plain addresses, for the native boundary. Each works in kernels only."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hecton.kernel.arena import arena_type
from hecton.kernel.references import I64


def _arena_at(_context: Any, _address: Any) -> Any:
    return arena_type(types.int64), lambda _t, builder, _s, values: builder.inttoptr(values[0], cgutils.voidptr_t)


def _address_of(_context: Any, pointer: Any) -> Any:
    return types.int64(pointer), lambda _t, builder, _s, values: builder.ptrtoint(values[0], I64)


def _copy_bytes(_context: Any, _target: Any, _source: Any, _size: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2])
        cgutils.raw_memmove(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


def _zero_bytes(_context: Any, _target: Any, _size: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cgutils.memset(builder, builder.inttoptr(values[0], cgutils.voidptr_t), values[1], 0)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


arena_at: Callable[[int], Any] = intrinsic(_arena_at)
address_of: Callable[[Any], int] = intrinsic(_address_of)
"""Of an arena or a record."""
copy_bytes: Callable[[int, int, int], None] = intrinsic(_copy_bytes)
zero_bytes: Callable[[int, int], None] = intrinsic(_zero_bytes)
