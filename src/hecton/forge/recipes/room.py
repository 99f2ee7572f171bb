"""A habitat's living space."""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish, hazard
from hecton.forge.recipes.workshop.hulls import ACCENT, COLLAR_M, DECK_Y, GROUND_Y, HALF_FLAT, SKIN_M, WALL_M
from hecton.forge.recipes.workshop.quarters import LOCKER_WALL, Plan, Quarters, flooring
from hecton.forge.recipes.workshop.roofs import TALL, tall_fitting
from hecton.forge.recipes.workshop.seams import dark_bellied
from hecton.forge.recipes.workshop.tooling import Tooling, bar
from hecton.forge.recipes.workshop.windows import Window, pierced
from hecton.forge.toolkit import X, Y, Z

# The walls and sockets, by their bearings from +Z toward +X.
_WALLS_DEG = range(0, 360, hulls.FLAT_DEG)
_DOORS = {"A": 180, "B": 0, "C": 90}
_NECK_M = 0.55  # from a wall to the face of its socket
_TO_CORNER = 1.075  # from the middle, as a share of the way to a wall

# Heights on a wall, from the bottom up.
_SILL_Y, _GRILLE_Y, _EMBLEMS_Y, _RIVETS_Y, _LEDGE_Y = -1.32, -0.9, -0.92, -0.72, -0.55
_WINDOW_Y, _STRIPE_Y, _STRAP_Y, _EAVES_Y = 0.2, 1.085, 1.27, 1.45
_WINDOW_SHARE = 0.62  # of a wall's width
_RIVETS_M = 0.045

# The roof, whose slopes rise to a flat crown. The seed picks from each range.
_CROWN = (0.42, 0.75)  # its width, as a share of the room's
_RISE_M = (0.25, 1.85)  # its height over the eaves
_RIVET_ROWS = (0.07, 0.42, 0.6, 0.9)  # as shares of the way up a slope
_FITTING_SCALE = 1.3  # beside those on a corridor

# The frames.
_RIB_OUT_M, _RIB_IN_M = 0.16, 0.22  # how far a rib stands out from its corner, and in from it
_KNEE_Y, _ANKLE_Y, _ANKLE_M = -0.7, GROUND_Y + 0.1, 0.3  # where its leg splays, where that ends, and its width there
_STANCE_M = (0.05, 0.3)  # how far outside the corner a leg ends
_FLOOR_RINGS, _CEILING_RING = (0.66, 0.33), 0.25  # as shares of the way to a corner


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

    @cached_property
    def plan(self) -> Plan:
        return Plan(np.array([0, 0, self.parameters.size / 2]), self.radius)

    @cached_property
    def top_y(self) -> float:
        return _EAVES_Y + self.random("roof").uniform(*_RISE_M)

    @cached_property
    def crown(self) -> float:
        return self.random("crown").uniform(*_CROWN)

    @property
    def doors(self) -> dict[str, int]:
        return dict(list(_DOORS.items())[: self.parameters.doors])

    @property
    def sockets(self) -> list[tk.Marker]:
        places = {name: self.plan.spot(degrees, out_m=_NECK_M) for name, degrees in self.doors.items()}
        return [tk.Marker.at(name, at, at - self.plan.middle) for name, at in places.items()]

    @cached_property
    def windows(self) -> list[Window]:
        width_m = 2 * _WINDOW_SHARE * HALF_FLAT * self.radius
        bare = (degrees for degrees in _WALLS_DEG if degrees not in self.doors.values())
        places = (partial(self.plan.on_wall, degrees, y=_WINDOW_Y) for degrees in bare)
        return [Window(width_m, height_m=1.35, corner_m=0.3, wall_m=WALL_M, place=place) for place in places]

    def colliders(self) -> list[tk.Collider]:
        """The collars, a box for each whole wall, a slab of deck between each opposite pair, and the necks."""
        box, plan, made = tk.Collider.box, self.plan, hulls.collar_colliders(*self.sockets)
        wide, deck_m = 2 * HALF_FLAT * self.radius, 0.4
        for degrees in _WALLS_DEG:
            turn, at = tk.turn(Y, degrees), plan.spot(degrees, y=0.06, out_m=-WALL_M / 2)
            if degrees not in self.doors.values():
                made.append(box(f"Wall{degrees}", at, (wide, _EAVES_Y - _SILL_Y, WALL_M), turn))
            if degrees < 180:
                under = plan.centre(DECK_Y - deck_m / 2)
                made.append(box(f"Deck{degrees}", under, (wide, deck_m, 2 * self.radius), turn))
        for name, degrees in self.doors.items():
            made += hulls.walls(f"Neck{name}", plan.spot(degrees, out_m=-WALL_M), plan.spot(degrees, out_m=_NECK_M))
        return made

    def layout(self) -> tk.Layout:
        plan = self.plan
        ways = [tk.Collider.capsule(f"Way{one.name}", one.position, plan.middle, hulls.DIVER_M) for one in self.sockets]
        anchors = [
            tk.Marker.at("Loot", plan.spot(LOCKER_WALL, y=-0.3, out_m=-0.65), plan.inward(LOCKER_WALL)),
            tk.Marker.at("Repair", plan.spot(degrees=45, y=_GRILLE_Y), (1, 0, 1)),
            tk.Marker.at("Scan", plan.spot(degrees=225, y=1.2), (-1, 0, -1)),
        ]
        return tk.Layout(self.colliders(), anchors, self.sockets, openings=ways, fitted=70)

    def finish(self) -> Finish:
        given = self.parameters
        finish = Finish(given.paint, ACCENT, given.age, scale_m=0.12, seed=self.key("finish"), fouling=0.35 * given.age)
        finish.ledges, finish.indoors = (_EAVES_Y, _LEDGE_Y), self.cabin_light
        finish.liveries = {
            "paint": self.livery,
            "hazard": hazard(period_m=0.3),
            "deck": partial(flooring, plan=self.plan),
        }
        return finish

    def design(self, quality: float) -> tk.Design:
        works = Assembly(hulls.tooling(quality), self.finish())
        works.add_levels(self.shell)
        for socket in self.sockets:
            hulls.fit_socket(works, socket)
        for window in self.windows:
            window.fit(works)
        for fit in (self.ribs, self.beams, self.battens, self.roof_fittings):
            fit(works)
        Quarters(works, self.plan).fit(self.doors.values(), ceiling_y=self.top_y - WALL_M)
        for degrees in _WALLS_DEG:
            self.mark_wall(works, degrees)
            self.mark_slope(works, degrees)
        return works.design(edge_width_m=0.03, reach_m=0.9)

    def volume(self, tool: Tooling, inset_m: float, floor_y: float, neck_m: float) -> tk.Mesh:
        """The room and its necks as one solid, this far inside the plating's outside."""
        section = hulls.plain_section if tool.level else hulls.section
        octagon, wide, top_y = section(1.0), self.radius - inset_m, self.top_y - inset_m
        octagon = octagon / np.abs(octagon).max()
        side = [(0, floor_y), (wide, floor_y), (wide, _EAVES_Y - inset_m / 2), (self.crown * wide, top_y), (0, top_y)]
        steps = tool.rounded(side, width_m=0.08, closed=False)[1:-1].tolist()
        body = tk.upright(tk.convex(np.concatenate([tk.flat(octagon * out, y) for out, y in steps])))
        buried_m = 1.5 * WALL_M
        neck = tk.extrude(section(SKIN_M - inset_m), buried_m + neck_m).moved((0, 0, -buried_m))
        necks = (self.plan.on_wall(degrees, neck) for degrees in self.doors.values())
        return tk.union(body.moved(self.plan.middle), *necks)

    def shell(self, tool: Tooling) -> tk.Mesh:
        """It is solid at the farthest level."""
        outside = self.volume(tool, inset_m=0, floor_y=_SILL_Y, neck_m=_NECK_M - COLLAR_M / 2).painted("paint")
        if tool.level == 2:
            return outside
        hollow = self.volume(tool, inset_m=WALL_M, floor_y=DECK_Y, neck_m=_NECK_M).painted("paint")
        is_floor = hollow.centres[:, 1] < DECK_Y + 1e-3
        return pierced(tk.difference(outside, hollow.painted("deck", is_floor)), self.windows, tool)

    def ribs(self, works: Assembly) -> None:
        """One up each corner, from a foot on the seabed to the crown. Its edges are (out from the middle, y)."""
        corner, middle = self.radius * _TO_CORNER, self.plan.middle
        toe, head = corner + self.random("stance").uniform(*_STANCE_M), self.crown * corner
        out, inside = corner + _RIB_OUT_M, corner - _RIB_IN_M
        outer = [(toe, _ANKLE_Y), (out, _KNEE_Y), (out, _EAVES_Y + 0.08), (head, self.top_y + 0.14)]
        inner = [
            (head, self.top_y - _RIB_IN_M),
            (inside, _EAVES_Y - 0.14),
            (inside, _SILL_Y),
            (toe - _ANKLE_M, _ANKLE_Y),
        ]
        rib = works.tool.cheek(outer + inner, width_m=0.17, surface="frame", corner_m=0.05)
        foot = works.tool.block(at=(0, GROUND_Y + 0.06, toe - _ANKLE_M / 2), size=(0.5, 0.12, 0.62), surface="frame")
        for degrees in np.add(_WALLS_DEG, hulls.CORNER_DEG):
            works.add((rib + foot).turned(Y, degrees).moved(middle), last_lod=1)
            self.mark_rib(works, degrees, outer)

    def mark_rib(self, works: Assembly, degrees: float, edge: list[tuple[float, float]]) -> None:
        """A channel along each straight of its outer edge, which stops short of the bends."""
        turn, middle, short_m = tk.turn(Y, degrees), self.plan.middle, 0.06
        for low, high in pairwise(tk.rotate([(0, y, z) for z, y in edge], turn)):
            along = tk.unit(high - low)
            start, end = middle + low + short_m * along, middle + high - short_m * along
            works.trim("channel", start, end, np.cross(tk.rotate(X, turn), along), width_m=0.115, depth_m=0.005)

    def ring(self, tool: Tooling, corner_m: float, y: float, profile: ArrayLike, surface: str) -> tk.Mesh:
        """A level octagon, square to the walls."""
        ring = tool.frame(tk.circle(hulls.FLATS, corner_m), profile, surface)
        return tk.upright(ring.turned(Z, hulls.CORNER_DEG)).moved(self.plan.centre(y))

    def beams(self, works: Assembly) -> None:
        """Rings under the floor and the ceiling, and a tie under the floor from each wall to near the middle."""
        tool, plan, corner = works.tool, self.plan, self.radius * _TO_CORNER
        section = bar(half_width_m=0.05, back_z=-0.06, front_z=0.02)
        for share in _FLOOR_RINGS:
            works.add(self.ring(tool, share * corner, _SILL_Y, section, "frame"), last_lod=0)
        works.add(self.ring(tool, _CEILING_RING * corner, self.top_y - WALL_M, section, "frame"), last_lod=0)
        for degrees in _WALLS_DEG:
            wall = plan.spot(degrees, y=_SILL_Y, out_m=-0.1)
            hub = plan.centre(_SILL_Y) - 0.02 * plan.inward(degrees)
            works.add(tool.rod(wall, hub, radius_m=0.04, surface="frame"), last_lod=0)

    def battens(self, works: Assembly) -> None:
        """One across each slope, half way up."""
        slope = np.array([0, self.top_y - _EAVES_Y, (self.crown - 1) * self.radius])
        at, wide = slope / 2 + (0, _EAVES_Y, -0.03), (1 + self.crown) * HALF_FLAT * self.radius
        batten = works.tool.block(at, size=(0.97 * wide, 0.2, 0.12), surface="frame")
        works.add(*(self.plan.on_wall(degrees, batten) for degrees in _WALLS_DEG), last_lod=0)

    def roof_fittings(self, works: Assembly) -> None:
        """Two tall ones and a beacon, inside a rail round the crown."""
        tool, random, top = works.tool, self.random("fittings"), self.plan.centre(self.top_y)
        out_m, apart_deg, stray_deg = 1.0, 120, 30
        for number, kind in enumerate(random.permutation(list(TALL))[:2]):
            aside = tk.rotate((0, 0, out_m), tk.turn(Y, apart_deg * number + random.uniform(0, stray_deg)))
            tall_fitting(works, str(kind), top + aside, last_lod=1, scale=_FITTING_SCALE)
        works.add(fittings.beacon(tool, radius_m=0.13).placed(top, Y))
        corner, y = _TO_CORNER * self.crown * self.radius, self.top_y + 0.05
        works.add(self.ring(tool, corner, y, tk.circle(sides=4, radius=0.07), "accent"), last_lod=1)

    def mark_wall(self, works: Assembly, degrees: int) -> None:
        """A strap under the eaves, most of which is in the wall, and the trims round a window."""
        at, out = partial(self.plan.spot, degrees), tk.rotate(Z, tk.turn(Y, degrees))
        half = HALF_FLAT * self.radius - 0.2  # clear of the ribs
        to_ribs, beside_window = half + 0.15, half - 0.1

        def across(half_m: float, y: float, out_m: float = 0.0) -> tuple[tk.Array, tk.Array]:
            return at(-half_m, y, out_m), at(half_m, y, out_m)

        strap = across(to_ribs, _STRAP_Y, out_m=-0.03)
        works.beam(strap, section_m=(0.115, 0.115), up=out, last_lod=0, strip="channel")
        if degrees in self.doors.values():
            return
        works.trim("stripe", *across(to_ribs, _STRIPE_Y, out_m=-0.07), out, width_m=0.17, depth_m=0.09)
        for x in (-beside_window, beside_window):
            works.trim("rivets", at(x, _LEDGE_Y), at(x, y=_STRIPE_Y - 0.13), out, _RIVETS_M)
        notice, aside = ("access", "caution")[_WALLS_DEG.index(degrees) % 2], 0.8
        works.emblem(notice, at(aside, _EMBLEMS_Y), out, size_m=0.26)
        works.emblem("nameplate", at(-aside, _EMBLEMS_Y), out, size_m=0.32)
        works.trim("hazard", *across(half, y=_SILL_Y + 0.2), out, width_m=0.16)
        works.trim("rivets", *across(half, _RIVETS_Y), out, _RIVETS_M)
        works.trim("grille", *across(half_m=0.5, y=_GRILLE_Y), out, width_m=0.16)

    def mark_slope(self, works: Assembly, degrees: int) -> None:
        """Rivets along one slope of the roof, and its name or a service hatch."""
        (across, out), eaves = tk.rotate([X, Z], tk.turn(Y, degrees)), self.plan.spot(degrees, y=_EAVES_Y)
        up = self.plan.centre(self.top_y) + self.crown * self.radius * out - eaves
        normal, margin_m = tk.unit(np.cross(across, up)), 0.16
        for share in _RIVET_ROWS:
            row, reach = (
                eaves + share * up,
                (HALF_FLAT * self.radius * tk.mix(1, self.crown, share) - margin_m) * across,
            )
            works.trim("rivets", row - reach, row + reach, normal, width_m=0.04, depth_m=0.01)
        is_diagonal = degrees % 90 > 0
        if is_diagonal:
            label = self.parameters.label
            works.stencil(
                label, centre=eaves + 0.24 * up, outward=normal, size_m=(1.6, 0.3), up=tk.unit(up), depth_m=0.05
            )
        else:
            slope_m = float(tk.length(up))
            works.emblem("access", centre=eaves + 0.245 * up, outward=normal, size_m=0.28 * slope_m, up=up)

    def cabin_light(self, p: tk.Array) -> tk.Array:
        """Brightest under the ring of light. It reaches part way into the plating."""
        (x, y, z), within_m = (p - self.plan.middle).T, 0.06
        wall = np.interp(y, (_EAVES_Y, self.top_y), (self.radius, self.crown * self.radius)) - within_m
        is_in = (hulls.octagon_m(x, z) < wall) * (y > DECK_Y - WALL_M / 2) * (y < self.top_y - WALL_M / 2)
        brightness = 0.6 + 0.9 * tk.smoothstep(0.8 * self.radius, 0.0, np.sqrt(x * x + z * z))
        return np.asarray(is_in * brightness)

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """A dark belly, and the stripe, which far LODs show where the trim is gone."""
        stripe = tk.band(t.position[:, 1], low=_STRIPE_Y - 0.055, high=_STRIPE_Y + 0.025, texels=t)
        return dark_bellied(t, paint.layer(stripe, colour=ACCENT).tinted(0.88))
