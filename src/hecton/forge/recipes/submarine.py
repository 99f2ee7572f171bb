"""A one-seat submersible."""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import CABIN, Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import X, Y, Z

# It is modelled 4.4 m long about the middle of its cabin, and scaled.
_FULL_M, _CABIN_M, _COLLAR_Z, _STERN_Z = 4.4, 0.8, 0.75, -2.35
_BODY = ((0.86, 0.75), (0.9, 0.3), (0.9, -0.4), (0.8, -1.0), (0.58, -1.6), (0.34, -2.1), (0.22, -2.35))
"""The hull's radius at places along it, from the canopy's collar to the stern."""
_ARMREST = ((0.3, -0.56), (0.85, -0.56), (1.0, -0.34), (0.97, -0.26), (0.52, -0.26), (0.3, -0.16))
"""From the side, as (z, y)."""
_PANEL, _PANEL_AT = ((-0.1, -0.25), (0.09, -0.25), (0.12, 0.0), (0.08, 0.28), (-0.1, 0.28)), (0.65, -0.03, 0.54)
_TOGGLES = ((-0.15, 0.68), (-0.05, 0.68), (0.05, 0.68), (0.15, 0.68))
_HARNESS = ((0.12, 0.34, 0.24), (0.115, 0.26, 0.325), (0.1, 0.0, 0.365), (0.03, -0.34, 0.43))
_DESK = ((0.85, -0.68), (1.12, -0.55), (1.32, -0.24), (1.16, -0.2))
_GRIP = (  # a gaiter, a shaft and a handle
    (0, 0), (0.05, 0.01), (0.03, 0.03), (0.036, 0.04), (0.009, 0.06),
    (0.009, 0.09), (0.022, 0.1), (0.018, 0.17), (0.026, 0.2), (0, 0.21),
)  # fmt: skip
_STRAP, _STRAP_Z = ((0.87, -0.05), (0.92, -0.04), (0.92, 0.04), (0.87, 0.05)), -0.45
"""The section of the band round the hull, behind the cabin."""
_LINING_M, _BULKHEAD_Z, _BUBBLE = 0.76, -0.3, 1.12
"""The cabin's radius, a plane behind its back wall, and the canopy's length as a share of its radius."""
_FOOT = ((0, -0.06), (0.085, -0.06), (0.08, 0.045), (0.045, 0.06), (0.042, 0.12), (0, 0.12))
"""The socket that each end of the lamps' bar stands in."""
_SKID_Y, _SKID_X = -1.2, 0.68
_ACCENT, _PLEAT_M = "#26343c", 0.07


class SubmarineParameters(tk.Parameters):
    size: float = Field(4.4, ge=3.4, le=6.0)
    """Length in metres."""
    paint: Colour = "#e8a81c"
    """The hull's colour."""
    age: Share = 0.5
    """How chipped and rusty it is."""
    label: Text = "DART 2"
    """The stencil on each side."""


class Submarine(tk.Recipe[SubmarineParameters]):
    """A small submarine with a glass bow, ducted thrusters, floodlights, an arm and skids. It faces +Z."""

    name = "submarine"
    family = "module"

    @property
    def scale(self) -> float:
        return self.parameters.size / _FULL_M

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, movable=True, bevel="structure", cells_across=1)

    @cached_property
    def pod(self) -> tuple[tk.Array, float]:
        """The middle of the left side thruster, and its radius."""
        y, z, radius = self.random("pods").uniform((-0.2, -1.25, 0.28), (0.45, -0.5, 0.42))
        return np.array([1.05 + radius, y, z]), radius

    def layout(self) -> tk.Layout:
        k, back = self.scale, np.array([0, 0, -1.0])
        colliders = [
            tk.Collider.capsule("Hull", 0.45 * back * k, -0.78 * back * k, 0.87 * k),
            tk.Collider.capsule("Tail", 0.9 * back * k, 1.5 * back * k, 0.6 * k),
        ]
        anchors = [
            tk.Marker.at("Open", (0, 1.25 * k, 0), Y, Z),
            tk.Marker.at("Repair", (0.9 * k, 0, -0.3 * k), X),
            tk.Marker.at("Scan", (0, 0, 1.6 * k)),
        ]
        return tk.Layout(colliders, anchors, fitted=30)

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, 0.07, self.key("finish"), 0.0, (0.3 * self.scale,))
        finish.liveries = {"paint": self.livery, "hazard": hazard(0.16)}
        finish.indoors = self.cabin_light
        works = Assembly(hulls.tooling(quality), finish, self.scale)
        works.add_levels(self.hull)
        works.add_levels(self.canopy)
        for fit in (self.cabin, self.controls, self.sail, self.drive, self.undercarriage, self.markings):
            fit(works)
        return works.design(0.015, 0.5, cushion=tk.Surface(partial(self.upholstery, finish)))

    def hull(self, tool: Tooling) -> tk.Mesh:
        """A teardrop, open at the bow to the cabin's back wall."""
        skin = tk.spline(_BODY, (19, 10, 5)[tool.level])
        lining = [(0, -0.25), (0.55, -0.2), (_LINING_M, 0.1), (_LINING_M, _COLLAR_Z)]
        return tool.lathe([*lining[:: 1 + 2 * (tool.level == 2)], *skin, (0, _STERN_Z)], "paint", 36)

    def cabin_light(self, p: tk.Array) -> tk.Array:
        """All that is within the lining and the canopy, but for the collar's outer face."""
        x, y, z = p.T / self.scale
        out, ahead = np.sqrt(x * x + y * y), np.maximum(z - _COLLAR_Z, 0) / _BUBBLE
        is_in = (out * out + ahead * ahead < np.square(_LINING_M + 0.01)) * (z > _BULKHEAD_Z)
        return np.asarray(is_in * tk.smoothstep(_LINING_M, 0.7, out * (z > _COLLAR_Z - 0.1)))

    def canopy(self, tool: Tooling) -> tk.Mesh:
        angles = np.linspace(0, np.pi / 2, (9, 5, 3)[tool.level])
        bubble = np.column_stack(
            [_CABIN_M * tk.cos(angles).round(9), _COLLAR_Z - 0.02 + _BUBBLE * _CABIN_M * tk.sin(angles)]
        )
        return tool.lathe([*(bubble[::-2] * (0.96, 0.98)), *bubble], "pane", 32)

    def cabin(self, works: Assembly) -> None:
        """The canopy's collar and gasket, and the hoops behind them."""
        tool = works.tool
        flange = [(0.74, -0.08), (0.925, -0.08), (0.925, 0.0), (0.895, 0.0), (0.895, 0.07), (0.74, 0.07)]
        gasket = [(0.75, 0.06), (0.82, 0.06), (0.815, 0.105), (0.75, 0.105)]
        collar = tool.lathe(flange, "frame", 48, ring=True) + tool.lathe(gasket, "rubber", 40, ring=True)
        works.add(collar.moved((0, 0, _COLLAR_Z)))
        works.ribbon("channel", band_round(tk.circle(48), (-0.178, _COLLAR_Z + 0.07), (-0.105, _COLLAR_Z + 0.07)))
        works.ribbon("hazard", band_round(tk.circle(48), (-0.075, _COLLAR_Z), (-0.075, _COLLAR_Z - 0.08)))
        hoop = tool.frame(
            tk.circle(24, _LINING_M), [(0.01, -0.035), (0.01, 0.035), (-0.05, 0.02), (-0.05, -0.02)], "frame"
        )
        works.add(*(hoop.moved((0, 0, z)) for z in (0.16, 0.44)), last_lod=0)

    def controls(self, works: Assembly) -> None:
        """A seat and a desk; on each side a stick, keys and gauges; and a light overhead."""
        tool = works.tool
        works.add(tool.cheek(_DESK, 0.5, "frame", 0.03), self.seat(tool), last_lod=1)
        works.add(fittings.display(tool, 0.36, 0.2).placed((0, -0.12, 1.22), (0, 0.6, -0.8)), last_lod=0)
        arm = tool.cheek(_ARMREST, 0.16, "frame", 0.015, 0.4) + tool.block(
            (0.4, -0.2, 0.44), (0.15, 0.07, 0.26), "cushion"
        )
        arm += fittings.bolts([(0.48, y, z) for y, z in ((-0.32, 0.56), (-0.32, 0.9), (-0.5, 0.8))], X, 0.014)
        arm += tool.block((0.4, -0.26, 0.88), (0.13, 0.02, 0.14), "steel")
        arm += tk.join(tool.rod((x, -0.27, 0.74), (x, -0.235, 0.74), 0.016, "red") for x in (0.37, 0.43))
        stick = tool.lathe(_GRIP, "rubber").placed((0.4, -0.27, 0.88), (-0.05, 1, 0.25), Z)
        stick += tool.block((0.39, -0.06, 0.93), (0.022, 0.022, 0.03), "signal")
        panel = tool.plate(_PANEL, 0.1, "accent", 0.04) + tk.join(
            fittings.gauge(tool, 0.07).moved((0, y, 0.072)) for y in (0.02, 0.17)
        )
        turn = tk.facing((-0.5, 0, 1))
        panel = panel.rotated(turn).moved(_PANEL_AT)
        lead = fittings.cable(tool, [(0.63, 0.24, 0.55), (0.56, 0.42, 0.55), (0.24, 0.67, 0.58)], 0.014, 6)
        works.add(tk.mirrored(tk.join([arm, stick, panel, lead])), last_lod=0)
        for side in (-1, 1):
            works.emblem("dial", (0.4 * side, -0.26, 0.62), Y, 0.09, Z, 0.005)
            works.trim("rivets", (0.48 * side, -0.42, 0.34), (0.48 * side, -0.42, 0.9), (side, 0, 0), 0.035, 0.004)
            keys = np.add(_PANEL_AT, tk.rotate((0, -0.14, 0.1), turn))
            works.emblem("keys", keys * (side, 1, 1), (-0.5 * side, 0, 1), 0.14, depth_m=0.005)
            works.emblem("nameplate", (0.755 * side, 0.05, 0.3), (-side, 0, 0), 0.2, depth_m=0.03)
            works.emblem("caution", (0.66 * side, 0.37, 0.3), (-0.87 * side, -0.5, 0), 0.14, depth_m=0.03)
        works.glow("Cabin", (0, 0.3, 0.8), 1.1, np.multiply(CABIN, 0.25))
        self.overhead(works)

    def overhead(self, works: Assembly) -> None:
        """A console of switches, and a caged light."""
        tool = works.tool
        toggles = (tool.rod((x, 0.65, z), (x, 0.6, z + 0.015), 0.008, "bolt") for x, z in _TOGGLES)
        bars = (
            tk.box((0.014, 0.06, 0.06)).moved((x, 0.67, 0.76)).painted("frame") for x in np.linspace(-0.18, 0.18, 6)
        )
        works.add(tool.block((0, 0.69, 0.6), (0.5, 0.1, 0.3), "frame"), *toggles, *bars, last_lod=0)
        works.add(tool.block((0, 0.67, 0.76), (0.36, 0.035, 0.04), "charge"), last_lod=0)

    def seat(self, tool: Tooling) -> tk.Mesh:
        """Ribbed cushions between bolsters, with a headrest and a harness."""
        back = [tool.block((0, y, 0.27 - 0.17 * y), (0.4, 0.18, 0.16), "cushion") for y in (-0.28, -0.11, 0.06, 0.23)]
        squab = [tool.block((0, -0.49 + 0.06 * z, z), (0.42, 0.16, 0.18), "cushion") for z in (0.44, 0.61, 0.78)]
        bolster = tool.cheek([(0.15, -0.55), (0.48, -0.5), (0.44, -0.1), (0.3, 0.3), (0.12, 0.3)], 0.09, "rubber", 0.04)
        strap = tk.sweep(tk.spline(_HARNESS, 7), 1.0, profile=tk.oblong(0.055, 0.008), up=Z).painted("strap")
        strap += tk.box((0.07, 0.04, 0.02)).moved((0.1, 0.1, 0.355)).painted("steel")
        headrest = tool.block((0, 0.45, 0.22), (0.26, 0.19, 0.14), "rubber")
        return tk.join([*back, *squab, headrest, tk.mirrored(bolster.moved((0.24, 0, 0)) + strap)])

    def sail(self, works: Assembly) -> None:
        tool, random = works.tool, self.random("sail")
        works.add(tk.upright(fittings.manway(tool, 0.33, 0.22)).moved((0, 0.86, 0.05)))
        tall, rake = random.uniform(1.1, 1.7), random.uniform(0.0, 0.45)
        fin = tool.cheek([(-0.6, 0.75), (-1.45 - rake, tall), (-1.85 - rake, tall), (-1.95, 0.3)], 0.09, "accent", 0.08)
        works.add(
            *(
                (fin.turned(Z, lean) for lean in (-32, 32))
                if random.random() < 0.5
                else [fin, fittings.beacon(tool, 0.04).placed((0, tall, -1.65 - rake), Y)]
            )
        )
        bar = tool.bent([(-0.6, 0.6, 0.6), (-0.5, 1.02, 0.68), (0.5, 1.02, 0.68), (0.6, 0.6, 0.6)], 0.03, 0.1, "steel")
        foot = tool.lathe(_FOOT, "frame").placed((0.585, 0.66, 0.61), (-0.2, 1, 0.2))
        works.add(tk.mirrored(foot), last_lod=0)
        works.add(bar, tk.mirrored(fittings.lamp(tool, 0.11).placed((0.3, 1.1, 0.76), (0.1, -0.1, 1))), last_lod=1)

    def drive(self, works: Assembly) -> None:
        tool, (at, radius) = works.tool, self.pod
        works.add(fittings.thruster(tool, 0.46, "accent", 5).placed((0, 0, _STERN_Z - 0.05), (0, 0, -1)))
        wing = tool.plate([(0.55, -0.35), (0.55, 0.45), (at[0], 0.16), (at[0], -0.06)], 0.07, "accent", 0.04)
        pylon = tk.upright(wing).scaled((1, 1, -1)).moved((0, at[1] - 0.035, at[2]))
        works.add(tk.mirrored(pylon + fittings.thruster(tool, radius, "paint", 4).placed(at, (0, 0, -1))))

    def undercarriage(self, works: Assembly) -> None:
        """Skids, ballast bottles, floodlights, and an arm folded under the bow."""
        tool, random = works.tool, self.random("arm")
        skid = tool.bent(
            [(_SKID_X, _SKID_Y, -1.35), (_SKID_X, _SKID_Y, 1.15), (_SKID_X, _SKID_Y + 0.3, 1.5)], 0.05, 0.25, "steel"
        )
        struts = [tool.rod((_SKID_X, _SKID_Y, z), (0.45, -0.6, z - 0.1), 0.045, "frame") for z in (-0.8, 0.55)]
        bottle = fittings.flask(tool, 0.17, 1.3, "plate").moved((_SKID_X + 0.04, -0.8, -0.15))
        works.add(tk.mirrored(tk.join([skid, *struts, bottle])))
        works.add(tk.mirrored(fittings.lamp(tool, 0.15).placed((0.72, -0.66, 0.84), (0.1, -0.1, 1))))
        works.flood((0, -0.5, 1.9), (0, -0.2, 1))
        joints = np.array(
            [(0.1, -0.88, 0.5), (0.2, -1.05, 1.15), (random.uniform(-0.2, 0.2), random.uniform(-0.95, -0.7), 1.75)]
        )
        works.add(*(tool.rod(a, b, 0.05, "hazard") for a, b in pairwise(joints)), last_lod=1)
        pivot = tool.lathe([(0, -0.08), (0.085, -0.08), (0.085, 0.08), (0, 0.08)], "frame")
        finger = tool.cheek([(0, 0.02), (0.12, 0.13), (0.3, 0.03), (0.12, 0.07), (0.05, 0.01)], 0.05, "steel", 0.01)
        works.add(
            *(pivot.placed(at, X) for at in joints), (finger + finger.turned(Z, 180)).moved(joints[-1]), last_lod=1
        )

    def markings(self, works: Assembly) -> None:
        for side in (-1, 1):
            out = (side, 0, 0)
            works.stencil(self.parameters.label, (0.9 * side, 0.1, 0.12), out, (0.85, 0.15), depth_m=0.08)
            for strip, y, ends, width_m in (("rivets", 0.34, (0.6, -0.45), 0.03), ("rail", -0.14, (0.55, -0.4), 0.06)):
                a, b = ((side * np.sqrt(0.81 - y * y), y, z) for z in ends[::side])
                works.trim(strip, a, b, (side, y, 0), width_m, 0.05)
            shoulder = tk.unit((0.78 * side, 0.62, 0))
            works.emblem("access", 0.9 * shoulder + (0, 0, -0.15), shoulder, 0.34, depth_m=0.04)
            works.emblem("caution", 0.89 * shoulder + (0, 0, 0.4), shoulder, 0.16, depth_m=0.03)
            seat = 0.9 * tk.unit((side, 0.4, 0))
            pads = (works.tool.block((x, 0, 0), (0.09, 0.08, 0.04), "frame") for x in (-0.3, 0.3))
            works.add(tk.join(pads).placed(np.add(seat, (0, 0, 0.1)), seat), last_lod=0)
            works.add(fittings.grab_rail(works.tool, 0.6, 0.016).placed(np.add(seat, (0, 0, 0.1)), seat), last_lod=0)
        works.add(works.tool.lathe(_STRAP, "frame", 36, ring=True).moved((0, 0, _STRAP_Z)), last_lod=0)
        works.ribbon("channel", band_round(tk.circle(36, 0.92), (0.0, _STRAP_Z + 0.04), (0.0, _STRAP_Z - 0.04)))
        for z, radius in ((-0.9, 0.82), (-1.3, 0.7)):
            ring = np.c_[tk.circle(12, radius), np.full(12, z)]
            for a, b in zip(ring, np.roll(ring, -1, axis=0), strict=True):
                works.trim("seam", a, b, (a + b) * (1, 1, 0), 0.04, 0.07)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T / self.scale
        paint = paint.layer(tk.band(y, -9, -0.32, t) * (np.abs(x) < 0.92), colour="#d8d8cc").layer(
            tk.band(y, -0.36, -0.3, t), colour=_ACCENT
        )
        return paint.layer((x * x + y * y < 0.6) & (z > _BULKHEAD_Z), colour="#8a9498")

    def upholstery(self, finish: Finish, t: tk.Texels) -> tk.Paint:
        """Stitched into pleats, dark in its creases and rubbed pale where the pilot sits."""
        marks, pleats = finish.blemishes(t), np.sqrt(np.abs(tk.sin(np.pi * t.position[:, 0] / (_PLEAT_M * self.scale))))
        paint = tk.Paint("#8c3c24", 0.55, height=0.012 * pleats + 0.002 * marks.broad, substance="metal")
        paint = paint.tinted((0.5 + 0.5 * pleats) * (1 + 0.1 * marks.broad + 0.05 * marks.fine))
        paint = paint.layer(0.5 * tk.smoothstep(0.1, 0.9, t.curvature + 0.3 * marks.fine) * pleats, colour="#b8845c")
        return finish.lit_indoors(t, paint, marks)
