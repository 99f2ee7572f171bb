"""A black smoker: hollow sulphide spires that hot water has built, one crust upon another."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import spalled
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.toolkit import Array

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#222024", "#544c46", "#84502c", "#d4a83c", "#e6e0cc"),
    "carbonate": ("#6c7074", "#b4b0a0", "#c89c64", "#8cc8bc", "#f6f2e6"),
    "copper": ("#1a1e22", "#44403c", "#8c4424", "#2cb49c", "#cce6dc"),
}
_UP = np.array([0.0, 1.0, 0.0])
_FLOOR = -0.015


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
    bursts: Array  # the rows at which each burst of growth began, and the last
    flanges: Array  # rows of height, reach, and the x and z of the side that they favour


def _lantern(centre: Array, radius: float, slopes: tuple[float, float], random: np.random.Generator) -> Shard:
    """A many-sided solid that is widest at its centre, and narrows by one slope above that and another below."""
    rings = [around((np.arange(9) + random.uniform(-0.35, 0.35, 9)) * 40 + random.uniform(0, 40)) for _ in slopes]
    faces = tk.unit(np.concatenate([rings[0] + slopes[0] * _UP, rings[1] - slopes[1] * _UP]))
    return Shard(centre, faces, radius * tk.length(faces * (1, 0, 1)) * random.uniform(0.9, 1.08, 18), np.ones(18))


def _ring(centre: Array, radius: float, count: int, rise: float, random: np.random.Generator) -> Array:
    """Sites all round an axis, from which a crust cracks into upright scales."""
    bearings = random.uniform(0, 360) + (np.arange(count) + random.uniform(-0.3, 0.3, count)) * 360 / count
    return np.asarray(centre + around(bearings, radius, random.uniform(0, rise, count)))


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
            radii = (0.5 + 0.5 * top) * (0.1 - 0.105 * t + 0.036 * t * t) + 0.004
            spans = np.cumsum(random.uniform(0.6, 1.5, round(2 + 7 * top)))
            bursts = np.concatenate([[0], np.rint(119 * spans / spans[-1])]).astype(int)
            count = 1 + round(4 * top)
            levels = top * (np.linspace(0.3, 0.82, count) + random.uniform(-0.04, 0.04, count))
            sides = around(random.uniform(0, 360) + 137.5 * np.arange(count)) + 5 * out
            reach = random.uniform(0.03, 0.06, count) * (0.7 + 0.6 * self.parameters.age) * (1.35 - levels / top)
            spires.append(
                Spire(top * t, centres, radii, bursts, np.column_stack([levels, reach, tk.unit(sides)[:, ::2]]))
            )
        return spires

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        places = around(np.arange(11) * 33 + random.normal(0, 10, 11), random.uniform(0.22, 0.28, 11), 0.012)
        return [
            Block.broken(at, random.uniform(0.025, 0.055) * random.uniform(0.8, 1.3, 3), random, 9) for at in places
        ]

    def crusts(self, spire: Spire, random: np.random.Generator) -> list[Shard]:
        """Each burst of growth leaves a beehive, which narrows until the next one starts."""
        shards, relief = [], 0.12 + 0.16 * self.parameters.damage
        for first, last in pairwise(spire.bursts):
            low, high, radius = (
                spire.centres[first],
                spire.centres[last],
                random.uniform(1.15, 1.35) * spire.radii[(2 * first + last) // 3],
            )
            height, belly = high[1] - low[1], tk.mix(low, high, 0.18)
            taper = (radius - (1.25 if last == 119 else 1.0) * spire.radii[last]) / height
            hive = _lantern(np.zeros(3), radius, (taper, 0.4), random)
            drift = (high - low) * (1, 0, 1) / height  # it follows the spire's axis
            faces = hive.faces - tk.dot(hive.faces, drift)[:, None] * _UP
            hive = Shard(belly, tk.unit(faces), hive.reach / tk.length(faces), hive.exposure)
            hive = hive.cut(_UP, high[1] + 0.004, 0.7).cut(-_UP, 0.03 - low[1], 0.0)
            sites = _ring(tk.mix(low, high, 0.25), 0.5 * radius, round(4 + 45 * radius), 0.35 * height, random)
            shards += hive.shattered(sites, len(sites), relief * min(radius, 0.05), random)
        return shards

    def flanges(self, spire: Spire, random: np.random.Generator) -> list[Shard]:
        """Hot water pools under a flange, so it is flat below and slopes above. Each has several lobes."""
        shards = []
        for level, reach, x, z in spire.flanges:
            row, bearing = np.searchsorted(spire.heights, level), np.degrees(tk.atan2(z, x))
            for turn, share in ((0, 1.0), (-50, 0.75), (55, 0.7), (100, 0.45)):
                girth, drop = 0.5 * spire.radii[row] + 0.6 * reach * share, random.uniform(-0.006, 0.006)
                out = around(bearing + turn, 1.1 * spire.radii[row] + reach * share - girth, drop)
                lobe = _lantern(spire.centres[row] + out, girth, (2.0, 0.2), random)
                lobe = lobe.cut(-_UP, 0.007 - lobe.centre[1], 0.3)
                shards.append(lobe.chipped(8, 0.004, random))
        return shards

    @cached_property
    def mound(self) -> list[Shard]:
        """The heap of old chimneys that the living ones stand on, and its rubble."""
        random = self.random("mound")
        heap = Shard.of(Block.broken((0, 0.005, 0), (0.28, 0.115, 0.28), random, 30))
        shards = heap.shattered(random.uniform((-0.27, 0, -0.27), (0.27, 0.1, 0.27), (150, 3)), 30, 0.018, random)
        return shards + [Shard.of(block).chipped(8, 0.007, random) for block in self.rubble]

    @cached_property
    def form(self) -> tk.Mesh:
        return tk.join(shard.mesh() for shard in self.mound)

    def bores(self) -> list[tk.Mesh]:
        """A funnel in each mouth."""
        return [
            tk.sweep(
                [s.centres[-10], s.centres[-1], s.centres[-1] + 0.03 * _UP],
                s.radii[-1] * np.array([0.35, 0.72, 0.9]),
                9,
                up=(1, 0, 0),
            )
            for s in self.spires
        ]

    def throats(self, p: Array) -> Array:
        """Distance outside the nearest bore."""
        return np.asarray(
            np.min(
                [
                    tk.sd_capsule(p, s.centres[-1], s.centres[-10], 0.72 * s.radii[-1], 0.35 * s.radii[-1])
                    for s in self.spires
                ],
                axis=0,
            )
        )

    def worms(self) -> tk.Mesh:
        """Clumps of white tubes with red plumes, where the water is warm but not hot."""
        random, made = self.random("worms"), []
        t = np.array([0, 0.3, 0.55, 0.72, 0.76, 0.88, 1.0])
        for bearing in random.uniform(0, 360) + 100 * np.arange(4):
            count = 8 + round(8 * self.parameters.age)
            centre, scatter = around(bearing, 0.2, 0.14), random.normal(0, 0.015, (count, 3)) * (1, 0, 1)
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
        colliders = [tk.hull("Mound", np.maximum(form.positions, (-size, _FLOOR * size, -size)), 60)]
        for number, spire in enumerate(self.spires):
            for tier, (low, high) in enumerate(((10, 60), (60, 114))):
                ends, radius = spire.centres[[low, high]] * size, 1.15 * spire.radii[low:high].mean() * size
                colliders.append(tk.Collider.capsule(f"Spire{number}_{tier}", ends[0], ends[1], radius))
        plumes = [
            tk.Marker.at(f"Plume{n}", s.centres[-1] * size, (0, 1, 0), (0, 0, 1)) for n, s in enumerate(self.spires)
        ]
        return tk.Layout(colliders, [scan_anchor(form, heading=(0, 1.5, 1))], plumes)

    def design(self, quality: float) -> tk.Design:
        size, random = self.parameters.size, self.random("crusts")
        shards = self.mound + [
            s for spire in self.spires for s in self.crusts(spire, random) + self.flanges(spire, random)
        ]
        rock, owners = fused([shard.mesh() for shard in shards], _FLOOR, self.bores())
        rock = rock.tagged(throat=self.throats(rock.positions))
        parts = [tk.Part(rock.scaled(size)), tk.Part.clean(self.worms().scaled(size), last_lod=1, split_deg=100)]
        bend = spalled(np.array([0.018, 0.04, 0.018]) * size, 0.35, self.key("spall"))
        crust = tk.Surface(partial(self.paint, owners * 0.618 % 1), bend=bend)
        return tk.Design(parts, {"rock": crust, "worm": self.paint_worm}, 0.004 * size, 0.1 * size)

    def paint_worm(self, t: tk.Texels) -> tk.Paint:
        colour = tk.ramp(t["span"], ["#8c7850", "#f2ecd8", "#a01018", "#f53424"], (0.1, 0.72, 0.76, 0.95))
        return tk.Paint(colour, 0.5).tinted(1 + 0.06 * tk.sin(60 * t["span"]))

    def paint(self, tones: Array, t: tk.Texels) -> tk.Paint:
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, up = t.position / size, t.normal[:, 1]
        broad, fine = tk.noise(p, 0.12, self.key("tone"), 2), tk.noise(p, 0.011, self.key("fine"))
        runs, throat = tk.noise(p, (0.014, 0.14, 0.014), self.key("runs")), t["throat"]
        bands = tk.noise(p, (0.4, 0.045, 0.4), self.key("bands"), 2, 0.6) + 0.16 * runs + 0.05 * fine
        bands = (np.floor(3 * bands) + tk.smoothstep(0.38, 0.62, 3 * bands % 1)) / 3
        cooled = tk.smoothstep(0.0, 0.16, throat + 0.03 * broad)
        colour = tk.ramp(
            0.15 + cooled * (0.38 + 0.4 * bands), [fresh, fresh, old, oxide, bloom], (0, 0.2, 0.45, 0.66, 0.92)
        )
        grit, edge = tk.noise(t.position, 2.5 * t.size_m, self.key("grit")), tk.smoothstep(0.2, 0.6, t.curvature)
        paint = tk.Paint(colour, 0.7 + 0.2 * cooled + 0.06 * grit, height=0.25 * t.size_m * grit)
        knobs = tk.noise(p, (0.009, 0.016, 0.009), self.key("knobs"))
        paint = paint.tinted(0.85 + 0.3 * t.of_faces(tones) + 0.14 * knobs + 0.1 * grit + 0.2 * edge)
        paint = paint.raised(size * (0.0022 * np.abs(knobs) + 0.002 * runs))
        # Sulphur blooms on the lips of the flanges, and bacteria mat their level tops.
        sulphur = tk.smoothstep(0.8, 0.9, 0.55 * t.curvature + 0.4 * up + 0.7 * broad + 0.15 * fine) * cooled
        paint = paint.layer(0.8 * sulphur, colour=bloom, roughness=0.8, wear=1.0).raised(0.0008 * size * sulphur)
        matted = tk.smoothstep(0.8, 1.05, up - 0.4 * broad + 0.12 * fine + 0.12 * grit - 0.1) * cooled
        paint = paint.layer(0.7 * matted, colour=mat, roughness=0.95, grime=0.6)
        paint = paint.layer(tk.smoothstep(0.6, 0.75, grit) * (1 - cooled), colour="#d8b860", metal=1.0, roughness=0.3)

        # Heat shows where the crust has parted, most of all near the mouths.
        strain = tk.smoothstep(0.0, 0.6, self.parameters.damage - 0.35 - 0.45 * cooled + 0.5 * p[:, 1] - 0.8 * broad)
        seams = tk.cells(p + 0.002 * fine[:, None], (0.035, 0.07, 0.035), self.key("cracks")).border
        crack = np.maximum(
            tk.smoothstep(-0.15, -0.6, t.curvature), tk.smoothstep(0.09 * strain + 1e-3, 0.0, seams) * strain
        )
        paint = paint.layer(0.8 * strain * tk.smoothstep(0.35, 0.05, seams), colour=fresh).raised(-0.002 * size * crack)
        deep = tk.smoothstep(0.004, 0.001, throat) * tk.smoothstep(0.6, 0.15, t.occlusion)
        hot = np.maximum(0.85 * crack * strain * tk.smoothstep(0.7, 0.4, up), deep) * self.parameters.heat
        fire = tk.ramp(hot, ["#000000", "#4c1400", "#8c4400", "#d89c20"], (0.05, 0.22, 0.5, 0.9))
        return paint.layer(2 * hot, colour="#2c1004").layer(1.0, emission=fire)
