"""Biomes: what each is like, and how much of each there is at a place."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from hecton.files import MIB, InputError, Model, read_bytes, read_toml, validate
from hecton.terrain.layout import BiomeName, Region
from hecton.terrain.noise import Field, plan_noise, ramp
from hecton.terrain.plans import Area, Raster, distance_to

NAMES: tuple[str, ...] = get_args(BiomeName)
CAVES = NAMES.index("caves")
TABLE = Path(__file__).with_name("biomes.toml")
EDGE_M = 8.0
"""One biome gives way to the next over twice this, along a line that wanders by as much."""
MAX_SIDE = 8193
_LIKE_ENOUGH = 110.0
"""How far a painted colour may be from its biome's, in 8-bit RGB."""
_MOST_STRAYS = 0.1
"""The share of a map that may be of no biome's colour, as the soft edge of a brush is."""
Colour = tuple[float, float, float]


class Ground(Model):
    reef: float = 0
    groves: float = 0
    meadows: float = 0
    limestone: float = 0
    basalt: float = 0


class BiomeWater(Model):
    clarity: float
    """Multiplies the scenario's visibility."""
    tint: Colour


class Biome(Model):
    colour: tuple[int, int, int]
    ground: Ground
    water: BiomeWater
    grows: dict[str, float]
    residents: dict[str, float]
    schools: float = 0


@cache
def biomes() -> tuple[Biome, ...]:
    """In the order of `NAMES`."""
    tables = read_toml(TABLE)
    return tuple(validate(tables[name], Biome, str(TABLE)) for name in NAMES)


def blended(shares: Field, of: Callable[[Biome], ArrayLike]) -> Field:
    """One property of the biomes, at places with these (n, 5) shares of each."""
    return np.asarray(sum(np.multiply.outer(shares[..., n], of(biome)) for n, biome in enumerate(biomes())))


def water_of(shares: Field) -> Field:
    """(n, 4): how clear the water is, and its tint."""
    return blended(shares, lambda biome: (biome.water.clarity, *biome.water.tint))


def read_biome_map(path: Path, size_m: float) -> Raster:
    """Each pixel as the number of the biome whose colour is nearest. What is transparent is reef."""
    from PIL import PngImagePlugin

    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(read_bytes(path, 256 * MIB)))
        if not 2 <= min(image.size) <= max(image.size) <= MAX_SIDE:
            raise InputError(f"{path}: is {image.width} x {image.height}, and each side must be from 2 to {MAX_SIDE}")
        packed = np.asarray(image.convert("RGBA")).view("<u4")[..., 0].T
    except (OSError, SyntaxError) as error:
        raise InputError(f"{path}: is not a whole PNG file: {error}") from None
    used, which, counts = np.unique(packed, return_inverse=True, return_counts=True)
    colours = used.view(np.uint8).reshape(-1, 4).astype(float)
    apart = np.linalg.norm(colours[:, None, :3] - [biome.colour for biome in biomes()], axis=2)
    apart[colours[:, 3] < 128, 0] = -1.0
    strays = counts * (apart.min(axis=1) > _LIKE_ENOUGH)
    if strays.sum() > _MOST_STRAYS * packed.size:
        stray = bytes(colours[strays.argmax(), :3].astype(np.uint8)).hex()
        legend = ", ".join(f"{name} #{bytes(biome.colour).hex()}" for name, biome in zip(NAMES, biomes(), strict=True))
        raise InputError(f"{path}: its colour #{stray} is no biome's; paint with {legend}")
    return Raster(apart.argmin(axis=1).astype(np.uint8)[which], size_m, (image.width, image.height))


def plan_of(region: Region) -> Field:
    return np.array([(spot[0], spot[-1]) for spot in region.spots], float)


@dataclass(frozen=True, eq=False)
class BiomeMap:
    """Reef, painted over by the picture and then by each region in turn."""

    seed: int = 0
    picture: Raster | None = None
    regions: Sequence[Region] = ()

    def near(self, area: Area) -> "BiomeMap":
        regions = [one for one in self.regions if area.is_near(plan_of(one), one.radius_m + 2 * EDGE_M)]
        return BiomeMap(self.seed, self.picture and self.picture.near(area.grown(2 * EDGE_M)), regions)

    def shares(self, x: Field, z: Field, roofed: ArrayLike = 0.0) -> Field:
        """(n, 5), adding up to 1. Wherever rock shuts out the sky, which is `roofed`, it is caves."""
        each = np.eye(len(NAMES))
        shares = np.tile(each[0], (len(x), 1))
        if self.picture or self.regions:
            x, z = (
                x + EDGE_M * plan_noise(self.seed + 41, x, z, 19.0),
                z + EDGE_M * plan_noise(self.seed + 42, x, z, 19.0),
            )
        if self.picture:
            taps = [
                (across, along)
                for across in (-0.6 * EDGE_M, 0, 0.6 * EDGE_M)
                for along in (-0.6 * EDGE_M, 0, 0.6 * EDGE_M)
            ]
            pixels = (pixel for across, along in taps for pixel in self.picture.corners(x + across, z + along))
            shares = np.asarray(sum(each[kind] * weight[:, None] for kind, weight in pixels)) / len(taps)
        for region in self.regions:
            inside = ramp(EDGE_M, -EDGE_M, distance_to(plan_of(region), x, z) - region.radius_m)
            shares += (each[NAMES.index(region.kind)] - shares) * inside[:, None]
        return np.asarray(shares + (each[CAVES] - shares) * np.reshape(roofed, (-1, 1)))

    def inhabited(self, x: Field, z: Field) -> Field:
        """The biome whose residents live at each place, or -1. Reef that nobody painted has none."""
        kinds = np.full(len(x), -1)
        if self.picture:
            kinds[:] = self.picture.corners(x, z)[0][0]
        for region in self.regions:
            kinds[distance_to(plan_of(region), x, z) < region.radius_m] = (
                NAMES.index(region.kind) if region.residents else -1
            )
        return kinds
