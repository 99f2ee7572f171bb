"""A black smoker: hollow sulphide spires that hot water has built, one crust upon another."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.stone.crusts import SAND, spalled
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import Kind, crusts, mossy_edges, thickets
from hecton.forge.toolkit import Array

_PALETTES = {  # fresh crust, old crust, oxide, bloom, mat
    "sulphide": ("#34323a", "#746c64", "#8c5430", "#a88c38", "#b4b0a4"),
    "carbonate": ("#6c7074", "#a09c90", "#b08858", "#7cb0a4", "#ccc8bc"),
    "copper": ("#34383c", "#686460", "#8c4424", "#2c9884", "#a4bcb4"),
}
# It is modelled one unit high, and scaled last.
_TOPS = (1.0, 0.74, 0.56, 0.43, 0.32, 0.26, 0.22)
_MOUND = ((0.0, 0.1, 0.18, 0.26, 0.37, 1.0), (0.26, 0.16, 0.065, 0.022, -0.025, -0.6))
"""Distances from the middle, and the mound's height at each."""
_AROUND, _TALL, _NEIGHBOURS = 8.6, 1.45, 9
"""How many plates of crust go round a chimney, how tall each is for its width, and how many it can touch."""
_PROUD, _CORE, _BORE = (0.0, 0.018), 0.76, 0.55
"""How far a plate stands out. The radii of the hot core and of its bore, as shares of the chimney's."""
_LAP, _GAPE = 0.0025, (0.001, 0.003)
"""How far cold plates reach into each other, and how far the hottest have drawn back, by `damage`."""
_FLOOR, _WORN = -0.015, 0.0042
_TRIANGLES, _FOOT_TRIANGLES, _ROWS = (14_000, 15_200), 1600, 120
_WORMS, _YOUNG = (Kind("worms", 0.48, 1.0, 3),), (Kind("worms", 0.22, 0.75, 2), Kind("plumes", 0.15, 0.25, 2))
_WARMTH = ((0.02, 0.06, 0.16, 0.3), (0.1, 0.28, 0.55, 0.68))
"""For grown worms and for young ones: the heights at which they begin, thrive, thin out and end."""
_CARDS, _BLOOMS, _FLOCS = (60, 170), 60, 170
_SULPHUR = {"sulphur": (1.0, 0.16)}
_FIRE, _THROATS = np.array([1.0, 0.3, 0.05]), ((4.0, 1.6), (3.0, 0.6))
"""The colour of its lights, and the strength and range of each."""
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
    """How far its crust has cracked."""


@dataclass(frozen=True)
class Spire:
    """One chimney, as tables from its foot to its mouth."""

    centres: Array
    radii: Array
    ledges: Array  # rows of a centre and a radius

    def outside(self, p: Array) -> Array:
        """In radii."""
        x, z, radius = (np.interp(p[:, 1], self.centres[:, 1], each) for each in (*self.centres.T[::2], self.radii))
        apart = np.sqrt(np.square(p[:, 0] - x) + np.square(p[:, 2] - z)) / radius - 1
        return np.asarray(apart + (p[:, 1] > self.centres[-1, 1] + 0.03))


class VentChimney(tk.Recipe[VentChimneyParameters]):
    """Chimneys whose crust has cracked open on their glowing cores, with tube worms at their feet."""

    name = "vent_chimney"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        # Below 10 m² of surface the texel density asked for is four times as high.
        return tk.Declaration("rock_large", size, cells_across=2 if 3.6 < size < 6 else 1)

    @cached_property
    def spires(self) -> list[Spire]:
        random, spires, t = self.random("spires"), [], np.linspace(0, 1, _ROWS)
        bearing = random.uniform(0, 360)
        for number in range(self.parameters.spires):
            top = _TOPS[number] * (random.uniform(0.88, 1.12) if number else 1.0)
            out = around(bearing + 137.5 * number, (0.12 + 0.016 * number) * (number > 0))
            centres = out * (0.6 + 0.55 * t * (2 - t))[:, None] + tk.spline(random.normal(0, 0.016, (5, 3)), t) * top
            centres[:, 1] = top * t
            radii = (0.5 + 0.5 * top) * (0.072 - 0.075 * t + 0.028 * t * t) + 0.006
            rows = (_ROWS * random.uniform((0.35, 0.62), (0.5, 0.72))[: round(2.2 * top)]).astype(int)
            sides = tk.unit(around(random.uniform(0, 360) + 137.5 * np.arange(len(rows))) + 9 * out)
            reach = random.uniform(0.048, 0.062, len(rows)) * (0.75 + 0.5 * self.parameters.age) * (0.6 + 0.4 * top)
            spires.append(
                Spire(centres, radii, np.column_stack([centres[rows] + sides * radii[rows, None], 0.6 * reach]))
            )
        return spires

    def fault(self, p: Array) -> Array:
        """It changes sign along lines that wander up each chimney."""
        return tk.noise(p, (0.065, 0.3, 0.065), self.key("faults"))

    def strain(self, p: Array) -> Array:
        """From 0 to 1: how far the crust has opened. That is in streaks, and most toward each mouth."""
        mouths = np.min([tk.length(p - spire.centres[-1]) / spire.centres[-1, 1] for spire in self.spires], axis=0)
        streaks = tk.noise(p, (0.08, 0.25, 0.08), self.key("strain"))
        return tk.smoothstep(0.0, 0.35, 0.4 * streaks + 0.75 - mouths) * tk.smoothstep(0.14, 0.24, p[:, 1])

    def fumes(self, p: Array) -> Array:
        """Over 0 where sulphur has bloomed, in patches beside the cracks."""
        return np.asarray(
            0.5 * self.strain(p) - 1.4 * np.abs(self.fault(p)) + 0.6 * tk.noise(p, 0.06, self.key("fumes"), 2) - 0.42
        )

    def plates(self, spire: Spire, random: np.random.Generator) -> list[Shard]:
        """Its crust. The plates are smaller where it is thinner, and each has a ridge and a lip that stands out."""
        counts = np.cumsum(_AROUND * _AROUND / (2 * np.pi * _TALL * spire.radii)) * spire.centres[-1, 1] / _ROWS
        numbers = np.arange(np.interp(0.08, spire.centres[:, 1], counts), counts[-1])
        rows = np.searchsorted(counts[:-1], numbers + random.normal(0, 2.5, len(numbers)))
        bearings, radii = 137.5 * numbers + random.normal(0, 11, len(rows)), spire.radii[rows]
        sites, plates = spire.centres[rows] + around(bearings, radii), []
        sides, gape = self.fault(sites) > 0, tk.mix(*_GAPE, self.parameters.damage) + _LAP
        bulges = np.clip(
            0.4 + 0.6 * tk.noise(sites, 0.07, self.key("bulges")) + random.normal(0, 0.22, len(rows)), 0, 1
        )
        for number, (site, bearing, radius) in enumerate(zip(sites, bearings, radii, strict=True)):
            others = np.argsort(tk.length((sites - site) / (1, _TALL, 1)), kind="stable")[1 : _NEIGHBOURS + 1]
            spans, proud = sites[others] - site, tk.mix(*_PROUD, bulges[number])
            # Only plates on opposite sides of a fault draw apart, so the crust opens in a few long, jagged cracks.
            gapes = gape * np.sqrt(self.strain(site + spans / 2)) * (sides[others] != sides[number]) - _LAP
            walls, out = tk.unit(spans / (1, _TALL * _TALL, 1)), around(bearing)
            plate = Shard(site, walls, tk.dot(walls, spans / 2) - gapes, np.full(len(walls), 0.4))
            faces = tk.unit(around(bearing + random.normal((-20, 20), 9), 1.0, random.normal(-0.03, 0.11, 2)))
            plate = plate.cut(faces, tk.dot(faces, site) + proud * np.sqrt(radius / 0.05))
            rim = min(site[1] + 0.07, spire.centres[-1, 1] + 0.008 + 0.008 * tk.sin(np.radians(bearing)))
            plate = plate.cut(np.array([-out, (0, -1, 0)]), [0.36 * radius - tk.dot(out, site), 0.07 - site[1]], 0.0)
            plate = plate.cut((0, 1, 0), [rim + 0.001]).about(site - 0.15 * radius * out)
            if plate.reach.min() > 5e-4:
                plate = plate.about(plate.corners()[0].mean(axis=0))
                plates.append(plate.chipped(6, 0.006, random).chipped(4, 0.002, random))
        return plates

    def core(self, spire: Spire) -> tk.Mesh:
        rows = np.linspace(2, _ROWS - 3, 9).astype(int)
        return tk.loft(spire.centres[rows, None] + around(np.arange(9) * 40, _CORE * spire.radii[rows, None]))

    def bore(self, spire: Spire) -> tk.Mesh:
        mouth = spire.centres[-1] + around(np.arange(7) * 51, _BORE * spire.radii[-1], [[-0.01], [0.04]])
        return tk.convex([*mouth.reshape(-1, 3), spire.centres[-1] - (0, 0.06, 0)])

    def conduits(self, spire: Spire, random: np.random.Generator) -> list[tk.Mesh]:
        """Choked side pipes buttress it, in drums. Each spreads like a root, and its tip parts from the wall."""
        drums, top, t = [], spire.centres[-1, 1], np.linspace(0, 1, 8)
        for number, share in enumerate(np.linspace(0.62, 0.25, 3 + round(4 * top))):
            rows = ((_ROWS - 1) * share * random.uniform(0.88, 1.05) * t).astype(int)
            girths = (0.55 + 0.45 * top) * (0.032 - 0.008 * t - 0.012 * t * t * t) * random.uniform(0.85, 1.2, len(t))
            away = spire.radii[rows] + 0.06 * np.square(np.square(1 - t)) + 0.016 * t * t * t
            path = spire.centres[rows] + around(137.5 * number + 360 * top + random.normal(0, 25) * t, away)
            for n in np.flatnonzero(path[1:, 1] > 0.04):
                middles = tk.mix(path[n], path[n + 1], np.array([[-0.2], [0.7], [1.1]]))
                radii = np.array([0.8 * girths[n], 1.15 * girths[n + 1], 0.7 * girths[n + 1]])[:, None]
                rings = middles[:, None] + around(np.arange(6) * 60 + random.uniform(0, 50, (3, 6)), radii)
                drums.append(tk.convex((rings + random.normal(0, 0.002, rings.shape)).reshape(-1, 3)))
        return drums

    def brackets(self, spire: Spire, random: np.random.Generator) -> list[tk.Mesh]:
        """Where water has seeped through the wall, it has built a ledge that tapers away below."""
        return [
            Shard.of(Block.broken(at, (reach, 1.5 * reach, reach), random))
            .cut((0, 1, 0), [at[1] + 0.008])
            .chipped(8, 0.004, random)
            .mesh()
            for *at, reach in spire.ledges
        ]

    @cached_property
    def rubble(self) -> list[Block]:
        random = self.random("rubble")
        places = around(np.arange(7) * 51 + random.normal(0, 14, 7), random.uniform(0.26, 0.31, 7), 0.008)
        return [Block.broken(at, random.uniform(0.018, 0.04) * random.uniform(0.8, 1.3, 3), random, 9) for at in places]

    def mound(self, p: Array) -> Array:
        y, out, lumps = p[:, 1], tk.length(p * (1, 0, 1)), tk.noise(p, 0.06, self.key("lumps"), 2)
        fingers = 0.09 * tk.noise(tk.unit(p * (1, 0, 1) + 1e-9), 0.55, self.key("flows")) * tk.smoothstep(0.1, 0.3, out)
        rock = 0.75 * (y - np.interp(out + np.abs(fingers), *_MOUND)) + 0.011 * lumps
        for block in self.rubble:
            rock = np.minimum(rock, block.distance(p, 0.004))
        return tk.smooth_max(rock, _FLOOR - y, 0.01)

    def gnarled(self, p: Array) -> Array:
        """So that no edge of it is straight."""
        return tk.warp(p, 0.018, 0.0026, self.key("gnarls"), 2)

    def foot(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.mound, (-0.38, -0.02, -0.38), (0.38, 0.3, 0.38), 1 / voxels, 0.01)

    @cached_property
    def rock(self) -> tuple[tk.Mesh, Array]:
        """The stone, and for each face a tone from 0 to 1, or -1 on a core."""
        random, foot = self.random("crust"), tk.simplify(self.foot(110), _FOOT_TRIANGLES)[0]
        solids = [*map(self.core, self.spires), foot]
        for spire in self.spires:
            solids += [plate.mesh() for plate in self.plates(spire, random)]
            solids += self.conduits(spire, random) + self.brackets(spire, random)
        mesh, owners = fused(solids, _FLOOR + 0.002, _WORN, list(map(self.bore, self.spires)), 0.45)
        mesh = replace(mesh, normals=None).warped(self.gnarled)
        pieces = mesh.pieces()
        stands = np.isin(pieces, pieces[mesh.centres[:, 1] < 0])
        return mesh.subset(stands), np.where(owners < len(self.spires), -1, owners * 0.618 % 1)[stands]

    def settlers(self, ground: tk.Mesh) -> list[tk.Beam]:
        """Sulphur round every opening. Worms and rusty floc lower down, where it is warm but not hot."""
        (size, age), up = (self.parameters.size, self.parameters.age), ground.vertex_normals()[ground.faces[:, 0], 1]
        p, scale, random = ground.centres / size, float(np.sqrt(size / _GROWN_M)), self.random("worms")
        strain, cards = self.strain(p), round(float(tk.mix(*_CARDS, age)))
        low, high = (np.interp(p[:, 1], heights, (0, 1, 0.6, 0)) * (1.1 - strain) for heights in _WARMTH)
        ledges = np.maximum(up - 0.1, 0)
        return [
            *thickets(ground, low * ledges, _WORMS, cards, scale, random),
            *thickets(ground, high * ledges, _YOUNG, cards, scale, random),
            *crusts(ground, self.fumes(p) > 0.12, _BLOOMS, scale, random, _SULPHUR),
            *mossy_edges(ground, (high + 0.1 * (1 - strain)) * (up < -0.2), round(_FLOCS * age), 0.1 * scale, random),
        ]

    def lights(self) -> list[tk.Light]:
        """One over the tallest throat, which marks it from afar, and one over the next, which lights the crust."""
        size, heat = self.parameters.size, self.parameters.heat
        return [
            tk.Light.glow(
                f"Throat{n}", size * (self.spires[n].centres[-1] + (0, 0.07, 0)), heat * glow * _FIRE, size * reach
            )
            for n, (glow, reach) in enumerate(_THROATS)
            if heat
        ]

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        plumes = [
            tk.Marker.at(f"Plume{n}", s.centres[-1] * size, (0, 1, 0), (0, 0, 1)) for n, s in enumerate(self.spires)
        ]
        scan = scan_anchor(self.foot(56).scaled(size), heading=(0, 0.15, 1))
        return tk.Layout(anchors=[scan], sockets=plumes, fitted=110)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        source = self.rock[0].scaled(size)
        near = reduced(source, int(tk.mix(*_TRIANGLES, np.sqrt(quality))), 1.5 * size)
        parts, flakes = [tk.Part(source, (near,), split_deg=100)], spalled(0.03 * size, 0.14, self.key("spall"))
        surfaces, reach_m = {"rock": tk.Surface(self.paint, bend=flakes)}, (0.004 * size, 0.06 * size)
        return tk.Design(parts, surfaces, *reach_m, beams=self.settlers(near), lights=self.lights())

    def paint(self, t: tk.Texels) -> tk.Paint:
        fresh, old, oxide, bloom, mat = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, up = t.position / size, t.normal[:, 1]
        broad, runs = tk.noise(p, 0.11, self.key("tone"), 2), tk.noise(p, (0.025, 0.1, 0.025), self.key("runs"))
        tone, strain = t.of_faces(self.rock[1]), self.strain(p)
        colour = tk.ramp(0.4 - 0.25 * strain + 0.35 * tone + 0.6 * t.curvature + 0.1 * runs, [fresh, old])
        paint = tk.Paint(colour, 0.75 - 0.2 * strain, substance="basalt")

        # A texel is a centimetre wide, so the crusts are broad, end sharply, and leave their grain to the substance.
        rust = 0.55 * broad + 0.3 * runs + 1.0 * (0.55 - p[:, 1]) + 0.3 * up + 0.3 * tone - 0.2 - 0.3 * strain
        ochre = tk.ramp(0.8 + 0.4 * t.curvature - 0.4 * rust, [fresh, oxide, bloom], (0, 0.8, 1.8))
        paint = paint.layer(0.85 * tk.smoothstep(0.0, 0.06, rust), colour=ochre, grime=1.0)
        salts = 0.4 * runs - 0.5 * broad + 0.4 * up + 0.3 * t.curvature - 0.25 * strain - 0.15
        paint = paint.layer(0.6 * tk.smoothstep(0.0, 0.05, salts), colour=mat, wear=1.0, substance="growth")
        paint = paint.layer(0.8 * tk.smoothstep(0.0, 0.12, self.fumes(p) + 0.15 * up), colour=bloom, substance="growth")
        paint = paint.tinted(0.62 + 0.55 * t.occlusion)
        fallout = tk.smoothstep(0.0, 0.3, 0.6 * up + 0.3 * broad - 9 * p[:, 1] - 0.02)
        paint = paint.layer(0.9 * fallout, colour=tk.ramp(0.9 - 12 * p[:, 1], [old, SAND[0]]), substance="sand")

        # The core glows, and its light dies away up the walls of each crack.
        outside = np.min([spire.outside(p) for spire in self.spires], axis=0)
        hot = tk.smoothstep(0.04, -0.3, outside) * tk.smoothstep(0.8, 0.35, t.occlusion) * np.sqrt(strain)
        flicker = tk.noise(p, 0.02, self.key("embers"), 2)
        hot = np.maximum(hot, 0.9 * (tone < 0) * strain) * (0.7 + 0.5 * flicker) * self.parameters.heat
        fire = tk.ramp(hot, ["#000000", "#380a00", "#7c2400", "#d07414"], (0.03, 0.18, 0.45, 0.75))
        return paint.layer(2.5 * hot, colour="#1c0c04", substance="growth").layer(1.0, emission=fire)
