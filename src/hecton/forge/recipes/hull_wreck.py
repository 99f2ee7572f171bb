"""The after half of a cargo submarine, broken at a bulkhead."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict.hull import (
    AXIS_Y,
    BAY_M,
    BEAM,
    BULKHEAD_Z,
    PLATE_M,
    STRAKE_DEG,
    WAY_M,
)
from hecton.forge.recipes.derelict.paint import RustedHull
from hecton.forge.recipes.stone.thickets import SHADED, SUNLIT, crusts, thickets
from hecton.forge.recipes.workshop import cargo, fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.finishes import CHALK, Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling, slab
from hecton.forge.toolkit import X, Y, Z

_SILT_M = 0.35
"""How deep it is meant to lie."""
_STERN_Z = 5.8
"""Nothing grows aft of this, where it might reach past the socket."""
DECK_Y, SAIL_Z, ENGINE_Z, _HATCH_Z = 0.9, -1.2, 1.0, -5.9
_SAIL_Y, _SAIL_PLAN = 5.9, ((0.0, -1.7), (0.4, -1.3), (0.55, -0.4), (0.52, 1.2), (0.33, 1.85), (0.0, 2.0))
"""The height of the sail's foot, and half its outline from above."""
_SAIL_SIDE = ((0.1, 0.0), (0.2, 0.1), (0.0, 0.5), (-0.02, 1.35), (-0.2, 1.65))
"""How far it stands out from that outline, at heights from its foot."""
_SAIL_PLANE, _MASTS = ((0.3, -0.3), (1.5, 0.1), (1.5, 0.6), (0.3, 0.8)), ((-2.2, 0.5), (-1.3, 0.35))
"""A dive plane from above, and each mast's place and the height that is left of it."""
_RAGS_M, _RUSTICLES_M = 0.15, 0.7
"""How far ragged rust reaches into a breach, and how far rusticles hang."""
_STRAP_DEG, _STRAPPED_M = 15, 1.2
"""The length of one piece of strap round the hull, and how far from a breach the strakes have straps."""
_CARDS, _COLONIES = (60, 150), 110
"""How many sprigs grow on the newest wreck and on the oldest, and how many crusts on the oldest."""
_PIPES = ((30, 0.09, "red"), (35, 0.06, "steel"), (122, 0.11, "plate"), (128, 0.06, "hazard"))
"""Each one's angle, radius and surface."""
_EMBERS = (5.0, 1.5, 0.5)
"""The colour of its emergency lamps."""
_FRAME_M, _RIB_M = (0.3, 0.16), (0.26, 0.2)
"""The depth and width of the frames inside the hold, and of the ribs that the breaches bare."""


def _raked(p: tk.Array) -> tk.Array:
    """The sail's after end slopes down to the hull in a long fairing."""
    aft = tk.smoothstep(-0.3, 1.8, p[:, 2])
    return np.asarray(p + np.column_stack([0 * aft, -0.5 * aft * aft * p[:, 1], aft * (1.1 - 0.7 * p[:, 1])]))


class HullWreck(RustedHull):
    """Torn plating on bared ribs, with a panel to cut toward -Z and a socket toward +Z. It lies on the origin."""

    name = "hull_wreck"
    family = "wreckage"

    @property
    def socket(self) -> tk.Marker:
        return tk.Marker.at("Stern", (0, AXIS_Y * self.scale, 8 * self.scale))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("wreck", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        k = self.scale
        colliders = [tk.Collider.box("Deck", np.array([0, DECK_Y, -4.6]) * k, np.array([1.1, 0.08, 5.3]) * k)]
        colliders += self.plates()
        for side in range(12):
            turn = tk.turn(Z, 30 * side)
            at, wide = (
                tk.rotate((WAY_M, 0, BULKHEAD_Z), turn) + np.array([0, AXIS_Y, 0]),
                0.5 + 0.7 * (side % 6 in (2, 3, 4)),
            )
            at += tk.rotate((wide / 2, 0, 0), turn)
            colliders.append(tk.Collider.box(f"Bulkhead{side}", at * k, np.array([wide, 1.4, 0.36]) * k, turn))
        door = np.array([0, AXIS_Y, BULKHEAD_Z]) * k
        colliders.append(tk.Collider.box("Panel", door, (4 * k, 4 * k, 0.3 * k), parent="Panel"))
        front, back = door - (0, 0, 0.3 * k), (0, 0, -1)
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Cut", front, back, parent="Panel"),
                tk.Marker.at("Pry", front + np.array([0, 1.9 * k, 0]), back, parent="Panel"),
                tk.Marker.at("Loot", (0, 1.0 * k, -2.8 * k), Y, Z),
                tk.Marker.at("Scan", (0.65 * k, 6.9 * k, -1.2 * k), X),
            ],
            sockets=[self.socket],
            joints=[tk.hinge("Panel", front - (0, WAY_M * k, 0), (-1, 0, 0), (0, 95))],
            openings=[
                tk.Collider.capsule("WayIn", door - Z, np.add(door, (0, 0, 4 * k)), 0.97 * WAY_M * k),
                tk.Collider.capsule("Stern", door, np.add(self.socket.position, Z), hulls.DIVER_M),
            ],
            fitted=110,
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#a34a26", given.age, 0.3, self.key("finish"), fouling=0.2 + 0.65 * given.age)
        finish.ledges = tuple(self.scale * y for y in (7.5, 5.75, 4.6, AXIS_Y))
        finish.liveries = {
            "paint": self.livery,
            "hazard": hazard(0.9),
            "primer": self.cutting_line,
            "accent": self.flaking,
        }
        works = Assembly(hulls.tooling(quality), finish, self.scale)
        works.add_levels(self.plating)
        for fit in (
            self.frames,
            self.straps,
            self.decay,
            self.services,
            self.bulkhead,
            self.sail,
            self.stern,
            self.innards,
            self.hold,
            self.growth,
            self.debris,
        ):
            fit(works)
        works.scale = 1.0
        hulls.fit_socket(works, self.socket, bolted=False)
        dark_ports = tk.Surface(replace(finish, fouling=1.0).glass)  # however lately it sank
        return works.design(0.06, 1.6, glass=dark_ports)

    def frames(self, works: Assembly) -> None:
        """Ribs and stringers, which show through the breaches. The blast snapped the ribs nearest to it."""

        random = self.random("ribs")
        for z, side in product((*np.arange(BULKHEAD_Z + BAY_M / 2, 2.2, BAY_M / 2), 3.8, 4.5), (-1, 1)):
            degrees = side * np.linspace(4, 148, 49)
            unplated = self.stripped(degrees - 5, z) | self.stripped(degrees + 5, z)
            bared = degrees[(self.from_wound(degrees, z) < 1.0) | unplated]
            if len(bared) < 6:
                continue
            snap, gap = random.uniform(0.4, 0.6), random.uniform(0.1, 0.2)
            snapped = self.from_wound(bared, z).min() < -1.5 and random.uniform() < 0.6
            for start, end in ((0, snap - gap), (1, snap + gap)) if snapped else ((0, 1),):
                share = np.linspace(0, 1, 7 // (1 + snapped) + 1)
                run = bared[0] + (bared[-1] - bared[0]) * (start + (end - start) * share)
                curl = snapped * random.uniform(-0.4, 0.8) * share * share
                lift = 0.1 * np.maximum(-self.from_wound(run, z), 0) + np.abs(curl) - 0.17
                works.beam(self.skin(run, z + 0.5 * curl, lift), _RIB_M, is_torn=snapped)
        for wound in self.wounds:
            works.beam(self.stringer(wound, -22), (0.18, 0.14), Y)

    def straps(self, works: Assembly) -> None:
        """Straps over the frames. Round each breach, where a diver comes close, the strakes and ribs show too."""
        arcs, halves = np.arange(-120, 120, _STRAP_DEG)[:, None] + (0, _STRAP_DEG), np.array([(0.05, 0.5), (0.5, 0.95)])
        bays, strakes = np.arange(5)[:, None] + (0, 0), STRAKE_DEG * (np.arange(-4, 5)[:, None] + (0, 0))
        for width_m, reach_m, places in (
            (0.2, np.inf, product(arcs, bays + 1)),
            (0.2, _STRAPPED_M, product(strakes, (bays[:, None] + halves).reshape(-1, 2))),
            (0.11, _STRAPPED_M, product(arcs, bays + 0.5)),
        ):
            for degrees, z in ((degrees, BULKHEAD_Z + BAY_M * along) for degrees, along in places):
                if -1.2 < self.from_wound(degrees, z).max() < reach_m:
                    (start, end), outward = self.dented(degrees, z), self.skin(degrees, z, 1) - self.skin(degrees, z)
                    works.trim("girder", start, end, outward.mean(axis=0), width_m, 0.1)

    def decay(self, works: Assembly) -> None:
        """Each breach ends in ragged rust. Rusticles hang from its upper lip, and from the bar that crosses it."""
        hang = np.multiply(Y, -_RUSTICLES_M * (0.3 + 0.7 * self.parameters.age))
        for number, wound in enumerate(self.wounds):
            degrees, z = (np.append(each, each[0]) for each in self.tear(number, 8))
            lip, outward = self.dented(degrees, z), tk.unit(self.skin(degrees, z, 1) - self.skin(degrees, z))
            inward = tk.unit(self.dented(tk.mix(degrees, wound[0], 0.06), tk.mix(z, wound[1], 0.06)) - lip)
            square = tk.unit(np.cross(np.gradient(lip, axis=0), outward))  # to the lip, or the strip would be sheared
            inward = tk.unit(square * np.sign(tk.dot(square, inward).sum()) + 0.3 * inward)
            works.skin(tk.fringe("rags", (lip - 0.04 * inward - 0.04 * outward)[None], _RAGS_M * inward, outward, 1))
            is_upper = np.abs(degrees) < abs(wound[0]) - 10
            lengths = np.stack([lip[:-1], lip[1:]], axis=1)[is_upper[:-1] & is_upper[1:]] - np.multiply(Y, PLATE_M / 2)
            bar, side = self.stringer(wound, -22)[None], (np.sign(wound[0]), 0.3, 0)
            works.skin(*(tk.fringe("rusticles", edges, hang, side) for edges in (lengths, bar)))

    def hold(self, works: Assembly) -> None:
        """What a diver comes in for: tumbled cargo between the frames, and engines under a lamp that still burns."""
        tool, random, degrees = works.tool, self.random("cargo"), np.linspace(-150, 150, 17)
        for z in BULKHEAD_Z + BAY_M * np.arange(1, 6):
            is_whole = np.append(self.from_wound(degrees, z) > -0.3, False)
            for run in np.split(np.arange(len(is_whole)), np.flatnonzero(np.diff(is_whole)) + 1):
                if is_whole[run[0]] and len(run) > 2:
                    path = self.skin(degrees[run], z, -0.1 - _FRAME_M[0] / 2)
                    works.beam(path, _FRAME_M)
        for number, z in enumerate(np.linspace(-6.2, -1.8, 3)):
            surface, side = ("red", "plate", "hazard")[number % 3], 1 - 2 * (number % 2)
            load = (
                cargo.case(tool, (0.7, 0.6, 1.0), surface)
                if number % 3
                else cargo.drum(tool, surface).placed((0, 0.3, -0.45), Y, Z)
            )
            works.add(
                load.turned((0.2 * side, 1, 0.1), random.uniform(-25, 25)).moved((1.15 * side, 0.45, z)), last_lod=1
            )
        works.add(tool.block((0, DECK_Y, ENGINE_Z - 0.5), (2.6, 0.1, 0.8), "deck"), last_lod=1)
        works.add(tk.mirrored(cargo.engine(tool).moved((1.15, DECK_Y, ENGINE_Z))), last_lod=1)
        cargo.fit_ladder(works, np.array([0.95, DECK_Y, SAIL_Z + 0.5]), 4.9)
        for z in (SAIL_Z - 1, 2.2):
            works.add(fittings.caged_lamp(tool, 0.1).placed(self.skin(0, z, -0.42), (0, -1, 0)))
        works.glow("Hold", self.skin(0, SAIL_Z - 1, -1.6), 6.5, _EMBERS)

    def services(self, works: Assembly) -> None:
        """Pipes and slack cables along each wall as far as it stands, and cabinets between its frames."""
        tool, bays = works.tool, BULKHEAD_Z + BAY_M * np.arange(5)
        for side, ends in product((-1, 1), pairwise(bays)):
            fore, aft, middle = ends[0] + 0.02, ends[1] - 0.02, np.mean(ends)
            for degrees, radius_m, surface in _PIPES:
                if self.from_wound(side * degrees, (fore, middle, aft)).min() > -0.3:
                    start, end = self.skin(side * degrees, (fore, aft), -0.3)
                    works.add(tool.rod(start, end, radius_m, surface), last_lod=0)
            if fore < BULKHEAD_Z + 2 * WAY_M:  # the way in stays clear
                continue
            t, sag_m = np.linspace(0, 1, 7), 0.6 + 0.5 * tk.sin(5 * fore + side)
            slack = self.skin(side * 22, tk.mix(fore, aft, t), -0.36) - sag_m * np.outer(4 * t * (1 - t), Y)
            works.add(tk.sweep(slack, 0.025, profile=tk.circle(5)).painted("rubber"), last_lod=0)
            if self.from_wound(side * 100, middle) > -0.1 and not self.stripped(side * 100, middle):
                at, inward = self.skin(side * 100, middle, -0.5), np.array([-side, 0, 0])
                works.add(tool.block(at, (0.5, 1.3, 0.9), "accent"), last_lod=1)
                door = at + 0.25 * inward
                works.emblem("barnacles", np.add(door, (0, -0.3, 0.1)), inward, 0.6)
                for left, right in door + np.array([[(0, y, -0.33), (0, y, 0.33)] for y in (0.3, 0.12)]):
                    works.trim("grille", left, right, inward, 0.16)
                brow = at + 0.27 * inward + np.array([[(0, 0.63, -0.44), (0, 0.63, 0.44)]])
                works.skin(tk.fringe("rusticles", brow, (0, -self.parameters.age - 0.1, 0), inward))

    def debris(self, works: Assembly) -> None:
        """Pieces of the hull with their ribs still on them, which the blast threw out into the silt, and a drum."""
        random, (degrees, z, _) = self.random("debris"), self.wounds[0]
        square = np.insert(np.indices((6, 5)).transpose(1, 2, 0) / (5, 4) - 0.5, 1, 0.0, axis=-1)
        for out, along, size_m in ((2.9, -3.1, 1.9), (3.5, 1.1, 1.1), (2.5, 5.2, 1.4)):
            at, turn = np.array([np.sign(degrees) * out, _SILT_M + 0.12, z + along]), random.uniform(0, 360)
            rags = random.normal(0, 0.05, square.shape) * (1, 0.2, 1)
            bowed = square + (0.7 * np.square(square[..., :1]) + 0.2 * square[..., :1]) * Y
            plate = slab((bowed + rags) * size_m, np.ones((5, 4), bool), PLATE_M).painted("accent")
            works.add(plate.turned(Y, turn).moved(at), last_lod=1)
            for rib in (bowed[:, 1], bowed[:, 3]):
                works.beam(at + tk.rotate(size_m * rib + (0, 0.04, 0), tk.turn(Y, turn)), (0.16, 0.12), Y, 0)
        drum = cargo.drum(works.tool, "red").turned(X, 70).turned(Y, random.uniform(0, 360))
        works.add(drum.moved((np.sign(degrees) * 2.6, _SILT_M + 0.2, z - 0.4)), last_lod=0)

    def stringer(self, wound: tk.Array, below_deg: float) -> tk.Array:
        """The two ends of a bar that crosses a breach, this far below its middle."""
        degrees, z, radius = wound
        ends = max(z - radius - 0.6, BULKHEAD_Z), min(z + radius + 0.6, 3)
        return self.skin(degrees + below_deg * np.sign(degrees), ends, -0.2)

    def bulkhead(self, works: Assembly) -> None:
        tool, at = works.tool, (0, AXIS_Y, BULKHEAD_Z)

        def wall(each: Tooling) -> tk.Mesh:
            profile = [(WAY_M, -0.28), (2.32, -0.28), (2.36, -0.08), (3.17, 0.03), (3.17, 0.1), (WAY_M, 0.16)]
            ring = each.lathe(
                profile[:1] + profile[3:4] + profile[5:] if each.level == 2 else profile, "frame", 36, 0.04, True
            )
            return ring.painted("hazard", ring.centres[:, 2] < -0.2).warped(self.grounded).moved(at)

        works.add_levels(wall)
        leaf = [(0, -0.34), (1.0, -0.27), (1.98, -0.1), (1.98, 0.0), (0, -0.1)]
        works.add_levels(lambda each: each.lathe(leaf, "primer", 36, 0.04).moved(at), hinge="Panel")
        spoke = tool.cheek([(-0.16, 0.0), (-0.16, 0.7), (-0.02, 0.66), (0.12, 0.0)], 0.14, "frame", 0.03)
        brace = spoke.moved((0, 2.28, 0)).scaled((1, 1, -1)).moved((0, 0, -0.12))
        braces = tk.join(brace.turned(Z, degrees) for degrees in (-24, 0, 24, 156, 180, 204))
        works.add(braces.moved(at), last_lod=0)
        outside = ((0, AXIS_Y, BULKHEAD_Z - 0.28), (0, 0, -1))
        works.add(fittings.bolt_ring(10, 2.17, 0.085).placed(*outside))
        fitted = fittings.handwheel(tool, 0.45, 5).moved((0, -0.1, 0.05))
        fitted += tk.ring_of(fittings.dog(tool, 0.55).moved((0, 0, -0.12)), 6, 1.6)
        works.add(fitted.placed(*outside), hinge="Panel", last_lod=1)
        works.stencil("CUT HERE", (0, AXIS_Y + 0.85, BULKHEAD_Z - 0.25), (0, 0, -1), (1.9, 0.34), CHALK)
        works.stencil("HOLD 2", (0, AXIS_Y - 0.95, BULKHEAD_Z - 0.25), (0, 0, -1), (1.4, 0.28), CHALK)

    def grounded(self, points: tk.Array) -> tk.Array:
        """The bulkhead's outer rings, drawn in to the hull's section."""
        beyond = tk.length(points * (1, 1, 0)) > 3
        return np.asarray(np.maximum(points * np.where(beyond[:, None], (BEAM, 1, 1), 1), (-9, -AXIS_Y, -9)))

    def sail(self, works: Assembly) -> None:
        tool, random = works.tool, self.random("sail")
        plan = [*_SAIL_PLAN, *((-x, y) for x, y in _SAIL_PLAN[-2:0:-1])]
        tower = tk.upright(tool.pressing(tool.rounded(plan, 0.2, 2), _SAIL_SIDE, "accent", 0.06))
        works.add(tower.warped(_raked).moved((0, _SAIL_Y, SAIL_Z)))
        plane = tk.upright(tool.plate(_SAIL_PLANE, 0.12, "accent", 0.12))
        works.add((plane + plane.turned(Z, -38).scaled((-1, 1, 1))).moved((0, 6.5, SAIL_Z - 0.2)), last_lod=1)
        for z, height in _MASTS:
            bent = np.array([random.uniform(-0.7, 0.7), height, random.uniform(-0.5, 0.5)])
            mast = [(0, 7.4, z), (0, 7.85, z), bent + np.array([0, 7.6, z])]
            works.add(tool.bent(mast, 0.08, 0.15, "steel"), last_lod=1)
        works.add(fittings.viewport(tool, 0.3, 0).placed((0, 7.1, -3.16), (0, 0, -1)), last_lod=0)
        for side in (-1, 1):
            works.stencil(self.parameters.label, (0.52 * side, 7.0, -1.75), (side, 0, 0), (1.8, 0.4), depth_m=0.3)
        cap = tool.lathe([(0, -0.2), (0.6, -0.2), (0.6, 0.2), (0.5, 0.22), (0.4, 0.33), (0, 0.38)], "frame", 16, 0.04)
        works.add(cap.placed(self.skin(0, _HATCH_Z), Y), last_lod=1)

    def stern(self, works: Assembly) -> None:
        """Dive planes, a rudder, and the one ducted thruster that is left."""
        tool = works.tool
        fin = tool.cheek([(3.9, 2.0), (5.3, 3.9), (5.85, 3.9), (5.85, 1.55)], 0.2, "accent", 0.12)
        flap = tool.cheek([(5.9, 2.2), (5.9, 3.85), (6.55, 3.8), (6.7, 2.0)], 0.12, "frame", 0.1)
        plane = fin + flap.turned(Y, self.random("flaps").uniform(-25, 25), (0, 0, 5.82))
        stump = tool.cheek(
            [(3.9, 2.0), (4.6, 2.95), (5.0, 2.6), (5.4, 2.8), (5.85, 2.3), (5.85, 1.55)], 0.2, "accent", 0.1
        )
        random = self.random("lost")
        lost, rudder = random.choice([-90, 90]), (plane, fin, stump)[random.integers(3)]
        planes = [rudder, *((fin if at == lost else plane).turned(Z, at) for at in (-90, 90))]
        works.add(tk.join(planes).moved((0, AXIS_Y, 0)))
        duct = tool.lathe([(0.62, -0.45), (0.78, -0.35), (0.68, 0.45), (0.6, 0.45)], "frame", 20, 0.04, True)
        hub = tool.lathe([(0, -1.5), (0.26, -1.2), (0.3, -0.2), (0.12, 0.4), (0, 0.45)], "frame")
        blade = tool.block((0, 0, 0), (0.52, 0.34, 0.04), "brass").turned(X, 35)
        thruster = (duct + hub + tk.ring_of(blade, 3, 0.38, 20)).scaled(0.75).moved((2.9, AXIS_Y - 0.62, 5.4))
        works.add(thruster.scaled((lost / 90, 1, 1)))

    def innards(self, works: Assembly) -> None:
        tool, random = works.tool, self.random("innards")
        works.add(*(tool.block((0, DECK_Y, z), (1.1, 0.05, 2.6), "deck") for z in (-5.95, -3.3)), last_lod=1)
        works.add(*(tool.block((0, 0.45, z), (0.5, 0.9, 0.1), "frame") for z in (-4.6, -2.3)), last_lod=0)
        for wound in self.wounds:
            (degrees, z, radius), side, (fore, aft) = wound, np.sign(wound[0]), self.stringer(wound, -22)
            a, b = self.skin(degrees + 24 * side, (max(z - radius - 0.6, BULKHEAD_Z), z), -0.18)
            burst = self.skin(degrees + 12 * side, z + 0.5 * radius, 0.5)
            works.add(
                tool.bent([a, b, burst], 0.13, 0.4, "steel"),
                fittings.flange(tool, 0.13).placed(burst, burst - b),
                last_lod=1,
            )
            for along in (0.37, 0.6):
                top = tk.mix(fore, aft, along)
                drop = np.array([0.2 * side, -random.uniform(1.6, 3.0), random.uniform(-0.5, 0.5)])
                out = np.array([0.7 * side, 0, 0])
                path = tk.spline([top, top + out + 0.25 * drop, top + 1.4 * out + drop], 7)
                works.add(
                    tk.sweep(path, 0.04, profile=tk.circle(7), run=tk.arc_lengths(path) / 0.08).painted("hose"),
                    last_lod=0,
                )
        for side in (-1, 1):
            for z in (-6.3, -4.2, -2.1, 0.0, 2.0, 4.2):
                if self.from_wound(side * 75, z) > 1.2 and not self.stripped(side * 75, z):
                    at = self.skin(side * 75, z, 0.03)
                    works.add(
                        fittings.viewport(tool, 0.36, 0).placed(
                            at, self.skin(side * 78, z, 1) - self.skin(side * 78, z)
                        ),
                        last_lod=0,
                    )

    def growth(self, works: Assembly) -> None:
        """Weeds and fans on the upper plates, and crusts down the sides."""
        random, age = self.random("growth"), self.parameters.age
        shell = self.plating(works.tool)
        is_outside = shell.attributes["inner"][shell.faces].max(axis=1) < 0.5
        outside = shell.subset(is_outside & (shell.centres[:, 2] < _STERN_Z))
        up, height = outside.vertex_normals()[outside.faces[:, 0], 1], outside.centres[:, 1]
        is_clear = np.abs(outside.centres[:, 2] - SAIL_Z) > 2.4  # of the name on the sail
        cards = round(float(tk.mix(*_CARDS, age)))
        works.skin(*thickets(outside, np.maximum(up - 0.45, 0) * is_clear, SUNLIT, cards, 0.85, random))
        is_side = (np.abs(up) < 0.7) * (height > _SILT_M)
        works.skin(*thickets(outside, is_side, SHADED[:2], cards // 4, 0.85, random))
        works.skin(*crusts(outside, is_side, round(_COLONIES * age), 1.2, random))
