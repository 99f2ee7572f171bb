"""A patch of turtle grass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Rooted, RootedParameters
from hecton.forge.toolkit import Array

_PALETTES = {  # sheath, leaf, sunlit leaf, dying tip
    "green": ("#948c64", "#344c28", "#5c7434", "#8c7c48"),
    "teal": ("#647058", "#286454", "#509478", "#788454"),
    "red": ("#4c3428", "#6c2430", "#c85838", "#d8a058"),
}
_LEAVES = 3
"""In each shoot. They are cut out of one curved sheet, which keeps a meadow cheap."""
_LEAF_WIDTH, _SPREAD = 0.0095, (0.016, 0.07)
"""Half a leaf's width, and half a shoot's at its foot and its top."""
_DYING = 8
"""One shoot in this many is brown, and lies over."""
_YOUNG = 34
"""Short shoots that fill the floor of the patch, and creep out past its edge."""
_CUP = 0.55
"""How far a shoot's outer leaves stand forward, in half-widths, so that no view of it is edge-on."""


class SeaGrassParameters(RootedParameters):
    size: float = Field(1.0, ge=0.3, le=2.5)
    """The patch's width in metres. It is about two thirds as high."""
    palette: Literal["green", "teal", "red"] = "green"
    """Its colours."""


@dataclass(frozen=True)
class Shoot:
    path: Array
    facing_deg: float
    twist_deg: float
    grown: float = 1.0


class SeaGrass(Rooted[SeaGrassParameters]):
    """Shoots of ribbon leaves that bow to the current."""

    name = "sea_grass"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora", size, thin=True, cells_across=2 if size < 1.3 else 1)

    @cached_property
    def shoots(self) -> list[Shoot]:
        """Longest in the middle of the patch, and splayed at its edge."""
        random, made, t = self.random("shoots"), [], np.linspace(0, 1, 16)[:, None]
        count, stretch, tall = round(64 + 8 * self.parameters.age), random.uniform(0.6, 1.0), random.uniform(0.6, 0.85)
        for number in range(count):
            out = np.sqrt((number + 0.5) / count)
            foot = tk.around(
                tk.GOLDEN_DEG * number + random.normal(0, 25), 0.42 * out * random.uniform(0.85, 1.15), -0.04
            )
            long = tall * (1 - 0.55 * out * out) * random.uniform(0.5, 1.1)
            lean = 1.5 * self.flow + 0.8 * foot * (1, 0, 1) + random.normal(0, 0.2, 3) * (1, 0, 1)
            lean *= 2.2 if number % _DYING == _DYING - 1 else 1.0
            # A leaf is limp, so it streams over more the higher it goes, and a wave runs along it.
            wave = 0.7 * t * tk.sin(random.uniform(5, 8) * t + number) * tk.unit(lean)
            steps = tk.unit(
                np.array([0, 1, 0]) * (1 - np.minimum(0.6 * tk.length(lean), 1.5) * t * t)
                + lean * (0.25 + 1.5 * t)
                + wave
            )
            path = foot * (1, 1, stretch) + long * (np.cumsum(steps, axis=0) - steps[0]) / (len(t) - 1)
            across_deg = np.degrees(tk.atan2(lean[2], lean[0])) + 90
            made.append(Shoot(path, across_deg + random.uniform(-50, 50), random.uniform(-110, 110)))
        return made

    @cached_property
    def young(self) -> list[Shoot]:
        """Each is a small copy of a grown one, on a runner from it."""
        random, made = self.random("young"), []
        for parent in self.shoots[-_YOUNG:]:
            foot = parent.path[0] * (1, 0, 1) * random.uniform(0.6, 1.12) + random.normal(0, 0.03, 3) * (1, 0, 1)
            stalk = tk.rotate(parent.path - parent.path[0], tk.turn((0, 1, 0), random.normal(0, 70)))
            stalk *= random.uniform(0.16, 0.3) / tk.arc_lengths(stalk)[-1]
            made.append(Shoot(foot + stalk - (0, 0.015, 0), parent.facing_deg, 0.3 * parent.twist_deg, 0.4))
        return made

    def sheet(self, number: int, shoot: Shoot, rows: int, columns: int) -> tk.Mesh:
        t = np.linspace(0, 1, rows)
        aside = tk.mix(*_SPREAD, t)[:, None] * np.linspace(-1, 1, columns)
        cup = _CUP * aside * np.linspace(-1, 1, columns)
        side, ahead = (tk.around(shoot.facing_deg + turn + shoot.twist_deg * t)[:, None] for turn in (0, 90))
        grid = tk.spline(shoot.path, t)[:, None] + np.sqrt(shoot.grown) * (
            side * aside[..., None] + ahead * cup[..., None]
        )
        return tk.sheet(grid, aside=aside, shoot=number, sway=shoot.grown * tk.sway(t, 1.0), phase=tk.lot(number))

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        return tk.Layout([self.root(0.35)], [tk.Marker.at("Cut", (0, 0.08 * size, 0))], sway_m=0.12 * size)

    def design(self, quality: float) -> tk.Design:
        size, grown = self.parameters.size, list(enumerate(self.shoots))
        levels = (tk.join(self.sheet(*one, *grid) for one in grown).scaled(size) for grid in ((20, 3), (7, 3), (3, 2)))
        young = tk.join(self.sheet(*one, 8, 3) for one in enumerate(self.young, len(grown))).scaled(size)
        parts = [tk.Part.clean(*levels), tk.Part.clean(young, last_lod=0)]
        return tk.Design(parts, {"leaf": tk.Surface(self.paint, "cutout")}, None, 0.03 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        sheath, leaf, sunlit, dying = _PALETTES[self.parameters.palette]
        along, shoot = t["along"], np.rint(t["shoot"])
        inside, own, youth, rib = np.full(len(t), -1.0), *np.zeros((3, len(t)))
        frays = tk.noise(t.position, 0.02 * self.parameters.size, self.key("frays"))
        for number, lane in enumerate(np.linspace(-1, 1, _LEAVES)):
            chance = (shoot * 0.618 + number * 0.377) % 1
            long = 0.55 + 0.44 * (chance * 7 % 1)
            middle = lane * (tk.mix(*_SPREAD, along) - _LEAF_WIDTH) * (0.75 + 0.2 * tk.sin(5 * along + 9 * chance))
            off, past = t["aside"] - middle, 0.085 * np.maximum(along - long + 0.11, 0)
            within = _LEAF_WIDTH * (0.6 + 0.4 * tk.smoothstep(0.0, 0.3, along)) - np.sqrt(off * off + past * past)
            within -= 0.3 * _LEAF_WIDTH * np.maximum(frays, 0) * tk.smoothstep(0.6, 1.0, along / long)
            on_top = within > np.minimum(inside, 0)
            inside = np.maximum(inside, within)
            own, youth, rib = np.where(on_top, (chance, along / long, np.abs(off) / _LEAF_WIDTH), (own, youth, rib))
        colour = tk.ramp(youth + 0.6 * (own - 0.5) * along, [sheath, leaf, sunlit], (0.04, 0.25, 0.85))
        paint = tk.Paint(colour, 0.5, height=0.002 * self.parameters.size * rib, substance="frond")
        # Old leaves brown from the tip down, and are speckled with the pale crusts that settle on them.
        mottle, crusts = tk.noise(t.position, (0.02, 0.05, 0.02), self.seed, 2), tk.cells(t.position, 0.014, self.seed)
        own = np.where(shoot % _DYING == _DYING - 1, -1.0, own)
        dead = tk.smoothstep(0.8, 1.0, youth + 0.15 * mottle + 1.2 * np.maximum(self.parameters.damage - own, 0))
        paint = paint.layer(dead * (own < 2 * self.parameters.damage), colour=dying).tinted(1 + 0.12 * mottle)
        paint = paint.layer(0.4 * (crusts.distance < 0.5 * crusts.value) * (mottle + youth > 0.9), colour="#c8c8a4")
        opacity = 0.58 + inside * self.parameters.size / (2.5 * t.size_m)
        return paint.tinted(0.85 + 0.25 * np.minimum(rib * rib, 1)).layer(1.0, opacity=opacity)
