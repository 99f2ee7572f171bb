"""A sealed cargo case."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

# The tub and the lid are two shells, rim to rim. Their sections are (out from the wall, z from the seal).
_LID_M, _CORNER_M, _CORNER_STEPS = (0.11, 0.15), 0.07, (4, 2, 1)  # the lid's least and most height; steps at each level
_RIM_M = 0.045  # its depth
_RIM = ((0, -_RIM_M), (0.022, -0.04), (0.022, -0.004), (-0.018, -0.004))  # out from the wall, and over to the inside
_BUMPER = (  # from above, about the corner
    *((0.014, -0.105), (0.014, -0.045), (-0.004, -0.004), (-0.045, 0.014), (-0.105, 0.014)),  # its outside
    *((-0.115, -0.028), (-0.06, -0.028), (-0.038, -0.038), (-0.028, -0.06), (-0.028, -0.115)),
)

# Places from the middle, as shares of the length or the depth, and heights as shares of the seal's.
_STRAP_X, _JOISTS_X, _STIFFENER_LENGTH, _PLATE_LENGTH = 0.29, (-0.14, 0.14), 0.5, 0.42
_LID_BOLTS_Z, _LID_STIFFENERS_Z = (-0.32, 0, 0.32), (-0.26, 0.26)
_PLATE_Y, _HANDLE_Y, _FRONT_BOLTS_Y = 0.58, 0.66, (0.22, 0.45)

# Recovery gear: the bail's least and most rise and lean; the pinger's whip and the float's neck, as (radius, z).
_BAIL_RISE_M, _BAIL_LEAN_DEG = (0.16, 0.24), (10, 40)
_WHIP = ((0, 0), (0.011, 0), (0.009, 0.06), (0.004, 0.07), (0.004, 0.27), (0, 0.275))
_FLOAT_NECK = ((0, -0.01), (0.02, -0.01), (0.028, 0.04), (0, 0.044))

_STRAP_PROUD_M, _BOLT_M = 0.02, 0.012
_ACCENT, _LINING = "#c9691c", "#6d7470"


class Shape(NamedTuple):
    length_m: float
    seal_y: float
    depth_m: float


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
    def shape(self) -> Shape:
        """Anything from a flat, broad case to a tall, narrow locker."""
        size, tall = self.parameters.size, 0.26 * float(self.random("shape").uniform())
        seal_y, least_seal_y = size * (0.24 + tall), 0.27
        depth_m, least_depth_m = size * (0.6 - tall), 0.36
        return Shape(size, max(seal_y, least_seal_y), max(depth_m, least_depth_m))

    @cached_property
    def lid_m(self) -> float:
        return float(self.random("lid").uniform(*_LID_M))

    @property
    def top_y(self) -> float:
        return self.shape.seal_y + self.lid_m

    @property
    def front_z(self) -> float:
        return self.shape.depth_m / 2

    @property
    def strap_x(self) -> float:
        return _STRAP_X * self.shape.length_m

    @property
    def pin(self) -> tuple[float, float, float]:
        """The middle of the hinge."""
        behind_m = 0.038
        return 0.0, self.shape.seal_y, -self.front_z - behind_m

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", self.parameters.size, camera="close", movable=True, bevel="trim", cells_across=1)

    def layout(self) -> tk.Layout:
        (length, seal, depth), front, box = self.shape, self.front_z, tk.Collider.box
        floor_m, wall_m, lip_z = 0.07, 0.05, front + 0.03
        colliders = [box("Floor", (0, floor_m / 2, 0), (length, floor_m, depth))]
        for name, side in (("A", -1), ("B", 1)):
            colliders.append(box(f"Side{name}", (0, seal / 2, side * front), (length, seal, wall_m)))
            colliders.append(box(f"End{name}", (side * length / 2, seal / 2, 0), (wall_m, seal, depth)))
        lid = box("Lid", (0, seal + self.lid_m / 2, 0), (length + wall_m, self.lid_m, depth + wall_m), parent="Lid")
        return tk.Layout(
            [*colliders, lid],
            anchors=[
                tk.Marker.at("Open", position=(0, seal + 0.03, lip_z), parent="Lid"),
                tk.Marker.at("Pry", position=(0.15 * length, seal, lip_z)),
                tk.Marker.at("Loot", position=(0, 0.1, 0), outward=Y, up=Z),
                tk.Marker.at("Scan", (0, seal / 2, front)),
            ],
            joints=[tk.hinge("Lid", self.pin, axis=(-1, 0, 0), range_deg=(0, 105))],
        )

    def design(self, quality: float) -> tk.Design:
        given, ledges = self.parameters, (self.shape.seal_y - _RIM_M,)
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.035, seed=self.key("finish"), ledges=ledges)
        finish.liveries = {"paint": self.livery, "hazard": hazard(period_m=0.07)}
        works = Assembly(Tooling(bevel_m=0.012, least_sides=24, segments=tk.bevel_segments(quality, 2)), finish)
        shells = (self.tub, self.tub_bracing, self.lid, self.lid_bracing)
        for fit in (*shells, self.fastenings, self.handles, self.plates, self.lock, self.recovery_gear):
            fit(works)
        return works.design(edge_width_m=0.008, reach_m=0.15)

    def outline(self, tool: Tooling) -> tk.Array:
        return tk.oblong(self.shape.length_m, self.shape.depth_m, _CORNER_M, _CORNER_STEPS[tool.level])

    def shell(self, tool: Tooling, height: float) -> tk.Mesh:
        """A drafted half shell that hangs from a heavy rim at z = 0."""
        base, rim = [(-0.045, -height), (-0.012, 0.03 - height)], list(_RIM)
        if tool.level == 2:
            base, rim = [(-0.01, -height)], rim[2:]
        floor = (-0.035, 0.035 - height)
        mesh = tool.pressing(self.outline(tool), [*base, *rim, floor], "paint", bevel_m=0.007)
        is_rim = mesh.positions[mesh.faces][..., 2].min(axis=1) > -0.055
        return mesh.painted("frame", is_rim)

    def bumper(self, y: float, height_m: float) -> tk.Mesh:
        """A casting that wraps a corner, and that the next case stacks on."""
        corner = np.add(_BUMPER, (self.shape.length_m / 2, self.front_z))
        return tk.upright(tk.extrude(corner, height_m, bevel_m=0.007).painted("accent")).moved((0, y, 0))

    def strap(self, tool: Tooling, outside: list[tuple[float, float]], inside: list[tuple[float, float]]) -> tk.Mesh:
        """A band across one shell. Half of each edge is given from the side, as (z, y), starting at the rim."""
        outline = np.vstack([tk.symmetric(outside), tk.symmetric(inside)[::-1]])
        return tool.cheek(outline, width_m=0.075, surface="frame", corner_m=0.012, x=self.strap_x)

    def joists(self, tool: Tooling, y: float, height_m: float) -> list[tk.Mesh]:
        """They cross the inside of a shell."""
        length, _, depth = self.shape
        return [tool.block((x * length, y, 0), size=(0.03, height_m, depth - 0.1), surface="frame") for x in _JOISTS_X]

    def tub(self, works: Assembly) -> None:
        """Its shell, with the seal on its rim and two straps under it."""
        tool, seal, back = works.tool, self.shape.seal_y, -self.front_z
        works.add_levels(lambda each: tk.upright(self.shell(each, height=seal - 0.025)).moved((0, seal, 0)))
        lip = fittings.gasket_lip(tool, self.outline(tool), width_m=0.022)
        works.add(tk.upright(lip).moved(offset=(0, seal - 0.004, 0)), last_lod=0)
        rim_y = seal - 0.04
        outside = [(back - _STRAP_PROUD_M, rim_y), (back - 0.016, 0.04), (back + 0.03, 0)]
        inside = [(back + 0.01, rim_y), (back + 0.025, 0.045)]
        works.add(tk.mirrored(self.strap(tool, outside, inside)))

    def tub_bracing(self, works: Assembly) -> None:
        """Stiffeners, bumpers and joists. A tall tub has room for a welded patch."""
        tool, (length, seal, _), front = works.tool, self.shape, self.front_z
        bar = tool.block(at=(0, 0.075, front - 0.008), size=(_STIFFENER_LENGTH * length, 0.03, 0.04), surface="paint")
        works.add(bar, bar.scaled((1, 1, -1)), last_lod=1)
        bumper, is_tall = self.bumper(y=0.0, height_m=0.13), seal > 0.42
        works.add(tk.mirrored(bumper + bumper.scaled((1, 1, -1))))
        if is_tall:
            x = self.random("patch").uniform(low=-0.12, high=0.12) * length
            patch = fittings.patch(tool, width_m=0.16, height_m=0.07).turned(Z, degrees=40 * x)
            works.add(patch.moved(offset=(x, 0.02 + 0.29 * seal, front - 0.007)), last_lod=0)
        works.add(*self.joists(tool, y=0.06, height_m=0.025), last_lod=0)

    def lid(self, works: Assembly) -> None:
        """Its shell, with two bolted straps over it and two stencils."""
        tool, (length, seal, depth), front, top = works.tool, self.shape, self.front_z, self.top_y
        works.add_levels(lambda each: self.shell(each, self.lid_m).turned(X, 90).moved((0, seal, 0)), hinge="Lid")
        rim_y, strap_y = seal + 0.04, top + _STRAP_PROUD_M
        outside = [(front + _STRAP_PROUD_M, rim_y), (front + 0.008, top - 0.02), (front - 0.04, strap_y)]
        inside = [(front - 0.01, rim_y), (front - 0.04, top - 0.015)]
        heads = fittings.bolts([(self.strap_x, strap_y, z * depth) for z in _LID_BOLTS_Z], Y, _BOLT_M)
        works.add(tk.mirrored(self.strap(tool, outside, inside) + heads), hinge="Lid")
        name_at, name_m = (0, top, -0.025), (0.58 * length - 0.17, 0.07)
        warning_at, warning_m = (0, top, 0.055), (0.3 * length, 0.028)
        for text, at, size_m in ((self.parameters.label, name_at, name_m), ("KEEP SEALED", warning_at, warning_m)):
            works.stencil(text, at, Y, size_m, CHALK, up=(0, 0, -1), depth_m=0.01)

    def lid_bracing(self, works: Assembly) -> None:
        """Bumpers, stiffeners and joists. An old lid is likely to have lost a bumper."""
        tool, (length, _, depth), top, random = works.tool, self.shape, self.top_y, self.random("knocked off")
        bumper, loss_chance = self.bumper(y=top - 0.075, height_m=0.09), 0.7 * self.parameters.age
        bumpers = [bumper.scaled((x, 1, z)) for x in (-1, 1) for z in (-1, 1)]
        if random.uniform() < loss_chance:
            del bumpers[random.integers(len(bumpers))]
        works.add(*bumpers, hinge="Lid")
        bar_m = (_STIFFENER_LENGTH * length, 0.026, 0.04)
        bars = (tool.block((0, top, z * depth), bar_m, "paint") for z in _LID_STIFFENERS_Z)
        works.add(*bars, *self.joists(tool, y=top - 0.036, height_m=0.02), hinge="Lid", last_lod=0)

    def fastenings(self, works: Assembly) -> None:
        """A latch on each strap, and the hinge."""
        tool, (length, seal, _) = works.tool, self.shape
        on_strap = (self.strap_x, seal - 0.035, self.front_z + _STRAP_PROUD_M)
        hinge = fittings.hinge(tool, length_m=0.66 * length, radius_m=0.017).turned(Z, degrees=90)
        works.add(tk.mirrored(fittings.latch(tool, length_m=0.13).moved(on_strap)), hinge.moved(self.pin), last_lod=1)

    def handles(self, works: Assembly) -> None:
        """One hangs from a mount on each end, above a striped skid."""
        tool, (length, seal, depth) = works.tool, self.shape
        end, y = length / 2 - 0.005, _HANDLE_Y * seal
        handle = fittings.grab_rail(tool, length_m=0.2, radius_m=0.011).turned(X, degrees=35)
        mount = tool.block((end, y, 0), size=(0.03, 0.07, 0.27), surface="frame")
        skid = tool.block(at=(end - 0.004, 0.3 * seal, 0), size=(0.03, 0.035, depth - 0.22), surface="hazard")
        works.add(tk.mirrored(handle.placed(at=(end + 0.012, y, 0), outward=X) + mount + skid), last_lod=1)

    def plates(self, works: Assembly) -> None:
        """The name and lot number on the front, and stripes on the back."""
        tool, (length, seal, _), front = works.tool, self.shape, self.front_z
        wide, y = _PLATE_LENGTH * length, _PLATE_Y * seal
        works.add(fittings.label_plate(tool, wide, height_m=0.11).moved(offset=(0, y, front - 0.002)), last_lod=1)
        works.add(tool.block(at=(0, y, 0.004 - front), size=(wide, 0.1, 0.02), surface="hazard"), last_lod=0)
        serial = f"LOT {self.random('serial').integers(low=100, high=999)}  600 M"
        works.stencil(self.parameters.label, centre=(0, y + 0.016, front), outward=Z, size_m=(0.32 * length, 0.044))
        works.stencil(serial, centre=(0, y - 0.03, front), outward=Z, size_m=(0.3 * length, 0.02))

    def lock(self, works: Assembly) -> None:
        """A lit lock under the seal, and the bolts down the front of each strap."""
        tool, seal, front = works.tool, self.shape.seal_y, self.front_z
        body = tool.block(at=(0, 0, 0), size=(0.11, 0.05, 0.03), surface="steel")
        light = tool.block(at=(0, 0, 0.014), size=(0.06, 0.012, 0.008), surface="charge")
        works.add((body + light).moved(offset=(0, seal - 0.032, front + 0.016)), last_lod=0)
        heads = [(self.strap_x, y * seal, front + 0.017) for y in _FRONT_BOLTS_Y]
        works.add(tk.mirrored(fittings.bolts(heads, Z, _BOLT_M)))

    def recovery_gear(self, works: Assembly) -> None:
        """What is on the lid, to get the case back: a lifting bail across the straps, or a pinger or a float on one."""
        tool, random, kind = works.tool, self.random("stowage"), self.random("gear").choice(["bail", "pinger", "float"])
        x, y = random.choice([-self.strap_x, self.strap_x]), self.top_y + _STRAP_PROUD_M
        if kind == "bail":
            gear = self.bail(tool, random).moved((0, y, 0))
        elif kind == "pinger":
            gear = self.pinger(tool).moved((x, y, 0))
        else:
            gear = self.lift_float(tool).moved(offset=(x, y + 0.068, 0))
        works.add(gear, hinge="Lid")

    def bail(self, tool: Tooling, random: np.random.Generator) -> tk.Mesh:
        x, rise = self.strap_x, random.uniform(*_BAIL_RISE_M)
        half = [(-x, 0, 0), (-0.7 * x, rise, 0)]
        bail = tool.bent(tk.symmetric(half), radius_m=0.012, bend_m=0.06, surface="steel")
        lug = tool.block(at=(x, 0.012, 0), size=(0.05, 0.05, 0.05), surface="accent")
        return bail.turned(X, -random.uniform(*_BAIL_LEAN_DEG)) + tk.mirrored(lug)

    def pinger(self, tool: Tooling) -> tk.Mesh:
        case = tool.block(at=(0, 0.035, 0), size=(0.1, 0.08, 0.17), surface="hazard")
        beacon = tk.upright(fittings.beacon(tool, radius_m=0.024)).moved(offset=(0, 0.085, 0.04))
        return case + beacon + tool.lathe(_WHIP, "rubber").placed(at=(0, 0.07, -0.05), outward=(0, 1, -0.15))

    def lift_float(self, tool: Tooling) -> tk.Mesh:
        """A flask along Z, on two saddles."""
        span, saddles_z = min(0.95 * self.shape.depth_m, 0.42), (-0.24, 0.24)
        saddles = (tool.block(at=(0, -0.055, z * span), size=(0.15, 0.05, 0.045), surface="frame") for z in saddles_z)
        neck = tool.lathe(_FLOAT_NECK, "steel").moved((0, 0, span / 2))
        return tk.join([fittings.flask(tool, radius_m=0.06, length_m=span, surface="red"), *saddles, neck])

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A white line outboard of each strap, and a grey lining."""
        line = tk.band(np.abs(t.position[:, 0]) - self.strap_x, low=0.05, high=0.068, texels=t)
        is_outside = tk.dot(t.normal, t.position - np.array([0, self.shape.seal_y, 0])) > 0
        return paint.layer(line, colour=CHALK).layer(~is_outside, colour=_LINING)
