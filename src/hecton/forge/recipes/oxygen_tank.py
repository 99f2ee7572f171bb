"""A diver's breathing gas."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

_VALVE = ((0, -0.036), (0.016, -0.036), (0.016, -0.02), (0.023, -0.014), (0.023, 0.024), (0.015, 0.036), (0, 0.036))
_BITE = ((0, 0), (0.012, 0), (0.01, 0.022), (0.02, 0.03), (0.017, 0.036), (0, 0.032))
"""The turned outlines of the valve's body and of the mouthpiece."""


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
        radii = {"single": (0.095, 0.125), "twin": (0.066, 0.078), "pony": (0.08, 0.1)}[self.rig]
        return float(self.random("shape").uniform(*radii)), self.parameters.size - 0.1

    @property
    def apart(self) -> float:
        """From the middle to each bottle's axis."""
        return self.shape[0] + 0.01 if self.rig == "twin" else 0.0

    @property
    def axes(self) -> list[float]:
        return sorted({-self.apart, self.apart})

    @property
    def straps(self) -> tuple[float, float]:
        """Their heights."""
        return 0.115, self.shape[1] - self.shape[0] - 0.055

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", self.parameters.size, camera="close", movable=True, bevel="trim")

    def layout(self) -> tk.Layout:
        radius, neck = self.shape
        capsule, (low, high) = tk.Collider.capsule, self.straps
        bottles = [
            capsule(f"Bottle{n}", (x, radius, 0), (x, neck - radius, 0), radius) for n, x in enumerate(self.axes)
        ]
        if self.rig == "pony":
            bottles.append(capsule("Pony", (-radius - 0.047, low, 0), (-radius - 0.047, high, 0), 0.044))
        return tk.Layout(
            [
                *bottles,
                tk.Collider.box("Boot", (0, 0.03, 0), (1.6 * radius + 2 * self.apart, 0.06, 1.6 * radius)),
                tk.Collider.box("Valve", (0, neck + 0.05, 0), (0.13, 0.1, 0.07)),
            ],
            anchors=[
                tk.Marker.at("Loot", (0, neck / 2, radius)),
                tk.Marker.at("Open", (-0.07, neck + 0.04, 0), (-1, 0, 0)),
                tk.Marker.at("Scan", (0, neck + 0.07, 0.04)),
            ],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#d9661e", given.age, 0.026, self.key("finish"), liveries={"paint": self.livery})
        finish.ledges = tuple(y - 0.024 for y in self.straps)
        works = Assembly(Tooling(0.012, 24, tk.bevel_segments(quality, 2)), finish)
        for fit in (self.bottle, self.harness, self.regulator, self.extras):
            fit(works)
        return works.design(0.004, 0.08)

    def bottle(self, works: Assembly) -> None:
        tool, (radius, neck) = works.tool, self.shape
        dome = tk.circle(20, radius)[:5] + np.array([0, neck - radius - 0.015])
        shell = tool.lathe(
            [(0, 0.03), (radius, 0.03), *dome, (0.02, neck - 0.012), (0.02, neck), (0, neck)], "paint", 32
        )
        boot = [(-radius, 0), (-0.004, 0), (0.008, 0.012), (0.008, 0.06), (-0.002, 0.068), (-radius, 0.068)]
        whole = tk.upright(shell + tool.lathe(np.add(boot, (radius, 0)), "rubber", 32))
        works.add(*(whole.moved((x, 0, 0)) for x in self.axes))
        if self.rig != "twin":
            lugs = tk.ring_of(tool.block((0, 0, 0.03), (0.02, 0.03, 0.058), "rubber"), 6, radius + 0.005)
            works.add(tk.upright(lugs), last_lod=0)
        y, room = sum(self.straps) / 2, self.straps[1] - self.straps[0] - 0.07
        for x in self.axes:
            works.stencil(self.parameters.label, (x, y, radius), Z, (room, 0.54 * radius), up=(-1, 0, 0))
        for side in (-1, 1):
            at, size = (side * (radius + self.apart), y, 0), (0.8 * room, 0.2 * radius)
            works.stencil("232 BAR\nUSE NO OIL", at, (side, 0, 0), size, up=(0, 0, -side), depth_m=0.02)

    def harness(self, works: Assembly) -> None:
        tool, radius, (low, high) = works.tool, self.shape[0], self.straps
        back, girth = -radius - 0.016, tk.circle(32, radius)
        if self.apart:
            girth = tk.oblong(2 * (radius + self.apart), 2 * radius, radius, 7) * (1, 1.005)
        for y in (low, high):
            works.add(tk.upright(fittings.rib(tool, girth, 0.003, 0.042, "strap")).moved((0, y, 0)), last_lod=1)
            ring = tool.frame(tk.oblong(0.034, 0.05, 0.006, 2), 0.0028 * tk.circle(4), "steel").moved((0, 0, 0.005))
            tail = tk.box((0.07, 0.04, 0.003)).turned(Y, -12).moved((0.028, 0, 0.009)).painted("strap")
            pin = tk.box((0.004, 0.05, 0.004)).moved((-0.003, 0, 0.007)).painted("steel")
            buckle = tk.join([ring, tail, pin]).moved((0, y, radius))
            works.add(buckle.turned(Y, 0 if self.apart else -28), last_lod=0)
        half = [(0.085, low - 0.05), (0.06, (low + high) / 2), (0.08, high + 0.05), (0.04, high + 0.1)]
        plate = tool.plate(half + [(-x, y) for x, y in half[::-1]], 0.02, "frame", 0.02)
        works.add(plate.moved((0, 0, back)))
        loop = [(0.04, high + 0.06, back + 0.01), (0.055, high + 0.07, back - 0.06), (0.08, high - 0.06, back - 0.11)]
        loop += [(0.085, low + 0.05, back - 0.07), (0.06, low - 0.02, back + 0.01)]
        webbing = np.array([(0.004, -0.02), (0.004, 0.02), (-0.004, 0.02), (-0.004, -0.02)])
        works.add(tk.mirrored(tk.sweep(tk.spline(loop, 13), 1.0, profile=webbing, up=X).painted("strap")))

    def regulator(self, works: Assembly) -> None:
        tool, (radius, neck), random = works.tool, self.shape, self.random("hose")
        y = neck + 0.038
        works.add(tk.upright(tool.lathe(_VALVE, "steel")).moved((0, y, 0)))
        works.add(*(fittings.gland(0.013).placed((x, neck - 0.004, 0), Y) for x in self.axes))
        if x := self.apart:
            works.add(tool.bent([(-x, neck, 0), (-x, y, 0), (x, y, 0), (x, neck, 0)], 0.011, 0.016, "steel", 2))
        works.add(fittings.handwheel(tool, 0.03, 4).placed((-0.024, y + 0.02 * bool(x), 0), (-1, 0, 0)), last_lod=1)
        works.add(fittings.gauge(tool, 0.033).placed((0, y + 0.03, 0.012), (0, 0.35, 1)))
        end = np.array([0.8 * radius + x + 0.035, neck * random.uniform(0.28, 0.6), 0.55 * radius + 0.015])
        bow = (radius + x + random.uniform(0.04, 0.11), neck - 0.04, 0.02)
        route = [
            (0.02, y + 0.022, 0),
            (0.08 + x / 2, y + 0.03, 0),
            bow,
            *np.add(end, [(0.04, 0.13, -0.015), (0, 0.025, 0)]),
        ]
        works.add(fittings.cable(tool, route, 0.0095, 21))
        if random.uniform() < self.parameters.age:
            path = tk.spline(route, 15)
            works.add(
                fittings.binding(tool, tk.circle(12, 0.011), 0.04, 0.002).placed(path[9], path[10] - path[8]),
                last_lod=0,
            )
        shell = [(0, -32), (27, -32), (33, -20), (33, 8), (26, 17), (16, 17), (14, 22), (0, 23)]
        stage = tool.lathe(np.divide(shell, 1000), "frame")
        mouth = tool.lathe(_BITE, "rubber").scaled((1.25, 0.6, 1)).placed((0, -0.027, -0.008), (0, -1, 0), Z)
        slot = tk.box((0.0075, 0.0035, 0.004)).moved((0, 0, 0.0165)).painted("steel")
        mouth += tk.ring_of(slot, 7, 0.0215)
        works.add((stage.painted("accent", stage.centres[:, 2] > 0.018) + mouth).placed(end, (1, 0, 1)))

    def extras(self, works: Assembly) -> None:
        """The pony bottle, or else a hoop that guards the valve."""
        tool, (radius, neck), (low, high) = works.tool, self.shape, self.straps
        if self.rig == "pony":
            at, length = np.array([-radius - 0.047, (low + high) / 2, 0]), high - low + 0.09
            works.add(fittings.flask(tool, 0.044, length, "accent").placed(at, Y))
            works.add(fittings.gland(0.009).placed(at + np.multiply(Y, length / 2), Y), last_lod=1)
        elif self.rig == "single":
            foot, top = neck - 0.025 - 0.5 * radius, neck + self.random("hoop").uniform(0.115, 0.14)
            half = [(0.75 * radius, foot, -0.3 * radius), (0.065, top, -0.045)]
            works.add(tool.bent(half + [(-x, y, z) for x, y, z in half[::-1]], 0.008, 0.04, "steel"))

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The gas's colours on the shoulder, a test sticker, and scrapes where the bottle meets rock and rack."""
        (x, y, z), (radius, neck) = t.position.T, self.shape
        shoulder, x = neck - radius - 0.01, np.abs(x) - self.apart
        paint = paint.layer(tk.band(y, shoulder, 9, t), colour=CHALK)
        paint = paint.layer(tk.band(y, shoulder - 0.012, shoulder + 0.012, t), colour="#1f7a48")
        diamond = (np.abs(x) + np.abs(y - shoulder - 0.42 * radius)) / radius + (z < 0)
        paint = paint.layer(tk.band(diamond * radius, -1, 0.26 * radius, t), colour="#e0b020")
        paint = paint.layer(tk.band(diamond, 0.2, 0.225, t) + tk.band(diamond, -1, 0.08, t), colour=INK)
        exposed = np.maximum(1 - np.abs(y - shoulder - 0.015) / 0.07, 1 - np.abs(y - 0.09) / 0.16)
        scrapes = tk.noise(t.position + y[:, None] * np.float32(0.5), (0.05, 0.014, 0.05), self.key("scrapes"), 4, 0.7)
        depth = scrapes + 0.55 * np.maximum(exposed, 0) * t.occlusion - (1.42 - 0.85 * self.parameters.age)
        paint = paint.layer(40 * depth, colour="#4d3528", roughness=0.8, height=-0.0002, wear=1.0)
        return paint.layer(20 * (depth - 0.1), colour="#8b9092", roughness=0.45, metal=0.7)
