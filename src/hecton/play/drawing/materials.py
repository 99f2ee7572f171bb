"""The one material of everything in the water, its shader, and the buffers and textures that it reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import (
    BaseShader,
    Binding,
    GfxSampler,
    GfxTextureView,
    register_wgpu_render_function,
    register_wgsl_loader,
)

from hecton.assets.arrays import Array
from hecton.play.drawing.engine import Indexed, on_device

PREMULTIPLIED = {"method": "blended", "color_src": "one", "alpha_src": "one"} | dict.fromkeys(
    ("color_dst", "alpha_dst"), "one-minus-src-alpha"
)
_PULLED = ("vertices", "skins")
"""The parts of a geometry that a shader reads by the vertex's number."""

register_wgsl_loader("hecton", lambda name: (Path(__file__).with_name("wgsl") / name).read_text("utf-8"))


def room(items: int, format: str = "4xf4", usage: str = "STORAGE") -> gfx.Buffer:
    """A buffer with no copy in Python, which `send_data` writes."""
    size, flags = 16 if format.startswith("4x") else 4, wgpu.BufferUsage[usage] | wgpu.BufferUsage.COPY_DST
    return gfx.Buffer(nbytes=items * size, nitems=items, format=format, usage=flags)


def filled(items: Array, format: str, usage: str = "STORAGE") -> gfx.Buffer:
    buffer = room(len(items), format, usage)
    buffer.send_data(0, items)
    on_device(buffer)
    return buffer


def image(pixels: Array, mips: bool = True) -> GfxTextureView:
    """Of uint8 pixels (height, width, channels), or of a stack of such layers. Python keeps no copy."""
    layers = pixels if pixels.ndim == 4 else pixels[None]
    count, height, width, channels = layers.shape
    texture = gfx.Texture(
        dim=2,
        size=(width, height, count),
        format={1: "r8unorm", 2: "rg8unorm", 4: "rgba8unorm"}[channels],
        generate_mipmaps=mips,
        usage=wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST,
    )
    texture.send_data((0, 0, 0), layers if channels > 1 else layers[..., 0])
    on_device(texture)
    return GfxTextureView(texture)


def words(records: Array) -> Array:
    """Records as the rows of a `4xu4` buffer."""
    return np.ascontiguousarray(records).view(np.uint32).reshape(-1, 4)


class Quads(gfx.WorldObject):
    """Corners that the shader places by their number alone."""

    def __init__(self, material: gfx.Material, corners: int = 0) -> None:
        super().__init__(None, material)
        self.show(range(corners))

    def show(self, corners: range) -> None:
        self._store.corners = (len(corners), 1, corners.start, 0)
        self.visible = bool(corners)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self._store.corners  # type: ignore[no-any-return]


class SeaMaterial(gfx.Material):
    """`source` is a file in wgsl/, `defines` its template's variables, and `inputs` its resources by name."""

    def __init__(
        self, source: str, inputs: Mapping[str, Any], defines: Mapping[str, Any], cull: bool = False, **options: Any
    ) -> None:
        super().__init__(**{"alpha_mode": "solid"} | options)
        self.source, self.defines, self.cull = source, defines, cull
        self._store.inputs = dict(inputs)

    @property
    def inputs(self) -> dict[str, Any]:
        return self._store.inputs  # type: ignore[no-any-return]

    def bind(self, **inputs: Any) -> None:
        self._store.inputs = self.inputs | inputs


def _kind(resource: Any) -> str:
    if isinstance(resource, gfx.Buffer):
        return "buffer/read_only_storage" if resource.data is None else "buffer/uniform"
    kinds = {
        GfxTextureView: "texture/auto",
        GfxSampler: "sampler/filtering",
        wgpu.GPUTextureView: "shadow_texture/2d",
        wgpu.GPUSampler: "shadow_sampler/comparison",
    }
    return next(kind for cls, kind in kinds.items() if isinstance(resource, cls))


@register_wgpu_render_function(gfx.WorldObject, SeaMaterial)
class SeaShader(BaseShader):
    # pygfx can declare neither these nor an array of structs, so the source does, at `slots[name]`.
    _DECLARED_IN_SOURCE = ("shadows", "nearer", "fish")

    def __init__(self, wobject: Any) -> None:
        super().__init__(wobject, source=wobject.material.source, **wobject.material.defines)

    def get_bindings(self, wobject: Any, shared: Any, scene: Any) -> dict[int, dict[int, Binding]]:
        meshes = {name: getattr(wobject.geometry, name) for name in _PULLED if hasattr(wobject.geometry, name)}
        inputs = {"u_stdinfo": shared.uniform_buffer, **meshes, **wobject.material.inputs}
        bindings = dict(enumerate(Binding(name, _kind(one), one) for name, one in inputs.items()))
        self["slots"] = {binding.name: slot for slot, binding in bindings.items()}
        self.define_bindings(0, {n: one for n, one in bindings.items() if one.name not in self._DECLARED_IN_SOURCE})
        return {0: bindings}

    def get_pipeline_info(self, wobject: Any, shared: Any) -> dict[str, str]:
        return {"primitive_topology": "triangle-list", "cull_mode": "back" if wobject.material.cull else "none"}

    def get_render_info(self, wobject: Any, shared: Any) -> dict[str, tuple[int, ...]]:
        return {"indices": (0, 0) if isinstance(wobject, Indexed) else wobject.corners}

    def get_code(self) -> str:
        return "{{ bindings_code }}\n{{ fragment_output_code }}\n{$ include 'hecton.' + source + '.wgsl' $}"
