"""An ambusher of the deep, mostly mouth, that fishes with a light."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Horn
from hecton.forge.recipes.anatomy.body import BACK, BELLY, FLANK, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, rayed
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.motion import PITCH, ROLL, Gait, Turns
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.recipes.anatomy.skin import gill_cover
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Loops, Pivot, Swimmer, chained
from hecton.forge.recipes.anatomy.tissues import MouthColours
from hecton.forge.toolkit import Array, X, Y


class Palette(NamedTuple):
    belly: str
    flank: str
    back: str
    fin: str
    light: str


_PALETTES = {
    "ink": Palette("#94888c", "#50485c", "#242434", "#403c54", "#52f5e4"),
    "rust": Palette("#d0a67c", "#93432a", "#3a1a18", "#e0762c", "#c4ff5c"),
    "ghost": Palette("#ecdcd6", "#b09cab", "#5c6482", "#d97d8c", "#6ab4ff"),
}
_GILL_RED = "#2a0812"

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, 0.13, 0.13, 0.13, 0.0),  # the snout, which is turned up
    (0.03, 0.175, 0.115, 0.02, 0.115),
    (0.12, 0.265, 0.055, -0.14, 0.21),
    (0.27, 0.345, -0.03, -0.275, 0.26),  # the corner of the mouth
    (0.46, 0.32, -0.03, -0.32, 0.235),  # the paunch
    (0.68, 0.165, 0.0, -0.175, 0.115),
    (0.87, 0.058, 0.0, -0.055, 0.036),  # the wrist of the tail
    (1.0, 0.056, 0.0, -0.056, 0.008),
)

# The head.
_GILL, _GILL_CURVE = Spot(axial=0.5, rise=-0.1), 0.25
_FANGS = (0.095, 0.115, 0.095, 0.07, 0.035)  # their lengths, from the front to the corner
_FANG_RHYTHM, _TEETH = (1.0, 0.45, 0.7), 12  # long, short and middling in turn, and how many to a row
_THORNS = (Horn(axial=0.4, rise=0.25, long=0.04), Horn(axial=0.43, rise=0.0, long=0.05))  # ahead of the gill
_TASSELS = (
    Horn(axial=0.03, rise=0.5, long=0.04),  # on the snout
    Horn(axial=0.08, rise=0.3, long=0.035),
    Horn(axial=0.5, rise=-0.3, long=0.07),  # under the gill
    Horn(axial=0.56, rise=-0.45, long=0.06),
)

# Feelers sense the water all over it, and a beard of them hangs from its jaw. Their lengths and radii.
_FEELERS, _FEELER, _FEELER_GIRTH = 20, (0.07, 0.2), (0.0075, 0.0036, 0.0024, 0.0017, 0.0)
_BARBELS, _BARBEL = 9, (0.08, 0.24)

# The fins' edges, as offsets (out, up, forward) from their roots.
_CREST = np.array([(0, 0.13, -0.04), (0, 0.14, -0.08), (0, 0.1, -0.09), (0, 0.02, -0.06)])
_FAN = np.array([(0, 0.12, -0.05), (0, 0.17, -0.11), (0, 0.14, -0.14), (0, 0.04, -0.1)])  # the dorsal and the anal
_OAR = np.array([(0.14, 0.05, -0.24), (0.2, -0.04, -0.24), (0.17, -0.11, -0.15), (0.07, -0.12, -0.05)])

# The tail's edge, as axial and height.
_TAIL = ((1.17, 0.17), (1.27, 0.11), (1.3, 0), (1.27, -0.11), (1.17, -0.17))

# The rod. Places on it are shares of the way to its tip.
_ROD_ROOT = Spot(axial=0.15, rise=BACK)
_ROD = np.array([(0, -0.02, 0), (0, 0.17, 0.03), (0, 0.27, 0.17), (0, 0.23, 0.32), (0, 0.13, 0.37)])  # its arc
_ROD_GIRTH = (  # places, and its radius at each
    (0.0, 0.07),  # the skin is drawn up round its root
    (0.05, 0.034),
    (0.11, 0.018),
    (0.22, 0.011),
    (0.8, 0.006),
    (1.0, 0.009),
)
_ROD_JOINTS = (0.0, 0.35, 0.7)
_KNUCKLES = 38  # radians along it
_TIP_FLUTTER = 3  # beside the edge of a fin

# The lure.
_BULB = (  # depths below the rod's tip, and its radius at each
    (-0.012, 0.008),
    (0.018, 0.014),
    (0.045, 0.03),
    (0.068, 0.033),  # the widest
    (0.087, 0.023),
    (0.096, 0.0),
)
_LIGHT_DEPTH, _SPILL = 0.055, 0.7  # where it shines from, and how strongly that lights the face
_THREADS, _THREAD_DEPTH, _THREAD_LENGTH = 6, 0.08, (0.06, 0.13)
_THREAD_GIRTH = (  # places along one, and its radius at each
    (0.0, 0.005),
    (0.2, 0.0022),
    (0.84, 0.0014),
    (0.92, 0.0042),  # a bead
    (1.0, 0.0),
)
_ALONG_LURE = np.linspace(0, 1, 14)
_LAMP_GAP = 0.045  # between the organs along its flanks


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
    gait = Gait(seconds=1.4, swing_deg=(3, 17), waves=0.6, bite_deg=20)
    ragged_fins = True
    rooted = ("horn", "web", "rod")
    loops = Loops(rows=96, sides=80)
    fillet = 0.02
    lip_width = 0.022
    scar_width = 0.004
    mouth_colours = MouthColours(lips="#483c48", gums="#2c1c24", palate="#160a10", throat="#060408")

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, cells_across=1 if self.parameters.size > 2 else 2)

    def build(self) -> Body:
        gape_deg = 40 * self.vary("gape", spread=0.2)
        return Body(self.individual(_STATIONS), mouth=0.25, gape_deg=gape_deg, keel=(0.22, -0.05), underbite=0.035)

    def eye(self) -> Eye:
        at, radius = Spot(axial=0.17, rise=0.4), 0.044 * self.vary("eye", spread=0.12, with_age=-0.1)
        return Eye(at=at, radius=radius, iris=("#8ca8a4", "#202c34"), pupil=(0.52, 0.54), glow=0.2, hood=0.5)

    def fins(self) -> list[Fin]:
        grown = self.vary("fins", spread=0.3, with_age=0.15)
        return [self.crest(), self.dorsal(grown), self.anal(grown), self.tail(grown), self.pectoral(grown)]

    def crest(self) -> Fin:
        nape = self.body.line(axial=(0.3, 0.64), rise=BACK, points=len(_CREST), sunk=0.012)
        edge = nape + self.vary("crest", spread=0.4) * _CREST
        return Fin(root=nape, edge=edge, rays=7, thickness=0.01, scallop=0.5, bow=(0, 0.01, 0.02))

    def dorsal(self, grown: float) -> Fin:
        root = self.body.line(axial=(0.62, 0.85), rise=BACK, points=len(_FAN), sunk=0.012)
        edge = root + 1.2 * (grown * _FAN)
        return Fin(root=root, edge=edge, rays=6, thickness=0.009, scallop=0.34, bow=(0, 0.02, 0.02), ripple=0.02)

    def anal(self, grown: float) -> Fin:
        root = self.body.line(axial=(0.7, 0.85), rise=BELLY, points=len(_FAN), sunk=0.012)
        return Fin(root=root, edge=root + grown * _FAN * (1, -0.8, 1), rays=5, thickness=0.014, scallop=0.22)

    def tail(self, grown: float) -> Fin:
        axial, y = np.transpose(_TAIL)
        root = place(axial=0.96, y=[0.045, 0, -0.045])
        return Fin(root=root, edge=place(axial, grown * y), rays=9, thickness=0.01, scallop=0.17, waves=2, ripple=0.035)

    def pectoral(self, grown: float) -> Fin:
        wrist = self.body.at(axial=(0.54, 0.55), rise=(-0.02, -0.24), lift=-0.008)
        edge, bow = wrist.mean(axis=0) + 1.15 * (grown * _OAR), (0.05, 0.02, 0.05)
        return Fin(root=wrist, edge=edge, rays=8, thickness=0.008, scallop=0.2, bow=bow, ripple=0.04, joint="pectoral")

    def jaws(self) -> Jaws:
        grown, upper_and_lower = self.vary("fangs", spread=0.25, with_age=0.2), [[0.8], [1.15]]
        row = tk.spline(_FANGS, _TEETH) * np.resize(_FANG_RHYTHM, _TEETH) * grown
        lengths = self.tooth_lengths(row, uneven=(0.75, 1.15)) * upper_and_lower
        return Jaws(body=self.body, lengths=lengths, stoutness=0.024, splay=0.02, inset=0.016)

    def on_rod(self, share: Array | float) -> Array:
        """Points along the rod, from the brow to the lure."""
        high, far = self.vary("rod", spread=0.45), self.vary("reach", spread=0.3)
        return np.asarray(self.body.at(*_ROD_ROOT) + tk.spline(_ROD * (1, high, far), np.asarray(share)))

    def rod(self) -> tk.Mesh:
        t = np.linspace(0, 1, num=30)
        girth = np.interp(t, *np.transpose(_ROD_GIRTH)) * (1 + 0.15 * tk.cos(_KNUCKLES * t))
        rod = tk.sweep(self.on_rod(t), girth, sides=10, up=X, span=t, flutter=_TIP_FLUTTER * t).painted("rod")
        middles = {f"lure{i}": at + 0.17 for i, at in enumerate(_ROD_JOINTS)}
        clear_of_head = tk.smoothstep(0.03, 0.15, rod.attributes["span"])
        return tk.skin_along(rod, rod.attributes["span"], middles, clear_of_head)

    def thread(self, x: float, z: float, random: np.random.Generator) -> tk.Mesh:
        """It hangs from the side (x, z) of the bulb, and waves."""
        t, long, phase = _ALONG_LURE, random.uniform(*_THREAD_LENGTH), random.uniform(0, high=6)
        aside = np.outer(0.008 + 0.03 * np.sqrt(t), (x, 0, z))
        wave = np.outer(0.012 * t * tk.sin(7 * t + phase), (z, 0, -x))
        path = self.on_rod(1.0) + aside - np.outer(_THREAD_DEPTH + long * t, Y) + wave
        return tk.sweep(path, np.interp(t, *np.transpose(_THREAD_GIRTH)), sides=4, span=0.1 + 0.5 * t * t * t)

    def bait(self) -> tk.Mesh:
        """The bulb at the rod's tip, and the beaded threads that trail from it."""
        random, (depth, girth) = self.random("threads"), tk.spline(_BULB, _ALONG_LURE).T
        bulb = tk.sweep(self.on_rod(1.0) - np.outer(depth, Y), girth.round(9), sides=16, span=_ALONG_LURE)
        threads = [self.thread(x, z, random) for x, z in tk.circle(_THREADS)]
        return tk.weighted(tk.join([bulb, *threads]), "lure2").tagged(flutter=_TIP_FLUTTER).painted("lure")

    def feeler(self, axial: float, rise: float, long: float, droop: float, random: np.random.Generator) -> tk.Mesh:
        """It leaves the skin squarely, and then trails back in a wave."""
        t, out = np.linspace(0, 1, num=7), self.body.normal(axial, rise)
        trailing = np.array([0, -droop, -0.55]) + random.normal(0, scale=0.2, size=3)
        wave = np.outer(0.1 * t * tk.sin(7 * t + random.uniform(0, high=6)), np.cross(out, trailing))
        path = self.hide(axial, rise, -0.004) + long * (
            np.outer(t * (1 - 0.35 * t), out) + np.outer(t * t, trailing) + wave
        )
        mesh = tk.sweep(path, tk.spline(_FEELER_GIRTH, t), sides=4, span=t, flutter=t * t).painted("feeler")
        jaw = np.full(len(mesh.positions), float(self.body.on_jaw(np.array(axial))) * (rise < FLANK))
        return tk.weighted(mesh.warped(partial(self.body.opened, jaw=jaw)), "jaw", jaw)

    def feelers(self) -> tk.Mesh:
        """Each side has its own."""
        random, sides = self.random("feelers"), []
        for side in (1, -1):
            spots = random.uniform(low=(0.26, -0.7), high=(0.8, 0.9), size=(_FEELERS, 2))
            made = [
                self.feeler(axial, rise, random.uniform(*_FEELER), droop=0.1, random=random) for axial, rise in spots
            ]
            for axial in np.linspace(0.03, 0.3, _BARBELS):
                long = tk.mix(*_BARBEL, random.random() * (1 - 2 * axial))
                made.append(self.feeler(axial, random.uniform(-0.75, -0.35), float(long), droop=0.8, random=random))
            sides.append(tk.join(made).scaled((side, 1, 1)))
        return tk.join(sides)

    def organs(self, quality: float) -> list[Organ]:
        thorns, tassels = self.horns(_THORNS, stout=0.3, flat=1.5), self.horns(_TASSELS, stout=0.1, flat=1.0)
        others = self.rod(), self.bait(), tk.mirrored(thorns) + tk.mirrored(tassels)
        kept = self.jaws().organs(last_lod=2) + [Organ(mesh, last_lod=2) for mesh in others]
        return [*kept, Organ(self.feelers(), last_lod=0)]

    def limb_joints(self) -> list[Pivot]:
        return super().limb_joints() + chained("lure", self.on_rod(np.array(_ROD_JOINTS)), "head")

    def limb_turns(self, beats: Array, effort: Array) -> Turns:
        """The rod dances in circles, each joint a little after the last."""
        turns, lag = super().limb_turns(beats, effort), 0.15
        for index in range(len(_ROD_JOINTS)):
            swing, dance_deg = 2 * np.pi * (beats - lag * index), 8 * np.sqrt(np.abs(effort))
            nod, wag = tk.turn(PITCH, dance_deg * tk.sin(swing)), tk.turn(ROLL, dance_deg * tk.cos(swing))
            turns[f"lure{index}"] = tk.compose(nod, wag)
        return turns

    @property
    def lure(self) -> Array:
        """Where its light is, in metres."""
        return np.asarray((self.on_rod(1.0) - (0, _LIGHT_DEPTH, 0)) * self.scale)

    def sockets(self) -> list[tk.Marker]:
        return [*super().sockets(), tk.Marker.at("Lure", self.lure, parent="lure2")]

    def mouth_relief(self, skin: Skin) -> Array:
        """A knobbly bone along each jaw, and lumpy lips that roll in at their rim."""
        along_jaws = tk.ridge(np.abs(skin.rise) - 0.17, width=0.1)
        bones = 0.012 * along_jaws * skin.belt(axial=0.14, long=0.22)
        knobs = 1 + 0.4 * tk.sin(110 * skin.axial)
        lips, lumps = self.lips(skin), tk.noise(skin.point, size_m=0.04, seed=self.key("lips"))
        rim = np.square(np.square(lips))
        rolled = lips * (0.012 + 0.012 * lumps) - 0.02 * rim * rim
        return np.asarray(bones * knobs + rolled)

    def gill_relief(self, skin: Skin) -> Array:
        cover = gill_cover(skin, _GILL.axial, _GILL_CURVE)
        rising, edge = tk.smoothstep(-0.12, 0, cover), tk.smoothstep(0.02, -0.004, cover)
        return 0.018 * rising * edge * skin.stripe(rise=_GILL.rise, wide=0.8)

    def sculpt(self, skin: Skin) -> Array:
        brow = skin.crest(height=0.04, axial=0.22, long=0.2, rise=0.6, wide=0.13)
        cheek = skin.crest(height=0.028, axial=0.3, long=0.16, rise=0.2, wide=0.13, slant=-0.9, pivot=0.25)
        hollow = 0.026 * tk.ridge(self.body.away(skin, axial=0.29, rise=0.38), width=0.09)
        underside = tk.smoothstep(-0.25, -0.45, skin.rise)
        pleats = 0.005 * tk.sin(48 * skin.rise) * underside * skin.belt(axial=0.3, long=0.28)
        ribs = 0.003 * tk.sin(95 * (skin.axial + 0.12 * np.abs(skin.rise))) * skin.belt(axial=0.72, long=0.2)
        folds = tk.noise(skin.mirrored, size_m=(0.14, 0.06, 0.2), seed=self.key("folds"), octaves=2, ridged=True)
        head = self.mouth_relief(skin) + self.gill_relief(skin) + brow + cheek - hollow
        return np.asarray(head + pleats + ribs + 0.007 * folds)

    def lit(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """By its own lure, so that its face looms out of the dark in any engine."""
        toward = (self.lure - t.position) / self.scale
        falling = np.maximum(tk.dot(t.normal, tk.unit(toward)), 0) * t.occlusion / (1 + 9 * tk.dot(toward, toward))
        light = tk.rgb(self.palette.light) * np.sqrt(tk.rgb(paint.colour))
        return paint.layer(1.0, emission=light * (_SPILL * self.parameters.glow * falling)[:, None])

    def warty(self, t: tk.Texels, skin: Skin, broad: Array, fine: Array) -> tk.Paint:
        """A blotched hide, creased round each wart, and pale where it stands out."""
        belly, flank, back = self.palette.belly, self.palette.flank, self.palette.back
        cells = tk.cells(skin.point, size_m=0.028, seed=self.key("warts"))
        off_belly = tk.smoothstep(-0.6, 0.0, skin.rise)
        warts = tk.smoothstep(0.2 + 0.3 * cells.value, 0.05, cells.distance) * off_belly
        creases = tk.smoothstep(0.12, 0.0, cells.border)
        blotches = tk.smoothstep(0.1, 0.3, broad + 0.4 * fine)

        shade = skin.rise + 0.25 * broad + 0.08 * fine
        colour = tk.ramp(shade, [belly, flank, back], stops=(-0.95, -0.2, 0.7)) * (1 + 0.22 * blotches)[:, None]
        relief, proud = 0.007 * warts - 0.0016 * creases, 0.25 * warts + 0.4 * t.curvature
        paint = tk.Paint(colour, roughness=0.36 + 0.08 * broad + 0.15 * creases, height=self.scale * relief)
        return paint.layer(proud, colour=belly).tinted(1 - 0.25 * creases)

    def lamps(self, paint: tk.Paint, skin: Skin, rise: float, axial: tuple[float, float]) -> tk.Paint:
        """A row of glowing beads, each in a dark ring."""
        nearest = self.body.at(np.clip(np.rint(skin.axial / _LAMP_GAP) * _LAMP_GAP, *axial), rise)
        away, light = tk.length(skin.mirrored - nearest), self.palette.light
        bead, ring = tk.smoothstep(0.009, 0.005, away), tk.smoothstep(0.017, 0.011, away)
        paint = paint.layer(ring, colour=self.palette.back).raised(0.003 * self.scale * tk.ridge(away, width=0.016))
        return paint.layer(bead, colour=light, emission=tk.rgb(light) * 0.7 * self.parameters.glow, roughness=0.2)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), octaves=3, gain=0.6) for size in (0.11, 0.02))
        lips, half_slit = 0.25 * self.lips(skin) * (1 + 0.9 * fine), 0.016
        cover = gill_cover(skin, _GILL.axial, _GILL_CURVE)
        slit = tk.ridge(cover - half_slit, half_slit) * skin.stripe(rise=_GILL.rise, wide=0.7)
        paint = self.warty(t, skin, broad, fine).layer(lips, colour=self.palette.belly, roughness=0.3)
        paint = self.lit(t, paint.layer(1.4 * slit, colour=_GILL_RED))
        paint = self.lamps(paint, skin, rise=0.22, axial=(0.52, 0.92))
        return self.lamps(paint, skin, rise=-0.42, axial=(0.06, 0.8))

    def paint_bone(self, t: tk.Texels) -> tk.Paint:
        return self.lit(t, super().paint_bone(t))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        colours = self.palette
        membrane = tk.ramp(t["span"], [colours.back, colours.flank, colours.fin], stops=(0, 0.35, 0.9))
        return rayed(t, membrane, ray_colour=colours.belly, relief_m=0.003 * self.scale)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        """The thorns and the rod."""
        colours, banded = self.palette, t["span"] + 0.1 * tk.cos(_KNUCKLES * t["span"])
        return tk.Paint(tk.ramp(banded, [colours.back, colours.flank, colours.flank, colours.fin]), roughness=0.4)

    def paint_feeler(self, t: tk.Texels) -> tk.Paint:
        colours, tip = self.palette, tk.smoothstep(0.7, 0.95, t["span"])
        paint = tk.Paint(tk.ramp(t["span"], [colours.back, colours.flank, colours.belly]), roughness=0.4)
        return paint.layer(tip, colour=colours.light, emission=0.45 * self.parameters.glow * tk.rgb(colours.light))

    def paint_lure(self, t: tk.Texels) -> tk.Paint:
        """It glows between its veins, most of all at its heart."""
        light = tk.rgb(self.palette.light)
        cells = tk.cells(t.position / self.scale, size_m=(0.025, 0.06, 0.025), seed=self.key("veins"))
        veins = tk.smoothstep(0.14, 0.0, cells.border)
        lit = tk.smoothstep(0.12, 0.45, t["span"]) * (1 - 0.85 * veins)
        heart = tk.mix(0.4, 0.85, tk.ridge(t["span"] - 0.6, width=0.3))[:, None]
        stalk = tk.Paint(self.palette.fin, roughness=0.2, substance="wet")
        return stalk.layer(lit, colour=0.5 * light, emission=light * self.parameters.glow * heart)

    def surfaces(self) -> dict[str, tk.Surface]:
        own = {"rod": self._horn, "lure": self.paint_lure, "feeler": self.paint_feeler}
        return super().surfaces() | {name: tk.Surface(painter) for name, painter in own.items()}
