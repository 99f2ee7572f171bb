"""The picture, drawn by pygfx. Call `open_device` before importing a module of this package: they need the extra."""

import contextlib
from typing import Any

from hecton.files import InputError

EXTRA = "hecton play needs its extra: pip install 'hecton[play]'"


def open_device() -> Any:
    """pygfx's shared device, or an error that says what to install."""
    try:
        from pygfx.renderers.wgpu import Shared, get_shared, select_power_preference
    except ImportError:
        raise InputError(EXTRA) from None
    except RuntimeError:
        raise InputError("this program made wgpu's default device before pygfx could; import pygfx first") from None
    with contextlib.suppress(RuntimeError):  # a device that exists already is kept
        select_power_preference("high-performance")
    try:
        return get_shared().device
    except RuntimeError:
        Shared._instance = None  # it names itself the instance before it looks for a device
        raise InputError(
            "found no graphics adapter; install a Vulkan, Metal or Direct3D 12 driver "
            "(on Debian, mesa-vulkan-drivers has a software one)"
        ) from None
