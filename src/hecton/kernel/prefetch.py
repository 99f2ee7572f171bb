"""Asking for a record's cache lines before they are needed. It never changes a result."""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hecton.kernel.references import advance

_LINE = 64
_WORD = ir.IntType(32)


def _fetching(record: Any, offsets: Iterable[int]) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for offset in offsets:
            builder.call(fetch, [advance(builder, values[0], offset), _WORD(0), _WORD(3), _WORD(1)])
        return context.get_dummy_value()

    return types.none(record), emit


def _prefetch(_context: Any, record: Any) -> Any:
    return _fetching(record, range(0, record.shape.size, _LINE))


def _prefetch_start(_context: Any, record: Any) -> Any:
    return _fetching(record, (0,))


def _prefetch_end(_context: Any, record: Any) -> Any:
    return _fetching(record, (record.shape.size - _LINE - 1, record.shape.size - 1))


prefetch: Callable[[Any], None] = intrinsic(_prefetch)
prefetch_start: Callable[[Any], None] = intrinsic(_prefetch_start)
"""Only its first line."""
prefetch_end: Callable[[Any], None] = intrinsic(_prefetch_end)
"""Only its last two."""
