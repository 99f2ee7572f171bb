"""A straight length of habitat."""

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import SKIN_M, WALL_M, on_flat
from hecton.forge.recipes.workshop.tooling import X, Z

ACCENT = "#d9661e"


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

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        length, middle = self.parameters.size, self.parameters.size / self.bays / 2
        return tk.Layout(
            [*hulls.walls("Wall", (0, 0, 0), (0, 0, length)), hulls.deck_collider(length)],
            anchors=[
                tk.Marker.at("Weld", (SKIN_M, 0, 2 * middle), X),
                tk.Marker.at("Repair", (0, SKIN_M, middle), (0, 1, 0), Z),
                tk.Marker.at("Scan", (-SKIN_M, 0, middle), (-1, 0, 0)),
            ],
            sockets=hulls.end_sockets(length),
            openings=[hulls.passage(length)],
        )

    def design(self, quality: float) -> tk.Design:
        given, length = self.parameters, self.parameters.size
        bay, random = length / self.bays, self.random("bays")
        finish = Finish(given.paint, ACCENT, given.age, 0.11, self.key("finish"), fouling=0.6 * given.age)
        finish.liveries = {"paint": hulls.livery(ACCENT, bay), "hazard": hazard(0.3)}
        works = Assembly(hulls.tooling(quality), finish)
        hulls.fit_straight(works, length)
        for z in bay * np.arange(1, self.bays):
            hulls.fit_rib(works, z)
        for z in (0.7, length - 0.7):
            hulls.fit_legs(works, z)
        named, first = int(random.integers(self.bays)), int(random.integers(3))
        for number in range(self.bays):
            middle = (number + 0.5) * bay
            self.side(works, middle, bay, number == named)
            self.roof(works, middle, (first + number) % 3)
        for _ in range(round(4 * given.damage)):
            z = (random.integers(self.bays) + 0.5) * bay + random.uniform(-0.15, 0.15) * bay
            patch = fittings.patch(works.tool, random.uniform(0.4, 0.6), random.uniform(0.3, 0.42))
            works.add(on_flat(patch.turned(Z, random.uniform(-9, 9)), random.choice([45, 135]), z), last_lod=0)
        for x in (-0.36, 0.38):
            works.add(works.tool.rod((x, 1.29, 0.1), (x, 1.29, length - 0.1), 0.05, "steel"), last_lod=1)
        return works.design(0.025, 0.6)

    def side(self, works: Assembly, middle: float, bay: float, named: bool) -> None:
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
                works.add(on_flat(fittings.viewport(tool, 0.36, 8, 0.1), degrees, middle), last_lod=1)
                works.add(on_flat(fittings.viewport(tool, 0.36, 0, 0.1), degrees, middle, SKIN_M - WALL_M), last_lod=0)

    def roof(self, works: Assembly, middle: float, kind: int) -> None:
        tool = works.tool
        if kind == 0:
            works.add(fittings.flask(tool, 0.2, 1.1).moved((0, SKIN_M + 0.19, middle)))
        elif kind == 1:
            works.add(tool.block((0, SKIN_M + 0.1, middle), (0.52, 0.3, 0.7), "frame"))
            works.add(on_flat(fittings.beacon(tool, 0.08), 90, middle, SKIN_M + 0.26), last_lod=1)
            for side in (-1, 1):
                route = [(0.24, 1.36, 0), (0.5, 1.4, 0.05), (0.82, 1.06, 0.3), (0.92, 0.76, 0.4)]
                works.add(
                    fittings.cable(tool, np.add(np.multiply(route, (side, 1, side)), (0, 0, middle)), 0.03, 8),
                    last_lod=0,
                )
        else:
            works.add(on_flat(fittings.vent(tool, 0.5, 0.9, 6), 90, middle), last_lod=1)
        for side in (-1, 1):
            rail = fittings.grab_rail(tool, 0.6, 0.022, "accent").moved((0, 0.36, 0))
            works.add(on_flat(rail, 90 + 45 * side, middle), last_lod=0)
