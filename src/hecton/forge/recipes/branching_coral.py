"""Staghorn coral, whose branches compete for room and light."""

from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import SKELETON, STONY, Stony, stone_part
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # old growth, branch, young growth, tip, polyp
    "rose": ("#5c3044", "#b84468", "#e88478", "#f8e8d4", "#f4bca0"),
    "amber": ("#74381a", "#e0801e", "#ffbe46", "#fffbe0", "#fff0a8"),
    "violet": ("#38306e", "#6a48d0", "#58a6f5", "#e0fcff", "#9cf0e0"),
}
_YOUTH_STOPS = (-0.01, 0.015, 0.05, 0.2, 0.65)  # how far behind a tip each colour lies, youngest first
_FOOTING = (0.23, 0.13)  # the stone's radius and height
_CRUST_Y, _CRUST = 0.06, (0.09, 0.06, 0.09)  # the mound that the branches rise from

# The branches, which grow a step at a time.
_HEART = (0.0, 0.07, 0.0)
_RISES = (3.5, 1.7, 1.2, 0.85, 0.6, 0.42, 0.3, 0.2, 0.12)  # each main branch's first slope
_STEP, _MAIN_STEPS, _SIDE_STEPS = 0.045, (11, 15), (2, 7)
_ELBOW_ROOM, _HUDDLE = 0.043, 0.2  # a shoot stops this near another, except within this of the heart
_FORKS, _MORE_WHEN_OLD = 66, 24
_SNAPPED_OFF = 0.13  # the length that a storm takes
_KNUCKLE, _KNUCKLE_GAP = 0.0012, 0.035
_STEPS_PER_CAPSULE = 5

# The twigs.
_TWIGS, _TWIG, _TWIG_TIP = 170, (0.008, 0.032), 0.0048  # how far they stand out, and their radius at the tip
_BARE = 0.14  # the length of trunk that has none


class Shoot(NamedTuple):
    node: int
    heading: Array
    steps: int
    order: int  # 0 for a main branch, and one more at each fork

    def may_fork(self, step: int) -> bool:
        """Not at either end, and twice at most."""
        return 3 - 2 * self.order <= step < self.steps - 2 and self.order < 2

    def fork(self, node: int, heading: Array, step: int, spin_deg: float, random: np.random.Generator) -> "Shoot":
        aside = tk.rotate(tk.unit(np.cross(heading, (1, 0.1, 0))), tk.turn(heading, spin_deg))
        steps = int(np.clip((self.steps - step) * random.uniform(0.45, 0.8), *_SIDE_STEPS))
        return Shoot(node, tk.unit(0.75 * heading + aside), steps, self.order + 1)


def _is_crowded(points: list[Array], ahead: Array, heading: Array) -> bool:
    nearest = tk.length(np.array(points) - (ahead + 0.4 * _STEP * heading)).min()
    return bool(nearest < _ELBOW_ROOM and tk.length(ahead - points[0]) > _HUDDLE)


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
        random, upright = self.random("branches"), self.random("habit").uniform(0.0, 1.0)
        points, parents = [np.array(_HEART)], [-1]
        bearings = random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(len(_RISES))
        outs = tk.around(bearings, y=np.add(_RISES, 0.2 * upright))
        shoots = [Shoot(0, tk.unit(out), int(random.integers(*_MAIN_STEPS)), order=0) for out in outs]
        forks, lean = (
            _FORKS + round(_MORE_WHEN_OLD * self.parameters.age),
            0.08 * self.flow + (0, 0.03 + 0.06 * upright, 0),
        )
        while shoots:
            shoot, spin = shoots.pop(0), random.uniform(0, 360)
            node, heading, pliancy, fork_chance = (
                shoot.node,
                shoot.heading,
                1 + 2.2 * shoot.order,
                0.62 - 0.1 * shoot.order,
            )
            for step in range(shoot.steps):
                heading = tk.unit(heading + lean * pliancy + random.normal(0, scale=0.09, size=3))
                ahead = points[node] + _STEP * heading
                if step and _is_crowded(points, ahead, heading):
                    break
                points.append(ahead)
                parents.append(node)
                node = len(points) - 1
                if shoot.may_fork(step) and forks > 0 and random.random() < fork_chance:
                    spin, forks = spin + tk.GOLDEN_DEG, forks - 1
                    shoots.append(shoot.fork(node, heading, step, spin, random))
        return tk.Growth(np.array(points), np.array(parents))

    @cached_property
    def youth(self) -> tuple[Array, Array]:
        """Each node's distance from the farthest tip that it feeds, and whether it is a snapped end."""
        skeleton, behind = self.skeleton, np.zeros(len(self.skeleton.parents))
        snapped = np.zeros(len(behind), bool)
        snapped[skeleton.tips] = self.random("storm").random(len(skeleton.tips)) < 0.35 * self.parameters.damage
        behind[snapped] = _SNAPPED_OFF
        for node in range(len(behind) - 1, 0, -1):
            behind[skeleton.parents[node]] = max(behind[skeleton.parents[node]], behind[node] + _STEP)
        return behind, snapped

    def girth(self, behind: Array) -> Array:
        """A branch's radius, which grows with the length that it carries."""
        stoutness, tip = 0.85 + 0.4 * self.parameters.stoutness, 0.0052
        rounded, buttress = 0.024 * np.sqrt(behind + 0.002), 0.014 * behind * behind
        return np.asarray(stoutness * (tip + rounded + buttress))

    def twigs(self) -> tuple[Array, Array, Array, Array]:
        """The ends and radii of the short side shoots that bristle from every branch."""
        random, points, behind = self.random("twigs"), self.skeleton.positions, self.youth[0]
        nodes = np.flatnonzero((behind > 0) & (self.skeleton.distances > _BARE))
        nodes = np.resize(random.permutation(nodes), _TWIGS)
        ahead, to_light = tk.unit(points[nodes] - points[self.skeleton.parents[nodes]]), (0, 0.45, 0)
        aside = tk.unit(np.cross(ahead, random.normal(0, 1, ahead.shape)) + np.array(to_light))
        roots = points[nodes] + ahead * _STEP * random.uniform(-0.5, 0.5, (_TWIGS, 1))
        branch = self.girth(behind[nodes])
        tips = roots + (branch + random.uniform(*_TWIG, _TWIGS))[:, None] * (aside + 0.7 * ahead)
        return roots, tips, 0.004 + 0.3 * branch, np.full(_TWIGS, _TWIG_TIP)

    @cached_property
    def limbs(self) -> tuple[Array, Array, Array]:
        """The nodes at the ends of each step, and the branch that it is on."""
        runs = self.skeleton.branches()
        starts, ends = np.concatenate([run[:-1] for run in runs]), np.concatenate([run[1:] for run in runs])
        return starts, ends, np.repeat(np.arange(len(runs)), [len(run) - 1 for run in runs])

    def to_branch(self, p: Array) -> tuple[Array, Array, Array]:
        """The distance to the branches, the node that the nearest step ends at, and how far short of it `p` is."""
        (starts, ends, branches), radii = self.limbs, self.girth(self.youth[0])
        a, b, shoulder, weld = self.skeleton.positions[starts], self.skeleton.positions[ends], 0.005, 0.014
        distance, limb = tk.sd_limbs(
            p, a, b, np.minimum(radii[starts], radii[ends] + shoulder), radii[ends], weld, branches
        )
        return distance, ends[limb], tk.dot(b[limb] - p, tk.unit(b - a)[limb])

    def past_break(self, node: Array, short: Array) -> Array:
        return np.where(self.youth[1][node], 0.004 - short, -1.0)

    def colony(self, voxel: float) -> tk.Mesh:
        twigs, points, margin = self.twigs(), self.skeleton.positions, 0.13

        def field(p: Array) -> Array:
            distance, node, short = self.to_branch(p)
            branches, bristles = np.maximum(distance, self.past_break(node, short)), tk.sd_limbs(p, *twigs, 0.001)[0]
            knuckles = _KNUCKLE * tk.noise(p, _KNUCKLE_GAP, self.key("knuckles"))
            crust = tk.sd_ellipsoid(p, (0, _CRUST_Y, 0), _CRUST) + 9 * knuckles
            return tk.smooth_min(tk.smooth_min(branches, bristles, blend_m=0.005) + knuckles, crust, blend_m=0.03)

        mesh = tk.isosurface(field, points.min(axis=0) - margin, points.max(axis=0) + margin, voxel, least_piece=0.02)
        distance, node, short = self.to_branch(mesh.positions)
        reach = self.skeleton.distances[node] - short
        # A twig is younger than its branch.
        is_twig = np.sqrt(np.clip(distance / _TWIG[1], 0, 1)) * tk.smoothstep(_BARE - 0.04, _BARE, reach)
        return mesh.tagged(
            behind=tk.mix(self.youth[0][node] + short, 0.01, is_twig),
            snapped=tk.smoothstep(-0.012, -0.002, self.past_break(node, short)),
            sway=STONY * tk.sway(reach - 0.1, flexible_m=0.6),
            phase=np.clip(reach / 0.7, 0, 1),
        )

    def antlers(self) -> list[tk.Collider]:
        """A capsule for every few steps of each branch, so that a tool passes between them and a diver does not."""
        size, points, behind = self.parameters.size, self.skeleton.positions * self.parameters.size, self.youth[0]
        runs = (run for whole in self.skeleton.branches() for run in _spans(whole))
        girths = 1.1 * size * self.girth(behind)
        made = [tk.Collider.sphere("Colony", centre=(0, 0.02 * size, 0), radius=0.16 * size)]
        for number, run in enumerate(runs):
            made.append(tk.Collider.capsule(f"Antler{number}", points[run[0]], points[run[-1]], girths[run].mean()))
        return made

    def layout(self) -> tk.Layout:
        size, points = self.parameters.size, self.skeleton.positions * self.parameters.size
        anchors = [scan_anchor(tk.convex(points)), tk.Marker.at("Cut", points[3])]
        return tk.Layout([self.root(radius=0.22), *self.antlers()], anchors, sway_m=0.02 * size)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        colony, footing = self.colony(voxel=0.005 - 0.0006 * quality), self.footing(*_FOOTING).scaled(size)
        parts = [tk.Part(colony.scaled(size)), stone_part(footing)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        old, branch, young, tip, polyp = _PALETTES[self.parameters.palette]
        broad = tk.noise(t.position / self.parameters.size, size_m=0.12, seed=self.key("tone"), octaves=3)
        colour = tk.ramp(t["behind"] * (1 + 0.25 * broad), [tip, polyp, young, branch, old], _YOUTH_STOPS)
        paint = tk.Paint(colour, roughness=0.7 + 0.06 * broad, substance="coral")
        return paint.layer(t["snapped"], colour=SKELETON, roughness=0.95)
