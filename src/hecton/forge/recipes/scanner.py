"""A hand-held survey scanner."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear import handheld
from hecton.forge.recipes.gear.shapes import corner_radii, tipped
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y

# The housing and the handle. Side views are (z, y), and turned profiles are (radius, z).
_HOUSING = (
    *((-0.045, 0.075), (-0.025, 0.056), (0.07, 0.056)),  # the belly
    *((0.095, 0.068), (0.095, 0.118)),  # the nose
    *((0.04, 0.128), (-0.005, 0.155)),  # the rise to the display
)
_SIDE_X, _LABEL_Y, _LABEL_Z, _RAKE_DEG = 0.031, 0.101, 0.04, 12
_TRIGGER = ((0.03, 0.06), (0.048, 0.06), (0.044, 0.042), (0.052, 0.026), (0.044, 0.024), (0.03, 0.038))
_GUARD = (
    *((0.01, -0.06), (0.01, -0.073), (0.05, -0.07), (0.078, -0.02), (0.083, 0.064)),  # up its outer edge from the butt
    *((0.071, 0.064), (0.067, -0.016), (0.044, -0.058)),
)
_GRIP_PLATE = ((-0.011, -0.044), (0.007, -0.044), (0.007, 0.036), (-0.009, 0.04))  # before it is raked
_GRIP_PLATE_X, _GRIP_SCREWS_Y = 0.019, (-0.032, 0.026)

# The aerial. Here and below, a seed draws between the ends of a range.
_AERIAL_Z, _WIRE_M, _WHIP_HEIGHT_M = 0.03, 0.0025, (0.09, 0.14)
_AERIAL_FOOT = ((0, -0.004), (0.007, -0.004), (0.006, 0.022), (_WIRE_M, 0.026))

# The display. Its parts are drawn facing +Z about the middle of its case, and then put in place.
_PANEL, _TILT = np.array([0.0, 0.125, -0.034]), tk.unit((0.0, 0.5, -1.0))
_CASE_HALF_WIDTH_M, _CASE_HALF_HEIGHT_M, _CASE_BACK_Z, _CASE_FACE_Z = (0.06, 0.086), (0.056, 0.066), -0.02, 0.013
_CASE_EDGE = ((-0.012, _CASE_BACK_Z), (0, -0.008), (0, 0.008), (-0.005, _CASE_FACE_Z))  # as (out, z)
_BUMPER_MM = ((-28, -11), (-11, -11), (-11, -28), (3, -25), (3, -6), (-6, 3), (-25, 3))  # an L round a corner
_KEYS = ("rubber", "rubber", "charge", "red")
_KNOB = ((0, 0), (0.011, 0), (0.011, 0.008), (0.009, 0.01), (0, 0.01))

# The sensor.
_AXIS_Y, _HEAD_RADIUS_M, _HEAD_FRONT_Z = 0.092, (0.04, 0.052), (0.14, 0.19)
_HORN_NECK = ((0, 0.09), (0.027, 0.09), (0.027, 0.104))
_HORN_BELL = (  # as (share of the radius, z from the front)
    *((0.9, -0.024), (1, -0.022), (1, -0.002), (0.9, 0)),  # the rim
    *((0.8, -0.008), (0, -0.016)),  # the dish within
)
_EMITTER = ((0.6, -0.004), (0.74, -0.004), (0.67, 0.003))  # a ring's section, its radii as shares
_TINE_ROOT = ((0.095, 0.026), (0.095, 0.036))  # inner and outer, with y from the axis
_TINE_END = ((-0.025, -0.003), (0.03, -0.004), (0.026, 0.004), (-0.028, 0.009))  # from the front of the rim
_LENS_TUBE, _LENS_ROOT_Z, _LENS_HOOD_Z = 0.8, 0.1, -0.02
_LENS_HOOD = (
    (_LENS_TUBE, -0.024),
    (1, _LENS_HOOD_Z),
    (1, 0),
    (0.85, 0),
    (_LENS_TUBE, -0.008),
    (0, -0.008),
)  # as a bell
_CELLS_X = np.linspace(-0.7, 0.7, 6)  # as shares of the array's half width

_ACCENT, _STRIPE, _READOUT = "#c85c1c", "#e2651c", "#7ff5ea"


class Bulk(NamedTuple):
    """The size of a sensor's collider, in radii."""

    wide: float
    high: float


_BULKS = {"horn": Bulk(wide=2, high=2), "stereo": Bulk(wide=2.6, high=1.3), "array": Bulk(wide=3.6, high=1.3)}


def _wire_ring(tool: Tooling, radius_m: float, wire_m: float) -> tk.Mesh:
    return tool.lathe(np.add(tk.circle(sides=5, radius=wire_m), (radius_m, 0)), "steel", ring=True)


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
        return self.parameters.size * float(random.uniform(*_HEAD_RADIUS_M)), float(random.uniform(*_HEAD_FRONT_Z))

    @cached_property
    def kind(self) -> str:
        """The sensor: one `horn`, a `stereo` pair of lenses, or a wide sonar `array`."""
        return str(self.random("kind").choice(["horn", "stereo", "array"]))

    @cached_property
    def case(self) -> tuple[float, float]:
        """Half the width and half the height of the display's case."""
        random = self.random("case")
        return float(random.uniform(*_CASE_HALF_WIDTH_M)), float(random.uniform(*_CASE_HALF_HEIGHT_M))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("prop", scale_m=0.28, camera="hand", movable=True, bevel="hand")

    def layout(self) -> tk.Layout:
        (radius, front), (x, y), bulk = self.head, self.case, _BULKS[self.kind]
        return tk.Layout(
            [
                tk.Collider.box("Case", _PANEL, size=(2 * x, 2 * y, 0.04), rotation=tk.facing(_TILT)),
                tk.Collider.box("Head", (0, _AXIS_Y, front / 2), (bulk.wide * radius, bulk.high * radius, front)),
                handheld.grip_collider(lean_m=0.01),
            ],
            anchors=[
                tk.Marker.at("Scan", (0, _AXIS_Y, front)),
                tk.Marker.at("Loot", (0, 0, 0)),
                tk.Marker.at("Repair", position=(_SIDE_X + 0.001, _AXIS_Y, _LABEL_Z), outward=X),
            ],
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, handheld.BLEMISH_M, self.key("finish"))
        finish.liveries = {"paint": self.livery, "frame": self.fluted}
        works = handheld.bench(quality, finish)
        sensor = {"horn": self.horn, "stereo": self.stereo, "array": self.array}[self.kind]
        display = (self.display, self.keys, self.hood, self.batteries)
        for fit in (self.housing, self.handle, self.aerial, *display, self.lanyard_ring, sensor):
            fit(works)
        return handheld.finished(works)

    def housing(self, works: Assembly) -> None:
        """It has a label over a vent on each side."""
        tool = works.tool
        works.add(handheld.housing(tool, _HOUSING, width_m=2 * _SIDE_X))
        works.add(handheld.trigger(tool, _TRIGGER, "accent"), last_lod=1)
        plate = fittings.label_plate(tool, width_m=0.078, height_m=0.022, surface="frame")
        works.add(tk.mirrored(plate.placed((_SIDE_X, _LABEL_Y, _LABEL_Z), X)), last_lod=0)
        vent = fittings.vent(tool, width_m=0.04, height_m=0.018, slats=3)
        works.add(tk.mirrored(vent.placed(at=(_SIDE_X, 0.075, _LABEL_Z), outward=X)), last_lod=0)
        for side in (-1, 1):
            on_plate = ((_SIDE_X + 0.001) * side, _LABEL_Y, _LABEL_Z)
            works.stencil(self.parameters.label, on_plate, (side, 0, 0), size_m=(0.058, 0.012), ink=CHALK)

    def handle(self, works: Assembly) -> None:
        """A grip with screwed side plates, behind a guard."""
        tool = works.tool
        works.add(fittings.grip(tool, length_m=0.12).turned(X, _RAKE_DEG))
        works.add(tool.cheek(_GUARD, width_m=0.02, surface="accent", corner_m=0.003), last_lod=1)
        plates = tool.cheek(_GRIP_PLATE, 2 * _GRIP_PLATE_X, "frame", corner_m=0.003)
        screws = fittings.bolts(points=[(_GRIP_PLATE_X, y, -0.002) for y in _GRIP_SCREWS_Y], outward=X, radius_m=0.003)
        works.add((plates + tk.mirrored(screws)).turned(X, _RAKE_DEG), last_lod=0)

    def aerial(self, works: Assembly) -> None:
        """One whip, two in a V, or a direction-finding loop."""
        tool, random, kinds = works.tool, self.random("aerial"), ("whip", "pair", "loop")
        kind, height = kinds[random.integers(len(kinds))], random.uniform(*_WHIP_HEIGHT_M)
        if kind == "loop":
            loop, mast_m = _wire_ring(tool, radius_m=0.024, wire_m=0.003), 0.07
            mast = tool.lathe([*_AERIAL_FOOT, (_WIRE_M, mast_m), (0, mast_m)], "rubber")
            works.add(loop.moved(offset=(0, 0.219, _AERIAL_Z)), mast.placed(at=(0, 0.127, _AERIAL_Z), outward=Y))
            return
        bead, splay = [(0.0048, height + 0.004), (0, height + 0.009)], kind == "pair"
        whip = tool.lathe([*_AERIAL_FOOT, (_WIRE_M, height), *bead], "rubber")
        whip = whip.placed(at=(-0.018, 0.125, _AERIAL_Z), outward=(-0.45 * splay, 1, 0.2))
        works.add(tk.mirrored(whip) if splay else whip, last_lod=1)

    def display(self, works: Assembly) -> None:
        """A screen, in a case with a bumper on each corner."""
        tool, (x, y) = works.tool, self.case
        case = tool.pressing(tk.oblong(2 * x, 2 * y, corner_m=0.016, segments=4), _CASE_EDGE, "paint", bevel_m=0.003)
        bumper = tk.extrude(np.divide(_BUMPER_MM, 1000), depth_m=0.029, bevel_m=0.0025).painted("accent")
        bumper = bumper.moved(offset=(x, y, -0.012))
        works.add((case + tk.mirrored(bumper + bumper.scaled((1, -1, 1)))).placed(_PANEL, _TILT))
        screen = fittings.display(tool, width_m=2 * x - 0.044, height_m=2 * y - 0.056)
        works.add(screen.moved(offset=(0, 0.013, _CASE_FACE_Z)).placed(_PANEL, _TILT), last_lod=1)
        top_line = (0, y - 0.022, 0.014)
        at = _PANEL + tk.rotate(top_line, tk.facing(_TILT))
        works.stencil("SCAN  READY", at, _TILT, size_m=(2 * x - 0.06, 0.007), ink=_READOUT)

    def keys(self, works: Assembly) -> None:
        """A row under the screen, and a knob on the side of the case."""
        tool, (x, y), middle = works.tool, self.case, (len(_KEYS) - 1) / 2
        keys = [
            tool.block(at=(0.29 * x * (n - middle), 0.018 - y, 0.014), size=(0.23 * x, 0.013, 0.008), surface=cap)
            for n, cap in enumerate(_KEYS)
        ]
        knob = tool.lathe(_KNOB, "grip").placed(at=(x - 0.001, 0, 0), outward=X)
        works.add(tk.join([*keys, knob]).placed(_PANEL, _TILT), last_lod=0)

    def hood(self, works: Assembly) -> None:
        """Half of all scanners have one, to shade the screen."""
        tool, (x, y) = works.tool, self.case
        if self.random("hood").uniform() < 0.5:
            root_z, lip_z, sheet_m = 0.01, 0.04, 0.004
            outline = [(root_z, -0.012), (lip_z, y - 0.022), (lip_z, y - sheet_m), (root_z, y - sheet_m)]
            wing = tool.cheek(outline, sheet_m, "rubber", corner_m=0.004).moved(offset=(x - 0.0125, 0, 0))
            peak = tool.block(at=(0, y - 0.005, 0.025), size=(2 * x - 0.02, sheet_m, 0.032), surface="rubber")
            works.add((peak + tk.mirrored(wing)).placed(_PANEL, _TILT))

    def batteries(self, works: Assembly) -> None:
        """One is screwed to the back of the display on each side."""
        x, y = self.case[0] - 0.02, self.case[1] - 0.021
        screws = fittings.bolts([(x, y, _CASE_BACK_Z), (x, -y, _CASE_BACK_Z)], (0, 0, -1), radius_m=0.0035)
        pack = works.tool.block(at=(x, 0, -0.022), size=(0.018, 1.5 * y, 0.016), surface="frame")
        works.add(tk.mirrored(screws + pack).placed(_PANEL, _TILT), last_lod=0)

    def lanyard_ring(self, works: Assembly) -> None:
        ring = _wire_ring(works.tool, radius_m=0.011, wire_m=0.0018)
        works.add(ring.placed(at=(0, -0.076, -0.036), outward=X), last_lod=0)

    def horn(self, works: Assembly) -> None:
        """A bell with an eye in a ring of light, between two tines."""
        tool, (radius, front), axis = works.tool, self.head, (0, _AXIS_Y, 0)
        cone = tool.lathe([*_HORN_NECK, *((share * radius, front + z) for share, z in _HORN_BELL)], "frame")
        is_rim = corner_radii(cone).min(axis=1) > 0.89 * radius
        works.add(cone.painted("accent", is_rim).moved(axis))
        emitter = tool.lathe(np.multiply(_EMITTER, (radius, 1)), "charge", ring=True)
        eye = fittings.viewport(tool, radius_m=0.4 * radius, count=0)
        works.add((emitter + eye).moved(offset=(0, _AXIS_Y, front - 0.01)), last_lod=1)
        (inner, outer), end = _TINE_ROOT, np.add(_TINE_END, (front, radius))
        tine = tool.cheek([inner, *end, outer], width_m=0.009, surface="steel", corner_m=0.002)
        works.add(tk.ring_of(tine, count=2, start_deg=90).moved(axis), last_lod=1)
        self.lead(works, y=_AXIS_Y + 0.7 * radius, z=front - 0.036)

    def stereo(self, works: Assembly) -> None:
        """Two hooded lenses on a bridge, with a pilot light between them."""
        tool, (head_m, front) = works.tool, self.head
        radius = 0.6 * head_m
        hood = [(share * radius, front + z) for share, z in _LENS_HOOD]
        barrel = tool.lathe([(0, _LENS_ROOT_Z), (_LENS_TUBE * radius, _LENS_ROOT_Z), *hood], "frame")
        eye = fittings.viewport(tool, radius_m=0.64 * radius, count=0).moved(offset=(0, 0, front - 0.007))
        lens = tipped(barrel, "accent", beyond_z=front + _LENS_HOOD_Z) + eye
        works.add(tk.mirrored(lens.moved(offset=(1.12 * radius, _AXIS_Y, 0))))
        bridge_m = (4.2 * radius, 2.1 * radius, 0.026)
        works.add(tool.block(at=(0, _AXIS_Y, 0.101), size=bridge_m, surface="paint", main=True))
        pilot = tool.block(at=(0, _AXIS_Y + 0.75 * radius, 0.114), size=(0.012, 0.007, 0.006), surface="charge")
        works.add(pilot, last_lod=0)
        self.lead(works, y=_AXIS_Y + 0.6 * head_m, z=0.103)

    def array(self, works: Assembly) -> None:
        """A hammerhead with capped ends, and a row of lit cells in its face."""
        tool, (radius, front) = works.tool, self.head
        wide, high = 1.8 * radius, 1.15 * radius
        neck = [(0.026, 0.088), (0.03, front - 0.046)]  # from above, as (x, z)
        end = [(wide, front - 0.036), (wide, front - 0.004)]
        head = tool.plate(tk.symmetric(neck + end), high, "paint", corner_m=0.008, main=True)
        cap = tool.block(at=(wide, _AXIS_Y, front - 0.018), size=(0.014, high + 0.008, 0.046), surface="accent")
        works.add(head.turned(X, degrees=90).moved((0, _AXIS_Y + high / 2, 0)), tk.mirrored(cap))
        face = tool.block(at=(0, _AXIS_Y, front - 0.005), size=(1.75 * wide, 0.72 * high, 0.008), surface="rubber")
        cell = tool.block(at=(0, _AXIS_Y, front - 0.002), size=(0.17 * wide, 0.5 * high, 0.006), surface="charge")
        works.add(face, *(cell.moved((x * wide, 0, 0)) for x in _CELLS_X), last_lod=1)
        self.lead(works, y=_AXIS_Y + 0.55 * radius, z=front - 0.026)

    def lead(self, works: Assembly, y: float, z: float) -> None:
        """The cable from the display to this place on top of the sensor."""
        plug = (0.014, 0.15, 0.002)
        crest = (0.016, 0.166, 0.04)
        fall = (0.008, 0.155, z - 0.022)
        works.add(fittings.cable(works.tool, [plug, crest, fall, (0, y, z)], radius_m=0.004, steps=8), last_lod=1)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A dark belly, a stripe round the nose, and the joint between the halves of the display's case."""
        _, y, z = t.position.T
        belly, stripe = tk.band(y, low=0, high=0.064, texels=t), tk.band(z, low=0.079, high=0.086, texels=t)
        joint = tk.band(tk.dot(t.position - _PANEL, _TILT), low=-0.001, high=0.0, texels=t)
        paint = paint.layer(belly, colour=handheld.SLATE).layer(stripe, colour=_STRIPE)
        return handheld.parted(paint.tinted(factor=0.85), joint)

    def fluted(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """The sensor has a knurled focusing ring, and a scale behind that."""
        (radius, front), flute, tick = self.head, 2 * np.pi / 36, 2 * np.pi / 24
        x, y, z = (t.position - (0, _AXIS_Y, front)).T
        bearing, is_sensor = tk.atan2(x, y), np.abs(y) < radius

        def ring(back_z: float, fore_z: float) -> tk.Array:
            return np.asarray(tk.band(z, back_z, fore_z, t) * is_sensor)

        knurl = ring(back_z=-0.04, fore_z=-0.027) * tk.stripes(bearing, flute, soft_m=0.05)
        ticks = ring(back_z=-0.05, fore_z=-0.044) * tk.stripes(bearing, tick, soft_m=0.03, duty=0.2)
        grooves = ring(back_z=-0.0425, fore_z=-0.0412) + ring(back_z=-0.058, fore_z=-0.0565)
        paint = paint.raised(height_m=0.0012 * knurl - 0.001 * grooves).tinted(factor=1 - 0.35 * knurl - 0.6 * grooves)
        return paint.layer(ticks, colour=CHALK)
