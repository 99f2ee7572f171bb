"""A black smoker: hollow sulphide spires that hot water has built, one crust upon another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import grained
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#222024", "#544c46", "#84502c", "#d4a83c", "#e6e0cc"),
    "carbonate": ("#6c7074", "#b4b0a0", "#c89c64", "#8cc8bc", "#f6f2e6"),
    "copper": ("#1a1e22", "#44403c", "#8c4424", "#2cb49c", "#cce6dc"),
}


class VentChimneyParameters(tk.Parameters):
    size: float = Field(4.5, ge=1.5, le=10.0)
    """Height in metres."""
    palette: Literal["sulphide", "carbonate", "copper"] = "sulphide"
    """The minerals that it is made of."""
    spires: int = Field(5, ge=2, le=7)
    """How many chimneys rise from the mound."""
    heat: float = Field(0.7, ge=0.0, le=1.0)
    """How brightly its throats and cracks glow."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How wide its flanges have grown, and how many tube worms live at its foot."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How far its crust has cracked."""


@dataclass(frozen=True)
class Spire:
    """One chimney, as tables by height."""

    heights: Array
    centres: Array
    radii: Array
    flanges: Array  # rows of height, reach, and the x and z of the side that they favour

    def offset(self, p: Array) -> tuple[Array, Array]:
        """The x and z of points from its axis."""
        x, z = (p[:, axis] - np.interp(p[:, 1], self.heights, self.centres[:, axis]) for axis in (0, 2))
        return x, z


class VentChimney(tk.Recipe[VentChimneyParameters]):
    """A cluster of flanged chimneys with glowing throats, and tube worms at their feet."""

    name = "vent_chimney"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        # Below 10 m² of surface the texel density asked for is four times as high.
        return tk.Declaration("rock_large", size, cells_across=2 if 3.2 < size < 6 else 1)

    @cached_property
    def spires(self) -> list[Spire]:
        random, spires, t = self.random("spires"), [], np.linspace(0, 1, 120)
        bearing = random.uniform(0, 360)
        for number in range(self.parameters.spires):
            top = (1.0, 0.74, 0.56, 0.43, 0.32, 0.26, 0.22)[number] * (random.uniform(0.88, 1.12) if number else 1.0)
            out = around(bearing + 137.5 * number, (0.12 + 0.016 * number) * (number > 0))
            centres = out * (0.6 + 0.55 * t * (2 - t))[:, None] + tk.spline(random.normal(0, 0.016, (5, 3)), t) * top
            centres[:, 1] = top * t
            # Each burst of growth leaves a beehive that narrows until the next one starts.
            stack = (np.cumsum(tk.spline(random.uniform(0.5, 1.5, 6), t)) / len(t) * (2 + 6 * top)) % 1
            bulge = tk.smoothstep(0, 0.25, stack) * (1 - stack)
            radii = (0.5 + 0.5 * top) * (0.1 - 0.105 * t + 0.036 * t * t) * (0.9 + 0.42 * bulge) + 0.004
            count = 1 + round(4 * top)
            levels = top * (np.linspace(0.3, 0.82, count) + random.uniform(-0.04, 0.04, count))
            sides = around(random.uniform(0, 360) + 137.5 * np.arange(count)) + 5 * out
            reach = random.uniform(0.03, 0.06, count) * (0.7 + 0.6 * self.parameters.age) * (1.35 - levels / top)
            spires.append(Spire(top * t, centres, radii, np.column_stack([levels, reach, tk.unit(sides)[:, ::2]])))
        return spires

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        places = around(np.arange(11) * 33 + random.normal(0, 10, 11), random.uniform(0.22, 0.28, 11), 0.012)
        return [
            Block.broken(at, random.uniform(0.025, 0.055) * random.uniform(0.8, 1.3, 3), random, 9) for at in places
        ]

    def throats(self, p: Array) -> Array:
        """Distance outside the nearest bore."""
        distance = np.full(len(p), 1.0)
        for spire in self.spires:
            mouth = spire.centres[-1]
            bore = tk.sd_capsule(
                p, mouth + np.array([0, 0.03, 0]), spire.centres[-12], 0.78 * spire.radii[-1], 0.4 * spire.radii[-1]
            )
            distance = np.minimum(distance, bore)
        return distance

    def rock(self, p: Array) -> Array:
        y, lumps = p[:, 1], tk.noise(p, 0.07, self.key("lumps"), 2)
        flutes = tk.noise(p, (0.026, 0.13, 0.026), self.key("flutes"), ridged=True)
        rock = tk.sd_ellipsoid(p, (0, -0.02, 0), (0.27, 0.115, 0.27)) + 0.014 * lumps
        for spire in self.spires:
            x, z = spire.offset(p)
            out = np.sqrt(x * x + z * z) + 1e-9
            wall = (
                out
                - np.interp(y, spire.heights, spire.radii)
                + (0.006 * lumps - 0.0035 * flutes) * np.minimum(out / 0.05, 1)
            )
            wall = tk.smooth_max(wall, y - spire.heights[-1] + 0.012 * lumps, 0.006)
            for level, reach, side_x, side_z in spire.flanges:
                near = np.flatnonzero((np.abs(y - level) < 0.08) & (out < 0.22))
                favour = tk.smoothstep(-0.6, 0.7, (x[near] * side_x + z[near] * side_z) / out[near])
                beyond = out[near] - np.interp(level, spire.heights, spire.radii)
                rim = beyond + 0.01 - (reach + 0.01) * favour * (1 + 0.3 * lumps[near] + 0.1 * flutes[near])
                # Hot water pools under a flange, so it is flat below and slopes above.
                rise = y[near] - level + 0.12 * beyond
                slab = np.maximum(-rise, rise - 0.011 + 0.35 * np.minimum(rim, 0))
                wall[near] = tk.smooth_min(wall[near], tk.smooth_max(rim, slab, 0.006), 0.006)
            rock = tk.smooth_min(rock, wall, 0.035 * tk.smoothstep(0.3, 0.05, y) + 0.008)
        for block in self.rubble:
            rock = np.minimum(rock, block.distance(p, 0.006))
        nodules = tk.cells(p, 0.024, self.key("nodules")).distance
        rock += 0.005 * (nodules * nodules - 0.3)
        return tk.smooth_max(tk.smooth_max(rock, -self.throats(p), 0.004), -0.015 - y, 0.01)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.38, -0.02, -0.38), (0.38, 1.04, 0.38), 1 / voxels, 0.01)

    @cached_property
    def form(self) -> tk.Mesh:
        return self.surface(70)

    def worms(self) -> tk.Mesh:
        """Clumps of white tubes with red plumes, where the water is warm but not hot."""
        random, made = self.random("worms"), []
        t = np.array([0, 0.3, 0.55, 0.72, 0.76, 0.88, 1.0])
        for bearing in random.uniform(0, 360) + 100 * np.arange(4):
            count = 8 + round(8 * self.parameters.age)
            centre, scatter = around(bearing, 0.215, 0.14), random.normal(0, 0.015, (count, 3)) * (1, 0, 1)
            for seat in tk.surface_points(self.form, centre + scatter, (0, -1, 0))[0]:
                splay = (16 * (seat - centre) + 1.5 * centre + random.normal(0, 0.12, 3)) * (1, 0, 1)
                path = (
                    seat
                    - (0, 0.01, 0)
                    + random.uniform(0.06, 0.11) * (t[:, None] * (0, 1, 0) + splay * (t * t)[:, None])
                )
                made.append(
                    tk.sweep(path, 0.001 * np.array([3.4, 3.6, 3.8, 4.8, 4.0, 6.0, 0]), 5, up=(1, 0, 0), span=t)
                )
        return tk.join(made).painted("worm")

    def layout(self) -> tk.Layout:
        size, form = self.parameters.size, self.form.scaled(self.parameters.size)
        colliders = [tk.hull("Mound", form.positions[form.positions[:, 1] < 0.12 * size], 60)]
        for number, spire in enumerate(self.spires):
            for tier, (low, high) in enumerate(((10, 60), (60, 114))):
                ends, radius = spire.centres[[low, high]] * size, 1.1 * spire.radii[low:high].mean() * size
                colliders.append(tk.Collider.capsule(f"Spire{number}_{tier}", ends[0], ends[1], radius))
        plumes = [
            tk.Marker.at(f"Plume{n}", s.centres[-1] * size, (0, 1, 0), (0, 0, 1)) for n, s in enumerate(self.spires)
        ]
        return tk.Layout(colliders, [scan_anchor(form, heading=(0, 0.15, 1))], plumes)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        parts = [
            tk.Part(self.surface(190 + 70 * quality).scaled(size), split_deg=60),
            tk.Part.clean(self.worms().scaled(size), last_lod=1, split_deg=100),
        ]
        return tk.Design(parts, {"rock": self.paint, "worm": self.paint_worm}, 0.007 * size, 0.1 * size)

    def paint_worm(self, t: tk.Texels) -> tk.Paint:
        colour = tk.ramp(t["span"], ["#8c7850", "#f2ecd8", "#a01018", "#f53424"], (0.1, 0.72, 0.76, 0.95))
        return tk.Paint(colour, 0.5).tinted(1 + 0.06 * tk.sin(60 * t["span"]))

    def paint(self, t: tk.Texels) -> tk.Paint:
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, up = t.position / size, t.normal[:, 1]
        broad, fine = tk.noise(p, 0.12, self.key("tone"), 3), tk.noise(p, 0.012, self.key("fine"), 2)
        runs, throat = tk.noise(p, (0.014, 0.14, 0.014), self.key("runs")), self.throats(p)
        bands = tk.noise(p, (0.4, 0.045, 0.4), self.key("bands"), 3, 0.6) + 0.25 * runs + 0.12 * fine
        cooled = tk.smoothstep(0.0, 0.16, throat + 0.03 * broad)
        colour = tk.ramp(
            0.15 + cooled * (0.38 + 0.4 * bands), [fresh, fresh, old, oxide, bloom], (0, 0.2, 0.45, 0.66, 0.92)
        )
        paint = grained(tk.Paint(colour, 0.7 + 0.2 * cooled), t, 0.05 * size, self.key("grain"))
        beads = tk.cells(p, 0.0125, self.key("beads"))
        paint = paint.raised(-0.0035 * size * np.square(beads.distance)).tinted(1.2 - 0.5 * beads.distance)
        sulphur = tk.smoothstep(0.5, 1.1, 0.6 * t.curvature + 0.3 * up + 0.6 * broad + 0.25 * fine) * cooled
        paint = paint.layer(0.85 * sulphur, colour=bloom, roughness=0.8, wear=1.0)
        matted = tk.smoothstep(0.85, 1.05, np.abs(up) - 0.5 * broad + 0.2 * fine - 0.5 * beads.distance + 0.1) * cooled
        paint = paint.layer(0.8 * matted, colour=mat, roughness=0.95, grime=0.6)
        paint = paint.layer((beads.value > 0.93) * (1 - cooled), colour="#d8b860", metal=1.0, roughness=0.3)

        plates = tk.cells(tk.warp(p, 0.03, 0.005, self.key("wander")), (0.045, 0.08, 0.045), self.key("cracks"))
        strain = tk.smoothstep(
            0.0, 0.6, tk.noise(p, 0.2, self.key("strain")) + self.parameters.damage - 0.4 - 0.5 * cooled + 0.5 * p[:, 1]
        )
        crack = tk.smoothstep(0.1, 0.0, plates.border / (strain + 1e-3)) * tk.smoothstep(0.7, 0.4, up)
        paint = paint.layer(0.8 * strain * tk.smoothstep(0.35, 0.05, plates.border), colour=fresh).raised(
            -0.003 * size * crack
        )
        hot = (
            np.maximum(
                crack * strain * 0.85, tk.smoothstep(0.006, 0.002, throat) * tk.smoothstep(0.6, 0.15, t.occlusion)
            )
            * self.parameters.heat
        )
        fire = tk.ramp(hot, ["#000000", "#4c1400", "#8c4400", "#d89c20"], (0.05, 0.22, 0.5, 0.9))
        return paint.layer(2 * hot, colour="#2c1004").layer(1.0, emission=fire)
