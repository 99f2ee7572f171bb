"""A coral with a skeleton of stone, and the dead reef that it stands on."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import P, Rooted
from hecton.forge.recipes.stone.crusts import barnacled, grained, overgrown
from hecton.forge.recipes.stone.forms import Block, around
from hecton.forge.toolkit import Array

STONY = 0.1
"""The most that stony coral sways."""


class Stony(Rooted[P]):
    """It has a footing."""

    def footing(self, radius: float, height: float) -> tk.Mesh:
        """The lump of dead reef that it settled on."""
        random = self.random("footing")
        blocks = [Block.broken((0, 0.15 * height, 0), (radius, height, 0.9 * radius), random)]
        for bearing in random.uniform(0, 360) + np.array([0, 105, 215]):
            size = radius * random.uniform(0.35, 0.55)
            blocks.append(Block.broken(around(bearing, 0.85 * radius), (size, min(size, 0.75 * height), size), random))

        def field(p: Array) -> Array:
            rock = np.min([block.distance(p, 0.2 * radius) for block in blocks], axis=0)
            pores = tk.smoothstep(0.45, 0.1, tk.cells(p, 0.3 * radius, self.key("pores")).distance)
            rock += radius * (0.05 * pores + 0.04 * tk.noise(p, 0.4 * radius, self.key("footing"), 2))
            return tk.smooth_max(rock, -0.015 - p[:, 1], 0.01)

        reach = 1.7 * radius
        rock = tk.isosurface(field, (-reach, -0.03, -reach), (reach, 1.6 * height, reach), radius / 26, 0.05)
        return rock.tagged(sway=0, phase=0).painted("footing")

    def paint_footing(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        paint = grained(tk.Paint("#7a7262", 0.85), t, 0.08 * size, self.key("grain"))
        paint = overgrown(paint, t, 0.8, 0.15, 0.1 * size, self.key("crust"))
        colony = tk.noise(t.position, 0.12 * size, self.key("colony")) - 0.15
        return barnacled(paint, t, colony, max(0.016 * size, 7 * t.size_m), self.key("barnacles"))
