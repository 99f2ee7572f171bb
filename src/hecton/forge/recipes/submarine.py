"""A one-seat submersible."""

from functools import partial
from itertools import pairwise

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear.cockpit import LINING_M, fit_cockpit, upholstery
from hecton.forge.recipes.gear.shapes import billet
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import X, Y, Z

# It is modelled 4.4 m long about the middle of its cabin, and scaled. Turned profiles are (radius, z).
_FULL_M, _HULL_M, _COLLAR_Z, _STERN_Z = 4.4, 0.9, 0.75, -2.35
_AFT = (0, 0, -1)
_BODY = (
    (0.86, _COLLAR_Z),
    (_HULL_M, 0.3),  # round the cabin
    (_HULL_M, -0.4),
    (0.8, -1.0),  # the tail
    (0.58, -1.6),
    (0.34, -2.1),
    (0.22, _STERN_Z),
)
_LINING = ((0, -0.25), (0.55, -0.2), (LINING_M, 0.1), (LINING_M, _COLLAR_Z))  # from the cabin's back wall forward
_BULKHEAD_Z = -0.3  # a plane behind that wall
_BODY_RINGS, _CANOPY_RINGS = (19, 10, 5), (9, 5, 3)  # at each level

# The canopy. Its collar's flange and gasket are drawn from `_COLLAR_Z`.
_CANOPY_M, _BUBBLE = 0.8, 1.12  # its radius, and its length as a share of that
_FLANGE_BACK_Z, _FLANGE_FRONT_Z = -0.08, 0.07
_FLANGE = (
    (0.74, _FLANGE_BACK_Z),
    (0.925, _FLANGE_BACK_Z),  # the striped rim
    (0.925, 0.0),
    (0.895, 0.0),  # a step down to the face
    (0.895, _FLANGE_FRONT_Z),
    (0.74, _FLANGE_FRONT_Z),
)
_GASKET = ((0.75, 0.06), (0.82, 0.06), (0.815, 0.105), (0.75, 0.105))

# On top: the fin's least and most height and rake, and half the lamps' bar, whose ends stand in turned feet.
_FIN_TOP_Y, _FIN_RAKE_M, _FIN_SPLAY_DEG = (1.1, 1.7), (0.0, 0.45), 32
_LAMP_BAR = ((-0.6, 0.6, 0.6), (-0.5, 1.02, 0.68))
_FOOT = ((0, -0.06), (0.085, -0.06), (0.08, 0.045), (0.045, 0.06), (0.042, 0.12), (0, 0.12))
_LAMP_AIM = (0.1, -0.1, 1)

# The side thrusters: the least and most of their place and radius, and the x of a duct's inner side.
_POD_Y, _POD_Z, _POD_M, _POD_INNER_X = (-0.2, 0.45), (-1.25, -0.5), (0.28, 0.42), 1.05
_PYLON_ROOT, _PYLON_TIP_Z = ((0.55, -0.35), (0.55, 0.45)), (0.16, -0.06)  # from above, with z from the duct's middle

# Underneath.
_SKID_X, _SKID_Y, _STRUTS_Z = 0.68, -1.2, (-0.8, 0.55)
_SKID = ((_SKID_X, _SKID_Y, -1.35), (_SKID_X, _SKID_Y, 1.15), (_SKID_X, _SKID_Y + 0.3, 1.5))  # heel, bend and toe
_SHOULDER, _ELBOW = (0.1, -0.88, 0.5), (0.2, -1.05, 1.15)
_WRIST_X, _WRIST_Y, _WRIST_Z = (-0.2, 0.2), (-0.95, -0.7), 1.75
_FINGER = ((0, 0.02), (0.12, 0.13), (0.3, 0.03), (0.12, 0.07), (0.05, 0.01))  # (z, y): over the knuckle, then under

# The strap round the hull behind the cabin, and the seams round the tail.
_STRAP_Z, _STRAP_M, _STRAP_HALF_M = -0.45, 0.92, 0.04
_STRAP = ((0.87, -0.05), (_STRAP_M, -_STRAP_HALF_M), (_STRAP_M, _STRAP_HALF_M), (0.87, 0.05))
_SEAMS = ((0.82, -0.9), (0.7, -1.3))

_ACCENT, _BELLY, _CABIN_GREY = "#26343c", "#d8d8cc", "#8a9498"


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

    def layout(self) -> tk.Layout:
        k, capsule = self.scale, tk.Collider.capsule
        colliders = [
            capsule("Hull", start=(0, 0, -0.45 * k), end=(0, 0, 0.78 * k), radius=0.87 * k),
            capsule("Tail", start=(0, 0, -0.9 * k), end=(0, 0, -1.5 * k), radius=0.6 * k),
        ]
        anchors = [
            tk.Marker.at("Open", position=(0, 1.25 * k, 0), outward=Y, up=Z),
            tk.Marker.at("Repair", position=(_HULL_M * k, 0, -0.3 * k), outward=X),
            tk.Marker.at("Scan", position=(0, 0, 1.6 * k)),
        ]
        return tk.Layout(colliders, anchors, fitted=30)

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.07, seed=self.key("finish"))
        finish.ledges, finish.indoors = (0.3 * self.scale,), self.cabin_light
        finish.liveries = {"paint": self.livery, "hazard": hazard(period_m=0.16)}
        works = Assembly(hulls.tooling(quality), finish, self.scale)
        works.add_levels(self.hull)
        works.add_levels(self.canopy)
        topside = (self.collar, fit_cockpit, self.hatch, self.fins, self.lamp_bar)
        for fit in (*topside, self.drive, self.skids, self.arm, self.flanks, self.bands):
            fit(works)
        cushion = tk.Surface(partial(upholstery, finish, self.scale))
        return works.design(edge_width_m=0.015, reach_m=0.5, cushion=cushion)

    def hull(self, tool: Tooling) -> tk.Mesh:
        """A teardrop, open at the bow to the cabin's back wall."""
        lining = (_LINING[0], _LINING[-1]) if tool.level == 2 else _LINING
        return tool.lathe([*lining, *tk.spline(_BODY, _BODY_RINGS[tool.level]), (0, _STERN_Z)], "paint", sides=36)

    def canopy(self, tool: Tooling) -> tk.Mesh:
        """A glass dome. Its inner face has every other ring of the outer."""
        angles = np.linspace(0, np.pi / 2, _CANOPY_RINGS[tool.level])
        radii = _CANOPY_M * tk.cos(angles).round(decimals=9)  # so that the last is exactly on the axis
        rim_z, shrunk = _COLLAR_Z - 0.02, (0.96, 0.98)
        outside = np.column_stack([radii, rim_z + _BUBBLE * _CANOPY_M * tk.sin(angles)])
        return tool.lathe([*(outside[::-2] * shrunk), *outside], "pane", sides=32)

    def collar(self, works: Assembly) -> None:
        """The flange and gasket that the canopy sits in."""
        tool, sides = works.tool, 48
        collar = tool.lathe(_FLANGE, "frame", sides, ring=True) + tool.lathe(_GASKET, "rubber", sides=40, ring=True)
        works.add(collar.moved((0, 0, _COLLAR_Z)))
        unit = tk.circle(sides)  # so a band's radius is 1 m plus the first of each pair
        front, back = _COLLAR_Z + _FLANGE_FRONT_Z, _COLLAR_Z + _FLANGE_BACK_Z
        works.ribbon("channel", band_round(unit, first=(-0.178, front), second=(-0.105, front)))
        works.ribbon("hazard", band_round(unit, first=(-0.075, _COLLAR_Z), second=(-0.075, back)))

    def hatch(self, works: Assembly) -> None:
        manway = fittings.manway(works.tool, radius_m=0.33, height_m=0.22)
        works.add(tk.upright(manway).moved(offset=(0, 0.86, 0.05)))

    def fins(self, works: Assembly) -> None:
        """Two in a V or, as often, one with a beacon on its tip."""
        tool, random = works.tool, self.random("sail")
        top, rake = random.uniform(*_FIN_TOP_Y), random.uniform(*_FIN_RAKE_M)
        fore_root, aft_root = (-0.6, 0.75), (-1.95, 0.3)  # as (z, y)
        tip = [(-1.45 - rake, top), (-1.85 - rake, top)]
        fin = tool.cheek([fore_root, *tip, aft_root], width_m=0.09, surface="accent", corner_m=0.08)
        if random.random() < 0.5:
            works.add(fin.turned(Z, -_FIN_SPLAY_DEG), fin.turned(Z, _FIN_SPLAY_DEG))
        else:
            works.add(fin, fittings.beacon(tool, radius_m=0.04).placed(at=(0, top, -1.65 - rake), outward=Y))

    def lamp_bar(self, works: Assembly) -> None:
        """A hoop over the collar, which carries two lamps."""
        tool = works.tool
        bar = tool.bent(tk.symmetric(_LAMP_BAR), radius_m=0.03, bend_m=0.1, surface="steel")
        foot = tool.lathe(_FOOT, "frame").placed(at=(0.585, 0.66, 0.61), outward=(-0.2, 1, 0.2))
        lamp = fittings.lamp(tool, radius_m=0.11).placed(at=(0.3, 1.1, 0.76), outward=_LAMP_AIM)
        works.add(tk.mirrored(foot), last_lod=0)
        works.add(bar, tk.mirrored(lamp), last_lod=1)

    def drive(self, works: Assembly) -> None:
        """A thruster at the stern, and one on a pylon at each side."""
        tool, random, pylon_m = works.tool, self.random("pods"), 0.07
        main = fittings.thruster(tool, radius_m=0.46, surface="accent", blades=5)
        works.add(main.placed(at=(0, 0, _STERN_Z - 0.05), outward=_AFT))
        y, z, radius = random.uniform(*_POD_Y), random.uniform(*_POD_Z), random.uniform(*_POD_M)
        x = _POD_INNER_X + radius
        plan = [*_PYLON_ROOT, *((x, along) for along in _PYLON_TIP_Z)]
        pylon = tk.upright(tool.plate(plan, pylon_m, "accent", corner_m=0.04)).scaled((1, 1, -1))
        pod = fittings.thruster(tool, radius, "paint", blades=4).placed((x, y, z), _AFT)
        works.add(tk.mirrored(pylon.moved((0, y - pylon_m / 2, z)) + pod))

    def skids(self, works: Assembly) -> None:
        """Each has two struts, and a ballast bottle and a floodlight above it."""
        tool = works.tool
        skid = tool.bent(_SKID, radius_m=0.05, bend_m=0.25, surface="steel")
        struts = [
            tool.rod((_SKID_X, _SKID_Y, z), end=(0.45, -0.6, z - 0.1), radius_m=0.045, surface="frame")
            for z in _STRUTS_Z
        ]
        bottle = fittings.flask(tool, radius_m=0.17, length_m=1.3, surface="plate")
        works.add(tk.mirrored(tk.join([skid, *struts, bottle.moved(offset=(_SKID_X + 0.04, -0.8, -0.15))])))
        works.add(tk.mirrored(fittings.lamp(tool, radius_m=0.15).placed(at=(0.72, -0.66, 0.84), outward=_LAMP_AIM)))
        works.flood(at=(0, -0.5, 1.9), toward=(0, -0.2, 1))

    def arm(self, works: Assembly) -> None:
        """Two links and a claw, under the bow."""
        tool, random = works.tool, self.random("arm")
        wrist = (random.uniform(*_WRIST_X), random.uniform(*_WRIST_Y), _WRIST_Z)
        joints = (_SHOULDER, _ELBOW, wrist)
        links = (tool.rod(a, b, radius_m=0.05, surface="hazard") for a, b in pairwise(joints))
        pivot = tool.lathe(billet(radius_m=0.085, start_z=-0.08, end_z=0.08), "frame")
        finger = tool.cheek(_FINGER, width_m=0.05, surface="steel", corner_m=0.01)
        claw = finger + finger.turned(Z, degrees=180)
        works.add(*links, *(pivot.placed(at, X) for at in joints), claw.moved(wrist), last_lod=1)

    def flanks(self, works: Assembly) -> None:
        """On each side of the cabin: its name between two strips, two plates higher up, and a grab rail."""
        for side in (-1, 1):
            name_at = (_HULL_M * side, 0.1, 0.12)
            works.stencil(self.parameters.label, name_at, (side, 0, 0), size_m=(0.85, 0.15), depth_m=0.08)
            self.strip(works, "rivets", side, y=0.34, ends_z=(0.6, -0.45), width_m=0.03)
            self.strip(works, "rail", side, y=-0.14, ends_z=(0.55, -0.4), width_m=0.06)
            shoulder = tk.unit((0.78 * side, 0.62, 0))
            works.emblem(
                "access", centre=_HULL_M * shoulder + (0, 0, -0.15), outward=shoulder, size_m=0.34, depth_m=0.04
            )
            works.emblem("caution", centre=0.89 * shoulder + (0, 0, 0.4), outward=shoulder, size_m=0.16, depth_m=0.03)
            self.grab_rail(works, outward=(side, 0.4, 0), z=0.1, length_m=0.6)

    def strip(
        self, works: Assembly, name: str, side: int, y: float, ends_z: tuple[float, float], width_m: float
    ) -> None:
        """A level trim along the side of the cabin."""
        x = side * np.sqrt(_HULL_M * _HULL_M - y * y)
        start, end = ((x, y, z) for z in ends_z[::side])
        works.trim(name, start, end, (side, y, 0), width_m, depth_m=0.05)

    def grab_rail(self, works: Assembly, outward: tuple[float, float, float], z: float, length_m: float) -> None:
        tool, seat = works.tool, _HULL_M * tk.unit(outward)
        pads = tk.join(
            tool.block((end * length_m / 2, 0, 0), size=(0.09, 0.08, 0.04), surface="frame") for end in (-1, 1)
        )
        rail = fittings.grab_rail(tool, length_m, radius_m=0.016)
        works.add(*(piece.placed(np.add(seat, (0, 0, z)), seat) for piece in (pads, rail)), last_lod=0)

    def bands(self, works: Assembly) -> None:
        """The strap behind the cabin, and the seams round the tail, which are laid in straight lengths."""
        sides, fore, aft = 36, _STRAP_Z + _STRAP_HALF_M, _STRAP_Z - _STRAP_HALF_M
        works.add(works.tool.lathe(_STRAP, "frame", sides, ring=True).moved((0, 0, _STRAP_Z)), last_lod=0)
        works.ribbon("channel", band_round(tk.circle(sides, _STRAP_M), (0.0, fore), (0.0, aft)))
        for radius, z in _SEAMS:
            ring = tk.flat(tk.circle(sides=12, radius=radius), z)
            for a, b in pairwise([*ring, ring[0]]):
                works.trim("seam", a, b, (a + b) * (1, 1, 0), width_m=0.04, depth_m=0.07)

    def cabin_light(self, p: tk.Array) -> tk.Array:
        """All that is within the lining and the canopy, but for the collar's outer face."""
        (x, y, z), within_m, collar_from_z = p.T / self.scale, LINING_M + 0.01, _COLLAR_Z - 0.1
        out, ahead = np.sqrt(x * x + y * y), np.maximum(z - _COLLAR_Z, 0) / _BUBBLE
        is_in = (out * out + ahead * ahead < np.square(within_m)) * (z > _BULKHEAD_Z)
        off_collar = tk.smoothstep(LINING_M, 0.7, out * (z > collar_from_z))
        return np.asarray(is_in * off_collar)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A pale belly under a dark line, and a grey cabin. The side thrusters get only the line."""
        x, y, z = t.position.T / self.scale
        belly = tk.band(y, low=-np.inf, high=-0.32, texels=t) * (np.abs(x) < 0.92)
        line = tk.band(y, low=-0.36, high=-0.3, texels=t)
        is_cabin = (x * x + y * y < 0.6) & (z > _BULKHEAD_Z)
        return paint.layer(belly, colour=_BELLY).layer(line, colour=_ACCENT).layer(is_cabin, colour=_CABIN_GREY)
