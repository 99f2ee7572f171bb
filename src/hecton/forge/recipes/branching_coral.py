"""Staghorn coral, whose branches compete for room and light."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # old growth, branch, young growth, tip, polyp
    "rose": ("#5c3044", "#b84468", "#e88478", "#f8e8d4", "#f4bca0"),
    "amber": ("#74381a", "#e0801e", "#ffbe46", "#fffbe0", "#fff0a8"),
    "violet": ("#38306e", "#6a48d0", "#58a6f5", "#e0fcff", "#9cf0e0"),
}
_STEP = 0.045
_STEPS_PER_CAPSULE = 5
_TWIGS, _TWIG, _TWIG_TIP, _BARE = 170, (0.008, 0.032), 0.0048, 0.14
"""How many twigs it has, how far they stand out, their radius at the tip, and the length of trunk that has none."""


def _spans(run: Array) -> list[Array]:
    ends = np.linspace(0, len(run) - 1, -(-(len(run) - 1) // _STEPS_PER_CAPSULE) + 1).round().astype(int)
    return [run[first : last + 1] for first, last in pairwise(ends)]


class BranchingCoralParameters(RootedParameters):
    size: float = Field(1.2, ge=0.3, le=3.0)
    """Width in metres."""
    palette: Literal["rose", "amber", "violet"] = "rose"
    """Its colours."""
    stoutness: float = Field(0.5, ge=0.0, le=1.0)
    """From slender antlers to thick fingers."""


class BranchingCoral(Stony[BranchingCoralParameters]):
    """A bush of knuckled antlers, covered in polyp cups and pale at the tips."""

    name = "branching_coral"
    family = "coral"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora_cluster", size, thin=True, stony=True, cells_across=1 if size > 1.3 else 2)

    @cached_property
    def skeleton(self) -> tk.Growth:
        """Shoots that fork sideways as they rise, and stop where they would touch another."""
        random, height = self.random("branches"), self.random("habit").uniform(0.0, 1.0)
        points, parents = [np.array([0.0, 0.07, 0.0])], [-1]
        bearings = random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(9)
        rises = np.array([3.5, 1.7, 1.2, 0.85, 0.6, 0.42, 0.3, 0.2, 0.12]) + 0.2 * height
        shoots = [(0, tk.unit(out), int(random.integers(11, 15)), 0) for out in tk.around(bearings, 1.0, rises)]
        forks, lean = 66 + round(24 * self.parameters.age), 0.08 * self.flow + (0, 0.03 + 0.06 * height, 0)
        while shoots:
            node, heading, steps, order = shoots.pop(0)
            spin = random.uniform(0, 360)
            for step in range(steps):
                heading = tk.unit(heading + lean * (1 + 2.2 * order) + random.normal(0, 0.09, 3))
                ahead = points[node] + _STEP * heading
                crowded = tk.length(np.array(points) - (ahead + 0.4 * _STEP * heading)).min() < 0.043
                if crowded and step and tk.length(ahead - points[0]) > 0.2:
                    break
                points.append(ahead)
                parents.append(node)
                node = len(points) - 1
                if (
                    3 - 2 * order <= step < steps - 2
                    and order < 2
                    and forks > 0
                    and random.random() < 0.62 - 0.1 * order
                ):
                    spin, forks = spin + tk.GOLDEN_DEG, forks - 1
                    aside = tk.rotate(tk.unit(np.cross(heading, (1, 0.1, 0))), tk.turn(heading, spin))
                    left = int(np.clip((steps - step) * random.uniform(0.45, 0.8), 2, 7))
                    shoots.append((node, tk.unit(0.75 * heading + aside), left, order + 1))
        return tk.Growth(np.array(points), np.array(parents))

    @cached_property
    def youth(self) -> tuple[Array, Array]:
        """Each node's distance from the farthest tip that it feeds, and whether it is a snapped end."""
        skeleton, behind = self.skeleton, np.zeros(len(self.skeleton.parents))
        snapped = np.zeros(len(behind), bool)
        snapped[skeleton.tips] = self.random("storm").random(len(skeleton.tips)) < 0.35 * self.parameters.damage
        behind[snapped] = 0.13
        for node in range(len(behind) - 1, 0, -1):
            behind[skeleton.parents[node]] = max(behind[skeleton.parents[node]], behind[node] + _STEP)
        return behind, snapped

    def girth(self, behind: Array) -> Array:
        """A branch's radius, which grows with the length that it carries."""
        stoutness = 0.85 + 0.4 * self.parameters.stoutness
        return np.asarray(stoutness * (0.0052 + 0.024 * np.sqrt(behind + 0.002) + 0.014 * behind * behind))

    def twigs(self) -> tuple[Array, Array, Array]:
        """The roots, tips and girths of the short side shoots that bristle from every branch."""
        random, points, behind = self.random("twigs"), self.skeleton.positions, self.youth[0]
        nodes = np.flatnonzero((behind > 0) & (self.skeleton.distances > _BARE))
        nodes = np.resize(random.permutation(nodes), _TWIGS)
        ahead = tk.unit(points[nodes] - points[self.skeleton.parents[nodes]])
        aside = tk.unit(np.cross(ahead, random.normal(0, 1, ahead.shape)) + np.array([0, 0.45, 0]))
        roots = points[nodes] + ahead * _STEP * random.uniform(-0.5, 0.5, (_TWIGS, 1))
        girths = self.girth(behind[nodes])
        long = girths + random.uniform(*_TWIG, _TWIGS)
        return roots, roots + long[:, None] * (aside + 0.7 * ahead), 0.004 + 0.3 * girths

    def colony(self, voxel: float) -> tk.Mesh:
        skeleton, (behind, snapped), runs = self.skeleton, self.youth, self.skeleton.branches()
        starts, ends = np.concatenate([run[:-1] for run in runs]), np.concatenate([run[1:] for run in runs])
        radii = self.girth(behind)
        a, b = skeleton.positions[starts], skeleton.positions[ends]
        limbs = a, b, np.minimum(radii[starts], radii[ends] + 0.005), radii[ends], 0.014
        branches = np.repeat(np.arange(len(runs)), [len(run) - 1 for run in runs])

        roots, tips, girths = self.twigs()
        twigs = roots, tips, girths, np.full(_TWIGS, _TWIG_TIP)

        def past_break(p: Array, limb: Array) -> Array:
            return np.where(snapped[ends[limb]], tk.dot(p - b[limb], tk.unit(b - a)[limb]) + 0.004, -1.0)

        def field(p: Array) -> Array:
            distance, limb = tk.sd_limbs(p, *limbs, branches)
            knuckles = 0.0012 * tk.noise(p, 0.035, self.key("knuckles"))
            crust = tk.sd_ellipsoid(p, (0, 0.06, 0), (0.09, 0.06, 0.09)) + 9 * knuckles
            antlers = tk.smooth_min(np.maximum(distance, past_break(p, limb)), tk.sd_limbs(p, *twigs, 0.001)[0], 0.005)
            return tk.smooth_min(antlers + knuckles, crust, 0.03)

        low, high = skeleton.positions.min(axis=0) - 0.13, skeleton.positions.max(axis=0) + 0.13
        mesh = tk.isosurface(field, low, high, voxel, 0.02)
        p = mesh.positions
        limb = tk.sd_limbs(p, *limbs, branches)[1]
        short = tk.dot(b[limb] - p, tk.unit(b - a)[limb])
        reach = skeleton.distances[ends[limb]] - short
        proud = np.clip(tk.sd_limbs(p, *limbs, branches)[0] / _TWIG[1], 0, 1)  # a twig is younger than its branch
        return mesh.tagged(
            behind=tk.mix(behind[ends[limb]] + short, 0.01, np.sqrt(proud) * tk.smoothstep(_BARE - 0.04, _BARE, reach)),
            snapped=tk.smoothstep(-0.012, -0.002, past_break(p, limb)),
            sway=STONY * tk.sway(reach - 0.1, 0.6),
            phase=np.clip(reach / 0.7, 0, 1),
        )

    def antlers(self) -> list[tk.Collider]:
        """A capsule for every few steps of each branch, so that a tool passes between them and a diver does not."""
        size, points, behind = self.parameters.size, self.skeleton.positions * self.parameters.size, self.youth[0]
        runs = (run for whole in self.skeleton.branches() for run in _spans(whole))
        girths = 1.1 * size * self.girth(behind)
        made = [tk.Collider.sphere("Colony", (0, 0.02 * size, 0), 0.16 * size)]
        for number, run in enumerate(runs):
            made.append(tk.Collider.capsule(f"Antler{number}", points[run[0]], points[run[-1]], girths[run].mean()))
        return made

    def layout(self) -> tk.Layout:
        size, points = self.parameters.size, self.skeleton.positions * self.parameters.size
        anchors = [scan_anchor(tk.convex(points)), tk.Marker.at("Cut", points[3])]
        return tk.Layout([self.root(0.22), *self.antlers()], anchors, sway_m=0.02 * size)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        colony, footing = self.colony(0.005 - 0.0006 * quality), self.footing(0.23, 0.13).scaled(size)
        parts = [tk.Part(colony.scaled(size)), tk.Part(footing, split_deg=45)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        old, branch, young, tip, polyp = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p, behind = t.position / size, t["behind"]
        broad = tk.noise(p, 0.12, self.key("tone"), 3)
        colour = tk.ramp(behind * (1 + 0.25 * broad), [tip, polyp, young, branch, old], (-0.01, 0.015, 0.05, 0.2, 0.65))
        paint = tk.Paint(colour, 0.7 + 0.06 * broad, substance="coral")
        return paint.layer(t["snapped"], colour="#c4bca4", roughness=0.95)
