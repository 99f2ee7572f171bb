"""A swimmer's body: one closed skin whose edge loops run from the throat, round the lips and down to the tail.

It is one unit long. Places on it are given by `axial`, from 0 at the snout to 1 at the tail, and by `rise`, from -1
under the belly through 0 on the flank, where the mouth lies, to 1 on the back. Every other length is a share of
the body's, with x to its left, y up and z forward.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array, X, Z

SNOUT_Z = 0.4
BELLY, FLANK, BACK = -1.0, 0.0, 1.0  # rises
SIDES = {"L": 1.0, "R": -1.0}
MIRROR = (-1.0, 1.0, 1.0)
_QUARTER = np.pi / 2

# The mouth. Places are axial, in lengths of the mouth.
_HINGE, _THROAT = 1.08, 1.7
_JAW_FIRM, _JAW_FADED = 0.85, 1.9  # where the jaw's hold on the skin starts to loosen, and where it ends
_SLIT_FADED = 2.6  # where the edge loops have rounded into rings
_VAULT = (0.0, 1.0, 1.1, 0.8, 0.0)  # how far its roof and floor bow apart, from the lips to the throat
_LINING_DEPTHS = (1.0, 0.7, 0.4, 0.16, 0.06)  # of its edge loops, which crowd toward the lips


def place(axial: ArrayLike, y: ArrayLike, x: ArrayLike = 0.0) -> Array:
    """Points from their distance behind the snout, their height and their distance to the side."""
    return np.stack(np.broadcast_arrays(x, y, SNOUT_Z - np.asarray(axial, np.float64)), axis=-1)


def _below_lips(sine: Array) -> Array:
    """The jaw's weight round the mouth, which passes from 0 to 1 at each corner."""
    return tk.smoothstep(0.4, -0.4, sine)


class Spot(NamedTuple):
    """A landmark on the left side."""

    axial: float
    rise: float


class Skin(NamedTuple):
    """Places on the body with its mouth shut, so that patterns do not stretch as it opens.

    Its masks and swellings fade to nothing at `long` ahead of and behind `axial`, and `wide` above and below `rise`.
    """

    point: Array
    axial: Array
    rise: Array

    @classmethod
    def of(cls, source: tk.Texels | Mapping[str, Array]) -> Self:
        """From the attributes that `Body.mesh` leaves."""
        return cls(source["rest"], source["axial"], source["rise"])

    @property
    def mirrored(self) -> Array:
        """The points folded onto the left side, for features that come in pairs."""
        return np.concatenate([np.abs(self.point[..., :1]), self.point[..., 1:]], axis=-1)

    def belt(self, *, axial: float, long: float) -> Array:
        """A mask that rings the body."""
        return tk.ridge(self.axial - axial, long)

    def stripe(self, *, rise: float | Array, wide: float) -> Array:
        """A mask that runs from end to end."""
        return tk.ridge(self.rise - rise, wide)

    def mound(self, *, height: float, axial: float, long: float, rise: float, wide: float, lean: float = 0.0) -> Array:
        """A swelling, such as a muscle. It lies `lean` farther back for each unit of rise."""
        return height * tk.ridge(self.axial - axial - lean * self.rise, long) * self.stripe(rise=rise, wide=wide)

    def crest(
        self, *, height: float, axial: float, long: float, rise: float, wide: float, slant: float = 0, pivot: float = 0
    ) -> Array:
        """A lengthwise ridge, such as a brow. It passes through `rise` at the axial `pivot`, and climbs by `slant`."""
        line = tk.ridge(self.rise - rise - slant * (self.axial - pivot), wide)
        return height * line * self.belt(axial=axial, long=long)


Sculpt = Callable[[Skin], Array]


@dataclass(frozen=True)
class Body:
    """A body's proportions."""

    stations: Array
    """Rows of axial, then the heights of the back, flank and belly, then half the width. The first has no size."""
    mouth: float
    """How far back the corner of the mouth is."""
    gape_deg: float
    """How far the jaw hangs open at rest."""
    keel: tuple[float, float] = (0.0, 0.0)
    """How sharp the back and the belly are; below 0 they are boxy."""
    underbite: float = 0.0
    """How far the jaw juts."""
    shape: Callable[[Array, Array], Array] | None = None
    """Moves points, given their flank's height, for a body that is no spindle."""

    @cached_property
    def _curves(self) -> tuple[Any, Any]:
        from scipy.interpolate import PchipInterpolator

        axial, back, flank, belly, width = self.stations.T
        # Girth grows as the root of the distance, which rounds the snout.
        girth = PchipInterpolator(np.sqrt(axial), np.column_stack([back - flank, flank - belly, width]))
        return PchipInterpolator(axial, flank), girth

    def _surface(self, across: Array, up: Array) -> Array:
        """The skin over a disc whose centre is the snout and whose rim is the tail."""
        root = np.sqrt(across * across + up * up) + 1e-9
        cosine, sine, flank = across / root, up / root, self._curves[0](root * root)
        above, below, width = np.moveaxis(self._curves[1](root), -1, 0)
        x = width * cosine * (1 - np.where(sine > 0, *self.keel) * sine * sine)
        height = tk.mix(below, above, tk.smoothstep(-0.5, 0.5, sine))
        points = place(root * root, flank + height * sine, x)
        return points if self.shape is None else self.shape(points, flank)

    def _normals(self, across: Array, up: Array) -> Array:
        step = 2e-3
        sideways = self._surface(across + step, up) - self._surface(across - step, up)
        return tk.unit(np.cross(sideways, self._surface(across, up + step) - self._surface(across, up - step)))

    def _disc(self, axial: ArrayLike, rise: ArrayLike) -> tuple[Array, Array]:
        angle = _QUARTER * np.asarray(rise)
        return np.sqrt(axial) * tk.cos(angle), np.sqrt(axial) * tk.sin(angle)

    def at(self, axial: ArrayLike, rise: ArrayLike, lift: ArrayLike = 0.0) -> Array:
        """Points on the left side, or `lift` above it."""
        return np.asarray(
            self._surface(*self._disc(axial, rise)) + self.normal(axial, rise) * np.asarray(lift)[..., None]
        )

    def line(self, axial: tuple[float, float], rise: float, *, points: int, sunk: float) -> Array:
        """Evenly spaced points just under the skin, for a fin to grow from."""
        return self.at(np.linspace(*axial, points), rise, -sunk)

    def away(self, skin: Skin, axial: float, rise: float) -> Array:
        """How far each place is from a landmark on its own side."""
        return np.asarray(tk.length(skin.mirrored - self.at(axial, rise)))

    def above_flank(self, skin: Skin) -> Array:
        """The height of each place over the line that the mouth lies on."""
        return np.asarray(skin.point[:, 1] - self.at(skin.axial, FLANK)[:, 1])

    def normal(self, axial: ArrayLike, rise: ArrayLike) -> Array:
        """Outward directions on the left side."""
        return self._normals(*self._disc(axial, rise))

    def core(self, axial: ArrayLike) -> Array:
        """Points midway between the back and the belly."""
        return place(axial, (self.at(axial, BACK)[..., 1] + self.at(axial, BELLY)[..., 1]) / 2)

    @cached_property
    def hinge(self) -> Array:
        """The jaw's joint."""
        return place(_HINGE * self.mouth, self.at(self.mouth, FLANK)[1])

    def on_jaw(self, axial: Array) -> Array:
        """How much the jaw carries the skin below the mouth."""
        return tk.smoothstep(_JAW_FADED * self.mouth, _JAW_FIRM * self.mouth, axial)

    def opened(self, points: Array, jaw: ArrayLike) -> Array:
        """Points carried to the jaw's resting gape, each by its weight on the jaw."""
        weight = np.broadcast_to(jaw, points.shape[:-1])
        thrust = np.maximum(points[..., 2] - self.hinge[2], 0) / self.mouth * self.underbite * weight
        arm = points - self.hinge + thrust[..., None] * Z
        return np.asarray(self.hinge + tk.rotate(arm, tk.turn(X, self.gape_deg * weight)))

    def lip(self, angle: Array) -> tuple[Array, Array, Array]:
        """Points round the shut mouth from its left corner, the outward direction there, and the jaw's weight."""
        across = np.sqrt(self.mouth) * tk.cos(angle)
        outward = tk.unit(self._normals(across, 0 * across) * (1, 0, 1))
        return self._surface(across, 0 * across), outward, _below_lips(tk.sin(angle))

    def lining(self, lips: Array, sine: ArrayLike, depth: Array) -> Array:
        """The shut mouth's inside, from the lips at a `depth` of 0 to the throat at 1."""
        points = tk.mix(lips, self.core(_THROAT * self.mouth), depth[..., None])
        above, below, _ = self._curves[1](np.sqrt(0.6 * self.mouth))
        vault = 0.3 * np.minimum(above, below)
        points[..., 1] += vault * np.asarray(sine) * tk.spline(_VAULT, depth)
        return points

    def floor(self, depth: Array) -> Array:
        """Points along the middle of the shut mouth's floor."""
        return self.lining(self.at(0.0, FLANK), sine=-1.0, depth=depth)

    def _loops(self, rows: int, cosine: Array, sine: Array) -> tuple[Array, Array]:
        """Confocal ellipses on the disc: the first is the slit of the mouth, and they round into rings behind it."""
        root = np.linspace(0.004, 1, rows)[:, None]
        slit = self.mouth * tk.smoothstep(_SLIT_FADED * self.mouth, 0, root * root)
        return np.sqrt(root * root + slit) * cosine, root * sine

    def mesh(self, rows: int, sides: int, sculpt: Sculpt) -> tk.Mesh:
        """The skin, raised by `sculpt`. The attribute `gullet` runs from 0 at the lips to 1 in the throat."""
        cosine, sine = tk.circle(sides).T
        across, up = self._loops(rows, cosine, sine)
        axial, rise = across * across + up * up, tk.atan2(up, np.abs(across)) / _QUARTER
        rest = self._surface(across, up)
        relief = sculpt(Skin(rest.reshape(-1, 3), axial.ravel(), rise.ravel())).reshape(rows, sides, 1)
        outer = rest + self._normals(across, up) * relief

        depth = tk.spline(_LINING_DEPTHS, max(rows // 9, len(_LINING_DEPTHS)))[:, None]
        inner = self.lining(outer[0], sine, depth)

        def lined(outside: Array, inside: ArrayLike = 1.0) -> Array:
            return np.concatenate([np.repeat(outside[:1], len(depth), axis=0) * inside, outside])

        jaw = lined(_below_lips(sine) * self.on_jaw(axial), 1 - depth * depth)
        gullet = np.concatenate([np.repeat(depth, sides, axis=1), 0 * axial])
        rings = self.opened(np.concatenate([inner, outer]), jaw)
        mesh = tk.loft(rings, rest=lined(rest), axial=lined(axial), rise=lined(rise), gullet=gullet, jaw=jaw)
        return tk.weighted(mesh, "jaw", mesh.attributes["jaw"]).painted("skin")
