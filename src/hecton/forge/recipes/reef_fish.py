"""A deep-bodied schooling fish, cheap enough to draw by the thousand."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body, Skin, place
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Eye, Fin
from hecton.forge.recipes.anatomy.skin import dots, gill_cover, rayed, shingles
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, flank, back, mark, the mark's border, fins
    "sunburst": ("#ece0b8", "#dca41c", "#a8501c", "#c4dce4", "#18285c", "#dcb030"),
    "azure": ("#b5ecf5", "#1596ee", "#1636b0", "#ffe23a", "#0b1450", "#ffd21a"),
    "ember": ("#ffc98a", "#ff6a14", "#d42a12", "#fffaf0", "#1c1014", "#ff8a1e"),
    "orchid": ("#ffe0ee", "#f0469e", "#7a22b8", "#62f0e6", "#3a1268", "#ffb62e"),
}
_GILL = 0.31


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
    gait = Gait(0.7, (4, 17))
    loops = (44, 32)
    lip_width = 0.014
    scar_width = 0.004

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, "close", thin=True, cells_across=3, ceilings=(9000, 1200, 120))

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        return replace(super().layout(), swim=tk.Swim(0.1 * size, 1.1 * size, 1 / self.gait.seconds))

    def build(self) -> Body:
        stations = self.individual(
            [
                (0.0, -0.03, -0.03, -0.03, 0.0),
                (0.02, 0.008, -0.032, -0.068, 0.024),
                (0.09, 0.085, -0.04, -0.12, 0.047),
                (0.2, 0.19, -0.025, -0.185, 0.072),
                (0.4, 0.28, 0.0, -0.255, 0.088),
                (0.62, 0.245, 0.0, -0.23, 0.068),
                (0.8, 0.125, 0.0, -0.12, 0.038),
                (0.91, 0.052, 0.0, -0.052, 0.02),
                (1.0, 0.058, 0.0, -0.058, 0.006),
            ]
        )
        stations[:, 1:4] *= 0.6 + 0.6 * self.parameters.depth
        return Body(stations, mouth=0.05, gape_deg=16, keel=(0.35, 0.25))

    def eye(self) -> Eye:
        return Eye(0.17, 0.3, 0.038 * self.vary("eye", 0.06, -0.12), ("#c8b070", "#6c4418"), (0.55, 0.55), hood=0.2)

    def fins(self) -> list[Fin]:
        at, sail, fork = self.body.at, self.vary("sail", 0.3, 0.2), self.vary("fork", 1.0)
        back, belly = at(np.linspace(0.25, 0.87, 6), 1.0, -0.012), at(np.linspace(0.54, 0.87, 4), -1.0, -0.012)
        trail = 0.17 * self.vary("trail", 0.45, 0.2)
        dorsal = np.array([(0.03, 0.04), (0.12, 0.06), (0.12, 0.09), (0.15, 0.14), (0.16, trail), (0.03, 0.06)])
        anal = np.array([(-0.05, 0.05), (-0.13, 0.13), (-0.14, trail), (-0.03, 0.06)])
        dorsal, anal = (np.column_stack([0 * a[:, 0], sail * a[:, 0], -a[:, 1]]) for a in (dorsal, anal))
        lobe, notch = 1.24 + 0.06 * fork, 1.28 - 0.07 * fork
        tail = place([lobe, 1.26, notch, 1.26, lobe], np.array([0.2, 0.115, 0, -0.115, -0.2]) * self.vary("tail", 0.15))
        shoulder, hip = (
            at(np.array([0.335, 0.35]), np.array([-0.05, -0.24]), -0.004),
            at(np.array([0.33, 0.41]), -0.8, -0.006),
        )
        oar = np.array([(0.085, 0.06, -0.18), (0.105, 0.0, -0.2), (0.085, -0.06, -0.15), (0.04, -0.075, -0.07)])
        keel = np.array([(0.04, -0.16 * sail, -0.17), (0.025, -0.08, -0.14), (0.008, -0.025, -0.12)])
        return [
            Fin(back, back + dorsal, 17, 0.012, 0.11, bow=(0, 0.006, 0.006)),
            Fin(belly, belly + anal, 10, 0.012, 0.05),
            Fin(place(0.96, [0.045, 0, -0.045]), tail, 12, 0.014, 0.03),
            Fin(shoulder, shoulder.mean(axis=0) + oar, 7, 0.005, 0.04, joint="pectoral"),
            Fin(hip, hip[0] + keel, 4, 0.006, 0.04, joint="pelvic"),
        ]

    def sculpt(self, skin: Skin) -> Array:
        cover, cheek = gill_cover(skin, _GILL, 0.22), gill_cover(skin, _GILL - 0.07, 0.4)
        plates = 0.014 * tk.smoothstep(-0.08, 0, cover) * tk.smoothstep(0.01, -0.002, cover)
        plates += 0.003 * tk.smoothstep(-0.05, 0, cheek) * tk.smoothstep(0.008, 0, cheek) * (skin.rise < 0.15)
        muscle = 0.022 * tk.ridge(skin.axial - 0.45, 0.42) * tk.ridge(skin.rise - 0.1, 0.6)
        jowl = 0.012 * tk.ridge(skin.axial - 0.2, 0.13) * tk.ridge(skin.rise + 0.15, 0.45)
        return np.asarray(plates * tk.smoothstep(0.62, 0.35, skin.rise) + muscle + jowl)

    def marks(self, point: Array) -> Array:
        """Above 0 inside a marking. It runs on from the body across the fins."""
        _, y, z = point.T
        wander = tk.noise(point * (0, 1, 1), 0.22, self.key("marks"))
        if self.parameters.pattern == "spots":
            spacing = 0.095 * self.vary("marks", 0.2)
            away, value = dots((z + 0.015 * wander) / spacing, y / spacing)
            return np.asarray(4.5 * (0.16 + 0.08 * value - away))
        if self.parameters.pattern == "stripes":
            return tk.cos(75 * self.vary("marks", 0.2) * (y * (1 + 0.6 * z) + 0.22 * z + 0.012 * wander)) - 0.6
        return tk.cos(37 * self.vary("marks", 0.22) * (z - 0.04 - 0.75 * y * y + 0.016 * wander)) - 0.72

    def marked(self, paint: tk.Paint, point: Array, strength: Array) -> tk.Paint:
        mark, border = _PALETTES[self.parameters.palette][3:5]
        inside = self.marks(point) - 1.6 * (1 - strength)
        paint = paint.layer(tk.smoothstep(-0.62, -0.46, inside), colour=border)
        return paint.layer(tk.smoothstep(-0.08, 0.06, inside), colour=mark)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, flank, back, mark, border, fin = _PALETTES[self.parameters.palette]
        cover = gill_cover(skin, _GILL, 0.22)
        edge, value = shingles(skin.axial * 27, skin.rise * 8 + skin.point[:, 1] * 9)
        scaled = tk.smoothstep(0.0, 0.02, cover)
        colour = tk.ramp(
            skin.rise + 0.16 * scaled * (value - 0.5), [belly, flank, flank, back], (-0.75, -0.25, 0.15, 0.8)
        )
        paint = tk.Paint(colour, 0.3 + 0.12 * value * scaled, 0.3 * scaled, height=0.003 * self.scale * edge * scaled)
        paint = paint.layer(tk.smoothstep(0.86, 0.96, skin.axial), colour=fin)
        paint = self.marked(
            paint, skin.point, tk.smoothstep(-0.03, 0.01, cover) * tk.smoothstep(0.98, 0.88, skin.axial)
        )
        # A dark bar hides the eye from predators.
        bar = np.abs(skin.axial - 0.17 - 0.3 * np.square(skin.rise - 0.15) * np.sign(skin.rise + 0.4) * 0.4)
        mask = tk.smoothstep(-0.55, -0.1, skin.rise) * 0.046 - 0.012 - bar
        paint = paint.layer(tk.smoothstep(-0.012, -0.007, mask) * tk.smoothstep(-0.5, -0.3, skin.rise), colour=mark)
        paint = paint.layer(tk.smoothstep(0.0, 0.005, mask), colour=border)
        paint = paint.layer(0.7 * self.lips(skin), colour=belly)
        lateral = tk.ridge(skin.rise - 0.5 * tk.smoothstep(0.95, 0.5, skin.axial), 0.025) * scaled
        slit = tk.ridge(cover - 0.008, 0.008) * tk.smoothstep(0.55, 0.35, skin.rise)
        shadow = 0.3 * tk.smoothstep(0.3, 1.0, skin.rise)
        return paint.tinted(
            1.04
            + scaled * (0.14 * value - 0.07 - 0.3 * tk.smoothstep(0.6, 1.0, edge))
            - 0.15 * lateral
            - 0.5 * slit
            - shadow
        )

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, flank, back, mark, border, fin = _PALETTES[self.parameters.palette]
        span, median = t["span"], t["fin"] < 1.5
        colour = tk.mix(tk.ramp(span, [fin, fin, back]), tk.ramp(span, [back, flank, fin]), (t["fin"] < 0.5)[:, None])
        paint = self.marked(
            rayed(t, colour, back, 0.002 * self.scale), t.position / self.scale, median * tk.smoothstep(1.0, 0.1, span)
        )
        hem = t["fin"] < 2.5
        paint = paint.layer(hem * tk.smoothstep(0.7, 0.77, span), colour=border)
        paint = paint.layer(tk.smoothstep(0.86, 0.92, span) * (0.5 + 0.5 * hem), colour=mark, substance="frond")
        return paint.tinted(0.78 + 0.26 * tk.ridge(t["ray"] - np.rint(t["ray"]), 0.3))
