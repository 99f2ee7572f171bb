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
_DAMP, _STAIN, _FILM = "#302a24", "#3e4430", "#54543c"
_GROWTH = ("#74505c", "#745850", "#645840", "#646840")  # from the shade to the light

# The beds. From here on, lengths are shares of the spacing of the joints.
_SOFT, _HARD, _MASSIVE = (0.14, 0.26), (0.2, 0.5), (0.9, 1.6)  # their thicknesses
_SOFTNESS, _HARDNESS, _MASSIVE_SHARE = (0.0, 0.35), (0.6, 1.0), 0.35
_THIN = 0.35  # a thinner bed can be undercut

# The blocks.
_LAP = 0.09  # how far one reaches into its neighbours, so that no gap outlines it
_RECESS, _RAGGED, _CHIP = 0.18, 0.1, 0.11  # how far soft beds, scars and chips cut back
_OUTMOST, _BURIED, _SLIVER = 0.3, 0.8, 0.03  # none is centred farther out, none deeper is chipped, none thinner is kept
_NEIGHBOURS = 8

# Their faces.
_INFILL = 8
_FRETS, _LEDGES = (0.62, 0.06), 0.2  # a scallop's width and depth, and the spacing of the small ledges
_LEDGE = ((0.0, 0.2, 0.35, 1.0), (0.0, 1.0, 1.0, 0.0))  # heights within one, and how far it stands out there


def along_beds(p: Array, up: Array, stretch: float) -> Array:
    """Places for a noise whose shapes are to be this much longer along the beds than across them."""
    return np.asarray(p + (stretch - 1) * up * tk.dot(p, up)[:, None])


def walls(t: tk.Texels) -> Array:
    """1 where a rock is steep, and 0 on its ledges and under them."""
    return tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))


def fretted(stone: tk.Mesh, up: Array, joint: float, seed: int) -> tk.Mesh:
    """With its crevices filled, and dissolved into scallops with sharp crests, so that no face is flat."""
    stone, (wide, deep) = tk.infilled(stone, _INFILL), joint * np.array(_FRETS)
    crests = tk.noise(along_beds(stone.positions, up, stretch=1.5), wide, seed, octaves=2, gain=0.75, ridged=True)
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
        count, lowest = round(4.2 / joint), -0.3
        soft, massive = np.arange(count) % 2 == 1, random.random(count) < _MASSIVE_SHARE
        hard = np.where(massive, random.uniform(*_MASSIVE, count), random.uniform(*_HARD, count))
        planes = joint * np.cumsum(np.where(soft, random.uniform(*_SOFT, count), hard)) + lowest
        hardness = np.where(soft, random.uniform(*_SOFTNESS, count), random.uniform(*_HARDNESS, count))
        sideways, forward = dip * random.choice([-1, 1]) * random.uniform(0.75, 1), dip * random.uniform(-0.5, 0.5)
        return cls(tk.unit((sideways, 1, forward)), planes, hardness[1:], joint, strike_deg=random.uniform(0, 90))

    def hardness_at(self, p: Array) -> Array:
        return np.asarray(self.hardness[np.searchsorted(self.planes[1:-1], tk.dot(p, self.up))])

    def _sites(self, bed: int, reach: float, random: np.random.Generator) -> Array:
        """The middles of one bed's blocks. Thin beds crack as widely as thick ones, or they would be rubble."""
        steps = np.arange(-reach, reach, self.joint)
        places = np.stack(np.meshgrid(steps, steps * 1.25), axis=-1).reshape(-1, 2)
        places = places + self.joint * (random.uniform(-0.42, 0.42, places.shape) + random.random(2))
        flat = places[:, :1] * tk.around(self.strike_deg) + places[:, 1:] * tk.around(self.strike_deg + 90)
        return np.asarray(flat + self.up * (self.planes[bed : bed + 2].mean() - tk.dot(flat, self.up))[:, None])

    def _worn_back(self, sites: Array, hardness: float, wear: float, key: int) -> Array:
        """Soft beds wear back only where the surge reaches, and slabs come away across several beds at once."""
        reaches, slabs = (3.5, 1.0, 3.5), (1.5, 4.0, 1.5)
        surge = tk.smoothstep(-0.3, 0.5, tk.noise(sites, self.joint * np.array(reaches), key))
        scars = tk.cells(sites, self.joint * np.array(slabs), key).value - 0.5
        return np.asarray(self.joint * (0.5 + wear) * (_RECESS * surge * (0.7 - hardness) + 2 * _RAGGED * scars))

    def _cracked(self, bed: int, sites: Array, site: Array, random: np.random.Generator) -> Shard:
        """The cell of one site, between its bed's planes. Its joints lean a little."""
        (low, high), lap = self.planes[bed : bed + 2], _LAP * self.joint * (1.3 - self.hardness[bed])
        others = sites[np.argsort(tk.length(sites - site), kind="stable")[1 : _NEIGHBOURS + 1]]
        joints = tk.unit(tk.unit(others - site) + random.normal(0, scale=0.07, size=(_NEIGHBOURS, 1)) * self.up)
        block = Shard(site, joints, tk.length(others - site) / 2 + 2 * _LAP * self.joint, np.zeros(_NEIGHBOURS))
        return block.cut([self.up, -self.up], [high + lap, lap - low], exposure=0.4)

    def _faced(self, block: Shard, outward: Array, outside: float, random: np.random.Generator) -> Shard:
        """Cut back to a plane near the surface, from which its centre is this far `outside`."""
        face, site = tk.unit(outward + random.normal(0, scale=0.08, size=3)), block.centre
        block = block.cut(face, [tk.dot(face, site) - max(outside, -self.joint)])
        return block.about(site - face * max(outside + 0.12 * self.joint, 0))

    def blocks(
        self, mass: Callable[[Array], Array], wear: float, random: np.random.Generator, undercut: float = 0.0
    ) -> list[Shard]:
        """The blocks that lie in a distance field, each cut back to a plane near its surface."""
        made, key, probes = [], int(random.integers(1 << 30)), 0.25 * self.joint * np.eye(3)
        for bed, hardness in enumerate(self.hardness):
            sites, (low, high) = self._sites(bed, reach=0.95, random=random), self.planes[bed : bed + 2]
            outside = mass(sites) + self._worn_back(sites, hardness, wear, key)
            outside += self.joint * undercut * (high - low < _THIN * self.joint)
            kept = np.flatnonzero((outside < _OUTMOST * self.joint) & (sites[:, 1] > -0.6 * self.joint))
            slopes = np.column_stack([mass(sites[kept] + probe) - mass(sites[kept] - probe) for probe in probes])
            for number, outward in zip(kept, tk.unit(slopes + 1e-9), strict=True):
                block = self._faced(self._cracked(bed, sites, sites[number], random), outward, outside[number], random)
                if block.reach.min() > _SLIVER * self.joint:
                    made.append(self._weathered(block, outside[number] > -_BURIED * self.joint, wear, random))
        return made

    def _weathered(self, block: Shard, is_bare: bool, wear: float, random: np.random.Generator) -> Shard:
        block = block.about(block.corners()[0].mean(axis=0))
        if not is_bare:
            return block
        depth = _CHIP * self.joint * (0.6 + wear)
        return block.chipped(count=7, depth=depth, random=random).chipped(count=8, depth=0.3 * depth, random=random)

    def ledged(self, paint: tk.Paint, t: tk.Texels, size_m: float, seed: int) -> tk.Paint:
        """With laminae that stand out as small, broken ledges."""
        block_m, across_beds = self.joint * size_m, tk.smoothstep(0.9, 0.6, np.abs(tk.dot(t.normal, self.up)))
        p = along_beds(t.position, self.up, stretch=3.0)
        wander = 0.55 * tk.noise(p, size_m=0.7 * block_m, seed=seed, octaves=4, gain=0.42)
        level = tk.dot(t.position, self.up) / (_LEDGES * block_m) + wander
        breaks = tk.noise(p + 7 * np.floor(level)[:, None], size_m=0.6 * block_m, seed=seed + 1, octaves=2)
        proud, ledge = across_beds * tk.smoothstep(-0.35, 0.45, breaks), np.interp(level % 1, *_LEDGE) - 0.5
        return paint.raised(0.16 * _LEDGES * block_m * proud * ledge).tinted(1 + 0.2 * proud * ledge)

    def paint(self, t: tk.Texels, size_m: float, rock: str, tone: Array, seed: int) -> tk.Paint:
        """Bare stone: each bed its own colour, with laminae, damp cavities, and stains below the ledges."""
        p, wall = t.position / size_m, walls(t)
        laminae = wall * np.clip(4 * tk.noise(along_beds(p, self.up, stretch=21), size_m=0.2, seed=seed), -1, 1)
        hardness = self.hardness_at(p - 0.04 * self.joint * t.normal)  # just under the surface
        colour = tk.ramp(0.7 * hardness + 0.08 * laminae + 0.36 * tone - 0.1, ROCKS[rock])
        paint = tk.Paint(colour, roughness=0.82, height=0.0005 * size_m * laminae)
        paint = self.ledged(grained(paint, t, flake_m=0.06 * size_m, seed=seed + 1), t, size_m, seed + 3)
        cavity = 0.65 * tk.smoothstep(0.8, 0.25, t.occlusion)
        runs = wall * tk.smoothstep(0.1, 0.8, tk.noise(p, size_m=(0.016, 0.2, 0.016), seed=seed + 2, octaves=2))
        return paint.layer(cavity, colour=_DAMP, roughness=0.45, grime=1.0).layer(0.3 * runs, colour=_STAIN, grime=1.0)


def lushness(p: Array, up: Array, size_m: float, age: float, seed: int) -> Array:
    """Over 0 where things grow: in patches, which are largest on the ledges and near the seabed."""
    patches = tk.noise(p, size_m=0.1 * size_m, seed=seed, octaves=3, gain=0.7)
    low = tk.smoothstep(0.25, 0.0, p[:, 1] / size_m)
    foothold = 0.55 * patches + 0.35 * np.abs(up) + 0.25 * up + 0.25 * low
    return np.asarray(foothold + 0.7 * age - 0.6)


def fouled(paint: tk.Paint, t: tk.Texels, size_m: float, age: float, silt: float, seed: int) -> tk.Paint:
    """With turf in the light, pink crusts in the shade, and silt on the ledges. The substance draws each of them."""
    up, fine = t.normal[:, 1], tk.noise(t.position, size_m=9 * t.size_m, seed=seed + 1, octaves=2)
    lush = lushness(t.position, up, size_m, age, seed) + 0.07 * fine - 0.2 * t.curvature
    light = 0.4 + 0.4 * up + 0.4 * tk.noise(t.position, size_m=0.07 * size_m, seed=seed + 2, octaves=2)
    film, growth = 0.35 * tk.smoothstep(-0.22, 0.0, lush), tk.smoothstep(-0.02, 0.02, lush)  # the film runs ahead
    paint = paint.layer(film, colour=_FILM)
    paint = paint.layer(growth, colour=tk.ramp(light, _GROWTH), roughness=0.85, grime=0.7, substance="growth")
    pile_m = 1.5 * t.size_m * tk.smoothstep(-0.03, 0.06, lush)
    return silted(paint.raised(pile_m), t, silt - 0.35, ragged=0.12 * fine)
