"""An open terrain tile with a pinned border, and a two-sided weed that has a mesh of its own at every LOD."""

import numpy as np

from hecton.forge import toolkit as tk


class Tile(tk.Recipe[tk.Parameters]):
    name = "tile"
    family = "geology"

    def declare(self):
        return tk.Declaration("rock_medium", 4.0, open=True, cells_across=4)

    def layout(self):
        return tk.Layout([tk.hull("Ground", tk.box((4, 0.5, 4)).moved((0, -0.25, 0)).positions)])

    def weed(self, rows):
        y, x = np.meshgrid(np.linspace(-0.2, 1, rows), (-0.1, 0.1), indexing="ij")
        return tk.sheet(np.dstack([x, y, 0.2 * y * y])).painted("weed")

    def design(self, quality):
        x, z = np.meshgrid(np.linspace(-2, 2, 81), np.linspace(2, -2, 81))
        height = 0.3 * tk.noise(np.dstack([x, 0 * x, z]), 1.0, self.key("dunes"), 3)
        border = np.maximum(np.abs(x), np.abs(z)) == 2
        ground = tk.sheet(np.dstack([x, height, z]), pinned=border)
        weed = tk.Part.clean(self.weed(9), self.weed(5), self.weed(3))
        return tk.Design([tk.Part(ground), weed], {"sand": self.paint, "weed": tk.Surface(self.paint, two_sided=True)})

    def paint(self, t):
        return tk.mottled(tk.Paint("#b0a080"), t, 0.3)
