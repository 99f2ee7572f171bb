"""Giant tube worms, which live on warm, sulphurous water."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import Stony
from hecton.forge.toolkit import Array

_PALETTES = {  # old tube, new tube, a plume's folds, its filaments
    "scarlet": ("#544430", "#b4a88c", "#681820", "#a83830"),
    "violet": ("#4c4858", "#dcdce8", "#381068", "#c068f8"),
    "amber": ("#54442c", "#e4dcc0", "#8c3804", "#ffb428"),
}
_TUBE, _PLUME = 0.02, 0.2
"""A tube's radius at its mouth, and the length of a plume."""
_CORE = (0.9, 1.15, 0.75, 0.6, 0.4, 0.05)
"""The girth of a plume's flesh, in tube radii: from the collar that bulges over the tube's lip, to the tip."""
_WHORLS = ((0.14, 4.4), (0.22, 3.9), (0.3, 3.1), (0.38, 2.2), (0.46, 1.2))
"""Where along it each whorl of gills is rooted, and how far it spreads in tube radii."""
_GILL, _FEATHERS = 0.5, 26
"""How far up the plume a whorl reaches, and how many filaments it has."""
_COLLARS = 34


class TubeWormsParameters(RootedParameters):
    size: float = Field(1.2, ge=0.4, le=3.0)
    """Height in metres."""
    palette: Literal["scarlet", "violet", "amber"] = "scarlet"
    """Its colours."""


class TubeWorms(Stony[TubeWormsParameters]):
    """A thicket of ringed white tubes, each with a feathered red plume."""

    name = "tube_worms"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora_cluster", size, thin=True, cells_across=2 if size < 0.8 else 1)

    @cached_property
    def paths(self) -> list[Array]:
        """They crowd out of one crack, and bend apart to reach the water."""
        random, made, t = self.random("tubes"), [], np.linspace(0, 1, 24)[:, None]
        count, splay = round(14 + 5 * self.parameters.age), random.uniform(0.3, 1.1)
        for number in range(count):
            out = tk.around(tk.GOLDEN_DEG * number + random.normal(0, 12), 0.22 * np.sqrt((number + 0.3) / count))
            height = (1 - _PLUME) * (1 - 0.75 * number / count) * (random.uniform(0.75, 1.05) if number else 1)
            wander = tk.spline(random.normal(0, 0.026, (4, 3)) * (1, 0, 1), 24) * t
            made.append(
                out + t * (0, height, 0) + splay * out * t * (1.4 - 0.5 * t) + wander + 0.2 * self.flow * height * t * t
            )
        return made

    def swaying(self, mesh: tk.Mesh, number: int) -> tk.Mesh:
        return mesh.tagged(sway=tk.sway(mesh.positions[:, 1] - 0.1, 0.85, 2.0), phase=tk.lot(number))

    def tube(self, number: int, rows: int, sides: int) -> tk.Mesh:
        """Each spurt of growth has left a flared collar."""
        path, t = self.paths[number], np.linspace(0, 1, rows)
        spurts = (t * _COLLARS * tk.arc_lengths(path)[-1] + 0.9 * tk.sin(11 * t + number)) % 1
        girth = 0.68 + 0.32 * t + 0.12 * tk.sin(9 * t + 2 * number) * (1 - t) + 0.12 * spurts * spurts * (rows > 30)
        girth = _TUBE * (girth * (0.8 + 0.4 * (number * 0.377 % 1)) + 0.4 * tk.smoothstep(0.9, 1.0, t))
        girth = girth[:, None] * (
            1 + 0.25 * np.outer(t == 1, tk.noise(tk.around(np.arange(sides) * 360 / sides), 0.4, number))
        )
        return self.swaying(tk.sweep(tk.spline(path, t), girth, sides, up=(1, 0, 0), spurt=spurts), number).painted(
            "tube"
        )

    def spine(self, number: int, t: Array) -> Array:
        """Places along a plume. Some have drawn back into their tubes."""
        path, random = self.paths[number], self.random(f"plume {number}")
        reach = _PLUME * (0.55 if random.random() < self.parameters.damage else random.uniform(0.85, 1.15))
        nod = (self.flow + random.normal(0, 0.3, 3)) * (1, 0, 1)
        return np.asarray(
            path[-1] + reach * (np.outer(t - 0.08, tk.unit(path[-1] - path[-2])) + 0.55 * np.outer(t * t * t, nod))
        )

    def core(self, number: int, rows: int, sides: int) -> tk.Mesh:
        t = np.linspace(0, 1, rows)
        core = tk.sweep(self.spine(number, 0.6 * t), _TUBE * tk.spline(_CORE, t), sides, up=(1, 0, 0))
        return self.swaying(core, number).painted("core")

    def crown(self, number: int, rows: int, sides: int) -> tk.Mesh:
        """Funnels one inside another, out of which the gills are cut. From afar, fewer stand for all."""
        t, made, is_near = np.linspace(0, 1, rows), [], rows > 2
        for root, spread in _WHORLS[:: 1 if is_near else 2 if sides > 4 else len(_WHORLS)]:
            opened = spread * (0.7 + 0.4 * tk.lot(number))
            girth = _TUBE * tk.mix(0.45, opened, t * (0.6 + 0.4 * t))
            path = self.spine(number, root + (_GILL if sides > 4 else 0.75) * t * (1.3 - 0.3 * t))
            funnel = tk.sweep(path, girth, sides, up=(1, 0, 0), caps=False, tier=root)
            made.append(replace(funnel, uv=None))
        return self.swaying(tk.join(made), number).painted("crown")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        anchors = [tk.Marker.at(verb, size * self.paths[0][row]) for verb, row in (("Cut", 5), ("Scan", 20))]
        return tk.Layout([self.root(0.2)], anchors, sway_m=0.035 * size)

    def design(self, quality: float) -> tk.Design:
        size, numbers = self.parameters.size, range(len(self.paths))
        footing = self.footing(0.3, 0.07).scaled(size)
        parts = [tk.Part(footing, split_deg=45)]
        for make, grids in (
            (self.tube, ((220, 14), (17, 9), (7, 5), (3, 3))),
            (self.core, ((12, 12), (6, 8), (3, 3))),
            (self.crown, ((3, 10), (3, 10), (2, 6), (2, 4))),
        ):
            source, *lods = (tk.join(make(number, *grid) for number in numbers).scaled(size) for grid in grids)
            parts.append(tk.Part(source, tuple(lods), len(lods) - 1))
        surfaces = {"tube": tk.Surface(self.paint_tube), "core": tk.Surface(self.paint_core)}
        surfaces["crown"] = tk.Surface(self.paint_crown, "cutout")
        surfaces["footing"] = self.surfaces(self.paint_tube)["footing"]
        return tk.Design(parts, surfaces, None, 0.08 * size, beams=self.weeds(footing))

    def paint_tube(self, t: tk.Texels) -> tk.Paint:
        old, new, _, _ = _PALETTES[self.parameters.palette]
        stains = tk.noise(t.position / self.parameters.size, (0.02, 0.07, 0.02), self.key("stains"), 3)
        colour = tk.ramp(
            0.85 * t["along"] + 0.3 * stains + 0.2 * t["spurt"] - 0.3 * np.square(1 - t["spurt"]) * (stains > 0),
            [old, new],
        )
        paint = tk.Paint(colour, 0.6 + 0.1 * stains, substance="limestone").tinted(0.86 + 0.14 * np.sqrt(t["spurt"]))
        # The old end of a tube is rusty, and knobbly with limpets.
        limpets = tk.cells(t.position, 0.016 * self.parameters.size, self.key("limpets"))
        crust = tk.smoothstep(0.0, 0.15, 0.85 - 0.9 * t["along"] + 0.5 * stains - limpets.distance)
        shell = tk.ramp(limpets.value, ["#4c3824", "#94683c", "#7c8068"])
        return paint.layer(crust, colour=shell, roughness=0.9, height=0.003 * self.parameters.size, substance="growth")

    def paint_core(self, t: tk.Texels) -> tk.Paint:
        _, new, folds, filaments = _PALETTES[self.parameters.palette]
        gills = tk.sin(60 * t["along"] + 5 * t["around"][:, 1])
        colour = tk.ramp(t["along"] + 0.02 * gills, [new, filaments, folds], (0.03, 0.12, 0.3))
        return tk.Paint(colour, 0.8, height=0.0008 * self.parameters.size * gills, substance="frond")

    def paint_crown(self, t: tk.Texels) -> tk.Paint:
        """Filaments that taper, curl aside, and are palest at their tips."""
        _, new, folds, filaments = _PALETTES[self.parameters.palette]
        turn = (
            tk.atan2(*t["around"].T) / (2 * np.pi)
            + 0.07 * t["along"] * t["along"] * tk.sin(40 * t["tier"] + 9 * t["phase"])
            + 3.7 * t["tier"]
        )
        feather, aside = np.divmod(_FEATHERS * (turn % 1), 1)
        aside, own = np.abs(2 * aside - 1), (0.618 * feather + t["phase"]) % 1
        along = t["along"] / (0.99 - 0.3 * own)
        vane = np.interp(along, (0.15, 0.5, 0.9, 1.0), (1.3, 0.62, 0.28, -0.2))
        colour = tk.ramp(
            along * along + 0.3 * t["phase"] + 0.2 * own - 0.25 * aside, [folds, filaments, new], (0, 0.55, 1.6)
        )
        opacity = np.where(along < 1.05, 0.56 + 1.2 * (vane - aside), 0.0)
        return tk.Paint(colour, 0.8, height=-0.001 * self.parameters.size * aside, opacity=opacity, substance="frond")
