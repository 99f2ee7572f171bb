"""A wall of bedded rock, to stand against a slope or to line a canyon."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.recipes.stone.landform import Landform, LandformParameters
from hecton.forge.toolkit import Array

_BACK, _FACE = -0.2, 0.02
"""Where its back and its face stand, along Z."""
_BUTTRESS, _NOTCH, _BROW = 0.17, 0.05, 0.04
"""How far its ribs stand out, how deeply the surge has undercut it, and how far its cap overhangs."""
_HEIGHTS, _CRAG = (0.52, 0.84), (0.4, 1.0, 1.05, 0.75, 0.8, 0.5, 0.25)
_FALLEN = 12


class CliffFaceParameters(LandformParameters):
    size: float = Field(8.0, ge=4.0, le=18.0)
    """Width in metres. It faces +Z."""


class CliffFace(Landform[CliffFaceParameters]):
    """A jointed cliff with buttresses, an undercut foot, an overhanging cap and fallen blocks."""

    name = "cliff_face"
    joint = 0.115
    dip = 0.34
    undercut = 0.2
    strays = 0.004

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size)

    @cached_property
    def skyline(self) -> Array:
        """Its height at even steps along X. It rises to a crag near one end, and steps down to the other."""
        random = self.random("skyline")
        return np.asarray(random.uniform(*_HEIGHTS, len(_CRAG)) * _CRAG)[:: random.choice([-1, 1])]

    def mass(self, p: Array) -> Array:
        x, y, z = p.T
        top = tk.spline(self.skyline, x + 0.5)
        rise = np.clip(y / top, 0, 1)
        ribs = tk.noise(p, (0.26, 1.6, 9.0), self.key("ribs")) * (1 - 0.4 * rise)
        notch = tk.smoothstep(0.2, 0.0, np.abs(rise - 0.25)) * tk.smoothstep(0.3, -0.3, ribs)
        face = _FACE + _BUTTRESS * ribs + 0.16 * np.square(1 - rise) - _NOTCH * notch
        face = np.maximum(face + _BROW * tk.smoothstep(0.68, 0.85, rise), _BACK + 0.17)
        ends = np.abs(x) - 0.48 + 0.07 * rise + 1.5 * np.square(z + 0.05)
        return np.asarray(np.max([0.8 * (z - face), _BACK + 0.07 * rise - z, 0.8 * (y - top), ends], axis=0))

    def talus(self) -> Array:
        return self.random("talus").uniform((-0.42, 0, 0.15), (0.42, 0, 0.34), (_FALLEN, 3))

    def layout(self) -> tk.Layout:
        return tk.Layout(anchors=[scan_anchor(self.stone, heading=(0, 0.3, 1))], fitted=220)
