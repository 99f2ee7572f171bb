"""A square of seabed that meets any other of its size, whatever their seeds, qualities and LODs."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.bedrock import along_beds, fouled, fretted
from hecton.forge.recipes.stone.crusts import grained, spalled
from hecton.forge.recipes.stone.forms import Block, cobbles, scan_anchor
from hecton.forge.recipes.stone.settlers import SETTLERS, barrel, sea_star, sponges
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import SUNLIT, thickets
from hecton.forge.toolkit import Array

_PALETTES = {  # trough, sand, crest, soft rock, hard rock
    "coral_sand": ("#7c6c50", "#b09c74", "#d6c8a4", "#7c6850", "#a89c84"),
    "red_sand": ("#8c5634", "#c4884e", "#e0b47c", "#844c38", "#b07c58"),
    "black_sand": ("#2c2c30", "#4c4c50", "#747270", "#44464c", "#70747a"),
}
_EDGE_SEGMENTS, _CELLS_PER_SEGMENT = 16, 10
_RIPPLE_M, _WORN, _JOINT = 0.27, 0.006, 0.12
_LEVEL = 0.008
"""The sand's mean height at the border, which keeps all of it above the origin."""
_FLAGS, _FLAG, _LAP = 2, (0.012, 0.02), 0.001
"""How many flags a soft bed splits into, their least and most thickness, and how far each reaches into the next."""
_CARDS, _DWARFED = 260, 0.22
"""How many sprigs grow on the oldest tile, and their scale on a tile of one metre."""
_BEDDING = (0.55, 2.5)
"""How thin and how massive a tile's hard beds can be: from a low pavement to a tor."""
_PADS = 9
"""How many of the sand's boxes would span the tile."""


class SeabedShelfParameters(tk.Parameters):
    size: float = Field(8.0, ge=4.0, le=16.0)
    """The side of the square in metres. Lay tiles this far apart, unturned."""
    palette: Literal["coral_sand", "red_sand", "black_sand"] = "coral_sand"
    """The colours of the sand and the rock."""
    ledges: int = Field(3, ge=1, le=4)
    """How many beds of rock step out of the sand."""
    current: float = Field(0.6, ge=0.0, le=1.0)
    """How deep the ripples are. The current flows along X."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How much has grown on the rock."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How many pebbles have broken from the ledges."""


def _wave(p: Array, x: int, z: int, phase: float | Array = 0.0) -> Array:
    """A wave that repeats from tile to tile."""
    return tk.sin(2 * np.pi * (x * p[:, 0] + z * p[:, 2]) + phase)


def _inland(p: Array) -> Array:
    """0 at the border, where nothing may depend on the seed, and 1 well inside."""
    return np.asarray(tk.smoothstep(0.475, 0.37, np.abs(p[:, 0])) * tk.smoothstep(0.475, 0.37, np.abs(p[:, 2])))


def _flagged(bed: Shard, offsets: Array, girth: float, random: np.random.Generator) -> list[Shard]:
    """A soft bed as thin flags, each jointed in its own places and worn back by its own amount."""
    up, made = bed.faces[9], []
    top = float(tk.dot(up, bed.centre) + bed.reach[9])
    planes = top - np.cumsum(np.r_[0, random.uniform(*_FLAG, _FLAGS - 1), 1])
    for number, (high, low) in enumerate(pairwise(planes)):
        inside = bed.centre + up * (high - _FLAG[0] / 2 - tk.dot(up, bed.centre))
        if (flag := bed.about(inside)).reach.min() > 0:
            flag = replace(flag, reach=flag.reach - random.uniform(0, _FLAG[1]) * (np.arange(len(flag.reach)) < 9))
            flag = flag.cut([up, -up], [high + _LAP * bool(number), _LAP - low], 0.3)
            made += flag.shattered(inside + random.permutation(offsets), round(1 + 22 * girth), 0.01, random)
    return made


@dataclass(frozen=True)
class Outcrop:
    """Tilted beds that break out of the sand."""

    centre: Array
    scarp: Array  # the way that their broken ends face
    radii: Array  # toward the scarp, and along it
    beds: int

    def plan(self, p: Array) -> Array:
        """Distance outside it, seen from above."""
        flat = (p - self.centre) * (1, 0, 1)
        ahead, aside = tk.dot(flat, self.scarp), tk.dot(flat, np.cross(self.scarp, (0, 1, 0)))
        local = np.column_stack([ahead, 0 * ahead, aside])
        return tk.sd_ellipsoid(local, (0, 0, 0), (self.radii[0], 1, self.radii[1]))


class SeabedShelf(tk.Recipe[SeabedShelfParameters]):
    """Rippled dunes, with undercut ledges, the rubble that they shed and the life that they shelter."""

    name = "seabed_shelf"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("rock_large", size, open=True, cells_across=1 if size > 8 else 2)

    @cached_property
    def outcrops(self) -> list[Outcrop]:
        """A main one, and up to three outliers of the same beds."""
        random, beds = self.random("outcrops"), self.parameters.ledges
        bearing, long, bulk = random.uniform(0, 360), random.random(), random.uniform(0.55, 1.05)
        scarp = tk.around(bearing + 180 + random.uniform(-50, 50))
        radii = tk.mix(np.array([0.22, 0.21]), np.array([0.14, 0.37]), long) * bulk
        # A smaller one lies further off the middle, so that laid tiles show no grid.
        found = [Outcrop(tk.around(bearing, 0.19 - 0.13 * long + 0.2 * (1 - bulk)), scarp, radii, beds)]
        for number, turn in enumerate(random.permutation([115, 180, 245])[: random.integers(1, 4)]):
            radii = random.uniform((0.06, 0.08), (0.09, 0.125)) * (1 - 0.15 * number)
            found.append(
                Outcrop(
                    tk.around(bearing + turn, random.uniform(0.24, 0.31)), scarp, radii, min(beds, 1 if number else 2)
                )
            )
        return found

    @cached_property
    def slabs(self) -> list[tuple[Shard, Shard]]:
        """Each hard bed, with the soft one that has worn back under it."""
        random, slabs = self.random("slabs"), []
        dip, thick = random.uniform(0.12, 0.55), tk.mix(*_BEDDING, np.square(self.random("bedding").random()))
        for outcrop in self.outcrops:
            scarp, along = outcrop.scarp, np.cross(outcrop.scarp, (0, 1, 0))
            up, top = tk.unit(np.array([0, 1, 0]) - dip * scarp + random.normal(0, 0.05) * along), _LEVEL
            centre = outcrop.centre
            for bed in range(outcrop.beds):
                radii = outcrop.radii * (1 - bed * np.array([0.17, 0.2]))
                soft, hard = random.uniform((0.015, 0.018), (0.026, 0.036)) * (0.6 + 3.5 * outcrop.radii.mean())
                hard *= thick * (1.5, 0.7, 1.2, 0.8)[bed]
                ring = tk.around((np.arange(9) + random.uniform(-0.3, 0.3, 9)) * 40)
                faces = tk.unit(ring[:, :1] * scarp + ring[:, 2:] * along + random.uniform(-0.1, 0.4, (9, 1)) * up)
                reach = tk.length(ring * (radii[0], 0, radii[1])) * random.uniform(0.72, 0.98, 9)
                middle = centre + up * (top + soft + hard / 2)
                level = tk.dot(up, middle)
                slab = Shard(middle, faces, reach, np.ones(9))
                under = Shard(middle - up * (hard + soft) / 2, faces, 0.86 * reach - 0.004, np.ones(9))
                under = under.cut(up, level, 0.0).cut(-up, hard / 2 + soft + (0.012 if bed else 0.12) - level, 0.0)
                slabs.append((slab.cut(up, level + hard / 2, 0.51).cut(-up, hard / 2 - level, 0.1), under))
                top += soft + hard - 0.004
                centre = centre - 0.1 * radii[0] * scarp + random.uniform(-0.2, 0.2) * radii[1] * along
                centre = centre - up * tk.dot(centre - outcrop.centre, up)
        return slabs

    def to_rock(self, p: Array) -> Array:
        """Distance outside the nearest outcrop, seen from above."""
        return np.asarray(np.min([outcrop.plan(p) for outcrop in self.outcrops], axis=0))

    def ground(self, p: Array) -> Array:
        """The height of the sand, which banks up behind the rock and is scoured out under the scarp."""
        p = p * (1, 0, 1)
        # A dune rises gently with the current, and drops behind its crest.
        phase = (2.9 * p[:, 0] + 0.55 * tk.noise(p, 0.42, self.key("dunes"))) % 1
        dune = tk.smoothstep(0.0, 0.85, phase) * tk.smoothstep(1.0, 0.68, phase)
        own = dune * (0.02 + 0.035 * self.parameters.current) * (1 + 0.7 * tk.noise(p, 0.3, self.key("swell")))
        # Sharp-crested sand waves ride on the dunes, and die out near the rock.
        crests = (10 * p[:, 0] + 1.2 * p[:, 2] + 0.75 * tk.noise(p, (0.3, 1, 0.17), self.key("sand waves"))) % 1
        ridge = np.minimum(crests / 0.65, (1 - crests) / 0.35)
        own += (0.004 + 0.022 * self.parameters.current) * ridge * (0.4 + 0.6 * ridge)
        own *= tk.smoothstep(-0.04, 0.09, self.to_rock(p))
        for outcrop in self.outcrops:
            lee = tk.smoothstep(0.4, -0.9, tk.dot(p - outcrop.centre, outcrop.scarp) / outcrop.radii[0])
            own += tk.smoothstep(0.17, -0.03, outcrop.plan(p)) * (0.3 * outcrop.radii[0] * lee - 0.002)
        swell = 0.003 * _wave(p, 2, 1, _wave(p, 0, 1)) + 0.002 * _wave(p, 1, -2)
        return np.asarray(_LEVEL + swell + _inland(p) * own)

    def on_sand(self, p: Array) -> Array:
        return np.asarray(p * (1, 0, 1) + self.ground(p)[:, None] * (0, 1, 0))

    def sand(self) -> tk.Mesh:
        cells = _EDGE_SEGMENTS * _CELLS_PER_SEGMENT
        grid = np.indices((cells + 1, cells + 1)).transpose(1, 2, 0)
        # The border keeps only its pinned vertices, so every LOD of every tile has the very same edge. A second
        # pinned ring keeps the dunes from tilting the triangles along it, which would show as a seam in the shading.
        depth, step = np.minimum(grid, cells - grid).min(axis=-1, keepdims=True), _CELLS_PER_SEGMENT
        grid = np.select(
            [depth == 0, depth <= step // 2], [(grid + step // 2) // step * step, grid // step * step + step // 2], grid
        )
        points = np.insert(grid / cells - 0.5, 1, 0.0, axis=-1)
        mesh = replace(tk.sheet(points, pinned=depth[..., 0] <= step // 2), uv=None).welded()
        flat = mesh.positions
        repeat = np.where(flat == 0.5, -0.5, flat)
        slope = [(self.ground(repeat - step) - self.ground(repeat + step)) / 2e-3 for step in np.eye(3)[::2] * 1e-3]
        normals = tk.unit(np.column_stack([slope[0], np.ones(len(flat)), slope[1]]))
        mesh = mesh.moved(self.ground(repeat)[:, None] * (0, 1, 0))
        return replace(mesh, normals=normals[mesh.faces]).painted("sand")

    def shed(self, name: str, count: int) -> Array:
        """Places on the sand, most of them close to the rock."""
        random = self.random(name)
        places = random.uniform(-0.42, 0.42, (600, 3))
        away = self.to_rock(places)
        order = np.argsort(np.where(away > 0, away * np.square(random.uniform(0.05, 1, 600)), 9), kind="stable")
        return self.on_sand(places[order[:count]])

    @cached_property
    def fallen(self) -> list[Block]:
        """Blocks that have broken from the ledges, largest first."""
        random, places = self.random("fallen"), self.shed("talus", 8 + round(14 * self.parameters.damage))
        sizes = 0.011 + 0.04 / (1 + 0.5 * np.arange(len(places)))
        return [
            Block.broken(
                at + np.array([0, 0.2 * size, 0]), size * random.uniform((0.8, 0.5, 0.8), (1.2, 0.8, 1.2)), random, 10
            )
            for at, size in zip(places, sizes, strict=True)
        ]

    def ledges(self) -> tuple[tk.Mesh, Array]:
        """The rock that the sand leaves bare, and a tone for each face: under 0.3 in soft beds."""
        random, hard, soft = self.random("joints"), [], []
        for slab, under in self.slabs:
            girth, up = float(slab.reach[:9].mean()), slab.faces[9]
            offsets = random.uniform(-1.4, 1.4, (120, 3)) * girth
            offsets -= up * tk.dot(offsets, up)[:, None]
            hard += slab.shattered(slab.centre + offsets, round(1 + 75 * girth), 0.006 + 0.065 * girth, random)
            soft += _flagged(under, offsets, girth, random)
        hard += [Shard.of(block).chipped(8, 0.15 * block.reach.mean(), random) for block in self.fallen]
        rock, owners = fused([shard.mesh() for shard in hard + soft], -0.012, _WORN, least=0.3)
        rock = fretted(rock, self.slabs[0][0].faces[9], _JOINT, self.key("frets"))
        bare = (rock.positions[:, 1] > self.ground(rock.positions) - 0.008)[rock.faces].any(axis=1)
        bare &= (rock.positions[rock.faces, 1] > -0.004).any(axis=1)
        tones = np.where(owners < len(hard), 0.6, 0.0) + 0.3 * tk.lot(owners)
        return rock.subset(bare).painted("rock"), tones[bare]

    def pebbles(self) -> tk.Mesh:
        random, places = self.random("pebbles"), self.shed("shingle", 40 + round(50 * self.parameters.damage))
        radii = 0.005 + 0.011 * np.square(random.random(len(places)))
        return cobbles(places + 0.2 * radii[:, None] * (0, 1, 0), radii, random).painted("pebble")

    def tops(self, rock: tk.Mesh) -> Array:
        """The faces that are level and clear of the sand."""
        is_level = rock.vertex_normals()[rock.faces[:, 0], 1] > 0.8
        return np.asarray(is_level * (rock.centres[:, 1] > self.ground(rock.centres) + 0.008))

    def settlers(self, rock: tk.Mesh) -> tk.Mesh:
        """Sponges on the ledges, and sea stars on the open sand."""
        random, scarp, made = self.random("settlers"), self.outcrops[0].scarp, []
        seats = tk.scatter(rock, 2 + round(4 * self.parameters.age), random, 0.05, self.tops(rock))[0]
        for number, seat in enumerate(seats):
            grow, height = ((sponges, 0.055), (barrel, 0.035))[number % 2]
            made.append(grow(seat, 0.5 * scarp, height * random.uniform(0.7, 1.1), random).tagged(hue=random.random()))
        places = self.on_sand(random.uniform(-0.42, 0.42, (30, 3)))
        for at in places[self.to_rock(places) > 0.04][:3]:
            star = sea_star(np.zeros(3), random.uniform(0.016, 0.024), random).moved(at * (1, 0, 1))
            made.append(
                star.moved((self.ground(star.positions) + 0.0015)[:, None] * (0, 1, 0)).tagged(hue=random.random())
            )
        return tk.join(made)

    def pads(self) -> list[tk.Collider]:
        """Tilted boxes that follow the sand wherever it rises clear of the flat one."""
        size, steps = self.parameters.size, (np.indices((4, 1, 4)).reshape(3, -1).T - (1.5, 0, 1.5)) / 4 / _PADS
        pads: list[tk.Collider] = []
        middles = (np.indices((_PADS, 1, _PADS)).reshape(3, -1).T + 0.5) / _PADS - 0.5
        heights = self.ground((middles[:, None] + steps).reshape(-1, 3)).reshape(len(middles), -1)
        for number in np.flatnonzero(heights.max(axis=1) > _LEVEL + 0.007):
            slope = (heights[number, :, None] * steps).sum(axis=0) / np.square(steps[:, 0]).sum()
            up = tk.unit(np.array([0, 1, 0]) - slope)
            centre = middles[number] * (1, 0, 1) + (0, heights[number].mean(), 0) - 0.025 * up
            extent, tilt = np.array([1.04 / _PADS, 0.05, 1.04 / _PADS]), tk.facing((0, slope[2], 1), up)
            pads.append(tk.Collider.box(f"Dune{len(pads)}", centre * size, extent * size, tilt))
        return pads

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        colliders = [tk.Collider.box("Sand", (0, (_LEVEL - 0.05) * size, 0), (size, 0.1 * size, size)), *self.pads()]
        edges = {"East": (1, 0, 0), "West": (-1, 0, 0), "North": (0, 0, 1), "South": (0, 0, -1)}
        sockets = [tk.Marker.at(name, np.array(out) * size / 2, out) for name, out in edges.items()]
        crest = self.slabs[self.parameters.ledges - 1][0].mesh().scaled(size)
        return tk.Layout(colliders, [scan_anchor(crest, heading=(0, 1, 0))], sockets, fitted=90)

    def design(self, quality: float) -> tk.Design:
        size, (rock, tones) = self.parameters.size, self.ledges()
        parts = [
            tk.Part(rock.scaled(size), split_deg=55),  # first, so that its faces keep their numbers
            tk.Part(self.sand().scaled(size)),
            tk.Part(self.pebbles().scaled(size), split_deg=80),
            tk.Part.clean(self.settlers(rock).scaled(size), last_lod=1, split_deg=130),
        ]
        stone = tk.Surface(
            partial(self.paint_rock, tones), bend=spalled(0.04 * size, 0.25, self.key("spall"), (0, 1, 0))
        )
        surfaces = {
            "sand": tk.Surface(self.paint_sand),
            "rock": stone,
            "pebble": tk.Surface(self.paint_pebble),
            **SETTLERS,
        }
        cards = round(_CARDS * self.parameters.age)
        weeds = thickets(
            rock.scaled(size), self.tops(rock), SUNLIT, cards, _DWARFED * np.sqrt(size), self.random("weeds")
        )
        return tk.Design(parts, surfaces, 0.004 * size, 0.06 * size, beams=weeds)

    def paint_sand(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        p, count = t.position / size * (1, 0, 1), round(size / _RIPPLE_M)
        inland = _inland(p)
        bend = (
            2.4 * _wave(p, 1, 3)
            + 1.3 * _wave(p, -2, 5, 1.0)
            + 0.7 * _wave(p, 5, 11)
            + 4 * inland * tk.noise(p, 0.16, self.key("ripples"))
        )
        # Two trains of ripples take over from each other, and the crests fork where they do.
        train = tk.smoothstep(-0.5, 0.5, _wave(p, 2, 3, 1.5 * _wave(p, 3, -1)))
        swell = tk.mix(_wave(p, count, 3, bend), _wave(p, count + 4, 2, bend), train)
        grain, broad = tk.noise(t.position, 2.5 * t.size_m, self.key("grain")), tk.noise(p, 0.16, self.key("tone"), 3)
        # Ripples die out in the shelter of the rock, where the current leaves a lag of gravel and shell.
        lag = inland * tk.smoothstep(0.09, 0.0, self.to_rock(p) + 0.035 * broad)
        calm = np.maximum(lag, inland * tk.smoothstep(0.3, 0.8, broad - 18 * t.position[:, 1] / size + 0.4))
        crest = (1 - np.sqrt(0.52 - 0.5 * swell) - 0.35) * (0.3 + self.parameters.current) * (1 - 0.9 * calm)
        shade = (
            0.4 + 0.36 * crest + 0.09 * grain + 6 * t.position[:, 1] / size - 0.04 - 0.25 * lag - 0.06 * inland * broad
        )
        paint = tk.Paint(tk.ramp(shade, _PALETTES[self.parameters.palette][:3]), 0.9, substance="sand")
        film = (calm - lag) * tk.smoothstep(-0.5, 0.5, grain + calm - 0.6) * self.parameters.age
        paint = paint.layer(0.7 * film, colour="#5c5834", grime=1.0).raised(0.045 * crest + 0.001 * grain)
        gravel = tk.cells(t.position * (1, 0, 1), max(0.07, 6 * t.size_m), self.key("shells"))
        drift = 0.3 * lag * lag * tk.smoothstep(0, 0.1, inland)
        stone = tk.smoothstep(0.55, 0.35, gravel.distance) * (gravel.value < drift)
        tint = tk.ramp(gravel.value * 37 % 1, ["#5a5448", "#6c6250", "#94846c", "#b4a88c"])
        return paint.layer(1.5 * stone, colour=tint, roughness=0.6).raised(0.012 * stone)

    def paint_rock(self, tones: Array, t: tk.Texels) -> tk.Paint:
        _, sand, _, soft, hard = _PALETTES[self.parameters.palette]
        size, up = self.parameters.size, self.slabs[0][0].faces[9]
        p, wall = t.position / size, tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))
        laminae = wall * np.clip(3 * tk.noise(along_beds(p, up, 26), 0.2, self.key("laminae")), -1, 1)
        colour = tk.ramp(t.of_faces(tones) + 0.12 * laminae, [soft, hard])
        paint = grained(tk.Paint(colour, 0.8, height=0.0006 * size * laminae), t, 0.07 * size, self.key("grain"))
        paint = fouled(paint, t, size, 0.7 * self.parameters.age, 0.0, self.key("crust"))
        return paint.layer(
            tk.settled(t, 0.4, 0.08 * size, self.key("silt")), colour=sand, roughness=0.92, height=0.0, substance="sand"
        )

    def paint_pebble(self, t: tk.Texels) -> tk.Paint:
        _, _, crest, soft, hard = _PALETTES[self.parameters.palette]
        colour = tk.ramp(t["stone"], ["#4c5058", soft, hard, "#84604c", hard, crest])
        return grained(tk.Paint(colour, 0.6), t, 0.03 * self.parameters.size, self.key("grain"))
