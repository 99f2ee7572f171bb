"""Dripstone, which grew while the cave was dry and has since drowned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import around, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # stain, old calcite, fresh calcite, tip
    "calcite": ("#4a3420", "#9a7848", "#cdb486", "#efe6cc"),
    "iron": ("#3a1c12", "#8c4424", "#c8844c", "#ecd0a0"),
    "pearl": ("#343c44", "#76848c", "#b4c0c0", "#eef4f0"),
}
_GOLDEN_DEG = 137.5
_FOOT = 0.34
"""The radius of the flowstone that the spires stand in."""
_TIER, _SKIRT, _FLUTE = 0.085, 0.2, 0.13
"""The height of each cascade, how far it flares, and how deeply its hem is folded; the last two in radii."""


class CaveFormationParameters(tk.Parameters):
    size: float = Field(4.0, ge=1.0, le=10.0)
    """Height in metres."""
    kind: Literal["stalagmites", "stalactites", "column"] = "column"
    """Stalactites hang from the origin. The others stand on it, and a column reaches a ceiling at its height."""
    palette: Literal["calcite", "iron", "pearl"] = "calcite"
    """What stained it."""
    spires: int = Field(8, ge=3, le=12)
    """How many grow from each of its ends."""


@dataclass(frozen=True)
class Spire:
    foot: Array
    height: float
    radius: float
    hangs: bool


class CaveFormation(tk.Recipe[CaveFormationParameters]):
    """Fluted stalagmites, stalactites, or a column where the two have met."""

    name = "cave_formation"
    family = "geology"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size, thin=True)

    def _cluster(self, hangs: bool, tallest: float) -> list[Spire]:
        random, made = self.random(f"spires {hangs}"), []
        start, slender = random.uniform(0, 360), 0.95 if hangs else 1.0
        for number in range(self.parameters.spires):
            height = tallest * random.uniform(0.4, 0.9) / (1 + 0.11 * number) if number else tallest
            out = (0.08 + 0.13 * np.sqrt(number / self.parameters.spires) * random.uniform(0.8, 1.25)) * (number > 0)
            foot = around(start + _GOLDEN_DEG * number + random.normal(0, 20), out)
            made.append(Spire(foot, height, slender * (0.02 + 0.105 * height), hangs))
        return made

    @cached_property
    def spires(self) -> list[Spire]:
        if self.parameters.kind == "column":
            waist = self.random("waist").uniform(0.42, 0.62)
            return self._cluster(False, waist + 0.12) + self._cluster(True, 1.3 - waist)
        return self._cluster(self.parameters.kind == "stalactites", 1.0)

    def _in_place(self, points: Array, hangs: bool) -> Array:
        """From a spire's own space, where it grows up from y = 0."""
        return points * (1, -1, 1) + (0, float(self.parameters.kind == "column"), 0) if hangs else points

    def spire(self, spire: Spire, number: int) -> tk.Mesh:
        """Water runs down in cascades, each of which ends in a fluted hem."""
        rows, sides = round(30 + 130 * spire.height), 24 + 8 * round(5 * spire.height)
        along, ring = np.linspace(0, 1, rows)[:, None], around(np.arange(sides) * 360 / sides)
        skin, key = ring + along[..., None] * (0, spire.height / _TIER, 0), self.key(f"spire {number}")
        tiers = skin[..., 1] + 0.5 * tk.noise(skin, (0.9, 1.6, 0.9), key) * 1.6
        fall = tiers % 1 if spire.hangs else 1 - tiers % 1
        hem = fall * tk.smoothstep(1.0, 0.7, fall)
        flutes = 1 - 2.2 * np.abs(tk.noise(ring + np.floor(tiers)[..., None] * (0, 1, 0), 0.3, key + 1))
        taper = (
            (1 - along) * (0.75 + 0.25 * (1 - along))
            if spire.hangs
            else np.sqrt(1 - np.square(np.square(np.square(along)))) * (1 - 0.55 * along)
        )
        flare = 1 + 0.6 * np.square(tk.smoothstep(0.25, 0.0, along))
        radii = spire.radius * taper * flare * (0.8 + hem * (_SKIRT * (0.5 if spire.hangs else 1) + _FLUTE * flutes))
        wander = 0.005 * spire.height * tk.spline(self.random(f"wander {number}").normal(0, 1, (5, 3)), rows)
        radii[0] *= 0.5  # its root draws in, to be buried
        rings = spire.foot + (wander * (1, 0, 1) + along * (0, spire.height, 0))[:, None] + ring * radii[..., None]
        return tk.loft(self._in_place(rings, spire.hangs), fresh=along + 0.5 * hem - 0.2)

    def flowstone(self, hangs: bool) -> tk.Mesh:
        """Lobed terraces, each with a rounded lip."""
        ring, out = around(np.arange(72) * 5.0), np.linspace(1, 0, 40)[:, None]
        flat = _FOOT * ring * (out * (1 + 0.2 * tk.noise(ring, 0.7, self.key(f"lobes {hangs}"), 2)))[..., None]
        level = 4 * (1 - out) + 0.5 * tk.noise(flat, 0.09, self.key("terraces")) * tk.smoothstep(1.0, 0.85, out)
        height = (0.04 if hangs else 0.025) * (np.floor(level) + tk.smoothstep(0.0, 0.4, level % 1)) - 0.012
        return tk.loft(self._in_place(flat + height[..., None] * (0, 1, 0), hangs), fresh=0.3 * (1 - level % 1))

    def layout(self) -> tk.Layout:
        size, colliders = self.parameters.size, []
        for number, spire in enumerate(self.spires):
            for tier, (low, high, girth) in enumerate(
                ((0.1, 0.25, 0.95), (0.3, 0.55, 0.58), (0.58, 0.92, 0.3 if spire.hangs else 0.5))
            ):
                ends = self._in_place(spire.foot + np.outer((low, high), (0, spire.height, 0)), spire.hangs) * size
                colliders.append(
                    tk.Collider.capsule(f"Spire{number}_{tier}", ends[0], ends[1], girth * spire.radius * size)
                )
        for hangs in sorted({spire.hangs for spire in self.spires}):
            colliders.append(tk.hull(f"Flowstone{hangs:d}", self.flowstone(hangs).positions * size, 60))
        return tk.Layout(colliders, [scan_anchor(self.spire(self.spires[0], 0).scaled(size), heading=(0, 0, 1))])

    def design(self, quality: float) -> tk.Design:
        size, ends = self.parameters.size, sorted({spire.hangs for spire in self.spires})
        stone = tk.union(*map(self.flowstone, ends), *(self.spire(one, n) for n, one in enumerate(self.spires)))
        pieces, (a, b, c) = stone.pieces(), stone.positions[stone.faces.T]
        stone = stone.subset((np.bincount(pieces, tk.dot(a, np.cross(b, c))) > 0)[pieces])  # spires can trap a void
        stone = stone.moved(-3e-5 * stone.vertex_normals())  # which parts the surfaces that only touch
        return tk.Design([tk.Part(stone.scaled(size), split_deg=70)], {"stone": self.paint}, 0.006 * size, 0.1 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        size, colours = self.parameters.size, _PALETTES[self.parameters.palette]
        runs = tk.noise(t.position / size, (0.012, 0.22, 0.012), self.key("runs"), 2)
        broad = tk.noise(t.position / size, (0.12, 0.3, 0.12), self.key("stain"), 2)
        shade = 0.38 + 0.4 * t["fresh"] + 0.13 * runs + 0.14 * broad + 0.25 * t.curvature - 0.3 * (1 - t.occlusion)
        # The sand's fine ripples pass for the tiny dams that a film of water builds.
        paint = tk.Paint(tk.ramp(shade, colours), 0.42 + 0.1 * runs, height=0.0012 * size * runs, substance="sand")
        return paint.layer(0.6 * tk.smoothstep(0.3, 0.9, broad + 0.4 * runs), colour=colours[0], grime=1.0)
