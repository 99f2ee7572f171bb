"""A gorgonian, which spreads its flat nets across the current."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import Stony
from hecton.forge.toolkit import Array

_PALETTES = {  # trunk, branch, net, young edge
    "crimson": ("#482820", "#68242c", "#702c30", "#b88070"),
    "violet": ("#2c1848", "#6430a0", "#a868dc", "#ecc8f8"),
    "gold": ("#542c0c", "#c06c14", "#f4ac28", "#fff0a8"),
}
_STALK, _STEP, _SPACING = 0.11, 0.018, 0.024
"""The bare stalk's height, a twig's growth in one step, and the room between twigs."""
_TWIG, _MESH, _THREAD = 0.0019, 0.015, 0.0008
"""A twig's radius, the width of the net's holes, and half that of its threads."""
_TAPER = ((0, 5), (0.45, 1.0))
"""Steps from a tip, and the share of its radius that a twig has there."""
_HOLES = 170
"""Across the widest net."""
_FRONDS = (((28, 52), (128, 150), 0.92, 0), ((12, 30), (70, 88), 0.72, 30), ((92, 110), (150, 168), 0.66, 36))
"""Each one's ranges of first and last bearing, its reach, and how far it is turned out of the main one's plane."""
_RIB_LOADS = (8, 26, 90)
"""At each LOD, a branch is modelled if it feeds this many twigs. The rest are cut out of the net."""
_FOOTING = (0.19, 0.06)
"""The radius and height of the stone that it settled on."""


@dataclass(frozen=True)
class Frond:
    """One flat lobe of the fan."""

    bearings: Array
    """From +X toward +Y, in degrees."""
    reach: Array
    turn_deg: float
    food: Array

    def flat(self, across: Array, out: Array) -> Array:
        """Places in its plane, by shares of its spread and of its reach."""
        bearings, reach = tk.spline(self.bearings, across), tk.spline(self.reach, across)
        return np.asarray(tk.around(bearings, reach * out)[..., [0, 2, 1]] + (0, _STALK, 0))

    @cached_property
    def skeleton(self) -> tk.Growth:
        food = self.flat(0.05 + 0.9 * self.food[0], 0.95 * np.sqrt(self.food[1]))
        return tk.grow([(0, _STALK, 0)], food, _STEP, _SPACING / 2, most_nodes=1500)

    @cached_property
    def radii(self) -> Array:
        """The last few steps of a twig taper to its bud."""
        steps_left = np.zeros(len(self.skeleton.parents))
        for node, parent in reversed(list(enumerate(self.skeleton.parents))[1:]):
            steps_left[parent] = max(steps_left[parent], steps_left[node] + 1)
        return np.asarray(self.skeleton.radii(_TWIG, 3.6) * np.interp(steps_left, *_TAPER))

    def to_twig(self, p: Array) -> Array:
        ends = self.skeleton.positions[self.skeleton.parents[1:]], self.skeleton.positions[1:]
        return tk.sd_limbs(p, *ends, self.radii[1:], self.radii[1:], 0.0)[0]

    def ribs(self, least_load: int, sides: int, stride: int) -> tk.Mesh:
        """Each tapers into the twig that carries on from it."""
        made = []
        for run in self.skeleton.branches():
            run = run[self.skeleton.loads[run] >= least_load]
            if len(run) > 2:
                nodes = np.append(run[:-1:stride], run[-1])
                made.append(
                    tk.sweep(
                        self.skeleton.positions[nodes],
                        np.append(1.15 * self.radii[nodes[1:]], 0.0),
                        sides,
                        up=(0, 0, 1),
                    )
                )
        return tk.join(made)


class SeaFanParameters(RootedParameters):
    size: float = Field(1.2, ge=0.3, le=3.0)
    """Height in metres."""
    palette: Literal["crimson", "violet", "gold"] = "crimson"
    """Its colours."""


class SeaFan(Stony[SeaFanParameters]):
    """Three lacy fronds on one rooted stalk, which light shines through."""

    name = "sea_fan"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora", size, thin=True, cells_across=2 if size < 1.7 else 1)

    @cached_property
    def fronds(self) -> list[Frond]:
        random, made = self.random("fronds"), []
        for first, last, reach, turn_deg in _FRONDS:
            bearings = np.linspace(random.uniform(*first), random.uniform(*last), 8)
            lobes = reach * random.uniform(0.82, 1.0, 8) * (0.55, 0.85, 0.97, 1, 1, 0.97, 0.85, 0.55)
            made.append(Frond(bearings, lobes, turn_deg * random.uniform(0.6, 1.3), random.random((2, 2600))))
        return made

    def bowed(self, p: Array) -> Array:
        """The current cups it, and it ripples toward its edge."""
        x, y = p[..., 0], p[..., 1]
        cup = (0.25 + 0.35 * self.parameters.current) * (x * x + 0.5 * y * y)
        return np.asarray(
            p + (cup + 0.17 * y * tk.noise(p * (1, 1, 0), 0.33, self.key("ripples")))[..., None] * (0, 0, 1)
        )

    def grown(self, mesh: tk.Mesh, turn_deg: float = 0.0) -> tk.Mesh:
        """Bowed, swaying, turned across the current and at its true size."""
        away = tk.length(mesh.positions)
        mesh = mesh.tagged(flat=mesh.positions, sway=tk.sway(away - 0.06, 0.75), phase=np.clip(away, 0, 1))
        return (
            mesh.warped(self.bowed)
            .turned((0, 1, 0), turn_deg - self.parameters.current_deg)
            .scaled(self.parameters.size)
        )

    def nets(self, rows: int, columns: int) -> tk.Mesh:
        shares = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
        sheets = ((one, tk.sheet(one.flat(*shares), frond=number)) for number, one in enumerate(self.fronds))
        return tk.join(self.grown(sheet, one.turn_deg) for one, sheet in sheets).painted("net")

    def wood(self, level: int) -> tk.Mesh:
        """The stalk and the fronds' main branches."""
        sides, stride, girth = (6, 3, 3)[level], (2, 3, 8)[level], 1.25 * self.fronds[0].radii[0]
        stalk = np.outer((0.1, 0.45, 0.65, 1.0, 1.25), (0, _STALK, 0))
        made = [tk.sweep(stalk, girth * np.array([4.5, 3.0, 1.4, 1.15, 0.0]), 2 * sides, up=(1, 0, 0))]
        ribs = ((one, one.ribs(_RIB_LOADS[level], sides, stride)) for one in self.fronds)
        return tk.join(
            [self.grown(tk.join(made)), *(self.grown(mesh, one.turn_deg) for one, mesh in ribs if len(mesh))]
        ).painted("rib")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        anchors = [tk.Marker.at("Cut", (0, 0.5 * _STALK * size, 0)), tk.Marker.at("Scan", (0, 0.5 * size, 0))]
        return tk.Layout([self.root(0.12)], anchors, sway_m=0.06 * size)

    def design(self, quality: float) -> tk.Design:
        net = tk.Part.clean(self.nets(14, 19), self.nets(7, 12), self.nets(4, 8))
        ribs = tk.Part.clean(*map(self.wood, range(3)))
        size, footing = self.parameters.size, self.footing(*_FOOTING).scaled(self.parameters.size)
        stone = tk.Part(footing, tuple(reduced(footing, count, size) for count in (900, 160, 24)), split_deg=45)
        surfaces = {"net": tk.Surface(self.paint_net, "cutout"), "rib": tk.Surface(self.paint_rib, "cutout")}
        surfaces["footing"] = replace(self.surfaces(self.paint_rib)["footing"], slot="cutout")
        return tk.Design([net, ribs, stone], surfaces, occlusion_reach_m=0.05 * size, beams=self.weeds(footing))

    def paint_rib(self, t: tk.Texels) -> tk.Paint:
        colour = tk.ramp(tk.length(t["flat"]), _PALETTES[self.parameters.palette], (0.02, 0.14, 0.3, 1.1))
        knobs = tk.noise(t.position, 3 * t.size_m, self.key("knobs"))
        return tk.Paint(colour, 0.75, height=0.5 * t.size_m * knobs, substance="coral").tinted(1 + 0.16 * knobs)

    @cached_property
    def holes(self) -> Array:
        """The middles of the net's holes: a honeycomb, shaken."""
        column, row = np.indices((_HOLES, _HOLES // 2)).reshape(2, -1)
        even = np.column_stack([column + row % 2 / 2 - 0.4 * _HOLES, 1.25 * row, 0 * row])
        return np.asarray(_MESH * (even + self.random("net").uniform(-0.33, 0.33, even.shape) * np.array([1, 1, 0])))

    def to_thread(self, p: Array) -> Array:
        """Cells in space, cut by a plane, would leave a blot wherever one of their walls lay in it."""
        from scipy.spatial import KDTree

        near, next_ = self.holes[KDTree(self.holes).query(p, 2)[1].T]
        return tk.dot((near + next_) / 2 - p, tk.unit(next_ - near))

    def paint_net(self, t: tk.Texels) -> tk.Paint:
        _, branch, net, edge = _PALETTES[self.parameters.palette]
        p, to_twig, number, size = t["flat"] * (1, 1, 0), np.zeros(len(t)), np.rint(t["frond"]), self.parameters.size
        for own, frond in ((number == n, frond) for n, frond in enumerate(self.fronds)):
            to_twig[own] = frond.to_twig(p[own]) if own.any() else 0.0
        # Threads join neighbouring twigs, except at the growing edge and where it has torn.
        tears = tk.noise(p, 0.12, self.key("tears"), 2) - 1.0 + 0.7 * self.parameters.damage
        is_woven = (tears < 0) & (to_twig < 0.75 * _SPACING) & (t["along"] < 0.95 + 0.05 * tears)
        threads = _THREAD - self.to_thread(p + np.outer(number, (0.3, 0, 0)))
        polyps = tk.noise(p, 0.005, self.key("polyps"))
        inside = np.maximum(0.0007 * polyps - to_twig, np.where(is_woven, threads, -_MESH))
        out = t["along"] + 0.14 * tk.noise(p, 0.15, self.key("tone"), 2) + 0.12 * number + 0.1 * polyps
        colour = tk.ramp(out + 0.22 * tk.smoothstep(-0.002, 0.002, to_twig), [branch, net, edge], (0.2, 0.9, 1.6))
        # Open polyps fur the twigs, in drifts.
        is_open = tk.smoothstep(0.35, 0.6, polyps + 0.45 * tk.noise(p, 0.1, self.key("feeding"))) * (inside > -0.0016)
        colour, inside = tk.mix(colour, tk.rgb(edge), 0.6 * is_open[:, None]), inside + 0.0004 * is_open
        opacity = 0.56 + inside * size / (2.5 * t.size_m)
        return tk.Paint(colour, 0.9, height=size * np.clip(inside, 0, 0.003), opacity=opacity, substance="frond")
