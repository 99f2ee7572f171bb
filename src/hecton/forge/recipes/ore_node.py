"""A block of host rock that has split along a vein of metal."""

from functools import cached_property, partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.bedrock import along_beds
from hecton.forge.recipes.stone.crusts import SAND, barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.forms import Block, scan_anchor
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import FOOT_WEEDS, thickets
from hecton.forge.toolkit import Array

_PALETTES = {  # host rock dark and light, the metal dark and bright, and what it weathers to
    "copper": ("#44464e", "#8c8680", "#b85420", "#ffd0a0", "#387c6c"),
    "gold": ("#46484e", "#8c8884", "#dc9818", "#fff09c", "#8c4c20"),
    "silver": ("#3c2e2a", "#80604c", "#8c98b0", "#ffffff", "#3c4468"),
    "cobalt": ("#4a4238", "#9c9074", "#2858e0", "#a8dcff", "#985480"),
}
_HABITS = {  # a large crystal's length and thickness in widths, its sides, and how steep its point is
    "copper": (3.2, 0.9, 5, 1.25),
    "gold": (1.15, 1.0, 4, 0.05),
    "silver": (2.6, 0.4, 6, 0.5),
    "cobalt": (3.4, 0.9, 6, 1.3),
}
_HEART, _FLOOR = np.array([0.0, 0.22, 0.0]), -0.03
"""It is modelled one unit wide, and scaled last. The vein passes through its heart."""
_STONES = ((170, 0.19), (355, 0.14), (225, 0.12), (130, 0.075), (320, 0.07))
"""The bearing and size of each stone that leans on the host."""
_POCKETS = (  # the least and most angle of each along the vein, and its crystals' sizes
    ((55, 90), (1.15, 0.8, 0.62, 0.5, 0.42, 0.35, 0.3, 0.22, 0.2, 0.15, 0.1, 0.1)),
    ((0, 20), (0.62, 0.42, 0.3, 0.22, 0.15, 0.1, 0.1)),
    ((135, 170), (0.6, 0.5, 0.4, 0.3, 0.2)),
)
_LEAVES, _VEINLET = 24, 0.016
"""How many leaves each wall cleaves into, and the width of a veinlet where it leaves the vein, in cracks' spacings."""
_CHIPS, _CHIP, _SPILL_DEG = 26, 0.09, 80
"""How many lie round it, the size of the largest, and the bearing at which most have spilled from the vein."""
_CARDS, _WEEDY = 110, 0.04
"""How many sprigs grow round the foot of an old one, and up to what height."""
_GLEAM, _STEP, _SHARD = 0.55, 0.006, 0.022
"""A crystal's glow, the spacing of its growth steps, and the width of its reflections."""


def _prism(sides: int, steepness: float, long: float, random: np.random.Generator) -> tk.Mesh:
    """A crystal along Z, about two wide, whose faces and point have grown unevenly."""
    walls = np.c_[tk.circle(sides), np.zeros(sides)]
    point = tk.unit(steepness * walls + (0, 0, 1))
    reach = np.r_[random.uniform(0.8, 1.1, sides), point[:, 2] * long * random.uniform(0.93, 1.07, sides), long]
    return Shard(np.zeros(3), np.vstack([walls, point, (0, 0, -1)]), reach, np.ones(len(reach))).mesh()


def _ends(crystal: tk.Mesh) -> tuple[Array, Array]:
    """The middle of its root, and its point."""
    outward = crystal.positions[np.argsort(tk.length(crystal.positions - _HEART), kind="stable")]
    return outward[:5].mean(axis=0), outward[-1]


class OreNodeParameters(tk.Parameters):
    size: float = Field(0.9, ge=0.3, le=2.5)
    """Width in metres."""
    palette: Literal["copper", "gold", "silver", "cobalt"] = "copper"
    """The metal, with the rock that bears it and the stain that it leaves."""
    richness: float = Field(0.6, ge=0.0, le=1.0)
    """How wide the vein is, and how many crystals stand out of it."""
    age: float = Field(0.4, ge=0.0, le=1.0)
    """How far the stain has spread, and how much has grown on the rock."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How deeply the rock is chipped."""


class OreNode(tk.Recipe[OreNodeParameters]):
    """A minable outcrop with crystals standing out of its vein."""

    name = "ore_node"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("rock_medium", size, cells_across=1 if size > 1.1 else 2)

    @cached_property
    def blocks(self) -> list[Shard]:
        """The host, and the stones that lean on it either side of the vein."""
        random = self.random("blocks")
        blocks = [Block.broken((0, 0.06, 0), random.uniform((0.42, 0.48, 0.36), (0.52, 0.64, 0.45)), random, 15)]
        for (bearing, size), slip in zip(_STONES, random.normal(0, 14, len(_STONES)), strict=True):
            radii = size * random.uniform(0.8, 1.25, 3)
            blocks.append(Block.broken(tk.around(bearing + slip, 0.47 - 0.5 * size, 0.3 * size), radii, random, 11))
        return [Shard.of(block) for block in blocks]

    @cached_property
    def strike(self) -> Array:
        """Across the vein, which runs over the top and down the front."""
        random = self.random("vein")
        return tk.unit((1, random.choice([-1, 1]) * random.uniform(0.3, 0.75), random.uniform(-0.6, -0.1)))

    @property
    def width(self) -> float:
        """Half the vein's width."""
        return 0.04 + 0.05 * self.parameters.richness

    def vein(self, p: Array) -> Array:
        """Distance outside the vein."""
        return np.asarray(np.abs(tk.dot(p - _HEART, self.strike)) - self.width)

    def host(self) -> list[Shard]:
        """The two walls of the vein, cleaved into leaves along it, and the stones beside them."""
        random, (host, *stones) = self.random("cleavage"), self.blocks
        relief, shards = 0.03 + 0.03 * self.parameters.damage, []
        sites = random.uniform((-0.55, 0.0, -0.5), (0.55, 0.7, 0.5), (600, 3))
        for side in (self.strike, -self.strike):
            wall = host.cut(side, tk.dot(side, _HEART) - 0.85 * self.width, 0.0)
            shards += wall.shattered(sites, _LEAVES, relief, random, 2.2 * self.strike)
        for stone in stones:
            girth = float(stone.reach.mean())
            sites = stone.centre + random.uniform(-0.7, 0.7, (20, 3)) * girth
            shards += stone.shattered(sites, round(30 * girth), 0.2 * girth, random, 2 * self.strike)
        return shards

    @cached_property
    def lode(self) -> tk.Mesh:
        """The massive ore that fills the vein, sunk between its walls."""
        host, walls = self.blocks[0], np.array([self.strike, -self.strike])
        sunk = Shard(host.centre, host.faces, host.reach - 0.042, host.exposure).about(_HEART)
        return sunk.cut(walls, tk.dot(walls, _HEART) + self.width + 0.012).mesh()

    @cached_property
    def crystals(self) -> list[tk.Mesh]:
        """Intergrown crystals all along the vein, which swell into clusters where it had pockets."""
        random, (long, thick, sides, steepness) = self.random("crystals"), _HABITS[self.parameters.palette]
        ahead = tk.unit(np.cross(self.strike, (0, 1, 0)))
        rise, count = np.cross(ahead, self.strike), 50 + round(24 * self.parameters.richness)
        pockets = np.concatenate([np.full(len(grown), random.uniform(*angles)) for angles, grown in _POCKETS])
        sizes = np.concatenate([grown for _, grown in _POCKETS])
        sizes *= 0.6 + 0.6 * self.parameters.richness
        splay = np.concatenate([np.zeros(count), random.uniform(-1, 1, len(sizes)) * (1.25 - sizes)])
        angles = np.radians(np.concatenate([np.linspace(-20, 200, count), pockets]) + 16 * splay)
        outward = tk.cos(angles)[:, None] * ahead + tk.sin(angles)[:, None] * rise
        aside = 1.6 * (np.arange(len(angles)) * 0.618 % 1) - 0.8
        # Cast from inside, every ray meets the lode's face.
        seats = tk.surface_points(self.lode, _HEART + self.width * aside[:, None] * self.strike, outward)[0]
        headings = outward + 0.45 * aside[:, None] * self.strike + 0.6 * splay[:, None] * np.cross(self.strike, outward)
        made = list[tk.Mesh]()
        for seat, heading, grown in zip(seats, headings, np.pad(sizes, (count, 0)), strict=True):
            half = (random.uniform(0.013, 0.027) + 0.058 * grown) / np.sqrt(long)
            crystal = _prism(sides + 2 * (len(made) % 2), steepness, long * random.uniform(0.9, 1.7), random).moved(
                (0, 0, 0.6 * long * (grown > 0))
            )
            crystal = crystal.scaled((half, half * thick, half))
            wander = random.normal(0, 0.16 if grown else 0.35, 3)
            made.append(crystal.placed(seat, heading + wander, random.normal(0, 1, 3)))
        return made

    def scree(self) -> list[Shard]:
        """Chips that have fallen from it, and lie half sunk round its foot."""
        random, made = self.random("scree"), []
        for number in range(_CHIPS):
            size = _CHIP * random.uniform(0.7, 1.1) / (1 + 0.09 * number)
            bearing = _SPILL_DEG + (random.normal(0, 22) if number % 2 else random.uniform(0, 360))
            at = tk.around(bearing, random.uniform(0.33, 0.42) + 0.003 * number, -0.1 * size)
            chip = Shard.of(Block.broken(at, size * random.uniform((0.8, 0.6, 0.7), (1.5, 0.9, 1.1)), random, 12))
            made.append(chip.chipped(6, 0.12 * size, random))
        return made

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        clouds = [block.cut((0, -1, 0), -_FLOOR, 0).corners()[0] for block in self.blocks[:4]]
        hulls = [tk.hull(f"Block{n}", 0.96 * cloud * size, 26 if n else 60) for n, cloud in enumerate(clouds)]
        ore = tk.join(self.crystals)
        ore = ore.subset((self.vein(ore.positions)[ore.faces] < 0).all(axis=1) & (ore.centres[:, 1] > 0.05))
        hulls.append(tk.hull("Vein", ore.positions * size, 50))
        anchors = [
            scan_anchor(tk.convex(clouds[0] * 0.96 * size)),
            scan_anchor(ore.scaled(size), "Cut", (0, 0.2, 1)),
            scan_anchor(ore.scaled(size), "Loot", (0, 1, 0.5)),
        ]
        return tk.Layout(hulls, anchors)

    def design(self, quality: float) -> tk.Design:
        size, host = self.parameters.size, [shard.mesh() for shard in (*self.host(), *self.scree())]
        rock, owners = fused([*host, self.lode, *self.crystals], _FLOOR)
        rock = rock.painted("rock").painted("lode", owners == len(host)).painted("crystal", owners > len(host))
        rock = rock.tagged(glow=np.bincount(rock.faces[owners >= len(host)].ravel(), minlength=len(rock.positions)) > 0)
        tones = tk.lot(owners)
        surfaces = {
            "rock": tk.Surface(
                partial(self.paint_rock, tones), bend=spalled(0.085 * size, 0.36, self.key("spall"), 1.2 * self.strike)
            ),
            "lode": tk.Surface(self.paint_lode, bend=spalled(0.022 * size, 0.45, self.key("druse"))),
            "crystal": tk.Surface(partial(self.paint_crystal, owners - len(host) - 1)),
        }
        foot = (rock.centres[:, 1] < _WEEDY) * (self.vein(rock.centres) > 0.1)
        cards = round(_CARDS * self.parameters.age)
        weeds = thickets(rock.scaled(size), foot, FOOT_WEEDS, cards, np.sqrt(size), self.random("weeds"))
        return tk.Design([tk.Part(rock.scaled(size), split_deg=32)], surfaces, 0.007 * size, 0.15 * size, beams=weeds)

    def metal(self, polish: Array) -> tk.Paint:
        _, _, dull, bright, _ = _PALETTES[self.parameters.palette]
        colour = tk.ramp(polish, [0.35 * tk.rgb(dull), dull, bright], (-0.2, 0.3, 1.0))
        return tk.Paint(colour, 0.42 - 0.1 * np.clip(polish, 0, 1), 0.72, wear=1.0, substance="sand")

    def tarnished(self, paint: tk.Paint, t: tk.Texels) -> tk.Paint:
        """Dark in the crevices, and crusted in the deepest, where nothing rubs it clean."""
        specks = tk.noise(t.position, max(0.012 * self.parameters.size, 3 * t.size_m), self.key("tarnish"), 2)
        shelter = 1 - t.occlusion - 0.3 * t.curvature + 0.1 * specks + 0.3 * self.parameters.age
        paint = paint.tinted(1 - 0.55 * tk.smoothstep(0.45, 0.85, shelter))
        stain = _PALETTES[self.parameters.palette][4]
        return paint.layer(0.8 * tk.smoothstep(0.85, 0.95, shelter), colour=stain, metal=0.0, roughness=0.85)

    def paint_crystal(self, owners: Array, t: tk.Texels) -> tk.Paint:
        """Dark at the root and bright at the point, with the fine steps by which it grew."""
        size, number = self.parameters.size, t.of_faces(owners)
        p, tone = t.position / size, tk.lot(number)
        roots, points = np.array([_ends(one) for one in self.crystals])[number].transpose(1, 0, 2)
        axis = tk.unit(points - roots)
        along, is_wall = tk.dot(p - roots, axis), tk.dot(t.normal, axis) < 0.3
        rise, edge = along / tk.length(points - roots), tk.smoothstep(0.25, 0.6, t.curvature)
        steps = is_wall * tk.noise(np.column_stack([along, tone, tone]), _STEP, self.key("steps"), 2)
        # Each face mirrors its neighbours, in long shards of light and dark.
        stretched = p - 0.75 * along[:, None] * axis + t.normal + tone[:, None]
        mirrored = tk.cells(stretched, _SHARD, self.key("mirror")).value
        facet = tk.noise(t.normal + 9 * tone[:, None], 0.45, self.key("facets"))
        polish = 0.8 * rise - 0.42 + 0.6 * facet + 0.5 * mirrored + 0.07 * steps + 0.3 * edge
        paint = self.tarnished(self.metal(polish).raised(0.0004 * size * steps), t)
        # The brightest faces gleam by themselves, so that a diver can find the ore in dim water.
        gleam = _GLEAM * tk.smoothstep(0.0, 0.9, polish) * t.occlusion
        return paint.layer(1.0, emission=tk.rgb(self.metal(0.7 * polish - 0.3).colour) * gleam[:, None])

    def paint_lode(self, t: tk.Texels) -> tk.Paint:
        grains = tk.cells(t.position, 0.022 * self.parameters.size, self.key("druse"))
        paint = self.metal(0.35 + 0.45 * grains.value).tinted(0.8).layer(1.0, metal=0.6, substance="basalt")
        return self.tarnished(paint, t)

    def paint_rock(self, tones: Array, t: tk.Texels) -> tk.Paint:
        dark, light, _, _, stain = _PALETTES[self.parameters.palette]
        size, age = self.parameters.size, self.parameters.age
        p = t.position / size
        vein, broad, fine = self.vein(p), tk.noise(p, 0.2, self.key("tone"), 2), tk.noise(p, 0.016, self.key("fine"), 2)
        leaves = tk.noise(along_beds(p, self.strike, 15), 0.3, self.key("foliation"), 2)
        leaves = np.clip(3 * leaves, -1, 1)
        colour = tk.ramp(0.25 + 0.35 * t.of_faces(tones) + 0.13 * broad + 0.1 * leaves + 0.1 * fine, [dark, light])
        paint = grained(
            tk.Paint(colour, 0.72, height=size * (0.0008 * leaves + 0.0007 * fine)),
            t,
            0.09 * size,
            self.key("grain"),
        )
        fouling = (0.1 + 0.55 * age) * tk.smoothstep(0.04, 0.2, vein)  # the metal poisons what would settle near it
        paint = overgrown(paint, t, fouling, 0.15, 0.25 * size, self.key("crust"))
        colony = fouling - 0.6 * broad - 3 * p[:, 1] - 0.45
        paint = barnacled(paint, t, colony, max(0.018 * size, 7 * t.size_m), self.key("barnacles"))

        # The stain gathers in hollows, and runs down from the vein.
        runs = tk.noise(p, (0.018, 0.25, 0.018), self.key("runs"), 2)
        source = np.minimum(vein, self.vein(p + np.array([0, 0.09, 0])) + 0.02)
        soak = 0.005 + 0.06 * age - source + 0.045 * runs + 0.035 * fine + 0.03 * broad - 0.05 * t.curvature
        bloom = tk.ramp(6 * soak + 0.4 * fine, [dark, stain, "#a0d8c0"], (-0.5, 0.3, 1.6))
        paint = paint.layer(
            0.9 * tk.smoothstep(-0.004, 0.012, soak + 0.02 * fine),
            colour=bloom,
            roughness=0.6,
            grime=1.0,
            substance="basalt",
        )
        paint = paint.raised(size * tk.smoothstep(0.0, 0.01, soak) * (0.001 + 0.0012 * fine))

        # Veinlets follow old cracks out into the walls, and thin as they go.
        cracks = tk.cells(p + 0.001 * fine[:, None] + self.strike * vein[:, None], 0.3, self.key("veinlets")).border
        gape = _VEINLET * (1 + self.parameters.richness) * (1 - 5.5 * vein + 0.4 * broad + 0.9 * fine) - cracks
        banked = 0.055 + 0.03 * broad + 0.012 * fine - 0.05 * (t.curvature + t.occlusion)
        drift = tk.smoothstep(0.0, 0.02, banked - p[:, 1])
        paint = paint.layer(0.9 * drift, colour=SAND[0], roughness=0.95, substance="sand")
        paint = paint.layer(0.8 * tk.smoothstep(-0.025, -0.01, gape), colour="#1c1a1c")
        return paint.under(self.metal(0.3 * fine).tinted(0.7).raised(-0.001 * size), tk.smoothstep(0.0, 0.012, gape))
