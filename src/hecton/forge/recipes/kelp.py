"""Giant kelp: fronds that rise from a tangled holdfast, each blade buoyed by its own float."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Rooted, RootedParameters
from hecton.forge.toolkit import Array

_PALETTES = {  # stipe, a blade's base, its middle, its edge, floats
    "golden": ("#5c4c1c", "#445020", "#70642c", "#b08838", "#94782c"),
    "emerald": ("#44581c", "#17602a", "#3fa030", "#a6d648", "#f2c838"),
    "crimson": ("#54222a", "#6a1830", "#b8323c", "#f07a50", "#f5a65a"),
}
_CROWN = 0.045
"""The height of the holdfast."""
_FLOAT = 0.03
_STIPE, _BLADDER = (0.0075, 0.0048, 0.004, 0.0034, 0.002), (0.0024, 0.0026, 0.0052, 0.0058, 0.0022)
"""Radii from the foot of each to its end."""
_TURNS, _COIL = 11, 0.0022
"""How many times a stipe winds round its own line, and how far from it."""
_SCALLOPS, _SCALLOP = 23, 0.16
"""How many line each margin of a blade, and how deep they are in half-widths."""


class KelpParameters(RootedParameters):
    size: float = Field(6.0, ge=1.5, le=16.0)
    """Height in metres."""
    palette: Literal["golden", "emerald", "crimson"] = "golden"
    """Its colours."""
    fronds: int = Field(3, ge=1, le=4)
    """How many stipes share the holdfast, and the blades."""
    ruffle: float = Field(0.6, ge=0.0, le=1.0)
    """How wavy the blades' edges are."""


@dataclass(frozen=True)
class Blade:
    """One blade and its float."""

    path: Array  # from the stipe to the tip
    width: float
    twist: Array
    rise: float  # of its node, as a share of the plant's height
    number: int


class Kelp(Rooted[KelpParameters]):
    """A tall kelp that streams with the current."""

    name = "kelp"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        # Below 10 m² of surface the texel density asked for is four times as high.
        return tk.Declaration("flora_cluster", size, thin=True, cells_across=2 if size > 5.5 else 1)

    @cached_property
    def stipes(self) -> list[Array]:
        random, paths, t = self.random("stipes"), [], np.linspace(0, 1, 40)[:, None]
        start = random.uniform(0, 360)
        for index in range(self.parameters.fronds):
            height = 0.88 * (1 - 0.2 * index * random.uniform(0.7, 1.15))
            out = tk.around(start + tk.GOLDEN_DEG * index)
            meander = tk.spline(random.normal(0, 0.022, (6, 3)) * (1, 0, 1), t[:, 0]) * np.minimum(3 * t, 1)
            splay = out * (0.006 + (0.03 + 0.06 * min(index, 1)) * t * (2 - t))
            paths.append(
                np.array([0, 0.6 * _CROWN, 0]) + t * (0, height, 0) + splay + meander + 0.3 * self.flow * height * t * t
            )
        return paths

    @cached_property
    def blades(self) -> list[Blade]:
        random, blades = self.random("blades"), list[Blade]()
        heights = np.array([stipe[-1, 1] for stipe in self.stipes])
        counts = (38 + 7 * self.parameters.age) * heights / heights.sum()
        for stipe, count in zip(self.stipes, counts.astype(int), strict=True):
            bearing = random.uniform(0, 360)
            for node in np.linspace(0, 1, count):
                share = 0.13 + 0.87 * node * (1.25 - 0.25 * node)
                bearing += tk.GOLDEN_DEG + random.normal(0, 20)
                out, top = tk.around(bearing), tk.smoothstep(0.85, 1.0, node)
                reach = random.uniform(0.85, 1.15) * float(tk.spline([0.2, 0.29, 0.32, 0.29], node))
                # The float lifts the blade's base, and the rest streams off downstream in slow waves.
                lift = tk.unit(out * (1 - 0.6 * top) + (0, 0.75, 0))
                trail = tk.unit(0.4 * out + 1.7 * self.flow + np.array([0, random.uniform(0.45, 0.95) - 0.4 * top, 0]))
                s = np.linspace(0, 1, 24)[:, None]
                swell = tk.unit(np.cross(trail, random.normal(0, 1, 3)))
                wave = 0.6 * np.sqrt(s) * tk.sin(random.uniform(7, 10) * s + random.uniform(0, 6.3)) * swell
                steps = tk.unit(tk.mix(lift, trail, tk.smoothstep(0.08, 0.45, s)) + wave) * reach / 23
                path = tk.spline(stipe, share) + np.cumsum(steps, axis=0) - steps[0]
                twist = random.choice([-1, 1]) * np.array([random.uniform(0.2, 1.0), random.uniform(1.2, 2.8)])
                blades.append(Blade(path, reach * random.uniform(0.048, 0.07), twist, float(path[0, 1]), len(blades)))
        return blades

    def swaying(self, mesh: tk.Mesh, rise: float | Array, beyond: float | Array = 0.0) -> tk.Mesh:
        """Sway follows the distance from the holdfast, so a blade and its stipe never part."""
        distance = np.broadcast_to(rise + beyond, len(mesh.positions))
        return mesh.tagged(sway=tk.sway(distance - _CROWN, 0.95, 1.3), phase=np.clip(distance, 0, 1))

    def stipe(self, path: Array, rows: int, sides: int) -> tk.Mesh:
        t = np.linspace(0, 1, rows)
        line, girth = tk.spline(path, t), tk.spline(_STIPE, t)
        if rows > 20:  # from close by it winds a little, and swells and narrows
            line, girth = (
                line + tk.around(360 * _TURNS * t, _COIL * np.minimum(10 * t, 1)),
                girth * (1 + 0.12 * tk.sin(83 * t)),
            )
        mesh = tk.sweep(line, girth, sides, up=(1, 0, 0))
        return self.swaying(mesh, mesh.positions[:, 1]).painted("stipe")

    def bladder(self, blade: Blade, rows: int, sides: int) -> tk.Mesh:
        t = np.linspace(0, 1, rows)
        girth = tk.spline(_BLADDER, t)
        reach = _FLOAT / tk.arc_lengths(blade.path)[-1]
        mesh = tk.sweep(tk.spline(blade.path, 1.15 * reach * t), girth, sides)
        return self.swaying(mesh, blade.rise, _FLOAT * mesh.attributes["along"]).painted("float")

    def blade(self, blade: Blade, rows: int, columns: int) -> tk.Mesh:
        """A ruffled strap."""
        random, reach = self.random(f"blade {blade.number}"), tk.arc_lengths(blade.path)[-1]
        torn = random.random() < 0.7 * self.parameters.damage
        t = tk.spline([0, 0.2, 0.5, 0.8, 1], rows)[:, None]
        across = np.linspace(-1, 1, columns)
        share = tk.mix(0.9 * _FLOAT / reach, 1.0, t[:, 0])
        side, up, _ = (tk.spline(axes, share)[:, None] for axes in tk.frames(blade.path))
        angle = tk.mix(blade.twist[0], blade.twist[1], t)[..., None]
        side, up = side * tk.cos(angle) + up * tk.sin(angle), up * tk.cos(angle) - side * tk.sin(angle)
        width = blade.width * tk.spline(
            [0.0, 0.8, 1.0, 1.0, 0.92, 0.78, 0.52, 0.0], t * (0.8 if torn and rows > 4 else 1.0)
        )
        bites = tk.smoothstep(0.09, 0.0, np.abs(t - random.uniform(0.4, 0.9))) * (across * random.choice([-1, 1]) > 0)
        offset = width * across * (1 - 0.6 * torn * bites)
        waves = tk.sin(random.uniform(17, 23) * t + 1.2 * np.sign(across) + random.uniform(0, 6.3)) * (rows > 12)
        ruffle = self.parameters.ruffle * (0.96 - 0.5 * self.parameters.ruffle)
        lift = width * across * across * (0.2 + ruffle * waves)
        if columns > 4:  # finer crimps along the margins, for the normal map
            lift = lift + 0.22 * ruffle * width * across * across * tk.sin(85 * t + 2 * across)
        # A torn blade ends in a ragged fork.
        ragged = torn * tk.smoothstep(0.7, 1, t) * (rows > 4) * (0.1 * (1 - np.abs(across)) + 0.03 * (1 + across))
        grid = tk.spline(blade.path, share[:, None] - ragged) + side * offset[..., None] + up * lift[..., None]
        mesh = tk.sheet(grid, blade=blade.number, torn=torn, aside=offset / blade.width)
        return self.swaying(mesh, blade.rise, _FLOAT + reach * mesh.attributes["along"]).painted("blade")

    def holdfast(self) -> tk.Mesh:
        """Roots that fork as they run down over a stone."""
        random, roots = self.random("holdfast"), []
        for bearing in np.arange(9) * 40 + random.normal(0, 9, 9):
            for fork in (-17, 17):
                bearings = bearing + np.array([0, 0, 0.3, 1, 1.2]) * fork + random.normal(0, 3, 5)
                spreads = np.array([0.002, 0.015, 0.032, 0.046, 0.054]) * random.uniform(0.92, 1.2)
                roots.append(
                    tk.spline(tk.around(bearings, spreads, _CROWN * np.array([1.25, 0.92, 0.66, 0.28, -0.05])), 8)
                )
        points, girth = np.array(roots), np.tile(np.linspace(0.0052, 0.0026, 8), (len(roots), 1))
        limbs = points[:, :-1].reshape(-1, 3), points[:, 1:].reshape(-1, 3), girth[:, :-1].ravel(), girth[:, 1:].ravel()

        def stone(p: Array) -> Array:
            return tk.sd_ellipsoid(p, (0, 0, 0), (0.049, 0.8 * _CROWN, 0.049))

        def field(p: Array) -> Array:
            tangle = tk.sd_limbs(p, *limbs, 0.002, np.repeat(np.arange(len(roots)), 7))[0]
            return np.maximum(tk.smooth_min(tangle, stone(p), 0.002), -0.006 - p[:, 1])

        mesh = tk.isosurface(field, (-0.08, -0.01, -0.08), (0.08, 0.07, 0.08), 0.0016)
        return mesh.tagged(sway=0, phase=0, root=tk.smoothstep(0.0003, 0.002, stone(mesh.positions))).painted(
            "holdfast"
        )

    def stump(self) -> tk.Mesh:
        """The holdfast, from far away."""
        return tk.convex([*tk.around(np.arange(6) * 60, 0.056, -0.005), *tk.around(np.arange(3) * 120, 0.015, _CROWN)])

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        anchors = [
            tk.Marker.at(verb, size * tk.spline(self.stipes[0], np.array(at)))
            for verb, at in (("Cut", 0.08), ("Scan", 0.3))
        ]
        return tk.Layout([self.root(0.07)], anchors, sway_m=0.07 * size)

    def design(self, quality: float) -> tk.Design:
        def part(*levels: list[tk.Mesh], last_lod: int = 2) -> tk.Part:
            source, *lods = (tk.join(meshes).scaled(self.parameters.size) for meshes in levels)
            return tk.Part(source, tuple(lods), last_lod)

        rows, holdfast = 26 + round(2 * quality), self.holdfast()
        parts = [
            part(*([self.blade(b, *grid) for b in self.blades] for grid in ((72, 7), (rows, 4), (16, 3), (7, 2)))),
            part(*([self.bladder(b, *grid) for b in self.blades] for grid in ((14, 12), (7, 7), (3, 3))), last_lod=1),
            part(*([self.stipe(p, *grid) for p in self.stipes] for grid in ((140, 12), (44, 6), (10, 3), (5, 3)))),
            part(
                [holdfast], *([tk.simplify(replace(holdfast, normals=None), n)[0]] for n in (760, 200)), [self.stump()]
            ),
        ]
        painters = {
            "blade": self.paint_blade,
            "float": self.paint_float,
            "stipe": self.paint_stipe,
            "holdfast": self.paint_holdfast,
        }
        surfaces = {name: tk.Surface(painter, "cutout") for name, painter in painters.items()}
        return tk.Design(parts, surfaces, occlusion_reach_m=0.04 * self.parameters.size)

    def paint_blade(self, t: tk.Texels) -> tk.Paint:
        _, base, middle, edge, _ = _PALETTES[self.parameters.palette]
        along, size = t["along"], self.parameters.size
        flat, own = np.column_stack([along, t["aside"], np.rint(t["blade"])]), np.rint(t["blade"]) * 0.618 % 1
        broad = tk.noise(flat, (0.25, 1.2, 0.7), self.key("blades"), 3)
        # Corrugations wander down its length. It is thinnest, and so palest, on their crests and at its margins.
        folds = tk.noise(flat + (0.22 * broad)[:, None] * (0, 1, 0), (0.09, 0.3, 0.7), self.key("folds"))
        wrinkles, rim = 1 - 2.6 * np.abs(folds), np.square(t["across"])
        shade = 0.2 * along + 0.42 * rim + 0.35 * own + 0.08 * broad + 0.08 * wrinkles
        paint = tk.Paint(tk.ramp(shade, [base, middle, edge]), 0.54 + 0.06 * broad, height=0.0012 * size * wrinkles)
        decay = tk.smoothstep(0.78, 1.05, along + 0.12 * broad) * (0.3 + 0.7 * t["torn"])
        colonies = tk.cells(flat, (0.07, 0.6, 0.9), self.key("bryozoa"))
        crust = tk.smoothstep(0.3, 0.2, colonies.distance) * (colonies.value < 0.5 * self.parameters.age * along)
        paint = paint.layer(decay, colour="#7a4a1e", roughness=0.7).layer(0.6 * crust, colour="#e8e2c0", roughness=0.8)
        # Its margins are scalloped, and grazers have eaten holes where it is oldest.
        scallops = tk.sin(2 * np.pi * _SCALLOPS * along * (0.6 + 0.8 * own) + 5 * broad) * (
            0.3 + 0.7 * np.abs(folds + broad)
        )
        teeth = np.abs(t["across"]) - 1 + _SCALLOP * np.maximum(1.6 + scallops + broad, 0.5) / 2
        bites = tk.cells(flat, (0.09, 0.75, 0.9), self.key("grazers"))
        gnawed = along * along * (0.2 + 0.7 * self.parameters.damage) * bites.value - bites.distance
        paint = paint.layer(0.8 * tk.smoothstep(-0.2, -0.05, gnawed), colour="#6a4a1c")
        return replace(paint, opacity=0.5 - 8 * np.maximum(teeth, gnawed), substance="frond")

    def paint_float(self, t: tk.Texels) -> tk.Paint:
        stipe, base, _, _, bladder = _PALETTES[self.parameters.palette]
        return tk.Paint(
            tk.ramp(t["along"], [stipe, bladder, bladder, base], (0.15, 0.5, 0.75, 0.95)), 0.42, substance="frond"
        )

    def paint_stipe(self, t: tk.Texels) -> tk.Paint:
        stipe, _, middle, _, _ = _PALETTES[self.parameters.palette]
        fibres = tk.noise(t.position / self.parameters.size, (0.005, 0.06, 0.005), self.key("fibres"))
        return tk.Paint(tk.ramp(t["along"] + 0.15 * fibres, [stipe, middle]), 0.4, substance="limestone").tinted(
            1 + 0.1 * fibres
        )

    def paint_holdfast(self, t: tk.Texels) -> tk.Paint:
        stipe, _, _, _, bladder = _PALETTES[self.parameters.palette]
        roots = tk.Paint(
            tk.ramp(t.position[:, 1] / (_CROWN * self.parameters.size), [bladder, stipe], (-0.4, 0.9)), 0.5
        )
        crusts = tk.cells(t.position, 0.02 * self.parameters.size, self.key("crust"))
        stone = tk.ramp(0.7 * crusts.value + 0.4 * crusts.distance, ["#38362e", "#6a6454", "#8c5c6c", "#b8949a"])
        return tk.Paint(stone, 0.8).under(tk.mottled(roots, t, 0.02 * self.parameters.size), t["root"])
