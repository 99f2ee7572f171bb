"""The apex hunter of the shallows: long toothed jaws, a plated skull, a spined back and a scythe of a tail."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Horn, Scute
from hecton.forge.recipes.anatomy.body import BACK, BELLY, FLANK, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, rayed
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.recipes.anatomy.skin import gill_slits, shingles
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Loops, Swimmer
from hecton.forge.recipes.anatomy.tissues import bony, ringed
from hecton.forge.toolkit import Array


class Palette(NamedTuple):
    belly: str
    flank: str
    back: str
    stripe: str
    plate: str
    warning: str  # on the tips of its fins


_PALETTES = {
    "tiger": Palette("#d8d4c0", "#4c7c80", "#203848", "#101c2c", "#949c8c", "#d86428"),
    "kelp": Palette("#ece4bc", "#8a9440", "#34482a", "#161f12", "#8c7c56", "#f0b422"),
    "abyss": Palette("#a79fb8", "#55407e", "#1d1638", "#0a0816", "#5c566c", "#2ee0d0"),
}
_IVORY, _FIN_HEM, _GILL_DARK = "#d8ceb0", "#ffd9a0", "#140810"

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, -0.012, -0.012, -0.012, 0.0),
    (0.018, 0.017, -0.009, -0.032, 0.021),  # the snout
    (0.06, 0.031, 0.0, -0.029, 0.024),
    (0.12, 0.056, -0.008, -0.048, 0.038),
    (0.19, 0.086, -0.008, -0.074, 0.058),  # the corner of the mouth
    (0.33, 0.104, 0.0, -0.084, 0.066),  # the shoulders
    (0.5, 0.085, 0.0, -0.068, 0.054),
    (0.7, 0.048, 0.0, -0.036, 0.031),
    (0.9, 0.023, 0.003, -0.016, 0.016),  # the wrist of the tail
    (1.0, 0.028, 0.01, -0.01, 0.004),
)
_SAIL = (0.41, 0.55)  # where the tall fin stands, and parts the plates
_TAIL = (  # its edge: axial and height
    (1.2, 0.19),  # the upper tip
    (1.115, 0.1),
    (1.06, 0.04),
    (1.045, 0.0),  # the notch
    (1.07, -0.055),
    (1.115, -0.125),  # the lower tip
)

# The head.
_EYE, _CHEEK_END = Spot(axial=0.158, rise=0.36), 0.235
_FANGS = (0.018, 0.034, 0.017, 0.027, 0.017, 0.01)  # their lengths, from the front to the corner
_HORNS = (Horn(axial=0.19, rise=0.6, long=0.05), Horn(axial=0.215, rise=-0.12, long=0.034))  # brow and jaw
_HELM = (
    # Down the snout and over the crown.
    *(Scute(axial=axial, rise=BACK, long=0.074, wide=0.42, proud=0.0035) for axial in (0.02, 0.064, 0.11, 0.158)),
    # Along the side of the snout, and up to the brow.
    Scute(axial=0.025, rise=0.46, long=0.07, wide=0.2, proud=0.002),
    Scute(axial=0.07, rise=0.42, long=0.068, wide=0.17, proud=0.0025, slant=0.04),
    Scute(axial=0.122, rise=0.52, long=0.085, wide=0.1, proud=0.0045, slant=0.07),
    # Along the lower jaw.
    *(Scute(axial=axial, rise=-0.42, long=0.06, wide=0.17, proud=0.0022) for axial in (0.03, 0.07, 0.11, 0.15)),
)

# The back.
_SKULL_END, _PLATE_GAP = 0.215, 0.042  # where its plates begin, and how far apart they are
_PLATE_LENGTH = 1.7 * _PLATE_GAP
_ARMOUR_HEM = (
    Spot(axial=0.0, rise=0.1),
    Spot(axial=0.19, rise=0.08),
    Spot(axial=_CHEEK_END, rise=0.42),  # up and over the gills
    Spot(axial=0.4, rise=0.5),
)
_SPINES = (
    Horn(axial=0.25, rise=BACK, long=0.04),
    Horn(axial=0.292, rise=BACK, long=0.052),
    Horn(axial=0.334, rise=BACK, long=0.058),
    Horn(axial=0.376, rise=BACK, long=0.046),
    Horn(axial=0.62, rise=BACK, long=0.03),  # behind the sail
    Horn(axial=0.665, rise=BACK, long=0.024),
)


class StalkerParameters(CreatureParameters):
    size: float = Field(3.2, ge=1.2, le=8.0)
    """Length in metres, tail included."""
    palette: Literal["tiger", "kelp", "abyss"] = "tiger"
    """Its colours."""
    armour: float = Field(0.6, ge=0.0, le=1.0)
    """How far back its plates reach, and how tall their spines are."""
    teeth: int = Field(10, ge=6, le=14)
    """How many teeth line each side of each jaw."""


class Stalker(Swimmer[StalkerParameters]):
    """An armoured predator with interlocking fangs."""

    name = "stalker"
    extent = 1.2
    vertebrae = (0.3, 0.42, 0.54, 0.66, 0.77, 0.87, 0.96)
    gait = Gait(seconds=1.5, swing_deg=(3, 12), waves=0.8, bite_deg=24)
    loops = Loops(rows=108, sides=60)
    lip_width = 0.005
    scar_width = 0.002
    ragged_fins = True

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, cells_across=1 if self.parameters.size > 3.6 else 2)

    def build(self) -> Body:
        mouth = 0.175 * self.vary("jaw", spread=0.08)
        return Body(self.individual(_STATIONS), mouth, gape_deg=17, keel=(0.18, -0.1), underbite=0.004)

    def eye(self) -> Eye:
        radius = 0.0125 * self.vary("eye", spread=0.05, with_age=-0.1)
        return Eye(at=_EYE, radius=radius, iris=("#d8a830", "#70280c"), pupil=(0.2, 0.72), glow=0.2, hood=0.55)

    def sickle(
        self, axial: tuple[float, float], rise: float, tip: tuple[float, ...], rays: int, joint: str | None = None
    ) -> Fin:
        """A fin with a hollow trailing edge. Its `tip` is out, up and forward from the front of its root."""
        front, middle, rear = root = self.body.line(axial, rise, points=3, sunk=0.005)
        out, sweep = np.multiply(tip, (1, 1, 0)), tip[2]
        hollow = middle + 0.62 * out + (0, 0, 0.38 * sweep)
        heel = rear + 0.3 * out + (0, 0, -0.02)
        trail = rear + 0.08 * out + (0, 0, -0.03)
        edge, bow = [front + tip, hollow, heel, trail], (0, 0, -0.12 * sweep)
        return Fin(
            root=root, edge=edge, rays=rays, thickness=0.011, scallop=0.07, bow=bow, waves=1, ripple=0.002, joint=joint
        )

    def tail(self) -> Fin:
        """The taller its upper lobe, the shorter its lower."""
        upper = self.vary("tail", spread=0.3)
        axial, y = np.transpose(_TAIL)
        edge = place(axial, [*y[:2] * upper, *y[2:-1], y[-1] / upper])
        root = place(axial=[0.92, 0.98, 0.93], y=[0.018, 0.006, -0.01])
        return Fin(
            root=root, edge=edge, rays=13, thickness=0.011, scallop=0.06, bow=(0, 0, 0.008), waves=1, ripple=0.003
        )

    def fins(self) -> list[Fin]:
        tall, long = self.vary("sail", spread=0.35, with_age=0.15), self.vary("wings", spread=0.3, with_age=0.1)
        sail = self.sickle(axial=_SAIL, rise=BACK, tip=(0, 0.15 * tall, -0.16), rays=8)
        second_dorsal = self.sickle(axial=(0.74, 0.8), rise=BACK, tip=(0, 0.055 * tall, -0.08), rays=4)
        anal = self.sickle(axial=(0.76, 0.82), rise=BELLY, tip=(0, -0.055, -0.08), rays=4)
        pectoral = self.sickle(
            axial=(0.315, 0.41), rise=-0.36, tip=(0.19 * long, -0.12, -0.16), rays=7, joint="pectoral"
        )
        pelvic = self.sickle(axial=(0.6, 0.65), rise=-0.6, tip=(0.06, -0.05, -0.08), rays=4, joint="pelvic")
        return [sail, second_dorsal, anal, self.tail(), pectoral, pelvic]

    def jaws(self) -> Jaws:
        row = tk.spline(_FANGS, self.parameters.teeth) * self.vary("fangs", spread=0.1, with_age=0.2)
        lengths = self.tooth_lengths(row, uneven=(0.7, 1.2))
        return Jaws(body=self.body, lengths=lengths, stoutness=0.021, splay=0.4, inset=0.002)

    def spines(self) -> tk.Mesh:
        """Blades down the back, and horns on the head."""
        grown = (0.55 + 0.75 * self.parameters.armour) * self.vary("spines", spread=0.45, with_age=0.15)
        return self.horns(_SPINES, grown=grown, stout=0.12, flat=2.2) + tk.mirrored(self.horns(_HORNS, grown=grown))

    @property
    def armour_end(self) -> float:
        return 0.45 + 0.4 * self.parameters.armour

    def plates(self) -> tk.Mesh:
        """The helm, a row down the back, and a staggered row on each side that climbs toward the tail."""
        rows = np.arange(_SKULL_END, self.armour_end - _PLATE_GAP, _PLATE_GAP)
        clear_of_sail = [axial for axial in rows if not _SAIL[0] - _PLATE_GAP < axial < _SAIL[1]]
        back = [Scute(axial=axial, rise=BACK, long=_PLATE_LENGTH, wide=0.27, proud=0.005) for axial in clear_of_sail]
        sides = [
            Scute(axial=axial + 0.4 * _PLATE_GAP, rise=0.5 + 0.3 * axial, long=_PLATE_LENGTH, wide=0.17, proud=0.0045)
            for axial in rows[:-1]
        ]
        return self.plated([*_HELM, *back, *sides])

    def organs(self, quality: float) -> list[Organ]:
        return [*self.jaws().organs(last_lod=2), Organ(self.spines(), last_lod=2), Organ(self.plates(), last_lod=1)]

    def armour(self, skin: Skin) -> Array:
        """The skull, the lower jaw, and the back down to a hem that climbs toward the tail."""
        hem = np.interp(skin.axial, *np.transpose([*_ARMOUR_HEM, Spot(axial=self.armour_end, rise=0.8)]))
        back = tk.smoothstep(0.0, 0.05, skin.rise - hem) * (skin.axial < self.armour_end)
        on_head = _CHEEK_END - skin.axial - 0.5 * np.square(skin.rise + 0.25)
        mandible = tk.smoothstep(-0.1, -0.16, skin.rise) * tk.smoothstep(-0.72, -0.62, skin.rise)
        return np.asarray(np.maximum(back, mandible * tk.smoothstep(0.0, 0.012, on_head)))

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, first=0.258, gap=0.016, count=4, rise=(-0.42, 0.4))

    def sculpt(self, skin: Skin) -> Array:
        brow = skin.crest(height=0.009, axial=0.16, long=0.075, rise=0.43, wide=0.14, slant=1.9, pivot=0.125)
        cheek = skin.mound(height=0.012, axial=0.205, long=0.05, rise=-0.1, wide=0.55, lean=0.03)
        jawbone = skin.crest(height=0.005, axial=0.13, long=0.13, rise=-0.3, wide=0.2)
        before_eye = skin.mound(height=-0.005, axial=0.125, long=0.03, rise=0.25, wide=0.16)
        tail_keel = skin.crest(height=0.005, axial=0.88, long=0.12, rise=FLANK, wide=0.25)
        nostril = tk.ridge(self.body.away(skin, axial=0.022, rise=0.5), width=0.006)
        slit, flap = self.gills(skin)
        return np.asarray(brow + (cheek + jawbone + before_eye) + tail_keel + 0.003 * (flap - slit - nostril))

    def bars(self, skin: Skin, broad: Array, fine: Array, by_scale: Array) -> Array:
        """They lean, taper toward the belly, and fray scale by scale."""
        along = skin.axial + 0.035 * skin.rise + 0.011 * broad
        bars = tk.cos(105 * self.vary("bars", spread=0.2) * along) + 1.5 * skin.rise
        fray = 0.5 * (by_scale + tk.noise(skin.point, size_m=0.03, seed=self.key("breaks")))
        is_behind_gills = skin.axial > 0.32
        return np.asarray(0.8 * tk.smoothstep(0.4, 0.95, bars + fray + 0.15 * fine) * is_behind_gills)

    def scales(self, skin: Skin, broad: Array, fine: Array) -> tk.Paint:
        """Barred, and dark above a pale belly."""
        belly, flank, back = self.palette.belly, self.palette.flank, self.palette.back
        edge, value = shingles(skin, along=80, around=9)
        by_scale = value - 0.5
        shade, pale_edges = skin.rise + 0.07 * broad + 0.07 * by_scale, 0.88 + 0.26 * edge * edge
        colour = tk.ramp(shade, [belly, belly, flank, back], stops=(BELLY, -0.36, -0.2, 0.55))
        paint = tk.Paint(colour, roughness=0.4 + 0.1 * value, height=0.0009 * self.scale * edge).tinted(pale_edges)
        return paint.layer(self.bars(skin, broad, fine, by_scale), colour=self.palette.stripe)

    def pebbles(self, skin: Skin, broad: Array) -> tk.Paint:
        """The small, hard scales that fill the gaps between its plates, with a dark streak through the eye."""
        colours, cells = self.palette, tk.cells(skin.mirrored, size_m=(0.011, 0.011, 0.017), seed=self.key("skull"))
        dome, paler_jaw = np.sqrt(tk.smoothstep(0.0, 0.25, cells.border)), 0.16 * (skin.rise < FLANK)
        tone = 0.36 + 0.1 * dome + 0.04 * cells.value + 0.08 * broad + paler_jaw
        colour = tk.ramp(tone, [colours.stripe, colours.back, colours.flank, colours.plate])
        frown = skin.crest(height=1.0, axial=0.165, long=0.06, rise=0.35, wide=0.17, slant=1.6, pivot=_EYE.axial)
        paint = tk.Paint(colour, roughness=0.42 - 0.1 * dome, height=0.0004 * self.scale * dome)
        return paint.layer(0.8 * frown, colour=colours.stripe)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), octaves=3) for size in (0.06, 0.008))
        throat = skin.belt(axial=0.22, long=0.2) * tk.smoothstep(-0.45, -0.6, skin.rise)
        pleats, (slit, flap) = throat * tk.sin(75 * skin.rise), self.gills(skin)
        paint = self.scales(skin, broad, fine).tinted(1 + 0.1 * pleats).raised(height_m=0.0006 * self.scale * pleats)
        paint = paint.layer(0.85 * self.lips(skin), colour=self.palette.stripe, roughness=0.3)
        paint = paint.tinted(1 + 0.3 * flap * flap).raised(height_m=0.002 * self.scale * flap)
        return paint.layer(1.5 * slit, colour=_GILL_DARK).under(self.pebbles(skin, broad), self.armour(skin))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        back, flank, warning = self.palette.back, self.palette.flank, self.palette.warning
        span = t["span"] + 0.06 * tk.noise(t.position, size_m=0.02 * self.scale, seed=self.key("fins"), octaves=2)
        membrane = tk.ramp(span, [back, flank, back, warning, _FIN_HEM], stops=(0.0, 0.35, 0.62, 0.8, 1.1))
        leading_edge = tk.smoothstep(0.9, 0.4, t["ray"]) * tk.smoothstep(0.95, 0.75, span)
        paint = rayed(t, membrane, ray_colour=self.palette.stripe, relief_m=0.0012 * self.scale)
        return paint.layer(leading_edge, colour=back)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        colours = [self.palette.back, self.palette.plate, _IVORY]
        return ringed(t, colours, stops=(0.1, 0.5, 1.0), frequency=45, banding=0.03, relief_m=0.0002 * self.scale)

    def surfaces(self) -> dict[str, tk.Surface]:
        back = self.palette.back
        colours = back, tk.mix(tk.rgb(back), tk.rgb(self.palette.plate), share=0.5), _IVORY
        plate = partial(bony, colours=colours, body_m=self.scale, seed=self.key("plates"))
        return super().surfaces() | {"plate": tk.Surface(plate)}
