"""The capsule that brings the diver down, and is home afterwards."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly, Colour, Share, Text
from hecton.forge.recipes.workshop.finishes import CHALK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.recipes.workshop.windows import Porthole
from hecton.forge.toolkit import X, Y, Z

WELL_Y, HATCH_Y, HATCH_M, FLOAT_M = -1.05, 1.12, 0.58, 0.4
_RIBS_DEG = (34, 116, 154, 206, 244, 326)
_KNUCKLE_ROWS_DEG = (np.linspace(37, 113, 5), np.linspace(119, 151, 3))
"""The rivets between one rib and the next, in lengths short enough to lie on the curve."""
_JOINTS_DEG = (("seam", 74), ("rivets", 72), ("rivets", 39))
_LINING_M = 0.09
"""From the skin to where the cabin's light begins."""


class DropPodParameters(tk.Parameters):
    size: float = Field(5.0, ge=4.8, le=6.0)
    """Metres across the floats. The hatch and the socket keep their sizes."""
    paint: Colour = "#dcdad0"
    """The hull's colour."""
    age: Share = 0.55
    """How chipped and rusty it is."""
    damage: Share = 0.6
    """How far up the hull the scorching reaches."""
    label: Text = "POD 04"
    """The stencil on each side."""


class DropPod(tk.Recipe[DropPodParameters]):
    """A scorched capsule on floats, with a hatch toward +Z and an open well below. The origin is at the waterline."""

    name = "drop_pod"
    family = "module"

    @cached_property
    def shape(self) -> tuple[float, float, float]:
        """The widest radius, and the shoulder's radius and height."""
        random, radius = self.random("shape"), self.parameters.size / 2 - 0.68
        return radius, radius * float(random.uniform(0.58, 0.76)), float(random.uniform(2.4, 2.9))

    def radius_at(self, y: ArrayLike) -> tk.Array:
        radius, shoulder, top = self.shape
        return np.asarray(np.interp(np.asarray(y), (0.35, 1.3, top), (radius, 0.93 * radius, shoulder)))

    def spot(self, degrees: float, y: float) -> tuple[tk.Array, tk.Array]:
        """A point on the hull, round from +Z toward +X, and the way out there."""
        turn, lean = tk.turn(Y, degrees), (self.radius_at(y - 0.1) - self.radius_at(y + 0.1)) / 0.2
        return tk.rotate((0, y, float(self.radius_at(y))), turn), tk.rotate(tk.unit((0, float(lean), 1)), turn)

    @property
    def sill(self) -> tk.Array:
        return np.array([0, HATCH_Y, self.shape[0] + 0.06])

    @property
    def well(self) -> tk.Marker:
        return tk.Marker.at("Well", (0, WELL_Y, 0), (0, -1, 0), Z)

    def declare(self) -> tk.Declaration:
        return tk.Declaration("module", self.parameters.size, bevel="structure")

    def layout(self) -> tk.Layout:
        radius, box, sill = self.shape[0], tk.Collider.box, self.sill
        colliders = hulls.walls("Well", (0, WELL_Y, 0), (0, -0.3, 0)) + hulls.collar_colliders(self.well)
        for side in range(1, 8):
            ends = [tk.rotate((x, 0, radius + 0.2), tk.turn(Y, 45 * side)) for x in (-0.5, 0.5)]
            colliders.append(tk.Collider.capsule(f"Float{side}", ends[0], ends[1], FLOAT_M))
        colliders.append(box("Door", sill + np.array([0, 0, 0.06]), (1.25, 1.25, 0.14), parent="Door"))
        return tk.Layout(
            colliders,
            anchors=[
                tk.Marker.at("Open", sill + np.array([0, 0, 0.25]), parent="Door"),
                tk.Marker.at("Repair", *self.spot(180, 1.0)),
                tk.Marker.at("Weld", *self.spot(135, 0.9)),
                tk.Marker.at("Scan", *self.spot(90, 1.0)),
                tk.Marker.at("Loot", (0, 0.9, 0.55 - radius)),
            ],
            sockets=[self.well],
            joints=[tk.hinge("Door", sill + np.array([-0.76, 0, 0.07]), (0, -1, 0), (0, 110))],
            openings=[
                tk.Collider.capsule("Well", (0, WELL_Y - 0.5, 0), (0, HATCH_Y, 0), hulls.DIVER_M),
                tk.Collider.capsule("Hatch", (0, HATCH_Y, 0), sill + Z, hulls.DIVER_M),
            ],
            fitted=180,
        )

    def design(self, quality: float) -> tk.Design:
        given = self.parameters
        finish = Finish(given.paint, "#dd6016", given.age, 0.11, self.key("finish"), ledges=(1.3, self.shape[2]))
        finish.liveries = {"paint": self.livery, "frame": self.scorched}
        finish.indoors = self.cabin_light
        works = Assembly(hulls.tooling(quality), finish)
        works.add_levels(self.capsule)
        hulls.fit_socket(works, self.well, bolted=False)
        for fit in (self.hatch, self.floats, self.sides, self.markings, self.crown, self.rigging):
            fit(works)
        return works.design(0.025, 0.6, fabric=tk.Surface(self.paint_float), solar=tk.Surface(self.paint_cells))

    def capsule(self, tool: Tooling) -> tk.Mesh:
        radius, shoulder, top = self.shape
        outer = [(1.3, WELL_Y + 0.1), (radius, -0.35), (radius, 0.35), (0.93 * radius, 1.3), (shoulder, top)]
        inner = [(shoulder - 0.12, top - 0.05), (0.93 * radius - 0.14, 1.3), (radius - 0.14, -0.1), (1.14, -0.3)]
        profile = [(0, top + 0.3), *outer[::-1], (1.14, WELL_Y + 0.1), *inner[::-1], (0, top + 0.1)]
        if tool.level == 2:
            return tk.upright(tool.lathe([profile[n] for n in (0, 1, 3, 4, 5, 6, 8, 11)], "paint", 32))
        eased = np.array([0, 0.2, 0, 0, 0.1, 0, 0.05, 0.05, 0, 0, 0, 0]) * (tool.level == 0)
        shell = tk.upright(tool.lathe(tk.fillet(profile, eased, 3, False), "paint", (48, 32)[tool.level]))
        doorway = tool.lathe([(0, -1), (0.62, -1), (0.62, 1), (0, 1)], "paint", 24).moved(self.sill)
        return tk.difference(shell, doorway, *(port.cutter() for port in self.ports))

    @property
    def ports(self) -> list[Porthole]:
        return [Porthole(0.2, 0.16, *self.spot(side * 56, 1.72), 0.05) for side in (-1, 1)]

    def cabin_light(self, p: tk.Array) -> tk.Array:
        """It fades down the well."""
        x, y, z = p.T
        is_in = (x * x + z * z < np.square(self.radius_at(y) - _LINING_M)) * (y < self.shape[2] - 0.1)
        return np.asarray(is_in * tk.smoothstep(-0.2, 0.6, y))

    def hatch(self, works: Assembly) -> None:
        tool, sill = works.tool, self.sill
        trunk = [(HATCH_M, 0), (0.8, 0), (0.8, -0.12), (0.72, -0.16), (0.72, -0.72), (HATCH_M, -0.72)]
        ring = tool.lathe(tk.fillet(trunk, (0, 0.025, 0, 0, 0, 0), 1), "frame", 36, ring=True)
        works.ribbon("hazard", band_round(tk.circle(36), (-0.34, 0), (-0.225, 0)).moved(sill))
        works.ribbon("channel", band_round(tk.circle(36), (-0.2, -0.025), (-0.2, -0.115)).moved(sill))
        works.add(ring.moved(sill), fittings.gasket_lip(tool, tk.circle(28, 0.62), 0.04).moved(sill))
        leaf = [(0, 0.01), (0.65, 0.01), (0.65, 0.09), (0.55, 0.1), (0.48, 0.16), (0, 0.21)]
        port = Porthole(0.115, 0.17, np.add(sill, (0, 0.24, 0.18)), Z, 0.035)
        works.add(tk.difference(tool.lathe(leaf, "accent", 28, 0.02).moved(sill), port.cutter()), hinge="Door")
        port.fit(works, "Door")
        works.emblem("caution", np.add(sill, (0.32, 0.02, 0.18)), Z, 0.15, depth_m=0.03)
        pieces = [fittings.handwheel(tool, 0.19, 4, "steel").moved((0, -0.2, 0.18))]
        pieces += [tk.ring_of(fittings.dog(tool, 0.2).moved((0, 0, 0.08)), 4, 0.58, 45)]
        pieces += [tool.block((-0.55, y, 0.12), (0.46, 0.09, 0.09), "frame") for y in (-0.14, 0.14)]
        works.add(tk.join(pieces).moved(sill), hinge="Door")
        works.add(fittings.hinge(tool, 0.5, 0.07).moved(sill + np.array([-0.76, 0, 0.07])), last_lod=1)
        step = self.shape[0] + 0.28
        works.add(tool.block((0, 0.22, step - 0.05), (1.2, 0.09, 0.62), "deck"))
        rail = [(0.3, 0.2, step + 0.1), (0.3, 0.42, step + 0.16), (0.3, 0.3, step + 0.36), (0.3, -0.95, step + 0.3)]
        rungs = [tool.rod((-0.3, y, step + 0.33), (0.3, y, step + 0.33), 0.025, "steel") for y in (-0.1, -0.42, -0.74)]
        works.add(tk.mirrored(tool.bent(rail, 0.032, 0.1, "accent", 2)), *rungs, last_lod=1)

    def floats(self, works: Assembly) -> None:
        reach, random = self.shape[0] + 0.28, self.random("floats")
        shares = np.array([0, 0.02, 0.08, 0.17, 0.25, 0.33, 0.5, 0.67, 0.75, 0.83, 0.92, 0.98, 1])
        girths = np.array([0, 0.45, 0.82, 1.0, 0.93, 1.01, 1.04, 1.01, 0.93, 1.0, 0.82, 0.45, 0])
        count = int(random.integers(3, 7))
        arc, soft = 324 / count, random.integers(2 * count)
        along = np.interp(np.linspace(0, 12, 25 if count == 3 else 13), np.arange(13), shares)
        for number in range(count):
            angles = np.radians(19 + arc * number + (arc - 2) * along)
            path = np.column_stack([tk.sin(angles), 0 * angles, tk.cos(angles)]) * reach
            girth = FLOAT_M * random.uniform(0.92, 1.05) * tk.spline(girths, len(along))
            bag = tk.sweep(path, girth, 14).painted("fabric")
            works.add(bag.scaled((1, 0.62, 1)).moved((0, -0.04, 0)) if number == soft else bag)
            middle = tk.rotate((0, 0.13, reach + 0.38), tk.turn(Y, 19 + arc * (number + 0.5)))
            outward = tk.unit(middle * (1, 0, 1)) + np.multiply(Y, 0.3)
            works.stencil(f"FLOAT {number + 1}", middle, outward, (0.42, 0.08), depth_m=0.1)
            for share in shares[[4, 8]]:
                turn = tk.turn(Y, 19 + arc * number + (arc - 2) * share)
                lug = tk.box((0.14, 0.22, 0.34)).moved((0, 0.27, reach - 0.22)).painted("frame")
                works.add(lug.rotated(turn), last_lod=0)

    def sides(self, works: Assembly) -> None:
        tool, (radius, shoulder, top) = works.tool, self.shape
        spine = [(radius, 0.3), (0.93 * radius, 1.3), (shoulder, top), (0.55 * shoulder, top + 0.14)]
        outline = np.concatenate(
            [np.add(spine, [(0.1, 0), (0.1, 0.02), (0.09, 0.09), (0, 0.1)]), np.add(spine, -0.04)[::-1]]
        )
        rib = replace(tool, bevel_m=0.018).cheek(outline, 0.13, "frame", 0.05)
        works.add(*(rib.turned(Y, degrees) for degrees in _RIBS_DEG), last_lod=1)
        for degrees, (low, high) in product(_RIBS_DEG, pairwise(outline[:3])):
            a, b = tk.rotate([(0, y, z) for z, y in tk.mix(low, high, np.array([[0.04], [0.96]]))], tk.turn(Y, degrees))
            works.trim("channel", a, b, self.spot(degrees, (a + b)[1] / 2)[1], 0.1, 0.03)
        for port in self.ports:
            port.fit(works)
        strake = tool.frame(tk.circle(48, radius), [(-0.02, -0.1), (0.07, -0.05), (0.07, 0.05), (-0.02, 0.1)], "frame")
        works.add(tk.upright(strake).moved((0, 0.36, 0)), last_lod=0)
        for side in (-1, 1):
            works.add(fittings.vent(tool, 0.5, 0.36).placed(*self.spot(side * 94, 0.9)), last_lod=0)
            at, outward = self.spot(side * 22, top - 0.2)
            works.add(fittings.lamp(tool, 0.16).placed(at + 0.12 * outward, (0.3 * side, -0.15, 1)))
            at, outward = self.spot(side * 92, 1.72)
            works.stencil(self.parameters.label, at, outward, (0.95, 0.3), depth_m=0.25)
            at, outward = self.spot(side * 135, 1.8)
            works.add(fittings.grab_rail(tool, 0.4, 0.022, "accent").placed(at, outward), last_lod=0)
        at, outward = self.spot(0, top - 0.28)
        works.flood(at + 0.4 * outward, (0, -0.5, 1))
        works.stencil("RESCUE", at, outward, (0.55, 0.12), CHALK, depth_m=0.15)
        works.add(fittings.patch(tool, 0.42, 0.5).turned(Z, 6).placed(*self.spot(135, 0.9)), last_lod=0)
        for degrees in (171, 189):
            at, outward = self.spot(degrees, 0.98)
            works.add(fittings.flask(tool, 0.2, 1.15).placed(at + 0.16 * outward, Y))
        works.add(tool.block((0, 0.4, 0.42 - radius), (1.0, 1.0, 0.4), "accent"), last_lod=0)

    def markings(self, works: Assembly) -> None:
        """Rivets round the knuckle and up the joints between plates, and what a rescuer is to read."""
        for side in (-1, 1):
            for first, last in (pair for row in _KNUCKLE_ROWS_DEG for pair in pairwise(row)):
                (a, _), (b, _) = self.spot(side * first, 1.36), self.spot(side * last, 1.36)
                works.trim("rivets", a, b, self.spot(side * (first + last) / 2, 1.4)[1], 0.04, 0.04)
            for strip, degrees in _JOINTS_DEG:
                (a, _), (b, outward) = (self.spot(side * degrees, y) for y in (1.42, self.shape[2] - 0.2))
                works.trim(strip, a, b, outward, 0.036, 0.03)
            works.emblem("access", *self.spot(side * 62, 0.98), 0.42, depth_m=0.04)
            works.emblem("nameplate", *self.spot(side * 44, 1.08), 0.26, depth_m=0.03)

    def crown(self, works: Assembly) -> None:
        tool, (_, shoulder, top), random = works.tool, self.shape, self.random("crown")
        wide, tall = random.uniform(0.5, 0.72), random.uniform(0.2, 0.75)
        can = [(0, 0), (wide, 0), (wide, tall), (wide + 0.06, tall + 0.02), (wide + 0.06, tall + 0.12)]
        lid = tool.lathe([*can, (0.6 * wide, tall + 0.2), (0, tall + 0.22)], "frame", 28, 0.025)
        lid = lid.painted("accent", lid.centres[:, 2] > tall + 0.01)
        lid += fittings.bolt_ring(8, wide - 0.04, 0.04, tall + 0.14) + fittings.beacon(tool, 0.11).moved(
            (0, 0, tall + 0.24)
        )
        works.add(tk.upright(lid).moved((0, top + 0.08, 0)))
        turn, height = tk.turn(Y, random.uniform(110, 250)), random.uniform(1.0, 1.5)
        whip = [(0, 0), (0.07, 0), (0.06, 0.3), (0.022, 0.36), (0.014, height), (0, height)]
        works.add(tk.upright(tool.lathe(whip, "steel")).moved(tk.rotate((0, top, 0.75 * shoulder), turn)), last_lod=1)

    def rigging(self, works: Assembly) -> None:
        """What it put out after it landed: solar wings, a dish, or the air brakes that slowed it."""
        tool, (_, shoulder, top), random = works.tool, self.shape, self.random("rigging")
        kind, root = random.choice(["wings", "dish", "brakes"]), np.array([0.85 * shoulder, top + 0.04, 0])
        if kind == "wings":
            cells = tool.block((0.85, 0.03, 0), (1.2, 0.05, 0.85), "solar")
            wing = cells.tagged(face=cells.positions[:, ::2]) + tool.block((0.6, -0.03, 0), (1.4, 0.09, 0.12), "frame")
            works.add(*(wing.turned(Z, random.uniform(12, 42)).moved(root).scaled((x, 1, 1)) for x in (-1, 1)))
        elif kind == "dish":
            bowl = [(0, -0.06), (0.3, -0.01), (0.56, 0.15), (0.55, 0.19), (0.3, 0.05), (0.04, 0), (0.02, 0.4)]
            head, side = root + np.array([0.45, 0.75, 0]), random.choice([-1, 1])
            dish = tool.lathe([*bowl, (0.06, 0.42), (0, 0.5)], "plate", 24).placed(head, (0.6, 0.6, 0.6))
            arm = tool.bent([root - Y * np.array(0.1), head - Y * np.array(0.45), head], 0.05, 0.15, "frame")
            works.add((dish + arm).scaled((side, 1, 1)))
        else:
            outline = [(-0.2, -0.1), (0.2, -0.1), (0.4, 0.7), (0.26, 0.95), (-0.26, 0.95), (-0.4, 0.7)]
            petal = tool.plate(outline, 0.06, "accent", 0.06) + tool.block((0, 0.32, 0), (0.1, 0.9, 0.16), "frame")
            for degrees in (70, 180, 290):
                works.add(petal.turned(X, random.uniform(35, 65)).moved(root[::-1]).turned(Y, degrees))

    def livery(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        (x, y, z), top = t.position.T, self.shape[2]
        around = tk.atan2(x, z) * (6 / np.pi)
        paint = paint.layer(tk.band(y, top - 0.42, top - 0.1, t) + tk.band(y, 0.5, 0.58, t), colour="#e8641a")
        paint = paint.tinted(0.8 + 0.1 * ((np.floor(around + 0.5) * 0.618 + (y > 1.3) * 0.4) % 1))
        courses = np.floor(y / 0.16)
        grout = tk.band(tk.from_nearest(y, 0.16), -0.008, 0.008, t) + tk.band(
            tk.from_nearest(around + courses / 6, 1 / 3), -0.01, 0.01, t
        )
        shield = tk.Paint("#4a423c", 0.85).layer(grout, colour="#151312", height=-0.008)
        return self.lined(t, self.scorched(t, paint.under(shield, tk.band(y, -9, 0.3, t))), around)

    def lined(self, t: tk.Texels, paint: tk.Paint, around: tk.Array) -> tk.Paint:
        """The cabin's wall is padded in panels."""
        y = t.position[:, 1]
        gaps = tk.band(tk.from_nearest(y, 0.45), -0.025, 0.025, t) + tk.band(
            tk.from_nearest(around, 0.5), -0.035, 0.035, t
        )
        padding = tk.Paint("#c8783c", 0.8).layer(gaps, colour="#2a2420", height=-0.02)
        return paint.under(padding, self.cabin_light(t.position))

    def scorched(self, t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        """Flames licked up from the shield, furthest on the side that led."""
        seed, windward = self.key("scorch"), 1.0 if self.key("lead") % 2 else -1.0
        tongues = tk.noise(t.position, (0.3, 2.2, 0.3), seed, 4, 0.62) + 0.6 * windward * t.normal[:, 0]
        heat = self.parameters.damage * (1.5 + 1.2 * tongues) - t.position[:, 1] + 0.2
        paint = paint.layer(0.6 * tk.smoothstep(-0.5, 0.4, heat), colour="#7a5a38")
        return paint.layer(0.9 * tk.smoothstep(0.1, 1.0, heat), colour="#191614", roughness=0.9)

    def paint_cells(self, t: tk.Texels) -> tk.Paint:
        """Solar cells between bus bars, dulled by dried spray."""
        x, z = t["face"].T
        bars = tk.band(tk.from_nearest(x - 0.25, 0.2), -0.008, 0.008, t) + tk.band(
            tk.from_nearest(z, 0.21), -0.008, 0.008, t
        )
        paint = tk.mottled(tk.Paint("#1b3566", 0.25, 0.4), t, 0.2, 0.12, self.seed)
        return paint.layer(bars + 2 * t.curvature, colour="#a3a9ad", roughness=0.45, height=0.003)

    def paint_float(self, t: tk.Texels) -> tk.Paint:
        """Coated fabric: taped seams, straps with puckers beside them, and slime up to the waterline."""
        along, y, age = t["along"], t.position[:, 1], self.parameters.age
        paint = tk.mottled(tk.Paint("#dd6016", 0.5), t, 0.35, 0.09, self.key("floats"))
        pinched = tk.smoothstep(0.12, 0, np.abs(np.abs(along - 0.5) - 0.2)) + tk.smoothstep(
            0.33, 0.5, np.abs(along - 0.5)
        )
        folds = tk.noise(np.column_stack([t["around"], along + t.position[:, 0] / 9]), (0.3, 0.3, 0.25), self.seed, 2)
        paint = paint.raised(0.014 * folds * pinched)
        paint = paint.layer(tk.band(np.abs(y - 0.26), 0, 0.014, t), colour="#a8420e", height=0.004)
        strap = tk.smoothstep(0.03, 0.024, np.abs(np.abs(along - 0.5) - 0.215))
        slime = tk.smoothstep(0.1, -0.08, y + 0.04 * folds) * (0.5 + 0.5 * age)
        scuffs = tk.smoothstep(0.9 - age, 1.5 - age, tk.noise(t.position, (0.3, 0.12, 0.3), self.seed + 1, 3, 0.8))
        paint = paint.layer(0.5 * scuffs + 0.25 * age * np.maximum(t.normal[:, 1], 0), colour="#d9b58c", roughness=0.8)
        paint = paint.layer(strap, colour="#2c3438", roughness=0.8, height=0.02)
        paint = paint.layer(slime, colour="#4a4d24", roughness=0.8, grime=1.0)
        return paint.layer(0.6 * tk.smoothstep(0.8, 0.3, t.occlusion), colour="#4a2a14")
