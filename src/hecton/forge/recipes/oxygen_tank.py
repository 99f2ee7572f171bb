"""A diver's breathing gas."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear.shapes import tipped
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

# A bottle. A seed draws between the ends of a range.
_RADIUS_M = {"single": (0.095, 0.125), "twin": (0.066, 0.078), "pony": (0.08, 0.1)}
_BASE_Y, _NECK_M, _SIDES, _DOME_STEPS = 0.03, 0.02, 32, 5
_VALVE_HEIGHT_M = 0.1  # what the valve adds above the neck
_BOOT_Y = 0.068
_BOOT_EDGE = ((-0.004, 0), (0.008, 0.012), (0.008, 0.06), (-0.002, _BOOT_Y))  # as (out from the bottle, y)
_PONY_M, _PONY_OUT_M = 0.044, 0.047  # its radius, and from the main bottle to its axis
_HOOP_RISE_M = (0.115, 0.14)  # above the neck

# The harness. A shoulder strap's points are (x, y from one of the two bands, z from the backplate).
_SHOULDER_STRAP_UPPER = ((0.04, 0.06, 0.01), (0.055, 0.07, -0.06), (0.08, -0.06, -0.11))
_SHOULDER_STRAP_LOWER = ((0.085, 0.05, -0.07), (0.06, -0.02, 0.01))
_WEBBING = ((0.004, -0.02), (0.004, 0.02), (-0.004, 0.02), (-0.004, -0.02))  # its section

# The regulator. Turned profiles are (radius, z).
_VALVE = ((0, -0.036), (0.016, -0.036), (0.016, -0.02), (0.023, -0.014), (0.023, 0.024), (0.015, 0.036), (0, 0.036))
_HOSE_END, _HOSE_BOW_M = (0.28, 0.6), (0.04, 0.11)  # its end's height as a share of the neck's, and how far it swings
_HOSE_ARRIVES = ((0.04, 0.13, -0.015), (0, 0.025, 0))  # its last two points, from the second stage
_SECOND_STAGE_MM = ((0, -32), (27, -32), (33, -20), (33, 8), (26, 17), (16, 17), (14, 22), (0, 23))  # can, then button
_MOUTHPIECE = ((0, 0), (0.012, 0), (0.01, 0.022), (0.02, 0.03), (0.017, 0.036), (0, 0.032))  # stem, then flange

_ACCENT, _OXYGEN_GREEN, _STICKER, _PRIMER, _STEEL = "#d9661e", "#1f7a48", "#e0b020", "#4d3528", "#8b9092"


def _buckle(tool: Tooling) -> tk.Mesh:
    """A wire frame with a pin, and the band's loose end. It stands on z = 0."""
    outline, wire_m = tk.oblong(width_m=0.034, height_m=0.05, corner_m=0.006, segments=2), 0.0028
    frame = tool.frame(outline, wire_m * tk.circle(sides=4), "steel").moved(offset=(0, 0, 0.005))
    tail = tk.box(size=(0.07, 0.04, 0.003)).turned(Y, degrees=-12).moved(offset=(0.028, 0, 0.009)).painted("strap")
    pin = tk.box(size=(0.004, 0.05, 0.004)).moved(offset=(-0.003, 0, 0.007)).painted("steel")
    return tk.join([frame, tail, pin])


def _second_stage(tool: Tooling) -> tk.Mesh:
    """What the diver breathes from: a purge button in a ring of slots toward +Z, and the mouthpiece below."""
    can = tipped(tool.lathe(np.divide(_SECOND_STAGE_MM, 1000), "frame"), "accent", beyond_z=0.018)
    mouthpiece = tool.lathe(_MOUTHPIECE, "rubber").scaled(factor=(1.25, 0.6, 1))
    mouthpiece = mouthpiece.placed(at=(0, -0.027, -0.008), outward=(0, -1, 0), up=Z)
    slot = tk.box(size=(0.0075, 0.0035, 0.004)).moved(offset=(0, 0, 0.0165)).painted("steel")
    return can + (mouthpiece + tk.ring_of(slot, count=7, radius_m=0.0215))


class OxygenTankParameters(tk.Parameters):
    size: float = Field(0.7, ge=0.55, le=0.85)
    """Height in metres."""
    paint: Colour = "#e0b020"
    """The bottle's colour."""
    age: Share = 0.65
    """How chipped and rusty it is."""
    label: Text = "OXYGEN"
    """The stencil down the front."""


class OxygenTank(tk.Recipe[OxygenTankParameters]):
    """A bottle in a harness, with a valve, a gauge, a hose and a mouthpiece. It stands on the origin and faces +Z."""

    name = "oxygen_tank"
    family = "equipment"

    @cached_property
    def rig(self) -> str:
        """A stout `single` bottle, a slim `twin` set, or a single with a `pony` bottle for emergencies."""
        return str(self.random("rig").choice(["single", "twin", "pony"]))

    @cached_property
    def shape(self) -> tuple[float, float]:
        """A bottle's radius, and the height of its neck."""
        return float(self.random("shape").uniform(*_RADIUS_M[self.rig])), self.parameters.size - _VALVE_HEIGHT_M

    @property
    def apart(self) -> float:
        """From the middle to each bottle's axis."""
        gap_m = 0.02
        return self.shape[0] + gap_m / 2 if self.rig == "twin" else 0.0

    @property
    def axes(self) -> list[float]:
        return sorted({-self.apart, self.apart})

    @property
    def bands(self) -> tuple[float, float]:
        """The heights of the two straps round the bottles: one above the boot, and one under the shoulder."""
        radius, neck = self.shape
        low, high = 0.115, neck - radius - 0.055
        return low, high

    @property
    def valve_y(self) -> float:
        above_neck_m = 0.038
        return self.shape[1] + above_neck_m

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", self.parameters.size, camera="close", movable=True, bevel="trim")

    def layout(self) -> tk.Layout:
        (radius, neck), (low, high), capsule = self.shape, self.bands, tk.Collider.capsule
        bottles = [
            capsule(f"Bottle{n}", (x, radius, 0), (x, neck - radius, 0), radius) for n, x in enumerate(self.axes)
        ]
        if self.rig == "pony":
            x = -radius - _PONY_OUT_M
            bottles.append(capsule("Pony", (x, low, 0), (x, high, 0), _PONY_M))
        foot_m, boot_m = 1.6 * radius, 0.06
        boot = tk.Collider.box("Boot", (0, boot_m / 2, 0), (foot_m + 2 * self.apart, boot_m, foot_m))
        valve = tk.Collider.box("Valve", (0, neck + _VALVE_HEIGHT_M / 2, 0), size=(0.13, _VALVE_HEIGHT_M, 0.07))
        anchors = [
            tk.Marker.at("Loot", (0, neck / 2, radius)),
            tk.Marker.at("Open", position=(-0.07, neck + 0.04, 0), outward=(-1, 0, 0)),  # the handwheel
            tk.Marker.at("Scan", position=(0, neck + 0.07, 0.04)),  # the gauge
        ]
        return tk.Layout([*bottles, boot, valve], anchors)

    def design(self, quality: float) -> tk.Design:
        given, to_lower_edge_m = self.parameters, 0.024
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.026, seed=self.key("finish"))
        finish.liveries, finish.ledges = {"paint": self.livery}, tuple(y - to_lower_edge_m for y in self.bands)
        works = Assembly(Tooling(bevel_m=0.012, least_sides=24, segments=tk.bevel_segments(quality, 2)), finish)
        for fit in (self.bottles, self.stencils, self.straps, self.backplate, self.valve, self.hose, self.extras):
            fit(works)
        return works.design(edge_width_m=0.004, reach_m=0.08)

    def bottles(self, works: Assembly) -> None:
        """Each stands in a rubber boot. A lone one's boot has lugs."""
        tool, (radius, neck) = works.tool, self.shape
        dome_centre, neck_root = (0, neck - radius - 0.015), (_NECK_M, neck - 0.012)
        dome = tk.circle(sides=4 * _DOME_STEPS, radius=radius)[:_DOME_STEPS] + dome_centre
        shell = tool.lathe(
            [(0, _BASE_Y), (radius, _BASE_Y), *dome, neck_root, (_NECK_M, neck), (0, neck)], "paint", _SIDES
        )
        boot = tool.lathe([(0, 0), *np.add(_BOOT_EDGE, (radius, 0)), (0, _BOOT_Y)], "rubber", _SIDES)
        bottle = tk.upright(shell + boot)
        works.add(*(bottle.moved((x, 0, 0)) for x in self.axes))
        if self.rig != "twin":
            lug = tool.block(at=(0, 0, 0.03), size=(0.02, 0.03, 0.058), surface="rubber")
            works.add(tk.upright(tk.ring_of(lug, count=6, radius_m=radius + 0.005)), last_lod=0)

    def stencils(self, works: Assembly) -> None:
        """They run lengthwise, between the bands."""
        radius, (low, high) = self.shape[0], self.bands
        y, room = (low + high) / 2, high - low - 0.07
        for x in self.axes:
            works.stencil(self.parameters.label, (x, y, radius), Z, size_m=(room, 0.54 * radius), up=(-1, 0, 0))
        for side in (-1, 1):
            at, size_m = (side * (radius + self.apart), y, 0), (0.8 * room, 0.2 * radius)
            works.stencil("232 BAR\nUSE NO OIL", at, (side, 0, 0), size_m, up=(0, 0, -side), depth_m=0.02)

    def straps(self, works: Assembly) -> None:
        """The two buckled bands. On a twin set they go round both bottles."""
        tool, radius = works.tool, self.shape[0]
        girth, buckle_deg = tk.circle(_SIDES, radius), -28
        if self.apart:
            slack, buckle_deg = (1, 1.005), 0
            girth = tk.oblong(2 * (radius + self.apart), 2 * radius, radius, segments=7) * slack
        band = tk.upright(fittings.rib(tool, girth, height_m=0.003, width_m=0.042, surface="strap"))
        for y in self.bands:
            works.add(band.moved((0, y, 0)), last_lod=1)
            works.add(_buckle(tool).moved((0, y, radius)).turned(Y, buckle_deg), last_lod=0)

    def backplate(self, works: Assembly) -> None:
        """A waisted plate with two shoulder straps."""
        (low, high), back = self.bands, -self.shape[0] - 0.016
        hip, waist = (0.085, low - 0.05), (0.06, (low + high) / 2)
        shoulder = (0.08, high + 0.05)
        top = (0.04, high + 0.1)
        plate = works.tool.plate(
            tk.symmetric([hip, waist, shoulder, top]), depth_m=0.02, surface="frame", corner_m=0.02
        )
        works.add(plate.moved((0, 0, back)))
        loop = [*np.add(_SHOULDER_STRAP_UPPER, (0, high, back)), *np.add(_SHOULDER_STRAP_LOWER, (0, low, back))]
        works.add(tk.mirrored(tk.sweep(tk.spline(loop, count=13), 1.0, profile=_WEBBING, up=X).painted("strap")))

    def valve(self, works: Assembly) -> None:
        """With a handwheel and a gauge. On a twin set it sits on a manifold, and its wheel is raised to clear that."""
        tool, neck, x, y = works.tool, self.shape[1], self.apart, self.valve_y
        works.add(tk.upright(tool.lathe(_VALVE, "steel")).moved((0, y, 0)))
        works.add(*(fittings.gland(radius_m=0.013).placed(at=(axis, neck - 0.004, 0), outward=Y) for axis in self.axes))
        if x:
            manifold = tk.symmetric([(-x, neck, 0), (-x, y, 0)])
            works.add(tool.bent(manifold, radius_m=0.011, bend_m=0.016, surface="steel", steps=2))
        wheel, wheel_y = fittings.handwheel(tool, radius_m=0.03, spokes=4), y + 0.02 if x else y
        works.add(wheel.placed(at=(-0.024, wheel_y, 0), outward=(-1, 0, 0)), last_lod=1)
        works.add(fittings.gauge(tool, radius_m=0.033).placed(at=(0, y + 0.03, 0.012), outward=(0, 0.35, 1)))

    def hose(self, works: Assembly) -> None:
        """It bows out from the valve and hangs to the second stage. An old one is likely to be taped."""
        tool, (radius, neck), x, y, random = works.tool, self.shape, self.apart, self.valve_y, self.random("hose")
        end_y, bow_m = neck * random.uniform(*_HOSE_END), random.uniform(*_HOSE_BOW_M)
        end_x = 0.8 * radius + x + 0.035
        end = (end_x, end_y, 0.55 * radius + 0.015)
        outlet = (0.02, y + 0.022, 0)
        crest = (0.08 + x / 2, y + 0.03, 0)
        bow = (radius + x + bow_m, neck - 0.04, 0.02)
        route = [outlet, crest, bow, *np.add(end, _HOSE_ARRIVES)]
        works.add(fittings.cable(tool, route, radius_m=0.0095, steps=21))
        if random.uniform() < self.parameters.age:
            path, taped = tk.spline(route, count=15), 9
            tape = fittings.binding(tool, tk.circle(sides=12, radius=0.011), length_m=0.04, thickness_m=0.002)
            works.add(tape.placed(path[taped], path[taped + 1] - path[taped - 1]), last_lod=0)
        works.add(_second_stage(tool).placed(end, (1, 0, 1)))

    def extras(self, works: Assembly) -> None:
        """The pony bottle, or else a hoop that guards the valve."""
        tool, (radius, neck), (low, high) = works.tool, self.shape, self.bands
        if self.rig == "pony":
            x, y, length = -radius - _PONY_OUT_M, (low + high) / 2, high - low + 0.09
            works.add(fittings.flask(tool, _PONY_M, length, "accent").placed((x, y, 0), Y))
            works.add(fittings.gland(radius_m=0.009).placed((x, y + length / 2, 0), Y), last_lod=1)
        elif self.rig == "single":
            foot_y, top_y = neck - 0.025 - 0.5 * radius, neck + self.random("hoop").uniform(*_HOOP_RISE_M)
            foot = (0.75 * radius, foot_y, -0.3 * radius)
            corner = (0.065, top_y, -0.045)
            works.add(tool.bent(tk.symmetric([foot, corner]), radius_m=0.008, bend_m=0.04, surface="steel"))

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The gas's colours on the shoulder, and a diamond test sticker on the front of that."""
        (x, y, z), (radius, neck) = t.position.T, self.shape
        shoulder, half_band_m = neck - radius - 0.01, 0.012
        paint = paint.layer(tk.band(y, shoulder, np.inf, t), colour=CHALK)
        paint = paint.layer(tk.band(y, shoulder - half_band_m, shoulder + half_band_m, t), colour=_OXYGEN_GREEN)
        aside, above = np.abs(x) - self.apart, y - shoulder - 0.42 * radius
        diamond = (np.abs(aside) + np.abs(above)) / radius + (z < 0)
        sticker = tk.band(diamond * radius, low=-1, high=0.26 * radius, texels=t)
        printed = tk.band(diamond, low=0.2, high=0.225, texels=t) + tk.band(diamond, low=-1, high=0.08, texels=t)
        return self.scraped(t, paint.layer(sticker, colour=_STICKER).layer(printed, colour=INK), shoulder)

    def scraped(self, t: tk.Texels, paint: tk.Paint, shoulder_y: float) -> tk.Paint:
        """Down to primer and then to steel, at the shoulder and the foot, where the bottle meets rock and rack."""
        y, slant = t.position[:, 1], np.float32(0.5)
        exposed = np.maximum(1 - np.abs(y - shoulder_y - 0.015) / 0.07, 1 - np.abs(y - 0.09) / 0.16)
        slanted = t.position + y[:, None] * slant
        scrapes = tk.noise(slanted, size_m=(0.05, 0.014, 0.05), seed=self.key("scrapes"), octaves=4, gain=0.7)
        toughness = 1.42 - 0.85 * self.parameters.age
        depth = scrapes + 0.55 * np.maximum(exposed, 0) * t.occlusion - toughness
        primer, bare = 40 * depth, 20 * (depth - 0.1)
        paint = paint.layer(primer, colour=_PRIMER, roughness=0.8, height=-0.0002, wear=1.0)
        return paint.layer(bare, colour=_STEEL, roughness=0.45, metal=0.7)
