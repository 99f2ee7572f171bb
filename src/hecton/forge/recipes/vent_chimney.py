"""A black smoker: hollow sulphide spires that hot water has built, one crust upon another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.stone.crusts import SAND
from hecton.forge.recipes.stone.forms import Block, scan_anchor
from hecton.forge.recipes.stone.thickets import Kind, mossy_edges, thickets
from hecton.forge.toolkit import Array

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#3c3a3e", "#5c5650", "#805034", "#a4843c", "#a49c8c"),
    "carbonate": ("#6c7074", "#a09c90", "#b08858", "#7cb0a4", "#ccc8bc"),
    "copper": ("#34383c", "#686460", "#8c4424", "#2c9884", "#a4bcb4"),
}
# It is modelled one unit high, and scaled last.
_TOPS = (1.0, 0.74, 0.56, 0.43, 0.32, 0.26, 0.22)
_MOUND = ((0.0, 0.1, 0.18, 0.26, 0.37, 1.0), (0.26, 0.16, 0.065, 0.022, -0.025, -0.6))
"""Distances from the middle, and the mound's height at each."""
_HEADS, _KNOBS = (0.042, 0.05, 0.042), (0.024, 0.03, 0.024)
"""The sizes of the cauliflower heads that minerals build, and of the knobs on those."""
_COURSE = 0.005
"""The depth of the grooves between the courses in which the young top of a chimney has grown."""
_TRIANGLES = (14_000, 16_000)
_WORMS, _YOUNG = (Kind("worms", 0.48, 1.0, 3),), (Kind("worms", 0.28, 1.0, 3),)
_WARMTH = ((0.02, 0.06, 0.16, 0.3), (0.1, 0.26, 0.44, 0.55))
"""For grown worms and for young ones: the heights at which they begin, thrive, thin out and end."""
_CARDS, _FLOCS = (50, 170), 120
_FIRE, _THROATS = np.array([1.0, 0.3, 0.05]), ((5.0, 1.6), (1.6, 0.6))
"""The colour of its lights, and the strength and range of each."""
_WEATHERED, _SALTED = (0.04, 0.15, 0.25, 0.4), (0.1, 0.24)
"""Distances from a throat: at which the crust is fresh, grey, rusted and grey again, and at which bloom becomes mat."""
_SOOTY = (0.2, 0.05)
"""The heights between which fallout blackens its foot."""
_EMBERS = (("#000000", "#380c00", "#7c2c00", "#d87818"), (0.02, 0.12, 0.36, 0.7))
"""The glow of the crust, and the heat that gives each colour."""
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
    """How far its ledges have grown, and how many tube worms live at its foot."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How far down its glowing seams run."""


@dataclass(frozen=True)
class Spire:
    """One chimney, as tables from its foot to its mouth."""

    centres: Array
    radii: Array
    ledges: Array  # rows of a centre and a radius


class VentChimney(tk.Recipe[VentChimneyParameters]):
    """A cluster of knobbly chimneys with glowing throats and seams, and tube worms at their feet."""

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
            out = tk.around(bearing + tk.GOLDEN_DEG * number, (0.12 + 0.016 * number) * (number > 0))
            centres = out * (0.6 + 0.55 * t * (2 - t))[:, None] + tk.spline(random.normal(0, 0.016, (5, 3)), t) * top
            centres[:, 1] = top * t
            radii = (0.5 + 0.5 * top) * (0.072 - 0.075 * t + 0.028 * t * t) + 0.006
            rows = (120 * random.uniform((0.35, 0.62), (0.5, 0.72))[: round(2.2 * top)]).astype(int)
            sides = tk.unit(tk.around(random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(len(rows))) + 9 * out)
            reach = random.uniform(0.048, 0.062, len(rows)) * (0.75 + 0.5 * self.parameters.age) * (0.6 + 0.4 * top)
            spires.append(
                Spire(centres, radii, np.column_stack([centres[rows] + sides * radii[rows, None], 0.6 * reach]))
            )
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
            for number, share in enumerate(np.linspace(0.85, 0.3, 3 + round(7 * top))):
                rows = (119 * share * random.uniform(0.88, 1.05) * t).astype(int)
                girth = (0.55 + 0.45 * top) * (0.03 - 0.012 * t - 0.011 * t * t * t) * random.uniform(0.85, 1.2, 6)
                # Each spreads into the mound like a root, and its tip parts from the wall.
                away = 0.85 * spire.radii[rows] + 0.07 * np.square(np.square(1 - t)) + 0.024 * t * t * t * t
                bearings = tk.GOLDEN_DEG * number + 360 * top + random.normal(0, 25) * t
                paths.append((spire.centres[rows] + tk.around(bearings, away), girth + 0.001))
        starts, ends = (np.concatenate([path[part] for path, _ in paths]) for part in (np.s_[:-1], np.s_[1:]))
        first, last = (np.concatenate([radii[part] for _, radii in paths]) for part in (np.s_[:-1], np.s_[1:]))
        return starts, ends, first, last, np.repeat(np.arange(len(paths)), [len(path) - 1 for path, _ in paths])

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        places = tk.around(np.arange(7) * 51 + random.normal(0, 14, 7), random.uniform(0.26, 0.31, 7), 0.008)
        return [Block.broken(at, random.uniform(0.018, 0.04) * random.uniform(0.8, 1.3, 3), random, 9) for at in places]

    def strain(self, p: Array) -> Array:
        """From 0 to 1: how hot the crust is. That is round each mouth, and in streaks that run down from there."""
        mouths = np.min([tk.length(p - spire.centres[-1]) / spire.centres[-1, 1] for spire in self.spires], axis=0)
        streaks = np.abs(tk.noise(p, (0.085, 0.3, 0.085), self.key("strain"), 2, 0.35))
        reach = tk.mix(0.35, 0.72, self.parameters.damage)
        return tk.smoothstep(0.0, 0.4, reach - 0.75 * mouths - 0.9 * streaks) * tk.smoothstep(0.14, 0.24, p[:, 1])

    def throats(self, p: Array) -> Array:
        """Distance outside the nearest bore."""
        bores = (
            tk.sd_capsule(p, one.centres[-1] + (0, 0.03, 0), one.centres[-12], 0.8 * one.radii[-1], 0.4 * one.radii[-1])
            for one in self.spires
        )
        return np.asarray(np.min(list(bores), axis=0))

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
        for *centre, reach in np.concatenate([spire.ledges for spire in self.spires]):
            near = np.flatnonzero(np.abs(y - centre[1]) < 0.1)
            # Where water has seeped through the wall it has built a bracket: level above, and dripping below.
            bracket = tk.sd_ellipsoid(p[near], centre, (reach, 2 * reach, reach)) + 0.008 * lumps[near]
            rock[near] = tk.smooth_min(rock[near], tk.smooth_max(bracket, y[near] - centre[1], 0.012), 0.009)
        out = tk.length(p * (1, 0, 1))
        fingers = 0.09 * tk.noise(tk.unit(p * (1, 0, 1) + 1e-9), 0.55, self.key("flows")) * tk.smoothstep(0.1, 0.3, out)
        mound = 0.75 * (y - np.interp(out + np.abs(fingers), *_MOUND))
        rock = tk.smooth_min(rock, mound + 0.011 * lumps, 0.02)
        near = np.flatnonzero(rock < 0.025)
        heads = np.minimum(tk.cells(p[near], _HEADS, self.key("heads")).distance, 0.85)
        knobs, throat = tk.cells(p[near], _KNOBS, self.key("knobs")).distance, self.throats(p[near])
        growth = 0.02 * (heads * heads - 0.4) * tk.smoothstep(0.0, 0.035, throat) + 0.005 * (knobs * knobs - 0.4)
        growth += _COURSE * np.abs(2 * ((34 * y[near] + 1.2 * lumps[near]) % 1) - 1) * tk.smoothstep(0.2, 0.05, throat)
        growth *= 0.3 + 0.7 * tk.smoothstep(0.0, 0.1, y[near])  # fallout has buried the knobs at its foot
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

    def settlers(self, ground: tk.Mesh) -> list[tk.Beam]:
        """Worms on the mound and the lower ledges, where it is warm but not hot, and rusty floc under the overhangs."""
        (size, age), up = (self.parameters.size, self.parameters.age), ground.vertex_normals()[ground.faces[:, 0], 1]
        p, scale, random = ground.centres / size, float(np.sqrt(size / _GROWN_M)), self.random("worms")
        is_cool, cards = (self.throats(p) > 0.1) & (self.strain(p) < 0.1), round(float(tk.mix(*_CARDS, age)))
        low, high = (np.interp(p[:, 1], heights, (0, 1, 0.6, 0)) * is_cool for heights in _WARMTH)
        ledges = np.maximum(up - 0.3, 0)
        return [
            *thickets(ground, low * ledges, _WORMS, cards, scale, random),
            *thickets(ground, high * ledges, _YOUNG, cards, scale, random),
            *mossy_edges(ground, high * (up < -0.3), round(_FLOCS * age), 0.09 * scale, random),
        ]

    def lights(self) -> list[tk.Light]:
        """One over the tallest throat, which marks it from afar, and one over the next, which lights the crust."""
        size, heat = self.parameters.size, self.parameters.heat
        return [
            tk.Light.glow(
                f"Throat{n}", size * (self.spires[n].centres[-1] + (0, 0.09, 0)), heat * glow * _FIRE, size * reach
            )
            for n, (glow, reach) in enumerate(_THROATS)
            if heat
        ]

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
        return tk.Design(
            parts, {"rock": self.paint}, 0.007 * size, 0.1 * size, beams=self.settlers(near), lights=self.lights()
        )

    def paint(self, t: tk.Texels) -> tk.Paint:
        """A texel is a centimetre wide, so this lays broad stains, and leaves every knob and pore to the substance."""
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        p, up = t.position / self.parameters.size, t.normal[:, 1]
        broad, runs = tk.noise(p, 0.12, self.key("tone"), 2), tk.noise(p, (0.03, 0.16, 0.03), self.key("runs"))
        strain, throat = self.strain(p), self.throats(p)
        # Fresh sulphide is black. Farther from a mouth it is older, and has weathered grey and then rusted.
        aged = throat + 0.07 * broad + 0.04 * runs - 0.06 * strain
        colour = tk.ramp(aged, [fresh, old, oxide, old], _WEATHERED)
        paint = tk.Paint(colour, 0.75 - 0.25 * strain, grime=tk.smoothstep(0.1, 0.3, aged), substance="basalt")
        salts = (
            0.55 * up - 0.5 * broad + 0.2 * runs + 0.3 * t.curvature - 0.24 - strain - tk.smoothstep(0.2, 0.1, p[:, 1])
        )
        salt = tk.ramp(aged, [bloom, mat], _SALTED)
        paint = paint.layer(0.7 * tk.smoothstep(0.0, 0.2, salts), colour=salt, wear=1.0)
        paint = paint.layer(
            0.8 * tk.smoothstep(*_SOOTY, p[:, 1] + 0.05 * broad), colour=tk.ramp(0.6 + 0.4 * broad, [fresh, old])
        )
        paint = paint.tinted((0.5 + 0.6 * t.occlusion) * (1 + 0.25 * t.curvature))
        # Soot has fallen on the sand that drifts over its foot.
        fallout = 0.6 * up + 0.3 * broad - 12 * p[:, 1] - 0.15
        silt = tk.ramp(0.75 - 25 * p[:, 1], [old, SAND[0]])
        paint = paint.layer(0.9 * tk.smoothstep(0.0, 0.3, fallout), colour=silt, substance="sand")

        deep = tk.smoothstep(0.012, 0.002, throat) * tk.smoothstep(0.85, 0.15, t.occlusion)
        hot = np.maximum(deep, 0.7 * strain * strain * np.clip(0.45 - 1.6 * t.curvature, 0, 1)) * self.parameters.heat
        fire = tk.ramp(hot, *_EMBERS)
        return paint.layer(hot, colour="#201814").layer(1.0, emission=fire)
