"""Tilted beds that break out of the sand, on a tile one unit wide."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.shards import Shard
from hecton.forge.toolkit import LEVEL, Array, Y

# The main outcrop, and its outliers. Radii are toward the scarp, and along it.
_ROUND, _LONG = np.array([0.22, 0.21]), np.array([0.14, 0.37])
_OUTLIER_RADII, _OUTLIER_OUT, _OUTLIER_TURNS_DEG = ((0.06, 0.08), (0.09, 0.125)), (0.24, 0.31), (115, 180, 245)

# Each ledge is a hard bed over a soft one.
_WALLS = 9
_SMALLER = np.array([0.17, 0.2])  # each ledge than the lowest, for each one under it
_THICKNESS = ((0.015, 0.018), (0.026, 0.036))  # the least and most, of the soft bed and the hard one
_RHYTHM = (1.5, 0.7, 1.2, 0.8)  # of the hard beds' thicknesses, from the lowest up
_UNDERCUT = 0.86  # the share of the hard bed's reach that the soft one keeps
_ROOT, _KEYED = 0.12, 0.012  # how far the lowest soft bed reaches down, and each of the others
_FLAGS, _FLAG, _LAP = 2, (0.012, 0.02), 0.001  # that a soft bed splits into: their thickness, and their overlap


class Ledge(NamedTuple):
    """A hard bed, with the soft one that has worn back under it."""

    hard: Shard
    soft: Shard

    @property
    def up(self) -> Array:
        return np.asarray(self.hard.faces[_WALLS])

    def jointed(self, random: np.random.Generator) -> tuple[list[Shard], list[Shard]]:
        """The blocks of each bed."""
        girth = float(self.hard.reach[:_WALLS].mean())
        offsets = random.uniform(-1.4, 1.4, size=(120, 3)) * girth
        offsets -= self.up * tk.dot(offsets, self.up)[:, None]
        count, relief = round(1 + 75 * girth), 0.006 + 0.065 * girth
        blocks = self.hard.shattered(self.hard.centre + offsets, count, relief, random)
        return blocks, self._flags(offsets, girth, random)

    def _flags(self, offsets: Array, girth: float, random: np.random.Generator) -> list[Shard]:
        """The soft bed as thin flags, each jointed in its own places and worn back by its own amount."""
        bed, up, made = self.soft, self.up, []
        top, is_wall = float(tk.dot(up, bed.centre) + bed.reach[_WALLS]), np.arange(len(bed.reach)) < _WALLS
        planes = top - np.cumsum(np.r_[0, random.uniform(*_FLAG, _FLAGS - 1), 1])
        for number, (high, low) in enumerate(pairwise(planes)):
            inside = bed.centre + up * (high - _FLAG[0] / 2 - tk.dot(up, bed.centre))
            if (flag := bed.about(inside)).reach.min() > 0:
                flag = replace(flag, reach=flag.reach - random.uniform(0, _FLAG[1]) * is_wall)
                flag = flag.cut([up, -up], [high + _LAP * bool(number), _LAP - low], exposure=0.3)
                sites = inside + random.permutation(offsets)
                made += flag.shattered(sites, count=round(1 + 22 * girth), relief=0.01, random=random)
        return made


@dataclass(frozen=True)
class Outcrop:
    """A stack of ledges."""

    centre: Array
    scarp: Array  # the way that their broken ends face
    radii: Array  # toward the scarp, and along it
    beds: int

    @property
    def along(self) -> Array:
        return np.cross(self.scarp, Y)

    def plan(self, p: Array) -> Array:
        """Distance outside it, seen from above."""
        flat = (p - self.centre) * LEVEL
        ahead, aside = tk.dot(flat, self.scarp), tk.dot(flat, self.along)
        return tk.sd_ellipsoid(np.column_stack([ahead, 0 * ahead, aside]), (0, 0, 0), (self.radii[0], 1, self.radii[1]))

    def _walls(self, radii: Array, up: Array, random: np.random.Generator) -> tuple[Array, Array]:
        """The planes round one ledge, most of which lean back."""
        ring = tk.around((np.arange(_WALLS) + random.uniform(-0.3, 0.3, _WALLS)) * (360 / _WALLS))
        lean = random.uniform(-0.1, 0.4, (_WALLS, 1)) * up
        faces = tk.unit(ring[:, :1] * self.scarp + ring[:, 2:] * self.along + lean)
        return faces, tk.length(ring * (radii[0], 0, radii[1])) * random.uniform(0.72, 0.98, _WALLS)

    def ledges(self, top: float, dip: float, massive: float, random: np.random.Generator) -> list[Ledge]:
        """Stacked from the height `top`. Each steps back from the scarp, and slips to one side."""
        up, centre, made = tk.unit(Y - dip * self.scarp + random.normal(0, scale=0.05) * self.along), self.centre, []
        for bed in range(self.beds):
            radii = self.radii * (1 - bed * _SMALLER)
            soft, hard = random.uniform(*_THICKNESS) * (0.6 + 3.5 * self.radii.mean())
            hard *= massive * _RHYTHM[bed]
            (faces, reach), middle = self._walls(radii, up, random), centre + up * (top + soft + hard / 2)
            level, keyed = tk.dot(up, middle), _KEYED if bed else _ROOT
            slab = Shard(middle, faces, reach, np.ones(_WALLS))
            slab = slab.cut(up, level + hard / 2, exposure=0.51).cut(-up, hard / 2 - level, exposure=0.1)
            under = Shard(middle - up * (hard + soft) / 2, faces, _UNDERCUT * reach - 0.004, np.ones(_WALLS))
            under = under.cut(up, level, exposure=0.0).cut(-up, hard / 2 + soft + keyed - level, exposure=0.0)
            made.append(Ledge(slab, under))
            top += soft + hard - 0.004
            centre = centre - 0.1 * radii[0] * self.scarp + random.uniform(-0.2, 0.2) * radii[1] * self.along
            centre = centre - up * tk.dot(centre - self.centre, up)
        return made


def outcrops(beds: int, random: np.random.Generator) -> list[Outcrop]:
    """A main one, and up to three outliers of the same beds."""
    bearing, long, bulk = random.uniform(0, 360), random.random(), random.uniform(0.55, 1.05)
    scarp = tk.around(bearing + 180 + random.uniform(-50, 50))
    out = 0.19 - 0.13 * long + 0.2 * (1 - bulk)  # a smaller one lies further out, so that laid tiles show no grid
    found = [Outcrop(tk.around(bearing, out), scarp, tk.mix(_ROUND, _LONG, long) * bulk, beds)]
    for number, turn in enumerate(random.permutation(_OUTLIER_TURNS_DEG)[: random.integers(1, 4)]):
        radii = random.uniform(*_OUTLIER_RADII) * (1 - 0.15 * number)
        centre = tk.around(bearing + turn, random.uniform(*_OUTLIER_OUT))
        found.append(Outcrop(centre, scarp, radii, min(beds, 1 if number else 2)))
    return found
