"""A block of host rock that has split along a vein of metal."""

from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.bedrock import along_beds
from hecton.forge.recipes.stone.crusts import SAND, barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.forms import Block, scan_anchor
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import FOOT_WEEDS, thickets
from hecton.forge.toolkit import Array, Y, Z

_PALETTES = {  # host rock dark and light, the metal dark and bright, and what it weathers to
    "copper": ("#44464e", "#8c8680", "#b85420", "#ffd0a0", "#387c6c"),
    "gold": ("#46484e", "#8c8884", "#dc9818", "#fff09c", "#8c4c20"),
    "silver": ("#3c2e2a", "#80604c", "#8c98b0", "#ffffff", "#3c4468"),
    "cobalt": ("#4a4238", "#9c9074", "#2858e0", "#a8dcff", "#985480"),
}
_BLOOM, _CRACK = "#a0d8c0", "#1c1a1c"
_FLOOR = -0.03  # it is modelled one unit wide, and scaled last

# The host, and the stones that lean on it.
_HOST_MIDDLE, _HOST_RADII = (0, 0.06, 0), ((0.42, 0.48, 0.36), (0.52, 0.64, 0.45))
_HOST_BOUNDS = ((-0.55, 0.0, -0.5), (0.55, 0.7, 0.5))
_LEAVES = 24  # that each wall of the vein cleaves into
_STONES = ((170, 0.19), (355, 0.14), (225, 0.12), (130, 0.075), (320, 0.07))  # the bearing and size of each
_SOLID_STONES, _WORN_BACK = 3, 0.96  # how many have colliders, and the share of a block that chipping leaves

# The vein.
_HEART = np.array([0.0, 0.22, 0.0])  # which it passes through
_LODE_SUNK, _LODE_LAP = 0.042, 0.012  # below the host's face, and into its walls
_VEINLET = 0.016  # its width where it leaves the vein, in cracks' spacings
_DRUSE = 0.022  # the size of the lode's grains

# The crystals: small ones all along the vein, and clusters where it had pockets.
_LINING, _MORE_WHEN_RICH, _LINING_DEG = 50, 24, (-20, 200)
_POCKETS = (  # the least and most angle of each along the vein, and its crystals' sizes
    ((55, 90), (1.15, 0.8, 0.62, 0.5, 0.42, 0.35, 0.3, 0.22, 0.2, 0.15, 0.1, 0.1)),
    ((0, 20), (0.62, 0.42, 0.3, 0.22, 0.15, 0.1, 0.1)),
    ((135, 170), (0.6, 0.5, 0.4, 0.3, 0.2)),
)
_SMALL, _LARGE = (0.013, 0.027), 0.058  # half a small one's width, and how much more one of size 1 has
_GLEAM, _STEP, _SHARD = (
    0.55,
    0.006,
    0.022,
)  # its glow, the spacing of its growth steps, and the width of its reflections

# What lies and grows round its foot.
_CHIPS, _CHIP, _SPILL_DEG = 26, 0.09, 80  # the size of the largest, and where most have spilled from the vein
_CHIP_RADII = ((0.8, 0.6, 0.7), (1.5, 0.9, 1.1))
_CARDS, _WEEDY = 110, 0.04  # how many sprigs an old one has, and up to what height


class Habit(NamedTuple):
    """The shape that a metal's crystals take."""

    long: float  # in widths, as is `thick`
    thick: float
    sides: int
    steepness: float  # of its point


_HABITS = {
    "copper": Habit(long=3.2, thick=0.9, sides=5, steepness=1.25),
    "gold": Habit(long=1.15, thick=1.0, sides=4, steepness=0.05),
    "silver": Habit(long=2.6, thick=0.4, sides=6, steepness=0.5),
    "cobalt": Habit(long=3.4, thick=0.9, sides=6, steepness=1.3),
}


def _prism(sides: int, steepness: float, long: float, random: np.random.Generator) -> tk.Mesh:
    """A crystal along Z, about two wide, whose faces and point have grown unevenly."""
    walls = tk.flat(tk.circle(sides))
    point = tk.unit(steepness * walls + Z)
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
        blocks = [Block.broken(_HOST_MIDDLE, random.uniform(*_HOST_RADII), random, faces=15)]
        for (bearing, size), slip in zip(_STONES, random.normal(0, scale=14, size=len(_STONES)), strict=True):
            at = tk.around(bearing + slip, radius=0.47 - 0.5 * size, y=0.3 * size)
            blocks.append(Block.broken(at, size * random.uniform(0.8, 1.25, size=3), random, faces=11))
        return [Shard.of(block) for block in blocks]

    @cached_property
    def strike(self) -> Array:
        """Across the vein, which runs over the top and down the front."""
        random = self.random("vein")
        dip, skew = random.choice([-1, 1]) * random.uniform(0.3, 0.75), random.uniform(-0.6, -0.1)
        return tk.unit((1, dip, skew))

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
        sites = random.uniform(*_HOST_BOUNDS, size=(600, 3))
        for side in (self.strike, -self.strike):
            wall = host.cut(side, tk.dot(side, _HEART) - 0.85 * self.width, exposure=0.0)
            shards += wall.shattered(sites, _LEAVES, relief, random, grain=2.2 * self.strike)
        for stone in stones:
            girth = float(stone.reach.mean())
            sites, count = stone.centre + random.uniform(-0.7, 0.7, size=(20, 3)) * girth, round(30 * girth)
            shards += stone.shattered(sites, count, relief=0.2 * girth, random=random, grain=2 * self.strike)
        return shards

    @cached_property
    def lode(self) -> tk.Mesh:
        """The massive ore that fills the vein, sunk between its walls."""
        host, walls = self.blocks[0], np.array([self.strike, -self.strike])
        sunk = Shard(host.centre, host.faces, host.reach - _LODE_SUNK, host.exposure).about(_HEART)
        return sunk.cut(walls, tk.dot(walls, _HEART) + self.width + _LODE_LAP).mesh()

    def seats(self, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """Where each crystal stands, its heading and its size, which is 0 for those that only line the vein."""
        ahead = tk.unit(np.cross(self.strike, Y))
        rise, lining = np.cross(ahead, self.strike), _LINING + round(_MORE_WHEN_RICH * self.parameters.richness)
        pockets = np.concatenate([np.full(len(grown), random.uniform(*angles)) for angles, grown in _POCKETS])
        sizes = np.concatenate([grown for _, grown in _POCKETS]) * (0.6 + 0.6 * self.parameters.richness)
        # The small ones of a cluster splay away from its largest.
        splay = np.concatenate([np.zeros(lining), random.uniform(-1, 1, len(sizes)) * (1.25 - sizes)])
        angles = np.radians(np.concatenate([np.linspace(*_LINING_DEG, lining), pockets]) + 16 * splay)
        outward = tk.cos(angles)[:, None] * ahead + tk.sin(angles)[:, None] * rise
        aside = 1.6 * tk.lot(np.arange(len(angles)))[:, None] - 0.8
        # Cast from inside, every ray meets the lode's face.
        seats = tk.surface_points(self.lode, _HEART + self.width * aside * self.strike, outward)[0]
        headings = outward + 0.45 * aside * self.strike + 0.6 * splay[:, None] * np.cross(self.strike, outward)
        return seats, headings, np.pad(sizes, (lining, 0))

    @cached_property
    def crystals(self) -> list[tk.Mesh]:
        """They grow into each other. Small ones lie half buried at any angle, and large ones stand proud."""
        random, habit, made = self.random("crystals"), _HABITS[self.parameters.palette], list[tk.Mesh]()
        for seat, heading, grown in zip(*self.seats(random), strict=True):
            half = (random.uniform(*_SMALL) + _LARGE * grown) / np.sqrt(habit.long)
            sides, proud = habit.sides + 2 * (len(made) % 2), 0.6 * habit.long * (grown > 0)
            crystal = _prism(sides, habit.steepness, habit.long * random.uniform(0.9, 1.7), random)
            crystal = crystal.moved((0, 0, proud)).scaled((half, half * habit.thick, half))
            wander = random.normal(0, scale=0.16 if grown else 0.35, size=3)
            made.append(crystal.placed(seat, heading + wander, up=random.normal(size=3)))
        return made

    def scree(self) -> list[Shard]:
        """Chips that have fallen from it, and lie half sunk round its foot."""
        random, made = self.random("scree"), []
        for number in range(_CHIPS):
            size = _CHIP * random.uniform(0.7, 1.1) / (1 + 0.09 * number)
            bearing = _SPILL_DEG + (random.normal(0, scale=22) if number % 2 else random.uniform(0, 360))
            at = tk.around(bearing, radius=random.uniform(0.33, 0.42) + 0.003 * number, y=-0.1 * size)
            chip = Shard.of(Block.broken(at, size * random.uniform(*_CHIP_RADII), random, faces=12))
            made.append(chip.chipped(count=6, depth=0.12 * size, random=random))
        return made

    def layout(self) -> tk.Layout:
        size, solid = self.parameters.size, self.blocks[: 1 + _SOLID_STONES]
        clouds = [_WORN_BACK * block.cut((0, -1, 0), -_FLOOR, exposure=0).corners()[0] * size for block in solid]
        hulls = [tk.hull(f"Block{n}", cloud, triangles=26 if n else 60) for n, cloud in enumerate(clouds)]
        ore = tk.join(self.crystals)
        ore = ore.subset((self.vein(ore.positions)[ore.faces] < 0).all(axis=1) & (ore.centres[:, 1] > 0.05)).scaled(
            size
        )
        anchors = [
            scan_anchor(tk.convex(clouds[0])),
            scan_anchor(ore, "Cut", heading=(0, 0.2, 1)),
            scan_anchor(ore, "Loot", heading=(0, 1, 0.5)),
        ]
        return tk.Layout([*hulls, tk.hull("Vein", ore.positions, triangles=50)], anchors)

    def design(self, quality: float) -> tk.Design:
        size, host = self.parameters.size, [shard.mesh() for shard in (*self.host(), *self.scree())]
        rock, owners = fused([*host, self.lode, *self.crystals], _FLOOR)
        rock = rock.painted("rock").painted("lode", owners == len(host)).painted("crystal", owners > len(host))
        rock = rock.tagged(glow=np.bincount(rock.faces[owners >= len(host)].ravel(), minlength=len(rock.positions)) > 0)
        flakes = spalled(flake_m=0.085 * size, amount=0.36, seed=self.key("spall"), across=1.2 * self.strike)
        surfaces = {
            "rock": tk.Surface(partial(self.paint_rock, tk.lot(owners)), bend=flakes),
            "lode": tk.Surface(self.paint_lode, bend=spalled(_DRUSE * size, amount=0.45, seed=self.key("druse"))),
            "crystal": tk.Surface(partial(self.paint_crystal, owners - len(host) - 1)),
        }
        foot, cards = (
            (rock.centres[:, 1] < _WEEDY) * (self.vein(rock.centres) > 0.1),
            round(_CARDS * self.parameters.age),
        )
        weeds = thickets(rock.scaled(size), foot, FOOT_WEEDS, cards, np.sqrt(size), self.random("weeds"))
        parts = [tk.Part(rock.scaled(size), split_deg=32)]
        return tk.Design(parts, surfaces, edge_width_m=0.007 * size, occlusion_reach_m=0.15 * size, beams=weeds)

    def metal(self, polish: Array) -> tk.Paint:
        _, _, dull, bright, _ = _PALETTES[self.parameters.palette]
        colour = tk.ramp(polish, [0.35 * tk.rgb(dull), dull, bright], stops=(-0.2, 0.3, 1.0))
        return tk.Paint(colour, roughness=0.42 - 0.1 * np.clip(polish, 0, 1), metal=0.72, wear=1.0, substance="sand")

    def tarnished(self, paint: tk.Paint, t: tk.Texels) -> tk.Paint:
        """Dark in the crevices, and crusted in the deepest, where nothing rubs it clean."""
        speck_m, stain = max(0.012 * self.parameters.size, 3 * t.size_m), _PALETTES[self.parameters.palette][-1]
        specks = tk.noise(t.position, speck_m, self.key("tarnish"), octaves=2)
        shelter = 1 - t.occlusion - 0.3 * t.curvature + 0.1 * specks + 0.3 * self.parameters.age
        dark = 0.55 * tk.smoothstep(0.45, 0.85, shelter)
        crust = 0.8 * tk.smoothstep(0.85, 0.95, shelter)
        return paint.tinted(1 - dark).layer(crust, colour=stain, metal=0.0, roughness=0.85)

    def paint_crystal(self, owners: Array, t: tk.Texels) -> tk.Paint:
        """Dark at the root and bright at the point, with the fine steps by which it grew."""
        size, number = self.parameters.size, t.of_faces(owners)
        p, tone = t.position / size, tk.lot(number)
        roots, points = np.array([_ends(one) for one in self.crystals])[number].transpose(1, 0, 2)
        axis = tk.unit(points - roots)
        along, is_wall = tk.dot(p - roots, axis), tk.dot(t.normal, axis) < 0.3
        rise, edge = along / tk.length(points - roots), tk.smoothstep(0.25, 0.6, t.curvature)
        steps = is_wall * tk.noise(np.column_stack([along, tone, tone]), _STEP, self.key("steps"), octaves=2)
        # Each face mirrors its neighbours, in long shards of light and dark.
        stretched = p - 0.75 * along[:, None] * axis + t.normal + tone[:, None]
        mirrored = tk.cells(stretched, _SHARD, self.key("mirror")).value
        facet = tk.noise(t.normal + 9 * tone[:, None], size_m=0.45, seed=self.key("facets"))
        face = 0.8 * rise - 0.42 + 0.6 * facet + 0.5 * mirrored
        polish = face + 0.07 * steps + 0.3 * edge
        paint = self.tarnished(self.metal(polish).raised(0.0004 * size * steps), t)
        # The brightest faces gleam by themselves, so that a diver can find the ore in dim water.
        gleam = _GLEAM * tk.smoothstep(0.0, 0.9, polish) * t.occlusion
        return paint.layer(1.0, emission=tk.rgb(self.metal(0.7 * polish - 0.3).colour) * gleam[:, None])

    def paint_lode(self, t: tk.Texels) -> tk.Paint:
        grains = tk.cells(t.position, _DRUSE * self.parameters.size, self.key("druse"))
        paint = self.metal(polish=0.35 + 0.45 * grains.value).tinted(0.8).layer(1.0, metal=0.6, substance="basalt")
        return self.tarnished(paint, t)

    def stone(self, t: tk.Texels, tone: Array, broad: Array, fine: Array) -> tk.Paint:
        """The host, in fine leaves along the vein. The metal poisons what would settle near it."""
        (dark, light, *_), size = _PALETTES[self.parameters.palette], self.parameters.size
        p = t.position / size
        foliation = tk.noise(along_beds(p, self.strike, stretch=15), size_m=0.3, seed=self.key("foliation"), octaves=2)
        leaves, own_shade = np.clip(3 * foliation, -1, 1), 0.25 + 0.35 * tone
        colour = tk.ramp(own_shade + 0.13 * broad + 0.1 * leaves + 0.1 * fine, [dark, light])
        paint = tk.Paint(colour, roughness=0.72, height=size * (0.0008 * leaves + 0.0007 * fine))
        paint = grained(paint, t, flake_m=0.09 * size, seed=self.key("grain"))
        fouling = (0.1 + 0.55 * self.parameters.age) * tk.smoothstep(0.04, 0.2, self.vein(p))
        paint = overgrown(paint, t, fouling, silt=0.15, patch_m=0.25 * size, seed=self.key("crust"))
        colony = fouling - 0.6 * broad - 3 * p[:, 1] - 0.45
        return barnacled(paint, t, colony, shell_m=max(0.018 * size, 7 * t.size_m), seed=self.key("barnacles"))

    def stained(self, paint: tk.Paint, t: tk.Texels, broad: Array, fine: Array) -> tk.Paint:
        """The stain gathers in hollows, and runs down from the vein."""
        (dark, *_, stain), size = _PALETTES[self.parameters.palette], self.parameters.size
        p, spread = t.position / size, 0.005 + 0.06 * self.parameters.age
        runs = tk.noise(p, size_m=(0.018, 0.25, 0.018), seed=self.key("runs"), octaves=2)
        source = np.minimum(self.vein(p), self.vein(p + np.multiply(Y, 0.09)) + 0.02)
        soak = spread - source + 0.045 * runs + 0.035 * fine + 0.03 * broad - 0.05 * t.curvature
        bloom = tk.ramp(6 * soak + 0.4 * fine, [dark, stain, _BLOOM], stops=(-0.5, 0.3, 1.6))
        cover = 0.9 * tk.smoothstep(-0.004, 0.012, soak + 0.02 * fine)
        crust_m = size * tk.smoothstep(0.0, 0.01, soak) * (0.001 + 0.0012 * fine)
        return paint.layer(cover, colour=bloom, roughness=0.6, grime=1.0, substance="basalt").raised(crust_m)

    def paint_rock(self, tones: Array, t: tk.Texels) -> tk.Paint:
        """Sand banks against its foot. Veinlets follow old cracks out into the walls, and thin as they go."""
        size, p = self.parameters.size, t.position / self.parameters.size
        broad = tk.noise(p, size_m=0.2, seed=self.key("tone"), octaves=2)
        fine = tk.noise(p, size_m=0.016, seed=self.key("fine"), octaves=2)
        paint = self.stained(self.stone(t, t.of_faces(tones), broad, fine), t, broad, fine)
        banked = 0.055 + 0.03 * broad + 0.012 * fine - 0.05 * (t.curvature + t.occlusion)
        drift = 0.9 * tk.smoothstep(0.0, 0.02, banked - p[:, 1])
        paint, vein = paint.layer(drift, colour=SAND[0], roughness=0.95, substance="sand"), self.vein(p)
        cracks = tk.cells(
            p + 0.001 * fine[:, None] + self.strike * vein[:, None], size_m=0.3, seed=self.key("veinlets")
        )
        gape = _VEINLET * (1 + self.parameters.richness) * (1 - 5.5 * vein + 0.4 * broad + 0.9 * fine) - cracks.border
        paint = paint.layer(0.8 * tk.smoothstep(-0.025, -0.01, gape), colour=_CRACK)
        veinlet = self.metal(polish=0.3 * fine).tinted(0.7).raised(-0.001 * size)
        return paint.under(veinlet, tk.smoothstep(0.0, 0.012, gape))
