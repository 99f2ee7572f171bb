"""A square of seabed that meets any other of its size, whatever their seeds, qualities and LODs."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.bedrock import along_beds, fouled, fretted, walls
from hecton.forge.recipes.stone.crusts import grained, spalled
from hecton.forge.recipes.stone.forms import Block, cobbles, scan_anchor
from hecton.forge.recipes.stone.outcrops import Ledge, Outcrop, outcrops
from hecton.forge.recipes.stone.settlers import SETTLERS, barrel, sea_star, sponges
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import SUNLIT, thickets
from hecton.forge.toolkit import LEVEL, Array, Y

_PALETTES = {  # trough, sand, crest, soft rock, hard rock
    "coral_sand": ("#7c6c50", "#b09c74", "#d6c8a4", "#7c6850", "#a89c84"),
    "red_sand": ("#8c5634", "#c4884e", "#e0b47c", "#844c38", "#b07c58"),
    "black_sand": ("#2c2c30", "#4c4c50", "#747270", "#44464c", "#70747a"),
}
_FILM, _GRAVEL = "#5c5834", ("#5a5448", "#6c6250", "#94846c", "#b4a88c")
_FLINT, _IRONSTONE = "#4c5058", "#84604c"

# The tile, which is modelled one unit wide and scaled last.
_EDGE_SEGMENTS, _CELLS_PER_SEGMENT = 16, 10
_BORDER, _INLAND = 0.475, 0.37  # from the middle: beyond one nothing depends on the seed, and within the other all does
_STREWN = 0.42  # how far out loose things lie
_PADS, _PAD_DEPTH = 9, 0.05  # how many of the sand's boxes would span it, and how thick each is

# The sand.
_LEVEL = 0.008  # its mean height at the border, which keeps all of it above the origin
_DUNES, _SAND_WAVES, _RIPPLE_M = 2.9, 10, 0.27  # how many cross the tile, and the spacing of the ripples
_UPSTREAM = 0.65  # the share of a sand wave that is its gentle side
_COVER = 0.008  # deeper rock is left out, and only what stands this clear is settled

# The rock.
_DIP, _BEDDING = (0.12, 0.55), (0.55, 2.5)  # its slope, and its hard beds' thickness: from a low pavement to a tor
_WORN, _JOINT = 0.006, 0.12
_FALLEN_RADII = ((0.8, 0.5, 0.8), (1.2, 0.8, 1.2))

# What lives there.
_SPONGES = ((sponges, 0.055), (barrel, 0.035))  # in turn, with their heights
_STARS, _STAR = 3, (0.016, 0.024)
_CARDS, _DWARFED = 260, 0.22  # how many sprigs grow on the oldest tile, and their scale on a tile of one metre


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
    x, z = (tk.smoothstep(_BORDER, _INLAND, np.abs(p[:, axis])) for axis in (0, 2))
    return np.asarray(x * z)


class SeabedShelf(tk.Recipe[SeabedShelfParameters]):
    """Rippled dunes, with undercut ledges, the rubble that they shed and the life that they shelter."""

    name = "seabed_shelf"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("rock_large", size, open=True, cells_across=1 if size > 8 else 2)

    @cached_property
    def outcrops(self) -> list[Outcrop]:
        return outcrops(self.parameters.ledges, self.random("outcrops"))

    @cached_property
    def ledges(self) -> list[Ledge]:
        """The main outcrop's from the lowest up, and then its outliers'."""
        random = self.random("slabs")
        dip, massive = random.uniform(*_DIP), float(tk.mix(*_BEDDING, np.square(self.random("bedding").random())))
        return [ledge for outcrop in self.outcrops for ledge in outcrop.ledges(_LEVEL, dip, massive, random)]

    def to_rock(self, p: Array) -> Array:
        """Distance outside the nearest outcrop, seen from above."""
        return np.asarray(np.min([outcrop.plan(p) for outcrop in self.outcrops], axis=0))

    def dunes(self, p: Array) -> Array:
        """A dune rises gently with the current, and drops behind its crest."""
        phase = (_DUNES * p[:, 0] + 0.55 * tk.noise(p, size_m=0.42, seed=self.key("dunes"))) % 1
        dune, height = (
            tk.smoothstep(0.0, 0.85, phase) * tk.smoothstep(1.0, 0.68, phase),
            0.02 + 0.035 * self.parameters.current,
        )
        return np.asarray(dune * height * (1 + 0.7 * tk.noise(p, size_m=0.3, seed=self.key("swell"))))

    def sand_waves(self, p: Array) -> Array:
        """They ride on the dunes, with sharp crests."""
        wander = 0.75 * tk.noise(p, size_m=(0.3, 1, 0.17), seed=self.key("sand waves"))
        phase, height = (_SAND_WAVES * p[:, 0] + 1.2 * p[:, 2] + wander) % 1, 0.004 + 0.022 * self.parameters.current
        ridge = np.minimum(phase / _UPSTREAM, (1 - phase) / (1 - _UPSTREAM))
        return np.asarray(height * ridge * (0.4 + 0.6 * ridge))

    def ground(self, p: Array) -> Array:
        """The height of the sand, which banks up behind the rock and is scoured out under the scarp."""
        p = p * LEVEL
        own = (self.dunes(p) + self.sand_waves(p)) * tk.smoothstep(-0.04, 0.09, self.to_rock(p))
        for outcrop in self.outcrops:
            lee = tk.smoothstep(0.4, -0.9, tk.dot(p - outcrop.centre, outcrop.scarp) / outcrop.radii[0])
            bank, scour = 0.3 * outcrop.radii[0] * lee, 0.002
            own += tk.smoothstep(0.17, -0.03, outcrop.plan(p)) * (bank - scour)
        swell = 0.003 * _wave(p, 2, 1, _wave(p, 0, 1)) + 0.002 * _wave(p, 1, -2)
        return np.asarray(_LEVEL + swell + _inland(p) * own)

    def on_sand(self, p: Array) -> Array:
        return np.asarray(p * LEVEL + self.ground(p)[:, None] * Y)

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
        mesh = mesh.moved(self.ground(repeat)[:, None] * Y)
        return replace(mesh, normals=normals[mesh.faces]).painted("sand")

    def shed(self, name: str, count: int) -> Array:
        """Places on the sand, most of them close to the rock."""
        random = self.random(name)
        places = random.uniform(-_STREWN, _STREWN, size=(600, 3))
        away, luck = self.to_rock(places), np.square(random.uniform(0.05, 1, len(places)))
        return self.on_sand(places[np.argsort(np.where(away > 0, away * luck, np.inf), kind="stable")[:count]])

    def fallen(self) -> list[Block]:
        """Blocks that have broken from the ledges, largest first."""
        random, places = self.random("fallen"), self.shed("talus", count=8 + round(14 * self.parameters.damage))
        sizes = 0.011 + 0.04 / (1 + 0.5 * np.arange(len(places)))
        return [
            Block.broken(at + np.multiply(Y, 0.2 * size), size * random.uniform(*_FALLEN_RADII), random, faces=10)
            for at, size in zip(places, sizes, strict=True)
        ]

    def rock(self) -> tuple[tk.Mesh, Array]:
        """What the sand leaves bare, and a tone for each face: under 0.3 in soft beds."""
        random, hard, soft = self.random("joints"), [], []
        for blocks, flags in (ledge.jointed(random) for ledge in self.ledges):
            hard += blocks
            soft += flags
        hard += [Shard.of(one).chipped(count=8, depth=0.15 * one.reach.mean(), random=random) for one in self.fallen()]
        rock, owners = fused([shard.mesh() for shard in hard + soft], floor_y=-0.012, worn=_WORN, least=0.3)
        rock = fretted(rock, self.ledges[0].up, _JOINT, self.key("frets"))
        bare = (rock.positions[:, 1] > self.ground(rock.positions) - _COVER)[rock.faces].any(axis=1)
        bare &= (rock.positions[rock.faces, 1] > -_COVER / 2).any(axis=1)
        tones = np.where(owners < len(hard), 0.6, 0.0) + 0.3 * tk.lot(owners)
        return rock.subset(bare).painted("rock"), tones[bare]

    def pebbles(self) -> tk.Mesh:
        random, places = self.random("pebbles"), self.shed("shingle", count=40 + round(50 * self.parameters.damage))
        radii = 0.005 + 0.011 * np.square(random.random(len(places)))
        return cobbles(places + 0.2 * radii[:, None] * Y, radii, random).painted("pebble")

    def tops(self, rock: tk.Mesh) -> Array:
        """The faces that are level and clear of the sand."""
        is_level = rock.vertex_normals()[rock.faces[:, 0], 1] > 0.8
        return np.asarray(is_level * (rock.centres[:, 1] > self.ground(rock.centres) + _COVER))

    def settlers(self, rock: tk.Mesh) -> tk.Mesh:
        """Sponges on the ledges, and sea stars draped over the open sand."""
        random, lean, made = self.random("settlers"), 0.5 * self.outcrops[0].scarp, []
        count = 2 + round(4 * self.parameters.age)
        for number, seat in enumerate(tk.scatter(rock, count, random, spacing_m=0.05, density=self.tops(rock))[0]):
            grow, height = _SPONGES[number % len(_SPONGES)]
            made.append(grow(seat, lean, height * random.uniform(0.7, 1.1), random).tagged(hue=random.random()))
        places = self.on_sand(random.uniform(-_STREWN, _STREWN, size=(30, 3)))
        for at in places[self.to_rock(places) > 0.04][:_STARS]:
            star = sea_star(np.zeros(3), random.uniform(*_STAR), random).moved(at * LEVEL)
            made.append(star.moved((self.ground(star.positions) + 0.0015)[:, None] * Y).tagged(hue=random.random()))
        return tk.join(made)

    def pads(self) -> list[tk.Collider]:
        """Tilted boxes that follow the sand wherever it rises clear of the flat one."""
        size, probes, pads = self.parameters.size, 4, list[tk.Collider]()
        steps = (
            (np.indices((probes, 1, probes)).reshape(3, -1).T - np.multiply(LEVEL, (probes - 1) / 2)) / probes / _PADS
        )
        middles = (np.indices((_PADS, 1, _PADS)).reshape(3, -1).T + 0.5) / _PADS - 0.5
        heights = self.ground((middles[:, None] + steps).reshape(-1, 3)).reshape(len(middles), -1)
        extent = np.array([1.04 / _PADS, _PAD_DEPTH, 1.04 / _PADS])  # neighbours overlap a little
        for number in np.flatnonzero(heights.max(axis=1) > _LEVEL + 0.007):
            slope = (heights[number, :, None] * steps).sum(axis=0) / np.square(steps[:, 0]).sum()
            up = tk.unit(Y - slope)
            centre = middles[number] * LEVEL + (0, heights[number].mean(), 0) - _PAD_DEPTH / 2 * up
            pads.append(
                tk.Collider.box(f"Dune{len(pads)}", centre * size, extent * size, tk.facing((0, slope[2], 1), up))
            )
        return pads

    def layout(self) -> tk.Layout:
        size, depth = self.parameters.size, 0.1
        flat = tk.Collider.box("Sand", (0, (_LEVEL - depth / 2) * size, 0), (size, depth * size, size))
        edges = {"East": (1, 0, 0), "West": (-1, 0, 0), "North": (0, 0, 1), "South": (0, 0, -1)}
        sockets = [tk.Marker.at(name, np.array(out) * size / 2, out) for name, out in edges.items()]
        crest = self.ledges[self.parameters.ledges - 1].hard.mesh().scaled(size)
        return tk.Layout([flat, *self.pads()], [scan_anchor(crest, heading=Y)], sockets, fitted=90)

    def design(self, quality: float) -> tk.Design:
        size, (rock, tones) = self.parameters.size, self.rock()
        parts = [
            tk.Part(rock.scaled(size), split_deg=55),  # first, so that its faces keep their numbers
            tk.Part(self.sand().scaled(size)),
            tk.Part(self.pebbles().scaled(size), split_deg=80),
            tk.Part.clean(self.settlers(rock).scaled(size), last_lod=1, split_deg=130),
        ]
        flakes = spalled(flake_m=0.04 * size, amount=0.25, seed=self.key("spall"), across=Y)
        surfaces = {
            "sand": tk.Surface(self.paint_sand),
            "rock": tk.Surface(partial(self.paint_rock, tones), bend=flakes),
            "pebble": tk.Surface(self.paint_pebble),
            **SETTLERS,
        }
        cards, scale = round(_CARDS * self.parameters.age), _DWARFED * np.sqrt(size)
        weeds = thickets(rock.scaled(size), self.tops(rock), SUNLIT, cards, scale, self.random("weeds"))
        return tk.Design(parts, surfaces, edge_width_m=0.004 * size, occlusion_reach_m=0.06 * size, beams=weeds)

    def ripples(self, p: Array) -> Array:
        """Two trains take over from each other, and the crests fork where they do. Both repeat from tile to tile."""
        count = round(self.parameters.size / _RIPPLE_M)
        bend = 2.4 * _wave(p, x=1, z=3) + 1.3 * _wave(p, x=-2, z=5, phase=1.0) + 0.7 * _wave(p, x=5, z=11)
        bend = bend + 4 * _inland(p) * tk.noise(p, size_m=0.16, seed=self.key("ripples"))
        train = tk.smoothstep(-0.5, 0.5, _wave(p, x=2, z=3, phase=1.5 * _wave(p, x=3, z=-1)))
        swell = tk.mix(_wave(p, x=count, z=3, phase=bend), _wave(p, x=count + 4, z=2, phase=bend), train)
        return np.asarray(1 - np.sqrt(0.52 - 0.5 * swell) - 0.35)

    def paint_sand(self, t: tk.Texels) -> tk.Paint:
        """Ripples die out in the hollows, where a film grows, and by the rock, where the current leaves gravel."""
        size, y = self.parameters.size, t.position[:, 1]
        p = t.position / size * LEVEL
        inland, broad = _inland(p), tk.noise(p, size_m=0.16, seed=self.key("tone"), octaves=3)
        grain = tk.noise(t.position, size_m=2.5 * t.size_m, seed=self.key("grain"))
        lag = inland * tk.smoothstep(0.09, 0.0, self.to_rock(p) + 0.035 * broad)
        calm = np.maximum(lag, inland * tk.smoothstep(0.3, 0.8, broad - 18 * y / size + 0.4))
        crest = self.ripples(p) * (0.3 + self.parameters.current) * (1 - 0.9 * calm)
        sorted_out = 0.4 + 0.36 * crest + 0.09 * grain + 6 * y / size  # pale grains gather on what is high
        shade = sorted_out - 0.04 - 0.25 * lag - 0.06 * inland * broad
        paint = tk.Paint(tk.ramp(shade, _PALETTES[self.parameters.palette][:3]), roughness=0.9, substance="sand")
        film = (calm - lag) * tk.smoothstep(-0.5, 0.5, grain + calm - 0.6) * self.parameters.age
        paint = paint.layer(0.7 * film, colour=_FILM, grime=1.0).raised(0.045 * crest + 0.001 * grain)
        return self.gravelled(paint, t, share=0.3 * lag * lag * tk.smoothstep(0, 0.1, inland))

    def gravelled(self, paint: tk.Paint, t: tk.Texels, share: Array) -> tk.Paint:
        gravel = tk.cells(t.position * LEVEL, size_m=max(0.07, 6 * t.size_m), seed=self.key("shells"))
        stone = tk.smoothstep(0.55, 0.35, gravel.distance) * (gravel.value < share)
        tint = tk.ramp(tk.lot(gravel.value, step=37), _GRAVEL)
        return paint.layer(1.5 * stone, colour=tint, roughness=0.6).raised(0.012 * stone)

    def paint_rock(self, tones: Array, t: tk.Texels) -> tk.Paint:
        _, sand, _, soft, hard = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        bedded = along_beds(t.position / size, self.ledges[0].up, stretch=26)
        laminae = walls(t) * np.clip(3 * tk.noise(bedded, size_m=0.2, seed=self.key("laminae")), -1, 1)
        colour = tk.ramp(t.of_faces(tones) + 0.12 * laminae, [soft, hard])
        paint = tk.Paint(colour, roughness=0.8, height=0.0006 * size * laminae)
        paint = grained(paint, t, flake_m=0.07 * size, seed=self.key("grain"))
        paint = fouled(paint, t, size, age=0.7 * self.parameters.age, silt=0.0, seed=self.key("crust"))
        drift = tk.settled(t, amount=0.4, drift_m=0.08 * size, seed=self.key("silt"))
        return paint.layer(drift, colour=sand, roughness=0.92, height=0.0, substance="sand")

    def paint_pebble(self, t: tk.Texels) -> tk.Paint:
        _, _, crest, soft, hard = _PALETTES[self.parameters.palette]
        paint = tk.Paint(tk.ramp(t["stone"], [_FLINT, soft, hard, _IRONSTONE, hard, crest]), roughness=0.6)
        return grained(paint, t, flake_m=0.03 * self.parameters.size, seed=self.key("grain"))
