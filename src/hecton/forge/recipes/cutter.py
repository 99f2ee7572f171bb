"""A hand-held plasma cutter."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Z

AXIS_Y, RAKE_DEG = 0.098, 14
_SCREWS = ((-0.053, 0.08), (0.054, 0.08), (0.054, 0.122), (0.0, 0.133))
"""As (z, y)."""


class CutterParameters(tk.Parameters):
    size: float = Field(1.0, ge=0.8, le=1.25)
    """Stretches the barrel. The grip always fits a gloved hand."""
    paint: Colour = "#e2a018"
    """The housing's colour."""
    age: Share = 0.6
    """How chipped, stained and heat-tinted it is."""
    label: Text = "ARC-7"
    """The stencil on the housing."""


class Model(NamedTuple):
    """What a seed chooses."""

    hump_y: float
    cell_on_top: bool
    underslung: str
    foresight: str


class Cutter(tk.Recipe[CutterParameters]):
    """A plasma cutter with a finned barrel, a charge cell and a trigger that moves. The origin is in the grip."""

    name = "cutter"
    family = "equipment"

    @property
    def tip_z(self) -> float:
        return 0.13 + self.parameters.size * float(self.random("barrel").uniform(0.125, 0.2))

    @cached_property
    def model(self) -> Model:
        random = self.random("model")
        under, over = random.choice(["bottle", "foregrip", "none"]), random.choice(["lamp", "shield", "none"])
        return Model(float(random.uniform(0.136, 0.156)), bool(random.integers(2)), str(under), str(over))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", 0.42, camera="hand", movable=True, bevel="hand")

    def layout(self) -> tk.Layout:
        on_top = self.model.cell_on_top
        at, size = ((0, 0.128, 0.03), (0.075, 0.145, 0.19)) if on_top else ((0, 0.102, 0.0), (0.075, 0.1, 0.26))
        return tk.Layout(
            [
                tk.Collider.box("Body", at, size),
                tk.Collider.capsule("Barrel", (0, AXIS_Y, 0.13), (0, AXIS_Y, self.tip_z - 0.028), 0.028),
                tk.Collider.capsule("Grip", (0, -0.05, -0.012), (0, 0.05, 0.012), 0.026),
            ],
            anchors=[
                tk.Marker.at("Cut", (0, AXIS_Y, self.tip_z)),
                tk.Marker.at("Weld", (0, AXIS_Y, self.tip_z)),
                tk.Marker.at("Loot", (0, 0, 0)),
                tk.Marker.at("Repair", (0, AXIS_Y, -0.07 if on_top else -0.13), (0, 0, -1)),
            ],
            joints=[tk.hinge("Trigger", (0, 0.06, 0.046), X, (0, 18))],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#c9cbc4", given.age, 0.014, self.key("finish"))
        finish.liveries = {"paint": self.livery, "red": self.labelled, "hazard": hazard(0.022)}
        works = Assembly(Tooling(0.006, 24, tk.bevel_segments(quality, 2)), finish)
        self.housing(works)
        self.handle(works)
        self.barrel(works)
        self.cell(works)
        self.attachments(works)
        return works.design(0.003, 0.04, nozzle=tk.Surface(self.paint_nozzle))

    def housing(self, works: Assembly) -> None:
        tool, hump = works.tool, self.model.hump_y
        shell = [(-0.06, 0.072), (-0.03, 0.058), (0.085, 0.058), (0.118, 0.074), (0.118, 0.126), (0.06, 0.132)]
        shell += [(0.036, hump), (-0.042, hump), (-0.06, 0.126)]
        cover = [(-0.046, 0.08), (0.03, 0.08), (0.046, 0.098), (0.046, 0.122), (-0.046, 0.122)]
        screws = [(0.0335, y, z) for y, z in ((0.087, -0.039), (0.115, -0.039), (0.115, 0.039))]
        works.add(tool.cheek(shell, 0.058, "paint", 0.011, main=True))
        works.add(tool.cheek(cover, 0.067, "frame", 0.004), last_lod=1)
        works.add(tk.mirrored(fittings.bolts(screws, X, 0.0036)))
        works.add(tk.mirrored(fittings.vent(tool, 0.04, 0.032, 3).placed((0.028, 0.101, 0.082), X)), last_lod=1)
        seat = (
            ((0, 0.1, -0.058), (0, 0.1, -1)) if self.model.cell_on_top else ((0, hump - 0.003, -0.016), (0, 1, -0.25))
        )
        works.add(fittings.gauge(tool, 0.019).placed(*seat), last_lod=1)
        for side in (-1, 1):
            outward = (side, 0, 0)
            works.stencil(self.parameters.label, (0.0335 * side, 0.105, 0), outward, (0.062, 0.015), CHALK)
            works.stencil("PLASMA CUTTER", (0.0335 * side, 0.089, -0.002), outward, (0.056, 0.006), CHALK)

    def handle(self, works: Assembly) -> None:
        tool, random = works.tool, self.random("handle")
        guard = [(0.088, 0.062), (0.098, 0.062), (0.098, 0.012), (0.05, -0.07), (0.008, -0.076), (0.008, -0.066)]
        guard += [(0.044, -0.061), (0.088, 0.015)]
        if random.uniform() < 0.4:
            guard = [(0.076, 0.062), (0.086, 0.062), (0.086, 0.022), (0.068, 0.002), (0.016, 0.002), (0.016, 0.011)]
            guard += [(0.064, 0.011), (0.076, 0.025)]
        if random.uniform() < self.parameters.age:
            tape = fittings.binding(tool, tk.circle(16) * (0.018, 0.0235), 0.034, 0.002)
            works.add(tk.upright(tape).moved((0, -0.027, -0.001)).turned(X, RAKE_DEG), last_lod=0)
        trigger = [(0.034, 0.062), (0.052, 0.062), (0.048, 0.042), (0.057, 0.022), (0.049, 0.02), (0.034, 0.038)]
        works.add(fittings.grip(tool, 0.124).turned(X, RAKE_DEG), tool.cheek(guard, 0.02, "frame", 0.004))
        works.add(tool.cheek(trigger, 0.012, "red", 0.003), hinge="Trigger", last_lod=1)

    def barrel(self, works: Assembly) -> None:
        tool, tip, axis = works.tool, self.tip_z, (0, AXIS_Y, 0)
        fins = int(np.clip((tip - 0.19) / 0.02, 2, 5))
        pitch = (tip - 0.215) / fins + 0.004
        sink = [(0, 0.11), (0.019, 0.11)]
        for z in 0.136 + pitch * np.arange(fins):
            sink += [(0.019, z), (0.028, z + 0.25 * pitch), (0.028, z + 0.5 * pitch), (0.019, z + 0.75 * pitch)]
        cone = [(0, -0.075), (0.016, -0.075), (0.016, -0.056), (0.022, -0.052), (0.022, -0.036), (0.009, -0.002)]
        cone += [(0.006, 0), (0.005, -0.006), (0, -0.006)]
        collar = tool.lathe([(0, 0.112), (0.032, 0.112), (0.032, 0.134), (0, 0.134)], "hazard", 0, 0.003)
        works.add(tool.lathe([*sink, (0, sink[-1][1])], "steel").moved(axis), collar.moved(axis))
        works.add(tool.lathe(cone, "nozzle").moved((0, AXIS_Y, tip)))
        prong = [(0.12, 0.027), (tip - 0.04, 0.03), (tip + 0.008, 0.014), (tip + 0.01, 0.019), (tip - 0.036, 0.04)]
        standoff = tool.cheek([*prong, (0.12, 0.039)], 0.008, "nozzle", 0.002)
        works.add(
            tk.ring_of(standoff, *((2, 0.0, 90), (3, 0.0, 60), (4, 0.0, 45))[self.random("prongs").integers(3)]).moved(
                axis
            )
        )

    def cell(self, works: Assembly) -> None:
        tool, back = works.tool, -float(self.random("cell").uniform(0.118, 0.138))
        can = [(0, -0.05), (0.027, -0.05), (0.027, -0.074), (0.022, -0.076), (0.022, back + 0.026)]
        can += [(0.028, back + 0.024), (0.028, back + 0.005), (0.023, back), (0, back)]
        body = tool.lathe(can, "frame")
        body = body.painted("charge", tk.length(body.positions[body.faces] * (1, 1, 0)).max(axis=1) < 0.0225)
        bar = tool.block((0, 0, (back - 0.05) / 2), (0.008, 0.009, -back - 0.062), "steel", 0.002)
        sag = self.random("hose").uniform(0, 0.02)
        seat, route = (0.0, AXIS_Y, 0.0), [(0.0, 0.072, back + 0.014), (0.0, 0.03, back + 0.008)]
        if self.model.cell_on_top:
            y = self.model.hump_y + 0.021
            seat, route = (
                (0.0, y, 0.085),
                [(0.0, y, back + 0.085), (0.012, y - 0.02, -0.095), (0.024, 0.07, -0.11 - sag)],
            )
        works.add(body.moved(seat))
        for side in (-1, 1):
            works.stencil(
                "48V", np.add(seat, (0.027 * side, 0, -0.062)), (side, 0, 0), (0.018, 0.007), CHALK, depth_m=0.008
            )
        works.add(tk.ring_of(bar, 4, 0.025, 45).moved(seat), last_lod=1)
        works.add(fittings.cable(tool, [*route, (0, -0.04 - sag, -0.085), (0, -0.066, -0.04)], 0.0052, 17))

    def attachments(self, works: Assembly) -> None:
        """A gas bottle or a second grip under the barrel, and a lamp or a spatter shield over it."""
        tool, (_, _, under, over) = works.tool, self.model
        if under != "none":
            works.add(tool.block((0, 0.062, 0.132), (0.022, 0.022, 0.05), "frame"))
        if under == "bottle":
            half = [(0, 0.055), (0.012, 0.052), (0.019, 0.045), (0.021, 0.036)]
            bottle = tool.lathe([(r, -z) for r, z in half] + half[::-1], "red").moved((0, 0.034, 0.158))
            works.add(bottle)
            works.add(fittings.rib(tool, tk.circle(24, 0.021), 0.002, 0.02).moved((0, 0.034, 0.142)), last_lod=0)
        elif under == "foregrip":
            works.add(fittings.grip(tool, 0.1).scaled(0.8).turned(X, -16).moved((0, 0.02, 0.15)))
        if over == "lamp":
            works.add(tool.block((0, 0.133, 0.09), (0.016, 0.016, 0.026), "frame"))
            works.add(fittings.lamp(tool, 0.018).scaled((1, 1, 1.7)).moved((0, 0.152, 0.098)))
        elif over == "shield":
            half = [(0.03, -0.012), (0.052, 0.02), (0.04, 0.062)]
            shield = tool.plate(half + [(-x, y) for x, y in half[::-1]], 0.005, "hazard", 0.008)
            works.add(shield.placed((0, 0.122, 0.113), np.add(Z, (0, 0.3, 0))))
        else:
            works.add(tool.block((0, 0.13, 0.088), (0.022, 0.01, 0.036), "frame"), last_lod=0)
            works.add(tool.block((0, 0.134, 0.088), (0.008, 0.006, 0.022), "signal"), last_lod=0)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T
        joint = tk.band(x, -0.0005, 0.0005, t) + tk.band(z - 0.4 * y, 0.0135, 0.0147, t)
        joint += tk.band(y - 0.12 * z, 0.1275, 0.1285, t) + tk.band(z, 0.1085, 0.1095, t)
        # Moulded ribs along the heel, and the screws that hold the two halves together.
        ribs = tk.stripes(z + 0.5 * y, 0.007, 0.0015) * tk.band(y, 0.06, 0.07, t) * tk.band(z, -0.03, 0.085, t)
        screws = np.min([np.sqrt(np.square(y - at_y) + np.square(z - at_z)) for at_z, at_y in _SCREWS], axis=0)
        paint = paint.raised(0.001 * ribs - 0.001 * tk.band(screws, -1, 0.004, t)).tinted(0.88)
        paint = paint.layer(tk.band(screws, -1, 0.0036, t), colour=INK).layer(
            tk.band(screws, 0.001, 0.0026, t), colour="#8b8d8c"
        )
        paint = paint.layer(tk.band(y, 0, 0.071, t), colour="#39434a").layer(0.8 * joint, colour=INK, height=-0.0005)
        return paint.layer(self.parameters.age * tk.smoothstep(0.07, 0.15, z), colour="#3a2c1c")

    def labelled(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The gas bottle has a paper label, with lines of small print, and a steel shoulder."""
        _, y, z = t.position.T
        label = tk.band(z, 0.158, 0.192, t)
        small_print = (
            tk.band(z, 0.162, 0.188, t) * tk.stripes(y, 0.004, 0.001, 0.35) * tk.stripes(z + 3 * y, 0.007, 0.001, 0.8)
        )
        paint = paint.tinted(0.8).layer(label, colour="#b8b4a4", roughness=0.7).layer(0.7 * small_print, colour=INK)
        return paint.layer(tk.band(z, 0.2, 1, t), colour="#8b8d8c", metal=0.8)

    def paint_nozzle(self, t: tk.Texels) -> tk.Paint:
        """Temper colours run from straw through purple to blue toward the arc, and soot gathers at the tip."""
        from_arc = tk.length(t.position - (0, AXIS_Y, self.tip_z))
        heat = 1 - from_arc / (0.07 + 0.04 * self.parameters.age) + 0.07 * tk.noise(t.position, 0.012, self.seed, 3)
        colour = tk.ramp(heat, ["#9da1a3", "#b89c66", "#7c5c48", "#585060", "#485464", "#3c424c", "#161414"])
        paint = tk.Paint(colour, 0.3 + 0.45 * tk.smoothstep(0.6, 1, heat), 0.85, grime=np.clip(heat, 0, 1))
        return paint.layer(tk.smoothstep(0.0095, 0.006, from_arc), emission="#ff7a2a")
