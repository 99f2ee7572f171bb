"""The way out of a habitat."""

from functools import cached_property

from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import SKIN_M, on_flat
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.recipes.workshop.windows import Porthole
from hecton.forge.toolkit import X, Y, Z

ACCENT, WIDE_M, HIGH_M, SET_BACK_M, PIN_X = "#e0a21c", 1.06, 1.5, 0.4, -0.7


class AirlockParameters(tk.Parameters):
    size: float = Field(2.6, ge=2.4, le=3.6)
    """Metres from socket to socket."""
    paint: Colour = "#cfd0c6"
    """The plating's colour."""
    age: Share = 0.55
    """How chipped, rusty and overgrown it is."""
    label: Text = "LOCK 1"
    """The stencil on the door and on each side."""


def fit_flask(works: Assembly, flask: tk.Mesh) -> None:
    """Its bands stop at LOD1: beyond, they would take the triangles that the bottle needs."""
    bands = flask.surface == flask.surface_names.index("frame")
    works.add(flask.subset(~bands))
    works.add(flask.subset(bands), last_lod=1)


class Airlock(tk.Recipe[AirlockParameters]):
    """A chamber with a dogged door just inside its second socket. It runs along +Z from its first."""

    name = "airlock"
    family = "module"

    @property
    def face_z(self) -> float:
        return self.parameters.size - SET_BACK_M

    @cached_property
    def outfit(self) -> tuple[str, float, str]:
        """What is on the roof and how tall it is, and how the air is stored."""
        random = self.random("outfit")
        roof, air = random.choice(["manway", "receiver", "pump"]), random.choice(["pairs", "single", "upright"])
        return str(roof), float(random.uniform(0.7, 1.05)), str(air)

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", 3.2, bevel="structure")

    def layout(self) -> tk.Layout:
        length, z, box = self.parameters.size, self.face_z, tk.Collider.box
        colliders = [*hulls.walls("Wall", (0, 0, 0), (0, 0, length)), hulls.deck_collider(length)]
        for name, side in (("A", -1), ("B", 1)):
            colliders.append(box(f"Jamb{name}", (side * (WIDE_M / 2 + 0.3), 0, z - 0.06), (0.6, 2.0, 0.2)))
            colliders.append(box(f"Sill{name}", (0, side * (HIGH_M / 2 + 0.2), z - 0.06), (1.4, 0.4, 0.2)))
        colliders.append(box("Door", (0, 0, z + 0.1), (WIDE_M + 0.1, HIGH_M + 0.1, 0.14), parent="Door"))
        colliders += hulls.collar_colliders(*hulls.end_sockets(length))
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Open", (0, -0.12, z + 0.33), parent="Door"),
                tk.Marker.at("Pry", (WIDE_M / 2 + 0.05, 0, z + 0.1)),
                tk.Marker.at("Cut", (PIN_X, 0.3, z + 0.17)),
                tk.Marker.at("Repair", (0.87, 0, z + 0.12)),
            ],
            sockets=hulls.end_sockets(length),
            joints=[tk.hinge("Door", (PIN_X, 0, z + 0.12), (0, -1, 0), (0, 88))],
            openings=[hulls.passage(length)],
            fitted=40,
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, ACCENT, given.age, 0.09, self.key("finish"), 0.6 * given.age, hulls.LEDGES)
        finish.liveries = {"paint": seams.livery(given.size), "hazard": hazard(0.22)}
        finish.indoors = hulls.lit_bore(0, self.face_z + 0.2)
        works = Assembly(hulls.tooling(quality), finish)
        hulls.fit_straight(works, given.size, bulkhead_z=self.face_z - 0.06)
        seams.fit_seams(works, hulls.COLLAR_M, given.size - hulls.COLLAR_M)
        for fit in (self.bulkhead, self.door, self.outside, self.roof, self.air):
            fit(works)
        return works.design(0.018, 0.5)

    def bulkhead(self, works: Assembly) -> None:
        tool, z, way = works.tool, self.face_z, tk.oblong(WIDE_M, HIGH_M, 0.4, 12)

        def wall(each: Tooling) -> tk.Mesh:
            hole = tk.oblong(WIDE_M + 0.1, HIGH_M + 0.1, 0.42, (4, 2, 1)[each.level])
            return tk.extrude(hulls.section(SKIN_M - 0.05), 0.12, holes=[hole]).moved((0, 0, z - 0.12)).painted("plate")

        works.add_levels(wall)
        coaming = tool.frame(way, [(0, -0.18), (0.2, -0.18), (0.2, 0.025), (0.185, 0.04), (0, 0.04)], "frame")
        works.ribbon("hazard", band_round(way, (0.06, z + 0.04), (0.18, z + 0.04)))
        works.add(
            (
                coaming
                + fittings.gasket_lip(tool, tk.oblong(WIDE_M + 0.06, HIGH_M + 0.06, 0.43, 4), 0.04).moved((0, 0, 0.04))
            ).moved((0, 0, z)),
            last_lod=1,
        )
        works.ribbon("rivets", band_round(way, (0.215, z), (0.26, z)))
        works.add(*(fittings.hinge(tool, 0.26, 0.06).moved((PIN_X, y, z + 0.1)) for y in (-0.3, 0.3)), last_lod=1)
        panel = tool.block((0, 0, 0), (0.2, 0.42, 0.16), "frame") + fittings.gauge(tool, 0.075).moved((0, 0.09, 0.08))
        for x, surface in ((-0.04, "charge"), (0.04, "signal")):
            panel += tk.box((0.055, 0.02, 0.02)).moved((x, -0.005, 0.08)).painted(surface)
        works.emblem("keys", (0.87, -0.1, z + 0.11), Z, 0.15, depth_m=0.005)
        works.add(panel.moved((0.87, 0, z + 0.03)), last_lod=1)

    def door(self, works: Assembly) -> None:
        tool, z = works.tool, self.face_z + 0.05
        profile = [(0.06, 0), (0.06, 0.07), (-0.06, 0.07), (-0.12, 0.13)]

        def leaf(each: Tooling) -> tk.Mesh:
            outline = tk.oblong(WIDE_M, HIGH_M, 0.4, (11, 3, 1)[each.level])
            return each.pressing(outline, profile, "accent", 0.018).moved((0, 0, z))

        port = Porthole(0.115, 0.13, (0, 0.43, z + 0.13), Z, 0.025)
        pieces = [fittings.handwheel(tool, 0.2, 5, sides=36).moved((0, -0.14, 0.15))]
        pieces += [fittings.handwheel(tool, 0.2, 5).placed((0, -0.14, 0), (0, 0, -1))]
        pieces += [tool.block((-0.53, y, 0.12), (0.4, 0.1, 0.08), "frame") for y in (-0.3, 0.3)]
        pieces += [tool.block((x, 0, -0.01), (0.06, 1.0, 0.07), "frame") for x in (-0.33, 0.33)]
        hub = (0.0, -0.14, 0.15)
        for x, y, degrees in (
            (0.5, 0.1, 0),
            (0.48, -0.42, -20),
            (-0.5, 0.0, 180),
            (0.3, -0.66, -60),
            (-0.3, -0.66, -120),
        ):
            pieces.append(fittings.dog(tool, 0.19, 18).turned(Z, degrees).moved((x, y, 0.07)))
            if abs(y) > 0.3:
                pieces.append(tool.bent([hub, (0.8 * x, 0.85 * y, 0.15), (x, y, 0.09)], 0.014, 0.03, "steel", 1))
        pieces += [fittings.dog(tool, 0.19, 18).turned(Z, 90 - 100 * x).moved((x, 0.66, 0.07)) for x in (-0.3, 0.3)]
        works.add_levels(
            lambda each: leaf(each) if each.level == 2 else tk.difference(leaf(each), port.cutter()), hinge="Door"
        )
        port.fit(works, "Door")
        works.add(tk.join(pieces).moved((0, 0, z)), hinge="Door", last_lod=0)
        works.stencil(self.parameters.label, (0, 0.165, z + 0.13), Z, (0.62, 0.1))
        works.stencil("EXIT", (0, 0.16, z), (0, 0, -1), (0.4, 0.1))
        works.emblem("nameplate", (0, -0.52, z + 0.13), Z, 0.24)
        works.emblem("caution", (0.29, 0.3, z + 0.13), Z, 0.14)
        for x in (-0.385, 0.385):
            works.trim("rivets", (x, -0.36, z + 0.13), (x, 0.2, z + 0.13), Z, 0.028, 0.004)

    def outside(self, works: Assembly) -> None:
        tool, length, random = works.tool, self.parameters.size, self.random("outside")
        middle = length / 2
        for z in (0.56, length - 0.56):
            works.add(fittings.rib(tool, hulls.section(), 0.09, 0.2, "hazard").moved((0, 0, z)), last_lod=1)
        spread = random.uniform(1.05, 1.65)
        for z in (middle,) if random.uniform() < 0.5 else (0.56, length - 0.56):
            hulls.fit_legs(works, z, spread)
        if random.uniform() < 0.5:
            works.add(
                tk.mirrored(fittings.lamp(tool, 0.13).placed((1.09, 1.09, length - 0.2), (0, -0.3, 1))), last_lod=1
            )
        else:
            top = random.uniform(1.75, 2.0)
            hoop = [(x, y, length - 0.27) for x, y in ((-0.88, 0.86), (-0.7, top), (0.7, top), (0.88, 0.86))]
            floods = (fittings.lamp(tool, 0.14).placed((x, top, length - 0.2), (0, -0.3, 1)) for x in (-0.36, 0.36))
            works.add(tool.bent(hoop, 0.05, 0.2, "accent"), *floods, last_lod=1)
        works.flood((0, 1.7, length + 0.1), (0, -0.7, 1))
        seams.fit_patch(works, random, random.choice([-45, 225]), middle + random.uniform(-0.2, 0.2))
        line = [(1.15, -0.2, 0.76), (1.3, -0.2, 0.76), (1.3, -0.2, length - 0.76), (1.15, -0.2, length - 0.76)]
        for side in (1,) if self.outfit[2] == "upright" else (1, -1):
            at, outward = (side * SKIN_M, 0.25, middle), (side, 0, 0)
            works.stencil(self.parameters.label, at, outward, (0.95, 0.22), depth_m=0.05)
            works.add(tool.bent(line, 0.055, 0.07, "steel").scaled((side, 1, 1)), last_lod=0)
        valve = fittings.valve(tool, 0.06).turned(Z, 90).placed((1.3, -0.2, middle - 0.2), X)
        works.add(valve, fittings.gauge(tool, 0.11).placed((1.34, -0.2, middle + 0.25), X), last_lod=0)

    def roof(self, works: Assembly) -> None:
        """An escape trunk, an air receiver on saddles, or a pump with its vent stack."""
        tool, (kind, height, _), middle = works.tool, self.outfit, self.parameters.size / 2
        if kind == "manway":
            works.add(on_flat(fittings.manway(tool, 0.45, height - 0.25), 90, middle))
        elif kind == "receiver":
            radius = 0.42 * height
            fit_flask(works, fittings.flask(tool, radius, 2.1).placed((0, SKIN_M + 0.14 + radius, middle), X))
            works.add(tk.mirrored(tool.block((0.42, SKIN_M + 0.1, middle), (0.2, 0.36, 0.6), "frame")))
        else:
            works.add(tool.block((0, SKIN_M + 0.22, middle), (0.8, 0.55, 0.9), "accent", 0.07, True))
            works.add(
                tk.mirrored(fittings.vent(tool, 0.6, 0.26, 3).placed((0.4, SKIN_M + 0.27, middle), X)), last_lod=0
            )
            works.add(fittings.stack(tool, 0.13, height, "frame").placed((-0.12, SKIN_M + 0.48, middle - 0.15), Y))
        works.add(on_flat(fittings.beacon(tool, 0.08), 90, self.parameters.size - 0.12, hulls.RIM_M), last_lod=1)

    def air(self, works: Assembly) -> None:
        """Bottles along the shoulders, or stood in a rack on one side."""
        tool, kind, length = works.tool, self.outfit[2], self.parameters.size
        if kind == "upright":
            for z in (length / 2 - 0.27, length / 2 + 0.27):
                fit_flask(works, fittings.flask(tool, 0.25, 2.0, "red").placed((-SKIN_M - 0.24, 0, z), Y))
                feed = [(-1.44, 0.98, z), (-1.4, 1.22, z), (-1.08, 1.2, z), (-0.8, 0.9, z)]
                works.add(fittings.cable(tool, feed, 0.035, 8), last_lod=1)
            return
        radius, offsets = (0.18, (-0.2, 0.2)) if kind == "pairs" else (0.28, (0.0,))
        for offset in offsets:
            bottle = fittings.flask(tool, radius, length - 1.4, "red").moved((SKIN_M + radius, offset, length / 2))
            fit_flask(works, tk.mirrored(bottle.turned(Z, 42)))
