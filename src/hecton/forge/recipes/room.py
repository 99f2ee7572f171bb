"""A habitat's living space."""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, furniture, hulls
from hecton.forge.recipes.workshop.assembly import CABIN, Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import ACCENT, COLLAR_M, DECK_Y, GROUND_Y, HALF_FLAT, SKIN_M, WALL_M
from hecton.forge.recipes.workshop.roofs import TALL, tall_fitting
from hecton.forge.recipes.workshop.seams import dark_bellied
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.recipes.workshop.windows import Window, pierced
from hecton.forge.toolkit import X, Y, Z

_NECK_M = 0.55
"""From a wall to the face of its socket."""
_SILL_Y, _STRIPE_Y, _EAVES_Y = -1.32, 1.085, 1.45
_STRAP_Y, _STRAP_M = 1.27, (0.115, 0.115)
"""The height of the strap under the eaves, and its section, most of which is in the wall."""
_CROWN, _RISE_M = (0.42, 0.75), (0.25, 1.85)
"""The least and most of the flat top's width, as a share of the room's, and of its height over the eaves."""
_FITTING_SCALE = 1.3
"""Beside those on a corridor."""
_DOORS = {"A": 180, "B": 0, "C": 90}
"""Each socket's bearing from +Z toward +X."""
_WINDOW, _WINDOW_Y = (0.62, 1.35, 0.3), 0.2
"""Its share of a wall's width, its height, and its corners' radius."""
_PLATE_M, _WAY_M = 1.15, 0.7
"""A deck plate's side, and half the width of the marked way between the sockets."""
_FLOOR = "#8c6c50"
_TABLE = ((0, 0), (0.3, 0), (0.12, 0.1), (0.12, 0.62), (0.55, 0.7), (0.55, 0.76), (0, 0.76))
_CHART = ((0, 0.75), (0.44, 0.75), (0.42, 0.775), (0, 0.775))
_TABLE_AT, _CHAIRS_DEG = (315, -1.4), (-110, -25, 60)
"""The table's wall and how far out from it, and the chairs' bearings round the table."""
_TUB, _TUB_OUT_M = ((0, 0), (0.2, 0), (0.27, 0.42), (0.23, 0.42), (0, 0.36)), -0.45
_PLANTS = {67.5: "plumes", 247.5: "turf"}
"""By the bearing of their corners."""
_BENCH_WALLS, _CONSOLE_WALL, _STORES_CORNER, _LOCKER_WALL = (45, 225), 270, 292.5, 135


class RoomParameters(tk.Parameters):
    size: float = Field(8.0, ge=7.6, le=9.0)
    """Metres from socket A to socket B."""
    doors: int = Field(2, ge=1, le=3)
    """How many sockets it has. The other walls have windows."""
    paint: Colour = "#cfd0c6"
    """The plating's colour."""
    age: Share = 0.5
    """How chipped, rusty and overgrown it is."""
    label: Text = "HAB 1"
    """The stencil on its roof."""


class Room(tk.Recipe[RoomParameters]):
    """An eight-sided room with wide windows, a table and lockers. It joins a corridor, and runs along +Z from there."""

    name = "room"
    family = "module"

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    @property
    def radius(self) -> float:
        """From its middle to the outside of a wall."""
        return self.parameters.size / 2 - _NECK_M

    @property
    def middle(self) -> tk.Array:
        return np.array([0, 0, self.parameters.size / 2])

    def centre(self, y: float) -> tk.Array:
        return np.array([0, y, self.parameters.size / 2])

    @cached_property
    def top_y(self) -> float:
        return _EAVES_Y + self.random("roof").uniform(*_RISE_M)

    @cached_property
    def crown(self) -> float:
        return self.random("crown").uniform(*_CROWN)

    @property
    def doors(self) -> dict[str, int]:
        return dict(list(_DOORS.items())[: self.parameters.doors])

    def on_wall(self, degrees: float, mesh: tk.Mesh, out_m: float = 0.0, y: float = 0.0) -> tk.Mesh:
        return mesh.moved((0, y, self.radius + out_m)).turned(Y, degrees).moved(self.middle)

    def spot(self, degrees: float, x: float, y: float, out_m: float = 0.0) -> tk.Array:
        return np.asarray(self.middle + tk.rotate((x, y, self.radius + out_m), tk.turn(Y, degrees)).round(9))

    @property
    def sockets(self) -> list[tk.Marker]:
        places = {name: self.spot(degrees, 0, 0, _NECK_M) for name, degrees in self.doors.items()}
        return [tk.Marker.at(name, at, at - self.middle) for name, at in places.items()]

    @cached_property
    def windows(self) -> list[Window]:
        share, height_m, corner_m = _WINDOW
        bare = (degrees for degrees in range(0, 360, 45) if degrees not in self.doors.values())
        width_m = 2 * share * HALF_FLAT * self.radius
        return [Window(width_m, height_m, corner_m, WALL_M, partial(self.on_wall, d, y=_WINDOW_Y)) for d in bare]

    def layout(self) -> tk.Layout:
        box, wide, colliders = tk.Collider.box, 2 * HALF_FLAT * self.radius, hulls.collar_colliders(*self.sockets)
        for degrees in range(0, 360, 45):
            turn, at = tk.turn(Y, degrees), partial(self.spot, degrees, out_m=-WALL_M / 2)
            if degrees not in self.doors.values():
                colliders.append(box(f"Wall{degrees}", at(0, 0.06), (wide, _EAVES_Y - _SILL_Y, WALL_M), turn))
            if degrees < 180:
                colliders.append(box(f"Deck{degrees}", self.centre(DECK_Y - 0.2), (wide, 0.4, 2 * self.radius), turn))
        for name, degrees in self.doors.items():
            colliders += hulls.walls(
                f"Neck{name}", self.spot(degrees, 0, 0, -WALL_M), self.spot(degrees, 0, 0, _NECK_M)
            )
        ways = [tk.Collider.capsule(f"Way{one.name}", one.position, self.middle, hulls.DIVER_M) for one in self.sockets]
        anchors = [
            tk.Marker.at("Loot", self.spot(135, 0, -0.3, -0.65), self.middle - self.spot(135, 0, 0)),
            tk.Marker.at("Repair", self.spot(45, 0, -0.9), (1, 0, 1)),
            tk.Marker.at("Scan", self.spot(225, 0, 1.2), (-1, 0, -1)),
        ]
        return tk.Layout(colliders, anchors, self.sockets, openings=ways, fitted=70)

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, ACCENT, given.age, 0.12, self.key("finish"), 0.35 * given.age, (_EAVES_Y, -0.55))
        finish.liveries = {"paint": self.livery, "hazard": hazard(0.3), "deck": self.flooring}
        finish.indoors = self.cabin_light
        works = Assembly(hulls.tooling(quality), finish)
        works.add_levels(self.shell)
        for socket in self.sockets:
            hulls.fit_socket(works, socket)
        for window in self.windows:
            window.fit(works)
        for fit in (self.frames, self.roof, self.deck, self.furnish, self.markings):
            fit(works)
        return works.design(0.03, 0.9)

    def shell(self, tool: Tooling) -> tk.Mesh:
        def solid(inset_m: float, floor_y: float, reach_m: float) -> tk.Mesh:
            plan = hulls.section(1.0) if tool.level == 0 else hulls.section(1.0).reshape(8, 2, 2).mean(axis=1)
            plan, wide = plan / np.abs(plan).max(), self.radius - inset_m
            steps = [(wide, floor_y), (wide, _EAVES_Y - inset_m / 2), (self.crown * wide, self.top_y - inset_m)]
            steps = tool.rounded([(0, floor_y), *steps, (0, steps[-1][1])], 0.08, 1, closed=False)[1:-1].tolist()
            body = tk.upright(tk.convex(np.concatenate([np.c_[plan * out, 0 * plan[:, 0] + y] for out, y in steps])))
            bore = hulls.section(SKIN_M - inset_m)
            bore = bore if tool.level == 0 else bore.reshape(8, 2, 2).mean(axis=1)
            neck = tk.extrude(bore, 1.5 * WALL_M + reach_m).moved((0, 0, -1.5 * WALL_M))
            return tk.union(body.moved(self.middle), *(self.on_wall(degrees, neck) for degrees in self.doors.values()))

        outside = solid(0, _SILL_Y, _NECK_M - COLLAR_M / 2).painted("paint")
        if tool.level == 2:
            return outside
        hollow = solid(WALL_M, DECK_Y, _NECK_M).painted("paint")
        hollow = hollow.painted("deck", hollow.centres[:, 1] < DECK_Y + 1e-3)
        return pierced(tk.difference(outside, hollow), self.windows, tool)

    def cabin_light(self, p: tk.Array) -> tk.Array:
        x, y, z = (p - self.middle).T
        wall = np.interp(y, (_EAVES_Y, self.top_y), (self.radius, self.crown * self.radius)) - 0.06
        is_in = (hulls.octagon_m(x, z) < wall) * (y > DECK_Y - 0.05) * (y < self.top_y - WALL_M / 2)
        return np.asarray(is_in * (0.6 + 0.9 * tk.smoothstep(0.8 * self.radius, 0.0, np.sqrt(x * x + z * z))))

    def frames(self, works: Assembly) -> None:
        """A rib up each corner, from a foot on the seabed to the crown, and beams under the floor."""
        tool, corner, stance = works.tool, self.radius * 1.075, self.random("stance").uniform(0.05, 0.3)
        outer = [
            (corner + stance, GROUND_Y + 0.1),
            (corner + 0.16, -0.7),
            (corner + 0.16, _EAVES_Y + 0.08),
            (self.crown * corner, self.top_y + 0.14),
        ]
        inner = [
            (self.crown * corner, self.top_y - 0.22),
            (corner - 0.22, _EAVES_Y - 0.14),
            (corner - 0.22, _SILL_Y),
            (corner + stance - 0.3, GROUND_Y + 0.1),
        ]
        rib = tool.cheek(outer + inner, 0.17, "frame", 0.05)
        foot = tool.block((0, GROUND_Y + 0.06, corner + stance - 0.15), (0.5, 0.12, 0.62), "frame")
        for degrees in np.arange(8) * 45 + 22.5:
            works.add((rib + foot).turned(Y, degrees).moved(self.middle), last_lod=1)
            for low, high in pairwise(tk.rotate([(0, y, z) for z, y in outer], tk.turn(Y, degrees))):
                along, aside = tk.unit(high - low), tk.rotate(X, tk.turn(Y, degrees))
                a, b = self.middle + low + 0.06 * along, self.middle + high - 0.06 * along
                works.trim("channel", a, b, np.cross(aside, along), 0.115, 0.005)
        for y, share in ((_SILL_Y, 0.66), (_SILL_Y, 0.33), (self.top_y - WALL_M, 0.25)):
            ring = tool.frame(
                tk.circle(8, share * corner), [(-0.05, -0.06), (0.05, -0.06), (0.05, 0.02), (-0.05, 0.02)], "frame"
            )
            works.add(tk.upright(ring.turned(Z, 22.5)).moved(self.centre(y)), last_lod=0)
        for degrees in range(0, 360, 45):
            works.add(
                tool.rod(
                    self.spot(degrees, 0, _SILL_Y, -0.1),
                    self.middle + (0, _SILL_Y, 0) + 0.02 * (self.spot(degrees, 0, 0) - self.middle),
                    0.04,
                    "frame",
                ),
                last_lod=0,
            )

    def roof(self, works: Assembly) -> None:
        tool, random, crown = works.tool, self.random("fittings"), self.centre(self.top_y)
        slope = np.array([0, self.top_y - _EAVES_Y, (self.crown - 1) * self.radius])
        for degrees in range(0, 360, 45):  # a batten across each slope, and a pipe along it
            at, wide = 0.5 * slope + (0, _EAVES_Y, -0.03), (1 + self.crown) * HALF_FLAT * self.radius
            works.add(self.on_wall(degrees, tool.block(at, (0.97 * wide, 0.2, 0.12), "frame")), last_lod=0)
        for number, kind in enumerate(random.permutation(list(TALL))[:2]):
            aside = tk.rotate((0, 0, 1.0), tk.turn(Y, 120 * number + random.uniform(0, 30)))
            tall_fitting(works, str(kind), crown + aside, 1, _FITTING_SCALE)
        works.add(fittings.beacon(tool, 0.13).placed(crown, Y))
        rail = tool.frame(tk.circle(8, 1.075 * self.crown * self.radius), 0.07 * tk.circle(4), "accent")
        works.add(tk.upright(rail.turned(Z, 22.5)).moved(self.centre(self.top_y + 0.05)), last_lod=1)

    def deck(self, works: Assembly) -> None:
        """Plates and their hatches, a jamb and a sill at each socket, and the marked way between them."""
        tool, floor = works.tool, self.centre(DECK_Y)
        for step in np.arange(-2, 3) * _PLATE_M:
            long_m = 2 * min(self.radius, 1.41 * self.radius - abs(step)) - 0.3
            strip = tk.box((0.05, 0.02, long_m)).moved((step, 0, 0)).painted("frame")
            works.add(tk.join([strip, strip.turned(Y, 90).moved((0, 0.002, 0))]).moved(floor), last_lod=0)
        jamb = fittings.rib(tool, hulls.section(SKIN_M - WALL_M + 0.1), -0.16, 0.18)
        sill = tool.block((0, DECK_Y - 0.036, 0.17), (1.3, 0.08, 0.75), "deck")
        for degrees in self.doors.values():
            works.add(self.on_wall(degrees, jamb, -WALL_M), last_lod=0)
            works.add(self.on_wall(degrees, sill), last_lod=1)
        for x in (-_WAY_M, _WAY_M):
            a, b = (np.add(floor, (x, 0, side * (self.radius - 0.4))) for side in (-1, 1))
            works.trim("hazard", a, b, Y, 0.09, 0.004)
            aside = np.array([-0.2 * x, 0, 0])
            works.trim("grille", a + aside, b + aside, Y, 0.16, 0.004)
        for x, z in ((1.7, 0.58), (-1.7, -0.58)):
            works.emblem("flange", np.add(floor, (x, 0, z)), Y, 0.7, Z, 0.004)

    def furnish(self, works: Assembly) -> None:
        """A chart table and its chairs, a ring of light, benches, plants, a console, stores and lockers."""
        tool, (table_wall, table_out_m) = works.tool, _TABLE_AT

        def stand(degrees: float, mesh: tk.Mesh, out_m: float = -WALL_M) -> None:
            works.add(self.on_wall(degrees, mesh, out_m, DECK_Y), last_lod=0)

        def fascia(degrees: float, strip: str, half_m: float, y: float, from_wall_m: float, width_m: float) -> None:
            left, right = (self.spot(degrees, x, DECK_Y + y, -WALL_M - from_wall_m) for x in (half_m, -half_m))
            works.trim(strip, left, right, self.middle - self.spot(degrees, 0, 0), width_m, 0.01)

        stand(table_wall, tk.upright(tool.lathe(_TABLE, "plate", 20) + tool.lathe(_CHART, "charge", 20)), table_out_m)
        light = tool.frame(tk.circle(12, 0.6), [(-0.06, -0.05), (0.06, -0.05), (0.06, 0.03), (-0.06, 0.03)], "lamp")
        light = tk.upright(light.tagged(face=0.5 * light.positions[:, :2]))
        works.add(light.moved(self.centre(self.top_y - WALL_M)), last_lod=0)
        works.glow("Cabin", self.centre(1.0), 1.4 * self.radius, np.multiply(CABIN, 1.5))
        for degrees in _BENCH_WALLS:
            stand(degrees, furniture.bench(tool))
            fascia(degrees, "grille", 0.66, 0.14, 0.51, 0.12)
        for corner, plant in _PLANTS.items():
            stand(corner, tk.upright(tool.lathe(_TUB, "plate")), _TUB_OUT_M)
            roots, ups = np.tile(self.spot(corner, 0, DECK_Y + 0.36, _TUB_OUT_M), (3, 1)), np.tile(Y, (3, 1))
            works.skin(tk.sprigs(plant, roots, 0.8 * ups, tk.rotate(Z, tk.turn(Y, np.arange(3) * 60)), ups))
        stand(_CONSOLE_WALL, furniture.console(tool))
        fascia(_CONSOLE_WALL, "grille", 0.58, 0.12, 0.4, 0.14)
        fascia(_CONSOLE_WALL, "rail", 0.58, 0.36, 0.4, 0.16)
        for degrees in _CHAIRS_DEG:
            stand(table_wall, furniture.chair(tool).moved((0, 0, 0.8)).turned(Y, degrees), table_out_m)
        stand(_STORES_CORNER, furniture.stores(tool))
        inward = self.middle - self.spot(_LOCKER_WALL, 0, 0)
        for x in (-0.55, 0, 0.55):
            locker = tool.block((x, DECK_Y + 0.3, -0.42), (0.52, 0.6, 0.45), "plate")
            works.add(self.on_wall(_LOCKER_WALL, locker), last_lod=0)
            works.emblem("locker", self.spot(_LOCKER_WALL, x, DECK_Y + 0.32, -0.645), inward, 0.44)

    def markings(self, works: Assembly) -> None:
        half = HALF_FLAT * self.radius - 0.2
        for degrees in range(0, 360, 45):
            at, out = partial(self.spot, degrees), tk.rotate(Z, tk.turn(Y, degrees))
            works.beam([at(x, _STRAP_Y, -0.03) for x in (-half - 0.15, half + 0.15)], _STRAP_M, out, 0, strip="channel")
            if degrees not in self.doors.values():
                works.trim(
                    "stripe", at(-half - 0.15, _STRIPE_Y, -0.07), at(half + 0.15, _STRIPE_Y, -0.07), out, 0.17, 0.09
                )
                for x in (-half + 0.1, half - 0.1):
                    works.trim("rivets", at(x, -0.55), at(x, _STRIPE_Y - 0.13), out, 0.045)
                works.emblem(("access", "caution")[degrees // 45 % 2], at(0.8, -0.92), out, 0.26)
                works.emblem("nameplate", at(-0.8, -0.92), out, 0.32)
                works.trim("hazard", at(-half, _SILL_Y + 0.2), at(half, _SILL_Y + 0.2), out, 0.16)
                works.trim("rivets", at(-half, -0.72), at(half, -0.72), out, 0.045)
                works.trim("grille", at(-0.5, -0.9), at(0.5, -0.9), out, 0.16)
            self.mark_slope(works, degrees)

    def mark_slope(self, works: Assembly, degrees: int) -> None:
        """Rivets along one slope of the roof, and its name or a service hatch."""
        (across, _, out), low = tk.rotate(np.eye(3), tk.turn(Y, degrees)), self.spot(degrees, 0, _EAVES_Y)
        up = self.centre(self.top_y) + self.crown * self.radius * out - low
        normal = tk.unit(np.cross(across, up))
        for share in (0.07, 0.42, 0.6, 0.9):
            reach = (HALF_FLAT * self.radius * tk.mix(1, self.crown, share) - 0.16) * across
            works.trim("rivets", low + share * up - reach, low + share * up + reach, normal, 0.04, 0.01)
        if degrees % 90:
            works.stencil(self.parameters.label, low + 0.24 * up, normal, (1.6, 0.3), up=tk.unit(up), depth_m=0.05)
        else:
            works.emblem("access", low + 0.245 * up, normal, 0.28 * float(tk.length(up)), up)

    def flooring(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """Warm tiles, each a little unlike the next. Grey ones would look flooded through the water's blue."""
        x, _, z = np.floor((t.position - self.middle) / _PLATE_M).T
        return paint.layer(1.0, colour=_FLOOR).tinted(0.9 + 0.15 * ((0.618 * x + 0.37 * z) % 1))

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A dark belly, and the stripe, which far LODs show where the trim is gone."""
        y = t.position[:, 1]
        paint = paint.layer(tk.band(y, _STRIPE_Y - 0.055, _STRIPE_Y + 0.025, t), colour=ACCENT)
        return dark_bellied(t, paint.tinted(0.88))
