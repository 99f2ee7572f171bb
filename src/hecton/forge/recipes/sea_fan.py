"""A gorgonian, which spreads its flat nets across the current."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.garden.rooted import Grid, RootedParameters
from hecton.forge.recipes.garden.stony import Stony, stone_part
from hecton.forge.toolkit import Array, X, Y, Z

_PALETTES = {  # trunk, branch, net, young edge
    "crimson": ("#482820", "#68242c", "#702c30", "#b88070"),
    "violet": ("#2c1848", "#6430a0", "#a868dc", "#ecc8f8"),
    "gold": ("#542c0c", "#c06c14", "#f4ac28", "#fff0a8"),
}
_FOOTING, _FOOTING_TRIANGLES = (0.19, 0.06), (900, 160, 24)  # the radius and height of the stone that it settled on
_FACE = (1, 1, 0)  # the plane that a fan grows in

# The bare stalk.
_STALK = 0.11  # its height
_STALK_PROFILE = ((0.1, 4.5), (0.45, 3.0), (0.65, 1.4), (1.0, 1.15), (1.25, 0.0))  # shares of that, and girths

# The twigs, which grow toward scattered food.
_FOOD, _STEP, _SPACING = 2600, 0.018, 0.024  # a twig's growth in one step, and the room between twigs
_TWIG = 0.0019  # its radius
_TAPER = ((0, 5), (0.45, 1.0))  # steps from a tip, and the share of its radius that a twig has there

# The net between them.
_MESH, _THREAD = 0.015, 0.0008  # the width of its holes, and half that of its threads
_HOLES = 170  # across the widest net
_POLYP = 0.005


class Plan(NamedTuple):
    """Where a frond may spread."""

    first_deg: tuple[float, float]
    last_deg: tuple[float, float]
    reach: float
    turn_deg: float  # out of the main one's plane


_FRONDS = (
    Plan(first_deg=(28, 52), last_deg=(128, 150), reach=0.92, turn_deg=0),
    Plan(first_deg=(12, 30), last_deg=(70, 88), reach=0.72, turn_deg=30),
    Plan(first_deg=(92, 110), last_deg=(150, 168), reach=0.66, turn_deg=36),
)
_OUTLINE = (0.55, 0.85, 0.97, 1, 1, 0.97, 0.85, 0.55)  # a frond's reach, from one side to the other


class Detail(NamedTuple):
    net: Grid
    least_load: int  # a branch is modelled if it feeds this many twigs; the rest are cut out of the net
    sides: int
    stride: int  # of growth steps to a ring


_LODS = (
    Detail(Grid(14, 19), least_load=8, sides=6, stride=2),
    Detail(Grid(7, 12), least_load=26, sides=3, stride=3),
    Detail(Grid(4, 8), least_load=90, sides=3, stride=8),
)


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
        food = self.flat(across=0.05 + 0.9 * self.food[0], out=0.95 * np.sqrt(self.food[1]))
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

    def ribs(self, detail: Detail) -> tk.Mesh:
        """Each tapers into the twig that carries on from it."""
        made = []
        for run in self.skeleton.branches():
            run = run[self.skeleton.loads[run] >= detail.least_load]
            if len(run) > 2:
                nodes = np.append(run[: -1 : detail.stride], run[-1])
                girth = np.append(1.15 * self.radii[nodes[1:]], 0.0)
                made.append(tk.sweep(self.skeleton.positions[nodes], girth, detail.sides, up=Z))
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
        for plan in _FRONDS:
            bearings = np.linspace(random.uniform(*plan.first_deg), random.uniform(*plan.last_deg), len(_OUTLINE))
            lobes = plan.reach * random.uniform(0.82, 1.0, len(_OUTLINE)) * _OUTLINE
            made.append(Frond(bearings, lobes, plan.turn_deg * random.uniform(0.6, 1.3), random.random((2, _FOOD))))
        return made

    def bowed(self, p: Array) -> Array:
        """The current cups it, and it ripples toward its edge."""
        x, y = p[..., 0], p[..., 1]
        cup = (0.25 + 0.35 * self.parameters.current) * (x * x + 0.5 * y * y)
        ripples = 0.17 * y * tk.noise(p * _FACE, size_m=0.33, seed=self.key("ripples"))
        return np.asarray(p + (cup + ripples)[..., None] * Z)

    def grown(self, mesh: tk.Mesh, turn_deg: float = 0.0) -> tk.Mesh:
        """Bowed, swaying, turned across the current and at its true size."""
        away = tk.length(mesh.positions)
        mesh = mesh.tagged(flat=mesh.positions, sway=tk.sway(away - 0.06, flexible_m=0.75), phase=np.clip(away, 0, 1))
        return mesh.warped(self.bowed).turned(Y, turn_deg - self.parameters.current_deg).scaled(self.parameters.size)

    def nets(self, detail: Detail) -> tk.Mesh:
        shares = np.meshgrid(np.linspace(0, 1, detail.net.sides), np.linspace(0, 1, detail.net.rows))
        sheets = ((one, tk.sheet(one.flat(*shares), frond=number)) for number, one in enumerate(self.fronds))
        return tk.join(self.grown(sheet, one.turn_deg) for one, sheet in sheets).painted("net")

    def wood(self, detail: Detail) -> tk.Mesh:
        """The stalk and the fronds' main branches."""
        (heights, girths), trunk = np.transpose(_STALK_PROFILE), 1.25 * self.fronds[0].radii[0]
        stalk = tk.sweep(np.outer(heights, (0, _STALK, 0)), trunk * girths, 2 * detail.sides, up=X)
        ribs = ((one, one.ribs(detail)) for one in self.fronds)
        branches = [self.grown(mesh, one.turn_deg) for one, mesh in ribs if len(mesh)]
        return tk.join([self.grown(stalk), *branches]).painted("rib")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        anchors = [tk.Marker.at("Cut", (0, _STALK / 2 * size, 0)), tk.Marker.at("Scan", (0, size / 2, 0))]
        return tk.Layout([self.root(radius=0.12)], anchors, sway_m=0.06 * size)

    def design(self, quality: float) -> tk.Design:
        size, footing = self.parameters.size, self.footing(*_FOOTING).scaled(self.parameters.size)
        net, ribs = tk.Part.clean(*map(self.nets, _LODS)), tk.Part.clean(*map(self.wood, _LODS))
        stone = stone_part(footing, *(reduced(footing, count, size) for count in _FOOTING_TRIANGLES))
        surfaces = {
            "net": tk.Surface(self.paint_net, "cutout"),
            "rib": tk.Surface(self.paint_rib, "cutout"),
            "footing": replace(self.stone_surface, slot="cutout"),
        }
        return tk.Design([net, ribs, stone], surfaces, occlusion_reach_m=0.05 * size, beams=self.weeds(footing))

    def paint_rib(self, t: tk.Texels) -> tk.Paint:
        colour = tk.ramp(tk.length(t["flat"]), _PALETTES[self.parameters.palette], stops=(0.02, 0.14, 0.3, 1.1))
        knobs = tk.noise(t.position, size_m=3 * t.size_m, seed=self.key("knobs"))
        paint = tk.Paint(colour, roughness=0.75, height=0.5 * t.size_m * knobs, substance="coral")
        return paint.tinted(1 + 0.16 * knobs)

    @cached_property
    def holes(self) -> Array:
        """The middles of the net's holes: a honeycomb, shaken."""
        column, row = np.indices((_HOLES, _HOLES // 2)).reshape(2, -1)
        even = np.column_stack([column + row % 2 / 2 - 0.4 * _HOLES, 1.25 * row, 0 * row])
        shake = self.random("net").uniform(-0.33, 0.33, even.shape) * np.array(_FACE)
        return np.asarray(_MESH * (even + shake))

    def to_thread(self, p: Array) -> Array:
        """Cells in space, cut by a plane, would leave a blot wherever one of their walls lay in it."""
        from scipy.spatial import KDTree

        near, next_ = self.holes[KDTree(self.holes).query(p, 2)[1].T]
        return tk.dot((near + next_) / 2 - p, tk.unit(next_ - near))

    def threads(self, t: tk.Texels, p: Array, number: Array, to_twig: Array) -> Array:
        """How far inside a thread. They join neighbouring twigs, except at the growing edge and where it has torn."""
        tears = tk.noise(p, size_m=0.12, seed=self.key("tears"), octaves=2) - 1.0 + 0.7 * self.parameters.damage
        is_woven = (tears < 0) & (to_twig < 0.75 * _SPACING) & (t["along"] < 0.95 + 0.05 * tears)
        own_weave = p + np.outer(number, (0.3, 0, 0))
        return np.where(is_woven, _THREAD - self.to_thread(own_weave), -_MESH)

    def paint_net(self, t: tk.Texels) -> tk.Paint:
        _, branch, net, edge = _PALETTES[self.parameters.palette]
        p, to_twig, number, size = t["flat"] * _FACE, np.zeros(len(t)), np.rint(t["frond"]), self.parameters.size
        for own, frond in ((number == n, frond) for n, frond in enumerate(self.fronds)):
            to_twig[own] = frond.to_twig(p[own]) if own.any() else 0.0
        polyps = tk.noise(p, _POLYP, self.key("polyps"))
        inside = np.maximum(0.0007 * polyps - to_twig, self.threads(t, p, number, to_twig))
        tone, off_twig = (
            tk.noise(p, size_m=0.15, seed=self.key("tone"), octaves=2),
            tk.smoothstep(-0.002, 0.002, to_twig),
        )
        youth = t["along"] + 0.14 * tone + 0.12 * number + 0.1 * polyps + 0.22 * off_twig
        colour = tk.ramp(youth, [branch, net, edge], stops=(0.2, 0.9, 1.6))
        # Open polyps fur the twigs, in drifts.
        drifts = tk.noise(p, size_m=0.1, seed=self.key("feeding"))
        is_open = tk.smoothstep(0.35, 0.6, polyps + 0.45 * drifts) * (inside > -2 * _THREAD)
        colour, inside = tk.mix(colour, tk.rgb(edge), 0.6 * is_open[:, None]), inside + _THREAD / 2 * is_open
        relief, opacity = size * np.clip(inside, 0, 0.003), 0.56 + inside * size / (2.5 * t.size_m)
        return tk.Paint(colour, roughness=0.9, height=relief, opacity=opacity, substance="frond")
