"""The few shapes of wgpu object that the renderer uses."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from hecton.ai.swarm.gpu import default_device
from hecton.assets.arrays import Array
from hecton.inputs import InputError

EXTRA = "hecton play needs its extra: pip install 'hecton[play]'"
BLEND = {part: {"src_factor": "one", "dst_factor": "one-minus-src-alpha"} for part in ("color", "alpha")}
_STORAGE = {"buffer": {"type": "read-only-storage"}}
_KINDS: dict[str, dict[str, Any]] = {
    "uniform": {"buffer": {}},
    "storage": _STORAGE,
    "sampler": {"sampler": {}},
    "comparison": {"sampler": {"type": "comparison"}},
    "texture": {"texture": {}},
    "layers": {"texture": {"view_dimension": "2d-array"}},
    "depth": {"texture": {"sample_type": "depth"}},
}


def open_device() -> Any:
    try:
        import wgpu  # noqa: F401
    except ImportError:
        raise InputError(EXTRA) from None
    try:
        return default_device()
    except InputError:
        raise InputError(
            "found no graphics adapter; install a Vulkan, Metal or Direct3D 12 driver "
            "(on Debian, mesa-vulkan-drivers has a software one)"
        ) from None


def halved(pixels: Array) -> Array:
    pixels = pixels[: pixels.shape[0] & -2, : pixels.shape[1] & -2]
    height, width, channels = pixels.shape
    if channels == 4:  # as CMYK, so that the fourth channel is not taken for opacity
        return np.asarray(Image.frombytes("CMYK", (width, height), pixels.tobytes()).reduce(2))
    return np.dstack([np.asarray(Image.fromarray(pixels[..., n]).reduce(2)) for n in range(channels)])


class Gpu:
    def __init__(self, device: Any) -> None:
        self.device = device

    def shader(self, preamble: str, *files: str) -> Any:
        texts = [Path(__file__).with_name(name).read_text("utf-8") for name in files]
        return self.device.create_shader_module(label=files[-1], code="\n".join([preamble, *texts]))

    def filled(self, values: Array, usage: str) -> Any:
        return self.device.create_buffer_with_data(data=np.ascontiguousarray(values).view(np.uint8), usage=usage)

    def empty(self, size: int, usage: str) -> Any:
        return self.device.create_buffer(size=size, usage=f"{usage}|COPY_DST")

    def image(self, pixels: Array, most_mips: int = 6) -> Any:
        """A view of uint8 pixels (height, width, channels), or of a stack of such layers, with mips."""
        layers = pixels if pixels.ndim == 4 else pixels[None]
        height, width, channels = layers.shape[1:]
        mips = min(most_mips, int(min(height, width)).bit_length())
        texture = self.device.create_texture(
            size=(width, height, len(layers)),
            format={1: "r8unorm", 2: "rg8unorm", 4: "rgba8unorm"}[channels],
            mip_level_count=mips,
            usage="TEXTURE_BINDING|COPY_DST",
        )
        for number, layer in enumerate(layers):
            for mip in range(mips):
                layer = np.ascontiguousarray(halved(layer) if mip else layer)
                place = {"texture": texture, "mip_level": mip, "origin": (0, 0, number)}
                rows = {"bytes_per_row": layer.shape[1] * channels}
                self.device.queue.write_texture(place, layer, rows, (layer.shape[1], layer.shape[0], 1))
        return texture.create_view(dimension="2d-array" if pixels.ndim == 4 else "2d")

    def target(self, size: tuple[int, int], format: str, samples: int = 1) -> Any:
        usage = "RENDER_ATTACHMENT" + "|TEXTURE_BINDING|COPY_SRC" * (samples == 1)
        return self.device.create_texture(
            size=(*size, 1), format=format, sample_count=samples, usage=usage
        ).create_view()

    def layout(self, *kinds: str) -> Any:
        entries = [{"binding": n, "visibility": "VERTEX|FRAGMENT", **_KINDS[kind]} for n, kind in enumerate(kinds)]
        return self.device.create_bind_group_layout(entries=entries)

    def group(self, layout: Any, *resources: Any) -> Any:
        entries = [{"binding": n, "resource": resource} for n, resource in enumerate(resources)]
        return self.device.create_bind_group(layout=layout, entries=entries)

    def pipeline(
        self,
        module: Any,
        layouts: Sequence[Any],
        stages: tuple[str, str | None],
        target: Mapping[str, Any] | None = None,
        *,
        buffers: Sequence[Mapping[str, Any]] = (),
        depth: tuple[str, bool] | None = None,
        cull: bool = False,
        samples: int = 1,
        constants: Mapping[str, float] | None = None,
    ) -> Any:
        """`depth` is the comparison, and whether to write."""
        return self.device.create_render_pipeline(
            layout=self.device.create_pipeline_layout(bind_group_layouts=list(layouts)),
            vertex={"module": module, "entry_point": stages[0], "buffers": list(buffers), "constants": constants or {}},
            fragment={"module": module, "entry_point": stages[1], "targets": [target]} if stages[1] else None,
            primitive={"cull_mode": "back" if cull else "none"},
            depth_stencil=depth
            and {"format": "depth32float", "depth_compare": depth[0], "depth_write_enabled": depth[1]},
            multisample={"count": samples},
        )

    def read(self, view: Any) -> Array:
        """The RGB of an `rgba8unorm` target."""
        width, height, _ = view.texture.size
        data = self.device.queue.read_texture(
            {"texture": view.texture}, {"bytes_per_row": 4 * width}, view.texture.size
        )
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3].copy()


def attributes(stride: int, formats: Sequence[str], offsets: Sequence[int], step: str = "vertex") -> dict[str, Any]:
    listed = enumerate(zip(formats, offsets, strict=False))
    entries = [{"format": format, "offset": offset, "shader_location": n} for n, (format, offset) in listed]
    return {"array_stride": stride, "step_mode": step, "attributes": entries}
