"""A black smoker: hollow sulphide spires that hot water has built, one crust upon another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.stone.crusts import SAND
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.recipes.stone.thickets import Kind, thickets
from hecton.forge.toolkit import Array

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#303036", "#64605c", "#845030", "#a88c48", "#aca89c"),
    "carbonate": ("#6c7074", "#a09c90", "#b08858", "#7cb0a4", "#ccc8bc"),
    "copper": ("#34383c", "#686460", "#8c4424", "#2c9884", "#a4bcb4"),
}
# It is modelled one unit high, and scaled last.
_TOPS = (1.0, 0.74, 0.56, 0.43, 0.32, 0.26, 0.22)
_MOUND = ((0.0, 0.1, 0.18, 0.26, 0.37, 1.0), (0.26, 0.16, 0.065, 0.022, -0.025, -0.6))
"""Distances from the middle, and the mound's height at each."""
_HEADS, _KNOBS = (0.05, 0.06, 0.05), (0.024, 0.03, 0.024)
"""The sizes of the cauliflower heads that minerals build, and of the knobs on those."""
_COURSE = 0.005
"""The depth of the grooves between the courses in which the young top of a chimney has grown."""
_FLANGE = 0.0048
"""Half a flange's thickness at its rim."""
_TRIANGLES = (12_000, 16_400)
_WORMS, _YOUNG = (Kind("worms", 0.48, 1.0, 3),), (Kind("worms", 0.17, 0.6, 2), Kind("plumes", 0.13, 0.4, 2))
_WARMTH = ((0.02, 0.06, 0.16, 0.3), (0.1, 0.2, 0.42, 0.55))
"""For grown worms and for young ones: the heights at which they begin, thrive, thin out and end."""
_CARDS = (50, 170)
_GROWN_M = 4.5
"""The height of the chimney on which worms have those sizes."""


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
    """One chimney, as tables from its foot to its mouth."""

    centres: Array
    radii: Array
    flanges: Array  # rows of a centre and a radius


class VentChimney(tk.Recipe[VentChimneyParameters]):
    """A cluster of flanged chimneys with glowing throats, and tube worms at their feet."""

    name = "vent_chimney"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        # Below 10 m² of surface the texel density asked for is four times as high.
        return tk.Declaration("rock_large", size, cells_across=2 if 3.6 < size < 6 else 1)

    @cached_property
    def spires(self) -> list[Spire]:
        random, spires, t = self.random("spires"), [], np.linspace(0, 1, 120)
        bearing = random.uniform(0, 360)
        for number in range(self.parameters.spires):
            top = _TOPS[number] * (random.uniform(0.88, 1.12) if number else 1.0)
            out = around(bearing + 137.5 * number, (0.12 + 0.016 * number) * (number > 0))
            centres = out * (0.6 + 0.55 * t * (2 - t))[:, None] + tk.spline(random.normal(0, 0.016, (5, 3)), t) * top
            centres[:, 1] = top * t
            radii = (0.5 + 0.5 * top) * (0.072 - 0.075 * t + 0.028 * t * t) + 0.006
            rows = (120 * random.uniform((0.35, 0.62), (0.5, 0.72))[: round(2.2 * top)]).astype(int)
            sides = tk.unit(around(random.uniform(0, 360) + 137.5 * np.arange(len(rows))) + 9 * out)
            reach = random.uniform(0.048, 0.062, len(rows)) * (0.75 + 0.5 * self.parameters.age) * (0.6 + 0.4 * top)
            # Each has a smaller one growing above it, a little way round.
            rows, reach = np.r_[rows, rows + round(9 / top)], np.r_[reach, 0.75 * reach]
            sides = np.vstack([sides, tk.rotate(sides, tk.turn((0, 1, 0), 70))])
            flanges = np.column_stack([centres[rows] + sides * (0.65 * reach)[:, None], radii[rows] + 0.6 * reach])
            spires.append(Spire(centres, radii, flanges))
        return spires

    @cached_property
    def limbs(self) -> tuple[Array, Array, Array, Array, Array]:
        """The ends and radii of each length of chimney, and of the choked conduits that buttress it."""
        random, paths, t = self.random("conduits"), [], np.linspace(0, 1, 6)
        for spire in self.spires:
            rows, top = np.linspace(0, 119, 13).astype(int), spire.centres[-1, 1]
            paths.append(
                (spire.centres[rows], spire.radii[rows] * np.append(random.uniform(0.92, 1.2, 11), (1.1, 1.15)))
            )
            for number, share in enumerate(np.linspace(0.85, 0.3, 3 + round(5 * top))):
                rows = (119 * share * random.uniform(0.88, 1.05) * t).astype(int)
                girth = (0.55 + 0.45 * top) * (0.03 - 0.012 * t - 0.011 * t * t * t) * random.uniform(0.85, 1.2, 6)
                # Each spreads into the mound like a root, and its tip parts from the wall.
                away = 0.85 * spire.radii[rows] + 0.07 * np.square(np.square(1 - t)) + 0.012 * t * t * t * t
                bearings = 137.5 * number + 360 * top + random.normal(0, 25) * t
                paths.append((spire.centres[rows] + around(bearings, away), girth + 0.001))
        starts, ends = (np.concatenate([path[part] for path, _ in paths]) for part in (np.s_[:-1], np.s_[1:]))
        first, last = (np.concatenate([radii[part] for _, radii in paths]) for part in (np.s_[:-1], np.s_[1:]))
        return starts, ends, first, last, np.repeat(np.arange(len(paths)), [len(path) - 1 for path, _ in paths])

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        places = around(np.arange(7) * 51 + random.normal(0, 14, 7), random.uniform(0.26, 0.31, 7), 0.008)
        return [Block.broken(at, random.uniform(0.018, 0.04) * random.uniform(0.8, 1.3, 3), random, 9) for at in places]

    @cached_property
    def flanges(self) -> Array:
        """Those that have room: one that touched a neighbouring spire would look like a bridge."""
        kept = []
        for spire in self.spires:
            others = [one for one in self.spires if one is not spire]
            for *centre, reach in spire.flanges:
                if min((tk.length(one.centres - centre) - one.radii).min() for one in others) > 0.75 * reach:
                    kept.append([*centre, reach])
        return np.array(kept)

    def to_flange(self, p: Array) -> Array:
        """About how far outside the nearest one's cap."""
        caps = [
            tk.sd_ellipsoid(p, (x, y - 0.008, z), (1.35 * reach, 0.028, 1.35 * reach))
            for x, y, z, reach in self.flanges
        ]
        return np.asarray(np.min([np.ones(len(p)), *caps], axis=0))

    def throats(self, p: Array) -> Array:
        """Distance outside the nearest bore."""
        distance = np.full(len(p), 1.0)
        for spire in self.spires:
            mouth = spire.centres[-1]
            bore = tk.sd_capsule(
                p, mouth + np.array([0, 0.03, 0]), spire.centres[-12], 0.8 * spire.radii[-1], 0.4 * spire.radii[-1]
            )
            distance = np.minimum(distance, bore)
        return distance

    def rock(self, p: Array) -> Array:
        y, lumps, (*limbs, runs) = p[:, 1], tk.noise(p, 0.06, self.key("lumps"), 2), self.limbs
        rock = tk.sd_limbs(p, limbs[0], limbs[1], limbs[2], limbs[3], 0.012, runs)[0] + 0.007 * lumps
        for spire in self.spires:
            near = np.flatnonzero(tk.length(p - spire.centres[-1]) < 0.05)
            rock[near] = np.maximum(
                rock[near],
                np.minimum(
                    y[near] - spire.centres[-1, 1] - 0.008 + 0.014 * lumps[near],
                    0.05 - tk.length(p[near] - spire.centres[-1]),
                ),
            )
        for *centre, reach in self.flanges:
            near = np.flatnonzero(np.abs(y - centre[1]) < 0.09)
            # Hot water pools under a flange, so it is a cap: hollow below, with a rolled rim that droops.
            frills = np.abs(tk.noise(p[near] * (1, 0, 1), 0.022, self.key("frills")))
            across = tk.length((p[near] - centre) * (1, 0, 1)) / (reach * (1 + 0.2 * lumps[near] + 0.12 * frills))
            rise = y[near] - centre[1] + 0.013 * np.minimum(across * across, 1.5)
            cap = np.abs(rise) - _FLANGE * (1 + 1.5 * np.maximum(1 - across, 0))
            rock[near] = tk.smooth_min(rock[near], tk.smooth_max(reach * (across - 1), 0.85 * cap, 0.005), 0.009)
        out = tk.length(p * (1, 0, 1))
        fingers = 0.09 * tk.noise(tk.unit(p * (1, 0, 1) + 1e-9), 0.55, self.key("flows")) * tk.smoothstep(0.1, 0.3, out)
        mound = 0.75 * (y - np.interp(out + np.abs(fingers), *_MOUND))
        rock = tk.smooth_min(rock, mound + 0.011 * lumps, 0.02)
        near = np.flatnonzero(rock < 0.025)
        heads = np.minimum(tk.cells(p[near], _HEADS, self.key("heads")).distance, 0.85)
        knobs, throat = tk.cells(p[near], _KNOBS, self.key("knobs")).distance, self.throats(p[near])
        growth = 0.011 * (heads * heads - 0.4) * tk.smoothstep(0.0, 0.035, throat) + 0.0045 * (knobs * knobs - 0.4)
        growth += _COURSE * np.abs(2 * ((34 * y[near] + 1.2 * lumps[near]) % 1) - 1) * tk.smoothstep(0.2, 0.05, throat)
        growth *= 0.3 + 0.7 * tk.smoothstep(0.0, 0.1, y[near])  # fallout has buried the knobs at its foot
        growth *= tk.smoothstep(-0.014, 0.006, self.to_flange(p[near]))  # and a flange is too young to have any
        rock[near] = tk.smooth_max(rock[near] + growth, -throat, 0.003)
        low = np.flatnonzero(y < 0.1)
        for block in self.rubble:
            rock[low] = np.minimum(rock[low], block.distance(p[low], 0.004))
        return tk.smooth_max(rock, -0.015 - y, 0.01)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.38, -0.02, -0.38), (0.38, 1.04, 0.38), 1 / voxels, 0.01)

    @cached_property
    def form(self) -> tk.Mesh:
        return self.surface(56)

    def worms(self, ground: tk.Mesh) -> list[tk.Beam]:
        """Thickets of white tubes with red plumes, on the mound and the lower ledges, where it is warm but not hot."""
        size, up = self.parameters.size, ground.vertex_normals()[ground.faces[:, 0], 1]
        height, scale, random = ground.centres[:, 1] / size, float(np.sqrt(size / _GROWN_M)), self.random("worms")
        cards, ledges = round(float(tk.mix(*_CARDS, self.parameters.age))), np.maximum(up - 0.2, 0)
        low, high = (np.interp(height, heights, (0, 1, 0.6, 0)) for heights in _WARMTH)
        return thickets(ground, low * ledges, _WORMS, cards, scale, random) + thickets(
            ground, high * ledges * (self.throats(ground.centres / size) > 0.1), _YOUNG, cards, scale, random
        )

    def layout(self) -> tk.Layout:
        size, form = self.parameters.size, self.form.scaled(self.parameters.size)
        plumes = [
            tk.Marker.at(f"Plume{n}", s.centres[-1] * size, (0, 1, 0), (0, 0, 1)) for n, s in enumerate(self.spires)
        ]
        return tk.Layout(anchors=[scan_anchor(form, heading=(0, 0.15, 1))], sockets=plumes, fitted=110)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        source = self.surface(200 + 60 * quality).scaled(size)
        near = reduced(source, int(tk.mix(*_TRIANGLES, np.sqrt(quality))), 1.5 * size)
        parts = [tk.Part(source, (near,), split_deg=110)]
        return tk.Design(parts, {"rock": self.paint}, 0.007 * size, 0.1 * size, beams=self.worms(near))

    def paint(self, t: tk.Texels) -> tk.Paint:
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, up = t.position / size, t.normal[:, 1]
        broad, grit = tk.noise(p, 0.13, self.key("tone"), 2), tk.noise(t.position, 2.5 * t.size_m, self.key("grit"))
        runs, throat = tk.noise(p, (0.02, 0.2, 0.02), self.key("runs")), self.throats(p)
        knobs, cooled = tk.cells(p, _KNOBS, self.key("knobs")), tk.smoothstep(0.02, 0.2, throat + 0.03 * broad)
        crown = tk.smoothstep(0.85, 0.25, knobs.distance)
        colour = tk.ramp(cooled * (0.35 + 0.12 * knobs.value) + 0.25 * crown + 0.1 * runs, [fresh, old])
        paint = tk.Paint(colour, 0.6 + 0.3 * cooled, height=0.003 * size * crown, substance="basalt")

        # The minerals lie in bands by how hot the wall is: black at the mouth, then pale, then rusted at the foot.
        ragged = 0.025 * broad + 0.03 * runs + 0.012 * crown
        rust = tk.smoothstep(0.3, 0.2, p[:, 1] - 4 * ragged) * cooled
        ochre = tk.ramp(0.3 + 0.2 * crown + 0.15 * runs, [fresh, oxide, bloom], (0, 0.6, 1.4))
        paint = paint.layer(0.85 * rust, colour=ochre, grime=1.0, substance="growth")
        band = np.interp(throat + ragged, (0.07, 0.08, 0.105, 0.125), (0, 1, 1, 0)) * tk.smoothstep(0.2, 0.35, p[:, 1])
        paint = paint.layer(0.7 * band, colour=tk.ramp(throat + ragged, [mat, bloom], (0.095, 0.12)), wear=1.0)
        # A flange is rusty at its root, and blooms with sulphur and bacteria toward its rim.
        thin = tk.smoothstep(0.05, 0.02, t.thickness / size)
        flange = tk.smoothstep(0.0, -0.004, self.to_flange(p) + 0.2 * ragged) * tk.smoothstep(-0.6, -0.2, up)
        crust = tk.ramp(
            0.45 * thin + 0.5 * np.maximum(t.curvature, 0) + 0.2 * runs, [old, oxide, bloom, mat], (0, 0.2, 0.5, 1)
        )
        paint = paint.layer(0.9 * flange, colour=crust, wear=1.0, substance="limestone")
        paint = paint.tinted(0.9 + 0.3 * t.curvature - 0.3 * tk.smoothstep(0.14, 0.0, knobs.border))

        fallout = tk.smoothstep(0.0, 0.3, 0.6 * up + 0.3 * broad + 0.08 * grit - 9 * p[:, 1] - 0.02)
        paint = paint.layer(0.9 * fallout, colour=tk.ramp(0.9 - 12 * p[:, 1], [old, SAND[0]]), substance="sand")

        # Heat shows in hairline cracks, where the wall is young and thin.
        strain = tk.noise(p, (0.07, 0.16, 0.07), self.key("strain")) + self.parameters.damage - 0.55 - 0.6 * cooled
        strain = tk.smoothstep(0.0, 0.5, strain + 0.3 * p[:, 1])
        cracks = tk.cells(tk.warp(p, 0.012, 0.003, self.key("kinks")), _HEADS[0] * 0.6, self.key("cracks")).border
        embers = tk.smoothstep(max(0.07, 50 * t.size_m / size), 0.0, cracks) * tk.smoothstep(0.7, 0.4, up)
        deep = tk.smoothstep(0.012, 0.002, throat) * tk.smoothstep(0.85, 0.15, t.occlusion)
        halo = 0.3 * tk.smoothstep(0.4, 0.0, cracks)
        paint = paint.raised(-0.003 * size * embers * strain)
        hot = np.maximum(np.maximum(embers * embers, halo) * strain * (0.8 + 0.35 * grit), deep) * self.parameters.heat
        fire = tk.ramp(hot, ["#000000", "#380c00", "#7c2800", "#d87c18"], (0.05, 0.22, 0.5, 0.9))
        return paint.layer(1.5 * hot, colour="#2c1004").layer(1.0, emission=fire)
