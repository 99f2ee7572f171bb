"""The largest hunter: a serpent with a plated skull, tusks, sails, and lights along its flanks."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Horn, Scute
from hecton.forge.recipes.anatomy.body import BACK, BELLY, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, from_ray, rayed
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
    plate: str
    fin: str
    light: str


_PALETTES = {
    "abyss": Palette("#c8c4b4", "#485c68", "#181c28", "#8c887c", "#8c2030", "#38e8e0"),
    "ember": Palette("#c8b8a0", "#70342c", "#241014", "#5c4840", "#d86420", "#ffb030"),
    "ghost": Palette("#e8eef0", "#90b0c4", "#40587c", "#b8c4cc", "#5868c0", "#88b8ff"),
}
_GILL_DARK = "#180408"

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, -0.006, -0.006, -0.006, 0.0),
    (0.008, 0.011, -0.005, -0.022, 0.017),  # the snout
    (0.035, 0.023, 0.0, -0.026, 0.026),
    (0.075, 0.043, -0.004, -0.044, 0.042),
    (0.125, 0.06, -0.004, -0.06, 0.055),  # the back of the skull
    (0.21, 0.074, 0.0, -0.07, 0.06),  # the shoulders
    (0.36, 0.066, 0.0, -0.06, 0.051),
    (0.58, 0.044, 0.0, -0.038, 0.032),
    (0.82, 0.021, 0.0, -0.018, 0.014),
    (1.0, 0.008, 0.0, -0.008, 0.003),
)

# The head.
_GILLS = 0.158
_TEETH, _FANGS = 11, (0.014, 0.026, 0.012, 0.02, 0.012, 0.007)  # how many to a row, and their lengths from the front
_CROWN_PLATES, _JAW_PLATES = (0.012, 0.038, 0.064, 0.09), np.arange(0.016, 0.1, 0.02)  # axial
_FRILL = (
    Horn(axial=0.098, rise=0.62, long=0.06),  # round the back of the skull
    Horn(axial=0.118, rise=0.3, long=0.048),
    Horn(axial=0.128, rise=-0.05, long=0.036),
    Horn(axial=0.05, rise=0.62, long=0.018),  # on the snout
)

# The back.
_SPINES = (0.13, 0.155, 0.18, 0.45, 0.48, 0.74, 0.78, 0.82)  # axial, clear of the sails
_PLATED, _PLATE_GAP = (0.12, 0.56), 0.028  # the row on each side of it
_ARMOUR_HEM = (
    Spot(axial=0.0, rise=0.1),
    Spot(axial=0.135, rise=0.05),  # the end of the skull
    Spot(axial=_GILLS, rise=0.42),  # up and over the gills
    Spot(axial=0.5, rise=0.45),
    Spot(axial=0.9, rise=0.8),
)

# A swept fin's edge, from front to rear: each point's share of the tip's offset, and of the trail behind it.
_SWEPT_REACH, _SWEPT_TRAIL, _TRAIL = (1.0, 0.78, 0.5, 0.16), (0, 0.2, 0.4, 0.6), (0, 0, -0.03)
_TAIL = (  # its edge: axial and height
    (1.1, 0.13),  # the upper tip
    (1.07, 0.06),
    (1.035, 0.0),  # the notch
    (1.06, -0.05),
    (1.08, -0.1),  # the lower tip
)

# The two rows of lights.
_LAMPS_START, _LAMP_GAP = 0.21, 0.022
_UPPER_LAMPS, _LOWER_LAMPS = 0.12, -0.3  # their rises


class LeviathanParameters(CreatureParameters):
    size: float = Field(30.0, ge=12.0, le=34.0)
    """Length in metres, tail included."""
    palette: Literal["abyss", "ember", "ghost"] = "abyss"
    """Its colours."""
    glow: float = Field(0.7, ge=0.0, le=1.0)
    """How brightly its lights shine."""


class Leviathan(Swimmer[LeviathanParameters]):
    """A sea serpent as long as a ship, which is seen first by its lights."""

    name = "leviathan"
    extent = 1.1
    vertebrae = tuple(np.linspace(0.15, 0.95, 14).tolist())
    gait = Gait(seconds=5.0, swing_deg=(6, 17), waves=1.2, bite_deg=24)
    loops = Loops(rows=98, sides=50)
    lip_width = 0.003
    scar_width = 0.001

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, thin=True, cells_across=1)

    def build(self) -> Body:
        mouth = 0.105 * self.vary("jaw", spread=0.08)
        return Body(self.individual(_STATIONS), mouth, gape_deg=24, keel=(0.15, -0.1), underbite=0.006)

    def eye(self) -> Eye:
        at, radius = Spot(axial=0.082, rise=0.36), 0.008 * self.vary("eye", spread=0.05)
        return Eye(at=at, radius=radius, iris=("#987420", "#301804"), pupil=(0.16, 0.7), glow=0.1, hood=0.55)

    def swept(
        self, axial: tuple[float, float], rise: float, tip: tuple[float, ...], rays: int, joint: str | None = None
    ) -> Fin:
        """A fin that is tallest in front. Its `tip` is out, up and forward from the front of its root."""
        root = self.body.line(axial, rise, points=len(_SWEPT_REACH), sunk=0.002)
        edge, bow = root + np.outer(_SWEPT_REACH, tip) + np.outer(_SWEPT_TRAIL, _TRAIL), (0, 0, -0.1 * tip[2])
        return Fin(
            root=root, edge=edge, rays=rays, thickness=0.004, scallop=0.2, bow=bow, waves=1, ripple=0.002, joint=joint
        )

    def tail(self) -> Fin:
        """The taller its upper lobe, the shorter its lower."""
        upper = self.vary("tail", spread=0.25)
        axial, y = np.transpose(_TAIL)
        edge = place(axial, [y[0] * upper, *y[1:-1], y[-1] / upper])
        root = place(axial=[0.93, 0.985, 0.93], y=[0.008, 0.0, -0.008])
        return Fin(root=root, edge=edge, rays=12, thickness=0.004, scallop=0.18, waves=1, ripple=0.002)

    def fins(self) -> list[Fin]:
        tall, long = self.vary("sail", spread=0.35, with_age=0.15), self.vary("wings", spread=0.25, with_age=0.1)
        sail = self.swept(axial=(0.2, 0.42), rise=BACK, tip=(0, 0.085 * tall, -0.06), rays=11)
        second_sail = self.swept(axial=(0.52, 0.7), rise=BACK, tip=(0, 0.045 * tall, -0.05), rays=9)
        anal = self.swept(axial=(0.66, 0.8), rise=BELLY, tip=(0, -0.04, -0.05), rays=7)
        pectoral = self.swept(axial=(0.205, 0.28), rise=-0.3, tip=(0.2 * long, -0.075, -0.13), rays=8, joint="pectoral")
        pelvic = self.swept(axial=(0.45, 0.51), rise=-0.5, tip=(0.11 * long, -0.06, -0.09), rays=5, joint="pelvic")
        return [sail, second_sail, anal, self.tail(), pectoral, pelvic]

    def jaws(self) -> Jaws:
        row = tk.spline(_FANGS, _TEETH) * self.vary("fangs", spread=0.1, with_age=0.15)
        lengths = self.tooth_lengths(row, uneven=(0.75, 1.15))
        return Jaws(body=self.body, lengths=lengths, stoutness=0.016, splay=0.3, inset=0.002)

    def spines(self) -> tk.Mesh:
        """A frill of horns round the head, and a row down the back."""
        grown, row = self.vary("crown", spread=0.3, with_age=0.15), [Horn(axial, BACK, long=0.024) for axial in _SPINES]
        return tk.mirrored(self.horns(_FRILL, grown=grown, stout=0.09)) + self.horns(row, grown=grown)

    def plates(self) -> tk.Mesh:
        crown = [Scute(axial=at, rise=BACK, long=0.036, wide=0.38 - 1.6 * at, proud=0.002) for at in _CROWN_PLATES]
        jaw = [Scute(axial=at, rise=-0.26, long=0.03, wide=0.16, proud=0.0014) for at in _JAW_PLATES]
        rows = np.arange(*_PLATED, _PLATE_GAP)
        sides = [Scute(axial=at, rise=0.56 + 0.12 * at, long=1.6 * _PLATE_GAP, wide=0.27, proud=0.003) for at in rows]
        return self.plated([*crown, *jaw, *sides])

    def organs(self, quality: float) -> list[Organ]:
        return [
            *self.jaws().organs(last_lod=1),
            Organ(tk.mirrored(self.eye().fibres(self.body, self.random("iris"))), last_lod=0),
            Organ(self.spines(), last_lod=2),
            Organ(self.plates(), last_lod=1),
        ]

    def armour(self, skin: Skin) -> Array:
        return tk.smoothstep(0.0, 0.06, skin.rise - np.interp(skin.axial, *np.transpose(_ARMOUR_HEM)))

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, first=_GILLS, gap=0.009, count=5, rise=(-0.45, 0.35))

    def pleats(self, skin: Skin) -> Array:
        """Folds along the throat."""
        underside = tk.smoothstep(-0.35, -0.5, skin.rise)
        return np.asarray(tk.sin(55 * skin.rise) * underside * skin.belt(axial=0.2, long=0.25))

    def sculpt(self, skin: Skin) -> Array:
        slit, flap = self.gills(skin)
        brow = skin.crest(height=0.008, axial=0.085, long=0.05, rise=0.51, wide=0.18, slant=2.4, pivot=0.07)
        cheek = skin.mound(height=0.009, axial=0.12, long=0.03, rise=-0.1, wide=0.5)
        gills, throat = 0.0022 * (flap - slit), 0.0007 * self.pleats(skin)
        return np.asarray(brow + cheek + gills + throat)

    def scales(self, skin: Skin, broad: Array) -> tk.Paint:
        colours, (edge, value) = self.palette, shingles(skin, along=210, around=15)
        shade = skin.rise + 0.12 * broad + 0.12 * (value - 0.5)
        colour = tk.ramp(shade, [colours.belly, colours.flank, colours.back], stops=(-0.3, 0.05, 0.7))
        dark_edges = 1.05 - 0.22 * edge * edge
        paint = tk.Paint(colour, roughness=0.4 + 0.12 * value, height=0.0003 * self.scale * edge)
        return paint.tinted(dark_edges + 0.12 * self.pleats(skin))

    def pebbles(self, skin: Skin, broad: Array) -> tk.Paint:
        """The small, hard scales between its plates. They smooth out round the eye."""
        colours, cells = self.palette, tk.cells(skin.mirrored, size_m=(0.0045, 0.0045, 0.007), seed=self.key("pebbles"))
        clear_of_eye = tk.smoothstep(1.3, 2.6, self.to_eye(skin))
        dome = tk.mix(0.75, np.sqrt(tk.smoothstep(0.0, 0.14, cells.border)), clear_of_eye)
        tone = 0.42 + 0.2 * dome + 0.06 * cells.value + 0.15 * broad
        colour = tk.ramp(tone, [colours.back, colours.flank, colours.plate], stops=(-0.3, 0.7, 1.1))
        return tk.Paint(colour, roughness=0.55 - 0.2 * dome, height=0.0003 * self.scale * dome)

    def lamps(self, skin: Skin, fine: Array) -> Array:
        """Two rows of long lights, unevenly spaced, which shrink toward the tail. The lower row's are narrower."""
        number = skin.axial / _LAMP_GAP + 0.3 * tk.sin(95 * skin.axial) + 2 * skin.rise
        along = (number % 1 - 0.5) * _LAMP_GAP
        off_row = np.minimum(np.abs(skin.rise - _UPPER_LAMPS), 1.6 * np.abs(skin.rise - _LOWER_LAMPS))
        across = off_row * 0.06 * (1.1 - skin.axial)  # from rise to length, as the body tapers
        radius, drawn_out = 0.0004 * fine + 0.004 - 0.002 * skin.axial, 0.12 * along * along
        lamps = tk.smoothstep(1.1, 0.0, np.sqrt(drawn_out + across * across) / radius)
        return np.asarray(lamps * (skin.axial > _LAMPS_START))

    def shining(self, paint: tk.Paint, mask: Array) -> tk.Paint:
        light = self.palette.light
        return paint.layer(mask, colour=light, emission=self.parameters.glow * tk.rgb(light))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), octaves=3) for size in (0.035, 0.004))
        colours, (slit, flap), lamps = self.palette, self.gills(skin), self.lamps(skin, fine)
        paint = self.scales(skin, broad).under(self.pebbles(skin, broad), self.armour(skin))
        paint = paint.layer(0.7 * self.lips(skin), colour=colours.back)
        paint = paint.layer(0.3 * flap * flap, colour=colours.fin).layer(1.5 * slit, colour=_GILL_DARK)
        sockets, brightness = 2 * lamps, 0.55 + 0.45 * tk.noise(skin.point, size_m=0.02, seed=self.key("lamps"))
        return self.shining(paint.layer(sockets, colour=colours.back), lamps * lamps * brightness)

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        """The tip of each ray is a light."""
        colours = self.palette
        span = t["span"] + 0.07 * tk.noise(t.position, size_m=0.012 * self.scale, seed=self.key("fins"), octaves=2)
        membrane = tk.ramp(span, [colours.back, colours.flank, colours.fin], stops=(0.05, 0.35, 0.8))
        tips = tk.smoothstep(0.8, 1.0, span) * tk.ridge(from_ray(t), width=0.16)
        return self.shining(rayed(t, membrane, ray_colour=colours.back, relief_m=0.0009 * self.scale), tips)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        colours = [self.palette.back, self.palette.plate, self.palette.belly]
        return ringed(t, colours, stops=(0, 0.5, 1), frequency=50, banding=0.04, relief_m=0.00015 * self.scale)

    def surfaces(self) -> dict[str, tk.Surface]:
        flank = self.palette.flank
        colours = tk.mix(tk.rgb(self.palette.back), tk.rgb(flank), share=0.75), flank, self.palette.plate
        plate = partial(bony, colours=colours, body_m=0.4 * self.scale, seed=self.key("plates"))
        return super().surfaces() | {"plate": tk.Surface(plate)}
