"""What pygfx 0.17 has no public setting for. This reaches below its interface, which is why its version is pinned."""

from typing import Any

import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import GfxSampler, GfxTextureView, get_shared
from pygfx.renderers.wgpu.engine.blender import Blender
from pygfx.renderers.wgpu.engine.update import ensure_wgpu_object, update_resource

HDR = "rgba16float"


class Indexed(gfx.WorldObject):
    """Any number of instanced ranges of `geometry.indices`, or one whose counts are in a buffer on the GPU.

    pygfx alone would run the vertex shader for each corner of each triangle, and take one range from the CPU.
    """

    def __init__(self, geometry: gfx.Geometry, material: gfx.Material) -> None:
        super().__init__(geometry, material)
        self.ranges: list[tuple[int, int, int, int, int]] = []
        """The arguments of `draw_indexed`."""
        self.indirect: Any = None
        self.reshape(geometry)

    def reshape(self, geometry: gfx.Geometry) -> None:
        self.geometry, self._indices = geometry, on_device(geometry.indices)

    def draw(self, render_pass: Any, _: Any) -> None:
        render_pass.set_index_buffer(self._indices, "uint32")
        for arguments in self.ranges:
            render_pass.draw_indexed(*arguments)
        if self.indirect:
            render_pass.draw_indexed_indirect(self.indirect, 0)


class LeanRenderer(gfx.WgpuRenderer):
    """It draws `Indexed` objects, keeps colour in the given format, and has no target for picking."""

    def __init__(self, target: Any, colour: str | None = None, depth: bool = True, **options: Any) -> None:
        plain = {"pixel_scale": 1, "pixel_filter": "nearest", "ppaa": "none"}
        super().__init__(target, sort_objects=False, enable_events=False, **plain | options)
        self._blender = Blender(enable_pick=False, enable_depth=depth)
        for name in ("color", "altcolor") if colour else ():
            self._blender.texture_info[name]["format"] = colour

    def depth_view(self) -> Any:
        self._blender.ensure_target_size(self.physical_size)
        return self._blender.get_texture_view("depth", wgpu.TextureUsage.TEXTURE_BINDING, create_if_not_exist=True)

    def _render_recording(self, renderstate: Any, flat: Any, viewport: Any) -> Any:
        for wrapper in flat._wobject_wrappers:
            if isinstance(wrapper.wobject, Indexed):  # its own container binds everything, and draws nothing
                wrapper.render_containers = (*wrapper.render_containers, wrapper.wobject)
        return super()._render_recording(renderstate, flat, viewport)


def on_device(resource: Any) -> Any:
    """The wgpu object behind a buffer, texture or view. What was sent to it is uploaded now, and so let go."""
    made = ensure_wgpu_object(resource)
    update_resource(resource.texture if isinstance(resource, GfxTextureView) else resource)
    return made


def adopted(buffer: Any) -> gfx.Buffer:
    """A storage buffer that something else on the shared device owns and writes."""
    wrapped = gfx.Buffer(nbytes=buffer.size, nitems=buffer.size // 4, format="u4", usage=buffer.usage)
    wrapped._wgpu_object = buffer
    return wrapped


def anisotropic(taps: int) -> GfxSampler:
    """A tiling sampler that stays sharp at a glancing angle."""
    sampler, filters = GfxSampler("linear", "repeat"), ("mag_filter", "min_filter", "mipmap_filter")
    sampler._wgpu_object = get_shared().device.create_sampler(
        address_mode_u="repeat", address_mode_v="repeat", max_anisotropy=taps, **dict.fromkeys(filters, "linear")
    )
    return sampler
