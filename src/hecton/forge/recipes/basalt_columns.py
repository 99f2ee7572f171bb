"""Columnar basalt: a lava flow that cracked into prisms as it cooled, and has broken back in steps."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.forms import Block, scan_anchor
from hecton.forge.recipes.stone.outlines import craggy_edges, crumbled
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import SHADED, crusts, mossy_edges, thickets
from hecton.forge.toolkit import Array

_CARDS, _DWARFED = 300, 0.3
"""How many sprigs grow on the oldest outcrop, and their scale on one of a metre."""
_CRAGS, _CRAG = 250, 0.009
"""How many cut-out crags break its edges, and their height as a share of its width."""
_PALETTES = {  # dark, middle, light, stain
    "slate": ("#484648", "#6c6860", "#948c7c", "#8c5c30"),
    "rust": ("#38282a", "#64463c", "#977458", "#b8641e"),
    "ash": ("#4c4e50", "#7c7c78", "#aaa89c", "#7c7440"),
}
_PITCH, _WORN, _TRIANGLES = 0.108, 0.005, (11_600, 6_800, 1_190)
_NOTCHES = 1_200
"""Triangles that are spent on breaking its straightest edges."""
_LID = 0.55
"""How much of its fracture's slope a column's top has kept."""
_DRUM, _SLIP = (0.14, 0.5), 0.002
"""The least and most length between cross joints, and how far a drum has slipped or weathered back."""


class BasaltColumnsParameters(tk.Parameters):
    size: float = Field(4.0, ge=1.5, le=10.0)
    """Width in metres."""
    palette: Literal["slate", "rust", "ash"] = "slate"
    """The colour of the rock."""
    height: float = Field(0.85, ge=0.4, le=1.2)
    """The tallest column's height, as a share of the width."""
    tilt_deg: float = Field(7.0, ge=0.0, le=20.0)
    """How far the columns lean."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How worn its edges are, and how much has grown on it."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How chipped it is, and how much rubble lies round it."""


@dataclass(frozen=True)
class Column:
    """One prism, upright."""

    site: Array
    faces: Array  # (6, 3)
    reach: Array  # (6,)
    top: float
    fracture: Array  # the normal of its broken top
    joints: Array  # the heights of its cross joints
    shifts: Array  # (joints + 1, 3) how far each drum has slipped


class BasaltColumns(tk.Recipe[BasaltColumnsParameters]):
    """A stepped stand of jointed prisms, with fallen drums at its foot."""

    name = "basalt_columns"
    family = "geology"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size, cells_across=1)

    @cached_property
    def columns(self) -> list[Column]:
        random, columns = self.random("columns"), []
        i, j = np.indices((15, 15)).reshape(2, -1) - 7
        sites = _PITCH * (
            np.column_stack([i + j / 2, 0 * i, 0.866 * j]) + random.normal(0, 0.085, (len(i), 3)) * (1, 0, 1)
        )
        peak, second = np.array([random.uniform(-0.17, 0.17), 0, -0.1]), tk.around(random.choice([10, 170]), 0.27)
        for site in sites:
            if tk.length(site / (0.42, 1, 0.33)) > 1 + 0.2 * tk.noise(site, 0.3, self.key("outline")):
                continue
            neighbours = sites[np.argsort(tk.length(sites - site), kind="stable")[1:7]] - site
            rise = np.maximum(1 - tk.length(site - peak) / 0.47, 0.55 - tk.length(site - second) / 0.4)
            top = (
                0.06
                + self.parameters.height * float(tk.smoothstep(0, 0.95, rise)) * random.uniform(0.72, 1.0)
                + random.uniform(0, 0.06)
            )
            joints = np.cumsum(random.uniform(0.07, 0.3, 16)) - 0.05
            joints = np.concatenate([[-1.0], joints[joints < top - 0.04]])
            fracture = tk.unit(random.normal(0, 0.3 if random.random() < 0.35 else 0.08, 3) * (1, 0, 1) + (0, 1, 0))
            shifts = random.normal(0, 0.002, (len(joints) + 1, 3))
            columns.append(Column(site, tk.unit(neighbours), tk.length(neighbours) / 2, top, fracture, joints, shifts))
        return columns

    @cached_property
    def rubble(self) -> list[Block]:
        """Drums that have toppled, and their splinters."""
        random, blocks = self.random("rubble"), []
        for number in range(7 + round(8 * self.parameters.damage)):
            at = tk.around(random.uniform(-10, 10) + tk.GOLDEN_DEG * number + 60) * (0.49, 0, 0.41) + (0, 0.025, 0)
            if number < 5:
                faces = np.concatenate(
                    [tk.around(np.arange(6) * 60 + random.normal(0, 5, 6)), [(0.1, 1, 0), (0, -1, 0.15)]]
                )
                lying = tk.compose(
                    tk.turn((0, 1, 0), random.uniform(0, 360)), tk.turn((1, 0, 0), random.uniform(65, 95))
                )
                blocks.append(
                    Block(at, tk.rotate(tk.unit(faces), lying), np.array([0.042] * 6 + [random.uniform(0.06, 0.1)] * 2))
                )
            else:
                blocks.append(Block.broken(at - (0, 0.015, 0), random.uniform(0.025, 0.055, 3), random, 9))
        return blocks

    @cached_property
    def lean(self) -> Array:
        """How far the columns move aside for each unit that they rise."""
        return tk.around(self.random("lean").uniform(0, 360), np.radians(self.parameters.tilt_deg))

    def drums(self, column: Column, random: np.random.Generator) -> list[Shard]:
        """A column's lengths between its cross joints, upright, each a little out of line and chipped at its rims."""
        parting, drums = tk.unit(column.fracture * (0.3, 1, 0.3)), []
        lid = tk.unit(column.fracture * (_LID, 1, _LID))
        chip, wear = 0.006 + 0.018 * self.parameters.damage, 0.002 + 0.005 * self.parameters.age
        heights = np.cumsum(random.uniform(*_DRUM, 24))
        for low, high in pairwise([-0.06, *heights[heights < column.top - 0.04], column.top]):
            centre, topmost = np.add(column.site, (0, (low + high) / 2, 0)), high == column.top
            faces = np.concatenate([column.faces, [lid if topmost else parting, -parting]])
            walls = column.reach + 0.004 + random.normal(0, _SLIP, 6)
            reach = np.concatenate([walls, np.full(2, (high - low) / 2 + 0.001)])
            askew = random.normal(0, 0.035, (8, 3)) * (np.arange(8) < 6)[:, None]  # but for its two ends
            drum = Shard(centre, tk.unit(faces + askew), reach, np.array([0.2] * 6 + [1.0, 1.0]))
            if topmost and random.random() < 0.6 * self.parameters.damage:
                drums += drum.shattered(centre + random.uniform(-0.03, 0.03, (8, 3)) * (1, 0.3, 1), 2, chip, random)
            else:
                drums.append(drum.chipped(7, chip * (1 + 0.6 * topmost), random).chipped(8, wear, random))
        return drums

    @cached_property
    def stones(self) -> list[tk.Mesh]:
        """Every drum, standing or fallen."""
        random = self.random("chips")
        standing = [drum.mesh() for column in self.columns for drum in self.drums(column, random)]
        fallen = [Shard.of(block).chipped(8, 0.007, random).mesh() for block in self.rubble]
        return [drum.moved(self.lean * drum.positions[:, 1:2]) for drum in standing] + fallen

    def outline(self) -> tk.Mesh:
        """From afar each column is one prism, and the joints between them have closed."""
        prisms = []
        for column in self.columns:
            corners = _PITCH * tk.around(np.arange(6) * 60 + 30, 0.66)
            tops = corners + np.outer(
                column.top - _LID * tk.dot(corners, column.fracture) / column.fracture[1], (0, 1, 0)
            )
            points = column.site + np.vstack([corners - (0, 0.06, 0), tops])
            prisms.append(tk.convex(points + self.lean * points[:, 1:2]))
        return fused([*prisms, *(Shard.of(block).mesh() for block in self.rubble)], -0.015)[0]

    def mass(self, p: Array) -> Array:
        """The field of the weathered mass, which colliders are fitted to."""
        q, rounding = p - self.lean * p[:, 1:2], 0.003 + 0.006 * self.parameters.age
        rock, x, z = np.full(len(p), 0.05), q[:, 0].copy(), q[:, 2].copy()
        for column in self.columns:
            beside = np.square(x - column.site[0]) + np.square(z - column.site[2]) < 0.011
            near = np.flatnonzero(beside & (q[:, 1] < column.top + 0.07))
            local = q[near] - column.site
            level = local[:, 1] + 0.3 * tk.dot(local, column.fracture * (1, 0, 1))
            slipped = local + column.shifts[np.searchsorted(column.joints, level)]
            walls = np.sort(tk.dot(slipped[:, None], column.faces) - column.reach, axis=1)
            wall = tk.smooth_max(walls[:, -1], walls[:, -2], rounding) - 0.004
            wall += 0.005 * tk.smoothstep(0.008, 0.0, np.abs(level[:, None] - column.joints).min(axis=1))
            top = tk.dot(local - (0, column.top, 0), column.fracture) + 0.012 * tk.smoothstep(0.0, -0.06, wall)
            rock[near] = np.minimum(rock[near], tk.smooth_max(wall, top, rounding))
        for block in self.rubble:
            rock = np.minimum(rock, block.distance(p, 0.008))
        chips = tk.cells(p, 0.06, self.key("chips"))
        rock += 0.03 * self.parameters.damage * np.minimum(chips.border, 0.35) * np.maximum(chips.value - 0.45, 0) * 2
        return tk.smooth_max(rock + 0.0012 * tk.noise(p, 0.04, self.key("rough"), 2), -0.015 - p[:, 1], 0.01)

    def layout(self) -> tk.Layout:
        size, high = self.parameters.size, (0.8, self.parameters.height + 0.2, 0.7)
        form = tk.isosurface(self.mass, (-0.8, -0.02, -0.7), high, 1 / 48, 0.002).scaled(size)
        return tk.Layout(anchors=[scan_anchor(form)], fitted=60)

    def solid(self) -> tk.Mesh:
        return fused(self.stones, -0.015)[0].scaled(self.parameters.size)

    def design(self, quality: float) -> tk.Design:
        size, (rock, owners) = self.parameters.size, fused(self.stones, -0.015, _WORN, least=0.3)
        surface = tk.Surface(partial(self.paint, tk.lot(owners)), bend=spalled(0.06 * size, 0.2, self.key("spall")))
        rock = rock.warped(partial(tk.warp, size_m=0.025, amount_m=0.002, seed=self.key("gnarls"))).scaled(size)
        near = reduced(rock, _TRIANGLES[0], 1.5 * size)
        middle = reduced(near, _TRIANGLES[1], 1.5 * size)
        near = crumbled(near, _TRIANGLES[0] + _NOTCHES, self.random("notches"))
        far = reduced(self.outline().scaled(size), _TRIANGLES[2], 1.5 * size)
        parts = [tk.Part(rock, (near, middle, far), split_deg=100)]
        return tk.Design(parts, {"rock": surface}, 0.005 * size, 0.15 * size, beams=self.weeds(near))

    def weeds(self, rock: tk.Mesh) -> list[tk.Beam]:
        """On the steps and the rubble, and thinning out toward the top."""
        size, up = self.parameters.size, tk.unit(area_vectors(rock.positions, rock.faces))[:, 1]
        low = 1.1 - rock.centres[:, 1] / rock.bounds[1, 1]
        liking = (up > 0.6) * low
        cards = round(_CARDS * self.parameters.age)
        scale, random = _DWARFED * np.sqrt(size), self.random("weeds")
        return [
            *thickets(rock, liking, SHADED, cards, 0.8 * scale, random),
            *crusts(rock, (np.abs(up) < 0.75) * low * low, cards // 8, 0.8 * scale, random),
            craggy_edges(rock, (up > 0.3) * (rock.centres[:, 1] > 0), _CRAGS, _CRAG * size, random),
            *mossy_edges(rock, liking + 0.05 * (up > 0.2), 2 * cards, 0.1 * scale, random),
        ]

    def paint(self, tones: Array, t: tk.Texels) -> tk.Paint:
        *rock, stain = _PALETTES[self.parameters.palette]
        size, age = self.parameters.size, self.parameters.age
        p, wall = t.position / size, tk.smoothstep(0.7, 0.4, np.abs(t.normal[:, 1]))
        drum, broad = t.of_faces(tones), tk.noise(p, 0.15, self.key("tone"), 3)
        # A cooling crack advances in steps, and each leaves a band across the face.
        striae = wall * np.clip(3 * tk.noise(p + drum[:, None], (0.25, 0.02, 0.25), self.key("striae")), -1, 1)
        colour = tk.ramp(0.22 + 0.55 * drum + 0.12 * broad + 0.04 * striae, rock)
        paint = grained(tk.Paint(colour, 0.62, height=0.0005 * size * striae), t, 0.12 * size, self.key("grain"))
        runs = tk.noise(p - self.lean * p[:, 1:2], (0.02, 0.25, 0.02), self.key("runs"), 2)
        paint = paint.layer(
            0.55 * wall * tk.smoothstep(0.1, 0.9, 0.6 * runs - broad), colour=stain, roughness=0.85, grime=1.0
        )
        paint = paint.layer(0.75 * tk.smoothstep(-0.2, -0.7, t.curvature), colour="#14161a", grime=1.0)
        paint = overgrown(
            paint,
            t,
            (0.1 + 0.6 * age) * (1 - 0.6 * wall * tk.smoothstep(0.05, 0.4, p[:, 1])),
            0.15,
            0.16 * size,
            self.key("crust"),
        )
        return barnacled(
            paint,
            t,
            0.5 * broad + 0.6 * age - 3 * p[:, 1] - 0.35,
            max(0.008 * size, 5 * t.size_m),
            self.key("barnacles"),
        )
