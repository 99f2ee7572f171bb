"""Giant kelp: fronds that rise from a tangled holdfast, each blade buoyed by its own float."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import ANY_PHASE, Grid, Rooted, RootedParameters
from hecton.forge.toolkit import LEVEL, Array, X, Y

_PALETTES = {  # stipe, a blade's base, its middle, its edge, floats
    "golden": ("#5c4c1c", "#445020", "#70642c", "#b08838", "#94782c"),
    "emerald": ("#44581c", "#17602a", "#3fa030", "#a6d648", "#f2c838"),
    "crimson": ("#54222a", "#6a1830", "#b8323c", "#f07a50", "#f5a65a"),
}
_ROT, _BITTEN, _BRYOZOA = "#7a4a1e", "#6a4a1c", "#e8e2c0"
_STONE_COLOURS = ("#38362e", "#6a6454", "#8c5c6c", "#b8949a")  # bare, then crusted pink

# The holdfast: roots that fork as they run down over a stone.
_CROWN = 0.045  # its height
_STONE = (0.049, 0.8 * _CROWN, 0.049)
_ROOTS, _FORK_DEG, _ROOT_STEPS = 9, 17, 8
_ROOT_GIRTH = (0.0052, 0.0026)
_ROOT_PATH = (  # how far a fork has parted, how far out it is, and its height in crowns
    (0.0, 0.002, 1.25),
    (0.0, 0.015, 0.92),
    (0.3, 0.032, 0.66),
    (1.0, 0.046, 0.28),
    (1.2, 0.054, -0.05),
)

# The stipes.
_TALLEST, _SHORTER = 0.88, 0.2  # each next one is shorter by about this share
_STIPE = (0.0075, 0.0048, 0.004, 0.0034, 0.002)  # radii from its foot to its end
_MEANDER, _BOW = 0.022, 0.3
_TURNS, _COIL = 11, 0.0022  # how many times it winds round its own line, and how far from it

# The floats.
_FLOAT = 0.03  # its length
_BLADDER = (0.0024, 0.0026, 0.0052, 0.0058, 0.0022)  # radii from the stipe to the blade

# The blades.
_BLADES, _MORE_WHEN_OLD = 38, 7
_BARE = 0.13  # the share of a stipe that has none
_BLADE_LENGTH = (0.2, 0.29, 0.32, 0.29)  # from the lowest to the highest
_BLADE_WIDTH = (0.048, 0.07)  # half of it, in lengths
_BLADE_OUTLINE = (0.0, 0.8, 1.0, 1.0, 0.92, 0.78, 0.52, 0.0)
_BLADE_ROWS = (0, 0.2, 0.5, 0.8, 1)  # closer at each end, where the outline bends most
_BLADE_STEPS = 23
_TWIST_AT_BASE, _TWIST_AT_TIP = (0.2, 1.0), (1.2, 2.8)  # radians
_SCALLOPS, _SCALLOP = 23, 0.16  # how many line each margin, and how deep they are in half-widths

# Meshes, from the source to the farthest LOD.
_FLOAT_GRIDS = (Grid(14, 12), Grid(7, 7), Grid(3, 3))
_STIPE_GRIDS = (Grid(140, 12), Grid(44, 6), Grid(10, 3), Grid(5, 3))
_HOLDFAST_TRIANGLES = (760, 200)


@dataclass(frozen=True)
class Blade:
    """One blade and its float."""

    path: Array  # from the stipe to the tip
    width: float
    twist: Array
    number: int

    @property
    def rise(self) -> float:
        """The height of its node."""
        return float(self.path[0, 1])

    def axes(self, share: Array, t: Array) -> tuple[Array, Array]:
        """Across it and out of its face, as it twists."""
        side, up, _ = (tk.spline(axes, share)[:, None] for axes in tk.frames(self.path))
        angle = tk.mix(self.twist[0], self.twist[1], t)[..., None]
        return side * tk.cos(angle) + up * tk.sin(angle), up * tk.cos(angle) - side * tk.sin(angle)


def _blade_grids(quality: float) -> tuple[Grid, ...]:
    return Grid(rows=72, sides=7), Grid(rows=26 + round(2 * quality), sides=4), Grid(16, 3), Grid(7, 2)


class KelpParameters(RootedParameters):
    size: float = Field(6.0, ge=1.5, le=16.0)
    """Height in metres."""
    palette: Literal["golden", "emerald", "crimson"] = "golden"
    """Its colours."""
    fronds: int = Field(3, ge=1, le=4)
    """How many stipes share the holdfast, and the blades."""
    ruffle: float = Field(0.6, ge=0.0, le=1.0)
    """How wavy the blades' edges are."""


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
        """They splay from the crown, meander, and bow downstream."""
        random, paths, t = self.random("stipes"), [], np.linspace(0, 1, num=40)[:, None]
        start, foot = random.uniform(0, 360), np.array([0, 0.6 * _CROWN, 0])
        for index in range(self.parameters.fronds):
            height = _TALLEST * (1 - _SHORTER * index * random.uniform(0.7, 1.15))
            wander = random.normal(0, _MEANDER, size=(6, 3)) * LEVEL
            meander = tk.spline(wander, t[:, 0]) * np.minimum(3 * t, 1)
            apart = 0.03 + 0.06 * min(index, 1)
            splay = tk.around(start + tk.GOLDEN_DEG * index) * (0.006 + apart * t * (2 - t))
            paths.append(foot + t * (0, height, 0) + splay + meander + _BOW * self.flow * height * t * t)
        return paths

    @cached_property
    def blades(self) -> list[Blade]:
        """They spiral up each stipe, and crowd toward its top."""
        random, blades = self.random("blades"), list[Blade]()
        heights = np.array([stipe[-1, 1] for stipe in self.stipes])
        counts = (_BLADES + _MORE_WHEN_OLD * self.parameters.age) * heights / heights.sum()
        for stipe, count in zip(self.stipes, counts.astype(int), strict=True):
            bearing = random.uniform(0, 360)
            for node in np.linspace(0, 1, count):
                up_the_stipe = _BARE + (1 - _BARE) * node * (1.25 - 0.25 * node)
                bearing += tk.GOLDEN_DEG + random.normal(0, scale=20)
                reach = random.uniform(0.85, 1.15) * float(tk.spline(_BLADE_LENGTH, node))
                steps = self.streaming(tk.around(bearing), node, random) * reach / _BLADE_STEPS
                path = tk.walked(tk.spline(stipe, up_the_stipe), steps)
                hand = random.choice([-1, 1])
                twist = hand * np.array([random.uniform(*_TWIST_AT_BASE), random.uniform(*_TWIST_AT_TIP)])
                blades.append(Blade(path, reach * random.uniform(*_BLADE_WIDTH), twist, len(blades)))
        return blades

    def streaming(self, out: Array, node: float, random: np.random.Generator) -> Array:
        """A blade's headings. The float lifts its base, and the rest streams off downstream in slow waves."""
        s, top = np.linspace(0, 1, _BLADE_STEPS + 1)[:, None], tk.smoothstep(0.85, 1.0, node)
        lift = tk.unit(out * (1 - 0.6 * top) + (0, 0.75, 0))
        buoyancy = random.uniform(0.45, 0.95) - 0.4 * top
        trail = tk.unit(0.4 * out + 1.7 * self.flow + np.multiply(Y, buoyancy))
        aside = tk.unit(np.cross(trail, random.normal(0, 1, size=3)))
        wave = 0.6 * np.sqrt(s) * tk.sin(random.uniform(7, 10) * s + random.uniform(*ANY_PHASE)) * aside
        past_float = tk.smoothstep(0.08, 0.45, s)
        return tk.unit(tk.mix(lift, trail, past_float) + wave)

    def swaying(self, mesh: tk.Mesh, rise: float | Array, beyond: float | Array = 0.0) -> tk.Mesh:
        """Sway follows the distance from the holdfast, so a blade and its stipe never part."""
        distance = np.broadcast_to(rise + beyond, len(mesh.positions))
        sway = tk.sway(distance - _CROWN, flexible_m=0.95, stiffness=1.3)
        return mesh.tagged(sway=sway, phase=np.clip(distance, 0, 1))

    def stipe(self, path: Array, grid: Grid) -> tk.Mesh:
        t = np.linspace(0, 1, grid.rows)
        line, girth = tk.spline(path, t), tk.spline(_STIPE, t)
        if grid in _STIPE_GRIDS[:2]:  # from close by it winds a little, and swells and narrows
            line = line + tk.around(360 * _TURNS * t, _COIL * np.minimum(10 * t, 1))
            girth = girth * (1 + 0.12 * tk.sin(83 * t))
        mesh = tk.sweep(line, girth, grid.sides, up=X)
        return self.swaying(mesh, mesh.positions[:, 1]).painted("stipe")

    def bladder(self, blade: Blade, grid: Grid) -> tk.Mesh:
        """The float, which runs a little way into its blade."""
        t, reach = np.linspace(0, 1, grid.rows), 1.15 * (_FLOAT / tk.arc_lengths(blade.path)[-1])
        mesh = tk.sweep(tk.spline(blade.path, reach * t), tk.spline(_BLADDER, t), grid.sides)
        return self.swaying(mesh, blade.rise, _FLOAT * mesh.attributes["along"]).painted("float")

    def blade(self, blade: Blade, grid: Grid) -> tk.Mesh:
        """A ruffled strap. A torn one is cut short, has a bite out of one side, and ends in a ragged fork."""
        random, reach = self.random(f"blade {blade.number}"), tk.arc_lengths(blade.path)[-1]
        torn = random.random() < 0.7 * self.parameters.damage
        t, across = tk.spline(_BLADE_ROWS, grid.rows)[:, None], np.linspace(-1, 1, grid.sides)
        share = tk.mix(0.9 * _FLOAT / reach, 1.0, t[:, 0])
        width = blade.width * tk.spline(_BLADE_OUTLINE, t * (0.8 if torn else 1.0))
        bite = tk.ridge(t - random.uniform(0.4, 0.9), width=0.09) * (across * random.choice([-1, 1]) > 0)
        offset, lift = width * across * (1 - 0.6 * torn * bite), self.ruffles(t, across, width, random)
        notch = 0.1 * (1 - np.abs(across)) + 0.03 * (1 + across)
        fork = torn * tk.smoothstep(0.7, 1, t) * notch
        side, up = blade.axes(share, t)
        points = tk.spline(blade.path, share[:, None] - fork) + side * offset[..., None] + up * lift[..., None]
        mesh = tk.sheet(points, blade=blade.number, torn=torn, aside=offset / blade.width)
        return self.swaying(mesh, blade.rise, _FLOAT + reach * mesh.attributes["along"]).painted("blade")

    def ruffles(self, t: Array, across: Array, width: Array, random: np.random.Generator) -> Array:
        """How far each place stands out of the blade's plane. A coarse mesh leaves out what it cannot carry."""
        has_waves, has_crimps, cupped = len(t) > 12, len(across) > 4, 0.2
        ruffle = self.parameters.ruffle * (0.96 - 0.5 * self.parameters.ruffle)
        waves = tk.sin(random.uniform(17, 23) * t + 1.2 * np.sign(across) + random.uniform(*ANY_PHASE)) * has_waves
        lift = width * across * across * (cupped + ruffle * waves)
        crimps = 0.22 * ruffle * width * across * across * tk.sin(85 * t + 2 * across)
        return np.asarray(lift + crimps if has_crimps else lift)

    def roots(self) -> Array:
        """The path of each fork of each root."""
        random, roots = self.random("holdfast"), []
        parted, out, height = np.transpose(_ROOT_PATH)
        for bearing in tk.bearings(_ROOTS) + random.normal(0, scale=9, size=_ROOTS):
            for fork in (-_FORK_DEG, _FORK_DEG):
                bearings = bearing + parted * fork + random.normal(0, scale=3, size=len(parted))
                reach = out * random.uniform(0.92, 1.2)
                roots.append(tk.spline(tk.around(bearings, reach, _CROWN * height), _ROOT_STEPS))
        return np.array(roots)

    def holdfast(self) -> tk.Mesh:
        """The roots, welded to their stone and cut off just under the sand."""
        paths, weld, buried = self.roots(), 0.002, -0.006
        girth = np.tile(np.linspace(*_ROOT_GIRTH, _ROOT_STEPS), (len(paths), 1))
        limbs = (
            np.vstack(list(paths[:, :-1])),
            np.vstack(list(paths[:, 1:])),
            girth[:, :-1].ravel(),
            girth[:, 1:].ravel(),
        )
        owners = np.repeat(np.arange(len(paths)), _ROOT_STEPS - 1)

        def stone(p: Array) -> Array:
            return tk.sd_ellipsoid(p, (0, 0, 0), _STONE)

        def field(p: Array) -> Array:
            tangle = tk.sd_limbs(p, *limbs, weld, owners)[0]
            return np.maximum(tk.smooth_min(tangle, stone(p), weld), buried - p[:, 1])

        mesh = tk.isosurface(field, low=(-0.08, -0.01, -0.08), high=(0.08, 0.07, 0.08), voxel_m=0.0016)
        is_root = tk.smoothstep(0.0003, weld, stone(mesh.positions))
        return mesh.tagged(sway=0, phase=0, root=is_root).painted("holdfast")

    def stump(self) -> tk.Mesh:
        """The holdfast, from far away."""
        foot, top = tk.around(tk.bearings(6), radius=0.056, y=-0.005), tk.around(tk.bearings(3), radius=0.015, y=_CROWN)
        return tk.convex([*foot, *top])

    def layout(self) -> tk.Layout:
        size, up_the_stipe = self.parameters.size, {"Cut": 0.08, "Scan": 0.3}
        anchors = [
            tk.Marker.at(verb, size * tk.spline(self.stipes[0], np.array(at))) for verb, at in up_the_stipe.items()
        ]
        return tk.Layout([self.root(radius=0.07)], anchors, sway_m=0.07 * size)

    def design(self, quality: float) -> tk.Design:
        def part(*levels: list[tk.Mesh], last_lod: int = 2) -> tk.Part:
            source, *lods = (tk.join(meshes).scaled(self.parameters.size) for meshes in levels)
            return tk.Part(source, tuple(lods), last_lod)

        holdfast = self.holdfast()
        simplified = ([tk.simplify(replace(holdfast, normals=None), count)[0]] for count in _HOLDFAST_TRIANGLES)
        parts = [
            part(*([self.blade(blade, grid) for blade in self.blades] for grid in _blade_grids(quality))),
            part(*([self.bladder(blade, grid) for blade in self.blades] for grid in _FLOAT_GRIDS), last_lod=1),
            part(*([self.stipe(path, grid) for path in self.stipes] for grid in _STIPE_GRIDS)),
            part([holdfast], *simplified, [self.stump()]),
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
        """Patterns lie in the blade's own plane: along it, across it, and by its number."""
        _, base, middle, edge, _ = _PALETTES[self.parameters.palette]
        along, number, size = t["along"], np.rint(t["blade"]), self.parameters.size
        flat, own = np.column_stack([along, t["aside"], number]), tk.lot(number)
        broad = tk.noise(flat, size_m=(0.25, 1.2, 0.7), seed=self.key("blades"), octaves=3)
        # Corrugations wander down its length. It is thinnest, and so palest, on their crests and at its margins.
        folds = tk.noise(flat + (0.22 * broad)[:, None] * Y, size_m=(0.09, 0.3, 0.7), seed=self.key("folds"))
        wrinkles, rim = 1 - 2.6 * np.abs(folds), np.square(t["across"])
        thinness = 0.2 * along + 0.42 * rim
        colour = tk.ramp(thinness + 0.35 * own + 0.08 * broad + 0.08 * wrinkles, [base, middle, edge])
        paint = tk.Paint(colour, roughness=0.54 + 0.06 * broad, height=0.0012 * size * wrinkles)
        # Its margins are scalloped, and grazers have eaten holes where it is oldest.
        wave = tk.sin(2 * np.pi * _SCALLOPS * along * (0.6 + 0.8 * own) + 5 * broad)
        scallops = wave * (0.3 + 0.7 * np.abs(folds + broad))
        teeth = np.abs(t["across"]) - 1 + _SCALLOP * np.maximum(1.6 + scallops + broad, 0.5) / 2
        bites = tk.cells(flat, size_m=(0.09, 0.75, 0.9), seed=self.key("grazers"))
        gnawed = along * along * (0.2 + 0.7 * self.parameters.damage) * bites.value - bites.distance
        browned = 0.8 * tk.smoothstep(-0.2, -0.05, gnawed)
        paint = self.aged(paint, t, flat, broad).layer(browned, colour=_BITTEN)
        return replace(paint, opacity=0.5 - 8 * np.maximum(teeth, gnawed), substance="frond")

    def aged(self, paint: tk.Paint, t: tk.Texels, flat: Array, broad: Array) -> tk.Paint:
        """A blade rots from its tip, and white crusts settle on it there."""
        along, colonies = t["along"], tk.cells(flat, size_m=(0.07, 0.6, 0.9), seed=self.key("bryozoa"))
        tip = tk.smoothstep(0.78, 1.05, along + 0.12 * broad)
        rot = tip * (0.3 + 0.7 * t["torn"])
        crust = tk.smoothstep(0.3, 0.2, colonies.distance) * (colonies.value < 0.5 * self.parameters.age * along)
        return paint.layer(rot, colour=_ROT, roughness=0.7).layer(0.6 * crust, colour=_BRYOZOA, roughness=0.8)

    def paint_float(self, t: tk.Texels) -> tk.Paint:
        stipe, base, _, _, bladder = _PALETTES[self.parameters.palette]
        colour = tk.ramp(t["along"], [stipe, bladder, bladder, base], stops=(0.15, 0.5, 0.75, 0.95))
        return tk.Paint(colour, roughness=0.42, substance="frond")

    def paint_stipe(self, t: tk.Texels) -> tk.Paint:
        stipe, _, middle, _, _ = _PALETTES[self.parameters.palette]
        fibres = tk.noise(t.position / self.parameters.size, size_m=(0.005, 0.06, 0.005), seed=self.key("fibres"))
        colour = tk.ramp(t["along"] + 0.15 * fibres, [stipe, middle])
        return tk.Paint(colour, roughness=0.4, substance="limestone").tinted(1 + 0.1 * fibres)

    def paint_holdfast(self, t: tk.Texels) -> tk.Paint:
        stipe, _, _, _, bladder = _PALETTES[self.parameters.palette]
        blotch_m, height = 0.02 * self.parameters.size, t.position[:, 1] / (_CROWN * self.parameters.size)
        roots = tk.Paint(tk.ramp(height, [bladder, stipe], stops=(-0.4, 0.9)), roughness=0.5)
        crusts = tk.cells(t.position, blotch_m, self.key("crust"))
        stone = tk.Paint(tk.ramp(0.7 * crusts.value + 0.4 * crusts.distance, _STONE_COLOURS), roughness=0.8)
        return stone.under(tk.mottled(roots, t, blotch_m), t["root"])
