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
from hecton.forge.toolkit import LEVEL, Array, X, Y

_PALETTES = {  # dark, middle, light, stain
    "slate": ("#484648", "#6c6860", "#948c7c", "#8c5c30"),
    "rust": ("#38282a", "#64463c", "#977458", "#b8641e"),
    "ash": ("#4c4e50", "#7c7c78", "#aaa89c", "#7c7440"),
}
_CREASE = "#14161a"
_FLOOR, _BURIED = -0.015, 0.06  # it is modelled one unit wide: where it is cut off, and how deep its columns start

# The stand, which has a peak and a lower shoulder.
_PITCH, _STRAY = 0.108, 0.085  # the spacing of the columns, and how far each strays, in pitches
_STAND = (0.42, 1, 0.33)  # its radii, seen from above
_PEAK_SPREAD, _SHOULDER_SPREAD = 0.47, 0.4
_SHOULDER, _SHOULDER_OUT = 0.55, 0.27  # its height beside the peak's, and its distance from the middle
_STUMP = 0.06  # the least height of a column

# One column.
_WALLS = 6
_OVERLAP = 0.004  # into its neighbours
_LID, _PARTING = 0.55, 0.3  # how much of its fracture's slope its top has, and its cross joints
_DRUM, _LEAST_TOP_DRUM = (0.14, 0.5), 0.04  # the length between cross joints
_SLIP, _WORN = 0.002, 0.005  # how far a drum has slipped or weathered back, and how far its edges are rounded

# The rubble: a few toppled drums, and their splinters.
_TOPPLED, _TOPPLED_RADIUS, _TOPPLED_HALF_LENGTH = 5, 0.042, (0.06, 0.1)
_TOPPLED_ENDS = ((0.1, 1, 0), (0, -1, 0.15))
_SPLINTER, _RUBBLE_RING = (0.025, 0.055), (0.49, 0, 0.41)

_TRIANGLES, _NOTCHES = (11_600, 6_800, 1_190), 1_200  # at each LOD, and those spent on breaking its straightest edges
_CARDS, _DWARFED = 300, 0.3  # how many sprigs grow on the oldest outcrop, and their scale on one of a metre
_CRAGS, _CRAG = 250, 0.009  # how many cut-out crags break its edges, and their height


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

    def sloped(self, share: float) -> Array:
        """The normal of a plane with this share of the fracture's slope."""
        return tk.unit(self.fracture * (share, 1, share))

    def distance(self, local: Array, rounding: float) -> Array:
        """Its field about its own foot: grooved at each joint, and dished on top."""
        level = local[:, 1] + _PARTING * tk.dot(local, self.fracture * LEVEL)
        slipped = local + self.shifts[np.searchsorted(self.joints, level)]
        walls = np.sort(tk.dot(slipped[:, None], self.faces) - self.reach, axis=1)
        wall = tk.smooth_max(walls[:, -1], walls[:, -2], rounding) - _OVERLAP
        wall += 0.005 * tk.smoothstep(0.008, 0.0, np.abs(level[:, None] - self.joints).min(axis=1))
        dish = 0.012 * tk.smoothstep(0.0, -0.06, wall)
        return tk.smooth_max(wall, tk.dot(local - (0, self.top, 0), self.fracture) + dish, rounding)


def _toppled(at: Array, random: np.random.Generator) -> Block:
    """A drum on its side."""
    faces = np.concatenate([tk.around(tk.bearings(_WALLS) + random.normal(0, scale=5, size=_WALLS)), _TOPPLED_ENDS])
    lying = tk.compose(tk.turn(Y, random.uniform(0, 360)), tk.turn(X, random.uniform(65, 95)))
    reach = np.array([_TOPPLED_RADIUS] * _WALLS + [random.uniform(*_TOPPLED_HALF_LENGTH)] * 2)
    return Block(at, tk.rotate(tk.unit(faces), lying), reach)


class BasaltColumns(tk.Recipe[BasaltColumnsParameters]):
    """A stepped stand of jointed prisms, with fallen drums at its foot."""

    name = "basalt_columns"
    family = "geology"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("rock_large", self.parameters.size, cells_across=1)

    @cached_property
    def columns(self) -> list[Column]:
        """A shaken honeycomb, within a ragged oval."""
        random, columns = self.random("columns"), []
        i, j = np.indices((15, 15)).reshape(2, -1) - 7
        honeycomb = np.column_stack([i + j / 2, 0 * i, 0.866 * j])
        sites = _PITCH * (honeycomb + random.normal(0, _STRAY, size=(len(i), 3)) * LEVEL)
        peak = np.array([random.uniform(-0.17, 0.17), 0, -0.1])
        shoulder = tk.around(random.choice([10, 170]), _SHOULDER_OUT)
        for site in sites:
            if tk.length(site / _STAND) <= 1 + 0.2 * tk.noise(site, size_m=0.3, seed=self.key("outline")):
                neighbours = sites[np.argsort(tk.length(sites - site), kind="stable")[1 : _WALLS + 1]] - site
                rises = (
                    1 - tk.length(site - peak) / _PEAK_SPREAD,
                    _SHOULDER - tk.length(site - shoulder) / _SHOULDER_SPREAD,
                )
                columns.append(self.column(site, neighbours, float(tk.smoothstep(0, 0.95, max(rises))), random))
        return columns

    def column(self, site: Array, neighbours: Array, rise: float, random: np.random.Generator) -> Column:
        """Most have broken off level, and a third of them aslant."""
        top = _STUMP + self.parameters.height * rise * random.uniform(0.72, 1.0) + random.uniform(0, _STUMP)
        joints = np.cumsum(random.uniform(0.07, 0.3, size=16)) - 0.05
        joints = np.concatenate([[-1.0], joints[joints < top - _LEAST_TOP_DRUM]])
        slant = 0.3 if random.random() < 0.35 else 0.08
        fracture = tk.unit(random.normal(0, slant, size=3) * LEVEL + Y)
        shifts = random.normal(0, _SLIP, size=(len(joints) + 1, 3))
        return Column(site, tk.unit(neighbours), tk.length(neighbours) / 2, top, fracture, joints, shifts)

    @cached_property
    def rubble(self) -> list[Block]:
        random, blocks = self.random("rubble"), []
        for number in range(7 + round(8 * self.parameters.damage)):
            bearing = random.uniform(-10, 10) + tk.GOLDEN_DEG * number + 60
            at = tk.around(bearing) * _RUBBLE_RING + (0, 0.025, 0)
            if number < _TOPPLED:
                blocks.append(_toppled(at, random))
            else:
                blocks.append(Block.broken(at - (0, 0.015, 0), random.uniform(*_SPLINTER, size=3), random, faces=9))
        return blocks

    @cached_property
    def lean(self) -> Array:
        """How far the columns move aside for each unit that they rise."""
        return tk.around(self.random("lean").uniform(0, 360), np.radians(self.parameters.tilt_deg))

    def drums(self, column: Column, random: np.random.Generator) -> list[Shard]:
        """A column's lengths between its cross joints, upright, each a little out of line and chipped at its rims."""
        lid, parting, drums = column.sloped(_LID), column.sloped(_PARTING), []
        chip, wear = 0.006 + 0.018 * self.parameters.damage, 0.002 + 0.005 * self.parameters.age
        heights, is_wall = np.cumsum(random.uniform(*_DRUM, size=24)), np.arange(_WALLS + 2) < _WALLS
        for low, high in pairwise([-_BURIED, *heights[heights < column.top - _LEAST_TOP_DRUM], column.top]):
            centre, topmost = np.add(column.site, (0, (low + high) / 2, 0)), high == column.top
            faces = np.concatenate([column.faces, [lid if topmost else parting, -parting]])
            walls, ends = (
                column.reach + _OVERLAP + random.normal(0, _SLIP, _WALLS),
                np.full(2, (high - low) / 2 + 0.001),
            )
            askew = random.normal(0, scale=0.035, size=faces.shape) * is_wall[:, None]
            drum = Shard(centre, tk.unit(faces + askew), np.concatenate([walls, ends]), np.where(is_wall, 0.2, 1.0))
            if topmost and random.random() < 0.6 * self.parameters.damage:  # split down its middle
                sites = centre + random.uniform(-0.03, 0.03, size=(8, 3)) * (1, 0.3, 1)
                drums += drum.shattered(sites, count=2, relief=chip, random=random)
            else:
                drum = drum.chipped(count=7, depth=chip * (1 + 0.6 * topmost), random=random)
                drums.append(drum.chipped(count=8, depth=wear, random=random))
        return drums

    @cached_property
    def stones(self) -> list[tk.Mesh]:
        """Every drum, standing or fallen."""
        random = self.random("chips")
        standing = [drum.mesh() for column in self.columns for drum in self.drums(column, random)]
        fallen = [Shard.of(block).chipped(count=8, depth=0.007, random=random).mesh() for block in self.rubble]
        return [drum.moved(self.lean * drum.positions[:, 1:2]) for drum in standing] + fallen

    def outline(self) -> tk.Mesh:
        """From afar each column is one prism, and the joints between them have closed."""
        prisms, corners = [], _PITCH * tk.around(tk.bearings(_WALLS) + 30, radius=0.66)
        for column in self.columns:
            tops = corners + np.outer(column.top - _LID * tk.dot(corners, column.fracture) / column.fracture[1], Y)
            points = column.site + np.vstack([corners - (0, _BURIED, 0), tops])
            prisms.append(tk.convex(points + self.lean * points[:, 1:2]))
        return fused([*prisms, *(Shard.of(block).mesh() for block in self.rubble)], _FLOOR)[0]

    def mass(self, p: Array) -> Array:
        """The field of the weathered mass, on which the anchor is seated."""
        upright, rounding = p - self.lean * p[:, 1:2], 0.003 + 0.006 * self.parameters.age
        rock, x, z = np.full(len(p), 0.05), upright[:, 0].copy(), upright[:, 2].copy()
        for column in self.columns:
            beside = np.square(x - column.site[0]) + np.square(z - column.site[2]) < 0.011
            near = np.flatnonzero(beside & (upright[:, 1] < column.top + 0.07))
            rock[near] = np.minimum(rock[near], column.distance(upright[near] - column.site, rounding))
        for block in self.rubble:
            rock = np.minimum(rock, block.distance(p, rounding=0.008))
        chips = tk.cells(p, size_m=0.06, seed=self.key("chips"))
        rock += 0.06 * self.parameters.damage * np.minimum(chips.border, 0.35) * np.maximum(chips.value - 0.45, 0)
        rough = 0.0012 * tk.noise(p, size_m=0.04, seed=self.key("rough"), octaves=2)
        return tk.smooth_max(rock + rough, _FLOOR - p[:, 1], blend_m=0.01)

    def layout(self) -> tk.Layout:
        low, high = (-0.8, -0.02, -0.7), (0.8, self.parameters.height + 0.2, 0.7)
        form = tk.isosurface(self.mass, low, high, voxel_m=1 / 48).scaled(self.parameters.size)
        return tk.Layout(anchors=[scan_anchor(form)], fitted=60)

    def solid(self) -> tk.Mesh:
        return fused(self.stones, _FLOOR)[0].scaled(self.parameters.size)

    def design(self, quality: float) -> tk.Design:
        size, (rock, owners) = self.parameters.size, fused(self.stones, _FLOOR, _WORN, least=0.3)
        flakes = spalled(flake_m=0.06 * size, amount=0.2, seed=self.key("spall"))
        surfaces = {"rock": tk.Surface(partial(self.paint, tk.lot(owners)), bend=flakes)}
        rock = rock.warped(partial(tk.warp, size_m=0.025, amount_m=0.002, seed=self.key("gnarls"))).scaled(size)
        diagonal_m = 1.5 * size
        near = reduced(rock, _TRIANGLES[0], diagonal_m)
        middle = reduced(near, _TRIANGLES[1], diagonal_m)
        near = crumbled(near, _TRIANGLES[0] + _NOTCHES, self.random("notches"))
        far = reduced(self.outline().scaled(size), _TRIANGLES[2], diagonal_m)
        parts = [tk.Part(rock, (near, middle, far), split_deg=100)]
        return tk.Design(
            parts, surfaces, edge_width_m=0.005 * size, occlusion_reach_m=0.15 * size, beams=self.weeds(near)
        )

    def weeds(self, rock: tk.Mesh) -> list[tk.Beam]:
        """On the steps and the rubble, and thinning out toward the top."""
        size, up = self.parameters.size, tk.unit(area_vectors(rock.positions, rock.faces))[:, 1]
        low = 1.1 - rock.centres[:, 1] / rock.bounds[1, 1]
        steps, walls, lips = (up > 0.6) * low, (np.abs(up) < 0.75) * low * low, (up > 0.3) * (rock.centres[:, 1] > 0)
        cards, scale, random = round(_CARDS * self.parameters.age), _DWARFED * np.sqrt(size), self.random("weeds")
        return [
            *thickets(rock, steps, SHADED, cards, scale=0.8 * scale, random=random),
            *crusts(rock, walls, count=cards // 8, scale=0.8 * scale, random=random),
            craggy_edges(rock, lips, _CRAGS, _CRAG * size, random),
            *mossy_edges(rock, steps + 0.05 * (up > 0.2), 2 * cards, tall_m=0.1 * scale, random=random),
        ]

    def stone(self, t: tk.Texels, drum: Array, wall: Array, broad: Array) -> tk.Paint:
        """A cooling crack advances in steps, and each leaves a band across the face. Rust runs down the walls."""
        (*rock, stain), size = _PALETTES[self.parameters.palette], self.parameters.size
        p = t.position / size
        striae = wall * np.clip(
            3 * tk.noise(p + drum[:, None], size_m=(0.25, 0.02, 0.25), seed=self.key("striae")), -1, 1
        )
        colour = tk.ramp(0.22 + 0.55 * drum + 0.12 * broad + 0.04 * striae, rock)
        paint = tk.Paint(colour, roughness=0.62, height=0.0005 * size * striae)
        paint = grained(paint, t, flake_m=0.12 * size, seed=self.key("grain"))
        runs = tk.noise(p - self.lean * p[:, 1:2], size_m=(0.02, 0.25, 0.02), seed=self.key("runs"), octaves=2)
        rust = 0.55 * wall * tk.smoothstep(0.1, 0.9, 0.6 * runs - broad)
        crease = 0.75 * tk.smoothstep(-0.2, -0.7, t.curvature)
        return paint.layer(rust, colour=stain, roughness=0.85, grime=1.0).layer(crease, colour=_CREASE, grime=1.0)

    def paint(self, tones: Array, t: tk.Texels) -> tk.Paint:
        """Little grows high on the walls, and barnacles only at the foot."""
        size, age = self.parameters.size, self.parameters.age
        p, wall = t.position / size, tk.smoothstep(0.7, 0.4, np.abs(t.normal[:, 1]))
        broad = tk.noise(p, size_m=0.15, seed=self.key("tone"), octaves=3)
        scoured = 0.6 * wall * tk.smoothstep(0.05, 0.4, p[:, 1])
        paint, grown = self.stone(t, t.of_faces(tones), wall, broad), (0.1 + 0.6 * age) * (1 - scoured)
        paint = overgrown(paint, t, grown, silt=0.15, patch_m=0.16 * size, seed=self.key("crust"))
        colony = 0.5 * broad + 0.6 * age - 3 * p[:, 1] - 0.35
        return barnacled(paint, t, colony, shell_m=max(0.008 * size, 5 * t.size_m), seed=self.key("barnacles"))
