"""A gorgonian, which spreads one flat net across the current."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Rooted, RootedParameters
from hecton.forge.recipes.stone.forms import around
from hecton.forge.toolkit import Array

_PALETTES = {  # trunk, branch, net, young edge
    "crimson": ("#4c1418", "#8c1c28", "#b03434", "#dc8468"),
    "violet": ("#2c1848", "#6430a0", "#a868dc", "#ecc8f8"),
    "gold": ("#542c0c", "#c06c14", "#f4ac28", "#fff0a8"),
}
_STALK, _STEP, _SPACING = 0.1, 0.03, 0.036
"""The bare stalk's height, a twig's growth in one step, and the room between twigs."""
_TWIG, _MESH, _THREAD = 0.0024, 0.0145, 0.2
"""A twig's radius, the width of the net's holes, and its threads' as a share of that."""
_RIBS = 22
"""How many of its branches are modelled. The rest are cut out of the net."""


class SeaFanParameters(RootedParameters):
    size: float = Field(1.2, ge=0.3, le=3.0)
    """Height in metres."""
    palette: Literal["crimson", "violet", "gold"] = "crimson"
    """Its colours."""


class SeaFan(Rooted[SeaFanParameters]):
    """A lacy fan on a forked trunk, which light shines through."""

    name = "sea_fan"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora", size, thin=True, cells_across=2 if size < 1.7 else 1)

    @cached_property
    def lobes(self) -> tuple[Array, Array]:
        """Bearings from +X toward +Y, in degrees, and how far the fan reaches along each."""
        random = self.random("lobes")
        bearings = np.linspace(random.uniform(0, 35), random.uniform(145, 180), 9)
        reach = random.uniform(0.72, 1.0, 9) * (0.5, 0.78, 0.92, 1, 1, 1, 0.92, 0.78, 0.5)
        return bearings, reach * (1 - _STALK) / reach.max()

    def flat(self, across: Array, out: Array) -> Array:
        """Places in the fan's plane, by shares of its spread and of its reach."""
        bearings, reach = (tk.spline(values, across) for values in self.lobes)
        return np.asarray(around(bearings, reach * out)[..., [0, 2, 1]] + (0, _STALK, 0))

    def bowed(self, p: Array) -> Array:
        """The current cups it, and it ripples toward its edge."""
        x, y = p[..., 0], p[..., 1]
        cup = (0.25 + 0.35 * self.parameters.current) * (x * x + 0.5 * y * y)
        return np.asarray(
            p + (cup + 0.1 * y * tk.noise(p * (1, 1, 0), 0.4, self.key("ripples")))[..., None] * (0, 0, 1)
        )

    @cached_property
    def skeleton(self) -> tk.Growth:
        across, out = self.random("food").random((2, 2600))
        return tk.grow([(0, _STALK, 0)], self.flat(across, 0.96 * np.sqrt(out)), _STEP, _SPACING / 2, most_nodes=1100)

    @cached_property
    def radii(self) -> Array:
        return self.skeleton.radii(_TWIG, 3.2)

    def grown(self, mesh: tk.Mesh) -> tk.Mesh:
        """Bowed, swaying, turned across the current and at its true size."""
        away = tk.length(mesh.positions)
        mesh = mesh.tagged(flat=mesh.positions, sway=tk.sway(away - 0.04, 0.85), phase=np.clip(away, 0, 1))
        return mesh.warped(self.bowed).turned((0, 1, 0), -self.parameters.current_deg).scaled(self.parameters.size)

    def net(self, rows: int, columns: int) -> tk.Mesh:
        grid = self.flat(*np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
        return self.grown(tk.sheet(grid)).painted("net")

    def ribs(self, count: int, sides: int, stride: int) -> tk.Mesh:
        foot = np.array([(0, -0.02, 0), (0, 0.004, 0), (0, 0.02, 0), (0, 0.5 * _STALK, 0), (0, 1.08 * _STALK, 0)])
        made = [tk.sweep(foot, self.radii[0] * np.array([3.2, 3.0, 1.5, 1.1, 1.1]), 2 * sides, up=(1, 0, 0))]
        for run in sorted(self.skeleton.branches(), key=len, reverse=True)[:count]:
            nodes = np.append(run[:-1:stride], run[-1])
            girth = np.append(self.radii[nodes[1:]], 0.0)
            made.append(tk.sweep(self.skeleton.positions[nodes], girth, sides, up=(0, 0, 1)))
        return self.grown(tk.join(made)).painted("rib")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        anchors = [tk.Marker.at("Cut", (0, 0.5 * _STALK * size, 0)), tk.Marker.at("Scan", (0, 0.5 * size, 0))]
        return tk.Layout([self.root(0.12)], anchors, sway_m=0.06 * size)

    def design(self, quality: float) -> tk.Design:
        net = tk.Part.clean(self.net(12, 49), self.net(6, 25), self.net(4, 13))
        ribs = tk.Part.clean(self.ribs(_RIBS, 5, 1), self.ribs(_RIBS // 3, 3, 2), self.ribs(1, 3, 4))
        surfaces = {"net": tk.Surface(self.paint_net, "cutout"), "rib": tk.Surface(self.paint_rib, "cutout")}
        return tk.Design([net, ribs], surfaces, occlusion_reach_m=0.05 * self.parameters.size)

    def paint_rib(self, t: tk.Texels) -> tk.Paint:
        colour = tk.ramp(tk.length(t["flat"]), _PALETTES[self.parameters.palette][:3], (0.0, 0.22, 0.7))
        return tk.mottled(tk.Paint(colour, 0.75, substance="coral"), t, 0.02 * self.parameters.size)

    def paint_net(self, t: tk.Texels) -> tk.Paint:
        _, branch, net, edge = _PALETTES[self.parameters.palette]
        p, skeleton = t["flat"] * (1, 1, 0), self.skeleton
        ends = skeleton.positions[skeleton.parents[1:]], skeleton.positions[1:]
        to_twig = tk.sd_limbs(p, *ends, self.radii[1:], self.radii[1:], 0.0)[0]
        # Threads join neighbouring twigs, except at the growing edge and where it has torn.
        torn = tk.smoothstep(0.0, 0.2, tk.noise(p, 0.13, self.key("tears"), 2) - 1.05 + 0.7 * self.parameters.damage)
        thread = _THREAD * (1 - 1.5 * torn) * tk.smoothstep(0.028, 0.014, to_twig) - 0.02
        inside = np.maximum(-to_twig, 0.5 * _MESH * (thread - tk.cells(p, _MESH, self.key("net")).border))
        out = t["along"] + 0.12 * tk.noise(p, 0.15, self.key("tone"), 2)
        colour = tk.ramp(out + 0.25 * tk.smoothstep(-0.002, 0.003, to_twig), [branch, net, edge], (0.2, 0.85, 1.3))
        opacity = 0.56 + inside * self.parameters.size / (2.5 * t.size_m)
        return tk.Paint(
            colour, 0.7, height=self.parameters.size * np.clip(inside, 0, 0.003), opacity=opacity, substance="frond"
        )
