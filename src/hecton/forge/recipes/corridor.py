"""A straight length of habitat."""

from functools import cached_property, partial
from itertools import product

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import ACCENT, SKIN_M, WALL_M, on_flat
from hecton.forge.recipes.workshop.roofs import TALL, tall_fitting
from hecton.forge.recipes.workshop.windows import Window
from hecton.forge.toolkit import X, Y, Z

_BAY_M, _DRIP_Y = 1.9, 0.3
_WINDOWS = ((0.6, 0.6, 0.29), (1.05, 0.56, 0.16), (1.05, 0.5, 0.24))
"""The width, height and corner radius of a porthole, a picture window and a slot."""
_FULL = 14_400
"""Triangles, before the scuffs."""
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
    """A ribbed pressure hull with windows, a deck, lights and pipes. It runs along +Z from its first socket."""

    name = "corridor"
    family = "module"

    @property
    def bays(self) -> int:
        return max(round(self.parameters.size / _BAY_M), 2)

    @cached_property
    def roofs(self) -> list[str]:
        """What stands on each bay. Up to three are tall, and no two are alike."""
        random = self.random("roofs")
        tall = random.permutation(list(TALL))[: random.integers(1, 4)]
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
        colliders += hulls.collar_colliders(*hulls.end_sockets(length))
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Weld", (SKIN_M, 0, 2 * middle), X),
                tk.Marker.at("Repair", (0.85, 0.85, middle), (1, 1, 0)),
                tk.Marker.at("Scan", (-SKIN_M, 0, middle), (-1, 0, 0)),
            ],
            sockets=hulls.end_sockets(length),
            openings=[hulls.passage(length)],
            fitted=70,
        )

    def design(self, quality: float) -> tk.Design:
        given, length = self.parameters, self.parameters.size
        bay, random = length / self.bays, self.random("bays")
        finish = Finish(given.paint, ACCENT, given.age, 0.11, self.key("finish"), 0.45 * given.age)
        finish.liveries = {
            "paint": seams.livery(bay),
            "accent": seams.faded,
            "plate": seams.faded,
            "hazard": hazard(0.3),
        }
        finish.indoors = hulls.lit_bore(0, length)
        works, named = Assembly(hulls.tooling(quality), finish), int(random.integers(self.bays))
        hulls.fit_straight(works, length, self.windows(named))
        for z in bay * np.arange(1, self.bays):
            seams.fit_rib(works, z)
        spread = random.uniform(1.05, 1.6)
        for z in (0.7, length - 0.7):
            hulls.fit_legs(works, z, spread)
        self.name_plates(works, (named + 0.5) * bay, bay)
        for number, kind in enumerate(self.roofs):
            middle = (number + 0.5) * bay
            seams.fit_seams(works, middle - bay / 2, middle + bay / 2, is_clad=True)
            self.stains(works, middle, bay, random)
            if kind in TALL:
                tall_fitting(works, kind, (0, SKIN_M, middle))
            else:
                self.low_fitting(works, middle, kind)
        self.plumbing(works)
        self.fouling(works)
        # A long one has no triangles to spare for all of these.
        is_pressed = works.triangles + self.bays * seams.CLADDING_TRIANGLES < _FULL
        for degrees, start in product((45, 135), bay * np.arange(self.bays)):
            seams.fit_cladding(works, degrees, start, start + bay, is_pressed)
        for place in random.permutation(2 * self.bays)[: round(4 * given.damage)]:
            if works.triangles < _FULL:
                seams.fit_patch(works, random, 45 + 90 * (place % 2), (place // 2 + random.uniform(0.3, 0.45)) * bay)
        for degrees in (45, 135):
            if works.triangles + self.bays * seams.CONDUIT_TRIANGLES < _FULL:
                for start in bay * np.arange(self.bays):
                    seams.fit_conduit(works, degrees, start, start + bay, random)
        return works.design(0.025, 0.6)

    def windows(self, named: int) -> list[Window]:
        """One on each side of every bay but the one that has the name."""
        bay, (width_m, *rest) = self.parameters.size / self.bays, _WINDOWS[self.random("windows").integers(3)]
        places = ((d, (number + 0.5) * bay) for number in range(self.bays) if number != named for d in (0, 180))
        return [
            Window(min(width_m, bay - 0.8), rest[0], rest[1], WALL_M, partial(on_flat, degrees=d, z=z))
            for d, z in places
        ]

    def name_plates(self, works: Assembly, middle: float, bay: float) -> None:
        for degrees, side in ((0, 1), (180, -1)):
            plate = fittings.label_plate(works.tool, 0.58 * bay, 0.42).moved((0, 0.12, 0))
            works.add(on_flat(plate, degrees, middle), last_lod=1)
            works.add(
                on_flat(fittings.vent(works.tool, 0.45 * bay, 0.2, 3).moved((0, -0.24, 0)), degrees, middle), last_lod=0
            )
            at = (side * SKIN_M, 0.12, middle)
            works.stencil(self.parameters.label, at, (side, 0, 0), (0.42 * bay, 0.24), depth_m=0.1)

    def stains(self, works: Assembly, middle: float, bay: float, random: np.random.Generator) -> None:
        """A hazard band along each bilge, and rust that has run from the rivets. A bake would blur it."""
        for side in (-1, 1):
            ahead, (bilge, shoulder) = np.multiply(Z, -side), tk.unit([(side, -1, 0), (side, 1, 0)])
            at = SKIN_M * bilge + (0.16 * side, 0.16, middle)
            works.trim("hazard", at - 0.36 * bay * ahead, at + 0.36 * bay * ahead, bilge, 0.13, 0.012)
            for z in middle + bay * random.uniform(-0.38, 0.38, random.binomial(3, self.parameters.age)):
                at = np.array([side * SKIN_M, _DRIP_Y, z])
                works.trim("leak", at - 0.16 * ahead, at + 0.16 * ahead, (side, 0, 0), 0.3, 0.012)
            if random.random() < self.parameters.age:
                at = SKIN_M * shoulder + (-0.13 * side, 0.13, middle + random.uniform(-0.2, 0.2) * bay)
                works.trim("leak", at - 0.2 * ahead, at + 0.2 * ahead, shoulder, 0.34, 0.012)

    def plumbing(self, works: Assembly) -> None:
        """Ballast tanks, on chocks where they ride high, and two pipes along the roof."""
        for at, radius, span in self.ballast:
            works.add(fittings.flask(works.tool, radius, span).moved(at))
            if at[1] > 0:
                chock = works.tool.block((0, 0, 0.1), (0.16, 0.6, 0.3), "frame")
                works.add(*(on_flat(chock, 135, at[2] + z * span) for z in (-0.24, 0.24)), last_lod=1)
        for x in (-0.36, 0.38):
            works.add(works.tool.rod((x, 1.29, 0.1), (x, 1.29, self.parameters.size - 0.1), 0.05, "steel"), last_lod=1)
            joint = (x, 1.29, (0.5 + 0.6 * x) * self.parameters.size)
            works.add(fittings.flange(works.tool, 0.05, 4).moved(joint), last_lod=0)

    def fouling(self, works: Assembly) -> None:
        """Weed along the roof's pipes and under the bilges, and barnacles in the lee of each rib."""
        (length, age), random = (self.parameters.size, self.parameters.age), self.random("fouling")
        for side in (-1, 1):
            for strip, x, y, reach in (
                ("moss", 0.44, 1.19, (0.05, 0.1, 0)),
                ("red_moss", 0.56, -1.13, (0.03, -0.2, 0)),
            ):
                starts = random.uniform(0.3, length - 1.1, (round(length * age / 1.2), 1, 1))
                edges = np.array([side * x, y, 0]) + (starts + np.array([[0.0], [0.8]])) * Z
                works.skin(tk.fringe(strip, edges, np.multiply(reach, (side, 1, 1)), (side, 1, 0)))
            for z, degrees in product(np.arange(1, self.bays) * length / self.bays, (-45, 0, 45)):
                out, across = tk.rotate([X, Y], tk.turn(Z, degrees)) * (side, 1, 1)
                at = SKIN_M * out + across * random.uniform(-0.3, 0.3) + (0, 0, z + 0.2 * random.choice([-1, 1]))
                if random.random() < age:
                    works.emblem("barnacles", at, out, random.uniform(0.2, 0.3), random.normal(0, 1, 3), 0.01)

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
