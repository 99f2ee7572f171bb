"""The capsule that brings the diver down, and is home afterwards."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.gear.capsule import FLOOR_Y, KNUCKLE_Y, WELL_Y, Capsule
from hecton.forge.recipes.gear.capsule_paint import RESCUE_ORANGE, Paintwork
from hecton.forge.recipes.gear.capsule_roof import fit_crown, fit_rigging
from hecton.forge.recipes.gear.shapes import billet
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.recipes.workshop.windows import Porthole
from hecton.forge.toolkit import Y, Z

# The hull: the least and most of its shoulder's radius, as a share of the widest, and of its height.
_SHOULDER, _TOP_Y = (0.58, 0.76), (2.4, 2.9)

# The hatch. Places are from its middle, and profiles are (radius, z).
_HATCH_Y, _HATCH_M, _DOORWAY_M = 1.12, 0.58, 0.62  # its height, its clear radius, and that of the hole in the hull
_HINGE, _ARMS_Y = (-0.76, 0, 0.07), (-0.14, 0.14)
_TRUNK = ((_HATCH_M, 0), (0.8, 0), (0.8, -0.12), (0.72, -0.16), (0.72, -0.72), (_HATCH_M, -0.72))  # flange, then tube
_TRUNK_EASED_M = (0, 0.025, 0, 0, 0, 0)
_LEAF = ((0, 0.01), (0.65, 0.01), (0.65, 0.09), (0.55, 0.1), (0.48, 0.16), (0, 0.21))  # back, rim, then dome
_LEAF_FACE_Z = 0.18

# The ladder. A rail's corners are (y, z out from the ring of floats), from the step down into the water.
_RAIL_X, _RAIL = 0.3, ((0.2, 0.1), (0.42, 0.16), (0.3, 0.36), (-0.95, 0.3))
_RUNGS_Y, _RUNG_OUT_M = (-0.1, -0.42, -0.74), 0.33

# The floats, which ring the hull but for a gap at the hatch.
_FLOAT_M, _FLOAT_OUT_M = 0.4, 0.28  # a bag's radius, and from the hull to its axis
_RING_FROM_DEG, _RING_DEG, _FLOAT_GAP_DEG = 19, 324, 2
_BAG_ALONG = (0, 0.02, 0.08, 0.17, 0.25, 0.33, 0.5, 0.67, 0.75, 0.83, 0.92, 0.98, 1)  # shares of its length
_BAG_GIRTH = (0, 0.45, 0.82, 1.0, 0.93, 1.01, 1.04, 1.01, 0.93, 1.0, 0.82, 0.45, 0)  # and of its radius there
_LUGS_ALONG = (0.25, 0.75)  # where it is pinched

# The ribs. Their outer edge stands this far (out, up) from the foot, the knuckle, the shoulder and the roof.
_RIBS_DEG, _RIB_PROUD_M = (34, 116, 154, 206, 244, 326), ((0.1, 0), (0.1, 0.02), (0.09, 0.09), (0, 0.1))
_RIB_FOOT_Y, _RIB_SUNK_M = 0.3, 0.04
_CHANNEL_ENDS = np.array([[0.04], [0.96]])  # of the strip on each straight length of rib, as shares of it

# The sides.
_STRAKE = ((-0.02, -0.1), (0.07, -0.05), (0.07, 0.05), (-0.02, 0.1))  # the rubbing strake's section, as (out, up)
_WINDOW_Y, _PATCH_DEG, _PATCH_Y, _FLASKS_DEG = 1.72, 135, 0.9, (171, 189)
_KNUCKLE_ROWS_DEG = (np.linspace(37, 113, 5), np.linspace(119, 151, 3))
"""The rivets between one rib and the next, in lengths short enough to lie on the curve."""
_JOINTS_DEG = (("seam", 74), ("rivets", 72), ("rivets", 39))


class DropPodParameters(tk.Parameters):
    size: float = Field(5.0, ge=4.8, le=6.0)
    """Metres across the floats. The hatch and the socket keep their sizes."""
    paint: Colour = "#dcdad0"
    """The hull's colour."""
    age: Share = 0.55
    """How chipped and rusty it is."""
    damage: Share = 0.6
    """How far up the hull the scorching reaches."""
    label: Text = "POD 04"
    """The stencil on each side."""


class DropPod(tk.Recipe[DropPodParameters]):
    """A scorched capsule on floats, with a hatch toward +Z and an open well below. The origin is at the waterline."""

    name = "drop_pod"
    family = "module"

    @cached_property
    def hull(self) -> Capsule:
        random, radius = self.random("shape"), self.parameters.size / 2 - (_FLOAT_OUT_M + _FLOAT_M)
        return Capsule(radius, radius * float(random.uniform(*_SHOULDER)), float(random.uniform(*_TOP_Y)))

    @property
    def ring_m(self) -> float:
        """The radius of the ring of floats."""
        return self.hull.radius_m + _FLOAT_OUT_M

    @property
    def sill(self) -> tk.Array:
        """The middle of the hatch's flange."""
        proud_m = 0.06
        return np.array([0, _HATCH_Y, self.hull.radius_m + proud_m])

    @property
    def well(self) -> tk.Marker:
        return tk.Marker.at("Well", (0, WELL_Y, 0), (0, -1, 0), Z)

    @property
    def ports(self) -> list[Porthole]:
        spots = (self.hull.spot(degrees=side * 56, y=_WINDOW_Y) for side in (-1, 1))
        return [Porthole(radius_m=0.2, wall_m=0.16, at=at, outward=outward, proud_m=0.05) for at, outward in spots]

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def colliders(self) -> list[tk.Collider]:
        """The well, a capsule on each side of an octagon of floats but the hatch's, and the door."""
        made = hulls.walls("Well", (0, WELL_Y, 0), (0, FLOOR_Y, 0)) + hulls.collar_colliders(self.well)
        sides, half_m, out_m = 8, 0.5, self.hull.radius_m + 0.2
        for side in range(1, sides):
            start, end = (tk.rotate((x, 0, out_m), tk.turn(Y, 360 / sides * side)) for x in (-half_m, half_m))
            made.append(tk.Collider.capsule(f"Float{side}", start, end, _FLOAT_M))
        leaf = (0, 0, 0.06)
        return [*made, tk.Collider.box("Door", self.sill + leaf, size=(1.25, 1.25, 0.14), parent="Door")]

    def layout(self) -> tk.Layout:
        spot, sill, handle = self.hull.spot, self.sill, (0, 0, 0.25)
        return tk.Layout(
            self.colliders(),
            anchors=[
                tk.Marker.at("Open", sill + handle, parent="Door"),
                tk.Marker.at("Repair", *spot(degrees=180, y=1.0)),
                tk.Marker.at("Weld", *spot(_PATCH_DEG, _PATCH_Y)),
                tk.Marker.at("Scan", *spot(degrees=90, y=1.0)),
                tk.Marker.at("Loot", position=(0, 0.9, 0.55 - self.hull.radius_m)),  # on the locker
            ],
            sockets=[self.well],
            joints=[tk.hinge("Door", sill + _HINGE, axis=(0, -1, 0), range_deg=(0, 110))],
            openings=[
                tk.Collider.capsule("Well", start=(0, WELL_Y - 0.5, 0), end=(0, _HATCH_Y, 0), radius=hulls.DIVER_M),
                tk.Collider.capsule("Hatch", (0, _HATCH_Y, 0), sill + Z, hulls.DIVER_M),
            ],
            fitted=180,
        )

    def design(self, quality: float) -> tk.Design:
        given, hull = self.parameters, self.hull
        paintwork = Paintwork(hull, given.age, given.damage, self.seed, self.key)
        finish = Finish(given.paint, RESCUE_ORANGE, given.age, scale_m=0.11, seed=self.key("finish"))
        finish.ledges, finish.indoors = (KNUCKLE_Y, hull.top_y), hull.cabin_light
        finish.liveries = {"paint": paintwork.livery, "frame": paintwork.scorched}
        works = Assembly(hulls.tooling(quality), finish)
        works.add_levels(self.pierced_hull)
        hulls.fit_socket(works, self.well, bolted=False)
        for fit in (self.trunk, self.door, self.ladder, self.floats, self.ribs, self.sides, self.stores, self.markings):
            fit(works)
        fit_crown(works, hull, self.random("crown"))
        fit_rigging(works, hull, self.random("rigging"))
        fabric, solar = tk.Surface(paintwork.fabric), tk.Surface(paintwork.cells)
        return works.design(edge_width_m=0.025, reach_m=0.6, fabric=fabric, solar=solar)

    def pierced_hull(self, tool: Tooling) -> tk.Mesh:
        """With holes for the hatch and the ports, except from afar."""
        if tool.level == 2:
            return self.hull.shell(tool)
        doorway = tool.lathe(billet(_DOORWAY_M, -1, 1), "paint", sides=24).moved(self.sill)
        return tk.difference(self.hull.shell(tool), doorway, *(port.cutter() for port in self.ports))

    def trunk(self, works: Assembly) -> None:
        """The short tube that the door shuts on, with stripes on its flange and a seal."""
        tool, sill, sides = works.tool, self.sill, 36
        tube = tool.lathe(tk.fillet(_TRUNK, _TRUNK_EASED_M, segments=1), "frame", sides, ring=True)
        unit = tk.circle(sides)  # so a band's radius is 1 m plus the first of each pair
        works.ribbon("hazard", band_round(unit, first=(-0.34, 0), second=(-0.225, 0)).moved(sill))
        works.ribbon("channel", band_round(unit, first=(-0.2, -0.025), second=(-0.2, -0.115)).moved(sill))
        seal = fittings.gasket_lip(tool, tk.circle(sides=28, radius=_DOORWAY_M), width_m=0.04)
        works.add(tube.moved(sill), seal.moved(sill))

    def door(self, works: Assembly) -> None:
        """A domed leaf with a peephole, a wheel and four dogs, hung on two arms."""
        tool, sill = works.tool, self.sill
        peep_at, caution_at = (0, 0.24, _LEAF_FACE_Z), (0.32, 0.02, _LEAF_FACE_Z)
        peephole = Porthole(radius_m=0.115, wall_m=0.17, at=sill + peep_at, outward=Z, proud_m=0.035)
        leaf = tool.lathe(_LEAF, "accent", sides=28, bevel_m=0.02).moved(sill)
        works.add(tk.difference(leaf, peephole.cutter()), hinge="Door")
        peephole.fit(works, "Door")
        works.emblem("caution", sill + caution_at, Z, size_m=0.15, depth_m=0.03)
        wheel = fittings.handwheel(tool, radius_m=0.19, spokes=4, surface="steel").moved(offset=(0, -0.2, _LEAF_FACE_Z))
        dog = fittings.dog(tool, length_m=0.2).moved(offset=(0, 0, 0.08))
        dogs = tk.ring_of(dog, count=4, radius_m=_HATCH_M, start_deg=45)
        arms = (tool.block(at=(-0.55, y, 0.12), size=(0.46, 0.09, 0.09), surface="frame") for y in _ARMS_Y)
        works.add(tk.join([wheel, dogs, *arms]).moved(sill), hinge="Door")
        works.add(fittings.hinge(tool, length_m=0.5, radius_m=0.07).moved(sill + _HINGE), last_lod=1)

    def ladder(self, works: Assembly) -> None:
        """It hangs from a step in the gap between the floats."""
        tool, ring_z = works.tool, self.ring_m
        works.add(tool.block(at=(0, 0.22, ring_z - 0.05), size=(1.2, 0.09, 0.62), surface="deck"))
        corners, rung_z = [(_RAIL_X, y, ring_z + out) for y, out in _RAIL], ring_z + _RUNG_OUT_M
        rail = tool.bent(corners, radius_m=0.032, bend_m=0.1, surface="accent", steps=2)
        rungs = (
            tool.rod((-_RAIL_X, y, rung_z), (_RAIL_X, y, rung_z), radius_m=0.025, surface="steel") for y in _RUNGS_Y
        )
        works.add(tk.mirrored(rail), *rungs, last_lod=1)

    def floats(self, works: Assembly) -> None:
        """Three to six numbered bags, each held by two lugs. On half of all pods, one has gone soft."""
        random = self.random("floats")
        count = int(random.integers(low=3, high=7))
        arc, soft = _RING_DEG / count, random.integers(2 * count)
        lug = tk.box(size=(0.14, 0.22, 0.34)).moved(offset=(0, 0.27, self.ring_m - 0.22)).painted("frame")
        for number in range(count):
            start, span = _RING_FROM_DEG + arc * number, arc - _FLOAT_GAP_DEG
            bag = self.bag(start, span, radius_m=_FLOAT_M * random.uniform(low=0.92, high=1.05))
            works.add(bag.scaled(factor=(1, 0.62, 1)).moved(offset=(0, -0.04, 0)) if number == soft else bag)
            self.float_number(works, number + 1, degrees=_RING_FROM_DEG + arc * (number + 0.5))
            works.add(*(lug.rotated(tk.turn(Y, start + span * share)) for share in _LUGS_ALONG), last_lod=0)

    def bag(self, start_deg: float, span_deg: float, radius_m: float) -> tk.Mesh:
        """One that bends through more than a right angle has twice the rings."""
        last, is_long = len(_BAG_ALONG) - 1, span_deg > 90
        along = np.interp(np.linspace(0, last, last * (1 + is_long) + 1), np.arange(last + 1), _BAG_ALONG)
        angles = np.radians(start_deg + span_deg * along)
        path = np.column_stack([tk.sin(angles), 0 * angles, tk.cos(angles)]) * self.ring_m
        return tk.sweep(path, radius_m * tk.spline(_BAG_GIRTH, len(along)), sides=14).painted("fabric")

    def float_number(self, works: Assembly, number: int, degrees: float) -> None:
        on_bag, upward = (0, 0.13, self.ring_m + 0.38), (0, 0.3, 0)
        at = tk.rotate(on_bag, tk.turn(Y, degrees))
        works.stencil(f"FLOAT {number}", at, tk.unit(at * (1, 0, 1)) + upward, size_m=(0.42, 0.08), depth_m=0.1)

    def ribs(self, works: Assembly) -> None:
        """They run up the side and over the shoulder, with a channel on each straight length of the side."""
        hull = self.hull
        on_roof = (0.55 * hull.shoulder_m, hull.top_y + 0.14)
        spine = [(hull.radius_m, _RIB_FOOT_Y), (hull.knuckle_m, KNUCKLE_Y), (hull.shoulder_m, hull.top_y), on_roof]
        edge, root = np.add(spine, _RIB_PROUD_M), np.subtract(spine, _RIB_SUNK_M)
        tool = replace(works.tool, bevel_m=0.018)
        rib = tool.cheek(np.concatenate([edge, root[::-1]]), width_m=0.13, surface="frame", corner_m=0.05)
        works.add(*(rib.turned(Y, degrees) for degrees in _RIBS_DEG), last_lod=1)
        for degrees, (low, high) in product(_RIBS_DEG, pairwise(edge[:-1])):
            a, b = tk.rotate([(0, y, z) for z, y in tk.mix(low, high, _CHANNEL_ENDS)], tk.turn(Y, degrees))
            _, outward = hull.spot(degrees, (a + b)[1] / 2)
            works.trim("channel", a, b, outward, width_m=0.1, depth_m=0.03)

    def sides(self, works: Assembly) -> None:
        """The ports, the rubbing strake and each flank's fittings. Over the hatch, a sign and both lamps' beam."""
        for port in self.ports:
            port.fit(works)
        strake = works.tool.frame(tk.circle(sides=48, radius=self.hull.radius_m), _STRAKE, "frame")
        works.add(tk.upright(strake).moved(offset=(0, 0.36, 0)), last_lod=0)
        for side in (-1, 1):
            self.flank(works, side)
        at, outward = self.hull.spot(degrees=0, y=self.hull.top_y - 0.28)
        works.flood(at=at + 0.4 * outward, toward=(0, -0.5, 1))
        works.stencil("RESCUE", at, outward, size_m=(0.55, 0.12), ink=CHALK, depth_m=0.15)

    def flank(self, works: Assembly, side: int) -> None:
        """A vent, a floodlight, the pod's name and a grab rail."""
        tool, spot = works.tool, self.hull.spot
        works.add(fittings.vent(tool, width_m=0.5, height_m=0.36).placed(*spot(degrees=side * 94, y=0.9)), last_lod=0)
        at, outward = spot(degrees=side * 22, y=self.hull.top_y - 0.2)
        works.add(fittings.lamp(tool, radius_m=0.16).placed(at=at + 0.12 * outward, outward=(0.3 * side, -0.15, 1)))
        works.stencil(self.parameters.label, *spot(degrees=side * 92, y=_WINDOW_Y), size_m=(0.95, 0.3), depth_m=0.25)
        rail = fittings.grab_rail(tool, length_m=0.4, radius_m=0.022, surface="accent")
        works.add(rail.placed(*spot(degrees=side * 135, y=1.8)), last_lod=0)

    def stores(self, works: Assembly) -> None:
        """At the back: a welded patch and two gas flasks outside, and a locker within."""
        tool, hull = works.tool, self.hull
        patch = fittings.patch(tool, width_m=0.42, height_m=0.5).turned(Z, degrees=6)
        works.add(patch.placed(*hull.spot(_PATCH_DEG, _PATCH_Y)), last_lod=0)
        for degrees in _FLASKS_DEG:
            at, outward = hull.spot(degrees, y=0.98)
            works.add(fittings.flask(tool, radius_m=0.2, length_m=1.15).placed(at=at + 0.16 * outward, outward=Y))
        works.add(tool.block(at=(0, 0.4, 0.42 - hull.radius_m), size=(1.0, 1.0, 0.4), surface="accent"), last_lod=0)

    def markings(self, works: Assembly) -> None:
        """Rivets round the knuckle and up the joints between plates, and what a rescuer is to read."""
        spot, row_y, joint_ends_y = self.hull.spot, 1.36, (1.42, self.hull.top_y - 0.2)
        for side in (-1, 1):
            for first, last in (pair for row in _KNUCKLE_ROWS_DEG for pair in pairwise(row)):
                (a, _), (b, _) = spot(side * first, row_y), spot(side * last, row_y)
                _, outward = spot(side * (first + last) / 2, y=1.4)
                works.trim("rivets", a, b, outward, width_m=0.04, depth_m=0.04)
            for strip, degrees in _JOINTS_DEG:
                (a, _), (b, outward) = (spot(side * degrees, y) for y in joint_ends_y)
                works.trim(strip, a, b, outward, width_m=0.036, depth_m=0.03)
            works.emblem("access", *spot(degrees=side * 62, y=0.98), size_m=0.42, depth_m=0.04)
            works.emblem("nameplate", *spot(degrees=side * 44, y=1.08), size_m=0.26, depth_m=0.03)
