"""The compiled subset of Python that the runtime and the forge are written in. `docs/kernels.md` has the rules."""

from hecton.kernel.decorators import inline_kernel, kernel, offline
from hecton.kernel.threads import parallel_ranges
from hecton.kernel.vector import Vec3
from hecton.machine import core_count

__all__ = ["Vec3", "core_count", "inline_kernel", "kernel", "offline", "parallel_ranges"]
