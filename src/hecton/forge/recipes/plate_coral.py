"""Plate coral, which spreads in tiers to catch the light."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Grid, RootedParameters
from hecton.forge.recipes.garden.stony import SKELETON, STONY, Stony, stone_part
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array, Y

_PALETTES = {  # heart, plate, young growth, rim, underside, polyp
    "flame": ("#5c3444", "#9c5838", "#c08c54", "#e0d0b8", "#80606c", "#68a878"),
    "jade": ("#14484a", "#1c8468", "#7cb440", "#dcb0dc", "#6c7c6c", "#e8ffb0"),
    "indigo": ("#281e66", "#5a44c4", "#3cb4e8", "#e8fff0", "#70688c", "#a8ffe0"),
}

# The tiers. Higher ones are smaller, steeper and nearer the middle.
_LOWEST_Y, _TIER_GAP = 0.05, (0.024, 0.036)
_RADII = (0.235, 0.15)  # of the lowest plate and the highest
_STEM_OUT = 0.085  # how far from the middle the lowest is rooted
_SLOPE, _STEEPER = 0.08, 0.16

# A younger leaf shares each tier's stem.
_LEAF = (0.55, 0.72)  # its size beside that tier
_LEAF_RISE, _LEAF_TURN_DEG = 0.13, (20, 42)  # how much steeper it is, and how far aside

# One plate.
_ROUND, _OFF_CENTRE = 1.06, 0.7  # its disc's radius, and how far out from the stem that is centred
_FLAT = 0.96  # the share of its radius inside the rolled rim
_THICK = 0.005  # half its thickness at the rim
_SWELL_BELOW, _SWELL_ABOVE = 0.03, 0.004  # how much thicker it is at the stem
_ROOT = 0.06  # long enough to find the footing, however that has worn
_NIBBLED = 0.035  # how uneven its rim is, in radii
_RIBS = 20  # to each half turn; every second one starts halfway out

_SOURCE_GRID, _LEAF_SOURCE_GRID = Grid(rows=20, sides=200), Grid(rows=12, sides=140)


@dataclass(frozen=True)
class Plate:
    """One tier."""

    stem: Array
    out: Array
    radius: float
    rise: float  # the slope at which it leaves the footing
    number: int

    def spokes(self, sides: int) -> tuple[Array, Array]:
        """Angles from `out`, and their directions. They crowd on the outer side, where most of the rim lies."""
        turn = (np.arange(sides) / sides - 0.5) * 2 * np.pi
        turn = turn - 0.5 * tk.sin(turn)
        return turn, tk.cos(turn)[:, None] * self.out + tk.sin(turn)[:, None] * np.cross(self.out, Y)


def _section(rows: int) -> tuple[Array, Array]:
    """Rings that climb the underside, roll over the rim and run back across the top: their reach, and -1 to 1."""
    even = np.linspace(0, 1, rows)
    top, under = _FLAT * even * (1.3 - 0.3 * even), _FLAT * np.linspace(0, 1, rows // 2 + 1)
    reach = np.concatenate([under, [1.0, 1.0], top[::-1]])
    return reach[:, None], np.concatenate([-np.ones(len(under)), [-0.5, 0.5], np.ones(rows)])[:, None]


def _half_thickness(reach: Array, face: Array, frill: Array) -> Array:
    swell = np.where(face < 0, _SWELL_BELOW, _SWELL_ABOVE) * np.square(1 - reach) * (1 - reach)
    return np.asarray(_THICK * (1 + 0.15 * frill * reach) + swell + _ROOT * (face < 0) * (reach == 0))


class PlateCoralParameters(RootedParameters):
    size: float = Field(1.3, ge=0.3, le=3.0)
    """Width in metres."""
    palette: Literal["flame", "jade", "indigo"] = "flame"
    """Its colours."""
    tiers: int = Field(7, ge=3, le=9)
    """How many plates it has."""
    ruffle: float = Field(0.55, ge=0.0, le=1.0)
    """How wavy their rims are."""


class PlateCoral(Stony[PlateCoralParameters]):
    """A whorl of ringed plates with lobed, wavy rims."""

    name = "plate_coral"
    family = "coral"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        is_broad = size * size * self.parameters.tiers > 12
        return tk.Declaration("flora_cluster", size, thin=True, stony=True, cells_across=1 if is_broad else 2)

    @cached_property
    def height(self) -> float:
        """From the lowest plate's root to the highest's."""
        return self.random("height").uniform(*_TIER_GAP) * (self.parameters.tiers + 0.5)

    @cached_property
    def plates(self) -> list[Plate]:
        """They spiral up the footing, and lean downstream."""
        random, plates, grown = self.random("tiers"), [], 0.9 + 0.2 * self.parameters.age
        bearing = random.uniform(0, 360)
        for number, share in enumerate(np.linspace(0, 1, self.parameters.tiers)):
            bearing += tk.GOLDEN_DEG + random.normal(0, scale=12)
            out = tk.unit(tk.around(bearing) + 0.35 * self.flow)
            radius = tk.mix(*_RADII, share) * random.uniform(0.88, 1.12) * grown
            stem = np.multiply(Y, _LOWEST_Y + self.height * share) + (_STEM_OUT - _STEM_OUT * share) * out
            drift = 0.04 * self.flow * share
            plates.append(Plate(stem + drift, out, float(radius), _SLOPE + _STEEPER * share * share, number))
        return plates

    @cached_property
    def leaves(self) -> list[Plate]:
        random, made = self.random("leaves"), []
        for plate in self.plates:
            aside = tk.turn(Y, random.choice((-1, 1)) * random.uniform(*_LEAF_TURN_DEG))
            radius, number = plate.radius * random.uniform(*_LEAF), plate.number + len(self.plates)
            made.append(Plate(plate.stem, tk.rotate(plate.out, aside), radius, plate.rise + _LEAF_RISE, number))
        return made

    def plate(self, plate: Plate, grid: Grid) -> tk.Mesh:
        """The rim outgrows the plate, so it parts into lobes and curls up between them."""
        random, (turn, ring), (reach, face) = (
            self.random(f"plate {plate.number}"),
            plate.spokes(grid.sides),
            _section(grid.rows),
        )
        key = int(random.integers(1 << 30))
        parting = np.square(tk.cos(2.5 * turn + random.uniform(0, 3) + 0.6 * tk.noise(ring, 1.0, key)))
        frill = tk.sin(8 * turn + 1.6 * tk.noise(ring, size_m=0.9, seed=key + 1))
        bite = self.bite(turn, random)
        grown = reach * (1 - 0.08 * bite * reach)

        lobes = 0.03 - 0.08 * parting + 0.07 * tk.noise(ring, size_m=0.9, seed=key + 3)
        near_rim, is_fine = tk.smoothstep(0.7, 1.0, reach), grid.sides > 40
        nibbled = _NIBBLED * is_fine * tk.noise(ring, size_m=0.16, seed=key + 4) * near_rim
        span = plate.radius * grown * (1 + lobes * grown * grown + nibbled)
        plan = (ring * _ROUND + _OFF_CENTRE * plate.out) * span[..., None]

        folds = 0.7 * tk.noise(ring, size_m=0.9, seed=key + 2) + 0.7 * parting * grown + 0.17 * frill * grown * grown
        y = self.dished(plate, plan, grown, folds, turn) + face * _half_thickness(reach, face, frill)
        rings = plate.stem + plan + y[..., None] * Y
        spoke, bitten = np.broadcast_to(ring, rings.shape), bite * tk.smoothstep(0.9, 0.98, reach)
        free = tk.smoothstep(-0.75, 0.0, tk.dot(spoke, plate.out))  # of the footing
        return tk.loft(
            rings,
            reach=grown,
            face=face,
            bite=bitten,
            spoke=spoke,
            free=free,
            tier=plate.number,
            sway=STONY * tk.sway(grown, 1.0),
            phase=np.minimum(grown, 1),
        )

    def bite(self, turn: Array, random: np.random.Generator) -> Array:
        """Where a fish has bitten the rim, if one has."""
        bite = tk.smoothstep(0.4, 0.05, np.abs(turn - random.uniform(-1.5, 1.5)))
        return np.asarray(bite * (random.random() < 1.2 * self.parameters.damage))

    def dished(self, plate: Plate, plan: Array, grown: Array, folds: Array, turn: Array) -> Array:
        """The plate's height: a sloping dish, which is folded most on its outer side."""
        dish, ruffle, outer = 0.1 + 0.5 * plate.rise, 0.05 + 0.2 * self.parameters.ruffle, 0.55 + 0.45 * tk.cos(turn)
        y = plate.rise * tk.dot(plan, plate.out) + dish * plate.radius * grown * grown
        return np.asarray(y + plate.radius * ruffle * folds * grown * grown * outer)

    def tiers(self, plates: list[Plate], grid: Grid) -> tk.Mesh:
        return tk.join(self.plate(plate, grid) for plate in plates).scaled(self.parameters.size)

    def crusted_footing(self) -> tk.Mesh:
        """The colony spreads over the top of its footing as a crust."""
        size = self.parameters.size
        footing = self.footing(radius=0.3, height=0.03 + 0.8 * self.height).scaled(size)
        margin = 0.06 + 0.03 * tk.noise(footing.centres, size_m=0.1 * size, seed=self.key("crust"))
        return footing.tagged(reach=0.7, face=1).painted("coral", footing.centres[:, 1] / size > margin)

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        plates = [self.plate(plate, Grid(rows=4, sides=24)).scaled(size) for plate in self.plates]
        triangles = 2 * (99 // len(plates))
        hulls = [tk.hull(f"Plate{number}", plate.positions, triangles) for number, plate in enumerate(plates)]
        anchors = [scan_anchor(tk.join(plates)), tk.Marker.at("Cut", self.plates[0].stem * size)]
        return tk.Layout([self.root(radius=0.22), *hulls], anchors, sway_m=0.01 * size)

    def design(self, quality: float) -> tk.Design:
        triangles, to_a_side = 7_600 + 400 * quality, 16
        sides = round(triangles / self.parameters.tiers / to_a_side)
        near, near_leaf = Grid(rows=4, sides=min(sides, 140)), Grid(rows=3, sides=min(sides * 4 // 5, 100))
        parts = [
            tk.Part(self.tiers(self.plates, _SOURCE_GRID), (self.tiers(self.plates, near),)),
            stone_part(self.crusted_footing()),
            tk.Part(self.tiers(self.leaves, _LEAF_SOURCE_GRID), (self.tiers(self.leaves, near_leaf),), last_lod=1),
        ]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * self.parameters.size)

    def growth_marks(self, t: tk.Texels, broad: Array) -> tuple[Array, Array]:
        """The ribs that run out to the rim, and the rings of each year, from about -1 to 1."""
        p, reach, tier = t.position / self.parameters.size, t["reach"], np.rint(t["tier"])
        wander = 0.14 * tk.noise(p, size_m=0.06, seed=self.key("ribs"))
        turns = (tk.atan2(t["spoke"][:, 0], t["spoke"][:, 2]) + wander) * _RIBS / 2
        doubled, off_heart = tk.smoothstep(0.4, 0.65, reach + 0.2 * broad), tk.smoothstep(0.1, 0.4, reach)
        ribs = tk.mix(np.abs(tk.sin(turns)), np.abs(tk.sin(2 * turns)), doubled)
        age = np.column_stack([reach + 0.02 * broad, tier, tier])
        years = tk.noise(age, size_m=(0.09, 0.7, 0.7), seed=self.key("rings"), octaves=2)
        return (2 * ribs - 1.2) * off_heart, np.clip(2.5 * years, -1, 1)

    def paint(self, t: tk.Texels) -> tk.Paint:
        heart, plate, young, rim, underside, polyp = _PALETTES[self.parameters.palette]
        size, reach = self.parameters.size, t["reach"]
        broad = tk.noise(t.position / size, size_m=0.09, seed=self.key("tone"), octaves=3)
        ribs, rings = self.growth_marks(t, broad)
        relief, ringed, own = (
            size * (0.0022 * rings + 0.0018 * ribs),
            reach + 0.12 * rings,
            tk.lot(np.rint(t["tier"])) - 0.6,
        )

        shade = ringed + 0.14 * broad + 0.1 * ribs + 0.3 * own
        colour = tk.ramp(shade, [heart, plate, plate, young], stops=(0.2, 0.55, 0.68, 1.05))
        top = tk.Paint(colour, roughness=0.85, height=relief, substance="coral").tinted(
            0.92 + 0.08 * ribs + 0.08 * rings
        )
        # Polyps crowd the heart, and farther out the skeleton's grain shows between their patches.
        polyps = 0.5 * tk.smoothstep(0.5, 0.1, reach + 0.3 * broad)
        bare = tk.smoothstep(-0.15, 0.25, 1.2 * broad + 0.9 * (reach - 0.6))
        top = top.layer(polyps, colour=polyp).layer(bare, substance="limestone")

        colour = tk.ramp(ringed + 0.15 * broad, [heart, underside, plate], stops=(0.0, 0.65, 1.3))
        grit = tk.noise(t.position, size_m=2.6 * t.size_m, seed=self.key("polyps"))
        below = tk.Paint(colour, roughness=0.85, height=0.7 * relief, substance="limestone").tinted(1 + 0.08 * grit)

        is_top, margin = tk.smoothstep(-0.5, 0.3, t["face"]), reach + 0.012 * ribs + 0.04 * broad
        growing = tk.smoothstep(0.93, 0.975, margin) * t["free"] * (0.75 + 0.5 * broad)
        paint = below.under(top, is_top).layer(0.85 * growing, colour=rim, roughness=0.8)
        return paint.layer(t["bite"], colour=SKELETON, roughness=0.95)
