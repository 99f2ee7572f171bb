"""A block of bedded rock, broken along its joints, its soft beds eaten back between hard ledges."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_PALETTES = {  # from the softest bed to the hardest
    "sandstone": ("#4d3d33", "#75523c", "#96683f", "#8c7a62", "#ad946d", "#938a7b"),
    "limestone": ("#4b4a42", "#6c6755", "#8f8266", "#87877b", "#b0a98f", "#969a94"),
    "shale": ("#2f3338", "#544639", "#6e5b44", "#4f585e", "#747d7d", "#5f6a68"),
}
_SIDES = 9
_INTERLOCK = 0.008
"""How far a hard bed reaches into its neighbours."""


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


@dataclass(frozen=True)
class Strata:
    """The rock's history, for a boulder one unit long."""

    up: Array  # across the beds
    planes: Array  # (beds + 1,) where one bed meets the next
    hardness: Array  # (beds,)
    faces: Array  # (beds, sides, 3) the fracture planes around each bed
    reach: Array  # (beds, sides)
    joints: Array  # (joints, 4) cracks, as planes
    breaks: Array  # (breaks, 4) planes along which whole corners have come away


class StrataBoulder(tk.Recipe[BoulderParameters]):
    """A bedded boulder with silted ledges, open joints and a quartz seam."""

    name = "strata_boulder"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        asset_class = "rock_small" if size <= 0.95 else "rock_medium" if size <= 3 else "rock_large"
        # Past this size, a quarter of a page has too few texels for the deeply creased surface.
        return tk.Declaration(asset_class, size, cells_across=1 if size > 1.45 else 2 if size > 0.7 else None)

    @cached_property
    def strata(self) -> Strata:
        random, beds = self.random("strata"), self.parameters.beds
        tilt = tk.turn(
            (random.uniform(-0.45, 0.15), 0, random.choice([-1, 1])),
            self.parameters.tilt_deg * random.uniform(0.7, 1.3),
        )
        soft = (beds - 1 - np.arange(beds)) % 2 == 1  # a hard bed caps it, or it would have worn away
        hardness = np.where(soft, random.uniform(0.0, 0.4, beds), random.uniform(0.6, 1.0, beds))
        thickness = np.where(soft, random.uniform(0.3, 0.75, beds), random.uniform(0.45, 1.1, beds))
        thickness[random.choice(np.flatnonzero(~soft)[:-1])] *= 2.4  # one massive bed sets the rhythm
        height = random.uniform(0.44, 0.58)
        planes = np.concatenate([[0], np.cumsum(thickness)]) / thickness.sum() * (height + 0.04) - 0.04
        rise = np.clip(planes[:-1, None] / height, 0, 1)

        angles = (np.arange(_SIDES) + random.uniform(-0.35, 0.35, _SIDES)) * (2 * np.pi / _SIDES)
        angles = angles + random.normal(0, 0.09, (beds, _SIDES))
        across, ahead = tk.cos(angles), tk.sin(angles)
        width = random.uniform(0.31, 0.42)
        reach = np.sqrt(np.square(0.5 * across) + np.square(width * ahead)) * random.uniform(0.86, 1.0, _SIDES)
        # Beds break back in steps on one side, and stand as a scarp on the other.
        lee = tk.smoothstep(-0.4, 0.9, tk.cos(angles - random.uniform(0, 2 * np.pi)))
        steps = np.cumsum(
            soft[:, None] * random.uniform(0.0, 1.0, (beds, _SIDES)) * (0.04 + lee) * np.sqrt(rise), axis=0
        )
        reach = (
            reach - 0.24 * steps / steps.max() + 0.03 - 0.03 * rise * rise - 0.04 * (1 - tk.smoothstep(0, 0.2, rise))
        )
        reach -= (1 - hardness[:, None]) * (0.012 + 0.03 * self.parameters.age) + random.uniform(
            0, 0.022, (beds, _SIDES)
        )
        faces = tk.unit(np.dstack([across, random.normal(0.06, 0.16, (beds, _SIDES)), ahead]))
        middles = (planes[:-1, None] + planes[1:, None]) / 2
        reach = np.maximum(reach, 0.07) + faces[..., 1] * middles

        strikes = random.uniform(0, np.pi) + np.array([0.0, 0.25, 1.45])
        cracks = tk.unit(np.column_stack([tk.cos(strikes), random.normal(0, 0.22, 3), tk.sin(strikes)]))
        joints = np.column_stack([cracks, np.array([-0.16, 0.2, 0.0]) + random.uniform(-0.07, 0.07, 3)])
        bearings = random.uniform(0, 2 * np.pi) + np.array([0.0, 2.2, 4.0]) + random.uniform(-0.4, 0.4, 3)
        outward = tk.unit(np.column_stack([tk.cos(bearings), random.uniform(0.1, 0.6, 3), tk.sin(bearings)]))
        corner = np.sqrt(np.square(outward * (0.5, 0.5 * height, width)).sum(axis=1)) + outward[:, 1] * height / 2
        breaks = np.column_stack([outward, corner * random.uniform(0.8, 0.92, 3)])
        planes[0] = -0.5
        return Strata(tk.rotate((0, 1, 0), tilt), planes, hardness, tk.rotate(faces, tilt), reach, joints, breaks)

    def bedding(self, p: Array) -> tuple[Array, Array]:
        """Height across the gently folded beds, and the bed that lies there."""
        level = tk.dot(p, self.strata.up) + 0.016 * tk.noise(p, 0.5, self.key("folds"), 3, 0.35)
        return level, np.searchsorted(self.strata.planes[1:-1], level)

    def cracks(self, p: Array, bed: Array) -> Array:
        """Distance to the nearest joint. Each steps sideways from bed to bed, and dies out along its length."""
        wander = 0.02 * tk.noise(p, 0.16, self.key("joints"), 3) + 0.05 * (self.strata.hardness[bed] - 0.5)
        gaps = np.min([np.abs(tk.dot(p, joint[:3]) - joint[3] + wander) for joint in self.strata.joints], axis=0)
        return np.asarray(gaps + 0.03 * tk.smoothstep(0.05, 0.7, tk.noise(p, 0.45, self.key("healed"))))

    def laminae(self, p: Array, level: Array, thickness: float) -> Array:
        """The fine layers within the beds, from -1 to 1."""
        layers = tk.noise(
            np.column_stack([p[:, 0], level, p[:, 2]]), (0.7, thickness, 0.7), self.key("laminae"), 2, 0.7
        )
        return np.clip(2.5 * layers, -1, 1)

    def rock(self, p: Array) -> Array:
        strata, (level, bed), damage = self.strata, self.bedding(p), self.parameters.damage
        flattened = p + strata.up * (0.7 * level)[:, None]
        chips = tk.cells(tk.warp(flattened, 0.2, 0.02, self.key("spall")), 0.15, self.key("chips"))
        spall = (0.5 + damage) * 0.035 * (np.minimum(chips.border, 0.5) * (chips.value - 0.3))
        blocks = tk.cells(flattened + 0.02 * chips.value[:, None], 0.3, self.key("blocks"))
        ragged = 0.008 * tk.noise(flattened, 0.16, self.key("ragged"), 3, 0.5) + spall
        ragged += 0.008 - 0.022 * blocks.value * tk.smoothstep(0.0, 0.14, blocks.border)
        ragged += 0.0035 * self.laminae(p, level, 0.05)
        # Joints only notch each bed's outline. Carved from the whole solid, they would leave tunnels inside it.
        ragged += (0.008 + 0.02 * damage) * tk.smoothstep(0.026, 0.0, self.cracks(p, bed))
        broken = np.max([tk.dot(p, plane[:3]) - plane[3] for plane in strata.breaks], axis=0)
        flakes = tk.noise(p, (0.3, 0.9, 0.3), self.key("flakes"), 3, 0.45)
        flaked = 0.006 * (tk.smoothstep(-0.3, -0.2, flakes) + tk.smoothstep(0.15, 0.25, flakes) - 1.4)
        distance = np.full(len(p), np.inf)
        for index, hardness in enumerate(strata.hardness):
            low, high = strata.planes[index : index + 2]
            near = np.flatnonzero((np.abs(bed - index) <= 1) | (np.abs(level - (low + high) / 2) < 0.12))
            outline = np.max(tk.dot(p[near], strata.faces[index, :, None]) - strata.reach[index, :, None], axis=0)
            outline = np.maximum(outline, broken[near] + 0.03 * (1 - hardness))
            slab = np.maximum(low - level[near], level[near] - high + flaked[near]) - _INTERLOCK * (0.2 + hardness)
            rounding = 0.01 + 0.02 * (1 - hardness) + 2.5 * np.maximum(spall[near], 0)
            worn = tk.smooth_max(outline + ragged[near], slab, rounding)
            distance[near] = tk.smooth_min(distance[near], worn, 0.014)
        return tk.smooth_max(distance, -0.03 - p[:, 1], 0.02)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.75, -0.06, -0.65), (0.75, 0.85, 0.65), 1 / voxels, least_piece=0.05)

    def layout(self) -> tk.Layout:
        form = self.surface(30).scaled(self.parameters.size)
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
        size = self.parameters.size
        source = self.surface(tk.mix(85, 160, quality).item()).scaled(size)
        return tk.Design([tk.Part(source)], {"rock": self.paint}, edge_width_m=0.018 * size)

    def stone(self, t: tk.Texels, p: Array) -> tk.Paint:
        """Bare rock: beds, the laminae inside them, grain, and the stain that seeps from its cracks."""
        level, bed = self.bedding(p)
        above = np.minimum(bed + 1, len(self.strata.hardness) - 1)
        for neighbour, gap in (
            (np.maximum(bed - 1, 0), level - self.strata.planes[bed]),
            (above, self.strata.planes[above] - level),
        ):
            harder = self.strata.hardness[neighbour] > self.strata.hardness[bed]
            bed = np.where(harder & (gap < 1.4 * _INTERLOCK), neighbour, bed)
        hardness, wall = self.strata.hardness[bed], tk.smoothstep(0.95, 0.6, np.abs(tk.dot(t.normal, self.strata.up)))
        # Hard beds were laid down as dunes, so their laminae slant across them.
        slant = level + hardness * (bed % 4 - 1.5) * 0.1 * p[:, 0]
        laminae = wall * (0.6 * self.laminae(p, level, 0.05) + 0.5 * self.laminae(p, slant, 0.016))
        broad = tk.noise(p, 0.25, self.key("broad"), 5, 0.65)
        grain = tk.noise(t.position, max(0.008, 2.5 * t.size_m), self.key("grain"))
        pits = tk.smoothstep(
            0.3, 0.1, tk.cells(t.position, 6 * t.size_m, self.key("pits")).distance + 0.3 * broad + 0.1
        )
        colour = tk.ramp(0.08 + 0.85 * hardness - 0.09 * laminae + 0.13 * broad, _PALETTES[self.parameters.palette])
        flakes = tk.noise(p + self.strata.up * (2 * level)[:, None], 0.2, self.key("scales"), 4, 0.5) * 2.5
        terraces = np.floor(flakes) + tk.smoothstep(0.0, 0.2, flakes % 1)
        relief = -0.0012 * laminae * (1.4 - hardness) + 0.0018 * terraces + 0.0008 * broad
        height = relief * self.parameters.size + t.size_m * (0.12 * grain - 0.4 * pits)
        paint = tk.Paint(colour, 0.82 - 0.16 * hardness + 0.08 * grain, height=height)
        paint = paint.tinted(1 + 0.11 * grain + 0.04 * terraces - 0.06 * laminae + 0.24 * t.curvature - 0.3 * pits)
        if texture := self.texture(self.parameters.palette):
            paint = paint.tinted(texture.triplanar(t.position, t.normal, 0.6) / np.maximum(texture.mean, 0.02))
        crack = self.cracks(p, bed)
        seep = tk.smoothstep(0.05, 0.0, crack + 0.015 * broad) + 0.6 * tk.smoothstep(0.75, 0.3, t.occlusion)
        paint = paint.layer(0.55 * seep, colour="#43301f", roughness=0.5, grime=1.0)
        paint = paint.layer(tk.smoothstep(0.005, 0.001, crack), colour="#241a14", height=-0.004 * self.parameters.size)
        seam = np.abs(tk.dot(p, tk.unit(self.strata.joints[2, :3] + (0.5, 0.7, 0.2))) - 0.18 + 0.008 * broad)
        quartz = tk.smoothstep(0.005, 0.002, seam + 0.002 * grain - 0.001 * flakes) * tk.smoothstep(0.4, 0.6, hardness)
        return paint.layer(0.65 * quartz, colour="#d5cfc0", roughness=0.3, wear=1.0).raised(0.001 * quartz)

    def paint(self, t: tk.Texels) -> tk.Paint:
        p, age = t.position / self.parameters.size, self.parameters.age
        paint, speck = self.stone(t, p), max(0.022, 6 * t.size_m)
        fine = tk.noise(t.position, speck, self.key("fine"), 3, 0.7)
        silt = tk.settled(t, 1.15 * self.parameters.silt, 0.2 * self.parameters.size, self.key("silt"))
        paint = paint.layer(
            0.9 * silt, colour=tk.ramp(0.5 + 0.3 * fine, ["#998c70", "#c9bd9e"]), roughness=0.95, height=0.0
        )
        # Weed wants light and a foothold; crusts and barnacles take the shaded walls near the seabed.
        patches = tk.noise(p, 0.3, self.key("weed"), 3, 0.6) + 0.3 * fine
        weed = tk.smoothstep(0.0, 0.4, patches + 0.5 * t.normal[:, 1] - 0.4 * t.curvature + 0.9 * age - 0.95) * (
            1 - 0.8 * silt
        )
        paint = paint.layer(
            0.9 * weed, colour=tk.ramp(0.5 + 0.6 * fine, ["#2c3a1e", "#4f5e28", "#7d8240"]), roughness=0.9
        )
        low = tk.smoothstep(0.42, 0.05, p[:, 1]) * (1 - silt)
        rosettes = tk.cells(p + 0.006 * fine[:, None], 0.04, self.key("crust"))
        spread = (
            0.5 * low + 0.5 * age - 0.3 - 0.8 * patches + 0.12 * fine - 0.6 * rosettes.distance - 0.3 * rosettes.value
        ) * (1 - silt)
        crust = tk.smoothstep(0.0, 0.1, spread)
        # A coralline crust is palest at its growing edge.
        pink = tk.ramp(1.8 * spread + 0.3 * rosettes.value + 0.25 * fine, ["#9c8880", "#7d5c5e", "#61424c", "#4f3843"])
        paint = paint.layer(0.65 * crust, colour=pink, roughness=0.6)
        paint = paint.raised(0.0014 * crust * (1.5 - rosettes.distance) + 0.0012 * weed * (1 + fine))
        shells = tk.cells(t.position, speck, self.key("barnacles"))
        colony = tk.smoothstep(
            0.0, 0.2, tk.noise(p, 0.22, self.key("colony")) + 0.6 * low + 0.6 * age - 0.95 - 0.4 * shells.value
        )
        cone = colony * tk.smoothstep(0.52, 0.25, shells.distance)
        mouth = colony * tk.smoothstep(0.22, 0.1, shells.distance)
        paint = paint.layer(1.5 * cone, colour="#bdb6a2", roughness=0.55).layer(mouth, colour="#4a4038")
        return paint.raised(0.16 * speck * (cone - mouth))
