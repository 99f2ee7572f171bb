"""An ambusher of the deep, mostly mouth, that fishes with a light."""

from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy import motion
from hecton.forge.recipes.anatomy.body import Body, Skin, place
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.organs import Eye, Fin
from hecton.forge.recipes.anatomy.skin import gill_cover, rayed
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, flank, back, fin, light
    "ink": ("#94888c", "#50485c", "#242434", "#58485c", "#52f5e4"),
    "rust": ("#d0a67c", "#93432a", "#3a1a18", "#e0762c", "#c4ff5c"),
    "ghost": ("#ecdcd6", "#b09cab", "#5c6482", "#d97d8c", "#6ab4ff"),
}
_ROD_JOINTS = (0.0, 0.35, 0.7)
_ROD_GIRTH = ((0.0, 0.05, 0.11, 0.22, 0.8, 1.0), (0.07, 0.034, 0.018, 0.011, 0.006, 0.009))
"""Places along the rod, and its radius at each. The skin is drawn up round its root."""
_BULB = ((-0.012, 0.008), (0.018, 0.014), (0.045, 0.03), (0.068, 0.033), (0.087, 0.023), (0.096, 0.0))
"""Depths below the rod's tip, and the lure's radius at each."""
_THREADS, _THREAD = 6, (0.06, 0.13)
_THREAD_GIRTH = ((0.0, 0.2, 0.84, 0.92, 1.0), (0.005, 0.0022, 0.0014, 0.0042, 0.0))
"""How many threads trail from it, how long they are, and their radius at places along them."""
_GILL, _SPILL = 0.5, 0.7
_THORNS = ((0.4, 0.25, 0.04), (0.43, 0.0, 0.05))
"""Each one's axial, rise and length."""
_TASSELS = ((0.03, 0.5, 0.04), (0.08, 0.3, 0.035), (0.5, -0.3, 0.07), (0.56, -0.45, 0.06))
_CREST = ((0, 0.13, -0.04), (0, 0.14, -0.08), (0, 0.1, -0.09), (0, 0.02, -0.06))
"""The spines of its first dorsal fin, from their roots."""


class LureAnglerParameters(CreatureParameters):
    size: float = Field(1.5, ge=0.3, le=4.0)
    """Length in metres, from the lure to the tail."""
    palette: Literal["ink", "rust", "ghost"] = "ink"
    """Its colours, and those of its light."""
    glow: float = Field(0.8, ge=0.0, le=1.0)
    """How brightly its lure and the organs along its flanks shine."""


class LureAngler(Swimmer[LureAnglerParameters]):
    """A warty anglerfish with needle teeth and a glowing lure on a jointed rod."""

    name = "lure_angler"
    extent = 1.5
    vertebrae = (0.52, 0.68, 0.82, 0.95)
    gait = motion.Gait(1.4, (3, 17), 0.6, bite_deg=20)
    ragged_fins = True
    rooted = ("horn", "web", "rod")
    loops = (96, 80)
    fillet = 0.02
    lip_width = 0.022
    scar_width = 0.004
    mouth_colours = ("#846870", "#38242c", "#160a10", "#060408")

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, cells_across=1 if self.parameters.size > 2 else 2)

    def build(self) -> Body:
        stations = self.individual(
            [
                (0.0, 0.13, 0.13, 0.13, 0.0),
                (0.03, 0.175, 0.115, 0.02, 0.115),
                (0.12, 0.265, 0.055, -0.14, 0.21),
                (0.27, 0.345, -0.03, -0.275, 0.26),
                (0.46, 0.32, -0.03, -0.32, 0.235),
                (0.68, 0.165, 0.0, -0.175, 0.115),
                (0.87, 0.058, 0.0, -0.055, 0.036),
                (1.0, 0.056, 0.0, -0.056, 0.008),
            ]
        )
        return Body(stations, 0.25, 40 * self.vary("gape", 0.2), keel=(0.22, -0.05), underbite=0.035)

    def eye(self) -> Eye:
        return Eye(0.17, 0.4, 0.044 * self.vary("eye", 0.12, -0.1), ("#c8c080", "#3c4834"), (0.42, 0.46), 0.2, 0.5)

    def fins(self) -> list[Fin]:
        at, grown = self.body.at, self.vary("fins", 0.3, 0.15)
        back, belly = (at(np.linspace(first, 0.85, 4), rise, -0.012) for first, rise in ((0.62, 1.0), (0.7, -1.0)))
        fan = grown * np.array([(0, 0.12, -0.05), (0, 0.17, -0.11), (0, 0.14, -0.14), (0, 0.04, -0.1)])
        tail = place([1.17, 1.27, 1.3, 1.27, 1.17], grown * np.array([0.17, 0.11, 0, -0.11, -0.17]))
        wrist = at(np.array([0.54, 0.55]), np.array([-0.02, -0.24]), -0.008)
        oar = grown * np.array([(0.14, 0.05, -0.24), (0.2, -0.04, -0.24), (0.17, -0.11, -0.15), (0.07, -0.12, -0.05)])
        nape = at(np.linspace(0.32, 0.52, 4), 1.0, -0.012)
        return [
            Fin(nape, nape + self.vary("crest", 0.4) * np.array(_CREST), 4, 0.012, 0.45, bow=(0, 0.01, 0.02)),
            Fin(back, back + 1.2 * fan, 6, 0.009, 0.34, bow=(0, 0.02, 0.02), ripples=(1.5, 0.02)),
            Fin(belly, belly + fan * (1, -0.8, 1), 5, 0.014, 0.22),
            Fin(place(0.96, [0.045, 0, -0.045]), tail, 9, 0.01, 0.17, ripples=(2.0, 0.035)),
            Fin(wrist, wrist.mean(axis=0) + 1.15 * oar, 8, 0.008, 0.2, (0.05, 0.02, 0.05), (1.5, 0.04), "pectoral"),
        ]

    def rod(self, share: Array) -> Array:
        """Points along the rod, from the brow to the lure."""
        high, far = self.vary("rod", 0.45), self.vary("reach", 0.3)
        arc = np.array([(0, -0.02, 0), (0, 0.17, 0.03), (0, 0.27, 0.17), (0, 0.23, 0.32), (0, 0.13, 0.37)])
        return np.asarray(self.body.at(0.15, 1.0) + tk.spline(arc * (1, high, far), share))

    def bait(self) -> tk.Mesh:
        """The bulb at the rod's tip, and the beaded threads that trail from it."""
        random, t, tip = self.random("threads"), np.linspace(0, 1, 14), self.rod(np.array(1.0))
        drop, girth = tk.spline(_BULB, t).T
        made = [tk.sweep(tip - np.outer(drop, (0, 1, 0)), girth.round(9), 16, span=t)]
        for x, z in tk.circle(_THREADS):
            aside, long = np.array([x, 0, z]), random.uniform(*_THREAD)
            wave = np.outer(0.012 * t * tk.sin(7 * t + random.uniform(0, 6)), (z, 0, -x))
            path = tip + np.outer(0.008 + 0.03 * np.sqrt(t), aside) - np.outer(0.08 + long * t, (0, 1, 0)) + wave
            made.append(tk.sweep(path, np.interp(t, *_THREAD_GIRTH), 4, span=0.1 + 0.5 * t * t * t))
        return tk.weighted(tk.join(made), "lure2").tagged(flutter=3).painted("lure")

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        body, random, t = self.body, self.random("teeth"), np.linspace(0, 1, 30)
        lengths = (
            tk.spline([0.095, 0.115, 0.095, 0.07, 0.035], 12)
            * np.tile([1.0, 0.45, 0.7], 4)
            * self.vary("fangs", 0.25, 0.2)
        )
        lengths = lengths * random.uniform(0.75, 1.15, (2, 2, 12)) * np.array([0.8, 1.15])[:, None]
        girth = np.interp(t, *_ROD_GIRTH) * (1 + 0.15 * tk.cos(38 * t))
        rod = tk.sweep(self.rod(t), girth, 10, up=(1, 0, 0), span=t, flutter=3 * t).painted("rod")
        stations = {f"lure{i}": at + 0.17 for i, at in enumerate(_ROD_JOINTS)}
        rod = tk.skin_along(rod, rod.attributes["span"], stations, tk.smoothstep(0.03, 0.15, rod.attributes["span"]))
        thorns = tk.join(self.horn(axial, rise, long, 0.3, 1.5) for axial, rise, long in _THORNS)
        tassels = tk.mirrored(tk.join(self.horn(axial, rise, long, 0.1, 1.0) for axial, rise, long in _TASSELS))
        return [
            *Jaws(body, lengths, 0.024, 0.02, 0.016).organs(2),
            (rod, 2),
            (self.bait(), 2),
            (tk.mirrored(thorns) + tassels, 2),
        ]

    def limb_joints(self) -> list[tuple[str, Array, str]]:
        rod = enumerate(self.rod(np.array(_ROD_JOINTS)))
        return super().limb_joints() + [(f"lure{i}", at, f"lure{i - 1}" if i else "head") for i, at in rod]

    def limb_turns(self, beats: Array, effort: Array) -> motion.Turns:
        turns = super().limb_turns(beats, effort)
        for index in range(len(_ROD_JOINTS)):
            swing, dance = 2 * np.pi * (beats - 0.15 * index), 8 * np.sqrt(np.abs(effort))
            turns[f"lure{index}"] = tk.compose(
                tk.turn(motion.PITCH, dance * tk.sin(swing)), tk.turn(motion.ROLL, dance * tk.cos(swing))
            )
        return turns

    def sockets(self) -> list[tk.Marker]:
        return [*super().sockets(), tk.Marker.at("Lure", self.lure, parent="lure2")]

    def sculpt(self, skin: Skin) -> Array:
        cover, rise = gill_cover(skin, _GILL, 0.25), skin.rise
        gill = 0.018 * tk.smoothstep(-0.12, 0, cover) * tk.smoothstep(0.02, -0.004, cover) * tk.ridge(rise + 0.1, 0.8)
        brow = 0.04 * tk.ridge(rise - 0.6, 0.13) * tk.ridge(skin.axial - 0.22, 0.2)
        cheek = 0.028 * tk.ridge(rise - 0.2 + 0.9 * (skin.axial - 0.25), 0.13) * tk.ridge(skin.axial - 0.3, 0.16)
        hollow = 0.026 * tk.ridge(tk.length(skin.mirrored - self.body.at(0.29, 0.38)), 0.09)
        throat = 0.005 * tk.sin(48 * rise) * tk.smoothstep(-0.25, -0.45, rise) * tk.ridge(skin.axial - 0.3, 0.28)
        ribs = 0.003 * tk.sin(95 * (skin.axial + 0.12 * np.abs(rise))) * tk.ridge(skin.axial - 0.72, 0.2)
        maxilla = 0.012 * tk.ridge(np.abs(rise) - 0.17, 0.1) * tk.ridge(skin.axial - 0.14, 0.22)
        maxilla *= 1 + 0.4 * tk.sin(110 * skin.axial)
        lips = self.lips(skin)
        rim = np.square(np.square(lips))
        rolled = lips * (0.012 + 0.012 * tk.noise(skin.point, 0.04, self.key("lips"))) - 0.02 * rim * rim
        return np.asarray(
            maxilla
            + rolled
            + gill
            + brow
            + cheek
            - hollow
            + throat
            + ribs
            + 0.007 * tk.noise(skin.mirrored, (0.14, 0.06, 0.2), self.key("folds"), 2, ridged=True)
        )

    @property
    def lure(self) -> Array:
        return np.asarray((self.rod(np.array(1.0)) - (0, 0.055, 0)) * self.scale)

    def lit(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """By its own lure, so that its face looms out of the dark in any engine."""
        toward = (self.lure - t.position) / self.scale
        falling = np.maximum(tk.dot(t.normal, tk.unit(toward)), 0) * t.occlusion / (1 + 9 * tk.dot(toward, toward))
        light = tk.rgb(_PALETTES[self.parameters.palette][4]) * np.sqrt(tk.rgb(paint.colour))
        return paint.layer(1.0, emission=light * (_SPILL * self.parameters.glow * falling)[:, None])

    def paint_bone(self, t: tk.Texels) -> tk.Paint:
        return self.lit(t, super().paint_bone(t))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, flank, back, _, light = _PALETTES[self.parameters.palette]
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), 3, 0.6) for size in (0.11, 0.02))
        colour = tk.ramp(skin.rise + 0.25 * broad + 0.08 * fine, [belly, flank, back], (-0.95, -0.2, 0.7))
        warts = tk.cells(skin.point, 0.028, self.key("warts"))
        wart = tk.smoothstep(0.2 + 0.3 * warts.value, 0.05, warts.distance) * tk.smoothstep(-0.6, 0.0, skin.rise)
        creases = tk.smoothstep(0.12, 0.0, warts.border)
        paint = tk.Paint(
            colour * (1 + 0.22 * tk.smoothstep(0.1, 0.3, broad + 0.4 * fine))[:, None],
            0.36 + 0.08 * broad + 0.15 * creases,
            height=self.scale * (0.007 * wart - 0.0016 * creases),
        )
        paint = paint.layer(0.25 * wart + 0.4 * t.curvature, colour=belly).tinted(1 - 0.25 * creases)
        paint = paint.layer(0.5 * self.lips(skin) * (1 + 0.9 * fine), colour=belly, roughness=0.3)
        slit = tk.ridge(gill_cover(skin, _GILL, 0.25) - 0.016, 0.016) * tk.ridge(skin.rise + 0.1, 0.7)
        paint = self.lit(t, paint.layer(1.4 * slit, colour="#2a0812"))
        for rise, first, last in ((0.22, 0.52, 0.92), (-0.42, 0.06, 0.8)):
            beads = self.body.at(np.clip(np.rint(skin.axial / 0.045) * 0.045, first, last), rise)
            away = tk.length(skin.mirrored - beads)
            organ, shine = tk.smoothstep(0.009, 0.005, away), tk.rgb(light) * 0.7 * self.parameters.glow
            paint = paint.layer(tk.smoothstep(0.017, 0.011, away), colour=back).raised(
                0.003 * self.scale * tk.ridge(away, 0.016)
            )
            paint = paint.layer(organ, colour=light, emission=shine, roughness=0.2)
        return paint

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        belly, flank, back, fin, _ = _PALETTES[self.parameters.palette]
        return rayed(t, tk.ramp(t["span"], [back, flank, fin], (0, 0.35, 0.9)), belly, 0.003 * self.scale)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        """The thorns and the rod."""
        belly, flank, back, fin, _ = _PALETTES[self.parameters.palette]
        return tk.Paint(tk.ramp(t["span"] + 0.1 * tk.cos(38 * t["span"]), [back, flank, fin, belly]), 0.4)

    def paint_lure(self, t: tk.Texels) -> tk.Paint:
        _, _, _, fin, light = _PALETTES[self.parameters.palette]
        veins = tk.smoothstep(
            0.14, 0.0, tk.cells(t.position / self.scale, (0.025, 0.06, 0.025), self.key("veins")).border
        )
        lit = tk.smoothstep(0.12, 0.45, t["span"]) * (1 - 0.85 * veins)
        heart = tk.mix(0.4, 0.85, tk.ridge(t["span"] - 0.6, 0.3))[:, None]
        return tk.Paint(fin, 0.2, substance="wet").layer(
            lit, colour=0.5 * tk.rgb(light), emission=tk.rgb(light) * self.parameters.glow * heart
        )

    def surfaces(self) -> dict[str, tk.Surface]:
        return super().surfaces() | {"rod": tk.Surface(self._horn), "lure": tk.Surface(self.paint_lure)}
