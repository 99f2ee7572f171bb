"""The largest hunter: a serpent with a plated skull, tusks, sails, and lights along its flanks."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Scute, bony
from hecton.forge.recipes.anatomy.body import Body, Skin, place
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Eye, Fin
from hecton.forge.recipes.anatomy.skin import gill_slits, rayed, shingles
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, flank, back, plate, fin, light
    "abyss": ("#c8c4b4", "#485c68", "#181c28", "#8c887c", "#8c2030", "#38e8e0"),
    "ember": ("#c8b8a0", "#70342c", "#241014", "#5c4840", "#d86420", "#ffb030"),
    "ghost": ("#e8eef0", "#90b0c4", "#40587c", "#b8c4cc", "#5868c0", "#88b8ff"),
}
_STATIONS = [  # axial; back, flank and belly; half width
    (0.0, -0.006, -0.006, -0.006, 0.0),
    (0.008, 0.011, -0.005, -0.022, 0.017),
    (0.035, 0.023, 0.0, -0.026, 0.026),
    (0.075, 0.043, -0.004, -0.044, 0.042),
    (0.125, 0.06, -0.004, -0.06, 0.055),
    (0.21, 0.074, 0.0, -0.07, 0.06),
    (0.36, 0.066, 0.0, -0.06, 0.051),
    (0.58, 0.044, 0.0, -0.038, 0.032),
    (0.82, 0.021, 0.0, -0.018, 0.014),
    (1.0, 0.008, 0.0, -0.008, 0.003),
]
_MOUTH, _SKULL_END, _GILLS = 0.105, 0.135, 0.158
_PLATE, _LAMP_GAP = 0.028, 0.022
"""The length of each plate down its back, and the distance between its lights."""
_HELM = (  # down the snout and over the crown, then along the jaw
    *(Scute(axial, 1.0, 0.036, 0.38 - 1.6 * axial, 0.002) for axial in (0.012, 0.038, 0.064, 0.09)),
    *(Scute(axial, -0.26, 0.03, 0.16, 0.0014) for axial in np.arange(0.016, 0.1, 0.02)),
)
_FRILL = ((0.098, 0.62, 0.06), (0.118, 0.3, 0.048), (0.128, -0.05, 0.036), (0.05, 0.62, 0.018))
"""Each horn's axial, rise and length."""
_SPINES = (0.13, 0.155, 0.18, 0.45, 0.48, 0.74, 0.78, 0.82)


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
    gait = Gait(5.0, (6, 17), 1.2, bite_deg=24)
    loops = (98, 50)
    lip_width = 0.003
    scar_width = 0.001

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, thin=True, cells_across=1)

    def build(self) -> Body:
        return Body(self.individual(_STATIONS), _MOUTH * self.vary("jaw", 0.08), 24, keel=(0.15, -0.1), underbite=0.006)

    def eye(self) -> Eye:
        iris = ("#987420", "#301804")
        return Eye(0.082, 0.36, 0.008 * self.vary("eye", 0.05), iris, (0.16, 0.7), glow=0.1, hood=0.55)

    def fins(self) -> list[Fin]:
        tall, long, fork = self.vary("sail", 0.35, 0.15), self.vary("wings", 0.25, 0.1), self.vary("tail", 0.25)

        def swept(
            first: float, last: float, rise: float, tip: tuple[float, float, float], rays: int, joint: str | None = None
        ) -> Fin:
            root = self.body.at(np.linspace(first, last, 4), rise, -0.002)
            edge = root + np.outer((1.0, 0.78, 0.5, 0.16), tip) + np.outer((0, 0.2, 0.4, 0.6), (0, 0, -0.03))
            return Fin(root, edge, rays, 0.004, 0.2, (0, 0, -0.1 * tip[2]), (1.0, 0.002), joint)

        tail = place([1.1, 1.07, 1.035, 1.06, 1.08], np.array([0.13 * fork, 0.06, 0.0, -0.05, -0.1 / fork]))
        return [
            swept(0.2, 0.42, 1.0, (0, 0.085 * tall, -0.06), 11),
            swept(0.52, 0.7, 1.0, (0, 0.045 * tall, -0.05), 9),
            swept(0.66, 0.8, -1.0, (0, -0.04, -0.05), 7),
            Fin(place([0.93, 0.985, 0.93], [0.008, 0.0, -0.008]), tail, 12, 0.004, 0.18, ripples=(1.0, 0.002)),
            swept(0.205, 0.28, -0.3, (0.2 * long, -0.075, -0.13), 8, "pectoral"),
            swept(0.45, 0.51, -0.5, (0.11 * long, -0.06, -0.09), 5, "pelvic"),
        ]

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        crown = self.vary("crown", 0.3, 0.15)
        lengths = tk.spline([0.014, 0.026, 0.012, 0.02, 0.012, 0.007], 11) * self.vary("fangs", 0.1, 0.15)
        lengths = lengths * self.random("teeth").uniform(0.75, 1.15, (2, 2, 11))
        frill = tk.join(self.horn(axial, rise, long * crown, 0.09) for axial, rise, long in _FRILL)
        spines = tk.join(self.horn(axial, 1.0, 0.024 * crown) for axial in _SPINES)
        sides = [
            Scute(axial, 0.56 + 0.12 * axial, 1.6 * _PLATE, 0.27, 0.003) for axial in np.arange(0.12, 0.56, _PLATE)
        ]
        jaws = Jaws(self.body, lengths, 0.016, 0.3, 0.002)
        iris = tk.mirrored(self.eye().fibres(self.body, self.random("iris")))
        return [*jaws.organs(1), (iris, 0), (tk.mirrored(frill) + spines, 2), (self.plated([*_HELM, *sides]), 1)]

    def armour(self, skin: Skin) -> Array:
        lowest = np.interp(skin.axial, (0.0, _SKULL_END, _GILLS, 0.5, 0.9), (0.1, 0.05, 0.42, 0.45, 0.8))
        return tk.smoothstep(0.0, 0.06, skin.rise - lowest)

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, _GILLS, 0.009, 5, (-0.45, 0.35))

    def pleats(self, skin: Skin) -> Array:
        return np.asarray(
            tk.sin(55 * skin.rise) * tk.smoothstep(-0.35, -0.5, skin.rise) * tk.ridge(skin.axial - 0.2, 0.25)
        )

    def sculpt(self, skin: Skin) -> Array:
        slit, flap = self.gills(skin)
        brow = 0.008 * tk.ridge(skin.rise - 0.51 - 2.4 * (skin.axial - 0.07), 0.18) * tk.ridge(skin.axial - 0.085, 0.05)
        cheek = 0.009 * tk.ridge(skin.axial - 0.12, 0.03) * tk.ridge(skin.rise + 0.1, 0.5)
        return np.asarray(brow + cheek + 0.0022 * (flap - slit) + 0.0007 * self.pleats(skin))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, flank, back, bone, fin, light = _PALETTES[self.parameters.palette]
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), 3) for size in (0.035, 0.004))
        edge, scale = shingles(skin.axial * 210, skin.rise * 15)
        colour = tk.ramp(skin.rise + 0.12 * broad + 0.12 * (scale - 0.5), [belly, flank, back], (-0.3, 0.05, 0.7))
        paint = tk.Paint(colour, 0.4 + 0.12 * scale, height=0.0003 * self.scale * edge)
        paint = paint.tinted(1.05 - 0.22 * edge * edge + 0.12 * self.pleats(skin))
        pebbles = tk.cells(skin.mirrored, (0.0045, 0.0045, 0.007), self.key("pebbles"))
        dome = tk.mix(
            0.75, np.sqrt(tk.smoothstep(0.0, 0.14, pebbles.border)), tk.smoothstep(1.3, 2.6, self.to_eye(skin))
        )
        shell = tk.ramp(0.42 + 0.2 * dome + 0.06 * pebbles.value + 0.15 * broad, [back, flank, bone], (-0.3, 0.7, 1.1))
        paint = paint.under(tk.Paint(shell, 0.55 - 0.2 * dome, height=0.0003 * self.scale * dome), self.armour(skin))
        slit, flap = self.gills(skin)
        paint = (
            paint.layer(0.7 * self.lips(skin), colour=back)
            .layer(0.3 * flap * flap, colour=fin)
            .layer(1.5 * slit, colour="#180408")
        )
        # Two rows of lights, which shrink toward the tail.
        along = ((skin.axial / _LAMP_GAP + 0.3 * tk.sin(95 * skin.axial) + 2 * skin.rise) % 1 - 0.5) * _LAMP_GAP
        across = np.minimum(np.abs(skin.rise - 0.12), 1.6 * np.abs(skin.rise + 0.3)) * 0.06 * (1.1 - skin.axial)
        lamps = tk.smoothstep(
            1.1, 0.0, np.sqrt(0.12 * along * along + across * across) / (0.0004 * fine + 0.004 - 0.002 * skin.axial)
        )
        paint = paint.layer(2 * lamps * (skin.axial > 0.21), colour=back)  # each lies in a dark socket
        shine = lamps * lamps * (0.55 + 0.45 * tk.noise(skin.point, 0.02, self.key("lamps"))) * (skin.axial > 0.21)
        return paint.layer(shine, colour=light, emission=self.parameters.glow * tk.rgb(light))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, flank, back, _, fin, light = _PALETTES[self.parameters.palette]
        span = t["span"] + 0.07 * tk.noise(t.position, 0.012 * self.scale, self.key("fins"), 2)
        paint = rayed(t, tk.ramp(span, [back, flank, fin], (0.05, 0.35, 0.8)), back, 0.0009 * self.scale)
        tips = tk.smoothstep(0.8, 1.0, span) * tk.ridge(t["ray"] - np.rint(t["ray"]), 0.16)
        return paint.layer(tips, colour=light, emission=self.parameters.glow * tk.rgb(light))

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        belly, _, back, bone, _, _ = _PALETTES[self.parameters.palette]
        rings = tk.sin(50 * t["span"])
        return tk.Paint(
            tk.ramp(t["span"] + 0.04 * rings, [back, bone, belly]), 0.4, height=0.00015 * self.scale * rings
        )

    def surfaces(self) -> dict[str, tk.Surface]:
        _, flank, back, bone, _, _ = _PALETTES[self.parameters.palette]
        shell = partial(
            bony,
            colours=(tk.mix(tk.rgb(back), tk.rgb(flank), 0.75), flank, bone),
            body_m=0.4 * self.scale,
            seed=self.key("plates"),
        )
        return super().surfaces() | {"plate": tk.Surface(shell)}
