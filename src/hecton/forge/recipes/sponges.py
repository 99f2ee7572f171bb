"""Sponges, which pump water in through their walls and out of their mouths."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony, stone_part
from hecton.forge.recipes.stone.shards import without_bubbles
from hecton.forge.toolkit import Array, X

_PALETTES = {  # foot, wall, ridge, lip, throat
    "gold": ("#5c3c14", "#ac7820", "#cca040", "#dcc884", "#3c2008"),
    "violet": ("#38244c", "#7c4c88", "#b888b8", "#b4d4dc", "#30102c"),
    "rust": ("#48201c", "#a8442c", "#dc7c54", "#f8d0a8", "#2c0c0c"),
}


class Habit(NamedTuple):
    chimneys: int
    girth: tuple[float, ...]  # from foot to lip, for one that is a unit tall
    ridges: float  # their height, in radii
    splay: float  # how far the outer ones lean
    slight_under_m: float  # a smaller clump needs only a quarter of an atlas page


_HABITS = {
    "tubes": Habit(7, (0.085, 0.072, 0.082, 0.092, 0.098, 0.1), ridges=0.2, splay=0.42, slight_under_m=1.3),
    "vases": Habit(4, (0.08, 0.07, 0.11, 0.17, 0.21, 0.27), ridges=0.16, splay=0.5, slight_under_m=0.8),
    "barrel": Habit(2, (0.18, 0.27, 0.36, 0.4, 0.39, 0.33), ridges=0.15, splay=0.75, slight_under_m=0.8),
}
_FOOTING = (0.27, 0.12)  # the stone's radius and height

# The grown chimneys. The eldest stands in the middle, and each younger one is shorter.
_ELDEST, _YOUNGER = 0.95, (0.7, 1.05)
_FOOT_OUT, _FOOT_Y = 0.07, 0.02
_STRAY_DEG = 15  # from an even spacing
_SWELLING = (0.86, 1.14)  # of the girth, drawn at six heights
_ALONG = np.linspace(0, 1, 12)

# The buds round their foot.
_BUDS, _BUD_HEIGHT = 5, (0.13, 0.3)
_BUD_LEAN, _BUD_Y = 0.11, 0.05

# A chimney's wall.
_WALL = 0.26  # its thickness at the lip, in radii
_DEPTH = 0.55  # how far down the hollow goes
_SIDES, _ROWS_OUTSIDE, _ROWS_LIP, _ROWS_INSIDE = 96, 120, 9, 14
_THROAT = 1.1  # `span` is 0 at the foot, 1 at the lip, this just inside it, and 2 at the bottom of the hollow
_LUMPS, _HEM = 0.1, 0.3  # how far the wall swells and the lip waves, in radii
_PORE, _PORE_DEPTH, _BLOTCH = 0.011, 0.002, 0.15
_STOPS = (0, 0.35, 0.9, 1.05, 1.2, 1.7)  # along `span`: foot, wall, wall, lip, ridge and throat


class Chimney(NamedTuple):
    path: Array
    girth: Array


def _wall_section() -> tuple[Array, Array, Array, Array]:
    """Up the outside, over a rounded lip and down the throat: each ring's place, bore, lift and `span`."""
    outside, inside = np.linspace(0, 1, _ROWS_OUTSIDE), np.linspace(0, 1, _ROWS_INSIDE)
    turn = np.linspace(0, np.pi, _ROWS_LIP)[1:-1]
    along = np.concatenate([outside, np.ones(len(turn)), 1 - _DEPTH * inside])
    lip, hollow = 1 - _WALL * (1 - tk.cos(turn)) / 2, (1 - _WALL) * np.sqrt(1 - inside * inside)
    bore = np.concatenate([np.ones(len(outside)), lip, hollow])
    lift = np.concatenate([0 * outside, _WALL / 2 * tk.sin(turn), 0 * inside])
    return along, bore, lift, np.concatenate([outside, 1 + 0.1 * turn / np.pi, _THROAT + 0.9 * inside])


def _ridges(wall: Array, span: Array, pitch: float, key: int) -> Array:
    """A net of crests between tall pockets, on the outside only. It fades into a smooth lip."""
    wandering = tk.warp(wall, size_m=2 * pitch, amount_m=0.2 * pitch, seed=key)
    pockets = tk.cells(wandering, (pitch, 1.5 * pitch, pitch), key)
    crest, outside = np.square(tk.smoothstep(0.62, -0.05, pockets.border)), tk.smoothstep(_THROAT, 0.98, span)
    lip = tk.smoothstep(0.93, 0.99, span) * (span < 1.08)
    return tk.mix(crest * outside[:, None], 0.6, lip[:, None])


class SpongesParameters(RootedParameters):
    size: float = Field(1.0, ge=0.3, le=2.5)
    """Height in metres."""
    kind: Literal["tubes", "vases", "barrel"] = "tubes"
    """How it grows."""
    palette: Literal["gold", "violet", "rust"] = "violet"
    """Its colours."""


class Sponges(Stony[SpongesParameters]):
    """A clump of ridged, hollow tubes, vases or barrels on a lump of dead reef."""

    name = "sponges"
    family = "coral"

    @property
    def habit(self) -> Habit:
        return _HABITS[self.parameters.kind]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        is_slight = size < self.habit.slight_under_m
        return tk.Declaration("flora_cluster", size, stony=True, cells_across=2 if is_slight else 1)

    @cached_property
    def chimneys(self) -> list[Chimney]:
        """The grown ones, eldest first, and then the buds."""
        random, usual = self.random("chimneys"), self.habit.chimneys
        start = random.uniform(0, 360)
        count = usual + int(random.integers(-1, 2)) * (usual > 2)
        grown = [self.grown(number, start + tk.GOLDEN_DEG * number, random) for number in range(count)]
        return grown + [self.bud(start + 60 + 360 * number / _BUDS, random) for number in range(_BUDS)]

    def grown(self, number: int, bearing: float, random: np.random.Generator) -> Chimney:
        """It spreads from the common foot, leans with the current, and then turns up."""
        habit, t = self.habit, _ALONG
        height = random.uniform(*_YOUNGER) / (1 + 0.9 * number / habit.chimneys) if number else _ELDEST
        out = tk.around(bearing + random.normal(0, _STRAY_DEG)) * (random.uniform(0.75, 1.1) if number else 0.2)
        lean = habit.splay * out * np.sqrt(height) + 0.2 * self.flow * height
        turning_up = t * (1.5 - 0.6 * t)
        path = _FOOT_OUT * out + np.outer(t, (0, height, 0)) + np.outer(turning_up, lean) + (0, _FOOT_Y, 0)
        swelling = tk.spline(random.uniform(*_SWELLING, size=6), t)
        stoutness = 0.35 + 0.65 * height
        return Chimney(path, tk.spline(habit.girth, t) * swelling * stoutness)

    def bud(self, bearing: float, random: np.random.Generator) -> Chimney:
        """Every kind starts as a little tube."""
        height, t = random.uniform(*_BUD_HEIGHT), _ALONG
        out = tk.around(bearing + random.normal(0, _STRAY_DEG))
        turning_up = t * (1.7 - 0.7 * t)
        path = self.habit.girth[0] * out + np.outer(t, (0, height, 0)) + np.outer(turning_up, _BUD_LEAN * out)
        stoutness = 0.25 + 0.8 * height
        return Chimney(np.add(path, (0, _BUD_Y, 0)), tk.spline(_HABITS["tubes"].girth, t) * stoutness)

    def wall(self, number: int) -> tk.Mesh:
        """One chimney, ridged and lumpy outside, with a wavy lip."""
        (path, girth), key = self.chimneys[number], self.key(f"wall {number}")
        along, bore, lift, span = _wall_section()
        side, up, ahead = (tk.spline(axes, along)[:, None] for axes in tk.frames(path, X))
        ring, radii = tk.circle(_SIDES), tk.spline(girth, along)[:, None, None]
        spokes, centres = side * ring[:, :1] + up * ring[:, 1:], tk.spline(path, along)[:, None]
        plain = centres + radii * spokes

        pitch = 0.027 + 0.12 * girth.max()  # a stouter one has wider pockets
        ridge, sunk = _ridges(plain, span, pitch, key), 0.2 * (span < 1.05)[:, None]
        swell = self.habit.ridges * (ridge - sunk) + _LUMPS * tk.noise(plain, 3 * pitch, key + 1)
        waves = tk.noise(spokes, size_m=0.9, seed=key + 2, octaves=2, gain=0.4)
        hem = _HEM * waves * tk.smoothstep(0.7, 1.0, along)[:, None] * bore[:, None]

        outward, upward = bore[:, None] * (1 + swell), lift[:, None] + hem
        rings = centres + radii * (spokes * outward[..., None] + ahead * upward[..., None])
        sway = STONY * tk.sway(along - 0.1, flexible_m=0.9)
        return tk.loft(rings, span=span, ridge=ridge, sway=sway, phase=along).painted("coral")

    def capsules(self) -> list[tk.Collider]:
        """Two to a tube. The upper stops short, so that its round end does not stand over the lip."""
        size, middle, made = self.parameters.size, len(_ALONG) // 2, []
        for number, (path, girth) in enumerate(self.chimneys):
            for tier, rows in enumerate((np.s_[: middle + 1], np.s_[middle:])):
                radius, (foot, top) = girth[rows].mean(), path[rows][[0, -1]]
                top -= 0.6 * tier * radius * tk.unit(top - foot)
                made.append(tk.Collider.capsule(f"Sponge{number}_{tier}", foot * size, top * size, radius * size))
        return made

    def layout(self) -> tk.Layout:
        size, eldest = self.parameters.size, self.chimneys[0].path
        # A capsule would stop the mouth of a vase or a barrel, so theirs are fitted.
        is_narrow = self.parameters.kind == "tubes"
        stone = tk.hull("Footing", self.footing(*_FOOTING).positions * size, triangles=40)
        colliders = [self.root(radius=0.2), *(self.capsules() if is_narrow else ()), stone]
        anchors = [tk.Marker.at("Cut", size * eldest[2]), tk.Marker.at("Scan", size * eldest[8])]
        return tk.Layout(colliders, anchors, sway_m=0.03 * size, fitted=0 if is_narrow else 60)

    def design(self, quality: float) -> tk.Design:
        size, body = self.parameters.size, without_bubbles(tk.union(*map(self.wall, range(len(self.chimneys)))))
        footing = self.footing(*_FOOTING).scaled(size)
        parts = [tk.Part(body.scaled(size)), stone_part(footing)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.15 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        """Dark pockets, pale crests, and pores that close up on the crests."""
        foot, wall, ridge, lip, throat = _PALETTES[self.parameters.palette]
        size, span, crest = self.parameters.size, t["span"], t["ridge"]
        blotch = tk.noise(t.position, _BLOTCH * size, self.seed, octaves=3)
        pores = tk.cells(t.position, _PORE * size, self.key("pores")).distance
        pit = tk.smoothstep(0.5, 0.2, pores + 0.3 * crest)
        pocket = 0.75 * tk.smoothstep(0.3, 0.0, crest) * (span < 0.98)
        bleached = 0.85 * tk.smoothstep(0.45, 0.95, crest)

        flesh = tk.ramp(span + 0.1 * blotch * (span < 0.9), [foot, wall, wall, lip, ridge, throat], _STOPS)
        crests = tk.ramp(span + 0.2 * blotch, [wall, ridge, lip], stops=(0.0, 0.55, _THROAT))
        paint = tk.Paint(flesh, roughness=0.92, height=-_PORE_DEPTH * size * pit, substance="coral")
        return paint.layer(pocket, colour=foot).layer(bleached, colour=crests).layer(0.5 * pit, colour=throat)
