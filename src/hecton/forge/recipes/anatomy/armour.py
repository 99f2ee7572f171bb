"""Plates and horns of bone, which grow out of the skin and have outlines of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

Hide = Callable[[Array, Array, Array], Array]
"""Gives the points that stand some height off the sculpted skin, from `axial`, `rise` and that height."""
_SHIELD = ((0.0, 0.0), (0.0, 0.7), (0.25, 0.95), (0.52, 1.0), (0.68, 0.8), (0.8, 0.58), (0.92, 0.28), (1.0, 0.0))
"""Half a plate's outline, as shares of its length and its width, from its root to its point."""
_BOSS = 0.72
"""Along a plate, where it began to grow, and stands highest."""
_TIERS = ((1.2, -1.8), (1.0, 0.3), (0.9, 0.95), (0.5, 1.3), (0.0, 1.75))
"""Its rings' sizes and heights: a wall from under the skin, a bevel, and the slope up to the boss."""
_HORN = ((-0.3, 0.3), (-0.13, 1.65), (0.02, 1.25), (0.17, 1.0), (0.38, 0.8), (0.6, 0.56), (0.82, 0.3), (1.0, 0.0))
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
        half, key = np.array(_SHIELD), round(1000 * (self.axial + 7 * self.rise))
        outline = np.concatenate([half, half[-2:0:-1] * (1, -1)]) - (_BOSS, 0)
        chips = 1 + 0.11 * tk.noise(np.column_stack([outline, 0 * outline[:, 0]]), 0.3, key)
        size, high = np.array(_TIERS).T[..., None]
        along, across = _BOSS + size * chips * outline[:, 0], size * chips * outline[:, 1]
        lift = self.proud * np.where(high > 0, high * (1.5 * along - 0.1), high)  # its root dips under the skin
        axial = np.maximum(self.axial + self.long * along, 0.3 * self.axial)  # none reaches past the snout
        rings = hide(axial, self.rise + self.slant * along + self.wide * across, lift)
        mesh = tk.loft(rings, inward=np.maximum(1 - size[:, 0], 0), span=along, across=across, own=tk.lot(key))
        return replace(mesh, uv=None).painted("plate")


def horn(base: Array, reach: Array, radius: float, hook: Array, flat: float = 1.0) -> tk.Mesh:
    """As a `spike`, with a root that the skin runs out over."""
    t, girth = np.array(_HORN).T
    path = base + np.outer(t, reach) + np.outer(t * t, hook)
    return tk.sweep(path, radius * girth, profile=tk.circle(8) * (1.0, flat), up=(0, 0.01, 1), span=t).painted("horn")


def bony(t: tk.Texels, colours: Sequence[str | Array], body_m: float, seed: int) -> tk.Paint:
    """A plate, from its dark root through its body to its worn rim, with a line for each year's growth."""
    inward, fine = t["inward"], tk.noise(t.position, max(0.004 * body_m, 3 * t.size_m), seed, 2)
    broad = tk.noise(t.position, 0.025 * body_m, seed + 1, 2)
    years = np.abs(tk.sin(13 * (inward + 0.03 * broad)))
    worn = np.maximum(0.75 * tk.ridge(inward - 0.08 + 0.04 * fine, 0.14), tk.ridge(inward - 1, 0.45)) * t["span"]
    shade = (
        0.5 * tk.smoothstep(0.0, 0.6, t["span"])
        + 0.6 * worn
        + 0.12 * years
        + 0.05 * (broad + fine)
        + 0.2 * t["own"]
        - 0.22
    )
    pits = tk.smoothstep(0.45, 0.8, fine + 0.3 * broad)
    paint = tk.Paint(tk.ramp(shade, colours), 0.42 + 0.12 * fine, height=t.size_m * (0.5 * years - 0.6 * pits))
    return paint.tinted(1 - 0.3 * pits).layer(1.0, substance="limestone")
