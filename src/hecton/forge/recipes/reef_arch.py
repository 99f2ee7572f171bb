"""A landmark of old reef limestone, which the surge has bored through."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import grained, overgrown
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.recipes.stone.settlers import bracket, paint_settler, sponges
from hecton.forge.toolkit import Array

_PALETTES = {  # from the softest bed to the hardest
    "limestone": ("#54463a", "#7c6850", "#a08c6a", "#8e8a7e"),
    "sandstone": ("#6e3c2a", "#a55e38", "#cb9660", "#b9a184"),
    "shale": ("#363b44", "#5c5a58", "#6c7880", "#8c9492"),
}
_EYE = np.array([0.0, 0.232, 0.0])
"""The middle of the opening."""
_CLEAR, _BORE = 0.22, 0.243
"""The radius that colliders leave clear, and the one that rock does."""


class ReefArchParameters(tk.Parameters):
    size: float = Field(14.0, ge=6.0, le=15.0)
    """Width in metres. The opening runs along Z and is 0.44 of this across."""
    palette: Literal["limestone", "sandstone", "shale"] = "limestone"
    """The kind of rock."""
    age: float = Field(0.6, ge=0.0, le=1.0)
    """How deeply it is pitted, and how much lives on it."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How deeply its joints have opened."""
    silt: float = Field(0.4, ge=0.0, le=1.0)
    """How much silt lies on its ledges."""


class ReefArch(tk.Recipe[ReefArchParameters]):
    """A bedded, pitted arch hung with plate corals and sponges, which a diver can swim through."""

    name = "reef_arch"
    family = "geology"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size)

    @cached_property
    def blocks(self) -> list[Block]:
        """A heavy buttress with a tower, a slender leg, the span between them, and what has fallen."""
        random = self.random("blocks")
        side, tower = random.choice([-1, 1]), random.uniform(0.0, 0.14)
        lift, bend, skew = random.uniform(-0.04, 0.12), random.uniform(-0.05, 0.05), random.uniform(-1, 1)
        masses = [  # x, y and three radii
            (0.34, 0.07, 0.16, 0.18, 0.18),
            (0.33, 0.28, 0.135, 0.2, 0.135),
            (0.27, 0.47, 0.155, 0.15, 0.13),
            (0.27, 0.52 + tower, 0.12, 0.13, 0.12),
            (0.09, 0.55, 0.2, 0.095, 0.125),
            (-0.11, 0.52, 0.19, 0.085, 0.11),
            (-0.26, 0.41, 0.125, 0.14, 0.115),
            (-0.31, 0.24, 0.095, 0.18, 0.1),
            (-0.33, 0.04, 0.14, 0.14, 0.145),
        ]
        blocks = []
        for x, y, *radii in masses:
            centre = np.array(
                [side * x, y * (1 + lift * (y > 0.3)), bend * (1 - 9 * x * x) + 0.12 * skew * x]
            ) + random.normal(0, (0.008, 0.008, 0.018))
            blocks.append(Block.broken(centre, np.array(radii) * random.uniform(0.98, 1.15, 3), random, 16))
        for x, z in ((0.32, 0.19), (0.41, -0.15), (-0.32, 0.16), (-0.42, 0.1), (-0.35, -0.15), (0.43, 0.13)):
            fallen = random.uniform(0.035, 0.07) * random.uniform(0.8, 1.2, 3)
            blocks.append(Block.broken((side * x, 0.015, z), fallen, random, 10))
        return blocks

    @cached_property
    def beds(self) -> tuple[Array, Array, Array]:
        """The direction across the beds, and a table of levels with the hardness at each."""
        random = self.random("beds")
        soft = np.arange(26) % 2 == 0
        tops = np.cumsum(np.where(soft, random.uniform(0.016, 0.036, 26), random.uniform(0.028, 0.075, 26))) - 0.14
        hardness = np.where(soft, random.uniform(0, 0.35, 26), random.uniform(0.6, 1, 26))
        levels = np.column_stack([tops[:-1] + 0.004, tops[1:] - 0.004]).ravel()
        return tk.unit((random.uniform(-0.2, 0.2), 1, random.uniform(-0.1, 0.1))), levels, np.repeat(hardness[1:], 2)

    def bedding(self, p: Array) -> tuple[Array, Array]:
        level = tk.dot(p, self.beds[0]) + 0.014 * tk.noise(p, 0.22, self.key("folds"), 2)
        return level, np.interp(level, *self.beds[1:])

    def rock(self, p: Array) -> Array:
        rock = np.full(len(p), 1.0)
        for number, block in enumerate(self.blocks):
            rock = tk.smooth_min(rock, block.distance(p, 0.015), 0.04 if number < 9 else 0.004)
        level, hardness = self.bedding(p)
        exposure = tk.smoothstep(-0.6, 0.4, tk.noise(p, 0.24, self.key("exposure")))
        rock += 0.021 * (0.62 - hardness) * exposure
        bed = np.searchsorted(self.beds[1][::2], level + 0.004)
        joints = tk.cells(np.column_stack([p[:, 0], 0.3 * level + 0.012 * bed, p[:, 2]]), 0.11, self.key("joints"))
        rock += 0.02 * (joints.value - 0.5) * tk.smoothstep(0, 0.15, joints.border)
        rock += (0.002 + 0.008 * self.parameters.damage) * tk.smoothstep(0.14, 0.0, joints.border)
        pits = tk.cells(p, (0.042, 0.03, 0.042), self.key("pits"))
        rock += 0.026 * self.parameters.age * tk.smoothstep(0.55, 0.1, pits.distance) * (1 - exposure)
        rock += 0.003 * tk.noise(p, 0.035, self.key("rough"), 2)
        bore = _BORE - tk.length((p - _EYE) * (1, 1, 0)) + 0.008 * (1 - hardness) + 0.004 * joints.value
        return tk.smooth_max(tk.smooth_max(rock, bore, 0.012), -0.02 - p[:, 1], 0.01)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.62, -0.03, -0.36), (0.62, 0.92, 0.36), 1 / voxels, 0.01)

    @cached_property
    def form(self) -> tk.Mesh:
        return self.surface(60)

    def settlers(self) -> tk.Mesh:
        """Plate corals on the lit walls, and sponges on the ledges. None is in the diver's way."""
        random, form, age = self.random("settlers"), self.form, self.parameters.age
        up, made = form.vertex_normals()[form.faces[:, 0], 1], []
        free = (tk.length((form.centres - _EYE) * (1, 1, 0)) > _BORE + 0.04) * (form.centres[:, 1] > 0.03)
        for at, out in zip(
            *tk.scatter(form, 8 + round(9 * age), random, 0.1, free * (np.abs(up - 0.15) < 0.4)), strict=True
        ):
            hue, out = random.random(), tk.unit(out * (1, 0, 1))
            for tier in range(3):
                aside = np.cross(out, (0, 1, 0)) * random.uniform(-0.025, 0.025) + (0, 0.02 * (tier - 1), 0)
                seats, _ = tk.surface_points(form, at + aside + 0.04 * out, -out)
                for seat in seats[tk.length(seats - at) < 0.06]:
                    made.append(bracket(seat, out, random.uniform(0.022, 0.037) - 0.005 * tier, random).tagged(hue=hue))
        for at in tk.scatter(form, 5 + round(6 * age), random, 0.08, free * (up > 0.8))[0]:
            made.append(sponges(at, random.uniform(0.04, 0.065), random).tagged(hue=random.random()))
        return tk.join(made)

    def layout(self) -> tk.Layout:
        size, points = self.parameters.size, self.form.positions
        bearing = np.degrees(tk.atan2(points[:, 0], points[:, 1] - _EYE[1]))
        # Each hull is a wedge narrow enough that its inner face stays out of the opening.
        edges = [-180, -112, -80, -48, -16, 16, 48, 80, 112, 180]
        hulls = []
        for number, (first, last) in enumerate(pairwise(edges)):
            wedge = points[(bearing >= first - 2) & (bearing <= last + 2)]
            out = around(90 - np.clip((first + last) / 2, -124, 124))[[0, 2, 1]]
            wedge = wedge + out * np.maximum(_CLEAR + 0.002 - tk.dot(wedge - _EYE, out), 0)[:, None]
            hulls.append(tk.hull(f"Span{number}", wedge * size, 22))
        way = tk.Collider.capsule(
            "Passage", (_EYE + np.array([0, 0, 0.5])) * size, (_EYE - np.array([0, 0, 0.5])) * size, _CLEAR * size
        )
        return tk.Layout(
            hulls,
            [scan_anchor(self.form.scaled(size), heading=(0, 0, 1))],
            [tk.Marker.at("Passage", _EYE * size)],
            openings=[way],
        )

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        parts = [
            tk.Part(self.surface(150 + 60 * quality).scaled(size)),
            tk.Part(self.settlers().scaled(size), last_lod=1, split_deg=80),
        ]
        return tk.Design(parts, {"rock": self.paint, "settler": paint_settler}, 0.008 * size, 0.08 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        p = t.position / size
        level, hardness = self.bedding(p)
        wall = tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))
        laminae = wall * tk.noise(np.column_stack([p[:, 0], level, p[:, 2]]), (0.2, 0.007, 0.2), self.key("laminae"))
        colour = tk.ramp(0.15 + 0.7 * hardness + 0.16 * laminae, _PALETTES[self.parameters.palette])
        paint = grained(tk.Paint(colour, 0.82, height=0.0009 * size * laminae), t, 0.05 * size, self.key("grain"))
        paint = paint.layer(0.5 * tk.smoothstep(0.7, 0.25, t.occlusion), colour="#3c3428", roughness=0.55, grime=1.0)
        # Water that drains off the ledges darkens the walls below them.
        runs = wall * tk.smoothstep(0.0, 0.9, tk.noise(p, (0.014, 0.16, 0.014), self.key("runs"), 2))
        paint = paint.layer(0.4 * runs, colour="#3e4430", grime=1.0)
        return overgrown(
            paint, t, 0.25 + 0.55 * self.parameters.age, self.parameters.silt, 0.085 * size, self.key("crust")
        )
