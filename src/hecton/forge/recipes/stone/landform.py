"""What large bedded rocks share: a mass is broken into blocks, and reef life settles on it."""

from abc import abstractmethod
from functools import cached_property, partial
from typing import ClassVar, Literal, TypeVar

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.stone.bedrock import Bedrock, fouled, fretted, lushness
from hecton.forge.recipes.stone.crusts import spalled
from hecton.forge.recipes.stone.forms import Block
from hecton.forge.recipes.stone.outlines import craggy_edges, crumbled
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import SHADED, SUNLIT, crusts, mossy_edges, thickets
from hecton.forge.toolkit import Array

_FLOOR, _WORN, _LEAST_WORN = -0.02, 0.013, 0.45
"""Where it is cut off, how far its edges are rounded, and the share of that which every edge has."""
_BOUNDS = ((-0.55, 0.04, -0.3), (0.55, 0.8, 0.3))
_FALLEN_RADII = ((0.8, 0.5, 0.7), (1.2, 0.9, 1.1))
_TRIANGLES = (17_000, 17_900)
"""At the lowest and highest quality. So large a thing needs nearly all of its ceiling, or its edges are straight."""
_SHAPED = 0.9
"""The share of those that give the stone its shape. The rest break its outline."""
_HOLLOWS, _HOLLOW_RADII = 14, (1.2, 1, 0.7)
_CARDS, _CARD_TRIANGLES = (260, 300, 200, 60, 1700), (4, 4, 4, 6, 4)
"""What a fully grown rock has: sprigs in the sun and in the shade, lengths of moss, crusts, and crags."""
_MOSS_M, _CRAGS_M, _GROWN_M = 0.12, 0.075, 12.0
"""The heights of the moss and the crags, and the size of rock below which all weeds are dwarfed."""


class LandformParameters(tk.Parameters):
    size: float
    palette: Literal["limestone", "sandstone", "shale"] = "limestone"
    """The kind of rock."""
    age: float = Field(0.6, ge=0.0, le=1.0)
    """How much lives on it."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How far its soft beds have worn back, and how deeply its blocks are chipped."""
    silt: float = Field(0.4, ge=0.0, le=1.0)
    """How much silt lies on its ledges."""


P = TypeVar("P", bound=LandformParameters)


class Landform(tk.Recipe[P]):
    """It is modelled one unit wide, and scaled last."""

    family = "geology"
    joint: ClassVar[float]
    """The width of a typical block."""
    dip: ClassVar[float] = 0.46
    """The slope of its beds. Level ones would read as courses of masonry."""
    strays: ClassVar[float] = 0.04
    """How readily weeds take to bare stone, beside a patch of turf."""
    undercut: ClassVar[float] = 0.0
    """How far every thin bed has worn back, in blocks, so that none juts out alone."""

    @abstractmethod
    def mass(self, p: Array) -> Array:
        """The field of the rock before it cracked."""

    @abstractmethod
    def talus(self) -> Array:
        """Where fallen blocks lie."""

    def trimmed(self, block: Shard) -> Shard | None:
        """A last say on each block."""
        return block

    def is_free(self, p: Array) -> Array:
        """Where things may grow."""
        return np.asarray(p[:, 1] > 0.02)

    @cached_property
    def bedrock(self) -> Bedrock:
        return Bedrock.laid(self.joint, self.dip, self.random("beds"))

    def hollows(self) -> list[tk.Mesh]:
        """Pockets that the sea has dissolved, in groups that run along the beds."""
        random = self.random("hollows")
        places = random.uniform(*_BOUNDS, size=(6000, 3))
        places = places[(np.abs(self.mass(places)) < 0.008) & self.is_free(places)]
        groups = tk.noise(places, size_m=(0.3, 0.1, 0.3), seed=self.key("hollows"))
        order, made = np.argsort(groups + 0.8 * random.random(len(places))), []
        for number, at in enumerate(places[order[: round(_HOLLOWS * (0.5 + self.parameters.damage))]]):
            ball = tk.globe(2).warped(partial(tk.warp, size_m=1.2, amount_m=0.2, seed=number))
            radius = self.joint * (0.2 + 0.2 / (1 + 0.25 * number))
            made.append(ball.scaled(radius * np.array(_HOLLOW_RADII)).placed(at, self.bedrock.up))
        return made

    def fallen(self, number: int, at: Array, random: np.random.Generator) -> Shard:
        """A block of the talus, half sunk. Each is smaller than the last."""
        radii = 0.6 * self.joint / (1 + 0.16 * number) * random.uniform(*_FALLEN_RADII)
        block = Block.broken(at + radii * (0, 0.3, 0), radii, random, faces=9)
        return Shard.of(block).chipped(count=6, depth=0.15 * radii[0], random=random)

    @cached_property
    def rock(self) -> tuple[tk.Mesh, Array]:
        """The stone, and a tone from 0 to 1 for each face, which is the same all over a block."""
        random = self.random("blocks")
        cracked = self.bedrock.blocks(self.mass, self.parameters.damage, random, self.undercut)
        blocks = list(filter(None, map(self.trimmed, cracked)))
        blocks += [self.fallen(number, at, random) for number, at in enumerate(self.talus())]
        mesh, owners = fused([block.mesh() for block in blocks], _FLOOR, _WORN, self.hollows(), _LEAST_WORN)
        pieces = mesh.pieces()
        stands = np.isin(pieces, pieces[mesh.centres[:, 1] < 0])
        return fretted(mesh.subset(stands), self.bedrock.up, self.joint, self.key("frets")), tk.lot(owners[stands])

    @property
    def stone(self) -> tk.Mesh:
        return self.rock[0].scaled(self.parameters.size)

    @property
    def cover(self) -> float:
        """Weeds settle sooner than corals do."""
        return min(1.6 * self.parameters.age, 1.0)

    def weeds(self, ground: tk.Mesh) -> list[tk.Beam]:
        """Most grow along the lips of the ledges, where the current brings their food."""
        (size, age), random = (self.parameters.size, self.parameters.age), self.random("weeds")
        normals = ground.vertex_normals()[ground.faces]
        up, lip = normals[..., 1].mean(axis=1), 1.08 - tk.length(normals.mean(axis=1))
        lush = tk.smoothstep(-0.12, 0.1, lushness(ground.centres, up, size, age, self.key("crust"))) + self.strays
        lush, scale = lush * self.is_free(ground.centres / size), min(np.sqrt(size / _GROWN_M), 1.0)
        sunlit, shaded, moss, crusted, crags = (round(self.cover * count) for count in _CARDS)
        is_ledge, is_wall, is_steep = up > 0.3, np.abs(up) < 0.5, np.abs(up) < 0.75
        return [
            *thickets(ground, lip * lush * is_ledge, SUNLIT, sunlit, scale, random),
            *thickets(ground, lush * is_wall, SHADED, shaded, scale, random),
            *mossy_edges(ground, lush * (up > 0), moss, _MOSS_M * scale, random),
            craggy_edges(ground, ground.centres[:, 1] > 0, crags, _CRAGS_M * scale, random),
            *crusts(ground, lush * lush * is_steep, crusted, scale, random),
        ]

    def design(self, quality: float) -> tk.Design:
        size, (least, most) = self.parameters.size, _TRIANGLES
        room = int(tk.mix(least, most, quality) - self.cover * np.multiply(_CARDS, _CARD_TRIANGLES).sum())
        near = crumbled(reduced(self.stone, round(_SHAPED * room), diagonal_m=1.3 * size), room, self.random("crags"))
        flakes = spalled(flake_m=0.45 * self.joint * size, amount=0.14, seed=self.key("spall"), across=self.bedrock.up)
        parts, surfaces = [tk.Part(self.stone, (near,), split_deg=100)], {"rock": tk.Surface(self.paint, bend=flakes)}
        return tk.Design(
            parts, surfaces, edge_width_m=0.004 * size, occlusion_reach_m=0.08 * size, beams=self.weeds(near)
        )

    def paint(self, t: tk.Texels) -> tk.Paint:
        given = self.parameters
        stone = self.bedrock.paint(t, given.size, given.palette, t.of_faces(self.rock[1]), self.key("stone"))
        return fouled(stone, t, given.size, given.age, given.silt, self.key("crust"))
