"""A landmark of old reef limestone, which the surge has bored through."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.recipes.stone.landform import Landform, LandformParameters
from hecton.forge.recipes.stone.shards import Shard
from hecton.forge.toolkit import Array

_EYE = np.array([0.0, 0.232, 0.0])
"""The middle of the opening."""
_CLEAR, _BORE = 0.22, 0.242
"""The radius that colliders leave clear, and the one that rock does."""
_SPINE = np.array(
    [  # x, y and radius, from the buttress's foot over the span to the slender leg's
        (0.38, -0.02, 0.2),
        (0.35, 0.2, 0.14),
        (0.27, 0.42, 0.14),
        (0.11, 0.52, 0.115),
        (-0.1, 0.52, 0.1),
        (-0.25, 0.41, 0.11),
        (-0.31, 0.22, 0.095),
        (-0.35, -0.02, 0.155),
    ]
)
_TOWER, _TOWER_RADII = (0.58, 0.84), (0.13, 0.07)
"""The least and most height of the stack that stands on one shoulder, and its radius at each end."""
_SPUR_RADII = (0.07, 0.09)
_SKEW, _BOW = 0.2, 0.06
"""The most that it is turned out of its plane, and that its span bows."""
_FALLEN = ((0.36, 0.24), (0.46, -0.2), (-0.33, 0.2), (-0.5, 0.09), (-0.36, -0.19), (0.55, 0.14), (0.27, 0.25))
"""Where blocks lie, along X toward the buttress and along Z."""


class ReefArchParameters(LandformParameters):
    size: float = Field(14.0, ge=6.0, le=20.0)
    """Width in metres. The opening runs along Z and is 0.44 of this across."""


class ReefArch(Landform[ReefArchParameters]):
    """A bedded, fractured arch hung with weeds, soft corals and sea fans, which a diver can swim through."""

    name = "reef_arch"
    joint = 0.12
    undercut = 0.1
    strays = 0.004

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size)

    @cached_property
    def side(self) -> int:
        """Toward the buttress, along X."""
        return int(self.random("blocks").choice([-1, 1]))

    @cached_property
    def limbs(self) -> tuple[Array, Array, Array, Array]:
        """The ends and radii of each length of the arch, of its tower, and of the spur that props its buttress."""
        random = self.random("limbs")
        x, y, radii = _SPINE.T
        skew, bow = random.uniform(-_SKEW, _SKEW), random.uniform(-_BOW, _BOW)
        points = np.column_stack([self.side * x, y, skew * x + bow * (1 - 9 * x * x)])
        radii = radii * random.uniform(0.88, 1.18, len(radii))
        shoulder, top = points[random.choice([2, 2, 3, 5])], random.uniform(*_TOWER)
        summit = np.array([shoulder[0] * random.uniform(0.9, 1.25), top, shoulder[2]])
        toe = points[0] + (self.side * random.uniform(0.0, 0.1), 0, random.uniform(-0.2, 0.2))
        starts, ends = np.vstack([points[:-1], shoulder, points[1]]), np.vstack([points[1:], summit, toe])
        first, last = np.transpose([_TOWER_RADII, _SPUR_RADII])
        return starts, ends, np.r_[radii[:-1], first], np.r_[radii[1:], last]

    def mass(self, p: Array) -> Array:
        body = tk.sd_limbs(p, *self.limbs, 0.02)[0] + 0.02 * tk.noise(p, size_m=0.2, seed=self.key("lumps"))
        return np.maximum(body, _BORE - tk.length((p - _EYE) * (1, 1, 0)))

    def trimmed(self, block: Shard) -> Shard | None:
        inward = tk.unit((_EYE - block.centre) * (1, 1, 0))
        block = block.cut(inward, [tk.dot(inward, _EYE) - _BORE])
        return block if block.reach.min() > 0.003 else None

    def talus(self) -> Array:
        places = np.array([(self.side * x, 0.0, z) for x, z in _FALLEN])
        return np.asarray(places + self.random("talus").normal(0, 0.012, (len(places), 1)) * (1, 0, 1))

    def is_free(self, p: Array) -> Array:
        return np.asarray(super().is_free(p) & (tk.length((p - _EYE) * (1, 1, 0)) > _BORE + 0.05))

    def layout(self) -> tk.Layout:
        size, through = self.parameters.size, np.array([0, 0, 0.5])
        return tk.Layout(
            anchors=[scan_anchor(self.stone, heading=(0, 0, 1))],
            sockets=[tk.Marker.at("Passage", _EYE * size)],
            openings=[tk.Collider.capsule("Passage", (_EYE + through) * size, (_EYE - through) * size, _CLEAR * size)],
            fitted=400,
        )
