"""Giant tube worms, which live on warm, sulphurous water."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Grid, RootedParameters
from hecton.forge.recipes.garden.stony import Stony, stone_part
from hecton.forge.toolkit import LEVEL, Array, X

_PALETTES = {  # old tube, new tube, a plume's folds, its filaments
    "scarlet": ("#544430", "#b4a88c", "#681820", "#a83830"),
    "violet": ("#4c4858", "#dcdce8", "#381068", "#c068f8"),
    "amber": ("#54442c", "#e4dcc0", "#8c3804", "#ffb428"),
}
_LIMPETS = ("#4c3824", "#94683c", "#7c8068")

# The tubes. The tallest stands in the middle.
_WORMS, _MORE_WHEN_OLD = 14, 5
_CLUMP, _WANDER = 0.22, 0.026  # the radius that their feet cover, and how far each strays
_SHORTEST = 0.25  # as a share of the tallest
_TUBE = 0.02  # its radius at the mouth
_COLLARS = 34  # to a unit of length
_FLARE, _RAGGED = 0.4, 0.25  # of the mouth, in radii

# The plumes. Girths are in tube radii, and places are shares of the length.
_PLUME, _DRAWN_IN = 0.2, 0.55  # its length, and the share of that which a shy one shows
_CORE = (0.9, 1.15, 0.75, 0.6, 0.4, 0.05)  # its flesh, from the collar that bulges over the tube's lip to the tip
_CORE_END = 0.6
_WHORLS = ((0.14, 4.4), (0.22, 3.9), (0.3, 3.1), (0.38, 2.2), (0.46, 1.2))  # where each is rooted, and its spread
_GILL, _LONE_GILL = 0.5, 0.75  # how far up a whorl reaches, and one that stands for them all
_FEATHERS = 26  # to a whorl
_VANE = ((0.15, 0.5, 0.9, 1.0), (1.3, 0.62, 0.28, -0.2))  # places along a feather, and its widths: over 1, they join

# Meshes, from the source to the farthest LOD.
_TUBE_GRIDS = (Grid(220, 14), Grid(17, 9), Grid(7, 5), Grid(3, 3))
_CORE_GRIDS = (Grid(12, 12), Grid(6, 8), Grid(3, 3))
_CROWN_GRIDS = (Grid(3, 10), Grid(3, 10), Grid(2, 6), Grid(2, 4))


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
        random, made, t = self.random("tubes"), [], np.linspace(0, 1, num=24)[:, None]
        count, splay = round(_WORMS + _MORE_WHEN_OLD * self.parameters.age), random.uniform(0.3, 1.1)
        for number in range(count):
            bearing = tk.GOLDEN_DEG * number + random.normal(0, scale=12)
            foot = tk.around(bearing, _CLUMP * np.sqrt((number + 0.3) / count))
            luck = random.uniform(0.75, 1.05) if number else 1
            height = (1 - _PLUME) * (1 - (1 - _SHORTEST) * number / count) * luck
            wander = tk.spline(random.normal(0, _WANDER, size=(4, 3)) * LEVEL, len(t)) * t
            apart, bow = splay * foot * t * (1.4 - 0.5 * t), 0.2 * self.flow * height * t * t
            made.append(foot + t * (0, height, 0) + apart + wander + bow)
        return made

    def swaying(self, mesh: tk.Mesh, number: int) -> tk.Mesh:
        sway = tk.sway(mesh.positions[:, 1] - 0.1, flexible_m=0.85, stiffness=2.0)
        return mesh.tagged(sway=sway, phase=tk.lot(number))

    def tube(self, number: int, grid: Grid) -> tk.Mesh:
        """It widens as it rises. Each spurt of growth has left a collar, which only the source carries."""
        path, t = self.paths[number], np.linspace(0, 1, grid.rows)
        spurts = (t * _COLLARS * tk.arc_lengths(path)[-1] + 0.9 * tk.sin(11 * t + number)) % 1
        taper, bulges = 0.68 + 0.32 * t, 0.12 * tk.sin(9 * t + 2 * number) * (1 - t)
        collars, stoutness = 0.12 * spurts * spurts * (grid == _TUBE_GRIDS[0]), 0.8 + 0.4 * tk.lot(number, step=0.377)
        girth = _TUBE * ((taper + bulges + collars) * stoutness + _FLARE * tk.smoothstep(0.9, 1.0, t))
        lip = np.outer(t == 1, tk.noise(tk.around(tk.bearings(grid.sides)), size_m=0.4, seed=number))
        mesh = tk.sweep(tk.spline(path, t), girth[:, None] * (1 + _RAGGED * lip), grid.sides, up=X, spurt=spurts)
        return self.swaying(mesh, number).painted("tube")

    def spine(self, number: int, t: Array) -> Array:
        """Places along a plume, which starts inside its tube and nods at its tip."""
        path, random = self.paths[number], self.random(f"plume {number}")
        reach = _PLUME * (_DRAWN_IN if random.random() < self.parameters.damage else random.uniform(0.85, 1.15))
        nod = 0.55 * np.outer(t * t * t, (self.flow + random.normal(0, scale=0.3, size=3)) * LEVEL)
        straight = np.outer(t - 0.08, tk.unit(path[-1] - path[-2]))
        return np.asarray(path[-1] + reach * (straight + nod))

    def core(self, number: int, grid: Grid) -> tk.Mesh:
        t = np.linspace(0, 1, grid.rows)
        core = tk.sweep(self.spine(number, _CORE_END * t), _TUBE * tk.spline(_CORE, t), grid.sides, up=X)
        return self.swaying(core, number).painted("core")

    def crown(self, number: int, grid: Grid) -> tk.Mesh:
        """Funnels one inside another, out of which the gills are cut. From afar, fewer stand for all."""
        t, made = np.linspace(0, 1, grid.rows), []
        whorls = _WHORLS if grid == _CROWN_GRIDS[0] else _WHORLS[:1] if grid == _CROWN_GRIDS[-1] else _WHORLS[::2]
        rise = (_GILL if len(whorls) > 1 else _LONE_GILL) * t * (1.3 - 0.3 * t)
        neck, flaring, opened = 0.45, t * (0.6 + 0.4 * t), 0.7 + 0.4 * tk.lot(number)
        for root, spread in whorls:
            girth = _TUBE * tk.mix(neck, spread * opened, flaring)
            funnel = tk.sweep(self.spine(number, root + rise), girth, grid.sides, up=X, caps=False, tier=root)
            made.append(replace(funnel, uv=None))
        return self.swaying(tk.join(made), number).painted("crown")

    def layout(self) -> tk.Layout:
        size, tallest = self.parameters.size, self.paths[0]
        anchors = [tk.Marker.at("Cut", size * tallest[5]), tk.Marker.at("Scan", size * tallest[20])]
        return tk.Layout([self.root(radius=0.2)], anchors, sway_m=0.035 * size)

    def design(self, quality: float) -> tk.Design:
        size, numbers = self.parameters.size, range(len(self.paths))
        footing = self.footing(radius=0.3, height=0.07).scaled(size)
        parts = [stone_part(footing)]
        for make, grids in ((self.tube, _TUBE_GRIDS), (self.core, _CORE_GRIDS), (self.crown, _CROWN_GRIDS)):
            source, *lods = (tk.join(make(number, grid) for number in numbers).scaled(size) for grid in grids)
            parts.append(tk.Part(source, tuple(lods), last_lod=len(lods) - 1))
        surfaces = {
            "tube": tk.Surface(self.paint_tube),
            "core": tk.Surface(self.paint_core),
            "crown": tk.Surface(self.paint_crown, "cutout"),
            "footing": self.stone_surface,
        }
        return tk.Design(parts, surfaces, occlusion_reach_m=0.08 * size, beams=self.weeds(footing))

    def paint_tube(self, t: tk.Texels) -> tk.Paint:
        """Stains gather under each collar. The old end is rusty, and knobbly with limpets."""
        old, new, _, _ = _PALETTES[self.parameters.palette]
        size, along, spurt = self.parameters.size, t["along"], t["spurt"]
        stains = tk.noise(t.position / size, size_m=(0.02, 0.07, 0.02), seed=self.key("stains"), octaves=3)
        gathered, collar = 0.3 * np.square(1 - spurt) * (stains > 0), 0.86 + 0.14 * np.sqrt(spurt)
        colour = tk.ramp(0.85 * along + 0.3 * stains + 0.2 * spurt - gathered, [old, new])
        paint = tk.Paint(colour, roughness=0.6 + 0.1 * stains, substance="limestone").tinted(collar)
        limpets = tk.cells(t.position, size_m=0.016 * size, seed=self.key("limpets"))
        crust = tk.smoothstep(0.0, 0.15, 0.85 - 0.9 * along + 0.5 * stains - limpets.distance)
        shell = tk.ramp(limpets.value, _LIMPETS)
        return paint.layer(crust, colour=shell, roughness=0.9, height=0.003 * size, substance="growth")

    def paint_core(self, t: tk.Texels) -> tk.Paint:
        _, new, folds, filaments = _PALETTES[self.parameters.palette]
        gills = tk.sin(60 * t["along"] + 5 * t["around"][:, 1])
        colour = tk.ramp(t["along"] + 0.02 * gills, [new, filaments, folds], stops=(0.03, 0.12, 0.3))
        return tk.Paint(colour, roughness=0.8, height=0.0008 * self.parameters.size * gills, substance="frond")

    def paint_crown(self, t: tk.Texels) -> tk.Paint:
        """Filaments that taper, curl aside, and are palest at their tips."""
        _, new, folds, filaments = _PALETTES[self.parameters.palette]
        curl, stagger = 0.07 * t["along"] * t["along"] * tk.sin(40 * t["tier"] + 9 * t["phase"]), 3.7 * t["tier"]
        turn = tk.atan2(*t["around"].T) / (2 * np.pi) + curl + stagger
        feather, across = np.divmod(_FEATHERS * (turn % 1), 1)
        aside, own = np.abs(2 * across - 1), (0.618 * feather + t["phase"]) % 1
        along = t["along"] / (0.99 - 0.3 * own)  # each has its own length
        pallor = along * along + 0.3 * t["phase"] + 0.2 * own - 0.25 * aside
        colour = tk.ramp(pallor, [folds, filaments, new], stops=(0, 0.55, 1.6))
        opacity = np.where(along < 1.05, 0.56 + 1.2 * (np.interp(along, *_VANE) - aside), 0.0)
        keel = -0.001 * self.parameters.size * aside
        return tk.Paint(colour, roughness=0.8, height=keel, opacity=opacity, substance="frond")
