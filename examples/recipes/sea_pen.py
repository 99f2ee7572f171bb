"""A plant made of sweeps and sheets, with meshes of its own for each LOD.

hecton forge examples/recipes/sea_pen.py --preview sea_pen.png
"""

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk


class SeaPenParameters(tk.Parameters):
    height: float = Field(0.9, ge=0.3, le=1.5)
    """In metres."""
    current: float = Field(0.5, ge=0.0, le=1.0)
    """How far it leans toward +X."""


class SeaPen(tk.Recipe[SeaPenParameters]):
    """A feather of glowing leaves on a fleshy stalk."""

    name = "sea_pen"
    family = "flora"

    def declare(self):
        return tk.Declaration("flora", self.parameters.height, thin=True)

    def layout(self):
        root = tk.Collider.sphere("Root", (0, 0.05, 0), 0.1, trigger=True)
        return tk.Layout([root], anchors=[tk.Marker.at("Cut", (0, 0.12, 0.02))], sway_m=0.1)

    def spine(self, t):
        lean = 0.3 * self.parameters.current
        return self.parameters.height * tk.spline([(0, -0.02, 0), (0.15 * lean, 0.5, 0.02), (lean, 1, -0.04)], t)

    def stalk(self, rows, sides):
        t = np.linspace(0, 1, rows)
        radius = self.parameters.height * tk.spline([0.03, 0.034, 0.018, 0.014, 0.012, 0.008, 0.0], t)
        return tk.sweep(self.spine(t), radius, sides, sway=tk.sway(t - 0.05, 0.95)).painted("stalk")

    def leaves(self, rows, columns):
        random, leaves = self.random("leaves"), []
        t, across = np.linspace(0, 1, rows)[:, None], np.linspace(-1, 1, columns)
        for index, rise in enumerate(np.linspace(0.28, 0.94, 22)):
            reach = self.parameters.height * tk.spline([0.12, 0.27, 0.25, 0.1], (rise - 0.28) / 0.66)
            width = 0.15 * reach * tk.spline([0.2, 0.9, 1.0, 0.7, 0.0], t) * across
            curl = random.uniform(0.15, 0.35) * reach * t * t + 0.4 * np.abs(width)
            grid = np.dstack(np.broadcast_arrays(reach * t, width + 0.45 * reach * t * t, curl))
            leaf = tk.sheet(grid, 0.004, sway=tk.sway(rise + 0.1 * t[:, 0], 1.0), phase=rise)
            leaves.append(leaf.scaled((1 if index % 2 else -1, 1, 1)).moved(self.spine(rise)))
        return tk.join(leaves).painted("leaf")

    def design(self, quality):
        rows = 9 + round(4 * quality)
        stalk = tk.Part(self.stalk(80, 32), lods=(self.stalk(2 * rows, 12),))
        leaves = tk.Part(self.leaves(24, 9), lods=(self.leaves(rows, 5),))
        return tk.Design([stalk, leaves], {"stalk": self.paint_stalk, "leaf": self.paint_leaf})

    def paint_stalk(self, t):
        warts = tk.cells(t.position, 0.012, self.key("warts"))
        paint = tk.Paint(tk.ramp(t["along"], ["#7d4a33", "#d9823a", "#f0b765"]), 0.5, height=-0.002 * warts.distance)
        return tk.mottled(paint, t, 0.05)

    def paint_leaf(self, t):
        ribs = tk.sin(60 * t["along"] - 9 * np.abs(t["across"]))
        rim = tk.smoothstep(0.65, 0.95, np.abs(t["across"])) * tk.smoothstep(0.0, 0.8, ribs)
        paint = tk.Paint(tk.ramp(t["along"], ["#d9823a", "#c4452f", "#8c2450"]), 0.45, height=0.0005 * ribs)
        return tk.mottled(paint, t, 0.05).layer(rim, colour="#bff7ee", emission="#1a8f86")
