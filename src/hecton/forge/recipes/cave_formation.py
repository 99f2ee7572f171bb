"""Dripstone, which grew while the cave was dry and has since drowned."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.recipes.stone.shards import parted, without_bubbles
from hecton.forge.toolkit import Array

_PALETTES = {  # stain, old calcite, fresh calcite, tip
    "calcite": ("#4a3420", "#9a7848", "#bca478", "#d4c8a8"),
    "iron": ("#3a1c12", "#8c4424", "#c8844c", "#ecd0a0"),
    "pearl": ("#343c44", "#76848c", "#b4c0c0", "#eef4f0"),
}
_UPSIDE_DOWN = (1, -1, 1)

# A cluster. The tallest spire stands in the middle.
_DRIPS = (1.0, 0.62, 1.3, 0.8)  # in turn: a fast drip builds a stout spire of deep cascades, a slow one a candle
_TAPERS = (0.5, 0.2, 0.58)  # stalagmites take turns to be cones, candles and spikes
_WAIST = (0.42, 0.62)  # the height at which a column's halves meet
_MOUNDS = (  # the flowstone that it stands in: each mound's distance from the middle, its height and its radius
    (0.0, 0.2, 0.27),
    (0.17, 0.11, 0.17),
    (0.2, 0.09, 0.15),
    (0.22, 0.07, 0.14),
)
_MOUND_SUNK, _MOUND_TIER = 0.04, 0.07

# One spire, in its radii.
_CORE, _SKIRT, _FLUTE = 0.8, 0.17, 0.15  # under the cascades, how far each flares, and how deeply its hem is folded
_FOOT = 0.3  # how much wider it is there
_FLUTE_WIDTH, _STOUT = 0.028, 0.07  # in heights of the whole; a stouter spire's flutes are no deeper
_CAPSULES = np.linspace(0.08, 0.94, 5)  # the shares of its height at which they end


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
    return np.asarray(np.sqrt(1 - tk.power(np.minimum(along, 1), 14)) * (1 - _TAPERS[number % len(_TAPERS)] * along))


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
            foot = tk.around(start + tk.GOLDEN_DEG * number + random.normal(0, scale=20), out)
            drip = _DRIPS[number % len(_DRIPS)] * random.uniform(0.9, 1.1)
            radius, tier = drip * (0.022 + 0.1 * height), 0.14 * drip * np.sqrt(drip * height)
            made.append(Spire(foot, height, radius, hangs, tier))
        return made

    @cached_property
    def spires(self) -> list[Spire]:
        if self.parameters.kind == "column":
            waist = self.random("waist").uniform(*_WAIST)
            return self._cluster(hangs=False, tallest=waist + 0.12) + self._cluster(hangs=True, tallest=1.3 - waist)
        return self._cluster(self.parameters.kind == "stalactites", tallest=1.0)

    def _in_place(self, points: Array, hangs: bool) -> Array:
        """From a spire's own space, where it grows up from y = 0."""
        return points * _UPSIDE_DOWN + (0, float(self.parameters.kind == "column"), 0) if hangs else points

    def cascades(self, spire: Spire, number: int, ring: Array, along: Array) -> tuple[Array, Array]:
        """Water runs down in cascades, each of which ends in a fluted hem. The drip keeps the crown smooth."""
        skin, key = ring + along[..., None] * (0, spire.height / spire.tier, 0), self.key(f"spire {number}")
        flutes = 1 - 2.2 * np.abs(tk.noise(skin * (1, 0.12, 1), _FLUTE_WIDTH / spire.radius, key + 1))
        sag = 0.8 * tk.noise(skin, size_m=(0.9, 1.6, 0.9), seed=key)
        tiers = skin[..., 1] + sag + 0.16 * flutes * (-1 if spire.hangs else 1)
        fall = tiers % 1 if spire.hangs else 1 - tiers % 1
        bead = 2.2 * fall * np.sqrt(1 - fall)  # rounded underneath
        return tk.mix(bead, 0.5, tk.smoothstep(0.85, 0.98, along)), flutes * tk.smoothstep(1.0, 0.85, along)

    def spire(self, spire: Spire, number: int) -> tk.Mesh:
        rows, sides = round(20 + 11 * spire.height / spire.tier), 24 + 8 * round(45 * spire.radius)
        along, ring = np.linspace(0, 1, rows)[:, None], tk.around(tk.bearings(sides))
        if not spire.hangs:  # its rings crowd toward the tip, which is round
            along = along + (tk.power(along, 3) - tk.power(along, 7)) / 4
        hem, flutes = self.cascades(spire, number, ring, along)
        skirt = _SKIRT * (0.5 if spire.hangs else 1) + _FLUTE * flutes * min(1, _STOUT / spire.radius)
        flare = 1 + _FOOT * np.square(tk.smoothstep(0.25, 0.0, along))
        radii = spire.radius * _taper(spire, number, along) * flare * (_CORE + hem * skirt)
        radii[0] *= 0.5  # its root draws in, to be buried
        wander = 0.005 * spire.height * tk.spline(self.random(f"wander {number}").normal(size=(5, 3)), rows)
        rings = spire.foot + (wander * tk.LEVEL + along * (0, spire.height, 0))[:, None] + ring * radii[..., None]
        return tk.loft(self._in_place(rings, spire.hangs), fresh=along + 0.5 * hem - 0.2)

    def flowstone(self, hangs: bool) -> list[tk.Mesh]:
        """Mounds, which are spires too broad and low to be called so."""
        start, made = self.random(f"mounds {hangs}").uniform(0, 360), []
        for number, (out, height, radius) in enumerate(_MOUNDS):
            foot = tk.around(start + tk.GOLDEN_DEG * number, out, -_MOUND_SUNK)
            spike = 101 + len(_TAPERS) * (number + len(_MOUNDS) * hangs)  # a number that no spire has, with that taper
            mesh = self.spire(Spire(foot, height + _MOUND_SUNK, radius, hangs=False, tier=_MOUND_TIER), spike)
            made.append(mesh.scaled(_UPSIDE_DOWN).moved(self._in_place(np.zeros(3), hangs=True)) if hangs else mesh)
        return made

    def layout(self) -> tk.Layout:
        size, colliders = self.parameters.size, list[tk.Collider]()
        for number, spire in enumerate(self.spires):
            for low, high in pairwise(_CAPSULES):
                ends = self._in_place(spire.foot + np.outer((low, high), (0, spire.height, 0)), spire.hangs) * size
                girth = 0.9 * spire.radius * float(_taper(spire, number, np.array((low + high) / 2)))
                colliders.append(tk.Collider.capsule(f"Spire{len(colliders)}", ends[0], ends[1], girth * size))
        tallest = self.spire(self.spires[0], 0).scaled(size)
        return tk.Layout(colliders, [scan_anchor(tallest, heading=tk.Z)], fitted=24)

    def design(self, quality: float) -> tk.Design:
        size, ends = self.parameters.size, sorted({spire.hangs for spire in self.spires})
        mounds = [mound for hangs in ends for mound in self.flowstone(hangs)]
        stone = tk.union(*mounds, *(self.spire(one, n) for n, one in enumerate(self.spires)))
        parts = [tk.Part(parted(without_bubbles(stone, least=0)).scaled(size), split_deg=95)]
        return tk.Design(parts, {"stone": self.paint}, edge_width_m=0.006 * size, occlusion_reach_m=0.1 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        """Calcite is palest where it is freshest, and is banded by the seasons."""
        size, colours = self.parameters.size, _PALETTES[self.parameters.palette]
        p = t.position / size
        runs = tk.noise(p, size_m=(0.02, 0.14, 0.02), seed=self.key("runs"))
        broad = tk.noise(p, size_m=(0.12, 0.3, 0.12), seed=self.key("stain"), octaves=2)
        bands = tk.noise(p + 0.01 * runs[:, None], size_m=(0.4, 0.05, 0.4), seed=self.key("bands"), octaves=2)
        laminae = tk.noise(p, size_m=(0.2, 0.008, 0.2), seed=self.key("laminae"), octaves=2)
        streaked = 0.3 + 0.4 * t["fresh"] + 0.1 * runs + 0.1 * broad
        shade = streaked + 0.25 * t.curvature - 0.3 * (1 - t.occlusion) + 0.13 * np.clip(3 * bands, -1, 1)
        paint = tk.Paint(tk.ramp(shade, colours), roughness=0.45, height=0.0003 * size * laminae)
        paint = paint.layer(bands + t["fresh"] < 0.35, substance="basalt")  # whose knobs pass for cave popcorn
        # Water still runs down the dark streaks. Between them, the stone is dry and crusted.
        wet = tk.smoothstep(0.25, 0.4, broad + 0.7 * runs)
        return paint.layer(0.3 * wet, colour=colours[0], roughness=0.15, grime=1.0)
