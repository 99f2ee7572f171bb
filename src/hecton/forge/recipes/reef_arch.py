"""A landmark of old reef limestone, which the surge has bored through."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import grained, overgrown
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.recipes.stone.settlers import SETTLERS, barrel, bracket, fan, sponges
from hecton.forge.toolkit import Array

_PALETTES = {  # from the softest bed to the hardest
    "limestone": ("#463c34", "#766048", "#a28e6c", "#a09c8e"),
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
    """A bedded, pitted arch hung with plate corals, sponges and sea fans, which a diver can swim through."""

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

    def mass(self, p: Array) -> Array:
        """The field of the weathered mass, which colliders are fitted to."""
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

    def eroded(self, p: Array) -> Array:
        """The field of the rock as it is seen: one body, whose hard beds run through it as ledges."""
        rock = np.full(len(p), 1.0)
        for block in self.blocks[:9]:
            rock = tk.smooth_min(rock, block.distance(p, 0.03), 0.1)
        rock -= 0.012 * np.square(tk.smoothstep(0.13, -0.02, p[:, 1]))  # it spreads into the seabed
        rock = tk.smooth_max(rock - 0.003, _BORE + 0.006 - tk.length((p - _EYE) * (1, 1, 0)), 0.05)
        near = np.flatnonzero(np.abs(rock) < 0.05)
        q, age = p[near], self.parameters.age
        level, hardness = self.bedding(q)
        exposure = tk.smoothstep(-0.7, 0.3, tk.noise(q, (0.22, 0.07, 0.22), self.key("exposure")))
        worn = (0.003 + 0.012 * exposure) * (0.7 - hardness)
        worn += 0.0018 * np.clip(
            3 * tk.noise(np.column_stack([q[:, 0], level, q[:, 2]]), (0.3, 0.016, 0.3), self.key("leaves")), -1, 1
        )
        # The surge scoops out scallops that meet in ridges, and opens a few joints down through the beds.
        scoops = tk.cells(q, (0.085, 0.06, 0.085), self.key("scoops")).distance
        worn += (0.008 + 0.018 * age) * (0.45 - scoops * scoops)
        joints = np.abs(tk.noise(q, (0.15, 0.7, 0.15), self.key("joints"), 2, 0.3))
        worn += (0.003 + 0.014 * self.parameters.damage) * tk.smoothstep(0.1, 0.0, joints)
        rock[near] += worn
        low = np.flatnonzero(p[:, 1] < 0.13)
        for block in self.blocks[9:]:
            rock[low] = np.minimum(rock[low], block.distance(p[low], 0.008))
        return tk.smooth_max(rock, -0.02 - p[:, 1], 0.01)

    def settlers(self, rock: tk.Mesh) -> tk.Mesh:
        """Cascades of plate coral on the walls, and mixed gardens on the ledges. None is in the diver's way."""
        random, age, made = self.random("settlers"), self.parameters.age, []
        normals, centres = rock.vertex_normals()[rock.faces[:, 0]], rock.centres
        free = (tk.length((centres - _EYE) * (1, 1, 0)) > _BORE + 0.04) * (centres[:, 1] > 0.02)
        for facing in (1, -1):
            walls = free * (np.abs(normals[:, 1]) < 0.5) * (facing * normals[:, 2] > 0.3)
            for at in tk.scatter(rock, 2 + round(age), random, 0.22, walls + 1e-9)[0]:
                hue, out = random.random(), tk.unit((0.6 * at[0], 0, facing))
                aside = np.array([0.0, 0.03, -0.022, 0.012])[:, None] * (random.choice([-1, 1]), 0, 0)
                starts = at + aside + 0.2 * out + (0.017 * np.arange(4) - 0.025)[:, None] * (0, 1, 0)
                seats = tk.surface_points(rock, starts, -out)[0]
                for tier, seat in enumerate(seats[tk.length(seats - at) < 0.07]):
                    made.append(bracket(seat, out, random.uniform(0.03, 0.04) - 0.005 * tier, random).tagged(hue=hue))
        # Falling from above finds the ledges that are open to the light.
        ledges = tk.surface_points(rock, random.uniform((-0.5, 1, -0.25), (0.5, 1, 0.25), (900, 3)), (0, -1, 0))[0]
        ledges = ledges[tk.length((ledges - _EYE) * (1, 1, 0)) > _BORE + 0.06]
        kinds, gardens = ((sponges, 0.07), (fan, 0.1), (barrel, 0.036)), ledges[[ledges[:, 1].argmax()]]
        for number in range(4 + round(3 * age)):
            near = ledges[np.argsort(tk.length(ledges - gardens[-1]), kind="stable")[[0, 2, 4]]]
            for seat, (grow, height) in zip(near, kinds[number % 3 // 2 : 3 - number % 2], strict=False):
                out = tk.unit(seat * (0.3, 0, 3) + 1e-6)
                made.append(grow(seat, out, height * random.uniform(0.7, 1.15), random).tagged(hue=random.random()))
            gardens = np.vstack([gardens, ledges[tk.length(ledges[:40, None] - gardens).min(axis=1).argmax()]])
        return tk.join(made)

    def layout(self) -> tk.Layout:
        form = tk.isosurface(self.mass, (-0.62, -0.03, -0.36), (0.62, 0.92, 0.36), 1 / 60, 0.01)
        size, points = self.parameters.size, form.positions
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
            [scan_anchor(form.scaled(size), heading=(0, 0, 1))],
            [tk.Marker.at("Passage", _EYE * size)],
            openings=[way],
        )

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        rock = tk.isosurface(self.eroded, (-0.66, -0.03, -0.4), (0.66, 0.94, 0.4), 1 / (125 + 60 * quality), 0.01)
        rock = rock.tagged(
            hardness=self.bedding(rock.positions)[1], broad=tk.noise(rock.positions, 0.13, self.key("tone"), 2)
        )
        parts = [
            tk.Part(rock.scaled(size), split_deg=55),
            tk.Part.clean(self.settlers(rock).scaled(size), last_lod=1, split_deg=130),
        ]
        surfaces = {"rock": tk.Surface(self.paint), **SETTLERS}
        return tk.Design(parts, surfaces, 0.005 * size, 0.08 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        size, age, up = self.parameters.size, self.parameters.age, self.beds[0]
        p, wall = t.position / size, tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))
        laminae = wall * np.clip(4 * tk.noise(p + 20 * up * tk.dot(p, up)[:, None], 0.2, self.key("laminae")), -1, 1)
        broad = t["broad"]
        colour = tk.ramp(0.26 + 0.52 * t["hardness"] + 0.08 * laminae + 0.1 * broad, _PALETTES[self.parameters.palette])
        paint = grained(tk.Paint(colour, 0.82, height=0.0006 * size * laminae), t, 0.06 * size, self.key("grain"))
        # Borers honeycomb it in patches.
        cups = tk.cells(p, (0.024, 0.013, 0.024), self.key("borings"))
        pits = tk.smoothstep(0.0, 0.25, np.minimum(0.5 * age - 0.2 - 1.1 * broad - cups.distance, cups.border - 0.04))
        paint = paint.tinted(1 - 0.35 * pits).raised(-0.004 * size * pits)
        paint = paint.layer(0.55 * tk.smoothstep(0.65, 0.2, t.occlusion), colour="#302a24", roughness=0.55, grime=1.0)
        # Water that drains off the ledges darkens the walls below them.
        runs = wall * tk.smoothstep(0.1, 0.8, tk.noise(p, (0.016, 0.2, 0.016), self.key("runs"), 2))
        paint = paint.layer(0.3 * runs, colour="#3e4430", grime=1.0)
        fouling = 0.1 + 0.55 * age + 0.35 * tk.smoothstep(0.2, 0.0, p[:, 1]) + 0.2 * (1 - wall)
        return overgrown(paint, t, fouling, self.parameters.silt, 0.1 * size, self.key("crust"))
