"""Sponges, which pump water in through their walls and out of their mouths."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import around
from hecton.forge.recipes.stone.shards import without_bubbles
from hecton.forge.toolkit import Array

_PALETTES = {  # foot, wall, ridge, lip, throat
    "gold": ("#5c3c14", "#ac7820", "#cca040", "#dcc884", "#3c2008"),
    "violet": ("#38244c", "#7c4c88", "#b888b8", "#b4d4dc", "#30102c"),
    "rust": ("#48201c", "#a8442c", "#dc7c54", "#f8d0a8", "#2c0c0c"),
}


@dataclass(frozen=True)
class Habit:
    count: int
    girth: tuple[float, ...]
    """From foot to lip, for one that is a unit tall."""
    ridges: float
    splay: float


_HABITS = {
    "tubes": Habit(7, (0.085, 0.072, 0.082, 0.092, 0.098, 0.1), 0.2, 0.42),
    "vases": Habit(4, (0.08, 0.07, 0.11, 0.17, 0.21, 0.27), 0.16, 0.5),
    "barrel": Habit(2, (0.18, 0.27, 0.36, 0.4, 0.39, 0.33), 0.15, 0.75),
}
_FOOTING, _BUDS = (0.27, 0.12), 5
"""The radius and height of the stone, and how many young ones have budded round their foot."""
_WALL, _DEPTH = 0.26, 0.55
"""The wall's thickness at the lip, in radii, and how far down the hollow goes."""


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

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        is_slight = size < (1.3 if self.parameters.kind == "tubes" else 0.8)
        return tk.Declaration("flora_cluster", size, stony=True, cells_across=2 if is_slight else 1)

    @cached_property
    def chimneys(self) -> list[tuple[Array, Array]]:
        """Each one's path and radii. They spread from one foot, and then turn up."""
        habit, random, made, t = _HABITS[self.parameters.kind], self.random("chimneys"), [], np.linspace(0, 1, 12)
        start = random.uniform(0, 360)
        for number in range(habit.count + int(random.integers(-1, 2)) * (habit.count > 2)):
            height = random.uniform(0.7, 1.05) / (1 + 0.9 * number / habit.count) if number else 0.95
            out = around(start + 137.5 * number + random.normal(0, 15)) * (random.uniform(0.75, 1.1) if number else 0.2)
            lean = habit.splay * out * np.sqrt(height) + 0.2 * self.flow * height
            path = 0.07 * out + np.outer(t, (0, height, 0)) + np.outer(t * (1.5 - 0.6 * t), lean) + (0, 0.02, 0)
            swelling = tk.spline(random.uniform(0.86, 1.14, 6), t)
            made.append((path, tk.spline(habit.girth, t) * swelling * (0.35 + 0.65 * height)))
        for number in range(_BUDS):
            height, out = random.uniform(0.13, 0.3), around(start + 60 + 360 * number / _BUDS + random.normal(0, 15))
            path = (
                habit.girth[0] * out
                + np.outer(t, (0, height, 0))
                + np.outer(t * (1.7 - 0.7 * t), 0.11 * out)
                + (0, 0.05, 0)
            )
            made.append((path, tk.spline(_HABITS["tubes"].girth, t) * (0.25 + 0.8 * height)))
        return made

    def chimney(self, number: int) -> tk.Mesh:
        """Up the outside, over a rounded lip, and down the throat. `span` is 0, 1 and 2 at those places."""
        (path, girth), key, ridges = (
            self.chimneys[number],
            self.key(f"wall {number}"),
            _HABITS[self.parameters.kind].ridges,
        )
        outside, turn, inside = np.linspace(0, 1, 120), np.linspace(0, np.pi, 9)[1:-1], np.linspace(0, 1, 14)
        along = np.concatenate([outside, np.ones(len(turn)), 1 - _DEPTH * inside])
        bore = np.concatenate(
            [0 * outside + 1, 1 - _WALL * (1 - tk.cos(turn)) / 2, (1 - _WALL) * np.sqrt(1 - inside * inside)]
        )
        crown = np.concatenate([0 * outside, _WALL / 2 * tk.sin(turn), 0 * inside])
        span = np.concatenate([outside, 1 + 0.1 * turn / np.pi, 1.1 + 0.9 * inside])
        side, up, ahead = (tk.spline(axes, along)[:, None] for axes in tk.frames(path, (1, 0, 0)))
        ring, radii = tk.circle(96), tk.spline(girth, along)[:, None, None]
        spokes, centres = side * ring[:, :1] + up * ring[:, 1:], tk.spline(path, along)[:, None]
        wall, pitch = centres + radii * spokes, 0.027 + 0.12 * girth.max()
        pockets = tk.cells(tk.warp(wall, 2 * pitch, 0.2 * pitch, key), (pitch, 1.5 * pitch, pitch), key)
        ridge = np.square(tk.smoothstep(0.62, -0.05, pockets.border)) * tk.smoothstep(1.1, 0.98, span)[:, None]
        ridge = tk.mix(ridge, 0.6, (tk.smoothstep(0.93, 0.99, span) * (span < 1.08))[:, None])  # the lip is smooth
        swell = ridges * (ridge - 0.2 * (span < 1.05)[:, None]) + 0.1 * tk.noise(wall, 3 * pitch, key + 1)
        hem = 0.3 * tk.noise(spokes, 0.9, key + 2, 2, 0.4) * tk.smoothstep(0.7, 1.0, along)[:, None] * bore[:, None]
        rings = centres + radii * (
            spokes * (bore[:, None] * (1 + swell))[..., None] + ahead * (crown[:, None] + hem)[..., None]
        )
        return tk.loft(rings, span=span, ridge=ridge, sway=STONY * tk.sway(along - 0.1, 0.9), phase=along).painted(
            "coral"
        )

    def layout(self) -> tk.Layout:
        size, colliders = self.parameters.size, [self.root(0.2)]
        # A capsule would stop the mouth of a vase or a barrel, so theirs are fitted.
        for number, (path, girth) in enumerate(self.chimneys if self.parameters.kind == "tubes" else ()):
            for tier, rows in enumerate((np.s_[:7], np.s_[6:])):
                radius, ends = girth[rows].mean(), path[rows][[0, -1]]
                ends[1] -= 0.6 * tier * radius * tk.unit(ends[1] - ends[0])
                colliders.append(
                    tk.Collider.capsule(f"Sponge{number}_{tier}", ends[0] * size, ends[1] * size, radius * size)
                )
        colliders.append(tk.hull("Footing", self.footing(*_FOOTING).positions * size, 40))
        anchors = [tk.Marker.at(verb, size * self.chimneys[0][0][row]) for verb, row in (("Cut", 2), ("Scan", 8))]
        return tk.Layout(colliders, anchors, sway_m=0.03 * size, fitted=0 if self.parameters.kind == "tubes" else 60)

    def design(self, quality: float) -> tk.Design:
        size, body = self.parameters.size, without_bubbles(tk.union(*map(self.chimney, range(len(self.chimneys)))))
        footing = self.footing(*_FOOTING).scaled(size)
        parts = [tk.Part(body.scaled(size)), tk.Part(footing, split_deg=45)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.15 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        foot, wall, ridge, lip, throat = _PALETTES[self.parameters.palette]
        size, span = self.parameters.size, t["span"]
        pores = tk.cells(t.position, 0.011 * size, self.key("pores")).distance
        broad, crest = tk.noise(t.position, 0.15 * size, self.seed, 3), t["ridge"]
        stops = (0, 0.35, 0.9, 1.05, 1.2, 1.7)
        colour = tk.ramp(span + 0.1 * broad * (span < 0.9), [foot, wall, wall, lip, ridge, throat], stops)
        pit = tk.smoothstep(0.5, 0.2, pores + 0.3 * crest)
        paint = tk.Paint(colour, 0.92, height=-0.002 * size * pit, substance="coral")
        paint = paint.layer(0.75 * tk.smoothstep(0.3, 0.0, crest) * (span < 0.98), colour=foot)
        crests = tk.ramp(span + 0.2 * broad, [wall, ridge, lip], (0.0, 0.55, 1.1))
        return paint.layer(0.85 * tk.smoothstep(0.45, 0.95, crest), colour=crests).layer(0.5 * pit, colour=throat)
