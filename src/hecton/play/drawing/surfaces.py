"""A package's materials as `model.wgsl` has them: the values of its template, and the textures that it reads."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pygfx.renderers.wgpu import GfxTextureView

from hecton.assets.arrays import Array
from hecton.assets.looks import Look
from hecton.models.material import ROLES, Map, Material
from hecton.play.drawing.materials import image


@dataclass(frozen=True)
class Surface:
    material: Material
    members: list[int]
    """The package's materials that look like this, and so are drawn in one call."""
    textures: dict[str, GfxTextureView]
    reads: dict[str, str]
    """For each role that has a map, an expression for its value."""

    @property
    def defines(self) -> dict[str, Any]:
        names = dict(zip(self.material.images, self.textures, strict=True))
        return {"surface": self.material, "reads": self.reads, "names": names}


def _lookup(one: Map, name: str) -> str:
    uv = ("s.uv", "s.second_uv")[one.uv_set]
    if (one.matrix != np.eye(2, 3)).any():
        uv = f"(vec3f({uv}, 1.0) * mat2x3f({', '.join(map(str, one.matrix.ravel().tolist()))}))"
    wraps = one.sampler.wrap_u, one.sampler.wrap_v
    if one.sampler.nearest or wraps not in (("clamp",) * 2, ("repeat",) * 2):
        codes = ", ".join(str(("repeat", "clamp", "mirror").index(wrap)) for wrap in wraps)
        return f"sampled({name}, {uv}, vec2i({codes}), {str(one.sampler.nearest).lower()})"
    return f"textureSample({name}, {'clamped' if wraps[0] == 'clamp' else 'tiling'}, {uv})"


def _rgba(pixels: Array) -> Array:
    return pixels if pixels.shape[2] == 4 else np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def surfaces_of(look: Look, tiles: dict[str, GfxTextureView]) -> list[Surface]:
    """`tiles` keeps the textures that all assets share, from one call to the next."""
    views, surfaces = dict(tiles), list[Surface]()
    for number, material in enumerate(replace(material, name="") for material in look.materials):
        if same := next((surface for surface in surfaces if surface.material == material), None):
            same.members.append(number)
            continue
        names, reads = {stem: f"map{n}" for n, stem in enumerate(material.images)}, {}
        for stem in (stem for stem in names if stem not in views):
            views[stem] = image(_rgba(look.pixels[stem]))
            tiles |= {stem: views[stem]} if stem.startswith("TEX_Common_") else {}
        for role, one in ((role, one) for role, one in material.maps.items() if role in ROLES):
            value = _lookup(one, names[one.image])
            if role in ("metal", "roughness", "occlusion", "layer"):
                value = f"({'1.0 - ' * one.inverted}{value}.{'rgba'[one.channel]})"
            reads[role] = value
        surfaces.append(Surface(material, [number], {name: views[key] for key, name in names.items()}, reads))
    return surfaces
