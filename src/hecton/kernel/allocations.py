"""Counting what compiled code allocates."""

from numba.core.runtime import _nrt_python


def allocation_count() -> int:
    """Allocations by compiled code in this process since the first call. Subtract two readings."""
    _nrt_python.memsys_enable_stats()
    return int(_nrt_python.memsys_get_stats_alloc())
