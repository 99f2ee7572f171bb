"""A straight length of habitat."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import SKIN_M, WALL_M, on_flat
from hecton.forge.recipes.workshop.tooling import X, Y, Z, mirrored

ACCENT = "#d9661e"
TALL = {"dome": (1.2, 0.72, 1.2), "tank": (0.9, 1.1, 1.4), "manway": (1.05, 1.15, 1.05), "mast": (0.3, 1.5, 0.3)}
"""Roof fittings that a diver would bump into, and the box round each."""
LOW = ("flask", "box", "vent")


class CorridorParameters(tk.Parameters):
    size: float = Field(6.0, ge=3.0, le=8.0)
    """Metres from socket to socket."""
    paint: Colour = "#cfd0c6"
    """The plating's colour."""
    age: Share = 0.6
    """How chipped, rusty and overgrown it is."""
    damage: Share = 0.4
    """How many patches have been welded on."""
    label: Text = "B-12"
    """The stencil on each side."""


class Corridor(tk.Recipe[CorridorParameters]):
    """A ribbed pressure hull with viewports, a deck, lights and pipes. It runs along +Z from its first socket."""

    name = "corridor"
    family = "module"

    @property
    def bays(self) -> int:
        return max(round(self.parameters.size / 1.9), 2)

    @cached_property
    def roofs(self) -> list[str]:
        """What stands on each bay. One or two are tall, and no two are alike."""
        random = self.random("roofs")
        tall = random.permutation(list(TALL))[: random.integers(1, 3)]
        return list(map(str, random.permutation([*tall, *random.permutation(LOW)][: self.bays])))

    @cached_property
    def ballast(self) -> list[tuple[tk.Array, float, float]]:
        """Each tank's middle, radius and length: none, one large on a shoulder, or a pair slung between the legs."""
        random, length = self.random("ballast"), self.parameters.size
        kind, share = random.integers(3), float(random.uniform(0.5, 0.7))
        if kind == 1:
            radius = min(float(random.uniform(0.45, 0.6)), share * length / 4)
            out = 0.707 * (SKIN_M + 0.13 + radius)
            return [(np.array([-out, out, length / 2]), radius, share * length)]
        if kind == 2:
            span = min(share * length, length - 1.8)
            radius = min(0.42, span / 4)
            out = 0.707 * (SKIN_M + radius)
            return [(np.array([x, -out, length / 2]), radius, span) for x in (-out, out)]
        return []

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        length, middle = self.parameters.size, self.parameters.size / self.bays / 2
        colliders = [*hulls.walls("Wall", (0, 0, 0), (0, 0, length)), hulls.deck_collider(length)]
        for number, kind in enumerate(self.roofs):
            if size := TALL.get(kind):
                at = (0, SKIN_M + size[1] / 2, (2 * number + 1) * middle)
                colliders.append(tk.Collider.box(kind.title(), at, size))
        for number, (middle_of_tank, radius, span) in enumerate(self.ballast):
            reach = np.multiply(Z, span / 2 - radius)
            colliders.append(
                tk.Collider.capsule(f"Ballast{number}", middle_of_tank - reach, middle_of_tank + reach, radius)
            )
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Weld", (SKIN_M, 0, 2 * middle), X),
                tk.Marker.at("Repair", (0.85, 0.85, middle), (1, 1, 0)),
                tk.Marker.at("Scan", (-SKIN_M, 0, middle), (-1, 0, 0)),
            ],
            sockets=hulls.end_sockets(length),
            openings=[hulls.passage(length)],
        )

    def design(self, quality: float) -> tk.Design:
        given, length = self.parameters, self.parameters.size
        bay, random = length / self.bays, self.random("bays")
        finish = Finish(given.paint, ACCENT, given.age, 0.11, self.key("finish"), 0.6 * given.age, hulls.LEDGES)
        finish.liveries = {"paint": hulls.livery(ACCENT, bay), "hazard": hazard(0.3)}
        works = Assembly(hulls.tooling(quality), finish)
        hulls.fit_straight(works, length)
        for z in bay * np.arange(1, self.bays):
            hulls.fit_rib(works, z)
        spread = random.uniform(1.05, 1.6)
        for z in (0.7, length - 0.7):
            hulls.fit_legs(works, z, spread)
        named, blisters = int(random.integers(self.bays)), random.uniform() < 0.5
        for number, kind in enumerate(self.roofs):
            middle = (number + 0.5) * bay
            self.side(works, middle, bay, number == named, blisters)
            (self.tall_fitting if kind in TALL else self.low_fitting)(works, middle, kind)
            rail = fittings.grab_rail(works.tool, 0.6, 0.022, "accent").moved((0, 0.3, 0))
            works.add(on_flat(rail, 45 + 90 * (number % 2), middle), last_lod=0)
        for place in random.permutation(2 * self.bays)[: round(4 * given.damage)]:
            hulls.fit_patch(works, random, 45 + 90 * (place % 2), (place // 2 + random.uniform(0.4, 0.6)) * bay)
        for at, radius, span in self.ballast:
            works.add(fittings.flask(works.tool, radius, span).moved(at))
            if at[1] > 0:
                chock = works.tool.block((0, 0, 0.1), (0.16, 0.6, 0.3), "frame")
                works.add(*(on_flat(chock, 135, at[2] + z * span) for z in (-0.24, 0.24)), last_lod=1)
        for x in (-0.36, 0.38):
            works.add(works.tool.rod((x, 1.29, 0.1), (x, 1.29, length - 0.1), 0.05, "steel"), last_lod=1)
        return works.design(0.025, 0.6)

    def side(self, works: Assembly, middle: float, bay: float, named: bool, blisters: bool) -> None:
        tool = works.tool
        for degrees, sign in ((0, 1), (180, -1)):
            if named:
                works.add(
                    on_flat(fittings.label_plate(tool, 0.58 * bay, 0.46), degrees, middle).moved((0, 0.14, 0)),
                    last_lod=1,
                )
                works.add(
                    on_flat(fittings.vent(tool, 0.45 * bay, 0.22, 3), degrees, middle).moved((0, -0.27, 0)), last_lod=0
                )
                works.stencil(
                    self.parameters.label, (sign * SKIN_M, 0.14, middle), (sign, 0, 0), (0.42 * bay, 0.26), depth_m=0.1
                )
            else:
                works.add(on_flat(fittings.viewport(tool, 0.36, 8, 0.1, blisters), degrees, middle), last_lod=1)
                works.add(on_flat(fittings.glazing(tool, 0.36), degrees, middle, SKIN_M - WALL_M), last_lod=0)

    def tall_fitting(self, works: Assembly, middle: float, kind: str) -> None:
        tool = works.tool
        if kind == "dome":
            works.add(on_flat(fittings.viewport(tool, 0.52, 8, 0.7, True), 90, middle, SKIN_M + 0.26))
        elif kind == "tank":
            span = min(self.parameters.size / self.bays - 0.15, 1.9)
            works.add(fittings.flask(tool, span / 4, span, "plate").moved((0, SKIN_M + 0.16 + span / 4, middle)))
            chock = tool.block((0, SKIN_M + 0.12, middle), (0.5, 0.34, 0.16), "frame")
            works.add(*(chock.moved((0, 0, z * span)) for z in (-0.24, 0.24)))
        elif kind == "manway":
            works.add(on_flat(fittings.manway(tool, 0.46, 0.95), 90, middle))
        else:
            pole = [(0, -0.05), (0.17, -0.05), (0.17, 0.12), (0.07, 0.3), (0.05, 1.4), (0, 1.4)]
            works.add(on_flat(tool.lathe(pole, "accent"), 90, middle))
            flood = fittings.lamp(tool, 0.17).placed((0.17, SKIN_M + 1.36, middle), (1, -0.45, 0), Y)
            works.add(mirrored(flood), last_lod=1)

    def low_fitting(self, works: Assembly, middle: float, kind: str) -> None:
        tool = works.tool
        if kind == "flask":
            works.add(fittings.flask(tool, 0.2, 1.1).moved((0, SKIN_M + 0.19, middle)))
        elif kind == "box":
            works.add(tool.block((0, SKIN_M + 0.1, middle), (0.52, 0.3, 0.7), "frame"))
            works.add(on_flat(fittings.beacon(tool, 0.08), 90, middle, SKIN_M + 0.26), last_lod=1)
            route = [(0.24, 1.36, 0), (0.5, 1.42, 0.05), (0.86, 1.08, 0.4), (0.92, 0.76, 0.5)]
            works.add(fittings.cable(tool, np.add(route, (0, 0, middle)), 0.03, 8), last_lod=0)
        else:
            works.add(on_flat(fittings.vent(tool, 0.5, 0.9, 6), 90, middle), last_lod=1)
