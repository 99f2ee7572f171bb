"""A hand-held plasma cutter."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear import handheld
from hecton.forge.recipes.gear.shapes import billet, corner_radii
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish, hazard
from hecton.forge.toolkit import X

# Side views are (z, y), and turned profiles are (radius, z). A seed draws between the ends of a range.
_AXIS_Y, _BREECH_Z, _BARREL_M = 0.098, 0.13, (0.125, 0.2)
_AXIS = (0, _AXIS_Y, 0)

# The housing's outline runs forward along its belly, up its nose, and back over a hump.
_BELLY = ((-0.06, 0.072), (-0.03, 0.058), (0.085, 0.058))
_NOSE = ((0.118, 0.074), (0.118, 0.126), (0.06, 0.132))
_HUMP_Z, _HUMP_Y, _TAIL = (0.036, -0.042), (0.136, 0.156), (-0.06, 0.126)
_COVER, _COVER_X = ((-0.046, 0.08), (0.03, 0.08), (0.046, 0.098), (0.046, 0.122), (-0.046, 0.122)), 0.0335
_COVER_BOLTS = ((-0.039, 0.087), (-0.039, 0.115), (0.039, 0.115))
_PAINTED_SCREWS = ((-0.053, 0.08), (0.054, 0.08), (0.054, 0.122), (0.0, 0.133))

# The handle. Each guard runs down its outer edge from the housing, and back up its inner.
_RAKE_DEG, _TRIGGER_PIN = 14, (0, 0.06, 0.046)
_TRIGGER = ((0.034, 0.062), (0.052, 0.062), (0.048, 0.042), (0.057, 0.022), (0.049, 0.02), (0.034, 0.038))
_HAND_GUARD = (
    *((0.088, 0.062), (0.098, 0.062), (0.098, 0.012), (0.05, -0.07), (0.008, -0.076)),
    *((0.008, -0.066), (0.044, -0.061), (0.088, 0.015)),
)
_FINGER_GUARD = (
    *((0.076, 0.062), (0.086, 0.062), (0.086, 0.022), (0.068, 0.002), (0.016, 0.002)),
    *((0.016, 0.011), (0.064, 0.011), (0.076, 0.025)),
)

# The barrel. A fin's z is in pitches, and the nozzle's is from the tip.
_CORE_M, _FIN_M, _CORE_Z, _FIRST_FIN_Z = 0.019, 0.028, 0.11, 0.136
_FINS = (2, 5)  # the fewest and the most
_FIN = ((_CORE_M, 0), (_FIN_M, 0.25), (_FIN_M, 0.5), (_CORE_M, 0.75))
_NOZZLE = (
    *((0, -0.075), (0.016, -0.075), (0.016, -0.056)),  # the shank
    *((0.022, -0.052), (0.022, -0.036), (0.009, -0.002)),  # the cone
    *((0.006, 0), (0.005, -0.006), (0, -0.006)),  # the orifice
)
_PRONG_ROOT = ((0.12, 0.027), (0.12, 0.039))  # inner and outer, with y from the axis
_PRONG_END = ((-0.04, 0.03), (0.008, 0.014), (0.01, 0.019), (-0.036, 0.04))  # with z from the tip
_PRONGS = (2, 3, 4)

# The charge cell: a glowing waist between a socket and a cap, in a cage.
_CELL_FRONT_Z, _CELL_BACK_M, _SOCKET_M, _WAIST_M = -0.05, (0.118, 0.138), 0.027, 0.022
_CELL_SOCKET = ((0, _CELL_FRONT_Z), (_SOCKET_M, _CELL_FRONT_Z), (_SOCKET_M, -0.074), (_WAIST_M, -0.076))
_CELL_CAP = ((_WAIST_M, 0.026), (0.028, 0.024), (0.028, 0.005), (0.023, 0), (0, 0))  # with z from its back
_CELL_ON_TOP_Z, _HOSE_SAG_M = 0.085, (0, 0.02)

# The attachments.
_BOTTLE_Y, _BOTTLE_Z, _BOTTLE_M = 0.034, 0.158, 0.021
_BOTTLE_END = ((0, -0.055), (0.012, -0.052), (0.019, -0.045), (_BOTTLE_M, -0.036))
_SHIELD_SIDE = ((0.03, -0.012), (0.052, 0.02), (0.04, 0.062))  # from the front

_ACCENT, _STEEL, _SOOT, _PAPER, _ARC = "#c9cbc4", "#8b8d8c", "#3a2c1c", "#b8b4a4", "#ff7a2a"
_TEMPER = ("#9da1a3", "#b89c66", "#7c5c48", "#585060", "#485464", "#3c424c", "#161414")  # from cold to the tip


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
        return _BREECH_Z + self.parameters.size * float(self.random("barrel").uniform(*_BARREL_M))

    @cached_property
    def model(self) -> Model:
        random = self.random("model")
        under, over = random.choice(["bottle", "foregrip", "none"]), random.choice(["lamp", "shield", "none"])
        return Model(float(random.uniform(*_HUMP_Y)), bool(random.integers(2)), str(under), str(over))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", scale_m=0.42, camera="hand", movable=True, bevel="hand")

    def layout(self) -> tk.Layout:
        if self.model.cell_on_top:
            body, back_z = tk.Collider.box("Body", centre=(0, 0.128, 0.03), size=(0.075, 0.145, 0.19)), -0.07
        else:
            body, back_z = tk.Collider.box("Body", centre=(0, 0.102, 0.0), size=(0.075, 0.1, 0.26)), -0.13
        barrel = tk.Collider.capsule("Barrel", (0, _AXIS_Y, _BREECH_Z), (0, _AXIS_Y, self.tip_z - _FIN_M), _FIN_M)
        return tk.Layout(
            [body, barrel, handheld.grip_collider(lean_m=0.012)],
            anchors=[
                tk.Marker.at("Cut", (0, _AXIS_Y, self.tip_z)),
                tk.Marker.at("Weld", (0, _AXIS_Y, self.tip_z)),
                tk.Marker.at("Loot", (0, 0, 0)),
                tk.Marker.at("Repair", (0, _AXIS_Y, back_z), (0, 0, -1)),
            ],
            joints=[tk.hinge("Trigger", _TRIGGER_PIN, X, range_deg=(0, 18))],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, handheld.BLEMISH_M, self.key("finish"))
        finish.liveries = {"paint": self.livery, "red": self.labelled, "hazard": hazard(period_m=0.022)}
        works = handheld.bench(quality, finish)
        body = (self.housing, self.covers, self.handle, self.barrel, self.prongs)
        for fit in (*body, self.cell, self.hose, self.underslung, self.foresight):
            fit(works)
        return handheld.finished(works, nozzle=tk.Surface(self.paint_nozzle))

    def housing(self, works: Assembly) -> None:
        hump = [(z, self.model.hump_y) for z in _HUMP_Z]
        works.add(handheld.housing(works.tool, [*_BELLY, *_NOSE, *hump, _TAIL], width_m=0.058))

    def covers(self, works: Assembly) -> None:
        """A bolted, stencilled cover and a vent on each side, and a gauge wherever the cell is not."""
        tool = works.tool
        works.add(tool.cheek(_COVER, 2 * _COVER_X, "frame", corner_m=0.004), last_lod=1)
        works.add(tk.mirrored(fittings.bolts([(_COVER_X, y, z) for z, y in _COVER_BOLTS], X, radius_m=0.0036)))
        vent = fittings.vent(tool, width_m=0.04, height_m=0.032, slats=3).placed(at=(0.028, 0.101, 0.082), outward=X)
        gauge = fittings.gauge(tool, radius_m=0.019)
        if self.model.cell_on_top:
            gauge = gauge.placed(at=(0, 0.1, -0.058), outward=(0, 0.1, -1))
        else:
            gauge = gauge.placed(at=(0, self.model.hump_y - 0.003, -0.016), outward=(0, 1, -0.25))
        works.add(tk.mirrored(vent), gauge, last_lod=1)
        for side in (-1, 1):
            x, out = _COVER_X * side, (side, 0, 0)
            works.stencil(self.parameters.label, centre=(x, 0.105, 0), outward=out, size_m=(0.062, 0.015), ink=CHALK)
            works.stencil("PLASMA CUTTER", centre=(x, 0.089, -0.002), outward=out, size_m=(0.056, 0.006), ink=CHALK)

    def handle(self, works: Assembly) -> None:
        """The grip, a guard and the trigger. An old one's grip is likely to be taped."""
        tool, random = works.tool, self.random("handle")
        outline = _FINGER_GUARD if random.uniform() < 0.4 else _HAND_GUARD
        if random.uniform() < self.parameters.age:
            radii_m = (0.018, 0.0235)
            tape = fittings.binding(tool, tk.circle(sides=16) * radii_m, length_m=0.034, thickness_m=0.002)
            works.add(tk.upright(tape).moved(offset=(0, -0.027, -0.001)).turned(X, _RAKE_DEG), last_lod=0)
        guard = tool.cheek(outline, width_m=0.02, surface="frame", corner_m=0.004)
        works.add(fittings.grip(tool, length_m=0.124).turned(X, _RAKE_DEG), guard)
        works.add(handheld.trigger(tool, _TRIGGER, "red"), hinge="Trigger", last_lod=1)

    def barrel(self, works: Assembly) -> None:
        """A heat sink between a striped collar and the nozzle. A longer one has more fins."""
        tool, tip = works.tool, self.tip_z
        room_m, fin_needs_m = tip - 0.19, 0.02
        fins = int(np.clip(room_m / fin_needs_m, *_FINS))
        pitch = (tip - 0.215) / fins + 0.004
        sink = [(0, _CORE_Z), (_CORE_M, _CORE_Z)]
        sink += [(r, z + share * pitch) for z in _FIRST_FIN_Z + pitch * np.arange(fins) for r, share in _FIN]
        collar = tool.lathe(billet(radius_m=0.032, start_z=0.112, end_z=0.134), "hazard", bevel_m=0.003)
        works.add(tool.lathe([*sink, (0, sink[-1][1])], "steel").moved(_AXIS), collar.moved(_AXIS))
        works.add(tool.lathe(_NOZZLE, "nozzle").moved((0, _AXIS_Y, tip)))

    def prongs(self, works: Assembly) -> None:
        """They hold the nozzle off the work."""
        (inner, outer), count = _PRONG_ROOT, _PRONGS[self.random("prongs").integers(len(_PRONGS))]
        end = [(self.tip_z + z, y) for z, y in _PRONG_END]
        prong = works.tool.cheek([inner, *end, outer], width_m=0.008, surface="nozzle", corner_m=0.002)
        works.add(tk.ring_of(prong, count, start_deg=180 / count).moved(_AXIS))

    @property
    def cell_seat(self) -> tuple[float, float, float]:
        """What the cell's profile is drawn from: on the hump, or in line with the barrel."""
        on_top = (0, self.model.hump_y + 0.021, _CELL_ON_TOP_Z)
        return on_top if self.model.cell_on_top else _AXIS

    @property
    def cell_back_z(self) -> float:
        return -float(self.random("cell").uniform(*_CELL_BACK_M))

    def cell(self, works: Assembly) -> None:
        tool, seat, back = works.tool, self.cell_seat, self.cell_back_z
        can = tool.lathe([*_CELL_SOCKET, *((r, back + z) for r, z in _CELL_CAP)], "frame")
        works.add(can.painted("charge", where=corner_radii(can).max(axis=1) < _WAIST_M + 0.0005).moved(seat))
        for side in (-1, 1):
            on_socket = (_SOCKET_M * side, 0, -0.062)
            works.stencil("48V", np.add(seat, on_socket), (side, 0, 0), size_m=(0.018, 0.007), ink=CHALK, depth_m=0.008)
        middle = (0, 0, (back + _CELL_FRONT_Z) / 2)
        bar = tool.block(middle, size=(0.008, 0.009, -back - 0.062), surface="steel", bevel_m=0.002)
        works.add(tk.ring_of(bar, count=4, radius_m=0.025, start_deg=45).moved(seat), last_lod=1)

    def hose(self, works: Assembly) -> None:
        """From the cell's cap, round behind the hand, to the butt."""
        (_, y, z), back, sag = self.cell_seat, self.cell_back_z, self.random("hose").uniform(*_HOSE_SAG_M)
        if self.model.cell_on_top:
            bend = (0.012, y - 0.02, -0.095)
            behind = (0.024, 0.07, -0.11 - sag)
            route = [(0, y, back + z), bend, behind]
        else:
            under_cap, below = (0, 0.072, back + 0.014), (0, 0.03, back + 0.008)
            route = [under_cap, below]
        slack, butt = (0, -0.04 - sag, -0.085), (0, -0.066, -0.04)
        works.add(fittings.cable(works.tool, [*route, slack, butt], radius_m=0.0052, steps=17))

    def underslung(self, works: Assembly) -> None:
        """A gas bottle or a second grip, on a bracket under the barrel."""
        tool, kind = works.tool, self.model.underslung
        if kind != "none":
            works.add(tool.block(at=(0, 0.062, 0.132), size=(0.022, 0.022, 0.05), surface="frame"))
        if kind == "bottle":
            works.add(tool.lathe(tk.symmetric(_BOTTLE_END, column=1), "red").moved((0, _BOTTLE_Y, _BOTTLE_Z)))
            clamp = fittings.rib(tool, tk.circle(sides=24, radius=_BOTTLE_M), height_m=0.002, width_m=0.02)
            works.add(clamp.moved(offset=(0, _BOTTLE_Y, 0.142)), last_lod=0)
        elif kind == "foregrip":
            grip = fittings.grip(tool, length_m=0.1).scaled(factor=0.8)
            works.add(grip.turned(X, degrees=-16).moved(offset=(0, 0.02, 0.15)))

    def foresight(self, works: Assembly) -> None:
        """A lamp or a spatter shield on the nose, or else a lit bead."""
        tool, kind = works.tool, self.model.foresight
        if kind == "lamp":
            works.add(tool.block(at=(0, 0.133, 0.09), size=(0.016, 0.016, 0.026), surface="frame"))
            works.add(fittings.lamp(tool, radius_m=0.018).scaled(factor=(1, 1, 1.7)).moved(offset=(0, 0.152, 0.098)))
        elif kind == "shield":
            shield = tool.plate(tk.symmetric(_SHIELD_SIDE), depth_m=0.005, surface="hazard", corner_m=0.008)
            works.add(shield.placed(at=(0, 0.122, 0.113), outward=(0, 0.3, 1)))
        else:
            works.add(tool.block(at=(0, 0.13, 0.088), size=(0.022, 0.01, 0.036), surface="frame"), last_lod=0)
            works.add(tool.block(at=(0, 0.134, 0.088), size=(0.008, 0.006, 0.022), surface="signal"), last_lod=0)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A dark belly, the joints between mouldings, and soot toward the nose."""
        x, y, z = t.position.T
        halves = tk.band(x, low=-0.0005, high=0.0005, texels=t)
        slanted = tk.band(coordinate=z - 0.4 * y, low=0.0135, high=0.0147, texels=t)
        lid = tk.band(coordinate=y - 0.12 * z, low=0.1275, high=0.1285, texels=t)
        nose = tk.band(z, low=0.1085, high=0.1095, texels=t)
        belly, soot = tk.band(y, low=0, high=0.071, texels=t), tk.smoothstep(0.07, 0.15, z)
        paint = handheld.parted(
            self.moulded(t, paint).layer(belly, colour=handheld.SLATE), halves + slanted + (lid + nose)
        )
        return paint.layer(self.parameters.age * soot, colour=_SOOT)

    def moulded(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """Ribs along the belly, and the sunken screws that hold the two halves together."""
        _, y, z = t.position.T
        ribs = tk.stripes(coordinate_m=z + 0.5 * y, period_m=0.007, soft_m=0.0015)
        ribs = ribs * tk.band(y, low=0.06, high=0.07, texels=t) * tk.band(z, low=-0.03, high=0.085, texels=t)
        apart = np.min([np.sqrt(np.square(y - at_y) + np.square(z - at_z)) for at_z, at_y in _PAINTED_SCREWS], axis=0)
        recess, shadow = tk.band(apart, low=-1, high=0.004, texels=t), tk.band(apart, low=-1, high=0.0036, texels=t)
        heads = tk.band(apart, low=0.001, high=0.0026, texels=t)
        paint = paint.raised(height_m=0.001 * ribs - 0.001 * recess).tinted(factor=0.88)
        return paint.layer(shadow, colour=INK).layer(heads, colour=_STEEL)

    def labelled(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The gas bottle has a paper label, with lines of small print, and a steel shoulder."""
        _, y, z = t.position.T
        label, shoulder = tk.band(z, low=_BOTTLE_Z, high=0.192, texels=t), tk.band(z, low=0.2, high=1, texels=t)
        lines = tk.band(z, low=0.162, high=0.188, texels=t) * tk.stripes(y, period_m=0.004, soft_m=0.001, duty=0.35)
        words = lines * tk.stripes(coordinate_m=z + 3 * y, period_m=0.007, soft_m=0.001, duty=0.8)
        paint = paint.tinted(factor=0.8).layer(label, colour=_PAPER, roughness=0.7).layer(0.7 * words, colour=INK)
        return paint.layer(shoulder, colour=_STEEL, metal=0.8)

    def paint_nozzle(self, t: tk.Texels) -> tk.Paint:
        """Temper colours run from straw through purple to blue toward the arc, and soot gathers at the tip."""
        from_arc, reach_m = tk.length(t.position - (0, _AXIS_Y, self.tip_z)), 0.07 + 0.04 * self.parameters.age
        heat = 1 - from_arc / reach_m + 0.07 * tk.noise(t.position, size_m=0.012, seed=self.seed, octaves=3)
        sooty, glowing = tk.smoothstep(0.6, 1, heat), tk.smoothstep(0.0095, 0.006, from_arc)
        paint = tk.Paint(tk.ramp(heat, _TEMPER), roughness=0.3 + 0.45 * sooty, metal=0.85, grime=np.clip(heat, 0, 1))
        return paint.layer(glowing, emission=_ARC)
