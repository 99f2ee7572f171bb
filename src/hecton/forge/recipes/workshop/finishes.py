"""Paint, bare metal, rubber and glass, and what use and the sea do to them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk

INK, CHALK, WARNING = "#16191c", "#e9e6da", "#e8b01c"
Livery = Callable[[tk.Texels, tk.Paint], tk.Paint]
"""Adds to a surface before it is weathered."""


class Blemishes(NamedTuple):
    """Noise that every layer of one surface shares."""

    broad: tk.Array
    fine: tk.Array
    runs: tk.Array


@dataclass
class Finish:
    """One asset's surfaces, by the names that the fittings use."""

    paint: str
    accent: str
    age: float
    scale_m: float
    """The size of a blemish."""
    seed: int
    fouling: float = 0.0
    stencils: list[tuple[tk.Decal, str]] = field(default_factory=list)
    fasteners: tk.Array = field(default_factory=lambda: np.zeros((0, 3)))
    liveries: dict[str, Livery] = field(default_factory=dict)

    def surfaces(self) -> dict[str, tk.Surface]:
        """Every painter."""
        coats = {"paint": self.paint, "accent": self.accent, "frame": "#39434a", "red": "#b5301f"}
        coats |= {"primer": "#8a4a36", "plate": "#d9d5c5", "hazard": WARNING, "deck": "#4b5154", "collar": "#465158"}
        metals = {"steel": "#a9aeb2", "bolt": "#8b8d8c", "brass": "#c59a4e", "weld": "#77706a"}
        rubbers = {"rubber": "#1f2123", "hose": "#26292c", "grip": "#2a2c2e", "strap": "#2c3438"}
        kinds = ((self.coat, coats), (self.metal, metals), (self.rubber, rubbers))
        made = {name: tk.Surface(_bound(how, name, colour)) for how, table in kinds for name, colour in table.items()}
        lit = {"lamp": _lamp, "signal": _glowing("#ff5a1e"), "charge": _glowing("#27d8e8"), "screen": self.screen}
        made |= {name: tk.Surface(painter, "emissive") for name, painter in lit.items()}
        return made | {"dial": tk.Surface(self.dial), "glass": tk.Surface(self.glass)}

    def blemishes(self, t: tk.Texels) -> Blemishes:
        """Patches, speckle, and streaks that run downward."""
        size, p = self.scale_m, t.position
        return Blemishes(
            tk.noise(p, 5 * size, self.seed, 2, 0.6),
            tk.noise(p, max(0.6 * size, 7 * t.size_m), self.seed + 1, 3, 0.75),
            tk.noise(p, (0.55 * size, 9 * size, 0.55 * size), self.seed + 2, 2, 0.7),
        )

    def marked(self, t: tk.Texels, name: str, paint: tk.Paint, fine: tk.Array) -> tk.Paint:
        """With the surface's pattern, livery and stencils."""
        for livery in (_PATTERNS.get(name), self.liveries.get(name)):
            paint = livery(t, paint) if livery else paint
        colour, axes = np.array(np.broadcast_to(tk.rgb(paint.colour), (len(t), 3))), t.position.T
        for decal, ink in self.stencils:
            near, reach = np.arange(len(t)), max(*decal.size_m) / 2 + decal.depth_m
            for along, centre in zip(axes, np.asarray(decal.centre).tolist(), strict=True):
                near = near[np.abs(along[near] - centre) < reach]
            if len(near):
                mask = decal.mask(replace(t, position=t.position[near], normal=t.normal[near]))
                mask *= 1 - 0.7 * self.age * tk.smoothstep(0.2, 0.8, fine[near])
                colour[near] += (tk.rgb(ink) - colour[near]) * mask[:, None]
        return replace(paint, colour=colour)

    def coat(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Paint over primer over steel, bleached from above, and chipped where things knock it."""
        age, marks = self.age, self.blemishes(t)
        broad, fine, _ = marks
        paint = self.marked(t, name, tk.Paint(colour, 0.42 + 0.2 * age + 0.1 * broad + 0.05 * fine), fine)
        paint = paint.tinted(1 + (0.04 + 0.1 * age) * (broad + 0.45 * fine))
        paint = paint.layer(0.16 * age * np.maximum(t.normal[:, 1] + 0.6 * broad, 0), colour="#cfd0c4")
        knocks = np.clip(1.3 * t.curvature, 0, 0.75) * t.occlusion + 0.4 * fine + 0.36 * broad - (0.96 - 0.58 * age)
        bare = tk.smoothstep(0.1, 0.16, knocks)
        paint = paint.layer(
            tk.smoothstep(0, 0.05, knocks), colour="#46322a", roughness=0.8, wear=1.0, height=-0.004 * self.scale_m
        )
        paint = paint.layer(bare * (1 - 0.8 * self.fouling), colour="#9a9c9b", roughness=0.42, metal=0.9)
        scratches = self.scratches(t) * tk.smoothstep(0.5 - age, 1.0 - age, broad) * t.occlusion
        paint = paint.layer(0.55 * scratches, colour="#b4b2a8", roughness=0.35, wear=1.0)
        return self.weathered(t, paint, marks, 1.0)

    def scratches(self, t: tk.Texels) -> tk.Array:
        """Short, straight scrapes, which run two ways."""
        x, y, z = t.position.T
        thin, long = 3.5 * t.size_m, 4 * self.scale_m
        ways = (np.column_stack([x, y + lean * (x + z), z]) for lean in (0.45, -0.2))
        first, second = (tk.noise(way, (long, thin, long), self.seed + 3 + n) for n, way in enumerate(ways))
        return tk.smoothstep(0.68, 0.85, np.maximum(first, second))

    def metal(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Bare metal, tarnished in patches and polished on its edges."""
        marks = self.blemishes(t)
        paint = tk.Paint(colour, 0.38 + 0.1 * marks.fine, 0.85).tinted(1 + 0.08 * marks.fine + 0.15 * t.curvature)
        tarnish = self.age * tk.smoothstep(-0.2, 0.8, marks.broad + 0.5 * marks.fine - t.curvature)
        paint = paint.layer(0.7 * tarnish, colour="#46695a" if name == "brass" else "#5a4535", roughness=0.7, metal=0.3)
        if name == "weld":
            paint = paint.raised(0.4 * t.size_m * tk.sin(t.position.sum(axis=1) * (1.3 / t.size_m)))
        return self.weathered(t, self.marked(t, name, paint, marks.fine), marks, 0.8)

    def rubber(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Rubber and webbing, scuffed pale where it is handled."""
        marks = self.blemishes(t)
        paint = self.marked(t, name, tk.Paint(colour, 0.72 + 0.1 * marks.broad), marks.fine)
        scuffs = self.age * tk.smoothstep(0.1, 1.0, t.curvature + 0.5 * marks.fine + 0.3 * marks.broad)
        return paint.layer(0.5 * scuffs, colour="#62645f", roughness=0.55, wear=1.0).tinted(1 + 0.12 * marks.broad)

    def weathered(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, rusts: float) -> tk.Paint:
        """Dirt in corners, rust that starts there and at fasteners and runs down, and growth on what faces up."""
        (broad, fine, runs), age, shelter, up = marks, self.age, 1 - t.occlusion, t.normal[:, 1]
        steep = 1 - up * up
        dirt = tk.smoothstep(0.1, 0.9, shelter + 0.12 * fine + 0.3 * steep * runs + 0.12 * broad)
        paint = paint.layer(dirt * (0.2 + 0.5 * age), colour="#353026", roughness=0.8, grime=1.0)
        stains = (
            tk.smoothstep(0.2, 0.8, 0.75 * runs + 0.45 * broad + 0.6 * np.minimum(shelter, 0.4))
            * steep
            * (0.3 + 0.7 * age)
        )
        stains += 1.6 * tk.streaks(t, self.fasteners, 0.4 * self.scale_m, 7 * self.scale_m, self.seed)
        paint = paint.layer(rusts * age * np.minimum(stains, 1), colour="#7c441f", roughness=0.8, grime=1.0)
        damp = 0.7 * np.minimum(shelter, 0.5) - 0.5 * np.minimum(t.curvature, 0) + 0.26 * fine + 0.36 * broad
        rust = rusts * tk.smoothstep(0, 0.18, damp + 0.15 * runs - (1.05 - 0.85 * age))
        scale = tk.mix(tk.rgb("#3d2114"), tk.rgb("#9b5526"), np.clip(0.45 + 0.5 * fine + 0.3 * runs, 0, 1)[:, None])
        paint = paint.layer(rust, colour=scale, roughness=0.9, metal=0.0, grime=1.0, height=0.015 * self.scale_m * fine)
        if not self.fouling:
            return paint
        growth = tk.smoothstep(0, 0.35, 0.7 * up - 0.45 * broad + 0.25 * fine - (1.2 - self.fouling))
        weed = tk.mix(tk.rgb("#33502c"), tk.rgb("#8f9552"), np.clip(0.45 + 0.6 * fine, 0, 1)[:, None])
        return paint.layer(0.9 * growth, colour=weed, roughness=0.95, metal=0.0, height=0.05 * self.scale_m * fine)

    def glass(self, t: tk.Texels) -> tk.Paint:
        """Thick glass with a light somewhere behind it, and a film round its rim."""
        x, y = t["face"].T
        rim = tk.smoothstep(0.45, 1.0, x * x + y * y + 0.2 * tk.noise(t.position, self.scale_m, self.seed, 2))
        glow = (self.fouling < 0.55) * tk.ramp(0.5 - 0.5 * y, ["#010608", "#04181e", "#14444e"])
        return tk.Paint("#0b2530", 0.07, 0.3, glow).layer(
            0.8 * rim, colour="#27362f", roughness=0.5, emission="#000000"
        )

    def dial(self, t: tk.Texels) -> tk.Paint:
        """Ticks, a red sector and a needle."""
        x, y = t["face"].T
        radius, angle = np.sqrt(x * x + y * y), tk.atan2(x, y)
        scale = (np.abs(angle) < 2.35) * tk.smoothstep(0.62, 0.66, radius) * tk.smoothstep(0.92, 0.88, radius)
        paint = tk.Paint("#e6e0c8", 0.15).layer(scale * (angle > 1.3), colour="#c8321e")
        paint = paint.layer(scale * (angle < -1.3), colour="#3d9a55")
        paint = paint.layer(scale * tk.stripes(angle + 0.23, 0.46, 0.06, 0.24), colour=INK)
        reading = (self.seed % 100) / 40 - 1.25
        along, aside = x * tk.sin(reading) + y * tk.cos(reading), np.abs(x * tk.cos(reading) - y * tk.sin(reading))
        needle = tk.smoothstep(0.03, 0, aside - 0.07 * (0.9 - along)) * (along > -0.25) * (along < 0.8)
        return paint.layer(needle + tk.smoothstep(0.17, 0.13, radius), colour=INK)

    def screen(self, t: tk.Texels) -> tk.Paint:
        """A sonar sweep with contacts, a column of readings, and any stencil as glowing text."""
        u, v = t["face"].T
        x, y = 1.4 * (u + 0.36), v + 0.17
        radius, angle = np.sqrt(x * x + y * y), tk.atan2(x, y)
        scope = radius < 0.73
        lines = scope * (tk.stripes(radius + 0.14, 0.24, 0.02, 0.12) + (np.minimum(np.abs(x), np.abs(y)) < 0.012))
        sweep = scope * (angle < 0.9) * tk.smoothstep(-0.9, 0.9, angle)
        contacts = scope * tk.smoothstep(0.24, 0.16, tk.cells(np.column_stack([x, y, 0 * x]), 0.26, self.seed).distance)
        reading = 0.55 + 0.35 * ((np.floor(v / 0.2) + self.seed % 7) * 0.618 % 1)
        bars = (u > 0.3) * (u < reading) * (v > -0.8) * (v < 0.6) * tk.stripes(v, 0.2, 0.02, 0.55)
        paint = tk.Paint("#04202a").layer(0.3 * sweep + 0.45 * lines + 0.7 * bars, colour="#2fd6d0")
        picture = self.marked(t, "screen", paint.layer(contacts, colour="#ffb030"), 0 * u).colour
        return tk.Paint("#06141a", 0.15, emission=0.75 * tk.rgb(picture))


def _bound(how: Callable[[tk.Texels, str, str], tk.Paint], name: str, colour: str) -> Callable[[tk.Texels], tk.Paint]:
    return lambda t: how(t, name, colour)


def _lamp(t: tk.Texels) -> tk.Paint:
    x, y = t["face"].T
    return tk.Paint("#d8d2bc", 0.2, emission=tk.ramp(x * x + y * y, ["#fff4d8", "#d9b678", "#6b4a1e"]))


def _glowing(colour: str) -> Callable[[tk.Texels], tk.Paint]:
    return lambda t: tk.Paint(0.5 * tk.rgb(colour), 0.2, emission=0.7 * tk.rgb(colour) * t.occlusion[:, None])


def _lattice(t: tk.Texels, period_m: float) -> tk.Array:
    x, y, z = t.position.T
    return tk.stripes(x + y + z, period_m, period_m / 4, 0.6) * tk.stripes(x + y - z, period_m, period_m / 4, 0.6)


def _knurled(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    studs = _lattice(t, 0.006)
    return paint.raised(0.0005 * studs).tinted(0.8 + 0.45 * studs)


def _treaded(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    studs = _lattice(t, 0.12) * (t.normal[:, 1] > 0.9)
    return paint.raised(0.005 * studs).tinted(0.8 + 0.45 * studs)


def _machined(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """A socket's mating face: a ground seat, a seal let into it, and the holes that its bolts go through."""
    x, y = np.abs(t["face"].T)
    far, near, mating = np.maximum(x, y), np.minimum(x, y), t["mating"] > 0.999
    diagonal = (x + y) * np.sqrt(0.5)
    across, along = np.maximum(far, diagonal), np.where(far > diagonal, near, (far - near) * np.sqrt(0.5))
    hole = mating * band(np.sqrt(np.square(across - 1.3) + np.square(along - 0.3)), -1, 0.042, t)
    paint = paint.layer(mating * band(across, 1.05, 1.22, t), colour="#9fa3a2", metal=0.7, roughness=0.4)
    paint = paint.layer(mating * band(across, 1.235, 1.365, t) * band(along, -1, 0.17, t), colour=WARNING)
    seal = mating * band(across, 1.11, 1.165, t)
    return paint.layer(seal + hole, colour="#131415", metal=0.0, roughness=0.8).raised(0.008 * (seal - hole))


def _corrugated(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    ridges = tk.stripes(t["run"], 1.1, 0.4)
    return paint.raised(0.7 * t.size_m * ridges).tinted(0.7 + 0.6 * ridges)


def _woven(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    threads = _lattice(t, max(0.008, 4 * t.size_m))
    return paint.raised(0.0003 * threads).tinted(0.85 + 0.3 * threads)


def hazard(period_m: float) -> Livery:
    """Black diagonal stripes."""
    return lambda t, paint: paint.layer(tk.stripes(t.position.sum(axis=1), period_m, 1.5 * t.size_m), colour=INK)


def band(coordinate: tk.Array, low: float, high: float, t: tk.Texels) -> tk.Array:
    """A mask between two values of a coordinate in metres, with clean edges."""
    return np.asarray(np.clip(np.minimum(coordinate - low, high - coordinate) / t.size_m + 0.5, 0, 1))


def seamed(t: tk.Texels, paint: tk.Paint, from_seam: tk.Array, along: tk.Array, pitch_m: float) -> tk.Paint:
    """With a plate joint where `from_seam` is 0, and a row of rivets on each side of it."""
    gap = tk.smoothstep(0.05 * pitch_m + t.size_m, 0, np.abs(from_seam))
    a, b = np.abs(from_seam) / pitch_m - 0.45, along / pitch_m % 1 - 0.5
    heads = tk.smoothstep(0.04, 0.005, a * a + b * b)
    return paint.raised(pitch_m * (0.07 * heads - 0.05 * gap)).tinted(1 - 0.6 * gap - 0.25 * heads)


def from_nearest(coordinate: tk.Array, period: float) -> tk.Array:
    """How far a coordinate is from a multiple of `period`."""
    return np.asarray((coordinate + period / 2) % period - period / 2)


_PATTERNS: dict[str, Livery] = {
    "grip": _knurled,
    "deck": _treaded,
    "hose": _corrugated,
    "strap": _woven,
    "collar": _machined,
}
