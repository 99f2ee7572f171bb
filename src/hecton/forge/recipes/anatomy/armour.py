"""Plates and horns of bone, which grow out of the skin and have outlines of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.skin import ridge
from hecton.forge.toolkit import Array

Hide = Callable[[Array, Array, Array], Array]
"""Gives the points that stand some height off the sculpted skin, from `axial`, `rise` and that height."""
_SHIELD = (0.8, 0.95, 1.0, 1.0, 0.74, 0.4, 0.0)
"""A plate's width from its root to its point."""
_HORN = ((-0.25, 1.0), (-0.08, 1.9), (0.04, 1.3), (0.17, 1.0), (0.38, 0.8), (0.6, 0.56), (0.82, 0.3), (1.0, 0.0))
"""A horn's girth along it. Skin is drawn up round its root."""


@dataclass(frozen=True)
class Scute:
    """A keeled shield, whose root is sunk in the skin and whose point laps over whatever is behind it."""

    axial: float
    rise: float
    """At 1, it lies across the back."""
    long: float
    wide: float
    """Half its width, in rise."""
    proud: float
    slant: float = 0.0
    """How far it climbs from its root to its point, in rise."""

    def mesh(self, hide: Hide) -> tk.Mesh:
        across, along = np.meshgrid(np.linspace(-1, 1, 7), np.linspace(0, 1, len(_SHIELD)))
        width = np.array(_SHIELD)[:, None]
        lift = self.proud * (1.5 * along - 0.45 + (0.2 + 0.9 * along) * width * (1 - np.abs(across)))
        points = hide(self.axial + self.long * along, self.rise + self.slant * along + self.wide * width * across, lift)
        inward = np.minimum((1 - np.abs(across)) * width, 1.6 * (1 - along))
        return tk.sheet(points, 0.45 * self.proud, inward=inward, span=along, own=self.axial * 37 % 1).painted("plate")


def horn(base: Array, reach: Array, radius: float, hook: Array, flat: float = 1.0) -> tk.Mesh:
    """As a `spike`, with a root that the skin runs out over."""
    t, girth = np.array(_HORN).T
    path = base + np.outer(t, reach) + np.outer(t * np.abs(t), hook)
    return tk.sweep(path, radius * girth, profile=tk.circle(8) * (1.0, flat), up=(0, 0.01, 1), span=t).painted("horn")


def bony(t: tk.Texels, colours: tuple[str, str, str], body_m: float, seed: int) -> tk.Paint:
    """A plate, from its dark root through its body to its worn rim, with a line for each year's growth."""
    inward, fine = t["inward"], tk.noise(t.position, max(0.004 * body_m, 3 * t.size_m), seed, 2)
    broad = tk.noise(t.position, 0.025 * body_m, seed + 1, 2)
    years = np.abs(tk.sin(13 * (inward + 0.03 * broad)))
    worn = np.maximum(ridge(inward + 0.04 * fine, 0.26), 0.8 * ridge(t["across"], 0.2)) * t["span"]
    shade = (
        0.5 * tk.smoothstep(0.0, 0.6, t["span"])
        + 0.6 * worn
        + 0.12 * years
        + 0.05 * (broad + fine)
        + 0.12 * t["own"]
        - 0.12
    )
    pits = tk.smoothstep(0.45, 0.8, fine + 0.3 * broad)
    paint = tk.Paint(tk.ramp(shade, colours), 0.42 + 0.12 * fine, height=t.size_m * (0.5 * years - 0.6 * pits))
    return paint.tinted(1 - 0.3 * pits).layer(1.0, substance="skin")
