"""Plate coral, which spreads in tiers to catch the light."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # heart, plate, young growth, rim, underside, polyp
    "flame": ("#5c3444", "#9c5838", "#c08c54", "#e0d0b8", "#80606c", "#68a878"),
    "jade": ("#14484a", "#1c8468", "#7cb440", "#dcb0dc", "#6c7c6c", "#e8ffb0"),
    "indigo": ("#281e66", "#5a44c4", "#3cb4e8", "#e8fff0", "#70688c", "#a8ffe0"),
}

_LEAF, _LEAF_RISE, _LEAF_TURN_DEG = (0.55, 0.72), 0.13, (20, 42)
"""A younger leaf shares each tier's stem: its size beside that tier, how much steeper it is, and how far aside."""
_NIBBLED = 0.035
"""How uneven a rim is, as a share of its plate's radius."""
_RIBS = 20
"""To each half turn of a plate's rim. Every second one starts halfway out."""
_THICK = 0.005
"""Half a plate's thickness at its rolled rim."""


class PlateCoralParameters(RootedParameters):
    size: float = Field(1.3, ge=0.3, le=3.0)
    """Width in metres."""
    palette: Literal["flame", "jade", "indigo"] = "flame"
    """Its colours."""
    tiers: int = Field(7, ge=3, le=9)
    """How many plates it has."""
    ruffle: float = Field(0.55, ge=0.0, le=1.0)
    """How wavy their rims are."""


@dataclass(frozen=True)
class Plate:
    """One tier."""

    stem: Array
    out: Array
    radius: float
    rise: float  # the slope at which it leaves the footing
    number: int


class PlateCoral(Stony[PlateCoralParameters]):
    """A whorl of ringed plates with lobed, wavy rims."""

    name = "plate_coral"
    family = "coral"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration(
            "flora_cluster",
            size,
            thin=True,
            stony=True,
            cells_across=1 if size * size * self.parameters.tiers > 12 else 2,
        )

    @cached_property
    def plates(self) -> list[Plate]:
        random, count, plates = self.random("tiers"), self.parameters.tiers, []
        bearing = random.uniform(0, 360)
        for number, share in enumerate(np.linspace(0, 1, count)):
            bearing += tk.GOLDEN_DEG + random.normal(0, 12)
            out = tk.unit(tk.around(bearing) + 0.35 * self.flow)
            radius = tk.mix(0.235, 0.15, share) * random.uniform(0.88, 1.12) * (0.9 + 0.2 * self.parameters.age)
            stem = (
                np.array([0, 0.05 + self.height * share, 0]) + (0.085 - 0.085 * share) * out + 0.04 * self.flow * share
            )
            plates.append(Plate(stem, out, float(radius), 0.08 + 0.16 * share * share, number))
        return plates

    @cached_property
    def height(self) -> float:
        """From the lowest plate's root to the highest's."""
        return self.random("height").uniform(0.024, 0.036) * (self.parameters.tiers + 0.5)

    def plate(self, plate: Plate, rows: int, sides: int) -> tk.Mesh:
        """Rings that climb the underside from the stem, roll over the rim and run back across the top."""
        random, turn = self.random(f"plate {plate.number}"), (np.arange(sides) / sides - 0.5) * 2 * np.pi
        turn = turn - 0.5 * tk.sin(turn)  # most of the rim lies on the outer side
        ring = tk.cos(turn)[:, None] * plate.out + tk.sin(turn)[:, None] * np.cross(plate.out, (0, 1, 0))
        key, outward = int(random.integers(1 << 30)), np.linspace(0, 1, rows)
        outward, under = 0.96 * outward * (1.3 - 0.3 * outward), 0.96 * np.linspace(0, 1, rows // 2 + 1)
        reach = np.concatenate([under, [1.0, 1.0], outward[::-1]])[:, None]
        face = np.concatenate([-np.ones(len(under)), [-0.5, 0.5], np.ones(rows)])[:, None]
        # The rim outgrows the plate, so it parts into lobes and curls up between them.
        parting = np.square(tk.cos(2.5 * turn + random.uniform(0, 3) + 0.6 * tk.noise(ring, 1.0, key)))
        frill = tk.sin(8 * turn + 1.6 * tk.noise(ring, 0.9, key + 1))
        bite = tk.smoothstep(0.4, 0.05, np.abs(turn - random.uniform(-1.5, 1.5)))
        bite = bite * (random.random() < 1.2 * self.parameters.damage)
        grown = reach * (1 - 0.08 * bite * reach)
        lobes = 0.03 - 0.08 * parting + 0.07 * tk.noise(ring, 0.9, key + 3)
        nibbled = _NIBBLED * (sides > 40) * tk.noise(ring, 0.16, key + 4) * tk.smoothstep(0.7, 1.0, reach)
        span = plate.radius * grown * (1 + lobes * grown * grown + nibbled)
        flat = (ring * 1.06 + 0.7 * plate.out) * span[..., None]
        folds = 0.7 * tk.noise(ring, 0.9, key + 2) + 0.7 * parting * grown + 0.17 * frill * grown * grown
        y = plate.rise * tk.dot(flat, plate.out) + (0.1 + 0.5 * plate.rise) * plate.radius * grown * grown
        y += plate.radius * (0.05 + 0.2 * self.parameters.ruffle) * folds * grown * grown * (0.55 + 0.45 * tk.cos(turn))
        half = _THICK * (1 + 0.15 * frill * reach) + np.where(face < 0, 0.03, 0.004) * np.square(1 - reach) * (
            1 - reach
        )
        half = half + 0.06 * (face < 0) * (reach == 0)  # a root, which finds the footing however that has worn
        rings = plate.stem + flat + (y + face * half)[..., None] * (0, 1, 0)
        sway = STONY * tk.sway(grown, 1.0)
        spoke = np.broadcast_to(ring, rings.shape)
        return tk.loft(
            rings,
            reach=grown,
            face=face,
            bite=bite * tk.smoothstep(0.9, 0.98, reach),
            spoke=spoke,
            free=tk.smoothstep(-0.75, 0.0, tk.dot(spoke, plate.out)),
            tier=plate.number,
            sway=sway,
            phase=np.minimum(grown, 1),
        )

    @cached_property
    def leaves(self) -> list[Plate]:
        random, made = self.random("leaves"), []
        for plate in self.plates:
            aside = tk.turn((0, 1, 0), random.choice((-1, 1)) * random.uniform(*_LEAF_TURN_DEG))
            radius, number = plate.radius * random.uniform(*_LEAF), plate.number + len(self.plates)
            made.append(Plate(plate.stem, tk.rotate(plate.out, aside), radius, plate.rise + _LEAF_RISE, number))
        return made

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        plates = [self.plate(plate, 4, 24).scaled(size) for plate in self.plates]
        hulls = [tk.hull(f"Plate{n}", plate.positions, 2 * (99 // len(plates))) for n, plate in enumerate(plates)]
        anchors = [scan_anchor(tk.join(plates)), tk.Marker.at("Cut", self.plates[0].stem * size)]
        return tk.Layout([self.root(0.22), *hulls], anchors, sway_m=0.01 * size)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        sides = round((7_600 + 400 * quality) / self.parameters.tiers / 16)
        dense, low = (
            tk.join(self.plate(plate, *grid) for plate in self.plates) for grid in ((20, 200), (4, min(sides, 140)))
        )
        footing = self.footing(0.3, 0.03 + 0.8 * self.height).scaled(size)
        # The colony spreads over the top of its footing as a crust.
        is_live = footing.centres[:, 1] / size > 0.06 + 0.03 * tk.noise(footing.centres, 0.1 * size, self.key("crust"))
        crusted = footing.tagged(reach=0.7, face=1).painted("coral", is_live)
        parts = [tk.Part(dense.scaled(size), (low.scaled(size),)), tk.Part(crusted, split_deg=45)]
        leaves = (
            tk.join(self.plate(leaf, *grid) for leaf in self.leaves).scaled(size)
            for grid in ((12, 140), (3, min(sides * 4 // 5, 100)))
        )
        parts.append(tk.Part(next(leaves), tuple(leaves), last_lod=1))
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        heart, plate, young, rim, underside, polyp = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, reach, tier = t.position / size, t["reach"], np.rint(t["tier"])
        broad = tk.noise(p, 0.09, self.key("tone"), 3)
        years = tk.noise(np.column_stack([reach + 0.02 * broad, tier, tier]), (0.09, 0.7, 0.7), self.key("rings"), 2)
        bearing = tk.atan2(t["spoke"][:, 0], t["spoke"][:, 2]) + 0.14 * tk.noise(p, 0.06, self.key("ribs"))
        turns = bearing * _RIBS / 2
        ribs = tk.mix(np.abs(tk.sin(turns)), np.abs(tk.sin(2 * turns)), tk.smoothstep(0.4, 0.65, reach + 0.2 * broad))
        ribs, rings = (2 * ribs - 1.2) * tk.smoothstep(0.1, 0.4, reach), np.clip(2.5 * years, -1, 1)
        grit = tk.noise(t.position, 2.6 * t.size_m, self.key("polyps"))
        shade = reach + 0.12 * rings + 0.14 * broad + 0.1 * ribs + 0.3 * (tk.lot(tier) - 0.6)
        colour = tk.ramp(shade, [heart, plate, plate, young], (0.2, 0.55, 0.68, 1.05))
        relief = size * (0.0022 * rings + 0.0018 * ribs)
        top = tk.Paint(colour, 0.85, height=relief, substance="coral").tinted(0.92 + 0.08 * ribs + 0.08 * rings)
        top = top.layer(0.5 * tk.smoothstep(0.5, 0.1, reach + 0.3 * broad), colour=polyp)
        # Polyps crowd some patches, and between those the skeleton's grain shows.
        top = top.layer(tk.smoothstep(-0.15, 0.25, 1.2 * broad + 0.9 * (reach - 0.6)), substance="limestone")
        colour = tk.ramp(reach + 0.12 * rings + 0.15 * broad, [heart, underside, plate], (0.0, 0.65, 1.3))
        below = tk.Paint(colour, 0.85, height=0.7 * relief, substance="limestone").tinted(1 + 0.08 * grit)
        paint = below.under(top, tk.smoothstep(-0.5, 0.3, t["face"]))
        edge = tk.smoothstep(0.93, 0.975, reach + 0.012 * ribs + 0.04 * broad) * t["free"] * (0.75 + 0.5 * broad)
        paint = paint.layer(0.85 * edge, colour=rim, roughness=0.8)
        return paint.layer(t["bite"], colour="#c4bca4", roughness=0.95)
