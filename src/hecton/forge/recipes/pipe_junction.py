"""A fork in the habitat, where its pipes are shut off and metered."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, pipework, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish
from hecton.forge.recipes.workshop.hulls import COLLAR_M, DECK_THICK_M, DECK_WIDE_M, DECK_Y, SKIN_M, WALL_M, on_flat
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import X, Y, Z


class Plant(NamedTuple):
    main_y: float
    on_branch: str  # what stands there
    has_filter: bool  # a drum that hangs under the manifold


_ACCENT = "#2c7f8c"
_BRANCH_WAY = (-1, 0, 0)
_LEGS_IN_M = 0.4  # from sockets A and B

# The frames on the joints, and the bosses where they meet.
_MITRES_DEG = (135, 225)
_BOSS_M, _BOSS_SIDES = 0.44, 16
_BOSS = ((0, -0.18), (_BOSS_M, -0.18), (_BOSS_M, 0.18), (0, 0.2))  # (radius, z) in metres: a disc with a low peak

# The main, over the roof.
_MAIN_Y, _MAIN_M, _MAIN_IN_M = (
    (1.9, 2.8),
    0.2,
    0.65,
)  # the range of its height, its radius, and from a socket to its foot
_FOOT_Y, _FLANGE_Y = 1.15, 1.36  # where a pipe ends in the roof's plating, and where it is flanged
_SADDLES_Z = (-0.66, 0.66)  # from the middle
_PLANT_IN_M = 0.72  # from socket C to what stands on the branch

# The manifold, on the +X side: a header, and risers from it to the shoulder.
_HEADER_X, _HEADER_Y, _HEADER_M, _HEADER_IN_M = 1.5, -0.42, 0.14, 0.5
_BRACKET = (  # (x, y) in metres
    (1.15, _HEADER_Y - 0.08),  # in the wall
    (1.68, _HEADER_Y - 0.08),  # its tip
    (1.68, _HEADER_Y - 0.2),
    (0.8, _HEADER_Y - 0.55),  # in the bilge
)
_CARRIES = {"red": "FIRE", "hazard": "AIR", "accent": "SEA"}  # what each colour of riser is for
_RISER_M, _RISERS_IN_M = 0.09, 1.15  # a riser's radius, and from a socket to the nearest
_RISER_FOOT = ((0, 0), (0.125, 0), (0.11, 0.2), (0, 0.2))  # (radius, y) in metres: a tapered sleeve
_NECK_M, _NECK_TURN, _NECK_STEPS = 0.17, 0.75 * np.pi, 10  # the bend at its top


def _swan_neck(entry: tk.Array, outward: tk.Array) -> tk.Array:
    """A riser's path: straight up from the header, and round one even bend to meet the shoulder square."""
    angles, buried_m = np.linspace(0, _NECK_TURN, _NECK_STEPS), 0.04
    bend = _NECK_M * np.column_stack([tk.cos(angles) - 1, tk.sin(angles), 0 * angles])
    end = entry + (_HEADER_X + bend[-1, 0] - entry[0]) / outward[0] * outward
    return np.vstack([(_HEADER_X, _HEADER_Y, entry[2]), bend - bend[-1] + end, entry - buried_m * outward])


def _mitre_edge(across_m: float) -> tk.Array:
    """Half of the hull's section, as a cut at 45° shows it. It starts and ends inside a boss."""
    a, b, hub = across_m, 0.414 * across_m, 0.1
    return np.asarray(np.array([(hub, -a), (b, -a), (a, -b), (a, b), (b, a), (hub, a)]) * (np.sqrt(2), 1))


class PipeJunctionParameters(tk.Parameters):
    size: float = Field(4.0, ge=3.6, le=5.0)
    """Metres between the two sockets in line. The third is half as far from the middle."""
    paint: Colour = "#cfd0c6"
    """The plating's colour."""
    age: Share = 0.6
    """How chipped, rusty and overgrown it is."""
    label: Text = "BALLAST"
    """The stencil on the plate under the main."""


class PipeJunction(tk.Recipe[PipeJunctionParameters]):
    """A T of hull that carries flanged mains, valves and gauges. It runs along +Z, and branches toward -X."""

    name = "pipe_junction"
    family = "module"

    @property
    def middle(self) -> float:
        return self.parameters.size / 2

    @property
    def branch(self) -> tk.Marker:
        return tk.Marker.at("C", (-self.middle, 0, self.middle), _BRANCH_WAY)

    @property
    def sockets(self) -> list[tk.Marker]:
        return [*hulls.end_sockets(self.parameters.size), self.branch]

    @cached_property
    def plant(self) -> Plant:
        random = self.random("main")
        main_y, kind = random.uniform(*_MAIN_Y), random.choice(["spur", "accumulator", "stacks"])
        return Plant(float(main_y), str(kind), has_filter=bool(random.integers(2)))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def colliders(self) -> list[tk.Collider]:
        """Each arm's walls stop short of the middle, so that they leave the other arms open."""
        length, middle, short_m = self.parameters.size, self.middle, 1
        floor_at = (-middle / 2, DECK_Y - DECK_THICK_M / 2, middle)
        return [
            *hulls.walls("A", (0, 0, 0), (0, 0, middle - short_m)),
            *hulls.walls("B", (0, 0, middle + short_m), (0, 0, length)),
            *hulls.walls("C", (-short_m, 0, middle), self.branch.position),
            tk.Collider.box("Floor", floor_at, (middle, DECK_THICK_M, DECK_WIDE_M)),
            *hulls.collar_colliders(*self.sockets),
            hulls.deck_collider(length),
        ]

    def layout(self) -> tk.Layout:
        middle = self.middle
        anchors = [
            tk.Marker.at("Open", position=(0, self.plant.main_y + 0.8, middle), outward=Y, up=Z),
            tk.Marker.at("Repair", position=(1.75, -0.3, middle), outward=X),
            tk.Marker.at("Weld", position=(1.7, -0.3, 0.9), outward=X),
            tk.Marker.at("Scan", position=(1.6, 0.9, middle), outward=X),
        ]
        branch = tk.Collider.capsule("Branch", (0, 0, middle), (-middle - hulls.DIVER_M, 0, middle), hulls.DIVER_M)
        ways = [hulls.passage(self.parameters.size), branch]
        return tk.Layout(self.colliders(), anchors, self.sockets, openings=ways, fitted=110)

    def finish(self) -> Finish:
        given = self.parameters
        finish = Finish(given.paint, _ACCENT, given.age, scale_m=0.1, seed=self.key("finish"), fouling=0.5 * given.age)
        finish.ledges, finish.indoors = hulls.LEDGES, hulls.lit_bore(0, given.size)
        finish.liveries = {"paint": seams.livery(given.size)} | dict.fromkeys([*_CARRIES, "plate"], seams.faded)
        return finish

    def design(self, quality: float) -> tk.Design:
        length, works = self.parameters.size, Assembly(hulls.tooling(quality), self.finish())
        works.add_levels(self.tee)
        for socket in self.sockets:
            hulls.fit_socket(works, socket)
        hulls.fit_interior(works, hulls.END_GAP_M, length - hulls.END_GAP_M)
        seams.fit_seams(works, COLLAR_M, length - COLLAR_M)
        on_branch = {"spur": self.spur, "accumulator": self.accumulator, "stacks": self.stacks}[self.plant.on_branch]
        for fit in (self.branch_deck, self.legs, self.mitres, self.bosses, self.main, on_branch):
            fit(works)
        for fit in (self.manifold, self.header_mounts, self.filter_drum, self.sign):
            fit(works)
        return works.design(edge_width_m=0.02, reach_m=0.6)

    def tee(self, tool: Tooling) -> tk.Mesh:
        def solid(across_m: float, short_m: float) -> tk.Mesh:
            outline = hulls.section(across_m) if tool.level < 2 else hulls.plain_section(across_m)
            run = tk.extrude(outline, self.parameters.size - 2 * short_m).moved((0, 0, short_m))
            slimmer = 0.997 * outline  # so that the branch's roof and keel are not in the planes of the run's
            return tk.union(run, tk.extrude(slimmer, self.middle - short_m).placed((0, 0, self.middle), _BRANCH_WAY))

        return tk.difference(solid(SKIN_M, COLLAR_M / 2), solid(SKIN_M - WALL_M, 0.0)).painted("paint")

    def branch_deck(self, works: Assembly) -> None:
        """It is a little lower than the deck that it meets."""
        at = (-self.middle / 2 - 0.31, DECK_Y - 0.045, self.middle)
        works.add(
            works.tool.block(at, size=(self.middle - 0.66, DECK_THICK_M, DECK_WIDE_M), surface="deck"), last_lod=1
        )

    def legs(self, works: Assembly) -> None:
        spread_m = self.random("legs").uniform(1.05, 1.2)
        for z in (_LEGS_IN_M, self.parameters.size - _LEGS_IN_M):
            hulls.fit_legs(works, z, spread_m)

    def mitres(self, works: Assembly) -> None:
        """A frame through the wall on each joint."""
        outer, inner = _mitre_edge(across_m=SKIN_M + 0.14), _mitre_edge(across_m=SKIN_M - WALL_M - 0.04)
        outline, thick_m = np.concatenate([outer, inner[::-1]]), 0.2
        frame = works.tool.plate(outline, thick_m, "frame", corner_m=0.06).moved((0, 0, -thick_m / 2))
        works.add(*(frame.turned(Y, degrees).moved((0, 0, self.middle)) for degrees in _MITRES_DEG), last_lod=1)

    def bosses(self, works: Assembly) -> None:
        """The two frames meet in a forging, above and below."""
        boss = works.tool.lathe(_BOSS, "frame", _BOSS_SIDES, bevel_m=0.03)
        bolts = fittings.bolt_ring(count=8, circle_m=0.33, radius_m=0.04, z=0.185)
        rim = band_round(tk.circle(_BOSS_SIDES, _BOSS_M), first=(0, 0.15), second=(0, 0.02))
        works.add(on_flat(boss + bolts, hulls.ROOF_DEG, self.middle), last_lod=1)
        works.add(on_flat(boss, hulls.KEEL_DEG, self.middle), last_lod=0)
        works.ribbon("channel", on_flat(rim, hulls.ROOF_DEG, self.middle))

    def main(self, works: Assembly) -> None:
        """The big pipe that arches over the roof, with a valve between two saddles."""
        tool, middle, y = works.tool, self.middle, self.plant.main_y
        near, far = _MAIN_IN_M, self.parameters.size - _MAIN_IN_M
        corners = [(0, _FOOT_Y, near), (0, y, near), (0, y, far), (0, _FOOT_Y, far)]
        works.add(tool.bent(corners, _MAIN_M, bend_m=0.36, surface="accent", steps=4))
        works.add(pipework.valve(tool, _MAIN_M).placed((0, y, middle), Y, Z))
        works.add(*(fittings.flange(tool, _MAIN_M).placed((0, _FLANGE_Y, z), Y) for z in (near, far)), last_lod=1)
        foot_x, head_x, thick_m = 0.36, 0.15, 0.08
        outline = [(-foot_x, _FOOT_Y), (foot_x, _FOOT_Y), (head_x, y), (-head_x, y)]
        saddle = tool.plate(outline, thick_m, "frame", corner_m=0.04)
        works.add(*(saddle.moved((0, 0, middle + z - thick_m / 2)) for z in _SADDLES_Z), last_lod=1)

    def spur(self, works: Assembly) -> None:
        """From the main, down into the branch."""
        (x, y, z), radius_m = (_PLANT_IN_M - self.middle, self.plant.main_y, self.middle), 0.16
        corners = [(0, y, z), (x, y, z), (x, _FOOT_Y, z)]
        works.add(works.tool.bent(corners, radius_m, bend_m=0.3, surface="accent", steps=4))
        works.add(fittings.flange(works.tool, radius_m).placed((x, _FLANGE_Y, z), Y), last_lod=1)

    def accumulator(self, works: Assembly) -> None:
        """A bottle on the branch, which steadies the main's pressure. It is as tall as the main needs."""
        x, y, z = _PLANT_IN_M - self.middle, self.plant.main_y, self.middle
        tall_m, stoutest_m = y - 0.4, 0.48
        bottle = fittings.flask(works.tool, min(stoutest_m, tall_m / 4), tall_m, "hazard")
        works.add(bottle.placed(at=(x, 0.92 + y / 2, z), outward=Y))
        works.add(works.tool.rod((x, y, z), (0, y, z), radius_m=0.08, surface="steel"), last_lod=1)

    def stacks(self, works: Assembly) -> None:
        """A tall vent and a short one, on the branch."""
        x, y, half_apart_m = _PLANT_IN_M - self.middle, self.plant.main_y, 0.27
        tall_m, short_m = y - 0.4, y - 1.0
        for offset, height_m in ((-half_apart_m, tall_m), (half_apart_m, short_m)):
            stack = pipework.stack(works.tool, radius_m=0.15, height_m=height_m, surface="red")
            works.add(stack.placed((x, SKIN_M, self.middle + offset), Y))

    def manifold(self, works: Assembly) -> None:
        """A header with two risers or three. One in the middle is the bypass, which is never shut."""
        middle, random = self.middle, self.random("manifold")
        wall_x, near, far = 1.1, _HEADER_IN_M, self.parameters.size - _HEADER_IN_M
        route = [(wall_x, near), (_HEADER_X, near), (_HEADER_X, far), (wall_x, far)]
        works.add(works.tool.bent([(x, _HEADER_Y, z) for x, z in route], _HEADER_M, bend_m=0.17, surface="steel"))
        risers = int(random.integers(2, 4))
        for place in np.linspace(-1, 1, risers):
            z, entry_y = middle + place * (middle - _RISERS_IN_M), random.uniform(0.78, 1.05) - 0.1
            self.riser(works, z, entry_y, surface=str(random.choice(list(_CARRIES))))
            if place:
                self.shut_off(works, z)
        for name, side in (("nameplate", -1), ("caution", 1)):
            works.emblem(name, centre=(SKIN_M, 0.14, middle + side * 0.42), outward=X, size_m=0.3)

    def riser(self, works: Assembly, z: float, entry_y: float, surface: str) -> None:
        """From the header into the shoulder, with a clamp where its bend starts, and the name of what it carries."""
        entry, outward = np.array([np.sqrt(2) * SKIN_M - entry_y, entry_y, z]), tk.unit((1, 1, 0))
        path = _swan_neck(entry, outward)
        works.add(tk.sweep(path, _RISER_M, sides=12).painted(surface))
        works.add(works.tool.lathe(_RISER_FOOT, "frame").placed((_HEADER_X, _HEADER_Y, z), Y), last_lod=0)
        pipework.fit_entry(works, entry, outward, _RISER_M)
        before, joint, after = path[1:4]
        pipework.fit_coupling(works, joint, after - before, radius_m=0.108, length_m=0.08)
        name_at = (_HEADER_X + _RISER_M, 0.78, z)
        works.stencil(_CARRIES[surface], name_at, X, size_m=(0.2, 0.055), up=Z, depth_m=0.03)

    def shut_off(self, works: Assembly, z: float) -> None:
        """A riser's valve, and the gauge over it."""
        valve, gauge = pipework.valve(works.tool, _RISER_M), fittings.gauge(works.tool, radius_m=0.15)
        works.add(valve.placed(at=(_HEADER_X, 0.08, z), outward=X), last_lod=1)
        works.add(gauge.placed(at=(_HEADER_X + 0.07, 0.56, z), outward=X), last_lod=0)

    def header_mounts(self, works: Assembly) -> None:
        """The entries at its ends, and the brackets under it."""
        middle, thick_m = self.middle, 0.08
        bracket = works.tool.plate(_BRACKET, thick_m, surface="frame", corner_m=0.04)
        for side in (-1, 1):
            at = (SKIN_M, _HEADER_Y + 0.02, middle + side * (middle - _HEADER_IN_M))
            pipework.fit_entry(works, at, X, pipe_m=0.8 * _HEADER_M)
            works.add(bracket.moved((0, 0, middle + side * 0.4 - thick_m / 2)), last_lod=0)

    def filter_drum(self, works: Assembly) -> None:
        if self.plant.has_filter:
            drum = fittings.flask(works.tool, radius_m=0.5, length_m=self.parameters.size - 1.3)
            works.add(drum.moved((1.42, -1.15, self.middle)))

    def sign(self, works: Assembly) -> None:
        """The name, on a plate that leans back under a hooded strip light."""
        tool, at, outward = works.tool, (0.33, 1.55, self.middle), (1, 0.25, 0)
        plate_from, hood_from = (-0.04, 0, 0), (-0.03, 0.215, 0)
        light_from = (-0.06, 0.17, 0)
        plate = fittings.label_plate(tool, width_m=1.56, height_m=0.3)
        works.add(plate.placed(np.add(at, plate_from), outward), last_lod=1)
        works.add(tool.block(np.add(at, hood_from), size=(0.2, 0.06, 1.0), surface="frame"), last_lod=0)
        works.add(tk.box(size=(0.05, 0.04, 0.9)).moved(np.add(at, light_from)).painted("charge"))
        works.stencil(self.parameters.label, at, outward, size_m=(1.2, 0.18), depth_m=0.05)
