"""Paint, bare metal, rubber and glass, and what use and the sea do to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import instruments, patterns
from hecton.forge.recipes.workshop.patterns import FINE_TEXEL_M

INK, CHALK, WARNING = "#16191c", "#e9e6da", "#e8b01c"

# Each surface's colour when new. An asset chooses its own `paint` and `accent`.
_COATS = {
    "frame": "#39434a",
    "red": "#b5301f",
    "primer": "#8a4a36",
    "plate": "#d9d5c5",
    "hazard": WARNING,
    "deck": "#4b5154",
    "collar": "#465158",
}
_METALS = {"steel": "#a9aeb2", "bolt": "#8b8d8c", "brass": "#c59a4e", "weld": "#77706a"}
_RUBBERS = {"rubber": "#1f2123", "hose": "#26292c", "grip": "#2a2c2e", "strap": "#2c3438", "tape": "#7f8a90"}
_LENSES = {"signal": "#ff5a1e", "charge": "#27d8e8"}
_CLEAR_GLASS, _CABIN_LIGHT = "#17414a", "#9c7c50"

# What use does.
_BLEACHED, _UNDERCOAT, _BARE_STEEL, _SCUFFED_RUBBER = "#cfd0c4", "#4d3528", "#7f8385", "#62645f"
_FLAKES_AT = 0.6  # the age at which paint flakes on an open plate. It goes sooner on edges and in corners

# What the sea does. A crust has a dark colour and a light one.
_TARNISH, _VERDIGRIS, _DIRT, _RUST_STAIN = "#5a4535", "#46695a", "#353026", "#7c441f"
_RUST, _TURF = ("#3d2114", "#9b5526"), ("#434a34", "#938e66")
_FILM = np.array([0.62, 0.58, 0.8], np.float32)  # how much red, green and blue a full film of algae takes
_DARK_AT = 0.55  # the fouling at which no light is left on behind the glass

Livery = Callable[[tk.Texels, tk.Paint], tk.Paint]
"""Adds to a surface before it is weathered."""
PANE = tk.Surface(lambda t: tk.Paint(_CLEAR_GLASS, roughness=0.1), slot="glass")
"""Clear glass, for a window that has something behind it."""
_PATTERNS: dict[str, Livery] = {
    "grip": patterns.knurled,
    "deck": patterns.treaded,
    "hose": patterns.corrugated,
    "strap": patterns.woven,
    "tape": patterns.wound,
    "collar": partial(patterns.machined, warning=(WARNING, INK)),
}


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
        coats = {"paint": self.paint, "accent": self.accent} | _COATS
        painters: dict[str, Callable[[tk.Texels], tk.Paint]] = {}
        for how, colours in ((self.coat, coats), (self.metal, _METALS), (self.rubber, _RUBBERS)):
            painters |= {name: partial(how, name=name, colour=colour) for name, colour in colours.items()}
        painters["lamp"] = instruments.lamp
        painters |= {name: partial(instruments.lens, colour=colour) for name, colour in _LENSES.items()}
        painters["screen"] = self.screen
        painters["dial"] = partial(instruments.dial, seed=self.seed, ink=INK)
        painters["glass"] = self.glass
        return {name: tk.Surface(painter) for name, painter in painters.items()} | {"pane": PANE}

    def blemishes(self, t: tk.Texels) -> Blemishes:
        """Patches, and speckle down to the size of a texel."""
        speck_m = max(0.6 * self.scale_m, 6 * t.size_m)
        has_room = speck_m > 9 * t.size_m  # for one more octave
        return Blemishes(
            broad=tk.noise(t.position, size_m=5 * self.scale_m, seed=self.seed, octaves=2, gain=0.6),
            fine=tk.noise(t.position, speck_m, self.seed + 1, octaves=2 + has_room, gain=0.85),
            indoors=self.indoors(t.position).astype(np.float32) if self.indoors else np.zeros(len(t), np.float32),
        )

    def coarseness(self, t: tk.Texels) -> float:
        """Large texels would draw the first chips and rust as blots. There they hold back, and trims show wear."""
        per_metre = 70
        return max(t.size_m - FINE_TEXEL_M, 0.0) * per_metre * (1 - self.age)

    def marked(self, t: tk.Texels, name: str, paint: tk.Paint, fine: tk.Array) -> tk.Paint:
        """With the surface's pattern, livery and stencils."""
        for livery in (_PATTERNS.get(name), self.liveries.get(name)):
            paint = livery(t, paint) if livery else paint
        colour = _colours(paint, len(t))
        for decal, ink in self.stencils:
            if len(near := _under(t, decal)):
                rubbed = 0.7 * self.age * tk.smoothstep(0.2, 0.8, fine[near])
                mask = decal.mask(_some(t, near)) * (1 - rubbed)
                colour[near] += (tk.rgb(ink) - colour[near]) * mask[:, None]
        return replace(paint, colour=colour)

    def coat(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Paint over primer over steel: bleached from above, rubbed on edges, and flaking where things knock it."""
        marks = self.blemishes(t)
        edge = np.clip(1.4 * t.curvature, 0, 0.85) * t.occlusion
        paint = self.marked(t, name, self.topcoat(t, colour, marks), marks.fine)
        paint = self.chipped(t, self.faded(t, paint, marks, edge), marks, edge)
        return self.weathered(t, paint, marks, self.ledges)

    def topcoat(self, t: tk.Texels, colour: str, marks: Blemishes) -> tk.Paint:
        """It dulls and dents with age."""
        (broad, fine, indoors), age = marks, self.age
        dents = self.scale_m * (0.02 * age * broad + 0.0012 * fine)
        dulled = 0.42 + 0.2 * age
        paint = tk.Paint(colour, roughness=dulled + 0.1 * broad + 0.05 * fine, height=dents)
        if t.size_m > FINE_TEXEL_M:  # its own chips would be blots, so a substance draws them
            failing = age + 0.4 * broad + 0.5 * np.abs(t.curvature) + 0.4 * (1 - t.occlusion)
            paint = paint.layer((failing > _FLAKES_AT) * (indoors == 0), substance="flaking")
        return paint

    def faded(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, edge: tk.Array) -> tk.Paint:
        """Mottled, and pale where it faces the light, on its edges and in scratches."""
        mottle = (0.04 + 0.1 * self.age) * (marks.broad + 0.35 * marks.fine)
        sunned = 0.16 * self.age * np.maximum(t.normal[:, 1] + 0.6 * marks.broad, 0)
        scratches = self.scratches(t, marks.broad) * t.occlusion
        pale = sunned + 0.14 * edge + 0.5 * scratches
        return replace(paint.tinted(1 + mottle).layer(pale, colour=_BLEACHED), wear=scratches)

    def chipped(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, edge: tk.Array) -> tk.Paint:
        """Down to the undercoat and, where the chip is deep and not overgrown, to the steel."""
        depth, unfouled = self.chipping(t, marks, edge), 1 - 0.8 * self.fouling
        undercoat = np.clip(40 * depth, 0, 1)
        bare = np.clip(20 * (depth - 0.1), 0, 1) * unfouled
        paint = paint.layer(undercoat, colour=_UNDERCOAT, roughness=0.8, wear=1.0)
        paint = paint.raised(height_m=-0.005 * self.scale_m * undercoat)
        return paint.layer(bare, colour=_BARE_STEEL, roughness=0.5, metal=0.8)

    def chipping(self, t: tk.Texels, marks: Blemishes, edge: tk.Array) -> tk.Array:
        """Over 0 where paint is gone. It wears in runs along edges, and breaks away from there in angular flakes."""
        (broad, fine, _), age, coarseness = marks, self.age, self.coarseness(t)
        rubbing = edge * (0.85 + 0.45 * broad)
        knocks = rubbing + 0.12 * broad + 0.05 * fine
        toughness = 0.92 - 0.55 * age
        depth = knocks - toughness
        depth -= 1.6 * coarseness
        may_flake = (depth > -0.16) | (broad > 1.05 - 0.6 * age)

        at, flake_m = np.flatnonzero(may_flake), max(0.4 * self.scale_m, 5 * t.size_m)
        flakes = tk.cells(t.position[at], flake_m, seed=self.seed + 5)
        inside = np.minimum(flakes.border * (0.8 * flake_m / t.size_m), 1)
        loosened = 0.24 * np.maximum(flakes.value - 0.35, 0) * inside
        is_struck = flakes.value > 1 - 0.035 * age + coarseness / 4
        crater = 1 + 0.1 * inside - 0.2 * flakes.distance
        depth[at] = np.maximum(depth[at] + loosened, is_struck * crater - 1)
        return np.asarray(depth)

    def scratches(self, t: tk.Texels, broad: tk.Array) -> tk.Array:
        """Short, straight scrapes in patches, which run one of two ways."""
        handled = np.abs(broad) - 0.6 + 0.45 * self.age
        patches = np.clip(3 * handled, 0, 1)
        at = np.flatnonzero(patches > 0)
        (x, y, z), slant = t.position[at].T, np.where(broad[at] > 0, 0.45, -0.2)
        long_m, thin_m = 4 * self.scale_m, 3.5 * t.size_m
        grain = tk.noise(np.column_stack([x, y + slant * (x + z), z]), (long_m, thin_m, long_m), seed=self.seed + 3)
        patches[at] *= tk.smoothstep(0.62, 0.8, grain)
        return np.asarray(patches)

    def metal(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Bare metal, tarnished in patches and polished on its edges."""
        marks = self.blemishes(t)
        polish = 1 + 0.06 * marks.fine + 0.15 * t.curvature
        paint = tk.Paint(colour, roughness=0.38 + 0.1 * marks.fine, metal=0.85).tinted(polish)
        neglect = marks.broad + 0.5 * marks.fine - t.curvature + self.fouling
        tarnish = 0.7 * (self.age * tk.smoothstep(-0.2, 0.8, neglect))
        paint = paint.layer(tarnish, colour=_VERDIGRIS if name == "brass" else _TARNISH, roughness=0.7, metal=0.3)
        if name == "weld":
            paint = patterns.rippled(t, paint)
        return self.weathered(t, self.marked(t, name, paint, marks.fine), marks)

    def rubber(self, t: tk.Texels, name: str, colour: str) -> tk.Paint:
        """Rubber and webbing, scuffed pale where it is handled."""
        marks = self.blemishes(t)
        paint = self.marked(t, name, tk.Paint(colour, roughness=0.72 + 0.1 * marks.broad), marks.fine)
        handled = t.curvature + 0.5 * marks.fine + 0.3 * marks.broad
        scuffs, mottle = self.age * tk.smoothstep(0.1, 1.0, handled) / 2, 0.12 * marks.broad
        return paint.layer(scuffs, colour=_SCUFFED_RUBBER, roughness=0.55, wear=1.0).tinted(1 + mottle)

    def drips(self, t: tk.Texels, broad: tk.Array, ledges: Sequence[float], steep: tk.Array) -> tk.Array:
        """Stains under the nearest ledge above."""
        size, y, length_m = self.scale_m, t.position[:, 1], 6 * self.scale_m
        stains, fall = np.zeros(len(t), np.float32), np.full(len(t), np.inf, np.float32)
        for ledge in sorted(ledges, reverse=True):
            fall = np.where(y < ledge, (ledge - y) / length_m, fall)
        seepage = 0.5 * broad - 0.8 * fall
        wet = seepage + 0.3 * self.age + 0.04
        most = 0.7  # that a trickle adds to the wet
        at = np.flatnonzero((wet > -most) & (steep > 0))
        trickle_m = (0.6 * size, 30 * size, 0.6 * size)
        trickles = tk.noise(t.position[at], trickle_m, self.seed + 2, octaves=2, gain=0.7)
        stains[at] = tk.smoothstep(0.0, 0.85, wet[at] + most * trickles)
        return stains

    def runs(self, t: tk.Texels, broad: tk.Array, ledges: Sequence[float]) -> tk.Array:
        """Stains that start at a ledge or a fastener, and taper as they go down."""
        size, steep = self.scale_m, np.clip(2.2 - 2.4 * np.abs(t.normal[:, 1]), 0, 1)
        stains, at = self.drips(t, broad, ledges, steep), np.flatnonzero(steep > 0)
        streaks = 1.6 * tk.streaks(_some(t, at), self.fasteners, width_m=0.4 * size, length_m=7 * size, seed=self.seed)
        stains[at] += streaks
        return np.asarray(np.minimum(stains, 1) * steep)

    def weathered(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, ledges: Sequence[float] = ()) -> tk.Paint:
        """Dirt in corners, rust that starts there and at fasteners and runs down, and growth on what faces up."""
        paint = self.lit_indoors(t, self.rusted(t, self.stained(t, paint, marks, ledges), marks), marks)
        return self.overgrown(t, self.filmed(t, paint, marks), marks) if self.fouling else paint

    def stained(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes, ledges: Sequence[float]) -> tk.Paint:
        shelter = 1 - t.occlusion + 0.1 * marks.fine + 0.16 * marks.broad
        dirt = tk.smoothstep(0.1, 0.9, shelter) * (0.2 + 0.5 * self.age)
        runs = self.runs(t, marks.broad, ledges) / (1 + 9 * self.coarseness(t))
        paint = paint.layer(dirt, colour=_DIRT, roughness=0.8, grime=1.0)
        return paint.layer(self.age * runs, colour=_RUST_STAIN, roughness=0.8, grime=1.0)

    def rusted(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes) -> tk.Paint:
        broad, fine, _ = marks
        crevice = 0.7 * np.minimum(1 - t.occlusion, 0.5) - 0.5 * np.minimum(t.curvature, 0)
        damp = crevice + 0.26 * fine + 0.36 * broad
        resistance = 1.05 - 0.85 * self.age
        rust = np.clip(8 * (damp - resistance - self.coarseness(t)), 0, 1)
        return grown(paint, rust, _RUST, tone=0.45 + 0.5 * fine, height_m=0.015 * self.scale_m * fine, substance="rust")

    def filmed(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes) -> tk.Paint:
        """Green with algae where it is sheltered, out of doors."""
        still = 1.6 * (1 - t.occlusion) + 0.3 * t.normal[:, 1]
        patchy = still - 0.7 * marks.broad + 0.2 * marks.fine
        film = self.fouling * tk.smoothstep(-0.2, 1.2, patchy)
        return paint.tinted(1 - np.outer(_FILM, film * (marks.indoors == 0)).T)

    def overgrown(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes) -> tk.Paint:
        """With turf on what faces the light. Each patch has a thin margin and a thick middle."""
        broad, fine, indoors = marks
        light, needed = 0.7 * t.normal[:, 1] * t.occlusion, 1.22 - self.fouling
        growth = light - 0.55 * broad + 0.2 * fine - needed
        growth -= indoors + self.coarseness(t)
        margin = np.clip(4 * growth + 0.5, 0, 0.35)
        middle = np.clip(14 * growth, 0, 0.6)
        tone = 0.65 + 0.45 * fine - growth
        return grown(paint, margin + middle, _TURF, tone, height_m=0.04 * self.scale_m * fine, substance="growth")

    def lit_indoors(self, t: tk.Texels, paint: tk.Paint, marks: Blemishes) -> tk.Paint:
        """Glowing with the light of the cabin's own lamps, wherever that falls."""
        if not marks.indoors.any():
            return paint
        unshaded = 0.35 + 0.65 * t.occlusion
        facing_up = 0.85 + 0.15 * t.normal[:, 1]
        falling = marks.indoors * unshaded * facing_up
        return replace(paint, emission=tk.rgb(paint.colour) * np.outer(tk.rgb(_CABIN_LIGHT), falling).T)

    def glass(self, t: tk.Texels) -> tk.Paint:
        """Thick glass, which is dark where the fouling is heavy."""
        return instruments.glass(t, self.scale_m, self.seed, is_lit=self.fouling < _DARK_AT)

    def screen(self, t: tk.Texels) -> tk.Paint:
        """A sonar display, with any stencil as glowing text."""
        picture = self.marked(t, "screen", instruments.sonar(t, self.seed), fine=np.zeros(len(t), np.float32))
        return instruments.screen(picture)


def _under(t: tk.Texels, decal: tk.Decal) -> tk.Array:
    """The texels that are near enough to a decal to show it, and face the same way."""
    reach, (x, y, z), axes = max(*decal.size_m) / 2 + decal.depth_m, np.asarray(decal.centre).tolist(), t.position.T
    near = np.flatnonzero(np.abs(axes[1] - y) < reach)
    near = near[(np.abs(axes[0][near] - x) < reach) & (np.abs(axes[2][near] - z) < reach)]
    return np.asarray(near[tk.dot(t.normal[near], decal.outward) > 0]) if len(near) else near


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


def hazard(period_m: float) -> Livery:
    """Black diagonal stripes."""

    def striped(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        return paint.layer(tk.stripes(t.position.sum(axis=1), period_m, soft_m=1.5 * t.size_m), colour=INK)

    return striped


def seamed(t: tk.Texels, paint: tk.Paint, from_seam: tk.Array, along: tk.Array, pitch_m: float) -> tk.Paint:
    """With a plate joint where `from_seam` is 0, and a row of rivets on each side of it."""
    reach_m, gap_m = 0.7 * pitch_m, 0.04 * pitch_m + 1.8 * t.size_m
    at, (relief, shade) = np.flatnonzero(np.abs(from_seam) < reach_m), np.zeros((2, len(t)), np.float32)
    aside = np.abs(from_seam[at])
    gap = tk.smoothstep(gap_m, 0, aside)
    off_row, off_rivet = aside / pitch_m - 0.45, along[at] / pitch_m % 1 - 0.5
    heads = tk.smoothstep(0.04, 0.005, off_row * off_row + off_rivet * off_rivet)
    relief[at] = pitch_m * (0.07 * heads - 0.05 * gap)
    shade[at] = 0.6 * gap + 0.25 * heads
    return paint.raised(relief).tinted(1 - shade)
