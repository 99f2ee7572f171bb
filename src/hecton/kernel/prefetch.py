"""Asking for a record's cache lines before they are needed. It never changes a result."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hecton.kernel.references import advance

_LINE = 64
_WORD = ir.IntType(32)


def _prefetch(_context: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for offset in range(0, record.shape.size, _LINE):
            builder.call(fetch, [advance(builder, values[0], offset), _WORD(0), _WORD(3), _WORD(1)])
        return context.get_dummy_value()

    return types.none(record), emit


prefetch: Callable[[Any], None] = intrinsic(_prefetch)
