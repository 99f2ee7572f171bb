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
from hecton.forge.toolkit import Array

_PALETTES = {  # foot, wall, ridge, lip, throat
    "gold": ("#5c3c14", "#c88c1c", "#ecc040", "#fff0a0", "#3c2008"),
    "violet": ("#2c2050", "#6c4888", "#b084bc", "#c8d8dc", "#180c30"),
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
    "tubes": Habit(7, (0.05, 0.062, 0.082, 0.09, 0.088, 0.075), 0.12, 0.42),
    "vases": Habit(4, (0.05, 0.06, 0.11, 0.17, 0.21, 0.27), 0.13, 0.5),
    "barrel": Habit(2, (0.18, 0.27, 0.36, 0.4, 0.39, 0.33), 0.15, 0.75),
}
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
        return made

    def chimney(self, number: int) -> tk.Mesh:
        """Up the outside, over a rounded lip, and down the throat. `span` is 0, 1 and 2 at those places."""
        (path, girth), key, ridges = (
            self.chimneys[number],
            self.key(f"wall {number}"),
            _HABITS[self.parameters.kind].ridges,
        )
        outside, turn, inside = np.linspace(0, 1, 70), np.linspace(0, np.pi, 9)[1:-1], np.linspace(0, 1, 14)
        along = np.concatenate([outside, np.ones(len(turn)), 1 - _DEPTH * inside])
        bore = np.concatenate(
            [0 * outside + 1, 1 - _WALL * (1 - tk.cos(turn)) / 2, (1 - _WALL) * np.sqrt(1 - inside * inside)]
        )
        crown = np.concatenate([0 * outside, _WALL / 2 * tk.sin(turn), 0 * inside])
        span = np.concatenate([outside, 1 + 0.1 * turn / np.pi, 1.1 + 0.9 * inside])
        side, up, ahead = (tk.spline(axes, along)[:, None] for axes in tk.frames(path, (1, 0, 0)))
        ring, radii = tk.circle(64), tk.spline(girth, along)[:, None, None]
        spokes, centres = side * ring[:, :1] + up * ring[:, 1:], tk.spline(path, along)[:, None]
        wall, pitch = centres + radii * spokes, 0.03 + 0.2 * girth.max()
        ridge = 1 - 2.4 * np.abs(tk.noise(wall, (pitch, 2.2 * pitch, pitch), key))
        swell = ridges * ridge * tk.smoothstep(1.06, 0.9, span)[:, None] + 0.1 * tk.noise(wall, 3 * pitch, key + 1)
        hem = 0.3 * tk.noise(spokes, 0.9, key + 2) * tk.smoothstep(0.7, 1.0, along)[:, None] * bore[:, None]
        rings = centres + radii * (
            spokes * (bore[:, None] * (1 + swell))[..., None] + ahead * (crown[:, None] + hem)[..., None]
        )
        return tk.loft(rings, span=span, ridge=ridge, sway=STONY * tk.sway(along - 0.1, 0.9), phase=along).painted(
            "coral"
        )

    def layout(self) -> tk.Layout:
        size, colliders = self.parameters.size, [self.root(0.2)]
        for number, (path, girth) in enumerate(self.chimneys):
            for tier, rows in enumerate((np.s_[:7], np.s_[6:])):
                radius, ends = girth[rows].mean(), path[rows][[0, -1]]
                ends[1] -= 0.6 * tier * radius * tk.unit(ends[1] - ends[0])
                colliders.append(
                    tk.Collider.capsule(f"Sponge{number}_{tier}", ends[0] * size, ends[1] * size, radius * size)
                )
        colliders.append(tk.hull("Footing", self.footing(0.19, 0.09).positions * size, 40))
        anchors = [tk.Marker.at(verb, size * self.chimneys[0][0][row]) for verb, row in (("Cut", 2), ("Scan", 8))]
        return tk.Layout(colliders, anchors, sway_m=0.03 * size)

    def design(self, quality: float) -> tk.Design:
        size, body = self.parameters.size, tk.union(*map(self.chimney, range(len(self.chimneys))))
        parts = [tk.Part(body.scaled(size)), tk.Part(self.footing(0.19, 0.09).scaled(size), split_deg=45)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.15 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        foot, wall, ridge, lip, throat = _PALETTES[self.parameters.palette]
        size, span = self.parameters.size, t["span"]
        pores, broad = (
            tk.cells(t.position, 0.022 * size, self.key("pores")),
            tk.noise(t.position, 0.15 * size, self.seed, 3),
        )
        pit = tk.smoothstep(0.45, 0.15, pores.distance + 0.2 * t["ridge"])
        colour = tk.ramp(
            span + 0.1 * broad * (span < 0.9), [foot, wall, wall, lip, wall, throat], (0, 0.35, 0.88, 1.05, 1.16, 1.6)
        )
        paint = tk.Paint(colour, 0.92, height=-0.005 * size * pit, substance="coral")
        paint = paint.layer(0.7 * tk.smoothstep(0.2, 1.0, t["ridge"]) * (span < 1) * span, colour=ridge)
        return paint.layer(0.6 * pit, colour=throat)
