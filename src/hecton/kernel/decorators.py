"""The two ways to compile a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from hecton.kernel.cache import SourceKeyedCache
from hecton.kernel.linking import KernelDispatcher

F = TypeVar("F", bound=Callable[..., Any])

# Stated, not left to default, because Numba lets a caller's options leak into its callees.
_EXACT = {"nopython": True, "error_model": "numpy", "nogil": True, "fastmath": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Runtime code. It cannot allocate or recurse, and gives the same bits on every platform."""
    return cast(F, KernelDispatcher(function, {**_EXACT, "_nrt": False, "forceinline": False}))


def inline_kernel(function: F) -> F:
    """A `kernel` that is always inlined, for the body of a hot loop."""
    return cast(F, KernelDispatcher(function, {**_EXACT, "_nrt": False, "forceinline": True}))


def offline(function: F) -> F:
    """Forge and baking code. It may allocate, raise and call kernels, and gives the same bits on every platform."""
    dispatcher = numba.jit(**_EXACT, _nrt=True, forceinline=False)(function)
    dispatcher._cache = SourceKeyedCache(function, "offline")
    return cast(F, dispatcher)
