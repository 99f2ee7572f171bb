"""A straight length of habitat."""

from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import ACCENT, ROOF_DEG, SHOULDERS_DEG, SIDES_DEG, SKIN_M, WALL_M, on_flat
from hecton.forge.recipes.workshop.roofs import TALL, tall_fitting
from hecton.forge.recipes.workshop.windows import Window
from hecton.forge.toolkit import X, Z


class Opening(NamedTuple):
    width_m: float
    height_m: float
    corner_m: float


class Tank(NamedTuple):
    middle: tk.Array
    radius_m: float
    length_m: float


class Weed(NamedTuple):
    strip: str
    x: float  # where it is rooted, on the +X side
    y: float
    reach_m: tuple[float, float, float]  # from there to its tips


# The hull.
_BAY_M, _LEGS_IN_M = 1.9, 0.7  # about how far apart the ribs are, and from each socket to its legs
_WINDOWS = (
    Opening(width_m=0.6, height_m=0.6, corner_m=0.29),  # a porthole
    Opening(width_m=1.05, height_m=0.56, corner_m=0.16),  # a picture window
    Opening(width_m=1.05, height_m=0.5, corner_m=0.24),  # a slot
)
_NAME_Y = 0.12
_FULL = 14_400  # triangles, before the scuffs

# The roof.
_LOW, _MOST_TALL = ("flask", "box", "vent"), 3
_PIPES_X, _PIPES_Y, _PIPE_M = (-0.36, 0.38), 1.29, 0.05
_BOX_CABLE = ((0.24, 1.36, 0), (0.5, 1.42, 0.05), (0.86, 1.08, 0.4), (0.92, 0.76, 0.5))  # from the box to the shoulder

# The ballast tanks.
_BALLAST = ("none", "shoulder", "slung")
_DIAGONAL = 0.707  # the share of a distance toward a shoulder or a bilge that is sideways, and that is up or down
_LEAST_RADII = 4  # a tank is at least this many radii long

# Wear and growth.
_MOST_PATCHES, _MOST_DRIPS, _DRIP_Y = 4, 3, 0.3  # patches in all, and drips on one side of a bay
_WEEDS = (
    Weed("moss", x=0.44, y=1.19, reach_m=(0.05, 0.1, 0)),  # beside the roof's pipes
    Weed("red_moss", x=0.56, y=-1.13, reach_m=(0.03, -0.2, 0)),  # under the bilges
)
_TUFT_M, _TUFT_EVERY_M = 0.8, 1.2  # a tuft's length, and the hull that there is to each at the greatest age
_BARNACLES_DEG = (-45, 0, 45)  # bilge, side and shoulder


def _lay_along(
    works: Assembly, side: int, strip: str, at: tk.Array, out: ArrayLike, half_m: float, width_m: float
) -> None:
    """A trim along the hull, which runs from left to right as seen from that side."""
    reach = half_m * np.multiply(Z, -side)
    works.trim(strip, at - reach, at + reach, out, width_m, hulls.TRIM_DEPTH_M)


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

    @property
    def bay_m(self) -> float:
        return self.parameters.size / self.bays

    def middle_of(self, bay: int) -> float:
        return (bay + 0.5) * self.bay_m

    @cached_property
    def roofs(self) -> list[str]:
        """What stands on each bay. Up to three are tall, and no two are alike."""
        random = self.random("roofs")
        tall = random.permutation(list(TALL))[: random.integers(1, _MOST_TALL + 1)]
        return list(map(str, random.permutation([*tall, *random.permutation(_LOW)][: self.bays])))

    @cached_property
    def ballast(self) -> list[Tank]:
        """None, one large tank on a shoulder, or a pair slung between the legs."""
        random, length = self.random("ballast"), self.parameters.size
        kind, span = _BALLAST[random.integers(len(_BALLAST))], random.uniform(0.5, 0.7) * length
        if kind == "shoulder":
            radius, chock_m = min(random.uniform(0.45, 0.6), span / _LEAST_RADII), 0.13
            out = _DIAGONAL * (SKIN_M + chock_m + radius)
            return [Tank(np.array([-out, out, length / 2]), radius, span)]
        if kind == "slung":
            between_legs_m, stoutest_m = length - 1.8, 0.42
            span = min(span, between_legs_m)
            radius = min(stoutest_m, span / _LEAST_RADII)
            out = _DIAGONAL * (SKIN_M + radius)
            return [Tank(np.array([x, -out, length / 2]), radius, span) for x in (-out, out)]
        return []

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        length, first_bay = self.parameters.size, self.middle_of(0)
        colliders = [*hulls.walls("Wall", (0, 0, 0), (0, 0, length)), hulls.deck_collider(length)]
        colliders += hulls.collar_colliders(*hulls.end_sockets(length))
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Weld", position=(SKIN_M, 0, self.bay_m), outward=X),
                tk.Marker.at("Repair", position=(0.85, 0.85, first_bay), outward=(1, 1, 0)),
                tk.Marker.at("Scan", position=(-SKIN_M, 0, first_bay), outward=(-1, 0, 0)),
            ],
            sockets=hulls.end_sockets(length),
            openings=[hulls.passage(length)],
            fitted=70,
        )

    def finish(self) -> Finish:
        given = self.parameters
        finish = Finish(given.paint, ACCENT, given.age, scale_m=0.11, seed=self.key("finish"), fouling=0.45 * given.age)
        finish.liveries = {"paint": seams.livery(self.bay_m), "hazard": hazard(period_m=0.3)}
        finish.liveries |= dict.fromkeys(["accent", "plate"], seams.faded)
        finish.indoors = hulls.lit_bore(0, given.size)
        return finish

    def design(self, quality: float) -> tk.Design:
        works, random = Assembly(hulls.tooling(quality), self.finish()), self.random("bays")
        named = int(random.integers(self.bays))
        hulls.fit_straight(works, self.parameters.size, self.windows(named))
        self.ribs_and_legs(works, random)
        self.name_plates(works, self.middle_of(named))
        for number, kind in enumerate(self.roofs):
            middle = self.middle_of(number)
            seams.fit_seams(works, middle - self.bay_m / 2, middle + self.bay_m / 2, is_clad=True)
            self.stains(works, middle, random)
            self.roof_fitting(works, middle, kind)
        for fit in (self.tanks, self.roof_pipes, self.fouling):
            fit(works)
        # A long one has no triangles to spare for all of these.
        self.cladding(works)
        self.patches(works, random)
        self.conduits(works, random)
        return works.design(edge_width_m=0.025, reach_m=0.6)

    def windows(self, named: int) -> list[Window]:
        """One on each side of every bay but the one that has the name."""
        width_m, height_m, corner_m = _WINDOWS[self.random("windows").integers(len(_WINDOWS))]
        widest_m = self.bay_m - 0.8
        middles = (self.middle_of(number) for number in range(self.bays) if number != named)
        places = (partial(on_flat, degrees=degrees, z=z) for z, degrees in product(middles, SIDES_DEG))
        return [Window(min(width_m, widest_m), height_m, corner_m, WALL_M, place) for place in places]

    def ribs_and_legs(self, works: Assembly, random: np.random.Generator) -> None:
        for z in self.bay_m * np.arange(1, self.bays):
            seams.fit_rib(works, z)
        spread_m = random.uniform(1.05, 1.6)
        for z in (_LEGS_IN_M, self.parameters.size - _LEGS_IN_M):
            hulls.fit_legs(works, z, spread_m)

    def name_plates(self, works: Assembly, middle: float) -> None:
        """One on each side, over a vent."""
        tool, bay, label = works.tool, self.bay_m, self.parameters.label
        plate = fittings.label_plate(tool, width_m=0.58 * bay, height_m=0.42).moved((0, _NAME_Y, 0))
        vent = fittings.vent(tool, width_m=0.45 * bay, height_m=0.2, slats=3).moved((0, -0.24, 0))
        for degrees, side in zip(SIDES_DEG, (1, -1), strict=True):
            works.add(on_flat(plate, degrees, middle), last_lod=1)
            works.add(on_flat(vent, degrees, middle), last_lod=0)
            works.stencil(label, (side * SKIN_M, _NAME_Y, middle), (side, 0, 0), size_m=(0.42 * bay, 0.24), depth_m=0.1)

    def stains(self, works: Assembly, middle: float, random: np.random.Generator) -> None:
        """A hazard band along each bilge, and rust that has run from the rivets. A bake would blur it."""
        bay, age = self.bay_m, self.parameters.age
        for side in (-1, 1):
            lay, (bilge, shoulder) = partial(_lay_along, works, side), tk.unit([(side, -1, 0), (side, 1, 0)])
            up_bilge, up_shoulder = (0.16 * side, 0.16), (-0.13 * side, 0.13)
            lay("hazard", SKIN_M * bilge + (*up_bilge, middle), bilge, half_m=0.36 * bay, width_m=0.13)
            drips = random.uniform(-0.38, 0.38, random.binomial(_MOST_DRIPS, age))
            for z in middle + bay * drips:
                lay("leak", np.array([side * SKIN_M, _DRIP_Y, z]), (side, 0, 0), half_m=0.16, width_m=0.3)
            if random.random() < age:
                z = middle + random.uniform(-0.2, 0.2) * bay
                lay("leak", SKIN_M * shoulder + (*up_shoulder, z), shoulder, half_m=0.2, width_m=0.34)

    def roof_fitting(self, works: Assembly, middle: float, kind: str) -> None:
        if kind in TALL:
            tall_fitting(works, kind, (0, SKIN_M, middle))
        elif kind == "flask":
            flask = fittings.flask(works.tool, radius_m=0.2, length_m=1.1)
            works.add(flask.moved((0, SKIN_M + 0.19, middle)))
        elif kind == "box":
            self.signal_box(works, middle)
        else:
            vent = fittings.vent(works.tool, width_m=0.5, height_m=0.9, slats=6)
            works.add(on_flat(vent, ROOF_DEG, middle), last_lod=1)

    def signal_box(self, works: Assembly, middle: float) -> None:
        """With a beacon on its lid, and a cable down to the shoulder."""
        tool = works.tool
        works.add(tool.block(at=(0, SKIN_M + 0.1, middle), size=(0.52, 0.3, 0.7), surface="frame"))
        works.add(on_flat(fittings.beacon(tool, radius_m=0.08), ROOF_DEG, middle, across_m=SKIN_M + 0.26), last_lod=1)
        works.add(fittings.cable(tool, np.add(_BOX_CABLE, (0, 0, middle)), radius_m=0.03, steps=8), last_lod=0)

    def tanks(self, works: Assembly) -> None:
        """One that rides on the shoulder has a chock under each strap."""
        for at, radius, span in self.ballast:
            works.add(fittings.flask(works.tool, radius, span).moved(at))
            if at[1] > 0:
                chock = works.tool.block(at=(0, 0, 0.1), size=(0.16, 0.6, 0.3), surface="frame")
                straps_z = (at[2] + share * span for share in fittings.FLASK_STRAPS)
                works.add(*(on_flat(chock, SHOULDERS_DEG[1], z) for z in straps_z), last_lod=1)

    def roof_pipes(self, works: Assembly) -> None:
        """Two, from collar to collar, whose flanges are staggered."""
        tool, length, buried_m = works.tool, self.parameters.size, hulls.COLLAR_M / 2
        for x in _PIPES_X:
            works.add(tool.rod((x, _PIPES_Y, buried_m), (x, _PIPES_Y, length - buried_m), _PIPE_M, "steel"), last_lod=1)
            joint_z = (0.5 + 0.6 * x) * length
            works.add(fittings.flange(tool, _PIPE_M, count=4).moved((x, _PIPES_Y, joint_z)), last_lod=0)

    def fouling(self, works: Assembly) -> None:
        random = self.random("fouling")
        for side in (-1, 1):
            self.weed(works, side, random)
            self.barnacles(works, side, random)

    def weed(self, works: Assembly, side: int, random: np.random.Generator) -> None:
        """Tufts along one side, clear of the collars."""
        length = self.parameters.size
        tufts, clear_m = round(length * self.parameters.age / _TUFT_EVERY_M), 0.3
        for strip, x, y, reach_m in _WEEDS:
            starts = random.uniform(clear_m, length - (clear_m + _TUFT_M), (tufts, 1, 1))
            edges = np.array([side * x, y, 0]) + (starts + np.array([[0.0], [_TUFT_M]])) * Z
            works.skin(tk.fringe(strip, edges, np.multiply(reach_m, (side, 1, 1)), lit_as=(side, 1, 0)))

    def barnacles(self, works: Assembly, side: int, random: np.random.Generator) -> None:
        """In the lee of each rib, on one side."""
        ribs_z, stray_m, lee_m = np.arange(1, self.bays) * self.parameters.size / self.bays, 0.3, 0.2
        for z, degrees in product(ribs_z, _BARNACLES_DEG):
            out, across = hulls.flat_axes(degrees) * (side, 1, 1)
            at = SKIN_M * out + across * random.uniform(-stray_m, stray_m) + (0, 0, z + lee_m * random.choice([-1, 1]))
            if random.random() < self.parameters.age:
                size_m = random.uniform(0.2, 0.3)
                works.emblem("barnacles", at, out, size_m, up=random.normal(size=3), depth_m=0.01)

    def cladding(self, works: Assembly) -> None:
        is_pressed = works.triangles + self.bays * seams.CLADDING_TRIANGLES < _FULL
        for degrees, start in product(SHOULDERS_DEG, self.bay_m * np.arange(self.bays)):
            seams.fit_cladding(works, degrees, start, start + self.bay_m, is_pressed)

    def patches(self, works: Assembly, random: np.random.Generator) -> None:
        """At most one on each shoulder of a bay."""
        for place in random.permutation(2 * self.bays)[: round(_MOST_PATCHES * self.parameters.damage)]:
            if works.triangles < _FULL:
                (bay, shoulder), along = divmod(place, 2), random.uniform(0.3, 0.45)
                seams.fit_patch(works, random, SHOULDERS_DEG[shoulder], (bay + along) * self.bay_m)

    def conduits(self, works: Assembly, random: np.random.Generator) -> None:
        """Along the whole of a shoulder, or none of it."""
        for degrees in SHOULDERS_DEG:
            if works.triangles + self.bays * seams.CONDUIT_TRIANGLES < _FULL:
                for start in self.bay_m * np.arange(self.bays):
                    seams.fit_conduit(works, degrees, start, start + self.bay_m, random)
