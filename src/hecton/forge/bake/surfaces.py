"""What a recipe's painter is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.assets.rules import SLOT_ALPHA
from hecton.assets.substances import SUBSTANCES
from hecton.files import nearest
from hecton.forge.geometry.mesh import Mesh


@dataclass(frozen=True)
class Texels:
    """Some of one surface's texels. A painter treats each on its own, as it is called on many batches."""

    position: Array  # (n, 3), metres, on the source
    normal: Array  # (n, 3)
    occlusion: Array  # (n,), 1 in the open and 0 when enclosed
    curvature: Array  # (n,), from -1 in a crease to 1 on an edge
    thickness: Array  # (n,), metres to the far side
    size_m: float
    """The side of one of LOD0's texels. Detail finer than two of these only adds noise."""
    _source: Mesh = field(repr=False)
    _faces: Array = field(repr=False)
    _weights: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.position)

    def __getitem__(self, attribute: str) -> Array:
        """One of the source's per-vertex attributes, interpolated."""
        if attribute not in self._source.attributes:
            raise KeyError(f"no mesh is tagged '{attribute}'; {nearest(attribute, self._source.attributes)}")
        return self._blend(*self._source.attributes[attribute].take(self._vertices, axis=0))

    @cached_property
    def _vertices(self) -> Array:
        return np.ascontiguousarray(self._source.faces.take(self._faces, axis=0).T)

    def of_faces(self, values: Array) -> Array:
        """Each texel's row of an array that has one for each of the source's faces."""
        return np.asarray(values[self._faces])

    def of_corners(self, values: Array) -> Array:
        """Values (m, 3, ...) at the corners of the source's faces, interpolated."""
        return self._blend(*np.moveaxis(values[self._faces], 1, 0))

    def _blend(self, a: Array, b: Array, c: Array) -> Array:
        u, v = self._weights.T.reshape(2, -1, *[1] * (a.ndim - 1))
        return np.asarray(a + (b - a) * u + (c - a) * v)


def rgb(colour: str | ArrayLike) -> Array:
    """sRGB from 0 to 1, given as that or as `#rrggbb`."""
    if isinstance(colour, str):
        return np.array(list(bytes.fromhex(colour.removeprefix("#"))), np.float32) / 255
    return np.asarray(colour, np.float32)


def substance_codes(substance: str | ArrayLike) -> Array:
    """A substance's number, given as that or by name."""
    if isinstance(substance, str):
        if substance not in SUBSTANCES:
            raise ValueError(f"there is no substance '{substance}'; {nearest(substance, SUBSTANCES)}")
        substance = list(SUBSTANCES).index(substance)
    return np.asarray(substance, np.int8)


@dataclass(frozen=True)
class Paint:
    """A PBR material. Each field is one value, or one for each texel."""

    colour: str | ArrayLike
    """sRGB, with no light or shadow in it."""
    roughness: ArrayLike = 0.7
    metal: ArrayLike = 0.0
    emission: str | ArrayLike = (0.0, 0.0, 0.0)
    """sRGB; white is four times as bright as a lit white surface."""
    height: ArrayLike = 0.0
    """Fine relief in metres, which goes into the normal map."""
    wear: ArrayLike = 0.0
    """With the baked edges, the red vertex channel of rocks and machines."""
    grime: ArrayLike = 0.0
    """With the baked cavities, their green vertex channel."""
    substance: str | ArrayLike = -1
    """The tiling texture that gives its grain, such as `sand`. Unnamed, it follows from the metal or the thickness."""
    opacity: ArrayLike = 1.0
    """In the slot `cutout`, what is under a half is cut away. In `sheer`, the water shows through."""

    def layer(self, mask: ArrayLike, **top: str | ArrayLike) -> "Paint":
        """With the named fields blended in where `mask` is 1: `paint.layer(rust, colour="#7a3b1c", metal=0)`."""
        share, blended = np.clip(np.asarray(mask, np.float32), 0.0, 1.0), {}
        for name, value in top.items():
            if name == "substance":
                blended[name] = np.where(share > 0.5, substance_codes(value), substance_codes(self.substance))
                continue
            under, over = rgb(getattr(self, name)), rgb(value)
            weight = share[..., None] if name in ("colour", "emission") else share
            # Stored by column, as NumPy is slow over rows of three.
            blended[name] = np.add(
                under, np.multiply(np.subtract(over, under, order="F"), weight, order="F"), order="F"
            )
        return replace(self, **blended)

    def under(self, top: "Paint", mask: ArrayLike) -> "Paint":
        """With the whole of `top` blended in where `mask` is 1."""
        return self.layer(mask, **{entry.name: getattr(top, entry.name) for entry in fields(top)})

    def tinted(self, factor: ArrayLike) -> "Paint":
        """With each texel's colour multiplied by a number (n,) or a colour (n, 3)."""
        scale = np.asarray(factor, np.float32)
        return replace(
            self, colour=np.multiply(rgb(self.colour), scale[:, None] if scale.ndim == 1 else scale, order="F")
        )

    def raised(self, height_m: ArrayLike) -> "Paint":
        """With more relief."""
        return replace(self, height=np.add(self.height, height_m))


Painter = Callable[[Texels], Paint]


@dataclass(frozen=True)
class Surface:
    """A painter with a material slot. Each slot in use is a draw call, so most surfaces stay in `primary`."""

    paint: Painter
    slot: Literal["primary", "worn", "trim", "emissive", "cutout", "sheer", "glass"] = "primary"
    """`cutout` and `sheer` use the paint's opacity. `glass` is one clear material that all assets share."""
    two_sided: bool = False
    """For open sheets. Their backs are drawn, and they need not be closed."""
    bend: Callable[[Texels], Array] | None = None
    """Gives the normals to bake in place of the source's, as from a normal map."""

    def __post_init__(self) -> None:
        if self.slot in SLOT_ALPHA:  # its far side shows through it
            object.__setattr__(self, "two_sided", True)
