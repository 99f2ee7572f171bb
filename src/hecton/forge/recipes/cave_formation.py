"""Dripstone, which grew while the cave was dry and has since drowned."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # stain, old calcite, fresh calcite, tip
    "calcite": ("#4a3420", "#9a7848", "#bca478", "#d4c8a8"),
    "iron": ("#3a1c12", "#8c4424", "#c8844c", "#ecd0a0"),
    "pearl": ("#343c44", "#76848c", "#b4c0c0", "#eef4f0"),
}
_SKIRT, _FLUTE = 0.17, 0.15
"""How far each cascade flares, and how deeply its hem is folded, in radii."""
_TAPERS = (0.5, 0.2, 0.58)
"""Stalagmites take turns to be cones, candles and spikes."""
_MOUNDS = ((0.0, 0.2, 0.27), (0.17, 0.11, 0.17), (0.2, 0.09, 0.15), (0.22, 0.07, 0.14))
"""The flowstone that the spires stand in: each mound's distance from the middle, its height and its radius."""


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
    tier: float
    """The height of each of its cascades."""


def _taper(spire: Spire, number: int, along: Array) -> Array:
    if spire.hangs:
        return np.asarray((1 - along) * (1 - 0.25 * along))
    return np.asarray(np.sqrt(1 - tk.power(np.minimum(along, 1), 14)) * (1 - _TAPERS[number % 3] * along))


class CaveFormation(tk.Recipe[CaveFormationParameters]):
    """Fluted stalagmites, stalactites, or a column where the two have met."""

    name = "cave_formation"
    family = "geology"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size, thin=True)

    def _cluster(self, hangs: bool, tallest: float) -> list[Spire]:
        random, made = self.random(f"spires {hangs}"), []
        start = random.uniform(0, 360)
        for number in range(self.parameters.spires):
            height = tallest * random.uniform(0.4, 0.9) / (1 + 0.11 * number) if number else tallest
            out = (0.1 + 0.14 * np.sqrt(number / self.parameters.spires) * random.uniform(0.8, 1.25)) * (number > 0)
            foot = tk.around(start + tk.GOLDEN_DEG * number + random.normal(0, 20), out)
            # A fast drip builds a stout spire of deep cascades, and a slow one a candle of thin plates.
            drip = (1.0, 0.62, 1.3, 0.8)[number % 4] * random.uniform(0.9, 1.1)
            made.append(Spire(foot, height, drip * (0.022 + 0.1 * height), hangs, 0.14 * drip * np.sqrt(drip * height)))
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
        rows, sides = round(20 + 11 * spire.height / spire.tier), 24 + 8 * round(45 * spire.radius)
        along = np.linspace(0, 1, rows)[:, None]
        if not spire.hangs:  # its rings crowd toward the tip, which is round
            along = along + (tk.power(along, 3) - tk.power(along, 7)) / 4
        ring = tk.around(np.arange(sides) * 360 / sides)
        skin, key = ring + along[..., None] * (0, spire.height / spire.tier, 0), self.key(f"spire {number}")
        flutes = 1 - 2.2 * np.abs(tk.noise(skin * (1, 0.12, 1), 0.028 / spire.radius, key + 1))
        tiers = skin[..., 1] + 0.8 * tk.noise(skin, (0.9, 1.6, 0.9), key) + 0.16 * flutes * (-1 if spire.hangs else 1)
        fall = tiers % 1 if spire.hangs else 1 - tiers % 1
        hem = 2.2 * fall * np.sqrt(1 - fall)  # a bead, rounded underneath
        hem = tk.mix(hem, 0.5, tk.smoothstep(0.85, 0.98, along))  # the drip keeps its crown smooth
        flutes = flutes * tk.smoothstep(1.0, 0.85, along)
        taper = _taper(spire, number, along)
        flare = 1 + 0.3 * np.square(tk.smoothstep(0.25, 0.0, along))
        radii = (
            spire.radius
            * taper
            * flare
            * (0.8 + hem * (_SKIRT * (0.5 if spire.hangs else 1) + _FLUTE * flutes * min(1, 0.07 / spire.radius)))
        )
        wander = 0.005 * spire.height * tk.spline(self.random(f"wander {number}").normal(0, 1, (5, 3)), rows)
        radii[0] *= 0.5  # its root draws in, to be buried
        rings = spire.foot + (wander * (1, 0, 1) + along * (0, spire.height, 0))[:, None] + ring * radii[..., None]
        return tk.loft(self._in_place(rings, spire.hangs), fresh=along + 0.5 * hem - 0.2)

    def flowstone(self, hangs: bool) -> list[tk.Mesh]:
        """Mounds, which are spires too broad and low to be called so."""
        start, made = self.random(f"mounds {hangs}").uniform(0, 360), []
        for number, (out, height, radius) in enumerate(_MOUNDS):
            mound = Spire(tk.around(start + tk.GOLDEN_DEG * number, out, -0.04), height + 0.04, radius, False, 0.07)
            mesh = self.spire(mound, 101 + 3 * (number + 4 * hangs))
            made.append(mesh.scaled((1, -1, 1)).moved(self._in_place(np.zeros(3), True)) if hangs else mesh)
        return made

    def layout(self) -> tk.Layout:
        size, colliders = self.parameters.size, list[tk.Collider]()
        for number, spire in enumerate(self.spires):
            for low, high in pairwise(np.linspace(0.08, 0.94, 5)):
                ends = self._in_place(spire.foot + np.outer((low, high), (0, spire.height, 0)), spire.hangs) * size
                girth = 0.9 * spire.radius * float(_taper(spire, number, np.array((low + high) / 2)))
                colliders.append(tk.Collider.capsule(f"Spire{len(colliders)}", ends[0], ends[1], girth * size))
        tallest = self.spire(self.spires[0], 0).scaled(size)
        return tk.Layout(colliders, [scan_anchor(tallest, heading=(0, 0, 1))], fitted=24)

    def design(self, quality: float) -> tk.Design:
        size, ends = self.parameters.size, sorted({spire.hangs for spire in self.spires})
        mounds = [mound for hangs in ends for mound in self.flowstone(hangs)]
        stone = tk.union(*mounds, *(self.spire(one, n) for n, one in enumerate(self.spires)))
        pieces, (a, b, c) = stone.pieces(), stone.positions[stone.faces.T]
        stone = stone.subset((np.bincount(pieces, tk.dot(a, np.cross(b, c))) > 0)[pieces])  # spires can trap a void
        stone = stone.moved(-3e-5 * stone.vertex_normals())  # which parts the surfaces that only touch
        return tk.Design([tk.Part(stone.scaled(size), split_deg=95)], {"stone": self.paint}, 0.006 * size, 0.1 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        size, colours = self.parameters.size, _PALETTES[self.parameters.palette]
        runs = tk.noise(t.position / size, (0.02, 0.14, 0.02), self.key("runs"))
        broad = tk.noise(t.position / size, (0.12, 0.3, 0.12), self.key("stain"), 2)
        shade = 0.3 + 0.4 * t["fresh"] + 0.1 * runs + 0.1 * broad + 0.25 * t.curvature - 0.3 * (1 - t.occlusion)
        bands = tk.noise(t.position / size + 0.01 * runs[:, None], (0.4, 0.05, 0.4), self.key("bands"), 2)
        laminae = tk.noise(t.position / size, (0.2, 0.008, 0.2), self.key("laminae"), 2)
        paint = tk.Paint(
            tk.ramp(shade + 0.13 * np.clip(3 * bands, -1, 1), colours),
            0.45,
            height=0.0003 * size * laminae,
        )
        paint = paint.layer(bands + t["fresh"] < 0.35, substance="basalt")  # whose knobs pass for cave popcorn
        # Water still runs down the dark streaks. Between them, the stone is dry and crusted.
        wet = tk.smoothstep(0.25, 0.4, broad + 0.7 * runs)
        return paint.layer(0.3 * wet, colour=colours[0], roughness=0.15, grime=1.0)
