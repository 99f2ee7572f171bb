"""A territorial moray that gapes from its den."""

from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body, Skin
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Eye, Fin
from hecton.forge.recipes.anatomy.skin import gill_slits, rayed
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, ground, back, blotch, fin, hem
    "leopard": ("#d8cfa4", "#b49c48", "#66682c", "#1c1e12", "#a8621e", "#d8cc98"),
    "ribbon": ("#b0d0dc", "#2a78c8", "#1a3490", "#0c1440", "#d8b428", "#e8e0c0"),
    "dragon": ("#e8d4bc", "#cc6c2c", "#882818", "#240e0e", "#b8301e", "#e8d8c8"),
}
# All lengths are shares of its own. `axial` runs from the snout to the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, -0.008, -0.008, -0.008, 0.0),
    (0.01, 0.011, -0.005, -0.023, 0.013),  # snout
    (0.036, 0.024, 0.002, -0.026, 0.02),
    (0.07, 0.042, -0.002, -0.04, 0.029),
    (0.118, 0.061, -0.004, -0.055, 0.038),  # the hump of the jaw's muscles
    (0.165, 0.056, 0.0, -0.053, 0.034),
    (0.25, 0.043, 0.0, -0.038, 0.027),  # neck
    (0.4, 0.044, 0.0, -0.041, 0.027),
    (0.6, 0.036, 0.0, -0.034, 0.021),
    (0.82, 0.023, 0.0, -0.021, 0.012),
    (1.0, 0.004, 0.0, -0.004, 0.002),
)
_ARCH = (0, 0, 0, 0, 0, -0.003, -0.022, -0.062, -0.075, -0.062, -0.05)
"""How far each station drops, so that it carries its head high."""
_JAW, _GAPE_DEG = 0.1, 24
_EYE, _GILL = (0.05, 0.4), 0.165
_CREST = ((0, 0.6, -0.35), (0, 1.0, -0.55), (0, 0.92, -0.7), (0, 0.7, -0.65), (0, 0.4, -0.4))
_PECTORAL = ((0.026, 0.05, -0.045), (0.052, 0.016, -0.066), (0.048, -0.026, -0.058), (0.02, -0.046, -0.03))
_TEETH, _FANGS = 9, (0.013, 0.022, 0.01, 0.015, 0.01, 0.007)
_HORNS = ((0.012, 0.58, 0.01), (0.052, 0.72, 0.024), (0.07, 0.62, 0.016), (0.086, 0.55, 0.01))
"""Each one's axial, rise and length."""
_SADDLES, _BLOTCH, _SPECK = 52, 0.019, 0.006
"""The dark bands' angular frequency along it, and the sizes of the blotches and of the pale flecks in them."""
_FOLD, _FOLD_DEPTH, _WRINKLE = 0.009, 0.0009, 0.0055
"""The spacing and depth of the creases in its loose skin, and the spacing of those on its face."""


class DenEelParameters(CreatureParameters):
    size: float = Field(3.0, ge=0.8, le=7.0)
    """Length in metres."""
    palette: Literal["leopard", "ribbon", "dragon"] = "leopard"
    """Its colours."""
    frill: float = Field(0.5, ge=0.0, le=1.0)
    """How tall its ribbon fins are."""


class DenEel(Swimmer[DenEelParameters]):
    """A long blotched eel with hooked jaws, horns, a spined crest and rippling ribbon fins."""

    name = "den_eel"
    extent = 1.03
    vertebrae = tuple(np.linspace(0.17, 0.95, 14).tolist())
    gait = Gait(1.9, (17, 30), 1.6, bite_deg=26)
    loops = (146, 52)
    lip_width = 0.004
    scar_width = 0.0014
    ragged_fins = True
    mouth_colours = ("#a06860", "#702c2c", "#300c10", "#0c0204")

    def declare(self) -> tk.Declaration:
        return tk.Declaration(
            "fauna", self.parameters.size, thin=True, cells_across=1 if self.parameters.size > 4 else 2
        )

    def build(self) -> Body:
        stations = self.individual(_STATIONS, 0.14)
        stations[:, 1:4] += self.vary("arch", 0.45) * np.array(_ARCH)[:, None] + 0.03
        return Body(stations, _JAW * self.vary("jaw", 0.1), _GAPE_DEG, keel=(0.22, 0.05), underbite=0.004)

    def eye(self) -> Eye:
        radius = 0.0085 * self.vary("eye", 0.06, -0.1)
        return Eye(*_EYE, radius, ("#d89a20", "#6c2c08"), (0.2, 0.6), 0.05, hood=0.5)

    def fins(self) -> list[Fin]:
        tall = (0.024 + 0.03 * self.parameters.frill) * self.vary("frill", 0.3, 0.15)

        def ribbon(first: float, rise: float, heights: list[float], rays: int) -> Fin:
            axial = np.linspace(first, 0.995, 24)
            root, height = self.body.at(axial, rise, -0.002), tall * tk.spline(heights, 24)
            edge = root + np.column_stack([0 * axial, rise * height, -0.016 - 0.024 * tk.smoothstep(0.8, 1, axial)])
            edge[-1, 1] = self.body.core(1.0)[1] + 0.0005 * rise  # the two ribbons meet behind the tail
            return Fin(root, edge, rays, 0.002, 0.04, ripples=(rays / 8, 0.005))

        nape = self.body.at(np.linspace(0.11, 0.3, 5), 1.0, -0.003)
        crest = nape + (0.03 + tall) * self.vary("crest", 0.25) * np.array(_CREST)
        gill = self.body.at(_GILL + np.array([0.024, 0.03, 0.024]), np.array([0.2, -0.1, -0.4]), -0.002)
        fan = np.array(_PECTORAL)
        return [
            Fin(nape, crest, 9, 0.003, 0.2, (0, 0.004, 0.005), (1.0, 0.002)),
            ribbon(0.29, 1.0, [0.55, 1.0, 1.0, 0.95, 0.85, 0.6, 0.15], 46),
            ribbon(0.45, -1.0, [0.1, 0.7, 0.75, 0.7, 0.5, 0.15], 36),
            Fin(gill, gill[1] + fan * self.vary("fans", 0.15), 8, 0.0018, 0.1, ripples=(1.0, 0.002), joint="pectoral"),
        ]

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        long, lengths = self.vary("horns", 0.35, 0.15), tk.spline(_FANGS, _TEETH) * self.vary("fangs", 0.1, 0.2)
        lengths = lengths * self.random("teeth").uniform(0.7, 1.15, (2, 2, _TEETH))
        horns = tk.join(self.horn(axial, rise, size * long, 0.15, 1.2) for axial, rise, size in _HORNS)
        return [*Jaws(self.body, lengths, 0.015, 0.23, 0.002).organs(1), (tk.mirrored(horns), 1)]

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, _GILL - 0.012, 0.012, 3, (-0.42, 0.36))

    def pleats(self, skin: Skin) -> Array:
        """The folds of the throat, which let it swell."""
        pleats = 2 * np.abs(tk.sin(15 * skin.rise + 0.5 * tk.noise(skin.point, 0.04, self.key("folds")))) - 1
        return np.asarray(pleats * tk.ridge(skin.axial - 0.135, 0.085) * tk.smoothstep(-0.2, -0.4, skin.rise))

    def muscles(self, skin: Skin) -> Array:
        """The chevrons of muscle down the flanks, with a groove between the upper and the lower."""
        chevrons = np.abs(tk.sin(105 * (skin.axial + 0.03 * np.abs(np.abs(skin.rise) - 0.35)))) - 0.6
        return np.asarray((chevrons - 1.6 * tk.ridge(skin.rise, 0.12)) * tk.smoothstep(0.2, 0.27, skin.axial))

    def folds(self, skin: Skin) -> Array:
        """Creases that ring the body, in bunches where it bends."""
        wander, bunches = (tk.noise(skin.point, size, self.key("creases")) for size in (0.02, 0.07))
        creases = np.sqrt(np.abs(tk.sin(np.pi * (skin.axial + 0.006 * wander) / _FOLD))) - 0.75
        return np.asarray(creases * tk.smoothstep(-0.4, 0.4, bunches) * tk.smoothstep(0.09, 0.15, skin.axial))

    def wrinkles(self, skin: Skin) -> Array:
        """Loose skin gathers in arcs behind the corner of the mouth, and round the eye."""
        wander, made = 0.0016 * tk.noise(skin.mirrored, 0.014, self.key("wrinkles")), np.zeros(len(skin.axial))
        for (axial, rise), reach in (((0.9 * self.body.mouth, 0.0), 0.05), (_EYE, 0.028)):
            away = tk.length(skin.mirrored - self.body.at(axial, rise)) + wander
            made += (np.sqrt(np.abs(tk.sin(np.pi * away / _WRINKLE))) - 0.75) * tk.ridge(
                away - 0.55 * reach, 0.5 * reach
            )
        return made

    def pores(self, skin: Skin) -> Array:
        """Sense pores, in a row along each jaw."""
        along = (skin.axial / 0.013 % 1 - 0.5) * 0.013
        above = np.abs(skin.point[:, 1] - self.body.at(skin.axial, 0.0)[:, 1]) - 0.008
        within = (skin.axial > 0.013) & (skin.axial < 0.091)
        return np.asarray(tk.ridge(np.sqrt(along * along + above * above), 0.0022) * within)

    def sculpt(self, skin: Skin) -> Array:
        slit, flap = self.gills(skin)
        temple = 0.007 * tk.ridge(skin.axial - 0.11, 0.05) * tk.ridge(skin.rise - 0.58, 0.36)
        cheek = 0.005 * tk.ridge(skin.axial - 0.118, 0.03) * tk.ridge(skin.rise + 0.02, 0.3)
        brow = 0.005 * tk.ridge(skin.axial - 0.054, 0.028) * tk.ridge(skin.rise - 0.66, 0.2)
        snarl = (
            0.0007 * tk.sin(700 * skin.axial - 4 * skin.rise) * tk.ridge(skin.axial - 0.026, 0.02) * (skin.rise > 0.3)
        )
        flanks = (0.001 * self.muscles(skin) + 2 * _FOLD_DEPTH * self.folds(skin)) * (1.1 - skin.axial)
        return np.asarray(temple + cheek + brow + snarl + flanks + 0.0016 * self.pleats(skin) + 0.0026 * (flap - slit))

    def marbled(self, paint: tk.Paint, point: Array, axial: Array, share: Array) -> tk.Paint:
        """Rounded blotches in a pale net, which crowd into saddles. Each has a fleck at its heart."""
        _, ground, _, blotch, _, _ = _PALETTES[self.parameters.palette]
        saddles, size = tk.cos(_SADDLES * self.vary("saddles", 0.2) * axial), _BLOTCH * self.vary("blotches", 0.25)
        net = tk.cells(tk.warp(point, 0.6 * size, 0.14 * size, self.key("wander")), size, self.key("blotches"))
        inside = np.minimum(1.2 * net.border, 0.85 - net.distance) - 0.12 + 0.06 * saddles - 0.45 * (1 - share)
        specks = tk.cells(point, _SPECK, self.key("specks"))
        fleck = tk.smoothstep(0.12, 0.0, specks.distance - 0.3 * specks.value) * tk.smoothstep(0.1, 0.25, inside)
        return paint.layer(0.94 * tk.smoothstep(0.0, 0.07, inside), colour=blotch).layer(0.45 * fleck, colour=ground)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, ground, back, blotch, fin, hem = _PALETTES[self.parameters.palette]
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), 2) for size in (0.05, 0.005))
        face = tk.smoothstep(0.2, 0.12, skin.axial)
        shade = skin.rise + 0.14 * broad * (1 - 0.7 * face)
        colour = tk.ramp(shade, [belly, ground, back, blotch], (-0.55, -0.05, 0.65, 1.35))
        paint = tk.Paint(colour, 0.33 + 0.06 * fine + 0.05 * broad, height=0.00012 * self.scale * fine)

        paint = self.marbled(paint, skin.point, skin.axial, tk.smoothstep(-0.95, -0.3, skin.rise) * (1 - 0.8 * face))
        paint = paint.tinted(1 + 0.4 * self.folds(skin))

        # The face is in plain blocks: a dark hood through the eye, over a pale jaw.
        hem_line = 0.16 + 2.6 * np.maximum(skin.axial - 0.06, 0) + 30 * np.square(np.maximum(skin.axial - 0.13, 0))
        hood = tk.smoothstep(0.0, 0.06, skin.rise - hem_line + 0.025 * fine)
        paint = paint.layer(0.92 * hood, colour=tk.ramp(skin.rise + 0.1 * broad, [blotch, back], (0.45, 1.3)))
        net = tk.cells(tk.warp(skin.mirrored, 0.006, 0.001, self.key("wander")), 0.0075, self.key("freckles"))
        paint = paint.layer(0.6 * hood * tk.smoothstep(0.13, 0.04, net.border + 0.06 * fine), colour=ground)
        paint = paint.layer(face * tk.smoothstep(0.0, -0.14, skin.rise) * (0.85 - 3 * skin.axial), colour=hem)
        spots = face * (1 - hood) * tk.smoothstep(0.08, 0.0, net.distance - 0.55 * net.value * (skin.rise + 0.9))
        paint = paint.layer(0.8 * spots, colour=blotch).layer(0.6 * self.lips(skin), colour=back, roughness=0.22)
        wrinkles = self.wrinkles(skin)
        paint = paint.tinted(1 + 0.5 * wrinkles).raised(0.0016 * self.scale * wrinkles)
        pleats, (slit, flap), pores = self.pleats(skin), self.gills(skin), self.pores(skin)
        paint = paint.layer(-0.7 * pleats, colour=fin).tinted(1 + 0.07 * self.muscles(skin) + 0.04 * fine)
        paint = paint.layer(0.8 * flap * flap, colour=fin).raised(-0.0006 * self.scale * pores)
        return paint.layer(1.5 * slit + 0.9 * pores, colour="#1c080a")

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, _, back, blotch, fin, hem = _PALETTES[self.parameters.palette]
        colour = tk.ramp(t["span"], [back, back, fin, hem], (0.05, 0.5, 0.95, 1.2))
        point, fleshy = t.position / self.scale, tk.smoothstep(0.4, 0.0, t["span"])
        return self.marbled(rayed(t, colour, blotch, 0.0008 * self.scale), point, -point[:, 2], fleshy)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        _, _, _, blotch, fin, hem = _PALETTES[self.parameters.palette]
        return tk.Paint(tk.ramp(t["span"], [blotch, fin, hem], (0.2, 0.8, 1.2)), 0.35)
