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
SKELETON = "#c4bca4"
"""What shows where a coral has been bitten or snapped."""
_WORN = 0.045
"""How far the footing's edges are rounded, in its radii."""
_CARDS, _WEEDY = 60, 0.035
"""How many sprigs grow on the footing, and up to what height."""
_RUBBLE, _RUBBLE_SIZE = 8, (0.35, 0.5)
"""How many loose stones lie round it, and the first one's size beside its own."""
_DEAD_REEF = ("#5c5444", "#9c9078")
_BLOTCH, _CUP, _CUP_DEPTH, _FLAKE, _CRUST, _BARNACLE = 0.1, 0.018, 0.003, 0.08, 0.09, 0.012
"""The sizes of the footing's marks."""


def _rubble(number: int, bearing: float, radius: float, height: float, random: np.random.Generator) -> Shard:
    """Each stone is smaller than the last, and lies farther out."""
    size = min(radius, 2 * height) * random.uniform(*_RUBBLE_SIZE) / (1 + 0.3 * number)
    at = tk.around(bearing, radius=radius * (0.74 + 0.025 * number), y=-0.15 * size)
    stone = Shard.of(Block.broken(at, radii=(size, 0.7 * size, size), random=random))
    return stone.chipped(8, 0.12 * size, random)


def stone_part(footing: tk.Mesh, *lods: tk.Mesh) -> tk.Part:
    """A footing, whose edges stay sharper than a plant's."""
    return tk.Part(footing, lods, split_deg=45)


class Stony(Rooted[P]):
    """It has a footing."""

    def footing(self, radius: float, height: float) -> tk.Mesh:
        """The lump of dead reef that it settled on, and the rubble round it."""
        random = self.random("footing")
        middle, radii = (0, 0.15 * height, 0), (radius, height, 0.9 * radius)
        lump = Shard.of(Block.broken(middle, radii, random, faces=18))
        sites = random.uniform((-radius, 0, -radius), (radius, height, radius), size=(120, 3))
        chip = 0.12 * min(radius, 1.5 * height)
        shards = lump.shattered(sites, 12, chip, random)
        for number, bearing in enumerate(random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(_RUBBLE)):
            shards.append(_rubble(number, bearing, radius, height, random))
        stone, _ = fused([shard.mesh() for shard in shards], -0.015, _WORN * radius)
        return stone.tagged(sway=0, phase=0).painted("footing")

    def weeds(self, footing: tk.Mesh) -> list[tk.Beam]:
        """Round the foot, where they hide the line at which it enters the sand."""
        size, y = self.parameters.size, footing.centres[:, 1]
        return thickets(footing, (y > 0) * (y < _WEEDY * size), FOOT_WEEDS, _CARDS, np.sqrt(size), self.random("weeds"))

    @property
    def stone_surface(self) -> tk.Surface:
        bend = spalled(flake_m=0.05 * self.parameters.size, amount=0.3, seed=self.key("spall"))
        return tk.Surface(self._paint_footing, bend=bend)

    def surfaces(self, coral: Callable[[tk.Texels], tk.Paint]) -> dict[str, tk.Surface]:
        """The coral's own painter, and the footing's."""
        return {"coral": tk.Surface(coral), "footing": self.stone_surface}

    def _paint_footing(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        tone = tk.noise(t.position, _BLOTCH * size, self.key("stone"), octaves=2)
        bare = tk.Paint(tk.ramp(0.5 + 0.3 * tone, _DEAD_REEF), roughness=0.85, substance="limestone")
        paint = grained(bare, t, _FLAKE * size, self.key("grain"))
        # The cups of the coral that it once was still show in places.
        cups, cup_width = tk.cells(t.position, _CUP * size, self.key("cups")), np.minimum(0.25 + 0.5 * tone, 0.45)
        pits = tk.smoothstep(0.0, 0.2, cup_width - cups.distance)
        paint = paint.tinted(1 - 0.4 * pits).raised(-_CUP_DEPTH * size * pits)
        is_wall = t.normal[:, 1] < 0.6
        paint = overgrown(paint, t, age=0.35 + 0.25 * is_wall, silt=0.1, patch_m=_CRUST * size, seed=self.key("crust"))
        shell_m = max(_BARNACLE * size, 6 * t.size_m)
        return barnacled(paint, t, colony=-tone - 0.45, shell_m=shell_m, seed=self.key("barnacles"))
