"""A sea anemone that draws its prey in with glowing tentacles."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import Stony
from hecton.forge.toolkit import Array

_PALETTES = {  # foot, column, disc, tentacle, light
    "aurora": ("#7c5060", "#b05c70", "#f2a03c", "#8868a8", "#48f5e0"),
    "ember": ("#4c1418", "#d8401c", "#ffd86a", "#f2703a", "#ffe05a"),
    "venom": ("#23245a", "#6a3cc0", "#e85aa8", "#1ea088", "#b4ff48"),
}
_WHORLS = ((30, 0.19, -16.0, 0.31), (27, 0.168, 10.0, 0.32), (23, 0.14, 34.0, 0.31), (16, 0.105, 58.0, 0.28))
"""Each whorl's count, radius, elevation in degrees and length."""
_GIRTH = ((0, 0.3, 0.6, 0.8, 0.9, 0.965, 1), (17, 14.5, 10, 6.5, 5.5, 6.5, 0))
"""Places along a tentacle, and its radius at each in thousandths. It tapers to a bead."""
_SLACK = (16, 12, 8, 5.5, 4.2, 3.2, 0)
"""The same for one that has let its water out."""
_FOOTING, _FOOTING_TRIANGLES = (0.34, 0.12), 1300
"""The radius and height of the stone that it clings to."""
_PROFILE = (  # radius and height, from under the foot to the bottom of the mouth
    (0.0, -0.03), (0.17, -0.03), (0.2, 0.075), (0.18, 0.115), (0.135, 0.155), (0.128, 0.21), (0.155, 0.28),
    (0.2, 0.325), (0.195, 0.355), (0.14, 0.362), (0.08, 0.352), (0.045, 0.375), (0.022, 0.372), (0.0, 0.33),
)  # fmt: skip


class GlowAnemoneParameters(RootedParameters):
    size: float = Field(0.8, ge=0.2, le=2.5)
    """Width across the tentacles, in metres."""
    palette: Literal["aurora", "ember", "venom"] = "aurora"
    """Its colours, and that of its light."""
    glow: float = Field(0.8, ge=0.0, le=1.0)
    """How brightly its tips shine."""


class GlowAnemone(Stony[GlowAnemoneParameters]):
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
        ring = tk.around(bearings)
        foot = tk.smoothstep(0.06, -0.02, y) * (0.1 + 0.14 * tk.noise(ring, 0.9, self.key("foot")))
        pleats = 0.035 * tk.cos(np.radians(12 * bearings)) * tk.smoothstep(0.62, 0.5, t)[:, None]
        slit = 0.3 * tk.smoothstep(0.78, 0.9, t)[:, None] * tk.cos(np.radians(2 * bearings))
        skin = ring + t[:, None, None] * (0, 5, 0)
        slump = tk.smoothstep(0.55, 0.4, t)[:, None] * (
            0.1 + 0.07 * tk.noise(skin, (1.1, 0.55, 1.1), self.key("slump"))
        )
        rolls = np.abs(tk.sin(26 * t[:, None] + 1.3 * tk.noise(ring, 0.9, self.key("rolls"))))
        rolls *= 0.045 * (t < 0.56)[:, None]
        rings = tk.around(bearings, radius.round(9) * (1 + foot + pleats + slit + slump + rolls), y)
        return tk.loft(self.posture(rings), span=t, sway=0.2 * tk.sway(y[:, 0] - 0.03, 0.32), phase=0).painted("coral")

    @cached_property
    def tentacles(self) -> list[Array]:
        random, paths, s = self.random("tentacles"), [], np.linspace(0, 1, 16)[:, None]
        for count, radius, elevation, reach in _WHORLS:
            for bearing in (np.arange(count) + random.uniform(-0.25, 0.25, count) + random.random()) * 360 / count:
                rise = np.radians(elevation + random.normal(0, 7))
                start, aim = self.posture(tk.around(bearing, radius + np.array([0, 0.05]), 0.34))
                heading = tk.unit(aim - start) * tk.cos(rise) + np.array([0, 1, 0]) * tk.sin(rise)
                # They bend all one way, as soft things do in moving water, and each strays from that a little.
                eddy = tk.warp(start, 0.3, 1.0, self.key("eddies")) - start
                curl = 0.6 * eddy + random.normal(0, 0.14, 3) + np.array([0, 0.25 - 0.45 * rise, 0])
                curl = curl + tk.sin(5 * s + 9 * tk.dot(start, (1, 0, 1))) * np.array([0.25, 0.45, 0.2])
                nipped = 0.55 if random.random() < 0.2 * self.parameters.damage else 1.0
                steps = (
                    tk.unit(heading + s * (1.3 * curl + 1.5 * self.flow))
                    * nipped
                    * reach
                    * random.uniform(0.8, 1.3)
                    / 15
                )
                paths.append(start + np.cumsum(steps, axis=0) - steps[0])
        return paths

    def tentacle(self, number: int, t: Array, sides: int, swell: float = 1.0) -> tk.Mesh:
        swollen = tk.smoothstep(0.15, 0.8, number * 0.755 % 1)
        girth = tk.mix(np.interp(t, _GIRTH[0], _SLACK), np.interp(t, *_GIRTH), swollen)
        girth = girth / 1000 * (0.8 + 0.3 * (number * 0.377 % 1))
        if sides == 3:
            girth[0] = 0
        path = tk.spline(self.tentacles[number], t)
        mesh = tk.sweep(path, swell * girth, sides, span=t, sway=0.2 + 0.8 * tk.sway(t, 1.0), phase=tk.lot(number))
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
        near = np.array([0, 0.17, 0.32, 0.45, 0.57, 0.69, 0.8, 0.9, 0.965, 1])
        crowns = [
            [self.tentacle(n, np.sqrt(np.linspace(0, 1, 28)), 14) for n in numbers],
            [self.tentacle(n, near, 6) for n in numbers],
            [self.tentacle(n, np.array([0, 0.35, 0.68, 0.92, 1]), 4, 1.12) for n in numbers],
            [self.tentacle(n, np.array([0, 0.62, 1]), 3, 2.1) for n in numbers],
        ]
        near_column = self.column(24 + round(quality), 36)
        columns = [
            self.column(90, 120),
            near_column,
            *(tk.simplify(replace(near_column, uv=None), count)[0] for count in (500, 72)),
        ]
        levels = ([tk.join(crown).scaled(size) for crown in crowns], [column.scaled(size) for column in columns])
        parts = [tk.Part(source, tuple(lods)) for source, *lods in levels]
        footing, surfaces = self.footing(*_FOOTING).scaled(size), self.surfaces(self.paint_column)
        parts.append(tk.Part(footing, (reduced(footing, _FOOTING_TRIANGLES, size),), last_lod=1, split_deg=45))
        surfaces["tentacle"] = tk.Surface(self.paint_tentacle)
        return tk.Design(parts, surfaces, occlusion_reach_m=0.1 * size)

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
            0.45 + 0.08 * broad,
            substance="coral",
        )
        veins = tk.noise(np.column_stack([t["around"], span]), (0.07, 0.07, 0.35), self.key("veins"), 2)
        paint = paint.tinted(1.1 + 0.12 * veins + 0.1 * broad + 0.12 * tk.sin(24 * bearing))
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
        _, column, disc, tentacle, light = _PALETTES[self.parameters.palette]
        span, specks = t["span"], tk.noise(t.position / self.parameters.size, 0.012, self.key("specks"))
        # Stinging cells lie in fine rows, and the light of each tip spreads back through the flesh.
        rows = tk.sin(4 * tk.atan2(*t["around"].T) + 3 * specks) * tk.smoothstep(0.9, 0.5, span)
        shade = span + 0.35 * (t["phase"] - 0.5) * (1 - span * span) + 0.04 * rows
        colour = tk.ramp(shade, [column, tentacle, tentacle, 0.45 * tk.rgb(light)], (0.1, 0.45, 0.65, 1.05))
        colour = tk.mix(colour, tk.rgb(disc), 0.4 * tk.smoothstep(0.1, 0.7, rows * (1 - span))[:, None])
        bands = tk.smoothstep(0.5, 0.95, tk.sin(26 * span + 40 * t["phase"] + 1.5 * specks)) * (1 - span)
        colour = tk.mix(colour, tk.rgb("#e8dcd8"), 0.25 * bands[:, None])
        colour = tk.mix(colour, tk.rgb(column), tk.smoothstep(0.55, 1.0, t["phase"] * 7 % 1)[:, None] * 0.6)
        paint = tk.Paint(colour, 0.25, height=0.0004 * self.parameters.size * (rows + specks), substance="frond")
        # Light gathers toward each tip, and a few sparks run down from it.
        tip = np.square(tk.smoothstep(0.6, 1.0, span))
        sparks = tk.smoothstep(0.45, 0.7, specks) * tk.smoothstep(0.3, 0.8, span)
        lit = np.minimum(tip * (0.35 + 0.65 * t["phase"]) + 0.5 * sparks, 1)
        emission = self.parameters.glow * (0.2 * colour * (0.4 + span[:, None]) + np.outer(0.7 * lit, tk.rgb(light)))
        return paint.tinted(0.85 + 0.15 * specks).layer(1.0, emission=emission)
