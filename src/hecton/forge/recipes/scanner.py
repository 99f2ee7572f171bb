"""A hand-held survey scanner."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X

AXIS_Y, PANEL, TILT = 0.092, np.array([0.0, 0.125, -0.034]), tk.unit((0.0, 0.5, -1.0))
"""The sensor's height; the middle of the display's case, and the way it faces."""


class ScannerParameters(tk.Parameters):
    size: float = Field(1.0, ge=0.8, le=1.2)
    """Scales the sensor head. The grip always fits a gloved hand."""
    paint: Colour = "#d8d9d0"
    """The housing's colour."""
    age: Share = 0.55
    """How chipped and stained it is."""
    label: Text = "SURVEY"
    """The stencil on each side."""


class Scanner(tk.Recipe[ScannerParameters]):
    """A sensor head that looks along +Z, with a glowing display toward the user. The origin is in the grip."""

    name = "scanner"
    family = "equipment"

    @property
    def head(self) -> tuple[float, float]:
        """The sensor's radius, and where its face is."""
        random = self.random("head")
        return self.parameters.size * float(random.uniform(0.04, 0.052)), float(random.uniform(0.14, 0.19))

    @cached_property
    def kind(self) -> str:
        """The sensor: one `horn`, a `stereo` pair of lenses, or a wide sonar `array`."""
        return str(self.random("kind").choice(["horn", "stereo", "array"]))

    @cached_property
    def case(self) -> tuple[float, float]:
        """Half the width and half the height of the display's case."""
        random = self.random("case")
        return float(random.uniform(0.06, 0.086)), float(random.uniform(0.056, 0.066))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", 0.28, camera="hand", movable=True, bevel="hand")

    def layout(self) -> tk.Layout:
        (radius, front), (x, y) = self.head, self.case
        across = {"horn": (2, 2), "stereo": (2.6, 1.3), "array": (3.6, 1.3)}[self.kind]
        return tk.Layout(
            [
                tk.Collider.box("Case", PANEL, (2 * x, 2 * y, 0.04), tk.facing(TILT)),
                tk.Collider.box("Head", (0, AXIS_Y, front / 2), (across[0] * radius, across[1] * radius, front)),
                tk.Collider.capsule("Grip", (0, -0.05, -0.01), (0, 0.05, 0.01), 0.026),
            ],
            anchors=[
                tk.Marker.at("Scan", (0, AXIS_Y, front)),
                tk.Marker.at("Loot", (0, 0, 0)),
                tk.Marker.at("Repair", (0.032, AXIS_Y, 0.04), X),
            ],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#c85c1c", given.age, 0.014, self.key("finish"), liveries={"paint": self.livery})
        finish.liveries["frame"] = self.fluted
        works = Assembly(Tooling(0.006, 24, tk.bevel_segments(quality, 2)), finish)
        sensor = {"horn": self.horn, "stereo": self.stereo, "array": self.array}[self.kind]
        for fit in (self.body, self.aerial, self.console, self.battery, sensor, self.lead):
            fit(works)
        return works.design(0.003, 0.04)

    def body(self, works: Assembly) -> None:
        tool = works.tool
        shell = [
            (-0.045, 0.075),
            (-0.025, 0.056),
            (0.07, 0.056),
            (0.095, 0.068),
            (0.095, 0.118),
            (0.04, 0.128),
            (-0.005, 0.155),
        ]
        trigger = [(0.03, 0.06), (0.048, 0.06), (0.044, 0.042), (0.052, 0.026), (0.044, 0.024), (0.03, 0.038)]
        works.add(tool.cheek(shell, 0.062, "paint", 0.011, main=True), fittings.grip(tool, 0.12).turned(X, 12))
        works.add(tool.cheek(trigger, 0.012, "accent", 0.003), last_lod=1)
        works.add(
            tk.mirrored(fittings.label_plate(tool, 0.078, 0.022, "frame").placed((0.031, 0.101, 0.04), X)), last_lod=0
        )
        works.add(tk.mirrored(fittings.vent(tool, 0.04, 0.018, 3).placed((0.031, 0.075, 0.04), X)), last_lod=0)
        for side in (-1, 1):
            works.stencil(self.parameters.label, (0.032 * side, 0.101, 0.04), (side, 0, 0), (0.058, 0.012), CHALK)
        bow = [(0.01, -0.06), (0.01, -0.073), (0.05, -0.07), (0.078, -0.02), (0.083, 0.064)]
        bow += [(0.071, 0.064), (0.067, -0.016), (0.044, -0.058)]
        works.add(tool.cheek(bow, 0.02, "accent", 0.003), last_lod=1)
        scale = tool.cheek([(-0.011, -0.044), (0.007, -0.044), (0.007, 0.036), (-0.009, 0.04)], 0.038, "frame", 0.003)
        screws = fittings.bolts([(0.019, y, -0.002) for y in (-0.032, 0.026)], X, 0.003)
        works.add((scale + tk.mirrored(screws)).turned(X, 12), last_lod=0)

    def aerial(self, works: Assembly) -> None:
        """One whip, two in a V, or a direction-finding loop."""
        tool, random = works.tool, self.random("aerial")
        kind, height = random.integers(3), random.uniform(0.09, 0.14)
        stem = [(0, -0.004), (0.007, -0.004), (0.006, 0.022), (0.0025, 0.026)]
        if kind == 2:
            loop = tool.lathe(tk.circle(5, 0.003) + np.array([0.024, 0]), "steel", ring=True).moved((0, 0.219, 0.03))
            works.add(
                loop, tool.lathe([*stem, (0.0025, 0.07), (0, 0.07)], "rubber").placed((0, 0.127, 0.03), (0, 1, 0))
            )
            return
        whip = tool.lathe([*stem, (0.0025, height), (0.0048, height + 0.004), (0, height + 0.009)], "rubber")
        whip = whip.placed((-0.018, 0.125, 0.03), (-0.45 * kind, 1, 0.2))
        works.add(tk.mirrored(whip) if kind else whip, last_lod=1)

    def console(self, works: Assembly) -> None:
        tool, (x, y) = works.tool, self.case
        profile = [(-0.012, -0.02), (0, -0.008), (0, 0.008), (-0.005, 0.013)]
        case = tool.pressing(tk.oblong(2 * x, 2 * y, 0.016, 4), profile, "paint", 0.003)
        corner = [(-28, -11), (-11, -11), (-11, -28), (3, -25), (3, -6), (-6, 3), (-25, 3)]
        guard = tk.extrude(np.divide(corner, 1000), 0.029, 0.0025).moved((x, y, -0.012)).painted("accent")
        works.add((case + tk.mirrored(guard + guard.scaled((1, -1, 1)))).placed(PANEL, TILT))
        screen = fittings.display(tool, 2 * x - 0.044, 2 * y - 0.056).moved((0, 0.013, 0.013))
        works.add(screen.placed(PANEL, TILT), last_lod=1)
        caps = {-1.5: "rubber", -0.5: "rubber", 0.5: "charge", 1.5: "red"}
        keys = [tool.block((0.29 * x * n, 0.018 - y, 0.014), (0.23 * x, 0.013, 0.008), cap) for n, cap in caps.items()]
        knob = tool.lathe([(0, 0), (0.011, 0), (0.011, 0.008), (0.009, 0.01), (0, 0.01)], "grip")
        works.add(tk.join([*keys, knob.placed((x - 0.001, 0, 0), X)]).placed(PANEL, TILT), last_lod=0)
        if self.random("hood").uniform() < 0.5:
            wing = tool.cheek(
                [(0.01, -0.012), (0.04, y - 0.022), (0.04, y - 0.004), (0.01, y - 0.004)], 0.004, "rubber", 0.004
            )
            peak = tool.block((0, y - 0.005, 0.025), (2 * x - 0.02, 0.004, 0.032), "rubber")
            works.add((peak + tk.mirrored(wing.moved((x - 0.0125, 0, 0)))).placed(PANEL, TILT))
        top = PANEL + tk.rotate((0, y - 0.022, 0.014), tk.facing(TILT))
        works.stencil("SCAN  READY", top, TILT, (2 * x - 0.06, 0.007), "#7ff5ea")

    def battery(self, works: Assembly) -> None:
        """It clips to the back of the display, and the lanyard ring to the butt."""
        tool, x, y = works.tool, self.case[0] - 0.02, self.case[1] - 0.021
        screws = fittings.bolts([(x, y, -0.02), (x, -y, -0.02)], (0, 0, -1), 0.0035)
        pack = tool.block((x, 0, -0.022), (0.018, 1.5 * y, 0.016), "frame")
        ring = tool.lathe(tk.circle(5, 0.0018) + np.array([0.011, 0]), "steel", ring=True)
        works.add(tk.mirrored(screws + pack).placed(PANEL, TILT), ring.placed((0, -0.076, -0.036), X), last_lod=0)

    def horn(self, works: Assembly) -> None:
        tool, (radius, front) = works.tool, self.head
        horn = [(0, 0.09), (0.027, 0.09), (0.027, 0.104), (0.9 * radius, front - 0.024), (radius, front - 0.022)]
        horn += [(radius, front - 0.002), (0.9 * radius, front), (0.8 * radius, front - 0.008), (0, front - 0.016)]
        cone = tool.lathe(horn, "frame")
        rim = tk.length(cone.positions[cone.faces] * (1, 1, 0)).min(axis=1) > 0.89 * radius
        emitter = tool.lathe(
            [(0.6, -0.004), (0.74, -0.004), (0.67, 0.003)] * np.array([radius, 1]), "charge", ring=True
        )
        eye = fittings.viewport(tool, 0.4 * radius, 0)
        works.add(cone.painted("accent", rim).moved((0, AXIS_Y, 0)))
        works.add((emitter + eye).moved((0, AXIS_Y, front - 0.01)), last_lod=1)
        tine = [(0.095, 0.026), (front - 0.025, radius - 0.003), (front + 0.03, radius - 0.004)]
        tine += [(front + 0.026, radius + 0.004), (front - 0.028, radius + 0.009), (0.095, 0.036)]
        works.add(tk.ring_of(tool.cheek(tine, 0.009, "steel", 0.002), 2, 0.0, 90).moved((0, AXIS_Y, 0)), last_lod=1)

    def stereo(self, works: Assembly) -> None:
        tool, radius, front = works.tool, 0.6 * self.head[0], self.head[1]
        tube = [(0, 0.1), (0.8 * radius, 0.1), (0.8 * radius, front - 0.024), (radius, front - 0.02), (radius, front)]
        barrel = tool.lathe([*tube, (0.85 * radius, front), (0.8 * radius, front - 0.008), (0, front - 0.008)], "frame")
        barrel = barrel.painted("accent", barrel.centres[:, 2] > front - 0.02)
        eye = fittings.viewport(tool, 0.64 * radius, 0).moved((0, 0, front - 0.007))
        works.add(tk.mirrored((barrel + eye).moved((1.12 * radius, AXIS_Y, 0))))
        works.add(tool.block((0, AXIS_Y, 0.101), (4.2 * radius, 2.1 * radius, 0.026), "paint", main=True))
        works.add(tool.block((0, AXIS_Y + 0.75 * radius, 0.114), (0.012, 0.007, 0.006), "charge"), last_lod=0)

    def array(self, works: Assembly) -> None:
        tool, (radius, front) = works.tool, self.head
        wide, high = 1.8 * radius, 1.15 * radius
        half = [(0.026, 0.088), (0.03, front - 0.046), (wide, front - 0.036), (wide, front - 0.004)]
        wing = tool.plate(half + [(-x, z) for x, z in half[::-1]], high, "paint", 0.008, main=True)
        works.add(wing.turned(X, 90).moved((0, AXIS_Y + high / 2, 0)))
        works.add(tk.mirrored(tool.block((wide, AXIS_Y, front - 0.018), (0.014, high + 0.008, 0.046), "accent")))
        works.add(tool.block((0, AXIS_Y, front - 0.005), (1.75 * wide, 0.72 * high, 0.008), "rubber"), last_lod=1)
        cell = tool.block((0, AXIS_Y, front - 0.002), (0.17 * wide, 0.5 * high, 0.006), "charge")
        works.add(*(cell.moved((x * wide, 0, 0)) for x in np.linspace(-0.7, 0.7, 6)), last_lod=1)

    def lead(self, works: Assembly) -> None:
        """The cable from the display to the sensor."""
        radius, front = self.head
        y, z = {"horn": (0.7, front - 0.036), "stereo": (0.6, 0.103), "array": (0.55, front - 0.026)}[self.kind]
        route = [(0.014, 0.15, 0.002), (0.016, 0.166, 0.04), (0.008, 0.155, z - 0.022), (0, AXIS_Y + y * radius, z)]
        works.add(fittings.cable(works.tool, route, 0.004, 8), last_lod=1)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        _, y, z = t.position.T
        joint = tk.band(tk.dot(t.position - PANEL, TILT), -0.001, 0.0, t)
        paint = paint.layer(tk.band(y, 0, 0.064, t), colour="#39434a").layer(
            tk.band(z, 0.079, 0.086, t), colour="#e2651c"
        )
        return paint.tinted(0.85).layer(0.8 * joint, colour=INK, height=-0.0005)

    def fluted(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The sensor has a knurled focusing ring, and a scale behind that."""
        x, y, z = (t.position - (0, AXIS_Y, self.head[1])).T
        round_it, is_sensor = tk.atan2(x, y), np.abs(y) < self.head[0]
        knurl = tk.band(z, -0.04, -0.027, t) * tk.stripes(round_it, np.pi / 18, 0.05) * is_sensor
        ticks = tk.band(z, -0.05, -0.044, t) * tk.stripes(round_it, np.pi / 12, 0.03, 0.2) * is_sensor
        grooves = (tk.band(z, -0.0425, -0.0412, t) + tk.band(z, -0.058, -0.0565, t)) * is_sensor
        paint = paint.raised(0.0012 * knurl - 0.001 * grooves).tinted(1 - 0.35 * knurl - 0.6 * grooves)
        return paint.layer(ticks, colour=CHALK)
