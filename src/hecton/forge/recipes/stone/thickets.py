"""Weeds and soft corals, on cards from the trim sheet. They cost four triangles each, so a rock can have hundreds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.outlines import Edges
from hecton.forge.toolkit import Array

_UP = np.array([0.0, 1.0, 0.0])
_LARGE_M = 0.6
"""A taller kind is still drawn at LOD1."""
_SUNK = 0.1
"""How much of a card is inside the rock."""


class Kind(NamedTuple):
    sprig: str
    height_m: float
    share: float
    """Of all the clumps."""
    clump: int = 2
    """How many cards grow together."""


LOW_WEEDS = (
    Kind("turf", height_m=0.3, share=0.4),
    Kind("wrack", height_m=0.42, share=0.2),
    Kind("coins", height_m=0.26, share=0.12),
    Kind("dulse", height_m=0.34, share=0.12),
)
FOOT_WEEDS = (
    Kind("wrack", height_m=0.1, share=0.4),
    Kind("dulse", height_m=0.1, share=0.35),
    Kind("turf", height_m=0.1, share=0.25),
)
"""For hiding the line at which a small thing enters the sand."""
SUNLIT = (
    *LOW_WEEDS,
    Kind("whips", height_m=0.85, share=0.07),
    Kind("lace", height_m=1.25, share=0.05),
    Kind("fan", height_m=1.5, share=0.05),
)
SHADED = (
    Kind("dulse", height_m=0.28, share=0.35),
    Kind("wrack", height_m=0.3, share=0.25),
    Kind("soft_coral", height_m=0.32, share=0.2),
    Kind("plumes", height_m=0.3, share=0.2),
)
_CRUSTS = {"nodules": (0.6, 0.32), "barnacles": (0.4, 0.26)}
"""Each one's share, and its width in metres."""


def _patches(ground: tk.Mesh, size_m: float, random: np.random.Generator) -> Array:
    return tk.smoothstep(0.1, 0.7, tk.noise(ground.centres, size_m, int(random.integers(1 << 30))))


def thickets(
    ground: tk.Mesh, liking: Array, kinds: Sequence[Kind], cards: int, scale: float, random: np.random.Generator
) -> list[tk.Beam]:
    """Up to that many cards, on the faces that they have a `liking` for. Each kind keeps to its own patches."""
    made, reach = [], cards / sum(kind.share * kind.clump for kind in kinds)
    for kind in kinds:
        height_m = kind.height_m * scale
        patches = _patches(ground, size_m=2.2 * scale, random=random)
        count, density = int(reach * kind.share), liking * (0.1 + patches) * (ground.centres[:, 1] > 0) + 1e-12
        clumps = tk.scatter(ground, count, random, spacing_m=0.4 * height_m, density=density)
        roots, normals = (each.repeat(kind.clump, 0) for each in clumps)
        # The cards of a clump cross at its root, so that it is never seen edge-on.
        turns = (np.arange(len(roots)) + 0.5) * 180 / kind.clump + random.normal(0, scale=12, size=len(roots))
        faces = tk.rotate((normals + 1e-3) * tk.LEVEL, tk.turn(_UP, turns))
        to_light = (0.8 + kind.height_m) * _UP  # the taller, the more upright
        ups = tk.unit(0.7 * normals + to_light + random.normal(0, scale=0.15, size=roots.shape))
        ups *= height_m * random.uniform(0.55, 1.1, (len(roots), 1))
        lit_as, last_lod = normals + 0.8 * _UP, int(kind.height_m > _LARGE_M)
        made.append(tk.sprigs(kind.sprig, roots - _SUNK * ups, ups, faces, lit_as, last_lod))
    return made


def crusts(ground: tk.Mesh, liking: Array, count: int, scale: float, random: np.random.Generator) -> list[tk.Beam]:
    """Up to that many raised patches of coralline and barnacles."""
    made = []
    for name, (share, wide_m) in _CRUSTS.items():
        colonies = liking * _patches(ground, size_m=1.3 * scale, random=random) + 1e-12
        seats, outward = tk.scatter(
            ground, int(share * count), random, spacing_m=0.55 * wide_m * scale, density=colonies
        )
        made.append(tk.cushions(name, seats, outward, wide_m * scale * random.uniform(0.6, 1.2, len(seats)), ground))
    return made


def mossy_edges(
    ground: tk.Mesh, liking: Array, cards: int, tall_m: float, random: np.random.Generator
) -> list[tk.Beam]:
    """Moss that hides how straight the ledges' lips are. It stands on the upper ones, and hangs red from the lower."""
    every = Edges.of(ground.positions, ground.faces)
    levelness = 1 - 0.8 * np.abs(tk.unit(every.span)[:, 1])
    worth = every.keenness * liking.repeat(3) * every.is_first * levelness
    picked = np.argsort(-worth * random.uniform(0.5, 1, len(worth)), kind="stable")[:cards]
    edges = ground.positions[every.ends[picked]]
    outward = tk.unit(every.outward[picked, None] + ground.vertex_normals()[every.ends[picked]])
    is_lit = outward[:, :, 1].mean(axis=1) > -0.1
    reach = tk.unit(0.6 * outward + np.where(is_lit, 1, -1)[:, None, None] * _UP)
    reach *= tall_m * random.uniform(0.5, 1.4, (len(picked), 2, 1))
    return [
        tk.fringe(strip, edges[own] - _SUNK * reach[own], reach[own], outward[own] + 0.5 * _UP)
        for strip, own in (("moss", is_lit), ("red_moss", ~is_lit))
    ]
