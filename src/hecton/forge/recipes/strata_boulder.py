"""A block of bedded rock, broken along its joints, its soft beds eaten back between hard ledges."""

from functools import cached_property, partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.strata import FLOOR, Strata
from hecton.forge.toolkit import Array

_PALETTES = {  # from the softest bed to the hardest
    "sandstone": ("#4c4238", "#64523e", "#7c664a", "#887458", "#9c8868", "#8c8474"),
    "limestone": ("#4b4a42", "#6c6755", "#8f8266", "#87877b", "#b0a98f", "#969a94"),
    "shale": ("#2f3338", "#544639", "#6e5b44", "#4f585e", "#747d7d", "#5f6a68"),
}
_SEEP, _QUARTZ = "#43301f", "#ddd8ca"
_BOUNDS = ((-0.75, -0.06, -0.65), (0.75, 0.85, 0.65))  # it is modelled one unit long, and scaled last
_TIERS = {"Base": (0.0, 0.47), "Waist": (0.4, 0.75), "Cap": (0.68, 1.0)}  # the shares of its height in each collider
_HARD = 0.5  # a bed with more hardness is a hard one
_LAP_HARD, _LAP_SOFT = 0.012, 0.016  # how far a bed reaches into its neighbours, so that none comes loose
_CRACKED, _SITES = 0.2, 200  # the depth of a bed in which blocks are centred, and how many places are tried
_BANDS, _LAMINAE = 0.06, 0.017  # their thicknesses
_SEAM_TILT, _SEAM_OFFSET = (0.5, 0.7, 0.2), 0.18  # of the quartz from the third joint, and from the middle


class BoulderParameters(tk.Parameters):
    size: float = Field(0.9, ge=0.3, le=8.0)
    """Length in metres. Up to 0.95 it is a small rock, and above 3 a large one."""
    beds: int = Field(9, ge=4, le=14)
    """How many beds it shows."""
    tilt_deg: float = Field(15.0, ge=0.0, le=35.0)
    """The dip of the beds."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How far soft beds have receded, and how much has grown on it."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How deeply it is cracked and chipped."""
    silt: float = Field(0.5, ge=0.0, le=1.0)
    """How much silt lies on its ledges."""
    palette: Literal["sandstone", "limestone", "shale"] = "sandstone"
    """The kind of rock. A texture of this name in the kit's texture folder gives its grain."""


class StrataBoulder(tk.Recipe[BoulderParameters]):
    """A bedded boulder with silted ledges, open joints and a quartz seam."""

    name = "strata_boulder"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        asset_class = "rock_small" if size <= 0.95 else "rock_medium" if size <= 3 else "rock_large"
        # Past this size, a quarter of a page has too few texels for the deeply creased surface.
        return tk.Declaration(asset_class, size, cells_across=1 if size > 1.2 else 2 if size > 0.7 else None)

    @cached_property
    def strata(self) -> Strata:
        given = self.parameters
        return Strata.laid(given.beds, given.tilt_deg, given.age, self.random("strata"), self.key)

    def slab(self, number: int, relief: float) -> Shard:
        """One whole bed. Its walls are open to the water, as its top is if it caps the rock."""
        strata, hardness = self.strata, self.strata.hardness[number]
        (low, high), lap = strata.planes[number : number + 2], _LAP_HARD if hardness > _HARD else _LAP_SOFT
        walls, capping = (
            strata.reach[number] + 0.3 * relief - 0.01 * (0.7 - hardness),
            number == len(strata.hardness) - 1,
        )
        slab = Shard(np.zeros(3), strata.faces[number], walls, exposure=np.full(len(walls), 0.9))
        # A break cuts cleanly through every bed.
        normals, offsets = strata.breaks[:, :-1], strata.breaks[:, -1]
        slab = slab.cut(normals, offsets - 0.008 * (1.5 - hardness), exposure=0.51)
        return slab.cut(strata.up, high + lap, exposure=0.7 if capping else 0.4).cut(
            -strata.up, lap - low, exposure=0.2
        )

    def bed(self, number: int) -> list[Shard]:
        """One bed, cracked into blocks: the more, the harder and thicker it is."""
        strata, random = self.strata, self.random(f"bed {number}")
        (low, high), relief = strata.planes[number : number + 2], 0.016 + 0.016 * self.parameters.damage
        low = max(low, high - _CRACKED)
        sites, thick = random.uniform(-0.55, 0.55, size=(_SITES, 3)), float(tk.smoothstep(0.05, 0.14, high - low))
        levels = tk.mix(low, high, 0.5 + (0.2 + 0.25 * thick) * random.uniform(-1, 1, _SITES))
        sites += strata.up * (levels - tk.dot(sites, strata.up))[:, None]
        blocks = round(5 + 3 * strata.hardness[number] + 8 * thick)
        return self.slab(number, relief).shattered(sites, blocks, relief, random, grain=2.2 * strata.up)

    def layout(self) -> tk.Layout:
        size, mass = self.parameters.size, partial(self.strata.mass, damage=self.parameters.damage)
        form = tk.isosurface(mass, *_BOUNDS, voxel_m=1 / 30, least_piece=0.05).scaled(size)
        level = tk.dot(form.positions, self.strata.up)
        share = (level - level.min()) / (level.max() - level.min())
        # One hull for each tier keeps the steps; neighbours overlap so that nothing slips between them.
        tiers = {name: form.positions[(share >= low) & (share <= high)] for name, (low, high) in _TIERS.items()}
        hulls = [tk.hull(name, points, triangles=64) for name, points in tiers.items()]
        heading = tk.unit((0.0, 0.45, 1.0))
        points, normals = tk.surface_points(form, form.positions.mean(axis=0) + heading * size, -heading)
        return tk.Layout(hulls, anchors=[tk.Marker.at("Scan", points[0], normals[0])])

    def design(self, quality: float) -> tk.Design:
        size, beds = self.parameters.size, [self.bed(number) for number in range(self.parameters.beds)]
        rock, owners = fused([shard.mesh() for bed in beds for shard in bed], FLOOR)
        bed = np.repeat(np.arange(len(beds)), [len(shards) for shards in beds])[owners]
        flakes = spalled(flake_m=0.1 * size, amount=0.3, seed=self.key("spall"), across=1.3 * self.strata.up)
        surfaces = {"rock": tk.Surface(partial(self.paint, bed, tk.lot(owners)), bend=flakes)}
        return tk.Design(
            [tk.Part(rock.scaled(size))], surfaces, edge_width_m=0.009 * size, occlusion_reach_m=0.2 * size
        )

    def bedded(self, t: tk.Texels, bed: Array, tone: Array, broad: Array) -> tk.Paint:
        """Beds, the laminae inside them, and grain. Hard beds were laid down as dunes, so their laminae slant."""
        strata, size = self.strata, self.parameters.size
        p, hardness = t.position / size, strata.hardness[bed]
        wall = tk.smoothstep(0.95, 0.7, np.abs(tk.dot(t.normal, strata.up)))
        slant = hardness * (bed % 4 - 1.5) * 0.07 * p[:, 0]
        level = tk.dot(p, strata.up) + 0.002 * broad + slant + bed
        bands, laminae = (wall * np.clip(2 * strata.laminae(p, level, each), -1, 1) for each in (_BANDS, _LAMINAE))
        own_shade = 0.15 + 0.68 * hardness + 0.1 * tone
        colour = tk.ramp(own_shade - 0.09 * bands - 0.04 * laminae + 0.13 * broad, _PALETTES[self.parameters.palette])
        relief = size * (1.5 - hardness) * (0.0011 * bands + 0.0007 * laminae)
        paint = tk.Paint(colour, roughness=0.86 - 0.16 * hardness, height=relief)
        paint = grained(
            paint.tinted(0.96 + 0.06 * tone + 0.045 * laminae), t, flake_m=0.16 * size, seed=self.key("grain")
        )
        if texture := self.texture(self.parameters.palette):
            paint = paint.tinted(texture.triplanar(t.position, t.normal, 0.6) / np.maximum(texture.mean, 0.02))
        return paint

    def stone(self, t: tk.Texels, bed: Array, tone: Array) -> tk.Paint:
        """Bare rock, with the stain that seeps from its cracks, and a seam of quartz through its hard beds."""
        strata, size = self.strata, self.parameters.size
        p = t.position / size
        broad = tk.noise(p, size_m=0.25, seed=self.key("broad"), octaves=3)
        crack, cavity = (
            tk.smoothstep(0.04, 0.0, strata.cracks(p, bed) + 0.012 * broad),
            tk.smoothstep(0.65, 0.2, t.occlusion),
        )
        seep = 0.6 * (0.35 * crack + 0.8 * cavity)
        paint = self.bedded(t, bed, tone, broad).layer(seep, colour=_SEEP, roughness=0.5, grime=1.0)
        seam = np.abs(tk.dot(p, tk.unit(strata.joints[2, :-1] + _SEAM_TILT)) - _SEAM_OFFSET + 0.008 * broad)
        quartz = tk.smoothstep(0.0045, 0.0025, seam + 0.002 * broad) * (strata.hardness[bed] > _HARD)
        return paint.layer(0.7 * quartz, colour=_QUARTZ, roughness=0.3, wear=1.0).raised(0.001 * size * quartz)

    def paint(self, beds: Array, tones: Array, t: tk.Texels) -> tk.Paint:
        """Weed wants the light on top; crusts and barnacles take the walls near the seabed."""
        size, age = self.parameters.size, self.parameters.age
        paint, y = self.stone(t, t.of_faces(beds), t.of_faces(tones)), t.position[:, 1] / size
        low, lit = tk.smoothstep(0.3, 0.0, y), tk.smoothstep(0.3, 0.8, t.normal[:, 1])
        grown = age * (0.2 + np.maximum(low, 0.6 * lit))
        paint = overgrown(paint, t, grown, self.parameters.silt, patch_m=0.24 * size, seed=self.key("crust"))
        colony = 0.6 * tk.noise(t.position, size_m=0.2 * size, seed=self.key("colony")) + 0.7 * age - 2.2 * y - 0.2
        return barnacled(paint, t, colony, shell_m=max(0.016, 7 * t.size_m), seed=self.key("barnacles"))
