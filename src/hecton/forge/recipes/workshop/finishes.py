"""Paint, bare metal, rubber and glass, and what use and the sea do to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk

INK, CHALK, WARNING = "#16191c", "#e9e6da", "#e8b01c"
_FINE_TEXEL_M = 0.004
_FLAKES_AT = 0.6
"""The age at which paint flakes on an open plate. It goes sooner on edges and in corners."""
_FILM = np.array([0.62, 0.58, 0.8], np.float32)
"""How much red, green and blue a full film of algae takes."""
_CABIN_LIGHT = "#9c7c50"
Livery = Callable[[tk.Texels, tk.Paint], tk.Paint]
"""Adds to a surface before it is weathered."""
PANE = tk.Surface(lambda t: tk.Paint("#17414a", 0.1), "glass")
"""Clear glass, for a window that has something behind it."""


class Blemishes(NamedTuple):
    """What every layer of one surface shares: its noise, and how much of the cabin's light it gets."""

    broad: tk.Array
    fine: tk.Array
    indoors: tk.Array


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
    ledges: tuple[float, ...] = ()
    """The heights of seams and rims that hold water, and let rust run down from them."""
    stencils: list[tuple[tk.Decal, str]] = field(default_factory=list)
    fasteners: tk.Array = field(default_factory=lambda: np.zeros((0, 3)))
    liveries: dict[str, Livery] = field(default_factory=dict)
    indoors: Callable[[tk.Array], tk.Array] | None = None
    """From 0 to 1 at each point: how brightly the cabin's own lamps light it."""

    def surfaces(self) -> dict[str, tk.Surface]:
        """Every painter."""
        coats = {"paint": self.paint, "accent": self.accent, "frame": "#39434a", "red": "#b5301f"}
        coats |= {"primer": "#8a4a36", "plate": "#d9d5c5", "hazard": WARNING, "deck": "#4b5154", "collar": "#465158"}
        metals = {"steel": "#a9aeb2", "bolt": "#8b8d8c", "brass": "#c59a4e", "weld": "#77706a"}
        rubbers = {"rubber": "#1f2123", "hose": "#26292c", "grip": "#2a2c2e", "strap": "#2c3438"}
        rubbers |= {"tape": "#7f8a90"}
        kinds = ((self.coat, coats), (self.metal, metals), (self.rubber, rubbers))
        made = {name: tk.Surface(_bound(how, name, colour)) for how, table in kinds for name, colour in table.items()}
        lit = {"lamp": _lamp, "signal": _glowing("#ff5a1e"), "charge": _glowing("#27d8e8"), "screen": self.screen}
        made |= {name: tk.Surface(painter) for name, painter in lit.items()}
        return made | {"dial": tk.Surface(self.dial), "glass": tk.Surface(self.glass), "pane": PANE}

    def blemishes(self, t: tk.Texels) -> Blemishes:
        """Patches, and speckle down to the size of a texel."""
        speck = max(0.6 * self.scale_m, 6 * t.size_m)
        return Blemishes(
            tk.noise(t.position, 5 * self.scale_m, self.seed, 2, 0.6),
            tk.noise(t.position, speck, self.seed + 1, 2 + (speck > 9 * t.size_m), 0.85),
            self.indoors(t.position).astype(np.float32) if self.indoors else np.zeros(len(t), np.float32),
        )

    def coarseness(self, t: tk.Texels) -> float:
        """Large texels would draw the first chips and rust as blots. There they hold back, and trims show wear."""
        return max(t.size_m - _FINE_TEXEL_M, 0.0) * 70 * (1 - self.age)

    def marked(self, t: tk.Texels, name: str, paint: tk.Paint, fine: tk.Array) -> tk.Paint:
        """With the surface's pattern, livery and stencils."""
        for livery in (_PATTERNS.get(name), self.liveries.get(name)):
            paint = livery(t, paint) if livery else paint
        colour, axes = _colours(paint, len(t)), t.position.T
        for decal, ink in self.stencils:
            reach, (x, y, z) = max(*decal.size_m) / 2 + decal.depth_m, np.asarray(decal.centre).tolist()
            near = np.flatnonzero(np.abs(axes[1] - y) < reach)
            near = near[(np.abs(axes[0][near] - x) < reach) & (np.abs(axes[2][near] - z) < reach)]
            near = near[tk.dot(t.normal[near], decal.outward) > 0] if len(near) else near
            if len(near):
                mask = decal.mask(_some(t, near)) * (1 - 0.7 * self.age * tk.smoothstep(0.2, 0.8, fine[near]))
                colour[near] += (tk.rgb(ink) - colour[near]) * mask[:, None]
        return replace(paint, colour=colour)

    def coat(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Paint over primer over steel: bleached from above, rubbed on edges, and flaking where things knock it."""
        age, marks, size = self.age, self.blemishes(t), self.scale_m
        (broad, fine, _), edge = marks, np.clip(1.4 * t.curvature, 0, 0.85) * t.occlusion
        dents = size * (0.02 * age * broad + 0.0012 * fine)
        paint = tk.Paint(colour, 0.42 + 0.2 * age + 0.1 * broad + 0.05 * fine, height=dents)
        if t.size_m > _FINE_TEXEL_M:  # its own chips would be blots, so a substance draws them
            failing = age + 0.4 * broad + 0.5 * np.abs(t.curvature) + 0.4 * (1 - t.occlusion)
            paint = paint.layer((failing > _FLAKES_AT) * (marks.indoors == 0), substance="flaking")
        paint = self.marked(t, name, paint, fine).tinted(1 + (0.04 + 0.1 * age) * (broad + 0.35 * fine))
        scratches = self.scratches(t, broad) * t.occlusion
        pale = 0.16 * age * np.maximum(t.normal[:, 1] + 0.6 * broad, 0) + 0.14 * edge + 0.5 * scratches
        paint = replace(paint.layer(pale, colour="#cfd0c4"), wear=scratches)
        depth = self.chipping(t, marks, edge)
        primer, bare = np.clip(40 * depth, 0, 1), np.clip(20 * (depth - 0.1), 0, 1) * (1 - 0.8 * self.fouling)
        paint = paint.layer(primer, colour="#4d3528", roughness=0.8, wear=1.0).raised(-0.005 * size * primer)
        paint = paint.layer(bare, colour="#7f8385", roughness=0.5, metal=0.8)
        return self.weathered(t, paint, marks, self.ledges)

    def chipping(self, t: tk.Texels, marks: Blemishes, edge: tk.Array) -> tk.Array:
        """Over 0 where paint is gone. It wears in runs along edges, and breaks away from there in angular flakes."""
        depth = edge * (0.85 + 0.45 * marks.broad) + 0.12 * marks.broad + 0.05 * marks.fine - (0.92 - 0.55 * self.age)
        depth -= 1.6 * self.coarseness(t)
        at = np.flatnonzero((depth > -0.16) | (marks.broad > 1.05 - 0.6 * self.age))
        flake_m = max(0.4 * self.scale_m, 5 * t.size_m)
        flakes = tk.cells(t.position[at], flake_m, self.seed + 5)
        inside = np.minimum(flakes.border * (0.8 * flake_m / t.size_m), 1)
        struck = (flakes.value > 1 - 0.035 * self.age + self.coarseness(t) / 4) * (
            1 + 0.1 * inside - 0.2 * flakes.distance
        ) - 1
        depth[at] = np.maximum(depth[at] + 0.24 * np.maximum(flakes.value - 0.35, 0) * inside, struck)
        return np.asarray(depth)

    def scratches(self, t: tk.Texels, broad: tk.Array) -> tk.Array:
        """Short, straight scrapes in patches, which run one of two ways."""
        patches = np.clip(3 * (np.abs(broad) - 0.6 + 0.45 * self.age), 0, 1)
        at = np.flatnonzero(patches > 0)
        (x, y, z), long = t.position[at].T, 4 * self.scale_m
        slanted = np.column_stack([x, y + np.where(broad[at] > 0, 0.45, -0.2) * (x + z), z])
        patches[at] *= tk.smoothstep(0.62, 0.8, tk.noise(slanted, (long, 3.5 * t.size_m, long), self.seed + 3))
        return np.asarray(patches)

    def metal(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Bare metal, tarnished in patches and polished on its edges."""
        marks = self.blemishes(t)
        paint = tk.Paint(colour, 0.38 + 0.1 * marks.fine, 0.85).tinted(1 + 0.06 * marks.fine + 0.15 * t.curvature)
        tarnish = self.age * tk.smoothstep(-0.2, 0.8, marks.broad + 0.5 * marks.fine - t.curvature + self.fouling)
        paint = paint.layer(0.7 * tarnish, colour="#46695a" if name == "brass" else "#5a4535", roughness=0.7, metal=0.3)
        if name == "weld":
            paint = paint.raised(0.4 * t.size_m * tk.sin(t.position.sum(axis=1) * (1.3 / t.size_m)))
        return self.weathered(t, self.marked(t, name, paint, marks.fine), marks)

    def rubber(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Rubber and webbing, scuffed pale where it is handled."""
        marks = self.blemishes(t)
        paint = self.marked(t, name, tk.Paint(colour, 0.72 + 0.1 * marks.broad), marks.fine)
        scuffs = self.age * tk.smoothstep(0.1, 1.0, t.curvature + 0.5 * marks.fine + 0.3 * marks.broad)
        return paint.layer(0.5 * scuffs, colour="#62645f", roughness=0.55, wear=1.0).tinted(1 + 0.12 * marks.broad)

    def runs(self, t: tk.Texels, broad: tk.Array, ledges: Sequence[float]) -> tk.Array:
        """Stains that start at a ledge or a fastener, and taper as they go down."""
        size, steep = self.scale_m, np.clip(2.2 - 2.4 * np.abs(t.normal[:, 1]), 0, 1)
        stains, fall = np.zeros(len(t), np.float32), np.full(len(t), np.inf, np.float32)
        for ledge in sorted(ledges, reverse=True):
            fall = np.where(t.position[:, 1] < ledge, (ledge - t.position[:, 1]) / (6 * size), fall)
        wet = 0.5 * broad - 0.8 * fall + 0.3 * self.age + 0.04
        at = np.flatnonzero((wet > -0.7) & (steep > 0))
        drips = tk.noise(t.position[at], (0.6 * size, 30 * size, 0.6 * size), self.seed + 2, 2, 0.7)
        stains[at] = tk.smoothstep(0.0, 0.85, wet[at] + 0.7 * drips)
        at = np.flatnonzero(steep > 0)
        stains[at] += 1.6 * tk.streaks(_some(t, at), self.fasteners, 0.4 * size, 7 * size, self.seed)
        return np.asarray(np.minimum(stains, 1) * steep)

    def weathered(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, ledges: Sequence[float] = ()) -> tk.Paint:
        """Dirt in corners, rust that starts there and at fasteners and runs down, and growth on what faces up."""
        (broad, fine, indoors), age, shelter = marks, self.age, 1 - t.occlusion
        dirt = tk.smoothstep(0.1, 0.9, shelter + 0.1 * fine + 0.16 * broad)
        paint = paint.layer(dirt * (0.2 + 0.5 * age), colour="#353026", roughness=0.8, grime=1.0)
        runs = self.runs(t, broad, ledges) / (1 + 9 * self.coarseness(t))
        paint = paint.layer(age * runs, colour="#7c441f", roughness=0.8, grime=1.0)
        damp = 0.7 * np.minimum(shelter, 0.5) - 0.5 * np.minimum(t.curvature, 0) + 0.26 * fine + 0.36 * broad
        rust = np.clip(8 * (damp - (1.05 - 0.85 * age) - self.coarseness(t)), 0, 1)
        paint = grown(paint, rust, ("#3d2114", "#9b5526"), 0.45 + 0.5 * fine, 0.015 * self.scale_m * fine, "rust")
        paint = self.lit_indoors(t, paint, marks)
        if not self.fouling:
            return paint
        film = self.fouling * tk.smoothstep(-0.2, 1.2, 1.6 * shelter + 0.3 * t.normal[:, 1] - 0.7 * broad + 0.2 * fine)
        paint = paint.tinted(1 - np.outer(_FILM, film * (indoors == 0)).T)
        growth = 0.7 * t.normal[:, 1] * t.occlusion - 0.55 * broad + 0.2 * fine - (1.22 - self.fouling)
        growth -= indoors + self.coarseness(t)
        turf = np.clip(4 * growth + 0.5, 0, 0.35) + np.clip(14 * growth, 0, 0.6)
        return grown(
            paint, turf, ("#434a34", "#938e66"), 0.65 + 0.45 * fine - growth, 0.04 * self.scale_m * fine, "growth"
        )

    def lit_indoors(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes) -> tk.Paint:
        """Glowing with the light of the cabin's own lamps, wherever that falls."""
        if not marks.indoors.any():
            return paint
        falling = marks.indoors * (0.35 + 0.65 * t.occlusion) * (0.85 + 0.15 * t.normal[:, 1])
        return replace(paint, emission=tk.rgb(paint.colour) * np.outer(tk.rgb(_CABIN_LIGHT), falling).T)

    def glass(self, t: tk.Texels) -> tk.Paint:
        """Thick glass with a light somewhere behind it, and a film round its rim."""
        x, y = t["face"].T
        rim = tk.smoothstep(0.45, 1.0, x * x + y * y + 0.2 * tk.noise(t.position, self.scale_m, self.seed, 2))
        glow = (self.fouling < 0.55) * tk.ramp(0.5 - 0.5 * y, ["#010608", "#04181e", "#14444e"])
        return tk.Paint("#0b2530", 0.07, 0.3, glow, substance="metal").layer(
            0.8 * rim, colour="#27362f", roughness=0.5, emission="#000000"
        )

    def dial(self, t: tk.Texels) -> tk.Paint:
        """Ticks, a red sector and a needle."""
        x, y = t["face"].T
        radius, angle = np.sqrt(x * x + y * y), tk.atan2(x, y)
        scale = (np.abs(angle) < 2.35) * tk.smoothstep(0.62, 0.66, radius) * tk.smoothstep(0.92, 0.88, radius)
        paint = tk.Paint("#e6e0c8", 0.15).layer(scale * (angle > 1.3), colour="#c8321e")
        paint = paint.layer(scale * (angle < -1.3), colour="#3d9a55")
        paint = paint.layer(scale * tk.stripes(angle + 0.39, 0.78, 0.15, 0.22), colour=INK)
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


def _some(t: tk.Texels, at: tk.Array) -> tk.Texels:
    """These texels' places and normals, for a mask that needs no more."""
    return replace(t, position=t.position[at], normal=t.normal[at])


def _colours(paint: tk.Paint, count: int) -> tk.Array:
    """A copy with a row for each texel, laid out by column as the forge's layers are."""
    return np.array(np.broadcast_to(tk.rgb(paint.colour), (count, 3)), order="F")


def grown(
    paint: tk.Paint,
    mask: tk.Array,
    colours: tuple[str, str],
    tone: tk.Array,
    height_m: tk.Array,
    substance: str = "rust",
) -> tk.Paint:
    """With a rough crust, whose colour goes from the first to the second as `tone` goes from 0 to 1."""
    at = np.flatnonzero(mask > 0)
    if not len(at):
        return paint
    colour = _colours(paint, len(mask))
    crust = tk.mix(tk.rgb(colours[0]), tk.rgb(colours[1]), np.clip(tone[at], 0, 1)[:, None])
    colour[at] = tk.mix(colour[at], crust, mask[at, None])
    return (
        replace(paint, colour=colour)
        .layer(mask, roughness=0.92, metal=0.0, grime=1.0, substance=substance)
        .raised(mask * height_m)
    )


def _bound(how: Callable[[tk.Texels, str, str], tk.Paint], name: str, colour: str) -> Callable[[tk.Texels], tk.Paint]:
    return lambda t: how(t, name, colour)


def _lamp(t: tk.Texels) -> tk.Paint:
    x, y = t["face"].T
    radius = np.sqrt(x * x + y * y)
    rings = 0.3 * tk.stripes(radius, 0.3, 0.08) * (radius > 0.3)  # of its reflector
    glow = tk.ramp(radius + rings, ["#fff4d8", "#c8a468", "#3c2c14"], (0.2, 0.55, 1.15))
    return tk.Paint("#78766c", 0.15, emission=glow)


def _glowing(colour: str) -> Callable[[tk.Texels], tk.Paint]:
    def paint(t: tk.Texels) -> tk.Paint:
        """A fluted lens, which is dimmer at its edges and where it enters its housing."""
        flutes = tk.sin(t.position.sum(axis=1) * (0.9 / t.size_m)) * (t.size_m < _FINE_TEXEL_M)
        shine = 0.25 + 0.42 * t.occlusion * (1 - 0.5 * np.abs(t.curvature)) + 0.05 * flutes
        return tk.Paint(0.3 * tk.rgb(colour), 0.2, emission=np.outer(shine, tk.rgb(colour)), substance="metal")

    return paint


def _lattice(t: tk.Texels, period_m: float) -> tk.Array:
    x, y, z = t.position.T
    return tk.stripes(x + y + z, period_m, period_m / 4, 0.6) * tk.stripes(x + y - z, period_m, period_m / 4, 0.6)


def _knurled(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    studs = _lattice(t, 0.006)
    return paint.raised(0.0005 * studs).tinted(0.8 + 0.45 * studs)


def _treaded(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    studs = _lattice(t, 0.12) * (t.normal[:, 1] > 0.9) * (t.size_m < 0.014)
    return paint.raised(0.005 * studs).tinted(0.8 + 0.45 * studs)


def _machined(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """A socket's face at far LODs, and under its trim: a seat with a seal, counterbored holes, and pockets."""
    x, y = np.abs(t["face"].T)
    far, near, mating = np.maximum(x, y), np.minimum(x, y), t["mating"] > 0.999
    diagonal = (x + y) * np.sqrt(0.5)
    across, along = np.maximum(far, diagonal), np.where(far > diagonal, near, (far - near) * np.sqrt(0.5))
    bore, slope = np.sqrt(np.square(across - 1.3) + np.square(along - 0.3)), max(0.022, 2 * t.size_m)

    def sunk(inside_m: tk.Array) -> tk.Array:
        return np.asarray(mating * np.clip(inside_m / slope, 0, 1))

    seat, groove = sunk(np.minimum(across - 1.02, 1.215 - across)), sunk(0.042 - np.abs(across - 1.115))
    pocket, seal = sunk(np.minimum(0.07 - np.abs(across - 1.305), 0.19 - along)), sunk(0.03 - np.abs(across - 1.115))
    counterbore, hole, chamfer = sunk(0.074 - bore), sunk(0.046 - bore), sunk(across - 1.385)
    stripes = tk.stripes(across + along, 0.16, 1.8 * t.size_m)
    paint = paint.layer(seat + counterbore, colour="#8d9293", metal=0.7, roughness=0.38)
    paint = paint.layer(tk.smoothstep(0.7, 1, pocket), colour=tk.mix(tk.rgb(WARNING), tk.rgb(INK), stripes[:, None]))
    paint = paint.layer(groove + hole + 2 * pocket * (1 - pocket), colour="#131415", metal=0.0, roughness=0.8)
    return paint.raised(slope * (0.8 * (seat - groove - pocket - chamfer) + 0.6 * (seal - counterbore - hole)))


def _corrugated(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    ridges = tk.stripes(t["run"], 1.1, 0.4)
    return paint.raised(0.7 * t.size_m * ridges).tinted(0.7 + 0.6 * ridges)


def _woven(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    threads = _lattice(t, max(0.008, 4 * t.size_m))
    return paint.raised(0.0003 * threads).tinted(0.85 + 0.3 * threads)


def _wound(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    x, y, z = t.position.T
    lap = (0.3 * x + y + z) / (14 * t.size_m) % 1
    return paint.raised(0.8 * t.size_m * lap * (1 - lap) * (1 + lap)).tinted(0.8 + 0.3 * lap)


def hazard(period_m: float) -> Livery:
    """Black diagonal stripes."""
    return lambda t, paint: paint.layer(tk.stripes(t.position.sum(axis=1), period_m, 1.5 * t.size_m), colour=INK)


def seamed(t: tk.Texels, paint: tk.Paint, from_seam: tk.Array, along: tk.Array, pitch_m: float) -> tk.Paint:
    """With a plate joint where `from_seam` is 0, and a row of rivets on each side of it."""
    at, (relief, shade) = np.flatnonzero(np.abs(from_seam) < 0.7 * pitch_m), np.zeros((2, len(t)), np.float32)
    aside = np.abs(from_seam[at])
    gap = tk.smoothstep(0.04 * pitch_m + 1.8 * t.size_m, 0, aside)
    a, b = aside / pitch_m - 0.45, along[at] / pitch_m % 1 - 0.5
    heads = tk.smoothstep(0.04, 0.005, a * a + b * b)
    relief[at], shade[at] = pitch_m * (0.07 * heads - 0.05 * gap), 0.6 * gap + 0.25 * heads
    return paint.raised(relief).tinted(1 - shade)


_PATTERNS: dict[str, Livery] = {
    "grip": _knurled,
    "deck": _treaded,
    "hose": _corrugated,
    "strap": _woven,
    "tape": _wound,
    "collar": _machined,
}
