"""pygfx's effect pass for the water: light shafts and glow at a quarter of the size, blurred, and then the film."""

from collections.abc import Mapping
from typing import Any

import wgpu
from pygfx.renderers.wgpu import EffectPass, GfxTextureView, get_shared
from pygfx.renderers.wgpu.engine.effectpasses import FullQuadPass

from hecton.play.drawing.engine import HDR, on_device
from hecton.play.planning import FRAME

HAZE_HEIGHT = 240
"""At most, so that the blur is as wide at every resolution."""


class _Step(FullQuadPass):
    uniform_type = FRAME

    def __init__(self, source: str, **defines: Any) -> None:
        super().__init__()
        # A pass calls its uniform `u_effect`, where a material's is `frame`.
        self.wgsl = (
            f"{{$ filter replace('frame.', 'u_effect.') $}}{{$ include 'hecton.{source}.wgsl' $}}{{$ endfilter $}}"
        )
        self._set_template_var(**defines)

    def take(self, frame: Any) -> None:
        self._uniform_data[...] = frame


class WaterPass(EffectPass):
    """From light, which has no ceiling, to the display's colours."""

    USES_DEPTH = True

    def __init__(self, frame: Any, waves: GfxTextureView, defines: Mapping[str, Any]) -> None:
        """`frame` is the data of the materials' uniform buffer."""
        super().__init__()
        self._frame, self._waves = frame, on_device(waves)
        self._gather, self._develop = _Step("shafts", **defines), _Step("film")
        self._across, self._down = _Step("blur", way="1.0, 0.0"), _Step("blur", way="0.0, 1.0")
        self._size, self._hazes = (0, 0), list[Any]()

    def _resize(self, width: int, height: int) -> None:
        share, usage = min(0.25, HAZE_HEIGHT / height), wgpu.TextureUsage
        small = (max(1, round(width * share)), max(1, round(height * share)), 1)
        create, used = get_shared().device.create_texture, usage.RENDER_ATTACHMENT | usage.TEXTURE_BINDING
        self._size, self._hazes = (
            (width, height),
            [create(size=small, format=HDR, usage=used).create_view() for _ in "ab"],
        )

    def render(self, encoder: Any, colour: Any, depth: Any, target: Any) -> None:
        if colour.size[:2] != self._size:
            self._resize(*colour.size[:2])
        haze, spare = self._hazes
        self._gather.take(self._frame)
        self._develop.take(self._frame)
        self._gather.render(encoder, picture=colour, depths=depth, waves=self._waves, target=haze)
        self._across.render(encoder, picture=haze, target=spare)
        self._down.render(encoder, picture=spare, target=haze)
        self._develop.render(encoder, picture=colour, haze=haze, target=target)
