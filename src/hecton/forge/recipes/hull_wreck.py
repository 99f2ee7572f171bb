"""The after half of a cargo submarine, broken at a bulkhead."""

from dataclasses import replace
from itertools import product

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.derelict import breaches, hold
from hecton.forge.recipes.derelict.breaches import SILT_M
from hecton.forge.recipes.derelict.hold import DECK_Y, SAIL_Z, WALKWAY_M
from hecton.forge.recipes.derelict.hull import AXIS_Y, BEAM, BULKHEAD_Z, FULL_M, WAY_M
from hecton.forge.recipes.derelict.paint import RustedHull
from hecton.forge.recipes.stone.thickets import SHADED, SUNLIT, crusts, thickets
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.finishes import CHALK, Finish, hazard
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

_FORWARD = (0, 0, -1)
_ACCENT, _LEDGES_Y = "#a34a26", (7.5, 5.75, 4.6, AXIS_Y)

# The bulkhead, and the panel in it. Turned profiles are (radius, z) and side views (z, y), from its middle.
_BULKHEAD, _COAMING_Z = (0, AXIS_Y, BULKHEAD_Z), -0.28
_LIP, _RIM, _BACK = (WAY_M, _COAMING_Z), (3.17, 0.03), (WAY_M, 0.16)  # all that the farthest level has of the wall
_WALL = (_LIP, (2.32, _COAMING_Z), (2.36, -0.08), _RIM, (3.17, 0.1), _BACK)
_PANEL = ((0, -0.34), (1.0, -0.27), (1.98, -0.1), (1.98, 0.0), (0, -0.1))  # out over its dome, and back behind
_BRACE, _BRACES_DEG = ((-0.16, 0.0), (-0.16, 0.7), (-0.02, 0.66), (0.12, 0.0)), (-24, 0, 24, 156, 180, 204)

# The sail.
_SAIL_Y, _SAIL_PLAN = 5.9, ((0.0, -1.7), (0.4, -1.3), (0.55, -0.4), (0.52, 1.2), (0.33, 1.85), (0.0, 2.0))
"""The height of the sail's foot, and half its outline from above, from the after end forward."""
_SAIL_SIDE = ((0.1, 0.0), (0.2, 0.1), (0.0, 0.5), (-0.02, 1.35), (-0.2, 1.65))
"""How far it stands out from that outline, at heights from its foot."""
_SAIL_PLANE = ((0.3, -0.3), (1.5, 0.1), (1.5, 0.6), (0.3, 0.8))  # a dive plane, from above
_MASTS_Z, _MASTS_LEFT_M, _MAST_BENT_X, _MAST_BENT_Z = (-2.2, -1.3), (0.5, 0.35), (-0.7, 0.7), (-0.5, 0.5)
_HATCH_Z, _HATCH = -5.9, ((0, -0.2), (0.6, -0.2), (0.6, 0.2), (0.5, 0.22), (0.4, 0.33), (0, 0.38))  # trunk, then lid

# The stern. Side views are (z, y from the axis).
_FIN_FORE, _FIN_AFT, _FIN_M = (3.9, 2.0), (5.85, 1.55), 0.2  # the ends of a fin's root, and its thickness
_FIN = (_FIN_FORE, (5.3, 3.9), (5.85, 3.9), _FIN_AFT)
_STUMP = (_FIN_FORE, (4.6, 2.95), (5.0, 2.6), (5.4, 2.8), (5.85, 2.3), _FIN_AFT)
_FLAP, _FLAP_PIN, _FLAP_DEG = ((5.9, 2.2), (5.9, 3.85), (6.55, 3.8), (6.7, 2.0)), (0, 0, 5.82), 25
_DUCT = ((0.62, -0.45), (0.78, -0.35), (0.68, 0.45), (0.6, 0.45))
_MOTOR = ((0, -1.5), (0.26, -1.2), (0.3, -0.2), (0.12, 0.4), (0, 0.45))

_PORTS_Z, _PORT_DEG, _PORT_FACES_DEG = (-6.3, -4.2, -2.1, 0.0, 2.0, 4.2), 75, 78
_CARDS, _COLONIES = (60, 150), 110
"""How many sprigs grow on the newest wreck and on the oldest, and how many crusts on the oldest."""
_STERN_Z = 5.8
"""Nothing grows aft of this, where it might reach past the socket."""


def _raked(p: tk.Array) -> tk.Array:
    """The sail's after end slopes down to the hull in a long fairing."""
    aft, height = tk.smoothstep(-0.3, 1.8, p[:, 2]), p[:, 1]
    drop, stretch = -0.5 * aft * aft * height, aft * (1.1 - 0.7 * height)
    return np.asarray(p + np.column_stack([0 * aft, drop, stretch]))


def _grounded(points: tk.Array) -> tk.Array:
    """The bulkhead's outer rings, drawn in to the hull's section and flattened on the ground."""
    is_outer = tk.length(points * (1, 1, 0)) > 3
    return np.asarray(np.maximum(points * np.where(is_outer[:, None], (BEAM, 1, 1), 1), (-np.inf, -AXIS_Y, -np.inf)))


class HullWreck(RustedHull):
    """Torn plating on bared ribs, with a panel to cut toward -Z and a socket toward +Z. It lies on the origin."""

    name = "hull_wreck"
    family = "wreckage"

    @property
    def socket(self) -> tk.Marker:
        return tk.Marker.at("Stern", (0, AXIS_Y * self.scale, FULL_M / 2 * self.scale))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("wreck", self.parameters.size, bevel="structure")

    def bulkhead_boxes(self) -> list[tk.Collider]:
        """Twelve round the way in. They reach further above and below it, since the hull is higher than it is wide."""
        made, k, count, longer = list[tk.Collider](), self.scale, 12, (2, 3, 4)
        for side in range(count):
            turn, wide = tk.turn(Z, 360 / count * side), 0.5 + 0.7 * (side % (count // 2) in longer)
            at = tk.rotate((WAY_M, 0, BULKHEAD_Z), turn) + np.array([0, AXIS_Y, 0]) + tk.rotate((wide / 2, 0, 0), turn)
            made.append(tk.Collider.box(f"Bulkhead{side}", at * k, size=(wide * k, 1.4 * k, 0.36 * k), rotation=turn))
        return made

    def layout(self) -> tk.Layout:
        k, box = self.scale, tk.Collider.box
        door, way_m, panel_m = np.multiply(_BULKHEAD, k), WAY_M * k, 0.3 * k
        front, to_rim = door - (0, 0, panel_m), (0, 1.9 * k, 0)
        deck = box("Deck", centre=(0, DECK_Y * k, -4.6 * k), size=(WALKWAY_M * k, 0.08 * k, 5.3 * k))
        panel = box("Panel", door, (2 * way_m, 2 * way_m, panel_m), parent="Panel")
        return tk.Layout(
            [deck, *self.plates(), *self.bulkhead_boxes(), panel],
            anchors=[
                tk.Marker.at("Cut", front, _FORWARD, parent="Panel"),
                tk.Marker.at("Pry", front + to_rim, _FORWARD, parent="Panel"),
                tk.Marker.at("Loot", position=(0, 1.0 * k, -2.8 * k), outward=Y, up=Z),
                tk.Marker.at("Scan", position=(0.65 * k, 6.9 * k, SAIL_Z * k), outward=X),
            ],
            sockets=[self.socket],
            joints=[tk.hinge("Panel", front - (0, way_m, 0), axis=(-1, 0, 0), range_deg=(0, 95))],
            openings=[
                tk.Collider.capsule("WayIn", door - Z, np.add(door, (0, 0, 2 * way_m)), radius=0.97 * WAY_M * k),
                tk.Collider.capsule("Stern", door, np.add(self.socket.position, Z), hulls.DIVER_M),
            ],
            fitted=110,
        )

    def finish(self) -> Finish:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.3, seed=self.key("finish"))
        finish.fouling, finish.ledges = 0.2 + 0.65 * given.age, tuple(self.scale * y for y in _LEDGES_Y)
        finish.liveries = {"paint": self.livery, "primer": self.cutting_line, "accent": self.flaking}
        finish.liveries["hazard"] = hazard(period_m=0.9)
        return finish

    def design(self, quality: float) -> tk.Design:
        works = Assembly(hulls.tooling(quality), self.finish(), self.scale)
        works.add_levels(self.plating)
        for fit_out in (breaches.fit_ribs, breaches.fit_straps, breaches.fit_decay, hold.fit_services):
            fit_out(works, self)
        for fit in (self.bulkhead, self.panel, self.sail, self.topside, self.stern, hold.fit_walkway):
            fit(works)
        breaches.fit_spills(works, self)
        self.ports(works)
        for fit_out in (hold.fit_frames, hold.fit_cargo, hold.fit_engine_room):
            fit_out(works, self)
        self.growth(works)
        breaches.fit_debris(works, self)
        works.scale = 1.0  # the socket is the same size on any wreck
        hulls.fit_socket(works, self.socket, bolted=False)
        dark_ports = tk.Surface(replace(works.finish, fouling=1.0).glass)  # however lately it sank
        return works.design(edge_width_m=0.06, reach_m=1.6, glass=dark_ports)

    def wall(self, tool: Tooling) -> tk.Mesh:
        """The bulkhead's ring, with stripes on its coaming."""
        ring = tool.lathe((_LIP, _RIM, _BACK) if tool.level == 2 else _WALL, "frame", sides=36, bevel_m=0.04, ring=True)
        return ring.painted("hazard", where=ring.centres[:, 2] < -0.2).warped(_grounded).moved(_BULKHEAD)

    def on_coaming(self, mesh: tk.Mesh) -> tk.Mesh:
        return mesh.placed((0, AXIS_Y, BULKHEAD_Z + _COAMING_Z), _FORWARD)

    def bulkhead(self, works: Assembly) -> None:
        """A bolted ring, braced above and below."""
        works.add_levels(self.wall)
        brace = works.tool.cheek(_BRACE, width_m=0.14, surface="frame", corner_m=0.03)
        brace = brace.moved(offset=(0, 2.28, 0)).scaled((1, 1, -1)).moved(offset=(0, 0, -0.12))
        works.add(tk.join(brace.turned(Z, degrees) for degrees in _BRACES_DEG).moved(_BULKHEAD), last_lod=0)
        works.add(self.on_coaming(fittings.bolt_ring(count=10, circle_m=2.17, radius_m=0.085)))

    def panel(self, works: Assembly) -> None:
        """What the diver cuts: a dome with a wheel, six dogs and two stencils."""
        tool, face_z = works.tool, BULKHEAD_Z - 0.25
        works.add_levels(
            lambda each: each.lathe(_PANEL, "primer", sides=36, bevel_m=0.04).moved(_BULKHEAD), hinge="Panel"
        )
        wheel = fittings.handwheel(tool, radius_m=0.45, spokes=5).moved(offset=(0, -0.1, 0.05))
        dogs = tk.ring_of(fittings.dog(tool, length_m=0.55).moved(offset=(0, 0, -0.12)), count=6, radius_m=1.6)
        works.add(self.on_coaming(wheel + dogs), hinge="Panel", last_lod=1)
        works.stencil("CUT HERE", centre=(0, AXIS_Y + 0.85, face_z), outward=_FORWARD, size_m=(1.9, 0.34), ink=CHALK)
        works.stencil("HOLD 2", centre=(0, AXIS_Y - 0.95, face_z), outward=_FORWARD, size_m=(1.4, 0.28), ink=CHALK)

    def sail(self, works: Assembly) -> None:
        """The tower, with a port and the name. One of its dive planes is bent down."""
        tool, other_half = works.tool, [(-x, y) for x, y in _SAIL_PLAN[-2:0:-1]]
        plan = tool.rounded([*_SAIL_PLAN, *other_half], width_m=0.2, segments=2)
        tower = tk.upright(tool.pressing(plan, _SAIL_SIDE, "accent", bevel_m=0.06))
        works.add(tower.warped(_raked).moved((0, _SAIL_Y, SAIL_Z)))
        plane = tk.upright(tool.plate(_SAIL_PLANE, depth_m=0.12, surface="accent", corner_m=0.12))
        bent = plane.turned(Z, degrees=-38).scaled((-1, 1, 1))
        works.add((plane + bent).moved(offset=(0, 6.5, SAIL_Z - 0.2)), last_lod=1)
        port = fittings.viewport(tool, radius_m=0.3, count=0)
        works.add(port.placed(at=(0, 7.1, -3.16), outward=_FORWARD), last_lod=0)
        for side in (-1, 1):
            at = (0.52 * side, 7.0, -1.75)
            works.stencil(self.parameters.label, at, (side, 0, 0), size_m=(1.8, 0.4), depth_m=0.3)

    def topside(self, works: Assembly) -> None:
        """The bent stumps of the sail's masts, and a hatch forward of it."""
        tool, random = works.tool, self.random("sail")
        foot_y, roof_y, kink_y = 7.4, 7.6, 7.85
        for z, left_m in zip(_MASTS_Z, _MASTS_LEFT_M, strict=True):
            tip = (random.uniform(*_MAST_BENT_X), roof_y + left_m, z + random.uniform(*_MAST_BENT_Z))
            mast = tool.bent([(0, foot_y, z), (0, kink_y, z), tip], radius_m=0.08, bend_m=0.15, surface="steel")
            works.add(mast, last_lod=1)
        works.add(tool.lathe(_HATCH, "frame", sides=16, bevel_m=0.04).placed(self.skin(0, _HATCH_Z), Y), last_lod=1)

    def stern(self, works: Assembly) -> None:
        """Dive planes, a rudder, and the one ducted thruster that is left. One plane has lost its flap."""
        tool, random, quarter_deg = works.tool, self.random("lost"), 90
        fin = tool.cheek(_FIN, _FIN_M, "accent", corner_m=0.12)
        stump = tool.cheek(_STUMP, _FIN_M, "accent", corner_m=0.1)
        flap = tool.cheek(_FLAP, width_m=0.12, surface="frame", corner_m=0.1)
        whole = fin + flap.turned(Y, self.random("flaps").uniform(-_FLAP_DEG, _FLAP_DEG), about=_FLAP_PIN)
        lost, rudders = random.choice([-1, 1]), (whole, fin, stump)
        planes = ((fin if side == lost else whole).turned(Z, quarter_deg * side) for side in (-1, 1))
        works.add(tk.join([rudders[random.integers(len(rudders))], *planes]).moved((0, AXIS_Y, 0)))
        works.add(self.thruster(tool).moved(offset=(2.9, AXIS_Y - 0.62, 5.4)).scaled((lost, 1, 1)))

    def thruster(self, tool: Tooling) -> tk.Mesh:
        duct = tool.lathe(_DUCT, "frame", sides=20, bevel_m=0.04, ring=True)
        blade = tool.block(at=(0, 0, 0), size=(0.52, 0.34, 0.04), surface="brass").turned(X, degrees=35)
        screw = tk.ring_of(blade, count=3, radius_m=0.38, start_deg=20)
        return (duct + tool.lathe(_MOTOR, "frame") + screw).scaled(factor=0.75)

    def ports(self, works: Assembly) -> None:
        """A row down each side, wherever the plating is sound."""
        port, clear_m = fittings.viewport(works.tool, radius_m=0.36, count=0), 1.2
        for side, z in product((-1, 1), _PORTS_Z):
            degrees = side * _PORT_DEG
            if self.from_wound(degrees, z) > clear_m and not self.stripped(degrees, z):
                at = self.skin(degrees, z, lift_m=0.03)
                works.add(port.placed(at, self.outward(side * _PORT_FACES_DEG, z)), last_lod=0)

    def growth(self, works: Assembly) -> None:
        """Weeds and fans on the upper plates, and crusts down the sides."""
        random, age = self.random("growth"), self.parameters.age
        shell = self.plating(works.tool)
        is_outside = shell.attributes["inner"][shell.faces].max(axis=1) < 0.5
        outside = shell.subset(is_outside & (shell.centres[:, 2] < _STERN_Z))
        up, height = outside.vertex_normals()[outside.faces[:, 0], 1], outside.centres[:, 1]
        is_clear = np.abs(outside.centres[:, 2] - SAIL_Z) > 2.4  # of the name on the sail
        on_top, is_side = np.maximum(up - 0.45, 0) * is_clear, (np.abs(up) < 0.7) * (height > SILT_M)
        cards, weed_scale = round(float(tk.mix(*_CARDS, age))), 0.85
        works.skin(*thickets(outside, on_top, SUNLIT, cards, weed_scale, random))
        works.skin(*thickets(outside, is_side, SHADED[:2], cards // 4, weed_scale, random))
        works.skin(*crusts(outside, is_side, round(_COLONIES * age), scale=1.2, random=random))
