"""A block of host rock that has split along a vein of metal."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown
from hecton.forge.recipes.stone.forms import Block, around, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # host rock dark and light, the metal dark and bright, and what it weathers to
    "copper": ("#2e2c2e", "#746a60", "#e06a24", "#ffc48c", "#2c9c88"),
    "gold": ("#34363a", "#6c6a66", "#e0a01e", "#ffe680", "#9c5420"),
    "silver": ("#40302c", "#86644e", "#a8b4c4", "#f4f8ff", "#3c4468"),
    "cobalt": ("#463e34", "#948668", "#2c62e0", "#8cc8ff", "#9c5480"),
}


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
        return tk.Declaration("rock_medium", size, cells_across=1 if size > 1.4 else 2)

    @cached_property
    def blocks(self) -> list[Block]:
        random = self.random("blocks")
        blocks = [Block.broken((0, 0.09, 0), random.uniform((0.38, 0.44, 0.32), (0.48, 0.56, 0.4)), random, 16)]
        for bearing, size in zip(
            np.array([175, 350, 265, 120]) + random.normal(0, 18, 4), (0.23, 0.17, 0.2, 0.09), strict=True
        ):
            radii = size * random.uniform(0.8, 1.25, 3)
            blocks.append(Block.broken(around(bearing, 0.48 - 0.7 * size, 0.35 * size), radii, random))
        return blocks

    @cached_property
    def strike(self) -> Array:
        """Across the vein, which runs over the top and down the front."""
        random = self.random("vein")
        return tk.unit((1, random.choice([-1, 1]) * random.uniform(0.2, 0.6), random.uniform(-0.6, 0.0)))

    def vein(self, p: Array) -> Array:
        """Distance outside the vein, which swells and pinches, or the stringer that leaves it."""
        across = tk.dot(p - (0.02, 0.27, 0.05), self.strike) + 0.035 * tk.noise(p, 0.25, self.key("vein"), 3)
        width = (0.045 + 0.05 * self.parameters.richness) * (1 + 0.35 * tk.noise(p, 0.2, self.key("swell")))
        return np.asarray(np.minimum(np.abs(across) - width, np.abs(across - 0.7 * p[:, 1] + 0.36) + 0.008))

    def nuggets(self, p: Array) -> Array:
        """Above 0 where metal stands proud of the quartz, in lumps that run together."""
        lumps = 0.75 - tk.cells(p, 0.035, self.key("nuggets")).distance
        return np.asarray(lumps + 0.45 * tk.noise(p, 0.085, self.key("lode")))

    def rock(self, p: Array) -> Array:
        rock = np.min([block.distance(p, 0.006) for block in self.blocks], axis=0)
        chips = tk.cells(tk.warp(p, 0.2, 0.02, self.key("spall")), (0.13, 0.2, 0.13), self.key("chips"))
        rock += (0.03 + 0.06 * self.parameters.damage) * np.minimum(chips.border, 0.45) * (chips.value - 0.3)
        # The rock breaks into steps along the vein.
        leaves = tk.cells(p + 1.0 * self.strike * tk.dot(p, self.strike)[:, None], 0.22, self.key("leaves"))
        rock += 0.04 * (leaves.value - 0.35) * np.minimum(leaves.border / 0.14, 1)
        rock += 0.0015 * tk.noise(p, 0.05, self.key("rough"), 2)
        nuggets, vein = self.nuggets(p), self.vein(p)
        rock += 0.035 * tk.smoothstep(0.02, -0.015, vein) - 0.04 * tk.smoothstep(0.0, -0.03, vein) * (
            0.15 + 0.55 * nuggets
        )
        return tk.smooth_max(rock, -0.03 - p[:, 1], 0.02)

    def surface(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.75, -0.05, -0.7), (0.75, 0.85, 0.7), 1 / voxels, 0.004)

    @cached_property
    def form(self) -> tk.Mesh:
        return self.surface(36)

    @cached_property
    def crystals(self) -> list[tk.Mesh]:
        """Prisms in sprays, largest at the heart of the pocket."""
        random, form, made = self.random("crystals"), self.form, []
        exposed = (self.vein(form.centres) < -0.02) * tk.smoothstep(0.08, 0.3, form.centres[:, 1]) + 1e-9
        points, normals = tk.scatter(form, 4 + round(4 * self.parameters.richness), random, 0.11, exposed)
        pocket = points[np.argmax(points[:, 1] + 0.7 * points[:, 2])]
        for point, normal in zip(points, normals, strict=True):
            tall = 0.12 + 0.15 * tk.smoothstep(0.35, 0.0, tk.length(point - pocket))
            out = tk.unit(tk.unit(point - (0, 0.1, 0)) + 0.3 * normal)
            for share, splay in ((1.0, 0.12), (0.68, 0.5), (0.5, 0.65)):
                reach, ring = tall * share * random.uniform(0.85, 1.15), tk.circle(6, random.uniform(0.85, 1.1, 6))
                girth = 0.012 + 0.14 * reach
                rings = [
                    np.column_stack([ring * girth * r, np.full(6, z)]) for r, z in ((0.7, -0.04), (1.0, reach - girth))
                ]
                prism = tk.bevelled(
                    np.concatenate([*rings, [(0.3 * girth, 0, reach), (-0.2 * girth, 0, reach)]]), 0.002
                )
                heading = tk.unit(out + splay * tk.unit(np.cross(out, random.normal(0, 1, 3))))
                prism = prism.tagged(span=prism.positions[:, 2] / reach, glow=1)
                made.append(
                    prism.placed(point + 0.05 * (heading - out), heading, random.normal(0, 1, 3)).painted("crystal")
                )
        return made

    def layout(self) -> tk.Layout:
        form = self.form.scaled(self.parameters.size)
        owner = np.argmin([block.distance(self.form.positions, 0.02) for block in self.blocks], axis=0)
        shares = [np.flatnonzero(owner == index) for index in range(len(self.blocks))]
        hulls = [
            tk.hull(f"Block{n}", form.positions[own], 30 if n else 70) for n, own in enumerate(shares) if len(own) > 20
        ]
        vein = form.subset(self.vein(self.form.centres) < 0)
        anchors = [scan_anchor(form), scan_anchor(vein, "Cut", (0, 0.2, 1)), scan_anchor(vein, "Loot", (0, 1, 0.5))]
        return tk.Layout(hulls, anchors)

    def design(self, quality: float) -> tk.Design:
        size, rock = self.parameters.size, self.surface(100 + 40 * quality)
        rock = rock.tagged(glow=tk.smoothstep(0.0, -0.015, self.vein(rock.positions)))
        parts = [tk.Part(rock.scaled(size)), tk.Part(tk.join(self.crystals).scaled(size), split_deg=25)]
        return tk.Design(parts, {"rock": self.paint_rock, "crystal": self.paint_crystal}, edge_width_m=0.012 * size)

    def metal(self, t: tk.Texels, polish: Array) -> tk.Paint:
        _, _, dull, bright, _ = _PALETTES[self.parameters.palette]
        return tk.Paint(tk.ramp(polish + 0.6 * t.curvature, [dull, bright]), 0.38 - 0.14 * polish, 0.75, wear=1.0)

    def paint_crystal(self, t: tk.Texels) -> tk.Paint:
        size, span = self.parameters.size, t["span"]
        striae = tk.noise(np.column_stack([span, 0 * span, 0 * span]), 0.06, self.key("striae"))
        tarnish = tk.noise(t.position / size, 0.04, self.key("tarnish"), 3)
        paint = self.metal(t, 0.7 * span + 0.1 * striae + 0.12 * tarnish).raised(0.0003 * size * striae)
        stain = tk.smoothstep(0.3, 0.0, span + 0.25 * tarnish) * self.parameters.age * 1.6
        return paint.layer(stain, colour=_PALETTES[self.parameters.palette][4], metal=0.0, roughness=0.8)

    def paint_rock(self, t: tk.Texels) -> tk.Paint:
        dark, light, _, _, stain = _PALETTES[self.parameters.palette]
        size, age = self.parameters.size, self.parameters.age
        p = t.position / size
        vein, broad, fine = self.vein(p), tk.noise(p, 0.2, self.key("tone"), 3), tk.noise(p, 0.02, self.key("fine"), 2)
        foliation = tk.noise(p + 7 * self.strike * tk.dot(p, self.strike)[:, None], 0.25, self.key("foliation"), 2)
        paint = grained(
            tk.Paint(tk.ramp(0.42 + 0.2 * broad + 0.1 * foliation + 0.12 * fine, [dark, light]), 0.78),
            t,
            0.09 * size,
            self.key("grain"),
        )
        grains = tk.cells(p, 0.012, self.key("grains"))
        paint = paint.tinted(0.85 + 0.3 * grains.value + 0.35 * t.curvature).raised(0.0012 * size * grains.value)
        paint = overgrown(
            paint, t, (0.25 + 0.7 * age) * tk.smoothstep(0.02, 0.16, vein), 0.2, 0.25 * size, self.key("crust")
        )
        paint = barnacled(paint, t, age - broad - 3 * p[:, 1] - 0.2, 0.03 * size, self.key("barnacles"))
        runs = tk.noise(p, (0.025, 0.25, 0.025), self.key("runs"), 2)
        # The stain follows pores and hollows, and runs down from the vein.
        source = np.minimum(vein, self.vein(p + np.array([0, 0.07, 0])) + 0.02)
        soak = 0.025 + 0.07 * age - source + 0.03 * runs + 0.022 * fine + 0.025 * broad - 0.05 * t.curvature
        verdigris = tk.ramp(soak * 9 + 0.2 * fine, [dark, stain, stain, "#d8e4d4"], (-0.35, 0.55, 0.8, 1.7))
        paint = paint.layer(0.85 * tk.smoothstep(0.0, 0.035, soak), colour=verdigris, roughness=0.9, grime=1.0)
        quartz = tk.smoothstep(0.014, 0.009, vein + 0.007 * fine + 0.005 * broad)
        paint = paint.layer(quartz, colour=tk.ramp(0.6 + 0.4 * fine, ["#b4ac9c", "#f4f0e6"]), roughness=0.3, wear=0.7)
        nuggets = self.nuggets(p) + 0.06 * fine
        ore = tk.smoothstep(-0.004, -0.01, vein + 0.004 * fine) * tk.smoothstep(-0.04, 0.02, nuggets)
        paint = paint.layer(tk.smoothstep(0.0, -0.012, vein) * tk.smoothstep(-0.16, -0.04, nuggets), colour=stain)
        return paint.under(self.metal(t, 0.1 + nuggets).raised(0.0012 * size * fine), ore)
