"""A sea anemone that draws its prey in with glowing tentacles."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import Rooted, RootedParameters
from hecton.forge.recipes.stone.forms import around
from hecton.forge.toolkit import Array

_PALETTES = {  # foot, column, disc, tentacle, light
    "aurora": ("#4c3448", "#8c4460", "#f2a03c", "#7450b0", "#48f5e0"),
    "ember": ("#4c1418", "#d8401c", "#ffd86a", "#f2703a", "#ffe05a"),
    "venom": ("#23245a", "#6a3cc0", "#e85aa8", "#1ea088", "#b4ff48"),
}
_WHORLS = ((24, 0.185, 8.0, 0.36), (20, 0.16, 34.0, 0.35), (15, 0.13, 56.0, 0.29), (9, 0.1, 68.0, 0.18))
"""Each whorl's count, radius, elevation in degrees and length."""
_PROFILE = (  # radius and height, from under the foot to the bottom of the mouth
    (0.0, -0.03), (0.22, -0.03), (0.2, -0.002), (0.155, 0.05), (0.14, 0.13), (0.128, 0.21), (0.155, 0.28), (0.2, 0.325),
    (0.195, 0.355), (0.14, 0.362), (0.08, 0.352), (0.045, 0.375), (0.022, 0.372), (0.0, 0.33),
)  # fmt: skip


class GlowAnemoneParameters(RootedParameters):
    size: float = Field(0.8, ge=0.2, le=2.5)
    """Width across the tentacles, in metres."""
    palette: Literal["aurora", "ember", "venom"] = "aurora"
    """Its colours, and that of its light."""
    glow: float = Field(0.8, ge=0.0, le=1.0)
    """How brightly its tips shine."""


class GlowAnemone(Rooted[GlowAnemoneParameters]):
    """A warty column, a striped oral disc and four whorls of tapering tentacles."""

    name = "glow_anemone"
    family = "flora"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora_cluster", size, thin=True, cells_across=1 if size > 1.1 else 2)

    def posture(self, p: Array) -> Array:
        """Stretches the column, and bows it downstream."""
        random = self.random("posture")
        tall, lean = (
            random.uniform(0.75, 1.2) + 0.3 * self.parameters.age,
            self.flow + random.normal(0, 0.22, 3) * (1, 0, 1),
        )
        up = np.clip(p[..., 1] / 0.34, 0, 1)
        bowed = tk.rotate(
            p - up[..., None] * (0, 0.34, 0), tk.turn(np.cross((0, 1, 0), lean) + 1e-9, 26 * tk.length(lean) * up)
        )
        return np.asarray(bowed + up[..., None] * ((0, 0.34 * tall, 0) + 0.1 * lean * up[..., None]))

    def column(self, rows: int, sides: int) -> tk.Mesh:
        t, bearings = np.linspace(0, 1, rows), np.arange(sides) * 360 / sides
        radius, y = np.maximum(tk.spline(_PROFILE, t), (0, -0.03)).T[..., None]
        ring = around(bearings)
        foot = tk.smoothstep(0.06, -0.02, y) * (0.1 + 0.14 * tk.noise(ring, 0.9, self.key("foot")))
        pleats = 0.035 * tk.cos(np.radians(12 * bearings)) * tk.smoothstep(0.62, 0.5, t)[:, None]
        slit = 0.3 * tk.smoothstep(0.78, 0.9, t)[:, None] * tk.cos(np.radians(2 * bearings))
        skin = ring + t[:, None, None] * (0, 5, 0)
        slump = tk.smoothstep(0.55, 0.4, t)[:, None] * (
            0.08 + 0.13 * tk.noise(skin, (1.1, 0.55, 1.1), self.key("slump"))
        )
        rolls = np.abs(tk.sin(26 * t[:, None] + 1.3 * tk.noise(ring, 0.9, self.key("rolls"))))
        rolls *= 0.11 * (t < 0.56)[:, None]
        rings = around(bearings, radius.round(9) * (1 + foot + pleats + slit + slump + rolls), y)
        return tk.loft(self.posture(rings), span=t, sway=0.2 * tk.sway(y[:, 0] - 0.03, 0.32), phase=0).painted("column")

    @cached_property
    def tentacles(self) -> list[Array]:
        random, paths, s = self.random("tentacles"), [], np.linspace(0, 1, 16)[:, None]
        for count, radius, elevation, reach in _WHORLS:
            for bearing in (np.arange(count) + random.uniform(-0.25, 0.25, count) + random.random()) * 360 / count:
                rise = np.radians(elevation + random.normal(0, 7))
                start, aim = self.posture(around(bearing, radius + np.array([0, 0.05]), 0.34))
                heading = tk.unit(aim - start) * tk.cos(rise) + np.array([0, 1, 0]) * tk.sin(rise)
                curl = tk.spline(random.normal(0, 0.33, (4, 3)), s[:, 0]) + np.array([0, 0.8, 0]) * tk.cos(
                    rise
                ) * tk.sin(5.5 * s + random.uniform(0, 1.5))
                nipped = 0.55 if random.random() < 0.2 * self.parameters.damage else 1.0
                steps = (
                    tk.unit(heading + s * (1.9 * curl + 1.2 * self.flow))
                    * nipped
                    * reach
                    * random.uniform(0.8, 1.3)
                    / 15
                )
                paths.append(start + np.cumsum(steps, axis=0) - steps[0])
        return paths

    def tentacle(self, number: int, t: Array, sides: int, swell: float = 1.0) -> tk.Mesh:
        stations = (0, 0.2, 0.5, 0.76, 0.87, 0.945, 0.975, 0.993, 1)
        girth = np.interp(t, stations, (23, 18, 12.5, 8.5, 7, 6.5, 5.5, 3.5, 0)) / 1000
        if sides == 3:
            girth[0] = 0
        path = tk.spline(self.tentacles[number], t)
        mesh = tk.sweep(path, swell * girth, sides, span=t, sway=0.2 + 0.8 * tk.sway(t, 1.0), phase=number * 0.618 % 1)
        return mesh.painted("tentacle")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        mouth = self.posture(np.array([0, 0.37, 0])) * size
        sting = tk.Collider.sphere("Sting", mouth, 0.42 * size, trigger=True)
        anchors = [
            tk.Marker.at("Scan", mouth, (0, 1, 0), (0, 0, 1)),
            tk.Marker.at("Cut", self.posture(np.array([0, 0.1, 0.12])) * size),
        ]
        return tk.Layout(
            [self.root(0.22), sting],
            anchors,
            [tk.Marker.at("Light", mouth + np.array([0, 0.2 * size, 0]))],
            sway_m=0.08 * size,
        )

    def design(self, quality: float) -> tk.Design:
        size, numbers = self.parameters.size, range(len(self.tentacles))
        near = np.array([0, 0.2, 0.36, 0.5, 0.63, 0.76, 0.87, 0.945, 0.975, 0.993, 1])
        crowns = [
            [self.tentacle(n, np.sqrt(np.linspace(0, 1, 28)), 14) for n in numbers],
            [self.tentacle(n, near, 7) for n in numbers],
            [self.tentacle(n, np.array([0, 0.27, 0.52, 0.75, 0.92, 1]), 5, 1.08) for n in numbers],
            [self.tentacle(n, np.array([0, 0.35, 0.8, 1] if n < 36 else [0, 0.55, 1]), 3, 1.65) for n in numbers],
        ]
        near_column = self.column(42 + round(4 * quality), 48)
        columns = [
            self.column(90, 120),
            near_column,
            *(tk.simplify(replace(near_column, uv=None), count)[0] for count in (500, 72)),
        ]
        levels = ([tk.join(crown).scaled(size) for crown in crowns], [column.scaled(size) for column in columns])
        parts = [tk.Part(source, tuple(lods)) for source, *lods in levels]
        return tk.Design(
            parts, {"column": self.paint_column, "tentacle": self.paint_tentacle}, occlusion_reach_m=0.1 * size
        )

    def paint_column(self, t: tk.Texels) -> tk.Paint:
        foot, column, disc, tentacle, light = _PALETTES[self.parameters.palette]
        size, span = self.parameters.size, t["span"]
        bearing, broad = (
            tk.atan2(t["around"][:, 1], t["around"][:, 0]),
            tk.noise(t.position / size, 0.06, self.key("tone"), 3),
        )
        warts = tk.cells(t.position / size, (0.028, 0.032, 0.028), self.key("warts"))
        wart = tk.smoothstep(0.35 + (0.2 + 0.4 * span) * warts.value, 0.1, warts.distance) * tk.smoothstep(
            0.05, 0.2, span
        )
        wrinkles = tk.sin(190 * span + 4 * broad) * (span < 0.55)
        paint = tk.Paint(
            tk.ramp(span + 0.04 * broad, [foot, column, tentacle], (0.14, 0.4, 0.62)),
            0.68 + 0.08 * broad,
            substance="frond",
        )
        veins = tk.noise(np.column_stack([t["around"], span]), (0.07, 0.07, 0.35), self.key("veins"), 2)
        paint = paint.tinted(1 + 0.07 * veins + 0.15 * broad + 0.3 * t.curvature)
        paint = paint.layer(0.4 * wart * wart, colour=disc, roughness=0.45).raised(
            size * (0.008 * wart + 0.0004 * wrinkles * tk.smoothstep(0.12, 0.25, span))
        )
        rays = tk.sin(24 * bearing)
        face = tk.ramp(
            span + 0.025 * rays,
            [tentacle, column, disc, disc, "#ffe8dc", "#30081c"],
            (0.64, 0.7, 0.76, 0.84, 0.9, 0.96),
        )
        paint = paint.under(tk.Paint(face, 0.3, height=0.0012 * size * rays), tk.smoothstep(0.6, 0.66, span))
        lit = tk.smoothstep(0.7, 1, rays) * tk.smoothstep(0.05, 0.0, np.abs(span - 0.78))
        return paint.layer(lit, colour=light, emission=0.4 * self.parameters.glow * tk.rgb(light))

    def paint_tentacle(self, t: tk.Texels) -> tk.Paint:
        _, column, _, tentacle, light = _PALETTES[self.parameters.palette]
        span, specks = t["span"], tk.noise(t.position / self.parameters.size, 0.012, self.key("specks"))
        bands = tk.smoothstep(0.3, 0.9, tk.sin(52 * span + 6 * t["phase"])) * tk.smoothstep(0.15, 0.6, span)
        colour = tk.ramp(span + 0.15 * (t["phase"] - 0.5), [column, tentacle, tentacle, light], (0.0, 0.35, 0.6, 1.3))
        paint = tk.Paint(colour, 0.32, height=0.0007 * self.parameters.size * bands, substance="frond").tinted(
            0.55 + 0.45 * t.occlusion + 0.06 * specks
        )
        lit = tk.smoothstep(0.55, 1.05, span)
        paint = paint.layer(0.12 * bands + 0.7 * lit, colour=light)
        return paint.layer(lit * lit + 0.06 * bands, emission=0.42 * self.parameters.glow * tk.rgb(light))
