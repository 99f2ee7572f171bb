"""A deep-bodied schooling fish, cheap enough to draw by the thousand."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import BACK, BELLY, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, from_ray, rayed
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.skin import dots, gill_cover, shingles
from hecton.forge.recipes.anatomy.swimmer import HEIGHTS, CreatureParameters, Loops, Swimmer
from hecton.forge.toolkit import Array


class Palette(NamedTuple):
    belly: str
    flank: str
    back: str
    mark: str
    border: str  # round each mark
    fin: str


_PALETTES = {
    "sunburst": Palette("#ece0b8", "#dca41c", "#a8501c", "#c4dce4", "#18285c", "#dcb030"),
    "azure": Palette("#b5ecf5", "#1596ee", "#1636b0", "#ffe23a", "#0b1450", "#ffd21a"),
    "ember": Palette("#ffc98a", "#ff6a14", "#d42a12", "#fffaf0", "#1c1014", "#ff8a1e"),
    "orchid": Palette("#ffe0ee", "#f0469e", "#7a22b8", "#62f0e6", "#3a1268", "#ffb62e"),
}

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, -0.03, -0.03, -0.03, 0.0),
    (0.02, 0.008, -0.032, -0.068, 0.024),  # the lips
    (0.09, 0.085, -0.04, -0.12, 0.047),
    (0.2, 0.19, -0.025, -0.185, 0.072),
    (0.4, 0.28, 0.0, -0.255, 0.088),  # the deepest
    (0.62, 0.245, 0.0, -0.23, 0.068),
    (0.8, 0.125, 0.0, -0.12, 0.038),
    (0.91, 0.052, 0.0, -0.052, 0.02),  # the wrist of the tail
    (1.0, 0.058, 0.0, -0.058, 0.006),
)
_EYE = Spot(axial=0.17, rise=0.3)
_GILL, _GILL_CURVE = 0.31, 0.22  # the free edge of its cover

# The fins' edges, as offsets (out, up, forward) from their roots. In each median fin, the last point but one trails.
_DORSAL = ((0, 0.03, -0.04), (0, 0.12, -0.06), (0, 0.12, -0.09), (0, 0.15, -0.14), (0, 0.16, -0.17), (0, 0.03, -0.06))
_ANAL = ((0, -0.05, -0.05), (0, -0.13, -0.13), (0, -0.14, -0.17), (0, -0.03, -0.06))
_PECTORAL = ((0.085, 0.06, -0.18), (0.105, 0.0, -0.2), (0.085, -0.06, -0.15), (0.04, -0.075, -0.07))
_PELVIC = ((0.04, -0.16, -0.17), (0.025, -0.08, -0.14), (0.008, -0.025, -0.12))
_MEDIAN_END, _MEDIAN_SUNK = 0.87, 0.012  # of the dorsal's and the anal's roots
_TAIL_HEIGHTS = np.array([0.2, 0.115, 0, -0.115, -0.2])


class ReefFishParameters(CreatureParameters):
    size: float = Field(0.25, ge=0.08, le=0.8)
    """Length in metres, tail included."""
    palette: Literal["sunburst", "azure", "ember", "orchid"] = "sunburst"
    """Its colours."""
    pattern: Literal["bars", "stripes", "spots"] = "bars"
    """Its markings."""
    depth: float = Field(0.6, ge=0.0, le=1.0)
    """From a slender wrasse to a disc-shaped angelfish."""


class ReefFish(Swimmer[ReefFishParameters]):
    """A bright schooling fish whose farthest LOD has 120 triangles and swims in the vertex shader."""

    name = "reef_fish"
    extent = 1.3
    vertebrae = (0.34, 0.5, 0.66, 0.82, 0.96)
    gait = Gait(seconds=0.7, swing_deg=(4, 17), waves=0.7)
    loops = Loops(rows=44, sides=32)
    lip_width = 0.014
    scar_width = 0.004

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, "close", thin=True, cells_across=3, ceilings=(9000, 1200, 120))

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        swim = tk.Swim(amplitude_m=0.1 * size, wavelength_m=1.1 * size, hz=1 / self.gait.seconds)
        return replace(super().layout(), swim=swim)

    def build(self) -> Body:
        stations, depth = self.individual(_STATIONS), 0.6 + 0.6 * self.parameters.depth
        stations[HEIGHTS] *= depth
        return Body(stations, mouth=0.05, gape_deg=16, keel=(0.35, 0.25))

    def eye(self) -> Eye:
        radius = 0.038 * self.vary("eye", spread=0.06, with_age=-0.12)
        return Eye(at=_EYE, radius=radius, iris=("#c8b070", "#6c4418"), pupil=(0.55, 0.55), hood=0.2)

    def fins(self) -> list[Fin]:
        """`paint_fin` knows them by their order."""
        tall = self.vary("sail", spread=0.3, with_age=0.2)
        return [self.dorsal(tall), self.anal(tall), self.tail(), self.pectoral(), self.pelvic(tall)]

    def trailing(self, offsets: ArrayLike, tall: float) -> Array:
        """A median fin's edge, for this individual."""
        grown = np.multiply(offsets, (1, tall, 1))
        grown[-2, 2] *= self.vary("trail", spread=0.45, with_age=0.2)
        return np.asarray(grown)

    def dorsal(self, tall: float) -> Fin:
        root = self.body.line(axial=(0.25, _MEDIAN_END), rise=BACK, points=len(_DORSAL), sunk=_MEDIAN_SUNK)
        edge = root + self.trailing(_DORSAL, tall)
        return Fin(root=root, edge=edge, rays=17, thickness=0.012, scallop=0.11, bow=(0, 0.006, 0.006))

    def anal(self, tall: float) -> Fin:
        root = self.body.line(axial=(0.54, _MEDIAN_END), rise=BELLY, points=len(_ANAL), sunk=_MEDIAN_SUNK)
        return Fin(root=root, edge=root + self.trailing(_ANAL, tall), rays=10, thickness=0.012, scallop=0.05)

    def tail(self) -> Fin:
        """From rounded to forked."""
        fork, between = self.vary("fork", spread=1.0), 1.26
        lobe = 1.24 + 0.06 * fork
        notch = 1.28 - 0.07 * fork
        edge = place(axial=[lobe, between, notch, between, lobe], y=_TAIL_HEIGHTS * self.vary("tail", spread=0.15))
        return Fin(root=place(axial=0.96, y=[0.045, 0, -0.045]), edge=edge, rays=12, thickness=0.014, scallop=0.03)

    def pectoral(self) -> Fin:
        root = self.body.at(axial=(0.335, 0.35), rise=(-0.05, -0.24), lift=-0.004)
        edge = root.mean(axis=0) + _PECTORAL
        return Fin(root=root, edge=edge, rays=7, thickness=0.005, scallop=0.04, joint="pectoral")

    def pelvic(self, tall: float) -> Fin:
        root, offsets = self.body.at(axial=(0.33, 0.41), rise=-0.8, lift=-0.006), np.array(_PELVIC)
        offsets[0, 1] *= tall
        return Fin(root=root, edge=root[0] + offsets, rays=4, thickness=0.006, scallop=0.04, joint="pelvic")

    def sculpt(self, skin: Skin) -> Array:
        """The gill cover and a smaller plate on the cheek each rise to a free edge."""
        cover, cheek = gill_cover(skin, _GILL, _GILL_CURVE), gill_cover(skin, axial=_GILL - 0.07, curve=0.4)
        below_crown, is_below_eye = tk.smoothstep(0.62, 0.35, skin.rise), skin.rise < 0.15
        gill_plate = 0.014 * tk.smoothstep(-0.08, 0, cover) * tk.smoothstep(0.01, -0.002, cover)
        cheek_plate = 0.003 * tk.smoothstep(-0.05, 0, cheek) * tk.smoothstep(0.008, 0, cheek) * is_below_eye
        muscle = skin.mound(height=0.022, axial=0.45, long=0.42, rise=0.1, wide=0.6)
        jowl = skin.mound(height=0.012, axial=0.2, long=0.13, rise=-0.15, wide=0.45)
        return np.asarray((gill_plate + cheek_plate) * below_crown + muscle + jowl)

    def spots(self, y: Array, z: Array, wander: Array) -> Array:
        gap = 0.095 * self.vary("marks", spread=0.2)
        away, value = dots((z + 0.015 * wander) / gap, y / gap)
        radius, sharpness = 0.16 + 0.08 * value, 4.5
        return np.asarray(sharpness * (radius - away))

    def stripes(self, y: Array, z: Array, wander: Array) -> Array:
        """They climb and spread toward the tail."""
        across, narrowing = y * (1 + 0.6 * z) + 0.22 * z + 0.012 * wander, 0.6
        return tk.cos(75 * self.vary("marks", spread=0.2) * across) - narrowing

    def bars(self, y: Array, z: Array, wander: Array) -> Array:
        """They bow toward the tail, like the gill cover."""
        along, narrowing = z - 0.04 - 0.75 * y * y + 0.016 * wander, 0.72
        return tk.cos(37 * self.vary("marks", spread=0.22) * along) - narrowing

    def marked(self, paint: tk.Paint, point: Array, strength: Array) -> tk.Paint:
        """Each pattern is above 0 inside a mark. It runs on across the fins, and thins as `strength` falls."""
        pattern = {"spots": self.spots, "stripes": self.stripes, "bars": self.bars}[self.parameters.pattern]
        (_, y, z), wander = point.T, tk.noise(point * (0, 1, 1), size_m=0.22, seed=self.key("marks"))
        inside = pattern(y, z, wander) - 1.6 * (1 - strength)
        border, mark = tk.smoothstep(-0.62, -0.46, inside), tk.smoothstep(-0.08, 0.06, inside)
        return paint.layer(border, colour=self.palette.border).layer(mark, colour=self.palette.mark)

    def masked(self, paint: tk.Paint, skin: Skin) -> tk.Paint:
        """A dark bar with pale edges hides the eye from predators."""
        curve = 0.3 * np.square(skin.rise - 0.15) * np.sign(skin.rise + 0.4) * 0.4
        half_width = tk.smoothstep(-0.55, -0.1, skin.rise) * 0.046 - 0.012
        inside = half_width - np.abs(skin.axial - _EYE.axial - curve)
        edges = tk.smoothstep(-0.012, -0.007, inside) * tk.smoothstep(-0.5, -0.3, skin.rise)
        bar = tk.smoothstep(0.0, 0.005, inside)
        return paint.layer(edges, colour=self.palette.mark).layer(bar, colour=self.palette.border)

    def shaded(self, paint: tk.Paint, skin: Skin, cover: Array, scaled: Array, glints: Array) -> tk.Paint:
        """Darker along the lateral line, in the gill's slit and over the back."""
        arched, half_slit = 0.5 * tk.smoothstep(0.95, 0.5, skin.axial), 0.008
        lateral_line = skin.stripe(rise=arched, wide=0.025) * scaled
        slit = tk.ridge(cover - half_slit, half_slit) * tk.smoothstep(0.55, 0.35, skin.rise)
        back = 0.3 * tk.smoothstep(0.3, BACK, skin.rise)
        return paint.tinted(1.04 + scaled * glints - 0.15 * lateral_line - 0.5 * slit - back)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        colours, cover = self.palette, gill_cover(skin, _GILL, _GILL_CURVE)
        edge, value = shingles(skin, along=27, around=8, upward=9)
        scaled = tk.smoothstep(0.0, 0.02, cover)  # the head has no scales
        glints = 0.14 * value - 0.07 - 0.3 * tk.smoothstep(0.6, 1.0, edge)
        wrist = tk.smoothstep(0.86, 0.96, skin.axial)
        patterned = tk.smoothstep(-0.03, 0.01, cover) * tk.smoothstep(0.98, 0.88, skin.axial)

        shade, relief_m = skin.rise + 0.16 * scaled * (value - 0.5), 0.003 * self.scale * edge * scaled
        belly_to_back = [colours.belly, colours.flank, colours.flank, colours.back]
        colour = tk.ramp(shade, belly_to_back, stops=(-0.75, -0.25, 0.15, 0.8))
        paint = tk.Paint(colour, roughness=0.3 + 0.12 * value * scaled, metal=0.3 * scaled, height=relief_m)
        paint = self.marked(paint.layer(wrist, colour=colours.fin), skin.point, patterned)
        paint = self.masked(paint, skin).layer(0.7 * self.lips(skin), colour=colours.belly)
        return self.shaded(paint, skin, cover, scaled, glints)

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        """The body's marks run out over the dorsal and the anal, and all but the paired fins have a dark hem."""
        colours, span, number = self.palette, t["span"], np.rint(t["fin"])
        is_dorsal, is_marked, is_unpaired = number == 0, number <= 1, number <= 2
        dorsal = tk.ramp(span, [colours.back, colours.flank, colours.fin])
        membrane = tk.mix(tk.ramp(span, [colours.fin, colours.fin, colours.back]), dorsal, is_dorsal[:, None])
        hem = is_unpaired * tk.smoothstep(0.7, 0.77, span)
        edging = tk.smoothstep(0.86, 0.92, span) * (0.5 + 0.5 * is_unpaired)
        bright_rays = 0.78 + 0.26 * tk.ridge(from_ray(t), width=0.3)

        paint = rayed(t, membrane, ray_colour=colours.back, relief_m=0.002 * self.scale)
        paint = self.marked(paint, t.position / self.scale, strength=is_marked * tk.smoothstep(1.0, 0.1, span))
        paint = paint.layer(hem, colour=colours.border).layer(edging, colour=colours.mark, substance="frond")
        return paint.tinted(bright_rays)
