"""Plates, horns and spines of bone, which grow out of the skin and have outlines of their own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

Hide = Callable[[Array, Array, Array], Array]
"""Gives the points that stand some height off the sculpted skin, from `axial`, `rise` and that height."""
LENGTHWISE = (0, 0.01, 1)
"""The `up` of a sweep whose section is to be longest along the body."""

_SHIELD = (  # half a plate's outline, as shares of its length and its width
    (0.0, 0.0),  # the root
    (0.0, 0.7),
    (0.25, 0.95),
    (0.52, 1.0),  # the widest
    (0.68, 0.8),
    (0.8, 0.58),
    (0.92, 0.28),
    (1.0, 0.0),  # the point
)
_BOSS = 0.72  # along a plate, where it began to grow, and stands highest
_TIERS = (  # its rings' sizes, and their heights as shares of `proud`
    (1.2, -1.8),  # under the skin
    (1.0, 0.3),  # the top of its wall
    (0.9, 0.95),  # a bevel
    (0.5, 1.3),
    (0.0, 1.75),  # the boss
)
_HORN = (  # places along a horn, and its girth at each
    (-0.3, 0.3),
    (-0.13, 1.65),  # skin is drawn up round its root
    (0.02, 1.25),
    (0.17, 1.0),
    (0.38, 0.8),
    (0.6, 0.56),
    (0.82, 0.3),
    (1.0, 0.0),
)
_SPIKE = ((-0.2, 1.05), (0.2, 0.98), (0.5, 0.76), (0.8, 0.4), (1.0, 0.0))  # and the same for a spine


class Horn(NamedTuple):
    """Where one grows, and its length as a share of the body's."""

    axial: float
    rise: float
    long: float


@dataclass(frozen=True, kw_only=True)
class Scute:
    """A keeled shield, whose root is sunk in the skin and whose point laps over whatever is behind it."""

    axial: float
    """Of its root."""
    rise: float
    """At 1, it lies across the back."""
    long: float
    """From its root to its point, in axial."""
    wide: float
    """Half its width, in rise."""
    proud: float
    """How far its rim stands off the skin, as a share of the body's length."""
    slant: float = 0.0
    """How far it climbs from its root to its point, in rise."""

    def mesh(self, hide: Hide) -> tk.Mesh:
        half, key = np.array(_SHIELD), round(1000 * (self.axial + 7 * self.rise))
        outline = np.concatenate([half, half[-2:0:-1] * (1, -1)]) - (_BOSS, 0)
        chips = 1 + 0.11 * tk.noise(tk.flat(outline), size_m=0.3, seed=key)
        size, high = np.array(_TIERS).T[..., None]
        along, across = _BOSS + size * chips * outline[:, 0], size * chips * outline[:, 1]
        tilt = 1.5 * along - 0.1  # its root dips under the skin
        lift = self.proud * np.where(high > 0, high * tilt, high)
        axial = np.maximum(self.axial + self.long * along, 0.3 * self.axial)  # none reaches past the snout
        rings = hide(axial, self.rise + self.slant * along + self.wide * across, lift)
        mesh = tk.loft(rings, inward=np.maximum(1 - size[:, 0], 0), span=along, across=across, own=tk.lot(key))
        return replace(mesh, uv=None).painted("plate")


def _hooked(
    taper: ArrayLike, base: ArrayLike, reach: ArrayLike, radius: float, hook: ArrayLike, flat: float
) -> tk.Mesh:
    t, girth = np.array(taper).T
    path = np.asarray(base) + np.outer(t, np.asarray(reach)) + np.outer(t * t, np.asarray(hook))
    return tk.sweep(path, radius * girth, profile=tk.circle(sides=8) * (1.0, flat), up=LENGTHWISE, span=t)


def spike(base: ArrayLike, reach: ArrayLike, radius: float) -> tk.Mesh:
    """A straight, round spine."""
    return _hooked(_SPIKE, base, reach, radius, hook=(0, 0, 0), flat=1.0).painted("bone")


def horn(base: Array, reach: Array, radius: float, hook: ArrayLike, flat: float) -> tk.Mesh:
    """Its tip is bent aside by `hook`, and its section is `flat` times as long as wide."""
    return _hooked(_HORN, base, reach, radius, hook, flat).painted("horn")
