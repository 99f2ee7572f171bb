"""Plate coral, which spreads in tiers to catch the light."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import around, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # heart, plate, young growth, rim, underside, polyp
    "flame": ("#5c1428", "#c8381c", "#f59428", "#f5e0a8", "#c98f78", "#ffe27a"),
    "jade": ("#14484a", "#1c8468", "#7cb440", "#dcb0dc", "#9aa48c", "#e8ffb0"),
    "indigo": ("#281e66", "#5a44c4", "#3cb4e8", "#e8fff0", "#a094b4", "#a8ffe0"),
}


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
    number: int


class PlateCoral(Stony[PlateCoralParameters]):
    """A whorl of ringed plates with thick, wavy rims."""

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
        bearing, height = random.uniform(0, 360), random.uniform(0.04, 0.058) * (count + 0.5)
        for number, share in enumerate(np.linspace(0, 1, count)):
            bearing += 137.5 + random.normal(0, 12)
            out = around(bearing) * (0.3 if share == 1 else 1.05 - 0.2 * share) + 0.15 * self.flow
            radius = tk.mix(0.265, 0.175, share) * random.uniform(0.85, 1.12) * (0.9 + 0.2 * self.parameters.age)
            stem = (
                np.array([0, 0.07 + height * share, 0]) + (0.09 - 0.05 * share) * out + 0.2 * self.flow * share * height
            )
            plates.append(Plate(stem, out, float(radius), number))
        return plates

    def plate(self, plate: Plate, rows: int, sides: int) -> tk.Mesh:
        """Rings that climb the underside from the stem, roll over the rim and run back across the top."""
        random, ring = self.random(f"plate {plate.number}"), around(np.arange(sides) * 360 / sides)
        key, outward = int(random.integers(1 << 30)), np.linspace(0, 1, rows)
        outward = outward * (1.3 - 0.3 * outward)
        reach = np.concatenate([0.985 * outward, [1.008, 1.008], 0.985 * outward[::-1]])[:, None]
        face = np.concatenate([-np.ones(rows), [-0.45, 0.45], np.ones(rows)])[:, None]
        lobes = 0.24 * np.abs(tk.noise(ring, 0.9, key)) + 0.04 * tk.noise(ring, 0.35, key + 1) - 0.06
        bite = tk.smoothstep(
            0.34, 0.2, tk.length(ring - around(random.uniform(0, 360))) + 0.08 * tk.noise(ring, 0.12, key)
        )
        bite = bite * (random.random() < 1.2 * self.parameters.damage)
        grown = reach * (1 - 0.2 * bite * reach)
        radius = plate.radius * grown * (1 + lobes * grown * 1.3)
        flat = ring * radius[..., None] + plate.out * (0.66 * plate.radius * grown)[..., None]
        folds = tk.noise(ring, 0.75, key + 2) + 0.5 * grown * grown * tk.noise(ring, 0.36, key + 3)
        y = random.uniform(0.28, 0.45) * plate.radius * grown * (1.25 - 0.5 * grown)
        y = y + tk.dot(flat, random.normal(0, 0.05, 3) - 0.02 * plate.out)
        y += plate.radius * (0.05 + 0.19 * self.parameters.ruffle) * folds * grown * grown * grown
        half = (
            0.0065
            + 0.003 * tk.smoothstep(0.8, 0.97, reach)
            + np.where(face < 0, 0.05, 0.004) * np.square(1 - reach) * (1 - reach)
        )
        rings = plate.stem + flat + (y + face * half)[..., None] * (0, 1, 0)
        sway = STONY * tk.sway(grown, 1.0)
        spoke = np.broadcast_to(ring, rings.shape)
        return tk.loft(
            rings,
            reach=grown,
            face=face,
            bite=bite * tk.smoothstep(0.9, 0.98, reach),
            spoke=spoke,
            tier=plate.number,
            sway=sway,
            phase=np.minimum(grown, 1),
        )

    def pillar(self) -> tk.Mesh:
        """The dead skeleton of earlier tiers, which the living ones stand on."""

        def field(p: Array) -> Array:
            rock = tk.sd_ellipsoid(p, (0, 0, 0), (0.21, 0.08, 0.21))
            for plate in self.plates:
                limb = tk.sd_capsule(p, plate.stem * (0.6, 0.2, 0.6), plate.stem - (0, 0.035, 0), 0.065, 0.04)
                rock = tk.smooth_min(rock, limb, 0.015)
            pores = tk.smoothstep(0.5, 0.1, tk.cells(p, 0.045, self.key("pores")).distance)
            rock += 0.008 * pores + 0.012 * tk.noise(p, 0.08, self.key("pillar"), 2)
            return tk.smooth_max(rock, -0.015 - p[:, 1], 0.01)

        rock = tk.isosurface(field, (-0.3, -0.03, -0.3), (0.3, 0.7, 0.3), 0.007, 0.05)
        return rock.tagged(sway=0, phase=0).painted("footing")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        plates = [self.plate(plate, 4, 24).scaled(size) for plate in self.plates]
        hulls = [tk.hull(f"Plate{n}", plate.positions, 2 * (99 // len(plates))) for n, plate in enumerate(plates)]
        anchors = [scan_anchor(tk.join(plates)), tk.Marker.at("Cut", np.array([0, 0.08, 0.08]) * size)]
        return tk.Layout([self.root(0.22), *hulls], anchors, sway_m=0.01 * size)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        sides = round((9000 + 3000 * quality) / self.parameters.tiers / 22)
        dense, low = (
            tk.join(self.plate(plate, *grid) for plate in self.plates) for grid in ((20, 200), (5, min(sides, 96)))
        )
        base = replace(self.pillar(), normals=None)
        parts = [
            tk.Part(dense.scaled(size), (low.scaled(size),)),
            tk.Part(base.scaled(size), (tk.simplify(base, 1400)[0].scaled(size),)),
        ]
        return tk.Design(parts, {"coral": self.paint, "footing": self.paint_footing}, occlusion_reach_m=0.12 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        heart, plate, young, rim, underside, polyp = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, reach, tier = t.position / size, t["reach"], np.rint(t["tier"])
        broad = tk.noise(p, 0.09, self.key("tone"), 3)
        years = tk.noise(np.column_stack([reach + 0.012 * broad, tier, tier]), (0.075, 0.7, 0.7), self.key("rings"), 2)
        ribs = tk.noise(t["spoke"] + (0.06 * reach + tier)[:, None] * (0, 1, 0), 0.045, self.key("ribs")) * reach
        cups = tk.cells(p, 0.017, self.key("cups"))
        wall = tk.smoothstep(0.45, 0.2, cups.distance) * tk.smoothstep(0.97, 0.85, reach)
        colour = tk.ramp(reach + 0.17 * years + 0.06 * broad, [heart, plate, plate, young], (0.05, 0.45, 0.62, 0.95))
        relief = 0.0035 * years + 0.0012 * ribs + 0.0022 * wall
        top = tk.Paint(colour, 0.78 + 0.08 * years - 0.2 * wall, height=size * relief).tinted(
            1 + 0.07 * ribs + 0.09 * years
        )
        top = top.layer(0.75 * tk.smoothstep(0.26, 0.12, cups.distance) * wall, colour=polyp)
        below = tk.Paint(
            tk.ramp(reach + 0.15 * years + 0.15 * broad, [heart, underside, young], (-0.2, 0.6, 1.3)),
            0.8,
            height=size * 0.002 * (ribs + 0.5 * broad),
        )
        paint = below.tinted(1 + 0.1 * ribs).under(top, tk.smoothstep(-0.5, 0.3, t["face"]))
        paint = paint.layer(tk.smoothstep(0.945, 0.99, reach + 0.012 * ribs), colour=rim, roughness=0.45)
        return paint.layer(t["bite"], colour=tk.ramp(cups.distance, ["#8a8468", "#e9e3d0"]), roughness=0.95)
