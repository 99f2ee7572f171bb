"""A sealed cargo case."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z


class SalvageCrateParameters(tk.Parameters):
    size: float = Field(0.95, ge=0.7, le=1.1)
    """Length in metres."""
    paint: Colour = "#2b6670"
    """The shell's colour."""
    age: Share = 0.7
    """How chipped and rusty it is."""
    label: Text = "SALVAGE"
    """The stencil on the front and the lid."""


class SalvageCrate(tk.Recipe[SalvageCrateParameters]):
    """A ribbed, hollow case with latches, a seal and a hinged lid. It stands on the origin and faces +Z."""

    name = "salvage_crate"
    family = "equipment"

    @cached_property
    def shape(self) -> tuple[float, float, float]:
        """Length, the seal's height, and depth: anything from a flat, broad case to a tall, narrow locker."""
        size, tall = self.parameters.size, float(self.random("shape").uniform())
        return size, max(size * (0.24 + 0.26 * tall), 0.27), max(size * (0.6 - 0.26 * tall), 0.36)

    @cached_property
    def lid_m(self) -> float:
        return float(self.random("lid").uniform(0.11, 0.15))

    @cached_property
    def gear(self) -> str:
        """What is on the lid, to get the case back: a lifting `bail`, a `pinger`, or a `float`."""
        return str(self.random("gear").choice(["bail", "pinger", "float"]))

    @property
    def pin(self) -> tuple[float, float, float]:
        return 0.0, self.shape[1], -self.shape[2] / 2 - 0.038

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", self.parameters.size, camera="close", movable=True, bevel="trim", cells_across=1)

    def layout(self) -> tk.Layout:
        length, seal, depth = self.shape
        box = tk.Collider.box
        colliders = [box("Floor", (0, 0.035, 0), (length, 0.07, depth))]
        for name, side in (("A", -1), ("B", 1)):
            colliders.append(box(f"Side{name}", (0, seal / 2, side * depth / 2), (length, seal, 0.05)))
            colliders.append(box(f"End{name}", (side * length / 2, seal / 2, 0), (0.05, seal, depth)))
        colliders.append(
            box("Lid", (0, seal + self.lid_m / 2, 0), (length + 0.05, self.lid_m, depth + 0.05), parent="Lid")
        )
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Open", (0, seal + 0.03, depth / 2 + 0.03), parent="Lid"),
                tk.Marker.at("Pry", (0.15 * length, seal, depth / 2 + 0.03)),
                tk.Marker.at("Loot", (0, 0.1, 0), Y, Z),
                tk.Marker.at("Scan", (0, seal / 2, depth / 2)),
            ],
            joints=[tk.hinge("Lid", self.pin, (-1, 0, 0), (0, 105))],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#c9691c", given.age, 0.035, self.key("finish"), ledges=(self.shape[1] - 0.045,))
        finish.liveries = {"paint": self.livery, "hazard": hazard(0.07)}
        works = Assembly(Tooling(0.012, 24, tk.bevel_segments(quality, 2)), finish)
        self.tub(works)
        self.lid(works)
        self.hardware(works)
        self.recovery_gear(works)
        return works.design(0.008, 0.15)

    def outline(self, tool: Tooling) -> tk.Array:
        return tk.oblong(self.shape[0], self.shape[2], 0.07, (4, 2, 1)[tool.level])

    def shell(self, tool: Tooling, height: float) -> tk.Mesh:
        """A drafted half shell that hangs from a heavy rim at z = 0."""
        outer = [(-0.045, -height), (-0.012, 0.03 - height), (0, -0.045), (0.022, -0.04), (0.022, -0.004)]
        inner = [(-0.018, -0.004), (-0.035, 0.035 - height)]
        if tool.level == 2:
            outer = [(-0.01, -height), (0.022, -0.004)]
        mesh = tool.pressing(self.outline(tool), outer + inner, "paint", 0.007)
        return mesh.painted("frame", (mesh.positions[mesh.faces][..., 2].min(axis=1) > -0.055))

    def corner_guard(self, tool: Tooling, y: float, height: float) -> tk.Mesh:
        """A casting that wraps a corner, and that the next case stacks on."""
        outer = [(0.014, -0.105), (0.014, -0.045), (-0.004, -0.004), (-0.045, 0.014), (-0.105, 0.014)]
        inner = [(-0.115, -0.028), (-0.06, -0.028), (-0.038, -0.038), (-0.028, -0.06), (-0.028, -0.115)]
        corner = np.add(outer + inner, (self.shape[0] / 2, self.shape[2] / 2))
        return tk.upright(tk.extrude(corner, height, 0.007).painted("accent")).moved((0, y, 0))

    def tub(self, works: Assembly) -> None:
        tool, (length, seal, depth) = works.tool, self.shape
        works.add_levels(lambda each: tk.upright(self.shell(each, seal - 0.025)).moved((0, seal, 0)))
        lip = fittings.gasket_lip(tool, tk.oblong(length, depth, 0.07, 4), 0.022)
        works.add(tk.upright(lip).moved((0, seal - 0.004, 0)), last_lod=0)
        front, top = depth / 2, seal - 0.04
        strap = [(-front - 0.02, top), (-front - 0.016, 0.04), (0.03 - front, 0), (front - 0.03, 0)]
        strap += [(front + 0.016, 0.04), (front + 0.02, top), (front - 0.01, top), (front - 0.025, 0.045)]
        strap += [(0.025 - front, 0.045), (0.01 - front, top)]
        works.add(tk.mirrored(tool.cheek(strap, 0.075, "frame", 0.012, 0.29 * length)))
        stiffener = tool.block((0, 0.075, front - 0.008), (0.5 * length, 0.03, 0.04), "paint")
        bumper = self.corner_guard(tool, 0.0, 0.13)
        works.add(stiffener, stiffener.scaled((1, 1, -1)), last_lod=1)
        works.add(tk.mirrored(bumper + bumper.scaled((1, 1, -1))))
        if seal > 0.42:
            x = self.random("patch").uniform(-0.12, 0.12) * length
            patch = fittings.patch(tool, 0.16, 0.07).turned(Z, 40 * x)
            works.add(patch.moved((x, 0.02 + 0.29 * seal, front - 0.007)), last_lod=0)
        floor = tool.block((0, 0.06, 0), (0.03, 0.025, depth - 0.1), "frame")
        works.add(*(floor.moved((x * length, 0, 0)) for x in (-0.14, 0.14)), last_lod=0)

    def lid(self, works: Assembly) -> None:
        tool, (length, seal, depth) = works.tool, self.shape
        works.add_levels(lambda each: self.shell(each, self.lid_m).turned(X, 90).moved((0, seal, 0)), hinge="Lid")
        front, low, top = depth / 2, seal + 0.04, seal + self.lid_m
        strap = [(front + 0.02, low), (front + 0.008, top - 0.02), (front - 0.04, top + 0.02)]
        strap += [(-z, y) for z, y in reversed(strap)] + [(0.01 - front, low), (0.04 - front, top - 0.015)]
        strap += [(front - 0.04, top - 0.015), (front - 0.01, low)]
        bumper = self.corner_guard(tool, top - 0.075, 0.09)
        heads = fittings.bolts([(0.29 * length, top + 0.02, z * depth) for z in (-0.32, 0, 0.32)], Y, 0.012)
        bars = [tool.block((0, top, z * depth), (0.5 * length, 0.026, 0.04), "paint") for z in (-0.26, 0.26)]
        fitted = tool.cheek(strap, 0.075, "frame", 0.012, 0.29 * length) + heads
        corners = [bumper.scaled((x, 1, z)) for x in (-1, 1) for z in (-1, 1)]
        random = self.random("knocked off")
        if random.uniform() < 0.7 * self.parameters.age:
            del corners[random.integers(4)]
        works.add(tk.mirrored(fitted), *corners, hinge="Lid")
        inner = [tool.block((x * length, top - 0.036, 0), (0.03, 0.02, depth - 0.1), "frame") for x in (-0.14, 0.14)]
        works.add(*bars, *inner, hinge="Lid", last_lod=0)
        works.stencil(self.parameters.label, (0, top, -0.025), Y, (0.58 * length - 0.17, 0.07), CHALK, (0, 0, -1), 0.01)
        works.stencil("KEEP SEALED", (0, top, 0.055), Y, (0.3 * length, 0.028), CHALK, (0, 0, -1), 0.01)

    def hardware(self, works: Assembly) -> None:
        tool, (length, seal, depth) = works.tool, self.shape
        front, end = depth / 2, length / 2 - 0.005
        works.add(
            tk.mirrored(fittings.latch(tool, 0.13).moved((0.29 * length, seal - 0.035, front + 0.02))), last_lod=1
        )
        works.add(fittings.hinge(tool, 0.66 * length, 0.017).turned(Z, 90).moved(self.pin), last_lod=1)
        handle = fittings.grab_rail(tool, 0.2, 0.011).turned(X, 35).placed((end + 0.012, 0.66 * seal, 0), X)
        mount = tool.block((end, 0.66 * seal, 0), (0.03, 0.07, 0.27), "frame")
        skid = tool.block((end - 0.004, 0.3 * seal, 0), (0.03, 0.035, depth - 0.22), "hazard")
        works.add(tk.mirrored(handle + mount + skid), last_lod=1)
        plate = fittings.label_plate(tool, 0.42 * length, 0.11)
        works.add(plate.moved((0, 0.58 * seal, front - 0.002)), last_lod=1)
        works.add(tool.block((0, 0.58 * seal, 0.004 - front), (0.42 * length, 0.1, 0.02), "hazard"), last_lod=0)
        lock = tool.block((0, 0, 0), (0.11, 0.05, 0.03), "steel") + tool.block(
            (0, 0, 0.014), (0.06, 0.012, 0.008), "charge"
        )
        works.add(lock.moved((0, seal - 0.032, front + 0.016)), last_lod=0)
        works.add(
            tk.mirrored(fittings.bolts([(0.29 * length, y * seal, front + 0.017) for y in (0.22, 0.45)], Z, 0.012))
        )
        serial = f"LOT {self.random('serial').integers(100, 999)}  600 M"
        works.stencil(self.parameters.label, (0, 0.58 * seal + 0.016, front), Z, (0.32 * length, 0.044))
        works.stencil(serial, (0, 0.58 * seal - 0.03, front), Z, (0.3 * length, 0.02))

    def recovery_gear(self, works: Assembly) -> None:
        tool, (length, seal, depth), random = works.tool, self.shape, self.random("stowage")
        top, x = seal + self.lid_m + 0.02, 0.29 * length
        seat = np.array([random.choice([-x, x]), top, 0])
        if self.gear == "bail":
            rise = random.uniform(0.16, 0.24)
            bail = tool.bent([(-x, 0, 0), (-0.7 * x, rise, 0), (0.7 * x, rise, 0), (x, 0, 0)], 0.012, 0.06, "steel")
            lugs = tk.mirrored(tool.block((x, 0.012, 0), (0.05, 0.05, 0.05), "accent"))
            gear = (bail.turned(X, -random.uniform(10, 40)) + lugs).moved((0, top, 0))
        elif self.gear == "pinger":
            whip = [(0, 0), (0.011, 0), (0.009, 0.06), (0.004, 0.07), (0.004, 0.27), (0, 0.275)]
            gear = tool.block((0, 0.035, 0), (0.1, 0.08, 0.17), "hazard")
            gear += tk.upright(fittings.beacon(tool, 0.024)).moved((0, 0.085, 0.04))
            gear = (gear + tool.lathe(whip, "rubber").placed((0, 0.07, -0.05), (0, 1, -0.15))).moved(seat)
        else:
            span = min(0.95 * depth, 0.42)
            saddles = (tool.block((0, -0.055, z * span), (0.15, 0.05, 0.045), "frame") for z in (-0.24, 0.24))
            neck = [(0, -0.01), (0.02, -0.01), (0.028, 0.04), (0, 0.044)]
            gear = tk.join([fittings.flask(tool, 0.06, span, "red"), *saddles])
            gear = (gear + tool.lathe(neck, "steel").moved((0, 0, span / 2))).moved(np.add(seat, (0, 0.068, 0)))
        works.add(gear, hinge="Lid")

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x = np.abs(t.position[:, 0]) - 0.29 * self.shape[0]
        outside = tk.dot(t.normal, t.position - np.array([0, self.shape[1], 0])) > 0
        return paint.layer(tk.band(x, 0.05, 0.068, t), colour=CHALK).layer(~outside, colour="#6d7470")
