"""A patch of turtle grass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Grid, Rooted, RootedParameters
from hecton.forge.toolkit import LEVEL, Array, Y

_PALETTES = {  # sheath, leaf, sunlit leaf, dying tip
    "green": ("#948c64", "#344c28", "#5c7434", "#8c7c48"),
    "teal": ("#647058", "#286454", "#509478", "#788454"),
    "red": ("#4c3428", "#6c2430", "#c85838", "#d8a058"),
}
_CRUST = "#c8c8a4"

# The patch.
_SHOOTS, _MORE_WHEN_OLD = 64, 8
_RADIUS, _BURIED = 0.42, -0.04
_NARROWED, _TALLEST = (0.6, 1.0), (0.6, 0.85)  # its depth along Z, and its height
_DYING = 8  # one shoot in this many is brown, and lies over

# Short shoots fill the floor of the patch, and creep out past its edge.
_YOUNG, _YOUNG_LENGTH = 34, (0.16, 0.3)

# One shoot. Its leaves are cut out of one curved sheet, which keeps a meadow cheap.
_LEAVES, _LEAF_WIDTH = 3, 0.0095  # half a leaf's width
_SPREAD = (0.016, 0.07)  # half the sheet's, at its foot and its top
_CUP = 0.55  # how far the outer leaves stand forward, in half-widths, so that no view is edge-on
_ASKEW_DEG, _TWIST_DEG = 50, 110
_ALONG = np.linspace(0, 1, 16)[:, None]
_GRIDS, _YOUNG_GRID = (Grid(20, 3), Grid(7, 3), Grid(3, 2)), Grid(8, 3)


@dataclass(frozen=True)
class Shoot:
    path: Array
    facing_deg: float
    twist_deg: float
    grown: float = 1.0


def _is_dying(shoot: int | Array) -> Array:
    return np.asarray(shoot % _DYING == _DYING - 1)


def _limp(lean: Array, wave: Array) -> Array:
    """A leaf's headings. It streams over more the higher it goes, and a wave runs along it."""
    t = _ALONG
    upright, streaming = 1 - np.minimum(0.6 * tk.length(lean), 1.5) * t * t, 0.25 + 1.5 * t
    return tk.unit(np.multiply(Y, upright) + lean * streaming + 0.7 * t * wave * tk.unit(lean))


class SeaGrassParameters(RootedParameters):
    size: float = Field(1.0, ge=0.3, le=2.5)
    """The patch's width in metres. It is about two thirds as high."""
    palette: Literal["green", "teal", "red"] = "green"
    """Its colours."""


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
        random, made, count = self.random("shoots"), [], round(_SHOOTS + _MORE_WHEN_OLD * self.parameters.age)
        depth, tallest = random.uniform(*_NARROWED), random.uniform(*_TALLEST)
        for number in range(count):
            out, bearing = np.sqrt((number + 0.5) / count), tk.GOLDEN_DEG * number + random.normal(0, scale=25)
            foot = tk.around(bearing, _RADIUS * out * random.uniform(0.85, 1.15), _BURIED)
            long = tallest * (1 - 0.55 * out * out) * random.uniform(0.5, 1.1)
            lean = 1.5 * self.flow + 0.8 * foot * LEVEL + random.normal(0, scale=0.2, size=3) * LEVEL
            lean *= 2.2 if _is_dying(number) else 1.0
            steps = _limp(lean, wave=tk.sin(random.uniform(5, 8) * _ALONG + number))
            path = foot * (1, 1, depth) + long * tk.walked(0, steps) / (len(steps) - 1)
            broadside_deg = np.degrees(tk.atan2(lean[2], lean[0])) + 90
            facing_deg = broadside_deg + random.uniform(-_ASKEW_DEG, _ASKEW_DEG)
            made.append(Shoot(path, facing_deg, random.uniform(-_TWIST_DEG, _TWIST_DEG)))
        return made

    @cached_property
    def young(self) -> list[Shoot]:
        """Each is a small copy of a grown one, on a runner from it."""
        random, made, buried = self.random("young"), [], (0, 0.015, 0)
        for parent in self.shoots[-_YOUNG:]:
            foot = parent.path[0] * LEVEL * random.uniform(0.6, 1.12) + random.normal(0, scale=0.03, size=3) * LEVEL
            stalk = tk.rotate(parent.path - parent.path[0], tk.turn(Y, random.normal(0, scale=70)))
            stalk *= random.uniform(*_YOUNG_LENGTH) / tk.arc_lengths(stalk)[-1]
            made.append(Shoot(foot + stalk - buried, parent.facing_deg, twist_deg=0.3 * parent.twist_deg, grown=0.4))
        return made

    def sheet(self, number: int, shoot: Shoot, grid: Grid) -> tk.Mesh:
        t, across = np.linspace(0, 1, grid.rows), np.linspace(-1, 1, grid.sides)
        aside = tk.mix(*_SPREAD, t)[:, None] * across
        side, ahead = (tk.around(shoot.facing_deg + turn + shoot.twist_deg * t)[:, None] for turn in (0, 90))
        cupped = side * aside[..., None] + ahead * (_CUP * aside * across)[..., None]
        points = tk.spline(shoot.path, t)[:, None] + np.sqrt(shoot.grown) * cupped
        return tk.sheet(points, aside=aside, shoot=number, sway=shoot.grown * tk.sway(t, 1.0), phase=tk.lot(number))

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        return tk.Layout([self.root(radius=0.35)], [tk.Marker.at("Cut", (0, 0.08 * size, 0))], sway_m=0.12 * size)

    def design(self, quality: float) -> tk.Design:
        size, grown = self.parameters.size, list(enumerate(self.shoots))
        levels = (tk.join(self.sheet(*one, grid) for one in grown).scaled(size) for grid in _GRIDS)
        young = tk.join(self.sheet(*one, _YOUNG_GRID) for one in enumerate(self.young, len(grown))).scaled(size)
        parts = [tk.Part.clean(*levels), tk.Part.clean(young, last_lod=0)]
        return tk.Design(parts, {"leaf": tk.Surface(self.paint, "cutout")}, occlusion_reach_m=0.03 * size)

    def leaves(self, t: tk.Texels) -> tuple[Array, Array, Array, Array]:
        """How far inside a leaf each texel is. Then, for the topmost: its lot, and the shares along and across it."""
        along, shoot = t["along"], np.rint(t["shoot"])
        inside, own, youth, rib = np.full(len(t), -1.0), *np.zeros((3, len(t)))
        frays = np.maximum(tk.noise(t.position, size_m=0.02 * self.parameters.size, seed=self.key("frays")), 0)
        half_width = _LEAF_WIDTH * (0.6 + 0.4 * tk.smoothstep(0.0, 0.3, along))
        for number, lane in enumerate(np.linspace(-1, 1, _LEAVES)):
            lot = (shoot * 0.618 + number * 0.377) % 1
            long, weaving = 0.55 + 0.44 * tk.lot(lot, step=7), tk.sin(5 * along + 9 * lot)
            middle = lane * (tk.mix(*_SPREAD, along) - _LEAF_WIDTH) * (0.75 + 0.2 * weaving)
            off, round_tip = t["aside"] - middle, 0.085 * np.maximum(along - long + 0.11, 0)
            within = half_width - np.sqrt(off * off + round_tip * round_tip)
            within -= 0.3 * _LEAF_WIDTH * frays * tk.smoothstep(0.6, 1.0, along / long)
            on_top, inside = within > np.minimum(inside, 0), np.maximum(inside, within)
            own, youth, rib = np.where(on_top, (lot, along / long, np.abs(off) / _LEAF_WIDTH), (own, youth, rib))
        return inside, own, youth, rib

    def paint(self, t: tk.Texels) -> tk.Paint:
        """Old leaves brown from the tip down, and are speckled with the pale crusts that settle on them."""
        sheath, leaf, sunlit, dying = _PALETTES[self.parameters.palette]
        size, damage, (inside, own, youth, rib) = self.parameters.size, self.parameters.damage, self.leaves(t)
        colour = tk.ramp(youth + 0.6 * (own - 0.5) * t["along"], [sheath, leaf, sunlit], stops=(0.04, 0.25, 0.85))
        paint = tk.Paint(colour, roughness=0.5, height=0.002 * size * rib, substance="frond")
        mottle = tk.noise(t.position, size_m=(0.02, 0.05, 0.02), seed=self.seed, octaves=2)
        health = np.where(_is_dying(np.rint(t["shoot"])), -1.0, own)
        dead = tk.smoothstep(0.8, 1.0, youth + 0.15 * mottle + 1.2 * np.maximum(damage - health, 0))
        paint = paint.layer(dead * (health < 2 * damage), colour=dying).tinted(1 + 0.12 * mottle)
        crusts = tk.cells(t.position, size_m=0.014, seed=self.seed)
        speckles = 0.4 * (crusts.distance < 0.5 * crusts.value) * (mottle + youth > 0.9)
        dark_midrib, opacity = 0.85 + 0.25 * np.minimum(rib * rib, 1), 0.58 + inside * size / (2.5 * t.size_m)
        return paint.layer(speckles, colour=_CRUST).tinted(dark_midrib).layer(1.0, opacity=opacity)
