"""A diver's breathing gas."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish, band
from hecton.forge.recipes.workshop.tooling import Tooling, X, Y, Z, mirrored, upright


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
    def shape(self) -> tuple[float, float]:
        """The bottle's radius, and the height of its neck."""
        return float(self.random("shape").uniform(0.085, 0.108)), self.parameters.size - 0.1

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", self.parameters.size, camera="close", movable=True, bevel="trim")

    def layout(self) -> tk.Layout:
        radius, neck = self.shape
        return tk.Layout(
            [
                tk.Collider.capsule("Bottle", (0, radius, 0), (0, neck - radius, 0), radius),
                tk.Collider.box("Boot", (0, 0.03, 0), (1.6 * radius, 0.06, 1.6 * radius)),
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
        works = Assembly(Tooling(0.012, 24, tk.bevel_segments(quality, 2)), finish)
        for fit in (self.bottle, self.harness, self.regulator):
            fit(works)
        return works.design(0.004, 0.08)

    def bottle(self, works: Assembly) -> None:
        tool, (radius, neck) = works.tool, self.shape
        dome = tk.circle(20, radius)[:5] + np.array([0, neck - radius - 0.015])
        works.add(
            upright(
                tool.lathe(
                    [(0, 0.03), (radius, 0.03), *dome, (0.02, neck - 0.012), (0.02, neck), (0, neck)], "paint", 32
                )
            )
        )
        boot = [
            (0, 0),
            (radius - 0.004, 0),
            (radius + 0.008, 0.012),
            (radius + 0.008, 0.06),
            (radius - 0.002, 0.068),
            (0, 0.068),
        ]
        lugs = tk.ring_of(tool.block((0, 0, 0.03), (0.02, 0.03, 0.058), "rubber"), 6, radius + 0.005)
        works.add(upright(tool.lathe(boot, "rubber", 32)))
        works.add(upright(lugs), last_lod=0)
        low, high = 0.155, neck - radius - 0.085
        works.stencil(
            self.parameters.label, (0, (low + high) / 2, radius), Z, (high - low - 0.02, 0.052), up=(-1, 0, 0)
        )
        for side in (-1, 1):
            at = (side * radius, (low + high) / 2, 0)
            works.stencil(
                "232 BAR\nUSE NO OIL", at, (side, 0, 0), (0.8 * (high - low), 0.02), up=(0, 0, -side), depth_m=0.02
            )

    def harness(self, works: Assembly) -> None:
        tool, (radius, neck) = works.tool, self.shape
        low, high, back = 0.125, neck - radius - 0.055, -radius - 0.016
        for y in (low, high):
            works.add(
                upright(fittings.rib(tool, tk.circle(32, radius), 0.005, 0.048, "strap")).moved((0, y, 0)), last_lod=0
            )
            works.add(
                fittings.latch(tool, 0.055).turned(Z, 90).moved((0, y, radius + 0.001)).turned(Y, -28), last_lod=0
            )
        half = [(0.085, low - 0.05), (0.06, (low + high) / 2), (0.08, high + 0.05), (0.04, high + 0.1)]
        plate = tool.plate(half + [(-x, y) for x, y in half[::-1]], 0.02, "frame", 0.02)
        works.add(plate.moved((0, 0, back)))
        loop = [(0.04, high + 0.06, back + 0.01), (0.055, high + 0.07, back - 0.06), (0.08, high - 0.06, back - 0.11)]
        loop += [(0.085, low + 0.05, back - 0.07), (0.06, low - 0.02, back + 0.01)]
        webbing = np.array([(0.004, -0.02), (0.004, 0.02), (-0.004, 0.02), (-0.004, -0.02)])
        works.add(mirrored(tk.sweep(tk.spline(loop, 13), 1.0, profile=webbing, up=X).painted("strap")))

    def regulator(self, works: Assembly) -> None:
        tool, (radius, neck), random = works.tool, self.shape, self.random("hose")
        y = neck + 0.038
        works.add(
            tool.block((0, y, 0), (0.042, 0.07, 0.04), "brass", 0.007),
            fittings.gland(0.013).placed((0, neck - 0.004, 0), Y),
        )
        works.add(fittings.handwheel(tool, 0.03, 4).placed((-0.024, y, 0), (-1, 0, 0)), last_lod=1)
        works.add(fittings.gauge(tool, 0.033).placed((0, y + 0.03, 0.012), (0, 0.35, 1)))
        end = np.array([0.8 * radius + 0.035, neck * random.uniform(0.3, 0.55), 0.55 * radius + 0.015])
        route = [(0.02, y, 0), (0.08, y + 0.008, 0), (radius + random.uniform(0.05, 0.08), neck - 0.05, 0.02)]
        works.add(fittings.cable(tool, [*route, *np.add(end, [(0.04, 0.13, -0.015), (0, 0.025, 0)])], 0.0095, 15))
        shell = [
            (0, -0.032),
            (0.027, -0.032),
            (0.033, -0.02),
            (0.033, 0.008),
            (0.026, 0.017),
            (0.016, 0.017),
            (0.014, 0.022),
            (0, 0.023),
        ]
        stage = tool.lathe(shell, "frame")
        mouth = tool.block((0, -0.04, -0.008), (0.034, 0.03, 0.016), "rubber")
        works.add((stage.painted("accent", stage.centres[:, 2] > 0.018) + mouth).placed(end, (1, 0, 1)))

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        y, shoulder = t.position[:, 1], self.shape[1] - self.shape[0] - 0.01
        paint = paint.layer(band(y, shoulder, 9, t), colour=CHALK)
        return paint.layer(band(y, shoulder - 0.012, shoulder + 0.012, t), colour="#1f7a48")
