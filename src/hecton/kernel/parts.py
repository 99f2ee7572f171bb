"""Part of a buffer of plain numbers, as a view of its own."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from hecton.kernel.arena import make_view


def _rest_of(_context: Any, kind: Any, _first: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        whole, first = context.make_array(kind)(context, builder, values[0]), values[1]
        return make_view(context, builder, kind, builder.gep(whole.data, [first]), builder.sub(whole.nitems, first))

    return kind(kind, types.int64), emit


rest_of: Callable[[Any, int], Any] = intrinsic(_rest_of)
"""`rest_of(numbers, first)` is `numbers[first:]`, unchecked. A loop from 0 over it can use wide registers."""
