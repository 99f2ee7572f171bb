"""A territorial moray that gapes from its den."""

from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body, Skin
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Eye, Fin, pair, spike, teeth
from hecton.forge.recipes.anatomy.skin import gill_slits, rayed, ridge
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, ground, back, blotch, fin, hem
    "leopard": ("#fbf0c0", "#e8c63c", "#a8a02a", "#2a2412", "#f08a1c", "#fff3c8"),
    "ribbon": ("#a8dcf5", "#2a8cf0", "#1a44c0", "#101c66", "#ffd21e", "#fff8d8"),
    "dragon": ("#ffe9d0", "#f2782a", "#b8301c", "#30100e", "#e8401e", "#fff0e0"),
}


class DenEelParameters(CreatureParameters):
    size: float = Field(3.0, ge=0.8, le=7.0)
    """Length in metres."""
    palette: Literal["leopard", "ribbon", "dragon"] = "leopard"
    """Its colours."""
    frill: float = Field(0.5, ge=0.0, le=1.0)
    """How tall its ribbon fins are."""


class DenEel(Swimmer[DenEelParameters]):
    """A long blotched eel with hooked jaws, nasal horns and rippling ribbon fins."""

    name = "den_eel"
    extent = 1.03
    vertebrae = tuple(np.linspace(0.15, 0.95, 14).tolist())
    gait = Gait(1.9, (17, 30), 1.6, bite_deg=26)
    loops = (150, 48)
    lip_width = 0.0028
    scar_width = 0.0014

    def declare(self) -> tk.Declaration:
        return tk.Declaration(
            "fauna", self.parameters.size, thin=True, cells_across=1 if self.parameters.size > 4 else 2
        )

    def build(self) -> Body:
        stations = self.individual(
            [
                (0.0, -0.005, -0.005, -0.005, 0.0),
                (0.008, 0.005, -0.004, -0.011, 0.0075),
                (0.03, 0.014, 0.0, -0.011, 0.0115),
                (0.06, 0.03, -0.003, -0.022, 0.019),
                (0.1, 0.048, -0.002, -0.038, 0.027),
                (0.16, 0.045, 0.0, -0.04, 0.026),
                (0.26, 0.038, 0.0, -0.035, 0.023),
                (0.55, 0.034, 0.0, -0.031, 0.019),
                (0.82, 0.021, 0.0, -0.019, 0.01),
                (1.0, 0.004, 0.0, -0.004, 0.002),
            ],
            0.16,
        )
        return Body(stations, 0.07 * self.vary("jaw", 0.1), 27, keel=(0.2, 0.05), underbite=0.002)

    def eye(self) -> Eye:
        return Eye(0.036, 0.42, 0.006 * self.vary("eye", 0.06, -0.1), ("#fff6c8", "#d89a20"), (0.48, 0.48))

    def fins(self) -> list[Fin]:
        tall = (0.02 + 0.03 * self.parameters.frill) * self.vary("frill", 0.4, 0.15)

        def ribbon(first: float, rise: float, heights: list[float], rays: int) -> Fin:
            axial = np.linspace(first, 0.995, 24)
            root, height = self.body.at(axial, rise, -0.002), tall * tk.spline(heights, 24)
            edge = root + np.column_stack([0 * axial, rise * height, -0.012 - 0.02 * tk.smoothstep(0.85, 1, axial)])
            edge[-1, 1] = 0.0005 * rise  # the two ribbons meet behind the tail
            return Fin(root, edge, rays, 0.004, 0.06, ripples=(rays / 6, 0.007))

        gill = self.body.at(np.array([0.166, 0.168]), np.array([0.12, -0.2]), -0.001)
        fan = np.array([(0.016, 0.022, -0.032), (0.028, 0.006, -0.044), (0.026, -0.012, -0.038), (0.012, -0.02, -0.02)])
        return [
            ribbon(0.105, 1.0, [0.1, 1.25, 1.0, 1.0, 1.05, 1.0, 1.0, 0.45], 72),
            ribbon(0.42, -1.0, [0.1, 0.7, 0.8, 0.8, 0.8, 0.4], 46),
            Fin(gill, gill.mean(axis=0) + fan, 7, 0.002, 0.12, ripples=(1.0, 0.001), joint="pectoral"),
        ]

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        lengths = tk.spline([0.009, 0.012, 0.007, 0.008, 0.004], 9) * self.vary("fangs", 0.1, 0.2)
        lengths = lengths * self.random("teeth").uniform(0.7, 1.2, (2, 2, 9))
        horns = [
            spike(self.body.at(0.007, 0.55), (0.003, 0.006, 0.005), 0.0016, (0, 0.002, 0)),
            spike(self.body.at(0.034, 0.72), (0.004, 0.014 * self.vary("horns", 0.3), 0), 0.0022, (0.001, 0, -0.007)),
        ]
        return [(teeth(self.body, lengths, 0.012, 0.15, 0.0012), 1), (pair(tk.join(horns)).painted("horn"), 1)]

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, 0.142, 0.008, 3, (-0.4, 0.25))

    def folds(self, skin: Skin) -> Array:
        """The pleats of the throat, which let it swell."""
        pleats = tk.sin(36 * skin.rise + 1.5 * tk.noise(skin.point, 0.03, self.key("folds")))
        return np.asarray(pleats * ridge(skin.axial - 0.105, 0.05) * tk.smoothstep(0.1, -0.2, skin.rise))

    def sculpt(self, skin: Skin) -> Array:
        slit, flap = self.gills(skin)
        temple = 0.004 * ridge(skin.axial - 0.085, 0.04) * ridge(skin.rise - 0.55, 0.4)
        brow = 0.002 * ridge(skin.axial - 0.036, 0.016) * ridge(skin.rise - 0.68, 0.2)
        return np.asarray(temple + brow + 0.0009 * self.folds(skin) + 0.0014 * (flap - slit))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, ground, back, blotch, fin, _ = _PALETTES[self.parameters.palette]
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), 2) for size in (0.05, 0.005))
        colour = tk.ramp(skin.rise + 0.2 * broad, [belly, ground, back], (-0.8, -0.15, 0.9))
        muscles = tk.sin(520 * (skin.axial + 0.012 * np.abs(np.abs(skin.rise) - 0.3))) * tk.smoothstep(
            0.16, 0.25, skin.axial
        )
        paint = tk.Paint(colour, 0.3 + 0.06 * fine, height=self.scale * (0.00015 * muscles + 0.0001 * fine))
        wandering, head = tk.warp(skin.point, 0.014, 0.003, self.key("wander")), tk.smoothstep(0.15, 0.11, skin.axial)
        for size, where in ((0.021 * self.vary("blotches", 0.25), 1 - head), (0.008, head)):
            cells = tk.cells(wandering, size, self.key("blotches"))
            inside = np.minimum(cells.border - 0.1, 0.72 - cells.distance) + 0.03 * fine
            inside -= 0.5 * tk.smoothstep(-0.25, -0.85, skin.rise) + 0.5 * (1 - where)
            paint = paint.layer(tk.smoothstep(0.0, 0.07, inside), colour=blotch)
            paint = paint.layer(0.4 * tk.smoothstep(0.3, 0.55, inside), colour=fin)
        paint = paint.layer(0.7 * self.lips(skin), colour=belly).tinted(1 + 0.12 * self.folds(skin))
        return paint.layer(1.5 * self.gills(skin)[0], colour="#1c080a")

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, _, back, blotch, fin, hem = _PALETTES[self.parameters.palette]
        colour = tk.ramp(t["span"], [back, fin, fin, blotch, hem], (0.05, 0.35, 0.68, 0.8, 0.9))
        return rayed(t, colour, back, 0.0005 * self.scale)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        _, ground, _, _, fin, hem = _PALETTES[self.parameters.palette]
        return tk.Paint(tk.ramp(t["span"], [ground, fin, hem]), 0.35)

    def surfaces(self) -> dict[str, tk.Surface]:
        return super().surfaces() | {"horn": tk.Surface(self.paint_horn)}
