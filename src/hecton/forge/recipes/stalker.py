"""The apex hunter of the shallows: long toothed jaws, a plated skull, a spined back and a scythe of a tail."""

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

_PALETTES = {  # belly, flank, back, stripe, plate, warning
    "tiger": ("#d8d4c0", "#4c7c80", "#203848", "#101c2c", "#949c8c", "#d86428"),
    "kelp": ("#ece4bc", "#8a9440", "#34482a", "#161f12", "#8c7c56", "#f0b422"),
    "abyss": ("#a79fb8", "#55407e", "#1d1638", "#0a0816", "#5c566c", "#2ee0d0"),
}

_IVORY = "#d8ceb0"
_SKULL_END, _PLATE, _SAIL = 0.215, 0.042, (0.41, 0.55)
"""Where the plates of its back begin, how far apart they are, and where the tall fin parts them."""
_HELM = (  # down the snout and over the crown, the cheek and the brow, then along the lower jaw
    *(Scute(axial, 1.0, 0.074, 0.42, 0.0035) for axial in (0.02, 0.064, 0.11, 0.158)),
    Scute(0.025, 0.46, 0.07, 0.2, 0.002),
    Scute(0.07, 0.42, 0.068, 0.17, 0.0025, 0.04),
    Scute(0.122, 0.52, 0.085, 0.1, 0.0045, 0.07),
    *(Scute(axial, -0.42, 0.06, 0.17, 0.0022) for axial in (0.03, 0.07, 0.11, 0.15)),
)
_SPINES = ((0.25, 0.04), (0.292, 0.052), (0.334, 0.058), (0.376, 0.046), (0.62, 0.03), (0.665, 0.024))
"""Each one's axial and length."""
_HORNS = ((0.19, 0.6, 0.05), (0.215, -0.12, 0.034))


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
    gait = Gait(1.5, (3, 12), 0.8, bite_deg=24)
    loops = (108, 60)
    lip_width = 0.005
    scar_width = 0.002
    ragged_fins = True

    def declare(self) -> tk.Declaration:
        return tk.Declaration("fauna", self.parameters.size, cells_across=1 if self.parameters.size > 3.6 else 2)

    def build(self) -> Body:
        stations = self.individual(
            [
                (0.0, -0.012, -0.012, -0.012, 0.0),
                (0.018, 0.017, -0.009, -0.032, 0.021),
                (0.06, 0.031, 0.0, -0.029, 0.024),
                (0.12, 0.056, -0.008, -0.048, 0.038),
                (0.19, 0.086, -0.008, -0.074, 0.058),
                (0.33, 0.104, 0.0, -0.084, 0.066),
                (0.5, 0.085, 0.0, -0.068, 0.054),
                (0.7, 0.048, 0.0, -0.036, 0.031),
                (0.9, 0.023, 0.003, -0.016, 0.016),
                (1.0, 0.028, 0.01, -0.01, 0.004),
            ]
        )
        return Body(stations, 0.175 * self.vary("jaw", 0.08), 17, keel=(0.18, -0.1), underbite=0.004)

    def eye(self) -> Eye:
        iris = ("#d8a830", "#70280c")
        return Eye(0.158, 0.36, 0.0125 * self.vary("eye", 0.05, -0.1), iris, (0.2, 0.72), glow=0.2, hood=0.55)

    def fins(self) -> list[Fin]:
        at, tall, long = self.body.at, self.vary("sail", 0.35, 0.15), self.vary("wings", 0.3, 0.1)

        def sickle(root: Array, tip: tuple[float, float, float], rays: int, joint: str | None = None) -> Fin:
            reach = np.array(tip)
            out = reach * (1, 1, 0)
            edge = [root[0] + reach, root[1] + 0.62 * out + (0, 0, 0.38 * tip[2]), root[2] + 0.3 * out + (0, 0, -0.02)]
            edge.append(root[2] + 0.08 * out + (0, 0, -0.03))
            return Fin(root, edge, rays, 0.011, 0.07, (0, 0, -0.12 * tip[2]), (1.0, 0.002), joint)

        def base(first: float, last: float, rise: float) -> Array:
            return at(np.linspace(first, last, 3), rise, -0.005)

        upper = self.vary("tail", 0.3)
        tail = place(
            [1.2, 1.115, 1.06, 1.045, 1.07, 1.115], [0.19 * upper, 0.1 * upper, 0.04, 0.0, -0.055, -0.125 / upper]
        )
        return [
            sickle(base(*_SAIL, 1.0), (0, 0.15 * tall, -0.16), 8),
            sickle(base(0.74, 0.8, 1.0), (0, 0.055 * tall, -0.08), 4),
            sickle(base(0.76, 0.82, -1.0), (0, -0.055, -0.08), 4),
            Fin(place([0.92, 0.98, 0.93], [0.018, 0.006, -0.01]), tail, 13, 0.011, 0.06, (0, 0, 0.008), (1.0, 0.003)),
            sickle(base(0.315, 0.41, -0.36), (0.19 * long, -0.12, -0.16), 7, "pectoral"),
            sickle(base(0.6, 0.65, -0.6), (0.06, -0.05, -0.08), 4, "pelvic"),
        ]

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        body, count, grown = self.body, self.parameters.teeth, self.vary("fangs", 0.1, 0.2)
        lengths = tk.spline([0.018, 0.034, 0.017, 0.027, 0.017, 0.01], count) * grown
        lengths = lengths * self.random("teeth").uniform(0.7, 1.2, (2, 2, count))
        height = (0.55 + 0.75 * self.parameters.armour) * self.vary("spines", 0.45, 0.15)
        spines = tk.join(self.horn(axial, 1.0, size * height, 0.12, 2.2) for axial, size in _SPINES)
        horns = tk.join(self.horn(axial, rise, size * height) for axial, rise, size in _HORNS)
        rows = np.arange(_SKULL_END, self.armour_end - _PLATE, _PLATE)
        back = [
            Scute(axial, 1.0, 1.7 * _PLATE, 0.27, 0.005) for axial in rows if not _SAIL[0] - _PLATE < axial < _SAIL[1]
        ]
        sides = [Scute(axial + 0.4 * _PLATE, 0.5 + 0.3 * axial, 1.7 * _PLATE, 0.17, 0.0045) for axial in rows[:-1]]
        plates = self.plated([*_HELM, *back, *sides])
        return [*Jaws(body, lengths, 0.021, 0.4, 0.002).organs(2), (spines + tk.mirrored(horns), 2), (plates, 1)]

    @property
    def armour_end(self) -> float:
        return 0.45 + 0.4 * self.parameters.armour

    def armour(self, skin: Skin) -> Array:
        lowest = np.interp(skin.axial, (0.0, 0.19, 0.235, 0.4, self.armour_end), (0.1, 0.08, 0.42, 0.5, 0.8))
        behind = 0.235 - skin.axial - 0.5 * np.square(skin.rise + 0.25)
        mandible = tk.smoothstep(-0.1, -0.16, skin.rise) * tk.smoothstep(-0.72, -0.62, skin.rise)
        back = tk.smoothstep(0.0, 0.05, skin.rise - lowest) * (skin.axial < self.armour_end)
        return np.asarray(np.maximum(back, mandible * tk.smoothstep(0.0, 0.012, behind)))

    def pebbles(self, skin: Skin) -> tk.Cells:
        """The small, hard scales that fill the gaps between its plates."""
        return tk.cells(skin.mirrored, (0.011, 0.011, 0.017), self.key("skull"))

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, 0.258, 0.016, 4, (-0.42, 0.4))

    def sculpt(self, skin: Skin) -> Array:
        brow = (
            0.009 * tk.ridge(skin.rise - 0.43 - 1.9 * (skin.axial - 0.125), 0.14) * tk.ridge(skin.axial - 0.16, 0.075)
        )
        nostril = tk.ridge(tk.length(skin.mirrored - self.body.at(0.022, 0.5)), 0.006)
        muscle = 0.012 * tk.ridge(skin.axial - 0.205 - 0.03 * skin.rise, 0.05) * tk.ridge(skin.rise + 0.1, 0.55)
        muscle += 0.005 * tk.ridge(skin.rise + 0.3, 0.2) * tk.ridge(skin.axial - 0.13, 0.13)  # the jawbone
        muscle -= (
            0.005 * tk.ridge(skin.axial - 0.125, 0.03) * tk.ridge(skin.rise - 0.25, 0.16)
        )  # the hollow before the eye
        keel = 0.005 * tk.ridge(skin.rise, 0.25) * tk.ridge(skin.axial - 0.88, 0.12)
        slit, flap = self.gills(skin)
        return np.asarray(brow + muscle + keel + 0.003 * (flap - slit - nostril))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, flank, back, stripe, plate, _ = _PALETTES[self.parameters.palette]
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), 3) for size in (0.06, 0.008))
        edge, value = shingles(skin.axial * 80, skin.rise * 9)
        shade = skin.rise + 0.07 * broad + 0.07 * (value - 0.5)
        colour = tk.ramp(shade, [belly, belly, flank, back], (-1, -0.36, -0.2, 0.55))
        paint = tk.Paint(colour, 0.4 + 0.1 * value, height=0.0009 * self.scale * edge).tinted(0.88 + 0.26 * edge * edge)
        bars = tk.cos(105 * self.vary("bars", 0.2) * (skin.axial + 0.035 * skin.rise + 0.011 * broad)) + 1.5 * skin.rise
        bars += 0.5 * (value - 0.5) + 0.5 * tk.noise(skin.point, 0.03, self.key("breaks"))  # they fray scale by scale
        paint = paint.layer(0.8 * tk.smoothstep(0.4, 0.95, bars + 0.15 * fine) * (skin.axial > 0.32), colour=stripe)
        throat = tk.ridge(skin.axial - 0.22, 0.2) * tk.smoothstep(-0.45, -0.6, skin.rise) * tk.sin(75 * skin.rise)
        paint = paint.tinted(1 + 0.1 * throat).raised(0.0006 * self.scale * throat)
        paint = paint.layer(0.85 * self.lips(skin), colour=stripe, roughness=0.3)
        slit, flap = self.gills(skin)
        paint = (
            paint.tinted(1 + 0.3 * flap * flap).layer(1.5 * slit, colour="#140810").raised(0.002 * self.scale * flap)
        )

        pebbles = self.pebbles(skin)
        dome = np.sqrt(tk.smoothstep(0.0, 0.25, pebbles.border))
        tone = 0.36 + 0.1 * dome + 0.04 * pebbles.value + 0.08 * broad + 0.16 * (skin.rise < 0)
        shell = tk.Paint(
            tk.ramp(tone, [stripe, back, flank, plate]), 0.42 - 0.1 * dome, height=0.0004 * self.scale * dome
        )
        # A dark streak through the eye, slanting like a frown.
        frown = tk.ridge(skin.rise - 0.35 - 1.6 * (skin.axial - 0.158), 0.17) * tk.ridge(skin.axial - 0.165, 0.06)
        shell = shell.layer(0.8 * frown, colour=stripe)
        return paint.under(shell, self.armour(skin))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, flank, back, stripe, _, warning = _PALETTES[self.parameters.palette]
        span = t["span"] + 0.06 * tk.noise(t.position, 0.02 * self.scale, self.key("fins"), 2)
        colour = tk.ramp(span, [back, flank, back, warning, "#ffd9a0"], (0.0, 0.35, 0.62, 0.8, 1.1))
        paint = rayed(t, colour, stripe, 0.0012 * self.scale)
        return paint.layer(tk.smoothstep(0.9, 0.4, t["ray"]) * tk.smoothstep(0.95, 0.75, span), colour=back)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        _, _, back, _, plate, _ = _PALETTES[self.parameters.palette]
        rings = tk.sin(45 * t["span"])
        colour = tk.ramp(t["span"] + 0.03 * rings, [back, plate, _IVORY], (0.1, 0.5, 1.0))
        return tk.Paint(colour, 0.4, height=0.0002 * self.scale * rings)

    def surfaces(self) -> dict[str, tk.Surface]:
        _, _, back, _, plate, _ = _PALETTES[self.parameters.palette]
        shell = partial(
            bony,
            colours=(back, tk.mix(tk.rgb(back), tk.rgb(plate), 0.5), _IVORY),
            body_m=self.scale,
            seed=self.key("plates"),
        )
        return super().surfaces() | {"plate": tk.Surface(shell)}
