"""The one description of how a surface looks.

Readers fill it in from a user's file, and the forge from a recipe. Unity, Godot, glTF, the proof renderer and `play`
each translate it, and add nothing of their own.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from hecton.models.transforms import Array

Wrap = Literal["repeat", "clamp", "mirror"]
Colour = tuple[float, float, float]
Projection = Literal["uv", "object", "world"]
ROLES = ("colour", "normal", "metal", "roughness", "occlusion", "emission", "layer")
"""What a map can be for. `layer` goes from 0 for a material's first layer to 1 for its last."""
FINISHES = {
    "clearcoat.clearcoatTexture": ("coat", "r"),
    "clearcoat.clearcoatRoughnessTexture": ("coat_roughness", "g"),
    "specular.specularTexture": ("shine", "a"),
    "specular.specularColorTexture": ("shine_colour", "rgb"),
    "sheen.sheenColorTexture": ("sheen", "rgb"),
    "transmission.transmissionTexture": ("clearness", "r"),
}
"""The extensions' maps that engines read, with their names and channels. Of a colour, they read the brightest part."""
MOST_LAYERS = 4
SRGB_ROLES = ("colour", "emission")


@dataclass(frozen=True)
class Sampler:
    """How an image is read between and beyond its texels."""

    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False


CLAMPED = Sampler("clamp", "clamp")


def _wrapped(index: Array, size: int, wrap: Wrap) -> Array:
    if wrap == "mirror":
        return np.asarray(np.minimum(index % (2 * size), (-1 - index) % (2 * size)))
    return np.asarray(index % size if wrap == "repeat" else np.clip(index, 0, size - 1))


@dataclass(frozen=True)
class Map:
    """An image laid on a surface. UVs run right and down, and are scaled, then turned, then offset, as in glTF."""

    image: str
    """Its name among the scene's or the asset's images."""
    channel: int = 0
    """Which of red, green, blue and alpha holds a role that is one number."""
    inverted: bool = False
    """That number is 1 less the channel, as roughness is of smoothness."""
    sampler: Sampler = Sampler()
    uv_set: int = 0
    scale: tuple[float, float] = (1.0, 1.0)
    rotation: float = 0.0
    """In radians."""
    offset: tuple[float, float] = (0.0, 0.0)

    @property
    def matrix(self) -> Array:
        """The two rows that take (u, v, 1) to a place in the image."""
        cos, sin = round(math.cos(self.rotation), 9), round(math.sin(self.rotation), 9)  # libms differ in the last bit
        (across, down), (left, top) = self.scale, self.offset
        return np.array([[cos * across, sin * down, left], [0.0 - sin * across, cos * down, top]])

    @property
    def placement(self) -> tuple[Any, ...]:
        """Equal for maps that lie alike on the surface."""
        return self.uv_set, self.scale, self.rotation, self.offset

    def place(self, uv: Array) -> Array:
        """Places in the image, for UVs (..., 2)."""
        matrix = self.matrix
        return np.asarray(uv[..., :1] * matrix[:, 0] + uv[..., 1:] * matrix[:, 1] + matrix[:, 2])

    def sample(self, pixels: Array, uv: Array) -> Array:
        """Red, green, blue and alpha from 0 to 1 at UVs (n, 2), from its image's uint8 pixels."""
        size = np.array(pixels.shape[1::-1])
        at = self.place(uv) * size - 0.5
        at = np.floor(at + 0.5) if self.sampler.nearest else at
        first, values = np.floor(at).astype(np.int64), np.zeros((len(at), pixels.shape[2]))
        for step in ((0, 0), (1, 0), (0, 1), (1, 1)):
            x, y = map(_wrapped, (first + step).T, size, (self.sampler.wrap_u, self.sampler.wrap_v))
            values += pixels[y, x] * (1 - np.abs(at - first - step)).prod(axis=1, keepdims=True)
        return np.pad(values / 255, [(0, 0), (0, 4 - pixels.shape[2])], constant_values=1)


@dataclass(frozen=True)
class Layer:
    """A tiling texture that gives a surface its grain.

    A projected one is read twice, at its own size and at nearly four times that, so that no repeat shows.
    """

    grain: str
    """An image whose RGB, doubled, multiplies the sRGB colour. Its alpha is height, by which layers interlock."""
    relief: str
    """An image with a normal's X and Y in red and green. Its blue, less a half, is added to the roughness."""
    span: float
    """The width of one repeat: in metres, or in UVs."""
    colour: Colour = (1.0, 1.0, 1.0)
    depth: float = 1.0
    """It scales the normal's tilt."""
    ragged: float = 0.0
    """How many texels the relief shifts the colour map, which turns a blurred edge into a broken one."""
    translucency: float = 0.0
    """The share of light from behind that shines through."""
    embers: float = 0.0
    """The share of any glow that comes from its dark creases. The rest is shaded by its grain, as its colour is."""


@dataclass(frozen=True)
class Motion:
    """What a shader moves. A vertex colour's red says how far that vertex goes, and its green is the phase."""

    sway_m: float = 0.0
    pulse: float = 0.0
    """The share of its glow that comes and goes."""
    swim_m: float = 0.0
    swim_wave_m: float = 1.0
    swim_hz: float = 1.0
    by_mesh: bool = False
    """Each mesh carries its own sway and swim, so that assets which move differently share a material."""


@dataclass(frozen=True)
class Material:
    """glTF's metal and roughness model. Colours are linear, and each factor multiplies its map."""

    name: str
    colour: Colour = (1.0, 1.0, 1.0)
    opacity: float = 1.0
    """It multiplies the colour map's alpha."""
    alpha: Literal["opaque", "mask", "blend"] = "opaque"
    cutoff: float = 0.5
    """A `mask` surface is cut away where its opacity is below this."""
    metal: float = 0.0
    roughness: float = 0.7
    emission: Colour = (0.0, 0.0, 0.0)
    """It may be above 1."""
    normal_strength: float = 1.0
    occlusion_strength: float = 1.0
    maps: Mapping[str, Map] = field(default_factory=dict)
    """By role. An extension's map is under `<extension>.<key>`."""
    two_sided: bool = False
    tinted: bool = False
    """The vertex colour multiplies the colour and the opacity, and so holds no masks."""
    layers: tuple[Layer, ...] = ()
    """With no `layer` map, the vertex colour's RGB are the shares of all but the first, and its alpha is occlusion."""
    projection: Projection = "uv"
    """How the layers lie: by the first UVs, or along the three axes of the object or of the world."""
    motion: Motion = Motion()
    extensions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The figures of glTF's `KHR_materials_*`, by the last word of their names. The properties below read them."""

    def _figure(self, extension: str, key: str, default: Any) -> Any:
        return self.extensions.get(extension, {}).get(key, default)

    @property
    def glows(self) -> bool:
        return any(self.emission)

    @property
    def images(self) -> list[str]:
        """All that a renderer reads."""
        mapped = (one.image for role, one in self.maps.items() if role in ROLES)
        return list(dict.fromkeys([*mapped, *(image for one in self.layers for image in (one.grain, one.relief))]))

    @property
    def unlit(self) -> bool:
        return "unlit" in self.extensions

    @property
    def clearcoat(self) -> tuple[float, float]:
        """The strength and the roughness of a layer of varnish."""
        strength, roughness = (self._figure("clearcoat", f"clearcoat{key}Factor", 0.0) for key in ("", "Roughness"))
        return float(strength), float(roughness)

    @property
    def reflectance(self) -> float:
        """The share of light that a surface which is not metal mirrors, head on."""
        index = self._figure("ior", "ior", 1.5)
        tint = max(self._figure("specular", "specularColorFactor", (1.0,)))
        ratio = (index - 1) / (index + 1)
        return round(float(min(ratio * ratio * tint, 1.0) * self._figure("specular", "specularFactor", 1.0)), 6)

    @property
    def sheen(self) -> float:
        """How brightly its rim catches light, as cloth does."""
        return float(max(self._figure("sheen", "sheenColorFactor", (0.0,))))

    @property
    def clearness(self) -> float:
        """The opacity that transmission takes away. Clear glass keeps a little, or its reflections would fade too."""
        passed = self._figure("transmission", "transmissionFactor", 0.0)
        return float(0.8 * passed * (1.0 - self.metal * ("metal" not in self.maps)))

    @property
    def coverage(self) -> tuple[Literal["opaque", "mask", "blend"], float]:
        """The alpha mode and opacity for a renderer with no refraction, which blends what transmits light."""
        opacity = 1.0 if self.alpha == "opaque" else self.opacity
        return ("blend", opacity * (1.0 - self.clearness)) if self.clearness else (self.alpha, opacity)
