"""A hand-held survey scanner."""

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish, band
from hecton.forge.recipes.workshop.tooling import Tooling, X, mirrored, oblong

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
        return self.parameters.size * float(random.uniform(0.04, 0.048)), float(random.uniform(0.135, 0.165))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", 0.28, camera="hand", movable=True, bevel="hand")

    def layout(self) -> tk.Layout:
        radius, front = self.head
        return tk.Layout(
            [
                tk.Collider.box("Case", PANEL, (0.14, 0.125, 0.04), tk.facing(TILT)),
                tk.Collider.box("Head", (0, AXIS_Y, front / 2), (2 * radius, 2 * radius, front)),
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
        finish = Finish(given.paint, "#e2651c", given.age, 0.014, self.key("finish"), liveries={"paint": self.livery})
        works = Assembly(Tooling(0.006, 24, tk.bevel_segments(quality, 2)), finish)
        for fit in (self.body, self.console, self.battery, self.sensor):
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
            mirrored(fittings.label_plate(tool, 0.078, 0.022, "frame").placed((0.031, 0.101, 0.036), X)), last_lod=0
        )
        works.add(mirrored(fittings.vent(tool, 0.04, 0.018, 3).placed((0.031, 0.075, 0.04), X)), last_lod=0)
        for side in (-1, 1):
            works.stencil(self.parameters.label, (0.032 * side, 0.101, 0.036), (side, 0, 0), (0.058, 0.012), CHALK)
        height = self.random("aerial").uniform(0.06, 0.1)
        whip = [
            (0, 0),
            (0.007, 0),
            (0.006, 0.022),
            (0.0025, 0.026),
            (0.0025, height),
            (0.0045, height + 0.002),
            (0.004, height + 0.007),
            (0, height + 0.008),
        ]
        works.add(tool.lathe(whip, "rubber").placed((-0.018, 0.125, 0.03), (0, 1, 0.2)), last_lod=1)

    def console(self, works: Assembly) -> None:
        tool, outline = works.tool, oblong(0.136, 0.122, 0.016, 4)
        case = tool.pressing(outline, [(-0.012, -0.02), (0, -0.008), (0, 0.008), (-0.005, 0.013)], "paint", 0.003)
        corner = [
            (0.04, 0.05),
            (0.057, 0.05),
            (0.057, 0.033),
            (0.071, 0.036),
            (0.071, 0.055),
            (0.062, 0.064),
            (0.043, 0.064),
        ]
        guard = tk.extrude(corner, 0.029, 0.0025).moved((0, 0, -0.012)).painted("accent")
        works.add((case + mirrored(guard + guard.scaled((1, -1, 1)))).placed(PANEL, TILT))
        works.add(fittings.display(tool, 0.092, 0.066).moved((0, 0.013, 0.013)).placed(PANEL, TILT), last_lod=1)
        keys = [
            tool.block((x, -0.043, 0.014), (0.016, 0.013, 0.008), s)
            for x, s in ((-0.03, "rubber"), (-0.01, "rubber"), (0.01, "charge"), (0.03, "red"))
        ]
        knob = tool.lathe([(0, 0), (0.011, 0), (0.011, 0.008), (0.009, 0.01), (0, 0.01)], "grip").placed(
            (0.067, 0, 0), X
        )
        works.add(tk.join([*keys, knob]).placed(PANEL, TILT), last_lod=0)
        top = PANEL + tk.rotate((0, 0.039, 0.014), tk.facing(TILT))
        works.stencil("SCAN  READY", top, TILT, (0.075, 0.007), "#7ff5ea")

    def battery(self, works: Assembly) -> None:
        """It clips to the back of the display, and the lanyard ring to the butt."""
        tool = works.tool
        screws = fittings.bolts([(x, y, -0.02) for x in (-0.046, 0.046) for y in (-0.04, 0.04)], (0, 0, -1), 0.0035)
        packs = mirrored(tool.block((0.046, 0, -0.022), (0.022, 0.062, 0.016), "frame"))
        ring = tool.lathe(tk.circle(5, 0.0018) + np.array([0.011, 0]), "steel", ring=True)
        works.add((screws + packs).placed(PANEL, TILT), ring.placed((0, -0.076, -0.036), X), last_lod=0)

    def sensor(self, works: Assembly) -> None:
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
        tine = [
            (0.095, 0.026),
            (front - 0.025, radius - 0.003),
            (front + 0.03, radius - 0.004),
            (front + 0.026, radius + 0.004),
            (front - 0.028, radius + 0.009),
            (0.095, 0.036),
        ]
        works.add(tk.ring_of(tool.cheek(tine, 0.009, "steel", 0.002), 2, 0.0, 90).moved((0, AXIS_Y, 0)), last_lod=1)
        route = [
            (0.012, 0.15, 0.002),
            (0.012, 0.162, 0.04),
            (0.008, 0.15, 0.085),
            (0, AXIS_Y + 0.7 * radius, front - 0.036),
        ]
        works.add(fittings.cable(tool, route, 0.004, 8), last_lod=1)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        _, y, z = t.position.T
        joint = band(tk.dot(t.position - PANEL, TILT), -0.001, 0.0, t)
        paint = paint.layer(band(y, 0, 0.064, t), colour="#39434a").layer(band(z, 0.079, 0.086, t), colour="#e2651c")
        return paint.layer(0.8 * joint, colour=INK, height=-0.0005)
