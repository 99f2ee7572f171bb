"""A fork in the habitat, where its pipes are shut off and metered."""

from functools import cached_property

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls, seams
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import Finish
from hecton.forge.recipes.workshop.hulls import COLLAR_M, SKIN_M, WALL_M
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.toolkit import X, Y, Z

ACCENT = "#2c7f8c"
_CARRIES = {"red": "FIRE", "hazard": "AIR", "accent": "SEA"}
"""What each colour of riser is for."""
_NECK_M, _NECK_STEPS = 0.17, 10
_CLAMP = ((0, -0.04), (0.108, -0.04), (0.108, 0.04), (0, 0.04))


def _swan_neck(x: float, foot_y: float, entry: tk.Array, outward: tk.Array) -> tk.Array:
    """A riser's path: straight up, and round one even bend to meet the shoulder square."""
    angles = np.linspace(0, 0.75 * np.pi, _NECK_STEPS)
    bend = _NECK_M * np.column_stack([tk.cos(angles) - 1, tk.sin(angles), 0 * angles])
    end = entry + (x + bend[-1, 0] - entry[0]) / outward[0] * outward
    return np.vstack([(x, foot_y, entry[2]), bend - bend[-1] + end, entry - 0.04 * outward])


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
        return tk.Marker.at("C", (-self.middle, 0, self.middle), (-1, 0, 0))

    @cached_property
    def plant(self) -> tuple[float, str, bool]:
        """The main's height, what stands on the branch, and whether a filter drum hangs under the manifold."""
        random = self.random("main")
        height, kind = random.uniform(1.9, 2.8), random.choice(["spur", "accumulator", "stacks"])
        return float(height), str(kind), bool(random.integers(2))

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        length, middle = self.parameters.size, self.middle
        main_y = self.plant[0]
        near, far, centre = (0, 0, middle - 1), (0, 0, middle + 1), (0, 0, middle)
        colliders = hulls.walls("A", (0, 0, 0), near) + hulls.walls("B", far, (0, 0, length))
        colliders += hulls.walls("C", (-1, 0, middle), self.branch.position)
        colliders += [
            tk.Collider.box("Floor", (-middle / 2, hulls.DECK_Y - 0.04, middle), (middle, 0.08, 1.3)),
            *hulls.collar_colliders(*hulls.end_sockets(length), self.branch),
            hulls.deck_collider(length),
        ]
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Open", (0, main_y + 0.8, middle), Y, Z),
                tk.Marker.at("Repair", (1.75, -0.3, middle), X),
                tk.Marker.at("Weld", (1.7, -0.3, 0.9), X),
                tk.Marker.at("Scan", (1.6, 0.9, middle), X),
            ],
            sockets=[*hulls.end_sockets(length), self.branch],
            openings=[
                hulls.passage(length),
                tk.Collider.capsule("Branch", centre, (-middle - 0.5, 0, middle), hulls.DIVER_M),
            ],
            fitted=110,
        )

    def design(self, quality: float) -> tk.Design:
        given, length = self.parameters, self.parameters.size
        finish = Finish(given.paint, ACCENT, given.age, 0.1, self.key("finish"), 0.5 * given.age, hulls.LEDGES)
        finish.liveries = {"paint": seams.livery(length)} | dict.fromkeys([*_CARRIES, "plate"], seams.faded)
        finish.indoors = hulls.lit_bore(0, length)
        works = Assembly(hulls.tooling(quality), finish)
        works.add_levels(self.tee)
        for socket in (*hulls.end_sockets(length), self.branch):
            hulls.fit_socket(works, socket)
        hulls.fit_interior(works, 0.003, length - 0.003)
        seams.fit_seams(works, COLLAR_M, length - COLLAR_M)
        works.add(
            works.tool.block(
                (-self.middle / 2 - 0.31, hulls.DECK_Y - 0.045, self.middle), (self.middle - 0.66, 0.08, 1.3), "deck"
            ),
            last_lod=1,
        )
        for z in (0.4, length - 0.4):
            hulls.fit_legs(works, z, self.random("legs").uniform(1.05, 1.2))
        for fit in (self.mitres, self.main, self.branch_plant, self.manifold):
            fit(works)
        return works.design(0.02, 0.6)

    def tee(self, tool: Tooling) -> tk.Mesh:
        def solid(across_m: float, short_m: float) -> tk.Mesh:
            outline = (
                hulls.section(across_m) if tool.level < 2 else hulls.section(across_m).reshape(8, 2, 2).mean(axis=1)
            )
            run = tk.extrude(outline, self.parameters.size - 2 * short_m).moved((0, 0, short_m))
            return tk.union(
                run, tk.extrude(0.997 * outline, self.middle - short_m).placed((0, 0, self.middle), (-1, 0, 0))
            )

        return tk.difference(solid(SKIN_M, COLLAR_M / 2), solid(SKIN_M - WALL_M, 0.0)).painted("paint")

    def mitres(self, works: Assembly) -> None:
        """A frame through the wall on each joint. The two meet in a forged boss, above and below."""
        tool, halves = works.tool, []
        for across in (SKIN_M + 0.14, SKIN_M - WALL_M - 0.04):
            a, b = across, 0.414 * across
            halves.append(np.array([(0.1, -a), (b, -a), (a, -b), (a, b), (b, a), (0.1, a)]) * (np.sqrt(2), 1))
        frame = tool.plate(np.concatenate([halves[0], halves[1][::-1]]), 0.2, "frame", 0.06).moved((0, 0, -0.1))
        works.add(*(frame.turned(Y, turn).moved((0, 0, self.middle)) for turn in (135, 225)), last_lod=1)
        boss = tool.lathe([(0, -0.18), (0.44, -0.18), (0.44, 0.18), (0, 0.2)], "frame", 16, 0.03)
        works.add(hulls.on_flat(boss + fittings.bolt_ring(8, 0.33, 0.04, 0.185), 90, self.middle), last_lod=1)
        works.add(hulls.on_flat(boss, 270, self.middle), last_lod=0)
        works.ribbon("channel", hulls.on_flat(band_round(tk.circle(16, 0.44), (0, 0.15), (0, 0.02)), 90, self.middle))

    def branch_plant(self, works: Assembly) -> None:
        """A spur off the main, an accumulator that steadies its pressure, or a pair of vents."""
        tool, (y, kind, _), x, z = works.tool, self.plant, 0.72 - self.middle, self.middle
        if kind == "spur":
            works.add(tool.bent([(0, y, z), (x, y, z), (x, 1.15, z)], 0.16, 0.3, "accent", 4))
            works.add(fittings.flange(tool, 0.16).placed((x, 1.36, z), Y), last_lod=1)
        elif kind == "accumulator":
            works.add(fittings.flask(tool, min(0.48, y / 4 - 0.1), y - 0.4, "hazard").placed((x, 0.92 + y / 2, z), Y))
            works.add(tool.rod((x, y, z), (0, y, z), 0.08, "steel"), last_lod=1)
        else:
            for offset, height in ((-0.27, y - 0.4), (0.27, y - 1.0)):
                works.add(fittings.stack(tool, 0.15, height, "red").placed((x, SKIN_M, z + offset), Y))

    def main(self, works: Assembly) -> None:
        """The big pipe that arches over the roof."""
        tool, length, middle = works.tool, self.parameters.size, self.middle
        y, bore = self.plant[0], 0.2
        works.add(
            tool.bent(
                [(0, 1.15, 0.65), (0, y, 0.65), (0, y, length - 0.65), (0, 1.15, length - 0.65)],
                bore,
                0.36,
                "accent",
                4,
            )
        )
        works.add(fittings.valve(tool, bore).placed((0, y, middle), Y, Z))
        works.add(*(fittings.flange(tool, bore).placed((0, 1.36, z), Y) for z in (0.65, length - 0.65)), last_lod=1)
        saddle = tool.plate([(-0.36, 1.15), (0.36, 1.15), (0.15, y), (-0.15, y)], 0.08, "frame", 0.04)
        works.add(*(saddle.moved((0, 0, middle + dz - 0.04)) for dz in (-0.66, 0.66)), last_lod=1)

    def coupling(self, works: Assembly, at: tk.Array, along: tk.Array) -> None:
        """A bolted clamp, which joins a riser to its bend."""
        works.add(works.tool.lathe(_CLAMP, "frame", 16).placed(at, along), last_lod=0)
        (radius_m, back_m), (_, front_m) = _CLAMP[1:3]
        works.ribbon("channel", band_round(tk.circle(16, radius_m), (0, front_m), (0, back_m)).placed(at, along))

    def manifold(self, works: Assembly) -> None:
        """A header on brackets, with a valved, gauged riser for each line."""
        tool, length, middle, random = works.tool, self.parameters.size, self.middle, self.random("manifold")
        x, y, bore = 1.5, -0.42, 0.14
        works.add(
            tool.bent([(1.1, y, 0.5), (x, y, 0.5), (x, y, length - 0.5), (1.1, y, length - 0.5)], bore, 0.17, "steel")
        )
        count = int(random.integers(2, 4))
        for place in np.linspace(-1, 1, count):
            z = middle + place * (middle - 1.15)
            rise, surface = random.uniform(0.78, 1.05) - 0.1, str(random.choice(list(_CARRIES)))
            entry, outward = np.array([np.sqrt(2) * SKIN_M - rise, rise, z]), tk.unit((1, 1, 0))
            path = _swan_neck(x, y, entry, outward)
            works.add(tk.sweep(path, 0.09, 12).painted(surface))
            collar = tool.lathe([(0, 0), (0.125, 0), (0.11, 0.2), (0, 0.2)], "frame")
            works.add(collar.placed((x, y, z), Y), last_lod=0)
            seams.fit_entry(works, entry, outward, 0.09)
            self.coupling(works, path[2], path[3] - path[1])
            works.stencil(_CARRIES[surface], (x + 0.09, 0.78, z), X, (0.2, 0.055), up=Z, depth_m=0.03)
            if place:  # one in the middle is the bypass, which is never shut
                works.add(fittings.valve(tool, 0.09).placed((x, 0.08, z), X), last_lod=1)
                works.add(fittings.gauge(tool, 0.15).placed((x + 0.07, 0.56, z), X), last_lod=0)
        for number, name in enumerate(("nameplate", "caution")):
            works.emblem(name, (SKIN_M, 0.14, middle + (2 * number - 1) * 0.42), X, 0.3)
        bracket = tool.plate(
            [(1.15, y - 0.08), (1.68, y - 0.08), (1.68, y - 0.2), (0.8, y - 0.55)], 0.08, "frame", 0.04
        )
        for side in (-1, 1):
            seams.fit_entry(works, (SKIN_M, y + 0.02, middle + side * (middle - 0.5)), X, 0.8 * bore)
            works.add(bracket.moved((0, 0, middle + side * 0.4)), last_lod=0)
        if self.plant[2]:
            works.add(fittings.flask(tool, 0.5, length - 1.3).moved((1.42, -1.15, middle)))
        at = (0.33, 1.55, middle)
        works.add(fittings.label_plate(tool, 1.56, 0.3).placed(np.add(at, (-0.04, 0, 0)), (1, 0.25, 0)), last_lod=1)
        hood = tool.block(np.add(at, (-0.03, 0.215, 0)), (0.2, 0.06, 1.0), "frame")
        works.add(hood, last_lod=0)
        works.add(tk.box((0.05, 0.04, 0.9)).moved(np.add(at, (-0.06, 0.17, 0))).painted("charge"))
        works.stencil(self.parameters.label, at, (1, 0.25, 0), (1.2, 0.18), depth_m=0.05)
