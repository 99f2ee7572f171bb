"""Any mass of rock as beds that have cracked into blocks, which gives it ledges and flat fracture planes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import grained, silted
from hecton.forge.recipes.stone.shards import Shard
from hecton.forge.toolkit import Array

ROCKS = {  # from the softest bed to the hardest
    "limestone": ("#50463c", "#786850", "#8c7e68", "#8c887c"),
    "sandstone": ("#6e3c2a", "#a55e38", "#cb9660", "#b9a184"),
    "shale": ("#363b44", "#5c5a58", "#6c7880", "#8c9492"),
}
_SOFT, _HARD, _MASSIVE = (0.14, 0.26), (0.2, 0.5), (0.9, 1.6)
"""Beds' thicknesses, as shares of the spacing of the joints."""
_LAP = 0.09
"""How far a block reaches into its neighbours, so that no gap outlines it. In joint spacings, as are the next."""
_RECESS, _RAGGED, _CHIP = 0.18, 0.1, 0.11
_NEIGHBOURS, _THIN, _INFILL = 8, 0.35, 8
_FRETS, _LEDGES = (0.62, 0.06), 0.2
"""A scallop's width and depth, and the spacing of the small ledges. In joint spacings too."""
_GROWTH = ("#74505c", "#745850", "#645840", "#646840")
"""From the shade to the light."""


def along_beds(p: Array, up: Array, stretch: float) -> Array:
    """Places for a noise whose shapes are to be this much longer along the beds than across them."""
    return np.asarray(p + (stretch - 1) * up * tk.dot(p, up)[:, None])


def fretted(stone: tk.Mesh, up: Array, joint: float, seed: int) -> tk.Mesh:
    """With its crevices filled, and dissolved into scallops with sharp crests, so that no face is flat."""
    stone, (wide, deep) = tk.infilled(stone, _INFILL), joint * np.array(_FRETS)
    crests = tk.noise(along_beds(stone.positions, up, 1.5), wide, seed, 2, 0.75, ridged=True)
    return stone.displaced(deep * (np.clip(crests, -1, 1) - 0.5))


@dataclass(frozen=True)
class Bedrock:
    """How a rock about one unit across was laid down."""

    up: Array
    planes: Array
    """Where each bed meets the next, along `up`."""
    hardness: Array
    joint: float
    """The spacing of the cracks that cross the beds."""
    strike_deg: float

    @classmethod
    def laid(cls, joint: float, dip: float, random: np.random.Generator) -> Self:
        """Hard and soft beds in turn, and now and then a massive one."""
        count = round(4.2 / joint)
        soft, massive = np.arange(count) % 2 == 1, random.random(count) < 0.35
        hard = np.where(massive, random.uniform(*_MASSIVE, count), random.uniform(*_HARD, count))
        planes = joint * np.cumsum(np.where(soft, random.uniform(*_SOFT, count), hard)) - 0.3
        hardness = np.where(soft, random.uniform(0.0, 0.35, count), random.uniform(0.6, 1.0, count))
        up = tk.unit((dip * random.choice([-1, 1]) * random.uniform(0.75, 1), 1, dip * random.uniform(-0.5, 0.5)))
        return cls(up, planes, hardness[1:], joint, random.uniform(0, 90))

    def hardness_at(self, p: Array) -> Array:
        return np.asarray(self.hardness[np.searchsorted(self.planes[1:-1], tk.dot(p, self.up))])

    def _sites(self, bed: int, reach: float, random: np.random.Generator) -> Array:
        """The middles of one bed's blocks. Thin beds crack as widely as thick ones, or they would be rubble."""
        steps = np.arange(-reach, reach, self.joint)
        places = np.stack(np.meshgrid(steps, steps * 1.25), axis=-1).reshape(-1, 2)
        places = places + self.joint * (random.uniform(-0.42, 0.42, places.shape) + random.random(2))
        flat = places[:, :1] * tk.around(self.strike_deg) + places[:, 1:] * tk.around(self.strike_deg + 90)
        return np.asarray(flat + self.up * (self.planes[bed : bed + 2].mean() - tk.dot(flat, self.up))[:, None])

    def blocks(
        self, mass: Callable[[Array], Array], wear: float, random: np.random.Generator, undercut: float = 0.0
    ) -> list[Shard]:
        """The blocks that lie in a distance field, each cut back to a plane near its surface."""
        made, key = [], int(random.integers(1 << 30))
        for bed, hardness in enumerate(self.hardness):
            sites, (low, high) = self._sites(bed, 0.95, random), self.planes[bed : bed + 2]
            # Soft beds wear back only where the surge reaches, and slabs come away across several beds at once.
            exposure = tk.smoothstep(-0.3, 0.5, tk.noise(sites, self.joint * np.array([3.5, 1.0, 3.5]), key))
            scars = tk.cells(sites, self.joint * np.array([1.5, 4.0, 1.5]), key).value - 0.5
            depths = mass(sites) + self.joint * (0.5 + wear) * (
                _RECESS * exposure * (0.7 - hardness) + 2 * _RAGGED * scars
            )
            depths += self.joint * undercut * (high - low < _THIN * self.joint)
            kept = np.flatnonzero((depths < 0.3 * self.joint) & (sites[:, 1] > -0.6 * self.joint))
            steps = 0.25 * self.joint * np.eye(3)
            slopes = np.column_stack([mass(sites[kept] + step) - mass(sites[kept] - step) for step in steps])
            for number, outward in zip(kept, tk.unit(slopes + 1e-9), strict=True):
                site, lap = sites[number], _LAP * self.joint * (1.3 - hardness)
                others = sites[np.argsort(tk.length(sites - site), kind="stable")[1 : _NEIGHBOURS + 1]]
                # Joints lean a little, and the outer face stands steeper than the mass does.
                walls = tk.unit(tk.unit(others - site) + random.normal(0, 0.07, (_NEIGHBOURS, 1)) * self.up)
                block = Shard(site, walls, tk.length(others - site) / 2 + 2 * _LAP * self.joint, np.zeros(_NEIGHBOURS))
                block = block.cut([self.up, -self.up], [high + lap, lap - low], 0.4)
                face = tk.unit(outward + random.normal(0, 0.08, 3))
                block = block.cut(face, [tk.dot(face, site) - max(depths[number], -self.joint)])
                block = block.about(site - face * max(depths[number] + 0.12 * self.joint, 0))
                if block.reach.min() > 0.03 * self.joint:
                    made.append(self._weathered(block, depths[number] > -0.8 * self.joint, wear, random))
        return made

    def _weathered(self, block: Shard, is_bare: bool, wear: float, random: np.random.Generator) -> Shard:
        block = block.about(block.corners()[0].mean(axis=0))
        depth = _CHIP * self.joint * (0.6 + wear)
        return block.chipped(7, depth, random).chipped(8, 0.3 * depth, random) if is_bare else block

    def ledged(self, paint: tk.Paint, t: tk.Texels, size_m: float, seed: int) -> tk.Paint:
        """With laminae that stand out as small, broken ledges."""
        block_m, wall = self.joint * size_m, tk.smoothstep(0.9, 0.6, np.abs(tk.dot(t.normal, self.up)))
        p = along_beds(t.position, self.up, 3.0)
        level = tk.dot(t.position, self.up) / (_LEDGES * block_m) + 0.55 * tk.noise(p, 0.7 * block_m, seed, 4, 0.42)
        rise, breaks = level % 1, tk.noise(p + 7 * np.floor(level)[:, None], 0.6 * block_m, seed + 1, 2)
        proud = wall * tk.smoothstep(-0.35, 0.45, breaks)
        ledge = np.interp(rise, (0.0, 0.2, 0.35, 1.0), (0.0, 1.0, 1.0, 0.0)) - 0.5
        return paint.raised(0.16 * _LEDGES * block_m * proud * ledge).tinted(1 + 0.2 * proud * ledge)

    def paint(self, t: tk.Texels, size_m: float, rock: str, tone: Array, seed: int) -> tk.Paint:
        """Bare stone: each bed its own colour, with laminae, damp cavities, and stains below the ledges."""
        p, wall = t.position / size_m, tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))
        laminae = wall * np.clip(4 * tk.noise(along_beds(p, self.up, 21), 0.2, seed), -1, 1)
        hardness = self.hardness_at(p - 0.04 * self.joint * t.normal)
        colour = tk.ramp(0.7 * hardness + 0.08 * laminae + 0.36 * tone - 0.1, ROCKS[rock])
        paint = grained(tk.Paint(colour, 0.82, height=0.0005 * size_m * laminae), t, 0.06 * size_m, seed + 1)
        paint = self.ledged(paint, t, size_m, seed + 3)
        wet = tk.smoothstep(0.8, 0.25, t.occlusion)
        paint = paint.layer(0.65 * wet, colour="#302a24", roughness=0.45, grime=1.0)
        runs = wall * tk.smoothstep(0.1, 0.8, tk.noise(p, (0.016, 0.2, 0.016), seed + 2, 2))
        return paint.layer(0.3 * runs, colour="#3e4430", grime=1.0)


def lushness(p: Array, up: Array, size_m: float, age: float, seed: int) -> Array:
    """Over 0 where things grow: in patches, which are largest on the ledges and near the seabed."""
    patches, low = tk.noise(p, 0.1 * size_m, seed, 3, 0.7), tk.smoothstep(0.25, 0.0, p[:, 1] / size_m)
    return np.asarray(0.55 * patches + 0.35 * np.abs(up) + 0.25 * up + 0.25 * low + 0.7 * age - 0.6)


def fouled(paint: tk.Paint, t: tk.Texels, size_m: float, age: float, silt: float, seed: int) -> tk.Paint:
    """With turf in the light, pink crusts in the shade, and silt on the ledges. The substance draws each of them."""
    up, fine = t.normal[:, 1], tk.noise(t.position, 9 * t.size_m, seed + 1, 2)
    lush = lushness(t.position, up, size_m, age, seed) + 0.07 * fine - 0.2 * t.curvature
    light = 0.4 + 0.4 * up + 0.4 * tk.noise(t.position, 0.07 * size_m, seed + 2, 2)
    paint = paint.layer(0.35 * tk.smoothstep(-0.22, 0.0, lush), colour="#54543c")  # a film runs ahead of it
    paint = paint.layer(
        tk.smoothstep(-0.02, 0.02, lush), colour=tk.ramp(light, _GROWTH), roughness=0.85, grime=0.7, substance="growth"
    )
    return silted(paint.raised(1.5 * t.size_m * tk.smoothstep(-0.03, 0.06, lush)), t, silt - 0.35, 0.12 * fine)
