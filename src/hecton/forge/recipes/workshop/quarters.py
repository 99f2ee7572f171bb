"""The inside of the eight-sided room: its floor plan, its deck and what stands on it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, furniture, hulls
from hecton.forge.recipes.workshop.assembly import CABIN, Assembly
from hecton.forge.recipes.workshop.hulls import DECK_THICK_M, DECK_WIDE_M, DECK_Y, SKIN_M, WALL_M
from hecton.forge.recipes.workshop.seams import plate_lot
from hecton.forge.recipes.workshop.tooling import bar
from hecton.forge.toolkit import Y, Z

# The deck.
_PLATE_M, _JOINTS = 1.15, np.arange(-2, 3)  # a plate's side, and the joints between plates, counted from the middle
_HALF_WAY_M = 0.7  # of the marked way between the sockets
_HATCHES = ((1.7, 0.58), (-1.7, -0.58))  # (x, z) in metres from the middle
_PAINTED_ON_M = 0.004  # the depth of a trim on the deck
_FLOOR = "#8c6c50"

# What stands where, by the bearing of its wall or corner.
_TABLE_WALL, _TABLE_OUT_M, _CHAIRS_DEG = 315, -1.4, (-110, -25, 60)  # the chairs' bearings are round the table
_BENCH_WALLS, _CONSOLE_WALL, _STORES_CORNER = (45, 225), 270, 292.5
_PLANTS, _TUB_OUT_M, _CARDS_DEG = {67.5: "plumes", 247.5: "turf"}, -0.45, np.array([0, 60, 120])
LOCKER_WALL, _LOCKERS_X = 135, (-0.55, 0, 0.55)


@dataclass(frozen=True)
class Plan:
    """Places in a room, by their wall's bearing from +Z toward +X and how far out from its outside they are."""

    middle: tk.Array
    radius: float
    """From the middle to the outside of a wall."""

    def centre(self, y: float) -> tk.Array:
        return np.asarray(np.add(self.middle, (0, y, 0)))

    def spot(self, degrees: float, x: float = 0.0, y: float = 0.0, out_m: float = 0.0) -> tk.Array:
        at = tk.rotate((x, y, self.radius + out_m), tk.turn(Y, degrees))
        return np.asarray(self.middle + at.round(decimals=9))

    def inward(self, degrees: float) -> tk.Array:
        return np.asarray(self.middle - self.spot(degrees))

    def on_wall(self, degrees: float, mesh: tk.Mesh, out_m: float = 0.0, y: float = 0.0) -> tk.Mesh:
        return mesh.moved((0, y, self.radius + out_m)).turned(Y, degrees).moved(self.middle)


@dataclass(frozen=True)
class Quarters:
    """Fits out one room."""

    works: Assembly
    plan: Plan

    def fit(self, doors_deg: Iterable[float], ceiling_y: float) -> None:
        self.deck_joints()
        self.thresholds(doors_deg)
        self.deck_markings()
        self.stand(_TABLE_WALL, furniture.chart_table(self.works.tool), _TABLE_OUT_M)
        self.ring_light(ceiling_y)
        self.benches()
        self.plants()
        self.console()
        self.chairs()
        self.stand(_STORES_CORNER, furniture.stores(self.works.tool))
        self.lockers()

    def stand(self, degrees: float, mesh: tk.Mesh, out_m: float = -WALL_M) -> None:
        """On the deck, with its back to a wall."""
        self.works.add(self.plan.on_wall(degrees, mesh, out_m, DECK_Y), last_lod=0)

    def fascia(self, degrees: float, strip: str, front_m: float, half_m: float, up_m: float, width_m: float) -> None:
        """A trim across the front of what stands against a wall."""
        left, right = (self.plan.spot(degrees, x, DECK_Y + up_m, -WALL_M - front_m) for x in (half_m, -half_m))
        self.works.trim(strip, left, right, self.plan.inward(degrees), width_m, depth_m=0.01)

    def deck_joints(self) -> None:
        """Strips between the plates, both ways. Those that meet a slanting wall are shorter."""
        radius, floor = self.plan.radius, self.plan.centre(DECK_Y)
        for x in _JOINTS * _PLATE_M:
            to_slant_m = 1.41 * radius - abs(x)
            long_m = 2 * min(radius, to_slant_m) - 0.3
            strip = tk.box(size=(0.05, 0.02, long_m)).moved((x, 0, 0)).painted("frame")
            crossing = strip.turned(Y, degrees=90).moved((0, 0.002, 0))
            self.works.add((strip + crossing).moved(floor), last_lod=0)

    def thresholds(self, doors_deg: Iterable[float]) -> None:
        """A jamb and a sill at each socket."""
        tool, opening = self.works.tool, hulls.section(across_m=SKIN_M - WALL_M + 0.1)
        jamb = fittings.rib(tool, opening, height_m=-0.16, width_m=0.18)
        sill = tool.block(at=(0, DECK_Y - 0.036, 0.17), size=(DECK_WIDE_M, DECK_THICK_M, 0.75), surface="deck")
        for degrees in doors_deg:
            self.works.add(self.plan.on_wall(degrees, jamb, -WALL_M), last_lod=0)
            self.works.add(self.plan.on_wall(degrees, sill), last_lod=1)

    def deck_markings(self) -> None:
        """The way between the sockets, with a drain inside each edge, and the hatches."""
        floor, reach_m = self.plan.centre(DECK_Y), self.plan.radius - 0.4
        for x in (-_HALF_WAY_M, _HALF_WAY_M):
            start, end = (np.add(floor, (x, 0, z)) for z in (-reach_m, reach_m))
            inside = (-0.2 * x, 0, 0)
            self.works.trim("hazard", start, end, Y, width_m=0.09, depth_m=_PAINTED_ON_M)
            self.works.trim("grille", start + inside, end + inside, Y, width_m=0.16, depth_m=_PAINTED_ON_M)
        for x, z in _HATCHES:
            self.works.emblem("flange", np.add(floor, (x, 0, z)), Y, size_m=0.7, up=Z, depth_m=_PAINTED_ON_M)

    def ring_light(self, ceiling_y: float) -> None:
        section = bar(half_width_m=0.06, back_z=-0.05, front_z=0.03)
        ring = self.works.tool.frame(tk.circle(sides=12, radius=0.6), section, "lamp")
        ring = tk.upright(ring.tagged(face=ring.positions[:, :2] / 2))
        self.works.add(ring.moved(self.plan.centre(ceiling_y)), last_lod=0)
        brightness = 1.5
        colour = np.multiply(CABIN, brightness)
        self.works.glow("Cabin", self.plan.centre(y=1.0), range_m=1.4 * self.plan.radius, colour=colour)

    def benches(self) -> None:
        for wall in _BENCH_WALLS:
            self.stand(wall, furniture.bench(self.works.tool))
            self.fascia(wall, "grille", furniture.BENCH_FRONT_M, half_m=0.66, up_m=0.14, width_m=0.12)

    def plants(self) -> None:
        """Each is three crossed cards in a tub."""
        cards, height_m = (len(_CARDS_DEG), 1), 0.8
        ups, faces = np.tile(Y, cards), tk.rotate(Z, tk.turn(Y, _CARDS_DEG))
        for corner, plant in _PLANTS.items():
            self.stand(corner, furniture.tub(self.works.tool), _TUB_OUT_M)
            root = self.plan.spot(corner, y=DECK_Y + furniture.SOIL_Y, out_m=_TUB_OUT_M)
            self.works.skin(tk.sprigs(plant, np.tile(root, cards), height_m * ups, faces, ups))

    def console(self) -> None:
        front_m, half_m = furniture.CONSOLE_FRONT_M, 0.58
        self.stand(_CONSOLE_WALL, furniture.console(self.works.tool))
        self.fascia(_CONSOLE_WALL, "grille", front_m, half_m, up_m=0.12, width_m=0.14)
        self.fascia(_CONSOLE_WALL, "rail", front_m, half_m, up_m=0.36, width_m=0.16)

    def chairs(self) -> None:
        chair = furniture.chair(self.works.tool).moved((0, 0, 0.8))
        for degrees in _CHAIRS_DEG:
            self.stand(_TABLE_WALL, chair.turned(Y, degrees), _TABLE_OUT_M)

    def lockers(self) -> None:
        tall_m, deep_m, out_m = 0.6, 0.45, -0.42
        for x in _LOCKERS_X:
            locker = self.works.tool.block(
                (x, DECK_Y + tall_m / 2, out_m), size=(0.52, tall_m, deep_m), surface="plate"
            )
            self.works.add(self.plan.on_wall(LOCKER_WALL, locker), last_lod=0)
            door = self.plan.spot(LOCKER_WALL, x, y=DECK_Y + 0.32, out_m=out_m - deep_m / 2)
            self.works.emblem("locker", door, self.plan.inward(LOCKER_WALL), size_m=0.44)


def flooring(t: tk.Texels, paint: tk.Paint, plan: Plan) -> tk.Paint:
    """Warm tiles, each a little unlike the next. Grey ones would look flooded through the water's blue."""
    x, _, z = np.floor((t.position - plan.middle) / _PLATE_M).T
    shade = 0.9 + 0.15 * plate_lot(x, z)
    return paint.layer(1.0, colour=_FLOOR).tinted(shade)
