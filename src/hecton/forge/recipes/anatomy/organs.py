"""Fins, eyes and spines, for a body one unit long."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body, Skin
from hecton.forge.toolkit import Array

MIRROR = (-1.0, 1.0, 1.0)
_FANG = ((-0.2, 1.1), (0.12, 0.92), (0.36, 0.78), (0.6, 0.58), (0.82, 0.32), (1.0, 0.0))
_RAYS = 70
"""Of a modelled iris."""
_FOLDS = ((1.42, 0.06), (1.75, -0.55))
"""A fold round an eye, then the way down into the skin: radii from its middle, and above the skin."""


def nearest_vertices(trunk: tk.Mesh, points: Array) -> Array:
    """The trunk's nearest vertex to each point, outside the mouth."""
    from scipy.spatial import KDTree

    outside = np.flatnonzero(trunk.attributes["gullet"] == 0)
    return np.asarray(outside[KDTree(trunk.positions[outside]).query(points)[1]])


def grafted(organ: tk.Mesh, trunk: tk.Mesh, fillet: float) -> tk.Mesh:
    """Tagged with the places on the trunk that it grows from, so that the skin's pattern can run on over it."""
    under = nearest_vertices(trunk, organ.positions)
    skin, offset = Skin.of(trunk.attributes), organ.positions - trunk.positions[under]
    normals = trunk.vertex_normals()[under]
    above, own = tk.dot(offset, normals), np.asarray(organ.shaded(100).normals)
    # Near the skin it is shaded as the skin is, which hides the line where the two meet.
    eased = tk.mix(own, normals[organ.faces], 0.8 * tk.smoothstep(fillet, 0.0, above)[organ.faces, None])
    faces_out = tk.dot(eased, tk.unit(area_vectors(organ.positions, organ.faces))[:, None]) > 0.05
    organ = replace(organ, normals=tk.unit(np.where(faces_out[..., None], eased, own)))
    return organ.tagged(
        rest=skin.point[under] + offset - normals * above[:, None], axial=skin.axial[under], rise=skin.rise[under]
    )


@dataclass(frozen=True)
class Fin:
    """A membrane stretched over rays, each of which runs from the curve `root` to the curve `edge`."""

    root: ArrayLike
    edge: ArrayLike
    rays: int
    thickness: float = 0.008
    scallop: float = 0.06
    """How far the membrane falls back between rays."""
    bow: ArrayLike = (0.0, 0.0, 0.0)
    """How far the middle of each ray is bent."""
    ripples: tuple[float, float] = (1.5, 0.008)
    """How many waves run along the edge, and their height."""
    joint: str | None = None
    """Names a pair of fins, left and right, with a joint each."""
    surface: str = "fin"

    def mesh(self, quality: float, damage: float, random: np.random.Generator) -> tk.Mesh:
        """The fin, split between some of its rays by `damage`."""
        steps = 2 if self.rays > 16 or self.scallop < 0.055 or quality < 0.3 else 4
        ray = np.arange(self.rays * steps + 1) / steps
        across = ray / self.rays
        torn = (random.random(self.rays + 1) < 0.16 * damage) * random.uniform(0.12, 0.35, self.rays + 1)
        reach = 1 - np.abs(tk.sin(np.pi * ray)) * (self.scallop + torn[ray.astype(int)])
        reach *= np.interp(ray, np.arange(self.rays + 1), 1 - self.scallop * random.random(self.rays + 1))
        share = np.concatenate([[-0.08], np.linspace(0, 1, 5 + round(3 * quality))])[:, None]
        along = share * tk.mix(1.0, reach, share * share)
        grid = tk.mix(tk.spline(self.root, across), tk.spline(self.edge, across), along[..., None])
        grid = grid + (4 * along * (1 - along))[..., None] * np.asarray(self.bow)
        flat = tk.unit(np.cross(grid[-1] - grid[0], np.gradient(grid[len(grid) // 2], axis=0)).sum(axis=0))
        wave = tk.sin(2 * np.pi * (self.ripples[0] * across + random.random()))
        grid = grid + (self.ripples[1] * wave * along * along)[..., None] * flat
        flesh = 1 - 0.75 * along + (1.8 if self.joint else 0.7) * tk.smoothstep(0.35, 0.0, along)
        flesh = flesh * (1 + 0.5 * tk.cos(2 * np.pi * ray) * tk.smoothstep(0.0, 0.3, along))  # the rays stand out
        lens = self.thickness * flesh * np.sqrt(np.minimum(6 * across * (1 - across), 1.0))
        return tk.sheet(grid, lens, ray=ray[None], span=along, flutter=along * along).painted(self.surface)


@dataclass(frozen=True)
class Eye:
    """Where the left eye sits, and how it looks."""

    axial: float
    rise: float
    radius: float
    iris: tuple[str, str]
    pupil: tuple[float, float] = (0.55, 0.55)
    """Half its width and height, in radii."""
    glow: float = 0.0
    hood: float = 0.15
    """How far the upper lid comes down, in radii. It comes lowest in front, like a frown."""

    def _seated(self, mesh: tk.Mesh, body: Body) -> tk.Mesh:
        outward = tk.unit(body.normal(self.axial, self.rise) * (1, 0.6, 1) + (0.1, 0, 0.12))
        return mesh.scaled(self.radius).placed(body.at(self.axial, self.rise, -0.05 * self.radius), outward)

    def lids(self, body: Body, trunk: tk.Mesh) -> tk.Mesh:
        """A fold of the trunk's skin that rises round the left eyeball and laps over it."""
        x, y = tk.circle(32).T
        brow = tk.smoothstep(-0.2, 0.9, y - 0.45 * x)
        opening = 0.95 - (0.06 + 0.25 * self.hood) * y * y - 0.8 * self.hood * brow
        lap, corners = 0.7 * np.sqrt(1 - opening * opening), self.hood * x * x * x * x
        # The upper lid runs up into the brow, and both are drawn out to a corner at each end.
        profile = [
            (0.9 * opening, lap - 0.1),
            (opening, lap + 0.06),
            (opening + 0.14, lap + 0.03 + 0.35 * self.hood * brow),
            (1.24 + 0.3 * corners, 0.16 + 0.9 * self.hood * brow),
            *((out + 0.5 * corners + 0.3 * self.hood * brow, high + 0 * x) for out, high in _FOLDS),
            (1.2 + 0 * x, 0 * x - 1.1),
        ]
        rings = np.array([np.column_stack([x * out, y * out, height]) for out, height in profile])
        skirt = np.r_[0, 0, 0, 0.5, np.ones(len(_FOLDS)), 0]
        lids = self._seated(tk.loft(rings, closed=True, lid=1, skirt=skirt, fold=rings[..., 2]), body)
        under = nearest_vertices(trunk, lids.positions)
        normals = trunk.vertex_normals()[under]
        gap = tk.dot(trunk.positions[under] - lids.positions, normals) + self.radius * lids.attributes["fold"]
        drawn = (normals * (gap * lids.attributes["skirt"])[:, None]).reshape(rings.shape)
        for _ in range(6):  # the nearest vertex jumps, which would leave a jagged hem
            drawn = (np.roll(drawn, 1, axis=1) + drawn + np.roll(drawn, -1, axis=1)) / 3
        lids = lids.moved(drawn.reshape(-1, 3))
        return grafted(replace(lids, uv=None), trunk, 0.2 * self.radius).painted("skin")

    def mesh(self, body: Body, sides: int) -> tk.Mesh:
        """The eyeball. Its attribute `gaze` is the place on its face, in radii."""
        latitude = np.array([0.0, 0.25, 0.5, 0.75, 1.0, 1.3, 1.7, np.pi])
        ball = tk.revolve(np.column_stack([tk.sin(latitude).round(9), 0.7 * tk.cos(latitude)]), sides)
        return self._seated(ball.tagged(gaze=ball.positions[:, :2]).painted("eye"), body)

    def lens(self, body: Body) -> tk.Mesh:
        """The pupil, which has too few texels to be painted sharp."""
        x, y = np.moveaxis(np.multiply.outer([0.0, 0.6, 1.0, 1.02, 0.0], tk.circle(20) * self.pupil), -1, 0)
        z = 0.7 * np.sqrt(1 - x * x - y * y) + np.array([0.045, 0.045, 0.028, -0.08, -0.3])[:, None]
        lens = replace(tk.loft(np.dstack([x, y, z])), uv=None)
        return self._seated(lens.tagged(gaze=0 * lens.positions[:, :2]).painted("eye"), body)

    def fibres(self, body: Body, random: np.random.Generator) -> tk.Mesh:
        """For an eye so large that its texels would show: a dark star round the pupil."""
        ring, is_ray = tk.circle(2 * _RAYS), np.arange(2 * _RAYS) % 2
        inner = ring * min(self.pupil)
        star = tk.mix(inner, 0.93 * ring, (0.1 + is_ray * random.uniform(0.45, 0.9, len(ring)))[:, None])
        x, y = np.moveaxis(np.array([0 * star, tk.mix(inner, star, 0.5), star, 0 * star]), -1, 0)
        z = 0.7 * np.sqrt(1 - x * x - y * y) + np.array([0.012, 0.016, 0.004, -0.5])[:, None]
        mesh = replace(tk.loft(np.dstack([x, y, z])), uv=None)
        return self._seated(
            mesh.tagged(gaze=0.7 * tk.unit(mesh.positions * (1, 1, 0) + 1e-6)[:, :2]).painted("eye"), body
        )

    def paint(self, t: tk.Texels) -> tk.Paint:
        """A wet eye with a fibrous iris."""
        x, y = t["gaze"].T
        out = np.sqrt(x * x + y * y)
        fibres = tk.noise(np.column_stack([x, y, 0.06 * out * out]) / (out[:, None] + 0.01), 0.22)
        iris = tk.ramp(out + 0.07 * fibres, [*self.iris, "#101014"], (0.45, 0.8, 0.95))
        pupil = tk.smoothstep(0.9, 0.5, np.square(x / self.pupil[0]) + np.square(y / self.pupil[1]))
        paint = tk.Paint(iris * (1 + 0.45 * fibres)[:, None], 0.08, emission=iris * self.glow, substance="wet")
        return paint.layer(pupil, colour="#040508", emission="#000000")


def spike(base: ArrayLike, reach: ArrayLike, radius: float, hook: ArrayLike = (0, 0, 0)) -> tk.Mesh:
    """A spine, whose tip `hook` bends aside."""
    t = np.array([-0.2, 0.2, 0.5, 0.8, 1.0])[:, None]
    path = np.asarray(base) + t * np.asarray(reach) + t * t * np.asarray(hook)
    girth = radius * np.array([1.05, 0.98, 0.76, 0.4, 0.0])
    return tk.sweep(path, girth, profile=tk.circle(8), up=(0, 0.01, 1), span=t[:, 0]).painted("bone")


def fang(base: Array, reach: Array, radius: float, hook: Array, worn: float) -> tk.Mesh:
    """A keeled tooth that curves back. One that is `worn` down to under 1 has snapped there."""
    stations, girths = np.array(_FANG).T
    t = np.minimum(stations, worn + 0.2 * stations * stations)
    path = base + np.outer(t, reach) + np.outer(t * t * np.abs(t), hook)
    girth = np.append(np.interp(t[:-1], stations, girths), 0.0)
    keeled = tk.circle(6)[:, ::-1] * (0.9, 1.3)
    return tk.sweep(path, radius * girth, profile=keeled, up=(0, 0.01, 1), span=t).painted("bone")
