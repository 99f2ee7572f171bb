"""Labels, decals and trim sheets, which painters project onto texels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from hecton.assets.arrays import Array, dot, length, unit
from hecton.forge.bake.surfaces import Texels
from hecton.forge.bake.textures import Texture
from hecton.forge.toolkit.layers import smoothstep

_LETTER_PX, _LONGEST_LABEL = 64, 200


@dataclass(frozen=True)
class Decal:
    """A rectangle projected onto whatever faces it within `depth_m`."""

    centre: ArrayLike
    outward: ArrayLike
    size_m: tuple[float, float]
    up: ArrayLike = (0.0, 1.0, 0.0)
    image: Texture | None = None
    depth_m: float = 0.05

    def coordinates(self, texels: Texels) -> tuple[Array, Array, Array]:
        """U and V from 0 to 1 as a viewer sees it, and whether each texel is under it."""
        outward, offset = unit(self.outward), texels.position - np.asarray(self.centre)
        right = unit(np.cross(np.asarray(self.up), outward))
        u, v = dot(offset, right) / self.size_m[0] + 0.5, dot(offset, np.cross(outward, right)) / self.size_m[1] + 0.5
        faces_it = (np.abs(dot(offset, outward)) < self.depth_m) & (dot(texels.normal, outward) > 0.25)
        return u, v, faces_it & (np.maximum(np.abs(u - 0.5), np.abs(v - 0.5)) < 0.5)

    def mask(self, texels: Texels) -> Array:
        """The image's first channel, or with no image the rectangle, filtered to the texels' size."""
        u, v, under = self.coordinates(texels)
        u, v, mask = u[under], v[under], np.zeros(len(texels), np.float32)
        if self.image is None:
            inside = np.minimum((0.5 - np.abs(u - 0.5)) * self.size_m[0], (0.5 - np.abs(v - 0.5)) * self.size_m[1])
            mask[under] = np.minimum(inside / texels.size_m, 1)
        else:
            du, dv = (texels.size_m / (3 * side) for side in self.size_m)
            mask[under] = np.mean(
                [self.image.sample(u + i * du, v + j * dv)[:, 0] for i in (-1, 0, 1) for j in (-1, 0, 1)], axis=0
            )
        return mask


def label(
    text: str,
    centre: ArrayLike,
    outward: ArrayLike,
    height_m: float,
    up: ArrayLike = (0.0, 1.0, 0.0),
    widest_m: float | None = None,
    depth_m: float = 0.05,
) -> Decal:
    """Bold, centred lettering with capitals `height_m` tall, shrunk to fit `widest_m`. Six texels is legible."""
    if len(text) > _LONGEST_LABEL:
        raise ValueError(f"a label has at most {_LONGEST_LABEL} characters")
    font, pad = ImageFont.load_default(_LETTER_PX), _LETTER_PX // 4
    style = {"font": font, "stroke_width": 2, "align": "center"}
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, **style)  # type: ignore[arg-type]
    image = Image.new("L", (int(right - left) + 2 * pad, int(bottom - top) + 2 * pad))
    ImageDraw.Draw(image).multiline_text((pad - left, pad - top), text, 255, **style)  # type: ignore[arg-type]
    _, cap_top, _, cap_bottom = font.getbbox("H", stroke_width=2)
    scale = min(height_m / (cap_bottom - cap_top), (widest_m or np.inf) / max(right - left, 1))
    pixels = np.array(image, np.float32)[..., None] / 255
    return Decal(centre, outward, (image.width * scale, image.height * scale), up, Texture(pixels), depth_m)


def stripes(coordinate_m: ArrayLike, period_m: float, soft_m: float, duty: float = 0.5) -> Array:
    """A mask of stripes along a coordinate, with edges `soft_m` wide: pass `texels.size_m`."""
    from_middle = np.abs(np.asarray(coordinate_m) / period_m % 1 - 0.5) * period_m
    return smoothstep(soft_m / 2, -soft_m / 2, from_middle - duty * period_m / 2)


@dataclass(frozen=True)
class TrimSheet:
    """Strips that repeat along their length, stacked in one image, for edges, rails and grips."""

    image: Texture
    strips: Mapping[str, tuple[float, float]]
    """Each strip's lower and upper V."""

    @classmethod
    def standard(cls) -> Self:
        """Relief from 0 to 1: `rivets`, `weld`, `knurl`, `louvres`, `seam`; and the mask `hazard`."""
        v, u = (np.indices((64, 64)) + 0.5) / 64 - 0.5
        bead = np.sqrt(np.maximum(1 - 4 * v * v, 0))
        tiles = {
            "rivets": np.sqrt(np.maximum(1 - np.square(length(np.dstack([u, v, 0 * u])) / 0.28), 0)),
            "weld": bead * (0.75 + 0.25 * ((3 * u + 4 * v * v) % 1)),
            "knurl": 2 * np.minimum(np.abs((4 * (u + v)) % 1 - 0.5), np.abs((4 * (u - v)) % 1 - 0.5)),
            "louvres": (2 * u % 1) * smoothstep(0.45, 0.38, np.abs(v)),
            "seam": smoothstep(0.05, 0.2, np.abs(v)),
            "hazard": stripes(u + v, 1.0, 0.03),
        }
        count = len(tiles)
        strips = {name: (1 - (index + 1) / count, 1 - index / count) for index, name in enumerate(tiles)}
        return cls(Texture(np.concatenate(list(tiles.values()))[..., None].astype(np.float32)), strips)

    def sample(self, strip: str, repeats: ArrayLike, across: ArrayLike) -> Array:
        """A strip's channels (n, k) at `repeats` along it and `across` from 0 to 1; 0 outside it."""
        (low, high), share, inset = self.strips[strip], np.asarray(across), 0.5 / len(self.image.pixels)
        values = self.image.sample(repeats, np.clip(low + (high - low) * share, low + inset, high - inset))
        return np.asarray(values * ((share >= 0) & (share <= 1))[..., None])
