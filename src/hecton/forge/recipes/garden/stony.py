"""A coral with a skeleton of stone, and the dead reef that it stands on."""

from collections.abc import Callable

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import P, Rooted
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown, spalled
from hecton.forge.recipes.stone.forms import Block
from hecton.forge.recipes.stone.shards import Shard, fused
from hecton.forge.recipes.stone.thickets import FOOT_WEEDS, thickets

STONY = 0.1
"""The most that stony coral sways."""
_WORN = 0.045
"""How far the footing's edges are rounded, in its radii."""
_CARDS, _WEEDY = 60, 0.035
"""How many sprigs grow on the footing, and up to what height."""


class Stony(Rooted[P]):
    """It has a footing."""

    def footing(self, radius: float, height: float) -> tk.Mesh:
        """The lump of dead reef that it settled on, and the rubble round it."""
        random = self.random("footing")
        lump = Shard.of(Block.broken((0, 0.15 * height, 0), (radius, height, 0.9 * radius), random, 18))
        sites = random.uniform((-radius, 0, -radius), (radius, height, radius), (120, 3))
        shards = lump.shattered(sites, 12, 0.12 * min(radius, 1.5 * height), random)
        for number, bearing in enumerate(random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(8)):
            size = min(radius, 2 * height) * random.uniform(0.35, 0.5) / (1 + 0.3 * number)
            at = tk.around(bearing, radius * (0.74 + 0.025 * number), -0.15 * size)
            shards.append(Shard.of(Block.broken(at, (size, 0.7 * size, size), random)).chipped(8, 0.12 * size, random))
        return (
            fused([shard.mesh() for shard in shards], -0.015, _WORN * radius)[0]
            .tagged(sway=0, phase=0)
            .painted("footing")
        )

    def weeds(self, footing: tk.Mesh) -> list[tk.Beam]:
        """Round the foot, where they hide the line at which it enters the sand."""
        size, y = self.parameters.size, footing.centres[:, 1]
        return thickets(footing, (y > 0) * (y < _WEEDY * size), FOOT_WEEDS, _CARDS, np.sqrt(size), self.random("weeds"))

    def surfaces(self, coral: Callable[[tk.Texels], tk.Paint]) -> dict[str, tk.Surface]:
        """The coral's own painter, and the footing's."""
        bend = spalled(0.05 * self.parameters.size, 0.3, self.key("spall"))
        return {"coral": tk.Surface(coral), "footing": tk.Surface(self._paint_footing, bend=bend)}

    def _paint_footing(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        tone, cups = (
            tk.noise(t.position, 0.1 * size, self.key("stone"), 2),
            tk.cells(t.position, 0.018 * size, self.key("cups")),
        )
        paint = grained(
            tk.Paint(tk.ramp(0.5 + 0.3 * tone, ["#5c5444", "#9c9078"]), 0.85, substance="limestone"),
            t,
            0.08 * size,
            self.key("grain"),
        )
        # The cups of the coral that it once was still show in places.
        pits = tk.smoothstep(0.0, 0.2, np.minimum(0.25 + 0.5 * tone, 0.45) - cups.distance)
        paint = paint.tinted(1 - 0.4 * pits).raised(-0.003 * size * pits)
        paint = overgrown(paint, t, 0.35 + 0.25 * (t.normal[:, 1] < 0.6), 0.1, 0.09 * size, self.key("crust"))
        return barnacled(paint, t, -tone - 0.45, max(0.012 * size, 6 * t.size_m), self.key("barnacles"))
