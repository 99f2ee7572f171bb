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
_TOE, _THINNEST, _TAPER = 0.16, 0.17, 0.07
"""How far its foot spreads, the least that it is thick, and how far its back and its ends lean in."""
_HALF_WIDTH = 0.48
_HEIGHTS, _CRAG = (0.52, 0.84), (0.4, 1.0, 1.05, 0.75, 0.8, 0.5, 0.25)
"""The least and most height, and the share of it at even steps from end to end."""
_FALLEN, _TALUS = 12, ((-0.42, 0, 0.15), (0.42, 0, 0.34))
"""How many blocks lie at its foot, and within what bounds."""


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
        ribs = tk.noise(p, size_m=(0.26, 1.6, 9.0), seed=self.key("ribs")) * (1 - 0.4 * rise)
        notch = tk.ridge(rise - 0.25, width=0.2) * tk.smoothstep(0.3, -0.3, ribs)  # only between the ribs
        face = _FACE + _BUTTRESS * ribs + _TOE * np.square(1 - rise) - _NOTCH * notch
        face = np.maximum(face + _BROW * tk.smoothstep(0.68, 0.85, rise), _BACK + _THINNEST)
        ends = np.abs(x) - _HALF_WIDTH + _TAPER * rise + 1.5 * np.square(z + 0.05)
        sloping = 0.8  # the distance to a slope is less than the way straight to it
        return np.asarray(np.max([sloping * (z - face), _BACK + _TAPER * rise - z, sloping * (y - top), ends], axis=0))

    def talus(self) -> Array:
        return self.random("talus").uniform(*_TALUS, size=(_FALLEN, 3))

    def layout(self) -> tk.Layout:
        return tk.Layout(anchors=[scan_anchor(self.stone, heading=(0, 0.3, 1))], fitted=220)
