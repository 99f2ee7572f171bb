"""A sea anemone that draws its prey in with glowing tentacles."""

from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.levels import reduced
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import Stony, stone_part
from hecton.forge.toolkit import LEVEL, Array, Y, Z

_PALETTES = {  # foot, column, disc, tentacle, light
    "aurora": ("#7c5060", "#b05c70", "#f2a03c", "#8868a8", "#48f5e0"),
    "ember": ("#4c1418", "#d8401c", "#ffd86a", "#f2703a", "#ffe05a"),
    "venom": ("#23245a", "#6a3cc0", "#e85aa8", "#1ea088", "#b4ff48"),
}
_LIP, _GULLET = "#ffe8dc", "#30081c"
_FOOTING, _FOOTING_TRIANGLES = (0.33, 0.2), (1300, 300, 36)  # the radius and height of the stone that it clings to
_FOOTING_ASIDE = 0.13  # it has settled on the side of that, out of the current

# The column. `span` runs along its profile, and is about 0.6 at the rim.
_BURIED, _DISC_Y, _MOUTH_Y = -0.03, 0.34, 0.37
_PROFILE = (  # radius and height
    (0.0, _BURIED),
    (0.15, _BURIED),
    (0.18, 0.06),  # the foot
    (0.155, 0.105),
    (0.132, 0.155),
    (0.134, 0.21),  # the waist
    (0.155, 0.28),
    (0.2, 0.325),  # the rim
    (0.195, 0.355),
    (0.14, 0.362),  # the disc
    (0.08, 0.352),
    (0.045, 0.375),  # the lips
    (0.022, 0.372),
    (0.0, 0.33),  # the bottom of the mouth
)
_PLEATS, _RAYS = 12, 24  # round the column, and across the disc
_BOW_DEG = 26  # in the strongest current
_SKIN_STOPS, _FACE_STOPS = (0.14, 0.4, 0.62), (0.64, 0.7, 0.76, 0.84, 0.9, 0.96)


class Whorl(NamedTuple):
    tentacles: int
    radius: float
    rise_deg: float
    reach: float
    droop: float  # how far its own weight bends it over


_WHORLS = (
    Whorl(30, radius=0.19, rise_deg=-4.0, reach=0.36, droop=1.7),
    Whorl(27, radius=0.168, rise_deg=20.0, reach=0.39, droop=1.2),
    Whorl(23, radius=0.14, rise_deg=42.0, reach=0.38, droop=0.7),
    Whorl(16, radius=0.105, rise_deg=62.0, reach=0.33, droop=0.3),
)
_TENTACLE = (  # the place along it, and its radius in thousandths: when slack, and when full of water
    (0.0, 16, 17),
    (0.3, 12, 14.5),
    (0.6, 8, 10),
    (0.8, 5.5, 6.5),
    (0.9, 4.4, 6),
    (0.985, 3.4, 5.5),  # its tip is blunt
    (1.0, 0, 0),
)
_WAVE, _WAVE_RADIANS = 0.6, (5.0, 7.5)  # how far one snakes from its heading, and how much of a wave it holds
_STEPS, _NIPPED = 23, 0.55  # a nipped tentacle keeps this share of its length


class Detail(NamedTuple):
    rows: tuple[float, ...]
    sides: int
    swell: float = 1.0  # a coarse tube is made stouter, to cover as much


_DETAILS = (  # from the source to the farthest LOD
    Detail(tuple(np.sqrt(np.linspace(0, 1, 28))), sides=14),
    Detail((0, 0.14, 0.26, 0.37, 0.47, 0.57, 0.66, 0.75, 0.83, 0.91, 0.985, 1), sides=5),
    Detail((0, 0.35, 0.68, 0.92, 1), sides=4, swell=1.12),
    Detail((0, 0.62, 1), sides=3, swell=2.1),
)
_COLUMN_TRIANGLES = (500, 72)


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
        tall = random.uniform(0.75, 1.2) + 0.3 * self.parameters.age
        lean = self.flow + random.normal(0, scale=0.22, size=3) * LEVEL
        up, axis = np.clip(p[..., 1] / _DISC_Y, 0, 1), np.cross(Y, lean) + 1e-9
        bowed = tk.rotate(p - up[..., None] * (0, _DISC_Y, 0), tk.turn(axis, _BOW_DEG * tk.length(lean) * up))
        return np.asarray(bowed + up[..., None] * ((0, _DISC_Y * tall, 0) + 0.1 * lean * up[..., None]))

    def column(self, rows: int, sides: int) -> tk.Mesh:
        """Its foot spreads in lobes, its wall is pleated and slumps in rolls, and its mouth is a slit."""
        t, bearings = np.linspace(0, 1, rows), tk.bearings(sides)
        radius, y = np.maximum(tk.spline(_PROFILE, t), (0, _BURIED)).T[..., None]
        ring, span = tk.around(bearings), t[:, None]
        lobes = 0.12 + 0.3 * tk.noise(ring, size_m=0.55, seed=self.key("foot"))
        foot = tk.smoothstep(0.14, 0.03, y) * lobes
        pleats = 0.035 * tk.cos(np.radians(_PLEATS * bearings)) * tk.smoothstep(0.62, 0.5, span)
        slit = 0.3 * tk.smoothstep(0.78, 0.9, span) * tk.cos(np.radians(2 * bearings))
        bulges = tk.noise(ring + span[..., None] * (0, 5, 0), size_m=(1.1, 0.55, 1.1), seed=self.key("slump"))
        slump = tk.smoothstep(0.55, 0.4, span) * (0.08 + 0.17 * bulges)
        sag = 1.3 * tk.noise(ring, size_m=0.9, seed=self.key("rolls"))
        rolls = np.abs(tk.sin(26 * span + sag)) * (0.045 * (span < 0.56))
        rings = tk.around(bearings, radius.round(9) * (1 + foot + pleats + slit + slump + rolls), y)
        sway = 0.2 * tk.sway(y[:, 0] + _BURIED, flexible_m=0.32)
        return tk.loft(self.posture(rings), span=t, sway=sway, phase=0).painted("coral")

    @cached_property
    def tentacles(self) -> list[Array]:
        random, paths = self.random("tentacles"), []
        for whorl in _WHORLS:
            count = whorl.tentacles
            places = np.arange(count) + random.uniform(-0.25, 0.25, count) + random.random()
            paths += [self.curled(whorl, bearing, random) for bearing in places * 360 / count]
        return paths

    def curled(self, whorl: Whorl, bearing: float, random: np.random.Generator) -> Array:
        """One tentacle's path. All bend one way, as soft things do in moving water, and each strays a little."""
        s, rise = np.linspace(0, 1, _STEPS + 1)[:, None], np.radians(whorl.rise_deg + random.normal(0, scale=7))
        start, aim = self.posture(tk.around(bearing, whorl.radius + np.array([0, 0.05]), _DISC_Y))
        heading = tk.unit(aim - start) * tk.cos(rise) + np.multiply(Y, tk.sin(rise))
        eddy = tk.warp(start, size_m=0.3, amount_m=1.0, seed=self.key("eddies")) - start
        curl = 0.6 * eddy + random.normal(0, scale=0.2, size=3)
        sag = whorl.droop * random.uniform(0.4, 1.3) * s * s * np.array(Y)
        # A wave runs out along it, in step with its neighbours', and coils a little as it goes.
        phase = random.uniform(*_WAVE_RADIANS) * s + 9 * tk.dot(start, LEVEL) + random.normal(0, scale=0.6)
        aside = tk.unit(np.cross(heading, Y))
        wave = _WAVE * np.sqrt(s) * (tk.sin(phase) * np.cross(aside, heading) + 0.7 * tk.cos(phase) * aside)
        kept = _NIPPED if random.random() < 0.2 * self.parameters.damage else 1.0
        headings = tk.unit(heading + s * (1.3 * curl + 1.5 * self.flow) - sag + wave)
        return tk.walked(start, headings * kept * whorl.reach * random.uniform(0.8, 1.3) / _STEPS)

    def tentacle(self, number: int, detail: Detail) -> tk.Mesh:
        t, (places, slack, full) = np.array(detail.rows), np.transpose(_TENTACLE)
        swollen, stoutness = (
            tk.smoothstep(0.15, 0.8, tk.lot(number, step=0.755)),
            0.8 + 0.3 * tk.lot(number, step=0.377),
        )
        girth = tk.mix(np.interp(t, places, slack), np.interp(t, places, full), swollen) / 1000 * stoutness
        if detail == _DETAILS[-1]:
            girth[0] = 0  # a point needs no cap
        path, sway = tk.spline(self.tentacles[number], t), 0.2 + 0.8 * tk.sway(t, 1.0)
        mesh = tk.sweep(path, detail.swell * girth, detail.sides, span=t, sway=sway, phase=tk.lot(number))
        return mesh.painted("tentacle")

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        mouth, foot = (self.posture(np.array(place)) * size for place in ((0, _MOUTH_Y, 0), (0, 0.1, 0.12)))
        sting = tk.Collider.sphere("Sting", mouth, radius=0.42 * size, trigger=True)
        anchors = [tk.Marker.at("Scan", mouth, Y, Z), tk.Marker.at("Cut", foot)]
        light = tk.Marker.at("Light", mouth + np.multiply(Y, 0.2 * size))
        return tk.Layout([self.root(radius=0.22), sting], anchors, [light], sway_m=0.08 * size)

    def design(self, quality: float) -> tk.Design:
        size, numbers = self.parameters.size, range(len(self.tentacles))
        crowns = [tk.join(self.tentacle(number, detail) for number in numbers) for detail in _DETAILS]
        columns = [self.column(rows=90, sides=120), self.column(rows=24 + round(quality), sides=36)]
        columns += [tk.simplify(replace(columns[1], uv=None), count)[0] for count in _COLUMN_TRIANGLES]
        levels = ([mesh.scaled(size) for mesh in meshes] for meshes in (crowns, columns))
        parts = [tk.Part(source, tuple(lods)) for source, *lods in levels]
        footing = self.footing(*_FOOTING).moved(tk.around(self.parameters.current_deg, -_FOOTING_ASIDE)).scaled(size)
        parts.append(stone_part(footing, *(reduced(footing, count, size) for count in _FOOTING_TRIANGLES)))
        surfaces = self.surfaces(self.paint_column) | {"tentacle": tk.Surface(self.paint_tentacle)}
        return tk.Design(parts, surfaces, occlusion_reach_m=0.1 * size)

    def paint_column(self, t: tk.Texels) -> tk.Paint:
        """Above its wall lies the rayed disc, with a ring of lit dots."""
        _, column, disc, tentacle, light = _PALETTES[self.parameters.palette]
        span, rays = t["span"], tk.sin(_RAYS * tk.atan2(t["around"][:, 1], t["around"][:, 0]))
        colour = tk.ramp(span + 0.025 * rays, [tentacle, column, disc, disc, _LIP, _GULLET], _FACE_STOPS)
        face = tk.Paint(colour, roughness=0.3, height=0.0012 * self.parameters.size * rays)
        past_rim, dots = tk.smoothstep(0.6, 0.66, span), tk.smoothstep(0.7, 1, rays) * tk.ridge(span - 0.78, width=0.05)
        paint = self.paint_wall(t, rays).under(face, past_rim)
        return paint.layer(dots, colour=light, emission=0.4 * self.parameters.glow * tk.rgb(light))

    def paint_wall(self, t: tk.Texels, rays: Array) -> tk.Paint:
        """Veined and finely wrinkled, with warts that grow larger toward the rim."""
        foot, column, disc, tentacle, _ = _PALETTES[self.parameters.palette]
        size, span = self.parameters.size, t["span"]
        broad = tk.noise(t.position / size, size_m=0.06, seed=self.key("tone"), octaves=3)
        unrolled = np.column_stack([t["around"], span])
        veins = tk.noise(unrolled, size_m=(0.07, 0.07, 0.35), seed=self.key("veins"), octaves=2)
        warts = tk.cells(t.position / size, size_m=(0.028, 0.032, 0.028), seed=self.key("warts"))
        wart_width = 0.35 + (0.2 + 0.4 * span) * warts.value
        wart = tk.smoothstep(wart_width, 0.1, warts.distance) * tk.smoothstep(0.05, 0.2, span)
        wrinkles, off_foot = tk.sin(190 * span + 4 * broad) * (span < 0.55), tk.smoothstep(0.12, 0.25, span)
        colour = tk.ramp(span + 0.04 * broad, [foot, column, tentacle], _SKIN_STOPS)
        paint = tk.Paint(colour, roughness=0.45 + 0.08 * broad, substance="coral")
        paint = paint.tinted(1.1 + 0.12 * veins + 0.1 * broad + 0.12 * rays)
        relief = 0.008 * wart + 0.0004 * wrinkles * off_foot
        return paint.layer(0.4 * wart * wart, colour=disc, roughness=0.45).raised(size * relief)

    def paint_tentacle(self, t: tk.Texels) -> tk.Paint:
        """Stinging cells lie in fine rows. A tip is dark but for its own light, so that a lamp does not bleach it."""
        _, column, disc, tentacle, light = _PALETTES[self.parameters.palette]
        size, span, own = self.parameters.size, t["span"], t["phase"]
        specks = tk.noise(t.position / size, size_m=0.012, seed=self.key("specks"))
        rows = tk.sin(4 * tk.atan2(*t["around"].T) + specks) * tk.smoothstep(0.9, 0.5, span)
        shade, unlit_tip = span + 0.35 * (own - 0.5) * (1 - span * span) + 0.04 * rows, 0.12 * tk.rgb(light)
        colour = tk.ramp(shade, [column, tentacle, tentacle, unlit_tip], stops=(0.0, 0.3, 0.5, 0.92))
        stings = 0.2 * tk.smoothstep(0.1, 0.7, rows * (1 - span))
        colour = tk.mix(colour, tk.rgb(disc), stings[:, None])
        paint = tk.Paint(colour, roughness=0.25, height=0.0002 * size * rows, substance="frond")
        return paint.tinted(0.75 + 0.04 * specks).layer(1.0, emission=self.glow(t, colour, specks))

    def glow(self, t: tk.Texels, colour: Array, specks: Array) -> Array:
        """Light gathers toward each tip and spreads back through the flesh, and a few sparks run down from it."""
        span, light = t["span"], tk.rgb(_PALETTES[self.parameters.palette][-1])
        tip = np.square(tk.smoothstep(0.25, 1.0, span)) * (0.5 + 0.5 * t["phase"])
        sparks = tk.smoothstep(0.45, 0.7, specks) * tk.smoothstep(0.3, 0.8, span)
        flesh, lit = 0.2 * colour * (0.4 + span[:, None]), 0.7 * np.minimum(tip + 0.25 * sparks, 1)
        return np.asarray(self.parameters.glow * (flesh + np.outer(lit, light)))
