"""A sea nettle."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_PALETTES = {  # bell, stripes, arms, glow
    "amber": ("#b86828", "#701810", "#c88484", "#f07830"),
    "moon": ("#b0d4f4", "#6858c8", "#e8e0fc", "#58c8ff"),
    "rose": ("#f8b0d0", "#a82070", "#ffe4f0", "#ff58b0"),
}
_LAPPETS, _ARMS, _TENTACLES = 16, 4, 24
_BELL = ((0, 1.25), (0.36, 1.19), (0.67, 0.96), (0.88, 0.6), (0.97, 0.22), (1.0, -0.04), (0.93, -0.24))
"""Its radius and height, from the crown to the margin."""
_TRAIL = (0.05, 0.25, 0.45, 0.65)
"""How far below the bell each joint of its trail is."""
_PULSES = {"swim": (2.4, 1.0), "idle": (4.0, 0.5), "flee": (1.2, 1.3)}
"""Each clip's seconds and effort."""


class JellyfishParameters(tk.Parameters):
    size: float = Field(1.4, ge=0.3, le=5.0)
    """Length in metres, from the top of its bell to the ends of its tentacles. It swims toward +Y."""
    palette: Literal["amber", "moon", "rose"] = "amber"
    """Its colours."""
    glow: float = Field(0.6, ge=0.0, le=1.0)
    """How brightly its rim and its organs shine."""


class Jellyfish(tk.Recipe[JellyfishParameters]):
    """A sheer, striped bell that pulses, with frilled arms and long tentacles."""

    name = "jellyfish"
    family = "fauna"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration(
            "fauna", size, thin=True, cells_across=2 if size < 2.2 else 1, ceilings=(21000, 5000, 1500)
        )

    @cached_property
    def bell(self) -> tuple[float, float]:
        """Its radius and its height."""
        radius, height = self.random("bell").uniform((0.17, 0.1), (0.24, 0.16))
        return float(radius), float(height)

    def dome(self, rows: int, sides: int, inset: float = 0.0) -> tk.Mesh:
        """Its margin is scalloped into lappets, and waves as the last pulse left it. `inset` gives its lining."""
        (radius, height), t = self.bell, np.linspace(0, 1, rows)[:, None]
        bearings, (out, y) = np.arange(sides) * 360 / sides, tk.spline(_BELL, rows).T[..., None]
        lappets = np.abs(tk.sin(np.radians(bearings) * _LAPPETS / 2)) * tk.smoothstep(0.35, 1.0, t)
        wave = tk.noise(tk.around(bearings), 0.9, self.key("margin")) * t * t * t
        out = out * (1 + 0.06 * lappets + 0.13 * wave) * (1 - 0.14 * inset)
        y = y * (1 - 0.3 * inset) - 0.16 * lappets * t * t * t * (1 - inset) + 0.22 * wave
        mesh = replace(tk.loft(tk.around(bearings, radius * out, height * y), caps=False), uv=None)
        mesh = mesh.tagged(sway=0.15 * mesh.attributes["along"])
        mesh = tk.weighted(tk.weighted(mesh, "bell"), "margin", tk.smoothstep(0.2, 1.0, mesh.attributes["along"]))
        return mesh.painted("lining" if inset else "bell")

    def trailing(self, mesh: tk.Mesh, root: str) -> tk.Mesh:
        below = -mesh.positions[:, 1]
        stations = {root: 0.0} | {f"trail{n}": depth + 0.2 for n, depth in enumerate(_TRAIL)}
        return tk.skin_along(mesh, below, stations).tagged(sway=0.15 + 0.85 * tk.sway(below, 0.8))

    def strand(self, name: str, start: Array, long: float, rows: int) -> Array:
        t = np.linspace(0, 1, rows)[:, None]
        own, (lean, swing) = self.random(name), self.random("lean").normal(0, 0.06, (2, 3)) * (1, 0, 1)
        # Each pulse has sent one long wave down them all, and each strays from it a little.
        drift = tk.spline(own.normal(0, 0.035, (4, 3)) * (1, 0, 1), rows) * t
        drift += (0.02 * tk.unit(start * (1, 0, 1)) + 0.5 * swing) * t * tk.sin(11 * long * t + own.uniform(0, 1.5))
        gathered = 1 - 0.45 * tk.smoothstep(-0.1, 0.7, t) * (1, 0, 1)
        return np.asarray(start * gathered - t * (0, long, 0) + drift + 2 * lean * t * t)

    def arm(self, number: int, rows: int, columns: int) -> tk.Mesh:
        """A curtain that spirals down. Its hems are far longer than its middle, so they fall in deep ruffles."""
        t, across = np.linspace(0, 1, rows)[:, None], np.linspace(-1, 1, columns)
        long = self.random(f"arm {number}").uniform(0.6, 0.85)
        path = self.strand(f"arm path {number}", tk.around(360 * number / _ARMS, 0.04, 0.6 * self.bell[1]), long, rows)
        path += tk.around(360 * number / _ARMS, 0.07) * np.sqrt(t)
        side, ahead = (tk.around(90 * number + 480 * t[:, 0] + turn)[:, None] for turn in (0, 90))
        width = 0.045 * tk.spline([0.35, 1.0, 1.0, 0.75, 0.45, 0.08], t) * across
        folds = (95 * t + 5 * tk.sin(17 * t + number) + 1.5 * np.sign(across)) * (rows > 60)
        ruffle = np.abs(width * across) * (0.3 + 0.5 * tk.sin(folds))
        grid = path[:, None] + side * width[..., None] + ahead * ruffle[..., None]
        grid[..., 1] += 0.12 * np.abs(width * across) * tk.sin(2 * folds)
        return self.trailing(tk.sheet(grid), "bell").painted("arm")

    def tentacle(self, number: int, rows: int) -> tk.Mesh:
        start = tk.around(360 * number / _TENTACLES, 0.88 * self.bell[0], 0.15 * self.bell[1])
        path = self.strand(f"tentacle {number}", start, self.random(f"long {number}").uniform(0.45, 0.86), rows)
        girth = np.linspace(0.0026, 0.0011, rows) * (1 if rows > 10 else 1.4)
        return self.trailing(tk.sweep(path, girth, 3, up=(1, 0, 0)), "margin").painted("tentacle")

    def gonads(self, sides: int) -> tk.Mesh:
        """Four horseshoes, which show through the bell."""
        radius, height = self.bell
        curl = tk.around(np.linspace(-140, 140, sides), 0.17 * radius, 0.62 * height) + np.array([0.36 * radius, 0, 0])
        girth = 0.055 * np.sqrt(tk.sin(np.linspace(0.1, 3.04, sides))) * (1 + 0.3 * tk.sin(2.1 * np.arange(sides)))
        one = tk.sweep(curl, radius * girth, min(sides // 2 + 1, 6))
        return (
            tk.weighted(tk.join(one.turned((0, 1, 0), 90 * n) for n in range(4)), "bell")
            .tagged(sway=0)
            .painted("gonad")
        )

    def pulse(self, name: str, seconds: float, effort: float) -> tk.Clip:
        """The margin snaps in and opens slowly, and a wave runs down the trail."""
        trail = [f"trail{n}" for n in range(len(_TRAIL))]
        clip = tk.clip(name, seconds, lambda t: tk.undulation(t, trail, 7 * effort, (1, 0, 0.4)))
        time = np.linspace(0, 1, clip.keys)[:, None]
        squeeze = effort * tk.smoothstep(0.0, 0.25, time) * tk.smoothstep(1.0, 0.3, time)
        return replace(clip, scales={"margin": 1 + squeeze * (-0.16, 0.06, -0.16)}, stride_m=0.3 * self.parameters.size)

    def layout(self) -> tk.Layout:
        size, (radius, height) = self.parameters.size, self.bell
        joints = [tk.Joint("bell", (0, 0, 0)), tk.Joint("margin", (0, height * size, 0), "bell")]
        return tk.Layout(
            [tk.Collider.sphere("Bell", (0, 0.3 * height * size, 0), radius * size, parent="bell")],
            [tk.Marker.at("Scan", (0, 1.25 * height * size, 0), (0, 1, 0), (0, 0, 1), parent="bell")],
            joints=joints + tk.chain("trail", np.outer(_TRAIL, (0, -size, 0)), "bell"),
            clips=[self.pulse(name, *pace) for name, pace in _PULSES.items()],
            sway_m=0.04 * size,
        )

    def design(self, quality: float) -> tk.Design:
        def part(*levels: tk.Mesh) -> tk.Part:
            phased = (mesh.tagged(phase=np.clip(0.2 - mesh.positions[:, 1], 0, 1)) for mesh in levels)
            return tk.Part.clean(*(mesh.scaled(self.parameters.size) for mesh in phased))

        parts = [  # from the inside out, which is the order that they blend in
            part(*map(self.gonads, (28, 8, 5))),
            part(*(tk.join(self.arm(n, *grid) for n in range(_ARMS)) for grid in ((170, 7), (70, 3), (16, 3)))),
            part(*(tk.join(self.tentacle(n, rows) for n in range(_TENTACLES)) for rows in (36, 13, 6))),
            part(*(self.dome(*grid, 1.0) for grid in ((10, 64), (6, 24), (3, 8)))),
            part(*(self.dome(*grid) for grid in ((17, 128), (9, 32), (5, 16)))),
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
        light = tk.rgb(_PALETTES[self.parameters.palette][3]) * self.parameters.glow * np.asarray(glow)[..., None]
        return tk.Paint(colour, 0.22, emission=light, opacity=opacity, substance="frond")

    def paint_bell(self, t: tk.Texels) -> tk.Paint:
        bell, stripes, arms, _ = _PALETTES[self.parameters.palette]
        out, bearing = t["along"], tk.atan2(t.position[:, 2], t.position[:, 0])
        wedge = np.abs(tk.sin(bearing * _LAPPETS / 2)) + 0.1 * tk.noise(
            t.position, 0.015 * self.parameters.size, self.seed
        )
        stripe = tk.smoothstep(0.55 * out, 0.25 * out, wedge) * tk.smoothstep(0.15, 0.35, out)
        warts = tk.smoothstep(
            0.28, 0.15, tk.cells(t.position, 0.014 * self.parameters.size, self.key("warts")).distance
        )
        rim = tk.smoothstep(0.88, 0.98, out)
        paint = self.tissue(bell, 0.3 + 0.5 * rim + 0.4 * warts, 0.06 + 0.3 * np.maximum(stripe, rim) + 0.25 * warts)
        return paint.layer(stripe, colour=stripes, emission="#200808").layer(warts, colour=arms)

    def paint_lining(self, t: tk.Texels) -> tk.Paint:
        """Canals that fork toward the margin, and rings of muscle."""
        out, turn = t["along"], tk.atan2(t.position[:, 2], t.position[:, 0]) * _LAPPETS / 2
        forks = np.abs(np.abs(tk.cos(turn)) - 0.55 * tk.smoothstep(0.45, 1.0, out))
        veins = tk.smoothstep(0.14, 0.0, forks) + 0.25 * tk.smoothstep(0.6, 0.9, out) * (1 + tk.sin(120 * out))
        return self.tissue(_PALETTES[self.parameters.palette][2], 0.35 + 0.5 * veins, 0.03 + 0.25 * veins)

    def paint_arm(self, t: tk.Texels) -> tk.Paint:
        _, stripes, arms, _ = _PALETTES[self.parameters.palette]
        edge = np.abs(t["across"]) + 0.08 * tk.noise(t.position, 0.008 * self.parameters.size, self.key("lace"))
        hem = tk.smoothstep(0.72, 0.95, edge)
        return self.tissue(tk.ramp(edge, [stripes, arms, "#e8d8d8"]), 0.3 + 0.3 * hem, 0.3 + 0.1 * edge + 0.4 * hem)

    def paint_tentacle(self, t: tk.Texels) -> tk.Paint:
        return self.tissue(
            _PALETTES[self.parameters.palette][1], 0.45 + 0.08 * tk.sin(90 * t["along"]), 0.42 - 0.3 * t["along"]
        )

    def paint_gonad(self, t: tk.Texels) -> tk.Paint:
        return self.tissue(_PALETTES[self.parameters.palette][1], 0.6 + 0.2 * tk.sin(60 * t["along"]), 0.45)
