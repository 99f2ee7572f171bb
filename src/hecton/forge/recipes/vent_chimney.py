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
from hecton.forge.toolkit import LEVEL, Array, Y, Z

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#3c3a3e", "#5c5650", "#805034", "#a4843c", "#a49c8c"),
    "carbonate": ("#6c7074", "#a09c90", "#b08858", "#7cb0a4", "#ccc8bc"),
    "copper": ("#34383c", "#686460", "#8c4424", "#2c9884", "#a4bcb4"),
}
_CHAR = "#201814"
_WEATHERED = (0.04, 0.15, 0.25, 0.4)  # distances from a throat at which the crust is fresh, grey, rusted and grey again
_SALTED = (0.1, 0.24)  # and between which bloom becomes mat
_SOOTY = (0.2, 0.05)  # the heights between which fallout blackens its foot
_EMBERS = (("#000000", "#380c00", "#7c2c00", "#d87818"), (0.02, 0.12, 0.36, 0.7))  # its glow, and the heat for each
_FIRE, _THROATS = np.array([1.0, 0.3, 0.05]), ((5.0, 1.6), (1.6, 0.6))  # its lights' colour, strengths and ranges

# It is modelled one unit high, and scaled last.
_BOUNDS, _FLOOR = ((-0.38, -0.02, -0.38), (0.38, 1.04, 0.38)), -0.015
_TRIANGLES = (14_000, 16_000)
_MOUND = ((0.0, 0.1, 0.18, 0.26, 0.37, 1.0), (0.26, 0.16, 0.065, 0.022, -0.025, -0.6))  # distances out, and heights
_RUBBLE, _RUBBLE_OUT, _RUBBLE_SIZE = 7, (0.26, 0.31), (0.018, 0.04)

# The chimneys.
_TOPS = (1.0, 0.74, 0.56, 0.43, 0.32, 0.26, 0.22)
_ROWS, _LENGTHS = 120, 12  # in a spire's tables, and the swelling lengths that it is built of
_MOUTH, _LIP = 0.05, (1.1, 1.15)  # the reach of the cut that levels its top, and how its last two lengths flare
_BORE, _BORE_ROWS = (0.8, 0.4), 12  # its throat's radii at the mouth and the bottom, in the mouth's, and its depth
_BRACKET_HEIGHTS, _BRACKET = ((0.35, 0.62), (0.5, 0.72)), (0.048, 0.062)  # the least and most, for each of two

# What minerals build on them.
_HEADS, _KNOBS = (0.042, 0.05, 0.042), (0.024, 0.03, 0.024)  # the sizes of cauliflower heads, and of the knobs on those
_COURSES, _COURSE = 34, 0.005  # the courses in which a young top has grown, to a unit, and the depth of their grooves

# What lives on it.
_WORMS, _YOUNG = (
    (Kind("worms", height_m=0.48, share=1.0, clump=3),),
    (Kind("worms", height_m=0.28, share=1.0, clump=3),),
)
_GROWN_M = 4.5  # the height of the chimney on which worms have those sizes
_WARMTH = (
    (0.02, 0.06, 0.16, 0.3),
    (0.1, 0.26, 0.44, 0.55),
)  # heights at which each kind begins, thrives, thins and ends
_CARDS, _FLOCS = (50, 170), 120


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

    @property
    def mouth(self) -> Array:
        return np.asarray(self.centres[-1])

    def trunk(self, random: np.random.Generator) -> tuple[Array, Array]:
        """The path and radii of its lengths, each of which has swollen by its own amount."""
        rows = np.linspace(0, _ROWS - 1, _LENGTHS + 1).astype(int)
        swelling = np.append(random.uniform(0.92, 1.2, len(rows) - len(_LIP)), _LIP)
        return self.centres[rows], self.radii[rows] * swelling

    def conduit(self, number: int, share: float, random: np.random.Generator) -> tuple[Array, Array]:
        """A choked pipe up this share of it, which spreads into the mound like a root, and whose tip parts from it."""
        t, top = np.linspace(0, 1, num=6), self.mouth[1]
        rows = ((_ROWS - 1) * share * random.uniform(0.88, 1.05) * t).astype(int)
        taper, stoutness = 0.03 - 0.012 * t - 0.011 * t * t * t, 0.55 + 0.45 * top
        girth = stoutness * taper * random.uniform(0.85, 1.2, len(t))
        root, tip = 0.07 * np.square(np.square(1 - t)), 0.024 * t * t * t * t
        bearings = tk.GOLDEN_DEG * number + 360 * top + random.normal(0, scale=25) * t
        return self.centres[rows] + tk.around(bearings, 0.85 * self.radii[rows] + root + tip), girth + 0.001

    def throat(self, p: Array) -> Array:
        """Distance outside its bore."""
        wide, narrow = np.multiply(_BORE, self.radii[-1])
        return tk.sd_capsule(p, np.add(self.mouth, (0, 0.03, 0)), self.centres[-_BORE_ROWS], wide, narrow)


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
        random = self.random("spires")
        start = random.uniform(0, 360)
        return [self.spire(number, start + tk.GOLDEN_DEG * number, random) for number in range(self.parameters.spires)]

    def spire(self, number: int, bearing: float, random: np.random.Generator) -> Spire:
        """The tallest stands in the middle. The others lean out from it, and carry their brackets on that side."""
        t, top = np.linspace(0, 1, _ROWS), _TOPS[number] * (random.uniform(0.88, 1.12) if number else 1.0)
        out, leaning = tk.around(bearing, radius=(0.12 + 0.016 * number) * (number > 0)), 0.6 + 0.55 * t * (2 - t)
        centres = out * leaning[:, None] + tk.spline(random.normal(0, scale=0.016, size=(5, 3)), t) * top
        centres[:, 1] = top * t
        taper, stoutness = 0.072 - 0.075 * t + 0.028 * t * t, 0.5 + 0.5 * top
        radii = stoutness * taper + 0.006
        rows = (_ROWS * random.uniform(*_BRACKET_HEIGHTS)[: round(2.2 * top)]).astype(int)
        sides = tk.unit(tk.around(random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(len(rows))) + 9 * out)
        reach = random.uniform(*_BRACKET, len(rows)) * (0.75 + 0.5 * self.parameters.age) * (0.6 + 0.4 * top)
        return Spire(centres, radii, np.column_stack([centres[rows] + sides * radii[rows, None], 0.6 * reach]))

    @cached_property
    def limbs(self) -> tuple[Array, Array, Array, Array, Array]:
        """The ends and radii of each length of chimney, and of the choked conduits that buttress it."""
        random, paths = self.random("conduits"), []
        for spire in self.spires:
            shares = np.linspace(0.85, 0.3, num=3 + round(7 * spire.mouth[1]))
            paths += [spire.trunk(random), *(spire.conduit(*each, random) for each in enumerate(shares))]
        starts, ends = (np.concatenate([path[part] for path, _ in paths]) for part in (np.s_[:-1], np.s_[1:]))
        first, last = (np.concatenate([radii[part] for _, radii in paths]) for part in (np.s_[:-1], np.s_[1:]))
        return starts, ends, first, last, np.repeat(np.arange(len(paths)), [len(path) - 1 for path, _ in paths])

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        bearings = np.arange(_RUBBLE) * (360 // _RUBBLE) + random.normal(0, scale=14, size=_RUBBLE)
        places = tk.around(bearings, random.uniform(*_RUBBLE_OUT, _RUBBLE), y=0.008)
        sizes = (random.uniform(*_RUBBLE_SIZE) * random.uniform(0.8, 1.3, size=3) for _ in places)
        return [Block.broken(at, radii, random, faces=9) for at, radii in zip(places, sizes, strict=True)]

    def strain(self, p: Array) -> Array:
        """From 0 to 1: how hot the crust is. That is round each mouth, and in streaks that run down from there."""
        mouths = np.min([tk.length(p - spire.mouth) / spire.mouth[1] for spire in self.spires], axis=0)
        streaks = np.abs(tk.noise(p, size_m=(0.085, 0.3, 0.085), seed=self.key("strain"), octaves=2, gain=0.35))
        reach, above_mound = tk.mix(0.35, 0.72, self.parameters.damage), tk.smoothstep(0.14, 0.24, p[:, 1])
        return np.asarray(tk.smoothstep(0.0, 0.4, reach - 0.75 * mouths - 0.9 * streaks) * above_mound)

    def throats(self, p: Array) -> Array:
        """Distance outside the nearest bore."""
        return np.asarray(np.min([spire.throat(p) for spire in self.spires], axis=0))

    def chimneys(self, p: Array, lumps: Array) -> Array:
        """Each is cut off in a ragged rim. Where water seeps through a wall it builds a bracket, level on top."""
        y, (starts, ends, first, last, runs) = p[:, 1], self.limbs
        rock = tk.sd_limbs(p, starts, ends, first, last, 0.012, runs)[0] + 0.007 * lumps
        for spire in self.spires:
            near = np.flatnonzero(tk.length(p - spire.mouth) < _MOUTH)
            rim = y[near] - spire.mouth[1] - 0.008 + 0.014 * lumps[near]
            rock[near] = np.maximum(rock[near], np.minimum(rim, _MOUTH - tk.length(p[near] - spire.mouth)))
        for *centre, reach in np.concatenate([spire.ledges for spire in self.spires]):
            near = np.flatnonzero(np.abs(y - centre[1]) < 0.1)
            drip = tk.sd_ellipsoid(p[near], centre, (reach, 2 * reach, reach)) + 0.008 * lumps[near]
            bracket = tk.smooth_max(drip, y[near] - centre[1], blend_m=0.012)
            rock[near] = tk.smooth_min(rock[near], bracket, blend_m=0.009)
        return np.asarray(rock)

    def mound(self, p: Array) -> Array:
        """It has flowed out in fingers."""
        out, flows = tk.length(p * LEVEL), tk.noise(tk.unit(p * LEVEL + 1e-9), size_m=0.55, seed=self.key("flows"))
        fingers = 0.09 * flows * tk.smoothstep(0.1, 0.3, out)
        return np.asarray(0.75 * (p[:, 1] - np.interp(out + np.abs(fingers), *_MOUND)))

    def creases(self, p: Array, lumps: Array, throat: Array) -> Array:
        """The depth of the creases between heads, knobs and courses. Fallout has filled those at its foot."""
        heads = np.minimum(tk.cells(p, _HEADS, self.key("heads")).distance, 0.85)
        knobs = tk.cells(p, _KNOBS, self.key("knobs")).distance
        off_rim, is_young = tk.smoothstep(0.0, 0.035, throat), tk.smoothstep(0.2, 0.05, throat)
        depth = 0.02 * (heads * heads - 0.4) * off_rim + 0.005 * (knobs * knobs - 0.4)
        depth += _COURSE * np.abs(2 * ((_COURSES * p[:, 1] + 1.2 * lumps) % 1) - 1) * is_young
        depth *= 0.3 + 0.7 * tk.smoothstep(0.0, 0.1, p[:, 1])
        return np.asarray(depth)

    def rock(self, p: Array) -> Array:
        lumps = tk.noise(p, size_m=0.06, seed=self.key("lumps"), octaves=2)
        rock = tk.smooth_min(self.chimneys(p, lumps), self.mound(p) + 0.011 * lumps, blend_m=0.02)
        near, low = np.flatnonzero(rock < 0.025), np.flatnonzero(p[:, 1] < 0.1)
        throat = self.throats(p[near])
        rock[near] = tk.smooth_max(rock[near] + self.creases(p[near], lumps[near], throat), -throat, blend_m=0.003)
        for block in self.rubble:
            rock[low] = np.minimum(rock[low], block.distance(p[low], rounding=0.004))
        return tk.smooth_max(rock, _FLOOR - p[:, 1], blend_m=0.01)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, *_BOUNDS, 1 / voxels, least_piece=0.01).scaled(self.parameters.size)

    def settlers(self, ground: tk.Mesh) -> list[tk.Beam]:
        """Worms on the mound and the lower ledges, where it is warm but not hot, and rusty floc under the overhangs."""
        (size, age), up = (self.parameters.size, self.parameters.age), ground.vertex_normals()[ground.faces[:, 0], 1]
        p, scale, random = ground.centres / size, float(np.sqrt(size / _GROWN_M)), self.random("worms")
        is_cool, cards = (self.throats(p) > 0.1) & (self.strain(p) < 0.1), round(float(tk.mix(*_CARDS, age)))
        low, high = (np.interp(p[:, 1], heights, (0, 1, 0.6, 0)) * is_cool for heights in _WARMTH)
        ledges, overhangs = np.maximum(up - 0.3, 0), up < -0.3
        return [
            *thickets(ground, low * ledges, _WORMS, cards, scale, random),
            *thickets(ground, high * ledges, _YOUNG, cards, scale, random),
            *mossy_edges(ground, high * overhangs, round(_FLOCS * age), tall_m=0.09 * scale, random=random),
        ]

    def lights(self) -> list[tk.Light]:
        """One over the tallest throat, which marks it from afar, and one over the next, which lights the crust."""
        size, heat, above = self.parameters.size, self.parameters.heat, (0, 0.09, 0)
        return [
            tk.Light.glow(f"Throat{n}", size * np.add(self.spires[n].mouth, above), heat * glow * _FIRE, size * reach)
            for n, (glow, reach) in enumerate(_THROATS)
            if heat
        ]

    def layout(self) -> tk.Layout:
        plumes = [
            tk.Marker.at(f"Plume{n}", one.mouth * self.parameters.size, Y, Z) for n, one in enumerate(self.spires)
        ]
        anchors = [scan_anchor(self.surface(voxels=56), heading=(0, 0.15, 1))]
        return tk.Layout(anchors=anchors, sockets=plumes, fitted=110)

    def design(self, quality: float) -> tk.Design:
        size, source = self.parameters.size, self.surface(voxels=200 + 60 * quality)
        near = reduced(source, int(tk.mix(*_TRIANGLES, np.sqrt(quality))), diagonal_m=1.5 * size)
        return tk.Design(
            [tk.Part(source, (near,), split_deg=110)],
            {"rock": self.paint},
            edge_width_m=0.007 * size,
            occlusion_reach_m=0.1 * size,
            beams=self.settlers(near),
            lights=self.lights(),
        )

    def crust(self, t: tk.Texels, strain: Array, throat: Array, broad: Array) -> tk.Paint:
        """Fresh sulphide is black. Farther from a mouth it has weathered and rusted, and salts bloom on its ledges."""
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        p = t.position / self.parameters.size
        runs = tk.noise(p, size_m=(0.03, 0.16, 0.03), seed=self.key("runs"))
        aged = throat + 0.07 * broad + 0.04 * runs - 0.06 * strain
        colour, grime = tk.ramp(aged, [fresh, old, oxide, old], _WEATHERED), tk.smoothstep(0.1, 0.3, aged)
        paint = tk.Paint(colour, roughness=0.75 - 0.25 * strain, grime=grime, substance="basalt")
        exposed = 0.55 * t.normal[:, 1] - 0.5 * broad + 0.2 * runs + 0.3 * t.curvature
        salts = exposed - 0.24 - strain - tk.smoothstep(0.2, 0.1, p[:, 1])
        paint = paint.layer(0.7 * tk.smoothstep(0.0, 0.2, salts), colour=tk.ramp(aged, [bloom, mat], _SALTED), wear=1.0)
        soot = 0.8 * tk.smoothstep(*_SOOTY, p[:, 1] + 0.05 * broad)
        paint = paint.layer(soot, colour=tk.ramp(0.6 + 0.4 * broad, [fresh, old]))
        return paint.tinted((0.5 + 0.6 * t.occlusion) * (1 + 0.25 * t.curvature))

    def paint(self, t: tk.Texels) -> tk.Paint:
        """A texel is a centimetre wide, so this lays broad stains, and leaves every knob and pore to the substance."""
        p, old = t.position / self.parameters.size, _PALETTES[self.parameters.palette][1]
        strain, throat, broad = (
            self.strain(p),
            self.throats(p),
            tk.noise(p, size_m=0.12, seed=self.key("tone"), octaves=2),
        )
        # Soot has fallen on the sand that drifts over its foot.
        banked = 0.6 * t.normal[:, 1] + 0.3 * broad - 12 * p[:, 1] - 0.15
        drift, silt = 0.9 * tk.smoothstep(0.0, 0.3, banked), tk.ramp(0.75 - 25 * p[:, 1], [old, SAND[0]])
        paint = self.crust(t, strain, throat, broad).layer(drift, colour=silt, substance="sand")
        deep = tk.smoothstep(0.012, 0.002, throat) * tk.smoothstep(0.85, 0.15, t.occlusion)
        seams = 0.7 * strain * strain * np.clip(0.45 - 1.6 * t.curvature, 0, 1)
        hot = np.maximum(deep, seams) * self.parameters.heat
        return paint.layer(hot, colour=_CHAR).layer(1.0, emission=tk.ramp(hot, *_EMBERS))
