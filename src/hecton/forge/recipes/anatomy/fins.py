"""Fins: their shape, their rays and their wear."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

FIN_ROOT = 0.26  # the share of a fin that the skin runs out over
_BURIED = -0.08  # where its mesh starts, as a share of the way from the root to the edge
_TORN, _TEAR = 0.16, (0.12, 0.35)  # the share of its panels that the worst damage tears, and how deep a tear runs
_MEMBRANE = 0.3  # the opacity of each side of a ragged fin, between its rays


@dataclass(frozen=True, kw_only=True)
class Fin:
    """A membrane stretched over rays. Lengths are shares of the body's."""

    root: ArrayLike
    """Points on the curve where the rays start."""
    edge: ArrayLike
    """Points on the curve where they end, in the same order."""
    rays: int
    """How many panels the rays part it into."""
    thickness: float
    """Near the root, less the muscle there. It thins toward the edge."""
    scallop: float
    """How far the membrane falls back between rays, as a share of their length."""
    bow: ArrayLike = (0.0, 0.0, 0.0)
    """How far the middle of each ray is bent."""
    waves: float = 1.5
    """How many ripples run along the edge."""
    ripple: float = 0.008
    """Their height."""
    joint: str | None = None
    """Names a pair of fins, left and right, with a joint each."""

    def mesh(self, quality: float, damage: float, random: np.random.Generator) -> tk.Mesh:
        """The fin, split between some of its rays by `damage`. Its `span` runs from the root to the edge."""
        is_plain = self.rays > 16 or self.scallop < 0.055 or quality < 0.3
        columns_per_ray, rows = 2 if is_plain else 4, 5 + round(3 * quality)
        ray = np.arange(self.rays * columns_per_ray + 1) / columns_per_ray
        share = np.concatenate([[_BURIED], np.linspace(0, 1, rows)])[:, None]
        span = share * tk.mix(1.0, self._reach(ray, damage, random), share * share)
        grid = self._membrane(ray / self.rays, span, random)
        return tk.sheet(grid, self._flesh(ray, span), ray=ray[None], span=span, flutter=span * span).painted("fin")

    def _reach(self, ray: Array, damage: float, random: np.random.Generator) -> Array:
        """How near each column comes to the edge. It falls short between rays, and no two rays are as long."""
        count = self.rays + 1
        tears = (random.random(count) < _TORN * damage) * random.uniform(*_TEAR, count)
        scalloped = 1 - np.abs(tk.sin(np.pi * ray)) * (self.scallop + tears[ray.astype(int)])
        return np.asarray(scalloped * np.interp(ray, np.arange(count), 1 - self.scallop * random.random(count)))

    def _membrane(self, across: Array, span: Array, random: np.random.Generator) -> Array:
        straight = tk.mix(tk.spline(self.root, across), tk.spline(self.edge, across), span[..., None])
        bowed = straight + (4 * span * (1 - span))[..., None] * np.asarray(self.bow)
        facing = tk.unit(np.cross(bowed[-1] - bowed[0], np.gradient(bowed[len(bowed) // 2], axis=0)).sum(axis=0))
        wave = tk.sin(2 * np.pi * (self.waves * across + random.random()))
        return np.asarray(bowed + (self.ripple * wave * span * span)[..., None] * facing)

    def _flesh(self, ray: Array, span: Array) -> Array:
        """Its thickness at each point."""
        across, muscle = ray / self.rays, 1.8 if self.joint else 0.7
        taper = 1 - 0.75 * span + muscle * tk.smoothstep(0.35, 0.0, span)
        ribs = 1 + 0.5 * tk.cos(2 * np.pi * ray) * tk.smoothstep(0.0, 0.3, span)
        rounded_ends = np.sqrt(np.minimum(6 * across * (1 - across), 1.0))
        return np.asarray(self.thickness * (taper * ribs) * rounded_ends)


def from_ray(t: tk.Texels) -> Array:
    """How far each texel is from the nearest ray, in panels."""
    return np.asarray(np.abs(t["ray"] - np.rint(t["ray"])))


def rayed(t: tk.Texels, colour: Array, ray_colour: str | ArrayLike, relief_m: float) -> tk.Paint:
    """A fin's membrane, with rays that fork toward the edge."""
    span = t["span"]
    fork, width = 0.16 * tk.smoothstep(0.45, 1.0, span), 0.24 - 0.1 * span
    ray = tk.ridge(from_ray(t) - fork, width) * tk.smoothstep(0, 0.15, span)
    streaks = tk.noise(np.column_stack([t["ray"], span, 0 * span]), size_m=(0.3, 0.8, 1.0))
    paint = tk.Paint(colour, roughness=0.42 + 0.05 * streaks, height=relief_m * ray).tinted(0.94 + 0.06 * streaks)
    return paint.layer(0.45 * ray, colour=ray_colour, roughness=0.3)


def frayed(t: tk.Texels, fin: tk.Paint, body_m: float, damage: float, seed: int) -> tk.Paint:
    """The membrane has split between the rays, and frayed along its edge."""
    from_middle = np.abs(t["ray"] % 1 - 0.5)  # of its panel
    fray = tk.noise(t.position, size_m=0.012 * body_m, seed=seed, octaves=2)
    deepest = 0.15 + 0.6 * damage
    notch = 0.16 + np.square(tk.lot(np.floor(t["ray"]))) * deepest + 0.06 * fray
    reach = 1.04 - tk.smoothstep(0.34, 0.0, from_middle) * notch
    thinned = tk.smoothstep(0.4, 0.25, from_middle) * tk.smoothstep(FIN_ROOT, 0.6, t["span"])
    whole = np.clip(0.5 + 12 * (reach - t["span"]), 0, 1)
    return replace(fin, opacity=whole * tk.mix(1.0, _MEMBRANE, thinned), substance="frond")
