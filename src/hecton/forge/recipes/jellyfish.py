"""A sea nettle."""

from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array, X, Y, Z


class Palette(NamedTuple):
    bell: str
    stripes: str
    arms: str
    glow: str


class Bell(NamedTuple):
    radius: float
    height: float


_PALETTES = {
    "amber": Palette("#b86828", "#701810", "#c88484", "#f07830"),
    "moon": Palette("#b0d4f4", "#6858c8", "#e8e0fc", "#58c8ff"),
    "rose": Palette("#f8b0d0", "#a82070", "#ffe4f0", "#ff58b0"),
}
_STRIPE_GLOW, _ARM_HEM = "#200808", "#e8d8d8"
_LEVEL = (1, 0, 1)

# The bell. Lengths are shares of `size`.
_SMALLEST, _LARGEST = Bell(radius=0.17, height=0.1), Bell(radius=0.24, height=0.16)
_CROWN = 1.25
_BELL = (  # its profile, as shares of its radius and its height
    (0, _CROWN),
    (0.36, 1.19),
    (0.67, 0.96),
    (0.88, 0.6),
    (0.97, 0.22),
    (1.0, -0.04),  # the widest
    (0.93, -0.24),  # the margin
)
_LAPPETS, _GONADS = 16, 4
_MARGIN_SWAY = 0.15
_SQUEEZE = (-0.16, 0.06, -0.16)  # how a pulse changes the margin's scale

# What trails from it.
_ARMS, _ARM_LENGTH, _ARM_TWIST_DEG = 4, (0.6, 0.85), 480
_ARM_HALF_WIDTH, _ARM_OUTLINE = 0.045, (0.35, 1.0, 1.0, 0.75, 0.45, 0.08)  # from its root to its tip
_TENTACLES, _TENTACLE_LENGTH, _TENTACLE_GIRTH = 24, (0.45, 0.86), (0.0026, 0.0011)
_TRAIL = (0.05, 0.25, 0.45, 0.65)  # how far below the bell each joint is

# Each part's detail at the three LODs.
_GONAD_RINGS, _TENTACLE_RINGS = (28, 8, 5), (36, 13, 6)
_ARM_GRIDS = ((170, 7), (70, 3), (16, 3))  # rows and columns
_BELL_GRIDS, _LINING_GRIDS = ((17, 128), (9, 32), (5, 16)), ((10, 64), (6, 24), (3, 8))  # rows and sides


class JellyfishParameters(tk.Parameters):
    size: float = Field(1.4, ge=0.3, le=5.0)
    """Length in metres, from the top of its bell to the ends of its tentacles. It swims toward +Y."""
    palette: Literal["amber", "moon", "rose"] = "amber"
    """Its colours."""
    glow: float = Field(0.6, ge=0.0, le=1.0)
    """How brightly its rim and its organs shine."""


def _lappet_angle(t: tk.Texels) -> Array:
    """It gains pi across each lappet."""
    return np.asarray(tk.atan2(t.position[:, 2], t.position[:, 0]) * _LAPPETS / 2)


class Jellyfish(tk.Recipe[JellyfishParameters]):
    """A sheer, striped bell that pulses, with frilled arms and long tentacles."""

    name = "jellyfish"
    family = "fauna"

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        is_slight = size < 2.2
        return tk.Declaration(
            "fauna", size, thin=True, cells_across=2 if is_slight else 1, ceilings=(21000, 5000, 1500)
        )

    @cached_property
    def bell(self) -> Bell:
        return Bell(*self.random("bell").uniform(_SMALLEST, _LARGEST).tolist())

    def dome(self, rows: int, sides: int, is_lining: bool = False) -> tk.Mesh:
        """Its margin is scalloped into lappets, and waves as the last pulse left it."""
        t, bearings = np.linspace(0, 1, rows)[:, None], np.arange(sides) * 360 / sides
        out, y = tk.spline(_BELL, rows).T[..., None]
        lappets = np.abs(tk.sin(np.radians(bearings) * _LAPPETS / 2)) * tk.smoothstep(0.35, 1.0, t)
        wave = tk.noise(tk.around(bearings), size_m=0.9, seed=self.key("margin")) * t * t * t
        narrower, lower = 1 - 0.14 * is_lining, 1 - 0.3 * is_lining
        swell, droop = 1 + 0.06 * lappets + 0.13 * wave, 0 if is_lining else 0.16 * lappets * t * t * t
        out, y = out * swell * narrower, y * lower - droop + 0.22 * wave

        mesh = replace(tk.loft(tk.around(bearings, self.bell.radius * out, self.bell.height * y), caps=False), uv=None)
        along = mesh.attributes["along"]
        mesh = tk.weighted(mesh.tagged(sway=_MARGIN_SWAY * along), "bell")
        return tk.weighted(mesh, "margin", tk.smoothstep(0.2, 1.0, along)).painted("lining" if is_lining else "bell")

    def trailing(self, mesh: tk.Mesh, root: str) -> tk.Mesh:
        """Hung from the joint `root`, and carried by the trail below that."""
        below = -mesh.positions[:, 1]
        stations = {root: 0.0} | {f"trail{n}": depth + 0.2 for n, depth in enumerate(_TRAIL)}
        sway = _MARGIN_SWAY + (1 - _MARGIN_SWAY) * tk.sway(below, flexible_m=0.8)
        return tk.skin_along(mesh, below, stations).tagged(sway=sway)

    def strand(self, name: str, start: Array, long: float, rows: int) -> Array:
        """The path of an arm or a tentacle. Each pulse has sent one wave down them all, and each strays from it."""
        t, own = np.linspace(0, 1, rows)[:, None], self.random(name)
        lean, swing = self.random("lean").normal(scale=0.06, size=(2, 3)) * _LEVEL
        stray = tk.spline(own.normal(scale=0.035, size=(4, 3)) * _LEVEL, rows) * t
        reach, phase = 0.02 * tk.unit(start * _LEVEL) + 0.5 * swing, own.uniform(0, high=1.5)
        wave = reach * t * tk.sin(11 * long * t + phase)
        gathered = 1 - 0.45 * tk.smoothstep(-0.1, 0.7, t) * _LEVEL
        return np.asarray(start * gathered - t * (0, long, 0) + (stray + wave) + 2 * lean * t * t)

    def arm(self, number: int, rows: int, columns: int) -> tk.Mesh:
        """A curtain that spirals down. Its hems are far longer than its middle, so they fall in deep ruffles."""
        t, across, bearing = np.linspace(0, 1, rows)[:, None], np.linspace(-1, 1, columns), 360 * number / _ARMS
        root = tk.around(bearing, radius=0.04, y=0.6 * self.bell.height)
        path = self.strand(f"arm path {number}", root, self.random(f"arm {number}").uniform(*_ARM_LENGTH), rows)
        path += tk.around(bearing, radius=0.07) * np.sqrt(t)
        twist = bearing + _ARM_TWIST_DEG * t[:, 0]
        side, ahead = tk.around(twist)[:, None], tk.around(twist + 90)[:, None]

        width, is_fine_enough = _ARM_HALF_WIDTH * tk.spline(_ARM_OUTLINE, t) * across, rows > 60
        uneven, hems_out_of_step = 5 * tk.sin(17 * t + number), 1.5 * np.sign(across)
        folds, slack = (95 * t + uneven + hems_out_of_step) * is_fine_enough, np.abs(width * across)
        ruffle, sag = slack * (0.3 + 0.5 * tk.sin(folds)), 0.12 * slack * tk.sin(2 * folds)
        grid = path[:, None] + side * width[..., None] + ahead * ruffle[..., None]
        grid[..., 1] += sag
        return self.trailing(tk.sheet(grid), "bell").painted("arm")

    def tentacle(self, number: int, rows: int) -> tk.Mesh:
        root = tk.around(360 * number / _TENTACLES, radius=0.88 * self.bell.radius, y=0.15 * self.bell.height)
        path = self.strand(f"tentacle {number}", root, self.random(f"long {number}").uniform(*_TENTACLE_LENGTH), rows)
        bolder_from_afar = 1.4 if rows == _TENTACLE_RINGS[-1] else 1
        girth = np.linspace(*_TENTACLE_GIRTH, rows) * bolder_from_afar
        return self.trailing(tk.sweep(path, girth, sides=3, up=X), "margin").painted("tentacle")

    def gonads(self, rings: int) -> tk.Mesh:
        """Four horseshoes, which show through the bell."""
        (radius, height), half_arc_deg, off_centre = self.bell, 140, 0.36
        curl = tk.around(np.linspace(-half_arc_deg, half_arc_deg, rings), radius=0.17 * radius, y=0.62 * height)
        taper = np.sqrt(tk.sin(np.linspace(0.1, 3.04, rings)))
        lumps = 1 + 0.3 * tk.sin(2.1 * np.arange(rings))
        girth = 0.055 * taper * lumps
        one = tk.sweep(np.add(curl, (off_centre * radius, 0, 0)), radius * girth, sides=min(rings // 2 + 1, 6))
        clover = tk.join(one.turned(Y, 360 * number / _GONADS) for number in range(_GONADS))
        return tk.weighted(clover, "bell").tagged(sway=0).painted("gonad")

    def pulse(self, name: str, seconds: float, effort: float) -> tk.Clip:
        """The margin snaps in and opens slowly, and a wave runs down the trail."""
        trail = [f"trail{n}" for n in range(len(_TRAIL))]
        clip = tk.clip(name, seconds, lambda t: tk.undulation(t, trail, degrees=7 * effort, axis=(1, 0, 0.4)))
        time = np.linspace(0, 1, clip.keys)[:, None]
        squeeze = effort * tk.smoothstep(0.0, 0.25, time) * tk.smoothstep(1.0, 0.3, time)
        return replace(clip, scales={"margin": 1 + squeeze * _SQUEEZE}, stride_m=0.3 * self.parameters.size)

    def layout(self) -> tk.Layout:
        size, (radius, height) = self.parameters.size, self.bell
        joints = [tk.Joint("bell", (0, 0, 0)), tk.Joint("margin", (0, height * size, 0), "bell")]
        return tk.Layout(
            [tk.Collider.sphere("Bell", centre=(0, 0.3 * height * size, 0), radius=radius * size, parent="bell")],
            [tk.Marker.at("Scan", (0, _CROWN * height * size, 0), outward=Y, up=Z, parent="bell")],
            joints=joints + tk.chain("trail", np.outer(_TRAIL, (0, -size, 0)), "bell"),
            clips=[
                self.pulse("swim", seconds=2.4, effort=1.0),
                self.pulse("idle", seconds=4.0, effort=0.5),
                self.pulse("flee", seconds=1.2, effort=1.3),
            ],
            sway_m=0.04 * size,
        )

    def design(self, quality: float) -> tk.Design:
        def part(*levels: tk.Mesh) -> tk.Part:
            phased = (mesh.tagged(phase=np.clip(0.2 - mesh.positions[:, 1], 0, 1)) for mesh in levels)
            return tk.Part.clean(*(mesh.scaled(self.parameters.size) for mesh in phased))

        parts = [  # from the inside out, which is the order that they blend in
            part(*map(self.gonads, _GONAD_RINGS)),
            part(*(tk.join(self.arm(n, *grid) for n in range(_ARMS)) for grid in _ARM_GRIDS)),
            part(*(tk.join(self.tentacle(n, rows) for n in range(_TENTACLES)) for rows in _TENTACLE_RINGS)),
            part(*(self.dome(*grid, is_lining=True) for grid in _LINING_GRIDS)),
            part(*(self.dome(*grid) for grid in _BELL_GRIDS)),
        ]
        painters = {
            "bell": self.paint_bell,
            "lining": self.paint_lining,
            "arm": self.paint_arm,
            "tentacle": self.paint_tentacle,
            "gonad": self.paint_gonad,
        }
        surfaces = {name: tk.Surface(painter, "sheer") for name, painter in painters.items()}
        return tk.Design(parts, surfaces, occlusion_reach_m=0.02 * self.parameters.size)

    def tissue(self, colour: Array | str, glow: Array | float, opacity: Array | float) -> tk.Paint:
        light = tk.rgb(self.palette.glow) * self.parameters.glow * np.asarray(glow)[..., None]
        return tk.Paint(colour, roughness=0.22, emission=light, opacity=opacity, substance="frond")

    def paint_bell(self, t: tk.Texels) -> tk.Paint:
        """A stripe widens down each furrow between its lappets."""
        colours, size, out = self.palette, self.parameters.size, t["along"]
        from_furrow = np.abs(tk.sin(_lappet_angle(t))) + 0.1 * tk.noise(t.position, size_m=0.015 * size, seed=self.seed)
        stripe = tk.smoothstep(0.55 * out, 0.25 * out, from_furrow) * tk.smoothstep(0.15, 0.35, out)
        warts = tk.smoothstep(0.28, 0.15, tk.cells(t.position, size_m=0.014 * size, seed=self.key("warts")).distance)
        rim = tk.smoothstep(0.88, 0.98, out)
        dense = np.maximum(stripe, rim)
        paint = self.tissue(colours.bell, glow=0.3 + 0.5 * rim + 0.4 * warts, opacity=0.06 + 0.3 * dense + 0.25 * warts)
        return paint.layer(stripe, colour=colours.stripes, emission=_STRIPE_GLOW).layer(warts, colour=colours.arms)

    def paint_lining(self, t: tk.Texels) -> tk.Paint:
        """Canals that fork toward the margin, and rings of muscle."""
        out = t["along"]
        fork = 0.55 * tk.smoothstep(0.45, 1.0, out)
        canals = tk.ridge(np.abs(tk.cos(_lappet_angle(t))) - fork, width=0.14)
        muscle = 0.25 * tk.smoothstep(0.6, 0.9, out) * (1 + tk.sin(120 * out))
        veins = canals + muscle
        return self.tissue(self.palette.arms, glow=0.35 + 0.5 * veins, opacity=0.03 + 0.25 * veins)

    def paint_arm(self, t: tk.Texels) -> tk.Paint:
        lace = 0.08 * tk.noise(t.position, size_m=0.008 * self.parameters.size, seed=self.key("lace"))
        edge = np.abs(t["across"]) + lace
        colour = tk.ramp(edge, [self.palette.stripes, self.palette.arms, _ARM_HEM])
        hem = tk.smoothstep(0.72, 0.95, edge)
        return self.tissue(colour, glow=0.3 + 0.3 * hem, opacity=0.3 + 0.1 * edge + 0.4 * hem)

    def paint_tentacle(self, t: tk.Texels) -> tk.Paint:
        beads = tk.sin(90 * t["along"])
        return self.tissue(self.palette.stripes, glow=0.45 + 0.08 * beads, opacity=0.42 - 0.3 * t["along"])

    def paint_gonad(self, t: tk.Texels) -> tk.Paint:
        beads = tk.sin(60 * t["along"])
        return self.tissue(self.palette.stripes, glow=0.6 + 0.2 * beads, opacity=0.45)
