"""The way out of a habitat."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, pipework, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import ROOF_DEG, SKIN_M, on_flat
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.recipes.workshop.windows import Porthole
from hecton.forge.toolkit import X, Y, Z


class Dog(NamedTuple):
    x: float
    y: float
    turn_deg: float  # of its handle, anticlockwise from +X
    is_linked: bool = False  # to the handwheel


class Outfit(NamedTuple):
    roof: str  # what stands there
    roof_m: float  # about how tall that is
    air: str  # how it is stored


_ACCENT = "#e0a21c"

# The bulkhead, and the doorway through it. Depths are from its face.
_SET_BACK_M, _BULKHEAD_M = 0.4, 0.12  # from socket B to that face, and the bulkhead's thickness
_WIDE_M, _HIGH_M, _CORNER_M = 1.06, 1.5, 0.4
_COAMING_Z = 0.04
_COAMING = ((0, -0.18), (0.2, -0.18), (0.2, 0.025), (0.185, _COAMING_Z), (0, _COAMING_Z))  # (outward, z): back, front
_PIN_X, _PIN_Z, _HINGES_Y, _SWING_DEG = -0.7, 0.12, (-0.3, 0.3), 88
_PANEL_X = 0.87
_INDICATORS_X = {"charge": -0.04, "signal": 0.04}  # on the panel, by their surfaces

# The door. Depths are from its back.
_DOOR_GAP_M = 0.05  # from the bulkhead's face to that back
_RIM_Z, _FRONT_Z = 0.07, 0.13
_LEAF = (
    (0.06, 0),
    (0.06, _RIM_Z),
    (-0.06, _RIM_Z),
    (-0.12, _FRONT_Z),
)  # (outward from the doorway, z): rim, then swell
_WHEEL_Y, _WHEEL_Z, _WHEEL_M = -0.14, 0.15, 0.2
_STIFFENERS_X, _RIVETS_X = (-0.33, 0.33), (-0.385, 0.385)
_DOGS = (
    Dog(x=0.5, y=0.1, turn_deg=0),
    Dog(x=0.48, y=-0.42, turn_deg=-20, is_linked=True),
    Dog(x=-0.5, y=0.0, turn_deg=180),
    Dog(x=0.3, y=-0.66, turn_deg=-60, is_linked=True),
    Dog(x=-0.3, y=-0.66, turn_deg=-120, is_linked=True),
    Dog(x=-0.3, y=0.66, turn_deg=120),
    Dog(x=0.3, y=0.66, turn_deg=60),
)

# The outside.
_RIB_IN_M, _LAMPS_IN_M, _LAMPS_AIM = 0.56, 0.2, (0, -0.3, 1)  # from each socket; from socket B; and ahead and down
_HOOP_FOOT, _HOOP_TOP_X, _HOOP_LAMPS_X = (0.88, 0.86), 0.7, (-0.36, 0.36)
_LINE_X, _LINE_Y, _LINE_IN_M = 1.3, -0.2, 0.76  # the flooding line along each side
_FEED = ((-1.44, 0.98), (-1.4, 1.22), (-1.08, 1.2), (-0.8, 0.9))  # (x, y), from an upright bottle's top to the shoulder


def _doorway(larger_m: float, corner_m: float, segments: int) -> tk.Array:
    return tk.oblong(_WIDE_M + larger_m, _HIGH_M + larger_m, corner_m, segments)


def _fit_flask(works: Assembly, flask: tk.Mesh) -> None:
    """Its bands stop at LOD1: beyond, they would take the triangles that the bottle needs."""
    bands = flask.surface == flask.surface_names.index("frame")
    works.add(flask.subset(~bands))
    works.add(flask.subset(bands), last_lod=1)


class AirlockParameters(tk.Parameters):
    size: float = Field(2.6, ge=2.4, le=3.6)
    """Metres from socket to socket."""
    paint: Colour = "#cfd0c6"
    """The plating's colour."""
    age: Share = 0.55
    """How chipped, rusty and overgrown it is."""
    label: Text = "LOCK 1"
    """The stencil on the door and on each side."""


class Airlock(tk.Recipe[AirlockParameters]):
    """A chamber with a dogged door just inside its second socket. It runs along +Z from its first."""

    name = "airlock"
    family = "module"

    @property
    def middle(self) -> float:
        return self.parameters.size / 2

    @property
    def face_z(self) -> float:
        """The bulkhead's outer face."""
        return self.parameters.size - _SET_BACK_M

    @property
    def door_z(self) -> float:
        """The door's back."""
        return self.face_z + _DOOR_GAP_M

    @cached_property
    def outfit(self) -> Outfit:
        random = self.random("outfit")
        roof, air = random.choice(["manway", "receiver", "pump"]), random.choice(["pairs", "single", "upright"])
        return Outfit(str(roof), roof_m=float(random.uniform(0.7, 1.05)), air=str(air))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", scale_m=3.2, bevel="structure")

    def doorway_colliders(self) -> list[tk.Collider]:
        """A jamb on each side, a sill below and above, and the door."""
        box, z, made = tk.Collider.box, self.face_z - _BULKHEAD_M / 2, []
        jamb_m, sill_m, thick_m = 0.6, 0.4, 0.2
        for name, side in (("A", -1), ("B", 1)):
            made.append(box(f"Jamb{name}", (side * (_WIDE_M + jamb_m) / 2, 0, z), size=(jamb_m, 2.0, thick_m)))
            made.append(box(f"Sill{name}", (0, side * (_HIGH_M + sill_m) / 2, z), size=(1.4, sill_m, thick_m)))
        door = box("Door", centre=(0, 0, self.face_z + 0.1), size=(_WIDE_M + 0.1, _HIGH_M + 0.1, 0.14), parent="Door")
        return [*made, door]

    def layout(self) -> tk.Layout:
        length, z, sockets = self.parameters.size, self.face_z, hulls.end_sockets(self.parameters.size)
        hull = [*hulls.walls("Wall", (0, 0, 0), (0, 0, length)), hulls.deck_collider(length)]
        return tk.Layout(
            [*hull, *self.doorway_colliders(), *hulls.collar_colliders(*sockets)],
            anchors=[
                tk.Marker.at("Open", position=(0, -0.12, z + 0.33), parent="Door"),
                tk.Marker.at("Pry", position=(_WIDE_M / 2 + 0.05, 0, z + 0.1)),
                tk.Marker.at("Cut", position=(_PIN_X, _HINGES_Y[1], z + 0.17)),
                tk.Marker.at("Repair", position=(_PANEL_X, 0, z + 0.12)),
            ],
            sockets=sockets,
            joints=[tk.hinge("Door", at=(_PIN_X, 0, z + _PIN_Z), axis=(0, -1, 0), range_deg=(0, _SWING_DEG))],
            openings=[hulls.passage(length)],
            fitted=70,
        )

    def finish(self) -> Finish:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.09, seed=self.key("finish"), fouling=0.6 * given.age)
        finish.ledges, finish.indoors = hulls.LEDGES, hulls.lit_bore(start_z=0, end_z=self.face_z + 0.2)
        finish.liveries = {"paint": seams.livery(given.size), "hazard": hazard(period_m=0.22)}
        return finish

    def design(self, quality: float) -> tk.Design:
        length, works = self.parameters.size, Assembly(hulls.tooling(quality), self.finish())
        hulls.fit_straight(works, length, bulkhead_z=self.face_z - _BULKHEAD_M / 2)
        seams.fit_seams(works, hulls.COLLAR_M, length - hulls.COLLAR_M)
        works.add_levels(self.bulkhead)
        for fit in (self.coaming, self.hinges, self.control_panel, self.door, self.door_markings):
            fit(works)
        for fit in (self.outside, self.sides, self.roof, self.air):
            fit(works)
        return works.design(edge_width_m=0.018, reach_m=0.5)

    def bulkhead(self, tool: Tooling) -> tk.Mesh:
        """Its rim is buried in the plating, and the edge of its hole in the coaming."""
        hole = _doorway(larger_m=0.1, corner_m=0.42, segments=(4, 2, 1)[tool.level])
        wall = tk.extrude(hulls.section(SKIN_M - hulls.WALL_M / 2), _BULKHEAD_M, holes=[hole])
        return wall.moved((0, 0, self.face_z - _BULKHEAD_M)).painted("plate")

    def coaming(self, works: Assembly) -> None:
        """The striped frame round the doorway, with its seal, and a row of rivets outside it."""
        z, front_z, way = self.face_z, self.face_z + _COAMING_Z, _doorway(0, _CORNER_M, segments=12)
        seal = fittings.gasket_lip(works.tool, _doorway(larger_m=0.06, corner_m=0.43, segments=4), width_m=0.04)
        coaming = works.tool.frame(way, _COAMING, "frame") + seal.moved((0, 0, _COAMING_Z))
        works.add(coaming.moved((0, 0, z)), last_lod=1)
        works.ribbon("hazard", band_round(way, first=(0.06, front_z), second=(0.18, front_z)))
        works.ribbon("rivets", band_round(way, first=(0.215, z), second=(0.26, z)))

    def hinges(self, works: Assembly) -> None:
        hinge = fittings.hinge(works.tool, length_m=0.26, radius_m=0.06)
        works.add(*(hinge.moved((_PIN_X, y, self.face_z + _PIN_Z)) for y in _HINGES_Y), last_lod=1)

    def control_panel(self, works: Assembly) -> None:
        """A gauge, two indicators and a keypad, beside the door."""
        tool, z, front_z = works.tool, self.face_z, 0.08
        panel = tool.block((0, 0, 0), size=(0.2, 0.42, 2 * front_z), surface="frame")
        panel += fittings.gauge(tool, radius_m=0.075).moved((0, 0.09, front_z))
        for surface, x in _INDICATORS_X.items():
            panel += tk.box(size=(0.055, 0.02, 0.02)).moved((x, -0.005, front_z)).painted(surface)
        works.emblem("keys", centre=(_PANEL_X, -0.1, z + 0.11), outward=Z, size_m=0.15, depth_m=0.005)
        works.add(panel.moved((_PANEL_X, 0, z + 0.03)), last_lod=1)

    def door(self, works: Assembly) -> None:
        z = self.door_z
        port = Porthole(radius_m=0.115, wall_m=_FRONT_Z, at=(0, 0.43, z + _FRONT_Z), outward=Z, proud_m=0.025)

        def leaf(tool: Tooling) -> tk.Mesh:
            outline = _doorway(0, _CORNER_M, segments=(11, 3, 1)[tool.level])
            whole = tool.pressing(outline, _LEAF, "accent", bevel_m=0.018).moved((0, 0, z))
            return whole if tool.level == 2 else tk.difference(whole, port.cutter())

        works.add_levels(leaf, hinge="Door")
        port.fit(works, "Door")
        pieces = [*self.wheels(works.tool), *self.door_bars(works.tool), *self.dogs(works.tool)]
        works.add(tk.join(pieces).moved((0, 0, z)), hinge="Door", last_lod=0)

    def wheels(self, tool: Tooling) -> list[tk.Mesh]:
        """One on each side of the door."""
        front = fittings.handwheel(tool, _WHEEL_M, spokes=5, sides=36).moved((0, _WHEEL_Y, _WHEEL_Z))
        return [front, fittings.handwheel(tool, _WHEEL_M, spokes=5).placed((0, _WHEEL_Y, 0), (0, 0, -1))]

    def door_bars(self, tool: Tooling) -> list[tk.Mesh]:
        """An arm to each hinge, and stiffeners up its back."""
        arms = [tool.block(at=(-_WIDE_M / 2, y, _PIN_Z), size=(0.4, 0.1, 0.08), surface="frame") for y in _HINGES_Y]
        return arms + [tool.block(at=(x, 0, -0.01), size=(0.06, 1.0, 0.07), surface="frame") for x in _STIFFENERS_X]

    def dogs(self, tool: Tooling) -> list[tk.Mesh]:
        """Round the door's rim. A link runs level from the wheel, and then cranks down to its dog."""
        dog, pieces = fittings.dog(tool, length_m=0.19, sides=18), []
        for x, y, turn_deg, is_linked in _DOGS:
            pieces.append(dog.turned(Z, turn_deg).moved((x, y, _RIM_Z)))
            if is_linked:
                hub, crank, pivot = (0, _WHEEL_Y, _WHEEL_Z), (0.8 * x, 0.85 * y, _WHEEL_Z), (x, y, 0.09)
                pieces.append(tool.bent([hub, crank, pivot], radius_m=0.014, bend_m=0.03, surface="steel", steps=1))
        return pieces

    def door_markings(self, works: Assembly) -> None:
        back, front = self.door_z, self.door_z + _FRONT_Z
        works.stencil(self.parameters.label, centre=(0, 0.165, front), outward=Z, size_m=(0.62, 0.1))
        works.stencil("EXIT", centre=(0, 0.16, back), outward=(0, 0, -1), size_m=(0.4, 0.1))
        works.emblem("nameplate", centre=(0, -0.52, front), outward=Z, size_m=0.24)
        works.emblem("caution", centre=(0.29, 0.3, front), outward=Z, size_m=0.14)
        for x in _RIVETS_X:
            works.trim("rivets", start=(x, -0.36, front), end=(x, 0.2, front), outward=Z, width_m=0.028, depth_m=0.004)

    def outside(self, works: Assembly) -> None:
        """Two striped ribs, legs under those or under the middle, floodlights, and a patch on one bilge."""
        length, random = self.parameters.size, self.random("outside")
        ribs_z = (_RIB_IN_M, length - _RIB_IN_M)
        rib = fittings.rib(works.tool, hulls.section(), height_m=0.09, width_m=0.2, surface="hazard")
        works.add(*(rib.moved((0, 0, z)) for z in ribs_z), last_lod=1)
        spread_m, has_two_legs = random.uniform(1.05, 1.65), random.uniform() < 0.5
        for z in (self.middle,) if has_two_legs else ribs_z:
            hulls.fit_legs(works, z, spread_m)
        self.floodlights(works, random)
        bilge_deg, off_middle_m = random.choice(hulls.BILGES_DEG), random.uniform(-0.2, 0.2)
        seams.fit_patch(works, random, bilge_deg, self.middle + off_middle_m)

    def floodlights(self, works: Assembly, random: np.random.Generator) -> None:
        """A pair over the door: on the collar's shoulders, or on a hoop."""
        tool, length = works.tool, self.parameters.size
        z, is_on_shoulders = length - _LAMPS_IN_M, random.uniform() < 0.5
        if is_on_shoulders:
            lamp = fittings.lamp(tool, radius_m=0.13).placed(at=(1.09, 1.09, z), outward=_LAMPS_AIM)
            works.add(tk.mirrored(lamp), last_lod=1)
        else:
            (foot_x, foot_y), top_y = _HOOP_FOOT, random.uniform(1.75, 2.0)
            corners = [(-foot_x, foot_y), (-_HOOP_TOP_X, top_y), (_HOOP_TOP_X, top_y), (foot_x, foot_y)]
            hoop = tool.bent(tk.flat(corners, z=length - 0.27), radius_m=0.05, bend_m=0.2, surface="accent")
            lamps = (fittings.lamp(tool, radius_m=0.14).placed((x, top_y, z), _LAMPS_AIM) for x in _HOOP_LAMPS_X)
            works.add(hoop, *lamps, last_lod=1)
        works.flood(at=(0, 1.7, length + 0.1), toward=(0, -0.7, 1))

    def sides(self, works: Assembly) -> None:
        """The name and a flooding line on each side that no bottles hide. The +X line has the valve and gauge."""
        tool, middle, label = works.tool, self.middle, self.parameters.label
        wall_x, start_z, end_z = SKIN_M - hulls.WALL_M / 2, _LINE_IN_M, self.parameters.size - _LINE_IN_M
        route = [(wall_x, start_z), (_LINE_X, start_z), (_LINE_X, end_z), (wall_x, end_z)]
        line = tool.bent([(x, _LINE_Y, z) for x, z in route], radius_m=0.055, bend_m=0.07, surface="steel")
        for side in (1,) if self.outfit.air == "upright" else (1, -1):
            at = (side * SKIN_M, 0.25, middle)
            works.stencil(label, at, (side, 0, 0), size_m=(0.95, 0.22), depth_m=0.05)
            works.add(line.scaled((side, 1, 1)), last_lod=0)
        valve = pipework.valve(tool, pipe_m=0.06).turned(Z, degrees=90)
        works.add(valve.placed(at=(_LINE_X, _LINE_Y, middle - 0.2), outward=X), last_lod=0)
        gauge = fittings.gauge(tool, radius_m=0.11)
        works.add(gauge.placed(at=(_LINE_X + 0.04, _LINE_Y, middle + 0.25), outward=X), last_lod=0)

    def roof(self, works: Assembly) -> None:
        """What the seed chose, and a beacon on the collar over the door."""
        {"manway": self.escape_trunk, "receiver": self.receiver, "pump": self.pump}[self.outfit.roof](works)
        beacon = fittings.beacon(works.tool, radius_m=0.08)
        works.add(on_flat(beacon, ROOF_DEG, z=self.parameters.size - 0.12, across_m=hulls.RIM_M), last_lod=1)

    def escape_trunk(self, works: Assembly) -> None:
        trunk = fittings.manway(works.tool, radius_m=0.45, height_m=self.outfit.roof_m - 0.25)
        works.add(on_flat(trunk, ROOF_DEG, self.middle))

    def receiver(self, works: Assembly) -> None:
        """An air tank across the roof, on saddles."""
        radius_m, clearance_m = 0.42 * self.outfit.roof_m, 0.14
        tank = fittings.flask(works.tool, radius_m, length_m=2.1)
        _fit_flask(works, tank.placed((0, SKIN_M + clearance_m + radius_m, self.middle), X))
        saddle = works.tool.block(at=(0.42, SKIN_M + 0.1, self.middle), size=(0.2, 0.36, 0.6), surface="frame")
        works.add(tk.mirrored(saddle))

    def pump(self, works: Assembly) -> None:
        """A housing with louvres on each side, and a vent stack."""
        tool, z, half_m = works.tool, self.middle, 0.4
        at, size = (0, SKIN_M + 0.22, z), (2 * half_m, 0.55, 0.9)
        works.add(tool.block(at, size, "accent", bevel_m=0.07, main=True))
        louvres = fittings.vent(tool, width_m=0.6, height_m=0.26, slats=3)
        works.add(tk.mirrored(louvres.placed(at=(half_m, SKIN_M + 0.27, z), outward=X)), last_lod=0)
        stack = pipework.stack(tool, radius_m=0.13, height_m=self.outfit.roof_m, surface="frame")
        works.add(stack.placed(at=(-0.12, SKIN_M + 0.48, z - 0.15), outward=Y))

    def air(self, works: Assembly) -> None:
        if self.outfit.air == "upright":
            self.upright_bottles(works)
        elif self.outfit.air == "pairs":
            self.shoulder_bottles(works, radius_m=0.18, offsets_m=(-0.2, 0.2))
        else:
            self.shoulder_bottles(works, radius_m=0.28, offsets_m=(0.0,))

    def upright_bottles(self, works: Assembly) -> None:
        """Two against the -X side, each with a hose to the shoulder."""
        bottle, half_apart_m = fittings.flask(works.tool, radius_m=0.25, length_m=2.0, surface="red"), 0.27
        for z in (self.middle - half_apart_m, self.middle + half_apart_m):
            _fit_flask(works, bottle.placed(at=(-SKIN_M - 0.24, 0, z), outward=Y))
            works.add(fittings.cable(works.tool, tk.flat(_FEED, z), radius_m=0.035, steps=8), last_lod=1)

    def shoulder_bottles(self, works: Assembly, radius_m: float, offsets_m: tuple[float, ...]) -> None:
        """Along each shoulder, between the ribs, at these offsets across it."""
        bottle = fittings.flask(works.tool, radius_m, length_m=self.parameters.size - 1.4, surface="red")
        for offset in offsets_m:
            laid = bottle.moved((SKIN_M + radius_m, offset, self.middle)).turned(Z, degrees=42)
            _fit_flask(works, tk.mirrored(laid))
