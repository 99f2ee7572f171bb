"""A block of bedded rock, broken along its joints, its soft beds eaten back between hard ledges."""

from functools import cached_property, partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.strata import Strata
from hecton.forge.toolkit import Array

_PALETTES = {  # from the softest bed to the hardest
    "sandstone": ("#4c4238", "#64523e", "#7c664a", "#887458", "#9c8868", "#8c8474"),
    "limestone": ("#4b4a42", "#6c6755", "#8f8266", "#87877b", "#b0a98f", "#969a94"),
    "shale": ("#2f3338", "#544639", "#6e5b44", "#4f585e", "#747d7d", "#5f6a68"),
}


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

    def bed(self, number: int) -> list[Shard]:
        """One bed, cracked into blocks. A soft one reaches into its neighbours, so that none comes loose."""
        strata, random = self.strata, self.random(f"bed {number}")
        (low, high), hardness = strata.planes[number : number + 2], strata.hardness[number]
        relief = 0.016 + 0.016 * self.parameters.damage
        lap, capping = 0.012 if hardness > 0.5 else 0.016, number == len(strata.hardness) - 1
        walls = strata.reach[number] + 0.3 * relief - 0.01 * (0.7 - hardness)
        slab = Shard(np.zeros(3), strata.faces[number], walls, np.full(len(walls), 0.9))
        # A break cuts cleanly through every bed.
        slab = slab.cut(strata.breaks[:, :3], strata.breaks[:, 3] - 0.008 * (1.5 - hardness), 0.51)
        slab = slab.cut(strata.up, high + lap, 0.7 if capping else 0.4).cut(-strata.up, lap - low, 0.2)
        low = max(low, high - 0.2)
        sites, thick = random.uniform(-0.55, 0.55, (200, 3)), float(tk.smoothstep(0.05, 0.14, high - low))
        levels = tk.mix(low, high, 0.5 + (0.2 + 0.25 * thick) * random.uniform(-1, 1, 200))
        sites += strata.up * (levels - tk.dot(sites, strata.up))[:, None]
        return slab.shattered(sites, round(5 + 3 * hardness + 8 * thick), relief, random, 2.2 * strata.up)

    def layout(self) -> tk.Layout:
        mass = partial(self.strata.mass, damage=self.parameters.damage)
        form = tk.isosurface(mass, (-0.75, -0.06, -0.65), (0.75, 0.85, 0.65), 1 / 30, 0.05).scaled(self.parameters.size)
        level = tk.dot(form.positions, self.strata.up)
        low, high = level.min(), level.max()
        # One hull for each tier keeps the steps; neighbours overlap so that nothing slips between them.
        tiers = {"Base": (0.0, 0.47), "Waist": (0.4, 0.75), "Cap": (0.68, 1.0)}
        share = (level - low) / (high - low)
        hulls = [tk.hull(name, form.positions[(share >= a) & (share <= b)], 64) for name, (a, b) in tiers.items()]
        heading = tk.unit((0.0, 0.45, 1.0))
        points, normals = tk.surface_points(
            form, form.positions.mean(axis=0) + heading * self.parameters.size, -heading
        )
        return tk.Layout(hulls, anchors=[tk.Marker.at("Scan", points[0], normals[0])])

    def design(self, quality: float) -> tk.Design:
        size, beds = self.parameters.size, [self.bed(number) for number in range(self.parameters.beds)]
        rock, owners = fused([shard.mesh() for bed in beds for shard in bed], -0.03)
        bed = np.repeat(np.arange(len(beds)), [len(shards) for shards in beds])[owners]
        surface = tk.Surface(
            partial(self.paint, bed, tk.lot(owners)),
            bend=spalled(0.1 * size, 0.3, self.key("spall"), 1.3 * self.strata.up),
        )
        return tk.Design([tk.Part(rock.scaled(size))], {"rock": surface}, 0.009 * size, 0.2 * size)

    def stone(self, t: tk.Texels, bed: Array, tone: Array) -> tk.Paint:
        """Bare rock: beds, the laminae inside them, grain, and the stain that seeps from its cracks."""
        strata, size = self.strata, self.parameters.size
        p, hardness = t.position / size, strata.hardness[bed]
        broad = tk.noise(p, 0.25, self.key("broad"), 3)
        wall = tk.smoothstep(0.95, 0.7, np.abs(tk.dot(t.normal, strata.up)))
        # Hard beds were laid down as dunes, so their laminae slant across them.
        slant = tk.dot(p, strata.up) + 0.002 * broad + hardness * (bed % 4 - 1.5) * 0.07 * p[:, 0] + bed
        bands, laminae = (wall * np.clip(2 * strata.laminae(p, slant, thickness), -1, 1) for thickness in (0.06, 0.017))
        shade = 0.15 + 0.68 * hardness + 0.1 * tone - 0.09 * bands - 0.04 * laminae + 0.13 * broad
        relief = size * (1.5 - hardness) * (0.0011 * bands + 0.0007 * laminae)
        paint = tk.Paint(tk.ramp(shade, _PALETTES[self.parameters.palette]), 0.86 - 0.16 * hardness, height=relief)
        paint = grained(paint.tinted(0.96 + 0.06 * tone + 0.045 * laminae), t, 0.16 * size, self.key("grain"))
        if texture := self.texture(self.parameters.palette):
            paint = paint.tinted(texture.triplanar(t.position, t.normal, 0.6) / np.maximum(texture.mean, 0.02))
        crack = strata.cracks(p, bed)
        seep = 0.35 * tk.smoothstep(0.04, 0.0, crack + 0.012 * broad) + 0.8 * tk.smoothstep(0.65, 0.2, t.occlusion)
        paint = paint.layer(0.6 * seep, colour="#43301f", roughness=0.5, grime=1.0)
        seam = np.abs(tk.dot(p, tk.unit(strata.joints[2, :3] + (0.5, 0.7, 0.2))) - 0.18 + 0.008 * broad)
        quartz = tk.smoothstep(0.0045, 0.0025, seam + 0.002 * broad) * (hardness > 0.5)
        return paint.layer(0.7 * quartz, colour="#ddd8ca", roughness=0.3, wear=1.0).raised(0.001 * size * quartz)

    def paint(self, beds: Array, tones: Array, t: tk.Texels) -> tk.Paint:
        size, age = self.parameters.size, self.parameters.age
        paint, y = self.stone(t, t.of_faces(beds), t.of_faces(tones)), t.position[:, 1] / size
        # Weed wants the light on top; crusts and barnacles take the walls near the seabed.
        foothold = np.maximum(tk.smoothstep(0.3, 0.0, y), 0.6 * tk.smoothstep(0.3, 0.8, t.normal[:, 1]))
        paint = overgrown(paint, t, age * (0.2 + 1.0 * foothold), self.parameters.silt, 0.24 * size, self.key("crust"))
        colony = 0.6 * tk.noise(t.position, 0.2 * size, self.key("colony")) + 0.7 * age - 2.2 * y - 0.2
        return barnacled(paint, t, colony, max(0.016, 7 * t.size_m), self.key("barnacles"))
